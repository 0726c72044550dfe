"""The `your_data` notebook from files to saved models, in this process to spare a kernel."""

import shutil
from pathlib import Path

import pytest

from arabiclab import cli, f1, load_translator, score
from arabiclab.data.lines import read_lines, write_lines
from arabiclab.data.m2 import format_m2
from arabiclab.data.noise import add_errors
from arabiclab.data.parallel import Parallel
from arabiclab.data.sample import sample_sentences
from arabiclab.errors import InputError
from arabiclab.experiments import Destination, NormalizationStudy, own_profile, read_own_data
from arabiclab.experiments.locations import shipped_folder
from arabiclab.experiments.own import summary
from arabiclab.normalize.tagger.normalizer import Tagger
from arabiclab.normalize.tagger.settings import BUNDLED
from arabiclab.report.execute import declared_parameters, read_notebook
from arabiclab.report.publish import publish
from arabiclab.report.scores import score_rows
from arabiclab.text.alignment import annotate

NOTEBOOK = shipped_folder("notebooks") / "your_data.ipynb"
TINY = str(Path(__file__).with_name("translation_tiny.yaml"))
SAMPLE = sample_sentences(60, seed=3)
RIGHT, ENGLISH = [each.arabic for each in SAMPLE], [each.english for each in SAMPLE]
WRONG = list(add_errors(RIGHT, 1))
MARKUP = "<img src=x onerror=a>$_$"


