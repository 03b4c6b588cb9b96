"""Tilings, and what follows from one: how many blocks and programs, and where the threads lie."""

from __future__ import annotations

import math
from typing import NamedTuple

from opspec.runtime.call import ALIGNMENT, BATCH
from opspec.runtime.plan import Device
from opspec.runtime.program import Axis
from opspec.runtime.views import View

WARP = 32
STRIP_THREADS = 4  # the fewest along a row, which read two whole sectors
_UNROLLED_TERMS = 128  # of a window, for one run
_UNROLLED_ACCESSES = 128  # the time that Triton takes to lay them out grows with their cube
_MOST_OPERATIONS = 2048  # of one thread; more spill, and take many seconds to assemble


class Tiling(NamedTuple):
    blocks: tuple[int, ...]  # one for each axis of the kernel
    num_warps: int
    stages: int = 1  # steps of a loop that are in flight together
    programs_per_sm: int = 4  # what a split aims for


def power_of_two(size: int) -> int:
    """The least that is no less than `size`."""
    return 1 << max(size - 1, 0).bit_length()


def ceil_div(a: int, b: int) -> int:
    return -(-a // b)


def lanes_used(size: int, block: int, strip: int) -> int:
    """A size class: the next strip or eighth of a block, where threads take one after the other."""
    part = strip or (block // 8 if block in (8, 16) or block >= 1024 else block)
    return min(block, ceil_div(max(size, 1), part) * part)


def with_role(view: View, *roles: str) -> list[Axis]:
    """Innermost first."""
    return [axis for axis in view.order if axis.role in roles]


def run_owners(view: View) -> list[Axis]:
    """The axes whose positions each have a run of their own in a ragged loop."""
    dims = set(view.kernel.run_dims)
    return [axis for axis in with_role(view, "grid") if dims.intersection(axis.dims)]


def in_products(view: View) -> set[Axis]:
    return {view.kernel.axes[side] for sides in view.kernel.dots for side in sides}


def resident_elements(view: View) -> int:
    return math.prod(power_of_two(view.size[axis]) for axis in with_role(view, "resident"))


def inputs_held(view: View) -> int:
    """Whole tiles of 32-bit values that a program keeps through its reductions."""
    reads = [view.tensors[each.tensor] for each in view.whole if not each.written]
    return max(1, sum(2 if tensor.itemsize == 8 else 1 for tensor in reads))


def has_float64(view: View) -> bool:
    return any(tensor.dtype == "float64" for tensor in view.tensors.values())


def _operations(view: View) -> int:
    """For one element. The compiler writes the kernel's body out once for each of a thread's."""
    if view.kernel.pairs:  # float32 operands are cut into pieces at every step
        weight = 2 if view.operand_bytes == 4 or has_float64(view) else 1
    else:
        weight = 8 if has_float64(view) else 1  # its exp is in software
    return weight * view.kernel.operations


def most_per_thread(view: View) -> int:
    """Elements."""
    return max(8, power_of_two(_MOST_OPERATIONS // max(1, _operations(view)) + 1) // 2)


def copies_that_fit(view: View, tiling: Tiling) -> int:
    """How often the code for a tile of pairs or of products can be written out in one kernel."""
    kernel = view.kernel
    walked = [axis for axis in kernel.axes if axis.role in ("looped", "split") and kernel.pairs]
    depths = {axis for axis in in_products(view) if axis.role != "grid"}.difference(walked[:1])
    blocks = zip(kernel.axes, tiling.blocks, strict=True)
    elements = math.prod(block for axis, block in blocks if axis not in depths)
    each = ceil_div(elements, WARP * tiling.num_warps) * _operations(view)
    return 2 * _MOST_OPERATIONS // max(1, each)


def is_stack(view: View) -> bool:
    """Whether it holds a few rows, each as long as a warp's load: a thread can have some of all."""
    inner, *outer = with_role(view, "resident")
    rows, vector = math.prod(power_of_two(view.size[axis]) for axis in outer), view.widest_vector
    is_long = inner == view.order[0] and power_of_two(view.size[inner]) >= WARP * vector
    return is_long and bool(outer) and rows * inputs_held(view) * vector <= 128


def takes_strips(view: View) -> bool:
    """Whether the rows that it reduces are short, and all whole aligned vectors."""
    if not view.kernel.strips:
        return False
    *others, row = view.kernel.axes
    vector = view.widest_vector

    def is_aligned(name: str) -> bool:
        tensor = view.tensors[name]
        between = (step for axis in others for step in view.strides.get((name, axis.dims), (1,)))
        is_dense = view.strides.get((name, row.dims)) == (1,) and tensor.aligned
        return is_dense and tensor.itemsize * math.gcd(vector, *between) == ALIGNMENT

    is_short = STRIP_THREADS * vector < view.size[row] <= 512 and vector >= 4
    is_wide = view.order[0] == row and view.vector(row) == vector
    return (
        is_short and is_wide and bool(view.whole) and all(is_aligned(t.tensor) for t in view.whole)
    )


def strip_of(view: View, tiling: Tiling) -> int:
    """The elements of a row along which threads lie, if each thread is to have only one row."""
    if not takes_strips(view):
        return 0
    *rows, row = tiling.blocks
    threads = max(STRIP_THREADS, WARP * tiling.num_warps // math.prod(rows))
    return threads * view.widest_vector if threads * view.widest_vector < row else 0


def thread_layout(view: View, tiling: Tiling, axis: Axis) -> tuple[int, int]:
    """How Triton lays an axis out: the threads along it, and the neighbours that each one has."""
    blocks = dict(zip(view.kernel.axes, tiling.blocks, strict=True))
    threads, first = WARP * tiling.num_warps, view.order[0]
    per_thread = max(1, math.prod(blocks[each] for each in view.order) // threads)
    vector = view.peel_vector if view.kernel.peeled else view.vector(first)
    if with_role(view, "resident") and not view.whole:  # no load decides, so it takes single ones
        vector = 1
    blocks[first] = strip_of(view, tiling) or blocks[first]
    for each in view.order:
        width = min(vector, per_thread, blocks[each]) if each == first else 1
        lanes = min(threads, blocks[each] // width)
        if each == axis:
            return lanes, width
        threads //= lanes
    return blocks[axis], 1


def counts(view: View, tiling: Tiling, device: Device) -> tuple[dict[Axis, int], dict[Axis, int]]:
    """The blocks along each axis, and the programs along each axis that is shared out."""
    axes = view.kernel.axes
    blocks = {
        axis: ceil_div(view.length[axis], block)
        for axis, block in zip(axes, tiling.blocks, strict=True)
    }
    if view.kernel.peeled and len(axes) > 1:
        blocks[axes[-1]] = ceil_div(view.size[axes[-1]] + view.peel_vector - 1, tiling.blocks[-1])
    # An empty axis still gets a program, for the values that do not have it.
    programs = {axis: max(1, blocks[axis]) for axis in with_role(view, "grid")}
    programs |= {axis: view.size[axis] for axis in with_role(view, "single")}
    blocks |= programs
    for axis in reversed(with_role(view, "split")):
        room = (
            device.multiprocessors * tiling.programs_per_sm // max(1, math.prod(programs.values()))
        )
        programs[axis] = max(1, min(blocks[axis], room))
    return blocks, programs


def unrolled_steps(view: View, tiling: Tiling) -> int:
    """Those of a short innermost loop, such as a window's, so that its loads go out together."""
    kernel = view.kernel
    if kernel.slide and view.runs:
        from opspec.runtime.slides import accesses_of

        steps = [view.size[axis] for axis in kernel.axes if axis.role == "stepped"][-1:] or [1]
        columns = (
            steps[0] * view.runs.length * (view.size[kernel.slide.taps] if kernel.slide.taps else 1)
        )
        accesses = steps[0] * kernel.passes * accesses_of(kernel.slide, view.runs)
        return steps[0] if columns <= _UNROLLED_TERMS and accesses <= _UNROLLED_ACCESSES else 1
    loops = [axis for axis in kernel.axes if axis.role in ("looped", "split")]
    if kernel.dots or kernel.pairs or kernel.ragged or not loops or view.order[0].role != "grid":
        return 1
    last = loops[-1]
    reads_data = any(view.tensors[each.tensor].is_bulk and not each.written for each in view.large)
    is_stepwise = last.role == "looped" and tiling.blocks[kernel.axes.index(last)] == 1
    most = 1 if kernel.divides or kernel.gathers else 8
    if view.is_gathered(view.order[0]):  # each element's address takes registers
        most = min(most, 4)
    is_short = BATCH not in last.dims and 1 < view.size[last] <= most
    return view.size[last] if reads_data and is_stepwise and is_short else 1
