"""The one writer of kernels: from a tile program to Triton, and to a record for the planner."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from opspec.codegen.kernel_chains import Chains
from opspec.codegen.kernel_host import HostValues
from opspec.codegen.kernel_memory import Accesses
from opspec.codegen.kernel_products import Products
from opspec.codegen.kernel_reductions import Finish, Reducer
from opspec.codegen.kernel_slides import SlidingWindow
from opspec.codegen.kernel_spans import Span
from opspec.codegen.kernel_text import Body, Sides, Value, finished, joined, with_lanes
from opspec.codegen.kernel_values import Mask, Values
from opspec.codegen.kernel_window import LOOPS, Window
from opspec.ir.graph import Axes, Node, union
from opspec.ir.primitives import ELEMENTWISE
from opspec.ir.tile import (
    Store,
    TileProgram,
    computed,
    is_product,
    levels,
    masked_read,
    reduces,
    tensor_read,
    values_of,
)
from opspec.names import describe
from opspec.passes.comparisons import Limit
from opspec.passes.limits import limits_of, masks_of
from opspec.runtime.program import Kernel, Parameter, is_compound
from opspec.runtime.source import digest_of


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
        self._nodes = values_of(program.stores)
        self._body = Body()
        window = (
            SlidingWindow(program, self._body, host)
            if program.slide
            else Window(program, self._body)
        )
        self._window: Window = window
        # Here instructions are the limit, not memory, and masks must earn theirs.
        self._is_arithmetic = window.has_products or program.pairs
        self._sweeps = self._find_sweeps()
        self._limits = [self._find_limits(sweep) for sweep in self._sweeps]
        bounds = [
            limit.bound for sweep in self._limits for side in sweep.values() for limit in side
        ]
        self._masks = self._find_masks()
        bounds += [limit.bound for mask in self._masks.values() for limit in mask.limits]
        self._memory = Accesses(window)
        self._values = Values(program.stores, bounds, host, self._memory, window, self._combine)
        self._values.masks = self._masks
        self._reducer = Reducer(window)
        self._chains = (
            Chains(window, self._values, self._reducer)
            if isinstance(window, SlidingWindow)
            else None
        )
        self._products = Products(window, self._values, self._reducer, self._memory, program)

    def write(self) -> WrittenKernel:
        window, values, sweeps, accumulators = self._window, self._values, self._sweeps, 0
        window.locate(last_first=self._grows_longer())
        if window.peeled is not None:
            dims = {dim for axis in window.axes for dim in axis.dims}
            whole = next(n for n in self._nodes if n.op == "input" and set(n.axes) == dims)
            self._memory.find_lead(whole.params[0])
            if window.axes[-1].role not in LOOPS:
                window.lay_out(window.peeled, self._body.top)
        loops = [sweep for sweep in sweeps if sweep.loops]
        for number, (sweep, limits) in enumerate(zip(sweeps, self._limits, strict=True)):
            self._body.top.gap()
            self._reducer.carried = 0
            values.reads.eviction = _eviction(loops[:number], sweep, loops[number + 1 :])
            self._write_sweep(sweep, self._is_backwards(sweep, sweeps[:number]), limits)
            accumulators = max(accumulators, self._reducer.carried)
        lines, reach, run_dims = finished(window.lines()), values.reach(), self._run_dims()
        record = Kernel(
            self._program.name,
            digest_of(*lines)[:12],
            window.axes,
            self._memory.operands,
            tuple(values.scalars.values()),
            tuple(window.dtypes),
            passes=len(loops),
            operations=sum(_operations(node) for node in self._nodes if not node.on_host),
            reductions=sum(map(reduces, self._nodes)),
            accumulators=accumulators,
            peeled=tuple(self._memory.peeled),
            reach=reach,
            paired=tuple(values.reads.paired),
            dots=tuple(self._products.shapes),
            stretched=tuple(values.reads.stretched),
            unpacks=values.packing.is_used,
            pairs=self._program.pairs,
            folds=tuple(self._reducer.folds),
            scans=any(node.op == "cumsum" for node in self._nodes),
            slide=window.record if isinstance(window, SlidingWindow) else None,
            multiplied=self._multiplied(),
            ragged=bool(run_dims),
            run_dims=run_dims,
            described=tuple(self._memory.described if self._program.persistent else ()),
            copied=tuple(() if self._program.persistent else self._memory.described),
            gathers=self._memory.gathers,
            strips=self._memory.strips,
            divides=any(n.op in ("floordiv", "mod") and not n.on_host for n in self._nodes),
            phased=window.is_phased,
            asserts=values.checks.asserts,
            races=any(store.indices for store in self._program.stores),
        )
        return WrittenKernel(record, list(map(self._declaration, record.parameters())), lines)

    def _declaration(self, parameter: Parameter) -> str:
        what, of = parameter
        if what == "pointer":
            return self._memory.pointer_name(of.tensor)
        if what == "strides":
            return self._memory.strides_name(of[0].tensor, of[1])
        if what == "scalar":
            return self._body.name(("scalar", of.name), of.name)
        name = self._window.dtype(of) if what == "dtype" else self._window.parameter(what, of)
        return f"{name}: tl.constexpr" if parameter.is_constant else name

    def _find_sweeps(self) -> list[Sweep]:
        """Each pass takes all that it can. What needs no loop is stored at the end."""
        window, stores = self._window, self._program.stores
        walked = [dim for axis in window.axes if axis.role in LOOPS for dim in axis.dims]
        level = levels(self._nodes, walked)
        due: dict[Node | Store, int] = {
            node: level[node] - 1
            for node in self._nodes
            if reduces(node) and window.loops(node.params) and not window.loops(node.axes)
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

    def _find_limits(self, sweep: Sweep) -> dict[int, list[Limit]]:
        window, found = self._window, {}
        if (
            self._program.slide
            or sweep.stores
            or window.peeled is not None
            or any(n.op == "cumsum" for n in self._nodes)
        ):
            return {}
        for side in with_lanes(sweep.loops):
            if dim := self._counted(side):
                found[side] = self._outside_loops(limits_of(sweep.reductions, dim))
        return {side: limits for side, limits in found.items() if limits}

    def _counted(self, side: int) -> str | None:
        """The dimension that limits can be on."""
        dims = self._window.folded_into(side)[0].dims
        return None if is_compound(dims) else dims[0]

    def _outside_loops(self, limits: Sequence[Limit]) -> list[Limit]:
        return [limit for limit in limits if not self._window.loops(limit.bound.axes)]

    def _find_masks(self) -> dict[Node, Mask]:
        found = {}
        sides = {side for sweep in self._sweeps for side in with_lanes(sweep.loops)}
        for side in sides if self._is_arithmetic else ():
            dim = self._counted(side)
            for test, (holds, limits) in masks_of(self._nodes, dim).items() if dim else ():
                if limits == self._outside_loops(limits):
                    found[test] = Mask(side, holds, limits)
        return found

    def _multiplied(self) -> tuple[str, ...]:
        products = filter(is_product, self._nodes)
        operands = (arg for node in products for arg in node.args[node.op != "dot" :])
        return tuple(dict.fromkeys(map(self._host.memory.dtype_of, operands)))

    def _run_dims(self) -> Axes:
        limits = [limit for sweep in self._limits for side in sweep.values() for limit in side]
        read = [limit for limit in limits if any(map(tensor_read, computed([limit.bound])))]
        has_both_ends = len({limit.is_lower for limit in read}) == 2
        return union(*(limit.bound.axes for limit in read)) if has_both_ends else ()

    def _is_backwards(self, sweep: Sweep, earlier: Sequence[Sweep]) -> bool:
        """A pass starts where the one before ended, since that is what the cache still holds."""
        if scans := [node for node in self._nodes if node.op == "cumsum"]:
            return bool(scans[0].params[1])
        if (
            self._is_arithmetic
            or any(self._limits)
            or any(self._window.axes[side].role == "split" for side in sweep.loops)
        ):
            return False
        return sum(other.loops == sweep.loops for other in earlier) % 2 == 1

    def _write_sweep(
        self, sweep: Sweep, backwards: bool, limits: Mapping[int, list[Limit]]
    ) -> None:
        body, reducer = self._body, self._reducer
        outside, around = body.blocks[-1], reducer.outside
        reducer.outside = outside
        spans = {
            side: Span(side, self._window, self._values).steps(
                limits.get(side, []), self._unmasked(sweep, side)
            )
            for side in with_lanes(sweep.loops)
        }
        with self._window.walk(sweep.loops, backwards, spans):
            if self._program.reloads and sweep.loops:
                self._reduce_rows_first(sweep)
            self._values.compute(_roots(sweep))
            finishes = [self._accumulate(node, sweep) for node in sweep.reductions]
            self._store_all(sweep.stores)
        for node, finish in zip(sweep.reductions, finishes, strict=True):
            body.define(node, describe(node), finish(), outside)
        reducer.outside, body.pinned = around, None

    def _reduce_rows_first(self, sweep: Sweep) -> None:
        """Keep only the results, and let the rest be loaded again, from the cache."""
        values, block = self._values, self._body.blocks[-1]
        nodes = computed(_roots(sweep))
        rows = [node for node in nodes if reduces(node)]
        loaded = [node for node in nodes if node.op == "input"]
        self._body.pinned, values.reads.eviction = (
            block,
            dict.fromkeys(loaded, _policy("evict_last")),
        )
        values.compute(rows)
        reduced = {dim for node in rows for dim in node.params}
        for node in nodes:
            if reduced.intersection(node.axes):
                block.known.pop(node, None)
        values.reads.eviction = {
            node: _policy("evict_first") for node in loaded if self._window.loops(node.axes)
        }

    def _accumulate(self, node: Node, sweep: Sweep) -> Finish:
        self._body.blocks[-1].remark(node.line)
        if is_product(node):
            return self._products.accumulate(node)
        if self._chains:
            return self._chains.accumulate(node)
        args = [self._values.wide(arg) for arg in node.args]
        return self._reducer.accumulate(node, args, sweep.reductions)

    def _unmasked(self, sweep: Sweep, side: int) -> list[Limit] | None:
        """The limits inside which a loop can skip its masks. None if it has none to skip."""
        operands = (arg for node in sweep.reductions for arg in node.args)
        only_loads = all(node.op == "dot" for node in sweep.reductions) and all(
            masked_read(arg.args[0] if arg.op == "cast" else arg) for arg in operands
        )
        if not self._is_arithmetic or only_loads:
            return None
        masks = (pair for pair in self._masks.items() if pair[1].side == side)
        own = (x.provided(self._values.flag_of(test)) for test, mask in masks for x in mask.limits)
        return list(dict.fromkeys(own))

    def _grows_longer(self) -> bool:
        """Whether later programs seem to have longer loops, as under a causal mask."""
        limits = (limit for sweep in self._limits for side in sweep.values() for limit in side)
        moving = (limit for limit in limits if self._window.sides(limit.bound.axes))
        return self._window.has_products and not next((limit.is_lower for limit in moving), True)

    def _combine(self, node: Node) -> Value:
        """A scan, or a reduction that is needed in the middle of a pass."""
        if node.op == "cumsum":
            return self._reducer.scan(node, self._values.wide(node.args[0]))
        if loops := self._window.loops(node.params):
            with self._body.within(self._body.home(self._window.sides(node.axes))):
                self._write_sweep(Sweep(loops, [node], []), backwards=False, limits={})
            return self._values.get(node)
        if is_product(node):
            return self._products.in_block(node)
        if self._chains:
            return self._chains.in_block(node)
        return self._reducer.in_block(node, self._values.wide(node.args[0]))

    def _store_all(self, stores: Sequence[Store]) -> None:
        block, window, values = self._body.blocks[-1], self._window, self._values
        if any(store.overwrites_input for store in stores):
            block.add("tl.debug_barrier()")  # several threads may load one element
        for store in stores:
            exists = self._host.present[store.tensor]
            mask = values.get(store.mask) if store.mask else None
            if indices := store.indices or store.checks:
                inside = values.checks.in_range(indices, store.tensor)
                used = mask and joined("&", [mask, window.mask(mask.sides)])
                values.checks.indices(indices, store.tensor, exists, used)
                mask = joined("&", [mask, inside]) if store.indices else None
            places = {dim: values.get(index) for dim, index in store.indices.items()}
            shared = [dim for a in window.axes if a.part in store.parts for dim in a.dims]
            when = joined("&", [values.holds(exists), window.is_first([*store.axes, *shared])])
            if self._program.flattened:  # Triton cannot flatten a loop that has a branch
                mask, when = joined("&", [mask, when]), None
            if (slide := self._program.slide) and slide.along in store.axes:
                statement = self._memory.store_runs(store, values.wide(store.value), slide.along)
            else:
                statement = self._memory.store(store, values.wide(store.value), places, mask)
            if when:
                block.add_if(when.text, statement)
            else:
                block.add(statement)


def _roots(sweep: Sweep) -> list[Node]:
    """A product asks for its own operands, which it takes in their own dtype."""
    reduced = [arg for node in sweep.reductions if not is_product(node) for arg in node.args]
    return reduced + [node for store in sweep.stores for node in store.nodes]


def _policy(name: str) -> str:
    return f', eviction_policy="{name}"'


def _operations(node: Node) -> int:
    return ELEMENTWISE[node.op].operations if node.op in ELEMENTWISE else 1


def _eviction(earlier: Sequence[Sweep], sweep: Sweep, later: Sequence[Sweep]) -> dict[Node, str]:
    """Keep in the cache what a later pass reads again, and let it go after the last."""

    def loaded(sweeps: Iterable[Sweep]) -> set[Node]:
        roots = [root for each in sweeps for root in _roots(each)]
        nodes = computed(roots, stop=reduces)
        return {node for node in nodes if node.op == "input"}

    if not sweep.loops:
        return {}
    own = loaded([sweep])
    widest = max((len(node.axes) for node in own), default=0)
    rows = {node for node in own if len(node.axes) == widest}
    policy = dict.fromkeys(rows & loaded(earlier), "evict_first")
    policy |= dict.fromkeys(rows & loaded(later), "evict_last")
    return {node: _policy(name) for node, name in policy.items()}
