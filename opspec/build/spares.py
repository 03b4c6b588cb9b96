"""Spare variants: a few that assume dense tensors but no size or flag, for calls without JIT."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple

from opspec.build.loosening import has_size_constants, is_wide, loosened
from opspec.codegen.examples import Planned
from opspec.runtime.general import general_variants
from opspec.runtime.plan import Device, Launch, Plan, Slot, Variant, total_time
from opspec.runtime.planner import make_plan
from opspec.runtime.program import Kernel, Program, Stage, steps_of
from opspec.runtime.store import StoreError

# Each spare costs a compile. So a call gets some only if it would be this much slower without.
_SLACK = 1.3
_SLACK_FOR_A_CROWD = 1.4  # more, for each further spare of one kernel
_SLACK_FOR_ONE_OF_A_SET = 1.1
_LEAST_GAIN = 5000  # nanoseconds
Passes = Sequence[Planned]  # of one call


def spare_variants(
    examples: Sequence[Passes],
    nearby: Sequence[Passes],
    reordered: Sequence[Passes],
    device: Device,
) -> list[tuple[Program, Variant]]:
    """For calls near the examples, and then for the examples with other flags."""
    spares = _Spares(device)
    used = [use for planned in chain(*examples) for use in spares.uses(planned)]
    spares.allows_wide = any(use.is_wide for use in used)
    for_any_size = [use.variant for use in used if not has_size_constants(use.kernel, use.variant)]
    # A spare for the forward pass of training serves inference too.
    near = (
        planned
        for passes in (*nearby, *reordered, *map(_with_frozen_weights, reordered))
        for planned in {id(planned[0]): planned for planned in passes}.values()
    )
    for planned in _distinct(near):
        with suppress(ZeroDivisionError):  # sizes that the formula cannot take
            spares.cover(planned, for_any_size)
    for_any_flag = [use.variant for use in used if use.variant == use.loosened]
    for planned in _distinct(chain(*examples, *map(_with_frozen_weights, examples))):
        spares.cover(planned, for_any_flag)
    return [(program, variant) for variant, program in spares.added.items()]


def _distinct(calls: Iterable[Planned]) -> Iterable[Planned]:
    return {(id(planned[0]), repr(planned[1:])): planned for planned in calls}.values()


class _Use(NamedTuple):
    kernel: Kernel
    variant: Variant
    loosened: Variant
    is_wide: bool


class _Offer(NamedTuple):
    """Spares that would serve a call together."""

    variants: list[Variant]
    time: float
    slack: float  # beyond the usual


class _Spares:
    def __init__(self, device: Device) -> None:
        self.added: dict[Variant, Program] = {}
        self.allows_wide = False  # a made-up call may be larger than any real one
        self._device = device

    def uses(self, planned: Planned) -> Iterator[_Use]:
        return _uses(planned, self._plan(planned))

    def cover(self, planned: Planned, stored: Sequence[Variant]) -> None:
        program, call, *_ = planned
        there = [*stored, *self.added, *general_variants(program, call.dtypes)]
        wanted = self._plan(planned)
        if all({use.variant, use.loosened}.intersection(there) for use in _uses(planned, wanted)):
            return
        # PyTorch's products would hide a slow kernel beside them, which shows at other sizes.
        library = total_time(step for step in wanted.steps if not isinstance(step, Launch))
        now = self._time(planned, there) + (_SLACK - 1) * library - _LEAST_GAIN
        if now <= _SLACK * total_time(wanted.steps):
            return
        looping, walking = (_for_any_length(program, may_walk) for may_walk in (False, True))
        offer = self._offer(planned, there, looping)
        if walking != looping:  # each length needs its own walk, so those make no crowd
            walk = self._offer(planned, there, walking)._replace(slack=1)
            if _SLACK * walk.time < offer.slack * offer.time:
                offer = walk
        if now <= _SLACK * offer.slack * offer.time:
            return
        new = offer.variants
        for variant in offer.variants:
            fewer = [each for each in new if each != variant]
            if fewer and self._time(planned, there + fewer) <= _SLACK_FOR_ONE_OF_A_SET * offer.time:
                new = fewer
        self.added |= dict.fromkeys(new, program)

    def _offer(self, planned: Planned, there: list[Variant], model: Program) -> _Offer:
        """The loosened plan of `model`."""
        every = self.uses((model, *planned[1:]))
        uses = (use for use in every if self.allows_wide or not use.is_wide)
        loose = dict.fromkeys(use.loosened for use in uses)
        new = [variant for variant in loose if variant not in there]
        rivals = list(map(_kernel_and_dtypes, self.added))
        crowd = max((rivals.count(_kernel_and_dtypes(variant)) for variant in new), default=0)
        time = self._time(planned, there + new) if new else math.inf
        return _Offer(new, time, _SLACK_FOR_A_CROWD ** max(0, crowd - 1))

    def _plan(self, planned: Planned, only: Sequence[Variant] | None = None) -> Plan:
        return make_plan(*planned, self._device, Given(only), sketch=True)

    def _time(self, planned: Planned, only: Sequence[Variant]) -> float:
        try:
            return total_time(self._plan(planned, only).steps)
        except StoreError:  # more dimensions than a general variant takes
            return math.inf


class Given:
    """`Variants` that has those in a list, or with no list whatever is asked for."""

    def __init__(self, variants: Sequence[Variant] | None) -> None:
        self._variants = variants

    def obtain(self, variant: Variant) -> bool:
        return self._variants is None or variant in self._variants

    def stored(self, kernel: str) -> Sequence[Variant]:
        return [variant for variant in self._variants or () if variant.kernel == kernel]

    def occupancy(self, variant: Variant) -> None:
        return None

    def unavailable(self, kernel: str) -> Exception:
        return StoreError(f"no variant of {kernel} fits this call")


def _kernel_and_dtypes(variant: Variant) -> tuple[str, ...]:
    slots = (slot for slot in variant.slots if isinstance(slot, Slot))
    return variant.kernel, *(slot.type for slot in slots if slot.type.startswith("*"))


def _uses(planned: Planned, plan: Plan) -> Iterator[_Use]:
    """The plan's launches, the quickest first."""
    program, _, inputs, _ = planned
    kernels = {kernel.name: kernel for stage in program.stages for kernel in steps_of(stage)}
    launches = (step for step in plan.steps if isinstance(step, Launch))
    buffers = [*inputs, *plan.allocations]
    for launch in sorted(launches, key=lambda launch: launch.time):
        kernel = kernels[launch.variant.kernel]
        loose = loosened(kernel, launch, buffers)
        yield _Use(kernel, launch.variant, loose, is_wide(kernel, launch.variant))


def _with_frozen_weights(passes: Passes) -> Iterator[Planned]:
    """The backward pass, if any, with none of the outputs that are far smaller than the largest."""
    for program, call, inputs, outputs in passes[1:][-1:]:
        sizes = [math.prod(layout.shape) if layout else 0 for layout in outputs]
        kept = [x if 8 * n >= max(sizes) else None for x, n in zip(outputs, sizes, strict=True)]
        yield program, call, inputs, kept


def _for_any_length(program: Program, may_walk: bool) -> Program:
    """Without the schedules whose blocks suit one length of row. Only a walk saves a pass."""

    def kept(step: Any) -> Any:
        if not isinstance(step, Stage):
            return step
        names = [name for name in step.schedules if name != "resident"]
        if "walk" in names and not may_walk:
            names = [step.general]
        return step._replace(schedules={n: tuple(map(kept, step.schedules[n])) for n in names})

    return program._replace(stages=tuple(map(kept, program.stages)))
