"""Device functions for products of matrices."""

# Triton checks code after a `return`, even where a constant condition rules it out.
# ruff: noqa: RET505
# Triton also takes an annotation to mean a constant, so tuples that grow go without.
# mypy: disable-error-code="assignment"

from typing import Any

import triton
import triton.language as tl

from . import _conversions as conversions  # type: ignore[attr-defined]


@triton.jit
def operand(x: tl.tensor, dtype: tl.constexpr) -> tl.tensor:
    """A loaded tile, rounded to `dtype`. Widening 16 bits to 32 would only slow its product."""
    if x.dtype == dtype or (x.dtype.primitive_bitwidth == 16 and dtype == tl.float32):
        return x
    else:
        return conversions.narrow(
            x if x.dtype == tl.float64 else conversions.widen(x, tl.float32), dtype
        )


@triton.jit
def dot(a: tl.tensor, b: tl.tensor, total: tl.tensor, TF32: tl.constexpr) -> tl.tensor:
    """`total` plus the product. Operands of two dtypes take the wider."""
    if total.dtype.is_int():
        return total + tl.dot(a, b, out_dtype=tl.int32)
    elif a.dtype == tl.float64 or b.dtype == tl.float64:
        a = conversions.opaque(conversions.widen(a, tl.float64))
        b = conversions.opaque(conversions.widen(b, tl.float64))
        return tl.dot(a, b, total, input_precision="ieee", out_dtype=tl.float64)
    elif total.dtype == tl.float64:
        return total + _narrow_dot(a, b, tl.zeros(total.shape, tl.float32), TF32)
    else:
        return _narrow_dot(a, b, total, TF32)


@triton.jit
def _narrow_dot(a: tl.tensor, b: tl.tensor, total: tl.tensor, TF32: tl.constexpr) -> tl.tensor:
    if a.dtype.is_fp8() and b.dtype.is_fp8() and a.shape[1] >= 32:
        a, b = conversions.dot_operand(a), conversions.dot_operand(b)
        return tl.dot(a, b, total, max_num_imprecise_acc=min(a.shape[1], 128))
    elif a.dtype.is_fp8() or b.dtype.is_fp8():
        other: tl.constexpr = b.dtype if a.dtype.is_fp8() else a.dtype
        wider: tl.constexpr = tl.float16 if other.is_fp8() else other
        return tl.dot(operand(a, wider), operand(b, wider), total, input_precision="ieee")
    elif a.dtype == b.dtype and a.dtype != tl.float32:
        return tl.dot(a, b, total)
    elif TF32:
        return tl.dot(a.to(tl.float32), b.to(tl.float32), total, input_precision="tf32")
    else:
        return _dot_of_pieces(_pieces(a), _pieces(b), total)


@triton.jit
def _pieces(x: tl.tensor) -> tl.tuple:
    """Tiles of bfloat16 that add up to `x`, down to 2^-133, the largest first and of its sign."""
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
    """A product in float32, on tensor cores. Only the first pieces know where a NaN belongs.

    What lies below the last bit is left out. The total is added apart, since tensor cores truncate.
    """
    small = tl.zeros(total.shape, tl.float32)
    for i in tl.static_range(len(a)):
        for j in tl.static_range(0 if i else 1, min(len(b), 3 - i)):
            small = tl.dot(a[i], b[j], small)
    return total + tl.dot(a[0], b[0], tl.where(small == small, small, 0.0))


# Of a matrix's two strides, the variant has made the one that is 1 a constant.


@triton.jit
def describe(
    pointer: tl.tensor,
    sizes: tl.tuple,
    strides: tl.tuple,
    ROWS: tl.constexpr,
    COLUMNS: tl.constexpr,
) -> Any:
    """One matrix, or with three sizes a stack of them."""
    if isinstance(strides[-1], tl.tensor):
        return _describe(pointer, sizes, strides, -1, -2, COLUMNS, ROWS)
    else:
        return _describe(pointer, sizes, strides, -2, -1, ROWS, COLUMNS)


@triton.jit
def _describe(
    pointer: tl.tensor,
    sizes: tl.tuple,
    strides: tl.tuple,
    SLOW: tl.constexpr,
    FAST: tl.constexpr,
    LINES: tl.constexpr,
    LENGTH: tl.constexpr,
) -> Any:
    if len(sizes) == 2:
        return tl.make_tensor_descriptor(
            pointer, [sizes[SLOW], sizes[FAST]], [strides[SLOW], 1], [LINES, LENGTH]
        )
    else:
        return tl.make_tensor_descriptor(
            pointer,
            [sizes[0], sizes[SLOW], sizes[FAST]],
            [strides[0], strides[SLOW], 1],
            [1, LINES, LENGTH],
        )


@triton.jit
def load_block(blocks: tl.tensor, column_stride: tl.tensor, place: tl.tuple) -> Any:
    if isinstance(column_stride, tl.tensor):
        return _load(blocks, place, place[-1], place[-2]).T
    else:
        return _load(blocks, place, place[-2], place[-1])


@triton.jit
def _load(blocks: tl.tensor, place: tl.tuple, line: tl.tensor, start: tl.tensor) -> Any:
    if len(place) == 2:
        return blocks.load([line, start])
    else:
        block = blocks.load([place[0], line, start])
        return block.reshape(block.shape[1], block.shape[2])
