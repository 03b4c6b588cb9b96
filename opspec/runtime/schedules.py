"""The default choice among a stage's schedules, for the sizes and layouts of a call."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable

from opspec.runtime.blocks import inputs_held, is_stack, resident_elements, run_owners, with_role
from opspec.runtime.offers import LARGEST_TILE, Offer, programs_of
from opspec.runtime.plan import Device
from opspec.runtime.program import Kernel, Stage, first_kernel
from opspec.runtime.views import View

_WORTH_A_LAUNCH = 256 * 1024  # bytes that one program streams in the time of one more launch
_WORTH_REPACKING = 2**24  # terms of a window
_WORTH_PEELING = 2048  # elements in a row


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


def repeatable_schedules(stage: Stage[Kernel]) -> Stage[Kernel]:
    """For deterministic mode. Atomics add in no fixed order."""
    kept = {name: steps for name, steps in stage.schedules.items() if name != "atomic"}
    return stage._replace(schedules=kept)


def default_schedule(
    stage: Stage[Kernel], view_of: Callable[[Kernel], View], device: Device
) -> str:
    offer = Offer(stage, view_of, device)
    if len(stage.schedules) == 1:
        return stage.general
    if offer.has("in_place"):
        return "in_place"
    if offer.has("sliding", _suits_sliding):
        is_worth_it = offer.has("sliding_repacked") and _needs_repacking(offer.view("sliding"))
        return "sliding_repacked" if is_worth_it else "sliding"
    if stage.general in ("staged", "streamed"):
        from opspec.runtime.schedules_pairs import pairs_schedule, pass_schedule

        return pass_schedule(offer) if stage.general == "staged" else pairs_schedule(offer)
    if stage.general in ("sorted", "sparse"):
        from opspec.runtime.schedules_scatters import elements_schedule, rows_schedule

        return rows_schedule(offer) if stage.general == "sorted" else elements_schedule(offer)
    if stage.general == "tiled":
        from opspec.runtime.schedules_products import product_schedule

        return product_schedule(offer)
    return {"apart": _both_ways, "in_turn": _several_stages}.get(stage.general, _rows)(offer)


def _several_stages(offer: Offer) -> str:
    def fits(view: View) -> bool:
        return is_stack(view) and resident_elements(view) * inputs_held(view) <= LARGEST_TILE

    return "together" if offer.has("together", fits) else "in_turn"


def _both_ways(offer: Offer) -> str:
    if offer.has("held", lambda view: resident_elements(view) <= 16):
        return "held"
    if _slides(offer, offer.stage.schedules["apart"]) or not _has_small_parts(offer.view("walk")):
        return "apart"
    if offer.has("walk", _fits_on_chip):
        return "walk"
    return "wide" if offer.has("wide", _fits_reloaded) else "apart"


def _rows(offer: Offer) -> str:
    if offer.has("resident", _fits_on_chip):
        return "resident"
    plain = "pointwise" if offer.has("pointwise") else "looped"
    view = offer.view(plain)
    is_merged = all(len(shape) == 1 for shape in view.shapes.values())
    if not is_merged and offer.has("transposed", lambda apart: len(apart.inner) > 1):
        return "transposed"
    if plain == "looped" and offer.has("split") and _leaves_the_gpu_idle(view, offer.device):
        return "split"
    return "peeled" if offer.has("peeled", _is_unaligned) else plain


def _slides(offer: Offer, steps: Iterable[Kernel | Stage[Kernel]]) -> bool:
    stages = (step for step in steps if isinstance(step, Stage))
    return any(
        offer._replace(stage=stage).has("sliding", _suits_sliding)
        or _slides(offer, stage.schedules[stage.general])
        for stage in stages
    )


def _needs_repacking(view: View) -> bool:
    """Whether threads lie along the channels, and have enough to do to pay for one more launch."""
    assert view.kernel.slide
    is_large = math.prod(view.size.values()) >= _WORTH_REPACKING
    return is_large and view.order[0] != view.kernel.slide.along


def _suits_sliding(view: View) -> bool:
    """Whether threads lie along the runs or the channels, and have few steps to take alone."""
    steps = math.prod(view.size[axis] for axis in with_role(view, "stepped"))
    return view.order[0].role in ("grid", "split") and view.order[0] in view.inner and steps <= 256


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
        return held * (view.kernel.accumulators + inputs_held(view)) <= LARGEST_TILE * 5 // 4
    # Each further reduction tends to keep its own operand, for the elementwise work that follows.
    return held * max(inputs_held(view), 8 if view.kernel.reductions > 2 else 1) <= LARGEST_TILE


def _fits_reloaded(view: View) -> bool:
    sums = resident_elements(view) * view.kernel.accumulators * (2 if view.widest_vector < 4 else 1)
    return view.order[0].role == "resident" and sums <= LARGEST_TILE


def _leaves_the_gpu_idle(view: View, device: Device) -> bool:
    programs, elements = programs_of(view, device), math.prod(view.size.values())
    if view.kernel.ragged:  # the runs share the loop's positions among them
        elements //= max(1, math.prod(view.size[axis] for axis in run_owners(view)))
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