@pytest.fixture(autouse=True)
def files(own_cache, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, lines in ("wrong", WRONG), ("right", RIGHT), ("english", ENGLISH):
        write_lines(name, lines)
    write_lines("typed", (line.replace(" .", ".").replace(" ،", "،") for line in RIGHT))
    Path("gold.m2").write_text(format_m2(map(annotate, WRONG, RIGHT, strict=True)), "utf-8")


def run_notebook(**parameters):
    namespace = {}
    for cell in read_notebook(NOTEBOOK).cells:
        if cell.cell_type == "code":
            exec(cell.source, namespace)
            if cell.metadata.get("tags") == ["parameters"]:
                namespace |= parameters
    return namespace


def scores(done):
    rows = score_rows(done["tested"], done["metrics"])
    return {x["system"]: x["value"] for x in rows if x["metric"] == done["study"].main_metric}


def output_of(study, label):
    return study.lines(study.outputs[label, "test"][0])


def test_the_saved_tagger_is_the_one_that_was_scored():
    done = run_notebook(train="wrong", train_target="typed", epochs=1, save="نماذج لي")
    assert len(done["results"]) == 5
    saved = Path("نماذج لي/tagger.safetensors")
    assert saved.read_bytes() != BUNDLED.read_bytes()
    sources = read_lines("نماذج لي/test/lines.txt")
    assert Tagger.load(saved)(sources) == output_of(done["study"], "Tagger, fine-tuned")
    assert not set(sources) & set(read_lines("نماذج لي/train/lines.txt"))

    files = summary.models_to_save(done["study"], done["systems"])
    Destination(files, "نماذج لي")  # the same command again
    again = run_notebook(test="نماذج لي/test/pairs.m2", model=str(saved))
    assert scores(again)["Saved model"] == scores(done)["Tagger, fine-tuned"]
    assert Destination(files, "one.safetensors").write() == [Path("one.safetensors").absolute()]
    with pytest.raises(InputError, match=r"tagger\.safetensors exists"):
        run_notebook(train="wrong", train_target="typed", epochs=2, save="نماذج لي")


def test_saved_translators_repeat_what_was_scored_without_the_cache(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("ARABICLAB_CACHE", str(tmp_path / "cache"))
    options = {"scheme": "D3+BPE", "nmt": True, "transformer": True, "profile": TINY}
    done = run_notebook(train="typed", train_target="english", save="models", **options)
    families = "SMT", "NMT", "Transformer"
    scored = {each.lower(): output_of(done["study"], f"{each}, D3+BPE") for each in families}
    assert any("fixed discounts" in note for note in done["notes"])
    shutil.rmtree("cache")
    sources = read_lines("models/test/lines.txt")
    for family, lines in scored.items():
        translate = load_translator(f"models/{family}-d3+bpe", done["study"].profile.hardware)
        assert list(map(str.lower, translate(sources))) == lines
    translate = load_translator("models/smt-d3+bpe")
    assert translate(["", "x@@ a+b | 😀"]) == ["", "X @ @ a + b | 😀"]
    with pytest.raises(InputError, match="list of strings"):
        translate("جملة")
    with pytest.raises(InputError, match=r"not a saved translator.*try models/nmt"):
        load_translator("models")

    capsys.readouterr()
    assert cli.main(["translate", "--model", "models/smt-d3+bpe", "models/test/lines.txt"]) == 0
    printed = capsys.readouterr().out.splitlines()
    assert printed == translate(sources) and all(line[0].isupper() for line in printed)
    test = {"test": "models/test/lines.txt", "test_target": "models/test/reference-1.txt"}
    again = run_notebook(**test, model="models/smt-d3+bpe")
    assert scores(again) == {"Saved model": scores(done)["SMT, D3+BPE"]}


def test_adding_an_output_keeps_the_split_and_trains_nothing():
    given = {"train": "typed", "train_target": "english", "profile": TINY}
    first = run_notebook(**given)
    [test] = first["study"].datasets("test")
    write_lines("mine", first["study"].lines(test.folder, "reference-1.txt"))
    second = run_notebook(**given, outputs="mine")
    assert scores(second) == scores(first) | {"mine": 100}
    before, after = (
        {key: run["stage"] for each in done["study"].fetched for key, run in each.history.items()}
        for done in (first, second)
    )
    assert {after[key] for key in after.keys() - before} == {"supplied_lines", "ngram_counts"}


def test_open_pairs_are_added_without_what_is_scored(monkeypatch):
    more = sample_sentences(30, seed=4)
    known = Parallel(RIGHT + [x.arabic for x in more], [ENGLISH + [x.english for x in more]])
    for name, value in ("require_all", list), ("require", str), ("training_set", lambda *_: known):
        monkeypatch.setattr(f"arabiclab.experiments.own.profile.{name}", value)
    study = run_notebook(train="right", train_target="english", profile=TINY, open_pairs=True)[
        "study"
    ]
    added = set(study.lines(study.data.training[1].folder))
    scored = {line for each in study.data.datasets.values() for line in study.lines(each.folder)}
    assert added == set(known.sources) - scored and len(scored) == 12


@pytest.mark.parametrize("gold", [("gold.m2", ""), ("wrong", "right"), ("wrong", "typed")])
def test_corrections_score_the_same_tokenized_or_as_typed(gold):
    data = read_own_data(test=gold, outputs="right,typed,wrong")
    study = NormalizationStudy(own_profile(data).profile)
    systems = {"right": list, "typing": lambda _: read_lines("typed")}
    results = study.evaluate(summary.with_outputs(study, data, systems), "test")
    found = {each.system: score(each.statistics, f1) for each in results}
    assert found == {"right": 0, "typing": 100, "right (file)": 100, "typed": 100, "wrong": 0}
    assert any("not tokenized" in note for note in data.notes) == (gold[0] == "gold.m2")


def test_letter_forms_are_no_edits_and_other_line_separators_are_spaces():
    write_lines("a", ["ﻻ یكتـب\u2028الى \u200fأحد\x85٣ مرات 😀 http://a.b/c", ""])
    write_lines("b", ["لا يكتب إلى أحد 3 مرات 😀 http://a.b/c", ""])
    study = NormalizationStudy(own_profile(read_own_data(test=("a", "b"), outputs="b")).profile)
    [result] = study.evaluate(study.supplied("test"), "test")
    assert result.statistics.tolist() == [[[1, 1, 1], [0, 0, 0]]]


def test_a_blank_from_a_second_annotator_is_no_correction():
    write_lines("second", (line * (row % 2) for row, line in enumerate(RIGHT)))
    write_lines("empty", [""] * len(RIGHT))
    one, two = (
        scores(run_notebook(test="wrong", test_target=targets, outputs="empty,right"))
        for targets in ("right", "right,second")
    )
    assert one == two and two["empty"] < two["right"] == 100


def test_bleu_is_of_detokenized_text_and_carries_its_signature():
    write_lines("pieces", (line.replace("the", "th@@ e").replace(".", " .") for line in ENGLISH))
    done = run_notebook(test_target="english,right", outputs="pieces")
    assert scores(done) == {"pieces": 100}
    assert sum(note.startswith("pieces is") for note in done["notes"]) == 2
    assert any(note.startswith("Signature: bleu|nrefs:2|") for note in done["notes"])


def test_markup_in_names_and_text_stays_text(monkeypatch):
    shown = []
    monkeypatch.setattr("IPython.display.display", shown.append)
    write_lines(f"{MARKUP}.txt", (f"{line} {MARKUP}" for line in ENGLISH))
    run_notebook(test_target="english", outputs=f"english,{MARKUP}.txt")
    for output in shown:
        assert "&lt;img" in output.html and "<img src=x" not in output.html
    assert shown[0].facts["comparisons"][0]["first"] == "english"


def test_nothing_of_the_users_is_replaced_unasked():
    files = {"model.txt": Path("right").absolute()}
    late = Destination(files, "folder")
    Path("folder").mkdir()
    for name in "model.txt", "other.txt":
        write_lines(f"folder/{name}", ["mine"])
    for attempt in late.write, lambda: Destination(files, "folder"):
        with pytest.raises(InputError, match="exists; `save` somewhere else"):
            attempt()
    assert read_lines("folder/model.txt") == ["mine"]
    Destination(files, "folder", overwrite=True).write()
    assert (read_lines("folder/model.txt"), read_lines("folder/other.txt")) == (RIGHT, ["mine"])


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"train": "gold.m2", "nmt": True}, "need parallel text"),
        ({"train": "gold.m2", "epochs": -1}, "from 0 to"),
        ({"train": "gold.m2", "save": "right/model"}, "right is not a writable folder"),
        ({"task": "translation", "epochs": 2}, "neither is trained"),
        ({"task": "translation", "save": "a.safetensors"}, "saved in a folder"),
        ({"scheme": "atb"}, "the choices are Raw"),
        ({"profile": "absent"}, "no profile 'absent'"),
        ({"test": "gold.m2", "save": "models"}, "nothing to `save`"),
    ],
)
def test_bad_parameters_fail_before_any_run(monkeypatch, parameters, message):
    monkeypatch.setattr("arabiclab.experiments.study.Study.fetch", None)
    with pytest.raises(InputError, match=message):
        run_notebook(**parameters)


def test_papermill_sees_every_parameter():
    notebook = read_notebook(NOTEBOOK)
    [cell] = (cell for cell in notebook.cells if cell.metadata.get("tags") == ["parameters"])
    assert declared_parameters(notebook) == [x.split()[0] for x in cell.source.splitlines()]


def test_a_redraw_of_every_report_leaves_it_out(monkeypatch):
    monkeypatch.setattr("arabiclab.report.publish.find_notebooks", lambda _: [NOTEBOOK])
    assert list(publish([], "open", Path("out"), True, {})) == []


def test_with_no_files_it_says_that_it_is_a_demonstration():
    sample, own = (own_profile(read_own_data(test=(file, ""))) for file in ("", "gold.m2"))
    assert "demonstration" in sample.profile.note and "no evidence" in sample.profile.note
    assert sample.subject == "" and own.subject.startswith("gold-")
    assert (sample.profile.name, own.profile.name) == ("sample", "open")
