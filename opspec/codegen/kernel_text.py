"""The text of a kernel as it grows: expressions with their shapes, and nested blocks."""

from __future__ import annotations

import ast
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from opspec.codegen.python import printable, tidy, unparsed
from opspec.names import Namer

# Positions among a kernel's axes, in order. One that is counted from the end has no lanes.
Sides = tuple[int, ...]
_INDENT = "    "
_WIDTH = 100
_RESERVED = (
    "tl",
    "triton",
    "words",
    "conversions",
    "tiles",
    "slides",
    "products",
    "packing",
    "range",
    "float",
    "FLOAT",
    "INDEX",
)


def merged(*shapes: Iterable[int]) -> Sides:
    return tuple(sorted({side for shape in shapes for side in shape}))


def with_lanes(sides: Sides) -> Sides:
    return tuple(side for side in sides if side >= 0)


class Value(NamedTuple):
    """An expression, and the sides of the tile along which it varies."""

    text: str
    sides: Sides = ()

    def over(self, sides: Sides) -> str:
        """As an operand of an expression with these sides."""
        own, sides = with_lanes(self.sides), with_lanes(sides)
        if not own or own == sides:
            return f"({self.text})"
        places = (":" if side in own else "None" for side in sides)
        return f"({self.text})[{', '.join(places)}]"


def spell(pattern: str, *values: Value) -> Value:
    sides = merged(*(value.sides for value in values))
    return Value(tidy(pattern.format(*(value.over(sides) for value in values))), sides)


def joined(symbol: str, values: Iterable[Value | None]) -> Value | None:
    given = list(dict.fromkeys(value for value in values if value))
    return spell(f" {symbol} ".join(["{}"] * len(given)), *given) if given else None


def finished(lines: Sequence[str]) -> list[str]:
    """Without the assignments that nothing reads, and with long calls broken up."""
    reads = Counter(name for line in lines for name in _names_read(line))
    kept: list[str] = []
    for line in reversed(lines):
        target, assigns, _ = line.strip().partition(" = ")
        if assigns and target.isidentifier() and not reads[target]:
            reads.subtract(_names_read(line))
        else:
            kept += reversed(_wrapped(line))
    return kept[::-1]


def _names_read(line: str) -> list[str]:
    is_remark = line.lstrip().startswith("#")
    return [] if is_remark else re.findall(r"(?<![.\w])\w+(?![=\w])", line.split(" = ", 1)[-1])


def _wrapped(line: str) -> list[str]:
    """A long statement that ends in a call gets a line for each argument."""
    statement = line.lstrip()
    if len(_INDENT + line) <= _WIDTH or not statement.endswith(")") or statement.startswith("#"):
        return [line]
    call = getattr(ast.parse(statement).body[0], "value", None)
    if not isinstance(call, ast.Call):
        return [line]
    arguments = [unparsed(arg) for arg in call.args]
    arguments += [f"{word.arg}={unparsed(word.value)}" for word in call.keywords]
    indent, head = line.removesuffix(statement), statement[: call.func.end_col_offset]
    return [f"{indent}{head}(", *(f"{indent}{_INDENT}{each}," for each in arguments), f"{indent})"]


@dataclass(eq=False)
class Block:
    """The kernel's top level, or the body of the loop over one side."""

    side: int | None = None
    lines: list[str] = field(default_factory=list)
    known: dict[Hashable, Value] = field(default_factory=dict)
    last_remark: str | None = None

    def add(self, statement: str) -> None:
        self.lines.append(tidy(statement))

    def add_if(self, condition: str, statement: str) -> None:
        self.nest(f"if {condition}", [tidy(statement)])

    def remark(self, text: str | None) -> None:
        if text and text != self.last_remark:
            self.lines += [f"# {printable(line)}" for line in text.splitlines()]
            self.last_remark = text

    def gap(self) -> None:
        if self.lines and self.lines[-1]:
            self.lines.append("")

    def nest(self, header: str, lines: Iterable[str]) -> None:
        self.lines += [f"{header}:", *(_INDENT + line if line else "" for line in lines)]


class Body:
    """Each value is written in the outermost block that has all its sides, and so only once."""

    def __init__(self) -> None:
        self.top = Block()
        self.prelude = Block()  # before the loop over tiles, where there is one
        self.ending = Block()  # after all of the top level
        self.blocks = [self.top]
        self.pinned: Block | None = None  # if set, nothing is hoisted out of it
        self._namer = Namer(_RESERVED)
        self._names: dict[Hashable, str] = {}

    def name(self, key: Hashable, wanted: str) -> str:
        """The same key has the same name in every loop."""
        if key not in self._names:
            self._names[key] = self._namer.claim(wanted)
        return self._names[key]

    def home(self, sides: Sides) -> Block:
        holding = (block for block in reversed(self.blocks) if block.side in sides)
        return self.pinned or next(holding, self.top)

    def find(self, key: Hashable) -> Value | None:
        return next((block.known[key] for block in self.blocks if key in block.known), None)

    def define(self, key: Hashable, wanted: str, value: Value, block: Block | None = None) -> Value:
        """Give `value` a name, unless `key` has one here already."""
        if found := self.find(key):
            return found
        block = block or self.home(value.sides)
        if not value.text.isidentifier():
            block.add(f"{self.name(key, wanted)} = {value.text}")
            value = value._replace(text=self.name(key, wanted))
        block.known[key] = value
        return value

    @contextmanager
    def within(self, block: Block) -> Iterator[None]:
        """Step out of the loops inside `block`, to write another beside them."""
        outer, self.blocks = self.blocks, self.blocks[: self.blocks.index(block) + 1]
        yield
        self.blocks = outer

    @contextmanager
    def loop(self, side: int | None, header: str) -> Iterator[Block]:
        """What goes to outer blocks meanwhile comes before the loop."""
        outer = self.blocks[-1]
        self.blocks.append(Block(side))
        yield self.blocks[-1]
        outer.nest(header, self.blocks.pop().lines)
        outer.last_remark = None
