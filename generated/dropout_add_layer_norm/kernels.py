"""The kernels of dropout_add_layer_norm. Written by opspec: change the spec, not this file.

Kernels whose names differ only in the schedule compute the same values. Each call runs one of them.
"""

import triton
import triton.language as tl

from .. import _conversions as conversions
from .. import _tiles as tiles
from .. import _words as words


@triton.jit
def dropout_add_layer_norm_forward_resident(
    x_ptr, residual_ptr, seed_ptr, weight_ptr, bias_ptr, y_ptr, total_ptr, saved_mean_ptr,
    saved_rstd_ptr, p, div_p, eps, n_count, has_saved_mean, has_saved_rstd, rows_size, rows_shape,
    n_size, x_strides_rows, x_stride_n, residual_strides_rows, residual_stride_n,
    order_of_N_strides_rows, order_of_N_stride_n, weight_stride_n, bias_stride_n, y_strides_rows,
    y_stride_n, total_strides_rows, total_stride_n, saved_mean_strides_rows,
    saved_rstd_strides_rows, BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr, LIMIT_N: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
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
    residual_rows = tiles.offset(rows, rows_shape, residual_strides_rows)
    residual_ptrs = residual_ptr + residual_rows[:, None] + (n * residual_stride_n)[None, :]
    residual = conversions.widen(tl.load(residual_ptrs, mask=mask), FLOAT)
    seed = tl.load(seed_ptr).to(tl.int64)
    order_of_N_rows = tiles.offset(rows, rows_shape, order_of_N_strides_rows)
    position = order_of_N_rows[:, None] + (n * order_of_N_stride_n)[None, :]
    # keep = uniform(seed, ..., N) >= p
    keep = words.philox(seed, position).to(FLOAT) >= p
    # total = cast(where(keep, x * (1 / (1 - p)), 0) + residual, T)
    total = conversions.round_to(tl.where(keep, x * div_p, 0.0) + residual, T, FLOAT)
    # y = (total - mean(total, N)) * rstd * weight + bias
    sum_total = tl.sum(tl.where(n_mask[None, :], total, 0.0), 1)
    div_total = sum_total / n_count
    sub_total = total - div_total[:, None]
    # rstd = rsqrt(var(total, N) + eps)
    sum_total_2 = tl.sum(tl.where(n_mask[None, :], sub_total * sub_total, 0.0), 1)
    rstd = words.rsqrt(sum_total_2 / n_count + eps)
    weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
    bias = conversions.widen(tl.load(bias_ptr + n * bias_stride_n, mask=n_mask), FLOAT)
    # y = (total - mean(total, N)) * rstd * weight + bias
    y = sub_total * rstd[:, None] * weight[None, :] + bias[None, :]
    y_rows = tiles.offset(rows, rows_shape, y_strides_rows)
    y_ptrs = y_ptr + y_rows[:, None] + (n * y_stride_n)[None, :]
    tiles.store(y_ptrs, y, mask=mask)
    total_rows = tiles.offset(rows, rows_shape, total_strides_rows)
    total_ptrs = total_ptr + total_rows[:, None] + (n * total_stride_n)[None, :]
    tiles.store(total_ptrs, total, mask=mask)
    saved_mean_rows = tiles.offset(rows, rows_shape, saved_mean_strides_rows)
    if has_saved_mean:
        tiles.store(saved_mean_ptr + saved_mean_rows, div_total, mask=rows_mask)
    saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
    if has_saved_rstd:
        tiles.store(saved_rstd_ptr + saved_rstd_rows, rstd, mask=rows_mask)


@triton.jit
def dropout_add_layer_norm_forward_looped(
    x_ptr, residual_ptr, seed_ptr, total_ptr, weight_ptr, bias_ptr, y_ptr, saved_mean_ptr,
    saved_rstd_ptr, p, div_p, eps, n_count, has_saved_mean, has_saved_rstd, rows_size, rows_shape,
    n_size, n_blocks, x_strides_rows, x_stride_n, residual_strides_rows, residual_stride_n,
    order_of_N_strides_rows, order_of_N_stride_n, total_strides_rows, total_stride_n,
    weight_stride_n, bias_stride_n, y_strides_rows, y_stride_n, saved_mean_strides_rows,
    saved_rstd_strides_rows, BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_N: tl.constexpr, WIDTH_N: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr, T: tl.constexpr,
):
    rows_step = tl.program_id(0).to(INDEX)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    residual_rows = tiles.offset(rows, rows_shape, residual_strides_rows)
    seed = tl.load(seed_ptr).to(tl.int64)
    order_of_N_rows = tiles.offset(rows, rows_shape, order_of_N_strides_rows)
    total_count = tl.full([BLOCK_ROWS, LANES_N], 0.0, FLOAT)
    total_sum = tl.full([BLOCK_ROWS, LANES_N], 0.0, FLOAT)
    total_squares = tl.full([BLOCK_ROWS, LANES_N], 0.0, FLOAT)
    total_rows = tiles.offset(rows, rows_shape, total_strides_rows)
    for n_step in tl.range(n_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        x_ptrs = x_ptr + x_rows[:, None] + (n * x_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask, eviction_policy="evict_last"), FLOAT)
        residual_ptrs = residual_ptr + residual_rows[:, None] + (n * residual_stride_n)[None, :]
        residual = conversions.widen(
            tl.load(residual_ptrs, mask=mask, eviction_policy="evict_last"),
            FLOAT,
        )
        position = order_of_N_rows[:, None] + (n * order_of_N_stride_n)[None, :]
        # keep = uniform(seed, ..., N) >= p
        keep = words.philox(seed, position).to(FLOAT) >= p
        # total = cast(where(keep, x * (1 / (1 - p)), 0) + residual, T)
        total = conversions.round_to(tl.where(keep, x * div_p, 0.0) + residual, T, FLOAT)
        # y = (total - mean(total, N)) * rstd * weight + bias
        total_count, total_sum, total_squares = tiles.add_moments(
            total_count,
            total_sum,
            total_squares,
            total,
            n_mask[None, :],
            1,
            WIDTH_N,
        )
        # rstd = rsqrt(var(total, N) + eps)
        total_ptrs = total_ptr + total_rows[:, None] + (n * total_stride_n)[None, :]
        tiles.store(total_ptrs, total, mask=mask)
    sum_total = tl.sum(total_sum, 1)
    mean_total = sum_total / tl.maximum(tl.sum(total_count, 1), 1.0)
    sum_squares_total = tl.sum(
        tiles.about(mean_total[:, None], total_count, total_sum, total_squares),
        1,
    )

    # y = (total - mean(total, N)) * rstd * weight + bias
    div_total = sum_total / n_count
    # rstd = rsqrt(var(total, N) + eps)
    rstd = words.rsqrt(sum_squares_total / n_count + eps)
    y_rows = tiles.offset(rows, rows_shape, y_strides_rows)
    for n_step in tl.range(n_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n = (n_blocks - 1 - n_step) * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        x_ptrs = x_ptr + x_rows[:, None] + (n * x_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask, eviction_policy="evict_first"), FLOAT)
        residual_ptrs = residual_ptr + residual_rows[:, None] + (n * residual_stride_n)[None, :]
        residual = conversions.widen(
            tl.load(residual_ptrs, mask=mask, eviction_policy="evict_first"),
            FLOAT,
        )
        position = order_of_N_rows[:, None] + (n * order_of_N_stride_n)[None, :]
        # keep = uniform(seed, ..., N) >= p
        keep = words.philox(seed, position).to(FLOAT) >= p
        # total = cast(where(keep, x * (1 / (1 - p)), 0) + residual, T)
        total = conversions.round_to(tl.where(keep, x * div_p, 0.0) + residual, T, FLOAT)
        weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
        # y = (total - mean(total, N)) * rstd * weight + bias
        mul_total = (total - div_total[:, None]) * rstd[:, None] * weight[None, :]
        bias = conversions.widen(tl.load(bias_ptr + n * bias_stride_n, mask=n_mask), FLOAT)
        y = mul_total + bias[None, :]
        y_ptrs = y_ptr + y_rows[:, None] + (n * y_stride_n)[None, :]
        tiles.store(y_ptrs, y, mask=mask)

    saved_mean_rows = tiles.offset(rows, rows_shape, saved_mean_strides_rows)
    if has_saved_mean:
        tiles.store(saved_mean_ptr + saved_mean_rows, div_total, mask=rows_mask)
    saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
    if has_saved_rstd:
        tiles.store(saved_rstd_ptr + saved_rstd_rows, rstd, mask=rows_mask)


@triton.jit
def dropout_add_layer_norm_forward_peeled(
    x_ptr, residual_ptr, seed_ptr, total_ptr, weight_ptr, bias_ptr, y_ptr, saved_mean_ptr,
    saved_rstd_ptr, p, div_p, eps, n_count, has_saved_mean, has_saved_rstd, rows_size, rows_shape,
    n_size, n_blocks, x_strides_rows, x_stride_n, residual_stride_n, residual_strides_rows,
    order_of_N_strides_rows, order_of_N_stride_n, total_stride_n, total_strides_rows,
    weight_stride_n, bias_stride_n, y_stride_n, y_strides_rows, saved_mean_strides_rows,
    saved_rstd_strides_rows, BLOCK_N: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    VECTOR: tl.constexpr, ENDS_ALIGNED: tl.constexpr, LANES_N: tl.constexpr, WIDTH_N: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    rows = tl.program_id(0).to(INDEX)
    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    lead = x_rows % VECTOR

    residual_rows = tiles.offset(rows, rows_shape, residual_strides_rows)
    seed = tl.load(seed_ptr).to(tl.int64)
    order_of_N_rows = tiles.offset(rows, rows_shape, order_of_N_strides_rows)
    total_count = tl.full([LANES_N], 0.0, FLOAT)
    total_sum = tl.full([LANES_N], 0.0, FLOAT)
    total_squares = tl.full([LANES_N], 0.0, FLOAT)
    total_rows = tiles.offset(rows, rows_shape, total_strides_rows)
    for n_step in tl.range(n_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        slot = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        at_edge = (n_step == 0) | (n_step * BLOCK_N + BLOCK_N > n_size)
        n = slot - lead
        n_mask = (n >= 0) & (n < n_size)
        x_ptrs = x_ptr + x_rows // VECTOR * VECTOR + slot
        touched = tiles.touched_vectors(slot, lead, n_size, VECTOR)
        x = conversions.widen(tiles.load_peeled(x_ptrs, touched, n_mask, ENDS_ALIGNED), FLOAT)
        residual_ptrs = residual_ptr + residual_rows // VECTOR * VECTOR + slot
        residual = conversions.widen(
            tiles.load_peeled(residual_ptrs, touched, n_mask, ENDS_ALIGNED),
            FLOAT,
        )
        position = order_of_N_rows + n * order_of_N_stride_n
        # keep = uniform(seed, ..., N) >= p
        keep = words.philox(seed, position).to(FLOAT) >= p
        # total = cast(where(keep, x * (1 / (1 - p)), 0) + residual, T)
        total = conversions.round_to(tl.where(keep, x * div_p, 0.0) + residual, T, FLOAT)
        # y = (total - mean(total, N)) * rstd * weight + bias
        total_count, total_sum, total_squares = tiles.add_moments(
            total_count,
            total_sum,
            total_squares,
            total,
            n_mask,
            0,
            WIDTH_N,
        )
        # rstd = rsqrt(var(total, N) + eps)
        total_ptrs = total_ptr + total_rows // VECTOR * VECTOR + slot
        whole = tiles.whole_vectors(slot, lead, n_size, VECTOR)
        tiles.store_peeled(total_ptrs, total, whole, n_mask, at_edge)
    sum_total = tl.sum(total_sum, 0)
    mean_total = sum_total / tl.maximum(tl.sum(total_count, 0), 1.0)
    sum_squares_total = tl.sum(tiles.about(mean_total, total_count, total_sum, total_squares), 0)

    # y = (total - mean(total, N)) * rstd * weight + bias
    div_total = sum_total / n_count
    # rstd = rsqrt(var(total, N) + eps)
    rstd = words.rsqrt(sum_squares_total / n_count + eps)
    y_rows = tiles.offset(rows, rows_shape, y_strides_rows)
    for n_step in tl.range(n_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        slot = (n_blocks - 1 - n_step) * BLOCK_N + tl.arange(0, BLOCK_N)
        at_edge = (n_blocks - 1 - n_step == 0) | ((n_blocks - 1 - n_step) * BLOCK_N + BLOCK_N > n_size)
        n = slot - lead
        n_mask = (n >= 0) & (n < n_size)
        x_ptrs = x_ptr + x_rows // VECTOR * VECTOR + slot
        touched = tiles.touched_vectors(slot, lead, n_size, VECTOR)
        x = conversions.widen(tiles.load_peeled(x_ptrs, touched, n_mask, ENDS_ALIGNED), FLOAT)
        residual_ptrs = residual_ptr + residual_rows // VECTOR * VECTOR + slot
        residual = conversions.widen(
            tiles.load_peeled(residual_ptrs, touched, n_mask, ENDS_ALIGNED),
            FLOAT,
        )
        position = order_of_N_rows + n * order_of_N_stride_n
        # keep = uniform(seed, ..., N) >= p
        keep = words.philox(seed, position).to(FLOAT) >= p
        # total = cast(where(keep, x * (1 / (1 - p)), 0) + residual, T)
        total = conversions.round_to(tl.where(keep, x * div_p, 0.0) + residual, T, FLOAT)
        weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
        bias = conversions.widen(tl.load(bias_ptr + n * bias_stride_n, mask=n_mask), FLOAT)
        # y = (total - mean(total, N)) * rstd * weight + bias
        y = (total - div_total) * rstd * weight + bias
        y_ptrs = y_ptr + y_rows // VECTOR * VECTOR + slot
        whole = tiles.whole_vectors(slot, lead, n_size, VECTOR)
        tiles.store_peeled(y_ptrs, y, whole, n_mask, at_edge)

    saved_mean_rows = tiles.offset(rows, rows_shape, saved_mean_strides_rows)
    if has_saved_mean:
        tiles.store(saved_mean_ptr + saved_mean_rows, div_total)
    saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
    if has_saved_rstd:
        tiles.store(saved_rstd_ptr + saved_rstd_rows, rstd)


@triton.jit
def dropout_add_layer_norm_forward_split(
    x_ptr, residual_ptr, seed_ptr, total_ptr, sum_total_parts_ptr, sum_const_parts_ptr,
    sum_squares_total_parts_ptr, p, div_p, rows_size, rows_shape, n_size, n_blocks, n_parts,
    x_strides_rows, x_stride_n, residual_strides_rows, residual_stride_n, order_of_N_strides_rows,
    order_of_N_stride_n, total_strides_rows, total_stride_n, sum_total_parts_strides_rows,
    sum_total_parts_stride_n_piece, sum_const_parts_stride_n_piece,
    sum_squares_total_parts_strides_rows, sum_squares_total_parts_stride_n_piece,
    BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_N: tl.constexpr, WIDTH_N: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
    T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_part = program % n_parts
    rows_step = program // n_parts
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    residual_rows = tiles.offset(rows, rows_shape, residual_strides_rows)
    seed = tl.load(seed_ptr).to(tl.int64)
    order_of_N_rows = tiles.offset(rows, rows_shape, order_of_N_strides_rows)
    total_count = tl.full([BLOCK_ROWS, LANES_N], 0.0, FLOAT)
    total_sum = tl.full([BLOCK_ROWS, LANES_N], 0.0, FLOAT)
    total_squares = tl.full([BLOCK_ROWS, LANES_N], 0.0, FLOAT)
    const_sum = tl.full([LANES_N], 0.0, FLOAT)
    total_rows = tiles.offset(rows, rows_shape, total_strides_rows)
    for n_step in tl.range(n_part, n_blocks, n_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        x_ptrs = x_ptr + x_rows[:, None] + (n * x_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask), FLOAT)
        residual_ptrs = residual_ptr + residual_rows[:, None] + (n * residual_stride_n)[None, :]
        residual = conversions.widen(tl.load(residual_ptrs, mask=mask), FLOAT)
        position = order_of_N_rows[:, None] + (n * order_of_N_stride_n)[None, :]
        # keep = uniform(seed, ..., N) >= p
        keep = words.philox(seed, position).to(FLOAT) >= p
        # total = cast(where(keep, x * (1 / (1 - p)), 0) + residual, T)
        total = conversions.round_to(tl.where(keep, x * div_p, 0.0) + residual, T, FLOAT)
        # rstd = rsqrt(var(total, N) + eps)
        const = tl.full([], 1.0, FLOAT)
        # y = (total - mean(total, N)) * rstd * weight + bias
        total_count, total_sum, total_squares = tiles.add_moments(
            total_count,
            total_sum,
            total_squares,
            total,
            n_mask[None, :],
            1,
            WIDTH_N,
        )
        # rstd = rsqrt(var(total, N) + eps)
        const_sum = const_sum + tiles.fold(tl.sum, tl.where(n_mask, const, 0.0), 0, LANES_N, WIDTH_N)
        total_ptrs = total_ptr + total_rows[:, None] + (n * total_stride_n)[None, :]
        tiles.store(total_ptrs, total, mask=mask)
    sum_total = tl.sum(total_sum, 1)
    mean_total = sum_total / tl.maximum(tl.sum(total_count, 1), 1.0)
    sum_squares_total = tl.sum(
        tiles.about(mean_total[:, None], total_count, total_sum, total_squares),
        1,
    )
    sum_const = tl.sum(const_sum, 0)

    sum_total_parts_rows = tiles.offset(rows, rows_shape, sum_total_parts_strides_rows)
    sum_total_parts_ptrs = sum_total_parts_ptr + n_part * sum_total_parts_stride_n_piece + sum_total_parts_rows
    tiles.store(sum_total_parts_ptrs, sum_total, mask=rows_mask)
    sum_const_parts_ptrs = sum_const_parts_ptr + n_part * sum_const_parts_stride_n_piece
    if rows_step == 0:
        tiles.store(sum_const_parts_ptrs, sum_const)
    sum_squares_total_parts_rows = tiles.offset(
        rows,
        rows_shape,
        sum_squares_total_parts_strides_rows,
    )
    sum_squares_total_parts_ptrs = sum_squares_total_parts_ptr + n_part * sum_squares_total_parts_stride_n_piece + sum_squares_total_parts_rows
    tiles.store(sum_squares_total_parts_ptrs, sum_squares_total, mask=rows_mask)


@triton.jit
def dropout_add_layer_norm_forward_split_finish(
    sum_total_parts_ptr, sum_squares_total_parts_ptr, sum_const_parts_ptr, x_ptr, residual_ptr,
    seed_ptr, weight_ptr, bias_ptr, y_ptr, saved_mean_ptr, saved_rstd_ptr, p, div_p, eps, n_count,
    has_saved_mean, has_saved_rstd, rows_size, rows_shape, n_size, n_blocks, n_parts, n_piece_size,
    n_piece_blocks, sum_total_parts_strides_rows, sum_total_parts_stride_n_piece,
    sum_squares_total_parts_strides_rows, sum_squares_total_parts_stride_n_piece,
    sum_const_parts_stride_n_piece, x_strides_rows, x_stride_n, residual_strides_rows,
    residual_stride_n, order_of_N_strides_rows, order_of_N_stride_n, weight_stride_n, bias_stride_n,
    y_strides_rows, y_stride_n, saved_mean_strides_rows, saved_rstd_strides_rows,
    BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr, BLOCK_N_PIECE: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_N_PIECE: tl.constexpr,
    WIDTH_N_PIECE: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_part = program % n_parts
    rows_step = program // n_parts
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    sum_total_parts_rows = tiles.offset(rows, rows_shape, sum_total_parts_strides_rows)
    sum_total_parts_sum = tl.full([BLOCK_ROWS, LANES_N_PIECE], 0.0, FLOAT)
    for n_piece_step in tl.range(n_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n_piece = n_piece_step * BLOCK_N_PIECE + tl.arange(0, BLOCK_N_PIECE)
        n_piece_mask = n_piece < n_piece_size
        sum_total_parts_ptrs = sum_total_parts_ptr + sum_total_parts_rows[:, None] + (n_piece * sum_total_parts_stride_n_piece)[None, :]
        mask = rows_mask[:, None] & n_piece_mask[None, :]
        sum_total_parts = conversions.widen(
            tl.load(sum_total_parts_ptrs, mask=mask, eviction_policy="evict_last"),
            FLOAT,
        )
        # y = (total - mean(total, N)) * rstd * weight + bias
        sum_total_parts_sum = sum_total_parts_sum + tiles.fold(tl.sum, tl.where(n_piece_mask[None, :], sum_total_parts, 0.0), 1, LANES_N_PIECE, WIDTH_N_PIECE)
    sum_total = tl.sum(sum_total_parts_sum, 1)

    sum_squares_total_parts_rows = tiles.offset(
        rows,
        rows_shape,
        sum_squares_total_parts_strides_rows,
    )
    # rstd = rsqrt(var(total, N) + eps)
    div_sum_total = sum_total / n_count
    add_sum_squares_total_pa_sum = tl.full([BLOCK_ROWS, LANES_N_PIECE], 0.0, FLOAT)
    for n_piece_step in tl.range(n_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n_piece = (n_piece_blocks - 1 - n_piece_step) * BLOCK_N_PIECE + tl.arange(0, BLOCK_N_PIECE)
        n_piece_mask = n_piece < n_piece_size
        sum_total_parts_ptrs = sum_total_parts_ptr + sum_total_parts_rows[:, None] + (n_piece * sum_total_parts_stride_n_piece)[None, :]
        mask = rows_mask[:, None] & n_piece_mask[None, :]
        sum_total_parts = conversions.widen(
            tl.load(sum_total_parts_ptrs, mask=mask, eviction_policy="evict_first"),
            FLOAT,
        )
        sum_squares_total_parts_ptrs = sum_squares_total_parts_ptr + sum_squares_total_parts_rows[:, None] + (n_piece * sum_squares_total_parts_stride_n_piece)[None, :]
        sum_squares_total_parts = conversions.widen(
            tl.load(sum_squares_total_parts_ptrs, mask=mask),
            FLOAT,
        )
        sum_const_parts_ptrs = sum_const_parts_ptr + n_piece * sum_const_parts_stride_n_piece
        sum_const_parts = conversions.widen(tl.load(sum_const_parts_ptrs, mask=n_piece_mask), FLOAT)
        # rstd = rsqrt(var(total, N) + eps)
        sub_sum_total_parts = sum_total_parts - sum_const_parts[None, :] * div_sum_total[:, None]
        div_sum_total_parts = sub_sum_total_parts * sub_sum_total_parts / sum_const_parts[None, :]
        where_sum_const_parts = tl.where((sum_const_parts > 0.0)[None, :], div_sum_total_parts, 0.0)
        add_sum_squares_total_pa_sum = add_sum_squares_total_pa_sum + tiles.fold(tl.sum, tl.where(n_piece_mask[None, :], sum_squares_total_parts + where_sum_const_parts, 0.0), 1, LANES_N_PIECE, WIDTH_N_PIECE)
    sum_squares_total = tl.sum(add_sum_squares_total_pa_sum, 1)

    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    residual_rows = tiles.offset(rows, rows_shape, residual_strides_rows)
    seed = tl.load(seed_ptr).to(tl.int64)
    order_of_N_rows = tiles.offset(rows, rows_shape, order_of_N_strides_rows)
    # rstd = rsqrt(var(total, N) + eps)
    rstd = words.rsqrt(sum_squares_total / n_count + eps)
    y_rows = tiles.offset(rows, rows_shape, y_strides_rows)
    for n_step in tl.range(n_part, n_blocks, n_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        x_ptrs = x_ptr + x_rows[:, None] + (n * x_stride_n)[None, :]
        mask_2 = rows_mask[:, None] & n_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask_2), FLOAT)
        residual_ptrs = residual_ptr + residual_rows[:, None] + (n * residual_stride_n)[None, :]
        residual = conversions.widen(tl.load(residual_ptrs, mask=mask_2), FLOAT)
        position = order_of_N_rows[:, None] + (n * order_of_N_stride_n)[None, :]
        # keep = uniform(seed, ..., N) >= p
        keep = words.philox(seed, position).to(FLOAT) >= p
        # total = cast(where(keep, x * (1 / (1 - p)), 0) + residual, T)
        total = conversions.round_to(tl.where(keep, x * div_p, 0.0) + residual, T, FLOAT)
        weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
        # y = (total - mean(total, N)) * rstd * weight + bias
        mul_total = (total - div_sum_total[:, None]) * rstd[:, None] * weight[None, :]
        bias = conversions.widen(tl.load(bias_ptr + n * bias_stride_n, mask=n_mask), FLOAT)
        y = mul_total + bias[None, :]
        y_ptrs = y_ptr + y_rows[:, None] + (n * y_stride_n)[None, :]
        tiles.store(y_ptrs, y, mask=mask_2)

    saved_mean_rows = tiles.offset(rows, rows_shape, saved_mean_strides_rows)
    if has_saved_mean & (n_part == 0):
        tiles.store(saved_mean_ptr + saved_mean_rows, div_sum_total, mask=rows_mask)
    saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
    if has_saved_rstd & (n_part == 0):
        tiles.store(saved_rstd_ptr + saved_rstd_rows, rstd, mask=rows_mask)


@triton.jit
def dropout_add_layer_norm_backward_walk(
    seed_ptr, d_y_ptr, d_total_ptr, total_ptr, weight_ptr, saved_mean_ptr, saved_rstd_ptr, d_x_ptr,
    d_residual_ptr, d_bias_parts_ptr, d_weight_parts_ptr, p, div_p, has_d_y, has_d_total,
    div_n_count, has_d_x, has_d_residual, and_has_d_y, and_has_d_y_2, rows_size, rows_shape,
    rows_blocks, rows_parts, n_size, d_y_strides_rows, d_y_stride_n, d_total_strides_rows,
    d_total_stride_n, total_strides_rows, total_stride_n, order_of_N_strides_rows,
    order_of_N_stride_n, weight_stride_n, saved_mean_strides_rows, saved_rstd_strides_rows,
    d_x_strides_rows, d_x_stride_n, d_residual_strides_rows, d_residual_stride_n,
    d_bias_parts_stride_n, d_bias_parts_stride_rows_piece, d_weight_parts_stride_n,
    d_weight_parts_stride_rows_piece, BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr,
    LIMIT_N: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_ROWS: tl.constexpr,
    WIDTH_ROWS: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_part = tl.program_id(0).to(INDEX)
    n = tl.arange(0, BLOCK_N)
    n_mask = (n < n_size) & (n < LIMIT_N)

    seed = tl.load(seed_ptr).to(tl.int64)
    weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
    d_y_sum = tl.full([LANES_ROWS, BLOCK_N], 0.0, FLOAT)
    mul_d_y_sum = tl.full([LANES_ROWS, BLOCK_N], 0.0, FLOAT)
    for rows_step in tl.range(rows_part, rows_blocks, rows_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
        d_y_ptrs = d_y_ptr + d_y_rows[:, None] + (n * d_y_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask & has_d_y), FLOAT)
        d_total_rows = tiles.offset(rows, rows_shape, d_total_strides_rows)
        d_total_ptrs = d_total_ptr + d_total_rows[:, None] + (n * d_total_stride_n)[None, :]
        d_total = conversions.widen(tl.load(d_total_ptrs, mask=mask & has_d_total), FLOAT)
        total_rows = tiles.offset(rows, rows_shape, total_strides_rows)
        total_ptrs = total_ptr + total_rows[:, None] + (n * total_stride_n)[None, :]
        total = conversions.widen(tl.load(total_ptrs, mask=mask), FLOAT)
        order_of_N_rows = tiles.offset(rows, rows_shape, order_of_N_strides_rows)
        position = order_of_N_rows[:, None] + (n * order_of_N_stride_n)[None, :]
        # keep = uniform(seed, ..., N) >= p
        keep = words.philox(seed, position).to(FLOAT) >= p
        # gradient of y = (total - mean(total, N)) * rstd * weight + bias
        mul_d_y = d_y * weight[None, :]
        saved_mean_rows = tiles.offset(rows, rows_shape, saved_mean_strides_rows)
        saved_mean = conversions.widen(
            tl.load(saved_mean_ptr + saved_mean_rows, mask=rows_mask),
            FLOAT,
        )
        # y = (total - mean(total, N)) * rstd * weight + bias
        sub_total = total - saved_mean[:, None]
        saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
        saved_rstd = conversions.widen(
            tl.load(saved_rstd_ptr + saved_rstd_rows, mask=rows_mask),
            FLOAT,
        )
        # gradient of y = (total - mean(total, N)) * rstd * weight + bias
        mul_d_y_2 = mul_d_y * saved_rstd[:, None]
        d_rstd = tl.sum(tl.where(n_mask[None, :], mul_d_y * sub_total, 0.0), 1)
        sum_d_y = tl.sum(tl.where(n_mask[None, :], -1.0 * mul_d_y_2, 0.0), 1)
        # gradient of rstd = rsqrt(var(total, N) + eps)
        mul_d_rstd = d_rstd * saved_rstd * saved_rstd * saved_rstd * -0.5 * div_n_count
        # gradient of total = cast(where(keep, x * (1 / (1 - p)), 0) + residual, T)
        add_d_rstd = (mul_d_rstd * 2.0)[:, None] * sub_total + mul_d_y_2 + (sum_d_y * div_n_count)[:, None]
        d_total_2 = tl.where(has_d_total, d_total, 0.0) + tl.where(has_d_y, add_d_rstd, 0.0)
        d_x = d_total_2 * div_p
        where_keep = tl.where(keep, d_x, 0.0)
        # gradient of y = (total - mean(total, N)) * rstd * weight + bias
        d_y_sum = d_y_sum + tiles.fold(tl.sum, tl.where(rows_mask[:, None], d_y, 0.0), 0, LANES_ROWS, WIDTH_ROWS)
        mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(rows_mask[:, None], d_y * (sub_total * saved_rstd[:, None]), 0.0), 0, LANES_ROWS, WIDTH_ROWS)
        d_x_rows = tiles.offset(rows, rows_shape, d_x_strides_rows)
        d_x_ptrs = d_x_ptr + d_x_rows[:, None] + (n * d_x_stride_n)[None, :]
        if has_d_x:
            tiles.store(d_x_ptrs, where_keep, mask=mask)
        d_residual_rows = tiles.offset(rows, rows_shape, d_residual_strides_rows)
        d_residual_ptrs = d_residual_ptr + d_residual_rows[:, None] + (n * d_residual_stride_n)[None, :]
        if has_d_residual:
            tiles.store(d_residual_ptrs, d_total_2, mask=mask)
    d_bias = tl.sum(d_y_sum, 0)
    d_weight = tl.sum(mul_d_y_sum, 0)

    d_bias_parts_ptrs = d_bias_parts_ptr + rows_part * d_bias_parts_stride_rows_piece + n * d_bias_parts_stride_n
    if and_has_d_y:
        tiles.store(d_bias_parts_ptrs, d_bias, mask=n_mask)
    d_weight_parts_ptrs = d_weight_parts_ptr + rows_part * d_weight_parts_stride_rows_piece + n * d_weight_parts_stride_n
    if and_has_d_y_2:
        tiles.store(d_weight_parts_ptrs, d_weight, mask=n_mask)


@triton.jit
def dropout_add_layer_norm_backward_walk_finish(
    d_bias_parts_ptr, d_weight_parts_ptr, d_weight_ptr, d_bias_ptr, and_has_d_y, and_has_d_y_2,
    has_d_y, has_d_weight, has_d_bias, rows_piece_size, rows_piece_blocks, n_size,
    d_bias_parts_stride_rows_piece, d_bias_parts_stride_n, d_weight_parts_stride_rows_piece,
    d_weight_parts_stride_n, d_weight_stride_n, d_bias_stride_n, BLOCK_ROWS_PIECE: tl.constexpr,
    BLOCK_N: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_ROWS_PIECE: tl.constexpr, WIDTH_ROWS_PIECE: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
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
        d_bias_parts = conversions.widen(tl.load(d_bias_parts_ptrs, mask=mask & and_has_d_y), FLOAT)
        d_weight_parts_ptrs = d_weight_parts_ptr + (rows_piece * d_weight_parts_stride_rows_piece)[:, None] + (n * d_weight_parts_stride_n)[None, :]
        d_weight_parts = conversions.widen(
            tl.load(d_weight_parts_ptrs, mask=mask & and_has_d_y_2),
            FLOAT,
        )
        # gradient of y = (total - mean(total, N)) * rstd * weight + bias
        d_bias_parts_sum = d_bias_parts_sum + tiles.fold(tl.sum, tl.where(rows_piece_mask[:, None], d_bias_parts, 0.0), 0, LANES_ROWS_PIECE, WIDTH_ROWS_PIECE)
        d_weight_parts_sum = d_weight_parts_sum + tiles.fold(tl.sum, tl.where(rows_piece_mask[:, None], d_weight_parts, 0.0), 0, LANES_ROWS_PIECE, WIDTH_ROWS_PIECE)
    d_bias = tl.sum(d_bias_parts_sum, 0)
    d_weight = tl.sum(d_weight_parts_sum, 0)

    choose_d_bias = tl.where(has_d_y, d_bias, 0.0)
    choose_d_weight = tl.where(has_d_y, d_weight, 0.0)
    if has_d_weight:
        tiles.store(d_weight_ptr + n * d_weight_stride_n, choose_d_weight, mask=n_mask)
    if has_d_bias:
        tiles.store(d_bias_ptr + n * d_bias_stride_n, choose_d_bias, mask=n_mask)


@triton.jit
def dropout_add_layer_norm_backward_wide(
    d_y_ptr, total_ptr, weight_ptr, saved_mean_ptr, saved_rstd_ptr, seed_ptr, d_total_ptr, d_x_ptr,
    d_residual_ptr, d_bias_parts_ptr, d_weight_parts_ptr, p, div_p, has_d_y, has_d_total,
    div_n_count, has_d_x, has_d_residual, and_has_d_y, and_has_d_y_2, rows_size, rows_shape,
    rows_blocks, rows_parts, n_size, d_y_strides_rows, d_y_stride_n, total_strides_rows,
    total_stride_n, weight_stride_n, saved_mean_strides_rows, saved_rstd_strides_rows,
    d_total_strides_rows, d_total_stride_n, order_of_N_strides_rows, order_of_N_stride_n,
    d_x_strides_rows, d_x_stride_n, d_residual_strides_rows, d_residual_stride_n,
    d_bias_parts_stride_n, d_bias_parts_stride_rows_piece, d_weight_parts_stride_n,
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
        d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
        d_y_ptrs = d_y_ptr + d_y_rows[:, None] + (n * d_y_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        d_y = conversions.widen(
            tl.load(d_y_ptrs, mask=mask & has_d_y, eviction_policy="evict_last"),
            FLOAT,
        )
        total_rows = tiles.offset(rows, rows_shape, total_strides_rows)
        total_ptrs = total_ptr + total_rows[:, None] + (n * total_stride_n)[None, :]
        total = conversions.widen(
            tl.load(total_ptrs, mask=mask, eviction_policy="evict_last"),
            FLOAT,
        )
        weight = conversions.widen(
            tl.load(weight_ptr + n * weight_stride_n, mask=n_mask, eviction_policy="evict_last"),
            FLOAT,
        )
        # gradient of y = (total - mean(total, N)) * rstd * weight + bias
        mul_d_y = d_y * weight[None, :]
        saved_mean_rows = tiles.offset(rows, rows_shape, saved_mean_strides_rows)
        saved_mean = conversions.widen(
            tl.load(saved_mean_ptr + saved_mean_rows, mask=rows_mask, eviction_policy="evict_last"),
            FLOAT,
        )
        # y = (total - mean(total, N)) * rstd * weight + bias
        sub_total = total - saved_mean[:, None]
        saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
        saved_rstd = conversions.widen(
            tl.load(saved_rstd_ptr + saved_rstd_rows, mask=rows_mask, eviction_policy="evict_last"),
            FLOAT,
        )
        # gradient of y = (total - mean(total, N)) * rstd * weight + bias
        mul_d_y_2 = mul_d_y * saved_rstd[:, None]
        d_rstd = tl.sum(tl.where(n_mask[None, :], mul_d_y * sub_total, 0.0), 1)
        sum_d_y = tl.sum(tl.where(n_mask[None, :], -1.0 * mul_d_y_2, 0.0), 1)
        seed = tl.load(seed_ptr).to(tl.int64)
        d_y = conversions.widen(
            tl.load(d_y_ptrs, mask=mask & has_d_y, eviction_policy="evict_first"),
            FLOAT,
        )
        d_total_rows = tiles.offset(rows, rows_shape, d_total_strides_rows)
        d_total_ptrs = d_total_ptr + d_total_rows[:, None] + (n * d_total_stride_n)[None, :]
        d_total = conversions.widen(
            tl.load(d_total_ptrs, mask=mask & has_d_total, eviction_policy="evict_first"),
            FLOAT,
        )
        total = conversions.widen(
            tl.load(total_ptrs, mask=mask, eviction_policy="evict_first"),
            FLOAT,
        )
        order_of_N_rows = tiles.offset(rows, rows_shape, order_of_N_strides_rows)
        position = order_of_N_rows[:, None] + (n * order_of_N_stride_n)[None, :]
        # keep = uniform(seed, ..., N) >= p
        keep = words.philox(seed, position).to(FLOAT) >= p
        weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
        # gradient of y = (total - mean(total, N)) * rstd * weight + bias
        mul_d_y = d_y * weight[None, :]
        # y = (total - mean(total, N)) * rstd * weight + bias
        sub_total = total - saved_mean[:, None]
        # gradient of y = (total - mean(total, N)) * rstd * weight + bias
        mul_d_y_2 = mul_d_y * saved_rstd[:, None]
        # gradient of rstd = rsqrt(var(total, N) + eps)
        mul_d_rstd = d_rstd * saved_rstd * saved_rstd * saved_rstd * -0.5 * div_n_count
        # gradient of total = cast(where(keep, x * (1 / (1 - p)), 0) + residual, T)
        add_d_rstd = (mul_d_rstd * 2.0)[:, None] * sub_total + mul_d_y_2 + (sum_d_y * div_n_count)[:, None]
        d_total_2 = tl.where(has_d_total, d_total, 0.0) + tl.where(has_d_y, add_d_rstd, 0.0)
        d_x = d_total_2 * div_p
        where_keep = tl.where(keep, d_x, 0.0)
        # gradient of y = (total - mean(total, N)) * rstd * weight + bias
        d_y_sum = d_y_sum + tiles.fold(tl.sum, tl.where(rows_mask[:, None], d_y, 0.0), 0, LANES_ROWS, WIDTH_ROWS)
        mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(rows_mask[:, None], d_y * (sub_total * saved_rstd[:, None]), 0.0), 0, LANES_ROWS, WIDTH_ROWS)
        d_x_rows = tiles.offset(rows, rows_shape, d_x_strides_rows)
        d_x_ptrs = d_x_ptr + d_x_rows[:, None] + (n * d_x_stride_n)[None, :]
        if has_d_x:
            tiles.store(d_x_ptrs, where_keep, mask=mask)
        d_residual_rows = tiles.offset(rows, rows_shape, d_residual_strides_rows)
        d_residual_ptrs = d_residual_ptr + d_residual_rows[:, None] + (n * d_residual_stride_n)[None, :]
        if has_d_residual:
            tiles.store(d_residual_ptrs, d_total_2, mask=mask)
    d_bias = tl.sum(d_y_sum, 0)
    d_weight = tl.sum(mul_d_y_sum, 0)

    d_bias_parts_ptrs = d_bias_parts_ptr + rows_part * d_bias_parts_stride_rows_piece + n * d_bias_parts_stride_n
    if and_has_d_y:
        tiles.store(d_bias_parts_ptrs, d_bias, mask=n_mask)
    d_weight_parts_ptrs = d_weight_parts_ptr + rows_part * d_weight_parts_stride_rows_piece + n * d_weight_parts_stride_n
    if and_has_d_y_2:
        tiles.store(d_weight_parts_ptrs, d_weight, mask=n_mask)


@triton.jit
def dropout_add_layer_norm_backward_apart1_looped(
    d_y_ptr, total_ptr, saved_mean_ptr, saved_rstd_ptr, d_weight_ptr, d_bias_ptr, has_d_y,
    has_d_weight, has_d_bias, rows_size, rows_shape, rows_blocks, n_size, d_y_strides_rows,
    d_y_stride_n, total_strides_rows, total_stride_n, saved_mean_strides_rows,
    saved_rstd_strides_rows, d_weight_stride_n, d_bias_stride_n, BLOCK_ROWS: tl.constexpr,
    BLOCK_N: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_ROWS: tl.constexpr,
    WIDTH_ROWS: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    n_step = tl.program_id(0).to(INDEX)
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size

    d_y_sum = tl.full([LANES_ROWS, BLOCK_N], 0.0, FLOAT)
    mul_d_y_sum = tl.full([LANES_ROWS, BLOCK_N], 0.0, FLOAT)
    for rows_step in tl.range(rows_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
        d_y_ptrs = d_y_ptr + d_y_rows[:, None] + (n * d_y_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask & has_d_y), FLOAT)
        total_rows = tiles.offset(rows, rows_shape, total_strides_rows)
        total_ptrs = total_ptr + total_rows[:, None] + (n * total_stride_n)[None, :]
        total = conversions.widen(tl.load(total_ptrs, mask=mask), FLOAT)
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
        # gradient of y = (total - mean(total, N)) * rstd * weight + bias
        mul_d_y = d_y * ((total - saved_mean[:, None]) * saved_rstd[:, None])
        d_y_sum = d_y_sum + tiles.fold(tl.sum, tl.where(rows_mask[:, None], d_y, 0.0), 0, LANES_ROWS, WIDTH_ROWS)
        mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(rows_mask[:, None], mul_d_y, 0.0), 0, LANES_ROWS, WIDTH_ROWS)
    d_bias = tl.sum(d_y_sum, 0)
    d_weight = tl.sum(mul_d_y_sum, 0)

    choose_d_bias = tl.where(has_d_y, d_bias, 0.0)
    choose_d_weight = tl.where(has_d_y, d_weight, 0.0)
    if has_d_weight:
        tiles.store(d_weight_ptr + n * d_weight_stride_n, choose_d_weight, mask=n_mask)
    if has_d_bias:
        tiles.store(d_bias_ptr + n * d_bias_stride_n, choose_d_bias, mask=n_mask)


@triton.jit
def dropout_add_layer_norm_backward_apart1_split(
    d_y_ptr, total_ptr, saved_mean_ptr, saved_rstd_ptr, d_bias_parts_2_ptr, d_weight_parts_2_ptr,
    and_has_d_y, and_has_d_y_2, rows_size, rows_shape, rows_blocks, rows_parts, n_size, n_blocks,
    d_y_strides_rows, d_y_stride_n, total_strides_rows, total_stride_n, saved_mean_strides_rows,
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
        d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
        d_y_ptrs = d_y_ptr + d_y_rows[:, None] + (n * d_y_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask), FLOAT)
        total_rows = tiles.offset(rows, rows_shape, total_strides_rows)
        total_ptrs = total_ptr + total_rows[:, None] + (n * total_stride_n)[None, :]
        total = conversions.widen(tl.load(total_ptrs, mask=mask), FLOAT)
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
        # gradient of y = (total - mean(total, N)) * rstd * weight + bias
        mul_d_y = d_y * ((total - saved_mean[:, None]) * saved_rstd[:, None])
        d_y_sum = d_y_sum + tiles.fold(tl.sum, tl.where(rows_mask[:, None], d_y, 0.0), 0, LANES_ROWS, WIDTH_ROWS)
        mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(rows_mask[:, None], mul_d_y, 0.0), 0, LANES_ROWS, WIDTH_ROWS)
    d_bias = tl.sum(d_y_sum, 0)
    d_weight = tl.sum(mul_d_y_sum, 0)

    d_bias_parts_2_ptrs = d_bias_parts_2_ptr + rows_part * d_bias_parts_2_stride_rows_piece_2 + n * d_bias_parts_2_stride_n
    if and_has_d_y:
        tiles.store(d_bias_parts_2_ptrs, d_bias, mask=n_mask)
    d_weight_parts_2_ptrs = d_weight_parts_2_ptr + rows_part * d_weight_parts_2_stride_rows_piece_2 + n * d_weight_parts_2_stride_n
    if and_has_d_y_2:
        tiles.store(d_weight_parts_2_ptrs, d_weight, mask=n_mask)


@triton.jit
def dropout_add_layer_norm_backward_apart1_split_finish(
    d_bias_parts_2_ptr, d_weight_parts_2_ptr, d_weight_ptr, d_bias_ptr, and_has_d_y, and_has_d_y_2,
    has_d_y, has_d_weight, has_d_bias, rows_piece_2_size, rows_piece_2_blocks, n_size,
    d_bias_parts_2_stride_rows_piece_2, d_bias_parts_2_stride_n,
    d_weight_parts_2_stride_rows_piece_2, d_weight_parts_2_stride_n, d_weight_stride_n,
    d_bias_stride_n, BLOCK_ROWS_PIECE_2: tl.constexpr, BLOCK_N: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_ROWS_PIECE_2: tl.constexpr, WIDTH_ROWS_PIECE_2: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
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
            tl.load(d_bias_parts_2_ptrs, mask=mask & and_has_d_y),
            FLOAT,
        )
        d_weight_parts_2_ptrs = d_weight_parts_2_ptr + (rows_piece_2 * d_weight_parts_2_stride_rows_piece_2)[:, None] + (n * d_weight_parts_2_stride_n)[None, :]
        d_weight_parts_2 = conversions.widen(
            tl.load(d_weight_parts_2_ptrs, mask=mask & and_has_d_y_2),
            FLOAT,
        )
        # gradient of y = (total - mean(total, N)) * rstd * weight + bias
        d_bias_parts_2_sum = d_bias_parts_2_sum + tiles.fold(tl.sum, tl.where(rows_piece_2_mask[:, None], d_bias_parts_2, 0.0), 0, LANES_ROWS_PIECE_2, WIDTH_ROWS_PIECE_2)
        d_weight_parts_2_sum = d_weight_parts_2_sum + tiles.fold(tl.sum, tl.where(rows_piece_2_mask[:, None], d_weight_parts_2, 0.0), 0, LANES_ROWS_PIECE_2, WIDTH_ROWS_PIECE_2)
    d_bias = tl.sum(d_bias_parts_2_sum, 0)
    d_weight = tl.sum(d_weight_parts_2_sum, 0)

    choose_d_bias = tl.where(has_d_y, d_bias, 0.0)
    choose_d_weight = tl.where(has_d_y, d_weight, 0.0)
    if has_d_weight:
        tiles.store(d_weight_ptr + n * d_weight_stride_n, choose_d_weight, mask=n_mask)
    if has_d_bias:
        tiles.store(d_bias_ptr + n * d_bias_stride_n, choose_d_bias, mask=n_mask)


@triton.jit
def dropout_add_layer_norm_backward_apart2_resident(
    seed_ptr, d_y_ptr, d_total_ptr, total_ptr, weight_ptr, saved_mean_ptr, saved_rstd_ptr, d_x_ptr,
    d_residual_ptr, p, div_p, has_d_y, has_d_total, div_n_count, has_d_x, has_d_residual, rows_size,
    rows_shape, n_size, d_y_strides_rows, d_y_stride_n, d_total_strides_rows, d_total_stride_n,
    total_strides_rows, total_stride_n, order_of_N_strides_rows, order_of_N_stride_n,
    weight_stride_n, saved_mean_strides_rows, saved_rstd_strides_rows, d_x_strides_rows,
    d_x_stride_n, d_residual_strides_rows, d_residual_stride_n, BLOCK_ROWS: tl.constexpr,
    BLOCK_N: tl.constexpr, LIMIT_N: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_step = tl.program_id(0).to(INDEX)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    n = tl.arange(0, BLOCK_N)
    n_mask = (n < n_size) & (n < LIMIT_N)

    seed = tl.load(seed_ptr).to(tl.int64)
    d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
    d_y_ptrs = d_y_ptr + d_y_rows[:, None] + (n * d_y_stride_n)[None, :]
    mask = rows_mask[:, None] & n_mask[None, :]
    d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask & has_d_y), FLOAT)
    d_total_rows = tiles.offset(rows, rows_shape, d_total_strides_rows)
    d_total_ptrs = d_total_ptr + d_total_rows[:, None] + (n * d_total_stride_n)[None, :]
    d_total = conversions.widen(tl.load(d_total_ptrs, mask=mask & has_d_total), FLOAT)
    total_rows = tiles.offset(rows, rows_shape, total_strides_rows)
    total_ptrs = total_ptr + total_rows[:, None] + (n * total_stride_n)[None, :]
    total = conversions.widen(tl.load(total_ptrs, mask=mask), FLOAT)
    order_of_N_rows = tiles.offset(rows, rows_shape, order_of_N_strides_rows)
    position = order_of_N_rows[:, None] + (n * order_of_N_stride_n)[None, :]
    # keep = uniform(seed, ..., N) >= p
    keep = words.philox(seed, position).to(FLOAT) >= p
    weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
    # gradient of y = (total - mean(total, N)) * rstd * weight + bias
    mul_d_y = d_y * weight[None, :]
    saved_mean_rows = tiles.offset(rows, rows_shape, saved_mean_strides_rows)
    saved_mean = conversions.widen(tl.load(saved_mean_ptr + saved_mean_rows, mask=rows_mask), FLOAT)
    # y = (total - mean(total, N)) * rstd * weight + bias
    sub_total = total - saved_mean[:, None]
    saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
    saved_rstd = conversions.widen(tl.load(saved_rstd_ptr + saved_rstd_rows, mask=rows_mask), FLOAT)
    # gradient of y = (total - mean(total, N)) * rstd * weight + bias
    mul_d_y_2 = mul_d_y * saved_rstd[:, None]
    d_rstd = tl.sum(tl.where(n_mask[None, :], mul_d_y * sub_total, 0.0), 1)
    sum_d_y = tl.sum(tl.where(n_mask[None, :], -1.0 * mul_d_y_2, 0.0), 1)
    # gradient of rstd = rsqrt(var(total, N) + eps)
    mul_d_rstd = d_rstd * saved_rstd * saved_rstd * saved_rstd * -0.5 * div_n_count
    # gradient of total = cast(where(keep, x * (1 / (1 - p)), 0) + residual, T)
    add_d_rstd = (mul_d_rstd * 2.0)[:, None] * sub_total + mul_d_y_2 + (sum_d_y * div_n_count)[:, None]
    d_total_2 = tl.where(has_d_total, d_total, 0.0) + tl.where(has_d_y, add_d_rstd, 0.0)
    d_x = d_total_2 * div_p
    where_keep = tl.where(keep, d_x, 0.0)
    d_x_rows = tiles.offset(rows, rows_shape, d_x_strides_rows)
    d_x_ptrs = d_x_ptr + d_x_rows[:, None] + (n * d_x_stride_n)[None, :]
    if has_d_x:
        tiles.store(d_x_ptrs, where_keep, mask=mask)
    d_residual_rows = tiles.offset(rows, rows_shape, d_residual_strides_rows)
    d_residual_ptrs = d_residual_ptr + d_residual_rows[:, None] + (n * d_residual_stride_n)[None, :]
    if has_d_residual:
        tiles.store(d_residual_ptrs, d_total_2, mask=mask)


@triton.jit
def dropout_add_layer_norm_backward_apart2_looped(
    d_y_ptr, total_ptr, weight_ptr, saved_mean_ptr, saved_rstd_ptr, seed_ptr, d_total_ptr, d_x_ptr,
    d_residual_ptr, p, div_p, has_d_y, has_d_total, div_n_count, has_d_x, has_d_residual, rows_size,
    rows_shape, n_size, n_blocks, d_y_strides_rows, d_y_stride_n, total_strides_rows,
    total_stride_n, weight_stride_n, saved_mean_strides_rows, saved_rstd_strides_rows,
    d_total_strides_rows, d_total_stride_n, order_of_N_strides_rows, order_of_N_stride_n,
    d_x_strides_rows, d_x_stride_n, d_residual_strides_rows, d_residual_stride_n,
    BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_N: tl.constexpr, WIDTH_N: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_step = tl.program_id(0).to(INDEX)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
    total_rows = tiles.offset(rows, rows_shape, total_strides_rows)
    saved_mean_rows = tiles.offset(rows, rows_shape, saved_mean_strides_rows)
    saved_mean = conversions.widen(tl.load(saved_mean_ptr + saved_mean_rows, mask=rows_mask), FLOAT)
    saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
    saved_rstd = conversions.widen(tl.load(saved_rstd_ptr + saved_rstd_rows, mask=rows_mask), FLOAT)
    mul_d_y_sum = tl.full([BLOCK_ROWS, LANES_N], 0.0, FLOAT)
    neg_d_y_sum = tl.full([BLOCK_ROWS, LANES_N], 0.0, FLOAT)
    for n_step in tl.range(n_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        d_y_ptrs = d_y_ptr + d_y_rows[:, None] + (n * d_y_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        d_y = conversions.widen(
            tl.load(d_y_ptrs, mask=mask & has_d_y, eviction_policy="evict_last"),
            FLOAT,
        )
        total_ptrs = total_ptr + total_rows[:, None] + (n * total_stride_n)[None, :]
        total = conversions.widen(
            tl.load(total_ptrs, mask=mask, eviction_policy="evict_last"),
            FLOAT,
        )
        weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
        # gradient of y = (total - mean(total, N)) * rstd * weight + bias
        mul_d_y = d_y * weight[None, :]
        # y = (total - mean(total, N)) * rstd * weight + bias
        sub_total = total - saved_mean[:, None]
        # gradient of y = (total - mean(total, N)) * rstd * weight + bias
        mul_d_y_2 = mul_d_y * saved_rstd[:, None]
        mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(n_mask[None, :], mul_d_y * sub_total, 0.0), 1, LANES_N, WIDTH_N)
        neg_d_y_sum = neg_d_y_sum + tiles.fold(tl.sum, tl.where(n_mask[None, :], -1.0 * mul_d_y_2, 0.0), 1, LANES_N, WIDTH_N)
    d_rstd = tl.sum(mul_d_y_sum, 1)
    sum_d_y = tl.sum(neg_d_y_sum, 1)

    seed = tl.load(seed_ptr).to(tl.int64)
    d_total_rows = tiles.offset(rows, rows_shape, d_total_strides_rows)
    order_of_N_rows = tiles.offset(rows, rows_shape, order_of_N_strides_rows)
    # gradient of rstd = rsqrt(var(total, N) + eps)
    mul_d_rstd = d_rstd * saved_rstd * saved_rstd * saved_rstd * -0.5 * div_n_count
    d_x_rows = tiles.offset(rows, rows_shape, d_x_strides_rows)
    d_residual_rows = tiles.offset(rows, rows_shape, d_residual_strides_rows)
    for n_step in tl.range(n_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n = (n_blocks - 1 - n_step) * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        d_y_ptrs = d_y_ptr + d_y_rows[:, None] + (n * d_y_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        d_y = conversions.widen(
            tl.load(d_y_ptrs, mask=mask & has_d_y, eviction_policy="evict_first"),
            FLOAT,
        )
        d_total_ptrs = d_total_ptr + d_total_rows[:, None] + (n * d_total_stride_n)[None, :]
        d_total = conversions.widen(tl.load(d_total_ptrs, mask=mask & has_d_total), FLOAT)
        total_ptrs = total_ptr + total_rows[:, None] + (n * total_stride_n)[None, :]
        total = conversions.widen(
            tl.load(total_ptrs, mask=mask, eviction_policy="evict_first"),
            FLOAT,
        )
        position = order_of_N_rows[:, None] + (n * order_of_N_stride_n)[None, :]
        # keep = uniform(seed, ..., N) >= p
        keep = words.philox(seed, position).to(FLOAT) >= p
        weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
        # gradient of y = (total - mean(total, N)) * rstd * weight + bias
        mul_d_y = d_y * weight[None, :]
        # y = (total - mean(total, N)) * rstd * weight + bias
        sub_total = total - saved_mean[:, None]
        # gradient of y = (total - mean(total, N)) * rstd * weight + bias
        mul_d_y_2 = mul_d_y * saved_rstd[:, None]
        # gradient of total = cast(where(keep, x * (1 / (1 - p)), 0) + residual, T)
        add_d_rstd = (mul_d_rstd * 2.0)[:, None] * sub_total + mul_d_y_2 + (sum_d_y * div_n_count)[:, None]
        d_total_2 = tl.where(has_d_total, d_total, 0.0) + tl.where(has_d_y, add_d_rstd, 0.0)
        d_x = d_total_2 * div_p
        where_keep = tl.where(keep, d_x, 0.0)
        d_x_ptrs = d_x_ptr + d_x_rows[:, None] + (n * d_x_stride_n)[None, :]
        if has_d_x:
            tiles.store(d_x_ptrs, where_keep, mask=mask)
        d_residual_ptrs = d_residual_ptr + d_residual_rows[:, None] + (n * d_residual_stride_n)[None, :]
        if has_d_residual:
            tiles.store(d_residual_ptrs, d_total_2, mask=mask)


@triton.jit
def dropout_add_layer_norm_backward_apart2_peeled(
    d_y_ptr, total_ptr, saved_mean_ptr, saved_rstd_ptr, weight_ptr, seed_ptr, d_total_ptr, d_x_ptr,
    d_residual_ptr, p, div_p, has_d_y, has_d_total, div_n_count, has_d_x, has_d_residual, rows_size,
    rows_shape, n_size, n_blocks, d_y_strides_rows, d_y_stride_n, total_stride_n,
    total_strides_rows, saved_mean_strides_rows, saved_rstd_strides_rows, weight_stride_n,
    d_total_stride_n, d_total_strides_rows, order_of_N_strides_rows, order_of_N_stride_n,
    d_x_stride_n, d_x_strides_rows, d_residual_stride_n, d_residual_strides_rows,
    BLOCK_N: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, VECTOR: tl.constexpr,
    ENDS_ALIGNED: tl.constexpr, LANES_N: tl.constexpr, WIDTH_N: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    rows = tl.program_id(0).to(INDEX)
    d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
    lead = d_y_rows % VECTOR

    total_rows = tiles.offset(rows, rows_shape, total_strides_rows)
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
        d_y_ptrs = d_y_ptr + d_y_rows // VECTOR * VECTOR + slot
        touched = tiles.touched_vectors(slot, lead, n_size, VECTOR)
        d_y = conversions.widen(
            tiles.load_peeled(d_y_ptrs, touched & has_d_y, n_mask & has_d_y, ENDS_ALIGNED),
            FLOAT,
        )
        total_ptrs = total_ptr + total_rows // VECTOR * VECTOR + slot
        total = conversions.widen(
            tiles.load_peeled(total_ptrs, touched, n_mask, ENDS_ALIGNED),
            FLOAT,
        )
        weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
        # gradient of y = (total - mean(total, N)) * rstd * weight + bias
        mul_d_y = d_y * weight
        # y = (total - mean(total, N)) * rstd * weight + bias
        sub_total = total - saved_mean
        # gradient of y = (total - mean(total, N)) * rstd * weight + bias
        mul_d_y_2 = mul_d_y * saved_rstd
        mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tiles.where_if(at_edge, n_mask, mul_d_y * sub_total, 0.0), 0, LANES_N, WIDTH_N)
        neg_d_y_sum = neg_d_y_sum + tiles.fold(tl.sum, tiles.where_if(at_edge, n_mask, -1.0 * mul_d_y_2, 0.0), 0, LANES_N, WIDTH_N)
    d_rstd = tl.sum(mul_d_y_sum, 0)
    sum_d_y = tl.sum(neg_d_y_sum, 0)

    seed = tl.load(seed_ptr).to(tl.int64)
    d_total_rows = tiles.offset(rows, rows_shape, d_total_strides_rows)
    order_of_N_rows = tiles.offset(rows, rows_shape, order_of_N_strides_rows)
    # gradient of rstd = rsqrt(var(total, N) + eps)
    mul_d_rstd = d_rstd * saved_rstd * saved_rstd * saved_rstd * -0.5 * div_n_count
    d_x_rows = tiles.offset(rows, rows_shape, d_x_strides_rows)
    d_residual_rows = tiles.offset(rows, rows_shape, d_residual_strides_rows)
    for n_step in tl.range(n_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        slot = (n_blocks - 1 - n_step) * BLOCK_N + tl.arange(0, BLOCK_N)
        at_edge = (n_blocks - 1 - n_step == 0) | ((n_blocks - 1 - n_step) * BLOCK_N + BLOCK_N > n_size)
        n = slot - lead
        n_mask = (n >= 0) & (n < n_size)
        d_y_ptrs = d_y_ptr + d_y_rows // VECTOR * VECTOR + slot
        touched = tiles.touched_vectors(slot, lead, n_size, VECTOR)
        d_y = conversions.widen(
            tiles.load_peeled(d_y_ptrs, touched & has_d_y, n_mask & has_d_y, ENDS_ALIGNED),
            FLOAT,
        )
        d_total_ptrs = d_total_ptr + d_total_rows // VECTOR * VECTOR + slot
        d_total = conversions.widen(
            tiles.load_peeled(d_total_ptrs, touched & has_d_total, n_mask & has_d_total, ENDS_ALIGNED),
            FLOAT,
        )
        total_ptrs = total_ptr + total_rows // VECTOR * VECTOR + slot
        total = conversions.widen(
            tiles.load_peeled(total_ptrs, touched, n_mask, ENDS_ALIGNED),
            FLOAT,
        )
        position = order_of_N_rows + n * order_of_N_stride_n
        # keep = uniform(seed, ..., N) >= p
        keep = words.philox(seed, position).to(FLOAT) >= p
        weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
        # gradient of y = (total - mean(total, N)) * rstd * weight + bias
        mul_d_y = d_y * weight
        # y = (total - mean(total, N)) * rstd * weight + bias
        sub_total = total - saved_mean
        # gradient of y = (total - mean(total, N)) * rstd * weight + bias
        mul_d_y_2 = mul_d_y * saved_rstd
        # gradient of total = cast(where(keep, x * (1 / (1 - p)), 0) + residual, T)
        add_d_rstd = mul_d_rstd * 2.0 * sub_total + mul_d_y_2 + sum_d_y * div_n_count
        d_total_2 = tl.where(has_d_total, d_total, 0.0) + tl.where(has_d_y, add_d_rstd, 0.0)
        d_x = d_total_2 * div_p
        where_keep = tl.where(keep, d_x, 0.0)
        d_x_ptrs = d_x_ptr + d_x_rows // VECTOR * VECTOR + slot
        whole = tiles.whole_vectors(slot, lead, n_size, VECTOR)
        if has_d_x:
            tiles.store_peeled(d_x_ptrs, where_keep, whole, n_mask, at_edge)
        d_residual_ptrs = d_residual_ptr + d_residual_rows // VECTOR * VECTOR + slot
        if has_d_residual:
            tiles.store_peeled(d_residual_ptrs, d_total_2, whole, n_mask, at_edge)


@triton.jit
def dropout_add_layer_norm_backward_apart2_split(
    d_y_ptr, total_ptr, weight_ptr, saved_mean_ptr, saved_rstd_ptr, d_rstd_parts_ptr,
    sum_d_y_parts_ptr, rows_size, rows_shape, n_size, n_blocks, n_parts, d_y_strides_rows,
    d_y_stride_n, total_strides_rows, total_stride_n, weight_stride_n, saved_mean_strides_rows,
    saved_rstd_strides_rows, d_rstd_parts_strides_rows, d_rstd_parts_stride_n_piece,
    sum_d_y_parts_strides_rows, sum_d_y_parts_stride_n_piece, BLOCK_ROWS: tl.constexpr,
    BLOCK_N: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_N: tl.constexpr,
    WIDTH_N: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_part = program % n_parts
    rows_step = program // n_parts
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
    total_rows = tiles.offset(rows, rows_shape, total_strides_rows)
    saved_mean_rows = tiles.offset(rows, rows_shape, saved_mean_strides_rows)
    saved_mean = conversions.widen(tl.load(saved_mean_ptr + saved_mean_rows, mask=rows_mask), FLOAT)
    saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
    saved_rstd = conversions.widen(tl.load(saved_rstd_ptr + saved_rstd_rows, mask=rows_mask), FLOAT)
    mul_d_y_sum = tl.full([BLOCK_ROWS, LANES_N], 0.0, FLOAT)
    neg_d_y_sum = tl.full([BLOCK_ROWS, LANES_N], 0.0, FLOAT)
    for n_step in tl.range(n_part, n_blocks, n_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        d_y_ptrs = d_y_ptr + d_y_rows[:, None] + (n * d_y_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask), FLOAT)
        total_ptrs = total_ptr + total_rows[:, None] + (n * total_stride_n)[None, :]
        total = conversions.widen(tl.load(total_ptrs, mask=mask), FLOAT)
        weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
        # gradient of y = (total - mean(total, N)) * rstd * weight + bias
        mul_d_y = d_y * weight[None, :]
        mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(n_mask[None, :], mul_d_y * (total - saved_mean[:, None]), 0.0), 1, LANES_N, WIDTH_N)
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
def dropout_add_layer_norm_backward_apart2_split_finish(
    d_rstd_parts_ptr, sum_d_y_parts_ptr, seed_ptr, d_y_ptr, d_total_ptr, total_ptr, weight_ptr,
    saved_mean_ptr, saved_rstd_ptr, d_x_ptr, d_residual_ptr, p, div_p, or_has_d_y, has_d_y,
    has_d_total, div_n_count, has_d_x, has_d_residual, rows_size, rows_shape, n_size, n_blocks,
    n_parts, n_piece_size, n_piece_blocks, d_rstd_parts_strides_rows, d_rstd_parts_stride_n_piece,
    sum_d_y_parts_strides_rows, sum_d_y_parts_stride_n_piece, d_y_strides_rows, d_y_stride_n,
    d_total_strides_rows, d_total_stride_n, total_strides_rows, total_stride_n,
    order_of_N_strides_rows, order_of_N_stride_n, weight_stride_n, saved_mean_strides_rows,
    saved_rstd_strides_rows, d_x_strides_rows, d_x_stride_n, d_residual_strides_rows,
    d_residual_stride_n, BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr,
    BLOCK_N_PIECE: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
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
        d_rstd_parts = conversions.widen(tl.load(d_rstd_parts_ptrs, mask=mask & or_has_d_y), FLOAT)
        sum_d_y_parts_ptrs = sum_d_y_parts_ptr + sum_d_y_parts_rows[:, None] + (n_piece * sum_d_y_parts_stride_n_piece)[None, :]
        sum_d_y_parts = conversions.widen(
            tl.load(sum_d_y_parts_ptrs, mask=mask & or_has_d_y),
            FLOAT,
        )
        # gradient of y = (total - mean(total, N)) * rstd * weight + bias
        d_rstd_parts_sum = d_rstd_parts_sum + tiles.fold(tl.sum, tl.where(n_piece_mask[None, :], d_rstd_parts, 0.0), 1, LANES_N_PIECE, WIDTH_N_PIECE)
        sum_d_y_parts_sum = sum_d_y_parts_sum + tiles.fold(tl.sum, tl.where(n_piece_mask[None, :], sum_d_y_parts, 0.0), 1, LANES_N_PIECE, WIDTH_N_PIECE)
    d_rstd = tl.sum(d_rstd_parts_sum, 1)
    sum_d_y = tl.sum(sum_d_y_parts_sum, 1)

    seed = tl.load(seed_ptr).to(tl.int64)
    d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
    d_total_rows = tiles.offset(rows, rows_shape, d_total_strides_rows)
    total_rows = tiles.offset(rows, rows_shape, total_strides_rows)
    order_of_N_rows = tiles.offset(rows, rows_shape, order_of_N_strides_rows)
    saved_mean_rows = tiles.offset(rows, rows_shape, saved_mean_strides_rows)
    saved_mean = conversions.widen(tl.load(saved_mean_ptr + saved_mean_rows, mask=rows_mask), FLOAT)
    saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
    saved_rstd = conversions.widen(tl.load(saved_rstd_ptr + saved_rstd_rows, mask=rows_mask), FLOAT)
    # gradient of rstd = rsqrt(var(total, N) + eps)
    mul_d_rstd = d_rstd * saved_rstd * saved_rstd * saved_rstd * -0.5 * div_n_count
    d_x_rows = tiles.offset(rows, rows_shape, d_x_strides_rows)
    d_residual_rows = tiles.offset(rows, rows_shape, d_residual_strides_rows)
    for n_step in tl.range(n_part, n_blocks, n_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        d_y_ptrs = d_y_ptr + d_y_rows[:, None] + (n * d_y_stride_n)[None, :]
        mask_2 = rows_mask[:, None] & n_mask[None, :]
        d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask_2 & has_d_y), FLOAT)
        d_total_ptrs = d_total_ptr + d_total_rows[:, None] + (n * d_total_stride_n)[None, :]
        d_total = conversions.widen(tl.load(d_total_ptrs, mask=mask_2 & has_d_total), FLOAT)
        total_ptrs = total_ptr + total_rows[:, None] + (n * total_stride_n)[None, :]
        total = conversions.widen(tl.load(total_ptrs, mask=mask_2), FLOAT)
        position = order_of_N_rows[:, None] + (n * order_of_N_stride_n)[None, :]
        # keep = uniform(seed, ..., N) >= p
        keep = words.philox(seed, position).to(FLOAT) >= p
        weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
        # gradient of rstd = rsqrt(var(total, N) + eps)
        mul_d_rstd_2 = (mul_d_rstd * 2.0)[:, None] * (total - saved_mean[:, None])
        # gradient of total = cast(where(keep, x * (1 / (1 - p)), 0) + residual, T)
        add_d_rstd = mul_d_rstd_2 + d_y * weight[None, :] * saved_rstd[:, None]
        choose_d_rstd = tl.where(has_d_y, add_d_rstd + (sum_d_y * div_n_count)[:, None], 0.0)
        d_total_2 = tl.where(has_d_total, d_total, 0.0) + choose_d_rstd
        d_x = d_total_2 * div_p
        where_keep = tl.where(keep, d_x, 0.0)
        d_x_ptrs = d_x_ptr + d_x_rows[:, None] + (n * d_x_stride_n)[None, :]
        if has_d_x:
            tiles.store(d_x_ptrs, where_keep, mask=mask_2)
        d_residual_ptrs = d_residual_ptr + d_residual_rows[:, None] + (n * d_residual_stride_n)[None, :]
        if has_d_residual:
            tiles.store(d_residual_ptrs, d_total_2, mask=mask_2)
