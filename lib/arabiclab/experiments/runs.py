"""Stages, and the runs that describe their use without computing anything.

    @stage(version=1)
    def embedding(out: Path, text: Path, settings: EmbeddingSettings, seed: int) -> None: ...

    run = embedding(text=corpus / "train.txt", settings=narrow, seed=1)

A run is a pure function of its arguments. Raise `version` whenever the stage's output changes.
"""

import functools
import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from arabiclab.experiments.files import digest_json
from arabiclab.experiments.inputs import Data, SourceData, UserFile


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """A stage with its arguments. As an argument itself, it stands for its finished folder."""

    stage: Callable[..., Run]
    version: int
    arguments: dict[str, Any]

    @property
    def name(self) -> str:
        return self.stage.__name__

    def __truediv__(self, path: str) -> RunFile:
        return RunFile(self, path)

    def __repr__(self) -> str:
        return f"<run of {self.name}>"

    @functools.cached_property
    def inputs(self) -> list[Run | Data]:
        """The runs and data among the arguments."""
        found: list[Run | Data] = []
        describe(self.arguments, found.append)
        return found

    @functools.cached_property
    def settings(self) -> dict[str, Any]:
        """The arguments as JSON, with those of earlier runs nested and data given by name."""
        return describe(
            self.arguments,
            lambda item: {item.name: item.settings} if isinstance(item, Run) else item.label,
        )

    def key(self, identify: Callable[[Run | Data], str]) -> str:
        """Stage name and digest, given a string to stand for each input."""
        arguments, _ = self._split_defaults(lambda item: {"<input>": identify(item)})
        return f"{self.name}-{digest_json([self.name, self.version, arguments])}"

    @functools.cached_property
    def defaults(self) -> dict[str, Any]:
        """The values that this run's key leaves out, and those that earlier runs' keys do."""
        _, omitted = self._split_defaults(repr)
        for earlier in self.inputs:
            omitted |= earlier.defaults if isinstance(earlier, Run) else {}
        return omitted

    def _split_defaults(self, replace: Callable[[Run | Data], Any]) -> tuple[Any, dict[str, Any]]:
        """The arguments as JSON without their defaults, so that a new setting changes no key."""
        omitted: dict[str, Any] = {}

        def changed(owner: str, values: dict[str, Any], fields: Mapping[str, Any]) -> Any:
            same = {name for name, value in values.items() if value == fields[name].default}
            omitted.update({f"{owner}.{name}": describe(values[name], repr) for name in same})
            return {name: value for name, value in values.items() if name not in same}

        given = changed(self.name, self.arguments, inspect.signature(self.stage).parameters)
        return describe(given, replace, changed), dict(sorted(omitted.items()))


def same_defaults(stored: Mapping[str, Any], present: Mapping[str, Any]) -> bool:
    """False if a default has changed since a run was stored. A new one does not count."""
    return all(present.get(name, value) == value for name, value in stored.items())


@dataclass(frozen=True)
class RunFile:
    """A path inside a run's finished folder."""

    run: Run
    path: str

    def __truediv__(self, path: str) -> RunFile:
        return RunFile(self.run, f"{self.path}/{path}")


# Keys hold a stage's bare name, so that moving it to another module costs no training.
_MODULE_OF_STAGE: dict[str, str] = {}


def stage(*, version: int) -> Callable[[Callable[..., str | None]], Callable[..., Run]]:
    """Turn `function(out, **arguments)`, which writes files into `out`, into a maker of runs.

    If the function returns a sentence, every page that rests on the run shows it as a note.
    """

    def decorate(function: Callable[..., str | None]) -> Callable[..., Run]:
        name, signature = function.__name__, inspect.signature(function)
        if _MODULE_OF_STAGE.setdefault(name, function.__module__) != function.__module__:
            raise TypeError(f"{_MODULE_OF_STAGE[name]} already has a stage called {name}")

        @functools.wraps(function)
        def make_run(**arguments: Any) -> Run:
            bound = signature.bind(None, **arguments)
            bound.apply_defaults()
            _, *given = bound.arguments.items()
            # A copy, so that a list which the caller goes on filling does not alter the run.
            run = Run(make_run, version, substitute(dict(sorted(given)), lambda item: item))
            describe(run.arguments, repr)  # refuses now what could not go into a key
            return run

        vars(make_run)["version"] = version  # for a worker to compare with the run's
        return make_run

    return decorate


def describe(
    value: Any,
    replace: Callable[[Run | Data], Any],
    select: Callable[..., dict[str, Any]] = lambda owner, values, fields: values,
) -> Any:
    """An argument as JSON, with `replace(item)` for each run and each piece of data in it.

    `select` chooses which fields of a settings object to show.
    """
    match value:
        case Run() | SourceData() | UserFile():
            return replace(value)
        case RunFile():
            return {"<run>": replace(value.run), "<file>": value.path}
        case Path():  # such as a pretrained file named in a settings object
            return replace(UserFile(value))
        case BaseModel():
            kind = type(value)
            fields = select(kind.__name__, dict(sorted(value)), kind.model_fields)
            return {"<type>": kind.__name__} | describe(fields, replace, select)
        case Enum():
            return describe(value.value, replace)
        case dict() if all(isinstance(key, str) for key in value):
            return {key: describe(item, replace, select) for key, item in value.items()}
        case list() | tuple():
            return [describe(item, replace, select) for item in value]
        case None | bool() | int() | float() | str():
            return value
    raise TypeError(
        f"a stage cannot take this {type(value).__name__}: its arguments are JSON values, "
        "settings objects, runs, SourceData and UserFile"
    )


def substitute(value: Any, replace: Callable[[Any], Any]) -> Any:
    """A copy of nested lists, tuples and dicts, with `replace` applied to all else in them."""
    if isinstance(value, dict):
        return {key: substitute(item, replace) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(substitute(item, replace) for item in value)
    return replace(value)


def lineage(runs: Iterable[Run]) -> list[Run | Data]:
    """The runs with all the runs and data behind them, each once and after its own inputs."""
    seen: dict[Run | Data, None] = {}

    def visit(item: Run | Data) -> None:
        if item not in seen:
            for earlier in item.inputs if isinstance(item, Run) else ():
                visit(earlier)
            seen[item] = None

    for run in runs:
        if not isinstance(run, Run):
            raise TypeError(f"expected a list of runs, but it holds a {type(run).__name__}")
        visit(run)
    return list(seen)
