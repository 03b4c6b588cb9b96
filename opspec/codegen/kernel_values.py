"""A kernel's values: each node of the graph as a Triton expression."""

from __future__ import annotations

import math
import struct
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import reduce
from typing import NamedTuple

from opspec.codegen.kernel_checks import Checks
from opspec.codegen.kernel_host import HostValues
from opspec.codegen.kernel_memory import Accesses
from opspec.codegen.kernel_packing import Packing
from opspec.codegen.kernel_reads import Reads
from opspec.codegen.kernel_reductions import triton_dtype
from opspec.codegen.kernel_slides import SlidingWindow
from opspec.codegen.kernel_text import Value, spell
from opspec.codegen.kernel_window import Window
from opspec.codegen.python import literal
from opspec.ir.graph import Node
from opspec.ir.primitives import ELEMENTWISE
from opspec.ir.tile import Store, computed, crossed, is_product, operands, tensor_read
from opspec.names import describe
from opspec.passes.comparisons import Limit
from opspec.passes.liveness import ALWAYS, Condition, as_flag, either, implies, needs_of
from opspec.passes.ranges import bounds, never_negative, small_integers
from opspec.runtime.dtypes import COMPUTE_FLOAT
from opspec.runtime.program import INDEX, Scalar

_LONGEST_INLINE = 56
_WEAKLY_TYPED = ("add", "sub", "mul", "div")  # beside a tensor, a literal takes its dtype


class Mask(NamedTuple):
    """A comparison that has the value `holds` in all but the blocks at a loop's edges."""

    side: int
    holds: bool
    limits: list[Limit]


