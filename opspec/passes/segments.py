"""Adding whole rows at indices, with no atomics: sort the indices, and sum each run of equal ones.

Each row of the result is written once, in its own dtype, and always with the same bits.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from typing import TYPE_CHECKING

from opspec.ir.graph import Node, without
from opspec.ir.tile import Store
from opspec.runtime.call import BATCH

if TYPE_CHECKING:
    from opspec.passes.memory import Memory


def adds_rows(node: Node) -> bool:
    if node.op != "scatter_add":
        return False
    (over, _), (value, _, *places) = node.params, node.args
    is_by_row = all(set(place.axes) <= set(over) for place in places)
    return bool(over and is_by_row and without(value.axes, over) and BATCH not in node.params[1])


def summed_by_segments(
    node: Node, memory: Memory, in_memory: Callable[[Node], Node]
) -> tuple[list[Store], Node]:
    """The stores that sort, and the value of the scatter."""
    graph, (over, written), (value, into, mask, *positions) = node.graph, node.params, node.args
    count, targets = graph.size(*over), graph.size(*written)
    indices = dict(zip(written, positions, strict=True))

    keys = memory.temporary("keys", "int64", over)
    key = _flattened(positions, written)
    if not mask.is_const(True):
        key = mask.select(key, targets)
        indices = {dim: mask.select(index, 0) for dim, index in indices.items()}
    # The order that sorts the keys, and then where the run of each key starts in that order.
    entry = memory.new_dim("Entry", count + targets + 1)
    table = memory.temporary("runs", "int64", (entry,))
    stores = [
        Store(keys.name, key, over, checks=indices),
        Store(table.name, graph.input(keys, "int"), (entry,), routine="sort_into_runs"),
    ]

    def look_up(place: Node) -> Node:
        return graph.read(graph.input(table, "int"), {entry: place}, checked=None)

    rank = memory.new_dim("Rank", count)
    own = count + _flattened([graph.index(dim) for dim in written], written)
    is_in_run = (graph.index(rank) >= look_up(own)) & (graph.index(rank) < look_up(own + 1))
    source, places = look_up(graph.index(rank)), {}
    for dim in over[:0:-1]:
        places[dim], source = source % graph.size(dim), source // graph.size(dim)
    places = {dim: place for dim, place in {over[0]: source, **places}.items() if dim in value.axes}
    if places:
        first = next(iter(places))
        places[first] = is_in_run.select(places[first], -1)  # so that no other row is loaded
        value = graph.read(in_memory(value), places, checked=False)
    total = is_in_run.select(value, 0).reduce("sum", [rank])
    return stores, total if into.is_const(0) else into + total


def _flattened(positions: Sequence[Node], dims: Sequence[str]) -> Node:
    pairs = zip(positions[1:], dims[1:], strict=True)
    return reduce(lambda flat, pair: flat * flat.graph.size(pair[1]) + pair[0], pairs, positions[0])
