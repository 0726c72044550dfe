"""Sentences as windows of tokens, and windows as the arrays that the network reads."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from arabiclab.normalize.tagger.features import ALPHABET, FEATURES, IDENTITIES, Features, Token
from arabiclab.normalize.tagger.suggestions import SUGGESTIONS
from arabiclab.normalize.tagger.tags import GAPS, MOST_TAGS, read_tokens, tag_sentence
from arabiclab.text.edits import Annotated

WINDOW, MARGIN = 128, 16  # tokens; a longer line is read in windows with a margin on each side
NO_LABEL = MOST_TAGS
REACH = 3  # a character sees this many of its word's on each side
PLACES = 12  # and how far it is from each end, up to here
MAGNITUDES = 32
CONTEXT_ROWS = 2 * MAGNITUDES + 4  # every token has the last; the three before it are unused
_SIZES = [len(ALPHABET) + 1] * (2 * REACH + 1) + [PLACES] * 2 + [MOST_TAGS] * SUGGESTIONS
CHARACTER_ROWS = sum(_SIZES)
# Adam moves every weight about as far at each step. A word is met seldom, so its steps count more.
WORD_SCALE, FEATURE_SCALE = 6, 2

_FIRST_ROWS = np.cumsum([0, *_SIZES[:-1]])
_GAP_NUMBERS = {gap: number for number, gap in enumerate(GAPS)}
_PADDING = Token(bytes(2 * (IDENTITIES + FEATURES)), b"", b"", "")


class Window(NamedTuple):
    """A stretch of a sentence, padded to a multiple of four tokens for batching."""

    tokens: list[Token]
    joins: bytes  # the magnitude of the word that each token would make with the next
    start: int  # the first token's position in its sentence
    own: range  # the sentence's positions that this window decides; the rest are margin
    tags: bytes = b""  # in training: each character's number
    gaps: bytes = b""  # and each token's


class Batch(NamedTuple):
    """The network's input arrays. Tokens are numbered window by window."""

    identities: np.ndarray  # [windows, steps, IDENTITIES]
    features: np.ndarray  # [windows, steps, FEATURES]
    context: np.ndarray  # [windows, steps, 3]
    characters: np.ndarray  # [characters, terms]
    hints: np.ndarray  # [characters, SUGGESTIONS]
    owners: np.ndarray  # [characters]: each one's token


def windows(sentence: str, features: Features) -> Iterator[Window]:
    tokens = list(map(features.tokens.__getitem__, read_tokens(sentence)))
    if not tokens:
        return
    joins = bytes([features.magnitude(a.folded + b.folded) for a, b in pairwise(tokens)])
    step = len(tokens) if len(tokens) < WINDOW else WINDOW - 2 * MARGIN
    for first in range(0, len(tokens), step):
        start, end = max(0, first - MARGIN), min(len(tokens), first + step + MARGIN)
        padded = tokens[start:end] + [_PADDING] * (4 - (end - start) % 4)
        own = range(first, min(first + step, len(tokens)))
        yield Window(padded, joins[start : end - 1].ljust(len(padded), b"\0"), start, own)


def labelled_windows(sentence: Annotated, features: Features) -> Iterator[Window]:
    changed, gaps = tag_sentence(sentence)
    for window in windows(sentence.source, features):
        tags = [bytes(len(token.characters)) for token in window.tokens]
        gap_numbers = bytearray(len(tags))
        for position in changed.keys() & window.own:
            if tags[place := position - window.start]:
                tags[place] = features.number_tags(changed[position])
        for position in gaps.keys() & window.own:
            gap_numbers[position - window.start] = _GAP_NUMBERS[gaps[position]]
        first, last = window.own.start - window.start, window.own.stop - window.start
        for place in chain(range(first), range(last, len(tags))):
            tags[place], gap_numbers[place] = bytes([NO_LABEL]) * len(tags[place]), NO_LABEL
        yield window._replace(tags=b"".join(tags), gaps=bytes(gap_numbers))


def make_batch(chosen: Sequence[Window]) -> Batch:
    steps = max(len(window.tokens) for window in chosen)
    tokens = [t for w in chosen for t in w.tokens + [_PADDING] * (steps - len(w.tokens))]
    rows, characters, hints, _ = zip(*tokens, strict=True)
    table = join_bytes(rows, np.uint16).reshape(len(chosen), steps, -1)

    joins = join_bytes([w.joins.ljust(steps, b"\0") for w in chosen]).reshape(len(chosen), steps)
    shared = np.full_like(joins, CONTEXT_ROWS - 1)
    context = np.stack([joins, MAGNITUDES + np.roll(joins, 1, 1), shared], -1)

    lengths = np.fromiter(map(len, characters), np.int64, len(tokens))
    owners = np.repeat(np.arange(len(tokens)), lengths)
    codes, number = join_bytes(characters), np.arange(len(owners))
    before = number - (np.cumsum(lengths) - lengths)[owners]
    after = lengths[owners] - before - 1
    offsets = np.arange(-REACH, REACH + 1)
    inside = (-offsets <= before[:, None]) & (offsets <= after[:, None])
    around = codes.take(number[:, None] + offsets, mode="clip") * inside
    tags = join_bytes(hints).reshape(-1, SUGGESTIONS)
    places = np.stack([before, after], -1).clip(max=PLACES - 1)
    terms = np.hstack([around, places, tags]) + _FIRST_ROWS
    return Batch(table[..., :IDENTITIES], table[..., IDENTITIES:], context, terms, tags, owners)


def join_bytes(pieces: Sequence[bytes], dtype: type = np.uint8) -> np.ndarray:
    return np.frombuffer(b"".join(pieces), dtype).astype(np.int64)
