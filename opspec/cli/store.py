"""List what a package's kernel stores hold, or check that they are whole.

examples:
  opspec store list generated
  opspec store list generated/rms_norm/sm_90.store --format json
  opspec store check generated
"""

from __future__ import annotations

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from opspec.diagnostics import OpspecError, counted
from opspec.runtime.plan import Slot
from opspec.runtime.source import KERNELS_FILE, Source
from opspec.runtime.store import SUFFIX, Binary, KernelStore, StoreError, variant_name

_COLUMNS = ("name", "kind", "dtypes", "threads", "registers", "spills", "shared_memory", "bytes")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", choices=["list", "check"])
    parser.add_argument(
        "paths", nargs="+", type=Path, metavar="PATH", help="a package, an op's folder or a store"
    )
    parser.add_argument("--format", choices=["text", "json"], default="text")


def run(args: argparse.Namespace) -> int:
    stores, faults = {}, []
    for path in (found for given in args.paths for found in _expected_stores(given)):
        try:
            stores[path] = _open(path)
        except StoreError as error:
            faults.append(str(error))
    if args.format == "json":
        records = [_record(path, store) for path, store in stores.items()]
        print(json.dumps({"stores": records, "errors": faults}, indent=2))
        return 1 if faults else 0
    if args.action == "list":
        for path, store in stores.items():
            _print_table(_record(path, store))
    for fault in faults:
        print(fault, file=sys.stderr)
    variants = counted(sum(map(len, stores.values())), "variant")
    print(f"{counted(len(stores), 'whole store')} with {variants}, {counted(len(faults), 'fault')}")
    return 1 if faults else 0


def _expected_stores(path: Path) -> list[Path]:
    """In a package, every op with kernels should have a store for each target that any has."""
    if path.is_file():
        return [path]
    found = {*path.glob(f"*{SUFFIX}"), *path.glob(f"*/*{SUFFIX}")}
    if not found:
        raise OpspecError(f"there is no kernel store in {path}; `opspec compile` builds them")
    ops = [kernels.parent for kernels in path.glob(f"*/{KERNELS_FILE}")]
    return sorted(found | {op / name for op in ops for name in {store.name for store in found}})


def _open(path: Path) -> KernelStore:
    """Checked against its op's sources, where they are beside it."""
    if not path.with_name(KERNELS_FILE).exists():
        return KernelStore.open(path)
    return KernelStore.open(path, Source.read(path.absolute().parent).digest, path.stem)


def _record(path: Path, store: KernelStore) -> dict[str, Any]:
    return {
        "path": str(path),
        "target": store.target,
        "source": store.source,
        "triton": store.triton,
        "variants": [_variant_record(binary) for binary in store],
        "unsupported": store.unsupported,
    }


def _variant_record(binary: Binary) -> dict[str, Any]:
    variant = binary.variant
    types = (slot.type for slot in variant.slots if isinstance(slot, Slot))
    return {
        "name": variant_name(variant),
        "kernel": variant.kernel,
        "kind": "general" if variant.general else "fast",
        "dtypes": ",".join(dict.fromkeys(each[1:] for each in types if each.startswith("*"))),
        "threads": binary.threads,
        "registers": binary.registers,
        "spills": binary.spills,
        "shared_memory": binary.shared_memory,
        "bytes": len(binary.code),
        "slots": variant.slots,
    }


def _print_table(record: dict[str, Any]) -> None:
    print(f"{record['path']}: {record['target']}, Triton {record['triton']}")
    variants = sorted(record["variants"], key=lambda x: (x["kernel"], x["kind"], x["dtypes"]))
    rows = [_COLUMNS, *([str(variant[column]) for column in _COLUMNS] for variant in variants)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  " + "  ".join(map(str.ljust, row, widths)).rstrip())
    print()
