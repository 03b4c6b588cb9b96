"""Beside a window, loads are wide only along the channels. Copy the tensors that lie otherwise."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace

from opspec.ir.graph import Node, without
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
from opspec.runtime.dtypes import COMPUTE_FLOAT
from opspec.runtime.program import WITH_LANES, Role, Stage

Stores = tuple[Store, ...]


def matrices_to_repack(stores: Stores, roles: Mapping[str, Role]) -> dict[Node, str]:
    """The operands of a convolution, each with the dimension that should be its innermost."""
    nodes = values_of(stores)
    matrices = computed(arg for node in nodes if node.op == "dot" for arg in node.args)
    if "folded" not in roles.values() or all(node.op != "at" for node in matrices):
        return {}
    counted = {node.params[0] for node in nodes if node.op == "index"}
    channels = [dim for dim, role in roles.items() if role in WITH_LANES and dim not in counted]
    sources = [source for source in _sources(matrices) if len(source.axes) > 2]
    return {source: dim for source in sources for dim in source.axes if dim in channels}


def weights_to_repack(stores: Stores, reduced: Collection[str]) -> dict[Node, str]:
    """The tensors with one value for each channel and each step of a sliding window."""
    nodes = values_of(stores)
    steps = {node.params[0] for node in nodes if node.op == "index"}.intersection(reduced)
    if not steps or set(reduced) != steps:
        return {}
    found = {}
    for node in nodes:
        if tensor_read(node) and steps.intersection(node.axes):
            (source,) = _sources([node])
            own = without(source.axes, [*steps, *(node.params[0] if node.args else ())])
            if len(own) == 1 and len(source.axes) > 2:
                found[source] = own[0]
    return found


def repacked(
    name: str,
    stores: Stores,
    innermost: Mapping[Node, str],
    memory: Memory,
    schedule: Callable[[Stores], Stage[TileProgram]],
) -> Stage[TileProgram]:
    """The stage for `stores`, after a copy of each tensor that a call lays out otherwise."""
    copies, replaced = [], {}
    has_products = any(node.op == "dot" for node in values_of(stores))
    for source, last in innermost.items():
        # A window's weights are few and much used, so they are widened once and for all.
        widens = source.kind == "float" and not has_products
        value = source.graph.cast(source, COMPUTE_FLOAT, "float") if widens else source
        copy, replaced[source] = memory.spill(value, order=(*without(source.axes, [last]), last))
        stem = f"{name}_{copy.tensor}"
        kernel = TileProgram(stem, tile_axes([copy], {}, apart=[last]), (copy,))
        schedules = {} if widens else {"in_place": (replace(kernel, routine="alias"),)}
        schedules["pointwise"] = (kernel,)
        copies.append(Stage[TileProgram](stem, schedules, general="pointwise"))
    stage = schedule(tuple(rewrite_stores(stores, replaced=replaced)))
    return Stage(f"{name}_all", {"repacked": (*copies, stage)}, "repacked") if copies else stage


def _sources(nodes: Sequence[Node]) -> list[Node]:
    return list(dict.fromkeys(n.args[0] if n.args else n for n in nodes if tensor_read(n)))
