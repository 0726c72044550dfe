"""A saved translation system with its tokenization: raw Arabic in, readable English out."""

from collections.abc import Callable, Sequence
from pathlib import Path

from pydantic import ValidationError

from arabiclab.errors import InputError, require_sentences
from arabiclab.experiments.shared_stages import MODEL
from arabiclab.experiments.translation.data import Tokens
from arabiclab.experiments.translation.data_stages import MERGES
from arabiclab.experiments.translation.systems import neural, statistical, trained
from arabiclab.experiments.translation.systems.trained import CAPITALS, DESCRIPTION
from arabiclab.neural.settings import Hardware
from arabiclab.text.arabic import normalize_alif_ya
from arabiclab.text.bpe import BPE
from arabiclab.text.schemes import tokenize
from arabiclab.text.truecasing import Truecaser


def load_translator(
    folder: str | Path, hardware: Hardware | None = None
) -> Callable[[Sequence[str]], list[str]]:
    """A function from Arabic sentences to English ones, from a folder that `your_data` saved."""
    folder = Path(folder).expanduser()
    try:
        about = trained.Description.model_validate_json((folder / DESCRIPTION).read_bytes())
    except OSError, ValidationError:
        inside = " or ".join(str(file.parent) for file in sorted(folder.glob(f"*/{DESCRIPTION}")))
        raise InputError(
            f"{folder} is not a saved translator: it has no {DESCRIPTION} of format 1"
            + (f"; try {inside}" if inside else "")
        ) from None
    tokens = Tokens(about.scheme)
    in_pieces = BPE.load(folder / MERGES) if tokens.bpe else list
    # Release 0.2.0 saved no capitals, so its translators know only where sentences begin.
    capitalize = (
        Truecaser.load(folder / CAPITALS) if (folder / CAPITALS).exists() else Truecaser({})
    )
    if about.family == "SMT":
        names = statistical.PHRASES, statistical.LANGUAGE, statistical.WEIGHTS
        model = statistical.open_smt(*(folder / name for name in names))
    else:
        model = neural.model_class(about.family).load(folder / MODEL, hardware or Hardware())

    def translate(sentences: Sequence[str]) -> list[str]:
        require_sentences(sentences)
        sources = in_pieces([normalize_alif_ya(tokenize(x, tokens.morphology)) for x in sentences])
        return list(map(capitalize, map(trained.readable, model(sources), sources, strict=True)))

    return translate
