"""The kernels of add_rms_norm. Written by opspec: change the spec, not this file.

Kernels whose names differ only in the schedule compute the same values. Each call runs one of them.
"""

import triton
import triton.language as tl

from .. import _conversions as conversions
from .. import _tiles as tiles
from .. import _words as words


@triton.jit
def add_rms_norm_forward_resident(
    x_ptr, residual_ptr, weight_ptr, y_ptr, total_ptr, saved_rstd_ptr, eps, n_count, has_saved_rstd,
    rows_size, rows_shape, n_size, x_strides_rows, x_stride_n, residual_strides_rows,
    residual_stride_n, weight_stride_n, y_strides_rows, y_stride_n, total_strides_rows,
    total_stride_n, saved_rstd_strides_rows, BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr,
    LIMIT_N: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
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
    # total = cast(x + residual, T)
    total = conversions.round_to(x + residual, T, FLOAT)
    # rstd = rsqrt(mean(total * total, N) + eps)
    sum_total = tl.sum(tl.where(n_mask[None, :], total * total, 0.0), 1)
    rstd = words.rsqrt(sum_total / n_count + eps)
    weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
    # y = total * rstd * weight
    y = total * rstd[:, None] * weight[None, :]
    y_rows = tiles.offset(rows, rows_shape, y_strides_rows)
    y_ptrs = y_ptr + y_rows[:, None] + (n * y_stride_n)[None, :]
    tiles.store(y_ptrs, y, mask=mask)
    total_rows = tiles.offset(rows, rows_shape, total_strides_rows)
    total_ptrs = total_ptr + total_rows[:, None] + (n * total_stride_n)[None, :]
    tiles.store(total_ptrs, total, mask=mask)
    saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
    if has_saved_rstd:
        tiles.store(saved_rstd_ptr + saved_rstd_rows, rstd, mask=rows_mask)


@triton.jit
def add_rms_norm_forward_looped(
    x_ptr, residual_ptr, total_ptr, weight_ptr, y_ptr, saved_rstd_ptr, eps, n_count, has_saved_rstd,
    rows_size, rows_shape, n_size, n_blocks, x_strides_rows, x_stride_n, residual_strides_rows,
    residual_stride_n, total_strides_rows, total_stride_n, weight_stride_n, y_strides_rows,
    y_stride_n, saved_rstd_strides_rows, BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_N: tl.constexpr, WIDTH_N: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    rows_step = tl.program_id(0).to(INDEX)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    residual_rows = tiles.offset(rows, rows_shape, residual_strides_rows)
    mul_total_sum = tl.full([BLOCK_ROWS, LANES_N], 0.0, FLOAT)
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
        # total = cast(x + residual, T)
        total = conversions.round_to(x + residual, T, FLOAT)
        # rstd = rsqrt(mean(total * total, N) + eps)
        mul_total_sum = mul_total_sum + tiles.fold(tl.sum, tl.where(n_mask[None, :], total * total, 0.0), 1, LANES_N, WIDTH_N)
        total_ptrs = total_ptr + total_rows[:, None] + (n * total_stride_n)[None, :]
        tiles.store(total_ptrs, total, mask=mask)
    sum_total = tl.sum(mul_total_sum, 1)

    # rstd = rsqrt(mean(total * total, N) + eps)
    rstd = words.rsqrt(sum_total / n_count + eps)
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
        # total = cast(x + residual, T)
        total = conversions.round_to(x + residual, T, FLOAT)
        weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
        # y = total * rstd * weight
        y = total * rstd[:, None] * weight[None, :]
        y_ptrs = y_ptr + y_rows[:, None] + (n * y_stride_n)[None, :]
        tiles.store(y_ptrs, y, mask=mask)

    saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
    if has_saved_rstd:
        tiles.store(saved_rstd_ptr + saved_rstd_rows, rstd, mask=rows_mask)


@triton.jit
def add_rms_norm_forward_peeled(
    x_ptr, residual_ptr, total_ptr, weight_ptr, y_ptr, saved_rstd_ptr, eps, n_count, has_saved_rstd,
    rows_size, rows_shape, n_size, n_blocks, x_strides_rows, x_stride_n, residual_stride_n,
    residual_strides_rows, total_stride_n, total_strides_rows, weight_stride_n, y_stride_n,
    y_strides_rows, saved_rstd_strides_rows, BLOCK_N: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, VECTOR: tl.constexpr, ENDS_ALIGNED: tl.constexpr, LANES_N: tl.constexpr,
    WIDTH_N: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    rows = tl.program_id(0).to(INDEX)
    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    lead = x_rows % VECTOR

    residual_rows = tiles.offset(rows, rows_shape, residual_strides_rows)
    mul_total_sum = tl.full([LANES_N], 0.0, FLOAT)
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
        # total = cast(x + residual, T)
        total = conversions.round_to(x + residual, T, FLOAT)
        # rstd = rsqrt(mean(total * total, N) + eps)
        mul_total_sum = mul_total_sum + tiles.fold(tl.sum, tiles.where_if(at_edge, n_mask, total * total, 0.0), 0, LANES_N, WIDTH_N)
        total_ptrs = total_ptr + total_rows // VECTOR * VECTOR + slot
        whole = tiles.whole_vectors(slot, lead, n_size, VECTOR)
        tiles.store_peeled(total_ptrs, total, whole, n_mask, at_edge)
    sum_total = tl.sum(mul_total_sum, 0)

    # rstd = rsqrt(mean(total * total, N) + eps)
    rstd = words.rsqrt(sum_total / n_count + eps)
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
        # total = cast(x + residual, T)
        total = conversions.round_to(x + residual, T, FLOAT)
        weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
        # y = total * rstd * weight
        y = total * rstd * weight
        y_ptrs = y_ptr + y_rows // VECTOR * VECTOR + slot
        whole = tiles.whole_vectors(slot, lead, n_size, VECTOR)
        tiles.store_peeled(y_ptrs, y, whole, n_mask, at_edge)

    saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
    if has_saved_rstd:
        tiles.store(saved_rstd_ptr + saved_rstd_rows, rstd)


@triton.jit
def add_rms_norm_forward_split(
    x_ptr, residual_ptr, total_ptr, sum_total_parts_ptr, rows_size, rows_shape, n_size, n_blocks,
    n_parts, x_strides_rows, x_stride_n, residual_strides_rows, residual_stride_n,
    total_strides_rows, total_stride_n, sum_total_parts_strides_rows,
    sum_total_parts_stride_n_piece, BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_N: tl.constexpr, WIDTH_N: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_part = program % n_parts
    rows_step = program // n_parts
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    residual_rows = tiles.offset(rows, rows_shape, residual_strides_rows)
    mul_total_sum = tl.full([BLOCK_ROWS, LANES_N], 0.0, FLOAT)
    total_rows = tiles.offset(rows, rows_shape, total_strides_rows)
    for n_step in tl.range(n_part, n_blocks, n_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        x_ptrs = x_ptr + x_rows[:, None] + (n * x_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask), FLOAT)
        residual_ptrs = residual_ptr + residual_rows[:, None] + (n * residual_stride_n)[None, :]
        residual = conversions.widen(tl.load(residual_ptrs, mask=mask), FLOAT)
        # total = cast(x + residual, T)
        total = conversions.round_to(x + residual, T, FLOAT)
        # rstd = rsqrt(mean(total * total, N) + eps)
        mul_total_sum = mul_total_sum + tiles.fold(tl.sum, tl.where(n_mask[None, :], total * total, 0.0), 1, LANES_N, WIDTH_N)
        total_ptrs = total_ptr + total_rows[:, None] + (n * total_stride_n)[None, :]
        tiles.store(total_ptrs, total, mask=mask)
    sum_total = tl.sum(mul_total_sum, 1)

    sum_total_parts_rows = tiles.offset(rows, rows_shape, sum_total_parts_strides_rows)
    sum_total_parts_ptrs = sum_total_parts_ptr + n_part * sum_total_parts_stride_n_piece + sum_total_parts_rows
    tiles.store(sum_total_parts_ptrs, sum_total, mask=rows_mask)


@triton.jit
def add_rms_norm_forward_split_finish(
    sum_total_parts_ptr, x_ptr, residual_ptr, weight_ptr, y_ptr, saved_rstd_ptr, eps, n_count,
    has_saved_rstd, rows_size, rows_shape, n_size, n_blocks, n_parts, n_piece_size, n_piece_blocks,
    sum_total_parts_strides_rows, sum_total_parts_stride_n_piece, x_strides_rows, x_stride_n,
    residual_strides_rows, residual_stride_n, weight_stride_n, y_strides_rows, y_stride_n,
    saved_rstd_strides_rows, BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr,
    BLOCK_N_PIECE: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_N_PIECE: tl.constexpr, WIDTH_N_PIECE: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr, T: tl.constexpr,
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
        sum_total_parts = conversions.widen(tl.load(sum_total_parts_ptrs, mask=mask), FLOAT)
        # rstd = rsqrt(mean(total * total, N) + eps)
        sum_total_parts_sum = sum_total_parts_sum + tiles.fold(tl.sum, tl.where(n_piece_mask[None, :], sum_total_parts, 0.0), 1, LANES_N_PIECE, WIDTH_N_PIECE)
    sum_total = tl.sum(sum_total_parts_sum, 1)

    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    residual_rows = tiles.offset(rows, rows_shape, residual_strides_rows)
    # rstd = rsqrt(mean(total * total, N) + eps)
    rstd = words.rsqrt(sum_total / n_count + eps)
    y_rows = tiles.offset(rows, rows_shape, y_strides_rows)
    for n_step in tl.range(n_part, n_blocks, n_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        x_ptrs = x_ptr + x_rows[:, None] + (n * x_stride_n)[None, :]
        mask_2 = rows_mask[:, None] & n_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask_2), FLOAT)
        residual_ptrs = residual_ptr + residual_rows[:, None] + (n * residual_stride_n)[None, :]
        residual = conversions.widen(tl.load(residual_ptrs, mask=mask_2), FLOAT)
        # total = cast(x + residual, T)
        total = conversions.round_to(x + residual, T, FLOAT)
        weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
        # y = total * rstd * weight
        y = total * rstd[:, None] * weight[None, :]
        y_ptrs = y_ptr + y_rows[:, None] + (n * y_stride_n)[None, :]
        tiles.store(y_ptrs, y, mask=mask_2)

    saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
    if has_saved_rstd & (n_part == 0):
        tiles.store(saved_rstd_ptr + saved_rstd_rows, rstd, mask=rows_mask)


@triton.jit
def add_rms_norm_backward_walk(
    d_y_ptr, d_total_ptr, total_ptr, weight_ptr, saved_rstd_ptr, d_x_ptr, d_weight_parts_ptr,
    has_d_y, has_d_total, div_n_count, has_d_x, and_has_d_y, rows_size, rows_shape, rows_blocks,
    rows_parts, n_size, d_y_strides_rows, d_y_stride_n, d_total_strides_rows, d_total_stride_n,
    total_strides_rows, total_stride_n, weight_stride_n, saved_rstd_strides_rows, d_x_strides_rows,
    d_x_stride_n, d_weight_parts_stride_n, d_weight_parts_stride_rows_piece,
    BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr, LIMIT_N: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_ROWS: tl.constexpr, WIDTH_ROWS: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    rows_part = tl.program_id(0).to(INDEX)
    n = tl.arange(0, BLOCK_N)
    n_mask = (n < n_size) & (n < LIMIT_N)

    weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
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
        # gradient of y = total * rstd * weight
        mul_d_y = d_y * weight[None, :]
        saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
        saved_rstd = conversions.widen(
            tl.load(saved_rstd_ptr + saved_rstd_rows, mask=rows_mask),
            FLOAT,
        )
        d_rstd = tl.sum(tl.where(n_mask[None, :], mul_d_y * total, 0.0), 1)
        # gradient of rstd = rsqrt(mean(total * total, N) + eps)
        mul_d_rstd = d_rstd * saved_rstd * saved_rstd * saved_rstd * -0.5 * div_n_count
        # gradient of total = cast(x + residual, T)
        add_d_y = mul_d_y * saved_rstd[:, None] + (mul_d_rstd * 2.0)[:, None] * total
        d_total_2 = tl.where(has_d_total, d_total, 0.0) + tl.where(has_d_y, add_d_y, 0.0)
        # gradient of y = total * rstd * weight
        mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(rows_mask[:, None], d_y * (total * saved_rstd[:, None]), 0.0), 0, LANES_ROWS, WIDTH_ROWS)
        d_x_rows = tiles.offset(rows, rows_shape, d_x_strides_rows)
        d_x_ptrs = d_x_ptr + d_x_rows[:, None] + (n * d_x_stride_n)[None, :]
        if has_d_x:
            tiles.store(d_x_ptrs, d_total_2, mask=mask)
    d_weight = tl.sum(mul_d_y_sum, 0)

    d_weight_parts_ptrs = d_weight_parts_ptr + rows_part * d_weight_parts_stride_rows_piece + n * d_weight_parts_stride_n
    if and_has_d_y:
        tiles.store(d_weight_parts_ptrs, d_weight, mask=n_mask)


@triton.jit
def add_rms_norm_backward_walk_finish(
    d_weight_parts_ptr, d_weight_ptr, and_has_d_y, has_d_y, rows_piece_size, rows_piece_blocks,
    n_size, d_weight_parts_stride_rows_piece, d_weight_parts_stride_n, d_weight_stride_n,
    BLOCK_ROWS_PIECE: tl.constexpr, BLOCK_N: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_ROWS_PIECE: tl.constexpr, WIDTH_ROWS_PIECE: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    n_step = tl.program_id(0).to(INDEX)
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size

    d_weight_parts_sum = tl.full([LANES_ROWS_PIECE, BLOCK_N], 0.0, FLOAT)
    for rows_piece_step in tl.range(rows_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows_piece = rows_piece_step * BLOCK_ROWS_PIECE + tl.arange(0, BLOCK_ROWS_PIECE)
        rows_piece_mask = rows_piece < rows_piece_size
        d_weight_parts_ptrs = d_weight_parts_ptr + (rows_piece * d_weight_parts_stride_rows_piece)[:, None] + (n * d_weight_parts_stride_n)[None, :]
        mask = rows_piece_mask[:, None] & n_mask[None, :]
        d_weight_parts = conversions.widen(
            tl.load(d_weight_parts_ptrs, mask=mask & and_has_d_y),
            FLOAT,
        )
        # gradient of y = total * rstd * weight
        d_weight_parts_sum = d_weight_parts_sum + tiles.fold(tl.sum, tl.where(rows_piece_mask[:, None], d_weight_parts, 0.0), 0, LANES_ROWS_PIECE, WIDTH_ROWS_PIECE)
    d_weight = tl.sum(d_weight_parts_sum, 0)

    choose_d_weight = tl.where(has_d_y, d_weight, 0.0)
    tiles.store(d_weight_ptr + n * d_weight_stride_n, choose_d_weight, mask=n_mask)


@triton.jit
def add_rms_norm_backward_wide(
    d_y_ptr, total_ptr, weight_ptr, d_total_ptr, saved_rstd_ptr, d_x_ptr, d_weight_parts_ptr,
    has_d_y, has_d_total, div_n_count, has_d_x, and_has_d_y, rows_size, rows_shape, rows_blocks,
    rows_parts, n_size, d_y_strides_rows, d_y_stride_n, total_strides_rows, total_stride_n,
    weight_stride_n, d_total_strides_rows, d_total_stride_n, saved_rstd_strides_rows,
    d_x_strides_rows, d_x_stride_n, d_weight_parts_stride_n, d_weight_parts_stride_rows_piece,
    BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr, LIMIT_N: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_ROWS: tl.constexpr, WIDTH_ROWS: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    rows_part = tl.program_id(0).to(INDEX)
    n = tl.arange(0, BLOCK_N)
    n_mask = (n < n_size) & (n < LIMIT_N)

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
        # gradient of y = total * rstd * weight
        mul_d_y = d_y * weight[None, :]
        d_rstd = tl.sum(tl.where(n_mask[None, :], mul_d_y * total, 0.0), 1)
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
        weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
        mul_d_y = d_y * weight[None, :]
        saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
        saved_rstd = conversions.widen(
            tl.load(saved_rstd_ptr + saved_rstd_rows, mask=rows_mask, eviction_policy="evict_first"),
            FLOAT,
        )
        # gradient of rstd = rsqrt(mean(total * total, N) + eps)
        mul_d_rstd = d_rstd * saved_rstd * saved_rstd * saved_rstd * -0.5 * div_n_count
        # gradient of total = cast(x + residual, T)
        add_d_y = mul_d_y * saved_rstd[:, None] + (mul_d_rstd * 2.0)[:, None] * total
        d_total_2 = tl.where(has_d_total, d_total, 0.0) + tl.where(has_d_y, add_d_y, 0.0)
        # gradient of y = total * rstd * weight
        mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(rows_mask[:, None], d_y * (total * saved_rstd[:, None]), 0.0), 0, LANES_ROWS, WIDTH_ROWS)
        d_x_rows = tiles.offset(rows, rows_shape, d_x_strides_rows)
        d_x_ptrs = d_x_ptr + d_x_rows[:, None] + (n * d_x_stride_n)[None, :]
        if has_d_x:
            tiles.store(d_x_ptrs, d_total_2, mask=mask)
    d_weight = tl.sum(mul_d_y_sum, 0)

    d_weight_parts_ptrs = d_weight_parts_ptr + rows_part * d_weight_parts_stride_rows_piece + n * d_weight_parts_stride_n
    if and_has_d_y:
        tiles.store(d_weight_parts_ptrs, d_weight, mask=n_mask)


@triton.jit
def add_rms_norm_backward_apart1_looped(
    d_y_ptr, total_ptr, saved_rstd_ptr, d_weight_ptr, has_d_y, rows_size, rows_shape, rows_blocks,
    n_size, d_y_strides_rows, d_y_stride_n, total_strides_rows, total_stride_n,
    saved_rstd_strides_rows, d_weight_stride_n, BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_ROWS: tl.constexpr, WIDTH_ROWS: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    n_step = tl.program_id(0).to(INDEX)
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size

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
        saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
        saved_rstd = conversions.widen(
            tl.load(saved_rstd_ptr + saved_rstd_rows, mask=rows_mask),
            FLOAT,
        )
        # gradient of y = total * rstd * weight
        mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(rows_mask[:, None], d_y * (total * saved_rstd[:, None]), 0.0), 0, LANES_ROWS, WIDTH_ROWS)
    d_weight = tl.sum(mul_d_y_sum, 0)

    choose_d_weight = tl.where(has_d_y, d_weight, 0.0)
    tiles.store(d_weight_ptr + n * d_weight_stride_n, choose_d_weight, mask=n_mask)


@triton.jit
def add_rms_norm_backward_apart1_split(
    d_y_ptr, total_ptr, saved_rstd_ptr, d_weight_parts_2_ptr, rows_size, rows_shape, rows_blocks,
    rows_parts, n_size, n_blocks, d_y_strides_rows, d_y_stride_n, total_strides_rows,
    total_stride_n, saved_rstd_strides_rows, d_weight_parts_2_stride_n,
    d_weight_parts_2_stride_rows_piece_2, BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_ROWS: tl.constexpr, WIDTH_ROWS: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_step = program % n_blocks
    rows_part = program // n_blocks
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size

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
        saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
        saved_rstd = conversions.widen(
            tl.load(saved_rstd_ptr + saved_rstd_rows, mask=rows_mask),
            FLOAT,
        )
        # gradient of y = total * rstd * weight
        mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(rows_mask[:, None], d_y * (total * saved_rstd[:, None]), 0.0), 0, LANES_ROWS, WIDTH_ROWS)
    d_weight = tl.sum(mul_d_y_sum, 0)

    d_weight_parts_2_ptrs = d_weight_parts_2_ptr + rows_part * d_weight_parts_2_stride_rows_piece_2 + n * d_weight_parts_2_stride_n
    tiles.store(d_weight_parts_2_ptrs, d_weight, mask=n_mask)


@triton.jit
def add_rms_norm_backward_apart1_split_finish(
    d_weight_parts_2_ptr, d_weight_ptr, and_has_d_y, has_d_y, rows_piece_2_size,
    rows_piece_2_blocks, n_size, d_weight_parts_2_stride_rows_piece_2, d_weight_parts_2_stride_n,
    d_weight_stride_n, BLOCK_ROWS_PIECE_2: tl.constexpr, BLOCK_N: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_ROWS_PIECE_2: tl.constexpr,
    WIDTH_ROWS_PIECE_2: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    n_step = tl.program_id(0).to(INDEX)
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size

    d_weight_parts_2_sum = tl.full([LANES_ROWS_PIECE_2, BLOCK_N], 0.0, FLOAT)
    for rows_piece_2_step in tl.range(rows_piece_2_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows_piece_2 = rows_piece_2_step * BLOCK_ROWS_PIECE_2 + tl.arange(0, BLOCK_ROWS_PIECE_2)
        rows_piece_2_mask = rows_piece_2 < rows_piece_2_size
        d_weight_parts_2_ptrs = d_weight_parts_2_ptr + (rows_piece_2 * d_weight_parts_2_stride_rows_piece_2)[:, None] + (n * d_weight_parts_2_stride_n)[None, :]
        mask = rows_piece_2_mask[:, None] & n_mask[None, :]
        d_weight_parts_2 = conversions.widen(
            tl.load(d_weight_parts_2_ptrs, mask=mask & and_has_d_y),
            FLOAT,
        )
        # gradient of y = total * rstd * weight
        d_weight_parts_2_sum = d_weight_parts_2_sum + tiles.fold(tl.sum, tl.where(rows_piece_2_mask[:, None], d_weight_parts_2, 0.0), 0, LANES_ROWS_PIECE_2, WIDTH_ROWS_PIECE_2)
    d_weight = tl.sum(d_weight_parts_2_sum, 0)

    choose_d_weight = tl.where(has_d_y, d_weight, 0.0)
    tiles.store(d_weight_ptr + n * d_weight_stride_n, choose_d_weight, mask=n_mask)


@triton.jit
def add_rms_norm_backward_apart2_resident(
    d_y_ptr, d_total_ptr, total_ptr, weight_ptr, saved_rstd_ptr, d_x_ptr, has_d_y, has_d_total,
    div_n_count, rows_size, rows_shape, n_size, d_y_strides_rows, d_y_stride_n,
    d_total_strides_rows, d_total_stride_n, total_strides_rows, total_stride_n, weight_stride_n,
    saved_rstd_strides_rows, d_x_strides_rows, d_x_stride_n, BLOCK_ROWS: tl.constexpr,
    BLOCK_N: tl.constexpr, LIMIT_N: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_step = tl.program_id(0).to(INDEX)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    n = tl.arange(0, BLOCK_N)
    n_mask = (n < n_size) & (n < LIMIT_N)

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
    weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
    # gradient of y = total * rstd * weight
    mul_d_y = d_y * weight[None, :]
    saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
    saved_rstd = conversions.widen(tl.load(saved_rstd_ptr + saved_rstd_rows, mask=rows_mask), FLOAT)
    d_rstd = tl.sum(tl.where(n_mask[None, :], mul_d_y * total, 0.0), 1)
    # gradient of rstd = rsqrt(mean(total * total, N) + eps)
    mul_d_rstd = d_rstd * saved_rstd * saved_rstd * saved_rstd * -0.5 * div_n_count
    # gradient of total = cast(x + residual, T)
    add_d_y = mul_d_y * saved_rstd[:, None] + (mul_d_rstd * 2.0)[:, None] * total
    d_total_2 = tl.where(has_d_total, d_total, 0.0) + tl.where(has_d_y, add_d_y, 0.0)
    d_x_rows = tiles.offset(rows, rows_shape, d_x_strides_rows)
    d_x_ptrs = d_x_ptr + d_x_rows[:, None] + (n * d_x_stride_n)[None, :]
    tiles.store(d_x_ptrs, d_total_2, mask=mask)


@triton.jit
def add_rms_norm_backward_apart2_looped(
    d_y_ptr, total_ptr, weight_ptr, d_total_ptr, saved_rstd_ptr, d_x_ptr, has_d_y, has_d_total,
    div_n_count, rows_size, rows_shape, n_size, n_blocks, d_y_strides_rows, d_y_stride_n,
    total_strides_rows, total_stride_n, weight_stride_n, d_total_strides_rows, d_total_stride_n,
    saved_rstd_strides_rows, d_x_strides_rows, d_x_stride_n, BLOCK_ROWS: tl.constexpr,
    BLOCK_N: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_N: tl.constexpr,
    WIDTH_N: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_step = tl.program_id(0).to(INDEX)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
    total_rows = tiles.offset(rows, rows_shape, total_strides_rows)
    mul_d_y_sum = tl.full([BLOCK_ROWS, LANES_N], 0.0, FLOAT)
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
        # gradient of y = total * rstd * weight
        mul_d_y = d_y * weight[None, :]
        mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(n_mask[None, :], mul_d_y * total, 0.0), 1, LANES_N, WIDTH_N)
    d_rstd = tl.sum(mul_d_y_sum, 1)

    d_total_rows = tiles.offset(rows, rows_shape, d_total_strides_rows)
    saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
    saved_rstd = conversions.widen(tl.load(saved_rstd_ptr + saved_rstd_rows, mask=rows_mask), FLOAT)
    # gradient of rstd = rsqrt(mean(total * total, N) + eps)
    mul_d_rstd = d_rstd * saved_rstd * saved_rstd * saved_rstd * -0.5 * div_n_count
    d_x_rows = tiles.offset(rows, rows_shape, d_x_strides_rows)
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
        weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
        # gradient of y = total * rstd * weight
        mul_d_y = d_y * weight[None, :]
        # gradient of total = cast(x + residual, T)
        add_d_y = mul_d_y * saved_rstd[:, None] + (mul_d_rstd * 2.0)[:, None] * total
        d_total_2 = tl.where(has_d_total, d_total, 0.0) + tl.where(has_d_y, add_d_y, 0.0)
        d_x_ptrs = d_x_ptr + d_x_rows[:, None] + (n * d_x_stride_n)[None, :]
        tiles.store(d_x_ptrs, d_total_2, mask=mask)


@triton.jit
def add_rms_norm_backward_apart2_peeled(
    d_y_ptr, total_ptr, weight_ptr, d_total_ptr, saved_rstd_ptr, d_x_ptr, has_d_y, has_d_total,
    div_n_count, rows_size, rows_shape, n_size, n_blocks, d_y_strides_rows, d_y_stride_n,
    total_stride_n, total_strides_rows, weight_stride_n, d_total_stride_n, d_total_strides_rows,
    saved_rstd_strides_rows, d_x_stride_n, d_x_strides_rows, BLOCK_N: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, VECTOR: tl.constexpr, ENDS_ALIGNED: tl.constexpr,
    LANES_N: tl.constexpr, WIDTH_N: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows = tl.program_id(0).to(INDEX)
    d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
    lead = d_y_rows % VECTOR

    total_rows = tiles.offset(rows, rows_shape, total_strides_rows)
    mul_d_y_sum = tl.full([LANES_N], 0.0, FLOAT)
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
        # gradient of y = total * rstd * weight
        mul_d_y = d_y * weight
        mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tiles.where_if(at_edge, n_mask, mul_d_y * total, 0.0), 0, LANES_N, WIDTH_N)
    d_rstd = tl.sum(mul_d_y_sum, 0)

    d_total_rows = tiles.offset(rows, rows_shape, d_total_strides_rows)
    saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
    saved_rstd = conversions.widen(tl.load(saved_rstd_ptr + saved_rstd_rows), FLOAT)
    # gradient of rstd = rsqrt(mean(total * total, N) + eps)
    mul_d_rstd = d_rstd * saved_rstd * saved_rstd * saved_rstd * -0.5 * div_n_count
    d_x_rows = tiles.offset(rows, rows_shape, d_x_strides_rows)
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
        weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
        # gradient of y = total * rstd * weight
        mul_d_y = d_y * weight
        # gradient of total = cast(x + residual, T)
        choose_d_y = tl.where(has_d_y, mul_d_y * saved_rstd + mul_d_rstd * 2.0 * total, 0.0)
        d_total_2 = tl.where(has_d_total, d_total, 0.0) + choose_d_y
        d_x_ptrs = d_x_ptr + d_x_rows // VECTOR * VECTOR + slot
        whole = tiles.whole_vectors(slot, lead, n_size, VECTOR)
        tiles.store_peeled(d_x_ptrs, d_total_2, whole, n_mask, at_edge)


@triton.jit
def add_rms_norm_backward_apart2_split(
    d_y_ptr, total_ptr, weight_ptr, d_rstd_parts_ptr, rows_size, rows_shape, n_size, n_blocks,
    n_parts, d_y_strides_rows, d_y_stride_n, total_strides_rows, total_stride_n, weight_stride_n,
    d_rstd_parts_strides_rows, d_rstd_parts_stride_n_piece, BLOCK_ROWS: tl.constexpr,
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
    mul_d_y_sum = tl.full([BLOCK_ROWS, LANES_N], 0.0, FLOAT)
    for n_step in tl.range(n_part, n_blocks, n_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        d_y_ptrs = d_y_ptr + d_y_rows[:, None] + (n * d_y_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask), FLOAT)
        total_ptrs = total_ptr + total_rows[:, None] + (n * total_stride_n)[None, :]
        total = conversions.widen(tl.load(total_ptrs, mask=mask), FLOAT)
        weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
        # gradient of y = total * rstd * weight
        mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(n_mask[None, :], d_y * weight[None, :] * total, 0.0), 1, LANES_N, WIDTH_N)
    d_rstd = tl.sum(mul_d_y_sum, 1)

    d_rstd_parts_rows = tiles.offset(rows, rows_shape, d_rstd_parts_strides_rows)
    d_rstd_parts_ptrs = d_rstd_parts_ptr + n_part * d_rstd_parts_stride_n_piece + d_rstd_parts_rows
    tiles.store(d_rstd_parts_ptrs, d_rstd, mask=rows_mask)


@triton.jit
def add_rms_norm_backward_apart2_split_finish(
    d_rstd_parts_ptr, d_y_ptr, d_total_ptr, total_ptr, weight_ptr, saved_rstd_ptr, d_x_ptr,
    and_has_d_y_2, has_d_y, has_d_total, div_n_count, rows_size, rows_shape, n_size, n_blocks,
    n_parts, n_piece_size, n_piece_blocks, d_rstd_parts_strides_rows, d_rstd_parts_stride_n_piece,
    d_y_strides_rows, d_y_stride_n, d_total_strides_rows, d_total_stride_n, total_strides_rows,
    total_stride_n, weight_stride_n, saved_rstd_strides_rows, d_x_strides_rows, d_x_stride_n,
    BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr, BLOCK_N_PIECE: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_N_PIECE: tl.constexpr,
    WIDTH_N_PIECE: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_part = program % n_parts
    rows_step = program // n_parts
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    d_rstd_parts_rows = tiles.offset(rows, rows_shape, d_rstd_parts_strides_rows)
    d_rstd_parts_sum = tl.full([BLOCK_ROWS, LANES_N_PIECE], 0.0, FLOAT)
    for n_piece_step in tl.range(n_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n_piece = n_piece_step * BLOCK_N_PIECE + tl.arange(0, BLOCK_N_PIECE)
        n_piece_mask = n_piece < n_piece_size
        d_rstd_parts_ptrs = d_rstd_parts_ptr + d_rstd_parts_rows[:, None] + (n_piece * d_rstd_parts_stride_n_piece)[None, :]
        mask = rows_mask[:, None] & n_piece_mask[None, :]
        d_rstd_parts = conversions.widen(
            tl.load(d_rstd_parts_ptrs, mask=mask & and_has_d_y_2),
            FLOAT,
        )
        # gradient of y = total * rstd * weight
        d_rstd_parts_sum = d_rstd_parts_sum + tiles.fold(tl.sum, tl.where(n_piece_mask[None, :], d_rstd_parts, 0.0), 1, LANES_N_PIECE, WIDTH_N_PIECE)
    d_rstd = tl.sum(d_rstd_parts_sum, 1)

    d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
    d_total_rows = tiles.offset(rows, rows_shape, d_total_strides_rows)
    total_rows = tiles.offset(rows, rows_shape, total_strides_rows)
    saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
    saved_rstd = conversions.widen(tl.load(saved_rstd_ptr + saved_rstd_rows, mask=rows_mask), FLOAT)
    # gradient of rstd = rsqrt(mean(total * total, N) + eps)
    mul_d_rstd = d_rstd * saved_rstd * saved_rstd * saved_rstd * -0.5 * div_n_count
    d_x_rows = tiles.offset(rows, rows_shape, d_x_strides_rows)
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
        weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
        # gradient of total = cast(x + residual, T)
        add_d_y = d_y * weight[None, :] * saved_rstd[:, None] + (mul_d_rstd * 2.0)[:, None] * total
        d_total_2 = tl.where(has_d_total, d_total, 0.0) + tl.where(has_d_y, add_d_y, 0.0)
        d_x_ptrs = d_x_ptr + d_x_rows[:, None] + (n * d_x_stride_n)[None, :]
        tiles.store(d_x_ptrs, d_total_2, mask=mask_2)
