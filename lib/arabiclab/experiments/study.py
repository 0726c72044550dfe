"""The one evaluation: systems go in, and each one's statistics for each sentence come out."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from arabiclab.data.lines import read_lines
from arabiclab.errors import InputError
from arabiclab.experiments.grid import compute
from arabiclab.experiments.inputs import UserFile
from arabiclab.experiments.locations import cache_folder
from arabiclab.experiments.profile import Profile, load_profile
from arabiclab.experiments.records import Numbers, is_recorded, numbers
from arabiclab.experiments.results import Result
from arabiclab.experiments.runs import Run, RunFile, lineage
from arabiclab.experiments.shared_stages import example_lines, text_size, token_counts
from arabiclab.experiments.system import (
    LINES,
    Dataset,
    Function,
    Supplied,
    System,
    Systems,
    call,
    store,
)
from arabiclab.scoring.bootstrap import Metric, score

Output = Run | Path  # a folder with `lines.txt`; a path, if a function wrote it
Names = (
    str | Sequence[str | Dataset]
)  # datasets or their names; or "dev" or "test", for all of that split


class Study:
    """A profile and a seed. Each paper's study adds its `data`, and how an output is scored."""

    task: ClassVar[str]
    metrics: ClassVar[Mapping[str, Metric]]
    main_metric: ClassVar[str]
    data: Any

    def __init__(
        self, profile: str | Path | Profile = "sample", seed: int = 1, redraw: bool = False
    ) -> None:
        if not 0 <= seed < 2**31:
            raise InputError(f"seed must be from 0 to {2**31 - 1}, not {seed}")
        self.profile = profile if isinstance(profile, Profile) else load_profile(profile)
        self.seed, self.redraw = seed, redraw
        self.fetched: list[Numbers] = []  # for the page's provenance
        self.outputs: dict[tuple[str, str], list[Output]] = {}  # by system and dataset, for seeds

    def counts(self, output: Output, dataset: Dataset, metrics: Iterable[str]) -> list[Run]:
        """The runs whose `counts` [sentences, k], side by side, are an output's statistics."""
        raise NotImplementedError

    def evaluate(
        self, systems: Systems, datasets: Names = (), metrics: Iterable[str] = (), seeds: int = 1
    ) -> list[Result]:
        """Train what needs training, `seeds` times, and score each system on each dataset."""
        chosen = self.datasets(datasets or self.data.default_datasets)
        runs = {
            (label, dataset.name): [self.counts(output, dataset, metrics) for output in outputs]
            for dataset in chosen
            for label, system in systems.items()
            if (outputs := self.run(label, system, dataset, seeds))
        }
        if absent := systems.keys() - {label for label, _ in runs}:
            raise InputError(
                f"{min(absent)} has no output for {', '.join(each.name for each in chosen)}; "
                f"the supplied ones are: {', '.join(self.supplied(chosen)) or 'none'}"
            )
        found = self.fetch({run: run for seeded in runs.values() for own in seeded for run in own})

        def statistics(own: list[Run]) -> np.ndarray:
            return np.hstack([found[run].arrays["counts"] for run in own])

        return [
            Result(*names, np.stack(list(map(statistics, seeded))), self.learned_from(seeded[0]))
            for names, seeded in runs.items()
        ]

    def learned_from(self, runs: list[Run]) -> str:
        """What to say in a table of the training sets behind these runs."""
        return ""

    def best(self, systems: Systems, seeds: int = 1) -> str:
        """The name of the system that scores highest on the main dev set."""
        results = self.evaluate(systems, [self.dev], seeds=seeds)
        metric = self.metrics[self.main_metric]
        return max(results, key=lambda result: score(result.statistics, metric)).system

    def run(
        self, label: str, system: System | Function, dataset: Dataset, seeds: int = 1
    ) -> list[Output]:
        """A system's output for each seed. A function is called now; a run is not yet computed."""
        outputs: list[Output]
        is_system = isinstance(system, System) and not isinstance(system, type)
        if not (is_system or (callable(system) and not hasattr(system, "output"))):
            raise InputError(
                f"{label} is not a system: give a function from sentences to sentences, "
                "or an object with `seeded` and `output(data, dataset, seed)`"
            )
        if not isinstance(system, System):
            outputs = [store({LINES: call(label, system, self.lines(dataset.folder))})]
        elif (task := getattr(system, "task", self.task)) != self.task:
            raise InputError(f"{label} is a system for {task}, not for {self.task}")
        else:
            own = self.seeds(seeds if system.seeded else 1)
            outputs = list(filter(None, (system.output(self.data, dataset, seed) for seed in own)))
            if not all(isinstance(run, Run) for run in outputs):
                raise InputError(f"the `output` of {label} must return the call of a stage")
        self.outputs[label, dataset.name] = outputs
        return outputs

    def seeds(self, count: int) -> range:
        if count < 1:
            raise InputError(f"seeds must be at least 1, not {count}")
        return range(self.seed, self.seed + count)

    def datasets(self, names: Names) -> list[Dataset]:
        """The profile's datasets of these names or this split, less the absent optional ones."""
        known = self.data.datasets
        if isinstance(names, str):
            names = [name for name, each in known.items() if each.split == names] or [names]
        chosen: list[Any] = [
            known.get(each, each) if isinstance(each, str) else each for each in names
        ]
        if unknown := [each for each in chosen if isinstance(each, str)]:
            raise InputError(f"there is no dataset {unknown[0]!r}; there are {', '.join(known)}")
        if not (present := [each for each in chosen if self._has(each, each.folder)]):
            raise InputError(f"none of the datasets {', '.join(x.name for x in chosen)} is present")
        return present

    @property
    def dev(self) -> str:
        """The name of the dev set on which systems are chosen: the first that is present."""
        return self.datasets("dev")[0].name

    def supplied(self, datasets: Names = "dev") -> dict[str, Supplied]:
        """The other systems whose outputs the profile names for these datasets."""
        return {
            name: Supplied(name)
            for dataset in self.datasets(datasets)
            for name, output in dataset.outputs.items()
            if self._has(dataset, output)
        }

    def lines(self, folder: Output, file: str = LINES) -> list[str]:
        """Read a dataset or an output from the cache. A redraw has no record of this."""
        if isinstance(folder, Run):
            [folder] = compute([folder], scheduler=self.profile.scheduler)
        return read_lines(folder / file)

    def texts[Key](self, files: Mapping[Key, Any]) -> dict[Key, list[str]]:
        """The lines of runs' files, recorded for a redraw: only for a notebook's own sentences."""
        found = self.fetch({key: example_lines(text=file) for key, file in files.items()})
        return {key: each.info["lines"] for key, each in found.items()}

    def size(self, text: RunFile) -> dict[str, int]:
        """The numbers of `lines` and `tokens` in a run's file."""
        return self.fetch({0: text_size(text=text)})[0].info

    def fetch[Key](self, runs: Mapping[Key, Run]) -> dict[Key, Numbers]:
        """Compute final runs or, in a redraw, read their records."""
        name, scheduler = self.profile.name, self.profile.scheduler
        live = [run for run in runs.values() if _reads_a_functions_output(run)]
        recorded = [run for run in runs.values() if run not in live]
        found = numbers(recorded, redraw=self.redraw, profile_name=name, scheduler=scheduler)
        self.fetched += found
        found += numbers(live, redraw=False, profile_name=name, workers=0, record=False)
        by_run = dict(zip(recorded + live, found, strict=True))
        return {key: by_run[run] for key, run in runs.items()}

    def _has(self, dataset: Dataset, text: Run) -> bool:
        """False if the dataset is optional and this text's files are absent.

        The text's size is recorded, and so tells a redraw that it was there.
        """
        if not dataset.optional:
            return True
        size = token_counts(text=text / LINES)
        if self.redraw and not is_recorded(size, self.profile.name):
            return False
        try:
            for item in () if self.redraw else lineage([text]):
                if not isinstance(item, Run):
                    item.locate()
        except InputError:
            return False
        return bool(self.fetch({"size": size}))


def _reads_a_functions_output(run: Run) -> bool:
    files = (Path(item.path) for item in run.inputs if isinstance(item, UserFile))
    return any(file.is_relative_to(cache_folder()) for file in files)
