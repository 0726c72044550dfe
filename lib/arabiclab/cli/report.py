"""Run notebooks and write their HTML pages, JSON and index."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path


def declare(add: Callable[..., object]) -> None:
    add("notebooks", nargs="*", metavar="NOTEBOOK", help="a name or a path (all of them)")
    add("--profile", default="sample", metavar="NAME", help="a name or a YAML file (sample)")
    add("--out", type=Path, default="reports", metavar="DIR", help="where pages go (reports)")
    add("--redraw", action="store_true", help="use recorded numbers: no data, no training")
    add("--resume", action="store_true", help="compute only the numbers that have no record")
    add("--prune", action="store_true", help="then delete the records that no report uses")
    pair = {"nargs": 2, "action": "append", "default": [], "metavar": ("NAME", "VALUE")}
    add("-p", dest="parameters", help="set a notebook parameter", **pair)


def run(arguments: argparse.Namespace) -> None:
    # jsonschema would spend a second on this optional grammar, which no notebook's schema uses.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    from arabiclab.report.execute import NotebookError
    from arabiclab.report.publish import profile_folder, prune, publish

    parameters = dict(arguments.parameters)
    profile, out = parameters.get("profile", arguments.profile), arguments.out
    try:
        names, redraw, resume = arguments.notebooks, arguments.redraw, arguments.resume
        for page in publish(names, profile, out, redraw, parameters, resume):
            print(page.absolute(), flush=True)
    except NotebookError as error:
        sys.exit(str(error))
    if arguments.prune:
        for record in prune(profile_folder(out, profile)):
            print(f"removed {record}", file=sys.stderr)
