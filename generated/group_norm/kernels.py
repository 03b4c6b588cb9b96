"""The kernels of group_norm. Written by opspec: change the spec, not this file.

Kernels whose names differ only in the schedule compute the same values. Each call runs one of them.
"""

import triton
import triton.language as tl

from .. import _conversions as conversions
from .. import _tiles as tiles
from .. import _words as words


@triton.jit
def group_norm_forward_resident(
    x_ptr, weight_ptr, bias_ptr, y_ptr, saved_centre_ptr, saved_rstd_ptr, eps, rows_count,
    has_saved_centre, has_saved_rstd, b_size, g_size, g_blocks, k_size, rows_size, rows_shape,
    x_stride_b, x_stride_g, x_stride_k, x_strides_rows, weight_stride_g, weight_stride_k,
    bias_stride_g, bias_stride_k, y_stride_b, y_stride_g, y_stride_k, y_strides_rows,
    saved_centre_stride_b, saved_centre_stride_g, saved_rstd_stride_b, saved_rstd_stride_g,
    BLOCK_B: tl.constexpr, BLOCK_G: tl.constexpr, BLOCK_K: tl.constexpr, BLOCK_ROWS: tl.constexpr,
    LIMIT_K: tl.constexpr, LIMIT_ROWS: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    g_step = program % g_blocks
    b_step = program // g_blocks
    b = b_step * BLOCK_B + tl.arange(0, BLOCK_B)
    b_mask = b < b_size
    g = g_step * BLOCK_G + tl.arange(0, BLOCK_G)
    g_mask = g < g_size
    k = tl.arange(0, BLOCK_K)
    k_mask = (k < k_size) & (k < LIMIT_K)
    rows = tl.arange(0, BLOCK_ROWS)
    rows_mask = (rows < rows_size) & (rows < LIMIT_ROWS)

    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    x_ptrs = x_ptr + (b * x_stride_b)[:, None, None, None] + (g * x_stride_g)[None, :, None, None] + (k * x_stride_k)[None, None, :, None] + x_rows[None, None, None, :]
    mask = b_mask[:, None, None, None] & g_mask[None, :, None, None] & k_mask[None, None, :, None] & rows_mask[None, None, None, :]
    x = conversions.widen(tl.load(x_ptrs, mask=mask), FLOAT)
    # centre = mean(grouped, K, ...)
    mask_2 = k_mask[:, None] & rows_mask[None, :]
    sum_x = tl.sum(tl.sum(tl.where(mask_2[None, None, :, :], x, 0.0), 3), 2)
    centre = sum_x / rows_count
    # y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
    sub_x = x - centre[:, :, None, None]
    # rstd = rsqrt(var(grouped, K, ...) + eps)
    sum_x_2 = tl.sum(tl.sum(tl.where(mask_2[None, None, :, :], sub_x * sub_x, 0.0), 3), 2)
    rstd = words.rsqrt(sum_x_2 / rows_count + eps)
    weight_ptrs = weight_ptr + (g * weight_stride_g)[:, None] + (k * weight_stride_k)[None, :]
    mask_3 = g_mask[:, None] & k_mask[None, :]
    weight = conversions.widen(tl.load(weight_ptrs, mask=mask_3), FLOAT)
    # y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
    mul_x = sub_x * rstd[:, :, None, None] * weight[None, :, :, None]
    bias_ptrs = bias_ptr + (g * bias_stride_g)[:, None] + (k * bias_stride_k)[None, :]
    bias = conversions.widen(tl.load(bias_ptrs, mask=mask_3), FLOAT)
    y = mul_x + bias[None, :, :, None]
    y_rows = tiles.offset(rows, rows_shape, y_strides_rows)
    y_ptrs = y_ptr + (b * y_stride_b)[:, None, None, None] + (g * y_stride_g)[None, :, None, None] + (k * y_stride_k)[None, None, :, None] + y_rows[None, None, None, :]
    tiles.store(y_ptrs, y, mask=mask)
    saved_centre_ptrs = saved_centre_ptr + (b * saved_centre_stride_b)[:, None] + (g * saved_centre_stride_g)[None, :]
    mask_4 = b_mask[:, None] & g_mask[None, :]
    if has_saved_centre:
        tiles.store(saved_centre_ptrs, centre, mask=mask_4)
    saved_rstd_ptrs = saved_rstd_ptr + (b * saved_rstd_stride_b)[:, None] + (g * saved_rstd_stride_g)[None, :]
    if has_saved_rstd:
        tiles.store(saved_rstd_ptrs, rstd, mask=mask_4)


@triton.jit
def group_norm_forward_looped(
    x_ptr, weight_ptr, bias_ptr, y_ptr, saved_centre_ptr, saved_rstd_ptr, eps, rows_count,
    has_saved_centre, has_saved_rstd, b_size, g_size, g_blocks, k_size, k_blocks, rows_size,
    rows_shape, rows_blocks, x_stride_b, x_stride_g, x_stride_k, x_strides_rows, weight_stride_g,
    weight_stride_k, bias_stride_g, bias_stride_k, y_stride_b, y_stride_g, y_stride_k,
    y_strides_rows, saved_centre_stride_b, saved_centre_stride_g, saved_rstd_stride_b,
    saved_rstd_stride_g, BLOCK_B: tl.constexpr, BLOCK_G: tl.constexpr, BLOCK_K: tl.constexpr,
    BLOCK_ROWS: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_ROWS: tl.constexpr,
    WIDTH_ROWS: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    g_step = program % g_blocks
    b_step = program // g_blocks
    b = b_step * BLOCK_B + tl.arange(0, BLOCK_B)
    b_mask = b < b_size
    g = g_step * BLOCK_G + tl.arange(0, BLOCK_G)
    g_mask = g < g_size

    x_count = tl.full([BLOCK_B, BLOCK_G, BLOCK_K, LANES_ROWS], 0.0, FLOAT)
    x_sum = tl.full([BLOCK_B, BLOCK_G, BLOCK_K, LANES_ROWS], 0.0, FLOAT)
    x_squares = tl.full([BLOCK_B, BLOCK_G, BLOCK_K, LANES_ROWS], 0.0, FLOAT)
    for k_step in tl.range(k_blocks):
        k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size
        for rows_step in tl.range(rows_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
            rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
            rows_mask = rows < rows_size
            x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
            x_ptrs = x_ptr + (b * x_stride_b)[:, None, None, None] + (g * x_stride_g)[None, :, None, None] + (k * x_stride_k)[None, None, :, None] + x_rows[None, None, None, :]
            mask = b_mask[:, None, None, None] & g_mask[None, :, None, None] & k_mask[None, None, :, None] & rows_mask[None, None, None, :]
            x = conversions.widen(tl.load(x_ptrs, mask=mask, eviction_policy="evict_last"), FLOAT)
            # centre = mean(grouped, K, ...)
            mask_2 = k_mask[:, None] & rows_mask[None, :]
            x_count, x_sum, x_squares = tiles.add_moments(
                x_count,
                x_sum,
                x_squares,
                x,
                mask_2[None, None, :, :],
                3,
                WIDTH_ROWS,
            )
            # rstd = rsqrt(var(grouped, K, ...) + eps)
    sum_x = tl.sum(tl.sum(x_sum, 3), 2)
    mean_x = sum_x / tl.maximum(tl.sum(tl.sum(x_count, 3), 2), 1.0)
    sum_squares_x = tl.sum(
        tl.sum(tiles.about(mean_x[:, :, None, None], x_count, x_sum, x_squares), 3),
        2,
    )

    # centre = mean(grouped, K, ...)
    centre = sum_x / rows_count
    # rstd = rsqrt(var(grouped, K, ...) + eps)
    rstd = words.rsqrt(sum_squares_x / rows_count + eps)
    for k_step in tl.range(k_blocks):
        k = (k_blocks - 1 - k_step) * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size
        weight_ptrs = weight_ptr + (g * weight_stride_g)[:, None] + (k * weight_stride_k)[None, :]
        mask_3 = g_mask[:, None] & k_mask[None, :]
        weight = conversions.widen(tl.load(weight_ptrs, mask=mask_3), FLOAT)
        bias_ptrs = bias_ptr + (g * bias_stride_g)[:, None] + (k * bias_stride_k)[None, :]
        bias = conversions.widen(tl.load(bias_ptrs, mask=mask_3), FLOAT)
        for rows_step in tl.range(rows_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
            rows = (rows_blocks - 1 - rows_step) * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
            rows_mask = rows < rows_size
            x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
            x_ptrs = x_ptr + (b * x_stride_b)[:, None, None, None] + (g * x_stride_g)[None, :, None, None] + (k * x_stride_k)[None, None, :, None] + x_rows[None, None, None, :]
            mask = b_mask[:, None, None, None] & g_mask[None, :, None, None] & k_mask[None, None, :, None] & rows_mask[None, None, None, :]
            x = conversions.widen(tl.load(x_ptrs, mask=mask, eviction_policy="evict_first"), FLOAT)
            # y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
            mul_x = (x - centre[:, :, None, None]) * rstd[:, :, None, None] * weight[None, :, :, None]
            y = mul_x + bias[None, :, :, None]
            y_rows = tiles.offset(rows, rows_shape, y_strides_rows)
            y_ptrs = y_ptr + (b * y_stride_b)[:, None, None, None] + (g * y_stride_g)[None, :, None, None] + (k * y_stride_k)[None, None, :, None] + y_rows[None, None, None, :]
            tiles.store(y_ptrs, y, mask=mask)

    saved_centre_ptrs = saved_centre_ptr + (b * saved_centre_stride_b)[:, None] + (g * saved_centre_stride_g)[None, :]
    mask_4 = b_mask[:, None] & g_mask[None, :]
    if has_saved_centre:
        tiles.store(saved_centre_ptrs, centre, mask=mask_4)
    saved_rstd_ptrs = saved_rstd_ptr + (b * saved_rstd_stride_b)[:, None] + (g * saved_rstd_stride_g)[None, :]
    if has_saved_rstd:
        tiles.store(saved_rstd_ptrs, rstd, mask=mask_4)


@triton.jit
def group_norm_forward_split(
    x_ptr, sum_x_parts_ptr, sum_const_parts_ptr, sum_squares_x_parts_ptr, b_g_size, b_g_shape,
    k_size, k_blocks, k_parts, rows_size, rows_shape, rows_blocks, rows_parts, x_strides_b_g,
    x_stride_k, x_strides_rows, sum_x_parts_strides_b_g, sum_x_parts_stride_rows_piece,
    sum_x_parts_stride_k_piece, sum_const_parts_stride_rows_piece, sum_const_parts_stride_k_piece,
    sum_squares_x_parts_strides_b_g, sum_squares_x_parts_stride_rows_piece,
    sum_squares_x_parts_stride_k_piece, BLOCK_B_G: tl.constexpr, BLOCK_K: tl.constexpr,
    BLOCK_ROWS: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_ROWS: tl.constexpr,
    WIDTH_ROWS: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    rows_part = program % rows_parts
    k_part = program // rows_parts % k_parts
    b_g_step = program // rows_parts // k_parts
    b_g = b_g_step * BLOCK_B_G + tl.arange(0, BLOCK_B_G)
    b_g_mask = b_g < b_g_size

    x_b_g = tiles.offset(b_g, b_g_shape, x_strides_b_g)
    x_count = tl.full([BLOCK_B_G, BLOCK_K, LANES_ROWS], 0.0, FLOAT)
    x_sum = tl.full([BLOCK_B_G, BLOCK_K, LANES_ROWS], 0.0, FLOAT)
    x_squares = tl.full([BLOCK_B_G, BLOCK_K, LANES_ROWS], 0.0, FLOAT)
    const_sum = tl.full([BLOCK_K, LANES_ROWS], 0.0, FLOAT)
    for k_step in tl.range(k_part, k_blocks, k_parts):
        k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size
        for rows_step in tl.range(rows_part, rows_blocks, rows_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
            rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
            rows_mask = rows < rows_size
            x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
            x_ptrs = x_ptr + x_b_g[:, None, None] + (k * x_stride_k)[None, :, None] + x_rows[None, None, :]
            mask = b_g_mask[:, None, None] & k_mask[None, :, None] & rows_mask[None, None, :]
            x = conversions.widen(tl.load(x_ptrs, mask=mask), FLOAT)
            # rstd = rsqrt(var(grouped, K, ...) + eps)
            const = tl.full([], 1.0, FLOAT)
            # centre = mean(grouped, K, ...)
            mask_2 = k_mask[:, None] & rows_mask[None, :]
            x_count, x_sum, x_squares = tiles.add_moments(
                x_count,
                x_sum,
                x_squares,
                x,
                mask_2[None, :, :],
                2,
                WIDTH_ROWS,
            )
            # rstd = rsqrt(var(grouped, K, ...) + eps)
            const_sum = const_sum + tiles.fold(tl.sum, tl.where(mask_2, const, 0.0), 1, LANES_ROWS, WIDTH_ROWS)
    sum_x = tl.sum(tl.sum(x_sum, 2), 1)
    mean_x = sum_x / tl.maximum(tl.sum(tl.sum(x_count, 2), 1), 1.0)
    sum_squares_x = tl.sum(
        tl.sum(tiles.about(mean_x[:, None, None], x_count, x_sum, x_squares), 2),
        1,
    )
    sum_const = tl.sum(tl.sum(const_sum, 1), 0)

    sum_x_parts_b_g = tiles.offset(b_g, b_g_shape, sum_x_parts_strides_b_g)
    sum_x_parts_ptrs = sum_x_parts_ptr + rows_part * sum_x_parts_stride_rows_piece + k_part * sum_x_parts_stride_k_piece + sum_x_parts_b_g
    tiles.store(sum_x_parts_ptrs, sum_x, mask=b_g_mask)
    sum_const_parts_ptrs = sum_const_parts_ptr + rows_part * sum_const_parts_stride_rows_piece + k_part * sum_const_parts_stride_k_piece
    if b_g_step == 0:
        tiles.store(sum_const_parts_ptrs, sum_const)
    sum_squares_x_parts_b_g = tiles.offset(b_g, b_g_shape, sum_squares_x_parts_strides_b_g)
    sum_squares_x_parts_ptrs = sum_squares_x_parts_ptr + rows_part * sum_squares_x_parts_stride_rows_piece + k_part * sum_squares_x_parts_stride_k_piece + sum_squares_x_parts_b_g
    tiles.store(sum_squares_x_parts_ptrs, sum_squares_x, mask=b_g_mask)


@triton.jit
def group_norm_forward_split_finish(
    sum_x_parts_ptr, sum_squares_x_parts_ptr, sum_const_parts_ptr, x_ptr, weight_ptr, bias_ptr,
    y_ptr, saved_centre_ptr, saved_rstd_ptr, eps, rows_count, has_saved_centre, has_saved_rstd,
    b_size, g_size, g_blocks, k_size, k_blocks, k_parts, rows_size, rows_shape, rows_blocks,
    rows_parts, rows_piece_k_piece_size, rows_piece_k_piece_shape, rows_piece_k_piece_blocks,
    sum_x_parts_stride_b, sum_x_parts_stride_g, sum_x_parts_strides_rows_piece_k_piece,
    sum_squares_x_parts_stride_b, sum_squares_x_parts_stride_g,
    sum_squares_x_parts_strides_rows_piece_k_piece, sum_const_parts_strides_rows_piece_k_piece,
    x_stride_b, x_stride_g, x_stride_k, x_strides_rows, weight_stride_g, weight_stride_k,
    bias_stride_g, bias_stride_k, y_stride_b, y_stride_g, y_stride_k, y_strides_rows,
    saved_centre_stride_b, saved_centre_stride_g, saved_rstd_stride_b, saved_rstd_stride_g,
    BLOCK_B: tl.constexpr, BLOCK_G: tl.constexpr, BLOCK_K: tl.constexpr, BLOCK_ROWS: tl.constexpr,
    BLOCK_ROWS_PIECE_K_PIECE: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_ROWS_PIECE_K_PIECE: tl.constexpr, WIDTH_ROWS_PIECE_K_PIECE: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    rows_part = program % rows_parts
    k_part = program // rows_parts % k_parts
    g_step = program // rows_parts // k_parts % g_blocks
    b_step = program // rows_parts // k_parts // g_blocks
    b = b_step * BLOCK_B + tl.arange(0, BLOCK_B)
    b_mask = b < b_size
    g = g_step * BLOCK_G + tl.arange(0, BLOCK_G)
    g_mask = g < g_size

    sum_x_parts_sum = tl.full([BLOCK_B, BLOCK_G, LANES_ROWS_PIECE_K_PIECE], 0.0, FLOAT)
    for rows_piece_k_piece_step in tl.range(rows_piece_k_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows_piece_k_piece = rows_piece_k_piece_step * BLOCK_ROWS_PIECE_K_PIECE + tl.arange(0, BLOCK_ROWS_PIECE_K_PIECE)
        rows_piece_k_piece_mask = rows_piece_k_piece < rows_piece_k_piece_size
        sum_x_parts_rows_piece_k_piece = tiles.offset(
            rows_piece_k_piece,
            rows_piece_k_piece_shape,
            sum_x_parts_strides_rows_piece_k_piece,
        )
        sum_x_parts_ptrs = sum_x_parts_ptr + (b * sum_x_parts_stride_b)[:, None, None] + (g * sum_x_parts_stride_g)[None, :, None] + sum_x_parts_rows_piece_k_piece[None, None, :]
        mask = b_mask[:, None, None] & g_mask[None, :, None] & rows_piece_k_piece_mask[None, None, :]
        sum_x_parts = conversions.widen(
            tl.load(sum_x_parts_ptrs, mask=mask, eviction_policy="evict_last"),
            FLOAT,
        )
        # centre = mean(grouped, K, ...)
        sum_x_parts_sum = sum_x_parts_sum + tiles.fold(tl.sum, tl.where(rows_piece_k_piece_mask[None, None, :], sum_x_parts, 0.0), 2, LANES_ROWS_PIECE_K_PIECE, WIDTH_ROWS_PIECE_K_PIECE)
    sum_x = tl.sum(sum_x_parts_sum, 2)

    # rstd = rsqrt(var(grouped, K, ...) + eps)
    centre = sum_x / rows_count
    add_sum_squares_x_parts_sum = tl.full([BLOCK_B, BLOCK_G, LANES_ROWS_PIECE_K_PIECE], 0.0, FLOAT)
    for rows_piece_k_piece_step in tl.range(rows_piece_k_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows_piece_k_piece = (rows_piece_k_piece_blocks - 1 - rows_piece_k_piece_step) * BLOCK_ROWS_PIECE_K_PIECE + tl.arange(0, BLOCK_ROWS_PIECE_K_PIECE)
        rows_piece_k_piece_mask = rows_piece_k_piece < rows_piece_k_piece_size
        sum_x_parts_rows_piece_k_piece = tiles.offset(
            rows_piece_k_piece,
            rows_piece_k_piece_shape,
            sum_x_parts_strides_rows_piece_k_piece,
        )
        sum_x_parts_ptrs = sum_x_parts_ptr + (b * sum_x_parts_stride_b)[:, None, None] + (g * sum_x_parts_stride_g)[None, :, None] + sum_x_parts_rows_piece_k_piece[None, None, :]
        mask = b_mask[:, None, None] & g_mask[None, :, None] & rows_piece_k_piece_mask[None, None, :]
        sum_x_parts = conversions.widen(
            tl.load(sum_x_parts_ptrs, mask=mask, eviction_policy="evict_first"),
            FLOAT,
        )
        sum_squares_x_parts_rows_piece_k_piece = tiles.offset(
            rows_piece_k_piece,
            rows_piece_k_piece_shape,
            sum_squares_x_parts_strides_rows_piece_k_piece,
        )
        sum_squares_x_parts_ptrs = sum_squares_x_parts_ptr + (b * sum_squares_x_parts_stride_b)[:, None, None] + (g * sum_squares_x_parts_stride_g)[None, :, None] + sum_squares_x_parts_rows_piece_k_piece[None, None, :]
        sum_squares_x_parts = conversions.widen(tl.load(sum_squares_x_parts_ptrs, mask=mask), FLOAT)
        sum_const_parts_rows_piece_k_piece = tiles.offset(
            rows_piece_k_piece,
            rows_piece_k_piece_shape,
            sum_const_parts_strides_rows_piece_k_piece,
        )
        sum_const_parts_ptrs = sum_const_parts_ptr + sum_const_parts_rows_piece_k_piece
        sum_const_parts = conversions.widen(
            tl.load(sum_const_parts_ptrs, mask=rows_piece_k_piece_mask),
            FLOAT,
        )
        # rstd = rsqrt(var(grouped, K, ...) + eps)
        sub_sum_x_parts = sum_x_parts - sum_const_parts[None, None, :] * centre[:, :, None]
        div_sum_x_parts = sub_sum_x_parts * sub_sum_x_parts / sum_const_parts[None, None, :]
        where_sum_const_parts = tl.where(
            (sum_const_parts > 0.0)[None, None, :],
            div_sum_x_parts,
            0.0,
        )
        add_sum_squares_x_parts_sum = add_sum_squares_x_parts_sum + tiles.fold(tl.sum, tl.where(rows_piece_k_piece_mask[None, None, :], sum_squares_x_parts + where_sum_const_parts, 0.0), 2, LANES_ROWS_PIECE_K_PIECE, WIDTH_ROWS_PIECE_K_PIECE)
    sum_squares_x = tl.sum(add_sum_squares_x_parts_sum, 2)

    # rstd = rsqrt(var(grouped, K, ...) + eps)
    rstd = words.rsqrt(sum_squares_x / rows_count + eps)
    for k_step in tl.range(k_part, k_blocks, k_parts):
        k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size
        weight_ptrs = weight_ptr + (g * weight_stride_g)[:, None] + (k * weight_stride_k)[None, :]
        mask_3 = g_mask[:, None] & k_mask[None, :]
        weight = conversions.widen(tl.load(weight_ptrs, mask=mask_3), FLOAT)
        bias_ptrs = bias_ptr + (g * bias_stride_g)[:, None] + (k * bias_stride_k)[None, :]
        bias = conversions.widen(tl.load(bias_ptrs, mask=mask_3), FLOAT)
        for rows_step in tl.range(rows_part, rows_blocks, rows_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
            rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
            rows_mask = rows < rows_size
            x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
            x_ptrs = x_ptr + (b * x_stride_b)[:, None, None, None] + (g * x_stride_g)[None, :, None, None] + (k * x_stride_k)[None, None, :, None] + x_rows[None, None, None, :]
            mask_2 = b_mask[:, None, None, None] & g_mask[None, :, None, None] & k_mask[None, None, :, None] & rows_mask[None, None, None, :]
            x = conversions.widen(tl.load(x_ptrs, mask=mask_2), FLOAT)
            # y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
            mul_x = (x - centre[:, :, None, None]) * rstd[:, :, None, None] * weight[None, :, :, None]
            y = mul_x + bias[None, :, :, None]
            y_rows = tiles.offset(rows, rows_shape, y_strides_rows)
            y_ptrs = y_ptr + (b * y_stride_b)[:, None, None, None] + (g * y_stride_g)[None, :, None, None] + (k * y_stride_k)[None, None, :, None] + y_rows[None, None, None, :]
            tiles.store(y_ptrs, y, mask=mask_2)

    saved_centre_ptrs = saved_centre_ptr + (b * saved_centre_stride_b)[:, None] + (g * saved_centre_stride_g)[None, :]
    mask_4 = b_mask[:, None] & g_mask[None, :]
    if has_saved_centre & ((k_part == 0) & (rows_part == 0)):
        tiles.store(saved_centre_ptrs, centre, mask=mask_4)
    saved_rstd_ptrs = saved_rstd_ptr + (b * saved_rstd_stride_b)[:, None] + (g * saved_rstd_stride_g)[None, :]
    if has_saved_rstd & ((k_part == 0) & (rows_part == 0)):
        tiles.store(saved_rstd_ptrs, rstd, mask=mask_4)


@triton.jit
def group_norm_backward_walk(
    x_ptr, d_y_ptr, weight_ptr, saved_centre_ptr, saved_rstd_ptr, d_x_ptr, d_bias_parts_ptr,
    d_weight_parts_ptr, div_rows_count, has_d_x, has_d_bias, has_d_weight, b_size, b_blocks,
    b_parts, g_size, g_blocks, k_size, rows_size, rows_shape, x_stride_b, x_stride_g, x_stride_k,
    x_strides_rows, d_y_stride_b, d_y_stride_g, d_y_stride_k, d_y_strides_rows, weight_stride_g,
    weight_stride_k, saved_centre_stride_b, saved_centre_stride_g, saved_rstd_stride_b,
    saved_rstd_stride_g, d_x_stride_b, d_x_stride_g, d_x_stride_k, d_x_strides_rows,
    d_bias_parts_stride_g, d_bias_parts_stride_k, d_bias_parts_stride_b_piece,
    d_weight_parts_stride_g, d_weight_parts_stride_k, d_weight_parts_stride_b_piece,
    BLOCK_B: tl.constexpr, BLOCK_G: tl.constexpr, BLOCK_K: tl.constexpr, BLOCK_ROWS: tl.constexpr,
    LIMIT_K: tl.constexpr, LIMIT_ROWS: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_B: tl.constexpr, WIDTH_B: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    g_step = program % g_blocks
    b_part = program // g_blocks
    g = g_step * BLOCK_G + tl.arange(0, BLOCK_G)
    g_mask = g < g_size
    k = tl.arange(0, BLOCK_K)
    k_mask = (k < k_size) & (k < LIMIT_K)
    rows = tl.arange(0, BLOCK_ROWS)
    rows_mask = (rows < rows_size) & (rows < LIMIT_ROWS)

    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
    weight_ptrs = weight_ptr + (g * weight_stride_g)[:, None] + (k * weight_stride_k)[None, :]
    mask_2 = g_mask[:, None] & k_mask[None, :]
    weight = conversions.widen(tl.load(weight_ptrs, mask=mask_2), FLOAT)
    mask_4 = k_mask[:, None] & rows_mask[None, :]
    d_y_sum = tl.full([LANES_B, BLOCK_G, BLOCK_K, BLOCK_ROWS], 0.0, FLOAT)
    mul_d_y_sum = tl.full([LANES_B, BLOCK_G, BLOCK_K, BLOCK_ROWS], 0.0, FLOAT)
    d_x_rows = tiles.offset(rows, rows_shape, d_x_strides_rows)
    for b_step in tl.range(b_part, b_blocks, b_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        b = b_step * BLOCK_B + tl.arange(0, BLOCK_B)
        b_mask = b < b_size
        x_ptrs = x_ptr + (b * x_stride_b)[:, None, None, None] + (g * x_stride_g)[None, :, None, None] + (k * x_stride_k)[None, None, :, None] + x_rows[None, None, None, :]
        mask = b_mask[:, None, None, None] & g_mask[None, :, None, None] & k_mask[None, None, :, None] & rows_mask[None, None, None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask), FLOAT)
        d_y_ptrs = d_y_ptr + (b * d_y_stride_b)[:, None, None, None] + (g * d_y_stride_g)[None, :, None, None] + (k * d_y_stride_k)[None, None, :, None] + d_y_rows[None, None, None, :]
        d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask), FLOAT)
        # gradient of y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
        mul_d_y = d_y * weight[None, :, :, None]
        saved_centre_ptrs = saved_centre_ptr + (b * saved_centre_stride_b)[:, None] + (g * saved_centre_stride_g)[None, :]
        mask_3 = b_mask[:, None] & g_mask[None, :]
        saved_centre = conversions.widen(tl.load(saved_centre_ptrs, mask=mask_3), FLOAT)
        # y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
        sub_x = x - saved_centre[:, :, None, None]
        saved_rstd_ptrs = saved_rstd_ptr + (b * saved_rstd_stride_b)[:, None] + (g * saved_rstd_stride_g)[None, :]
        saved_rstd = conversions.widen(tl.load(saved_rstd_ptrs, mask=mask_3), FLOAT)
        # gradient of y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
        mul_d_y_2 = mul_d_y * saved_rstd[:, :, None, None]
        d_rstd = tl.sum(tl.sum(tl.where(mask_4[None, None, :, :], mul_d_y * sub_x, 0.0), 3), 2)
        d_centre = tl.sum(tl.sum(tl.where(mask_4[None, None, :, :], -1.0 * mul_d_y_2, 0.0), 3), 2)
        # gradient of rstd = rsqrt(var(grouped, K, ...) + eps)
        mul_d_rstd = d_rstd * saved_rstd * saved_rstd * saved_rstd * -0.5 * div_rows_count
        # gradient of centre = mean(grouped, K, ...)
        d_x = mul_d_y_2 + (mul_d_rstd * 2.0)[:, :, None, None] * sub_x + (d_centre * div_rows_count)[:, :, None, None]
        # gradient of y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
        mask_5 = b_mask[:, None] & rows_mask[None, :]
        d_y_sum = d_y_sum + tiles.fold(tl.sum, tl.where(mask_5[:, None, None, :], d_y, 0.0), 0, LANES_B, WIDTH_B)
        mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(mask_5[:, None, None, :], d_y * (sub_x * saved_rstd[:, :, None, None]), 0.0), 0, LANES_B, WIDTH_B)
        d_x_ptrs = d_x_ptr + (b * d_x_stride_b)[:, None, None, None] + (g * d_x_stride_g)[None, :, None, None] + (k * d_x_stride_k)[None, None, :, None] + d_x_rows[None, None, None, :]
        if has_d_x:
            tiles.store(d_x_ptrs, d_x, mask=mask)
    d_bias = tl.sum(tl.sum(d_y_sum, 3), 0)
    d_weight = tl.sum(tl.sum(mul_d_y_sum, 3), 0)

    d_bias_parts_ptrs = d_bias_parts_ptr + b_part * d_bias_parts_stride_b_piece + (g * d_bias_parts_stride_g)[:, None] + (k * d_bias_parts_stride_k)[None, :]
    if has_d_bias:
        tiles.store(d_bias_parts_ptrs, d_bias, mask=mask_2)
    d_weight_parts_ptrs = d_weight_parts_ptr + b_part * d_weight_parts_stride_b_piece + (g * d_weight_parts_stride_g)[:, None] + (k * d_weight_parts_stride_k)[None, :]
    if has_d_weight:
        tiles.store(d_weight_parts_ptrs, d_weight, mask=mask_2)


@triton.jit
def group_norm_backward_walk_finish(
    d_bias_parts_ptr, d_weight_parts_ptr, d_weight_ptr, d_bias_ptr, has_d_bias, has_d_weight,
    b_piece_size, b_piece_blocks, g_k_size, g_k_shape, d_bias_parts_stride_b_piece,
    d_bias_parts_strides_g_k, d_weight_parts_stride_b_piece, d_weight_parts_strides_g_k,
    d_weight_strides_g_k, d_bias_strides_g_k, BLOCK_B_PIECE: tl.constexpr, BLOCK_G_K: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_B_PIECE: tl.constexpr,
    WIDTH_B_PIECE: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    g_k_step = tl.program_id(0).to(INDEX)
    g_k = g_k_step * BLOCK_G_K + tl.arange(0, BLOCK_G_K)
    g_k_mask = g_k < g_k_size

    d_bias_parts_g_k = tiles.offset(g_k, g_k_shape, d_bias_parts_strides_g_k)
    d_weight_parts_g_k = tiles.offset(g_k, g_k_shape, d_weight_parts_strides_g_k)
    d_bias_parts_sum = tl.full([LANES_B_PIECE, BLOCK_G_K], 0.0, FLOAT)
    d_weight_parts_sum = tl.full([LANES_B_PIECE, BLOCK_G_K], 0.0, FLOAT)
    for b_piece_step in tl.range(b_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        b_piece = b_piece_step * BLOCK_B_PIECE + tl.arange(0, BLOCK_B_PIECE)
        b_piece_mask = b_piece < b_piece_size
        d_bias_parts_ptrs = d_bias_parts_ptr + (b_piece * d_bias_parts_stride_b_piece)[:, None] + d_bias_parts_g_k[None, :]
        mask = b_piece_mask[:, None] & g_k_mask[None, :]
        d_bias_parts = conversions.widen(tl.load(d_bias_parts_ptrs, mask=mask & has_d_bias), FLOAT)
        d_weight_parts_ptrs = d_weight_parts_ptr + (b_piece * d_weight_parts_stride_b_piece)[:, None] + d_weight_parts_g_k[None, :]
        d_weight_parts = conversions.widen(
            tl.load(d_weight_parts_ptrs, mask=mask & has_d_weight),
            FLOAT,
        )
        # gradient of y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
        d_bias_parts_sum = d_bias_parts_sum + tiles.fold(tl.sum, tl.where(b_piece_mask[:, None], d_bias_parts, 0.0), 0, LANES_B_PIECE, WIDTH_B_PIECE)
        d_weight_parts_sum = d_weight_parts_sum + tiles.fold(tl.sum, tl.where(b_piece_mask[:, None], d_weight_parts, 0.0), 0, LANES_B_PIECE, WIDTH_B_PIECE)
    d_bias = tl.sum(d_bias_parts_sum, 0)
    d_weight = tl.sum(d_weight_parts_sum, 0)

    d_weight_g_k = tiles.offset(g_k, g_k_shape, d_weight_strides_g_k)
    if has_d_weight:
        tiles.store(d_weight_ptr + d_weight_g_k, d_weight, mask=g_k_mask)
    d_bias_g_k = tiles.offset(g_k, g_k_shape, d_bias_strides_g_k)
    if has_d_bias:
        tiles.store(d_bias_ptr + d_bias_g_k, d_bias, mask=g_k_mask)


@triton.jit
def group_norm_backward_wide(
    x_ptr, d_y_ptr, weight_ptr, saved_centre_ptr, saved_rstd_ptr, d_x_ptr, d_bias_parts_ptr,
    d_weight_parts_ptr, div_rows_count, has_d_x, has_d_bias, has_d_weight, b_size, b_blocks,
    b_parts, g_size, g_blocks, k_size, rows_size, rows_shape, x_stride_b, x_stride_g, x_stride_k,
    x_strides_rows, d_y_stride_b, d_y_stride_g, d_y_stride_k, d_y_strides_rows, weight_stride_g,
    weight_stride_k, saved_centre_stride_b, saved_centre_stride_g, saved_rstd_stride_b,
    saved_rstd_stride_g, d_x_stride_b, d_x_stride_g, d_x_stride_k, d_x_strides_rows,
    d_bias_parts_stride_g, d_bias_parts_stride_k, d_bias_parts_stride_b_piece,
    d_weight_parts_stride_g, d_weight_parts_stride_k, d_weight_parts_stride_b_piece,
    BLOCK_B: tl.constexpr, BLOCK_G: tl.constexpr, BLOCK_K: tl.constexpr, BLOCK_ROWS: tl.constexpr,
    LIMIT_K: tl.constexpr, LIMIT_ROWS: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_B: tl.constexpr, WIDTH_B: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    g_step = program % g_blocks
    b_part = program // g_blocks
    g = g_step * BLOCK_G + tl.arange(0, BLOCK_G)
    g_mask = g < g_size
    k = tl.arange(0, BLOCK_K)
    k_mask = (k < k_size) & (k < LIMIT_K)
    rows = tl.arange(0, BLOCK_ROWS)
    rows_mask = (rows < rows_size) & (rows < LIMIT_ROWS)

    d_y_sum = tl.full([LANES_B, BLOCK_G, BLOCK_K, BLOCK_ROWS], 0.0, FLOAT)
    mul_d_y_sum = tl.full([LANES_B, BLOCK_G, BLOCK_K, BLOCK_ROWS], 0.0, FLOAT)
    for b_step in tl.range(b_part, b_blocks, b_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        b = b_step * BLOCK_B + tl.arange(0, BLOCK_B)
        b_mask = b < b_size
        x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
        x_ptrs = x_ptr + (b * x_stride_b)[:, None, None, None] + (g * x_stride_g)[None, :, None, None] + (k * x_stride_k)[None, None, :, None] + x_rows[None, None, None, :]
        mask = b_mask[:, None, None, None] & g_mask[None, :, None, None] & k_mask[None, None, :, None] & rows_mask[None, None, None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask, eviction_policy="evict_last"), FLOAT)
        d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
        d_y_ptrs = d_y_ptr + (b * d_y_stride_b)[:, None, None, None] + (g * d_y_stride_g)[None, :, None, None] + (k * d_y_stride_k)[None, None, :, None] + d_y_rows[None, None, None, :]
        d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask, eviction_policy="evict_last"), FLOAT)
        weight_ptrs = weight_ptr + (g * weight_stride_g)[:, None] + (k * weight_stride_k)[None, :]
        mask_2 = g_mask[:, None] & k_mask[None, :]
        weight = conversions.widen(
            tl.load(weight_ptrs, mask=mask_2, eviction_policy="evict_last"),
            FLOAT,
        )
        # gradient of y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
        mul_d_y = d_y * weight[None, :, :, None]
        saved_centre_ptrs = saved_centre_ptr + (b * saved_centre_stride_b)[:, None] + (g * saved_centre_stride_g)[None, :]
        mask_3 = b_mask[:, None] & g_mask[None, :]
        saved_centre = conversions.widen(
            tl.load(saved_centre_ptrs, mask=mask_3, eviction_policy="evict_last"),
            FLOAT,
        )
        # y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
        sub_x = x - saved_centre[:, :, None, None]
        saved_rstd_ptrs = saved_rstd_ptr + (b * saved_rstd_stride_b)[:, None] + (g * saved_rstd_stride_g)[None, :]
        saved_rstd = conversions.widen(
            tl.load(saved_rstd_ptrs, mask=mask_3, eviction_policy="evict_last"),
            FLOAT,
        )
        # gradient of y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
        mul_d_y_2 = mul_d_y * saved_rstd[:, :, None, None]
        mask_4 = k_mask[:, None] & rows_mask[None, :]
        d_rstd = tl.sum(tl.sum(tl.where(mask_4[None, None, :, :], mul_d_y * sub_x, 0.0), 3), 2)
        d_centre = tl.sum(tl.sum(tl.where(mask_4[None, None, :, :], -1.0 * mul_d_y_2, 0.0), 3), 2)
        x = conversions.widen(tl.load(x_ptrs, mask=mask, eviction_policy="evict_first"), FLOAT)
        d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask, eviction_policy="evict_first"), FLOAT)
        weight = conversions.widen(tl.load(weight_ptrs, mask=mask_2), FLOAT)
        mul_d_y = d_y * weight[None, :, :, None]
        # y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
        sub_x = x - saved_centre[:, :, None, None]
        # gradient of y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
        mul_d_y_2 = mul_d_y * saved_rstd[:, :, None, None]
        # gradient of rstd = rsqrt(var(grouped, K, ...) + eps)
        mul_d_rstd = d_rstd * saved_rstd * saved_rstd * saved_rstd * -0.5 * div_rows_count
        # gradient of centre = mean(grouped, K, ...)
        d_x = mul_d_y_2 + (mul_d_rstd * 2.0)[:, :, None, None] * sub_x + (d_centre * div_rows_count)[:, :, None, None]
        # gradient of y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
        mask_5 = b_mask[:, None] & rows_mask[None, :]
        d_y_sum = d_y_sum + tiles.fold(tl.sum, tl.where(mask_5[:, None, None, :], d_y, 0.0), 0, LANES_B, WIDTH_B)
        mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(mask_5[:, None, None, :], d_y * (sub_x * saved_rstd[:, :, None, None]), 0.0), 0, LANES_B, WIDTH_B)
        d_x_rows = tiles.offset(rows, rows_shape, d_x_strides_rows)
        d_x_ptrs = d_x_ptr + (b * d_x_stride_b)[:, None, None, None] + (g * d_x_stride_g)[None, :, None, None] + (k * d_x_stride_k)[None, None, :, None] + d_x_rows[None, None, None, :]
        if has_d_x:
            tiles.store(d_x_ptrs, d_x, mask=mask)
    d_bias = tl.sum(tl.sum(d_y_sum, 3), 0)
    d_weight = tl.sum(tl.sum(mul_d_y_sum, 3), 0)

    d_bias_parts_ptrs = d_bias_parts_ptr + b_part * d_bias_parts_stride_b_piece + (g * d_bias_parts_stride_g)[:, None] + (k * d_bias_parts_stride_k)[None, :]
    mask_2 = g_mask[:, None] & k_mask[None, :]
    if has_d_bias:
        tiles.store(d_bias_parts_ptrs, d_bias, mask=mask_2)
    d_weight_parts_ptrs = d_weight_parts_ptr + b_part * d_weight_parts_stride_b_piece + (g * d_weight_parts_stride_g)[:, None] + (k * d_weight_parts_stride_k)[None, :]
    if has_d_weight:
        tiles.store(d_weight_parts_ptrs, d_weight, mask=mask_2)


@triton.jit
def group_norm_backward_held(
    x_ptr, d_y_ptr, weight_ptr, saved_centre_ptr, saved_rstd_ptr, d_weight_ptr, d_bias_ptr, d_x_ptr,
    has_d_weight, has_d_bias, div_rows_count, has_d_x, b_size, g_size, k_size, k_blocks, rows_size,
    rows_shape, rows_blocks, x_stride_b, x_stride_g, x_stride_k, x_strides_rows, d_y_stride_b,
    d_y_stride_g, d_y_stride_k, d_y_strides_rows, weight_stride_g, weight_stride_k,
    saved_centre_stride_b, saved_centre_stride_g, saved_rstd_stride_b, saved_rstd_stride_g,
    d_weight_stride_g, d_weight_stride_k, d_bias_stride_g, d_bias_stride_k, d_x_stride_b,
    d_x_stride_g, d_x_stride_k, d_x_strides_rows, BLOCK_B: tl.constexpr, BLOCK_G: tl.constexpr,
    BLOCK_K: tl.constexpr, BLOCK_ROWS: tl.constexpr, LIMIT_B: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_ROWS: tl.constexpr, WIDTH_ROWS: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    g_step = tl.program_id(0).to(INDEX)
    b = tl.arange(0, BLOCK_B)
    b_mask = (b < b_size) & (b < LIMIT_B)
    g = g_step * BLOCK_G + tl.arange(0, BLOCK_G)
    g_mask = g < g_size

    saved_centre_ptrs = saved_centre_ptr + (b * saved_centre_stride_b)[:, None] + (g * saved_centre_stride_g)[None, :]
    mask_3 = b_mask[:, None] & g_mask[None, :]
    saved_centre = conversions.widen(tl.load(saved_centre_ptrs, mask=mask_3), FLOAT)
    saved_rstd_ptrs = saved_rstd_ptr + (b * saved_rstd_stride_b)[:, None] + (g * saved_rstd_stride_g)[None, :]
    saved_rstd = conversions.widen(tl.load(saved_rstd_ptrs, mask=mask_3), FLOAT)
    mul_d_y_sum = tl.full([BLOCK_B, BLOCK_G, BLOCK_K, LANES_ROWS], 0.0, FLOAT)
    neg_d_y_sum = tl.full([BLOCK_B, BLOCK_G, BLOCK_K, LANES_ROWS], 0.0, FLOAT)
    for k_step in tl.range(k_blocks):
        k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size
        weight_ptrs = weight_ptr + (g * weight_stride_g)[:, None] + (k * weight_stride_k)[None, :]
        mask_2 = g_mask[:, None] & k_mask[None, :]
        weight = conversions.widen(tl.load(weight_ptrs, mask=mask_2), FLOAT)
        for rows_step in tl.range(rows_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
            rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
            rows_mask = rows < rows_size
            x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
            x_ptrs = x_ptr + (b * x_stride_b)[:, None, None, None] + (g * x_stride_g)[None, :, None, None] + (k * x_stride_k)[None, None, :, None] + x_rows[None, None, None, :]
            mask = b_mask[:, None, None, None] & g_mask[None, :, None, None] & k_mask[None, None, :, None] & rows_mask[None, None, None, :]
            x = conversions.widen(tl.load(x_ptrs, mask=mask, eviction_policy="evict_last"), FLOAT)
            d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
            d_y_ptrs = d_y_ptr + (b * d_y_stride_b)[:, None, None, None] + (g * d_y_stride_g)[None, :, None, None] + (k * d_y_stride_k)[None, None, :, None] + d_y_rows[None, None, None, :]
            d_y = conversions.widen(
                tl.load(d_y_ptrs, mask=mask, eviction_policy="evict_last"),
                FLOAT,
            )
            # gradient of y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
            mul_d_y = d_y * weight[None, :, :, None]
            # y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
            sub_x = x - saved_centre[:, :, None, None]
            # gradient of y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
            mul_d_y_2 = mul_d_y * saved_rstd[:, :, None, None]
            mask_4 = k_mask[:, None] & rows_mask[None, :]
            mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(mask_4[None, None, :, :], mul_d_y * sub_x, 0.0), 3, LANES_ROWS, WIDTH_ROWS)
            neg_d_y_sum = neg_d_y_sum + tiles.fold(tl.sum, tl.where(mask_4[None, None, :, :], -1.0 * mul_d_y_2, 0.0), 3, LANES_ROWS, WIDTH_ROWS)
    d_rstd = tl.sum(tl.sum(mul_d_y_sum, 3), 2)
    d_centre = tl.sum(tl.sum(neg_d_y_sum, 3), 2)

    for k_step in tl.range(k_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size
        # gradient of y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
        d_y_sum = tl.full([BLOCK_B, BLOCK_G, BLOCK_K, LANES_ROWS], 0.0, FLOAT)
        for rows_step in tl.range(rows_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
            rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
            rows_mask = rows < rows_size
            d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
            d_y_ptrs = d_y_ptr + (b * d_y_stride_b)[:, None, None, None] + (g * d_y_stride_g)[None, :, None, None] + (k * d_y_stride_k)[None, None, :, None] + d_y_rows[None, None, None, :]
            mask = b_mask[:, None, None, None] & g_mask[None, :, None, None] & k_mask[None, None, :, None] & rows_mask[None, None, None, :]
            d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask), FLOAT)
            # gradient of y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
            mask_5 = b_mask[:, None] & rows_mask[None, :]
            d_y_sum = d_y_sum + tiles.fold(tl.sum, tl.where(mask_5[:, None, None, :], d_y, 0.0), 3, LANES_ROWS, WIDTH_ROWS)
        d_bias = tl.sum(tl.sum(d_y_sum, 3), 0)
        # gradient of y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
        mul_d_y_sum_2 = tl.full([BLOCK_B, BLOCK_G, BLOCK_K, LANES_ROWS], 0.0, FLOAT)
        for rows_step in tl.range(rows_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
            rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
            rows_mask = rows < rows_size
            x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
            x_ptrs = x_ptr + (b * x_stride_b)[:, None, None, None] + (g * x_stride_g)[None, :, None, None] + (k * x_stride_k)[None, None, :, None] + x_rows[None, None, None, :]
            mask = b_mask[:, None, None, None] & g_mask[None, :, None, None] & k_mask[None, None, :, None] & rows_mask[None, None, None, :]
            x = conversions.widen(tl.load(x_ptrs, mask=mask), FLOAT)
            d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
            d_y_ptrs = d_y_ptr + (b * d_y_stride_b)[:, None, None, None] + (g * d_y_stride_g)[None, :, None, None] + (k * d_y_stride_k)[None, None, :, None] + d_y_rows[None, None, None, :]
            d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask), FLOAT)
            # y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
            sub_x = x - saved_centre[:, :, None, None]
            # gradient of y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
            mask_5 = b_mask[:, None] & rows_mask[None, :]
            mul_d_y_sum_2 = mul_d_y_sum_2 + tiles.fold(tl.sum, tl.where(mask_5[:, None, None, :], d_y * (sub_x * saved_rstd[:, :, None, None]), 0.0), 3, LANES_ROWS, WIDTH_ROWS)
        d_weight = tl.sum(tl.sum(mul_d_y_sum_2, 3), 0)
        # gradient of y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
        d_weight_ptrs = d_weight_ptr + (g * d_weight_stride_g)[:, None] + (k * d_weight_stride_k)[None, :]
        mask_2 = g_mask[:, None] & k_mask[None, :]
        if has_d_weight:
            tiles.store(d_weight_ptrs, d_weight, mask=mask_2)
        d_bias_ptrs = d_bias_ptr + (g * d_bias_stride_g)[:, None] + (k * d_bias_stride_k)[None, :]
        if has_d_bias:
            tiles.store(d_bias_ptrs, d_bias, mask=mask_2)

    # gradient of rstd = rsqrt(var(grouped, K, ...) + eps)
    mul_d_rstd = d_rstd * saved_rstd * saved_rstd * saved_rstd * -0.5 * div_rows_count
    for k_step in tl.range(k_blocks):
        k = (k_blocks - 1 - k_step) * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size
        weight_ptrs = weight_ptr + (g * weight_stride_g)[:, None] + (k * weight_stride_k)[None, :]
        mask_2 = g_mask[:, None] & k_mask[None, :]
        weight = conversions.widen(tl.load(weight_ptrs, mask=mask_2), FLOAT)
        for rows_step in tl.range(rows_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
            rows = (rows_blocks - 1 - rows_step) * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
            rows_mask = rows < rows_size
            x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
            x_ptrs = x_ptr + (b * x_stride_b)[:, None, None, None] + (g * x_stride_g)[None, :, None, None] + (k * x_stride_k)[None, None, :, None] + x_rows[None, None, None, :]
            mask = b_mask[:, None, None, None] & g_mask[None, :, None, None] & k_mask[None, None, :, None] & rows_mask[None, None, None, :]
            x = conversions.widen(tl.load(x_ptrs, mask=mask, eviction_policy="evict_first"), FLOAT)
            d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
            d_y_ptrs = d_y_ptr + (b * d_y_stride_b)[:, None, None, None] + (g * d_y_stride_g)[None, :, None, None] + (k * d_y_stride_k)[None, None, :, None] + d_y_rows[None, None, None, :]
            d_y = conversions.widen(
                tl.load(d_y_ptrs, mask=mask, eviction_policy="evict_first"),
                FLOAT,
            )
            # gradient of y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
            mul_d_y = d_y * weight[None, :, :, None]
            # y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
            sub_x = x - saved_centre[:, :, None, None]
            # gradient of y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
            mul_d_y_2 = mul_d_y * saved_rstd[:, :, None, None]
            # gradient of centre = mean(grouped, K, ...)
            d_x = mul_d_y_2 + (mul_d_rstd * 2.0)[:, :, None, None] * sub_x + (d_centre * div_rows_count)[:, :, None, None]
            d_x_rows = tiles.offset(rows, rows_shape, d_x_strides_rows)
            d_x_ptrs = d_x_ptr + (b * d_x_stride_b)[:, None, None, None] + (g * d_x_stride_g)[None, :, None, None] + (k * d_x_stride_k)[None, None, :, None] + d_x_rows[None, None, None, :]
            if has_d_x:
                tiles.store(d_x_ptrs, d_x, mask=mask)


@triton.jit
def group_norm_backward_apart1_looped(
    x_ptr, d_y_ptr, saved_centre_ptr, saved_rstd_ptr, d_weight_ptr, d_bias_ptr, has_d_weight,
    has_d_bias, b_size, b_blocks, g_size, k_size, k_blocks, rows_size, rows_shape, rows_blocks,
    x_stride_b, x_stride_g, x_stride_k, x_strides_rows, d_y_stride_b, d_y_stride_g, d_y_stride_k,
    d_y_strides_rows, saved_centre_stride_b, saved_centre_stride_g, saved_rstd_stride_b,
    saved_rstd_stride_g, d_weight_stride_g, d_weight_stride_k, d_bias_stride_g, d_bias_stride_k,
    BLOCK_B: tl.constexpr, BLOCK_G: tl.constexpr, BLOCK_K: tl.constexpr, BLOCK_ROWS: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_ROWS: tl.constexpr, WIDTH_ROWS: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    k_step = program % k_blocks
    g_step = program // k_blocks
    g = g_step * BLOCK_G + tl.arange(0, BLOCK_G)
    g_mask = g < g_size
    k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
    k_mask = k < k_size

    d_y_sum = tl.full([BLOCK_B, BLOCK_G, BLOCK_K, LANES_ROWS], 0.0, FLOAT)
    mul_d_y_sum = tl.full([BLOCK_B, BLOCK_G, BLOCK_K, LANES_ROWS], 0.0, FLOAT)
    for b_step in tl.range(b_blocks):
        b = b_step * BLOCK_B + tl.arange(0, BLOCK_B)
        b_mask = b < b_size
        saved_centre_ptrs = saved_centre_ptr + (b * saved_centre_stride_b)[:, None] + (g * saved_centre_stride_g)[None, :]
        mask_2 = b_mask[:, None] & g_mask[None, :]
        saved_centre = conversions.widen(tl.load(saved_centre_ptrs, mask=mask_2), FLOAT)
        saved_rstd_ptrs = saved_rstd_ptr + (b * saved_rstd_stride_b)[:, None] + (g * saved_rstd_stride_g)[None, :]
        saved_rstd = conversions.widen(tl.load(saved_rstd_ptrs, mask=mask_2), FLOAT)
        for rows_step in tl.range(rows_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
            rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
            rows_mask = rows < rows_size
            x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
            x_ptrs = x_ptr + (b * x_stride_b)[:, None, None, None] + (g * x_stride_g)[None, :, None, None] + (k * x_stride_k)[None, None, :, None] + x_rows[None, None, None, :]
            mask = b_mask[:, None, None, None] & g_mask[None, :, None, None] & k_mask[None, None, :, None] & rows_mask[None, None, None, :]
            x = conversions.widen(tl.load(x_ptrs, mask=mask), FLOAT)
            d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
            d_y_ptrs = d_y_ptr + (b * d_y_stride_b)[:, None, None, None] + (g * d_y_stride_g)[None, :, None, None] + (k * d_y_stride_k)[None, None, :, None] + d_y_rows[None, None, None, :]
            d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask), FLOAT)
            # y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
            mul_x = (x - saved_centre[:, :, None, None]) * saved_rstd[:, :, None, None]
            # gradient of y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
            mask_3 = b_mask[:, None] & rows_mask[None, :]
            d_y_sum = d_y_sum + tiles.fold(tl.sum, tl.where(mask_3[:, None, None, :], d_y, 0.0), 3, LANES_ROWS, WIDTH_ROWS)
            mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(mask_3[:, None, None, :], d_y * mul_x, 0.0), 3, LANES_ROWS, WIDTH_ROWS)
    d_bias = tl.sum(tl.sum(d_y_sum, 3), 0)
    d_weight = tl.sum(tl.sum(mul_d_y_sum, 3), 0)

    d_weight_ptrs = d_weight_ptr + (g * d_weight_stride_g)[:, None] + (k * d_weight_stride_k)[None, :]
    mask_4 = g_mask[:, None] & k_mask[None, :]
    if has_d_weight:
        tiles.store(d_weight_ptrs, d_weight, mask=mask_4)
    d_bias_ptrs = d_bias_ptr + (g * d_bias_stride_g)[:, None] + (k * d_bias_stride_k)[None, :]
    if has_d_bias:
        tiles.store(d_bias_ptrs, d_bias, mask=mask_4)


@triton.jit
def group_norm_backward_apart1_split(
    x_ptr, d_y_ptr, saved_centre_ptr, saved_rstd_ptr, d_bias_parts_2_ptr, d_weight_parts_2_ptr,
    has_d_bias, has_d_weight, b_size, b_blocks, b_parts, g_size, g_blocks, k_size, k_blocks,
    rows_size, rows_shape, rows_blocks, rows_parts, x_stride_b, x_stride_g, x_stride_k,
    x_strides_rows, d_y_stride_b, d_y_stride_g, d_y_stride_k, d_y_strides_rows,
    saved_centre_stride_b, saved_centre_stride_g, saved_rstd_stride_b, saved_rstd_stride_g,
    d_bias_parts_2_stride_g, d_bias_parts_2_stride_k, d_bias_parts_2_stride_rows_piece,
    d_bias_parts_2_stride_b_piece_2, d_weight_parts_2_stride_g, d_weight_parts_2_stride_k,
    d_weight_parts_2_stride_rows_piece, d_weight_parts_2_stride_b_piece_2, BLOCK_B: tl.constexpr,
    BLOCK_G: tl.constexpr, BLOCK_K: tl.constexpr, BLOCK_ROWS: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_ROWS: tl.constexpr, WIDTH_ROWS: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    rows_part = program % rows_parts
    k_step = program // rows_parts % k_blocks
    g_step = program // rows_parts // k_blocks % g_blocks
    b_part = program // rows_parts // k_blocks // g_blocks
    g = g_step * BLOCK_G + tl.arange(0, BLOCK_G)
    g_mask = g < g_size
    k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
    k_mask = k < k_size

    d_y_sum = tl.full([BLOCK_B, BLOCK_G, BLOCK_K, LANES_ROWS], 0.0, FLOAT)
    mul_d_y_sum = tl.full([BLOCK_B, BLOCK_G, BLOCK_K, LANES_ROWS], 0.0, FLOAT)
    for b_step in tl.range(b_part, b_blocks, b_parts):
        b = b_step * BLOCK_B + tl.arange(0, BLOCK_B)
        b_mask = b < b_size
        saved_centre_ptrs = saved_centre_ptr + (b * saved_centre_stride_b)[:, None] + (g * saved_centre_stride_g)[None, :]
        mask_2 = b_mask[:, None] & g_mask[None, :]
        saved_centre = conversions.widen(tl.load(saved_centre_ptrs, mask=mask_2), FLOAT)
        saved_rstd_ptrs = saved_rstd_ptr + (b * saved_rstd_stride_b)[:, None] + (g * saved_rstd_stride_g)[None, :]
        saved_rstd = conversions.widen(tl.load(saved_rstd_ptrs, mask=mask_2), FLOAT)
        for rows_step in tl.range(rows_part, rows_blocks, rows_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
            rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
            rows_mask = rows < rows_size
            x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
            x_ptrs = x_ptr + (b * x_stride_b)[:, None, None, None] + (g * x_stride_g)[None, :, None, None] + (k * x_stride_k)[None, None, :, None] + x_rows[None, None, None, :]
            mask = b_mask[:, None, None, None] & g_mask[None, :, None, None] & k_mask[None, None, :, None] & rows_mask[None, None, None, :]
            x = conversions.widen(tl.load(x_ptrs, mask=mask), FLOAT)
            d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
            d_y_ptrs = d_y_ptr + (b * d_y_stride_b)[:, None, None, None] + (g * d_y_stride_g)[None, :, None, None] + (k * d_y_stride_k)[None, None, :, None] + d_y_rows[None, None, None, :]
            d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask), FLOAT)
            # y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
            mul_x = (x - saved_centre[:, :, None, None]) * saved_rstd[:, :, None, None]
            # gradient of y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
            mask_3 = b_mask[:, None] & rows_mask[None, :]
            d_y_sum = d_y_sum + tiles.fold(tl.sum, tl.where(mask_3[:, None, None, :], d_y, 0.0), 3, LANES_ROWS, WIDTH_ROWS)
            mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(mask_3[:, None, None, :], d_y * mul_x, 0.0), 3, LANES_ROWS, WIDTH_ROWS)
    d_bias = tl.sum(tl.sum(d_y_sum, 3), 0)
    d_weight = tl.sum(tl.sum(mul_d_y_sum, 3), 0)

    d_bias_parts_2_ptrs = d_bias_parts_2_ptr + rows_part * d_bias_parts_2_stride_rows_piece + b_part * d_bias_parts_2_stride_b_piece_2 + (g * d_bias_parts_2_stride_g)[:, None] + (k * d_bias_parts_2_stride_k)[None, :]
    mask_4 = g_mask[:, None] & k_mask[None, :]
    if has_d_bias:
        tiles.store(d_bias_parts_2_ptrs, d_bias, mask=mask_4)
    d_weight_parts_2_ptrs = d_weight_parts_2_ptr + rows_part * d_weight_parts_2_stride_rows_piece + b_part * d_weight_parts_2_stride_b_piece_2 + (g * d_weight_parts_2_stride_g)[:, None] + (k * d_weight_parts_2_stride_k)[None, :]
    if has_d_weight:
        tiles.store(d_weight_parts_2_ptrs, d_weight, mask=mask_4)


@triton.jit
def group_norm_backward_apart1_split_finish(
    d_bias_parts_2_ptr, d_weight_parts_2_ptr, d_weight_ptr, d_bias_ptr, has_d_bias, has_d_weight,
    rows_piece_b_piece_2_size, rows_piece_b_piece_2_shape, rows_piece_b_piece_2_blocks, g_k_size,
    g_k_shape, d_bias_parts_2_strides_rows_piece_b_piece_2, d_bias_parts_2_strides_g_k,
    d_weight_parts_2_strides_rows_piece_b_piece_2, d_weight_parts_2_strides_g_k,
    d_weight_strides_g_k, d_bias_strides_g_k, BLOCK_ROWS_PIECE_B_PIECE_2: tl.constexpr,
    BLOCK_G_K: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_ROWS_PIECE_B_PIECE_2: tl.constexpr, WIDTH_ROWS_PIECE_B_PIECE_2: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    g_k_step = tl.program_id(0).to(INDEX)
    g_k = g_k_step * BLOCK_G_K + tl.arange(0, BLOCK_G_K)
    g_k_mask = g_k < g_k_size

    d_bias_parts_2_g_k = tiles.offset(g_k, g_k_shape, d_bias_parts_2_strides_g_k)
    d_weight_parts_2_g_k = tiles.offset(g_k, g_k_shape, d_weight_parts_2_strides_g_k)
    d_bias_parts_2_sum = tl.full([LANES_ROWS_PIECE_B_PIECE_2, BLOCK_G_K], 0.0, FLOAT)
    d_weight_parts_2_sum = tl.full([LANES_ROWS_PIECE_B_PIECE_2, BLOCK_G_K], 0.0, FLOAT)
    for rows_piece_b_piece_2_step in tl.range(rows_piece_b_piece_2_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows_piece_b_piece_2 = rows_piece_b_piece_2_step * BLOCK_ROWS_PIECE_B_PIECE_2 + tl.arange(0, BLOCK_ROWS_PIECE_B_PIECE_2)
        rows_piece_b_piece_2_mask = rows_piece_b_piece_2 < rows_piece_b_piece_2_size
        d_bias_parts_2_rows_piece_b_piece_2 = tiles.offset(
            rows_piece_b_piece_2,
            rows_piece_b_piece_2_shape,
            d_bias_parts_2_strides_rows_piece_b_piece_2,
        )
        d_bias_parts_2_ptrs = d_bias_parts_2_ptr + d_bias_parts_2_rows_piece_b_piece_2[:, None] + d_bias_parts_2_g_k[None, :]
        mask = rows_piece_b_piece_2_mask[:, None] & g_k_mask[None, :]
        d_bias_parts_2 = conversions.widen(
            tl.load(d_bias_parts_2_ptrs, mask=mask & has_d_bias),
            FLOAT,
        )
        d_weight_parts_2_rows_piece_b_piece_2 = tiles.offset(
            rows_piece_b_piece_2,
            rows_piece_b_piece_2_shape,
            d_weight_parts_2_strides_rows_piece_b_piece_2,
        )
        d_weight_parts_2_ptrs = d_weight_parts_2_ptr + d_weight_parts_2_rows_piece_b_piece_2[:, None] + d_weight_parts_2_g_k[None, :]
        d_weight_parts_2 = conversions.widen(
            tl.load(d_weight_parts_2_ptrs, mask=mask & has_d_weight),
            FLOAT,
        )
        # gradient of y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
        d_bias_parts_2_sum = d_bias_parts_2_sum + tiles.fold(tl.sum, tl.where(rows_piece_b_piece_2_mask[:, None], d_bias_parts_2, 0.0), 0, LANES_ROWS_PIECE_B_PIECE_2, WIDTH_ROWS_PIECE_B_PIECE_2)
        d_weight_parts_2_sum = d_weight_parts_2_sum + tiles.fold(tl.sum, tl.where(rows_piece_b_piece_2_mask[:, None], d_weight_parts_2, 0.0), 0, LANES_ROWS_PIECE_B_PIECE_2, WIDTH_ROWS_PIECE_B_PIECE_2)
    d_bias = tl.sum(d_bias_parts_2_sum, 0)
    d_weight = tl.sum(d_weight_parts_2_sum, 0)

    d_weight_g_k = tiles.offset(g_k, g_k_shape, d_weight_strides_g_k)
    if has_d_weight:
        tiles.store(d_weight_ptr + d_weight_g_k, d_weight, mask=g_k_mask)
    d_bias_g_k = tiles.offset(g_k, g_k_shape, d_bias_strides_g_k)
    if has_d_bias:
        tiles.store(d_bias_ptr + d_bias_g_k, d_bias, mask=g_k_mask)


@triton.jit
def group_norm_backward_apart2_resident(
    x_ptr, d_y_ptr, weight_ptr, saved_centre_ptr, saved_rstd_ptr, d_x_ptr, div_rows_count, b_size,
    g_size, g_blocks, k_size, rows_size, rows_shape, x_stride_b, x_stride_g, x_stride_k,
    x_strides_rows, d_y_stride_b, d_y_stride_g, d_y_stride_k, d_y_strides_rows, weight_stride_g,
    weight_stride_k, saved_centre_stride_b, saved_centre_stride_g, saved_rstd_stride_b,
    saved_rstd_stride_g, d_x_stride_b, d_x_stride_g, d_x_stride_k, d_x_strides_rows,
    BLOCK_B: tl.constexpr, BLOCK_G: tl.constexpr, BLOCK_K: tl.constexpr, BLOCK_ROWS: tl.constexpr,
    LIMIT_K: tl.constexpr, LIMIT_ROWS: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    g_step = program % g_blocks
    b_step = program // g_blocks
    b = b_step * BLOCK_B + tl.arange(0, BLOCK_B)
    b_mask = b < b_size
    g = g_step * BLOCK_G + tl.arange(0, BLOCK_G)
    g_mask = g < g_size
    k = tl.arange(0, BLOCK_K)
    k_mask = (k < k_size) & (k < LIMIT_K)
    rows = tl.arange(0, BLOCK_ROWS)
    rows_mask = (rows < rows_size) & (rows < LIMIT_ROWS)

    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    x_ptrs = x_ptr + (b * x_stride_b)[:, None, None, None] + (g * x_stride_g)[None, :, None, None] + (k * x_stride_k)[None, None, :, None] + x_rows[None, None, None, :]
    mask = b_mask[:, None, None, None] & g_mask[None, :, None, None] & k_mask[None, None, :, None] & rows_mask[None, None, None, :]
    x = conversions.widen(tl.load(x_ptrs, mask=mask), FLOAT)
    d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
    d_y_ptrs = d_y_ptr + (b * d_y_stride_b)[:, None, None, None] + (g * d_y_stride_g)[None, :, None, None] + (k * d_y_stride_k)[None, None, :, None] + d_y_rows[None, None, None, :]
    d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask), FLOAT)
    weight_ptrs = weight_ptr + (g * weight_stride_g)[:, None] + (k * weight_stride_k)[None, :]
    mask_2 = g_mask[:, None] & k_mask[None, :]
    weight = conversions.widen(tl.load(weight_ptrs, mask=mask_2), FLOAT)
    # gradient of y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
    mul_d_y = d_y * weight[None, :, :, None]
    saved_centre_ptrs = saved_centre_ptr + (b * saved_centre_stride_b)[:, None] + (g * saved_centre_stride_g)[None, :]
    mask_3 = b_mask[:, None] & g_mask[None, :]
    saved_centre = conversions.widen(tl.load(saved_centre_ptrs, mask=mask_3), FLOAT)
    # y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
    sub_x = x - saved_centre[:, :, None, None]
    saved_rstd_ptrs = saved_rstd_ptr + (b * saved_rstd_stride_b)[:, None] + (g * saved_rstd_stride_g)[None, :]
    saved_rstd = conversions.widen(tl.load(saved_rstd_ptrs, mask=mask_3), FLOAT)
    # gradient of y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
    mul_d_y_2 = mul_d_y * saved_rstd[:, :, None, None]
    mask_4 = k_mask[:, None] & rows_mask[None, :]
    d_rstd = tl.sum(tl.sum(tl.where(mask_4[None, None, :, :], mul_d_y * sub_x, 0.0), 3), 2)
    d_centre = tl.sum(tl.sum(tl.where(mask_4[None, None, :, :], -1.0 * mul_d_y_2, 0.0), 3), 2)
    # gradient of rstd = rsqrt(var(grouped, K, ...) + eps)
    mul_d_rstd = d_rstd * saved_rstd * saved_rstd * saved_rstd * -0.5 * div_rows_count
    # gradient of centre = mean(grouped, K, ...)
    d_x = mul_d_y_2 + (mul_d_rstd * 2.0)[:, :, None, None] * sub_x + (d_centre * div_rows_count)[:, :, None, None]
    d_x_rows = tiles.offset(rows, rows_shape, d_x_strides_rows)
    d_x_ptrs = d_x_ptr + (b * d_x_stride_b)[:, None, None, None] + (g * d_x_stride_g)[None, :, None, None] + (k * d_x_stride_k)[None, None, :, None] + d_x_rows[None, None, None, :]
    tiles.store(d_x_ptrs, d_x, mask=mask)


@triton.jit
def group_norm_backward_apart2_looped(
    x_ptr, d_y_ptr, weight_ptr, saved_centre_ptr, saved_rstd_ptr, d_x_ptr, div_rows_count, b_size,
    g_size, g_blocks, k_size, k_blocks, rows_size, rows_shape, rows_blocks, x_stride_b, x_stride_g,
    x_stride_k, x_strides_rows, d_y_stride_b, d_y_stride_g, d_y_stride_k, d_y_strides_rows,
    weight_stride_g, weight_stride_k, saved_centre_stride_b, saved_centre_stride_g,
    saved_rstd_stride_b, saved_rstd_stride_g, d_x_stride_b, d_x_stride_g, d_x_stride_k,
    d_x_strides_rows, BLOCK_B: tl.constexpr, BLOCK_G: tl.constexpr, BLOCK_K: tl.constexpr,
    BLOCK_ROWS: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_ROWS: tl.constexpr,
    WIDTH_ROWS: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    g_step = program % g_blocks
    b_step = program // g_blocks
    b = b_step * BLOCK_B + tl.arange(0, BLOCK_B)
    b_mask = b < b_size
    g = g_step * BLOCK_G + tl.arange(0, BLOCK_G)
    g_mask = g < g_size

    saved_centre_ptrs = saved_centre_ptr + (b * saved_centre_stride_b)[:, None] + (g * saved_centre_stride_g)[None, :]
    mask_3 = b_mask[:, None] & g_mask[None, :]
    saved_centre = conversions.widen(tl.load(saved_centre_ptrs, mask=mask_3), FLOAT)
    saved_rstd_ptrs = saved_rstd_ptr + (b * saved_rstd_stride_b)[:, None] + (g * saved_rstd_stride_g)[None, :]
    saved_rstd = conversions.widen(tl.load(saved_rstd_ptrs, mask=mask_3), FLOAT)
    mul_d_y_sum = tl.full([BLOCK_B, BLOCK_G, BLOCK_K, LANES_ROWS], 0.0, FLOAT)
    neg_d_y_sum = tl.full([BLOCK_B, BLOCK_G, BLOCK_K, LANES_ROWS], 0.0, FLOAT)
    for k_step in tl.range(k_blocks):
        k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size
        weight_ptrs = weight_ptr + (g * weight_stride_g)[:, None] + (k * weight_stride_k)[None, :]
        mask_2 = g_mask[:, None] & k_mask[None, :]
        weight = conversions.widen(tl.load(weight_ptrs, mask=mask_2), FLOAT)
        for rows_step in tl.range(rows_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
            rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
            rows_mask = rows < rows_size
            x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
            x_ptrs = x_ptr + (b * x_stride_b)[:, None, None, None] + (g * x_stride_g)[None, :, None, None] + (k * x_stride_k)[None, None, :, None] + x_rows[None, None, None, :]
            mask = b_mask[:, None, None, None] & g_mask[None, :, None, None] & k_mask[None, None, :, None] & rows_mask[None, None, None, :]
            x = conversions.widen(tl.load(x_ptrs, mask=mask, eviction_policy="evict_last"), FLOAT)
            d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
            d_y_ptrs = d_y_ptr + (b * d_y_stride_b)[:, None, None, None] + (g * d_y_stride_g)[None, :, None, None] + (k * d_y_stride_k)[None, None, :, None] + d_y_rows[None, None, None, :]
            d_y = conversions.widen(
                tl.load(d_y_ptrs, mask=mask, eviction_policy="evict_last"),
                FLOAT,
            )
            # gradient of y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
            mul_d_y = d_y * weight[None, :, :, None]
            # y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
            sub_x = x - saved_centre[:, :, None, None]
            # gradient of y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
            mul_d_y_2 = mul_d_y * saved_rstd[:, :, None, None]
            mask_4 = k_mask[:, None] & rows_mask[None, :]
            mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(mask_4[None, None, :, :], mul_d_y * sub_x, 0.0), 3, LANES_ROWS, WIDTH_ROWS)
            neg_d_y_sum = neg_d_y_sum + tiles.fold(tl.sum, tl.where(mask_4[None, None, :, :], -1.0 * mul_d_y_2, 0.0), 3, LANES_ROWS, WIDTH_ROWS)
    d_rstd = tl.sum(tl.sum(mul_d_y_sum, 3), 2)
    d_centre = tl.sum(tl.sum(neg_d_y_sum, 3), 2)

    # gradient of rstd = rsqrt(var(grouped, K, ...) + eps)
    mul_d_rstd = d_rstd * saved_rstd * saved_rstd * saved_rstd * -0.5 * div_rows_count
    for k_step in tl.range(k_blocks):
        k = (k_blocks - 1 - k_step) * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size
        weight_ptrs = weight_ptr + (g * weight_stride_g)[:, None] + (k * weight_stride_k)[None, :]
        mask_2 = g_mask[:, None] & k_mask[None, :]
        weight = conversions.widen(tl.load(weight_ptrs, mask=mask_2), FLOAT)
        for rows_step in tl.range(rows_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
            rows = (rows_blocks - 1 - rows_step) * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
            rows_mask = rows < rows_size
            x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
            x_ptrs = x_ptr + (b * x_stride_b)[:, None, None, None] + (g * x_stride_g)[None, :, None, None] + (k * x_stride_k)[None, None, :, None] + x_rows[None, None, None, :]
            mask = b_mask[:, None, None, None] & g_mask[None, :, None, None] & k_mask[None, None, :, None] & rows_mask[None, None, None, :]
            x = conversions.widen(tl.load(x_ptrs, mask=mask, eviction_policy="evict_first"), FLOAT)
            d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
            d_y_ptrs = d_y_ptr + (b * d_y_stride_b)[:, None, None, None] + (g * d_y_stride_g)[None, :, None, None] + (k * d_y_stride_k)[None, None, :, None] + d_y_rows[None, None, None, :]
            d_y = conversions.widen(
                tl.load(d_y_ptrs, mask=mask, eviction_policy="evict_first"),
                FLOAT,
            )
            # gradient of y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
            mul_d_y = d_y * weight[None, :, :, None]
            # y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
            sub_x = x - saved_centre[:, :, None, None]
            # gradient of y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
            mul_d_y_2 = mul_d_y * saved_rstd[:, :, None, None]
            # gradient of centre = mean(grouped, K, ...)
            d_x = mul_d_y_2 + (mul_d_rstd * 2.0)[:, :, None, None] * sub_x + (d_centre * div_rows_count)[:, :, None, None]
            d_x_rows = tiles.offset(rows, rows_shape, d_x_strides_rows)
            d_x_ptrs = d_x_ptr + (b * d_x_stride_b)[:, None, None, None] + (g * d_x_stride_g)[None, :, None, None] + (k * d_x_stride_k)[None, None, :, None] + d_x_rows[None, None, None, :]
            tiles.store(d_x_ptrs, d_x, mask=mask)


@triton.jit
def group_norm_backward_apart2_split(
    x_ptr, d_y_ptr, weight_ptr, saved_centre_ptr, saved_rstd_ptr, d_rstd_parts_ptr,
    d_centre_parts_ptr, b_size, g_size, g_blocks, k_size, k_blocks, k_parts, rows_size, rows_shape,
    rows_blocks, rows_parts, x_stride_b, x_stride_g, x_stride_k, x_strides_rows, d_y_stride_b,
    d_y_stride_g, d_y_stride_k, d_y_strides_rows, weight_stride_g, weight_stride_k,
    saved_centre_stride_b, saved_centre_stride_g, saved_rstd_stride_b, saved_rstd_stride_g,
    d_rstd_parts_stride_b, d_rstd_parts_stride_g, d_rstd_parts_stride_rows_piece_2,
    d_rstd_parts_stride_k_piece, d_centre_parts_stride_b, d_centre_parts_stride_g,
    d_centre_parts_stride_rows_piece_2, d_centre_parts_stride_k_piece, BLOCK_B: tl.constexpr,
    BLOCK_G: tl.constexpr, BLOCK_K: tl.constexpr, BLOCK_ROWS: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_ROWS: tl.constexpr, WIDTH_ROWS: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    rows_part = program % rows_parts
    k_part = program // rows_parts % k_parts
    g_step = program // rows_parts // k_parts % g_blocks
    b_step = program // rows_parts // k_parts // g_blocks
    b = b_step * BLOCK_B + tl.arange(0, BLOCK_B)
    b_mask = b < b_size
    g = g_step * BLOCK_G + tl.arange(0, BLOCK_G)
    g_mask = g < g_size

    saved_centre_ptrs = saved_centre_ptr + (b * saved_centre_stride_b)[:, None] + (g * saved_centre_stride_g)[None, :]
    mask_3 = b_mask[:, None] & g_mask[None, :]
    saved_centre = conversions.widen(tl.load(saved_centre_ptrs, mask=mask_3), FLOAT)
    saved_rstd_ptrs = saved_rstd_ptr + (b * saved_rstd_stride_b)[:, None] + (g * saved_rstd_stride_g)[None, :]
    saved_rstd = conversions.widen(tl.load(saved_rstd_ptrs, mask=mask_3), FLOAT)
    mul_d_y_sum = tl.full([BLOCK_B, BLOCK_G, BLOCK_K, LANES_ROWS], 0.0, FLOAT)
    neg_d_y_sum = tl.full([BLOCK_B, BLOCK_G, BLOCK_K, LANES_ROWS], 0.0, FLOAT)
    for k_step in tl.range(k_part, k_blocks, k_parts):
        k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size
        weight_ptrs = weight_ptr + (g * weight_stride_g)[:, None] + (k * weight_stride_k)[None, :]
        mask_2 = g_mask[:, None] & k_mask[None, :]
        weight = conversions.widen(tl.load(weight_ptrs, mask=mask_2), FLOAT)
        for rows_step in tl.range(rows_part, rows_blocks, rows_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
            rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
            rows_mask = rows < rows_size
            x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
            x_ptrs = x_ptr + (b * x_stride_b)[:, None, None, None] + (g * x_stride_g)[None, :, None, None] + (k * x_stride_k)[None, None, :, None] + x_rows[None, None, None, :]
            mask = b_mask[:, None, None, None] & g_mask[None, :, None, None] & k_mask[None, None, :, None] & rows_mask[None, None, None, :]
            x = conversions.widen(tl.load(x_ptrs, mask=mask), FLOAT)
            d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
            d_y_ptrs = d_y_ptr + (b * d_y_stride_b)[:, None, None, None] + (g * d_y_stride_g)[None, :, None, None] + (k * d_y_stride_k)[None, None, :, None] + d_y_rows[None, None, None, :]
            d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask), FLOAT)
            # gradient of y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
            mul_d_y = d_y * weight[None, :, :, None]
            mask_4 = k_mask[:, None] & rows_mask[None, :]
            mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(mask_4[None, None, :, :], mul_d_y * (x - saved_centre[:, :, None, None]), 0.0), 3, LANES_ROWS, WIDTH_ROWS)
            neg_d_y_sum = neg_d_y_sum + tiles.fold(tl.sum, tl.where(mask_4[None, None, :, :], -1.0 * (mul_d_y * saved_rstd[:, :, None, None]), 0.0), 3, LANES_ROWS, WIDTH_ROWS)
    d_rstd = tl.sum(tl.sum(mul_d_y_sum, 3), 2)
    d_centre = tl.sum(tl.sum(neg_d_y_sum, 3), 2)

    d_rstd_parts_ptrs = d_rstd_parts_ptr + rows_part * d_rstd_parts_stride_rows_piece_2 + k_part * d_rstd_parts_stride_k_piece + (b * d_rstd_parts_stride_b)[:, None] + (g * d_rstd_parts_stride_g)[None, :]
    tiles.store(d_rstd_parts_ptrs, d_rstd, mask=mask_3)
    d_centre_parts_ptrs = d_centre_parts_ptr + rows_part * d_centre_parts_stride_rows_piece_2 + k_part * d_centre_parts_stride_k_piece + (b * d_centre_parts_stride_b)[:, None] + (g * d_centre_parts_stride_g)[None, :]
    tiles.store(d_centre_parts_ptrs, d_centre, mask=mask_3)


@triton.jit
def group_norm_backward_apart2_split_finish(
    d_rstd_parts_ptr, d_centre_parts_ptr, x_ptr, d_y_ptr, weight_ptr, saved_centre_ptr,
    saved_rstd_ptr, d_x_ptr, div_rows_count, b_size, g_size, g_blocks, k_size, k_blocks, k_parts,
    rows_size, rows_shape, rows_blocks, rows_parts, rows_piece_2_k_piece_size,
    rows_piece_2_k_piece_shape, rows_piece_2_k_piece_blocks, d_rstd_parts_stride_b,
    d_rstd_parts_stride_g, d_rstd_parts_strides_rows_piece_2_k_piece, d_centre_parts_stride_b,
    d_centre_parts_stride_g, d_centre_parts_strides_rows_piece_2_k_piece, x_stride_b, x_stride_g,
    x_stride_k, x_strides_rows, d_y_stride_b, d_y_stride_g, d_y_stride_k, d_y_strides_rows,
    weight_stride_g, weight_stride_k, saved_centre_stride_b, saved_centre_stride_g,
    saved_rstd_stride_b, saved_rstd_stride_g, d_x_stride_b, d_x_stride_g, d_x_stride_k,
    d_x_strides_rows, BLOCK_B: tl.constexpr, BLOCK_G: tl.constexpr, BLOCK_K: tl.constexpr,
    BLOCK_ROWS: tl.constexpr, BLOCK_ROWS_PIECE_2_K_PIECE: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_ROWS_PIECE_2_K_PIECE: tl.constexpr,
    WIDTH_ROWS_PIECE_2_K_PIECE: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    rows_part = program % rows_parts
    k_part = program // rows_parts % k_parts
    g_step = program // rows_parts // k_parts % g_blocks
    b_step = program // rows_parts // k_parts // g_blocks
    b = b_step * BLOCK_B + tl.arange(0, BLOCK_B)
    b_mask = b < b_size
    g = g_step * BLOCK_G + tl.arange(0, BLOCK_G)
    g_mask = g < g_size

    d_rstd_parts_sum = tl.full([BLOCK_B, BLOCK_G, LANES_ROWS_PIECE_2_K_PIECE], 0.0, FLOAT)
    d_centre_parts_sum = tl.full([BLOCK_B, BLOCK_G, LANES_ROWS_PIECE_2_K_PIECE], 0.0, FLOAT)
    for rows_piece_2_k_piece_step in tl.range(rows_piece_2_k_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows_piece_2_k_piece = rows_piece_2_k_piece_step * BLOCK_ROWS_PIECE_2_K_PIECE + tl.arange(0, BLOCK_ROWS_PIECE_2_K_PIECE)
        rows_piece_2_k_piece_mask = rows_piece_2_k_piece < rows_piece_2_k_piece_size
        d_rstd_parts_rows_piece_2_k_piece = tiles.offset(
            rows_piece_2_k_piece,
            rows_piece_2_k_piece_shape,
            d_rstd_parts_strides_rows_piece_2_k_piece,
        )
        d_rstd_parts_ptrs = d_rstd_parts_ptr + (b * d_rstd_parts_stride_b)[:, None, None] + (g * d_rstd_parts_stride_g)[None, :, None] + d_rstd_parts_rows_piece_2_k_piece[None, None, :]
        mask = b_mask[:, None, None] & g_mask[None, :, None] & rows_piece_2_k_piece_mask[None, None, :]
        d_rstd_parts = conversions.widen(tl.load(d_rstd_parts_ptrs, mask=mask), FLOAT)
        d_centre_parts_rows_piece_2_k_piece = tiles.offset(
            rows_piece_2_k_piece,
            rows_piece_2_k_piece_shape,
            d_centre_parts_strides_rows_piece_2_k_piece,
        )
        d_centre_parts_ptrs = d_centre_parts_ptr + (b * d_centre_parts_stride_b)[:, None, None] + (g * d_centre_parts_stride_g)[None, :, None] + d_centre_parts_rows_piece_2_k_piece[None, None, :]
        d_centre_parts = conversions.widen(tl.load(d_centre_parts_ptrs, mask=mask), FLOAT)
        # gradient of y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
        d_rstd_parts_sum = d_rstd_parts_sum + tiles.fold(tl.sum, tl.where(rows_piece_2_k_piece_mask[None, None, :], d_rstd_parts, 0.0), 2, LANES_ROWS_PIECE_2_K_PIECE, WIDTH_ROWS_PIECE_2_K_PIECE)
        d_centre_parts_sum = d_centre_parts_sum + tiles.fold(tl.sum, tl.where(rows_piece_2_k_piece_mask[None, None, :], d_centre_parts, 0.0), 2, LANES_ROWS_PIECE_2_K_PIECE, WIDTH_ROWS_PIECE_2_K_PIECE)
    d_rstd = tl.sum(d_rstd_parts_sum, 2)
    d_centre = tl.sum(d_centre_parts_sum, 2)

    saved_centre_ptrs = saved_centre_ptr + (b * saved_centre_stride_b)[:, None] + (g * saved_centre_stride_g)[None, :]
    mask_4 = b_mask[:, None] & g_mask[None, :]
    saved_centre = conversions.widen(tl.load(saved_centre_ptrs, mask=mask_4), FLOAT)
    saved_rstd_ptrs = saved_rstd_ptr + (b * saved_rstd_stride_b)[:, None] + (g * saved_rstd_stride_g)[None, :]
    saved_rstd = conversions.widen(tl.load(saved_rstd_ptrs, mask=mask_4), FLOAT)
    # gradient of rstd = rsqrt(var(grouped, K, ...) + eps)
    mul_d_rstd = d_rstd * saved_rstd * saved_rstd * saved_rstd * -0.5 * div_rows_count
    for k_step in tl.range(k_part, k_blocks, k_parts):
        k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size
        weight_ptrs = weight_ptr + (g * weight_stride_g)[:, None] + (k * weight_stride_k)[None, :]
        mask_3 = g_mask[:, None] & k_mask[None, :]
        weight = conversions.widen(tl.load(weight_ptrs, mask=mask_3), FLOAT)
        for rows_step in tl.range(rows_part, rows_blocks, rows_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
            rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
            rows_mask = rows < rows_size
            x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
            x_ptrs = x_ptr + (b * x_stride_b)[:, None, None, None] + (g * x_stride_g)[None, :, None, None] + (k * x_stride_k)[None, None, :, None] + x_rows[None, None, None, :]
            mask_2 = b_mask[:, None, None, None] & g_mask[None, :, None, None] & k_mask[None, None, :, None] & rows_mask[None, None, None, :]
            x = conversions.widen(tl.load(x_ptrs, mask=mask_2), FLOAT)
            d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
            d_y_ptrs = d_y_ptr + (b * d_y_stride_b)[:, None, None, None] + (g * d_y_stride_g)[None, :, None, None] + (k * d_y_stride_k)[None, None, :, None] + d_y_rows[None, None, None, :]
            d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask_2), FLOAT)
            # gradient of y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
            mul_d_y = d_y * weight[None, :, :, None] * saved_rstd[:, :, None, None]
            # gradient of rstd = rsqrt(var(grouped, K, ...) + eps)
            mul_d_rstd_2 = (mul_d_rstd * 2.0)[:, :, None, None] * (x - saved_centre[:, :, None, None])
            # gradient of centre = mean(grouped, K, ...)
            d_x = mul_d_y + mul_d_rstd_2 + (d_centre * div_rows_count)[:, :, None, None]
            d_x_rows = tiles.offset(rows, rows_shape, d_x_strides_rows)
            d_x_ptrs = d_x_ptr + (b * d_x_stride_b)[:, None, None, None] + (g * d_x_stride_g)[None, :, None, None] + (k * d_x_stride_k)[None, None, :, None] + d_x_rows[None, None, None, :]
            tiles.store(d_x_ptrs, d_x, mask=mask_2)
