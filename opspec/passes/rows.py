"""Schedules for elementwise work, reductions and scans."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from opspec.ir.graph import Axes, Node, union
from opspec.ir.tile import (
    Store,
    TileProgram,
    crossed,
    levels,
    rewrite_stores,
    tensor_read,
    tile_axes,
    values_of,
)
from opspec.passes.fuse import SELF_COMBINING, Fused, fuse
from opspec.passes.memory import Memory
from opspec.passes.online import as_two_steps
from opspec.passes.repack import Stores, copied, weights_to_repack
from opspec.passes.slides import sliding
from opspec.passes.split import split
from opspec.runtime.call import BATCH
from opspec.runtime.dtypes import COMPUTE_FLOAT
from opspec.runtime.program import Role, Stage

Steps = tuple[TileProgram | Stage[TileProgram], ...]
Stages = Callable[[str, Sequence[Fused], Memory], Steps]


def plain_stage(
    name: str, group: Fused, memory: Memory, stages: Stages, stores: Stores
) -> Stage[TileProgram]:
    """`stages` schedules other groups."""
    nodes = values_of(stores)
    schedules: dict[str, Steps] = {}

    def roles(role: Role, dims: frozenset[str] = group.reduced) -> dict[str, Role]:
        return dict.fromkeys(sorted(dims), role)

    def kernel(suffix: str, role: Role, own: Sequence[Store] = stores) -> TileProgram:
        return TileProgram(f"{name}_{suffix}", tile_axes(own, roles(role)), tuple(own))

    if slides := sliding(f"{name}_sliding", stores, group, memory):
        schedules["sliding"] = slides
        weights = weights_to_repack(stores, group.reduced)
        if weights and (repacked := _on_repacked(name, stores, weights, group, memory)):
            schedules["sliding_repacked"] = repacked
    if group.walked:
        walking = roles("resident") | roles("split", group.walked)
        schedules["walk"] = walk = split(
            f"{name}_walk", rewrite_stores(stores, as_two_steps), walking, memory
        )
        first, *rest = walk
        if _passes(group) > 1:
            schedules["wide"] = (replace(first, name=f"{name}_wide", reloads=True), *rest)
        if BATCH not in group.crossed and all(n.op in SELF_COMBINING for n in nodes if crossed(n)):
            held = roles("looped") | roles("resident", group.crossed)
            # Triton lays the threads of a broadcast product along its last axis.
            axes = tuple(sorted(tile_axes(stores, held), key=lambda axis: axis.role == "looped"))
            schedules["held"] = (TileProgram(f"{name}_held", axes, stores),)
        schedules["apart"] = stages(f"{name}_apart", fuse(stores, memory, across=False), memory)
        return Stage(name, schedules, general="apart")

    general = "looped" if group.reduced else "pointwise"
    has_scan = any(node.op == "cumsum" for node in nodes)
    if has_scan or _passes(group) > 1:
        schedules["resident"] = (
            kernel("resident", "resident", rewrite_stores(stores, as_two_steps)),
        )
    plain = kernel(general, "looped")
    schedules[general] = (plain,)
    by_rows = plain
    if not group.reduced:
        shapes = [*(store.along for store in stores), *(n.axes for n in nodes if n.op == "input")]
        axes = tile_axes(stores, {}, apart=_innermost(shapes))
        if len(axes) > len(plain.axes):
            schedules["transposed"] = (apart := TileProgram(f"{name}_transposed", axes, stores),)
            # As where a value for each channel parts the rows of an image from its batch.
            by_rows = plain if axes[-1].dims[-1] in plain.axes[-1].dims else apart
    if _can_peel(by_rows):
        *rows, last = by_rows.axes
        axes = (*(axis._replace(role="single") for axis in rows), last)
        schedules["peeled"] = (replace(by_rows, name=f"{name}_peeled", axes=axes, peeled=True),)
    free = [s for s in stores if not any(crossed(node) for node in values_of([s]))]
    if (
        group.reduced
        and free
        and all(memory.is_optional(s.tensor) for s in stores if s not in free)
    ):
        schedules["pointwise"] = (kernel("pointwise", "grid", free),)
    if group.reduced and not has_scan:
        schedules["split"] = split(f"{name}_split", stores, roles("split"), memory)
        # A batch is long and what is kept beside it is short, unless it is all that there is.
        if BATCH in group.reduced and len(plain.axes) > 1:
            general = "split"
    return Stage(name, schedules, general)


def with_one_kernel(
    name: str,
    stores: Sequence[Store],
    groups: Sequence[Fused],
    stages: tuple[Stage[TileProgram], ...],
) -> tuple[Stage[TileProgram], ...]:
    """Where several stages read one tensor, offer a kernel that holds all that they reduce."""
    nodes, written = values_of(stores), {store.tensor for store in stores}
    reduced = union(*map(crossed, nodes))
    space = set(union(reduced, *(store.axes for store in stores)))
    whole = {node for node in nodes if node.op == "input" and set(node.axes) == space}
    is_read_again = any(sum(x in values_of(g.stores) for g in groups) > 1 for x in whole)
    is_plain = not any(s.routine or s.indices or s.overwrites_input for s in stores) and not any(
        node.op in ("dot", "at", "cumsum") or tensor_read(node) in written for node in nodes
    )
    if not (is_read_again and is_plain) or BATCH in reduced or space <= set(reduced):
        return stages
    own = tuple(rewrite_stores(stores, as_two_steps))
    axes = tile_axes(own, dict.fromkeys(reduced, "resident"))
    kernel = TileProgram(f"{name}_together", axes, own)
    return (Stage[TileProgram](name, {"together": (kernel,), "in_turn": stages}, "in_turn"),)


def _on_repacked(
    name: str, stores: Stores, weights: Mapping[Node, Axes], group: Fused, memory: Memory
) -> Steps:
    """Weights are few and much used, so their copy is widened too. Empty if that cannot slide."""
    steps, replaced = [], {}
    for source, last in weights.items():
        widened = source.graph.cast(source, COMPUTE_FLOAT, "float")
        copy, replaced[source] = copied(name, widened, last, memory)
        steps.append(Stage[TileProgram](copy.name, {"pointwise": (copy,)}, "pointwise"))
    name = f"{name}_repacked"
    slides = sliding(f"{name}_sliding", rewrite_stores(stores, replaced=replaced), group, memory)
    return (*steps, Stage[TileProgram](name, {"sliding": slides}, "sliding")) if slides else ()


def _innermost(shapes: Sequence[Axes]) -> list[Axes]:
    """The last dimension of each, or all its last that another shape has as a run further out.

    So a group's few channels do not make a tile narrow.
    """

    def last_run(shape: Axes) -> Axes:
        others = (other for other in shapes if set(other) == set(shape) and other[-1] != shape[-1])
        before = next((other[: other.index(shape[-1]) + 1] for other in others), shape[-1:])
        return max(
            (shape[n:] for n in range(len(shape)) if before[n - len(shape) :] == shape[n:]), key=len
        )

    return [last_run(shape) for shape in shapes if shape]


def _passes(group: Fused) -> int:
    """How often a kernel that cannot hold the reduced dimensions would walk them."""
    level = levels(values_of(group.stores), group.reduced)
    stored = (
        level[node] + 1
        for store in group.stores
        if group.reduced.intersection(store.axes)
        for node in store.nodes
    )
    return max([*level.values(), *stored])


def _can_peel(kernel: TileProgram) -> bool:
    """Whether its work is whole rows of tensors, along its last axis."""
    if not kernel.axes or any(axis.role != "grid" for axis in kernel.axes[:-1]):
        return False
    row, space = set(kernel.axes[-1].dims), {dim for axis in kernel.axes for dim in axis.dims}
    nodes = values_of(kernel.stores)
    if any(node.op == "at" and row.intersection(node.axes) for node in nodes):
        return False
    if any(store.indices for store in kernel.stores):
        return False
    is_small = BATCH in row and len(row) == 1 and any(crossed(node) for node in nodes)
    return not is_small and any(node.op == "input" and set(node.axes) == space for node in nodes)
