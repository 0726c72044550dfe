"""Check a student's answer to an exercise of the lessons.

A cell tagged `exercise` defines one function whose body is `raise NotImplementedError`, and the
next cell calls `check`. `notebooks/lessons/solutions/` has a function of the same name.
"""

import copy
import math
import os
import traceback
from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from typing import Any

from markupsafe import Markup, escape

from arabiclab.errors import InputError
from arabiclab.report.display import Display, isolate_runs

Cases = Sequence[tuple[Any, ...]]

_BADGES = {
    "not answered yet": "inconclusive",
    "passed": "reproduced",
    "not right yet": "contradicted",
}


def check(function: Callable[..., Any], cases: Cases | Mapping[str, Cases]) -> Display:
    """Show whether a function is right. Each case is the arguments and then the answer.

    `check(max, [(1, 2, 2)])` has one case, and `check(max, {"A hint.": [(1, 2, 2)]})` gives it a
    hint. Fractions must agree to one part in a thousand, and a list, a tuple and an array of the
    same items are the same answer. The first case that fails is shown, and the notebook runs on.
    """
    groups = cases if isinstance(cases, Mapping) else {"": cases}
    hinted = [(hint, case) for hint, group in groups.items() for case in group]
    if not hinted:
        raise InputError("an exercise needs at least one case")
    name = function.__name__
    for number, (hint, (*arguments, expected)) in enumerate(hinted, start=1):
        try:
            answer = function(*copy.deepcopy(arguments))  # a second try must meet the same case
        except NotImplementedError:
            return _outcome(name, "not answered yet", "Write the function, then run both cells.")
        except Exception as error:
            got = f"{type(error).__name__}: {error}{_line_of(error)}"
        else:
            if _agrees(answer, expected):
                continue
            got = "None (is a `return` missing?)" if answer is None else repr(answer)
        call = f"{name}({', '.join(map(repr, arguments))})"
        details = [f"case:     {call}", f"expected: {expected!r}", f"got:      {got}"]
        message = f"Case {number} of {len(hinted)} fails. {hint}".strip()
        return _outcome(name, "not right yet", message, details)
    return _outcome(name, "passed", f"{len(hinted)} of {len(hinted)} cases are right.")


def _line_of(error: Exception) -> str:
    """The last line of the student's own cell that ran. The first frame is `check` itself."""
    frames = traceback.extract_tb(error.__traceback__)[1:]
    own = [frame for frame in frames if frame.filename == frames[0].filename]
    return f"\nline {own[-1].lineno}:".ljust(11) + str(own[-1].line) if own else ""


def _agrees(answer: Any, expected: Any) -> bool:
    answer, expected = _plain(answer), _plain(expected)
    if isinstance(expected, float):
        return isinstance(answer, Real) and math.isclose(
            answer, expected, rel_tol=1e-3, abs_tol=1e-6
        )
    if isinstance(expected, list):
        same_size = isinstance(answer, list) and len(answer) == len(expected)
        return same_size and all(map(_agrees, answer, expected, strict=True))
    if isinstance(expected, Mapping):
        same_keys = isinstance(answer, Mapping) and answer.keys() == expected.keys()
        return same_keys and all(_agrees(answer[key], expected[key]) for key in expected)
    return (answer == expected) is True  # a data frame would answer with a frame


def _plain(value: Any) -> Any:
    """Arrays, tensors and tuples as lists, and numpy's numbers as Python's."""
    if hasattr(value, "tolist"):
        return value.tolist()
    return list(value) if isinstance(value, tuple) else value


def _outcome(name: str, outcome: str, message: str, details: Sequence[str] = ()) -> Display:
    html = Markup('<p><span class="verdict {}">{}</span> <code>{}</code>: {}</p>').format(
        _BADGES[outcome], outcome, name, message
    )
    if details:
        lines = Markup(isolate_runs(escape("\n".join(details))))
        html += Markup('<pre style="white-space:pre-wrap">{}</pre>').format(lines)
    text = "\n".join([f"{name}: {outcome}. {message}", *details])
    if outcome != "passed" and "NBGRADER_EXECUTION" in os.environ:
        raise AssertionError(text)  # nbgrader gives full marks to any cell that does not raise
    return Display(html, text, {"checks": [{"exercise": name, "outcome": outcome}]})
