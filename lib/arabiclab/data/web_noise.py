"""A wider error model, for the tagger: readers' comments, with dialect and faults of grammar.

It adds to `noise.SLIPS` the kinds of error that a speller misses on QALB-2014 dev. Some of its
writers make no error, or few, so that a corrector also learns to leave good text alone.
"""

import random
import re
from collections.abc import Iterable, Iterator

from arabiclab.data.noise import ACCIDENT, HABIT, SLIPS, ErrorModel, slip, typo
from arabiclab.text.arabic import LETTERS

# These come first: they need a word's standard spelling, and it may then lose a hamza too.
_WORD_SLIPS = {
    "relative pronoun": slip(0.07, 0.5, "^(و?)ال(?:ذي|تي|ذين)$>\\1اللي ^(و?)ال(ذين?)$>\\1الل\\2"),
    "short dialect word": slip(
        0.02, 0.3, "^(و?)ليس$>\\1مش ^(و?)نحن$>\\1احنا ^(و?)لماذا$>\\1ليه ^(و?)هذا$>\\1هاد"
    ),
    "on": slip(0.004, 0.2, "^على$>ع"),
    "dialect word": slip(
        0.05,
        0.5,
        "^(و?)ماذا$>\\1شو ^(و?)لماذا$>\\1ليش ^(و?)هكذا$>\\1هيك ^(و?)نحن$>\\1نحنا ^(و?)أين$>\\1وين "
        "^(و?)أنت$>\\1أنتي ^(و?)أنتم$>\\1أنتو ^(و?ل?[أإ]ن)ه$>\\1و ^مع(ه|ك|كم|هم|نا)$>معا\\1 "
        "^(و?)نصف$>\\1نص",
    ),
    "dialect present": slip(0.008, 0.15, "^(و?)([يتن]...+)>\\1ب\\2"),
    "dialect pronoun": slip(
        0.004, 0.15, "(?<=...)(?<!لل)ه$>و (?<=...)(?<!لل)ه$>وا (?<=..[هك])م$>ن"
    ),
    "nominative plural": slip(0.2, HABIT, "(?<=...)ون$>ين ^(و?س?[يت]..+)ون$>\\1وا"),
    "other endings": slip(0.02, 2, "(?<=...)ين$>ون ^(و?[يت]..+)وا$>\\1ون (?<=ال...)ان$>ين"),
    "accusative": slip(0.17, HABIT, "(?<=..[^وهنم])(?<!ذ)ا$>"),
    "alif after hamza": slip(0.02, HABIT, "اء$>اءا"),
    "hamza before a pronoun": slip(0.3, HABIT, "ا[ءؤ](?=(?:ه|ها|هم|نا|كم|ك)$)>ائ"),
    "two yas": slip(0.08, HABIT, "يي(?=ن$)>ي"),
    "agreement": slip(0.004, ACCIDENT, "(?<=...)ة$> (?<=..[^ا])ت$>"),
    "verb's gender": slip(0.01, ACCIDENT, "^(و?)ت(?=...)>\\1ي ^(و?)ي(?=...)>\\1ت"),
    "hamza on alif": slip(0.03, HABIT, "(?<=^[يتنم])ؤ>أ"),
    "two words for one": slip(0.1, HABIT, "^مما$>من_ما ^غير$>الغير"),
    "article dropped": slip(0.002, HABIT, "^([وب]?)ال(?=...)>\\1 ^ا(?=ل...)>"),
    "silent alif dropped": slip(0.01, HABIT, "^(و?[بف])ا(?=.ت..|ن...)>\\1"),
    "waw after hamza": slip(0.1, HABIT, "ؤو>ؤ"),
    "hamza on a command": slip(0.02, 0.5, "^([وف]?)ا(?=[^ل]..)>\\1إ"),
    "ya for hamza": slip(0.03, 0.4, "(?<=ا)ئ(?=.)>ي"),
    "thing": slip(0.25, HABIT, "شيء$>شي"),
    "hamza for maqsura": slip(0.005, 0.1, "ى$>ئ"),
}
_RETUNED = {
    "hamza added": SLIPS["hamza added"]._replace(rate=0.1),
    "ta marbuta as ha": SLIPS["ta marbuta as ha"]._replace(rate=0.2),
    "comma dropped": SLIPS["comma dropped"]._replace(rate=0.75),
    "space dropped": slip(0.007, 0.6, "([ادذرزوةىء])$>\\1<"),
    "any space dropped": slip(0.0005, HABIT, "(?<=.)$><"),
}
_PHRASES = [
    (re.compile(f"(?<!\\S){meant}"), typed, rate)
    for meant, typed, rate in [
        ("إن شاء ", "انشاء ", 0.4),
        ("يا ال", "يال", 0.2),
        ("يا أ", "يأ", 0.1),
        ("ما ال", "مال", 0.1),
        ("في ال", "فال", 0.003),
        ("هذ[اه] ال", "هال", 0.01),
    ]
]
TYPO_RATE = 0.02
CARELESSNESS = {0.0: 0.12, 0.1: 0.1, 1.0: 0.78}  # and the share of writers who have it


def _mistype(word: str, rng: random.Random) -> str:
    """Besides the usual typos: a stray space, a lost long vowel, any key at all."""
    at = rng.randrange(1, len(word))
    kind = rng.random()
    if kind < 0.25:
        return f"{word[:at]} {word[at:]}"
    if kind < 0.4 and (vowels := [i for i in range(1, len(word) - 1) if word[i] in "اويل"]):
        at = rng.choice(vowels)
        return word[:at] + word[at + 1 :]
    if kind < 0.47:
        return word[:at] + rng.choice(LETTERS + "اوي" * 8) + word[at:]
    return typo(word, rng)


_MODEL = ErrorModel((_WORD_SLIPS | SLIPS | _RETUNED).values(), _mistype)


def add_web_errors(sentences: Iterable[str], seed: int) -> Iterator[str]:
    """Each tokenized sentence as it might stand under a news article."""
    rng = random.Random(seed)
    for sentence in sentences:
        [carelessness] = rng.choices(list(CARELESSNESS), list(CARELESSNESS.values()))
        if carelessness:
            for meant, typed, rate in _PHRASES:
                if rng.random() < carelessness * rate:
                    sentence = meant.sub(typed, sentence)
            sentence = _MODEL.write(sentence, rng, TYPO_RATE * rng.expovariate(1), carelessness)
        yield sentence
