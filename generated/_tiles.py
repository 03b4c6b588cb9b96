"""Device functions for walking tensors in tiles."""

# Triton checks code after a `return`, even where a constant condition rules it out.
# ruff: noqa: RET505
# It also takes an annotation to mean a constant, so tuples that grow go without.
# mypy: disable-error-code="assignment"

from typing import Any

import triton
import triton.language as tl

from . import _words as words  # type: ignore[attr-defined]


@triton.jit
def offset(index: tl.tensor, shape: tl.tuple, strides: tl.tuple) -> tl.tensor:
    """Where element `index` of some flattened dimensions lies. They are listed fastest first."""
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
def gather(pointers: tl.tensor, mask: tl.tensor, FLAT: tl.constexpr) -> tl.tensor:
    """With no contiguous axis, only a FLAT load is sure to lay its threads along the last one."""
    if FLAT:
        pointers, mask = tl.broadcast(pointers, mask)
        found = tl.load(tl.ravel(pointers), mask=tl.ravel(mask), other=0.0)
        return tl.reshape(found, pointers.shape)
    else:
        return tl.load(pointers, mask=mask, other=0.0)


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
    runs = tl.reshape(x, _with_runs(x.shape, axis, 1))
    runs = tl.broadcast_to(runs, _with_runs(x.shape, axis, RUN))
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


# In a sliding kernel, the last axes of a value lie whole in each thread's registers. Their entries
# are worked out one by one, at constant offsets, so that the compiler does equal ones only once.


@triton.constexpr_function
def _halvings(count: int) -> int:
    return (count - 1).bit_length()


@triton.constexpr_function
def _in_halves(shape: Any) -> list[int]:
    *outer, last = (int(size) for size in shape)
    return outer + [2] * (last - 1).bit_length()


