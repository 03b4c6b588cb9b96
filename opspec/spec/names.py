"""Which names a spec may give, and what people write in place of a dtype's name."""

from __future__ import annotations

import keyword
import re
from collections.abc import Iterable

from opspec.diagnostics import suggest
from opspec.runtime.dtypes import DTYPES
from opspec.spec import limits

DIMENSION = re.compile(r"[A-Z][A-Za-z0-9_]*")
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
_SCHEMA_KEYWORDS = ("Ellipsis", "NoneType")  # in the signatures that torch.library parses
_DTYPE_ALIASES = {
    **dict.fromkeys(("fp16", "f16", "half"), "float16"),
    **dict.fromkeys(("bf16", "bfloat"), "bfloat16"),
    **dict.fromkeys(("fp32", "f32", "float", "single"), "float32"),
    **dict.fromkeys(("fp64", "f64", "double"), "float64"),
    **dict.fromkeys(("fp8", "float8", "e4m3", "fp8_e4m3"), "float8_e4m3fn"),
    **dict.fromkeys(("e5m2", "fp8_e5m2"), "float8_e5m2"),
    **dict.fromkeys(("i64", "long", "int"), "int64"),
    **{"i32": "int32", "i16": "int16", "i8": "int8", "u8": "uint8", "boolean": "bool"},
}


def name_problem(name: str, is_op: bool = False) -> str | None:
    """Why generated Python or torch.ops could not use this name."""
    if not _NAME.fullmatch(name):
        return "a name is an ASCII letter, then letters, digits and underscores"
    if len(name) > limits.NAME_LENGTH:
        return f"a name has at most {limits.NAME_LENGTH} characters"
    if keyword.iskeyword(name):
        return "it is a Python keyword"
    if name in _SCHEMA_KEYWORDS or (is_op and name == "name"):
        return "torch.ops reserves it"
    return None


def usable_name(name: str, is_op: bool = False) -> str:
    """The name itself if it can be used, else a similar one that can."""
    cleaned = re.sub(r"[^A-Za-z0-9_]+", "_", name.strip()).lstrip("_0123456789")
    cleaned = cleaned[: limits.NAME_LENGTH] or "unnamed"
    return cleaned + "_" if name_problem(cleaned, is_op) else cleaned


def dtype_hint(name: str, variables: Iterable[str]) -> str:
    bare = name.lower().rpartition(".")[2]
    if bare not in DTYPES and bare not in _DTYPE_ALIASES:
        if re.fullmatch(r"[A-Z]\w?", name):
            return f"declare it under `types`, as in `{name}: [bfloat16, float32]`"
        return suggest(name, [*variables, *DTYPES], "the dtypes and type variables are")
    return f"write `{_DTYPE_ALIASES.get(bare, bare)}`"
