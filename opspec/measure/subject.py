"""An op to be timed: the data of a call, and the least work that the call needs."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import torch

from opspec.ir.computation import Passes
from opspec.ir.graph import Formula, Node
from opspec.measure import bench, samples
from opspec.measure.bench import Function, Workload, tensors
from opspec.measure.floor import Extent, Work, least_work, measure_rates
from opspec.measure.masks import visible_shares
from opspec.measure.results import COMPILED, EAGER, OURS, Result
from opspec.measure.sizing import complete, formula_for, shape_of, size_of
from opspec.passes.derive import derive
from opspec.runtime.call import BATCH
from opspec.runtime.dtypes import DTYPES
from opspec.spec.records import Example, OpInfo

SMALL_US = 5  # below this floor the host, not the GPU, bounds a call


@dataclass(frozen=True)
class Subject:
    op: OpInfo
    formulas: tuple[Formula, ...]
    example: Example  # as it was written

    @cached_property
    def completed(self) -> Example:
        return complete(self.op, self.formulas, self.example)

    @property
    def formula(self) -> Formula:
        return formula_for(self.formulas, self.completed)

    @cached_property
    def passes(self) -> Passes:
        return derive(self.formula)

    @cached_property
    def shares(self) -> dict[Node, float]:
        return visible_shares(self.formula, self.completed)

    @property
    def trainable(self) -> tuple[str, ...]:
        """The inputs of this call that can get a gradient."""
        if not self.formula.values or any(tensor.inplace for tensor in self.op.inputs):
            return ()
        given = (t.name for t in self.op.inputs if t.name not in self.example.absent)
        return tuple(name for name in given if name in self.passes.gradients)

    def workload(self, device: torch.device) -> Workload:
        made = samples.arguments(self.op, self.formulas, self.example, device)
        return Workload(
            {tensor.name: made[tensor.name] for tensor in self.op.inputs},
            {attr.name: made[attr.name] for attr in self.op.attrs},
            device,
            updated=[tensor.name for tensor in self.op.inputs if tensor.inplace],
        )

    def work(self, workload: Workload | None = None, trained: Collection[str] = ()) -> Work:
        example, formula = self.completed, self.formula
        extents = {
            tensor.name: Extent(
                math.prod(shape_of(tensor, example)),
                DTYPES[example.dtypes.get(tensor.dtype, tensor.dtype)].itemsize,
            )
            for tensor in (*self.op.inputs, *self.op.outputs)
        }
        given = workload.inputs if workload else {}
        for name, value in given.items():  # a list, or a tensor that broadcasts
            elements = sum(tensor.numel() for tensor in tensors(value))
            extents[name] = extents[name]._replace(elements=elements)
        if not formula.values:
            return Work(sum(map(math.prod, extents.values())), 0)
        declared = (axis for tensor in self.op.tensors for axis in tensor.shape)
        sizes = {axis: size_of(axis, example) for axis in (*declared, *example.sizes)}
        passes = self.passes if trained else None
        return least_work(formula, passes, sizes, extents, trained, self.shares)


def time_subject(
    subject: Subject,
    op: Any,
    others: Mapping[str, Function],
    device: torch.device,
    breakdown: bool = False,
) -> list[Result]:
    """Time a compiled op beside its formula in PyTorch, forward and then with backward."""
    contenders, reference = {OURS: op, **others}, op
    if subject.formula.values:
        reference = op.reference
        contenders |= {EAGER: reference, COMPILED: bench.compiled(reference)}
    forward, trainable = subject.workload(device), subject.trainable
    size, results = describe_example(subject.op, subject.example), []
    for workload in [forward, replace(forward, trained=trainable)] if trainable else [forward]:
        work = subject.work(workload, workload.trained)
        floor_us = work.floor_us(measure_rates(device, _product_dtype(workload, work)))
        try:
            expected = bench.expect(reference, workload)
        except torch.OutOfMemoryError:  # fusing may be the only way to run it at all
            expected = None
        found = bench.compare(
            contenders,
            workload,
            expected or bench.expect(op, workload),
            moved_bytes=work.bytes,
            floor_us=floor_us,
            small=floor_us < SMALL_US,
            breakdown=[OURS] if breakdown else (),
            unchecked=() if expected else [OURS],
        )
        training = bool(workload.trained)
        results.append(
            Result(subject.op.name, size, training, floor_us < SMALL_US, floor_us, found)
        )
    return results


def _product_dtype(workload: Workload, work: Work) -> torch.dtype:
    """The dtype whose matrix product bounds the call's arithmetic: that of its largest input."""
    largest = max(tensors(list(workload.inputs.values())), key=torch.numel)
    wide = work.flops and largest.dtype in (torch.float32, torch.float64)
    return largest.dtype if wide else torch.bfloat16


def describe_example(op: OpInfo, example: Example) -> str:
    """Such as `8192 x 4096, float32, eps=0.1`, with the sizes in the order of the inputs."""
    axes = dict.fromkeys(axis for t in (*op.inputs, *op.outputs) for axis in t.shape)
    known = {name: (size,) for name, size in example.sizes.items()} | {BATCH: example.batch}
    sizes = " x ".join(str(size) for axis in axes for size in known.get(axis, ()))
    attrs = [f"{name}={value}" for name, value in example.attrs.items()]
    absent = [f"no {name}" for name in example.absent]
    return ", ".join([sizes or "scalars", *example.dtypes.values(), *attrs, *absent])
