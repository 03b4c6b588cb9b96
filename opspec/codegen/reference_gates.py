"""Makes PyTorch's autograd respect `where`: the branch not taken passes no gradient, even a NaN.

PyTorch sends zeros into that branch, and a zero times an infinite derivative is NaN. So such a
step's operands go through a `gate`, which drops their gradient wherever its value is unused.
"""

from collections.abc import Sequence

from opspec.ir.graph import Node, ancestors, union
from opspec.passes.uses import taken_where

_KEEP_ZEROS = {"add", "sub", "neg", "where", "choose", "sum", "repeat", "cast", "detach", "port"}


def gated(roots: Sequence[Node]) -> list[Node]:
    """The same values, with `gate` nodes. Conditions keep reading the values without them."""
    masks, new = taken_where(roots), {}
    for node in ancestors(roots):
        if node not in masks or not node.args:
            new[node] = node
            continue
        args = [new[arg] for arg in node.args]
        mask = masks[node]
        scaled = node.op == "mul" and any(
            arg.op == "const" and abs(arg.params[0]) < 1e38 for arg in args
        )
        if mask is not None and node.op not in _KEEP_ZEROS and not scaled:
            args = [_gate(arg, mask) for arg in args]
        made = new[node] = node.graph.make(node.op, args, node.params, node.axes, node.kind)
        if made is not node:
            made.name, made.line = node.name, node.line
    return [new[root] for root in roots]


def _gate(value: Node, mask: Node) -> Node:
    if value.kind != "float" or value.on_host or value.op == "to_float":
        return value
    return value.graph.make("gate", (value, mask), (), union(value.axes, mask.axes), "float")
