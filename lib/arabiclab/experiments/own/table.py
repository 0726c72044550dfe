"""Which columns of a table hold the pairs, and whether its first row is one."""

import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from statistics import median

from rapidfuzz.distance import Levenshtein

from arabiclab.data.tables import Rows, read_tables
from arabiclab.errors import InputError
from arabiclab.experiments.own.likeness import LEAST_LIKENESS, is_arabic, likeness, skeleton

_LONGEST_NAME, _MOST_TITLE_ROWS = 4, 5  # words; rows above a header
_NAME_THEM = "name the columns in `source_column` (as written) and `target_column`"


def read_table(
    path: Path, encoding: str, source: str = "", target: str = ""
) -> tuple[list[tuple[str, ...]], str]:
    """Each row's source and targets, from the columns so named, and a note on what was read."""
    if not (tables := read_tables(path, encoding)):
        return [], ""
    named = [(rows, found) for rows in tables if (found := _named_columns(rows, source, target))]
    if len(tables) > 1 and len(named) != 1:
        raise InputError(f"{path} has {len(tables)} sheets: keep one, or {_NAME_THEM} of just one")
    if not named and (source or target):
        raise InputError(
            f"{path} needs one column named {source or 'source'!r} and another named "
            f"{target or 'target'!r}, but begins {_beginning(tables[0])}"
        )
    rows, (start, columns) = named[0] if named else (tables[0], _unnamed_columns(path, tables[0]))
    pairs = [tuple(row[i] for i in columns) for number, row in rows.items() if number > start]
    if start not in rows:
        return pairs, "source, then target, with no header"
    header = rows[start]
    for number, row in rows.items():
        if number > start and any(row[i] and not header[i] for i in range(min(columns), len(row))):
            raise InputError(f"{path}, line {number}: more cells than the header has names")
    return pairs, ", then ".join(header[i] for i in columns)


def _named_columns(rows: Rows, source: str, target: str) -> tuple[int, list[int]] | None:
    """The header's line, and the places of the source and the targets in it."""
    for number, row in islice(rows.items(), _MOST_TITLE_ROWS + 1):
        targets = [target] if target in row else target.split(",")
        names = [skeleton(source or "source"), *(skeleton(each or "target") for each in targets)]
        cells = list(map(skeleton, row))
        if len(set(names)) == len(names) and all(cells.count(name) == 1 for name in names):
            return number, list(map(cells.index, names))
    return None


def _unnamed_columns(path: Path, rows: Rows) -> tuple[int, list[int]]:
    """The header's line, or -1 for none, and the table's only two columns of text."""
    sides = enumerate(zip(*rows.values(), strict=True))
    # Empty columns and those of row numbers hold no sentences.
    texts = {i: side for i, side in sides if any(re.search(r"[^\d. ]", cell) for cell in side)}
    if len(texts) < 2:
        raise InputError(
            f"{path} has one column of text: give the other side as a second file, "
            "in `train_target`, `dev_target` or `test_target`"
        )
    if len(texts) > 2:
        number = next(number for number, row in rows.items() if row[max(texts)])
        raise InputError(
            f"{path}, line {number}: more than two columns of text, beginning {_beginning(rows)}; "
            f"{_NAME_THEM}, or quote cells that hold the separator"
        )
    (source, *sources), (target, *targets) = texts.values()
    has_latin_names = source != target and all((source, target)) and not is_arabic([source])
    if has_latin_names and is_arabic(sources) and not is_arabic(targets):
        return min(rows), list(texts)  # such as ar,en: the scripts show the direction
    if 0 in rows or (sources and _may_be_header(*texts.values())):
        raise InputError(
            f"{path} begins {_beginning(rows)}: if that is a header, {_NAME_THEM}; "
            "if it is a pair, add a row above it that names the columns source and target"
        )
    return -1, list(texts)


def _may_be_header(sources: Sequence[str], targets: Sequence[str]) -> bool:
    """Whether the first row is in another script, unlike a correction, or oddly short."""
    if any(is_arabic(side[:1]) != is_arabic(side[1:]) for side in (sources, targets)):
        return True
    old, new = (list(map(skeleton, side[0].split())) for side in (sources, targets))
    if (
        median(map(likeness, sources[1:100], targets[1:100], strict=True)) < LEAST_LIKENESS
    ):  # translations
        is_name = max(len(old), len(new)) <= _LONGEST_NAME and not targets[0].endswith(tuple(".?!"))
        return not new or (is_name and 2 * len(old) < median(len(x.split()) for x in sources))
    if min(len(old), len(new)) > _LONGEST_NAME:
        return likeness(sources[0], targets[0]) < LEAST_LIKENESS
    # Two names differ by whole words, where a short sentence and its correction differ by letters.
    changed = ("".join(x for x in one if x not in other) for one, other in ((old, new), (new, old)))
    return Levenshtein.normalized_similarity(*changed) < LEAST_LIKENESS


def _beginning(rows: Rows) -> str:
    first = next((row for row in rows.values() if sum(map(bool, row)) > 1), [])
    return str([cell[:40] for cell in first[:20] if cell])
