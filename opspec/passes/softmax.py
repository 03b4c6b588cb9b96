"""Take softmax, log_softmax and logsumexp apart, once they have been differentiated.

All three become `max` and `sum_exp`, which one pass over a row gives together. Sums and dots that
they feed are rearranged to go into that same pass.
"""

from __future__ import annotations

from functools import reduce

from opspec.ir.graph import Axes, Node, ancestors, descendants, without
from opspec.ir.primitives import REDUCTIONS
from opspec.ir.rewrite import named, rewritten
from opspec.passes.conditions import ALWAYS
from opspec.passes.linear import linear_parts, scales_with
from opspec.passes.sums import where_any

_INF = float("inf")


def _peak(x: Node, axes: Axes) -> Node:
    return named(x.reduce("max", axes), "peak")


def _denominator(x: Node, axes: Axes) -> Node:
    return named(x.reduce("sum_exp", axes), "denominator")


def _numerator(x: Node, axes: Axes) -> Node:
    return named((x - _peak(x, axes)).then("exp"), "numerator")


def _log_denominator(x: Node, axes: Axes) -> Node:
    return named(_denominator(x, axes).then("log"), "log_denominator")


def _probabilities(node: Node) -> tuple[Node, Axes] | None:
    """The logits and the axes of softmax(x), or of exp(x - logsumexp(x))."""
    if node.op == "softmax":
        return node.args[0], node.params
    if node.op == "exp" and node.args[0].op == "sub":
        x, shift = node.args[0].args
        if shift.op == "logsumexp" and shift.args[0] is x:
            return x, shift.params
    return None


def _normaliser(node: Node, x: Node, axes: Axes) -> Node:
    scale = named(1 / _denominator(x, axes), "normaliser")
    # Beside +inf a softmax is NaN, but exp(x - logsumexp(x)) is 0.
    return scale if node.op == "softmax" else _peak(x, axes).equals(_INF).select(0, scale)


def expose_softmax(node: Node) -> Node | None:
    """exp(log_softmax(x)), whose own gradient is the shorter one."""
    if node.op == "exp" and node.args[0].op == "log_softmax":
        return node.graph.softmax("softmax", node.args[0].args[0], node.args[0].params)
    return None


def decompose(node: Node) -> Node | None:
    if row := _probabilities(node):
        return _numerator(*row) * _normaliser(node, *row)
    if node.op == "log_softmax":
        x, axes = node.args[0], node.params
        return (x - _peak(x, axes)) - _log_denominator(x, axes)
    return None


def decompose_logsumexp(node: Node) -> Node | None:
    """After `decompose`, which looks for it in exp(x - logsumexp(x))."""
    if node.op != "logsumexp":
        return None
    peak = _peak(node.args[0], node.params)
    return peak.then("isinf").select(peak, peak + _log_denominator(node.args[0], node.params))


def normalise_after_dot(node: Node) -> Node | None:
    """dot(softmax(x), v) as dot(exp(x - max(x)), v) / sum_exp(x)."""
    if node.op != "dot":
        return None
    for operand, other in (node.args, node.args[::-1]):
        nodes = ancestors([operand], stop=lambda inner: inner.op in ("softmax", "dot"))
        for softmax in nodes:
            if softmax.op != "softmax" or without(softmax.params, node.params):
                continue
            x, axes, members = softmax.args[0], softmax.params, descendants([softmax], nodes)
            if _denominator(x, axes).has_any(node.params) or not all(
                scales_with(member, members) for member in members - {softmax}
            ):
                continue
            weights = rewritten([operand], replaced={softmax: _numerator(x, axes)})[operand]
            scale = _normaliser(softmax, x, axes)
            if any(member.op in ("where", "choose") for member in members):
                scale = (_denominator(x, axes) > 0).select(scale, 0)  # it may hide a row of NaN
            product = named(node.graph.dot(weights, other, node.params), "accumulator")
            return where_any(ALWAYS, axes, product * scale)
    return None


def sum_in_first_pass(node: Node) -> Node | None:
    """Take the row's statistics out of a sum that is linear in a softmax and in log_softmaxes."""
    if node.op != "sum" or node.kind != "float":
        return None
    axes = node.params
    nodes = ancestors(node.args, stop=lambda inner: not inner.has_any(axes) or _of_row(inner, axes))
    weights = {p: row for p in nodes if (row := _probabilities(p)) and row[1] == axes}
    logarithms = [n for n in nodes if n.op in ("log_softmax", "logsumexp") and n.params == axes]
    parts = linear_parts(node.args[0], weights) if weights or logarithms else None
    if not parts:
        return None
    terms = []
    for p, slope in parts.items():
        if p and _waits_for_row(weights[p][0], axes):
            return None
        term = _sum_of_logarithms(slope.value, logarithms, axes, p and _numerator(*weights[p]))
        if term is None:
            return None
        if p:
            term = where_any(slope.support, axes, term * _normaliser(p, *weights[p]))
        terms.append(term)
    return node.graph.repeat(reduce(Node.__add__, terms), node.axes)


def _sum_of_logarithms(
    summand: Node, logarithms: list[Node], axes: Axes, weight: Node | None
) -> Node | None:
    """The weighted sum with each log_softmax(x) as x, and then what that has left out."""
    graph, parts = summand.graph, linear_parts(summand, logarithms)
    if not parts or any(_waits_for_row(slope.value, axes) for slope in parts.values()):
        return None
    logits = {n: n.args[0] if n.op == "log_softmax" else graph.const(0.0) for n in logarithms}
    body = rewritten([summand], replaced=logits)[summand]
    if _waits_for_row(body, axes):
        return None

    def total(value: Node) -> Node:
        return graph.total(weight * value if weight else value, axes)

    result, peaks, logs = total(body), list[Node](), list[Node]()
    for variable, (slope, support) in parts.items():
        if variable is None:
            continue
        shift = variable
        if variable.op == "log_softmax":
            peak, log = -_peak(variable.args[0], axes), -_log_denominator(variable.args[0], axes)
            if slope.op == "const":  # large peaks of opposite signs then cancel exactly
                peaks.append(peak * slope)
                logs.append(log * slope)
                continue
            shift = peak + log
        result += where_any(support, axes, shift * total(slope))
    if peaks:
        shift = reduce(Node.__add__, peaks + logs)
        result += where_any(ALWAYS, axes, shift * total(graph.const(1.0)))
    return result


def _of_row(node: Node, axes: Axes) -> bool:
    """Whether this node needs a whole pass along any of the axes."""
    along = node.op in REDUCTIONS or node.op in ("softmax", "log_softmax")
    return along and any(axis in axes for axis in node.params)


def _waits_for_row(value: Node, axes: Axes) -> bool:
    return any(_of_row(node, axes) for node in ancestors([value]))
