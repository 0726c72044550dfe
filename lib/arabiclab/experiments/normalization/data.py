"""A profile's normalization data, as runs. Nothing is read or computed here."""

from functools import cached_property
from typing import Any

from arabiclab.errors import InputError
from arabiclab.experiments.inputs import SourceData
from arabiclab.experiments.normalization import data_stages as stages
from arabiclab.experiments.normalization.profile import Corpus, CorrectedText, Phase, RealErrors
from arabiclab.experiments.profile import Profile
from arabiclab.experiments.runs import Run, RunFile
from arabiclab.experiments.shared_stages import DATA_SEED, supplied_lines, with_definitions
from arabiclab.experiments.system import LINES, Dataset


class NormalizationData:
    """What a normalizer may learn from. A dataset's folder has `lines.txt` and `pairs.m2`."""

    default_datasets = "dev"

    def __init__(self, profile: Profile) -> None:
        self.settings, self.hardware = profile.normalization, with_definitions(profile.hardware)
        self.phases = list(self.settings.training.values())

    @cached_property
    def text(self) -> Run:
        """Clean, tokenized text with no corrections, in `lines.txt`."""
        return _clean_text(self.settings.text)

    @cached_property
    def used_passages(self) -> list[RunFile]:
        """Those of the text that errors are laid over. Nothing else may learn from them."""
        phases = self.settings.training.items()
        return [self._dataset(x, y.data).folder / "used.txt" for x, y in phases if y.data.synthetic]

    @cached_property
    def vector_text(self) -> Run:
        if not (self.used_passages or self.settings.vector_text):
            return self.text
        more = [_clean_text([part]) / LINES for part in self.settings.vector_text]
        return stages.unused_text(texts=[self.text / LINES, *more], leave_out=self.used_passages)

    @property
    def tagger_texts(self) -> list[RunFile]:
        more = (_clean_text([part]) for part in self.settings.tagger.text)
        return [text / LINES for text in (self.text, *more)]

    @cached_property
    def analysed_text(self) -> Run:
        """The text as the profile's `morphology_tool` corrected it."""
        if not all(part.morphology for part in self.settings.text):
            raise InputError("the profile's own tool needs its output for `text` as `morphology`")
        return _clean_text(
            [Corpus(file=part.morphology, encoding=part.encoding) for part in self.settings.text]
        )

    @cached_property
    def training(self) -> list[Dataset]:
        """The pairs of each phase of training."""
        if not self.settings.training:
            raise InputError("there are no corrected pairs to train on; give `train`")
        return [self._dataset(name, phase.data) for name, phase in self.settings.training.items()]

    @property
    def made_up_errors(self) -> bool:
        return any(phase.made_up_errors for phase in self.phases)

    @cached_property
    def validation(self) -> Dataset | None:
        """The dev set on which a network's best epoch is chosen, if it learns real errors alone."""
        certain = (x for x in self.datasets.values() if x.split == "dev" and not x.optional)
        return None if self.made_up_errors else next(certain, None)

    @property
    def real_training(self) -> list[Dataset]:
        return [each for each in self.training if each.folder.stage is not stages.synthetic_pairs]

    @cached_property
    def datasets(self) -> dict[str, Dataset]:
        return {
            name: self._dataset(name, entry, entry.outputs, split=split, optional=entry.optional)
            for split, entries in [("dev", self.settings.dev), ("test", self.settings.test)]
            for name, entry in entries.items()
        }

    def _dataset(self, name: str, entry: CorrectedText, outputs: Any = (), **about: Any) -> Dataset:
        reading = {"encoding": entry.encoding, "arabic_punctuation": entry.arabic_punctuation}
        text = self.text / LINES
        if entry.synthetic:
            pairs = stages.synthetic_pairs(text=text, size=entry.synthetic, seed=DATA_SEED)
        elif entry.sample:
            pairs = stages.sample_pairs(text=text, size=entry.sample, name=name)
        else:
            pairs = stages.corrected_pairs(files=list(entry.lines or [entry.m2]), **reading)

        def supplied(file: Any) -> Any:
            return file and supplied_lines(file=file, pairs=pairs, **reading)

        if self.settings.morphology_tool:
            about["analyses"] = {"morphology": supplied(entry.morphology)}
        return Dataset(name, pairs, outputs={x: supplied(outputs[x]) for x in outputs}, **about)


class RealErrorData(NormalizationData):
    """The same, with most of one dev set as the only pairs to learn from, and the rest held out."""

    def __init__(self, profile: Profile, real: RealErrors) -> None:
        super().__init__(profile)
        whole = self.datasets.pop(real.dev)
        kept, held_out = (
            stages.split_pairs(pairs=whole.folder, every=real.hold_out_every, held_out=side)
            for side in (False, True)
        )
        self.training = [Dataset(whole.name, kept)]
        dev = Dataset(f"{whole.name}-held-out", held_out, "dev")
        self.datasets = {dev.name: dev} | self.datasets
        entry = self.settings.dev[real.dev]
        self.phases = [Phase(data=entry, readings=real.readings, schedule=real.schedule)]


def _clean_text(corpora: list[Corpus]) -> Run:
    def part(corpus: Corpus) -> dict[str, Any]:
        if corpus.source:
            return {"kind": corpus.source, "path": SourceData(corpus.source)}
        if corpus.sample:
            return {"kind": "sample", "size": corpus.sample}
        return {"kind": "file", "path": corpus.file, "encoding": corpus.encoding}

    return stages.clean_text(parts=list(map(part, corpora)))
