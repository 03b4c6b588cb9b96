"""What a worker does with a case: compile for it while others do too, and later time it alone."""

import importlib
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import torch
from torch.nn.attention import SDPBackend

import opspec
from benchmarks import attention, eager
from benchmarks.cases import (
    CUBLAS,
    CUDNN,
    FLASH,
    FLEX,
    FUSED,
    INSIDE_COMPILED,
    LIBRARY,
    LIGER,
    NO_JIT,
    THROUGH_OPS,
    Case,
)
from benchmarks.unseen import equivalents
from opspec.measure import bench, timing
from opspec.measure.bench import Function, Workload
from opspec.measure.floor import Rates, measure_rates
from opspec.measure.results import COMPILED, EAGER, OURS, Measurement, Result
from opspec.measure.subject import Subject
from opspec.passes.lower import formulas

# What an H100 SXM reaches on a large copy, and on a large bfloat16 product of random values.
H100 = Rates(bytes_per_us=3.0e6, flops_per_us=798e6)

# What makes each peer that a case may add.
SPECIALISTS: dict[str, Callable[[], Function]] = {
    FUSED: lambda: partial(eager.adamw, fused=True),
    CUBLAS: lambda: eager.unquantised_linear,
    FLEX: attention.flex,
    FLASH: lambda: attention.fused(SDPBackend.FLASH_ATTENTION),
    CUDNN: lambda: attention.fused(SDPBackend.CUDNN_ATTENTION),
}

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


def device_memory(device: torch.device) -> int:
    return torch.cuda.get_device_properties(device).total_memory if device.type == "cuda" else 2**40


def footprint(case: Case) -> int:
    """About the most memory that `warm` takes: samples, copies, results and the compiler's own."""
    subject = subject_of(case)
    return 2 * subject.work(trained=subject.trainable).bytes + case.temporaries_gib * 2**30


def rehearse(cases: Sequence[Case], options: Options) -> None:
    """Read the specs, and have PyTorch load its libraries, before anyone has to wait for that."""
    for case in cases:
        footprint(case)
        our_op(case, options)
        if EAGER not in case.skips:
            small = case.shrunk()
            with suppress(Exception):  # `measure` reports what fails at the real size
                for workload in workloads(small, options):
                    function = in_pytorch(small)
                    bench.check(function, workload, bench.expect(function, workload))


def warm(case: Case, options: Options) -> Failures:
    """Compile everything. Memory that other workers hold is no fault of a contender."""
    failures: Failures = {}
    contenders = {case.reference: _reference(case, options), **_contenders(case, options)}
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
    results = []
    for workload in workloads(case, options):
        training, work = bool(workload.trained), subject.work(workload, workload.trained)
        failed = {
            name: failures[name, training] for name in contenders if (name, training) in failures
        }
        found = bench.compare(
            {name: function for name, function in contenders.items() if name not in failed},
            workload,
            bench.expect(_reference(case, options), workload),
            moved_bytes=work.bytes,
            floor_us=work.floor_us(H100),
            small=case.small,
            breakdown=options.breakdown,
            unchecked=(EAGER, COMPILED) if case.ambiguous else (),
        )
        for measurement in found.values():
            if measurement.wall_us:
                measurement.wall_us /= case.calls
        found = {name: found.get(name) or Measurement(error=failed[name]) for name in contenders}
        floor = work.floor_us(H100)
        results.append(
            Result(case.op, case.size, training, case.small, floor, found, case.group, work.bytes)
        )
    return results


def floor_us(case: Case, workload: Workload) -> float:
    return subject_of(case).work(workload, workload.trained).floor_us(H100)


_SUBJECTS: dict[tuple[str, str], Subject] = {}


def subject_of(case: Case) -> Subject:
    key = case.op, repr(case.example)
    if key not in _SUBJECTS:
        registry = opspec.read(case.specs)
        op = registry[case.op]
        _SUBJECTS[key] = Subject(op, formulas(op, registry), case.example)
    return _SUBJECTS[key]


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


_MADE: dict[tuple[str, str, str], Function | None] = {}  # a compiled one keeps its graphs


def _contenders(case: Case, options: Options) -> dict[str, Function]:
    if options.dry:
        torch.compiler.set_stance(force_backend="aot_eager")
    found = {}
    for name in options.contenders:
        key = case.group, case.title, name
        if key not in _MADE:
            _MADE[key] = _contender(name, case, options)
        if function := _MADE[key]:
            found[name] = function
    return found


def _reference(case: Case, options: Options) -> Function:
    if case.ambiguous:
        reference: Function = our_op(case, options).reference
        return reference
    if case.reference == EAGER:
        return _chain(in_pytorch(case), case.calls)
    return _contenders(case, replace(options, contenders=[case.reference]))[case.reference]


def _contender(name: str, case: Case, options: Options) -> Function | None:
    chained = case.calls > 1
    if name in case.skips:
        return None
    if name in (OURS, NO_JIT):
        return _chain(our_op(case, options), case.calls)
    if name == EAGER:
        return _chain(in_pytorch(case), case.calls)
    if name == THROUGH_OPS and chained:
        namespace = getattr(torch.ops, _package(case.specs, options.load).__name__)
        our_op(case, options)  # registers it
        return _chain(getattr(namespace, case.op).default, case.calls)
    if name == INSIDE_COMPILED and chained:
        return bench.compiled(_chain(our_op(case, options), case.calls))
    if name == COMPILED and not chained:
        return bench.compiled(in_pytorch(case))
    if name == LIGER and not chained:
        return getattr(importlib.import_module("benchmarks.liger"), case.op, None)
    return SPECIALISTS[name]() if name in case.adds else None


@cache
def _package(specs: tuple[Path, ...], load: bool) -> Any:
    if specs[0].parent == LIBRARY and not load:
        return importlib.import_module("generated")
    return opspec.load(specs)


def our_op(case: Case, options: Options) -> Any:
    return getattr(_package(case.specs, options.load), case.op)


def in_pytorch(case: Case) -> Function:
    return getattr(equivalents if case.group == "unseen" else eager, case.op)


def _chain(function: Function, calls: int) -> Function:
    def chain(x: torch.Tensor, *others: Any, **attrs: Any) -> torch.Tensor:
        for _ in range(calls):
            x = function(x, *others, **attrs)
        return x

    return function if calls == 1 else chain
