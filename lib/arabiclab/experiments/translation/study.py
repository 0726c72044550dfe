"""What the translation notebooks call: systems in, results out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from arabiclab.errors import InputError
from arabiclab.experiments.inputs import UserFile
from arabiclab.experiments.records import Numbers
from arabiclab.experiments.results import Result
from arabiclab.experiments.runs import Run
from arabiclab.experiments.shared_stages import supplied_lines, token_counts
from arabiclab.experiments.study import Output, Study
from arabiclab.experiments.system import LINES, Dataset, Function, Supplied, System, Systems
from arabiclab.experiments.translation import scoring_stages as stages
from arabiclab.experiments.translation.data import Tokens, TranslationData
from arabiclab.experiments.translation.data_stages import REFERENCE, parallel_examples
from arabiclab.experiments.translation.pairing import Pairing, percentage
from arabiclab.scoring.bleu import NGRAMS, bleu, chrf
from arabiclab.scoring.bootstrap import Metric

# A sentence's statistics are BLEU's, followed by chrF's where those were asked for.
BLEU: dict[str, Metric] = {"bleu": bleu}
METRICS: dict[str, Metric] = BLEU | {"chrf": lambda totals: chrf(totals[..., NGRAMS.stop :])}
SAMPLE_EXAMPLES = 40

Examples = Sequence[tuple[str, str]]  # the notebook's own Arabic sentences, with their English


class TranslationStudy(Study):
    task, metrics, main_metric = "translation", METRICS, "bleu"

    @cached_property
    def data(self) -> TranslationData:
        return TranslationData(self.profile)

    def counts(self, output: Output, dataset: Dataset, metrics: Iterable[str] = ()) -> list[Run]:
        names = METRICS if "chrf" in metrics else BLEU
        return [stages.ngram_counts(output=output, pairs=dataset.folder, metric=x) for x in names]

    @property
    def note(self) -> str:
        """For the top of a page."""
        settings = self.data.settings
        segmenter = settings.segmenter or "our own clitic segmenter, a stand-in for MADAMIRA"
        return f"{settings.note or self.profile.note} ATB and D3 come from {segmenter}."

    @property
    def in_domain(self) -> str:
        return self.data.settings.names("in-domain")[0]

    @property
    def out_of_domain(self) -> list[str]:
        return self.data.settings.names("out-of-domain")

    @property
    def tests(self) -> list[str]:
        return [self.in_domain, *self.out_of_domain]

    @property
    def shares(self) -> list[float]:
        """The points of the learning curve, smallest first."""
        return [*sorted({subset.share for subset in self.data.settings.subsets}), 1.0]

    @property
    def signatures(self) -> list[str]:
        """sacrebleu's, for the scores fetched so far."""
        return sorted({each.info["signature"] for each in self.fetched if "signature" in each.info})

    def outside_system(self, name: str, dataset: str) -> System | Function:
        """An output that comes with the dataset, or else a file: that can join a redraw."""
        [entry] = self.datasets([dataset])
        if name in entry.outputs:
            return Supplied(name)
        hint = f"give a file that translates {dataset}"
        hint += f", or one of {', '.join(entry.outputs)}" if entry.outputs else ""
        lines = self.lines(supplied_lines(file=UserFile(name, hint), pairs=entry.folder))
        return lambda _: lines

    def loops(self, results: Iterable[Result]) -> dict[tuple[str, str], float]:
        """The share of sentences that run into a loop, by system and dataset."""
        runs = {
            (each.system, each.dataset, seed): stages.looping_sentences(
                output=output, pairs=self.data.datasets[each.dataset].folder
            )
            for each in results
            for seed, output in enumerate(self.outputs[each.system, each.dataset])
        }
        shares = {key: found.arrays["loops"].mean() for key, found in self.fetch(runs).items()}
        return pd.Series(shares).groupby(level=[0, 1]).mean().to_dict()  # type: ignore[return-value]

    def unfamiliar(self, results: Iterable[Result]) -> tuple[list[Result], dict[str, float]]:
        """In-domain results on the half of the sentences that is least like the training pairs.

        Also, for that half and each test set, the percentage of English 4-grams seen in training.
        """
        training = self.data.training_target()
        runs = {
            name: stages.training_overlap(
                training=training, text=self.data.target(self.data.datasets[name])
            )
            for name in self.tests
        }
        counts = {name: found.arrays["counts"] for name, found in self.fetch(runs).items()}
        order = np.argsort(percentage(counts[self.in_domain]), kind="stable")
        half, name = np.sort(order[: (len(order) + 1) // 2]), f"{self.in_domain}, unfamiliar half"
        counts[name] = counts[self.in_domain][half]
        sliced = [replace(x, dataset=name, statistics=x.statistics[:, half]) for x in results]
        return sliced, {name: float(percentage(each.sum(0))) for name, each in counts.items()}

    def vocabulary(self, schemes: Mapping[str, Tokens], tests: Sequence[str]) -> dict[str, Numbers]:
        """The sizes of each scheme's training text, and how many test tokens it lacks."""
        runs = {
            label: stages.vocabulary_counts(
                training=self.data.training_source(tokens),
                tests={name: self.data.source(self.data.datasets[name], tokens) for name in tests},
                merges=self.data.merges(tokens),
            )
            for label, tokens in schemes.items()
        }
        return self.fetch(runs)

    def training_pairs(self) -> dict[float, int]:
        """How many there are at each point of the learning curve."""
        found = self.vocabulary({str(share): Tokens("Raw", share) for share in self.shares}, ())
        return {share: found[str(share)].info["pairs"] for share in self.shares}

    def tokenized(self, schemes: Mapping[str, Tokens], sentence: str) -> dict[str, str]:
        """One of the notebook's own sentences, as each scheme gives it to a system."""
        dataset = _dataset_of([(sentence, "")])
        texts = self.texts({label: self.data.source(dataset, x) for label, x in schemes.items()})
        return {label: lines[0] for label, lines in texts.items()}

    def pairing(
        self, systems: Systems, dataset: str | Dataset, counted_in: str, seeds: int = 1
    ) -> Pairing:
        """Two systems side by side, with the input's length in the tokens of `counted_in`."""
        [entry] = self.datasets([dataset])
        results = self.evaluate(systems, [entry], METRICS, seeds)
        if len(results) != 2 or results[0].statistics.shape != results[1].statistics.shape:
            raise InputError(f"selection needs two systems with the same seeds: {list(systems)}")
        source = token_counts(text=self.data.source(entry, Tokens(counted_in)))
        lengths, confidence = [], []
        for pair in zip(*(self.outputs[label, entry.name] for label in systems), strict=True):
            runs = [source, *(stages.selection_features(output=output) for output in pair)]
            found = [each.arrays for each in self.fetch(dict(enumerate(runs))).values()]
            lengths.append(np.column_stack([each["lengths"] for each in found]))
            confidence.append(np.hstack([each["confidence"] for each in found[1:]], dtype=float))
        return Pairing(results[0], results[1], np.array(lengths), np.array(confidence))

    def examples(
        self, systems: Systems, examples: Examples, counted_in: str
    ) -> tuple[Pairing, pd.DataFrame]:
        """The same for the notebook's own sentences, with the texts too.

        Models of the bundled language know few real words, so they get sentences of their own.
        """
        dataset = _dataset_of(examples)
        for test in self.data.settings.datasets:
            if test.role == "in-domain" and test.sample:
                changes = {"sample": SAMPLE_EXAMPLES, "name": dataset.name}
                dataset = self.data.held_out(test.model_copy(update=changes))
        pairing = self.pairing(systems, dataset, counted_in)
        files = {"Source": dataset.folder / LINES, "Reference": dataset.folder / REFERENCE}
        outputs = {label: self.outputs[label, dataset.name][0] / LINES for label in systems}
        return pairing, pd.DataFrame(self.texts(files | outputs))


def _dataset_of(examples: Examples) -> Dataset:
    return Dataset("the examples", parallel_examples(pairs=[list(pair) for pair in examples]))
