"""Choose which of a tagger's edits to make in typed text, by how carefully a passage is written.

A writer who slips once slips again. So words change only beside a plain slip, doubtful ones only
where slips are many, and marks only there or where the writer's own marks are few.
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
SAME_LETTERS, OTHER_LETTERS = 0.55, 0.7  # to change only hamzas, dots and spaces; to change more
SURE = 0.9  # for most edits, unless their passage has many slips as sure as this
VERY_SURE = 0.98  # to move a hamza there, or to give one to what could be a command
CHANGED_MARK = 0.7  # to replace or delete a mark that the writer typed
TOKENS_PER_SLIP, TOKENS_PER_MARK = 15, 30  # the limits of a carefully written passage
SHORTEST_RUN_ON = 10  # tokens

_AS_SPOKEN = str.maketrans("ئؤ", "يو")
_OFTEN_OMITTED = re.compile("[أإآة]")


def probability(edit: Edit) -> float:
    """1 for an edit by rule, or by a tagger that gives none. Such an edit is never doubted."""
    return getattr(edit, "probability", 1.0)


def trusted(tokens: list[Token], edits: Sequence[Edit]) -> list[Edit]:
    """The edits to make, with those that take the hamza off a command such as إذهب."""
    words = [e for e in edits if e.correction and not is_mark(e.correction[0])]
    marks = [e for e in edits if not e.correction or is_mark(e.correction[0])]
    words = [edit for edit in words if probability(edit) >= _needed(tokens, edit)]
    marks = [edit for edit in marks if edit.start == edit.end or probability(edit) >= CHANGED_MARK]
    words += [
        Edit(i, i + 1, token.text.replace("إ", "ا", 1))
        for i, token in enumerate(tokens)
        if "إ" in token.text[:2] and _is_command_alone(tokens, i) and not _readings(token.text)
    ]
    many = math.ceil(len(tokens) / TOKENS_PER_SLIP)  # counting more would only cost time
    plain = (edit for edit in words if _is_safe(tokens, edit) and _is_plain_slip(tokens, edit))
    slips = len(list(islice(plain, many)))
    if slips < many:  # a doubtful word of a careful writer is most often a name
        words = [edit for edit in words if _is_safe(tokens, edit)]
    own_marks = sum(token.kind is Kind.MARK for token in tokens)
    is_sparse = len(tokens) >= TOKENS_PER_MARK * (own_marks + 0.5)
    if not is_sparse and (slips < many or len(tokens) < SHORTEST_RUN_ON):
        marks = [edit for edit in marks if probability(edit) == 1]
    return [*words, *marks] if slips else marks


def _needed(tokens: list[Token], edit: Edit) -> float:
    """The probability that an edit of words needs, by the harm that it could do."""
    before, word, new = tokens[edit.start - 1], tokens[edit.start].text, edit.correction
    if _is_spelt_as_spoken(word, new):
        return 0
    if edit.start and before.text in ("سوف", "لن", "لم") and new == f"أ{word[1:]}":
        return 0  # no command follows these
    if new.count("إست") > word.count("إست"):  # loanwords such as استراتيجية are right either way
        return 1
    if len(_OFTEN_OMITTED.findall(word)) > len(_OFTEN_OMITTED.findall(new)) and _readings(word):
        return PLAIN_SLIP
    if "أ" in new[:2] and _is_command(tokens, edit.start):
        if "إ" in word and _is_command_alone(tokens, edit.start):
            return 1
        if before.kind is not Kind.WORD or not edit.start or _is_command(tokens, 0):
            return VERY_SURE
    letters = "".join(token.text for token in tokens[edit.start : edit.end])
    return SAME_LETTERS if fold(letters) == fold(new.replace(" ", "")) else OTHER_LETTERS


def _is_spelt_as_spoken(word: str, correction: str) -> bool:
    """Such as نتايج, which is no word, for نتائج."""
    return word == correction.translate(_AS_SPOKEN) and not _readings(word)


def _is_safe(tokens: list[Token], edit: Edit) -> bool:
    """Whether an edit of words may be made even in a carefully written passage."""
    word, new = tokens[edit.start].text, edit.correction
    if probability(edit) == 1 or word == new.replace(" ", "") or _is_spelt_as_spoken(word, new):
        return True
    is_short = len(tokens) <= TOKENS_PER_SLIP  # and so has no other slip to bear this one out
    is_particle, is_verb = "FW" in _readings(new), "IV" in _readings(new)
    if word.replace("إ", "أ") == new.replace("إ", "أ"):  # names and rare words have either
        return probability(edit) >= VERY_SURE and (is_short or is_particle)
    if edit.end - edit.start == 1 and _readings(word) and fold(word) != fold(new):
        return False
    lacks_hamza = "ا" in word and fold(word) == fold(new) and not _readings(word) - {"name"}
    return probability(edit) >= SURE or (is_short and lacks_hamza and (is_particle or is_verb))


def _is_plain_slip(tokens: list[Token], edit: Edit) -> bool:
    old = " ".join(token.text for token in tokens[edit.start : edit.end])
    if probability(edit) == 1:
        return True
    # A rare name, such as باي, does not speak against a common particle, such as بأي.
    if _readings(old) - ({"name"} if "FW" in _readings(edit.correction) else set()):
        return probability(edit) > PLAIN_SLIP and fold(old) == fold(edit.correction)
    # The lexicon lacks most commands, and one gender of many nouns.
    other_gender = old.removesuffix("ة") if old.endswith("ة") else f"{old}ة"
    return "N" not in _readings(other_gender) and not _is_command_alone(tokens, edit.start)


def _is_command(tokens: list[Token], position: int) -> bool:
    """Whether the word can be a command, and stands at the start of a clause."""
    found = COMMAND.fullmatch(tokens[position].text)
    before = tokens[position - 1]
    may_open = not position or before.kind is not Kind.WORD or before.text in ("ثم", "أو", "فضلك")
    return bool(found and (may_open or found[1]) and follows_alif(found[2]))


def _is_command_alone(tokens: list[Token], position: int) -> bool:
    """The same, if with a hamza it would be no noun or particle, as اكثر would."""
    with_hamza = COMMAND.sub(r"أ\2", tokens[position].text)
    return _is_command(tokens, position) and not _readings(with_hamza) & {"N", "name", "FW"}


@lru_cache(maxsize=1 << 16)
def _readings(word: str) -> frozenset[str]:
    """The parts of speech of a word spelt exactly so."""
    analyses = load_lexicon().analyses(word)
    return frozenset(each.stem.kind for each in analyses if each.spelling == word)
