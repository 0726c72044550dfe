"""What a run must meet before it may decide a claim. Each condition is computed from the run."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from arabiclab.experiments.normalization.study import NormalizationStudy
from arabiclab.experiments.normalization.systems import CharacterModel
from arabiclab.experiments.results import Result
from arabiclab.experiments.study import Study
from arabiclab.experiments.translation.study import TranslationStudy
from arabiclab.experiments.translation.systems import Neural
from arabiclab.scoring.bleu import OUTPUT_LENGTH, REFERENCE_LENGTH
from arabiclab.scoring.bootstrap import Difference, compare, score
from arabiclab.scoring.maxmatch import f1

FEWEST_SEEDS = 3
SETTLED = 0.5  # points of F1 or BLEU that twice the training may still gain
LENGTH_TOLERANCE, MOST_LOOPS = 0.1, 0.01  # of the references' length; of the sentences
COMPARABLE_BLEU = 3


class Condition(NamedTuple):
    name: str
    holds: bool
    found: str = ""  # what this run had


def all_hold(conditions: Iterable[Condition]) -> bool:
    return all(each.holds for each in conditions)


def for_correctors(study: NormalizationStudy, results: Iterable[Result]) -> list[Condition]:
    """Of any claim on character models. The costly one is tried only if the others hold."""
    met = [real_data(study), real_errors(study), enough_seeds(results)]
    if all_hold(met):
        # The dev set is a few hundred comments, on which one training's F1 is mostly luck.
        networks = {"FastText": CharacterModel("narrow")}
        met.append(trained_to_the_end(study, networks, FEWEST_SEEDS))
    return met


def for_translators(
    study: TranslationStudy, results: Sequence[Result], shares: Sequence[float] = (1.0,)
) -> list[Condition]:
    """The same for translation. The networks, if any, learned from these `shares` of the data."""
    met = [real_data(study), enough_seeds(results), fitting_length(results)]
    met.append(few_loops(study.loops(results)))
    if all_hold(met) and shares:
        networks = [Neural("ATB", share) for share in shares]
        met.append(trained_to_the_end(study, {each.name: each for each in networks}))
    return met


def real_data(study: Study) -> Condition:
    is_real = any(each.sources or each.user_files for each in study.fetched)
    return Condition("Real Arabic", is_real, "" if is_real else "the language is generated")


def real_errors(study: NormalizationStudy) -> Condition:
    """Made-up errors limit what a model can learn, whatever its word vectors."""
    made_up = study.data.made_up_errors
    return Condition("Trained on real errors", not made_up, "they are made up" * made_up)


def trained_to_the_end(study: Study, networks: Mapping[str, Any], seeds: int = 1) -> Condition:
    """Each network is trained again for twice as long. Both keep their best epoch on dev."""
    metric, gains = study.metrics[study.main_metric], {}
    for name, network in networks.items():
        both = {name: network, f"{name}, twice as long": replace(network, longer=2)}
        usual, longer = study.evaluate(both, [study.dev], seeds=seeds)
        gains[name] = score(longer.statistics, metric) - score(usual.statistics, metric)
    found = ", ".join(f"{gain:+.1f} for {name}" for name, gain in gains.items())
    name = f"Twice the training gains under {SETTLED} on dev"
    return Condition(name, max(gains.values()) < SETTLED, found.replace("-", "−"))


def vector_controls(
    study: NormalizationStudy, met: list[Condition], seeds: int
) -> tuple[list[Result], list[Condition]]:
    """The controls' results, and `met` with their two conditions. Only if all of `met` hold."""
    if not all_hold(met):
        return [], met
    systems = {
        "Control: the corrected word's vector": CharacterModel("narrow", control="corrected"),
        "Control: shuffled vectors": CharacterModel("narrow", control="shuffled"),
        "No word vectors": CharacterModel(None),
    }
    results = study.evaluate(systems, "test", seeds=seeds)
    *controls, plain = (each.statistics for each in results[: len(systems)])
    telling, useless = (compare(each, plain, f1) for each in controls)
    found = f"{{0.value:+.1f}} F1 on {results[0].dataset}, from {{0.low:+.1f}} to {{0.high:+.1f}}"
    return [each for each in results if each.system.startswith("Control")], [
        *met,
        Condition("The corrected word's vector helps", telling.low > 0, found.format(telling)),
        Condition("Shuffled vectors do not help", useless.low <= 0, found.format(useless)),
    ]


def enough_seeds(results: Iterable[Result]) -> Condition:
    """One training says nothing of how much another would differ."""
    seeds = min(len(result.statistics) for result in results)
    return Condition("At least three seeds", seeds >= FEWEST_SEEDS, f"{seeds} here")


def fitting_length(results: Iterable[Result]) -> Condition:
    """Translations that are far too long or too short measure the decoder, not the method."""

    def ratio(result: Result) -> float:
        totals = result.statistics.sum(axis=(0, 1))
        return float(totals[OUTPUT_LENGTH] / totals[REFERENCE_LENGTH])

    worst = max(results, key=lambda result: abs(ratio(result) - 1))
    found = f"{ratio(worst):.0%} for {worst.system} on {worst.dataset}"
    holds = abs(ratio(worst) - 1) <= LENGTH_TOLERANCE
    return Condition("Output length within 10% of the references'", holds, found)


def few_loops(shares: Mapping[tuple[str, str], float]) -> Condition:
    """A few endless outputs can outweigh all the others in length and in BLEU."""
    (system, dataset), worst = max(shares.items(), key=lambda item: item[1])
    found = f"{worst:.1%} for {system} on {dataset}"
    return Condition("Loops in under 1% of sentences", bool(worst < MOST_LOOPS), found)


def comparable(gap: Difference) -> Condition:
    """Claims on choosing between two systems presume that neither is far ahead in domain."""
    name = f"Systems within {COMPARABLE_BLEU} BLEU in domain"
    return Condition(name, abs(gap.value) <= COMPARABLE_BLEU, f"{abs(gap.value):.1f} BLEU apart")
