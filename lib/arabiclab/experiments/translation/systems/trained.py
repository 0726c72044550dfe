"""What the trained translators share: their names, their output and their saved form."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import ClassVar, Literal

from arabiclab.data.lines import read_lines, write_lines
from arabiclab.experiments.runs import RunFile, stage
from arabiclab.experiments.system import LINES, require_choice
from arabiclab.experiments.translation.data import Tokens, TranslationData
from arabiclab.experiments.translation.data_stages import MERGES, REFERENCE, joined
from arabiclab.settings import Settings
from arabiclab.text.bpe import MARK
from arabiclab.text.english import detokenize_english
from arabiclab.text.truecasing import Truecaser

CONFIDENCE, HISTORY = "confidence.json", "history.json"
DESCRIPTION, CAPITALS = "translator.json", "capitals.json"


@dataclass(frozen=True)
class Trained(Tokens):
    """`extra` is the monolingual text that the system also learns from, in the paper's notation."""

    extra: str | None = None
    family: ClassVar[str]
    extras: ClassVar[tuple[str | None, ...]] = (None, "tgt++")
    task, seeded = "translation", True

    def __post_init__(self) -> None:
        super().__post_init__()
        require_choice(self.extra, self.extras, "extra")

    @property
    def name(self) -> str:
        size = f" of {self.bpe_size:,}" if self.bpe_size else ""
        share = f", {100 * self.share:g}% of the data" if self.share < 1 else ""
        return f"{self.family} {self.extra or 'plain'}, {self.scheme}{size}{share}"

    def in_folder(self, data: TranslationData, model: dict[str, RunFile]) -> dict[str, RunFile]:
        """A model's files, with the others that `load_translator` needs, by their saved names."""
        english = [each.folder / REFERENCE for each in data.training]
        about = translator_description(family=self.family, scheme=self.scheme, english=english)
        files = model | {name: about / name for name in (DESCRIPTION, CAPITALS)}
        if merges := data.merges(self):
            files[MERGES] = merges
        return {f"{self.family}-{self.scheme}/{name}".lower(): files[name] for name in files}


def named[Translator: Trained](systems: Iterable[Translator]) -> dict[str, Translator]:
    return {system.name: system for system in systems}


class Description(Settings):
    format: Literal[1] = 1
    family: Literal["SMT", "NMT", "Transformer"]
    scheme: str


@stage(version=1)
def translator_description(out: Path, family: str, scheme: str, english: list[Path]) -> None:
    about = Description.model_validate({"family": family, "scheme": scheme})
    write_lines(out / DESCRIPTION, [about.model_dump_json()])
    Truecaser.train(joined(english)).save(out / CAPITALS)


def readable(output: str, source: str) -> str:
    """Detokenize. BPE pieces copied from the source rejoin if they were neighbours there."""
    neighbours = set(pairwise(source.split()))
    text = ""
    for token, following in pairwise([*output.split(), ""]):
        rejoins = token.endswith(MARK) and (token, following) in neighbours
        text += token.removesuffix(MARK) + ("" if rejoins else " ")
    return detokenize_english(text)


def write_translation(out: Path, source: Path, found: Sequence[tuple[str, int, float]]) -> None:
    """From each sentence's output tokens, unknown source tokens and model score."""
    texts, confidence = [], []
    for line, (text, unknown, score) in zip(read_lines(source), found, strict=True):
        texts.append(readable(text, line))
        confidence.append((unknown / max(1, len(line.split())), score / (len(text.split()) + 1)))
    write_lines(out / LINES, texts)
    (out / CONFIDENCE).write_text(json.dumps(confidence))
