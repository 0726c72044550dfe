"""What a writer may have meant by a word, judged from word counts and the lexicon.

It is a noisy channel. A spelling's weight is its count in clean text, or a little if only the
lexicon knows it, times the chance that a writer who meant it typed what we see.
"""

import re
from collections.abc import Collection, Iterator
from itertools import product

from arabiclab.text.morphology.lexicon import fold, load_lexicon

# The chance of typing the first letter for the second, relative to typing it right.
SLIPS = {"اأ": 0.4, "اإ": 0.6, "اآ": 0.4, "هة": 0.2, "يى": 0.1, "ىي": 0.1, "ةه": 0.02}
OTHER_SLIP = 0.03  # one hamza for another, or a hamza too many
# Mistakes that folding does not hide, as (what was typed, what was meant, its chance).
REWRITES = [
    (re.compile(typed), meanings, chance)
    for typed, meanings, chance in [
        ("و$", ["وا"], 0.3),  # the silent Alif of plural verbs
        ("وا$", ["و"], 0.05),
        ("[ءئؤ]|ي[ئء]", ["ء", "ئ", "ؤ", "أ", "يء", "ؤو"], 0.02),  # the hamza's seat
        ("ض", ["ظ"], 0.02),  # consonants that dialects merge
        ("ظ", ["ض"], 0.02),
        ("[دز]", ["ذ"], 0.01),
        ("ت", ["ث"], 0.003),
        ("ت$", ["ة"], 0.003),
        ("ا$", ["ى", "اء"], 0.003),
        ("(?<=[هذل])ا(?=[ذلك])", [""], 0.003),  # a long vowel that is not written, as in هذا
        ("ين$", ["يين"], 0.02),
        (r"(?<=(.))\1+", [""], 0.01),  # a letter typed twice
        (r"(?<=(.))\1\1+", [""], 1.0),  # stretched for emphasis
    ]
]
# Common words that end in a letter that joins nothing: the space after them is hardly missed.
PARTICLES = frozenset(
    conjunction + particle
    for conjunction in ("", "و", "ف")
    for particle in ("يا", "ما", "لا", "عبد", "أبو", "لو", "أو", "قد", "شاء", "الحمد")
)
NON_JOINING = frozenset("اأإآدذرزوةىء")
LOST_SPACE = {"particle": 1.0, "non-joining": 0.01, "joining": 0.0001}

LEXICON_COUNT = 0.2  # what a word counts for when only the lexicon has it
UNKNOWN_COUNT = 0.005  # and when nothing has it
DISTRUST = 0.1  # clean text has slips too: the worth of a count that the lexicon disputes


class WordList:
    def __init__(self, counts: dict[str, int]) -> None:
        self.counts = counts
        self.variants = group_by_folding(counts)
        self._total = sum(counts.values())
        self._lexicon = load_lexicon()

    def spellings(self, word: str) -> tuple[dict[str, float], bool]:
        """The weight of each spelling that folds as `word` does; and whether it is standard."""
        standard = dict.fromkeys(analysis.spelling for analysis in self._lexicon.analyses(word))
        weights = {word: UNKNOWN_COUNT}
        for spelling in [*self.variants.get(fold(word), ()), *standard]:
            seen: float = self.counts.get(spelling, 0)
            if spelling in standard:
                seen += LEXICON_COUNT
            elif standard:
                seen *= DISTRUST
            weights[spelling] = seen * _chance_of_typing(word, spelling)
        return weights, word in standard

    def repairs(self, word: str) -> Iterator[tuple[str, float]]:
        """Words of the clean text, and pairs of them, that are one mistake away from `word`."""
        for rewritten, chance in _rewrites(word):
            spelling, weight = self.commonest(rewritten)
            if weight:
                yield spelling, weight * chance
        key = fold(word)
        for cut in range(2, len(word) - 1):
            if key[:cut] in self.variants and key[cut:] in self.variants:
                first, first_weight = self.commonest(word[:cut])
                second, second_weight = self.commonest(word[cut:])
                kind = "non-joining" if first[-1] in NON_JOINING else "joining"
                if first in PARTICLES:
                    kind = "particle"
                expected = first_weight * second_weight / self._total
                yield f"{first} {second}", expected * LOST_SPACE[kind]

    def commonest(self, word: str) -> tuple[str, float]:
        best, best_weight = word, 0.0
        for spelling in self.variants.get(fold(word), ()):
            weight = self.counts[spelling] * _chance_of_typing(word, spelling)
            if weight > best_weight:
                best, best_weight = spelling, weight
        return best, best_weight


def _chance_of_typing(typed: str, meant: str) -> float:
    chance = 1.0
    if typed != meant:
        for typed_letter, meant_letter in zip(typed, meant, strict=True):
            if typed_letter != meant_letter:
                chance *= SLIPS.get(typed_letter + meant_letter, OTHER_SLIP)
    return chance


def _rewrites(word: str) -> Iterator[tuple[str, float]]:
    for pattern, meanings, chance in REWRITES:
        if pattern.search(word):  # seldom true, and quicker than an empty loop
            for match, meant in product(pattern.finditer(word), meanings):
                rewritten = word[: match.start()] + meant + word[match.end() :]
                if rewritten != word and len(rewritten) > 1:
                    yield rewritten, chance


def group_by_folding(words: Collection[str]) -> dict[str, tuple[str, ...]]:
    groups: dict[str, tuple[str, ...]] = {}
    for word, key in zip(words, fold(" ".join(words)).split(), strict=True):  # all at once is quick
        groups[key] = (*groups[key], word) if key in groups else (word,)
    return groups
