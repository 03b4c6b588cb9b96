"""The default schedules for a pass that adds at indices: with atomics, or in sorted runs.

Times are in nanoseconds, and rounded from an H100's.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

from opspec.runtime.offers import Offer
from opspec.runtime.program import steps_of
from opspec.runtime.views import View

_SORT, _SORT_PER_ROW = 50_000, 0.06  # the first is for its dozen launches
_PER_RUN, _PER_ELEMENT_OF_A_RUN = 0.6, 0.0007
_PER_ATOMIC, _PER_SUM = 0.002, 0.003  # a sum is zeroed before, and read after
_SCATTERED_COST = 3  # of an element at a computed position, over one in a row
_LINE = 32  # sums in a line of the cache, at which atomics take turns
_LONGEST_QUEUE = 8192  # rows for one line; more would wait for longer than a sort takes


class _Sort(NamedTuple):
    rows: int
    targets: int
    widths: list[int]  # of the rows that each kernel adds up in this order

    @property
    def time(self) -> float:
        runs = _PER_RUN * min(self.rows, self.targets) * len(self.widths)
        sums = _PER_ELEMENT_OF_A_RUN * self.rows * sum(self.widths)
        return _SORT + _SORT_PER_ROW * self.rows + runs + sums

    @property
    def time_with_atomics(self) -> float:
        lines = max(1, self.targets * min(_LINE, *self.widths) // _LINE)
        if self.rows > _LONGEST_QUEUE * lines:
            return math.inf
        return (_PER_ATOMIC * self.rows + _PER_SUM * self.targets) * sum(self.widths)


def elements_schedule(offer: Offer) -> str:
    """`sparse` goes over the source three times, and `dense` over the sums twice more."""
    dense = offer.stage._replace(general="dense")
    sources = sums = 0
    for view in map(offer.view_of, steps_of(dense, only_general=True)):
        if view.kernel.races and _is_needed(view):
            sources += math.prod(view.size[axis] for axis in view.kernel.tile)
            written = (each.tensor for each in view.kernel.operands if each.written)
            sums += sum(view.bytes_spanned(name) // view.tensors[name].itemsize for name in written)
    return "dense" if _SCATTERED_COST * sources > sums else "sparse"


def rows_schedule(offer: Offer) -> str:
    sorts = list(_sorts(offer))
    if not all(all(sort.widths) for sort in sorts):
        return "sorted"  # which checks the indices even of empty rows
    gain = sum(sort.time - sort.time_with_atomics for sort in sorts)
    return "atomic" if gain > 0 else "sorted"


def _sorts(offer: Offer) -> Iterator[_Sort]:
    """Those that this call needs."""
    views = list(filter(_is_needed, map(offer.view_of, steps_of(offer.stage, only_general=True))))
    for sort in (view for view in views if view.kernel.routine == "sort_into_runs"):
        keys, table = sort.kernel.operands
        rows, entries = (sort.costs[each] for each in (keys, table))
        targets = entries - rows - 1
        readers = (v for v in views if v is not sort and table.tensor in v.tensors)
        spaces = (math.prod(view.size[axis] for axis in view.kernel.tile) for view in readers)
        yield _Sort(rows, targets, [space // max(1, rows * targets) for space in spaces])


def _is_needed(view: View) -> bool:
    return any(each.written and view.tensors[each.tensor].exists for each in view.kernel.operands)
