"""The kernels of batch_norm. Written by opspec: change the spec, not this file.

Kernels whose names differ only in the schedule compute the same values. Each call runs one of them.
"""

import triton
import triton.language as tl

from .. import _conversions as conversions
from .. import _tiles as tiles
from .. import _words as words


@triton.jit
def batch_norm_forward_resident(
    x_ptr, running_mean_ptr, running_var_ptr, weight_ptr, bias_ptr, y_ptr, new_mean_ptr,
    new_var_ptr, saved_mean_ptr, saved_centre_ptr, saved_rsqrt_ptr, momentum, eps, rows_count,
    training, count_2, count_3, has_saved_mean, has_saved_centre, has_saved_rsqrt, b_rows_size,
    b_rows_shape, c_size, x_strides_b_rows, x_stride_c, running_mean_stride_c, running_var_stride_c,
    weight_stride_c, bias_stride_c, y_strides_b_rows, y_stride_c, new_mean_stride_c,
    new_var_stride_c, saved_mean_stride_c, saved_centre_stride_c, saved_rsqrt_stride_c,
    BLOCK_B_ROWS: tl.constexpr, BLOCK_C: tl.constexpr, LIMIT_B_ROWS: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    c_step = tl.program_id(0).to(INDEX)
    b_rows = tl.arange(0, BLOCK_B_ROWS)
    b_rows_mask = (b_rows < b_rows_size) & (b_rows < LIMIT_B_ROWS)
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size

    x_b_rows = tiles.offset(b_rows, b_rows_shape, x_strides_b_rows)
    x_ptrs = x_ptr + x_b_rows[:, None] + (c * x_stride_c)[None, :]
    mask = b_rows_mask[:, None] & c_mask[None, :]
    x = conversions.widen(tl.load(x_ptrs, mask=mask), FLOAT)
    # centre = mean(x, B, ...) if training else detach(running_mean)
    sum_x = tl.sum(tl.where(b_rows_mask[:, None], x, 0.0), 0)
    div_x = sum_x / rows_count
    # gradient of variance = var(x, B, ...) if training else detach(running_var)
    sub_x = x - div_x[None, :]
    running_mean_ptrs = running_mean_ptr + c * running_mean_stride_c
    running_mean = conversions.widen(tl.load(running_mean_ptrs, mask=c_mask), FLOAT)
    # centre = mean(x, B, ...) if training else detach(running_mean)
    centre = tl.where(training, div_x, running_mean)
    # new_mean = detach(running_mean + momentum * (centre - running_mean))
    new_mean = running_mean + momentum * (centre - running_mean)
    choose_x = tl.where(training, div_x, 0.0)
    # variance = var(x, B, ...) if training else detach(running_var)
    sum_x_2 = tl.sum(tl.where(b_rows_mask[:, None], sub_x * sub_x, 0.0), 0)
    running_var_ptrs = running_var_ptr + c * running_var_stride_c
    running_var = conversions.widen(tl.load(running_var_ptrs, mask=c_mask), FLOAT)
    variance = tl.where(training, sum_x_2 / rows_count, running_var)
    # y = (x - centre) * rsqrt(variance + eps) * weight + bias
    rsqrt_variance = words.rsqrt(variance + eps)
    weight = conversions.widen(tl.load(weight_ptr + c * weight_stride_c, mask=c_mask), FLOAT)
    mul_x = (x - centre[None, :]) * rsqrt_variance[None, :] * weight[None, :]
    bias = conversions.widen(tl.load(bias_ptr + c * bias_stride_c, mask=c_mask), FLOAT)
    y = mul_x + bias[None, :]
    # unbiased = variance * count / (count - 1) if training else variance
    unbiased = tl.where(training, variance * count_2 / count_3, running_var)
    # new_var = detach(running_var + momentum * (unbiased - running_var))
    new_var = running_var + momentum * (unbiased - running_var)
    y_b_rows = tiles.offset(b_rows, b_rows_shape, y_strides_b_rows)
    y_ptrs = y_ptr + y_b_rows[:, None] + (c * y_stride_c)[None, :]
    tiles.store(y_ptrs, y, mask=mask)
    tiles.store(new_mean_ptr + c * new_mean_stride_c, new_mean, mask=c_mask)
    tiles.store(new_var_ptr + c * new_var_stride_c, new_var, mask=c_mask)
    saved_mean_ptrs = saved_mean_ptr + c * saved_mean_stride_c
    if has_saved_mean:
        tiles.store(saved_mean_ptrs, choose_x, mask=c_mask)
    saved_centre_ptrs = saved_centre_ptr + c * saved_centre_stride_c
    if has_saved_centre:
        tiles.store(saved_centre_ptrs, centre, mask=c_mask)
    saved_rsqrt_ptrs = saved_rsqrt_ptr + c * saved_rsqrt_stride_c
    if has_saved_rsqrt:
        tiles.store(saved_rsqrt_ptrs, rsqrt_variance, mask=c_mask)


@triton.jit
def batch_norm_forward_looped(
    x_ptr, running_mean_ptr, running_var_ptr, weight_ptr, bias_ptr, y_ptr, new_mean_ptr,
    new_var_ptr, saved_mean_ptr, saved_centre_ptr, saved_rsqrt_ptr, eps, momentum, rows_count,
    training, count_2, count_3, has_saved_mean, has_saved_centre, has_saved_rsqrt, b_rows_size,
    b_rows_shape, b_rows_blocks, c_size, x_strides_b_rows, x_stride_c, running_mean_stride_c,
    running_var_stride_c, weight_stride_c, bias_stride_c, y_strides_b_rows, y_stride_c,
    new_mean_stride_c, new_var_stride_c, saved_mean_stride_c, saved_centre_stride_c,
    saved_rsqrt_stride_c, BLOCK_B_ROWS: tl.constexpr, BLOCK_C: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_B_ROWS: tl.constexpr, WIDTH_B_ROWS: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    c_step = tl.program_id(0).to(INDEX)
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size

    x_count = tl.full([LANES_B_ROWS, BLOCK_C], 0.0, FLOAT)
    x_sum = tl.full([LANES_B_ROWS, BLOCK_C], 0.0, FLOAT)
    x_squares = tl.full([LANES_B_ROWS, BLOCK_C], 0.0, FLOAT)
    for b_rows_step in tl.range(b_rows_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        b_rows = b_rows_step * BLOCK_B_ROWS + tl.arange(0, BLOCK_B_ROWS)
        b_rows_mask = b_rows < b_rows_size
        x_b_rows = tiles.offset(b_rows, b_rows_shape, x_strides_b_rows)
        x_ptrs = x_ptr + x_b_rows[:, None] + (c * x_stride_c)[None, :]
        mask = b_rows_mask[:, None] & c_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask, eviction_policy="evict_last"), FLOAT)
        # centre = mean(x, B, ...) if training else detach(running_mean)
        x_count, x_sum, x_squares = tiles.add_moments(
            x_count,
            x_sum,
            x_squares,
            x,
            b_rows_mask[:, None],
            0,
            WIDTH_B_ROWS,
        )
        # variance = var(x, B, ...) if training else detach(running_var)
    sum_x = tl.sum(x_sum, 0)
    mean_x = sum_x / tl.maximum(tl.sum(x_count, 0), 1.0)
    sum_squares_x = tl.sum(tiles.about(mean_x[None, :], x_count, x_sum, x_squares), 0)

    # centre = mean(x, B, ...) if training else detach(running_mean)
    div_x = sum_x / rows_count
    running_mean_ptrs = running_mean_ptr + c * running_mean_stride_c
    running_mean = conversions.widen(tl.load(running_mean_ptrs, mask=c_mask), FLOAT)
    centre = tl.where(training, div_x, running_mean)
    running_var_ptrs = running_var_ptr + c * running_var_stride_c
    running_var = conversions.widen(tl.load(running_var_ptrs, mask=c_mask), FLOAT)
    # variance = var(x, B, ...) if training else detach(running_var)
    variance = tl.where(training, sum_squares_x / rows_count, running_var)
    # y = (x - centre) * rsqrt(variance + eps) * weight + bias
    rsqrt_variance = words.rsqrt(variance + eps)
    weight = conversions.widen(tl.load(weight_ptr + c * weight_stride_c, mask=c_mask), FLOAT)
    bias = conversions.widen(tl.load(bias_ptr + c * bias_stride_c, mask=c_mask), FLOAT)
    for b_rows_step in tl.range(b_rows_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        b_rows = (b_rows_blocks - 1 - b_rows_step) * BLOCK_B_ROWS + tl.arange(0, BLOCK_B_ROWS)
        b_rows_mask = b_rows < b_rows_size
        x_b_rows = tiles.offset(b_rows, b_rows_shape, x_strides_b_rows)
        x_ptrs = x_ptr + x_b_rows[:, None] + (c * x_stride_c)[None, :]
        mask = b_rows_mask[:, None] & c_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask, eviction_policy="evict_first"), FLOAT)
        # y = (x - centre) * rsqrt(variance + eps) * weight + bias
        mul_x = (x - centre[None, :]) * rsqrt_variance[None, :] * weight[None, :]
        y = mul_x + bias[None, :]
        y_b_rows = tiles.offset(b_rows, b_rows_shape, y_strides_b_rows)
        y_ptrs = y_ptr + y_b_rows[:, None] + (c * y_stride_c)[None, :]
        tiles.store(y_ptrs, y, mask=mask)

    # new_mean = detach(running_mean + momentum * (centre - running_mean))
    new_mean = running_mean + momentum * (centre - running_mean)
    # unbiased = variance * count / (count - 1) if training else variance
    unbiased = tl.where(training, variance * count_2 / count_3, running_var)
    # new_var = detach(running_var + momentum * (unbiased - running_var))
    new_var = running_var + momentum * (unbiased - running_var)
    choose_x = tl.where(training, div_x, 0.0)
    tiles.store(new_mean_ptr + c * new_mean_stride_c, new_mean, mask=c_mask)
    tiles.store(new_var_ptr + c * new_var_stride_c, new_var, mask=c_mask)
    saved_mean_ptrs = saved_mean_ptr + c * saved_mean_stride_c
    if has_saved_mean:
        tiles.store(saved_mean_ptrs, choose_x, mask=c_mask)
    saved_centre_ptrs = saved_centre_ptr + c * saved_centre_stride_c
    if has_saved_centre:
        tiles.store(saved_centre_ptrs, centre, mask=c_mask)
    saved_rsqrt_ptrs = saved_rsqrt_ptr + c * saved_rsqrt_stride_c
    if has_saved_rsqrt:
        tiles.store(saved_rsqrt_ptrs, rsqrt_variance, mask=c_mask)


