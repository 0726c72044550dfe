import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from arabiclab.data.sample import sample_sentences
from arabiclab.errors import InputError
from arabiclab.text.bpe import BPE, join_pieces

TEXT = [sentence.d3 for sentence in sample_sentences(300, seed=1)]
MARKED = BPE.train(["a@@ @@ @@@ a@@b + a+ +a"] * 3, 100)


@pytest.fixture(scope="module")
def bpe():
    return BPE.train(TEXT, 300)


def test_the_commonest_pairs_are_merged_first():
    words = ["low"] * 5 + ["lower"] * 2 + ["newest"] * 6 + ["widest"] * 3
    characters = len(set(" ".join(words)))
    bpe = BPE.train(words, characters + 5)
    assert bpe.merge_count == 5
    assert bpe(["lowest low"]) == ["low@@ est low"]


def test_a_small_corpus_learns_fewer_merges_than_asked():
    bpe = BPE.train(["abc abc xyz"], 10**12)
    assert bpe.merge_count == 3
    assert bpe(["abc xyz", ""]) == ["abc x@@ y@@ z", ""]
    assert BPE.train([], 10)(["ab"]) == ["a@@ b"]


def test_training_is_repeatable_whatever_the_order(bpe):
    assert BPE.train(TEXT[::-1], 300).merges == bpe.merges


def test_clitics_stay_whole_and_unseen_characters_stay(bpe):
    assert bpe(["ف+ ال+ 🙂é +هما"]) == ["ف+ ال+ 🙂@@ é +هما"]


@given(st.lists(st.text(st.sampled_from("ab@@+الة🙂|"), min_size=1, max_size=8), max_size=6))
@example(["a@@", "@@", "@", "@@@"])
def test_joining_undoes_splitting(bpe, words):
    line = " ".join(words)
    assert join_pieces(bpe([line])[0]) == join_pieces(MARKED([line])[0]) == line


def test_a_hanging_mark_is_dropped():
    assert join_pieces("one t@@ w@@") == "one tw"


def test_saved_merges_give_the_same_pieces(bpe, tmp_path):
    bpe.save(tmp_path / "merges.json")
    assert BPE.load(tmp_path / "merges.json")(TEXT) == bpe(TEXT) != TEXT


@pytest.mark.parametrize(
    "content", ["", "[]", '{"version": 0, "merges": []}', '{"version": 1, "merges": [[1, 2]]}']
)
def test_other_files_are_refused(tmp_path, content):
    (tmp_path / "merges.json").write_text(content)
    with pytest.raises(InputError, match=r"merges\.json is not a file of BPE merges"):
        BPE.load(tmp_path / "merges.json")


def test_bad_arguments_are_refused(bpe):
    with pytest.raises(InputError, match="list of strings"):
        bpe("one line")
    with pytest.raises(InputError, match="positive"):
        BPE.train(TEXT, 0)
