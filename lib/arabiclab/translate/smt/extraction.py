"""Phrase extraction: every pair of spans that no link leaves (Koehn, Och and Marcu 2003)."""

from typing import NamedTuple

import numpy as np

from arabiclab.compiled import compiled
from arabiclab.translate.smt.vocabulary import END, START

NOWHERE = np.iinfo(np.int32).max


class Reach(NamedTuple):
    """For each position, the first and last position on the other side that it is linked to."""

    first: np.ndarray  # NOWHERE for a word without links
    last: np.ndarray  # -1 for a word without links

    @classmethod
    def of(cls, size: int, positions: np.ndarray, linked_to: np.ndarray) -> Reach:
        first, last = np.full(size, NOWHERE, np.int32), np.full(size, -1, np.int32)
        np.minimum.at(first, positions, linked_to)
        np.maximum.at(last, positions, linked_to)
        return cls(first, last)


@compiled(nogil=True)
def extract(
    source: np.ndarray,
    target: np.ndarray,
    source_reach: Reach,
    target_reach: Reach,
    length: int,
    max_length: int,
) -> np.ndarray:
    """The pairs with `length` source words, as rows: source start, target start, target end."""
    found = []
    for start in range(len(source) - length):
        # The smallest target span that holds every link of the source span...
        first, last = NOWHERE, -1
        for position in range(start, start + length):
            if source[position] == START or source[position] == END:
                last = -1
                break
            first = min(first, source_reach.first[position])
            last = max(last, source_reach.last[position])
        if last < 0 or last - first >= max_length:
            continue

        # ...must have no link to a word outside it.
        consistent = True
        for position in range(first, last + 1):
            if (
                target_reach.first[position] < start
                or target_reach.last[position] >= start + length
            ):
                consistent = False
        if not consistent:
            continue

        # Words without links on either side of it may join it.
        lowest, highest = first, last
        while target_reach.last[lowest - 1] < 0 and target[lowest - 1] != START:
            lowest -= 1
        while target_reach.last[highest + 1] < 0 and target[highest + 1] != END:
            highest += 1
        for left in range(lowest, first + 1):
            for right in range(last, min(highest + 1, left + max_length)):
                found.append((np.int32(start), np.int32(left), np.int32(right + 1)))

    rows = np.empty((len(found), 3), np.int32)
    for row, spans in enumerate(found):
        rows[row, 0], rows[row, 1], rows[row, 2] = spans
    return rows


def rescue_words(source: np.ndarray, links: np.ndarray, extracted: np.ndarray) -> np.ndarray:
    """Return rows like `extract`'s for source words that occur only inside longer phrases.

    Such a word would be unknown in any new context, so each of its links becomes a pair.
    """
    stranded = links[~np.isin(source[links[:, 0]], source[extracted[:, 0]])]
    return np.column_stack([stranded, stranded[:, 1] + 1])
