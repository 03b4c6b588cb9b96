"""Device functions for walking tensors in tiles."""

# Triton checks code after a `return`, even where a constant condition rules it out.
# ruff: noqa: RET505

from typing import Any

import triton
import triton.language as tl

from . import _conversions as conversions  # type: ignore[attr-defined]
from . import _words as words  # type: ignore[attr-defined]


@triton.jit
def offset(index: tl.tensor, shape: tl.tuple, strides: tl.tuple) -> tl.tensor:
    """Where element `index` of some flattened dimensions lies. They are listed fastest first."""
    found = 0
    for dim in tl.static_range(len(shape) - 1):
        # Without signs, a division takes half the instructions.
        unsigned = index.to(tl.uint64 if index.dtype == tl.int64 else tl.uint32)
        size = tl.cast(shape[dim], unsigned.dtype)
        found += (unsigned % size).to(index.dtype) * strides[dim]
        index = (unsigned // size).to(index.dtype)
    return found + index * strides[len(shape) - 1]


@triton.jit
def store(pointers: tl.tensor, value: tl.tensor, mask: "tl.tensor | None" = None) -> None:
    """Round to the tensor's dtype, once, and store."""
    tl.store(pointers, conversions.narrow(value, pointers.dtype.element_ty), mask=mask)


@triton.jit
def gather(pointers: tl.tensor, mask: tl.tensor, FLAT: tl.constexpr) -> tl.tensor:
    """With no contiguous axis, only a FLAT load is sure to lay its threads along the last one."""
    if FLAT:
        pointers, mask = tl.broadcast(pointers, mask)
        found = tl.load(tl.ravel(pointers), mask=tl.ravel(mask), other=0.0)
        return tl.reshape(found, pointers.shape)
    else:
        return tl.load(pointers, mask=mask, other=0.0)


@triton.jit
def load_rows(pointers: tl.tensor, mask: tl.tensor, STRIP: tl.constexpr) -> tl.tensor:
    """Unless STRIP is 0, a row's threads lie along only so many elements, and take strip after
    strip. Rows are then whole aligned vectors, which Triton cannot see through a reshape."""
    if STRIP == 0:
        return tl.load(pointers, mask=mask)
    else:
        row: tl.constexpr = pointers.shape[-1]
        vector: tl.constexpr = 128 // pointers.dtype.element_ty.primitive_bitwidth
        strips = tl.reshape(pointers, [pointers.numel // row, row // STRIP, STRIP])
        # The 2 only ranks the axes, so that the other threads go to other rows.
        strips = tl.max_contiguous(tl.multiple_of(strips, [1, 1, 16]), [2, 1, vector])
        inside = tl.max_constancy(tl.reshape(mask, strips.shape), [1, 1, vector])
        return tl.reshape(tl.load(strips, mask=inside), pointers.shape)


@triton.jit
def where_if(may_be_false: tl.tensor, test: tl.tensor, x: tl.tensor, other: tl.tensor) -> tl.tensor:
    """`tl.where`, which most blocks of a loop can skip."""
    if may_be_false:
        x = tl.where(test, x, other)
    return x


# A loop of two phases first takes the blocks that need no mask, and then those at both edges.


@triton.jit
def steps(
    first: tl.tensor,
    end: tl.tensor,
    whole_first: tl.tensor,
    whole_end: tl.tensor,
    BLOCK: tl.constexpr,
) -> tl.tuple:
    """The first block, the first and the end of those inside the whole positions, and the end."""
    end = tl.maximum(end, first)
    inner_first = tl.minimum(tl.maximum((whole_first + BLOCK - 1) // BLOCK, first), end)
    return first, inner_first, tl.minimum(tl.maximum(whole_end // BLOCK, inner_first), end), end


@triton.jit
def turns(steps: tl.tuple, phase: tl.constexpr, PHASES: tl.constexpr) -> tl.tensor:
    first, inner_first, inner_end, end = steps
    if PHASES == 1:
        return end - first
    else:
        return inner_end - inner_first if phase == 0 else inner_first - first + end - inner_end


@triton.jit
def take(steps: tl.tuple, turn: tl.tensor, phase: tl.constexpr, PHASES: tl.constexpr) -> Any:
    """The block of a turn, and whether it needs its masks."""
    first, inner_first, inner_end, _ = steps
    step = first + turn
    if PHASES == 1:
        return step, (step < inner_first) | (step >= inner_end)
    elif phase == 0:
        return inner_first + turn, tl.full([], False, tl.int1)
    else:
        step += tl.where(step < inner_first, 0, inner_end - inner_first)
        return step, tl.full([], True, tl.int1)


@triton.constexpr_function
def _with_runs(shape: Any, axis: int, run: int) -> list[int]:
    sizes = [int(size) for size in shape]
    return [*sizes[: axis + 1], run, *sizes[axis + 1 :]]


@triton.jit
def stretch(x: tl.tensor, axis: tl.constexpr, RUN: tl.constexpr, shape: tl.constexpr) -> tl.tensor:
    """Each element along an axis, RUN times."""
    runs = tl.broadcast_to(tl.expand_dims(x, axis + 1), _with_runs(x.shape, axis, RUN))
    return tl.reshape(runs, shape)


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
def touched_vectors(
    slot: tl.tensor, lead: tl.tensor, size: tl.tensor, VECTOR: tl.constexpr
) -> tl.tensor:
    return slot < tl.cdiv(lead + size, VECTOR) * VECTOR


@triton.jit
def load_peeled(
    pointers: tl.tensor, touched: tl.tensor, inside: tl.tensor, ENDS_ALIGNED: tl.constexpr
) -> tl.tensor:
    """Whole vectors, with other rows' elements in them, unless one would pass the tensor's end."""
    return tl.load(pointers, mask=touched if ENDS_ALIGNED else inside)


@triton.jit
def store_peeled(
    pointers: tl.tensor, value: tl.tensor, whole: tl.tensor, inside: tl.tensor, at_edge: tl.tensor
) -> None:
    store(pointers, value, whole)
    if at_edge:
        store(pointers, value, inside & ~whole)


# In a loop, each thread reduces its own elements, and threads meet only once it has ended. Along an
# axis there are LANES threads, each with runs of WIDTH elements.


@triton.constexpr_function
def _by_thread(shape: Any, axis: int, lanes: int, width: int) -> list[int]:
    sizes = [int(size) for size in shape]
    return [*sizes[:axis], sizes[axis] // (lanes * width), lanes, width, *sizes[axis + 1 :]]


@triton.jit
def fold(
    along: tl.constexpr, x: tl.tensor, axis: tl.constexpr, LANES: tl.constexpr, WIDTH: tl.constexpr
) -> tl.tensor:
    """Reduce an axis to one value for each lane."""
    return along(along(tl.reshape(x, _by_thread(x.shape, axis, LANES, WIDTH)), axis + 2), axis)


@triton.jit
def less(x: tl.tensor, of_lane: tl.tensor, axis: tl.constexpr, WIDTH: tl.constexpr) -> tl.tensor:
    """Each element minus the value of its lane."""
    runs = tl.reshape(x, _by_thread(x.shape, axis, of_lane.shape[axis], WIDTH))
    return tl.reshape(runs - tl.expand_dims(of_lane, (axis, axis + 2)), x.shape)


@triton.jit
def raise_peak(peak: tl.tensor, block_peak: tl.tensor) -> Any:
    """The new maximum, what to subtract before `exp`, and the factor for the sums so far."""
    new_peak = words.maximum(peak, block_peak)
    shift = tl.where(new_peak == -words.INFINITY, 0.0, new_peak)
    return new_peak, shift, words.fast_exp(peak - shift)


@triton.jit
def rescaled(total: tl.tensor, peak: tl.tensor, top: tl.tensor) -> tl.tensor:
    """Rounded now. Fused into the sum across threads, it would leave each another last bit."""
    return tl.fma(total, raise_peak(peak, top)[2], tl.zeros_like(total))


@triton.jit
def add_moments(
    count: tl.tensor,
    total: tl.tensor,
    squares: tl.tensor,
    x: tl.tensor,
    inside: tl.tensor,
    axis: tl.constexpr,
    WIDTH: tl.constexpr,
) -> Any:
    """Add a block to each lane's count, sum and sum of squared deviations."""
    LANES: tl.constexpr = total.shape[axis]
    x = tl.where(inside, x, 0.0)
    new_count = fold(tl.sum, tl.where(inside, 1.0, x), axis, LANES, WIDTH)
    new_total = fold(tl.sum, x, axis, LANES, WIDTH)
    mean = new_total / tl.maximum(new_count, 1.0)
    centred = tl.where(inside, less(x, mean, axis, WIDTH), 0.0)
    drift = mean - total / tl.maximum(count, 1.0)
    between = drift * (count * new_count / tl.maximum(count + new_count, 1.0)) * drift
    squares += fold(tl.sum, centred * centred, axis, LANES, WIDTH) + between
    return count + new_count, total + new_total, squares


@triton.jit
def about(mean: tl.tensor, count: tl.tensor, total: tl.tensor, squares: tl.tensor) -> tl.tensor:
    """Each lane's sum of squared deviations, from `mean` in place of its own."""
    drift = total - count * mean
    return squares + drift / tl.maximum(count, 1.0) * drift
