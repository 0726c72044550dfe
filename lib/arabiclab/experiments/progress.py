"""Progress of a grid of runs: a live bar for a person who watches, a few lines for a log."""

import os
import re
import sys
import time
from collections.abc import Iterable

from tqdm.auto import tqdm

from arabiclab.experiments.cache import Job

_LOG_EVERY_SECONDS = 120


class Progress:
    def __init__(self, total: int) -> None:
        self.total, self.done = total, 0
        self.started = self.last_line = time.monotonic()
        layout = "{n}/{total} runs {bar} {elapsed} {desc}"
        self.bar = tqdm(total=total, leave=False, bar_format=layout) if _is_watched() else None

    def start(self, job: Job, elsewhere: bool) -> None:
        self._log(f"{'waiting for another process to finish' if elsewhere else 'started'} {job}")

    def count(self, remaining: int) -> None:
        self.done = max(0, self.total - remaining)

    def tick(self, active: Iterable[Job]) -> None:
        """Show the last line that each active run has printed, which is its own progress."""
        if self.bar is not None:
            self.bar.n = self.done
            self.bar.set_description_str(_status(active))
        elif time.monotonic() - self.last_line > _LOG_EVERY_SECONDS:
            self._log(_status(active))

    def close(self) -> None:
        if self.bar is not None:
            self.bar.close()
        if self.done == self.total:
            self._log("finished")

    def _log(self, message: str) -> None:
        if self.bar is None:
            self.last_line = time.monotonic()
            clock = tqdm.format_interval(self.last_line - self.started)
            print(f"[{clock} {self.done}/{self.total} runs] {message}", file=sys.stderr, flush=True)


def _is_watched() -> bool:
    """True on a terminal and in Jupyter; papermill differs in telling the kernel to ask nothing."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    request = getattr(shell, "parent_header", None) or {}
    return bool(request.get("content", {}).get("allow_stdin")) or sys.stderr.isatty()


def _status(active: Iterable[Job]) -> str:
    return "; ".join(f"{job.stage.__name__} {_last_line(job)}".strip() for job in active)


def _last_line(job: Job) -> str:
    try:
        with job.beside(".log").open("rb") as log:
            log.seek(max(0, log.seek(0, os.SEEK_END) - 500))
            tail = log.read().decode(errors="replace")
    except OSError:
        return ""
    return re.split(r"[\r\n]", tail.strip())[-1][:100]
