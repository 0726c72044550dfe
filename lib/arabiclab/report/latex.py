"""A table as LaTeX that fits the text block. A user's text stays text, never a command."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from arabiclab.report.display import ARABIC_RUN, Cell, is_right_to_left

_ESCAPES = str.maketrans(
    dict.fromkeys(map(chr, [*range(32), 127, 160]), " ")
    | {char: f"\\{char}" for char in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "†": r"\dag{}"}
    | {"|": r"\textbar\allowbreak{}"}  # a signature has no spaces to wrap at
    | {"[": "{[}", "*": "{*}"}  # which the \\ that ends the row above would take as its own
    | {"−": "$-$", "≤": r"$\leq$", "≥": r"$\geq$", "→": r"$\to$"}
)
_LINE, _LONG = 78, 24  # characters: across an A4 text block, and in a cell that may wrap
_SHRINK_TO_FIT = (
    r"\resizebox*{!}{\ifdim\totalheight>.8\textheight.8\textheight\else\totalheight\fi}{"
    r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
)
_ARABIC_NEEDS = r"""% \usepackage{polyglossia} \setotherlanguage{arabic}, under XeLaTeX or LuaLaTeX
% \newfontfamily\arabicfont[Script=Arabic]{Amiri}, or any other Arabic font
"""

Rows = Sequence[Sequence[Cell]]


def latex_table(head: Rows, body: Rows, caption: str, legend: str) -> str:
    """A float, with its preamble in comments. Long text wraps, and what is still large shrinks."""
    columns = "".join("r" if cell.number else "l" for cell in head[-1])
    widths = _widths([head[-1], *body])
    lines = [r"\begin{table}\centering\small\setlength{\tabcolsep}{4pt}"]
    lines += [rf"\caption{{{_text(caption)}}}\smallskip"] if caption else []
    lines += [_SHRINK_TO_FIT, rf"\begin{{tabular}}{{{columns}}}", r"\toprule"]
    for rows, rule in (head, r"\midrule"), (body, r"\bottomrule"):
        lines += [_row(row, widths) for row in rows] + [rule]
    lines += [r"\end{tabular}}}"]
    lines += [rf"\par\smallskip{{\footnotesize {_text(legend)}\par}}"] if legend else []
    table = "\n".join([*lines, r"\end{table}", ""])
    arabic = _ARABIC_NEEDS if r"\textarabic" in table else ""
    return f"% \\usepackage{{booktabs,graphicx}}\n{arabic}{table}"


def _widths(rows: Rows) -> list[float]:
    """Each column's share of the line if its text must wrap, or else 0."""
    lengths = [
        max(len(line) for cell in column for line in (cell.text, *cell.note.splitlines())) + 2
        for column in zip(*rows, strict=True)
    ]
    long = [length if length > _LONG else 0 for length in lengths]
    if sum(lengths) <= _LINE or not any(long):
        return [0.0] * len(lengths)
    least = 0.3 if len(rows) < 15 else 0.6  # a tall table must shrink anyway, so it wraps less
    room = max(least, 1 - (sum(lengths) - sum(long)) / _LINE)
    return [room * length**0.5 / sum(each**0.5 for each in long) for length in long]


def _row(row: Sequence[Cell], widths: list[float]) -> str:
    """A line for the cells' texts, and one in small type for each line of their notes."""
    texts = [rf"\textbf{{{_text(cell.text)}}}" if cell.bold else _text(cell.text) for cell in row]
    notes = [[rf"{{\scriptsize {_text(x)}}}" for x in cell.note.splitlines()] for cell in row]
    lines = texts, *zip_longest(*notes, fillvalue="")
    # A row of headings that span columns has fewer cells than there are widths.
    boxed = (" & ".join(map(_box, line, row, widths, strict=False)) for line in lines)
    return " \\\\[-2.5pt]\n".join(boxed) + r" \\"


def _box(content: str, cell: Cell, width: float) -> str:
    if cell.span > 1:
        return rf"\multicolumn{{{cell.span}}}{{c}}{{{content}}}"
    if not (width and content):
        return content
    ragged = r"\raggedleft" if is_right_to_left(cell.text) else r"\raggedright"
    return rf"\parbox[t]{{{width:.2f}\linewidth}}{{{ragged} {content}\strut}}"


def _text(text: str) -> str:
    """Escaped text. A sentence that is mostly Arabic is one right-to-left run, marks and all."""
    if not is_right_to_left(text):
        return ARABIC_RUN.sub(r"\\textarabic{\g<0>}", _escape(text))
    parts = list(map(_escape, re.split(r"([A-Za-z][\w.,']*(?: [A-Za-z0-9][\w.,']*)*)", text)))
    parts[1::2] = (rf"\LR{{{part}}}" for part in parts[1::2])
    return rf"\textarabic{{{''.join(parts)}}}"


def _escape(text: str) -> str:
    return re.sub("-(?=-)", "-{}", text.translate(_ESCAPES))  # two hyphens would become a dash
