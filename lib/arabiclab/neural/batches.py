"""Sequences of unequal length, and batches of them that need little padding."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np


class Ragged(NamedTuple):
    """Integer sequences laid end to end."""

    values: np.ndarray
    starts: np.ndarray
    lengths: np.ndarray

    @classmethod
    def of(cls, values: np.ndarray, lengths: np.ndarray) -> Ragged:
        return cls(values, np.cumsum(lengths) - lengths, lengths)

    def padded(self, rows: np.ndarray) -> np.ndarray:
        """The chosen sequences as a matrix [steps, rows], padded with zeros."""
        steps = np.arange(self.lengths[rows].max())[:, None]
        taken = self.values.take(self.starts[rows] + steps, mode="clip")
        return np.where(steps < self.lengths[rows], taken, 0).astype(np.int64)


def training_batches(lengths: np.ndarray, size: int, rng: np.random.Generator) -> list[np.ndarray]:
    """Shuffled batches of examples of similar length. lengths [examples, (source, target)]."""
    order = rng.permutation(len(lengths))
    order = order[np.lexsort((lengths[order, 1], lengths[order, 0]))]
    batches = np.split(order, range(size, len(order), size))
    return [batches[place] for place in rng.permutation(len(batches))]


def decoding_batches(lengths: np.ndarray, symbols: int) -> Iterator[np.ndarray]:
    """Batches of about `symbols` symbols each, longest sequences first."""
    order = np.argsort(-lengths, kind="stable")
    while len(order):
        size = max(1, symbols // max(1, int(lengths[order[0]])))
        yield order[:size]
        order = order[size:]
