"""Arabic for a reader who knows none: the script, its Buckwalter transliteration and a gloss."""

from collections.abc import Sequence

from markupsafe import Markup

from arabiclab.errors import InputError
from arabiclab.report.display import Display, isolate
from arabiclab.text.arabic import to_buckwalter

_STACK = Markup(
    '<span dir="ltr" style="display:inline-flex;flex-direction:column">'
    "<span>{}</span><code>{}</code><small>{}</small></span>"
)
_ROW = Markup(
    '<figure style="text-align:center"><div dir="rtl" style="display:flex;flex-wrap:wrap;'
    'justify-content:center;gap:.6em 1.3em">{}</div><p style="margin:.5em 0 0">{}</p></figure>'
)


def glossed(arabic: str, gloss: str = "") -> Display:
    """A word or a phrase above its transliteration and its gloss. It can be a cell of a `table`."""
    latin = to_buckwalter(arabic)
    text = f"{arabic} ({latin}, {gloss})" if gloss else f"{arabic} ({latin})"
    return Display(_STACK.format(isolate(arabic), latin, gloss), text)


def interlinear(sentence: str, glosses: Sequence[str], translation: str = "") -> Display:
    """A sentence from right to left, with a gloss for each of its space-separated tokens."""
    tokens = sentence.split()
    if len(tokens) != len(glosses):
        raise InputError(f"there are {len(glosses)} glosses for {len(tokens)} tokens")
    words = list(map(glossed, tokens, glosses, strict=True))
    quoted = f"“{translation}”" if translation else ""
    html = _ROW.format(Markup().join(word.html for word in words), quoted)
    return Display(html, " ".join([*(word.text for word in words), quoted]).strip())
