"""The library calls that need torch, which is imported late so that a redraw never loads it."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import arabiclab as lab
from arabiclab.data.lines import read_aligned, read_lines
from arabiclab.experiments.speed.calls import USUAL, Facts, Setup, seconds
from arabiclab.neural.settings import Hardware, TrainingSettings
from arabiclab.text.edits import Annotated

EPOCHS = 2  # the first is the warm-up
MATRIX_SIDE = 1024


def multiply(setup: Setup) -> Facts:
    """Operations a second in large matrix products, by number format: a trainer's upper limit."""
    import torch

    from arabiclab.neural.cpu.products import multiply
    from arabiclab.neural.hardware import choose_dtype

    limits = {}
    for dtype in {torch.float32, choose_dtype(Hardware())}:
        product = partial(multiply, *torch.randn(2, MATRIX_SIDE, MATRIX_SIDE, dtype=dtype))
        limits[str(dtype)] = 2 * MATRIX_SIDE**3 / min(seconds(product) for _ in range(20))
    return {"limits": limits}


def train_seq2seq(setup: Setup, precision: str = "auto") -> Facts:
    """Train at the paper's sizes, with word vectors and scheduled sampling."""
    from arabiclab.embeddings import WordVectors
    from arabiclab.neural.hardware import choose_dtype

    lines, rng = read_lines("text.txt"), np.random.default_rng(1)
    table = {word: rng.normal(0, 0.2, 300) for word in dict.fromkeys(" ".join(lines).split())}
    vectors, hardware = WordVectors(300, table, table.get), _hardware(setup, precision)
    model = lab.Seq2Seq(lab.Alphabet.of(lines), lab.Seq2SeqSettings(), vectors, hardware)
    sentences = [Annotated(line, ((),)) for line in lines]
    rate = training_rate(setup, partial(model.train, sentences, _schedule(setup)))
    network = model.network
    operations = _operations(network) - _operations(network.characters, network.initial)
    return {"rate": rate, "operations": operations, "format": str(choose_dtype(hardware))}


def train_nmt(setup: Setup, precision: str = "auto") -> Facts:
    """Train at the paper's sizes, with the whole corpus's vocabularies and a full softmax."""
    corpus, timed = read_aligned("corpus.ar", "corpus.en"), read_aligned("timed.ar", "timed.en")
    model = lab.NMT.create(*corpus, lab.NMTSettings(), hardware=_hardware(setup, precision))
    rate = training_rate(setup, partial(model.train, *timed, _schedule(setup)))
    model.save("ours.nmt")
    network = model.network
    encoder = _operations(network.lower_encoder, network.upper_encoder)
    tables = _operations(network.source_table, network.target_table)
    sources_a_target = EPOCHS * len(" ".join(timed[0]).split()) / setup.amount
    operations = _operations(network) - tables + encoder * (sources_a_target - 1)
    return {"rate": rate, "operations": operations, "format": str(model.dtype)}


def search_nmt(setup: Setup, precision: str = "auto") -> Facts:
    from arabiclab.translate.nmt.vocabulary import BOUNDARY

    model = lab.NMT.load(f"{USUAL}/ours.nmt", _hardware(setup, precision))
    model.network.output.bias.detach()[BOUNDARY] = -1000  # it now ends only at the length limit
    return {"rate": decoding_rate(setup, model, setup.words)}


def search_seq2seq(setup: Setup) -> Facts:
    """Time the profile's trained model."""
    weights = Path(setup.seq2seq, "model.safetensors")
    model = lab.Seq2Seq.load(weights, lab.load_vectors(setup.vectors), _hardware(setup))
    return {"rate": decoding_rate(setup, model)}


def training_rate(setup: Setup, train: Callable[[], object]) -> float:
    """Symbols a second in the second epoch, by the optimizer's steps, whoever makes them."""
    from torch.optim.optimizer import register_optimizer_step_post_hook

    ticks: list[float] = []
    with register_optimizer_step_post_hook(lambda *_: ticks.append(time.perf_counter())):
        train()
    return setup.amount / EPOCHS / (ticks[-1] - ticks[-1 - len(ticks) // EPOCHS])


def decoding_rate(setup: Setup, model: Callable, output_words: int | None = None) -> float:
    """Units a second on `text.txt`, after a warm-up on two of its lines."""
    lines, outputs = read_lines("text.txt"), list[str]()
    model(lines[:2])
    taken = seconds(lambda: outputs.extend(model(lines)))
    if output_words and {len(output.split()) for output in outputs} != {output_words}:
        raise RuntimeError(f"an output does not have the {output_words} words that are counted")
    return setup.amount / taken


def _hardware(setup: Setup, precision: Any = "auto") -> Hardware:
    return Hardware(device="cpu", precision=precision, threads=setup.threads)


def _schedule(setup: Setup) -> TrainingSettings:
    return TrainingSettings(epochs=EPOCHS, batch_size=setup.batch)


def _operations(*layers: Any) -> int:
    """Operations to train on a symbol: a weight multiplies and adds once forwards, twice back."""
    return 6 * sum(w.numel() for layer in layers for w in layer.parameters() if w.dim() == 2)
