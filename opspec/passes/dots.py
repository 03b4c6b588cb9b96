"""`dot`: the rounding of its operands, and its canonical form."""

from __future__ import annotations

from collections.abc import Collection
from functools import partial

from opspec.ir.graph import Axes, Formula, Node, ancestors, descendants, union, without
from opspec.ir.rewrite import rewrite_formula, rewritten
from opspec.passes.linear import scales_with
from opspec.passes.precision import Dtypes
from opspec.passes.selections import Pairs
from opspec.passes.sums import Incoming
from opspec.runtime.dtypes import COMPUTE_FLOAT, DTYPES


def with_rounded_operands(formula: Formula) -> Formula:
    """The formula with an `input` or a `cast` as each float operand of a `dot`."""
    return rewrite_formula(formula, partial(round_operands, Dtypes(formula)))


def round_operands(dtypes: Dtypes, node: Node) -> Node | None:
    if node.op != "dot" or node.kind != "float":
        return None
    own = [_operand_dtype(dtypes, arg) for arg in node.args]
    # An operand that comes from no float tensor follows the other one.
    known = [dtype for dtype in own if dtype]
    fallback = dtypes.widest(known) if known else COMPUTE_FLOAT
    left, right = (
        arg if arg.op in ("input", "cast") else node.graph.cast(arg, dtype or fallback, "float")
        for arg, dtype in zip(node.args, own, strict=True)
    )
    return node.graph.dot(left, right, node.params)


def _operand_dtype(dtypes: Dtypes, operand: Node) -> str | None:
    if exact := dtypes.exact(operand):
        return exact
    integer = dtypes.of_leaf(operand.args[0]) if operand.op == "to_float" else None
    if integer and any(DTYPES[name].itemsize > 1 for name in dtypes.choices(integer)):
        return COMPUTE_FLOAT  # a narrow float would not keep it as it is
    tensors = [node for node in ancestors([operand]) if node.op == "input" and node.kind == "float"]
    found = [dtype for node in tensors if (dtype := dtypes.of_leaf(node))]
    return dtypes.widest(found) if found else None


def working_dtype(dtypes: Dtypes, dot: Node) -> str:
    """The dtype in which the result of a float `dot`, or its gradient, is kept."""
    return dtypes.widest(_operand_dtype(dtypes, arg) or COMPUTE_FLOAT for arg in dot.args)


def round_gradient(dtypes: Dtypes, dot: Node, gradient: Node) -> Node:
    return dot.graph.cast(gradient, working_dtype(dtypes, dot), "float")


def canonical_dot(node: Node) -> Node | None:
    """Leave as a `dot` only a product of matrices, over axes that both of them have."""
    if node.op != "dot":
        return None
    graph = node.graph
    left, right = (arg.unrepeated for arg in node.args)
    shared = [axis for axis in node.params if axis in left.axes and axis in right.axes]
    rows = without(left.axes, union(right.axes, node.params))
    columns = without(right.axes, union(left.axes, node.params))
    if shared and rows and columns:
        product = graph.total(graph.dot(left, right, shared), without(node.params, shared))
    else:
        product = graph.total(_unrounded(left) * _unrounded(right), node.params)
    return graph.repeat(product, node.axes)


def scale_once(node: Node) -> Node | None:
    """Scale a product by one factor from the host: beside tensor cores each instruction counts."""
    if not _is_scaled(node):
        return None
    scaled, factor = node.args
    if scaled.op == "dot" and node.op == "div":
        return scaled * (1 / factor)
    if scaled.op == "mul" and scaled.args[0].op == "dot" and scaled.args[1].on_host:
        return scaled.args[0] * scaled.args[1].then(node.op, factor)
    return None


def scaled_scores(pairs: Pairs, formula: Formula) -> list[Axes]:
    """The axes of the pairwise products that are scaled on their way into another product.

    None of them counts beside a gradient that is written by hand, whose roundings are its own.
    """
    if formula.gradients or formula.custom_gradients:
        return []
    dots = (node for node in ancestors(formula.values.values()) if node.op == "dot")
    nodes = ancestors(arg for dot in dots for arg in dot.args)
    return [n.axes for n in nodes if _is_scaled(n) and n.args[0].op == "dot" and n in pairs]


def scale_after_dot(scores: Collection[Axes], incoming: Incoming, node: Node) -> Node | None:
    """The gradient of such scores takes their factor after its product, once for each result."""
    for operand, other in (node.args, node.args[::-1]) if node.op == "dot" else ():
        if operand.op != "cast" or set(operand.axes) not in map(set, scores):
            continue
        nodes = ancestors(operand.args, stop=lambda each: each.op not in ("where", "choose"))
        for scaled in filter(_is_scaled, nodes):
            gradient, factor = scaled.args
            members = descendants([scaled], nodes)
            is_linear = all(scales_with(member, members) for member in members - {scaled})
            if is_linear and incoming.reaches(gradient) and not _may_guard(members, factor):
                # Float16 has too little range to be rounded unscaled.
                large = node.graph.cast(node.graph.const(2.0**20), operand.params[0], "float")
                is_narrow = large.then("isinf")
                early = {scaled: is_narrow.then("choose", scaled, gradient)}
                rounded = rewritten([operand], replaced=early)[operand]
                product = node.graph.dot(rounded, other, node.params)
                return is_narrow.then("choose", product, product.then(scaled.op, factor))
    return None


def _may_guard(nodes: Collection[Node], factor: Node) -> bool:
    """Whether a `where` among them may be there to leave out a factor that is not finite."""
    tested = ancestors(node.args[0] for node in nodes if node.op == "where")
    own = ancestors([factor])
    attrs = (node for node in tested if node.op in ("attr", "given", "is_choice"))
    return any(attr.kind != "int" or attr in own for attr in attrs)


def _is_scaled(node: Node) -> bool:
    return node.op in ("mul", "div") and node.kind == "float" and node.args[1].on_host


def _unrounded(operand: Node) -> Node:
    """A softmax may be normalised after its `dot`, so its rounding is not part of the result."""
    return operand.args[0] if operand.op == "cast" and operand.args[0].op == "softmax" else operand
