"""Corrected text on disk: the M2 format, QALB's `.sent` and `.cor`, and plain line pairs.

An M2 file gives each tokenized sentence and then its edits, one a line:

    S the cat sat at mat
    A 3 4|||Prep|||on|||REQUIRED|||-NONE-|||0
    A 4 4|||Article|||the||a|||REQUIRED|||-NONE-|||0

The fields are the token span, a type, the corrections, two unused ones, and the annotator.
"""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from arabiclab.data.lines import aligned, format_suffix, iter_lines, read_lines
from arabiclab.errors import InputError
from arabiclab.text.alignment import annotate
from arabiclab.text.edits import Annotated, Edit, without_overlaps

LONGEST_PAIRED_LINE = 1_000_000  # characters; aligning two lines takes quadratic time

_NOTHING = "-NONE-"
_EDIT_FORM = "A START END|||TYPE|||CORRECTION|||REQUIRED|||COMMENT|||ANNOTATOR"
# An id is a token such as 17 or news_a.ar, or any Latin word before Arabic text.
_ID = re.compile(r"\s*(\S*(\d|[_.][A-Za-z])|[A-Za-z]\S*\s+[\u0600-\u06ff])")
_S = re.compile(r"\s*S(\s|$)")

_NumberedLines = list[tuple[int, str]]


def read_m2(path: str | Path, encoding: str = "utf-8", *, lenient: bool = True) -> list[Annotated]:
    """Read M2 as the NUS scorer does: edits that overlap are kept, and any past the end dropped.

    With `lenient=False` a file that has such edits is refused.
    """
    sentences, notes = read_m2_with_notes(path, encoding)
    if notes and not lenient:
        raise InputError(f"{path}: {' '.join(notes)}")
    return sentences


def read_m2_with_notes(
    path: str | Path, encoding: str = "utf-8"
) -> tuple[list[Annotated], list[str]]:
    """The sentences, and notes that count the edits that lie past the end or overlap.

    Annotators come in the order of their ids, and their edits in the file's order.
    """
    sentences, past_the_end, overlapping = [], 0, 0
    for source, lines in _blocks(path, encoding):
        tokens, annotations = source.split(), []
        for edits in _by_annotator(lines, path):
            within = tuple(edit for edit in edits if edit.end <= len(tokens))
            past_the_end += len(edits) - len(within)
            overlapping += len(within) - len(without_overlaps(within))
            annotations.append(within)
        sentences.append(Annotated(" ".join(tokens), tuple(annotations)))
    counts = {
        "lie past the end of their sentence, which the NUS scorer drops": past_the_end,
        "overlap another by the same annotator, which the NUS scorer keeps": overlapping,
    }
    return sentences, [f"Gold edits that {kind}: {n:,}." for kind, n in counts.items() if n]


def format_m2(sentences: Iterable[Annotated]) -> str:
    lines = []
    for sentence in sentences:
        lines.append(f"S {sentence.source}")
        for annotator, edits in enumerate(sentence.annotations):
            fields = [_format_edit(edit) for edit in edits] or [f"-1 -1|||noop|||{_NOTHING}"]
            lines += [f"A {field}|||REQUIRED|||{_NOTHING}|||{annotator}" for field in fields]
        lines.append("")
    return "".join(f"{line}\n" for line in lines)


def read_sent(path: str | Path, encoding: str = "utf-8") -> list[str]:
    """QALB's source sentences, without the document id that begins each line."""
    return _without_prefixes(path, encoding, "an id", _ID)


def read_cor(path: str | Path, encoding: str = "utf-8") -> list[str]:
    """QALB's corrected sentences, without the `S` that begins each line."""
    return _without_prefixes(path, encoding, "'S '", _S)


def read_sentences(path: str | Path, encoding: str = "utf-8") -> list[str]:
    """The lines of any file, without their prefixes if it is a `.sent` or a `.cor`."""
    reader = {".sent": read_sent, ".cor": read_cor}.get(format_suffix(path), read_lines)
    return reader(path, encoding)


