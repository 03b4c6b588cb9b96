"""Turn a `scatter_add` into reads, where the positions that add to each element can be worked out.

That needs no atomics and no zeroed buffer, and fuses with what is around it.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import reduce

from opspec.ir.graph import Axes, Node, ancestors, without
from opspec.ir.rewrite import Rule, rewrite
from opspec.passes.conditions import ALWAYS, Condition, conjuncts, masked
from opspec.passes.indexing import Move
from opspec.passes.integers import DEEPEST_INDEX, Integers
from opspec.passes.preimages import Preimage, preimages
from opspec.passes.selections import Pairs

_MOST_UNROLLED = 4


def invert_scatter(
    integers: Integers, pairs: Pairs, in_place: Collection[str], node: Node
) -> Node | None:
    if node.op != "scatter_add":
        return None
    value, into, mask = node.args[:3]
    # Into an in-place input it touches only its own positions.
    if any(leaf.op == "input" and leaf.params[0] in in_place for leaf in ancestors([into])):
        return None
    # Each element would have to try all the positions that are read from a tensor.
    read = (leaf for leaf in ancestors(node.indices.values()) if leaf.op == "input")
    if any(leaf.has_any(node.params[0]) for leaf in read):
        return None
    frame = node.params[0] + without(node.axes, node.indices)
    tests = conjuncts(mask)
    range_tests = ALWAYS
    for axis, index in node.indices.items():
        for test in conjuncts(node.graph.in_range({axis: index})):
            range_tests |= {test}
            if test not in tests and not integers.proves(test, frame):
                return None  # an index out of range has to fail
    total = _gather(
        integers, pairs, masked(value, tests - range_tests), node.params[0], node.indices
    )
    return total and (total if into.is_const(0) else into + total)


def unroll(integers: Integers, node: Node) -> Node | None:
    """Write out a sum over a few candidates: most of their conditions can then be decided."""
    if node.op != "sum":
        return None
    for axis in node.params:
        count = integers.size(axis).constant if axis in integers.made_up else None
        if count and count <= _MOST_UNROLLED:
            moves = (Move(node.args[0], {axis: node.graph.const(n)}, None) for n in range(count))
            total = reduce(Node.__add__, (move.result() for move in moves))
            return node.graph.total(total, without(node.params, [axis]))
    return None


def share_loop(integers: Integers, node: Node) -> Node | None:
    """Two sums over candidates as one, so that neither has to wait in memory for the other."""
    if node.op != "add" or any(arg.op != "sum" for arg in node.args):
        return None
    graph, sizes, (first, second) = node.graph, integers.made_up, node.args
    alike = set(first.axes) == set(second.axes) and len(first.params) == len(second.params)
    if not alike or without(first.params + second.params, sizes):
        return None
    shared = [
        integers.new_axis(a.rstrip("_0123456789"), _larger(sizes[a], sizes[b]))
        for a, b in zip(first.params, second.params, strict=True)
    ]
    terms = []
    for each in node.args:
        indices = {axis: graph.index(new) for axis, new in zip(each.params, shared, strict=True)}
        within = frozenset(index < sizes[axis] for axis, index in indices.items())
        terms.append(masked(Move(each.args[0], indices, False, is_small=True).result(), within))
    return graph.total(terms[0] + terms[1], shared)


def _larger(first: Node, second: Node) -> Node:
    return first if first is second else first.then("maximum", second)


def _gather(
    integers: Integers, pairs: Pairs, value: Node, over: Axes, indices: Mapping[str, Node]
) -> Node | None:
    graph = value.graph
    varying = ancestors(indices.values(), stop=lambda node: not node.has_any(over))
    if any(index.depth > DEEPEST_INDEX and index.has_any(over) for index in indices.values()):
        return None
    flag = next((n.args[0] for n in varying if n.op == "choose" and n.has_any(over)), None)
    if flag:
        fixed = (rewrite(indices, _choice(flag, taken)) for taken in (True, False))
        first, second = (_gather(integers, pairs, value, over, each) for each in fixed)
        return flag.then("choose", first, second) if first and second else None

    mask = ALWAYS
    while (
        value.op == "where" and value.args[2].is_const(0) and value.args[1].op in ("where", "dot")
    ):
        mask, value = mask | conjuncts(value.args[0]), value.args[1]
    is_masked = value.op == "where" and value.args[2].is_const(0)
    holds = mask | conjuncts(value.args[0]) if is_masked else mask
    found = preimages(integers, over, indices, one_each=value.op == "dot", mask=holds)
    if found is None:
        return None
    is_table = pairs.fit_a_tensor((*without(value.axes, over), *indices))
    if is_table and pairs.is_worked_out(value) and all(set(over) <= {*p.positions} for p in found):
        found = _along_one_side(integers, over, indices) or found
    known = {index: graph.index(axis) for axis, index in indices.items() if index.has_any(over)}
    return reduce(Node.__add__, (_read(pairs, value, mask, preimage, known) for preimage in found))


def _along_one_side(
    integers: Integers, over: Axes, indices: Mapping[str, Node]
) -> list[Preimage] | None:
    """With one dimension left to be summed as it is, so that pairs can be cut along it."""
    for side in without(over, indices) if len(over) > 1 else ():
        if found := preimages(integers, without(over, [side]), indices, one_each=False):
            return [replace(each, summed=(*each.summed, side)) for each in found]
    return None


def _choice(flag: Node, taken: bool) -> Rule:
    def rule(node: Node) -> Node | None:
        return node.args[2 - taken] if node.op == "choose" and node.args[0] is flag else None

    return rule


def _read(
    pairs: Pairs, value: Node, mask: Condition, preimage: Preimage, known: Mapping[Node, Node]
) -> Node:
    graph = value.graph

    def moved(node: Node) -> Node:
        return Move(node, preimage.positions, False, known).result()

    mask = preimage.condition | {moved(test) for test in mask}
    if value.op == "dot" and not any(axis in value.params for axis in _axes_of(preimage)):
        # A transposed convolution: the window joins the axes that the product sums over.
        for operand, other in (value.args, value.args[::-1]):
            is_window = not without(preimage.summed, other.axes)
            # Pairs that are read at other positions would all have to be in memory.
            if pairs.is_worked_out(operand) and not preimage.summed:
                continue
            if is_window and not other.has_any(preimage.positions):
                inside = frozenset(test for test in mask if test.has_any(preimage.summed))
                window = graph.repeat(masked(moved(operand), inside), preimage.summed)
                return masked(
                    graph.dot(window, other, value.params + preimage.summed), mask - inside
                )
    return graph.total(masked(moved(value), mask), preimage.summed)


def _axes_of(preimage: Preimage) -> set[str]:
    nodes = (*preimage.positions.values(), *preimage.condition)
    return {*preimage.summed, *(axis for node in nodes for axis in node.axes)}
