"""Solve `index == position` for the axes that a scatter consumes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from opspec.ir.graph import Axes, Node, ancestors, without
from opspec.passes.conditions import ALWAYS, Condition, conjuncts
from opspec.passes.indexing import Move
from opspec.passes.integers import ONE, ZERO, Integers
from opspec.passes.polynomial import Polynomial
from opspec.passes.windows import window

_MOST_CASES = 16


@dataclass(frozen=True)
class Preimage:
    """Positions that add to an element: one for each value of `summed`, where `condition` holds."""

    summed: Axes
    positions: Mapping[str, Node] = field(default_factory=dict)  # for the other consumed axes
    condition: Condition = ALWAYS

    def resolve(self, node: Node) -> Node:
        return Move(node, self.positions, False).result()

    def given(self, *tests: Node) -> Preimage:
        found = (conjuncts(self.resolve(test)) for test in tests)
        return replace(self, condition=self.condition.union(*found))

    def bind(self, axis: str, position: Node, *new_axes: str) -> Preimage:
        def update(node: Node) -> Node:
            return Move(node, {axis: position}, False).result()

        return Preimage(
            without(self.summed, [axis]) + new_axes,
            {**{other: update(old) for other, old in self.positions.items()}, axis: position},
            frozenset(map(update, self.condition))
            | conjuncts(position.graph.in_range({axis: position})),
        )


def preimages(
    integers: Integers,
    over: Axes,
    indices: Mapping[str, Node],
    one_each: bool,
    mask: Condition = ALWAYS,
) -> list[Preimage] | None:
    """Cases that together give each contributing position once, or None if there is no telling.

    With `one_each`, a strided window keeps its own axis, even if most of it is then masked.
    Positions where `mask` fails add nothing, and may be left out.
    """
    graph = integers.graph
    # An axis that is both consumed and written stands for two positions, which need two names.
    twins = {a: integers.new_axis(f"{a}_from", graph.size(a)) for a in over if a in indices}
    renamed = Preimage((), {axis: graph.index(twin) for axis, twin in twins.items()})
    solver = _Solver(integers, one_each, list(twins.values()))
    whole = (renamed.resolve(test) for test in mask if _zero_remainder(test))
    cases = [Preimage(tuple(twins.get(axis, axis) for axis in over)).given(*whole)]
    for axis, index in indices.items():
        solved = [
            solver.solve(case, case.resolve(renamed.resolve(index)), graph.index(axis))
            for case in cases
        ]
        cases = [case for found in solved for case in found]
        if not all(solved) or len(cases) > _MOST_CASES:
            return None
    return [
        replace(
            case,
            positions={
                axis: case.resolve(graph.index(twins.get(axis, axis)))
                for axis in over
                if axis in twins or axis in case.positions
            },
        )
        for case in cases
    ]


class _Solver:
    """Its methods give the cases in which `index == target`, or none if they cannot tell."""

    def __init__(self, integers: Integers, one_each: bool, preferred: list[str]) -> None:
        self.integers, self.graph = integers, integers.graph
        self.one_each, self.preferred = one_each, preferred

    def solve(self, case: Preimage, index: Node, target: Node) -> list[Preimage]:
        value = self.integers.polynomial(index)
        unknowns = [atom for atom in value.atoms if atom.has_any(case.summed)]
        if not unknowns:
            return [case.given(target.equals(value.node(self.graph)))]
        for atom in sorted(unknowns, key=self._priority):
            line = value.along(atom)
            others = [other for other in unknowns if other is not atom]
            apart = not any(o.has_any(set(atom.axes) & set(case.summed)) for o in others)
            if line and apart and (found := self._linear(case, atom, *line, target)):
                return found
        return self._by_digits(case, index, target) or self._by_window(case, index, target)

    def _priority(self, atom: Node) -> tuple[bool, bool, bool, int]:
        """Solve for the longest axis, as far as can be told, and sum over the others."""
        sizes = [self.integers.size(axis) for axis in atom.axes]
        leaves = ancestors(atom for size in sizes for atom in size.atoms)
        return (
            not atom.has_any(self.preferred),
            not atom.has_any(self.integers.output_axes),
            all(leaf.op != "size" for leaf in leaves),
            atom.id,
        )

    def _linear(
        self, case: Preimage, atom: Node, slope: Polynomial, rest: Polynomial, target: Node
    ) -> list[Preimage]:
        """slope * atom + rest == target"""
        integers, graph = self.integers, self.graph
        if not all(factor.on_host for factor in slope.atoms):
            return []
        if integers.nonnegative(-slope - 1, case.summed):
            return self._linear(case, atom, -slope, -rest, -target)
        if not integers.is_nonzero(slope):
            return self._guarded(case, atom, slope, rest, target)
        step = slope.node(graph)
        if slope != ONE and (found := self._strided(case, atom, slope, rest, target, step)):
            return found
        distance = target - rest.node(graph)
        if slope == ONE:
            return self._atom(case, atom, distance)
        return self._atom(case.given((distance % step).equals(0)), atom, distance // step)

    def _guarded(
        self, case: Preimage, atom: Node, slope: Polynomial, rest: Polynomial, target: Node
    ) -> list[Preimage]:
        """A slope that is 0 only when there is nothing to add up."""
        if not self.integers.nonnegative(slope - 1, case.summed):
            return []
        step = slope.node(self.graph).then("maximum", 1)
        return self._strided(case, atom, slope, rest, target, step)

    def _strided(
        self,
        case: Preimage,
        atom: Node,
        slope: Polynomial,
        rest: Polynomial,
        target: Node,
        step: Node,
    ) -> list[Preimage]:
        """Where `rest` has a known range, only a few values of `atom` can reach the target."""
        integers, graph = self.integers, self.graph
        lows, highs = integers.bounds(rest, upper=False), integers.bounds(rest, upper=True)
        varies = any(other.has_any(case.summed) for other in rest.atoms)
        if not (varies and lows and highs and integers.nonnegative(slope - 1, case.summed)):
            return []
        span, low = highs[0] - lows[0], lows[0].node(graph)
        value, left = (target - low) // step, (target - low) % step + low
        offsets: Axes = ()
        if not integers.nonnegative(slope - 1 - span, case.summed):
            if self.one_each:
                return []
            count = self._count(case, span, slope)
            offsets = (integers.new_axis(f"{atom.axes[0]}_back", count),)
            value, left = value - graph.index(offsets[0]), left + graph.index(offsets[0]) * step
        return self._in_turn(case, (atom, value), (rest.node(graph), left), offsets)

    def _count(self, case: Preimage, span: Polynomial, step: Polynomial) -> Node:
        """How many multiples of `step` lie from 0 to `span`."""
        graph, steps = self.graph, self.integers.floor_quotient(span, step, case.summed).constant
        if steps is not None:
            return graph.const(max(steps + 1, 0))
        return (span.node(graph) // step.node(graph).then("maximum", 1) + 1).then("maximum", 0)

    def _in_turn(
        self, case: Preimage, first: tuple[Node, Node], second: tuple[Node, Node], new_axes: Axes
    ) -> list[Preimage]:
        solved = [
            self.solve(found, found.resolve(second[0]), found.resolve(second[1]))
            for found in self._atom(case, *first)
        ]
        return _summing([c for cases in solved for c in cases] if all(solved) else [], *new_axes)

    def _atom(self, case: Preimage, atom: Node, target: Node) -> list[Preimage]:
        if atom.op == "index":
            return [case.bind(atom.params[0], target)]
        if atom.op in ("floordiv", "mod") and atom.args[1].on_host:
            return self._division(case, atom, target)
        if atom.op == "xor":
            varying, fixed = sorted(atom.args, key=lambda arg: not arg.has_any(case.summed))
            if not fixed.has_any(case.summed):
                return self.solve(case, varying, target.then("xor", fixed))
        if atom.op != "where" and (found := self._by_window(case, atom, target)):
            return found
        if (pieces := _as_where(atom)) is None:
            return []
        test, if_true, if_false = pieces
        first = self.solve(case.given(test), if_true, target)
        second = self.solve(case.given(~test), if_false, target)
        return first + second if first and second else []

    def _division(self, case: Preimage, atom: Node, target: Node) -> list[Preimage]:
        integers, graph = self.integers, self.graph
        dividend, divisor = atom.args
        value, width = integers.polynomial(dividend), integers.polynomial(divisor)
        if atom.op == "floordiv" and self._is_multiple(case, value, width):
            return self.solve(case, dividend, target * divisor)
        if not integers.nonnegative(width, (*case.summed, *target.axes)):
            return []
        stem = f"{atom.axes[0]}_step"
        if atom.op == "floordiv":
            unknowns = [each for each in value.atoms if each.has_any(case.summed)]
            lines = [value.along(each) for each in unknowns]
            is_dense = any(line and line[0].constant in (1, -1) for line in lines)
            if not is_dense or any(each.op != "index" for each in unknowns):
                found = self._scaled(case, atom, target) or self._by_window(case, atom, target)
                if found or not is_dense:
                    return found
            count = divisor if integers.nonnegative(width) else divisor.then("maximum", 0)
            within = integers.new_axis(stem, count)
            return _summing(
                self.solve(case, dividend, target * divisor + graph.index(within)), within
            )
        lows, highs = integers.bounds(value, upper=False), integers.bounds(value, upper=True)
        if not lows or not highs:
            # A shift that is read from a tensor leaves the span of what is summed as it is.
            fixed = value.substitute({a: ZERO for a in value.atoms if a.has_any(case.summed)})
            lows, highs = (
                [fixed + end for end in integers.bounds(value - fixed, upper)]
                for upper in (False, True)
            )
        if not lows or not highs:
            return []
        low, span = lows[0].node(graph), highs[0] - lows[0]
        if not integers.nonnegative(width - 1, target.axes):
            divisor = divisor.then("maximum", 1)
        case = case.given(target >= 0, target < divisor)
        first = low + (target - low) % divisor
        if integers.nonnegative(width - 1 - span, case.summed):
            return self.solve(case, dividend, first)
        turn = integers.new_axis(stem, self._count(case, span, width))
        return _summing(self.solve(case, dividend, first + graph.index(turn) * divisor), turn)

    def _is_multiple(self, case: Preimage, value: Polynomial, width: Polynomial) -> bool:
        """Whether the case's condition says so, as the mask of a transposed convolution does."""
        remainders = filter(None, map(_zero_remainder, case.condition))
        known = (map(self.integers.polynomial, remainder.args) for remainder in remainders)
        return any(b == width and (value - a).divide(b)[1] == ZERO for a, b in known)

    def _scaled(self, case: Preimage, atom: Node, target: Node) -> list[Preimage]:
        """(slope * i + rest) // divisor == target, as in resizing."""
        integers, graph, (dividend, divisor) = self.integers, self.graph, atom.args
        value = integers.polynomial(dividend)
        unknown, *others = (each for each in value.atoms if each.has_any(case.summed))
        line = value.along(unknown)
        if others or unknown.op != "index" or not line or not line[0].node(graph).on_host:
            return []
        if not integers.nonnegative(line[0] - 1, (*case.summed, *target.axes)):
            return []
        slope, ahead = (
            line[0].node(graph).then("maximum", 1),
            line[1].node(graph) - target * divisor,
        )
        within = integers.new_axis(f"{atom.axes[0]}_step", (divisor + slope - 1) // slope)
        step = graph.index(within)
        case = case.given(ahead % slope + step * slope < divisor)
        return _summing([case.bind(unknown.params[0], step - ahead // slope)], within)

    def _by_digits(self, case: Preimage, index: Node, target: Node) -> list[Preimage]:
        """An index made of `i // d` and `i % d` is linear in those two."""
        integers, graph = self.integers, self.graph
        for node in ancestors([index]):
            if node.op not in ("floordiv", "mod") or node.args[0].op != "index":
                continue
            axis, base = node.args[0].params[0], node.args[1]
            if axis not in case.summed or not base.on_host:
                continue
            if not integers.nonnegative(integers.polynomial(base) - 1, case.summed):
                continue
            count, rest = integers.size(axis).divide(integers.polynomial(base))
            rounded_up = (graph.size(axis) + base - 1) // base.then("maximum", 1)
            size = count.node(graph) if rest == ZERO else rounded_up.then("maximum", 0)
            high = integers.new_axis(f"{axis}_high", size)
            low = integers.new_axis(f"{axis}_low", base)
            split = case.bind(axis, graph.index(high) * base + graph.index(low), high, low)
            return self.solve(split, split.resolve(index), target)
        return []

    def _by_window(self, case: Preimage, index: Node, target: Node) -> list[Preimage]:
        if len(index.axes) != 1 or (found := window(index, target)) is None:
            return []
        axis, (start, count) = index.axes[0], found
        offset = self.integers.new_axis(f"{axis}_near", count)
        position = start + self.graph.index(offset)
        return _summing([case.given(index.equals(target)).bind(axis, position)], offset)


def _summing(cases: list[Preimage], *axes: str) -> list[Preimage]:
    return [replace(case, summed=case.summed + axes) for case in cases]


def _zero_remainder(test: Node) -> Node | None:
    """The `a % b` of a test that `a % b == 0`."""
    for side, other in (test.args, test.args[::-1]) if test.op == "eq" else ():
        if side.op == "mod" and side.kind == "int" and other.is_const(0):
            return side
    return None


def _as_where(node: Node) -> tuple[Node, ...] | None:
    """A piecewise index as a condition and two branches."""
    if node.op == "where":
        return node.args
    if node.op == "abs":
        return node.args[0] >= 0, node.args[0], -node.args[0]
    if node.op in ("minimum", "maximum"):
        a, b = node.args
        return a <= b if node.op == "minimum" else a >= b, a, b
    if node.op == "clamp":
        x, low, high = node.args
        return _as_where(x.then("maximum", low).then("minimum", high))
    return None
