"""Attention, beam search and the trainer: one of each, for both papers."""
