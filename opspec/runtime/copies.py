"""Runs a program on dense copies, where no variant that can be had suits its tensors' layouts."""

from collections.abc import Sequence
from typing import Any

import torch

from opspec.runtime.arguments import Tensors, allocate
from opspec.runtime.call import BATCH, Call, Declared, Layout
from opspec.runtime.estimates import copy_time
from opspec.runtime.layouts import dense
from opspec.runtime.plan import Device
from opspec.runtime.program import Program
from opspec.runtime.site import Attrs, Runner
from opspec.runtime.workspace import Layouts


class Copies:
    """Expanded and dense, all of `...` is one dimension. What already lies so is not copied."""

    def __init__(self, program: Program, call: Call, inputs: Layouts, outputs: Layouts) -> None:
        self._program, self._call = program, call
        self.inputs = [_expanded(call, *pair) for pair in zip(program.inputs, inputs, strict=True)]
        self.outputs = [_expanded(call, *x) for x in zip(program.outputs, outputs, strict=True)]
        self._taken = _changed(self.inputs, inputs)
        self._returned = _changed(outputs, self.outputs)

    def __bool__(self) -> bool:
        return any(self._taken) or any(self._returned)

    def time(self, device: Device) -> float:
        return copy_time(filter(None, [*self._taken, *self._returned]), device)

    def around(self, run: Runner, kept: Sequence[int]) -> Runner:
        """`run` takes `self.inputs`, and returns those of `self.outputs` that `kept` lists."""
        call, declared = self._call, self._program.inputs
        returned = [self._returned[number] for number in kept]

        def run_on_copies(tensors: Tensors, attrs: Attrs) -> Sequence[Any]:
            with torch.no_grad():
                copies = [
                    _copied(_with_batch(call, own, tensor), layout) if layout else tensor
                    for own, tensor, layout in zip(declared, tensors, self._taken, strict=True)
                ]
                results = run(copies, attrs)
                for own, tensor, copy in zip(declared, tensors, copies, strict=True):
                    if own.inplace and tensor is not None and copy is not tensor:
                        tensor.copy_(copy)
                return [
                    _copied(result, layout) if layout else result
                    for result, layout in zip(results, returned, strict=True)
                ]

        return run_on_copies


def _changed(layouts: Layouts, before: Layouts) -> Layouts:
    return [new if new != old else None for new, old in zip(layouts, before, strict=True)]


def _expanded(call: Call, declared: Declared, layout: Layout | None) -> Layout | None:
    if layout is None:
        return None
    shape = layout.shape
    if BATCH in declared.shape:
        batch = declared.batch_dims(len(shape))
        shape = (*shape[: batch.start], *call.batch, *shape[batch.stop :])
    return dense(shape, layout.dtype)


def _with_batch(call: Call, declared: Declared, tensor: torch.Tensor) -> torch.Tensor:
    """A view with as many dimensions in its `...` as the call has."""
    if BATCH not in declared.shape:
        return tensor
    batch = declared.batch_dims(tensor.dim())
    missing = len(call.batch) - (batch.stop - batch.start)
    return tensor[(slice(None),) * batch.start + (None,) * missing]


def _copied(tensor: torch.Tensor, layout: Layout) -> torch.Tensor:
    return allocate(layout, tensor.device).copy_(tensor)
