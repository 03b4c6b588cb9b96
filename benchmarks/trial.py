"""What a worker does with a case: compile for it while others do too, and later time it alone."""

import importlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import torch

import opspec
from benchmarks import eager
from benchmarks.cases import LIBRARY, Case
from benchmarks.unseen import equivalents
from opspec.measure import bench, timing
from opspec.measure.bench import Function, Workload
from opspec.measure.floor import Rates, measure_rates
from opspec.measure.results import COMPILED, EAGER, OURS, Measurement, Result
from opspec.measure.subject import Subject
from opspec.passes.lower import formulas

LIGER, FUSED = "Liger", "fused=True"
THROUGH_OPS, INSIDE_COMPILED, NO_JIT = f"{OURS} torch.ops", f"{OURS} compiled", f"{OURS} no JIT"

# What an H100 SXM reaches on a large copy, and on a large bfloat16 product of random values.
H100 = Rates(bytes_per_us=3.0e6, flops_per_us=798e6)

Failures = dict[tuple[str, bool], str]  # by contender, and whether it was training


@dataclass(frozen=True)
class Options:
    contenders: Collection[str]
    passes: Collection[bool]  # False is forward alone
    breakdown: Collection[str] = ()
    load: bool = False  # compile the library's specs too, and leave generated/ alone
    dry: bool = False

    @property
    def device(self) -> torch.device:
        return torch.device("cpu" if self.dry else "cuda")


def describe_device(device: torch.device) -> dict[str, str]:
    rates = measure_rates(device)
    return {
        "device": torch.cuda.get_device_name(device) if device.type == "cuda" else "CPU",
        "copy": f"{rates.bytes_per_us / 1e6:.2f} TB/s",
        "matmul": f"{rates.flops_per_us / 1e6:.0f} TFLOP/s",
    }


def warm(case: Case, options: Options) -> Failures:
    """Compile everything. Memory that other workers hold is no fault of a contender."""
    failures: Failures = {}
    contenders = _contenders(case, options)
    for workload in workloads(case, options):
        for name, function in contenders.items():
            try:
                if name != EAGER:
                    bench.run_once(function, workload)
                    timing.synchronize(options.device)
            except Exception as error:
                if "out of memory" not in str(error):
                    failures[name, bool(workload.trained)] = bench.describe(error)
    return failures


def measure(case: Case, options: Options, failures: Failures) -> list[Result]:
    subject, contenders = subject_of(case), _contenders(case, options)
    reference = (
        our_op(case, options).reference if case.ambiguous else _chain(in_pytorch(case), case.calls)
    )
    results = []
    for workload in workloads(case, options):
        training, work = bool(workload.trained), subject.work(workload, workload.trained)
        failed = {
            name: failures[name, training] for name in contenders if (name, training) in failures
        }
        found = bench.compare(
            {name: function for name, function in contenders.items() if name not in failed},
            workload,
            bench.expect(reference, workload),
            moved_bytes=work.bytes,
            small=case.small,
            breakdown=options.breakdown,
            unchecked=(EAGER, COMPILED) if case.ambiguous else (),
        )
        for measurement in found.values():
            if measurement.wall_us:
                measurement.wall_us /= case.calls
        found = {name: found.get(name) or Measurement(error=failed[name]) for name in contenders}
        results.append(
            Result(case.op, case.size, training, case.small, work.floor_us(H100), found, case.group)
        )
    return results


def floor_us(case: Case, workload: Workload) -> float:
    return subject_of(case).work(workload, workload.trained).floor_us(H100)


def subject_of(case: Case) -> Subject:
    registry = opspec.read(case.spec)
    return Subject(registry[case.op], formulas(registry[case.op], registry), case.example)


def workloads(case: Case, options: Options) -> Iterator[Workload]:
    subject = subject_of(case)
    workload = subject.workload(options.device)
    inputs = case.arrange(dict(workload.inputs)) if case.arrange else workload.inputs
    workload = replace(workload, inputs=inputs, attrs=case.example.attrs)
    if False in options.passes:
        yield workload
    trained = [name for name in subject.trainable if name not in case.frozen]
    if trained and True in options.passes:
        yield replace(workload, trained=trained)


_CONTENDERS: dict[tuple[str, str], dict[str, Function]] = {}  # a compiled one keeps its graphs


def _contenders(case: Case, options: Options) -> dict[str, Function]:
    key = case.group, case.title
    if key not in _CONTENDERS:
        if options.dry:
            torch.compiler.set_stance(force_backend="aot_eager")
        found = {name: _contender(name, case, options) for name in options.contenders}
        _CONTENDERS[key] = {name: function for name, function in found.items() if function}
    return _CONTENDERS[key]


def _contender(name: str, case: Case, options: Options) -> Function | None:
    chained = case.calls > 1
    if name in case.skips:
        return None
    if name in (OURS, NO_JIT):
        return _chain(our_op(case, options), case.calls)
    if name == EAGER:
        return _chain(in_pytorch(case), case.calls)
    if name == THROUGH_OPS and chained:
        namespace = getattr(torch.ops, _package(case.spec, options.load).__name__)
        our_op(case, options)  # registers it
        return _chain(getattr(namespace, case.op).default, case.calls)
    if name == INSIDE_COMPILED and chained:
        return bench.compiled(_chain(our_op(case, options), case.calls))
    if name == COMPILED and not chained:
        return bench.compiled(in_pytorch(case))
    if name == LIGER and not chained:
        return getattr(importlib.import_module("benchmarks.liger"), case.op, None)
    if name == FUSED and case.op == "adamw":
        return partial(eager.adamw, fused=True)
    return None


@cache
def _package(spec: Path, load: bool) -> Any:
    if spec.parent == LIBRARY and not load:
        return importlib.import_module("generated")
    return opspec.load(spec)


def our_op(case: Case, options: Options) -> Any:
    return getattr(_package(case.spec, options.load), case.op)


def in_pytorch(case: Case) -> Function:
    return getattr(equivalents if case.group == "unseen" else eager, case.op)


def _chain(function: Function, calls: int) -> Function:
    def chain(x: torch.Tensor, *others: Any, **attrs: Any) -> torch.Tensor:
        for _ in range(calls):
            x = function(x, *others, **attrs)
        return x

    return function if calls == 1 else chain
