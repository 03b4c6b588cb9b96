"""What a generated reference calls, where PyTorch has no one function with the same meaning.

A value there is a tensor in its compute dtype, with one dimension for each axis, `...` included.
Nothing here looks at data, so all of it runs under vmap, on meta tensors and in a compiled graph.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

from opspec.runtime.call import Call, surely
from opspec.runtime.dtypes import COMPUTE_FLOAT, DTYPES, resolve


class Scope:
    """The sizes, dtypes and device of one call."""

    def __init__(self, call: Call, device: torch.device, gradients: Sequence[str] = ()) -> None:
        self.sizes, self.dtypes, self.device = call.sizes, call.dtypes, device
        self.float: torch.dtype = getattr(torch, call.dtypes[COMPUTE_FLOAT])
        self.present = [name for name, layout in call.inputs.items() if layout is not None]
        self.present += gradients

    def scalar(self, value: Any, dtype: torch.dtype) -> Tensor:
        # torch.full would refuse a number too large for the dtype.
        return torch.ones((), dtype=dtype, device=self.device) * value

    def index(self, axis: str) -> Tensor:
        return torch.arange(self.sizes[axis], device=self.device)

    def position(self, *axes: str) -> Tensor:
        shape = [self.sizes[axis] for axis in axes]
        return torch.arange(math.prod(shape), device=self.device).view(shape)

    def expand(self, value: Tensor, *axes: str) -> Tensor:
        return value.expand([self.sizes[axis] for axis in axes])

    def cast(self, value: Tensor, dtype: str) -> Tensor:
        """Round to a dtype or type variable, and widen again."""
        return rounded(value, resolve(dtype, self.dtypes))


def saturated(value: Tensor, dtype: str) -> Tensor:
    """Bring floats into the range of a float8 dtype. Their gradient is unchanged."""
    if not dtype.startswith("float8"):
        return value
    limit = torch.finfo(getattr(torch, dtype)).max
    return _with_gradient_of(value, value.detach().clamp(-limit, limit))


def stored(value: Tensor, dtype: str) -> Tensor:
    """Convert as a store does."""
    target = getattr(torch, dtype)
    if DTYPES[dtype].kind == "int" and value.is_floating_point():
        limits = torch.iinfo(target)
        # The largest int32 or int64 may be no float, so compare with the power of two above it.
        high = value >= float(limits.max + 1)
        inside = torch.where(high | value.isnan(), 0, value).clamp(min=limits.min)
        return torch.where(high, limits.max, inside.to(target))
    if value.dtype == torch.float64 and DTYPES[dtype].kind == "float" and target.itemsize < 4:
        value = _with_gradient_of(value, _nearest(value.detach(), torch.finfo(target)))
    return saturated(value, dtype).to(target)


def _nearest(value: Tensor, limits: torch.finfo) -> Tensor:
    """`Tensor.to` would round twice, by way of float32."""
    step = value.abs().clamp(limits.tiny, limits.max).log2().floor().exp2() * limits.eps
    return (value / step).round() * step


def rounded(value: Tensor, dtype: str) -> Tensor:
    if DTYPES[dtype].kind != "float":
        return stored(value, dtype).long()
    return _with_gradient_of(value, stored(value.detach(), dtype).to(value.dtype))


def _with_gradient_of(source: Tensor, value: Tensor) -> Tensor:
    """`value`, passing gradients to `source` without rounding them as `Tensor.to` would."""
    # `source - source` is NaN where it is not finite. There `value` is the same, or has saturated.
    finite = source.isfinite()
    beyond = torch.where((value == source) | source.isnan(), source, value)
    return torch.where(finite, value - (source.detach() - source), beyond)


def clamp(x: Tensor, low: Tensor, high: Tensor) -> Tensor:
    """At a bound the gradient goes to `x`. PyTorch's own differs between its releases."""
    value = torch.clamp(x, low, high).detach()
    taken = torch.where((x > high) | (high < low), high, value)
    taken = torch.where((x < low) & (low < high), low, taken)
    taken = torch.where((x >= low) & (x <= high), x, taken)
    return taken + torch.where(value.isnan(), value, -0.0)  # a NaN bound wins over the other


def gate(value: Tensor, taken: Tensor) -> Tensor:
    """`value`, through which a gradient passes only where `taken`, even one that is NaN."""
    return torch.where(taken, value, value.detach()) if torch.is_grad_enabled() else value


