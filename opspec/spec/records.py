"""What a spec says, as frozen records that know nothing of any target."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from opspec.runtime.call import Declared

AttrType = Literal["float", "int", "bool", "str", "dtype", "ints", "floats"]


@dataclass(frozen=True)
class TypeVariable:
    name: str
    choices: tuple[str, ...]  # dtypes, or earlier variables


@dataclass(frozen=True)
class OpIOInfo:
    index: int
    name: str
    dtype: str  # a dtype, a type variable or a dtype attr
    shape: tuple[str, ...]  # as in Declared
    doc: str = ""
    optional: bool = False
    inplace: bool = False
    is_list: bool = False
    constant: bool = False
    test_range: tuple[float | str, float | str] | None = None  # a string names a dimension

    @property
    def declared(self) -> Declared:
        return Declared(
            self.name, self.dtype, self.shape, self.optional, self.inplace, self.is_list
        )


@dataclass(frozen=True)
class OpAttr:
    name: str
    type: AttrType
    required: bool
    default: Any = None  # None on an attr that is not required makes it optional
    choices: tuple[Any, ...] = ()  # always filled for str and dtype
    doc: str = ""

    @property
    def optional(self) -> bool:
        return not self.required and self.default is None


@dataclass(frozen=True)
class Example:
    batch: tuple[int, ...]
    sizes: Mapping[str, int]
    attrs: Mapping[str, Any]
    dtypes: Mapping[str, str]  # only the type variables that it names
    absent: tuple[str, ...] = ()  # optional tensors that it sets to null


@dataclass(frozen=True)
class OpInfo:
    name: str
    doc: str
    types: tuple[TypeVariable, ...]
    inputs: tuple[OpIOInfo, ...]
    attrs: tuple[OpAttr, ...]
    outputs: tuple[OpIOInfo, ...]
    examples: tuple[Example, ...]
    path: Path
