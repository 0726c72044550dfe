import shutil

import numpy as np
import pytest

from arabiclab.data.sources import SOURCES
from arabiclab.errors import InputError
from arabiclab.experiments import numbers_file
from arabiclab.experiments.inputs import SourceData
from arabiclab.experiments.records import (
    LEDGER,
    is_recorded,
    numbers,
    record_name,
    write_numbers,
)
from arabiclab.experiments.runs import stage

FILE, OTHER_FILE = SOURCES["padt"].paths[1:]


@stage(version=1)
def prepared(out, source):
    shutil.copy(source / FILE, out / "text")


@stage(version=1)
def lengths(out, text, seed):
    counts = np.array([len(word) + seed for word in text.read_text().split()])
    write_numbers(out, {"lengths": counts}, {"longest": counts.max()})


def final(seed=0):
    return lengths(text=prepared(source=SourceData("padt")) / "text", seed=seed)


def compute(run, **options):
    [found] = numbers([run], redraw=False, profile_name="trial", workers=0, **options)
    LEDGER.write()
    return found


def redraw(run):
    return numbers([run], redraw=True, profile_name="trial")[0]


@pytest.fixture
def computed(tmp_path, monkeypatch):
    for name in ("cache", "data"):
        monkeypatch.setenv(f"ARABICLAB_{name.upper()}", str(tmp_path / name))
    (tmp_path / "data/padt").mkdir(parents=True)
    for name in SOURCES["padt"].paths:
        (tmp_path / "data/padt" / name).write_text("a bb ccc")
    monkeypatch.setattr(LEDGER, "folder", tmp_path / "reports/trial/runs")
    monkeypatch.setattr(LEDGER, "used", {})
    return compute(final())


def test_a_redraw_needs_neither_data_nor_cache(computed, tmp_path):
    shutil.rmtree(tmp_path / "data")
    shutil.rmtree(tmp_path / "cache")
    again = redraw(final())
    assert again.arrays["lengths"].tolist() == [1, 2, 3]
    assert again.info == {"longest": 3}
    assert (again.settings, again.history) == (computed.settings, computed.history)
    assert [entry["stage"] for entry in again.history.values()] == ["prepared", "lengths"]
    assert again.sources == ["padt"]
    assert again.redrawn and not computed.redrawn


def test_a_changed_setting_or_version_misses(computed):
    newer = stage(version=2)(prepared.__wrapped__)
    assert is_recorded(final(), "trial")
    for run in final(seed=1), lengths(text=newer(source=SourceData("padt")) / "text", seed=0):
        assert not is_recorded(run, "trial")
        with pytest.raises(InputError, match=r"no recorded run of lengths.*without redraw"):
            redraw(run)


def test_changed_data_misses_but_an_extra_file_does_not(computed, tmp_path):
    (tmp_path / "data/padt/notes.txt").write_text("mine")
    redraw(final())
    (tmp_path / "data/padt" / FILE).write_text("a bb ccd")
    with pytest.raises(InputError, match="differs from the data"):
        redraw(final())


def test_one_file_of_a_source_is_keyed_alone(computed, tmp_path):
    run = lengths(text=SourceData("padt", FILE), seed=0)
    before = compute(run)
    (tmp_path / "data/padt" / OTHER_FILE).write_text("changed")
    after = compute(run)
    assert list(before.history) == list(after.history) == list(redraw(run).history)


def test_records_hold_no_machine_path(computed, tmp_path):
    folder = tmp_path / "reports/trial"
    [record] = folder.glob("runs/*")
    assert str(tmp_path) not in str(numbers_file.read(record))


def test_a_run_can_be_left_unrecorded(computed):
    assert compute(final(seed=1), record=False).arrays["lengths"].tolist() == [2, 3, 4]
    assert list(LEDGER.used) == [record_name(final())]


def test_the_file_is_stable_compact_and_exact(tmp_path, monkeypatch):
    arrays = {
        "counts": np.random.default_rng(0).integers(0, 200, (1000, 3)),
        "signed": np.array([-1, 2**40]),
        "loss": np.array([0.1, np.inf], np.float32),
        "none": np.zeros((0, 3), int),
        "words": np.array(["كتاب", "قلم"]),
    }
    content = numbers_file.encode(arrays, {"word": "كتاب"})
    monkeypatch.setattr("time.time", lambda: 2e9)
    assert numbers_file.encode(dict(reversed(arrays.items())), {"word": "كتاب"}) == content
    assert len(content) < arrays["counts"].nbytes / 5
    (tmp_path / "n.npz").write_bytes(content)
    loaded, about = numbers_file.read(tmp_path / "n.npz")
    assert about == {"word": "كتاب"}
    for name, array in arrays.items():
        np.testing.assert_array_equal(loaded[name], array, strict=True)
    (tmp_path / "n.npz").write_bytes(content[:-40])
    with pytest.raises(InputError, match=r"n\.npz"):
        numbers_file.read(tmp_path / "n.npz")


def test_resuming_computes_only_what_has_no_record(computed, tmp_path, monkeypatch):
    shutil.rmtree(tmp_path / "cache")
    monkeypatch.setattr(LEDGER, "resume", True)
    old, new = numbers([final(), final(seed=1)], redraw=False, profile_name="trial", workers=0)
    assert (old.redrawn, new.redrawn) == (True, False)
    assert len(list((tmp_path / "cache").glob("lengths-*/numbers.npz"))) == 1
    assert redraw(final(seed=1)).arrays["lengths"].tolist() == [2, 3, 4]
