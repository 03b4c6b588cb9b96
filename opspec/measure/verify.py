"""Running an op, forward and backward, against a reference in float64."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor

from opspec.diagnostics import OpspecError
from opspec.ir.graph import Formula, ancestors
from opspec.measure import samples, tolerance
from opspec.measure.bench import describe, tensors
from opspec.measure.cases import Case
from opspec.measure.tolerance import Error, Noise, Precision
from opspec.passes.derive import derive
from opspec.runtime.dtypes import COMPUTE_DTYPE
from opspec.spec.records import OpInfo

Function = Callable[..., Any]
Change = Callable[[Tensor], Tensor]  # to each incoming gradient
WHOLE_CALL = "(call)"  # in place of a result's name, for a call that failed as a whole


class Trial(NamedTuple):
    label: str
    arguments: Mapping[str, Any]
    layout: str = "contiguous"  # of the incoming gradients


@dataclass(frozen=True)
class Finding:
    """The worst error in one result of an op, over all calls with the same dtypes."""

    op: str
    dtypes: Mapping[str, str]
    result: str  # an output, an in-place input, or d_INPUT
    error: Error
    worst_call: str
    calls: int = 1
    message: str = ""  # why the call failed as a whole

    @property
    def passed(self) -> bool:
        return not self.message and self.error.share <= 1


def generated_trials(
    op: OpInfo, formulas: Sequence[Formula], cases: Iterable[Case], device: torch.device
) -> Iterator[Trial]:
    for seed, case in enumerate(cases):
        try:
            made = samples.arguments(
                op, formulas, case.example, device, seed, case.layout, sentinels=True
            )
        except samples.TooFewPositions:
            continue
        yield Trial(str(case), made, case.layout)


def given_trials(op: OpInfo, calls: Any, device: torch.device) -> Iterator[Trial]:
    """From one call or several, each a tuple of arguments or a dict of them by name."""
    calls = [calls] if isinstance(calls, Mapping | Tensor) else list(calls)
    if any(isinstance(call, Tensor) for call in calls):
        calls = [calls]
    names = [tensor.name for tensor in op.inputs] + [attr.name for attr in op.attrs]
    for number, call in enumerate(calls, 1):
        if not isinstance(call, Mapping) and len(call) > len(names):
            raise OpspecError(f"{op.name} takes {len(names)} arguments, but got {len(call)}")
        named = call if isinstance(call, Mapping) else dict(zip(names, call, strict=False))
        yield Trial(f"call {number}", samples.map_tensors(lambda x: x.to(device), named))


def verify(
    op: OpInfo,
    formulas: Sequence[Formula],
    function: Any,
    trials: Iterable[Trial],
    against: Function | None = None,
) -> list[Finding]:
    """`against` gets the inputs by position, widened to float64, and the attrs by name."""
    if against is None and not op.compute:
        raise OpspecError(f"{op.name} has no formula to compare with; give one with --against")
    rounding = _rounding(op, formulas, against is not None)
    worst: dict[tuple[str, str], Finding] = {}
    for trial in trials:
        dtypes = _dtypes(op, trial.arguments)
        reference = against or partial(function.exact, dtypes)
        try:
            errors, message = _Comparison(op, function, reference, trial).errors(rounding), ""
        except Exception as error:
            errors, message = {WHOLE_CALL: Error(0, 0, 0)}, describe(error)
        for name, found in errors.items():
            new = Finding(op.name, dtypes, name, found, trial.label, message=message)
            old = worst.get((repr(dtypes), name), replace(new, calls=0))
            kept = max(old, new, key=lambda each: each.error.share)
            largest = Error(*map(max, old.error, found))
            worst[repr(dtypes), name] = replace(kept, error=largest, calls=old.calls + 1)
    if not worst:
        raise OpspecError(f"there was no call to check {op.name} on")
    return list(worst.values())


class _Rounding(NamedTuple):
    """Where an op's kernels work with values in the dtype of its tensors."""

    inside: bool  # at places that are up to the kernel, or unknown to the user's reference
    row_sums: bool  # backward takes the sums of a softmax's rows from the output
    saved_product: bool


def _rounding(op: OpInfo, formulas: Sequence[Formula], has_own_reference: bool) -> _Rounding:
    nodes = [node for formula in formulas for node in ancestors(formula.values.values())]
    dots, casts = ([node for node in nodes if node.op == word] for word in ("dot", "cast"))
    return _Rounding(
        inside=bool(dots or op.impl or (casts and has_own_reference)),
        row_sums=any(node.op == "softmax" for node in ancestors(dots)),
        saved_product=saves_a_product(op, formulas),
    )


def saves_a_product(op: OpInfo, formulas: Sequence[Formula]) -> bool:
    """Whether forward rounds a `dot`, or a window's weighted sum, and keeps it for backward."""
    own = {tensor.name for tensor in op.tensors}
    written = (tensor for formula in formulas for tensor in derive(formula).forward.outputs)
    return any(t.name not in own and t.dtype not in COMPUTE_DTYPE.values() for t in written)


def _dtypes(op: OpInfo, arguments: Mapping[str, Any]) -> dict[str, str]:
    seen = {attr.name: arguments.get(attr.name, attr.default) for attr in op.attrs}
    seen |= {t.dtype: each.dtype for t in op.inputs for each in tensors(arguments.get(t.name))}
    return {
        name: str(seen.get(name) or first).removeprefix("torch.")
        for name, first in op.dtype_rows()[0].items()
    }


