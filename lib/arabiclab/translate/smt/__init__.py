"""Phrase-based statistical machine translation, one module for each step.

Language model:  `ngrams`, `kneser_ney`, `language_model`, `arpa`
Phrase table:    `alignment`, `symmetrize`, `extraction`, `lexical`, `reordering`, `phrase_table`
Decoding:        `features`, `options`, `search`, `nbest`
Together:        `tuning`, `system`
"""
