"""Corrections as tags: one for each character, and one for the gap after each token.

A character's tag is what it becomes, with `·` standing for the character itself. So `·` keeps it,
`·ا` adds an alif after it, `ة` replaces it, `· ` splits the word there, and an empty tag drops it.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from rapidfuzz.distance import Levenshtein

from arabiclab.text.arabic import LETTERS, TATWEEL, is_arabic_word
from arabiclab.text.edits import Annotated
from arabiclab.text.morphology.lexicon import fold
from arabiclab.text.morphology.tables import LONGEST_WORD

KEEP = "·"
OTHER = "*"  # any change too rare to have a tag; it is learned, and never made
MARKS = "،.؟:؛!,;?"
SPACE, JOIN = " ", ""
GAPS = (SPACE, JOIN, *MARKS)
MOST_TAGS = 255  # a tag's number is a byte, and one value means "no label"

Tags = tuple[str, ...]

# Only within a word: at its end a tatweel is how one writes هـ, or بـ before a quotation.
_STRETCHED = re.compile(f"(?<!\\S)[{LETTERS}]++(?:{TATWEEL}++[{LETTERS}]++)++(?!\\S)")


def read_tokens(sentence: str) -> list[str]:
    """The sentence's tokens, with the tatweel taken out of stretched words."""
    if TATWEEL in sentence:
        sentence = _STRETCHED.sub(lambda word: word[0].replace(TATWEEL, ""), sentence)
    return sentence.split()


def is_mark(token: str) -> bool:
    return len(token) == 1 and token in MARKS


def is_word(token: str) -> bool:
    return len(token) <= LONGEST_WORD and is_arabic_word(token)


@lru_cache(maxsize=1 << 16)
def tag_characters(word: str, correction: str) -> Tags:
    """The tags that turn `word` into `correction`. A changed hamza is always a replacement."""
    old_key, new_key = fold(word), fold(correction)
    if old_key == new_key:  # by far the commonest case
        return tuple(
            [KEEP if old == new else new for old, new in zip(word, correction, strict=True)]
        )
    pieces, before = [""] * len(word), ""
    for step in Levenshtein.opcodes(old_key, new_key):
        kind, start, new = step.tag, step.src_start, correction[step.dest_start : step.dest_end]
        if kind == "insert" and start:
            pieces[start - 1] += new
        elif kind == "insert":
            before = new
        elif kind != "delete":
            pieces[start : step.src_end] = new
    pieces[0] = before + pieces[0]
    return tuple(piece.replace(old, KEEP, 1) for old, piece in zip(word, pieces, strict=True))


def apply_tags(word: str, tags: Iterable[str]) -> str:
    return "".join(tag.replace(KEEP, old) for old, tag in zip(word, tags, strict=True))


def tag_sentence(sentence: Annotated) -> tuple[dict[int, Tags], dict[int, str]]:
    """The tags of the tokens that change, and the gaps that do, each by its token's position.

    What tags cannot say, such as a missing word, is left out.
    """
    tokens = read_tokens(sentence.source)
    changed: dict[int, Tags] = {}
    gaps: dict[int, str] = {}
    for start, end, correction, _ in sentence.edits:
        old, new = tokens[start:end], correction.split()
        if len(old) == 1 and is_mark(old[0]):
            changed[start] = (correction if not new or is_mark(correction) else OTHER,)
            continue
        if new and is_mark(new[-1]) and end:
            gaps[end - 1] = new.pop()
        if not old:
            continue
        if not (all(map(is_word, old)) and new and all(map(is_word, new))):
            changed |= {start + i: (OTHER,) * len(word) for i, word in enumerate(old)}
        elif len(old) == len(new):
            changed |= enumerate(map(tag_characters, old, new, strict=True), start)
        else:
            gaps |= dict.fromkeys(range(start, end - 1), JOIN)
            changed |= enumerate(_share(tag_characters("".join(old), " ".join(new)), old), start)
    return changed, gaps


def commonest_tags(sentences: Iterable[Annotated]) -> list[str]:
    """The tag set of these corrections, with `KEEP` as number 0 and `OTHER` as number 1."""
    counts = Counter(
        tag for each in sentences for tags in tag_sentence(each)[0].values() for tag in tags
    )
    frequent = (tag for tag, count in counts.most_common() if count > 1)
    return list(dict.fromkeys([KEEP, OTHER, "", *MARKS, *frequent]))[:MOST_TAGS]


def _share(tags: Tags, words: Sequence[str]) -> Iterator[Tags]:
    for word in words:
        yield tags[: len(word)]
        tags = tags[len(word) :]
