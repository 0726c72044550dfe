"""A phrase table, a language model and their weights, as a translator."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from pydantic import BaseModel, FiniteFloat, ValidationError

from arabiclab.atomic import write_atomically
from arabiclab.errors import InputError, require_sentences
from arabiclab.translate.smt import features, tuning
from arabiclab.translate.smt.language_model import LanguageModel
from arabiclab.translate.smt.nbest import Candidates, best_candidates
from arabiclab.translate.smt.options import OptionFinder
from arabiclab.translate.smt.phrase_table import PhraseTable
from arabiclab.translate.smt.search import search
from arabiclab.translate.smt.settings import SMTSettings

MAX_WORDS = 5000  # in one sentence to translate
MAX_NBEST = 1000


class Translation(NamedTuple):
    text: str
    score: float  # the weighted sum of the features
    unknown_words: int  # copied from the source
    features: dict[str, float]


class _Saved(BaseModel):
    format: Literal["arabiclab SMT weights 1"]
    settings: SMTSettings
    weights: dict[str, FiniteFloat]


class SMT:
    """A phrase-based translator. Sentences in and out are tokens separated by spaces."""

    def __init__(
        self, table: PhraseTable, language_model: LanguageModel, settings: SMTSettings | None = None
    ) -> None:
        self.table, self.language_model = table, language_model
        self.settings = settings or SMTSettings()
        self.weights = dict(features.DEFAULT_WEIGHTS)
        self._find_options = OptionFinder(table, language_model, self.settings.silent_pieces)
        self._spellings = table.target.vocabulary.spellings()

    def __call__(self, sentences: Sequence[str]) -> list[str]:
        return [translation.text for translation in self.translate(sentences)]

    def translate(self, sentences: Sequence[str]) -> list[Translation]:
        return [translations[0] for translations in self.nbest(sentences, 1)]

    def nbest(self, sentences: Sequence[str], size: int = 10) -> list[list[Translation]]:
        """For each sentence, up to `size` different translations, best first."""
        if not 1 <= size <= MAX_NBEST:
            raise InputError(f"an n-best list has from 1 to {MAX_NBEST} entries, not {size}")
        weights = features.as_vector(self.weights)
        lists = self._decode(_split(sentences), weights, size)
        return [self._spell(candidates, weights) for candidates in lists]

    def tune(
        self,
        sources: Sequence[str],
        references: Sequence[str] | Sequence[Sequence[str]],
        seed: int = 1,
    ) -> list[float]:
        """Keep the weights that translate `sources` best, which may be the present ones.

        `references` is one sentence for each source, or several such lists. Returns the BLEU on
        the tokens as given, before tuning and after each round.
        """
        words = _split(sources)
        history = tuning.tune(
            lambda weights: self._decode(words, weights, self.settings.tuning_nbest),
            _by_sentence(references, len(words)),
            self.table.target.vocabulary,
            features.as_vector(self.weights),
            self.settings.tuning_rounds,
            seed,
        )
        self.weights = features.by_name(max(history, key=lambda entry: entry[0])[1])
        return [bleu for bleu, _ in history]

    def save(self, path: str | Path) -> None:
        """Save the settings and weights as JSON. The two models are saved separately."""
        saved = _Saved(
            format="arabiclab SMT weights 1", settings=self.settings, weights=self.weights
        )
        write_atomically(path, f"{saved.model_dump_json(indent=2)}\n".encode())

    @classmethod
    def load(cls, path: str | Path, table: PhraseTable, language_model: LanguageModel) -> SMT:
        try:
            saved = _Saved.model_validate_json(Path(path).read_bytes())
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from None
        except ValidationError as error:
            first = error.errors()[0]
            cause = " ".join([*map(str, first["loc"]), first["msg"]])
            raise InputError(f"{path} is not a file of SMT weights: {cause}") from None
        if wrong := saved.weights.keys() ^ features.DEFAULT_WEIGHTS.keys():
            raise InputError(f"{path} has missing or unknown weights: {', '.join(sorted(wrong))}")
        system = cls(table, language_model, saved.settings)
        system.weights = saved.weights
        return system

    def _decode(
        self, sentences: list[list[str]], weights: np.ndarray, size: int
    ) -> list[Candidates]:
        def decode(words: list[str]) -> Candidates:
            options = self._find_options(words, weights)
            hypotheses, best = search(options, self.language_model, weights, self.settings)
            return best_candidates(hypotheses, best, options, size)

        with ThreadPoolExecutor(self.settings.threads) as pool:
            return list(pool.map(decode, sentences))

    def _spell(self, candidates: Candidates, weights: np.ndarray) -> list[Translation]:
        new = {number: word for word, number in candidates.new_words.items()}
        return [
            Translation(
                " ".join(new.get(word) or self._spellings[word] for word in words.tolist()),
                float(values @ weights),
                int(values[features.UNKNOWN_WORDS]),
                features.by_name(values),
            )
            for words, values in zip(candidates.words, candidates.features, strict=True)
        ]


def _split(sentences: Sequence[str]) -> list[list[str]]:
    require_sentences(sentences)
    split = [sentence.split() for sentence in sentences]
    for number, words in enumerate(split, 1):
        if len(words) > MAX_WORDS:
            raise InputError(f"sentence {number} has {len(words)} tokens: the limit is {MAX_WORDS}")
    return split


def _by_sentence(
    references: Sequence[str] | Sequence[Sequence[str]], sentences: int
) -> list[tuple[str, ...]]:
    if not sentences:
        raise InputError("tuning needs at least one sentence")
    single = all(isinstance(reference, str) for reference in references)
    sets: Sequence[Any] = [references] if single else references
    for one_set in sets:
        require_sentences(one_set, "references")
        if len(one_set) != sentences:
            raise InputError(
                f"there are {sentences} sources but {len(one_set)} references; several "
                "references go in as several lists, each with one sentence for every source"
            )
    return list(zip(*sets, strict=True))
