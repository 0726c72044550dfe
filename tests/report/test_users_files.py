"""`arabiclab report` loses nothing of the user's, and no result that it cannot remake."""

import errno
import json
import re
import shutil
import tempfile
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from arabiclab import cli
from arabiclab.data.sources import SOURCES
from arabiclab.errors import InputError
from arabiclab.experiments import numbers_file
from arabiclab.experiments.locations import shipped_folder
from arabiclab.report.display import FACTS_TYPE
from arabiclab.report.own_files import is_ours
from arabiclab.report.publish import publish

RECORD = f"counts-{'0' * 24}.npz"
# The beginnings of files that 0.1.0 and 0.2.0 wrote.
OLD_HEAD = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
"""
OLD_FILES = {
    "index.html": f"{OLD_HEAD}<title>arabiclab: two papers in Arabic NLP, replicated</title>",
    "page.html": f"{OLD_HEAD}<title>Table 1: how far do simple methods go? · arabiclab</title>",
    "page.json": '{\n "format": 1,\n "notebook": "page",\n',
    "translation.svg": "<svg>\n<dc:format>image/svg+xml</dc:format>\n   </cc:Work>\n"
    "<!-- BLEU on un-test -->",
}


def write_notebook(path, code=""):
    parameters = 'profile = "sample"\ntrain = ""\nsave = ""\nseed = 1'
    cells = [new_markdown_cell("# Mine"), new_code_cell(parameters), new_code_cell(code)]
    cells[1].metadata["tags"] = ["parameters"]
    nbformat.write(new_notebook(cells=cells), path)
    return str(path)


@pytest.fixture
def executed(monkeypatch):
    """The parameters of each execution. In place of a kernel, `train` is stated as the subject."""
    calls = []

    def execute(notebook, parameters, folder, resume):
        calls.append(parameters)
        facts = {FACTS_TYPE: {"subject": parameters.get("train", "")}}
        notebook.cells[-1].outputs = [new_output("display_data", facts)]
        settings = {"gold": f"qalb/{parameters.get('train')}" if "save" in parameters else "a/b"}
        return notebook, {RECORD: numbers_file.encode({}, {"settings": settings} | parameters)}

    monkeypatch.setattr("arabiclab.report.publish.execute_recorded", execute)
    return calls


@pytest.fixture
def run(tmp_path, own_cache):
    def run(profile="sample", **parameters):
        notebook = write_notebook(tmp_path / "mine.ipynb")
        [page] = publish([notebook], profile, tmp_path / "site", False, parameters)
        return page.relative_to(tmp_path / "site").as_posix()

    return run


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    return path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "name",
    ["index.html", "open/mine.html", "open/mine.json", "open/translation.svg", "trial/index.html"],
)
def test_a_users_file_is_refused_before_any_work(run, executed, tmp_path, name):
    put(tmp_path / "site" / name, '<!doctype html><title>My arabiclab</title>{"format": 1}')
    before = contents(tmp_path / "site")
    with pytest.raises(InputError, match=f"did not write .*{name}"):
        run("trial" if name.startswith("trial") else "open")
    assert not executed and contents(tmp_path / "site") == before


def test_a_users_files_beside_ours_are_left_alone(run, executed, tmp_path):
    for name in "blog/index.html", "sample/notes.html", "sample/notes.json":
        put(tmp_path / "site" / name, "[]")
    before = contents(tmp_path / "site")
    assert run() == run() == "sample/mine.html"
    assert contents(tmp_path / "site").items() > before.items()
    assert "blog/" not in (tmp_path / "site/index.html").read_text("utf-8")


def test_files_of_this_release_and_of_earlier_ones_are_ours(tmp_path):
    old = [put(tmp_path / name, text) for name, text in OLD_FILES.items()]
    site = shipped_folder("reports")
    committed = [site / "index.html", *site.glob("open/*.*"), *site.glob("lessons/*.*")]
    assert [path for path in old + committed if not is_ours(path)] == []


def test_a_folder_that_cannot_be_written_is_one_line(executed, tmp_path, monkeypatch, capsys):
    def refuse(**_):
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(tempfile, "TemporaryFile", refuse)  # a folder's mode does not stop root
    notebook = write_notebook(tmp_path / "mine.ipynb")
    assert cli.main(["report", notebook, "--out", str(tmp_path / "site")]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert f"cannot write in {tmp_path}: Permission denied" in line and not executed


def test_each_dataset_keeps_its_page_and_its_records(run, executed, tmp_path):
    assert run() == run(train="first") == "sample/mine.html"
    assert run(train="../second") == run(train="../second", seed=2) == "sample-..-second/mine.html"
    assert run(train="first", seed=2) == "sample/mine.html"
    assert run() == "sample-demonstration/mine.html"
    for folder, subject in ("sample", "first"), ("sample-..-second", "../second"):
        _, about = numbers_file.read(tmp_path / "site" / folder / "runs" / RECORD)
        assert (about["train"], about["seed"]) == (subject, 2)
        assert f'href="{folder}/index.html"' in (tmp_path / "site/index.html").read_text("utf-8")


def test_the_published_demonstration_is_replaced_only_by_itself(run, executed, tmp_path):
    assert run("open") == run("open") == "open/mine.html"
    before = contents(tmp_path / "site")
    assert run("open", train="essays") == "open-essays/mine.html"
    assert run("open", seed=2) == "open-demonstration/mine.html"
    after = contents(tmp_path / "site")
    assert {path: after[path] for path in after if "site/open-" not in str(path)} == before


def test_a_page_that_states_no_subject_is_kept_if_it_had_data(run, executed, tmp_path):
    run(train="first")
    report = json.loads((path := tmp_path / "site/sample/mine.json").read_bytes())
    del report["subject"]
    path.write_text(json.dumps(report))
    assert run(train="second") == "sample-second/mine.html"


def test_results_are_not_recomputed_without_their_data(run, executed, tmp_path):
    for name in SOURCES["qalb"].paths:
        put(tmp_path / "data/qalb" / name, "")
    assert run("open", save="") == run("open", save="")
    shutil.rmtree(tmp_path / "data")
    before = contents(tmp_path / "site")
    with pytest.raises(InputError, match="arabiclab data qalb --accept-licence"):
        run("open", save="")
    assert len(executed) == 2 and contents(tmp_path / "site") == before


def test_the_committed_results_on_qalb_are_guarded(executed, own_cache, tmp_path):
    shutil.copytree(shipped_folder("reports") / "open", tmp_path / "site/open")
    with pytest.raises(InputError, match=r"would lose results .* qalb"):
        list(publish(["table4_test_sets"], "open", tmp_path / "site", False, {}))
    assert not executed


@pytest.mark.parametrize("text", ["2024", "1.10", "true", "null", "[1]"])
def test_a_text_parameter_stays_as_typed(executed, tmp_path, text):
    notebook = write_notebook(tmp_path / "mine.ipynb")
    options = ["--out", str(tmp_path / "site"), "-p", "save", text, "-p", "seed", "7"]
    assert cli.main(["report", notebook, *options]) == 0
    assert executed == [{"profile": "sample", "save": text, "seed": 7}]


def test_a_sentence_stays_as_typed_but_a_given_path_is_hidden(tmp_path, own_cache):
    sentence = f"احفظه في {tempfile.gettempdir()} أو {Path.home()}/notes.txt الآن"
    code = f"""from arabiclab.report import Display, diff
print({sentence!r})
display(diff({sentence!r}, {sentence!r}), Display(save, save, {{"saved": [save + "/model"]}}))"""
    notebook = write_notebook(tmp_path / "mine.ipynb", code)
    [page] = publish([notebook], "sample", tmp_path, False, {"save": str(tmp_path / "models")})
    html, report = page.read_text("utf-8"), page.with_suffix(".json").read_text("utf-8")
    assert f">{sentence}</div>" in html and f"</bdi> {tempfile.gettempdir()} <bdi" in html
    assert str(tmp_path) not in html + report and "/models/model" in report


def test_no_committed_page_names_this_machines_folders():
    site = shipped_folder("reports")
    folders = [f"{each}/" for each in (Path.home(), tempfile.gettempdir(), site.parent)]
    for path in site / "index.html", *site.glob("open/*.*"), *site.glob("lessons/*.*"):
        text = re.sub(r"base64,[\w+/=]+", "", path.read_text("utf-8"))
        assert not any(folder in text for folder in folders if len(folder) > 2), path
