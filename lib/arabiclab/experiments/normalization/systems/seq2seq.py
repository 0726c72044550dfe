"""The paper's character seq2seq model as a system, and the stages that look inside it."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from itertools import chain, cycle, islice
from pathlib import Path
from typing import Any, Literal, get_args

import numpy as np

from arabiclab.data.lines import read_lines, write_lines
from arabiclab.data.m2 import read_m2
from arabiclab.embeddings import Method, WordVectors, concatenate, coverage, load_vectors
from arabiclab.errors import InputError
from arabiclab.experiments.normalization.data import NormalizationData
from arabiclab.experiments.normalization.data_stages import PAIRS
from arabiclab.experiments.normalization.systems import baseline
from arabiclab.experiments.normalization.systems.baseline import Baseline
from arabiclab.experiments.records import write_numbers
from arabiclab.experiments.runs import Run, stage
from arabiclab.experiments.shared_stages import CHECKPOINT, DATA_SEED, MODEL, VECTORS, word_vectors
from arabiclab.experiments.system import LINES, Dataset, Function, require_choice
from arabiclab.neural.settings import Hardware, TrainingSettings
from arabiclab.normalize.seq2seq.controls import Control, of_corrections, shuffled
from arabiclab.normalize.seq2seq.settings import Seq2SeqSettings
from arabiclab.scoring.bootstrap import score
from arabiclab.scoring.maxmatch import f1, maxmatch
from arabiclab.text.alignment import annotate
from arabiclab.text.arabic import is_arabic_word
from arabiclab.text.edits import Annotated

Embed = Literal["narrow", "wide", "concat"]
VectorFiles = list[tuple[Path, Method]]

EMBEDS: tuple[Embed, ...] = get_args(Embed)
LOSSES = "losses.json"


@dataclass(frozen=True)
class CharacterModel:
    """The seq2seq model, with word vectors unless `embed` is None."""

    embed: Embed | None
    method: Method = "fasttext"
    preprocess: bool = False  # by morphological correction, then MLE
    control: Control | None = None
    pairs: int | None = None  # learn from so many, in as many steps as from all
    longer: int = 1  # times the profile's epochs
    task, seeded = "correction", True

    def __post_init__(self) -> None:
        require_choice(self.embed, (*EMBEDS, None), "embed")
        require_choice(self.method, get_args(Method), "method")
        require_choice(self.control, (*get_args(Control), None), "control")
        if self.control and (self.preprocess or not self.embed):
            raise InputError("a `control` takes the place of word vectors, on raw input")

    def output(self, data: NormalizationData, dataset: Dataset, seed: int) -> Run:
        return seq2seq_output(
            model=self.phases(data, seed)[-1],
            vectors=self.vectors(data),
            hardware=data.hardware,
            lines=self._input(data, dataset),
            control=self.control,
        )

    def phases(self, data: NormalizationData, seed: int) -> list[Run]:
        """The model after each phase of its training."""
        models: list[Run] = []
        last: tuple[Run, Run] | None = None
        for part, phase in enumerate(data.phases):
            lines = pairs = data.training[part].folder
            if self.preprocess:
                lines = baseline.mle_held_out_output(
                    training=[each.folder for each in data.training],
                    part=part,
                    lines=Baseline(("morphology",)).output(data, data.training[part]),
                )
            replayed = [(*last, phase.replay)] if last and phase.replay else []
            last, dev, epochs = (pairs, lines), data.validation, phase.schedule.epochs * self.longer
            model = seq2seq(
                data=[(pairs, lines, None)] * phase.readings + replayed,
                start=models[-1] if models else None,
                vectors=self.vectors(data),
                settings=data.settings.model,
                schedule=phase.schedule.model_copy(update={"epochs": epochs}),
                hardware=data.hardware,
                seed=seed,
                dev=dev and (dev.folder, self._input(data, dev)),
                control=self.control,
                distinct=self.pairs,
            )
            models.append(model)
        return models

    def vectors(self, data: NormalizationData) -> list[tuple[Any, str]]:
        """A file of vectors, with its method, for each width of window."""
        widths = {None: [], "concat": ["narrow", "wide"]}.get(self.embed, [self.embed])
        return [(self._vector_file(data, width), self.method) for width in widths]

    def _input(self, data: NormalizationData, dataset: Dataset) -> Run:
        return Baseline(("morphology", "mle") if self.preprocess else ()).output(data, dataset)

    def _vector_file(self, data: NormalizationData, width: str | None) -> Any:
        if file := data.settings.pretrained.get(f"{self.method}-{width}"):  # type: ignore[call-overload]
            return file
        text, settings = data.vector_text, data.settings.embeddings
        if self.preprocess and data.settings.morphology_tool:
            text = data.analysed_text
        elif self.preprocess:
            text = baseline.speller_output(model=baseline.trained_speller(data), lines=text)
        window = data.settings.wide_window if width == "wide" else settings.window
        settings = settings.model_copy(update={"method": self.method, "window": window})
        return word_vectors(text=text / LINES, settings=settings, seed=DATA_SEED) / VECTORS


# The six set-ups of the paper's Table 2, among which its best model is chosen.
SETUPS = {
    embed.capitalize() + suffix: CharacterModel(embed, preprocess=bool(suffix))
    for suffix in ("", ", preprocessed")
    for embed in EMBEDS
}


def keep_trained(out: Path, model: Any, history: Any) -> None:
    """Save a network and its losses, in place of its checkpoint."""
    model.save(out / MODEL)
    (out / LOSSES).write_text(json.dumps(history.losses))
    (out / CHECKPOINT).unlink(missing_ok=True)


def open_vectors(
    files: VectorFiles, control: Control | None = None, pairs: Iterable[Path] = ()
) -> WordVectors | None:
    """The positive control reads the corrections in `pairs`."""
    vectors = concatenate([load_vectors(*file) for file in files]) if files else None
    if vectors and control == "shuffled":
        return shuffled(vectors)
    if vectors and control == "corrected":
        return of_corrections(vectors, (x for folder in pairs for x in read_m2(folder / PAIRS)))
    return vectors


def open_model(model: Path, vectors: WordVectors | None, hardware: Hardware) -> Any:
    from arabiclab.normalize.seq2seq.normalizer import Seq2Seq

    return Seq2Seq.load(model / MODEL, vectors, hardware)


def _read_training(pairs: Path, lines: Path, count: int | None) -> Iterable[Annotated]:
    sentences = read_m2(pairs / PAIRS)[:count]
    if lines == pairs:
        return sentences
    sources = read_lines(lines / LINES)[:count]
    return map(annotate, sources, (sentence.target for sentence in sentences), strict=True)


@stage(version=1)
def seq2seq(
    out: Path,
    data: list[tuple[Path, Path, int | None]],
    start: Path | None,
    vectors: VectorFiles,
    settings: Seq2SeqSettings,
    schedule: TrainingSettings,
    hardware: Hardware,
    seed: int,
    dev: tuple[Path, Path] | None = None,
    control: Control | None = None,
    distinct: int | None = None,
) -> None:
    """One phase of training, from `start` if there was an earlier one.

    Each part of `data` is a set of pairs, its sources (perhaps preprocessed), and how many to take.
    With `distinct`, so many pairs are repeated in place of all. The best epoch on `dev` is kept.
    """
    from arabiclab.normalize.seq2seq.encoding import Alphabet
    from arabiclab.normalize.seq2seq.normalizer import Seq2Seq

    parts = {part: list(_read_training(*part)) for part in dict.fromkeys(data)}
    sentences = [sentence for part in data for sentence in parts[part]]
    unrepeated = list(chain.from_iterable(parts.values()))[:distinct]
    if distinct:
        sentences = list(islice(cycle(unrepeated), len(sentences)))
    table = open_vectors(vectors, control, [part[0] for part in (*parts, dev) if part])
    if start:
        model = open_model(start, table, hardware)
    else:
        alphabet = Alphabet.of(chain.from_iterable((s.source, s.target) for s in unrepeated))
        model = Seq2Seq(alphabet, settings, table, hardware, seed)
    validate = dev and partial(_f1, model, read_m2(dev[0] / PAIRS), read_lines(dev[1] / LINES))
    keep_trained(out, model, model.train(sentences, schedule, seed, out / CHECKPOINT, validate))


def _f1(model: Function, gold: list[Annotated], lines: list[str]) -> float:
    found = score(maxmatch(model(lines), gold).counts, f1)
    print(f"F1 on dev: {found:.2f}")
    return found


@stage(version=2)
def seq2seq_output(
    out: Path,
    model: Path,
    vectors: VectorFiles,
    hardware: Hardware,
    lines: Path,
    control: Control | None = None,
) -> None:
    normalizer = open_model(model, open_vectors(vectors, control, [lines]), hardware)
    write_lines(out / LINES, normalizer(read_lines(lines / LINES)))


@stage(version=1)
def loss_curve(out: Path, phases: list[Path]) -> None:
    """Rows of (characters seen since training began, loss)."""
    rows: list[tuple[int, float]] = []
    for folder in phases:
        before = rows[-1][0] if rows else 0
        rows += [(before + x, y) for x, y in json.loads((folder / LOSSES).read_bytes())]
    write_numbers(out, {"curve": np.array(rows, np.float32)})


@stage(version=1)
def vector_coverage(out: Path, vectors: VectorFiles, pairs: Path) -> None:
    """`embeddings.coverage` of the Arabic words that need no correction, and of those that do."""
    words: tuple[list[str], list[str]] = [], []
    for sentence in read_m2(pairs / PAIRS):
        wrong = {place for edit in sentence.edits for place in range(edit.start, edit.end)}
        for place, token in enumerate(sentence.source.split()):
            if is_arabic_word(token):
                words[place in wrong].append(token)
    table = concatenate([load_vectors(*file) for file in vectors])
    write_numbers(out, {"counts": np.array([coverage(table, part) for part in words])})


@stage(version=1)
def attention_maps(
    out: Path, model: Path, vectors: VectorFiles, hardware: Hardware, lines: Path
) -> None:
    normalizer = open_model(model, open_vectors(vectors), hardware)
    sources = read_lines(lines / LINES)
    outputs, weights = zip(*map(normalizer.attention, sources), strict=True)
    arrays = {str(number): each.astype(np.float16) for number, each in enumerate(weights)}
    write_numbers(out, arrays, {"sources": sources, "outputs": outputs})
