"""The hardware and library versions that a run's history records."""

import platform
import re
import sys
from contextlib import suppress
from importlib import metadata
from pathlib import Path

import arabiclab

_LIBRARIES = (
    "fasttext", "gensim", "numba", "numpy", "sacrebleu", "sacremoses", "tokenizers", "torch",
)  # fmt: skip


def hardware() -> str:
    """The processor, and the GPU if this process has used one."""
    name = platform.processor() or platform.machine()
    with suppress(OSError):
        about = Path("/proc/cpuinfo").read_text()
        if model := re.search(r"model name\s*: (.+)", about):
            # Processors of one name can differ threefold in speed, by this alone.
            name = model[1] + (", bfloat16" if "_bf16" in about else ", no bfloat16")
    torch = sys.modules.get("torch")
    if torch and torch.cuda.is_initialized():
        name += f" with {torch.cuda.get_device_name()}"
    return name


def versions() -> dict[str, str]:
    found = {"python": platform.python_version(), "arabiclab": arabiclab.__version__}
    for library in _LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            found[library] = metadata.version(library)
    return found