@triton.jit
def batch_norm_forward_split(
    x_ptr, sum_x_parts_ptr, sum_const_parts_ptr, sum_squares_x_parts_ptr, b_rows_size, b_rows_shape,
    b_rows_blocks, b_rows_parts, c_size, c_blocks, x_strides_b_rows, x_stride_c,
    sum_x_parts_stride_c, sum_x_parts_stride_b_rows_piece, sum_const_parts_stride_b_rows_piece,
    sum_squares_x_parts_stride_c, sum_squares_x_parts_stride_b_rows_piece,
    BLOCK_B_ROWS: tl.constexpr, BLOCK_C: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_B_ROWS: tl.constexpr, WIDTH_B_ROWS: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    c_step = program % c_blocks
    b_rows_part = program // c_blocks
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size

    x_count = tl.full([LANES_B_ROWS, BLOCK_C], 0.0, FLOAT)
    x_sum = tl.full([LANES_B_ROWS, BLOCK_C], 0.0, FLOAT)
    x_squares = tl.full([LANES_B_ROWS, BLOCK_C], 0.0, FLOAT)
    const_sum = tl.full([LANES_B_ROWS], 0.0, FLOAT)
    for b_rows_step in tl.range(b_rows_part, b_rows_blocks, b_rows_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        b_rows = b_rows_step * BLOCK_B_ROWS + tl.arange(0, BLOCK_B_ROWS)
        b_rows_mask = b_rows < b_rows_size
        x_b_rows = tiles.offset(b_rows, b_rows_shape, x_strides_b_rows)
        x_ptrs = x_ptr + x_b_rows[:, None] + (c * x_stride_c)[None, :]
        mask = b_rows_mask[:, None] & c_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask), FLOAT)
        # variance = var(x, B, ...) if training else detach(running_var)
        const = tl.full([], 1.0, FLOAT)
        # centre = mean(x, B, ...) if training else detach(running_mean)
        x_count, x_sum, x_squares = tiles.add_moments(
            x_count,
            x_sum,
            x_squares,
            x,
            b_rows_mask[:, None],
            0,
            WIDTH_B_ROWS,
        )
        # variance = var(x, B, ...) if training else detach(running_var)
        const_sum = const_sum + tiles.fold(tl.sum, tl.where(b_rows_mask, const, 0.0), 0, LANES_B_ROWS, WIDTH_B_ROWS)
    sum_x = tl.sum(x_sum, 0)
    mean_x = sum_x / tl.maximum(tl.sum(x_count, 0), 1.0)
    sum_squares_x = tl.sum(tiles.about(mean_x[None, :], x_count, x_sum, x_squares), 0)
    sum_const = tl.sum(const_sum, 0)

    sum_x_parts_ptrs = sum_x_parts_ptr + b_rows_part * sum_x_parts_stride_b_rows_piece + c * sum_x_parts_stride_c
    tiles.store(sum_x_parts_ptrs, sum_x, mask=c_mask)
    sum_const_parts_ptrs = sum_const_parts_ptr + b_rows_part * sum_const_parts_stride_b_rows_piece
    if c_step == 0:
        tiles.store(sum_const_parts_ptrs, sum_const)
    sum_squares_x_parts_ptrs = sum_squares_x_parts_ptr + b_rows_part * sum_squares_x_parts_stride_b_rows_piece + c * sum_squares_x_parts_stride_c
    tiles.store(sum_squares_x_parts_ptrs, sum_squares_x, mask=c_mask)


