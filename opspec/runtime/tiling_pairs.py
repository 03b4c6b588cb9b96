"""The default blocks for kernels that stream pairs."""

from __future__ import annotations

import math

from opspec.runtime.blocks import (
    Tiling,
    ceil_div,
    copies_that_fit,
    in_products,
    power_of_two,
    with_role,
)
from opspec.runtime.descriptors import can_describe
from opspec.runtime.plan import Device
from opspec.runtime.program import Axis
from opspec.runtime.views import View

_WORTH_DESCRIBING = 1024  # positions that a program walks


def phases(view: View, tiling: Tiling) -> int:
    """Two loops pay where they are innermost: one for the blocks that need no mask.

    They double the code, and beside a long body or products of wide operands a mask costs little.
    """
    is_wide = view.operand_bytes >= 4 and max(_widths(view), default=0) > 256
    is_light = not is_wide and copies_that_fit(view, tiling) > 1
    return 2 if is_light and len(with_role(view, "looped", "split")) == 1 else 1


def uses_copy_engine(view: View, device: Device) -> bool:
    """Descriptors cost each program a few microseconds. They pay where registers are scarce."""
    loops = with_role(view, "looped", "split")
    is_crowded = len(loops) > 1 or view.kernel.accumulators > 1
    is_long = math.prod(view.size[axis] for axis in loops) >= _WORTH_DESCRIBING
    return is_crowded and is_long and can_describe(view, view.kernel.copied, device)


def registers_for_pairs(view: View, tiling: Tiling) -> int | None:
    """A cap that lets a third program onto a multiprocessor, where it needs few more."""
    if not (view.kernel.dots and with_role(view, "resident")):
        return None
    is_light = max(_widths(view)) <= 128 and view.operand_bytes <= 2 and tiling.num_warps == 4
    return 168 if is_light and copies_that_fit(view, tiling) > 1 else None


def _widths(view: View) -> list[int]:
    """The bytes in a row of each kind of operand."""
    sizes = (power_of_two(view.size[axis]) for axis in with_role(view, "resident"))
    return [size * view.operand_bytes for size in sizes]


def for_pairs(view: View, device: Device) -> Tiling:
    kernel = view.kernel
    held = {axis: power_of_two(view.size[axis]) for axis in with_role(view, "resident")}
    held |= {axis: max(16, held[axis]) for axis in in_products(view) & held.keys()}
    blocks = dict.fromkeys(kernel.axes, 1) | held
    rows = [axis for axis in kernel.axes if axis.role == "grid"][-1:]
    columns, *inner = [axis for axis in kernel.axes if axis.role in ("looped", "split")]
    if not kernel.dots:
        tall = max(2, min(16, 32 // math.prod(held.values())))
        last = [columns, *inner][-1]
        blocks |= dict.fromkeys(rows, tall) | {last: 256 if held else 128}
        tiling = Tiling(tuple(blocks.values()), num_warps=4, programs_per_sm=8)
        return _shortened(view, tiling, {last: 128} | dict.fromkeys(rows, 2))
    if not inner:
        tall, wide, warps, stages = _streamed_tile(view)
    elif view.operand_bytes <= 2:
        tall, wide, warps, stages = 128, 256 if len(inner) == 1 else 64, 8, 3
    else:
        tall, wide, warps, stages = 64, 64, 4, 3
    blocks |= {axis: min(tall, max(16, power_of_two(view.length[axis]))) for axis in rows}
    blocks |= dict.fromkeys(inner, 128 // view.operand_bytes) | {columns: wide}
    warps = warps if blocks[rows[0]] == tall else 4
    stages = stages if device.shared_memory > 160 * 1024 else min(stages, 2)
    tiling = Tiling(tuple(blocks.values()), warps, stages, programs_per_sm=1 if inner else 4)
    return _shortened(view, tiling, {columns: 16})


def _shortened(view: View, tiling: Tiling, least: dict[Axis, int]) -> Tiling:
    """With these blocks halved in turn, for as long as a thread's code would be too long."""
    blocks = dict(zip(view.kernel.axes, tiling.blocks, strict=True))
    for axis, block in least.items():
        while blocks[axis] > block and not copies_that_fit(view, tiling):
            blocks[axis] //= 2
            tiling = tiling._replace(blocks=tuple(blocks.values()))
    return tiling


def _streamed_tile(view: View) -> tuple[int, int, int, int]:
    """Rows, columns, warps and stages.

    One program's products and its other work do not overlap, so two or more should fit together.
    """
    width, sums = max(_widths(view)), view.kernel.accumulators
    read = (set(each.strides) for each in view.kernel.operands if not each.written)
    rows, across = ({axis.dims for axis in with_role(view, role)} for role in ("grid", "resident"))
    held = sum(bool(dims & rows and dims & across) for dims in read)  # matrices, through its loop
    if view.operand_bytes == 8:  # larger tiles spill
        return (32, 32, 8, 2) if width > 256 else (64, 32, 8, 2)
    if view.operand_bytes == 4:  # each operand is three tiles of bfloat16
        return (128, 32, 8, 1) if width > 256 else (64, 64, 4, 2)
    if len(view.kernel.dots) == 1:  # it keeps no tile of sums
        return 64, 64, 4, 2 if width > 256 else 3
    walked = math.prod(view.size[axis] for axis in with_role(view, "looped", "split"))
    is_widest = min(_widths(view)) > 256
    if not is_widest and 5 * ceil_div(walked, 32) < 8 * ceil_div(walked, 64):
        return 64, 32, 4, 2  # wider tiles would be much emptier
    if sums > 1:
        return (64, 64, 8, 2) if is_widest else (64, 32 if width > 256 else 64, 4, 2)
    if width > 256:
        return 128, 32 if held > 1 and is_widest else 64, 8, 2
    return (128, 64, 8, 3) if held > 1 and width == 256 else (64, 64, 4, 3)
