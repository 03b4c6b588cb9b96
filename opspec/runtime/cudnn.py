"""PyTorch's convolutions under the rules of `dot`: repeatable, and TF32 as matmul has it."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from opspec.runtime import torch_private


class Geometry(NamedTuple):
    stride: Sequence[int]
    padding: Sequence[int]
    dilation: Sequence[int]
    left_over: Sequence[int]


def _has_cudnn(tensor: Tensor) -> bool:
    return tensor.is_cuda and torch.version.hip is None


def _options(how: Geometry) -> tuple[Sequence[int], Sequence[int], int, bool, bool, bool]:
    """The stride, the dilation, one group, no benchmark, deterministic, and TF32."""
    return how.stride, how.dilation, 1, False, True, torch_private.settings()[1]


def _output(x: Tensor, y: Tensor, weight: Tensor, how: Geometry) -> Tensor:
    if _has_cudnn(x):
        torch.cudnn_convolution(x, weight, how.padding, *_options(how), out=y)
        return y
    return torch.convolution(x, weight, None, *how[:3], False, [0] * len(how.stride), 1)


def _input(x: Tensor, y: Tensor, weight: Tensor, how: Geometry) -> Tensor:
    if _has_cudnn(y):
        options = _options(how)
        return torch.cudnn_convolution_transpose(y, weight, how.padding, how.left_over, *options)
    return torch.convolution(y, weight, None, *how[:3], True, how.left_over, 1)


def _filter(x: Tensor, y: Tensor, weight: Tensor, how: Geometry) -> Tensor:
    with torch_private.repeatable_cudnn():
        return torch.ops.aten.convolution_backward.default(
            y, x, weight, None, *how[:3], False, [0] * len(how.stride), 1, (False, True, False)
        )[1]


_MAKERS = {"input": _input, "output": _output, "filter": _filter}


def make(which: str, tensors: Sequence[Tensor], how: Geometry) -> Tensor:
    """One of the input, the output and the filter: either that tensor, filled, or a new one."""
    x, y, weight = tensors
    with torch_private.no_autocast():
        if x.is_cuda:
            return _MAKERS[which](x, y, weight, how)
        # The CPU's filter gradient of a bfloat16 volume can be wrong.
        return _MAKERS[which](x.float(), y.float(), weight.float(), how).to(x.dtype)
