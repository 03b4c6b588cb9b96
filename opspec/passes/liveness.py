"""Under which flags a value or a tensor is needed.

One kernel serves every setting of the flags. What a call does not need must not be allocated,
run or read, and must not fail.
"""

from __future__ import annotations

import operator
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce

from opspec.ir.graph import Graph, Node, ancestors
from opspec.ir.tile import Store, TileProgram, tensor_read
from opspec.passes.schedule import Scheduled
from opspec.runtime.program import steps_of

Term = frozenset[tuple[Node, bool]]  # flags, each with the value that it must have
Condition = frozenset[Term]  # holds if any of its terms does
ALWAYS: Condition = frozenset([frozenset()])
NEVER: Condition = frozenset()


def either(first: Condition, second: Condition) -> Condition:
    terms = set(first)
    pending = list(second)
    while pending:
        term = pending.pop()
        if any(other <= term for other in terms):
            continue
        terms = {other for other in terms if not term <= other}
        for flag, value in term:
            if (term - {(flag, value)} | {(flag, not value)}) in terms:
                pending.append(term - {(flag, value)})
        terms.add(term)
    return frozenset(terms)


def implies(known: Condition, condition: Condition) -> bool:
    return all(any(term <= case for term in condition) for case in known)


def provided(condition: Condition, flag: Node, value: bool = True) -> Condition:
    possible = (term for term in condition if (flag, not value) not in term)
    return frozenset(term | {(flag, value)} for term in possible)


def as_flag(condition: Condition, graph: Graph) -> Node:
    """A bool on the host."""
    terms = []
    for term in sorted(sorted((flag.id, value, flag) for flag, value in t) for t in condition):
        flags = [flag if value else ~flag for _, value, flag in term]
        terms.append(reduce(operator.and_, flags) if flags else graph.const(True))
    return reduce(operator.or_, terms) if terms else graph.const(False)


def needs(roots: Iterable[tuple[Node, Condition]]) -> dict[Node, Condition]:
    need: dict[Node, Condition] = {}
    for root, condition in roots:
        need[root] = either(need.get(root, NEVER), condition)
    for node in reversed(ancestors(need)):
        for position, arg in enumerate(node.args):
            condition = need[node]
            if node.op == "choose" and position:
                condition = provided(condition, node.args[0], position == 1)
            need[arg] = either(need.get(arg, NEVER), condition)
    return need


def needs_of(stores: Sequence[Store], present: Mapping[str, Condition]) -> dict[Node, Condition]:
    return needs((node, present[store.tensor]) for store in stores for node in store.nodes)


def presence(scheduled: Scheduled) -> dict[str, Condition]:
    """When each tensor exists."""
    computation, graph = scheduled.computation, scheduled.computation.graph
    temporaries = {tensor.name for tensor in scheduled.memory.temporaries}
    present = dict.fromkeys(temporaries, NEVER)
    for tensor in (*computation.inputs, *computation.outputs):
        is_there = graph.given(tensor.name)
        present[tensor.name] = provided(ALWAYS, is_there) if tensor.optional else ALWAYS
    kernels: list[TileProgram] = [k for stage in scheduled.stages for k in steps_of(stage)]
    for kernel in reversed(kernels):
        for node, condition in needs_of(kernel.stores, present).items():
            if (name := tensor_read(node)) in temporaries:
                present[name] = either(present[name], condition)
    return present
