"""Where an index that keeps close to a straight line, as in resizing, can reach a position."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from opspec.ir.graph import Node, ancestors

# How far each rounding may move its operand, down and up.
_ROUNDINGS = {"floor": (1, 0), "ceil": (0, 1), "round": (0.5, 0.5), "trunc": (1, 1)}
_FLOAT32_ERROR = 2.0**-20  # of a few operations, relative to the largest value among them


class _Band(NamedTuple):
    """At position p a value is between slope * p + low and slope * p + high. All on the host."""

    slope: Node
    low: Node
    high: Node

    def scaled(self, factor: Node) -> _Band:
        ends = self.low * factor, self.high * factor
        return _Band(
            self.slope * factor, ends[0].then("minimum", ends[1]), ends[0].then("maximum", ends[1])
        )


def window(index: Node, target: Node) -> tuple[Node, Node] | None:
    """The first of the positions along its one axis at which `index` may equal `target`, and how
    many there are at most."""
    graph, (axis,) = index.graph, index.axes
    nodes = ancestors([index])
    # A plan cannot depend on a float attr.
    if any(node.op == "attr" and node.kind == "float" for node in nodes):
        return None
    bands: dict[Node, _Band] = {}
    for node in ancestors([index], stop=lambda node: node.on_host):
        if (band := _band(node, bands, graph.size(axis) - 1)) is None:
            return None
        bands[node] = band
    slope, low, high = bands[index]

    steepness, size = slope.then("abs"), graph.size(axis)
    margin = (size + (low.then("abs") + high.then("abs")) / steepness) * _FLOAT32_ERROR
    width = (high - low) / steepness + 2 * margin
    narrow = width < size  # not if the line is flat or undefined
    start = ((target - (slope > 0).select(high, low)) * (1 / slope) - margin).then("ceil")
    return (
        narrow.select(graph.cast(start, "int64", "int"), 0),
        narrow.select(graph.cast(width, "int64", "int") + 1, size),
    )


def _band(node: Node, bands: Mapping[Node, _Band], last: Node) -> _Band | None:
    graph, op = node.graph, node.op
    zero, one = graph.const(0.0), graph.const(1.0)
    if node.on_host:
        value = graph.convert(node, "float")
        return _Band(zero, value, value)
    if op == "index":
        return _Band(one, zero, zero)
    if op in ("input", "at") or not node.args:
        return None
    first, *others = (bands[arg] for arg in node.args)
    fixed = [arg.on_host for arg in node.args]
    if op == "to_float" or (op in _ROUNDINGS and node.kind == "int"):
        return first
    if op == "cast" and node.params[0] in ("int32", "int64"):
        whole = node.args[0].kind == "int" or node.args[0].op in _ROUNDINGS
        return first if whole else _Band(first.slope, first.low - 1, first.high + 1)
    if op in _ROUNDINGS:
        down, up = _ROUNDINGS[op]
        return _Band(first.slope, first.low - down, first.high + up)
    if op == "neg":
        return first.scaled(-one)
    if op in ("add", "sub"):
        second = others[0] if op == "add" else others[0].scaled(-one)
        return _Band(*(a + b for a, b in zip(first, second, strict=True)))
    if op == "mul" and any(fixed):
        return others[0].scaled(first.low) if fixed[0] else first.scaled(others[0].low)
    if op in ("div", "exact_div", "floordiv") and fixed[1]:
        band = first.scaled(1 / others[0].low)
        if op != "floordiv":
            return band
        lost = 1 - 1 / others[0].low.then("abs") if node.kind == "int" else one
        return band._replace(low=band.low - lost)
    if op in ("minimum", "maximum") and any(fixed):
        band, limit = (others[0], first) if fixed[0] else (first, others[0])
        return _limited(band, op, limit.low, last)
    if op == "clamp" and all(fixed[1:]):
        raised = _limited(first, "maximum", others[0].low, last)
        return _limited(raised, "minimum", others[1].low, last)
    return None


def _limited(band: _Band, op: str, limit: Node, last: Node) -> _Band:
    """A limit widens the band by as much as it cuts off at the far end of the line."""
    rise = band.slope * last
    if op == "maximum":
        return band._replace(high=band.high.then("maximum", limit - rise.then("minimum", 0)))
    return band._replace(low=band.low.then("minimum", limit - rise.then("maximum", 0)))
