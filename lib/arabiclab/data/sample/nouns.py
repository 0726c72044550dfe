"""Noun phrases of the sample language: number, gender, state, case and agreement."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from arabiclab.data.sample.inflection import (
    PRONOUN_SUFFIX,
    Agreement,
    Case,
    decline,
    with_indefinite_article,
)
from arabiclab.data.sample.lexicon import Lexicon, NounClass, Phrase, Word, Zipf

_POSSESSIVE = {"he": "his", "she": "her", "it": "its", "they": "their"}
_THIS: dict[Agreement, str] = {"m": "هذا", "f": "هذه", "p": "هؤلاء"}


class NounPhrase(NamedTuple):
    arabic: str
    english: str
    noun_class: str
    agreement: Agreement
    pronoun: str  # in English
    takes_relative: bool = False


class NounPhrases:
    """Draws noun phrases. Only `random()` is called, whose stream every Python version keeps."""

    def __init__(self, lexicon: Lexicon, generator: Random) -> None:
        self.lexicon = lexicon
        self.random = generator.random
        self.used: set[object] = set()  # in the current sentence

    def fresh[T](self, choices: Zipf[T]) -> T:
        """Try for an item that the sentence has not used, so that Egypt does not visit Egypt."""
        for _ in range(8):
            item = choices.at(self.random())
            if item not in self.used:
                break
        self.used.add(item)
        return item

    def phrase(self, kind: str) -> Phrase:
        return self.fresh(self.lexicon.phrases[kind])

    def draw(
        self, classes: Sequence[str], case: Case, subject: NounPhrase | None = None
    ) -> NounPhrase:
        """A phrase of one of the classes. Given its clause's subject, it may be "his" or "a"."""
        random = self.random
        name = classes[int(random() * len(classes))]
        kind = self.lexicon.nouns[name]
        noun = self.fresh(kind.words)
        agreement: Agreement = "f" if noun.feminine else "m"
        arabic, english, pronoun = noun.singular, noun.english, "it"
        if kind.fixed:
            return NounPhrase(arabic, english, name, agreement, pronoun)
        if noun.plural and random() < kind.plural:
            arabic, english, pronoun = noun.plural, noun.english_plural, "they"
            agreement = "p" if kind.human else "f"
        elif kind.human and random() < 0.35:
            arabic, agreement, pronoun = f"{arabic}ة", "f", "she"
        elif kind.human:
            pronoun = "he"

        head = NounPhrase(arabic, english, name, agreement, pronoun)
        state = random() if subject else 1
        takes_relative = False
        if kind.of:
            owner = self.draw(kind.of, "genitive", subject)
            arabic, english = f"{arabic} {owner.arabic}", f"the {english} of {owner.english}"
        elif subject and state < kind.possessed:
            arabic = f"{arabic} {PRONOUN_SUFFIX[subject.agreement]}"
            arabic, english = self._describe(arabic, head, kind, case, definite=True)
            english = f"{_POSSESSIVE[subject.pronoun]} {english}"
        elif state < kind.possessed + kind.indefinite and subject:
            arabic, english = self._indefinite(head, noun, kind, case)
        else:
            arabic, english = self._definite(head, kind, case)
            takes_relative = not kind.human and english.startswith("the ")
        return NounPhrase(arabic, english, name, agreement, pronoun, takes_relative)

    def _indefinite(
        self, head: NounPhrase, noun: Word, kind: NounClass, case: Case
    ) -> tuple[str, str]:
        """One thing, or a number of them. From three to ten the number takes the other gender."""
        is_counted = head.pronoun == "they"
        case = "genitive" if is_counted else case
        arabic = decline(head.arabic, head.agreement, case, definite=False)
        arabic, english = self._describe(arabic, head, kind, case, definite=False)
        if not is_counted:
            return arabic, with_indefinite_article(english)
        number = self.phrase("number")
        ending = "" if noun.feminine else "ة"
        return f"{number.arabic}{ending} {arabic}", f"{number.english} {english}"

    def _definite(self, head: NounPhrase, kind: NounClass, case: Case) -> tuple[str, str]:
        chance = self.random()
        is_quantified = kind.human and kind.plural == 1 and chance < 0.3
        case = "genitive" if is_quantified else case
        arabic = f"ال+ {decline(head.arabic, head.agreement, case, definite=True)}"
        arabic, english = self._describe(arabic, head, kind, case, definite=True)
        if is_quantified:
            quantity = self.phrase("quantity")
            return f"{quantity.arabic} {arabic}", f"{quantity.english} {english}"
        if chance > 0.94:
            this = "these" if head.pronoun == "they" else "this"
            return f"{_THIS[head.agreement]} {arabic}", f"{this} {english}"
        if chance < 0.2 and head.pronoun in ("he", "she"):
            given = self.phrase("man" if head.pronoun == "he" else "woman")
            family = self.phrase("family")
            arabic += f" {given.arabic} {family.arabic}"
            english += f" {given.english} {family.english}"
        return arabic, f"the {english}"

    def _describe(
        self, arabic: str, head: NounPhrase, kind: NounClass, case: Case, definite: bool
    ) -> tuple[str, str]:
        """Add adjectives, which follow the noun in Arabic and so come in the mirror order."""
        english, agreement = head.english, head.agreement
        for place, name in enumerate(kind.adjectives):
            if self.random() < (0.25 if place else 0.45):
                adjective = self.fresh(self.lexicon.adjectives[name])
                form = decline(_agreeing(adjective, agreement), agreement, case, definite)
                arabic += f" ال+ {form}" if definite else f" {form}"
                english = f"{adjective.english} {english}"
        return arabic, english


def _agreeing(adjective: Word, agreement: Agreement) -> str:
    if agreement == "f":
        return adjective.singular.replace("يء", "يئ") + "ة"
    return adjective.plural if agreement == "p" else adjective.singular
