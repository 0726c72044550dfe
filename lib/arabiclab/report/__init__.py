"""Tables, figures, claims and HTML."""
