"""System selection: which of two systems' translations to take, sentence by sentence.

Every method returns one boolean a sentence, true where the second system is taken, and `take`
applies it. They need only numbers, so they also work from results that hold no text.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from arabiclab.errors import InputError
from arabiclab.scoring.bleu import REFERENCE_LENGTH, bleu, sentence_bleu

RIDGE = 10.0  # on standardized features: as much shrinkage as ten uninformative sentences give


def select_by_length(source: ArrayLike, first: ArrayLike, second: ArrayLike) -> np.ndarray:
    """The paper's rule: the output whose length is closer to the input's. The first wins ties."""
    source, first, second = _per_sentence(source, first, second)
    return abs(second - source) < abs(first - source)


def oracle(first: ArrayLike, second: ArrayLike) -> np.ndarray:
    """The output with the higher sentence BLEU, given both systems' BLEU statistics."""
    first, second = _per_sentence(first, second)
    return sentence_bleu(second) > sentence_bleu(first)


def take(choice: ArrayLike, first: ArrayLike, second: ArrayLike) -> np.ndarray:
    """The chosen system's row for each sentence, of statistics or of lengths."""
    choice, first, second = _per_sentence(choice, first, second)
    return np.where(choice, second.T, first.T).T


@dataclass(frozen=True)
class Selector:
    """A ridge regression that predicts what taking the second system adds to corpus BLEU.

    `lengths` is [sentences, 3]: of the source, the first output and the second. `extra` is
    [sentences, k] of anything else known without a reference, such as the share of unknown words
    and each model's score per word.
    """

    usual_log_ratio: float  # of a reference's length to its source's
    weights: np.ndarray
    bias: float

    @classmethod
    def fit(
        cls, lengths: ArrayLike, first: ArrayLike, second: ArrayLike, extra: ArrayLike | None = None
    ) -> Selector:
        """Fit on a development set, given both systems' BLEU statistics on it."""
        lengths, first, second = _per_sentence(lengths, first, second)
        source = _columns(lengths)[0] + 1
        usual_log_ratio = float(np.median(np.log((first[:, REFERENCE_LENGTH] + 1) / source)))
        features = _features(lengths, usual_log_ratio, extra)

        # Each sentence's effect on corpus BLEU, from a corpus halfway between the two systems.
        halfway, change = (first + second).sum(axis=0) / 2, (second - first) / 2
        gain_per_word = (bleu(halfway + change) - bleu(halfway - change)) / source

        weight = source / source.mean()  # long sentences count for more, as they do in BLEU
        centre = np.average(features, axis=0, weights=weight)
        spread = np.where(np.ptp(features, axis=0) > 0, features.std(axis=0), 1)
        standard = (features - centre) / spread
        covariance = (standard.T * weight) @ standard + RIDGE * np.eye(len(centre))
        weights = np.linalg.solve(covariance, (standard.T * weight) @ gain_per_word) / spread
        bias = np.average(gain_per_word, weights=weight) - centre @ weights
        return cls(usual_log_ratio, weights, float(bias))

    def __call__(self, lengths: ArrayLike, extra: ArrayLike | None = None) -> np.ndarray:
        features = _features(np.asarray(lengths), self.usual_log_ratio, extra)
        if features.shape[1] != len(self.weights):
            raise InputError("the selector needs the same extra features that it was fitted with")
        return features @ self.weights + self.bias > 0


def _features(lengths: np.ndarray, usual_log_ratio: float, extra: ArrayLike | None) -> np.ndarray:
    source, first, second = np.log1p(_columns(lengths))
    excess = np.column_stack([first, second]) - source[:, None] - usual_log_ratio
    features = [source, excess, abs(excess), *([] if extra is None else [extra])]
    return np.column_stack(_per_sentence(*features))


def _columns(lengths: np.ndarray) -> np.ndarray:
    if lengths.ndim != 2 or lengths.shape[1] != 3:
        raise InputError("lengths must be [sentences, 3]: the source's and the two outputs'")
    return lengths.T


def _per_sentence(*arguments: ArrayLike) -> list[np.ndarray]:
    arrays = [np.asarray(argument) for argument in arguments]
    for array in arrays:
        if array.dtype.kind not in "biuf" or not array.ndim or not np.isfinite(array).all():
            raise InputError("selection takes finite numbers for each sentence, not text")
    sizes = [len(array) for array in arrays]
    if len(set(sizes)) > 1 or not sizes[0]:
        raise InputError(f"selection needs one row for each sentence in all, but got {sizes} rows")
    # Stored counts may be small or unsigned integers, whose differences would wrap around.
    return [array if array.dtype.kind == "f" else array.astype(np.int64) for array in arrays]
