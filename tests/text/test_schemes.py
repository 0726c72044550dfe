import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arabiclab.errors import InputError
from arabiclab.text.arabic import normalize_alif_ya
from arabiclab.text.schemes import SCHEMES, detokenize, tokenize


def test_the_three_schemes():
    line = "وسيقرأ كتابه للطلاب، في 3أيام."
    assert [tokenize(line, scheme) for scheme in SCHEMES] == [
        "وسيقرأ كتابه للطلاب ، في 3 أيام .",
        "و+ س+ يقرأ كتاب +ه ل+ الطلاب ، في 3 أيام .",
        "و+ س+ يقرأ كتاب +ه ل+ ال+ طلاب ، في 3 أيام .",
    ]


@pytest.mark.parametrize(
    ("word", "atb"),
    [
        ("سيارتهم", "سيارة +هم"),  # Ta Marbuta
        ("بيتهم", "بيت +هم"),
        ("مستواه", "مستوى +ه"),  # Alif Maqsura
        ("ضحاياها", "ضحايا +ها"),
        ("عليها", "على +ها"),
        ("فيها", "في +ها"),
        ("للمدرسة", "ل+ المدرسة"),  # li + al
        ("للغة", "ل+ اللغة"),
        ("لله", "ل+ الله"),
        ("للذين", "ل+ الذين"),
        ("لالتزامات", "ل+ التزامات"),
        ("كتبوها", "كتبوا +ها"),  # the silent Alif
        ("مما", "من +ما"),
        ("ولهم", "و+ ل +هم"),
        ("بالتأكيد", "ب+ التأكيد"),
        ("وزير", "وزير"),  # these only look as if they had clitics
        ("لبنان", "لبنان"),
        ("لكن", "لكن"),
        ("بأوباما", "ب+ أوباما"),  # names that the lexicon lacks
        ("والفيسبوك", "و+ الفيسبوك"),
    ],
)
def test_joints_are_undone_and_redone(word, atb):
    assert tokenize(word, "atb") == atb
    assert detokenize(atb) == detokenize(tokenize(word, "d3")) == word


def test_d3_leaves_what_is_no_article():
    assert tokenize("الذي التزم الله", "d3") == "الذي التزم الله"


def test_hamzas_neither_matter_nor_change():
    line = "وأعلن بأن لأطفالهم حقا فإن الإسلام"
    assert tokenize(normalize_alif_ya(line), "d3") == normalize_alif_ya(tokenize(line, "d3"))
    assert tokenize("وبإستخدام", "atb") == "و+ ب+ إستخدام"


@pytest.mark.parametrize(
    "word", ["وَكِتَابُهُ", "وكتـــابه", "ﻭﻛﺘﺎﺑﻪ", "\u200fوکتابه\u200e", "\u0670 وكتابه\u2028"]
)
def test_other_ways_to_write_the_same_letters(word):
    assert tokenize(word, "atb") == "و+ كتاب +ه"


def test_a_literal_plus_is_no_clitic_mark():
    tokens = tokenize("و+ كتابه +ه C++ 😀 http://a.b/c+ له", "d3")
    assert detokenize(tokens) == "و + كتابه + ه C + + 😀 http://a.b/c+ له"


def test_marks_with_nothing_to_attach_to_are_kept():
    assert detokenize("+ه قلم و+") == "+ه قلم و+"


PIECES = ["و", "ف", "ب", "ل", "س", "ال", "لل", "له", "كتاب", "لغ", "من", "على", "مستو", "وا"]
PIECES += ["ة", "ت", "ى", "ا", "ي", "ه", "ها", "نا", "ما", "أ", " ", " ", "+", "x", "\u064e"]


@settings(max_examples=1000)
@given(st.lists(st.sampled_from(PIECES), max_size=7).map("".join))
def test_detokenizing_gives_the_raw_scheme(line):
    raw = tokenize(line, "raw")
    assert detokenize(tokenize(line, "atb")) == detokenize(tokenize(line, "d3")) == raw


def test_empty_lines_endless_words_and_unknown_schemes():
    assert tokenize(" ", "atb") == detokenize("") == ""
    assert tokenize("وال" * 100_000, "d3") == "وال" * 100_000
    with pytest.raises(InputError, match="raw, atb, d3"):
        tokenize("كتاب", "ATB2")
