"""The runs of a sliding kernel: how many positions a thread takes, and where it reads."""

from __future__ import annotations

import math
import operator
from collections.abc import Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from opspec.runtime.call import ALIGNMENT
from opspec.runtime.plan import Number
from opspec.runtime.program import Position, Slide

if TYPE_CHECKING:
    from opspec.runtime.views import View

_MOST_TAPS = 32
_LONGEST_RUN = 16
_MOST_TERMS = 128  # of one run; more take many seconds to compile
_FARTHEST = 4096  # of an offset or a step


class Table(NamedTuple):
    """The positions that run number n reads are n * step + each offset."""

    step: int
    offsets: tuple[int, ...]  # for each tap and each place in the run, where it has either


class Runs(NamedTuple):
    length: int
    tables: tuple[Table, ...]
    # The elements in one load or store along each slid dimension; 0 where they lie apart.
    vectors: Mapping[tuple[str, str], int]


class _Irregular(Exception):
    """An index does not repeat from one run of this length to the next."""


def find_runs(view: View, slide: Slide, host: Mapping[str, Number]) -> list[Runs]:
    """One for each length that can run, the best first. A stored one may pass a short row's end."""
    size, taps = view.size[slide.along], view.size[slide.taps] if slide.taps else 1
    if not all(view.size.values()) or taps > _MOST_TAPS:
        return []
    positions, found = [_resolved(position, host) for position in slide.positions], []
    for length in range(1, min(_LONGEST_RUN, _MOST_TERMS // taps) + 1):
        try:
            tables = tuple(_table(position, length, taps) for position in positions)
        except _Irregular:
            continue
        found.append(Runs(length, tables, _vectors(view, slide, tables)))
    if all(runs.length > size for runs in found):
        return []
    return sorted(found, key=lambda runs: (runs.length > size, _cost(view, slide, runs)))


def has_weights(view: View) -> bool:
    """Whether each term takes one, or adds to its gradient."""
    small = (each for each in view.kernel.operands if each not in view.large)
    return any(len(each.varies) > 1 for each in small)


def accesses_of(slide: Slide, runs: Runs) -> int:
    """The loads and stores of one run."""
    return sum(
        len({offset // max(1, runs.vectors[tensor, dim]) for offset in runs.tables[number].offsets})
        for tensor, dim, number in slide.accesses
    )


def _cost(view: View, slide: Slide, runs: Runs) -> float:
    """About the instructions for each position. Registers limit how long a run should be."""
    size, taps = view.size[slide.along], view.size[slide.taps] if slide.taps else 1
    accesses = accesses_of(slide, runs)
    best = 8 if view.order[0] == slide.along or has_weights(view) else 4
    crowding = max(1, runs.length / best) ** 2
    return (4 + accesses + runs.length * taps / 8) * crowding * math.ceil(size / runs.length)


def _resolved(position: Position, host: Mapping[str, Number]) -> Position:
    if isinstance(position, tuple):
        return (position[0], *(_resolved(arg, host) for arg in position[1:]))
    return int(host[position]) if isinstance(position, str) else position


@lru_cache(256)
def _table(position: Position, length: int, taps: int) -> Table:
    """Blocks are powers of two, and the last entry stands in for those that are not used."""

    def places(leaf: str, count: int) -> list[int]:
        block = 1 << (count - 1).bit_length() if _mentions(position, leaf) else 1
        return [min(place, count - 1) for place in range(block)]

    found = [
        _evaluate(position, {"place": (place, length), "tap": (tap, 0)})
        for tap in places("tap", taps)
        for place in places("place", length)
    ]
    if max(abs(number) for pair in found for number in pair) > _FARTHEST:
        raise _Irregular
    return Table(found[0][1], tuple(offset for offset, _ in found))


def _mentions(position: Position, leaf: str) -> bool:
    if not isinstance(position, tuple):
        return False
    return position == (leaf,) or any(_mentions(arg, leaf) for arg in position[1:])


def _evaluate(position: Position, leaves: Mapping[str, tuple[int, int]]) -> tuple[int, int]:
    """Its value in the first run, and how much that rises from each run to the next."""
    if not isinstance(position, tuple):
        return int(position), 0
    op, *args = position
    if op in leaves:
        return leaves[op]
    (a, a_rise), (b, b_rise) = [(0, 0), *(_evaluate(arg, leaves) for arg in args)][-2:]
    if op == "mul":
        return a * b, a_rise * b + a * b_rise
    if op in ("floordiv", "mod") and (not b or a_rise % b):
        raise _Irregular
    apply = getattr(operator, "sub" if op == "neg" else op)
    return apply(a, b), apply(a_rise, b if op in ("floordiv", "mod") else b_rise)


def _vectors(view: View, slide: Slide, tables: tuple[Table, ...]) -> dict[tuple[str, str], int]:
    vectors: dict[tuple[str, str], int] = {}
    for name, dim, number in slide.accesses:
        tensor, step = view.tensors[name], tables[number].step
        if view.strides[name, (dim,)] != (1,) or not step:
            vectors[name, dim] = 0
            continue
        others = (view.strides[key] for key in view.strides if key[0] == name and key[1] != (dim,))
        widest = ALIGNMENT // tensor.itemsize if tensor.aligned else 1
        strides = (stride for strides in others for stride in strides)
        vector = math.gcd(widest, step, view.extent(dim), *strides)
        vectors[name, dim] = min(vector, vectors.get((name, dim), vector))
    return vectors
