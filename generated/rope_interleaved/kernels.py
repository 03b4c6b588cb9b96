"""The kernels of rope_interleaved. Written by opspec: change the spec, not this file.

Kernels whose names differ only in the schedule compute the same values. Each call runs one of them.
"""

import triton
import triton.language as tl

from .. import _conversions as conversions
from .. import _slides as slides
from .. import _tiles as tiles


@triton.jit
def rope_interleaved_forward1_pointwise(
    q_ptr, cos_ptr, sin_ptr, q_out_ptr, rows_h_size, rows_h_shape, s_size, s_blocks, d_size,
    d_blocks, q_strides_rows_h, q_stride_s, q_stride_d, cos_stride_s, cos_stride_p, sin_stride_s,
    sin_stride_p, q_out_strides_rows_h, q_out_stride_s, q_out_stride_d, BLOCK_ROWS_H: tl.constexpr,
    BLOCK_S: tl.constexpr, BLOCK_D: tl.constexpr, RUN: tl.constexpr, SCATTERED: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    s_step = program // d_blocks % s_blocks
    rows_h_step = program // d_blocks // s_blocks
    rows_h = rows_h_step * BLOCK_ROWS_H + tl.arange(0, BLOCK_ROWS_H)
    rows_h_mask = rows_h < rows_h_size
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    q_rows_h = tiles.offset(rows_h, rows_h_shape, q_strides_rows_h)
    q_ptrs = q_ptr + q_rows_h[:, None, None] + (s * q_stride_s)[None, :, None] + (d * q_stride_d)[None, None, :]
    mask = rows_h_mask[:, None, None] & s_mask[None, :, None] & d_mask[None, None, :]
    q = conversions.widen(tl.load(q_ptrs, mask=mask), FLOAT)
    # pair = index(D) // 2
    # odd = index(D) % 2
    odd = d & 1
    # pair_cos = at(cos, P=pair)
    runs = d_step * BLOCK_D // RUN + tl.arange(0, BLOCK_D // RUN)
    cos_ptrs = cos_ptr + (s * cos_stride_s)[:, None] + (runs // (2 // RUN) * cos_stride_p)[None, :]
    cos_runs = tiles.gather(
        cos_ptrs,
        mask=s_mask[:, None] & (runs < d_size // RUN)[None, :],
        FLAT=SCATTERED,
    )
    pair_cos = conversions.widen(tiles.stretch(cos_runs, 1, RUN, [BLOCK_S, BLOCK_D]), FLOAT)
    # signed_sin = (2 * odd - 1) * at(sin, P=pair)
    sin_ptrs = sin_ptr + (s * sin_stride_s)[:, None] + (runs // (2 // RUN) * sin_stride_p)[None, :]
    sin_runs = tiles.gather(
        sin_ptrs,
        mask=s_mask[:, None] & (runs < d_size // RUN)[None, :],
        FLAT=SCATTERED,
    )
    at_sin = conversions.widen(tiles.stretch(sin_runs, 1, RUN, [BLOCK_S, BLOCK_D]), FLOAT)
    signed_sin = (2 * odd - 1).to(FLOAT)[None, :] * at_sin
    # q_out = q * pair_cos + at(q, D=partner) * signed_sin
    at_q = tiles.swap_pairs(q)
    q_out = q * pair_cos[None, :, :] + at_q * signed_sin[None, :, :]
    q_out_rows_h = tiles.offset(rows_h, rows_h_shape, q_out_strides_rows_h)
    q_out_ptrs = q_out_ptr + q_out_rows_h[:, None, None] + (s * q_out_stride_s)[None, :, None] + (d * q_out_stride_d)[None, None, :]
    tiles.store(q_out_ptrs, q_out, mask=mask)


@triton.jit
def rope_interleaved_forward2_pointwise(
    k_ptr, cos_ptr, sin_ptr, k_out_ptr, rows_g_size, rows_g_shape, s_size, s_blocks, d_size,
    d_blocks, k_strides_rows_g, k_stride_s, k_stride_d, cos_stride_s, cos_stride_p, sin_stride_s,
    sin_stride_p, k_out_strides_rows_g, k_out_stride_s, k_out_stride_d, BLOCK_ROWS_G: tl.constexpr,
    BLOCK_S: tl.constexpr, BLOCK_D: tl.constexpr, RUN: tl.constexpr, SCATTERED: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    s_step = program // d_blocks % s_blocks
    rows_g_step = program // d_blocks // s_blocks
    rows_g = rows_g_step * BLOCK_ROWS_G + tl.arange(0, BLOCK_ROWS_G)
    rows_g_mask = rows_g < rows_g_size
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    k_rows_g = tiles.offset(rows_g, rows_g_shape, k_strides_rows_g)
    k_ptrs = k_ptr + k_rows_g[:, None, None] + (s * k_stride_s)[None, :, None] + (d * k_stride_d)[None, None, :]
    mask = rows_g_mask[:, None, None] & s_mask[None, :, None] & d_mask[None, None, :]
    k = conversions.widen(tl.load(k_ptrs, mask=mask), FLOAT)
    # pair = index(D) // 2
    # odd = index(D) % 2
    odd = d & 1
    # pair_cos = at(cos, P=pair)
    runs = d_step * BLOCK_D // RUN + tl.arange(0, BLOCK_D // RUN)
    cos_ptrs = cos_ptr + (s * cos_stride_s)[:, None] + (runs // (2 // RUN) * cos_stride_p)[None, :]
    cos_runs = tiles.gather(
        cos_ptrs,
        mask=s_mask[:, None] & (runs < d_size // RUN)[None, :],
        FLAT=SCATTERED,
    )
    pair_cos = conversions.widen(tiles.stretch(cos_runs, 1, RUN, [BLOCK_S, BLOCK_D]), FLOAT)
    # signed_sin = (2 * odd - 1) * at(sin, P=pair)
    sin_ptrs = sin_ptr + (s * sin_stride_s)[:, None] + (runs // (2 // RUN) * sin_stride_p)[None, :]
    sin_runs = tiles.gather(
        sin_ptrs,
        mask=s_mask[:, None] & (runs < d_size // RUN)[None, :],
        FLAT=SCATTERED,
    )
    at_sin = conversions.widen(tiles.stretch(sin_runs, 1, RUN, [BLOCK_S, BLOCK_D]), FLOAT)
    signed_sin = (2 * odd - 1).to(FLOAT)[None, :] * at_sin
    # k_out = k * pair_cos + at(k, D=partner) * signed_sin
    at_k = tiles.swap_pairs(k)
    k_out = k * pair_cos[None, :, :] + at_k * signed_sin[None, :, :]
    k_out_rows_g = tiles.offset(rows_g, rows_g_shape, k_out_strides_rows_g)
    k_out_ptrs = k_out_ptr + k_out_rows_g[:, None, None] + (s * k_out_stride_s)[None, :, None] + (d * k_out_stride_d)[None, None, :]
    tiles.store(k_out_ptrs, k_out, mask=mask)


@triton.jit
def rope_interleaved_backward1_looped(
    q_ptr, d_q_out_ptr, cos_ptr, sin_ptr, d_q_ptr, choose_d_q_out_ptr, choose_d_q_out_2_ptr,
    has_d_q_out, has_d_q, has_d_sin, has_d_cos, rows_h_size, rows_h_shape, rows_h_blocks, s_size,
    d_size, d_blocks, q_strides_rows_h, q_stride_s, q_stride_d, d_q_out_strides_rows_h,
    d_q_out_stride_s, d_q_out_stride_d, cos_stride_s, cos_stride_p, sin_stride_s, sin_stride_p,
    d_q_strides_rows_h, d_q_stride_s, d_q_stride_d, choose_d_q_out_stride_s,
    choose_d_q_out_stride_d, choose_d_q_out_2_stride_s, choose_d_q_out_2_stride_d,
    BLOCK_ROWS_H: tl.constexpr, BLOCK_S: tl.constexpr, BLOCK_D: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_ROWS_H: tl.constexpr, WIDTH_ROWS_H: tl.constexpr, RUN: tl.constexpr,
    SCATTERED: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    s_step = program // d_blocks
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    # pair = index(D) // 2
    # odd = index(D) % 2
    odd = d & 1
    # pair_cos = at(cos, P=pair)
    runs = d_step * BLOCK_D // RUN + tl.arange(0, BLOCK_D // RUN)
    cos_ptrs = cos_ptr + (s * cos_stride_s)[:, None] + (runs // (2 // RUN) * cos_stride_p)[None, :]
    cos_runs = tiles.gather(
        cos_ptrs,
        mask=s_mask[:, None] & (runs < d_size // RUN)[None, :],
        FLAT=SCATTERED,
    )
    pair_cos = conversions.widen(tiles.stretch(cos_runs, 1, RUN, [BLOCK_S, BLOCK_D]), FLOAT)
    # signed_sin = (2 * odd - 1) * at(sin, P=pair)
    sin_ptrs = sin_ptr + (s * sin_stride_s)[:, None] + (runs // (2 // RUN) * sin_stride_p)[None, :]
    sin_runs = tiles.gather(
        sin_ptrs,
        mask=s_mask[:, None] & (runs < d_size // RUN)[None, :],
        FLAT=SCATTERED,
    )
    at_sin = conversions.widen(tiles.stretch(sin_runs, 1, RUN, [BLOCK_S, BLOCK_D]), FLOAT)
    # q_out = q * pair_cos + at(q, D=partner) * signed_sin
    mul_d_q_out_sum = tl.full([LANES_ROWS_H, BLOCK_S, BLOCK_D], 0.0, FLOAT)
    mul_d_q_out_sum_2 = tl.full([LANES_ROWS_H, BLOCK_S, BLOCK_D], 0.0, FLOAT)
    for rows_h_step in tl.range(rows_h_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows_h = rows_h_step * BLOCK_ROWS_H + tl.arange(0, BLOCK_ROWS_H)
        rows_h_mask = rows_h < rows_h_size
        q_rows_h = tiles.offset(rows_h, rows_h_shape, q_strides_rows_h)
        q_ptrs = q_ptr + q_rows_h[:, None, None] + (s * q_stride_s)[None, :, None] + (d * q_stride_d)[None, None, :]
        mask = rows_h_mask[:, None, None] & s_mask[None, :, None] & d_mask[None, None, :]
        q = conversions.widen(tl.load(q_ptrs, mask=mask), FLOAT)
        d_q_out_rows_h = tiles.offset(rows_h, rows_h_shape, d_q_out_strides_rows_h)
        d_q_out_ptrs = d_q_out_ptr + d_q_out_rows_h[:, None, None] + (s * d_q_out_stride_s)[None, :, None] + (d * d_q_out_stride_d)[None, None, :]
        d_q_out = conversions.widen(tl.load(d_q_out_ptrs, mask=mask & has_d_q_out), FLOAT)
        # q_out = q * pair_cos + at(q, D=partner) * signed_sin
        at_q = tiles.swap_pairs(q)
        # gradient of q_out = q * pair_cos + at(q, D=partner) * signed_sin
        at_d_q_out = tiles.swap_pairs(d_q_out)
        mul_d_q_out = at_d_q_out * ((1 - 2 * odd).to(FLOAT)[None, :] * at_sin)[None, :, :]
        # gradient of pair = index(D) // 2
        d_q = d_q_out * pair_cos[None, :, :] + mul_d_q_out
        choose_d_q = tl.where(has_d_q_out, d_q, 0.0)
        # gradient of q_out = q * pair_cos + at(q, D=partner) * signed_sin
        mul_d_q_out_sum = mul_d_q_out_sum + tiles.fold(tl.sum, tl.where(rows_h_mask[:, None, None], d_q_out * q, 0.0), 0, LANES_ROWS_H, WIDTH_ROWS_H)
        mul_d_q_out_sum_2 = mul_d_q_out_sum_2 + tiles.fold(tl.sum, tl.where(rows_h_mask[:, None, None], d_q_out * at_q, 0.0), 0, LANES_ROWS_H, WIDTH_ROWS_H)
        d_q_rows_h = tiles.offset(rows_h, rows_h_shape, d_q_strides_rows_h)
        d_q_ptrs = d_q_ptr + d_q_rows_h[:, None, None] + (s * d_q_stride_s)[None, :, None] + (d * d_q_stride_d)[None, None, :]
        if has_d_q:
            tiles.store(d_q_ptrs, choose_d_q, mask=mask)
    sum_d_q_out = tl.sum(mul_d_q_out_sum, 0)
    sum_d_q_out_2 = tl.sum(mul_d_q_out_sum_2, 0)

    # gradient of signed_sin = (2 * odd - 1) * at(sin, P=pair)
    choose_d_q_out = tl.where(has_d_q_out, sum_d_q_out_2, 0.0)
    # gradient of pair_cos = at(cos, P=pair)
    choose_d_q_out_2 = tl.where(has_d_q_out, sum_d_q_out, 0.0)
    choose_d_q_out_ptrs = choose_d_q_out_ptr + (s * choose_d_q_out_stride_s)[:, None] + (d * choose_d_q_out_stride_d)[None, :]
    mask_2 = s_mask[:, None] & d_mask[None, :]
    if has_d_sin:
        tiles.store(choose_d_q_out_ptrs, choose_d_q_out, mask=mask_2)
    choose_d_q_out_2_ptrs = choose_d_q_out_2_ptr + (s * choose_d_q_out_2_stride_s)[:, None] + (d * choose_d_q_out_2_stride_d)[None, :]
    if has_d_cos:
        tiles.store(choose_d_q_out_2_ptrs, choose_d_q_out_2, mask=mask_2)


@triton.jit
def rope_interleaved_backward1_pointwise(
    d_q_out_ptr, cos_ptr, sin_ptr, d_q_ptr, has_d_q_out, rows_h_size, rows_h_shape, s_size,
    s_blocks, d_size, d_blocks, d_q_out_strides_rows_h, d_q_out_stride_s, d_q_out_stride_d,
    cos_stride_s, cos_stride_p, sin_stride_s, sin_stride_p, d_q_strides_rows_h, d_q_stride_s,
    d_q_stride_d, BLOCK_ROWS_H: tl.constexpr, BLOCK_S: tl.constexpr, BLOCK_D: tl.constexpr,
    RUN: tl.constexpr, SCATTERED: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    s_step = program // d_blocks % s_blocks
    rows_h_step = program // d_blocks // s_blocks
    rows_h = rows_h_step * BLOCK_ROWS_H + tl.arange(0, BLOCK_ROWS_H)
    rows_h_mask = rows_h < rows_h_size
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    d_q_out_rows_h = tiles.offset(rows_h, rows_h_shape, d_q_out_strides_rows_h)
    d_q_out_ptrs = d_q_out_ptr + d_q_out_rows_h[:, None, None] + (s * d_q_out_stride_s)[None, :, None] + (d * d_q_out_stride_d)[None, None, :]
    mask = rows_h_mask[:, None, None] & s_mask[None, :, None] & d_mask[None, None, :]
    d_q_out = conversions.widen(tl.load(d_q_out_ptrs, mask=mask & has_d_q_out), FLOAT)
    # pair = index(D) // 2
    # odd = index(D) % 2
    odd = d & 1
    # pair_cos = at(cos, P=pair)
    runs = d_step * BLOCK_D // RUN + tl.arange(0, BLOCK_D // RUN)
    cos_ptrs = cos_ptr + (s * cos_stride_s)[:, None] + (runs // (2 // RUN) * cos_stride_p)[None, :]
    cos_runs = tiles.gather(
        cos_ptrs,
        mask=s_mask[:, None] & (runs < d_size // RUN)[None, :],
        FLAT=SCATTERED,
    )
    pair_cos = conversions.widen(tiles.stretch(cos_runs, 1, RUN, [BLOCK_S, BLOCK_D]), FLOAT)
    # signed_sin = (2 * odd - 1) * at(sin, P=pair)
    sin_ptrs = sin_ptr + (s * sin_stride_s)[:, None] + (runs // (2 // RUN) * sin_stride_p)[None, :]
    sin_runs = tiles.gather(
        sin_ptrs,
        mask=s_mask[:, None] & (runs < d_size // RUN)[None, :],
        FLAT=SCATTERED,
    )
    at_sin = conversions.widen(tiles.stretch(sin_runs, 1, RUN, [BLOCK_S, BLOCK_D]), FLOAT)
    # gradient of q_out = q * pair_cos + at(q, D=partner) * signed_sin
    at_d_q_out = tiles.swap_pairs(d_q_out)
    mul_d_q_out = at_d_q_out * ((1 - 2 * odd).to(FLOAT)[None, :] * at_sin)[None, :, :]
    # gradient of pair = index(D) // 2
    d_q = d_q_out * pair_cos[None, :, :] + mul_d_q_out
    choose_d_q = tl.where(has_d_q_out, d_q, 0.0)
    d_q_rows_h = tiles.offset(rows_h, rows_h_shape, d_q_strides_rows_h)
    d_q_ptrs = d_q_ptr + d_q_rows_h[:, None, None] + (s * d_q_stride_s)[None, :, None] + (d * d_q_stride_d)[None, None, :]
    tiles.store(d_q_ptrs, choose_d_q, mask=mask)


@triton.jit
def rope_interleaved_backward1_split(
    q_ptr, d_q_out_ptr, cos_ptr, sin_ptr, d_q_ptr, sum_d_q_out_parts_ptr, sum_d_q_out_parts_2_ptr,
    has_d_q_out, has_d_q, and_has_d_q_out, and_has_d_q_out_2, rows_h_size, rows_h_shape,
    rows_h_blocks, rows_h_parts, s_size, s_blocks, d_size, d_blocks, q_strides_rows_h, q_stride_s,
    q_stride_d, d_q_out_strides_rows_h, d_q_out_stride_s, d_q_out_stride_d, cos_stride_s,
    cos_stride_p, sin_stride_s, sin_stride_p, d_q_strides_rows_h, d_q_stride_s, d_q_stride_d,
    sum_d_q_out_parts_stride_s, sum_d_q_out_parts_stride_d, sum_d_q_out_parts_stride_rows_h_piece,
    sum_d_q_out_parts_2_stride_s, sum_d_q_out_parts_2_stride_d,
    sum_d_q_out_parts_2_stride_rows_h_piece, BLOCK_ROWS_H: tl.constexpr, BLOCK_S: tl.constexpr,
    BLOCK_D: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_ROWS_H: tl.constexpr,
    WIDTH_ROWS_H: tl.constexpr, RUN: tl.constexpr, SCATTERED: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    s_step = program // d_blocks % s_blocks
    rows_h_part = program // d_blocks // s_blocks
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    # pair = index(D) // 2
    # odd = index(D) % 2
    odd = d & 1
    # pair_cos = at(cos, P=pair)
    runs = d_step * BLOCK_D // RUN + tl.arange(0, BLOCK_D // RUN)
    cos_ptrs = cos_ptr + (s * cos_stride_s)[:, None] + (runs // (2 // RUN) * cos_stride_p)[None, :]
    cos_runs = tiles.gather(
        cos_ptrs,
        mask=s_mask[:, None] & (runs < d_size // RUN)[None, :],
        FLAT=SCATTERED,
    )
    pair_cos = conversions.widen(tiles.stretch(cos_runs, 1, RUN, [BLOCK_S, BLOCK_D]), FLOAT)
    # signed_sin = (2 * odd - 1) * at(sin, P=pair)
    sin_ptrs = sin_ptr + (s * sin_stride_s)[:, None] + (runs // (2 // RUN) * sin_stride_p)[None, :]
    sin_runs = tiles.gather(
        sin_ptrs,
        mask=s_mask[:, None] & (runs < d_size // RUN)[None, :],
        FLAT=SCATTERED,
    )
    at_sin = conversions.widen(tiles.stretch(sin_runs, 1, RUN, [BLOCK_S, BLOCK_D]), FLOAT)
    # q_out = q * pair_cos + at(q, D=partner) * signed_sin
    mul_d_q_out_sum = tl.full([LANES_ROWS_H, BLOCK_S, BLOCK_D], 0.0, FLOAT)
    mul_d_q_out_sum_2 = tl.full([LANES_ROWS_H, BLOCK_S, BLOCK_D], 0.0, FLOAT)
    for rows_h_step in tl.range(rows_h_part, rows_h_blocks, rows_h_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows_h = rows_h_step * BLOCK_ROWS_H + tl.arange(0, BLOCK_ROWS_H)
        rows_h_mask = rows_h < rows_h_size
        q_rows_h = tiles.offset(rows_h, rows_h_shape, q_strides_rows_h)
        q_ptrs = q_ptr + q_rows_h[:, None, None] + (s * q_stride_s)[None, :, None] + (d * q_stride_d)[None, None, :]
        mask = rows_h_mask[:, None, None] & s_mask[None, :, None] & d_mask[None, None, :]
        q = conversions.widen(tl.load(q_ptrs, mask=mask), FLOAT)
        d_q_out_rows_h = tiles.offset(rows_h, rows_h_shape, d_q_out_strides_rows_h)
        d_q_out_ptrs = d_q_out_ptr + d_q_out_rows_h[:, None, None] + (s * d_q_out_stride_s)[None, :, None] + (d * d_q_out_stride_d)[None, None, :]
        d_q_out = conversions.widen(tl.load(d_q_out_ptrs, mask=mask & has_d_q_out), FLOAT)
        # q_out = q * pair_cos + at(q, D=partner) * signed_sin
        at_q = tiles.swap_pairs(q)
        # gradient of q_out = q * pair_cos + at(q, D=partner) * signed_sin
        at_d_q_out = tiles.swap_pairs(d_q_out)
        mul_d_q_out = at_d_q_out * ((1 - 2 * odd).to(FLOAT)[None, :] * at_sin)[None, :, :]
        # gradient of pair = index(D) // 2
        d_q = d_q_out * pair_cos[None, :, :] + mul_d_q_out
        choose_d_q = tl.where(has_d_q_out, d_q, 0.0)
        # gradient of q_out = q * pair_cos + at(q, D=partner) * signed_sin
        mul_d_q_out_sum = mul_d_q_out_sum + tiles.fold(tl.sum, tl.where(rows_h_mask[:, None, None], d_q_out * q, 0.0), 0, LANES_ROWS_H, WIDTH_ROWS_H)
        mul_d_q_out_sum_2 = mul_d_q_out_sum_2 + tiles.fold(tl.sum, tl.where(rows_h_mask[:, None, None], d_q_out * at_q, 0.0), 0, LANES_ROWS_H, WIDTH_ROWS_H)
        d_q_rows_h = tiles.offset(rows_h, rows_h_shape, d_q_strides_rows_h)
        d_q_ptrs = d_q_ptr + d_q_rows_h[:, None, None] + (s * d_q_stride_s)[None, :, None] + (d * d_q_stride_d)[None, None, :]
        if has_d_q:
            tiles.store(d_q_ptrs, choose_d_q, mask=mask)
    sum_d_q_out = tl.sum(mul_d_q_out_sum, 0)
    sum_d_q_out_2 = tl.sum(mul_d_q_out_sum_2, 0)

    sum_d_q_out_parts_ptrs = sum_d_q_out_parts_ptr + rows_h_part * sum_d_q_out_parts_stride_rows_h_piece + (s * sum_d_q_out_parts_stride_s)[:, None] + (d * sum_d_q_out_parts_stride_d)[None, :]
    mask_2 = s_mask[:, None] & d_mask[None, :]
    if and_has_d_q_out:
        tiles.store(sum_d_q_out_parts_ptrs, sum_d_q_out, mask=mask_2)
    sum_d_q_out_parts_2_ptrs = sum_d_q_out_parts_2_ptr + rows_h_part * sum_d_q_out_parts_2_stride_rows_h_piece + (s * sum_d_q_out_parts_2_stride_s)[:, None] + (d * sum_d_q_out_parts_2_stride_d)[None, :]
    if and_has_d_q_out_2:
        tiles.store(sum_d_q_out_parts_2_ptrs, sum_d_q_out_2, mask=mask_2)


@triton.jit
def rope_interleaved_backward1_split_finish(
    sum_d_q_out_parts_ptr, sum_d_q_out_parts_2_ptr, choose_d_q_out_ptr, choose_d_q_out_2_ptr,
    and_has_d_q_out, and_has_d_q_out_2, has_d_q_out, has_d_sin, has_d_cos, rows_h_piece_size,
    rows_h_piece_blocks, s_d_size, s_d_shape, sum_d_q_out_parts_stride_rows_h_piece,
    sum_d_q_out_parts_strides_s_d, sum_d_q_out_parts_2_stride_rows_h_piece,
    sum_d_q_out_parts_2_strides_s_d, choose_d_q_out_strides_s_d, choose_d_q_out_2_strides_s_d,
    BLOCK_ROWS_H_PIECE: tl.constexpr, BLOCK_S_D: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_ROWS_H_PIECE: tl.constexpr, WIDTH_ROWS_H_PIECE: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    s_d_step = tl.program_id(0).to(INDEX)
    s_d = s_d_step * BLOCK_S_D + tl.arange(0, BLOCK_S_D)
    s_d_mask = s_d < s_d_size

    sum_d_q_out_parts_s_d = tiles.offset(s_d, s_d_shape, sum_d_q_out_parts_strides_s_d)
    sum_d_q_out_parts_2_s_d = tiles.offset(s_d, s_d_shape, sum_d_q_out_parts_2_strides_s_d)
    sum_d_q_out_parts_sum = tl.full([LANES_ROWS_H_PIECE, BLOCK_S_D], 0.0, FLOAT)
    sum_d_q_out_parts_2_sum = tl.full([LANES_ROWS_H_PIECE, BLOCK_S_D], 0.0, FLOAT)
    for rows_h_piece_step in tl.range(rows_h_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows_h_piece = rows_h_piece_step * BLOCK_ROWS_H_PIECE + tl.arange(0, BLOCK_ROWS_H_PIECE)
        rows_h_piece_mask = rows_h_piece < rows_h_piece_size
        sum_d_q_out_parts_ptrs = sum_d_q_out_parts_ptr + (rows_h_piece * sum_d_q_out_parts_stride_rows_h_piece)[:, None] + sum_d_q_out_parts_s_d[None, :]
        mask = rows_h_piece_mask[:, None] & s_d_mask[None, :]
        sum_d_q_out_parts = conversions.widen(
            tl.load(sum_d_q_out_parts_ptrs, mask=mask & and_has_d_q_out),
            FLOAT,
        )
        sum_d_q_out_parts_2_ptrs = sum_d_q_out_parts_2_ptr + (rows_h_piece * sum_d_q_out_parts_2_stride_rows_h_piece)[:, None] + sum_d_q_out_parts_2_s_d[None, :]
        sum_d_q_out_parts_2 = conversions.widen(
            tl.load(sum_d_q_out_parts_2_ptrs, mask=mask & and_has_d_q_out_2),
            FLOAT,
        )
        # gradient of q_out = q * pair_cos + at(q, D=partner) * signed_sin
        sum_d_q_out_parts_sum = sum_d_q_out_parts_sum + tiles.fold(tl.sum, tl.where(rows_h_piece_mask[:, None], sum_d_q_out_parts, 0.0), 0, LANES_ROWS_H_PIECE, WIDTH_ROWS_H_PIECE)
        sum_d_q_out_parts_2_sum = sum_d_q_out_parts_2_sum + tiles.fold(tl.sum, tl.where(rows_h_piece_mask[:, None], sum_d_q_out_parts_2, 0.0), 0, LANES_ROWS_H_PIECE, WIDTH_ROWS_H_PIECE)
    sum_d_q_out = tl.sum(sum_d_q_out_parts_sum, 0)
    sum_d_q_out_2 = tl.sum(sum_d_q_out_parts_2_sum, 0)

    # gradient of signed_sin = (2 * odd - 1) * at(sin, P=pair)
    choose_sum_d_q_out = tl.where(has_d_q_out, sum_d_q_out_2, 0.0)
    # gradient of pair_cos = at(cos, P=pair)
    choose_sum_d_q_out_2 = tl.where(has_d_q_out, sum_d_q_out, 0.0)
    choose_d_q_out_s_d = tiles.offset(s_d, s_d_shape, choose_d_q_out_strides_s_d)
    choose_d_q_out_ptrs = choose_d_q_out_ptr + choose_d_q_out_s_d
    if has_d_sin:
        tiles.store(choose_d_q_out_ptrs, choose_sum_d_q_out, mask=s_d_mask)
    choose_d_q_out_2_s_d = tiles.offset(s_d, s_d_shape, choose_d_q_out_2_strides_s_d)
    choose_d_q_out_2_ptrs = choose_d_q_out_2_ptr + choose_d_q_out_2_s_d
    if has_d_cos:
        tiles.store(choose_d_q_out_2_ptrs, choose_sum_d_q_out_2, mask=s_d_mask)


@triton.jit
def rope_interleaved_backward2_looped(
    k_ptr, d_k_out_ptr, cos_ptr, sin_ptr, d_k_ptr, choose_d_q_out_ptr, choose_d_q_out_2_ptr,
    d_pair_cos_ptr, d_signed_sin_ptr, has_d_k_out, has_d_k, has_d_sin, has_d_cos, rows_g_size,
    rows_g_shape, rows_g_blocks, s_size, d_size, d_blocks, k_strides_rows_g, k_stride_s, k_stride_d,
    d_k_out_strides_rows_g, d_k_out_stride_s, d_k_out_stride_d, cos_stride_s, cos_stride_p,
    sin_stride_s, sin_stride_p, d_k_strides_rows_g, d_k_stride_s, d_k_stride_d,
    choose_d_q_out_stride_s, choose_d_q_out_stride_d, choose_d_q_out_2_stride_s,
    choose_d_q_out_2_stride_d, d_pair_cos_stride_s, d_pair_cos_stride_d, d_signed_sin_stride_s,
    d_signed_sin_stride_d, BLOCK_ROWS_G: tl.constexpr, BLOCK_S: tl.constexpr, BLOCK_D: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_ROWS_G: tl.constexpr,
    WIDTH_ROWS_G: tl.constexpr, RUN: tl.constexpr, SCATTERED: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    s_step = program // d_blocks
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    # pair = index(D) // 2
    # odd = index(D) % 2
    odd = d & 1
    # pair_cos = at(cos, P=pair)
    runs = d_step * BLOCK_D // RUN + tl.arange(0, BLOCK_D // RUN)
    cos_ptrs = cos_ptr + (s * cos_stride_s)[:, None] + (runs // (2 // RUN) * cos_stride_p)[None, :]
    cos_runs = tiles.gather(
        cos_ptrs,
        mask=s_mask[:, None] & (runs < d_size // RUN)[None, :],
        FLAT=SCATTERED,
    )
    pair_cos = conversions.widen(tiles.stretch(cos_runs, 1, RUN, [BLOCK_S, BLOCK_D]), FLOAT)
    # signed_sin = (2 * odd - 1) * at(sin, P=pair)
    sin_ptrs = sin_ptr + (s * sin_stride_s)[:, None] + (runs // (2 // RUN) * sin_stride_p)[None, :]
    sin_runs = tiles.gather(
        sin_ptrs,
        mask=s_mask[:, None] & (runs < d_size // RUN)[None, :],
        FLAT=SCATTERED,
    )
    at_sin = conversions.widen(tiles.stretch(sin_runs, 1, RUN, [BLOCK_S, BLOCK_D]), FLOAT)
    # q_out = q * pair_cos + at(q, D=partner) * signed_sin
    mul_d_k_out_sum = tl.full([LANES_ROWS_G, BLOCK_S, BLOCK_D], 0.0, FLOAT)
    mul_d_k_out_sum_2 = tl.full([LANES_ROWS_G, BLOCK_S, BLOCK_D], 0.0, FLOAT)
    for rows_g_step in tl.range(rows_g_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows_g = rows_g_step * BLOCK_ROWS_G + tl.arange(0, BLOCK_ROWS_G)
        rows_g_mask = rows_g < rows_g_size
        k_rows_g = tiles.offset(rows_g, rows_g_shape, k_strides_rows_g)
        k_ptrs = k_ptr + k_rows_g[:, None, None] + (s * k_stride_s)[None, :, None] + (d * k_stride_d)[None, None, :]
        mask = rows_g_mask[:, None, None] & s_mask[None, :, None] & d_mask[None, None, :]
        k = conversions.widen(tl.load(k_ptrs, mask=mask), FLOAT)
        d_k_out_rows_g = tiles.offset(rows_g, rows_g_shape, d_k_out_strides_rows_g)
        d_k_out_ptrs = d_k_out_ptr + d_k_out_rows_g[:, None, None] + (s * d_k_out_stride_s)[None, :, None] + (d * d_k_out_stride_d)[None, None, :]
        d_k_out = conversions.widen(tl.load(d_k_out_ptrs, mask=mask & has_d_k_out), FLOAT)
        # k_out = k * pair_cos + at(k, D=partner) * signed_sin
        at_k = tiles.swap_pairs(k)
        # gradient of k_out = k * pair_cos + at(k, D=partner) * signed_sin
        at_d_k_out = tiles.swap_pairs(d_k_out)
        mul_d_k_out = at_d_k_out * ((1 - 2 * odd).to(FLOAT)[None, :] * at_sin)[None, :, :]
        # gradient of pair = index(D) // 2
        d_k = d_k_out * pair_cos[None, :, :] + mul_d_k_out
        choose_d_k = tl.where(has_d_k_out, d_k, 0.0)
        # gradient of k_out = k * pair_cos + at(k, D=partner) * signed_sin
        mul_d_k_out_sum = mul_d_k_out_sum + tiles.fold(tl.sum, tl.where(rows_g_mask[:, None, None], d_k_out * k, 0.0), 0, LANES_ROWS_G, WIDTH_ROWS_G)
        mul_d_k_out_sum_2 = mul_d_k_out_sum_2 + tiles.fold(tl.sum, tl.where(rows_g_mask[:, None, None], d_k_out * at_k, 0.0), 0, LANES_ROWS_G, WIDTH_ROWS_G)
        d_k_rows_g = tiles.offset(rows_g, rows_g_shape, d_k_strides_rows_g)
        d_k_ptrs = d_k_ptr + d_k_rows_g[:, None, None] + (s * d_k_stride_s)[None, :, None] + (d * d_k_stride_d)[None, None, :]
        if has_d_k:
            tiles.store(d_k_ptrs, choose_d_k, mask=mask)
    sum_d_k_out = tl.sum(mul_d_k_out_sum, 0)
    sum_d_k_out_2 = tl.sum(mul_d_k_out_sum_2, 0)

    choose_d_q_out_ptrs = choose_d_q_out_ptr + (s * choose_d_q_out_stride_s)[:, None] + (d * choose_d_q_out_stride_d)[None, :]
    mask_2 = s_mask[:, None] & d_mask[None, :]
    choose_d_q_out = conversions.widen(tl.load(choose_d_q_out_ptrs, mask=mask_2 & has_d_sin), FLOAT)
    choose_d_q_out_2_ptrs = choose_d_q_out_2_ptr + (s * choose_d_q_out_2_stride_s)[:, None] + (d * choose_d_q_out_2_stride_d)[None, :]
    choose_d_q_out_2 = conversions.widen(
        tl.load(choose_d_q_out_2_ptrs, mask=mask_2 & has_d_cos),
        FLOAT,
    )
    # gradient of signed_sin = (2 * odd - 1) * at(sin, P=pair)
    d_signed_sin = tl.where(has_d_k_out, sum_d_k_out_2, 0.0) + choose_d_q_out
    # gradient of pair_cos = at(cos, P=pair)
    d_pair_cos = tl.where(has_d_k_out, sum_d_k_out, 0.0) + choose_d_q_out_2
    d_pair_cos_ptrs = d_pair_cos_ptr + (s * d_pair_cos_stride_s)[:, None] + (d * d_pair_cos_stride_d)[None, :]
    if has_d_cos:
        tiles.store(d_pair_cos_ptrs, d_pair_cos, mask=mask_2)
    d_signed_sin_ptrs = d_signed_sin_ptr + (s * d_signed_sin_stride_s)[:, None] + (d * d_signed_sin_stride_d)[None, :]
    if has_d_sin:
        tiles.store(d_signed_sin_ptrs, d_signed_sin, mask=mask_2)


@triton.jit
def rope_interleaved_backward2_pointwise(
    d_k_out_ptr, cos_ptr, sin_ptr, d_k_ptr, has_d_k_out, rows_g_size, rows_g_shape, s_size,
    s_blocks, d_size, d_blocks, d_k_out_strides_rows_g, d_k_out_stride_s, d_k_out_stride_d,
    cos_stride_s, cos_stride_p, sin_stride_s, sin_stride_p, d_k_strides_rows_g, d_k_stride_s,
    d_k_stride_d, BLOCK_ROWS_G: tl.constexpr, BLOCK_S: tl.constexpr, BLOCK_D: tl.constexpr,
    RUN: tl.constexpr, SCATTERED: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    s_step = program // d_blocks % s_blocks
    rows_g_step = program // d_blocks // s_blocks
    rows_g = rows_g_step * BLOCK_ROWS_G + tl.arange(0, BLOCK_ROWS_G)
    rows_g_mask = rows_g < rows_g_size
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    d_k_out_rows_g = tiles.offset(rows_g, rows_g_shape, d_k_out_strides_rows_g)
    d_k_out_ptrs = d_k_out_ptr + d_k_out_rows_g[:, None, None] + (s * d_k_out_stride_s)[None, :, None] + (d * d_k_out_stride_d)[None, None, :]
    mask = rows_g_mask[:, None, None] & s_mask[None, :, None] & d_mask[None, None, :]
    d_k_out = conversions.widen(tl.load(d_k_out_ptrs, mask=mask & has_d_k_out), FLOAT)
    # pair = index(D) // 2
    # odd = index(D) % 2
    odd = d & 1
    # pair_cos = at(cos, P=pair)
    runs = d_step * BLOCK_D // RUN + tl.arange(0, BLOCK_D // RUN)
    cos_ptrs = cos_ptr + (s * cos_stride_s)[:, None] + (runs // (2 // RUN) * cos_stride_p)[None, :]
    cos_runs = tiles.gather(
        cos_ptrs,
        mask=s_mask[:, None] & (runs < d_size // RUN)[None, :],
        FLAT=SCATTERED,
    )
    pair_cos = conversions.widen(tiles.stretch(cos_runs, 1, RUN, [BLOCK_S, BLOCK_D]), FLOAT)
    # signed_sin = (2 * odd - 1) * at(sin, P=pair)
    sin_ptrs = sin_ptr + (s * sin_stride_s)[:, None] + (runs // (2 // RUN) * sin_stride_p)[None, :]
    sin_runs = tiles.gather(
        sin_ptrs,
        mask=s_mask[:, None] & (runs < d_size // RUN)[None, :],
        FLAT=SCATTERED,
    )
    at_sin = conversions.widen(tiles.stretch(sin_runs, 1, RUN, [BLOCK_S, BLOCK_D]), FLOAT)
    # gradient of k_out = k * pair_cos + at(k, D=partner) * signed_sin
    at_d_k_out = tiles.swap_pairs(d_k_out)
    mul_d_k_out = at_d_k_out * ((1 - 2 * odd).to(FLOAT)[None, :] * at_sin)[None, :, :]
    # gradient of pair = index(D) // 2
    d_k = d_k_out * pair_cos[None, :, :] + mul_d_k_out
    choose_d_k = tl.where(has_d_k_out, d_k, 0.0)
    d_k_rows_g = tiles.offset(rows_g, rows_g_shape, d_k_strides_rows_g)
    d_k_ptrs = d_k_ptr + d_k_rows_g[:, None, None] + (s * d_k_stride_s)[None, :, None] + (d * d_k_stride_d)[None, None, :]
    tiles.store(d_k_ptrs, choose_d_k, mask=mask)


@triton.jit
def rope_interleaved_backward2_split(
    k_ptr, d_k_out_ptr, cos_ptr, sin_ptr, d_k_ptr, sum_d_k_out_parts_ptr, sum_d_k_out_parts_2_ptr,
    has_d_k_out, has_d_k, and_has_d_k_out, and_has_d_k_out_2, rows_g_size, rows_g_shape,
    rows_g_blocks, rows_g_parts, s_size, s_blocks, d_size, d_blocks, k_strides_rows_g, k_stride_s,
    k_stride_d, d_k_out_strides_rows_g, d_k_out_stride_s, d_k_out_stride_d, cos_stride_s,
    cos_stride_p, sin_stride_s, sin_stride_p, d_k_strides_rows_g, d_k_stride_s, d_k_stride_d,
    sum_d_k_out_parts_stride_s, sum_d_k_out_parts_stride_d, sum_d_k_out_parts_stride_rows_g_piece,
    sum_d_k_out_parts_2_stride_s, sum_d_k_out_parts_2_stride_d,
    sum_d_k_out_parts_2_stride_rows_g_piece, BLOCK_ROWS_G: tl.constexpr, BLOCK_S: tl.constexpr,
    BLOCK_D: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_ROWS_G: tl.constexpr,
    WIDTH_ROWS_G: tl.constexpr, RUN: tl.constexpr, SCATTERED: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    s_step = program // d_blocks % s_blocks
    rows_g_part = program // d_blocks // s_blocks
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    # pair = index(D) // 2
    # odd = index(D) % 2
    odd = d & 1
    # pair_cos = at(cos, P=pair)
    runs = d_step * BLOCK_D // RUN + tl.arange(0, BLOCK_D // RUN)
    cos_ptrs = cos_ptr + (s * cos_stride_s)[:, None] + (runs // (2 // RUN) * cos_stride_p)[None, :]
    cos_runs = tiles.gather(
        cos_ptrs,
        mask=s_mask[:, None] & (runs < d_size // RUN)[None, :],
        FLAT=SCATTERED,
    )
    pair_cos = conversions.widen(tiles.stretch(cos_runs, 1, RUN, [BLOCK_S, BLOCK_D]), FLOAT)
    # signed_sin = (2 * odd - 1) * at(sin, P=pair)
    sin_ptrs = sin_ptr + (s * sin_stride_s)[:, None] + (runs // (2 // RUN) * sin_stride_p)[None, :]
    sin_runs = tiles.gather(
        sin_ptrs,
        mask=s_mask[:, None] & (runs < d_size // RUN)[None, :],
        FLAT=SCATTERED,
    )
    at_sin = conversions.widen(tiles.stretch(sin_runs, 1, RUN, [BLOCK_S, BLOCK_D]), FLOAT)
    # q_out = q * pair_cos + at(q, D=partner) * signed_sin
    mul_d_k_out_sum = tl.full([LANES_ROWS_G, BLOCK_S, BLOCK_D], 0.0, FLOAT)
    mul_d_k_out_sum_2 = tl.full([LANES_ROWS_G, BLOCK_S, BLOCK_D], 0.0, FLOAT)
    for rows_g_step in tl.range(rows_g_part, rows_g_blocks, rows_g_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows_g = rows_g_step * BLOCK_ROWS_G + tl.arange(0, BLOCK_ROWS_G)
        rows_g_mask = rows_g < rows_g_size
        k_rows_g = tiles.offset(rows_g, rows_g_shape, k_strides_rows_g)
        k_ptrs = k_ptr + k_rows_g[:, None, None] + (s * k_stride_s)[None, :, None] + (d * k_stride_d)[None, None, :]
        mask = rows_g_mask[:, None, None] & s_mask[None, :, None] & d_mask[None, None, :]
        k = conversions.widen(tl.load(k_ptrs, mask=mask), FLOAT)
        d_k_out_rows_g = tiles.offset(rows_g, rows_g_shape, d_k_out_strides_rows_g)
        d_k_out_ptrs = d_k_out_ptr + d_k_out_rows_g[:, None, None] + (s * d_k_out_stride_s)[None, :, None] + (d * d_k_out_stride_d)[None, None, :]
        d_k_out = conversions.widen(tl.load(d_k_out_ptrs, mask=mask & has_d_k_out), FLOAT)
        # k_out = k * pair_cos + at(k, D=partner) * signed_sin
        at_k = tiles.swap_pairs(k)
        # gradient of k_out = k * pair_cos + at(k, D=partner) * signed_sin
        at_d_k_out = tiles.swap_pairs(d_k_out)
        mul_d_k_out = at_d_k_out * ((1 - 2 * odd).to(FLOAT)[None, :] * at_sin)[None, :, :]
        # gradient of pair = index(D) // 2
        d_k = d_k_out * pair_cos[None, :, :] + mul_d_k_out
        choose_d_k = tl.where(has_d_k_out, d_k, 0.0)
        # gradient of k_out = k * pair_cos + at(k, D=partner) * signed_sin
        mul_d_k_out_sum = mul_d_k_out_sum + tiles.fold(tl.sum, tl.where(rows_g_mask[:, None, None], d_k_out * k, 0.0), 0, LANES_ROWS_G, WIDTH_ROWS_G)
        mul_d_k_out_sum_2 = mul_d_k_out_sum_2 + tiles.fold(tl.sum, tl.where(rows_g_mask[:, None, None], d_k_out * at_k, 0.0), 0, LANES_ROWS_G, WIDTH_ROWS_G)
        d_k_rows_g = tiles.offset(rows_g, rows_g_shape, d_k_strides_rows_g)
        d_k_ptrs = d_k_ptr + d_k_rows_g[:, None, None] + (s * d_k_stride_s)[None, :, None] + (d * d_k_stride_d)[None, None, :]
        if has_d_k:
            tiles.store(d_k_ptrs, choose_d_k, mask=mask)
    sum_d_k_out = tl.sum(mul_d_k_out_sum, 0)
    sum_d_k_out_2 = tl.sum(mul_d_k_out_sum_2, 0)

    sum_d_k_out_parts_ptrs = sum_d_k_out_parts_ptr + rows_g_part * sum_d_k_out_parts_stride_rows_g_piece + (s * sum_d_k_out_parts_stride_s)[:, None] + (d * sum_d_k_out_parts_stride_d)[None, :]
    mask_2 = s_mask[:, None] & d_mask[None, :]
    if and_has_d_k_out:
        tiles.store(sum_d_k_out_parts_ptrs, sum_d_k_out, mask=mask_2)
    sum_d_k_out_parts_2_ptrs = sum_d_k_out_parts_2_ptr + rows_g_part * sum_d_k_out_parts_2_stride_rows_g_piece + (s * sum_d_k_out_parts_2_stride_s)[:, None] + (d * sum_d_k_out_parts_2_stride_d)[None, :]
    if and_has_d_k_out_2:
        tiles.store(sum_d_k_out_parts_2_ptrs, sum_d_k_out_2, mask=mask_2)


@triton.jit
def rope_interleaved_backward2_split_finish(
    sum_d_k_out_parts_ptr, sum_d_k_out_parts_2_ptr, choose_d_q_out_ptr, choose_d_q_out_2_ptr,
    d_pair_cos_ptr, d_signed_sin_ptr, and_has_d_k_out, and_has_d_k_out_2, has_d_sin, has_d_cos,
    has_d_k_out, rows_g_piece_size, rows_g_piece_blocks, s_d_size, s_d_shape,
    sum_d_k_out_parts_stride_rows_g_piece, sum_d_k_out_parts_strides_s_d,
    sum_d_k_out_parts_2_stride_rows_g_piece, sum_d_k_out_parts_2_strides_s_d,
    choose_d_q_out_strides_s_d, choose_d_q_out_2_strides_s_d, d_pair_cos_strides_s_d,
    d_signed_sin_strides_s_d, BLOCK_ROWS_G_PIECE: tl.constexpr, BLOCK_S_D: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_ROWS_G_PIECE: tl.constexpr,
    WIDTH_ROWS_G_PIECE: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    s_d_step = tl.program_id(0).to(INDEX)
    s_d = s_d_step * BLOCK_S_D + tl.arange(0, BLOCK_S_D)
    s_d_mask = s_d < s_d_size

    sum_d_k_out_parts_s_d = tiles.offset(s_d, s_d_shape, sum_d_k_out_parts_strides_s_d)
    sum_d_k_out_parts_2_s_d = tiles.offset(s_d, s_d_shape, sum_d_k_out_parts_2_strides_s_d)
    sum_d_k_out_parts_sum = tl.full([LANES_ROWS_G_PIECE, BLOCK_S_D], 0.0, FLOAT)
    sum_d_k_out_parts_2_sum = tl.full([LANES_ROWS_G_PIECE, BLOCK_S_D], 0.0, FLOAT)
    for rows_g_piece_step in tl.range(rows_g_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows_g_piece = rows_g_piece_step * BLOCK_ROWS_G_PIECE + tl.arange(0, BLOCK_ROWS_G_PIECE)
        rows_g_piece_mask = rows_g_piece < rows_g_piece_size
        sum_d_k_out_parts_ptrs = sum_d_k_out_parts_ptr + (rows_g_piece * sum_d_k_out_parts_stride_rows_g_piece)[:, None] + sum_d_k_out_parts_s_d[None, :]
        mask = rows_g_piece_mask[:, None] & s_d_mask[None, :]
        sum_d_k_out_parts = conversions.widen(
            tl.load(sum_d_k_out_parts_ptrs, mask=mask & and_has_d_k_out),
            FLOAT,
        )
        sum_d_k_out_parts_2_ptrs = sum_d_k_out_parts_2_ptr + (rows_g_piece * sum_d_k_out_parts_2_stride_rows_g_piece)[:, None] + sum_d_k_out_parts_2_s_d[None, :]
        sum_d_k_out_parts_2 = conversions.widen(
            tl.load(sum_d_k_out_parts_2_ptrs, mask=mask & and_has_d_k_out_2),
            FLOAT,
        )
        # gradient of k_out = k * pair_cos + at(k, D=partner) * signed_sin
        sum_d_k_out_parts_sum = sum_d_k_out_parts_sum + tiles.fold(tl.sum, tl.where(rows_g_piece_mask[:, None], sum_d_k_out_parts, 0.0), 0, LANES_ROWS_G_PIECE, WIDTH_ROWS_G_PIECE)
        sum_d_k_out_parts_2_sum = sum_d_k_out_parts_2_sum + tiles.fold(tl.sum, tl.where(rows_g_piece_mask[:, None], sum_d_k_out_parts_2, 0.0), 0, LANES_ROWS_G_PIECE, WIDTH_ROWS_G_PIECE)
    sum_d_k_out = tl.sum(sum_d_k_out_parts_sum, 0)
    sum_d_k_out_2 = tl.sum(sum_d_k_out_parts_2_sum, 0)

    choose_d_q_out_s_d = tiles.offset(s_d, s_d_shape, choose_d_q_out_strides_s_d)
    choose_d_q_out_ptrs = choose_d_q_out_ptr + choose_d_q_out_s_d
    choose_d_q_out = conversions.widen(
        tl.load(choose_d_q_out_ptrs, mask=s_d_mask & has_d_sin),
        FLOAT,
    )
    choose_d_q_out_2_s_d = tiles.offset(s_d, s_d_shape, choose_d_q_out_2_strides_s_d)
    choose_d_q_out_2_ptrs = choose_d_q_out_2_ptr + choose_d_q_out_2_s_d
    choose_d_q_out_2 = conversions.widen(
        tl.load(choose_d_q_out_2_ptrs, mask=s_d_mask & has_d_cos),
        FLOAT,
    )
    # gradient of signed_sin = (2 * odd - 1) * at(sin, P=pair)
    d_signed_sin = tl.where(has_d_k_out, sum_d_k_out_2, 0.0) + choose_d_q_out
    # gradient of pair_cos = at(cos, P=pair)
    d_pair_cos = tl.where(has_d_k_out, sum_d_k_out, 0.0) + choose_d_q_out_2
    d_pair_cos_s_d = tiles.offset(s_d, s_d_shape, d_pair_cos_strides_s_d)
    if has_d_cos:
        tiles.store(d_pair_cos_ptr + d_pair_cos_s_d, d_pair_cos, mask=s_d_mask)
    d_signed_sin_s_d = tiles.offset(s_d, s_d_shape, d_signed_sin_strides_s_d)
    if has_d_sin:
        tiles.store(d_signed_sin_ptr + d_signed_sin_s_d, d_signed_sin, mask=s_d_mask)


@triton.jit
def rope_interleaved_backward3_sliding(
    d_pair_cos_ptr, d_signed_sin_ptr, d_cos_ptr, d_sin_ptr, d_count, has_d_cos, has_d_sin, s_size,
    s_blocks, p_size, p_blocks, d_pair_cos_stride_s, d_pair_cos_stride_d, d_signed_sin_stride_s,
    d_signed_sin_stride_d, d_cos_stride_s, d_cos_stride_p, d_sin_stride_s, d_sin_stride_p,
    BLOCK_S: tl.constexpr, BLOCK_P: tl.constexpr, p_runs, RUN_LENGTH: tl.constexpr,
    RUN_BLOCK: tl.constexpr, WHOLE_RUNS: tl.constexpr, ADD_P_STEP: tl.constexpr, ADD_P_OFFSETS,
    MUL_P_STEP: tl.constexpr, MUL_P_OFFSETS, P_STEP: tl.constexpr, P_OFFSETS,
    D_PAIR_COS_VECTOR: tl.constexpr, D_SIGNED_SIN_VECTOR: tl.constexpr, D_COS_VECTOR: tl.constexpr,
    D_SIN_VECTOR: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    s_step = program % s_blocks
    p_step = program // s_blocks
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size
    p_run = p_step * BLOCK_P + tl.arange(0, BLOCK_P)
    p_run_mask = p_run < p_runs
    in_run = slides.in_run(p_run, p_size, RUN_LENGTH, RUN_BLOCK, WHOLE_RUNS)

    # gradient of pair_cos = at(cos, P=pair)
    d_pair_cos_ptrs = d_pair_cos_ptr + s * d_pair_cos_stride_s
    mask = s_mask[:, None] & p_run_mask[None, :]
    d_pair_cos_runs = slides.load(
        d_pair_cos_ptrs[:, None],
        mask & has_d_cos,
        (p_run * ADD_P_STEP)[None, :],
        ADD_P_OFFSETS,
        d_count,
        d_pair_cos_stride_d,
        D_PAIR_COS_VECTOR,
        [BLOCK_S, BLOCK_P, RUN_BLOCK],
    )
    at_d_pair_cos = conversions.widen(d_pair_cos_runs, FLOAT)
    d_pair_cos_runs_2 = slides.load(
        d_pair_cos_ptrs[:, None],
        mask & has_d_cos,
        (p_run * MUL_P_STEP)[None, :],
        MUL_P_OFFSETS,
        d_count,
        d_pair_cos_stride_d,
        D_PAIR_COS_VECTOR,
        [BLOCK_S, BLOCK_P, RUN_BLOCK],
    )
    at_d_pair_cos_2 = conversions.widen(d_pair_cos_runs_2, FLOAT)
    d_cos = at_d_pair_cos_2 + at_d_pair_cos
    # gradient of signed_sin = (2 * odd - 1) * at(sin, P=pair)
    d_signed_sin_ptrs = d_signed_sin_ptr + s * d_signed_sin_stride_s
    d_signed_sin_runs = slides.load(
        d_signed_sin_ptrs[:, None],
        mask & has_d_sin,
        (p_run * ADD_P_STEP)[None, :],
        ADD_P_OFFSETS,
        d_count,
        d_signed_sin_stride_d,
        D_SIGNED_SIN_VECTOR,
        [BLOCK_S, BLOCK_P, RUN_BLOCK],
    )
    at_d_signed_sin = conversions.widen(d_signed_sin_runs, FLOAT)
    d_signed_sin_runs_2 = slides.load(
        d_signed_sin_ptrs[:, None],
        mask & has_d_sin,
        (p_run * MUL_P_STEP)[None, :],
        MUL_P_OFFSETS,
        d_count,
        d_signed_sin_stride_d,
        D_SIGNED_SIN_VECTOR,
        [BLOCK_S, BLOCK_P, RUN_BLOCK],
    )
    at_d_signed_sin_2 = conversions.widen(d_signed_sin_runs_2, FLOAT)
    d_sin = at_d_signed_sin - at_d_signed_sin_2
    if has_d_cos:
        slides.store(
            (d_cos_ptr + s * d_cos_stride_s)[:, None],
            (p_run * P_STEP)[None, :],
            d_cos,
            mask,
            in_run,
            d_cos_stride_p,
            D_COS_VECTOR,
        )
    if has_d_sin:
        slides.store(
            (d_sin_ptr + s * d_sin_stride_s)[:, None],
            (p_run * P_STEP)[None, :],
            d_sin,
            mask,
            in_run,
            d_sin_stride_p,
            D_SIN_VECTOR,
        )


@triton.jit
def rope_interleaved_backward3_pointwise(
    d_pair_cos_ptr, d_signed_sin_ptr, d_cos_ptr, d_sin_ptr, has_d_cos, has_d_sin, s_size, p_size,
    p_blocks, d_pair_cos_stride_s, d_pair_cos_stride_d, d_signed_sin_stride_s,
    d_signed_sin_stride_d, d_cos_stride_s, d_cos_stride_p, d_sin_stride_s, d_sin_stride_p,
    BLOCK_S: tl.constexpr, BLOCK_P: tl.constexpr, SCATTERED: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    p_step = program % p_blocks
    s_step = program // p_blocks
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size
    p = p_step * BLOCK_P + tl.arange(0, BLOCK_P)
    p_mask = p < p_size

    # gradient of pair_cos = at(cos, P=pair)
    mul_p = p * 2
    add_p = mul_p + 1
    d_pair_cos_ptrs = d_pair_cos_ptr + (s * d_pair_cos_stride_s)[:, None] + (add_p * d_pair_cos_stride_d)[None, :]
    mask = s_mask[:, None] & p_mask[None, :]
    at_d_pair_cos = conversions.widen(
        tiles.gather(d_pair_cos_ptrs, mask=mask & has_d_cos, FLAT=SCATTERED),
        FLOAT,
    )
    d_pair_cos_ptrs_2 = d_pair_cos_ptr + (s * d_pair_cos_stride_s)[:, None] + (mul_p * d_pair_cos_stride_d)[None, :]
    at_d_pair_cos_2 = conversions.widen(
        tiles.gather(d_pair_cos_ptrs_2, mask=mask & has_d_cos, FLAT=SCATTERED),
        FLOAT,
    )
    d_cos = at_d_pair_cos_2 + at_d_pair_cos
    # gradient of signed_sin = (2 * odd - 1) * at(sin, P=pair)
    d_signed_sin_ptrs = d_signed_sin_ptr + (s * d_signed_sin_stride_s)[:, None] + (add_p * d_signed_sin_stride_d)[None, :]
    at_d_signed_sin = conversions.widen(
        tiles.gather(d_signed_sin_ptrs, mask=mask & has_d_sin, FLAT=SCATTERED),
        FLOAT,
    )
    d_signed_sin_ptrs_2 = d_signed_sin_ptr + (s * d_signed_sin_stride_s)[:, None] + (mul_p * d_signed_sin_stride_d)[None, :]
    at_d_signed_sin_2 = conversions.widen(
        tiles.gather(d_signed_sin_ptrs_2, mask=mask & has_d_sin, FLAT=SCATTERED),
        FLOAT,
    )
    d_sin = at_d_signed_sin - at_d_signed_sin_2
    d_cos_ptrs = d_cos_ptr + (s * d_cos_stride_s)[:, None] + (p * d_cos_stride_p)[None, :]
    if has_d_cos:
        tiles.store(d_cos_ptrs, d_cos, mask=mask)
    d_sin_ptrs = d_sin_ptr + (s * d_sin_stride_s)[:, None] + (p * d_sin_stride_p)[None, :]
    if has_d_sin:
        tiles.store(d_sin_ptrs, d_sin, mask=mask)
