import pytest

from arabiclab.data.lines import read_lines
from arabiclab.experiments import Dataset, TaggerStudy
from arabiclab.experiments.normalization.data_stages import example_pairs
from arabiclab.experiments.normalization.systems import hunspell


@pytest.mark.skipif(not hunspell.is_installed(), reason="needs Hunspell and its Arabic dictionary")
def test_unknown_words_become_first_suggestions_and_the_rest_stays(pin):
    line = "ذهب الى Wrng ، * 7"
    run = hunspell.Hunspell().output(None, Dataset("", example_pairs(pairs=[(line, line)])), 1)
    pin(run, ("hunspell_output", 1), ["ذهب إلى Wrng ، * 7"], lambda x: read_lines(x / "lines.txt"))


def test_a_machine_without_it_has_no_row(own_cache, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert TaggerStudy("sample").hunspell() == {}
