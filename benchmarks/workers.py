"""Processes that keep what they compiled, and are replaced if a kernel breaks their GPU context."""

import multiprocessing
import os
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

import torch
from tqdm import tqdm

T = TypeVar("T")
PATIENCE_S = 150


class Worker:
    def __init__(self, environment: Mapping[str, str]) -> None:
        self._environment = dict(environment)
        self._start()

    def begin(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        return self._pool.submit(function, *arguments)

    def run(self, function: Callable[..., T], *arguments: Any, patience_s: float = PATIENCE_S) -> T:
        return self.begin(function, *arguments).result(patience_s)

    def recover(self) -> bool:
        """Free its GPU memory. If it cannot, start another process in its place and say so."""
        try:
            self._pool.submit(_release_memory).result(10)
        except Exception:
            self.stop()
            self._start()
            return True
        return False

    def stop(self) -> None:
        for child in multiprocessing.active_children():
            if child.pid == self._pid.result():
                child.kill()
        self._pool.shutdown(cancel_futures=True)

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pool = ProcessPoolExecutor(1, context)
        self._pid = self._pool.submit(_set_up, self._environment)


class MemoryBudget:
    """Shares the GPU's memory among workers. One that asks for more than all of it runs alone."""

    def __init__(self, total: int) -> None:
        self._total = self._left = total
        self._changed = threading.Condition()

    @contextmanager
    def holding(self, amount: int) -> Iterator[None]:
        amount = min(amount, self._total)
        with self._changed:
            self._changed.wait_for(lambda: self._left >= amount)
            self._left -= amount
        try:
            yield
        finally:
            with self._changed:
                self._left += amount
                self._changed.notify_all()


def _set_up(environment: Mapping[str, str]) -> int:
    os.environ.update(environment)
    torch.set_num_threads(1)
    tqdm.set_lock(threading.RLock())  # its own is a semaphore, which a killed process would leak
    return os.getpid()


def _release_memory() -> None:
    if torch.cuda.is_initialized():
        torch.cuda.synchronize()
        torch.cuda.empty_cache()
