"""The default schedules for pairwise values."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from opspec.runtime import slices
from opspec.runtime.blocks import with_role
from opspec.runtime.offers import Offer, programs_of
from opspec.runtime.plan import Device
from opspec.runtime.program import Kernel, Slices, Stage, loops_of, steps_of
from opspec.runtime.slices import bytes_of, excess, unaligned
from opspec.runtime.views import View


def pass_schedule(offer: Offer) -> str:
    streamed = _stages(offer.stage, "streamed")
    pairs = [offer._replace(stage=step) for step in streamed if step.general == "streamed"]
    if streamed and all(map(_suits_streaming, pairs)):
        return "streamed"
    fits = "whole" in within_memory(offer.stage, offer.view_of)
    is_aligned = not any(unaligned(*loop) for loop in _loops(offer.stage, offer.view_of))
    return "whole" if fits and is_aligned else "staged"


def within_memory(stage: Stage[Kernel], view_of: Callable[[Kernel], View]) -> list[str]:
    """Its schedules, but for the one that would store too many pairs at once."""
    is_large = any(excess(*loop) > 1 for loop in _loops(stage, view_of))
    return [name for name in stage.schedules if name != "whole" or not is_large]


def _loops(
    stage: Stage[Kernel], view_of: Callable[[Kernel], View]
) -> Iterator[tuple[Slices, list[View]]]:
    for loop, own in loops_of(stage.schedules.get("staged", ())):
        yield own, list(map(view_of, steps_of(loop, only_general=True)))


def _stages(stage: Stage[Kernel], schedule: str) -> list[Stage[Kernel]]:
    return [step for step in stage.schedules.get(schedule, ()) if isinstance(step, Stage)]


def pairs_schedule(offer: Offer) -> str:
    name = "nested" if offer.has("nested") and not offer.has("streamed") else "streamed"
    is_idle = _has_few_pairs(offer.view(name), offer.device)
    return f"{name}_split" if is_idle and offer.has(f"{name}_split") else name


def _suits_streaming(offer: Offer) -> bool:
    view = offer.view("streamed")
    if sum(bytes_of(view, name) for name in view.kernel.fewer_pairs) > slices.BUDGET:
        return False
    if offer.has("streamed") or offer.has("nested_split"):
        return True
    return offer.has(
        "nested", lambda v: 2 * programs_of(v, offer.device) >= offer.device.multiprocessors
    )


def _has_few_pairs(view: View, device: Device) -> bool:
    walked = max(view.length[axis] for axis in with_role(view, "looped"))
    return walked >= 1024 and programs_of(view, device) < 2 * device.multiprocessors
