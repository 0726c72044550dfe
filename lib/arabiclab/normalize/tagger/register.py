"""Bring a sentence of a book or an encyclopaedia closer to what people write and editors want.

Each rewriting is made in a share of the sentences. Without vowels some verbs are ambiguous, so a
few commands come out with a bare alif where the one that was meant has a hamza.
"""

import random
import re

from arabiclab.text.morphology.commands import is_command

_SECOND_PERSON = re.compile(r"(?<!ذل|تل|مل|.ئ)(?<!هنا)(?<=\S\S)كم? |وا ")
_REQUEST = re.compile(
    r'(?:^|(?<=[،:"] ))([وف]?)(?:لا|عليكم? أن|يجب أن|يمكنكم? أن|أرجو أن|ألا) ت(\S+)'
)


def _as_command(found: re.Match[str]) -> str:
    """ "You must write your name" becomes "Write your name". Books have few commands."""
    command, sentence = f"{found[1]}ا{found[2]}", found.string
    is_addressed = _SECOND_PERSON.search(sentence) and "؟" not in sentence
    return command if is_addressed and is_command(command) else found[0]


# Books open nearly every sentence with "and", which would give away where it begins.
_OPENING_AND = re.compile(
    r"^و(?=ال|[أإيتنه]\S\S|(?:لا|ما|من|في|قد|لم|كل|كان|كانت|لكن|على|هو|هي|لو|إن) )"
)
# Editors part three or more things with commas, although each has its "and".
_LIST = re.compile(r"(?<=[ء-ي])(?: و[ء-ي]{3,}(?: ال[ء-ي]+)?){2,}(?= )")
# They seldom set off a phrase within a clause.
_LIGHT_COMMA = re.compile(
    r""" \ ،(?=\ (?: أي|الذي|التي|الذين|مثل|بعد|قبل|مع|في|من|على|إلى|عن|أن|هو|هي|كما|عندما|حين
                   | خاصة|منها|[-"(]|[بل]?ال\S+|لل\S+|[^و\s]\S{2,}ا )\ )""",
    re.VERBOSE,
)


def rewritten(sentence: str, rng: random.Random) -> str:
    if rng.random() < 0.3:
        sentence = _OPENING_AND.sub("", sentence)
    if rng.random() < 0.8:
        sentence = _LIST.sub(lambda found: found[0].replace(" و", " ، و"), sentence)
    if rng.random() < 0.9:
        sentence = _LIGHT_COMMA.sub("", sentence)
    if rng.random() < 0.5:
        sentence = _REQUEST.sub(_as_command, sentence, count=1)
    return sentence
