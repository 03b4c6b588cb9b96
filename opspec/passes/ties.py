"""Pairs that are compared with one of themselves, such as their maximum in its gradient.

Worked out again by another kernel, they may differ in the last bit and equal it no longer.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence

from opspec.ir.graph import Node, descendants
from opspec.ir.tile import Store, computed, reduces, values_of
from opspec.passes.comparisons import compared, picked_along
from opspec.passes.memory import Memory


def compared_pairs(stores: Sequence[Store], memory: Memory) -> set[Node]:
    """The pairwise reductions that go into such a comparison."""
    return set(memory.pairwise(computed(_tests(stores, memory))))


def to_repeat(stores: Sequence[Store], inside: Collection[Node], memory: Memory) -> list[Node]:
    """What several loops must each get from the very same kernels, arguments first.

    `inside` has what a loop makes slice by slice. Empty if a statistic of that goes into them.
    """
    nodes = computed(_tests(stores, memory))
    statistics = (node for node in nodes if node in inside and not memory.is_pairwise(node))
    derived = descendants(statistics, nodes) | {node for node in nodes if node not in inside}
    reductions = [node for node in memory.pairwise(nodes) if node in inside]
    if not derived.isdisjoint(reductions) or not all(map(reduces, reductions)):
        return []
    finished = {arg for node in derived for arg in node.args if arg.kind == "float"} - derived
    return [node for node in nodes if node in finished or node in reductions]


def _tests(stores: Sequence[Store], memory: Memory) -> list[Node]:
    nodes = values_of(stores)
    made = descendants(memory.pairwise(nodes), nodes)
    picks = (
        n for n in made if picked_along(n) and n.args[0] in made and memory.is_pairwise(n.args[0])
    )
    from_pick = descendants(picks, nodes)
    return [
        test
        for test in from_pick
        if (sides := compared(test)) and made.issuperset(sides)
        if memory.is_pairwise(test) or test.op in ("eq", "ne") or all(map(picked_along, sides))
    ]
