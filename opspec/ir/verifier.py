"""Checks that a computation holds only what the scheduler accepts."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from opspec.ir.computation import Computation
from opspec.ir.graph import HOST_LEAVES, Node, ancestors
from opspec.ir.primitives import ELEMENTWISE, REDUCTIONS
from opspec.runtime.call import Declared

SCHEDULED = frozenset(
    {*ELEMENTWISE, *REDUCTIONS, *HOST_LEAVES, "input", "index", "position"}
    | {"repeat", "cumsum", "dot", "at", "scatter_add", "put"}
) - {"var", "logsumexp", "detach"}


class InvalidGraph(Exception):
    """A pass made a graph that breaks a rule. It is never the fault of a spec."""


def verify(computation: Computation) -> None:
    if faults := list(_faults(computation)):
        raise InvalidGraph("\n".join(faults))


def _faults(computation: Computation) -> Iterator[str]:
    def axes(tensor: Declared) -> set[str]:
        return {part for axis in tensor.axes for part in computation.factors.get(axis, (axis,))}

    inputs = {tensor.name: axes(tensor) for tensor in computation.inputs}
    outputs = {tensor.name: axes(tensor) for tensor in computation.outputs}
    values = {name: set(value.axes) for name, value in computation.values.items()}
    if values != outputs:
        yield f"the values have the axes {values}, but the outputs {outputs}"
    for axis, size in computation.dims.items():
        if not size.on_host or size.kind != "int":
            yield f"the size of {axis} is not an int on the host"
    for node in ancestors(computation.values.values()):
        yield from (f"{node}: {fault}" for fault in _node_faults(node, inputs))
        if node.has_any(computation.factors):
            yield f"{node}: it has an axis that was split"


def _node_faults(node: Node, inputs: Mapping[str, set[str]]) -> Iterator[str]:
    if node.op not in SCHEDULED:
        yield "the scheduler does not take this op"
    if node.op == "input" and inputs.get(node.params[0]) != set(node.axes):
        yield "no such input is declared"
    if node.op == "choose" and not node.args[0].on_host:
        yield "its condition is not on the host"
    if node.op in ELEMENTWISE and len(node.args) != ELEMENTWISE[node.op].arity:
        yield "it has the wrong number of operands"
    is_rounded = all(arg.op in ("input", "cast") for arg in node.args)
    if node.op == "dot" and node.kind == "float" and not is_rounded:
        yield "an operand has no dtype"
    if node.op in ("scatter_add", "put"):
        sources = (node.args[0], *node.args[2:])
        if not all(any(axis in arg.axes for arg in sources) for axis in node.params[0]):
            yield "it consumes an axis that it lacks"
    reduced = node.params if node.op in REDUCTIONS or node.op == "dot" else ()
    if not all(set(reduced) <= set(arg.axes) for arg in node.args):
        yield "it reduces an axis that an operand lacks"
    if node.op in ("at", "cumsum"):
        along = node.params[0] if node.op == "at" else node.params[:1]
        if not set(along) <= set(node.args[0].axes):
            yield "it runs along an axis that its operand lacks"
