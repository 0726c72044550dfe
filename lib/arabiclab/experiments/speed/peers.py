"""The other programs that do a job's work, on the same files."""

import shutil
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from arabiclab.errors import InputError
from arabiclab.experiments.speed import calls, moses, networks, opennmt, scorers
from arabiclab.experiments.speed.bench import Work

_LANDMARKS = {"opennmt": "onmt", "moses": "bin/moses", "mgiza": "mgiza"}  # in a peer's folder


class Peer(NamedTuple):
    name: str
    work: Work
    paths: tuple[str, ...] = ()  # the notebook's parameters that must say where it is
    ways: Mapping[str, Work] = {}  # other ways of ours to set beside it
    compare: Callable[[Path], str] | None = None  # says how its output compares with ours
    prepare: Work | None = None  # runs first, and is not timed


def locate(given: dict[str, str]) -> dict[str, Path]:
    """The peers' paths, checked, and made absolute because trials run in other folders."""
    for first, second in ("python2", "nus_scorer"), ("moses", "mgiza"):
        if bool(given.get(first)) != bool(given.get(second)):
            raise InputError(f"{first} and {second} go together: give both, or neither")
    found = {}
    for name in filter(given.get, given):
        found[name] = Path(shutil.which(given[name]) or given[name]).expanduser().absolute()
        if not (landmark := found[name] / _LANDMARKS.get(name, "")).exists():
            raise InputError(f"{name} is {given[name]!r}, but {landmark} does not exist")
    return found


def _opennmt(theirs: Callable, ours: Callable) -> Peer:
    """OpenNMT-py as a peer. It runs in float32, so ours is timed in that format too."""
    return Peer("OpenNMT-py", theirs, ("opennmt",), {"float32": partial(ours, precision="float32")})


NUS = Peer("NUS scorer", scorers.nus, ("python2",), {"library": calls.score}, scorers.compare)
SACREBLEU = Peer("sacrebleu", scorers.sacrebleu)
HUNSPELL = Peer("Hunspell", calls.hunspell, ("hunspell",), {"library": calls.normalize})

OPENNMT_GRU = _opennmt(opennmt.train_seq2seq, networks.train_seq2seq)
OPENNMT_LSTM = _opennmt(opennmt.train_nmt, networks.train_nmt)
OPENNMT_SEARCH = _opennmt(opennmt.search_nmt, networks.search_nmt)

LMPLZ = Peer("Moses", moses.train_language_model, ("moses",))
MOSES_TRAINING = Peer("Moses", moses.train_phrase_table, ("moses",))
MOSES = Peer("Moses", moses.decode, ("moses",), compare=moses.compare, prepare=moses.filter_table)
