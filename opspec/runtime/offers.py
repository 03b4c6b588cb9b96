"""Which of a stage's schedules can run a call."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

from opspec.runtime.blocks import counts, in_products, resident_elements, with_role
from opspec.runtime.plan import Device
from opspec.runtime.program import Kernel, Stage, first_kernel
from opspec.runtime.tiling import default_tiling
from opspec.runtime.views import View

LARGEST_TILE = 32768  # elements that one program can hold in registers, over all its inputs


def can_run(view: View, device: Device) -> bool:
    kernel = view.kernel
    if kernel.routine:
        from opspec.runtime.routines import ROUTINES

        return ROUTINES[kernel.routine](view) is not None
    if kernel.peeled:
        return view.peel_vector > 0
    if kernel.described:
        from opspec.runtime.descriptors import can_describe

        return can_describe(view, kernel.described, device)
    if kernel.slide:
        return view.runs is not None
    if kernel.pairs:
        return _streams(view)
    return resident_elements(view) <= 2 * LARGEST_TILE


def _streams(view: View) -> bool:
    """Whether a tile of pairs can hold all that each pair is made from."""
    multiplied, held = in_products(view), with_role(view, "resident")
    # Along any other axis, every pair takes registers of its own.
    return all(view.size[a] <= (512 // view.operand_bytes if a in multiplied else 16) for a in held)


class Offer(NamedTuple):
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


def programs_of(view: View, device: Device) -> int:
    return math.prod(counts(view, default_tiling(view, device), device)[1].values())
