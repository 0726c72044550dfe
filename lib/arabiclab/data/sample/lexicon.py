"""Read `lexicon.toml`, whose comments explain its notation."""

import re
import tomllib
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib import resources
from itertools import accumulate, chain, zip_longest
from typing import Any, NamedTuple

from arabiclab.data.sample.inflection import Agreement, Tense, add_ed, add_s, conjugate


class Zipf[T]:
    """Items in order of rank, each drawn in inverse proportion to its rank plus `offset`."""

    def __init__(self, items: Iterable[T], offset: int = 0) -> None:
        self.items = list(items)
        totals = list(accumulate(1 / (rank + offset) for rank in range(1, len(self.items) + 1)))
        self._bounds = [total / totals[-1] for total in totals]

    def at(self, quantile: float) -> T:
        return self.items[bisect(self._bounds, quantile)]


class Phrase(NamedTuple):
    arabic: str  # with clitics split off
    english: str


@dataclass(frozen=True, eq=False)
class Word:
    """A noun or an adjective."""

    singular: str
    plural: str  # empty if the noun is used in the singular only
    feminine: bool
    english: str
    english_plural: str


@dataclass(frozen=True)
class NounClass:
    words: Zipf[Word]
    human: bool = False
    speaks: bool = False
    fixed: bool = False
    plural: float = 0
    indefinite: float = 0
    possessed: float = 0
    of: tuple[str, ...] = ()
    adjectives: tuple[str, ...] = ()


class Complement(NamedTuple):
    preposition: Phrase  # either side may be empty
    classes: list[str]
    optional: bool


@dataclass(frozen=True, eq=False)
class Event:
    """A verb with the classes of noun that make sense around it."""

    arabic: dict[tuple[Tense, Agreement], str]
    english: dict[Tense, str]
    english_singular: str  # the present with -s
    subjects: list[str]
    complements: list[Complement]


@dataclass(frozen=True)
class Lexicon:
    phrases: dict[str, Zipf[Phrase]]
    adjectives: dict[str, Zipf[Word]]
    nouns: dict[str, NounClass]
    speakers: list[str]
    events: Zipf[Event]
    events_by_subject: dict[str, Zipf[Event]]
    events_by_object: dict[str, Zipf[Event]]  # those that need no other complement


@cache
def load_lexicon(domain: str) -> Lexicon:
    """Outside the news, the domain's own events alternate in rank with those of the news."""
    data = tomllib.loads(resources.files(__package__).joinpath("lexicon.toml").read_text("utf-8"))
    lists = [_entries(data["events"][name]) for name in dict.fromkeys([domain, "news"])]
    events = [_event(*entry) for entry in chain(*zip_longest(*lists)) if entry]
    by_subject, by_object = defaultdict(list), defaultdict(list)
    for event in events:
        for name in event.subjects:
            by_subject[name].append(event)
        first, *others = event.complements
        if not first.optional and all(other.optional for other in others):
            for name in first.classes:
                by_object[name].append(event)
    nouns = {name: _noun_class(**entry) for name, entry in data["nouns"].items()}
    return Lexicon(
        phrases={
            name: Zipf(
                Phrase(_split_clitics(arabic), english) for arabic, english in _entries(text)
            )
            for name, text in data["phrases"].items()
        },
        adjectives={
            name: Zipf(_adjective(*entry) for entry in _entries(text))
            for name, text in data["adjectives"].items()
        },
        nouns=nouns,
        speakers=[name for name in nouns if nouns[name].speaks],
        events=Zipf(events, offset=4),
        events_by_subject={name: Zipf(found, offset=1) for name, found in by_subject.items()},
        events_by_object={name: Zipf(found, offset=1) for name, found in by_object.items()},
    )


def _entries(text: str) -> list[list[str]]:
    entries = filter(str.strip, re.split("[;\n]", text))
    return [[field.strip() for field in entry.split("|")] for entry in entries]


def _split_clitics(phrase: str) -> str:
    phrase = re.sub(r"(?<=\S)\+", "+ ", phrase)
    return re.sub(r"(?<!\S)ال", "ال+ ", phrase).strip()


def _noun_class(words: str, fixed: bool = False, **traits: Any) -> NounClass:
    nouns = Zipf(_noun(arabic, english, fixed) for arabic, english in _entries(words))
    return NounClass(nouns, fixed=fixed, **traits)


def _noun(arabic: str, english: str, fixed: bool) -> Word:
    arabic, _, gender = arabic.partition(" (")
    singular, _, plural = (_split_clitics(arabic), "", "") if fixed else arabic.partition(" ")
    feminine = gender == "f)" if gender else singular.endswith("ة")
    english, _, irregular = english.partition("/")
    return Word(singular, plural, feminine, english, irregular or add_s(english))


def _adjective(arabic: str, english: str) -> Word:
    singular, _, broken_plural = arabic.partition(" ")
    return Word(singular, broken_plural or f"{singular}ون", False, english, english)


def _event(arabic: str, english: str, subjects: str, complements: str) -> Event:
    verb, *particles = english.split()
    base, _, irregular = verb.partition("/")
    plain, past, singular = (
        " ".join([form, *particles]) for form in (base, irregular or add_ed(base), add_s(base))
    )
    forms: dict[Tense, str] = {
        "past": past,
        "present": plain,
        "future": f"will {plain}",
        "did not": f"did not {plain}",
        "will not": f"will not {plain}",
    }
    parts = [_complement(text) for text in complements.split(",")]
    return Event(conjugate(*arabic.split()), forms, singular, subjects.split("/"), parts)


def _complement(text: str) -> Complement:
    *prepositions, classes = text.split()
    preposition = Phrase(_split_clitics("".join(prepositions[:1])), " ".join(prepositions[1:]))
    return Complement(preposition, classes.removesuffix("?").split("/"), classes.endswith("?"))
