"""Choosing a stored variant to stand in for a fast one that may not be compiled."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from opspec.runtime.binding import Bound, Found
from opspec.runtime.blocks import Tiling
from opspec.runtime.estimates import launch_time
from opspec.runtime.fitting import fitted, run_length_of, takes_pointers, tiling_of
from opspec.runtime.plan import Device, Launch, Slot, TorchStep, Variant, total_time
from opspec.runtime.views import View


def stand_in(
    view: View,
    wanted: Tiling,
    options: Iterable[Variant],
    bind: Callable[[View, Tiling], Bound],
    obtain: Callable[[View, Variant, Tiling], Found | None],
    device: Device,
) -> Found | None:
    """The quickest that fits, and can be had."""
    kernel, fitting = view.kernel, []
    for variant in dict.fromkeys(each for each in options if takes_pointers(view, each)):
        # As many warps as the wanted tiling would have kept busy.
        per_sm = max(1, wanted.programs_per_sm * wanted.num_warps // variant.num_warps)
        tiling = tiling_of(kernel, variant, per_sm)
        bound = bind(view.with_run_length(run_length_of(kernel, variant)), tiling)
        if fitted(bound.view, variant, bound.arguments) is not None:
            time = launch_time(bound.view, variant, tiling, device)
            fitting.append(((time, -_assumptions(variant)), bound.view, variant, tiling))
    for _, view, variant, tiling in sorted(fitting, key=lambda option: option[0]):
        if found := obtain(view, variant, tiling):
            bound = found.bound
            if (arguments := fitted(bound.view, variant, bound.arguments)) is not None:
                return found._replace(bound=bound._replace(arguments=arguments))
    return None


def _assumptions(variant: Variant) -> int:
    """Where the estimate sees no difference, the compiler may have made use of each."""
    slots = (x for each in variant.slots for x in ([each] if isinstance(each, Slot) else each))
    return sum(slot.type == "constexpr" or slot.divisor > 1 for slot in slots)


def quickest(
    schedules: Iterable[str], try_out: Callable[[str], Sequence[Launch | TorchStep] | None]
) -> str | None:
    """Of the schedules for which `try_out` finds steps."""
    times = {name: total_time(steps) for name in schedules if (steps := try_out(name)) is not None}
    return min(times, key=times.__getitem__, default=None)
