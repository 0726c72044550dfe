"""From word links to scored phrase pairs."""

from collections.abc import Iterator

import numpy as np

from arabiclab.translate.smt import reordering
from arabiclab.translate.smt.extraction import Reach, extract, rescue_words
from arabiclab.translate.smt.kneser_ney import FIXED_DISCOUNTS, estimate_discounts, interpolate
from arabiclab.translate.smt.lexical import running_log_weights
from arabiclab.translate.smt.ngrams import last_word_of, number_ngrams, pack, prefix_of
from arabiclab.translate.smt.vocabulary import Corpus

# The target phrase is kept as one of the places where it occurs in the corpus. Scores are logs.
PAIR = np.dtype(
    [
        ("target_start", "i4"),
        ("target_length", "i4"),
        ("scores", "f4", 4),
        ("before", "f4", 3),
        ("after", "f4", 3),
    ]
)
INVERSE_PHRASE, INVERSE_LEXICAL, DIRECT_PHRASE, DIRECT_LEXICAL = range(4)  # Moses' order


def score_phrases(
    source: Corpus, target: Corpus, links: np.ndarray, max_length: int
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """For each source length: its n-gram keys, and every distinct pair's source n-gram and PAIR.

    Working through one length at a time keeps the peak of memory near the size of the result.
    """
    levels = list(_distinct_pairs(source, target, links, max_length))
    counts = np.concatenate([counts for _, _, counts, _ in levels])
    sources = np.concatenate([prefix_of(phrases) for _, phrases, _, _ in levels])
    targets = np.concatenate([last_word_of(phrases) for _, phrases, _, _ in levels])
    inverse = _smoothed_logprob(counts, sources, given=targets)
    direct = _smoothed_logprob(counts, targets, given=sources)
    done = 0
    while levels:
        keys, _, _, pairs = levels.pop(0)
        level = slice(done, done := done + len(pairs))
        pairs["scores"][:, INVERSE_PHRASE] = inverse[level]
        pairs["scores"][:, DIRECT_PHRASE] = direct[level]
        yield keys, sources[level], pairs


def _smoothed_logprob(counts: np.ndarray, phrases: np.ndarray, given: np.ndarray) -> np.ndarray:
    """log p(phrase | given), with Kneser-Ney smoothing (Foster, Kuhn and Johnson 2006).

    Most pairs occur once, and relative frequency would call many of them certain.
    """
    discounts = estimate_discounts(counts)
    partners = (np.bincount(phrases) / len(phrases)).astype(np.float32)[phrases]
    probability, _ = interpolate(
        counts, given, FIXED_DISCOUNTS if discounts is None else discounts, partners
    )
    return np.log(probability, dtype=np.float32)


def _distinct_pairs(
    source: Corpus, target: Corpus, links: np.ndarray, max_length: int
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]]:
    """For each source length: its n-gram keys, and each pair's two n-grams, count and PAIR."""
    in_source, in_target = links.T
    source_reach = Reach.of(len(source.tokens), in_source, in_target)
    target_reach = Reach.of(len(target.tokens), in_target, in_source)
    source_sums = running_log_weights(source.tokens, in_source, target.tokens[in_target])
    target_sums = running_log_weights(target.tokens, in_target, source.tokens[in_source])
    link_keys = reordering.link_keys(source.tokens, target.tokens, links)
    target_ngram = np.stack([starting_at for _, starting_at in number_ngrams(target, max_length)])

    for length, (keys, source_ngram) in enumerate(number_ngrams(source, max_length), 1):
        spans = extract(
            source.tokens, target.tokens, source_reach, target_reach, length, max_length
        )
        if length == 1:
            spans = np.concatenate([spans, rescue_words(source.tokens, links, spans)])
        start, target_start, target_end = spans.T
        phrases, example, pair, counts = np.unique(
            pack(source_ngram[start], target_ngram[target_end - target_start - 1, target_start]),
            return_index=True,
            return_inverse=True,
            return_counts=True,
        )
        pairs = np.empty(len(phrases), PAIR)
        pairs["target_start"] = target_start[example]
        pairs["target_length"] = (target_end - target_start)[example]
        for column, weights in (
            (INVERSE_LEXICAL, source_sums[start + length] - source_sums[start]),
            (DIRECT_LEXICAL, target_sums[target_end] - target_sums[target_start]),
        ):
            # A pair that occurs with different links inside it gets the best of their weights.
            best = np.full(len(pairs), -np.inf)
            np.maximum.at(best, pair, weights)
            pairs["scores"][:, column] = best
        before, after = reordering.observe(link_keys, spans, length)
        pairs["before"] = reordering.log_probabilities(pair, before, len(pairs))
        pairs["after"] = reordering.log_probabilities(pair, after, len(pairs))
        yield keys, phrases, counts.astype(np.int32), pairs
