"""Attention for the beams of a search. It never reads padding, which would change its rounding."""

import numpy as np
import torch
from torch import Tensor

from arabiclab.neural.cpu.attention import mix_rows, score_rows
from arabiclab.neural.cpu.numbers import kernel, raw


@kernel
def _attend(
    queries: np.ndarray,
    memory: np.ndarray,
    lengths: np.ndarray,
    weights: np.ndarray,
    contexts: np.ndarray,
) -> None:
    query, context = np.empty(queries.shape[2], np.float32), np.empty(memory.shape[2], np.float32)
    for row in range(len(queries)):
        scores = np.empty(lengths[row], np.float32)
        for beam in range(queries.shape[1]):
            score_rows(queries[row, beam], memory[row], query, scores)
            odds = np.exp(scores - scores.max())
            mix_rows(
                odds / odds.sum(), memory[row], context, weights[row, beam], contexts[row, beam]
            )


def attend(queries: Tensor, memory: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
    """The contexts and weights of queries [sentences, beams, width].

    memory is [sentences, source, width + more]: further columns are averaged but not scored.
    """
    weights = torch.zeros(*queries.shape[:2], memory.shape[1])
    contexts = memory.new_empty(*queries.shape[:2], memory.shape[2])
    _attend(raw(queries), raw(memory), raw(lengths), raw(weights), raw(contexts))
    return contexts, weights
