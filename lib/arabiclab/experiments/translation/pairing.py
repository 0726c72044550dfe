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
class Pairing:
    """A choice is [seeds, sentences] of booleans, true where the second system is taken."""

    first: Result
    second: Result
    token_counts: np.ndarray  # [seeds, sentences, (source, first, second)]
    confidence: np.ndarray  # [seeds, sentences, k]: what the systems say of their own outputs

    def by_length(self) -> np.ndarray:
        return np.array([selection.select_by_length(*each.T) for each in self.token_counts])

    def oracle(self) -> np.ndarray:
        return np.array(list(map(selection.oracle, *self._bleu_counts, strict=True)))

    def fitted_on(self, dev: Pairing) -> np.ndarray:
        first, second = dev._bleu_counts[:, 0]
        selector = selection.Selector.fit(dev.token_counts[0], first, second, dev.confidence[0])
        return np.array(list(map(selector, self.token_counts, self.confidence, strict=True)))

    def results(self, choices: Mapping[str, np.ndarray]) -> list[Result]:
        """Both systems, and then each named choice between them."""
        results, sides = [self.first, self.second], (self.first.statistics, self.second.statistics)
        for name, choice in choices.items():
            chosen = np.array(list(map(selection.take, choice, *sides, strict=True)))
            results.append(Result(name, self.first.dataset, chosen))
        return results

    def lengths(self) -> pd.DataFrame:
        """A row for each sentence and system, and for its reference, in sacrebleu's tokens."""
        means = {each.system: each.statistics.mean(axis=0) for each in (self.first, self.second)}
        outputs = {name: each[:, OUTPUT_LENGTH] for name, each in means.items()}
        outputs["Reference"] = means[self.first.system][:, REFERENCE_LENGTH]
        frame = pd.DataFrame({"input": self.token_counts[0, :, 0]} | outputs)
        return frame.melt("input", var_name="system", value_name="output")

    def shrinkage(self, system: str) -> Difference:
        """How far output length, in percent of the reference's, falls on the longest quarter."""
        order = np.argsort(self.token_counts[0, :, 0], kind="stable")
        long = np.isin(np.arange(len(order)), order[len(order) * 3 // 4 :])[:, None]
        side = self.first if system == self.first.system else self.second
        lengths = side.statistics[..., [OUTPUT_LENGTH, REFERENCE_LENGTH]]
        return compare(lengths * ~long, lengths * long, percentage)

    def cases(self, each: int = 2) -> pd.DataFrame:
        """The first seed's clearest cases where length picks each system rightly, and its worst.

        The index is the sentence's number. Ties in length are left out.
        """
        names = np.array([self.first.system, self.second.system])
        first, second = map(sentence_bleu, self._bleu_counts[:, 0])
        choice, counts = self.by_length()[0], self.token_counts[0]
        gain = np.where(choice, second - first, first - second)
        frame = pd.DataFrame({"chosen": names[choice.astype(int)], "gain": gain})
        frame = frame[abs(counts[:, 1] - counts[:, 0]) != abs(counts[:, 2] - counts[:, 0])]
        right = [frame[(frame["gain"] > 0) & (frame["chosen"] == name)] for name in names]
        wrong = frame[frame["gain"] < 0].nsmallest(1, "gain")
        return pd.concat([*(own.nlargest(each, "gain") for own in right), wrong])

    @property
    def _bleu_counts(self) -> np.ndarray:
        return np.stack([self.first.statistics, self.second.statistics])[..., : NGRAMS.stop]


def percentage(totals: np.ndarray) -> np.ndarray:
    """From summed statistics [..., (part, whole)]."""
    return 100 * totals[..., 0] / np.maximum(totals[..., 1], 1)
