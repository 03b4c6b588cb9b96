"""Take a row's incoming gradient out of sums along that row.

What is left of such a sum does not depend on the gradient, so the forward pass can compute it
while it has the row at hand, and backward needs no pass of its own for it.
"""

from __future__ import annotations

from collections.abc import Collection
from functools import reduce

from opspec.ir.graph import Axes, Node, ancestors
from opspec.passes.conditions import Condition, all_of
from opspec.passes.linear import linear_parts

_MOST_SUMS = 4  # that one sum may turn into


def where_any(support: Condition, axes: Axes, term: Node) -> Node:
    """`term`, a factor times a sum, but 0 if the sum had no element: the factor may be NaN."""
    graph = term.graph
    test = all_of(support) if support else graph.const(True)
    return graph.repeat(test, axes).reduce("any", axes).select(term, 0)


class Incoming:
    """Which nodes depend on the gradients that backward is given."""

    def __init__(self, names: Collection[str]) -> None:
        self._names = names
        self._reached: dict[Node, bool] = {}

    def reaches(self, root: Node) -> bool:
        reached = self._reached
        for node in ancestors([root], stop=reached.__contains__):
            if node not in reached:
                is_source = node.op in ("input", "given") and node.params[0] in self._names
                reached[node] = is_source or any(reached[arg] for arg in node.args)
        return reached[root]


def pull_gradients(incoming: Incoming, rows: Collection[Axes], node: Node) -> Node | None:
    """`rows` has the axes of each reduction in forward."""
    if node.op != "sum" or node.params not in rows:
        return None
    axes = node.params
    below = ancestors(node.args, stop=lambda n: not n.has_any(axes) or not incoming.reaches(n))
    variables = [
        n for n in below if n.kind == "float" and incoming.reaches(n) and not n.has_any(axes)
    ]
    along_row = any(n.op == "input" and n.has_any(axes) and incoming.reaches(n) for n in below)
    if along_row or not 0 < len(variables) <= _MOST_SUMS:
        return None
    parts = linear_parts(node.args[0], variables)
    if not parts or None in parts:
        return None
    terms = [
        where_any(slope.support, axes, variable * node.graph.total(slope.value, axes))
        for variable, slope in parts.items()
        if variable
    ]
    return node.graph.repeat(reduce(Node.__add__, terms), node.axes)
