"""The manual's own text: its commands run, its examples give what it says, its links work."""

import ast
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from urllib.parse import unquote

import mistune
import nbformat
import pytest
import yaml

import arabiclab
from arabiclab import cli
from arabiclab.data import download
from arabiclab.data.sources import SOURCES
from arabiclab.experiments.locations import copy_project
from arabiclab.report.claims import VERDICTS

ROOT = Path(__file__).parents[1]
README = ROOT / "README.md"
MANUAL = [README, *sorted(ROOT.glob("docs/*.md"))]
PATH = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"


def elements(page, kind):
    def walk(nodes):
        for node in nodes:
            yield node
            yield from walk(node.get("children", []))

    tree = mistune.create_markdown(renderer=None, plugins=["table"])(page.read_text("utf-8"))
    return [node for node in walk(tree) if node["type"] == kind]


def text_of(node):
    return node.get("raw", "") + "".join(map(text_of, node.get("children", [])))


def blocks(page, language):
    found = elements(page, "block_code")
    return [node["raw"] for node in found if node.get("attrs", {}).get("info") == language]


def commands(*programs):
    """The README's lines for these programs, each with its comment."""
    lines = (
        line.partition("  # ") for block in blocks(README, "sh") for line in block.splitlines()
    )
    return [(code.strip(), comment) for code, _, comment in lines if code.startswith(programs)]


