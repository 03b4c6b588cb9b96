"""From spec files to a registry of checked ops."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from opspec.diagnostics import Diagnostic, SpecError
from opspec.passes.example_sizes import example_faults
from opspec.passes.lower import lower
from opspec.passes.traits import with_derived_traits
from opspec.spec.describe import Description
from opspec.spec.files import read_documents
from opspec.spec.records import OpInfo
from opspec.spec.registry import Registry

PathLike = str | os.PathLike[str]


def read(paths: PathLike | Iterable[PathLike]) -> Registry:
    """The ops in these spec files and folders. Raises `SpecError` with every fault in them."""
    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    faults: list[Diagnostic] = []
    descriptions = [Description(each) for each in read_documents(map(Path, given), faults)]
    all_were_read = not faults and all(each.op.name for each in descriptions)
    for description in descriptions:
        faults += description.faults
    faults += _repeated_names([each.op for each in descriptions])

    # A call of an op that is itself at fault is not reported as a second fault.
    callable_ops: dict[str, OpInfo | None] = {}
    for each in sorted(descriptions, key=lambda each: each.op.is_signature):
        callable_ops.setdefault(each.op.name, None if each.faults else each.op)
    ops = []
    for each in descriptions:
        op = each.op
        if each.complete and not each.is_signature:
            formulas, found = lower(op, callable_ops, each.broken, all_were_read)
            faults += found
            if not found and not each.faults:
                faults += example_faults(op, formulas[0])
                op = with_derived_traits(op, formulas[0]) if op.compute else op
        ops.append(op)
    if faults:
        raise SpecError(faults)
    return Registry(ops)


def _repeated_names(ops: list[OpInfo]) -> Iterable[Diagnostic]:
    """Each op gets a folder, and some file systems ignore case."""
    first: dict[str, OpInfo] = {}
    for op in ops:
        if op.name and not op.is_signature and first.setdefault(op.name.lower(), op) is not op:
            other = first[op.name.lower()]
            message = f"the op `{other.name}` is already defined in {other.path}"
            yield Diagnostic("name-clash", message, op.document.span(("op",)), "rename one of them")
