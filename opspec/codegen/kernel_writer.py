"""The one writer of kernels: from a tile program to Triton, and to a record for the planner."""

from __future__ import annotations

import math
import struct
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from typing import NamedTuple

from opspec.codegen.kernel_host import HostValues
from opspec.codegen.kernel_memory import Accesses
from opspec.codegen.kernel_reductions import Reducer, triton_dtype
from opspec.codegen.kernel_text import Body, Sides, Value, joined, spell
from opspec.codegen.kernel_window import LOOPS, Window
from opspec.codegen.python import literal
from opspec.ir.graph import Node, without
from opspec.ir.primitives import ELEMENTWISE, REDUCTIONS
from opspec.ir.tile import Store, TileProgram, computed, levels, operands, tensor_read, values_of
from opspec.names import describe
from opspec.passes.liveness import Condition, as_flag, either, implies, needs_of
from opspec.passes.ranges import bounds, never_negative
from opspec.runtime.dtypes import COMPUTE_FLOAT
from opspec.runtime.program import INDEX, Kernel, Parameter, Scalar
from opspec.runtime.source import digest_of

_LONGEST_INLINE = 56
_CONSTANT_PARAMETERS = ("block", "stages", "vector", "dtype")
_WEAKLY_TYPED = ("add", "sub", "mul", "div")  # beside a tensor, a literal takes its dtype


class WrittenKernel(NamedTuple):
    record: Kernel  # its name, window, arguments, build options and config id
    parameters: list[str]
    lines: list[str]


class Sweep(NamedTuple):
    """One loop nest, with the reductions and the stores that share it."""

    loops: Sides
    reductions: list[Node]
    stores: list[Store]


def write_kernel(program: TileProgram, host: HostValues) -> WrittenKernel:
    return KernelWriter(program, host).write()


