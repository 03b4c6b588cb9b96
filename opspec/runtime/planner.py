"""Planning: from a program and the layouts of one call to what to allocate and launch."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from opspec.runtime.binding import Bound, as_passed, bind
from opspec.runtime.blocks import Tiling, counts
from opspec.runtime.call import Call, Layout
from opspec.runtime.dtypes import resolve
from opspec.runtime.general import fitted, general_tiling, general_variant, tiling_of
from opspec.runtime.offers import can_run
from opspec.runtime.plan import Device, Launch, Number, Plan, TorchStep, Variant, Variants
from opspec.runtime.program import (
    Kernel,
    Program,
    Scalar,
    Stage,
    first_kernel,
    steps_of,
)
from opspec.runtime.routines import ROUTINES, nothing
from opspec.runtime.schedules import complete_schedules, default_schedule
from opspec.runtime.tiling import default_tiling
from opspec.runtime.tuning import Choice, Settings, Tuning, config_id, tilings
from opspec.runtime.variants import fast_variant
from opspec.runtime.views import View
from opspec.runtime.workspace import Workspace


def make_plan(
    program: Program,
    call: Call,
    inputs: Sequence[Layout | None],
    outputs: Sequence[Layout | None],
    device: Device,
    variants: Variants,
    tuning: Tuning | None = None,
    choices: list[Choice] | None = None,
) -> Plan:
    """A layout of None is an input left out or an output not wanted. It adds to `choices`."""
    planner = _Planner(program, call, inputs, outputs, device, variants, tuning or {}, choices)
    for stage in program.stages:
        if missing := planner.add_stage(stage):
            raise variants.unavailable(missing.name)
    return planner.finished()


def general_variants(program: Program, dtypes: Mapping[str, str]) -> list[Variant]:
    declared = (*program.inputs, *program.outputs, *program.temporaries)
    tensors = {tensor.name: resolve(tensor.dtype, dtypes) for tensor in declared}
    return [general_variant(kernel, tensors, dtypes) for kernel in _general_kernels(program)]


def _general_kernels(program: Program) -> list[Kernel]:
    kernels = (kernel for stage in program.stages for kernel in steps_of(stage, only_general=True))
    return [kernel for kernel in kernels if not kernel.routine]


class _Planner:
    def __init__(
        self,
        program: Program,
        call: Call,
        inputs: Sequence[Layout | None],
        outputs: Sequence[Layout | None],
        device: Device,
        variants: Variants,
        tuning: Tuning,
        choices: list[Choice] | None,
    ) -> None:
        self._program, self._call, self._device = program, call, device
        self._variants, self._tuning, self._choices = variants, tuning, choices
        self._space = Workspace(program, call, inputs, outputs)
        self._steps: list[Launch | TorchStep] = []
        self._per_call: list[Scalar] = []
        self._races = False

    def finished(self) -> Plan:
        program, call, given, per_call = (
            self._program,
            self._call,
            self._space.given,
            self._per_call,
        )

        def scalars(attrs: Mapping[str, Any]) -> list[Number]:
            host = program.scalars(call, attrs, given)
            return [as_passed(scalar, host[scalar.name], call) for scalar in per_call]

        return Plan(
            tuple(self._space.layouts[name] for name in self._space.allocated),
            tuple(self._steps),
            tuple(self._space.buffer(tensor.name) for tensor in program.outputs),
            scalars,
            self._races,
        )

    def add_stage(self, stage: Stage[Kernel]) -> Kernel | None:
        """It returns a kernel that has no variant to run, if that stopped it."""
        if not any(map(self._space.is_needed, steps_of(stage, only_general=True))):
            return None
        stage, view_of = complete_schedules(stage, self._space.exists), cache(self._space.view)
        default = default_schedule(stage, view_of, self._device)
        tried = [Settings(default), Settings(stage.general)]
        if self._tuning or self._choices is not None:
            names = sorted(stage.schedules, key=lambda name: name != default)
            views = {name: view_of(first_kernel(stage, name)) for name in names}
            tried[:0] = self._tuned(stage, views)
        for settings in dict.fromkeys(tried):
            if not (missing := self._add_schedule(stage, settings)):
                break
        return missing

    def _tuned(self, stage: Stage[Kernel], views: Mapping[str, View]) -> list[Settings]:
        """The settings on record, if they can run. `views` has the default schedule first."""
        key = config_id([kernel.digest for kernel in steps_of(stage)], next(iter(views.values())))
        tuned = self._tuning.get(key)
        if self._choices is not None:
            others = [
                c for name, view in views.items() for c in self._candidates(stage, name, view)
            ]
            self._choices.append(Choice(stage.name, key, tuned or others[0], tuple(others)))
        fits = tuned and tuned.schedule in views and can_run(views[tuned.schedule], self._device)
        return [tuned] if tuned and fits else []

    def _candidates(self, stage: Stage[Kernel], schedule: str, view: View) -> list[Settings]:
        if isinstance(stage.schedules[schedule][0], Stage):
            return [Settings(schedule)]
        if not can_run(view, self._device):
            return []
        found = [None] if view.kernel.routine else tilings(view, self._device)
        return [Settings(schedule, tiling) for tiling in found]

    def _add_schedule(self, stage: Stage[Kernel], settings: Settings) -> Kernel | None:
        """All of its steps, or none of them and the kernel that has no variant to run."""
        steps, first_step = stage.schedules[settings.schedule], len(self._steps)
        allocated, missing = len(self._space.allocated), None
        for step in steps:
            if isinstance(step, Stage):
                missing = self.add_stage(step)
            elif self._space.is_needed(step):
                is_like_first = isinstance(steps[0], Kernel) and _same_axes(step, steps[0])
                is_added = self._add_launch(step, settings.tiling if is_like_first else None)
                missing = None if is_added else step
            if missing:
                self._space.keep_only(allocated)
                del self._steps[first_step:]
                break
        return missing

    def _add_launch(self, kernel: Kernel, tiling: Tiling | None) -> bool:
        view = self._space.view(kernel)
        if not can_run(view, self._device):
            return False
        if kernel.routine:
            self._add_routine(view)
            return True
        if not tiling or not _covers(tiling, view):
            tiling = default_tiling(view, self._device)
        # Fewer steps in flight need less shared memory.
        shallower = (tiling._replace(stages=stages) for stages in range(tiling.stages, 0, -1))
        found = next(filter(None, (self._fast(view, each) for each in shallower)), None)
        found = found or self._stored(view, tiling)
        if found:
            self._launch(*found)
        return bool(found)

    def _add_routine(self, view: View) -> None:
        kernel, function = view.kernel, ROUTINES[view.kernel.routine](view)
        if function is nothing:
            self._space.aliases[kernel.operands[1].tensor] = kernel.operands[0].tensor
        elif function:
            self._steps.append(TorchStep(function, self._space.buffers(kernel), kernel.name))

    def _fast(self, view: View, tiling: Tiling) -> tuple[Variant, Bound] | None:
        bound = self._bind(view, tiling)
        variant = fast_variant(bound.view, tiling, bound.arguments, self._call.dtypes)
        if not self._variants.obtain(variant):
            return None
        room = self._variants.occupancy(variant)
        if room and room < tiling.programs_per_sm:  # one wave, with nobody waiting
            bound = self._bind(view, tiling._replace(programs_per_sm=room))
        return variant, bound

    def _stored(self, view: View, wanted: Tiling) -> tuple[Variant, Bound] | None:
        """The fast variant with the nearest tile, if that is near, and else the general one."""
        kernel = view.kernel

        def distance(variant: Variant) -> float:
            own = tiling_of(kernel, variant, wanted.programs_per_sm)
            return abs(math.log2(math.prod(own.blocks) / math.prod(wanted.blocks)))

        near = (v for v in self._variants.stored(kernel.name) if not v.general and distance(v) <= 2)
        options = [(variant, wanted) for variant in sorted(near, key=distance)]
        if kernel in _general_kernels(self._program):
            dtypes = {name: tensor.dtype for name, tensor in view.tensors.items()}
            options.append(
                (general_variant(kernel, dtypes, self._call.dtypes), general_tiling(kernel))
            )
        for variant, like in options:
            bound = self._bind(view, tiling_of(kernel, variant, like.programs_per_sm))
            arguments = fitted(bound.view, variant, bound.arguments)
            if arguments is not None and self._variants.obtain(variant):
                return variant, bound._replace(arguments=arguments)
        return None

    def _bind(self, view: View, tiling: Tiling) -> Bound:
        """The strides of partial results are known only once the parts are counted."""
        _, programs = counts(view, tiling, self._device)
        if parts := {axis.part: programs[axis] for axis in view.kernel.axes if axis.part}:
            self._space.sizes |= parts
            view = self._space.view(view.kernel)
        return bind(view, tiling, self._device, self._call, self._space.host)

    def _launch(self, variant: Variant, bound: Bound) -> None:
        kernel, (_, arguments, programs) = bound.view.kernel, bound
        buffers = self._space.buffers(kernel)
        self._races |= kernel.races
        per_call = [scalar for scalar in kernel.scalars if scalar.changes == "call"]
        self._per_call += [scalar for scalar in per_call if scalar not in self._per_call]
        written = (self._space.layouts.get(op.tensor) for op in kernel.operands if op.written)
        if kernel.asserts or any(layout and 0 not in layout.shape for layout in written):
            scalars = tuple(map(self._per_call.index, per_call))
            fixed = tuple(arguments[len(buffers) + len(per_call) :])
            self._steps.append(Launch(variant, programs, buffers, scalars, fixed))


def _same_axes(first: Kernel, second: Kernel) -> bool:
    return [axis[:2] for axis in first.axes] == [axis[:2] for axis in second.axes]


def _covers(tiling: Tiling, view: View) -> bool:
    """Whether tuned blocks hold the resident axes of this call."""
    pairs = zip(view.kernel.axes, tiling.blocks, strict=False)
    return len(tiling.blocks) == len(view.kernel.axes) and all(
        view.size[axis] <= block for axis, block in pairs if axis.role == "resident"
    )
