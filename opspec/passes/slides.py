"""The schedule for sliding windows, in which a thread loads each element once for all its uses.

Each thread takes a run of neighbouring positions along one dimension, and all the window's taps
along it. Where an index repeats from run to run, the planner lists its offsets as constants.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from opspec.ir.graph import Node, union, without
from opspec.ir.tile import SlideDims, Store, TileProgram, crossed, levels, tile_axes, values_of
from opspec.passes.fuse import Fused
from opspec.passes.memory import Memory
from opspec.passes.ranges import is_planned, structural_attrs
from opspec.passes.split import split
from opspec.runtime.call import BATCH
from opspec.runtime.program import Role

CHAINED = ("sum", "max", "min")  # reductions that a thread can take one term at a time
_ORDER = ("single", "grid", "folded", "along", "stepped", "resident", "indexed")


def sliding(
    name: str, stores: Sequence[Store], group: Fused, memory: Memory
) -> tuple[TileProgram, ...]:
    """Its kernels, or none if the stores are no such window."""
    nodes = values_of(stores)
    slide = _find_slide(stores, nodes, memory)
    roles = slide and _can_slide(stores, nodes, slide) and _roles(stores, nodes, slide, group)
    if not slide or not roles:
        return ()
    if roles[slide.along] == "grid":
        first, rest = TileProgram(name, tile_axes(stores, roles), tuple(stores)), []
    elif max(levels(nodes, [slide.along]).values()) == 1:
        first, *rest = split(name, stores, roles, memory)
    else:
        return ()
    if any(slide.along in axis.dims for kernel in rest for axis in kernel.axes):
        return ()
    axes = tile_axes(first.stores, roles, _parts(first), apart=[slide.along, slide.taps])
    in_order = sorted(
        axes, key=lambda a: _ORDER.index("along" if slide.along in a.dims else a.role)
    )
    return (replace(first, axes=tuple(in_order), slide=slide), *rest)


def _parts(kernel: TileProgram) -> dict[str, str]:
    return {dim: axis.part for axis in kernel.axes for dim in axis.dims}


def periodic(nodes: Iterable[Node], dims: Collection[str], planned: Collection[Node]) -> set[Node]:
    """The integers made of positions along `dims` that repeat, but for a steady rise."""

    def is_fixed(node: Node) -> bool:
        return node.on_host and is_planned(node, planned)

    found: set[Node] = set()
    for node in nodes:
        if node.on_host or node.kind != "int":
            continue
        moves = [arg in found for arg in node.args]
        is_linear = node.op in ("add", "sub", "neg") or (node.op == "mul" and not all(moves))
        is_divided = node.op in ("floordiv", "mod") and not moves[1]
        if (node.op == "index" and node.params[0] in dims) or (
            (is_linear or is_divided) and all(arg in found or is_fixed(arg) for arg in node.args)
        ):
            found.add(node)
    return found


def _find_slide(stores: Sequence[Store], nodes: Sequence[Node], memory: Memory) -> SlideDims | None:
    """From the last index of the widest read. Of its two dimensions, the taps are in less data."""
    counted = {node.params[0] for node in nodes if node.op == "index"}
    planned = structural_attrs(stores)
    repeating = periodic(nodes, counted, planned)

    def rank(dim: str) -> int:
        shapes = (t.axes for t in memory.tensors.values() if t not in memory.temporaries)
        return max((len(shape) for shape in shapes if dim in shape), default=0)

    reads = [node for node in nodes if node.op == "at"]
    for read in sorted(reads, key=lambda node: -len(node.args[0].axes))[:1]:
        source = read.args[0].axes
        last = max(read.indices, key=source.index)
        index = read.indices[last]
        is_window = len(index.axes) == 2 or (len(index.axes) == 1 and last == source[-1])
        if index in repeating and is_window and index.op != "index":
            along, *taps = sorted(index.axes, key=rank, reverse=True)
            own = periodic(nodes, index.axes, planned)
            return SlideDims(along, "".join(taps), frozenset(own))
    return None


def _can_slide(stores: Sequence[Store], nodes: Sequence[Node], slide: SlideDims) -> bool:
    """Whether each tensor has at most one dimension that is read along the run or the taps."""
    inner = {slide.along, slide.taps}
    for node in nodes:
        if node.op == "position" or (node.op == "at" and BATCH in node.params[0]):
            return False
        if crossed(node) and (
            node.op not in CHAINED or node.kind == "bool" or inner <= set(node.params)
        ):
            return False
        if node.op in ("input", "at") and node.has_any(inner):
            places = slide.places(node)
            if len(places) > 1 or not all(
                place.op == "index" or place in slide.tabled for place in places.values()
            ):
                return False
    return not any(
        store.indices or store.checks or store.overwrites_input or inner <= set(store.axes)
        for store in stores
    )


def _roles(
    stores: Sequence[Store], nodes: Sequence[Node], slide: SlideDims, group: Fused
) -> dict[str, Role] | None:
    """The lanes are those of the channels, and those of all the runs of all the images."""
    summed = set(union(*map(crossed, nodes)))
    across = {frozenset(crossed(node)) for node in nodes if slide.along in crossed(node)}
    apart = [slide.along, slide.taps]
    classes = [a.dims for a in tile_axes(stores, dict.fromkeys(summed, "looped"), apart=apart)]
    classes = [dims for dims in classes if dims[0] not in apart]
    roles: dict[str, Role] = {slide.taps: "resident"} if slide.taps else {}
    others: Role
    if not across:
        if group.walked:
            return None
        roles |= {dim: "stepped" for dims in classes for dim in dims if dim in summed}
        roles[slide.along], others = "grid", "folded"
    elif len(across) == 1 and summed <= {*next(iter(across)), slide.taps}:
        roles |= {dim: "folded" for dims in classes for dim in dims if dim in summed}
        roles[slide.along], others = "split", "single"
    else:
        return None
    counted = {node.params[0] for node in nodes if node.op == "index"}
    kept = [dims for dims in classes if dims[0] not in roles]
    channels = [dims for dims in kept if dims[0] not in counted][-1:]
    return roles | dict.fromkeys(without(union(*kept), union(*channels)), others)
