"""A site runs every call of an op that has one key: the same layouts, device and flags."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import torch

from opspec.runtime.arguments import (
    PLAIN,
    Tensors,
    Values,
    layout_of,
    packed,
    picker,
    records_gradient,
)
from opspec.runtime.call import ALIGNMENT, Call, Layout
from opspec.runtime.layouts import backward_layouts, forward_layouts
from opspec.runtime.plan import Plan, has_stand_ins, total_time
from opspec.runtime.program import Kernel, Program, steps_of
from opspec.runtime.signature import Signature, check_requirements, read_attrs
from opspec.runtime.torch_private import has_memory, increment_versions, settings, tensor_guard

if TYPE_CHECKING:
    from opspec.runtime.autograd import Recording
    from opspec.runtime.op import Op

MOST_REMEMBERED = 2048  # sites of one op, and backward plans of one site
_WORTH_COPIES = 1.5  # times quicker, as they also take memory
Attrs = Mapping[str, Any]
Runner = Callable[[Tensors, Attrs], Sequence[Any]]


def remember[T](cache: dict[Hashable, T], key: Hashable, value: T) -> T:
    # Emptying it needs no lock, and a hit no bookkeeping.
    if len(cache) >= MOST_REMEMBERED:
        cache.clear()
    cache[key] = value
    return value


class _Zero(float):
    """Equal only to a zero of the same sign."""

    def __eq__(self, other: Any) -> bool:
        return other == 0 and math.copysign(1, other) == math.copysign(1, self)


def _comparable(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return tuple(map(_comparable, value))
    return _Zero(value) if isinstance(value, float) and value == 0 else value


class CheckedAttrs:
    """From the values of a call's attrs to a mapping, which is the same one while they are."""

    def __init__(self, signature: Signature, call: Call) -> None:
        self._signature, self._call = signature, call
        self.last: tuple[Values | None, Attrs] = None, call.attrs

    def __call__(self, values: Values) -> Attrs:
        known, attrs = self.last
        if values != known:
            attrs = read_attrs(self._signature, values)
            check_requirements(self._signature, self._call._replace(attrs=attrs))
            self.last = _comparable(values), attrs
        return attrs


class Site:
    """`run` is the op's function for these calls; `forward` gives outputs, then statistics."""

    run: Callable[[Tensors, Values], Any]
    backward: BackwardRunner | None = None

    def __init__(self, op: Op, call: Call, device: torch.device, tensors: Tensors) -> None:
        self.op, self.signature, self.device = op, op.signature, device
        deterministic, tf32 = settings()
        self.call = call._replace(deterministic=deterministic, tf32=tf32)
        self.records = records_gradient(tensors)
        self.attrs = CheckedAttrs(op.signature, call)
        self._written = [
            number
            for number, declared in enumerate(op.signature.inputs)
            if declared.inplace and tensors[number] is not None
        ]
        if self._written:
            from opspec.runtime.inplace import OverlapCheck, check_writable

            check_writable(op.signature, call, tensors)
            self._check_overlap = OverlapCheck(op.signature, call)
        self.run = self._choose_run()

    def forward(self, tensors: Tensors, attrs: Attrs, statistics: bool) -> Sequence[Any]:
        if not self._written:
            return self._compute(tensors, attrs, statistics)
        self._check_overlap(tensors)
        results = self._compute(tensors, attrs, statistics)
        increment_versions([tensors[number] for number in self._written])
        return results

    @cached_property
    def plain(self) -> Runner:
        """`forward` without statistics, in fewer steps, for an op that overwrites nothing."""
        return partial(self.forward, statistics=False)

    @cached_property
    def saving(self) -> Runner:
        """The same with statistics."""
        return partial(self.forward, statistics=True)

    @cached_property
    def recording(self) -> Recording:
        from opspec.runtime.autograd import Recording

        return Recording(self.op, self.call, self.device, self)

    def _choose_run(self) -> Callable[[Tensors, Values], Any]:
        return self._record if self.records and self.recording.differentiable else self._run

    def _run(self, tensors: Tensors, values: Values) -> Any:
        return packed(self.forward(tensors, self.attrs(values), False))

    def _record(self, tensors: Tensors, values: Values) -> Any:
        known, attrs = self.attrs.last
        if values != known:
            attrs = self.attrs(values)
        recording = self.recording
        return recording.apply((recording, attrs), *tensors)

    def _compute(self, tensors: Tensors, attrs: Attrs, statistics: bool) -> Sequence[Any]:
        raise NotImplementedError


