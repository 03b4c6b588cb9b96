"""A kernel's window: its parameters, and where along each axis a program is."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager

from opspec.codegen.kernel_text import Block, Body, Sides, Value, joined, spell
from opspec.ir.tile import TileProgram
from opspec.names import describe_dims
from opspec.runtime.dtypes import COMPUTE_FLOAT
from opspec.runtime.program import INDEX, Axis, Kernel, Parameter, is_compound

LOOPS = ("looped", "split")


class Window:
    def __init__(self, program: TileProgram, body: Body) -> None:
        self.axes = program.axes
        self.body = body
        self.peeled = len(self.axes) - 1 if program.peeled else None
        self.lead = Value("0")  # of a peeled row: elements between an aligned address and it
        self.dtypes: dict[str, None] = {}
        self._spread = Kernel("", "", self.axes, ()).spread

    def parameter(self, what: str, of: object = None) -> str:
        """The name of a parameter, or of a variable that belongs to an axis."""
        wanted = what.upper()
        if isinstance(of, Axis):
            label = describe_dims(of.dims)
            wanted = f"BLOCK_{label.upper()}" if what == "block" else f"{label}_{what}"
        return self.body.name(Parameter(what, of), wanted)  # type: ignore[arg-type]

    def dtype(self, name: str) -> str:
        self.dtypes[name] = None
        fixed = {COMPUTE_FLOAT: "FLOAT", INDEX: "INDEX"}
        return fixed.get(name) or self.body.name(Parameter("dtype", name), name.upper())

    def positions(self, dims: Iterable[str]) -> Sides:
        """The axes that hold these dimensions."""
        wanted = set(dims)
        return tuple(side for side, axis in enumerate(self.axes) if wanted.intersection(axis.dims))

    def sides(self, dims: Iterable[str]) -> Sides:
        return tuple(side for side in self.positions(dims) if self.axes[side].role != "single")

    def loops(self, dims: Iterable[str]) -> Sides:
        return tuple(side for side in self.positions(dims) if self.axes[side].role in LOOPS)

    def shape(self, sides: Sides) -> str:
        return f"[{', '.join(self.parameter('block', self.axes[side]) for side in sides)}]"

    def index(self, side: int) -> Value:
        found = self.body.find(("index", side))
        assert found, f"no loop over {self.axes[side]} is open"
        return found

    def mask(self, sides: Sides) -> Value | None:
        """True in the lanes that hold an element."""
        both = joined("&", (self.body.find(("mask", (side,))) for side in sides))
        return both and self.body.define(("mask", sides), "mask", both)

    def is_first(self, dims: Iterable[str]) -> Value | None:
        """True in one of the programs that all compute a value with only these dimensions."""
        held = [self.axes[side] for side in self.positions(dims)]
        places = (self._place(axis) for axis in self._spread if axis not in held)
        return joined("&", (spell("{} == 0", place) for place in places))

    def part(self, dim: str) -> Value:
        return self._place(next(axis for axis in self.axes if axis.part == dim))

    def offset(self, side: int, strides: str) -> Value:
        axis, index = self.axes[side], self.index(side)
        if not is_compound(axis.dims):
            return spell(f"{{}} * {strides}", index)
        return spell(f"tiles.offset({{}}, {self.parameter('shape', axis)}, {strides})", index)

    def _place(self, axis: Axis) -> Value:
        """Which block, position or part of an axis this program has."""
        if axis.role == "single":
            return Value(self._index_name(axis))
        return Value(self.parameter("part" if axis.role == "split" else "step", axis))

    def _index_name(self, axis: Axis) -> str:
        return self.body.name(("index", self.axes.index(axis)), describe_dims(axis.dims))

    def locate(self) -> None:
        """Take the program's number apart, and lay out the axes that are never peeled."""
        top, counts = self.body.top, {"grid": "blocks", "single": "size", "split": "parts"}
        if self._spread:
            rest = f"tl.program_id(0).to({self.dtype(INDEX)})"
            if len(self._spread) > 1:
                rest = self.body.define("program", "program", Value(rest)).text
            for axis in reversed(self._spread[1:]):
                count = self.parameter(counts[axis.role], axis)
                top.add(f"{self._place(axis).text} = {rest} % {count}")
                rest = f"{rest} // {count}"
            top.add(f"{self._place(self._spread[0]).text} = {rest}")
        for side, axis in enumerate(self.axes):
            if axis.role == "single":
                top.known["index", side] = self._place(axis)
            elif axis.role not in LOOPS and side != self.peeled:
                self.lay_out(side, top)

    def lay_out(self, side: int, block: Block, backwards: bool = False) -> None:
        """The positions and the mask of one side of the tile."""
        axis, body = self.axes[side], self.body
        label, size = describe_dims(axis.dims), self.parameter("size", axis)
        width, step = self.parameter("block", axis), self.parameter("step", axis)
        if backwards:
            step = f"({self.parameter('blocks', axis)} - 1 - {step})"
        start = "" if axis.role == "resident" else f"{step} * {width} + "
        lanes, inside = Value(f"{start}tl.arange(0, {width})", (side,)), f"{{0}} < {size}"
        if side == self.peeled:
            slot = body.define("slot", "slot", lanes, block)
            lanes, inside = spell("{} - {}", slot, self.lead), f"({{0}} >= 0) & ({inside})"
            vectors = f"tiles.whole_vectors({{}}, {{}}, {size}, {self.parameter('vector')})"
            body.define("whole", "whole", spell(vectors, slot, self.lead), block)
            edge = f"({step} == 0) | (({step} + 1) * {width} > {size})"
            body.define("at_edge", "at_edge", Value(edge), block)
        index = body.define(("index", side), label, lanes, block)
        body.define(("mask", (side,)), f"{label}_mask", spell(inside, index), block)

    @contextmanager
    def walk(self, sides: Sides, backwards: bool) -> Iterator[None]:
        with ExitStack() as loops:
            for side in sides:
                axis = self.axes[side]
                steps = self.parameter("blocks", axis)
                if axis.role == "split":
                    steps = f"{self._place(axis).text}, {steps}, {self.parameter('parts', axis)}"
                if side == sides[-1]:
                    steps += f", num_stages={self.parameter('stages')}"
                header = f"for {self.parameter('step', axis)} in tl.range({steps})"
                self.lay_out(side, loops.enter_context(self.body.loop(side, header)), backwards)
            yield
