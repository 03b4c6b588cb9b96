"""Processes that keep what they compiled, and are replaced if a kernel breaks their GPU context."""

import multiprocessing
import os
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

import torch
from tqdm import tqdm

T = TypeVar("T")
PATIENCE_S = 150


class Worker:
    def __init__(self, environment: Mapping[str, str]) -> None:
        self._environment = dict(environment)
        self._start()

    def run(self, function: Callable[..., T], *arguments: Any) -> T:
        return self._pool.submit(function, *arguments).result(PATIENCE_S)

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


def _set_up(environment: Mapping[str, str]) -> int:
    os.environ.update(environment)
    torch.set_num_threads(1)
    tqdm.set_lock(threading.RLock())  # its own is a semaphore, which a killed process would leak
    return os.getpid()


def _release_memory() -> None:
    if torch.cuda.is_initialized():
        torch.cuda.synchronize()
        torch.cuda.empty_cache()
