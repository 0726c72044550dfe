"""What earlier releases saved still opens, and gives what it gave then (see stored/make.py)."""

import json
import shutil
from pathlib import Path

import pytest

import arabiclab
from arabiclab import BPE, MLE, NMT, SMT, LanguageModel, PhraseTable, Seq2Seq, Speller, Tagger
from arabiclab.experiments.profile import load_profile
from arabiclab.experiments.records import LEDGER, load_record
from arabiclab.report.index import read_reports, write_index

STORED = Path(__file__).with_name("stored")
CPU = arabiclab.Hardware(device="cpu", precision="float32")
since_0_2 = pytest.mark.parametrize("old", ["0.2.0"], indirect=True)


@pytest.fixture(params=["0.1.0", "0.2.0"])
def old(request):
    return STORED / request.param


@pytest.fixture
def then(old):
    return json.loads((old / "then.json").read_bytes())


def test_speller_and_mle(old, then):
    assert Speller.load(old / "speller.json")(then["written"]) == then["speller"]
    assert MLE.load(old / "mle.json")(then["written"]) == then["mle"]


def test_seq2seq(old, then):
    model = Seq2Seq.load(old / "seq2seq.safetensors", hardware=CPU)
    assert model(then["written"]) == then["seq2seq"]


@since_0_2
def test_tagger(old, then):
    assert Tagger.load(old / "tagger.safetensors", CPU)(then["written"]) == then["tagger"]


def test_bpe_and_smt(old, then):
    assert BPE.load(old / "smt/merges.json")(then["words"]) == then["pieces"]
    table = PhraseTable.load(old / "smt/phrases.safetensors")
    language = LanguageModel.load(old / "smt/language.safetensors")
    found = SMT.load(old / "smt/weights.json", table, language).translate(then["pieces"])
    assert [[each.text, pytest.approx(each.score, abs=1e-3)] for each in found] == then["smt"]


def test_nmt(old, then):
    assert NMT.load(old / "nmt/model.safetensors", CPU)(then["words"]) == then["nmt"]


def test_a_checkpoint_is_resumed(old, then, tmp_path):
    """The seed is another, so a training that started again would have other losses."""
    sizes = arabiclab.NMTSettings(embedding_width=2, hidden_width=2)
    model = NMT.create(then["words"], then["english"], sizes, hardware=CPU, seed=99)
    schedule = arabiclab.TrainingSettings(
        epochs=6, batch_size=20, learning_rate=0.02, decay_share=0.5
    )
    checkpoint = Path(shutil.copy(old / "checkpoint.safetensors", tmp_path))
    history = model.train(then["words"], then["english"], schedule, checkpoint=checkpoint)
    assert [loss for _, loss in history.losses] == pytest.approx(then["losses"], abs=1e-4)


@since_0_2
@pytest.mark.parametrize("family", ["smt", "nmt"])
def test_saved_translators(old, then, family):
    found = arabiclab.load_translator(old / family, CPU)(then["clean"])
    assert [line.lower() for line in found] == then[f"{family} translator"]


RETIRED = {"styles"}  # still accepted in a file, and ignored


def cut_to(earlier, present):
    """`present` without the settings that have been added since `earlier`."""
    if isinstance(earlier, dict):
        kept = earlier.keys() - RETIRED
        return earlier | {name: cut_to(earlier[name], present[name]) for name in kept}
    if isinstance(earlier, list):
        return [cut_to(*pair) for pair in zip(earlier, present, strict=True)]
    return present


def test_profiles_have_the_settings_that_they_had(old, then):
    files = list(old.glob("params/*.yaml"))
    assert files
    for file in files:
        text = json.dumps(load_profile(file).model_dump(), default=lambda path: path.name)
        assert cut_to(then[file.stem], json.loads(text)) == then[file.stem]


def test_records_and_timing_records(old, then, monkeypatch):
    monkeypatch.setattr(LEDGER, "folder", old / "runs")
    monkeypatch.setattr(LEDGER, "used", {})
    assert then["records"]
    for name, expected in then["records"].items():
        arrays, about = load_record(name, "old")
        sums = {name: [array.dtype.str, array.sum()] for name, array in arrays.items()}
        assert [sums, about] == expected


def test_a_reports_json_is_listed_on_a_new_index_with_its_claims(old, tmp_path):
    (tmp_path / "open").mkdir()
    file = Path(shutil.copy(old / "table3_ablation.json", tmp_path / "open"))
    file.with_suffix(".html").touch()
    [report] = read_reports(tmp_path / "open")
    write_index(tmp_path, "open")
    index = (tmp_path / "index.html").read_text("utf-8")
    assert report["claims"] and "table3_ablation.html" in index
    assert all(claim["id"] in index and claim["verdict"] in index for claim in report["claims"])
