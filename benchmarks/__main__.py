"""Time the op library and other formulas against eager PyTorch, torch.compile and Liger-Kernel.

python -m benchmarks                              all memory-bound ops
python -m benchmarks --peers                      opspec alone
python -m benchmarks 'softmax|2304' --breakdown   some cases, with the time of each kernel
python -m benchmarks softmax --sweep              other launch settings beside the defaults
python -m benchmarks --dry                        every path on the CPU, at tiny sizes
"""

import argparse
import importlib.util
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

import torch

from benchmarks.cases import (
    CUBLAS,
    CUDNN,
    FLASH,
    FLEX,
    FUSED,
    INSIDE_COMPILED,
    LIGER,
    THROUGH_OPS,
    all_cases,
)
from benchmarks.runner import Runner
from benchmarks.trial import Options
from opspec.measure.results import COMPILED, EAGER, OURS, failures

PEERS = {
    "eager": [EAGER, FUSED, CUBLAS, THROUGH_OPS],
    "compile": [COMPILED, INSIDE_COMPILED],
    "liger": [LIGER],
    "attention": [FLEX, FLASH, CUDNN],
    "no-jit": [],  # it needs a process of its own
}
GROUPS = ["small", "chained", "startup", "rows", "widths", "model", "formulas", "unseen"]
ON_REQUEST = ["products", "windows", "attention", "scores", "streamed"]
PASSES = {"forward": [False], "backward": [True], "both": [False, True]}


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m benchmarks", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    add = parser.add_argument
    add("pattern", nargs="?", default="", help="a regular expression over `OP SIZE`")
    add("--groups", nargs="+", choices=[*GROUPS, *ON_REQUEST, "all"], default=GROUPS)
    add("--peers", nargs="*", choices=list(PEERS), default=list(PEERS))
    add("--passes", choices=list(PASSES), default="both", help="backward includes forward")
    add("--breakdown", nargs="*", metavar="CONTENDER", help="time each kernel (default: opspec's)")
    add("--sweep", nargs="?", type=int, const=40, metavar="N", help="try N settings for each stage")
    add("--load", action="store_true", help="compile specs/ now, in place of generated/")
    add("--workers", type=int, default=min(15, os.cpu_count() or 1), help="compiling at once")
    add("--limit", type=float, default=float("inf"), help="start no case after so many seconds")
    add("--dry", action="store_true", help="run on the CPU at tiny sizes; times mean nothing")
    add("-o", "--output", type=Path, default=Path("benchmark.json"), help="rewritten case by case")
    args = parser.parse_args(argv)
    if "all" in args.groups:
        args.groups = GROUPS + ON_REQUEST
    if not args.dry and not torch.cuda.is_available():
        parser.exit(1, "The benchmark needs a GPU. With --dry it checks itself on the CPU.\n")
    if "liger" in args.peers and importlib.util.find_spec("liger_kernel") is None:
        print("Leaving out Liger: `pip install liger-kernel` to time it.")
        args.peers.remove("liger")
    return args


def main(argv: Sequence[str] | None = None) -> int:
    args = parse(argv)
    cases = [
        case.shrunk() if args.dry else case
        for case in all_cases()
        if case.group in args.groups
        and re.search(args.pattern, case.title)
        and not (args.sweep and case.small)
    ]
    options = Options(
        [OURS, *(name for peer in args.peers for name in PEERS[peer])],
        PASSES[args.passes],
        breakdown=[OURS] if args.breakdown == [] else args.breakdown or (),
        load=args.load,
        dry=args.dry,
    )
    with Runner(cases, options, args.workers, args.limit, args.output) as runner:
        if args.sweep:
            runner.sweep(args.sweep)
        else:
            runner.compare(
                no_jit="no-jit" in args.peers and not args.load,
                startup="startup" in args.groups and not args.pattern and not args.load,
            )
    print(runner.run.report())
    return int(bool(runner.run.faults or failures(runner.run.results)))


if __name__ == "__main__":
    sys.exit(main())
