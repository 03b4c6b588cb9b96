"""Polynomials with integer coefficients, over int nodes that they do not look into."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import reduce

from opspec.ir.graph import Graph, Node

Monomial = tuple[Node, ...]  # in order of id


@dataclass(frozen=True)
class Polynomial:
    terms: Mapping[Monomial, int]  # no coefficient is 0

    @staticmethod
    def of(value: Polynomial | Node | int) -> Polynomial:
        if isinstance(value, Polynomial):
            return value
        return _collect([((value,), 1) if isinstance(value, Node) else ((), value)])

    def __add__(self, other: Polynomial | int) -> Polynomial:
        return _collect([*self.terms.items(), *Polynomial.of(other).terms.items()])

    def __neg__(self) -> Polynomial:
        return self * -1

    def __sub__(self, other: Polynomial | int) -> Polynomial:
        return self + -other

    def __mul__(self, other: Polynomial | int) -> Polynomial:
        return _collect(
            (tuple(sorted(left + right, key=lambda atom: atom.id)), a * b)
            for left, a in self.terms.items()
            for right, b in Polynomial.of(other).terms.items()
        )

    @property
    def atoms(self) -> list[Node]:
        return sorted({atom for monomial in self.terms for atom in monomial}, key=lambda a: a.id)

    @property
    def constant(self) -> int | None:
        return None if self.atoms else self.terms.get((), 0)

    def along(self, atom: Node) -> tuple[Polynomial, Polynomial] | None:
        """The slope in `atom` and the rest, if it is linear in it."""
        slope, rest = self.divide(Polynomial.of(atom))
        return None if atom in slope.atoms else (slope, rest)

    def divide(self, divisor: Polynomial) -> tuple[Polynomial, Polynomial]:
        """The quotient of the terms that a one-term divisor goes into, and the other terms."""
        if self == divisor:
            return Polynomial.of(1), Polynomial.of(0)
        if len(divisor.terms) != 1:
            return Polynomial.of(0), self
        ((factors, scale),) = divisor.terms.items()
        quotient = _collect(
            (tuple((Counter(monomial) - Counter(factors)).elements()), coefficient // scale)
            for monomial, coefficient in self.terms.items()
            if coefficient % scale == 0 and Counter(factors) <= Counter(monomial)
        )
        return quotient, self - quotient * divisor

    def substitute(self, values: Mapping[Node, Polynomial]) -> Polynomial:
        total = Polynomial.of(0)
        for monomial, coefficient in self.terms.items():
            factors = (Polynomial.of(values.get(atom, atom)) for atom in monomial)
            total += math.prod(factors, start=Polynomial.of(coefficient))
        return total

    def node(self, graph: Graph) -> Node:
        """Terms that vary come first, and those on the host are added up before they join them."""
        varying = {key: c for key, c in self.terms.items() if not all(a.on_host for a in key)}
        if varying and len(varying) < len(self.terms):
            first = Polynomial(varying)
            rest = self - first
            if all(coefficient < 0 for coefficient in rest.terms.values()):
                return first.node(graph) - (-rest).node(graph)
            if all(coefficient < 0 for coefficient in varying.values()):
                return rest.node(graph) - (-first).node(graph)
            return first.node(graph) + rest.node(graph)
        total = None
        for monomial, coefficient in sorted(self.terms.items(), key=_writing_order):
            scale = [graph.const(abs(coefficient))] if abs(coefficient) != 1 or not monomial else []
            factors = sorted([*scale, *monomial], key=lambda atom: not atom.on_host)
            term = reduce(Node.__mul__, factors)
            if total is None:
                total = term if coefficient > 0 else -term
            else:
                total = total + term if coefficient > 0 else total - term
        return total or graph.const(0)


def _writing_order(term: tuple[Monomial, int]) -> tuple[bool, int, list[int]]:
    monomial, coefficient = term
    return coefficient < 0, -len(monomial), [atom.id for atom in monomial]


def _collect(terms: Iterable[tuple[Monomial, int]]) -> Polynomial:
    total: Counter[Monomial] = Counter()
    for monomial, coefficient in terms:
        total[monomial] += coefficient
    return Polynomial({monomial: value for monomial, value in total.items() if value})
