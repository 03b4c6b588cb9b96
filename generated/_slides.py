"""Device functions for sliding kernels.

The last axes of a value lie whole in each thread's registers. Their entries are worked out one by
one, at constant offsets, so that the compiler does equal ones only once.
"""

# Triton checks code after a `return`, even where a constant condition rules it out.
# ruff: noqa: RET505
# Triton also takes an annotation to mean a constant, so tuples that grow go without.
# mypy: disable-error-code="assignment"

from typing import Any

import triton
import triton.language as tl

from . import _tiles as tiles  # type: ignore[attr-defined]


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
def load(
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
def store(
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
        tiles.store(places, value, tl.expand_dims(mask, -1) & in_run)
    else:
        values, inside = _unstack(value), _unstack(in_run)
        for place in tl.static_range(len(values)):
            tiles.store(pointers + place * stride, values[place], mask & inside[place])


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
