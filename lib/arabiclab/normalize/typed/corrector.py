"""The library calls: text in, and corrected text or its edits out."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple, Protocol, overload

from arabiclab.errors import InputError
from arabiclab.normalize.tagger.interpreter import garbage_collection_paused
from arabiclab.normalize.tagger.quick import QuickTagger
from arabiclab.normalize.tagger.settings import CAUTIOUS, EAGER, Confidence
from arabiclab.normalize.typed.formats import checked_format, find_prose
from arabiclab.normalize.typed.passages import Passage, find_passages
from arabiclab.normalize.typed.placement import place
from arabiclab.normalize.typed.prose import STAND_IN
from arabiclab.normalize.typed.tokens import Kind
from arabiclab.normalize.typed.words import bare
from arabiclab.text.arabic import LETTERS
from arabiclab.text.edits import Edit

BATCH_TOKENS = 50_000
_PROCLITICS = re.compile("[وف]?(?:لل|[بلك]?(?:ال)?)")

_Search = Callable[[list[str]], list[list["TextEdit"]]]


class TextEdit(NamedTuple):
    """`original`, which is `text[start:end]`, becomes `replacement`."""

    start: int
    end: int
    original: str
    replacement: str
    type: str  # one of scoring.error_types.ERROR_TYPES
    probability: float = 1.0  # the tagger's; 1 for an edit by rule


class EditTagger(Protocol):
    def edits[Text: (str, list[str])](
        self, sentences: list[str], confidence: Confidence, /
    ) -> Sequence[Sequence[Edit]]: ...


def normalize[Text: (str, list[str])](
    text: Text, tagger: EditTagger | None = None, **options: Any
) -> Text:
    """Correct a string, or each string of a list. All that is not edited stays, line ends too.

    `tagger` is the bundled one unless given. The options are:
    `tokenized`: tokens are what white space parts, and marks stay tokens.
    `keep_punctuation`: only words change.
    `only`, `keep`: the types of edit to make, and the words to protect.
    `format`, `fields`: a string is a file such as "csv" or "md"; the columns or keys to correct.
    """
    texts = _as_list(text)
    edits = _find_edits(texts, tagger, with_types=False, **options)
    corrected = list(map(apply_text_edits, texts, edits, strict=True))
    return corrected[0] if isinstance(text, str) else corrected


@overload
def find_edits(text: str, tagger: EditTagger | None = ..., **options: Any) -> list[TextEdit]: ...
@overload
def find_edits(
    text: list[str], tagger: EditTagger | None = ..., **options: Any
) -> list[list[TextEdit]]: ...
def find_edits(text: Any, tagger: EditTagger | None = None, **options: Any) -> Any:
    """The edits that `normalize` makes to a string, in order; for a list, those of each string."""
    edits = _find_edits(_as_list(text), tagger, with_types=True, **options)
    return edits[0] if isinstance(text, str) else edits


def apply_text_edits(text: str, edits: Iterable[TextEdit]) -> str:
    """Apply the edits that `find_edits` gave for this text, or any selection of them."""
    pieces: list[str] = []
    position = 0
    for start, end, original, replacement, *_ in sorted(edits):
        if start < position or end > len(text) or text[start:end] != original:
            raise InputError(f"the edit of {original!r} at {start}:{end} does not fit this text")
        pieces += text[position:start], replacement
        position = end
    return "".join(pieces) + text[position:]


def load_tagger(path: Path | None = None) -> EditTagger:
    """A saved tagger, or else the bundled one, set to use every core."""
    if not path:
        return QuickTagger()
    import torch

    from arabiclab.neural.settings import Hardware
    from arabiclab.normalize.tagger.normalizer import Tagger

    return Tagger.load(path, Hardware(threads=torch.get_num_threads()))


_bundled_tagger = cache(load_tagger)


def _as_list(text: str | Iterable[str]) -> list[str]:
    texts = list(text) if isinstance(text, Iterable) and not isinstance(text, str) else [text]
    for item in texts:
        if not isinstance(item, str):
            kind = type(text if isinstance(text, bytes) else item).__name__
            raise InputError(f"text must be a string or a list of strings, not {kind}")
    return texts


@garbage_collection_paused()
def _find_edits(
    texts: list[str],
    tagger: EditTagger | None,
    with_types: bool,
    tokenized: bool = False,
    keep_punctuation: bool = False,
    only: str | Iterable[str] = (),
    keep: str | Iterable[str] = (),
    format: str = "text",
    fields: str | Iterable[str] = (),
) -> list[list[TextEdit]]:
    types, kept = _types(only) if only else set(), _words(" ".join(_as_list(keep)))
    fields = _as_list(fields)
    format = checked_format(format, tokenized, fields)

    def search(texts: list[str]) -> list[list[TextEdit]]:
        found: list[list[TextEdit]] = [[] for _ in texts]
        for batch in _batches(texts, tokenized, has_paragraphs=format == "text"):
            sentences = [_as_sentence(passage, tokenized) for _, passage in batch]
            model = tagger or _bundled_tagger()
            confidence = getattr(model, "confidence", EAGER) if tokenized else CAUTIOUS
            proposed = model.edits(sentences, confidence)
            for (number, passage), edits in zip(batch, proposed, strict=True):
                line, offset = passage.line, passage.offset
                own = [edit for edit in edits if edit.end <= len(passage.tokens)]
                for start, end, new, chance in place(passage, own, tokenized, keep_punctuation):
                    old = line[start:end]
                    kind = _type(old, new) if with_types or types else ""
                    if (not types or kind in types) and not (kept and _is_kept(old, kept)):
                        edit = TextEdit(offset + start, offset + end, old, new, kind, chance)
                        found[number].append(edit)
        return found

    if format == "text":
        return search(texts)
    return [list(_file_edits(text, format, fields, search)) for text in texts]


def _file_edits(text: str, format: str, fields: list[str], search: _Search) -> Iterator[TextEdit]:
    """The edits of a file's prose, moved to where that is written, and escaped as it is."""
    source = text.removeprefix("\ufeff")
    shift, found = len(text) - len(source), find_prose(source, format, fields)
    for prose, edits in zip(found, search([each.read(source) for each in found]), strict=True):
        places, write = prose.places(source) if edits else [], prose.writer(source)
        for edit in edits:
            parts = [source[a:b] for a, b in places[edit.start : edit.end]]
            start, old = places[edit.start][0], "".join(parts)
            # An edit across markup or a line end would delete it.
            is_whole = not old or places[edit.end - 1][1] == start + len(old)
            if is_whole and not {"\n", "\r"} & set(old):
                written = dict(zip(edit.original, parts, strict=True))
                new = "".join(written.get(c) or write(c) for c in edit.replacement)
                yield TextEdit(shift + start, shift + start + len(old), old, new, *edit[4:])


