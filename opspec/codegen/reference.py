"""Writes an op's reference.py: its formula, and the formula's gradient, in plain PyTorch."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from opspec.codegen.python import render
from opspec.codegen.reference_body import HELPERS, Body, Root, absent
from opspec.codegen.reference_gates import gated
from opspec.ir.computation import Passes
from opspec.ir.graph import Formula, Node, ancestors
from opspec.ir.rewrite import rewrite
from opspec.passes.autodiff import gradients, incoming_gradients
from opspec.passes.dots import with_rounded_operands
from opspec.passes.prepare import split
from opspec.passes.uses import evaluated_when
from opspec.runtime.call import Declared
from opspec.runtime.dtypes import Kind
from opspec.spec.records import OpInfo


class Functions(NamedTuple):
    """The fields of a `Reference`."""

    kinds: Mapping[str, Kind]
    suffix: str
    bodies: Mapping[str, Body]
    differentiable: tuple[str, ...]
    fold_attrs: tuple[str, ...]


def write_reference(
    op: OpInfo, formulas: Sequence[Formula], passes: Sequence[Passes]
) -> tuple[str, dict[str, list[Node]]]:
    """The file; and the inputs that its backward reads but no kernel does, with the conditions."""
    functions: list[Functions] = []
    also_saved: dict[str, list[Node]] = {}
    for number, formula in enumerate(map(with_rounded_operands, formulas)):
        written = [*formula.outputs, *(tensor for tensor in formula.inputs if tensor.inplace)]
        bodies = {"forward": _body(op, formula.inputs, _roots(written, formula.values))}
        differentiable = tuple(incoming_gradients(formula))
        optional = len(differentiable) > 1
        if len(written) == len(formula.outputs) and (
            found := gradients(formula, optional=optional)
        ):
            kernels = passes[number].backward if passes else None
            saved = {tensor.name for tensor in kernels.inputs} if kernels else set()
            roots = _roots(formula.inputs, _from_saved(formula, found, saved))
            incoming = [tensor._replace(name=f"d_{tensor.name}") for tensor in formula.outputs]
            bodies["backward"] = _body(op, [*formula.inputs, *formula.outputs, *incoming], roots)
            for name, condition in _inputs_read(formula, roots):
                if passes and name not in saved:
                    also_saved.setdefault(name, []).append(condition)
        fold_attrs: tuple[str, ...] = ()
        if parts := split(formulas[number], op):
            folded = {tensor: _only_if(needed, value) for tensor, value, needed in parts.folded}
            bodies["fold"] = _body(op, formula.inputs, list(folded.items()))
            nodes = ancestors([*folded.values(), *formula.dims.values()])
            read = {node.params[0] for node in nodes if node.op in ("attr", "given", "is_choice")}
            fold_attrs = tuple(attr.name for attr in op.attrs if attr.name in read)
        suffix = "".join(f"_{kind}" for kind in formula.kinds.values()) * (len(formulas) > 1)
        functions.append(Functions(dict(formula.kinds), suffix, bodies, differentiable, fold_attrs))
    words = {word for each in functions for body in each.bodies.values() for word in body.words()}
    helpers = [name for name in HELPERS if name in words]
    text = render(
        "reference.py.jinja", name=op.name, functions=functions, words=words, helpers=helpers
    )
    return text, also_saved


def _roots(results: Sequence[Declared], values: Mapping[str, Node]) -> list[Root]:
    roots: list[Root] = []
    for tensor in results:
        if (value := values.get(tensor.name)) is not None:
            needed = value.graph.given(tensor.name) if tensor.optional else None
            value = _only_if(needed, value.graph.repeat(value, tensor.axes))
        roots.append((tensor, value))
    return roots


def _only_if(needed: Node | None, value: Node) -> Node:
    return value if needed is None else value.graph.apply("choose", needed, value, absent(value))


def _body(op: OpInfo, parameters: Sequence[Declared], roots: Sequence[Root]) -> Body:
    values = [value for _, value in roots if value is not None]
    safe: dict[Node | None, Node] = dict(zip(values, gated(values), strict=True))
    attrs = [attr.name for attr in op.attrs]
    return Body(parameters, attrs, [(tensor, safe.get(value)) for tensor, value in roots])


def _inputs_read(formula: Formula, roots: Sequence[Root]) -> Iterator[tuple[str, Node]]:
    """Each input that the roots read, and the flags under which they may."""
    names = {tensor.name for tensor in formula.inputs}
    unknown = {f"d_{tensor.name}" for tensor in formula.outputs}  # when forward runs
    for node, when in evaluated_when(value for _, value in roots if value is not None).items():
        if node.op == "input" and node.params[0] in names:
            when = when or formula.graph.const(True)
            known = not any(n.op == "given" and n.params[0] in unknown for n in ancestors([when]))
            yield node.params[0], when if known else formula.graph.const(True)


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
