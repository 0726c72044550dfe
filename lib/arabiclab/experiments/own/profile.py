"""Turn a user's data into a profile, so that the papers' studies can train and score on it.

The text is written into the cache in the stages' own formats, in folders named after their content.
So the same sentences, however they were saved, are the same runs.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from arabiclab.data.m2 import format_m2
from arabiclab.data.open_parallel import training_set
from arabiclab.data.sources import require, require_all
from arabiclab.errors import InputError
from arabiclab.experiments.files import digest_json
from arabiclab.experiments.normalization.data_stages import PAIRS
from arabiclab.experiments.normalization.profile import Corpus, CorrectionSet, Phase
from arabiclab.experiments.own.data import OwnData
from arabiclab.experiments.own.outputs import annotated, for_scoring
from arabiclab.experiments.own.reading import Pair, short_names
from arabiclab.experiments.own.split import without_duplicates_of
from arabiclab.experiments.profile import Profile, load_profile
from arabiclab.experiments.system import LINES, store
from arabiclab.experiments.translation.data import OPEN_SOURCES
from arabiclab.experiments.translation.profile import TranslationSet

CORRECTED = "corrected.txt"
MOST_EPOCHS, MOST_SUITED_EPOCHS, SAMPLE_EPOCHS = 1000, 30, 2
# A network needs more passes over less text: open.yaml's 5, 8 and 16 are about this over √pairs.
_EPOCHS_TIMES_ROOT_OF_PAIRS = 700


class OwnProfile(NamedTuple):
    profile: Profile
    held_out: dict[str, Path]  # the parts' files by name, if the split was ours
    subject: str  # tells this data's page from another's; empty for the demonstration


def own_profile(
    data: OwnData, base: str = "sample", epochs: int = 0, open_pairs: bool = False
) -> OwnProfile:
    """The `base` profile's models and hardware, with the user's data in place of its own.

    `epochs` are a network's; 0 leaves them to the profile and the amount of data.
    """
    if not 0 <= epochs <= MOST_EPOCHS:
        raise InputError(f"`epochs` must be from 0 to {MOST_EPOCHS}, not {epochs}")
    profile = load_profile(base)
    if data.is_sample != (profile.name == "sample"):  # its small models suit nothing else
        profile = load_profile("sample" if data.is_sample else "open")
    corrects = data.task == "correction"
    as_files = _correction_files if corrects else _translation_files
    folders = {name: store(as_files(part.pairs)) for name, part in data.parts.items()}
    outputs = {
        name: store({LINES: for_scoring(data, name, lines)}) / LINES
        for name, lines in zip(short_names(list(data.outputs)), data.outputs.values(), strict=True)
    }
    changes: dict[str, Any] = {
        "note": f"No files were given, so this is a demonstration. {profile.note}"
        if data.is_sample
        else "The data is your own; the profile gives only the models' settings and the hardware."
    }
    if corrects:
        changes["normalization"] = _normalization(profile, data, folders, outputs, epochs)
    else:
        added = _open_pairs(data) if open_pairs else []
        changes["translation"] = _translation(profile, data, folders, outputs, epochs, added)
    split = folders if any(part.held_out for part in data.parts.values()) else {}
    files = {f"{name}/{x.name}": x for name in split for x in sorted(split[name].glob("[!.]*"))}
    digest = digest_json([folder.name for folder in folders.values()])[:8]
    subject = "" if data.is_sample else f"{data.parts['test'].files[0].stem}-{digest}"
    return OwnProfile(profile.model_copy(update=changes), files, subject)


def _normalization(
    profile: Profile, data: OwnData, folders: dict[str, Path], outputs: Any, epochs: int
) -> Any:
    def scored(part: str, outputs: Any) -> dict[str, CorrectionSet]:
        if part not in folders:
            return {}
        return {_name(data, part): CorrectionSet(m2=folders[part] / PAIRS, outputs=outputs)}

    settings, train = profile.normalization, folders.get("train")
    schedule = settings.tagger.fine_tuning
    epochs = epochs or (SAMPLE_EPOCHS if data.is_sample else schedule.epochs)
    changes = {
        "text": [Corpus(file=(train or folders["test"]) / CORRECTED)],
        "training": {"train": Phase(data=CorrectionSet(m2=train / PAIRS))} if train else {},
        "dev": scored("dev", {}),
        "test": scored("test", outputs),
        "morphology_tool": None,
        "tagger": _changed(settings.tagger, fine_tuning=_changed(schedule, epochs=epochs)),
    }
    return _changed(settings, **changes)


def _translation(
    profile: Profile,
    data: OwnData,
    folders: dict[str, Path],
    outputs: Any,
    epochs: int,
    added: list[Pair],
) -> Any:
    def entry(part: str, folder: Path) -> TranslationSet:
        return TranslationSet(
            name=_name(data, part),
            role="dev" if part == "dev" else "in-domain",
            file=folder / LINES,
            references=sorted(folder.glob("reference-*.txt")),
            outputs=outputs if part == "test" else {},
        )

    settings = profile.translation
    changes: dict[str, Any] = {"segmenter": None, "training": []}
    changes["datasets"] = [entry(part, folders[part]) for part in folders if part != "train"]
    if "train" in folders:
        training = [folders["train"], *([store(_translation_files(added))] if added else [])]
        changes["training"] = [entry("train", folder) for folder in training]
        size = len(data.parts["train"].pairs) + len(added)
        suited = min(MOST_SUITED_EPOCHS, round(_EPOCHS_TIMES_ROOT_OF_PAIRS / size**0.5))
        for name in "schedule", "transformer_schedule":
            schedule = getattr(settings, name)
            changes[name] = _changed(schedule, epochs=epochs or max(schedule.epochs, suited))
    return _changed(settings, **changes)


def _open_pairs(data: OwnData) -> list[Pair]:
    """The open profile's training pairs, less any that duplicate what the user is scored on."""
    require_all(OPEN_SOURCES)
    text = training_set(*map(require, OPEN_SOURCES))
    pairs = list(map(Pair, text.sources, zip(*text.references, strict=True), strict=True))
    pairs = without_duplicates_of(data.parts["dev"].pairs + data.parts["test"].pairs, pairs)
    data.notes.append(f"Open pairs added to train, from {', '.join(OPEN_SOURCES)}: {len(pairs):,}.")
    return pairs


def _correction_files(pairs: list[Pair]) -> dict[str, Iterable[str]]:
    sentences = list(map(annotated, pairs))
    return {
        PAIRS: format_m2(sentences).split("\n")[:-1],
        LINES: (sentence.source for sentence in sentences),
        CORRECTED: (sentence.target for sentence in sentences),
    }


def _translation_files(pairs: list[Pair]) -> dict[str, Iterable[str]]:
    sides = zip(*((pair.source, *pair.targets) for pair in pairs), strict=True)
    return {
        f"reference-{number}.txt" if number else LINES: [" ".join(x.split()) for x in side]
        for number, side in enumerate(sides)
    }


def _name(data: OwnData, part: str) -> str:
    return f"sample-{part}" if data.is_sample else part


def _changed(settings: Any, **changes: Any) -> Any:
    return settings.model_copy(update=changes)
