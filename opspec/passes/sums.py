"""Take a row's incoming gradient out of sums along that row.

What is left of such a sum does not depend on the gradient, so the forward pass can compute it
while it has the row at hand, and backward needs no pass of its own for it.
"""

from __future__ import annotations

from collections.abc import Collection
from functools import reduce

from opspec.ir.graph import Axes, Node, ancestors, descendants
from opspec.passes.conditions import Condition, all_of
from opspec.passes.linear import linear_parts

_MOST_SUMS = 4  # that one sum may turn into


def where_any(support: Condition, axes: Axes, term: Node) -> Node:
    """`term`, a factor times a sum, but 0 if the sum had no element: the factor may be NaN."""
    graph = term.graph
    test = all_of(support) if support else graph.const(True)
    return graph.repeat(test, axes).reduce("any", axes).select(term, 0)


def pull_gradients(incoming: Collection[str], rows: Collection[Axes], node: Node) -> Node | None:
    """`incoming` names the gradient tensors, and `rows` has the axes that forward reduces."""
    if node.op != "sum" or node.params not in rows:
        return None
    axes, everything = node.params, ancestors(node.args)
    seeds = [leaf for leaf in everything if leaf.op == "input" and leaf.params[0] in incoming]
    gradients = descendants(seeds, everything)
    below = ancestors(node.args, stop=lambda inner: not inner.has_any(axes))
    variables = [inner for inner in below if inner in gradients and not inner.has_any(axes)]
    parts = linear_parts(node.args[0], variables) if 0 < len(variables) <= _MOST_SUMS else None
    if not parts or None in parts:
        return None
    if any(seed in seeds for slope in parts.values() for seed in ancestors([slope.value])):
        return None
    terms = [
        where_any(slope.support, axes, variable * node.graph.total(slope.value, axes))
        for variable, slope in parts.items()
        if variable
    ]
    return node.graph.repeat(reduce(Node.__add__, terms), node.axes)
