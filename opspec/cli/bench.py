"""Time each example against eager PyTorch, torch.compile and the floor. Needs a GPU.

examples:
  opspec bench my_op.yaml
  opspec bench specs/ --op softmax --breakdown --plot softmax.png
  opspec bench my_op.yaml --against my_kernels:my_op --format json
"""

from __future__ import annotations

import argparse
import dataclasses
import importlib.util
import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import opspec
from opspec.cli.user_function import user_function
from opspec.diagnostics import OpspecError
from opspec.measure import results as tables
from opspec.measure.results import OURS, Result

if TYPE_CHECKING:
    import torch

    from opspec.spec.records import OpInfo
    from opspec.spec.registry import Registry

AGAINST = "yours"
CHART_FORMATS = (".png", ".svg", ".pdf")
_LEGEND = """\
Cells read forward / forward and backward. They are kernel times, or wall times where the call is
too small to have a floor."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="spec files or folders")
    add("--op", action="append", help="time only this op; may be repeated")
    add("--against", metavar="MODULE:FUNCTION", help="also time your own, with the op's arguments")
    add("--breakdown", action="store_true", help="give the time in each of the op's kernels")
    add("--plot", type=_chart_path, metavar="FILE", help="draw a chart: .png, .svg or .pdf")
    add("--format", choices=["text", "json"], default="text")


def run(args: argparse.Namespace) -> int:
    registry = opspec.read(args.paths)
    ops = ops_with_examples(registry, args.op)
    if args.against and len(ops) != 1:
        raise OpspecError("--against is for one op; choose it with --op")
    if args.plot and importlib.util.find_spec("matplotlib") is None:
        raise OpspecError("--plot needs matplotlib: pip install matplotlib")
    device, device_name = gpu("bench")

    from tqdm import tqdm

    from opspec.measure.subject import Subject, time_subject
    from opspec.passes.lower import formulas

    others = {AGAINST: user_function(args.against)} if args.against else {}
    package = opspec.load(args.paths)
    subjects = [Subject(op, formulas(op, registry), each) for op in ops for each in op.examples]
    results: list[Result] = []
    for subject in tqdm(subjects, desc="timing", unit="example", disable=None, leave=False):
        function = getattr(package, subject.op.name)
        results += time_subject(subject, function, others, device, args.breakdown)

    if args.format == "json":
        rows = [dataclasses.asdict(result) for result in results]
        print(json.dumps({"device": device_name, "results": rows}, indent=2, allow_nan=False))
    else:
        print(_as_text(results, device_name))
    if args.plot:
        from opspec.measure.plot import plot

        plot(results, args.plot, device_name)
    checked = (result.measurements[name] for result in results for name in (OURS, *others))
    return int(any(measurement.error for measurement in checked))


def ops_with_examples(registry: Registry, names: Sequence[str] | None) -> list[OpInfo]:
    ops = [registry[name] for name in names] if names else list(registry)
    if not any(op.examples for op in ops):
        raise OpspecError("there is nothing to time: add `examples` with the sizes that you use")
    return [op for op in ops if op.examples]


def gpu(command: str) -> tuple[torch.device, str]:
    """The current GPU and its name."""
    import torch

    if not torch.cuda.is_available():
        raise OpspecError(f"{command} needs a GPU, and PyTorch finds none")
    return torch.device("cuda", torch.cuda.current_device()), torch.cuda.get_device_name()


def _chart_path(text: str) -> Path:
    path = Path(text)
    if path.suffix.lower() not in CHART_FORMATS:
        raise argparse.ArgumentTypeError(f"{text} must end in one of {', '.join(CHART_FORMATS)}")
    if not path.parent.is_dir():
        raise argparse.ArgumentTypeError(f"there is no folder {path.parent}")
    return path


def _as_text(results: Sequence[Result], device_name: str) -> str:
    blocks = [
        tables.plain_table(tables.time_rows(results)),
        tables.plain_table(tables.memory_rows(results)),
        "\n".join(tables.breakdowns(results)),
        "\n".join(tables.failures(results)),
        f"On {device_name}.\n{_LEGEND}",
    ]
    return "\n\n".join(filter(None, blocks))
