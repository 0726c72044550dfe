"""Phrase-based statistical machine translation, one module for each step.

Language model:  `ngrams`, `kneser_ney`, `language_model`, `arpa`
Word links:      `alignment`, `symmetrize`
Phrase table:    `extraction`, `lexical`, `reordering`, `phrase_scores`, `phrase_table`
Decoding:        `features`, `options`, `future`, `search`, `nbest`
Together:        `tuning`, `system`
"""
