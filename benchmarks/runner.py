"""The order of a run: all workers compile at once, and then one at a time has the GPU to itself."""

import importlib.metadata
import importlib.util
import os
import queue
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import torch

from benchmarks import sweep, trial
from benchmarks.cases import FLEX, HERE, LIBRARY, LIGER, NO_JIT, Case
from benchmarks.record import Run
from benchmarks.trial import Failures, Options
from benchmarks.workers import MemoryBudget, Worker
from opspec.build.workers import compile_all
from opspec.measure.bench import describe
from opspec.measure.results import COMPILED, OURS, Result, time_rows

T = TypeVar("T")

MEMORY_SHARE = 0.7  # for the cases being warmed; each worker's context takes some of the rest
NO_JIT_S = 25  # for all its cases together: a general variant can be a thousand times slower
NO_JIT_GIVES_UP = 100  # times the floor, past which backward is not tried


class Runner(ExitStack):
    """It saves `run` to `output` after each case, and starts none after `limit` seconds."""

    def __init__(
        self, cases: Sequence[Case], options: Options, workers: int, limit: float, output: Path
    ) -> None:
        super().__init__()
        self._cases, self._options, self._output = cases, options, output
        self._began, self._limit = time.monotonic(), limit
        self.run = Run(_versions())
        count = max(1, min(workers, len(cases)))
        self._workers = [self._worker({"TORCHINDUCTOR_COMPILE_THREADS": "1"}) for _ in range(count)]

    def compare(self, no_jit: bool, startup: bool) -> None:
        # With an empty cache and no compiling, only what the store holds can run.
        empty = self.enter_context(tempfile.TemporaryDirectory())
        store_only = {"OPSPEC_JIT": "0", "OPSPEC_CACHE": empty}
        general = self._worker(store_only) if no_jit else None
        with_general = [case for case in self._cases if _has_general(case)]
        rehearsals = [general.begin(trial.rehearse, with_general, self._options)] if general else []
        starters = [name for name in (OURS, COMPILED, LIGER) if name in self._options.contenders]
        fresh = {name: self._fresh_process(name, store_only) for name in starters if startup}
        warmed: list[tuple[Case, Worker, Failures]] = self._prepare(trial.warm, if_crowded={})
        wait(rehearsals, NO_JIT_S)
        self._describe_device()
        for contender, process in fresh.items():
            self._time_startup(contender, process)
        for case, worker, failures in warmed:
            if self._in_time():
                self._time_case(case, worker, failures)
        if general:
            self._time_general(with_general, general)

    def sweep(self, breadth: int) -> None:
        planned = self._prepare(sweep.jobs, breadth)
        jobs = list(dict.fromkeys(job for _, _, own in planned for job in own))
        binaries = dict(compile_all(jobs, lenient=True)) if jobs else {}
        self._say(f"compiled {len(jobs)} variants")
        self._describe_device()
        for case, worker, own in planned:
            if self._in_time():
                with self._using(worker, case.title):
                    theirs = {job: binaries[job] for job in own}
                    found = worker.run(sweep.sweep, case, self._options, breadth, theirs)
                    self.run.swept += found
                    self._say("\n".join(line for each in found for line in each.lines()))

    def _prepare(
        self, work: Callable[..., T], *arguments: object, if_crowded: T | None = None
    ) -> list[tuple[Case, Worker, T]]:
        """Do `work` for each case on whichever worker is idle.

        `if_crowded` is the result where the other workers left too little GPU memory.
        """
        idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()
        for worker in self._workers:
            idle.put(worker)
        done: dict[int, tuple[Case, Worker, T]] = {}

        memory = self._workers[0].run(trial.device_memory, self._options.device)
        budget = MemoryBudget(int(MEMORY_SHARE * memory))

        def prepare(position: int) -> None:
            case, worker, result = self._cases[position], idle.get(), None
            with ExitStack() as held:
                try:
                    if self._in_time():
                        worker.run(trial.rehearse, [case], self._options)
                        held.enter_context(budget.holding(worker.run(trial.footprint, case)))
                        result = worker.run(work, case, self._options, *arguments)
                except Exception as error:
                    result = if_crowded if isinstance(error, torch.OutOfMemoryError) else None
                    if result is None:
                        self._fault(case.title, describe(error))
                replaced = worker.recover()
            if replaced and result is not None:
                self._fault(case.title, f"broke its process: {str(result)[:400]}")
            elif result is not None:
                done[position] = case, worker, result
            idle.put(worker)

        order = list(range(len(self._cases)))
        random.Random(0).shuffle(order)  # the largest cases are neighbours, and should not meet
        order.sort(key=lambda position: FLEX not in self._cases[position].adds)  # slow to compile
        with ThreadPoolExecutor(len(self._workers)) as threads:
            list(threads.map(prepare, order))
        self._say(f"prepared {len(done)} of {len(self._cases)} cases")
        return [done[position] for position in sorted(done)]

    def _time_case(self, case: Case, worker: Worker, failures: Failures) -> None:
        with self._using(worker, case.title):
            if results := worker.run(trial.measure, case, self._options, failures):
                self.run.results += results
                self._say("  ".join(time_rows(results)[1]))

    def _time_general(self, cases: Sequence[Case], worker: Worker) -> None:
        """Last, and within a time of its own. The sizes that no example names come first."""
        deadline = min(time.monotonic() + NO_JIT_S, self._began + self._limit)

        def add(case: Case, result: Result) -> None:
            options = replace(self._options, contenders=[NO_JIT], passes=[result.training])
            left_s = deadline - time.monotonic()
            (found,) = worker.run(trial.measure, case, options, {}, patience_s=left_s)
            result.measurements |= found.measurements

        for case in sorted(cases, key=lambda case: case.group != "widths"):
            results = [
                r for r in self.run.results if (r.group, r.title) == (case.group, case.title)
            ]
            try:
                for result in results:
                    add(case, result)
                    if (result.time(NO_JIT) or 0) > NO_JIT_GIVES_UP * result.floor_us:
                        break
            except TimeoutError:
                self._say(f"{NO_JIT} ran out of time at {case.title}")
                break
            except Exception as error:
                self._fault(f"{case.title}, {NO_JIT}", describe(error))
            worker.recover()
        self.run.write(self._output)

    def _describe_device(self) -> None:
        with self._using(self._workers[0], "the device's rates"):
            self.run.machine |= self._workers[0].run(trial.describe_device, self._options.device)

    def _fresh_process(self, contender: str, environment: dict[str, str]) -> subprocess.Popen[str]:
        """It imports torch while the workers compile, and then waits."""
        command = [sys.executable, "-m", "benchmarks.startup", contender, self._options.device.type]
        pipe, environment = subprocess.PIPE, {**os.environ, **environment}
        process = subprocess.Popen(
            command,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            text=True,
            cwd=HERE.parent,
            env=environment,
        )
        self.enter_context(process)
        self.callback(process.kill)
        return process

    def _time_startup(self, contender: str, process: subprocess.Popen[str]) -> None:
        with self._using(None, f"first call of {contender}"):
            output, errors = process.communicate("\n", timeout=60)
            if process.returncode:
                raise RuntimeError(" ".join(errors.splitlines()[-1:]))
            self.run.startup_ms[contender] = float(output.split()[-1])

    def _worker(self, environment: dict[str, str]) -> Worker:
        worker = Worker(environment)
        self.callback(worker.stop)
        return worker

    @contextmanager
    def _using(self, worker: Worker | None, subject: str) -> Iterator[None]:
        """Whatever goes wrong is noted, and the run goes on."""
        try:
            yield
        except Exception as error:
            self._fault(subject, describe(error))
        if worker:
            worker.recover()
        self.run.write(self._output)

    def _in_time(self) -> bool:
        return time.monotonic() - self._began < self._limit

    def _fault(self, subject: str, message: str) -> None:
        self.run.faults.append(f"! {subject}: {message}")
        self._say(self.run.faults[-1])

    def _say(self, text: str) -> None:
        print(f"[{time.monotonic() - self._began:4.0f} s] {text}", file=sys.stderr, flush=True)


def _has_general(case: Case) -> bool:
    return case.folder == LIBRARY and not case.small and NO_JIT not in case.skips


def _versions() -> dict[str, str]:
    installed = filter(importlib.util.find_spec, ["torch", "triton", "liger_kernel"])
    return {name: importlib.metadata.version(name) for name in installed}
