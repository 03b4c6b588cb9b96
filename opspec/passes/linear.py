"""Which values are linear in some others, and with what slopes."""

from __future__ import annotations

from collections.abc import Collection, Set
from functools import reduce
from typing import NamedTuple

from opspec.ir.graph import Node, ancestors, descendants
from opspec.ir.rewrite import on_line_of, rebuild
from opspec.passes.conditions import ALWAYS, Condition, branch_condition, either


def scales_with(node: Node, members: Set[Node]) -> bool:
    """Whether doubling the members among the node's arguments doubles the node."""
    inside = [arg in members for arg in node.args]
    if node.op in ("where", "choose"):
        return not inside[0] and all(arg in members or arg.is_const(0) for arg in node.args[1:])
    if node.op in ("add", "sub", "neg", "cast", "repeat"):
        return all(inside)
    if node.op in ("mul", "dot"):
        return sum(inside) == 1
    return node.op == "div" and inside == [True, False]


class Slope(NamedTuple):
    value: Node
    support: Condition = ALWAYS  # elsewhere a `where` has put 0 in its place


# A value as the sum of each variable times its slope. The key None has the part with no variable.
Parts = dict[Node | None, Slope]


def linear_parts(value: Node, variables: Collection[Node]) -> Parts | None:
    """The parts of `value`, or None if it is not linear in the variables."""
    nodes = ancestors([value], stop=variables.__contains__)
    varying = descendants(variables, nodes)
    parts: dict[Node, Parts] = {}
    for node in nodes:
        if node in variables:
            parts[node] = {node: Slope(node.graph.const(1.0))}
        elif node not in varying:
            parts[node] = {} if node.is_const(0) else {None: Slope(node)}
        else:
            with on_line_of(node):
                found = _combine(node, [parts[arg] for arg in node.args], varying)
            if found is None:
                return None
            parts[node] = found
    return parts[value]


def _combine(node: Node, args: list[Parts], varying: Set[Node]) -> Parts | None:
    keys = dict.fromkeys(key for arg in args for key in arg)
    if node.op in ("add", "sub"):
        return {key: _add(node, args[0].get(key), args[1].get(key)) for key in keys}
    if node.op in ("where", "choose") and node.args[0] not in varying:
        return {
            key: _select(node, args[1].get(key), args[2].get(key))
            for key in keys
            if key in args[1] or key in args[2]
        }
    if node.op in ("mul", "div", "neg", "repeat") and scales_with(node, varying):
        position = [arg in varying for arg in node.args].index(True)
        before, after = node.args[:position], node.args[position + 1 :]
        return {
            key: Slope(rebuild(node, [*before, slope.value, *after]), slope.support)
            for key, slope in args[position].items()
        }
    return None


def _add(node: Node, left: Slope | None, right: Slope | None) -> Slope:
    if left and right:
        return Slope(rebuild(node, [left.value, right.value]), either(left.support, right.support))
    only = left or right
    assert only
    return Slope(-only.value, only.support) if right and node.op == "sub" else only


def _select(node: Node, if_true: Slope | None, if_false: Slope | None) -> Slope:
    test = node.args[0]
    value = test.then(node.op, *(slope.value if slope else 0.0 for slope in (if_true, if_false)))
    if node.op == "choose":  # a support may read what only its own branch can
        return Slope(value)
    branches = ((if_true, True), (if_false, False))
    supports = [slope.support | branch_condition(test, taken) for slope, taken in branches if slope]
    return Slope(value, reduce(either, supports))
