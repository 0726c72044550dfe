"""The jobs' input files, cut from a profile's text, which is repeated if it is too short."""

import random
import textwrap
from collections.abc import Iterable, Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import numpy as np

from arabiclab.data.lines import first_words, iter_lines, read_aligned, read_lines, write_lines
from arabiclab.data.m2 import format_m2, read_m2
from arabiclab.experiments.grid import compute
from arabiclab.experiments.inputs import SourceData
from arabiclab.experiments.normalization.data_stages import PAIRS
from arabiclab.experiments.normalization.study import NormalizationStudy
from arabiclab.experiments.normalization.systems import Baseline, CharacterModel
from arabiclab.experiments.normalization.systems.baseline import trained_speller
from arabiclab.experiments.profile import Profile
from arabiclab.experiments.runs import Run, RunFile, lineage
from arabiclab.experiments.speed.networks import EPOCHS
from arabiclab.experiments.system import LINES
from arabiclab.experiments.translation.data import Tokens, TranslationData, monolingual
from arabiclab.experiments.translation.profile import Role
from arabiclab.neural.batches import training_batches
from arabiclab.text.english import tokenize_english

NMT_BATCH, SEQ2SEQ_BATCH, LINE_LENGTH = 64, 128, 240  # pairs, lines, characters
# An untrained network does not stop by itself, so each is made to write the same amount.
SOURCE_WORDS, OUTPUT_WORDS = 15, 40

Given = dict[str, Any]  # the input's `amount` and `unit`, and any settings or models with it


