"""Recognising a `dot` that is a convolution, or one of its gradients.

All of them relate a filter, an image that is read through windows, and an image that is not. The
result is the last of these or the filter. A dimension that all three have numbers groups.
"""

from __future__ import annotations

from typing import NamedTuple

from opspec.ir.graph import Axes, Node, without
from opspec.ir.tile import Store
from opspec.passes.conditions import conjuncts
from opspec.passes.memory import Memory
from opspec.passes.ranges import is_planned, structural_attrs
from opspec.runtime.program import Axis

_OFFSET = ""  # in a line, the term that has no axis
Line = dict[str, Node]  # a host value for each axis, which it multiplies


class Window(NamedTuple):
    """`dim` is read at (stride * position + dilation * tap + offset) / divisor, if it is whole."""

    dim: str
    position: str
    tap: str | None
    stride: Node
    dilation: Node
    offset: Node
    divisor: Node


class Convolution(NamedTuple):
    batch: Axes
    groups: Axes
    windowed_channels: Axes  # of one group, as the next are
    plain_channels: Axes
    windows: tuple[Window, ...]
    makes_filter: bool

    @property
    def result_order(self) -> Axes:
        """Channels last, as the library makes it."""
        if self.makes_filter:
            taps = (window.tap for window in self.windows if window.tap)
            return (*self.groups, *self.plain_channels, *taps, *self.result_channels)
        return (*self.batch, *(window.position for window in self.windows), *self.result_channels)

    @property
    def result_channels(self) -> Axes:
        return self.windowed_channels if self.makes_filter else self.groups + self.plain_channels

    def axes(self, memory: Memory) -> tuple[Axis, ...]:
        """As runtime/convolutions.py reads them. Each number is the size of a made-up dimension."""

        def sized(name: str, size: Node) -> Axes:
            known = (dim for dim, other in memory.dims.items() if other is size)
            return (next(known, None) or memory.new_dim(name, size),)

        unit = sized("One", memory.graph.const(1))
        leading = (self.batch, self.windowed_channels, self.plain_channels)
        axes = [Axis(dims or unit, "grid") for dims in leading]
        for window in self.windows:
            dim, position, tap, *_ = window
            axes += [Axis((dim,), "indexed"), Axis((position,), "grid")]
            axes.append(Axis((tap,) if tap else unit, "grid"))
            for name in Window._fields[3:]:
                axes.append(Axis(sized(f"{dim}_{name}", getattr(window, name)), "indexed"))
        return (*axes, Axis(self.groups, "grid")) if self.groups else tuple(axes)


def as_convolution(dot: Node, memory: Memory) -> Convolution | None:
    """The operands have been repacked, so an image's last dimension is its channels."""
    windowed, other = sorted(dot.args, key=lambda arg: arg.op == "input")
    read, tests = _masked(windowed, memory)
    if other.op != "input" or read.op != "at" or read.params[1] or len(read.indices) > 3:
        return None
    rest = without(read.args[0].axes, read.indices)
    plain = without(other.axes, [*dot.params, *rest])
    groups = without(other.axes, [*dot.params, *plain])
    kept = without(rest, [*dot.params, *groups])
    summed = without(rest, [*kept, *groups])
    makes_filter = not summed or read.args[0].axes[-1] in kept
    found = [_window(*each, dot, makes_filter) for each in read.indices.items()]
    windows = tuple(filter(None, found))
    moving = [axis for window in windows for axis in (window.position, window.tap) if axis]
    batch, channels = (summed, kept) if makes_filter else (kept, summed)
    convolution = Convolution(batch, groups, channels, plain, windows, makes_filter)
    is_dense = (
        all(found)
        and channels
        and len({*moving, *rest}) == len(moving) + len(rest)
        and {*read.axes, *read.indices}.isdisjoint(plain)
        and set(dot.params) <= set(read.axes)
    )
    return convolution if is_dense and _only_pads(tests, read) and _is_planned(read) else None


def _masked(operand: Node, memory: Memory) -> tuple[Node, frozenset[Node]]:
    """What the operand is where all of some tests hold. It is 0 elsewhere."""
    value = operand.args[0] if operand.op == "cast" else operand
    tests: frozenset[Node] = frozenset()
    if value.op == "where" and value.args[2].is_const(0):
        value, tests = value.args[1], conjuncts(value.args[0])
    is_exact = value.op == "at" and memory.dtype_of(value.args[0]) == memory.dtype_of(operand)
    return value if is_exact else operand, tests


def _only_pads(tests: frozenset[Node], read: Node) -> bool:
    """Whether the tests pass just the positions that are whole and in range."""
    quotients = [index for index in read.indices.values() if index.op == "floordiv"]
    whole = {(index.args[0] % index.args[1]).equals(0) for index in quotients}
    return whole <= tests <= whole | conjuncts(read.graph.in_range(read.indices))


def _is_planned(read: Node) -> bool:
    structural = structural_attrs([Store("", read, ())])
    return all(is_planned(index, structural) for index in read.args[1:])


def _window(dim: str, index: Node, dot: Node, makes_filter: bool) -> Window | None:
    one, zero = dot.graph.const(1), dot.graph.const(0)
    dividend, divisor = index.args if index.op == "floordiv" else (index, one)
    kept = without(index.axes, dot.params)
    summed = without(index.axes, kept)
    positions, taps = (summed, kept) if makes_filter else (kept, summed)
    line = _line(dividend)
    if line is None or not divisor.on_host or len(positions) != 1 or len(taps) > 1:
        return None
    tap, dilation = (taps[0], line[taps[0]]) if taps else (None, one)
    offset = line.get(_OFFSET, zero)
    return Window(dim, positions[0], tap, line[positions[0]], dilation, offset, divisor)


def _line(node: Node) -> Line | None:
    if node.on_host:
        return {_OFFSET: node}
    if node.op == "index":
        return {node.params[0]: node.graph.const(1)}
    if node.op not in ("add", "sub", "mul", "neg"):
        return None
    lines = [line for line in map(_line, node.args) if line]
    if len(lines) < len(node.args):
        return None
    if node.op == "mul":
        factor, line = sorted(lines, key=lambda each: set(each) != {_OFFSET})
        is_linear = set(factor) == {_OFFSET}
        return {axis: factor[_OFFSET] * each for axis, each in line.items()} if is_linear else None
    total = dict(lines[0]) if node.op != "neg" else {}
    for axis, each in lines[-1].items():
        term = each if node.op == "add" else -each
        total[axis] = total[axis] + term if axis in total else term
    return total
