"""Compares random specs with float64: python -m tests.fuzz.run --count 2000 --workers 16

It runs on the GPU if there is one, and else in Triton's interpreter.
"""

import argparse
import faulthandler
import multiprocessing
import os
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path

import torch

from tests.fuzz.generate import FEATURES, random_spec

HUNG_SECONDS = 180
SCRIPT = '''"""{report}"""

import tests.conftest
from tests.fuzz.calls import Call
from tests.fuzz.check import fault_in
from tests.fuzz.specs import Spec, Value

spec = {spec!r}
call = {call!r}
if __name__ == "__main__":
    print(*fault_in(spec, call, {device!r}) or ["passes"], sep="\\n")
'''


def feature_set(text):
    names = set(text.split(","))
    if not names <= FEATURES:
        raise argparse.ArgumentTypeError(f"choose among {','.join(sorted(FEATURES))}")
    return names


def parse_options():
    parser = argparse.ArgumentParser("python -m tests.fuzz.run", description=__doc__)
    option = parser.add_argument
    option("--first", type=int, default=0, help="the first seed")
    option("--count", type=int, default=100, help="how many specs")
    option("--seconds", type=float, default=3600, help="start no spec after this time")
    option("--workers", type=int, default=1)
    option("--only", type=feature_set, default=FEATURES, help="features, with commas")
    option("--without", type=feature_set, default=set(), help=",".join(sorted(FEATURES)))
    option("--elements", type=int, default=2**17, help="the most in any value")
    option("--shrink", type=float, default=10, help="seconds to spend on each failure")
    option("--show", type=int, default=2, help="failures to print of each kind")
    option("--interpret", action="store_true", help="use the interpreter even with a GPU")
    option("--build", metavar="TARGET", help="also compile what the interpreter runs, as sm_90")
    option("--save", type=Path, help="a folder for a script that reproduces each failure")
    options = parser.parse_args()
    options.features = options.only - options.without
    options.device = "cuda" if torch.cuda.is_available() and not options.interpret else "cpu"
    return options


def device_works(device):
    try:
        return torch.ones((), device=device).item() == 1
    except RuntimeError:
        return False


def examine(seed, options, seen):
    """In a worker: the calls compared, any kind of fault, its report, and whether to go on."""
    from tests.fuzz.check import try_seed
    from tests.fuzz.shrink import shrink

    torch.set_num_threads(1)
    faulthandler.dump_traceback_later(HUNG_SECONDS, exit=True)
    calls, spec, call, fault = try_seed(
        seed, options.device, options.features, options.elements, options.build
    )
    report = ""
    if fault and seen[fault.kind] < options.show:
        if device_works(options.device):
            spec, call, fault = shrink(spec, call, fault, options.device, options.shrink)
        report = f"{fault.kind}\n{fault.detail}\n{spec.text()}{call.described(spec)}\n"
        if options.save:
            options.save.mkdir(parents=True, exist_ok=True)
            script = SCRIPT.format(report=spec.text(), spec=spec, call=call, device=options.device)
            (options.save / f"seed_{seed}.py").write_text(script)
    faulthandler.cancel_dump_traceback_later()
    return calls, fault and fault.kind, report, device_works(options.device)


def supervise(seeds, options, deadline, outcomes):
    """Feed one worker process, and replace it when a kernel has killed it or its GPU context."""
    worker = None
    for seed in seeds:
        if time.monotonic() > deadline:
            break
        worker = worker or ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
        seen = Counter(kind for _, _, kind in outcomes)
        try:
            calls, kind, report, healthy = worker.submit(examine, seed, options, seen).result()
        except BrokenProcessPool:
            calls, kind, healthy = 0, "the process died or hung", False
            report = f"{kind}\n{random_spec(seed, options.features).text()}"
        outcomes.append((seed, calls, kind))
        if report:
            print(f"--- seed {seed}: {report}", flush=True)
        if not healthy:
            worker.shutdown()
            worker = None


def main():
    options = parse_options()
    if options.device == "cpu":
        os.environ["TRITON_INTERPRET"] = "1"
    seeds, outcomes = iter(range(options.first, options.first + options.count)), []
    deadline = time.monotonic() + options.seconds
    with tempfile.TemporaryDirectory() as cache, ThreadPoolExecutor(options.workers) as threads:
        os.environ["OPSPEC_CACHE"] = cache
        jobs = [
            threads.submit(supervise, seeds, options, deadline, outcomes)
            for _ in range(options.workers)
        ]
        for job in jobs:
            job.result()
    faults = Counter(kind for _, _, kind in outcomes if kind)
    for kind, count in faults.most_common():
        print(f"{count:5} {kind}: seeds", *[seed for seed, _, k in outcomes if k == kind][:12])
    compared = [calls for _, calls, _ in outcomes if calls]
    print(
        f"{len(compared)} specs, {sum(compared)} calls on {options.device}: {faults.total()} failed"
    )
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
