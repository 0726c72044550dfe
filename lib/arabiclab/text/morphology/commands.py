"""Commands such as اكتب and واجلسوا, which the lexicon lacks, derived from its verbs."""

import re
from functools import lru_cache

from arabiclab.text.morphology.lexicon import load_lexicon

COMMAND = re.compile("([وف]?)[اإ](.{2,}[^وى])")  # a command drops a last long vowel


def is_command(word: str) -> bool:
    """Whether a word is a command that begins with a bare alif, rightly spelt."""
    found = COMMAND.fullmatch(word)
    return bool(found and "إ" not in word[:2] and follows_alif(found[2]))


@lru_cache(maxsize=1 << 14)
def follows_alif(rest: str) -> bool:
    """A command is "you do" without its ت, with an alif where two consonants would begin it."""
    return any(
        (prefix.spelling, stem.kind) == ("ت", "IV")
        and "yu" not in stem.category
        and stem.vowelled[1:2] in ("o", "~")
        and stem.spelling + suffix.spelling == rest
        and not suffix.clitics.startswith("ك")
        and not suffix.spelling.startswith(("ون", "ين", "ان"))
        for prefix, stem, suffix in load_lexicon().analyses(f"ت{rest}")
    )
