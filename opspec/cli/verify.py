"""Check the kernels, forward and backward, against the formula in float64.

It uses the GPU if there is one, and else Triton's interpreter.

examples:
  opspec verify specs/
  opspec verify specs/ --op rms_norm --format json
  opspec verify my_op.yaml --against my_model:my_op --inputs my_model:real_batches
"""

from __future__ import annotations

import argparse
import json
import math
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import opspec
from opspec.cli.user_function import user_function
from opspec.diagnostics import OpspecError, counted

if TYPE_CHECKING:
    from opspec.measure.verify import Finding

_NEVER_FINITE = "is never finite, so this shows little; give the inputs a `test_range`"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="spec files or folders")
    parser.add_argument("--op", action="append", help="check only this op; may be repeated")
    parser.add_argument(
        "--against",
        metavar="MODULE:FUNCTION",
        help="your own reference, which gets the op's arguments with floats widened to float64",
    )
    parser.add_argument(
        "--inputs",
        metavar="MODULE:FUNCTION",
        help="returns or yields your own calls, each a tuple of arguments or a dict by name",
    )
    parser.add_argument("--format", choices=["text", "json"], default="text")


def run(args: argparse.Namespace) -> int:
    registry = opspec.read(args.paths)
    ops = [registry[name] for name in args.op] if args.op else list(registry)
    if (args.against or args.inputs) and len(ops) != 1:
        raise OpspecError("--against and --inputs are for one op; choose it with --op")

    import torch

    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    if device.type == "cpu":
        os.environ["TRITON_INTERPRET"] = "1"  # before anything imports Triton
    on_gpu = os.environ.get("TRITON_INTERPRET") != "1"

    from tqdm import tqdm

    from opspec.measure import verify
    from opspec.measure.cases import cases
    from opspec.passes.lower import formulas

    against = args.against and user_function(args.against)
    package = opspec.load(args.paths)
    findings = []
    for op in tqdm(ops, desc="verifying", unit="op", disable=None, leave=False):
        lowered = formulas(op, registry)
        if args.inputs:
            trials = verify.given_trials(op, user_function(args.inputs)(), device)
        else:
            trials = verify.generated_trials(op, lowered, cases(op, lowered, on_gpu), device)
        calls = tqdm(trials, desc=op.name, unit="call", disable=None, leave=False)
        findings += verify.verify(op, lowered, getattr(package, op.name), calls, against)

    place = torch.cuda.get_device_name(device) if on_gpu else "Triton's interpreter"
    passed = all(finding.passed for finding in findings)
    if args.format == "json":
        results = [_as_json(finding) for finding in findings]
        print(json.dumps({"passed": passed, "device": place, "results": results}, indent=2))
    else:
        print(_as_text(findings, place))
    return 0 if passed else 1


def _as_json(finding: Finding) -> dict[str, Any]:
    names = "max_error", "relative_error", "tolerance_used", "finite_share"
    errors = zip(names, finding.error, strict=True)
    return {
        "op": finding.op,
        "dtypes": finding.dtypes,
        "result": finding.result,
        "passed": finding.passed,
        "calls": finding.calls,
        **{name: value if math.isfinite(value) else None for name, value in errors},
        "worst_call": finding.worst_call,
        "message": finding.message,
    }


def _as_text(findings: Sequence[Finding], place: str) -> str:
    from opspec.measure.results import plain_table

    rows = [["op", "dtypes", "result", "calls", "max error", "relative", "of tolerance", ""]]
    failures, notes = [], []
    for each in findings:
        dtypes = " ".join(f"{name}={dtype}" for name, dtype in each.dtypes.items())
        absolute, relative, share, finite = each.error
        errors = (
            ["-"] * 3 if each.message else [f"{absolute:.1e}", f"{relative:.1e}", f"{share:.2f}"]
        )
        verdict = "ok" if each.passed else "FAILED"
        rows.append([each.op, dtypes, each.result, str(each.calls), *errors, verdict])
        if not each.passed:
            reason = each.message or f"{each.result} is off by {share:.3g} times its tolerance"
            failures.append(f"{each.op} {dtypes}: {reason}\n  on {each.worst_call}")
        elif not finite:
            notes.append(f"{each.op} {dtypes}: {each.result} {_NEVER_FINITE}")
    for column in (1, 2):  # names read best from the left
        width = max(len(row[column]) for row in rows)
        for row in rows:
            row[column] = row[column].ljust(width)
    summary = f"{counted(len(findings), 'result')} checked on {place}, {len(failures)} failed"
    return "\n\n".join([plain_table(rows), *failures, *notes, summary])
