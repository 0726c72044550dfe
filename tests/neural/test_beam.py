from itertools import product

import pytest
import torch

from arabiclab.neural.beam import beam_search

START, END, SYMBOLS = 0, 1, 4


def random_decoders(count, seed):
    """For each sentence, log P(next | the two symbols before it)."""
    generator = torch.Generator().manual_seed(seed)
    return (2 * torch.randn(count, SYMBOLS, SYMBOLS, SYMBOLS, generator=generator)).log_softmax(-1)


def step(previous, state, source):
    (before,), (tables,) = state, source
    sentences = torch.arange(len(tables))[:, None]
    weights = torch.nn.functional.one_hot(previous, SYMBOLS).float()
    return tables[sentences, before, previous], (previous,), weights


def search(tables, limit, width, **options):
    state = (torch.full((len(tables), 1), START),)
    limits = torch.full((len(tables),), limit)
    return beam_search(step, state, (tables,), limits, width=width, start=START, end=END, **options)


def log_probability(table, symbols):
    path = [START, START, *symbols, END]
    return sum(table[a, b, c].item() for a, b, c in zip(path, path[1:], path[2:], strict=False))


def test_a_wide_enough_beam_finds_the_likeliest_sequence():
    tables = random_decoders(20, seed=1)
    others = [symbol for symbol in range(SYMBOLS) if symbol != END]
    sequences = [list(each) for length in range(5) for each in product(others, repeat=length)]
    for table, found in zip(tables, search(tables, limit=4, width=200), strict=True):
        assert found.symbols == max(sequences, key=lambda each: log_probability(table, each))
        assert found.score == pytest.approx(log_probability(table, found.symbols), abs=1e-4)


def test_a_beam_of_one_is_greedy():
    tables = random_decoders(20, seed=2)
    for table, found in zip(tables, search(tables, limit=6, width=1), strict=True):
        path = [START, START]
        while len(path) < 8 and (symbol := table[path[-2], path[-1]].argmax().item()) != END:
            path.append(symbol)
        assert found.symbols == path[2:]


def test_a_sentence_does_not_depend_on_its_batch():
    tables = random_decoders(12, seed=3)
    together = search(tables, limit=9, width=3, length_penalty=1.0)
    assert together == [
        search(one[None], limit=9, width=3, length_penalty=1.0)[0] for one in tables
    ]


def test_attended_positions_follow_the_winning_beam():
    found = search(random_decoders(30, seed=4), limit=8, width=3, length_penalty=1.0)
    assert max(len(each.symbols) for each in found) > 3
    for each in found:  # this decoder "attends" to the number of the symbol that it was fed
        assert each.attended == [START, *each.symbols][:-1]
