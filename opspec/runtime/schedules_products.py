"""The default schedule for a product of matrices."""

from __future__ import annotations

import math

from opspec.runtime.offers import Offer, programs_of
from opspec.runtime.plan import Device
from opspec.runtime.views import View

_WORTH_THE_LIBRARY = 2**27  # multiplications; its calls cost the host more than ours


def product_schedule(offer: Offer) -> str:
    if offer.has("library", lambda view: math.prod(view.size.values()) >= _WORTH_THE_LIBRARY):
        return "library"
    if _has_few_tiles(offer.view("tiled"), offer.device):
        return "split"
    return "persistent" if offer.has("persistent", _is_large_product) else "tiled"


def _is_large_product(view: View) -> bool:
    return min(view.length[view.kernel.axes[side]] for side in view.kernel.dots[0]) >= 256


def _has_few_tiles(view: View, device: Device) -> bool:
    depth = view.length[view.kernel.axes[view.kernel.dots[0][2]]]
    return depth >= 2048 and programs_of(view, device) <= device.multiprocessors * 2 // 3
