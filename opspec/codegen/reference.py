"""Writes an op's reference.py: its formula, and the formula's gradient, in plain PyTorch."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from opspec.codegen.python import render
from opspec.codegen.reference_body import HELPERS, Body, absent
from opspec.codegen.reference_gates import gated
from opspec.ir.computation import Passes
from opspec.ir.graph import Formula, Node, ancestors
from opspec.ir.rewrite import rewrite
from opspec.passes.autodiff import gradients
from opspec.passes.dots import with_rounded_operands
from opspec.runtime.call import Declared
from opspec.runtime.dtypes import Kind
from opspec.spec.records import OpInfo


class Functions(NamedTuple):
    kinds: Mapping[str, Kind]
    suffix: str
    forward: Body
    backward: Body | None


def write_reference(
    op: OpInfo, formulas: Sequence[Formula], passes: Sequence[Passes]
) -> tuple[str, tuple[str, ...]]:
    """The file, and the inputs that its backward reads although no backward kernel does."""
    attrs = [attr.name for attr in op.attrs]
    functions, also_saved = [], set()
    for number, formula in enumerate(map(with_rounded_operands, formulas)):
        written = [*formula.outputs, *(tensor for tensor in formula.inputs if tensor.inplace)]
        forward = _body(formula.inputs, attrs, written, formula.values)
        backward = None
        if len(written) == len(formula.outputs) and (found := gradients(formula)):
            kernels = passes[number].backward if passes else None
            saved = {tensor.name for tensor in (kernels.inputs if kernels else ())}
            found = _from_saved(formula, found, saved) if passes else found
            also_saved |= _inputs_of(list(found.values())) - saved
            incoming = [tensor._replace(name=f"d_{tensor.name}") for tensor in formula.outputs]
            backward = _body(
                [*formula.inputs, *formula.outputs, *incoming], attrs, formula.inputs, found
            )
        suffix = "".join(f"_{kind}" for kind in formula.kinds.values()) if len(formulas) > 1 else ""
        functions.append(Functions(dict(formula.kinds), suffix, forward, backward))
    bodies = [body for each in functions for body in (each.forward, each.backward) if body]
    code = [line for body in bodies for line in [*body.lines, *body.results]]
    words = set(
        re.findall(r"(?<![\w.])\w+(?=[.(])", "\n".join(c for c in code if c.strip()[0] != "#"))
    )
    text = render(
        "reference.py.jinja",
        name=op.name,
        functions=functions,
        words=words,
        helpers=[name for name in HELPERS if name in words],
    )
    return text, tuple(tensor.name for tensor in op.inputs if tensor.name in also_saved)


def _body(
    parameters: Sequence[Declared],
    attrs: Sequence[str],
    results: Sequence[Declared],
    values: Mapping[str, Node],
) -> Body:
    roots = {}
    for tensor in results:
        if (value := values.get(tensor.name)) is not None:
            graph = value.graph
            value = graph.repeat(value, tensor.axes)
            if tensor.optional:
                value = graph.apply("choose", graph.given(tensor.name), value, absent(value))
            roots[tensor.name] = value
    roots = dict(zip(roots, gated(list(roots.values())), strict=True))
    return Body(parameters, attrs, [(tensor, roots.get(tensor.name)) for tensor in results])


def _inputs_of(values: Sequence[Node]) -> set[str]:
    return {node.params[0] for node in ancestors(values) if node.op == "input"}


def _from_saved(formula: Formula, values: Mapping[str, Node], saved: set[str]) -> dict[str, Node]:
    """Read a saved output, where computing it again would take an input that was not saved."""
    replaced = {
        value: formula.graph.input(tensor, value.kind)
        for tensor in formula.outputs
        for value in [formula.values[tensor.name]]
        if tensor.name in saved and not _inputs_of([value]) <= saved
    }
    return rewrite(values, replaced=replaced)
