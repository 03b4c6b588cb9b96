"""Check specs: their schema, names, dimensions and types.

examples:
  opspec validate specs/
  opspec validate rms_norm.yaml --format json
"""

from __future__ import annotations

import argparse
import json
from pathlib import Path

import opspec
from opspec.diagnostics import SpecError, counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="spec files or folders")
    parser.add_argument("--format", choices=["text", "json"], default="text")


def run(args: argparse.Namespace) -> int:
    if args.format == "text":
        print(f"{counted(len(opspec.read(args.paths)), 'spec')}, no errors")
        return 0
    names, errors = [], []
    try:
        names = [op.name for op in opspec.read(args.paths)]
    except SpecError as error:
        errors = [found.as_json() for found in error.diagnostics]
    print(json.dumps({"valid": not errors, "ops": names, "errors": errors}, indent=2))
    return 1 if errors else 0
