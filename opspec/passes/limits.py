"""The range of a loop outside which its reductions gain nothing.

`sum(where(index(J) < n, x, 0), J)` can stop at n. So can a softmax of scores that are -inf there.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from opspec.ir.graph import Node, ancestors
from opspec.ir.tile import computed, crossed, is_product

_NEUTRAL = {"sum": 0.0, "dot": 0.0, "max": -math.inf, "sum_exp": -math.inf, "min": math.inf}
_FAR = 2**58
_OPPOSITE = {"lt": "ge", "le": "gt", "gt": "le", "ge": "lt"}


class Limit(NamedTuple):
    bound: Node  # the first position that counts, or the first past those
    is_lower: bool
    flag: Node  # on the host: whether it applies


def limits_of(reductions: Sequence[Node], dim: str) -> list[Limit]:
    if not reductions or any(node.op not in _NEUTRAL for node in reductions):
        return []
    if any(len(node.args) > 1 and not is_product(node) for node in reductions):
        return []  # a weight that is not finite counts, even beside -inf
    blanks = _Blanks(dim, absorbs=any(map(is_product, computed(reductions))))
    for node in computed(arg for each in reductions for arg in each.args):
        blanks.visit(node)
    found = [
        blanks.of(_NEUTRAL[node.op], *(node.args if node.op == "dot" else node.args[:1]))
        for node in reductions
    ]
    return [limit for limit in found[0] if all(limit in other for other in found)]


def limits_within(test: Node, dim: str) -> list[Limit]:
    """Limits inside all of which `test` is true, or none if there is more to it."""
    if test.op == "and":
        found = [limits_within(arg, dim) for arg in test.args]
        return found[0] + found[1] if all(found) else []
    return _Blanks(dim).implied(test, True) if test.op in _OPPOSITE else []


class _Blanks:
    """For each value, the limits outside which it is some constant."""

    def __init__(self, dim: str, absorbs: bool = False) -> None:
        """`absorbs`: 0 * x counts as 0 and -inf + x as -inf, even where x is not finite."""
        self._dim, self._absorbs = dim, absorbs
        self._outside: dict[Node, dict[Limit, float]] = {}

    def of(self, constant: float, *nodes: Node) -> dict[Limit, float]:
        pairs = (pair for node in nodes for pair in self._outside[node].items())
        return {limit: value for limit, value in pairs if value == constant}

    def visit(self, node: Node) -> None:
        self._outside[node] = self._find(node) if self._dim in node.axes else {}

    def _find(self, node: Node) -> dict[Limit, float]:
        op, args = node.op, node.args
        if op in ("where", "choose"):
            return self._of_selection(*args)
        if op == "exp":
            return dict.fromkeys(self.of(-math.inf, *args), 0.0)
        if op == "mul" and any(arg.op == "const" and arg.params[0] > 0 for arg in args):
            return self._outside[args[0]] | self._outside[args[1]]
        if op == "neg" or (op in ("mul", "div") and self._absorbs):
            return self.of(0, *(args if op == "mul" else args[:1]))
        if op in ("add", "sub"):
            zeros = self.of(0, args[0]).keys() & self.of(0, args[1])
            lowest = self.of(-math.inf, *(args if op == "add" else args[:1]))
            lowest = lowest if self._absorbs else {}
            return lowest | {limit: 0.0 for limit in self._outside[args[0]] if limit in zeros}
        if op == "repeat" or (op == "cast" and node.kind == "float"):
            return self.of(0, *args)
        return {}

    def _of_selection(self, test: Node, first: Node, second: Node) -> dict[Limit, float]:
        found: dict[Limit, float] = {}
        for taken, other, holds in ((first, second, True), (second, first, False)):
            for limit, value in self._outside[taken].items():
                if other.is_const(value) or self._outside[other].get(limit) == value:
                    found[limit] = value
                elif test.on_host:
                    found[provided(limit, test if holds else ~test)] = value
            if other.op == "const" and other.params[0] in (0, math.inf, -math.inf):
                found |= dict.fromkeys(self.implied(test, holds), other.params[0])
        return found

    def implied(self, test: Node, holds: bool) -> list[Limit]:
        """The limits that a position is inside wherever `test` has the value `holds`."""
        if self._dim not in test.axes:
            return []
        if test.op in ("invert", "repeat"):
            return self.implied(test.args[0], holds == (test.op == "repeat"))
        if test.op == ("and" if holds else "or"):
            return [limit for arg in test.args for limit in self.implied(arg, holds)]
        if test.op in ("choose", "or", "and") and any(arg.on_host for arg in test.args):
            return [
                provided(limit, flag)
                for flag, case in _cases(test, holds)
                for limit in self.implied(case, holds)
            ]
        if test.op not in _OPPOSITE or test.args[0].kind != "int":
            return []
        left, right = (self._linear(arg) for arg in test.args)
        if not left or not right or abs(slope := left[0] - right[0]) != 1:
            return []
        op = test.op if holds else _OPPOSITE[test.op]
        edge = _minus(right[1], left[1]) if slope == 1 else _minus(left[1], right[1])
        is_lower = (op in ("gt", "ge")) == (slope == 1)
        bound = edge + 1 if is_lower == (op in ("gt", "lt")) else edge
        if any(crossed(node) for node in computed([bound])):
            return []
        return [Limit(bound, is_lower, test.graph.const(True))]

    def _linear(self, node: Node) -> tuple[int, Node] | None:
        """As a whole multiple of the position, and the rest."""
        if self._dim not in node.axes:
            return 0, node if _is_small(node) else node.then("clamp", -_FAR, _FAR)
        if node.op == "index":
            return 1, node.graph.const(0)
        if node.op not in ("add", "sub", "neg"):
            return None
        parts = [part for arg in node.args if (part := self._linear(arg))]
        if len(parts) < len(node.args):
            return None
        (slope, rest), (other_slope, other) = [(0, node.graph.const(0)), *parts][-2:]
        if node.op != "add":
            return slope - other_slope, _minus(rest, other)
        total = rest if other.is_const(0) else other if rest.is_const(0) else rest + other
        return slope + other_slope, total


def _cases(test: Node, holds: bool) -> list[tuple[Node, Node]]:
    """The flags under which a test that involves flags comes down to one of its operands."""
    if test.op == "choose":
        return [(test.args[0], test.args[1]), (~test.args[0], test.args[2])]
    flag, case = sorted(test.args, key=lambda arg: not arg.on_host)
    return [(~flag if holds else flag, case)]


def provided(limit: Limit, flag: Node) -> Limit:
    return limit._replace(flag=flag if limit.flag.is_const(True) else limit.flag & flag)


def _is_small(node: Node) -> bool:
    """Whether it is made of sizes and positions, so that sums of it cannot wrap."""
    return all(
        part.op in ("size", "index", "add", "sub")
        or (part.op == "const" and abs(part.params[0]) < _FAR)
        for part in ancestors([node])
    )


def _minus(left: Node, right: Node) -> Node:
    return left if right.is_const(0) else left - right
