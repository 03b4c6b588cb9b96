"""A kernel's values: each node of the graph as a Triton expression."""

from __future__ import annotations

import math
import struct
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import reduce

from opspec.codegen.kernel_host import HostValues
from opspec.codegen.kernel_memory import Accesses, Slid
from opspec.codegen.kernel_reductions import triton_dtype
from opspec.codegen.kernel_slides import SlidingWindow
from opspec.codegen.kernel_text import Value, joined, spell
from opspec.codegen.kernel_window import Window
from opspec.codegen.python import literal, tidy
from opspec.ir.graph import Node, without
from opspec.ir.primitives import ELEMENTWISE
from opspec.ir.rewrite import named
from opspec.ir.tile import Store, computed, crossed, is_product, operands, tensor_read
from opspec.names import describe
from opspec.passes.liveness import ALWAYS, Condition, as_flag, either, implies, needs_of
from opspec.passes.ranges import bounds, extremes, never_negative, small_integers
from opspec.runtime.dtypes import COMPUTE_FLOAT
from opspec.runtime.program import INDEX, Scalar

_LONGEST_INLINE = 56
_WEAKLY_TYPED = ("add", "sub", "mul", "div")  # beside a tensor, a literal takes its dtype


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
        self._may_store_first = not any(store.overwrites_input for store in stores)
        stored = [node for store in stores for node in store.nodes]
        nodes = computed([*stored, *extra])
        self._need = needs_of(stores, host.present)
        self._runs = reduce(either, (host.present[store.tensor] for store in stores))
        self._bounds = bounds(nodes, host.is_planned)
        self._small = small_integers(nodes, host.memory.dtype_of)
        places = [
            at
            for each in (*stores, *(n for n in nodes if n.op == "at"))
            for at in each.indices.values()
        ]
        self._places = set(computed(places))
        self._never_negative = never_negative(nodes)
        self._uses = Counter([*(arg for node in nodes for arg in operands(node)), *stored * 2])
        self.scalars: dict[str, Scalar] = {}
        self.paired: dict[str, None] = {}
        self.stretched: dict[tuple[int, str], None] = {}
        self.masks: Mapping[Node, int] = {}  # each `where` that only a loop's edges need
        self.asserts = False
        self.eviction: Mapping[Node, str] = {}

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
            if is_product(node) or self._is_tabled(node) or self._slid(node):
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

    def flag_of(self, nodes: Iterable[Node]) -> Node:
        """On the host: whether a call that runs the kernel needs any of these values."""
        need = reduce(either, (self._need[node] for node in nodes))
        return as_flag(ALWAYS if implies(self._runs, need) else need, self._host.graph)

    def _fix(self, nodes: Iterable[Node]) -> None:
        """Make host values constants of each fast variant."""
        for scalar in map(self._host.scalar, nodes):
            self.scalars[scalar.name] = scalar._replace(changes="variant")

    def holds(self, condition: Condition) -> Value | None:
        """None if it does whenever the kernel runs."""
        if implies(self._runs, condition):
            return None
        return self.get(as_flag(condition, self._host.graph))

    def _value_of(self, node: Node) -> Value:
        window = self._window
        if tensor_read(node):
            return self._widened(node)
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
        if node.op == "repeat":
            return (self.get if node.args[0] in self._bounds else self.wide)(node.args[0])
        return self._combine(node) if crossed(node) else self._elementwise(node)

    def _is_tabled(self, node: Node) -> bool:
        return isinstance(self._window, SlidingWindow) and node in self._window.slide.tabled

    def _slid(self, node: Node) -> Slid | None:
        """How a read goes along the runs or the taps, if it does."""
        if not isinstance(self._window, SlidingWindow) or not tensor_read(node):
            return None
        places = self._window.slide.places(node).items()
        return next(((dim, at, self.get(node.graph.size(dim))) for dim, at in places), None)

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
            self._check_divisor(node)
            if node in self._bounds and self._never_negative.issuperset(node.args):
                pattern = "{0} // {1}" if node.op == "floordiv" else "{0} % {1}"
            if node.op == "mod" and _is_power_of_two(node.args[1]) and node not in self._places:
                pattern = f"{{0}} & {node.args[1].params[0] - 1}"
        if row.rule == "compare" and any(map(self._is_constant, node.args)):
            self._fix([arg for arg in node.args if arg.op == "size"])  # and so the test goes
        if node.op == "to_float" and node.args[0] in self._small and not node.args[0].on_host:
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
        at_edge = node in self.masks and self._body.find(("at_edge", self.masks[node]))
        if at_edge and args[1].sides == self._window.sides(node.axes):
            return spell("tiles.where_if({}, {}, {}, {})", at_edge, *args)
        if node.op == "cast":
            args.append(Value(self._window.dtype(node.params[0])))
        return spell(pattern, *args)

    def check(
        self,
        holds: Value,
        need: Condition,
        unless: Value | None,
        message: str,
        may_fail: Node | None = None,
    ) -> None:
        """Fail on the device, unless the lane holds no element or the call does not need it.

        Where the host value `may_fail` is false, a fast variant has no assertion.
        """
        self.asserts = True
        applies = joined("&", [self._window.mask(holds.sides), self.holds(need), unless])
        passes = spell("tl.where({}, {}, True)", applies, holds) if applies else holds
        block = self._body.home(passes.sides)
        # Threads wait for each other after an assertion, so it comes last where it can.
        block = self._body.ending if block is self._body.top and self._may_store_first else block
        assertion = tidy(f"tl.device_assert({passes.text}, {message!r})")
        if assertion in map(str.strip, block.lines):
            return
        if may_fail:
            self._fix([may_fail])
            block.add_if(self.get(may_fail).text, assertion)
        else:
            block.add(assertion)

    def _may_leave(self, indices: Mapping[str, Node]) -> Node | None:
        """On the host: whether any of these might be out of range."""
        tests = []
        for dim, index in indices.items():
            if not (ends := extremes(index, self._host.is_planned)):
                return None
            tests.append((ends[0] < 0) | (ends[1] >= index.graph.size(dim)))
        return named(reduce(Node.__or__, tests), "may_be_out_of_range")

    def _check_divisor(self, node: Node) -> None:
        divisor = node.args[1]
        is_own_size = divisor.op == "size" and divisor.params[0] in node.axes
        if not is_own_size and (divisor.op != "const" or divisor.is_const(0)):
            holds = spell("{} != 0", self.wide(divisor))
            has_elements = self.get(node.graph.size(*node.axes) > 0) if divisor.on_host else None
            is_zero = (
                divisor.equals(0) if divisor.on_host and self._host.is_planned(divisor) else None
            )
            self.check(holds, self._need[node], has_elements, "integer division by zero", is_zero)

    def in_range(self, indices: Mapping[str, Node], name: str) -> Value:
        tests = [
            spell("({0} >= 0) & ({0} < {1})", self.get(index), self.get(index.graph.size(dim)))
            for dim, index in indices.items()
        ]
        inside = joined("&", tests)
        assert inside
        return self._body.define(("in_range", *indices.items()), f"{name}_in_range", inside)

    def _swaps_pairs(self, node: Node) -> bool:
        """Whether an `at` reads each element's neighbour, which one wide load already brings."""
        (dim, *others), checked = node.params
        if (
            others
            or checked is not None
            or node.args[1] is not node.graph.index(dim).then("xor", 1)
        ):
            return False
        (position,) = self._window.positions([dim])
        is_alone = len(self._window.folded_into(position)) == 1
        return is_alone and (position,) == self._window.sides(node.axes)[-1:]

    def _widened(self, node: Node) -> Value:
        if node.op == "at" and not self._slid(node) and self._swaps_pairs(node):
            self.paired[node.params[0][0]] = None
            self.compute(node.args[:1])
            return spell("tiles.swap_pairs({})", self.get(node.args[0]))
        loaded = self.load(node, padded=node.op == "at" and node.params[1] is False)
        if node.kind == "float":
            return spell(f"words.widen({{}}, {self._window.dtype(COMPUTE_FLOAT)})", loaded)
        return spell("{}.to(tl.int64)", loaded) if node.kind == "int" else loaded

    def load(self, node: Node, padded: bool, where: Node | None = None) -> Value:
        """In the tensor's own dtype. If `padded`, what is not read is 0. `where` masks an input."""
        tensor, indices, inside = tensor_read(node), {}, None
        assert tensor
        slid = self._slid(node)
        if node.op == "at" and not padded and not slid and self._stretches(node):
            return self._stretched(node)
        if node.op == "at":
            dims, checked = node.params
            indices = dict(zip(dims, node.args[1:], strict=True))
            self.compute(indices.values())
            if checked:
                message = f"an index into {tensor} is out of range"
                holds = self.in_range(indices, tensor)
                self.check(holds, self._need[node], None, message, self._may_leave(indices))
            if slid:  # it is tested once for each element that is loaded
                indices.pop(slid[0], None)
            inside = self.in_range(indices, tensor) if indices and checked is not None else None
        if where:
            self.compute([where])
            inside = self.get(where)
        condition = joined("&", [inside, self.holds(self._host.present[tensor])])
        options = self.eviction.get(node, "")
        options += (", other=0.0" if node.kind == "float" else ", other=0") if padded else ""
        places = {dim: self.get(index) for dim, index in indices.items()}
        if slid:
            return self._memory.load_runs(node, places, condition, slid)
        return self._memory.load(node, places, condition, options)

    def _stretches(self, node: Node) -> bool:
        """Whether an `at` reads at index // n along the last side, and so repeats its elements."""
        window, place = self._window, node.args[-1]
        if len(node.args) > 2 or place.op != "floordiv" or node.params[1] is not None:
            return False
        position, count = place.args
        if position.op != "index" or not count.on_host or not self._host.is_planned(count):
            return False
        (side,) = window.positions(position.axes)
        is_alone = window.folded_into(side) == [window.axes[side]] and side != window.peeled
        has_own_lanes = position.axes[0] not in without(node.args[0].axes, node.params[0])
        return is_alone and has_own_lanes and window.sides(node.axes)[-1:] == (side,)

    def _stretched(self, node: Node) -> Value:
        """Load each element once. RUN is the most positions that are sure to share one."""
        window, (position, count) = self._window, node.args[1].args
        (side,) = window.positions(position.axes)
        stretch = (side, self._host.export(count))
        self.stretched[stretch], run = None, window.parameter("run", stretch)
        block, size = window.parameter("block", window.axes[side]), window.length(side)
        start = "" if window.axes[side].role == "resident" else f"{window.start(side)} // {run} + "
        runs = Value(f"{start}tl.arange(0, {block} // {run})", (side,))
        runs = self._body.define(("runs", stretch), "runs", runs)
        each = Value(literal(count.params[0])) if count.op == "const" else self.get(count)
        place = {node.params[0][0]: spell(f"{{}} // ({{}} // {run})", runs, each)}
        inside = spell(f"{{}} < {size} // {run}", runs)
        condition = joined("&", [inside, self.holds(self._host.present[node.args[0].params[0]])])
        loaded = self._memory.load(node, place, condition, "", masks_itself=side)
        return spell(f"tiles.stretch({{}}, {run}, {window.shape(loaded.sides)})", loaded)


def _is_power_of_two(node: Node) -> bool:
    return node.op == "const" and 0 < node.params[0] < 2**31 and node.params[0].bit_count() == 1


def _fits_32_bits(value: float) -> bool:
    """Whether Triton's own reading of a literal keeps its value."""
    if isinstance(value, int):
        return abs(value) < 2**31
    if not math.isfinite(value) or value == 0:
        return math.copysign(1, value) > 0 or value != 0
    return 1e-30 < abs(value) < 1e30 and struct.unpack("f", struct.pack("f", value))[0] == value
