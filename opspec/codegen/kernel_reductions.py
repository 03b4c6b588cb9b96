"""Reductions and scans in a kernel: within a block, and carried through a loop."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from opspec.codegen.kernel_text import Sides, Value, merged, spell, with_lanes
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


def start_of(op: str, kind: Kind) -> str:
    fold = FOLDS[op.removeprefix("arg")]
    return literal(fold.start_int if kind == "int" and fold.start_int is not None else fold.start)


class Reducer:
    def __init__(self, window: Window) -> None:
        self._window, self._body = window, window.body
        self.outside = self._body.top  # the block that holds the loop being written
        self.folds: dict[int, None] = {}
        self.carried = 0  # sums and the like, in the loop being written

    def _padded(self, node: Node, x: Value, op: str) -> Value:
        """`x` with a value that changes nothing in the lanes past the end."""
        sides = self._window.sides(crossed(node))
        if self._window.only_reduces_rows:  # so that a strip past the row's end takes no work
            sides = merged(sides, {len(self._window.axes) - 1}.intersection(x.sides))
        return self._window.padded(x, sides, start_of(op, node.args[0].kind))

    def along(self, node: Node, x: Value, op: str) -> Value:
        for side in reversed(self._window.sides(crossed(node))):
            if side in (lanes := with_lanes(x.sides)):
                rest = tuple(other for other in x.sides if other != side)
                x = Value(f"{FOLDS[op].along}({x.text}, {lanes.index(side)})", rest)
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
            return self.along(node, padded, node.op)
        return self._located(node, padded, self._position(node))

    def state(
        self, key: Hashable, name: str, shape: str, sides: Sides, start: str, kind: Kind
    ) -> Value:
        """A variable that the loop carries."""
        filled = f"tl.full({shape}, {start}, {triton_dtype(kind, self._window)})"
        return self._body.define(key, name, Value(filled, sides), self.outside)

    def _lane_state(self, node: Node, role: str, like: Value, start: str, kind: Kind) -> Value:
        """One for each thread. Reductions of the same values share those with the same role."""
        window, side = self._window, self._fold_side(node)
        sizes = (
            window.parameter("lanes" if other == side else "block", window.axes[other])
            for other in like.sides
        )
        key, name = (role, node.args[0], node.params), f"{describe(node.args[0])}_{role}"
        return self.state(key, name, f"[{', '.join(sizes)}]", like.sides, start, kind)

    def _fold_side(self, node: Node) -> int | None:
        """None beside tensor cores, where a row lies in few threads and is reduced at each step."""
        return None if self._window.has_products else self._window.loops(node.params)[-1]

    def _place(self, node: Node, x: Value) -> tuple[int, str, str]:
        """The axis of `x` that threads fold, and the names of its lanes and its width."""
        side = self._fold_side(node)
        assert side is not None
        self.folds[side], axis = None, self._window.axes[side]
        lanes, width = (self._window.parameter(what, axis) for what in ("lanes", "width"))
        return x.sides.index(side), lanes, width

    def _folded(self, node: Node, x: Value, op: str) -> Value:
        if self._fold_side(node) is None:
            return self.along(node, x, op)
        axis, lanes, width = self._place(node, x)
        return spell(f"tiles.fold({FOLDS[op].along}, {{}}, {axis}, {lanes}, {width})", x)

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
        total = self.along(node, terms, "sum")
        key = ("before", node, len(self.outside.lines))  # afresh in each loop
        before = self.state(
            key, f"{name}_before", self._window.shape(total.sides), total.sides, "0", node.kind
        )
        sums = self._body.define(node, name, spell("{} + {}", before, sums))
        self.update([before], spell("{} + {}", before, total))
        return sums

    def accumulate(self, node: Node, args: Sequence[Value], siblings: Sequence[Node]) -> Finish:
        """Write one step of a reduction. A max or a sum may come free with one of its siblings."""
        beside = {s.op for s in siblings if (s.args[0], s.params) == (node.args[0], node.params)}
        if node.op == "max" and "sum_exp" in beside:
            peak = self._peak(node, args[0])[0]
            return lambda: self._top(node, peak)
        if node.op == "sum_exp":
            return self._sum_exp(node, args)
        if node.op in ("sum", "sum_squares") and "sum_squares" in beside:
            return self._moments(node, args[0])
        kind, x = node.args[0].kind, self._padded(node, args[0], node.op)
        start = start_of(node.op, kind)
        self.carried += 1
        if node.op in FOLDS:
            part = self._folded(node, x, node.op)
            lanes = self._lane_state(node, node.op, part, start, kind)
            self.update([lanes], spell(FOLDS[node.op].step, lanes, part))
            return lambda: self.along(node, lanes, node.op)
        name, shape = describe(node), self._window.shape(x.sides)
        best = self.state(("best", node), f"{name}_best", shape, x.sides, start, kind)
        places = self.state(("places", node), f"{name}_places", shape, x.sides, "0", "int")
        step = f"words.{node.op}_step({{}}, {{}}, {{}}, {{}})"
        self.update([best, places], spell(step, best, places, x, self._position(node)))
        self.carried += 2
        return lambda: self._located(node, best, places)

    def _peak(self, node: Node, x: Value) -> tuple[Value, Value, Value, Value]:
        """The running max, `x` padded, what to take from it, and the old sums' factor."""
        body, key, name = self._body, (node.args[0], node.params), describe(node.args[0])
        is_new = not body.find(("padded", key))
        x = body.define(("padded", key), f"{name}_padded", self._padded(node, x, "max"))
        top = self._folded(node, x, "max")
        peak = self._lane_state(node, "peak", top, start_of("max", "float"), "float")
        shift, factor = (
            Value(body.name((role, key), f"{name}_{role}"), top.sides)
            for role in ("shift", "rescale")
        )
        if is_new:
            self.update([peak, shift, factor], spell("tiles.raise_peak({}, {})", peak, top))
        return peak, x, shift, factor

    def _top(self, node: Node, peak: Value) -> Value:
        key, name = ("top", node.args[0], node.params), f"max_{describe(node.args[0])}"
        return self._body.define(key, name, self.along(node, peak, "max"), self.outside)

    def softmax_terms(self, node: Node, x: Value) -> tuple[Value, Value]:
        """exp(x - max) for the max so far, and the factor for the sums of earlier blocks."""
        _, x, shift, factor = self._peak(node, x)
        pattern = "{} - {}"
        if self._fold_side(node) is not None:
            axis, _, width = self._place(node, x)
            pattern = f"tiles.less({{}}, {{}}, {axis}, {width})"
        key, name = ("exp", node.args[0], node.params), f"exp_{describe(node.args[0])}"
        return self._body.define(key, name, spell(f"words.fast_exp({pattern})", x, shift)), factor

    def _sum_exp(self, node: Node, args: Sequence[Value]) -> Finish:
        (terms, factor), peak = self.softmax_terms(node, args[0]), self._peak(node, args[0])[0]
        role = "total"
        if len(args) > 1:
            terms = spell("{} * {}", terms, self._padded(node, args[1], "sum"))
            role = self._body.name(("weighted", node), "weighted")
        part = self._folded(node, terms, "sum")
        total = self._lane_state(node, role, part, "0.0", "float")
        self.update([total], spell("{} * {} + {}", total, factor, part))
        if self._fold_side(node) is None:
            return lambda: total
        rescaled = "tiles.rescaled({}, {}, {})"
        return lambda: self.along(node, spell(rescaled, total, peak, self._top(node, peak)), "sum")

    def _moments(self, node: Node, x: Value) -> Finish:
        body, key = self._body, ("moments", node.args[0], node.params)
        inside = self._window.mask(self._window.sides(node.params))
        assert inside
        if not set(inside.sides) <= set(x.sides):
            x = self._padded(node, x, "sum")
        roles = ("count", "sum", "squares")
        count, total, squares = (self._lane_state(node, role, x, "0.0", "float") for role in roles)
        if not body.find(key):
            body.blocks[-1].known[key], (axis, _, width) = x, self._place(node, x)
            step = f"tiles.add_moments({{}}, {{}}, {{}}, {{}}, {{}}, {axis}, {width})"
            self.update([count, total, squares], spell(step, count, total, squares, x, inside))

        def finish() -> Value:
            name = f"sum_{describe(node.args[0])}"
            whole = body.define((key, "sum"), name, self.along(node, total, "sum"), self.outside)
            if node.op == "sum":
                return whole
            mean = spell("{} / tl.maximum({}, 1.0)", whole, self.along(node, count, "sum"))
            mean = body.define((key, "mean"), f"mean_{describe(node.args[0])}", mean, self.outside)
            return self.along(
                node, spell("tiles.about({}, {}, {}, {})", mean, count, total, squares), "sum"
            )

        return finish
