"""Choose which of a tagger's edits to make in typed text, by how carefully a passage is written.

A writer who slips once slips again. So a valid word is changed only beside a plain slip, and
marks are added only where slips are many or the writer's own marks are few.
"""

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice

from arabiclab.normalize.tagger.tags import is_mark
from arabiclab.normalize.typed.tokens import Kind, Token
from arabiclab.text.edits import Edit
from arabiclab.text.morphology.commands import COMMAND, follows_alif
from arabiclab.text.morphology.lexicon import fold, load_lexicon

PLAIN_SLIP = 0.95  # the probability at which a valid word's hamza or dots are taken for a slip
TOKENS_PER_SLIP = TOKENS_PER_MARK = 30  # the limits of a carefully written passage
SHORTEST_RUN_ON = 10  # tokens

_OFTEN_OMITTED = re.compile("[أإآة]")


def probability(edit: Edit) -> float:
    """1 for an edit by rule, or by a tagger that gives none. Such an edit is never doubted."""
    return getattr(edit, "probability", 1.0)


def trusted(tokens: list[Token], edits: Sequence[Edit]) -> list[Edit]:
    """The edits to make, with those that take the hamza off a command such as إذهب."""
    words = [e for e in edits if e.correction and not is_mark(e.correction[0])]
    marks = [e for e in edits if not e.correction or is_mark(e.correction[0])]
    words = [edit for edit in words if probability(edit) == 1 or not _is_rash(tokens, edit)]
    words += [
        Edit(i, i + 1, token.text.replace("إ", "ا", 1))
        for i, token in enumerate(tokens)
        if "إ" in token.text[:2] and _is_command(tokens, i) and not _readings(token.text)
    ]
    many = math.ceil(len(tokens) / TOKENS_PER_SLIP)  # counting more would only cost time
    slips = len(list(islice((edit for edit in words if _is_plain_slip(tokens, edit)), many)))
    own_marks = sum(token.kind is Kind.MARK for token in tokens)
    is_sparse = len(tokens) >= TOKENS_PER_MARK * (own_marks + 0.5)
    if not is_sparse and (slips < many or len(tokens) < SHORTEST_RUN_ON):
        marks = [edit for edit in marks if probability(edit) == 1]
    return [*words, *marks] if slips else marks


def _is_rash(tokens: list[Token], edit: Edit) -> bool:
    """Whether a valid word loses a hamza or dots, or a command is taken for a first person."""
    before, word = tokens[edit.start - 1], tokens[edit.start].text
    if len(_OFTEN_OMITTED.findall(word)) > len(_OFTEN_OMITTED.findall(edit.correction)):
        return probability(edit) < PLAIN_SLIP and bool(_readings(word))
    if "أ" not in edit.correction[:2] or not _is_command(tokens, edit.start):
        return False
    return before.kind is not Kind.WORD or "إ" in word or _is_command(tokens, 0)


def _is_plain_slip(tokens: list[Token], edit: Edit) -> bool:
    old = " ".join(token.text for token in tokens[edit.start : edit.end])
    if probability(edit) == 1:
        return True
    if _readings(old):
        return probability(edit) > PLAIN_SLIP and fold(old) == fold(edit.correction)
    # The lexicon lacks most commands, and one gender of many nouns. The tagger was trained to
    # take what it lacks for errors, so here its probability says nothing.
    other_gender = old.removesuffix("ة") if old.endswith("ة") else f"{old}ة"
    return "N" not in _readings(other_gender) and not _is_command(tokens, edit.start)


def _is_command(tokens: list[Token], position: int) -> bool:
    """Whether the word can be a command, and stands at the start of a clause."""
    found = COMMAND.fullmatch(tokens[position].text)
    before = tokens[position - 1]
    may_open = not position or before.kind is not Kind.WORD or before.text in ("ثم", "أو", "فضلك")
    if not (found and (may_open or found[1]) and follows_alif(found[2])):
        return False
    return not _readings(f"أ{found[2]}") & {"N", "name", "FW"}


@lru_cache(maxsize=1 << 16)
def _readings(word: str) -> frozenset[str]:
    """The parts of speech of a word spelt exactly so."""
    analyses = load_lexicon().analyses(word)
    return frozenset(each.stem.kind for each in analyses if each.spelling == word)
