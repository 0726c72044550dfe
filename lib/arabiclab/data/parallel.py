"""Parallel text: line-aligned files, OPUS's Moses zips, TMX and NIST's SGML."""

import gzip
import html
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from arabiclab.data.lines import decode_lines, iter_lines, read_aligned
from arabiclab.errors import InputError, require_sentences

LARGEST_ZIP_MEMBER = 16 << 30  # bytes, unpacked

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_TMX_FORMATTING = {"bpt", "ept", "it", "ph", "ut"}  # they hold the original document's markup
_SGML_TAG = re.compile(r"<(/?(?:refset|tstset|doc|seg))(\s[^<>]*)?>", re.IGNORECASE)
_SGML_EMPTY_SEGMENT = re.compile(r"(<seg\s[^<>]*)/>", re.IGNORECASE)
_SGML_ATTRIBUTE = re.compile(r"""\b(\w+)\s*=\s*("[^"]*"|'[^']*'|\S+)""")
_SGML_ENTITY = re.compile(r"&#?\w+;")


@dataclass(frozen=True)
class Parallel:
    """`references[r][i]` is translator r's version of `sources[i]`."""

    sources: list[str]
    references: list[list[str]]

    def __post_init__(self) -> None:
        require_sentences(self.sources, "sources")
        if not self.references:
            raise InputError("parallel text needs at least one reference translation")
        for reference in self.references:
            require_sentences(reference, "each set of references")
            if len(reference) != len(self.sources):
                raise InputError(
                    f"{len(self.sources)} sources but a set of {len(reference)} references; "
                    "give one whole list for each translator"
                )

    def __len__(self) -> int:
        return len(self.sources)


def read_parallel(
    source: str | Path,
    references: Sequence[str | Path] = (),
    encoding: str = "utf-8",
    languages: tuple[str, str] = ("ar", "en"),
) -> Parallel:
    """Read any of the formats, as the source's name says. A zip or a TMX file holds both sides."""
    suffix = Path(str(source).lower().removesuffix(".gz")).suffix
    if isinstance(references, str):
        references = [references]
    if suffix in (".zip", ".tmx"):
        if references:
            raise InputError(f"{source} holds both languages; give no reference files with it")
        if suffix == ".zip":
            return read_moses_zip(source, languages, encoding)
        return read_tmx(source, languages)
    if not references:
        raise InputError(f"{source} needs at least one file of reference translations")
    reader = read_sgml if suffix in (".sgm", ".sgml", ".xml") else read_line_pairs
    return reader(source, *references, encoding=encoding)


def read_line_pairs(
    source: str | Path, *references: str | Path, encoding: str = "utf-8"
) -> Parallel:
    sources, *translations = read_aligned(source, *references, encoding=encoding)
    return Parallel(sources, translations)


