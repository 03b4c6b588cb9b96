"""Show the kernels that each example of a spec runs. Needs no GPU.

examples:
  opspec explain specs/rms_norm.yaml
"""

from __future__ import annotations

import argparse
from pathlib import Path

import opspec
from opspec.build.targets import TARGETS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="spec files or folders")


def run(args: argparse.Namespace) -> int:
    from opspec.build.variants import wanted_variants
    from opspec.compiler import generate_op
    from opspec.runtime.source import import_text
    from opspec.runtime.store import KernelStore

    registry, device = opspec.read(args.paths), TARGETS["sm_90"]
    for op in (op for op in registry if not op.impl):
        formulas, sources = generate_op(op, registry)
        programs = import_text("_opspec_explained", sources["programs.py"]).PROGRAMS
        empty = KernelStore(device.target, "", "")
        variants = wanted_variants(op, formulas, programs, device, empty, all_sizes=False)
        print(f"{op.name}:", *sorted({each.kernel for each in variants if not each.general}))
    return 0
