from itertools import islice

import pytest

from arabiclab.data.corpora import wikipedia_paragraphs
from arabiclab.data.m2 import read_m2
from arabiclab.errors import InputError
from arabiclab.normalize.mle import MLE
from arabiclab.normalize.speller import Speller
from arabiclab.scoring.maxmatch import maxmatch

CLEAN = [
    "ذهبت الطالبة إلى المدرسة في الصباح .",
    "قال إن النظام جديد .",
    "أريد أن أقرأ هذا الكتاب .",
    "وضع علي القلم على المكتب .",
    "يا صديقي ، الأولاد كتبوا ما يعرفون .",
] * 20


@pytest.fixture(scope="module")
def speller():
    return Speller.train(iter(CLEAN))


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("ذهبت الطالبه الى المدرسه فى الصباح", "ذهبت الطالبة إلى المدرسة في الصباح"),
        ("قال ان النظام جديد", "قال إن النظام جديد"),
        ("اريد ان اقرأ", "أريد أن أقرأ"),
        ("وضع علي القلم علي المكتب", "وضع علي القلم على المكتب"),
        ("القلم و الكتاب و 5", "القلم والكتاب و 5"),
        ("ياصديقي مايعرفون", "يا صديقي ما يعرفون"),
        ("الاولاد كتبو هاذا النضام", "الأولاد كتبوا هذا النظام"),
        ("جدييييد الكتـــاب", "جديد الكتاب"),
        ("الإستقلال والاسلحه", "الاستقلال والأسلحة"),  # known to the lexicon alone
    ],
)
def test_restores_standard_spelling(speller, written, meant):
    assert speller([written]) == [meant]


def test_leaves_alone_what_is_right_or_not_its_business(speller):
    lines = [*CLEAN[:5], "", "كَتَبَ 😀 Python 1000000 ٢٠٢٠ http://a.b/ى", "مالك ماهر", "اه" * 5000]
    assert speller(lines) == lines


def test_without_clean_text_the_lexicon_still_corrects():
    assert Speller.train([])(["الاسلحه زززقف"]) == ["الأسلحة زززقف"]


def test_a_saved_speller_still_uses_context(speller, tmp_path):
    speller.save(tmp_path / "speller.json")
    assert Speller.load(tmp_path / "speller.json")(["قال ان", "اريد ان"]) == ["قال إن", "أريد أن"]


def test_refuses_other_files_and_a_lone_string(speller, tmp_path):
    MLE({}, {}).save(tmp_path / "mle.json")
    (tmp_path / "bytes").write_bytes(b"\xff\x00")
    for name in ("mle.json", "bytes", "absent"):
        with pytest.raises(InputError, match=name):
            Speller.load(tmp_path / name)
    for function in (speller, Speller.train):
        with pytest.raises(InputError, match="one for each sentence"):
            function("جملة واحدة")


def test_a_little_clean_text_is_enough_to_beat_madamira(real_data):
    speller = Speller.train(islice(wikipedia_paragraphs(real_data("wikipedia")), 10_000))
    gold = read_m2(next(real_data("qalb").rglob("QALB-2014-L1-Dev.m2")))
    assert maxmatch(speller([sentence.source for sentence in gold]), gold).f1 > 52  # it has 45.4
