"""Pairwise values that must pass through memory, made and used one slice at a time.

The work around them is parted into what comes before a loop over slices, the loop, and what comes
after. A reduction along a sliced dimension keeps a running total. What needs that total and the
pairs again is left to another loop, which works the pairs out anew.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from typing import NamedTuple

from opspec.ir.graph import Axes, Node, descendants, union, without
from opspec.ir.rewrite import on_line_of, rewritten
from opspec.ir.tile import (
    Store,
    computed,
    crossed,
    operands,
    rewrite_stores,
    tensor_read,
    values_of,
)
from opspec.names import describe
from opspec.passes.memory import Memory, compares_pairs
from opspec.runtime.call import BATCH

# The reductions that can keep a running total, and how a slice's result joins it.
_JOINED_BY = {
    "dot": "add",
    "sum": "add",
    "prod": "mul",
    "max": "maximum",
    "min": "minimum",
    "any": "or",
    "all": "and",
}


class Loop(NamedTuple):
    before: list[Store]
    body: list[Store]
    totals: dict[str, Store]  # for each slice's partial result, the store that joins it in
    after: list[Store]
    starts: dict[str, str]  # for each sliced dimension, the size that is a slice's first position


def first_loop(stores: Sequence[Store], memory: Memory) -> Loop | None:
    """None if no pairwise value is left that a loop could keep small."""
    for space in _spaces(stores, memory):
        for dims in _ways_to_slice(stores, space, memory):
            parting = _Parting(stores, space, dims, memory)
            if parting.helps():
                return parting.loop()
    return None


def _spaces(stores: Sequence[Store], memory: Memory) -> list[Axes]:
    """Those with most work go first: logits are larger than the low rank that they come from."""
    nodes = values_of(stores)
    work = Counter(frozenset(node.axes) for node in nodes)
    spaces = dict.fromkeys(memory.usual_order(node.axes) for node in memory.pairwise(nodes))
    kept = [
        set(store.along) for store in stores if memory.tensors[store.tensor] in memory.temporaries
    ]
    free = (space for space in spaces if not any(set(space) <= dims for dims in kept))
    return sorted(free, key=lambda space: -work[frozenset(space)])


def _ways_to_slice(stores: Sequence[Store], space: Axes, memory: Memory) -> Iterator[Axes]:
    """The dimensions that nothing reduces and, if pairs remain without those, one more."""
    nodes = values_of(stores)
    large = [node for node in nodes if set(space) <= set(node.axes)]
    made = descendants(memory.pairwise(large), filter(memory.is_pairwise, nodes))
    ends = [node for node in nodes if crossed(node) and not made.isdisjoint(node.args)]
    # Positions in `...` have no start to add, since it may be cut in any of its dimensions.
    fixed = {BATCH for node in nodes if node.op in ("index", "position") and BATCH in node.axes}
    fixed.update(*map(_gathered, large))
    space = _shared_with_mixtures(space, nodes, memory)
    reduced = union(*map(crossed, ends))
    free = without(space, [*reduced, *fixed])
    if not memory.are_pairs(without(space, free)):
        yield free
        return

    def cost(dim: str) -> tuple[int, ...]:
        """Totals are large, so the side of the weights is cut and not the side of the rows."""
        return (
            any(dim in crossed(node) and node.op not in _JOINED_BY for node in ends),
            memory.are_pairs(without(space, [*free, dim])),
            dim == BATCH,
            len({name for n in nodes if (name := tensor_read(n)) and dim in n.axes}),
        )

    for dim in sorted(without(space, [*free, *fixed]), key=cost):
        yield (*free, dim)
    if free:
        yield free


def _shared_with_mixtures(space: Axes, nodes: Sequence[Node], memory: Memory) -> Axes:
    """Where pairs are mixed into others, as talking heads are, a loop must cut them all."""
    for node in memory.pairwise(nodes):
        shared = tuple(dim for dim in space if dim in node.axes)
        if without(node.axes, space) and memory.are_pairs(shared):
            space = shared
    return space


def _gathered(node: Node) -> Axes:
    return node.params[0] if node.op == "at" else ()


class _Parting:
    """What one loop over slices of `dims` can do."""

    def __init__(self, stores: Sequence[Store], space: Axes, dims: Axes, memory: Memory) -> None:
        self._stores, self._space, self._dims, self._memory = stores, set(space), dims, memory
        self._inside: set[Node] = set()  # values of which the loop makes one slice at a time
        self._late: set[Node] = set()  # those that are known only when it has ended
        self._carried: set[Node] = set()  # those of the late ones that it keeps totals of
        self._classify(values_of(stores))

        ready = list(filter(self._is_ready, stores))
        handed = self._handed_on(store for store in stores if store not in ready)
        self._earlier = self._prerequisites([*ready, *(Store("", n, n.axes) for n in handed)])
        self._body = [store for store in ready if store not in self._earlier]
        self._later = [store for store in stores if store not in {*self._earlier, *ready}]
        self._handed = self._handed_on(self._later)
        roots = [*self._handed, *(node for store in self._body for node in store.nodes)]
        self._given = list(filter(self._is_given, computed(roots, stop=self._is_given)))

    def _classify(self, nodes: Sequence[Node]) -> None:
        dims, memory = set(self._dims), self._memory
        pairs = {node for node in memory.pairwise(nodes) if dims <= set(node.axes)}
        for node in nodes:
            inner = self._inside.intersection(operands(node))
            if not self._late.isdisjoint(operands(node)):
                self._late.add(node)
            elif inner and dims.intersection(crossed(node) + _gathered(node)):
                self._late.add(node)
                if node.op in _JOINED_BY and any(map(memory.is_pairwise, inner)):
                    self._carried.add(node)
            elif inner or node in pairs:
                self._inside.add(node)

    def _is_ready(self, store: Store) -> bool:
        if store.overwrites_input or store.routine or set(self._dims).intersection(store.indices):
            return False
        return self._late.isdisjoint(store.nodes) and not self._inside.isdisjoint(store.nodes)

    def _is_handed_on(self, node: Node) -> bool:
        is_small = bool(crossed(node)) and not self._memory.is_pairwise(node)
        return node in self._carried or (node in self._inside and is_small)

    def _handed_on(self, later: Iterable[Store]) -> list[Node]:
        """The results of the loop that these stores need."""
        nodes = computed((n for store in later for n in store.nodes), stop=self._is_handed_on)
        return list(filter(self._is_handed_on, nodes))

    def _is_given(self, node: Node) -> bool:
        """Whether the loop reads it from memory. It sees only a slice of each tensor."""
        if node in self._inside or node in self._carried:
            return False
        if node.op == "cast":  # as the operand of a product, it is best kept rounded
            return any(map(crossed, computed([node])))
        return bool(crossed(node) or set(self._dims).intersection(_gathered(node)))

    def _prerequisites(self, users: Sequence[Store]) -> list[Store]:
        """The stores that must be made before these."""
        found: set[Store] = set()
        pending = list(users)
        while pending:
            user = pending.pop()
            read = {*map(tensor_read, values_of([user])), *user.after}
            for store in self._stores:
                is_earlier = store.tensor == user.tensor and self._precedes(store, user)
                is_read = store.tensor in read and not store.overwrites_input
                if (is_earlier or is_read) and store not in found:
                    found.add(store)
                    pending.append(store)
        return [store for store in self._stores if store in found]

    def _precedes(self, store: Store, other: Store) -> bool:
        return self._stores.index(store) < self._stores.index(other)

    def _has_pairs(self, stores: Iterable[Store]) -> bool:
        nodes = computed((n for store in stores for n in store.nodes), stop=self._is_handed_on)
        return any(self._space <= set(node.axes) for node in self._memory.pairwise(nodes))

    def helps(self) -> bool:
        if any(self._space <= set(node.axes) for node in self._given):
            return False
        if compares_pairs(self._stores, self._memory) and (
            self._has_pairs(self._later) or self._inside.intersection(values_of(self._earlier))
        ):
            return False
        roots = [*self._handed, *(node for store in self._body for node in store.nodes)]
        return any(self._space <= set(node.axes) for node in self._inside & {*computed(roots)})

    def loop(self) -> Loop:
        memory, graph = self._memory, self._memory.graph
        starts = {
            dim: memory.new_dim(f"{'Rows' if dim == BATCH else dim}_start") for dim in self._dims
        }
        before, body, totals, given, handed = list(self._earlier), list(self._body), {}, {}, {}
        for node in self._given:
            store, given[node] = memory.spill(node)
            before.append(store)
        for node in self._handed:
            store, handed[node] = memory.spill(node)
            body.append(store)
            if node in self._carried:
                begun = (graph.size(starts[dim]) for dim in self._dims if dim in crossed(node))
                is_first = reduce(Node.__add__, begun).equals(0)
                totals[store.tensor], handed[node] = _total(node, handed[node], is_first, memory)
        counted = [node for node in values_of(body) if node.op in ("index", "position")]
        shifted = {node: _shifted(node, starts) for node in counted if node.has_any(starts)}
        return Loop(
            before,
            rewrite_stores(body, replaced=given | shifted),
            totals,
            rewrite_stores(self._later, replaced=given | handed),
            starts,
        )


def _total(node: Node, part: Node, is_first: Node, memory: Memory) -> tuple[Store, Node]:
    """The store that joins a slice's result to those before it, and the value of them all."""
    tensor = memory.temporary(f"{describe(node)}_total", memory.dtype_of(node), part.axes)
    total = node.graph.input(tensor, node.kind)
    with on_line_of(node):
        joined = is_first.select(part, total.then(_JOINED_BY[node.op], part))
    return Store(tensor.name, joined, part.axes, overwrites_input=True), total