class Inputs:
    """Each public method writes a job's files into `folder`, at the size that it is given."""

    def __init__(self, profile: Profile) -> None:
        self.study, self.translation = NormalizationStudy(profile), TranslationData(profile)
        self.folder = Path()
        self.sources: set[str] = set()  # of all that was read, for the page's provenance

    def corrections(self, sentences: int) -> Given:
        """The main dev set as `gold.m2`, and the speller's output for it as `system.txt`."""
        dev = self.study.datasets("dev")[0]
        gold = islice(cycle(read_m2(self._path(dev.folder / PAIRS))), sentences)
        (self.folder / "gold.m2").write_text(format_m2(list(gold)), encoding="utf-8")
        lines = self._lines(Baseline(("morphology",)).output(self.study.data, dev))
        write_lines(self.folder / "system.txt", islice(cycle(lines), sentences))
        return {"amount": sentences, "unit": "sentences"}

    def translations(self, sentences: int) -> Given:
        """English references, and two "systems" that each lose a fifth of the words."""
        references = list(islice(cycle(self._english()), sentences))
        for name, loss in {"references": -1, "first": 0.2, "second": 0.2}.items():
            draw = random.Random(name).random
            lines = (" ".join(w for w in line.split() if draw() > loss) for line in references)
            write_lines(self.folder / f"{name}.txt", lines)
        return {"amount": sentences, "unit": "sentences"}

    def arabic(self, words: int) -> Given:
        """Clean prose, with the settings of the profile's word vectors."""
        given = self._text(cycle(self._lines(self.study.data.text)), words)
        return given | {"embeddings": self.study.data.settings.embeddings.model_dump()}

    def raw_arabic(self, words: int) -> Given:
        """The profile's first corpus as it is downloaded. Any other kind is given as lines."""
        if not (kind := self.study.data.settings.text[0].source):
            return self.arabic(words) | {"kind": "file", "where": "text.txt"}
        self.sources.add(kind)
        return {"amount": words, "unit": "words", "kind": kind, "where": SourceData(kind).locate()}

    def misspelt(self, words: int) -> Given:
        """The sources of the first phase of training."""
        return self._text(cycle(self._lines(self.study.data.training[0].folder)), words)

    def misspelt_with_models(self, words: int) -> Given:
        """The same, with the trained speller, and the seq2seq model with narrow vectors."""
        data, system = self.study.data, CharacterModel("narrow")
        [(vectors, _)], model = system.vectors(data), system.phases(data, 1)[-1]
        paths = [self._path(run / "") for run in (trained_speller(data), model, vectors)]
        models = dict(zip(("speller", "seq2seq", "vectors"), paths, strict=True))
        return self.misspelt(words) | models

    def english(self, words: int) -> Given:
        return self._text(cycle(self._english()), words)

    def english_tokens(self, words: int) -> Given:
        return self._text(_with_new_words(map(tokenize_english, self._english())), words)

    def parallel(self, pairs: int) -> Given:
        return self._pairs("train", map(_with_new_words, self._training()), pairs)

    def dev_pairs(self, pairs: int) -> Given:
        return self._pairs("dev", map(cycle, self._held_out("dev")), pairs)

    def held_out(self, sentences: int) -> Given:
        sides = map(cycle, self._held_out("in-domain"))
        return self._pairs("test", sides, sentences) | {"unit": "sentences"}

    def batches(self, pairs: int) -> Given:
        """The whole corpus, for its vocabularies, and some of its batches, from short to long."""
        sides, rng = self._training(), np.random.default_rng(1)
        lengths = np.array([[len(line.split()) for line in side] for side in sides]).T
        size = min(pairs, NMT_BATCH, len(lengths))
        whole = [batch for batch in training_batches(lengths, size, rng) if len(batch) == size]
        whole.sort(key=lambda batch: lengths[batch, 0].max())
        count = pairs // size
        rows = np.concatenate([whole[int((n + 0.5) / count * len(whole))] for n in range(count)])
        self._pairs("corpus", sides, len(lengths))
        self._pairs("timed", ([side[row] for row in rows] for side in sides), len(rows))
        tokens = EPOCHS * int(np.sum(lengths[rows, 1] + 1))
        return {"amount": tokens, "unit": "target tokens", "batch": size}

    def short_sentences(self, sentences: int) -> Given:
        words = cycle(word for source in self._training()[0] for word in source.split())
        lines = (" ".join(islice(words, SOURCE_WORDS)) for _ in range(sentences))
        write_lines(self.folder / "text.txt", lines)
        return {"amount": sentences * OUTPUT_WORDS, "unit": "output tokens", "words": OUTPUT_WORDS}

    def long_lines(self, lines: int) -> Given:
        """Lines for a character model to copy."""
        self.arabic(lines * LINE_LENGTH // 2)
        text = " ".join(read_lines(self.folder / "text.txt"))
        write_lines(self.folder / "text.txt", wrapped := textwrap.wrap(text, LINE_LENGTH)[:lines])
        characters = EPOCHS * sum(len(line) + 1 for line in wrapped)
        return {"amount": characters, "unit": "characters", "batch": min(lines, SEQ2SEQ_BATCH)}

    def _path(self, file: RunFile) -> Path:
        """A file of the run cache, where it is built if need be."""
        self.sources |= {each.name for each in lineage([file.run]) if isinstance(each, SourceData)}
        return compute([file.run])[0] / file.path

    def _lines(self, run: Run) -> Iterator[str]:
        return iter_lines(self._path(run / LINES))

    def _english(self) -> Iterator[str]:
        return self._lines(monolingual(self.translation.settings.english[0], "english"))

    def _training(self) -> list[list[str]]:
        """Both sides, shuffled alike, so that any first part is like the whole."""
        files = self.translation.training_source(Tokens("Raw")), self.translation.training_target()
        for side in (sides := read_aligned(*map(self._path, files))):
            random.Random(1).shuffle(side)
        return sides

    def _held_out(self, role: Role) -> list[list[str]]:
        entry = self.translation.datasets[self.translation.settings.names(role)[0]]
        files = self.translation.source(entry, Tokens("Raw")), self.translation.target(entry)
        return read_aligned(*map(self._path, files))

    def _text(self, lines: Iterable[str], words: int) -> Given:
        write_lines(self.folder / "text.txt", taken := list(first_words(lines, words)))
        return {"amount": sum(len(line.split()) for line in taken), "unit": "words"}

    def _pairs(self, stem: str, sides: Iterable[Iterable[str]], pairs: int) -> Given:
        for language, side in zip(("ar", "en"), sides, strict=True):
            write_lines(self.folder / f"{stem}.{language}", islice(side, pairs))
        return {"amount": pairs, "unit": "pairs"}


def _with_new_words(lines: Iterable[str]) -> Iterator[str]:
    """Repeat the lines, each time with a vocabulary of its own: mere copies add no phrase."""
    first = []
    for line in lines:
        first.append(line)
        yield line
    for mark in map(chr, range(0x4E00, 0xA000)):
        yield from (" ".join(mark + word for word in line.split()) for line in first)
