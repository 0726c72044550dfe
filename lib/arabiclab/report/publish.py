"""`arabiclab report`: execute notebooks, then write their pages, JSON, records and index."""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote, unquote

from nbformat import NotebookNode

from arabiclab.errors import InputError
from arabiclab.experiments.locations import project_folder
from arabiclab.experiments.records import Ledger
from arabiclab.experiments.workers import REPEATABLE
from arabiclab.report import page
from arabiclab.report.execute import execute, parameters_for, read_notebook, side_by_side
from arabiclab.report.findings import PUBLISHED_PROFILE
from arabiclab.report.index import (
    FORMAT,
    LESSONS,
    Report,
    index_address,
    index_files,
    read_reports,
    reading_order,
    write_index,
)
from arabiclab.report.machine_paths import hide_given_paths
from arabiclab.report.own_files import is_record, require_replaceable, require_writable, write_ours
from arabiclab.report.recording import execute_recorded, require_recorded_data


@dataclass(frozen=True)
class _Draft:
    """A notebook to execute, and the page that it becomes."""

    notebook: NotebookNode
    folder: Path  # the notebook's
    parameters: dict[str, Any]
    page: Path
    resume: bool

    @property
    def is_lesson(self) -> bool:
        return self.page.parent.name == LESSONS

    @property
    def title(self) -> str:
        return page.title_of(self.notebook) or self.page.stem

    @property
    def files(self) -> list[Path]:
        index = index_files(self.page.parents[1], self.page.parent.name)
        return [self.page, self.page.with_suffix(".json"), *index]

    @property
    def earlier(self) -> Report:
        """The JSON of the page that this one would replace, or nothing."""
        reports = read_reports(self.page.parent)
        return next((each for each in reports if each["notebook"] == self.page.stem), {})


def publish(
    names: Sequence[str],
    profile: str,
    out: Path,
    redraw: bool,
    parameters: Mapping[str, Any],
    resume: bool = False,
) -> Iterator[Path]:
    """Yield each page once it is written. A notebook gets those parameters that it declares."""
    notebooks = {path: read_notebook(path) for path in find_notebooks(names)}
    reports = profile_folder(out, parameters.get("profile", profile))
    options = {"profile": profile, "redraw": redraw}
    drafts = []
    for path, own in parameters_for(notebooks, options, parameters).items():
        if redraw and not names and "redraw" not in own:
            continue  # it could only train again, so its page stays as it is
        folder = out / LESSONS if path.absolute().parent.name == LESSONS else reports
        file = folder / f"{path.stem}.html"
        drafts.append(_Draft(notebooks[path], path.parent, own, file, resume))
    for draft in drafts:
        require_replaceable(draft.files)
        if not (draft.is_lesson or draft.parameters.get("redraw")):
            require_writable(draft.page.parent / "runs")
            require_recorded_data(draft.page, draft.earlier.get("records", []))
    titles = _titles(out, drafts)
    # A notebook that trains has every core for its runs, and so goes alone.
    light = redraw or all(draft.is_lesson for draft in drafts)
    written = {}
    try:
        results = side_by_side(_execute, drafts) if light else map(_execute, drafts)
        for draft, (executed, records) in zip(drafts, results, strict=True):
            path = _write(draft, executed, records, titles)
            written[path.parent.name] = path
            yield path
    finally:
        for folder_name in written:
            write_index(out, folder_name)


def find_notebooks(names: Sequence[str]) -> list[Path]:
    """Each is a path, a notebook's name, or "lessons" for all of those. None means every report."""
    folder = project_folder("notebooks")
    reports, lessons = (sorted(each.glob("*.ipynb")) for each in (folder, folder / LESSONS))
    known = {path.stem: [path] for path in lessons + reports} | {LESSONS: lessons}
    found = [] if names else reports
    for name in names:
        if name.endswith(".ipynb") and Path(name).is_file():
            found.append(Path(name))
        elif known.get(name.removesuffix(".ipynb")):
            found += known[name.removesuffix(".ipynb")]
        else:
            choices = ", ".join([path.stem for path in reports] + [LESSONS] * bool(lessons))
            raise InputError(f"unknown notebook {name!r}; the notebooks are {choices}")
    return found


def profile_folder(out: Path, profile: str) -> Path:
    """A profile is a name or the path of a YAML file, whose stem is then its name."""
    name = Path(str(profile)).stem
    if name == LESSONS:
        raise InputError(f"{out / name} is for the lessons' pages; rename the profile {profile}")
    return out / name


