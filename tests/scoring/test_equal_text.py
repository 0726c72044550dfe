"""Text that is stored differently but is the same gets the same MaxMatch score."""

import json
from itertools import product
from unicodedata import normalize

import pytest

from arabiclab.cli import main
from arabiclab.data.m2 import format_m2
from arabiclab.scoring.error_types import counts_by_type, error_type
from arabiclab.scoring.maxmatch import maxmatch
from arabiclab.text.alignment import annotate
from arabiclab.text.edits import Annotated, Edit

WRITTEN, CORRECTED = "سأل احمد عن اخر شجره", "سأل أحمد عن آخر شجرة"
M2 = format_m2([annotate(WRITTEN, CORRECTED)])


@pytest.mark.parametrize("forms", list(product(["NFC", "NFD"], repeat=3)))
def test_canonically_equal_text_is_equal(forms):
    source, target, output = map(normalize, forms, (WRITTEN, CORRECTED, CORRECTED), strict=True)
    gold = [annotate(source, target)]
    score = maxmatch([output], gold)
    assert score.counts.tolist() == [[3, 3, 3]]
    assert counts_by_type(score, gold)[0, :2].tolist() == [[2, 2, 2], [1, 1, 1]]
    alternative = Annotated("احمد", ((Edit(0, 1, "حمد", (normalize(forms[0], "أحمد"),)),),))
    assert maxmatch([normalize(forms[1], "أحمد")], [alternative]).f1 == 100
    assert error_type(normalize(forms[0], "إحمد"), normalize(forms[1], "أحمد")) == "hamza"


def test_an_annotator_who_skipped_a_line_has_not_deleted_it():
    for targets in (CORRECTED, ""), (" ", CORRECTED):
        assert annotate(WRITTEN, *targets) == annotate(WRITTEN, CORRECTED)
    assert annotate(WRITTEN, "", "").target == annotate(WRITTEN, "").target == ""


@pytest.fixture
def m2(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        status = main(["m2", "--json", *arguments])
        out, error = capsys.readouterr()
        return (None if status else json.loads(out)["f1"]), error

    return run


def test_the_command_refuses_or_reads_an_output_in_another_encoding(m2, tmp_path):
    (tmp_path / "gold.m2").write_text(M2, "cp1256")
    (tmp_path / "out.txt").write_text(CORRECTED, "utf-8")
    f1, error = m2("out.txt", "gold.m2", "--encoding", "cp1256")
    assert f1 is None and "out.txt is UTF-8" in error
    assert m2("out.txt", "gold.m2", "--encoding", "cp1256,out.txt=utf-8") == (100, "")


def test_the_command_reads_a_piped_output_in_its_own_encoding(m2, tmp_path, monkeypatch):
    (tmp_path / "gold.m2").write_text(M2, "cp1256")
    (tmp_path / "pipe").write_text(CORRECTED, "utf-8")
    for encoding, expected in ("cp1256", None), ("cp1256,stdin=utf-8", 100):
        with (tmp_path / "pipe").open() as stream:
            monkeypatch.setattr("sys.stdin", stream)
            assert m2("-", "gold.m2", "--encoding", encoding)[0] == expected


def test_the_command_scores_a_cor_file_and_notes_an_edit_past_the_end(m2, tmp_path):
    overrun = M2.rstrip() + "\nA 9 9|||Insert|||.|||REQUIRED|||-NONE-|||0\n"
    (tmp_path / "gold.m2").write_text(overrun, "utf-8")
    (tmp_path / "out.cor").write_text(f"S {CORRECTED}\n", "utf-8")
    f1, note = m2("out.cor", "gold.m2")
    assert f1 == 100 and "past the end" in note
    assert m2("out.cor", "gold.m2", "--lenient") == (100, "")
