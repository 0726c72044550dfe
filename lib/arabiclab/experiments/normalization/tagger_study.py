"""What the tagger's notebook adds to a study of normalizers: costs, harm and the weights."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from arabiclab.data.lines import read_lines
from arabiclab.experiments.normalization.study import NormalizationStudy
from arabiclab.experiments.normalization.systems import hunspell
from arabiclab.experiments.normalization.systems.tagger import Tagged, open_tagger
from arabiclab.experiments.own.saving import Destination
from arabiclab.experiments.records import is_recorded, write_numbers
from arabiclab.experiments.results import Result
from arabiclab.experiments.runs import Run, lineage, stage
from arabiclab.experiments.system import LINES, Systems
from arabiclab.experiments.translation.data import TranslationData
from arabiclab.neural.settings import Hardware
from arabiclab.normalize.typed import find_edits
from arabiclab.text.arabic import is_arabic_word, simple_tokenize, strip_diacritics


def words_changed(totals: np.ndarray) -> np.ndarray:
    """Per hundred words, from summed counts [..., (words changed, marks changed, words)]."""
    return 100 * totals[..., 0] / totals[..., 2]


def marks_changed(totals: np.ndarray) -> np.ndarray:
    return 100 * totals[..., 1] / totals[..., 2]


HARM = {"words changed": words_changed, "marks changed": marks_changed}


@stage(version=3)
def changes_to_edited_text(out: Path, model: Path, hardware: Hardware, text: Path) -> None:
    """What `arabiclab normalize` does to each line of untokenized text."""
    lines = read_lines(text)
    counts = []
    for line, edits in zip(lines, find_edits(lines, open_tagger(model, hardware)), strict=True):
        words = [edit.original for edit in edits if edit.type != "punctuation"]
        counts.append((_words(" ".join(words)), len(edits) - len(words), _words(line)))
    write_numbers(out, {"counts": np.array(counts)})


@stage(version=2)
def preparation(out: Path, models: list[Path], lines: Path) -> None:
    """Depend on all that a system needs, so that this run's history gives its training time."""
    write_numbers(out, {}, {"words": sum(map(_words, read_lines(lines / LINES)))})


def _words(line: str) -> int:
    return sum(map(is_arabic_word, simple_tokenize(strip_diacritics(line))))


class TaggerStudy(NormalizationStudy):
    def hunspell(self) -> Systems:
        """Hunspell, if it is installed or, in a redraw, if it was."""
        system, dev = hunspell.Hunspell(), self.datasets("dev")[0]
        [counts] = self.counts(system.output(self.data, dev, self.seed), dev)
        found = is_recorded(counts, self.profile.name) if self.redraw else hunspell.is_installed()
        return {"Hunspell's first suggestions": system} if found else {}

    def harm(self, systems: Mapping[str, Tagged]) -> list[Result]:
        """On the Arabic side of the profile's translation test sets, which no tagger has read."""
        runs = {
            (label, name): changes_to_edited_text(
                model=system.model(self.data, self.seed),
                hardware=self.data.hardware,
                text=dataset.folder / LINES,
            )
            for label, system in systems.items()
            for name, dataset in TranslationData(self.profile).datasets.items()
            if dataset.split == "test"
        }
        found = self.fetch(runs)
        return [Result(*names, numbers.arrays["counts"][None]) for names, numbers in found.items()]

    def costs(self, systems: Systems) -> pd.DataFrame:
        """The CPU time of each cached system's training, and of its run over the main dev set."""
        dev, rows = self.datasets("dev")[0], {}
        for label, system in systems.items():
            [output] = self.run(label, system, dev)
            if isinstance(output, Run):
                prepared = preparation(models=_made_without(dev.folder, output), lines=dev.folder)
                before, after = self.fetch({0: prepared, 1: self.counts(output, dev)[0]}).values()
                later = [run for key, run in after.history.items() if key not in before.history]
                training = sum(run["cpu_seconds"] for run in before.history.values())
                reading = sum(run["cpu_seconds"] for run in later if run["stage"] != "edit_counts")
                rows[label] = training / 60, before.info["words"] / max(reading, 0.01)
        columns = ["Training, CPU minutes", "Words a CPU second"]
        return pd.DataFrame(rows.values(), pd.Index(rows, name="System"), columns)

    def save(self, system: Tagged, path: str | Path) -> Path:
        """Train the tagger unless it is in the cache, and copy it to a new `.safetensors` file."""
        return Destination(system.files(self.data, self.seed), str(path)).write()[0]


def _made_without(pairs: Run, output: Run) -> list[Run]:
    """The runs behind an output that do not depend on the text that it corrects."""
    runs = (item for item in lineage([output]) if isinstance(item, Run))
    return [run for run in runs if pairs not in lineage([run])]
