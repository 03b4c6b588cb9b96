"""The gradient with respect to a node, on its way down the graph.

A branch that `where` did not take must pass no gradient even if its own derivative is NaN. So a
zero is not put in at once, to be multiplied by that NaN: the condition travels with the gradient.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

from opspec.ir.graph import Axes, Node
from opspec.passes.conditions import ALWAYS, Condition, all_of, chosen, either, masked


@dataclass(frozen=True)
class Cotangent:
    value: Node  # it may lack axes of its node, along which it is then the same
    mask: Condition = ALWAYS  # the gradient is 0 wherever this fails
    pending: Condition = ALWAYS  # the part of the mask that `value` does not yet obey
    flags: Condition = ALWAYS  # from `choose`: without them there is no gradient to compute

    def dense(self) -> Node:
        return chosen(masked(self.value, self.pending), self.flags)

    def through(self, value: Node) -> Cotangent:
        """The same conditions on a value that was computed from this one."""
        keeps_zeros = value is self.value or (value.op == "neg" and value.args[0] is self.value)
        return replace(self, value=value, pending=self.pending if keeps_zeros else self.mask)

    def under(self, mask: Condition) -> Cotangent:
        return replace(self, mask=self.mask | mask, pending=self.pending | mask)

    def unmasked_along(self, axes: Axes) -> Cotangent:
        """Apply and forget the conditions that vary along these axes."""
        varying = frozenset(test for test in self.mask if test.has_any(axes))
        value = masked(self.value, self.pending & varying)
        return Cotangent(value, self.mask - varying, self.pending - varying, self.flags)

    def summed(self, axes: Axes) -> Cotangent:
        """The gradient of an operand that was broadcast along these axes."""
        if not axes:
            return self
        rest = self.unmasked_along(axes)
        mask = rest.mask
        if varying := self.mask - mask:
            test = all_of(varying)
            mask |= {test.reduce("any", [axis for axis in axes if axis in test.axes])}
        return replace(rest, value=self.value.graph.total(rest.value, axes), mask=mask)


def add_cotangents(terms: Sequence[Cotangent]) -> Cotangent:
    groups: dict[tuple[Condition, Condition], list[Cotangent]] = {}
    for term in terms:
        groups.setdefault((term.mask, term.flags), []).append(term)
    terms = [_add(group) for group in groups.values()]
    while True:
        pairs = itertools.permutations(terms, 2)
        found = next(((a, b, flag) for a, b in pairs if (flag := _decider(a, b))), None)
        if found is None:
            return _add(terms)
        terms = [term for term in terms if term not in found] + [_choose(*found)]


def _decider(first: Cotangent, second: Cotangent) -> Node | None:
    """The one flag that `first` needs to be true and `second` to be false, if they differ so."""
    own, other = first.flags - second.flags, second.flags - first.flags
    flag = all_of(own) if own else None
    return flag if flag and other == {~flag} else None


def _choose(first: Cotangent, second: Cotangent, flag: Node) -> Cotangent:
    mask = first.mask & second.mask
    pending = mask & (first.pending | second.pending)
    if first.mask != second.mask:
        own = (all_of(term.mask - mask) if term.mask - mask else True for term in (first, second))
        by_flag = frozenset([flag.then("choose", *own)])
        pending |= by_flag if (first.pending | second.pending) - mask else ALWAYS
        mask |= by_flag
    value = flag.then("choose", first.value, second.value)
    return Cotangent(value, mask, pending, first.flags & second.flags)


def _add(terms: Sequence[Cotangent]) -> Cotangent:
    if len(terms) == 1:
        return terms[0]
    common_mask = frozenset.intersection(*(term.mask for term in terms))
    common_flags = frozenset.intersection(*(term.flags for term in terms))
    values = [
        chosen(masked(term.value, term.pending - common_mask), term.flags - common_flags)
        for term in terms
    ]
    mask = common_mask
    if any(term.mask != common_mask for term in terms):
        mask |= reduce(either, (_reach(term, common_mask, common_flags) for term in terms))
    return Cotangent(
        reduce(Node.__add__, values),
        mask,
        common_mask & frozenset.union(*(term.pending for term in terms)),
        reduce(either, (term.flags for term in terms)),
    )


def _reach(term: Cotangent, common_mask: Condition, common_flags: Condition) -> Condition:
    """Where this term has a gradient, beyond what all terms ask for."""
    mask, flags = term.mask - common_mask, term.flags - common_flags
    return frozenset([chosen(all_of(mask), flags)]) if mask and flags else mask | flags
