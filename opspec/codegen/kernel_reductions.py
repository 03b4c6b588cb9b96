"""Reductions and scans in a kernel: within a block, and carried through a loop."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from opspec.codegen.kernel_text import Sides, Value, spell
from opspec.codegen.kernel_window import Window
from opspec.codegen.python import literal
from opspec.ir.graph import Node
from opspec.ir.tile import crossed
from opspec.names import describe
from opspec.runtime.dtypes import COMPUTE_FLOAT, Kind
from opspec.runtime.plan import Number


class Fold(NamedTuple):
    step: str  # of two values
    along: str  # of a block, along an axis
    start: Number
    start_int: int | None = None


FOLDS = {
    "sum": Fold("{} + {}", "tl.sum", 0.0, 0),
    "prod": Fold("{} * {}", "words.prod_along", 1.0, 1),
    "max": Fold("words.maximum({}, {})", "words.max_along", -math.inf, -(2**63)),
    "min": Fold("words.minimum({}, {})", "words.min_along", math.inf, 2**63 - 1),
    "any": Fold("{} | {}", "words.any_along", False),
    "all": Fold("{} & {}", "words.all_along", True),
}
Finish = Callable[[], Value]  # to call once the loop has ended


def triton_dtype(kind: Kind, window: Window) -> str:
    return {"bool": "tl.int1", "int": "tl.int64"}.get(kind) or window.dtype(COMPUTE_FLOAT)


def _start(op: str, kind: Kind) -> str:
    fold = FOLDS[op.removeprefix("arg")]
    return literal(fold.start_int if kind == "int" and fold.start_int is not None else fold.start)


class Reducer:
    def __init__(self, window: Window) -> None:
        self._window, self._body = window, window.body
        self.outside = self._body.top  # the block that holds the loop being written
        self.carried = 0  # whole tiles, in the loop being written

    def _padded(self, node: Node, x: Value, op: str) -> Value:
        """`x` with a value that changes nothing in the lanes past the end."""
        sides = self._window.sides(crossed(node))
        return self._window.padded(x, sides, _start(op, node.args[0].kind))

    def _along(self, node: Node, x: Value, op: str) -> Value:
        for side in reversed(self._window.sides(crossed(node))):
            rest = tuple(other for other in x.sides if other != side)
            x = Value(f"{FOLDS[op].along}({x.text}, {x.sides.index(side)})", rest)
        return x

    def _located(self, node: Node, best: Value, index: Value) -> Value:
        (side,) = self._window.sides(node.params)
        found = f"words.{node.op}_along({best.text}, {index.over(best.sides)}, "
        rest = tuple(other for other in best.sides if other != side)
        return Value(f"{found}{best.sides.index(side)})[1].to(tl.int64)", rest)

    def _position(self, node: Node) -> Value:
        return self._window.index(*self._window.positions(node.params))

    def in_block(self, node: Node, x: Value) -> Value:
        padded = self._padded(node, x, node.op)
        if node.op in FOLDS:
            return self._along(node, padded, node.op)
        return self._located(node, padded, self._position(node))

    def state(self, key: Hashable, name: str, sides: Sides, start: str, kind: Kind) -> Value:
        """A variable that the loop carries."""
        window = self._window
        filled = f"tl.full({window.shape(sides)}, {start}, {triton_dtype(kind, window)})"
        return self._body.define(key, name, Value(filled, sides), self.outside)

    def update(self, states: Sequence[Value], value: Value) -> None:
        targets = ", ".join(state.text for state in states)
        self._body.blocks[-1].add(f"{targets} = {value.text}")

    def scan(self, node: Node, x: Value) -> Value:
        (side,) = self._window.sides(crossed(node))
        name, backwards = describe(node), ", reverse=True" if node.params[1] else ""
        terms = self._body.define(("terms", node), f"{name}_terms", self._padded(node, x, "sum"))
        sums = Value(f"tl.cumsum({terms.text}, {terms.sides.index(side)}{backwards})", terms.sides)
        if not self._window.loops(crossed(node)):
            return sums
        total = self._along(node, terms, "sum")
        key = ("before", node, len(self.outside.lines))  # afresh in each loop
        before = self.state(key, f"{name}_before", total.sides, "0", node.kind)
        sums = self._body.define(node, name, spell("{} + {}", before, sums))
        self.update([before], spell("{} + {}", before, total))
        return sums

    def accumulate(self, node: Node, args: Sequence[Value], siblings: Sequence[Node]) -> Finish:
        """Write one step of a reduction. A max or a sum may come free with one of its siblings."""
        beside = {s.op for s in siblings if (s.args[0], s.params) == (node.args[0], node.params)}
        if node.op == "max" and "sum_exp" in beside:
            peak = self._peak(node, args[0])[0]
            return lambda: peak
        if node.op == "sum_exp":
            return self._sum_exp(node, args)
        if node.op in ("sum", "sum_squares") and "sum_squares" in beside:
            moments = self._moments(node, args[0])
            return lambda: moments[node.op != "sum"]
        name, kind = describe(node), node.args[0].kind
        x = self._padded(node, args[0], node.op)
        lanes = self.state(("lanes", node), f"{name}_lanes", x.sides, _start(node.op, kind), kind)
        self.carried += 1
        if node.op in FOLDS:
            self.update([lanes], spell(FOLDS[node.op].step, lanes, x))
            return lambda: self._along(node, lanes, node.op)
        places = self.state(("places", node), f"{name}_places", x.sides, "0", "int")
        step = f"words.{node.op}_step({{}}, {{}}, {{}}, {{}})"
        self.update([lanes, places], spell(step, lanes, places, x, self._position(node)))
        self.carried += 2
        return lambda: self._located(node, lanes, places)

    def _peak(self, node: Node, x: Value) -> tuple[Value, Value, Value, Value]:
        """The running max, `x` padded, what to take from it, and the old sums' factor."""
        body, key, name = self._body, (node.args[0], node.params), describe(node.args[0])
        is_new = not body.find(("padded", key))
        x = body.define(("padded", key), f"{name}_padded", self._padded(node, x, "max"))
        top = self._along(node, x, "max")
        peak = self.state(("peak", key), f"{name}_peak", top.sides, _start("max", "float"), "float")
        shift, factor = (
            Value(body.name((role, key), f"{name}_{role}"), top.sides)
            for role in ("shift", "rescale")
        )
        if is_new:
            self.update([peak, shift, factor], spell("tiles.raise_peak({}, {})", peak, top))
        return peak, x, shift, factor

    def softmax_terms(self, node: Node, x: Value) -> tuple[Value, Value]:
        """exp(x - max) for the max so far, and the factor for the sums of earlier blocks."""
        _, x, shift, factor = self._peak(node, x)
        key, name = ("exp", node.args[0], node.params), f"exp_{describe(node.args[0])}"
        return self._body.define(key, name, spell("words.fast_exp({} - {})", x, shift)), factor

    def _sum_exp(self, node: Node, args: Sequence[Value]) -> Finish:
        terms, factor = self.softmax_terms(node, args[0])
        if len(args) > 1:
            terms = spell("{} * {}", terms, self._padded(node, args[1], "sum"))
        part = self._along(node, terms, "sum")
        total = self.state(("total", node), describe(node), part.sides, "0.0", "float")
        self.update([total], spell("{} * {} + {}", total, factor, part))
        return lambda: total

    def _moments(self, node: Node, x: Value) -> tuple[Value, Value]:
        """The sum, and the sum of squared deviations. Each block is centred on its own mean."""
        body, key, name = self._body, (node.args[0], node.params), describe(node.args[0])
        is_new = not body.find(("block_sum", key))
        block, lanes = body.blocks[-1], self._window.sides(node.params)
        count = Value(" * ".join(map(self._window.count, lanes)))
        count = spell(f"tl.cast({{}}, {triton_dtype('float', self._window)})", count)
        count = body.define(("count", lanes), "count", count, block)
        block_sum = self._along(node, self._padded(node, x, "sum"), "sum")
        block_sum = body.define(("block_sum", key), f"{name}_block_sum", block_sum, block)
        seen, total, squares = (
            self.state((role, key), f"{name}_{role}", sides, "0.0", "float")
            for role, sides in (
                ("seen", ()),
                ("sum", block_sum.sides),
                ("squares", block_sum.sides),
            )
        )
        if is_new:
            centred = self._padded(node, spell("{} - {} / {}", x, block_sum, count), "sum")
            centred = body.define(("centred", key), f"{name}_centred", centred, block)
            block_squares = self._along(node, spell("{0} * {0}", centred), "sum")
            arguments = (seen, total, squares, count, block_sum, block_squares)
            self.update(
                [seen, total, squares],
                Value(f"tiles.merge_moments({', '.join(a.text for a in arguments)})"),
            )
        return total, squares
