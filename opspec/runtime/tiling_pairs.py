"""The default blocks for kernels that stream pairs."""

from __future__ import annotations

import math

from opspec.runtime.blocks import Tiling, power_of_two, with_role
from opspec.runtime.descriptors import can_describe
from opspec.runtime.plan import Device
from opspec.runtime.views import View


def phases(view: View) -> int:
    """Two loops pay where they are innermost: one for the blocks that need no mask."""
    return 2 if len(with_role(view, "looped", "split")) == 1 else 1


def uses_copy_engine(view: View, device: Device) -> bool:
    return view.operand_bytes <= 2 and can_describe(view, view.kernel.copied, device)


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
    width = max(held.values(), default=64) * view.operand_bytes // 2  # in units of 16 bits
    carried = width * max(1, kernel.accumulators)
    tall = 64 if carried > 256 or view.operand_bytes > 2 else 128
    blocks |= {axis: min(tall, max(16, power_of_two(view.length[axis]))) for axis in rows}
    blocks |= dict.fromkeys(inner, 128 // view.operand_bytes)
    blocks[columns] = 256 if len(inner) == 1 and tall == 128 else 32 if carried > 128 else 64
    warps = 8 if blocks[rows[0]] == 128 else 4
    stages = 3 if width <= 128 and device.shared_memory > 160 * 1024 else 2
    return Tiling(tuple(blocks.values()), warps, stages, programs_per_sm=1 if inner else 4)
