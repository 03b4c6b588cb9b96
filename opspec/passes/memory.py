"""From values to stores: decide what must pass through memory, and in which order."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

from opspec.ir.computation import Computation
from opspec.ir.graph import Axes, Node, ancestors, union, without
from opspec.ir.primitives import ELEMENTWISE
from opspec.ir.rewrite import rebuild, rewritten
from opspec.ir.tile import SCATTERS, Store, computed, crossed, masked_read, reduces, rewrite_stores
from opspec.names import Namer, describe
from opspec.passes.indexing import is_window
from opspec.passes.segments import (
    adds_rows,
    adds_to_one_table,
    sorted_into_runs,
    summed_by_runs,
    what_is_sorted,
    without_needless_masks,
)
from opspec.runtime.call import Declared
from opspec.runtime.dtypes import COMPUTE_DTYPE

Adding = Literal["sorted", "atomic", "dense"]
# Each pass redoes the work before it. So past this many reductions in a row, a value this deep goes
# through memory, and the code grows in step with the formula.
_LONG_CHAIN, _CHECKPOINT_DEPTH = 8, 40


class Memory:
    """The tensors of a computation, with the temporaries that scheduling adds."""

    def __init__(self, computation: Computation) -> None:
        self.graph = computation.graph
        self.tensors = {t.name: t for t in (*computation.inputs, *computation.outputs)}
        self.temporaries: list[Declared] = []
        self._has_only_optional_outputs = all(tensor.optional for tensor in computation.outputs)
        self._spilled: set[str] = set()  # nothing writes these again, as a scatter would
        self.dims = dict(computation.dims)
        self._factors = computation.factors
        self._spaces = [self.axes_of(name) for name in self.tensors]
        self._pairs = computation.pairs
        dims = union(*(tensor.axes for tensor in self.tensors.values()), computation.dims)
        leaves = [n for n in ancestors(computation.values.values()) if n.op in ("size", "index")]
        dims = union(dims, *(leaf.params for leaf in leaves))
        self._namer = Namer([*self.tensors, *dims, *union(*computation.factors.values())])

    def axes_of(self, tensor: str) -> Axes:
        return union(*(self._factors.get(dim, (dim,)) for dim in self.tensors[tensor].axes))

    def is_pairwise(self, value: Node) -> bool:
        return self.are_pairs(value.axes)

    def are_pairs(self, dims: Axes) -> bool:
        """Whether no one tensor of the op, but a mask or the like, has these together."""
        is_masked = any(set(pairs) <= set(dims) for pairs in self._pairs)
        return is_masked or not any(set(dims) <= set(space) for space in self._spaces)

    def pairwise(self, nodes: Iterable[Node]) -> list[Node]:
        """The reductions and scatters among these that have pairwise results."""
        return [n for n in nodes if (reduces(n) or n.op in SCATTERS) and self.is_pairwise(n)]

    def streamable(self, nodes: Iterable[Node]) -> list[Node]:
        """The pairwise reductions, less those that only reduce others to fewer pairs."""
        found = self.pairwise(nodes)
        return [n for n in found if not any(set(n.axes) < set(other.axes) for other in found)]

    def joins_tensors(self, value: Node) -> bool:
        """Whether it is pairwise, and not only by dimensions of its own, as an image may be."""
        return self.are_pairs(tuple(d for d in value.axes if any(d in s for s in self._spaces)))

    def is_made_of_pairs(self, value: Node) -> bool:
        return self.joins_tensors(value) and bool(self.pairwise(computed([value])))

    def is_optional(self, tensor: str) -> bool:
        """Whether a call may do without it. A temporary serves outputs, so it is if they are."""
        if self.tensors[tensor] in self.temporaries:
            return self._has_only_optional_outputs
        return self.tensors[tensor].optional

    def new_dim(self, name: str, size: Node | None = None) -> str:
        """Without a size it numbers the parts of a split, which the planner counts."""
        name = self._namer.claim(name)
        if size:
            self.dims[name] = size
        return name

    def temporary(self, name: str, dtype: str, axes: Iterable[str]) -> Declared:
        tensor = Declared(self._namer.claim(name), dtype, tuple(axes))
        self.tensors[tensor.name] = tensor
        self.temporaries.append(tensor)
        return tensor

    def dtype_of(self, value: Node) -> str:
        """The narrowest that is sure to hold it."""
        if value.op == "input":
            return self.tensors[value.params[0]].dtype
        return value.params[0] if value.op == "cast" else COMPUTE_DTYPE[value.kind]

    def usual_order(self, axes: Axes) -> Axes:
        """As a tensor of the op has them, or else each at its place in the largest that has it."""
        places = {d: n for space in sorted(self._spaces, key=len) for n, d in enumerate(space)}
        mixed = tuple(sorted(axes, key=lambda dim: places.get(dim, 0)))
        if self.are_pairs(axes) and len({places.get(dim, 0) for dim in axes}) < len(axes):
            mixed = self._side_by_side(mixed)
        return next((space for space in self._spaces if set(space) == set(axes)), mixed)

    def _side_by_side(self, axes: Axes) -> Axes:
        """Dimensions of one tensor stay together, so that pairs are a plain matrix."""
        shared = (tuple(dim for dim in space if dim in axes) for space in self._spaces)
        first = max(shared, key=len, default=())
        return first + self._side_by_side(without(axes, first)) if first else axes

    def held(self, value: Node, stores: Iterable[Store]) -> Node | None:
        """The value that reads it back, if one of these already keeps it as `spill` would."""
        spills = (s for s in stores if s.tensor in self._spilled and s.value is value)
        return next((self.graph.input(self.tensors[s.tensor], value.kind) for s in spills), None)

    def spill(self, value: Node, parts: Axes = (), order: Axes = ()) -> tuple[Store, Node]:
        """A store that keeps `value` as it is, and the value that reads it back."""
        name = describe(value) + ("_parts" if parts else "_repacked" if order else "")
        order = order or self.usual_order(value.axes)
        tensor = self.temporary(name, self.dtype_of(value), parts + order)
        self._spilled.add(tensor.name)
        store = Store(tensor.name, value, order, parts=parts)
        return store, self.graph.input(tensor, value.kind)


class _Spiller:
    """Gives each `at` and `dot` tensors to read and each scatter one to write, in `stores`."""

    def __init__(
        self, memory: Memory, defers_pairs: bool, has_images: bool = False, sorts: bool = True
    ) -> None:
        self._memory, self._defers_pairs, self._sorts = memory, defers_pairs, sorts
        self._has_images = has_images  # stored at once, they get a layout and are never cut
        self.stores: list[Store] = []
        self.spilled: dict[Node, Node] = {}
        self._runs: dict[Hashable, Node] = {}

    def in_memory(self, value: Node) -> Node:
        if value.op != "input" and value not in self.spilled:
            store, self.spilled[value] = self._memory.spill(value)
            self.stores.append(store)
        return self.spilled.get(value, value)

    def rule(self, node: Node) -> Node | None:
        memory, graph = self._memory, node.graph
        if node.op == "at":
            return self._with_source(node)
        if node.op == "dot":
            return rebuild(node, list(map(self._operand, node.args)))
        if node.op not in SCATTERS:
            return None
        if self._sorts and _can_sort(node, memory):
            return summed_by_runs(node, self._runs_of(node), memory, self._with_source)
        if self._defers_pairs and memory.joins_tensors(node):
            return None
        # Atomics are quick only on neighbours, so a row's elements lie side by side.
        order = union(node.params[1], node.axes) if adds_rows(node) else None
        order = order or memory.usual_order(node.axes)
        tensor = memory.temporary(describe(node), COMPUTE_DTYPE[node.kind], order)
        self.stores.append(Store(tensor.name, node.args[1], order))
        self.stores.append(_scatter(node, node.args, tensor.name))
        return graph.input(tensor, node.kind)

    def _runs_of(self, scatter: Node) -> Node:
        if (key := what_is_sorted(scatter)) not in self._runs:
            sorting, self._runs[key] = sorted_into_runs(scatter, self._memory)
            self.stores.extend(sorting)
        return self._runs[key]

    def _operand(self, value: Node) -> Node:
        """One that pairs lead to may yet be needed only a slice at a time."""
        can_wait = self._defers_pairs and self._follows_pairs(value)
        return self.in_memory(value) if not can_wait and _is_costly(value, self._memory) else value

    def _follows_pairs(self, value: Node) -> bool:
        return any(map(self._memory.joins_tensors, self._memory.pairwise(computed([value]))))

    def _with_source(self, read: Node) -> Node | None:
        if read.op != "at":
            return None
        value = read.args[0]
        can_wait = self._defers_pairs and not (self._has_images and is_window(value, read.indices))
        is_pooled = not self._has_images and self._memory.is_pairwise(value)
        is_pooled = is_pooled and self._follows_pairs(value)
        if can_wait and (is_pooled or self._memory.is_made_of_pairs(value)):
            return read
        return read.graph.read(self.in_memory(value), read.indices, read.params[1])


def with_moves_in_memory(stores: Sequence[Store], memory: Memory) -> list[Store]:
    """Finish what `to_stores` has left, for a slice of the pairs or for all of them."""
    spiller = _Spiller(memory, defers_pairs=False)
    finished = rewrite_stores(stores, spiller.rule)
    return spiller.stores + finished


def to_stores(computation: Computation, memory: Memory, adding: Adding) -> list[Store]:
    """In a right order. But for `moves_pairs`, each `at` reads a tensor and no value scatters.

    Rows are added in `sorted` runs or are `atomic`, as single elements always are. Those touch only
    their own positions of an output's sums, unless they are `dense`.
    """
    has_images = any(filters_an_image(n, memory) for n in ancestors(computation.values.values()))
    spiller = _Spiller(memory, defers_pairs=True, has_images=has_images, sorts=adding == "sorted")
    stores, in_memory = spiller.stores, spiller.in_memory
    is_long = _reductions_in_a_row(computation) > _LONG_CHAIN

    def rule(node: Node) -> Node | None:
        if (
            node.op == "dot"
            and node.kind == "int"
            and {*map(memory.dtype_of, node.args)} != {"int8"}
        ):
            return (node.args[0] * node.args[1]).reduce("sum", node.params)  # no tensor core has it
        is_deep = is_long and node.depth >= _CHECKPOINT_DEPTH and node.op in ELEMENTWISE
        if is_deep and node.kind == "float" and not memory.is_pairwise(node):
            return in_memory(node)
        return spiller.rule(node)

    def is_direct(scatter: Node) -> bool:
        """It goes over its source several times, which pairs and histograms cannot afford."""
        is_histogram = adds_to_one_table(scatter) and scatter.args[1].unrepeated.is_const(0)
        has_pairs = any(map(memory.is_made_of_pairs, scatter.args))
        is_dense = adding == "dense" and scatter.op == "scatter_add"
        return not (adds_rows(scatter) or is_histogram or has_pairs or is_dense)

    values = without_needless_masks(computation)
    direct = {
        output.name
        for output in computation.outputs
        if values[output.name].op in SCATTERS and (output.inplace or is_direct(values[output.name]))
    }
    roots = [n for name, v in values.items() for n in (v.args if name in direct else (v,))]
    new = rewritten(roots, rule)
    for output in computation.outputs:
        value, first = values[output.name], len(stores)
        if output.name in direct:
            stores += _scatter_into(output, value, [new[arg] for arg in value.args], memory)
        else:
            stores.append(Store(output.name, new[value], memory.axes_of(output.name)))
        for position, store in enumerate(stores[first:], first):
            if output.inplace and store.tensor == output.name:
                stores[position] = replace(store, overwrites_input=True)
    return rewrite_stores(stores, partial(_read_back, spiller.spilled))


def filters_an_image(node: Node, memory: Memory) -> bool:
    """Whether it reduces windows, but not those of scores or of a bias on scores."""
    for operand in node.args if reduces(node) else ():
        nodes = computed([operand], stop=lambda each: each.op == "at" or crossed(each))
        seen = [n.args[0] for n in nodes if n.op == "at" and is_window(n.args[0], n.indices)]
        is_pooling = node.op != "dot" and any(map(memory.is_made_of_pairs, seen))
        if seen and not is_pooling and not memory.pairwise(nodes):
            return True
    return False


def _can_sort(scatter: Node, memory: Memory) -> bool:
    """Whether its indices can be sorted. Those of all pairs would be too many."""
    return adds_rows(scatter) and not any(map(memory.is_made_of_pairs, scatter.args[2:]))


def _read_back(spilled: Mapping[Node, Node], node: Node) -> Node | None:
    """What is in memory anyway is not worked out again for each tap of a wide window."""
    if node.op != "mul":
        return None
    args = (spilled.get(x, x) if len(node.axes) >= len(x.axes) + 2 else x for x in node.args)
    return rebuild(node, list(args))


def _reductions_in_a_row(computation: Computation) -> int:
    counts: dict[Node, int] = {}
    for node in ancestors(computation.values.values()):
        counts[node] = max(map(counts.__getitem__, node.args), default=0) + bool(crossed(node))
    return max(counts.values(), default=0)


def _is_costly(operand: Node, memory: Memory) -> bool:
    """Whether a `dot` should read an operand from memory, not work it out again for each tile.

    Windows, dequantised weights and pairwise values are larger than what they are made from.
    """
    if memory.is_pairwise(operand) or masked_read(
        operand.args[0] if operand.op == "cast" else operand
    ):
        return False
    nodes = computed([operand], stop=crossed)
    if any(crossed(node) and set(node.axes) == set(operand.axes) for node in nodes):
        return True
    return operand.kind == "float" and any(
        node.op == "input"
        and node.kind == "float"
        and set(node.axes) == set(operand.axes)
        and not memory.tensors[node.params[0]].dtype.startswith("float8")
        for node in nodes
    )


def _scatter(node: Node, args: Sequence[Node], tensor: str) -> Store:
    (over, written), (value, _, mask, *positions) = node.params, args
    return Store(
        tensor,
        node.graph.repeat(value, over),
        without(node.axes, written),
        dict(zip(written, positions, strict=True)),
        mask=None if mask.is_const(True) else mask,
        adds=node.op == "scatter_add",
    )


def _scatter_into(
    output: Declared, node: Node, args: Sequence[Node], memory: Memory
) -> list[Store]:
    """Write the base, unless it is there already, and then only the positions that change."""
    graph, into = node.graph, args[1]
    in_place = output.inplace and into.op == "input" and into.params[0] == output.name
    base = [] if in_place else [Store(output.name, into, memory.axes_of(output.name))]
    scatter = _scatter(node, args, output.name)
    if not scatter.adds:
        return [*base, scatter]
    # Sums are made apart and rounded once. The rest of `sums` is never touched.
    order = memory.axes_of(output.name)
    sums = memory.temporary(f"{output.name}_sums", COMPUTE_DTYPE[node.kind], order)
    total = graph.read(graph.input(sums, node.kind), scatter.indices, checked=False)
    found = {dim: index for dim, index in scatter.indices.items() if dim in into.axes}
    spills = []
    if found and into.op != "input":
        spill, into = memory.spill(into)
        spills.append(spill)
    start = graph.read(into, found, checked=False) if found else into
    return [
        *spills,
        replace(scatter, tensor=sums.name, value=start, adds=False),
        replace(scatter, tensor=sums.name),
        *base,
        replace(scatter, value=total, adds=False),
    ]


def snapshot(stores: Sequence[Store], old: Node, memory: Memory) -> list[Store]:
    """Copy the in-place input `old` first, and let all that reads it read the copy."""
    copy, copied = memory.spill(old)
    return [copy] + [
        replace(store, after=(copy.tensor,)) if store.tensor == old.params[0] else store
        for store in rewrite_stores(stores, replaced={old: copied})
    ]
