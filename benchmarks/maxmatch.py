"""Our MaxMatch beside the NUS scorer: speed on a system's output, or agreement on random cases.

    python benchmarks/maxmatch.py PYTHON2 M2SCORER.PY --files SYSTEM GOLD.m2
    python benchmarks/maxmatch.py PYTHON2 M2SCORER.PY --random 10000

The NUS scorer must be release 3.2. Times are CPU seconds.
"""

import argparse
import random
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import numpy as np

from arabiclab.data.lines import read_lines
from arabiclab.data.m2 import format_m2, read_m2
from arabiclab.scoring.maxmatch import maxmatch
from arabiclab.text.edits import Annotated, Edit, apply_edits

REPEATS = 5
# beta, unchanged words, whether to ignore white space and case, the longest source
SETTINGS = [
    (1.0, 2, False, 5),
    (1.0, 2, False, 9),
    (1.0, 2, False, 16),
    (0.5, 2, True, 6),
    (2.0, 0, False, 6),
    (0.5, 1, False, 6),
    (1.0, 3, True, 6),
    (0.5, 5, False, 7),
]


def run(command: list[str]) -> tuple[str, float]:
    """A command's output and CPU time."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return output, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def cpu(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def compare_speed(reference: list[str], system: str, gold: str) -> bool:
    outputs, sentences = read_lines(system), read_m2(gold)
    ours = [str(Path(sys.executable).with_name("arabiclab")), "m2", system, gold, "--beta", "1"]
    our_lines, _ = run(ours)  # also compiles, if this is the first use
    timings = {
        "whole command": lambda: run(ours)[1],
        "in process, with reading": lambda: cpu(
            lambda: maxmatch(read_lines(system), read_m2(gold))
        ),
        "in process, scoring alone": lambda: cpu(lambda: maxmatch(outputs, sentences)),
    }
    their_lines, theirs = run([*reference, "--beta", "1", system, gold])
    print(f"{their_lines}\n{'NUS scorer':26}{theirs:8.3f} s")
    for name, timing in timings.items():
        seconds = median(timing() for _ in range(REPEATS))
        print(f"{name:26}{seconds:8.3f} s{theirs / seconds:6.0f}x")
    return set(their_lines.splitlines()) <= set(our_lines.splitlines())


def random_case(generator: random.Random, longest: int) -> tuple[str, Annotated]:
    """So few words that alignments tie everywhere, which is where scorers part ways."""
    vocabulary = [*"abcdefghijklmn"[: generator.choice([2, 3, 6, 14])], "A", "ab"]

    def words(fewest: int, most: int) -> list[str]:
        return generator.choices(vocabulary, k=generator.randint(fewest, most))

    def annotation() -> tuple[Edit, ...]:
        edits, start = [], 0
        while start <= len(source):
            if generator.random() < 0.55:
                start += 1
                continue
            end = min(len(source), start + generator.choice([0, 0, 0, 1, 1, 1, 2, 3, 4]))
            texts = [
                " ".join(words(int(start == end), generator.choice([1, 1, 3])))
                for _ in range(generator.choice([1, 1, 1, 2, 3]))
            ]
            edits.append(Edit(start, end, texts[0], tuple(texts[1:])))
            start = end
        return tuple(edits)

    source = words(1, longest)
    annotations = tuple(annotation() for _ in range(generator.choice([1, 1, 1, 2, 3])))
    made = [edit for edit in generator.choice(annotations) if generator.random() < 0.75]
    output = apply_edits(source, made)
    for _ in range(generator.choice([0, 0, 1, 2, 3])):
        place = generator.randint(0, len(output))
        output[place : place + generator.randint(0, 2)] = words(0, 2)
    return " ".join(output), Annotated(" ".join(source), annotations)


def reference_counts(command: list[str], outputs: list[str], gold: list[Annotated]) -> np.ndarray:
    """Each sentence's counts, from the running totals in the NUS scorer's verbose output."""
    with tempfile.TemporaryDirectory() as folder:
        system, m2 = Path(folder, "system"), Path(folder, "gold.m2")
        system.write_text("".join(f"{line}\n" for line in outputs), encoding="utf-8")
        m2.write_text(format_m2(gold), encoding="utf-8")
        log, _ = run([*command, "-v", str(system), str(m2)])
    totals = [(0, 0, 0)]
    for block, chosen in re.findall(r"(?s)(.*?)>> Chosen Annotator for line \d+ : (\d+)", log):
        found = re.findall(r"# correct +: (\d+)\n# proposed +: (\d+)\n# gold +: (\d+)", block)
        totals.append(found[int(chosen)])
    return np.diff(np.array(totals, dtype=int), axis=0)


def compare_counts(reference: list[str], cases: int) -> bool:
    generator = random.Random(0)
    each, differing = max(1, cases // len(SETTINGS)), 0
    for beta, unchanged, ignore, longest in SETTINGS:
        pairs = [random_case(generator, longest) for _ in range(each)]
        outputs, gold = [output for output, _ in pairs], [sentence for _, sentence in pairs]
        options = ["--beta", str(beta), "--max_unchanged_words", str(unchanged)]
        options += ["--ignore_whitespace_casing"] * ignore
        theirs = reference_counts(reference + options, outputs, gold)
        ours = maxmatch(
            outputs, gold, beta=beta, max_unchanged_words=unchanged, ignore_whitespace_casing=ignore
        )
        differing += int((ours.counts != theirs).any(axis=1).sum())
    print(f"{differing} of {each * len(SETTINGS)} random sentences have different counts")
    return not differing


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("python2", help="a Python 2.7 interpreter")
    parser.add_argument("scorer", help="the NUS scorer's m2scorer.py")
    job = parser.add_mutually_exclusive_group(required=True)
    job.add_argument("--files", nargs=2, metavar=("SYSTEM", "GOLD.m2"))
    job.add_argument("--random", type=int, metavar="CASES")
    arguments = parser.parse_args()
    reference = [arguments.python2, arguments.scorer]
    if arguments.files:
        agree = compare_speed(reference, *arguments.files)
    else:
        agree = compare_counts(reference, arguments.random)
    if not agree:
        sys.exit("the two scorers disagree")


if __name__ == "__main__":
    main()
