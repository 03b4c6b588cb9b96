"""Which integers are small, and which are never negative.

Integers compute as if in int64. Arithmetic on positions is far cheaper in int32, and only keeps
loads wide with Triton's own `//` and `%`.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Container, Iterable, Sequence
from functools import partial, reduce

from opspec.ir.graph import Node, ancestors
from opspec.ir.tile import Store, values_of

_SMALL_LITERAL = 2**20
_ARITHMETIC = ("add", "sub", "mul", "neg", "floordiv", "mod")
_AT_MOST_THE_SUM = (*_ARITHMETIC, "abs", "minimum", "maximum", "clamp", "where", "choose", "repeat")
_MONOTONIC = (*_ARITHMETIC, "minimum", "maximum", "clamp")
_BITWISE = ("and", "or", "xor")
_KEEPING_SIGN = ("add", "mul", "floordiv", "mod", "minimum", "maximum", "repeat", *_BITWISE)


def is_planned(node: Node, structural: Container[Node]) -> bool:
    """Whether all calls that share a plan share the attrs that it is made of."""
    attrs = (leaf for leaf in ancestors([node]) if leaf.op == "attr")
    return all(attr.kind == "bool" or attr in structural for attr in attrs)


def structural_attrs(stores: Sequence[Store], sizes: Iterable[Node] = ()) -> set[Node]:
    """The int attrs that positions and sizes are computed from. A plan is made for their values."""
    positions = [index for store in stores for index in store.indices.values()]
    positions += [index for node in values_of(stores) if node.op == "at" for index in node.args[1:]]
    found = ancestors(positions, stop=lambda node: node.op not in _MONOTONIC)
    return {
        node for node in (*found, *ancestors(sizes)) if node.op == "attr" and node.kind == "int"
    }


def bounds(nodes: Iterable[Node], is_planned: Callable[[Node], bool]) -> dict[Node, Node]:
    """For each integer whose size the planner can know, a host value that it never exceeds."""
    bound: dict[Node, Node] = {}
    for node in nodes:
        graph, args = node.graph, [arg for arg in node.args if arg.kind == "int"]
        if node.kind != "int":
            continue
        if node.op == "const":
            if abs(node.params[0]) < _SMALL_LITERAL:
                bound[node] = graph.const(abs(node.params[0]))
        elif node.on_host:
            if is_planned(node):
                bound[node] = node if node.op == "size" else node.then("abs")
        elif node.op in ("index", "position"):
            bound[node] = graph.size(*node.params)
        elif node.op in (*_AT_MOST_THE_SUM, *_BITWISE) and all(arg in bound for arg in args):
            total = reduce(
                Node.__mul__ if node.op == "mul" else Node.__add__, [bound[arg] for arg in args]
            )
            bound[node] = total * 2 if node.op in _BITWISE else total
    return bound


def extremes(root: Node, is_planned: Callable[[Node], bool]) -> tuple[Node, Node] | None:
    """Host values that an integer lies between, if the planner can know them."""
    found: dict[Node, tuple[Node, Node]] = {}
    for node in ancestors([root], stop=lambda node: node.on_host):
        if node.on_host and is_planned(node):
            found[node] = node, node
        elif node.op == "index":
            found[node] = node.graph.const(0), node.graph.size(*node.params) - 1
        elif (
            node.kind != "int"
            or node.on_host
            or node.op not in _MONOTONIC
            or (node.op in ("floordiv", "mod") and not node.args[1].on_host)
        ):
            return None
        else:
            found[node] = _extremes_of(node, [found[arg] for arg in node.args])
    return found[root]


def _extremes_of(node: Node, args: Sequence[tuple[Node, Node]]) -> tuple[Node, Node]:
    if node.op in ("floordiv", "mod"):  # the kernel has its own check for zero
        divisor = node.args[1].equals(0).select(1, node.args[1])
        if node.op == "mod":
            return (divisor + 1).then("minimum", 0), (divisor - 1).then("maximum", 0)
        args = [args[0], (divisor, divisor)]
    if node.op in ("add", "minimum", "maximum", "clamp"):
        low, high = (node.graph.apply(node.op, *ends) for ends in zip(*args, strict=True))
        return low, high
    corners = dict.fromkeys(node.graph.apply(node.op, *ends) for ends in itertools.product(*args))
    low, high = (reduce(partial(node.graph.apply, op), corners) for op in ("minimum", "maximum"))
    return low, high


def small_integers(nodes: Iterable[Node], dtype_of: Callable[[Node], str]) -> dict[Node, float]:
    """Those that fit 32 bits in any call, such as a quantised weight's levels, with a bound."""
    most: dict[Node, float] = {}
    for node in nodes:
        if node.kind != "int":
            continue
        sizes = [most.get(arg, math.inf) for arg in node.args]
        fields = [arg.params[0] for arg in node.args if arg.op == "const" and arg.params[0] >= 0]
        if node.op == "const":
            most[node] = abs(node.params[0])
        elif node.op in ("input", "at", "cast"):
            dtype = dtype_of(node.args[0] if node.op == "at" else node)
            most[node] = 2**16 if dtype in ("int8", "uint8", "int16") else math.inf
        elif node.op == "and" and fields:
            most[node] = min(fields)
        elif node.op in ("shift_right", "floordiv", "mod"):
            most[node] = sizes[node.op == "mod"]
        elif node.op in ("add", "sub", "neg", "where", "choose", *_BITWISE):
            most[node] = 2 * max(sizes[node.op in ("where", "choose") :])
    return {node: size for node, size in most.items() if size < 2**31}


def never_negative(roots: Iterable[Node]) -> set[Node]:
    found: set[Node] = set()
    for node in ancestors(roots):
        if node.kind == "int" and (
            node.op in ("index", "position", "size")
            or (node.op == "const" and node.params[0] >= 0)
            or (node.op == "maximum" and not found.isdisjoint(node.args))
            or (node.op in _KEEPING_SIGN and found.issuperset(node.args))
        ):
            found.add(node)
    return found
