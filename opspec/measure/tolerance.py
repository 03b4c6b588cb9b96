"""How far a correct kernel may be from the float64 result.

A fixed tolerance is too loose for most elements, and too tight where terms cancel or a value sits
at a step. So the reference runs again with rounding errors put in at random, and each element is
allowed a small multiple of how far it moved, on top of the rounding of its own dtype.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.autograd.graph import saved_tensors_hooks

from opspec.runtime.torch_private import TorchDispatchMode

MARGIN = 2
# A long sum and an approximate exponential are each off by more than one rounding.
ARITHMETIC_ULPS = 32
_MOST_PAIRS = 5
_EXPONENT_BITS = 0x7FF << 52
_ARITHMETIC = {"add", "sub", "rsub", "mul", "div", "sum", "mean", "cumsum", "index_add"}
_PRODUCTS = {"mm", "bmm", "addmm", "baddbmm", "mv", "dot", "convolution"}


class Precision(NamedTuple):
    """The relative size of one rounding error."""

    arithmetic: float
    operands: float  # of a matrix product, and of what forward saves for backward
    smallest: float = 0  # below this, a product's operand is rounded in steps of one size

    @classmethod
    def of(cls, computed: torch.dtype, stored: torch.dtype) -> Precision:
        arithmetic = ARITHMETIC_ULPS * torch.finfo(computed).eps
        info = torch.finfo(stored)
        return cls(arithmetic, max(arithmetic, info.eps / 2), info.tiny)


class Error(NamedTuple):
    absolute: float  # the largest
    relative: float  # that, over the largest expected magnitude
    share: float  # the largest part of its allowance that any element uses; above 1 is a failure
    finite: float = 1  # the part of the expected values that is neither NaN nor infinite


class Noise(TorchDispatchMode):
    """While it is active, PyTorch's arithmetic acts on slightly wrong operands."""

    def __init__(self, precision: Precision, device: torch.device, seed: int, sign: int) -> None:
        super().__init__()
        self._precision, self._seed, self._sign = precision, seed, sign
        self._generator = torch.Generator(device).manual_seed(seed)

    def errors(self) -> Callable[[Tensor], Tensor]:
        """What rounding adds to each tensor in turn. Every such function draws the same."""
        own = Noise(self._precision, self._generator.device, self._seed + _MOST_PAIRS, self._sign)
        return lambda values: own.disturb(values) - values

    def in_what_is_saved(self) -> saved_tensors_hooks:
        """An error in each value that autograd saves. It follows from the value, so ties stay."""

        def pack(values: Tensor) -> Tensor:
            if values.dtype != torch.float64:
                return values
            error = (values * (1e6 + 997 * self._seed)).sin().nan_to_num(0)
            return values * (1 + error * self._sign * self._precision.operands)

        return saved_tensors_hooks(pack, lambda values: values)

    def disturb(self, values: Tensor, size: float | None = None, smallest: float = 0) -> Tensor:
        if values.dtype != torch.float64 or values.device != self._generator.device:
            return values
        size = size or self._precision.operands
        noise = values.new_empty(values.shape).uniform_(-size, size, generator=self._generator)
        scale = values.abs().clamp(min=smallest).copysign(values) if smallest else values
        return torch.where(
            values.isfinite(), values.addcmul(scale, noise, value=self._sign), values
        )

    def __torch_dispatch__(
        self, func: Any, types: Any, args: Sequence[Any] = (), kwargs: Any = None
    ) -> Any:
        name = func.overloadpacket.__name__
        arithmetic, operands, smallest = self._precision
        if name in _ARITHMETIC:
            args = [self._operand(arg, arithmetic) for arg in args]
        elif name in _PRODUCTS:
            args = [self._operand(arg, operands, smallest) for arg in args]
        elif "_backward" in name:
            args = [self._operand(arg, operands) for arg in args]
        return func(*args, **kwargs or {})

    def _operand(self, value: Any, size: float, smallest: float = 0) -> Any:
        if not isinstance(value, Tensor) or value.dtype != torch.float64:
            return value
        # Counts and positions are exact in any precision.
        return torch.where(value == value.round(), value, self.disturb(value, size, smallest))


Rerun = Callable[[Noise], Mapping[str, Tensor]]


class _WithoutRowSums(TorchDispatchMode):
    """A softmax passes on `p * g`, in place of `p * (g - sum(p * g))`."""

    def __torch_dispatch__(
        self, func: Any, types: Any, args: Sequence[Any] = (), kwargs: Any = None
    ) -> Any:
        if func.overloadpacket.__name__ == "_softmax_backward_data":
            return args[0] * args[1]
        return func(*args, **kwargs or {})


