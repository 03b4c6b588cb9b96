"""The kernels of rms_norm. Written by opspec: change the spec, not this file.

Kernels whose names differ only in the schedule compute the same values. Each call runs one of them.
"""

import triton
import triton.language as tl

from .. import _conversions as conversions
from .. import _tiles as tiles
from .. import _words as words


@triton.jit
def rms_norm_forward_resident(
    x_ptr, weight_ptr, y_ptr, saved_rstd_ptr, eps, n_count, has_saved_rstd, rows_size, rows_shape,
    n_size, x_strides_rows, x_stride_n, weight_stride_n, y_strides_rows, y_stride_n,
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
    # rstd = rsqrt(mean(x * x, N) + eps)
    sum_x = tl.sum(tl.where(n_mask[None, :], x * x, 0.0), 1)
    rstd = words.rsqrt(sum_x / n_count + eps)
    weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
    # y = x * rstd * weight
    y = x * rstd[:, None] * weight[None, :]
    y_rows = tiles.offset(rows, rows_shape, y_strides_rows)
    y_ptrs = y_ptr + y_rows[:, None] + (n * y_stride_n)[None, :]
    tiles.store(y_ptrs, y, mask=mask)
    saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
    if has_saved_rstd:
        tiles.store(saved_rstd_ptr + saved_rstd_rows, rstd, mask=rows_mask)


@triton.jit
def rms_norm_forward_looped(
    x_ptr, weight_ptr, y_ptr, saved_rstd_ptr, eps, n_count, has_saved_rstd, rows_size, rows_shape,
    n_size, n_blocks, x_strides_rows, x_stride_n, weight_stride_n, y_strides_rows, y_stride_n,
    saved_rstd_strides_rows, BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_N: tl.constexpr, WIDTH_N: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    rows_step = tl.program_id(0).to(INDEX)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    mul_x_sum = tl.full([BLOCK_ROWS, LANES_N], 0.0, FLOAT)
    for n_step in tl.range(n_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        x_ptrs = x_ptr + x_rows[:, None] + (n * x_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask, eviction_policy="evict_last"), FLOAT)
        # rstd = rsqrt(mean(x * x, N) + eps)
        mul_x_sum = mul_x_sum + tiles.fold(tl.sum, tl.where(n_mask[None, :], x * x, 0.0), 1, LANES_N, WIDTH_N)
    sum_x = tl.sum(mul_x_sum, 1)

    # rstd = rsqrt(mean(x * x, N) + eps)
    rstd = words.rsqrt(sum_x / n_count + eps)
    y_rows = tiles.offset(rows, rows_shape, y_strides_rows)
    for n_step in tl.range(n_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n = (n_blocks - 1 - n_step) * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        x_ptrs = x_ptr + x_rows[:, None] + (n * x_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask, eviction_policy="evict_first"), FLOAT)
        weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
        # y = x * rstd * weight
        y = x * rstd[:, None] * weight[None, :]
        y_ptrs = y_ptr + y_rows[:, None] + (n * y_stride_n)[None, :]
        tiles.store(y_ptrs, y, mask=mask)

    saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
    if has_saved_rstd:
        tiles.store(saved_rstd_ptr + saved_rstd_rows, rstd, mask=rows_mask)


@triton.jit
def rms_norm_forward_peeled(
    x_ptr, weight_ptr, y_ptr, saved_rstd_ptr, eps, n_count, has_saved_rstd, rows_size, rows_shape,
    n_size, n_blocks, x_strides_rows, x_stride_n, weight_stride_n, y_stride_n, y_strides_rows,
    saved_rstd_strides_rows, BLOCK_N: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    VECTOR: tl.constexpr, ENDS_ALIGNED: tl.constexpr, LANES_N: tl.constexpr, WIDTH_N: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows = tl.program_id(0).to(INDEX)
    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    lead = x_rows % VECTOR

    mul_x_sum = tl.full([LANES_N], 0.0, FLOAT)
    for n_step in tl.range(n_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        slot = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        at_edge = (n_step == 0) | (n_step * BLOCK_N + BLOCK_N > n_size)
        n = slot - lead
        n_mask = (n >= 0) & (n < n_size)
        x_ptrs = x_ptr + x_rows // VECTOR * VECTOR + slot
        touched = tiles.touched_vectors(slot, lead, n_size, VECTOR)
        x = conversions.widen(tiles.load_peeled(x_ptrs, touched, n_mask, ENDS_ALIGNED), FLOAT)
        # rstd = rsqrt(mean(x * x, N) + eps)
        mul_x_sum = mul_x_sum + tiles.fold(tl.sum, tiles.where_if(at_edge, n_mask, x * x, 0.0), 0, LANES_N, WIDTH_N)
    sum_x = tl.sum(mul_x_sum, 0)

    # rstd = rsqrt(mean(x * x, N) + eps)
    rstd = words.rsqrt(sum_x / n_count + eps)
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
        # y = x * rstd * weight
        y = x * rstd * weight
        y_ptrs = y_ptr + y_rows // VECTOR * VECTOR + slot
        whole = tiles.whole_vectors(slot, lead, n_size, VECTOR)
        tiles.store_peeled(y_ptrs, y, whole, n_mask, at_edge)

    saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
    if has_saved_rstd:
        tiles.store(saved_rstd_ptr + saved_rstd_rows, rstd)


@triton.jit
def rms_norm_forward_split(
    x_ptr, sum_x_parts_ptr, rows_size, rows_shape, n_size, n_blocks, n_parts, x_strides_rows,
    x_stride_n, sum_x_parts_strides_rows, sum_x_parts_stride_n_piece, BLOCK_ROWS: tl.constexpr,
    BLOCK_N: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_N: tl.constexpr,
    WIDTH_N: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_part = program % n_parts
    rows_step = program // n_parts
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    mul_x_sum = tl.full([BLOCK_ROWS, LANES_N], 0.0, FLOAT)
    for n_step in tl.range(n_part, n_blocks, n_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        x_ptrs = x_ptr + x_rows[:, None] + (n * x_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask), FLOAT)
        # rstd = rsqrt(mean(x * x, N) + eps)
        mul_x_sum = mul_x_sum + tiles.fold(tl.sum, tl.where(n_mask[None, :], x * x, 0.0), 1, LANES_N, WIDTH_N)
    sum_x = tl.sum(mul_x_sum, 1)

    sum_x_parts_rows = tiles.offset(rows, rows_shape, sum_x_parts_strides_rows)
    sum_x_parts_ptrs = sum_x_parts_ptr + n_part * sum_x_parts_stride_n_piece + sum_x_parts_rows
    tiles.store(sum_x_parts_ptrs, sum_x, mask=rows_mask)


@triton.jit
def rms_norm_forward_split_finish(
    sum_x_parts_ptr, x_ptr, weight_ptr, y_ptr, saved_rstd_ptr, eps, n_count, has_saved_rstd,
    rows_size, rows_shape, n_size, n_blocks, n_parts, n_piece_size, n_piece_blocks,
    sum_x_parts_strides_rows, sum_x_parts_stride_n_piece, x_strides_rows, x_stride_n,
    weight_stride_n, y_strides_rows, y_stride_n, saved_rstd_strides_rows, BLOCK_ROWS: tl.constexpr,
    BLOCK_N: tl.constexpr, BLOCK_N_PIECE: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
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
        sum_x_parts = conversions.widen(tl.load(sum_x_parts_ptrs, mask=mask), FLOAT)
        # rstd = rsqrt(mean(x * x, N) + eps)
        sum_x_parts_sum = sum_x_parts_sum + tiles.fold(tl.sum, tl.where(n_piece_mask[None, :], sum_x_parts, 0.0), 1, LANES_N_PIECE, WIDTH_N_PIECE)
    sum_x = tl.sum(sum_x_parts_sum, 1)

    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    # rstd = rsqrt(mean(x * x, N) + eps)
    rstd = words.rsqrt(sum_x / n_count + eps)
    y_rows = tiles.offset(rows, rows_shape, y_strides_rows)
    for n_step in tl.range(n_part, n_blocks, n_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        x_ptrs = x_ptr + x_rows[:, None] + (n * x_stride_n)[None, :]
        mask_2 = rows_mask[:, None] & n_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask_2), FLOAT)
        weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
        # y = x * rstd * weight
        y = x * rstd[:, None] * weight[None, :]
        y_ptrs = y_ptr + y_rows[:, None] + (n * y_stride_n)[None, :]
        tiles.store(y_ptrs, y, mask=mask_2)

    saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
    if has_saved_rstd & (n_part == 0):
        tiles.store(saved_rstd_ptr + saved_rstd_rows, rstd, mask=rows_mask)


@triton.jit
def rms_norm_backward_walk(
    x_ptr, d_y_ptr, weight_ptr, saved_rstd_ptr, d_x_ptr, d_weight_parts_ptr, div_n_count, has_d_x,
    has_d_weight, rows_size, rows_shape, rows_blocks, rows_parts, n_size, x_strides_rows,
    x_stride_n, d_y_strides_rows, d_y_stride_n, weight_stride_n, saved_rstd_strides_rows,
    d_x_strides_rows, d_x_stride_n, d_weight_parts_stride_n, d_weight_parts_stride_rows_piece,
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
        x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
        x_ptrs = x_ptr + x_rows[:, None] + (n * x_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask), FLOAT)
        d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
        d_y_ptrs = d_y_ptr + d_y_rows[:, None] + (n * d_y_stride_n)[None, :]
        d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask), FLOAT)
        # gradient of y = x * rstd * weight
        mul_d_y = d_y * weight[None, :]
        d_rstd = tl.sum(tl.where(n_mask[None, :], mul_d_y * x, 0.0), 1)
        saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
        saved_rstd = conversions.widen(
            tl.load(saved_rstd_ptr + saved_rstd_rows, mask=rows_mask),
            FLOAT,
        )
        # gradient of rstd = rsqrt(mean(x * x, N) + eps)
        mul_d_rstd = d_rstd * saved_rstd * saved_rstd * saved_rstd * -0.5 * div_n_count
        d_x = mul_d_y * saved_rstd[:, None] + (mul_d_rstd * 2.0)[:, None] * x
        # gradient of y = x * rstd * weight
        mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(rows_mask[:, None], d_y * (x * saved_rstd[:, None]), 0.0), 0, LANES_ROWS, WIDTH_ROWS)
        d_x_rows = tiles.offset(rows, rows_shape, d_x_strides_rows)
        d_x_ptrs = d_x_ptr + d_x_rows[:, None] + (n * d_x_stride_n)[None, :]
        if has_d_x:
            tiles.store(d_x_ptrs, d_x, mask=mask)
    d_weight = tl.sum(mul_d_y_sum, 0)

    d_weight_parts_ptrs = d_weight_parts_ptr + rows_part * d_weight_parts_stride_rows_piece + n * d_weight_parts_stride_n
    if has_d_weight:
        tiles.store(d_weight_parts_ptrs, d_weight, mask=n_mask)


@triton.jit
def rms_norm_backward_walk_finish(
    d_weight_parts_ptr, d_weight_ptr, rows_piece_size, rows_piece_blocks, n_size,
    d_weight_parts_stride_rows_piece, d_weight_parts_stride_n, d_weight_stride_n,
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
        d_weight_parts = conversions.widen(tl.load(d_weight_parts_ptrs, mask=mask), FLOAT)
        # gradient of y = x * rstd * weight
        d_weight_parts_sum = d_weight_parts_sum + tiles.fold(tl.sum, tl.where(rows_piece_mask[:, None], d_weight_parts, 0.0), 0, LANES_ROWS_PIECE, WIDTH_ROWS_PIECE)
    d_weight = tl.sum(d_weight_parts_sum, 0)

    tiles.store(d_weight_ptr + n * d_weight_stride_n, d_weight, mask=n_mask)


@triton.jit
def rms_norm_backward_wide(
    x_ptr, d_y_ptr, weight_ptr, saved_rstd_ptr, d_x_ptr, d_weight_parts_ptr, div_n_count, has_d_x,
    has_d_weight, rows_size, rows_shape, rows_blocks, rows_parts, n_size, x_strides_rows,
    x_stride_n, d_y_strides_rows, d_y_stride_n, weight_stride_n, saved_rstd_strides_rows,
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
        # gradient of y = x * rstd * weight
        mul_d_y = d_y * weight[None, :]
        d_rstd = tl.sum(tl.where(n_mask[None, :], mul_d_y * x, 0.0), 1)
        x = conversions.widen(tl.load(x_ptrs, mask=mask, eviction_policy="evict_first"), FLOAT)
        d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask, eviction_policy="evict_first"), FLOAT)
        weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
        mul_d_y = d_y * weight[None, :]
        saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
        saved_rstd = conversions.widen(
            tl.load(saved_rstd_ptr + saved_rstd_rows, mask=rows_mask, eviction_policy="evict_first"),
            FLOAT,
        )
        # gradient of rstd = rsqrt(mean(x * x, N) + eps)
        mul_d_rstd = d_rstd * saved_rstd * saved_rstd * saved_rstd * -0.5 * div_n_count
        d_x = mul_d_y * saved_rstd[:, None] + (mul_d_rstd * 2.0)[:, None] * x
        # gradient of y = x * rstd * weight
        mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(rows_mask[:, None], d_y * (x * saved_rstd[:, None]), 0.0), 0, LANES_ROWS, WIDTH_ROWS)
        d_x_rows = tiles.offset(rows, rows_shape, d_x_strides_rows)
        d_x_ptrs = d_x_ptr + d_x_rows[:, None] + (n * d_x_stride_n)[None, :]
        if has_d_x:
            tiles.store(d_x_ptrs, d_x, mask=mask)
    d_weight = tl.sum(mul_d_y_sum, 0)

    d_weight_parts_ptrs = d_weight_parts_ptr + rows_part * d_weight_parts_stride_rows_piece + n * d_weight_parts_stride_n
    if has_d_weight:
        tiles.store(d_weight_parts_ptrs, d_weight, mask=n_mask)


@triton.jit
def rms_norm_backward_apart1_resident(
    x_ptr, d_y_ptr, weight_ptr, saved_rstd_ptr, d_x_ptr, div_n_count, rows_size, rows_shape, n_size,
    x_strides_rows, x_stride_n, d_y_strides_rows, d_y_stride_n, weight_stride_n,
    saved_rstd_strides_rows, d_x_strides_rows, d_x_stride_n, BLOCK_ROWS: tl.constexpr,
    BLOCK_N: tl.constexpr, LIMIT_N: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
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
    # gradient of y = x * rstd * weight
    mul_d_y = d_y * weight[None, :]
    d_rstd = tl.sum(tl.where(n_mask[None, :], mul_d_y * x, 0.0), 1)
    saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
    saved_rstd = conversions.widen(tl.load(saved_rstd_ptr + saved_rstd_rows, mask=rows_mask), FLOAT)
    # gradient of rstd = rsqrt(mean(x * x, N) + eps)
    mul_d_rstd = d_rstd * saved_rstd * saved_rstd * saved_rstd * -0.5 * div_n_count
    d_x = mul_d_y * saved_rstd[:, None] + (mul_d_rstd * 2.0)[:, None] * x
    d_x_rows = tiles.offset(rows, rows_shape, d_x_strides_rows)
    d_x_ptrs = d_x_ptr + d_x_rows[:, None] + (n * d_x_stride_n)[None, :]
    tiles.store(d_x_ptrs, d_x, mask=mask)


@triton.jit
def rms_norm_backward_apart1_looped(
    x_ptr, d_y_ptr, weight_ptr, saved_rstd_ptr, d_x_ptr, div_n_count, rows_size, rows_shape, n_size,
    n_blocks, x_strides_rows, x_stride_n, d_y_strides_rows, d_y_stride_n, weight_stride_n,
    saved_rstd_strides_rows, d_x_strides_rows, d_x_stride_n, BLOCK_ROWS: tl.constexpr,
    BLOCK_N: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_N: tl.constexpr,
    WIDTH_N: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_step = tl.program_id(0).to(INDEX)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
    mul_d_y_sum = tl.full([BLOCK_ROWS, LANES_N], 0.0, FLOAT)
    for n_step in tl.range(n_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        x_ptrs = x_ptr + x_rows[:, None] + (n * x_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask, eviction_policy="evict_last"), FLOAT)
        d_y_ptrs = d_y_ptr + d_y_rows[:, None] + (n * d_y_stride_n)[None, :]
        d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask, eviction_policy="evict_last"), FLOAT)
        weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
        # gradient of y = x * rstd * weight
        mul_d_y = d_y * weight[None, :]
        mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(n_mask[None, :], mul_d_y * x, 0.0), 1, LANES_N, WIDTH_N)
    d_rstd = tl.sum(mul_d_y_sum, 1)

    saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
    saved_rstd = conversions.widen(tl.load(saved_rstd_ptr + saved_rstd_rows, mask=rows_mask), FLOAT)
    # gradient of rstd = rsqrt(mean(x * x, N) + eps)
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
        # gradient of y = x * rstd * weight
        mul_d_y = d_y * weight[None, :]
        # gradient of rstd = rsqrt(mean(x * x, N) + eps)
        d_x = mul_d_y * saved_rstd[:, None] + (mul_d_rstd * 2.0)[:, None] * x
        d_x_ptrs = d_x_ptr + d_x_rows[:, None] + (n * d_x_stride_n)[None, :]
        tiles.store(d_x_ptrs, d_x, mask=mask)


