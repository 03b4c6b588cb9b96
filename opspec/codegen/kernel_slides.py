"""A sliding kernel: its window, in which each thread has a run of positions, and its tables."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from opspec.codegen.kernel_host import HostValues
from opspec.codegen.kernel_text import Block, Body, Sides, Value, merged, spell
from opspec.codegen.kernel_window import Window
from opspec.ir.graph import Node, ancestors
from opspec.ir.tile import TileProgram
from opspec.names import describe
from opspec.runtime.program import INDEX, Axis, Parameter, Position, Slide


class Tabled(NamedTuple):
    """Positions whose offsets from `first` are the constants `offsets`."""

    first: Value
    offsets: str
    sides: Sides  # of the offsets


class Slid(NamedTuple):
    """The dimension of a tensor that is read in runs."""

    dim: str
    position: Node
    size: Value


class SlidingWindow(Window):
    """The lanes of the slid axis count runs. The places in a run are one more side, the last."""

    def __init__(self, program: TileProgram, body: Body, host: HostValues) -> None:
        super().__init__(program, body)
        assert program.slide
        self.slide, self._host = program.slide, host
        self._spread.reverse()  # programs that run together then read the same pixels
        (self.runs_side,) = self.positions([self.slide.along])
        self.places_side = len(self.axes)
        self.inner = (*self.positions([self.slide.taps]), self.places_side)
        self._positions: dict[Node, int] = {}
        self._accesses: dict[tuple[str, str, int], None] = {}

    @property
    def record(self) -> Slide:
        return Slide(
            self.axes[self.runs_side],
            self.axes[self.inner[0]] if self.slide.taps else None,
            tuple(map(self._as_position, self._positions)),
            tuple(self._accesses),
        )

    def _as_position(self, node: Node) -> Position:
        if node.on_host:
            return node.params[0] if node.op == "const" else self._host.export(node)
        if node.op == "index":
            return ("place",) if node.params[0] == self.slide.along else ("tap",)
        return (node.op, *map(self._as_position, node.args))

    def rises(self, node: Node) -> bool:
        """Whether a position in a table may differ from run to run."""
        parts = ancestors([node], stop=lambda part: part.op == "mod")
        return node.graph.index(self.slide.along) in parts

    def tabled(self, node: Node) -> Tabled:
        number = self._positions.setdefault(node, len(self._positions))
        step, offsets = (
            self.body.name(Parameter(what, number), f"{describe(node)}_{what}".upper())  # type: ignore[arg-type]
            for what in ("step", "offsets")
        )
        first = Value(f"tl.zeros([], {self.dtype(INDEX)})")
        if self.rises(node):
            first = spell(f"{{}} * {step}", self.index(self.runs_side))
        return Tabled(first, offsets, tuple(s for s in self.sides(node.axes) if s in self.inner))

    def vector(self, tensor: str, dim: str, position: Node) -> str:
        self._accesses[tensor, dim, self._positions[position]] = None
        return self.body.name(Parameter("run_vector", (tensor, dim)), f"{tensor}_vector".upper())

    def listed(self, node: Node) -> Value:
        """The value of a position in a table."""
        first, offsets, inner = self.tabled(node)
        sides = merged(first.sides, inner)
        return Value(f"slides.positions({first.text}, {offsets}, {self.shape(sides)})", sides)

    def count(self, side: int) -> str:
        """The entries in use along a side that each thread has whole."""
        if side == self.places_side:
            return self.parameter("run_length")
        return self.parameter("size", self.axes[side])

    def extent(self, axis: Axis) -> str:
        return self.parameter("runs" if self.slide.along in axis.dims else "size", axis)

    def block(self, side: int) -> str:
        return self.parameter("run_block") if side == self.places_side else super().block(side)

    def sides(self, dims: Iterable[str]) -> Sides:
        dims = tuple(dims)
        return super().sides(dims) + (self.places_side,) * (self.slide.along in dims)

    def lay_out(self, side: int, block: Block, backwards: bool = False) -> None:
        super().lay_out(side, block)
        if side == self.runs_side:
            names = [self.parameter(what) for what in ("run_length", "run_block", "whole_runs")]
            size, places = self.parameter("size", self.axes[side]), self.places_side
            inside = f"slides.in_run({self.index(side).text}, {size}, {', '.join(names)})"
            self.body.define(("mask", (places,)), "in_run", Value(inside, (side, places)), block)

    def index_label(self, axis: Axis) -> str:
        return super().index_label(axis) + "_run" * (self.slide.along in axis.dims)
