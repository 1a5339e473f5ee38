"""Spreads batches over this process, a pool of processes or a Dask cluster, keeping their order."""

import logging
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..errors import MetaphorError, require_extra
from ..io.document import Document
from .process import tune_process
from .tagging import Result, Settings, Tagger

Batch = list[Document]
Mapper = Callable[[Iterable[Batch]], Iterator[Result]]

#: The encoder's threads release the GIL, but tokenising does not, so more cores need processes.
_THREADS_PER_PROCESS = 2
#: Fewer batches than this do not pay for starting a process.
_BATCHES_PER_PROCESS = 2
_CONNECT_SECONDS = 15
#: Workers outlive a parent that was killed by this long.
_IDLE_SECONDS = 30

_local = threading.local()


def _tag_in_worker(settings: Settings, fingerprint: str, threads: int, batch: Batch) -> Result:
    if getattr(_local, "key", None) != (settings, fingerprint):
        tagger = Tagger(settings, threads)
        if tagger.fingerprint != fingerprint:
            raise MetaphorError(
                "A worker has another model, pipeline or release of spacy-metaphor or spaCy than "
                "this machine. Install the same ones on every worker."
            )
        _local.key, _local.tagger = (settings, fingerprint), tagger
    return _local.tagger(batch)


def _map_in_order(
    executor: Executor,
    work: Callable[[Batch], Result],
    slots: Callable[[], int],
    batches: Iterable[Batch],
) -> Iterator[Result]:
    """`Executor.map`, except that it reads only a few batches ahead."""
    pending: deque[Future[Result]] = deque()
    for batch in batches:
        pending.append(executor.submit(work, batch))
        while len(pending) > 2 * slots():
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def _elsewhere(tagger: Tagger, threads: int) -> Callable[[Batch], Result]:
    """What another process calls to tag as `tagger` does. It may start in another folder."""
    settings = tagger.settings
    if settings.model and settings.model.exists():
        settings = replace(settings, model=settings.model.absolute())
    if settings.pipeline and Path(settings.pipeline).exists():
        settings = replace(settings, pipeline=str(Path(settings.pipeline).absolute()))
    return partial(_tag_in_worker, settings, tagger.fingerprint, threads)


@contextmanager
def _in_background(tagger: Tagger) -> Iterator[Mapper]:
    """A thread tags the next batches while the caller writes out the last."""
    pool = ThreadPoolExecutor(1)
    try:
        yield partial(_map_in_order, pool, tagger, lambda: 1)
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def local_workers(tagger: Tagger, batches: int, processes: int | None) -> Iterator[Mapper]:
    """Every core of this machine."""
    if batches < 2:
        yield partial(map, tagger)
        return
    import loky

    cores = loky.cpu_count()
    processes = processes or min(-(-cores // _THREADS_PER_PROCESS), batches // _BATCHES_PER_PROCESS)
    if processes < 2:
        with _in_background(tagger) as mapper:
            yield mapper
        return
    threads = -(-cores // processes)
    limits = {f"{library}_NUM_THREADS": str(threads) for library in ("OMP", "MKL", "OPENBLAS")}
    pool = loky.ProcessPoolExecutor(
        processes, timeout=_IDLE_SECONDS, env=limits, initializer=tune_process
    )
    try:
        yield partial(_map_in_order, pool, _elsewhere(tagger, threads), lambda: processes)
    except BrokenExecutor as error:
        raise MetaphorError(
            "A worker process was stopped, perhaps for want of memory. Try fewer --processes."
        ) from error
    finally:
        pool.shutdown(kill_workers=sys.exception() is not None)


@contextmanager
def cluster_workers(tagger: Tagger, address: str, say: Callable[[str], None]) -> Iterator[Mapper]:
    """The workers of the Dask scheduler at `address`, as they come and go."""
    require_extra("cluster", "--scheduler")
    from distributed import Client, KilledWorker
    from distributed.client import ClosedClientError

    # It would print a traceback for each attempt to reconnect.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    if not address.strip():
        raise MetaphorError("--scheduler needs an address, such as tcp://HOST:8786.")
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise MetaphorError(f"Cannot reach a Dask scheduler at {address}: {error}") from error

    def slots() -> int:
        if not (count := sum(client.nthreads().values())):
            say(f"Waiting for a worker to join {address}.")
            client.wait_for_workers(1)
        return count or 1

    with client:
        try:
            yield partial(
                _map_in_order, client.get_executor(pure=False), _elsewhere(tagger, 1), slots
            )
        except (CancelledError, ClosedClientError, KilledWorker, ImportError, OSError) as error:
            raise MetaphorError(f"The cluster at {address} failed: {error!r}") from error
