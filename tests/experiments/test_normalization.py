import json
import shutil
from pathlib import Path

import pytest

from arabiclab.data.lines import read_lines, write_lines
from arabiclab.data.m2 import format_m2
from arabiclab.data.noise import add_errors
from arabiclab.data.sample import sample_sentences
from arabiclab.data.sources import SOURCES
from arabiclab.errors import InputError
from arabiclab.experiments import Baseline, CharacterModel, NormalizationStudy, compute
from arabiclab.experiments.normalization.data_stages import example_pairs
from arabiclab.experiments.normalization.systems.baseline import mle_held_out_output
from arabiclab.report.publish import publish
from arabiclab.scoring.maxmatch import f1
from arabiclab.text.alignment import annotate

TINY = Path(__file__).with_name("normalization_tiny.yaml")


@pytest.fixture(autouse=True)
def tiny_profile(own_cache, tmp_path):
    shutil.copy(TINY, tmp_path / "tiny.yaml")


def study_of(folder, *lines, base="tiny.yaml"):
    write_lines(folder / "mine.yaml", [f"extends: {base}", *lines])
    return NormalizationStudy(folder / "mine.yaml")


def scores(results):
    return {each.system: float(f1(each.statistics.sum(axis=(0, 1)))) for each in results}


def sample_pairs(count, seed):
    targets = [each.arabic for each in sample_sentences(count, seed)]
    return list(map(annotate, add_errors(targets, seed), targets, strict=True))


@pytest.mark.parametrize(
    ("notebook", "claims"),
    [
        ("table1_baselines", ["N1"]),
        ("table2_embeddings", ["N2", "N3"]),
        ("table3_ablation", ["N4", "N5a", "N5b"]),
        ("table4_test_sets", ["N6"]),
        ("table5_error_analysis", ["N7a", "N7b", "N7c"]),
    ],
)
def test_a_notebook_runs(tmp_path, notebook, claims):
    [page] = publish([notebook], str(tmp_path / "tiny.yaml"), tmp_path / "out", False, {})
    report = json.loads(page.with_suffix(".json").read_bytes())
    assert [claim["id"] for claim in report["claims"]] == claims
    assert any(row["metric"] == "f1" for row in report["rows"])
    assert "no evidence about Arabic" in page.read_text(encoding="utf-8")


REAL_ERRORS = [
    "normalization:",
    "  dev: {real: {m2: real.m2, optional: true}}",
    "  real_errors: {dev: real, readings: 2, schedule: {epochs: 1}, curve: [4]}",
    "  seeds: 3",
]


def test_models_of_real_errors_are_never_scored_on_what_they_read(tmp_path):
    absent = study_of(tmp_path, *REAL_ERRORS)
    assert absent.on_real_errors() is absent
    (tmp_path / "real.m2").write_text(format_m2(pairs := sample_pairs(20, 5)), "utf-8")
    study = study_of(tmp_path, *REAL_ERRORS).on_real_errors()
    assert [each.name for each in study.datasets("dev")] == ["real-held-out", "sample-dev"]
    [training], held_out = study.data.training, study.data.validation
    sources = [each.source for each in pairs]
    assert study.lines(held_out.folder) == sources[4::5]
    assert study.lines(training.folder) == [x for n, x in enumerate(sources) if n % 5 != 4]
    systems = {"MLE": Baseline(("mle",)), "Speller": Baseline(("morphology",))}
    results = study.evaluate(systems, "test") + study.beside(systems, "test")
    assert [each.learned_from for each in results] == ["real", "", "synthetic, then more", ""]


def test_table_3_checks_the_conditions_of_a_fair_test_on_real_errors(tmp_path):
    (tmp_path / "real.m2").write_text(format_m2(sample_pairs(20, 5)), "utf-8")
    study_of(tmp_path, *REAL_ERRORS)
    [page] = publish(["table3_ablation"], str(tmp_path / "mine.yaml"), tmp_path / "out", False, {})
    report = json.loads(page.with_suffix(".json").read_bytes())
    met = {each["name"]: each["holds"] for each in report["claims"][0]["conditions"]}
    # A step or two of training makes no use of any vector.
    assert met["Trained on real errors"] and not met["The corrected word's vector helps"]
    assert {claim["verdict"] for claim in report["claims"]} == {"untestable"}
    assert "against the number of real pairs" in page.read_text("utf-8")


def test_the_vectors_read_no_passage_that_errors_are_laid_over(tmp_path):
    study = study_of(tmp_path)
    [used] = study.data.used_passages
    read, passages = study.lines(study.data.vector_text), study.lines(used.run, used.path)
    assert len(read) > len(passages) > 100 and set(read).isdisjoint(passages)


