"""Conditions as sets of bool nodes that all hold."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce

from opspec.ir.graph import Node, ancestors

Condition = frozenset[Node]
ALWAYS: Condition = frozenset()


def _operands(test: Node, op: str) -> frozenset[Node]:
    found = ancestors([test], stop=lambda node: node.op != op)
    return frozenset(node for node in found if node.op != op)


def _joined(tests: Iterable[Node], op: str) -> Node:
    return reduce(lambda a, b: a.then(op, b), sorted(tests, key=lambda node: node.id))


def conjuncts(test: Node) -> Condition:
    return frozenset(node for node in _operands(test, "and") if not node.is_const(True))


def negation(test: Node) -> Node:
    return test.args[0] if test.op == "invert" else ~test


def branch_condition(test: Node, taken: bool) -> Condition:
    return conjuncts(test if taken else negation(test))


def all_of(condition: Iterable[Node]) -> Node:
    """One node for a condition that is not ALWAYS."""
    return _joined(condition, "and")


def either(first: Condition, second: Condition) -> Condition:
    common = first & second
    if first == common or second == common:
        return common
    cases = _operands(all_of(first - common), "or") | _operands(all_of(second - common), "or")
    if any(case.op == "invert" and case.args[0] in cases for case in cases):
        return common
    return common | {_joined(cases, "or")}


def masked(value: Node, mask: Condition) -> Node:
    """`value` where the mask holds, and 0 elsewhere."""
    by_flag = sorted((test for test in mask if test.op == "choose"), key=lambda test: test.id)
    if plain := mask.difference(by_flag):
        value = all_of(plain).select(value, 0)
    for test in by_flag:  # so that each `where` has a condition as the formula wrote it
        flag, *branches = test.args
        value = flag.then("choose", *(masked(value, conjuncts(branch)) for branch in branches))
    return value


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
