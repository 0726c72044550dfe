"""Stages that prepare text. A set of pairs is a folder with `pairs.m2` and its `lines.txt`."""

import random
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from arabiclab.data import corpora
from arabiclab.data.lines import iter_lines, write_lines
from arabiclab.data.m2 import format_m2, read_m2, read_m2_with_notes, read_pairs
from arabiclab.data.noise import add_emphasis, add_errors
from arabiclab.data.sample import sample_sentences
from arabiclab.errors import InputError
from arabiclab.experiments.runs import stage
from arabiclab.experiments.shared_stages import ARABIC_MARKS
from arabiclab.experiments.system import LINES
from arabiclab.text.alignment import annotate
from arabiclab.text.edits import Annotated, Edit

PAIRS = "pairs.m2"


@stage(version=2)
def clean_text(out: Path, parts: list[dict]) -> None:
    """Tokenized paragraphs, from parts such as {"kind": "hindawi", "path": ...}."""

    def paragraphs(
        kind: str, path: Path = Path(), size: int = 0, encoding: str = ""
    ) -> Iterator[str]:
        if kind == "sample":
            return (sentence.arabic for sentence in sample_sentences(size, seed=0))
        if kind == "file":
            return filter(None, map(corpora.tokenize_prose, iter_lines(path, encoding)))
        return corpora.READERS[kind](path)

    write_lines(out / LINES, chain.from_iterable(paragraphs(**part) for part in parts))


@stage(version=1)
def synthetic_pairs(out: Path, text: Path, size: int, seed: int) -> None:
    """`used.txt` lists the passages taken, so that the speller can be kept from seeing them."""
    passages = list(
        dict.fromkeys(filter(corpora.is_fit_target, corpora.passages(iter_lines(text))))
    )
    if len(passages) < size:
        raise InputError(f"`synthetic` is {size}, but the text has {len(passages)} usable passages")
    chosen = random.Random(seed).sample(passages, size)
    write_lines(out / "used.txt", chosen)
    _write_with_errors(out, list(add_emphasis(chosen, seed)), seed)


@stage(version=1)
def unused_text(out: Path, texts: list[Path], leave_out: list[Path]) -> None:
    """The texts' passages, less those that errors were laid over."""
    used = set(chain.from_iterable(map(iter_lines, leave_out)))
    passages = corpora.passages(chain.from_iterable(map(iter_lines, texts)))
    write_lines(out / LINES, (passage for passage in passages if passage not in used))


@stage(version=1)
def sample_pairs(out: Path, text: Path, size: int, name: str) -> None:
    """New sentences of the bundled language: each `name` has its own, and none is in `text`."""
    seed, known = random.Random(name).getrandbits(31), set(iter_lines(text))
    fresh = dict.fromkeys(sentence.arabic for sentence in sample_sentences(2 * size, seed))
    _write_with_errors(out, [line for line in fresh if line not in known][:size], seed)


@stage(version=2)
def corrected_pairs(out: Path, files: list[Path], encoding: str, arabic_punctuation: bool) -> str:
    """From an M2 file, or from files of lines as written and as corrected."""
    first, *corrected = files
    notes: list[str] = []
    if corrected:
        sentences = read_pairs(first, corrected, encoding)
    else:
        sentences, notes = read_m2_with_notes(first, encoding)
    if not sentences:
        raise InputError(f"{first} has no sentences")
    _write_pairs(out, map(_with_arabic_marks, sentences) if arabic_punctuation else sentences)
    return " ".join(f"{first.name}: {note}" for note in notes)


@stage(version=1)
def split_pairs(out: Path, pairs: Path, every: int, held_out: bool) -> None:
    """One pair in `every`, or all the others."""
    numbered = enumerate(read_m2(pairs / PAIRS), 1)
    _write_pairs(out, (pair for number, pair in numbered if (number % every == 0) == held_out))


@stage(version=1)
def example_pairs(out: Path, pairs: list[tuple[str, str]]) -> None:
    _write_pairs(out, (annotate(source, target) for source, target in pairs))


def _write_pairs(out: Path, sentences: Iterable[Annotated]) -> None:
    sentences = list(sentences)
    (out / PAIRS).write_text(format_m2(sentences), encoding="utf-8", newline="\n")
    write_lines(out / LINES, (sentence.source for sentence in sentences))


def _write_with_errors(out: Path, targets: list[str], seed: int) -> None:
    _write_pairs(out, map(annotate, add_errors(targets, seed + 1), targets, strict=True))


def _with_arabic_marks(sentence: Annotated) -> Annotated:
    def convert(edit: Edit) -> Edit:
        first, *others = (
            text.translate(ARABIC_MARKS) for text in (edit.correction, *edit.alternatives)
        )
        return Edit(edit.start, edit.end, first, tuple(others))

    annotations = tuple(tuple(map(convert, edits)) for edits in sentence.annotations)
    return Annotated(sentence.source.translate(ARABIC_MARKS), annotations)
