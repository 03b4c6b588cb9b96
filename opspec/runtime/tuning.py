"""Settings that take the place of the default rules, and the ones worth trying."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from opspec.runtime.blocks import (
    WARP,
    Tiling,
    copies_that_fit,
    most_per_thread,
    power_of_two,
    resident_elements,
    with_role,
)
from opspec.runtime.plan import Device
from opspec.runtime.source import digest_of
from opspec.runtime.tiling import default_tiling, shared_out
from opspec.runtime.views import View


class Settings(NamedTuple):
    """How to run a stage."""

    schedule: str
    tiling: Tiling | None = None  # for each of the schedule's kernels that walks the same axes


Tuning = Mapping[str, Settings]  # by config id


class Choice(NamedTuple):
    """What the planner did with one stage of a call."""

    stage: str
    config_id: str
    settings: Settings
    candidates: tuple[Settings, ...]


def config_id(digests: list[str], view: View) -> str:
    """It covers the code of a stage, the dtypes, the layout and the class of each size."""
    sizes = [(power_of_two(view.size[axis]), len(view.shapes[axis])) for axis in view.kernel.axes]
    dtypes = [tensor.dtype if tensor.exists else None for tensor in view.tensors.values()]
    layout = [view.kernel.axes.index(axis) for axis in view.order]
    return digest_of(*digests, repr((sizes, dtypes, layout, list(map(view.vector, view.inner)))))[
        :16
    ]


def tilings(view: View, device: Device) -> list[Tiling]:
    """The default first, then the others by their distance from it."""
    default = default_tiling(view, device)

    def distance(tiling: Tiling) -> float:
        ratios = [math.prod(tiling.blocks) / math.prod(default.blocks)]
        ratios.append(ratios[0] * default.num_warps / tiling.num_warps)
        ratios.append(tiling.programs_per_sm / default.programs_per_sm)
        changes = (tiling.stages != default.stages) + (tiling.blocks != default.blocks) / 2
        return sum(abs(math.log2(ratio)) for ratio in ratios) + changes

    return sorted(dict.fromkeys([default, *_all_tilings(view, device)]), key=distance)


def _all_tilings(view: View, device: Device) -> Iterator[Tiling]:
    if view.kernel.dots:
        yield from _matrix_tilings(view, device)
        return
    if view.kernel.slide:
        from opspec.runtime.tiling_slides import slide_tilings

        yield from slide_tilings(view)
        return
    row, is_split = resident_elements(view), bool(with_role(view, "split"))
    keeps_inner = bool(view.order) and view.order[0].role == "grid" and len(view.order) > 1
    for elements, warps, strip, stages, per_sm in itertools.product(
        [2**power for power in range(8, 17) if 2**power >= row],
        (1, 2, 4, 8, 16, 32),
        (0, 32, 64, 128, 256, 1024) if keeps_inner else (0,),
        (1, 2, 3) if view.kernel.passes else (1,),
        (1, 2, 4, 8, 16, 32) if is_split else (4,),
    ):
        fills_the_gpu = not is_split or 8 <= warps * per_sm <= 64
        if 4 <= elements // (warps * WARP) <= min(64, most_per_thread(view)) and fills_the_gpu:
            yield Tiling(shared_out(view, elements, device, strip), warps, stages, per_sm)


def _matrix_tilings(view: View, device: Device) -> Iterator[Tiling]:
    from opspec.runtime.tiling_products import passes_through_registers

    kernel = view.kernel
    axes = [kernel.axes[position] for position in kernel.dots[0]]
    default = dict(zip(kernel.axes, default_tiling(view, device).blocks, strict=True))
    sizes = [[b for b in (16, 32, 64, 128, 256) if b < max(32, 2 * view.length[a])] for a in axes]
    sizes = [
        [default[a]] if a.role == "resident" else own for a, own in zip(axes, sizes, strict=True)
    ]
    for *sides, warps, stages in itertools.product(*sizes, (4, 8), (2, 3, 4)):
        per_thread = sides[0] * sides[1] * max(1, kernel.accumulators) // (warps * WARP)
        blocks = default | dict(zip(axes, sides, strict=True))
        # Wide operands take many instructions for each term, and thousands are slow to compile.
        is_short = view.operand_bytes < 4 or per_thread * sides[2] <= 2048
        loaded = (sides[0] + sides[1]) * sides[2] // (warps * WARP)
        fits = per_thread >= 4 and (loaded <= 128 or not passes_through_registers(view))
        tiling = Tiling(tuple(blocks.values()), warps, stages, 1 if warps == 8 else 2)
        if fits and sides[2] * view.operand_bytes >= 32 and is_short and _is_small(view, tiling):
            yield tiling


def _is_small(view: View, tiling: Tiling) -> bool:
    """Whether a thread's code is short, and it has registers for the sums of every product."""
    kernel, blocks = view.kernel, tiling.blocks
    largest = max(blocks[rows] * blocks[columns] for rows, columns, _ in kernel.dots)
    sums = largest * max(1, kernel.accumulators) // (WARP * tiling.num_warps)
    return sums <= 128 and copies_that_fit(view, tiling) > 0
