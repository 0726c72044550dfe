"""Hunspell, the spelling checker of LibreOffice and Firefox, as a system."""

import os
import re
import subprocess
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain
from pathlib import Path

from arabiclab.data.lines import read_lines, write_lines
from arabiclab.experiments.normalization.data import NormalizationData
from arabiclab.experiments.runs import Run, stage
from arabiclab.experiments.system import LINES, Dataset
from arabiclab.text.arabic import is_arabic_word

_SUGGESTION = re.compile(r"^& (\S+) \d+ \d+: ([^,\n]+)", re.MULTILINE)


class Hunspell:
    """Each word that its Arabic dictionary lacks becomes its first suggestion."""

    task, seeded = "correction", False

    def output(self, data: NormalizationData, dataset: Dataset, seed: int) -> Run:
        return hunspell_output(lines=dataset.folder)


def is_installed() -> bool:
    """Whether the program is there, with an Arabic dictionary."""
    with suppress(OSError, subprocess.CalledProcessError):
        _first_suggestions([])
        return True
    return False


@stage(version=1)
def hunspell_output(out: Path, lines: Path) -> None:
    sentences = [line.split() for line in read_lines(lines / LINES)]
    meant = _first_suggestions(set(filter(is_arabic_word, chain.from_iterable(sentences))))
    write_lines(out / LINES, (" ".join(meant.get(w, w) for w in each) for each in sentences))


def _first_suggestions(words: Iterable[str]) -> dict[str, str]:
    answers = subprocess.check_output(
        ["hunspell", "-a", "-i", "utf-8", "-d", "ar"],
        input="".join(f"{word}\n" for word in sorted(words)),
        stderr=subprocess.DEVNULL,
        encoding="utf-8",
        env=os.environ | {"LC_ALL": "C.UTF-8"},  # or it answers in the locale's encoding
    )
    return dict(_SUGGESTION.findall(answers))
