"""Turn MindSpore op-info records into specs, one file for each record.

The specs are signatures: to compile one, give its tensors shapes and add a formula.

examples:
  opspec import-mindspore op_info.config -o imported
  opspec info imported --format mindspore
"""

from __future__ import annotations

import argparse
import os
from pathlib import Path

from opspec.diagnostics import OpspecError, counted, listed


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="one JSON record a line")
    parser.add_argument("-o", "--output", type=Path, metavar="DIR", required=True)
    parser.add_argument("--force", action="store_true", help="overwrite specs that differ")


def run(args: argparse.Namespace) -> int:
    from tqdm import tqdm

    from opspec.spec.mindspore_import import read_records, spec_files

    records = read_records(args.file)
    progress = tqdm(
        spec_files(records), total=len(records), unit="record", disable=None, leave=False
    )
    files = {args.output / name: text.encode() for name, text in progress}
    differing = [p.name for p in files if os.path.lexists(p) and p.read_bytes() != files[p]]
    if differing and not args.force:
        raise OpspecError(
            f"{args.output} has other specs under these names: {listed(differing, most=5)}. "
            "Choose another folder, or overwrite them with --force."
        )
    args.output.mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        path.write_bytes(content)
    print(f"wrote {counted(len(files), 'spec')} to {args.output}")
    return 0
