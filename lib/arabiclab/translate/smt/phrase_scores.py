"""From word links to scored phrase pairs."""

from collections.abc import Iterator

import numpy as np

from arabiclab.translate.smt import reordering
from arabiclab.translate.smt.extraction import Reach, extract, rescue_words
from arabiclab.translate.smt.kneser_ney import FIXED_DISCOUNTS, estimate_discounts, interpolate
from arabiclab.translate.smt.lexical import running_log_weights
from arabiclab.translate.smt.ngrams import last_word_of, number_ngrams, pack, prefix_of
from arabiclab.translate.smt.vocabulary import Corpus

# The target phrase is kept as one of the places where it occurs in the corpus.
# Scores are logs, in half precision: there are about four pairs for every token of the corpus.
PAIR = np.dtype(
    [
        ("target_start", "i4"),
        ("target_length", "i2"),
        ("scores", "f2", 4),
        ("before", "f2", 3),
        ("after", "f2", 3),
    ]
)
INVERSE_PHRASE, INVERSE_LEXICAL, DIRECT_PHRASE, DIRECT_LEXICAL = range(4)  # Moses' order


def score_phrases(
    source: Corpus, target: Corpus, links: np.ndarray, max_length: int
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """For each source length: its n-gram keys, and every distinct pair's source n-gram and PAIR.

    Working through one length at a time keeps the peak of memory near the size of the result.
    """
    levels = _distinct_pairs(source, target, links, max_length)
    keys, pairs, *columns = map(list, zip(*levels, strict=True))
    sources, targets, counts = map(np.concatenate, columns)
    del columns
    inverse = _smoothed_logprob(counts, sources, given=targets)
    direct = _smoothed_logprob(counts, targets, given=sources)
    done = 0
    while pairs:  # handing each length over frees it
        level = slice(done, done + len(pairs[0]))
        pairs[0]["scores"][:, INVERSE_PHRASE] = inverse[level]
        pairs[0]["scores"][:, DIRECT_PHRASE] = direct[level]
        yield keys.pop(0), sources[level], pairs.pop(0)
        done = level.stop


def _smoothed_logprob(counts: np.ndarray, phrases: np.ndarray, given: np.ndarray) -> np.ndarray:
    """log p(phrase | given), with Kneser-Ney smoothing (Foster, Kuhn and Johnson 2006).

    Most pairs occur once, and relative frequency would call many of them certain.
    """
    discounts = estimate_discounts(counts)
    partners = (np.bincount(phrases) / len(phrases)).astype(np.float32)[phrases]
    probability, _ = interpolate(
        counts, given, FIXED_DISCOUNTS if discounts is None else discounts, partners
    )
    return np.log(probability).astype(np.float16)


def _distinct_pairs(
    source: Corpus, target: Corpus, links: np.ndarray, max_length: int
) -> Iterator[tuple[np.ndarray, ...]]:
    """For each source length: its n-gram keys, then each pair's PAIR, two n-grams and count."""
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
        yield keys, pairs, prefix_of(phrases), last_word_of(phrases), counts.astype(np.int32)
