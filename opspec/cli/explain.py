"""Show the kernels that each example runs, what was fused or split and why. Needs no GPU.

examples:
  opspec explain specs/rms_norm.yaml
  opspec explain specs/ --op linear --target sm_80
  opspec explain specs/ --no-compile --format json
"""

from __future__ import annotations

import argparse
import json
from dataclasses import asdict
from pathlib import Path

import opspec
from opspec.build.targets import TARGETS, default_targets


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="spec files or folders")
    add("--op", action="append", metavar="NAME", help="only this op; repeatable")
    add(
        "--target",
        choices=TARGETS,
        metavar="GPU",
        help=f"{', '.join(TARGETS)}; default: the first visible GPU, else sm_90",
    )
    add("--no-compile", action="store_true", help="quicker; leaves out registers and shared memory")
    add("--format", choices=["text", "json"], default="text")


def run(args: argparse.Namespace) -> int:
    from opspec.explain.ops import explain
    from opspec.explain.text import as_text

    registry = opspec.read(args.paths)
    ops = [registry.find(name) for name in args.op] if args.op else list(registry)
    device = TARGETS[args.target] if args.target else default_targets()[0]
    reports = [explain(op, registry, device, compiles=not args.no_compile) for op in ops]
    if args.format == "json":
        print(json.dumps(list(map(asdict, reports)), indent=2))
    else:
        print("\n\n".join(map(as_text, reports)))
    return 0
