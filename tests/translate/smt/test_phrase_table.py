import itertools
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from arabiclab.errors import InputError
from arabiclab.translate.smt import reordering
from arabiclab.translate.smt.extraction import Reach, extract
from arabiclab.translate.smt.phrase_table import PhraseTable
from arabiclab.translate.smt.settings import SMTSettings
from arabiclab.translate.smt.symmetrize import grow_diag_final_and
from arabiclab.translate.smt.vocabulary import Corpus


def aligned(*pairs):
    """Two corpora and their links, from (source, target, "0-0 1-2") triples."""
    source, target = (Corpus.encode(pair[side] for pair in pairs) for side in (0, 1))
    starts = np.column_stack([source.spans()[:, 0], target.spans()[:, 0]])
    links = [
        start + np.array(link.split("-"), int)
        for start, pair in zip(starts, pairs, strict=True)
        for link in pair[2].split()
    ]
    return source, target, np.array(links, np.int32).reshape(-1, 2)


def table_of(*pairs, **settings):
    return PhraseTable.from_links(*aligned(*pairs), SMTSettings(**settings))


def test_grow_diag_final_and():
    # Both agree on 0-0. Growing reaches 1-1 and from there 1-2. The far 4-5 joins two free words;
    # the far 3-0 does not, since target word 0 is taken.
    target_of = np.array([0, 1, -1, 0, 5], np.int32)
    source_of = np.array([0, -1, 1, -1, -1, -1], np.int32)
    links = np.argwhere(grow_diag_final_and(target_of, source_of)).tolist()
    assert links == [[0, 0], [1, 1], [1, 2], [4, 5]]


@given(st.sets(st.tuples(st.integers(0, 4), st.integers(0, 5)), max_size=7), st.integers(1, 6))
def test_extraction_equals_its_definition(links, limit):
    pair = ("a b c d e", "u v w x y z", " ".join(f"{s}-{t}" for s, t in links))
    source, target, positions = aligned(("f", "g", ""), pair, ("f", "g", ""))
    reaches = (
        Reach.of(len(source.tokens), *positions.T),
        Reach.of(len(target.tokens), *positions.T[::-1]),
    )
    found = [
        (start, start + length, left, right)
        for length in range(1, limit + 1)
        for start, left, right in extract(source.tokens, target.tokens, *reaches, length, limit) - 4
    ]
    expected = [
        (start, end, left, right)
        for start, end in itertools.combinations(range(6), 2)
        for left, right in itertools.combinations(range(7), 2)
        if max(end - start, right - left) <= limit
        and any(start <= s < end for s, _ in links)
        and all((start <= s < end) == (left <= t < right) for s, t in links)
    ]
    assert sorted(found) == expected


def test_the_four_scores_worked_by_hand():
    table = table_of(("a", "x", "0-0"), ("a", "x", "0-0"), ("a", "y", "0-0"), ("b", "y", "0-0"))
    # Fixed discounts of 0.5 and 1. Of the three distinct pairs, a has two and x has one.
    inverse, direct = (2 - 1) / 2 + 1 / 2 * 2 / 3, (2 - 1) / 3 + 1.5 / 3 * 1 / 3
    assert table.translations("a")["x"] == pytest.approx([inverse, 1, direct, 2 / 3], rel=1e-3)
    assert list(table.translations("a")) == ["x", "y"]


def test_lexical_weights_average_over_links_and_charge_unlinked_words():
    table = table_of(("a b", "x the", "0-0 1-0"), ("a", "y an", "0-0"))
    _, inverse, _, direct = table.translations("a b")["x the"]
    assert direct == pytest.approx(
        (1 / 2 + 1) / 2 * 1 / 2, rel=1e-3
    )  # x from a or b, "the" from nothing
    assert inverse == pytest.approx(1 / 2 * 1 / 2, rel=1e-3)


def test_a_word_seen_only_inside_a_phrase_still_has_a_translation():
    assert list(table_of(("a b", "x", "0-0 1-0")).translations("b")) == ["x"]


def test_a_corpus_without_links_gives_an_empty_table():
    assert table_of(("a b", "x", "")).translations("a") == {}


def test_only_the_best_translations_are_kept():
    pairs = [("a", target, "0-0") for target in "xyyzzz"]
    assert set(table_of(*pairs, translations_per_phrase=2).translations("a")) == {"y", "z"}


def test_orientations_are_read_from_the_corners():
    source, target, links = aligned(("a b c", "x z y", "0-0 1-2 2-1"))
    keys = reordering.link_keys(source.tokens, target.tokens, links)
    before, after = reordering.observe(keys, np.array([[1, 1, 2], [3, 2, 3], [2, 3, 4]]), 1)
    assert before.tolist() == [reordering.MONOTONE, reordering.DISCONTINUOUS, reordering.SWAP]
    assert after.tolist() == [reordering.DISCONTINUOUS, reordering.SWAP, reordering.DISCONTINUOUS]


def test_training_is_a_function_of_its_seed_and_skips_empty_pairs():
    random = np.random.default_rng(0)  # noise, on which the sampler's choices matter
    sources, targets = (
        [" ".join(map(str, row)) for row in random.integers(9, size=(30, 6))] for _ in "st"
    )

    def trained(sources, targets, seed):
        return PhraseTable.train(sources, targets, seed=seed).pairs.tobytes()

    assert trained(sources, targets, 1) == trained(["", "a", *sources], ["b", " ", *targets], 1)
    assert trained(sources, targets, 1) != trained(sources, targets, 2)


@pytest.mark.parametrize(
    ("sources", "targets", "message"),
    [
        ("a", "b", "list of strings"),
        (["a", "b"], ["c"], "2 sources but 1 targets"),
        (["a"], [""], "no sentence pair"),
        (["a", "b"], ["c", "d " * 1001], "pair 2 has a sentence of 1001 tokens"),
    ],
)
def test_unusable_training_data_is_refused(sources, targets, message):
    with pytest.raises(InputError, match=message):
        PhraseTable.train(sources, targets)


def test_settings_are_light():
    code = "import sys, arabiclab.translate.smt.settings; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
