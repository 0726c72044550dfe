"""Numbering the n-grams of a corpus, for the language model and the phrase table alike.

An n-gram is a shorter one, its prefix, plus a word, and that pair packs into one integer key.
Its number is its place among the sorted keys. So a word keeps its own number, the orders follow
one another, and the n-grams that continue one prefix lie side by side: a trie in a flat array.
"""

from collections.abc import Iterator

import numpy as np

from arabiclab.errors import InputError
from arabiclab.translate.smt.vocabulary import END, Corpus

EMPTY = -1  # the n-gram of no words, which is the prefix of every unigram
MAX_NGRAMS = 2**31 - 1
_WORD_BITS = 32


def pack(prefix: np.ndarray, word: np.ndarray) -> np.ndarray:
    return ((prefix.astype(np.int64) + 1) << _WORD_BITS) | word


def prefix_of(keys: np.ndarray) -> np.ndarray:
    return ((keys >> _WORD_BITS) - 1).astype(np.int32)


def last_word_of(keys: np.ndarray) -> np.ndarray:
    return keys.astype(np.int32)  # keeps the low bits


def find(keys: np.ndarray, prefix: np.ndarray, word: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The numbers of these n-grams among the sorted `keys`, and which of them are there at all."""
    wanted = pack(prefix, word)
    numbers = np.minimum(keys.searchsorted(wanted), len(keys) - 1)
    return numbers, keys[numbers] == wanted


def number_ngrams(corpus: Corpus, order: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each order from 1: its sorted keys, and the n-gram that starts at each position.

    Where an n-gram would run past the end of its sentence, the position holds EMPTY.
    """
    tokens = corpus.tokens
    if len(tokens) * order > MAX_NGRAMS:
        raise InputError(
            f"{len(tokens):,} tokens are too many: the limit for {order}-grams is "
            f"{MAX_NGRAMS // order:,}"
        )
    numbered = len(corpus.vocabulary)
    starting_at, positions = tokens, np.arange(len(tokens), dtype=np.int32)
    yield np.arange(numbered), starting_at
    for last in range(1, order):
        positions = positions[tokens[positions + last - 1] != END]
        keys, places = np.unique(
            pack(starting_at[positions], tokens[positions + last]), return_inverse=True
        )
        starting_at = np.full(len(tokens), EMPTY, np.int32)
        starting_at[positions] = numbered + places
        numbered += len(keys)
        yield keys, starting_at
