"""Conditions as sets of bool nodes that all hold."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce

from opspec.ir.graph import Node, ancestors

Condition = frozenset[Node]
ALWAYS: Condition = frozenset()


def conjuncts(test: Node) -> Condition:
    found = ancestors([test], stop=lambda node: node.op != "and")
    return frozenset(node for node in found if node.op != "and" and not node.is_const(True))


def negation(test: Node) -> Node:
    return test.args[0] if test.op == "invert" else ~test


def branch_condition(test: Node, taken: bool) -> Condition:
    return conjuncts(test if taken else negation(test))


def all_of(condition: Iterable[Node]) -> Node:
    """One node for a condition that is not ALWAYS."""
    return reduce(Node.__and__, sorted(condition, key=lambda node: node.id))


def either(first: Condition, second: Condition) -> Condition:
    common = first & second
    if first == common or second == common:
        return common
    left, right = all_of(first - common), all_of(second - common)
    if negation(left) is right or negation(right) is left:
        return common
    return common | {left | right if left.id < right.id else right | left}


def masked(value: Node, mask: Condition) -> Node:
    """`value` where the mask holds, and 0 elsewhere."""
    return all_of(mask).select(value, 0) if mask else value


def chosen(value: Node, flags: Condition) -> Node:
    """`value` if the flags hold. If not it is 0, and `value` is not computed."""
    zero = value.graph.convert(value.graph.const(False), value.kind)
    return all_of(flags).then("choose", value, zero) if flags else value


def needed_when(roots: Iterable[Node]) -> dict[Node, Condition]:
    """For each ancestor of the roots, the flags under which `choose` leads to it."""
    needed = dict.fromkeys(roots, ALWAYS)
    for node in reversed(ancestors(needed)):
        for position, arg in enumerate(node.args):
            flags = needed[node]
            if node.op == "choose" and position:
                flags |= branch_condition(node.args[0], position == 1)
            needed[arg] = either(needed.get(arg, flags), flags)
    return needed
