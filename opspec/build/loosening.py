"""From the variant that one call runs to one that serves any dense call with the same blocks."""

import math
from collections.abc import Sequence
from typing import Any

from opspec.runtime.call import Layout
from opspec.runtime.dtypes import DTYPES
from opspec.runtime.plan import Launch, Slot, Variant
from opspec.runtime.program import INDEX, WITH_LANES, Dims, Kernel, Operand, Parameter
from opspec.runtime.variants import Slots, constant

_VECTOR = 8  # elements; only tensor cores gain from the 16 that one load could take of bytes


def loosened(kernel: Kernel, launch: Launch, buffers: Sequence[Layout | None]) -> Variant:
    """It assumes no size or flag, and only as much alignment as keeps the main loads wide."""
    variant, parameters = launch.variant, list(kernel.parameters())
    values = [None] * (len(parameters) - len(launch.fixed)) + list(launch.fixed)
    given: dict[Parameter, Any] = dict(zip(parameters, values, strict=True))
    integer = "i64" if given.get(Parameter("dtype", INDEX)) == "int64" else "i32"
    operands, dims = _worth_aligning(kernel, launch, buffers)

    def aligned(slots: Slots, is_worth_it: bool) -> Slots:
        if not isinstance(slots, Slot):
            return tuple(aligned(slot, is_worth_it) for slot in slots)  # type: ignore[misc]
        most = 1 if not is_worth_it else slots.divisor if kernel.dots else _VECTOR
        return slots._replace(divisor=math.gcd(slots.divisor, most))

    def number(value: int) -> Slot:
        """Only a large value is likely to stay a multiple of the vector."""
        return Slot(integer, divisor=_VECTOR if value >= 32 and value % _VECTOR == 0 else 1)

    def slot(parameter: Parameter, old: Any) -> Slots:
        (what, of), value = parameter, given[parameter]
        if what == "scalar" and of.changes != "call" and of.kind == "bool":
            return Slot("u1")
        if kernel.slide and what == "strides" and isinstance(old, Slot) and (old.value or 0) > 1:
            return number(value) if of[0] in with_alignment else Slot(integer)
        if kernel.slide:  # its other constants are those of the window
            return old  # type: ignore[no-any-return]
        if what == "scalar" and of.changes != "call" and of.kind == "int":
            is_gathered = any(each.strides and each.strides[-1] not in tiled for each in operands)
            return aligned(number(value), is_gathered)
        if what == "pointer":
            return old if of in operands else old._replace(divisor=1)  # type: ignore[no-any-return]
        if what == "strides":
            return aligned(old, of[0] in operands)
        if what in ("size", "blocks") and old.type == "constexpr":
            old = number(value)
        if what in ("size", "shape", "blocks"):
            return aligned(old, of.dims in dims and what != "blocks")
        if what == "limit":
            return constant(given[Parameter("block", of)])
        return constant(1) if what == "unroll" else old

    tiled = [axis.dims for axis in kernel.axes]
    pairs: Any = zip(parameters, variant.slots, strict=True)
    with_alignment = [of for (what, of), old in pairs if what == "pointer" and old.divisor > 1]
    return variant._replace(slots=tuple(map(slot, parameters, variant.slots)))


def has_size_constants(kernel: Kernel, variant: Variant) -> bool:
    pairs = zip(kernel.parameters(), variant.slots, strict=True)
    constants = (p for p, slot in pairs if isinstance(slot, Slot) and slot.type == "constexpr")
    return not kernel.slide and any(
        what == "size" or (what == "scalar" and of.kind == "int") for what, of in constants
    )


def _worth_aligning(
    kernel: Kernel, launch: Launch, buffers: Sequence[Layout | None]
) -> tuple[list[Operand], set[Dims]]:
    """Large tensors and matrices, what lies along the same dimensions as they do, and those."""
    tensors = [operand for operand in kernel.operands if not operand.counts]
    layouts = (None if number is None else buffers[number] for number in launch.buffers)
    sizes = [math.prod(x.shape) * DTYPES[x.dtype].itemsize if x else 0 for x in layouts]
    lanes = {axis.dims for axis in kernel.axes if axis.role in WITH_LANES}
    main = [
        operand
        for operand, size in zip(tensors, sizes, strict=True)
        if 16 * size >= max(sizes) or len(lanes.intersection(operand.strides)) > 1
    ]
    contiguous = {
        of[0]: of[1]
        for (what, of), slots in zip(kernel.parameters(), launch.variant.slots, strict=True)
        if what == "strides" and (slots if isinstance(slots, Slot) else slots[0]).value == 1
    }
    dims = {contiguous[operand] for operand in main if operand in contiguous}
    dims |= {d for each in main for d in lanes if d[0] in each.varies and d not in each.strides}
    return [each for each in tensors if contiguous.get(each) in dims], dims
