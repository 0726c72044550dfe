"""What a report rests on: this run's data, models and training, beside the paper's."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from arabiclab.experiments.normalization.study import NormalizationStudy
from arabiclab.experiments.normalization.systems import CharacterModel
from arabiclab.experiments.profile import load_profile
from arabiclab.experiments.results import Result
from arabiclab.experiments.shared_stages import MODEL, network_size
from arabiclab.experiments.study import Study
from arabiclab.experiments.system import LINES
from arabiclab.experiments.translation.study import TranslationStudy
from arabiclab.experiments.translation.systems import Neural
from arabiclab.report.display import Display
from arabiclab.report.tables import table
from arabiclab.settings import Settings

Rows = dict[str, tuple[str, str]]  # here, and in the paper


def normalization_basis(
    study: NormalizationStudy, results: Sequence[Result], network: CharacterModel | None = None
) -> Display:
    """With a `network`, also its size, vectors, training and settings."""
    data, paper = study.data, load_profile("paper").normalization
    pairs = [
        f"{each.name}: {study.size(each.folder / LINES)['lines']:,}, with "
        f"{'made-up' if phase.made_up_errors else 'real'} errors"
        for each, phase in zip(data.training, data.phases, strict=True)
    ]
    tool = data.settings.morphology_tool or "Our speller, a stand-in"
    rows = {
        "Training pairs": ("; then ".join(pairs), "QALB-2014 train: 19,411, with real errors"),
        "Scored on": (_scored(results), "QALB-2014 dev: 1,017; the tests of 2014 and 2015"),
        "Morphology": (tool, "MADAMIRA"),
    }
    if network:
        words = f"{study.size(data.vector_text / LINES)['tokens']:,} tokens"
        passes = ", then ".join(str(x.readings * x.schedule.epochs) for x in data.phases)
        kept = "; the best epoch on dev is kept" * bool(data.validation)
        [published] = paper.training.values()
        rows |= {
            "Network": (
                _weights(study, network.phases(data, study.seed)[-1] / MODEL),
                "Not stated",
            ),
            "Text for vectors": (words, "Arabic Gigaword"),
            "Passes over the pairs": (passes + kept, "30"),
            "Seeds": _seeds(results),
        }
        rows |= _departures("Network's settings", data.settings.model, paper.model)
        rows |= _departures("Vectors' settings", data.settings.embeddings, paper.embeddings)
        rows |= _departures("Optimizer", data.phases[0].schedule, published.schedule)
    return _table(rows)


def translation_basis(
    study: TranslationStudy, results: Sequence[Result], network: Neural | None = None
) -> Display:
    """With a `network`, also its size, training and settings."""
    data, paper = study.data, load_profile("paper").translation
    settings, pairs = data.settings, study.size(data.training_target())["lines"]
    rows = {
        "Training pairs": (f"{pairs:,}", "1.2 million, of newswire"),
        "Scored on": (_scored(results), "MT05: 1,056; MT12: 1,535; four references each"),
        "ATB and D3": (settings.segmenter or "Our segmenter, a stand-in", "MADAMIRA"),
        "BPE vocabulary": (f"{settings.bpe_size:,}", "20,000"),
    }
    if network:
        english = sum(study.size(text)["tokens"] for text in data.english)
        smaller = (f"; {x.epochs} on {100 * x.share:g}%" for x in settings.subsets if x.epochs)
        rows |= {
            "More English": (f"{english:,} tokens", "English Gigaword"),
            "SMT": ("Our own, phrase-based", "Moses 3.0"),
            "NMT": (
                f"{_weights(study, network.model(data, study.seed))} on {network.scheme}",
                "OpenNMT",
            ),
            "NMT's epochs": (f"{settings.schedule.epochs}{''.join(smaller)}", "Not stated"),
            "Seeds": _seeds(results),
        }
        rows |= _departures("NMT's settings", settings.nmt, paper.nmt)
    return _table(rows)


def _weights(study: Study, model: Any) -> str:
    return f"{study.fetch({0: network_size(model=model)})[0].info['weights']:,} weights"


def _scored(results: Sequence[Result]) -> str:
    sizes = {each.dataset: each.statistics.shape[1] for each in results}
    return "; ".join(f"{name}: {size:,}" for name, size in sizes.items())


def _seeds(results: Sequence[Result]) -> tuple[str, str]:
    counts = sorted({len(each.statistics) for each in results})
    return " or ".join(map(str, counts)), "Not stated"


def _departures(name: str, ours: Settings, theirs: Settings) -> Rows:
    """A row of the settings that differ from the `paper` profile's, less those that are off."""
    keys = [key for key, value in ours if value != getattr(theirs, key) and key != "epochs"]

    def listed(settings: Settings) -> list[str]:
        values = ((key.replace("_", " "), getattr(settings, key)) for key in keys)
        return [key if x is True else f"{key} {x}" for key, x in values if x]

    published = ", ".join(listed(theirs)) or "none of these"
    return {name: (", ".join(listed(ours)), f"The paper profile has {published}")} if keys else {}


def _table(rows: Rows) -> Display:
    frame = pd.DataFrame(rows.values(), pd.Index(rows, name=""), ["Here", "In the paper"])
    return table(frame, "This run beside the paper")
