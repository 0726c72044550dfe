"""The run cache: one folder for each run, named after everything that decides its content.

`<key>.partial/` is a run being built, under `<key>.lock`. It becomes `<key>/` by one rename, with
`.run.json` inside: its settings, its files' digest, and the history of the runs that led to it.
"""

import errno
import inspect
import json
import os
import shutil
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from arabiclab.atomic import write_atomically
from arabiclab.data.lines import format_suffix
from arabiclab.data.sources import require_all
from arabiclab.errors import InputError
from arabiclab.experiments import machine
from arabiclab.experiments.files import digest_files, digest_json, digest_path, list_files
from arabiclab.experiments.inputs import Data, SourceData, UserFile, require_files
from arabiclab.experiments.locations import cache_folder
from arabiclab.experiments.runs import Run, RunFile, lineage, same_defaults, substitute

FORMAT = 1
_MANIFEST, _ATTEMPTS = ".run.json", ".attempts.json"
_UNREADABLE = OSError, ValueError, KeyError, TypeError
_TIMEKEEPING_SECONDS = 10
_LOCK_SECONDS = 1  # long enough for the process of a killed worker to notice, and let go


@dataclass(frozen=True, eq=False)
class Entry:
    """A run with its place in the cache: all that another process needs in order to build it."""

    stage: Callable[..., Run]
    version: int
    folder: Path
    arguments: dict[str, Any]  # with paths in place of runs and data
    settings: dict[str, Any]
    defaults: dict[str, Any]  # those that the key leaves out
    needs: list[Entry]
    data: dict[Path, str]  # the digests that went into the key

    def __str__(self) -> str:
        return self.folder.name

    def beside(self, suffix: str) -> Path:
        return self.folder.with_name(self.folder.name + suffix)


def plan(runs: Sequence[Run]) -> list[Entry]:
    """Return each run's entry; equal runs share one. Missing data is an error here."""
    paths: dict[Run | Data, Path] = {}
    keys: dict[Run | Data, str] = {}
    entries: dict[str, Entry] = {}

    def resolve(value: Any) -> Any:
        if isinstance(value, RunFile):
            return paths[value.run] / value.path
        return paths[value] if isinstance(value, Run | Data) else value

    def identify(item: Run | Data) -> str:
        # Readers choose a format by the file's ending, so equal content is not enough.
        return keys[item] + (format_suffix(item.path) if isinstance(item, UserFile) else "")

    items = lineage(runs)
    require_all(item.name for item in items if isinstance(item, SourceData))
    require_files(item for item in items if isinstance(item, UserFile))
    for item in items:
        if isinstance(item, Run):
            key = keys[item] = item.key(identify)
            paths[item] = cache_folder() / key
            needs = [entries[keys[need]] for need in item.inputs if isinstance(need, Run)]
            data = {paths[need]: keys[need] for need in item.inputs if not isinstance(need, Run)}
            given = substitute(item.arguments, resolve), item.settings, item.defaults, needs, data
            entries.setdefault(key, Entry(item.stage, item.version, paths[item], *given))
        else:
            paths[item] = item.locate()
            try:
                keys[item] = digest_path(paths[item])
            except OSError as error:
                raise InputError(f"cannot read {error.filename}: {error.strerror}") from None
    return [entries[keys[run]] for run in runs]


def read_manifest(folder: Path) -> dict[str, Any]:
    return json.loads((folder / _MANIFEST).read_bytes())


def is_finished(entry: Entry) -> bool:
    """Whether the entry is there, undamaged, and made from the earlier runs as they now are.

    The last matters where a library is not repeatable: a model must not meet word vectors that
    were trained again after it was. An earlier run that has merely been deleted does no harm.
    """
    with suppress(*_UNREADABLE):
        manifest = read_manifest(entry.folder)
        history = manifest["history"]
        return (
            manifest["format"] == FORMAT
            and same_defaults(manifest.get("defaults", {}), entry.defaults)
            and manifest.get("checksum") in (None, digest_json(history))
            and digest_files(entry.folder, manifest["files"]) == history[str(entry)]["digest"]
            and all(
                _recorded_digest(entry.folder.with_name(key)) in (None, earlier["digest"])
                for key, earlier in history.items()
            )
        )
    return False


def _recorded_digest(folder: Path) -> str | None:
    with suppress(*_UNREADABLE):
        return read_manifest(folder)["history"][folder.name]["digest"]
    return None


