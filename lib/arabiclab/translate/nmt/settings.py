"""The model's sizes and regularization. Importing this does not import torch."""

from typing import Self

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

from arabiclab.settings import Settings

MAXIMUM_TOKENS = 1000  # in a sentence that the network reads at once


class NMTSettings(Settings):
    """The defaults are the paper's, and OpenNMT's where it is silent."""

    embedding_width: PositiveInt = 300
    hidden_width: PositiveInt = 500
    source_minimum_count: PositiveInt = 1  # rarer words are unknown
    target_minimum_count: PositiveInt = 1
    dropout: float = Field(default=0.3, ge=0, lt=1)  # between layers and on the attentional vector
    beam_width: int = Field(default=5, ge=1, le=100)
    length_penalty: NonNegativeFloat = 0.0  # a score is divided by the length to this power
    # A longer sentence is translated in pieces.
    longest_sentence: int = Field(default=200, ge=1, le=MAXIMUM_TOKENS)

    # The rest make a small corpus and a short training go further.
    bidirectional: bool = False  # each direction of the encoder has half the width
    tied_output: bool = False  # one table embeds target words and scores them
    lexical_shortcut: bool = False  # the attended source words' vectors join the output
    embedding_scale: PositiveFloat = 1.0  # multiplies word vectors on their way into an LSTM
    embedding_dropout: float = Field(default=0.0, ge=0, lt=1)
    word_dropout: float = Field(default=0.0, ge=0, lt=1)  # how often a word is read as unknown
    label_smoothing: float = Field(default=0.0, ge=0, lt=1)
    sampled_words: PositiveInt | None = None  # train the softmax on a batch's words and these few
    guidance: NonNegativeFloat = 0.0  # the weight of a loss that draws attention to aligned words

    @model_validator(mode="after")
    def _check_widths(self) -> Self:
        if self.bidirectional and self.hidden_width % 2:
            raise ValueError("`bidirectional` needs an even `hidden_width`")
        if (
            self.tied_output or self.lexical_shortcut
        ) and self.embedding_width != self.hidden_width:
            raise ValueError(
                "`tied_output` and `lexical_shortcut` need equal embedding and hidden widths"
            )
        return self