@triton.jit
def _stack(parts: tl.tuple, shape: tl.constexpr) -> tl.tensor:
    """The parts along new last axes."""
    for _ in tl.static_range(_halvings(len(parts))):
        pairs = ()
        for i in tl.static_range(len(parts) // 2):
            pairs += (tl.join(parts[i], parts[i + len(parts) // 2]),)
        parts = pairs
    is_scalar: tl.constexpr = len(parts[0].shape) == 0
    return tl.broadcast_to(parts[0], shape) if is_scalar else tl.reshape(parts[0], shape)


@triton.jit
def _unstack(x: tl.tensor) -> tl.tuple:
    """The parts along the last axis."""
    parts = (tl.reshape(x, _in_halves(x.shape)),)
    for _ in tl.static_range(_halvings(x.shape[-1])):
        evens = ()
        odds = ()
        for i in tl.static_range(len(parts)):
            even, odd = tl.split(parts[i])
            evens += (even,)
            odds += (odd,)
        parts = evens + odds
    return parts


@triton.jit
def positions(first: tl.tensor, offsets: tl.tuple, shape: tl.constexpr) -> tl.tensor:
    parts = ()
    for i in tl.static_range(len(offsets)):
        parts += (first + offsets[i],)
    return _stack(parts, shape)


@triton.jit
def in_run(
    run: tl.tensor, size: tl.tensor, LENGTH: tl.constexpr, BLOCK: tl.constexpr, WHOLE: tl.constexpr
) -> tl.tensor:
    place = tl.arange(0, BLOCK)[None, :]
    return (place < LENGTH) & ((run[:, None] * LENGTH + place < size) | WHOLE)


@triton.jit
def _column(
    pointers: tl.tensor,
    mask: tl.tensor,
    first: tl.tensor,
    stride: tl.tensor,
    size: tl.tensor,
    OFFSET: tl.constexpr,
    VECTOR: tl.constexpr,
    other: tl.constexpr,
) -> tl.tuple:
    """The elements of the vector that starts at `first + OFFSET`."""
    inside = mask & (first + OFFSET >= 0) & (first + OFFSET < size)
    pointers += first * stride
    pointers += OFFSET * stride
    if VECTOR == 1:
        return (tl.load(pointers, mask=inside, other=other),)
    else:
        pointers = tl.expand_dims(pointers, -1) + tl.arange(0, VECTOR)
        return _unstack(tl.load(pointers, mask=tl.expand_dims(inside, -1), other=other))


@triton.jit
def slide(
    pointers: tl.tensor,
    mask: tl.tensor,
    first: tl.tensor,
    offsets: tl.tuple,
    size: tl.tensor,
    stride: tl.tensor,
    VECTOR: tl.constexpr,
    shape: tl.constexpr,
    other: tl.constexpr = None,
) -> tl.tensor:
    """The elements at `first` plus each offset along one dimension, or `other` past its ends."""
    V: tl.constexpr = VECTOR if VECTOR else 1
    parts = ()
    for i in tl.static_range(len(offsets)):
        vector = _column(pointers, mask, first, stride, size, offsets[i] // V * V, V, other)
        parts += (vector[offsets[i] % V],)
    return _stack(parts, shape)


@triton.jit
def store_runs(
    pointers: tl.tensor,
    first: tl.tensor,
    value: tl.tensor,
    mask: tl.tensor,
    in_run: tl.tensor,
    stride: tl.tensor,
    VECTOR: tl.constexpr,
) -> None:
    pointers += first * stride
    if VECTOR:
        places = tl.expand_dims(pointers, -1) + tl.arange(0, value.shape[-1])
        store(places, value, tl.expand_dims(mask, -1) & in_run)
    else:
        values, inside = _unstack(value), _unstack(in_run)
        for place in tl.static_range(len(values)):
            store(pointers + place * stride, values[place], mask & inside[place])


@triton.jit
def add(a: tl.tensor, b: tl.tensor) -> tl.tensor:
    return a + b


@triton.jit
def chain(
    step: tl.constexpr,
    total: tl.tensor,
    terms: tl.tensor,
    counts: tl.tensor,
    axis: tl.constexpr,
    COUNT: tl.constexpr,
) -> tl.tensor:
    """Take the first COUNT terms along axis -1 or -2 into `total`, where they count."""
    counts = tl.full(terms.shape, True, tl.int1) & counts
    if axis == -2:
        counts, terms = tl.trans(counts), tl.trans(terms)
    tests, parts = _unstack(counts), _unstack(terms)
    for i in tl.static_range(COUNT):
        total = tl.where(tests[i], step(total, parts[i]), total)
    return total


# Products of matrices


@triton.jit
def operand(x: tl.tensor, dtype: tl.constexpr) -> tl.tensor:
    """A loaded tile, rounded to `dtype`. Widening 16 bits to 32 would only slow its product."""
    if x.dtype == dtype or (x.dtype.primitive_bitwidth == 16 and dtype == tl.float32):
        return x
    else:
        return words.narrow(x if x.dtype == tl.float64 else words.widen(x, tl.float32), dtype)


@triton.jit
def dot(a: tl.tensor, b: tl.tensor, total: tl.tensor, TF32: tl.constexpr) -> tl.tensor:
    """`total` plus the product. Operands of two dtypes take the wider."""
    if total.dtype.is_int():
        return total + tl.dot(a, b, out_dtype=tl.int32)
    elif a.dtype == tl.float64 and b.dtype == tl.float64:
        return tl.dot(a, b, total, input_precision="ieee", out_dtype=tl.float64)
    elif a.dtype == tl.float64 or b.dtype == tl.float64:
        a, b = words.widen(a, tl.float64), words.widen(b, tl.float64)
        return total + tl.sum(a[:, :, None] * b[None, :, :], 1)
    elif total.dtype == tl.float64:
        return total + _narrow_dot(a, b, tl.zeros(total.shape, tl.float32), TF32)
    else:
        return _narrow_dot(a, b, total, TF32)


@triton.jit
def _narrow_dot(a: tl.tensor, b: tl.tensor, total: tl.tensor, TF32: tl.constexpr) -> tl.tensor:
    if a.dtype.is_fp8() and b.dtype.is_fp8() and a.shape[1] >= 32:
        a, b = words.dot_operand(a), words.dot_operand(b)
        return tl.dot(a, b, total, max_num_imprecise_acc=min(a.shape[1], 128))
    elif a.dtype.is_fp8() or b.dtype.is_fp8():
        other: tl.constexpr = b.dtype if a.dtype.is_fp8() else a.dtype
        wider: tl.constexpr = tl.float16 if other.is_fp8() else other
        return tl.dot(operand(a, wider), operand(b, wider), total, input_precision="ieee")
    elif a.dtype == b.dtype and a.dtype != tl.float32:
        return tl.dot(a, b, total)
    elif a.dtype == b.dtype or TF32:
        precision: tl.constexpr = "tf32" if TF32 else "ieee"
        return tl.dot(a.to(tl.float32), b.to(tl.float32), total, input_precision=precision)
    else:
        return _dot_of_pieces(_pieces(a), _pieces(b), total)


@triton.jit
def _pieces(x: tl.tensor) -> tl.tuple:
    """Tiles of bfloat16 that add up to `x` exactly, the largest first. They share its sign."""
    if x.dtype == tl.bfloat16:
        return (x,)
    else:
        pieces = ()
        rest = x.to(tl.float32)
        for _ in tl.static_range(2 if x.dtype == tl.float16 else 3):
            piece = (rest.to(tl.int32, bitcast=True) & -0x10000).to(tl.float32, bitcast=True)
            pieces += (piece.to(tl.bfloat16),)
            rest -= piece
        return pieces


@triton.jit
def _dot_of_pieces(a: tl.tuple, b: tl.tuple, total: tl.tensor) -> tl.tensor:
    """A product in float32, on tensor cores. Only the first pieces know where a NaN belongs."""
    small = tl.zeros(total.shape, tl.float32)
    for i in tl.static_range(len(a)):
        for j in tl.static_range(0 if i else 1, len(b)):
            small = tl.dot(a[i], b[j], small)
    return tl.dot(a[0], b[0], total + tl.where(small == small, small, 0.0))


# Of a matrix's two strides, the variant has made the one that is 1 a constant.


@triton.jit
def describe(
    pointer: tl.tensor,
    row_stride: tl.tensor,
    column_stride: tl.tensor,
    rows: tl.tensor,
    columns: tl.tensor,
    ROWS: tl.constexpr,
    COLUMNS: tl.constexpr,
) -> Any:
    if isinstance(column_stride, tl.tensor):
        return tl.make_tensor_descriptor(
            pointer, [columns, rows], [column_stride, 1], [COLUMNS, ROWS]
        )
    else:
        return tl.make_tensor_descriptor(pointer, [rows, columns], [row_stride, 1], [ROWS, COLUMNS])


@triton.jit
def load_block(
    blocks: tl.tensor, column_stride: tl.tensor, row: tl.tensor, column: tl.tensor
) -> Any:
    if isinstance(column_stride, tl.tensor):
        return blocks.load([column, row]).T
    else:
        return blocks.load([row, column])
