"""The default blocks for kernels that stream pairs."""

from __future__ import annotations

import math

from opspec.runtime.blocks import Tiling, power_of_two, with_role
from opspec.runtime.descriptors import can_describe
from opspec.runtime.plan import Device
from opspec.runtime.views import View

_WORTH_DESCRIBING = 2048  # positions that a program walks


def phases(view: View) -> int:
    """Two loops pay where they are innermost: one for the blocks that need no mask."""
    return 2 if len(with_role(view, "looped", "split")) == 1 else 1


def uses_copy_engine(view: View, device: Device) -> bool:
    walked = math.prod(view.size[axis] for axis in with_role(view, "looped", "split"))
    is_worth_it = view.operand_bytes <= 2 and walked >= _WORTH_DESCRIBING
    return is_worth_it and can_describe(view, view.kernel.copied, device)


def for_pairs(view: View, device: Device) -> Tiling:
    kernel, least = view.kernel, 16 if view.kernel.dots else 1
    held = {axis: max(least, power_of_two(view.size[axis])) for axis in with_role(view, "resident")}
    blocks = dict.fromkeys(kernel.axes, 1) | held
    rows = [axis for axis in kernel.axes if axis.role == "grid"][-1:]
    columns, *inner = [axis for axis in kernel.axes if axis.role in ("looped", "split")]
    if not kernel.dots:
        tall = max(2, 16 // math.prod(held.values()))
        blocks |= dict.fromkeys(rows, tall) | {[columns, *inner][-1]: 128}
        return Tiling(tuple(blocks.values()), num_warps=4, programs_per_sm=8)
    if inner:
        tall = 128 if view.operand_bytes <= 2 else 64
        wide, stages = 256 if len(inner) == 1 and tall == 128 else 64, 3
    else:
        tall, wide, stages = _streamed_tile(view, max(held.values()) * view.operand_bytes)
    blocks |= {axis: min(tall, max(16, power_of_two(view.length[axis]))) for axis in rows}
    blocks |= dict.fromkeys(inner, 128 // view.operand_bytes) | {columns: wide}
    warps = 8 if blocks[rows[0]] == 128 else 4
    stages = stages if device.shared_memory > 160 * 1024 else 2
    return Tiling(tuple(blocks.values()), warps, stages, programs_per_sm=1 if inner else 4)


def _streamed_tile(view: View, width: int) -> tuple[int, int, int]:
    """Rows, columns and stages, for operands of `width` bytes a row.

    One program's products and its other work do not overlap, so two or more should fit together.
    """
    if view.operand_bytes > 2 or width > 256:
        return 64, 32 if width * view.kernel.accumulators > 256 else 64, 2
    if view.kernel.accumulators > 1:
        return 64, 64, 2
    sides = {axis.dims for axis in with_role(view, "grid", "resident")}
    holds_two = sum(sides <= set(t.strides) for t in view.kernel.operands if not t.written) > 1
    return 128 if holds_two and width == 256 else 64, 64, 3
