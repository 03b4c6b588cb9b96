"""Running plans through Triton's own launcher: in its interpreter, or on a GPU not NVIDIA's."""

import ctypes
import importlib
from collections.abc import Mapping, Sequence
from typing import Any

import torch
import triton.language as tl

from opspec.runtime import interpreter, triton_private
from opspec.runtime.batching import kernel_function
from opspec.runtime.binaries import jit_allowed
from opspec.runtime.execute import Buffers
from opspec.runtime.plan import Device, Launch, Plan, Slot, Variant
from opspec.runtime.source import Source
from opspec.runtime.store import StoreError


class _TritonLauncher:
    """Both the `Variants` of an op and what launches them."""

    def __init__(self, torch_device: torch.device) -> None:
        self._torch_device = torch_device

    def run(self, plan: Plan, inputs: Buffers, attrs: Mapping[str, Any]) -> Buffers:
        buffers = list(inputs)
        for shape, strides, dtype, _ in plan.allocations:
            buffers.append(self._allocate(shape, strides, getattr(torch, dtype)))
        scalars = plan.scalars(attrs)

        def pick(positions: Sequence[int | None]) -> Buffers:
            return [None if position is None else buffers[position] for position in positions]

        for step in plan.steps:
            if not isinstance(step, Launch):
                step.function(*pick(step.buffers))
            elif step.programs:
                pointers = [0 if item is None else item.data_ptr() for item in pick(step.buffers)]
                for position, offset in enumerate(step.offsets):
                    pointers[position] += offset
                self._launch(step, [*pointers, *(scalars[i] for i in step.scalars), *step.fixed])
        return pick(plan.results)

    def occupancy(self, variant: Variant) -> None:
        return None

    def stored(self, kernel: str) -> Sequence[Variant]:
        return ()

    def _allocate(self, shape: Any, strides: Any, dtype: torch.dtype) -> torch.Tensor:
        return torch.empty_strided(shape, strides, dtype=dtype, device=self._torch_device)

    def _launch(self, launch: Launch, arguments: Sequence[Any]) -> None:
        raise NotImplementedError


class Interpreter(_TritonLauncher):
    """It also holds each launch to what its variant assumes, as a GPU would not."""

    device = Device("interpreter", multiprocessors=4, shared_memory=232448)

    def __init__(self, op_module_name: str, torch_device: torch.device) -> None:
        super().__init__(torch_device)
        if not triton_private.interpreting():
            raise RuntimeError("TRITON_INTERPRET=1 must be set before Triton is imported")
        interpreter.adapt()
        self._kernels = importlib.import_module(f"{op_module_name}.kernels")

    def obtain(self, variant: Variant) -> bool:
        return True

    def unavailable(self, kernel: str) -> Exception:
        return StoreError(f"no variant of {kernel} fits this call")

    def _allocate(self, shape: Any, strides: Any, dtype: torch.dtype) -> torch.Tensor:
        tensor = super()._allocate(shape, strides, dtype)
        # NaN, so that an element left unwritten shows.
        ctypes.memset(tensor.data_ptr(), 0xFF, tensor.untyped_storage().nbytes())
        return tensor

    def _launch(self, launch: Launch, arguments: Sequence[Any]) -> None:
        kernel = kernel_function(self._kernels, launch.variant)
        values = []
        for name, slot, value in zip(
            kernel.arg_names, launch.variant.slots, arguments, strict=True
        ):
            if name in kernel.fn.__annotations__ and _is_constant(slot):
                values.append(_checked(name, slot, value))
            else:
                values.append(_typed(name, slot, value))
        kernel[(launch.programs, launch.rows)](*values)


class OtherGpu(_TritonLauncher):
    """Triton compiles each variant, and keeps it in its own cache."""

    def __init__(self, source: Source, torch_device: torch.device) -> None:
        super().__init__(torch_device)
        properties = torch.cuda.get_device_properties(torch_device)
        self.device = Device(
            target=properties.gcnArchName.partition(":")[0],
            multiprocessors=properties.multi_processor_count,
            shared_memory=properties.shared_memory_per_block,
        )
        self._source = source
        self._compiled: dict[Variant, Any] = {}

    def obtain(self, variant: Variant) -> bool:
        if variant not in self._compiled:
            if not jit_allowed():
                return False
            target = self.device.target
            self._compiled[variant] = triton_private.compile_kernel(self._source, variant, target)
        return self._compiled[variant].metadata.shared <= self.device.shared_memory

    def unavailable(self, kernel: str) -> Exception:
        why = "it needs too much shared memory" if jit_allowed() else "OPSPEC_JIT=0"
        return StoreError(f"{self._source.op}: cannot run {kernel} on {self.device.target}: {why}")

    def _launch(self, launch: Launch, arguments: Sequence[Any]) -> None:
        with torch.cuda.device(self._torch_device):
            self._compiled[launch.variant][(launch.programs, launch.rows, 1)](*arguments)


def _is_constant(slot: Slot | tuple[Slot, ...]) -> bool:
    return isinstance(slot, Slot) and slot.type == "constexpr"


def _typed(name: str, slot: Any, value: Any) -> Any:
    if not isinstance(slot, Slot):
        return tuple(_typed(name, *pair) for pair in zip(slot, value, strict=True))
    if slot.type == "constexpr":
        return tl.constexpr(_checked(name, slot, value))
    return interpreter.scalar(_checked(name, slot, value), slot.type)


def _checked(name: str, slot: Any, value: Any) -> Any:
    if slot.type == "constexpr":
        assert value == slot.value, f"{name} is {value}, but its variant assumes {slot.value}"
        return triton_private.constant(slot)
    assert slot.divisor == 1 or value % slot.divisor == 0, (
        f"{name} is {value}, but its variant assumes a multiple of {slot.divisor}"
    )
    return value
