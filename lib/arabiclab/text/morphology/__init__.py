"""Arabic words taken apart: Buckwalter's lexicon, and a clitic segmenter built on it."""
