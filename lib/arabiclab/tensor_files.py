"""Models on disk: one safetensors file each, whose header names its kind and version.

Networks store torch tensors with a JSON description. SMT stores numpy arrays, and needs no torch.
"""

import json
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError, safe_open

from arabiclab.atomic import replacing
from arabiclab.errors import InputError

if TYPE_CHECKING:
    from torch import Tensor


def save_tensors(
    path: str | Path, tensors: Mapping[str, Tensor], kind: str, version: int, **description: Any
) -> None:
    from safetensors.torch import save_file

    # cuDNN keeps a layer's weights in one buffer, and safetensors refuses shared memory.
    copies = {name: tensor.detach().to("cpu", copy=True) for name, tensor in tensors.items()}
    header = json.dumps({"kind": kind, "version": version, **description})
    _write(path, save_file, copies, {"arabiclab": header})


def load_tensors(
    path: str | Path, kind: str, version: int, framework: str = "pt"
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The tensors and the description. Earlier versions are accepted."""
    tensors, header = _read(path, framework)
    try:
        description = json.loads(header.get("arabiclab", "{}"))
    except ValueError:
        raise InputError(f"{path} is damaged: its description is not JSON") from None
    if description.get("kind") != kind:
        raise InputError(f"{path} is not a saved {kind}")
    if description.get("version", version) > version:
        raise InputError(f"{path} was saved by a newer arabiclab; upgrade to open it")
    if framework == "pt":
        tensors = {name: tensor.clone() for name, tensor in tensors.items()}
    return tensors, description


def save_arrays(path: str | Path, kind: str, arrays: Mapping[str, np.ndarray]) -> None:
    """`kind` names the format and its version. Arrays go as bytes: `view` them after loading."""
    raw = {name: np.ascontiguousarray(array).view(np.uint8) for name, array in arrays.items()}
    _write(path, safetensors.numpy.save_file, raw, {"format": kind, "checksum": _checksum(raw)})


def load_arrays(path: str | Path, kind: str) -> dict[str, np.ndarray]:
    raw, header = _read(path, "numpy")
    if header.get("format") != kind:
        raise InputError(f"{path} holds {header.get('format')!r}, not {kind!r}")
    # Compiled code follows the indices in these arrays without checking their bounds.
    if header.get("checksum") != _checksum(raw):
        raise InputError(f"{path} is damaged: its checksum does not match")
    return raw


def _write(path: str | Path, save_file: Callable, tensors: dict, header: dict[str, str]) -> None:
    with replacing(path) as new:
        new.touch()
        usual_mode = new.stat().st_mode
        try:
            save_file(tensors, new, header)
        except SafetensorError as error:  # as when the disk is full
            raise OSError(error) from None
        new.chmod(usual_mode)  # safetensors makes files private, but a cache may be shared


def _read(path: str | Path, framework: str) -> tuple[dict[str, Any], dict[str, str]]:
    try:
        with safe_open(path, framework) as file:
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            return tensors, file.metadata() or {}
    except (OSError, SafetensorError, ValueError, TypeError) as error:
        raise InputError(f"cannot read {path}: {error}") from None


def _checksum(raw: Mapping[str, np.ndarray]) -> str:
    return " ".join(f"{zlib.crc32(raw[name].data):08x}" for name in sorted(raw))
