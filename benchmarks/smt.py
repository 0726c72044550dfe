"""Time the phrase-based system beside Moses, on the same files and the same number of threads.

    python benchmarks/smt.py DATA --moses DIR --mgiza DIR --work DIR [--threads 2]
    python benchmarks/smt.py DATA --work DIR --copies 10      # ours alone, on a larger corpus

DATA holds tokenized train.{ar,en}, mono.en, dev.{ar,en}, test.{ar,en} and news.{ar,en}.
Every step is a fresh process, so start-up and loading count on both sides. Moses' model and its
training times stay in the work folder and are used again; delete the folder to train anew.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import sacrebleu

from arabiclab.data.lines import read_lines

TEST_SETS = ("test", "news")
Cost = tuple[float, ...]  # CPU seconds, wall seconds and peak gigabytes
Times = dict[str, Cost]

OUR_IMPORTS = """
import json, sys
from arabiclab.data.lines import read_lines
from arabiclab.translate.smt.language_model import LanguageModel
from arabiclab.translate.smt.phrase_table import PhraseTable
from arabiclab.translate.smt.settings import SMTSettings
from arabiclab.translate.smt.system import SMT
read = lambda name: read_lines(f"{sys.argv[1]}/{name}")
settings = SMTSettings(threads=int(sys.argv[2]), **json.loads(sys.argv[3]))
models = lambda: (PhraseTable.load("ours.table"), LanguageModel.load("ours.lm"))
"""
OUR_TRAINING = {
    "language model": 'LanguageModel.train(read("train.en") + read("mono.en")).save("ours.lm")',
    "phrase table": (
        'PhraseTable.train(read("train.ar"), read("train.en"), settings).save("ours.table")'
    ),
    "tuning": (
        "system = SMT(*models(), settings)\n"
        'print("dev BLEU by round:", system.tune(read("dev.ar"), read("dev.en")))\n'
        'system.save("ours.json")'
    ),
}
OUR_DECODING = 'print(*SMT.load("ours.json", *models())(read("{name}.ar")), sep="\\n")'


def run(command: list[object], work: Path, output: str) -> Cost:
    environment = os.environ | {"OMP_NUM_THREADS": "1", "PYTHONUTF8": "1"}
    started = time.perf_counter()
    with (work / output).open("wb") as out, (work / "errors.log").open("ab") as errors:
        process = subprocess.Popen(
            list(map(str, command)), cwd=work, stdout=out, stderr=errors, env=environment
        )
        _, process.returncode, used = os.wait4(process.pid, 0)
    if process.returncode:
        sys.exit(f"{command[0]} failed: see {work / 'errors.log'}")
    peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
    return used.ru_utime + used.ru_stime, time.perf_counter() - started, peak


def enlarge(data: Path, folder: Path, copies: int) -> Path:
    """The worst case for memory: each copy of the training text has a vocabulary of its own."""
    folder.mkdir(exist_ok=True)
    for path in (*data.glob("*.ar"), *data.glob("*.en")):
        lines = read_lines(path)
        marks = range(1, copies if path.stem in ("train", "mono") else 1)
        with (folder / path.name).open("w", encoding="utf-8") as file:
            for mark in ("", *(chr(0x4E00 + copy) for copy in marks)):
                file.writelines(
                    " ".join(mark + word for word in line.split()) + "\n" for line in lines
                )
    return folder


def time_ours(args: argparse.Namespace) -> Times:
    def python(code: str, output: str) -> Cost:
        command = [sys.executable, "-c", OUR_IMPORTS + code, args.data, args.threads, args.settings]
        return run(command, args.work, output)

    times = {step: python(code, f"ours {step}.log") for step, code in OUR_TRAINING.items()}
    for name in TEST_SETS:
        times[f"decode {name}"] = python(OUR_DECODING.format(name=name), f"ours.{name}")
    return times


def train_moses(args: argparse.Namespace) -> Times:
    work, tools = args.work, args.moses / "bin"
    text = b"".join((args.data / name).read_bytes() for name in ("train.en", "mono.en"))
    (work / "lm.txt").write_bytes(text)
    lmplz = [tools / "lmplz", "-o", 5, "-S", "2G", "-T", work, "--text", "lm.txt"]
    estimating = run(lmplz, work, "moses.arpa")
    packing = run([tools / "build_binary", "moses.arpa", "moses.lm"], work, "moses lm.log")
    train = [
        *("perl", args.moses / "scripts/training/train-model.perl", "-root-dir", work),
        *("-corpus", args.data / "train", "-f", "ar", "-e", "en", "-lm", f"0:5:{work}/moses.lm:8"),
        *("-alignment", "grow-diag-final-and", "-reordering", "msd-bidirectional-fe"),
        *("-max-phrase-length", 8, "-external-bin-dir", args.mgiza),
        *("-mgiza", "-mgiza-cpus", args.threads, "-cores", args.threads),
    ]
    return {
        "language model": (estimating[0] + packing[0], estimating[1] + packing[1]),
        "phrase table": run(train, work, "moses training.log"),
    }


def time_moses(args: argparse.Namespace) -> Times:
    record = args.work / "moses training.json"
    if not record.exists():
        record.write_text(json.dumps(train_moses(args)))
    times: Times = json.loads(record.read_text())
    decoder = [args.moses / "bin/moses", "-v", 0, "-threads", args.threads]
    decoder += ["-search-algorithm", 1, "-cube-pruning-pop-limit", 400, "-s", 400]
    for name in TEST_SETS:
        # The usual way to decode a known text: load only the phrases that occur in it.
        source, filtered = args.data / f"{name}.ar", args.work / f"filtered-{name}"
        script = args.moses / "scripts/training/filter-model-given-input.pl"
        if not filtered.exists():
            run(["perl", script, filtered, "model/moses.ini", source], args.work, "filter.log")
        command = [*decoder, "-f", filtered / "moses.ini", "-i", source]
        times[f"decode {name}"] = run(command, args.work, f"moses.{name}")
    return times


def main() -> None:
    def folder(text: str) -> Path:
        return Path(text).resolve()

    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=folder)
    parser.add_argument("--moses", type=folder, help="holds bin/ and scripts/")
    parser.add_argument("--mgiza", type=folder, help="mgiza, mkcls, snt2cooc, merge_alignment.py")
    parser.add_argument("--work", type=folder, required=True)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--copies", type=int, default=1, help="of the training text")
    parser.add_argument("--settings", default="{}", help="changes to SMTSettings, as JSON")
    args = parser.parse_args()
    if bool(args.moses) != bool(args.mgiza):
        parser.error("--moses and --mgiza go together")
    peers = [args.moses / "bin/moses", args.mgiza / "mgiza"] if args.moses else []
    for needed in (args.data / "train.ar", *peers):
        if not needed.exists():
            parser.error(f"{needed} does not exist")
    args.work.mkdir(parents=True, exist_ok=True)
    if args.copies > 1:
        args.data = enlarge(args.data, args.work / "data", args.copies)

    moses, ours = time_moses(args) if peers else {}, time_ours(args)
    columns = ["CPU s", "wall s", "peak GB", *(["Moses CPU", "wall s"] if peers else [])]
    print(f"{'':16}" + "".join(f"{column:>11}" for column in columns))
    for step, cost in ours.items():
        figures = (*cost, *moses.get(step, ())[:2])
        print(f"{step:16}" + "".join(f"{figure:11.2f}" for figure in figures))
    bleu = sacrebleu.BLEU(lowercase=True, tokenize="none", force=True)
    for name in TEST_SETS:
        references = [read_lines(args.data / f"{name}.en")]
        for system in ("ours", "moses") if peers else ("ours",):
            print(
                name,
                system,
                bleu.corpus_score(read_lines(args.work / f"{system}.{name}"), references),
            )


if __name__ == "__main__":
    main()
