"""Device functions for walking tensors in tiles."""

from typing import Any

import triton
import triton.language as tl

from . import _words as words

ANY_RANK = tl.constexpr(6)  # the length of a shape in a general variant


@triton.jit
def offset(index: tl.tensor, shape: tl.tuple, strides: tl.tuple) -> tl.tensor:
    """Where element `index` of some flattened dimensions lies. They are listed fastest first."""
    if len(shape) == ANY_RANK:
        found = index * strides[0]
        if shape[1] != 1:
            found = _unravel(index, shape, strides)
        return found
    return _unravel(index, shape, strides)


@triton.jit
def _unravel(index: tl.tensor, shape: tl.tuple, strides: tl.tuple) -> tl.tensor:
    found = 0
    for dim in tl.static_range(len(shape) - 1):
        found += index % shape[dim] * strides[dim]
        index //= shape[dim]
    return found + index * strides[len(shape) - 1]


@triton.jit
def store(pointers: tl.tensor, value: tl.tensor, mask: "tl.tensor | None" = None) -> None:
    """Round to the tensor's dtype, once, and store."""
    tl.store(pointers, words.narrow(value, pointers.dtype.element_ty), mask=mask)


@triton.jit
def swap_pairs(x: tl.tensor) -> tl.tensor:
    """Each element of the last axis in its neighbour's place."""
    even, odd = tl.split(tl.reshape(x, [x.numel // 2, 2]))
    return tl.reshape(tl.join(odd, even), x.shape)


# A peeled row is walked in slots that start at an aligned address, `lead` elements before the row.


@triton.jit
def whole_vectors(
    slot: tl.tensor, lead: tl.tensor, size: tl.tensor, VECTOR: tl.constexpr
) -> tl.tensor:
    """The slots of the vectors that lie wholly inside the row."""
    return (slot >= tl.cdiv(lead, VECTOR) * VECTOR) & (slot < (lead + size) // VECTOR * VECTOR)


@triton.jit
def load_peeled(
    pointers: tl.tensor, whole: tl.tensor, inside: tl.tensor, at_edge: tl.tensor
) -> Any:
    loaded = tl.load(pointers, mask=whole)
    if at_edge:
        loaded = tl.load(pointers, mask=inside & ~whole, other=loaded)
    return loaded


@triton.jit
def store_peeled(
    pointers: tl.tensor, value: tl.tensor, whole: tl.tensor, inside: tl.tensor, at_edge: tl.tensor
) -> None:
    store(pointers, value, whole)
    if at_edge:
        store(pointers, value, inside & ~whole)


# Reductions that take one pass where their formulas take two.


@triton.jit
def raise_peak(peak: tl.tensor, block_peak: tl.tensor) -> Any:
    """The new maximum, what to subtract before `exp`, and the factor for the sums so far."""
    new_peak = words.maximum(peak, block_peak)
    shift = tl.where(new_peak == -words.INFINITY, 0.0, new_peak)
    return new_peak, shift, words.fast_exp(peak - shift)


@triton.jit
def welford(
    count: tl.tensor, mean: tl.tensor, squares: tl.tensor, x: tl.tensor, inside: tl.tensor
) -> Any:
    """Add `x` to each lane's count, mean and sum of squared deviations."""
    count += inside.to(count.dtype)
    step = tl.where(inside, x - mean, 0.0)
    share = step / tl.maximum(count, 1.0)
    return count, mean + share, squares + step * (step - share)
