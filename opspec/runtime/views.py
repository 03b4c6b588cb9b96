"""How one kernel sees one call's tensors: a shape for each axis, and strides over those shapes."""

from __future__ import annotations

import copy
import math
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from opspec.runtime.call import ALIGNMENT, BATCH, Declared, Layout, spread_out
from opspec.runtime.dtypes import DTYPES, resolve
from opspec.runtime.layouts import dense
from opspec.runtime.plan import Number
from opspec.runtime.program import Axis, Dims, Kernel, Operand, folded_into

if TYPE_CHECKING:
    from opspec.runtime.slides import Runs

_INT32_REACH = 2**31 - 2**20  # leaves room for a block that runs past the end
_LONG_WINDOW = 8
Sizes = Mapping[str, int]


class Placed(NamedTuple):
    """A tensor with a stride for each dimension. Those of `...` are named by `batch_names`."""

    dtype: str
    strides: Mapping[str, int]
    aligned: bool = True
    is_bulk: bool = False  # among the op's largest tensors, and not a statistic of them
    exists: bool = True
    parts: frozenset[str] = frozenset()  # its dimensions that number the parts of a split

    @property
    def itemsize(self) -> int:
        return DTYPES[self.dtype].itemsize


def batch_names(rank: int) -> Dims:
    """Counted from the end, as broadcasting does."""
    return tuple(f"{BATCH}{place}" for place in range(-rank, 0))


def strides_by_name(
    tensor: Declared, layout: Layout, sizes: Sizes, factors: Mapping[str, Dims]
) -> dict[str, int]:
    names = list(tensor.shape)
    if BATCH in names:
        place = names.index(BATCH)
        names[place : place + 1] = batch_names(len(layout.shape) - len(names) + 1)
    strides = {}
    for name, size, stride in zip(names, layout.shape, layout.strides, strict=True):
        strides[name] = stride if size == sizes.get(name, size) else 0
        for factor in reversed(factors.get(name, ())):
            strides[factor], stride = stride, stride * sizes[factor]
    return strides


