"""Search launch settings for each example on this GPU, and save them beside the spec.

The results go into NAME.tuning, a text file to commit, which `opspec compile` then uses.
A second run goes on from where the first stopped.

examples:
  opspec tune my_op.yaml
  opspec tune specs/ --op softmax --seconds 120 --again
  opspec tune my_op.yaml --show 5 --dry-run
"""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

import opspec
from opspec.cli import bench
from opspec.measure.results import format_ratio, format_time, plain_table

if TYPE_CHECKING:
    from opspec.measure.tune import Finding


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="spec files or folders")
    add("--op", action="append", help="tune only this op; may be repeated")
    add("--seconds", type=_positive, default=30, help="for each op; default: 30")
    add("--candidates", type=_positive, default=40, help="for each stage; default: 40")
    add("--again", action="store_true", help="search what this GPU has results for, too")
    add("--show", type=_positive, default=1, metavar="N", help="list the N quickest candidates")
    add("--dry-run", action="store_true", help="save nothing")


def run(args: argparse.Namespace) -> int:
    registry = opspec.read(args.paths)
    ops = [op for op in bench.ops_with_examples(registry, args.op) if not op.impl]
    device, _ = bench.gpu("tune")

    from opspec.measure.tune_op import Limits, tune_op
    from opspec.passes.lower import formulas

    package = opspec.load(args.paths)
    limits = Limits(args.seconds, args.candidates, args.again, save=not args.dry_run)
    for op in ops:
        outcome = tune_op(op, formulas(op, registry), getattr(package, op.name).op, device, limits)
        rows = [row for call, found in outcome.findings for row in _rows(call, found, args.show)]
        if rows:
            print(plain_table([[op.name, "settings", "µs", "gain"], *rows]))
        print(f"{op.name}: {outcome.summary}\n", flush=True)
    return 0


def _rows(call: str, finding: Finding, count: int) -> list[list[str]]:
    from opspec.measure.tune import describe_settings

    default = f"{describe_settings(finding.default)} (default)"
    rows = [[f"{call}, {finding.stage}", default, format_time(finding.default_us), ""]]
    for settings, us in list(finding.times.items())[:count]:
        gain = format_ratio(finding.default_us / us)
        rows.append(["", describe_settings(settings), format_time(us), gain])
    for settings, reason in finding.rejected.items():
        rows.append([f"  rejected: {reason}", describe_settings(settings), "", ""])
    return rows


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above zero")
    return int(text)
