"""General variants, which are right for every call with their dtypes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from opspec.runtime.blocks import WARP, Tiling
from opspec.runtime.dtypes import resolve
from opspec.runtime.plan import Slot, Variant
from opspec.runtime.program import (
    INDEX,
    WITH_LANES,
    Axis,
    Kernel,
    Parameter,
    Program,
    Stage,
    is_compound,
)
from opspec.runtime.tiling import completed
from opspec.runtime.variants import Slots, constant, pointer, scalar_slot


def general_variants(program: Program, dtypes: Mapping[str, str]) -> list[Variant]:
    declared = (*program.inputs, *program.outputs, *program.temporaries)
    tensors = {tensor.name: resolve(tensor.dtype, dtypes) for tensor in declared}
    return [general_variant(kernel, tensors, dtypes) for kernel in general_kernels(program)]


def general_kernels(program: Program) -> list[Kernel]:
    """Those that have general variants."""
    kernels = (kernel for stage in program.stages for kernel in _general_steps(stage))
    return [kernel for kernel in kernels if not kernel.routine]


def _general_steps(stage: Stage[Kernel]) -> Iterator[Kernel]:
    """And what follows PyTorch's product, since a general variant of ours is far slower."""
    for step in (*stage.schedules[stage.general], *stage.schedules.get("unfused", ())):
        yield from _general_steps(step) if isinstance(step, Stage) else [step]


def general_tiling(kernel: Kernel) -> Tiling:
    """For any call, and best for contiguous rows.

    Triton 3.6 lays threads along the first axis where it knows no stride, so that one is short.
    """
    tile, blocks = kernel.tile, dict.fromkeys(kernel.axes, 1)
    loops = [axis for axis in tile if axis.role in ("looped", "split")]
    if kernel.dots:  # never with a resident axis
        blocks |= {kernel.axes[position]: 32 for sides in kernel.dots for position in sides}
    elif kernel.ragged:
        blocks[[axis for axis in tile if axis not in loops][-1]] = 512
    elif image := _beside_a_window(kernel):
        blocks |= dict(zip(reversed(image), (64, 4) if image[1:] else (512,), strict=False))
    elif len(tile) > 1 and tile[-1] not in loops:
        blocks |= {(loops or tile[:-1])[-1]: 4, tile[-1]: 128}
    elif tile:
        blocks[tile[-1]] = 128 if kernel.scans else 1024
    walks_rows = tile[-1:] == loops[-1:] != [] and blocks[tile[-1]] > 32
    return Tiling(completed(kernel, blocks), 4 if walks_rows else 8, programs_per_sm=8)


def _beside_a_window(kernel: Kernel) -> list[Axis]:
    """If the last axis is a window's, and so short, those of the tensor with the most of them."""
    tile = kernel.tile
    direct = [[axis for axis in tile if axis.dims in each.strides] for each in kernel.operands]
    most = max(direct, key=len, default=[])
    is_gathered = any(
        tile[-1].dims[0] in each.varies and tile[-1].dims not in each.strides
        for each in (kernel.operands if most else ())
    )
    is_window = is_gathered and tile[-1] not in most and not kernel.scans
    return [axis for axis in most if axis.role in WITH_LANES] if is_window else []


def general_variant(
    kernel: Kernel, tensors: Mapping[str, str], dtypes: Mapping[str, str]
) -> Variant:
    """It assumes nothing but the dtypes, which `tensors` gives by name."""
    tiling, number = general_tiling(kernel), Slot("i64")
    blocks = dict(zip(kernel.axes, tiling.blocks, strict=True))

    def slot(parameter: Parameter) -> Slots:
        what, of = parameter
        if what == "pointer":
            return pointer(tensors[of.tensor])
        if what == "scalar":
            return scalar_slot(of, dtypes)
        if what == "shape" or (what == "strides" and is_compound(of[1])):
            # Enough for dense tensors in any order, and for one gap or broadcast in `...`.
            return (number,) * max(2, len(of.dims if what == "shape" else of[1]))
        if what == "block":
            return constant(blocks[of])
        if what == "stages":
            return constant(tiling.stages)
        if what == "lanes":
            return constant(min(blocks[of], WARP * tiling.num_warps))
        if what in ("run", "width", "unroll", "phases"):
            return constant(1)
        if what in ("tf32", "copy_engine", "scattered"):
            return constant(what == "scattered")
        if what == "strip":
            return constant(0)
        if what == "dtype":
            return constant("int64" if of == INDEX else resolve(of, dtypes))
        return number

    slots = tuple(map(slot, kernel.parameters()))
    return Variant(kernel.name, slots, tiling.num_warps, asserts=kernel.asserts, general=True)