class KernelWriter:
    def __init__(self, program: TileProgram, host: HostValues) -> None:
        self._program, self._host = program, host
        self._body = Body()
        self._window = Window(program, self._body)
        self._memory = Accesses(self._window)
        self._reducer = Reducer(self._window)
        self._nodes = values_of(program.stores)
        self._need = needs_of(program.stores, host.present)
        self._runs = reduce(either, (host.present[store.tensor] for store in program.stores))
        self._bounds = bounds(self._nodes, host.is_planned)
        self._never_negative = never_negative(self._nodes)
        self._uses = Counter(arg for node in self._nodes for arg in operands(node))
        self._uses.update(node for store in program.stores for node in store.nodes * 2)
        self._scalars: dict[str, Scalar] = {}
        self._paired: dict[str, None] = {}
        self._asserts = False
        self._eviction: Mapping[Node, str] = {}

    def write(self) -> WrittenKernel:
        window, sweeps, accumulators = self._window, self._sweeps(), 0
        window.locate()
        if window.peeled is not None:
            dims = {dim for axis in window.axes for dim in axis.dims}
            whole = next(n for n in self._nodes if n.op == "input" and set(n.axes) == dims)
            self._memory.find_lead(whole.params[0])
            if window.axes[-1].role not in LOOPS:
                window.lay_out(window.peeled, self._body.top)
        loops = [sweep for sweep in sweeps if sweep.loops]
        for number, sweep in enumerate(sweeps):
            self._body.top.gap()
            self._reducer.carried = 0
            self._eviction = _eviction(loops[:number], sweep, loops[number + 1 :])
            self._sweep(sweep, backwards=self._is_backwards(sweep, sweeps[:number]))
            accumulators = max(accumulators, self._reducer.carried)
        reach = self._reach()
        record = Kernel(
            self._program.name,
            digest_of(*self._body.top.lines)[:12],
            window.axes,
            self._memory.operands,
            tuple(self._scalars.values()),
            tuple(window.dtypes),
            passes=len(loops),
            accumulators=accumulators,
            peeled=tuple(self._memory.peeled),
            reach=reach,
            paired=tuple(self._paired),
            asserts=self._asserts,
            races=any(store.indices for store in self._program.stores),
        )
        parameters = [self._declaration(parameter) for parameter in record.parameters()]
        return WrittenKernel(record, parameters, self._body.top.lines)

    def _declaration(self, parameter: Parameter) -> str:
        what, of = parameter
        if what == "pointer":
            return self._memory.pointer_name(of.tensor)
        if what == "strides":
            return self._memory.strides_name(of[0].tensor, of[1])
        if what == "scalar":
            return self._body.name(("scalar", of.name), of.name)
        name = self._window.dtype(of) if what == "dtype" else self._window.parameter(what, of)
        return f"{name}: tl.constexpr" if what in _CONSTANT_PARAMETERS else name

    def _reach(self) -> str:
        used = {arg for node in self._bounds for arg in operands(node)}
        outermost = [
            bound
            for node, bound in self._bounds.items()
            if node not in used and node.op not in ("const", "index", "position")
        ]
        return self._host.export(reduce(Node.__add__, outermost), "reach") if outermost else ""

    def _sweeps(self) -> list[Sweep]:
        """Each pass takes all that it can. What needs no loop is stored at the end."""
        window, stores = self._window, self._program.stores
        walked = [dim for axis in window.axes if axis.role in LOOPS for dim in axis.dims]
        level = levels(self._nodes, walked)
        due: dict[Node | Store, int] = {
            node: level[node] - 1
            for node in self._nodes
            if node.op in REDUCTIONS and window.loops(node.params)
        }
        due |= {s: max(level[node] for node in s.nodes) for s in stores if window.loops(s.axes)}
        last = max(due.values(), default=0)
        sweeps: dict[tuple[int, Sides], Sweep] = {}
        for sink, number in due.items():
            if isinstance(sink, Store):
                loops, number = window.loops(sink.axes), last if sink.overwrites_input else number
                sweeps.setdefault((number, loops), Sweep(loops, [], [])).stores.append(sink)
            else:
                loops = window.loops(sink.params)
                sweeps.setdefault((number, loops), Sweep(loops, [], [])).reductions.append(sink)
        rest = [store for store in stores if store not in due]
        return [sweeps[key] for key in sorted(sweeps)] + ([Sweep((), [], rest)] if rest else [])

    def _is_backwards(self, sweep: Sweep, earlier: Sequence[Sweep]) -> bool:
        """A pass starts where the one before ended, since that is what the cache still holds."""
        if scans := [node for node in self._nodes if node.op == "cumsum"]:
            return bool(scans[0].params[1])
        if any(self._window.axes[side].role == "split" for side in sweep.loops):
            return False
        return sum(other.loops == sweep.loops for other in earlier) % 2 == 1

    def _sweep(self, sweep: Sweep, backwards: bool) -> None:
        body = self._body
        peaks = {(node.args[0], node.params) for node in sweep.reductions if node.op == "sum_exp"}
        finishes = []
        with self._window.walk(sweep.loops, backwards):
            self._compute(_roots(sweep))
            for node in sweep.reductions:
                body.blocks[-1].remark(node.line)
                args = [self._wide(arg) for arg in node.args]
                has_peak = node.op == "max" and (node.args[0], node.params) in peaks
                finishes.append(self._reducer.accumulate(node, args, has_peak))
            self._store_all(sweep.stores)
        for node, finish in zip(sweep.reductions, finishes, strict=True):
            body.define(node, describe(node), finish(), body.top)

    def _compute(self, roots: Iterable[Node]) -> None:
        """Loads go first, so that they are all in flight together."""
        body = self._body
        missing = [n for n in computed(roots, stop=body.find) if not (n.on_host or body.find(n))]
        for node in sorted(missing, key=lambda node: node.op != "input"):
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

    def _get(self, node: Node) -> Value:
        """Always as a tensor, or as a scalar parameter."""
        if node.op == "const":
            dtype = self._window.dtype(INDEX) if node in self._bounds else self._dtype(node)
            return Value(f"tl.full([], {literal(node.params[0])}, {dtype})")
        if node.on_host:
            return self._scalar(self._host.scalar(node))
        found = self._body.find(node)
        assert found, f"{node} is used before it is computed"
        return found

    def _wide(self, node: Node) -> Value:
        """As `_get`, with an integer in 64 bits."""
        if node.op == "const":
            return Value(f"tl.full([], {literal(node.params[0])}, {self._dtype(node)})")
        if node in self._bounds or (node.on_host and node.kind == "bool"):
            return spell(f"tl.cast({{}}, {self._dtype(node)})", self._get(node))
        return self._get(node)

    def _dtype(self, node: Node) -> str:
        return triton_dtype(node.kind, self._window)

    def _scalar(self, scalar: Scalar) -> Value:
        self._scalars.setdefault(scalar.name, scalar)
        return Value(self._body.name(("scalar", scalar.name), scalar.name))

    def _holds(self, condition: Condition) -> Value | None:
        """None if it does whenever the kernel runs."""
        if implies(self._runs, condition):
            return None
        return self._get(as_flag(condition, self._host.graph))

    def _value_of(self, node: Node) -> Value:
        window = self._window
        if tensor := tensor_read(node):
            return self._load(node, tensor)
        if node.op == "index":
            (side,) = window.positions(node.params)
            is_narrow = window.axes[side].role == "resident"
            return spell(
                f"{{}}.to({window.dtype(INDEX)})" if is_narrow else "{}", window.index(side)
            )
        if node.op == "position":
            return self._memory.count(node.params)
        if node.op == "repeat":
            return (self._get if node.args[0] in self._bounds else self._wide)(node.args[0])
        if node.op == "cumsum":
            return self._reducer.scan(node, self._wide(node.args[0]))
        if node.op in REDUCTIONS:
            return self._reducer.in_block(node, self._wide(node.args[0]))
        return self._elementwise(node)

    def _elementwise(self, node: Node) -> Value:
        row = ELEMENTWISE[node.op]
        pattern = (node.kind == "int" and row.triton_int) or row.triton
        if row.triton_computed and not tensor_read(node.args[0]):
            pattern = row.triton_computed
        if node.op in ("floordiv", "mod") and node.kind == "int":
            self._check_divisor(node)
            if node in self._bounds and self._never_negative.issuperset(node.args):
                pattern = "{0} // {1}" if node.op == "floordiv" else "{0} % {1}"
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
                args.append(self._get(arg))
            else:
                args.append(self._wide(arg))
        if node.op == "cast":
            args.append(Value(self._window.dtype(node.params[0])))
        return spell(pattern, *args)

    def _check(self, holds: Value, need: Condition, unless: Value | None, message: str) -> None:
        """Fail on the device, unless the lane holds no element or the call does not need it."""
        self._asserts = True
        applies = joined("&", [self._window.mask(holds.sides), self._holds(need), unless])
        passes = spell("tl.where({}, {}, True)", applies, holds) if applies else holds
        self._body.home(passes.sides).add(f"tl.device_assert({passes.text}, {message!r})")

    def _check_divisor(self, node: Node) -> None:
        divisor = node.args[1]
        is_own_size = divisor.op == "size" and divisor.params[0] in node.axes
        if not is_own_size and (divisor.op != "const" or divisor.is_const(0)):
            holds = spell("{} != 0", self._get(divisor))
            has_elements = self._get(node.graph.size(*node.axes) > 0) if divisor.on_host else None
            self._check(holds, self._need[node], has_elements, "integer division by zero")

    def _in_range(self, indices: Mapping[str, Node], key: object, name: str) -> Value:
        tests = [
            spell("({0} >= 0) & ({0} < {1})", self._get(index), self._get(index.graph.size(dim)))
            for dim, index in indices.items()
        ]
        inside = joined("&", tests)
        assert inside
        return self._body.define(("in_range", key), f"{name}_in_range", inside)

    def _swaps_pairs(self, node: Node) -> bool:
        """Whether an `at` reads each element's neighbour, which one wide load already brings."""
        (dim, *others), checked = node.params
        if (
            others
            or checked is not None
            or node.args[1] is not node.graph.index(dim).then("xor", 1)
        ):
            return False
        return self._window.sides([dim]) == self._window.sides(node.axes)[-1:]

    def _load(self, node: Node, tensor: str) -> Value:
        exists, options = self._holds(self._host.present[tensor]), self._eviction.get(node, "")
        if node.op == "input":
            return self._memory.load(tensor, node.kind, node.axes, {}, exists, options)
        dims, checked = node.params
        if self._swaps_pairs(node):
            self._paired[dims[0]] = None
            self._compute(node.args[:1])
            return spell("tiles.swap_pairs({})", self._get(node.args[0]))
        indices, inside = dict(zip(dims, node.args[1:], strict=True)), None
        if checked is not None:
            inside = self._in_range(indices, node, tensor)
        if checked:
            assert inside
            self._check(inside, self._need[node], None, f"an index into {tensor} is out of range")
        elif inside:
            options = ", other=0.0" if node.kind == "float" else ", other=0"
        along = without(node.args[0].axes, dims)
        places = {dim: self._get(index) for dim, index in indices.items()}
        condition = joined("&", [inside, exists])
        return self._memory.load(tensor, node.kind, along, places, condition, options)

    def _store_all(self, stores: Sequence[Store]) -> None:
        block = self._body.blocks[-1]
        if any(store.overwrites_input for store in stores):
            block.add("tl.debug_barrier()")  # several threads may load one element
        for store in stores:
            exists = self._host.present[store.tensor]
            mask = store.mask and self._get(store.mask)
            if store.indices:
                inside = self._in_range(store.indices, store, store.tensor)
                used = mask and joined("&", [mask, self._window.mask(mask.sides)])
                self._check(inside, exists, used, f"an index into {store.tensor} is out of range")
                mask = joined("&", [mask, inside])
            places = {dim: self._get(index) for dim, index in store.indices.items()}
            statement = self._memory.store(store, self._wide(store.value), places, mask)
            shared = [dim for a in self._window.axes if a.part in store.parts for dim in a.dims]
            is_first = self._window.is_first([*store.axes, *shared])
            if when := joined("&", [self._holds(exists), is_first]):
                block.add_if(when.text, statement)
            else:
                block.add(statement)


