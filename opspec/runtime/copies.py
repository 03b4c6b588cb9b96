"""Runs a program on dense copies, when its tensors' own layouts fit no variant that can be had."""

from collections.abc import Callable, Sequence
from typing import Any

import torch

from opspec.runtime.arguments import Tensors, allocate
from opspec.runtime.call import BATCH, Call, Declared, Layout
from opspec.runtime.layouts import dense
from opspec.runtime.program import Program
from opspec.runtime.site import Attrs, Runner

Layouts = Sequence[Layout | None]


def on_copies(
    program: Program,
    call: Call,
    inputs: Layouts,
    outputs: Layouts,
    kept: Sequence[int],
    planned: Callable[[Layouts, Layouts, Sequence[int]], Runner],
) -> Runner:
    """Like `planned(inputs, outputs, kept)`. Expanded and dense, all of `...` is one dimension."""
    taken = [_expanded(call, *pair) for pair in zip(program.inputs, inputs, strict=True)]
    made = [_expanded(call, *pair) for pair in zip(program.outputs, outputs, strict=True)]
    run = planned(taken, made, kept)

    def run_on_copies(tensors: Tensors, attrs: Attrs) -> Sequence[Any]:
        with torch.no_grad():
            copies = [
                layout and _copied(_with_batch(call, declared, tensor), layout)
                for declared, tensor, layout in zip(program.inputs, tensors, taken, strict=True)
            ]
            results = run(copies, attrs)
            for declared, tensor, copy in zip(program.inputs, tensors, copies, strict=True):
                if declared.inplace and tensor is not None:
                    tensor.copy_(copy)
            wanted = [outputs[number] for number in kept]
            return [
                layout and _copied(result, layout)
                for result, layout in zip(results, wanted, strict=True)
            ]

    return run_on_copies


def _batch_span(declared: Declared, rank: int) -> tuple[int, int]:
    start = declared.shape.index(BATCH)
    return start, start + rank - len(declared.shape) + 1


def _expanded(call: Call, declared: Declared, layout: Layout | None) -> Layout | None:
    if layout is None:
        return None
    shape = layout.shape
    if BATCH in declared.shape:
        start, end = _batch_span(declared, len(shape))
        shape = (*shape[:start], *call.batch, *shape[end:])
    return dense(shape, layout.dtype)


def _with_batch(call: Call, declared: Declared, tensor: torch.Tensor) -> torch.Tensor:
    """A view with as many dimensions in its `...` as the call has."""
    if BATCH not in declared.shape:
        return tensor
    start, end = _batch_span(declared, tensor.dim())
    return tensor[(slice(None),) * start + (None,) * (len(call.batch) - (end - start))]


def _copied(tensor: torch.Tensor, layout: Layout) -> torch.Tensor:
    return allocate(layout, tensor.device).copy_(tensor)
