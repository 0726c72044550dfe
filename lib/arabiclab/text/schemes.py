"""The tokenization schemes of Oudah et al. (2019), and the way back to words.

raw   splits off punctuation and numbers                 وللمدرسة
atb   also splits every clitic but the article           و+ ل+ المدرسة
d3    also splits the article                            و+ ل+ ال+ مدرسة

Alif and Ya normalization is a separate step, `arabic.normalize_alif_ya`, to be applied afterwards.
"""

import re
from functools import partial

from arabiclab.errors import InputError
from arabiclab.text.arabic import (
    is_arabic_word,
    simple_tokenize,
    standard_letters,
    strip_diacritics,
)
from arabiclab.text.morphology.clitics import (
    ARTICLE,
    CONJUNCTIONS,
    ENCLITICS,
    PARTICLES,
    Segmentation,
)
from arabiclab.text.morphology.segmenter import bundled_segmenter
from arabiclab.text.morphology.tables import LONGEST_WORD, Memo

SCHEMES = ("raw", "atb", "d3")

_MARKED_WORD = re.compile(
    rf"""(?<!\S)
         (?P<proclitics>(?:[{"".join(CONJUNCTIONS + PARTICLES)}]\+[ ])*+)
         (?P<article>{ARTICLE}\+[ ])?
         (?P<base>\S+)
         (?:[ ]\+(?P<enclitic>{"|".join(sorted(ENCLITICS))})(?!\S))?""",
    re.VERBOSE,
)


def tokenize(line: str, scheme: str = "atb") -> str:
    """The line's tokens, with a space between them. Diacritics and tatweel are dropped."""
    if scheme not in SCHEMES:
        raise InputError(f"unknown scheme {scheme!r}; the schemes are {', '.join(SCHEMES)}")
    return " ".join(filter(None, map(_TOKENIZED[scheme].__getitem__, line.split())))


def detokenize(line: str) -> str:
    """Put clitics back on their words: this turns a line's ATB or D3 form into its Raw form."""
    return _MARKED_WORD.sub(_join, " ".join(line.split()))


def _tokenize_chunk(chunk: str, scheme: str) -> str:
    """A chunk is what lies between two spaces."""
    if is_arabic_word(chunk):
        return _tokenize_word(chunk, scheme)
    tokens = simple_tokenize(strip_diacritics(standard_letters(chunk)))
    return " ".join(_TOKENIZED[scheme][t] if is_arabic_word(t) else t for t in tokens)


def _tokenize_word(word: str, scheme: str) -> str:
    if scheme == "raw" or len(word) > LONGEST_WORD:
        return word
    parts = bundled_segmenter()(word)
    tokens = parts.marked(split_article=scheme == "d3")
    # Only after ل does the way back involve a decision. A word that it would misspell stays whole.
    if "ل+ ال" in tokens and detokenize(tokens) != word:
        return word
    return tokens


def _join(match: re.Match[str]) -> str:
    proclitics, base = match["proclitics"][::3], match["base"]
    article = bool(match["article"])
    if proclitics.endswith("ل") and base.startswith(ARTICLE) and not article:
        # ATB does not mark the article: ل+ الكتاب is للكتاب, but ل+ التزام is لالتزام.
        article = not match["enclitic"] and _has_article(base)
        base = base.removeprefix(ARTICLE) if article else base
    return Segmentation(proclitics, article, base, match["enclitic"] or "").word


def _has_article(word: str) -> bool:
    return is_arabic_word(word) and _TOKENIZED["d3"][word].startswith(f"{ARTICLE}+")


_TOKENIZED = {scheme: Memo(partial(_tokenize_chunk, scheme=scheme)) for scheme in SCHEMES}
