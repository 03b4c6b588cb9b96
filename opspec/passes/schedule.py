"""Scheduling: the ways to run each fused group, as roles for its axes.

Sizes are not known here. The planner picks among these for each call.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from opspec.ir.computation import Computation
from opspec.ir.primitives import ELEMENTWISE
from opspec.ir.tile import (
    Store,
    TileProgram,
    computed,
    reduces,
    rewrite_stores,
    values_of,
)
from opspec.passes.fuse import Fused, fuse
from opspec.passes.matrices import matrix_stage
from opspec.passes.memory import Memory, to_stores
from opspec.passes.online import as_one_pass, as_one_product
from opspec.passes.pairs import pair_stage
from opspec.passes.repack import repacked, weights_to_repack
from opspec.passes.rows import Steps, plain_stage
from opspec.runtime.program import Stage


@dataclass(frozen=True)
class Scheduled:
    computation: Computation
    memory: Memory
    stages: tuple[Stage[TileProgram], ...]


def schedule(computation: Computation, name: str) -> Scheduled:
    memory = Memory(computation)
    stores = rewrite_stores(to_stores(computation, memory), as_one_pass)
    streamed = _streamed(name, stores, memory)
    if not streamed:
        return Scheduled(computation, memory, _stages(name, fuse(stores, memory), memory))
    staged = _stages(f"{name}_staged", fuse(stores, memory), memory)
    both = Stage[TileProgram](name, {"streamed": streamed, "staged": staged}, general="staged")
    return Scheduled(computation, memory, (both,))


def _streamed(name: str, stores: Sequence[Store], memory: Memory) -> Steps:
    """The stages that keep every pairwise value on chip, if there are such values and stages."""
    nodes = values_of(stores)
    pairwise = {node for node in nodes if reduces(node) and memory.is_pairwise(node)}
    # Worked out twice, a sum may differ in its last bit, and then no longer equals its own max.
    tests = (
        node for node in nodes if node.op in ELEMENTWISE and ELEMENTWISE[node.op].rule == "compare"
    )
    if not pairwise or any(
        all(pairwise & {*computed([arg])} for arg in test.args) for test in tests
    ):
        return ()
    groups = fuse(rewrite_stores(stores, partial(as_one_product, memory)), memory, stream=True)
    stages = [
        (pair_stage if group.inner else _stage)(own_name, group, memory)
        for own_name, group in _numbered(f"{name}_tiles", groups)
    ]
    return tuple(filter(None, stages)) if all(stages) else ()


def _numbered(name: str, groups: Sequence[Fused]) -> list[tuple[str, Fused]]:
    return [(f"{name}{n}" if len(groups) > 1 else name, g) for n, g in enumerate(groups, 1)]


def _stages(name: str, groups: Sequence[Fused], memory: Memory) -> tuple[Stage[TileProgram], ...]:
    return tuple(_stage(own_name, group, memory) for own_name, group in _numbered(name, groups))


def _stage(name: str, group: Fused, memory: Memory) -> Stage[TileProgram]:
    stores = group.stores
    if routine := stores[0].routine:
        return Stage(name, {routine: (TileProgram(name, (), stores, routine=routine),)}, routine)
    if any(node.op == "dot" for node in values_of(stores)):
        return matrix_stage(name, stores, memory)
    weights = {} if group.walked else weights_to_repack(stores, group.reduced)
    return repacked(
        name, stores, weights, memory, partial(plain_stage, name, group, memory, _stages)
    )
