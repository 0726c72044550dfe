"""Score corrections with MaxMatch, as the NUS scorer does."""

import argparse
import json
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from arabiclab.cli.streams import input_lines
from arabiclab.errors import InputError

if TYPE_CHECKING:
    from arabiclab.scoring.maxmatch import MaxMatchScore
    from arabiclab.text.edits import Annotated


def declare(add: Callable[..., object]) -> None:
    add("system", metavar="SYSTEM", help="tokenized output, a sentence a line; - is standard input")
    add("gold", metavar="GOLD.m2")
    add("--beta", type=float, metavar="B", help="the weight of recall in F (both 1 and 0.5)")
    add("--max_unchanged_words", type=int, default=2, metavar="N", help="within an edit (2)")
    add("--ignore_whitespace_casing", action="store_true", help="skip edits of spaces and case")
    add("--lenient", action="store_true", help="no note on gold edits that overlap or overrun")
    add("-v", "--verbose", "--very_verbose", action="store_true", help="list every edit")
    add("--json", action="store_true", help="print scores from 0 to 100, and counts")
    add("--encoding", default="utf-8", help="of both files (utf-8), or as cp1256,stdin=utf-8")


def run(arguments: argparse.Namespace) -> None:
    from arabiclab.data.lines import without_blank_end
    from arabiclab.data.m2 import read_m2_with_notes, read_sentences
    from arabiclab.scoring.maxmatch import maxmatch

    gold, notes = read_m2_with_notes(arguments.gold, arguments.encoding)
    read = input_lines if arguments.system == "-" else read_sentences
    outputs = without_blank_end(list(read(arguments.system, arguments.encoding)), len(gold))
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
    if notes and not arguments.lenient:
        print(f"{arguments.gold}:", *notes, file=sys.stderr)
    totals = dict(zip(("correct", "proposed", "gold"), score.totals.tolist(), strict=True))
    if arguments.json:
        scores = {"precision": score.precision, "recall": score.recall}
        scores |= {f"f{beta:g}": score.f(beta) for beta in (1, 0.5, score.beta)}
        print(json.dumps(scores | totals))
        return
    if arguments.verbose:
        _print_edits(gold, outputs, score)
        for name, count in totals.items():
            print(f"{name.upper() + ' EDITS':15}: {count}")
    print(score)
    if arguments.beta is None:  # the NUS scorer's default is 0.5; QALB's copy prints both
        print(f"F_0.5       : {score.f(0.5) / 100:.4f}")


def _print_edits(gold: list[Annotated], outputs: list[str], score: MaxMatchScore) -> None:
    for sentence, output, scored in zip(gold, outputs, score.sentences, strict=True):
        print(f"SOURCE         : {sentence.source}\nHYPOTHESIS     : {output}")
        for edit, matched in zip(scored.proposed, scored.matched, strict=True):
            print(f"{'CORRECT' if matched else 'WRONG':15}:", *edit[:3])
        found = {index for _, index in scored.matches}
        for index, edit in enumerate(sentence.annotations[scored.annotator]):
            if index not in found:
                print("MISSED         :", *edit[:3])
        print()
