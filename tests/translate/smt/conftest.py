import random
import warnings

import pytest

from arabiclab.translate.smt.language_model import LanguageModel
from arabiclab.translate.smt.phrase_table import PhraseTable

NOUNS = {"بيت": "house", "قلم": "pen", "باب": "door", "ولد": "boy", "كلب": "dog", "نهر": "river"}
ADJECTIVES = {"كبير": "big", "صغير": "small", "قديم": "old", "جميل": "nice", "بعيد": "far"}
JOINERS = {"قرب": "near", "خلف": "behind", "|||": "|", "<s>": "</s>", "NULL": "<unk>"}


@pytest.fixture(scope="session")
def toy():
    """Sources and targets of a language pair whose adjectives and nouns change places."""
    choose = random.Random(0).choice
    sources, targets = [], []
    for _ in range(400):
        source, target = [], []
        for number in range(choose([1, 2, 3])):
            if number:
                source.append(choose(list(JOINERS)))
                target.append(JOINERS[source[-1]])
            noun, adjectives = choose(list(NOUNS)), choose([[], [choose(list(ADJECTIVES))]])
            source += [noun, *adjectives]
            target += [*map(ADJECTIVES.get, adjectives), NOUNS[noun]]
        sources.append(" ".join(source))
        targets.append(" ".join(target))
    return sources, targets


@pytest.fixture(scope="session")
def models(toy):
    sources, targets = (side[:360] for side in toy)
    with warnings.catch_warnings(action="ignore"):
        return PhraseTable.train(sources, targets), LanguageModel.train(targets)
