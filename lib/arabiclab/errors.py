"""The one exception for mistakes that a user can put right."""

from collections.abc import Sequence


class InputError(ValueError):
    """Bad input or settings. The message names the cause; commands print it as one line."""


def require_sentences(sentences: Sequence[str], name: str = "sentences") -> None:
    """Refuse a lone string, which would otherwise be read as one sentence per character."""
    if isinstance(sentences, str) or not all(isinstance(line, str) for line in sentences):
        raise InputError(f"{name} must be a list of strings, one for each sentence")
