"""From the paths that a user types to sentences, whatever the files' format."""

import glob
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from arabiclab.data.lines import aligned, format_suffix, iter_lines, without_blank_end
from arabiclab.data.m2 import read_m2_with_notes, read_pairs, read_sentences
from arabiclab.data.parallel import read_parallel
from arabiclab.data.tables import SPREADSHEETS
from arabiclab.errors import InputError
from arabiclab.experiments.files import list_files
from arabiclab.experiments.inputs import UserFile
from arabiclab.experiments.own.table import read_table
from arabiclab.text.edits import Annotated

_NOT_TABLES = ".tmx", ".zip", ".sgm", ".sgml", ".xml"
_TABLES = ".tsv", ".csv", ".jsonl", *SPREADSHEETS
_DOCUMENTS = ".docx", ".doc", ".pdf", ".json"


class Pair(NamedTuple):
    source: str
    targets: tuple[str, ...]  # one for each annotator or translator; a missing one is "", and last
    gold: Annotated | None = None  # where the file was tokenized already


class Part(NamedTuple):
    """The training, dev or test set."""

    pairs: list[Pair]
    files: list[Path]
    held_out: bool = False  # from the training files, by us
    notes: Sequence[str] = ()  # on how it was read

    @property
    def origin(self) -> str:
        return "the part held out of " * self.held_out + " and ".join(map(str, self.files))


def find_files(given: str, parameter: str) -> list[Path]:
    """Expand a file, a folder, a pattern such as `out/*.txt`, or several with commas between."""
    if not given:
        return []
    whole = Path(given).expanduser().exists()
    found: list[Path] = []
    for name in [given] if whole else filter(None, map(str.strip, given.split(","))):
        path = Path(name).expanduser()
        matches = [] if path.exists() else sorted(glob.glob(str(path)))  # noqa: PTH207
        for match in matches or [name]:
            path = UserFile(match, f"check the parameter `{parameter}`").locate()
            found += [path / file for file in list_files(path)] if path.is_dir() else [path]
    if not found:
        raise InputError(f"there is no file in {given}; check the parameter `{parameter}`")
    for file in found:
        if format_suffix(file) in _DOCUMENTS:
            raise InputError(f"{file} is not a format that is read; save it as text, or as CSV")
    return list(dict.fromkeys(found))


def read_part(
    name: str, source: str, target: str, encoding: str, columns: tuple[str, str] = ("", "")
) -> Part | None:
    """Read the files that the parameters `name` and `name_target` give, if any."""
    sources, targets = find_files(source, name), find_files(target, f"{name}_target")
    if not sources and not targets:
        return None
    if len(sources) > 1:
        raise InputError(
            f"`{name}` takes one file, not {len(sources)}; the other side goes in `{name}_target`"
        )
    notes: list[str] = []
    if not sources:
        pairs = _references_alone(name, targets, encoding)
    elif _is_m2(sources[0], encoding):
        if targets:
            raise InputError(f"{sources[0]} is M2, and holds its corrections; drop `{name}_target`")
        gold, notes = read_m2_with_notes(sources[0], encoding)
        pairs = list(map(_tokenized, gold))
    elif format_suffix(sources[0]) == ".sent" and set(map(format_suffix, targets)) == {".cor"}:
        pairs = list(map(_tokenized, read_pairs(sources[0], targets, encoding)))
    elif not targets and format_suffix(sources[0]) not in _NOT_TABLES:
        rows, how = read_table(sources[0], encoding, *columns)
        pairs, notes = [_pair(*row) for row in rows], [f"Columns read: {how}."]
    else:
        text = read_parallel(sources[0], targets, encoding)
        pairs = list(map(_pair, text.sources, *text.references, strict=True))
    part = Part(pairs, sources + targets, notes=notes)
    if not any(any(map(str.strip, (pair.source, *pair.targets))) for pair in pairs):
        raise InputError(f"there are no sentences in {part.origin}")
    return part


def read_outputs(given: str, test: Part, encoding: str) -> dict[Path, list[str]]:
    outputs = {}
    for file in find_files(given, "outputs"):
        outputs[file] = lines = without_blank_end(read_sentences(file, encoding), len(test.pairs))
        if len(lines) != len(test.pairs):
            raise InputError(
                f"{file} has {len(lines)} lines, "
                f"but there are {len(test.pairs)} sentences in {test.origin}"
            )
    return outputs


def short_names(files: list[Path]) -> list[str]:
    """The shortest ends that tell the paths apart: `a/out.txt` beside `b/out.txt`."""
    names, depth = [file.stem for file in files], 0
    while len(set(names)) < len(set(files)):
        depth += 1
        names = [Path(*file.parts[-depth:]).as_posix() for file in files]
    return names


def _is_m2(file: Path, encoding: str) -> bool:
    if format_suffix(file) == ".m2":
        return True
    return format_suffix(file) not in (*_NOT_TABLES, *_TABLES) and any(
        line.startswith("A ") and line.count("|||") >= 5
        for line in islice(iter_lines(file, encoding), 1000)
    )


def _pair(source: str, *targets: str) -> Pair:
    present = [target for target in targets if target.strip()]
    return Pair(source, (*present, *[""] * (len(targets) - len(present))))


def _tokenized(gold: Annotated) -> Pair:
    return Pair(gold.source, (gold.target,), gold)


def _references_alone(name: str, files: list[Path], encoding: str) -> list[Pair]:
    """Pairs with no source, which BLEU does not need."""
    if name != "test":
        raise InputError(f"`{name}_target` needs `{name}`, the file that it corrects or translates")
    for file in files:
        if format_suffix(file) in (*_NOT_TABLES, *_TABLES) or _is_m2(file, encoding):
            raise InputError(f"{file} is not plain references: give it, or its source, as `test`")
    references = aligned(files, [read_sentences(file, encoding) for file in files])
    return [_pair("", *each) for each in zip(*references, strict=True)]