def read_moses_zip(
    path: str | Path, languages: tuple[str, str] = ("ar", "en"), encoding: str = "utf-8"
) -> Parallel:
    """An archive with a file for each language, such as `News.ar-en.ar`. Nothing is unpacked."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = [_zip_member(archive, language) for language in languages]
            sources, targets = (
                list(decode_lines(archive.open(member), f"{member} in {path}", encoding))
                for member in members
            )
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise _unreadable(path, error) from None
    if len(sources) != len(targets):
        raise InputError(
            f"in {path}, {members[0]} has {len(sources)} lines but {members[1]} has {len(targets)}"
        )
    return Parallel(sources, [targets])


def _zip_member(archive: zipfile.ZipFile, language: str) -> str:
    names = [name for name in archive.namelist() if not Path(name).name.startswith(".")]
    found = [name for name in names if name.endswith(f".{language}")]
    if len(found) != 1:
        raise InputError(
            f"{archive.filename} must hold one file ending in .{language}, but has {len(found)}"
        )
    if archive.getinfo(found[0]).file_size > LARGEST_ZIP_MEMBER:
        raise InputError(f"{found[0]} in {archive.filename} is over {LARGEST_ZIP_MEMBER >> 30} GB")
    return found[0]


def read_tmx(path: str | Path, languages: tuple[str, str] = ("ar", "en")) -> Parallel:
    """The units that have both languages; `ar` also stands for `ar-EG` and the like."""
    source, target = map(_language, languages)
    sources, targets, seen = [], [], set[str]()
    for unit in _tmx_units(Path(path)):
        seen.update(unit)
        if source in unit and target in unit:
            sources.append(unit[source])
            targets.append(unit[target])
    if not sources:
        found = ", ".join(sorted(seen)) or "none"
        raise InputError(
            f"{path} has no unit in both {source} and {target}; its languages: {found}"
        )
    return Parallel(sources, [targets])


def _tmx_units(path: Path) -> Iterator[dict[str, str]]:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
            for _, element in ElementTree.iterparse(stream):
                if element.tag in _TMX_FORMATTING:
                    element.text, element[:] = None, []
                elif element.tag == "tu":
                    yield {
                        _language(variant.get(_XML_LANG) or variant.get("lang", "")): " ".join(
                            "".join(segment.itertext()).split()
                        )
                        for variant in element.iter("tuv")
                        for segment in variant.iter("seg")
                    }
                    element.clear()
    except ElementTree.ParseError as error:
        cause = str(error).partition(":")[0]
        raise InputError(f"{path}, line {error.position[0]}: malformed XML: {cause}") from None
    except (OSError, EOFError, LookupError, ValueError, zlib.error) as error:
        raise _unreadable(path, error) from None


def _language(code: str) -> str:
    return re.split("[-_]", code.lower())[0]


def read_sgml(source: str | Path, *references: str | Path, encoding: str = "utf-8") -> Parallel:
    """NIST's evaluation sets. Segments are matched by document and id, whatever their order.

    A reference file may hold several translators, told apart by `sysid` or `refid`.
    """
    sources, *others = _sgml_versions(source, encoding).values()
    if others:
        raise InputError(f"{source} holds several translators; the source file must come first")
    translations = []
    for path in references:
        for translator, segments in _sgml_versions(path, encoding).items():
            name = f"reference {translator} in {path}" if translator else str(path)
            _require_segments(sources, source, segments, name)
            _require_segments(segments, path, sources, str(source))
            translations.append([segments[key][1] for key in sources])
    return Parallel([text for _, text in sources.values()], translations)


_Segments = dict[str, tuple[int, str]]  # "segment 3 of document x": its line number and its text


def _require_segments(wanted: _Segments, path: str | Path, other: _Segments, name: str) -> None:
    for key, (line, _) in wanted.items():
        if key not in other:
            raise InputError(f"{path}, line {line}: {key} is missing from {name}")


def _sgml_versions(path: str | Path, encoding: str) -> dict[str, _Segments]:
    """Each translator's segments. These files are seldom well-formed XML, so tags are scanned."""
    versions: dict[str, _Segments] = defaultdict(dict)
    set_name, translator, document = "", "", None
    tags = _sgml_tags(path, encoding)
    for line, tag, attributes, text in tags:
        if tag in ("refset", "tstset"):
            set_name = attributes.get("refid") or attributes.get("sysid", "")
        elif tag in ("doc", "/doc"):
            document, translator = attributes.get("docid"), attributes.get("sysid", set_name)
        elif tag == "seg":
            key = f"segment {attributes.get('id')} of document {document}"
            if document is None or "id" not in attributes:
                raise InputError(f"{path}, line {line}: a <seg> needs an id, in a <doc docid=...>")
            if key in versions[translator]:
                raise InputError(f"{path}, line {line}: {key} occurs twice")
            if next(tags, (0, ""))[1] != "/seg":
                raise InputError(f"{path}, line {line}: this <seg> is not closed by </seg>")
            text = _SGML_ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
            versions[translator][key] = line, " ".join(text.split())
        elif tag == "/seg":
            raise InputError(f"{path}, line {line}: </seg> closes nothing")
    if not versions:
        raise InputError(f"{path} has no <seg> elements")
    return versions


def _sgml_tags(path: str | Path, encoding: str) -> Iterator[tuple[int, str, dict[str, str], str]]:
    """Each tag's line number, name and attributes, and the text that follows it."""
    content = _SGML_EMPTY_SEGMENT.sub(r"\1></seg>", "\n".join(iter_lines(path, encoding)))
    preamble, *parts = _SGML_TAG.split(content)
    line = 1 + preamble.count("\n")
    for tag, inside, text in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        pairs = _SGML_ATTRIBUTE.findall(inside or "")
        yield line, tag.lower(), {key.lower(): value.strip("\"'") for key, value in pairs}, text
        line += f"{inside}{text}".count("\n")


def _unreadable(path: str | Path, error: Exception) -> InputError:
    return InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}")
