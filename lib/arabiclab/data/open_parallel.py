"""The `open` profile's translation data, as ordinary untokenized text.

Each function takes the folders of the sources that it reads, as `sources.require` gives them.
"""

import csv
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

from arabiclab.data.lines import iter_lines, read_aligned
from arabiclab.data.parallel import Parallel, read_line_pairs
from arabiclab.errors import InputError
from arabiclab.text.arabic import normalize_alif_ya, standard_letters, strip_diacritics

UN_ROWS = 11_326
UN_SYSTEMS = {"DeepL": "DEEPL", "Google": "GOOGLE", "Transformer": "TRANSFORMERS"}

Split = Literal["dev", "test"]

# Rows are numbered from 1: dev has rows 5, 25, 45... and test has rows 10, 20, 30...
_UN_SPLITS = {"dev": slice(4, None, 20), "test": slice(9, None, 10)}
_TATOEBA = "datasets/helsinki_nlp/tatoeba/testsets/ara-eng/tatoeba-test-v2021-08-07"
_TICO = "datasets/tico19/testsets/en-ar/tico19-test"
_GENEVAL = "data/sentences/{0}/geneval-sentences-feminine-{0}.en_ar"

_TWICE_ENCODED = re.compile("[\xc2-\xdf][\x80-\xbf]|[\xe1-\xec][\x80-\xbf]{2}")
# The running heads of the printed record, which fall in the middle of sentences.
_PAGE_FURNITURE = re.compile(
    r"""\s(?: \d\d/\d\d/\d{4}\s+A/\d\d/PV\.\d+ | A/\d\d/PV\.\d+\s+\d\d/\d\d/\d{4}
            | \d\d?/\d\d\s+\d\d-\d{5} | \d\d-\d{5}\s+\d\d?/\d\d )""",
    re.VERBOSE,
)
_SENTENCE_END = re.compile(
    r"""( [.?!] (?<!\b[A-Z]\.) (?<![MD]r\.|Ms\.|St\.) (?<!Mrs\.) ["”]? )  # not after a title
        [ ] (?=["“]?[A-Z])""",
    re.VERBOSE,
)


def un_set(un: Path, split: Split) -> Parallel:
    rows = _un_rows(split)
    return Parallel(_un_column(un, "ar")[rows], [_un_column(un, "en")[rows]])


def un_system_outputs(un: Path, split: Split) -> dict[str, list[str]]:
    """What DeepL, Google and a Transformer made of the same sentences (Osorio et al. 2025)."""
    rows = _un_rows(split)
    return {
        system: [_repair_encoding(line) for line in _un_column(un, f"ar_en_{column}")[rows]]
        for system, column in UN_SYSTEMS.items()
    }


def ntrex_set(ntrex: Path) -> Parallel:
    folder = ntrex / "NTREX-128"
    return read_line_pairs(folder / "newstest2019-ref.arb.txt", folder / "newstest2019-src.eng.txt")


def training_set(un: Path, opus: Path, geneval: Path) -> Parallel:
    """Each pair of the three sources once, unless it shares a side with un's dev or test."""
    arabic, english = _un_column(un, "ar"), _un_column(un, "en")
    held_out = {
        fingerprint(line) for rows in _UN_SPLITS.values() for line in arabic[rows] + english[rows]
    }
    for source, target in tatoeba_pairs(opus):
        arabic.append(source)
        english.append(target)
    for stem in (opus / _TICO, geneval / _GENEVAL.format("dev"), geneval / _GENEVAL.format("test")):
        sources, targets = read_aligned(f"{stem}.ar", f"{stem}.en")
        arabic += sources
        english += targets
    pairs: dict[tuple[str, ...], tuple[str, str]] = {}
    for pair in zip(arabic, english, strict=True):
        sides = tuple(map(fingerprint, pair))
        if held_out.isdisjoint(sides):
            pairs.setdefault(sides, pair)
    return Parallel([pair[0] for pair in pairs.values()], [[pair[1] for pair in pairs.values()]])


def tatoeba_pairs(opus: Path) -> list[tuple[str, str]]:
    """Those in Standard Arabic."""
    rows = read_aligned(*(opus / f"{_TATOEBA}.{end}" for end in ("ara", "eng", "ara.labels")))
    return [(arabic, english) for arabic, english, x in zip(*rows, strict=True) if x == "ara"]


def monolingual_english(ungdc: Path) -> list[str]:
    """The sentences of the General Debate speeches."""
    speeches = sorted(ungdc.glob("data/data_original/TXT/*/[A-Z]*.txt"))
    if not speeches:
        raise InputError(f"{ungdc} holds no speeches; run: arabiclab data ungdc")
    return [sentence for path in speeches for sentence in _sentences(iter_lines(path))]


def fingerprint(sentence: str) -> str:
    """Sentences count as the same if they differ only in what preprocessing takes away."""
    if not sentence.isascii():
        sentence = normalize_alif_ya(strip_diacritics(standard_letters(sentence)))
    return "".join(sentence.lower().split())


def _un_rows(split: Split) -> slice:
    if split not in _UN_SPLITS:
        raise InputError(f"unknown split {split!r} of un; the splits are {', '.join(_UN_SPLITS)}")
    return _UN_SPLITS[split]


def _un_column(un: Path, name: str) -> list[str]:
    path = un / "data" / "text" / "bin" / f"{name}_binary.csv"
    rows = list(csv.reader(iter_lines(path)))[1:]
    if len(rows) != UN_ROWS or any(len(row) != 3 for row in rows):
        raise InputError(f"{path} is damaged: delete it, then run: arabiclab data un")
    return [text for _, text, _ in rows]


def _repair_encoding(line: str) -> str:
    """Some rows of the systems' files were encoded twice, so that é became Ã©."""
    return _TWICE_ENCODED.sub(lambda match: match[0].encode("latin-1").decode(), line)


def _sentences(lines: Iterable[str]) -> Iterator[str]:
    """Line breaks in the speeches are those of the printed page, so only punctuation counts."""
    text = " ".join(_PAGE_FURNITURE.sub("", " ".join(lines)).split())
    return filter(None, _SENTENCE_END.sub("\\1\n", text).split("\n"))
