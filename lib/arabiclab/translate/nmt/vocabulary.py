"""A translator's vocabulary, and initializing its table from pretrained vectors."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
import torch
from torch import Tensor

from arabiclab.embeddings import WordVectors
from arabiclab.neural.batches import Ragged

# These have numbers but no spelling, so no token of a text can be taken for one.
BOUNDARY, UNKNOWN = range(2)  # the boundary starts a sentence, ends it, and pads it
FIRST_WORD = 2


class Vocabulary:
    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(words)
        self._numbers = {word: number for number, word in enumerate(words, FIRST_WORD)}

    @classmethod
    def of(cls, sentences: Iterable[str], minimum_count: int) -> Vocabulary:
        counts = Counter(word for sentence in sentences for word in sentence.split())
        return cls([word for word, count in counts.most_common() if count >= minimum_count])

    def __len__(self) -> int:
        return FIRST_WORD + len(self.words)

    def __contains__(self, word: str) -> bool:
        return word in self._numbers

    def encode(self, sentences: Iterable[str], end: bool = False) -> Ragged:
        numbers, lengths = [], []
        for words in map(str.split, sentences):
            numbers += [self._numbers.get(word, UNKNOWN) for word in words] + [BOUNDARY] * end
            lengths.append(len(words) + end)
        return Ragged.of(np.array(numbers, np.int32), np.array(lengths, np.int64))

    def word(self, number: int, unknown: str) -> str:
        return unknown if number == UNKNOWN else self.words[number - FIRST_WORD]


@torch.no_grad()
def copy_vectors(vectors: WordVectors, vocabulary: Vocabulary, table: Tensor) -> None:
    """Overwrite the rows of the words that have a vector.

    The vectors are centred, cut to their principal components if they are too wide, and each
    given the length of the random row that it replaces. Narrow ones fill the first columns.
    """
    matrix, found = vectors.lookup(vocabulary.words)
    if found.sum() < 2:
        return
    known = torch.from_numpy(matrix[found] - matrix[found].mean(0))
    if vectors.width > table.shape[1]:
        known = known @ torch.linalg.eigh(known.T @ known).eigenvectors[:, -table.shape[1] :]
    place = torch.from_numpy(np.flatnonzero(found) + FIRST_WORD), slice(known.shape[1])
    directions = torch.nn.functional.normalize(known).to(table.device)
    table[place] = directions * table[place].norm(dim=1, keepdim=True)
