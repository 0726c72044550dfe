"""When a run may decide a claim, and what it then decides."""

from types import SimpleNamespace

import numpy as np
import pytest

from arabiclab import Difference, bleu_statistics, f1
from arabiclab.experiments import CharacterModel, NormalizationStudy, Result
from arabiclab.report import Claim, claims_table, conditions

FOR, AGAINST, UNCLEAR = (
    Difference(2, 1, 3, 0.002),
    Difference(-2, -3, -1, 0.002),
    Difference(0, -1, 1, 1),
)


@pytest.mark.parametrize(
    ("first", "second", "verdict"),
    [
        (FOR, FOR, "reproduced"),
        (FOR, AGAINST, "mixed"),
        (FOR, UNCLEAR, "mixed"),
        (AGAINST, AGAINST, "contradicted"),
        (UNCLEAR, UNCLEAR, "inconclusive"),
    ],
)
def test_datasets_that_disagree_give_a_mixed_verdict(first, second, verdict):
    claim = Claim("N1", "A beats B", {"news": {"F1": first}, "essays": {"F1": second}})
    [facts] = claims_table([claim]).facts["claims"]
    assert facts["verdict"] == verdict
    assert [test["label"] for test in facts["evidence"]] == ["F1, on news", "F1, on essays"]


def test_one_marginal_test_among_many_contradicts_nothing():
    marginal = Difference(-1, -2, -0.1, 0.03)
    assert Claim("T3", "", {"one": marginal}).verdict == "contradicted"
    assert Claim("T3", "", {"one": marginal, "two": FOR}).verdict == "inconclusive"


@pytest.mark.parametrize(
    ("narrow", "wide", "verdict"),
    [
        (FOR, Difference(0, -5, 5, 1), "reproduced"),
        (UNCLEAR, Difference(9, 4, 14, 0.002), "inconclusive"),
        (FOR, Difference(-9, -14, -4, 0.002), "mixed"),
        (Difference(9, 4, 14, 0.002), Difference(9, 4, 14, 0.002), "untestable"),
    ],
)
def test_a_dataset_with_wide_intervals_can_only_contradict(narrow, wide, verdict):
    assert Claim("N4", "", {"a": {"F1": narrow}, "b": {"F1": wide}}, sought=2).verdict == verdict


def studying(*counts):
    """A study whose systems, in order, have so many right edits of ten in each sentence."""

    def evaluate(systems, *_, **__):
        each = (np.tile([right, 10, 10], (3, 40, 1)) for right in counts)
        return list(map(Result, systems, ["dev"] * len(counts), each, strict=True))

    return SimpleNamespace(evaluate=evaluate, metrics={"f1": f1}, main_metric="f1", dev="dev")


@pytest.mark.parametrize(("longer", "holds"), [(6, False), (5, True), (4, True)])
def test_a_network_that_gains_from_twice_the_training_is_not_finished(longer, holds):
    network = {"Plain": CharacterModel(None)}
    assert conditions.trained_to_the_end(studying(5, longer), network).holds == holds


@pytest.mark.parametrize(
    ("corrected", "shuffled", "holds"),
    [(7, 5, [True, True]), (5, 4, [False, True]), (7, 6, [True, False])],
)
def test_each_control_can_fail(corrected, shuffled, holds):
    controls, met = conditions.vector_controls(studying(corrected, shuffled, 5), [], seeds=3)
    assert [each.holds for each in met] == holds and len(controls) == 2


def result(output, seeds=1):
    statistics = bleu_statistics([output], [["a b c d e f g h i j"]])
    return Result(output, "test", statistics[None].repeat(seeds, axis=0))


def test_a_failed_condition_is_named_and_leaves_no_verdict():
    results = [result("a b c d e f g h i j", seeds=3), result("a b c d e", seeds=4)]
    fair = [conditions.enough_seeds(results), conditions.fitting_length(results)]
    [facts] = claims_table([Claim("T1", "", {"gain": AGAINST}, conditions=fair)]).facts["claims"]
    assert (facts["verdict"], [each["holds"] for each in facts["conditions"]]) == (
        "untestable",
        [True, False],
    )
    assert "50% for a b c d e on test" in facts["untestable"] and "seeds" not in facts["untestable"]
    assert Claim("T1", "", {"gain": AGAINST}, conditions=fair[:1]).verdict == "contradicted"


def test_each_condition_can_go_either_way():
    assert not conditions.enough_seeds([result("a", seeds=3), result("a", seeds=2)]).holds
    assert conditions.fitting_length([result("a b c d e f g h i j")]).holds
    assert (
        conditions.comparable(FOR).holds
        and not conditions.comparable(Difference(-9, -10, -8, 0)).holds
    )
    assert conditions.few_loops({("a", "test"): 0.009}).holds
    assert not conditions.few_loops({("a", "test"): 0.0, ("b", "test"): 0.01}).holds
    assert conditions.real_errors(NormalizationStudy("paper")).holds
    assert not conditions.real_errors(NormalizationStudy("open")).holds
    for sources in [], ["un"]:
        study = SimpleNamespace(fetched=[SimpleNamespace(sources=sources, user_files=[])])
        assert conditions.real_data(study).holds == bool(sources)
