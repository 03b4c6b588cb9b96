"""Makes PyTorch's autograd respect `where`: the branch not taken passes no gradient, even a NaN.

PyTorch sends zeros into that branch, and a zero times an infinite derivative is NaN. So the operands
of such a step go through a `gate`, which drops their gradient wherever the step's value is unused.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from opspec.ir.graph import Node, ancestors, union, without
from opspec.ir.primitives import ELEMENTWISE, REDUCTIONS

_KEEP_ZEROS = {"add", "sub", "neg", "where", "choose", "sum", "repeat", "cast", "detach", "port"}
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
    mask = _mask_of_operands(node, use)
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


def _mask_of_operands(node: Node, use: Use) -> Node | None:
    if use.where is not None and node.op in _SOFTMAXES:
        return use.where.reduce("any", [axis for axis in node.params if axis in use.where.axes])
    passes = node.op in ELEMENTWISE or node.op in REDUCTIONS or node.op in _KEEP_ZEROS
    return use.where if passes else None


def _either(first: Use, second: Use) -> Use:
    if first == second or Use() in (first, second):
        return first if first == second else Use()
    when = None if first.when is None or second.when is None else first.when | second.when
    if first.when is second.when:
        both = first.where is not None and second.where is not None
        return Use(first.when, first.where | second.where if both else None)  # type: ignore[operator]
    if first.where is None and second.where is None:
        return Use(when)
    return Use(when, _lazy_mask(first) | _lazy_mask(second))


def _lazy_mask(use: Use) -> Node:
    """A mask may read an optional tensor, so it is evaluated only when its value is."""
    if use.when is None:
        assert use.where is not None
        return use.where
    mask = True if use.where is None else use.where
    return use.when.graph.apply("choose", use.when, mask, False)


def gated(roots: Sequence[Node]) -> list[Node]:
    """The same values, with `gate` nodes. Conditions keep reading the values without them."""
    used, new = uses(roots), {}
    for node in ancestors(roots):
        if node not in used or node.kind != "float" or not node.args:
            new[node] = node
            continue
        args = [new[arg] for arg in node.args]
        mask = _mask_of_operands(node, used[node])
        scaled = node.op == "mul" and any(
            arg.op == "const" and abs(arg.params[0]) < 1e38 for arg in args
        )
        if mask is not None and node.op not in _KEEP_ZEROS and not scaled:
            args = [_gate(arg, mask) for arg in args]
        made = new[node] = node.graph.make(node.op, args, node.params, node.axes, node.kind)
        if made is not node:
            made.name, made.line = node.name, node.line
    return [new[root] for root in roots]


def _gate(value: Node, mask: Node) -> Node:
    if value.kind != "float" or value.on_host or value.op == "to_float":
        return value
    return value.graph.make("gate", (value, mask), (), union(value.axes, mask.axes), "float")
