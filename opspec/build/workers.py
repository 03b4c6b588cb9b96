"""Compiling variants on every core."""

import multiprocessing
import os
import signal
import tempfile
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from itertools import chain, islice
from typing import NamedTuple

from tqdm import tqdm

from opspec.runtime.plan import Variant
from opspec.runtime.source import Source
from opspec.runtime.store import Binary, CompileError

_MOST_WORKERS = 32  # each holds its own Triton in memory
_JOBS_FOR_A_WORKER = 2  # fewer do not repay importing Triton


class Job(NamedTuple):
    source: Source
    variant: Variant
    target: str


def compile_all(jobs: Iterable[Job], lenient: bool = False) -> Iterator[tuple[Job, Binary | str]]:
    """Each job, as it ends, with its binary. If `lenient`, a failure comes as text, not raised.

    The first are compiled while later ones are still being found.
    """
    most, rest = min(len(os.sched_getaffinity(0)), _MOST_WORKERS), iter(jobs)
    first = list(islice(rest, most * _JOBS_FOR_A_WORKER))
    if not first:
        return
    workers = -(-len(first) // _JOBS_FOR_A_WORKER)
    context = multiprocessing.get_context("spawn")  # this process may have imported Triton
    with tempfile.TemporaryDirectory(prefix="opspec-") as scratch:
        pool = ProcessPoolExecutor(workers, context, _start_worker, (scratch,))
        try:
            futures = {pool.submit(_compile, job, lenient): job for job in chain(first, rest)}
            ended, count = as_completed(futures), len(futures)
            for future in tqdm(ended, "compiling", count, False, unit="kernel", disable=None):
                yield futures[future], future.result()
        finally:
            pool.shutdown(cancel_futures=True)


def _start_worker(scratch: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it at once, with no traceback
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with open(os.devnull, "w") as nowhere:  # Triton prints whole programs when it fails
        os.dup2(nowhere.fileno(), 1)
        os.dup2(nowhere.fileno(), 2)
    os.environ.pop("TRITON_INTERPRET", None)
    # Line information holds paths, and Triton's own cache may hold binaries that have it.
    os.environ.update(TRITON_DISABLE_LINE_INFO="1", TRITON_CACHE_DIR=scratch)
    from opspec.runtime import triton_private

    triton_private.use_short_cache_key()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _compile(job: Job, lenient: bool) -> Binary | str:
    from opspec.runtime.triton_private import compile_binary

    try:
        return compile_binary(*job)
    except CompileError as error:
        if lenient:
            return str(error)
        raise
