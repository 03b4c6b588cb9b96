"""Choosing a stored variant to stand in for a fast one that may not be compiled."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from opspec.runtime.binding import Bound
from opspec.runtime.blocks import Tiling
from opspec.runtime.estimates import launch_time
from opspec.runtime.fitting import fitted, run_length_of, tiling_of
from opspec.runtime.general import general_variant
from opspec.runtime.plan import Device, Launch, TorchStep, Variant, Variants
from opspec.runtime.views import View


class Found(NamedTuple):
    variant: Variant
    bound: Bound
    tiling: Tiling


def stand_in(
    view: View,
    wanted: Tiling,
    bind: Callable[[View, Tiling], Bound],
    variants: Variants,
    device: Device,
    general_dtypes: Mapping[str, str] | None,
) -> Found | None:
    """The quickest that fits. With dtypes, the kernel's general variant may be compiled too."""
    kernel, options = view.kernel, list(variants.stored(view.kernel.name))
    if general_dtypes is not None:
        tensors = {name: tensor.dtype for name, tensor in view.tensors.items()}
        options.append(general_variant(kernel, tensors, general_dtypes))
    fitting = []
    for variant in dict.fromkeys(options):
        # As many warps as the wanted tiling would have kept busy.
        per_sm = max(1, wanted.programs_per_sm * wanted.num_warps // variant.num_warps)
        tiling = tiling_of(kernel, variant, per_sm)
        bound = bind(view.with_run_length(run_length_of(kernel, variant)), tiling)
        if fitted(bound.view, variant, bound.arguments) is not None:
            time = launch_time(bound.view, variant, tiling, device)
            fitting.append((time, Found(variant, bound, tiling)))
    for _, (variant, bound, tiling) in sorted(fitting, key=lambda option: option[0]):
        if variants.obtain(variant):
            room = variants.occupancy(variant) or tiling.programs_per_sm
            tiling = tiling._replace(programs_per_sm=min(room, tiling.programs_per_sm))
            bound = bind(bound.view, tiling)  # last, since it sets the number of parts
            if (arguments := fitted(bound.view, variant, bound.arguments)) is not None:
                return Found(variant, bound._replace(arguments=arguments), tiling)
    return None


def quickest(
    schedules: Iterable[str], try_out: Callable[[str], Sequence[Launch | TorchStep] | None]
) -> str | None:
    """Of the schedules for which `try_out` finds steps."""
    times = {name: total_time(steps) for name in schedules if (steps := try_out(name)) is not None}
    return min(times, key=times.__getitem__, default=None)


def has_stand_ins(steps: Iterable[Launch | TorchStep]) -> bool:
    return any(isinstance(step, Launch) and step.stands_in for step in steps)


def total_time(steps: Iterable[Launch | TorchStep]) -> float:
    return sum(step.time for step in steps)
