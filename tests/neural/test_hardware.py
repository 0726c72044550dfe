"""What every model owes its caller: `network="plain"`, and random generators left alone."""

import random

import numpy as np
import pytest
import torch

from arabiclab.neural.cpu.lookup import Lookup
from arabiclab.neural.hardware import choose_dtype, seeded
from arabiclab.neural.settings import Hardware, TrainingSettings
from arabiclab.normalize.seq2seq.encoding import Alphabet
from arabiclab.normalize.seq2seq.normalizer import Seq2Seq
from arabiclab.normalize.seq2seq.settings import Seq2SeqSettings
from arabiclab.normalize.tagger.normalizer import Tagger
from arabiclab.normalize.tagger.settings import TaggerSettings
from arabiclab.text.alignment import annotate
from arabiclab.translate.nmt.settings import NMTSettings, TransformerSettings
from arabiclab.translate.nmt.transformer import Transformer
from arabiclab.translate.nmt.translator import NMT

PLAIN, TUNED = Hardware(device="cpu", network="plain"), Hardware(device="cpu", precision="float32")
SOURCES, TARGETS = ["ذهب الى مدرسه", "في بيت"] * 5, ["ذهب إلى مدرسة", "في بيت"] * 5
PAIRS = list(map(annotate, SOURCES, TARGETS, strict=True))
TRAINING = TrainingSettings(epochs=2, batch_size=5, learning_rate=0.02)


def nmt(hardware):
    settings = NMTSettings(embedding_width=8, hidden_width=8)
    return NMT.create(SOURCES, TARGETS, settings, hardware=hardware)


def transformer(hardware):
    settings = TransformerSettings(width=8, feed_forward_width=8, guidance=0)
    return Transformer.create(SOURCES, TARGETS, settings, hardware=hardware)


def seq2seq(hardware):
    settings = Seq2SeqSettings(character_width=8, hidden_width=8)
    return Seq2Seq(Alphabet.of(SOURCES + TARGETS), settings, hardware=hardware)


def tagger(hardware):
    settings = TaggerSettings(word_width=4, feature_width=4, hidden_width=4, layers=1)
    return Tagger.untrained({"ذهب": 5, "إلى": 5}, PAIRS, settings, hardware)


def losses(model):
    data = (PAIRS,) if isinstance(model, Seq2Seq | Tagger) else (SOURCES, TARGETS)
    return [loss for _, loss in model.train(*data, TRAINING, seed=1).losses]


@pytest.mark.parametrize("create", [nmt, transformer, seq2seq, tagger])
def test_plain_training_is_tuned_training_up_to_rounding(create, monkeypatch):
    tuned = losses(create(TUNED))
    monkeypatch.setattr(Lookup, "apply", None)  # the tagger's only tuned code
    assert losses(create(PLAIN)) == pytest.approx(tuned, rel=1e-3)


@pytest.mark.parametrize("create", [nmt, seq2seq])
def test_an_edit_to_the_definition_changes_plain_training(create, monkeypatch):
    before = losses(create(PLAIN))
    attention = type(create(PLAIN).network.attention)
    original = attention.combine
    monkeypatch.setattr(attention, "combine", lambda *arguments: -original(*arguments))
    assert losses(create(PLAIN)) != pytest.approx(before, rel=1e-3)


@pytest.mark.parametrize("create", [nmt, transformer])
def test_an_edit_to_the_definition_changes_plain_search(create):
    model = create(PLAIN)
    before = model.translate(SOURCES[:1])[0].score
    original = model.network.step
    model.network.step = lambda *given: ((found := original(*given))[0] - 1, *found[1:])
    assert model.translate(SOURCES[:1])[0].score < before - 0.5


def test_a_plain_network_is_float32():
    assert choose_dtype(Hardware(network="plain", precision="bfloat16")) == torch.float32


@pytest.mark.parametrize("create", [nmt, transformer, seq2seq, tagger])
def test_creating_and_loading_leave_the_callers_generators_alone(create, tmp_path, monkeypatch):
    def states():
        return torch.get_rng_state().tolist(), repr(np.random.get_state()), random.getstate()

    reseeded, before = [], states()
    monkeypatch.setattr(torch.cuda, "manual_seed_all", reseeded.append)
    model = create(TUNED)
    model.save(tmp_path / "model")
    type(model).load(tmp_path / "model")
    assert states() == before
    assert reseeded == []
    with torch.random.fork_rng([]):
        torch.manual_seed(7)
    assert reseeded == [7]  # so the stand-in for a GPU would have noticed


def test_a_seed_gives_the_numbers_that_torch_gives_for_it():
    with seeded(5):
        assert torch.equal(torch.rand(3), torch.rand(3, generator=torch.Generator().manual_seed(5)))
