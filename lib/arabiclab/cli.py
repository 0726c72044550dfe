"""The `arabiclab` command. Each subcommand imports what it needs, so that starting is quick."""

import argparse
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NoReturn

from arabiclab.errors import InputError


def main(argv: Sequence[str] | None = None) -> int:
    """Status 0 for success, 2 for a mistake in the input, 1 for any other failure."""
    sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")  # type: ignore[union-attr]
    arguments = _parser().parse_args(argv)
    try:
        arguments.run(arguments)
        sys.stdout.flush()
    except InputError as error:
        return _fail(" ".join(str(error).splitlines()), 2)
    except BrokenPipeError:  # as under `head`; Python's own last flush must not complain either
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error), 1)
    except KeyboardInterrupt:
        return 130
    return 0


def report(arguments: argparse.Namespace) -> None:
    from arabiclab.report.execute import NotebookError
    from arabiclab.report.publish import profile_folder, prune, publish

    profile, out = arguments.profile, arguments.out
    parameters = {name: _literal(value) for name, value in arguments.parameters}
    try:
        for page in publish(arguments.notebooks, profile, out, arguments.redraw, parameters):
            print(page.absolute(), flush=True)
    except NotebookError as error:
        sys.exit(str(error))
    if arguments.prune:
        for record in prune(profile_folder(out, profile)):
            print(f"removed {record}", file=sys.stderr)


def init(arguments: argparse.Namespace) -> None:
    from arabiclab.experiments.locations import copy_project

    for kept in copy_project(arguments.folder):
        print(f"kept your {kept}, which differs from the original", file=sys.stderr)
    print(arguments.folder.absolute())


def data(arguments: argparse.Namespace) -> None:
    from arabiclab.data.download import download
    from arabiclab.data.sources import SOURCES, data_folder, find_source, is_present

    wanted = [find_source(name) for name in arguments.sources]
    if arguments.all:
        wanted += [
            s for s in SOURCES.values() if arguments.accept_licence or not s.licence_to_accept
        ]
    for source in wanted:
        print(download(source.name, arguments.accept_licence), flush=True)
    if not wanted:
        print(f"Data folder (ARABICLAB_DATA): {data_folder()}")
        for name, source in SOURCES.items():
            print(f"{name:10} {'present' if is_present(name) else 'missing'}  {source.description}")
            print(f"{'':19} {source.licence}")


def m2(arguments: argparse.Namespace) -> None:
    import json

    from arabiclab.data.m2 import read_m2
    from arabiclab.scoring.maxmatch import maxmatch

    gold = read_m2(arguments.gold, arguments.encoding)
    outputs = list(_input_lines(arguments.system, arguments.encoding))
    if len(outputs) != len(gold):
        raise InputError(
            f"{arguments.system} has {len(outputs)} lines "
            f"but {arguments.gold} has {len(gold)} sentences"
        )
    score = maxmatch(
        outputs,
        gold,
        beta=1.0 if arguments.beta is None else arguments.beta,
        max_unchanged_words=arguments.max_unchanged_words,
        ignore_whitespace_casing=arguments.ignore_whitespace_casing,
    )
    totals = dict(zip(("correct", "proposed", "gold"), score.totals.tolist(), strict=True))
    if arguments.json:
        scores = {"precision": score.precision, "recall": score.recall}
        scores |= {f"f{beta:g}": score.f(beta) for beta in (1, 0.5, score.beta)}
        print(json.dumps(scores | totals))
        return
    if arguments.verbose:
        for sentence, output, scored in zip(gold, outputs, score.sentences, strict=True):
            print(f"SOURCE         : {sentence.source}\nHYPOTHESIS     : {output}")
            for edit, matched in zip(scored.proposed, scored.matched, strict=True):
                print(f"{'CORRECT' if matched else 'WRONG':15}:", *edit[:3])
            found = {index for _, index in scored.matches}
            for index, edit in enumerate(sentence.annotations[scored.annotator]):
                if index not in found:
                    print("MISSED         :", *edit[:3])
            print()
        for name, count in totals.items():
            print(f"{name.upper() + ' EDITS':15}: {count}")
    print(score)
    if arguments.beta is None:  # the NUS scorer's default is 0.5; QALB's copy prints both
        print(f"F_0.5       : {score.f(0.5) / 100:.4f}")


