"""Running plans on an NVIDIA GPU. Every Python operation in `run` is paid for by every call.

A plan's arguments lie in an array of 8-byte cells: the addresses of its buffers, its per-call
scalars, and then what never changes. Each launch has a fixed list of pointers to its cells, so a
call writes only the addresses. The driver copies the arguments before a launch returns.
"""

import struct
import threading
from collections.abc import Callable, Mapping, Sequence
from ctypes import addressof, byref, c_char, c_float, c_void_p
from pathlib import Path
from typing import Any, NamedTuple

import torch

from opspec.runtime import cuda_driver, torch_private
from opspec.runtime.arguments import picker
from opspec.runtime.binaries import Binaries
from opspec.runtime.execute import Buffers, Runner
from opspec.runtime.plan import Launch, Number, Plan, TorchStep, Variant, fixed_arguments
from opspec.runtime.source import Source
from opspec.runtime.store import Binary

_CELL = 8
_FORMATS = {"i32": "<i4x", "i64": "<q", "u1": "<?7x", "fp32": "<f4x", "fp64": "<d"}

# A call's buffers are None, then the plan's, then scratch memory if a kernel needs it.
_SCRATCH = -2  # as a position among the plan's


class CudaLauncher:
    """One op on one GPU."""

    def __init__(self, source: Source, folder: Path, index: int) -> None:
        self.device = cuda_driver.describe(index)
        self.binaries = Binaries(source, folder, self.device)
        self._index = index
        self._functions: dict[Variant, Any] = {}

    def runner(self, plan: Plan) -> Runner:
        run = _runner(_Cells(plan, self._load), self._index)
        return run if torch.cuda.device_count() == 1 else _on_device(run, self._index)

    def _load(self, variant: Variant) -> tuple[Binary, Any]:
        if not self.binaries.obtain(variant):
            raise self.binaries.unavailable(variant.kernel)
        binary = self.binaries[variant]
        if variant not in self._functions:
            self._functions[variant] = cuda_driver.load_function(binary, self._index)
        return binary, self._functions[variant]


class _Kernel(NamedTuple):
    binary: Binary
    function: Any
    grid: tuple[int, int]
    cells: list[int]  # one for each of the binary's parameters


class _Cells:
    """Which cell holds what, for one plan."""

    def __init__(self, plan: Plan, load: Callable[[Variant], tuple[Binary, Any]]) -> None:
        self.plan = plan
        steps = [step for step in plan.steps if isinstance(step, TorchStep) or step.programs]
        launches = [step for step in steps if isinstance(step, Launch)]
        loaded = {launch.variant: load(launch.variant) for launch in launches}

        # Launches run one after another, so they can share their scratch memory.
        needs = (loaded[x.variant][0].scratch * x.programs * x.rows for x in launches)
        self.scratch = max(needs, default=0)
        self.buffers = sorted({i for launch in launches for i in launch.buffers if i is not None})
        self.buffers += [_SCRATCH] if self.scratch else []
        self.scalars = sorted({scalar for launch in launches for scalar in _scalars(launch)})
        self.initial = bytearray(_CELL * (len(self.buffers) + len(self.scalars)))
        self._null = self._constant("i64", 0)
        self.slices: dict[tuple[int, int], int] = {}  # from a buffer's cell and an offset to a cell
        self.steps = [
            _Kernel(*loaded[step.variant], (step.programs, step.rows), self._place(step))
            if isinstance(step, Launch)
            else step
            for step in steps
        ]

    def _place(self, launch: Launch) -> list[int]:
        cells = [self._buffer(position) for position in launch.buffers]
        for number, offset in enumerate(launch.offsets):
            cells[number] = self._shifted(cells[number], offset) if offset else cells[number]
        cells += [len(self.buffers) + self.scalars.index(scalar) for scalar in _scalars(launch)]
        cells += [self._constant(slot.type, value) for slot, value in fixed_arguments(launch)]
        # Triton adds two parameters: scratch memory for the kernel, and for its profiler.
        return [*cells, self._buffer(_SCRATCH), self._null]

    def _buffer(self, position: int | None) -> int:
        return self.buffers.index(position) if position in self.buffers else self._null

    def _shifted(self, cell: int, offset: int) -> int:
        if (cell, offset) not in self.slices:
            self.slices[cell, offset] = self._constant("i64", 0)
        return self.slices[cell, offset]

    def _constant(self, type_: str, value: Number) -> int:
        self.initial += _pack(type_, value)
        return len(self.initial) // _CELL - 1


