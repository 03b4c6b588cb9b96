"""From the variant that one call runs to one that serves any dense call with the same blocks."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from opspec.runtime.call import Layout
from opspec.runtime.dtypes import DTYPES
from opspec.runtime.fitting import slots_by_parameter
from opspec.runtime.plan import Launch, Slot, Variant
from opspec.runtime.program import INDEX, WITH_LANES, Dims, Kernel, Operand, Parameter
from opspec.runtime.variants import constant

_VECTOR = 8  # elements; only tensor cores gain from the 16 that one load could take of bytes
_MOST_WARPS = 32  # which leaves a thread 64 registers: too few to test flags without spilling
_MOST_UNROLLED = 72  # terms of a run; unrolling more would double a spare's time to compile
_FOR_ANY_SIZE = {"unroll": 1, "copy_engine": False, "strip": 0}


def loosened(kernel: Kernel, launch: Launch, buffers: Sequence[Layout | None]) -> Variant:
    """It assumes no size or flag, and only as much alignment as keeps the main loads wide."""
    loose = _Loose(kernel, launch, buffers)
    return launch.variant._replace(slots=tuple(map(loose.slots, kernel.parameters())))


def is_wide(kernel: Kernel, variant: Variant) -> bool:
    return slots_by_parameter(kernel, variant).get(Parameter("dtype", INDEX)) == constant("int64")


def has_size_constants(kernel: Kernel, variant: Variant) -> bool:
    """Those of a sliding kernel do not count: they are the window's."""
    return not kernel.slide and any(
        slot.type == "constexpr"
        for (what, of), slot in slots_by_parameter(kernel, variant).items()
        if what == "size" or (what == "scalar" and of.kind == "int")
    )


class _Loose:
    def __init__(self, kernel: Kernel, launch: Launch, buffers: Sequence[Layout | None]) -> None:
        self._kernel, self._old = kernel, slots_by_parameter(kernel, launch.variant)
        self._values = dict(zip(reversed(self._old), reversed(launch.fixed), strict=False))
        self._integer = "i64" if is_wide(kernel, launch.variant) else "i32"
        holds_rows = any(axis.role == "resident" for axis in kernel.axes)
        self._is_short_of_registers = holds_rows and launch.variant.num_warps == _MOST_WARPS
        self._operands, self._dims = _worth_aligning(kernel, launch, buffers)

    def slots(self, parameter: Parameter) -> Any:
        (what, of), old = parameter, self._old[parameter]
        planned = of.kind if what == "scalar" and of.changes != "call" else None
        if planned == "bool":
            return old if self._is_short_of_registers else Slot(DTYPES["bool"].triton)
        if self._kernel.slide:
            return self._of_slide(parameter)
        if planned == "int":
            tiled = [axis.dims for axis in self._kernel.axes]
            in_address = any(dims not in tiled for x in self._operands for dims in x.strides)
            return self._aligned(self._number(parameter), in_address or self._kernel.divides)
        if what == "pointer":
            return old if of in self._operands else old._replace(divisor=1)
        if what == "strides":
            return self._aligned(old, of[0] in self._operands)
        if what in ("size", "shape"):
            is_constant = what == "size" and old.type == "constexpr"
            return self._aligned(
                self._number(parameter) if is_constant else old, of.dims in self._dims
            )
        if what == "blocks":
            return Slot(self._integer)
        if what == "limit":
            return self._old[Parameter("block", of)]
        return constant(_FOR_ANY_SIZE[what]) if what in _FOR_ANY_SIZE else old

    def _of_slide(self, parameter: Parameter) -> Any:
        """Its constants are those of the window, but for strides that count channels."""
        old, value = self._old[parameter], self._values.get(parameter)
        if parameter.what == "unroll":
            return old if old.value * self._terms_of_a_step <= _MOST_UNROLLED else constant(1)
        if self._slides_across_vectors:
            if parameter.what == "whole_runs":
                return constant(False)
            if parameter.what == "scalar" and old.type != "constexpr":
                return old._replace(divisor=1)
        if parameter.what != "strides" or old != constant(value) or value in (0, 1):
            return old
        is_aligned = self._old[Parameter("pointer", parameter.of[0])].divisor > 1
        return self._aligned(self._number(parameter), is_aligned)

    @property
    def _terms_of_a_step(self) -> int:
        assert self._kernel.slide
        sides = Parameter("run_length"), Parameter("block", self._kernel.slide.taps)
        return math.prod(self._old[side].value for side in sides if side in self._old)

    @cached_property
    def _slides_across_vectors(self) -> bool:
        """As with channels innermost, where the sides of an image need be multiples of nothing."""
        assert self._kernel.slide
        along = self._kernel.slide.along.dims
        steps = (x for (what, of), x in self._old.items() if what == "strides" and of[1] == along)
        return constant(1) not in steps

    def _number(self, parameter: Parameter) -> Slot:
        """Only a large value is likely to stay a multiple of the vector."""
        value: Any = self._values[parameter]
        return Slot(self._integer, divisor=_VECTOR if value >= 32 and value % _VECTOR == 0 else 1)

    def _aligned(self, slots: Any, is_worth_it: bool) -> Any:
        if not isinstance(slots, Slot):
            return tuple(self._aligned(slot, is_worth_it) for slot in slots)
        most = slots.divisor if self._kernel.dots else _VECTOR
        return slots._replace(divisor=math.gcd(slots.divisor, most) if is_worth_it else 1)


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
        for (what, of), slots in slots_by_parameter(kernel, launch.variant).items()
        if what == "strides" and (slots if isinstance(slots, Slot) else slots[0]).value == 1
    }
    dims = {contiguous[operand] for operand in main if operand in contiguous}
    dims |= {d for each in main for d in lanes if d[0] in each.varies and d not in each.strides}
    return [each for each in tensors if contiguous.get(each) in dims], dims
