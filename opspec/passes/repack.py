"""Copies of tensors that a kernel could not load wide, as beside a window without its channels."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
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
from opspec.runtime.program import WITH_LANES, Role, Stage

Stores = tuple[Store, ...]


def matrices_to_repack(stores: Stores, roles: Mapping[str, Role]) -> dict[Node, Axes]:
    """The operands of a convolution, each with the dimensions that should be its innermost."""
    nodes = values_of(stores)
    matrices = computed(arg for node in nodes if node.op == "dot" for arg in node.args)
    if "folded" not in roles.values() or all(node.op != "at" for node in matrices):
        return {}
    counted = {node.params[0] for node in matrices if node.op == "index"}
    channels = [dim for dim, role in roles.items() if role in WITH_LANES and dim not in counted]
    found = {}
    for source in _sources(matrices):
        own = [dim for dim in source.axes if dim in channels]
        if own and len(source.axes) > 2:
            # An image has one kind of channel, and the library wants those of all groups together.
            groups = [dim for dim, role in roles.items() if role == "single" and dim in source.axes]
            found[source] = (*groups, *own) if len(own) == 1 else (own[-1],)
    return found


def batches_to_repack(nodes: Sequence[Node], roles: Mapping[str, Role]) -> dict[Node, Axes]:
    """The plain operands whose innermost dimension numbers their matrices, with their others."""
    operands = (arg for node in nodes if node.op == "dot" for arg in node.args)
    return {
        operand: tuple(dim for dim in operand.axes if roles.get(dim) != "single")
        for operand in operands
        if operand.op == "input" and roles.get(operand.axes[-1]) == "single"
    }


def weights_to_repack(stores: Stores, reduced: Collection[str]) -> dict[Node, Axes]:
    """The tensors with one value for each channel and each step of a sliding window."""
    nodes = values_of(stores)
    steps = {node.params[0] for node in nodes if node.op == "index"}.intersection(reduced)
    if not steps or set(reduced) != steps:
        return {}
    found: dict[Node, Axes] = {}
    for node in nodes:
        if tensor_read(node) and node.kind == "float" and steps.intersection(node.axes):
            (source,) = _sources([node])
            own = without(source.axes, [*steps, *(node.params[0] if node.args else ())])
            if len(own) == 1 and len(source.axes) > 2:
                found[source] = own
    return found


def copied(name: str, value: Node, last: Axes, memory: Memory) -> tuple[TileProgram, Node]:
    """A kernel that stores a tensor with `last` innermost, and the value that reads that back."""
    copy, read_back = memory.spill(value, order=(*without(value.axes, last), *last))
    axes = tile_axes([copy], {}, apart=[last])
    return TileProgram(f"{name}_{copy.tensor}", axes, (copy,)), read_back


def repacked(
    name: str,
    stores: Stores,
    innermost: Mapping[Node, Axes],
    memory: Memory,
    schedule: Callable[[Stores], Stage[TileProgram]],
) -> Stage[TileProgram]:
    """The stage for `stores`, after a copy of each tensor that a call lays out otherwise."""
    copies, replaced = [], {}
    for source, last in innermost.items():
        kernel, replaced[source] = copied(name, source, last, memory)
        schedules = {"in_place": (replace(kernel, routine="alias"),), "pointwise": (kernel,)}
        copies.append(Stage[TileProgram](kernel.name, schedules, general="pointwise"))
    stage = schedule(tuple(rewrite_stores(stores, replaced=replaced)))
    return Stage(f"{name}_all", {"repacked": (*copies, stage)}, "repacked") if copies else stage


def _sources(nodes: Sequence[Node]) -> list[Node]:
    return list(dict.fromkeys(n.args[0] if n.args else n for n in nodes if tensor_read(n)))
