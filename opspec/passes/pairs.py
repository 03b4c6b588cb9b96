"""Schedules for pairwise values, such as attention's scores, that live one tile at a time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from opspec.ir.graph import Node, union, without
from opspec.ir.tile import (
    Store,
    TileProgram,
    computed,
    crossed,
    is_product,
    levels,
    tile_axes,
    values_of,
)
from opspec.passes.fuse import SELF_COMBINING, Fused
from opspec.passes.memory import Memory
from opspec.passes.split import split
from opspec.runtime.program import WITH_LANES, Role, Stage, folded_into


def pair_stage(name: str, group: Fused, memory: Memory) -> Stage[TileProgram] | None:
    """None where its values do not line up as one tile of pairs."""
    stores, nodes = group.stores, values_of(group.stores)
    pairs = set(group.inner[0].axes)
    outer = [node for node in nodes if crossed(node) and node not in group.inner]
    if (
        not group.reduced
        or not group.reduced <= pairs
        or any(node.op in ("cumsum", "sum_squares") for node in nodes)
    ):
        return None
    if any(set(node.axes) != pairs or not pairs.isdisjoint(node.params) for node in group.inner):
        return None
    if any(node.op == "sum_exp" or (node.op, node.kind) == ("dot", "int") for node in group.inner):
        return None
    summed = union(*(node.params for node in group.inner))
    beside = without(union(*(node.axes for node in outer)), pairs)
    schedules: dict[str, tuple[TileProgram, ...]] = {}
    for suffix, held in (("streamed", "resident"), ("nested", "looped")):
        if held == "looped" and beside:
            continue
        inner: dict[str, Role] = dict.fromkeys(union(summed, beside), held)  # type: ignore[arg-type]
        roles = _roles(stores, group, "looped") | inner
        kernel = _of_pairs(TileProgram(f"{name}_{suffix}", tile_axes(stores, roles), stores), group)
        if not all(_is_two_sided(node, kernel) for node in nodes if is_product(node)):
            return None
        schedules[suffix] = (kernel,)
        roles = _roles(stores, group, "split") | inner
        if max(levels(nodes, group.reduced).values()) > 1:
            continue  # later passes would have to combine the parts beside their own loops
        walks = split(f"{name}_{suffix}_split", stores, roles, memory)
        schedules[f"{suffix}_split"] = tuple(_of_pairs(walk, group) for walk in walks)
    return Stage[TileProgram](name, schedules, general="streamed")


def one_side_first(memory: Memory, node: Node) -> Node | None:
    """A loop walks one side of a product's tiles, so a reduction over both takes two steps."""
    if node.op not in SELF_COMBINING:
        return None
    for product in filter(is_product, memory.pairwise(computed(node.args, stop=crossed))):
        left, right = product.args[0].axes, product.args[-1].axes
        rows, columns = without(left, right), without(right, left)
        first = [dim for dim in node.params if dim in columns]
        if first and set(rows).intersection(node.params):
            return node.args[0].reduce(node.op, first).reduce(node.op, without(node.params, first))
    return None


def _of_pairs(kernel: TileProgram, group: Fused) -> TileProgram:
    """Without tensor cores, the walked axes go last, where the threads lie."""
    if not any(group.reduced.intersection(axis.dims) for axis in kernel.axes):
        return kernel  # it only combines parts
    if any(map(is_product, values_of(kernel.stores))):
        return replace(kernel, pairs=True)
    axes = sorted(kernel.axes, key=lambda axis: axis.dims[0] in group.reduced)
    return replace(kernel, axes=tuple(axes), pairs=True)


def _roles(stores: Sequence[Store], group: Fused, walked: Role) -> dict[str, Role]:
    nodes, pairs = values_of(stores), group.inner[0].axes
    product = next((node for node in nodes if is_product(node)), None)
    if product is None:
        return dict.fromkeys(sorted(group.reduced), walked)
    left, right = sorted(product.args, key=lambda arg: arg.has_any(group.reduced))
    kept = without(pairs, group.reduced)
    # The walked operand is one matrix for each program.
    batch = right.axes if not left.has_any(group.reduced) else set(left.axes) & set(right.axes)
    roles: dict[str, Role] = {dim: "single" for dim in kept if dim in batch}
    classes = [axis.dims for axis in tile_axes(stores, dict.fromkeys(group.reduced, walked))]
    counted = {node.params[0] for node in nodes if node.op == "index"}
    only_products = all(n.op == "dot" for n in nodes if group.reduced.intersection(crossed(n)))
    for side, role in ((without(kept, roles), "grid"), (group.reduced, walked)):
        # Positions go slowest, so that a tile covers few of them and a mask rules out more tiles.
        own = sorted((c for c in classes if c[0] in side), key=lambda c: c[0] not in counted)
        is_stepped = role == walked and only_products and any(c[0] in counted for c in own)
        own = own[::-1] if is_stepped else own
        roles |= {d: "stepped" if is_stepped else "folded" for dims in own[:-1] for d in dims}
        roles |= {dim: role for dims in own[-1:] for dim in dims}  # type: ignore[misc]
    return roles


def _is_two_sided(product: Node, kernel: TileProgram) -> bool:
    def sides(dims: Sequence[str]) -> int:
        lanes = (folded_into(kernel.axes, axis) for axis in kernel.axes if axis.role in WITH_LANES)
        return sum(any(part.dims[0] in dims for part in parts) for parts in lanes)

    matrices = (product, *product.args)
    return sides(product.params) == 1 and all(sides(node.axes) == 2 for node in matrices)