class ReferenceSite(Site):
    """On a device without kernels. PyTorch records the formula's own operations."""

    def _choose_run(self) -> Callable[[Tensors, Values], Any]:
        return self._run

    def _compute(self, tensors: Tensors, attrs: Attrs, statistics: bool) -> Sequence[Any]:
        return self.op.evaluation(self.call._replace(attrs=attrs), self.device).run(tensors)


class HandWrittenSite(Site):
    def _compute(self, tensors: Tensors, attrs: Attrs, statistics: bool) -> Sequence[Any]:
        from opspec.runtime.handwritten import run_implementation

        call = self.call._replace(attrs=attrs)
        with torch.no_grad():
            return run_implementation(self.signature, call, self.device, tensors)


class KernelSite(Site):
    def __init__(self, op: Op, call: Call, device: torch.device, tensors: Tensors) -> None:
        programs = op.programs(call)
        assert programs
        self.programs = programs
        self.backward = BackwardRunner(op, call, device)
        super().__init__(op, call, device, tensors)

    @cached_property
    def saving(self) -> Runner:
        return self._plan(statistics=True)

    @cached_property
    def plain(self) -> Runner:
        return self._plan(statistics=False)

    def _choose_run(self) -> Callable[[Tensors, Values], Any]:
        if self.records or self._written:
            return super()._choose_run()
        return self._run_directly

    def _run_directly(self, tensors: Tensors, values: Values) -> Any:
        """`_run` for the commonest call, in as few steps as can be."""
        known, attrs = self.attrs.last
        if values != known:
            attrs = self.attrs(values)
        results = self.plain(tensors, attrs)
        return results[0] if len(results) == 1 else packed(results)

    def _compute(self, tensors: Tensors, attrs: Attrs, statistics: bool) -> Sequence[Any]:
        return (self.saving if statistics else self.plain)(tensors, attrs)

    def _plan(self, statistics: bool) -> Runner:
        program = self.programs.forward
        outputs = forward_layouts(self.signature, program, self.call, statistics)
        kept = returned(self.signature, program, statistics)
        inputs = list(self.call.inputs.values())
        return _runner(self.op, self.device, program, self.call, inputs, outputs, kept)


def returned(signature: Signature, program: Program, statistics: bool) -> list[int]:
    """Where what `Site.forward` returns lies among the outputs of the forward program."""
    names, results = [t.name for t in program.outputs], [t.name for t in signature.results]
    others = [name for name in names if statistics and name not in results]
    return [names.index(name) for name in [*results[: len(signature.outputs)], *others]]


class BackwardRunner:
    """Runs the backward program of one call, on whatever layouts its tensors come back in."""

    def __init__(self, op: Op, call: Call, device: torch.device) -> None:
        self.op, self.call, self.device = op, call, device
        self._runners: dict[Hashable, Runner] = {}
        self._last: tuple[Any, Any, Any] = None, None, None  # wanted and settings, a test, a runner

    def again(self, tensors: Tensors, attrs: Attrs, wanted: Sequence[bool]) -> Sequence[Any] | None:
        """The program's outputs if this call is like the last that `run` ran, and else None."""
        flags, are_alike, runner = self._last
        if flags == (wanted, settings()) and are_alike(tensors):
            return runner(tensors, attrs)
        return None

    def run(self, tensors: Tensors, attrs: Attrs, wanted: Sequence[bool]) -> Sequence[Any] | None:
        """The program's outputs, or None if the tensors need the dispatcher."""
        if (made := self.again(tensors, attrs, wanted)) is not None:
            return made
        flags = wanted, settings()
        key: list[Hashable] = [flags]
        for tensor in tensors:
            if tensor is None:
                key.append(None)
            elif tensor.__class__ in PLAIN and not tensor.is_neg() and has_memory(tensor):
                # Autograd has checked shapes and dtypes. Hooks on saved tensors can change these.
                key += tensor.stride(), tensor.data_ptr() % ALIGNMENT == 0
            else:
                return None
        runner = self._runners.get(tuple(key))
        runner = runner or remember(self._runners, tuple(key), self._plan(tensors, wanted))
        if all(tensor is None or tensor.data_ptr() % ALIGNMENT == 0 for tensor in tensors):
            self._last = flags, _likeness(tensors), runner
        return runner(tensors, attrs)

    def _plan(self, tensors: Tensors, wanted: Sequence[bool]) -> Runner:
        op, (deterministic, tf32) = self.op, settings()
        call = self.call._replace(deterministic=deterministic, tf32=tf32)
        programs = op.programs(call)
        assert programs and programs.backward
        inputs = [layout_of(tensor, real=True) for tensor in tensors]
        outputs = backward_layouts(op.signature, programs, call, wanted)
        return _runner(
            op, self.device, programs.backward, call, inputs, outputs, range(len(outputs))
        )


