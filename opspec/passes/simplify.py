"""Local algebra. No rule changes a value, its axes or its gradient."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

from opspec.ir.graph import Node, without
from opspec.ir.primitives import ELEMENTWISE, REDUCTIONS
from opspec.ir.rewrite import Rewriter, Rule, rebuild
from opspec.passes.conditions import conjuncts, negation
from opspec.passes.indexing import settle_range, spell_pairs
from opspec.passes.integers import Integers
from opspec.passes.precision import Dtypes

_LARGEST_POWER = 8  # that becomes a product


def simplifier(dtypes: Dtypes, integers: Integers, *more: Rule) -> Rewriter:
    def rewriter(*rules: Rule) -> Rewriter:
        return Rewriter(*(partial(_with_axes, rule) for rule in rules))

    algebra = _repeat_outwards, _identity, partial(_idle_cast, dtypes), integers.simplify
    reads = partial(spell_pairs, rewriter(*algebra)), partial(settle_range, integers)
    return rewriter(*algebra, *reads, *more)


def _with_axes(rule: Rule, node: Node) -> Node | None:
    result = rule(node)
    return result and node.graph.repeat(result, node.axes)


def _repeat_outwards(node: Node) -> Node | None:
    """Compute on the fewest axes, and repeat the result."""
    if all(arg.op != "repeat" for arg in node.args):
        return None
    graph, args = node.graph, [arg.unrepeated for arg in node.args]
    if node.op in ELEMENTWISE or node.op == "cumsum":
        return rebuild(node, args)
    if node.op == "repeat":
        return args[0]
    if node.op == "at":
        return rebuild(node, [graph.repeat(args[0], node.params[0]), *args[1:]])
    if node.op not in REDUCTIONS:
        return None
    repeated = without(node.params, args[0].axes)
    if not repeated or node.op not in ("sum", "any", "all"):
        return rebuild(node, args)
    rest, count = args[0].reduce(node.op, without(node.params, repeated)), graph.size(*repeated)
    if node.op == "sum":
        is_finite = rest.op == "const" and math.isfinite(rest.params[0])
        return rest * count if is_finite else (count > 0).select(rest * count, 0)
    return rest & (count > 0) if node.op == "any" else rest | count.equals(0)


def _idle_cast(dtypes: Dtypes, node: Node) -> Node | None:
    same = node.op == "cast" and dtypes.of_leaf(node.args[0]) == node.params[0]
    return node.args[0] if same else None


def _identity(node: Node) -> Node | None:
    rule = _IDENTITIES.get(node.op)
    return rule(node, *node.args) if rule else None


def _add(node: Node, a: Node, b: Node) -> Node | None:
    for first, second in ((a, b), (b, a)):
        if second.is_const(0) and node.kind == "int":
            return first
        if second.op == "neg":
            return first - second.args[0]
        if (
            first.op == second.op in ("where", "choose")
            and first.args[0] is second.args[0]
            and first.args[2].is_const(0)
            and second.args[1].is_const(0)
        ):
            return first.args[0].then(first.op, first.args[1], second.args[2])
    return None


def drop_added_zero(node: Node) -> Node | None:
    """For gradients, in which the sign of a zero means nothing."""
    rest = [arg for arg in node.args if not arg.is_const(0)] if node.op == "add" else []
    return rest[0] if len(rest) == 1 else None


def without_division(node: Node) -> Node | None:
    """For gradients, divide on the host. That of a soft cap, g * cap * slope / cap, need not."""
    if node.op != "div" or not node.args[1].on_host:
        return None
    value, divisor = node.args
    if value.op == "mul" and value.args[0].op == "mul" and value.args[0].args[1] is divisor:
        return value.args[0].args[0] * value.args[1]
    return value * (1 / divisor)


def scatter_into_sum(node: Node) -> Node | None:
    """Add to the rest of a gradient, and not to a buffer of zeros."""
    if node.op not in ("add", "sub"):
        return None
    orders = (node.args[::-1], node.args) if node.op == "add" else ((node.args[0], -node.args[1]),)
    for scatter, rest in orders:
        if scatter.op == "scatter_add" and scatter.args[1].is_const(0):
            fits = not without(rest.axes, scatter.axes)
            return rebuild(scatter, [scatter.args[0], rest, *scatter.args[2:]]) if fits else None
    return None


def sum_before_scatter(node: Node) -> Node | None:
    """Where a term lands is nothing to a sum, if no index has to be checked."""
    if node.op != "sum" or (scatter := node.args[0]).op != "scatter_add":
        return None
    (over, written), (value, into, mask, *_) = scatter.params, scatter.args
    is_safe = conjuncts(node.graph.in_range(scatter.indices)) <= conjuncts(mask)
    if without(written, node.params) or not into.is_const(0) or not is_safe:
        return None
    terms = node.graph.repeat(mask.select(value, 0), without(scatter.axes, written))
    return node.graph.total(terms, (*over, *without(node.params, written)))


def _sub(node: Node, a: Node, b: Node) -> Node | None:
    if b.is_const(0):
        return a
    return a + b.args[0] if b.op == "neg" else None


def _mul(node: Node, a: Node, b: Node) -> Node | None:
    for first, second in ((a, b), (b, a)):
        if second.is_const(1):
            return first
        if second.is_const(-1):
            return -first
    return None


def _div(node: Node, a: Node, b: Node) -> Node | None:
    if b.is_const(1):
        return a
    if a.op == b.op == "const" and b.params[0] != 0:
        return node.graph.const(a.params[0] / b.params[0])
    return None


def _pow(node: Node, base: Node, power: Node) -> Node | None:
    if power.op != "const" or node.on_host:
        return None
    exponent = power.params[0]
    if exponent in range(1, _LARGEST_POWER + 1):
        root = base ** (exponent // 2)
        return base if exponent == 1 else root * root * base if exponent % 2 else root * root
    if exponent in (-1, -2) and node.kind == "float":
        return 1 / base**-exponent
    return base.then("sqrt" if exponent > 0 else "rsqrt") if abs(exponent) == 0.5 else None


def _select(node: Node, test: Node, a: Node, b: Node) -> Node | None:
    if test.op == "const":
        return a if test.params[0] else b
    if a is b:
        return a
    if test.op == "invert":
        return test.args[0].then(node.op, b, a)
    if a.op == node.op and conjuncts(a.args[0]) <= conjuncts(test):
        return test.then(node.op, a.args[1], b)
    if b.op == node.op and b.args[0] is test:
        return test.then(node.op, a, b.args[2])
    if node.op == "where" and a.op == "at" and a.params[1] is False and b.is_const(0):
        implied = conjuncts(node.graph.in_range(a.indices))
        return a if conjuncts(test) <= implied else None
    return None


def _connective(node: Node, a: Node, b: Node) -> Node | None:
    if node.kind != "bool":
        return None
    neutral = node.op == "and"
    for first, second in ((a, b), (b, a)):
        if second.op == "const":
            return first if second.params[0] == neutral else second
        if first is second or (first.op == node.op and second in first.args):
            return first
    return None


def _invert(node: Node, x: Node) -> Node | None:
    if node.kind == "bool" and x.op == "const":
        return node.graph.const(not x.params[0])
    return negation(x) if x.op == "invert" else None


def _picked_label(test: Node, axes: tuple[str, ...]) -> Node | None:
    """For `index(V) == label`, whether it holds anywhere along V."""
    if test.op == "eq" and len(axes) == 1:
        for index, label in (test.args, test.args[::-1]):
            if index is test.graph.index(axes[0]) and not label.has_any(axes):
                return test.graph.in_range({axes[0]: label})
    return None


def _sum(node: Node, x: Node) -> Node | None:
    if x.op == "where" and x.args[2].is_const(0) and not x.args[1].has_any(node.params):
        found = _picked_label(x.args[0], node.params)
        return found and found.select(x.args[1], 0)
    return None


_IDENTITIES: dict[str, Callable[..., Node | None]] = {
    "add": _add,
    "sub": _sub,
    "mul": _mul,
    "div": _div,
    "pow": _pow,
    "neg": lambda node, x: x.args[0] if x.op == "neg" else None,
    "where": _select,
    "choose": _select,
    "and": _connective,
    "or": _connective,
    "invert": _invert,
    "sum": _sum,
    "any": lambda node, x: _picked_label(x, node.params),
}
