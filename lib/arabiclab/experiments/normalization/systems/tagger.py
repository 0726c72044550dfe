"""The edit tagger as a system."""

import shutil
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any, Literal, get_args

from arabiclab.data.lines import read_lines, write_lines
from arabiclab.data.m2 import read_m2
from arabiclab.data.noise import add_errors
from arabiclab.data.web_noise import add_web_errors
from arabiclab.errors import InputError
from arabiclab.experiments.files import digest_path
from arabiclab.experiments.normalization.data import NormalizationData
from arabiclab.experiments.normalization.data_stages import PAIRS
from arabiclab.experiments.normalization.systems.seq2seq import keep_trained
from arabiclab.experiments.own.saving import TAGGER_FILE
from arabiclab.experiments.runs import Run, RunFile, stage
from arabiclab.experiments.shared_stages import CHECKPOINT, MODEL
from arabiclab.experiments.system import LINES, Dataset, require_choice
from arabiclab.neural.settings import Hardware, TrainingSettings
from arabiclab.normalize.tagger import material
from arabiclab.normalize.tagger.settings import BUNDLED, Confidence, TaggerSettings

Errors = Literal["basic", "web"]
Knowledge = Literal["subwords", "lexicon", "suggestions"]

ERROR_MODELS = {"basic": add_errors, "web": add_web_errors}
TAG_SAMPLE = 40_000  # the pairs from which the tags are chosen


@dataclass(frozen=True)
class Tagged:
    """The edit tagger. With no arguments, it is trained anew by the profile's settings."""

    short: bool = False  # trained on the profile's `short_tokens`
    without: Knowledge | None = None
    errors: Errors = "web"  # basic: those that the seq2seq model learns from
    fine_tuned: bool = False
    confidence: Confidence | None = None  # in place of the tagger's own
    passes: int = 1
    weights: str | Path = ""  # "bundled" or a saved tagger's file, in place of training anew
    task = "correction"

    def __post_init__(self) -> None:
        require_choice(self.without, (*get_args(Knowledge), None), "without")
        require_choice(self.errors, get_args(Errors), "errors")
        require_choice(self.passes, (1, 2, 3), "passes")
        if self.weights and (self.short or self.without or self.errors != "web"):
            raise InputError("`short`, `without` and `errors` are for training, not for `weights`")

    @property
    def seeded(self) -> bool:
        return self.fine_tuned or not self.weights

    def output(self, data: NormalizationData, dataset: Dataset, seed: int) -> Run:
        model, lines = self.model(data, seed), dataset.folder
        for _ in range(self.passes):
            lines = tagger_output(
                model=model, confidence=self.confidence, hardware=data.hardware, lines=lines
            )
        return lines

    def files(self, data: NormalizationData, seed: int) -> dict[str, Path | RunFile]:
        """What there is to save, by file name: nothing, unless something is trained."""
        return {TAGGER_FILE: self.model(data, seed)} if self.seeded else {}

    def model(self, data: NormalizationData, seed: int) -> Path | RunFile:
        profile, common = data.settings.tagger, {"hardware": data.hardware, "seed": seed}
        model: Path | RunFile = Path(self.weights).expanduser()
        if self.weights == "bundled":
            model = bundled_tagger(digest=digest_path(BUNDLED)) / MODEL
        elif not self.weights:
            trained = tagger(
                text=careful_text(texts=data.tagger_texts) / LINES,
                tokens=profile.short_tokens if self.short else profile.tokens,
                errors=self.errors,
                settings=profile.model.model_copy(update=self.without and {self.without: False}),
                schedule=profile.schedule,
                **common,
            )
            model = trained / MODEL
        if not self.fine_tuned:
            return model
        if not (pairs := [each.folder for each in data.real_training]):
            raise InputError("the profile's `training` has no real pairs to fine-tune on")
        return (
            tuned_tagger(model=model, pairs=pairs, schedule=profile.fine_tuning, **common) / MODEL
        )


def open_tagger(model: Path, hardware: Hardware) -> Any:
    from arabiclab.normalize.tagger.normalizer import Tagger

    return Tagger.load(model, hardware)


@stage(version=1)
def bundled_tagger(out: Path, digest: str) -> None:
    """Named by its digest and not by its path, so that its records are found on any machine."""
    shutil.copyfile(BUNDLED, out / MODEL)


@stage(version=3)
def careful_text(out: Path, texts: list[Path]) -> None:
    lines = [line for text in texts for line in read_lines(text)]
    paragraphs = list(material.careful_paragraphs(lines))
    if not paragraphs:
        raise InputError("the profile's `text` has no sentence for the tagger to learn from")
    write_lines(out / LINES, paragraphs)


@stage(version=2)
def tagger(
    out: Path,
    text: Path,
    tokens: int,
    errors: Errors,
    settings: TaggerSettings,
    schedule: TrainingSettings,
    hardware: Hardware,
    seed: int,
) -> None:
    """Trained from nothing, on `tokens` of the text with errors added."""
    from arabiclab.normalize.tagger.normalizer import Tagger

    paragraphs = read_lines(text)
    pairs = material.made_up_pairs(paragraphs, tokens, ERROR_MODELS[errors], seed)
    sample = list(islice(pairs, TAG_SAMPLE))
    model = Tagger.untrained(material.count_words(paragraphs), sample, settings, hardware, seed)
    history = model.train([], schedule, seed, out / CHECKPOINT, synthetic=chain(sample, pairs))
    keep_trained(out, model, history)


@stage(version=1)
def tuned_tagger(
    out: Path,
    model: Path,
    pairs: list[Path],
    schedule: TrainingSettings,
    hardware: Hardware,
    seed: int,
) -> None:
    """The file `model`, trained further on real pairs."""
    real = [sentence for folder in pairs for sentence in read_m2(folder / PAIRS)]
    tuned = open_tagger(model, hardware)
    keep_trained(out, tuned, tuned.train(real, schedule, seed, out / CHECKPOINT))


@stage(version=2)
def tagger_output(
    out: Path, model: Path, confidence: Confidence | None, hardware: Hardware, lines: Path
) -> None:
    write_lines(out / LINES, open_tagger(model, hardware)(read_lines(lines / LINES), confidence))