def tokenize(arguments: argparse.Namespace) -> None:
    from arabiclab.text import schemes
    from arabiclab.text.arabic import normalize_alif_ya

    for line in _input_lines(arguments.file, arguments.encoding):
        if arguments.detokenize:
            result = schemes.detokenize(line)
        else:
            result = schemes.tokenize(line, arguments.scheme)
        sys.stdout.write(f"{normalize_alif_ya(result) if arguments.alif_ya else result}\n")


def _input_lines(file: str, encoding: str) -> Iterator[str]:
    from arabiclab.data.lines import decode_lines, iter_lines

    if file == "-":
        return decode_lines(sys.stdin.buffer, "standard input", encoding)
    return iter_lines(file, encoding)


def _literal(text: str) -> Any:
    """A number, a list and the like where the text is one in JSON; otherwise the text."""
    import json

    try:
        return json.loads(text)
    except ValueError:
        return text


def _fail(message: str, status: int) -> int:
    print(f"arabiclab: {message}", file=sys.stderr)
    return status


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        sys.exit(_fail(f"{message}; see {self.prog} --help", 2))


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="arabiclab", description="A course and replication in Arabic NLP.")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(run: Any, summary: str, reads_text: bool = False) -> Any:
        """Add a subcommand, and return its `add_argument`."""
        subparser = commands.add_parser(run.__name__, help=summary, description=summary)
        subparser.set_defaults(run=run)
        if reads_text:
            subparser.add_argument("--encoding", default="utf-8", help="of the input (utf-8)")
        return subparser.add_argument

    add = command(report, "run notebooks and write their HTML pages, JSON and index")
    add("notebooks", nargs="*", metavar="NOTEBOOK", help="a name or a path (all of them)")
    add("--profile", default="sample", metavar="NAME", help="a name or a YAML file (sample)")
    add("--out", type=Path, default="reports", metavar="DIR", help="where pages go (reports)")
    add("--redraw", action="store_true", help="use recorded numbers: no data, no training")
    add("--prune", action="store_true", help="then delete the records that no report uses")
    pair = {"nargs": 2, "action": "append", "default": [], "metavar": ("NAME", "VALUE")}
    add("-p", dest="parameters", help="set a notebook parameter", **pair)

    add = command(init, "copy the notebooks and profiles into a folder of your own")
    add("folder", type=Path, metavar="DIR")

    add = command(data, "list the real corpora, or download those named")
    add("sources", nargs="*", metavar="SOURCE")
    add("--all", action="store_true", help="every source, but QALB only with --accept-licence")
    add("--accept-licence", "--accept-license", action="store_true", help="QALB needs this")

    add = command(m2, "score corrections with MaxMatch, as the NUS scorer does", reads_text=True)
    add("system", metavar="SYSTEM", help="tokenized output, a sentence a line; - is standard input")
    add("gold", metavar="GOLD.m2")
    add("--beta", type=float, metavar="B", help="the weight of recall in F (both 1 and 0.5)")
    add("--max_unchanged_words", type=int, default=2, metavar="N", help="within an edit (2)")
    add("--ignore_whitespace_casing", action="store_true", help="skip edits of spaces and case")
    add("-v", "--verbose", "--very_verbose", action="store_true", help="list every edit")
    add("--json", action="store_true", help="print scores from 0 to 100, and counts")

    add = command(tokenize, "split Arabic words into clitics and stems", reads_text=True)
    add("file", nargs="?", default="-", metavar="FILE", help="(standard input)")
    add("--scheme", choices=("raw", "atb", "d3"), default="atb", help="how much to split (atb)")
    add("--alif-ya", action="store_true", help="then write أ إ آ as ا, and ى as ي")
    add("--detokenize", action="store_true", help="the way back: put clitics on their words again")
    return parser
