"""From an op's record to its formulas, as graphs."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Set
from contextlib import suppress
from functools import reduce

from opspec.diagnostics import Diagnostic, SpecError, listed
from opspec.ir.graph import Formula, Node
from opspec.passes.lower_body import Body
from opspec.passes.lower_flags import disjunction
from opspec.passes.lower_scope import Checks, DType, ListAttr, Lowering, Maybe, Stop, Text, Value
from opspec.runtime.dtypes import DTYPES, Kind
from opspec.spec.records import OpAttr, OpInfo

_ATTR_KINDS: dict[str, Kind] = {
    "bool": "bool",
    "int": "int",
    "ints": "int",
    "float": "float",
    "floats": "float",
}


def formulas(op: OpInfo, registry: Iterable[OpInfo] = ()) -> tuple[Formula, ...]:
    """One formula for each assignment of kinds to the op's type variables and dtype attrs.

    With `impl` and no `compute`, they have sizes and requirements but no values.
    """
    if op.is_signature:
        raise SpecError(_what_to_add(each) for each in (op, *registry) if each.is_signature)
    others = {each.name: each for each in sorted(registry, key=lambda op: not op.is_signature)}
    found, faults = lower(op, others)
    if faults:
        raise SpecError(faults)
    return found


def lower(
    op: OpInfo,
    others: Mapping[str, OpInfo | None],
    broken: Set[str] = frozenset(),
    all_ops_known: bool = True,
) -> tuple[tuple[Formula, ...], list[Diagnostic]]:
    """The formulas and their faults. A formula is whole only if no spec has any fault."""
    checks = Checks(others, broken, all_ops_known)
    found = []
    with suppress(Stop):
        for choices in _choices_by_kind(op, broken):
            found.append(_formula(op, choices, checks))
            checks.faults[:] = dict.fromkeys(checks.faults)
    return tuple(found), checks.faults


def _choices_by_kind(op: OpInfo, broken: Set[str]) -> list[dict[str, tuple[str, ...]]]:
    groups: dict[tuple[Kind, ...], list[dict[str, str]]] = {}
    for row in op.dtype_rows():
        row = {name: dtype for name, dtype in row.items() if name not in broken and dtype in DTYPES}
        groups.setdefault(tuple(DTYPES[dtype].kind for dtype in row.values()), []).append(row)
    return [
        {name: tuple(dict.fromkeys(row[name] for row in rows if name in row)) for name in rows[0]}
        for rows in groups.values()
    ]


def _formula(op: OpInfo, choices: Mapping[str, tuple[str, ...]], checks: Checks) -> Formula:
    kinds = {name: DTYPES[dtypes[0]].kind for name, dtypes in choices.items()}
    axes = [*(axis for tensor in op.tensors for axis in tensor.declared.axes), *op.dims]
    arguments = [each.name for each in op.arguments + op.outputs]
    lowering = Lowering(checks, taken={*axes, *arguments, *op.variables})
    checks.steps += len(lowering.taken)
    graph, body = lowering.graph, Body(lowering, op)
    body.axes = {axis: (axis,) for axis in axes}
    body.types = {name: DType(name, kind) for name, kind in kinds.items()}
    for tensor in op.inputs:
        dtype = lowering.input_dtypes[tensor.name] = body.dtype_of(tensor)
        value = graph.input(tensor.declared, dtype.kind)
        body.names[tensor.name] = (
            Maybe(value, graph.given(tensor.name)) if tensor.optional else value
        )
    for attr in op.attrs:
        if attr.name not in checks.broken:
            body.names[attr.name] = _attr_value(attr, body)
    for axis in body.axes.keys() - op.dims.keys():
        owners = [tensor for tensor in op.inputs if axis in tensor.shape]
        if owners and all(tensor.optional for tensor in owners) and not axis[0].isdigit():
            body.sized_if[axis] = reduce(disjunction, [graph.given(each.name) for each in owners])

    for name, size in body.computed_sizes():
        lowering.dims[name] = size
    body.check_conditions()
    values = body.compute() if op.compute.strip() else {}
    gradients = body.backward(_incoming_gradients(body)) if op.backward else {}
    return Formula(
        graph=graph,
        kinds=kinds,
        inputs=tuple(tensor.declared for tensor in op.inputs),
        outputs=tuple(tensor.declared for tensor in op.outputs),
        values=values,
        dims=lowering.dims,
        requirements=tuple(lowering.requirements.values()),
        gradients=gradients,
        custom_gradients=tuple(lowering.custom_gradients),
        choices=choices,
    )


def _attr_value(attr: OpAttr, body: Body) -> Value:
    graph = body.graph
    value: Value
    if attr.type == "dtype":
        value = body.types[attr.name]
    elif attr.type == "str":
        value = Text({text: graph.is_choice(attr.name, text) for text in attr.choices})
    elif attr.type in ("ints", "floats"):
        value = ListAttr(attr.name, _ATTR_KINDS[attr.type], len(attr.default or ()) or None)
    else:
        value = graph.attr(attr.name, _ATTR_KINDS[attr.type])
    return Maybe(value, graph.given(attr.name)) if attr.optional else value


def _incoming_gradients(body: Body) -> dict[str, Node]:
    graph, incoming = body.graph, {}
    for output in body.op.outputs:
        declared = output.declared._replace(name=f"d_{output.name}")
        if body.dtype_of(output).kind == "float":
            incoming[output.name] = graph.input(declared, "float")
        else:
            incoming[output.name] = graph.repeat(graph.const(0.0), declared.axes)
    return incoming


def _what_to_add(op: OpInfo) -> Diagnostic:
    steps = []
    if shapeless := [tensor.name for tensor in op.tensors if not tensor.has_shape]:
        steps.append(f"give {listed(shapeless)} a `shape`, such as [...]")
    steps.append("add `compute: |` with the formula, or `impl: module:function`")
    dtypes = (dtype for tensor in op.tensors for dtype in op.dtypes_of(tensor.dtype))
    if foreign := [dtype for dtype in dict.fromkeys(dtypes) if dtype not in DTYPES]:
        steps.append(f"replace or remove the dtypes {listed(foreign)}")
    message = f"`{op.name}` is only a signature, so there is nothing to compile"
    return Diagnostic("no-formula", message, op.document.span(("op",)), "; ".join(steps))