class Values:
    """`combine` writes a reduction or a scan. `extra` are values needed beside those stored."""

    def __init__(
        self,
        stores: Sequence[Store],
        extra: Iterable[Node],
        host: HostValues,
        memory: Accesses,
        window: Window,
        combine: Callable[[Node], Value],
    ) -> None:
        self._host, self._memory, self._window, self._body = host, memory, window, window.body
        self._combine = combine
        stored = [node for store in stores for node in store.nodes]
        nodes = computed([*stored, *extra])
        self.need = needs_of(stores, host.present)
        self._runs = reduce(either, (host.present[store.tensor] for store in stores))
        self._bounds = bounds(nodes, host.is_planned)
        self.small = small_integers(nodes, host.memory.dtype_of)
        indices = [store.indices for store in stores] + [n.indices for n in nodes if n.op == "at"]
        self._places = set(computed(place for each in indices for place in each.values()))
        self._never_negative = never_negative(nodes)
        self._uses = Counter([*(arg for node in nodes for arg in operands(node)), *stored * 2])
        self.scalars: dict[str, Scalar] = {}
        self.masks: Mapping[Node, Mask] = {}
        self.checks = Checks(stores, self, host, window)
        self.reads = Reads(self, self.checks, host, memory, window)
        self.packing = Packing(self, host, window)

    def reach(self) -> str:
        """The name of a host value that no narrow integer exceeds."""
        used = {arg for node in self._bounds for arg in operands(node)}
        outermost = [
            bound
            for node, bound in self._bounds.items()
            if node not in used and node.op not in ("const", "index", "position")
        ]
        return self._host.export(reduce(Node.__add__, outermost), "reach") if outermost else ""

    def compute(self, roots: Iterable[Node]) -> None:
        """Large loads go first, to be in flight together. Others would only hold registers."""
        body = self._body

        def asks_for_its_own(node: Node) -> bool:
            if is_product(node) or self._is_tabled(node) or self.reads.slid(node):
                return True
            return node.op != "cumsum" and bool(self._window.loops(crossed(node)))

        nodes = computed(roots, stop=lambda node: body.find(node) or asks_for_its_own(node))
        missing = [node for node in nodes if not (node.on_host or body.find(node))]
        widest = max((len(node.axes) for node in missing), default=0)
        first_use = {arg: node.id for node in reversed(missing) for arg in node.args}

        def turn(node: Node) -> float:
            if node.op != "input":
                return node.id
            is_early = len(node.axes) == widest or not self._window.sides(node.axes)
            return -1 if is_early else first_use.get(node, 0) - 0.5

        for node in sorted(missing, key=turn):
            if body.find(node):
                continue
            block = body.home(self._window.sides(node.axes))
            is_named = node.name or self._uses[node] > 1 or node.op not in ELEMENTWISE
            if node.args and node.op not in ELEMENTWISE:
                block.remark(node.line)
            value = self._value_of(node)
            if is_named or len(value.text) > _LONGEST_INLINE:
                block.remark(node.line if node.args else None)
                body.define(node, describe(node), value, block)
            else:
                block.known[node] = value

    def get(self, node: Node) -> Value:
        """Always as a tensor, or as a scalar parameter."""
        if node.op == "const":
            dtype = self._window.dtype(INDEX) if node in self._bounds else self._dtype(node)
            return Value(f"tl.full([], {literal(node.params[0])}, {dtype})")
        if node.on_host:
            return self._scalar(self._host.scalar(node))
        found = self._body.find(node)
        assert found, f"{node} is used before it is computed"
        return found

    def wide(self, node: Node) -> Value:
        """As `get`, with an integer in 64 bits."""
        if node.op == "const":
            return Value(f"tl.full([], {literal(node.params[0])}, {self._dtype(node)})")
        if node in self._bounds or (node.on_host and node.kind == "bool"):
            return spell(f"tl.cast({{}}, {self._dtype(node)})", self.get(node))
        return self.get(node)

    def _dtype(self, node: Node) -> str:
        return triton_dtype(node.kind, self._window)

    def _scalar(self, scalar: Scalar) -> Value:
        self.scalars.setdefault(scalar.name, scalar)
        return Value(self._body.name(("scalar", scalar.name), scalar.name))

    def flag_of(self, node: Node) -> Node:
        """On the host: whether a call that runs the kernel needs this value."""
        need = self.need[node]
        return as_flag(ALWAYS if implies(self._runs, need) else need, self._host.graph)

    def fixed(self, node: Node) -> Value:
        """A host value that is a constant of each fast variant."""
        scalar = self._host.scalar(node)
        self.scalars[scalar.name] = scalar._replace(changes="variant")
        return self._scalar(scalar)

    def holds(self, condition: Condition) -> Value | None:
        """None if it does whenever the kernel runs."""
        if implies(self._runs, condition):
            return None
        return self.get(as_flag(condition, self._host.graph))

    def _value_of(self, node: Node) -> Value:
        window = self._window
        if tensor_read(node):
            return self.reads.widened(node)
        if isinstance(window, SlidingWindow) and self._is_tabled(node):
            return spell("{}" if node in self._bounds else "{}.to(tl.int64)", window.listed(node))
        if node.op == "index":
            (side,) = window.positions(node.params)
            is_narrow = window.axes[side].role == "resident"
            return spell(
                f"{{}}.to({window.dtype(INDEX)})" if is_narrow else "{}", window.index(side)
            )
        if node.op == "position":
            return self._memory.count(node.params)
        if node.op == "to_float" and (levels := self.packing.as_floats(node)):
            return levels
        if node.op == "repeat":
            return (self.get if node.args[0] in self._bounds else self.wide)(node.args[0])
        return self._combine(node) if crossed(node) else self._elementwise(node)

    def _is_tabled(self, node: Node) -> bool:
        return isinstance(self._window, SlidingWindow) and node in self._window.slide.tabled

    def _is_constant(self, node: Node) -> bool:
        """Whether it comes from a table, and is the same in all runs."""
        window = self._window
        return (
            isinstance(window, SlidingWindow) and self._is_tabled(node) and not window.rises(node)
        )

    def _elementwise(self, node: Node) -> Value:
        row = ELEMENTWISE[node.op]
        pattern = (node.kind == "int" and row.triton_int) or row.triton
        if row.triton_computed and not tensor_read(node.args[0]):
            pattern = row.triton_computed
        if node.op in ("floordiv", "mod") and node.kind == "int":
            self.checks.divisor(node, self.need.get(node, ALWAYS))
            if node in self._bounds and self._never_negative.issuperset(node.args):
                pattern = "{0} // {1}" if node.op == "floordiv" else "{0} % {1}"
            if node.op == "mod" and _is_power_of_two(node.args[1]) and node not in self._places:
                pattern = f"{{0}} & {node.args[1].params[0] - 1}"
        if row.rule == "compare" and any(map(self._is_constant, node.args)):
            for size in (arg for arg in node.args if arg.op == "size"):
                self.fixed(size)  # and so the test goes
        if node.op == "to_float" and node.args[0] in self.small and not node.args[0].on_host:
            pattern = pattern.format("{0}.to(tl.int32)")  # and so all the work on it narrows
        if "FLOAT" in pattern:
            self._window.dtype(COMPUTE_FLOAT)
        stays_narrow = node.kind != "int" or node in self._bounds
        data = node.args[1:] if row.rule == "select" else node.args
        has_tensor = any(
            not arg.on_host or arg.kind == "float" for arg in data if arg.op != "const"
        )
        has_wide = any(arg.op != "const" and arg not in self._bounds for arg in data)
        takes_any = node.op in _WEAKLY_TYPED or pattern.startswith("words.")
        args = []
        for arg in node.args:
            is_typed = has_tensor and (stays_narrow or has_wide)
            if arg.op == "const" and is_typed and (takes_any or _fits_32_bits(arg.params[0])):
                args.append(Value(literal(arg.params[0])))
            elif stays_narrow or has_wide or arg.kind != "int":
                args.append(self.get(arg))
            else:
                args.append(self.wide(arg))
        if node.op == "cast":
            args.append(Value(self._window.dtype(node.params[0])))
        return self._only_at_edges(node, spell(pattern, *args))

    def _only_at_edges(self, node: Node, value: Value) -> Value:
        mask = self.masks.get(node)
        if not mask or not (unsure := self._body.find(("at_edge", mask.side))):
            return value
        for flag in {limit.flag for limit in mask.limits if not limit.flag.is_const(True)}:
            is_fixed = self._host.is_planned(flag)
            unsure = spell(
                "{} | ({} == 0)", unsure, self.fixed(flag) if is_fixed else self.get(flag)
            )
        return spell("{} | ~{}" if mask.holds else "{} & {}", value, unsure)


def _is_power_of_two(node: Node) -> bool:
    return node.op == "const" and 0 < node.params[0] < 2**31 and node.params[0].bit_count() == 1


def _fits_32_bits(value: float) -> bool:
    """Whether Triton's own reading of a literal keeps its value."""
    if isinstance(value, int):
        return abs(value) < 2**31
    if not math.isfinite(value) or value == 0:
        return math.copysign(1, value) > 0 or value != 0
    return 1e-30 < abs(value) < 1e30 and struct.unpack("f", struct.pack("f", value))[0] == value
