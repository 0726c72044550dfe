"""Both papers' networks, at the papers' sizes, beside OpenNMT-py 3.5.1.

    python benchmarks/neural.py OPENNMT TRAIN.ar TRAIN.en --threads 2

OPENNMT is the folder from which `onmt` and its requirements can be imported: both programs run in
this process, on the same torch. With one thread, times are CPU time; with more, wall time.
"""

import argparse
import logging
import os
import sys
import tempfile
import textwrap
import time
import warnings
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import torch
import yaml
from torch.optim.optimizer import register_optimizer_step_post_hook

from arabiclab.data.lines import read_aligned
from arabiclab.embeddings import WordVectors
from arabiclab.neural.batches import training_batches
from arabiclab.neural.settings import Hardware, TrainingSettings
from arabiclab.normalize.seq2seq.encoding import Alphabet
from arabiclab.normalize.seq2seq.normalizer import Seq2Seq
from arabiclab.normalize.seq2seq.settings import Seq2SeqSettings
from arabiclab.text.edits import Annotated
from arabiclab.translate.nmt.settings import NMTSettings
from arabiclab.translate.nmt.translator import NMT
from arabiclab.translate.nmt.vocabulary import BOUNDARY

PRECISIONS = ("float32", "bfloat16")
BATCH, BATCHES = 64, 4  # of sentence pairs
LINES, CHARACTERS = 128, 240
# Neither model is trained enough to stop by itself, so both are made to write the same amount.
SOURCE_WORDS, OUTPUT_WORDS = 15, 40

Sides = tuple[list[str], list[str]]


