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
    more_input: Sequence[int]
    more_output: Sequence[int]
    groups: int


def _has_cudnn(tensor: Tensor) -> bool:
    return tensor.is_cuda and torch.version.hip is None


def _options(how: Geometry) -> tuple[Sequence[int], Sequence[int], int, bool, bool, bool]:
    """The stride, the dilation, the groups, no benchmark, deterministic, and TF32."""
    return how.stride, how.dilation, how.groups, False, True, torch_private.settings()[1]


def _output(x: Tensor, y: Tensor, weight: Tensor, how: Geometry) -> Tensor:
    if _has_cudnn(x):
        torch.cudnn_convolution(x, weight, how.padding, *_options(how), out=y)
        return y
    return torch.convolution(x, weight, None, *how[:3], False, [0] * len(how.stride), how.groups)


def _input(x: Tensor, y: Tensor, weight: Tensor, how: Geometry) -> Tensor:
    if _has_cudnn(y):
        options = _options(how)
        return torch.cudnn_convolution_transpose(y, weight, how.padding, how.left_over, *options)
    return torch.convolution(y, weight, None, *how[:3], True, how.left_over, how.groups)


def _filter(x: Tensor, y: Tensor, weight: Tensor, how: Geometry) -> Tensor:
    no_padding, wanted = [0] * len(how.stride), (False, True, False)
    with torch_private.repeatable_cudnn():
        return torch.ops.aten.convolution_backward.default(
            y, x, weight, None, *how[:3], False, no_padding, how.groups, wanted
        )[1]


_MAKERS = {"input": _input, "output": _output, "filter": _filter}


def make(which: str, tensors: Sequence[Tensor], how: Geometry) -> Tensor:
    """One of the input, the output and the filter: either that tensor, filled, or a new one."""
    x = _lengthened(tensors[0], how.more_input, is_read=which != "input")
    y = _lengthened(tensors[1], how.more_output, is_read=which != "output")
    weight = tensors[2]
    with torch_private.no_autocast():
        if x.is_cuda:
            result = _MAKERS[which](x, y, weight, how)
        else:  # the CPU's filter gradient of a bfloat16 volume can be wrong
            result = _MAKERS[which](x.float(), y.float(), weight.float(), how).to(x.dtype)
    shape = tensors[list(_MAKERS).index(which)].shape
    return result if result.shape == shape else _start(result, shape)


def _lengthened(image: Tensor, more: Sequence[int], is_read: bool) -> Tensor:
    """With more positions at its ends, which are 0 if it is read."""
    if not any(more):
        return image
    lengths = [size + extra for size, extra in zip(image.shape[2:], more, strict=True)]
    longer = image.new_empty(len(image), *lengths, image.shape[1]).movedim(-1, 1)
    if is_read:
        _start(longer, image.shape).copy_(image)
        for dim, extra in enumerate(more, 2):
            longer.narrow(dim, image.shape[dim], extra).zero_()
    return longer


def _start(image: Tensor, shape: Sequence[int]) -> Tensor:
    return image[tuple(map(slice, shape))]
