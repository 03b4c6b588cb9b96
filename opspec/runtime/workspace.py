"""The tensors of one planned call: which exist, where their elements lie, and what to allocate."""

from __future__ import annotations

from collections.abc import Sequence

from opspec.runtime.call import BATCH, Call, Declared, Layout
from opspec.runtime.dtypes import resolve
from opspec.runtime.layouts import dense
from opspec.runtime.program import Kernel, Program, steps_of
from opspec.runtime.views import Placed, View, batch_names, strides_by_name

Layouts = Sequence[Layout | None]


class Workspace:
    def __init__(self, program: Program, call: Call, inputs: Layouts, outputs: Layouts) -> None:
        self._program, self._call = program, call
        self._declared = {
            t.name: t for t in (*program.temporaries, *program.outputs, *program.inputs)
        }
        self._temporaries = {tensor.name for tensor in program.temporaries}
        self._inputs = [tensor.name for tensor in program.inputs]
        results = zip(program.outputs, outputs, strict=True)
        wanted = {t.name: layout for t, layout in results if layout and not t.inplace}
        passed = zip(self._inputs, inputs, strict=True)
        self.layouts = {name: layout for name, layout in passed if layout} | wanted
        self.allocated = list(wanted)
        self.aliases: dict[str, str] = {}  # copies that were not needed, and their sources

        attrs = {name for name, value in call.attrs.items() if value is not None}
        self.given = frozenset({*self.layouts, *(attrs - self._declared.keys())})
        self.host = program.scalars(call, call.attrs, self.given)
        self._batch = batch_names(len(call.batch))
        kernels = (kernel for stage in program.stages for kernel in steps_of(stage))
        self.sizes = {
            **call.sizes,
            **dict(zip(self._batch, call.batch, strict=True)),
            **{dim: int(self.host[name]) for dim, name in program.dims.items()},
            **{axis.part: 1 for kernel in kernels for axis in kernel.axes if axis.part},
        }
        self._bulk_rank = max(len(t.axes) for t in (*program.inputs, *program.outputs))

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
        return View(kernel, tensors, self.sizes, self._batch, reach, self._call.dtypes)

    def buffer(self, name: str) -> int | None:
        return [*self._inputs, *self.allocated].index(name) if name in self.layouts else None

    def buffers(self, kernel: Kernel) -> tuple[int | None, ...]:
        """It allocates the temporaries that this kernel is the first to touch."""
        names = [operand.tensor for operand in kernel.operands if not operand.counts]
        names = [self.aliases.get(name, name) for name in names]
        for name in names:
            if name not in self.layouts and self.exists(name):
                self.layouts[name] = self._dense(self._declared[name])
                self.allocated.append(name)
        return tuple(map(self.buffer, names))

    def keep_only(self, count: int) -> None:
        """Forget the allocations after the first `count`."""
        while len(self.allocated) > count:
            del self.layouts[self.allocated.pop()]

    def _dense(self, tensor: Declared) -> Layout:
        """In the memory format of a tensor of the op with the same dimensions, if there is one."""
        dims = [name for dim in tensor.shape for name in (self._batch if dim == BATCH else [dim])]
        shape = tuple(self.sizes.get(dim, 1) for dim in dims)
        dtype = resolve(tensor.dtype, self._call.dtypes)
        for name, (sizes, strides, _, _) in self.layouts.items():
            if (self._declared[name].shape, sizes) == (tensor.shape, shape) and all(strides):
                return dense(shape, dtype, sorted(range(len(dims)), key=lambda d: -strides[d]))
        return dense(shape, dtype)

    def _placed(self, name: str) -> Placed:
        """A tensor that is absent is taken to be dense, so that it costs no variant."""
        tensor, program = self._declared[name], self._program
        layout = self.layouts.get(name) or self._dense(tensor)
        strides = strides_by_name(tensor, layout, self.sizes, program.factors)
        rank = sum(dim in self._call.sizes or dim in program.dims for dim in tensor.axes)
        return Placed(
            layout.dtype, strides, layout.aligned, rank >= self._bulk_rank, self.exists(name)
        )
