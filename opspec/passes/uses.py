"""Under which flags each value of a formula is evaluated, and where a `where` then takes it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from opspec.ir.graph import Node, ancestors, without
from opspec.ir.primitives import ELEMENTWISE, REDUCTIONS

_SOFTMAXES = ("softmax", "log_softmax")


class Use(NamedTuple):
    """When a value is evaluated, and where it is then used. None is always, and everywhere."""

    when: Node | None = None
    where: Node | None = None


def uses(roots: Iterable[Node]) -> dict[Node, Use]:
    found = dict.fromkeys(roots, Use())
    for node in reversed(ancestors(found)):
        if node in found:
            for arg, use in _uses_of_args(node, found[node]):
                found[arg] = _either(found[arg], use) if arg in found else use
    return found


def _uses_of_args(node: Node, use: Use) -> Iterator[tuple[Node, Use]]:
    mask = mask_of_operands(node, use)
    for position, arg in enumerate(node.args[:1] if node.op == "port" else node.args):
        when, where = use.when, mask
        if position and node.op in ("where", "choose"):
            taken = node.args[0] if position == 1 else ~node.args[0]
            if node.op == "choose":
                when = taken if when is None else node.graph.apply("choose", when, taken, False)
            else:
                where = taken if where is None else where & taken
        if where is None or arg.kind != "float" or arg.on_host:
            yield arg, Use(when)
        else:
            yield arg, Use(when, where.reduce("any", without(where.axes, arg.axes)))


def mask_of_operands(node: Node, use: Use) -> Node | None:
    if use.where is not None and node.op in _SOFTMAXES:
        return use.where.reduce("any", [axis for axis in node.params if axis in use.where.axes])
    passes = node.op in ELEMENTWISE or node.op in REDUCTIONS or node.op in ("repeat", "port")
    return use.where if passes else None


def _either(first: Use, second: Use) -> Use:
    if Use() in (first, second):
        return Use()
    when = _or(first.when, second.when)
    if first.when is second.when or first.where is second.where:
        return Use(when, _or(first.where, second.where))
    return Use(when, _lazy_mask(first) | _lazy_mask(second))


def _or(first: Node | None, second: Node | None) -> Node | None:
    if first is None or second is None:
        return None
    return first if first is second else first | second


def _lazy_mask(use: Use) -> Node:
    """A mask may read an optional tensor, so it is evaluated only when its value is."""
    if use.when is None:
        assert use.where is not None
        return use.where
    mask = True if use.where is None else use.where
    return use.when.graph.apply("choose", use.when, mask, False)
