"""Every network on a GPU: it learns, agrees with the CPU, and resumes from a checkpoint."""

import numpy as np
import pytest
import torch

from arabiclab import NMT, Hardware, Seq2Seq, Tagger, TrainingSettings, Transformer, annotate
from arabiclab.data.noise import add_errors
from arabiclab.data.sample import sample_sentences
from arabiclab.embeddings import WordVectors
from arabiclab.neural import trainer
from arabiclab.normalize.seq2seq.encoding import Alphabet
from arabiclab.normalize.seq2seq.settings import Seq2SeqSettings
from arabiclab.normalize.tagger.material import count_words
from arabiclab.normalize.tagger.settings import TaggerSettings
from arabiclab.translate.nmt.settings import NMTSettings, TransformerSettings

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
GPU, CPU = Hardware(device="cuda"), Hardware(device="cpu", network="plain")
SCHEDULE = TrainingSettings(epochs=6, batch_size=32, learning_rate=5e-3, warmup_steps=10)


@pytest.fixture(scope="module")
def corpus():
    sentences = list(sample_sentences(600, seed=1))
    return [each.arabic for each in sentences], [each.english for each in sentences]


@pytest.fixture(scope="module")
def pairs(corpus):
    return list(map(annotate, add_errors(corpus[0], 1), corpus[0], strict=True))


def check(model, history, reopen, lines, path):
    assert next(model.network.parameters()).is_cuda
    assert history.losses[-1][1] < 0.9 * history.losses[0][1]
    model.save(path)
    # A GPU rounds differently, so a close decision may go the other way.
    assert np.mean(np.array(reopen(GPU)(lines[:40])) == reopen(CPU)(lines[:40])) > 0.8


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        (NMT, NMTSettings(embedding_width=64, hidden_width=64, sampled_words=20)),
        (Transformer, TransformerSettings(width=64, feed_forward_width=64, guidance=0)),
    ],
)
def test_translators(corpus, kind, settings, tmp_path):
    model, path = kind.create(*corpus, settings, hardware=GPU), tmp_path / "model"
    history = model.train(*corpus, SCHEDULE, dev=[side[:40] for side in corpus])
    check(model, history, lambda hardware: kind.load(path, hardware), corpus[0], path)


def test_seq2seq(corpus, pairs, tmp_path):
    vectors = WordVectors(4, (), lambda word: np.full(4, len(word) / 10, np.float32))
    settings = Seq2SeqSettings(character_width=32, hidden_width=64, window=24, guidance=0.2)
    model, path = Seq2Seq(Alphabet.of(corpus[0]), settings, vectors, GPU), tmp_path / "model"
    history = model.train(pairs, SCHEDULE.model_copy(update={"epochs": 3}))
    check(model, history, lambda hardware: Seq2Seq.load(path, vectors, hardware), corpus[0], path)


def test_tagger(corpus, pairs, tmp_path):
    settings, path = TaggerSettings(words=300, hidden_width=32), tmp_path / "model"
    model = Tagger.untrained(count_words(corpus[0]), pairs, settings, GPU)
    history = model.train(pairs, SCHEDULE, seed=1)
    lines = [pair.source for pair in pairs]
    check(model, history, lambda hardware: Tagger.load(path, hardware), lines, path)


def test_training_resumes_from_its_checkpoint(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(trainer, "CHECKPOINT_SECONDS", 0)
    settings, path = NMTSettings(embedding_width=16, hidden_width=16), tmp_path / "checkpoint"

    def trained(steps, checkpoint):
        schedule = SCHEDULE.model_copy(update={"maximum_steps": steps})
        model = NMT.create(*corpus, settings, hardware=GPU)
        return model.train(*corpus, schedule, checkpoint=checkpoint).losses

    trained(4, path)
    assert np.allclose(trained(8, path), trained(8, None), rtol=1e-3)