class _Comparison:
    """One call of an op, beside the same call of its reference."""

    def __init__(self, op: OpInfo, function: Function, reference: Function, trial: Trial) -> None:
        self.op, self.function, self.reference, self.trial = op, function, reference, trial
        self.written = [tensor.name for tensor in op.inputs if tensor.inplace]
        self.trained = [
            tensor.name
            for tensor in op.inputs
            if not self.written and any(map(_is_trainable, self.given(tensor.name)))
        ]
        self.seeds: dict[int, Tensor] = {}

    def given(self, name: str) -> list[Tensor]:
        return tensors(self.trial.arguments.get(name))

    def errors(self, rounding: _Rounding) -> dict[str, Error]:
        before = samples.map_tensors(lambda x: x.detach().clone(), self.trial.arguments)
        found = self.run(self.function, samples.map_tensors(Tensor.detach, self.trial.arguments))
        for name in before.keys() - self.written:
            if not all(map(_same, tensors(before[name]), self.given(name))):
                raise RuntimeError(f"the op changed {name}, which is not in-place")

        def exact(noise: Noise | None = None, change: Change = Tensor.detach) -> dict[str, Tensor]:
            wide = samples.map_tensors(partial(_widened, noise=noise), before)
            return self.run(self.reference, wide, noise, noise, noise.disturb if noise else change)

        def noisy_gradients(noise: Noise) -> dict[str, Tensor]:
            if not rounding.row_sums:
                return exact(noise)
            return tolerance.with_rounded_row_sums(exact(noise), partial(exact, None), noise)

        def noisy_backward(noise: Noise) -> dict[str, Tensor]:
            """Noise in forward can hide a large gradient, as that of a norm of equal values."""
            wide = samples.map_tensors(_widened, before)
            return self.run(self.reference, wide, noise.in_what_is_saved(), noise)

        expected = exact()
        everything = [*found.values(), *tensors(list(before.values()))]
        coarse, fine = _precisions({each.dtype for each in everything})
        # A gradient may come from results that were rounded when they were stored.
        gradients = {f"d_{name}": found.pop(f"d_{name}") for name in self.trained}
        errors = tolerance.compare(found, expected, exact, coarse if rounding.inside else fine)
        also = noisy_backward if rounding.saved_product else None
        return errors | tolerance.compare(gradients, expected, noisy_gradients, coarse, also)

    def run(
        self,
        function: Function,
        arguments: dict[str, Any],
        forward_noise: AbstractContextManager[Any] | None = None,
        backward_noise: Noise | None = None,
        change: Change = Tensor.detach,
    ) -> dict[str, Tensor]:
        """The outputs, the in-place inputs, and the gradients for fixed random incoming ones."""
        leaves = {name: tensors(arguments[name]) for name in self.trained}
        for leaf in tensors(list(leaves.values())):
            leaf.requires_grad_()
        inputs = [arguments.get(tensor.name) for tensor in self.op.inputs]
        names = {tensor.name for tensor in self.op.inputs}
        with forward_noise or nullcontext():
            returned = function(*inputs, **{k: v for k, v in arguments.items() if k not in names})
        outputs = [returned] if len(self.op.outputs) == 1 else list(returned or ())
        if len(outputs) != len(self.op.outputs):
            raise ValueError(f"expected {len(self.op.outputs)} outputs, got {len(outputs)}")

        results = {tensor.name: each for tensor, each in zip(self.op.outputs, outputs, strict=True)}
        results |= {name: arguments[name] for name in self.written if self.given(name)}
        self.backward(tensors(outputs), backward_noise, change)
        for name, each in leaves.items():
            results[f"d_{name}"] = [torch.zeros_like(x) if x.grad is None else x.grad for x in each]
        return {name: _joined(tensors(value)) for name, value in results.items()}

    def backward(self, outputs: Sequence[Tensor], noise: Noise | None, change: Change) -> None:
        roots, incoming = [], []
        for number, output in enumerate(outputs):
            if number not in self.seeds:
                generator = torch.Generator(output.device).manual_seed(2**32 - 1 - number)
                seed = torch.randn(output.shape, generator=generator, device=output.device)
                self.seeds[number] = samples.LAYOUTS[self.trial.layout](seed.to(output.dtype))
            if output.requires_grad:
                roots.append(output)
                incoming.append(change(self.seeds[number].to(output.dtype)))
        with noise or nullcontext():
            torch.autograd.backward(roots, incoming)


def _is_trainable(tensor: Tensor) -> bool:
    return tensor.is_floating_point() and tensor.itemsize > 1


def _same(first: Tensor, second: Tensor) -> bool:
    return torch.allclose(first.double(), second.double(), 0, 0, equal_nan=True)


def _widened(tensor: Tensor, noise: Noise | None = None) -> Tensor:
    wide = tensor.to(torch.float64 if tensor.is_floating_point() else tensor.dtype, copy=True)
    return noise.disturb(wide) if noise else wide


def _joined(items: Sequence[Tensor]) -> Tensor:
    if len(items) == 1:
        return items[0].detach()
    return torch.cat([item.detach().flatten() for item in items])


def _precisions(dtypes: set[torch.dtype]) -> tuple[Precision, Precision]:
    """With, and without, values that are rounded to the call's narrowest dtype on the way."""
    computed = torch.float64 if torch.float64 in dtypes else torch.float32
    floats = [torch.bfloat16 if d.itemsize == 1 else d for d in dtypes if d.is_floating_point]
    stored = max(floats, key=lambda dtype: torch.finfo(dtype).eps, default=computed)
    return Precision.of(computed, stored), Precision.of(computed, computed)
