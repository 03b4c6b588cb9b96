"""Recognise a softmax, a logsumexp or a variance that the formula spells out.

Whole, they take one pass over a row and have gradients that need no second one. NaN and
infinite operands give what the formula's own spelling would.
"""

from __future__ import annotations

import math
from collections.abc import Callable

from opspec.ir.graph import Axes, Node, without

Row = tuple[Node, Axes]  # a value, and the axes along which it is reduced


def recognise(node: Node) -> Node | None:
    rule = _IDIOMS.get(node.op)
    return rule(node, *node.args) if rule and node.kind == "float" else None


def _sum_squares(node: Node, square: Node) -> Node | None:
    """sum((x - mean(x)) ** 2)"""
    if square.op != "mul" or square.args[0] is not square.args[1] or square.args[0].op != "sub":
        return None
    x, centre = square.args[0].args
    is_mean = not without(node.params, x.axes) and centre is node.graph.mean(x, node.params)
    return x.reduce("sum_squares", node.params) if is_mean else None


def _variance(node: Node, x: Node) -> Node:
    return x.reduce("sum_squares", node.params) / node.graph.size(*node.params)


def _softmax(node: Node, numerator: Node, denominator: Node) -> Node | None:
    row = _denominator(denominator)
    if row and numerator.op == "exp" and _shifted(numerator.args[0]) == row:
        return node.graph.softmax("softmax", *row)
    return None


def _log_softmax(node: Node, shifted: Node, logarithm: Node) -> Node | None:
    row = _log_denominator(logarithm)
    return node.graph.softmax("log_softmax", *row) if row and _shifted(shifted) == row else None


def _log_of_softmax(node: Node, p: Node) -> Node | None:
    return node.graph.softmax("log_softmax", p.args[0], p.params) if p.op == "softmax" else None


def _entropy_term(node: Node, p: Node, other: Node) -> Node | None:
    """xlogy(p, p) of a softmax"""
    logarithm = _log_of_softmax(node, p) if other is p else None
    return logarithm and p * p.args[0].equals(-math.inf).select(0, logarithm)


def _logsumexp(node: Node, *terms: Node) -> Node | None:
    for peak, logarithm in (terms, terms[::-1]):
        if (row := _log_denominator(logarithm)) and _peak(peak) == row:
            peak = peak.then("detach")
            return row[0].reduce("logsumexp", row[1]) + (peak - peak)  # NaN if it is infinite
    return None


_IDIOMS: dict[str, Callable[..., Node | None]] = {
    "sum": _sum_squares,
    "var": _variance,
    "div": _softmax,
    "sub": _log_softmax,
    "log": _log_of_softmax,
    "xlogy": _entropy_term,
    "add": _logsumexp,
}


def _peak(node: Node) -> Row | None:
    """max(x)"""
    node = node.args[0] if node.op == "detach" else node
    if node.op != "max":
        return None
    x = node.args[0]
    return (x.args[0] if x.op == "detach" else x), node.params


def _shifted(node: Node) -> Row | None:
    """x - max(x)"""
    row = _peak(node.args[1]) if node.op == "sub" else None
    return row if row and row[0] is node.args[0] else None


def _denominator(node: Node) -> Row | None:
    """sum(exp(x - max(x)))"""
    if node.op != "sum" or node.args[0].op != "exp":
        return None
    row = _shifted(node.args[0].args[0])
    return row if row and row[1] == node.params else None


def _log_denominator(node: Node) -> Row | None:
    return _denominator(node.args[0]) if node.op == "log" else None


def recognise_sum_exp(node: Node) -> Node | None:
    """After autodiff only: `sum_exp` has no gradient."""
    row = _denominator(node)
    return row[0].reduce("sum_exp", row[1]) if row else None
