"""Checking that some functions agree on one call, and timing them side by side."""

import math
import types
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor

from opspec.measure import timing
from opspec.measure.results import Measurement

Function = Callable[..., Any]

# This guards against timing another function. Eager PyTorch rounds to 16 bits at each step, and a
# last bit can move a quantised value by a whole step; `opspec verify` is the strict test.
TOLERANCE = 0.03
# A slow call that is this many times the floor is timed once: its last digits decide nothing.
HOPELESS = 20


@dataclass(frozen=True)
class Workload:
    """The arguments of one call. Contenders get copies: inputs by position, attrs by name."""

    inputs: Mapping[str, Any]
    attrs: Mapping[str, Any]
    device: torch.device
    updated: Collection[str] = ()  # in-place inputs
    trained: Collection[str] = ()  # inputs that get a gradient; none for forward alone


class Expected(NamedTuple):
    results: list[Tensor]  # the outputs, the gradients, then the in-place inputs
    seeds: list[Tensor | None]  # the incoming gradient of each output


class _Bound(NamedTuple):
    step: Callable[[], Any]
    updated: list[Tensor]
    kept: list[tuple[Tensor, Tensor]]  # what must not change, each beside its original


def tensors(value: Any) -> list[Tensor]:
    if isinstance(value, list | tuple):
        return [tensor for item in value for tensor in tensors(item)]
    return [value] if isinstance(value, Tensor) else []


def compiled(function: Function) -> Function:
    """`torch.compile` at its fastest for one size: one graph, static shapes, no other guards."""

    def call(*inputs: Any, **attrs: Any) -> Any:
        return function(*inputs, **attrs)

    # Compiled graphs hang on the code object, so each needs a copy of its own.
    fresh = types.FunctionType(call.__code__.replace(), globals(), closure=call.__closure__)
    return torch.compile(fresh, fullgraph=True, dynamic=False)


def expect(reference: Function, workload: Workload) -> Expected:
    outputs = tensors(reference(*_copy_inputs(workload).values(), **workload.attrs))
    seeds = [
        (torch.randn_like if output.ndim else torch.ones_like)(output)
        if output.requires_grad
        else None
        for output in outputs
    ]
    del outputs
    bound = _bind(reference, workload, seeds)
    return Expected([found.detach() for found in tensors(bound.step()) + bound.updated], seeds)


def run_once(function: Function, workload: Workload) -> None:
    """Compile all that the call needs."""
    inputs = _copy_inputs(workload)
    outputs = [y for y in tensors(function(*inputs.values(), **workload.attrs)) if y.requires_grad]
    if outputs:
        leaves = tensors([inputs[name] for name in workload.trained])
        torch.autograd.grad(outputs, leaves, [torch.ones_like(y) for y in outputs])


def check(function: Function, workload: Workload, expected: Expected) -> Measurement:
    """Compare one call's results with the expected ones, and time nothing."""
    measurement = Measurement()
    with _recording_failure(measurement):
        _check(_bind(function, workload, expected.seeds), expected, measurement)
    return measurement


def compare(
    contenders: Mapping[str, Function],
    workload: Workload,
    expected: Expected,
    *,
    moved_bytes: int,
    floor_us: float = math.inf,
    small: bool = False,
    breakdown: Collection[str] = (),
    unchecked: Collection[str] = (),
) -> dict[str, Measurement]:
    """Check and time each contender. One that raises gets an `error`, and the others go on."""
    device = workload.device
    found = {name: Measurement() for name in contenders}
    small_steps = {}
    for name, function in contenders.items():
        with _recording_failure(found[name]):
            bound = _bind(function, workload, expected.seeds)
            _check(bound, None if name in unchecked else expected, found[name])
            once_us, found[name].memory_bytes = timing.one_call(bound.step, device)
            if small:
                small_steps[name] = bound.step
                continue
            if once_us > max(HOPELESS * floor_us, timing.SLOW_US):
                found[name].kernel_us = found[name].wall_us = once_us
            else:
                others = range(timing.copies_needed(moved_bytes, device) - 1)
                copies = [_bind(function, workload, expected.seeds).step for _ in others]
                timed = timing.time_steps([bound.step, *copies], device)
                found[name].kernel_us, found[name].wall_us = timed
                del copies
            if name in breakdown:
                found[name].kernels = timing.kernel_breakdown(bound.step, device)
    for name, wall_us in timing.wall_times(small_steps, device).items():
        found[name].wall_us = wall_us
    return found


def difference(found: Tensor, expected: Tensor) -> float:
    """The distance relative to the expected value's norm. Infinite unless NaN meets NaN."""
    if found.shape != expected.shape:
        return math.inf
    found, expected = found.detach().float(), expected.float()
    distance, norm = torch.dist(found, expected).item(), expected.norm().item()
    if not math.isfinite(distance):
        alike = (found == expected) | (found.isnan() & expected.isnan())
        distance = (found - expected).masked_fill(alike, 0).norm().item()
        norm = expected.nan_to_num(0, 0, 0).norm().item()
    return math.inf if math.isnan(distance) else distance / (norm or 1)


def describe(error: Exception) -> str:
    return f"{type(error).__name__}: {' '.join(str(error).split())[:300]}"


@contextmanager
def _recording_failure(measurement: Measurement) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        measurement.error = describe(error)


def _check(bound: _Bound, expected: Expected | None, measurement: Measurement) -> None:
    results = tensors(bound.step()) + bound.updated
    measurement.overwrites = not all(_same_bytes(*pair) for pair in bound.kept)
    if expected is None:
        return
    if len(results) != len(expected.results):
        raise ValueError(f"expected {len(expected.results)} results, got {len(results)}")
    differences = list(map(difference, results, expected.results))
    worst = max(differences)
    measurement.difference = worst if math.isfinite(worst) else None
    if worst > TOLERANCE:
        measurement.error = f"result {differences.index(worst)} is off by {worst:.2g} of its norm"


def _same_bytes(first: Tensor, second: Tensor) -> bool:
    bits = getattr(torch, f"int{8 * first.itemsize}")
    return torch.equal(first.detach().view(bits), second.view(bits))


def _copy_inputs(workload: Workload) -> dict[str, Any]:
    def copy(value: Any, trained: bool) -> Any:
        if isinstance(value, list | tuple):
            return [copy(item, trained) for item in value]
        return None if value is None else value.detach().clone().requires_grad_(trained)

    return {name: copy(value, name in workload.trained) for name, value in workload.inputs.items()}


def _bind(function: Function, workload: Workload, seeds: Sequence[Tensor | None]) -> _Bound:
    inputs = _copy_inputs(workload)
    forward = partial(function, *inputs.values(), **workload.attrs)
    updated = tensors([inputs[name] for name in workload.updated])
    kept = [
        pair
        for name, original in workload.inputs.items()
        if name not in workload.updated
        for pair in zip(tensors(inputs[name]), tensors(original), strict=True)
    ]
    if not workload.trained:
        return _Bound(forward, updated, kept)

    leaves = tensors([inputs[name] for name in workload.trained])
    incoming: dict[int, Tensor] = {}

    def step() -> Any:
        outputs = tensors(forward())
        if not incoming:
            # Laid out like this contender's own outputs, as the next layer would give them.
            for position, seed in enumerate(seeds):
                if seed is not None:
                    incoming[position] = torch.empty_like(outputs[position]).copy_(seed)
                    kept.append((incoming[position], seed.to(outputs[position].dtype)))
        chosen = [outputs[position] for position in incoming]
        return outputs, torch.autograd.grad(chosen, leaves, list(incoming.values()))

    return _Bound(step, updated, kept)
