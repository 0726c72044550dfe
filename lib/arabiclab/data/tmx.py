"""TMX, the XML in which translation memories are exchanged.

A translation unit, `<tu>`, has a `<tuv>` for each language, and that has its text in a `<seg>`.
"""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from xml.parsers import expat

from arabiclab.data.lines import LONGEST_LINE, open_bytes
from arabiclab.errors import InputError

_FORMATTING = {"bpt", "ept", "it", "ph", "ut"}  # they hold the original document's markup
_BLOCK = 1 << 18  # bytes


def read_tmx(path: str | Path, languages: tuple[str, str]) -> tuple[list[str], list[str]]:
    """Both sides of the units that have both languages.

    The code asked for wins, then the language with no region, then its last regional variant.
    """
    (source, any_source), (target, any_target) = map(_codes, languages)
    sources, targets, seen = [], [], set[str]()
    for unit in _Reader(path).units():
        texts = {_codes(code)[1]: text for code, text in unit.items()} | unit
        seen.update(texts)
        if any_source in texts and any_target in texts:
            sources.append(texts.get(source, texts[any_source]))
            targets.append(texts.get(target, texts[any_target]))
    if not sources:
        found = ", ".join(sorted(code for code in seen if "-" not in code)) or "none"
        raise InputError(
            f"{path} has no unit in both {any_source} and {any_target}; its languages: {found}"
        )
    return sources, targets


@lru_cache
def _codes(language: str) -> tuple[str, str]:
    """A language code with its region and without: `en_GB` gives `en-gb` and `en`."""
    code = language.lower().replace("_", "-")
    return code, code.partition("-")[0]


class _Reader:
    """A streaming parser: expat calls these methods, so no tree is built and errors have lines."""

    def __init__(self, path: str | Path) -> None:
        self.path = path
        self.finished: list[dict[str, str]] = []
        self.unit: dict[str, str] | None = None
        self.language = ""  # of the open <tuv>, until its <seg> takes it
        self.code = ""  # of the open <seg>
        self.text: list[str] = []
        self.formatting: list[int] = []  # where in `text` each open formatting code began
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = self.parser.specified_attributes = True
        self.parser.StartElementHandler, self.parser.EndElementHandler = self.start, self.end
        self.parser.CharacterDataHandler = self.text.append
        self.parser.EntityDeclHandler = self.parser.SkippedEntityHandler = self.refuse_entity

    def units(self) -> Iterator[dict[str, str]]:
        """Each unit's texts by language code."""
        since_last_unit = 0
        with open_bytes(self.path) as stream:
            while True:
                block = stream.read(_BLOCK)
                self.parse(block)
                since_last_unit = 0 if self.finished else since_last_unit + len(block)
                if since_last_unit > LONGEST_LINE:
                    raise self.error(f"no <tu> has ended in the last {LONGEST_LINE:,} bytes")
                yield from self.finished
                self.finished.clear()
                if not block:
                    return

    def parse(self, block: bytes) -> None:
        try:
            self.parser.Parse(block, not block)
        except InputError:
            raise
        except expat.ExpatError as error:
            raise self.error(f"malformed XML: {expat.ErrorString(error.code)}") from None
        except LookupError, ValueError:
            raise self.error("cannot read the encoding it declares; save it as UTF-8") from None

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "tuv":
            self.language = attributes.get("xml:lang") or attributes.get("lang", "")
        elif tag == "seg":
            if self.unit is None or not self.language:
                raise self.error("each <seg> needs a <tuv xml:lang=...> of its own, in a <tu>")
            self.code, self.language = _codes(self.language)[0], ""
            self.text.clear()
        elif tag == "tu":
            if self.unit is not None:
                raise self.error("a <tu> inside another")
            self.unit = {}
        elif tag in _FORMATTING:
            self.formatting.append(len(self.text))

    def end(self, tag: str) -> None:
        if tag == "seg" and self.unit is not None:
            self.unit[self.code] = " ".join("".join(self.text).split())
        elif tag == "tu":
            self.finished.append(self.unit or {})
            self.unit = None
            self.text.clear()
        elif tag in _FORMATTING:
            del self.text[self.formatting.pop() :]

    def refuse_entity(self, name: str, *_: object) -> None:
        """Refuse an entity, which could expand without end, name another file or be lost."""
        raise self.error(f"write out the entity &{name}; since only XML's own five are read")

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.path}, line {self.parser.CurrentLineNumber}: {cause}")