@triton.jit
def batch_norm_forward_split_finish(
    sum_x_parts_ptr, sum_squares_x_parts_ptr, sum_const_parts_ptr, x_ptr, running_mean_ptr,
    running_var_ptr, weight_ptr, bias_ptr, y_ptr, new_mean_ptr, new_var_ptr, saved_mean_ptr,
    saved_centre_ptr, saved_rsqrt_ptr, eps, momentum, training, rows_count, count_2, count_3,
    has_saved_mean, has_saved_centre, has_saved_rsqrt, b_rows_size, b_rows_shape, b_rows_blocks,
    b_rows_parts, c_size, c_blocks, b_rows_piece_size, b_rows_piece_blocks, sum_x_parts_stride_c,
    sum_x_parts_stride_b_rows_piece, sum_squares_x_parts_stride_c,
    sum_squares_x_parts_stride_b_rows_piece, sum_const_parts_stride_b_rows_piece, x_strides_b_rows,
    x_stride_c, running_mean_stride_c, running_var_stride_c, weight_stride_c, bias_stride_c,
    y_strides_b_rows, y_stride_c, new_mean_stride_c, new_var_stride_c, saved_mean_stride_c,
    saved_centre_stride_c, saved_rsqrt_stride_c, BLOCK_B_ROWS: tl.constexpr, BLOCK_C: tl.constexpr,
    BLOCK_B_ROWS_PIECE: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_B_ROWS_PIECE: tl.constexpr, WIDTH_B_ROWS_PIECE: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    c_step = program % c_blocks
    b_rows_part = program // c_blocks
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size

    sum_x_parts_sum = tl.full([BLOCK_C, LANES_B_ROWS_PIECE], 0.0, FLOAT)
    for b_rows_piece_step in tl.range(b_rows_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        b_rows_piece = b_rows_piece_step * BLOCK_B_ROWS_PIECE + tl.arange(0, BLOCK_B_ROWS_PIECE)
        b_rows_piece_mask = b_rows_piece < b_rows_piece_size
        sum_x_parts_ptrs = sum_x_parts_ptr + (c * sum_x_parts_stride_c)[:, None] + (b_rows_piece * sum_x_parts_stride_b_rows_piece)[None, :]
        mask = c_mask[:, None] & b_rows_piece_mask[None, :]
        sum_x_parts = conversions.widen(
            tl.load(sum_x_parts_ptrs, mask=mask & training, eviction_policy="evict_last"),
            FLOAT,
        )
        # centre = mean(x, B, ...) if training else detach(running_mean)
        sum_x_parts_sum = sum_x_parts_sum + tiles.fold(tl.sum, tl.where(b_rows_piece_mask[None, :], sum_x_parts, 0.0), 1, LANES_B_ROWS_PIECE, WIDTH_B_ROWS_PIECE)
    sum_x = tl.sum(sum_x_parts_sum, 1)

    # variance = var(x, B, ...) if training else detach(running_var)
    div_sum_x = sum_x / rows_count
    add_sum_squares_x_parts_sum = tl.full([BLOCK_C, LANES_B_ROWS_PIECE], 0.0, FLOAT)
    for b_rows_piece_step in tl.range(b_rows_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        b_rows_piece = (b_rows_piece_blocks - 1 - b_rows_piece_step) * BLOCK_B_ROWS_PIECE + tl.arange(0, BLOCK_B_ROWS_PIECE)
        b_rows_piece_mask = b_rows_piece < b_rows_piece_size
        sum_x_parts_ptrs = sum_x_parts_ptr + (c * sum_x_parts_stride_c)[:, None] + (b_rows_piece * sum_x_parts_stride_b_rows_piece)[None, :]
        mask = c_mask[:, None] & b_rows_piece_mask[None, :]
        sum_x_parts = conversions.widen(
            tl.load(sum_x_parts_ptrs, mask=mask & training, eviction_policy="evict_first"),
            FLOAT,
        )
        sum_squares_x_parts_ptrs = sum_squares_x_parts_ptr + (c * sum_squares_x_parts_stride_c)[:, None] + (b_rows_piece * sum_squares_x_parts_stride_b_rows_piece)[None, :]
        sum_squares_x_parts = conversions.widen(
            tl.load(sum_squares_x_parts_ptrs, mask=mask & training),
            FLOAT,
        )
        sum_const_parts_ptrs = sum_const_parts_ptr + b_rows_piece * sum_const_parts_stride_b_rows_piece
        sum_const_parts = conversions.widen(
            tl.load(sum_const_parts_ptrs, mask=b_rows_piece_mask & training),
            FLOAT,
        )
        # variance = var(x, B, ...) if training else detach(running_var)
        sub_sum_x_parts = sum_x_parts - sum_const_parts[None, :] * div_sum_x[:, None]
        div_sum_x_parts = sub_sum_x_parts * sub_sum_x_parts / sum_const_parts[None, :]
        where_sum_const_parts = tl.where((sum_const_parts > 0.0)[None, :], div_sum_x_parts, 0.0)
        add_sum_squares_x_parts_sum = add_sum_squares_x_parts_sum + tiles.fold(tl.sum, tl.where(b_rows_piece_mask[None, :], sum_squares_x_parts + where_sum_const_parts, 0.0), 1, LANES_B_ROWS_PIECE, WIDTH_B_ROWS_PIECE)
    sum_squares_x = tl.sum(add_sum_squares_x_parts_sum, 1)

    running_mean_ptrs = running_mean_ptr + c * running_mean_stride_c
    running_mean = conversions.widen(tl.load(running_mean_ptrs, mask=c_mask), FLOAT)
    # centre = mean(x, B, ...) if training else detach(running_mean)
    centre = tl.where(training, div_sum_x, running_mean)
    running_var_ptrs = running_var_ptr + c * running_var_stride_c
    running_var = conversions.widen(tl.load(running_var_ptrs, mask=c_mask), FLOAT)
    # variance = var(x, B, ...) if training else detach(running_var)
    variance = tl.where(training, sum_squares_x / rows_count, running_var)
    # y = (x - centre) * rsqrt(variance + eps) * weight + bias
    rsqrt_variance = words.rsqrt(variance + eps)
    weight = conversions.widen(tl.load(weight_ptr + c * weight_stride_c, mask=c_mask), FLOAT)
    bias = conversions.widen(tl.load(bias_ptr + c * bias_stride_c, mask=c_mask), FLOAT)
    for b_rows_step in tl.range(b_rows_part, b_rows_blocks, b_rows_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        b_rows = b_rows_step * BLOCK_B_ROWS + tl.arange(0, BLOCK_B_ROWS)
        b_rows_mask = b_rows < b_rows_size
        x_b_rows = tiles.offset(b_rows, b_rows_shape, x_strides_b_rows)
        x_ptrs = x_ptr + x_b_rows[:, None] + (c * x_stride_c)[None, :]
        mask_2 = b_rows_mask[:, None] & c_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask_2), FLOAT)
        # y = (x - centre) * rsqrt(variance + eps) * weight + bias
        mul_x = (x - centre[None, :]) * rsqrt_variance[None, :] * weight[None, :]
        y = mul_x + bias[None, :]
        y_b_rows = tiles.offset(b_rows, b_rows_shape, y_strides_b_rows)
        y_ptrs = y_ptr + y_b_rows[:, None] + (c * y_stride_c)[None, :]
        tiles.store(y_ptrs, y, mask=mask_2)

    # new_mean = detach(running_mean + momentum * (centre - running_mean))
    new_mean = running_mean + momentum * (centre - running_mean)
    # unbiased = variance * count / (count - 1) if training else variance
    unbiased = tl.where(training, variance * count_2 / count_3, running_var)
    # new_var = detach(running_var + momentum * (unbiased - running_var))
    new_var = running_var + momentum * (unbiased - running_var)
    choose_sum_x = tl.where(training, div_sum_x, 0.0)
    if b_rows_part == 0:
        tiles.store(new_mean_ptr + c * new_mean_stride_c, new_mean, mask=c_mask)
    if b_rows_part == 0:
        tiles.store(new_var_ptr + c * new_var_stride_c, new_var, mask=c_mask)
    saved_mean_ptrs = saved_mean_ptr + c * saved_mean_stride_c
    if has_saved_mean & (b_rows_part == 0):
        tiles.store(saved_mean_ptrs, choose_sum_x, mask=c_mask)
    saved_centre_ptrs = saved_centre_ptr + c * saved_centre_stride_c
    if has_saved_centre & (b_rows_part == 0):
        tiles.store(saved_centre_ptrs, centre, mask=c_mask)
    saved_rsqrt_ptrs = saved_rsqrt_ptr + c * saved_rsqrt_stride_c
    if has_saved_rsqrt & (b_rows_part == 0):
        tiles.store(saved_rsqrt_ptrs, rsqrt_variance, mask=c_mask)


@triton.jit
def batch_norm_backward_resident(
    x_ptr, d_y_ptr, weight_ptr, saved_mean_ptr, saved_centre_ptr, saved_rsqrt_ptr, d_x_ptr,
    d_weight_ptr, d_bias_ptr, div_rows_count, training, has_d_x, has_d_weight, has_d_bias,
    b_rows_size, b_rows_shape, c_size, x_strides_b_rows, x_stride_c, d_y_strides_b_rows,
    d_y_stride_c, weight_stride_c, saved_mean_stride_c, saved_centre_stride_c, saved_rsqrt_stride_c,
    d_x_strides_b_rows, d_x_stride_c, d_weight_stride_c, d_bias_stride_c,
    BLOCK_B_ROWS: tl.constexpr, BLOCK_C: tl.constexpr, LIMIT_B_ROWS: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    c_step = tl.program_id(0).to(INDEX)
    b_rows = tl.arange(0, BLOCK_B_ROWS)
    b_rows_mask = (b_rows < b_rows_size) & (b_rows < LIMIT_B_ROWS)
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size

    x_b_rows = tiles.offset(b_rows, b_rows_shape, x_strides_b_rows)
    x_ptrs = x_ptr + x_b_rows[:, None] + (c * x_stride_c)[None, :]
    mask = b_rows_mask[:, None] & c_mask[None, :]
    x = conversions.widen(tl.load(x_ptrs, mask=mask), FLOAT)
    d_y_b_rows = tiles.offset(b_rows, b_rows_shape, d_y_strides_b_rows)
    d_y_ptrs = d_y_ptr + d_y_b_rows[:, None] + (c * d_y_stride_c)[None, :]
    d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask), FLOAT)
    # gradient of y = (x - centre) * rsqrt(variance + eps) * weight + bias
    d_bias = tl.sum(tl.where(b_rows_mask[:, None], d_y, 0.0), 0)
    weight = conversions.widen(tl.load(weight_ptr + c * weight_stride_c, mask=c_mask), FLOAT)
    mul_d_y = d_y * weight[None, :]
    saved_mean_ptrs = saved_mean_ptr + c * saved_mean_stride_c
    saved_mean = conversions.widen(tl.load(saved_mean_ptrs, mask=c_mask), FLOAT)
    saved_centre_ptrs = saved_centre_ptr + c * saved_centre_stride_c
    saved_centre = conversions.widen(tl.load(saved_centre_ptrs, mask=c_mask), FLOAT)
    # y = (x - centre) * rsqrt(variance + eps) * weight + bias
    sub_x = x - saved_centre[None, :]
    saved_rsqrt_ptrs = saved_rsqrt_ptr + c * saved_rsqrt_stride_c
    saved_rsqrt = conversions.widen(tl.load(saved_rsqrt_ptrs, mask=c_mask), FLOAT)
    # gradient of y = (x - centre) * rsqrt(variance + eps) * weight + bias
    mul_d_y_2 = mul_d_y * saved_rsqrt[None, :]
    sum_d_y = tl.sum(tl.where(b_rows_mask[:, None], mul_d_y * sub_x, 0.0), 0)
    d_variance = sum_d_y * saved_rsqrt * saved_rsqrt * saved_rsqrt * -0.5
    d_centre = tl.sum(tl.where(b_rows_mask[:, None], -1.0 * mul_d_y_2, 0.0), 0)
    d_weight = tl.sum(tl.where(b_rows_mask[:, None], d_y * (sub_x * saved_rsqrt[None, :]), 0.0), 0)
    # gradient of variance = var(x, B, ...) if training else detach(running_var)
    mul_d_variance = (d_variance * div_rows_count * 2.0)[None, :] * (x - saved_mean[None, :])
    # gradient of centre = mean(x, B, ...) if training else detach(running_mean)
    choose_d_variance = tl.where(
        training,
        mul_d_variance + (d_centre * div_rows_count)[None, :],
        0.0,
    )
    d_x = choose_d_variance + mul_d_y_2
    d_x_b_rows = tiles.offset(b_rows, b_rows_shape, d_x_strides_b_rows)
    d_x_ptrs = d_x_ptr + d_x_b_rows[:, None] + (c * d_x_stride_c)[None, :]
    if has_d_x:
        tiles.store(d_x_ptrs, d_x, mask=mask)
    if has_d_weight:
        tiles.store(d_weight_ptr + c * d_weight_stride_c, d_weight, mask=c_mask)
    if has_d_bias:
        tiles.store(d_bias_ptr + c * d_bias_stride_c, d_bias, mask=c_mask)


@triton.jit
def batch_norm_backward_looped(
    x_ptr, d_y_ptr, weight_ptr, saved_centre_ptr, saved_rsqrt_ptr, saved_mean_ptr, d_x_ptr,
    d_weight_ptr, d_bias_ptr, div_rows_count, training, has_d_x, has_d_weight, has_d_bias,
    b_rows_size, b_rows_shape, b_rows_blocks, c_size, x_strides_b_rows, x_stride_c,
    d_y_strides_b_rows, d_y_stride_c, weight_stride_c, saved_centre_stride_c, saved_rsqrt_stride_c,
    saved_mean_stride_c, d_x_strides_b_rows, d_x_stride_c, d_weight_stride_c, d_bias_stride_c,
    BLOCK_B_ROWS: tl.constexpr, BLOCK_C: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_B_ROWS: tl.constexpr, WIDTH_B_ROWS: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    c_step = tl.program_id(0).to(INDEX)
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size

    weight = conversions.widen(tl.load(weight_ptr + c * weight_stride_c, mask=c_mask), FLOAT)
    saved_centre_ptrs = saved_centre_ptr + c * saved_centre_stride_c
    saved_centre = conversions.widen(tl.load(saved_centre_ptrs, mask=c_mask), FLOAT)
    saved_rsqrt_ptrs = saved_rsqrt_ptr + c * saved_rsqrt_stride_c
    saved_rsqrt = conversions.widen(tl.load(saved_rsqrt_ptrs, mask=c_mask), FLOAT)
    d_y_sum = tl.full([LANES_B_ROWS, BLOCK_C], 0.0, FLOAT)
    mul_d_y_sum = tl.full([LANES_B_ROWS, BLOCK_C], 0.0, FLOAT)
    neg_d_y_sum = tl.full([LANES_B_ROWS, BLOCK_C], 0.0, FLOAT)
    mul_d_y_sum_2 = tl.full([LANES_B_ROWS, BLOCK_C], 0.0, FLOAT)
    for b_rows_step in tl.range(b_rows_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        b_rows = b_rows_step * BLOCK_B_ROWS + tl.arange(0, BLOCK_B_ROWS)
        b_rows_mask = b_rows < b_rows_size
        x_b_rows = tiles.offset(b_rows, b_rows_shape, x_strides_b_rows)
        x_ptrs = x_ptr + x_b_rows[:, None] + (c * x_stride_c)[None, :]
        mask = b_rows_mask[:, None] & c_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask, eviction_policy="evict_last"), FLOAT)
        d_y_b_rows = tiles.offset(b_rows, b_rows_shape, d_y_strides_b_rows)
        d_y_ptrs = d_y_ptr + d_y_b_rows[:, None] + (c * d_y_stride_c)[None, :]
        d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask, eviction_policy="evict_last"), FLOAT)
        # gradient of y = (x - centre) * rsqrt(variance + eps) * weight + bias
        mul_d_y = d_y * weight[None, :]
        # y = (x - centre) * rsqrt(variance + eps) * weight + bias
        sub_x = x - saved_centre[None, :]
        # gradient of y = (x - centre) * rsqrt(variance + eps) * weight + bias
        mul_d_y_2 = mul_d_y * saved_rsqrt[None, :]
        d_y_sum = d_y_sum + tiles.fold(tl.sum, tl.where(b_rows_mask[:, None], d_y, 0.0), 0, LANES_B_ROWS, WIDTH_B_ROWS)
        mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(b_rows_mask[:, None], mul_d_y * sub_x, 0.0), 0, LANES_B_ROWS, WIDTH_B_ROWS)
        neg_d_y_sum = neg_d_y_sum + tiles.fold(tl.sum, tl.where(b_rows_mask[:, None], -1.0 * mul_d_y_2, 0.0), 0, LANES_B_ROWS, WIDTH_B_ROWS)
        mul_d_y_sum_2 = mul_d_y_sum_2 + tiles.fold(tl.sum, tl.where(b_rows_mask[:, None], d_y * (sub_x * saved_rsqrt[None, :]), 0.0), 0, LANES_B_ROWS, WIDTH_B_ROWS)
    d_bias = tl.sum(d_y_sum, 0)
    sum_d_y = tl.sum(mul_d_y_sum, 0)
    d_centre = tl.sum(neg_d_y_sum, 0)
    d_weight = tl.sum(mul_d_y_sum_2, 0)

    saved_mean_ptrs = saved_mean_ptr + c * saved_mean_stride_c
    saved_mean = conversions.widen(tl.load(saved_mean_ptrs, mask=c_mask), FLOAT)
    # gradient of y = (x - centre) * rsqrt(variance + eps) * weight + bias
    d_variance = sum_d_y * saved_rsqrt * saved_rsqrt * saved_rsqrt * -0.5
    for b_rows_step in tl.range(b_rows_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        b_rows = (b_rows_blocks - 1 - b_rows_step) * BLOCK_B_ROWS + tl.arange(0, BLOCK_B_ROWS)
        b_rows_mask = b_rows < b_rows_size
        x_b_rows = tiles.offset(b_rows, b_rows_shape, x_strides_b_rows)
        x_ptrs = x_ptr + x_b_rows[:, None] + (c * x_stride_c)[None, :]
        mask = b_rows_mask[:, None] & c_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask, eviction_policy="evict_first"), FLOAT)
        d_y_b_rows = tiles.offset(b_rows, b_rows_shape, d_y_strides_b_rows)
        d_y_ptrs = d_y_ptr + d_y_b_rows[:, None] + (c * d_y_stride_c)[None, :]
        d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask, eviction_policy="evict_first"), FLOAT)
        # gradient of y = (x - centre) * rsqrt(variance + eps) * weight + bias
        mul_d_y = d_y * weight[None, :]
        mul_d_y_2 = mul_d_y * saved_rsqrt[None, :]
        # gradient of variance = var(x, B, ...) if training else detach(running_var)
        mul_d_variance = (d_variance * div_rows_count * 2.0)[None, :] * (x - saved_mean[None, :])
        # gradient of centre = mean(x, B, ...) if training else detach(running_mean)
        choose_d_variance = tl.where(
            training,
            mul_d_variance + (d_centre * div_rows_count)[None, :],
            0.0,
        )
        d_x = choose_d_variance + mul_d_y_2
        d_x_b_rows = tiles.offset(b_rows, b_rows_shape, d_x_strides_b_rows)
        d_x_ptrs = d_x_ptr + d_x_b_rows[:, None] + (c * d_x_stride_c)[None, :]
        if has_d_x:
            tiles.store(d_x_ptrs, d_x, mask=mask)

    if has_d_weight:
        tiles.store(d_weight_ptr + c * d_weight_stride_c, d_weight, mask=c_mask)
    if has_d_bias:
        tiles.store(d_bias_ptr + c * d_bias_stride_c, d_bias, mask=c_mask)


