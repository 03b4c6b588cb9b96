"""Records a call that runs kernels in autograd's graph, and runs its backward pass."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, Protocol

import torch

from opspec.runtime.arguments import Tensors, packed, picker
from opspec.runtime.call import BATCH, Call, surely
from opspec.runtime.dtypes import DTYPES
from opspec.runtime.site import Attrs, BackwardRunner, Runner, must_not_race, returned
from opspec.runtime.torch_private import (
    bare_apply,
    has_memory,
    intercepted,
    set_node_apply,
    transformed,
)

if TYPE_CHECKING:
    from opspec.runtime.op import Op


class Launcher(Protocol):
    """A site, or the dispatcher's stand-in for one."""

    backward: BackwardRunner | None

    @property
    def saving(self) -> Runner:
        """It gives the outputs, and then the statistics that the backward pass reads."""


class Recording:
    """What autograd saves and runs for the calls of one site.

    `apply` takes a pair of this and the attrs, and then the op's tensors.
    """

    def __init__(self, op: Op, call: Call, device: torch.device, launcher: Launcher) -> None:
        self.op, self.call, self.device, self.launcher = op, call, device, launcher
        signature, self.programs = op.signature, op.programs(call)
        self.apply = _function(signature.name)
        self._kernels = op.kernels  # now, since compiled autograd cannot trace a first use
        incoming = [f"d_{tensor.name}" for tensor in signature.outputs]
        if self.programs:
            _, forward, program, gradients = self.programs
            known = [
                *call.inputs,
                *(forward.outputs[n].name for n in returned(signature, forward, True)),
            ]
            taken = [tensor.name for tensor in program.inputs] if program else []
            made = [tensor.name for tensor in program.outputs] if program else []
            extra = [name for name, is_read in signature.also_saved.items() if is_read(call)]
            needed, used = [*taken, *extra], [*taken, *gradients.values()]
        else:
            known = [*call.inputs, *(tensor.name for tensor in signature.outputs)]
            taken, made, gradients = [], [], {}
            needed, used = known if signature.has_formula else [], incoming
        self._saved_names = [name for name in known if name in needed]
        self._saved = picker([known.index(name) for name in self._saved_names])
        self._outputs = len(incoming)
        self._taken = picker([[*self._saved_names, *incoming].index(name) for name in taken])
        # Each gradient's place among the backward program's outputs, then the incoming ones.
        self._sources = [
            [*made, *incoming].index(gradients[name]) if layout and name in gradients else None
            for name, layout in call.inputs.items()
        ]
        self._made = len(made)
        self._broadcast = [number for number in range(len(call.inputs)) if self._broadcasts(number)]
        # An incoming gradient that is only passed on is not among the tensors that a runner tests.
        is_all_tested = all(name in taken for name in incoming)
        self._repeats = launcher.backward if is_all_tested and not self._broadcast else None
        self._returned = picker([-1, *(-1 if n is None else n for n in self._sources)])
        floats = [
            n for n, t in enumerate(signature.outputs) if DTYPES[call.dtype_of(t)].kind == "float"
        ]
        self._constant = [number for number in floats if incoming[number] not in used]
        self.differentiable = len(self._constant) < len(floats)

    def _broadcasts(self, number: int) -> bool:
        declared = self.op.signature.inputs[number]
        layout = self.call.inputs[declared.name]
        if layout is None or BATCH not in declared.shape:
            return False
        full = self.call.shape_of(declared)
        # Ranks first: comparing unrelated symbolic sizes would add a guard to the graph.
        return len(layout.shape) != len(full) or not all(
            surely(own == size) for own, size in zip(layout.shape, full, strict=True)
        )

    def backward(
        self, saved: Tensors, incoming: Tensors, attrs: Attrs, wanted: Sequence[bool]
    ) -> Sequence[Any]:
        if all(gradient is None for gradient in incoming):
            return [None] * len(wanted)
        # Grad mode is on when the gradient will be differentiated again.
        if (
            torch.is_grad_enabled()
            or transformed()
            or self.programs is None
            or must_not_race(self.programs.backward)
            or not all(gradient is None or has_memory(gradient) for gradient in incoming)
        ):
            return self._by_reference(saved, incoming, attrs)
        made = self._run([*saved, *incoming], attrs, wanted) if self._made else ()
        found = (*made, *incoming)
        gradients = [
            found[source] if want and source is not None else None
            for source, want in zip(self._sources, wanted, strict=True)
        ]
        for number in self._broadcast:
            if (gradient := gradients[number]) is not None:
                from opspec.runtime.reference import unbroadcast

                gradients[number] = unbroadcast(
                    self.op.signature.inputs[number], self.call, gradient
                )
        return gradients

    def _run(self, known: Tensors, attrs: Attrs, wanted: Sequence[bool]) -> Sequence[Any]:
        tensors = self._taken(known)
        runner = self.launcher.backward
        made = None if intercepted() or runner is None else runner.run(tensors, attrs, wanted)
        if made is None:
            return self._kernels.trace_backward(self.call, tensors, attrs, wanted)
        return made

    def _by_reference(self, saved: Tensors, incoming: Tensors, attrs: Attrs) -> Sequence[Any]:
        signature, known = self.op.signature, dict(zip(self._saved_names, saved, strict=True))
        evaluation = self.op.evaluation(self.call._replace(attrs=attrs), self.device)
        inputs = [known.get(tensor.name) for tensor in signature.inputs]
        outputs = [known.get(tensor.name) for tensor in signature.outputs]
        return evaluation.gradients(inputs, outputs, incoming)


def _forward(ctx: Any, call: tuple[Recording, Attrs], *tensors: Any) -> Any:
    recording, attrs = ctx.call = call
    results = recording.launcher.saving(tensors, attrs)
    ctx.save_for_backward(*recording._saved((*tensors, *results)))
    ctx.set_materialize_grads(False)
    if recording._constant:
        ctx.mark_non_differentiable(*[results[number] for number in recording._constant])
    return results[0] if recording._outputs == 1 else packed(results[: recording._outputs])


def _backward(ctx: Any, *incoming: Any) -> Any:
    recording, attrs = ctx.call
    return None, *recording.backward(ctx.saved_tensors, incoming, attrs, ctx.needs_input_grad[1:])


def _quick_backward(ctx: Any, *incoming: Any) -> Any:
    """`_backward`, which skips its decisions when the call is like one that ran the kernels."""
    recording, attrs = ctx.call
    saved, wanted = ctx.saved_tensors, ctx.needs_input_grad[1:]
    if recording._repeats and not (torch.is_grad_enabled() or intercepted()):
        made = recording._repeats.again(recording._taken(saved + incoming), attrs, wanted)
        if made is not None:
            return recording._returned((*made, *incoming, None))
    return None, *recording.backward(saved, incoming, attrs, wanted)


@cache
def _function(name: str) -> Callable[..., Any]:
    """A class for each op, so that `grad_fn` and the profiler show its name."""
    methods = {"forward": staticmethod(_forward), "backward": staticmethod(_backward)}
    function = type(name, (torch.autograd.Function,), methods)
    set_node_apply(function, _quick_backward)
    return bare_apply(function)
