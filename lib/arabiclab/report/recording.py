"""Collect the records that a notebook uses, and guard those that this machine cannot remake."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, upgrade

from arabiclab.data.sources import SOURCES, require_all
from arabiclab.errors import InputError
from arabiclab.experiments import numbers_file
from arabiclab.report.execute import execute

_OPEN_LEDGER = """import pathlib as _pathlib
from arabiclab.experiments.records import LEDGER as _ledger
_ledger.folder, _ledger.resume = _pathlib.Path({!r}), {}"""
_SHOW_LEDGER = """from IPython.display import JSON
from arabiclab.experiments.records import LEDGER
JSON({name: content.hex() for name, content in LEDGER.used.items()})"""


def execute_recorded(
    notebook: NotebookNode, parameters: Mapping[str, Any], folder: Path, resume: bool = False
) -> tuple[NotebookNode, dict[str, bytes]]:
    """The executed notebook, and its `Ledger.used`. A redraw looks in `folder` first.

    Two cells of ours run before and after the notebook's own, and are then taken out.
    """
    framed = upgrade(deepcopy(notebook))  # new cells have the latest format
    first = new_code_cell(_OPEN_LEDGER.format(str(folder.absolute()), resume))
    framed.cells = [first, *framed.cells, new_code_cell(_SHOW_LEDGER)]
    executed = execute(framed, parameters, {})
    _, *executed.cells, last = executed.cells
    used: dict[str, str] = {}
    for output in last.outputs:  # none if the notebook called `sys.exit`
        used |= output.get("data", {}).get("application/json", {})
    return executed, {name: bytes.fromhex(content) for name, content in used.items()}


def require_recorded_data(page: Path, records: list[str]) -> None:
    """Refuse to recompute a page whose optional data is absent, since its rows would be lost."""
    names: set[str] = set()
    for record in records:
        with suppress(InputError):  # recomputing is the remedy for a damaged or missing record
            _, about = numbers_file.read(page.parent / "runs" / record)
            names.update(re.findall(r'"([\w-]+)/', json.dumps(about.get("settings"))))
    try:
        require_all(sorted(names & SOURCES.keys()))
    except InputError as error:
        raise InputError(
            f"recomputing would lose results in {page}, unless you give another --out: {error}"
        ) from None
