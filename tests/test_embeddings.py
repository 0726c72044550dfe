import numpy as np
import pytest

from arabiclab.data.lines import write_lines
from arabiclab.data.sample import sample_sentences
from arabiclab.embeddings import (
    EmbeddingSettings,
    concatenate,
    coverage,
    load_vectors,
    train_vectors,
)
from arabiclab.errors import InputError


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("vectors")
    write_lines(folder / "text", (each.arabic for each in sample_sentences(2000, seed=1)))
    vectors = {}
    for method in ("fasttext", "word2vec"):
        settings = EmbeddingSettings(method=method, dimensions=16, buckets=5000)
        train_vectors(folder / "text", folder / f"{method}.bin", settings)
        vectors[method] = load_vectors(folder / f"{method}.bin", method)
    return vectors


def test_only_fasttext_has_a_vector_for_a_misspelling(trained):
    words = ["الحكومة", "الحكوممه", "xyz"]
    assert trained["fasttext"].lookup(words)[1].tolist() == [True, True, False]
    assert trained["word2vec"].lookup(words)[1].tolist() == [True, False, False]
    assert coverage(trained["fasttext"], words).tolist() == [2, 1, 3]
    assert coverage(trained["word2vec"], words).tolist() == [2, 2, 3]


def test_both_methods_have_the_same_vocabulary(trained):
    assert set(trained["fasttext"].vocabulary) - {"</s>"} == set(trained["word2vec"].vocabulary)


def test_concatenation_puts_vectors_side_by_side(trained):
    both = concatenate(list(trained.values()))
    matrix, found = both.lookup(["الحكومة", "الحكوممه"])
    assert found.tolist() == [True, False]
    assert np.array_equal(
        matrix[0], np.concatenate([v.vector("الحكومة") for v in trained.values()])
    )


def test_a_pretrained_text_file(tmp_path):
    write_lines(tmp_path / "own.vec", ["2 2", "بيت 1 2", "باب 3 4"])
    assert load_vectors(tmp_path / "own.vec").lookup(["باب", "قلم"])[0].tolist() == [[3, 4], [0, 0]]


@pytest.mark.parametrize("method", ["fasttext", "word2vec"])
def test_bad_files_are_named(tmp_path, method):
    (tmp_path / "bad.bin").write_text("one line\n")
    with pytest.raises(InputError, match=r"bad\.bin"):
        load_vectors(tmp_path / "bad.bin", method)
    with pytest.raises(InputError, match="5 times"):
        train_vectors(
            tmp_path / "bad.bin", tmp_path / "out", EmbeddingSettings(method=method, buckets=9)
        )
