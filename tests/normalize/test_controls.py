import numpy as np

from arabiclab import annotate
from arabiclab.embeddings import WordVectors
from arabiclab.normalize.seq2seq.controls import of_corrections, shuffled

WORDS = ["الى", "إلى", "علي", "على", *map(str, range(200))]
VECTORS = WordVectors(1, WORDS, lambda word: np.array([WORDS.index(word)]))


def words_of(vectors, words):
    return [WORDS[int(row[0])] for row in vectors.lookup(words)[0]]


def test_the_positive_control_takes_each_words_commonest_outcome():
    pairs = [("الى علي", "إلى على"), ("علي 1", "علي 1"), ("علي 2", "علي 2")]
    vectors = of_corrections(VECTORS, (annotate(*pair) for pair in pairs))
    assert words_of(vectors, ["الى", "علي", "7"]) == ["إلى", "علي", "7"]


def test_the_negative_control_is_repeatable_and_unrelated():
    taken = words_of(shuffled(VECTORS), [*WORDS, "unseen"])
    assert taken == words_of(shuffled(VECTORS), [*WORDS, "unseen"]) and len(set(taken)) > 100
    assert sum(map(str.__eq__, taken[:-1], WORDS, strict=True)) < 5
