"""One call of one spec against the oracle: its kernels, and its reference in plain PyTorch."""

import contextlib
import functools
import itertools
import logging
import random
import tempfile
import traceback
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import torch

import opspec
from opspec.measure import tolerance, verify
from opspec.passes.lower import formulas
from opspec.runtime.dtypes import DTYPES

from . import oracle
from .calls import laid_out, largest_value, random_call
from .generate import FEATURES
from .guards import guarded
from .oracle import BATCH, Named, Undefined
from .shapes import random_spec
from .specs import INLINED
from .variants import built_for, only_planned, steered

LOG = logging.getLogger("opspec")
LARGEST_MAGNITUDE = 1e6
LARGEST_EXAMPLE = 2**22  # elements
PLANNED = itertools.count()
SHAPED_SCALE = 8  # their schedules are for larger calls
# Pairs of runs with noise, and the share of their allowance that passes. Runs only widen it, so
# most results need few. Among thousands of specs some allowances from ten runs are too small, hence
# the 2. That does nothing for a step that no run has crossed, so more runs may stand in for it.
ROUNDS = ((0, 2), (1, 2), (2, 2), (5, 2), (20, 1))


class Fault(NamedTuple):
    kind: str  # what a smaller case must also show
    detail: str


def differentiable(value, tensor, call):
    is_float = tensor.is_floating_point() and tensor.itemsize > 1
    return call.gradients and is_float and value.name not in call.frozen


def with_gradients(spec, call, inputs, outputs, device, change=torch.detach):
    """The outputs and the gradients of the inputs, by name."""
    wanted = {name: tensor for name, tensor in inputs.items() if tensor.requires_grad}
    pairs = [
        (outputs[value.name], change(incoming.to(outputs[value.name].dtype)))
        for value in spec.outputs
        if differentiable(value, incoming := laid_out(spec, call, value, device), call)
        and outputs[value.name].requires_grad
    ]
    gradients = [None] * len(wanted)
    if pairs:
        ends, incoming = zip(*pairs, strict=True)
        gradients = torch.autograd.grad(ends, list(wanted.values()), incoming, allow_unused=True)
    return {name: tensor.detach() for name, tensor in outputs.items()} | {
        f"d_{name}": torch.zeros_like(tensor) if gradient is None else gradient
        for (name, tensor), gradient in zip(wanted.items(), gradients, strict=True)
    }


def arguments(spec, call, device):
    return {
        value: laid_out(spec, call, value, device).detach()
        for value in spec.inputs
        if value.name not in call.absent
    }


def moderate(data):
    if data.numel() and data.double().nan_to_num(0, 0, 0).abs().max() > LARGEST_MAGNITUDE:
        raise Undefined("a value is too large")


def expected_results(spec, call, tensors, check=lambda data: None, change=torch.detach, noise=None):
    """With `noise`, forward is exact, and the errors are in what it saves and in backward."""
    sizes, inputs = call.all_sizes(spec), {}
    names = dict.fromkeys(call.absent) | call.attrs | {"T": getattr(torch, spec.T)}
    names |= {name: getattr(torch, name) for name in DTYPES}
    names |= {name: oracle.named(v) for name, v in call.attrs.items() if type(v) in (int, float)}
    for value, tensor in tensors.items():
        data = tensor.to({"float": torch.float64, "int": torch.int64}.get(value.kind, torch.bool))
        data = inputs[value.name] = data.detach().requires_grad_(
            differentiable(value, tensor, call)
        )
        if value.name in call.broadcast and len(call.batch) > 1:
            data = data.unsqueeze(value.dims.index(BATCH))
        data = data.expand(call.shape(spec, value, full=True)).reshape(
            [sizes[dim] for dim in value.dims]
        )
        if value.name in call.broadcast and data.requires_grad:
            # An identity with noise in its gradient, which is stored before it is summed.
            data = torch.nn.functional.leaky_relu(data, 1.0)
        names[value.name] = Named(data, value.dims)
    with noise.in_what_is_saved() if noise else contextlib.nullcontext():
        scope = oracle.evaluate([(v.name, v.text) for v in spec.statements], sizes, names, check)
    outputs = {}
    for value in spec.outputs:
        data = scope[value.text].arranged(value.dims).reshape(call.shape(spec, value, full=True))
        dtype = getattr(torch, spec.dtype_of(value))
        outputs[value.name] = (
            data.double() if value.kind == "float" else oracle.rounded(data, dtype)
        )
    with noise or contextlib.nullcontext():
        return with_gradients(spec, call, inputs, outputs, "cpu", change)


