"""Reductions in the form that a loop can carry, and in the form for a row that is all on chip."""

from __future__ import annotations

from functools import reduce

from opspec.ir.graph import Axes, Node
from opspec.passes.memory import Memory


def as_one_pass(node: Node) -> Node | None:
    """sum(exp(x - max(x)) * v) need not wait for the max: it can be rescaled as that grows."""
    if node.op != "sum":
        return None
    factors = _factors(node.args[0])
    for place, weight in enumerate(factors):
        others = factors[:place] + factors[place + 1 :]
        if others and (x := _exponent(weight, node.params)):
            v = reduce(Node.__mul__, others)
            if not v.axes:
                return x.reduce("sum_exp", node.params) * v
            if set(v.axes) <= set(x.axes):
                return node.graph.make("sum_exp", (x, v), node.params, node.axes, "float")
    return None


def _factors(product: Node, depth: int = 4) -> list[Node]:
    if product.op == "neg" and product.kind == "float":
        return [*_factors(product.args[0], depth), product.graph.const(-1.0)]
    if product.op == "mul" and depth:
        return [factor for arg in product.args for factor in _factors(arg, depth - 1)]
    return [product]


def as_one_product(memory: Memory, node: Node) -> Node | None:
    """The same for a `dot`, whose softmax then takes the dtype of the other operand."""
    if node.op != "dot":
        return None
    for weight, v in (node.args, node.args[::-1]):
        if weight.op != "cast":
            continue
        terms, dtype, has_row = weight.args[0], weight.params[0], None
        if (
            terms.op == "where"
            and terms.args[2].is_const(0)
            and not terms.args[0].has_any(node.params)
        ):
            has_row, terms = terms.args[:2]
        x = _exponent(terms, node.params)
        if dtype == "float32" != memory.dtype_of(v) and v.op == "input":
            v = v.graph.cast(v, dtype := f"widest(float32,{memory.dtype_of(v)})", "float")
        if x and memory.is_pairwise(x) and dtype == memory.dtype_of(v):
            total = node.graph.make("sum_exp", (x, v), node.params, node.axes, "float")
            return has_row.select(total, 0) if has_row else total
    return None


def _exponent(weight: Node, axes: Axes) -> Node | None:
    """The x of exp(x - max(x, axes))."""
    if weight.op != "exp" or weight.args[0].op != "sub":
        return None
    x, peak = weight.args[0].args
    return x if (peak.op, peak.args, peak.params) == ("max", (x,), axes) else None


def as_two_steps(node: Node) -> Node | None:
    """With the whole row on chip, the plain formulas are the cheaper ones."""
    if node.op == "sum_exp":
        x, *weights = node.args
        terms = (x - x.reduce("max", node.params)).then("exp")
        return (terms * weights[0] if weights else terms).reduce("sum", node.params)
    if node.op == "sum_squares":
        centred = node.args[0] - node.graph.mean(node.args[0], node.params)
        return (centred * centred).reduce("sum", node.params)
    return None
