"""A kernel's window: its parameters, and where along each axis a program is."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from opspec.codegen.kernel_text import Block, Body, Sides, Value, joined, merged, spell, with_lanes
from opspec.ir.tile import TileProgram, is_product, values_of
from opspec.names import describe_dims
from opspec.runtime.dtypes import COMPUTE_FLOAT
from opspec.runtime.program import (
    INDEX,
    WITH_LANES,
    Axis,
    Parameter,
    folded_into,
    is_compound,
    spread_of,
)

LOOPS = ("looped", "split", "stepped")


class Steps(NamedTuple):
    """The blocks that a loop takes."""

    first: str
    end: str
    whole: str = ""  # the first and the end of the positions that need no mask, if it can tell


def _only_reduces_rows(program: TileProgram) -> bool:
    """Whether it holds rows along its last axis, and writes nothing as large as they are."""
    roles = [axis.role for axis in program.axes]
    if program.pairs or program.slide or roles[1:][-1:] != ["resident"]:
        return False
    space = {dim for axis in program.axes for dim in axis.dims}
    is_plain = set(roles[:-1]) <= {"grid", "split"}
    return is_plain and not any(space <= set(store.axes) for store in program.stores)


class Window:
    def __init__(self, program: TileProgram, body: Body) -> None:
        self.axes = program.axes
        self.body = body
        self.peeled = len(self.axes) - 1 if program.peeled else None
        self.lead = Value("0")  # of a peeled row: elements between an aligned address and it
        self.dtypes: dict[str, None] = {}
        self._spread = spread_of(self.axes)
        self.has_pairs = program.pairs
        self.has_products = any(map(is_product, values_of(program.stores)))
        self.only_reduces_rows = _only_reduces_rows(program)
        self.is_phased = False
        self._is_persistent, self._is_flattened = program.persistent, program.flattened

    def parameter(self, what: str, of: object = None) -> str:
        """The name of a parameter, or of a variable that belongs to an axis."""
        wanted = what.upper()
        if isinstance(of, Axis):
            label = describe_dims(of.dims)
            wanted = (
                f"{what}_{label}".upper()
                if what in ("block", "limit", "lanes", "width")
                else f"{label}_{what}"
            )
        return self.body.name(Parameter(what, of), wanted)  # type: ignore[arg-type]

    def dtype(self, name: str) -> str:
        self.dtypes[name] = None
        fixed = {COMPUTE_FLOAT: "FLOAT", INDEX: "INDEX"}
        return fixed.get(name) or self.body.name(Parameter("dtype", name), name.upper())

    def positions(self, dims: Iterable[str]) -> Sides:
        """The axes that hold these dimensions."""
        wanted = set(dims)
        return tuple(side for side, axis in enumerate(self.axes) if wanted.intersection(axis.dims))

    def host(self, position: int) -> int:
        """The axis whose lanes this one uses."""
        return position if self.axes[position].role != "folded" else self.host(position + 1)

    def sides(self, dims: Iterable[str]) -> Sides:
        hosts = merged(map(self.host, self.positions(dims)))
        stepped = (side - len(self.axes) for side in hosts if self.axes[side].role == "stepped")
        return (*stepped, *(side for side in hosts if self.axes[side].role in WITH_LANES))

    def loops(self, dims: Iterable[str]) -> Sides:
        sides = Window.sides(self, dims)
        return tuple(side for side in sides if self.axes[side].role in LOOPS)

    def folded_into(self, side: int) -> list[Axis]:
        return folded_into(self.axes, self.axes[side])

    def length(self, side: int) -> str:
        """The positions along a side, with all that is folded into it."""
        return " * ".join(map(self.extent, self.folded_into(side)))

    def extent(self, axis: Axis) -> str:
        """The lanes that an axis takes."""
        return self.parameter("size", axis)

    def block(self, side: int) -> str:
        return self.parameter("block", self.axes[side])

    def shape(self, sides: Sides) -> str:
        return f"[{', '.join(map(self.block, with_lanes(sides)))}]"

    def filling(self, x: Value, sides: Sides) -> str:
        """`x` with the whole shape of these sides."""
        if with_lanes(x.sides) == with_lanes(sides):
            return x.text
        return f"tl.broadcast_to({x.over(sides)}, {self.shape(sides)})"

    def index(self, position: int) -> Value:
        side, axis = self.host(position), self.axes[position]
        lanes = self.body.find(("lanes", side))
        assert lanes, f"no loop over {axis} is open"
        folded = self.folded_into(side)
        sizes = [self.extent(faster) for faster in folded[folded.index(axis) + 1 :]]
        pattern = " // ".join(["{}", *reversed(sizes)])
        pattern += f" % {self.extent(axis)}" if axis != folded[0] else ""
        return self.body.define(("index", position), self.index_label(axis), spell(pattern, lanes))

    def index_label(self, axis: Axis) -> str:
        return describe_dims(axis.dims)

    def found(self, key: Hashable) -> Value:
        value = self.body.find(key)
        assert value
        return value

    def start(self, side: int) -> str:
        """The first position of this program's block, or of the loop's."""
        return self.found(("start", side)).text

    def padded(self, x: Value, sides: Sides, fill: str) -> Value:
        """`x` with `fill` in the lanes past the end of these sides."""
        mask, sides = self.mask(sides), with_lanes(sides)
        assert mask
        at_edge = self.body.find(("at_edge", *sides))
        if at_edge and sides[0] in x.sides:
            return spell(f"tiles.where_if({{}}, {{}}, {{}}, {fill})", at_edge, mask, x)
        return spell(f"tl.where({{}}, {{}}, {fill})", mask, x)

    def mask(self, sides: Sides) -> Value | None:
        """True in the lanes that hold an element."""
        both = joined("&", (self.body.find(("mask", (side,))) for side in sides))
        return both and self.body.define(("mask", sides), "mask", both)

    def is_first(self, dims: Iterable[str]) -> Value | None:
        """True in one of the programs that all compute a value with only these dimensions."""
        held = [self.axes[self.host(position)] for position in self.positions(dims)]
        places = (self._place(axis) for axis in self._spread if axis not in held)
        return joined("&", (spell("{} == 0", place) for place in places))

    def part(self, dim: str) -> Value:
        return self._place(next(axis for axis in self.axes if axis.part == dim))

    def offset(self, position: int, strides: str, index: Value | None = None) -> Value:
        axis, index = self.axes[position], index or self.index(position)
        if not is_compound(axis.dims):
            return spell(f"{{}} * {strides}", index)
        return spell(f"tiles.offset({{}}, {self.parameter('shape', axis)}, {strides})", index)

    def _place(self, axis: Axis) -> Value:
        """Which block, position or part of an axis this program has."""
        if axis.role == "single":
            return Value(self._index_name(axis))
        return Value(self.parameter("part" if axis.role == "split" else "step", axis))

    def _index_name(self, axis: Axis) -> str:
        return self.body.name(("lanes", self.axes.index(axis)), describe_dims(axis.dims))

    def locate(self, last_first: bool) -> None:
        """Take the program's number apart, and lay out the axes that are never peeled."""
        top, counts = self.body.top, {"grid": "blocks", "single": "size", "split": "parts"}
        if self._spread:
            rest = f"tl.program_id(0).to({self.dtype(INDEX)})"
            if self._is_persistent:
                rest = self.body.name("program", "program")
            elif len(self._spread) > 1:
                rest = self.body.define("program", "program", Value(rest)).text
            for axis in reversed(self._spread[1:]):
                count = self.parameter(counts[axis.role], axis)
                top.add(f"{self._place(axis).text} = {rest} % {count}")
                rest = f"{rest} // {count}"
            top.add(f"{self._place(self._spread[0]).text} = {rest}")
        grid = [axis for axis in self.axes if axis.role == "grid"]
        if last_first and len(grid) == 1:
            step = self._place(grid[0]).text
            top.remark("The longest loops start first.")
            top.add(f"{step} = {self.parameter('blocks', grid[0])} - 1 - {step}")
        if self.has_products and len(grid) == 2:
            # Programs that run together then share more of their operands.
            steps = ", ".join(self._place(axis).text for axis in grid)
            blocks = ", ".join(self.parameter("blocks", axis) for axis in grid)
            top.add(f"{steps} = tl.swizzle2d({steps}, {blocks}, 8)")
        for side, axis in enumerate(self.axes):
            if axis.role == "single":
                top.known["lanes", side] = self._place(axis)
            elif axis.role in ("grid", "resident") and side != self.peeled:
                self.lay_out(side, top)

    def lines(self) -> list[str]:
        """The whole body."""
        prelude, lines = self.body.prelude, self.body.top.lines + self.body.ending.lines
        if not self._is_persistent:
            return lines
        tiles = f"tl.program_id(0), {self.parameter('tiles')}, tl.num_programs(0)"
        options = f", flatten=True, num_stages={self.parameter('stages')}" * self._is_flattened
        steps = f"tl.range({tiles}{options})"
        prelude.nest(f"for {self.body.name('program', '')} in {steps}", lines)
        return prelude.lines

    def lay_out(self, side: int, block: Block, backwards: bool = False) -> None:
        """The positions and the mask of one side of the tile."""
        axis, body, size = self.axes[side], self.body, self.length(side)
        label = "_".join(map(self.index_label, self.folded_into(side)))
        width, step = self.parameter("block", axis), self.parameter("step", axis)
        if backwards:
            step = f"({self.parameter('blocks', axis)} - 1 - {step})"
        block.known["start", side] = Value("0" if axis.role == "resident" else f"{step} * {width}")
        start = "" if axis.role == "resident" else f"{self.start(side)} + "
        lanes, inside = Value(f"{start}tl.arange(0, {width})", (side,)), f"{{0}} < {size}"
        if axis.role == "resident":  # the constant frees the registers of lanes that are never used
            inside = f"({inside}) & ({{0}} < {self.parameter('limit', axis)})"
        if side == self.peeled:
            slot = body.define("slot", "slot", lanes, block)
            lanes, inside = spell("{} - {}", slot, self.lead), f"({{0}} >= 0) & ({inside})"
            for which in ("whole", "touched"):
                vectors = f"tiles.{which}_vectors({{}}, {{}}, {size}, {self.parameter('vector')})"
                block.known[which] = spell(vectors, slot, self.lead)
            edge = f"({step} == 0) | ({self.start(side)} + {width} > {size})"
            body.define(("at_edge", side), "at_edge", Value(edge), block)
        elif at_edge := body.find(("at_edge", side)):
            inside = f"({inside}) | ~{at_edge.text}"
        index = body.define(("lanes", side), label, lanes, block)
        body.define(("mask", (side,)), f"{label}_mask", spell(inside, index), block)

    @contextmanager
    def walk(self, sides: Sides, backwards: bool, spans: Mapping[int, Steps]) -> Iterator[None]:
        """`spans` has the loops that can leave blocks out, or masks."""
        with ExitStack() as loops:
            for side in sides:
                axis, options = self.axes[side], []
                if side == sides[-1] and side >= 0:
                    options.append(f"num_stages={self.parameter('stages')}")
                if side == sides[-1] and not self.has_products:
                    options.append(f"loop_unroll_factor={self.parameter('unroll')}")
                if side < 0:
                    self._open_stepped(side, options, loops)
                    continue
                steps = spans.get(side) or Steps("", self.parameter("blocks", axis))
                opener = self._open_phased if steps.whole else self._open
                self.lay_out(side, opener(side, steps, options, loops), backwards)
            yield

    def _header(self, variable: str, axis: Axis, first: str, end: str, options: list[str]) -> str:
        arguments = [first, end]
        if axis.role == "split":
            first = " + ".join(filter(None, [first, self._place(axis).text]))
            arguments = [first, end, self.parameter("parts", axis)]
        return f"for {variable} in tl.range({', '.join(filter(None, arguments + options))})"

    def _open(self, side: int, steps: Steps, options: list[str], loops: ExitStack) -> Block:
        axis = self.axes[side]
        header = self._header(self.parameter("step", axis), axis, steps.first, steps.end, options)
        return loops.enter_context(self.body.loop(side, header))

    def _open_stepped(self, side: int, options: list[str], loops: ExitStack) -> None:
        axis = self.axes[side]
        block = self._open(side, Steps("", self.parameter("size", axis)), options, loops)
        index = Value(f"tl.cast({self.parameter('step', axis)}, {self.dtype(INDEX)})", (side,))
        self.body.define(("lanes", side + len(self.axes)), describe_dims(axis.dims), index, block)

    def _open_phased(self, side: int, steps: Steps, options: list[str], loops: ExitStack) -> Block:
        axis, body, self.is_phased = self.axes[side], self.body, True
        ends = f"tiles.steps({steps.first or 0}, {steps.end}, {steps.whole}, {self.block(side)})"
        ends = body.define(ends, f"{describe_dims(axis.dims)}_steps", Value(ends)).text
        phase, turn, at_edge = (body.name((n, side), n) for n in ("phase", "turn", "at_edge"))
        phases = self.parameter("phases")
        loops.enter_context(body.loop(None, f"for {phase} in tl.static_range({phases})"))
        turns = f"tiles.turns({ends}, {phase}, {phases})"
        block = loops.enter_context(body.loop(side, self._header(turn, axis, "", turns, options)))
        step = self.parameter("step", axis)
        block.add(f"{step}, {at_edge} = tiles.take({ends}, {turn}, {phase}, {phases})")
        block.known["at_edge", side] = Value(at_edge)
        return block
