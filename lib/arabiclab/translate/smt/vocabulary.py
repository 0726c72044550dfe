"""Words as numbers, and a corpus as one flat array of them."""

from array import array
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

# The markers have numbers but no spelling, so a literal "<s>" in a text is a word like any other.
UNKNOWN, START, END = 0, 1, 2
MARKERS = 3


class Vocabulary:
    def __init__(self, words: Iterable[str] = ()) -> None:
        self.ids = {word: number for number, word in enumerate(words, MARKERS)}

    def __len__(self) -> int:
        return MARKERS + len(self.ids)

    def add(self, word: str) -> int:
        return self.ids.setdefault(word, MARKERS + len(self.ids))

    def encode(self, words: Iterable[str]) -> np.ndarray:
        return np.array([self.ids.get(word, UNKNOWN) for word in words], np.int32)

    def spellings(self) -> list[str]:
        """The word for each number; the markers are empty."""
        return [""] * MARKERS + list(self.ids)

    def to_bytes(self) -> np.ndarray:
        return np.frombuffer(" ".join(self.ids).encode(), np.uint8)

    @classmethod
    def from_bytes(cls, raw: np.ndarray) -> Vocabulary:
        return cls(raw.tobytes().decode().split(" ") if len(raw) else ())


class Corpus(NamedTuple):
    """Sentences end to end, each between START and END. A position is an index into `tokens`."""

    tokens: np.ndarray
    vocabulary: Vocabulary

    @classmethod
    def encode(cls, sentences: Iterable[str]) -> Corpus:
        vocabulary, tokens = Vocabulary(), array("i")
        for sentence in sentences:
            tokens.extend((START, *map(vocabulary.add, sentence.split()), END))
        return cls(np.frombuffer(tokens, np.int32), vocabulary)

    def spans(self) -> np.ndarray:
        """[sentences, 2]: the position of each sentence's first word, and of its END."""
        starts, ends = np.flatnonzero(self.tokens == START), np.flatnonzero(self.tokens == END)
        return np.column_stack([starts + 1, ends])
