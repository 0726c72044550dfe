"""The tagger's sizes and confidence thresholds. Importing this does not import torch."""

from pathlib import Path
from typing import Any

from pydantic import Field, PositiveInt, model_validator

from arabiclab.settings import Settings

BUNDLED = Path(__file__).with_name("bundled.safetensors")


class TaggerSettings(Settings):
    words: int = Field(default=28_000, ge=1, le=50_000)  # the commonest have a vector of their own
    word_width: PositiveInt = 64
    feature_width: PositiveInt = 128
    hidden_width: PositiveInt = 256  # of each direction of each layer
    layers: PositiveInt = 2
    dropout: float = Field(default=0.15, ge=0, lt=1)
    # What the network is told about a word, besides which one it is.
    subwords: bool = True  # its first and last letters, and its pattern
    lexicon: bool = True  # its stem, affixes and parts of speech
    suggestions: bool = True  # its count, and the words that the writer may have meant

    @model_validator(mode="before")
    @classmethod
    def _migrate(cls, given: Any) -> Any:
        """Files of 0.2.0 have `styles`, which has no bearing on a trained tagger."""
        return {x: given[x] for x in given if x != "styles"} if isinstance(given, dict) else given


class Confidence(Settings):
    """The probability that an edit needs in order to be made."""

    words: float = Field(default=0.36, gt=0, le=1)
    marks: float = Field(default=0.3, gt=0, le=1)
    # Before و or ف a mark is often a matter of taste, and editors like to have one there.
    marks_before_conjunctions: float = Field(default=0.25, gt=0, le=1)


# The defaults give the best F1 on badly written text. Most text is better, and harm costs more.
EAGER = Confidence()
# For typed text, `typed/caution.py` asks more of most edits of words.
CAUTIOUS = Confidence(words=0.3, marks=0.6, marks_before_conjunctions=0.7)