class Bench:
    def __init__(self, folder: Path, threads: int) -> None:
        self.folder, self.threads = folder, threads
        self.clock = time.process_time if threads == 1 else time.perf_counter

    def hardware(self, precision: str) -> Hardware:
        return Hardware(device="cpu", precision=precision, threads=self.threads)

    def second_epoch(self, train: Callable[[], object]) -> float:
        """The seconds that the second of two epochs takes; the first is the warm-up."""
        torch.set_num_threads(self.threads)
        ticks: list[float] = []
        with register_optimizer_step_post_hook(lambda *_: ticks.append(self.clock())):
            train()
        return ticks[-1] - ticks[len(ticks) // 2 - 1]

    def decoding(self, translate: Callable[[list[str]], list[str]], sentences: list[str]) -> float:
        torch.set_num_threads(self.threads)
        translate(sentences[:2])
        start = self.clock()
        outputs = translate(sentences)
        seconds = self.clock() - start
        assert {len(output.split()) for output in outputs} == {OUTPUT_WORDS}
        return seconds

    def write(self, name: str, lines: list[str]) -> str:
        (self.folder / name).write_text("".join(f"{line}\n" for line in lines), "utf-8")
        return str(self.folder / name)

    def train_peer(self, corpus: Sides, timed: Sides, batch: int, **model: object) -> float:
        from onmt.bin.train import _get_parser, train

        options = {
            "data": {
                "corpus_1": {
                    "path_src": self.write("source", timed[0]),
                    "path_tgt": self.write("target", timed[1]),
                }
            },
            "save_model": str(self.folder / "model"),
            "batch_size": batch,
            "bucket_size": len(timed[0]),
            "train_steps": 2 * len(timed[0]) // batch,
            "num_workers": 0,
            "optim": "adam",
            "learning_rate": 5e-4,
            "seed": 1,
        }
        for side, lines in zip(("src", "tgt"), corpus, strict=True):
            counts = Counter(word for line in lines for word in line.split())
            entries = [f"{word}\t{count}" for word, count in counts.most_common()]
            options[f"{side}_vocab"] = self.write(f"{side}.vocabulary", entries)
            options[f"{side}_vocab_size"] = len(entries) + 8  # and its special symbols
        config = self.write("config.yaml", [yaml.safe_dump(options | model)])
        return self.second_epoch(partial(train, _get_parser().parse_args(["-config", config])))

    def decode_peer(self, sentences: list[str]) -> float:
        from onmt.bin.translate import _get_parser
        from onmt.inference_engine import InferenceEnginePY
        from onmt.utils.parse import ArgumentParser

        os.environ["TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD"] = "1"  # it pickled this model a moment ago
        arguments = {
            "model": self.folder / f"model_step_{2 * BATCHES}.pt",
            "src": self.write("source", sentences),
            "output": self.folder / "output",
            "batch_size": len(sentences),
            "beam_size": 5,
            "min_length": OUTPUT_WORDS,
            "max_length": OUTPUT_WORDS + 1,
            "max_length_ratio": 0,
        }
        options = _get_parser().parse_args([f"--{key}={value}" for key, value in arguments.items()])
        ArgumentParser._get_all_transform_translate(options)
        engine = InferenceEnginePY(options)

        def translate(lines: list[str]) -> list[str]:
            return [
                " ".join(best[0].split()[:OUTPUT_WORDS]) for best in engine.infer_list(lines)[1]
            ]

        return self.decoding(translate, sentences)


def report(job: str, symbols: int, peer: float, ours: list[float]) -> None:
    cells = [f"{symbols / seconds:,.0f} ({peer / seconds:.1f}x)" for seconds in ours]
    print(f"| {job} | {symbols / peer:,.0f} | {' | '.join(cells)} |", flush=True)


def translation(bench: Bench, sources: list[str], targets: list[str]) -> None:
    """The whole corpus's vocabularies, and a few of its batches, from short to long."""
    lengths = np.array([[len(line.split()) for line in side] for side in (sources, targets)]).T
    batches = training_batches(lengths, BATCH, np.random.default_rng(1))
    batches = sorted((b for b in batches if len(b) == BATCH), key=lambda b: lengths[b, 0].max())
    rows = np.concatenate(batches[len(batches) // (2 * BATCHES) :: len(batches) // BATCHES])
    timed = [sources[row] for row in rows], [targets[row] for row in rows]
    sentences = [sources[row] for row in np.flatnonzero(lengths[:, 0] == SOURCE_WORDS)[:BATCH]]

    sizes = {"word_vec_size": 300, "hidden_size": 500, "layers": 2}
    peer_training = bench.train_peer((sources, targets), timed, BATCH, **sizes)
    peer_decoding = bench.decode_peer(sentences)
    training, decoding = [], []
    for precision in PRECISIONS:
        model = NMT.create(sources, targets, NMTSettings(), hardware=bench.hardware(precision))
        schedule = TrainingSettings(epochs=2, batch_size=BATCH)
        training.append(bench.second_epoch(partial(model.train, *timed, schedule)))
        model.network.output.bias.detach()[BOUNDARY] = -1000
        decoding.append(bench.decoding(model, sentences))
    report("NMT training, target tokens", sum(lengths[rows, 1] + 1), peer_training, training)
    report("NMT decoding, output tokens", len(sentences) * OUTPUT_WORDS, peer_decoding, decoding)


def normalization(bench: Bench, text: list[str]) -> None:
    """One batch of lines to copy. Only ours has word vectors and scheduled sampling to pay for."""
    lines = textwrap.wrap(" ".join(text[: 20 * LINES]), CHARACTERS)[:LINES]
    spelled = [" ".join(line.replace(" ", "_")) for line in lines]
    sizes = {"word_vec_size": 128, "hidden_size": 256, "layers": 2, "dropout": [0.1]}
    kinds = {"rnn_type": "GRU", "encoder_type": "brnn"}
    peer = bench.train_peer((spelled, spelled), (spelled, spelled), LINES, **sizes, **kinds)

    rng = np.random.default_rng(1)
    table = {word: rng.normal(0, 0.2, 300) for word in " ".join(lines).split()}
    vectors, sentences = (
        WordVectors(300, table, table.get),
        [Annotated(line, ((),)) for line in lines],
    )
    ours = []
    for precision in PRECISIONS:
        model = Seq2Seq(Alphabet.of(lines), Seq2SeqSettings(), vectors, bench.hardware(precision))
        schedule = TrainingSettings(epochs=2, batch_size=LINES)
        ours.append(bench.second_epoch(partial(model.train, sentences, schedule)))
    report("Seq2seq training, characters", sum(len(line) + 1 for line in lines), peer, ours)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("opennmt")
    parser.add_argument("sources")
    parser.add_argument("targets")
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    sys.path.append(arguments.opennmt)
    logging.disable(logging.WARNING)
    warnings.simplefilter("ignore")
    sources, targets = read_aligned(arguments.sources, arguments.targets)
    print(f"| A second | OpenNMT-py | {' | '.join(f'Ours, {name}' for name in PRECISIONS)} |")
    print("|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), arguments.threads)
        translation(bench, sources, targets)
        normalization(bench, sources)


if __name__ == "__main__":
    main()
