"""The translator as a user meets it, on a toy language: reverse the words and capitalise them."""

import random

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from arabiclab.embeddings import WordVectors
from arabiclab.errors import InputError
from arabiclab.neural.settings import Hardware, TrainingSettings
from arabiclab.translate.nmt.guidance import aligned_positions
from arabiclab.translate.nmt.settings import NMTSettings
from arabiclab.translate.nmt.translator import NMT, cut
from arabiclab.translate.nmt.vocabulary import FIRST_WORD

LEXICON = {letter: letter.upper() for letter in "abcdefghij"} | {"<s>": "</s>", "@@": "<s>"}
SETTINGS = NMTSettings(
    embedding_width=48,
    hidden_width=48,
    source_minimum_count=2,
    target_minimum_count=2,
    dropout=0.05,
    longest_sentence=6,
    bidirectional=True,
    tied_output=True,
    lexical_shortcut=True,
    embedding_scale=4,
    embedding_dropout=0.05,
    word_dropout=0.01,
    label_smoothing=0.05,
    sampled_words=1,
    guidance=0.5,
)
SMALL = NMTSettings(embedding_width=8, hidden_width=12)
BRIEFLY = TrainingSettings(epochs=1, batch_size=20)


def corpus(count, seed):
    """A number occurs only once, and is its own translation."""
    rng, sources, targets = random.Random(seed), [], []
    for line in range(count):
        words = rng.sample([*LEXICON, f"{seed}.{line}"], rng.randint(1, 6))
        sources.append(" ".join(words))
        targets.append(" ".join(LEXICON.get(word, word) for word in reversed(words)))
    return sources, targets


@pytest.fixture(scope="module")
def model():
    data = corpus(1200, seed=1)
    model = NMT.create(*data, SETTINGS)
    training = TrainingSettings(
        epochs=8, batch_size=32, learning_rate=0.01, clip_norm=1, warmup_steps=10, decay_share=0.5
    )
    model.train(*data, training, dev=corpus(50, seed=2))
    return model


def test_it_learns_to_translate_new_sentences(model):
    sources, targets = corpus(100, seed=3)
    assert np.mean(np.array(model(sources)) == targets) > 0.9


def test_an_unknown_word_is_copied_from_where_attention_points(model):
    [translation] = model.translate(["a كلمة b c"])
    assert translation.text == "C B كلمة A"
    assert (translation.unknown, translation.attended) == (1, [3, 2, 1, 0])
    assert -2 < translation.score < 0


def test_tokens_that_look_like_markers_are_words(model):
    assert model(["<s> a @@"]) == ["<s> A </s>"]


def test_an_empty_line_gives_an_empty_line(model):
    assert model(["", "a b", " \t"]) == ["", "B A", ""]
    assert model([""]) == [""]
    assert model([]) == []


def test_a_long_line_is_translated_whole_in_pieces(model):
    [translation] = model.translate([" ".join(["a b c d e f"] * 400)])
    assert translation.text == " ".join(["F E D C B A"] * 400)
    assert sorted(translation.attended) == list(range(2400))


@given(st.lists(st.sampled_from("ab.")), st.integers(1, 9))
def test_cutting_loses_nothing(tokens, longest):
    pieces = cut(tokens, longest)
    assert [token for piece in pieces for token in piece] == tokens
    assert all(0 < len(piece) <= longest for piece in pieces)


def test_cutting_prefers_punctuation():
    assert cut(list("abc،defg"), 6) == [list("abc،"), list("defg")]


def test_a_translation_depends_on_neither_its_batch_nor_the_threads(model, tmp_path):
    model.save(tmp_path / "model")
    sources = corpus(30, seed=4)[0]
    together = NMT.load(tmp_path / "model", Hardware(threads=2)).translate(sources)
    alone = [model.translate([source])[0] for source in sources]
    assert [each.text for each in together] == [each.text for each in alone]
    assert [each.score for each in together] == pytest.approx([e.score for e in alone], abs=0.02)


@pytest.mark.parametrize("settings", [SMALL, SETTINGS])
def test_a_saved_model_is_the_same_model(settings, tmp_path):
    data = corpus(40, seed=1)
    model = NMT.create(*data, settings, seed=5)
    model.save(tmp_path / "model")
    assert NMT.load(tmp_path / "model").translate(data[0]) == model.translate(data[0])


def test_the_seed_decides_the_result():
    def losses(seed):
        data = corpus(60, seed=1)
        return NMT.create(*data, SETTINGS).train(*data, BRIEFLY, seed=seed).losses

    assert losses(1) == losses(1) != losses(2)


def test_the_best_epoch_on_dev_is_kept():
    # Training teaches the opposite of what dev asks for, so its last epoch is not its best.
    model = NMT.create(["a"] * 3, ["Y Y Y Y", "Y Y Y Y", "X"], SMALL)
    training = TrainingSettings(epochs=30, learning_rate=0.02)
    history = model.train(["a"], ["X X X X"], training, dev=(["a"], ["Y Y Y Y"]))
    assert history.scores[-1] < history.scores[0]
    assert "X" not in model(["a"])[0]


def test_guidance_follows_the_word_alignment():
    sources, targets = corpus(300, seed=1)
    expected = [
        position
        for length in (len(source.split()) for source in sources)
        for position in [*reversed(range(length)), length - 1]
    ]
    assert np.mean(aligned_positions(sources, targets, seed=1) == expected) > 0.9


@pytest.mark.parametrize("width", [5, 8, 30])
def test_pretrained_vectors_keep_their_neighbours_at_the_tables_scale(width):
    rng = np.random.default_rng(0)
    table = {word: 100 * rng.normal(size=width) for word in "abcd"}
    table["e"] = table["a"] + 1
    vectors, lines = WordVectors(width, table, table.get), ["a b c d e f"]
    plain = NMT.create(lines, lines, SMALL).network
    network = NMT.create(lines, lines, SMALL, target_vectors=vectors).network
    old, new = (each.target_table.weight.detach()[FIRST_WORD:] for each in (plain, network))
    assert torch.cosine_similarity(new[0, :width], new[4, :width], 0) > 0.99
    assert torch.allclose(new.norm(dim=1), old.norm(dim=1))
    assert torch.equal(new[5], old[5])
    assert torch.equal(network.source_table.weight, plain.source_table.weight)


def test_pairs_with_an_empty_side_are_passed_over():
    data = ["a b", "", "c"], ["B A", "D", ""]
    model = NMT.create(*data, SMALL)
    assert model.train(*data, BRIEFLY).losses[-1][0] == 3


@pytest.mark.parametrize(
    ("sources", "targets", "message"),
    [
        (["a", "b"], ["A"], "2 sources but 1 targets"),
        ("a b", "A B", "list of strings"),
        (["", "a"], ["A", ""], "no pair"),
        (["a", "a " * 1001], ["A", "A"], "pair 2 has 1001 tokens"),
    ],
)
def test_a_bad_corpus_is_refused(sources, targets, message):
    with pytest.raises(InputError, match=message):
        NMT.create(sources, targets, SMALL)


def test_a_lone_string_is_not_a_list_of_sentences(model):
    with pytest.raises(InputError, match="list of strings"):
        model("a b")


@pytest.mark.parametrize(
    "values",
    [{"tied_output": True}, {"lexical_shortcut": True}, {"bidirectional": True, "hidden_width": 7}],
)
def test_widths_that_do_not_fit_are_refused(values):
    with pytest.raises(ValidationError, match="width"):
        NMTSettings(**values)
