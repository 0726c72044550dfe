"""From text to the network's tensors, and back."""

from collections.abc import Iterable, Sequence

import numpy as np
import torch
from rapidfuzz.distance import Levenshtein

from arabiclab.embeddings import WordVectors
from arabiclab.neural.batches import Ragged
from arabiclab.normalize.seq2seq.network import END, UNKNOWN, Source

RAREST = 5  # rarer characters become UNKNOWN, so that training shows the network that symbol too
STAND_IN = "\ufffd"  # how UNKNOWN is written


class Alphabet:
    def __init__(self, characters: str) -> None:
        self.characters = characters
        self._written = [""] * UNKNOWN + [STAND_IN, *characters]
        self._symbols = np.full(0x110000, UNKNOWN, np.int32)
        self._symbols[_code_points(characters)] = np.arange(UNKNOWN + 1, len(self._written))

    @classmethod
    def of(cls, texts: Iterable[str]) -> Alphabet:
        counts = np.bincount(_code_points("".join(texts)))
        common = set(map(chr, np.flatnonzero(counts >= RAREST))) - {STAND_IN}
        return cls("".join(sorted(common | {" "})))

    def __len__(self) -> int:
        return len(self._written)

    def encode(self, texts: Sequence[str], end: bool = False) -> Ragged:
        lengths = np.array([len(text) for text in texts])
        symbols = self._symbols[_code_points("".join(texts))]
        if end:
            return Ragged.of(np.insert(symbols, np.cumsum(lengths), END), lengths + 1)
        return Ragged.of(symbols, lengths)

    def decode(self, symbols: Iterable[int]) -> str:
        return "".join(self._written[symbol] for symbol in symbols)


def _code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def aligned_positions(source: str, target: str) -> list[int]:
    """The source position of each target character, and of the end symbol."""
    positions: list[int] = []
    for kind, start, _, first, last in Levenshtein.opcodes(source, target).as_list():
        count = last - first
        positions += (
            [min(start, len(source) - 1)] * count
            if kind == "insert"
            else range(start, start + count)
        )
    return [*positions, len(source) - 1]


class Sources:
    """Source texts, each character with the word it is in. Each word is looked up only once."""

    def __init__(
        self, texts: Sequence[str], alphabet: Alphabet, vectors: WordVectors | None
    ) -> None:
        self.characters = alphabet.encode(texts)
        rows = np.zeros(len(self.characters.values), np.int32)
        self.vectors = np.zeros((0, 0), np.float32)
        if vectors:
            words = list(filter(None, " ".join(texts).split(" ")))
            types = list(dict.fromkeys(words))
            self.vectors, found = vectors.lookup(types)
            row = dict(zip(types, ((np.arange(len(types)) + 1) * found).tolist(), strict=True))
            in_word = _code_points("".join(texts)) != ord(" ")
            rows[in_word] = np.repeat([row[word] for word in words], list(map(len, words)))
        self.words = self.characters._replace(values=rows)

    def batch(self, rows: np.ndarray, device: torch.device) -> Source:
        words = self.words.padded(rows)
        used = np.union1d(words, 0)
        arrays = (
            self.characters.padded(rows),
            np.searchsorted(used, words),
            self.vectors[used[1:] - 1],
            self.characters.lengths[rows],
        )
        return Source(*(torch.from_numpy(array).to(device) for array in arrays))
