"""What the normalization notebooks call: systems in, results out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from arabiclab.data.lines import read_lines
from arabiclab.data.m2 import read_m2
from arabiclab.experiments.normalization.data import NormalizationData, RealErrorData
from arabiclab.experiments.normalization.data_stages import PAIRS, example_pairs
from arabiclab.experiments.normalization.systems import seq2seq
from arabiclab.experiments.normalization.systems.seq2seq import CharacterModel
from arabiclab.experiments.records import write_numbers
from arabiclab.experiments.results import Result
from arabiclab.experiments.runs import Run, lineage, stage
from arabiclab.experiments.study import Names, Output, Study
from arabiclab.experiments.system import LINES, Dataset, Function, System, Systems
from arabiclab.scoring.bootstrap import score
from arabiclab.scoring.error_types import ERROR_TYPES, counts_by_type
from arabiclab.scoring.maxmatch import f1, maxmatch, precision, recall

METRICS = {"precision": precision, "recall": recall, "f1": f1}
CURVE_POINTS = 40
Examples = Sequence[tuple[str, str]]  # as written, and as corrected


@stage(version=2)
def edit_counts(out: Path, output: Path, pairs: Path) -> None:
    """Each sentence's (correct, proposed, gold) edits, in all and for each type of error."""
    gold = read_m2(pairs / PAIRS)
    by_type = counts_by_type(maxmatch(read_lines(output / LINES), gold), gold)
    write_numbers(out, {"counts": by_type.sum(axis=1), "by_type": by_type})


class NormalizationStudy(Study):
    task, metrics, main_metric = "correction", METRICS, "f1"
    synthetic: NormalizationStudy | None = None  # see `on_real_errors`

    @cached_property
    def data(self) -> NormalizationData:
        return NormalizationData(self.profile)

    def on_real_errors(self) -> Self:
        """A study that trains on the profile's `real_errors`; this one, if they are absent."""
        real, settings = self.data.settings.real_errors, self.data.settings
        source = real and self.data.datasets.get(real.dev)
        # Another morphological tool's files cover a whole dataset, and not its parts.
        if not (real and source and self._has(source, source.folder)) or settings.morphology_tool:
            return self
        study = type(self)(self.profile, self.seed, self.redraw)
        study.data, study.fetched = RealErrorData(self.profile, real), self.fetched
        study.synthetic = self
        return study

    def beside(self, systems: Systems, datasets: Names) -> list[Result]:
        """Under `on_real_errors`, these systems as one seed trains them without those errors."""
        renamed = {f"{name}, synthetic errors": system for name, system in systems.items()}
        return self.synthetic.evaluate(renamed, datasets) if self.synthetic else []

    def learned_from(self, runs: list[Run]) -> str:
        behind, sets = lineage(runs), self.data.training if self.data.phases else []
        return ", then ".join(each.name for each in sets if each.folder in behind)

    def counts(self, output: Output, dataset: Dataset, metrics: Iterable[str] = ()) -> list[Run]:
        return [edit_counts(output=output, pairs=dataset.folder)]

    @property
    def morphology(self) -> str:
        """What to call the morphological corrector in a table."""
        return self.data.settings.morphology_tool or "Speller (stand-in)"

    def by_error_type(
        self, system: System | Function, seeds: int = 1, datasets: Names = "dev"
    ) -> list[Result]:
        """One system's results, with a type of error in place of its name."""
        results = []
        for dataset in self.datasets(datasets):
            outputs = self.run("the system", system, dataset, seeds)
            found = self.fetch({output: self.counts(output, dataset)[0] for output in outputs})
            counts = np.stack([each.arrays["by_type"] for each in found.values()])
            for number, kind in enumerate(ERROR_TYPES):
                results.append(Result(kind, dataset.name, counts[:, :, number]))
        return results

    def correct(self, systems: Systems, examples: Examples) -> dict[str, list[str]]:
        """What each system makes of the notebook's own sentences."""
        dataset = _dataset_of(examples)
        return self.texts(
            {
                label: output / LINES
                for label, system in systems.items()
                for output in self.run(label, system, dataset)
            }
        )

    def curves(self, systems: Systems, seeds: int = 1) -> pd.DataFrame:
        """The training loss of each character model, through all its phases."""
        runs = {
            (label, seed): seq2seq.loss_curve(phases=system.phases(self.data, seed))
            for label, system in _networks(systems).items()
            for seed in self.seeds(seeds)
        }
        curves = {
            key: pd.DataFrame(found.arrays["curve"], columns=["seen", "loss"])
            for key, found in self.fetch(runs).items()
        }
        frame = pd.concat(curves, names=["system", "seed", "point"]).reset_index()
        # A short phase has as many points as a long one, which would crowd them.
        last = frame.groupby(["system", "seed"])["seen"].transform("max")
        frame["point"] = np.ceil(CURVE_POINTS * frame["seen"] / last)
        frame["million characters"] = last.groupby(frame["system"]).transform("mean") / 1e6
        frame["million characters"] *= frame["point"] / CURVE_POINTS
        return frame.groupby(["system", "seed", "point"], as_index=False, sort=False).mean()

    def learning_curve(self, systems: Mapping[str, CharacterModel], dataset: str) -> pd.DataFrame:
        """Under `on_real_errors`: one seed's F1 with each of `curve`'s sizes, and with all."""
        real, rows = self.data.settings.real_errors, []
        if self.synthetic and real and real.curve:
            text = self.data.training[0].folder / LINES
            sizes = {size: size for size in real.curve} | {None: self.size(text)["lines"]}
            for (label, system), pairs in product(systems.items(), sizes):
                [result] = self.evaluate({label: replace(system, pairs=pairs)}, [dataset])
                rows.append((label, sizes[pairs], score(result.statistics, f1)))
        return pd.DataFrame(rows, columns=["system", "real pairs", "F1"])

    def coverage(self, systems: Systems) -> pd.DataFrame:
        """The percentages of each dev set's words that a model's word vectors do not cover."""
        runs = {
            (dataset.name, label): seq2seq.vector_coverage(vectors=vectors, pairs=dataset.folder)
            for dataset in self.datasets("dev")
            for label, system in _networks(systems).items()
            if (vectors := system.vectors(self.data))
        }
        rows = []
        for names, found in self.fetch(runs).items():
            right, wrong = found.arrays["counts"]
            unseen, missing, words = right + wrong
            shares = unseen / words, missing / words, wrong[1] / max(1, wrong[2])
            rows.append((*names, *(100 * share for share in shares)))
        shown = ["Out of vocabulary", "No vector", "No vector, of wrong words"]
        return pd.DataFrame(rows, columns=["Dataset", "Vectors", *shown])

    def attention(
        self, system: CharacterModel, examples: Examples
    ) -> list[tuple[str, str, np.ndarray]]:
        """For each short example: the network's input, its output, and the attention weights."""
        decoding = system.output(self.data, _dataset_of(examples), self.seed).arguments
        del decoding["control"]
        found = self.fetch({"maps": seq2seq.attention_maps(**decoding)})["maps"]
        texts = enumerate(zip(found.info["sources"], found.info["outputs"], strict=True))
        return [(*pair, found.arrays[str(number)].astype(float)) for number, pair in texts]


def _dataset_of(examples: Examples) -> Dataset:
    return Dataset("the examples", example_pairs(pairs=list(examples)))


def _networks(systems: Systems) -> dict[str, CharacterModel]:
    return {label: each for label, each in systems.items() if isinstance(each, CharacterModel)}