def test_dev_sentences_are_not_in_the_training_text(tmp_path):
    data = study_of(tmp_path, "normalization: {dev: {sample-dev: {sample: 500}}}").data
    text, dev = compute([data.text, data.datasets["sample-dev"].folder])
    assert not set(read_lines(text / "lines.txt")) & set(read_lines(dev / "lines.txt"))


def test_a_tools_files_take_the_spellers_place(tmp_path):
    pairs = sample_pairs(30, seed=7)
    write_lines(tmp_path / "written", (pair.source for pair in pairs))
    write_lines(tmp_path / "corrected", (pair.target for pair in pairs))
    dev = "dev: {sample-dev: null, own: {lines: [written, corrected], morphology: corrected}}"
    study = study_of(tmp_path, f"normalization: {{morphology_tool: Farasa, {dev}}}")
    systems = {"tool": Baseline(("morphology",)), "mle": Baseline(("mle",))}
    found = scores(study.evaluate(systems | {"both": Baseline(("mle", "morphology"))}))
    assert study.morphology == "Farasa"
    assert found["mle"] < found["both"] <= found["tool"] == 100
    with pytest.raises(InputError, match="needs its output for synthetic as `morphology`"):
        study.evaluate({"": CharacterModel(None, preprocess=True)})
    write_lines(tmp_path / "short", ["one line"])
    study = study_of(tmp_path, "normalization: {dev: {sample-dev: {outputs: {theirs: short}}}}")
    with pytest.raises(InputError, match="short has 1 lines, but its dataset has 12"):
        study.evaluate(study.supplied())


def test_one_command_fetches_all_the_missing_data(tmp_path):
    with pytest.raises(
        InputError, match=r"run: arabiclab data( (hindawi|wikipedia|zaebuc|saudinews)){4}$"
    ):
        study_of(tmp_path, base="open").evaluate({"": CharacterModel("narrow")})


def test_an_absent_optional_dataset_is_left_out(tmp_path):
    study = study_of(tmp_path, "normalization: {dev: {own: {m2: absent.m2, optional: true}}}")
    assert [each.dataset for each in study.evaluate({"": Baseline()})] == ["sample-dev"]


def test_mle_preprocesses_no_sentence_with_its_own_edits(tmp_path):
    pairs = [("هاذا الباب", "هذا الباب")] * 5 + [("مفتاحن", "مفتاح")]
    own = example_pairs(pairs=pairs)
    [out] = compute([mle_held_out_output(training=[own], part=0, lines=own)])
    assert read_lines(out / "lines.txt") == ["هذا الباب"] * 5 + ["مفتاحن"]


def test_the_paper_profile_runs_on_files_in_qalbs_layout(tmp_path):
    steps = "training: {qalb14-train: {schedule: {maximum_steps: 2}}}"
    study = study_of(
        tmp_path, f"normalization: {{{steps}, embeddings: {{buckets: 500}}}}", base="paper"
    )
    systems = {"Narrow": CharacterModel("narrow")}
    with pytest.raises(InputError, match="arabiclab data qalb --accept-licence"):
        study.evaluate(systems, "test")
    for number, path in enumerate(SOURCES["qalb"].paths + SOURCES["qalb"].extra_paths):
        file = tmp_path / "data" / "qalb" / path
        file.parent.mkdir(parents=True, exist_ok=True)
        write_lines(file, [format_m2(sample_pairs(3, seed=number)) if file.suffix == ".m2" else ""])
    with pytest.raises(InputError, match=r"ldc.arabic-gigaword\.txt does not exist; .*paper\.yaml"):
        study.evaluate(systems, "test")
    (tmp_path / "data" / "ldc").mkdir()
    text = (each.arabic for each in sample_sentences(200, seed=1))
    write_lines(tmp_path / "data" / "ldc" / "arabic-gigaword.txt", text)
    results = study.evaluate(systems, "test")
    assert [(each.dataset, each.statistics.shape) for each in results] == [
        ("qalb14-test", (1, 3, 3)),
        ("qalb15-test", (1, 3, 3)),
    ]


def test_m2_that_only_the_nus_scorer_would_read_is_scored_and_noted(tmp_path):
    edit = "A {}|||Edit|||{}|||REQUIRED|||-NONE-|||0"
    edits = [edit.format(*each) for each in [("0 1", "إلى"), ("0 2", "إليه"), ("5 6", "هنا")]]
    write_lines(tmp_path / "odd.m2", ["S الى البيت", *edits])
    study = study_of(tmp_path, "normalization: {dev: {sample-dev: null, own: {m2: odd.m2}}}")
    [result] = study.evaluate({"mine": lambda _: ["إلى البيت"], "none": Baseline()})[:1]
    assert result.statistics.tolist() == [[[1, 1, 2]]]
    [note] = {run["note"] for run in study.fetched[-1].history.values() if run.get("note")}
    assert note.count("odd.m2: ") == 2 and "overlap" in note and "past the end" in note
