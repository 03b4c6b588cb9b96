"""Roughly how long a step takes: enough to rank the ways to run it, and no more.

Times are in nanoseconds. Rates are for one multiprocessor, and rounded from an H100's.
"""

from __future__ import annotations

import math
from collections.abc import Iterable

from opspec.runtime.blocks import WARP, Tiling, counts
from opspec.runtime.call import ALIGNMENT, Layout
from opspec.runtime.dtypes import DTYPES
from opspec.runtime.plan import Device, Slot, Variant
from opspec.runtime.program import Axis, Operand, folded_into
from opspec.runtime.views import View

_LAUNCH = 2500
_LATENCY = 700  # of a load
_MEMORY_RATE = 22  # bytes
_CACHE_RATE = 70  # bytes
_CACHE = 300 * 1024  # bytes
_INSTRUCTION_RATE = 130  # of single threads
_PRODUCT_RATE = 6000  # multiplications, times the bytes of an operand


def launch_time(view: View, variant: Variant, tiling: Tiling, device: Device) -> float:
    """Whichever is longest of moving the data, working on it, and waiting for it."""
    kernel, (steps, shares) = view.kernel, counts(view, tiling, device)
    blocks = dict(zip(kernel.axes, tiling.blocks, strict=True))
    tiles = math.prod(steps[axis] for axis in kernel.tile if axis.role != "folded")
    programs, passes = max(1, math.prod(shares.values())), max(1, kernel.passes)
    assumed = _Assumed(view, variant, blocks)
    if kernel.dots:
        work = sum(assumed.product_time(*(kernel.axes[n] for n in dot)) for dot in kernel.dots)
        held = 2
    else:
        work, held = assumed.tile_time(), assumed.programs_held()
    together = min(programs, held * device.multiprocessors)
    read, written = _bytes(view)
    if passes > 1 and read:
        cached = _CACHE * device.multiprocessors / ((read + written) * together / programs)
        read *= passes - (passes - 1) * min(1.0, cached)
    times = (
        (read + written) / (_MEMORY_RATE * device.multiprocessors),
        tiles * passes * work / min(programs, device.multiprocessors),
        tiles * passes * _LATENCY / (together * tiling.stages),
    )
    return _LAUNCH + math.cbrt(sum(time**3 for time in times))


def routine_time(view: View, device: Device) -> float:
    """PyTorch's own kernels are taken to reach the hardware's limit."""
    memory = sum(_bytes(view)) / _MEMORY_RATE
    products = math.prod(view.size[axis] for axis in view.kernel.tile)
    width = min(tensor.itemsize for tensor in view.tensors.values())
    return _LAUNCH + max(memory, products * width / _PRODUCT_RATE) / device.multiprocessors


def copy_time(layouts: Iterable[Layout], device: Device) -> float:
    """A copy that reorders a tensor runs at about a third of the memory's rate."""
    sizes = (math.prod(each.shape) * DTYPES[each.dtype].itemsize for each in layouts)
    return sum(_LAUNCH + 6 * size / (_MEMORY_RATE * device.multiprocessors) for size in sizes)


def _bytes(view: View) -> tuple[float, float]:
    """Read and written, if each element moves once."""
    moved = [0.0, 0.0]
    for operand in view.kernel.operands:
        moved[operand.written] += view.costs[operand] * view.tensors[operand.tensor].itemsize
    return moved[0], moved[1]


class _Assumed:
    """What a variant's assumptions make of the loads and stores of one tile."""

    def __init__(self, view: View, variant: Variant, blocks: dict[Axis, int]) -> None:
        self._view, self._variant, self._blocks = view, variant, blocks
        self._elements = math.prod(blocks[axis] for axis in view.kernel.tile)
        self._vector: dict[Operand, int] = {}  # the bytes that it knows to lie side by side
        self._unit: set[Operand] = set()  # those of which it knows the contiguous dimension
        for (what, of), slots in zip(view.kernel.parameters(), variant.slots, strict=True):
            first = slots if isinstance(slots, Slot) else slots[0]
            if what == "pointer":
                self._vector[of] = first.divisor
            elif what == "strides" and first.value == 1:
                self._unit.add(of[0])
            elif what == "strides" and first.value is None and of[0] in self._vector:
                step = first.divisor * view.tensors[of[0].tensor].itemsize
                self._vector[of[0]] = min(self._vector[of[0]], step)

    def programs_held(self) -> int:
        """By one multiprocessor. Each element takes registers, and more if it has an address."""
        threads = WARP * self._variant.num_warps
        each = 12 if self._variant.general else 1 + len(self._view.whole) // 2
        registers = min(255, 16 + each * self._elements // threads)
        return max(1, min(32, 65536 // (max(32, registers) * threads)))

    def tile_time(self) -> float:
        view = self._view
        along = (each for each in self._vector if view.tensors[each.tensor].exists)
        sizes = (
            self._access(each) * math.prod(self._block(axis, each) for axis in view.kernel.tile)
            for each in along
        )
        arithmetic = 2 + (3 + 5 * view.kernel.reductions) / max(1, view.kernel.passes)
        return (arithmetic * self._elements + sum(sizes)) / _INSTRUCTION_RATE

    def product_time(self, rows: Axis, columns: Axis, depth: Axis) -> float:
        view = self._view
        m, n, k = (self._blocks[axis] for axis in (rows, columns, depth))
        loads = sum(
            math.prod(self._block(axis, each) for axis in (rows, columns, depth))
            * max(view.operand_bytes / _CACHE_RATE, self._access(each) / _INSTRUCTION_RATE)
            for each in self._vector
            if not each.written and depth.dims[0] in each.varies
        )
        return max(loads, max(m, 64) * n * k * view.operand_bytes / _PRODUCT_RATE)

    def _block(self, axis: Axis, operand: Operand) -> int:
        parts = folded_into(self._view.kernel.axes, axis)
        return self._blocks[axis] if any(part.dims[0] in operand.varies for part in parts) else 1

    def _access(self, operand: Operand) -> float:
        """The instructions for one element. Threads that lie far apart take turns."""
        view, size = self._view, self._view.tensors[operand.tensor].itemsize
        if operand in self._unit:
            return 4 * size / max(size, min(self._vector[operand], ALIGNMENT))
        lanes = [axis for axis in view.kernel.tile if self._blocks[axis] > 1]
        strides = view.strides.get((operand.tensor, lanes[-1].dims), (1,)) if lanes else (1,)
        return (16 if self._variant.general else 4) + min(strides[0] * size, 128)
