"""The kernels of bias_gelu. Written by opspec: change the spec, not this file.

Kernels whose names differ only in the schedule compute the same values. Each call runs one of them.
"""

import triton
import triton.language as tl

from .. import _conversions as conversions
from .. import _tiles as tiles
from .. import _words as words


@triton.jit
def bias_gelu_forward_pointwise(
    x_ptr, bias_ptr, y_ptr, approximate_is_tanh, rows_size, rows_shape, n_size, n_blocks,
    x_strides_rows, x_stride_n, bias_stride_n, y_strides_rows, y_stride_n, BLOCK_ROWS: tl.constexpr,
    BLOCK_N: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_step = program % n_blocks
    rows_step = program // n_blocks
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size

    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    x_ptrs = x_ptr + x_rows[:, None] + (n * x_stride_n)[None, :]
    mask = rows_mask[:, None] & n_mask[None, :]
    x = conversions.widen(tl.load(x_ptrs, mask=mask), FLOAT)
    bias = conversions.widen(tl.load(bias_ptr + n * bias_stride_n, mask=n_mask), FLOAT)
    # biased = x + bias
    biased = x + bias[None, :]
    # y = gelu_tanh(biased) if approximate == "tanh" else gelu(biased)
    y = tl.where(approximate_is_tanh, words.gelu_tanh(biased), words.gelu(biased))
    y_rows = tiles.offset(rows, rows_shape, y_strides_rows)
    y_ptrs = y_ptr + y_rows[:, None] + (n * y_stride_n)[None, :]
    tiles.store(y_ptrs, y, mask=mask)


@triton.jit
def bias_gelu_forward_peeled(
    x_ptr, bias_ptr, y_ptr, approximate_is_tanh, rows_size, rows_shape, n_size, n_blocks,
    x_strides_rows, x_stride_n, bias_stride_n, y_stride_n, y_strides_rows, BLOCK_N: tl.constexpr,
    VECTOR: tl.constexpr, ENDS_ALIGNED: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_step = program % n_blocks
    rows = program // n_blocks
    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    lead = x_rows % VECTOR
    slot = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    at_edge = (n_step == 0) | (n_step * BLOCK_N + BLOCK_N > n_size)
    n = slot - lead
    n_mask = (n >= 0) & (n < n_size)

    x_ptrs = x_ptr + x_rows // VECTOR * VECTOR + slot
    touched = tiles.touched_vectors(slot, lead, n_size, VECTOR)
    x = conversions.widen(tiles.load_peeled(x_ptrs, touched, n_mask, ENDS_ALIGNED), FLOAT)
    bias = conversions.widen(tl.load(bias_ptr + n * bias_stride_n, mask=n_mask), FLOAT)
    # biased = x + bias
    biased = x + bias
    # y = gelu_tanh(biased) if approximate == "tanh" else gelu(biased)
    y = tl.where(approximate_is_tanh, words.gelu_tanh(biased), words.gelu(biased))
    y_rows = tiles.offset(rows, rows_shape, y_strides_rows)
    y_ptrs = y_ptr + y_rows // VECTOR * VECTOR + slot
    whole = tiles.whole_vectors(slot, lead, n_size, VECTOR)
    tiles.store_peeled(y_ptrs, y, whole, n_mask, at_edge)


@triton.jit
def bias_gelu_backward_looped(
    x_ptr, d_y_ptr, bias_ptr, d_x_ptr, d_bias_ptr, approximate_is_tanh, has_d_x, has_d_bias,
    rows_size, rows_shape, rows_blocks, n_size, x_strides_rows, x_stride_n, d_y_strides_rows,
    d_y_stride_n, bias_stride_n, d_x_strides_rows, d_x_stride_n, d_bias_stride_n,
    BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_ROWS: tl.constexpr, WIDTH_ROWS: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    n_step = tl.program_id(0).to(INDEX)
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size

    bias = conversions.widen(tl.load(bias_ptr + n * bias_stride_n, mask=n_mask), FLOAT)
    d_biased_sum = tl.full([LANES_ROWS, BLOCK_N], 0.0, FLOAT)
    for rows_step in tl.range(rows_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
        x_ptrs = x_ptr + x_rows[:, None] + (n * x_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask), FLOAT)
        d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
        d_y_ptrs = d_y_ptr + d_y_rows[:, None] + (n * d_y_stride_n)[None, :]
        d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask), FLOAT)
        # biased = x + bias
        biased = x + bias[None, :]
        # gradient of y = gelu_tanh(biased) if approximate == "tanh" else gelu(biased)
        mul_biased = biased * biased
        mul_biased_2 = biased * (words.fast_exp(mul_biased * -0.5) * 0.3989422804014327)
        mul_biased_3 = biased * (1.5957691216057308 + 0.07135481627260025 * mul_biased)
        sigmoid_biased = words.sigmoid(mul_biased_3)
        mul_biased_4 = biased * sigmoid_biased * (1.0 - sigmoid_biased) * (1.5957691216057308 + 0.21406444881780076 * mul_biased)
        # gradient of biased = x + bias
        d_biased = tl.where(
            approximate_is_tanh,
            d_y * (sigmoid_biased + mul_biased_4),
            d_y * (words.normal_cdf(biased) + mul_biased_2),
        )
        d_biased_sum = d_biased_sum + tiles.fold(tl.sum, tl.where(rows_mask[:, None], d_biased, 0.0), 0, LANES_ROWS, WIDTH_ROWS)
        d_x_rows = tiles.offset(rows, rows_shape, d_x_strides_rows)
        d_x_ptrs = d_x_ptr + d_x_rows[:, None] + (n * d_x_stride_n)[None, :]
        if has_d_x:
            tiles.store(d_x_ptrs, d_biased, mask=mask)
    d_bias = tl.sum(d_biased_sum, 0)

    if has_d_bias:
        tiles.store(d_bias_ptr + n * d_bias_stride_n, d_bias, mask=n_mask)


@triton.jit
def bias_gelu_backward_pointwise(
    x_ptr, d_y_ptr, bias_ptr, d_x_ptr, approximate_is_tanh, rows_size, rows_shape, n_size, n_blocks,
    x_strides_rows, x_stride_n, d_y_strides_rows, d_y_stride_n, bias_stride_n, d_x_strides_rows,
    d_x_stride_n, BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_step = program % n_blocks
    rows_step = program // n_blocks
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size

    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    x_ptrs = x_ptr + x_rows[:, None] + (n * x_stride_n)[None, :]
    mask = rows_mask[:, None] & n_mask[None, :]
    x = conversions.widen(tl.load(x_ptrs, mask=mask), FLOAT)
    d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
    d_y_ptrs = d_y_ptr + d_y_rows[:, None] + (n * d_y_stride_n)[None, :]
    d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask), FLOAT)
    bias = conversions.widen(tl.load(bias_ptr + n * bias_stride_n, mask=n_mask), FLOAT)
    # biased = x + bias
    biased = x + bias[None, :]
    # gradient of y = gelu_tanh(biased) if approximate == "tanh" else gelu(biased)
    mul_biased = biased * biased
    mul_biased_2 = biased * (words.fast_exp(mul_biased * -0.5) * 0.3989422804014327)
    mul_biased_3 = biased * (1.5957691216057308 + 0.07135481627260025 * mul_biased)
    sigmoid_biased = words.sigmoid(mul_biased_3)
    mul_biased_4 = biased * sigmoid_biased * (1.0 - sigmoid_biased) * (1.5957691216057308 + 0.21406444881780076 * mul_biased)
    # gradient of biased = x + bias
    d_biased = tl.where(
        approximate_is_tanh,
        d_y * (sigmoid_biased + mul_biased_4),
        d_y * (words.normal_cdf(biased) + mul_biased_2),
    )
    d_x_rows = tiles.offset(rows, rows_shape, d_x_strides_rows)
    d_x_ptrs = d_x_ptr + d_x_rows[:, None] + (n * d_x_stride_n)[None, :]
    tiles.store(d_x_ptrs, d_biased, mask=mask)


