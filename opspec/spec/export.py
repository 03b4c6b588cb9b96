"""An OpInfo as JSON data, and as text for people."""

from __future__ import annotations

import math
from dataclasses import asdict
from typing import Any

from opspec.diagnostics import counted, listed, printable
from opspec.spec.records import OpAttr, OpInfo, OpIOInfo


def as_json(op: OpInfo) -> dict[str, Any]:
    rows = op.rows()

    def tensor(position: int, each: OpIOInfo) -> dict[str, Any]:
        formats = (found for row in rows for found in row.formats[position : position + 1])
        return {
            "index": each.index,
            "name": each.name,
            "param_type": each.param_type,
            "dtype": each.dtype,
            "dtypes": op.dtypes_of(each.dtype),
            "formats": list(dict.fromkeys(formats)),
            "shape": [axis.rstrip("'") for axis in each.shape] if each.has_shape else None,
            "optional": each.optional,
            "inplace": each.inplace,
            "constant": each.constant,
            "test_range": each.test_range,
            "doc": each.doc,
        }

    attr_fields = ("name", "type", "required", "default", "choices", "doc")
    return _finite(
        {
            "name": op.name,
            "doc": op.doc,
            "path": str(op.path),
            "kind": op.kind,
            "impl": op.impl,
            "kernel_name": op.kernel_name,
            "binary_name": op.binary_name,
            "types": {variable.name: variable.choices for variable in op.types},
            "inputs": [tensor(n, each) for n, each in enumerate(op.inputs)],
            "attrs": [{key: getattr(attr, key) for key in attr_fields} for attr in op.attrs],
            "outputs": [tensor(n, each) for n, each in enumerate(op.outputs, len(op.inputs))],
            "rows": [row._asdict() for row in rows],
            "ref_pairs": op.ref_pairs,
            "dims": op.dims,
            "require": op.require,
            "compute": op.compute,
            "backward": op.backward,
            "fusion_type": op.fusion_type,
            "pattern": op.pattern,
            "cost": asdict(op.cost) if op.cost else None,
            "examples": [asdict(example) for example in op.examples],
            "mindspore": op.mindspore,
        }
    )


def _finite(data: Any) -> Any:
    """JSON has no inf or nan, so they become the text that a spec accepts for them."""
    if isinstance(data, dict):
        return {key: _finite(value) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [_finite(item) for item in data]
    return str(data) if isinstance(data, float) and not math.isfinite(data) else data


def as_text(op: OpInfo) -> str:
    results = [*op.outputs, *(tensor for tensor in op.inputs if tensor.inplace)]
    cost = [f"{op.cost.elements} elements", f"{op.cost.operations} operations"] if op.cost else []
    formats = dict.fromkeys(each for row in op.rows() for each in row.formats if each)
    sections = {
        "doc": op.doc.splitlines()[:1],
        "kind": [" ".join(filter(None, [op.kind, op.impl, "(a signature)" * op.is_signature]))],
        "kernel": [op.kernel_name],
        "binary": [op.binary_name],
        "types": [f"{variable.name}: {listed(variable.choices)}" for variable in op.types],
        "inputs": [_tensor_line(tensor) for tensor in op.inputs],
        "attrs": [_attr_line(attr) for attr in op.attrs],
        "outputs": [_tensor_line(tensor) for tensor in op.outputs],
        "ref pairs": [f"result {n} is input {i}: {results[n].name}" for n, i in op.ref_pairs],
        "dims": [f"{name} = {size}" for name, size in op.dims.items()],
        "require": list(op.require),
        "rows": [counted(len(op.rows()), "row") + f"; formats: {listed(formats)}"],
        "fusion": [", ".join(filter(None, [op.fusion_type, op.pattern]))],
        "cost": cost,
    }
    lines = [f"{op.name}  ({op.path})"]
    for title, entries in sections.items():
        lines += [f"  {'' if n else title:<10} {text}" for n, text in enumerate(entries) if text]
    return "\n".join(map(printable, lines))


def _tensor_line(tensor: OpIOInfo) -> str:
    shape = "[" + ", ".join(axis.rstrip("'") for axis in tensor.shape) + "]"
    flags = ["optional"] * tensor.optional + ["list"] * tensor.is_list
    flags += ["inplace"] * tensor.inplace + ["constant"] * tensor.constant
    declaration = f"{tensor.index} {tensor.name}: {tensor.dtype}{shape * tensor.has_shape}"
    return "  ".join([declaration, *flags])


def _attr_line(attr: OpAttr) -> str:
    default = "" if attr.required else f" = {attr.default!r}"
    choices = f"  one of {listed(attr.choices)}" if attr.choices else ""
    return f"{attr.name}: {attr.type}{default}{choices}"
