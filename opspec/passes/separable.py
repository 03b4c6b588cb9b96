"""Finds the dimensions along which a call can be cut into smaller calls of the same op.

That is how a list is taken item by item, and how a sharded tensor stays sharded.
"""

from collections.abc import Sequence

from opspec.ir.graph import Formula, Node, ancestors, union
from opspec.ir.primitives import REDUCTIONS

_LINEAR = ("neg", "sum", "repeat", "to_float", "detach", "port")


def separable(formulas: Sequence[Formula]) -> dict[str, tuple[str, ...]]:
    """Each such dimension, with the outputs that are the sum of the smaller calls' outputs."""
    found = {}
    for axis in union(*(tensor.axes for tensor in formulas[0].inputs)):
        answers = {_summed_outputs(formula, axis) for formula in formulas}
        if len(answers) == 1 and (answer := answers.pop()) is not None:
            found[axis] = answer
    return found


def _summed_outputs(formula: Formula, axis: str) -> tuple[str, ...] | None:
    if not formula.values or axis[0].isdigit() or axis in formula.dims:
        return None
    inlined = {p: g for custom in formula.custom_gradients for p, g in custom.gradients.items()}
    conditions = [requirement.condition for requirement in formula.requirements]
    roots = [*formula.values.values(), *formula.gradients.values(), *inlined.values()]
    partial: set[Node] = set()
    for node in ancestors([*roots, *formula.dims.values(), *conditions]):
        if any(arg in partial for arg in node.args):
            if axis in node.axes or axis in _axes_worked_on(node) or not _is_linear(node, partial):
                return None
            partial.add(node)
        elif axis in _axes_worked_on(node):
            if not _sums_over(node, axis):
                return None
            partial.add(node)
    # The gradient of what lacks the dimension is added up over the calls.
    own = [*formula.gradients.values(), *inlined.values()]
    if any(axis not in gradient.axes and gradient not in partial for gradient in own):
        return None
    if any(formula.values[t.name] in partial for t in formula.inputs if t.inplace):
        return None
    return tuple(t.name for t in formula.outputs if formula.values[t.name] in partial)


def _axes_worked_on(node: Node) -> Sequence[str]:
    if node.op in ("scatter_add", "put"):
        return (*node.params[0], *node.params[1])
    if node.op == "at":
        return node.params[0]
    along = ("size", "index", "position", "softmax", "log_softmax", "cumsum", "dot", *REDUCTIONS)
    return node.params if node.op in along else ()


def _sums_over(node: Node, axis: str) -> bool:
    if node.op == "scatter_add":
        return axis not in node.params[1] and node.args[1].is_const(0)
    return node.op in ("sum", "dot")


def _is_linear(node: Node, partial: set[Node]) -> bool:
    """Whether the node of a sum of parts is the sum of the node of each part."""
    parts = [arg in partial for arg in node.args]
    if node.op in ("add", "sub"):
        return all(parts)
    if node.op in ("mul", "dot"):
        return sum(parts) == 1
    if node.op == "div":
        return not parts[1]
    if node.op in ("where", "choose"):
        return not parts[0] and all(arg in partial or arg.is_const(0) for arg in node.args[1:])
    return node.op in _LINEAR and parts[0]
