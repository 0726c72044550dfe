"""`arabiclab report`: execute notebooks, then write their pages, their JSON and the index."""

import json
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from arabiclab.errors import InputError
from arabiclab.experiments.files import write_atomically
from arabiclab.experiments.locations import project_folder
from arabiclab.experiments.records import REPORTS_VARIABLE, USED_VARIABLE, drop_records
from arabiclab.report.execute import declared_parameters, execute, read_notebook
from arabiclab.report.index import FORMAT, index_address, read_reports, write_index
from arabiclab.report.page import collect_facts, hide_machine_paths, render_page, title_of
from arabiclab.report.parameters import require_declared


def publish(
    names: Sequence[str], profile: str, out: Path, redraw: bool, parameters: Mapping[str, Any]
) -> Iterator[Path]:
    """Yield each page once it is written. A notebook gets those parameters that it declares."""
    notebooks = {path.stem: read_notebook(path) for path in find_notebooks(names)}
    declared = {name: declared_parameters(notebook) for name, notebook in notebooks.items()}
    for parameter in parameters:
        require_declared(parameter, dict.fromkeys(key for own in declared.values() for key in own))
    given = {"profile": profile, "redraw": redraw, **parameters}
    folder = profile_folder(out, given["profile"])
    out.mkdir(parents=True, exist_ok=True)  # so that a wrong --out fails before any training
    for name, notebook in notebooks.items():
        own = {key: value for key, value in given.items() if key in declared[name]}
        yield _publish(name, notebook, own, folder)


def find_notebooks(names: Sequence[str]) -> list[Path]:
    """Each is a path, or a name in `notebooks/`. No names at all means every notebook there."""
    known = {path.stem: path for path in sorted(project_folder("notebooks").glob("*.ipynb"))}
    found = []
    for name in names or known:
        if name.endswith(".ipynb") and Path(name).is_file():
            found.append(Path(name))
        elif name.removesuffix(".ipynb") in known:
            found.append(known[name.removesuffix(".ipynb")])
        else:
            raise InputError(f"unknown notebook {name!r}; the notebooks are {', '.join(known)}")
    return found


def profile_folder(out: Path, profile: str) -> Path:
    """A profile is a name or the path of a YAML file, whose stem is then its name."""
    return out / Path(str(profile)).stem


def prune(folder: Path) -> list[Path]:
    """Delete the records that no report in a profile's folder uses."""
    reports = read_reports(folder)
    if not reports:
        raise InputError(f"{folder} has no report to say which records are in use")
    return drop_records(folder, (name for report in reports for name in report["records"]))


def _publish(name: str, notebook: NotebookNode, parameters: dict[str, Any], folder: Path) -> Path:
    with tempfile.TemporaryDirectory() as scratch:
        used = Path(scratch, "records")
        used.touch()
        environment = {REPORTS_VARIABLE: str(folder.parent.absolute()), USED_VARIABLE: str(used)}
        executed = execute(notebook, parameters, environment)
        records = sorted(set(used.read_text(encoding="utf-8").split()))
    title = title_of(executed) or name
    report = {"format": FORMAT, "notebook": name, "title": title, "profile": folder.name}
    report |= {"parameters": parameters, **collect_facts(executed), "records": records}
    text = hide_machine_paths(json.dumps(report, ensure_ascii=False, indent=1) + "\n")
    page = folder / f"{name}.html"
    write_atomically(page, render_page(executed, title, index_address(folder.name)).encode())
    write_atomically(folder / f"{name}.json", text.encode())
    write_index(folder.parent, folder.name)
    return page
