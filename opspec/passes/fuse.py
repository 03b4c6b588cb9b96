"""Fusion: which reductions and stores share one trip through memory.

Elementwise work costs nothing beside memory, so each kernel redoes what it needs of it. What is
left to place is the anchors: reductions, scans and stores.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from opspec.ir.graph import Node, union, without
from opspec.ir.primitives import REDUCTIONS
from opspec.ir.tile import (
    Store,
    computed,
    crossed,
    is_product,
    operands,
    rewrite_stores,
    tensor_read,
    values_of,
)
from opspec.passes.comparisons import compared, picked_along
from opspec.passes.memory import Memory, snapshot
from opspec.runtime.call import BATCH

Anchor = Node | Store
Dims = frozenset[str]
SELF_COMBINING = ("sum", "prod", "max", "min", "any", "all")  # of parts, the same reduction again


@dataclass(eq=False)
class Group:
    """Anchors over one space. Those `across` reduce dimensions that the others keep."""

    space: Dims
    reduced: Dims = frozenset()
    members: list[Anchor] = field(default_factory=list)
    across: list[Node] = field(default_factory=list)

    @property
    def kept(self) -> Dims:
        return self.space - self.reduced

    @property
    def walked(self) -> Dims:
        return self.kept.intersection(*(node.params for node in self.across))

    @property
    def stores(self) -> list[Store]:
        return [member for member in self.members if isinstance(member, Store)]

    @property
    def scans(self) -> list[Node]:
        return [m for m in self.members if isinstance(m, Node) and m.op == "cumsum"]


@dataclass(frozen=True)
class Fused:
    """The stores of one group, which read what other groups computed from memory."""

    stores: tuple[Store, ...]
    reduced: Dims = frozenset()
    # Kept dimensions that every reduction across the others has, and those that any of them has.
    walked: Dims = frozenset()
    crossed: Dims = frozenset()
    inner: tuple[Node, ...] = ()  # pairwise reductions that it works out again, tile by tile


def fuse(
    stores: Sequence[Store], memory: Memory, across: bool = True, stream: bool = False
) -> list[Fused]:
    """In an order in which they can run. With `stream`, no pairwise value goes to memory."""
    stores = in_two_steps(stores) if across else stores
    while True:
        nodes = values_of(stores) if stream else []
        fusion = _Fusion(stores, across, set(memory.streamable(nodes)))
        groups = fusion.ordered()
        fused = _cut(groups, fusion, memory)
        if (old := _overwritten_too_soon(fused)) is None:
            return fused
        stores = snapshot(stores, old, memory)


def _space(anchor: Anchor) -> Dims:
    if isinstance(anchor, Store):
        return frozenset(anchor.axes)
    return frozenset(anchor.axes + crossed(anchor))


def _matrix_sides(anchor: Anchor) -> set[Dims] | None:
    """Products of matrices share a kernel only with others of their shape."""
    if isinstance(anchor, Store) or not is_product(anchor):
        return None
    return {frozenset(arg.axes) for arg in anchor.args}


def in_two_steps(stores: Sequence[Store]) -> Sequence[Store]:
    """A reduction over more than another of the same data shares its pass, and finishes later."""
    nodes = [node for node in values_of(stores) if node.op in REDUCTIONS]

    def rule(node: Node) -> Node | None:
        if node.op not in SELF_COMBINING:
            return None
        smaller = [
            other.params
            for other in nodes
            if _space(other) == _space(node) and set(other.params) < set(node.params)
        ]
        if not smaller:
            return None
        first = min(smaller, key=lambda dims: (BATCH in dims, -len(dims)))
        return node.args[0].reduce(node.op, first).reduce(node.op, without(node.params, first))

    return rewrite_stores(stores, rule)


class _Fusion:
    def __init__(self, stores: Sequence[Store], across: bool, streamed: set[Node]) -> None:
        self.streamed = streamed
        self._across_allowed = across
        self._stores = stores
        self.nodes = values_of(stores)
        # What each value or store takes from registers, and what must be in memory before it.
        self.fed_by: dict[Anchor, frozenset[Anchor]] = {}
        self.waits_for: dict[Anchor, frozenset[Anchor]] = {}
        self._pairs: dict[Anchor, Dims] = {}  # the dimensions of the streamed values under it
        for node in self.nodes:
            self._note(node, operands(node), self._writers([tensor_read(node)], old_values=True))
        for position, store in enumerate(stores):
            earlier = [other for other in stores[:position] if other.tensor == store.tensor]
            self._note(store, store.nodes, earlier + self._writers(store.after))
        self.anchors: list[Anchor] = [*filter(self.is_anchor, self.nodes), *stores]
        self.group_of: dict[Anchor, Group] = {}
        self._groups: list[Group] = []
        self._returning = self._broadcast_back()
        for anchor in sorted(self.anchors, key=self._urgency):
            self._place(anchor)

    def is_anchor(self, node: Node) -> bool:
        return bool(crossed(node)) and node not in self.streamed

    def _writers(self, tensors: Iterable[str | None], old_values: bool = False) -> list[Store]:
        return [
            store
            for store in self._stores
            if store.tensor in tensors and not (old_values and store.overwrites_input)
        ]

    def _note(self, user: Anchor, args: Sequence[Node], writers: Iterable[Store]) -> None:
        nearest = ({arg} if self.is_anchor(arg) else self.fed_by[arg] for arg in args)
        inlined = (self.waits_for[arg] for arg in args if not self.is_anchor(arg))
        under = (self._pairs[arg] for arg in args if not self.is_anchor(arg))
        self._pairs[user] = frozenset(user.axes if user in self.streamed else ()).union(*under)
        self.fed_by[user] = frozenset().union(*nearest)
        self.waits_for[user] = frozenset(writers).union(*inlined)

    def _broadcast_back(self) -> set[Anchor]:
        """The reductions whose result meets the dimensions that they reduced."""
        met: dict[Node, set[str]] = {node: set(node.axes) for node in self.nodes}
        for node in reversed(self.nodes):
            for arg in operands(node):
                met[arg] |= met[node]
        return {node for node in self.nodes if met[node].intersection(crossed(node))}

    def _urgency(self, anchor: Anchor) -> tuple[int, ...]:
        """Row statistics shape a kernel, so they choose first. Ties keep the order of the graph."""
        size = -len(_space(anchor))
        if isinstance(anchor, Store):
            return (1 if self.fed_by[anchor] <= self._returning else 3, size)
        if anchor in self._returning:
            return (0, size)
        return (2, size, BATCH in crossed(anchor), len(crossed(anchor)))

    def _place(self, anchor: Anchor) -> None:
        feeding = [self.group_of.get(source) for source in self.fed_by[anchor]]
        for group in sorted(self._groups, key=feeding.__contains__)[::-1]:
            if self._fits(anchor, group) and not self._makes_cycle(anchor, group):
                break
        else:
            group = Group(_space(anchor))
            self._groups.append(group)
        if isinstance(anchor, Node):
            group.reduced = group.reduced or frozenset(crossed(anchor))
            if group.reduced != set(crossed(anchor)):
                group.across.append(anchor)
        group.space |= _space(anchor)
        group.members.append(anchor)
        self.group_of[anchor] = group

    def _fits(self, anchor: Anchor, group: Group) -> bool:
        space = _space(anchor)
        if any(isinstance(each, Store) and each.routine for each in (anchor, *group.members)):
            return False
        first, is_epilogue = group.members[0], isinstance(anchor, Store) and space <= group.kept
        if self._pairs[anchor] and isinstance(anchor, Node):
            return self._pairs[anchor] == self._pairs[first] and group.reduced == set(
                crossed(anchor)
            )
        is_alike = _matrix_sides(anchor) == _matrix_sides(first) and not self._pairs[first]
        if self._pairs[anchor] or not (is_alike or is_epilogue):
            return False
        if isinstance(anchor, Node) and is_product(anchor) and not self._gate(anchor, first):
            return False
        sources = [source for source in self.fed_by[anchor] if source in group.members]
        if any(source in group.across for source in sources):
            return (
                isinstance(anchor, Store)
                and not anchor.indices
                and all(s in group.across and space == set(s.axes) for s in sources)
            )
        if isinstance(anchor, Store):
            if anchor.overwrites_input and group.across:
                return False
            return space == group.space or (space < group.space and bool(sources))
        is_used = any(anchor in self.fed_by[member] for member in group.members)
        if anchor.op == "cumsum" and (
            group.across or any(scan.params != anchor.params for scan in group.scans)
        ):
            return False
        if group.reduced == set(crossed(anchor)):
            return space == group.space or (space < group.space and is_used)
        # As a bias's sum does beside its weights', it may lack what the group has just reduced.
        is_beside = sources and any({*n.params} == {*crossed(anchor)} for n in group.across)
        if is_used or not (space == group.space or (is_beside and space == group.kept)):
            return False
        return not group.reduced or (
            self._across_allowed
            and anchor.op in SELF_COMBINING
            and not group.walked.isdisjoint(anchor.params)
            and not group.scans
            and not any(store.overwrites_input for store in group.stores)
        )

    def _gate(self, product: Node, other: Anchor) -> bool:
        """Whether two products share an operand and a result. Any others run faster apart."""
        shares_operand = isinstance(other, Node) and not set(product.args).isdisjoint(other.args)
        return shares_operand and any({product, other} <= fed for fed in self.fed_by.values())

    def _needs(self, anchors: Iterable[Anchor]) -> set[Anchor]:
        return {need for a in anchors for need in self.fed_by[a] | self.waits_for[a]}

    def _makes_cycle(self, anchor: Anchor, group: Group) -> bool:
        together = {anchor, *group.members}
        if any(not together.isdisjoint(self.waits_for[member]) for member in together):
            return True
        seen = pending = self._needs(together) - together
        while pending:
            mates = (self.group_of[a].members if a in self.group_of else [a] for a in pending)
            pending = self._needs(mate for members in mates for mate in members) - seen
            if not together.isdisjoint(pending):
                return True
            seen = seen | pending
        return False

    def ordered(self) -> list[Group]:
        """Groups that overwrite an input go as late as they can, after those that read it."""
        position = {anchor: number for number, anchor in enumerate(self.anchors)}
        for group in self._groups:
            group.members.sort(key=position.__getitem__)
        waiting = sorted(
            self._groups,
            key=lambda g: (any(s.overwrites_input for s in g.stores), position[g.members[0]]),
        )
        needs = {g: {self.group_of[a] for a in self._needs(g.members)} - {g} for g in waiting}
        done: list[Group] = []
        while waiting:
            done.append(next(group for group in waiting if needs[group].issubset(done)))
            waiting.remove(done[-1])
        return done


def _cut(groups: Sequence[Group], fusion: _Fusion, memory: Memory) -> list[Fused]:
    """Hand values from group to group through temporaries, each as finished as it can be."""
    order = {anchor: groups.index(group) for anchor, group in fusion.group_of.items()}

    raw: set[Group] = set()  # those that hand on their products as they are

    def maker(node: Node) -> Group | None:
        if fusion.is_anchor(node):
            return fusion.group_of[node]
        if not fusion.fed_by[node]:
            return None
        last = max(order[source] for source in fusion.fed_by[node])
        if (group := groups[last]) in raw:
            return None
        is_ready = all(order[store] < last for store in fusion.waits_for[node])
        is_whole = fusion.fed_by[node].isdisjoint(group.across)
        spaces = [set(source.axes) for source in fusion.fed_by[node] if order[source] == last]
        is_small = set(node.axes) in spaces and set(node.axes) <= group.kept and node.op != "repeat"
        return group if is_ready and is_whole and is_small else None

    def taken_by(group: Group, roots: Iterable[Node]) -> list[tuple[Node, Group]]:
        """The values that it gets from others, each with its maker."""
        nodes = computed(roots, stop=lambda node: maker(node) not in (None, group))
        return [(n, source) for n in nodes if (source := maker(n)) and source is not group]

    taken = {pair for group in groups for pair in taken_by(group, _arguments(group))}
    for group in () if _compares_a_pick(fusion.nodes) else groups:
        if _is_smaller_raw(group, [node for node, source in taken if source is group], memory):
            raw.add(group)

    spills: dict[Group, list[Store]] = {group: [] for group in groups}
    read_back: dict[Node, Node] = {}
    fused = []
    for group in reversed(groups):
        stores = group.stores + spills[group]
        foreign = {}

        for node, source in taken_by(group, (node for store in stores for node in store.nodes)):
            if node not in read_back and (held := memory.held(node, source.stores)):
                read_back[node] = held
            elif node not in read_back:
                spill, read_back[node] = memory.spill(node)
                spills[source].append(spill)
            foreign[node] = read_back[node]
        walked = group.walked if group.across else frozenset()
        across = group.kept.intersection(union(*(node.params for node in group.across)))
        own = tuple(rewrite_stores(stores, replaced=foreign))
        inner = memory.streamable(values_of(own)) if fusion.streamed else ()
        fused.append(Fused(own, group.reduced, walked, across, tuple(inner)))
    return fused[::-1]


def _arguments(group: Group) -> list[Node]:
    return [n for m in group.members for n in (m.nodes if isinstance(m, Store) else operands(m))]


def _compares_a_pick(nodes: Iterable[Node]) -> bool:
    """If so, a value is finished once, so that it equals its own maximum in every kernel."""
    tests = (sides for sides in map(compared, nodes) if not any(side.on_host for side in sides))
    return any(picked_along(side) for sides in tests for side in sides)


def _is_smaller_raw(group: Group, handed: Sequence[Node], memory: Memory) -> bool:
    """Whether its products take less memory than the values that others want made of them."""
    products = [member for member in group.members if _matrix_sides(member)]
    halves = sum(1 if node.op == "cast" else 2 for node in handed if node.kind == "float")
    return 0 < 2 * len(products) < halves and not any(map(memory.is_pairwise, handed))


def _overwritten_too_soon(fused: Sequence[Fused]) -> Node | None:
    """An in-place input that something could read after it has changed."""
    for position, group in enumerate(fused):
        space = set(union(*(s.axes for s in group.stores), group.reduced))
        for store in group.stores:
            if not store.overwrites_input:
                continue
            for other in fused[position:]:
                for reader in other.stores:
                    for node in computed(reader.nodes):
                        if tensor_read(node) != store.tensor:
                            continue
                        in_step = other is group and node.op == "input" and not store.indices
                        # Many programs may read a small tensor, but only one writes it.
                        unshared = set(store.along) == space or set(reader.axes) == set(store.along)
                        if not (in_step and unshared):
                            return node.args[0] if node.op == "at" else node
    return None
