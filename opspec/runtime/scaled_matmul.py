"""A product of float8 matrices with its two scales and its bias, as one call of PyTorch's."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from opspec.runtime.program import Operand
from opspec.runtime.views import View

if TYPE_CHECKING:
    from torch import Tensor


def scaled_matmul(view: View) -> Callable[..., object] | None:
    """Both matrices must lie along K. A scale is for each row of its matrix, or for all."""
    kernel, tensors = view.kernel, view.tensors
    if len(kernel.axes) != 3 or any(len(shape) > 1 for shape in view.shapes.values()):
        return None
    *read, result = (
        each for each in kernel.operands if tensors[each.tensor].exists or each.written
    )
    rows, columns, inner = kernel.axes
    if view.strides[result.tensor, columns.dims] != (1,):
        rows, columns = columns, rows
    m, n, k = (view.size[axis] for axis in (rows, columns, inner))

    def strides(operand: Operand) -> tuple[int, ...]:
        return tuple(view.strides.get((operand.tensor, a.dims), (0,))[0] for a in (rows, columns))

    matrices = [each for each in read if inner.dims in each.strides]
    scales = [each for each in read if tensors[each.tensor].dtype == "float32"]
    bias = [each for each in read if each not in matrices + scales]
    if len(matrices) != 2 or len(scales) != 2:
        return None
    a, b = sorted(matrices, key=lambda each: not strides(each)[0])
    of_a, of_b = sorted(scales, key=lambda each: strides(each)[1] - strides(each)[0])
    wanted = {a: ("float8_e4m3fn", k, 0), b: ("float8_e4m3fn", 0, k), result: ("bfloat16", n, 1)}
    wanted |= dict.fromkeys(bias, ("bfloat16", 0, 1))
    fits = (
        all((tensors[each.tensor].dtype, *strides(each)) == wanted[each] for each in wanted)
        and all(view.strides[each.tensor, inner.dims] == (1,) for each in matrices)
        and strides(of_a)[1] == strides(of_b)[0] == 0
        and all(tensor.aligned for tensor in tensors.values())
    )
    if not fits or n % 16 or k % 16 or not m * n * k or view.is_wide:
        return None
    layouts = {
        result: ((m, n), (n, 1)),
        a: ((m, k), (k, 1)),
        b: ((k, n), (1, k)),
        of_a: ((m,), strides(of_a)[:1]),
        of_b: ((n,), strides(of_b)[1:]),
        **dict.fromkeys(bias, ((n,), (1,))),
    }
    order = [(kernel.operands.index(each), layout) for each, layout in layouts.items()]

    def multiply(*given: Tensor) -> None:
        from opspec.runtime import torch_private

        torch_private.scaled_mm(*(given[place].detach().as_strided(*how) for place, how in order))

    return multiply
