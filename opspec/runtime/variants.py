"""Variants: what a binary may assume of its arguments, and whether a call keeps to it."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any

from opspec.runtime.blocks import WARP, Tiling, unrolled_steps
from opspec.runtime.call import ALIGNMENT, BATCH
from opspec.runtime.dtypes import COMPUTE_FLOAT, DTYPES, resolve
from opspec.runtime.plan import Argument, Slot, Variant
from opspec.runtime.program import (
    INDEX,
    Axis,
    Dims,
    Kernel,
    Parameter,
    Scalar,
    folded_into,
    is_compound,
)
from opspec.runtime.tiling import general_tiling
from opspec.runtime.views import View

_FEW = 16  # positions: the heads of a group, or the side of a window
ANY_RANK = 6  # as in the device function `offset`
Slots = Slot | tuple[Slot, ...]


def _constant(value: Any) -> Slot:
    return Slot("constexpr", value)


def _pointer(dtype: str, divisor: int = 1) -> Slot:
    return Slot(f"*{DTYPES[dtype].triton}", divisor=divisor)


def _scalar(scalar: Scalar, dtypes: Mapping[str, str]) -> Slot:
    dtype = {"bool": "bool", "int": "int64", "float": dtypes[COMPUTE_FLOAT]}[scalar.kind]
    return Slot(DTYPES[dtype].triton)


def general_variant(
    kernel: Kernel, tensors: Mapping[str, str], dtypes: Mapping[str, str]
) -> Variant:
    """It assumes nothing but the dtypes, which `tensors` gives by name."""
    tiling, number = general_tiling(kernel), Slot("i64")

    def slot(parameter: Parameter) -> Slots:
        what, of = parameter
        if what == "pointer":
            return _pointer(tensors[of.tensor])
        if what == "scalar":
            return _scalar(of, dtypes)
        if what == "shape" or (what == "strides" and is_compound(of[1])):
            return (number,) * ANY_RANK
        if what == "block":
            return _constant(tiling.blocks[kernel.axes.index(of)])
        if what == "stages":
            return _constant(tiling.stages)
        if what == "lanes":
            last = tiling.blocks[kernel.axes.index(kernel.tile[-1])]
            return _constant(min(last, WARP * tiling.num_warps) if of == kernel.tile[-1] else 1)
        if what in ("run", "width", "unroll"):
            return _constant(1)
        if what == "tf32":
            return _constant(False)
        if what == "dtype":
            return _constant("int64" if of == INDEX else resolve(of, dtypes))
        return number

    slots = tuple(map(slot, kernel.parameters()))
    return Variant(kernel.name, slots, tiling.num_warps, asserts=kernel.asserts, general=True)


def fast_variant(
    view: View, tiling: Tiling, arguments: Sequence[Any], dtypes: Mapping[str, str]
) -> Variant:
    """It assumes what makes loads wide, and as little else as it can."""
    kernel, integer = view.kernel, "i64" if view.is_wide else "i32"
    blocks = dict(zip(kernel.axes, tiling.blocks, strict=True))
    tiled = {axis.dims: axis for axis in kernel.axes}
    first_vector = view.vector(view.inner[0]) if view.inner else 1

    def multiple(value: int, vector: int) -> Slot:
        return Slot(integer, divisor=math.gcd(value, vector))

    def is_inner(dims: Dims) -> bool:
        return tiled[dims] in view.inner if dims in tiled else bool(view.inner)

    vectors = dict.fromkeys(kernel.peeled, 1) or {
        operand.tensor: view.vector(tiled[dims]) if dims in tiled else first_vector
        for operand in kernel.operands
        for dims in operand.strides
        if is_inner(dims) and view.strides[operand.tensor, dims][0] == 1
    }

    def strides(tensor: str, dims: Dims) -> Slots:
        values = view.strides[tensor, dims]
        slots = [multiple(value, vectors.get(tensor, 1)) for value in values]
        if is_inner(dims) and (values[0] == 1 or (values[0] == 0 and dims in tiled)):
            slots[0] = _constant(values[0])
        return tuple(slots) if is_compound(dims) else slots[0]

    def slot(parameter: Parameter, value: Any) -> Slots:
        what, of = parameter
        if what == "pointer":
            tensor = view.tensors[of.tensor]
            is_wide = vectors.get(of.tensor, 1) > 1 or of.tensor in kernel.peeled
            return _pointer(tensor.dtype, ALIGNMENT if is_wide and tensor.aligned else 1)
        if what == "scalar" and of.changes != "variant":
            is_position = of.kind == "int" and of.changes == "plan"
            return multiple(value, first_vector) if is_position else _scalar(of, dtypes)
        if what == "strides":
            return strides(of[0].tensor, of[1])
        vector = view.vector(of) if what in ("size", "shape") and not kernel.peeled else 1
        if what == "shape":
            return (multiple(value[0], vector), *(Slot(integer) for _ in value[1:]))
        if what == "size" and of.role == "resident" and value == blocks[of]:
            return _constant(value)  # no lane is empty, so the masks go
        if what == "size" and _divides_lanes(view, of):
            return _constant(value)
        if what == "blocks" and of.role == "looped" and 1 < value == unrolled_steps(view, tiling):
            return _constant(value)  # which leaves no steps over
        if what in ("size", "blocks", "parts", "tiles"):
            return multiple(value, vector)
        return _constant(value)

    slots = tuple(slot(*pair) for pair in zip(kernel.parameters(), arguments, strict=True))
    return Variant(kernel.name, slots, tiling.num_warps, asserts=kernel.asserts)


def _divides_lanes(view: View, axis: Axis) -> bool:
    """Whether folded positions are divided by its size, and that is one that a model fixes."""
    kernel = view.kernel
    is_divisor = any(axis in folded_into(kernel.axes, host)[1:] for host in kernel.axes)
    is_channels = axis.role in ("looped", "split") and axis in view.inner and view.size[axis] > 0
    return is_divisor and BATCH not in axis.dims and (0 < view.size[axis] <= _FEW or is_channels)


def tiling_of(kernel: Kernel, variant: Variant, programs_per_sm: int) -> Tiling:
    constants: dict[Parameter, Any] = {
        parameter: slot.value
        for parameter, slot in zip(kernel.parameters(), variant.slots, strict=True)
        if isinstance(slot, Slot)
    }
    blocks = tuple(constants.get(Parameter("block", axis), 1) for axis in kernel.axes)
    stages = constants.get(Parameter("stages"), 1)
    return Tiling(blocks, variant.num_warps, stages, programs_per_sm)


def fitted(view: View, variant: Variant, arguments: Sequence[Any]) -> list[Argument] | None:
    """The arguments as `variant` takes them, or None if they break what it assumes."""
    result: list[Any] = []
    pairs = zip(view.kernel.parameters(), variant.slots, arguments, strict=True)
    for (what, of), slots, value in pairs:
        if what == "pointer":
            tensor = view.tensors[of.tensor]
            fits = slots in (_pointer(tensor.dtype), tensor.aligned and _pointer(tensor.dtype, 16))
        elif what == "dtype" and of == INDEX and slots == _constant("int64"):
            fits, value = True, "int64"
        elif what in ("lanes", "width", "unroll"):
            fits, value = True, slots.value  # type: ignore[union-attr]
        elif what == "run":
            fits, value = value % slots.value == 0, slots.value  # type: ignore[union-attr]
        elif what == "tf32" and slots == _constant(False):
            fits, value = True, False
        elif not isinstance(slots, Slot):
            value += (1 if what == "shape" else 0,) * (len(slots) - len(value))
            fits = len(value) == len(slots) and all(map(_holds, slots, value, [view] * len(slots)))
        elif what == "limit":
            fits, value = view.size[of] <= slots.value, slots.value  # type: ignore[operator]
        else:
            fits = value is None or _holds(slots, value, view)
        if not fits:
            return None
        result.append(value)
    return result


def _holds(slot: Slot, value: Any, view: View) -> bool:
    if slot.type == "constexpr":
        return bool(value == slot.value)
    if slot.type == "i32" and view.is_wide:
        return False
    return slot.divisor == 1 or value % slot.divisor == 0