def _roots(sweep: Sweep) -> list[Node]:
    reduced = [arg for node in sweep.reductions for arg in node.args]
    return reduced + [node for store in sweep.stores for node in store.nodes]


def _eviction(earlier: Sequence[Sweep], sweep: Sweep, later: Sequence[Sweep]) -> dict[Node, str]:
    """Keep in the cache what a later pass reads again, and let it go after the last."""

    def loaded(sweeps: Iterable[Sweep]) -> set[Node]:
        roots = [root for each in sweeps for root in _roots(each)]
        nodes = computed(roots, stop=lambda node: node.op in REDUCTIONS)
        return {node for node in nodes if node.op == "input"}

    if not sweep.loops:
        return {}
    own = loaded([sweep])
    widest = max((len(node.axes) for node in own), default=0)
    rows = {node for node in own if len(node.axes) == widest}
    policy = dict.fromkeys(rows & loaded(earlier), "evict_first")
    policy |= dict.fromkeys(rows & loaded(later), "evict_last")
    return {node: f', eviction_policy="{name}"' for node, name in policy.items()}


def _fits_32_bits(value: float) -> bool:
    """Whether Triton's own reading of a literal keeps its value."""
    if isinstance(value, int):
        return abs(value) < 2**31
    if not math.isfinite(value) or value == 0:
        return math.copysign(1, value) > 0 or value != 0
    return 1e-30 < abs(value) < 1e30 and struct.unpack("f", struct.pack("f", value))[0] == value
