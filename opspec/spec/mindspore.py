"""OpInfo as MindSpore's op-info records.

A spec's `mindspore` keys hold only where a record differs from the one made from the rest of the
spec, so any record comes back as it was.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from opspec.spec.records import AttrType, OpAttr, OpInfo, OpIOInfo, Row

Record = dict[str, Any]

DEFAULT_FORMAT = "DefaultFormat"
OWN_KEYS = ("position", "camel_case", "rows", "omits")  # under `mindspore`, but not of the record
ATTR_TYPES: dict[AttrType, str] = {
    "float": "float",
    "int": "int",
    "bool": "bool",
    "str": "str",
    "dtype": "Type",
    "ints": "listInt",
    "floats": "listFloat",
}


def cells_of(row: str) -> list[list[str]]:
    """From `float16 int32:NCHW` to a row of a record's `dtype_format`."""
    return [cell.split(":") if ":" in cell else [cell, DEFAULT_FORMAT] for cell in row.split()]


def with_recorded_traits(op: OpInfo) -> OpInfo:
    """A signature has no formula to derive them from."""
    kept = op.mindspore or {}
    rows = [cells_of(row) for row in kept.get("rows", ())]
    return replace(
        op,
        listed_rows=tuple(Row(tuple(c[0] for c in row), tuple(c[1] for c in row)) for row in rows),
        fusion_type=str(kept.get("fusion_type", "")),
        pattern=str(kept.get("op_pattern", "")),
    )


def to_record(op: OpInfo) -> Record:
    kept = op.mindspore or {}
    camel_case = bool(kept.get("camel_case"))
    written = [tensor for tensor in op.inputs if tensor.inplace]
    results = [replace(each, index=n) for n, each in enumerate([*op.outputs, *written])]
    record: Record = {
        "op_name": op.name,
        "inputs": [amended(tensor_record(t, camel_case), t.mindspore) for t in op.inputs],
        "outputs": [amended(tensor_record(t, camel_case), t.mindspore) for t in results],
        "attr": [amended(attr_record(attr, camel_case), attr.mindspore) for attr in op.attrs],
        "dtype_format": [cells_of(row) for row in kept.get("rows", ())],
    }
    record = amended(record, kept)
    if op.is_signature:
        return record
    rows = [[*row.dtypes, *(row.dtypes[tensor.index] for tensor in written)] for row in op.rows()]
    return record | {
        "dtype_format": [[[dtype, DEFAULT_FORMAT] for dtype in row] for row in rows],
        "fusion_type": op.fusion_type,
        "op_pattern": op.pattern,
        "imply_type": op.kind,
        "kernel" if camel_case else "kernel_name": op.kernel_name,
        "binfile" if camel_case else "binfile_name": op.binary_name,
    }


def tensor_record(tensor: OpIOInfo, camel_case: bool) -> Record:
    param_type = "paramType" if camel_case else "param_type"
    return {"index": tensor.index, "name": tensor.name, param_type: tensor.param_type}


def attr_record(attr: OpAttr, camel_case: bool) -> Record:
    record = {
        "name": attr.name,
        "paramType" if camel_case else "param_type": "required" if attr.required else "optional",
        "type": ATTR_TYPES[attr.type],
        "value": _as_text(attr.choices) if attr.choices and attr.type != "dtype" else "all",
    }
    if attr.default is not None:
        record["defaultValue" if camel_case else "default_value"] = _as_text(attr.default)
    return record


def amended(made: Record, kept: Mapping[str, Any]) -> Record:
    """The inverse of `differences`."""
    record = {key: value for key, value in made.items() if key not in kept.get("omits", ())}
    return record | {key: value for key, value in kept.items() if key not in OWN_KEYS}


def differences(made: Record, record: Record) -> Record:
    # By repr, since True == 1 == 1.0.
    kept = {
        k: value for k, value in record.items() if k not in made or repr(made[k]) != repr(value)
    }
    omits = [key for key in made if key not in record]
    return kept | {"omits": omits} if omits else kept


def _as_text(value: Any) -> str:
    if isinstance(value, tuple):
        return ",".join(map(_as_text, value)) or "[]"
    return str(value).lower() if isinstance(value, bool) else str(value)
