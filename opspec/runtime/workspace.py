"""The tensors of one planned call: which exist, where their elements lie, and what to allocate."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property

from opspec.runtime.blocks import ceil_div
from opspec.runtime.call import ALIGNMENT, BATCH, Call, Declared, Layout, spread_out
from opspec.runtime.dtypes import resolve
from opspec.runtime.host_values import host_values
from opspec.runtime.layouts import (
    Dim,
    MemoryOrder,
    dense,
    dims_of,
    innermost_channels,
    is_placeholder,
    named_order,
)
from opspec.runtime.plan import Cuts
from opspec.runtime.program import Kernel, Program, Slices, loops_of, steps_of
from opspec.runtime.slices import LONG_ROW, VECTOR, Slice, cuts_of, named_dim
from opspec.runtime.views import Placed, View, batch_names, strides_by_name

Layouts = Sequence[Layout | None]


class Workspace:
    def __init__(self, program: Program, call: Call, inputs: Layouts, outputs: Layouts) -> None:
        self._program, self._call = program, call
        self._declared = {
            t.name: t for t in (*program.temporaries, *program.outputs, *program.inputs)
        }
        self._temporaries = {tensor.name for tensor in program.temporaries}
        names = [tensor.name for tensor in program.inputs]
        results = zip(program.outputs, outputs, strict=True)
        wanted = {t.name: layout for t, layout in results if layout and not t.inplace}
        passed = zip(names, inputs, strict=True)
        self.layouts = {name: layout for name, layout in passed if layout}
        self.layouts |= {name: x for name, x in wanted.items() if not is_placeholder(x)}
        self.allocations = list(wanted.values())
        self.aliases: dict[str, str] = {}  # copies that were not needed, and their sources
        self._buffers = {
            name: position
            for position, name in enumerate([*names, *wanted])
            if name in self.layouts or name in wanted
        }
        self._spare: list[tuple[int, Layout]] = []  # the buffers of slices that have ended
        self._shared_cuts: dict[tuple[str, ...], Cuts] = {}

        attrs = {name for name, value in call.attrs.items() if value is not None}
        self.given = frozenset({*self.layouts, *(attrs - self._declared.keys())})
        self.host = host_values(program, call, call.attrs, self.given, {})
        self._batch = batch_names(len(call.batch))
        self._kernels = [kernel for stage in program.stages for kernel in steps_of(stage)]
        self._parts = frozenset(a.part for kernel in self._kernels for a in kernel.axes if a.part)
        self.sizes = {
            **call.sizes,
            **dict(zip(self._batch, call.batch, strict=True)),
            **{dim: int(self.host[name]) for dim, name in program.dims.items()},
            **dict.fromkeys(self._parts, 1),
        }
        self._bulk_rank = max(len(t.axes) for t in (*program.inputs, *program.outputs))

        # Of the slice that is being planned, if any.
        self.cuts: Cuts = {}
        self.slice_sizes: Mapping[str, int] = {}  # by the names that kernels know them by
        self._spans: Slice = {}
        self._short: Sequence[str] = ()  # the temporaries that hold only it

    def exists(self, name: str) -> bool:
        if name not in self._temporaries:
            return name in self.layouts
        condition = self._program.conditions.get(name)
        return condition is None or bool(self.host[condition])

    def is_needed(self, kernel: Kernel) -> bool:
        return any(operand.written and self.exists(operand.tensor) for operand in kernel.operands)

    def view(self, kernel: Kernel) -> View:
        names = (operand.tensor for operand in kernel.operands if not operand.counts)
        tensors = {name: self._placed(self.aliases.get(name, name)) for name in names}
        reach = int(self.host[kernel.reach]) if kernel.reach else 0
        sizes = self.sizes | self.lengths
        return View(kernel, tensors, sizes, self._batch, reach, self._call.dtypes, self.host)

    def buffer(self, name: str) -> int | None:
        return self._buffers.get(name)

    def buffers(self, kernel: Kernel) -> tuple[int | None, ...]:
        """It allocates the temporaries that this kernel is the first to touch."""
        names = self._passed(kernel)
        for name in names:
            if name not in self.layouts and self.exists(name):
                self._allocate(name)
        return tuple(self._buffers[name] if name in self.layouts else None for name in names)

    def offsets(self, kernel: Kernel) -> tuple[int, ...]:
        """The bytes from the start of each of its buffers to the slice."""
        names = self._passed(kernel) if self.cuts else ()
        return tuple(self._offset(name, self._placed(name)) for name in names)

    def cuts_for(self, slices: Slices, kernels: Sequence[Kernel]) -> Cuts:
        sizes = {dim: self.sizes[dim] for dim in spread_out(self._batch, tuple(slices.starts))}
        alike = [each for each in loops_of(self._program.stages) if each[1].starts == slices.starts]
        if len(alike) == 1:
            return cuts_of(sizes, [(slices, list(map(self.view, kernels)))])
        if (key := tuple(slices.starts.values())) not in self._shared_cuts:
            loops = [(own, [*map(self.view, steps_of(loop, True))]) for loop, own in alike]
            self._shared_cuts[key] = cuts_of(sizes, loops)
        return self._shared_cuts[key]

    @property
    def is_first_slice(self) -> bool:
        return not any(span.start for span in self._spans.values())

    @property
    def lengths(self) -> dict[str, int]:
        return {dim: len(span) for dim, span in self._spans.items()}

    @contextmanager
    def in_slice(self, slices: Slices, cuts: Cuts, spans: Slice) -> Iterator[None]:
        """Inside it, kernels see one slice of their tensors."""
        named: Counter[str] = Counter()
        for dim, span in spans.items():  # of `...`, kernels ask only whether it is 0
            named[slices.starts[named_dim(dim)]] += span.start
            if dim in slices.rests:
                named[slices.rests[dim]] = self.sizes[dim] - span.stop
        whole = self.host
        self.host = host_values(self._program, self._call, self._call.attrs, self.given, named)
        self.cuts, self.slice_sizes, self._spans = cuts, named, spans
        self._short = slices.temporaries
        yield
        for name in slices.temporaries:
            self.aliases.pop(name, None)
            if name in self.layouts:
                self._spare.append((self._buffers.pop(name), self.layouts.pop(name)))
        self.host, self.cuts, self.slice_sizes, self._spans, self._short = whole, {}, {}, {}, ()

    def checkpoint(self) -> Callable[[], None]:
        """A function that forgets all that is allocated from now on."""
        names = ("layouts", "allocations", "aliases", "_buffers", "_spare")
        saved = {name: getattr(self, name).copy() for name in names}
        return lambda: vars(self).update({name: each.copy() for name, each in saved.items()})

    def _passed(self, kernel: Kernel) -> list[str]:
        names = (operand.tensor for operand in kernel.operands if not operand.counts)
        return [self.aliases.get(name, name) for name in names]

    def _allocate(self, name: str) -> None:
        self.layouts[name] = layout = self._dense(self._declared[name])
        if spare := next((each for each in self._spare if each[1] == layout), None):
            self._spare.remove(spare)
            self._buffers[name] = spare[0]
        else:
            self._buffers[name] = len(self._program.inputs) + len(self.allocations)
            self.allocations.append(layout)

    def _sizes_of(self, name: str) -> dict[str, int]:
        """A shorter last slice keeps the strides of the others, and so their alignment."""
        if name not in self._short:
            return self.sizes
        return self.sizes | {dim: len(cut[0]) for dim, cut in self.cuts.items()}

    def _dense(self, tensor: Declared) -> Layout:
        """In the memory format of a tensor of the op with the same dimensions, or nearly so."""
        dims, known = spread_out(self._batch, tensor.shape), self._sizes_of(tensor.name)
        shape = tuple(known.get(dim, 1) for dim in dims)
        dtype = resolve(tensor.dtype, self._call.dtypes)
        if tensor.name in self._short and len(shape) > 1 and shape[-1] > LONG_ROW:
            padded = (*shape[:-1], ceil_div(shape[-1], VECTOR) * VECTOR)  # so that rows are aligned
            return dense(padded, dtype)._replace(shape=shape)
        guides = [(self._declared[n].shape, x) for n, x in self.layouts.items() if all(x.strides)]
        alike = [x for names, x in guides if (names, x.shape) == (tensor.shape, shape)]
        if not alike and tensor.name not in self._short:
            alike = [x for names, x in guides if _differs_in_one(names, x, tensor.shape)]
        if not alike:
            return dense(shape, dtype, self._order_of_images(tensor, len(dims)))
        return dense(shape, dtype, sorted(range(len(dims)), key=lambda d: -alike[0].strides[d]))

    def _order_of_images(self, tensor: Declared, rank: int) -> list[int] | None:
        """As declared, but with an image's channels last if those of the call's images are."""
        if rank < 3:
            return None
        dims, factors = dims_of(tensor, rank), self._program.factors.items()
        joined: dict[Dim, Dim] = {
            part: dim for dim, parts in factors if {*parts} <= {*dims} for part in parts
        }
        whole = [joined.get(dim, dim) for dim in dims]
        own = [dim for dim in dict.fromkeys(whole) if dim not in self._parts]
        channels = innermost_channels(own, self._windowed, self._orders)
        return sorted(range(rank), key=lambda d: whole[d] == channels)

    @cached_property
    def _windowed(self) -> set[str]:
        """The dimensions that some kernel reads at positions made from others."""
        operands = (operand for kernel in self._kernels for operand in kernel.operands)
        return {d for x in operands for dims in x.strides for d in dims if d not in x.varies}

    @cached_property
    def _orders(self) -> list[MemoryOrder]:
        tensors = (*self._program.inputs, *self._program.outputs)
        return [named_order(t, self.layouts[t.name]) for t in tensors if t.name in self.layouts]

    def _placed(self, name: str) -> Placed:
        """A tensor that is absent is taken to be dense, so that it costs no variant."""
        tensor, program = self._declared[name], self._program
        layout = self.layouts.get(name) or self._dense(tensor)
        strides = strides_by_name(tensor, layout, self._sizes_of(name), program.factors)
        rank = sum(dim in self._call.sizes or dim in program.dims for dim in tensor.axes)
        is_bulk, parts = rank >= self._bulk_rank, self._parts.intersection(tensor.axes)
        placed = Placed(layout.dtype, strides, layout.aligned, is_bulk, self.exists(name), parts)
        return placed._replace(aligned=False) if self._offset(name, placed) % ALIGNMENT else placed

    def _offset(self, name: str, tensor: Placed) -> int:
        if name in self._short or not tensor.exists:
            return 0
        steps = (span.start * tensor.strides.get(dim, 0) for dim, span in self._spans.items())
        return sum(steps) * tensor.itemsize


def _differs_in_one(names: Sequence[str], layout: Layout, others: Sequence[str]) -> bool:
    """Whether two images have the same dimensions but one, as when only rows have been resized."""
    if len(names) != len(others) or len(names) < 4 or BATCH in (*names, *others):
        return False
    pairs = zip(names, others, layout.shape, strict=True)
    return [size > 1 for name, other, size in pairs if name != other] == [True]
