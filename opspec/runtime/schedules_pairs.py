"""The default schedules for pairwise values."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator

from opspec.runtime import slices
from opspec.runtime.blocks import with_role
from opspec.runtime.offers import Offer, programs_of
from opspec.runtime.plan import Device
from opspec.runtime.program import Kernel, Slices, Stage, loops_of, steps_of
from opspec.runtime.slices import excess, unaligned
from opspec.runtime.views import View

_FEW_PAIRS = 16  # in a row; threads lie along it, and most would have none
_OVER_TENSORS = 12  # a projection in float32 may be several times its 16-bit input


def pass_schedule(offer: Offer) -> str:
    streamed = _stages(offer.stage, "streamed")
    pairs = [offer._replace(stage=step) for step in streamed if step.general == "streamed"]
    if streamed and all(map(_suits_streaming, pairs)) and not _only_slices_fit(offer):
        return "streamed"
    fits = "whole" in within_memory(offer.stage, offer.view_of)
    is_aligned = not any(unaligned(*loop) for loop in _loops(offer.stage, offer.view_of))
    return "whole" if fits and is_aligned else "staged"


def _only_slices_fit(offer: Offer) -> bool:
    """Whether streaming would leave a temporary that dwarfs the op's tensors, and slices do not."""
    held, tensors = _largest(offer, "streamed")
    is_large = held > max(slices.BUDGET, _OVER_TENSORS * tensors)
    return is_large and _largest(offer, "staged")[0] < held


def _largest(offer: Offer, schedule: str) -> tuple[int, int]:
    """The bytes of the largest temporary that is not sliced, and of the op's largest tensor."""
    stage = offer.stage._replace(general=schedule)
    short = {name for _, own in loops_of(stage.schedules[schedule]) for name in own.temporaries}
    read: dict[str, int] = {}
    written: dict[str, int] = {}
    for view in map(offer.view_of, steps_of(stage, only_general=True)):
        for each in view.kernel.operands:
            if not each.counts and each.tensor not in short:
                (written if each.written else read)[each.tensor] = view.bytes_spanned(each.tensor)
    sizes = read | written
    held, tensors = read.keys() & written.keys(), read.keys() ^ written.keys()
    return max(map(sizes.__getitem__, held), default=0), max(map(sizes.__getitem__, tensors))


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
    walked = math.prod(view.size[axis] for axis in with_role(view, "looped"))
    if not view.kernel.dots and walked <= _FEW_PAIRS:
        return False
    if offer.has("streamed") or offer.has("nested_split"):
        return True
    return offer.has(
        "nested", lambda v: 2 * programs_of(v, offer.device) >= offer.device.multiprocessors
    )


def _has_few_pairs(view: View, device: Device) -> bool:
    walked = max(view.length[axis] for axis in with_role(view, "looped"))
    return walked >= 1024 and programs_of(view, device) < 2 * device.multiprocessors
