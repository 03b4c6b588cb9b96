"""Under which flags each value of a formula is evaluated, and where a `where` then takes it."""

import operator
from collections.abc import Iterable, Iterator
from functools import reduce

from opspec.ir.graph import Node, ancestors, without
from opspec.ir.primitives import ELEMENTWISE, REDUCTIONS
from opspec.passes.liveness import ALWAYS, NEVER, Condition, as_flag, either, needs, provided

Mask = Node | None  # None is everywhere


def evaluated_when(roots: Iterable[Node]) -> dict[Node, Node | None]:
    """A bool on the host for each value; None is always."""
    need = needs((root, ALWAYS) for root in roots)
    return {
        node: None if when == ALWAYS else as_flag(when, node.graph) for node, when in need.items()
    }


def taken_where(roots: Iterable[Node]) -> dict[Node, Mask]:
    """For each value with a gradient, the mask outside which its operands get none from it."""
    roots = list(roots)
    need = needs((root, ALWAYS) for root in roots)
    uses: dict[Node, dict[Mask, Condition]] = {root: {None: ALWAYS} for root in roots}
    masks = {}
    for node in reversed(ancestors(roots)):
        if node not in uses or node.kind != "float" or node.op == "detach":
            continue  # no gradient flows through it
        masks[node] = mask = _through(node, _union(uses[node], need[node]))
        for arg, where, when in _uses_of_args(node, mask, need[node]):
            known = uses.setdefault(arg, {})
            known[where] = either(known.get(where, NEVER), when)
    return masks


def _union(uses: dict[Mask, Condition], need: Condition) -> Mask:
    masks = [mask for mask in uses if mask is not None]
    if not masks or uses.get(None) == need:
        return None
    graph = masks[0].graph

    def lazily(mask: Mask, when: Condition) -> Node:
        """A mask may read an optional tensor, so it is evaluated only when it applies."""
        value = graph.const(True) if mask is None else mask
        return value if when == need else graph.apply("choose", as_flag(when, graph), value, False)

    return reduce(operator.or_, (lazily(mask, when) for mask, when in uses.items()))


def _through(node: Node, mask: Mask) -> Mask:
    if mask is not None and node.op in ("softmax", "log_softmax"):
        return mask.reduce("any", [axis for axis in node.params if axis in mask.axes])
    passes = node.op in ELEMENTWISE or node.op in REDUCTIONS or node.op in ("repeat", "port")
    return mask if passes else None


def _uses_of_args(
    node: Node, mask: Mask, need: Condition
) -> Iterator[tuple[Node, Mask, Condition]]:
    for position, arg in enumerate(node.args):
        where, when = mask, need
        if position and node.op == "choose":
            when = provided(need, node.args[0], position == 1)
        elif position and node.op == "where":
            taken = node.args[0] if position == 1 else ~node.args[0]
            where = taken if mask is None else mask & taken
        if where is None or arg.on_host:
            yield arg, None, when
        else:
            yield arg, where.reduce("any", without(where.axes, arg.axes)), when
