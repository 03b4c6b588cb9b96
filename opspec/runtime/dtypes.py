"""The dtypes of the language, by name, with no import of torch or Triton."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

Kind = Literal["bool", "int", "float"]


class DType(NamedTuple):
    kind: Kind
    itemsize: int
    triton: str  # as a kernel signature spells it


DTYPES: dict[str, DType] = {
    "bool": DType("bool", 1, "u1"),
    "uint8": DType("int", 1, "u8"),
    "int8": DType("int", 1, "i8"),
    "int16": DType("int", 2, "i16"),
    "int32": DType("int", 4, "i32"),
    "int64": DType("int", 8, "i64"),
    "float8_e4m3fn": DType("float", 1, "fp8e4nv"),
    "float8_e5m2": DType("float", 1, "fp8e5"),
    "float16": DType("float", 2, "fp16"),
    "bfloat16": DType("float", 2, "bf16"),
    "float32": DType("float", 4, "fp32"),
    "float64": DType("float", 8, "fp64"),
}

# The type variable that every call binds: float64 if it has a float64 tensor, else float32.
COMPUTE_FLOAT = "_float"

# The dtype or type variable in which values of each kind are computed and kept between kernels.
COMPUTE_DTYPE: dict[Kind, str] = {"bool": "bool", "int": "int64", "float": COMPUTE_FLOAT}


def widest(dtypes: Iterable[str]) -> str:
    """The narrowest float dtype that holds all of these, with bfloat16 in place of float8."""
    names = {"bfloat16" if DTYPES[name].itemsize == 1 else name for name in dtypes}
    if len(names) == 1:
        return names.pop()
    return "float64" if "float64" in names else "float32"


def resolve(dtype: str, bound: Mapping[str, str]) -> str:
    """The dtype that a dtype, a type variable or `widest(T,W)` is in a call."""
    if dtype.startswith("widest("):
        return widest(bound.get(part, part) for part in dtype[len("widest(") : -1].split(","))
    return bound.get(dtype, dtype)