def shell(command, folder):
    environment = os.environ | {"PATH": PATH}
    done = subprocess.run(
        command, shell=True, cwd=folder, env=environment, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_every_command_of_the_readme_is_tested_below():
    tested = commands(
        "make ",
        "source ",
        "echo ",
        "arabiclab data ",
        "arabiclab report ",
        "papermill ",
        "jupyter lab ",
    )
    assert tested == commands("") and all(
        node.get("attrs") for node in elements(README, "block_code")
    )


@pytest.mark.parametrize(("command", "output"), commands("echo "))
def test_a_tool_prints_what_the_comment_says(command, output, tmp_path):
    assert shell(command, tmp_path) == f"{output}\n"


@pytest.mark.skipif(not shutil.which("make"), reason="make is not installed")
@pytest.mark.parametrize("command", [command for command, _ in commands("make ")])
def test_a_make_target_calls_commands_that_exist(command, monkeypatch):
    """Only a dry run: one of these targets is the test suite itself."""
    from arabiclab.report import publish

    monkeypatch.setattr(publish, "publish", lambda names, *_: publish.find_notebooks(names))
    recipe = shell(f"{command} --dry-run --always-make", ROOT)
    [(activation, _)] = commands("source ")
    assert f"-m venv {Path(activation.split()[1]).parts[0]}" in recipe
    for arguments in re.findall(r"bin/arabiclab (report .*)", recipe):
        assert cli.main(shlex.split(arguments)) == 0


def test_the_downloads_name_sources_that_need_no_licence(monkeypatch):
    asked = []
    monkeypatch.setattr(download, "download", lambda name, *_: asked.append(name))
    for command, _ in commands("arabiclab data "):
        assert cli.main(shlex.split(command)[1:]) == 0
    assert asked and not any(SOURCES[name].licence_to_accept for name in asked)


@pytest.mark.parametrize(
    "command", [each for each, _ in commands("papermill ", "arabiclab report ")]
)
def test_a_notebook_runs_as_written_but_from_recorded_numbers(command, tmp_path, own_cache):
    copy_project(tmp_path)
    shell(f"{command} -p redraw true", tmp_path)
    [result] = [*tmp_path.glob("*.ipynb"), *tmp_path.glob("reports/*/*.html")]
    assert "qalb14-dev" in result.read_text("utf-8")


def test_jupyter_is_given_a_notebook():
    [(command, _)] = commands("jupyter lab ")
    assert shutil.which("jupyter-lab", path=PATH) and (ROOT / command.split()[-1]).is_file()


def run_example(source, namespace):
    """Run it. Where a line ends with a literal as its comment, that is its value."""
    checked = 0
    for statement in ast.parse(source).body:
        comment = source.splitlines()[statement.end_lineno - 1].partition("  # ")[2]
        try:
            expected = ast.literal_eval(comment)
        except SyntaxError, ValueError:
            exec(ast.unparse(statement), namespace)
        else:
            assert eval(ast.unparse(statement), namespace) == expected
            checked += 1
    return checked


@pytest.mark.parametrize(
    "page", ["README.md", "docs/library.md", "docs/verdicts.md", "docs/correcting.md"]
)
def test_the_examples_give_what_their_comments_say(page, own_cache):
    namespace = {}
    checked = [run_example(source, namespace) for source in blocks(ROOT / page, "python")]
    assert checked and all(checked)


def test_the_example_of_a_new_system_is_trained_recorded_and_redrawn(
    own_cache, tmp_path, monkeypatch
):
    [cell] = blocks(ROOT / "docs/architecture.md", "python")
    cells = ["redraw = False", cell.replace('Study("sample")', 'Study("sample", redraw=redraw)')]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    notebook.cells[0].metadata.tags = ["parameters"]
    nbformat.write(notebook, tmp_path / "mine.ipynb")

    def scores(*options):
        page = Path(shell(" ".join(["arabiclab report mine.ipynb", *options]), tmp_path).strip())
        rows = json.loads(page.with_suffix(".json").read_bytes())["rows"]
        return {row["system"]: row["value"] for row in rows if row["metric"] == "f1"}

    trained = scores()
    assert trained["Mine"] > 30 and trained["No change"] == 0
    monkeypatch.setenv("ARABICLAB_CACHE", str(tmp_path / "empty"))
    assert scores("--redraw") == trained and not list((tmp_path / "empty").glob("respelt-*"))


def test_the_library_page_names_what_can_be_imported():
    rows = re.findall(
        r"(?m)^\| (`\w+`(?:, `\w+`)*) \|", (ROOT / "docs/library.md").read_text("utf-8")
    )
    assert len(rows) > 5
    for names in rows:
        exec(f"from arabiclab import {names.replace('`', '')}", {})


def anchors(page):
    headings = (text_of(node).lower() for node in elements(page, "heading"))
    return {re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_links_lead_to_files_headings_and_definitions(page):
    broken = [text for node in elements(page, "text") if "][" in (text := node["raw"])]
    for link in elements(page, "link") + elements(page, "image"):
        address = unquote(link["attrs"]["url"])
        if address.startswith("https://"):
            continue
        file, _, heading = address.partition("#")
        target = page.parent / file if file else page
        if not target.exists() or (
            heading and target.suffix == ".md" and heading not in anchors(target)
        ):
            broken.append(address)
        elif target.suffix == ".py" and link["children"][0]["type"] == "codespan":
            defined = re.findall(r"(?:def|class) (\w+)", target.read_text("utf-8"))
            name = text_of(link)
            if not name.endswith(".py") and not set(name.split(".")) <= set(defined):
                broken.append(f"{name} in {address}")
    assert broken == []


def test_the_readme_lists_every_page_of_the_docs():
    linked = {link["attrs"]["url"] for link in elements(README, "link")}
    assert {f"docs/{page.name}" for page in MANUAL[1:]} <= linked


def test_the_readme_gives_the_committed_results():
    """A row's link has a system's name as its title, and the row holds that system's scores."""
    checked = 0
    for table in elements(README, "table"):
        head, body = table["children"]
        for row in body["children"]:
            [link, *_] = row["children"][0]["children"]
            if not (address := link.get("attrs", {}).get("url", "")).startswith("reports/open/"):
                continue
            report = json.loads((ROOT / address).with_suffix(".json").read_bytes())
            scores = {
                each["dataset"]: f"{each['value']:.1f}"
                for each in report["rows"]
                if each["system"] == link["attrs"]["title"] and each["metric"] in ("f1", "bleu")
            }
            for column, cell in list(zip(head["children"], row["children"], strict=True))[1:]:
                assert text_of(cell) == scores.get(text_of(column).split()[-1], ""), text_of(row)
                checked += 1
    assert checked > 5


def test_the_readme_counts_the_committed_verdicts():
    reports = [*ROOT.glob("reports/open/table*.json"), *ROOT.glob("reports/open/mt_*.json")]
    claims = [claim for file in reports for claim in json.loads(file.read_bytes())["claims"]]
    stated = re.findall(
        rf"(\d+) (?:is|are) ({'|'.join(VERDICTS)})", " ".join(README.read_text("utf-8").split())
    )
    assert {verdict: int(count) for count, verdict in stated} == Counter(
        x["verdict"] for x in claims
    )


def test_the_citation_has_the_version_of_the_package():
    assert yaml.safe_load((ROOT / "CITATION.cff").read_bytes())["version"] == arabiclab.__version__
