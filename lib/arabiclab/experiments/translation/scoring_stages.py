"""The final stages, whose numbers the reports draw. None of them records any corpus text."""

import json
import re
from collections import Counter
from pathlib import Path

import numpy as np

from arabiclab.data.lines import iter_lines, read_lines
from arabiclab.experiments.records import write_numbers
from arabiclab.experiments.runs import stage
from arabiclab.experiments.system import LINES
from arabiclab.experiments.translation.data_stages import read_references
from arabiclab.experiments.translation.systems.trained import CONFIDENCE
from arabiclab.scoring.bleu import bleu_signature, bleu_statistics, chrf_signature, chrf_statistics
from arabiclab.text.bpe import BPE
from arabiclab.text.english import tokenize_english

LOOP_REPEATS = 3
SCORERS = {"bleu": (bleu_statistics, bleu_signature), "chrf": (chrf_statistics, chrf_signature)}


@stage(version=2)
def ngram_counts(out: Path, output: Path, pairs: Path, metric: str) -> None:
    statistics, signature = SCORERS[metric]
    references = read_references(pairs)
    counts = statistics(read_lines(output / LINES), references)
    write_numbers(out, {"counts": counts}, {"signature": signature(references)})


@stage(version=1)
def looping_sentences(out: Path, output: Path, pairs: Path) -> None:
    """Which translations repeat some three words far more often than their references do."""

    def repeats(line: str) -> int:
        words = re.findall(r"\w+|\S", line.lower())
        return max(Counter(zip(words, words[1:], words[2:], strict=False)).values(), default=0)

    sentences = zip(read_lines(output / LINES), *read_references(pairs), strict=True)
    excess = [repeats(ours) - max(map(repeats, theirs)) for ours, *theirs in sentences]
    write_numbers(out, {"loops": np.array(excess) >= LOOP_REPEATS})


@stage(version=1)
def training_overlap(out: Path, training: Path, text: Path) -> None:
    """For each tokenized sentence: its 4-grams that are in the training text, and all of them."""

    def ngrams(line: str) -> list[tuple[str, ...]]:
        words = line.split()
        return [tuple(words[start : start + 4]) for start in range(len(words) - 3)]

    sentences = list(map(ngrams, iter_lines(text)))
    wanted = set().union(*sentences)
    seen = {ngram for line in iter_lines(training) for ngram in ngrams(line) if ngram in wanted}
    counts = [(sum(ngram in seen for ngram in each), len(each)) for each in sentences]
    write_numbers(out, {"counts": np.array(counts)})


@stage(version=1)
def selection_features(out: Path, output: Path) -> None:
    """`confidence` is each sentence's share of unknown tokens and its model score a word."""
    lines, file = read_lines(output / LINES), output / CONFIDENCE
    confidence = json.loads(file.read_bytes()) if file.exists() else [[]] * len(lines)
    lengths = np.array([len(tokenize_english(line).split()) for line in lines])  # in Moses tokens
    write_numbers(out, {"lengths": lengths, "confidence": np.array(confidence, np.float16)})


@stage(version=1)
def vocabulary_counts(
    out: Path, training: Path, tests: dict[str, Path], merges: Path | None
) -> None:
    """For each test set, [sentences, (tokens unseen in training, tokens)]."""
    lines = read_lines(training)
    types = {token for line in lines for token in line.split()}
    arrays = {
        name: np.array(
            [
                (sum(token not in types for token in tokens), len(tokens))
                for tokens in map(str.split, iter_lines(file))
            ]
        )
        for name, file in tests.items()
    }
    info = {"pairs": len(lines), "tokens": sum(len(x.split()) for x in lines), "types": len(types)}
    write_numbers(out, arrays, info | {"merges": BPE.load(merges).merge_count if merges else None})
