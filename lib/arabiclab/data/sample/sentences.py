"""Clauses and sentences of the sample language, built in Arabic and English at once."""

from random import Random
from typing import NamedTuple

from arabiclab.data.sample.inflection import PRONOUN_SUFFIX, Agreement, Tense, attach_clitics
from arabiclab.data.sample.lexicon import Event, Lexicon, load_lexicon
from arabiclab.data.sample.nouns import NounPhrase, NounPhrases
from arabiclab.errors import InputError

DOMAINS = ("news", "culture")
FEWEST_TOKENS, MOST_TOKENS = 4, 40
MOST_SENTENCES = 5_000_000

_TENSE_WEIGHTS: dict[Tense, int] = {
    "past": 13,
    "future": 3,
    "present": 2,
    "did not": 1,
    "will not": 1,
}
_TENSES = [tense for tense, weight in _TENSE_WEIGHTS.items() for _ in range(weight)]
_NEGATIVE: dict[Tense, Tense] = {"past": "did not", "future": "will not"}
_TIME = {"past": "past", "did not": "past", "future": "future", "will not": "future"}


class SampleSentence(NamedTuple):
    arabic: str  # tokenized: punctuation is split off
    english: str  # ordinary text
    atb: str  # every clitic but the article is split off
    d3: str  # the article too


def sample_sentences(count: int, seed: int, domain: str = "news") -> list[SampleSentence]:
    """The first `count` sentences of the stream that the seed and the domain name."""
    if domain not in DOMAINS:
        raise InputError(f"unknown sample domain {domain!r}; the domains are {', '.join(DOMAINS)}")
    if not 0 <= count <= MOST_SENTENCES:
        raise InputError(f"a sample has from 0 to {MOST_SENTENCES:,} sentences, not {count:,}")
    grammar = _Grammar(load_lexicon(domain), Random(f"{domain} {seed}"))
    sentences: list[SampleSentence] = []
    while len(sentences) < count:
        d3, english = grammar.sentence()
        arabic = attach_clitics(d3)
        if FEWEST_TOKENS <= arabic.count(" ") + 1 <= MOST_TOKENS:
            atb = d3.replace("ال+ ", "ال")
            sentences.append(SampleSentence(arabic, english[0].upper() + english[1:], atb, d3))
    return sentences


