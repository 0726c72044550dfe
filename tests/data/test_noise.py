from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from arabiclab.data.corpora import (
    hindawi_paragraphs,
    is_fit_target,
    passages,
    wikipedia_paragraphs,
)
from arabiclab.data.noise import add_emphasis, add_errors
from arabiclab.data.sample import sample_sentences
from arabiclab.scoring.error_types import ERROR_TYPES, error_type
from arabiclab.text.alignment import annotate

CLEAN = [each.arabic for each in sample_sentences(1000, seed=1)]


def test_the_seed_decides_the_errors():
    assert list(add_errors(CLEAN, 1)) == list(add_errors(CLEAN, 1)) != list(add_errors(CLEAN, 2))


def test_every_kind_of_spelling_error_is_made():
    kinds = Counter(
        error_type(" ".join(pair.source.split()[edit.start : edit.end]), edit.correction)
        for pair in map(annotate, add_errors(CLEAN, 1), CLEAN, strict=True)
        for edit in pair.edits
    )
    assert set(kinds) >= set(ERROR_TYPES) - {"dialect or word choice"}
    assert {kind for kind, _ in kinds.most_common(2)} == {"hamza", "punctuation"}


def test_writers_differ_far_more_than_chance_would_make_them():
    dropped = [line.count("ا") / 40 for line in add_errors(["أب " * 40] * 300, 1)]
    assert np.std(dropped) > 3 * np.sqrt(0.25 / 40)


@given(st.integers(0, 10_000))
def test_only_arabic_words_and_marks_are_touched(seed):
    [line] = add_errors(["لا 2024 يا BBC ما 😀 إلى"], seed)
    assert {"2024", "BBC", "😀"} <= set(line.split())


def test_emphasis_repeats_marks_and_keeps_the_words():
    lines = list(add_emphasis(CLEAN, 1))
    assert any(". . ." in line for line in lines)
    strip = str.maketrans("", "", " ،.؟!")
    assert [line.translate(strip) for line in lines] == [line.translate(strip) for line in CLEAN]


def test_a_book_is_read_without_its_header_headings_and_line_breaks(tmp_path):
    (tmp_path / "converted_mARkdownSimple").mkdir()
    (tmp_path / "converted_mARkdownSimple" / "book").write_text(
        "#META# عنوان طويل فيه أكثر من ثماني كلمات ولا يدخل في النص.\n"
        "#META#Header#End#\n\nالفصل الأول\n\n"
        "جلسَ المسئول في مكتبه،\nو قرأ «التقرير» حتى المساء.\n",
        encoding="utf-8",
    )
    assert list(hindawi_paragraphs(tmp_path)) == [
        'جلس المسؤول في مكتبه ، وقرأ " التقرير " حتى المساء .'
    ]


def test_an_article_is_read_without_its_tags(tmp_path):
    folder = tmp_path / "ar-arz/20170120/ar"
    folder.mkdir(parents=True)
    text = "تقع القرية على نهر صغير بين جبلين في الشمال"
    (folder / "doc_1.txt").write_text(
        f'<doc title="{text}.">\nالقرية\n{text}.\n</doc>\n', encoding="utf-8"
    )
    assert list(wikipedia_paragraphs(tmp_path)) == [f"{text} ."]


def test_passages_end_with_sentences_and_lose_nothing():
    paragraph = " ".join(CLEAN[:30])
    found = list(passages([paragraph]))
    assert " ".join(found) == paragraph
    assert len(found) > 3
    assert all(passage[-1] in ".؟!" for passage in found)


def test_careless_or_unpunctuated_text_is_no_target():
    assert is_fit_target("ذهب واحد منهم إلى السوق ، ثم عاد .")
    assert not is_fit_target("ذهب واحد منهم الى السوق ، ثم عاد .")
    assert not is_fit_target("ذهب واحد منهم إلى السوق ثم عاد .")
    assert not is_fit_target("ذهب " * 20 + "، نعم ، نعم .")
