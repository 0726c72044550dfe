"""Metrics as per-sentence statistics, and the bootstrap over them. Never imports torch."""
