"""The library calls that need no torch. Each imports only the feature that it times."""

import os
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import arabiclab as lab
from arabiclab.data.lines import first_words, in_blocks, iter_lines, read_lines, write_lines

Setup = SimpleNamespace  # what a call is told: `threads`, `peers`, and what came with its input
Facts = dict[str, Any]  # what it may return: its `rate` after a warm-up, and other figures
USUAL = "../usual"  # where earlier jobs left their models


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def score(setup: Setup) -> Facts:
    def read_and_score() -> None:
        lab.maxmatch(read_lines("system.txt"), lab.read_m2("gold.m2"))

    read_and_score()
    return {"rate": setup.amount / seconds(read_and_score)}


def bootstrap(setup: Setup) -> Facts:
    """Two systems' BLEU with intervals, and the paired test between them."""
    from arabiclab.scoring.bleu import bleu, bleu_statistics
    from arabiclab.scoring.bootstrap import compare, interval

    def test() -> None:
        references = [read_lines("references.txt")]
        both = [bleu_statistics(read_lines(f"{n}.txt"), references) for n in ("first", "second")]
        print(*(interval(each, bleu) for each in both), compare(both[0], both[1], bleu))

    return {"rate": setup.amount / seconds(test)}


def tokenize_english(setup: Setup) -> None:
    from arabiclab.text import english

    write_lines("output.txt", map(english.tokenize_english, iter_lines("text.txt")))


def prepare_corpus(setup: Setup) -> None:
    """Turn raw files into the passages that are fit to be a corrector's targets."""
    from arabiclab.data import corpora

    readers = {"hindawi": corpora.hindawi_paragraphs, "wikipedia": corpora.wikipedia_paragraphs}
    read = readers.get(setup.kind, lambda file: map(corpora.tokenize_prose, iter_lines(file)))
    lines = read(Path(setup.where))
    passages = corpora.passages(first_words(lines, setup.amount))
    write_lines("output.txt", filter(corpora.is_fit_target, passages))


def add_errors(setup: Setup) -> None:
    """Add errors to a text, and find the gold edits that undo them."""
    written = lab.add_errors(iter_lines("text.txt"), seed=1)
    deque(map(lab.annotate, written, iter_lines("text.txt"), strict=True), maxlen=0)


def train_vectors(setup: Setup, method: str) -> None:
    settings = lab.EmbeddingSettings(**setup.embeddings | {"method": method})
    lab.train_vectors(Path("text.txt"), Path("vectors.bin"), settings)


def spell(setup: Setup) -> None:
    speller = lab.Speller.load(Path(setup.speller, "model.json"))
    write_lines("output.txt", in_blocks(speller, iter_lines("text.txt")))


def normalize(setup: Setup) -> None:
    write_lines("output.txt", lab.correct(read_lines("text.txt")))


def hunspell(setup: Setup) -> None:
    """Suggestions for each word that it does not know."""
    program, options = setup.peers["hunspell"], ["-a", "-i", "utf-8", "-d", "ar", "text.txt"]
    os.execve(program, [program, *options], os.environ | {"LC_ALL": "C.UTF-8"})


def train_language_model(setup: Setup) -> None:
    lab.LanguageModel.train(read_lines("text.txt"), order=5).save("ours.lm")


def train_phrase_table(setup: Setup) -> None:
    lab.PhraseTable.train(read_lines("train.ar"), read_lines("train.en")).save("ours.table")


def tune(setup: Setup) -> None:
    _phrase_based(setup).tune(read_lines("dev.ar"), read_lines("dev.en"))


def decode(setup: Setup) -> None:
    write_lines("ours.en", _phrase_based(setup)(read_lines("test.ar")))


def _phrase_based(setup: Setup) -> Any:
    models = lab.PhraseTable.load(f"{USUAL}/ours.table"), lab.LanguageModel.load(f"{USUAL}/ours.lm")
    return lab.SMT(*models, lab.SMTSettings(threads=setup.threads))
