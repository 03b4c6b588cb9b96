"""A convolution, or one of its gradients, as one call of PyTorch's.

passes/convolutions.py recognises them, and lists the axes of their records.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from opspec.runtime.layouts import dense
from opspec.runtime.program import Axis, Operand
from opspec.runtime.views import View

if TYPE_CHECKING:
    from torch import Tensor

_DTYPES = ({"bfloat16"}, {"float16"}, {"float32"})
_LEADING_AXES, _AXES_OF_A_WINDOW = 3, 7


class Motion(NamedTuple):
    """How a filter moves along one dimension of a convolution's input, in PyTorch's terms."""

    is_transposed: bool  # the formula's windows are on the convolution's output
    input: Axis
    output: Axis
    taps: Axis
    stride: int
    padding: int
    dilation: int
    left_over: int  # positions of the padded input that no window reaches
    more_input: int  # positions at the end that PyTorch, which pads both ends alike, needs besides
    more_output: int


class Strided(NamedTuple):
    """A tensor in PyTorch's order of dimensions, of which there are four or five."""

    shape: tuple[int, ...]
    strides: tuple[int, ...]

    @property
    def channels_last(self) -> tuple[int, ...]:
        return dense(self.shape, "", [0, *range(2, len(self.shape)), 1]).strides


def inner_convolution(view: View) -> Callable[..., object] | None:
    """One that a formula works on further, which may bring a sum back into float16's range."""
    may_overflow = any(tensor.dtype == "float16" for tensor in view.tensors.values())
    return None if may_overflow else convolution(view)


def convolution(view: View) -> Callable[..., object] | None:
    kernel, motions = view.kernel, motions_of(view)
    dtypes = {tensor.dtype for tensor in view.tensors.values()}
    if not motions or dtypes not in _DTYPES or view.is_wide:
        return None
    batch, inputs, outputs = kernel.axes[:_LEADING_AXES]
    if motions[0].is_transposed:
        inputs, outputs = outputs, inputs
    # The input, the output and the filter, by whether each has those two kinds of channel.
    sides = {
        (True, False): [batch, inputs, *(motion.input for motion in motions)],
        (False, True): [batch, outputs, *(motion.output for motion in motions)],
        (True, True): [outputs, inputs, *(motion.taps for motion in motions)],
    }
    used = [axis for axes in (*sides.values(), _group_axes(view)) for axis in axes]
    if any(len(view.shapes[axis]) > 1 or not view.size[axis] for axis in used):
        return None
    kinds = [(inputs.dims in t.strides, outputs.dims in t.strides) for t in kernel.operands]
    found = (
        _strided(view, operand, sides[kind], outputs if kind[1] else inputs)
        for operand, kind in zip(kernel.operands, kinds, strict=True)
    )
    if len(layouts := [layout for layout in found if layout]) < len(sides):
        return None
    order = [kinds.index(kind) for kind in sides]
    made = ("input", "output", "filter")[order.index(2)]
    # The temporary for a transposed convolution's filter has its channels the other way round.
    may_copy = made == "filter" and motions[0].is_transposed
    if layouts[2].strides != layouts[2].channels_last and not may_copy:
        return None
    if made == "filter" and dtypes == {"float32"}:
        return None  # that call takes TF32 from cuDNN's own setting
    # PyTorch has no channels-last layout for one dimension, so that gets one more before it.
    rows = [(1, 0, 1, 0, 0, 0)] * (len(motions) == 1) + [motion[4:] for motion in motions]
    geometry: list[Any] = [*zip(*rows, strict=True), groups_of(view)]

    def convolve(*tensors: Tensor) -> None:
        from opspec.runtime import cudnn

        seen = [t.detach().as_strided(*how) for t, how in zip(tensors, layouts, strict=True)]
        result = cudnn.make(made, [seen[place] for place in order], cudnn.Geometry(*geometry))
        if result is seen[2]:
            return
        if result.stride() == layouts[2].strides:
            out = tensors[2]  # a buffer that the plan has just allocated
            out.set_(result.untyped_storage(), 0, out.shape, out.stride())
        else:
            seen[2].copy_(result)

    return convolve


def motions_of(view: View) -> list[Motion]:
    """Empty unless PyTorch can express them all."""
    axes, step = view.kernel.axes, _AXES_OF_A_WINDOW
    firsts = range(_LEADING_AXES, len(axes) - 1, step)
    found = [_motion(view, axes[first : first + step]) for first in firsts]
    motions = [motion for motion in found if motion]
    return motions if all(found) and len({motion.is_transposed for motion in motions}) == 1 else []


def groups_of(view: View) -> int:
    return math.prod(view.size[axis] for axis in _group_axes(view))


def _group_axes(view: View) -> tuple[Axis, ...]:
    """One after those of the windows, or none if the convolution is dense."""
    axes = view.kernel.axes
    return axes[-1:] if (len(axes) - _LEADING_AXES) % _AXES_OF_A_WINDOW else ()


def _motion(view: View, axes: Sequence[Axis]) -> Motion | None:
    windowed, plain, taps = axes[:3]
    stride, dilation, offset, divisor = (view.size[axis] for axis in axes[3:])
    is_transposed = dilation < 0 or divisor != 1
    if is_transposed:
        windowed, plain, stride, divisor = plain, windowed, divisor, stride
        dilation, offset = -dilation, -offset
    dilation = 1 if view.size[taps] == 1 else dilation
    span = (view.size[taps] - 1) * dilation
    spare = view.size[windowed] - 2 * offset - ((view.size[plain] - 1) * stride + span + 1)
    if (
        divisor != 1
        or min(stride, dilation) < 1
        or offset > 0
        or not -span <= spare < span + stride
    ):
        return None
    more_output, left_over = divmod(max(spare, 0), stride)
    numbers = stride, -offset, dilation, left_over, max(-spare, 0), more_output
    return Motion(is_transposed, windowed, plain, taps, *numbers)


def _strided(view: View, operand: Operand, axes: Sequence[Axis], grouped: Axis) -> Strided | None:
    """None unless the groups and `grouped` lie as one dimension would.

    Dimensions of size one get the strides by which PyTorch tells that channels are last.
    """

    def stride(axis: Axis) -> int:
        return view.strides.get((operand.tensor, axis.dims), (0,))[0]

    shape, strides = [view.size[axis] for axis in axes], list(map(stride, axes))
    if (groups := groups_of(view)) > 1:
        place, of_group = axes.index(grouped), stride(view.kernel.axes[-1])
        if shape[place] == 1:
            strides[place] = of_group
        if of_group != shape[place] * strides[place]:
            return None
        shape[place] *= groups
    if len(axes) == 3:
        shape.insert(2, 1)
        strides.insert(2, 0)
    usual = Strided(tuple(shape), ()).channels_last
    each = zip(shape, strides, usual, strict=True)
    return Strided(tuple(shape), tuple(own if size > 1 else other for size, own, other in each))
