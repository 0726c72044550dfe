"""Normalizers: sentences in, corrected sentences out."""
