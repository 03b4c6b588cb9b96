"""The default blocks for kernels that multiply matrices."""

from __future__ import annotations

import math

from opspec.runtime.blocks import Tiling, ceil_div, has_float64, power_of_two, with_role
from opspec.runtime.plan import Device
from opspec.runtime.views import View

_SHAPES = ((128, 256), (128, 128), (64, 128), (64, 64))
UNPACKING_PER_SM = 14  # programs


def for_matrices(view: View, device: Device) -> Tiling:
    kernel, sums = view.kernel, view.kernel.accumulators
    axes = [kernel.axes[position] for position in kernel.dots[0]]
    rows, columns = _result_tile(view, device)
    line = 128 if rows + columns * sums >= 192 else 256 if rows + columns > 96 or sums > 1 else 512
    if kernel.stretched or lies_across(view):
        line = 128  # an operand that is unpacked, or lies the other way, passes through registers
    depth = min(line // view.operand_bytes, max(32, power_of_two(view.length[axes[2]])))
    if has_float64(view):
        depth = 32 if view.operand_bytes == 1 else 16
    step = (rows + columns * sums) * depth * view.operand_bytes
    warps = 8 if rows * columns >= max(_largest_area(view), 128 * 128) else 4
    is_split, per_sm = bool(with_role(view, "split")), 8 // warps
    is_few = tiles_of(view, rows, columns) <= device.multiprocessors and not is_split
    if is_split and mostly_unpacks(view):
        stages, per_sm = 3, UNPACKING_PER_SM
        is_along = any(side == kernel.dots[0][2] for side, _ in kernel.stretched)
        if kernel.unpacks and is_along and view.operand_bytes == 2 and not has_float64(view):
            depth = min(256, max(32, power_of_two(view.length[axes[2]])))
            stages, per_sm = 2, per_sm // 2
    elif is_few or (kernel.described and warps == 8):
        # Alone on its multiprocessor, a program has only its own loads to hide their latency.
        stages = min(6, device.shared_memory * 7 // 8 // step)
        warps, per_sm = (8, 1) if rows * columns >= 128 * 128 else (4, 2)
    else:
        is_large = step >= (32 if min(rows, columns) >= 64 else 48) * 1024
        most = 3 if with_role(view, "folded") or is_large or kernel.described else 4
        stages = min(most, device.shared_memory * 3 // 4 // step)
    blocks = dict.fromkeys(kernel.axes, 1) | dict(zip(axes, (rows, columns, depth), strict=True))
    return Tiling(tuple(blocks.values()), warps, max(1, stages), per_sm)


def lengths(view: View) -> tuple[int, ...]:
    """M, N and K."""
    return tuple(view.length[view.kernel.axes[position]] for position in view.kernel.dots[0])


def mostly_unpacks(view: View) -> bool:
    """With so few rows, instructions bound it, and many small programs hide their latency."""
    return bool(view.kernel.stretched) and min(lengths(view)[:2]) <= 16


def lies_across(view: View) -> bool:
    """Whether an operand's elements are not neighbours along the summed axis."""
    depth = view.kernel.axes[view.kernel.dots[0][2]]
    return any(strides[0] > 1 for (_, dims), strides in view.strides.items() if dims == depth.dims)


def passes_through_registers(view: View) -> bool:
    """Whether operands cannot be copied straight to shared memory, which makes a kernel slow."""
    read = [each.tensor for each in view.kernel.operands if not each.written]
    loaded = [a for a in view.inner if any(view.strides.get((t, a.dims)) == (1,) for t in read)]
    is_narrow = not view.inner or any(view.vector(axis) < 4 for axis in loaded)
    return view.operand_bytes >= 4 or is_narrow or bool(view.kernel.stretched)


def tiles_of(view: View, rows: int, columns: int) -> int:
    m, n, _ = lengths(view)
    batch = math.prod(view.size[axis] for axis in with_role(view, "single"))
    return batch * ceil_div(m, rows) * ceil_div(n, columns)


def _largest_area(view: View) -> int:
    """The results that a program has registers for."""
    kernel = view.kernel
    if has_float64(view):
        return 32 * 32
    if passes_through_registers(view):
        return 128 * 128 if kernel.unpacks and view.operand_bytes == 2 else 64 * 64
    if view.operand_bytes == 1:  # each block is summed apart, and then added to the total
        return (64 if any(t.dtype == "int8" for t in view.tensors.values()) else 128) * 128
    sides = {kernel.axes[position].dims[0] for position in kernel.dots[0][:2]}
    tiles = [each for each in kernel.operands if sides <= set(each.varies)]
    if len(tiles) > 2 + kernel.accumulators:
        return 64 * 64
    read = sum(view.tensors[each.tensor].itemsize for each in tiles if not each.written)
    is_busy = len(tiles) > 2 or read > (4 if kernel.described else 0) or with_role(view, "folded")
    return 128 * 256 // max(2 if is_busy else 1, power_of_two(kernel.accumulators))


def _result_tile(view: View, device: Device) -> tuple[int, int]:
    """The largest that still gives every multiprocessor work."""
    m, n, _ = lengths(view)
    is_skinny = min(m, n) <= 64
    wanted = device.multiprocessors * (6 if is_skinny else 3) // 4
    for short, long in [s for s in _SHAPES if math.prod(s) <= _largest_area(view)] or [(32, 32)]:
        rows, columns = (long, short) if n < long <= m else (short, long)
        rows, columns = min(rows, max(16, power_of_two(m))), min(columns, max(16, power_of_two(n)))
        if with_role(view, "split") and short * long <= 128 * 128:
            break  # the parts fill the GPU
        if tiles_of(view, rows, columns) >= wanted:
            break
    return rows, columns
