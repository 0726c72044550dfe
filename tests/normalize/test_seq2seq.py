import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from arabiclab.embeddings import WordVectors
from arabiclab.errors import InputError
from arabiclab.neural.settings import Hardware, TrainingSettings
from arabiclab.normalize.seq2seq.encoding import Alphabet, Sources, aligned_positions
from arabiclab.normalize.seq2seq.normalizer import Seq2Seq
from arabiclab.normalize.seq2seq.safeguards import limit_repeats
from arabiclab.normalize.seq2seq.settings import Seq2SeqSettings
from arabiclab.normalize.seq2seq.windows import even_spans, training_windows
from arabiclab.text.alignment import annotate

WORDS = {"الى": "إلى", "مدرسه": "مدرسة", "ذهب": "ذهب", "بيت": "بيت", "في": "في", "كتب": "كتب"}
ALPHABET = Alphabet(" ." + "".join(sorted(set("".join([*WORDS, *WORDS.values()])))))
SETTINGS = Seq2SeqSettings(
    character_width=16, hidden_width=32, window=20, guidance=0.5, sampling=0.1
)
CPU = Hardware(device="cpu")


def vectors(scale=1.0):
    table = dict(zip(WORDS, scale * np.eye(6, dtype=np.float32), strict=True))
    return WordVectors(6, table, table.get)


def pairs(count, seed):
    rng = random.Random(seed)
    lines = (rng.sample(list(WORDS), rng.randint(1, 6)) for _ in range(count))
    return [annotate(" ".join(line), " ".join(map(WORDS.get, line))) for line in lines]


@pytest.fixture(scope="module")
def model():
    model = Seq2Seq(ALPHABET, SETTINGS, vectors(), CPU)
    schedule = TrainingSettings(
        epochs=1, batch_size=16, learning_rate=0.02, decay_share=0.5, clip_norm=1
    )
    model.train(pairs(3000, seed=1), schedule)
    return model


def test_it_learns_to_correct(model):
    held_out = pairs(100, seed=2)
    outputs = model([each.source for each in held_out])
    assert sum(a == b.target for a, b in zip(outputs, held_out, strict=True)) >= 95


def test_output_does_not_depend_on_the_batch(model):
    lines = [each.source for each in pairs(12, seed=3)] + ["", "تبك بهذ"]
    assert model(lines) == [model([line])[0] for line in lines]


def test_a_long_line_loses_no_word(model):
    line = " ".join(list(WORDS) * 200)
    [output] = model([line])
    assert len(output.split()) == 1200
    assert output.count("إلى") >= 180


@pytest.mark.parametrize(
    "token",
    [
        "😀",
        "https://example.org/" + "a" * 500,
        "Paris",
        "10000000",
        "٢٠٢٤",
        "كَتَبَ",
        "\u200f",
        "ﷺ",
        "\ufffd",
        "ب" * 900,
    ],
    ids=lambda token: ascii(token[:8]),
)
def test_what_the_model_cannot_know_comes_through(model, token):
    for line in (token, f"ذهب {token} الى بيت"):
        assert token in model([line])[0].split()


def test_presentation_forms_are_read_as_letters(model):
    assert model(["ذهب \ufe8d\ufedf\ufef0 بيـــت"]) == ["ذهب إلى بيت"]


@pytest.mark.parametrize("garbage", ["", "ذ", "ذهب 12 abc"])
def test_a_decoder_that_gives_up_loses_no_text(model, monkeypatch, garbage):
    monkeypatch.setattr(model, "decode", lambda texts: [garbage] * len(texts))
    assert model(["ذهب الى مدرسه"]) == ["ذهب الى مدرسه"]


def test_save_and_load(model, tmp_path):
    model.save(tmp_path / "model")
    lines = [each.source for each in pairs(10, seed=5)]
    assert Seq2Seq.load(tmp_path / "model", vectors(), CPU)(lines) == model(lines)
    for wrong in None, vectors(2.0):
        with pytest.raises(InputError, match="word vectors"):
            Seq2Seq.load(tmp_path / "model", wrong)


def test_attention_runs_down_the_diagonal(model):
    output, weights = model.attention("ذهب الى بيت")
    assert output == "ذهب إلى بيت"
    assert np.abs(weights.argmax(1) - np.arange(11)).max() <= 1


def test_long_pairs_are_left_out_of_training():
    model = Seq2Seq(ALPHABET, SETTINGS.model_copy(update={"window": None}), None, CPU)
    fits, long = "ب" * 400, "ب" * 401
    history = model.train([annotate(fits, fits), annotate(long, long)], TrainingSettings(epochs=1))
    assert history.losses[-1][0] == 401  # with the end symbol


def test_a_lone_string_is_refused(model):
    with pytest.raises(InputError, match="list of strings"):
        model("ذهب الى بيت")


def test_spaces_and_unknown_words_get_the_whitespace_vector():
    source = Sources(["في ته", " كتب"], ALPHABET, vectors()).batch(np.array([0, 1]), "cpu")
    assert source.words.T.tolist() == [[1, 1, 0, 0, 0], [0, 2, 2, 2, 0]]
    assert source.vectors.argmax(1).tolist() == [4, 5]


@pytest.mark.parametrize(
    ("output", "source", "expected"),
    [
        ("abababababab", "", "ababababab"),  # the paper's example
        ("ababababab", "", "ababababab"),
        ("1000000", "1000000", "1000000"),
        ("ههههههههه", "ههههههه", "ههههههه"),
        ("نعم" + " !" * 7, "نعم" + " !" * 7, "نعم" + " !" * 7),
        ("لا " * 50, "لا", "لا " * 5),
    ],
)
def test_the_repeat_limiter(output, source, expected):
    assert limit_repeats(output, source) == expected


def test_alignment_stays_put_for_an_insertion_and_skips_a_deletion():
    assert aligned_positions("ab", "axb") == [0, 1, 1, 1]
    assert aligned_positions("axb", "ab") == [0, 2, 2]


lines = st.lists(st.text("اب،و", min_size=1, max_size=9), min_size=1, max_size=40).map(" ".join)


@given(lines, lines)
def test_training_windows_add_up_to_the_pair(source, target):
    windows = list(training_windows(annotate(source, target), 20, random.Random(0)))
    assert [" ".join(side).split() for side in zip(*windows, strict=True)] == [
        source.split(),
        target.split(),
    ]


@given(lines)
def test_decoding_windows_cover_a_line_and_stay_short(line):
    tokens = line.split()
    windows = [tokens[start:end] for start, end in even_spans(tokens, 20)]
    assert [token for window in windows for token in window] == tokens
    assert max(len(" ".join(window)) for window in windows) <= 40
