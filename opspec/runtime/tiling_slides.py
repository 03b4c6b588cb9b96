"""The blocks of a sliding kernel, whose threads each take one run of a few channels."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator

from opspec.runtime.blocks import WARP, Tiling, ceil_div, power_of_two, with_role
from opspec.runtime.plan import Device
from opspec.runtime.program import Axis
from opspec.runtime.slides import has_weights
from opspec.runtime.views import View

_SUMS = 32  # that a thread keeps


def for_slides(view: View, device: Device) -> Tiling:
    channels, warps = _channels(view), 4
    if not channels:
        return _tiling(view, 1, warps, 1)
    assert view.runs
    if view.order[0] != channels:
        runs = view.length[view.order[0]]
        if has_weights(view) and runs >= 16 * WARP * warps and _terms(view) > 8:
            return _tiling(view, 1, warps, 2)  # so that two runs share the loads of weights
        along = _least_waste(runs, WARP * warps, 16)
        return _tiling(view, WARP * warps // along, warps, 1)
    each = min(view.vector(channels), max(2, _SUMS // power_of_two(view.runs.length)))
    across = _least_waste(view.shapes[channels][0], 16 * each, 4 * each)
    return _tiling(view, max(across, each), warps, each)


def slide_tilings(view: View) -> Iterator[Tiling]:
    for warps, each, threads in itertools.product((2, 4, 8), (1, 2, 4, 8), (1, 4, 8, 16, 32)):
        yield _tiling(view, threads * each if _channels(view) else 1, warps, each)


def _terms(view: View) -> int:
    return math.prod(view.size[axis] for axis in with_role(view, "resident", "stepped"))


def _channels(view: View) -> Axis | None:
    assert view.kernel.slide
    return next((a for a in with_role(view, "grid") if a != view.kernel.slide.along), None)


def _least_waste(size: int, most: int, least: int) -> int:
    block = min(most, power_of_two(size))
    while block > least and ceil_div(size, block) * block > size * 1.1:
        block //= 2
    return block


def _tiling(view: View, channels: int, warps: int, each: int) -> Tiling:
    """A block of so many channels, in which a thread has `each` elements."""
    slide = view.kernel.slide
    assert slide
    blocks = {a: power_of_two(view.size[a]) if a == slide.taps else 1 for a in view.kernel.axes}
    blocks |= dict.fromkeys(filter(None, [_channels(view)]), channels)
    blocks[slide.along] = max(1, WARP * warps * each // channels)
    return Tiling(tuple(blocks.values()), warps, programs_per_sm=64 // warps)
