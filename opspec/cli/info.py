"""Show the OpInfo record of each spec.

examples:
  opspec info specs/rms_norm.yaml
  opspec info specs/ --op softmax --format json
  opspec info imported/ --format mindspore > op_info.config
"""

from __future__ import annotations

import argparse
import json
from pathlib import Path

import opspec


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="spec files or folders")
    parser.add_argument("--op", metavar="NAME", help="only the ops of this name")
    parser.add_argument("--kind", help="only the ops implemented this way: triton, python, TBE...")
    parser.add_argument("--format", choices=["text", "json", "mindspore"], default="text")


def run(args: argparse.Namespace) -> int:
    from opspec.spec.export import as_json, as_text
    from opspec.spec.mindspore import to_record

    registry = opspec.read(args.paths)
    names = [args.op] if args.op else registry.names
    ops = [op for name in names for op in registry.find_all(name, args.kind)]
    if args.op and not ops:
        registry.find(args.op, args.kind)  # raises, saying what there is
    if args.format == "json":
        print(json.dumps([as_json(op) for op in ops], indent=2))
    elif args.format == "mindspore":
        for op in sorted(ops, key=lambda op: (op.mindspore or {}).get("position", 0)):
            print(json.dumps(to_record(op)))
    else:
        print("\n\n".join(map(as_text, ops)))
    return 0
