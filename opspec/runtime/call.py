"""A call whose arguments have been checked: sizes, dtypes and layouts, but no data."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from opspec.runtime.dtypes import DTYPES, Kind, resolve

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

    def batch_dims(self, rank: int) -> slice:
        """Where `...` lies in a tensor of this rank."""
        if BATCH not in self.shape:
            return slice(0, 0)
        start = self.shape.index(BATCH)
        return slice(start, start + rank - len(self.shape) + 1)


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
    deterministic: bool = False  # torch.use_deterministic_algorithms is on
    tf32: bool = False  # PyTorch lets a float32 matmul use TF32

    def dtype_of(self, tensor: Declared) -> str:
        return resolve(tensor.dtype, self.dtypes)

    def has_kinds(self, kinds: Mapping[str, Kind]) -> bool:
        return all(DTYPES[self.dtypes[name]].kind == kind for name, kind in kinds.items())

    def shape_of(self, tensor: Declared) -> tuple[int, ...]:
        """The tensor's shape with the call's full `...`."""
        shape: list[int] = []
        for axis in tensor.shape:
            shape += self.batch if axis == BATCH else [self.sizes[axis]]
        return tuple(shape)


def surely(condition: Any) -> bool:
    """Test sizes. While PyTorch traces, a size that depends on data makes the answer False."""
    if isinstance(condition, bool):
        return condition
    from torch.fx.experimental.symbolic_shapes import guard_or_false

    return guard_or_false(condition)


def spread_out(batch: Sequence[str], dims: Sequence[str]) -> list[str]:
    """The dimensions, with those of `batch` in place of `...`."""
    return [name for dim in dims for name in (batch if dim == BATCH else (dim,))]
