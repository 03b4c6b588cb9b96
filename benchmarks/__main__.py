"""Time the op library and other formulas against eager PyTorch, torch.compile and Liger-Kernel.

python -m benchmarks                              everything
python -m benchmarks --peers                      opspec alone
python -m benchmarks 'softmax|2304' --breakdown   some cases, with the time of each kernel
python -m benchmarks --dry                        every path on the CPU, at tiny sizes
"""

import argparse
import importlib.metadata
import importlib.util
import os
import queue
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import torch

from benchmarks import trial
from benchmarks.cases import HERE, LIBRARY, Case, all_cases
from benchmarks.record import Run
from benchmarks.trial import FUSED, INSIDE_COMPILED, LIGER, NO_JIT, THROUGH_OPS, Failures, Options
from benchmarks.workers import Worker
from opspec.measure.bench import describe
from opspec.measure.results import COMPILED, EAGER, OURS, Result, failures, time_rows

PEERS = {
    "eager": [EAGER, FUSED, THROUGH_OPS],
    "compile": [COMPILED, INSIDE_COMPILED],
    "liger": [LIGER],
    "no-jit": [],  # it needs a process of its own
}
GROUPS = ["small", "chained", "startup", "rows", "widths", "model", "formulas", "unseen"]
PASSES = {"forward": [False], "backward": [True], "both": [False, True]}

Warmed = dict[int, tuple[Worker, Failures]]  # by position among the cases


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m benchmarks", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    add = parser.add_argument
    add("pattern", nargs="?", default="", help="a regular expression over `OP SIZE`")
    add("--groups", nargs="+", choices=GROUPS, default=GROUPS)
    add("--peers", nargs="*", choices=list(PEERS), default=list(PEERS))
    add("--passes", choices=list(PASSES), default="both", help="backward includes forward")
    add("--breakdown", nargs="*", metavar="CONTENDER", help="time each kernel (default: opspec's)")
    add("--load", action="store_true", help="compile specs/ now, in place of generated/")
    add("--workers", type=int, default=min(14, os.cpu_count() or 1), help="compiling at once")
    add("--limit", type=float, default=float("inf"), help="start no case after so many seconds")
    add("--dry", action="store_true", help="run on the CPU at tiny sizes; times mean nothing")
    add("-o", "--output", type=Path, default=Path("benchmark.json"), help="rewritten case by case")
    args = parser.parse_args(argv)
    if not args.dry and not torch.cuda.is_available():
        parser.exit(1, "The benchmark needs a GPU. With --dry it checks itself on the CPU.\n")
    if "liger" in args.peers and importlib.util.find_spec("liger_kernel") is None:
        print("Leaving out Liger: `pip install liger-kernel` to time it.")
        args.peers.remove("liger")
    return args


