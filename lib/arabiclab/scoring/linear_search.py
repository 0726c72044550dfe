"""MaxMatch's search in one pass over the lattice, for output that loops or runs wild.

A lattice of V nodes has up to V² phrase edits, too many to list once V is in the thousands. This
search lists none. It has the same goal (most gold edits, then fewest steps, then fewest other
edits) and lets each edit run on until it would hold too many unchanged words. One path to each
node is enough, since a dearer one could at best save the price of opening an edit. Ties are not
broken as the NUS scorer breaks them.
"""

import numpy as np
from numba import njit

from arabiclab.scoring.lattice import DIAGONAL, MOVES, Gold, is_node, writes

EDIT_COST, STEP_COST, GOLD_COST = 1, 1 << 18, -(1 << 38)
UNREACHED = 1 << 62

# Of the best path to a node: the node before, how it came from there, the unchanged words since
# its last edit opened, and the first gold insertion that it may still match at this position.
FROM_I, FROM_J, ACTION, UNCHANGED, NEXT_GOLD = range(5)
KEEP, OPEN, EXTEND = range(3)


@njit(cache=True)
def linear_edits(
    lattice: np.ndarray, source: np.ndarray, output: np.ndarray, gold: Gold, max_unchanged: int
) -> np.ndarray:
    """[edits, 5]: the two nodes of each edit, and the offset that it is matched by."""
    n, m = len(source), len(output)
    closed = max_unchanged + 1
    cost = np.full((n + 1, m + 1), UNREACHED)
    path = np.empty((n + 1, m + 1, 5), np.int32)
    cost[0, 0], path[0, 0, UNCHANGED], path[0, 0, NEXT_GOLD] = 0, closed, 0

    def offer(i: int, j: int, price: int, arrival: tuple[int, int, int, int, int]) -> None:
        if price < cost[i, j] or (price == cost[i, j] and arrival[3] < path[i, j, UNCHANGED]):
            cost[i, j] = price
            for field in range(5):
                path[i, j, field] = arrival[field]

    for i in range(n + 1):
        gold_here = [row for row in range(len(gold.rows)) if gold.rows[row, 1] == i]
        for j in range(m + 1):
            if cost[i, j] == UNREACHED:
                continue
            unchanged, next_gold = int(path[i, j, UNCHANGED]), int(path[i, j, NEXT_GOLD])
            for move, (down, right) in enumerate(MOVES):
                if not lattice[i, j, move]:
                    continue
                if move == DIAGONAL and source[i] == output[j]:
                    action, kept = KEEP, min(unchanged + 1, closed)
                else:
                    action, kept = (OPEN, 0) if unchanged == closed else (EXTEND, unchanged)
                price = cost[i, j] + STEP_COST + EDIT_COST * (action == OPEN)
                offer(i + down, j + right, price, (i, j, action, kept, 0 if down else next_gold))
            for row in gold_here:
                edit, _, end, first, last = gold.rows[row]
                stop = j + last - first
                if end == i and (edit < next_gold or stop == j):
                    continue
                if not writes(output, j, gold.words, first, last) or not is_node(
                    lattice, end, stop
                ):
                    continue
                if _fewest_unchanged(lattice, source, output, i, j, end, stop) < closed:
                    arrival = (i, j, OPEN, closed, edit + 1 if end == i else 0)
                    offer(end, stop, cost[i, j] + GOLD_COST, arrival)
    return _trace_back(path)


@njit(cache=True)
def _fewest_unchanged(
    lattice: np.ndarray, source: np.ndarray, output: np.ndarray, i: int, j: int, end: int, stop: int
) -> int:
    """The fewest unchanged words on a way through the lattice from (i, j) to (end, stop)."""
    fewest = np.full((end - i + 2, stop - j + 2), UNREACHED)
    fewest[0, 0] = 0
    for a in range(end - i + 1):
        for b in range(stop - j + 1):
            for move, (down, right) in enumerate(MOVES):
                if lattice[i + a, j + b, move]:
                    kept = fewest[a, b] + (move == DIAGONAL and source[i + a] == output[j + b])
                    fewest[a + down, b + right] = min(fewest[a + down, b + right], kept)
    return fewest[end - i, stop - j]


@njit(cache=True)
def _trace_back(path: np.ndarray) -> np.ndarray:
    i, j = path.shape[0] - 1, path.shape[1] - 1
    edits = np.empty((i + j, 5), np.int32)
    first = len(edits)
    inside_edit = False
    while i or j:
        action = path[i, j, ACTION]
        if action != KEEP and not inside_edit:
            first -= 1
            edits[first, 2], edits[first, 3] = i, j
            inside_edit = True
        i, j = path[i, j, FROM_I], path[i, j, FROM_J]
        if action == OPEN:
            edits[first, 0], edits[first, 1], edits[first, 4] = i, j, i
            inside_edit = False
    return edits[first:]
