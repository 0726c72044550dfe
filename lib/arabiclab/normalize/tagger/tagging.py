"""From sentences to edits, given a network. Importing this does not import torch."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from arabiclab.errors import require_sentences
from arabiclab.normalize.tagger import encoding
from arabiclab.normalize.tagger.decisions import Choices, choose, make_edits
from arabiclab.normalize.tagger.encoding import Batch, Window, make_batch
from arabiclab.normalize.tagger.features import Features
from arabiclab.normalize.tagger.interpreter import garbage_collection_paused
from arabiclab.normalize.tagger.settings import Confidence, TaggerSettings
from arabiclab.text.edits import Edit, apply_edits

BATCH_TOKENS = 2_048

Predict = Callable[[Batch], tuple[np.ndarray, np.ndarray]]  # [characters, tags], [tokens, gaps]


@dataclass(eq=False, repr=False)
class Tagging:
    counts: dict[str, int]  # of the words of clean text
    vocabulary: list[str]  # the folded words that have a vector
    tags: list[str]
    settings: TaggerSettings
    confidence: Confidence  # unless a call gives another
    threads: int

    def predictor(self, sentences: Sequence[str]) -> Predict:
        """The network that gives the probabilities for these sentences, on any thread."""
        raise NotImplementedError

    @cached_property
    def features(self) -> Features:
        return Features(self.counts, self.vocabulary, self.tags, self.settings)

    def __call__(self, sentences: Sequence[str], confidence: Confidence | None = None) -> list[str]:
        pairs = zip(sentences, self.edits(sentences, confidence), strict=True)
        return [" ".join(apply_edits(sentence.split(), edits)) for sentence, edits in pairs]

    @garbage_collection_paused()
    def edits(
        self, sentences: Sequence[str], confidence: Confidence | None = None
    ) -> list[list[Edit]]:
        """The edits of each tokenized sentence, which do not depend on the other sentences."""
        require_sentences(sentences)
        choices = [Choices({}, {}, {}, {}) for _ in sentences]
        predict = self.predictor(sentences)

        def decide(batch: list[tuple[int, Window]]) -> None:
            numbers, chosen = zip(*batch, strict=True)
            words = [token.folded for window in chosen for token in window.tokens]
            inputs = make_batch(chosen)
            found = choose(*predict(inputs), inputs.owners, words, confidence or self.confidence)
            for kind, changes in enumerate(found):
                for token, change in changes.items():  # type: ignore[attr-defined]
                    row, place = divmod(token, len(chosen[0].tokens))
                    if (position := chosen[row].start + place) in chosen[row].own:
                        choices[numbers[row]][kind][position] = change

        # The network runs while this thread computes the next batches' features.
        with ThreadPoolExecutor(self.threads) as pool:
            list(pool.map(decide, self._batches(sentences)))
        pairs = zip(sentences, choices, strict=True)
        return [
            list(make_edits(sentence, own, self.tags, self.features.is_known))
            for sentence, own in pairs
        ]

    def _batches(self, sentences: Sequence[str]) -> Iterator[list[tuple[int, Window]]]:
        """Batches of windows of equal length, each window with its sentence's number."""
        waiting = defaultdict(list)
        for number in sorted(range(len(sentences)), key=lambda n: sentences[n].count(" ")):
            for window in encoding.windows(sentences[number], self.features):
                steps = len(window.tokens)
                waiting[steps].append((number, window))
                if steps * len(waiting[steps]) >= BATCH_TOKENS:
                    yield waiting.pop(steps)
        # One window alone would go through other kernels, which round differently.
        yield from (batch * 2 if len(batch) == 1 else batch for batch in waiting.values())
