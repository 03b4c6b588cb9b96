"""Variants for the calls that no example names, and whether a call can run a stored variant."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from opspec.runtime.blocks import WARP, Tiling
from opspec.runtime.dtypes import resolve
from opspec.runtime.plan import Argument, Slot, Variant
from opspec.runtime.program import (
    INDEX,
    Kernel,
    Parameter,
    is_compound,
)
from opspec.runtime.tiling import completed
from opspec.runtime.variants import Slots, constant, pointer, scalar_slot
from opspec.runtime.views import View

ANY_RANK = 6  # as in the device function `offset`


def general_tiling(kernel: Kernel) -> Tiling:
    """For any call, and best for contiguous rows."""
    tile, blocks = kernel.tile, dict.fromkeys(kernel.axes, 1)
    loops = [axis for axis in tile if axis.role in ("looped", "split")]
    if kernel.dots:  # never with a resident axis
        blocks |= {kernel.axes[position]: 32 for sides in kernel.dots for position in sides}
    elif kernel.ragged:
        blocks[[axis for axis in tile if axis not in loops][-1]] = 512
    elif len(tile) > 1 and tile[-1] not in loops:
        blocks |= {(loops or tile[:-1])[-1]: 8, tile[-1]: 128}
    elif tile:
        blocks[tile[-1]] = 128 if kernel.scans else 1024
    return Tiling(completed(kernel, blocks), num_warps=4, programs_per_sm=8)


def general_variant(
    kernel: Kernel, tensors: Mapping[str, str], dtypes: Mapping[str, str]
) -> Variant:
    """It assumes nothing but the dtypes, which `tensors` gives by name."""
    tiling, number = general_tiling(kernel), Slot("i64")

    def slot(parameter: Parameter) -> Slots:
        what, of = parameter
        if what == "pointer":
            return pointer(tensors[of.tensor])
        if what == "scalar":
            return scalar_slot(of, dtypes)
        if what == "shape" or (what == "strides" and is_compound(of[1])):
            return (number,) * ANY_RANK
        if what == "block":
            return constant(tiling.blocks[kernel.axes.index(of)])
        if what == "stages":
            return constant(tiling.stages)
        if what == "lanes":
            last = tiling.blocks[kernel.axes.index(kernel.tile[-1])]
            return constant(min(last, WARP * tiling.num_warps) if of == kernel.tile[-1] else 1)
        if what in ("run", "width", "unroll"):
            return constant(1)
        if what == "tf32":
            return constant(False)
        if what == "dtype":
            return constant("int64" if of == INDEX else resolve(of, dtypes))
        return number

    slots = tuple(map(slot, kernel.parameters()))
    return Variant(kernel.name, slots, tiling.num_warps, asserts=kernel.asserts, general=True)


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
            fits = slots in (pointer(tensor.dtype), tensor.aligned and pointer(tensor.dtype, 16))
        elif what == "dtype" and of == INDEX and slots == constant("int64"):
            fits, value = True, "int64"
        elif what in ("lanes", "width", "unroll"):
            fits, value = True, slots.value  # type: ignore[union-attr]
        elif what == "run":
            fits, value = value % slots.value == 0, slots.value  # type: ignore[union-attr]
        elif what == "tf32" and slots == constant(False):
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
