"""Comparisons of positions, solved for the position along one dimension."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from opspec.ir.graph import Axes, Node, ancestors
from opspec.ir.tile import computed, crossed

_FAR = 2**58
_MANY = 2**40
_FEW = 2**16
_OPPOSITE = {"lt": "ge", "le": "gt", "gt": "le", "ge": "lt", "eq": "ne", "ne": "eq"}


class Limit(NamedTuple):
    bound: Node  # the first position that counts, or the first past those
    is_lower: bool
    flag: Node  # on the host: whether it applies

    def provided(self, flag: Node) -> Limit:
        if flag.is_const(True):
            return self
        return self._replace(flag=flag if self.flag.is_const(True) else self.flag & flag)


def compared(test: Node) -> tuple[Node, ...]:
    """The two sides of a comparison, also if it tests their difference. Nothing for other nodes."""
    if test.op not in _OPPOSITE:
        return ()
    value, other = sorted(test.args, key=lambda arg: arg.is_const(0))
    return value.args if value.op == "sub" and other.is_const(0) else test.args


def picked_along(node: Node) -> Axes:
    """The axes along which a value is one element of its first argument, bit for bit."""
    if node.op == "at":
        return node.params[0]
    is_masked = node.op == "sum" and node.args[0].op == "where" and node.args[0].args[2].is_const(0)
    is_one = is_masked and node.args[0].args[0].op == "eq"
    return node.params if is_one or node.op in ("max", "min") else ()


def implied(test: Node, holds: bool, dim: str) -> list[Limit]:
    """The limits that a position is inside wherever `test` has the value `holds`."""
    if dim not in test.axes:
        return []
    if test.op in ("invert", "repeat"):
        return implied(test.args[0], holds == (test.op == "repeat"), dim)
    if test.op == ("and" if holds else "or"):
        return [limit for arg in test.args for limit in implied(arg, holds, dim)]
    if test.op in ("choose", "or", "and") and any(arg.on_host for arg in test.args):
        cases = _cases(test, holds)
        return [x.provided(flag) for flag, case in cases for x in implied(case, holds, dim)]
    return _hull(test, holds, dim) if test.op in ("or", "and") else _solved(test, holds, dim)


def settled(test: Node, holds: bool, dim: str) -> Iterator[tuple[Node, bool, list[Limit]]]:
    """Comparisons that help `test` to be `holds`: each, its value, and limits that ensure it."""
    if dim not in test.axes:
        return
    if test.op in ("invert", "repeat"):
        yield from settled(test.args[0], holds == (test.op == "repeat"), dim)
    elif test.op in ("choose", "and" if holds else "or"):
        for arg in test.args:
            yield from settled(arg, holds, dim)
    elif test.op in ("or", "and"):  # either side will do, so take the one that varies most
        yield from settled(max(test.args, key=lambda arg: len(arg.axes)), holds, dim)
    elif limits := _solved(test, holds, dim):
        yield test, holds, limits


def _cases(test: Node, holds: bool) -> list[tuple[Node, Node]]:
    """The flags under which a test that involves flags comes down to one of its operands."""
    if test.op == "choose":
        return [(test.args[0], test.args[1]), (~test.args[0], test.args[2])]
    flag, case = sorted(test.args, key=lambda arg: not arg.on_host)
    return [(~flag if holds else flag, case)]


def _hull(test: Node, holds: bool, dim: str) -> list[Limit]:
    """Limits around both sides of a test in which either side will do."""
    first, second = sorted(test.args, key=lambda arg: dim not in arg.axes)
    found = []
    for limit in implied(first, holds, dim):
        if dim not in second.axes and _is_plain(second):
            anywhere = 0 if limit.is_lower else test.graph.size(dim)
            bound = (second if holds else ~second).select(anywhere, limit.bound)
            found.append(limit._replace(bound=bound))
        for other in implied(second, holds, dim):
            if other.is_lower == limit.is_lower:
                bound = limit.bound.then("minimum" if limit.is_lower else "maximum", other.bound)
                found.append(limit._replace(bound=bound).provided(other.flag))
    return found


def _is_plain(node: Node) -> bool:
    return not any(crossed(part) for part in computed([node]))


def _solved(test: Node, holds: bool, dim: str) -> list[Limit]:
    """Limits inside which, and nowhere else, a comparison has the value `holds`."""
    if test.op not in _OPPOSITE or test.args[0].kind != "int" or not _is_plain(test):
        return []
    op, (left, right) = test.op if holds else _OPPOSITE[test.op], test.args
    if op == "ne" or (dim in left.axes and dim in right.axes):
        return []
    is_left = dim in left.axes
    value, edge = (left, _tamed(right)) if is_left else (right, _tamed(left))
    if op == "eq":
        both = _reaches(value, edge, True, dim), _reaches(value, edge + 1, False, dim)
        return both[0] + both[1] if all(both) else []
    is_lower = (op in ("gt", "ge")) == is_left
    return _reaches(value, edge + 1 if is_lower == (op in ("gt", "lt")) else edge, is_lower, dim)


def _reaches(value: Node, edge: Node, does: bool, dim: str) -> list[Limit]:
    """The limits for `value >= edge`, or if not `does` for `value < edge`."""
    graph, op = value.graph, value.op
    if op == "index":
        return [Limit(edge, does, graph.const(True))]
    moving = [arg for arg in value.args if dim in arg.axes]
    if len(moving) != 1:
        return []
    inner, other = moving[0], next((a for a in value.args if a not in moving), graph.const(0))
    if op in ("add", "sub", "neg"):
        if not (flag := _cannot_cancel(edge, other)):
            return []
        other = _tamed(other)
        if op == "add":
            edge = _minus(edge, other)
        elif op == "sub" and inner is value.args[0]:
            edge = other if edge.is_const(0) else edge + other
        else:
            edge, does = _minus(other, edge) + 1, not does
        return [limit.provided(flag) for limit in _reaches(inner, edge, does, dim)]
    if op == "abs" and not does:
        both = _reaches(inner, edge, False, dim), _reaches(inner, 1 - edge, True, dim)
        return both[0] + both[1] if all(both) else []
    if op == "mul" and other.op == "const" and 0 < other.params[0] < _FEW:
        return _reaches(inner, (edge + (other - 1)) // other, does, dim)
    if op == "floordiv" and inner is value.args[0] and other.on_host and _is_small(inner):
        start = _product(edge, other)
        return [limit.provided(other > 0) for limit in _reaches(inner, start, does, dim)]
    return []


def _product(edge: Node, factor: Node) -> Node:
    """For a positive factor. Where it would wrap, it stops beyond any position."""
    is_few = abs(factor.params[0]) < _FEW if factor.op == "const" else _is_small(factor)
    if _is_small(edge) and is_few:
        return edge * factor
    factor = factor.then("clamp", 1, _FAR)
    most = edge.graph.const(_FAR) // factor + 1
    return edge.then("clamp", -most, most) * factor


def _cannot_cancel(*terms: Node) -> Node | None:
    """A flag under which one of two terms is too small to bring the other back from a clamp."""
    if any(map(_is_small, terms)):
        return terms[0].graph.const(True)
    known = next((term for term in terms if term.on_host), None)
    return known and (known > -_MANY) & (known < _MANY)


def _tamed(node: Node) -> Node:
    """So that sums of it cannot wrap."""
    return node if _is_small(node) else node.then("clamp", -_FAR, _FAR)


def _is_small(node: Node) -> bool:
    return all(
        part.op in ("size", "index", "add", "sub", "floordiv")
        or (part.op == "const" and abs(part.params[0]) < _MANY)
        for part in ancestors([node])
    )


def _minus(left: Node, right: Node) -> Node:
    return left if right.is_const(0) else left - right
