"""The default schedule for a product of matrices."""

from __future__ import annotations

import math

from opspec.runtime.offers import Offer, can_run, programs_of
from opspec.runtime.plan import Device
from opspec.runtime.program import Kernel
from opspec.runtime.tiling_products import reads_tiles
from opspec.runtime.views import View

_WORTH_THE_LIBRARY = 2**27  # multiplications; its calls cost the host more than ours


def product_schedule(offer: Offer) -> str:
    if _calls_library(offer, "library"):
        return "library"
    if _calls_library(offer, "unfused") and offer.view("unfused").kernel.routine != "matmul":
        return "unfused"
    if _has_few_tiles(offer.view("tiled"), offer.device):
        return "split"
    return "persistent" if offer.has("persistent", _is_large_product) else "tiled"


def _calls_library(offer: Offer, schedule: str) -> bool:
    steps = offer.stage.schedules.get(schedule, ())
    views = [offer.view_of(step) for step in steps if isinstance(step, Kernel) and step.routine]
    return bool(views) and all(can_run(v, offer.device) and _is_worth_a_call(v) for v in views)


def _is_worth_a_call(view: View) -> bool:
    if view.kernel.routine == "convolution":
        return _convolves_faster(view)
    return _multiplications(view) >= _WORTH_THE_LIBRARY


def _convolves_faster(view: View) -> bool:
    return _multiplications(view) >= _WORTH_THE_LIBRARY


def _multiplications(view: View) -> int:
    return math.prod(view.size[axis] for axis in view.kernel.tile)


def _is_large_product(view: View) -> bool:
    if reads_tiles(view):
        return False  # Triton would keep several steps of them in shared memory
    return min(view.length[view.kernel.axes[side]] for side in view.kernel.dots[0]) >= 256


def _has_few_tiles(view: View, device: Device) -> bool:
    depth = view.length[view.kernel.axes[view.kernel.dots[0][2]]]
    return depth >= 2048 and programs_of(view, device) <= device.multiprocessors * 2 // 3
