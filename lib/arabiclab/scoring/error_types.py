"""The error types of Watson et al.'s Table 5, told apart by rule (the paper did it by hand).

An edit has one type. Where a word holds several errors, the least common one names it: a word
with a wrong hamza and a wrong consonant is a consonant switch. The rules see spelling only, so
typing slips, agreement and missing words all fall under "other".
"""

import re
from collections.abc import Sequence
from unicodedata import normalize

import numpy as np
from rapidfuzz.distance import OSA

from arabiclab.errors import InputError
from arabiclab.scoring.maxmatch import MaxMatchScore
from arabiclab.text.arabic import (
    is_arabic_word,
    is_punctuation,
    normalize_alif_ya,
    strip_diacritics,
)
from arabiclab.text.edits import Annotated, Edit

ERROR_TYPES = (
    "hamza",
    "ta marbuta",
    "alif maqsura",
    "punctuation",
    "merge",
    "split",
    "consonant switch",
    "mood and case",
    "dialect or word choice",
    "other",
)
CORRECT, PROPOSED, GOLD = range(3)

_SEATS = str.maketrans("أإآؤئ", "اااوي", "ء")
_HAMZA_FOLDS = (_SEATS, str.maketrans("أإآؤئ", "ءءءءء"), str.maketrans("أإآؤئ", "اااءء"))
_STRETCHED = re.compile(r"(.)\1+")
_SOUND_ALIKES = ("ضظ", "ذزظ", "دذ", "دض", "تث", "ثس", "سص", "تط", "قك", "قغ")
# Endings that differ only in case or mood: of plurals, duals, verbs and "the five nouns".
_ENDINGS = (
    ("ون", "ين"),
    ("ان", "ين"),
    ("ون", "وا"),
    ("ون", "و"),
    ("ان", "ا"),
    ("ين", "ي"),
    ("وا", "ي"),
    ("و", "ي"),
    ("ا", "ي"),
    ("ا", "و"),
    ("", "ا"),
    ("", "ي"),
)
_DIALECT_WORD = re.compile(
    "و?(?:اللي|الي|يلي|مش|مو|ليش|ليه|ايش|شو|وين|فين|هيك|كده|كدا|عشان|علشان|بس|هاد|هاي|ده|دي"
    "|احنا|انتو|انتوا|مين|لسه|بدو|بده|بدنا|عايز|راح|رح|زي)"
)


def error_type(original: str, correction: str) -> str:
    """The type of the edit that replaces the words `original` by `correction`."""
    original, correction = normalize("NFC", original), normalize("NFC", correction)
    old, new = _words(original), _words(correction)
    if old == new:
        return "punctuation" if _marks(original) != _marks(correction) else "other"
    if not old or not new or sorted(old) == sorted(new):
        return "other"  # a word added, dropped or moved
    if len(old) != len(new):
        if not _alike("".join(old), "".join(new)):
            return "dialect or word choice"
        return "merge" if len(old) > len(new) else "split"
    if len(old) > 1 and _plain("".join(old)) == _plain("".join(new)) and len(old[0]) != len(new[0]):
        return "split"  # a space in the wrong place
    types = (_word_error(one, other) for one, other in zip(old, new, strict=True) if one != other)
    return max(types, key=ERROR_TYPES.index)


def counts_by_type(score: MaxMatchScore, gold: Sequence[Annotated]) -> np.ndarray:
    """[sentences, types, 3]: `score.counts`, with every edit filed under its type."""
    if len(gold) != len(score.sentences):
        raise InputError(f"{len(score.sentences)} sentences were scored, not these {len(gold)}")
    counts = np.zeros((len(gold), len(ERROR_TYPES), 3), dtype=np.int64)
    for row, result, sentence in zip(counts, score.sentences, gold, strict=True):
        tokens = sentence.source.split()
        gold_types = [_type_index(tokens, edit) for edit in sentence.annotations[result.annotator]]
        # A correct edit takes the gold edit's type, which an alternative wording may not have.
        matched = {proposed: gold_types[index] for proposed, index in result.matches}
        for index in gold_types:
            row[index, GOLD] += 1
        for _, index in result.matches:
            row[gold_types[index], CORRECT] += 1
        for index, edit in enumerate(result.proposed):
            row[matched[index] if index in matched else _type_index(tokens, edit), PROPOSED] += 1
    return counts


def _type_index(tokens: Sequence[str], edit: Edit) -> int:
    return ERROR_TYPES.index(error_type(" ".join(tokens[edit.start : edit.end]), edit.correction))


def _word_error(old: str, new: str) -> str:
    if not (is_arabic_word(old) and is_arabic_word(new)):
        return "other"
    if _same_but_hamza(old, new):
        return "hamza"
    if _same_but_hamza(old[:-1], new[:-1]):
        finals = {old[-1], new[-1]}
        if "ة" in finals and finals <= set("ةهتا"):
            return "ta marbuta"
        if "ى" in finals and finals <= set("ىيا"):
            return "alif maqsura"
        if finals == set("ىئ"):
            return "hamza"
    plain_old, plain_new = _plain(old), _plain(new)
    if plain_old == plain_new:
        return "other"
    if _DIALECT_WORD.fullmatch(plain_old):
        return "dialect or word choice"
    if len(plain_old) == len(plain_new) and all(
        map(_sound_alike, plain_old, plain_new, strict=True)
    ):
        return "consonant switch"
    old, new = normalize_alif_ya(old), normalize_alif_ya(new)
    if _differ_in_ending(old, new) or _differ_in_ending(new, old):
        return "mood and case"
    is_affixed = min(len(old), len(new)) > 2 and (old in new or new in old)
    return "other" if is_affixed or _alike(old, new) else "dialect or word choice"


def _words(text: str) -> list[str]:
    return [strip_diacritics(token) for token in text.split() if not is_punctuation(token)]


def _marks(text: str) -> list[str]:
    return [token for token in text.split() if is_punctuation(token)]


def _same_but_hamza(old: str, new: str) -> bool:
    """Whether a hamza was left off its seat, or put on the wrong one."""
    return any(old.translate(table) == new.translate(table) for table in _HAMZA_FOLDS)


def _plain(word: str) -> str:
    return word.translate(_SEATS).replace("ة", "ه").replace("ى", "ي")


def _sound_alike(old: str, new: str) -> bool:
    return old == new or any(old in letters and new in letters for letters in _SOUND_ALIKES)


def _differ_in_ending(one: str, other: str) -> bool:
    for ending, other_ending in _ENDINGS:
        stem = one.removesuffix(ending)
        if one.endswith(ending) and other == stem + other_ending and len(stem) > 1:
            # An alif after these is the plural's silent letter or part of a pronoun.
            return bool(ending) or not stem.endswith(("و", "ه", "هم"))
    return False


def _alike(old: str, new: str) -> bool:
    """Whether two spellings are a slip apart: one letter in three, stretched letters aside."""
    old, new = (_STRETCHED.sub(r"\1", _plain(word)) for word in (old, new))
    return OSA.distance(old, new) <= max(1, max(len(old), len(new)) // 3)
