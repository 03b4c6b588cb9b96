"""Schedules for products of matrices: which axes become the M, N and K of the tensor cores."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from opspec.ir.graph import Axes, Node, without
from opspec.ir.tile import (
    Store,
    TileProgram,
    computed,
    rewrite_stores,
    tensor_read,
    tile_axes,
    values_of,
)
from opspec.passes.memory import Memory
from opspec.passes.split import split
from opspec.runtime.call import BATCH
from opspec.runtime.program import WITH_LANES, Role, Stage


def matrix_stage(name: str, stores: tuple[Store, ...], memory: Memory) -> Stage[TileProgram]:
    dots = [node for node in values_of(stores) if node.op == "dot"]
    looped, shared_out = (_roles(stores, dots[0], role, memory) for role in ("looped", "split"))
    repacks, stores = _repacked(name, stores, looped, memory)
    tiled = TileProgram(f"{name}_tiled", tile_axes(stores, looped), stores)
    schedules = {"tiled": (tiled,), "split": split(f"{name}_split", stores, shared_out, memory)}
    if (
        all(arg.op == "input" for dot in dots for arg in dot.args)
        and "folded" not in looped.values()
    ):
        # Triton would keep several steps of an epilogue's whole tiles in shared memory.
        tiles = [
            n for n in values_of(stores) if tensor_read(n) and set(n.axes) == set(dots[0].axes)
        ]
        if len(tiled.axes) == 3 and not tiles:
            schedules["persistent"] = (replace(tiled, name=f"{name}_persistent", persistent=True),)
        if len(tiled.axes) <= 4 and len(stores) == 1 and _only_keeps(stores[0], dots[0], memory):
            schedules["library"] = (replace(tiled, name=f"{name}_library", routine="matmul"),)
    stage = Stage[TileProgram](name, schedules, general="tiled")
    return Stage(f"{name}_all", {"repacked": (*repacks, stage)}, "repacked") if repacks else stage


def _repacked(
    name: str, stores: tuple[Store, ...], roles: Mapping[str, Role], memory: Memory
) -> tuple[list[Stage[TileProgram]], tuple[Store, ...]]:
    """Beside a window, loads are wide only along the channels. Copy tensors that lie otherwise."""
    nodes = values_of(stores)
    matrices = computed(arg for node in nodes if node.op == "dot" for arg in node.args)
    windows = [node for node in matrices if node.op == "at"]
    counted = {node.params[0] for node in nodes if node.op == "index"}
    if "folded" not in roles.values() or not windows:
        return [], stores
    channels = [dim for dim, role in roles.items() if role in WITH_LANES and dim not in counted]
    stages, replaced = [], {}
    for source in dict.fromkeys(
        node.args[0] if node.args else node for node in matrices if tensor_read(node)
    ):
        last = next((dim for dim in reversed(channels) if dim in source.axes), None)
        if last is None or len(source.axes) < 3:
            continue
        copy, replaced[source] = memory.spill(source, order=(*without(source.axes, [last]), last))
        stem = f"{name}_{copy.tensor}"
        kernel = TileProgram(stem, tile_axes([copy], {}, apart=[last]), (copy,))
        schedules = {"in_place": (replace(kernel, routine="alias"),), "pointwise": (kernel,)}
        stages.append(Stage[TileProgram](stem, schedules, general="pointwise"))
    return stages, tuple(rewrite_stores(stores, replaced=replaced))


def _only_keeps(store: Store, dot: Node, memory: Memory) -> bool:
    value = store.value
    if value.op == "cast" and value.params[0] == memory.tensors[store.tensor].dtype:
        value = value.args[0]
    return value is dot and dot.kind == "float" and not store.indices


def _roles(stores: Sequence[Store], dot: Node, summed: Role, memory: Memory) -> dict[str, Role]:
    """In the order of the kernel's axes: the batch, then M, N and K."""
    left, right = (set(arg.axes) for arg in dot.args)
    classes = [axis.dims for axis in tile_axes(stores, dict.fromkeys(dot.params, "looped"))]
    written = max((store.along for store in stores), key=len)
    if next((dim for dim in reversed(written) if (dim in left) != (dim in right)), None) in left:
        left, right = right, left
    batch = [dim for dims in classes for dim in dims if dim in left & right - set(dot.params)]
    roles: dict[str, Role] = dict.fromkeys(batch, "single")
    for side, role in ((left - right, "grid"), (right - left, "grid"), (set(dot.params), summed)):
        *slower, fastest = folding_order([c for c in classes if c[0] in side], stores, memory)
        roles |= {dim: "folded" for dims in slower for dim in dims}
        roles |= dict.fromkeys(fastest, role)  # type: ignore[arg-type]
    return roles


def folding_order(classes: Collection[Axes], stores: Sequence[Store], memory: Memory) -> list[Axes]:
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
