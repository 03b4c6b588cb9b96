"""Compares random specs with float64: python -m tests.fuzz.run --count 2000 --workers 16

It runs on the GPU if there is one, and else in Triton's interpreter.
"""

import argparse
import multiprocessing
import os
import signal
import sys
import tempfile
import time
from collections import Counter, deque
from multiprocessing.connection import wait
from pathlib import Path

import torch

from tests.fuzz.generate import FEATURES
from tests.fuzz.shapes import random_spec

SUMMARY_SECONDS = 10


def feature_set(text):
    names = set(text.split(","))
    if not names <= FEATURES:
        raise argparse.ArgumentTypeError(f"choose among {','.join(sorted(FEATURES))}")
    return names


def parse_options(argv):
    parser = argparse.ArgumentParser("python -m tests.fuzz.run", description=__doc__)
    option = parser.add_argument
    option("--first", type=int, default=0, help="the first seed")
    option("--count", type=int, default=100, help="how many specs")
    option("--calls", type=int, default=2, help="how many calls of each spec")
    option("--limit", type=float, default=3600, help="seconds after which the run ends")
    option("--patience", type=float, help="seconds before a spec is a finding: 30, interpreted 180")
    option("--workers", type=int, default=1)
    option("--only", type=feature_set, default=FEATURES, help="features, with commas")
    option("--without", type=feature_set, default=set(), help=",".join(sorted(FEATURES)))
    option("--elements", type=int, default=2**17, help="the most in any value")
    option("--shrink", type=float, default=10, help="seconds to spend on each failure")
    option("--show", type=int, default=2, help="failures to print of each kind")
    option("--interpret", action="store_true", help="use the interpreter even with a GPU")
    option("--build", metavar="TARGET", help="also compile what the interpreter runs, as sm_90")
    option("--save", type=Path, help="a folder for a script that reproduces each failure")
    options = parser.parse_args(argv)
    options.features = options.only - options.without
    options.device = "cuda" if torch.cuda.is_available() and not options.interpret else "cpu"
    options.patience = options.patience or (30 if options.device == "cuda" else 180)
    return options


def serve(connection, options):
    from tests.fuzz.worker import serve  # Triton comes with it, and reads the environment once

    serve(connection, options)


class Worker:
    """A process that takes one seed at a time, and says what it is doing with it."""

    def __init__(self, options):
        context = multiprocessing.get_context("forkserver")  # so that a new one starts at once
        context.set_forkserver_preload(["tests.fuzz.worker"])
        self.connection, theirs = context.Pipe()
        self._process = context.Process(target=serve, args=(theirs, options))
        self._process.start()
        theirs.close()
        self.seed, self.doing, self.deadline = None, "starting", float("inf")

    def receive(self):
        try:
            return self.connection.recv()
        except (EOFError, ConnectionError):
            return "lost", "the process died"

    def stop(self):
        if self._process.is_alive() and self.doing != "starting":
            os.killpg(self._process.pid, signal.SIGKILL)  # with any compiler that it started
        self._process.kill()
        self._process.join()


class Run:
    def __init__(self, options):
        self.options, self.began = options, time.monotonic()
        self.seeds = deque(range(options.first, options.first + options.count))
        self.workers = [Worker(options) for _ in range(min(options.workers, options.count))]
        self.calls, self.faults, self.compiles = {}, {}, []

    def until_done(self):
        end, next_summary = self.began + self.options.limit, time.monotonic() + SUMMARY_SECONDS
        while self.workers and time.monotonic() < end:
            ready = wait([worker.connection for worker in self.workers], timeout=0.2)
            for worker in list(self.workers):
                if time.monotonic() > worker.deadline:
                    self.handle(worker, "lost", "too slow")
                elif worker.connection in ready:
                    self.handle(worker, *worker.receive())
            if time.monotonic() > next_summary:
                next_summary += SUMMARY_SECONDS
                print(self.summary(), flush=True)

    def handle(self, worker, event, content):
        seed = worker.seed
        if event == "ready" and self.seeds:
            worker.seed, worker.doing = self.seeds.popleft(), "starting on it"
            worker.deadline = time.monotonic() + self.options.patience
            worker.connection.send((worker.seed, Counter(self.faults.values())))
        elif event == "doing":
            worker.doing = content
        elif event == "compiled":
            self.compiles.append((*content, seed))
        elif event == "result":
            self.calls[seed], kind = content
            if kind:
                self.faults[seed] = kind
                worker.deadline = time.monotonic() + self.options.shrink + self.options.patience
        elif event == "report":
            print(f"--- seed {seed}: {content}", flush=True)
        else:
            if event == "lost":
                self.lost(worker, content)
            worker.stop()
            self.workers.remove(worker)
            self.workers += [Worker(self.options)] if self.seeds else []

    def lost(self, worker, kind):
        if worker.seed is None:
            sys.exit("A worker could not start.")
        if worker.seed not in self.calls:  # else it was only shrinking a known fault
            self.faults[worker.seed] = kind
            text = random_spec(worker.seed, self.options.features).text()
            print(f"--- seed {worker.seed}: {kind}, {worker.doing}\n{text}", flush=True)

    def summary(self):
        compared = [calls for calls in self.calls.values() if calls]
        seconds = time.monotonic() - self.began
        return (
            f"[{seconds:3.0f} s] {len(compared)} specs, {sum(compared)} calls "
            f"on {self.options.device}: {len(self.faults)} failed"
        )

    def conclusion(self):
        for kind, count in Counter(self.faults.values()).most_common():
            seeds = [str(seed) for seed, its in self.faults.items() if its == kind]
            yield f"{count:5} {kind}: seeds {' '.join(seeds[:12])}"
        if self.compiles:
            slowest = sorted(self.compiles, reverse=True)[:5]
            total = sum(seconds for seconds, _, _ in self.compiles)
            yield f"{len(self.compiles)} compiles took {total:.0f} s. The slowest:"
            yield from (f"{s:5.1f} s {kernel}, seed {seed}" for s, kernel, seed in slowest)
        if left := self.options.count - len(self.calls.keys() | self.faults.keys()):
            yield f"The limit left {left} specs undone."
        yield self.summary()


def main(argv=None):
    options = parse_options(argv)
    if options.device == "cpu":
        os.environ["TRITON_INTERPRET"] = "1"
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as cache:
        os.environ.update(OPSPEC_CACHE=f"{cache}/opspec", TRITON_CACHE_DIR=f"{cache}/triton")
        run = Run(options)
        try:
            run.until_done()
        finally:
            print(*run.conclusion(), sep="\n", flush=True)
            for worker in run.workers:
                worker.stop()
    return bool(run.faults)


if __name__ == "__main__":
    sys.exit(main())
