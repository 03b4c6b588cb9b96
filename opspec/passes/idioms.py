"""Recognise a softmax, a logsumexp or a variance that the formula spells out.

Whole, they take one pass over a row and have gradients that need no second one. Each rule keeps
the value as it is, NaN and infinities included.
"""

from __future__ import annotations

from opspec.ir.graph import Axes, Node

Row = tuple[Node, Axes]  # a value, and the axes along which it is reduced


def recognise(node: Node) -> Node | None:
    graph = node.graph
    if node.op == "sum" and node.kind == "float":
        square = node.args[0]
        if square.op == "mul" and square.args[0] is square.args[1]:
            centred = square.args[0]
            if centred.op == "sub" and centred.args[1] is graph.mean(centred.args[0], node.params):
                return centred.args[0].reduce("sum_squares", node.params)
    if node.op == "var":
        return node.args[0].reduce("sum_squares", node.params) / graph.size(*node.params)
    if node.op == "div" and (row := _denominator(node.args[1])):
        numerator = node.args[0]
        if numerator.op == "exp" and _shifted(numerator.args[0]) == row:
            return graph.softmax("softmax", *row)
    if (
        node.op == "sub"
        and (row := _log_denominator(node.args[1]))
        and _shifted(node.args[0]) == row
    ):
        return graph.softmax("log_softmax", *row)
    if node.op == "add":
        for peak, logarithm in (node.args, node.args[::-1]):
            if (row := _log_denominator(logarithm)) and _peak(peak) == row:
                peak = peak.then("detach")
                return row[0].reduce("logsumexp", row[1]) + (peak - peak)  # NaN if it is infinite
    return None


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
