"""Word tables: kept in memory while they pay, and stored as versioned JSON."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from arabiclab.atomic import write_atomically
from arabiclab.errors import InputError

LONGEST_WORD = 40


class Memo[Value](dict[str, Value]):
    """`memo[word]` is `compute(word)`, worked out once. Its memory is bounded.

    Text repeats its words, so that most tokens cost one dictionary look-up.
    """

    def __init__(self, compute: Callable[[str], Value], capacity: int = 400_000) -> None:
        self.compute, self.capacity = compute, capacity

    def __missing__(self, word: str) -> Value:
        value = self.compute(word)
        if len(self) >= self.capacity:
            self.clear()
        if len(word) <= LONGEST_WORD:
            self[word] = value
        return value


def save_tables(path: str | Path, kind: str, version: int, **tables: object) -> None:
    stored = {"kind": kind, "version": version, **tables}
    write_atomically(path, (json.dumps(stored, ensure_ascii=False, indent=0) + "\n").encode())


def load_tables(path: str | Path, kind: str, version: int, *names: str) -> list[Any]:
    """The tables called `names`, from a file that `save_tables` wrote."""
    try:
        stored = from_json(Path(path).read_bytes())  # twice as fast as `json.loads`
        if (stored["kind"], stored["version"]) == (kind, version):
            return [stored[name] for name in names]
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except ValueError, KeyError, TypeError:
        pass
    raise InputError(f"{path} is not a saved {kind} of version {version}; train it again")
