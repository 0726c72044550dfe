"""Two systems' translations of the same sentences, as the numbers that system selection needs."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from arabiclab.experiments.results import Result
from arabiclab.scoring.bleu import NGRAMS, OUTPUT_LENGTH, REFERENCE_LENGTH, sentence_bleu
from arabiclab.scoring.bootstrap import Difference, compare
from arabiclab.translate import selection


@dataclass(frozen=True, eq=False)
class Outputs:
    name: str
    statistics: np.ndarray  # [sentences, BLEU's columns and then chrF's]
    lengths: np.ndarray  # [sentences], in Moses tokens
    confidence: np.ndarray  # [sentences, k]: what the system says of its own output, if anything

    @property
    def bleu_counts(self) -> np.ndarray:
        return self.statistics[:, : NGRAMS.stop]


@dataclass(frozen=True, eq=False)
class Pairing:
    """A choice is one boolean a sentence, true where the second system is taken."""

    dataset: str
    source_lengths: np.ndarray
    first: Outputs
    second: Outputs

    def by_length(self) -> np.ndarray:
        return selection.select_by_length(*self._lengths.T)

    def oracle(self) -> np.ndarray:
        return selection.oracle(self.first.bleu_counts, self.second.bleu_counts)

    def fitted_on(self, dev: "Pairing") -> np.ndarray:
        selector = selection.Selector.fit(
            dev._lengths, dev.first.bleu_counts, dev.second.bleu_counts, dev._confidence
        )
        return selector(self._lengths, self._confidence)

    def results(self, choices: Mapping[str, np.ndarray]) -> list[Result]:
        """Both systems, and then each named choice between them."""
        rows = {side.name: side.statistics for side in (self.first, self.second)}
        for name, choice in choices.items():
            rows[name] = selection.take(choice, self.first.statistics, self.second.statistics)
        return [Result(name, self.dataset, counts[None]) for name, counts in rows.items()]

    def lengths(self) -> pd.DataFrame:
        """A row for each sentence and system, and for its reference, in sacrebleu's tokens."""
        sides = self.first, self.second
        outputs = {side.name: side.statistics[:, OUTPUT_LENGTH] for side in sides}
        outputs["Reference"] = self.first.statistics[:, REFERENCE_LENGTH]
        frame = pd.DataFrame({"input": self.source_lengths} | outputs)
        return frame.melt("input", var_name="system", value_name="output")

    def shrinkage(self, side: Outputs) -> Difference:
        """How far output length, in percent of the reference's, falls on the longest quarter."""
        order = np.argsort(self.source_lengths, kind="stable")
        long = np.isin(np.arange(len(order)), order[len(order) * 3 // 4 :])[:, None]
        lengths = side.statistics[:, [OUTPUT_LENGTH, REFERENCE_LENGTH]]
        return compare(lengths * ~long, lengths * long, percentage)

    def cases(self, each: int = 2) -> pd.DataFrame:
        """The clearest cases where length picks each system rightly, and its worst failure.

        The index is the sentence's number. Ties in length are left out, and a kind of case
        that does not occur has no row.
        """
        names = np.array([self.first.name, self.second.name])
        first, second = (sentence_bleu(side.bleu_counts) for side in (self.first, self.second))
        choice = self.by_length()
        gain = np.where(choice, second - first, first - second)
        frame = pd.DataFrame({"chosen": names[choice.astype(int)], "gain": gain})
        distances = abs(self._lengths[:, 1:] - self._lengths[:, :1])
        frame = frame[distances[:, 0] != distances[:, 1]]
        right = [frame[(frame["gain"] > 0) & (frame["chosen"] == name)] for name in names]
        wrong = frame[frame["gain"] < 0].nsmallest(1, "gain")
        return pd.concat([*(own.nlargest(each, "gain") for own in right), wrong])

    @property
    def _lengths(self) -> np.ndarray:
        return np.column_stack([self.source_lengths, self.first.lengths, self.second.lengths])

    @property
    def _confidence(self) -> np.ndarray:
        return np.hstack([self.first.confidence, self.second.confidence], dtype=float)


def percentage(totals: np.ndarray) -> np.ndarray:
    """From summed statistics [..., (part, whole)]."""
    return 100 * totals[..., 0] / np.maximum(totals[..., 1], 1)
