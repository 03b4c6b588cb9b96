"""The kernels of qk_norm_rope. Written by opspec: change the spec, not this file.

Kernels whose names differ only in the schedule compute the same values. Each call runs one of them.
"""

import triton
import triton.language as tl

from .. import _conversions as conversions
from .. import _slides as slides
from .. import _tiles as tiles
from .. import _words as words


@triton.jit
def qk_norm_rope_forward1_resident(
    q_ptr, q_weight_ptr, sin_ptr, cos_ptr, q_out_ptr, saved_rstd_ptr, eps, d_count,
    floordiv_d_count, d_count_2, has_saved_rstd, rows_s_size, rows_s_shape, h_size, h_blocks,
    d_size, q_strides_rows_s, q_stride_h, q_stride_d, q_weight_stride_d, sin_strides_rows_s,
    sin_stride_d, cos_strides_rows_s, cos_stride_d, q_out_strides_rows_s, q_out_stride_h,
    q_out_stride_d, saved_rstd_strides_rows_s, saved_rstd_stride_h, BLOCK_ROWS_S: tl.constexpr,
    BLOCK_H: tl.constexpr, BLOCK_D: tl.constexpr, LIMIT_D: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    h_step = program % h_blocks
    rows_s_step = program // h_blocks
    rows_s = rows_s_step * BLOCK_ROWS_S + tl.arange(0, BLOCK_ROWS_S)
    rows_s_mask = rows_s < rows_s_size
    h = h_step * BLOCK_H + tl.arange(0, BLOCK_H)
    h_mask = h < h_size
    d = tl.arange(0, BLOCK_D)
    d_mask = (d < d_size) & (d < LIMIT_D)

    q_rows_s = tiles.offset(rows_s, rows_s_shape, q_strides_rows_s)
    q_ptrs = q_ptr + q_rows_s[:, None, None] + (h * q_stride_h)[None, :, None] + (d * q_stride_d)[None, None, :]
    mask = rows_s_mask[:, None, None] & h_mask[None, :, None] & d_mask[None, None, :]
    q = conversions.widen(tl.load(q_ptrs, mask=mask), FLOAT)
    # rstd = rsqrt(mean(x * x, N) + eps)
    sum_q = tl.sum(tl.where(d_mask[None, None, :], q * q, 0.0), 2)
    rstd = words.rsqrt(sum_q / d_count + eps)
    q_weight = conversions.widen(tl.load(q_weight_ptr + d * q_weight_stride_d, mask=d_mask), FLOAT)
    # y = x * rstd * weight
    y = q * rstd[:, :, None] * q_weight[None, None, :]
    i = d.to(INDEX)
    # partner = (i + D // 2) % D
    partner = (i + floordiv_d_count) % d_count_2
    sin_rows_s = tiles.offset(rows_s, rows_s_shape, sin_strides_rows_s)
    sin_ptrs = sin_ptr + sin_rows_s[:, None] + (d * sin_stride_d)[None, :]
    mask_2 = rows_s_mask[:, None] & d_mask[None, :]
    sin = conversions.widen(tl.load(sin_ptrs, mask=mask_2), FLOAT)
    # signed_sin = where(i < D // 2, -sin, sin)
    signed_sin = tl.where((i < floordiv_d_count)[None, :], -1.0 * sin, sin)
    cos_rows_s = tiles.offset(rows_s, rows_s_shape, cos_strides_rows_s)
    cos_ptrs = cos_ptr + cos_rows_s[:, None] + (d * cos_stride_d)[None, :]
    cos = conversions.widen(tl.load(cos_ptrs, mask=mask_2), FLOAT)
    # q_out = q * cos + at(q, D=partner) * signed_sin
    q_ptrs_2 = q_ptr + q_rows_s[:, None, None] + (h * q_stride_h)[None, :, None] + (partner * q_stride_d)[None, None, :]
    at_q = conversions.widen(tl.load(q_ptrs_2, mask=mask), FLOAT)
    q_weight_ptrs = q_weight_ptr + partner * q_weight_stride_d
    at_q_weight = conversions.widen(tl.load(q_weight_ptrs, mask=d_mask), FLOAT)
    mul_q = at_q * rstd[:, :, None] * at_q_weight[None, None, :] * signed_sin[:, None, :]
    q_out = y * cos[:, None, :] + mul_q
    q_out_rows_s = tiles.offset(rows_s, rows_s_shape, q_out_strides_rows_s)
    q_out_ptrs = q_out_ptr + q_out_rows_s[:, None, None] + (h * q_out_stride_h)[None, :, None] + (d * q_out_stride_d)[None, None, :]
    tiles.store(q_out_ptrs, q_out, mask=mask)
    saved_rstd_rows_s = tiles.offset(rows_s, rows_s_shape, saved_rstd_strides_rows_s)
    saved_rstd_ptrs = saved_rstd_ptr + saved_rstd_rows_s[:, None] + (h * saved_rstd_stride_h)[None, :]
    mask_3 = rows_s_mask[:, None] & h_mask[None, :]
    if has_saved_rstd:
        tiles.store(saved_rstd_ptrs, rstd, mask=mask_3)


@triton.jit
def qk_norm_rope_forward1_looped(
    q_ptr, q_weight_ptr, sin_ptr, cos_ptr, q_out_ptr, saved_rstd_ptr, eps, d_count,
    floordiv_d_count, d_count_2, has_saved_rstd, rows_s_size, rows_s_shape, h_size, h_blocks,
    d_size, d_blocks, q_strides_rows_s, q_stride_h, q_stride_d, q_weight_stride_d,
    sin_strides_rows_s, sin_stride_d, cos_strides_rows_s, cos_stride_d, q_out_strides_rows_s,
    q_out_stride_h, q_out_stride_d, saved_rstd_strides_rows_s, saved_rstd_stride_h,
    BLOCK_ROWS_S: tl.constexpr, BLOCK_H: tl.constexpr, BLOCK_D: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_D: tl.constexpr, WIDTH_D: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    h_step = program % h_blocks
    rows_s_step = program // h_blocks
    rows_s = rows_s_step * BLOCK_ROWS_S + tl.arange(0, BLOCK_ROWS_S)
    rows_s_mask = rows_s < rows_s_size
    h = h_step * BLOCK_H + tl.arange(0, BLOCK_H)
    h_mask = h < h_size

    q_rows_s = tiles.offset(rows_s, rows_s_shape, q_strides_rows_s)
    mul_q_sum = tl.full([BLOCK_ROWS_S, BLOCK_H, LANES_D], 0.0, FLOAT)
    for d_step in tl.range(d_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        q_ptrs = q_ptr + q_rows_s[:, None, None] + (h * q_stride_h)[None, :, None] + (d * q_stride_d)[None, None, :]
        mask = rows_s_mask[:, None, None] & h_mask[None, :, None] & d_mask[None, None, :]
        q = conversions.widen(tl.load(q_ptrs, mask=mask, eviction_policy="evict_last"), FLOAT)
        # rstd = rsqrt(mean(x * x, N) + eps)
        mul_q_sum = mul_q_sum + tiles.fold(tl.sum, tl.where(d_mask[None, None, :], q * q, 0.0), 2, LANES_D, WIDTH_D)
    sum_q = tl.sum(mul_q_sum, 2)

    # rstd = rsqrt(mean(x * x, N) + eps)
    rstd = words.rsqrt(sum_q / d_count + eps)
    sin_rows_s = tiles.offset(rows_s, rows_s_shape, sin_strides_rows_s)
    cos_rows_s = tiles.offset(rows_s, rows_s_shape, cos_strides_rows_s)
    q_out_rows_s = tiles.offset(rows_s, rows_s_shape, q_out_strides_rows_s)
    for d_step in tl.range(d_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d = (d_blocks - 1 - d_step) * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        q_ptrs = q_ptr + q_rows_s[:, None, None] + (h * q_stride_h)[None, :, None] + (d * q_stride_d)[None, None, :]
        mask = rows_s_mask[:, None, None] & h_mask[None, :, None] & d_mask[None, None, :]
        q = conversions.widen(tl.load(q_ptrs, mask=mask, eviction_policy="evict_first"), FLOAT)
        q_weight = conversions.widen(
            tl.load(q_weight_ptr + d * q_weight_stride_d, mask=d_mask),
            FLOAT,
        )
        # y = x * rstd * weight
        y = q * rstd[:, :, None] * q_weight[None, None, :]
        # partner = (i + D // 2) % D
        partner = (d + floordiv_d_count) % d_count_2
        sin_ptrs = sin_ptr + sin_rows_s[:, None] + (d * sin_stride_d)[None, :]
        mask_2 = rows_s_mask[:, None] & d_mask[None, :]
        sin = conversions.widen(tl.load(sin_ptrs, mask=mask_2), FLOAT)
        # signed_sin = where(i < D // 2, -sin, sin)
        signed_sin = tl.where((d < floordiv_d_count)[None, :], -1.0 * sin, sin)
        cos_ptrs = cos_ptr + cos_rows_s[:, None] + (d * cos_stride_d)[None, :]
        cos = conversions.widen(tl.load(cos_ptrs, mask=mask_2), FLOAT)
        # q_out = q * cos + at(q, D=partner) * signed_sin
        q_ptrs_2 = q_ptr + q_rows_s[:, None, None] + (h * q_stride_h)[None, :, None] + (partner * q_stride_d)[None, None, :]
        at_q = conversions.widen(tl.load(q_ptrs_2, mask=mask), FLOAT)
        q_weight_ptrs = q_weight_ptr + partner * q_weight_stride_d
        at_q_weight = conversions.widen(tl.load(q_weight_ptrs, mask=d_mask), FLOAT)
        mul_q = at_q * rstd[:, :, None] * at_q_weight[None, None, :] * signed_sin[:, None, :]
        q_out = y * cos[:, None, :] + mul_q
        q_out_ptrs = q_out_ptr + q_out_rows_s[:, None, None] + (h * q_out_stride_h)[None, :, None] + (d * q_out_stride_d)[None, None, :]
        tiles.store(q_out_ptrs, q_out, mask=mask)

    saved_rstd_rows_s = tiles.offset(rows_s, rows_s_shape, saved_rstd_strides_rows_s)
    saved_rstd_ptrs = saved_rstd_ptr + saved_rstd_rows_s[:, None] + (h * saved_rstd_stride_h)[None, :]
    mask_3 = rows_s_mask[:, None] & h_mask[None, :]
    if has_saved_rstd:
        tiles.store(saved_rstd_ptrs, rstd, mask=mask_3)


@triton.jit
def qk_norm_rope_forward1_split(
    q_ptr, sum_q_parts_2_ptr, rows_h_s_size, rows_h_s_shape, d_size, d_blocks, d_parts,
    q_strides_rows_h_s, q_stride_d, sum_q_parts_2_strides_rows_h_s, sum_q_parts_2_stride_d_piece_3,
    BLOCK_ROWS_H_S: tl.constexpr, BLOCK_D: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_D: tl.constexpr, WIDTH_D: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_part = program % d_parts
    rows_h_s_step = program // d_parts
    rows_h_s = rows_h_s_step * BLOCK_ROWS_H_S + tl.arange(0, BLOCK_ROWS_H_S)
    rows_h_s_mask = rows_h_s < rows_h_s_size

    q_rows_h_s = tiles.offset(rows_h_s, rows_h_s_shape, q_strides_rows_h_s)
    mul_q_sum = tl.full([BLOCK_ROWS_H_S, LANES_D], 0.0, FLOAT)
    for d_step in tl.range(d_part, d_blocks, d_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        q_ptrs = q_ptr + q_rows_h_s[:, None] + (d * q_stride_d)[None, :]
        mask = rows_h_s_mask[:, None] & d_mask[None, :]
        q = conversions.widen(tl.load(q_ptrs, mask=mask), FLOAT)
        # rstd = rsqrt(mean(x * x, N) + eps)
        mul_q_sum = mul_q_sum + tiles.fold(tl.sum, tl.where(d_mask[None, :], q * q, 0.0), 1, LANES_D, WIDTH_D)
    sum_q = tl.sum(mul_q_sum, 1)

    sum_q_parts_2_rows_h_s = tiles.offset(rows_h_s, rows_h_s_shape, sum_q_parts_2_strides_rows_h_s)
    sum_q_parts_2_ptrs = sum_q_parts_2_ptr + d_part * sum_q_parts_2_stride_d_piece_3 + sum_q_parts_2_rows_h_s
    tiles.store(sum_q_parts_2_ptrs, sum_q, mask=rows_h_s_mask)


@triton.jit
def qk_norm_rope_forward1_split_finish(
    sum_q_parts_2_ptr, q_ptr, sin_ptr, q_weight_ptr, cos_ptr, q_out_ptr, saved_rstd_ptr, eps,
    floordiv_d_count, d_count_2, d_count, has_saved_rstd, rows_s_size, rows_s_shape, h_size,
    h_blocks, d_size, d_blocks, d_parts, d_piece_3_size, d_piece_3_blocks,
    sum_q_parts_2_strides_rows_s, sum_q_parts_2_stride_h, sum_q_parts_2_stride_d_piece_3,
    q_strides_rows_s, q_stride_h, q_stride_d, sin_strides_rows_s, sin_stride_d, q_weight_stride_d,
    cos_strides_rows_s, cos_stride_d, q_out_strides_rows_s, q_out_stride_h, q_out_stride_d,
    saved_rstd_strides_rows_s, saved_rstd_stride_h, BLOCK_ROWS_S: tl.constexpr,
    BLOCK_H: tl.constexpr, BLOCK_D: tl.constexpr, BLOCK_D_PIECE_3: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_D_PIECE_3: tl.constexpr,
    WIDTH_D_PIECE_3: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_part = program % d_parts
    h_step = program // d_parts % h_blocks
    rows_s_step = program // d_parts // h_blocks
    rows_s = rows_s_step * BLOCK_ROWS_S + tl.arange(0, BLOCK_ROWS_S)
    rows_s_mask = rows_s < rows_s_size
    h = h_step * BLOCK_H + tl.arange(0, BLOCK_H)
    h_mask = h < h_size

    sum_q_parts_2_rows_s = tiles.offset(rows_s, rows_s_shape, sum_q_parts_2_strides_rows_s)
    sum_q_parts_2_sum = tl.full([BLOCK_ROWS_S, BLOCK_H, LANES_D_PIECE_3], 0.0, FLOAT)
    for d_piece_3_step in tl.range(d_piece_3_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d_piece_3 = d_piece_3_step * BLOCK_D_PIECE_3 + tl.arange(0, BLOCK_D_PIECE_3)
        d_piece_3_mask = d_piece_3 < d_piece_3_size
        sum_q_parts_2_ptrs = sum_q_parts_2_ptr + sum_q_parts_2_rows_s[:, None, None] + (h * sum_q_parts_2_stride_h)[None, :, None] + (d_piece_3 * sum_q_parts_2_stride_d_piece_3)[None, None, :]
        mask = rows_s_mask[:, None, None] & h_mask[None, :, None] & d_piece_3_mask[None, None, :]
        sum_q_parts_2 = conversions.widen(tl.load(sum_q_parts_2_ptrs, mask=mask), FLOAT)
        # rstd = rsqrt(mean(x * x, N) + eps)
        sum_q_parts_2_sum = sum_q_parts_2_sum + tiles.fold(tl.sum, tl.where(d_piece_3_mask[None, None, :], sum_q_parts_2, 0.0), 2, LANES_D_PIECE_3, WIDTH_D_PIECE_3)
    sum_q = tl.sum(sum_q_parts_2_sum, 2)

    q_rows_s = tiles.offset(rows_s, rows_s_shape, q_strides_rows_s)
    sin_rows_s = tiles.offset(rows_s, rows_s_shape, sin_strides_rows_s)
    # rstd = rsqrt(mean(x * x, N) + eps)
    rstd = words.rsqrt(sum_q / d_count + eps)
    cos_rows_s = tiles.offset(rows_s, rows_s_shape, cos_strides_rows_s)
    q_out_rows_s = tiles.offset(rows_s, rows_s_shape, q_out_strides_rows_s)
    for d_step in tl.range(d_part, d_blocks, d_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        q_ptrs = q_ptr + q_rows_s[:, None, None] + (h * q_stride_h)[None, :, None] + (d * q_stride_d)[None, None, :]
        mask_2 = rows_s_mask[:, None, None] & h_mask[None, :, None] & d_mask[None, None, :]
        q = conversions.widen(tl.load(q_ptrs, mask=mask_2), FLOAT)
        # partner = (i + D // 2) % D
        partner = (d + floordiv_d_count) % d_count_2
        sin_ptrs = sin_ptr + sin_rows_s[:, None] + (d * sin_stride_d)[None, :]
        mask_3 = rows_s_mask[:, None] & d_mask[None, :]
        sin = conversions.widen(tl.load(sin_ptrs, mask=mask_3), FLOAT)
        # signed_sin = where(i < D // 2, -sin, sin)
        signed_sin = tl.where((d < floordiv_d_count)[None, :], -1.0 * sin, sin)
        # q_out = q * cos + at(q, D=partner) * signed_sin
        q_ptrs_2 = q_ptr + q_rows_s[:, None, None] + (h * q_stride_h)[None, :, None] + (partner * q_stride_d)[None, None, :]
        at_q = conversions.widen(tl.load(q_ptrs_2, mask=mask_2), FLOAT)
        q_weight = conversions.widen(
            tl.load(q_weight_ptr + d * q_weight_stride_d, mask=d_mask),
            FLOAT,
        )
        q_weight_ptrs = q_weight_ptr + partner * q_weight_stride_d
        at_q_weight = conversions.widen(tl.load(q_weight_ptrs, mask=d_mask), FLOAT)
        # y = x * rstd * weight
        y = q * rstd[:, :, None] * q_weight[None, None, :]
        cos_ptrs = cos_ptr + cos_rows_s[:, None] + (d * cos_stride_d)[None, :]
        cos = conversions.widen(tl.load(cos_ptrs, mask=mask_3), FLOAT)
        # q_out = q * cos + at(q, D=partner) * signed_sin
        mul_q = at_q * rstd[:, :, None] * at_q_weight[None, None, :] * signed_sin[:, None, :]
        q_out = y * cos[:, None, :] + mul_q
        q_out_ptrs = q_out_ptr + q_out_rows_s[:, None, None] + (h * q_out_stride_h)[None, :, None] + (d * q_out_stride_d)[None, None, :]
        tiles.store(q_out_ptrs, q_out, mask=mask_2)

    saved_rstd_rows_s = tiles.offset(rows_s, rows_s_shape, saved_rstd_strides_rows_s)
    saved_rstd_ptrs = saved_rstd_ptr + saved_rstd_rows_s[:, None] + (h * saved_rstd_stride_h)[None, :]
    mask_4 = rows_s_mask[:, None] & h_mask[None, :]
    if has_saved_rstd & (d_part == 0):
        tiles.store(saved_rstd_ptrs, rstd, mask=mask_4)


@triton.jit
def qk_norm_rope_forward2_resident(
    k_ptr, k_weight_ptr, sin_ptr, cos_ptr, k_out_ptr, saved_rstd_2_ptr, eps, d_count,
    floordiv_d_count, d_count_2, has_saved_rstd_2, rows_s_size, rows_s_shape, g_size, g_blocks,
    d_size, k_strides_rows_s, k_stride_g, k_stride_d, k_weight_stride_d, sin_strides_rows_s,
    sin_stride_d, cos_strides_rows_s, cos_stride_d, k_out_strides_rows_s, k_out_stride_g,
    k_out_stride_d, saved_rstd_2_strides_rows_s, saved_rstd_2_stride_g, BLOCK_ROWS_S: tl.constexpr,
    BLOCK_G: tl.constexpr, BLOCK_D: tl.constexpr, LIMIT_D: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    g_step = program % g_blocks
    rows_s_step = program // g_blocks
    rows_s = rows_s_step * BLOCK_ROWS_S + tl.arange(0, BLOCK_ROWS_S)
    rows_s_mask = rows_s < rows_s_size
    g = g_step * BLOCK_G + tl.arange(0, BLOCK_G)
    g_mask = g < g_size
    d = tl.arange(0, BLOCK_D)
    d_mask = (d < d_size) & (d < LIMIT_D)

    k_rows_s = tiles.offset(rows_s, rows_s_shape, k_strides_rows_s)
    k_ptrs = k_ptr + k_rows_s[:, None, None] + (g * k_stride_g)[None, :, None] + (d * k_stride_d)[None, None, :]
    mask = rows_s_mask[:, None, None] & g_mask[None, :, None] & d_mask[None, None, :]
    k = conversions.widen(tl.load(k_ptrs, mask=mask), FLOAT)
    # rstd = rsqrt(mean(x * x, N) + eps)
    sum_k = tl.sum(tl.where(d_mask[None, None, :], k * k, 0.0), 2)
    rstd = words.rsqrt(sum_k / d_count + eps)
    k_weight = conversions.widen(tl.load(k_weight_ptr + d * k_weight_stride_d, mask=d_mask), FLOAT)
    # y = x * rstd * weight
    y = k * rstd[:, :, None] * k_weight[None, None, :]
    i = d.to(INDEX)
    # partner = (i + D // 2) % D
    partner = (i + floordiv_d_count) % d_count_2
    sin_rows_s = tiles.offset(rows_s, rows_s_shape, sin_strides_rows_s)
    sin_ptrs = sin_ptr + sin_rows_s[:, None] + (d * sin_stride_d)[None, :]
    mask_2 = rows_s_mask[:, None] & d_mask[None, :]
    sin = conversions.widen(tl.load(sin_ptrs, mask=mask_2), FLOAT)
    # signed_sin = where(i < D // 2, -sin, sin)
    signed_sin = tl.where((i < floordiv_d_count)[None, :], -1.0 * sin, sin)
    cos_rows_s = tiles.offset(rows_s, rows_s_shape, cos_strides_rows_s)
    cos_ptrs = cos_ptr + cos_rows_s[:, None] + (d * cos_stride_d)[None, :]
    cos = conversions.widen(tl.load(cos_ptrs, mask=mask_2), FLOAT)
    # k_out = k * cos + at(k, D=partner) * signed_sin
    k_ptrs_2 = k_ptr + k_rows_s[:, None, None] + (g * k_stride_g)[None, :, None] + (partner * k_stride_d)[None, None, :]
    at_k = conversions.widen(tl.load(k_ptrs_2, mask=mask), FLOAT)
    k_weight_ptrs = k_weight_ptr + partner * k_weight_stride_d
    at_k_weight = conversions.widen(tl.load(k_weight_ptrs, mask=d_mask), FLOAT)
    mul_k = at_k * rstd[:, :, None] * at_k_weight[None, None, :] * signed_sin[:, None, :]
    k_out = y * cos[:, None, :] + mul_k
    k_out_rows_s = tiles.offset(rows_s, rows_s_shape, k_out_strides_rows_s)
    k_out_ptrs = k_out_ptr + k_out_rows_s[:, None, None] + (g * k_out_stride_g)[None, :, None] + (d * k_out_stride_d)[None, None, :]
    tiles.store(k_out_ptrs, k_out, mask=mask)
    saved_rstd_2_rows_s = tiles.offset(rows_s, rows_s_shape, saved_rstd_2_strides_rows_s)
    saved_rstd_2_ptrs = saved_rstd_2_ptr + saved_rstd_2_rows_s[:, None] + (g * saved_rstd_2_stride_g)[None, :]
    mask_3 = rows_s_mask[:, None] & g_mask[None, :]
    if has_saved_rstd_2:
        tiles.store(saved_rstd_2_ptrs, rstd, mask=mask_3)


@triton.jit
def qk_norm_rope_forward2_looped(
    k_ptr, k_weight_ptr, sin_ptr, cos_ptr, k_out_ptr, saved_rstd_2_ptr, eps, d_count,
    floordiv_d_count, d_count_2, has_saved_rstd_2, rows_s_size, rows_s_shape, g_size, g_blocks,
    d_size, d_blocks, k_strides_rows_s, k_stride_g, k_stride_d, k_weight_stride_d,
    sin_strides_rows_s, sin_stride_d, cos_strides_rows_s, cos_stride_d, k_out_strides_rows_s,
    k_out_stride_g, k_out_stride_d, saved_rstd_2_strides_rows_s, saved_rstd_2_stride_g,
    BLOCK_ROWS_S: tl.constexpr, BLOCK_G: tl.constexpr, BLOCK_D: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_D: tl.constexpr, WIDTH_D: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    g_step = program % g_blocks
    rows_s_step = program // g_blocks
    rows_s = rows_s_step * BLOCK_ROWS_S + tl.arange(0, BLOCK_ROWS_S)
    rows_s_mask = rows_s < rows_s_size
    g = g_step * BLOCK_G + tl.arange(0, BLOCK_G)
    g_mask = g < g_size

    k_rows_s = tiles.offset(rows_s, rows_s_shape, k_strides_rows_s)
    mul_k_sum = tl.full([BLOCK_ROWS_S, BLOCK_G, LANES_D], 0.0, FLOAT)
    for d_step in tl.range(d_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        k_ptrs = k_ptr + k_rows_s[:, None, None] + (g * k_stride_g)[None, :, None] + (d * k_stride_d)[None, None, :]
        mask = rows_s_mask[:, None, None] & g_mask[None, :, None] & d_mask[None, None, :]
        k = conversions.widen(tl.load(k_ptrs, mask=mask, eviction_policy="evict_last"), FLOAT)
        # rstd = rsqrt(mean(x * x, N) + eps)
        mul_k_sum = mul_k_sum + tiles.fold(tl.sum, tl.where(d_mask[None, None, :], k * k, 0.0), 2, LANES_D, WIDTH_D)
    sum_k = tl.sum(mul_k_sum, 2)

    # rstd = rsqrt(mean(x * x, N) + eps)
    rstd = words.rsqrt(sum_k / d_count + eps)
    sin_rows_s = tiles.offset(rows_s, rows_s_shape, sin_strides_rows_s)
    cos_rows_s = tiles.offset(rows_s, rows_s_shape, cos_strides_rows_s)
    k_out_rows_s = tiles.offset(rows_s, rows_s_shape, k_out_strides_rows_s)
    for d_step in tl.range(d_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d = (d_blocks - 1 - d_step) * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        k_ptrs = k_ptr + k_rows_s[:, None, None] + (g * k_stride_g)[None, :, None] + (d * k_stride_d)[None, None, :]
        mask = rows_s_mask[:, None, None] & g_mask[None, :, None] & d_mask[None, None, :]
        k = conversions.widen(tl.load(k_ptrs, mask=mask, eviction_policy="evict_first"), FLOAT)
        k_weight = conversions.widen(
            tl.load(k_weight_ptr + d * k_weight_stride_d, mask=d_mask),
            FLOAT,
        )
        # y = x * rstd * weight
        y = k * rstd[:, :, None] * k_weight[None, None, :]
        # partner = (i + D // 2) % D
        partner = (d + floordiv_d_count) % d_count_2
        sin_ptrs = sin_ptr + sin_rows_s[:, None] + (d * sin_stride_d)[None, :]
        mask_2 = rows_s_mask[:, None] & d_mask[None, :]
        sin = conversions.widen(tl.load(sin_ptrs, mask=mask_2), FLOAT)
        # signed_sin = where(i < D // 2, -sin, sin)
        signed_sin = tl.where((d < floordiv_d_count)[None, :], -1.0 * sin, sin)
        cos_ptrs = cos_ptr + cos_rows_s[:, None] + (d * cos_stride_d)[None, :]
        cos = conversions.widen(tl.load(cos_ptrs, mask=mask_2), FLOAT)
        # k_out = k * cos + at(k, D=partner) * signed_sin
        k_ptrs_2 = k_ptr + k_rows_s[:, None, None] + (g * k_stride_g)[None, :, None] + (partner * k_stride_d)[None, None, :]
        at_k = conversions.widen(tl.load(k_ptrs_2, mask=mask), FLOAT)
        k_weight_ptrs = k_weight_ptr + partner * k_weight_stride_d
        at_k_weight = conversions.widen(tl.load(k_weight_ptrs, mask=d_mask), FLOAT)
        mul_k = at_k * rstd[:, :, None] * at_k_weight[None, None, :] * signed_sin[:, None, :]
        k_out = y * cos[:, None, :] + mul_k
        k_out_ptrs = k_out_ptr + k_out_rows_s[:, None, None] + (g * k_out_stride_g)[None, :, None] + (d * k_out_stride_d)[None, None, :]
        tiles.store(k_out_ptrs, k_out, mask=mask)

    saved_rstd_2_rows_s = tiles.offset(rows_s, rows_s_shape, saved_rstd_2_strides_rows_s)
    saved_rstd_2_ptrs = saved_rstd_2_ptr + saved_rstd_2_rows_s[:, None] + (g * saved_rstd_2_stride_g)[None, :]
    mask_3 = rows_s_mask[:, None] & g_mask[None, :]
    if has_saved_rstd_2:
        tiles.store(saved_rstd_2_ptrs, rstd, mask=mask_3)


@triton.jit
def qk_norm_rope_forward2_split(
    k_ptr, sum_k_parts_2_ptr, rows_g_s_size, rows_g_s_shape, d_size, d_blocks, d_parts,
    k_strides_rows_g_s, k_stride_d, sum_k_parts_2_strides_rows_g_s, sum_k_parts_2_stride_d_piece_7,
    BLOCK_ROWS_G_S: tl.constexpr, BLOCK_D: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_D: tl.constexpr, WIDTH_D: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_part = program % d_parts
    rows_g_s_step = program // d_parts
    rows_g_s = rows_g_s_step * BLOCK_ROWS_G_S + tl.arange(0, BLOCK_ROWS_G_S)
    rows_g_s_mask = rows_g_s < rows_g_s_size

    k_rows_g_s = tiles.offset(rows_g_s, rows_g_s_shape, k_strides_rows_g_s)
    mul_k_sum = tl.full([BLOCK_ROWS_G_S, LANES_D], 0.0, FLOAT)
    for d_step in tl.range(d_part, d_blocks, d_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        k_ptrs = k_ptr + k_rows_g_s[:, None] + (d * k_stride_d)[None, :]
        mask = rows_g_s_mask[:, None] & d_mask[None, :]
        k = conversions.widen(tl.load(k_ptrs, mask=mask), FLOAT)
        # rstd = rsqrt(mean(x * x, N) + eps)
        mul_k_sum = mul_k_sum + tiles.fold(tl.sum, tl.where(d_mask[None, :], k * k, 0.0), 1, LANES_D, WIDTH_D)
    sum_k = tl.sum(mul_k_sum, 1)

    sum_k_parts_2_rows_g_s = tiles.offset(rows_g_s, rows_g_s_shape, sum_k_parts_2_strides_rows_g_s)
    sum_k_parts_2_ptrs = sum_k_parts_2_ptr + d_part * sum_k_parts_2_stride_d_piece_7 + sum_k_parts_2_rows_g_s
    tiles.store(sum_k_parts_2_ptrs, sum_k, mask=rows_g_s_mask)


@triton.jit
def qk_norm_rope_forward2_split_finish(
    sum_k_parts_2_ptr, k_ptr, sin_ptr, k_weight_ptr, cos_ptr, k_out_ptr, saved_rstd_2_ptr, eps,
    floordiv_d_count, d_count_2, d_count, has_saved_rstd_2, rows_s_size, rows_s_shape, g_size,
    g_blocks, d_size, d_blocks, d_parts, d_piece_7_size, d_piece_7_blocks,
    sum_k_parts_2_strides_rows_s, sum_k_parts_2_stride_g, sum_k_parts_2_stride_d_piece_7,
    k_strides_rows_s, k_stride_g, k_stride_d, sin_strides_rows_s, sin_stride_d, k_weight_stride_d,
    cos_strides_rows_s, cos_stride_d, k_out_strides_rows_s, k_out_stride_g, k_out_stride_d,
    saved_rstd_2_strides_rows_s, saved_rstd_2_stride_g, BLOCK_ROWS_S: tl.constexpr,
    BLOCK_G: tl.constexpr, BLOCK_D: tl.constexpr, BLOCK_D_PIECE_7: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_D_PIECE_7: tl.constexpr,
    WIDTH_D_PIECE_7: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_part = program % d_parts
    g_step = program // d_parts % g_blocks
    rows_s_step = program // d_parts // g_blocks
    rows_s = rows_s_step * BLOCK_ROWS_S + tl.arange(0, BLOCK_ROWS_S)
    rows_s_mask = rows_s < rows_s_size
    g = g_step * BLOCK_G + tl.arange(0, BLOCK_G)
    g_mask = g < g_size

    sum_k_parts_2_rows_s = tiles.offset(rows_s, rows_s_shape, sum_k_parts_2_strides_rows_s)
    sum_k_parts_2_sum = tl.full([BLOCK_ROWS_S, BLOCK_G, LANES_D_PIECE_7], 0.0, FLOAT)
    for d_piece_7_step in tl.range(d_piece_7_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d_piece_7 = d_piece_7_step * BLOCK_D_PIECE_7 + tl.arange(0, BLOCK_D_PIECE_7)
        d_piece_7_mask = d_piece_7 < d_piece_7_size
        sum_k_parts_2_ptrs = sum_k_parts_2_ptr + sum_k_parts_2_rows_s[:, None, None] + (g * sum_k_parts_2_stride_g)[None, :, None] + (d_piece_7 * sum_k_parts_2_stride_d_piece_7)[None, None, :]
        mask = rows_s_mask[:, None, None] & g_mask[None, :, None] & d_piece_7_mask[None, None, :]
        sum_k_parts_2 = conversions.widen(tl.load(sum_k_parts_2_ptrs, mask=mask), FLOAT)
        # rstd = rsqrt(mean(x * x, N) + eps)
        sum_k_parts_2_sum = sum_k_parts_2_sum + tiles.fold(tl.sum, tl.where(d_piece_7_mask[None, None, :], sum_k_parts_2, 0.0), 2, LANES_D_PIECE_7, WIDTH_D_PIECE_7)
    sum_k = tl.sum(sum_k_parts_2_sum, 2)

    k_rows_s = tiles.offset(rows_s, rows_s_shape, k_strides_rows_s)
    sin_rows_s = tiles.offset(rows_s, rows_s_shape, sin_strides_rows_s)
    # rstd = rsqrt(mean(x * x, N) + eps)
    rstd = words.rsqrt(sum_k / d_count + eps)
    cos_rows_s = tiles.offset(rows_s, rows_s_shape, cos_strides_rows_s)
    k_out_rows_s = tiles.offset(rows_s, rows_s_shape, k_out_strides_rows_s)
    for d_step in tl.range(d_part, d_blocks, d_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        k_ptrs = k_ptr + k_rows_s[:, None, None] + (g * k_stride_g)[None, :, None] + (d * k_stride_d)[None, None, :]
        mask_2 = rows_s_mask[:, None, None] & g_mask[None, :, None] & d_mask[None, None, :]
        k = conversions.widen(tl.load(k_ptrs, mask=mask_2), FLOAT)
        # partner = (i + D // 2) % D
        partner = (d + floordiv_d_count) % d_count_2
        sin_ptrs = sin_ptr + sin_rows_s[:, None] + (d * sin_stride_d)[None, :]
        mask_3 = rows_s_mask[:, None] & d_mask[None, :]
        sin = conversions.widen(tl.load(sin_ptrs, mask=mask_3), FLOAT)
        # signed_sin = where(i < D // 2, -sin, sin)
        signed_sin = tl.where((d < floordiv_d_count)[None, :], -1.0 * sin, sin)
        # k_out = k * cos + at(k, D=partner) * signed_sin
        k_ptrs_2 = k_ptr + k_rows_s[:, None, None] + (g * k_stride_g)[None, :, None] + (partner * k_stride_d)[None, None, :]
        at_k = conversions.widen(tl.load(k_ptrs_2, mask=mask_2), FLOAT)
        k_weight = conversions.widen(
            tl.load(k_weight_ptr + d * k_weight_stride_d, mask=d_mask),
            FLOAT,
        )
        k_weight_ptrs = k_weight_ptr + partner * k_weight_stride_d
        at_k_weight = conversions.widen(tl.load(k_weight_ptrs, mask=d_mask), FLOAT)
        # y = x * rstd * weight
        y = k * rstd[:, :, None] * k_weight[None, None, :]
        cos_ptrs = cos_ptr + cos_rows_s[:, None] + (d * cos_stride_d)[None, :]
        cos = conversions.widen(tl.load(cos_ptrs, mask=mask_3), FLOAT)
        # k_out = k * cos + at(k, D=partner) * signed_sin
        mul_k = at_k * rstd[:, :, None] * at_k_weight[None, None, :] * signed_sin[:, None, :]
        k_out = y * cos[:, None, :] + mul_k
        k_out_ptrs = k_out_ptr + k_out_rows_s[:, None, None] + (g * k_out_stride_g)[None, :, None] + (d * k_out_stride_d)[None, None, :]
        tiles.store(k_out_ptrs, k_out, mask=mask_2)

    saved_rstd_2_rows_s = tiles.offset(rows_s, rows_s_shape, saved_rstd_2_strides_rows_s)
    saved_rstd_2_ptrs = saved_rstd_2_ptr + saved_rstd_2_rows_s[:, None] + (g * saved_rstd_2_stride_g)[None, :]
    mask_4 = rows_s_mask[:, None] & g_mask[None, :]
    if has_saved_rstd_2 & (d_part == 0):
        tiles.store(saved_rstd_2_ptrs, rstd, mask=mask_4)


@triton.jit
def qk_norm_rope_backward1_walk(
    q_ptr, d_q_out_ptr, cos_ptr, sin_ptr, q_weight_ptr, saved_rstd_ptr, d_q_ptr,
    d_q_weight_parts_ptr, has_d_q_out, floordiv_d_count, d_count, div_d_count, has_d_q,
    and_has_d_q_out, rows_s_size, rows_s_shape, rows_s_blocks, rows_s_parts, h_size, h_blocks,
    h_parts, d_size, q_strides_rows_s, q_stride_h, q_stride_d, d_q_out_strides_rows_s,
    d_q_out_stride_h, d_q_out_stride_d, cos_strides_rows_s, cos_stride_d, sin_strides_rows_s,
    sin_stride_d, q_weight_stride_d, saved_rstd_strides_rows_s, saved_rstd_stride_h,
    d_q_strides_rows_s, d_q_stride_h, d_q_stride_d, d_q_weight_parts_stride_d,
    d_q_weight_parts_stride_rows_s_piece, d_q_weight_parts_stride_h_piece,
    BLOCK_ROWS_S: tl.constexpr, BLOCK_H: tl.constexpr, BLOCK_D: tl.constexpr, LIMIT_D: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_H: tl.constexpr, WIDTH_H: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    h_part = program % h_parts
    rows_s_part = program // h_parts
    d = tl.arange(0, BLOCK_D)
    d_mask = (d < d_size) & (d < LIMIT_D)

    i = d.to(INDEX)
    # partner = (i + D // 2) % D
    partner = (i + floordiv_d_count) % d_count
    q_weight = conversions.widen(tl.load(q_weight_ptr + d * q_weight_stride_d, mask=d_mask), FLOAT)
    mul_d_y_sum = tl.full([BLOCK_ROWS_S, LANES_H, BLOCK_D], 0.0, FLOAT)
    for rows_s_step in tl.range(rows_s_part, rows_s_blocks, rows_s_parts):
        rows_s = rows_s_step * BLOCK_ROWS_S + tl.arange(0, BLOCK_ROWS_S)
        rows_s_mask = rows_s < rows_s_size
        q_rows_s = tiles.offset(rows_s, rows_s_shape, q_strides_rows_s)
        d_q_out_rows_s = tiles.offset(rows_s, rows_s_shape, d_q_out_strides_rows_s)
        cos_rows_s = tiles.offset(rows_s, rows_s_shape, cos_strides_rows_s)
        cos_ptrs = cos_ptr + cos_rows_s[:, None] + (d * cos_stride_d)[None, :]
        mask_2 = rows_s_mask[:, None] & d_mask[None, :]
        cos = conversions.widen(tl.load(cos_ptrs, mask=mask_2), FLOAT)
        # gradient of q_out = q * cos + at(q, D=partner) * signed_sin
        sin_rows_s = tiles.offset(rows_s, rows_s_shape, sin_strides_rows_s)
        sin_ptrs = sin_ptr + sin_rows_s[:, None] + (partner * sin_stride_d)[None, :]
        at_sin = conversions.widen(tl.load(sin_ptrs, mask=mask_2), FLOAT)
        # signed_sin = where(i < D // 2, -sin, sin)
        where_partner = tl.where((partner < floordiv_d_count)[None, :], -1.0 * at_sin, at_sin)
        saved_rstd_rows_s = tiles.offset(rows_s, rows_s_shape, saved_rstd_strides_rows_s)
        d_q_rows_s = tiles.offset(rows_s, rows_s_shape, d_q_strides_rows_s)
        for h_step in tl.range(h_part, h_blocks, h_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
            h = h_step * BLOCK_H + tl.arange(0, BLOCK_H)
            h_mask = h < h_size
            q_ptrs = q_ptr + q_rows_s[:, None, None] + (h * q_stride_h)[None, :, None] + (d * q_stride_d)[None, None, :]
            mask = rows_s_mask[:, None, None] & h_mask[None, :, None] & d_mask[None, None, :]
            q = conversions.widen(tl.load(q_ptrs, mask=mask), FLOAT)
            d_q_out_ptrs = d_q_out_ptr + d_q_out_rows_s[:, None, None] + (h * d_q_out_stride_h)[None, :, None] + (d * d_q_out_stride_d)[None, None, :]
            d_q_out = conversions.widen(tl.load(d_q_out_ptrs, mask=mask & has_d_q_out), FLOAT)
            # gradient of q_out = q * cos + at(q, D=partner) * signed_sin
            d_q_out_ptrs_2 = d_q_out_ptr + d_q_out_rows_s[:, None, None] + (h * d_q_out_stride_h)[None, :, None] + (partner * d_q_out_stride_d)[None, None, :]
            at_d_q_out = conversions.widen(tl.load(d_q_out_ptrs_2, mask=mask & has_d_q_out), FLOAT)
            # gradient of y = x * rstd * weight
            d_y = at_d_q_out * where_partner[:, None, :] + d_q_out * cos[:, None, :]
            mul_d_y = d_y * q_weight[None, None, :]
            d_rstd = tl.sum(tl.where(d_mask[None, None, :], mul_d_y * q, 0.0), 2)
            saved_rstd_ptrs = saved_rstd_ptr + saved_rstd_rows_s[:, None] + (h * saved_rstd_stride_h)[None, :]
            mask_3 = rows_s_mask[:, None] & h_mask[None, :]
            saved_rstd = conversions.widen(tl.load(saved_rstd_ptrs, mask=mask_3), FLOAT)
            # gradient of rstd = rsqrt(mean(x * x, N) + eps)
            mul_d_rstd = d_rstd * saved_rstd * saved_rstd * saved_rstd * -0.5 * div_d_count
            d_q = mul_d_y * saved_rstd[:, :, None] + (mul_d_rstd * 2.0)[:, :, None] * q
            choose_d_q = tl.where(has_d_q_out, d_q, 0.0)
            # gradient of y = x * rstd * weight
            mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(mask_3[:, :, None], d_y * (q * saved_rstd[:, :, None]), 0.0), 1, LANES_H, WIDTH_H)
            d_q_ptrs = d_q_ptr + d_q_rows_s[:, None, None] + (h * d_q_stride_h)[None, :, None] + (d * d_q_stride_d)[None, None, :]
            if has_d_q:
                tiles.store(d_q_ptrs, choose_d_q, mask=mask)
    d_q_weight = tl.sum(tl.sum(mul_d_y_sum, 1), 0)

    d_q_weight_parts_ptrs = d_q_weight_parts_ptr + rows_s_part * d_q_weight_parts_stride_rows_s_piece + h_part * d_q_weight_parts_stride_h_piece + d * d_q_weight_parts_stride_d
    if and_has_d_q_out:
        tiles.store(d_q_weight_parts_ptrs, d_q_weight, mask=d_mask)


@triton.jit
def qk_norm_rope_backward1_walk_finish(
    d_q_weight_parts_ptr, d_q_weight_ptr, and_has_d_q_out, has_d_q_out, rows_s_piece_h_piece_size,
    rows_s_piece_h_piece_shape, rows_s_piece_h_piece_blocks, d_size,
    d_q_weight_parts_strides_rows_s_piece_h_piece, d_q_weight_parts_stride_d, d_q_weight_stride_d,
    BLOCK_ROWS_S_PIECE_H_PIECE: tl.constexpr, BLOCK_D: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_ROWS_S_PIECE_H_PIECE: tl.constexpr,
    WIDTH_ROWS_S_PIECE_H_PIECE: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    d_step = tl.program_id(0).to(INDEX)
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    d_q_weight_parts_sum = tl.full([LANES_ROWS_S_PIECE_H_PIECE, BLOCK_D], 0.0, FLOAT)
    for rows_s_piece_h_piece_step in tl.range(rows_s_piece_h_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows_s_piece_h_piece = rows_s_piece_h_piece_step * BLOCK_ROWS_S_PIECE_H_PIECE + tl.arange(0, BLOCK_ROWS_S_PIECE_H_PIECE)
        rows_s_piece_h_piece_mask = rows_s_piece_h_piece < rows_s_piece_h_piece_size
        d_q_weight_parts_rows_s_piece_h_piece = tiles.offset(
            rows_s_piece_h_piece,
            rows_s_piece_h_piece_shape,
            d_q_weight_parts_strides_rows_s_piece_h_piece,
        )
        d_q_weight_parts_ptrs = d_q_weight_parts_ptr + d_q_weight_parts_rows_s_piece_h_piece[:, None] + (d * d_q_weight_parts_stride_d)[None, :]
        mask = rows_s_piece_h_piece_mask[:, None] & d_mask[None, :]
        d_q_weight_parts = conversions.widen(
            tl.load(d_q_weight_parts_ptrs, mask=mask & and_has_d_q_out),
            FLOAT,
        )
        # gradient of y = x * rstd * weight
        d_q_weight_parts_sum = d_q_weight_parts_sum + tiles.fold(tl.sum, tl.where(rows_s_piece_h_piece_mask[:, None], d_q_weight_parts, 0.0), 0, LANES_ROWS_S_PIECE_H_PIECE, WIDTH_ROWS_S_PIECE_H_PIECE)
    d_q_weight = tl.sum(d_q_weight_parts_sum, 0)

    choose_d_q_weight = tl.where(has_d_q_out, d_q_weight, 0.0)
    d_q_weight_ptrs = d_q_weight_ptr + d * d_q_weight_stride_d
    tiles.store(d_q_weight_ptrs, choose_d_q_weight, mask=d_mask)


@triton.jit
def qk_norm_rope_backward1_wide(
    q_ptr, d_q_out_ptr, cos_ptr, sin_ptr, q_weight_ptr, saved_rstd_ptr, d_q_ptr,
    d_q_weight_parts_ptr, has_d_q_out, floordiv_d_count, d_count, div_d_count, has_d_q,
    and_has_d_q_out, rows_s_size, rows_s_shape, rows_s_blocks, rows_s_parts, h_size, h_blocks,
    h_parts, d_size, q_strides_rows_s, q_stride_h, q_stride_d, d_q_out_strides_rows_s,
    d_q_out_stride_h, d_q_out_stride_d, cos_strides_rows_s, cos_stride_d, sin_strides_rows_s,
    sin_stride_d, q_weight_stride_d, saved_rstd_strides_rows_s, saved_rstd_stride_h,
    d_q_strides_rows_s, d_q_stride_h, d_q_stride_d, d_q_weight_parts_stride_d,
    d_q_weight_parts_stride_rows_s_piece, d_q_weight_parts_stride_h_piece,
    BLOCK_ROWS_S: tl.constexpr, BLOCK_H: tl.constexpr, BLOCK_D: tl.constexpr, LIMIT_D: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_H: tl.constexpr, WIDTH_H: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    h_part = program % h_parts
    rows_s_part = program // h_parts
    d = tl.arange(0, BLOCK_D)
    d_mask = (d < d_size) & (d < LIMIT_D)

    mul_d_y_sum = tl.full([BLOCK_ROWS_S, LANES_H, BLOCK_D], 0.0, FLOAT)
    for rows_s_step in tl.range(rows_s_part, rows_s_blocks, rows_s_parts):
        rows_s = rows_s_step * BLOCK_ROWS_S + tl.arange(0, BLOCK_ROWS_S)
        rows_s_mask = rows_s < rows_s_size
        for h_step in tl.range(h_part, h_blocks, h_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
            h = h_step * BLOCK_H + tl.arange(0, BLOCK_H)
            h_mask = h < h_size
            q_rows_s = tiles.offset(rows_s, rows_s_shape, q_strides_rows_s)
            q_ptrs = q_ptr + q_rows_s[:, None, None] + (h * q_stride_h)[None, :, None] + (d * q_stride_d)[None, None, :]
            mask = rows_s_mask[:, None, None] & h_mask[None, :, None] & d_mask[None, None, :]
            q = conversions.widen(tl.load(q_ptrs, mask=mask, eviction_policy="evict_last"), FLOAT)
            d_q_out_rows_s = tiles.offset(rows_s, rows_s_shape, d_q_out_strides_rows_s)
            d_q_out_ptrs = d_q_out_ptr + d_q_out_rows_s[:, None, None] + (h * d_q_out_stride_h)[None, :, None] + (d * d_q_out_stride_d)[None, None, :]
            d_q_out = conversions.widen(
                tl.load(d_q_out_ptrs, mask=mask & has_d_q_out, eviction_policy="evict_last"),
                FLOAT,
            )
            i = d.to(INDEX)
            # partner = (i + D // 2) % D
            partner = (i + floordiv_d_count) % d_count
            cos_rows_s = tiles.offset(rows_s, rows_s_shape, cos_strides_rows_s)
            cos_ptrs = cos_ptr + cos_rows_s[:, None] + (d * cos_stride_d)[None, :]
            mask_2 = rows_s_mask[:, None] & d_mask[None, :]
            cos = conversions.widen(
                tl.load(cos_ptrs, mask=mask_2, eviction_policy="evict_last"),
                FLOAT,
            )
            # gradient of q_out = q * cos + at(q, D=partner) * signed_sin
            sin_rows_s = tiles.offset(rows_s, rows_s_shape, sin_strides_rows_s)
            sin_ptrs = sin_ptr + sin_rows_s[:, None] + (partner * sin_stride_d)[None, :]
            at_sin = conversions.widen(tl.load(sin_ptrs, mask=mask_2), FLOAT)
            d_q_out_ptrs_2 = d_q_out_ptr + d_q_out_rows_s[:, None, None] + (h * d_q_out_stride_h)[None, :, None] + (partner * d_q_out_stride_d)[None, None, :]
            at_d_q_out = conversions.widen(tl.load(d_q_out_ptrs_2, mask=mask & has_d_q_out), FLOAT)
            # signed_sin = where(i < D // 2, -sin, sin)
            where_partner = tl.where((partner < floordiv_d_count)[None, :], -1.0 * at_sin, at_sin)
            # gradient of y = x * rstd * weight
            d_y = at_d_q_out * where_partner[:, None, :] + d_q_out * cos[:, None, :]
            q_weight = conversions.widen(
                tl.load(q_weight_ptr + d * q_weight_stride_d, mask=d_mask, eviction_policy="evict_last"),
                FLOAT,
            )
            mul_d_y = d_y * q_weight[None, None, :]
            d_rstd = tl.sum(tl.where(d_mask[None, None, :], mul_d_y * q, 0.0), 2)
            q = conversions.widen(tl.load(q_ptrs, mask=mask, eviction_policy="evict_first"), FLOAT)
            d_q_out = conversions.widen(
                tl.load(d_q_out_ptrs, mask=mask & has_d_q_out, eviction_policy="evict_first"),
                FLOAT,
            )
            i = d.to(INDEX)
            # partner = (i + D // 2) % D
            partner = (i + floordiv_d_count) % d_count
            cos = conversions.widen(
                tl.load(cos_ptrs, mask=mask_2, eviction_policy="evict_first"),
                FLOAT,
            )
            # gradient of q_out = q * cos + at(q, D=partner) * signed_sin
            at_sin = conversions.widen(tl.load(sin_ptrs, mask=mask_2), FLOAT)
            at_d_q_out = conversions.widen(tl.load(d_q_out_ptrs_2, mask=mask & has_d_q_out), FLOAT)
            # signed_sin = where(i < D // 2, -sin, sin)
            where_partner = tl.where((partner < floordiv_d_count)[None, :], -1.0 * at_sin, at_sin)
            # gradient of y = x * rstd * weight
            d_y = at_d_q_out * where_partner[:, None, :] + d_q_out * cos[:, None, :]
            q_weight = conversions.widen(
                tl.load(q_weight_ptr + d * q_weight_stride_d, mask=d_mask),
                FLOAT,
            )
            mul_d_y = d_y * q_weight[None, None, :]
            saved_rstd_rows_s = tiles.offset(rows_s, rows_s_shape, saved_rstd_strides_rows_s)
            saved_rstd_ptrs = saved_rstd_ptr + saved_rstd_rows_s[:, None] + (h * saved_rstd_stride_h)[None, :]
            mask_3 = rows_s_mask[:, None] & h_mask[None, :]
            saved_rstd = conversions.widen(
                tl.load(saved_rstd_ptrs, mask=mask_3, eviction_policy="evict_first"),
                FLOAT,
            )
            # gradient of rstd = rsqrt(mean(x * x, N) + eps)
            mul_d_rstd = d_rstd * saved_rstd * saved_rstd * saved_rstd * -0.5 * div_d_count
            d_q = mul_d_y * saved_rstd[:, :, None] + (mul_d_rstd * 2.0)[:, :, None] * q
            choose_d_q = tl.where(has_d_q_out, d_q, 0.0)
            # gradient of y = x * rstd * weight
            mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(mask_3[:, :, None], d_y * (q * saved_rstd[:, :, None]), 0.0), 1, LANES_H, WIDTH_H)
            d_q_rows_s = tiles.offset(rows_s, rows_s_shape, d_q_strides_rows_s)
            d_q_ptrs = d_q_ptr + d_q_rows_s[:, None, None] + (h * d_q_stride_h)[None, :, None] + (d * d_q_stride_d)[None, None, :]
            if has_d_q:
                tiles.store(d_q_ptrs, choose_d_q, mask=mask)
    d_q_weight = tl.sum(tl.sum(mul_d_y_sum, 1), 0)

    d_q_weight_parts_ptrs = d_q_weight_parts_ptr + rows_s_part * d_q_weight_parts_stride_rows_s_piece + h_part * d_q_weight_parts_stride_h_piece + d * d_q_weight_parts_stride_d
    if and_has_d_q_out:
        tiles.store(d_q_weight_parts_ptrs, d_q_weight, mask=d_mask)


@triton.jit
def qk_norm_rope_backward1_apart1_resident(
    q_ptr, d_q_out_ptr, cos_ptr, sin_ptr, q_weight_ptr, saved_rstd_ptr, d_q_ptr, has_d_q_out,
    floordiv_d_count, d_count, div_d_count, rows_s_size, rows_s_shape, h_size, h_blocks, d_size,
    q_strides_rows_s, q_stride_h, q_stride_d, d_q_out_strides_rows_s, d_q_out_stride_h,
    d_q_out_stride_d, cos_strides_rows_s, cos_stride_d, sin_strides_rows_s, sin_stride_d,
    q_weight_stride_d, saved_rstd_strides_rows_s, saved_rstd_stride_h, d_q_strides_rows_s,
    d_q_stride_h, d_q_stride_d, BLOCK_ROWS_S: tl.constexpr, BLOCK_H: tl.constexpr,
    BLOCK_D: tl.constexpr, LIMIT_D: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    h_step = program % h_blocks
    rows_s_step = program // h_blocks
    rows_s = rows_s_step * BLOCK_ROWS_S + tl.arange(0, BLOCK_ROWS_S)
    rows_s_mask = rows_s < rows_s_size
    h = h_step * BLOCK_H + tl.arange(0, BLOCK_H)
    h_mask = h < h_size
    d = tl.arange(0, BLOCK_D)
    d_mask = (d < d_size) & (d < LIMIT_D)

    q_rows_s = tiles.offset(rows_s, rows_s_shape, q_strides_rows_s)
    q_ptrs = q_ptr + q_rows_s[:, None, None] + (h * q_stride_h)[None, :, None] + (d * q_stride_d)[None, None, :]
    mask = rows_s_mask[:, None, None] & h_mask[None, :, None] & d_mask[None, None, :]
    q = conversions.widen(tl.load(q_ptrs, mask=mask), FLOAT)
    d_q_out_rows_s = tiles.offset(rows_s, rows_s_shape, d_q_out_strides_rows_s)
    d_q_out_ptrs = d_q_out_ptr + d_q_out_rows_s[:, None, None] + (h * d_q_out_stride_h)[None, :, None] + (d * d_q_out_stride_d)[None, None, :]
    d_q_out = conversions.widen(tl.load(d_q_out_ptrs, mask=mask & has_d_q_out), FLOAT)
    i = d.to(INDEX)
    # partner = (i + D // 2) % D
    partner = (i + floordiv_d_count) % d_count
    cos_rows_s = tiles.offset(rows_s, rows_s_shape, cos_strides_rows_s)
    cos_ptrs = cos_ptr + cos_rows_s[:, None] + (d * cos_stride_d)[None, :]
    mask_2 = rows_s_mask[:, None] & d_mask[None, :]
    cos = conversions.widen(tl.load(cos_ptrs, mask=mask_2), FLOAT)
    # gradient of q_out = q * cos + at(q, D=partner) * signed_sin
    sin_rows_s = tiles.offset(rows_s, rows_s_shape, sin_strides_rows_s)
    sin_ptrs = sin_ptr + sin_rows_s[:, None] + (partner * sin_stride_d)[None, :]
    at_sin = conversions.widen(tl.load(sin_ptrs, mask=mask_2), FLOAT)
    d_q_out_ptrs_2 = d_q_out_ptr + d_q_out_rows_s[:, None, None] + (h * d_q_out_stride_h)[None, :, None] + (partner * d_q_out_stride_d)[None, None, :]
    at_d_q_out = conversions.widen(tl.load(d_q_out_ptrs_2, mask=mask & has_d_q_out), FLOAT)
    # signed_sin = where(i < D // 2, -sin, sin)
    where_partner = tl.where((partner < floordiv_d_count)[None, :], -1.0 * at_sin, at_sin)
    # gradient of y = x * rstd * weight
    d_y = at_d_q_out * where_partner[:, None, :] + d_q_out * cos[:, None, :]
    q_weight = conversions.widen(tl.load(q_weight_ptr + d * q_weight_stride_d, mask=d_mask), FLOAT)
    mul_d_y = d_y * q_weight[None, None, :]
    d_rstd = tl.sum(tl.where(d_mask[None, None, :], mul_d_y * q, 0.0), 2)
    saved_rstd_rows_s = tiles.offset(rows_s, rows_s_shape, saved_rstd_strides_rows_s)
    saved_rstd_ptrs = saved_rstd_ptr + saved_rstd_rows_s[:, None] + (h * saved_rstd_stride_h)[None, :]
    mask_3 = rows_s_mask[:, None] & h_mask[None, :]
    saved_rstd = conversions.widen(tl.load(saved_rstd_ptrs, mask=mask_3), FLOAT)
    # gradient of rstd = rsqrt(mean(x * x, N) + eps)
    mul_d_rstd = d_rstd * saved_rstd * saved_rstd * saved_rstd * -0.5 * div_d_count
    d_q = mul_d_y * saved_rstd[:, :, None] + (mul_d_rstd * 2.0)[:, :, None] * q
    choose_d_q = tl.where(has_d_q_out, d_q, 0.0)
    d_q_rows_s = tiles.offset(rows_s, rows_s_shape, d_q_strides_rows_s)
    d_q_ptrs = d_q_ptr + d_q_rows_s[:, None, None] + (h * d_q_stride_h)[None, :, None] + (d * d_q_stride_d)[None, None, :]
    tiles.store(d_q_ptrs, choose_d_q, mask=mask)


@triton.jit
def qk_norm_rope_backward1_apart1_looped(
    q_ptr, d_q_out_ptr, cos_ptr, sin_ptr, q_weight_ptr, saved_rstd_ptr, d_q_ptr, has_d_q_out,
    floordiv_d_count, d_count, div_d_count, rows_s_size, rows_s_shape, h_size, h_blocks, d_size,
    d_blocks, q_strides_rows_s, q_stride_h, q_stride_d, d_q_out_strides_rows_s, d_q_out_stride_h,
    d_q_out_stride_d, cos_strides_rows_s, cos_stride_d, sin_strides_rows_s, sin_stride_d,
    q_weight_stride_d, saved_rstd_strides_rows_s, saved_rstd_stride_h, d_q_strides_rows_s,
    d_q_stride_h, d_q_stride_d, BLOCK_ROWS_S: tl.constexpr, BLOCK_H: tl.constexpr,
    BLOCK_D: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_D: tl.constexpr,
    WIDTH_D: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    h_step = program % h_blocks
    rows_s_step = program // h_blocks
    rows_s = rows_s_step * BLOCK_ROWS_S + tl.arange(0, BLOCK_ROWS_S)
    rows_s_mask = rows_s < rows_s_size
    h = h_step * BLOCK_H + tl.arange(0, BLOCK_H)
    h_mask = h < h_size

    q_rows_s = tiles.offset(rows_s, rows_s_shape, q_strides_rows_s)
    d_q_out_rows_s = tiles.offset(rows_s, rows_s_shape, d_q_out_strides_rows_s)
    cos_rows_s = tiles.offset(rows_s, rows_s_shape, cos_strides_rows_s)
    sin_rows_s = tiles.offset(rows_s, rows_s_shape, sin_strides_rows_s)
    mul_d_y_sum = tl.full([BLOCK_ROWS_S, BLOCK_H, LANES_D], 0.0, FLOAT)
    for d_step in tl.range(d_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        q_ptrs = q_ptr + q_rows_s[:, None, None] + (h * q_stride_h)[None, :, None] + (d * q_stride_d)[None, None, :]
        mask = rows_s_mask[:, None, None] & h_mask[None, :, None] & d_mask[None, None, :]
        q = conversions.widen(tl.load(q_ptrs, mask=mask, eviction_policy="evict_last"), FLOAT)
        d_q_out_ptrs = d_q_out_ptr + d_q_out_rows_s[:, None, None] + (h * d_q_out_stride_h)[None, :, None] + (d * d_q_out_stride_d)[None, None, :]
        d_q_out = conversions.widen(
            tl.load(d_q_out_ptrs, mask=mask & has_d_q_out, eviction_policy="evict_last"),
            FLOAT,
        )
        # partner = (i + D // 2) % D
        partner = (d + floordiv_d_count) % d_count
        cos_ptrs = cos_ptr + cos_rows_s[:, None] + (d * cos_stride_d)[None, :]
        mask_2 = rows_s_mask[:, None] & d_mask[None, :]
        cos = conversions.widen(tl.load(cos_ptrs, mask=mask_2), FLOAT)
        # gradient of q_out = q * cos + at(q, D=partner) * signed_sin
        sin_ptrs = sin_ptr + sin_rows_s[:, None] + (partner * sin_stride_d)[None, :]
        at_sin = conversions.widen(tl.load(sin_ptrs, mask=mask_2), FLOAT)
        d_q_out_ptrs_2 = d_q_out_ptr + d_q_out_rows_s[:, None, None] + (h * d_q_out_stride_h)[None, :, None] + (partner * d_q_out_stride_d)[None, None, :]
        at_d_q_out = conversions.widen(tl.load(d_q_out_ptrs_2, mask=mask & has_d_q_out), FLOAT)
        # signed_sin = where(i < D // 2, -sin, sin)
        where_partner = tl.where((partner < floordiv_d_count)[None, :], -1.0 * at_sin, at_sin)
        # gradient of y = x * rstd * weight
        d_y = at_d_q_out * where_partner[:, None, :] + d_q_out * cos[:, None, :]
        q_weight = conversions.widen(
            tl.load(q_weight_ptr + d * q_weight_stride_d, mask=d_mask),
            FLOAT,
        )
        mul_d_y = d_y * q_weight[None, None, :]
        mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(d_mask[None, None, :], mul_d_y * q, 0.0), 2, LANES_D, WIDTH_D)
    d_rstd = tl.sum(mul_d_y_sum, 2)

    saved_rstd_rows_s = tiles.offset(rows_s, rows_s_shape, saved_rstd_strides_rows_s)
    saved_rstd_ptrs = saved_rstd_ptr + saved_rstd_rows_s[:, None] + (h * saved_rstd_stride_h)[None, :]
    mask_3 = rows_s_mask[:, None] & h_mask[None, :]
    saved_rstd = conversions.widen(tl.load(saved_rstd_ptrs, mask=mask_3), FLOAT)
    # gradient of rstd = rsqrt(mean(x * x, N) + eps)
    mul_d_rstd = d_rstd * saved_rstd * saved_rstd * saved_rstd * -0.5 * div_d_count
    d_q_rows_s = tiles.offset(rows_s, rows_s_shape, d_q_strides_rows_s)
    for d_step in tl.range(d_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d = (d_blocks - 1 - d_step) * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        q_ptrs = q_ptr + q_rows_s[:, None, None] + (h * q_stride_h)[None, :, None] + (d * q_stride_d)[None, None, :]
        mask = rows_s_mask[:, None, None] & h_mask[None, :, None] & d_mask[None, None, :]
        q = conversions.widen(tl.load(q_ptrs, mask=mask, eviction_policy="evict_first"), FLOAT)
        d_q_out_ptrs = d_q_out_ptr + d_q_out_rows_s[:, None, None] + (h * d_q_out_stride_h)[None, :, None] + (d * d_q_out_stride_d)[None, None, :]
        d_q_out = conversions.widen(
            tl.load(d_q_out_ptrs, mask=mask & has_d_q_out, eviction_policy="evict_first"),
            FLOAT,
        )
        # partner = (i + D // 2) % D
        partner = (d + floordiv_d_count) % d_count
        cos_ptrs = cos_ptr + cos_rows_s[:, None] + (d * cos_stride_d)[None, :]
        mask_2 = rows_s_mask[:, None] & d_mask[None, :]
        cos = conversions.widen(tl.load(cos_ptrs, mask=mask_2), FLOAT)
        # gradient of q_out = q * cos + at(q, D=partner) * signed_sin
        sin_ptrs = sin_ptr + sin_rows_s[:, None] + (partner * sin_stride_d)[None, :]
        at_sin = conversions.widen(tl.load(sin_ptrs, mask=mask_2), FLOAT)
        d_q_out_ptrs_2 = d_q_out_ptr + d_q_out_rows_s[:, None, None] + (h * d_q_out_stride_h)[None, :, None] + (partner * d_q_out_stride_d)[None, None, :]
        at_d_q_out = conversions.widen(tl.load(d_q_out_ptrs_2, mask=mask & has_d_q_out), FLOAT)
        # signed_sin = where(i < D // 2, -sin, sin)
        where_partner = tl.where((partner < floordiv_d_count)[None, :], -1.0 * at_sin, at_sin)
        # gradient of y = x * rstd * weight
        d_y = at_d_q_out * where_partner[:, None, :] + d_q_out * cos[:, None, :]
        q_weight = conversions.widen(
            tl.load(q_weight_ptr + d * q_weight_stride_d, mask=d_mask),
            FLOAT,
        )
        mul_d_y = d_y * q_weight[None, None, :]
        # gradient of rstd = rsqrt(mean(x * x, N) + eps)
        d_q = mul_d_y * saved_rstd[:, :, None] + (mul_d_rstd * 2.0)[:, :, None] * q
        choose_d_q = tl.where(has_d_q_out, d_q, 0.0)
        d_q_ptrs = d_q_ptr + d_q_rows_s[:, None, None] + (h * d_q_stride_h)[None, :, None] + (d * d_q_stride_d)[None, None, :]
        tiles.store(d_q_ptrs, choose_d_q, mask=mask)


@triton.jit
def qk_norm_rope_backward1_apart1_split(
    q_ptr, d_q_out_ptr, cos_ptr, sin_ptr, q_weight_ptr, d_rstd_parts_2_ptr, floordiv_d_count,
    d_count, rows_s_size, rows_s_shape, h_size, h_blocks, d_size, d_blocks, d_parts,
    q_strides_rows_s, q_stride_h, q_stride_d, d_q_out_strides_rows_s, d_q_out_stride_h,
    d_q_out_stride_d, cos_strides_rows_s, cos_stride_d, sin_strides_rows_s, sin_stride_d,
    q_weight_stride_d, d_rstd_parts_2_strides_rows_s, d_rstd_parts_2_stride_h,
    d_rstd_parts_2_stride_d_piece_3, BLOCK_ROWS_S: tl.constexpr, BLOCK_H: tl.constexpr,
    BLOCK_D: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_D: tl.constexpr,
    WIDTH_D: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_part = program % d_parts
    h_step = program // d_parts % h_blocks
    rows_s_step = program // d_parts // h_blocks
    rows_s = rows_s_step * BLOCK_ROWS_S + tl.arange(0, BLOCK_ROWS_S)
    rows_s_mask = rows_s < rows_s_size
    h = h_step * BLOCK_H + tl.arange(0, BLOCK_H)
    h_mask = h < h_size

    q_rows_s = tiles.offset(rows_s, rows_s_shape, q_strides_rows_s)
    d_q_out_rows_s = tiles.offset(rows_s, rows_s_shape, d_q_out_strides_rows_s)
    cos_rows_s = tiles.offset(rows_s, rows_s_shape, cos_strides_rows_s)
    sin_rows_s = tiles.offset(rows_s, rows_s_shape, sin_strides_rows_s)
    mul_d_y_sum = tl.full([BLOCK_ROWS_S, BLOCK_H, LANES_D], 0.0, FLOAT)
    for d_step in tl.range(d_part, d_blocks, d_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        q_ptrs = q_ptr + q_rows_s[:, None, None] + (h * q_stride_h)[None, :, None] + (d * q_stride_d)[None, None, :]
        mask = rows_s_mask[:, None, None] & h_mask[None, :, None] & d_mask[None, None, :]
        q = conversions.widen(tl.load(q_ptrs, mask=mask), FLOAT)
        d_q_out_ptrs = d_q_out_ptr + d_q_out_rows_s[:, None, None] + (h * d_q_out_stride_h)[None, :, None] + (d * d_q_out_stride_d)[None, None, :]
        d_q_out = conversions.widen(tl.load(d_q_out_ptrs, mask=mask), FLOAT)
        # partner = (i + D // 2) % D
        partner = (d + floordiv_d_count) % d_count
        cos_ptrs = cos_ptr + cos_rows_s[:, None] + (d * cos_stride_d)[None, :]
        mask_2 = rows_s_mask[:, None] & d_mask[None, :]
        cos = conversions.widen(tl.load(cos_ptrs, mask=mask_2), FLOAT)
        # gradient of q_out = q * cos + at(q, D=partner) * signed_sin
        sin_ptrs = sin_ptr + sin_rows_s[:, None] + (partner * sin_stride_d)[None, :]
        at_sin = conversions.widen(tl.load(sin_ptrs, mask=mask_2), FLOAT)
        d_q_out_ptrs_2 = d_q_out_ptr + d_q_out_rows_s[:, None, None] + (h * d_q_out_stride_h)[None, :, None] + (partner * d_q_out_stride_d)[None, None, :]
        at_d_q_out = conversions.widen(tl.load(d_q_out_ptrs_2, mask=mask), FLOAT)
        # signed_sin = where(i < D // 2, -sin, sin)
        where_partner = tl.where((partner < floordiv_d_count)[None, :], -1.0 * at_sin, at_sin)
        # gradient of y = x * rstd * weight
        d_y = at_d_q_out * where_partner[:, None, :] + d_q_out * cos[:, None, :]
        q_weight = conversions.widen(
            tl.load(q_weight_ptr + d * q_weight_stride_d, mask=d_mask),
            FLOAT,
        )
        mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(d_mask[None, None, :], d_y * q_weight[None, None, :] * q, 0.0), 2, LANES_D, WIDTH_D)
    d_rstd = tl.sum(mul_d_y_sum, 2)

    d_rstd_parts_2_rows_s = tiles.offset(rows_s, rows_s_shape, d_rstd_parts_2_strides_rows_s)
    d_rstd_parts_2_ptrs = d_rstd_parts_2_ptr + d_part * d_rstd_parts_2_stride_d_piece_3 + d_rstd_parts_2_rows_s[:, None] + (h * d_rstd_parts_2_stride_h)[None, :]
    mask_3 = rows_s_mask[:, None] & h_mask[None, :]
    tiles.store(d_rstd_parts_2_ptrs, d_rstd, mask=mask_3)


@triton.jit
def qk_norm_rope_backward1_apart1_split_finish(
    d_rstd_parts_2_ptr, q_ptr, d_q_out_ptr, cos_ptr, sin_ptr, q_weight_ptr, saved_rstd_ptr, d_q_ptr,
    and_has_d_q_out_2, has_d_q_out, floordiv_d_count, d_count, div_d_count, rows_s_size,
    rows_s_shape, h_size, h_blocks, d_size, d_blocks, d_parts, d_piece_3_size, d_piece_3_blocks,
    d_rstd_parts_2_strides_rows_s, d_rstd_parts_2_stride_h, d_rstd_parts_2_stride_d_piece_3,
    q_strides_rows_s, q_stride_h, q_stride_d, d_q_out_strides_rows_s, d_q_out_stride_h,
    d_q_out_stride_d, cos_strides_rows_s, cos_stride_d, sin_strides_rows_s, sin_stride_d,
    q_weight_stride_d, saved_rstd_strides_rows_s, saved_rstd_stride_h, d_q_strides_rows_s,
    d_q_stride_h, d_q_stride_d, BLOCK_ROWS_S: tl.constexpr, BLOCK_H: tl.constexpr,
    BLOCK_D: tl.constexpr, BLOCK_D_PIECE_3: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_D_PIECE_3: tl.constexpr, WIDTH_D_PIECE_3: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_part = program % d_parts
    h_step = program // d_parts % h_blocks
    rows_s_step = program // d_parts // h_blocks
    rows_s = rows_s_step * BLOCK_ROWS_S + tl.arange(0, BLOCK_ROWS_S)
    rows_s_mask = rows_s < rows_s_size
    h = h_step * BLOCK_H + tl.arange(0, BLOCK_H)
    h_mask = h < h_size

    d_rstd_parts_2_rows_s = tiles.offset(rows_s, rows_s_shape, d_rstd_parts_2_strides_rows_s)
    d_rstd_parts_2_sum = tl.full([BLOCK_ROWS_S, BLOCK_H, LANES_D_PIECE_3], 0.0, FLOAT)
    for d_piece_3_step in tl.range(d_piece_3_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d_piece_3 = d_piece_3_step * BLOCK_D_PIECE_3 + tl.arange(0, BLOCK_D_PIECE_3)
        d_piece_3_mask = d_piece_3 < d_piece_3_size
        d_rstd_parts_2_ptrs = d_rstd_parts_2_ptr + d_rstd_parts_2_rows_s[:, None, None] + (h * d_rstd_parts_2_stride_h)[None, :, None] + (d_piece_3 * d_rstd_parts_2_stride_d_piece_3)[None, None, :]
        mask = rows_s_mask[:, None, None] & h_mask[None, :, None] & d_piece_3_mask[None, None, :]
        d_rstd_parts_2 = conversions.widen(
            tl.load(d_rstd_parts_2_ptrs, mask=mask & and_has_d_q_out_2),
            FLOAT,
        )
        # gradient of y = x * rstd * weight
        d_rstd_parts_2_sum = d_rstd_parts_2_sum + tiles.fold(tl.sum, tl.where(d_piece_3_mask[None, None, :], d_rstd_parts_2, 0.0), 2, LANES_D_PIECE_3, WIDTH_D_PIECE_3)
    d_rstd = tl.sum(d_rstd_parts_2_sum, 2)

    q_rows_s = tiles.offset(rows_s, rows_s_shape, q_strides_rows_s)
    d_q_out_rows_s = tiles.offset(rows_s, rows_s_shape, d_q_out_strides_rows_s)
    cos_rows_s = tiles.offset(rows_s, rows_s_shape, cos_strides_rows_s)
    sin_rows_s = tiles.offset(rows_s, rows_s_shape, sin_strides_rows_s)
    saved_rstd_rows_s = tiles.offset(rows_s, rows_s_shape, saved_rstd_strides_rows_s)
    saved_rstd_ptrs = saved_rstd_ptr + saved_rstd_rows_s[:, None] + (h * saved_rstd_stride_h)[None, :]
    mask_4 = rows_s_mask[:, None] & h_mask[None, :]
    saved_rstd = conversions.widen(tl.load(saved_rstd_ptrs, mask=mask_4), FLOAT)
    # gradient of rstd = rsqrt(mean(x * x, N) + eps)
    mul_d_rstd = d_rstd * saved_rstd * saved_rstd * saved_rstd * -0.5 * div_d_count
    d_q_rows_s = tiles.offset(rows_s, rows_s_shape, d_q_strides_rows_s)
    for d_step in tl.range(d_part, d_blocks, d_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        q_ptrs = q_ptr + q_rows_s[:, None, None] + (h * q_stride_h)[None, :, None] + (d * q_stride_d)[None, None, :]
        mask_2 = rows_s_mask[:, None, None] & h_mask[None, :, None] & d_mask[None, None, :]
        q = conversions.widen(tl.load(q_ptrs, mask=mask_2), FLOAT)
        d_q_out_ptrs = d_q_out_ptr + d_q_out_rows_s[:, None, None] + (h * d_q_out_stride_h)[None, :, None] + (d * d_q_out_stride_d)[None, None, :]
        d_q_out = conversions.widen(tl.load(d_q_out_ptrs, mask=mask_2 & has_d_q_out), FLOAT)
        # partner = (i + D // 2) % D
        partner = (d + floordiv_d_count) % d_count
        cos_ptrs = cos_ptr + cos_rows_s[:, None] + (d * cos_stride_d)[None, :]
        mask_3 = rows_s_mask[:, None] & d_mask[None, :]
        cos = conversions.widen(tl.load(cos_ptrs, mask=mask_3), FLOAT)
        # gradient of q_out = q * cos + at(q, D=partner) * signed_sin
        sin_ptrs = sin_ptr + sin_rows_s[:, None] + (partner * sin_stride_d)[None, :]
        at_sin = conversions.widen(tl.load(sin_ptrs, mask=mask_3), FLOAT)
        d_q_out_ptrs_2 = d_q_out_ptr + d_q_out_rows_s[:, None, None] + (h * d_q_out_stride_h)[None, :, None] + (partner * d_q_out_stride_d)[None, None, :]
        at_d_q_out = conversions.widen(tl.load(d_q_out_ptrs_2, mask=mask_2 & has_d_q_out), FLOAT)
        # signed_sin = where(i < D // 2, -sin, sin)
        where_partner = tl.where((partner < floordiv_d_count)[None, :], -1.0 * at_sin, at_sin)
        # gradient of y = x * rstd * weight
        d_y = at_d_q_out * where_partner[:, None, :] + d_q_out * cos[:, None, :]
        q_weight = conversions.widen(
            tl.load(q_weight_ptr + d * q_weight_stride_d, mask=d_mask),
            FLOAT,
        )
        # gradient of rstd = rsqrt(mean(x * x, N) + eps)
        d_q = d_y * q_weight[None, None, :] * saved_rstd[:, :, None] + (mul_d_rstd * 2.0)[:, :, None] * q
        choose_d_q = tl.where(has_d_q_out, d_q, 0.0)
        d_q_ptrs = d_q_ptr + d_q_rows_s[:, None, None] + (h * d_q_stride_h)[None, :, None] + (d * d_q_stride_d)[None, None, :]
        tiles.store(d_q_ptrs, choose_d_q, mask=mask_2)


@triton.jit
def qk_norm_rope_backward1_apart2_sliding(
    q_ptr, d_q_out_ptr, cos_ptr, sin_ptr, saved_rstd_ptr, d_q_weight_ptr, d_count, has_d_q_out,
    floordiv_d_count, d_size, d_blocks, rows_s_size, rows_s_shape, h_size, q_strides_rows_s,
    q_stride_h, q_stride_d, d_q_out_strides_rows_s, d_q_out_stride_h, d_q_out_stride_d,
    cos_strides_rows_s, cos_stride_d, sin_strides_rows_s, sin_stride_d, saved_rstd_strides_rows_s,
    saved_rstd_stride_h, d_q_weight_stride_d, BLOCK_D: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, d_runs, RUN_LENGTH: tl.constexpr, RUN_BLOCK: tl.constexpr,
    WHOLE_RUNS: tl.constexpr, I_STEP: tl.constexpr, I_OFFSETS, PARTNER_STEP: tl.constexpr,
    PARTNER_OFFSETS, Q_VECTOR: tl.constexpr, D_Q_OUT_VECTOR: tl.constexpr, COS_VECTOR: tl.constexpr,
    SIN_VECTOR: tl.constexpr, D_Q_WEIGHT_VECTOR: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    d_step = tl.program_id(0).to(INDEX)
    d_run = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_run_mask = d_run < d_runs
    in_run = slides.in_run(d_run, d_size, RUN_LENGTH, RUN_BLOCK, WHOLE_RUNS)

    # partner = (i + D // 2) % D
    partner = slides.positions(tl.zeros([], INDEX), PARTNER_OFFSETS, [RUN_BLOCK])
    d_q_weight = tl.full([BLOCK_D, RUN_BLOCK], 0.0, FLOAT)
    for rows_s_step in tl.range(rows_s_size):
        rows_s = tl.cast(rows_s_step, INDEX)
        q_rows_s = tiles.offset(rows_s, rows_s_shape, q_strides_rows_s)
        d_q_out_rows_s = tiles.offset(rows_s, rows_s_shape, d_q_out_strides_rows_s)
        cos_rows_s = tiles.offset(rows_s, rows_s_shape, cos_strides_rows_s)
        cos_runs = slides.load(
            cos_ptr + cos_rows_s,
            d_run_mask,
            d_run * I_STEP,
            I_OFFSETS,
            d_count,
            cos_stride_d,
            COS_VECTOR,
            [BLOCK_D, RUN_BLOCK],
        )
        cos = conversions.widen(cos_runs, FLOAT)
        # gradient of q_out = q * cos + at(q, D=partner) * signed_sin
        sin_rows_s = tiles.offset(rows_s, rows_s_shape, sin_strides_rows_s)
        sin_runs = slides.load(
            sin_ptr + sin_rows_s,
            True,
            tl.zeros([], INDEX),
            PARTNER_OFFSETS,
            d_count,
            sin_stride_d,
            SIN_VECTOR,
            [RUN_BLOCK],
        )
        at_sin = conversions.widen(sin_runs, FLOAT)
        # signed_sin = where(i < D // 2, -sin, sin)
        where_partner = tl.where(partner < floordiv_d_count, -1.0 * at_sin, at_sin)
        saved_rstd_rows_s = tiles.offset(rows_s, rows_s_shape, saved_rstd_strides_rows_s)
        for h_step in tl.range(h_size, loop_unroll_factor=UNROLL):
            h = tl.cast(h_step, INDEX)
            q_runs = slides.load(
                q_ptr + q_rows_s + h * q_stride_h,
                d_run_mask,
                d_run * I_STEP,
                I_OFFSETS,
                d_count,
                q_stride_d,
                Q_VECTOR,
                [BLOCK_D, RUN_BLOCK],
            )
            q = conversions.widen(q_runs, FLOAT)
            d_q_out_ptrs = d_q_out_ptr + d_q_out_rows_s + h * d_q_out_stride_h
            d_q_out_runs = slides.load(
                d_q_out_ptrs,
                d_run_mask & has_d_q_out,
                d_run * I_STEP,
                I_OFFSETS,
                d_count,
                d_q_out_stride_d,
                D_Q_OUT_VECTOR,
                [BLOCK_D, RUN_BLOCK],
            )
            d_q_out = conversions.widen(d_q_out_runs, FLOAT)
            # gradient of q_out = q * cos + at(q, D=partner) * signed_sin
            d_q_out_runs_2 = slides.load(
                d_q_out_ptrs,
                has_d_q_out,
                tl.zeros([], INDEX),
                PARTNER_OFFSETS,
                d_count,
                d_q_out_stride_d,
                D_Q_OUT_VECTOR,
                [RUN_BLOCK],
            )
            at_d_q_out = conversions.widen(d_q_out_runs_2, FLOAT)
            # gradient of y = x * rstd * weight
            d_y = (at_d_q_out * where_partner)[None, :] + d_q_out * cos
            saved_rstd_ptrs = saved_rstd_ptr + saved_rstd_rows_s + h * saved_rstd_stride_h
            saved_rstd = conversions.widen(tl.load(saved_rstd_ptrs), FLOAT)
            d_q_weight = d_q_weight + d_y * (q * saved_rstd)

    choose_d_q_weight = tl.where(has_d_q_out, d_q_weight, 0.0)
    slides.store(
        d_q_weight_ptr,
        d_run * I_STEP,
        choose_d_q_weight,
        d_run_mask,
        in_run,
        d_q_weight_stride_d,
        D_Q_WEIGHT_VECTOR,
    )


@triton.jit
def qk_norm_rope_backward1_apart2_looped(
    q_ptr, d_q_out_ptr, cos_ptr, sin_ptr, saved_rstd_ptr, d_q_weight_ptr, has_d_q_out,
    floordiv_d_count, d_count, rows_s_size, rows_s_shape, rows_s_blocks, h_size, h_blocks, d_size,
    q_strides_rows_s, q_stride_h, q_stride_d, d_q_out_strides_rows_s, d_q_out_stride_h,
    d_q_out_stride_d, cos_strides_rows_s, cos_stride_d, sin_strides_rows_s, sin_stride_d,
    saved_rstd_strides_rows_s, saved_rstd_stride_h, d_q_weight_stride_d, BLOCK_ROWS_S: tl.constexpr,
    BLOCK_H: tl.constexpr, BLOCK_D: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_H: tl.constexpr, WIDTH_H: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    d_step = tl.program_id(0).to(INDEX)
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    # partner = (i + D // 2) % D
    partner = (d + floordiv_d_count) % d_count
    mul_d_y_sum = tl.full([BLOCK_ROWS_S, LANES_H, BLOCK_D], 0.0, FLOAT)
    for rows_s_step in tl.range(rows_s_blocks):
        rows_s = rows_s_step * BLOCK_ROWS_S + tl.arange(0, BLOCK_ROWS_S)
        rows_s_mask = rows_s < rows_s_size
        q_rows_s = tiles.offset(rows_s, rows_s_shape, q_strides_rows_s)
        d_q_out_rows_s = tiles.offset(rows_s, rows_s_shape, d_q_out_strides_rows_s)
        cos_rows_s = tiles.offset(rows_s, rows_s_shape, cos_strides_rows_s)
        cos_ptrs = cos_ptr + cos_rows_s[:, None] + (d * cos_stride_d)[None, :]
        mask_2 = rows_s_mask[:, None] & d_mask[None, :]
        cos = conversions.widen(tl.load(cos_ptrs, mask=mask_2), FLOAT)
        # gradient of q_out = q * cos + at(q, D=partner) * signed_sin
        sin_rows_s = tiles.offset(rows_s, rows_s_shape, sin_strides_rows_s)
        sin_ptrs = sin_ptr + sin_rows_s[:, None] + (partner * sin_stride_d)[None, :]
        at_sin = conversions.widen(tl.load(sin_ptrs, mask=mask_2), FLOAT)
        # signed_sin = where(i < D // 2, -sin, sin)
        where_partner = tl.where((partner < floordiv_d_count)[None, :], -1.0 * at_sin, at_sin)
        saved_rstd_rows_s = tiles.offset(rows_s, rows_s_shape, saved_rstd_strides_rows_s)
        for h_step in tl.range(h_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
            h = h_step * BLOCK_H + tl.arange(0, BLOCK_H)
            h_mask = h < h_size
            q_ptrs = q_ptr + q_rows_s[:, None, None] + (h * q_stride_h)[None, :, None] + (d * q_stride_d)[None, None, :]
            mask = rows_s_mask[:, None, None] & h_mask[None, :, None] & d_mask[None, None, :]
            q = conversions.widen(tl.load(q_ptrs, mask=mask), FLOAT)
            d_q_out_ptrs = d_q_out_ptr + d_q_out_rows_s[:, None, None] + (h * d_q_out_stride_h)[None, :, None] + (d * d_q_out_stride_d)[None, None, :]
            d_q_out = conversions.widen(tl.load(d_q_out_ptrs, mask=mask & has_d_q_out), FLOAT)
            # gradient of q_out = q * cos + at(q, D=partner) * signed_sin
            d_q_out_ptrs_2 = d_q_out_ptr + d_q_out_rows_s[:, None, None] + (h * d_q_out_stride_h)[None, :, None] + (partner * d_q_out_stride_d)[None, None, :]
            at_d_q_out = conversions.widen(tl.load(d_q_out_ptrs_2, mask=mask & has_d_q_out), FLOAT)
            # gradient of y = x * rstd * weight
            d_y = at_d_q_out * where_partner[:, None, :] + d_q_out * cos[:, None, :]
            saved_rstd_ptrs = saved_rstd_ptr + saved_rstd_rows_s[:, None] + (h * saved_rstd_stride_h)[None, :]
            mask_3 = rows_s_mask[:, None] & h_mask[None, :]
            saved_rstd = conversions.widen(tl.load(saved_rstd_ptrs, mask=mask_3), FLOAT)
            mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(mask_3[:, :, None], d_y * (q * saved_rstd[:, :, None]), 0.0), 1, LANES_H, WIDTH_H)
    d_q_weight = tl.sum(tl.sum(mul_d_y_sum, 1), 0)

    choose_d_q_weight = tl.where(has_d_q_out, d_q_weight, 0.0)
    d_q_weight_ptrs = d_q_weight_ptr + d * d_q_weight_stride_d
    tiles.store(d_q_weight_ptrs, choose_d_q_weight, mask=d_mask)


@triton.jit
def qk_norm_rope_backward1_apart2_split(
    q_ptr, d_q_out_ptr, cos_ptr, sin_ptr, saved_rstd_ptr, d_q_weight_parts_2_ptr, floordiv_d_count,
    d_count, rows_s_size, rows_s_shape, rows_s_blocks, rows_s_parts, h_size, h_blocks, h_parts,
    d_size, d_blocks, q_strides_rows_s, q_stride_h, q_stride_d, d_q_out_strides_rows_s,
    d_q_out_stride_h, d_q_out_stride_d, cos_strides_rows_s, cos_stride_d, sin_strides_rows_s,
    sin_stride_d, saved_rstd_strides_rows_s, saved_rstd_stride_h, d_q_weight_parts_2_stride_d,
    d_q_weight_parts_2_stride_rows_s_piece_2, d_q_weight_parts_2_stride_h_piece_2,
    BLOCK_ROWS_S: tl.constexpr, BLOCK_H: tl.constexpr, BLOCK_D: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_H: tl.constexpr, WIDTH_H: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    h_part = program // d_blocks % h_parts
    rows_s_part = program // d_blocks // h_parts
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    # partner = (i + D // 2) % D
    partner = (d + floordiv_d_count) % d_count
    mul_d_y_sum = tl.full([BLOCK_ROWS_S, LANES_H, BLOCK_D], 0.0, FLOAT)
    for rows_s_step in tl.range(rows_s_part, rows_s_blocks, rows_s_parts):
        rows_s = rows_s_step * BLOCK_ROWS_S + tl.arange(0, BLOCK_ROWS_S)
        rows_s_mask = rows_s < rows_s_size
        q_rows_s = tiles.offset(rows_s, rows_s_shape, q_strides_rows_s)
        d_q_out_rows_s = tiles.offset(rows_s, rows_s_shape, d_q_out_strides_rows_s)
        cos_rows_s = tiles.offset(rows_s, rows_s_shape, cos_strides_rows_s)
        cos_ptrs = cos_ptr + cos_rows_s[:, None] + (d * cos_stride_d)[None, :]
        mask_2 = rows_s_mask[:, None] & d_mask[None, :]
        cos = conversions.widen(tl.load(cos_ptrs, mask=mask_2), FLOAT)
        # gradient of q_out = q * cos + at(q, D=partner) * signed_sin
        sin_rows_s = tiles.offset(rows_s, rows_s_shape, sin_strides_rows_s)
        sin_ptrs = sin_ptr + sin_rows_s[:, None] + (partner * sin_stride_d)[None, :]
        at_sin = conversions.widen(tl.load(sin_ptrs, mask=mask_2), FLOAT)
        # signed_sin = where(i < D // 2, -sin, sin)
        where_partner = tl.where((partner < floordiv_d_count)[None, :], -1.0 * at_sin, at_sin)
        saved_rstd_rows_s = tiles.offset(rows_s, rows_s_shape, saved_rstd_strides_rows_s)
        for h_step in tl.range(h_part, h_blocks, h_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
            h = h_step * BLOCK_H + tl.arange(0, BLOCK_H)
            h_mask = h < h_size
            q_ptrs = q_ptr + q_rows_s[:, None, None] + (h * q_stride_h)[None, :, None] + (d * q_stride_d)[None, None, :]
            mask = rows_s_mask[:, None, None] & h_mask[None, :, None] & d_mask[None, None, :]
            q = conversions.widen(tl.load(q_ptrs, mask=mask), FLOAT)
            d_q_out_ptrs = d_q_out_ptr + d_q_out_rows_s[:, None, None] + (h * d_q_out_stride_h)[None, :, None] + (d * d_q_out_stride_d)[None, None, :]
            d_q_out = conversions.widen(tl.load(d_q_out_ptrs, mask=mask), FLOAT)
            # gradient of q_out = q * cos + at(q, D=partner) * signed_sin
            d_q_out_ptrs_2 = d_q_out_ptr + d_q_out_rows_s[:, None, None] + (h * d_q_out_stride_h)[None, :, None] + (partner * d_q_out_stride_d)[None, None, :]
            at_d_q_out = conversions.widen(tl.load(d_q_out_ptrs_2, mask=mask), FLOAT)
            # gradient of y = x * rstd * weight
            d_y = at_d_q_out * where_partner[:, None, :] + d_q_out * cos[:, None, :]
            saved_rstd_ptrs = saved_rstd_ptr + saved_rstd_rows_s[:, None] + (h * saved_rstd_stride_h)[None, :]
            mask_3 = rows_s_mask[:, None] & h_mask[None, :]
            saved_rstd = conversions.widen(tl.load(saved_rstd_ptrs, mask=mask_3), FLOAT)
            mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(mask_3[:, :, None], d_y * (q * saved_rstd[:, :, None]), 0.0), 1, LANES_H, WIDTH_H)
    d_q_weight = tl.sum(tl.sum(mul_d_y_sum, 1), 0)

    d_q_weight_parts_2_ptrs = d_q_weight_parts_2_ptr + rows_s_part * d_q_weight_parts_2_stride_rows_s_piece_2 + h_part * d_q_weight_parts_2_stride_h_piece_2 + d * d_q_weight_parts_2_stride_d
    tiles.store(d_q_weight_parts_2_ptrs, d_q_weight, mask=d_mask)


@triton.jit
def qk_norm_rope_backward1_apart2_split_finish(
    d_q_weight_parts_2_ptr, d_q_weight_ptr, and_has_d_q_out, has_d_q_out,
    rows_s_piece_2_h_piece_2_size, rows_s_piece_2_h_piece_2_shape, rows_s_piece_2_h_piece_2_blocks,
    d_size, d_q_weight_parts_2_strides_rows_s_piece_2_h_piece_2, d_q_weight_parts_2_stride_d,
    d_q_weight_stride_d, BLOCK_ROWS_S_PIECE_2_H_PIECE_2: tl.constexpr, BLOCK_D: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_ROWS_S_PIECE_2_H_PIECE_2: tl.constexpr,
    WIDTH_ROWS_S_PIECE_2_H_PIECE_2: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    d_step = tl.program_id(0).to(INDEX)
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    d_q_weight_parts_2_sum = tl.full([LANES_ROWS_S_PIECE_2_H_PIECE_2, BLOCK_D], 0.0, FLOAT)
    for rows_s_piece_2_h_piece_2_step in tl.range(rows_s_piece_2_h_piece_2_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows_s_piece_2_h_piece_2 = rows_s_piece_2_h_piece_2_step * BLOCK_ROWS_S_PIECE_2_H_PIECE_2 + tl.arange(0, BLOCK_ROWS_S_PIECE_2_H_PIECE_2)
        rows_s_piece_2_h_piece_2_mask = rows_s_piece_2_h_piece_2 < rows_s_piece_2_h_piece_2_size
        d_q_weight_parts_2_rows_s_piece_2_h_piece_2 = tiles.offset(
            rows_s_piece_2_h_piece_2,
            rows_s_piece_2_h_piece_2_shape,
            d_q_weight_parts_2_strides_rows_s_piece_2_h_piece_2,
        )
        d_q_weight_parts_2_ptrs = d_q_weight_parts_2_ptr + d_q_weight_parts_2_rows_s_piece_2_h_piece_2[:, None] + (d * d_q_weight_parts_2_stride_d)[None, :]
        mask = rows_s_piece_2_h_piece_2_mask[:, None] & d_mask[None, :]
        d_q_weight_parts_2 = conversions.widen(
            tl.load(d_q_weight_parts_2_ptrs, mask=mask & and_has_d_q_out),
            FLOAT,
        )
        # gradient of y = x * rstd * weight
        d_q_weight_parts_2_sum = d_q_weight_parts_2_sum + tiles.fold(tl.sum, tl.where(rows_s_piece_2_h_piece_2_mask[:, None], d_q_weight_parts_2, 0.0), 0, LANES_ROWS_S_PIECE_2_H_PIECE_2, WIDTH_ROWS_S_PIECE_2_H_PIECE_2)
    d_q_weight = tl.sum(d_q_weight_parts_2_sum, 0)

    choose_d_q_weight = tl.where(has_d_q_out, d_q_weight, 0.0)
    d_q_weight_ptrs = d_q_weight_ptr + d * d_q_weight_stride_d
    tiles.store(d_q_weight_ptrs, choose_d_q_weight, mask=d_mask)


@triton.jit
def qk_norm_rope_backward2_walk(
    k_ptr, d_k_out_ptr, cos_ptr, sin_ptr, k_weight_ptr, saved_rstd_2_ptr, d_k_ptr,
    d_k_weight_parts_ptr, has_d_k_out, floordiv_d_count, d_count, div_d_count, has_d_k,
    and_has_d_k_out, rows_s_size, rows_s_shape, rows_s_blocks, rows_s_parts, g_size, g_blocks,
    g_parts, d_size, k_strides_rows_s, k_stride_g, k_stride_d, d_k_out_strides_rows_s,
    d_k_out_stride_g, d_k_out_stride_d, cos_strides_rows_s, cos_stride_d, sin_strides_rows_s,
    sin_stride_d, k_weight_stride_d, saved_rstd_2_strides_rows_s, saved_rstd_2_stride_g,
    d_k_strides_rows_s, d_k_stride_g, d_k_stride_d, d_k_weight_parts_stride_d,
    d_k_weight_parts_stride_rows_s_piece_3, d_k_weight_parts_stride_g_piece,
    BLOCK_ROWS_S: tl.constexpr, BLOCK_G: tl.constexpr, BLOCK_D: tl.constexpr, LIMIT_D: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_G: tl.constexpr, WIDTH_G: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    g_part = program % g_parts
    rows_s_part = program // g_parts
    d = tl.arange(0, BLOCK_D)
    d_mask = (d < d_size) & (d < LIMIT_D)

    i = d.to(INDEX)
    # partner = (i + D // 2) % D
    partner = (i + floordiv_d_count) % d_count
    k_weight = conversions.widen(tl.load(k_weight_ptr + d * k_weight_stride_d, mask=d_mask), FLOAT)
    mul_d_y_sum = tl.full([BLOCK_ROWS_S, LANES_G, BLOCK_D], 0.0, FLOAT)
    for rows_s_step in tl.range(rows_s_part, rows_s_blocks, rows_s_parts):
        rows_s = rows_s_step * BLOCK_ROWS_S + tl.arange(0, BLOCK_ROWS_S)
        rows_s_mask = rows_s < rows_s_size
        k_rows_s = tiles.offset(rows_s, rows_s_shape, k_strides_rows_s)
        d_k_out_rows_s = tiles.offset(rows_s, rows_s_shape, d_k_out_strides_rows_s)
        cos_rows_s = tiles.offset(rows_s, rows_s_shape, cos_strides_rows_s)
        cos_ptrs = cos_ptr + cos_rows_s[:, None] + (d * cos_stride_d)[None, :]
        mask_2 = rows_s_mask[:, None] & d_mask[None, :]
        cos = conversions.widen(tl.load(cos_ptrs, mask=mask_2), FLOAT)
        # gradient of q_out = q * cos + at(q, D=partner) * signed_sin
        sin_rows_s = tiles.offset(rows_s, rows_s_shape, sin_strides_rows_s)
        sin_ptrs = sin_ptr + sin_rows_s[:, None] + (partner * sin_stride_d)[None, :]
        at_sin = conversions.widen(tl.load(sin_ptrs, mask=mask_2), FLOAT)
        # signed_sin = where(i < D // 2, -sin, sin)
        where_partner = tl.where((partner < floordiv_d_count)[None, :], -1.0 * at_sin, at_sin)
        saved_rstd_2_rows_s = tiles.offset(rows_s, rows_s_shape, saved_rstd_2_strides_rows_s)
        d_k_rows_s = tiles.offset(rows_s, rows_s_shape, d_k_strides_rows_s)
        for g_step in tl.range(g_part, g_blocks, g_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
            g = g_step * BLOCK_G + tl.arange(0, BLOCK_G)
            g_mask = g < g_size
            k_ptrs = k_ptr + k_rows_s[:, None, None] + (g * k_stride_g)[None, :, None] + (d * k_stride_d)[None, None, :]
            mask = rows_s_mask[:, None, None] & g_mask[None, :, None] & d_mask[None, None, :]
            k = conversions.widen(tl.load(k_ptrs, mask=mask), FLOAT)
            d_k_out_ptrs = d_k_out_ptr + d_k_out_rows_s[:, None, None] + (g * d_k_out_stride_g)[None, :, None] + (d * d_k_out_stride_d)[None, None, :]
            d_k_out = conversions.widen(tl.load(d_k_out_ptrs, mask=mask & has_d_k_out), FLOAT)
            # gradient of k_out = k * cos + at(k, D=partner) * signed_sin
            d_k_out_ptrs_2 = d_k_out_ptr + d_k_out_rows_s[:, None, None] + (g * d_k_out_stride_g)[None, :, None] + (partner * d_k_out_stride_d)[None, None, :]
            at_d_k_out = conversions.widen(tl.load(d_k_out_ptrs_2, mask=mask & has_d_k_out), FLOAT)
            # gradient of y = x * rstd * weight
            d_y = at_d_k_out * where_partner[:, None, :] + d_k_out * cos[:, None, :]
            mul_d_y = d_y * k_weight[None, None, :]
            d_rstd = tl.sum(tl.where(d_mask[None, None, :], mul_d_y * k, 0.0), 2)
            saved_rstd_2_ptrs = saved_rstd_2_ptr + saved_rstd_2_rows_s[:, None] + (g * saved_rstd_2_stride_g)[None, :]
            mask_3 = rows_s_mask[:, None] & g_mask[None, :]
            saved_rstd_2 = conversions.widen(tl.load(saved_rstd_2_ptrs, mask=mask_3), FLOAT)
            # gradient of rstd = rsqrt(mean(x * x, N) + eps)
            mul_d_rstd = d_rstd * saved_rstd_2 * saved_rstd_2 * saved_rstd_2 * -0.5
            d_k = mul_d_y * saved_rstd_2[:, :, None] + (mul_d_rstd * div_d_count * 2.0)[:, :, None] * k
            choose_d_k = tl.where(has_d_k_out, d_k, 0.0)
            # gradient of y = x * rstd * weight
            mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(mask_3[:, :, None], d_y * (k * saved_rstd_2[:, :, None]), 0.0), 1, LANES_G, WIDTH_G)
            d_k_ptrs = d_k_ptr + d_k_rows_s[:, None, None] + (g * d_k_stride_g)[None, :, None] + (d * d_k_stride_d)[None, None, :]
            if has_d_k:
                tiles.store(d_k_ptrs, choose_d_k, mask=mask)
    d_k_weight = tl.sum(tl.sum(mul_d_y_sum, 1), 0)

    d_k_weight_parts_ptrs = d_k_weight_parts_ptr + rows_s_part * d_k_weight_parts_stride_rows_s_piece_3 + g_part * d_k_weight_parts_stride_g_piece + d * d_k_weight_parts_stride_d
    if and_has_d_k_out:
        tiles.store(d_k_weight_parts_ptrs, d_k_weight, mask=d_mask)


@triton.jit
def qk_norm_rope_backward2_walk_finish(
    d_k_weight_parts_ptr, d_k_weight_ptr, and_has_d_k_out, has_d_k_out, rows_s_piece_3_g_piece_size,
    rows_s_piece_3_g_piece_shape, rows_s_piece_3_g_piece_blocks, d_size,
    d_k_weight_parts_strides_rows_s_piece_3_g_piece, d_k_weight_parts_stride_d, d_k_weight_stride_d,
    BLOCK_ROWS_S_PIECE_3_G_PIECE: tl.constexpr, BLOCK_D: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_ROWS_S_PIECE_3_G_PIECE: tl.constexpr,
    WIDTH_ROWS_S_PIECE_3_G_PIECE: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    d_step = tl.program_id(0).to(INDEX)
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    d_k_weight_parts_sum = tl.full([LANES_ROWS_S_PIECE_3_G_PIECE, BLOCK_D], 0.0, FLOAT)
    for rows_s_piece_3_g_piece_step in tl.range(rows_s_piece_3_g_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows_s_piece_3_g_piece = rows_s_piece_3_g_piece_step * BLOCK_ROWS_S_PIECE_3_G_PIECE + tl.arange(0, BLOCK_ROWS_S_PIECE_3_G_PIECE)
        rows_s_piece_3_g_piece_mask = rows_s_piece_3_g_piece < rows_s_piece_3_g_piece_size
        d_k_weight_parts_rows_s_piece_3_g_piece = tiles.offset(
            rows_s_piece_3_g_piece,
            rows_s_piece_3_g_piece_shape,
            d_k_weight_parts_strides_rows_s_piece_3_g_piece,
        )
        d_k_weight_parts_ptrs = d_k_weight_parts_ptr + d_k_weight_parts_rows_s_piece_3_g_piece[:, None] + (d * d_k_weight_parts_stride_d)[None, :]
        mask = rows_s_piece_3_g_piece_mask[:, None] & d_mask[None, :]
        d_k_weight_parts = conversions.widen(
            tl.load(d_k_weight_parts_ptrs, mask=mask & and_has_d_k_out),
            FLOAT,
        )
        # gradient of y = x * rstd * weight
        d_k_weight_parts_sum = d_k_weight_parts_sum + tiles.fold(tl.sum, tl.where(rows_s_piece_3_g_piece_mask[:, None], d_k_weight_parts, 0.0), 0, LANES_ROWS_S_PIECE_3_G_PIECE, WIDTH_ROWS_S_PIECE_3_G_PIECE)
    d_k_weight = tl.sum(d_k_weight_parts_sum, 0)

    choose_d_k_weight = tl.where(has_d_k_out, d_k_weight, 0.0)
    d_k_weight_ptrs = d_k_weight_ptr + d * d_k_weight_stride_d
    tiles.store(d_k_weight_ptrs, choose_d_k_weight, mask=d_mask)


@triton.jit
def qk_norm_rope_backward2_wide(
    k_ptr, d_k_out_ptr, cos_ptr, sin_ptr, k_weight_ptr, saved_rstd_2_ptr, d_k_ptr,
    d_k_weight_parts_ptr, has_d_k_out, floordiv_d_count, d_count, div_d_count, has_d_k,
    and_has_d_k_out, rows_s_size, rows_s_shape, rows_s_blocks, rows_s_parts, g_size, g_blocks,
    g_parts, d_size, k_strides_rows_s, k_stride_g, k_stride_d, d_k_out_strides_rows_s,
    d_k_out_stride_g, d_k_out_stride_d, cos_strides_rows_s, cos_stride_d, sin_strides_rows_s,
    sin_stride_d, k_weight_stride_d, saved_rstd_2_strides_rows_s, saved_rstd_2_stride_g,
    d_k_strides_rows_s, d_k_stride_g, d_k_stride_d, d_k_weight_parts_stride_d,
    d_k_weight_parts_stride_rows_s_piece_3, d_k_weight_parts_stride_g_piece,
    BLOCK_ROWS_S: tl.constexpr, BLOCK_G: tl.constexpr, BLOCK_D: tl.constexpr, LIMIT_D: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_G: tl.constexpr, WIDTH_G: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    g_part = program % g_parts
    rows_s_part = program // g_parts
    d = tl.arange(0, BLOCK_D)
    d_mask = (d < d_size) & (d < LIMIT_D)

    mul_d_y_sum = tl.full([BLOCK_ROWS_S, LANES_G, BLOCK_D], 0.0, FLOAT)
    for rows_s_step in tl.range(rows_s_part, rows_s_blocks, rows_s_parts):
        rows_s = rows_s_step * BLOCK_ROWS_S + tl.arange(0, BLOCK_ROWS_S)
        rows_s_mask = rows_s < rows_s_size
        for g_step in tl.range(g_part, g_blocks, g_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
            g = g_step * BLOCK_G + tl.arange(0, BLOCK_G)
            g_mask = g < g_size
            k_rows_s = tiles.offset(rows_s, rows_s_shape, k_strides_rows_s)
            k_ptrs = k_ptr + k_rows_s[:, None, None] + (g * k_stride_g)[None, :, None] + (d * k_stride_d)[None, None, :]
            mask = rows_s_mask[:, None, None] & g_mask[None, :, None] & d_mask[None, None, :]
            k = conversions.widen(tl.load(k_ptrs, mask=mask, eviction_policy="evict_last"), FLOAT)
            d_k_out_rows_s = tiles.offset(rows_s, rows_s_shape, d_k_out_strides_rows_s)
            d_k_out_ptrs = d_k_out_ptr + d_k_out_rows_s[:, None, None] + (g * d_k_out_stride_g)[None, :, None] + (d * d_k_out_stride_d)[None, None, :]
            d_k_out = conversions.widen(
                tl.load(d_k_out_ptrs, mask=mask & has_d_k_out, eviction_policy="evict_last"),
                FLOAT,
            )
            i = d.to(INDEX)
            # partner = (i + D // 2) % D
            partner = (i + floordiv_d_count) % d_count
            cos_rows_s = tiles.offset(rows_s, rows_s_shape, cos_strides_rows_s)
            cos_ptrs = cos_ptr + cos_rows_s[:, None] + (d * cos_stride_d)[None, :]
            mask_2 = rows_s_mask[:, None] & d_mask[None, :]
            cos = conversions.widen(
                tl.load(cos_ptrs, mask=mask_2, eviction_policy="evict_last"),
                FLOAT,
            )
            # gradient of q_out = q * cos + at(q, D=partner) * signed_sin
            sin_rows_s = tiles.offset(rows_s, rows_s_shape, sin_strides_rows_s)
            sin_ptrs = sin_ptr + sin_rows_s[:, None] + (partner * sin_stride_d)[None, :]
            at_sin = conversions.widen(tl.load(sin_ptrs, mask=mask_2), FLOAT)
            # signed_sin = where(i < D // 2, -sin, sin)
            where_partner = tl.where((partner < floordiv_d_count)[None, :], -1.0 * at_sin, at_sin)
            # gradient of k_out = k * cos + at(k, D=partner) * signed_sin
            d_k_out_ptrs_2 = d_k_out_ptr + d_k_out_rows_s[:, None, None] + (g * d_k_out_stride_g)[None, :, None] + (partner * d_k_out_stride_d)[None, None, :]
            at_d_k_out = conversions.widen(tl.load(d_k_out_ptrs_2, mask=mask & has_d_k_out), FLOAT)
            # gradient of y = x * rstd * weight
            d_y = at_d_k_out * where_partner[:, None, :] + d_k_out * cos[:, None, :]
            k_weight = conversions.widen(
                tl.load(k_weight_ptr + d * k_weight_stride_d, mask=d_mask, eviction_policy="evict_last"),
                FLOAT,
            )
            mul_d_y = d_y * k_weight[None, None, :]
            d_rstd = tl.sum(tl.where(d_mask[None, None, :], mul_d_y * k, 0.0), 2)
            k = conversions.widen(tl.load(k_ptrs, mask=mask, eviction_policy="evict_first"), FLOAT)
            d_k_out = conversions.widen(
                tl.load(d_k_out_ptrs, mask=mask & has_d_k_out, eviction_policy="evict_first"),
                FLOAT,
            )
            i = d.to(INDEX)
            # partner = (i + D // 2) % D
            partner = (i + floordiv_d_count) % d_count
            cos = conversions.widen(
                tl.load(cos_ptrs, mask=mask_2, eviction_policy="evict_first"),
                FLOAT,
            )
            # gradient of q_out = q * cos + at(q, D=partner) * signed_sin
            at_sin = conversions.widen(tl.load(sin_ptrs, mask=mask_2), FLOAT)
            # signed_sin = where(i < D // 2, -sin, sin)
            where_partner = tl.where((partner < floordiv_d_count)[None, :], -1.0 * at_sin, at_sin)
            # gradient of k_out = k * cos + at(k, D=partner) * signed_sin
            at_d_k_out = conversions.widen(tl.load(d_k_out_ptrs_2, mask=mask & has_d_k_out), FLOAT)
            # gradient of y = x * rstd * weight
            d_y = at_d_k_out * where_partner[:, None, :] + d_k_out * cos[:, None, :]
            k_weight = conversions.widen(
                tl.load(k_weight_ptr + d * k_weight_stride_d, mask=d_mask),
                FLOAT,
            )
            mul_d_y = d_y * k_weight[None, None, :]
            saved_rstd_2_rows_s = tiles.offset(rows_s, rows_s_shape, saved_rstd_2_strides_rows_s)
            saved_rstd_2_ptrs = saved_rstd_2_ptr + saved_rstd_2_rows_s[:, None] + (g * saved_rstd_2_stride_g)[None, :]
            mask_3 = rows_s_mask[:, None] & g_mask[None, :]
            saved_rstd_2 = conversions.widen(
                tl.load(saved_rstd_2_ptrs, mask=mask_3, eviction_policy="evict_first"),
                FLOAT,
            )
            # gradient of rstd = rsqrt(mean(x * x, N) + eps)
            mul_d_rstd = d_rstd * saved_rstd_2 * saved_rstd_2 * saved_rstd_2 * -0.5
            d_k = mul_d_y * saved_rstd_2[:, :, None] + (mul_d_rstd * div_d_count * 2.0)[:, :, None] * k
            choose_d_k = tl.where(has_d_k_out, d_k, 0.0)
            # gradient of y = x * rstd * weight
            mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(mask_3[:, :, None], d_y * (k * saved_rstd_2[:, :, None]), 0.0), 1, LANES_G, WIDTH_G)
            d_k_rows_s = tiles.offset(rows_s, rows_s_shape, d_k_strides_rows_s)
            d_k_ptrs = d_k_ptr + d_k_rows_s[:, None, None] + (g * d_k_stride_g)[None, :, None] + (d * d_k_stride_d)[None, None, :]
            if has_d_k:
                tiles.store(d_k_ptrs, choose_d_k, mask=mask)
    d_k_weight = tl.sum(tl.sum(mul_d_y_sum, 1), 0)

    d_k_weight_parts_ptrs = d_k_weight_parts_ptr + rows_s_part * d_k_weight_parts_stride_rows_s_piece_3 + g_part * d_k_weight_parts_stride_g_piece + d * d_k_weight_parts_stride_d
    if and_has_d_k_out:
        tiles.store(d_k_weight_parts_ptrs, d_k_weight, mask=d_mask)


@triton.jit
def qk_norm_rope_backward2_apart1_resident(
    k_ptr, d_k_out_ptr, cos_ptr, sin_ptr, k_weight_ptr, saved_rstd_2_ptr, d_k_ptr, has_d_k_out,
    floordiv_d_count, d_count, div_d_count, rows_s_size, rows_s_shape, g_size, g_blocks, d_size,
    k_strides_rows_s, k_stride_g, k_stride_d, d_k_out_strides_rows_s, d_k_out_stride_g,
    d_k_out_stride_d, cos_strides_rows_s, cos_stride_d, sin_strides_rows_s, sin_stride_d,
    k_weight_stride_d, saved_rstd_2_strides_rows_s, saved_rstd_2_stride_g, d_k_strides_rows_s,
    d_k_stride_g, d_k_stride_d, BLOCK_ROWS_S: tl.constexpr, BLOCK_G: tl.constexpr,
    BLOCK_D: tl.constexpr, LIMIT_D: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    g_step = program % g_blocks
    rows_s_step = program // g_blocks
    rows_s = rows_s_step * BLOCK_ROWS_S + tl.arange(0, BLOCK_ROWS_S)
    rows_s_mask = rows_s < rows_s_size
    g = g_step * BLOCK_G + tl.arange(0, BLOCK_G)
    g_mask = g < g_size
    d = tl.arange(0, BLOCK_D)
    d_mask = (d < d_size) & (d < LIMIT_D)

    k_rows_s = tiles.offset(rows_s, rows_s_shape, k_strides_rows_s)
    k_ptrs = k_ptr + k_rows_s[:, None, None] + (g * k_stride_g)[None, :, None] + (d * k_stride_d)[None, None, :]
    mask = rows_s_mask[:, None, None] & g_mask[None, :, None] & d_mask[None, None, :]
    k = conversions.widen(tl.load(k_ptrs, mask=mask), FLOAT)
    d_k_out_rows_s = tiles.offset(rows_s, rows_s_shape, d_k_out_strides_rows_s)
    d_k_out_ptrs = d_k_out_ptr + d_k_out_rows_s[:, None, None] + (g * d_k_out_stride_g)[None, :, None] + (d * d_k_out_stride_d)[None, None, :]
    d_k_out = conversions.widen(tl.load(d_k_out_ptrs, mask=mask & has_d_k_out), FLOAT)
    i = d.to(INDEX)
    # partner = (i + D // 2) % D
    partner = (i + floordiv_d_count) % d_count
    cos_rows_s = tiles.offset(rows_s, rows_s_shape, cos_strides_rows_s)
    cos_ptrs = cos_ptr + cos_rows_s[:, None] + (d * cos_stride_d)[None, :]
    mask_2 = rows_s_mask[:, None] & d_mask[None, :]
    cos = conversions.widen(tl.load(cos_ptrs, mask=mask_2), FLOAT)
    # gradient of q_out = q * cos + at(q, D=partner) * signed_sin
    sin_rows_s = tiles.offset(rows_s, rows_s_shape, sin_strides_rows_s)
    sin_ptrs = sin_ptr + sin_rows_s[:, None] + (partner * sin_stride_d)[None, :]
    at_sin = conversions.widen(tl.load(sin_ptrs, mask=mask_2), FLOAT)
    # signed_sin = where(i < D // 2, -sin, sin)
    where_partner = tl.where((partner < floordiv_d_count)[None, :], -1.0 * at_sin, at_sin)
    # gradient of k_out = k * cos + at(k, D=partner) * signed_sin
    d_k_out_ptrs_2 = d_k_out_ptr + d_k_out_rows_s[:, None, None] + (g * d_k_out_stride_g)[None, :, None] + (partner * d_k_out_stride_d)[None, None, :]
    at_d_k_out = conversions.widen(tl.load(d_k_out_ptrs_2, mask=mask & has_d_k_out), FLOAT)
    # gradient of y = x * rstd * weight
    d_y = at_d_k_out * where_partner[:, None, :] + d_k_out * cos[:, None, :]
    k_weight = conversions.widen(tl.load(k_weight_ptr + d * k_weight_stride_d, mask=d_mask), FLOAT)
    mul_d_y = d_y * k_weight[None, None, :]
    d_rstd = tl.sum(tl.where(d_mask[None, None, :], mul_d_y * k, 0.0), 2)
    saved_rstd_2_rows_s = tiles.offset(rows_s, rows_s_shape, saved_rstd_2_strides_rows_s)
    saved_rstd_2_ptrs = saved_rstd_2_ptr + saved_rstd_2_rows_s[:, None] + (g * saved_rstd_2_stride_g)[None, :]
    mask_3 = rows_s_mask[:, None] & g_mask[None, :]
    saved_rstd_2 = conversions.widen(tl.load(saved_rstd_2_ptrs, mask=mask_3), FLOAT)
    # gradient of rstd = rsqrt(mean(x * x, N) + eps)
    mul_d_rstd = d_rstd * saved_rstd_2 * saved_rstd_2 * saved_rstd_2 * -0.5
    d_k = mul_d_y * saved_rstd_2[:, :, None] + (mul_d_rstd * div_d_count * 2.0)[:, :, None] * k
    choose_d_k = tl.where(has_d_k_out, d_k, 0.0)
    d_k_rows_s = tiles.offset(rows_s, rows_s_shape, d_k_strides_rows_s)
    d_k_ptrs = d_k_ptr + d_k_rows_s[:, None, None] + (g * d_k_stride_g)[None, :, None] + (d * d_k_stride_d)[None, None, :]
    tiles.store(d_k_ptrs, choose_d_k, mask=mask)


@triton.jit
def qk_norm_rope_backward2_apart1_looped(
    k_ptr, d_k_out_ptr, cos_ptr, sin_ptr, k_weight_ptr, saved_rstd_2_ptr, d_k_ptr, has_d_k_out,
    floordiv_d_count, d_count, div_d_count, rows_s_size, rows_s_shape, g_size, g_blocks, d_size,
    d_blocks, k_strides_rows_s, k_stride_g, k_stride_d, d_k_out_strides_rows_s, d_k_out_stride_g,
    d_k_out_stride_d, cos_strides_rows_s, cos_stride_d, sin_strides_rows_s, sin_stride_d,
    k_weight_stride_d, saved_rstd_2_strides_rows_s, saved_rstd_2_stride_g, d_k_strides_rows_s,
    d_k_stride_g, d_k_stride_d, BLOCK_ROWS_S: tl.constexpr, BLOCK_G: tl.constexpr,
    BLOCK_D: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_D: tl.constexpr,
    WIDTH_D: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    g_step = program % g_blocks
    rows_s_step = program // g_blocks
    rows_s = rows_s_step * BLOCK_ROWS_S + tl.arange(0, BLOCK_ROWS_S)
    rows_s_mask = rows_s < rows_s_size
    g = g_step * BLOCK_G + tl.arange(0, BLOCK_G)
    g_mask = g < g_size

    k_rows_s = tiles.offset(rows_s, rows_s_shape, k_strides_rows_s)
    d_k_out_rows_s = tiles.offset(rows_s, rows_s_shape, d_k_out_strides_rows_s)
    cos_rows_s = tiles.offset(rows_s, rows_s_shape, cos_strides_rows_s)
    sin_rows_s = tiles.offset(rows_s, rows_s_shape, sin_strides_rows_s)
    mul_d_y_sum = tl.full([BLOCK_ROWS_S, BLOCK_G, LANES_D], 0.0, FLOAT)
    for d_step in tl.range(d_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        k_ptrs = k_ptr + k_rows_s[:, None, None] + (g * k_stride_g)[None, :, None] + (d * k_stride_d)[None, None, :]
        mask = rows_s_mask[:, None, None] & g_mask[None, :, None] & d_mask[None, None, :]
        k = conversions.widen(tl.load(k_ptrs, mask=mask, eviction_policy="evict_last"), FLOAT)
        d_k_out_ptrs = d_k_out_ptr + d_k_out_rows_s[:, None, None] + (g * d_k_out_stride_g)[None, :, None] + (d * d_k_out_stride_d)[None, None, :]
        d_k_out = conversions.widen(
            tl.load(d_k_out_ptrs, mask=mask & has_d_k_out, eviction_policy="evict_last"),
            FLOAT,
        )
        # partner = (i + D // 2) % D
        partner = (d + floordiv_d_count) % d_count
        cos_ptrs = cos_ptr + cos_rows_s[:, None] + (d * cos_stride_d)[None, :]
        mask_2 = rows_s_mask[:, None] & d_mask[None, :]
        cos = conversions.widen(tl.load(cos_ptrs, mask=mask_2), FLOAT)
        # gradient of q_out = q * cos + at(q, D=partner) * signed_sin
        sin_ptrs = sin_ptr + sin_rows_s[:, None] + (partner * sin_stride_d)[None, :]
        at_sin = conversions.widen(tl.load(sin_ptrs, mask=mask_2), FLOAT)
        # signed_sin = where(i < D // 2, -sin, sin)
        where_partner = tl.where((partner < floordiv_d_count)[None, :], -1.0 * at_sin, at_sin)
        # gradient of k_out = k * cos + at(k, D=partner) * signed_sin
        d_k_out_ptrs_2 = d_k_out_ptr + d_k_out_rows_s[:, None, None] + (g * d_k_out_stride_g)[None, :, None] + (partner * d_k_out_stride_d)[None, None, :]
        at_d_k_out = conversions.widen(tl.load(d_k_out_ptrs_2, mask=mask & has_d_k_out), FLOAT)
        # gradient of y = x * rstd * weight
        d_y = at_d_k_out * where_partner[:, None, :] + d_k_out * cos[:, None, :]
        k_weight = conversions.widen(
            tl.load(k_weight_ptr + d * k_weight_stride_d, mask=d_mask),
            FLOAT,
        )
        mul_d_y = d_y * k_weight[None, None, :]
        mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(d_mask[None, None, :], mul_d_y * k, 0.0), 2, LANES_D, WIDTH_D)
    d_rstd = tl.sum(mul_d_y_sum, 2)

    saved_rstd_2_rows_s = tiles.offset(rows_s, rows_s_shape, saved_rstd_2_strides_rows_s)
    saved_rstd_2_ptrs = saved_rstd_2_ptr + saved_rstd_2_rows_s[:, None] + (g * saved_rstd_2_stride_g)[None, :]
    mask_3 = rows_s_mask[:, None] & g_mask[None, :]
    saved_rstd_2 = conversions.widen(tl.load(saved_rstd_2_ptrs, mask=mask_3), FLOAT)
    # gradient of rstd = rsqrt(mean(x * x, N) + eps)
    mul_d_rstd = d_rstd * saved_rstd_2 * saved_rstd_2 * saved_rstd_2 * -0.5
    d_k_rows_s = tiles.offset(rows_s, rows_s_shape, d_k_strides_rows_s)
    for d_step in tl.range(d_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d = (d_blocks - 1 - d_step) * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        k_ptrs = k_ptr + k_rows_s[:, None, None] + (g * k_stride_g)[None, :, None] + (d * k_stride_d)[None, None, :]
        mask = rows_s_mask[:, None, None] & g_mask[None, :, None] & d_mask[None, None, :]
        k = conversions.widen(tl.load(k_ptrs, mask=mask, eviction_policy="evict_first"), FLOAT)
        d_k_out_ptrs = d_k_out_ptr + d_k_out_rows_s[:, None, None] + (g * d_k_out_stride_g)[None, :, None] + (d * d_k_out_stride_d)[None, None, :]
        d_k_out = conversions.widen(
            tl.load(d_k_out_ptrs, mask=mask & has_d_k_out, eviction_policy="evict_first"),
            FLOAT,
        )
        # partner = (i + D // 2) % D
        partner = (d + floordiv_d_count) % d_count
        cos_ptrs = cos_ptr + cos_rows_s[:, None] + (d * cos_stride_d)[None, :]
        mask_2 = rows_s_mask[:, None] & d_mask[None, :]
        cos = conversions.widen(tl.load(cos_ptrs, mask=mask_2), FLOAT)
        # gradient of q_out = q * cos + at(q, D=partner) * signed_sin
        sin_ptrs = sin_ptr + sin_rows_s[:, None] + (partner * sin_stride_d)[None, :]
        at_sin = conversions.widen(tl.load(sin_ptrs, mask=mask_2), FLOAT)
        # signed_sin = where(i < D // 2, -sin, sin)
        where_partner = tl.where((partner < floordiv_d_count)[None, :], -1.0 * at_sin, at_sin)
        # gradient of k_out = k * cos + at(k, D=partner) * signed_sin
        d_k_out_ptrs_2 = d_k_out_ptr + d_k_out_rows_s[:, None, None] + (g * d_k_out_stride_g)[None, :, None] + (partner * d_k_out_stride_d)[None, None, :]
        at_d_k_out = conversions.widen(tl.load(d_k_out_ptrs_2, mask=mask & has_d_k_out), FLOAT)
        # gradient of y = x * rstd * weight
        d_y = at_d_k_out * where_partner[:, None, :] + d_k_out * cos[:, None, :]
        k_weight = conversions.widen(
            tl.load(k_weight_ptr + d * k_weight_stride_d, mask=d_mask),
            FLOAT,
        )
        mul_d_y = d_y * k_weight[None, None, :]
        # gradient of rstd = rsqrt(mean(x * x, N) + eps)
        d_k = mul_d_y * saved_rstd_2[:, :, None] + (mul_d_rstd * div_d_count * 2.0)[:, :, None] * k
        choose_d_k = tl.where(has_d_k_out, d_k, 0.0)
        d_k_ptrs = d_k_ptr + d_k_rows_s[:, None, None] + (g * d_k_stride_g)[None, :, None] + (d * d_k_stride_d)[None, None, :]
        tiles.store(d_k_ptrs, choose_d_k, mask=mask)


@triton.jit
def qk_norm_rope_backward2_apart1_split(
    k_ptr, d_k_out_ptr, cos_ptr, sin_ptr, k_weight_ptr, d_rstd_parts_4_ptr, floordiv_d_count,
    d_count, rows_s_size, rows_s_shape, g_size, g_blocks, d_size, d_blocks, d_parts,
    k_strides_rows_s, k_stride_g, k_stride_d, d_k_out_strides_rows_s, d_k_out_stride_g,
    d_k_out_stride_d, cos_strides_rows_s, cos_stride_d, sin_strides_rows_s, sin_stride_d,
    k_weight_stride_d, d_rstd_parts_4_strides_rows_s, d_rstd_parts_4_stride_g,
    d_rstd_parts_4_stride_d_piece_7, BLOCK_ROWS_S: tl.constexpr, BLOCK_G: tl.constexpr,
    BLOCK_D: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_D: tl.constexpr,
    WIDTH_D: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_part = program % d_parts
    g_step = program // d_parts % g_blocks
    rows_s_step = program // d_parts // g_blocks
    rows_s = rows_s_step * BLOCK_ROWS_S + tl.arange(0, BLOCK_ROWS_S)
    rows_s_mask = rows_s < rows_s_size
    g = g_step * BLOCK_G + tl.arange(0, BLOCK_G)
    g_mask = g < g_size

    k_rows_s = tiles.offset(rows_s, rows_s_shape, k_strides_rows_s)
    d_k_out_rows_s = tiles.offset(rows_s, rows_s_shape, d_k_out_strides_rows_s)
    cos_rows_s = tiles.offset(rows_s, rows_s_shape, cos_strides_rows_s)
    sin_rows_s = tiles.offset(rows_s, rows_s_shape, sin_strides_rows_s)
    mul_d_y_sum = tl.full([BLOCK_ROWS_S, BLOCK_G, LANES_D], 0.0, FLOAT)
    for d_step in tl.range(d_part, d_blocks, d_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        k_ptrs = k_ptr + k_rows_s[:, None, None] + (g * k_stride_g)[None, :, None] + (d * k_stride_d)[None, None, :]
        mask = rows_s_mask[:, None, None] & g_mask[None, :, None] & d_mask[None, None, :]
        k = conversions.widen(tl.load(k_ptrs, mask=mask), FLOAT)
        d_k_out_ptrs = d_k_out_ptr + d_k_out_rows_s[:, None, None] + (g * d_k_out_stride_g)[None, :, None] + (d * d_k_out_stride_d)[None, None, :]
        d_k_out = conversions.widen(tl.load(d_k_out_ptrs, mask=mask), FLOAT)
        # partner = (i + D // 2) % D
        partner = (d + floordiv_d_count) % d_count
        cos_ptrs = cos_ptr + cos_rows_s[:, None] + (d * cos_stride_d)[None, :]
        mask_2 = rows_s_mask[:, None] & d_mask[None, :]
        cos = conversions.widen(tl.load(cos_ptrs, mask=mask_2), FLOAT)
        # gradient of q_out = q * cos + at(q, D=partner) * signed_sin
        sin_ptrs = sin_ptr + sin_rows_s[:, None] + (partner * sin_stride_d)[None, :]
        at_sin = conversions.widen(tl.load(sin_ptrs, mask=mask_2), FLOAT)
        # signed_sin = where(i < D // 2, -sin, sin)
        where_partner = tl.where((partner < floordiv_d_count)[None, :], -1.0 * at_sin, at_sin)
        # gradient of k_out = k * cos + at(k, D=partner) * signed_sin
        d_k_out_ptrs_2 = d_k_out_ptr + d_k_out_rows_s[:, None, None] + (g * d_k_out_stride_g)[None, :, None] + (partner * d_k_out_stride_d)[None, None, :]
        at_d_k_out = conversions.widen(tl.load(d_k_out_ptrs_2, mask=mask), FLOAT)
        # gradient of y = x * rstd * weight
        d_y = at_d_k_out * where_partner[:, None, :] + d_k_out * cos[:, None, :]
        k_weight = conversions.widen(
            tl.load(k_weight_ptr + d * k_weight_stride_d, mask=d_mask),
            FLOAT,
        )
        mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(d_mask[None, None, :], d_y * k_weight[None, None, :] * k, 0.0), 2, LANES_D, WIDTH_D)
    d_rstd = tl.sum(mul_d_y_sum, 2)

    d_rstd_parts_4_rows_s = tiles.offset(rows_s, rows_s_shape, d_rstd_parts_4_strides_rows_s)
    d_rstd_parts_4_ptrs = d_rstd_parts_4_ptr + d_part * d_rstd_parts_4_stride_d_piece_7 + d_rstd_parts_4_rows_s[:, None] + (g * d_rstd_parts_4_stride_g)[None, :]
    mask_3 = rows_s_mask[:, None] & g_mask[None, :]
    tiles.store(d_rstd_parts_4_ptrs, d_rstd, mask=mask_3)


@triton.jit
def qk_norm_rope_backward2_apart1_split_finish(
    d_rstd_parts_4_ptr, k_ptr, d_k_out_ptr, cos_ptr, sin_ptr, k_weight_ptr, saved_rstd_2_ptr,
    d_k_ptr, and_has_d_k_out_2, has_d_k_out, floordiv_d_count, d_count, div_d_count, rows_s_size,
    rows_s_shape, g_size, g_blocks, d_size, d_blocks, d_parts, d_piece_7_size, d_piece_7_blocks,
    d_rstd_parts_4_strides_rows_s, d_rstd_parts_4_stride_g, d_rstd_parts_4_stride_d_piece_7,
    k_strides_rows_s, k_stride_g, k_stride_d, d_k_out_strides_rows_s, d_k_out_stride_g,
    d_k_out_stride_d, cos_strides_rows_s, cos_stride_d, sin_strides_rows_s, sin_stride_d,
    k_weight_stride_d, saved_rstd_2_strides_rows_s, saved_rstd_2_stride_g, d_k_strides_rows_s,
    d_k_stride_g, d_k_stride_d, BLOCK_ROWS_S: tl.constexpr, BLOCK_G: tl.constexpr,
    BLOCK_D: tl.constexpr, BLOCK_D_PIECE_7: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_D_PIECE_7: tl.constexpr, WIDTH_D_PIECE_7: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_part = program % d_parts
    g_step = program // d_parts % g_blocks
    rows_s_step = program // d_parts // g_blocks
    rows_s = rows_s_step * BLOCK_ROWS_S + tl.arange(0, BLOCK_ROWS_S)
    rows_s_mask = rows_s < rows_s_size
    g = g_step * BLOCK_G + tl.arange(0, BLOCK_G)
    g_mask = g < g_size

    d_rstd_parts_4_rows_s = tiles.offset(rows_s, rows_s_shape, d_rstd_parts_4_strides_rows_s)
    d_rstd_parts_4_sum = tl.full([BLOCK_ROWS_S, BLOCK_G, LANES_D_PIECE_7], 0.0, FLOAT)
    for d_piece_7_step in tl.range(d_piece_7_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d_piece_7 = d_piece_7_step * BLOCK_D_PIECE_7 + tl.arange(0, BLOCK_D_PIECE_7)
        d_piece_7_mask = d_piece_7 < d_piece_7_size
        d_rstd_parts_4_ptrs = d_rstd_parts_4_ptr + d_rstd_parts_4_rows_s[:, None, None] + (g * d_rstd_parts_4_stride_g)[None, :, None] + (d_piece_7 * d_rstd_parts_4_stride_d_piece_7)[None, None, :]
        mask = rows_s_mask[:, None, None] & g_mask[None, :, None] & d_piece_7_mask[None, None, :]
        d_rstd_parts_4 = conversions.widen(
            tl.load(d_rstd_parts_4_ptrs, mask=mask & and_has_d_k_out_2),
            FLOAT,
        )
        # gradient of y = x * rstd * weight
        d_rstd_parts_4_sum = d_rstd_parts_4_sum + tiles.fold(tl.sum, tl.where(d_piece_7_mask[None, None, :], d_rstd_parts_4, 0.0), 2, LANES_D_PIECE_7, WIDTH_D_PIECE_7)
    d_rstd = tl.sum(d_rstd_parts_4_sum, 2)

    k_rows_s = tiles.offset(rows_s, rows_s_shape, k_strides_rows_s)
    d_k_out_rows_s = tiles.offset(rows_s, rows_s_shape, d_k_out_strides_rows_s)
    cos_rows_s = tiles.offset(rows_s, rows_s_shape, cos_strides_rows_s)
    sin_rows_s = tiles.offset(rows_s, rows_s_shape, sin_strides_rows_s)
    saved_rstd_2_rows_s = tiles.offset(rows_s, rows_s_shape, saved_rstd_2_strides_rows_s)
    saved_rstd_2_ptrs = saved_rstd_2_ptr + saved_rstd_2_rows_s[:, None] + (g * saved_rstd_2_stride_g)[None, :]
    mask_4 = rows_s_mask[:, None] & g_mask[None, :]
    saved_rstd_2 = conversions.widen(tl.load(saved_rstd_2_ptrs, mask=mask_4), FLOAT)
    # gradient of rstd = rsqrt(mean(x * x, N) + eps)
    mul_d_rstd = d_rstd * saved_rstd_2 * saved_rstd_2 * saved_rstd_2 * -0.5
    d_k_rows_s = tiles.offset(rows_s, rows_s_shape, d_k_strides_rows_s)
    for d_step in tl.range(d_part, d_blocks, d_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        k_ptrs = k_ptr + k_rows_s[:, None, None] + (g * k_stride_g)[None, :, None] + (d * k_stride_d)[None, None, :]
        mask_2 = rows_s_mask[:, None, None] & g_mask[None, :, None] & d_mask[None, None, :]
        k = conversions.widen(tl.load(k_ptrs, mask=mask_2), FLOAT)
        d_k_out_ptrs = d_k_out_ptr + d_k_out_rows_s[:, None, None] + (g * d_k_out_stride_g)[None, :, None] + (d * d_k_out_stride_d)[None, None, :]
        d_k_out = conversions.widen(tl.load(d_k_out_ptrs, mask=mask_2 & has_d_k_out), FLOAT)
        # partner = (i + D // 2) % D
        partner = (d + floordiv_d_count) % d_count
        cos_ptrs = cos_ptr + cos_rows_s[:, None] + (d * cos_stride_d)[None, :]
        mask_3 = rows_s_mask[:, None] & d_mask[None, :]
        cos = conversions.widen(tl.load(cos_ptrs, mask=mask_3), FLOAT)
        # gradient of q_out = q * cos + at(q, D=partner) * signed_sin
        sin_ptrs = sin_ptr + sin_rows_s[:, None] + (partner * sin_stride_d)[None, :]
        at_sin = conversions.widen(tl.load(sin_ptrs, mask=mask_3), FLOAT)
        # signed_sin = where(i < D // 2, -sin, sin)
        where_partner = tl.where((partner < floordiv_d_count)[None, :], -1.0 * at_sin, at_sin)
        # gradient of k_out = k * cos + at(k, D=partner) * signed_sin
        d_k_out_ptrs_2 = d_k_out_ptr + d_k_out_rows_s[:, None, None] + (g * d_k_out_stride_g)[None, :, None] + (partner * d_k_out_stride_d)[None, None, :]
        at_d_k_out = conversions.widen(tl.load(d_k_out_ptrs_2, mask=mask_2 & has_d_k_out), FLOAT)
        # gradient of y = x * rstd * weight
        d_y = at_d_k_out * where_partner[:, None, :] + d_k_out * cos[:, None, :]
        k_weight = conversions.widen(
            tl.load(k_weight_ptr + d * k_weight_stride_d, mask=d_mask),
            FLOAT,
        )
        # gradient of rstd = rsqrt(mean(x * x, N) + eps)
        d_k = d_y * k_weight[None, None, :] * saved_rstd_2[:, :, None] + (mul_d_rstd * div_d_count * 2.0)[:, :, None] * k
        choose_d_k = tl.where(has_d_k_out, d_k, 0.0)
        d_k_ptrs = d_k_ptr + d_k_rows_s[:, None, None] + (g * d_k_stride_g)[None, :, None] + (d * d_k_stride_d)[None, None, :]
        tiles.store(d_k_ptrs, choose_d_k, mask=mask_2)


@triton.jit
def qk_norm_rope_backward2_apart2_sliding(
    k_ptr, d_k_out_ptr, cos_ptr, sin_ptr, saved_rstd_2_ptr, d_k_weight_ptr, d_count, has_d_k_out,
    floordiv_d_count, d_size, d_blocks, rows_s_size, rows_s_shape, g_size, k_strides_rows_s,
    k_stride_g, k_stride_d, d_k_out_strides_rows_s, d_k_out_stride_g, d_k_out_stride_d,
    cos_strides_rows_s, cos_stride_d, sin_strides_rows_s, sin_stride_d, saved_rstd_2_strides_rows_s,
    saved_rstd_2_stride_g, d_k_weight_stride_d, BLOCK_D: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, d_runs, RUN_LENGTH: tl.constexpr, RUN_BLOCK: tl.constexpr,
    WHOLE_RUNS: tl.constexpr, I_STEP: tl.constexpr, I_OFFSETS, PARTNER_STEP: tl.constexpr,
    PARTNER_OFFSETS, K_VECTOR: tl.constexpr, D_K_OUT_VECTOR: tl.constexpr, COS_VECTOR: tl.constexpr,
    SIN_VECTOR: tl.constexpr, D_K_WEIGHT_VECTOR: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    d_step = tl.program_id(0).to(INDEX)
    d_run = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_run_mask = d_run < d_runs
    in_run = slides.in_run(d_run, d_size, RUN_LENGTH, RUN_BLOCK, WHOLE_RUNS)

    # partner = (i + D // 2) % D
    partner = slides.positions(tl.zeros([], INDEX), PARTNER_OFFSETS, [RUN_BLOCK])
    d_k_weight = tl.full([BLOCK_D, RUN_BLOCK], 0.0, FLOAT)
    for rows_s_step in tl.range(rows_s_size):
        rows_s = tl.cast(rows_s_step, INDEX)
        k_rows_s = tiles.offset(rows_s, rows_s_shape, k_strides_rows_s)
        d_k_out_rows_s = tiles.offset(rows_s, rows_s_shape, d_k_out_strides_rows_s)
        cos_rows_s = tiles.offset(rows_s, rows_s_shape, cos_strides_rows_s)
        cos_runs = slides.load(
            cos_ptr + cos_rows_s,
            d_run_mask,
            d_run * I_STEP,
            I_OFFSETS,
            d_count,
            cos_stride_d,
            COS_VECTOR,
            [BLOCK_D, RUN_BLOCK],
        )
        cos = conversions.widen(cos_runs, FLOAT)
        # gradient of q_out = q * cos + at(q, D=partner) * signed_sin
        sin_rows_s = tiles.offset(rows_s, rows_s_shape, sin_strides_rows_s)
        sin_runs = slides.load(
            sin_ptr + sin_rows_s,
            True,
            tl.zeros([], INDEX),
            PARTNER_OFFSETS,
            d_count,
            sin_stride_d,
            SIN_VECTOR,
            [RUN_BLOCK],
        )
        at_sin = conversions.widen(sin_runs, FLOAT)
        # signed_sin = where(i < D // 2, -sin, sin)
        where_partner = tl.where(partner < floordiv_d_count, -1.0 * at_sin, at_sin)
        saved_rstd_2_rows_s = tiles.offset(rows_s, rows_s_shape, saved_rstd_2_strides_rows_s)
        for g_step in tl.range(g_size, loop_unroll_factor=UNROLL):
            g = tl.cast(g_step, INDEX)
            k_runs = slides.load(
                k_ptr + k_rows_s + g * k_stride_g,
                d_run_mask,
                d_run * I_STEP,
                I_OFFSETS,
                d_count,
                k_stride_d,
                K_VECTOR,
                [BLOCK_D, RUN_BLOCK],
            )
            k = conversions.widen(k_runs, FLOAT)
            d_k_out_ptrs = d_k_out_ptr + d_k_out_rows_s + g * d_k_out_stride_g
            d_k_out_runs = slides.load(
                d_k_out_ptrs,
                d_run_mask & has_d_k_out,
                d_run * I_STEP,
                I_OFFSETS,
                d_count,
                d_k_out_stride_d,
                D_K_OUT_VECTOR,
                [BLOCK_D, RUN_BLOCK],
            )
            d_k_out = conversions.widen(d_k_out_runs, FLOAT)
            # gradient of k_out = k * cos + at(k, D=partner) * signed_sin
            d_k_out_runs_2 = slides.load(
                d_k_out_ptrs,
                has_d_k_out,
                tl.zeros([], INDEX),
                PARTNER_OFFSETS,
                d_count,
                d_k_out_stride_d,
                D_K_OUT_VECTOR,
                [RUN_BLOCK],
            )
            at_d_k_out = conversions.widen(d_k_out_runs_2, FLOAT)
            # gradient of y = x * rstd * weight
            d_y = (at_d_k_out * where_partner)[None, :] + d_k_out * cos
            saved_rstd_2_ptrs = saved_rstd_2_ptr + saved_rstd_2_rows_s + g * saved_rstd_2_stride_g
            saved_rstd_2 = conversions.widen(tl.load(saved_rstd_2_ptrs), FLOAT)
            d_k_weight = d_k_weight + d_y * (k * saved_rstd_2)

    choose_d_k_weight = tl.where(has_d_k_out, d_k_weight, 0.0)
    slides.store(
        d_k_weight_ptr,
        d_run * I_STEP,
        choose_d_k_weight,
        d_run_mask,
        in_run,
        d_k_weight_stride_d,
        D_K_WEIGHT_VECTOR,
    )


@triton.jit
def qk_norm_rope_backward2_apart2_looped(
    k_ptr, d_k_out_ptr, cos_ptr, sin_ptr, saved_rstd_2_ptr, d_k_weight_ptr, has_d_k_out,
    floordiv_d_count, d_count, rows_s_size, rows_s_shape, rows_s_blocks, g_size, g_blocks, d_size,
    k_strides_rows_s, k_stride_g, k_stride_d, d_k_out_strides_rows_s, d_k_out_stride_g,
    d_k_out_stride_d, cos_strides_rows_s, cos_stride_d, sin_strides_rows_s, sin_stride_d,
    saved_rstd_2_strides_rows_s, saved_rstd_2_stride_g, d_k_weight_stride_d,
    BLOCK_ROWS_S: tl.constexpr, BLOCK_G: tl.constexpr, BLOCK_D: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_G: tl.constexpr, WIDTH_G: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    d_step = tl.program_id(0).to(INDEX)
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    # partner = (i + D // 2) % D
    partner = (d + floordiv_d_count) % d_count
    mul_d_y_sum = tl.full([BLOCK_ROWS_S, LANES_G, BLOCK_D], 0.0, FLOAT)
    for rows_s_step in tl.range(rows_s_blocks):
        rows_s = rows_s_step * BLOCK_ROWS_S + tl.arange(0, BLOCK_ROWS_S)
        rows_s_mask = rows_s < rows_s_size
        k_rows_s = tiles.offset(rows_s, rows_s_shape, k_strides_rows_s)
        d_k_out_rows_s = tiles.offset(rows_s, rows_s_shape, d_k_out_strides_rows_s)
        cos_rows_s = tiles.offset(rows_s, rows_s_shape, cos_strides_rows_s)
        cos_ptrs = cos_ptr + cos_rows_s[:, None] + (d * cos_stride_d)[None, :]
        mask_2 = rows_s_mask[:, None] & d_mask[None, :]
        cos = conversions.widen(tl.load(cos_ptrs, mask=mask_2), FLOAT)
        # gradient of q_out = q * cos + at(q, D=partner) * signed_sin
        sin_rows_s = tiles.offset(rows_s, rows_s_shape, sin_strides_rows_s)
        sin_ptrs = sin_ptr + sin_rows_s[:, None] + (partner * sin_stride_d)[None, :]
        at_sin = conversions.widen(tl.load(sin_ptrs, mask=mask_2), FLOAT)
        # signed_sin = where(i < D // 2, -sin, sin)
        where_partner = tl.where((partner < floordiv_d_count)[None, :], -1.0 * at_sin, at_sin)
        saved_rstd_2_rows_s = tiles.offset(rows_s, rows_s_shape, saved_rstd_2_strides_rows_s)
        for g_step in tl.range(g_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
            g = g_step * BLOCK_G + tl.arange(0, BLOCK_G)
            g_mask = g < g_size
            k_ptrs = k_ptr + k_rows_s[:, None, None] + (g * k_stride_g)[None, :, None] + (d * k_stride_d)[None, None, :]
            mask = rows_s_mask[:, None, None] & g_mask[None, :, None] & d_mask[None, None, :]
            k = conversions.widen(tl.load(k_ptrs, mask=mask), FLOAT)
            d_k_out_ptrs = d_k_out_ptr + d_k_out_rows_s[:, None, None] + (g * d_k_out_stride_g)[None, :, None] + (d * d_k_out_stride_d)[None, None, :]
            d_k_out = conversions.widen(tl.load(d_k_out_ptrs, mask=mask & has_d_k_out), FLOAT)
            # gradient of k_out = k * cos + at(k, D=partner) * signed_sin
            d_k_out_ptrs_2 = d_k_out_ptr + d_k_out_rows_s[:, None, None] + (g * d_k_out_stride_g)[None, :, None] + (partner * d_k_out_stride_d)[None, None, :]
            at_d_k_out = conversions.widen(tl.load(d_k_out_ptrs_2, mask=mask & has_d_k_out), FLOAT)
            # gradient of y = x * rstd * weight
            d_y = at_d_k_out * where_partner[:, None, :] + d_k_out * cos[:, None, :]
            saved_rstd_2_ptrs = saved_rstd_2_ptr + saved_rstd_2_rows_s[:, None] + (g * saved_rstd_2_stride_g)[None, :]
            mask_3 = rows_s_mask[:, None] & g_mask[None, :]
            saved_rstd_2 = conversions.widen(tl.load(saved_rstd_2_ptrs, mask=mask_3), FLOAT)
            mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(mask_3[:, :, None], d_y * (k * saved_rstd_2[:, :, None]), 0.0), 1, LANES_G, WIDTH_G)
    d_k_weight = tl.sum(tl.sum(mul_d_y_sum, 1), 0)

    choose_d_k_weight = tl.where(has_d_k_out, d_k_weight, 0.0)
    d_k_weight_ptrs = d_k_weight_ptr + d * d_k_weight_stride_d
    tiles.store(d_k_weight_ptrs, choose_d_k_weight, mask=d_mask)


@triton.jit
def qk_norm_rope_backward2_apart2_split(
    k_ptr, d_k_out_ptr, cos_ptr, sin_ptr, saved_rstd_2_ptr, d_k_weight_parts_2_ptr,
    floordiv_d_count, d_count, rows_s_size, rows_s_shape, rows_s_blocks, rows_s_parts, g_size,
    g_blocks, g_parts, d_size, d_blocks, k_strides_rows_s, k_stride_g, k_stride_d,
    d_k_out_strides_rows_s, d_k_out_stride_g, d_k_out_stride_d, cos_strides_rows_s, cos_stride_d,
    sin_strides_rows_s, sin_stride_d, saved_rstd_2_strides_rows_s, saved_rstd_2_stride_g,
    d_k_weight_parts_2_stride_d, d_k_weight_parts_2_stride_rows_s_piece_4,
    d_k_weight_parts_2_stride_g_piece_2, BLOCK_ROWS_S: tl.constexpr, BLOCK_G: tl.constexpr,
    BLOCK_D: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_G: tl.constexpr,
    WIDTH_G: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    g_part = program // d_blocks % g_parts
    rows_s_part = program // d_blocks // g_parts
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    # partner = (i + D // 2) % D
    partner = (d + floordiv_d_count) % d_count
    mul_d_y_sum = tl.full([BLOCK_ROWS_S, LANES_G, BLOCK_D], 0.0, FLOAT)
    for rows_s_step in tl.range(rows_s_part, rows_s_blocks, rows_s_parts):
        rows_s = rows_s_step * BLOCK_ROWS_S + tl.arange(0, BLOCK_ROWS_S)
        rows_s_mask = rows_s < rows_s_size
        k_rows_s = tiles.offset(rows_s, rows_s_shape, k_strides_rows_s)
        d_k_out_rows_s = tiles.offset(rows_s, rows_s_shape, d_k_out_strides_rows_s)
        cos_rows_s = tiles.offset(rows_s, rows_s_shape, cos_strides_rows_s)
        cos_ptrs = cos_ptr + cos_rows_s[:, None] + (d * cos_stride_d)[None, :]
        mask_2 = rows_s_mask[:, None] & d_mask[None, :]
        cos = conversions.widen(tl.load(cos_ptrs, mask=mask_2), FLOAT)
        # gradient of q_out = q * cos + at(q, D=partner) * signed_sin
        sin_rows_s = tiles.offset(rows_s, rows_s_shape, sin_strides_rows_s)
        sin_ptrs = sin_ptr + sin_rows_s[:, None] + (partner * sin_stride_d)[None, :]
        at_sin = conversions.widen(tl.load(sin_ptrs, mask=mask_2), FLOAT)
        # signed_sin = where(i < D // 2, -sin, sin)
        where_partner = tl.where((partner < floordiv_d_count)[None, :], -1.0 * at_sin, at_sin)
        saved_rstd_2_rows_s = tiles.offset(rows_s, rows_s_shape, saved_rstd_2_strides_rows_s)
        for g_step in tl.range(g_part, g_blocks, g_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
            g = g_step * BLOCK_G + tl.arange(0, BLOCK_G)
            g_mask = g < g_size
            k_ptrs = k_ptr + k_rows_s[:, None, None] + (g * k_stride_g)[None, :, None] + (d * k_stride_d)[None, None, :]
            mask = rows_s_mask[:, None, None] & g_mask[None, :, None] & d_mask[None, None, :]
            k = conversions.widen(tl.load(k_ptrs, mask=mask), FLOAT)
            d_k_out_ptrs = d_k_out_ptr + d_k_out_rows_s[:, None, None] + (g * d_k_out_stride_g)[None, :, None] + (d * d_k_out_stride_d)[None, None, :]
            d_k_out = conversions.widen(tl.load(d_k_out_ptrs, mask=mask), FLOAT)
            # gradient of k_out = k * cos + at(k, D=partner) * signed_sin
            d_k_out_ptrs_2 = d_k_out_ptr + d_k_out_rows_s[:, None, None] + (g * d_k_out_stride_g)[None, :, None] + (partner * d_k_out_stride_d)[None, None, :]
            at_d_k_out = conversions.widen(tl.load(d_k_out_ptrs_2, mask=mask), FLOAT)
            # gradient of y = x * rstd * weight
            d_y = at_d_k_out * where_partner[:, None, :] + d_k_out * cos[:, None, :]
            saved_rstd_2_ptrs = saved_rstd_2_ptr + saved_rstd_2_rows_s[:, None] + (g * saved_rstd_2_stride_g)[None, :]
            mask_3 = rows_s_mask[:, None] & g_mask[None, :]
            saved_rstd_2 = conversions.widen(tl.load(saved_rstd_2_ptrs, mask=mask_3), FLOAT)
            mul_d_y_sum = mul_d_y_sum + tiles.fold(tl.sum, tl.where(mask_3[:, :, None], d_y * (k * saved_rstd_2[:, :, None]), 0.0), 1, LANES_G, WIDTH_G)
    d_k_weight = tl.sum(tl.sum(mul_d_y_sum, 1), 0)

    d_k_weight_parts_2_ptrs = d_k_weight_parts_2_ptr + rows_s_part * d_k_weight_parts_2_stride_rows_s_piece_4 + g_part * d_k_weight_parts_2_stride_g_piece_2 + d * d_k_weight_parts_2_stride_d
    tiles.store(d_k_weight_parts_2_ptrs, d_k_weight, mask=d_mask)


@triton.jit
def qk_norm_rope_backward2_apart2_split_finish(
    d_k_weight_parts_2_ptr, d_k_weight_ptr, and_has_d_k_out, has_d_k_out,
    rows_s_piece_4_g_piece_2_size, rows_s_piece_4_g_piece_2_shape, rows_s_piece_4_g_piece_2_blocks,
    d_size, d_k_weight_parts_2_strides_rows_s_piece_4_g_piece_2, d_k_weight_parts_2_stride_d,
    d_k_weight_stride_d, BLOCK_ROWS_S_PIECE_4_G_PIECE_2: tl.constexpr, BLOCK_D: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_ROWS_S_PIECE_4_G_PIECE_2: tl.constexpr,
    WIDTH_ROWS_S_PIECE_4_G_PIECE_2: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    d_step = tl.program_id(0).to(INDEX)
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    d_k_weight_parts_2_sum = tl.full([LANES_ROWS_S_PIECE_4_G_PIECE_2, BLOCK_D], 0.0, FLOAT)
    for rows_s_piece_4_g_piece_2_step in tl.range(rows_s_piece_4_g_piece_2_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows_s_piece_4_g_piece_2 = rows_s_piece_4_g_piece_2_step * BLOCK_ROWS_S_PIECE_4_G_PIECE_2 + tl.arange(0, BLOCK_ROWS_S_PIECE_4_G_PIECE_2)
        rows_s_piece_4_g_piece_2_mask = rows_s_piece_4_g_piece_2 < rows_s_piece_4_g_piece_2_size
        d_k_weight_parts_2_rows_s_piece_4_g_piece_2 = tiles.offset(
            rows_s_piece_4_g_piece_2,
            rows_s_piece_4_g_piece_2_shape,
            d_k_weight_parts_2_strides_rows_s_piece_4_g_piece_2,
        )
        d_k_weight_parts_2_ptrs = d_k_weight_parts_2_ptr + d_k_weight_parts_2_rows_s_piece_4_g_piece_2[:, None] + (d * d_k_weight_parts_2_stride_d)[None, :]
        mask = rows_s_piece_4_g_piece_2_mask[:, None] & d_mask[None, :]
        d_k_weight_parts_2 = conversions.widen(
            tl.load(d_k_weight_parts_2_ptrs, mask=mask & and_has_d_k_out),
            FLOAT,
        )
        # gradient of y = x * rstd * weight
        d_k_weight_parts_2_sum = d_k_weight_parts_2_sum + tiles.fold(tl.sum, tl.where(rows_s_piece_4_g_piece_2_mask[:, None], d_k_weight_parts_2, 0.0), 0, LANES_ROWS_S_PIECE_4_G_PIECE_2, WIDTH_ROWS_S_PIECE_4_G_PIECE_2)
    d_k_weight = tl.sum(d_k_weight_parts_2_sum, 0)

    choose_d_k_weight = tl.where(has_d_k_out, d_k_weight, 0.0)
    d_k_weight_ptrs = d_k_weight_ptr + d * d_k_weight_stride_d
    tiles.store(d_k_weight_ptrs, choose_d_k_weight, mask=d_mask)
