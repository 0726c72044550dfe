"""The front page: the two papers, the verdict on each claim, and a link to every report."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

from jinja2 import Environment

from arabiclab.errors import InputError
from arabiclab.experiments.files import write_atomically
from arabiclab.report.claims import evidence_list, verdict_badge
from arabiclab.report.display import isolate
from arabiclab.report.page import TEMPLATES

FORMAT = 1  # of <notebook>.json
PUBLISHED_PROFILE = "open"

Report = dict[str, Any]

# A notebook belongs to the first of these whose prefix its name has.
_SECTIONS = {
    "table": {
        "heading": "Text normalization",
        "authors": "Watson, Zalmout and Habash (EMNLP 2018)",
        "paper": "Utilizing Character and Word Embeddings for Text Normalization with "
        "Sequence-to-Sequence Models",
        "address": "https://aclanthology.org/D18-1097/",
    },
    "mt_": {
        "heading": "Machine translation",
        "authors": "Oudah, Almahairi and Habash (MT Summit 2019)",
        "paper": "The Impact of Preprocessing on Arabic-English Statistical and Neural Machine "
        "Translation",
        "address": "https://aclanthology.org/W19-6621/",
    },
    "": {"heading": "Beyond the papers"},
}


def read_reports(folder: Path) -> list[Report]:
    """The JSON beside each page in one profile's folder."""
    reports = []
    for path in sorted(folder.glob("*.json")):
        if not path.with_suffix(".html").is_file():
            continue
        try:
            report = json.loads(path.read_bytes())
        except ValueError:
            report = None
        if not isinstance(report, dict) or report.get("format") != FORMAT:
            raise InputError(f"{path} is not a report of format {FORMAT}; remove it or remake it")
        reports.append(report)
    return reports


def index_address(profile_name: str) -> str:
    """The index that a page links back to."""
    return "../index.html" if profile_name == PUBLISHED_PROFILE else "index.html"


def write_index(out: Path, profile_name: str) -> None:
    """`out/index.html` shows the published profile or, for want of it, the latest one.

    Any other has an index in its own folder, so that a trial leaves the published site as it is.
    """
    reports = read_reports(out / profile_name)
    if profile_name != PUBLISHED_PROFILE:
        write_atomically(out / profile_name / "index.html", _render(reports, "").encode())
    if profile_name == PUBLISHED_PROFILE or not read_reports(out / PUBLISHED_PROFILE):
        write_atomically(out / "index.html", _render(reports, f"{profile_name}/").encode())


def _render(reports: list[Report], folder: str) -> str:
    sections: dict[str, dict[str, Any]] = {
        prefix: about | {"reports": [], "claims": []} for prefix, about in _SECTIONS.items()
    }
    for report in reports:
        section = next(sections[key] for key in sections if report["notebook"].startswith(key))
        page = f"{folder}{report['notebook']}.html"
        section["reports"].append(report | {"page": page})
        section["claims"] += [claim | {"page": page} for claim in report["claims"]]
    for section in sections.values():
        section["claims"].sort(key=lambda claim: (len(claim["id"]), claim["id"]))
    environment = Environment(loader=TEMPLATES, autoescape=True, trim_blocks=True)
    environment.filters |= {"badge": verdict_badge, "evidence": evidence_list, "isolate": isolate}
    return environment.get_template("index.html").render(
        sections=sections.values(),
        profile=reports[0]["profile"],
        verdicts=Counter(claim["verdict"] for report in reports for claim in report["claims"]),
    )
