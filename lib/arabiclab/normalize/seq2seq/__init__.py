"""The character sequence-to-sequence normalizer of Watson, Zalmout and Habash (2018)."""
