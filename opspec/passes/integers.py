"""Index arithmetic: what follows from the ranges of axes, from `dims` and from `require`.

A value along an axis exists only if that axis is not empty, so proofs about it may assume so.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping

from opspec.ir.graph import Formula, Node, ancestors
from opspec.names import Namer
from opspec.passes.conditions import conjuncts, needed_when
from opspec.passes.polynomial import Polynomial

DEEPEST_INDEX = 24  # no algebra is tried on a longer chain, as its cost grows with the square
_MOST_TERMS = 24  # a longer polynomial stays an atom
_MOST_BOUNDS = 4
_LARGEST_COEFFICIENT = 2**40
_ARITHMETIC = ("add", "sub", "mul", "neg", "floordiv", "mod")
# `a < b` as sign * (a - b) + offset >= 0
_INEQUALITIES = {"ge": (1, 0), "gt": (1, -1), "le": (-1, 0), "lt": (-1, -1)}
ZERO, ONE = Polynomial.of(0), Polynomial.of(1)


class Integers:
    def __init__(self, formula: Formula) -> None:
        self.graph = formula.graph
        self.made_up: dict[str, Node] = {}  # the sizes of the axes that `new_axis` has made
        tensors = (*formula.inputs, *formula.outputs)
        axes = {*formula.dims, *(axis for tensor in tensors for axis in tensor.axes)}
        self._namer = Namer(axes)
        self.output_axes = {axis for tensor in formula.outputs for axis in tensor.axes}
        self._definitions: dict[Node, Polynomial] = {}
        self._polynomials: dict[Node, Polynomial] = {}
        self._nonnegative: list[Polynomial] = []  # on the host, in every call
        self._proofs: dict[Hashable, bool] = {}
        self._bounds: dict[tuple[Node, bool], list[Polynomial]] = {}

        tests = [t for item in formula.requirements for t in _required(item.condition)]
        tests = sorted((t for t in tests if t.args and t.args[0].kind == "int"), key=lambda t: t.id)
        equations = [(self.graph.size(axis), size) for axis, size in formula.dims.items()]
        equations += [_equation(*test.args) for test in tests if test.op == "eq"]
        for left, right in equations:
            self._equate(left, right)
        facts = [self.size(axis) for axis in sorted(axes)]
        facts += [self._margin(test) for test in tests if test.op in _INEQUALITIES]
        for left, right in equations:  # those that define no atom still bound it
            difference = self.polynomial(left) - self.polynomial(right)
            facts += [difference, -difference] if difference.atoms else []
        self._nonnegative = facts
        # A call in which one of these is 0 fails before any kernel runs.
        checked = needed_when(
            [*formula.dims.values(), *(r.condition for r in formula.requirements)]
        )
        self._divisors = [
            self.polynomial(node.args[1])
            for node, flags in checked.items()
            if node.op in ("floordiv", "mod") and node.kind == "int" and not flags
        ]

    def new_axis(self, stem: str, size: Node) -> str:
        """An axis of this size that no value has yet."""
        axis = self._namer.claim(stem)
        self.made_up[axis] = size
        self._definitions[self.graph.size(axis)] = self.polynomial(size)
        self._nonnegative.append(self.polynomial(size))
        return axis

    def _equate(self, left: Node, right: Node) -> None:
        """Define one atom of the equation by the others, if it can be solved for one."""
        difference = self.polynomial(left) - self.polynomial(right)
        for atom in [*self.polynomial(left).atoms, *difference.atoms]:
            line = difference.along(atom)
            if line and line[0].constant in (1, -1) and atom.op in ("size", "attr", "floordiv"):
                self._redefine({atom: -line[1] * line[0]})
                self._definitions[atom] = -line[1] * line[0]
                # Quotients of that atom are now spelled differently.
                atoms = [each for known in self._definitions.values() for each in known.atoms]
                self._redefine({each: self.polynomial(each) for each in atoms})
                return

    def _redefine(self, values: Mapping[Node, Polynomial]) -> None:
        self._definitions = {key: old.substitute(values) for key, old in self._definitions.items()}
        self._polynomials.clear()
        self._bounds.clear()

    def size(self, axis: str) -> Polynomial:
        return self.polynomial(self.graph.size(axis))

    def polynomial(self, node: Node) -> Polynomial:
        known = self._polynomials
        for inner in ancestors([node], stop=lambda n: n in known or n.op not in _ARITHMETIC):
            if inner not in known:
                found = self._definitions.get(inner) or self._expand(inner)
                too_large = len(found.terms) > _MOST_TERMS or any(
                    abs(coefficient) > _LARGEST_COEFFICIENT for coefficient in found.terms.values()
                )
                known[inner] = Polynomial.of(inner) if too_large else found
        return known[node]

    def _expand(self, node: Node) -> Polynomial:
        if node.op == "const":
            return Polynomial.of(node.params[0])
        if node.op == "size" and (digits := node.params[0].rstrip("'")).isdigit():
            return Polynomial.of(int(digits))
        if node.op == "index" and self.size(node.params[0]) == ONE:
            return ZERO
        if node.op not in _ARITHMETIC:
            return Polynomial.of(node)
        a, b = self._polynomials[node.args[0]], self._polynomials[node.args[-1]]
        if node.op in ("floordiv", "mod"):
            quotient = self._quotient(a, b, node.axes) if node.args[1].on_host else None
            if quotient is None:
                return self._without_multiples(node, a, b)
            return quotient if node.op == "floordiv" else a - quotient * b
        return (
            -a
            if node.op == "neg"
            else a * b
            if node.op == "mul"
            else (a + b if node.op == "add" else a - b)
        )

    def _without_multiples(self, node: Node, a: Polynomial, b: Polynomial) -> Polynomial:
        """(q * b + r) // b is q + r // b, and (q * b + r) % b is r % b."""
        quotient, rest = a.divide(b)
        if node.on_host:  # one atom, however its operands are spelled
            return Polynomial.of(a.node(self.graph).then(node.op, b.node(self.graph)))
        if not node.args[1].on_host or all(atom.on_host for atom in quotient.atoms):
            return Polynomial.of(node)
        atom = Polynomial.of(rest.node(self.graph).then(node.op, node.args[1]))
        return atom if node.op == "mod" else quotient + atom

    def _quotient(self, a: Polynomial, b: Polynomial, axes: Iterable[str]) -> Polynomial | None:
        """a // b, if it is a polynomial."""
        if b == ZERO:
            return None
        if a.constant is not None and b.constant is not None:
            return Polynomial.of(a.constant // b.constant)
        quotient, rest = a.divide(b)
        if rest == ZERO:
            return quotient
        for carry in (0, -1, 1):
            left = rest - b * carry
            if self.nonnegative(left, axes) and self.nonnegative(b - 1 - left, axes):
                return quotient + carry
        return None

    def floor_quotient(self, a: Polynomial, b: Polynomial, axes: Iterable[str] = ()) -> Polynomial:
        found = self._quotient(a, b, axes)
        return found or Polynomial.of(a.node(self.graph) // b.node(self.graph))

    def bounds(self, value: Polynomial, upper: bool) -> list[Polynomial]:
        """Bounds on the host, each of which holds."""
        atom = next((atom for atom in reversed(value.atoms) if not atom.on_host), None)
        if atom is None:
            return [value]
        line = value.along(atom)
        if line is None:
            return []
        slope, rest = line
        rising = self.nonnegative(slope)
        if not rising and not self.nonnegative(-slope):
            return []
        key = (atom, upper == rising)
        if key not in self._bounds:
            self._bounds[key] = self._atom_bounds(*key)
        ends = self._bounds[key]
        return [b for end in ends for b in self.bounds(slope * end + rest, upper)][:_MOST_BOUNDS]

    def _atom_bounds(self, atom: Node, upper: bool) -> list[Polynomial]:
        if atom.op == "index":
            return [self.size(atom.params[0]) - 1 if upper else ZERO]
        if atom.op == "to_int":
            return [ONE if upper else ZERO]
        if atom.op in ("argmax", "argmin"):
            return [self.size(atom.params[0]) - 1 if upper else ZERO]
        if atom.op == "clamp":
            x, low, high = atom.args
            return self._atom_bounds(x.then("maximum", low).then("minimum", high), upper)
        if atom.op not in ("mod", "floordiv", "xor", "minimum", "maximum", "where", "choose"):
            return []
        a, b = (self.polynomial(arg) for arg in atom.args[-2:])
        if atom.op in ("mod", "floordiv"):
            if not atom.args[1].on_host or not self.nonnegative(b):  # and 0 is an error
                return []
            if atom.op == "mod":
                return [b - 1 if upper else ZERO]
            return [self.floor_quotient(end, b, atom.axes) for end in self.bounds(a, upper)]
        if atom.op == "xor":  # it stays within aligned runs of a power of two
            if b.constant is None or b.constant < 0 or not self.nonnegative(a, atom.axes):
                return []
            run = Polynomial.of(1 << b.constant.bit_length())
            tops = [top for top in self.bounds(a, True) if (top + 1).divide(run)[1] == ZERO]
            return tops if upper else [ZERO]
        first, second = self.bounds(a, upper), self.bounds(b, upper)
        if atom.op == ("minimum" if upper else "maximum"):
            return first + second
        sign = 1 if upper else -1
        return [
            end
            for ends, others in ((first, second), (second, first))
            for end in ends
            if any(self.nonnegative((end - other) * sign, atom.axes) for other in others)
        ]

    def nonnegative(self, value: Polynomial, axes: Iterable[str] = ()) -> bool:
        """Whether `value` is provably at least 0, if none of the axes is empty."""
        if value.constant is not None:
            return value.constant >= 0
        key = frozenset(value.terms.items()), frozenset(axes), len(self._nonnegative)
        if key not in self._proofs:
            facts = self._nonnegative + [self.size(axis) - 1 for axis in sorted(key[1])]
            lows = self.bounds(value, upper=False)
            self._proofs[key] = any(self._follows(low, facts) for low in lows)
        return self._proofs[key]

    def _follows(self, value: Polynomial, facts: list[Polynomial]) -> bool:
        least = self._least_values(facts)
        related = [fact for fact in facts if set(fact.atoms) & set(value.atoms)]
        if any(self._has_no_negative_term(value - fact, least) for fact in [ZERO, *related]):
            return True
        for atom in value.atoms:  # d * (a // d) is at most a
            if atom.op == "floordiv" and (line := value.along(atom)):
                a, d = (self.polynomial(arg) for arg in atom.args)
                positive = self._has_no_negative_term(d, least)  # 0 is an error
                if line[0].constant == -1 and positive and atom not in a.atoms:
                    # a // d <= r is a < (r + 1) * d
                    exact = (line[1] + 1) * d - 1 - a
                    if any(self._has_no_negative_term(exact - f, least) for f in [ZERO, *facts]):
                        return True
                times, rest = (-line[0]).divide(d)
                if rest == ZERO and atom not in a.atoms:
                    wanted = (times, d, line[1] - times * a)
                    if all(self._has_no_negative_term(part, least) for part in wanted):
                        return True
        return False

    def _least_values(self, facts: list[Polynomial]) -> dict[Node, int]:
        least: dict[Node, int] = {}
        for fact in sorted(facts, key=lambda fact: len(fact.atoms)):
            offset = fact.terms.get((), 0)
            terms = (fact - offset).terms
            if len(terms) != 1 or min(terms.values()) < 0:
                continue
            ((monomial, scale),) = terms.items()
            bound = -(offset // scale)
            if len(monomial) > 1:  # a positive product has no factor of 0, nor just one below
                if bound < 1 or sum(self._least(atom, least) < 0 for atom in monomial) > 1:
                    continue
                bound = 1
            least |= {atom: max(bound, least.get(atom, bound)) for atom in monomial}
        return least

    def _least(self, atom: Node, least: Mapping[Node, int]) -> int:
        """A lower bound of an atom on the host, or -1 if it may be negative."""
        natural = atom.op == "size" or (
            atom.op in ("floordiv", "mod")
            and all(
                arg.op == "size" or self._has_no_negative_term(self.polynomial(arg), least, atom)
                for arg in atom.args
            )
        )
        return max(least.get(atom, -1), 0 if natural else -1)

    def _has_no_negative_term(
        self, value: Polynomial, least: Mapping[Node, int], within: Node | None = None
    ) -> bool:
        """Count each atom from its least value. A definition may lead back to `within`."""
        if within and any(atom.args and atom.id >= within.id for atom in value.atoms):
            return False
        lows = {atom: self._least(atom, least) for atom in value.atoms}
        if any(low < 0 for low in lows.values()):
            return False
        shifted = value.substitute({atom: Polynomial.of(atom) + low for atom, low in lows.items()})
        return all(coefficient > 0 for coefficient in shifted.terms.values())

    def _margin(self, test: Node) -> Polynomial:
        """What is at least 0 exactly where an inequality holds."""
        sign, offset = _INEQUALITIES[test.op]
        return (self.polynomial(test.args[0]) - self.polynomial(test.args[1])) * sign + offset

    def proves(self, test: Node, axes: Iterable[str]) -> bool:
        """Whether an inequality holds, if none of the axes is empty."""
        return self.nonnegative(self._margin(test), axes) if test.op in _INEQUALITIES else False

    def is_nonzero(self, value: Polynomial) -> bool:
        return (
            value in self._divisors or self.nonnegative(value - 1) or self.nonnegative(-value - 1)
        )

    def in_range(self, axis: str, index: Node, axes: Iterable[str]) -> bool:
        if index.depth > DEEPEST_INDEX:
            return False
        value = self.polynomial(index)
        return self.nonnegative(value, axes) and self.nonnegative(self.size(axis) - 1 - value, axes)

    def simplify(self, node: Node) -> Node | None:
        """Decide comparisons of ints, and spell index arithmetic more briefly."""
        if node.op == "size":
            return self.made_up.get(node.params[0])
        if len(node.args) != 2 or node.args[0].kind != "int" or node.depth > DEEPEST_INDEX:
            return None
        if node.op in _INEQUALITIES:
            margin = self._margin(node)
            if self.nonnegative(margin, node.axes):
                return self.graph.const(True)
            return self.graph.const(False) if self.nonnegative(-margin - 1, node.axes) else None
        if node.op in ("eq", "ne"):
            difference = (self.polynomial(node.args[0]) - self.polynomial(node.args[1])).constant
            if difference is None or not _is_static(node):
                return None
            return self.graph.const((difference == 0) == (node.op == "eq"))
        if node.op not in _ARITHMETIC or node.on_host or not _is_static(node):
            return None
        if node.op == "mod" and node.args[1].on_host:
            a, b = (self.polynomial(arg) for arg in node.args)
            if not self.nonnegative(a, node.axes) and self.nonnegative(a + b, node.axes):
                return (a + b).node(self.graph) % node.args[1]
        shorter = self.polynomial(node).node(self.graph)
        return shorter if _work(shorter) < _work(node) else None


def _equation(left: Node, right: Node) -> tuple[Node, Node]:
    """`a % b == 0` as `a == b * (a // b)`."""
    for remainder, zero in ((left, right), (right, left)):
        if remainder.op == "mod" and zero.is_const(0):
            whole, divisor = remainder.args
            return whole, divisor * (whole // divisor)
    return left, right


def _required(condition: Node) -> Iterator[Node]:
    """All that holds with this condition. A lazy `a and b` is `b if a else False`."""
    for test in conjuncts(condition):
        if test.op == "choose" and test.args[2].is_const(False):
            yield from (*_required(test.args[0]), *_required(test.args[1]))
        else:
            yield test


def _is_static(node: Node) -> bool:
    """It reads nothing, so no range check is lost with any part of it."""
    return all(inner.op != "at" for inner in ancestors([node], stop=lambda n: n.on_host))


def _work(node: Node) -> int:
    found = ancestors([node], stop=lambda inner: inner.on_host)
    return sum(1 + 2 * (inner.op in ("floordiv", "mod")) for inner in found if not inner.on_host)
