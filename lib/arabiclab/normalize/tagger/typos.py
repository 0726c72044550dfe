"""Known words one keystroke away from a word.

Some 400 spellings are that close, and looking each one up would be most of the tagger's work.
So a word's hash is the sum of a random number for each letter in its place: changing one letter
changes one term, and numpy tries all the spellings at once against a table of the known hashes.
"""

from collections.abc import Iterator
from itertools import accumulate

import numpy as np

from arabiclab.data.noise import NEIGHBOURS
from arabiclab.normalize.word_list import WordList
from arabiclab.text.arabic import LETTERS
from arabiclab.text.morphology.lexicon import fold

LONGEST = 14  # letters
# The chance of each kind of typo, relative to typing the word right.
LOST, EXTRA, SWAPPED, NEXT_KEY, ANY_KEY = 1e-3, 2e-4, 5e-4, 5e-4, 3e-5

_KEYS = "".join(sorted(set(fold(LETTERS))))
_HASHES = 1 << 24
_TERMS = np.random.default_rng(0).integers(_HASHES, size=(LONGEST + 1, len(_KEYS)))
_TERM_OF = [dict(zip(_KEYS, row, strict=True)) for row in _TERMS.tolist()]
_TWICE = np.repeat(_TERMS, 2, axis=0)  # at each place, a letter is inserted or replaced


class Typos:
    def __init__(self, words: WordList) -> None:
        self._words = words
        keys = np.array(
            [key for key in words.variants if len(key) <= LONGEST + 1], f"U{LONGEST + 1}"
        )
        codes = keys.view(np.uint32).reshape(-1, LONGEST + 1)
        terms = np.zeros((LONGEST + 1, ord(_KEYS[-1]) + 1), np.int64)
        terms[:, list(map(ord, _KEYS))] = _TERMS
        self._known = np.zeros(_HASHES, bool)
        self._known[sum(map(np.take, terms, codes.T, strict=True)) % _HASHES] = True

    def __call__(self, word: str) -> Iterator[tuple[str, float]]:
        """The known words one keystroke from `word`, each with its weight."""
        key = fold(word)
        if len(key) > LONGEST:
            return
        fitting, known = self._fitting_letters(key), self._words.variants
        meant: list[tuple[str, float]] = []
        for at, letter in enumerate(key):
            head, after = word[:at], word[at + 1 :]
            for new in fitting[2 * at]:
                meant.append((head + new + word[at:], LOST))
            if key[:at] + key[at + 1 :] in known:
                meant.append((head + after, EXTRA))
            if key[:at] + key[at + 1 : at + 2] + letter + key[at + 2 :] in known:
                meant.append((head + after[:1] + word[at] + after[1:], SWAPPED))
            for new in fitting[2 * at + 1].replace(letter, ""):
                is_near = new in NEIGHBOURS.get(letter, "")
                meant.append((head + new + after, NEXT_KEY if is_near else ANY_KEY))
        for typed, chance in (*meant, *((word + new, LOST) for new in fitting[-1])):
            spelling, weight = self._words.commonest(typed)
            if weight:  # a hash can be known by chance
                yield spelling, weight * chance

    def _fitting_letters(self, key: str) -> list[str]:
        """The letters that may go before the first one, in its place, before the second..."""
        own = [terms[letter] for terms, letter in zip(_TERM_OF, key, strict=False)]
        moved = [terms[letter] for terms, letter in zip(_TERM_OF[1:], key, strict=False)]
        rest = np.empty((2 * len(key) + 1, 1), np.int64)  # the hash of all the other letters
        rest[::2, 0] = list(
            accumulate(map(int.__sub__, own, moved, strict=True), initial=sum(moved))
        )
        rest[1::2, 0] = sum(own) - np.array(own)
        found = self._known.take((rest + _TWICE[: len(rest)]) & (_HASHES - 1))
        letters = [""] * len(rest)
        for number in found.ravel().nonzero()[0].tolist():
            letters[number // len(_KEYS)] += _KEYS[number % len(_KEYS)]
        return letters
