"""The baselines: the speller and MLE, alone or one after the other."""

from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Literal, get_args

from arabiclab.data.corpora import passages
from arabiclab.data.lines import in_blocks, iter_lines, read_lines, write_lines
from arabiclab.data.m2 import read_m2
from arabiclab.experiments.normalization.data import NormalizationData
from arabiclab.experiments.normalization.data_stages import PAIRS
from arabiclab.experiments.runs import Run, stage
from arabiclab.experiments.system import LINES, Dataset, require_choice
from arabiclab.normalize.mle import MLE
from arabiclab.normalize.speller import Speller
from arabiclab.text.alignment import annotate
from arabiclab.text.edits import apply_edits

MODEL = "model.json"
FOLDS = 5

Step = Literal["morphology", "mle"]


@dataclass(frozen=True)
class Baseline:
    """Steps applied in order. With none, the text is left as it is."""

    steps: tuple[Step, ...] = ()
    task, seeded = "correction", False

    def __post_init__(self) -> None:
        for step in [self.steps] if isinstance(self.steps, str) else self.steps:
            require_choice(step, get_args(Step), "steps")

    def output(self, data: NormalizationData, dataset: Dataset, seed: int = 1) -> Run:
        lines = dataset.folder
        for step in self.steps:
            if step == "mle":
                model = mle(training=[each.folder for each in data.training])
                lines = mle_output(model=model, lines=lines)
            elif not dataset.analyses:
                lines = speller_output(model=trained_speller(data), lines=lines)
            elif lines is dataset.folder:
                lines = dataset.analysis("morphology")
            else:
                tool = dataset.analysis("morphology")
                lines = overlaid_output(source=dataset.folder, first=lines, second=tool)
        return lines


def trained_speller(data: NormalizationData) -> Run:
    return speller(text=data.text / LINES, leave_out=data.used_passages)


@stage(version=1)
def speller(out: Path, text: Path, leave_out: list[Path]) -> None:
    """Leave out the targets of the synthetic pairs, or it would do unfairly well on those."""
    unseen = set(chain.from_iterable(map(iter_lines, leave_out)))
    seen = (line for line in passages(iter_lines(text)) if line not in unseen)
    Speller.train(seen).save(out / MODEL)


@stage(version=2)
def speller_output(out: Path, model: Path, lines: Path) -> None:
    write_lines(out / LINES, in_blocks(Speller.load(model / MODEL), iter_lines(lines / LINES)))


@stage(version=1)
def mle(out: Path, training: list[Path]) -> None:
    MLE.train(chain.from_iterable(read_m2(pairs / PAIRS) for pairs in training)).save(out / MODEL)


@stage(version=2)
def mle_output(out: Path, model: Path, lines: Path) -> None:
    write_lines(out / LINES, MLE.load(model / MODEL)(read_lines(lines / LINES)))


@stage(version=2)
def mle_held_out_output(out: Path, training: list[Path], part: int, lines: Path) -> None:
    """MLE's output on `training[part]`, each sentence by a model that has not counted it.

    On its own training data MLE corrects even words seen once, and a network trained on that
    output would learn to trust its input more than it should.
    """
    sets = [read_m2(pairs / PAIRS) for pairs in training]
    own, corrected = sets.pop(part), read_lines(lines / LINES)
    for fold in range(FOLDS):
        others = (sentence for number, sentence in enumerate(own) if number % FOLDS != fold)
        corrected[fold::FOLDS] = MLE.train(chain(others, *sets))(corrected[fold::FOLDS])
    write_lines(out / LINES, corrected)


@stage(version=1)
def overlaid_output(out: Path, source: Path, first: Path, second: Path) -> None:
    """Both systems' edits of the source, the second's only of words that the first left alone.

    This stands in for running a tool after `first` when all we have of the tool is a file.
    """

    def overlay(line: str, one: str, other: str) -> str:
        edits = annotate(line, one).edits
        taken = {place for edit in edits for place in range(edit.start, edit.end)}
        gaps = {edit.start for edit in edits if edit.start == edit.end}
        added = [
            edit
            for edit in annotate(line, other).edits
            if taken.isdisjoint(range(edit.start, edit.end))
            and gaps.isdisjoint(
                range(min(edit.start + 1, edit.end), edit.end + (edit.start == edit.end))
            )
        ]
        return " ".join(apply_edits(line.split(), [*edits, *added]))

    write_lines(
        out / LINES,
        map(overlay, *(iter_lines(run / LINES) for run in (source, first, second)), strict=True),
    )