def with_rounded_row_sums(
    results: Mapping[str, Tensor],
    run: Callable[[Callable[[Tensor], Tensor]], Mapping[str, Tensor]],
    noise: Noise,
) -> dict[str, Tensor]:
    """`results`, had backward taken each softmax's `sum(p * g)` from a rounded output.

    For `out = dot(softmax(score), v)` that sum is `sum(out * d_out)`, and kernels take it so. An
    error in `out` then acts as the same relative error in `d_out` would, on that one term.
    `run` gives the exact results, with a function applied to each incoming gradient.
    """
    runs = []
    for mode in (nullcontext(), _WithoutRowSums()):
        errors = noise.errors()
        with mode:
            runs.append(run(errors))
    return {
        name: value + (runs[0][name] - runs[1][name]).nan_to_num(0, 0, 0)
        if value.is_floating_point()
        else value
        for name, value in results.items()
    }


def compare(
    found: Mapping[str, Tensor],
    expected: Mapping[str, Tensor],
    rerun: Rerun,
    precision: Precision,
    then: Rerun | None = None,
    pairs: int = _MOST_PAIRS,
) -> dict[str, Error]:
    """The error in each result of `found`. Reruns only widen a tolerance, so stop once all pass."""
    moved = {name: torch.zeros_like(expected[name], dtype=torch.float64) for name in found}

    def errors() -> dict[str, Error]:
        return {
            name: _error(result, expected[name], _allowance(expected[name], moved[name], precision))
            for name, result in found.items()
        }

    for run, seed in itertools.product(filter(None, (rerun, then)), range(pairs)):
        if all(error.share <= 1 for error in errors().values()):
            break
        # With opposite signs, a value at a step lands on both sides of it.
        for sign in (1, -1):
            noisy = run(Noise(precision, next(iter(found.values())).device, seed, sign))
            for name, most in moved.items():
                moved[name] = most.maximum(_distance(noisy[name].double(), expected[name].double()))
    return errors()


def _allowance(expected: Tensor, moved: Tensor, precision: Precision) -> Tensor:
    if not expected.is_floating_point() or not expected.numel():
        return moved
    size = expected.double().abs().nan_to_num(0, 0, 0)
    # A result that cancels entirely has no scale of its own, so it takes that of the test data.
    scale = size[size > 0].median() if size.any() else precision.arithmetic / precision.operands
    # A few tries can leave one element nearly still by chance, so each also gets what is typical.
    typical = moved.median().nan_to_num(0, 0) + precision.operands * scale
    return MARGIN * (moved + precision.operands * size + typical + torch.finfo(torch.float32).tiny)


def _error(found: Tensor, expected: Tensor, allowance: Tensor) -> Error:
    if found.shape != expected.shape:
        return Error(math.inf, math.inf, math.inf)
    if not found.numel():
        return Error(0, 0, 0)
    if found.is_floating_point():
        distance, rounding = _float_distance(found, expected.double())
    else:
        distance, rounding = (found.long() - expected.long()).double().abs(), 0.0
    excess = distance - rounding
    share = torch.where((excess <= 0) | allowance.isinf(), 0, excess / allowance)
    largest = expected.double().abs().nan_to_num(0, 0, 0).max().item()
    worst = distance.max().item()
    finite = expected.double().isfinite().double().mean().item()
    return Error(worst, worst / (largest or 1), share.max().item(), finite)


def _float_distance(found: Tensor, expected: Tensor) -> tuple[Tensor, Tensor | float]:
    """How far each element is off, and how much of that its dtype's rounding explains."""
    info, wide = torch.finfo(found.dtype), found.double()
    if found.itemsize == 1:
        expected = expected.clamp(info.min, info.max)
    overflowed = (expected.abs() > info.max) & (wide == expected.sign() * math.inf)
    # From the bits, since a GPU's log2 can fall just short at a power of two.
    binade = (wide.nan_to_num(0, 0, 0).view(torch.int64) & _EXPONENT_BITS).view(torch.float64)
    binade = binade.clamp(min=info.tiny)
    return _distance(wide, expected).masked_fill(overflowed, 0), binade * (info.eps / 2)


def _distance(first: Tensor, second: Tensor) -> Tensor:
    """Zero where both have the same infinity or NaN, and infinite where only one does."""
    alike = (first == second) | (first.isnan() & second.isnan())
    return (first - second).abs().nan_to_num(math.inf, math.inf).masked_fill(alike, 0)
