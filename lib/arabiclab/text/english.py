"""English as the translation systems see it: Moses tokens, in lower case."""

import re
from functools import lru_cache

from sacremoses import MosesDetokenizer, MosesTokenizer

_TOKENIZER, _DETOKENIZER = MosesTokenizer("en"), MosesDetokenizer("en")
# Moses knows only the straight apostrophe: it would cut "nation’s" into three tokens.
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")
# One or more neighbouring words that each hold something other than plain letters.
_PUNCTUATED_RUN = re.compile(r"(?<![^ ])[A-Za-z]*+[^ ]++(?: [A-Za-z]*+[^ ]++)*+")


def tokenize_english(sentence: str) -> str:
    """What sacremoses gives without escaping, after quotes are straightened; then lower case.

    Moses leaves plain words alone, and asks of them only whether they begin with a capital. So
    just the stretches between them are passed to it, and its answers are remembered.
    """
    text = " ".join(sentence.split())
    if not text.isascii():
        text = text.translate(_STRAIGHT_QUOTES)
    return " ".join(_PUNCTUATED_RUN.sub(_tokenize_run, text).lower().split())


def detokenize_english(line: str) -> str:
    return str(_DETOKENIZER.detokenize(line.split(), unescape=False))


def _tokenize_run(run: re.Match[str]) -> str:
    next_letter = run.string[run.end() + 1 : run.end() + 2]
    after = next_letter and ("a" if next_letter.islower() else "A")
    return _tokenize_between("a" if run.start() else "", run[0], after)


@lru_cache(maxsize=1 << 18)
def _tokenize_between(before: str, text: str, after: str) -> str:
    """`before` and `after` stand for the neighbouring words, and are empty where there is none."""
    tokens = _TOKENIZER.tokenize(f"{before} {text} {after}", escape=False)
    return " ".join(tokens[len(before) : len(tokens) - len(after)])