@triton.jit
def rms_norm_backward_apart1_peeled(
    x_ptr, d_y_ptr, weight_ptr, saved_rstd_ptr, d_x_ptr, div_n_count, rows_size, rows_shape, n_size,
    n_blocks, x_strides_rows, x_stride_n, d_y_stride_n, d_y_strides_rows, weight_stride_n,
    saved_rstd_strides_rows, d_x_stride_n, d_x_strides_rows, BLOCK_N: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, VECTOR: tl.constexpr, ENDS_ALIGNED: tl.constexpr,
    LANES_N: tl.constexpr, WIDTH_N: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows = tl.program_id(0).to(INDEX)
    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    lead = x_rows % VECTOR

    d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
    mul_d_y_sum = tl.full([LANES_N], 0.0, FLOAT)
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
        # gradient of y = x * rstd * weight
        mul_d_y = d_y * weight
        mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tiles.where_if(at_edge, n_mask, mul_d_y * x, 0.0), 0, LANES_N, WIDTH_N)
    d_rstd = tl.sum(mul_d_y_sum, 0)

    saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
    saved_rstd = conversions.widen(tl.load(saved_rstd_ptr + saved_rstd_rows), FLOAT)
    # gradient of rstd = rsqrt(mean(x * x, N) + eps)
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
        # gradient of y = x * rstd * weight
        mul_d_y = d_y * weight
        # gradient of rstd = rsqrt(mean(x * x, N) + eps)
        d_x = mul_d_y * saved_rstd + mul_d_rstd * 2.0 * x
        d_x_ptrs = d_x_ptr + d_x_rows // VECTOR * VECTOR + slot
        whole = tiles.whole_vectors(slot, lead, n_size, VECTOR)
        tiles.store_peeled(d_x_ptrs, d_x, whole, n_mask, at_edge)


