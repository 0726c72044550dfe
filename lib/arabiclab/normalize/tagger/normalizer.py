"""The tagger as a normalizer: training it, applying it, and keeping it in one file."""

from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from arabiclab.neural.hardware import choose_device, choose_dtype, choose_threads, is_tuned, seeded
from arabiclab.neural.settings import Hardware, TrainingSettings
from arabiclab.neural.trainer import History, train
from arabiclab.normalize.tagger import encoding
from arabiclab.normalize.tagger.encoding import NO_LABEL, Window, join_bytes, make_batch
from arabiclab.normalize.tagger.features import Features, commonest_words
from arabiclab.normalize.tagger.interpreter import garbage_collection_paused
from arabiclab.normalize.tagger.material import count_words
from arabiclab.normalize.tagger.network import Network
from arabiclab.normalize.tagger.settings import BUNDLED, EAGER, Confidence, TaggerSettings
from arabiclab.normalize.tagger.storage import Knowledge, opening_tagger, save_tagger
from arabiclab.normalize.tagger.tagging import Predict, Tagging
from arabiclab.normalize.tagger.tags import commonest_tags
from arabiclab.text.edits import Annotated

LEAST_COUNT = 2  # of a word in the word list
_ANY_HARDWARE = Hardware()


class Tagger(Tagging):
    def __init__(
        self,
        counts: dict[str, int],
        vocabulary: list[str],
        tags: list[str],
        settings: TaggerSettings,
        hardware: Hardware = _ANY_HARDWARE,
        seed: int = 1,
        confidence: Confidence = EAGER,
    ) -> None:
        super().__init__(counts, vocabulary, tags, settings, confidence, hardware.threads)
        self.hardware = hardware
        self.device, self._dtype = choose_device(hardware), choose_dtype(hardware)
        with seeded(seed):
            network = Network(len(vocabulary), len(tags), settings, is_tuned(hardware))
        self.network = network.to(self.device)

    @classmethod
    def untrained(
        cls,
        counts: dict[str, int],
        sample: Iterable[Annotated],
        settings: TaggerSettings,
        hardware: Hardware = _ANY_HARDWARE,
        seed: int = 1,
    ) -> Self:
        """A new tagger, from word counts of clean text and corrections that supply its tags."""
        counts = {word: counts[word] for word in sorted(counts) if counts[word] >= LEAST_COUNT}
        vocabulary = commonest_words(counts, settings.words)
        return cls(counts, vocabulary, commonest_tags(sample), settings, hardware, seed)

    def predictor(self, sentences: Sequence[str]) -> Predict:
        return self._frozen.predict

    @cached_property
    def _frozen(self) -> Network:
        """A copy of the network in the number format that is fastest here."""
        return deepcopy(self.network).to(self._dtype)

    @garbage_collection_paused()
    def train(
        self,
        sentences: Iterable[Annotated],
        schedule: TrainingSettings,
        seed: int,
        checkpoint: Path | None = None,
        synthetic: Iterable[Annotated] = (),
    ) -> History:
        """Train on real corrections, and on `synthetic` ones made from the counted text.

        Afterwards the words of the real corrections are known words too.
        """
        sentences = list(sentences)
        examples = [
            window
            for sentence in sentences
            for window in encoding.labelled_windows(sentence, self.features)
        ]
        examples += self._synthetic_windows(synthetic)

        def loss(numbers: np.ndarray, generator: torch.Generator) -> Tensor:
            chosen = [examples[number] for number in numbers]
            with torch.autocast("cpu", torch.bfloat16, enabled=self._dtype == torch.bfloat16):
                tags, gaps = self.network(make_batch(chosen), generator)
            steps, blank = len(gaps) // len(chosen), bytes([NO_LABEL])
            gap_labels = [window.gaps.ljust(steps, blank) for window in chosen]
            return _loss(tags, [window.tags for window in chosen]) + _loss(gaps, gap_labels)

        lengths = np.array([(len(window.tokens), len(window.own)) for window in examples])
        threads = choose_threads(self.hardware)
        history = train(
            self.network, loss, lengths, schedule, seed=seed, threads=threads, checkpoint=checkpoint
        )
        for word, count in count_words(sentence.target for sentence in sentences).items():
            self.counts[word] = max(LEAST_COUNT, self.counts.get(word, 0) + count)
        for outdated in "features", "_frozen":
            vars(self).pop(outdated, None)
        return history

    def _synthetic_windows(self, sentences: Iterable[Annotated]) -> Iterator[Window]:
        """Labelled windows, with word counts lowered so that rare words look unseen."""
        features = None
        for sentence in sentences:
            if not features:
                counts = {w: c - 2 for w, c in self.counts.items() if c - 2 >= LEAST_COUNT}
                features = Features(counts, self.vocabulary, self.tags, self.settings, 1 << 23)
            yield from encoding.labelled_windows(sentence, features)

    def save(self, path: str | Path) -> None:
        knowledge = Knowledge(
            self.counts, self.vocabulary, self.tags, self.settings, self.confidence
        )
        save_tagger(path, knowledge, self.network.state_dict())

    @classmethod
    def load(cls, path: str | Path = BUNDLED, hardware: Hardware = _ANY_HARDWARE) -> Self:
        with opening_tagger(path) as (knowledge, weights):
            tagger = cls(**knowledge._asdict(), hardware=hardware)
            tagger.network.load_arrays(weights)
        return tagger


def _loss(logits: Tensor, labels: Sequence[bytes]) -> Tensor:
    target = torch.as_tensor(join_bytes(labels), device=logits.device)
    return F.cross_entropy(logits, target, ignore_index=NO_LABEL, reduction="sum")
