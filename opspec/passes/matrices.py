"""Schedules for products of matrices: which axes become the M, N and K of the tensor cores."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial

from opspec.ir.graph import Axes, Node
from opspec.ir.tile import (
    Store,
    TileProgram,
    computed,
    crossed,
    rewrite_stores,
    tensor_read,
    tile_axes,
    values_of,
)
from opspec.passes.libraries import library_schedules
from opspec.passes.memory import Memory
from opspec.passes.repack import Stores, batches_to_repack, matrices_to_repack, repacked
from opspec.passes.split import split
from opspec.runtime.call import BATCH
from opspec.runtime.program import Role, Stage


def matrix_stage(name: str, stores: Stores, memory: Memory) -> Stage[TileProgram]:
    roles = _roles(stores, "looped", memory)
    if any(roles.get(dim) == "single" for store in stores for dim in store.along[-1:]):
        return _with_batch_first(name, stores, roles, memory)
    schedule = partial(_stage, name, roles, _roles(stores, "split", memory), memory)
    to_copy = {
        source: last
        for source, last in matrices_to_repack(stores, roles).items()
        if source.axes[-len(last) :] != last
        or memory.tensors[source.params[0]] not in memory.temporaries
    }
    to_copy |= batches_to_repack(values_of(stores), roles)
    return repacked(name, stores, to_copy, memory, schedule)


def _with_batch_first(
    name: str, stores: Stores, roles: dict[str, Role], memory: Memory
) -> Stage[TileProgram]:
    """A tile of one matrix would lie scattered over such results, so a second kernel turns them."""
    spills, read_back = [], dict[Node, Node]()
    for dot in (node for node in values_of(stores) if node.op == "dot"):
        value, first = dot, stores[0]
        if len(stores) == 1 and first.value is dot and dot.kind == "float" and not first.indices:
            value = dot.graph.cast(dot, memory.tensors[first.tensor].dtype, "float")
        order = tuple(dim for dim in roles if dim in dot.axes)
        spill, read_back[dot] = memory.spill(value, order=order)
        spills.append(spill)
    rest = tuple(rewrite_stores(stores, replaced=read_back))
    finish = TileProgram(f"{name}_turned", tile_axes(rest, {}, apart=[*roles]), rest)
    steps = matrix_stage(name, tuple(spills), memory), finish
    return Stage(f"{name}_turning", {"repacked": steps}, "repacked")


def innermost_dims(stores: Sequence[Store], memory: Memory) -> dict[Node, Axes]:
    """The operands of all convolutions, each with the dimensions that should be its innermost."""
    found: dict[Node, Axes] = {}
    for store in stores:
        for dot in (node for node in values_of([store]) if node.op == "dot"):
            if not any(map(crossed, computed(dot.args))):
                own = (Store(store.tensor, dot, dot.axes),)
                found |= matrices_to_repack(own, _roles(own, "looped", memory))
    return found


def _stage(
    name: str, looped: dict[str, Role], shared: dict[str, Role], memory: Memory, stores: Stores
) -> Stage[TileProgram]:
    nodes = values_of(stores)
    dots = [node for node in nodes if node.op == "dot"]
    tiled = TileProgram(f"{name}_tiled", tile_axes(stores, looped), stores)
    schedules = {"tiled": (tiled,), "split": split(f"{name}_split", stores, shared, memory)}
    is_plain = all(arg.op == "input" for dot in dots for arg in dot.args)
    if is_plain and [axis.role for axis in tiled.axes[:-3]] in ([], ["single"]):
        schedules["persistent"] = (
            replace(
                tiled,
                name=f"{name}_persistent",
                persistent=True,
                flattened=_flattens(stores, memory),
            ),
        )
    libraries = library_schedules(name, stores, memory)
    return Stage[TileProgram](name, {**schedules, **libraries}, general="tiled")


def _flattens(stores: Stores, memory: Memory) -> bool:
    """Triton's flattened loop makes two sums wait for each other, and keeps several steps of an
    epilogue's whole tiles in shared memory. Float8 waits for each step anyway."""
    nodes = values_of(stores)
    dot, *others = (node for node in nodes if node.op == "dot")
    reads_tiles = any(tensor_read(node) and set(node.axes) == set(dot.axes) for node in nodes)
    return not (others or reads_tiles or memory.dtype_of(dot.args[0]).startswith("float8"))


def _roles(stores: Stores, summed: Role, memory: Memory) -> dict[str, Role]:
    """In the order of the kernel's axes: the batch, then M, N and K."""
    dot = next(node for node in values_of(stores) if node.op == "dot")
    left, right = (set(arg.axes) for arg in dot.args)
    classes = [axis.dims for axis in tile_axes(stores, dict.fromkeys(dot.params, "looped"))]
    written = max((store.along for store in stores), key=len)
    if next((dim for dim in reversed(written) if (dim in left) != (dim in right)), None) in left:
        left, right = right, left
    batch = [dim for dims in classes for dim in dims if dim in left & right - set(dot.params)]
    roles: dict[str, Role] = dict.fromkeys(batch, "single")
    for side, role in ((left - right, "grid"), (right - left, "grid"), (set(dot.params), summed)):
        *slower, fastest = _folding_order([c for c in classes if c[0] in side], stores, memory)
        roles |= {dim: "folded" for dims in slower for dim in dims}
        roles |= dict.fromkeys(fastest, role)  # type: ignore[arg-type]
    return roles


def _folding_order(
    classes: Collection[Axes], stores: Sequence[Store], memory: Memory
) -> list[Axes]:
    """A batch first and channels last, which keeps the loads of a window wide."""
    nodes = values_of(stores)
    counted = {node.params[0] for node in nodes if node.op == "index"}
    names = [*filter(None, map(tensor_read, nodes)), *(store.tensor for store in stores)]
    shapes = [memory.axes_of(name) for name in names]

    def place(dims: Axes) -> tuple[int, int]:
        places = [shape.index(dims[0]) for shape in shapes if dims[0] in shape]
        leads = dims[0] == BATCH or not any(places)
        return 1 if dims[0] in counted else 0 if leads else 2, max(places, default=0)

    return sorted(classes, key=place)