def read_pairs(
    source_path: str | Path,
    target_path: str | Path | Sequence[str | Path],
    encoding: str = "utf-8",
) -> list[Annotated]:
    """Align tokenized lines with their corrections: one file, or a file for each annotator."""
    paths = [source_path, *([target_path] if isinstance(target_path, str | Path) else target_path)]
    files = aligned(paths, [read_sentences(path, encoding) for path in paths])
    for path, lines in zip(paths, files, strict=True):
        for number, line in enumerate(lines, 1):
            if len(line) > LONGEST_PAIRED_LINE:
                raise InputError(
                    f"{path}, line {number}: over {LONGEST_PAIRED_LINE:,} characters, "
                    "too long to align; put one sentence on each line"
                )
    return list(map(annotate, *files, strict=True))


def _without_prefixes(path: str | Path, encoding: str, prefix: str, form: re.Pattern) -> list[str]:
    """Drop each line's first token, unless most lines lack the prefix and so are plain."""
    lines = read_lines(path, encoding)
    marked = {n: form.match(line) for n, line in enumerate(lines, 1) if line.strip()}
    lacking = [number for number, has_prefix in marked.items() if not has_prefix]
    if 2 * len(lacking) > len(marked):
        return lines
    if lacking:
        raise InputError(f"{path}, line {lacking[0]}: each line of this file begins with {prefix}")
    return [" ".join(line.split()[1:]) for line in lines]


def _blocks(path: str | Path, encoding: str) -> list[tuple[str, _NumberedLines]]:
    blocks: list[tuple[str, _NumberedLines]] = []
    edits: _NumberedLines | None = None  # a blank line ends a sentence's edits
    for number, line in enumerate(iter_lines(path, encoding), 1):
        if line.startswith("A ") and edits is not None:
            edits.append((number, line[2:]))
        elif line.startswith("S ") or line == "S":
            edits = []
            blocks.append((line[2:], edits))
        elif line.strip():
            raise InputError(
                f"{path}, line {number}: not M2, where a sentence begins with 'S ' "
                "and each edit right after it with 'A '"
            )
        else:
            edits = None
    return blocks


def _by_annotator(lines: _NumberedLines, path: str | Path) -> list[list[Edit]]:
    """Parse a sentence's `A` lines. With none, it has one annotator who changed nothing."""
    found: dict[int, list[Edit]] = {}
    for number, line in lines:
        try:
            annotator, edit = _parse_edit(line)
        except ValueError:
            raise InputError(f"{path}, line {number}: expected {_EDIT_FORM}") from None
        edits = found.setdefault(annotator, [])
        if edit is None:
            continue
        if not 0 <= edit.start <= edit.end:
            raise InputError(f"{path}, line {number}: {edit.start} {edit.end} is not a span")
        edits.append(edit)
    return [found[annotator] for annotator in sorted(found)] or [[]]


def _parse_edit(line: str) -> tuple[int, Edit | None]:
    """The annotator and the edit, which is None where the annotator found nothing to correct."""
    # Splitting from both ends lets the correction itself be a bar.
    span, kind, rest = line.split("|||", 2)
    corrections, _, _, annotator = rest.rsplit("|||", 3)
    if "|||" in corrections:
        raise ValueError("too many fields")
    start, end = map(int, span.split())
    if kind == "noop" or start == end == -1:
        return int(annotator), None
    if "||" not in corrections:  # as nearly always; this way is quicker
        return int(annotator), Edit(start, end, _parse_correction(corrections))
    correction, *alternatives = map(_parse_correction, corrections.split("||"))
    return int(annotator), Edit(start, end, correction, tuple(alternatives))


def _parse_correction(text: str) -> str:
    return "" if text == _NOTHING else " ".join(text.split())


def _format_edit(edit: Edit) -> str:
    corrections = [edit.correction, *edit.alternatives]
    field = "||".join(text or _NOTHING for text in corrections)
    if "|||" in field or list(map(_parse_correction, field.split("||"))) != corrections:
        raise InputError(f"M2 has no way to write the correction {edit.correction!r}")
    kind = "Insert" if edit.start == edit.end else "Replace" if edit.correction else "Delete"
    return f"{edit.start} {edit.end}|||{kind}|||{field}"
