"""The arguments of one launch."""

from __future__ import annotations

import ctypes
import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from opspec.runtime.blocks import (
    Tiling,
    ceil_div,
    counts,
    lanes_used,
    power_of_two,
    strip_of,
    thread_layout,
    unrolled_steps,
)
from opspec.runtime.call import Call
from opspec.runtime.dtypes import COMPUTE_FLOAT, resolve
from opspec.runtime.host import wrap
from opspec.runtime.plan import Device, Number, Variant
from opspec.runtime.program import INDEX, Dims, Operand, Scalar, is_compound
from opspec.runtime.views import View


class Bound(NamedTuple):
    view: View
    arguments: list[Any]  # one for each parameter; None for a pointer or a scalar of each call
    programs: int


class Found(NamedTuple):
    """A variant that can be had, bound to a call."""

    variant: Variant
    bound: Bound
    tiling: Tiling


def bind(
    view: View, tiling: Tiling, device: Device, call: Call, host: Mapping[str, Number]
) -> Bound:
    kernel, (steps, programs) = view.kernel, counts(view, tiling, device)
    blocks = dict(zip(kernel.axes, tiling.blocks, strict=True))
    tiles = math.prod(programs.values())
    dtypes = {**call.dtypes, INDEX: "int64" if view.is_wide else "int32"}

    def strides(of: tuple[Operand, Dims]) -> tuple[int, ...] | int:
        found = view.strides[of[0].tensor, of[1]]
        return found if is_compound(of[1]) else found[0]

    def run(stretch: tuple[int, str]) -> int:
        axis = kernel.axes[stretch[0]]
        return math.gcd(blocks[axis], view.size[axis], int(host[stretch[1]]))

    value_of: dict[str, Callable[[Any], Any]] = {
        "pointer": lambda _: None,
        "scalar": lambda of: None if of.changes == "call" else as_passed(of, host[of.name], call),
        "size": view.size.get,
        "shape": view.shapes.get,
        "blocks": steps.get,
        "parts": programs.get,
        "tiles": lambda _: tiles,
        "strides": strides,
        "block": blocks.get,
        "limit": lambda axis: lanes_used(view.size[axis], blocks[axis], strip_of(view, tiling)),
        "strip": lambda _: strip_of(view, tiling),
        "stages": lambda _: tiling.stages,
        "unroll": lambda _: unrolled_steps(view, tiling),
        "vector": lambda _: view.peel_vector,
        "ends_aligned": lambda _: view.ends_aligned,
        "lanes": lambda axis: thread_layout(view, tiling, axis)[0],
        "width": lambda axis: thread_layout(view, tiling, axis)[1],
        "run": run,
        "scattered": lambda _: kernel.pairs or view.is_gathered(view.order[0]),
        "tf32": lambda _: call.tf32 and view.operand_bytes == 4,
        "dtype": lambda name: resolve(name, dtypes),
    }
    if kernel.phased or kernel.copied:
        from opspec.runtime.tiling_pairs import phases, uses_copy_engine

        value_of["phases"] = lambda _: phases(view, tiling)
        value_of["copy_engine"] = lambda _: uses_copy_engine(view, device)
    if kernel.slide and (runs := view.runs):
        is_whole = view.size[kernel.slide.along] % runs.length == 0
        value_of |= {
            "runs": lambda axis: ceil_div(view.size[axis], runs.length),
            "run_length": lambda _: runs.length,
            "run_block": lambda _: power_of_two(runs.length),
            "whole_runs": lambda _: is_whole,
            "step": lambda number: runs.tables[number].step,
            "offsets": lambda number: runs.tables[number].offsets,
            "run_vector": runs.vectors.get,
        }
    most = device.multiprocessors * tiling.programs_per_sm if kernel.described else tiles
    return Bound(view, [value_of[what](of) for what, of in kernel.parameters()], min(tiles, most))


def as_passed(scalar: Scalar, value: Number, call: Call) -> Number:
    if scalar.kind == "float":
        is_single = call.dtypes[COMPUTE_FLOAT] == "float32"
        return ctypes.c_float(value).value if is_single else float(value)
    return bool(value) if scalar.kind == "bool" else wrap(int(value))
