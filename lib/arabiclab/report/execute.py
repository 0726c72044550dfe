"""Run a notebook through papermill, on this interpreter whatever kernel the notebook names."""

import json
import logging
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any
from weakref import WeakSet

import nbformat
import papermill
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode

from arabiclab.errors import InputError
from arabiclab.experiments.workers import count_workers
from arabiclab.report.parameters import require_declared

_MOST_KERNELS = 4  # at once: each may take a gigabyte
_KERNELS: WeakSet[AsyncKernelManager] = WeakSet()


class NotebookError(RuntimeError):
    """A notebook failed through no mistake in its input. The message holds its traceback."""


def read_notebook(path: Path) -> NotebookNode:
    try:
        notebook = nbformat.read(path, as_version=4)
    except OSError, ValueError, AttributeError, nbformat.ValidationError:
        raise InputError(f"cannot read {path} as a Jupyter notebook") from None
    notebook.metadata.kernelspec = {
        "name": "python3",
        "display_name": "Python",
        "language": "python",
    }
    return notebook


def declared_parameters(notebook: NotebookNode) -> list[str]:
    return list(papermill.inspect_notebook(notebook))


def parameters_for(
    notebooks: Mapping[Path, NotebookNode], options: Mapping[str, Any], given: Mapping[str, Any]
) -> dict[Path, dict[str, Any]]:
    """For each notebook, the options and given parameters that it declares."""
    declared = {path: papermill.inspect_notebook(each) for path, each in notebooks.items()}
    for name in given:
        require_declared(name, dict.fromkeys(key for own in declared.values() for key in own))
    return {
        path: {
            name: _parsed(value, own[name]["default"])
            for name, value in {**options, **given}.items()
            if name in own
        }
        for path, own in declared.items()
    }


def _parsed(value: Any, default: str) -> Any:
    """Text from the command line, read as JSON unless the default's source code is text too."""
    with suppress(TypeError, ValueError):
        parsed = json.loads(value)
        if isinstance(parsed, str) or not re.match(r"""\(?r?["']""", default):
            return parsed
    return value


def execute(
    notebook: NotebookNode,
    parameters: Mapping[str, Any],
    environment: Mapping[str, str],
    folder: Path | None = None,
) -> NotebookNode:
    """The executed notebook. What it writes to standard error, its progress, is passed on."""
    quiet = "--log-level=CRITICAL"  # or the kernel logs the interrupt that ends it as an error
    specification = KernelSpec(
        argv=[sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}", quiet],
        env={name: value.replace("$", "$$") for name, value in environment.items()},
        language="python",
        metadata={"supported_encryption": ["curve"]},
    )

    class ThisInterpreter(AsyncKernelManager):
        kernel_spec = specification

        def __init__(self, **options: Any) -> None:
            super().__init__(transport_encryption="auto", **options)
            _KERNELS.add(self)

    try:
        return papermill.execute_notebook(
            notebook,
            None,
            dict(parameters),
            progress_bar=False,
            request_save_on_cell_execute=False,
            stderr_file=sys.stderr,
            kernel_manager_class=ThisInterpreter,
            resources={"metadata": {"path": str(folder or Path.cwd())}},
        )
    except papermill.PapermillExecutionError as error:
        if error.ename == InputError.__name__:
            raise InputError(error.evalue) from None
        raise NotebookError(re.sub(r"\x1b\[[\d;]*m", "", str(error))) from None
    except DeadKernelError:
        raise NotebookError("the notebook's kernel died; it may have run out of memory") from None
    except KeyboardInterrupt:
        logging.getLogger("asyncio").disabled = True  # it would print the abandoned cell at exit
        raise


def side_by_side[Item, Outcome](
    run: Callable[[Item], Outcome], items: Sequence[Item]
) -> Iterator[Outcome]:
    """`map`, with a kernel on each core. Threads will do, since each only waits for its kernel."""
    workers = min(count_workers(None), len(items), _MOST_KERNELS)
    if workers <= 1:
        yield from map(run, items)
        return
    with ThreadPoolExecutor(workers) as pool:
        try:
            yield from pool.map(run, items)
        except BaseException:  # a failure or an interrupt must not wait for the other notebooks
            pool.shutdown(wait=False, cancel_futures=True)
            logging.getLogger("papermill").disabled = True  # it would report their deaths
            for kernel in list(_KERNELS):
                if process := getattr(kernel.provisioner, "process", None):
                    process.kill()
            raise