class _Frame:
    """One thread's copy of a plan's cells. The driver reads them without holding the GIL."""

    __slots__ = ("_cells", "_configs", "_layout", "addresses", "attrs", "steps", "stream")

    def __init__(self, layout: _Cells) -> None:
        self._layout = layout
        self.attrs: Mapping[str, Any] | None = None
        self.stream: int | None = None
        self._cells = bytearray(layout.initial)  # it cannot move while a view of it is held
        self.addresses = memoryview(self._cells).cast("Q")
        self._configs: list[cuda_driver.LaunchConfig] = []
        self.steps = [self._bind(step) for step in layout.steps]

    def set_scalars(self, attrs: Mapping[str, Any]) -> None:
        layout = self._layout
        if layout.scalars:
            values = layout.plan.scalars(attrs)
            packed = b"".join([_pack(type_, values[i]) for i, type_ in layout.scalars])
            start = _CELL * len(layout.buffers)
            self._cells[start : start + len(packed)] = packed
        self.attrs = attrs

    def set_stream(self, stream: int) -> None:
        for config in self._configs:
            config.stream = stream
        self.stream = stream

    def _bind(self, step: _Kernel | TorchStep) -> tuple[Any, Any, Any]:
        """A configuration, a function and its parameters; or None and a step of torch's."""
        if isinstance(step, TorchStep):
            return None, step.function, _picker(step.buffers)
        first = addressof(c_char.from_buffer(self._cells))
        addresses = [first + _CELL * cell for cell in step.cells]
        self._configs.append(cuda_driver.launch_config(step.binary, *step.grid))
        parameters = (c_void_p * len(addresses))(*addresses)
        return byref(self._configs[-1]), step.function, byref(parameters)


def _runner(layout: _Cells, index: int) -> Runner:
    allocations = [
        (tuple(shape), tuple(strides), getattr(torch, dtype))
        for shape, strides, dtype, _ in layout.plan.allocations
    ]
    allocations += [((layout.scratch,), (1,), torch.uint8)] if layout.scratch else []
    touched = [(cell, position + 1) for cell, position in enumerate(layout.buffers)]
    shifted = [(cell, *source) for source, cell in layout.slices.items()]
    results = _picker(layout.plan.results)
    empty, current_stream = torch_private.cuda_allocator(), torch_private.cuda_stream_getter()
    launch, local = cuda_driver.launcher(), threading.local()

    def run(inputs: Buffers, attrs: Mapping[str, Any]) -> Buffers:
        try:
            frame = local.frame
        except AttributeError:
            cuda_driver.ensure_context(index)
            frame = local.frame = _Frame(layout)
        if attrs is not frame.attrs:
            frame.set_scalars(attrs)
        if (stream := current_stream(index)) != frame.stream:
            frame.set_stream(stream)
        # Plain loops are quicker here than comprehensions, `map` or one `struct.pack_into`.
        buffers: list[Any] = [None, *inputs]
        for shape, strides, dtype in allocations:
            buffers.append(empty(shape, strides, dtype))
        addresses = frame.addresses
        for cell, position in touched:
            addresses[cell] = buffers[position].data_ptr()
        if shifted:
            for cell, whole, offset in shifted:
                addresses[cell] = addresses[whole] + offset
        for config, function, parameters in frame.steps:
            if config is None:
                function(*parameters(buffers))
                for cell, position in touched:  # it may have given a buffer other memory
                    addresses[cell] = buffers[position].data_ptr()
                for cell, whole, offset in shifted:
                    addresses[cell] = addresses[whole] + offset
            elif status := launch(config, function, parameters, None):
                raise cuda_driver.error("a kernel's launch", status)
        return results(buffers)

    return run


def _on_device(run: Runner, index: int) -> Runner:
    """Memory is allocated, and kernels are launched, on the current device."""
    current_device = torch_private.cuda_device_getter()

    def run_on_device(inputs: Buffers, attrs: Mapping[str, Any]) -> Buffers:
        if current_device() == index:
            return run(inputs, attrs)
        with torch.cuda.device(index):
            return run(inputs, attrs)

    return run_on_device


def _scalars(launch: Launch) -> list[tuple[int, str]]:
    """Each per-call scalar's position, and the type that this kernel takes it in."""
    slots: Sequence[Any] = launch.variant.slots[len(launch.buffers) :]
    pairs = zip(launch.scalars, slots, strict=False)
    return [(position, slot.type) for position, slot in pairs if slot.type != "constexpr"]


def _pack(type_: str, value: Number) -> bytes:
    # struct refuses a number past float32's range, where C gives an infinity.
    return struct.pack(_FORMATS[type_], c_float(value).value if type_ == "fp32" else value)


def _picker(positions: Sequence[int | None]) -> Callable[[list[Any]], Sequence[Any]]:
    return picker([0 if position is None else position + 1 for position in positions])
