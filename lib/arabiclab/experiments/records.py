"""The numbers that final runs produce, and their records, from which a report is redrawn.

A record must be found without the data, so its key holds a source's pinned commit where the cache's
holds its content. The content's digest lies inside, and is checked wherever the data is present.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from arabiclab.atomic import write_atomically
from arabiclab.errors import InputError
from arabiclab.experiments import numbers_file
from arabiclab.experiments.cache import read_manifest
from arabiclab.experiments.grid import compute
from arabiclab.experiments.inputs import Data, SourceData
from arabiclab.experiments.locations import project_folder, shipped_folder
from arabiclab.experiments.runs import Run, lineage, same_defaults

_FILE = "numbers.npz"


@dataclass
class Ledger:
    """The records that a page rests on. Nothing is noted unless `folder` is set."""

    folder: Path | None = None  # that of the page's records, where a redraw looks first
    used: dict[str, bytes] = field(default_factory=dict)  # by name; empty if it was only read
    resume: bool = False  # compute only the runs that have no record, and record them at once

    def note(self, name: str, content: bytes = b"") -> None:
        if self.folder:
            self.used[name] = content or self.used.get(name, b"")

    def write(self) -> None:
        for name, content in self.used.items():
            if self.folder and content:
                write_atomically(self.folder / name, content)


# `arabiclab report` opens it in a notebook's kernel, and collects it after the last cell.
LEDGER = Ledger()


@dataclass(frozen=True, repr=False)
class Numbers:
    """What a final run wrote, and how it came about."""

    arrays: dict[str, np.ndarray]
    info: dict[str, Any]
    settings: dict[str, Any]
    # This run and all behind it, by key: stage, version, seed, seconds, cpu_seconds, hardware...
    history: dict[str, dict[str, Any]]
    sources: list[str]
    user_files: list[str]
    redrawn: bool

    def __repr__(self) -> str:
        return f"<numbers: arrays {list(self.arrays)}, info {list(self.info)}>"


def write_numbers(
    out: Path, arrays: Mapping[str, np.ndarray], info: Mapping[str, Any] | None = None
) -> None:
    """Write the output of a final stage. It may be committed, so it must hold no corpus text."""
    (out / _FILE).write_bytes(numbers_file.encode(arrays, dict(info or {})))


def numbers(
    runs: Iterable[Run],
    *,
    redraw: bool,
    profile_name: str,
    workers: int | None = None,
    scheduler: str | None = None,
    record: bool = True,
) -> list[Numbers]:
    """Compute the runs or, with `redraw`, read their records, which takes no data and no cache.

    Under `arabiclab report`, computed runs are recorded beside the page, unless `record` is false.
    """
    runs, record = list(runs), record and bool(LEDGER.folder)
    # Taken first: a file may be edited after its own run, while the others are still going.
    digests = _present_digests(runs) if redraw or record else {}
    resume = record and LEDGER.resume
    new = [run for run in runs if not (redraw or (resume and is_recorded(run, profile_name)))]
    folders = dict(zip(new, compute(new, workers, scheduler) if new else [], strict=True))
    results = []
    for run in runs:
        data = [item for item in lineage([run]) if not isinstance(item, Run)]
        if read := run not in folders:
            arrays, about = _read_record(run, profile_name, data, digests)
        else:
            arrays, info = numbers_file.read(folders[run] / _FILE)
            about = {"info": info, "history": read_manifest(folders[run])["history"]}
            if record:
                about |= {"settings": run.settings, "defaults": run.defaults}
                about["data"] = [digests[item] for item in data]
                LEDGER.note(record_name(run), numbers_file.encode(arrays, about))
        sources = sorted({item.name for item in data if isinstance(item, SourceData)})
        files = sorted({item.label for item in data if not isinstance(item, SourceData)})
        results.append(
            Numbers(arrays, about["info"], run.settings, about["history"], sources, files, read)
        )
    if resume:
        LEDGER.write()
    return results


def is_recorded(run: Run, profile_name: str) -> bool:
    """Whether a redraw has this run: an optional dataset may not have been there."""
    return _find_record(record_name(run), profile_name) is not None


def record_name(run: Run) -> str:
    keys: dict[Run | Data, str] = {}
    for item in lineage([run]):
        keys[item] = item.key(keys.__getitem__) if isinstance(item, Run) else item.identity
    return f"{keys[run]}.npz"


def load_record(name: str, profile_name: str) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
    """A record's arrays and what it says about them. Both are empty if there is no such record."""
    if (path := _find_record(name, profile_name)) is None:
        return {}, {}
    LEDGER.note(name)
    return numbers_file.read(path)


def _find_record(name: str, profile_name: str) -> Path | None:
    roots = project_folder("reports"), shipped_folder("reports")
    folders = LEDGER.folder, *(root / profile_name / "runs" for root in roots)
    return next((each / name for each in folders if each and (each / name).is_file()), None)


def _read_record(
    run: Run, profile_name: str, data: list[Data], digests: Mapping[Data, str]
) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
    remedy = f"to recompute, run without redraw: arabiclab report NOTEBOOK --profile {profile_name}"
    arrays, about = load_record(record_name(run), profile_name)
    if not (about and same_defaults(about.get("defaults", {}), run.defaults)):
        raise InputError(
            f"profile {profile_name} has no recorded run of {run.name} with these settings "
            f"and this version of the code; {remedy}"
        )
    for item, recorded in zip(data, about["data"], strict=True):
        if digests.get(item, recorded) != recorded:
            raise InputError(
                f"{item.locate()} differs from the data of the recorded {run.name}; {remedy}"
            )
    return arrays, about


def _present_digests(runs: list[Run]) -> dict[Data, str]:
    digests = {}
    for item in lineage(runs):
        if not isinstance(item, Run):
            with suppress(InputError, OSError):  # absent, or not ours to read
                digests[item] = item.portable_digest()
    return digests