def _shifted(counter: Node, starts: dict[str, str]) -> Node:
    """An `index` or a `position` as it is in the whole, though kernels count from their slice."""
    graph, places = counter.graph, []
    for number, dim in enumerate(counter.params):
        place = (
            graph.make("position", (), (dim,), (dim,), "int") if dim == BATCH else graph.index(dim)
        )
        place = place + graph.size(starts[dim]) if dim in starts else place
        faster = counter.params[number + 1 :]
        places.append(place * graph.size(*faster) if faster else place)
    return reduce(Node.__add__, places)


def products_apart(stores: Sequence[Store], memory: Memory) -> list[Store]:
    """Store each pairwise operand of a product, and each pairwise product that meets another.

    Fused, the first would be worked out for each tile. Of the second, one product would store all
    that the other reads of it, and that one would be slowed by reading whole tiles.
    """
    nodes = values_of(stores)
    products = [node for node in memory.pairwise(nodes) if node.op == "dot"]

    def meets_another(product: Node) -> bool:
        alike = (other for other in products if set(other.axes) == set(product.axes))
        return any(set(other.args).isdisjoint(product.args) for other in alike)

    apart = set(filter(meets_another, products))
    made = descendants(memory.pairwise(nodes), filter(memory.is_pairwise, nodes))
    apart |= made.intersection(arg for node in nodes if node.op == "dot" for arg in node.args)
    spills: list[Store] = []
    replaced: dict[Node, Node] = {}
    for node in filter(apart.__contains__, nodes):
        store, replaced[node] = memory.spill(rewritten([node], replaced=replaced)[node])
        spills.append(store)
    return spills + rewrite_stores(stores, replaced=replaced)
