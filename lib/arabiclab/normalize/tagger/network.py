"""The tagger's network: a BiLSTM over words, then a classifier for each character and gap.

Reading words, not characters, makes a sentence five times shorter, and that is most of the speed.
"""

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from arabiclab.neural.cpu.memory import keep_few_kernels
from arabiclab.neural.hardware import dropout
from arabiclab.normalize.tagger.encoding import (
    CHARACTER_ROWS,
    CONTEXT_ROWS,
    FEATURE_SCALE,
    WORD_SCALE,
    Batch,
)
from arabiclab.normalize.tagger.features import FEATURE_ROWS, IDENTITIES, STEM_ROWS
from arabiclab.normalize.tagger.settings import TaggerSettings
from arabiclab.normalize.tagger.suggestions import SUGGESTIONS
from arabiclab.normalize.tagger.tags import GAPS


class Network(nn.Module):
    def __init__(self, words: int, tags: int, settings: TaggerSettings, tuned: bool) -> None:
        super().__init__()
        keep_few_kernels()
        self.dropout, self.tuned = settings.dropout, tuned
        narrow, width = settings.feature_width, settings.hidden_width
        self.identities = _table(1 + STEM_ROWS + words, settings.word_width, 0.01)
        self.features = _table(FEATURE_ROWS + CONTEXT_ROWS, narrow, 0.03)
        self.characters = _table(CHARACTER_ROWS, narrow, 0.1)
        self.mix = nn.Linear(IDENTITIES * settings.word_width + narrow, width)
        self.reader = nn.LSTM(width, width, settings.layers, bidirectional=True)
        self.summary = nn.Linear(3 * width, 2 * narrow)
        self.gap = nn.Linear(narrow, len(GAPS))
        self.hidden = nn.Linear(narrow, narrow)
        self.tag = nn.Linear(narrow, tags)
        self.trust = nn.Linear(narrow, SUGGESTIONS)

    def forward(
        self, batch: Batch, generator: torch.Generator | None = None
    ) -> tuple[Tensor, Tensor]:
        """Logits [characters, tags] and [tokens, gaps]. With a generator, dropout applies."""
        identities = self._sum_rows(self.identities, batch.identities[..., None]).flatten(2)
        rows = np.concatenate([batch.features, FEATURE_ROWS + batch.context], -1)
        inputs = torch.cat(
            [WORD_SCALE * identities, FEATURE_SCALE * self._sum_rows(self.features, rows)], -1
        )
        words = F.gelu(self.mix(self._drop(inputs, generator)))
        states = self.reader(words.transpose(0, 1))[0].transpose(0, 1)
        summary = self.summary(self._drop(torch.cat([states, words], -1), generator)).flatten(0, 1)
        for_characters, for_gap = summary.chunk(2, -1)

        owners, hints = (
            torch.as_tensor(a, device=words.device) for a in (batch.owners, batch.hints)
        )
        characters = self._sum_rows(self.characters, batch.characters)
        mixed = characters + F.embedding(owners, for_characters)
        hidden = self.hidden(mixed.relu()).relu()
        # Trusting a suggestion raises its tag, even one that the network has seldom seen.
        tags = self.tag(hidden).float().scatter_add(1, hints, self.trust(hidden).float())
        return tags, self.gap(for_gap.relu()).float()

    @torch.inference_mode()
    def predict(self, batch: Batch) -> tuple[np.ndarray, np.ndarray]:
        """The probabilities, on one core: each of the caller's threads has a batch of its own."""
        if torch.get_num_threads() > 1:  # setting it empties a cache of kernels
            torch.set_num_threads(1)
        tags, gaps = (logits.softmax(-1).cpu().numpy() for logits in self(batch))
        return tags, gaps

    def load_arrays(self, weights: dict[str, np.ndarray]) -> None:
        self.load_state_dict({name: torch.tensor(each) for name, each in weights.items()})

    def _sum_rows(self, table: Tensor, rows: np.ndarray) -> Tensor:
        """Sums of the table's rows: rows [..., terms] -> [..., width]"""
        if self.tuned and torch.is_grad_enabled():  # torch's own gradient of this is slow
            from arabiclab.neural.cpu.lookup import Lookup

            dtype = torch.bfloat16 if torch.is_autocast_enabled("cpu") else table.dtype
            return Lookup.apply(table, np.ascontiguousarray(rows), dtype)
        flat = torch.as_tensor(rows.reshape(-1, rows.shape[-1]), device=table.device)
        return F.embedding_bag(flat, table, mode="sum").view(*rows.shape[:-1], table.shape[1])

    def _drop(self, values: Tensor, generator: torch.Generator | None) -> Tensor:
        return dropout(values, self.dropout, generator) if generator else values


def _table(rows: int, width: int, deviation: float) -> nn.Parameter:
    return nn.Parameter(deviation * torch.randn(rows, width))
