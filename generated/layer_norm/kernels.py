"""The kernels of layer_norm. Written by opspec: change the spec, not this file.

Kernels whose names differ only in the schedule compute the same values. Each call runs one of them.
"""

import triton
import triton.language as tl

from .. import _conversions as conversions
from .. import _tiles as tiles
from .. import _words as words


@triton.jit
def layer_norm_forward_resident(
    x_ptr, weight_ptr, bias_ptr, y_ptr, saved_mean_ptr, saved_rstd_ptr, eps, n_count, has_bias,
    has_saved_mean, has_saved_rstd, rows_size, rows_shape, n_size, x_strides_rows, x_stride_n,
    weight_stride_n, bias_stride_n, y_strides_rows, y_stride_n, saved_mean_strides_rows,
    saved_rstd_strides_rows, BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr, LIMIT_N: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_step = tl.program_id(0).to(INDEX)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    n = tl.arange(0, BLOCK_N)
    n_mask = (n < n_size) & (n < LIMIT_N)

    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    x_ptrs = x_ptr + x_rows[:, None] + (n * x_stride_n)[None, :]
    mask = rows_mask[:, None] & n_mask[None, :]
    x = conversions.widen(tl.load(x_ptrs, mask=mask), FLOAT)
    # scaled = (x - mean(x, N)) * rstd * weight
    sum_x = tl.sum(tl.where(n_mask[None, :], x, 0.0), 1)
    div_x = sum_x / n_count
    sub_x = x - div_x[:, None]
    # rstd = rsqrt(var(x, N) + eps)
    sum_x_2 = tl.sum(tl.where(n_mask[None, :], sub_x * sub_x, 0.0), 1)
    rstd = words.rsqrt(sum_x_2 / n_count + eps)
    weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
    # scaled = (x - mean(x, N)) * rstd * weight
    scaled = sub_x * rstd[:, None] * weight[None, :]
    bias = conversions.widen(tl.load(bias_ptr + n * bias_stride_n, mask=n_mask & has_bias), FLOAT)
    # y = scaled if bias is None else scaled + bias
    y = tl.where(has_bias, scaled + bias[None, :], scaled)
    y_rows = tiles.offset(rows, rows_shape, y_strides_rows)
    y_ptrs = y_ptr + y_rows[:, None] + (n * y_stride_n)[None, :]
    tiles.store(y_ptrs, y, mask=mask)
    saved_mean_rows = tiles.offset(rows, rows_shape, saved_mean_strides_rows)
    if has_saved_mean:
        tiles.store(saved_mean_ptr + saved_mean_rows, div_x, mask=rows_mask)
    saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
    if has_saved_rstd:
        tiles.store(saved_rstd_ptr + saved_rstd_rows, rstd, mask=rows_mask)


@triton.jit
def layer_norm_forward_looped(
    x_ptr, weight_ptr, bias_ptr, y_ptr, saved_mean_ptr, saved_rstd_ptr, eps, n_count, has_bias,
    has_saved_mean, has_saved_rstd, rows_size, rows_shape, n_size, n_blocks, x_strides_rows,
    x_stride_n, weight_stride_n, bias_stride_n, y_strides_rows, y_stride_n, saved_mean_strides_rows,
    saved_rstd_strides_rows, BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_N: tl.constexpr, WIDTH_N: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    rows_step = tl.program_id(0).to(INDEX)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    x_count = tl.full([BLOCK_ROWS, LANES_N], 0.0, FLOAT)
    x_sum = tl.full([BLOCK_ROWS, LANES_N], 0.0, FLOAT)
    x_squares = tl.full([BLOCK_ROWS, LANES_N], 0.0, FLOAT)
    for n_step in tl.range(n_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        x_ptrs = x_ptr + x_rows[:, None] + (n * x_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask, eviction_policy="evict_last"), FLOAT)
        # scaled = (x - mean(x, N)) * rstd * weight
        x_count, x_sum, x_squares = tiles.add_moments(
            x_count,
            x_sum,
            x_squares,
            x,
            n_mask[None, :],
            1,
            WIDTH_N,
        )
        # rstd = rsqrt(var(x, N) + eps)
    sum_x = tl.sum(x_sum, 1)
    mean_x = sum_x / tl.maximum(tl.sum(x_count, 1), 1.0)
    sum_squares_x = tl.sum(tiles.about(mean_x[:, None], x_count, x_sum, x_squares), 1)

    # scaled = (x - mean(x, N)) * rstd * weight
    div_x = sum_x / n_count
    # rstd = rsqrt(var(x, N) + eps)
    rstd = words.rsqrt(sum_squares_x / n_count + eps)
    y_rows = tiles.offset(rows, rows_shape, y_strides_rows)
    for n_step in tl.range(n_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n = (n_blocks - 1 - n_step) * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        x_ptrs = x_ptr + x_rows[:, None] + (n * x_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask, eviction_policy="evict_first"), FLOAT)
        weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
        # scaled = (x - mean(x, N)) * rstd * weight
        scaled = (x - div_x[:, None]) * rstd[:, None] * weight[None, :]
        bias = conversions.widen(
            tl.load(bias_ptr + n * bias_stride_n, mask=n_mask & has_bias),
            FLOAT,
        )
        # y = scaled if bias is None else scaled + bias
        y = tl.where(has_bias, scaled + bias[None, :], scaled)
        y_ptrs = y_ptr + y_rows[:, None] + (n * y_stride_n)[None, :]
        tiles.store(y_ptrs, y, mask=mask)

    saved_mean_rows = tiles.offset(rows, rows_shape, saved_mean_strides_rows)
    if has_saved_mean:
        tiles.store(saved_mean_ptr + saved_mean_rows, div_x, mask=rows_mask)
    saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
    if has_saved_rstd:
        tiles.store(saved_rstd_ptr + saved_rstd_rows, rstd, mask=rows_mask)


@triton.jit
def layer_norm_forward_peeled(
    x_ptr, weight_ptr, bias_ptr, y_ptr, saved_mean_ptr, saved_rstd_ptr, eps, n_count, has_bias,
    has_saved_mean, has_saved_rstd, rows_size, rows_shape, n_size, n_blocks, x_strides_rows,
    x_stride_n, weight_stride_n, bias_stride_n, y_stride_n, y_strides_rows, saved_mean_strides_rows,
    saved_rstd_strides_rows, BLOCK_N: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    VECTOR: tl.constexpr, ENDS_ALIGNED: tl.constexpr, LANES_N: tl.constexpr, WIDTH_N: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows = tl.program_id(0).to(INDEX)
    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    lead = x_rows % VECTOR

    x_count = tl.full([LANES_N], 0.0, FLOAT)
    x_sum = tl.full([LANES_N], 0.0, FLOAT)
    x_squares = tl.full([LANES_N], 0.0, FLOAT)
    for n_step in tl.range(n_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        slot = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        at_edge = (n_step == 0) | (n_step * BLOCK_N + BLOCK_N > n_size)
        n = slot - lead
        n_mask = (n >= 0) & (n < n_size)
        x_ptrs = x_ptr + x_rows // VECTOR * VECTOR + slot
        touched = tiles.touched_vectors(slot, lead, n_size, VECTOR)
        x = conversions.widen(tiles.load_peeled(x_ptrs, touched, n_mask, ENDS_ALIGNED), FLOAT)
        # scaled = (x - mean(x, N)) * rstd * weight
        x_count, x_sum, x_squares = tiles.add_moments(
            x_count,
            x_sum,
            x_squares,
            x,
            n_mask,
            0,
            WIDTH_N,
        )
        # rstd = rsqrt(var(x, N) + eps)
    sum_x = tl.sum(x_sum, 0)
    mean_x = sum_x / tl.maximum(tl.sum(x_count, 0), 1.0)
    sum_squares_x = tl.sum(tiles.about(mean_x, x_count, x_sum, x_squares), 0)

    # scaled = (x - mean(x, N)) * rstd * weight
    div_x = sum_x / n_count
    # rstd = rsqrt(var(x, N) + eps)
    rstd = words.rsqrt(sum_squares_x / n_count + eps)
    y_rows = tiles.offset(rows, rows_shape, y_strides_rows)
    for n_step in tl.range(n_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        slot = (n_blocks - 1 - n_step) * BLOCK_N + tl.arange(0, BLOCK_N)
        at_edge = (n_blocks - 1 - n_step == 0) | ((n_blocks - 1 - n_step) * BLOCK_N + BLOCK_N > n_size)
        n = slot - lead
        n_mask = (n >= 0) & (n < n_size)
        x_ptrs = x_ptr + x_rows // VECTOR * VECTOR + slot
        touched = tiles.touched_vectors(slot, lead, n_size, VECTOR)
        x = conversions.widen(tiles.load_peeled(x_ptrs, touched, n_mask, ENDS_ALIGNED), FLOAT)
        weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
        # scaled = (x - mean(x, N)) * rstd * weight
        scaled = (x - div_x) * rstd * weight
        bias = conversions.widen(
            tl.load(bias_ptr + n * bias_stride_n, mask=n_mask & has_bias),
            FLOAT,
        )
        # y = scaled if bias is None else scaled + bias
        y = tl.where(has_bias, scaled + bias, scaled)
        y_ptrs = y_ptr + y_rows // VECTOR * VECTOR + slot
        whole = tiles.whole_vectors(slot, lead, n_size, VECTOR)
        tiles.store_peeled(y_ptrs, y, whole, n_mask, at_edge)

    saved_mean_rows = tiles.offset(rows, rows_shape, saved_mean_strides_rows)
    if has_saved_mean:
        tiles.store(saved_mean_ptr + saved_mean_rows, div_x)
    saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
    if has_saved_rstd:
        tiles.store(saved_rstd_ptr + saved_rstd_rows, rstd)


@triton.jit
def layer_norm_forward_split(
    x_ptr, sum_x_parts_ptr, sum_const_parts_ptr, sum_squares_x_parts_ptr, rows_size, rows_shape,
    n_size, n_blocks, n_parts, x_strides_rows, x_stride_n, sum_x_parts_strides_rows,
    sum_x_parts_stride_n_piece, sum_const_parts_stride_n_piece, sum_squares_x_parts_strides_rows,
    sum_squares_x_parts_stride_n_piece, BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_N: tl.constexpr, WIDTH_N: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_part = program % n_parts
    rows_step = program // n_parts
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    x_count = tl.full([BLOCK_ROWS, LANES_N], 0.0, FLOAT)
    x_sum = tl.full([BLOCK_ROWS, LANES_N], 0.0, FLOAT)
    x_squares = tl.full([BLOCK_ROWS, LANES_N], 0.0, FLOAT)
    const_sum = tl.full([LANES_N], 0.0, FLOAT)
    for n_step in tl.range(n_part, n_blocks, n_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        x_ptrs = x_ptr + x_rows[:, None] + (n * x_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask), FLOAT)
        # rstd = rsqrt(var(x, N) + eps)
        const = tl.full([], 1.0, FLOAT)
        # scaled = (x - mean(x, N)) * rstd * weight
        x_count, x_sum, x_squares = tiles.add_moments(
            x_count,
            x_sum,
            x_squares,
            x,
            n_mask[None, :],
            1,
            WIDTH_N,
        )
        # rstd = rsqrt(var(x, N) + eps)
        const_sum = const_sum + tiles.fold(tl.sum, tl.where(n_mask, const, 0.0), 0, LANES_N, WIDTH_N)
    sum_x = tl.sum(x_sum, 1)
    mean_x = sum_x / tl.maximum(tl.sum(x_count, 1), 1.0)
    sum_squares_x = tl.sum(tiles.about(mean_x[:, None], x_count, x_sum, x_squares), 1)
    sum_const = tl.sum(const_sum, 0)

    sum_x_parts_rows = tiles.offset(rows, rows_shape, sum_x_parts_strides_rows)
    sum_x_parts_ptrs = sum_x_parts_ptr + n_part * sum_x_parts_stride_n_piece + sum_x_parts_rows
    tiles.store(sum_x_parts_ptrs, sum_x, mask=rows_mask)
    sum_const_parts_ptrs = sum_const_parts_ptr + n_part * sum_const_parts_stride_n_piece
    if rows_step == 0:
        tiles.store(sum_const_parts_ptrs, sum_const)
    sum_squares_x_parts_rows = tiles.offset(rows, rows_shape, sum_squares_x_parts_strides_rows)
    sum_squares_x_parts_ptrs = sum_squares_x_parts_ptr + n_part * sum_squares_x_parts_stride_n_piece + sum_squares_x_parts_rows
    tiles.store(sum_squares_x_parts_ptrs, sum_squares_x, mask=rows_mask)


@triton.jit
def layer_norm_forward_split_finish(
    sum_x_parts_ptr, sum_squares_x_parts_ptr, sum_const_parts_ptr, x_ptr, weight_ptr, bias_ptr,
    y_ptr, saved_mean_ptr, saved_rstd_ptr, eps, n_count, has_bias, has_saved_mean, has_saved_rstd,
    rows_size, rows_shape, n_size, n_blocks, n_parts, n_piece_size, n_piece_blocks,
    sum_x_parts_strides_rows, sum_x_parts_stride_n_piece, sum_squares_x_parts_strides_rows,
    sum_squares_x_parts_stride_n_piece, sum_const_parts_stride_n_piece, x_strides_rows, x_stride_n,
    weight_stride_n, bias_stride_n, y_strides_rows, y_stride_n, saved_mean_strides_rows,
    saved_rstd_strides_rows, BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr,
    BLOCK_N_PIECE: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_N_PIECE: tl.constexpr, WIDTH_N_PIECE: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_part = program % n_parts
    rows_step = program // n_parts
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    sum_x_parts_rows = tiles.offset(rows, rows_shape, sum_x_parts_strides_rows)
    sum_x_parts_sum = tl.full([BLOCK_ROWS, LANES_N_PIECE], 0.0, FLOAT)
    for n_piece_step in tl.range(n_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n_piece = n_piece_step * BLOCK_N_PIECE + tl.arange(0, BLOCK_N_PIECE)
        n_piece_mask = n_piece < n_piece_size
        sum_x_parts_ptrs = sum_x_parts_ptr + sum_x_parts_rows[:, None] + (n_piece * sum_x_parts_stride_n_piece)[None, :]
        mask = rows_mask[:, None] & n_piece_mask[None, :]
        sum_x_parts = conversions.widen(
            tl.load(sum_x_parts_ptrs, mask=mask, eviction_policy="evict_last"),
            FLOAT,
        )
        # scaled = (x - mean(x, N)) * rstd * weight
        sum_x_parts_sum = sum_x_parts_sum + tiles.fold(tl.sum, tl.where(n_piece_mask[None, :], sum_x_parts, 0.0), 1, LANES_N_PIECE, WIDTH_N_PIECE)
    sum_x = tl.sum(sum_x_parts_sum, 1)

    sum_squares_x_parts_rows = tiles.offset(rows, rows_shape, sum_squares_x_parts_strides_rows)
    # rstd = rsqrt(var(x, N) + eps)
    div_sum_x = sum_x / n_count
    add_sum_squares_x_parts_sum = tl.full([BLOCK_ROWS, LANES_N_PIECE], 0.0, FLOAT)
    for n_piece_step in tl.range(n_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n_piece = (n_piece_blocks - 1 - n_piece_step) * BLOCK_N_PIECE + tl.arange(0, BLOCK_N_PIECE)
        n_piece_mask = n_piece < n_piece_size
        sum_x_parts_ptrs = sum_x_parts_ptr + sum_x_parts_rows[:, None] + (n_piece * sum_x_parts_stride_n_piece)[None, :]
        mask = rows_mask[:, None] & n_piece_mask[None, :]
        sum_x_parts = conversions.widen(
            tl.load(sum_x_parts_ptrs, mask=mask, eviction_policy="evict_first"),
            FLOAT,
        )
        sum_squares_x_parts_ptrs = sum_squares_x_parts_ptr + sum_squares_x_parts_rows[:, None] + (n_piece * sum_squares_x_parts_stride_n_piece)[None, :]
        sum_squares_x_parts = conversions.widen(tl.load(sum_squares_x_parts_ptrs, mask=mask), FLOAT)
        sum_const_parts_ptrs = sum_const_parts_ptr + n_piece * sum_const_parts_stride_n_piece
        sum_const_parts = conversions.widen(tl.load(sum_const_parts_ptrs, mask=n_piece_mask), FLOAT)
        # rstd = rsqrt(var(x, N) + eps)
        sub_sum_x_parts = sum_x_parts - sum_const_parts[None, :] * div_sum_x[:, None]
        div_sum_x_parts = sub_sum_x_parts * sub_sum_x_parts / sum_const_parts[None, :]
        where_sum_const_parts = tl.where((sum_const_parts > 0.0)[None, :], div_sum_x_parts, 0.0)
        add_sum_squares_x_parts_sum = add_sum_squares_x_parts_sum + tiles.fold(tl.sum, tl.where(n_piece_mask[None, :], sum_squares_x_parts + where_sum_const_parts, 0.0), 1, LANES_N_PIECE, WIDTH_N_PIECE)
    sum_squares_x = tl.sum(add_sum_squares_x_parts_sum, 1)

    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    # rstd = rsqrt(var(x, N) + eps)
    rstd = words.rsqrt(sum_squares_x / n_count + eps)
    y_rows = tiles.offset(rows, rows_shape, y_strides_rows)
    for n_step in tl.range(n_part, n_blocks, n_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        x_ptrs = x_ptr + x_rows[:, None] + (n * x_stride_n)[None, :]
        mask_2 = rows_mask[:, None] & n_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask_2), FLOAT)
        weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
        # scaled = (x - mean(x, N)) * rstd * weight
        scaled = (x - div_sum_x[:, None]) * rstd[:, None] * weight[None, :]
        bias = conversions.widen(
            tl.load(bias_ptr + n * bias_stride_n, mask=n_mask & has_bias),
            FLOAT,
        )
        # y = scaled if bias is None else scaled + bias
        y = tl.where(has_bias, scaled + bias[None, :], scaled)
        y_ptrs = y_ptr + y_rows[:, None] + (n * y_stride_n)[None, :]
        tiles.store(y_ptrs, y, mask=mask_2)

    saved_mean_rows = tiles.offset(rows, rows_shape, saved_mean_strides_rows)
    if has_saved_mean & (n_part == 0):
        tiles.store(saved_mean_ptr + saved_mean_rows, div_sum_x, mask=rows_mask)
    saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
    if has_saved_rstd & (n_part == 0):
        tiles.store(saved_rstd_ptr + saved_rstd_rows, rstd, mask=rows_mask)


@triton.jit
def layer_norm_backward_walk(
    x_ptr, d_y_ptr, weight_ptr, saved_mean_ptr, saved_rstd_ptr, d_x_ptr, d_bias_parts_ptr,
    d_weight_parts_ptr, div_n_count, has_d_x, has_d_bias, has_d_weight, rows_size, rows_shape,
    rows_blocks, rows_parts, n_size, x_strides_rows, x_stride_n, d_y_strides_rows, d_y_stride_n,
    weight_stride_n, saved_mean_strides_rows, saved_rstd_strides_rows, d_x_strides_rows,
    d_x_stride_n, d_bias_parts_stride_n, d_bias_parts_stride_rows_piece, d_weight_parts_stride_n,
    d_weight_parts_stride_rows_piece, BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr,
    LIMIT_N: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_ROWS: tl.constexpr,
    WIDTH_ROWS: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_part = tl.program_id(0).to(INDEX)
    n = tl.arange(0, BLOCK_N)
    n_mask = (n < n_size) & (n < LIMIT_N)

    weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
    d_y_sum = tl.full([LANES_ROWS, BLOCK_N], 0.0, FLOAT)
    mul_d_y_sum = tl.full([LANES_ROWS, BLOCK_N], 0.0, FLOAT)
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
        # gradient of scaled = (x - mean(x, N)) * rstd * weight
        mul_d_y = d_y * weight[None, :]
        saved_mean_rows = tiles.offset(rows, rows_shape, saved_mean_strides_rows)
        saved_mean = conversions.widen(
            tl.load(saved_mean_ptr + saved_mean_rows, mask=rows_mask),
            FLOAT,
        )
        # scaled = (x - mean(x, N)) * rstd * weight
        sub_x = x - saved_mean[:, None]
        saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
        saved_rstd = conversions.widen(
            tl.load(saved_rstd_ptr + saved_rstd_rows, mask=rows_mask),
            FLOAT,
        )
        # gradient of scaled = (x - mean(x, N)) * rstd * weight
        mul_d_y_2 = mul_d_y * saved_rstd[:, None]
        d_rstd = tl.sum(tl.where(n_mask[None, :], mul_d_y * sub_x, 0.0), 1)
        sum_d_y = tl.sum(tl.where(n_mask[None, :], -1.0 * mul_d_y_2, 0.0), 1)
        # gradient of rstd = rsqrt(var(x, N) + eps)
        mul_d_rstd = d_rstd * saved_rstd * saved_rstd * saved_rstd * -0.5 * div_n_count
        # gradient of scaled = (x - mean(x, N)) * rstd * weight
        d_x = (mul_d_rstd * 2.0)[:, None] * sub_x + mul_d_y_2 + (sum_d_y * div_n_count)[:, None]
        # gradient of y = scaled if bias is None else scaled + bias
        d_y_sum = d_y_sum + tiles.fold(tl.sum, tl.where(rows_mask[:, None], d_y, 0.0), 0, LANES_ROWS, WIDTH_ROWS)
        # gradient of scaled = (x - mean(x, N)) * rstd * weight
        mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(rows_mask[:, None], d_y * (sub_x * saved_rstd[:, None]), 0.0), 0, LANES_ROWS, WIDTH_ROWS)
        d_x_rows = tiles.offset(rows, rows_shape, d_x_strides_rows)
        d_x_ptrs = d_x_ptr + d_x_rows[:, None] + (n * d_x_stride_n)[None, :]
        if has_d_x:
            tiles.store(d_x_ptrs, d_x, mask=mask)
    d_bias = tl.sum(d_y_sum, 0)
    d_weight = tl.sum(mul_d_y_sum, 0)

    d_bias_parts_ptrs = d_bias_parts_ptr + rows_part * d_bias_parts_stride_rows_piece + n * d_bias_parts_stride_n
    if has_d_bias:
        tiles.store(d_bias_parts_ptrs, d_bias, mask=n_mask)
    d_weight_parts_ptrs = d_weight_parts_ptr + rows_part * d_weight_parts_stride_rows_piece + n * d_weight_parts_stride_n
    if has_d_weight:
        tiles.store(d_weight_parts_ptrs, d_weight, mask=n_mask)


@triton.jit
def layer_norm_backward_walk_finish(
    d_bias_parts_ptr, d_weight_parts_ptr, d_weight_ptr, d_bias_ptr, has_d_bias, has_d_weight,
    rows_piece_size, rows_piece_blocks, n_size, d_bias_parts_stride_rows_piece,
    d_bias_parts_stride_n, d_weight_parts_stride_rows_piece, d_weight_parts_stride_n,
    d_weight_stride_n, d_bias_stride_n, BLOCK_ROWS_PIECE: tl.constexpr, BLOCK_N: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_ROWS_PIECE: tl.constexpr,
    WIDTH_ROWS_PIECE: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    n_step = tl.program_id(0).to(INDEX)
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size

    d_bias_parts_sum = tl.full([LANES_ROWS_PIECE, BLOCK_N], 0.0, FLOAT)
    d_weight_parts_sum = tl.full([LANES_ROWS_PIECE, BLOCK_N], 0.0, FLOAT)
    for rows_piece_step in tl.range(rows_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows_piece = rows_piece_step * BLOCK_ROWS_PIECE + tl.arange(0, BLOCK_ROWS_PIECE)
        rows_piece_mask = rows_piece < rows_piece_size
        d_bias_parts_ptrs = d_bias_parts_ptr + (rows_piece * d_bias_parts_stride_rows_piece)[:, None] + (n * d_bias_parts_stride_n)[None, :]
        mask = rows_piece_mask[:, None] & n_mask[None, :]
        d_bias_parts = conversions.widen(tl.load(d_bias_parts_ptrs, mask=mask & has_d_bias), FLOAT)
        d_weight_parts_ptrs = d_weight_parts_ptr + (rows_piece * d_weight_parts_stride_rows_piece)[:, None] + (n * d_weight_parts_stride_n)[None, :]
        d_weight_parts = conversions.widen(
            tl.load(d_weight_parts_ptrs, mask=mask & has_d_weight),
            FLOAT,
        )
        # gradient of y = scaled if bias is None else scaled + bias
        d_bias_parts_sum = d_bias_parts_sum + tiles.fold(tl.sum, tl.where(rows_piece_mask[:, None], d_bias_parts, 0.0), 0, LANES_ROWS_PIECE, WIDTH_ROWS_PIECE)
        # gradient of scaled = (x - mean(x, N)) * rstd * weight
        d_weight_parts_sum = d_weight_parts_sum + tiles.fold(tl.sum, tl.where(rows_piece_mask[:, None], d_weight_parts, 0.0), 0, LANES_ROWS_PIECE, WIDTH_ROWS_PIECE)
    d_bias = tl.sum(d_bias_parts_sum, 0)
    d_weight = tl.sum(d_weight_parts_sum, 0)

    if has_d_weight:
        tiles.store(d_weight_ptr + n * d_weight_stride_n, d_weight, mask=n_mask)
    if has_d_bias:
        tiles.store(d_bias_ptr + n * d_bias_stride_n, d_bias, mask=n_mask)


@triton.jit
def layer_norm_backward_wide(
    x_ptr, d_y_ptr, weight_ptr, saved_mean_ptr, saved_rstd_ptr, d_x_ptr, d_bias_parts_ptr,
    d_weight_parts_ptr, div_n_count, has_d_x, has_d_bias, has_d_weight, rows_size, rows_shape,
    rows_blocks, rows_parts, n_size, x_strides_rows, x_stride_n, d_y_strides_rows, d_y_stride_n,
    weight_stride_n, saved_mean_strides_rows, saved_rstd_strides_rows, d_x_strides_rows,
    d_x_stride_n, d_bias_parts_stride_n, d_bias_parts_stride_rows_piece, d_weight_parts_stride_n,
    d_weight_parts_stride_rows_piece, BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr,
    LIMIT_N: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_ROWS: tl.constexpr,
    WIDTH_ROWS: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_part = tl.program_id(0).to(INDEX)
    n = tl.arange(0, BLOCK_N)
    n_mask = (n < n_size) & (n < LIMIT_N)

    d_y_sum = tl.full([LANES_ROWS, BLOCK_N], 0.0, FLOAT)
    mul_d_y_sum = tl.full([LANES_ROWS, BLOCK_N], 0.0, FLOAT)
    for rows_step in tl.range(rows_part, rows_blocks, rows_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
        x_ptrs = x_ptr + x_rows[:, None] + (n * x_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask, eviction_policy="evict_last"), FLOAT)
        d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
        d_y_ptrs = d_y_ptr + d_y_rows[:, None] + (n * d_y_stride_n)[None, :]
        d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask, eviction_policy="evict_last"), FLOAT)
        weight = conversions.widen(
            tl.load(weight_ptr + n * weight_stride_n, mask=n_mask, eviction_policy="evict_last"),
            FLOAT,
        )
        # gradient of scaled = (x - mean(x, N)) * rstd * weight
        mul_d_y = d_y * weight[None, :]
        saved_mean_rows = tiles.offset(rows, rows_shape, saved_mean_strides_rows)
        saved_mean = conversions.widen(
            tl.load(saved_mean_ptr + saved_mean_rows, mask=rows_mask, eviction_policy="evict_last"),
            FLOAT,
        )
        # scaled = (x - mean(x, N)) * rstd * weight
        sub_x = x - saved_mean[:, None]
        saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
        saved_rstd = conversions.widen(
            tl.load(saved_rstd_ptr + saved_rstd_rows, mask=rows_mask, eviction_policy="evict_last"),
            FLOAT,
        )
        # gradient of scaled = (x - mean(x, N)) * rstd * weight
        mul_d_y_2 = mul_d_y * saved_rstd[:, None]
        d_rstd = tl.sum(tl.where(n_mask[None, :], mul_d_y * sub_x, 0.0), 1)
        sum_d_y = tl.sum(tl.where(n_mask[None, :], -1.0 * mul_d_y_2, 0.0), 1)
        x = conversions.widen(tl.load(x_ptrs, mask=mask, eviction_policy="evict_first"), FLOAT)
        d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask, eviction_policy="evict_first"), FLOAT)
        weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
        mul_d_y = d_y * weight[None, :]
        # scaled = (x - mean(x, N)) * rstd * weight
        sub_x = x - saved_mean[:, None]
        # gradient of scaled = (x - mean(x, N)) * rstd * weight
        mul_d_y_2 = mul_d_y * saved_rstd[:, None]
        # gradient of rstd = rsqrt(var(x, N) + eps)
        mul_d_rstd = d_rstd * saved_rstd * saved_rstd * saved_rstd * -0.5 * div_n_count
        # gradient of scaled = (x - mean(x, N)) * rstd * weight
        d_x = (mul_d_rstd * 2.0)[:, None] * sub_x + mul_d_y_2 + (sum_d_y * div_n_count)[:, None]
        # gradient of y = scaled if bias is None else scaled + bias
        d_y_sum = d_y_sum + tiles.fold(tl.sum, tl.where(rows_mask[:, None], d_y, 0.0), 0, LANES_ROWS, WIDTH_ROWS)
        # gradient of scaled = (x - mean(x, N)) * rstd * weight
        mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(rows_mask[:, None], d_y * (sub_x * saved_rstd[:, None]), 0.0), 0, LANES_ROWS, WIDTH_ROWS)
        d_x_rows = tiles.offset(rows, rows_shape, d_x_strides_rows)
        d_x_ptrs = d_x_ptr + d_x_rows[:, None] + (n * d_x_stride_n)[None, :]
        if has_d_x:
            tiles.store(d_x_ptrs, d_x, mask=mask)
    d_bias = tl.sum(d_y_sum, 0)
    d_weight = tl.sum(mul_d_y_sum, 0)

    d_bias_parts_ptrs = d_bias_parts_ptr + rows_part * d_bias_parts_stride_rows_piece + n * d_bias_parts_stride_n
    if has_d_bias:
        tiles.store(d_bias_parts_ptrs, d_bias, mask=n_mask)
    d_weight_parts_ptrs = d_weight_parts_ptr + rows_part * d_weight_parts_stride_rows_piece + n * d_weight_parts_stride_n
    if has_d_weight:
        tiles.store(d_weight_parts_ptrs, d_weight, mask=n_mask)


@triton.jit
def layer_norm_backward_apart1_looped(
    x_ptr, d_y_ptr, saved_mean_ptr, saved_rstd_ptr, d_weight_ptr, d_bias_ptr, has_d_weight,
    has_d_bias, rows_size, rows_shape, rows_blocks, n_size, x_strides_rows, x_stride_n,
    d_y_strides_rows, d_y_stride_n, saved_mean_strides_rows, saved_rstd_strides_rows,
    d_weight_stride_n, d_bias_stride_n, BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_ROWS: tl.constexpr, WIDTH_ROWS: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    n_step = tl.program_id(0).to(INDEX)
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size

    d_y_sum = tl.full([LANES_ROWS, BLOCK_N], 0.0, FLOAT)
    mul_d_y_sum = tl.full([LANES_ROWS, BLOCK_N], 0.0, FLOAT)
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
        saved_mean_rows = tiles.offset(rows, rows_shape, saved_mean_strides_rows)
        saved_mean = conversions.widen(
            tl.load(saved_mean_ptr + saved_mean_rows, mask=rows_mask),
            FLOAT,
        )
        saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
        saved_rstd = conversions.widen(
            tl.load(saved_rstd_ptr + saved_rstd_rows, mask=rows_mask),
            FLOAT,
        )
        # gradient of y = scaled if bias is None else scaled + bias
        d_y_sum = d_y_sum + tiles.fold(tl.sum, tl.where(rows_mask[:, None], d_y, 0.0), 0, LANES_ROWS, WIDTH_ROWS)
        # gradient of scaled = (x - mean(x, N)) * rstd * weight
        mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(rows_mask[:, None], d_y * ((x - saved_mean[:, None]) * saved_rstd[:, None]), 0.0), 0, LANES_ROWS, WIDTH_ROWS)
    d_bias = tl.sum(d_y_sum, 0)
    d_weight = tl.sum(mul_d_y_sum, 0)

    if has_d_weight:
        tiles.store(d_weight_ptr + n * d_weight_stride_n, d_weight, mask=n_mask)
    if has_d_bias:
        tiles.store(d_bias_ptr + n * d_bias_stride_n, d_bias, mask=n_mask)


@triton.jit
def layer_norm_backward_apart1_split(
    x_ptr, d_y_ptr, saved_mean_ptr, saved_rstd_ptr, d_bias_parts_2_ptr, d_weight_parts_2_ptr,
    has_d_bias, has_d_weight, rows_size, rows_shape, rows_blocks, rows_parts, n_size, n_blocks,
    x_strides_rows, x_stride_n, d_y_strides_rows, d_y_stride_n, saved_mean_strides_rows,
    saved_rstd_strides_rows, d_bias_parts_2_stride_n, d_bias_parts_2_stride_rows_piece_2,
    d_weight_parts_2_stride_n, d_weight_parts_2_stride_rows_piece_2, BLOCK_ROWS: tl.constexpr,
    BLOCK_N: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_ROWS: tl.constexpr,
    WIDTH_ROWS: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_step = program % n_blocks
    rows_part = program // n_blocks
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size

    d_y_sum = tl.full([LANES_ROWS, BLOCK_N], 0.0, FLOAT)
    mul_d_y_sum = tl.full([LANES_ROWS, BLOCK_N], 0.0, FLOAT)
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
        saved_mean_rows = tiles.offset(rows, rows_shape, saved_mean_strides_rows)
        saved_mean = conversions.widen(
            tl.load(saved_mean_ptr + saved_mean_rows, mask=rows_mask),
            FLOAT,
        )
        saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
        saved_rstd = conversions.widen(
            tl.load(saved_rstd_ptr + saved_rstd_rows, mask=rows_mask),
            FLOAT,
        )
        # gradient of y = scaled if bias is None else scaled + bias
        d_y_sum = d_y_sum + tiles.fold(tl.sum, tl.where(rows_mask[:, None], d_y, 0.0), 0, LANES_ROWS, WIDTH_ROWS)
        # gradient of scaled = (x - mean(x, N)) * rstd * weight
        mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(rows_mask[:, None], d_y * ((x - saved_mean[:, None]) * saved_rstd[:, None]), 0.0), 0, LANES_ROWS, WIDTH_ROWS)
    d_bias = tl.sum(d_y_sum, 0)
    d_weight = tl.sum(mul_d_y_sum, 0)

    d_bias_parts_2_ptrs = d_bias_parts_2_ptr + rows_part * d_bias_parts_2_stride_rows_piece_2 + n * d_bias_parts_2_stride_n
    if has_d_bias:
        tiles.store(d_bias_parts_2_ptrs, d_bias, mask=n_mask)
    d_weight_parts_2_ptrs = d_weight_parts_2_ptr + rows_part * d_weight_parts_2_stride_rows_piece_2 + n * d_weight_parts_2_stride_n
    if has_d_weight:
        tiles.store(d_weight_parts_2_ptrs, d_weight, mask=n_mask)


@triton.jit
def layer_norm_backward_apart1_split_finish(
    d_bias_parts_2_ptr, d_weight_parts_2_ptr, d_weight_ptr, d_bias_ptr, has_d_bias, has_d_weight,
    rows_piece_2_size, rows_piece_2_blocks, n_size, d_bias_parts_2_stride_rows_piece_2,
    d_bias_parts_2_stride_n, d_weight_parts_2_stride_rows_piece_2, d_weight_parts_2_stride_n,
    d_weight_stride_n, d_bias_stride_n, BLOCK_ROWS_PIECE_2: tl.constexpr, BLOCK_N: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_ROWS_PIECE_2: tl.constexpr,
    WIDTH_ROWS_PIECE_2: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    n_step = tl.program_id(0).to(INDEX)
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size

    d_bias_parts_2_sum = tl.full([LANES_ROWS_PIECE_2, BLOCK_N], 0.0, FLOAT)
    d_weight_parts_2_sum = tl.full([LANES_ROWS_PIECE_2, BLOCK_N], 0.0, FLOAT)
    for rows_piece_2_step in tl.range(rows_piece_2_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows_piece_2 = rows_piece_2_step * BLOCK_ROWS_PIECE_2 + tl.arange(0, BLOCK_ROWS_PIECE_2)
        rows_piece_2_mask = rows_piece_2 < rows_piece_2_size
        d_bias_parts_2_ptrs = d_bias_parts_2_ptr + (rows_piece_2 * d_bias_parts_2_stride_rows_piece_2)[:, None] + (n * d_bias_parts_2_stride_n)[None, :]
        mask = rows_piece_2_mask[:, None] & n_mask[None, :]
        d_bias_parts_2 = conversions.widen(
            tl.load(d_bias_parts_2_ptrs, mask=mask & has_d_bias),
            FLOAT,
        )
        d_weight_parts_2_ptrs = d_weight_parts_2_ptr + (rows_piece_2 * d_weight_parts_2_stride_rows_piece_2)[:, None] + (n * d_weight_parts_2_stride_n)[None, :]
        d_weight_parts_2 = conversions.widen(
            tl.load(d_weight_parts_2_ptrs, mask=mask & has_d_weight),
            FLOAT,
        )
        # gradient of y = scaled if bias is None else scaled + bias
        d_bias_parts_2_sum = d_bias_parts_2_sum + tiles.fold(tl.sum, tl.where(rows_piece_2_mask[:, None], d_bias_parts_2, 0.0), 0, LANES_ROWS_PIECE_2, WIDTH_ROWS_PIECE_2)
        # gradient of scaled = (x - mean(x, N)) * rstd * weight
        d_weight_parts_2_sum = d_weight_parts_2_sum + tiles.fold(tl.sum, tl.where(rows_piece_2_mask[:, None], d_weight_parts_2, 0.0), 0, LANES_ROWS_PIECE_2, WIDTH_ROWS_PIECE_2)
    d_bias = tl.sum(d_bias_parts_2_sum, 0)
    d_weight = tl.sum(d_weight_parts_2_sum, 0)

    if has_d_weight:
        tiles.store(d_weight_ptr + n * d_weight_stride_n, d_weight, mask=n_mask)
    if has_d_bias:
        tiles.store(d_bias_ptr + n * d_bias_stride_n, d_bias, mask=n_mask)


@triton.jit
def layer_norm_backward_apart2_resident(
    x_ptr, d_y_ptr, weight_ptr, saved_mean_ptr, saved_rstd_ptr, d_x_ptr, div_n_count, rows_size,
    rows_shape, n_size, x_strides_rows, x_stride_n, d_y_strides_rows, d_y_stride_n, weight_stride_n,
    saved_mean_strides_rows, saved_rstd_strides_rows, d_x_strides_rows, d_x_stride_n,
    BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr, LIMIT_N: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    rows_step = tl.program_id(0).to(INDEX)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    n = tl.arange(0, BLOCK_N)
    n_mask = (n < n_size) & (n < LIMIT_N)

    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    x_ptrs = x_ptr + x_rows[:, None] + (n * x_stride_n)[None, :]
    mask = rows_mask[:, None] & n_mask[None, :]
    x = conversions.widen(tl.load(x_ptrs, mask=mask), FLOAT)
    d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
    d_y_ptrs = d_y_ptr + d_y_rows[:, None] + (n * d_y_stride_n)[None, :]
    d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask), FLOAT)
    weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
    # gradient of scaled = (x - mean(x, N)) * rstd * weight
    mul_d_y = d_y * weight[None, :]
    saved_mean_rows = tiles.offset(rows, rows_shape, saved_mean_strides_rows)
    saved_mean = conversions.widen(tl.load(saved_mean_ptr + saved_mean_rows, mask=rows_mask), FLOAT)
    # scaled = (x - mean(x, N)) * rstd * weight
    sub_x = x - saved_mean[:, None]
    saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
    saved_rstd = conversions.widen(tl.load(saved_rstd_ptr + saved_rstd_rows, mask=rows_mask), FLOAT)
    # gradient of scaled = (x - mean(x, N)) * rstd * weight
    mul_d_y_2 = mul_d_y * saved_rstd[:, None]
    d_rstd = tl.sum(tl.where(n_mask[None, :], mul_d_y * sub_x, 0.0), 1)
    sum_d_y = tl.sum(tl.where(n_mask[None, :], -1.0 * mul_d_y_2, 0.0), 1)
    # gradient of rstd = rsqrt(var(x, N) + eps)
    mul_d_rstd = d_rstd * saved_rstd * saved_rstd * saved_rstd * -0.5 * div_n_count
    # gradient of scaled = (x - mean(x, N)) * rstd * weight
    d_x = (mul_d_rstd * 2.0)[:, None] * sub_x + mul_d_y_2 + (sum_d_y * div_n_count)[:, None]
    d_x_rows = tiles.offset(rows, rows_shape, d_x_strides_rows)
    d_x_ptrs = d_x_ptr + d_x_rows[:, None] + (n * d_x_stride_n)[None, :]
    tiles.store(d_x_ptrs, d_x, mask=mask)


@triton.jit
def layer_norm_backward_apart2_looped(
    x_ptr, d_y_ptr, weight_ptr, saved_mean_ptr, saved_rstd_ptr, d_x_ptr, div_n_count, rows_size,
    rows_shape, n_size, n_blocks, x_strides_rows, x_stride_n, d_y_strides_rows, d_y_stride_n,
    weight_stride_n, saved_mean_strides_rows, saved_rstd_strides_rows, d_x_strides_rows,
    d_x_stride_n, BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_N: tl.constexpr, WIDTH_N: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    rows_step = tl.program_id(0).to(INDEX)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
    saved_mean_rows = tiles.offset(rows, rows_shape, saved_mean_strides_rows)
    saved_mean = conversions.widen(tl.load(saved_mean_ptr + saved_mean_rows, mask=rows_mask), FLOAT)
    saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
    saved_rstd = conversions.widen(tl.load(saved_rstd_ptr + saved_rstd_rows, mask=rows_mask), FLOAT)
    mul_d_y_sum = tl.full([BLOCK_ROWS, LANES_N], 0.0, FLOAT)
    neg_d_y_sum = tl.full([BLOCK_ROWS, LANES_N], 0.0, FLOAT)
    for n_step in tl.range(n_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        x_ptrs = x_ptr + x_rows[:, None] + (n * x_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask, eviction_policy="evict_last"), FLOAT)
        d_y_ptrs = d_y_ptr + d_y_rows[:, None] + (n * d_y_stride_n)[None, :]
        d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask, eviction_policy="evict_last"), FLOAT)
        weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
        # gradient of scaled = (x - mean(x, N)) * rstd * weight
        mul_d_y = d_y * weight[None, :]
        # scaled = (x - mean(x, N)) * rstd * weight
        sub_x = x - saved_mean[:, None]
        # gradient of scaled = (x - mean(x, N)) * rstd * weight
        mul_d_y_2 = mul_d_y * saved_rstd[:, None]
        mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(n_mask[None, :], mul_d_y * sub_x, 0.0), 1, LANES_N, WIDTH_N)
        neg_d_y_sum = neg_d_y_sum + tiles.fold(tl.sum, tl.where(n_mask[None, :], -1.0 * mul_d_y_2, 0.0), 1, LANES_N, WIDTH_N)
    d_rstd = tl.sum(mul_d_y_sum, 1)
    sum_d_y = tl.sum(neg_d_y_sum, 1)

    # gradient of rstd = rsqrt(var(x, N) + eps)
    mul_d_rstd = d_rstd * saved_rstd * saved_rstd * saved_rstd * -0.5 * div_n_count
    d_x_rows = tiles.offset(rows, rows_shape, d_x_strides_rows)
    for n_step in tl.range(n_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n = (n_blocks - 1 - n_step) * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        x_ptrs = x_ptr + x_rows[:, None] + (n * x_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask, eviction_policy="evict_first"), FLOAT)
        d_y_ptrs = d_y_ptr + d_y_rows[:, None] + (n * d_y_stride_n)[None, :]
        d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask, eviction_policy="evict_first"), FLOAT)
        weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
        # gradient of scaled = (x - mean(x, N)) * rstd * weight
        mul_d_y = d_y * weight[None, :]
        # scaled = (x - mean(x, N)) * rstd * weight
        sub_x = x - saved_mean[:, None]
        # gradient of scaled = (x - mean(x, N)) * rstd * weight
        mul_d_y_2 = mul_d_y * saved_rstd[:, None]
        d_x = (mul_d_rstd * 2.0)[:, None] * sub_x + mul_d_y_2 + (sum_d_y * div_n_count)[:, None]
        d_x_ptrs = d_x_ptr + d_x_rows[:, None] + (n * d_x_stride_n)[None, :]
        tiles.store(d_x_ptrs, d_x, mask=mask)


@triton.jit
def layer_norm_backward_apart2_peeled(
    x_ptr, d_y_ptr, saved_mean_ptr, saved_rstd_ptr, weight_ptr, d_x_ptr, div_n_count, rows_size,
    rows_shape, n_size, n_blocks, x_strides_rows, x_stride_n, d_y_stride_n, d_y_strides_rows,
    saved_mean_strides_rows, saved_rstd_strides_rows, weight_stride_n, d_x_stride_n,
    d_x_strides_rows, BLOCK_N: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    VECTOR: tl.constexpr, ENDS_ALIGNED: tl.constexpr, LANES_N: tl.constexpr, WIDTH_N: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows = tl.program_id(0).to(INDEX)
    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    lead = x_rows % VECTOR

    d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
    saved_mean_rows = tiles.offset(rows, rows_shape, saved_mean_strides_rows)
    saved_mean = conversions.widen(tl.load(saved_mean_ptr + saved_mean_rows), FLOAT)
    saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
    saved_rstd = conversions.widen(tl.load(saved_rstd_ptr + saved_rstd_rows), FLOAT)
    mul_d_y_sum = tl.full([LANES_N], 0.0, FLOAT)
    neg_d_y_sum = tl.full([LANES_N], 0.0, FLOAT)
    for n_step in tl.range(n_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        slot = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        at_edge = (n_step == 0) | (n_step * BLOCK_N + BLOCK_N > n_size)
        n = slot - lead
        n_mask = (n >= 0) & (n < n_size)
        x_ptrs = x_ptr + x_rows // VECTOR * VECTOR + slot
        touched = tiles.touched_vectors(slot, lead, n_size, VECTOR)
        x = conversions.widen(tiles.load_peeled(x_ptrs, touched, n_mask, ENDS_ALIGNED), FLOAT)
        d_y_ptrs = d_y_ptr + d_y_rows // VECTOR * VECTOR + slot
        d_y = conversions.widen(tiles.load_peeled(d_y_ptrs, touched, n_mask, ENDS_ALIGNED), FLOAT)
        weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
        # gradient of scaled = (x - mean(x, N)) * rstd * weight
        mul_d_y = d_y * weight
        # scaled = (x - mean(x, N)) * rstd * weight
        sub_x = x - saved_mean
        # gradient of scaled = (x - mean(x, N)) * rstd * weight
        mul_d_y_2 = mul_d_y * saved_rstd
        mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tiles.where_if(at_edge, n_mask, mul_d_y * sub_x, 0.0), 0, LANES_N, WIDTH_N)
        neg_d_y_sum = neg_d_y_sum + tiles.fold(tl.sum, tiles.where_if(at_edge, n_mask, -1.0 * mul_d_y_2, 0.0), 0, LANES_N, WIDTH_N)
    d_rstd = tl.sum(mul_d_y_sum, 0)
    sum_d_y = tl.sum(neg_d_y_sum, 0)

    # gradient of rstd = rsqrt(var(x, N) + eps)
    mul_d_rstd = d_rstd * saved_rstd * saved_rstd * saved_rstd * -0.5 * div_n_count
    d_x_rows = tiles.offset(rows, rows_shape, d_x_strides_rows)
    for n_step in tl.range(n_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        slot = (n_blocks - 1 - n_step) * BLOCK_N + tl.arange(0, BLOCK_N)
        at_edge = (n_blocks - 1 - n_step == 0) | ((n_blocks - 1 - n_step) * BLOCK_N + BLOCK_N > n_size)
        n = slot - lead
        n_mask = (n >= 0) & (n < n_size)
        x_ptrs = x_ptr + x_rows // VECTOR * VECTOR + slot
        touched = tiles.touched_vectors(slot, lead, n_size, VECTOR)
        x = conversions.widen(tiles.load_peeled(x_ptrs, touched, n_mask, ENDS_ALIGNED), FLOAT)
        d_y_ptrs = d_y_ptr + d_y_rows // VECTOR * VECTOR + slot
        d_y = conversions.widen(tiles.load_peeled(d_y_ptrs, touched, n_mask, ENDS_ALIGNED), FLOAT)
        weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
        # gradient of scaled = (x - mean(x, N)) * rstd * weight
        mul_d_y = d_y * weight
        # scaled = (x - mean(x, N)) * rstd * weight
        sub_x = x - saved_mean
        # gradient of scaled = (x - mean(x, N)) * rstd * weight
        mul_d_y_2 = mul_d_y * saved_rstd
        d_x = mul_d_rstd * 2.0 * sub_x + mul_d_y_2 + sum_d_y * div_n_count
        d_x_ptrs = d_x_ptr + d_x_rows // VECTOR * VECTOR + slot
        whole = tiles.whole_vectors(slot, lead, n_size, VECTOR)
        tiles.store_peeled(d_x_ptrs, d_x, whole, n_mask, at_edge)


@triton.jit
def layer_norm_backward_apart2_split(
    x_ptr, d_y_ptr, weight_ptr, saved_mean_ptr, saved_rstd_ptr, d_rstd_parts_ptr, sum_d_y_parts_ptr,
    rows_size, rows_shape, n_size, n_blocks, n_parts, x_strides_rows, x_stride_n, d_y_strides_rows,
    d_y_stride_n, weight_stride_n, saved_mean_strides_rows, saved_rstd_strides_rows,
    d_rstd_parts_strides_rows, d_rstd_parts_stride_n_piece, sum_d_y_parts_strides_rows,
    sum_d_y_parts_stride_n_piece, BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_N: tl.constexpr, WIDTH_N: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_part = program % n_parts
    rows_step = program // n_parts
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
    saved_mean_rows = tiles.offset(rows, rows_shape, saved_mean_strides_rows)
    saved_mean = conversions.widen(tl.load(saved_mean_ptr + saved_mean_rows, mask=rows_mask), FLOAT)
    saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
    saved_rstd = conversions.widen(tl.load(saved_rstd_ptr + saved_rstd_rows, mask=rows_mask), FLOAT)
    mul_d_y_sum = tl.full([BLOCK_ROWS, LANES_N], 0.0, FLOAT)
    neg_d_y_sum = tl.full([BLOCK_ROWS, LANES_N], 0.0, FLOAT)
    for n_step in tl.range(n_part, n_blocks, n_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        x_ptrs = x_ptr + x_rows[:, None] + (n * x_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask), FLOAT)
        d_y_ptrs = d_y_ptr + d_y_rows[:, None] + (n * d_y_stride_n)[None, :]
        d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask), FLOAT)
        weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
        # gradient of scaled = (x - mean(x, N)) * rstd * weight
        mul_d_y = d_y * weight[None, :]
        mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(n_mask[None, :], mul_d_y * (x - saved_mean[:, None]), 0.0), 1, LANES_N, WIDTH_N)
        neg_d_y_sum = neg_d_y_sum + tiles.fold(tl.sum, tl.where(n_mask[None, :], -1.0 * (mul_d_y * saved_rstd[:, None]), 0.0), 1, LANES_N, WIDTH_N)
    d_rstd = tl.sum(mul_d_y_sum, 1)
    sum_d_y = tl.sum(neg_d_y_sum, 1)

    d_rstd_parts_rows = tiles.offset(rows, rows_shape, d_rstd_parts_strides_rows)
    d_rstd_parts_ptrs = d_rstd_parts_ptr + n_part * d_rstd_parts_stride_n_piece + d_rstd_parts_rows
    tiles.store(d_rstd_parts_ptrs, d_rstd, mask=rows_mask)
    sum_d_y_parts_rows = tiles.offset(rows, rows_shape, sum_d_y_parts_strides_rows)
    sum_d_y_parts_ptrs = sum_d_y_parts_ptr + n_part * sum_d_y_parts_stride_n_piece + sum_d_y_parts_rows
    tiles.store(sum_d_y_parts_ptrs, sum_d_y, mask=rows_mask)


@triton.jit
def layer_norm_backward_apart2_split_finish(
    d_rstd_parts_ptr, sum_d_y_parts_ptr, x_ptr, d_y_ptr, weight_ptr, saved_mean_ptr, saved_rstd_ptr,
    d_x_ptr, div_n_count, rows_size, rows_shape, n_size, n_blocks, n_parts, n_piece_size,
    n_piece_blocks, d_rstd_parts_strides_rows, d_rstd_parts_stride_n_piece,
    sum_d_y_parts_strides_rows, sum_d_y_parts_stride_n_piece, x_strides_rows, x_stride_n,
    d_y_strides_rows, d_y_stride_n, weight_stride_n, saved_mean_strides_rows,
    saved_rstd_strides_rows, d_x_strides_rows, d_x_stride_n, BLOCK_ROWS: tl.constexpr,
    BLOCK_N: tl.constexpr, BLOCK_N_PIECE: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_N_PIECE: tl.constexpr, WIDTH_N_PIECE: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_part = program % n_parts
    rows_step = program // n_parts
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    d_rstd_parts_rows = tiles.offset(rows, rows_shape, d_rstd_parts_strides_rows)
    sum_d_y_parts_rows = tiles.offset(rows, rows_shape, sum_d_y_parts_strides_rows)
    d_rstd_parts_sum = tl.full([BLOCK_ROWS, LANES_N_PIECE], 0.0, FLOAT)
    sum_d_y_parts_sum = tl.full([BLOCK_ROWS, LANES_N_PIECE], 0.0, FLOAT)
    for n_piece_step in tl.range(n_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n_piece = n_piece_step * BLOCK_N_PIECE + tl.arange(0, BLOCK_N_PIECE)
        n_piece_mask = n_piece < n_piece_size
        d_rstd_parts_ptrs = d_rstd_parts_ptr + d_rstd_parts_rows[:, None] + (n_piece * d_rstd_parts_stride_n_piece)[None, :]
        mask = rows_mask[:, None] & n_piece_mask[None, :]
        d_rstd_parts = conversions.widen(tl.load(d_rstd_parts_ptrs, mask=mask), FLOAT)
        sum_d_y_parts_ptrs = sum_d_y_parts_ptr + sum_d_y_parts_rows[:, None] + (n_piece * sum_d_y_parts_stride_n_piece)[None, :]
        sum_d_y_parts = conversions.widen(tl.load(sum_d_y_parts_ptrs, mask=mask), FLOAT)
        # gradient of scaled = (x - mean(x, N)) * rstd * weight
        d_rstd_parts_sum = d_rstd_parts_sum + tiles.fold(tl.sum, tl.where(n_piece_mask[None, :], d_rstd_parts, 0.0), 1, LANES_N_PIECE, WIDTH_N_PIECE)
        sum_d_y_parts_sum = sum_d_y_parts_sum + tiles.fold(tl.sum, tl.where(n_piece_mask[None, :], sum_d_y_parts, 0.0), 1, LANES_N_PIECE, WIDTH_N_PIECE)
    d_rstd = tl.sum(d_rstd_parts_sum, 1)
    sum_d_y = tl.sum(sum_d_y_parts_sum, 1)

    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
    saved_mean_rows = tiles.offset(rows, rows_shape, saved_mean_strides_rows)
    saved_mean = conversions.widen(tl.load(saved_mean_ptr + saved_mean_rows, mask=rows_mask), FLOAT)
    saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
    saved_rstd = conversions.widen(tl.load(saved_rstd_ptr + saved_rstd_rows, mask=rows_mask), FLOAT)
    # gradient of rstd = rsqrt(var(x, N) + eps)
    mul_d_rstd = d_rstd * saved_rstd * saved_rstd * saved_rstd * -0.5 * div_n_count
    d_x_rows = tiles.offset(rows, rows_shape, d_x_strides_rows)
    for n_step in tl.range(n_part, n_blocks, n_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        x_ptrs = x_ptr + x_rows[:, None] + (n * x_stride_n)[None, :]
        mask_2 = rows_mask[:, None] & n_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask_2), FLOAT)
        d_y_ptrs = d_y_ptr + d_y_rows[:, None] + (n * d_y_stride_n)[None, :]
        d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask_2), FLOAT)
        weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
        # gradient of scaled = (x - mean(x, N)) * rstd * weight
        add_d_rstd = (mul_d_rstd * 2.0)[:, None] * (x - saved_mean[:, None]) + d_y * weight[None, :] * saved_rstd[:, None]
        d_x = add_d_rstd + (sum_d_y * div_n_count)[:, None]
        d_x_ptrs = d_x_ptr + d_x_rows[:, None] + (n * d_x_stride_n)[None, :]
        tiles.store(d_x_ptrs, d_x, mask=mask_2)
