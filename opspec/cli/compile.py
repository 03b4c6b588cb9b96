"""Write an importable package: kernels, registration and kernel stores. Needs no GPU.

examples:
  opspec compile specs/
  opspec compile rms_norm.yaml -o my_project/ops --target sm_80 --target sm_90
  opspec compile specs/ --check
"""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

import opspec
from opspec.build.targets import TARGETS, default_targets
from opspec.diagnostics import counted, listed


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="spec files or folders")
    add("-o", "--output", type=Path, default=Path("generated"), help="default: generated")
    add("--namespace", help="the package's name in torch.ops; default: its folder's name")
    stores = parser.add_mutually_exclusive_group()
    stores.add_argument(
        "--target",
        action="append",
        choices=TARGETS,
        metavar="GPU",
        help=f"{', '.join(TARGETS)}; repeatable; default: the visible GPUs, else sm_90",
    )
    stores.add_argument(
        "--no-store", action="store_true", help="write sources only; first calls compile"
    )
    add("--all-sizes", action="store_true", help="build fast variants for other sizes too")
    add("--check", action="store_true", help="change nothing; fail if the package is out of date")
    add("--force", action="store_true", help="overwrite generated files that were edited")


def run(args: argparse.Namespace) -> int:
    from opspec.build.package import Settings, build_package, outdated_files

    registry, output = opspec.read(args.paths), args.output
    if args.target or args.no_store:
        targets = [TARGETS[name] for name in dict.fromkeys(args.target or ())]
    elif args.check:  # a fresh checkout has no stores, and is not out of date for that
        targets = [TARGETS[name] for name in TARGETS if any(output.glob(f"*/{name}.store"))]
    else:
        targets = default_targets()
    settings = Settings(args.namespace or output.resolve().name, targets, args.all_sizes)
    ops = counted(len(registry), "op")

    if args.check:
        if outdated := outdated_files(registry, output, settings):
            print(f"{output} is out of date: {listed(outdated)}", file=sys.stderr)
            return 1
        print(f"{output} is up to date: {ops}")
        return 0

    report = build_package(registry, output, settings, args.force)
    if report.removed:
        print(f"removed {counted(len(report.removed), 'op')}: {', '.join(report.removed)}")
    for note in report.notes:
        print(note)
    if not report.changed:
        print(f"{output} is up to date: {ops}")
    elif targets:
        names = ", ".join(device.target for device in targets)
        print(f"wrote {output}: {ops}, {counted(report.compiled, 'variant')} compiled for {names}")
    else:
        print(f"wrote {output}: {ops}, sources only")
    return 0
