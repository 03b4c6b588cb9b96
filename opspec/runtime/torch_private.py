"""Every private name of PyTorch that opspec uses."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import torch
from torch._C import (
    _are_functorch_transforms_active,
    _is_torch_function_mode_enabled,
    _is_tracing,
    _len_torch_dispatch_stack,
)
from torch.autograd import forward_ad, profiler
from torch.compiler import is_dynamo_compiling
from torch.utils._python_dispatch import TorchDispatchMode as TorchDispatchMode

below_autograd = torch._C._AutoDispatchBelowAutograd
any_autocast = torch._C._is_any_autocast_enabled
no_autocast = torch._C._DisableAutocast
increment_versions = torch._C._increment_version
_cudnn_settings = threading.Lock()


def intercepted() -> bool:
    """Whether anything in PyTorch has to see a call, or change what it does."""
    return (
        is_dynamo_compiling()
        or _len_torch_dispatch_stack() > 0
        or _is_torch_function_mode_enabled()
        or _are_functorch_transforms_active()
        or forward_ad._current_level >= 0
        or profiler._is_profiler_enabled
        or _is_tracing()
    )


def only_profiled() -> bool:
    """Whether the profiler is all that makes a call `intercepted`."""
    return not (
        is_dynamo_compiling() or observed() or _is_torch_function_mode_enabled() or _is_tracing()
    )


def observed() -> bool:
    """Whether a dispatch mode or a transform still has to see a call that is in the dispatcher."""
    return (
        _len_torch_dispatch_stack() > 0
        or _are_functorch_transforms_active()
        or forward_ad._current_level >= 0
    )


def transformed() -> bool:
    """Whether vmap, another torch.func transform or forward-mode AD is running."""
    return _are_functorch_transforms_active() or forward_ad._current_level >= 0


def has_memory(tensor: torch.Tensor) -> bool:
    """False for the wrappers that transforms make, whose class is plain Tensor all the same."""
    functorch = torch._C._functorch
    return not (
        functorch.is_functorch_wrapped_tensor(tensor)
        or functorch.is_legacy_batchedtensor(tensor)
        or tensor._is_zerotensor()
    )


def settings() -> tuple[bool, bool]:
    """Whether algorithms must be deterministic, and whether a float32 matmul may use TF32."""
    precision = torch._C._get_fp32_precision_getter("cuda", "matmul")
    return torch._C._get_deterministic_algorithms(), precision == "tf32"


@contextmanager
def repeatable_cudnn() -> Iterator[None]:
    """For a call that takes cuDNN's settings from the process, and not as arguments."""
    core = torch._C
    with _cudnn_settings:
        benchmark, deterministic = core._get_cudnn_benchmark(), core._get_cudnn_deterministic()
        try:
            core._set_cudnn_benchmark(False)
            core._set_cudnn_deterministic(True)
            yield
        finally:
            core._set_cudnn_benchmark(benchmark)
            core._set_cudnn_deterministic(deterministic)


def scaled_mm(
    out: torch.Tensor,
    a: torch.Tensor,
    b: torch.Tensor,
    of_rows: torch.Tensor,
    of_columns: torch.Tensor,
    bias: torch.Tensor | None = None,
) -> None:
    """The product of float8 matrices, with a scale for each row and each column."""
    of_rows, of_columns = of_rows.contiguous()[:, None], of_columns.contiguous()[None]
    if out.is_cuda and not torch.version.hip and torch.cuda.get_device_capability()[0] == 9:
        torch._scaled_mm(a, b, of_rows, of_columns, bias, out_dtype=out.dtype, out=out)
    else:  # elsewhere PyTorch may have no such product
        with no_autocast():
            out.copy_(a.float() @ b.float() * of_rows * of_columns + (0 if bias is None else bias))


def bare_apply(function: type[torch.autograd.Function]) -> Callable[..., Any]:
    """`function.apply` without the Python wrapper, which is there for torch.func."""
    return super(torch.autograd.Function, function).apply  # type: ignore[misc]


def set_node_apply(function: type[torch.autograd.Function], apply: Callable[..., Any]) -> None:
    """Make the engine call `apply` in place of `backward`, which compiled autograd still traces."""
    function._backward_cls.apply = apply  # type: ignore[attr-defined]


class _Shortcut(partial[Any]):
    def __hash__(self) -> int:  # an overload's hash is that of what it calls, and must not change
        return hash(self.args[0])


def set_shortcut(overload: Any, shortcut: Callable[..., Any]) -> None:
    """Send Python's calls of a torch op to `shortcut`, whose first argument is the dispatcher's."""
    dispatched = overload._op.args[0] if isinstance(overload._op, _Shortcut) else overload._op
    overload._op = _Shortcut(shortcut, dispatched)


def cuda_allocator() -> Callable[[tuple[int, ...], tuple[int, ...], torch.dtype], torch.Tensor]:
    """`torch.empty_strided` on the current GPU, without the dispatcher or argument parsing."""
    return torch._C._dynamo.guards._empty_strided_cuda  # type: ignore[attr-defined]


def cuda_stream_getter() -> Callable[[int], int]:
    """From a GPU's index to the driver's handle of its current stream."""
    return torch._C._cuda_getCurrentRawStream


def cuda_device_getter() -> Callable[[], int]:
    return torch._C._cuda_getDevice


def spin(cycles: int) -> None:
    """Keep the current GPU's stream busy for so many clock cycles, touching no memory."""
    torch.cuda._sleep(cycles)


def tensor_guard(tensors: list[torch.Tensor]) -> Callable[..., bool]:
    """A quick test that so many distinct tensors are like these in all but address and values."""
    guards = torch._C._dynamo.guards.TensorGuards  # type: ignore[attr-defined]
    return guards(*tensors, dynamic_dims_sizes=None, dynamic_dims_strides=None).check