def is_locked(entry: Entry) -> bool:
    """Whether some process is building the run. A lock ends with its process."""
    with _locking(entry, timeout=0) as ours:
        return not ours


@contextmanager
def _locking(entry: Entry, timeout: float) -> Iterator[bool]:
    # A marker file in place of flock would outlive a dead holder, and block other hosts for ever.
    lock = FileLock(entry.beside(".lock"), timeout, fallback_to_soft=False)
    try:
        with suppress(Timeout):
            lock.acquire()
    except OSError as error:
        raise InputError(
            f"cannot write and lock files in the run cache {entry.folder.parent}: "
            f"{error.strerror}; set ARABICLAB_CACHE to another folder"
        ) from None
    try:
        yield lock.is_locked
    finally:
        lock.release()


def build(entry: Entry) -> bool:
    """Build the entry in this process. False if another has built it, or it must wait for one."""
    if (version := vars(entry.stage)["version"]) != entry.version:
        raise InputError(
            f"version {entry.version} of the stage {entry.stage.__name__} is wanted, but a worker "
            f"has version {version}; restart the notebook, or install the same code everywhere"
        )
    with _locking(entry, _LOCK_SECONDS) as ours:
        if not ours or is_finished(entry) or not all(map(is_finished, entry.needs)):
            return False
        try:
            _build(entry)
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise
            raise InputError(
                f"cannot write {entry.folder}: {error.strerror}; "
                "make room and run again, or set ARABICLAB_CACHE to another folder"
            ) from None
        return True


def _build(entry: Entry) -> None:
    out = entry.beside(".partial")
    history: dict[str, Any] = {}
    for need in entry.needs:
        history |= read_manifest(need.folder)["history"]
    made_from = {key: earlier["digest"] for key, earlier in history.items()}
    record_time = _resume(out, made_from | {"defaults": digest_json(entry.defaults)})
    record_time()
    with repeating(record_time, _TIMEKEEPING_SECONDS):
        note = inspect.unwrap(entry.stage)(out, **entry.arguments)
    for path, digest in entry.data.items():
        if digest_path(path) != digest:
            shutil.rmtree(out)
            raise InputError(f"{path} changed while it was in use; run again")
    files = list_files(out)
    history[str(entry)] = {
        "stage": entry.stage.__name__,
        "version": entry.version,
        "seed": entry.settings.get("seed"),
        "digest": digest_files(out, files),
        **record_time(),
        "hardware": machine.hardware(),
        "versions": machine.versions(),
    } | ({"note": note} if isinstance(note, str) else {})
    manifest = {"format": FORMAT, "settings": entry.settings, "files": files, "history": history}
    manifest |= {"defaults": entry.defaults, "checksum": digest_json(history)}
    (out / _MANIFEST).write_text(json.dumps(manifest, indent=1), encoding="utf-8")
    (out / _ATTEMPTS).unlink()
    shutil.rmtree(entry.folder, ignore_errors=True)  # a damaged entry
    out.rename(entry.folder)


def _resume(out: Path, made_from: dict[str, str]) -> Callable[[], dict[str, float]]:
    """Empty `out` unless killed attempts on these same inputs left it.

    Returns a function that stores, and returns, the wall and CPU time of all attempts so far.
    """
    start, resumed = _clocks(), {}
    with suppress(*_UNREADABLE):
        earlier = json.loads((out / _ATTEMPTS).read_bytes())
        if earlier["made_from"] == made_from:
            resumed = {name: start[name] - earlier["spent"][name] for name in start}
    if not resumed:
        shutil.rmtree(out, ignore_errors=True)

    def record_time() -> dict[str, float]:
        spent = {name: round(now - (resumed or start)[name], 2) for name, now in _clocks().items()}
        state = {"made_from": made_from, "spent": spent}
        write_atomically(out / _ATTEMPTS, json.dumps(state).encode())
        return spent

    return record_time


def _clocks() -> dict[str, float]:
    """Wall time, and the CPU time of this process with its finished children."""
    return {"seconds": time.monotonic(), "cpu_seconds": sum(os.times()[:4])}


@contextmanager
def repeating(action: Callable[[], object], seconds: float) -> Iterator[None]:
    """Call `action` at intervals, in a thread, for as long as the block runs."""
    done = threading.Event()

    def repeat() -> None:
        while not done.wait(seconds):
            with suppress(InputError):  # a disk that is full for a while
                action()

    with ThreadPoolExecutor(1) as thread:
        thread.submit(repeat)
        try:
            yield
        finally:
            done.set()
