"""Run the graph on a Dask cluster. Only settings and outcomes travel: files stay in the cache.

A Dask worker builds each run in a process of its own, set up exactly as on one machine. So results
do not depend on how the worker was started, and a run's GPU memory is free once it ends.
"""

import multiprocessing
import os
import sys
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, wait
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import cloudpickle
import distributed

import arabiclab
from arabiclab.data.sources import data_folder
from arabiclab.errors import InputError
from arabiclab.experiments.cache import Entry
from arabiclab.experiments.files import digest_path
from arabiclab.experiments.locations import cache_folder
from arabiclab.experiments.workers import POLL_SECONDS, Backend, build_logged, processes

CONNECT_SECONDS = 10
_ATTEMPTS = 3  # a batch system that ends a worker may reach the run's process first
_SHARE = "all machines need it at that path, on a shared folder"


@contextmanager
def cluster(address: str) -> Iterator[Backend]:
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise InputError(
            f"cannot reach a Dask scheduler at {address} ({error}); "
            "start it, or take `scheduler` out of the profile"
        ) from None
    # A worker that sees this new file sees our cache, and not merely a folder of the same name.
    marker = cache_folder() / f".shared-{uuid.uuid4().hex}"
    marker.touch()
    try:
        with client:
            yield client.get, partial(_task, marker)
    except InputError as error:  # without the worker's traceback
        raise InputError(str(error)) from None
    except ImportError as error:
        raise InputError(f"a Dask worker lacks code that this run needs: {error}") from None
    except CancelledError, distributed.comm.CommClosedError:
        raise InputError(
            f"lost the Dask scheduler at {address}; running again resumes the work"
        ) from None
    finally:
        marker.unlink(missing_ok=True)


def _task(marker: Path, entry: Entry) -> Callable[[], bool]:
    """Return a call that builds the entry, pickled so that the scheduler need not import it."""
    about = arabiclab.__version__, str(entry), marker, data_folder(), Path.cwd()
    order = cloudpickle.dumps(partial(_supervise, cloudpickle.dumps(entry), *about))
    return lambda: cloudpickle.loads(order)()


def _supervise(entry: bytes, version: str, name: str, marker: Path, data: Path, cwd: Path) -> bool:
    """In a thread of a Dask worker: build the entry, or end its process once nobody wants it."""
    worker = distributed.get_worker()
    state = worker.state.tasks[worker.get_current_task()]
    who, cache = f"the Dask worker {worker.address}", marker.parent
    if version != arabiclab.__version__:
        raise InputError(f"{who} has arabiclab {arabiclab.__version__}; install {version} there")
    if not (marker.exists() and os.access(cache, os.W_OK)):
        raise InputError(f"{who} cannot see or write the run cache {cache}; {_SHARE}")
    multiprocessing.current_process().daemon = False  # Dask's daemons may not start processes
    for _ in range(_ATTEMPTS):
        with (
            suppress(BrokenExecutor),
            processes(1, ARABICLAB_CACHE=str(cache), ARABICLAB_DATA=str(data)) as pool,
        ):
            future = pool.submit(_build, entry, cwd, who)
            while not wait([future], POLL_SECONDS).done:
                if state.state == "cancelled":
                    return False
            return future.result()
    raise RuntimeError(
        f"on {who}, the process that built {name} kept dying (see {cache / name}.log). "
        "If memory ran out, give the worker more; running again resumes the work"
    )


def _build(packed: bytes, folder: Path, who: str) -> bool:
    """Build in the run's own process, from the notebook's working folder."""
    with suppress(OSError):
        os.chdir(folder)
        sys.path.append(str(folder))
    entry = cloudpickle.loads(packed)
    for path, digest in entry.data.items():
        if not os.access(path, os.R_OK) or digest_path(path) != digest:
            raise InputError(f"{who} cannot see {path}, or finds other content there; {_SHARE}")
    return build_logged(entry)
