"""A maximum that a formula subtracts only to keep `exp` in range, as attention with a sink does."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from opspec.ir.graph import Formula, Node, ancestors, descendants
from opspec.ir.rewrite import named, rebuild, rewrite_formula


class _Response(NamedTuple):
    """When c is added to the shift, a value becomes value * exp(power * c) + slope * c."""

    slope: int = 0
    power: int = 0


_STILL = _Response()


def with_idle_shifts_detached(formula: Formula) -> Formula:
    """No gradient passes through a shift that no result depends on, and no ties need counting."""
    while shift := _idle_shift(list(formula.values.values())):
        formula = rewrite_formula(formula, replaced={shift: shift.then("detach")})
    return formula


def _idle_shift(results: Sequence[Node]) -> Node | None:
    nodes = ancestors(results)
    for node in nodes:
        if (
            node.op == "exp"
            and node.args[0].op == "sub"
            and _is_peak(shift := node.args[0].args[1])
        ):
            responses = _responses(shift, nodes)
            if all(responses.get(result, _STILL) == _STILL for result in results):
                return shift
    return None


def _is_peak(node: Node) -> bool:
    return node.op == "max" or (node.op == "maximum" and any(map(_is_peak, node.args)))


def _responses(shift: Node, nodes: Sequence[Node]) -> dict[Node, _Response | None]:
    """Of each value that is made from the shift; None where it is of no such form."""
    found: dict[Node, _Response | None] = {shift: _Response(slope=1)}
    for node in filter((descendants([shift], nodes) - {shift}).__contains__, nodes):
        args = [response for arg in node.args if (response := found.get(arg, _STILL))]
        found[node] = _respond(node, args, shift) if len(args) == len(node.args) else None
    return found


def _respond(node: Node, args: Sequence[_Response], shift: Node) -> _Response | None:
    op, first, last = node.op, args[0], args[-1]
    slopes, powers = (any(each) for each in zip(*args, strict=True))
    if not slopes and not powers:
        return _STILL
    if op == "cast" and node.kind == "float":
        return first
    if op in ("where", "choose") and first == _STILL:
        # A mask's constant is the same after any scaling, or after any addition.
        fixed = (0,) if powers else (math.inf, -math.inf)
        pairs = zip(node.args[1:], args[1:], strict=True)
        branches = {response for arg, response in pairs if not any(map(arg.is_const, fixed))}
        return branches.pop() if len(branches) == 1 and not (slopes and powers) else None
    if not powers:
        sign = {"add": 1, "sub": -1}.get(op)
        if sign:
            return _Response(slope=first.slope + sign * last.slope)
        return _Response(power=first.slope) if op == "exp" else None
    if slopes or (op in ("sum", "dot") and shift.has_any(node.params)):
        return None
    if op in ("mul", "div", "dot"):
        return _Response(power=first.power + (-last.power if op == "div" else last.power))
    if op in ("sum", "neg") or (op in ("add", "sub") and first == last):
        return first
    return _Response(slope=first.power) if op == "log" else None


def sum_from_own_peak(node: Node) -> Node | None:
    """A sum of exp(x - maximum(max(x), y)) from one of exp(x - max(x)), which takes one pass."""
    if node.op not in ("sum", "dot") or node.kind != "float":
        return None
    for place, operand in enumerate(node.args):
        weight = operand.args[0] if operand.op == "cast" else operand
        if weight.op != "exp" or weight.args[0].op != "sub":
            continue
        x, shift = weight.args[0].args
        peaks = [arg for arg in shift.args if (arg.op, arg.args) == ("max", (x,))]
        if shift.op == "maximum" and peaks and not shift.has_any(node.params):
            peak = peaks[0]
            numerator = named((x - peak).then("exp"), "numerator")
            args = list(node.args)
            args[place] = numerator if operand is weight else rebuild(operand, [numerator])
            total = rebuild(node, args)
            return peak.equals(-math.inf).select(0, total) * (peak - shift).then("exp")
    return None