@triton.jit
def bias_gelu_backward_split(
    x_ptr, d_y_ptr, bias_ptr, d_x_ptr, d_bias_parts_ptr, approximate_is_tanh, has_d_x, has_d_bias,
    rows_size, rows_shape, rows_blocks, rows_parts, n_size, n_blocks, x_strides_rows, x_stride_n,
    d_y_strides_rows, d_y_stride_n, bias_stride_n, d_x_strides_rows, d_x_stride_n,
    d_bias_parts_stride_n, d_bias_parts_stride_rows_piece, BLOCK_ROWS: tl.constexpr,
    BLOCK_N: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_ROWS: tl.constexpr,
    WIDTH_ROWS: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_step = program % n_blocks
    rows_part = program // n_blocks
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size

    bias = conversions.widen(tl.load(bias_ptr + n * bias_stride_n, mask=n_mask), FLOAT)
    d_biased_sum = tl.full([LANES_ROWS, BLOCK_N], 0.0, FLOAT)
    for rows_step in tl.range(rows_part, rows_blocks, rows_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
        x_ptrs = x_ptr + x_rows[:, None] + (n * x_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask), FLOAT)
        d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
        d_y_ptrs = d_y_ptr + d_y_rows[:, None] + (n * d_y_stride_n)[None, :]
        d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask), FLOAT)
        # biased = x + bias
        biased = x + bias[None, :]
        # gradient of y = gelu_tanh(biased) if approximate == "tanh" else gelu(biased)
        mul_biased = biased * biased
        mul_biased_2 = biased * (words.fast_exp(mul_biased * -0.5) * 0.3989422804014327)
        mul_biased_3 = biased * (1.5957691216057308 + 0.07135481627260025 * mul_biased)
        sigmoid_biased = words.sigmoid(mul_biased_3)
        mul_biased_4 = biased * sigmoid_biased * (1.0 - sigmoid_biased) * (1.5957691216057308 + 0.21406444881780076 * mul_biased)
        # gradient of biased = x + bias
        d_biased = tl.where(
            approximate_is_tanh,
            d_y * (sigmoid_biased + mul_biased_4),
            d_y * (words.normal_cdf(biased) + mul_biased_2),
        )
        d_biased_sum = d_biased_sum + tiles.fold(tl.sum, tl.where(rows_mask[:, None], d_biased, 0.0), 0, LANES_ROWS, WIDTH_ROWS)
        d_x_rows = tiles.offset(rows, rows_shape, d_x_strides_rows)
        d_x_ptrs = d_x_ptr + d_x_rows[:, None] + (n * d_x_stride_n)[None, :]
        if has_d_x:
            tiles.store(d_x_ptrs, d_biased, mask=mask)
    d_bias = tl.sum(d_biased_sum, 0)

    d_bias_parts_ptrs = d_bias_parts_ptr + rows_part * d_bias_parts_stride_rows_piece + n * d_bias_parts_stride_n
    if has_d_bias:
        tiles.store(d_bias_parts_ptrs, d_bias, mask=n_mask)


