"""Inflection and spelling for the sample language, in Arabic and in English.

Arabic is built with every clitic split off, as in `و+ ل+ ال+ وزير`. `attach_clitics` then writes
the words as a reader sees them, so the segmentation is right by construction.
"""

import re
from typing import Literal

# What a verb or adjective agrees with: masculine, feminine (and plural things), or plural people.
Agreement = Literal["m", "f", "p"]
Case = Literal["nominative", "accusative", "genitive"]
Tense = Literal["past", "present", "future", "did not", "will not"]

PRONOUN_SUFFIX: dict[Agreement, str] = {"m": "+ه", "f": "+ها", "p": "+هم"}

# In order: spellings that change where a clitic joins, then the plain joints.
_JOINTS = (
    ("ل+ ال+ ل", "لل"),
    ("ل+ ال+ ", "لل"),
    ("ة +", "ت"),
    (" على +", " علي"),
    (" إلى +", " إلي"),
    ("ى +", "ا"),
    ("وا +", "و"),
    ("+ ", ""),
    (" +", ""),
)
_VOWEL_SOUND = re.compile("(?!eu|uni)[aeiou]", re.IGNORECASE)


def attach_clitics(segmented: str) -> str:
    for joint, spelling in _JOINTS:
        segmented = segmented.replace(joint, spelling)
    return segmented


def conjugate(past: str, present: str) -> dict[tuple[Tense, Agreement], str]:
    """The third person of a verb, from its two dictionary forms."""
    past_stem = past[:-1] if past[-1] in "ىا" else past
    is_defective = present[-1] in "ىيو"
    is_hollow = past[-2] == "ا" and not is_defective
    stem = present[:-1] if is_defective else present
    jussive = present[:-2] + present[-1] if is_hollow else stem
    forms: dict[Tense, tuple[str, str, str]] = {
        "past": (past, f"{past_stem}ت", f"{past_stem}وا"),
        "present": (present, f"ت{present[1:]}", f"{stem}ون"),
        "future": (f"س+ {present}", f"س+ ت{present[1:]}", f"س+ {stem}ون"),
        "did not": (f"لم {jussive}", f"لم ت{jussive[1:]}", f"لم {stem}وا"),
        "will not": (f"لن {present}", f"لن ت{present[1:]}", f"لن {stem}وا"),
    }
    return {
        (tense, agreement): form
        for tense, row in forms.items()
        for agreement, form in zip(PRONOUN_SUFFIX, row, strict=True)
    }


def decline(word: str, agreement: Agreement, case: Case, definite: bool) -> str:
    """Add the case endings that unvowelled writing shows: ين for ون, and the accusative's alif."""
    if agreement == "p":
        return f"{word[:-2]}ين" if case != "nominative" and word.endswith("ون") else word
    if case == "accusative" and not definite and not word.endswith(("ة", "ى", "أ", "اء")):
        return f"{word[:-1]}ئا" if word.endswith("يء") else f"{word}ا"
    return word


def add_s(word: str) -> str:
    """An English plural, or a verb's third person singular."""
    if re.search("[^aeiou]y$", word):
        return f"{word[:-1]}ies"
    return f"{word}es" if word.endswith(("s", "x", "ch", "sh", "go")) else f"{word}s"


def add_ed(verb: str) -> str:
    return f"{verb[:-1]}ied" if re.search("[^aeiou]y$", verb) else f"{verb.removesuffix('e')}ed"


def with_indefinite_article(phrase: str) -> str:
    return f"an {phrase}" if _VOWEL_SOUND.match(phrase) else f"a {phrase}"
