"""Print the JSON Schema of a spec, for editors.

example:
  opspec schema > opspec.schema.json
  then start a spec with the line  # yaml-language-server: $schema=opspec.schema.json
"""

from __future__ import annotations

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def run(args: argparse.Namespace) -> int:
    from opspec.spec.schema import SCHEMA_PATH

    print(SCHEMA_PATH.read_text(encoding="utf-8"), end="")
    return 0
