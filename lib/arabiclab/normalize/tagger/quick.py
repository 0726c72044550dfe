"""The bundled tagger, which answers before torch could have been imported.

A short text goes through `network.py` as rewritten in numpy, and a long one through torch, whose
threads work side by side. Both compute in float32, so that they agree.
"""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from arabiclab.normalize.tagger.encoding import FEATURE_SCALE, WORD_SCALE, Batch
from arabiclab.normalize.tagger.features import FEATURE_ROWS
from arabiclab.normalize.tagger.settings import BUNDLED
from arabiclab.normalize.tagger.storage import opening_tagger
from arabiclab.normalize.tagger.tagging import Predict, Tagging

LONG_TEXT = 150_000  # characters in all, from which torch repays its start


class QuickTagger(Tagging):
    def __init__(self, path: Path = BUNDLED) -> None:
        with opening_tagger(path) as (knowledge, weights):
            super().__init__(*knowledge, threads=1)
        self._weights = {name: each.astype(np.float32) for name, each in weights.items()}
        self._read = 0

    def predictor(self, sentences: Sequence[str]) -> Predict:
        self._read += sum(map(len, sentences))
        return self.in_torch if self._read > LONG_TEXT else self.in_numpy

    @cached_property
    def in_torch(self) -> Predict:
        import torch

        from arabiclab.normalize.tagger.network import Network

        self.threads = torch.get_num_threads()
        network = Network(len(self.vocabulary), len(self.tags), self.settings, tuned=False)
        network.load_arrays(self._weights)
        return network.predict

    def in_numpy(self, batch: Batch) -> tuple[np.ndarray, np.ndarray]:
        rows = np.concatenate([batch.features, FEATURE_ROWS + batch.context], -1)
        identities = self._weights["identities"][batch.identities].reshape(*rows.shape[:2], -1)
        features = self._weights["features"][rows].sum(2)
        inputs = np.concatenate([WORD_SCALE * identities, FEATURE_SCALE * features], -1)
        states = words = _gelu(self._linear("mix", inputs))
        for layer in range(self.settings.layers):
            backwards = self._lstm(f"l{layer}_reverse", states[:, ::-1])[:, ::-1]
            states = np.concatenate([self._lstm(f"l{layer}", states), backwards], -1)
        summary = self._linear("summary", np.concatenate([states, words], -1))
        for_characters, for_gap = np.split(summary.reshape(-1, summary.shape[-1]), 2, -1)

        mixed = self._weights["characters"][batch.characters].sum(1) + for_characters[batch.owners]
        hidden = self._linear("hidden", mixed.clip(0)).clip(0)
        tags = self._linear("tag", hidden)
        np.add.at(tags, (np.arange(len(tags))[:, None], batch.hints), self._linear("trust", hidden))
        return _softmax(tags), _softmax(self._linear("gap", for_gap.clip(0)))

    def _linear(self, name: str, inputs: np.ndarray, end: str = "") -> np.ndarray:
        weight, bias = (self._weights[f"{name}.{part}{end}"] for part in ("weight", "bias"))
        return np.tensordot(inputs, weight.T, 1) + bias

    def _lstm(self, name: str, inputs: np.ndarray) -> np.ndarray:
        """One direction of one layer: [windows, steps, width] in and out."""
        state = cell = np.zeros((len(inputs), self.settings.hidden_width), np.float32)
        states = []
        for gates in self._linear("reader", inputs, f"_ih_{name}").swapaxes(0, 1):
            gates = gates + self._linear("reader", state, f"_hh_{name}")
            admit, keep, new, show = np.split(gates, 4, -1)
            cell = _sigmoid(keep) * cell + _sigmoid(admit) * np.tanh(new)
            states.append(state := _sigmoid(show) * np.tanh(cell))
        return np.stack(states, 1)


def _sigmoid(x: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * x)


def _gelu(x: np.ndarray) -> np.ndarray:
    """numpy has no erf. This is formula 7.1.26 of Abramowitz and Stegun, right to 1.5e-7."""
    terms = np.array([1.061405429, -1.453152027, 1.421413741, -0.284496736, 0.254829592, 0], "f")
    beyond = np.polyval(terms, 1 / (1 + 0.3275911 / 2**0.5 * abs(x))) * np.exp(-x * x / 2) / 2
    return x.clip(0) - abs(x) * beyond


def _softmax(logits: np.ndarray) -> np.ndarray:
    raised = np.exp(logits - logits.max(-1, keepdims=True))
    return raised / raised.sum(-1, keepdims=True)