@triton.jit
def batch_norm_backward_split(
    x_ptr, d_y_ptr, weight_ptr, saved_centre_ptr, saved_rsqrt_ptr, d_bias_parts_ptr,
    sum_d_y_parts_ptr, d_centre_parts_ptr, d_weight_parts_ptr, has_d_bias, and_training,
    has_d_weight, b_rows_size, b_rows_shape, b_rows_blocks, b_rows_parts, c_size, c_blocks,
    x_strides_b_rows, x_stride_c, d_y_strides_b_rows, d_y_stride_c, weight_stride_c,
    saved_centre_stride_c, saved_rsqrt_stride_c, d_bias_parts_stride_c,
    d_bias_parts_stride_b_rows_piece, sum_d_y_parts_stride_c, sum_d_y_parts_stride_b_rows_piece,
    d_centre_parts_stride_c, d_centre_parts_stride_b_rows_piece, d_weight_parts_stride_c,
    d_weight_parts_stride_b_rows_piece, BLOCK_B_ROWS: tl.constexpr, BLOCK_C: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_B_ROWS: tl.constexpr,
    WIDTH_B_ROWS: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    c_step = program % c_blocks
    b_rows_part = program // c_blocks
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size

    weight = conversions.widen(tl.load(weight_ptr + c * weight_stride_c, mask=c_mask), FLOAT)
    saved_centre_ptrs = saved_centre_ptr + c * saved_centre_stride_c
    saved_centre = conversions.widen(tl.load(saved_centre_ptrs, mask=c_mask), FLOAT)
    saved_rsqrt_ptrs = saved_rsqrt_ptr + c * saved_rsqrt_stride_c
    saved_rsqrt = conversions.widen(tl.load(saved_rsqrt_ptrs, mask=c_mask), FLOAT)
    d_y_sum = tl.full([LANES_B_ROWS, BLOCK_C], 0.0, FLOAT)
    mul_d_y_sum = tl.full([LANES_B_ROWS, BLOCK_C], 0.0, FLOAT)
    neg_d_y_sum = tl.full([LANES_B_ROWS, BLOCK_C], 0.0, FLOAT)
    mul_d_y_sum_2 = tl.full([LANES_B_ROWS, BLOCK_C], 0.0, FLOAT)
    for b_rows_step in tl.range(b_rows_part, b_rows_blocks, b_rows_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        b_rows = b_rows_step * BLOCK_B_ROWS + tl.arange(0, BLOCK_B_ROWS)
        b_rows_mask = b_rows < b_rows_size
        x_b_rows = tiles.offset(b_rows, b_rows_shape, x_strides_b_rows)
        x_ptrs = x_ptr + x_b_rows[:, None] + (c * x_stride_c)[None, :]
        mask = b_rows_mask[:, None] & c_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask), FLOAT)
        d_y_b_rows = tiles.offset(b_rows, b_rows_shape, d_y_strides_b_rows)
        d_y_ptrs = d_y_ptr + d_y_b_rows[:, None] + (c * d_y_stride_c)[None, :]
        d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask), FLOAT)
        # gradient of y = (x - centre) * rsqrt(variance + eps) * weight + bias
        mul_d_y = d_y * weight[None, :]
        # y = (x - centre) * rsqrt(variance + eps) * weight + bias
        sub_x = x - saved_centre[None, :]
        # gradient of y = (x - centre) * rsqrt(variance + eps) * weight + bias
        d_y_sum = d_y_sum + tiles.fold(tl.sum, tl.where(b_rows_mask[:, None], d_y, 0.0), 0, LANES_B_ROWS, WIDTH_B_ROWS)
        mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(b_rows_mask[:, None], mul_d_y * sub_x, 0.0), 0, LANES_B_ROWS, WIDTH_B_ROWS)
        neg_d_y_sum = neg_d_y_sum + tiles.fold(tl.sum, tl.where(b_rows_mask[:, None], -1.0 * (mul_d_y * saved_rsqrt[None, :]), 0.0), 0, LANES_B_ROWS, WIDTH_B_ROWS)
        mul_d_y_sum_2 = mul_d_y_sum_2 + tiles.fold(tl.sum, tl.where(b_rows_mask[:, None], d_y * (sub_x * saved_rsqrt[None, :]), 0.0), 0, LANES_B_ROWS, WIDTH_B_ROWS)
    d_bias = tl.sum(d_y_sum, 0)
    sum_d_y = tl.sum(mul_d_y_sum, 0)
    d_centre = tl.sum(neg_d_y_sum, 0)
    d_weight = tl.sum(mul_d_y_sum_2, 0)

    d_bias_parts_ptrs = d_bias_parts_ptr + b_rows_part * d_bias_parts_stride_b_rows_piece + c * d_bias_parts_stride_c
    if has_d_bias:
        tiles.store(d_bias_parts_ptrs, d_bias, mask=c_mask)
    sum_d_y_parts_ptrs = sum_d_y_parts_ptr + b_rows_part * sum_d_y_parts_stride_b_rows_piece + c * sum_d_y_parts_stride_c
    if and_training:
        tiles.store(sum_d_y_parts_ptrs, sum_d_y, mask=c_mask)
    d_centre_parts_ptrs = d_centre_parts_ptr + b_rows_part * d_centre_parts_stride_b_rows_piece + c * d_centre_parts_stride_c
    if and_training:
        tiles.store(d_centre_parts_ptrs, d_centre, mask=c_mask)
    d_weight_parts_ptrs = d_weight_parts_ptr + b_rows_part * d_weight_parts_stride_b_rows_piece + c * d_weight_parts_stride_c
    if has_d_weight:
        tiles.store(d_weight_parts_ptrs, d_weight, mask=c_mask)


