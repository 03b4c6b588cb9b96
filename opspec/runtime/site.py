"""A site runs every call of an op that has one key: the same layouts, device and flags."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import torch

from opspec.runtime.arguments import PLAIN, Tensors, Values, layout_of, packed, records_gradient
from opspec.runtime.call import ALIGNMENT, Call, Layout
from opspec.runtime.layouts import backward_layouts, forward_layouts
from opspec.runtime.program import Kernel, Program, steps_of
from opspec.runtime.signature import Signature, check_requirements, read_attrs
from opspec.runtime.torch_private import increment_versions, settings

if TYPE_CHECKING:
    from opspec.runtime.autograd import Recording
    from opspec.runtime.op import Op

MOST_REMEMBERED = 2048  # sites of one op, and backward plans of one site
Attrs = Mapping[str, Any]
Runner = Callable[[Tensors, Attrs], Sequence[Any]]
T = TypeVar("T")


def remember(cache: dict[Hashable, T], key: Hashable, value: T) -> T:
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
    def recording(self) -> Recording:
        from opspec.runtime.autograd import Recording

        return Recording(self.op, self.call, self.device, self)

    def _choose_run(self) -> Callable[[Tensors, Values], Any]:
        return self._record if self.records and self.recording.differentiable else self._run

    def _run(self, tensors: Tensors, values: Values) -> Any:
        return packed(self.forward(tensors, self.attrs(values), False))

    def _record(self, tensors: Tensors, values: Values) -> Any:
        return self.recording.apply(self.attrs(values), *tensors)

    def _compute(self, tensors: Tensors, attrs: Attrs, statistics: bool) -> Sequence[Any]:
        raise NotImplementedError

    def backward(self, tensors: Tensors, attrs: Attrs, wanted: Sequence[bool]) -> Any:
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
        self._runners: dict[bool, Runner] = {}
        self._backward = BackwardRunner(op, call, device)
        self.backward = self._backward.run  # type: ignore[method-assign]
        super().__init__(op, call, device, tensors)

    def _choose_run(self) -> Callable[[Tensors, Values], Any]:
        if self.records or self._written or len(self.signature.outputs) != 1:
            return super()._choose_run()
        return self._run_one_output

    def _run_one_output(self, tensors: Tensors, values: Values) -> Any:
        """`_run` for the commonest call, in as few steps as can be."""
        known, attrs = self.attrs.last
        if values != known:
            attrs = self.attrs(values)
        return (self._runners.get(False) or self._plan(False))(tensors, attrs)[0]

    def _compute(self, tensors: Tensors, attrs: Attrs, statistics: bool) -> Sequence[Any]:
        return (self._runners.get(statistics) or self._plan(statistics))(tensors, attrs)

    def _plan(self, statistics: bool) -> Runner:
        program = self.programs.forward
        outputs = forward_layouts(self.signature, program, self.call, statistics)
        kept = returned(self.signature, program, statistics)
        inputs = list(self.call.inputs.values())
        runner = _runner(self.op, self.device, program, self.call, inputs, outputs, kept)
        self._runners[statistics] = runner
        return runner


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

    def run(self, tensors: Tensors, attrs: Attrs, wanted: Sequence[bool]) -> Sequence[Any] | None:
        """The program's outputs, or None if the tensors need the dispatcher."""
        key: list[Hashable] = [wanted, settings()]
        for tensor in tensors:
            if tensor is None:
                key.append(None)
            elif tensor.__class__ in PLAIN and not tensor.is_neg():
                # Autograd has checked shapes and dtypes. Hooks on saved tensors can change these.
                key += tensor.stride(), tensor.data_ptr() % ALIGNMENT == 0
            else:
                return None
        runner = self._runners.get(tuple(key))
        runner = runner or remember(self._runners, tuple(key), self._plan(tensors, wanted))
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

    executor = op.executor(device)
    plan = make_plan(
        program, call, inputs, outputs, executor.device, executor.variants, executor.tuning
    )
    return executor.runner(plan._replace(results=tuple(plan.results[n] for n in kept)))


def must_not_race(program: Program | None) -> bool:
    """Whether deterministic mode rules out these kernels. The reference obeys it."""
    if program is None or not torch.are_deterministic_algorithms_enabled():
        return False
    return any(
        kernel.races
        for stage in program.stages
        for kernel in steps_of(stage)
        if isinstance(kernel, Kernel)
    )


def make_site(op: Op, call: Call, device: torch.device, tensors: Tensors) -> Site:
    if op.runs_reference(call, device):
        return ReferenceSite(op, call, device, tensors)
    return (HandWrittenSite if op.signature.impl else KernelSite)(op, call, device, tensors)
