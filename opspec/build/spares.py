"""Spare variants: a few that assume dense tensors but no size or flag, for calls without JIT."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from opspec.build.loosening import loosened
from opspec.codegen.examples import Planned
from opspec.runtime.plan import Device, Launch, Plan, Slot, Variant
from opspec.runtime.planner import general_variants, make_plan
from opspec.runtime.program import Kernel, Program, Stage, steps_of
from opspec.runtime.stand_ins import total_time
from opspec.runtime.store import StoreError

# Each spare costs a compile. So a call gets some only if it would be this much slower without.
_SLACK_FOR_SIZES = 1.3
_SLACK_FOR_FLAGS = 3.0
_SLACK_FOR_ONE_MORE = 1.4  # for each spare that a kernel has after its first
_SLACK_FOR_ONE_LESS = 1.1
_HOLDING = {"resident", "walk", "wide"}  # schedules whose blocks suit only one length of row


def spare_variants(
    examples: Sequence[Planned], nearby: Iterable[Sequence[Planned]], device: Device
) -> list[tuple[Program, Variant]]:
    """For calls of other sizes than the examples, and then for the examples with other flags."""
    spares = _Spares(device)
    used = [each for planned in examples for each in spares.uses(planned)]
    for_any_size = [x.variant for x in used if not _has_size_constants(x.kernel, x.variant)]
    for passes in nearby:
        # A spare for the forward pass of training serves inference too.
        for planned in {id(planned[0]): planned for planned in passes}.values():
            spares.cover(planned, for_any_size, _SLACK_FOR_SIZES)
    for_any_flag = [x.variant for x in used if x.variant == x.loosened]
    for planned in examples:
        spares.cover(planned, for_any_flag, _SLACK_FOR_FLAGS)
    return [(program, variant) for variant, program in spares.added.items()]


def _has_size_constants(kernel: Kernel, variant: Variant) -> bool:
    pairs = zip(kernel.parameters(), variant.slots, strict=True)
    constants = (p for p, slot in pairs if isinstance(slot, Slot) and slot.type == "constexpr")
    return not kernel.slide and any(
        what == "size" or (what == "scalar" and of.kind == "int") for what, of in constants
    )


class _Use(NamedTuple):
    kernel: Kernel
    variant: Variant
    loosened: Variant


class _Spares:
    def __init__(self, device: Device) -> None:
        self.added: dict[Variant, Program] = {}
        self._device = device

    def uses(self, planned: Planned) -> Iterator[_Use]:
        """The launches of the plan that may compile, the quickest first."""
        (program, _, inputs, _), plan = planned, self._plan(planned)
        kernels = {kernel.name: kernel for stage in program.stages for kernel in steps_of(stage)}
        launches = (step for step in plan.steps if isinstance(step, Launch))
        buffers = [*inputs, *plan.allocations]
        for launch in sorted(launches, key=lambda launch: launch.time):
            kernel = kernels[launch.variant.kernel]
            yield _Use(kernel, launch.variant, loosened(kernel, launch, buffers))

    def cover(self, planned: Planned, stored: Sequence[Variant], slack: float) -> None:
        program, call, inputs, outputs = planned
        there = [*stored, *self.added, *general_variants(program, call.dtypes)]
        now = self._time(planned, there)
        if now <= slack * self._time(planned, None):
            return
        looped = program._replace(stages=tuple(map(_without_holding, program.stages)))
        loose = (use.loosened for use in self.uses((looped, call, inputs, outputs)))
        new = [variant for variant in dict.fromkeys(loose) if variant not in there]
        best = self._time(planned, there + new) if new else now
        kernels = [variant.kernel for variant in self.added]
        crowd = max((kernels.count(variant.kernel) for variant in new), default=0)
        if now <= slack * _SLACK_FOR_ONE_MORE ** max(0, crowd - 1) * best:
            return
        for variant in list(new):
            fewer = [each for each in new if each != variant]
            if fewer and self._time(planned, there + fewer) <= _SLACK_FOR_ONE_LESS * best:
                new = fewer
        self.added |= dict.fromkeys(new, program)

    def _plan(self, planned: Planned, only: Sequence[Variant] | None = None) -> Plan:
        return make_plan(*planned, self._device, Given(only), sketch=True)

    def _time(self, planned: Planned, only: Sequence[Variant] | None) -> float:
        return total_time(self._plan(planned, only).steps)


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


def _without_holding(stage: Stage[Kernel]) -> Stage[Kernel]:
    names = [stage.general] if "walk" in stage.schedules else stage.schedules.keys() - _HOLDING
    return stage._replace(
        schedules={
            name: tuple(_without_holding(x) if isinstance(x, Stage) else x for x in steps)
            for name, steps in stage.schedules.items()
            if name in names
        }
    )