def found_results(function, spec, call, tensors, device):
    passed = {value.name: None for value in spec.inputs}
    passed |= {name: call.attrs[name] for name in spec.attrs}
    passed |= {f"size_{dim.lower()}": call.sizes[dim] for dim in spec.free_dims()}
    for value, tensor in tensors.items():
        tensor.requires_grad_(differentiable(value, tensor, call))
        passed[value.name] = list(tensor) if value.is_list else tensor
    before = {value.name: tensor.detach().clone() for value, tensor in tensors.items()}
    inputs, inplace = {value.name: tensor for value, tensor in tensors.items()}, spec.overwritten()
    returned = function(**passed)
    returned = () if returned is None else returned if isinstance(returned, tuple) else (returned,)
    fresh = [value for value in spec.outputs if value.name not in inplace]
    outputs = {value.name: tensor for value, tensor in zip(fresh, returned, strict=True)}
    for value in fresh:
        assert outputs[value.name].dtype == getattr(torch, spec.dtype_of(value)), value
    results = with_gradients(
        spec, call, inputs, outputs | {name: inputs[name] for name in inplace}, device
    )
    for name in inputs.keys() - inplace:
        same = torch.equal(
            *(x.detach().double().nan_to_num() for x in (inputs[name], before[name]))
        )
        assert same, f"{name} was overwritten"
    return {name: tensor.cpu() for name, tensor in results.items()}


@contextlib.contextmanager
def in_a_folder(text):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "fuzzed.yaml").write_text(text)
        if "ops.center" in text:
            Path(folder, "center.yaml").write_text(INLINED)
        yield folder


@functools.lru_cache(maxsize=4)
def load(text):
    with in_a_folder(text) as folder:
        return opspec.load(folder).fuzzed


@functools.lru_cache(maxsize=1)
def saves_a_product(text):
    with in_a_folder(text) as folder:
        registry = opspec.read(folder)
    return verify.saves_a_product(registry["fuzzed"], formulas(registry["fuzzed"], registry))


def remembered(run):
    """A run with noise is the same for the reference, for the kernels and in every round."""
    results = {}

    def once(noise):
        if (key := (noise._seed, noise._sign)) not in results:
            results[key] = run(noise)
        return results[key]

    return once


def judge(spec, call, expected):
    """A function that finds the result, if any, that is further off than rounding explains."""
    dtypes = [getattr(torch, name) for name in spec.float_dtypes(call.absent)]
    computed = torch.float64 if torch.float64 in dtypes else torch.float32
    cast_to = [getattr(torch, name) for name in spec.cast_dtypes()]
    coarsest = max([computed, *dtypes, *cast_to], key=lambda dtype: torch.finfo(dtype).eps)
    stored = torch.bfloat16 if coarsest.itemsize == 1 else coarsest
    tensors = arguments(spec, call, "cpu")

    def exact(change=torch.detach):
        return expected_results(spec, call, tensors, change=change)

    @remembered
    def rerun_forward(noise):
        with noise:
            return expected_results(spec, replace(call, gradients=False), tensors)

    @remembered
    def rerun(noise):
        with noise:
            results = exact()
        if {"softmax", "dot"} <= spec.mentions():
            return tolerance.with_rounded_row_sums(results, exact, noise)
        return results

    @remembered
    def rerun_backward(noise):
        is_rounded = saves_a_product(spec.text())
        return expected_results(spec, call, tensors, noise=noise) if is_rounded else expected

    def mismatch(found, is_gradient):
        # Only `dot` and backward work with values rounded to their dtype.
        rounds = is_gradient or "dot" in spec.mentions()
        precision = tolerance.Precision.of(computed, stored if rounds else computed)
        first, then = (rerun, rerun_backward) if is_gradient else (rerun_forward, None)
        left = [name for name in expected if name.startswith("d_") == is_gradient]
        for pairs, largest_share in ROUNDS:
            some = {name: found[name] for name in left}
            errors = tolerance.compare(some, expected, first, precision, then, pairs)
            # The gradient of a saturated softmax cancels, so it is only right beside the largest.
            left = [
                name
                for name, error in errors.items()
                if not error.share <= largest_share
                and not (is_gradient and error.relative <= precision.operands)
            ]
        return (left[0], errors[left[0]]) if left else None

    return lambda found: mismatch(found, False) or mismatch(found, True)


