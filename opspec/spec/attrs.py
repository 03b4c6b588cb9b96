"""The values that each type of attr takes."""

from __future__ import annotations

import math
import re
from typing import Any

from opspec.diagnostics import suggest
from opspec.runtime.dtypes import DTYPES
from opspec.spec.names import dtype_hint
from opspec.spec.records import AttrType

ITEM_TYPES: dict[AttrType, AttrType] = {"ints": "int", "floats": "float"}
_NOT_FINITE = re.compile(r"[-+]?(inf|infinity|nan)", re.IGNORECASE)
_HINTS = {
    "float": "write a number, such as 1e-6 or -inf, without quotes",
    "int": "write an integer that fits in 64 bits, without quotes",
    "bool": "write true or false",
    "str": "put the text in quotes",
    "ints": "write a list of integers, such as [1, 1]",
    "floats": "write a list of numbers, such as [0.9, 0.999]",
}


class UnfitValue(ValueError):
    """Its message is a hint."""


def is_int64(value: Any) -> bool:
    return type(value) is int and -(2**63) <= value < 2**63


def is_finite_number(value: Any) -> bool:
    return type(value) in (int, float) and math.isfinite(value)


def attr_value(value: Any, type_: AttrType, choices: tuple[Any, ...] = ()) -> Any:
    """A value from a spec as the attr holds it."""
    if type_ in ITEM_TYPES and isinstance(value, list):
        return tuple(attr_value(item, ITEM_TYPES[type_]) for item in value)
    if type_ == "int" and type(value) is float and value.is_integer():
        value = int(value)  # as JSON Schema has it, 8.0 and 1e6 are integers
    if type_ == "dtype":
        if not isinstance(value, str) or value not in DTYPES:
            raise UnfitValue(dtype_hint(str(value), ()))
    elif type_ == "float" and (type(value) in (int, float) or _NOT_FINITE.fullmatch(str(value))):
        value = float(value)
    elif not (is_int64(value) if type_ == "int" else type(value).__name__ == type_):
        raise UnfitValue("write null for no value" if value == "None" else _HINTS[type_])
    if choices and value not in choices:
        raise UnfitValue(suggest(str(value), map(str, choices), "the choices are"))
    return value
