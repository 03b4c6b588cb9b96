"""What a call looks like once its arguments are checked: sizes, dtypes and layouts, without data."""

from collections.abc import Mapping
from typing import Any, NamedTuple

BATCH = "..."
UNIT = "1"  # a dimension fixed at one: tensors have it, values do not
ALIGNMENT = 16  # bytes in the widest load


class Declared(NamedTuple):
    """A tensor as a spec declares it, or one that the compiler adds."""

    name: str
    dtype: str  # a dtype or a type variable
    shape: tuple[str, ...]  # axis names; a fixed size is its digits, with a ' for each repeat
    optional: bool = False
    inplace: bool = False
    is_list: bool = False

    @property
    def axes(self) -> tuple[str, ...]:
        return tuple(axis for axis in self.shape if axis != UNIT)


class Layout(NamedTuple):
    """Where a tensor's elements lie."""

    shape: tuple[int, ...]
    strides: tuple[int, ...]
    dtype: str
    aligned: bool = True  # the first element is on an ALIGNMENT boundary


class Call(NamedTuple):
    """One checked call of an op. Its forward and backward programs are both planned from it."""

    sizes: Mapping[str, int]  # every axis; BATCH has the product of `batch`
    batch: tuple[int, ...]  # the broadcast shape of `...`
    dtypes: Mapping[str, str]  # every type variable, dtype attr and COMPUTE_FLOAT
    attrs: Mapping[str, Any]  # by name; a dtype is its name
    inputs: Mapping[str, Layout | None]  # by name; None for an optional tensor left out

    def dtype_of(self, tensor: Declared) -> str:
        return self.dtypes.get(tensor.dtype, tensor.dtype)
