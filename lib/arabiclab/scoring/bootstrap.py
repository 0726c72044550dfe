"""95% intervals and paired tests by resampling sentences (Koehn 2004).

A metric here is any function from summed statistics [..., k] to scores [...]. A system's
statistics are [sentences, k], or [seeds, sentences, k] when it was trained several times.
"""

import zlib
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from arabiclab.errors import InputError

Metric = Callable[[np.ndarray], np.ndarray]

RESAMPLES = range(100, 1_000_001)
FEW_DIFFERENCES = 30  # sentences; below this the bootstrap's p is too small
_MOST_ENUMERATED = 14  # sentences, whose 16,384 swaps are all tried
_BLOCK = 1 << 16  # resamples times sentences at once: few enough to stay in the processor's cache


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


class Difference(NamedTuple):
    value: float
    low: float
    high: float
    p: float  # two-sided


def score(statistics: ArrayLike, metric: Metric) -> float:
    """The metric on the whole test set, averaged over seeds."""
    return float(metric(_by_seed(statistics).sum(axis=1)).mean())


def draws(
    statistics: ArrayLike, metric: Metric, *, resamples: int = 1000, seed: int = 0
) -> np.ndarray:
    """Bootstrap scores [resamples], which vary with the sentences and the training seeds.

    Systems drawn with the same `seed` get the same sentences, so their draws can be subtracted.
    """
    if resamples not in RESAMPLES:
        raise InputError(f"resamples must be from {RESAMPLES[0]} to {RESAMPLES[-1]:,}")
    runs = _by_seed(statistics)
    sentences = runs.shape[1]
    generator = np.random.default_rng(seed)
    block = max(1, _BLOCK // sentences)
    scores = []
    for done in range(0, resamples, block):
        times_drawn = _resample(generator, min(block, resamples - done), sentences)
        scores.append(metric(times_drawn @ runs).mean(axis=0))
    return np.concatenate(scores) + _training_noise(runs, metric, resamples, seed)


def interval(
    statistics: ArrayLike, metric: Metric, *, resamples: int = 1000, seed: int = 0
) -> Estimate:
    scores = draws(statistics, metric, resamples=resamples, seed=seed)
    return Estimate(score(statistics, metric), *_bounds(scores))


def compare(
    first: ArrayLike, second: ArrayLike, metric: Metric, *, resamples: int = 1000, seed: int = 0
) -> Difference:
    """The first system's score minus the second's, on the same sentences.

    Where they differ on few sentences, p comes from a permutation test.
    """
    ours, theirs = _by_seed(first), _by_seed(second)
    for axis, what in (1, "sentences"), (2, "statistics"):
        if (a := ours.shape[axis]) != (b := theirs.shape[axis]):
            raise InputError(f"a paired test needs the same {what}, not {a} and {b}")
    ahead, behind = (draws(one, metric, resamples=resamples, seed=seed) for one in (ours, theirs))
    gap = difference(score(ours, metric) - score(theirs, metric), ahead - behind)
    means = ours.mean(axis=0), theirs.mean(axis=0)
    changes = (means[1] - means[0])[(means[0] != means[1]).any(axis=1)]
    if len(changes) >= FEW_DIFFERENCES:
        return gap
    p = _permutation_p(means[0].sum(axis=0), means[1].sum(axis=0), changes, metric, resamples, seed)
    # Only the bootstrap allows for the luck of training.
    return gap._replace(p=p if len(ours) == len(theirs) == 1 else max(p, gap.p))


def difference(value: float, contrast: np.ndarray, sentences: int | None = None) -> Difference:
    """Test any contrast against zero, given the same sum of the systems' `score` and `draws`.

    Given the number of `sentences`, p is at least the 2 / 2**sentences of an exact test.
    """
    tail = min(np.sum(contrast <= 0), np.sum(contrast >= 0))
    least = 2.0 ** (1 - sentences) if sentences else 0.0
    p = min(1.0, max(least, 2 * (int(tail) + 1) / (len(contrast) + 1)))
    return Difference(float(value), *_bounds(contrast), p)


def _permutation_p(
    first: np.ndarray, second: np.ndarray, changes: np.ndarray, metric: Metric, size: int, seed: int
) -> float:
    """The share of ways to swap the systems' sentences that leave at least as large a gap.

    `first` and `second` are totals [k], and `changes` [sentences, k] what each swap moves.
    """
    count = len(changes)
    if count <= _MOST_ENUMERATED:
        swaps = np.arange(1 << count)
    else:
        swaps = np.append(0, np.random.default_rng(seed).integers(1 << count, size=size))
    moved = (swaps[:, None] >> np.arange(count) & 1) @ changes  # the first row swaps nothing
    gaps = abs(metric(first + moved) - metric(second - moved))
    return float(np.mean(gaps >= gaps[0] * (1 - 1e-9) - 1e-12))  # ties may be rounded apart


def _bounds(scores: np.ndarray) -> tuple[float, float]:
    low, high = np.percentile(scores, [2.5, 97.5])
    return float(low), float(high)


def _resample(generator: np.random.Generator, resamples: int, sentences: int) -> np.ndarray:
    """[resamples, sentences]: how often each resample draws each sentence."""
    drawn = generator.integers(sentences, size=(resamples, sentences))
    drawn += sentences * np.arange(resamples)[:, None]
    return np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape).astype(float)


def _training_noise(runs: np.ndarray, metric: Metric, resamples: int, seed: int) -> np.ndarray:
    """Draws of the error in a mean over seeds, from Student's t.

    Resampling three seeds would never leave their range, which misses the true mean one time in
    four. The t distribution also allows for how poorly so few seeds measure their own spread.
    """
    seeds = len(runs)
    if seeds == 1:
        return np.zeros(resamples)
    standard_error = metric(runs.sum(axis=1)).std(ddof=1) / np.sqrt(seeds)
    # Seeded by the statistics: independent between two systems, the same for one used twice.
    generator = np.random.default_rng([seed, zlib.crc32(runs.tobytes())])
    return standard_error * generator.standard_t(seeds - 1, resamples)


def _by_seed(statistics: ArrayLike) -> np.ndarray:
    shapes = "statistics must be finite numbers, [sentences, k] or [seeds, sentences, k]"
    try:
        runs = np.asarray(statistics, dtype=float)
    except TypeError, ValueError:
        raise InputError(shapes) from None
    if runs.ndim not in (2, 3) or not runs.size or not np.isfinite(runs).all():
        raise InputError(f"{shapes}; these have shape {list(runs.shape)}")
    return runs if runs.ndim == 3 else runs[None]
