"""The log-linear model: a translation's score is the weighted sum of these features."""

import numpy as np

# The first weights are Moses' defaults, apart from the one for unknown words.
DEFAULT_WEIGHTS = {
    "inverse_phrase": 0.2,
    "inverse_lexical": 0.2,
    "direct_phrase": 0.2,
    "direct_lexical": 0.2,
    "words": 1.0,
    "phrases": 0.2,
    "unknown_words": -10.0,
    "monotone_before": 0.3,
    "swap_before": 0.3,
    "discontinuous_before": 0.3,
    "monotone_after": 0.3,
    "swap_after": 0.3,
    "discontinuous_after": 0.3,
    "distortion": -0.3,
    "language_model": 0.5,
}

# Where each feature stands in a vector. Those of a PHRASE do not depend on what surrounds it.
PHRASE = slice(0, 7)
TABLE_SCORES, WORDS, PHRASES, UNKNOWN_WORDS = slice(0, 4), 4, 5, 6
BEFORE, AFTER = slice(7, 10), slice(10, 13)
DISTORTION, LANGUAGE_MODEL = 13, 14


def as_vector(weights: dict[str, float]) -> np.ndarray:
    return np.array([weights[name] for name in DEFAULT_WEIGHTS], np.float64)


def by_name(vector: np.ndarray) -> dict[str, float]:
    return dict(zip(DEFAULT_WEIGHTS, vector.tolist(), strict=True))
