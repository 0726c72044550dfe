"""Text files with one sentence a line."""

import codecs
import gzip
import io
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from arabiclab.atomic import replacing
from arabiclab.errors import InputError

LONGEST_LINE = 10_000_000  # characters, with the line end
GREATEST_EXPANSION, ANY_EXPANSION_UP_TO = 200, 10_000_000  # times; unpacked bytes
_UTF8_EVIDENCE = 4  # continuation bytes; one or two can be chance, as in cp1256's "ب؟"


def decode_lines(stream: IO[bytes], name: str, encoding: str = "utf-8") -> Iterator[str]:
    """Decode a stream's lines. Only a line feed ends one, so that parallel files stay aligned.

    `encoding` may list exceptions by file name or pattern: `cp1256,out.txt=utf-8,*.en=utf-8`.
    """
    own = _own_encoding(name, encoding)
    try:
        text = io.TextIOWrapper(stream, own, newline="\n")
    except LookupError, ValueError:
        raise InputError(f"unknown encoding {own!r} for {name}") from None
    lines = _checked_lines(text, name)
    is_utf8 = codecs.lookup(own).name.startswith("utf-8")
    return lines if is_utf8 else _unless_utf8(lines, name, own, encoding)


def _own_encoding(name: str, encoding: str) -> str:
    """The last of the entries in `encoding` that name this file, or else the general one."""
    entries = [[part.strip() for part in each.rpartition("=")] for each in encoding.split(",")]
    general = [codec for pattern, _, codec in entries if not pattern]
    own = [
        codec for pattern, _, codec in entries if Path(pattern).name and Path(name).match(pattern)
    ]
    return ["utf-8", *general, *own][-1]


def _unless_utf8(lines: Iterator[str], name: str, own: str, encoding: str) -> Iterator[str]:
    """Refuse UTF-8 text, which a one-byte encoding would turn into nonsense without an error."""
    evidence = 0
    for line in lines:
        try:
            raw = line.encode(own)
            evidence += len(raw) - len(raw.decode())
        except UnicodeError:  # not UTF-8, so nothing is left to check
            yield from chain([line], lines)
            return
        if evidence >= _UTF8_EVIDENCE:
            break
        yield line
    if evidence:
        raise InputError(
            f"{name} is UTF-8 text, not {own}: to read it as that, "
            f"set `encoding` to '{encoding},{Path(name).name}=utf-8'"
        )


def _checked_lines(text: io.TextIOWrapper, name: str) -> Iterator[str]:
    number = 0
    try:
        for number, raw in enumerate(iter(partial(text.readline, LONGEST_LINE + 1), ""), 1):
            line = raw.rstrip("\r\n").removeprefix("\ufeff")
            if "\0" in line:  # UTF-16 without a byte-order mark decodes as UTF-8, with NULs
                raise _not_text(name, text.encoding, f"a NUL on line {number}")
            if "\r" in line:
                raise InputError(
                    f"{name}, line {number}: a lone carriage return; save with LF or CRLF line ends"
                )
            if len(raw) > LONGEST_LINE:
                raise InputError(
                    f"{name}, line {number}: over {LONGEST_LINE:,} characters; "
                    "put one sentence on each line"
                )
            yield line
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):  # decoding runs some lines ahead
            number += error.object.count(b"\n", 0, error.start)
        raise _not_text(name, text.encoding, f"line {number + 1}") from None
    finally:
        text.close()


def _not_text(name: str, encoding: str, place: str) -> InputError:
    return InputError(
        f"{name} is not {encoding} text ({place}): save it as UTF-8, or give its `encoding` "
        f"(such as cp1256 or utf-16; for this file alone, '{Path(name).name}=cp1256')"
    )


@contextmanager
def open_bytes(path: str | Path) -> Iterator[IO[bytes]]:
    """Open a plain or `.gz` file. A failure to read it, at any point, is an `InputError`."""
    path = Path(path)
    try:
        with path.open("rb") as raw:
            yield io.BufferedReader(_Unpacked(raw)) if path.suffix.lower() == ".gz" else raw
    except (OSError, EOFError, zlib.error) as error:
        raise unreadable(path, error) from None


class _Unpacked(io.RawIOBase):
    """A gzip stream that counts its bytes, since the size that gzip declares may be false."""

    def __init__(self, packed: IO[bytes]) -> None:
        self.packed, self.unpacked, self.size = packed, gzip.GzipFile(fileobj=packed), 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self.unpacked.readinto(buffer)
        self.size += count
        if self.size > ANY_EXPANSION_UP_TO:
            limit_expansion(self.packed.name, self.packed.tell(), self.size)
        return count


def limit_expansion(name: str, packed: int, unpacked: int) -> None:
    if unpacked > max(ANY_EXPANSION_UP_TO, GREATEST_EXPANSION * packed):
        raise InputError(
            f"{name} unpacks to over {GREATEST_EXPANSION} times its size, which ordinary text "
            "does not; if you trust it, unpack it first"
        )


def unreadable(path: str | Path, error: Exception) -> InputError:
    return InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}")


def format_suffix(path: str | Path) -> str:
    """The ending that names a file's format: `.tmx` for `Memory.TMX.gz`."""
    return Path(str(path).lower().removesuffix(".gz")).suffix


def iter_lines(path: str | Path, encoding: str = "utf-8") -> Iterator[str]:
    """The lines of a plain or `.gz` file, without their line ends."""
    with open_bytes(path) as stream:
        yield from decode_lines(stream, str(Path(path)), encoding)


def read_lines(path: str | Path, encoding: str = "utf-8") -> list[str]:
    return list(iter_lines(path, encoding))


def read_aligned(*paths: str | Path, encoding: str = "utf-8") -> list[list[str]]:
    """Read files whose lines correspond one to one."""
    return aligned(paths, [read_lines(path, encoding) for path in paths])


def aligned(names: Sequence[str | Path], files: list[list[str]]) -> list[list[str]]:
    """Check that the files are equally long, after dropping surplus blank lines at the end."""
    shortest = min(map(len, files), default=0)
    trimmed = [without_blank_end(lines, shortest) for lines in files]
    for name, lines, kept in zip(names, files, trimmed, strict=True):
        if len(kept) != len(trimmed[0]):
            raise InputError(f"{names[0]} has {len(files[0])} lines but {name} has {len(lines)}")
    return trimmed


def without_blank_end(lines: list[str], expected: int) -> list[str]:
    """Drop the lines after the `expected` number if all are blank, as an editor may leave them."""
    surplus = lines[expected:]
    return lines[:expected] if surplus and not any(map(str.strip, surplus)) else lines


def write_lines(path: str | Path, lines: Iterable[str]) -> None:
    with replacing(path) as new, new.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines)


def in_blocks(function: Callable[[list[str]], list[str]], lines: Iterable[str]) -> Iterator[str]:
    """Apply a function of sentences to a corpus that may not fit in memory."""
    stream = iter(lines)
    return chain.from_iterable(map(function, iter(lambda: list(islice(stream, 10_000)), [])))


def first_words(lines: Iterable[str], words: int) -> Iterator[str]:
    """Whole lines, up to the one that brings them to this many words."""
    for line in lines:
        yield line
        if (words := words - len(line.split())) <= 0:
            return
