"""Correct Arabic spelling and punctuation."""

import argparse
import io
import json
import sys
from bisect import bisect
from collections.abc import Callable
from contextlib import suppress
from difflib import unified_diff
from itertools import accumulate
from pathlib import Path
from typing import Any

from arabiclab.cli.streams import as_they_come, input_lines, print_lines
from arabiclab.data.lines import decode_lines, format_suffix, open_bytes, read_lines
from arabiclab.errors import InputError


def declare(add: Callable[..., object]) -> None:
    many = {"action": "append", "default": []}
    add("file", nargs="?", default="-", metavar="FILE", help="(standard input)")
    add("--format", help="text, csv, tsv, jsonl, json, md, html, srt or po (by FILE's extension)")
    add("--field", **many, help="a column or key to correct; may be repeated (those with prose)")
    add("--only", **many, metavar="TYPES", help="types of edit to make, such as hamza,ta-marbuta")
    add("--keep", metavar="FILE", help="words to leave as they are, in UTF-8")
    add("--keep-punctuation", action="store_true", help="change words only")
    add("--edits", action="store_true", help="print each line as JSON, with its edits")
    add("--diff", action="store_true", help="print the changes as a unified diff")
    add("--check", action="store_true", help="list the edits, and exit with 1 if there are any")
    add("--tokenized", action="store_true", help="for shared-task files: marks stay tokens")
    add("--model", type=Path, metavar="FILE", help="a saved tagger (the bundled one)")
    add("--encoding", default="utf-8", help="of the input (utf-8)")


def run(arguments: argparse.Namespace) -> None:
    from arabiclab.normalize import typed
    from arabiclab.normalize.typed.formats import FORMATS

    extension = "" if arguments.tokenized else format_suffix(arguments.file)[1:]
    options = {
        "format": arguments.format or FORMATS.get(extension, "text"),
        "fields": arguments.field,
        "only": arguments.only,
        "keep": read_lines(arguments.keep) if arguments.keep else (),
        "tokenized": arguments.tokenized,
        "keep_punctuation": arguments.keep_punctuation,
    }
    typed.find_edits([], **options)  # a wrong option or name need not wait for torch
    if FORMATS[options["format"]] != "text" or arguments.diff or arguments.check:
        name = "stdin" if arguments.file == "-" else arguments.file
        text = _read_whole(arguments.file, name, arguments.encoding)
        tagger = typed.load_tagger(arguments.model)
        try:
            edits = typed.find_edits(text, tagger, **options)
        except InputError as error:
            raise InputError(f"{name}, {error}") from None
        return _report(arguments, name, text, edits)
    source = input_lines(arguments.file, arguments.encoding)
    tagger = typed.load_tagger(arguments.model)
    for lines in as_they_come(source):
        if arguments.edits:
            print_lines(
                map(_as_json, lines, typed.find_edits(lines, tagger, **options), strict=True)
            )
        else:
            print_lines(typed.normalize(lines, tagger, **options))


def _read_whole(file: str, name: str, encoding: str) -> str:
    """A file's text, with its byte-order mark and its line ends."""
    with open(0, "rb", closefd=False) if file == "-" else open_bytes(file) as stream:
        data = stream.read()
    list(decode_lines(io.BytesIO(data.replace(b"\r", b" ")), name, encoding))  # for its checks
    with suppress(LookupError):
        if (text := data.decode(encoding)).encode(encoding) == data:
            return text
    raise InputError(f"to write {name} back, name its one exact encoding, such as utf-16-be")


def _report(arguments: argparse.Namespace, name: str, text: str, edits: list[Any]) -> None:
    from arabiclab.normalize.typed import apply_text_edits

    corrected, lines = apply_text_edits(text, edits), io.StringIO(text).readlines()
    starts = list(accumulate(map(len, lines), initial=0))
    by_line: list[list[Any]] = [[] for _ in lines]
    for edit in edits:
        row = bisect(starts, edit.start, hi=len(lines)) - 1
        by_line[row].append(
            edit._replace(start=edit.start - starts[row], end=edit.end - starts[row])
        )
    if arguments.diff:
        for line in unified_diff(lines, io.StringIO(corrected).readlines(), name, name):
            print(line, end="" if line.endswith("\n") else "\n\\ No newline at end of file\n")
    elif arguments.edits:
        print_lines(map(_as_json, (line.rstrip("\r\n") for line in lines), by_line, strict=True))
    elif arguments.check:
        for number, own in enumerate(by_line, 1):
            for start, _, old, new, kind, _ in own:
                print(f'{name}:{number}:{start + 1}: {kind}: "{old}" -> "{new}"')
    else:
        sys.stdout.buffer.write(corrected.encode(arguments.encoding))
    if arguments.check and edits:
        sys.stdout.flush()
        raise SystemExit(1)


def _as_json(line: str, edits: list[Any]) -> str:
    from arabiclab.normalize.typed import apply_text_edits

    record = {"text": apply_text_edits(line, edits), "edits": [edit._asdict() for edit in edits]}
    return json.dumps(record, ensure_ascii=False)