@triton.jit
def rms_norm_backward_apart1_split(
    x_ptr, d_y_ptr, weight_ptr, d_rstd_parts_ptr, rows_size, rows_shape, n_size, n_blocks, n_parts,
    x_strides_rows, x_stride_n, d_y_strides_rows, d_y_stride_n, weight_stride_n,
    d_rstd_parts_strides_rows, d_rstd_parts_stride_n_piece, BLOCK_ROWS: tl.constexpr,
    BLOCK_N: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_N: tl.constexpr,
    WIDTH_N: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_part = program % n_parts
    rows_step = program // n_parts
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
    mul_d_y_sum = tl.full([BLOCK_ROWS, LANES_N], 0.0, FLOAT)
    for n_step in tl.range(n_part, n_blocks, n_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        x_ptrs = x_ptr + x_rows[:, None] + (n * x_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask), FLOAT)
        d_y_ptrs = d_y_ptr + d_y_rows[:, None] + (n * d_y_stride_n)[None, :]
        d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask), FLOAT)
        weight = conversions.widen(tl.load(weight_ptr + n * weight_stride_n, mask=n_mask), FLOAT)
        # gradient of y = x * rstd * weight
        mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(n_mask[None, :], d_y * weight[None, :] * x, 0.0), 1, LANES_N, WIDTH_N)
    d_rstd = tl.sum(mul_d_y_sum, 1)

    d_rstd_parts_rows = tiles.offset(rows, rows_shape, d_rstd_parts_strides_rows)
    d_rstd_parts_ptrs = d_rstd_parts_ptr + n_part * d_rstd_parts_stride_n_piece + d_rstd_parts_rows
    tiles.store(d_rstd_parts_ptrs, d_rstd, mask=rows_mask)


