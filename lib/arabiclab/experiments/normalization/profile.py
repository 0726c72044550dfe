"""The `normalization` part of a profile."""

from typing import Literal, Self

from pydantic import Field, NonNegativeInt, PositiveInt, field_validator, model_validator

from arabiclab.embeddings import EmbeddingSettings
from arabiclab.experiments.params_file import DataFile
from arabiclab.neural.settings import TrainingSettings
from arabiclab.normalize.seq2seq.settings import Seq2SeqSettings
from arabiclab.normalize.tagger.settings import TaggerSettings
from arabiclab.settings import Settings


class Corpus(Settings):
    """Arabic text with no corrections, for word vectors, the speller and synthetic errors."""

    source: Literal["hindawi", "wikipedia", "saudinews", "aquifer", "opus"] | None = None
    file: DataFile = None  # a sentence or paragraph a line
    sample: PositiveInt | None = None  # this many sentences of the bundled language
    encoding: str = "utf-8"
    morphology: DataFile = None  # the file as the profile's `morphology_tool` corrected it

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        self.require_one_of("source", "file", "sample")
        return self


class CorrectedText(Settings):
    """Sentences with their corrections."""

    m2: DataFile = None
    lines: tuple[DataFile, DataFile] | None = None  # as written, and as corrected
    synthetic: PositiveInt | None = None  # this many passages of the `text`, with errors added
    sample: PositiveInt | None = None  # this many new sentences of the bundled language
    encoding: str = "utf-8"
    arabic_punctuation: bool = False  # read , ; ? on both sides as the Arabic marks
    morphology: DataFile = None  # the sources as the profile's `morphology_tool` corrected them

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        self.require_one_of("m2", "lines", "synthetic", "sample")
        return self


class CorrectionSet(CorrectedText):
    """A dev set or a test set."""

    synthetic: None = None  # training draws on the same passages
    optional: bool = False  # tables leave it out when its files are absent
    outputs: dict[str, DataFile] = Field(default_factory=dict)  # of other systems, by name


class Phase(Settings):
    """Training goes through the phases in order, each starting from the last one's weights."""

    data: CorrectedText
    replay: NonNegativeInt = 0  # pairs of the last phase to mix in, so that it is not forgotten
    schedule: TrainingSettings = TrainingSettings()
    # How often an epoch reads each pair. With a `window`, it is cut in other places each time.
    readings: PositiveInt = 1

    @property
    def made_up_errors(self) -> bool:
        return bool(self.data.synthetic or self.data.sample)


class RealErrors(Settings):
    """A dev set that, where it is present, the paper's models also learn from, and alone."""

    dev: str
    hold_out_every: int = Field(default=5, ge=2)  # these pairs are their dev set
    readings: PositiveInt = 1
    schedule: TrainingSettings = TrainingSettings()
    curve: list[PositiveInt] = Field(default_factory=list)  # smaller numbers of pairs to train on


_ADAM = TrainingSettings(epochs=1, batch_size=48, beta2=0.98, clip_norm=1, warmup_steps=50)


class TaggerProfile(Settings):
    """The tagger adds its own errors to the `text`, and is fine-tuned on real `training` pairs."""

    text: list[Corpus] = Field(default_factory=list)  # more, for the tagger alone
    model: TaggerSettings = TaggerSettings()
    tokens: PositiveInt = 50_000_000
    short_tokens: PositiveInt = 3_000_000  # for each model of the ablation
    schedule: TrainingSettings = _ADAM.model_copy(
        update={"learning_rate": 2.5e-3, "decay_share": 0.7}
    )
    fine_tuning: TrainingSettings = _ADAM.model_copy(
        update={
            "epochs": 8,
            "batch_size": 8,
            "learning_rate": 7e-4,
            "warmup_steps": 10,
            "decay_share": 1.0,
        }
    )


class NormalizationProfile(Settings):
    text: list[Corpus] = Field(min_length=1)
    vector_text: list[Corpus] = Field(default_factory=list)  # more, for the word vectors alone
    training: dict[str, Phase]
    dev: dict[str, CorrectionSet]  # the first that is present decides choices
    test: dict[str, CorrectionSet]
    real_errors: RealErrors | None = None
    morphology_tool: str | None = None  # names the tool whose files replace our speller
    embeddings: EmbeddingSettings = EmbeddingSettings()  # with the narrow window
    wide_window: PositiveInt = 5
    # Files that replace training, by keys such as fasttext-narrow and word2vec-wide.
    pretrained: dict[
        Literal["fasttext-narrow", "fasttext-wide", "word2vec-narrow", "word2vec-wide"], DataFile
    ] = Field(default_factory=dict)
    model: Seq2SeqSettings = Seq2SeqSettings()
    seeds: PositiveInt = 1  # trainings of each network that a claim rests on
    tagger: TaggerProfile = TaggerProfile()

    @field_validator("training", "dev", "test", mode="before")
    @classmethod
    def _without_removed(cls, entries: object) -> object:
        """A profile removes an entry that it inherits by setting it to null."""
        if not isinstance(entries, dict):
            return entries
        if not (kept := {name: entry for name, entry in entries.items() if entry is not None}):
            raise ValueError("needs at least one entry")
        return kept

    @model_validator(mode="after")
    def _distinct_names(self) -> Self:
        if shared := self.dev.keys() & self.test.keys():
            raise ValueError(f"{min(shared)} is both a dev set and a test set")
        return self
