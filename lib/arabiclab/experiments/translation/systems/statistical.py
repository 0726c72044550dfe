"""Phrase-based translation as a system."""

import json
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arabiclab.data.lines import read_lines
from arabiclab.errors import InputError
from arabiclab.experiments.runs import Run, RunFile, stage
from arabiclab.experiments.shared_stages import MODEL
from arabiclab.experiments.system import Dataset
from arabiclab.experiments.translation.data import TranslationData
from arabiclab.experiments.translation.data_stages import joined, read_references
from arabiclab.experiments.translation.systems.trained import HISTORY, Trained, write_translation
from arabiclab.text.english import tokenize_english
from arabiclab.translate.smt.settings import SMTSettings

MOST_ENGLISH = 10**9  # bytes: about 180M tokens
PHRASES, LANGUAGE, WEIGHTS = "phrases.safetensors", "language.safetensors", "weights.json"


@dataclass(frozen=True)
class Statistical(Trained):
    """Phrase-based. With tgt++, its language model also reads the monolingual English."""

    extra: str | None = "tgt++"
    family = "SMT"

    def output(self, data: TranslationData, dataset: Dataset, seed: int) -> Run:
        return smt_translation(model=self.model(data, seed), source=data.source(dataset, self))

    def files(self, data: TranslationData, seed: int) -> dict[str, RunFile]:
        names = PHRASES, LANGUAGE, WEIGHTS
        return self.in_folder(data, dict(zip(names, self.model(data, seed), strict=True)))

    def model(self, data: TranslationData, seed: int) -> list[RunFile]:
        """The phrase table, the language model, and the weights tuned on dev."""
        settings = data.settings.smt.model_copy(update={} if self.bpe else {"silent_pieces": 0})
        common = {"settings": settings, "seed": seed}
        source, target = data.training_source(self), data.training_target(self.share)
        table = phrase_table(source=source, target=target, **common)
        both = [table / MODEL, self.language_model(data) / MODEL]
        dev = {"source": data.source(data.dev, self), "pairs": data.dev.folder}
        return [*both, smt_weights(models=both, **dev, **common) / WEIGHTS]

    def language_model(self, data: TranslationData) -> Run:
        """That of tgt++ is the same for every subset."""
        if not self.extra:
            text = [data.training_target(self.share)]
        elif data.settings.arpa:
            return arpa_model(file=data.settings.arpa)
        else:
            files = (
                Path(each.file.path).expanduser() for each in data.settings.english if each.file
            )
            if sum(file.stat().st_size for file in files if file.is_file()) > MOST_ENGLISH:
                raise InputError(
                    "`english` is over 1 GB, too much for a language model that is "
                    "estimated in memory; give a part of it, or a finished model as `arpa`"
                )
            text = [data.training_target(), *data.english]
        return language_model(text=text, order=data.settings.language_model_order)


@stage(version=1)
def language_model(out: Path, text: list[Path], order: int) -> str:
    from arabiclab.translate.smt.language_model import LanguageModel

    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
        LanguageModel.train(list(joined(text)), order).save(out / MODEL)
    return " ".join(
        f"In the language model, {x.message}." for x in caught if x.category is UserWarning
    )


@stage(version=2)
def arpa_model(out: Path, file: Path) -> None:
    from arabiclab.translate.smt.language_model import LanguageModel

    LanguageModel.read_arpa(file).save(out / MODEL)


@stage(version=1)
def phrase_table(out: Path, source: Path, target: Path, settings: SMTSettings, seed: int) -> None:
    from arabiclab.translate.smt.phrase_table import PhraseTable

    PhraseTable.train(read_lines(source), read_lines(target), settings, seed).save(out / MODEL)


@stage(version=2)
def smt_weights(
    out: Path, models: list[Path], source: Path, pairs: Path, settings: SMTSettings, seed: int
) -> None:
    """`models` are the phrase table and the language model; `source` and `pairs` are dev's."""
    system = open_smt(*models, settings=settings)
    references = [list(map(tokenize_english, each)) for each in read_references(pairs)]
    history = system.tune(read_lines(source), references, seed)
    system.save(out / WEIGHTS)
    (out / HISTORY).write_text(json.dumps(history))


@stage(version=1)
def smt_translation(out: Path, model: list[Path], source: Path) -> None:
    found = open_smt(*model).translate(read_lines(source))
    write_translation(out, source, [(x.text, x.unknown_words, x.score) for x in found])


def open_smt(table: Path, language: Path, weights: Path | None = None, **untuned: Any) -> Any:
    from arabiclab.translate.smt.language_model import LanguageModel
    from arabiclab.translate.smt.phrase_table import PhraseTable
    from arabiclab.translate.smt.system import SMT

    models = PhraseTable.load(table), LanguageModel.load(language)
    return SMT.load(weights, *models) if weights else SMT(*models, **untuned)
