"""Corpora: their sources, file formats, synthetic errors and the bundled sample."""
