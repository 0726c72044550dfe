"""An executed notebook as one self-contained HTML page, and the facts that its outputs carry."""

import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jinja2 import PackageLoader
from latex2mathml.converter import convert
from nbconvert import TemplateExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode

from arabiclab.data.sources import data_folder
from arabiclab.experiments.locations import cache_folder, shipped_folder
from arabiclab.report.display import FACTS_TYPE, STYLE, isolate_runs

TEMPLATES = PackageLoader("arabiclab.report")


def render_page(notebook: NotebookNode, title: str, index: str) -> str:
    """`index` is the address of the page to go back to."""
    filters = {
        "prose": _prose,
        "python": lambda code: _Renderer().block_code(code, "python"),
        "unstyled": lambda html: html.removeprefix(STYLE),
    }
    exporter = TemplateExporter(
        template_file="page.html", extra_loaders=[TEMPLATES], filters=filters
    )
    html, _ = exporter.from_notebook_node(notebook, {"title": title, "index": index})
    return hide_machine_paths(html)


def title_of(notebook: NotebookNode) -> str | None:
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and (heading := re.search(r"^# +(.+)", cell.source, re.M)):
            return heading[1].strip()
    return None


def collect_facts(notebook: NotebookNode) -> dict[str, Any]:
    """The outputs' JSON, merged: lists are joined, and what two tables both show stands once."""
    merged: dict[str, Any] = {"rows": [], "claims": []}
    for facts in _facts(notebook):
        for key, value in facts.items():
            if isinstance(value, list):
                known = merged.setdefault(key, [])
                known += [item for item in value if item not in known]
            else:
                merged[key] = value
    return merged


def hide_machine_paths(text: str) -> str:
    """A page may be published, and should say nothing of the folders on its author's machine."""
    folders = {
        Path.cwd(): ".",
        Path(tempfile.gettempdir()): "$TMPDIR",
        Path.home(): "~",
        shipped_folder("notebooks").parent: ".",
        Path(sys.prefix): "$PYTHON_PREFIX",
        data_folder(): "$ARABICLAB_DATA",
        cache_folder(): "$ARABICLAB_CACHE",
    }
    for folder in sorted(folders, key=lambda folder: -len(folder.parts)):
        if folder.name:
            # A whole path only: the same letters within base64, or a closing tag, stay.
            pattern = rf"{re.escape(str(folder))}(?![\w+=.>-])"
            text = re.sub(rf"(?<![\w+/<]){pattern}", folders[folder], text)
    return text


def _facts(notebook: NotebookNode) -> Iterator[dict[str, Any]]:
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            yield output.get("data", {}).get(FACTS_TYPE, {})


def _prose(markdown: str, attachments: dict[str, Any] | None = None) -> str:
    renderer = _Renderer(escape=False, exclude_anchor_links=True, attachments=attachments)
    return MarkdownWithMath(renderer).render(markdown)


class _Renderer(IPythonRenderer):
    """Jupyter's Markdown, with Arabic isolated, and equations as MathML, which needs no script."""

    def text(self, text: str) -> str:
        return isolate_runs(super().text(text))

    def inline_math(self, body: str) -> str:
        return convert(body)

    def block_math(self, body: str) -> str:
        return convert(body, display="block")

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")
