"""Splitting reductions among programs: each stores its part, and the next kernel combines them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from opspec.ir.graph import Axes, Node, union, without
from opspec.ir.rewrite import named, on_line_of, rewritten
from opspec.ir.tile import (
    Store,
    TileProgram,
    crossed,
    levels,
    reduces,
    rewrite_stores,
    tile_axes,
    values_of,
)
from opspec.names import describe, describe_dims
from opspec.passes.memory import Memory
from opspec.runtime.program import Role

_NO_INDEX = 2**62


def split(
    name: str, stores: Sequence[Store], roles: Mapping[str, Role], memory: Memory
) -> tuple[TileProgram, ...]:
    """One kernel for each pass over the split dimensions, and those that finish the last."""
    shared = {dim for dim, role in roles.items() if role == "split"}
    nodes = values_of(stores)
    level = levels(nodes, shared)
    last = max(level.values())
    sides = [axis.dims for axis in tile_axes(stores, roles) if axis.role == "split"]
    due = {
        store: last if store.overwrites_input else max(level[node] for node in store.nodes)
        for store in stores
    }
    combined: dict[Node, Node] = {}
    kernels: list[TileProgram] = []

    def add(suffix: str, own: Sequence[Store], parts: Mapping[str, str]) -> None:
        reduced = union(*(crossed(node) for node in values_of(own)))
        own_roles = dict(roles) if parts else {}
        own_roles |= dict.fromkeys(without(reduced, own_roles), "looped")
        kernels.append(TileProgram(name + suffix, tile_axes(own, own_roles, parts), tuple(own)))

    def new_parts() -> dict[str, str]:
        names = [memory.new_dim(f"{describe_dims(dims)}_piece") for dims in sides]
        return {dim: part for dims, part in zip(sides, names, strict=True) for dim in dims}

    for number in range(last):
        parts = _Parts(memory, new_parts(), set(roles))
        ending = [
            node
            for node in nodes
            if reduces(node) and level[node] == number + 1 and shared & set(node.params)
        ]
        own = rewrite_stores([s for s in stores if due[s] == number], replaced=combined)
        current = rewritten(ending, replaced=combined)
        for node in ending:
            with on_line_of(node):
                combined[node] = named(parts.combine(current[node]), describe(node))
        add(str(number + 1) if number else "", own + parts.stores, parts.dims)

    rest = rewrite_stores([store for store in stores if due[store] == last], replaced=combined)
    if any(shared.intersection(store.axes) for store in rest):
        add("_finish", rest, new_parts())
        return tuple(kernels)
    spaces = list(dict.fromkeys(frozenset(store.axes) for store in rest))
    if any(store.overwrites_input for store in rest):
        spaces = [frozenset().union(*spaces)]
    for number, space in enumerate(spaces):
        own = [store for store in rest if len(spaces) == 1 or set(store.axes) == space]
        add(f"_finish{number + 1 if number else ''}", own, {})
    return tuple(kernels)


class _Parts:
    """The partial results of one pass."""

    def __init__(self, memory: Memory, dims: Mapping[str, str], inner: set[str]) -> None:
        self.dims = dims  # from each split dimension to the one that numbers its parts
        self.stores: list[Store] = []
        self._memory = memory
        self._inner = inner  # what a program sees more than one block of, or all of
        self._read_back: dict[Node, Node] = {}

    def _stored(self, partial: Node) -> Node:
        if partial not in self._read_back:
            parts = union(self.dims[dim] for dim in partial.params if dim in self.dims)
            store, self._read_back[partial] = self._memory.spill(partial, parts)
            self.stores.append(store)
        return self._read_back[partial]

    def combine(self, node: Node) -> Node:
        """The value of a reduction, from what each program found."""
        graph, x = node.graph, node.args[0]
        own: Axes = tuple(dim for dim in node.params if dim in self._inner)
        rest = union(without(node.params, own), (self.dims[d] for d in own if d in self.dims))
        if node.op == "sum_exp":
            peaks = self._stored(x.reduce("max", own))
            scale = (peaks - peaks.reduce("max", rest)).then("exp")
            return (self._stored(node) * scale).reduce("sum", rest)
        if node.op == "sum_squares":
            counts = self._stored(graph.repeat(graph.const(1.0), own).reduce("sum", own))
            sums = self._stored(x.reduce("sum", own))
            drift = sums - counts * (sums.reduce("sum", rest) / graph.size(*own))
            between = (counts > 0).select(drift * drift / counts, 0)
            return (self._stored(node) + between).reduce("sum", rest)
        if node.op in ("argmax", "argmin"):
            extreme = node.op.removeprefix("arg")
            best = self._stored(x.reduce(extreme, own))
            wins = best.equals(best.reduce(extreme, rest)) | best.then("ne", best)
            return wins.select(self._stored(node), _NO_INDEX).reduce("min", rest)
        if node.op == "dot":
            return self._stored(node).reduce("sum", rest)
        return self._stored(x.reduce(node.op, own)).reduce(node.op, rest)
