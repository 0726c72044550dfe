"""Reading a profile's YAML, so that a mistake or a relative path can be traced to its file."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import yaml
from pydantic import PlainValidator

from arabiclab.data.lines import read_lines
from arabiclab.data.sources import SOURCES, data_folder
from arabiclab.errors import InputError
from arabiclab.experiments.inputs import Data, SourceData, UserFile


class Text(str):
    """A key or value that remembers where it was written."""

    file: Path
    line: int

    @property
    def place(self) -> str:
        return f"{self.file}, line {self.line}"


def read_params(path: Path) -> dict[str, Any]:
    class Loader(yaml.SafeLoader):
        def text(self, node: yaml.ScalarNode) -> Text:
            text = Text(node.value)
            text.file, text.line = path, node.start_mark.line + 1
            return text

        def mapping(self, node: yaml.MappingNode) -> dict[Any, Any]:
            names = [str(key.value) for key, _ in node.value]
            for (key, _), name in zip(node.value, names, strict=True):
                if names.count(name) > 1:  # YAML would silently keep the last
                    raise InputError(f"{path}, line {key.start_mark.line + 1}: {name} is set twice")
            return self.construct_mapping(node, deep=True)

    Loader.add_constructor("tag:yaml.org,2002:str", Loader.text)
    Loader.add_constructor("tag:yaml.org,2002:map", Loader.mapping)
    try:
        params = yaml.load("\n".join(read_lines(path)), Loader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{path}, line {mark.line + 1}" if mark else path
        raise InputError(f"{place}: {getattr(error, 'problem', 'not valid YAML')}") from None
    if not isinstance(params, dict):
        raise InputError(f"{path} must hold `name: value` lines, such as `extends: sample`")
    return params


def merged(base: Any, changes: Any) -> Any:
    """Groups merge name by name; any other value, a list too, replaces the one in `base`."""
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    # Where a key is in both, the later file's is kept, and with it the place of the change.
    keys = {key: key for key in base} | {key: key for key in changes}
    return {
        key: merged(base.get(key), changes[key]) if key in changes else base[key]
        for key in keys.values()
    }


def place_of(params: Any, path: Sequence[str | int]) -> str | None:
    """Where the innermost key on `path` was written."""
    place = None
    for step in path:
        if isinstance(params, dict) and step in params:
            place = getattr(next(key for key in params if key == step), "place", place)
        elif not (isinstance(params, list) and isinstance(step, int)):
            break
        params = params[step]
    return place


def _data_file(value: Any) -> Data:
    """`qalb:a/b` lies in that source, `data:a/b` in the data folder, and `a/b` beside the YAML."""
    if isinstance(value, SourceData | UserFile):
        return value
    if not isinstance(value, str | Path):
        raise ValueError("expected the path of a file")
    prefix, rest = re.fullmatch(r"(?:(\w\w+):)?(.*)", str(value), re.DOTALL).groups()  # type: ignore[union-attr]
    if prefix in SOURCES:
        return SourceData(prefix, rest)
    path = data_folder() / rest if prefix == "data" else Path(value).expanduser()
    if not isinstance(value, Text):
        return UserFile(path)
    return UserFile(value.file.parent / path, f"{value.place} says what belongs there")


DataFile = Annotated[Any, PlainValidator(_data_file)]
