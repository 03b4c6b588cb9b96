"""The graph: values with named axes, built once each and never changed.

Besides the rows of `ELEMENTWISE` (no params, but for `cast`) and `REDUCTIONS` (params: the axes
reduced), a node's op is one of these:

    op                    args                         params
    input                                              tensor name
    const                                              value
    attr                                               attr name, item of a list or None
    given                                              name of an optional tensor or attr
    is_choice                                          str attr name, text
    size, index                                        axis
    position                                           axes, in row-major order
    repeat                x                            axes added
    softmax, log_softmax  x                            axes
    cumsum                x                            axis, whether it runs backwards
    dot                   a, b                         axes summed
    at                    x, *indices                  axes read, whether out of range is an error
    scatter_add, put      x, into, mask, *indices      axes consumed, axes written
    port                  x, *earlier ports            label; see `CustomGradient`

An `at` that may go out of range gives 0 there; `Graph.at` puts the fill on top with a `where`.
Its second param is None once its indices are proven to be in range.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import reduce
from operator import attrgetter
from typing import Any, ClassVar

from opspec.ir.primitives import ELEMENTWISE, FOLDED, REDUCTIONS, operand_kind, result_kind
from opspec.runtime.call import Declared
from opspec.runtime.dtypes import Kind

Axes = tuple[str, ...]
HOST_LEAVES = ("const", "attr", "given", "is_choice", "size")


def union(*groups: Iterable[str]) -> Axes:
    return tuple(dict.fromkeys(axis for group in groups for axis in group))


def without(axes: Iterable[str], removed: Iterable[str]) -> Axes:
    gone = set(removed)
    return tuple(axis for axis in axes if axis not in gone)


Operator = Callable[["Node", "Operand"], "Node"]


def _operator(op: str, swapped: bool = False) -> Operator:
    def method(self: Node, other: Operand) -> Node:
        return self.graph.apply(op, other, self) if swapped else self.graph.apply(op, self, other)

    return method


@dataclass(eq=False, repr=False)
class Node:
    """A value. Equal values are one object, so `is` and `==` compare meaning."""

    graph: Graph
    id: int  # greater than the id of every argument
    op: str
    args: tuple[Node, ...]
    params: tuple[Any, ...]
    axes: Axes  # a set; the order only keeps output stable
    kind: Kind
    on_host: bool  # made of attrs, sizes and literals alone
    depth: int  # the longest chain of nodes below it that are not on the host
    name: str | None = None  # what the formula calls it
    line: str | None = None  # the statement that it comes from

    __add__: ClassVar[Operator] = _operator("add")
    __radd__: ClassVar[Operator] = _operator("add", swapped=True)
    __sub__: ClassVar[Operator] = _operator("sub")
    __rsub__: ClassVar[Operator] = _operator("sub", swapped=True)
    __mul__: ClassVar[Operator] = _operator("mul")
    __rmul__: ClassVar[Operator] = _operator("mul", swapped=True)
    __truediv__: ClassVar[Operator] = _operator("div")
    __rtruediv__: ClassVar[Operator] = _operator("div", swapped=True)
    __floordiv__, __mod__, __pow__ = _operator("floordiv"), _operator("mod"), _operator("pow")
    __lt__, __le__ = _operator("lt"), _operator("le")
    __gt__, __ge__ = _operator("gt"), _operator("ge")
    __and__, __or__ = _operator("and"), _operator("or")
    equals = _operator("eq")

    def __neg__(self) -> Node:
        return self.then("neg")

    def __invert__(self) -> Node:
        return self.then("invert")

    def then(self, op: str, *others: Operand) -> Node:
        """An elementwise primitive with this value as its first operand."""
        return self.graph.apply(op, self, *others)

    def select(self, if_true: Operand, if_false: Operand) -> Node:
        return self.then("where", if_true, if_false)

    def reduce(self, op: str, axes: Iterable[str]) -> Node:
        return self.graph.reduce(op, self, axes)

    def is_const(self, value: float) -> bool:
        return self.op == "const" and self.params[0] == value

    def is_input(self, name: str) -> bool:
        return self.op == "input" and self.params[0] == name

    def has_any(self, axes: Iterable[str]) -> bool:
        return any(axis in self.axes for axis in axes)

    @property
    def unrepeated(self) -> Node:
        return self.args[0] if self.op == "repeat" else self

    @property
    def indices(self) -> dict[str, Node]:
        """Where an `at` reads, or a `scatter_add` or a `put` writes."""
        if self.op == "at":
            return dict(zip(self.params[0], self.args[1:], strict=True))
        return dict(zip(self.params[1], self.args[3:], strict=True))

    def __hash__(self) -> int:
        return self.id  # not the address, so that sets iterate alike in every run

    def __repr__(self) -> str:
        operands = [f"%{arg.id}" for arg in self.args] + [repr(param) for param in self.params]
        return f"%{self.id}: {self.kind}[{', '.join(self.axes)}] = {self.op}({', '.join(operands)})"


Operand = Node | bool | int | float


class Graph:
    """Makes nodes. Its methods convert kinds and line up axes, and trust the caller on the rest."""

    def __init__(self) -> None:
        self._nodes: dict[tuple[object, ...], Node] = {}
        self.line: str | None = None  # given to each new node

    def make(
        self, op: str, args: Iterable[Node], params: Iterable[Any], axes: Axes, kind: Kind
    ) -> Node:
        args, params = tuple(args), tuple(params)
        # repr tells 0.0 from -0.0, and nan equals nan. An input may be seen with split axes.
        key = (op, args, repr(params), kind, () if args else axes)
        if key not in self._nodes:
            on_host = op in HOST_LEAVES or (op in ELEMENTWISE and all(a.on_host for a in args))
            depth = 0 if on_host else max((arg.depth + 1 for arg in args), default=0)
            self._nodes[key] = Node(
                self, len(self._nodes), op, args, params, axes, kind, on_host, depth, line=self.line
            )
        return self._nodes[key]

    def input(self, tensor: Declared, kind: Kind) -> Node:
        return self.make("input", (), (tensor.name,), tensor.axes, kind)

    def const(self, value: Operand) -> Node:
        if isinstance(value, Node):
            return value
        kind: Kind = (
            "bool" if isinstance(value, bool) else "int" if isinstance(value, int) else "float"
        )
        return self.make("const", (), (value,), (), kind)

    def attr(self, name: str, kind: Kind, item: int | None = None) -> Node:
        return self.make("attr", (), (name, item), (), kind)

    def given(self, name: str) -> Node:
        return self.make("given", (), (name,), (), "bool")

    def is_choice(self, name: str, text: str) -> Node:
        return self.make("is_choice", (), (name, text), (), "bool")

    def size(self, *axes: str) -> Node:
        """The number of elements in these axes together."""
        sizes = [self.make("size", (), (axis,), (), "int") for axis in sorted(axes)]
        return reduce(Node.__mul__, sizes) if sizes else self.const(1)

    def index(self, axis: str) -> Node:
        return self.make("index", (), (axis,), (axis,), "int")

    def uniform(self, seed: Node, axes: Iterable[str]) -> Node:
        axes = tuple(axes)
        position = self.make("position", (), axes, axes, "int") if axes else self.const(0)
        return self.apply("philox", seed, position)

    def convert(self, value: Node, kind: Kind) -> Node:
        """Widen bool to int to float, or test against zero. Only `cast` narrows to an int."""
        if value.kind == kind:
            return value
        if value.op == "const":
            return self.const({"bool": bool, "int": int, "float": float}[kind](value.params[0]))
        if kind == "bool":
            return self.apply("ne", value, 0)
        return self.make(f"to_{kind}", (value,), (), value.axes, kind)

    def apply(self, op: str, *operands: Operand) -> Node:
        rule = ELEMENTWISE[op].rule
        args = [self.const(operand) for operand in operands]
        conditions = [self.convert(args.pop(0), "bool")] if rule == "select" else []
        kind = operand_kind(rule, [arg.kind for arg in args])
        args = conditions + [self.convert(arg, kind) for arg in args]
        if op in FOLDED and all(arg.op == "const" for arg in args):
            value = FOLDED[op](*(arg.params[0] for arg in args))
            if isinstance(value, float) or -(2**63) <= value < 2**63:
                return self.const(value)
        return self.make(op, args, (), union(*(a.axes for a in args)), result_kind(rule, kind))

    def cast(self, value: Node, dtype: str, kind: Kind) -> Node:
        """Round to a dtype or type variable of the given kind."""
        if kind == "bool":
            return self.convert(value, "bool")
        if kind == "float" or value.kind == "bool":
            value = self.convert(value, kind)
        return self.make("cast", (value,), (dtype,), value.axes, kind)

    def repeat(self, value: Node, axes: Iterable[str]) -> Node:
        """`value` at every position of those of `axes` that it lacks."""
        added = without(axes, value.axes)
        if not added:
            return value
        return self.make("repeat", (value,), added, value.axes + added, value.kind)

    def total(self, value: Node, axes: Iterable[str]) -> Node:
        """The sum over `axes`, of which `value` may lack some."""
        axes = tuple(axes)
        return self.reduce("sum", self.repeat(value, axes), axes)

    def reduce(self, op: str, value: Node, axes: Iterable[str]) -> Node:
        """A row of REDUCTIONS, over axes that `value` has."""
        axes, rule = tuple(sorted(axes)), REDUCTIONS[op].rule
        value = self.convert(value, operand_kind(rule, [value.kind]))
        if not axes:
            return REDUCTIONS[op].of_one(value)
        return self.make(
            op, (value,), axes, without(value.axes, axes), result_kind(rule, value.kind)
        )

    def mean(self, value: Node, axes: Iterable[str]) -> Node:
        axes = tuple(axes)
        return self.reduce("sum", self.convert(value, "float"), axes) / self.size(*axes)

    def softmax(self, op: str, value: Node, axes: Iterable[str]) -> Node:
        """`op` is softmax or log_softmax."""
        return self.make(op, (self.convert(value, "float"),), sorted(axes), value.axes, "float")

    def cumsum(self, value: Node, axis: str, backwards: bool = False) -> Node:
        value = self.convert(value, operand_kind("number", [value.kind]))
        return self.make("cumsum", (value,), (axis, backwards), value.axes, value.kind)

    def dot(self, left: Node, right: Node, axes: Iterable[str]) -> Node:
        axes, kind = tuple(sorted(axes)), operand_kind("number", [left.kind, right.kind])
        args = (self.convert(left, kind), self.convert(right, kind))
        return self.make("dot", args, axes, without(union(left.axes, right.axes), axes), kind)

    def read(self, value: Node, indices: Mapping[str, Node], checked: bool | None) -> Node:
        """The `at` node itself. Out of range is an error, gives 0, or (None) cannot happen."""
        positions = [self.convert(index, "int") for index in indices.values()]
        axes = union(without(value.axes, indices), *(index.axes for index in positions))
        return self.make("at", (value, *positions), (tuple(indices), checked), axes, value.kind)

    def at(self, value: Node, indices: Mapping[str, Node], fill: Node | None = None) -> Node:
        found = self.read(value, indices, checked=fill is None)
        return found if fill is None else self.in_range(indices).select(found, fill)

    def in_range(self, indices: Mapping[str, Node]) -> Node:
        tests = [(index >= 0) & (index < self.size(axis)) for axis, index in indices.items()]
        return reduce(Node.__and__, tests)

    def scatter(
        self,
        op: str,
        value: Node,
        over: Iterable[str],
        indices: Mapping[str, Node],
        into: Node | None = None,
        mask: Node | None = None,
    ) -> Node:
        """`op` is scatter_add or put. Where `mask` is false no index is used or checked."""
        over = tuple(sorted(over))
        into = self.const(0) if into is None else into
        mask = self.const(True) if mask is None else self.convert(mask, "bool")
        kind = operand_kind("select" if op == "put" else "number", [value.kind, into.kind])
        positions = [self.convert(index, "int") for index in indices.values()]
        source = union(value.axes, mask.axes, *(index.axes for index in positions))
        args = (self.convert(value, kind), self.convert(into, kind), mask, *positions)
        axes = union(into.axes, without(source, over), indices)
        return self.make(op, args, (over, tuple(indices)), axes, kind)


def ancestors(
    roots: Iterable[Node],
    stop: Callable[[Node], object] | None = None,
    args_of: Callable[[Node], Iterable[Node]] = attrgetter("args"),
) -> list[Node]:
    """The roots and all that they are made of, arguments first. It looks no further than `stop`."""
    seen: set[Node] = set()
    pending = list(roots)
    while pending:
        node = pending.pop()
        if node not in seen:
            seen.add(node)
            if not (stop and stop(node)):
                pending.extend(args_of(node))
    return sorted(seen, key=lambda node: node.id)


def descendants(sources: Iterable[Node], nodes: Iterable[Node]) -> set[Node]:
    """The sources, and those of `nodes` (arguments first) that are made of any of them."""
    found = set(sources)
    for node in nodes:
        if any(arg in found for arg in node.args):
            found.add(node)
    return found


@dataclass(frozen=True)
class Requirement:
    condition: Node  # a bool on the host
    text: str  # as the spec wrote it


@dataclass(frozen=True)
class CustomGradient:
    """The `backward` of an inlined op, between the `port` nodes that mark its edges."""

    incoming: Mapping[Node, Node]  # for each output's port, the input that stands for its gradient
    gradients: Mapping[Node, Node]  # for an input's port, the gradient in place of the derived one


@dataclass(frozen=True)
class Formula:
    """An op's meaning, for one choice of kind for each of its type variables."""

    graph: Graph
    kinds: Mapping[str, Kind]  # of each type variable and dtype attr
    inputs: tuple[Declared, ...]
    outputs: tuple[Declared, ...]
    # The value of each output, and the new value of each in-place input, before it is rounded.
    values: Mapping[str, Node]
    dims: Mapping[str, Node]  # axes with a computed size, each after those that it uses
    requirements: tuple[Requirement, ...]
    # What `backward` assigns, by input. It reads the gradient of output y as the input d_y.
    gradients: Mapping[str, Node] = field(default_factory=dict)
    custom_gradients: tuple[CustomGradient, ...] = ()
    # The dtypes that each type variable and dtype attr can be.
    choices: Mapping[str, tuple[str, ...]] = field(default_factory=dict)


CONSTANTS = {"inf": math.inf, "nan": math.nan, "pi": math.pi}
