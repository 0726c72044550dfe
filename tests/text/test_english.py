from hypothesis import given, settings
from hypothesis import strategies as st
from sacremoses import MosesTokenizer

from arabiclab.data.sample import sample_sentences
from arabiclab.text.english import detokenize_english, tokenize_english

MOSES = MosesTokenizer("en")
PARTS = ["cat", "Dog", "s", "é", "Mr", "No", "U.S", "7", *" " * 8, *".,'.,'-(&\t\x01", "..."]


def test_moses_tokens_in_lower_case_without_escapes():
    sentence = "Mr. Amin’s “R&D” fund (est. 1,200.5) isn't closed."
    tokens = "mr. amin 's \" r & d \" fund ( est . 1,200.5 ) isn 't closed ."
    assert tokenize_english(sentence) == tokens


@settings(max_examples=1000)
@given(st.lists(st.sampled_from(PARTS), max_size=16).map("".join))
def test_the_shortcut_changes_nothing(sentence):
    assert tokenize_english(sentence) == " ".join(MOSES.tokenize(sentence, escape=False)).lower()


def test_detokenizing_gives_the_sentence_back():
    sentences = [sentence.english for sentence in sample_sentences(200, seed=1)]
    for sentence in [*sentences, "She said, \"it isn't (yet) Ali's\".", ""]:
        assert detokenize_english(tokenize_english(sentence)) == sentence.lower()


def test_what_looks_like_an_escape_is_left_alone():
    assert detokenize_english("a &amp; b | c") == "a &amp; b | c"
