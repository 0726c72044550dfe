"""A tagger's file: its weights in half precision, and its word list compressed."""

import lzma
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from arabiclab.errors import InputError
from arabiclab.normalize.tagger.settings import Confidence, TaggerSettings
from arabiclab.tensor_files import load_tensors, save_tensors

FORMAT = ("tagger", 2)
_VERSION_1_CONFIDENCE = {"words": 0.36, "marks": 0.5, "marks_before_conjunctions": 0.27}


class Knowledge(NamedTuple):
    """All of a tagger but its weights."""

    counts: dict[str, int]
    vocabulary: list[str]
    tags: list[str]
    settings: TaggerSettings
    confidence: Confidence


def save_tagger(path: str | Path, knowledge: Knowledge, weights: dict[str, Any]) -> None:
    import torch

    counts, vocabulary, tags, settings, confidence = knowledge
    lines = map(" ".join, (counts, map(str, counts.values()), vocabulary))
    packed = bytearray(lzma.compress("\n".join(lines).encode("cp1256")))
    tensors = {name: weight.half() for name, weight in weights.items()}
    tensors["word list"] = torch.frombuffer(packed, dtype=torch.uint8)
    about: Any = {"settings": settings.model_dump(), "confidence": confidence.model_dump()}
    save_tensors(path, tensors, *FORMAT, tags=tags, **about)


@contextmanager
def opening_tagger(path: str | Path) -> Iterator[tuple[Knowledge, dict[str, np.ndarray]]]:
    """The file's content, for a block in which parts that do not fit mean a damaged file."""
    arrays, about = load_tensors(path, *FORMAT, framework="numpy")
    try:
        text = lzma.decompress(arrays.pop("word list").tobytes()).decode("cp1256")
        words, numbers, vocabulary = map(str.split, text.split("\n"))
        counts = dict(zip(words, map(int, numbers), strict=True))
        settings = TaggerSettings(**about["settings"])
        confidence = Confidence(**about.get("confidence", _VERSION_1_CONFIDENCE))
        yield Knowledge(counts, vocabulary, about["tags"], settings, confidence), arrays
    except InputError:
        raise
    except KeyError, ValueError, RuntimeError, lzma.LZMAError:
        raise InputError(f"{path} is damaged: it is not a whole tagger") from None
