"""The cells of a TSV, CSV, spreadsheet or JSON Lines file, as text."""

import csv
import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd
from python_calamine import CalamineError

from arabiclab.data.lines import LONGEST_LINE, format_suffix, read_lines, unreadable
from arabiclab.errors import InputError

Rows = dict[int, list[str]]  # by the number of the line on which each begins

SPREADSHEETS = ".xlsx", ".xls", ".ods"
# A spreadsheet quotes whole cells. In plain TSV a quotation mark is just a character.
_QUOTED_TSV = re.compile(r'(?:(?:"(?:[^"\t]|"")*+"|[^"\t\n]*+)[\t\n])*+')


def read_tables(path: Path, encoding: str) -> list[Rows]:
    """The file's table, or one for each sheet, unless empty. The keys of JSON Lines are row 0."""
    if format_suffix(path) in SPREADSHEETS:
        tables = _sheets(path)
    else:
        tables = [(_json_rows if format_suffix(path) == ".jsonl" else _text_rows)(path, encoding)]
    return list(filter(None, map(_tidy, tables)))


def _tidy(rows: Rows) -> Rows:
    """The rows that are not blank, all equally wide, with single spaces in their cells."""
    width = max(map(len, rows.values()), default=0)
    return {
        number: [" ".join(cell.split()) for cell in row] + [""] * (width - len(row))
        for number, row in rows.items()
        if any(map(str.strip, row))
    }


def _sheets(path: Path) -> list[Rows]:
    try:
        book = pd.read_excel(path, None, header=None, dtype=str, na_filter=False, engine="calamine")
    except (OSError, CalamineError) as error:
        raise unreadable(path, error) from None
    return [dict(enumerate(sheet.to_numpy().tolist(), 1)) for sheet in book.values()]


def _json_rows(path: Path, encoding: str) -> Rows:
    records = {}
    for number, line in enumerate(read_lines(path, encoding), 1):
        try:
            records[number] = dict(_flat(json.loads(line.strip() or "{}")))
        except ValueError, RecursionError:
            raise InputError(f"{path}, line {number}: not one JSON record of valid text") from None
    keys = list(dict.fromkeys(key for record in records.values() for key in record))
    return {0: keys} | {n: [record.get(key, "") for key in keys] for n, record in records.items()}


def _flat(value: Any, *keys: str) -> Iterator[tuple[str, str]]:
    """A record's texts, under names such as `translation.ar` and `references.1`."""
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value, 1):
            yield from _flat(inner, *keys, str(key))
    elif value is not None:
        if re.search("[\0\ud800-\udfff]", str(value)):
            raise ValueError("a NUL, or half a surrogate pair")
        yield ".".join(keys), str(value)


def _text_rows(path: Path, encoding: str) -> Rows:
    lines = [f"{line}\n" for line in read_lines(path, encoding)]
    if lines and (declared := re.fullmatch("sep=(.)\n", lines[0])):  # a hint for Excel
        separator, lines[0] = declared[1], "\n"
    elif format_suffix(path) == ".csv":
        separator = max("\t;,", key=lambda each: _even_rows(lines, each))
    else:
        separator = "\t"
    is_plain = separator == "\t" and not _QUOTED_TSV.fullmatch("".join(lines))
    csv.field_size_limit(LONGEST_LINE)
    reader = csv.reader(
        lines,
        delimiter=separator,
        quoting=csv.QUOTE_NONE if is_plain else csv.QUOTE_MINIMAL,
        strict=True,
        skipinitialspace=True,
    )
    rows, number = {}, 1
    try:
        for cells in reader:
            rows[number] = cells
            number = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f'{path}, line {number}: a cell that begins with " must end with one, '
            'and have "" for each one inside it'
        ) from None
    return rows


def _even_rows(lines: list[str], separator: str) -> int:
    """How many rows the separator cuts into the same number of cells."""
    unquoted = re.sub(r'"[^"]*+"', "", "".join(lines[:1000]))
    counts = Counter(filter(None, (line.count(separator) for line in unquoted.split("\n"))))
    return max(counts.values(), default=0)
