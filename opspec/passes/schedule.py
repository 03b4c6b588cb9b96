"""Scheduling: the ways to run each fused group, as roles for its axes.

Sizes are not known here. The planner picks among these for each call.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce

from opspec.ir.computation import Computation
from opspec.ir.graph import Axes, Node
from opspec.ir.primitives import ELEMENTWISE
from opspec.ir.tile import (
    Store,
    TileProgram,
    computed,
    crossed,
    levels,
    reduces,
    rewrite_stores,
    tile_axes,
    values_of,
)
from opspec.passes.fuse import SELF_COMBINING, Fused, fuse
from opspec.passes.matrices import matrix_stage
from opspec.passes.memory import Memory, to_stores
from opspec.passes.pairs import pair_stage
from opspec.passes.repack import Stores, repacked, weights_to_repack
from opspec.passes.split import split
from opspec.runtime.call import BATCH
from opspec.runtime.program import Role, Stage

Steps = tuple[TileProgram | Stage[TileProgram], ...]


@dataclass(frozen=True)
class Scheduled:
    computation: Computation
    memory: Memory
    stages: tuple[Stage[TileProgram], ...]


def schedule(computation: Computation, name: str) -> Scheduled:
    memory = Memory(computation)
    stores = rewrite_stores(to_stores(computation, memory), _as_one_pass)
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
    groups = fuse(rewrite_stores(stores, partial(_as_one_product, memory)), memory, stream=True)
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
    return repacked(name, stores, weights, memory, partial(_plain_stage, name, group, memory))


def _plain_stage(name: str, group: Fused, memory: Memory, stores: Stores) -> Stage[TileProgram]:
    nodes = values_of(stores)
    schedules: dict[str, Steps] = {}

    def roles(role: Role, dims: frozenset[str] = group.reduced) -> dict[str, Role]:
        return dict.fromkeys(sorted(dims), role)

    def kernel(suffix: str, role: Role, own: Sequence[Store] = stores) -> TileProgram:
        return TileProgram(f"{name}_{suffix}", tile_axes(own, roles(role)), tuple(own))

    if group.walked:
        walking = roles("resident") | roles("split", group.walked)
        schedules["walk"] = walk = split(
            f"{name}_walk", rewrite_stores(stores, _as_two_steps), walking, memory
        )
        first, *rest = walk
        if _passes(group) > 1:
            schedules["wide"] = (replace(first, name=f"{name}_wide", reloads=True), *rest)
        if BATCH not in group.crossed and all(n.op in SELF_COMBINING for n in nodes if crossed(n)):
            held = roles("looped") | roles("resident", group.crossed)
            schedules["held"] = (TileProgram(f"{name}_held", tile_axes(stores, held), stores),)
        schedules["apart"] = _stages(f"{name}_apart", fuse(stores, memory, across=False), memory)
        return Stage(name, schedules, general="apart")

    general = "looped" if group.reduced else "pointwise"
    has_scan = any(node.op == "cumsum" for node in nodes)
    if has_scan or _passes(group) > 1:
        schedules["resident"] = (
            kernel("resident", "resident", rewrite_stores(stores, _as_two_steps)),
        )
    plain = kernel(general, "looped")
    schedules[general] = (plain,)
    if _can_peel(plain):
        rows = tuple(axis._replace(role="single") for axis in plain.axes[:-1])
        peeled = replace(plain, name=f"{name}_peeled", axes=rows + plain.axes[-1:], peeled=True)
        schedules["peeled"] = (peeled,)
    if not group.reduced:
        shapes = [*(store.along for store in stores), *(n.axes for n in nodes if n.op == "input")]
        axes = tile_axes(stores, {}, apart=[shape[-1] for shape in shapes if shape])
        if len(axes) > len(plain.axes):
            schedules["transposed"] = (TileProgram(f"{name}_transposed", axes, stores),)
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


def _as_one_pass(node: Node) -> Node | None:
    """sum(exp(x - max(x)) * v) need not wait for the max: it can be rescaled as that grows."""
    if node.op != "sum":
        return None
    factors = _factors(node.args[0])
    for place, weight in enumerate(factors):
        others = factors[:place] + factors[place + 1 :]
        if others and (x := _exponent(weight, node.params)):
            v = reduce(Node.__mul__, others)
            if not v.axes:
                return x.reduce("sum_exp", node.params) * v
            if set(v.axes) <= set(x.axes):
                return node.graph.make("sum_exp", (x, v), node.params, node.axes, "float")
    return None


def _factors(product: Node, depth: int = 4) -> list[Node]:
    if product.op == "neg" and product.kind == "float":
        return [*_factors(product.args[0], depth), product.graph.const(-1.0)]
    if product.op == "mul" and depth:
        return [factor for arg in product.args for factor in _factors(arg, depth - 1)]
    return [product]


def _as_one_product(memory: Memory, node: Node) -> Node | None:
    """The same for a `dot`, whose softmax is rounded to the dtype of the other operand."""
    if node.op != "dot":
        return None
    for weight, v in (node.args, node.args[::-1]):
        if weight.op == "cast" and weight.params[0] == memory.dtype_of(v):
            x = _exponent(weight.args[0], node.params)
            if x and memory.is_pairwise(x):
                return node.graph.make("sum_exp", (x, v), node.params, node.axes, "float")
    return None


def _exponent(weight: Node, axes: Axes) -> Node | None:
    """The x of exp(x - max(x, axes))."""
    if weight.op != "exp" or weight.args[0].op != "sub":
        return None
    x, peak = weight.args[0].args
    return x if (peak.op, peak.args, peak.params) == ("max", (x,), axes) else None


def _as_two_steps(node: Node) -> Node | None:
    """With the whole row on chip, the plain formulas are the cheaper ones."""
    if node.op == "sum_exp":
        x, *weights = node.args
        terms = (x - x.reduce("max", node.params)).then("exp")
        return (terms * weights[0] if weights else terms).reduce("sum", node.params)
    if node.op == "sum_squares":
        centred = node.args[0] - node.graph.mean(node.args[0], node.params)
        return (centred * centred).reduce("sum", node.params)
    return None
