"""The default schedules for pairwise values."""

from __future__ import annotations

from opspec.runtime.blocks import with_role
from opspec.runtime.offers import Offer, programs_of
from opspec.runtime.plan import Device
from opspec.runtime.program import Stage
from opspec.runtime.views import View


def pass_schedule(offer: Offer) -> str:
    steps = (step for step in offer.stage.schedules["streamed"] if isinstance(step, Stage))
    pairs = [offer._replace(stage=step) for step in steps if step.general == "streamed"]
    return "streamed" if all(map(_suits_streaming, pairs)) else "staged"


def pairs_schedule(offer: Offer) -> str:
    is_held = offer.has("streamed", lambda view: view.kernel.dots)
    name = "nested" if offer.has("nested") and not is_held else "streamed"
    is_idle = _has_few_pairs(offer.view(name), offer.device)
    return f"{name}_split" if is_idle and offer.has(f"{name}_split") else name


def _suits_streaming(offer: Offer) -> bool:
    if offer.has("streamed") or offer.has("nested_split"):
        return True
    return offer.has(
        "nested", lambda v: 2 * programs_of(v, offer.device) >= offer.device.multiprocessors
    )


def _has_few_pairs(view: View, device: Device) -> bool:
    walked = max(view.length[axis] for axis in with_role(view, "looped"))
    return walked >= 1024 and programs_of(view, device) < 2 * device.multiprocessors