def _likeness(known: Tensors) -> Callable[[Tensors], bool]:
    """A quick test that tensors are aligned, and like these in all but address and values."""
    identities = list(map(id, known))
    absent = [number for number, tensor in enumerate(known) if tensor is None]
    firsts = {n: identities.index(id(t)) for n, t in enumerate(known) if t is not None}
    repeats = [(number, first) for number, first in firsts.items() if number != first]
    distinct = picker(sorted(set(firsts.values())))
    guard = tensor_guard(list(distinct(known)))

    def are_alike(tensors: Tensors) -> bool:
        for number in absent:
            if tensors[number] is not None:
                return False
        for number, first in repeats:
            if tensors[number] is not tensors[first]:
                return False
        tensors, addresses = distinct(tensors), 0
        if not guard(*tensors):
            return False
        for tensor in tensors:
            addresses |= tensor.data_ptr()
        return addresses % ALIGNMENT == 0

    return are_alike


def _runner(
    op: Op,
    device: torch.device,
    program: Program,
    call: Call,
    inputs: Sequence[Layout | None],
    outputs: Sequence[Layout | None],
    kept: Sequence[int],
) -> Runner:
    """It returns the outputs at the positions in `kept`."""
    from opspec.runtime.planner import make_plan
    from opspec.runtime.store import StoreError

    executor = op.executor(device)

    def planned(inputs: Sequence[Layout | None], outputs: Sequence[Layout | None]) -> Plan:
        plan = make_plan(
            program, call, inputs, outputs, executor.device, executor.variants, executor.tuning
        )
        return plan._replace(results=tuple(plan.results[n] for n in kept))

    try:
        plan = planned(inputs, outputs)
    except StoreError:  # a general variant takes only so many dimensions that do not merge
        plan = None
    if plan and not has_stand_ins(plan.steps):
        return executor.runner(plan)
    from opspec.runtime.copies import Copies

    copies = Copies(program, call, inputs, outputs)
    if not plan:
        return copies.around(executor.runner(planned(copies.inputs, copies.outputs)), kept)
    allowed = total_time(plan.steps) / _WORTH_COPIES - copies.time(executor.device)
    if copies and allowed > 0:
        with suppress(StoreError):
            on_copies = planned(copies.inputs, copies.outputs)
            if total_time(on_copies.steps) < allowed:
                return copies.around(executor.runner(on_copies), kept)
    return executor.runner(plan)


def must_not_race(program: Program | None) -> bool:
    """Whether deterministic mode rules out these kernels. The reference obeys it."""
    if program is None or not torch.are_deterministic_algorithms_enabled():
        return False
    from opspec.runtime.schedules import repeatable_schedules

    return any(
        kernel.races
        for stage in program.stages
        for kernel in steps_of(repeatable_schedules(stage))
        if isinstance(kernel, Kernel)
    )


def make_site(op: Op, call: Call, device: torch.device, tensors: Tensors) -> Site:
    if op.runs_reference(call, device):
        return ReferenceSite(op, call, device, tensors)
    return (HandWrittenSite if op.signature.impl else KernelSite)(op, call, device, tensors)
