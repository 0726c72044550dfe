"""The settings of a phrase-based system."""

from pydantic import Field

from arabiclab.settings import Settings


class SMTSettings(Settings):
    # Training the phrase table
    alignment_samplers: int = Field(default=3, ge=1, le=16)
    alignment_effort: float = Field(default=0.33, gt=0, le=10)  # 1 is eflomal's own schedule
    alignment_stem: int = Field(default=5, ge=1, le=1000)  # letters of a target word that count
    max_phrase_length: int = Field(default=8, ge=1, le=20)
    translations_per_phrase: int = Field(default=30, ge=1, le=1000)

    # Decoding
    distortion_limit: int = Field(default=6, ge=0, le=30)
    stack_size: int = Field(default=80, ge=1, le=10_000)
    pop_limit: int = Field(default=400, ge=1, le=10_000)
    silent_pieces: float = Field(default=0, ge=0, le=1)  # the chance that a BPE piece gives no word

    # Tuning
    tuning_rounds: int = Field(default=3, ge=0, le=100)
    tuning_nbest: int = Field(default=100, ge=2, le=1000)

    threads: int = Field(default=1, ge=1, le=256)  # for decoding; never changes a result
