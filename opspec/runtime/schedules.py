"""The default choice among a stage's schedules, for the sizes and layouts of a call."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

from opspec.runtime.blocks import counts, inputs_held, resident_elements, with_role
from opspec.runtime.call import ALIGNMENT
from opspec.runtime.plan import Device
from opspec.runtime.program import Kernel, Stage, first_kernel
from opspec.runtime.routines import ROUTINES
from opspec.runtime.tiling import default_tiling
from opspec.runtime.views import View

_LARGEST_TILE = 32768  # elements that one program can hold in registers, over all its inputs
_WORTH_A_LAUNCH = 256 * 1024  # bytes that one program streams in the time of one more launch
_WORTH_THE_LIBRARY = 2**27  # multiplications; its calls cost the host more than ours
_WORTH_PEELING = 2048  # elements in a row
_WITH_COPY_ENGINE = ("sm_90", "sm_100", "interpreter")


def can_run(view: View, device: Device) -> bool:
    kernel = view.kernel
    if kernel.routine:
        return ROUTINES[kernel.routine](view) is not None
    if kernel.peeled:
        return view.peel_vector > 0
    if kernel.described:
        return device.target in _WITH_COPY_ENGINE and all(
            _can_describe(view, tensor) for tensor in kernel.described
        )
    if kernel.pairs:
        return _streams(view)
    return resident_elements(view) <= 2 * _LARGEST_TILE


def _can_describe(view: View, name: str) -> bool:
    tensor = view.tensors[name]
    strides = sorted(value for (owner, _), value in view.strides.items() if owner == name)
    if view.is_wide or not (tensor.aligned and tensor.exists and all(view.size.values())):
        return False
    is_flat = all(len(shape) == 1 for shape in view.shapes.values())
    pitch = strides[1][0] * tensor.itemsize
    has_constant_stride = any(view.strides.get((name, a.dims)) == (1,) for a in view.inner)
    return is_flat and has_constant_stride and pitch >= ALIGNMENT and pitch % ALIGNMENT == 0


def complete_schedules(stage: Stage[Kernel], exists: Callable[[str], bool]) -> Stage[Kernel]:
    """A pointwise schedule beside others is for calls that want none of the reductions."""
    if not {"pointwise", "looped"} <= stage.schedules.keys():
        return stage
    done, due = (
        {operand.tensor for operand in first_kernel(stage, name).operands if operand.written}
        for name in ("pointwise", "looped")
    )
    if any(map(exists, due - done)):
        names = [name for name in stage.schedules if name != "pointwise"]
    else:
        names = ["pointwise", stage.general]
    return stage._replace(schedules={name: stage.schedules[name] for name in names})


class _Offer(NamedTuple):
    """A stage's schedules, each judged by the view of its first kernel."""

    stage: Stage[Kernel]
    view_of: Callable[[Kernel], View]
    device: Device

    def view(self, schedule: str) -> View:
        return self.view_of(first_kernel(self.stage, schedule))

    def has(self, schedule: str, suits: Callable[[View], object] = bool) -> bool:
        if schedule not in self.stage.schedules:
            return False
        return can_run(self.view(schedule), self.device) and bool(suits(self.view(schedule)))


def default_schedule(
    stage: Stage[Kernel], view_of: Callable[[Kernel], View], device: Device
) -> str:
    offer = _Offer(stage, view_of, device)
    if len(stage.schedules) == 1:
        return stage.general
    if offer.has("in_place"):
        return "in_place"
    rules = {"staged": _whole_pass, "streamed": _pairs, "tiled": _product, "apart": _both_ways}
    return rules.get(stage.general, _rows)(offer)


def _whole_pass(offer: _Offer) -> str:
    steps = (step for step in offer.stage.schedules["streamed"] if isinstance(step, Stage))
    pairs = [offer._replace(stage=step) for step in steps if step.general == "streamed"]
    return "streamed" if all(map(_suits_streaming, pairs)) else "staged"


def _pairs(offer: _Offer) -> str:
    is_held = offer.has("streamed", lambda view: view.kernel.dots)
    name = "nested" if offer.has("nested") and not is_held else "streamed"
    is_idle = _has_few_pairs(offer.view(name), offer.device)
    return f"{name}_split" if is_idle and offer.has(f"{name}_split") else name


def _product(offer: _Offer) -> str:
    if offer.has("library", lambda view: math.prod(view.size.values()) >= _WORTH_THE_LIBRARY):
        return "library"
    if _has_few_tiles(offer.view("tiled"), offer.device):
        return "split"
    return "persistent" if offer.has("persistent", _is_large_product) else "tiled"