def variants_for(spec, example, device):
    with (
        only_planned() as stored,
        contextlib.suppress(Undefined, ValueError),
    ):  # one that is refused
        if example.suits(spec) and largest_value(spec, example) <= LARGEST_EXAMPLE:
            op = load(spec.text() + f"doc: Planned {next(PLANNED)}\n")  # with no plan remembered
            found_results(op, spec, example, arguments(spec, example, device), device)
    return stored


def fault_in(spec, call, device):
    """What goes wrong in this call, if anything. Undefined is raised if it has no right answer."""
    if not call.suits(spec):
        raise Undefined("the op refuses these sizes")
    expected = expected_results(spec, call, arguments(spec, call, "cpu"), moderate)
    stage, mismatch = "load", judge(spec, call, expected)
    try:
        stored = variants_for(spec, call.example, device) if call.example else ()
        # The doc makes it another op, with plans of its own.
        op = load(
            spec.text() + f"doc: Steered {call.general} {call.tuning} {hash(tuple(stored))}\n"
        )
        op.op.sites.clear()  # one that an earlier call made would run under that call's guards
        for stage, function, place in (("reference", op.reference, "cpu"), ("kernels", op, device)):
            tensors = arguments(spec, call, place)
            with contextlib.ExitStack() as stack:
                stack.enter_context(
                    steered(call.general, call.tuning, stored, largest_value(spec, call))
                )
                warning = stack.enter_context(mock.patch.object(LOG, "warning"))
                if call.build_for:
                    stack.enter_context(built_for(call.build_for, may_spill=call.tuning))
                if torch.device(device).type == "cpu":
                    stack.enter_context(guarded(has_lists=any(value.is_list for value in tensors)))
                found = found_results(function, spec, call, tensors, place)
            if warning.called:  # a call hides a variant that does not compile, by running another
                text, *values = warning.call_args_list[0].args
                return Fault(f"{stage}: warned: {text}", (text % tuple(values))[-400:])
            if wrong := mismatch(found):
                name, error = wrong
                what = "gradient" if name.startswith("d_") else "value"
                return Fault(f"{stage}: wrong {what}", f"{name}: {error}")
    except Exception as error:
        while error.__cause__:
            error = error.__cause__
        if isinstance(error, Undefined):
            raise error from None
        return described(stage, error)
    return None


def described(stage, error):
    frames = traceback.extract_tb(error.__traceback__)
    ours = [frame for frame in frames if "site-packages" not in frame.filename] or frames
    place = f"{Path(ours[-1].filename).name}, {ours[-1].name}" if ours else "a worker"
    line = f"line {ours[-1].lineno}: {ours[-1].line}\n" if ours else ""
    return Fault(f"{stage}: {type(error).__name__} in {place}", line + str(error)[-400:])


class Outcome(NamedTuple):
    calls: int  # how many were compared
    spec: object
    call: object = None
    fault: Fault | None = None


def try_seed(seed, device, features=FEATURES, most_elements=2**16, build_for=None, wanted=2):
    spec, chance, calls = random_spec(seed, features), random.Random(seed), 0
    most_elements *= SHAPED_SCALE if spec.usual else 1
    for _ in range(10):
        if not (call := random_call(spec, chance, features, most_elements)):
            break
        call = replace(call, build_for=build_for)
        if call.general and torch.device(device).type == "cpu":  # its tiles are small
            call = call.within(spec, chance, most_elements // 32)
        try:
            if fault := fault_in(spec, call, device):
                return Outcome(calls + 1, spec, call, fault)
            calls += 1
        except Undefined:
            most_elements = most_elements // 8
        if calls == wanted:
            break
    return Outcome(calls, spec)
