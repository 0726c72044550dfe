"""Arabic and English text: characters, edits, morphology and tokenization."""