def _both_ways(offer: _Offer) -> str:
    if offer.has("held", lambda view: resident_elements(view) <= 16):
        return "held"
    if not _has_small_parts(offer.view("walk")):
        return "apart"
    if offer.has("walk", _fits_on_chip):
        return "walk"
    return "wide" if offer.has("wide", _fits_reloaded) else "apart"


def _rows(offer: _Offer) -> str:
    if offer.has("resident", _fits_on_chip):
        return "resident"
    plain = "pointwise" if offer.has("pointwise") else "looped"
    view = offer.view(plain)
    is_merged = all(len(shape) == 1 for shape in view.shapes.values())
    if not is_merged and offer.has("transposed", lambda apart: len(apart.inner) > 1):
        return "transposed"
    if plain == "looped" and offer.has("split") and _leaves_the_gpu_idle(view, offer.device):
        return "split"
    return "peeled" if offer.has("peeled") and _is_unaligned(view) else plain


def _programs(view: View, device: Device) -> int:
    return math.prod(counts(view, default_tiling(view, device), device)[1].values())


def _is_large_product(view: View) -> bool:
    return min(view.length[view.kernel.axes[side]] for side in view.kernel.dots[0]) >= 256


def _streams(view: View) -> bool:
    """Whether a tile of pairs can hold all that each pair is made from."""
    most = 512 // view.operand_bytes if view.kernel.dots else 16
    return all(view.size[axis] <= most for axis in with_role(view, "resident"))


def _suits_streaming(offer: _Offer) -> bool:
    if offer.has("streamed") or offer.has("nested_split"):
        return True
    return offer.has(
        "nested", lambda v: 2 * _programs(v, offer.device) >= offer.device.multiprocessors
    )


def _has_few_pairs(view: View, device: Device) -> bool:
    walked = max(view.length[axis] for axis in with_role(view, "looped"))
    return walked >= 1024 and _programs(view, device) < 2 * device.multiprocessors


def _has_few_tiles(view: View, device: Device) -> bool:
    depth = view.length[view.kernel.axes[view.kernel.dots[0][2]]]
    return depth >= 2048 and _programs(view, device) <= device.multiprocessors * 2 // 3


def _has_small_parts(view: View) -> bool:
    """False too when the call wants none of the sums across rows, as with frozen weights."""
    parts = {(axis.part,) for axis in view.kernel.axes}
    partials = [each for each in view.kernel.operands if parts.intersection(each.strides)]
    if not any(view.tensors[each.tensor].exists for each in partials):
        return False
    walked = math.prod(view.size[axis] for axis in with_role(view, "split"))
    is_small = math.prod(view.size.values()) <= 16 * _WORTH_A_LAUNCH
    return is_small or walked >= 16


def _fits_on_chip(view: View) -> bool:
    lanes = 1 if view.order[0].role == "resident" else 16  # of a kept axis, to fill a cache sector
    held = resident_elements(view) * lanes
    if held > 8 and not all(map(view.is_direct, with_role(view, "resident"))):
        return False  # a window, whose loads would have to cross threads
    if view.kernel.accumulators:
        return held * (view.kernel.accumulators + inputs_held(view)) <= _LARGEST_TILE * 5 // 4
    # Each further reduction tends to keep its own operand, for the elementwise work that follows.
    return held * max(inputs_held(view), 8 if view.kernel.reductions > 2 else 1) <= _LARGEST_TILE


def _fits_reloaded(view: View) -> bool:
    sums = resident_elements(view) * view.kernel.accumulators * (2 if view.widest_vector < 4 else 1)
    return view.order[0].role == "resident" and sums <= _LARGEST_TILE


def _leaves_the_gpu_idle(view: View, device: Device) -> bool:
    programs, elements = _programs(view, device), math.prod(view.size.values())
    if view.kernel.ragged:  # the runs share the loop's positions among them
        elements //= max(1, math.prod(view.size[axis] for axis in with_role(view, "grid")[1:]))
    waves = 1 if view.kernel.passes > 1 else 4
    work = elements * max(view.bytes_read, 2) // max(programs, 1)
    return work >= _WORTH_A_LAUNCH and programs < waves * device.multiprocessors


def _is_unaligned(view: View) -> bool:
    *rows, last = view.kernel.tile
    lengths = [view.size[last]]
    for operand in view.whole:
        lengths += [s for axis in rows for s in view.strides.get((operand.tensor, axis.dims), ())]
    vector = math.gcd(view.widest_vector, *lengths)
    return vector < view.widest_vector and view.size[last] >= _WORTH_PEELING
