"""The steps of a plan that PyTorch runs, by the name that a kernel record gives.

Each takes the view of its tensors. It returns the function to call on them, or None if it cannot
work on such tensors. Only those functions import torch, so that a build can plan without it.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from opspec.runtime.convolutions import convolution, inner_convolution
from opspec.runtime.scaled_matmul import scaled_matmul
from opspec.runtime.views import View

if TYPE_CHECKING:
    from torch import Tensor

Routine = Callable[[View], Callable[..., object] | None]


def _sort_into_runs(keys: Tensor, table: Tensor) -> None:
    import torch

    order, starts = table[: keys.numel()], table[keys.numel() :]
    dtype = torch.int32 if len(starts) < 2**31 else torch.int64  # half the passes of the sort
    unsorted = keys.reshape(-1).to(dtype)
    ordered, _ = torch.sort(unsorted, stable=True, out=(torch.empty_like(unsorted), order))
    every_key = torch.arange(len(starts), dtype=dtype, device=keys.device)
    torch.searchsorted(ordered, every_key, out=starts)


def _matmul(view: View) -> Callable[..., object] | None:
    *batch, rows, columns, inner = view.kernel.axes
    *matrices, result = view.kernel.operands
    dtypes = [view.tensors[operand.tensor].dtype for operand in view.kernel.operands]
    if len(matrices) != 2 or dtypes[0] != dtypes[1] or dtypes[0].startswith("float8"):
        return None
    if dtypes[2] not in (dtypes[0], "float32") or dtypes[0] == "float64" != dtypes[2]:
        return None
    if any(len(shape) > 1 or not shape[0] for shape in view.shapes.values()):
        return None
    is_swapped = rows.dims not in matrices[0].strides
    operands = (*(matrices[::-1] if is_swapped else matrices), result)
    sides = ([*batch, rows, inner], [*batch, inner, columns], [*batch, rows, columns])
    first, second, third = (
        _for_cublas(
            [view.size[axis] for axis in axes],
            [view.strides[each.tensor, axis.dims][0] for axis in axes],
        )
        for each, axes in zip(operands, sides, strict=True)
    )

    def multiply(a: Tensor, b: Tensor, out: Tensor) -> None:
        import torch

        a, b = (b.detach(), a.detach()) if is_swapped else (a.detach(), b.detach())
        a, b = a.as_strided(*first), b.as_strided(*second)
        if not out.is_cuda:  # only the GPU's product takes a dtype for its result
            a, b = a.to(out.dtype), b.to(out.dtype)
        wider = () if a.dtype == out.dtype else (out.dtype,)
        product: Any = torch.bmm if batch else torch.mm
        product(a, b, *wider, out=out.as_strided(*third))

    return multiply


def _for_cublas(shape: list[int], strides: list[int]) -> tuple[list[int], list[int]]:
    """A side of length one has no stride of its own, and gets that of a dense matrix."""
    for side, other in ((-1, -2), (-2, -1)):
        if shape[side] == 1:
            strides[side] = shape[other] if strides[other] == 1 else 1
    return shape, strides


def _alias(view: View) -> Callable[..., object] | None:
    """A copy that is not needed, as its source already has the right dimensions innermost."""
    source, _ = view.kernel.operands
    strides = view.strides[source.tensor, view.kernel.axes[-1].dims]
    return nothing if strides in ((0,), (1,)) else None


def nothing(*tensors: Tensor) -> None:
    """The planner gives the result the buffer of the source."""


ROUTINES: dict[str, Routine] = {
    "alias": _alias,
    "sort_into_runs": lambda view: _sort_into_runs,
    "matmul": _matmul,
    "scaled_matmul": scaled_matmul,
    "convolution": convolution,
    "inner_convolution": inner_convolution,
}