def prod(value: Tensor, dims: int | tuple[int, ...]) -> Tensor:
    for dim in (dims,) if isinstance(dims, int) else reversed(dims):
        value = value.prod(dim)
    return value


def variance(value: Tensor, dims: int | tuple[int, ...]) -> Tensor:
    # Of nothing it is NaN, as the mean is, but `var` also prints a warning.
    return value.mean(dims) if surely(value.numel() == 0) else value.var(dims, correction=0)


def along(function: Callable[[Tensor, int], Tensor], value: Tensor, dims: Sequence[int]) -> Tensor:
    """Apply a function of one dimension to any number of them at once."""
    kept = value.dim() - len(dims)
    last = list(range(kept, value.dim()))
    moved = value.movedim(list(dims), last)
    merged = moved.reshape(*moved.shape[:kept], math.prod(moved.shape[kept:]))
    return function(merged, -1).reshape(moved.shape).movedim(last, list(dims))


def dot(equation: str, left: Tensor, right: Tensor) -> Tensor:
    first, second, result = equation.replace("->", ",").split(",")
    if set(first) == set(second):  # a matrix product would add in sequence, and lose digits
        return torch.einsum(f"{first}->{result}", left * torch.einsum(f"{second}->{first}", right))
    if left.is_cuda and not left.is_floating_point():  # cuBLAS has no int64
        return torch.einsum(equation, left.cpu(), right.cpu()).to(left.device)
    with torch.autocast("cuda" if left.is_cuda else "cpu", enabled=False):
        return torch.einsum(equation, left, right)


def at(value: Tensor, *indices: Tensor) -> Tensor:
    """Read with an index for each dimension. A negative one is out of range, and so an error."""
    pairs = list(zip(indices, value.shape, strict=True))
    _check_if_empty(value, pairs)
    return _read(value, [torch.where(index < 0, size, index) for index, size in pairs])


def take(value: Tensor, dim: int, index: Tensor) -> Tensor:
    """`at` along one dimension, whose place the dimensions of the index take."""
    before: list[Any] = [slice(None)] * dim
    _check_if_empty(value, [(index, value.shape[dim])])
    return value[(*before, torch.where(index < 0, value.shape[dim], index))]


def at_or_zero(value: Tensor, *indices: Tensor) -> Tensor:
    padded = torch.nn.functional.pad(value, (0, 1) * value.dim())
    pairs = zip(indices, value.shape, strict=True)
    return _read(
        padded, [torch.where(index < 0, size, index.clamp(max=size)) for index, size in pairs]
    )


def _read(value: Tensor, indices: Sequence[Tensor]) -> Tensor:
    # An index without dimensions would be read on the host.
    return value[tuple(index[..., None] for index in indices)].squeeze(-1)


def _check_if_empty(
    value: Tensor, pairs: Sequence[tuple[Tensor, int]], mask: Tensor | bool = True
) -> None:
    """Indices beside an empty dimension are checked too, as by `index_select` but not `x[i]`."""
    if not surely(value.numel() == 0):
        return
    outside = value.new_zeros((), dtype=torch.bool)
    for index, size in pairs:
        if not (surely(size == 0) and surely(index.numel() == 0)):
            outside = outside | (index < 0) | (index >= size)
    _read(value.new_zeros(1), [(outside & mask).long()])


def scatter_add(into: Tensor, value: Tensor, mask: Tensor, *indices: Tensor) -> Tensor:
    return _write(into, value, mask, indices, accumulate=True)


def put(into: Tensor, value: Tensor, mask: Tensor, *indices: Tensor) -> Tensor:
    return _write(into, value, mask, indices, accumulate=False)


def _write(
    into: Tensor, value: Tensor, mask: Tensor, indices: Sequence[Tensor], accumulate: bool
) -> Tensor:
    """Masked writes go to one spare element, and those out of range go past it, which raises."""
    offset, inside = torch.zeros_like(indices[0]), torch.ones_like(mask)
    pairs = list(zip(indices, into.shape, strict=True))
    _check_if_empty(into, pairs, mask)
    for index, size in pairs:
        offset, inside = offset * size + index, inside & (index >= 0) & (index < size)
    spare = into.numel()
    offset = torch.where(mask, torch.where(inside, offset, spare + 1), spare)
    offset, value = torch.broadcast_tensors(offset, value)
    flat = torch.nn.functional.pad(into.flatten(), (0, 1))
    return flat.index_put((offset.flatten(),), value.flatten(), accumulate)[:-1].view(into.shape)
