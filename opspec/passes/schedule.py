"""Scheduling: the ways to run each fused group, as roles for its axes.

Sizes are not known here. The planner picks among these for each call.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from opspec.ir.computation import Computation
from opspec.ir.graph import Node
from opspec.ir.rewrite import rewritten
from opspec.ir.tile import (
    Store,
    TileProgram,
    crossed,
    is_product,
    moves_pairs,
    rewrite_stores,
    values_of,
)
from opspec.passes.fuse import Fused, fuse, in_two_steps
from opspec.passes.images import stores_with_images
from opspec.passes.matrices import matrix_stage
from opspec.passes.memory import Adding, Memory, filters_an_image, with_moves_in_memory
from opspec.passes.online import as_one_pass, as_one_product
from opspec.passes.pairs import one_side_first, pair_stage
from opspec.passes.rows import Steps, plain_stage, with_one_kernel
from opspec.passes.slices import direct_prerequisites, first_loops
from opspec.passes.staging import products_apart
from opspec.passes.ties import compared_pairs
from opspec.runtime.program import Slices, Stage, steps_of

Stages = tuple[Stage[TileProgram], ...]


@dataclass(frozen=True)
class Scheduled:
    computation: Computation
    memory: Memory
    stages: tuple[Stage[TileProgram], ...]


def schedule(computation: Computation, name: str) -> Scheduled:
    memory = Memory(computation)
    stores = _stores(computation, memory, "sorted")
    if not memory.pairwise(values_of(stores)):
        stages, values = _without_pairs(name, stores, memory), computation.values
        fresh = (output.name for output in computation.outputs if not output.inplace)
        summed = {output for output in fresh if values[output].op == "scatter_add"}
        if any(store.routine == "sort_into_runs" for store in stores):
            stages = _or_else(name, "sorted", stages, "atomic", computation, memory)
        elif any(store.indices and store.tensor in summed for store in stores):
            stages = _or_else(name, "sparse", stages, "dense", computation, memory)
        return Scheduled(computation, memory, stages)
    schedules = {"streamed": _streamed(name, stores, memory)}
    names = _counted(f"{name}_staged")
    schedules["staged"] = staged = tuple(_staged(names, in_two_steps(stores), memory))
    if _costs_more_than_whole(staged):
        schedules["whole"] = _stages(f"{name}_whole", _in_memory(stores, memory), memory)
    offered = {how: steps for how, steps in schedules.items() if steps}
    either = Stage[TileProgram](name, offered, general="staged")
    return Scheduled(computation, memory, (either,) if len(offered) > 1 else staged)


def _stores(computation: Computation, memory: Memory, adding: Adding) -> list[Store]:
    return rewrite_stores(stores_with_images(computation, memory, adding), as_one_pass)


def _without_pairs(name: str, stores: Sequence[Store], memory: Memory) -> Stages:
    groups = fuse(stores, memory)
    return with_one_kernel(name, stores, groups, _stages(name, groups, memory))


def _or_else(
    name: str, usual: str, stages: Stages, other: Adding, computation: Computation, memory: Memory
) -> Stages:
    """Beside these stages, offer the same pass with its scatters added up in another way."""
    stores = _stores(computation, memory, other)
    if memory.pairwise(values_of(stores)):
        return stages
    schedules = {other: _without_pairs(f"{name}_{other}", stores, memory), usual: stages}
    return (Stage[TileProgram](name, schedules, general=usual),)


def _in_memory(stores: Sequence[Store], memory: Memory) -> list[Fused]:
    return fuse(with_moves_in_memory(products_apart(stores, memory), memory), memory)


def _staged(
    names: Iterator[str], stores: Sequence[Store], memory: Memory
) -> Iterator[Stage[TileProgram]]:
    """The stages that take pairwise values through memory, in slices where they can."""

    def plain(own: Sequence[Store]) -> list[Stage[TileProgram]]:
        return [_stage(next(names), group, memory) for group in _in_memory(own, memory)]

    def names_since(count: int) -> list[str]:
        return [tensor.name for tensor in memory.temporaries[count:]]

    while loops := first_loops(stores, memory):
        known, shared, reads = len(memory.temporaries), [], dict[Node, Node]()
        for node in loops.repeated:
            store, reads[node] = memory.spill(rewritten([node], replaced=reads)[node])
            shared += plain([store])
        in_all = names_since(known)
        for loop in loops.each:
            yield from _staged(names, loop.before, memory)
            known = len(memory.temporaries)
            steps = plain(rewrite_stores(loop.body, replaced=reads))
            steps += [_stage(next(names), Fused((each,)), memory) for each in loop.totals.values()]
            short = (*in_all, *names_since(known), *loop.totals)
            slices = Slices(loops.cut.starts, short, loops.cut.rests)
            yield Stage(f"{steps[0].name}_slices", {"sliced": (*shared, *steps)}, "sliced", slices)
        stores = loops.after
    yield from plain(stores)


def _costs_more_than_whole(staged: Sequence[Stage[TileProgram]]) -> bool:
    """Whether it makes pairs twice or keeps totals, even for a call that needs only one slice."""
    loops = [stage for stage in staged if stage.slices]
    stores = (store for loop in loops for kernel in steps_of(loop) for store in kernel.stores)
    return len(loops) > 1 or any(store.overwrites_input for store in stores)


def _streamed(name: str, stores: Sequence[Store], memory: Memory) -> Steps:
    """The stages that keep pairwise values on chip where they can, if any can."""
    is_scanned = any(n.op == "cumsum" and memory.is_pairwise(n) for n in values_of(stores))
    is_image = any(filters_an_image(node, memory) for node in memory.pairwise(values_of(stores)))
    if is_scanned or is_image or compared_pairs(stores, memory):
        return ()
    whole = rewrite_stores(with_moves_in_memory(stores, memory), partial(as_one_product, memory))
    whole = rewrite_stores(in_two_steps(whole), partial(one_side_first, memory))
    named = _numbered(f"{name}_tiles", fuse(whole, memory, stream=True))
    streams = {own: pair_stage(own, group, memory) for own, group in named if group.inner}
    spaces = {frozenset(group.inner[0].axes) for own, group in named if streams.get(own)}
    left = (group for own, group in named if group.inner and not streams[own])
    if not spaces or not all(_can_be_staged(group, memory) for group in left):
        return ()
    moved = [n for move in filter(moves_pairs, values_of(stores)) for n in (move, move.args[0])]
    if all(any(space >= set(n.axes) for n in moved if memory.joins_tensors(n)) for space in spaces):
        return _streamed_beside_moves(name, stores, memory)
    stages: list[Stage[TileProgram]] = []
    for own, group in named:
        if not group.inner:
            stages.append(_stage(own, group, memory))
        elif stream := streams[own]:
            stages.append(stream)
        else:  # such as the gradient of a bias on the scores, which few calls want
            stages += _staged(_counted(f"{own}_staged"), group.stores, memory)
    return tuple(stages)


def _can_be_staged(group: Fused, memory: Memory) -> bool:
    """Alone, beside groups that stream. Only a stream can multiply by a softmax as it is made."""
    nodes = values_of(group.stores)
    is_online = any(node.op == "sum_exp" and is_product(node) for node in nodes)
    return not is_online and set(memory.pairwise(nodes)) <= set(group.inner)


def _streamed_beside_moves(name: str, stores: Sequence[Store], memory: Memory) -> Steps:
    """What needs its pairs in memory, as the gradient of a bias by distance does, is sliced."""
    moving = [store for store in stores if any(map(moves_pairs, values_of([store])))]
    for store in stores:
        if store not in moving and set(moving).intersection(direct_prerequisites(store, stores)):
            moving.append(store)
    rest = [store for store in stores if store not in moving]
    ends = {n for n in values_of(rest) if crossed(n) and any(map(memory.is_pairwise, n.args))}
    is_done_anyway = ends <= set(values_of(moving))
    if is_done_anyway or any(store.overwrites_input for store in rest):
        return ()
    if not (steps := _streamed(name, rest, memory)):
        return ()
    return (*steps, *_staged(_counted(f"{name}_moved"), sorted(moving, key=stores.index), memory))


def _counted(stem: str) -> Iterator[str]:
    return (f"{stem}{number}" for number in itertools.count(1))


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
    return plain_stage(name, group, memory, _stages, stores)