def _types(only: str | Iterable[str]) -> set[str]:
    """From names, which may be joined by commas and have hyphens for spaces."""
    from arabiclab.scoring.error_types import ERROR_TYPES

    types = {re.sub("[-_]", " ", name.strip()) for x in _as_list(only) for name in x.split(",")}
    if unknown := types - set(ERROR_TYPES):
        raise InputError(f"unknown type {min(unknown)!r}; the types are {', '.join(ERROR_TYPES)}")
    return types


def _words(text: str) -> set[str]:
    return set(re.findall(f"[{LETTERS}]+", bare(text)))


def _is_kept(old: str, kept: set[str]) -> bool:
    """A kept word is protected also after a conjunction, a preposition or the article."""
    return any(
        word[cut:] in kept and _PROCLITICS.fullmatch(word[:cut])
        for word in _words(old)
        for cut in range(5)
    )


def _as_sentence(passage: Passage, tokenized: bool) -> str:
    """A short line may be wrapped. Were it read as finished, a last على would become علي."""
    words = [token.text for token in passage.tokens]
    may_go_on = not (tokenized or passage.is_paragraph) and passage.tokens[-1].kind is Kind.WORD
    return " ".join([*words, STAND_IN] if may_go_on else words)


def _batches(
    texts: list[str], tokenized: bool, has_paragraphs: bool
) -> Iterator[list[tuple[int, Passage]]]:
    """Passages with the number of their text, so many at a time that memory stays flat."""
    batch, size = [], 0
    for number, text in enumerate(texts):
        for passage in find_passages(text, tokenized, has_paragraphs):
            batch.append((number, passage))
            size += len(passage.tokens)
            if size >= BATCH_TOKENS:
                yield batch
                batch, size = [], 0
    if batch:
        yield batch


@lru_cache(maxsize=1 << 16)
def _type(original: str, replacement: str) -> str:
    from arabiclab.scoring.error_types import error_type  # only now, as it loads numba

    has_word = any(map(str.isalpha, original + replacement))
    return error_type(bare(original), bare(replacement)) if has_word else "punctuation"
