"""Tile programs: what one kernel stores, and the role of each of its axes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from opspec.ir.graph import Axes, Node, ancestors, union, without
from opspec.ir.primitives import REDUCTIONS
from opspec.ir.rewrite import Rule, rewritten
from opspec.runtime.call import BATCH
from opspec.runtime.program import Axis, Role

SCATTERS = ("scatter_add", "put")


@dataclass(frozen=True, eq=False)
class Store:
    """A value on its way into a tensor."""

    tensor: str
    value: Node
    along: Axes  # the tensor's dimensions that line up with the value's
    indices: Mapping[str, Node] = field(default_factory=dict)  # those at computed positions
    parts: Axes = ()  # those that number the programs of a split axis
    mask: Node | None = None  # where the indices, or those to check, are used
    adds: bool = False  # atomically, in place of overwriting
    overwrites_input: bool = False
    checks: Mapping[str, Node] = field(default_factory=dict)  # more indices that must be in range
    routine: str = ""  # PyTorch works it out from the value, which is a tensor
    after: tuple[str, ...] = ()  # tensors that must be written first, though it reads none of them

    @property
    def nodes(self) -> list[Node]:
        return [
            self.value,
            *self.indices.values(),
            *self.checks.values(),
            *filter(None, [self.mask]),
        ]

    @property
    def axes(self) -> Axes:
        return union(self.along, *(node.axes for node in self.nodes))


def rewrite_stores(
    stores: Sequence[Store], rule: Rule | None = None, replaced: Mapping[Node, Node] | None = None
) -> list[Store]:
    new = rewritten([node for store in stores for node in store.nodes], rule, replaced)
    return [
        replace(
            store,
            value=new[store.value],
            indices={dim: new[index] for dim, index in store.indices.items()},
            checks={dim: new[index] for dim, index in store.checks.items()},
            mask=store.mask and new[store.mask],
        )
        for store in stores
    ]


def operands(node: Node) -> tuple[Node, ...]:
    """The arguments that must be worked out. A tensor that an `at` reads stays in memory."""
    reads_tensor = node.op == "at" and node.args[0].op == "input"
    return () if node.on_host else node.args[reads_tensor:]


def moves_pairs(node: Node) -> bool:
    """Whether, among stores, it is an `at` or a scatter that waits for its pairs to be sliced."""
    return node.op in SCATTERS or (node.op == "at" and node.args[0].op != "input")


def tensor_read(node: Node) -> str | None:
    source = node.args[0] if node.op == "at" else node
    return source.params[0] if source.op == "input" else None


def masked_read(node: Node) -> tuple[Node, Node | None] | None:
    """If a value is only what lies in memory, or 0 where a test fails: that read and that test."""
    if node.op == "where" and node.args[2].is_const(0) and node.args[1].op == "input":
        test, read, _ = node.args
        return (read, test) if set(test.axes) <= set(read.axes) else None
    return (node, None) if tensor_read(node) else None


def computed(roots: Iterable[Node], stop: Callable[[Node], object] | None = None) -> list[Node]:
    """The values that a kernel holds on its way to `roots`, arguments first."""
    return ancestors(roots, stop, operands)


def values_of(stores: Iterable[Store]) -> list[Node]:
    return computed(node for store in stores for node in store.nodes)


def reduces(node: Node) -> bool:
    return node.op in REDUCTIONS or node.op == "dot"


def is_product(node: Node) -> bool:
    """Whether it runs on tensor cores: a `dot`, or one whose left side is a softmax's numerator."""
    if node.op == "sum_exp":
        return not set(node.args[-1].axes) <= set(node.args[0].axes)
    return node.op == "dot"


def crossed(node: Node) -> Axes:
    """The axes along which a reduction or a scan combines elements."""
    return node.params if reduces(node) else node.params[:1] if node.op == "cumsum" else ()


def levels(nodes: Sequence[Node], over: Iterable[str]) -> dict[Node, int]:
    """How many whole passes over these dimensions must end before each value is known."""
    dims = set(over)
    level: dict[Node, int] = {}
    for node in nodes:
        ends_a_pass = reduces(node) and not dims.isdisjoint(node.params)
        level[node] = max((level[arg] for arg in operands(node)), default=0) + ends_a_pass
    return level


@dataclass(frozen=True)
class SlideDims:
    """Each thread takes a run of positions `along` one dimension, and all the window's `taps`."""

    along: str
    taps: str  # empty if there is no window
    tabled: frozenset[Node]  # the integers made of those two, which repeat from run to run

    def places(self, read: Node) -> dict[str, Node]:
        """The dimensions of a tensor that are read along the run or the taps, and where."""
        source = read.args[0] if read.args else read
        places = {dim: read.graph.index(dim) for dim in source.axes}
        places |= read.indices if read.args else {}
        return {dim: at for dim, at in places.items() if at.has_any([self.along, self.taps])}


@dataclass(frozen=True, eq=False)
class TileProgram:
    name: str
    axes: tuple[Axis, ...]
    stores: tuple[Store, ...]
    peeled: bool = False  # blocks of the last axis start where memory is aligned, not at 0
    persistent: bool = False
    flattened: bool = False  # a persistent program starts a tile's loads before the last has ended
    reloads: bool = False  # it loads a row again after reducing it, to hold less in registers
    pairs: bool = False  # it works out pairwise reductions inside its loop
    slide: SlideDims | None = None
    routine: str = ""


def tile_axes(
    stores: Sequence[Store],
    roles: Mapping[str, Role],
    parts: Mapping[str, str] | None = None,
    apart: Iterable[str | Axes] = (),
) -> tuple[Axis, ...]:
    """Group the dimensions that nothing tells apart. One without a role is on the grid."""
    nodes = values_of(stores)
    in_memory = [store.along for store in stores] + [n.axes for n in nodes if n.op == "input"]
    groups = [*in_memory, *(node.axes for node in nodes), *(crossed(node) for node in nodes)]
    for node in nodes:
        if node.op == "at":
            groups += [without(node.args[0].axes, node.params[0]), *((d,) for d in node.params[0])]
    groups += [(dim,) for store in stores for dim in store.indices]
    groups += [(each,) if isinstance(each, str) else each for each in apart]
    used = union(*(store.axes for store in stores), *(node.axes for node in nodes))
    # Rows that are added at indices lie along the threads, so that each atomic takes a vector.
    rows = [(*without(s.axes, s.along), *s.along) for s in stores if s.adds and s.indices]
    widest_first = sorted([*in_memory, *rows], key=len, reverse=True)
    classes: dict[object, list[str]] = {}
    given_order = [dim for dim in roles if dim in used and any(map(is_product, nodes))]
    for dim in union(given_order, *widest_first, used):
        role, part = roles.get(dim, "grid"), (parts or {}).get(dim, "")
        classes.setdefault((role, part, *(dim in group for group in groups)), []).append(dim)
    if any(node.op == "at" and BATCH in node.params[0] for node in nodes):
        classes["indexed"], roles = [BATCH], {**roles, BATCH: "indexed"}
    return tuple(
        Axis(tuple(dims), roles.get(dims[0], "grid"), (parts or {}).get(dims[0], ""))
        for dims in classes.values()
    )
