"""Adding whole rows at indices, with no atomics: sort the indices, and sum each run of equal ones.

Each row of the result is written once, in its own dtype, and always with the same bits.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from functools import reduce
from typing import TYPE_CHECKING

from opspec.ir.computation import Computation
from opspec.ir.graph import Node, ancestors, without
from opspec.ir.primitives import ELEMENTWISE
from opspec.ir.rewrite import Rule, rebuild, rewrite, rewritten
from opspec.ir.tile import Store, tensor_read
from opspec.passes.indexing import Move
from opspec.runtime.call import BATCH

if TYPE_CHECKING:
    from opspec.passes.memory import Memory


def adds_to_one_table(node: Node) -> bool:
    """Whether its mask and positions vary only along what it sums, and so hold for a whole row."""
    if node.op != "scatter_add":
        return False
    (over, written), (_, _, mask, *positions) = node.params, node.args
    is_by_row = all(set(each.axes) <= set(over) for each in (mask, *positions))
    return bool(over and is_by_row and BATCH not in written)


def adds_rows(node: Node) -> bool:
    return adds_to_one_table(node) and bool(without(node.args[0].axes, node.params[0]))


def what_is_sorted(node: Node) -> Hashable:
    """Scatters that agree in this can share one sort."""
    return node.params, node.args[2:]


def without_needless_masks(computation: Computation) -> Mapping[str, Node]:
    """A gradient need not skip bad indices at which, whatever the flags, a scatter would fail.

    The two then have the same keys.
    """
    values = computation.values
    required = [values[tensor.name] for tensor in computation.outputs if not tensor.optional]
    always = ancestors(required or values.values(), stop=lambda node: node.op == "choose")
    checked = {(n.params, n.args[3:]) for n in always if adds_rows(n) and n.args[2].is_const(True)}

    def rule(node: Node) -> Node | None:
        if not adds_rows(node) or (node.params, node.args[3:]) not in checked:
            return None
        value, into, mask, *positions = node.args
        if mask is not node.graph.in_range(node.indices):
            return None
        return rebuild(node, [value, into, node.graph.const(True), *positions])

    return rewrite(values, rule) if checked else values


def sorted_into_runs(node: Node, memory: Memory) -> tuple[list[Store], Node]:
    """The stores that sort a scatter's indices, and the table that they make.

    It holds the order that sorts the keys, and then where the run of each key starts in that order.
    """
    graph, (over, written), (mask, *positions) = node.graph, node.params, node.args[2:]
    count, targets = graph.size(*over), graph.size(*written)
    indices = dict(zip(written, positions, strict=True))

    keys = memory.temporary("keys", "int64", over)
    key = _flattened(positions, written)
    used = None if mask.is_const(True) else mask
    key = used.select(key, targets) if used else key
    entry = memory.new_dim("Entry", count + targets + 1)
    table = memory.temporary("runs", "int64", (entry,))
    stores = [
        Store(keys.name, key, over, checks=indices, mask=used),
        Store(table.name, graph.input(keys, "int"), (entry,), routine="sort_into_runs"),
    ]
    return stores, graph.input(table, "int")


def summed_by_runs(node: Node, table: Node, memory: Memory, with_source: Rule) -> Node:
    """The value of the scatter. `with_source` lets an `at` read."""
    graph, (over, written), (value, into) = node.graph, node.params, node.args[:2]
    count, (entry,) = graph.size(*over), table.axes

    def look_up(place: Node) -> Node:
        return graph.read(table, {entry: place}, checked=None)

    rank = memory.new_dim("Rank", count)
    own = count + _flattened([graph.index(dim) for dim in written], written)
    is_in_run = (graph.index(rank) >= look_up(own)) & (graph.index(rank) < look_up(own + 1))
    source, places = look_up(graph.index(rank)), {}
    for dim in over[:0:-1]:
        places[dim], source = source % graph.size(dim), source // graph.size(dim)
    places[over[0]] = source

    mask = node.args[2]
    takes_every_row = mask.is_const(True) or mask is graph.in_range(node.indices)

    def picked(whole: Node) -> Node:
        own = {dim: places[dim] for dim in over if dim in whole.axes}
        first = next(iter(own))
        own[first] = is_in_run.select(own[first], -1)  # so that no other row is loaded
        if tensor_read(whole) and memory.is_pairwise(whole) and takes_every_row:
            # It is looked up anew, in place of stored, and so checked only in the rows of a run.
            moved = Move(whole, own, checked=False).result()
        else:
            moved = graph.read(whole, own, checked=False)
        return rewritten([moved], with_source)[moved]

    def is_source(part: Node) -> bool:
        may_fail = part.op in ("floordiv", "mod")
        return part.op not in ELEMENTWISE or may_fail or set(over).isdisjoint(part.axes)

    value = value.unrepeated
    parts = (part for part in ancestors([value], stop=is_source) if is_source(part))
    rows = {part: picked(part) if set(over) & set(part.axes) else part for part in parts}
    value = graph.repeat(rewritten([value], replaced=rows)[value], without(node.args[0].axes, over))
    total = is_in_run.select(value, 0).reduce("sum", [rank])
    return total if into.is_const(0) else into + total


def _flattened(positions: Sequence[Node], dims: Sequence[str]) -> Node:
    pairs = zip(positions[1:], dims[1:], strict=True)
    return reduce(lambda flat, pair: flat * flat.graph.size(pair[1]) + pair[0], pairs, positions[0])