class View:
    """Shapes and strides are listed fastest first, and merged where all tensors allow."""

    def __init__(
        self,
        kernel: Kernel,
        tensors: Mapping[str, Placed],
        sizes: Sizes,
        batch: Dims,
        reach: int,
        dtypes: Mapping[str, str],
        host: Mapping[str, Number] = {},
    ) -> None:
        self.kernel = kernel
        self._sizes, self._batch = sizes, batch
        multiplied = (DTYPES[resolve(dtype, dtypes)].itemsize for dtype in kernel.multiplied)
        self.operand_bytes = max(multiplied, default=2)  # of the widest that a product takes
        self.tensors = {
            operand.tensor: self._counter(operand) if operand.counts else tensors[operand.tensor]
            for operand in kernel.operands
        }
        # The tensors that cost most decide the order of dimensions.
        self.costs = costs = {operand: self._cost(operand) for operand in kernel.operands}
        self._operands = sorted(
            costs, key=lambda each: (costs[each], not each.written), reverse=True
        )
        most = max(costs.values(), default=0)
        self.shapes: dict[Axis, tuple[int, ...]] = {}
        self.strides: dict[tuple[str, Dims], tuple[int, ...]] = {}
        for operand in kernel.operands:
            for dims in operand.strides:
                self.strides[operand.tensor, dims] = (self._stride(operand, dims[0]),)
        for axis in kernel.axes:
            self._merge(axis)
        self.size = {axis: math.prod(shape) for axis, shape in self.shapes.items()}
        self.length = {
            axis: math.prod(self.size[part] for part in folded_into(kernel.axes, axis))
            for axis in kernel.axes
        }
        self.whole = [
            operand
            for operand in self._operands
            if self._is_there(operand) and all(a.dims[0] in operand.varies for a in kernel.tile)
        ]
        # The number of parts follows the batch, so it must not change a variant.
        self.parts = {dim for tensor in self.tensors.values() for dim in tensor.parts}
        finishes = any(self.tensors[each.tensor].parts for each in self.whole if not each.written)
        self.large = [
            each
            for each in self._operands
            if each in self.whole or (costs[each] * 16 >= most > 0 and not finishes)
        ]
        self.order = sorted(kernel.tile, key=self._pace)
        if kernel.slide:  # the window has no threads along it
            self.order.sort(key=lambda axis: axis.role in ("resident", "stepped"))
        self.inner = self._inner_axes()
        if taps := self._long_window():
            self.order, self.inner = [taps, *(a for a in self.order if a != taps)], [taps]
        if kernel.pairs and not kernel.dots:
            # The inputs are small. Told nothing of them, Triton lays threads along the last axis.
            self.order, self.inner = kernel.tile[::-1], []
        self._all_runs: list[Runs] = []
        if kernel.slide and host:
            from opspec.runtime.slides import find_runs

            self._all_runs = find_runs(self, kernel.slide, host)
        self.runs: Runs | None = None
        self._positions = self.length
        if self._all_runs:
            self._take(self._all_runs[0])
        extents = [*map(self._last, kernel.operands), *self._slid_extents()]
        self.is_wide = max(reach, *self.length.values(), *extents) > _INT32_REACH

    def with_run_length(self, length: int) -> View:
        """The view for a stored sliding variant, or this one if its runs cannot be that long."""
        for runs in self._all_runs:
            if runs.length == length:
                view = copy.copy(self)
                view._take(runs)
                return view
        return self

    def _take(self, runs: Runs) -> None:
        assert self.kernel.slide
        along = self.kernel.slide.along
        count = self._positions[along] // self.size[along] * -(-self.size[along] // runs.length)
        self.runs, self.length = runs, self._positions | {along: count}

    def extent(self, dim: str) -> int:
        return self._sizes[dim]

    def _counter(self, operand: Operand) -> Placed:
        names = spread_out(self._batch, operand.counts)
        strides = dense([self._sizes[name] for name in names], "int32").strides
        return Placed("int32", dict(zip(names, strides, strict=True)))

    def _is_there(self, operand: Operand) -> bool:
        return not operand.counts and self.tensors[operand.tensor].exists

    def _stride(self, operand: Operand, name: str) -> int:
        stride = self.tensors[operand.tensor].strides.get(name, 0)
        return stride if self._sizes.get(name, 1) != 1 else 0

    def _cost(self, operand: Operand) -> int:
        """The elements that the kernel moves of it."""
        strides = self.tensors[operand.tensor].strides
        own = math.prod(self._sizes.get(name, 1) for name in strides if strides[name])
        touched = math.prod(self._sizes[name] for name in spread_out(self._batch, operand.varies))
        return max(1, min(own, touched)) if self._is_there(operand) else 0

    def _slid_extents(self) -> Iterator[int]:
        """With padding, a run's first position and its offsets each pass the tensor's end."""
        for runs in self._all_runs:
            assert self.kernel.slide
            for name, dim, number in self.kernel.slide.accesses:
                step, offsets = runs.tables[number]
                farthest = self.extent(dim) + abs(step) + max(map(abs, offsets))
                yield farthest * self.strides[name, (dim,)][0]

    def _last(self, operand: Operand) -> int:
        """The offset of its last element."""
        strides = self.tensors[operand.tensor].strides
        return sum((self._sizes.get(name, 1) - 1) * self._stride(operand, name) for name in strides)

    def _users(self, axis: Axis) -> list[Operand]:
        return [operand for operand in self._operands if axis.dims in operand.strides]

    def _step(self, axis: Axis, name: str) -> float:
        """How far one step along a dimension moves, in the first tensor that it moves in."""
        steps = (self.tensors[user.tensor].strides.get(name, 0) for user in self._users(axis))
        return next(filter(None, steps), math.inf)

    def _merge(self, axis: Axis) -> None:
        users = self._users(axis)
        names = [
            name for name in reversed(spread_out(self._batch, axis.dims)) if self._sizes[name] != 1
        ]
        runs: list[tuple[int, list[int]]] = []
        if axis.role != "indexed":
            names.sort(key=lambda name: self._step(axis, name))
        for name in names:
            size, strides = self._sizes[name], [self._stride(user, name) for user in users]
            if runs and strides == [runs[-1][0] * stride for stride in runs[-1][1]]:
                runs[-1] = (runs[-1][0] * size, runs[-1][1])
            else:
                runs.append((size, strides))
        if not runs or any(size == 0 for size, _ in runs):
            runs = [(0 if runs else 1, [0] * len(users))]
        self.shapes[axis] = tuple(size for size, _ in runs)
        for number, user in enumerate(users):
            self.strides[user.tensor, axis.dims] = tuple(strides[number] for _, strides in runs)

    def _pace(self, axis: Axis) -> tuple[bool, float, tuple[bool, ...], int]:
        """An axis of one element keeps its place, so that a batch of one needs no new variant."""
        names = spread_out(self._batch, axis.dims)
        moving = [name for name in names if self._sizes[name] != 1] or names
        step = min((self._step(axis, name) for name in moving), default=math.inf)
        is_late = axis.dims[0] in self.parts, self.size[axis] == 1, self.is_gathered(axis)
        return not self.is_direct(axis), step, is_late, -self.kernel.axes.index(axis)

    def _inner_axes(self) -> list[Axis]:
        """Those along which a large tensor is contiguous, and wide loads are worth a variant."""
        matrices = [each for each in self._operands if len(each.strides) > 1]
        users = matrices if self.kernel.dots else self.large
        return [
            axis
            for axis in self.order
            if any(self._is_contiguous(user, axis) for user in users)
            or (
                axis == self.order[0]
                and any(self._is_contiguous(u, axis) for u in self._users(axis))
            )
        ]

    def _long_window(self) -> Axis | None:
        """The last loop over a window, where large tensors are contiguous only along windows."""
        kernel = self.kernel
        if kernel.slide or kernel.dots or kernel.pairs or kernel.ragged:
            return None
        if any(self._is_contiguous(each, axis) for each in self.large for axis in self.inner):
            return None
        indexed = [(each.tensor, dims) for each in self.large for dims in each.strides]
        loops = [a for a in kernel.tile if a.role in ("looped", "split") and self.is_gathered(a)]
        is_along = any(self.strides[key] == (1,) for key in indexed)
        return loops[-1] if is_along and loops and self.size[loops[-1]] >= _LONG_WINDOW else None

    def _is_contiguous(self, operand: Operand, axis: Axis) -> bool:
        is_worth_it = BATCH not in axis.dims or self.tensors[operand.tensor].is_bulk
        is_worth_it = is_worth_it and axis.dims[0] not in self.parts
        return is_worth_it and self.strides.get((operand.tensor, axis.dims), (0,))[0] == 1

    def is_gathered(self, axis: Axis) -> bool:
        """Whether a large tensor is read at positions computed from it."""
        return any(axis.dims[0] in t.varies and axis.dims not in t.strides for t in self.large)

    def bytes_spanned(self, name: str) -> int:
        tensor = self.tensors[name]
        ends = (self._sizes.get(dim, 1) * stride for dim, stride in tensor.strides.items())
        return max(ends, default=1) * tensor.itemsize * tensor.exists

    def is_direct(self, axis: Axis) -> bool:
        """Whether a large tensor lies along it, and is not only read at positions made from it."""
        return any(axis.dims in operand.strides for operand in self.large)

    @property
    def widest_vector(self) -> int:
        """The elements in one full-width load of the narrowest large tensor."""
        large = self._operands if self.kernel.dots else self.large
        return ALIGNMENT // min((self.tensors[each.tensor].itemsize for each in large), default=4)

    def vector(self, axis: Axis) -> int:
        """The elements that one load can take along an axis."""
        return math.gcd(self.widest_vector, self.shapes[axis][0]) if axis in self.inner else 1

    @property
    def bytes_read(self) -> int:
        """For each element of the tile."""
        return sum(self.tensors[each.tensor].itemsize for each in self.whole if not each.written)

    @property
    def ends_aligned(self) -> bool:
        """Whether each peeled tensor ends where a vector does."""
        read = [each for each in self.whole if each.tensor in self.kernel.peeled]
        return all((self._last(each) + 1) % self.peel_vector == 0 for each in read)

    @property
    def peel_vector(self) -> int:
        """The vector in which the peeled tensors' rows can all be moved, or 0 if there is none."""
        *rows, last = self.kernel.axes
        tensors = {name: self.tensors[name] for name in self.kernel.peeled}
        vector = ALIGNMENT // min(tensor.itemsize for tensor in tensors.values())
        leads = {
            tuple(stride % vector for axis in rows for stride in self.strides[name, axis.dims])
            for name in tensors
        }
        fits = all(
            tensor.aligned and self.strides[name, last.dims] == (1,)
            for name, tensor in tensors.items()
        )
        return vector if fits and len(leads) == 1 and all(self.size.values()) else 0
