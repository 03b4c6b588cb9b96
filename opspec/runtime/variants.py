"""Fast variants: what a binary may assume of its arguments."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any

from opspec.runtime.blocks import Tiling, unrolled_steps
from opspec.runtime.call import ALIGNMENT, BATCH
from opspec.runtime.dtypes import COMPUTE_FLOAT, DTYPES
from opspec.runtime.plan import Slot, Variant
from opspec.runtime.program import (
    Axis,
    Dims,
    Parameter,
    Scalar,
    folded_into,
    is_compound,
)
from opspec.runtime.tiling import register_cap
from opspec.runtime.views import View

_FEW = 16  # positions: the heads of a group, or the side of a window
Slots = Slot | tuple[Slot, ...]


def constant(value: Any) -> Slot:
    return Slot("constexpr", value)


def pointer(dtype: str, divisor: int = 1) -> Slot:
    return Slot(f"*{DTYPES[dtype].triton}", divisor=divisor)


def scalar_slot(scalar: Scalar, dtypes: Mapping[str, str]) -> Slot:
    dtype = {"bool": "bool", "int": "int64", "float": dtypes[COMPUTE_FLOAT]}[scalar.kind]
    return Slot(DTYPES[dtype].triton)


def fast_variant(
    view: View, tiling: Tiling, arguments: Sequence[Any], dtypes: Mapping[str, str]
) -> Variant:
    """It assumes what makes loads wide, and as little else as it can."""
    kernel, integer = view.kernel, "i64" if view.is_wide else "i32"
    blocks = dict(zip(kernel.axes, tiling.blocks, strict=True))
    tiled = {axis.dims: axis for axis in kernel.axes}
    first_vector = view.vector(view.inner[0]) if view.inner else 1
    unrolled = unrolled_steps(view, tiling)

    def multiple(value: int, vector: int) -> Slot:
        return Slot(integer, divisor=math.gcd(value, vector))

    def is_inner(dims: Dims) -> bool:
        if dims in tiled:
            return tiled[dims] in view.inner
        return bool(view.inner) and dims[0] not in view.parts

    vectors = dict.fromkeys(kernel.peeled, 1) or {
        operand.tensor: view.vector(tiled[dims]) if dims in tiled else first_vector
        for operand in kernel.operands
        for dims in operand.strides
        if is_inner(dims) and view.strides[operand.tensor, dims][0] == 1
    }

    slid = view.runs.vectors if view.runs else {}
    vectors |= {name: vector for (name, _), vector in slid.items() if vector}

    def strides(tensor: str, dims: Dims) -> Slots:
        values, vector = view.strides[tensor, dims], slid.get((tensor, dims[0]))
        if vector or (vector == 0 and _is_fixed(view, tensor, values[0])):
            return constant(values[0])  # the offsets in a run become part of the instructions
        slots = [multiple(value, vectors.get(tensor, 1)) for value in values]
        if is_inner(dims) and (values[0] == 1 or (values[0] == 0 and dims in tiled)):
            slots[0] = constant(values[0])
        return tuple(slots) if is_compound(dims) else slots[0]

    def slot(parameter: Parameter, value: Any) -> Slots:
        what, of = parameter
        if what == "pointer":
            tensor = view.tensors[of.tensor]
            is_wide = vectors.get(of.tensor, 1) > 1 or of.tensor in kernel.peeled
            return pointer(tensor.dtype, ALIGNMENT if is_wide and tensor.aligned else 1)
        if what == "scalar" and of.changes != "variant":
            is_position = of.kind == "int" and of.changes == "plan" and not kernel.ragged
            return multiple(value, first_vector) if is_position else scalar_slot(of, dtypes)
        if what == "strides":
            return strides(of[0].tensor, of[1])
        if what == "offsets":
            return tuple(map(constant, value))
        if what == "size" and _has_fixed_size(view, of, blocks[of]):
            return constant(value)
        if what in ("size", "blocks") and of.role == "looped" and 1 < view.size[of] == unrolled:
            return constant(value)  # which leaves no steps over, and no masks
        vector = view.vector(of) if what in ("size", "shape") and not kernel.peeled else 1
        if what == "size" and any(kernel.axes[side] == of for side, _ in kernel.stretched):
            # So that a tensor with one element for several positions loads wide too.
            vector = max(8 * vector, blocks[of])
        if what == "shape":
            return (multiple(value[0], vector), *(Slot(integer) for _ in value[1:]))
        if what in ("size", "blocks", "parts", "tiles", "runs"):
            return multiple(value, vector)
        return constant(value)

    slots = tuple(slot(*pair) for pair in zip(kernel.parameters(), arguments, strict=True))
    return Variant(kernel.name, slots, tiling.num_warps, register_cap(view, tiling), kernel.asserts)


def _is_fixed(view: View, tensor: str, stride: int) -> bool:
    """Whether a model fixes it, as it does for weights and for dense channels."""
    first = view.order[0]
    return not view.tensors[tensor].is_bulk or (
        first in view.inner and stride == view.shapes[first][0]
    )


def _has_fixed_size(view: View, axis: Axis, block: int) -> bool:
    kernel = view.kernel
    if axis.role == "resident":  # with no empty lane the masks go
        return bool(kernel.slide or (kernel.pairs and not kernel.dots)) or view.size[axis] == block
    if axis.role == "stepped":
        return BATCH not in axis.dims and view.size[axis] <= _FEW
    return not kernel.slide and _divides_lanes(view, axis)


def _divides_lanes(view: View, axis: Axis) -> bool:
    """Whether folded positions are divided by its size, and that is one that a model fixes."""
    kernel = view.kernel
    is_divisor = any(axis in folded_into(kernel.axes, host)[1:] for host in kernel.axes)
    is_channels = axis.role in ("looped", "split") and axis in view.inner and view.size[axis] > 0
    return is_divisor and BATCH not in axis.dims and (0 < view.size[axis] <= _FEW or is_channels)
