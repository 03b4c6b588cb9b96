"""What must hold before an op overwrites an input."""

import math
from collections.abc import Sequence
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

from opspec.runtime.arguments import Tensors, records_gradient
from opspec.runtime.call import Call, Layout, surely
from opspec.runtime.dtypes import DTYPES
from opspec.runtime.signature import Signature


def check_writable(signature: Signature, call: Call, tensors: Tensors) -> None:
    """The checks that need no address, and so also run while PyTorch traces."""
    for declared in signature.inputs:
        layout = call.inputs[declared.name]
        if not declared.inplace or layout is None:
            continue
        if records_gradient(tensors):
            raise RuntimeError(
                f"{signature.name}: {declared.name} is overwritten, so autograd cannot record this "
                "call; make it under torch.no_grad(), or detach the tensors that require a gradient"
            )
        pairs = zip(layout.shape, layout.strides, strict=True)
        repeats = any(surely(size > 1) and surely(stride == 0) for size, stride in pairs)
        if repeats and surely(math.prod(layout.shape) > 0):
            raise _overlap_error(signature, declared.name, "itself")


class OverlapCheck:
    """Raises if an in-place input shares memory, for calls with the layouts of this one."""

    def __init__(self, signature: Signature, call: Call) -> None:
        self._signature = signature
        self._layouts = {
            number: layout
            for number, layout in enumerate(call.inputs.values())
            if layout is not None and 0 not in layout.shape
        }
        written = [number for number in self._layouts if signature.inputs[number].inplace]
        for number in written:
            if overlaps_itself(self._layouts[number]):
                raise _overlap_error(signature, signature.inputs[number].name, "itself")
        self._pairs = [
            (first, second, extent(self._layouts[first]), -extent(layout))
            for first in written
            for second, layout in self._layouts.items()
            if second not in written or second > first
        ]

    def __call__(self, tensors: Tensors) -> None:
        for first, second, above, below in self._pairs:
            distance = tensors[second].data_ptr() - tensors[first].data_ptr()
            if below < distance < above and overlap(
                self._layouts[first], self._layouts[second], distance
            ):
                inputs = self._signature.inputs
                raise _overlap_error(self._signature, inputs[first].name, inputs[second].name)


def _overlap_error(signature: Signature, name: str, other: str) -> ValueError:
    return ValueError(f"{signature.name}: {name} is overwritten, so it must not overlap {other}")


def check_disjoint(signature: Signature, tensors: Sequence[tuple[str, bool, int, Layout]]) -> None:
    """`OverlapCheck` for many tensors, each a name, whether it is written, address and layout."""
    open_ranges: list[tuple[int, str, bool, int, Layout]] = []
    for name, written, start, layout in sorted(tensors, key=lambda tensor: tensor[2]):
        if not math.prod(layout.shape):
            continue
        open_ranges = [other for other in open_ranges if other[0] > start]
        for _, other_name, other_written, other_start, other in open_ranges:
            if (written or other_written) and overlap(other, layout, start - other_start):
                names = (name, other_name) if written else (other_name, name)
                raise _overlap_error(signature, *names)
        open_ranges.append((start + extent(layout), name, written, start, layout))


def extent(layout: Layout) -> int:
    """The bytes from the start of the first element to the end of the last."""
    last = sum((size - 1) * step for size, step in zip(layout.shape, layout.strides, strict=True))
    return (last + 1) * DTYPES[layout.dtype].itemsize


@lru_cache(maxsize=1024)
def overlap(first: Layout, second: Layout, distance: int) -> bool:
    """Whether two tensors, `distance` bytes apart, share a byte. Interleaved ones do not."""
    import numpy

    def at_address(layout: Layout, address: int) -> Any:
        size = DTYPES[layout.dtype].itemsize
        interface = {
            "version": 3,
            "shape": layout.shape,
            "strides": tuple(stride * size for stride in layout.strides),
            "typestr": f"|V{size}",
            "data": (address, True),  # never read
        }
        return numpy.asarray(SimpleNamespace(__array_interface__=interface))

    base = 1 + abs(distance)
    return numpy.shares_memory(at_address(first, base), at_address(second, base + distance))


def overlaps_itself(layout: Layout) -> bool:
    """Two equal addresses differ first along some dimension, where one can be moved to index 0."""
    for dim, size in enumerate(layout.shape):
        if size > 1:
            rest = layout._replace(shape=layout.shape[dim + 1 :], strides=layout.strides[dim + 1 :])
            others = layout._replace(shape=(size - 1, *rest.shape), strides=layout.strides[dim:])
            step = layout.strides[dim] * DTYPES[layout.dtype].itemsize
            if step < extent(rest) and overlap(rest, others, step):
                return True
    return False
