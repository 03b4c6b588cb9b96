"""The range of a loop outside which its reductions gain nothing.

`sum(where(index(J) < n, x, 0), J)` can stop at n. So can a softmax of scores that are -inf there.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

from opspec.ir.graph import Node
from opspec.ir.tile import computed, is_product
from opspec.passes.comparisons import Limit, implied, settled

_NEUTRAL = {"sum": 0.0, "dot": 0.0, "max": -math.inf, "sum_exp": -math.inf, "min": math.inf}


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


def masks_of(nodes: Iterable[Node], dim: str) -> dict[Node, tuple[bool, list[Limit]]]:
    """The comparisons that blank out values, each with limits inside which it lets them pass."""
    found: dict[Node, tuple[bool, list[Limit]]] = {}
    for node in nodes:
        if node.op != "where" or node.kind != "float":
            continue
        test, *branches = node.args
        # Of two constants, such as the 0 and the -inf of an added mask, the larger lets pass.
        first, second = (each.params[0] if each.op == "const" else math.inf for each in branches)
        if first != second:
            for comparison, holds, limits in settled(test, first > second, dim):
                found.setdefault(comparison, (holds, limits))
    return found


def keep_zero_by_zero(node: Node) -> Node | None:
    """A row whose weights are all 0 / 0 is NaN, also if its loop has been cut down to nothing."""
    if node.op not in ("dot", "sum") or node.kind != "float":
        return None
    for operand in node.args:
        weights = operand.args[0] if operand.op == "cast" else operand
        if weights.op != "div" or weights.args[1].on_host or weights.args[1].has_any(node.params):
            continue
        if any(limits_of([node], dim) for dim in node.params):
            is_skipped = node.equals(0) & (node.graph.size(*node.params) > 0)
            return (is_skipped & ~(weights.args[1].then("abs") > 0)).select(math.nan, node)
    return None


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
            return self.of(0, *(args if op == "mul" else args[:1])) | self._scaled(node)
        if op in ("add", "sub"):
            zeros = self.of(0, args[0]).keys() & self.of(0, args[1])
            lowest = self.of(-math.inf, *(args if op == "add" else args[:1]))
            lowest = lowest if self._absorbs else {}
            return lowest | {limit: 0.0 for limit in self._outside[args[0]] if limit in zeros}
        if op == "repeat" or (op == "cast" and node.kind == "float"):
            return self.of(0, *args)
        return {}

    def _scaled(self, node: Node) -> dict[Limit, float]:
        """-inf stays so under a positive factor."""
        value, *others = sorted(node.args, key=lambda arg: arg.on_host and node.op == "mul")
        if not others or not others[0].on_host:
            return {}
        return {limit.provided(others[0] > 0): -math.inf for limit in self.of(-math.inf, value)}

    def _of_selection(self, test: Node, first: Node, second: Node) -> dict[Limit, float]:
        found: dict[Limit, float] = {}
        for taken, other, holds in ((first, second, True), (second, first, False)):
            for limit, value in self._outside[taken].items():
                if other.is_const(value) or self._outside[other].get(limit) == value:
                    found[limit] = value
                elif test.on_host:
                    found[limit.provided(test if holds else ~test)] = value
            if other.op == "const" and other.params[0] in (0, math.inf, -math.inf):
                found |= dict.fromkeys(implied(test, holds, self._dim), other.params[0])
        return found
