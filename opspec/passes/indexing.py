"""Push `at` down to the inputs, where it is only a load at other positions.

What an `at` still reads after this pass, but for an input, has to be in memory first.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from functools import reduce

from opspec.ir.graph import Axes, Node, ancestors, union, without
from opspec.ir.primitives import ELEMENTWISE, REDUCTIONS
from opspec.ir.rewrite import Rewriter, on_line_of, rebuild
from opspec.ir.tile import reduces
from opspec.passes.comparisons import compared
from opspec.passes.integers import DEEPEST_INDEX, Integers
from opspec.passes.selections import Lookups

_SOURCES = ("input", "index", "position")
_CHEAP_FLOAT_OPS = ("to_float", "div")
_MOST_COPIES = 32  # beyond this, as in a stencil of many steps, memory is the cheaper way


def settle_range(integers: Integers, node: Node) -> Node | None:
    """Drop what an `at` reads in place, and the check that it cannot fail."""
    if node.op != "at":
        return None
    graph, indices = node.graph, node.indices
    moved = {axis: index for axis, index in indices.items() if index is not graph.index(axis)}
    if not moved:
        return node.args[0]
    proven = all(integers.in_range(axis, index, node.axes) for axis, index in moved.items())
    return graph.read(node.args[0], moved, None if proven else node.params[1])


def spell_pairs(simplify: Rewriter, node: Node) -> Node | None:
    """Any way to swap neighbours as `i ^ 1`, for which kernels keep their loads wide."""
    graph = node.graph
    if node.op in ("floordiv", "mod", "xor") and _is_swap(node.args[0]):
        position = node.args[0].args[0]
        if node.op == "xor":
            return position if node.args[1].is_const(1) else None
        if node.args[1].is_const(2):
            return position // 2 if node.op == "floordiv" else 1 - position % 2
    if node.op != "at":
        return None
    indices = node.indices
    for axis, index in indices.items():
        position = graph.index(axis)
        if index.axes == (axis,) and 0 < index.depth <= DEEPEST_INDEX and not _is_swap(index):
            even, odd = 2 * position, 2 * position + 1
            found = [
                Move(index, {axis: i}, None).result() - j for i, j in ((even, odd), (odd, even))
            ]
            if all(simplify(difference).unrepeated.is_const(0) for difference in found):
                indices[axis] = position.then("xor", 1)
    return graph.read(node.args[0], indices, node.params[1])


def _is_swap(index: Node) -> bool:
    return index.op == "xor" and index.args[1].is_const(1)


def push_at(integers: Integers, lookups: Lookups, node: Node) -> Node | None:
    if node.op != "at" or node.args[0].op == "input":
        return None
    source, checked = node.args[0], node.params[1]
    renames = all(
        index.op == "index" and integers.size(index.params[0]) == integers.size(axis)
        for axis, index in node.indices.items()
    )
    is_small = not lookups.is_exact(node) and (renames or lookups.takes_few(node))
    move = Move(source, node.indices, checked, is_small=is_small)
    if move.stops_at(source) or (checked and not move.checks_every_index()):
        return None
    value = move.result()
    if checked is False:
        zero = node.graph.convert(node.graph.const(False), value.kind)
        return node.graph.in_range(node.indices).select(value, zero)
    return value


class Move:
    """A value with indices in place of some of its axes. Out of range it is anything at all.

    `checked` is as for `at`. `known` has the results for some nodes. If the result `is_small`,
    reductions are done again for it. By default it is so if the indices bring no new axis.
    """

    def __init__(
        self,
        value: Node,
        indices: Mapping[str, Node],
        checked: bool | None,
        known: Mapping[Node, Node] | None = None,
        is_small: bool | None = None,
    ) -> None:
        self.graph, self.value, self.indices, self.checked = value.graph, value, indices, checked
        self.known = known or {}
        self.new_axes = union(*(index.axes for index in indices.values()))
        kept = without(value.axes, indices)
        self.is_window = is_window(value, indices)
        self.is_small = not without(self.new_axes, kept) if is_small is None else is_small

        # For each node, the axes of the values below it that have to be in memory.
        self._stored: dict[Node, set[frozenset[str]]] = {}
        copies: dict[Node, set[Node]] = {}  # the floats that moving each node computes anew
        for node in self._reach(to_memory=False):
            self._stored[node], copies[node] = set(), set()
            if self._is_settled(node) or node.op in _SOURCES:
                continue
            if passes := self._passes_through(node):
                for arg in _moved_args(node):
                    self._stored[node] |= self._stored[arg]
                    copies[node] |= copies[arg]
                copies[node] |= {node} if node.kind == "float" else set()
            is_long = len(copies[node]) > _MOST_COPIES
            if not passes or (is_long and not self.is_small):
                self._stored[node], copies[node] = {frozenset(node.axes)}, set()

    def _is_settled(self, node: Node) -> bool:
        return node in self.known or not node.has_any(self.indices)

    def _passes_through(self, node: Node) -> bool:
        if node.op in ELEMENTWISE:  # a window would compute each element many times
            costly = ELEMENTWISE[node.op].rule == "float" and node.op not in _CHEAP_FLOAT_OPS
            return not (costly and self.is_window) and not (
                self.is_small and _compares_one_reduction(node, self.indices)
            )
        if node.op in REDUCTIONS or node.op == "dot":
            captured = any(axis in self.new_axes or axis in self.indices for axis in node.params)
            return self.is_small and not captured
        return node.op in ("repeat", "at")

    def stops_at(self, node: Node) -> bool:
        """Whether to read this node from memory. Above one that must be, that costs no more."""
        below = [self._stored.get(arg) for arg in node.args]
        is_weighted = node.op == "mul" and any(
            not stored and len(arg.axes) < len(node.axes)
            for arg, stored in zip(node.args, below, strict=True)
        )
        if is_weighted and self._stored[node] in below:
            return False  # each reader can apply its own weight
        return any(stored.issuperset(node.axes) for stored in self._stored[node])

    def _reach(self, to_memory: bool) -> list[Node]:
        seen, pending = set(), [self.value]
        while pending:
            node = pending.pop()
            if node not in seen:
                seen.add(node)
                goes_on = not self._is_settled(node) and self._passes_through(node)
                if goes_on and not (to_memory and self.stops_at(node)):
                    pending += _moved_args(node)
        return sorted(seen, key=lambda node: node.id)

    def checks_every_index(self) -> bool:
        """Whether the reads that `result` makes check all indices, whatever the flags."""
        checked: dict[Node, set[str]] = {}
        for node in self._reach(to_memory=True):
            if self._is_settled(node) or node.op in ("index", "position"):
                checked[node] = set()
            elif node.op == "input" or self.stops_at(node):
                checked[node] = set(node.axes)
            elif node.op == "choose":
                checked[node] = checked[node.args[1]] & checked[node.args[2]]
            else:
                checked[node] = set().union(*(checked[arg] for arg in _moved_args(node)))
                if node.op == "at" and node.params[1] is not False:
                    checked[node].update(without(node.args[0].axes, node.indices))
        return checked[self.value].issuperset(self.indices)

    def result(self) -> Node:
        moved: dict[Node, Node] = {}
        for node in self._reach(to_memory=True):
            with on_line_of(node):
                moved[node] = self._move(node, moved)
        return moved[self.value]

    def _move(self, node: Node, moved: Mapping[Node, Node]) -> Node:
        graph = self.graph
        if self._is_settled(node):
            return self.known.get(node, node)
        if node.op == "input" or self.stops_at(node):
            return graph.read(node, self._indices_along(node.axes), self.checked)
        if node.op == "index":
            return self.indices[node.params[0]]
        if node.op == "position":
            return self._position(node.params)
        args = [moved[arg] for arg in _moved_args(node)]
        if node.op == "repeat":
            return graph.repeat(args[0], without(node.params, self.indices))
        if node.op == "at":
            return self._compose(node, args)
        if node.op in ("floordiv", "mod") and node.kind == "int" and args[1] is not node.args[1]:
            args[1] = self._harmless(args[1], 1)
        return rebuild(node, args)

    def _indices_along(self, axes: Axes) -> dict[str, Node]:
        return {axis: index for axis, index in self.indices.items() if axis in axes}

    def _harmless(self, value: Node, otherwise: int) -> Node:
        """Positions that are out of range, and may be, must not make anything below fail."""
        if self.checked is not False:
            return value
        return self.graph.in_range(self.indices).select(value, otherwise)

    def _compose(self, inner: Node, positions: list[Node]) -> Node:
        source, checked = inner.args[0], inner.params[1]
        indices = dict(zip(inner.params[0], positions, strict=True))
        indices |= self._indices_along(without(source.axes, indices))
        if checked:
            indices = {axis: self._harmless(index, 0) for axis, index in indices.items()}
        return self.graph.read(source, indices, self.checked if checked is None else checked)

    def _position(self, axes: Axes) -> Node:
        graph = self.graph
        digits = (
            self.indices.get(axis) or graph.make("position", (), (axis,), (axis,), "int")
            for axis in axes
        )
        terms = (digit * graph.size(*axes[place + 1 :]) for place, digit in enumerate(digits))
        return reduce(Node.__add__, terms)


def overlaps(index: Node, kept: Axes = ()) -> bool:
    """Whether the index adds positions along several axes, as that of a sliding window does."""
    below = ancestors([index], stop=lambda node: node.op == "at")
    return len({node for node in below if node.op == "index" and not node.has_any(kept)}) > 1


def is_window(value: Node, indices: Mapping[str, Node]) -> bool:
    return any(overlaps(index, without(value.axes, indices)) for index in indices.values())


def _compares_one_reduction(test: Node, moved: Collection[str]) -> bool:
    """Whether it compares two values from one reduction, which must not be done twice."""
    sides = [set(filter(reduces, ancestors([side]))) for side in compared(test)]
    return bool(sides) and any(each.has_any(moved) for each in sides[0] & sides[1])


def _moved_args(node: Node) -> tuple[Node, ...]:
    """An `at` keeps its source, and takes the new indices itself."""
    return node.args[1:] if node.op == "at" else node.args