class _Grammar:
    """Each method returns some Arabic, with its clitics split off, and the English for it."""

    def __init__(self, lexicon: Lexicon, generator: Random) -> None:
        self.lexicon = lexicon
        self.random = generator.random
        self.nouns = NounPhrases(lexicon, generator)

    def sentence(self) -> tuple[str, str]:
        self.nouns.used.clear()
        if self.random() < 0.08:
            return self.question()
        chance = self.random()
        arabic, english = self.report() if chance < 0.25 else self.statement(chance < 0.92)
        while self.random() < 0.15:
            link = self.nouns.phrase("contrast")
            more_arabic, more_english = self.statement(verb_first=True)
            arabic += f" ، {link.arabic} {more_arabic}"
            english += f", {link.english} {more_english}"
        if self.random() < 0.12:
            opening = self.nouns.phrase("opening")
            arabic, english = f"{opening.arabic} ، {arabic}", f"{opening.english}, {english}"
        if self.random() < 0.3:  # Arabic news often opens with an "and" that English leaves out
            arabic = f"و+ {arabic}"
        return f"{arabic} .", f"{english}."

    def question(self) -> tuple[str, str]:
        word, event = self.nouns.phrase("question"), self.nouns.fresh(self.lexicon.events)
        tense: Tense = "past" if self.random() < 0.6 else "future"
        subject = self.nouns.draw(event.subjects, "nominative")
        verb = event.arabic[tense, _before_subject(subject)]
        arabic, english = self.complements(event, subject)
        opening = f"{word.english} {'did' if tense == 'past' else 'will'}".lstrip()
        return (
            f"{word.arabic} {verb} {subject.arabic}{arabic} ؟",
            f"{opening} {subject.english} {event.english['present']}{english}?",
        )

    def report(self) -> tuple[str, str]:
        """Someone said that... After أن the subject comes first, and in the accusative."""
        speaker = self.nouns.draw(self.lexicon.speakers, "nominative")
        saying = self.nouns.phrase("saying")
        verb, that = saying.arabic.split(" ", 1)
        if speaker.agreement == "f":
            verb = f"{verb.removesuffix('ى')}ت"
        if self.random() < 0.35:
            event = self.nouns.fresh(self.lexicon.events_by_subject[speaker.noun_class])
            suffix = PRONOUN_SUFFIX[speaker.agreement]
            subject = speaker._replace(arabic=suffix, english=speaker.pronoun)
        else:
            event = self.nouns.fresh(self.lexicon.events)
            subject = self.nouns.draw(event.subjects, "accusative")
        arabic, english = self.clauses(event, subject, verb_first=False)
        return (
            f"{verb} {speaker.arabic} {that} {arabic}",
            f"{speaker.english} {saying.english} that {english}",
        )

    def statement(self, verb_first: bool) -> tuple[str, str]:
        event = self.nouns.fresh(self.lexicon.events)
        subject = self.nouns.draw(event.subjects, "nominative")
        return self.clauses(event, subject, verb_first)

    def clauses(self, event: Event, subject: NounPhrase, verb_first: bool) -> tuple[str, str]:
        """What the subject did, and perhaps what it did next: there Arabic drops the pronoun."""
        tense = _TENSES[int(self.random() * len(_TENSES))]
        if verb_first:
            arabic = f"{event.arabic[tense, _before_subject(subject)]} {subject.arabic}"
        else:
            arabic = f"{subject.arabic} {event.arabic[tense, subject.agreement]}"
        rest, english = self.complements(event, subject, _TIME.get(tense))
        arabic += rest
        english = f"{subject.english} {_english_verb(event, tense, subject)}{english}"

        others = self.lexicon.events_by_subject[subject.noun_class]
        chance = 0.55 if subject.agreement == "p" else 0.3
        while tense in _NEGATIVE and len(others.items) > 4 and self.random() < chance:
            event, chance = self.nouns.fresh(others), chance / 2
            if self.random() < 0.2:
                tense = _NEGATIVE[tense]
                link = f"لكن {PRONOUN_SUFFIX[subject.agreement]}", f"but {subject.pronoun}"
            else:
                link = self.nouns.phrase("sequel")
            rest, more_english = self.complements(event, subject)
            arabic += f" ، {link[0]} {event.arabic[tense, subject.agreement]}{rest}"
            english += f", {link[1]} {event.english[tense]}{more_english}"
        return arabic, english

    def complements(
        self, event: Event, subject: NounPhrase, time: str | None = None
    ) -> tuple[str, str]:
        """All that follows the verb and its subject, with a space before each part."""
        arabic, english, noun = "", "", None
        for (preposition, english_preposition), classes, optional in event.complements:
            if optional and self.random() < 0.5:
                continue
            noun = self.nouns.draw(classes, "genitive" if preposition else "accusative", subject)
            arabic += _spaced(preposition) + _spaced(noun.arabic)
            english += _spaced(english_preposition) + _spaced(noun.english)
        chance = self.random()
        if time and chance < 0.35:
            ending: tuple[str, str] = self.nouns.phrase(time)
        elif noun and noun.takes_relative and chance > 0.7:
            ending = self.relative_clause(noun, subject)
        else:
            return arabic, english
        return arabic + _spaced(ending[0]), english + _spaced(ending[1])

    def relative_clause(self, noun: NounPhrase, subject: NounPhrase) -> tuple[str, str]:
        """The plan that the minister signed: Arabic says "that signed-it the minister"."""
        if noun.noun_class not in self.lexicon.events_by_object:
            return "", ""
        event = self.nouns.fresh(self.lexicon.events_by_object[noun.noun_class])
        if subject.noun_class in event.subjects and self.random() < 0.5:
            doer = subject._replace(arabic="", english=subject.pronoun)
            verb = event.arabic["past", subject.agreement]
        else:
            doer = self.nouns.draw(event.subjects, "nominative")
            verb = event.arabic["past", _before_subject(doer)]
        that = "الذي" if noun.agreement == "m" else "التي"
        preposition = event.complements[0].preposition
        host = preposition.arabic.removesuffix("+")  # before a pronoun, ب is the word: ب +ها
        it = f"{_spaced(host)} {PRONOUN_SUFFIX[noun.agreement]}"
        return (
            f"{that} {verb}{it}{_spaced(doer.arabic)}",
            f"that {doer.english} {event.english['past']}{_spaced(preposition.english)}",
        )


def _before_subject(subject: NounPhrase) -> Agreement:
    """A verb that precedes its subject agrees with it in gender only."""
    return "m" if subject.agreement == "p" else subject.agreement


def _english_verb(event: Event, tense: Tense, subject: NounPhrase) -> str:
    is_singular_present = tense == "present" and subject.pronoun != "they"
    return event.english_singular if is_singular_present else event.english[tense]


def _spaced(words: str) -> str:
    return words and f" {words}"