class Benchmark:
    def __init__(self, args: argparse.Namespace, cleanup: ExitStack) -> None:
        self.args, self.cleanup, self.began = args, cleanup, time.monotonic()
        self.cases = [
            case.shrunk() if args.dry else case
            for case in all_cases()
            if case.group in args.groups and re.search(args.pattern, case.title)
        ]
        self.options = Options(
            [OURS, *(name for peer in args.peers for name in PEERS[peer])],
            PASSES[args.passes],
            breakdown=[OURS] if args.breakdown == [] else args.breakdown or (),
            load=args.load,
            dry=args.dry,
        )
        # With an empty cache and no compiling, only what the store holds can run.
        empty = cleanup.enter_context(tempfile.TemporaryDirectory())
        self.store_only = {"OPSPEC_JIT": "0", "OPSPEC_CACHE": empty}
        self.run = Run(_versions())

    def execute(self) -> None:
        args = self.args
        count = max(1, min(args.workers, len(self.cases)))
        workers = [self.worker({"TORCHINDUCTOR_COMPILE_THREADS": "1"}) for _ in range(count)]
        no_jit = self.worker(self.store_only) if "no-jit" in args.peers and not args.load else None
        fresh = self.fresh_processes() if "startup" in args.groups and not args.pattern else {}
        warmed = self.warm(workers)
        self.say(f"compiled {len(warmed)} of {len(self.cases)} cases")
        self.run.machine |= workers[0].run(trial.describe_device, self.options.device)
        workers[0].recover()
        for contender, process in fresh.items():
            self.time_startup(contender, process)
        for position, case in enumerate(self.cases):
            if position in warmed and self.in_time():
                self.time_case(case, *warmed[position], no_jit)
        self.run.write(args.output)

    def worker(self, environment: dict[str, str]) -> Worker:
        worker = Worker(environment)
        self.cleanup.callback(worker.stop)
        return worker

    def warm(self, workers: Sequence[Worker]) -> Warmed:
        idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()
        for worker in workers:
            idle.put(worker)
        warmed: Warmed = {}

        def warm_one(position: int) -> None:
            case, worker = self.cases[position], idle.get()
            found: Failures = {}
            try:
                if self.in_time():
                    found = worker.run(trial.warm, case, self.options)
                    warmed[position] = worker, found
            except torch.OutOfMemoryError:
                warmed[position] = worker, found
            except Exception as error:
                self.fault(case.title, describe(error))
            if worker.recover() and warmed.pop(position, None):
                self.fault(case.title, f"broke its process: {next(iter(found.items()), '')}")
            idle.put(worker)

        order = list(range(len(self.cases)))
        random.Random(0).shuffle(order)  # the largest cases are neighbours, and must not meet
        with ThreadPoolExecutor(len(workers)) as threads:
            list(threads.map(warm_one, order))
        return warmed

    def time_case(self, case: Case, worker: Worker, known: Failures, no_jit: Worker | None) -> None:
        results = self.attempt(worker, case, self.options, known)
        if results and no_jit and case.folder == LIBRARY and not case.small:
            options = replace(self.options, contenders=[NO_JIT])
            for result, other in zip(
                results, self.attempt(no_jit, case, options, {}), strict=False
            ):
                result.measurements |= other.measurements
        if results:
            self.run.results += results
            self.run.write(self.args.output)
            self.say("  ".join(time_rows(results)[1]))

    def attempt(
        self, worker: Worker, case: Case, options: Options, known: Failures
    ) -> list[Result]:
        try:
            return worker.run(trial.measure, case, options, known)
        except Exception as error:
            self.fault(case.title, describe(error))
            return []
        finally:
            worker.recover()

    def fresh_processes(self) -> dict[str, subprocess.Popen[str]]:
        """They import torch while the workers compile, and then wait."""
        return {
            contender: self.cleanup.enter_context(
                subprocess.Popen(
                    [
                        sys.executable,
                        "-m",
                        "benchmarks.startup",
                        contender,
                        self.options.device.type,
                    ],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    text=True,
                    cwd=HERE.parent,
                    env={**os.environ, **self.store_only},
                )
            )
            for contender in (OURS, COMPILED, LIGER)
            if contender in self.options.contenders
        }

    def time_startup(self, contender: str, process: subprocess.Popen[str]) -> None:
        output, errors = process.communicate("\n")
        if process.returncode:
            self.fault(f"first call of {contender}", " ".join(errors.splitlines()[-1:]))
        else:
            self.run.startup_ms[contender] = float(output.split()[-1])

    def in_time(self) -> bool:
        return time.monotonic() - self.began < self.args.limit

    def fault(self, subject: str, message: str) -> None:
        self.run.faults.append(f"! {subject}: {message}")
        self.say(self.run.faults[-1])

    def say(self, text: str) -> None:
        print(f"[{time.monotonic() - self.began:4.0f} s] {text}", file=sys.stderr, flush=True)


def _versions() -> dict[str, str]:
    installed = (
        name for name in ("torch", "triton", "liger_kernel") if importlib.util.find_spec(name)
    )
    return {name: importlib.metadata.version(name) for name in installed}


def main(argv: Sequence[str] | None = None) -> int:
    args = parse(argv)
    with ExitStack() as cleanup:
        benchmark = Benchmark(args, cleanup)
        benchmark.execute()
    print(benchmark.run.report())
    return int(bool(benchmark.run.faults or failures(benchmark.run.results)))


if __name__ == "__main__":
    sys.exit(main())
