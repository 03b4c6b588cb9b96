"""Reductions in a sliding kernel, where each thread takes its own terms one after the other."""

from __future__ import annotations

from opspec.codegen.kernel_reductions import FOLDS, Finish, Reducer, start_of, triton_dtype
from opspec.codegen.kernel_slides import SlidingWindow
from opspec.codegen.kernel_text import Value, joined, spell, with_lanes
from opspec.codegen.kernel_values import Values
from opspec.ir.graph import Node
from opspec.names import describe

_STEPS = {"sum": "slides.add", "max": "words.maximum", "min": "words.minimum"}


class Chains:
    def __init__(self, window: SlidingWindow, values: Values, reducer: Reducer) -> None:
        self._window, self._values, self._reducer = window, values, reducer

    def in_block(self, node: Node) -> Value:
        window, sides = self._window, self._window.sides(node.axes)
        start = f"{start_of(node.op, node.kind)}, {triton_dtype(node.kind, window)}"
        return self._added(node, Value(f"tl.full({window.shape(sides)}, {start})", sides))

    def accumulate(self, node: Node) -> Finish:
        window, reducer = self._window, self._reducer
        shared = with_lanes(window.loops(node.params))  # threads meet along it once the loop ends
        sides = tuple(sorted((*window.sides(node.axes), *shared)))
        name, start = describe(node) + "_lanes" * bool(shared), start_of(node.op, node.kind)
        total = reducer.state(("total", node), name, window.shape(sides), sides, start, node.kind)
        reducer.update([total], self._added(node, total))
        reducer.carried += 1
        return lambda: reducer.along(node, total, node.op)

    def _added(self, node: Node, total: Value) -> Value:
        window, (terms,), test = self._window, node.args, None
        if terms.op == "where" and terms.args[2].is_const(FOLDS[node.op].start):
            test, terms = self._values.get(terms.args[0]), terms.args[1]
        reduced = window.sides(node.params)
        outer = tuple(side for side in reduced if side != window.inner[0] or not window.slide.taps)
        counts = joined("&", [window.mask(outer), test])
        x, sides = self._values.wide(terms), window.sides(node.args[0].axes)
        inner = [side for side in reduced if side in window.inner]
        if not inner:
            step = spell(FOLDS[node.op].step, total, x)
            return spell("tl.where({}, {}, {})", counts, step, total) if counts else step
        axis, count = sides.index(inner[0]) - len(sides), window.count(inner[0])
        arguments = f"{window.filling(x, sides)}, {counts.over(sides) if counts else True}"
        chain = f"slides.chain({_STEPS[node.op]}, {total.text}, {arguments}, {axis}, {count})"
        return Value(chain, tuple(side for side in sides if side != inner[0]))
