"""Checks between the declarations of one spec."""

from __future__ import annotations

import re
from collections.abc import Iterator

from opspec.diagnostics import Diagnostic, suggest
from opspec.runtime.call import BATCH
from opspec.spec.attrs import is_finite_number
from opspec.spec.names import DIMENSION
from opspec.spec.records import OpInfo, OpIOInfo


def consistency_faults(op: OpInfo, broken: set[str]) -> Iterator[Diagnostic]:
    """`broken` names the unreadable declarations, which may explain what is missing."""
    yield from _clashes(op)
    yield from _fields(op)
    if not op.compute.strip() and not op.impl:
        hint = "add `compute: |` and, below it, an assignment to each output"
        yield Diagnostic(
            "no-formula", "the spec has no formula", op.document.key_span(("compute",)), hint
        )
    elif op.backward and not op.compute:
        hint = "add the formula under `compute`, beside `impl`"
        span = op.document.key_span(("backward",))
        yield Diagnostic("no-formula", "`backward` needs `compute`", span, hint)
    if not broken:
        yield from _unbound(op)
        yield from _test_ranges(op)


def named_dimensions(op: OpInfo) -> list[str]:
    declared = (axis for tensor in op.tensors for axis in tensor.shape if axis[0].isalpha())
    return list(dict.fromkeys([*declared, *op.dims]))


def _with_keys(op: OpInfo) -> Iterator[tuple[tuple[str, str], OpIOInfo]]:
    for section, tensors in (("inputs", op.inputs), ("outputs", op.outputs)):
        for tensor in tensors:
            yield (section, tensor.name), tensor


def _clashes(op: OpInfo) -> Iterator[Diagnostic]:
    taken = dict.fromkeys(named_dimensions(op), "a dimension")
    for tensor in op.tensors if op.backward else op.outputs:
        taken[f"d_{tensor.name}"] = f"the gradient of `{tensor.name}`"
    for section, what in (("inputs", "an input"), ("attrs", "an attr"), ("outputs", "an output")):
        for name in (each.name for each in getattr(op, section)):
            if name in taken:
                hint = {
                    ("an input", "outputs"): "to overwrite the input, give it `inplace: true`",
                    ("a dimension", "attrs"): f"rename the attr, and add `dims: {{{name}: ATTR}}`",
                }.get((taken[name], section), "rename one of them")
                message = f"`{name}` is both {taken[name]} and {what}"
                yield Diagnostic("name-clash", message, op.document.key_span((section, name)), hint)
            taken.setdefault(name, what)
    for name in op.dims:
        if name[:1].islower():
            span = op.document.key_span(("dims", name))
            hint = f"write `{name.capitalize()}`"
            yield Diagnostic("bad-name", "a dimension's name starts with a capital", span, hint)


def _fields(op: OpInfo) -> Iterator[Diagnostic]:
    optional_dtypes = [attr.name for attr in op.attrs if attr.type == "dtype" and attr.optional]
    for keys, tensor in _with_keys(op):
        for field in ("optional", "inplace", "constant"):
            if keys[0] == "outputs" and getattr(tensor, field):
                span = op.document.key_span((*keys, field))
                hint = "remove it, or declare the tensor under `inputs`"
                yield Diagnostic("bad-value", f"only an input can be `{field}`", span, hint)
        if tensor.inplace and tensor.constant:
            span = op.document.key_span((*keys, "constant"))
            yield Diagnostic(
                "bad-value", "an in-place input cannot be constant", span, "remove one"
            )
        if tensor.is_list and not DIMENSION.fullmatch("".join(tensor.shape[:1])):
            message = f"the first dimension of the list `{tensor.name}` must have a name"
            hint = "it counts the items, as in `shape: [P, ...]`"
            yield Diagnostic("bad-shape", message, op.document.span((*keys, "shape")), hint)
        if tensor.dtype in optional_dtypes:
            message = f"the dtype of `{tensor.name}` is unknown when `{tensor.dtype}` is None"
            hint = f"give `{tensor.dtype}` a dtype as its default"
            yield Diagnostic("maybe-none", message, op.document.span(keys), hint)


def _unbound(op: OpInfo) -> Iterator[Diagnostic]:
    """What no call could settle."""
    document, required = op.document, [tensor for tensor in op.inputs if not tensor.optional]
    if not required:
        hint = "add one under `inputs`, as in `x: T[..., N]`; it decides the device"
        message = "an op needs an input that is not optional"
        yield Diagnostic("missing-key", message, document.key_span(("inputs",)), hint)
        return
    if not op.outputs and not any(tensor.inplace for tensor in op.inputs):
        hint = "add one under `outputs`, or give an input `inplace: true`"
        yield Diagnostic(
            "missing-key", "the op has no output", document.key_span(("outputs",)), hint
        )
    sized = {axis for tensor in required for axis in tensor.shape} | set(op.dims)
    for tensor in op.outputs:
        for axis in tensor.shape:
            if axis not in sized and not axis[0].isdigit():
                message = f"`{tensor.name}` has the dimension `{axis}`, which no required input has"
                hint = f"give it to an input, or compute it under `dims`, as in `{axis}: N // 2`"
                hint = "give an input `...` too" if axis == BATCH else hint
                yield Diagnostic("unbound", message, document.span(("outputs", tensor.name)), hint)
    bound = {tensor.dtype for tensor in op.inputs}
    mentioned = set(re.findall(r"\w+", f"{op.compute} {op.backward}"))
    mentioned.update(tensor.dtype for tensor in op.outputs)
    mentioned.update(choice for variable in op.types for choice in variable.choices)
    for variable in op.types:
        if variable.name in mentioned - bound and len(variable.choices) > 1:
            message = f"no input has the type `{variable.name}`, so no call can choose it"
            hint = "make it an attr with `type: dtype` and `choices`, or give it one dtype"
            yield Diagnostic("unbound", message, document.key_span(("types", variable.name)), hint)


def _test_ranges(op: OpInfo) -> Iterator[Diagnostic]:
    dimensions = named_dimensions(op)
    for keys, tensor in _with_keys(op):
        if tensor.test_range is None:
            continue
        for number, end in enumerate(tensor.test_range):
            if not is_finite_number(end) and end not in dimensions:
                message = f"`{end}` is neither a finite number nor a dimension"
                span = op.document.span((*keys, "test_range", number))
                hint = suggest(str(end), dimensions, "the dimensions are")
                yield Diagnostic("bad-value", message, span, hint)
        low, high = tensor.test_range
        if not isinstance(low, str) and not isinstance(high, str) and low >= high:
            hint = "write [low, high], where high is excluded"
            span = op.document.span((*keys, "test_range"))
            yield Diagnostic("bad-value", "the range is empty", span, hint)
