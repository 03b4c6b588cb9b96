"""Values as a loop over slices has to work them out: its kernels count from a slice's start."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import reduce

from opspec.ir.graph import Axes, Node
from opspec.ir.rewrite import on_line_of
from opspec.ir.tile import SCATTERS, Store, crossed, moves_pairs, rewrite_stores, values_of
from opspec.names import describe
from opspec.passes.memory import Memory
from opspec.runtime.call import BATCH

# What can keep a running total, and how a slice's result joins it.
JOINED_BY = {
    "dot": "add",
    "sum": "add",
    "prod": "mul",
    "max": "maximum",
    "min": "minimum",
    "any": "or",
    "all": "and",
    "at": "add",  # all slices but one give 0
}


def consumed(node: Node) -> Axes:
    """The axes along which one element of a value needs others of its arguments."""
    return node.params[0] if node.op in ("at", *SCATTERS) else crossed(node)


class Cut:
    """The dimensions of a loop, with the sizes that tell its kernels where their slice lies."""

    def __init__(self, dims: Axes, memory: Memory) -> None:
        self._memory = memory
        self.starts = {d: memory.new_dim(f"{'Rows' if d == BATCH else d}_start") for d in dims}
        self.rests: dict[str, str] = {}  # the number of positions after a slice, where needed

    def in_slice(self, stores: Sequence[Store], given: Mapping[Node, Node]) -> list[Store]:
        counted = (node for node in values_of(stores) if node.op in ("index", "position"))
        shifted = {node: self._shifted(node) for node in counted if node.has_any(self.starts)}
        return rewrite_stores(stores, self._moved_within, {**given, **shifted})

    def total(self, node: Node, part: Node) -> tuple[Store, Node]:
        """The store that joins a slice's result to those before it, and the value of them all."""
        memory, graph = self._memory, node.graph
        tensor = memory.temporary(f"{describe(node)}_total", memory.dtype_of(node), part.axes)
        total, joins = graph.input(tensor, node.kind), JOINED_BY[node.op]
        begun = (graph.size(start) for dim, start in self.starts.items() if dim in consumed(node))
        is_first = reduce(Node.__add__, begun).equals(0)
        with on_line_of(node):
            joined = graph.convert(total.then(joins, part), node.kind)
            joined = is_first.select(part, joined)
        return Store(tensor.name, joined, part.axes, overwrites_input=True), total

    def _shifted(self, counter: Node) -> Node:
        """An `index` or a `position` as it is in the whole."""
        graph, places = counter.graph, []
        for number, dim in enumerate(counter.params):
            is_batch = dim == BATCH
            place = (
                graph.make("position", (), (dim,), (dim,), "int") if is_batch else graph.index(dim)
            )
            place = place + graph.size(self.starts[dim]) if dim in self.starts else place
            faster = counter.params[number + 1 :]
            places.append(place * graph.size(*faster) if faster else place)
        return reduce(Node.__add__, places)

    def _moved_within(self, node: Node) -> Node | None:
        """An `at` or a scatter of pairs that leaves the positions of other slices alone."""
        if not moves_pairs(node) or self.starts.keys().isdisjoint(node.indices):
            return None
        graph, indices, tests = node.graph, node.indices, []
        for dim, index in node.indices.items():
            if dim in self.starts:
                if dim not in self.rests:
                    self.rests[dim] = self._memory.new_dim(f"{dim}_rest")
                start, rest = graph.size(self.starts[dim]), graph.size(self.rests[dim])
                is_here = (index >= start) & (index < graph.size(dim) - rest)
                is_valid = graph.in_range({dim: index})  # any other must still fail, or give 0
                indices[dim] = is_here.select(index - start, is_valid.select(0, index))
                tests.append(is_here | ~is_valid)
        counts = reduce(Node.__and__, tests)
        if node.op == "at":
            zero = graph.convert(graph.const(False), node.kind)
            return counts.select(graph.read(node.args[0], indices, node.params[1]), zero)
        value, into, mask = node.args[:3]
        mask = counts if mask.is_const(True) else mask & counts
        return graph.scatter(node.op, value, node.params[0], indices, into, mask)
