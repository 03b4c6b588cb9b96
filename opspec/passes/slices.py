"""Pairwise values that must pass through memory, made and used one slice at a time.

The work around them is parted into what comes before a loop over slices, the loop, and what comes
after. A reduction along a sliced dimension keeps a running total. What needs that total and the
pairs again is left to another loop, which works the pairs out anew.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from opspec.ir.graph import Axes, Node, descendants, union, without
from opspec.ir.rewrite import rewritten
from opspec.ir.tile import (
    Store,
    computed,
    crossed,
    moves_pairs,
    operands,
    rewrite_stores,
    tensor_read,
    values_of,
)
from opspec.passes.memory import Memory
from opspec.passes.online import as_two_steps
from opspec.passes.sliced_values import JOINED_BY, Cut, consumed
from opspec.passes.ties import compared_pairs, to_repeat
from opspec.runtime.call import BATCH


class Loop(NamedTuple):
    before: list[Store]
    body: list[Store]
    totals: dict[str, Store]  # for each slice's partial result, the store that joins it in


class Loops(NamedTuple):
    """Loops over the same slices. There are several only if they have values to repeat."""

    cut: Cut
    repeated: list[Node]  # as the bodies have them
    each: list[Loop]
    after: list[Store]


def first_loops(stores: Sequence[Store], memory: Memory) -> Loops | None:
    """None if no pairwise value is left that a loop could keep small."""
    for space in _spaces(stores, memory):
        for dims in _ways_to_slice(stores, space, memory):
            if loops := _loops(stores, space, dims, memory):
                return loops
    # A softmax's sum keeps no running total, but its maximum and then its plain sum each can.
    online = [n for n in values_of(stores) if n.op == "sum_exp" and memory.is_pairwise(n.args[0])]
    if not online or not memory.pairwise(computed(online)):
        return None
    return first_loops(rewrite_stores(stores, as_two_steps), memory)


def _loops(stores: Sequence[Store], space: Axes, dims: Axes, memory: Memory) -> Loops | None:
    parting = _Parting(stores, space, dims, memory)
    if not parting.helps():
        return None
    repeated = to_repeat(stores, parting.made(), memory) if parting.repeats() else []
    cut, loops = Cut(dims, memory), []
    while parting.helps() and parting.repeats() <= set(repeated):
        loop, stores, repeated = parting.loop(cut, repeated)
        loops.append(loop)
        if set(repeated).isdisjoint(values_of(stores)):
            sliced = cut.in_slice([Store("", node, node.axes) for node in repeated], {})
            return Loops(cut, [store.value for store in sliced], loops, stores)
        parting = _Parting(stores, space, dims, memory, repeated)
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
    ends = [node for node in nodes if consumed(node) and not made.isdisjoint(operands(node))]
    # Positions in `...` have no start to add, since it may be cut in any of its dimensions.
    fixed = {BATCH for node in nodes if node.op in ("index", "position") and BATCH in node.axes}
    fixed.update(*(consumed(node) for node in large if node.op == "at"))
    fixed.update(*(_needed_whole(node, memory) for node in nodes if moves_pairs(node)))
    space = _shared_with_mixtures(space, nodes, memory)
    free = without(space, [*union(*map(consumed, ends)), *fixed])
    if not memory.are_pairs(without(space, free)):
        yield free
        return

    labels = [node for node in nodes if node.op == "input" and node.kind == "int"]
    has_ties = bool(compared_pairs(stores, memory))
    extremes = [node for node in ends if has_ties and node.op in ("max", "min")]

    def cost(dim: str) -> tuple[int, ...]:
        """Totals are large, so the side of the weights is cut and not the side of the rows."""
        return (
            any(dim in crossed(node) and node.op not in JOINED_BY for node in ends),
            memory.are_pairs(without(space, [*free, dim])),
            dim == BATCH or any(dim in node.axes for node in labels),
            any(dim in node.params for node in extremes),  # the pairs would be made three times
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


def _needed_whole(move: Node, memory: Memory) -> Axes:
    """The dimensions along which an `at` or a scatter of pairs cannot go slice by slice."""
    batch = (BATCH,) * (BATCH in move.indices)
    if move.op != "at":
        return (*batch, *consumed(move))
    if memory.is_pairwise(move):
        return (*move.indices, *without(move.axes, move.args[0].axes))
    return (*batch, *(dim for dim in move.indices if dim in move.axes))


class _Parting:
    """What one loop over slices of `dims` can do. Earlier ones have worked out `repeated`."""

    def __init__(
        self,
        stores: Sequence[Store],
        space: Axes,
        dims: Axes,
        memory: Memory,
        repeated: Sequence[Node] = (),
    ) -> None:
        self._stores, self._space, self._dims, self._memory = stores, set(space), dims, memory
        self._compared = compared_pairs(stores, memory) | set(repeated)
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
        self._roots = [*self._handed, *(node for store in self._body for node in store.nodes)]
        self._given = self._given_to(self._roots)

    def _classify(self, nodes: Sequence[Node]) -> None:
        dims, memory = set(self._dims), self._memory
        pairs = {node for node in memory.pairwise(nodes) if dims <= set(node.axes)}
        for node in nodes:
            inner = self._inside.intersection(operands(node))
            if not self._late.isdisjoint(operands(node)):
                self._late.add(node)
            elif dims.intersection(consumed(node) + self._whole_for(node)):
                if inner:
                    self._late.add(node)
                if node.op in JOINED_BY and self._can_carry(node, inner):
                    self._carried.add(node)
            elif inner or node in pairs:
                self._inside.add(node)

    def _whole_for(self, node: Node) -> Axes:
        return _needed_whole(node, self._memory) if moves_pairs(node) else ()

    def _can_carry(self, node: Node, inner: set[Node]) -> bool:
        if node.op == "at":
            return node.args[0] in inner and set(self._dims).isdisjoint(self._whole_for(node))
        return any(map(self._memory.is_pairwise, inner))

    def _is_ready(self, store: Store) -> bool:
        if store.overwrites_input or store.routine or set(self._dims).intersection(store.indices):
            return False
        return self._late.isdisjoint(store.nodes) and not self._inside.isdisjoint(store.nodes)

    def _is_handed_on(self, node: Node) -> bool:
        shrinks = crossed(node) or moves_pairs(node)
        is_small = bool(shrinks) and not self._memory.is_pairwise(node)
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
        return bool(crossed(node) or moves_pairs(node) or set(self._dims) & set(consumed(node)))

    def _given_to(self, roots: Iterable[Node]) -> list[Node]:
        return list(filter(self._is_given, computed(roots, stop=self._is_given)))

    def _prerequisites(self, users: Sequence[Store]) -> list[Store]:
        """The stores that must be made before these."""
        found: set[Store] = set()
        pending = list(users)
        while pending:
            for store in direct_prerequisites(pending.pop(), self._stores):
                if store not in found:
                    found.add(store)
                    pending.append(store)
        return [store for store in self._stores if store in found]

    def _worked_out(self, roots: Iterable[Node], read: Iterable[Node]) -> set[Node]:
        known = set(read)
        return set(computed(roots, stop=known.__contains__)) - known

    def _in_loop(self) -> set[Node]:
        return self._worked_out(self._roots, self._given)

    def _after_loop(self) -> set[Node]:
        roots = (node for store in self._later for node in store.nodes)
        return self._worked_out(roots, [*self._given, *self._handed])

    def helps(self) -> bool:
        if any(self._space <= set(node.axes) for node in self._given):
            return False
        in_loop, before = self._in_loop(), {*values_of(self._earlier), *computed(self._given)}
        if self._compared & before & (in_loop | self._after_loop()):
            return False
        return any(self._space <= set(node.axes) for node in self.made())

    def made(self) -> set[Node]:
        """The values of which it makes one slice at a time."""
        return self._inside & self._in_loop()

    def repeats(self) -> set[Node]:
        """The compared pairs that are needed both in the loop and after it."""
        return self._compared & self._in_loop() & self._after_loop()

    def loop(self, cut: Cut, repeated: Sequence[Node]) -> tuple[Loop, list[Store], list[Node]]:
        """Also the stores that are left, and what has become of `repeated` in them."""
        memory = self._memory
        before, body, totals, given, handed = list(self._earlier), list(self._body), {}, {}, {}
        for node in self._given:
            store, given[node] = memory.spill(node)
            before.append(store)
        for node in self._handed:
            store, handed[node] = memory.spill(node)
            body.append(store)
            if node in self._carried:
                totals[store.tensor], handed[node] = cut.total(node, handed[node])
        new = rewritten(repeated, replaced=given)
        after = rewrite_stores(self._later, replaced=given | handed)
        return Loop(before, cut.in_slice(body, given), totals), after, [new[n] for n in repeated]


def direct_prerequisites(user: Store, stores: Sequence[Store]) -> list[Store]:
    """Those that write what it reads, or its own tensor before it does."""
    read = {*map(tensor_read, values_of([user])), *user.after}
    place = stores.index(user) if user in stores else 0
    return [
        store
        for number, store in enumerate(stores)
        if (store.tensor in read and not store.overwrites_input)
        or (store.tensor == user.tensor and number < place)
    ]
