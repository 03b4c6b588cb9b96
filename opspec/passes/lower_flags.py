"""Conditions on flags: bool attrs, str attrs, and whether optional arguments are given."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations

from opspec.ir.graph import Node, ancestors
from opspec.spec import limits

_CONNECTIVES = ("and", "or", "xor", "invert", "choose")


def negation(condition: Node) -> Node:
    if condition.op == "const":
        return condition.graph.const(not condition.params[0])
    return condition.args[0] if condition.op == "invert" else ~condition


def conjunction(first: Node, second: Node) -> Node:
    """`first and second`. Where the second might fail, it is not needed unless the first holds."""
    if first.op == "const":
        return second if first.params[0] else first
    if second.op == "const":
        return first if second.params[0] else second
    return first & second if is_flag(second) else first.then("choose", second, False)


def disjunction(first: Node, second: Node) -> Node:
    if first.op == "const":
        return first if first.params[0] else second
    if second.op == "const":
        return second if second.params[0] else first
    return first | second if is_flag(second) else first.then("choose", True, second)


def is_flag(condition: Node) -> bool:
    """Whether it is settled by the flags alone."""
    leaves = ("const", "attr", "given", "is_choice")
    is_host_bool = condition.on_host and condition.kind == "bool"
    return is_host_bool and all(atom.op in leaves for atom in _atoms(condition))


def implies(facts: Sequence[Node], goal: Node) -> bool:
    """By truth table, each table being the bits of one integer."""
    if goal.is_const(True) or goal in facts:
        return True
    atoms, related = _atoms(goal), [goal]
    for fact in [*facts, *facts, *facts]:  # facts also bear on the goal through one another
        own = _atoms(fact)
        shared = {atom.params[:1] or atom for atom in own} & {a.params[:1] or a for a in atoms}
        if shared and fact not in related and len(atoms | own) <= limits.FLAGS:
            atoms |= own
            related.append(fact)
    if len(atoms) > limits.FLAGS:
        return False

    tables: dict[Node, int] = {}
    rows = 1
    for atom in atoms:
        tables = {earlier: table | table << rows for earlier, table in tables.items()}
        tables[atom] = ((1 << rows) - 1) << rows
        rows *= 2
    always = (1 << rows) - 1
    for node in ancestors(related, stop=lambda node: not _is_connective(node)):
        if node.op == "const":
            tables[node] = always if node.params[0] else 0
        elif _is_connective(node):
            tables[node] = _connect(node.op, [tables[arg] for arg in node.args]) & always
    possible = always
    for fact in related[1:]:
        possible &= tables[fact]
    for one, other in combinations([atom for atom in atoms if atom.op == "is_choice"], 2):
        if one.params[0] == other.params[0]:
            possible &= ~(tables[one] & tables[other])
    return not possible & ~tables[goal]


def _is_connective(node: Node) -> bool:
    return node.op in _CONNECTIVES


def _atoms(condition: Node) -> set[Node]:
    nodes = ancestors([condition], stop=lambda node: not _is_connective(node))
    return {node for node in nodes if not _is_connective(node) and node.op != "const"}


def _connect(op: str, tables: list[int]) -> int:
    if op == "invert":
        return ~tables[0]
    if op == "choose":
        return tables[0] & tables[1] | ~tables[0] & tables[2]
    first, second = tables
    return {"and": first & second, "or": first | second, "xor": first ^ second}[op]
