"""The default blocks for the sizes and layouts of a call.

Only resident and innermost axes decide a block's size, so a new batch length needs no new variant.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from opspec.runtime.plan import Device
from opspec.runtime.program import Axis, Kernel
from opspec.runtime.views import View

WARP = 32
_CACHE_REACH = 96 * 2**20  # bytes in flight up to which a second pass gains from the cache
_SHORT_LOOP = 64  # steps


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


def lanes_used(size: int, block: int) -> int:
    """A size class: in a long block, the next eighth of it."""
    return block if block < 1024 else min(block, ceil_div(size, block // 8) * (block // 8))


def with_role(view: View, *roles: str) -> list[Axis]:
    """Innermost first."""
    return [axis for axis in view.order if axis.role in roles]


def resident_elements(view: View) -> int:
    return math.prod(power_of_two(view.size[axis]) for axis in with_role(view, "resident"))


def inputs_held(view: View) -> int:
    """Whole tiles of 32-bit values that a program keeps through its reductions."""
    reads = [view.tensors[each.tensor] for each in view.whole if not each.written]
    return max(1, sum(2 if tensor.itemsize == 8 else 1 for tensor in reads))


def default_tiling(view: View, device: Device) -> Tiling:
    kernel = view.kernel
    if kernel.pairs:
        return _pairs(view, device)
    if kernel.dots:
        return _matrices(view, device)
    if kernel.ragged:
        return _runs(view, device)
    if with_role(view, "resident") and with_role(view, "looped"):
        return Tiling(shared_out(view, 4096, device), num_warps=8)
    if with_role(view, "resident"):
        return _walk(view, device) if with_role(view, "split") else _resident(view, device)
    loops = with_role(view, "looped", "split")
    if not loops:
        elements = 4096 if len(view.inner) > 1 else 256 * max(view.widest_vector, 4)
        return Tiling(shared_out(view, elements, device), _warps(elements, 16))
    return _rows(view, device) if view.order[0] in loops else _columns(view, device)


def _warps(elements: int, per_thread: int, least: int = 4, most: int = 32) -> int:
    return max(least, min(most, elements // (WARP * per_thread)))


def _per_thread(view: View) -> int:
    """Elements: enough loads in flight, in few enough registers."""
    return 32 if inputs_held(view) == 1 and view.kernel.accumulators < 3 else 16


def _rows(view: View, device: Device) -> Tiling:
    """A looped axis is innermost."""
    row = math.prod(view.size[axis] for axis in with_role(view, "looped", "split"))
    per_thread, stages = _per_thread(view), 1
    elements = min(128 * per_thread, max(2048, power_of_two(row)))
    if view.kernel.passes > 1 and not with_role(view, "split"):
        if row * view.bytes_read * device.multiprocessors <= _CACHE_REACH:
            # Few rows are in flight at once, so the next pass finds its row in the cache.
            elements = max(elements, min(power_of_two(row) // 4, 1024 * per_thread))
        else:
            elements, stages = 256 * per_thread, 3
    warps = _warps(elements, per_thread)
    return Tiling(shared_out(view, elements, device), warps, stages, programs_per_sm=32 // warps)


def _filled(view: View, elements: int) -> int:
    """Half of a tile whose last quarter is empty: with half the warps, all of them have work."""
    is_sparse = 4 * math.prod(view.size[a] for a in with_role(view, "resident")) <= 3 * elements
    return elements // 2 if is_sparse and elements == resident_elements(view) else elements


def _resident(view: View, device: Device) -> Tiling:
    """Reductions across many warps are slow, so threads take many elements."""
    row = resident_elements(view)
    if view.order[0].role != "resident":
        elements = max(row * 16, min(row * 64, 8192), 2048)
        return Tiling(shared_out(view, elements, device), _warps(elements, 64 // inputs_held(view)))
    elements = max(row, 2048)
    warps = _warps(_filled(view, elements), 16 if elements <= 4096 else 32, least=2)
    return Tiling(shared_out(view, elements, device), warps)


def _walk(view: View, device: Device) -> Tiling:
    """A few programs for each multiprocessor, each with the next rows on their way."""
    row, is_inner = resident_elements(view), view.order[0].role == "resident"
    per_thread = 32 if not is_inner or (inputs_held(view) <= 2 and 256 <= row <= 1024) else 16
    elements = max(row * (1 if is_inner else 16), 128 * per_thread)
    warps = _warps(_filled(view, elements), per_thread, least=2, most=16)
    per_sm = max(1, 16 // warps)
    room = device.shared_memory * 7 // 8 // per_sm
    stages = 1 if row > 8192 else min(3, 1 + room // (elements * max(view.bytes_read, 1)))
    return Tiling(shared_out(view, elements, device), warps, stages, per_sm)


def _columns(view: View, device: Device) -> Tiling:
    """A kept axis is innermost. Narrow strips of it make for many programs."""
    steps = math.prod(view.size[axis] for axis in with_role(view, "looped", "split"))
    kept = math.prod(view.size[axis] for axis in with_role(view, "grid"))
    if steps <= _SHORT_LOOP and kept >= 256 * device.multiprocessors:
        # Each thread takes all the steps for its own elements, and nothing crosses threads.
        elements = 128 * max(view.widest_vector, 4)
        return Tiling(shared_out(view, elements, device, roles=("grid",)), num_warps=4)
    if view.kernel.scans:
        # One warp, along the kept axis, so that a step of the scan never has to cross warps.
        strip = WARP * view.widest_vector
        return Tiling(shared_out(view, 8 * strip, device, strip), num_warps=1)
    is_small = not any(view.tensors[operand.tensor].is_bulk for operand in view.whole)
    strip = (4 if is_small else 16 if with_role(view, "split") else 8) * view.widest_vector
    elements = 128 * _per_thread(view)
    blocks = shared_out(view, elements * (2 if is_small else 1), device, strip)
    return Tiling(blocks, num_warps=8 if is_small else 4, programs_per_sm=8)


def thread_layout(view: View, tiling: Tiling, axis: Axis) -> tuple[int, int]:
    """How Triton lays an axis out: the threads along it, and the neighbours that each one has."""
    blocks = dict(zip(view.kernel.axes, tiling.blocks, strict=True))
    threads, first = WARP * tiling.num_warps, view.order[0]
    per_thread = max(1, math.prod(blocks[each] for each in view.order) // threads)
    vector = view.peel_vector if view.kernel.peeled else view.vector(first)
    for each in view.order:
        width = min(vector, per_thread, blocks[each]) if each == first else 1
        lanes = min(threads, blocks[each] // width)
        if each == axis:
            return lanes, width
        threads //= lanes
    return blocks[axis], 1


def _runs(view: View, device: Device) -> Tiling:
    """Runs are short, so a program takes a long piece of one row, and one step at a time."""
    blocks = dict(
        zip(view.kernel.axes, shared_out(view, 2048, device, roles=("grid",)), strict=True)
    )
    return Tiling(_completed(view.kernel, blocks), num_warps=4, programs_per_sm=16)


def _pairs(view: View, device: Device) -> Tiling:
    kernel, least = view.kernel, 16 if view.kernel.dots else 1
    blocks = dict.fromkeys(kernel.axes, 1)
    held = {axis: max(least, power_of_two(view.size[axis])) for axis in with_role(view, "resident")}
    rows = [axis for axis in kernel.axes if axis.role == "grid"][-1:]
    columns, *inner = [axis for axis in kernel.axes if axis.role in ("looped", "split")]
    if not kernel.dots:
        columns, *inner = sorted([columns, *inner], key=view.size.__getitem__, reverse=True)
        blocks |= dict.fromkeys(rows, 128 // max(held.values(), default=4)) | held | {columns: 64}
        return Tiling(tuple(blocks.values()), num_warps=4, programs_per_sm=8)
    width = max(held.values(), default=64) * view.operand_bytes // 2  # in units of 16 bits
    totals = max(1, kernel.accumulators)
    tall = 64 if width * totals > 256 or view.operand_bytes > 2 else 128
    wide = (
        128 if inner or (width <= 128 and len(kernel.dots) == 2 and not kernel.accumulators) else 64
    )
    wide = 32 if width * totals > 128 and len(kernel.operands) > 6 else wide
    blocks |= {axis: min(tall, max(16, power_of_two(view.length[axis]))) for axis in rows}
    blocks |= held | dict.fromkeys(inner, 128 // view.operand_bytes) | {columns: wide}
    warps = 8 if blocks[rows[0]] == 128 and (width >= 128 or inner) else 4
    stages = 3 if width <= 128 and device.shared_memory > 160 * 1024 else 2
    return Tiling(tuple(blocks.values()), warps, stages, programs_per_sm=1 if inner else 4)


def _matrices(view: View, device: Device) -> Tiling:
    """The largest tile that still gives every multiprocessor work."""
    kernel, itemsize = view.kernel, view.operand_bytes
    if any(tensor.dtype == "float64" for tensor in view.tensors.values()):
        itemsize = 8  # of the sums, at least
    axes = [kernel.axes[position] for position in kernel.dots[0]]
    m, n, k = (max(16, power_of_two(view.length[axis])) for axis in axes)
    batch = math.prod(view.size[axis] for axis in with_role(view, "single"))
    area = 64 * 64 if itemsize >= 4 else 128 * 256 // power_of_two(kernel.accumulators)
    if any(view.vector(axis) < 4 for axis in view.inner) or not view.inner or kernel.stretched:
        area = min(area, 64 * 64)  # narrow loads go through registers
    results = [each for each in kernel.operands if all(a.dims[0] in each.varies for a in axes[:2])]
    is_busy = len(results) > 2 or not all(each.written for each in results)
    if is_busy or itemsize == 1 or with_role(view, "folded"):
        area = min(area, 128 * 128)  # an epilogue, float8's second sums or addresses need registers
    shapes = [(128, 256), (128, 128), (64, 128), (64, 64), (64, 32)]
    for rows, columns in (shape for shape in shapes if math.prod(shape) <= area):
        if m > n:
            rows, columns = columns, rows
        rows, columns = min(rows, m), min(columns, n)
        tiles = (
            batch * ceil_div(view.length[axes[0]], rows) * ceil_div(view.length[axes[1]], columns)
        )
        if tiles >= device.multiprocessors * (3 if min(m, n) > 64 else 6) // 4 or (
            with_role(view, "split") and min(m, n) >= 64 and rows * columns <= 128 * 128
        ):
            break
    depth = min(
        max(k, 32),
        (128 if rows + columns >= 192 else 256 if rows + columns > 96 else 512) // itemsize,
    )
    if kernel.accumulators > 1:
        depth = min(depth, 256 // itemsize)
    if itemsize == 8:
        rows, columns, depth = (
            min(rows, 32),
            min(columns, 32),
            32 if view.operand_bytes == 1 else 16,
        )
    elif any(tensor.dtype == "int8" for tensor in view.tensors.values()) and itemsize == 1:
        rows, columns = min(rows, 64), min(columns, 128)
    step = (rows + columns * kernel.accumulators) * depth * itemsize
    stages = max(
        1,
        min(
            3 if kernel.described or step >= 48 * 1024 else 4, device.shared_memory * 3 // 4 // step
        ),
    )
    load = rows * columns * (kernel.accumulators + bool(with_role(view, "folded")))
    warps = 8 if load >= 128 * 256 else 4
    blocks = dict.fromkeys(kernel.axes, 1) | dict(zip(axes, (rows, columns, depth), strict=True))
    return Tiling(tuple(blocks.values()), warps, stages, programs_per_sm=1 if warps == 8 else 2)


def shared_out(
    view: View,
    elements: int,
    device: Device,
    strip: int = 0,
    roles: tuple[str, ...] = ("grid", "looped", "split"),
) -> tuple[int, ...]:
    """Blocks for a tile of so many elements. `strip` limits the innermost, if that is kept."""
    blocks = dict.fromkeys(view.kernel.axes, 1)
    for axis in with_role(view, "resident"):
        blocks[axis] = power_of_two(view.size[axis])
    free = with_role(view, *roles)
    first = [axis for axis in free if axis in view.inner or axis == view.order[0]]
    free = first + sorted((a for a in free if a not in first), key=lambda a: a.role == "grid")
    for axis in free:
        left = max(1, elements // math.prod(blocks.values()))
        if axis in first and len(first) > 1:
            left = min(left, 64)
        elif axis in first and axis.role == "grid" and strip:
            left = min(left, strip)
        if axis == free[-1]:
            blocks[axis] = left
        elif axis in view.inner:
            blocks[axis] = _well_filled(view.size[axis], left)
        else:
            others = math.prod(ceil_div(view.size[a], blocks[a]) for a in free if a != axis)
            wastes_the_gpu = 2 * view.size[axis] <= left and others > 16 * device.multiprocessors
            blocks[axis] = power_of_two(view.size[axis]) if wastes_the_gpu else left
    return _completed(view.kernel, blocks)


def _completed(kernel: Kernel, blocks: dict[Axis, int]) -> tuple[int, ...]:
    """With room for pairs, and with blocks for the axes that only combine earlier parts."""
    blocks |= {axis: max(2, blocks[axis]) for axis in blocks if axis.dims[0] in kernel.paired}
    kept = math.prod(blocks[axis] for axis in kernel.axes if axis.role == "grid")
    return tuple(
        blocks[a] if a in kernel.tile or a.role != "looped" else max(8, 256 // kept)
        for a in kernel.axes
    )


def _well_filled(size: int, most: int) -> int:
    """The largest block that leaves few lanes empty at the end of a row."""
    block = min(most, power_of_two(size))
    while block > max(128, most // 16) and ceil_div(size, block) * block > size * 1.15:
        block //= 2
    return block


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
    return Tiling(_completed(kernel, blocks), num_warps=4, programs_per_sm=8)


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
