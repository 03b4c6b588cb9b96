"""Planning: from a program and the layouts of one call to what to allocate and launch."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from opspec.runtime.binding import Bound, as_passed, bind
from opspec.runtime.blocks import Tiling, counts
from opspec.runtime.call import BATCH, Call, Declared, Layout
from opspec.runtime.dtypes import resolve
from opspec.runtime.layouts import dense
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
from opspec.runtime.schedules import can_run, default_schedule
from opspec.runtime.tiling import default_tiling, general_tiling
from opspec.runtime.tuning import Choice, Settings, Tuning, config_id, tilings
from opspec.runtime.variants import fast_variant, fitted, general_variant, tiling_of
from opspec.runtime.views import Placed, View, batch_names, strides_by_name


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
        self._declared = {t.name: t for t in (*program.temporaries, *program.outputs)}
        self._declared |= {tensor.name: tensor for tensor in program.inputs}
        self._layouts: dict[str, Layout] = {}
        self._allocated: list[str] = []
        for tensor, layout in zip(program.inputs, inputs, strict=True):
            if layout:
                self._layouts[tensor.name] = layout
        for tensor, layout in zip(program.outputs, outputs, strict=True):
            if layout and not tensor.inplace:
                self._layouts[tensor.name] = layout
                self._allocated.append(tensor.name)
        attrs = (
            n for n, value in call.attrs.items() if value is not None and n not in self._declared
        )
        self._given = frozenset([*self._layouts, *attrs])
        self._host = program.scalars(call, call.attrs, self._given)
        self._batch = batch_names(len(call.batch))
        self._sizes = {**call.sizes, **dict(zip(self._batch, call.batch, strict=True))}
        self._sizes |= {dim: int(self._host[name]) for dim, name in program.dims.items()}
        kernels = (kernel for stage in program.stages for kernel in steps_of(stage))
        self._sizes |= {axis.part: 1 for kernel in kernels for axis in kernel.axes if axis.part}
        self._bulk_rank = max(len(t.axes) for t in (*program.inputs, *program.outputs))
        self._steps: list[Launch | TorchStep] = []
        self._per_call: list[Scalar] = []
        self._aliases: dict[str, str] = {}  # copies that were not needed, and their sources
        self._races = False

    def finished(self) -> Plan:
        program, call, given, per_call = self._program, self._call, self._given, self._per_call

        def scalars(attrs: Mapping[str, Any]) -> list[Number]:
            host = program.scalars(call, attrs, given)
            return [as_passed(scalar, host[scalar.name], call) for scalar in per_call]

        return Plan(
            tuple(self._layouts[name] for name in self._allocated),
            tuple(self._steps),
            tuple(self._buffer(tensor.name) for tensor in program.outputs),
            scalars,
            self._races,
        )

    def _exists(self, name: str) -> bool:
        if self._declared[name] not in self._program.temporaries:
            return name in self._layouts
        return name not in self._program.conditions or bool(
            self._host[self._program.conditions[name]]
        )

    def _buffer(self, name: str) -> int | None:
        inputs = [tensor.name for tensor in self._program.inputs]
        return [*inputs, *self._allocated].index(name) if name in self._layouts else None

    def _dense(self, tensor: Declared) -> Layout:
        """In the memory format of a tensor of the op with the same dimensions, if there is one."""
        dims = [name for dim in tensor.shape for name in (self._batch if dim == BATCH else [dim])]
        shape, dtype = (
            tuple(self._sizes.get(d, 1) for d in dims),
            resolve(tensor.dtype, self._call.dtypes),
        )
        for name, layout in self._layouts.items():
            if (
                self._declared[name].shape == tensor.shape
                and layout.shape == shape
                and all(layout.strides)
            ):
                return dense(
                    shape, dtype, sorted(range(len(dims)), key=lambda d: -layout.strides[d])
                )
        return dense(shape, dtype)

    def _placed(self, name: str) -> Placed:
        """A tensor that is absent is taken to be dense, so that it costs no variant."""
        name = self._aliases.get(name, name)
        tensor = self._declared[name]
        layout = self._layouts.get(name) or self._dense(tensor)
        strides = strides_by_name(tensor, layout, self._sizes, self._program.factors)
        own_dims = [
            dim for dim in tensor.axes if dim in self._call.sizes or dim in self._program.dims
        ]
        is_bulk = len(own_dims) >= self._bulk_rank
        return Placed(layout.dtype, strides, layout.aligned, is_bulk, self._exists(name))

    def _view(self, kernel: Kernel) -> View:
        tensors = {op.tensor: self._placed(op.tensor) for op in kernel.operands if not op.counts}
        reach = int(self._host[kernel.reach]) if kernel.reach else 0
        return View(kernel, tensors, self._sizes, self._batch, reach, self._call.dtypes)

    def _is_needed(self, kernel: Kernel) -> bool:
        return any(operand.written and self._exists(operand.tensor) for operand in kernel.operands)

    def add_stage(self, stage: Stage[Kernel]) -> Kernel | None:
        """It returns a kernel that has no variant to run, if that stopped it."""
        if not any(map(self._is_needed, steps_of(stage, only_general=True))):
            return None
        stage = self._without_incomplete(stage)
        view_of = cache(self._view)
        default = default_schedule(stage, view_of, self._device)
        tried = [Settings(default), Settings(stage.general)]
        if self._tuning or self._choices is not None:
            views = {name: view_of(first_kernel(stage, name)) for name in stage.schedules}
            key = config_id([kernel.digest for kernel in steps_of(stage)], views[default])
            tuned = self._tuning.get(key)
            if tuned and tuned.schedule in views and can_run(views[tuned.schedule], self._device):
                tried.insert(0, tuned)
            if self._choices is not None:
                order = sorted(views, key=lambda name: name != default)
                candidates = [
                    c for name in order for c in self._candidates(stage, name, views[name])
                ]
                self._choices.append(
                    Choice(stage.name, key, tuned or candidates[0], tuple(candidates))
                )
        for settings in dict.fromkeys(tried):
            if not (missing := self._add_schedule(stage, settings)):
                break
        return missing

    def _without_incomplete(self, stage: Stage[Kernel]) -> Stage[Kernel]:
        """A pointwise schedule beside others is for calls that want none of the reductions."""
        if not {"pointwise", "looped"} <= stage.schedules.keys():
            return stage
        done, due = (
            {operand.tensor for operand in first_kernel(stage, name).operands if operand.written}
            for name in ("pointwise", "looped")
        )
        if not any(map(self._exists, due - done)):
            return stage._replace(
                schedules={name: stage.schedules[name] for name in ("pointwise", stage.general)}
            )
        return stage._replace(
            schedules={k: v for k, v in stage.schedules.items() if k != "pointwise"}
        )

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
        allocated, missing = len(self._allocated), None
        for step in steps:
            if isinstance(step, Stage):
                missing = self.add_stage(step)
            elif self._is_needed(step):
                is_like_first = isinstance(steps[0], Kernel) and _same_axes(step, steps[0])
                is_added = self._add_launch(step, settings.tiling if is_like_first else None)
                missing = None if is_added else step
            if missing:
                for name in self._allocated[allocated:]:
                    del self._layouts[name]
                del self._allocated[allocated:], self._steps[first_step:]
                break
        return missing

    def _add_launch(self, kernel: Kernel, tiling: Tiling | None) -> bool:
        view = self._view(kernel)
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
            self._aliases[kernel.operands[1].tensor] = kernel.operands[0].tensor
        elif function:
            self._steps.append(TorchStep(function, self._buffers(kernel), kernel.name))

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
            self._sizes |= parts
            view = self._view(view.kernel)
        return bind(view, tiling, self._device, self._call, self._host)

    def _buffers(self, kernel: Kernel) -> tuple[int | None, ...]:
        """It allocates the temporaries that this kernel is the first to touch."""
        names = [operand.tensor for operand in kernel.operands if not operand.counts]
        names = [self._aliases.get(name, name) for name in names]
        for name in names:
            if name not in self._layouts and self._exists(name):
                self._layouts[name] = self._dense(self._declared[name])
                self._allocated.append(name)
        return tuple(map(self._buffer, names))

    def _launch(self, variant: Variant, bound: Bound) -> None:
        kernel, (_, arguments, programs) = bound.view.kernel, bound
        buffers = self._buffers(kernel)
        self._races |= kernel.races
        per_call = [scalar for scalar in kernel.scalars if scalar.changes == "call"]
        self._per_call += [scalar for scalar in per_call if scalar not in self._per_call]
        written = (self._layouts.get(op.tensor) for op in kernel.operands if op.written)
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