def prune(folder: Path) -> list[Path]:
    """Delete the records that no report in a profile's folder uses. Other files stay."""
    reports = read_reports(folder)
    if not reports:
        raise InputError(f"{folder} has no report to say which records are in use")
    used = {name for report in reports for name in report["records"]}
    others = (path for path in folder.glob("runs/*.npz") if path.name not in used)
    unused = sorted(filter(is_record, others))
    for record in unused:
        record.unlink()
    return unused


def _execute(draft: _Draft) -> tuple[NotebookNode, dict[str, bytes]]:
    """The executed notebook, and the records that it used."""
    if not draft.is_lesson:
        records = draft.page.parent / "runs"
        return execute_recorded(draft.notebook, draft.parameters, records, draft.resume)
    # A lesson trains in its kernel. Its page is the same on every machine, with no corpus text.
    environment = REPEATABLE | {"ARABICLAB_DATA": os.devnull}
    return execute(draft.notebook, draft.parameters, environment, draft.folder), {}


def _write(
    draft: _Draft, executed: NotebookNode, records: dict[str, bytes], titles: dict[Path, str]
) -> Path:
    report: Report = {"format": FORMAT, "notebook": draft.page.stem, "title": draft.title}
    report["summary"] = page.summary_of(executed)
    if not draft.is_lesson:
        report |= {"profile": draft.page.parent.name, "parameters": draft.parameters}
        report |= page.collect_facts(executed) | {"records": sorted(records)}
    if "subject" in report and not _may_replace(draft, report["subject"]):
        suffix = re.sub(r"[^\w.-]+", "-", report["subject"]) or "demonstration"
        folder = Path(f"{draft.page.parent}-{suffix}")
        draft = replace(draft, page=folder / draft.page.name)
    place = _place(draft, titles | {draft.page: draft.title})
    texts = {
        ".html": page.render_page(executed, draft.notebook, draft.title, place),
        ".json": json.dumps(report, ensure_ascii=False, indent=1) + "\n",
    }
    Ledger(draft.page.parent / "runs", records).write()
    for suffix, text in texts.items():
        text = hide_given_paths(text, draft.parameters)
        write_ours(draft.page.with_suffix(suffix), text.encode())
    return draft.page


def _may_replace(draft: _Draft, subject: str) -> bool:
    """Whether the page in the usual place, if any, is about the same data or is a mere trial.

    A demonstration has an empty subject. Pages of 0.2.0 and before state none.
    """
    if not (earlier := draft.earlier):
        return True
    if earlier.get("subject") or earlier["parameters"].keys() & {"train", "test"}:
        return earlier.get("subject") == subject
    is_published = draft.page.parent.name == PUBLISHED_PROFILE
    return not is_published or earlier["parameters"] == draft.parameters


def _titles(out: Path, drafts: list[_Draft]) -> dict[Path, str]:
    """The title of every page that the site has, or is about to have."""
    folders = {out / LESSONS, out / PUBLISHED_PROFILE} | {draft.page.parent for draft in drafts}
    return {
        folder / f"{report['notebook']}.html": report["title"]
        for folder in folders
        for report in read_reports(folder)
    } | {draft.page: draft.title for draft in drafts}


def _place(draft: _Draft, titles: dict[Path, str]) -> page.Place:
    folder, out = draft.page.parent, draft.page.parents[1]

    def link(target: Path) -> page.Link:
        return page.Link(quote(Path(os.path.relpath(target, folder)).as_posix()), titles[target])

    def resolve(address: str) -> str | None:
        """A link to a notebook leads to its page. The site holds no other file of the project."""
        file, mark, section = address.partition("#")
        target = PurePosixPath(unquote(file))
        if target.suffix in (".ipynb", ".html") and target.parent.name != "solutions":
            for place in folder, out / LESSONS, out / PUBLISHED_PROFILE:
                if (found := place / f"{target.stem}.html") in titles:
                    return link(found).address + mark + section
        return index_address(folder.name) if target.name == "index.html" else None

    pages = sorted((each for each in titles if each.parent == folder), key=reading_order)
    previous, _, following = [None, *map(link, pages), None][pages.index(draft.page) :][:3]
    lessons = [
        link(found)
        for lesson in sorted(draft.folder.glob(f"{LESSONS}/*.ipynb"))
        if (found := out / LESSONS / f"{lesson.stem}.html") in titles
        and f"../{draft.page.stem}.ipynb".encode() in lesson.read_bytes()
    ]
    index = index_address(folder.name)
    return page.Place(
        draft.page.stem, index, resolve, draft.is_lesson, previous, following, lessons
    )
