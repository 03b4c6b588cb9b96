"""The steps of a plan that PyTorch runs, by the name that a kernel record gives.

Each takes the view of its tensors. It returns the function to call on them, or None if it cannot
work on such tensors. Only those functions import torch, so that a build can plan without it.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from opspec.runtime.convolutions import convolution
from opspec.runtime.program import Operand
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
        (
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


def _scaled_matmul(view: View) -> Callable[..., object] | None:
    """Two float8 matrices that both lie along K, each with a scale for each row or for all."""
    kernel, tensors = view.kernel, view.tensors
    if len(kernel.axes) != 3 or any(len(shape) > 1 for shape in view.shapes.values()):
        return None
    *read, result = kernel.operands
    rows, columns, inner = kernel.axes
    if view.strides[result.tensor, columns.dims] != (1,):
        rows, columns = columns, rows
    m, n, k = (view.size[axis] for axis in (rows, columns, inner))

    def strides(operand: Operand) -> tuple[int, ...]:
        return tuple(view.strides.get((operand.tensor, a.dims), (0,))[0] for a in (rows, columns))

    a, b = sorted((t for t in read if inner.dims in t.strides), key=lambda t: not strides(t)[0])
    scales = [t for t in read if inner.dims not in t.strides]
    of_a, of_b = sorted(scales, key=lambda t: strides(t)[1] - strides(t)[0])
    found = [(tensors[t.tensor].dtype, *strides(t)) for t in (a, b, result)]
    fits = (
        found == [("float8_e4m3fn", k, 0), ("float8_e4m3fn", 0, k), ("bfloat16", n, 1)]
        and all(view.strides[t.tensor, inner.dims] == (1,) for t in (a, b))
        and all(tensors[t.tensor].dtype == "float32" for t in scales)
        and strides(of_a)[1] == strides(of_b)[0] == 0
        and all(tensor.aligned for tensor in tensors.values())
    )
    if not fits or n % 16 or k % 16 or not m * n * k or view.is_wide:
        return None
    layouts = {a: ((m, k), (k, 1)), b: ((k, n), (1, k)), result: ((m, n), (n, 1))}
    layouts |= {of_a: ((m, 1), strides(of_a)), of_b: ((1, n), strides(of_b))}
    order = [(kernel.operands.index(t), layouts[t]) for t in (a, b, of_a, of_b, result)]

    def multiply(*given: Tensor) -> None:
        from opspec.runtime import torch_private

        torch_private.scaled_mm(*(given[place].detach().as_strided(*how) for place, how in order))

    return multiply


def _alias(view: View) -> Callable[..., object] | None:
    """A copy that is not needed, as its source already has the right dimension innermost."""
    source, _ = view.kernel.operands
    return nothing if view.strides[source.tensor, view.kernel.axes[-1].dims][0] <= 1 else None


def nothing(*tensors: Tensor) -> None:
    """The planner gives the result the buffer of the source."""


ROUTINES: dict[str, Routine] = {
    "alias": _alias,
    "sort_into_runs": lambda view: _sort_into_runs,
    "matmul": _matmul,
    "scaled_matmul": _scaled_matmul,
    "convolution": convolution,
}
