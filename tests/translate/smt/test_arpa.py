import numpy as np

from arabiclab.translate.smt import arpa
from arabiclab.translate.smt.vocabulary import UNKNOWN


def read(path, unknown, extra=()):
    unigrams = [*extra, "-99 <s> -0.5", "-0.7 </s>", f"-1.5 {unknown} -0.2", "-0.4 a -0.1"]
    lines = ["\\data\\", f"ngram 1={len(unigrams)}", "ngram 2=1", "\\1-grams:", *unigrams]
    path.write_text("\n".join([*lines, "\\2-grams:", f"-0.3 a {unknown}", "\\end\\"]))
    return arpa.read(path)


def test_unk_in_capitals_is_the_unknown_word(tmp_path):
    (words, upper), (_, lower) = (read(tmp_path / "m", name) for name in ("<UNK>", "<unk>"))
    assert list(words.ids) == ["a"]
    assert upper.logprob[UNKNOWN] == np.float32(-1.5) * arpa.LN_10
    assert all(map(np.array_equal, upper, lower, strict=True))


def test_beside_unk_it_is_a_word_and_is_written_so_that_it_stays_one(tmp_path):
    words, ngrams = read(tmp_path / "m", "<unk>", ["-2 <UNK>"])
    assert list(words.ids) == ["<UNK>", "a"]
    arpa.write(tmp_path / "again", words, ngrams)
    assert "\\<UNK>" in (tmp_path / "again").read_text()
    assert arpa.read(tmp_path / "again")[0].ids == words.ids