@triton.jit
def rms_norm_backward_apart1_split_finish(
    d_rstd_parts_ptr, x_ptr, d_y_ptr, weight_ptr, saved_rstd_ptr, d_x_ptr, div_n_count, rows_size,
    rows_shape, n_size, n_blocks, n_parts, n_piece_size, n_piece_blocks, d_rstd_parts_strides_rows,
    d_rstd_parts_stride_n_piece, x_strides_rows, x_stride_n, d_y_strides_rows, d_y_stride_n,
    weight_stride_n, saved_rstd_strides_rows, d_x_strides_rows, d_x_stride_n,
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
        d_rstd_parts = conversions.widen(tl.load(d_rstd_parts_ptrs, mask=mask), FLOAT)
        # gradient of y = x * rstd * weight
        d_rstd_parts_sum = d_rstd_parts_sum + tiles.fold(tl.sum, tl.where(n_piece_mask[None, :], d_rstd_parts, 0.0), 1, LANES_N_PIECE, WIDTH_N_PIECE)
    d_rstd = tl.sum(d_rstd_parts_sum, 1)

    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
    saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
    saved_rstd = conversions.widen(tl.load(saved_rstd_ptr + saved_rstd_rows, mask=rows_mask), FLOAT)
    # gradient of rstd = rsqrt(mean(x * x, N) + eps)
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
        # gradient of rstd = rsqrt(mean(x * x, N) + eps)
        d_x = d_y * weight[None, :] * saved_rstd[:, None] + (mul_d_rstd * 2.0)[:, None] * x
        d_x_ptrs = d_x_ptr + d_x_rows[:, None] + (n * d_x_stride_n)[None, :]
        tiles.store(d_x_ptrs, d_x, mask=mask_2)


@triton.jit
def rms_norm_backward_apart2_looped(
    x_ptr, d_y_ptr, saved_rstd_ptr, d_weight_ptr, rows_size, rows_shape, rows_blocks, n_size,
    x_strides_rows, x_stride_n, d_y_strides_rows, d_y_stride_n, saved_rstd_strides_rows,
    d_weight_stride_n, BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_ROWS: tl.constexpr, WIDTH_ROWS: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    n_step = tl.program_id(0).to(INDEX)
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size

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
        saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
        saved_rstd = conversions.widen(
            tl.load(saved_rstd_ptr + saved_rstd_rows, mask=rows_mask),
            FLOAT,
        )
        # gradient of y = x * rstd * weight
        mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(rows_mask[:, None], d_y * (x * saved_rstd[:, None]), 0.0), 0, LANES_ROWS, WIDTH_ROWS)
    d_weight = tl.sum(mul_d_y_sum, 0)

    tiles.store(d_weight_ptr + n * d_weight_stride_n, d_weight, mask=n_mask)


@triton.jit
def rms_norm_backward_apart2_split(
    x_ptr, d_y_ptr, saved_rstd_ptr, d_weight_parts_2_ptr, rows_size, rows_shape, rows_blocks,
    rows_parts, n_size, n_blocks, x_strides_rows, x_stride_n, d_y_strides_rows, d_y_stride_n,
    saved_rstd_strides_rows, d_weight_parts_2_stride_n, d_weight_parts_2_stride_rows_piece_2,
    BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_ROWS: tl.constexpr, WIDTH_ROWS: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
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
        x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
        x_ptrs = x_ptr + x_rows[:, None] + (n * x_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask), FLOAT)
        d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
        d_y_ptrs = d_y_ptr + d_y_rows[:, None] + (n * d_y_stride_n)[None, :]
        d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask), FLOAT)
        saved_rstd_rows = tiles.offset(rows, rows_shape, saved_rstd_strides_rows)
        saved_rstd = conversions.widen(
            tl.load(saved_rstd_ptr + saved_rstd_rows, mask=rows_mask),
            FLOAT,
        )
        # gradient of y = x * rstd * weight
        mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(rows_mask[:, None], d_y * (x * saved_rstd[:, None]), 0.0), 0, LANES_ROWS, WIDTH_ROWS)
    d_weight = tl.sum(mul_d_y_sum, 0)

    d_weight_parts_2_ptrs = d_weight_parts_2_ptr + rows_part * d_weight_parts_2_stride_rows_piece_2 + n * d_weight_parts_2_stride_n
    tiles.store(d_weight_parts_2_ptrs, d_weight, mask=n_mask)


@triton.jit
def rms_norm_backward_apart2_split_finish(
    d_weight_parts_2_ptr, d_weight_ptr, rows_piece_2_size, rows_piece_2_blocks, n_size,
    d_weight_parts_2_stride_rows_piece_2, d_weight_parts_2_stride_n, d_weight_stride_n,
    BLOCK_ROWS_PIECE_2: tl.constexpr, BLOCK_N: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_ROWS_PIECE_2: tl.constexpr, WIDTH_ROWS_PIECE_2: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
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
        d_weight_parts_2 = conversions.widen(tl.load(d_weight_parts_2_ptrs, mask=mask), FLOAT)
        # gradient of y = x * rstd * weight
        d_weight_parts_2_sum = d_weight_parts_2_sum + tiles.fold(tl.sum, tl.where(rows_piece_2_mask[:, None], d_weight_parts_2, 0.0), 0, LANES_ROWS_PIECE_2, WIDTH_ROWS_PIECE_2)
    d_weight = tl.sum(d_weight_parts_2_sum, 0)

    tiles.store(d_weight_ptr + n * d_weight_stride_n, d_weight, mask=n_mask)
