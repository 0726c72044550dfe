"""Word vectors as a stage, for both papers."""

from pathlib import Path

from arabiclab.embeddings import EmbeddingSettings, train_vectors
from arabiclab.experiments.runs import stage

VECTORS = "vectors.bin"


@stage(version=1)
def word_vectors(out: Path, text: Path, settings: EmbeddingSettings, seed: int) -> None:
    train_vectors(text, out / VECTORS, settings, seed)
