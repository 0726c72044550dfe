"""Compute a grid of runs: what is missing, in dependency order, side by side."""

import io
import os
import sys
import threading
import time
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import loky

from arabiclab.errors import InputError
from arabiclab.experiments.cache import Job, build, is_finished, is_locked, plan
from arabiclab.experiments.locations import cache_folder
from arabiclab.experiments.progress import Progress
from arabiclab.experiments.runs import Run

Submit = Callable[[Job], Future[bool]]

_POLL_SECONDS = 0.5
_MOST_BUILDS = 3  # of one run in one call: more means that something keeps spoiling it
# One thread a run uses the cores best, and keeps results independent of their number.
_WORKER_ENVIRONMENT = {
    f"{library}_NUM_THREADS": "1" for library in ("OMP", "MKL", "OPENBLAS", "NUMBA", "RAYON")
} | {"PYTHONHASHSEED": "0", "PYTHONUNBUFFERED": "1", "TQDM_MININTERVAL": "3"}
# glibc would hand each batch's buffers back to the system, and pay page faults to reuse them.
_WORKER_ENVIRONMENT |= {
    "MALLOC_ARENA_MAX": "1",
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(512 << 20),
}


def compute(runs: Iterable[Run], workers: int | None = None) -> list[Path]:
    """The finished folder of each run.

    `workers` is the number of processes: `$ARABICLAB_WORKERS` by default, or else one a core.
    With 0 the runs are built in this process, where a debugger can follow them.
    """
    workers = _count_workers(workers)
    jobs = plan(list(runs))
    if missing := _missing(jobs):
        _prepare_cache()
        workers = min(workers, len(missing))
        with _executor(workers) as submit, closing(Progress(len(missing))) as progress:
            _schedule(jobs, submit, max(workers, 1), progress)
    return [job.folder for job in jobs]


def _missing(jobs: list[Job]) -> list[Job]:
    """Unfinished jobs, each after its needs. What only a finished job needed is not missed."""
    seen: set[Job] = set()
    missing: list[Job] = []

    def visit(job: Job) -> None:
        if job not in seen:
            seen.add(job)
            if not is_finished(job):
                for need in job.needs:
                    visit(need)
                missing.append(job)

    for job in jobs:
        visit(job)
    return missing


def _schedule(jobs: list[Job], submit: Submit, slots: int, progress: Progress) -> None:
    running: dict[Future[bool], Job] = {}
    builds: Counter[Job] = Counter()
    awaited: list[Job] = []
    while (missing := _missing(jobs)) or running:
        progress.count(len(missing))
        ready = [job for job in missing if not any(need in missing for need in job.needs)]
        announced, awaited = awaited, []
        for job in ready:
            if job in running.values() or len(running) == slots:
                continue
            if is_locked(job):
                awaited.append(job)
                if job not in announced:
                    progress.start(job, elsewhere=True)
                continue
            if builds[job] == _MOST_BUILDS:
                raise RuntimeError(f"{job.folder} keeps changing: a later stage must not alter it")
            progress.start(job, elsewhere=False)
            running[submit(job)] = job
        while not (done := _finished_soon(running)) and all(map(is_locked, awaited)):
            progress.tick([*running.values(), *awaited])
        for future in done:
            job = running.pop(future)
            builds[job] += _outcome(future, job)
    progress.count(0)


def _finished_soon(running: dict[Future[bool], Job]) -> set[Future[bool]]:
    if not running:
        time.sleep(_POLL_SECONDS)
    return wait(running, _POLL_SECONDS, FIRST_COMPLETED).done


def _outcome(future: Future[bool], job: Job) -> bool:
    try:
        return future.result()
    except InputError as error:
        raise error from None  # one clear line, without the worker's traceback
    except BrokenExecutor as error:
        raise RuntimeError(
            f"a worker died while {job} was being built (see {job.beside('.log')}). "
            "If memory ran out, lower ARABICLAB_WORKERS; running again resumes the work"
        ) from error


def _count_workers(workers: int | None) -> int:
    chosen = os.environ.get("ARABICLAB_WORKERS", "") if workers is None else str(workers)
    if chosen and not chosen.isdecimal():
        raise InputError(f"the number of workers (ARABICLAB_WORKERS) cannot be {chosen!r}")
    return int(chosen) if chosen else loky.cpu_count()


def _prepare_cache() -> None:
    folder = cache_folder()
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"cannot write the run cache {folder}; set ARABICLAB_CACHE to another")


@contextmanager
def _executor(workers: int) -> Iterator[Submit]:
    """loky's processes, unlike the standard ones, can run a stage defined in a notebook."""
    if workers == 0:
        yield _build_here
        return
    # loky replaces a worker that has grown, which is all to the good after a training.
    warnings.filterwarnings("ignore", "A worker (stopped|was restarted) while some jobs")
    pool = loky.ProcessPoolExecutor(
        workers, initializer=_start_worker, initargs=(os.getpid(),), env=_WORKER_ENVIRONMENT
    )
    try:
        yield lambda job: pool.submit(_build_logged, job)
    finally:
        pool.shutdown(kill_workers=True)


def _build_here(job: Job) -> Future[bool]:
    future: Future[bool] = Future()
    future.set_result(build(job))
    return future


def _build_logged(job: Job) -> bool:
    """In a worker: whatever the stage prints, from Python or from C, goes to the run's log."""
    with job.beside(".log").open("ab") as log:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(log.fileno(), stream.fileno())
    return build(job)


class _WatchedLog(io.TextIOWrapper):
    """Progress bars draw only on a terminal. This log counts as one: its last line is on show."""

    def isatty(self) -> bool:
        return True


def _start_worker(parent: int) -> None:
    sys.stderr = _WatchedLog(io.FileIO(2, "w", closefd=False), "utf-8", write_through=True)

    def end_with_parent() -> None:
        """A killed notebook must not leave its workers training, and holding their locks."""
        while os.getppid() == parent:
            time.sleep(_POLL_SECONDS)
        os._exit(1)

    if os.name == "posix":
        threading.Thread(target=end_with_parent, daemon=True).start()