@triton.jit
def bias_gelu_backward_split_finish(
    d_bias_parts_ptr, d_bias_ptr, rows_piece_size, rows_piece_blocks, n_size,
    d_bias_parts_stride_rows_piece, d_bias_parts_stride_n, d_bias_stride_n,
    BLOCK_ROWS_PIECE: tl.constexpr, BLOCK_N: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_ROWS_PIECE: tl.constexpr, WIDTH_ROWS_PIECE: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    n_step = tl.program_id(0).to(INDEX)
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size

    d_bias_parts_sum = tl.full([LANES_ROWS_PIECE, BLOCK_N], 0.0, FLOAT)
    for rows_piece_step in tl.range(rows_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows_piece = rows_piece_step * BLOCK_ROWS_PIECE + tl.arange(0, BLOCK_ROWS_PIECE)
        rows_piece_mask = rows_piece < rows_piece_size
        d_bias_parts_ptrs = d_bias_parts_ptr + (rows_piece * d_bias_parts_stride_rows_piece)[:, None] + (n * d_bias_parts_stride_n)[None, :]
        mask = rows_piece_mask[:, None] & n_mask[None, :]
        d_bias_parts = conversions.widen(tl.load(d_bias_parts_ptrs, mask=mask), FLOAT)
        # gradient of biased = x + bias
        d_bias_parts_sum = d_bias_parts_sum + tiles.fold(tl.sum, tl.where(rows_piece_mask[:, None], d_bias_parts, 0.0), 0, LANES_ROWS_PIECE, WIDTH_ROWS_PIECE)
    d_bias = tl.sum(d_bias_parts_sum, 0)

    tiles.store(d_bias_ptr + n * d_bias_stride_n, d_bias, mask=n_mask)
