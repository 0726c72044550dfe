"""Translators: Arabic sentences in, English sentences out."""