@triton.jit
def batch_norm_backward_split_finish(
    d_bias_parts_ptr, sum_d_y_parts_ptr, d_centre_parts_ptr, d_weight_parts_ptr, x_ptr, d_y_ptr,
    weight_ptr, saved_mean_ptr, saved_rsqrt_ptr, d_x_ptr, d_weight_ptr, d_bias_ptr, has_d_bias,
    and_training, has_d_weight, div_rows_count, training, has_d_x, b_rows_size, b_rows_shape,
    b_rows_blocks, b_rows_parts, c_size, c_blocks, b_rows_piece_size, b_rows_piece_blocks,
    d_bias_parts_stride_c, d_bias_parts_stride_b_rows_piece, sum_d_y_parts_stride_c,
    sum_d_y_parts_stride_b_rows_piece, d_centre_parts_stride_c, d_centre_parts_stride_b_rows_piece,
    d_weight_parts_stride_c, d_weight_parts_stride_b_rows_piece, x_strides_b_rows, x_stride_c,
    d_y_strides_b_rows, d_y_stride_c, weight_stride_c, saved_mean_stride_c, saved_rsqrt_stride_c,
    d_x_strides_b_rows, d_x_stride_c, d_weight_stride_c, d_bias_stride_c,
    BLOCK_B_ROWS: tl.constexpr, BLOCK_C: tl.constexpr, BLOCK_B_ROWS_PIECE: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_B_ROWS_PIECE: tl.constexpr,
    WIDTH_B_ROWS_PIECE: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    c_step = program % c_blocks
    b_rows_part = program // c_blocks
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size

    d_bias_parts_sum = tl.full([BLOCK_C, LANES_B_ROWS_PIECE], 0.0, FLOAT)
    sum_d_y_parts_sum = tl.full([BLOCK_C, LANES_B_ROWS_PIECE], 0.0, FLOAT)
    d_centre_parts_sum = tl.full([BLOCK_C, LANES_B_ROWS_PIECE], 0.0, FLOAT)
    d_weight_parts_sum = tl.full([BLOCK_C, LANES_B_ROWS_PIECE], 0.0, FLOAT)
    for b_rows_piece_step in tl.range(b_rows_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        b_rows_piece = b_rows_piece_step * BLOCK_B_ROWS_PIECE + tl.arange(0, BLOCK_B_ROWS_PIECE)
        b_rows_piece_mask = b_rows_piece < b_rows_piece_size
        d_bias_parts_ptrs = d_bias_parts_ptr + (c * d_bias_parts_stride_c)[:, None] + (b_rows_piece * d_bias_parts_stride_b_rows_piece)[None, :]
        mask = c_mask[:, None] & b_rows_piece_mask[None, :]
        d_bias_parts = conversions.widen(tl.load(d_bias_parts_ptrs, mask=mask & has_d_bias), FLOAT)
        sum_d_y_parts_ptrs = sum_d_y_parts_ptr + (c * sum_d_y_parts_stride_c)[:, None] + (b_rows_piece * sum_d_y_parts_stride_b_rows_piece)[None, :]
        sum_d_y_parts = conversions.widen(
            tl.load(sum_d_y_parts_ptrs, mask=mask & and_training),
            FLOAT,
        )
        d_centre_parts_ptrs = d_centre_parts_ptr + (c * d_centre_parts_stride_c)[:, None] + (b_rows_piece * d_centre_parts_stride_b_rows_piece)[None, :]
        d_centre_parts = conversions.widen(
            tl.load(d_centre_parts_ptrs, mask=mask & and_training),
            FLOAT,
        )
        d_weight_parts_ptrs = d_weight_parts_ptr + (c * d_weight_parts_stride_c)[:, None] + (b_rows_piece * d_weight_parts_stride_b_rows_piece)[None, :]
        d_weight_parts = conversions.widen(
            tl.load(d_weight_parts_ptrs, mask=mask & has_d_weight),
            FLOAT,
        )
        # gradient of y = (x - centre) * rsqrt(variance + eps) * weight + bias
        d_bias_parts_sum = d_bias_parts_sum + tiles.fold(tl.sum, tl.where(b_rows_piece_mask[None, :], d_bias_parts, 0.0), 1, LANES_B_ROWS_PIECE, WIDTH_B_ROWS_PIECE)
        sum_d_y_parts_sum = sum_d_y_parts_sum + tiles.fold(tl.sum, tl.where(b_rows_piece_mask[None, :], sum_d_y_parts, 0.0), 1, LANES_B_ROWS_PIECE, WIDTH_B_ROWS_PIECE)
        d_centre_parts_sum = d_centre_parts_sum + tiles.fold(tl.sum, tl.where(b_rows_piece_mask[None, :], d_centre_parts, 0.0), 1, LANES_B_ROWS_PIECE, WIDTH_B_ROWS_PIECE)
        d_weight_parts_sum = d_weight_parts_sum + tiles.fold(tl.sum, tl.where(b_rows_piece_mask[None, :], d_weight_parts, 0.0), 1, LANES_B_ROWS_PIECE, WIDTH_B_ROWS_PIECE)
    d_bias = tl.sum(d_bias_parts_sum, 1)
    sum_d_y = tl.sum(sum_d_y_parts_sum, 1)
    d_centre = tl.sum(d_centre_parts_sum, 1)
    d_weight = tl.sum(d_weight_parts_sum, 1)

    weight = conversions.widen(tl.load(weight_ptr + c * weight_stride_c, mask=c_mask), FLOAT)
    saved_mean_ptrs = saved_mean_ptr + c * saved_mean_stride_c
    saved_mean = conversions.widen(tl.load(saved_mean_ptrs, mask=c_mask), FLOAT)
    saved_rsqrt_ptrs = saved_rsqrt_ptr + c * saved_rsqrt_stride_c
    saved_rsqrt = conversions.widen(tl.load(saved_rsqrt_ptrs, mask=c_mask), FLOAT)
    # gradient of y = (x - centre) * rsqrt(variance + eps) * weight + bias
    d_variance = sum_d_y * saved_rsqrt * saved_rsqrt * saved_rsqrt * -0.5
    for b_rows_step in tl.range(b_rows_part, b_rows_blocks, b_rows_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        b_rows = b_rows_step * BLOCK_B_ROWS + tl.arange(0, BLOCK_B_ROWS)
        b_rows_mask = b_rows < b_rows_size
        x_b_rows = tiles.offset(b_rows, b_rows_shape, x_strides_b_rows)
        x_ptrs = x_ptr + x_b_rows[:, None] + (c * x_stride_c)[None, :]
        mask_2 = b_rows_mask[:, None] & c_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask_2), FLOAT)
        d_y_b_rows = tiles.offset(b_rows, b_rows_shape, d_y_strides_b_rows)
        d_y_ptrs = d_y_ptr + d_y_b_rows[:, None] + (c * d_y_stride_c)[None, :]
        d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask_2), FLOAT)
        # gradient of variance = var(x, B, ...) if training else detach(running_var)
        mul_d_variance = (d_variance * div_rows_count * 2.0)[None, :] * (x - saved_mean[None, :])
        # gradient of centre = mean(x, B, ...) if training else detach(running_mean)
        choose_d_variance = tl.where(
            training,
            mul_d_variance + (d_centre * div_rows_count)[None, :],
            0.0,
        )
        d_x = choose_d_variance + d_y * weight[None, :] * saved_rsqrt[None, :]
        d_x_b_rows = tiles.offset(b_rows, b_rows_shape, d_x_strides_b_rows)
        d_x_ptrs = d_x_ptr + d_x_b_rows[:, None] + (c * d_x_stride_c)[None, :]
        if has_d_x:
            tiles.store(d_x_ptrs, d_x, mask=mask_2)

    if has_d_weight & (b_rows_part == 0):
        tiles.store(d_weight_ptr + c * d_weight_stride_c, d_weight, mask=c_mask)
    if has_d_bias & (b_rows_part == 0):
        tiles.store(d_bias_ptr + c * d_bias_stride_c, d_bias, mask=c_mask)
