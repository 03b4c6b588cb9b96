"""How a call cuts a sliced stage, so that its temporaries stay within a budget."""

from __future__ import annotations

import itertools
import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from opspec.runtime.blocks import ceil_div
from opspec.runtime.call import BATCH
from opspec.runtime.plan import Cuts
from opspec.runtime.program import Slices, is_compound
from opspec.runtime.views import View

BUDGET = 512 * 2**20  # bytes of pairwise values; products on slices this large run at full speed
_OVER_PARTIALS = 2  # each slice also moves its partial sums, so it must be so much larger than they
_WHOLE_TILES = 256  # a length that leaves no tile partly empty, and every slice aligned
_WORTH_A_SLICE = 1 / 16  # of the budget
VECTOR, LONG_ROW = 8, 1024  # elements
Slice = Mapping[str, range]  # by dimension; those of `...` are named by `batch_names`


def named_dim(name: str) -> str:
    return BATCH if name.startswith(BATCH) else name


def excess(slices: Slices, views: Iterable[View]) -> float:
    """How many times their budget the kernels of a sliced stage would take, were it not cut."""
    pairs: dict[str, int] = {}
    partials: dict[str, int] = {}
    for view in views:
        for name, _, varies, written, _ in view.kernel.operands:
            tensor = view.tensors[name]
            if written and tensor.exists and name in slices.temporaries:
                sizes = (size for axis, size in view.size.items() if axis.dims[0] in varies)
                kind = pairs if set(slices.starts) <= set(varies) else partials
                size = math.prod(sizes) * tensor.itemsize
                kind[name] = max(size, kind.get(name, 0))  # a scatter covers only some of it
    held, least = sum(pairs.values()), _OVER_PARTIALS * sum(partials.values())
    if held <= 2 * least:  # a slice, its partial sums and their totals would take as much
        return min(1.0, held / BUDGET)
    return held / max(BUDGET, least)


def unaligned(slices: Slices, views: Sequence[View]) -> set[str]:
    """The sliced dimensions that are long rows of large temporaries, and end inside a vector."""
    if excess(slices, views) < _WORTH_A_SLICE:
        return set()
    return {
        axis.dims[0]
        for view in views
        for axis, size in view.size.items()
        if not is_compound(axis.dims) and axis.dims[0] in slices.starts
        if size % VECTOR and size > LONG_ROW
        if any(view.strides.get((name, axis.dims)) == (1,) for name in slices.temporaries)
    }


def cuts_of(sizes: Mapping[str, int], loops: Sequence[tuple[Slices, Sequence[View]]]) -> Cuts:
    """The slices that suit all these loops, each given with the views of its kernels."""
    uneven = {dim for loop in loops for dim in unaligned(*loop)}
    return _cuts(sizes, max(excess(*loop) for loop in loops), uneven)


def _cuts(sizes: Mapping[str, int], excess: float, unaligned: Collection[str]) -> Cuts:
    """Each dimension is cut to single positions before the next is cut at all."""
    cuts = {}
    for dim, size in sizes.items():
        if (excess > 1 and size > 1) or dim in unaligned:
            most = max(1, int(size / excess))
            step = min(_WHOLE_TILES, 2 ** (most.bit_length() - 1))
            # Only a short last slice then has to do without wide loads and stores.
            bulk = size - size % step if dim in unaligned else size
            count = ceil_div(bulk, most // step * step)
            edges = sorted({*range(0, bulk, ceil_div(bulk, count * step) * step), bulk, size})
            cuts[dim] = [range(start, end) for start, end in itertools.pairwise(edges)]
            excess /= size
    return cuts


def each_slice(cuts: Cuts) -> Iterator[Slice]:
    return (dict(zip(cuts, spans, strict=True)) for spans in itertools.product(*cuts.values()))
