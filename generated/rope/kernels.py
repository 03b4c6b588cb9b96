"""The kernels of rope. Written by opspec: change the spec, not this file.

Kernels whose names differ only in the schedule compute the same values. Each call runs one of them.
"""

import triton
import triton.language as tl

from .. import _conversions as conversions
from .. import _slides as slides
from .. import _tiles as tiles


@triton.jit
def rope_forward1_sliding(
    q_ptr, sin_ptr, cos_ptr, q_out_ptr, d_count, floordiv_d_count, h_size, h_blocks, rows_s_size,
    rows_s_shape, d_size, d_blocks, q_stride_h, q_strides_rows_s, q_stride_d, sin_strides_rows_s,
    sin_stride_d, cos_strides_rows_s, cos_stride_d, q_out_stride_h, q_out_strides_rows_s,
    q_out_stride_d, BLOCK_H: tl.constexpr, BLOCK_D: tl.constexpr, d_runs, RUN_LENGTH: tl.constexpr,
    RUN_BLOCK: tl.constexpr, WHOLE_RUNS: tl.constexpr, I_STEP: tl.constexpr, I_OFFSETS,
    PARTNER_STEP: tl.constexpr, PARTNER_OFFSETS, Q_VECTOR: tl.constexpr, SIN_VECTOR: tl.constexpr,
    COS_VECTOR: tl.constexpr, Q_OUT_VECTOR: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    h_step = program % h_blocks
    d_step = program // h_blocks
    h = h_step * BLOCK_H + tl.arange(0, BLOCK_H)
    h_mask = h < h_size
    rows_s_d_run = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    rows_s_d_run_mask = rows_s_d_run < rows_s_size * d_runs
    d_run = rows_s_d_run % d_runs
    in_run = slides.in_run(d_run, d_size, RUN_LENGTH, RUN_BLOCK, WHOLE_RUNS)

    rows_s = rows_s_d_run // d_runs
    q_rows_s = tiles.offset(rows_s, rows_s_shape, q_strides_rows_s)
    q_ptrs = q_ptr + (h * q_stride_h)[:, None] + q_rows_s[None, :]
    mask = h_mask[:, None] & rows_s_d_run_mask[None, :]
    q_runs = slides.load(
        q_ptrs,
        mask,
        (d_run * I_STEP)[None, :],
        I_OFFSETS,
        d_count,
        q_stride_d,
        Q_VECTOR,
        [BLOCK_H, BLOCK_D, RUN_BLOCK],
    )
    q = conversions.widen(q_runs, FLOAT)
    i = slides.positions(d_run * I_STEP, I_OFFSETS, [BLOCK_D, RUN_BLOCK])
    sin_rows_s = tiles.offset(rows_s, rows_s_shape, sin_strides_rows_s)
    sin_runs = slides.load(
        sin_ptr + sin_rows_s,
        rows_s_d_run_mask,
        d_run * I_STEP,
        I_OFFSETS,
        d_count,
        sin_stride_d,
        SIN_VECTOR,
        [BLOCK_D, RUN_BLOCK],
    )
    sin = conversions.widen(sin_runs, FLOAT)
    # signed_sin = where(i < D // 2, -sin, sin)
    signed_sin = tl.where(i < floordiv_d_count, -1.0 * sin, sin)
    cos_rows_s = tiles.offset(rows_s, rows_s_shape, cos_strides_rows_s)
    cos_runs = slides.load(
        cos_ptr + cos_rows_s,
        rows_s_d_run_mask,
        d_run * I_STEP,
        I_OFFSETS,
        d_count,
        cos_stride_d,
        COS_VECTOR,
        [BLOCK_D, RUN_BLOCK],
    )
    cos = conversions.widen(cos_runs, FLOAT)
    # q_out = q * cos + at(q, D=partner) * signed_sin
    # partner = (i + D // 2) % D
    q_runs_2 = slides.load(
        q_ptrs,
        mask,
        tl.zeros([], INDEX),
        PARTNER_OFFSETS,
        d_count,
        q_stride_d,
        Q_VECTOR,
        [BLOCK_H, BLOCK_D, RUN_BLOCK],
    )
    # q_out = q * cos + at(q, D=partner) * signed_sin
    at_q = conversions.widen(q_runs_2, FLOAT)
    q_out = q * cos[None, :, :] + at_q * signed_sin[None, :, :]
    q_out_rows_s = tiles.offset(rows_s, rows_s_shape, q_out_strides_rows_s)
    q_out_ptrs = q_out_ptr + (h * q_out_stride_h)[:, None] + q_out_rows_s[None, :]
    slides.store(
        q_out_ptrs,
        (d_run * I_STEP)[None, :],
        q_out,
        mask,
        in_run,
        q_out_stride_d,
        Q_OUT_VECTOR,
    )


@triton.jit
def rope_forward1_pointwise(
    q_ptr, sin_ptr, cos_ptr, q_out_ptr, floordiv_d_count, d_count, rows_s_size, rows_s_shape,
    h_size, h_blocks, d_size, d_blocks, q_strides_rows_s, q_stride_h, q_stride_d,
    sin_strides_rows_s, sin_stride_d, cos_strides_rows_s, cos_stride_d, q_out_strides_rows_s,
    q_out_stride_h, q_out_stride_d, BLOCK_ROWS_S: tl.constexpr, BLOCK_H: tl.constexpr,
    BLOCK_D: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    h_step = program // d_blocks % h_blocks
    rows_s_step = program // d_blocks // h_blocks
    rows_s = rows_s_step * BLOCK_ROWS_S + tl.arange(0, BLOCK_ROWS_S)
    rows_s_mask = rows_s < rows_s_size
    h = h_step * BLOCK_H + tl.arange(0, BLOCK_H)
    h_mask = h < h_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    q_rows_s = tiles.offset(rows_s, rows_s_shape, q_strides_rows_s)
    q_ptrs = q_ptr + q_rows_s[:, None, None] + (h * q_stride_h)[None, :, None] + (d * q_stride_d)[None, None, :]
    mask = rows_s_mask[:, None, None] & h_mask[None, :, None] & d_mask[None, None, :]
    q = conversions.widen(tl.load(q_ptrs, mask=mask), FLOAT)
    # partner = (i + D // 2) % D
    partner = (d + floordiv_d_count) % d_count
    sin_rows_s = tiles.offset(rows_s, rows_s_shape, sin_strides_rows_s)
    sin_ptrs = sin_ptr + sin_rows_s[:, None] + (d * sin_stride_d)[None, :]
    mask_2 = rows_s_mask[:, None] & d_mask[None, :]
    sin = conversions.widen(tl.load(sin_ptrs, mask=mask_2), FLOAT)
    # signed_sin = where(i < D // 2, -sin, sin)
    signed_sin = tl.where((d < floordiv_d_count)[None, :], -1.0 * sin, sin)
    cos_rows_s = tiles.offset(rows_s, rows_s_shape, cos_strides_rows_s)
    cos_ptrs = cos_ptr + cos_rows_s[:, None] + (d * cos_stride_d)[None, :]
    cos = conversions.widen(tl.load(cos_ptrs, mask=mask_2), FLOAT)
    # q_out = q * cos + at(q, D=partner) * signed_sin
    q_ptrs_2 = q_ptr + q_rows_s[:, None, None] + (h * q_stride_h)[None, :, None] + (partner * q_stride_d)[None, None, :]
    at_q = conversions.widen(tl.load(q_ptrs_2, mask=mask), FLOAT)
    q_out = q * cos[:, None, :] + at_q * signed_sin[:, None, :]
    q_out_rows_s = tiles.offset(rows_s, rows_s_shape, q_out_strides_rows_s)
    q_out_ptrs = q_out_ptr + q_out_rows_s[:, None, None] + (h * q_out_stride_h)[None, :, None] + (d * q_out_stride_d)[None, None, :]
    tiles.store(q_out_ptrs, q_out, mask=mask)


@triton.jit
def rope_forward2_sliding(
    k_ptr, sin_ptr, cos_ptr, k_out_ptr, d_count, floordiv_d_count, g_size, g_blocks, rows_s_size,
    rows_s_shape, d_size, d_blocks, k_stride_g, k_strides_rows_s, k_stride_d, sin_strides_rows_s,
    sin_stride_d, cos_strides_rows_s, cos_stride_d, k_out_stride_g, k_out_strides_rows_s,
    k_out_stride_d, BLOCK_G: tl.constexpr, BLOCK_D: tl.constexpr, d_runs, RUN_LENGTH: tl.constexpr,
    RUN_BLOCK: tl.constexpr, WHOLE_RUNS: tl.constexpr, I_STEP: tl.constexpr, I_OFFSETS,
    PARTNER_STEP: tl.constexpr, PARTNER_OFFSETS, K_VECTOR: tl.constexpr, SIN_VECTOR: tl.constexpr,
    COS_VECTOR: tl.constexpr, K_OUT_VECTOR: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    g_step = program % g_blocks
    d_step = program // g_blocks
    g = g_step * BLOCK_G + tl.arange(0, BLOCK_G)
    g_mask = g < g_size
    rows_s_d_run = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    rows_s_d_run_mask = rows_s_d_run < rows_s_size * d_runs
    d_run = rows_s_d_run % d_runs
    in_run = slides.in_run(d_run, d_size, RUN_LENGTH, RUN_BLOCK, WHOLE_RUNS)

    rows_s = rows_s_d_run // d_runs
    k_rows_s = tiles.offset(rows_s, rows_s_shape, k_strides_rows_s)
    k_ptrs = k_ptr + (g * k_stride_g)[:, None] + k_rows_s[None, :]
    mask = g_mask[:, None] & rows_s_d_run_mask[None, :]
    k_runs = slides.load(
        k_ptrs,
        mask,
        (d_run * I_STEP)[None, :],
        I_OFFSETS,
        d_count,
        k_stride_d,
        K_VECTOR,
        [BLOCK_G, BLOCK_D, RUN_BLOCK],
    )
    k = conversions.widen(k_runs, FLOAT)
    i = slides.positions(d_run * I_STEP, I_OFFSETS, [BLOCK_D, RUN_BLOCK])
    sin_rows_s = tiles.offset(rows_s, rows_s_shape, sin_strides_rows_s)
    sin_runs = slides.load(
        sin_ptr + sin_rows_s,
        rows_s_d_run_mask,
        d_run * I_STEP,
        I_OFFSETS,
        d_count,
        sin_stride_d,
        SIN_VECTOR,
        [BLOCK_D, RUN_BLOCK],
    )
    sin = conversions.widen(sin_runs, FLOAT)
    # signed_sin = where(i < D // 2, -sin, sin)
    signed_sin = tl.where(i < floordiv_d_count, -1.0 * sin, sin)
    cos_rows_s = tiles.offset(rows_s, rows_s_shape, cos_strides_rows_s)
    cos_runs = slides.load(
        cos_ptr + cos_rows_s,
        rows_s_d_run_mask,
        d_run * I_STEP,
        I_OFFSETS,
        d_count,
        cos_stride_d,
        COS_VECTOR,
        [BLOCK_D, RUN_BLOCK],
    )
    cos = conversions.widen(cos_runs, FLOAT)
    # k_out = k * cos + at(k, D=partner) * signed_sin
    # partner = (i + D // 2) % D
    k_runs_2 = slides.load(
        k_ptrs,
        mask,
        tl.zeros([], INDEX),
        PARTNER_OFFSETS,
        d_count,
        k_stride_d,
        K_VECTOR,
        [BLOCK_G, BLOCK_D, RUN_BLOCK],
    )
    # k_out = k * cos + at(k, D=partner) * signed_sin
    at_k = conversions.widen(k_runs_2, FLOAT)
    k_out = k * cos[None, :, :] + at_k * signed_sin[None, :, :]
    k_out_rows_s = tiles.offset(rows_s, rows_s_shape, k_out_strides_rows_s)
    k_out_ptrs = k_out_ptr + (g * k_out_stride_g)[:, None] + k_out_rows_s[None, :]
    slides.store(
        k_out_ptrs,
        (d_run * I_STEP)[None, :],
        k_out,
        mask,
        in_run,
        k_out_stride_d,
        K_OUT_VECTOR,
    )


@triton.jit
def rope_forward2_pointwise(
    k_ptr, sin_ptr, cos_ptr, k_out_ptr, floordiv_d_count, d_count, rows_s_size, rows_s_shape,
    g_size, g_blocks, d_size, d_blocks, k_strides_rows_s, k_stride_g, k_stride_d,
    sin_strides_rows_s, sin_stride_d, cos_strides_rows_s, cos_stride_d, k_out_strides_rows_s,
    k_out_stride_g, k_out_stride_d, BLOCK_ROWS_S: tl.constexpr, BLOCK_G: tl.constexpr,
    BLOCK_D: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    g_step = program // d_blocks % g_blocks
    rows_s_step = program // d_blocks // g_blocks
    rows_s = rows_s_step * BLOCK_ROWS_S + tl.arange(0, BLOCK_ROWS_S)
    rows_s_mask = rows_s < rows_s_size
    g = g_step * BLOCK_G + tl.arange(0, BLOCK_G)
    g_mask = g < g_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    k_rows_s = tiles.offset(rows_s, rows_s_shape, k_strides_rows_s)
    k_ptrs = k_ptr + k_rows_s[:, None, None] + (g * k_stride_g)[None, :, None] + (d * k_stride_d)[None, None, :]
    mask = rows_s_mask[:, None, None] & g_mask[None, :, None] & d_mask[None, None, :]
    k = conversions.widen(tl.load(k_ptrs, mask=mask), FLOAT)
    # partner = (i + D // 2) % D
    partner = (d + floordiv_d_count) % d_count
    sin_rows_s = tiles.offset(rows_s, rows_s_shape, sin_strides_rows_s)
    sin_ptrs = sin_ptr + sin_rows_s[:, None] + (d * sin_stride_d)[None, :]
    mask_2 = rows_s_mask[:, None] & d_mask[None, :]
    sin = conversions.widen(tl.load(sin_ptrs, mask=mask_2), FLOAT)
    # signed_sin = where(i < D // 2, -sin, sin)
    signed_sin = tl.where((d < floordiv_d_count)[None, :], -1.0 * sin, sin)
    cos_rows_s = tiles.offset(rows_s, rows_s_shape, cos_strides_rows_s)
    cos_ptrs = cos_ptr + cos_rows_s[:, None] + (d * cos_stride_d)[None, :]
    cos = conversions.widen(tl.load(cos_ptrs, mask=mask_2), FLOAT)
    # k_out = k * cos + at(k, D=partner) * signed_sin
    k_ptrs_2 = k_ptr + k_rows_s[:, None, None] + (g * k_stride_g)[None, :, None] + (partner * k_stride_d)[None, None, :]
    at_k = conversions.widen(tl.load(k_ptrs_2, mask=mask), FLOAT)
    k_out = k * cos[:, None, :] + at_k * signed_sin[:, None, :]
    k_out_rows_s = tiles.offset(rows_s, rows_s_shape, k_out_strides_rows_s)
    k_out_ptrs = k_out_ptr + k_out_rows_s[:, None, None] + (g * k_out_stride_g)[None, :, None] + (d * k_out_stride_d)[None, None, :]
    tiles.store(k_out_ptrs, k_out, mask=mask)


@triton.jit
def rope_backward1_sliding(
    q_ptr, d_q_out_ptr, cos_ptr, sin_ptr, d_q_ptr, choose_d_q_out_ptr, choose_d_q_out_2_ptr,
    d_count, has_d_q_out, floordiv_d_count, has_d_q, has_d_sin, has_d_cos, rows_s_size,
    rows_s_shape, rows_s_blocks, d_size, d_blocks, h_size, q_strides_rows_s, q_stride_h, q_stride_d,
    d_q_out_strides_rows_s, d_q_out_stride_h, d_q_out_stride_d, cos_strides_rows_s, cos_stride_d,
    sin_strides_rows_s, sin_stride_d, d_q_strides_rows_s, d_q_stride_h, d_q_stride_d,
    choose_d_q_out_strides_rows_s, choose_d_q_out_stride_d, choose_d_q_out_2_strides_rows_s,
    choose_d_q_out_2_stride_d, BLOCK_ROWS_S: tl.constexpr, BLOCK_D: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, d_runs, RUN_LENGTH: tl.constexpr,
    RUN_BLOCK: tl.constexpr, WHOLE_RUNS: tl.constexpr, I_STEP: tl.constexpr, I_OFFSETS,
    PARTNER_STEP: tl.constexpr, PARTNER_OFFSETS, Q_VECTOR: tl.constexpr,
    D_Q_OUT_VECTOR: tl.constexpr, COS_VECTOR: tl.constexpr, SIN_VECTOR: tl.constexpr,
    D_Q_VECTOR: tl.constexpr, CHOOSE_D_Q_OUT_VECTOR: tl.constexpr,
    CHOOSE_D_Q_OUT_2_VECTOR: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    rows_s_step = program % rows_s_blocks
    d_step = program // rows_s_blocks
    rows_s = rows_s_step * BLOCK_ROWS_S + tl.arange(0, BLOCK_ROWS_S)
    rows_s_mask = rows_s < rows_s_size
    d_run = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_run_mask = d_run < d_runs
    in_run = slides.in_run(d_run, d_size, RUN_LENGTH, RUN_BLOCK, WHOLE_RUNS)

    q_rows_s = tiles.offset(rows_s, rows_s_shape, q_strides_rows_s)
    mask = rows_s_mask[:, None] & d_run_mask[None, :]
    d_q_out_rows_s = tiles.offset(rows_s, rows_s_shape, d_q_out_strides_rows_s)
    # partner = (i + D // 2) % D
    partner = slides.positions(tl.zeros([], INDEX), PARTNER_OFFSETS, [RUN_BLOCK])
    cos_rows_s = tiles.offset(rows_s, rows_s_shape, cos_strides_rows_s)
    mask_2 = rows_s_mask[:, None] & d_run_mask[None, :]
    cos_runs = slides.load(
        (cos_ptr + cos_rows_s)[:, None],
        mask_2,
        (d_run * I_STEP)[None, :],
        I_OFFSETS,
        d_count,
        cos_stride_d,
        COS_VECTOR,
        [BLOCK_ROWS_S, BLOCK_D, RUN_BLOCK],
    )
    cos = conversions.widen(cos_runs, FLOAT)
    # gradient of q_out = q * cos + at(q, D=partner) * signed_sin
    sin_rows_s = tiles.offset(rows_s, rows_s_shape, sin_strides_rows_s)
    sin_runs = slides.load(
        sin_ptr + sin_rows_s,
        rows_s_mask,
        tl.zeros([], INDEX),
        PARTNER_OFFSETS,
        d_count,
        sin_stride_d,
        SIN_VECTOR,
        [BLOCK_ROWS_S, RUN_BLOCK],
    )
    at_sin = conversions.widen(sin_runs, FLOAT)
    # signed_sin = where(i < D // 2, -sin, sin)
    where_partner = tl.where((partner < floordiv_d_count)[None, :], -1.0 * at_sin, at_sin)
    sum_d_q_out = tl.full([BLOCK_ROWS_S, BLOCK_D, RUN_BLOCK], 0.0, FLOAT)
    sum_d_q_out_2 = tl.full([BLOCK_ROWS_S, BLOCK_D, RUN_BLOCK], 0.0, FLOAT)
    d_q_rows_s = tiles.offset(rows_s, rows_s_shape, d_q_strides_rows_s)
    for h_step in tl.range(h_size, loop_unroll_factor=UNROLL):
        h = tl.cast(h_step, INDEX)
        q_runs = slides.load(
            (q_ptr + q_rows_s + h * q_stride_h)[:, None],
            mask,
            (d_run * I_STEP)[None, :],
            I_OFFSETS,
            d_count,
            q_stride_d,
            Q_VECTOR,
            [BLOCK_ROWS_S, BLOCK_D, RUN_BLOCK],
        )
        q = conversions.widen(q_runs, FLOAT)
        d_q_out_ptrs = d_q_out_ptr + d_q_out_rows_s + h * d_q_out_stride_h
        d_q_out_runs = slides.load(
            d_q_out_ptrs[:, None],
            mask & has_d_q_out,
            (d_run * I_STEP)[None, :],
            I_OFFSETS,
            d_count,
            d_q_out_stride_d,
            D_Q_OUT_VECTOR,
            [BLOCK_ROWS_S, BLOCK_D, RUN_BLOCK],
        )
        d_q_out = conversions.widen(d_q_out_runs, FLOAT)
        # q_out = q * cos + at(q, D=partner) * signed_sin
        q_runs_2 = slides.load(
            q_ptr + q_rows_s + h * q_stride_h,
            rows_s_mask,
            tl.zeros([], INDEX),
            PARTNER_OFFSETS,
            d_count,
            q_stride_d,
            Q_VECTOR,
            [BLOCK_ROWS_S, RUN_BLOCK],
        )
        at_q = conversions.widen(q_runs_2, FLOAT)
        # gradient of q_out = q * cos + at(q, D=partner) * signed_sin
        d_q_out_runs_2 = slides.load(
            d_q_out_ptrs,
            rows_s_mask & has_d_q_out,
            tl.zeros([], INDEX),
            PARTNER_OFFSETS,
            d_count,
            d_q_out_stride_d,
            D_Q_OUT_VECTOR,
            [BLOCK_ROWS_S, RUN_BLOCK],
        )
        at_d_q_out = conversions.widen(d_q_out_runs_2, FLOAT)
        # gradient of i = index(D)
        d_q = (at_d_q_out * where_partner)[:, None, :] + d_q_out * cos
        choose_d_q = tl.where(has_d_q_out, d_q, 0.0)
        # gradient of q_out = q * cos + at(q, D=partner) * signed_sin
        sum_d_q_out = sum_d_q_out + d_q_out * at_q[:, None, :]
        sum_d_q_out_2 = sum_d_q_out_2 + d_q_out * q
        d_q_ptrs = d_q_ptr + d_q_rows_s + h * d_q_stride_h
        if has_d_q:
            slides.store(
                d_q_ptrs[:, None],
                (d_run * I_STEP)[None, :],
                choose_d_q,
                mask,
                in_run,
                d_q_stride_d,
                D_Q_VECTOR,
            )

    # gradient of signed_sin = where(i < D // 2, -sin, sin)
    choose_d_q_out = tl.where(has_d_q_out, sum_d_q_out, 0.0)
    # gradient of i = index(D)
    choose_d_q_out_2 = tl.where(has_d_q_out, sum_d_q_out_2, 0.0)
    choose_d_q_out_rows_s = tiles.offset(rows_s, rows_s_shape, choose_d_q_out_strides_rows_s)
    choose_d_q_out_ptrs = choose_d_q_out_ptr + choose_d_q_out_rows_s
    if has_d_sin:
        slides.store(
            choose_d_q_out_ptrs[:, None],
            (d_run * I_STEP)[None, :],
            choose_d_q_out,
            mask_2,
            in_run,
            choose_d_q_out_stride_d,
            CHOOSE_D_Q_OUT_VECTOR,
        )
    choose_d_q_out_2_rows_s = tiles.offset(rows_s, rows_s_shape, choose_d_q_out_2_strides_rows_s)
    choose_d_q_out_2_ptrs = choose_d_q_out_2_ptr + choose_d_q_out_2_rows_s
    if has_d_cos:
        slides.store(
            choose_d_q_out_2_ptrs[:, None],
            (d_run * I_STEP)[None, :],
            choose_d_q_out_2,
            mask_2,
            in_run,
            choose_d_q_out_2_stride_d,
            CHOOSE_D_Q_OUT_2_VECTOR,
        )


@triton.jit
def rope_backward1_looped(
    q_ptr, d_q_out_ptr, cos_ptr, sin_ptr, d_q_ptr, choose_d_q_out_ptr, choose_d_q_out_2_ptr,
    has_d_q_out, floordiv_d_count, d_count, has_d_q, has_d_sin, has_d_cos, rows_s_size,
    rows_s_shape, h_size, h_blocks, d_size, d_blocks, q_strides_rows_s, q_stride_h, q_stride_d,
    d_q_out_strides_rows_s, d_q_out_stride_h, d_q_out_stride_d, cos_strides_rows_s, cos_stride_d,
    sin_strides_rows_s, sin_stride_d, d_q_strides_rows_s, d_q_stride_h, d_q_stride_d,
    choose_d_q_out_strides_rows_s, choose_d_q_out_stride_d, choose_d_q_out_2_strides_rows_s,
    choose_d_q_out_2_stride_d, BLOCK_ROWS_S: tl.constexpr, BLOCK_H: tl.constexpr,
    BLOCK_D: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_H: tl.constexpr,
    WIDTH_H: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    rows_s_step = program // d_blocks
    rows_s = rows_s_step * BLOCK_ROWS_S + tl.arange(0, BLOCK_ROWS_S)
    rows_s_mask = rows_s < rows_s_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    q_rows_s = tiles.offset(rows_s, rows_s_shape, q_strides_rows_s)
    d_q_out_rows_s = tiles.offset(rows_s, rows_s_shape, d_q_out_strides_rows_s)
    # partner = (i + D // 2) % D
    partner = (d + floordiv_d_count) % d_count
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
    mul_d_q_out_sum = tl.full([BLOCK_ROWS_S, LANES_H, BLOCK_D], 0.0, FLOAT)
    mul_d_q_out_sum_2 = tl.full([BLOCK_ROWS_S, LANES_H, BLOCK_D], 0.0, FLOAT)
    d_q_rows_s = tiles.offset(rows_s, rows_s_shape, d_q_strides_rows_s)
    for h_step in tl.range(h_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        h = h_step * BLOCK_H + tl.arange(0, BLOCK_H)
        h_mask = h < h_size
        q_ptrs = q_ptr + q_rows_s[:, None, None] + (h * q_stride_h)[None, :, None] + (d * q_stride_d)[None, None, :]
        mask = rows_s_mask[:, None, None] & h_mask[None, :, None] & d_mask[None, None, :]
        q = conversions.widen(tl.load(q_ptrs, mask=mask), FLOAT)
        d_q_out_ptrs = d_q_out_ptr + d_q_out_rows_s[:, None, None] + (h * d_q_out_stride_h)[None, :, None] + (d * d_q_out_stride_d)[None, None, :]
        d_q_out = conversions.widen(tl.load(d_q_out_ptrs, mask=mask & has_d_q_out), FLOAT)
        # q_out = q * cos + at(q, D=partner) * signed_sin
        q_ptrs_2 = q_ptr + q_rows_s[:, None, None] + (h * q_stride_h)[None, :, None] + (partner * q_stride_d)[None, None, :]
        at_q = conversions.widen(tl.load(q_ptrs_2, mask=mask), FLOAT)
        # gradient of q_out = q * cos + at(q, D=partner) * signed_sin
        d_q_out_ptrs_2 = d_q_out_ptr + d_q_out_rows_s[:, None, None] + (h * d_q_out_stride_h)[None, :, None] + (partner * d_q_out_stride_d)[None, None, :]
        at_d_q_out = conversions.widen(tl.load(d_q_out_ptrs_2, mask=mask & has_d_q_out), FLOAT)
        # gradient of i = index(D)
        d_q = at_d_q_out * where_partner[:, None, :] + d_q_out * cos[:, None, :]
        choose_d_q = tl.where(has_d_q_out, d_q, 0.0)
        # gradient of q_out = q * cos + at(q, D=partner) * signed_sin
        mul_d_q_out_sum = mul_d_q_out_sum + tiles.fold(tl.sum, tl.where(h_mask[None, :, None], d_q_out * at_q, 0.0), 1, LANES_H, WIDTH_H)
        mul_d_q_out_sum_2 = mul_d_q_out_sum_2 + tiles.fold(tl.sum, tl.where(h_mask[None, :, None], d_q_out * q, 0.0), 1, LANES_H, WIDTH_H)
        d_q_ptrs = d_q_ptr + d_q_rows_s[:, None, None] + (h * d_q_stride_h)[None, :, None] + (d * d_q_stride_d)[None, None, :]
        if has_d_q:
            tiles.store(d_q_ptrs, choose_d_q, mask=mask)
    sum_d_q_out = tl.sum(mul_d_q_out_sum, 1)
    sum_d_q_out_2 = tl.sum(mul_d_q_out_sum_2, 1)

    # gradient of signed_sin = where(i < D // 2, -sin, sin)
    choose_d_q_out = tl.where(has_d_q_out, sum_d_q_out, 0.0)
    # gradient of i = index(D)
    choose_d_q_out_2 = tl.where(has_d_q_out, sum_d_q_out_2, 0.0)
    choose_d_q_out_rows_s = tiles.offset(rows_s, rows_s_shape, choose_d_q_out_strides_rows_s)
    choose_d_q_out_ptrs = choose_d_q_out_ptr + choose_d_q_out_rows_s[:, None] + (d * choose_d_q_out_stride_d)[None, :]
    if has_d_sin:
        tiles.store(choose_d_q_out_ptrs, choose_d_q_out, mask=mask_2)
    choose_d_q_out_2_rows_s = tiles.offset(rows_s, rows_s_shape, choose_d_q_out_2_strides_rows_s)
    choose_d_q_out_2_ptrs = choose_d_q_out_2_ptr + choose_d_q_out_2_rows_s[:, None] + (d * choose_d_q_out_2_stride_d)[None, :]
    if has_d_cos:
        tiles.store(choose_d_q_out_2_ptrs, choose_d_q_out_2, mask=mask_2)


@triton.jit
def rope_backward1_pointwise(
    d_q_out_ptr, cos_ptr, sin_ptr, d_q_ptr, has_d_q_out, floordiv_d_count, d_count, rows_s_size,
    rows_s_shape, h_size, h_blocks, d_size, d_blocks, d_q_out_strides_rows_s, d_q_out_stride_h,
    d_q_out_stride_d, cos_strides_rows_s, cos_stride_d, sin_strides_rows_s, sin_stride_d,
    d_q_strides_rows_s, d_q_stride_h, d_q_stride_d, BLOCK_ROWS_S: tl.constexpr,
    BLOCK_H: tl.constexpr, BLOCK_D: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    h_step = program // d_blocks % h_blocks
    rows_s_step = program // d_blocks // h_blocks
    rows_s = rows_s_step * BLOCK_ROWS_S + tl.arange(0, BLOCK_ROWS_S)
    rows_s_mask = rows_s < rows_s_size
    h = h_step * BLOCK_H + tl.arange(0, BLOCK_H)
    h_mask = h < h_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    d_q_out_rows_s = tiles.offset(rows_s, rows_s_shape, d_q_out_strides_rows_s)
    d_q_out_ptrs = d_q_out_ptr + d_q_out_rows_s[:, None, None] + (h * d_q_out_stride_h)[None, :, None] + (d * d_q_out_stride_d)[None, None, :]
    mask = rows_s_mask[:, None, None] & h_mask[None, :, None] & d_mask[None, None, :]
    d_q_out = conversions.widen(tl.load(d_q_out_ptrs, mask=mask & has_d_q_out), FLOAT)
    # partner = (i + D // 2) % D
    partner = (d + floordiv_d_count) % d_count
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
    # gradient of q_out = q * cos + at(q, D=partner) * signed_sin
    d_q_out_ptrs_2 = d_q_out_ptr + d_q_out_rows_s[:, None, None] + (h * d_q_out_stride_h)[None, :, None] + (partner * d_q_out_stride_d)[None, None, :]
    at_d_q_out = conversions.widen(tl.load(d_q_out_ptrs_2, mask=mask & has_d_q_out), FLOAT)
    # gradient of i = index(D)
    d_q = at_d_q_out * where_partner[:, None, :] + d_q_out * cos[:, None, :]
    choose_d_q = tl.where(has_d_q_out, d_q, 0.0)
    d_q_rows_s = tiles.offset(rows_s, rows_s_shape, d_q_strides_rows_s)
    d_q_ptrs = d_q_ptr + d_q_rows_s[:, None, None] + (h * d_q_stride_h)[None, :, None] + (d * d_q_stride_d)[None, None, :]
    tiles.store(d_q_ptrs, choose_d_q, mask=mask)


@triton.jit
def rope_backward1_split(
    q_ptr, d_q_out_ptr, cos_ptr, sin_ptr, d_q_ptr, sum_d_q_out_parts_ptr, sum_d_q_out_parts_2_ptr,
    has_d_q_out, floordiv_d_count, d_count, has_d_q, and_has_d_q_out, and_has_d_q_out_2,
    rows_s_size, rows_s_shape, h_size, h_blocks, h_parts, d_size, d_blocks, q_strides_rows_s,
    q_stride_h, q_stride_d, d_q_out_strides_rows_s, d_q_out_stride_h, d_q_out_stride_d,
    cos_strides_rows_s, cos_stride_d, sin_strides_rows_s, sin_stride_d, d_q_strides_rows_s,
    d_q_stride_h, d_q_stride_d, sum_d_q_out_parts_strides_rows_s, sum_d_q_out_parts_stride_d,
    sum_d_q_out_parts_stride_h_piece, sum_d_q_out_parts_2_strides_rows_s,
    sum_d_q_out_parts_2_stride_d, sum_d_q_out_parts_2_stride_h_piece, BLOCK_ROWS_S: tl.constexpr,
    BLOCK_H: tl.constexpr, BLOCK_D: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_H: tl.constexpr, WIDTH_H: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    h_part = program // d_blocks % h_parts
    rows_s_step = program // d_blocks // h_parts
    rows_s = rows_s_step * BLOCK_ROWS_S + tl.arange(0, BLOCK_ROWS_S)
    rows_s_mask = rows_s < rows_s_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    q_rows_s = tiles.offset(rows_s, rows_s_shape, q_strides_rows_s)
    d_q_out_rows_s = tiles.offset(rows_s, rows_s_shape, d_q_out_strides_rows_s)
    # partner = (i + D // 2) % D
    partner = (d + floordiv_d_count) % d_count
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
    mul_d_q_out_sum = tl.full([BLOCK_ROWS_S, LANES_H, BLOCK_D], 0.0, FLOAT)
    mul_d_q_out_sum_2 = tl.full([BLOCK_ROWS_S, LANES_H, BLOCK_D], 0.0, FLOAT)
    d_q_rows_s = tiles.offset(rows_s, rows_s_shape, d_q_strides_rows_s)
    for h_step in tl.range(h_part, h_blocks, h_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        h = h_step * BLOCK_H + tl.arange(0, BLOCK_H)
        h_mask = h < h_size
        q_ptrs = q_ptr + q_rows_s[:, None, None] + (h * q_stride_h)[None, :, None] + (d * q_stride_d)[None, None, :]
        mask = rows_s_mask[:, None, None] & h_mask[None, :, None] & d_mask[None, None, :]
        q = conversions.widen(tl.load(q_ptrs, mask=mask), FLOAT)
        d_q_out_ptrs = d_q_out_ptr + d_q_out_rows_s[:, None, None] + (h * d_q_out_stride_h)[None, :, None] + (d * d_q_out_stride_d)[None, None, :]
        d_q_out = conversions.widen(tl.load(d_q_out_ptrs, mask=mask & has_d_q_out), FLOAT)
        # q_out = q * cos + at(q, D=partner) * signed_sin
        q_ptrs_2 = q_ptr + q_rows_s[:, None, None] + (h * q_stride_h)[None, :, None] + (partner * q_stride_d)[None, None, :]
        at_q = conversions.widen(tl.load(q_ptrs_2, mask=mask), FLOAT)
        # gradient of q_out = q * cos + at(q, D=partner) * signed_sin
        d_q_out_ptrs_2 = d_q_out_ptr + d_q_out_rows_s[:, None, None] + (h * d_q_out_stride_h)[None, :, None] + (partner * d_q_out_stride_d)[None, None, :]
        at_d_q_out = conversions.widen(tl.load(d_q_out_ptrs_2, mask=mask & has_d_q_out), FLOAT)
        # gradient of i = index(D)
        d_q = at_d_q_out * where_partner[:, None, :] + d_q_out * cos[:, None, :]
        choose_d_q = tl.where(has_d_q_out, d_q, 0.0)
        # gradient of q_out = q * cos + at(q, D=partner) * signed_sin
        mul_d_q_out_sum = mul_d_q_out_sum + tiles.fold(tl.sum, tl.where(h_mask[None, :, None], d_q_out * at_q, 0.0), 1, LANES_H, WIDTH_H)
        mul_d_q_out_sum_2 = mul_d_q_out_sum_2 + tiles.fold(tl.sum, tl.where(h_mask[None, :, None], d_q_out * q, 0.0), 1, LANES_H, WIDTH_H)
        d_q_ptrs = d_q_ptr + d_q_rows_s[:, None, None] + (h * d_q_stride_h)[None, :, None] + (d * d_q_stride_d)[None, None, :]
        if has_d_q:
            tiles.store(d_q_ptrs, choose_d_q, mask=mask)
    sum_d_q_out = tl.sum(mul_d_q_out_sum, 1)
    sum_d_q_out_2 = tl.sum(mul_d_q_out_sum_2, 1)

    sum_d_q_out_parts_rows_s = tiles.offset(rows_s, rows_s_shape, sum_d_q_out_parts_strides_rows_s)
    sum_d_q_out_parts_ptrs = sum_d_q_out_parts_ptr + h_part * sum_d_q_out_parts_stride_h_piece + sum_d_q_out_parts_rows_s[:, None] + (d * sum_d_q_out_parts_stride_d)[None, :]
    if and_has_d_q_out:
        tiles.store(sum_d_q_out_parts_ptrs, sum_d_q_out, mask=mask_2)
    sum_d_q_out_parts_2_rows_s = tiles.offset(
        rows_s,
        rows_s_shape,
        sum_d_q_out_parts_2_strides_rows_s,
    )
    sum_d_q_out_parts_2_ptrs = sum_d_q_out_parts_2_ptr + h_part * sum_d_q_out_parts_2_stride_h_piece + sum_d_q_out_parts_2_rows_s[:, None] + (d * sum_d_q_out_parts_2_stride_d)[None, :]
    if and_has_d_q_out_2:
        tiles.store(sum_d_q_out_parts_2_ptrs, sum_d_q_out_2, mask=mask_2)


@triton.jit
def rope_backward1_split_finish(
    sum_d_q_out_parts_ptr, sum_d_q_out_parts_2_ptr, choose_d_q_out_ptr, choose_d_q_out_2_ptr,
    and_has_d_q_out, and_has_d_q_out_2, has_d_q_out, has_d_sin, has_d_cos, h_piece_size,
    h_piece_blocks, rows_s_d_size, rows_s_d_shape, sum_d_q_out_parts_stride_h_piece,
    sum_d_q_out_parts_strides_rows_s_d, sum_d_q_out_parts_2_stride_h_piece,
    sum_d_q_out_parts_2_strides_rows_s_d, choose_d_q_out_strides_rows_s_d,
    choose_d_q_out_2_strides_rows_s_d, BLOCK_H_PIECE: tl.constexpr, BLOCK_ROWS_S_D: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_H_PIECE: tl.constexpr,
    WIDTH_H_PIECE: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_s_d_step = tl.program_id(0).to(INDEX)
    rows_s_d = rows_s_d_step * BLOCK_ROWS_S_D + tl.arange(0, BLOCK_ROWS_S_D)
    rows_s_d_mask = rows_s_d < rows_s_d_size

    sum_d_q_out_parts_rows_s_d = tiles.offset(
        rows_s_d,
        rows_s_d_shape,
        sum_d_q_out_parts_strides_rows_s_d,
    )
    sum_d_q_out_parts_2_rows_s_d = tiles.offset(
        rows_s_d,
        rows_s_d_shape,
        sum_d_q_out_parts_2_strides_rows_s_d,
    )
    sum_d_q_out_parts_sum = tl.full([LANES_H_PIECE, BLOCK_ROWS_S_D], 0.0, FLOAT)
    sum_d_q_out_parts_2_sum = tl.full([LANES_H_PIECE, BLOCK_ROWS_S_D], 0.0, FLOAT)
    for h_piece_step in tl.range(h_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        h_piece = h_piece_step * BLOCK_H_PIECE + tl.arange(0, BLOCK_H_PIECE)
        h_piece_mask = h_piece < h_piece_size
        sum_d_q_out_parts_ptrs = sum_d_q_out_parts_ptr + (h_piece * sum_d_q_out_parts_stride_h_piece)[:, None] + sum_d_q_out_parts_rows_s_d[None, :]
        mask = h_piece_mask[:, None] & rows_s_d_mask[None, :]
        sum_d_q_out_parts = conversions.widen(
            tl.load(sum_d_q_out_parts_ptrs, mask=mask & and_has_d_q_out),
            FLOAT,
        )
        sum_d_q_out_parts_2_ptrs = sum_d_q_out_parts_2_ptr + (h_piece * sum_d_q_out_parts_2_stride_h_piece)[:, None] + sum_d_q_out_parts_2_rows_s_d[None, :]
        sum_d_q_out_parts_2 = conversions.widen(
            tl.load(sum_d_q_out_parts_2_ptrs, mask=mask & and_has_d_q_out_2),
            FLOAT,
        )
        # gradient of q_out = q * cos + at(q, D=partner) * signed_sin
        sum_d_q_out_parts_sum = sum_d_q_out_parts_sum + tiles.fold(tl.sum, tl.where(h_piece_mask[:, None], sum_d_q_out_parts, 0.0), 0, LANES_H_PIECE, WIDTH_H_PIECE)
        sum_d_q_out_parts_2_sum = sum_d_q_out_parts_2_sum + tiles.fold(tl.sum, tl.where(h_piece_mask[:, None], sum_d_q_out_parts_2, 0.0), 0, LANES_H_PIECE, WIDTH_H_PIECE)
    sum_d_q_out = tl.sum(sum_d_q_out_parts_sum, 0)
    sum_d_q_out_2 = tl.sum(sum_d_q_out_parts_2_sum, 0)

    # gradient of signed_sin = where(i < D // 2, -sin, sin)
    choose_sum_d_q_out = tl.where(has_d_q_out, sum_d_q_out, 0.0)
    # gradient of i = index(D)
    choose_sum_d_q_out_2 = tl.where(has_d_q_out, sum_d_q_out_2, 0.0)
    choose_d_q_out_rows_s_d = tiles.offset(
        rows_s_d,
        rows_s_d_shape,
        choose_d_q_out_strides_rows_s_d,
    )
    choose_d_q_out_ptrs = choose_d_q_out_ptr + choose_d_q_out_rows_s_d
    if has_d_sin:
        tiles.store(choose_d_q_out_ptrs, choose_sum_d_q_out, mask=rows_s_d_mask)
    choose_d_q_out_2_rows_s_d = tiles.offset(
        rows_s_d,
        rows_s_d_shape,
        choose_d_q_out_2_strides_rows_s_d,
    )
    choose_d_q_out_2_ptrs = choose_d_q_out_2_ptr + choose_d_q_out_2_rows_s_d
    if has_d_cos:
        tiles.store(choose_d_q_out_2_ptrs, choose_sum_d_q_out_2, mask=rows_s_d_mask)


@triton.jit
def rope_backward2_sliding(
    k_ptr, d_k_out_ptr, cos_ptr, sin_ptr, d_k_ptr, choose_d_q_out_ptr, choose_d_q_out_2_ptr,
    d_cos_ptr, d_sin_ptr, d_count, has_d_k_out, floordiv_d_count, has_d_k, has_d_sin, has_d_cos,
    rows_s_size, rows_s_shape, rows_s_blocks, d_size, d_blocks, g_size, k_strides_rows_s,
    k_stride_g, k_stride_d, d_k_out_strides_rows_s, d_k_out_stride_g, d_k_out_stride_d,
    cos_strides_rows_s, cos_stride_d, sin_strides_rows_s, sin_stride_d, d_k_strides_rows_s,
    d_k_stride_g, d_k_stride_d, choose_d_q_out_strides_rows_s, choose_d_q_out_stride_d,
    choose_d_q_out_2_strides_rows_s, choose_d_q_out_2_stride_d, d_cos_strides_rows_s,
    d_cos_stride_d, d_sin_strides_rows_s, d_sin_stride_d, BLOCK_ROWS_S: tl.constexpr,
    BLOCK_D: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, d_runs,
    RUN_LENGTH: tl.constexpr, RUN_BLOCK: tl.constexpr, WHOLE_RUNS: tl.constexpr,
    I_STEP: tl.constexpr, I_OFFSETS, PARTNER_STEP: tl.constexpr, PARTNER_OFFSETS,
    K_VECTOR: tl.constexpr, D_K_OUT_VECTOR: tl.constexpr, COS_VECTOR: tl.constexpr,
    SIN_VECTOR: tl.constexpr, D_K_VECTOR: tl.constexpr, CHOOSE_D_Q_OUT_VECTOR: tl.constexpr,
    CHOOSE_D_Q_OUT_2_VECTOR: tl.constexpr, D_COS_VECTOR: tl.constexpr, D_SIN_VECTOR: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    rows_s_step = program % rows_s_blocks
    d_step = program // rows_s_blocks
    rows_s = rows_s_step * BLOCK_ROWS_S + tl.arange(0, BLOCK_ROWS_S)
    rows_s_mask = rows_s < rows_s_size
    d_run = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_run_mask = d_run < d_runs
    in_run = slides.in_run(d_run, d_size, RUN_LENGTH, RUN_BLOCK, WHOLE_RUNS)

    k_rows_s = tiles.offset(rows_s, rows_s_shape, k_strides_rows_s)
    mask = rows_s_mask[:, None] & d_run_mask[None, :]
    d_k_out_rows_s = tiles.offset(rows_s, rows_s_shape, d_k_out_strides_rows_s)
    # partner = (i + D // 2) % D
    partner = slides.positions(tl.zeros([], INDEX), PARTNER_OFFSETS, [RUN_BLOCK])
    cos_rows_s = tiles.offset(rows_s, rows_s_shape, cos_strides_rows_s)
    mask_2 = rows_s_mask[:, None] & d_run_mask[None, :]
    cos_runs = slides.load(
        (cos_ptr + cos_rows_s)[:, None],
        mask_2,
        (d_run * I_STEP)[None, :],
        I_OFFSETS,
        d_count,
        cos_stride_d,
        COS_VECTOR,
        [BLOCK_ROWS_S, BLOCK_D, RUN_BLOCK],
    )
    cos = conversions.widen(cos_runs, FLOAT)
    # gradient of q_out = q * cos + at(q, D=partner) * signed_sin
    sin_rows_s = tiles.offset(rows_s, rows_s_shape, sin_strides_rows_s)
    sin_runs = slides.load(
        sin_ptr + sin_rows_s,
        rows_s_mask,
        tl.zeros([], INDEX),
        PARTNER_OFFSETS,
        d_count,
        sin_stride_d,
        SIN_VECTOR,
        [BLOCK_ROWS_S, RUN_BLOCK],
    )
    at_sin = conversions.widen(sin_runs, FLOAT)
    # signed_sin = where(i < D // 2, -sin, sin)
    where_partner = tl.where((partner < floordiv_d_count)[None, :], -1.0 * at_sin, at_sin)
    sum_d_k_out = tl.full([BLOCK_ROWS_S, BLOCK_D, RUN_BLOCK], 0.0, FLOAT)
    sum_d_k_out_2 = tl.full([BLOCK_ROWS_S, BLOCK_D, RUN_BLOCK], 0.0, FLOAT)
    d_k_rows_s = tiles.offset(rows_s, rows_s_shape, d_k_strides_rows_s)
    for g_step in tl.range(g_size, loop_unroll_factor=UNROLL):
        g = tl.cast(g_step, INDEX)
        k_runs = slides.load(
            (k_ptr + k_rows_s + g * k_stride_g)[:, None],
            mask,
            (d_run * I_STEP)[None, :],
            I_OFFSETS,
            d_count,
            k_stride_d,
            K_VECTOR,
            [BLOCK_ROWS_S, BLOCK_D, RUN_BLOCK],
        )
        k = conversions.widen(k_runs, FLOAT)
        d_k_out_ptrs = d_k_out_ptr + d_k_out_rows_s + g * d_k_out_stride_g
        d_k_out_runs = slides.load(
            d_k_out_ptrs[:, None],
            mask & has_d_k_out,
            (d_run * I_STEP)[None, :],
            I_OFFSETS,
            d_count,
            d_k_out_stride_d,
            D_K_OUT_VECTOR,
            [BLOCK_ROWS_S, BLOCK_D, RUN_BLOCK],
        )
        d_k_out = conversions.widen(d_k_out_runs, FLOAT)
        # k_out = k * cos + at(k, D=partner) * signed_sin
        k_runs_2 = slides.load(
            k_ptr + k_rows_s + g * k_stride_g,
            rows_s_mask,
            tl.zeros([], INDEX),
            PARTNER_OFFSETS,
            d_count,
            k_stride_d,
            K_VECTOR,
            [BLOCK_ROWS_S, RUN_BLOCK],
        )
        at_k = conversions.widen(k_runs_2, FLOAT)
        # gradient of k_out = k * cos + at(k, D=partner) * signed_sin
        d_k_out_runs_2 = slides.load(
            d_k_out_ptrs,
            rows_s_mask & has_d_k_out,
            tl.zeros([], INDEX),
            PARTNER_OFFSETS,
            d_count,
            d_k_out_stride_d,
            D_K_OUT_VECTOR,
            [BLOCK_ROWS_S, RUN_BLOCK],
        )
        at_d_k_out = conversions.widen(d_k_out_runs_2, FLOAT)
        # gradient of i = index(D)
        d_k = (at_d_k_out * where_partner)[:, None, :] + d_k_out * cos
        choose_d_k = tl.where(has_d_k_out, d_k, 0.0)
        # gradient of k_out = k * cos + at(k, D=partner) * signed_sin
        sum_d_k_out = sum_d_k_out + d_k_out * at_k[:, None, :]
        sum_d_k_out_2 = sum_d_k_out_2 + d_k_out * k
        d_k_ptrs = d_k_ptr + d_k_rows_s + g * d_k_stride_g
        if has_d_k:
            slides.store(
                d_k_ptrs[:, None],
                (d_run * I_STEP)[None, :],
                choose_d_k,
                mask,
                in_run,
                d_k_stride_d,
                D_K_VECTOR,
            )

    choose_d_q_out_rows_s = tiles.offset(rows_s, rows_s_shape, choose_d_q_out_strides_rows_s)
    choose_d_q_out_ptrs = choose_d_q_out_ptr + choose_d_q_out_rows_s
    choose_d_q_out_runs = slides.load(
        choose_d_q_out_ptrs[:, None],
        mask_2 & has_d_sin,
        (d_run * I_STEP)[None, :],
        I_OFFSETS,
        d_count,
        choose_d_q_out_stride_d,
        CHOOSE_D_Q_OUT_VECTOR,
        [BLOCK_ROWS_S, BLOCK_D, RUN_BLOCK],
    )
    choose_d_q_out = conversions.widen(choose_d_q_out_runs, FLOAT)
    choose_d_q_out_2_rows_s = tiles.offset(rows_s, rows_s_shape, choose_d_q_out_2_strides_rows_s)
    choose_d_q_out_2_ptrs = choose_d_q_out_2_ptr + choose_d_q_out_2_rows_s
    choose_d_q_out_2_runs = slides.load(
        choose_d_q_out_2_ptrs[:, None],
        mask_2 & has_d_cos,
        (d_run * I_STEP)[None, :],
        I_OFFSETS,
        d_count,
        choose_d_q_out_2_stride_d,
        CHOOSE_D_Q_OUT_2_VECTOR,
        [BLOCK_ROWS_S, BLOCK_D, RUN_BLOCK],
    )
    choose_d_q_out_2 = conversions.widen(choose_d_q_out_2_runs, FLOAT)
    i = slides.positions(d_run * I_STEP, I_OFFSETS, [BLOCK_D, RUN_BLOCK])
    # gradient of signed_sin = where(i < D // 2, -sin, sin)
    d_signed_sin = tl.where(has_d_k_out, sum_d_k_out, 0.0) + choose_d_q_out
    # gradient of i = index(D)
    d_cos = tl.where(has_d_k_out, sum_d_k_out_2, 0.0) + choose_d_q_out_2
    d_sin = tl.where((i < floordiv_d_count)[None, :, :], -1.0 * d_signed_sin, d_signed_sin)
    d_cos_rows_s = tiles.offset(rows_s, rows_s_shape, d_cos_strides_rows_s)
    if has_d_cos:
        slides.store(
            (d_cos_ptr + d_cos_rows_s)[:, None],
            (d_run * I_STEP)[None, :],
            d_cos,
            mask_2,
            in_run,
            d_cos_stride_d,
            D_COS_VECTOR,
        )
    d_sin_rows_s = tiles.offset(rows_s, rows_s_shape, d_sin_strides_rows_s)
    if has_d_sin:
        slides.store(
            (d_sin_ptr + d_sin_rows_s)[:, None],
            (d_run * I_STEP)[None, :],
            d_sin,
            mask_2,
            in_run,
            d_sin_stride_d,
            D_SIN_VECTOR,
        )


@triton.jit
def rope_backward2_looped(
    k_ptr, d_k_out_ptr, cos_ptr, sin_ptr, d_k_ptr, choose_d_q_out_ptr, choose_d_q_out_2_ptr,
    d_cos_ptr, d_sin_ptr, has_d_k_out, floordiv_d_count, d_count, has_d_k, has_d_sin, has_d_cos,
    rows_s_size, rows_s_shape, g_size, g_blocks, d_size, d_blocks, k_strides_rows_s, k_stride_g,
    k_stride_d, d_k_out_strides_rows_s, d_k_out_stride_g, d_k_out_stride_d, cos_strides_rows_s,
    cos_stride_d, sin_strides_rows_s, sin_stride_d, d_k_strides_rows_s, d_k_stride_g, d_k_stride_d,
    choose_d_q_out_strides_rows_s, choose_d_q_out_stride_d, choose_d_q_out_2_strides_rows_s,
    choose_d_q_out_2_stride_d, d_cos_strides_rows_s, d_cos_stride_d, d_sin_strides_rows_s,
    d_sin_stride_d, BLOCK_ROWS_S: tl.constexpr, BLOCK_G: tl.constexpr, BLOCK_D: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_G: tl.constexpr, WIDTH_G: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    rows_s_step = program // d_blocks
    rows_s = rows_s_step * BLOCK_ROWS_S + tl.arange(0, BLOCK_ROWS_S)
    rows_s_mask = rows_s < rows_s_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    k_rows_s = tiles.offset(rows_s, rows_s_shape, k_strides_rows_s)
    d_k_out_rows_s = tiles.offset(rows_s, rows_s_shape, d_k_out_strides_rows_s)
    # partner = (i + D // 2) % D
    partner = (d + floordiv_d_count) % d_count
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
    mul_d_k_out_sum = tl.full([BLOCK_ROWS_S, LANES_G, BLOCK_D], 0.0, FLOAT)
    mul_d_k_out_sum_2 = tl.full([BLOCK_ROWS_S, LANES_G, BLOCK_D], 0.0, FLOAT)
    d_k_rows_s = tiles.offset(rows_s, rows_s_shape, d_k_strides_rows_s)
    for g_step in tl.range(g_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        g = g_step * BLOCK_G + tl.arange(0, BLOCK_G)
        g_mask = g < g_size
        k_ptrs = k_ptr + k_rows_s[:, None, None] + (g * k_stride_g)[None, :, None] + (d * k_stride_d)[None, None, :]
        mask = rows_s_mask[:, None, None] & g_mask[None, :, None] & d_mask[None, None, :]
        k = conversions.widen(tl.load(k_ptrs, mask=mask), FLOAT)
        d_k_out_ptrs = d_k_out_ptr + d_k_out_rows_s[:, None, None] + (g * d_k_out_stride_g)[None, :, None] + (d * d_k_out_stride_d)[None, None, :]
        d_k_out = conversions.widen(tl.load(d_k_out_ptrs, mask=mask & has_d_k_out), FLOAT)
        # k_out = k * cos + at(k, D=partner) * signed_sin
        k_ptrs_2 = k_ptr + k_rows_s[:, None, None] + (g * k_stride_g)[None, :, None] + (partner * k_stride_d)[None, None, :]
        at_k = conversions.widen(tl.load(k_ptrs_2, mask=mask), FLOAT)
        # gradient of k_out = k * cos + at(k, D=partner) * signed_sin
        d_k_out_ptrs_2 = d_k_out_ptr + d_k_out_rows_s[:, None, None] + (g * d_k_out_stride_g)[None, :, None] + (partner * d_k_out_stride_d)[None, None, :]
        at_d_k_out = conversions.widen(tl.load(d_k_out_ptrs_2, mask=mask & has_d_k_out), FLOAT)
        # gradient of i = index(D)
        d_k = at_d_k_out * where_partner[:, None, :] + d_k_out * cos[:, None, :]
        choose_d_k = tl.where(has_d_k_out, d_k, 0.0)
        # gradient of k_out = k * cos + at(k, D=partner) * signed_sin
        mul_d_k_out_sum = mul_d_k_out_sum + tiles.fold(tl.sum, tl.where(g_mask[None, :, None], d_k_out * at_k, 0.0), 1, LANES_G, WIDTH_G)
        mul_d_k_out_sum_2 = mul_d_k_out_sum_2 + tiles.fold(tl.sum, tl.where(g_mask[None, :, None], d_k_out * k, 0.0), 1, LANES_G, WIDTH_G)
        d_k_ptrs = d_k_ptr + d_k_rows_s[:, None, None] + (g * d_k_stride_g)[None, :, None] + (d * d_k_stride_d)[None, None, :]
        if has_d_k:
            tiles.store(d_k_ptrs, choose_d_k, mask=mask)
    sum_d_k_out = tl.sum(mul_d_k_out_sum, 1)
    sum_d_k_out_2 = tl.sum(mul_d_k_out_sum_2, 1)

    choose_d_q_out_rows_s = tiles.offset(rows_s, rows_s_shape, choose_d_q_out_strides_rows_s)
    choose_d_q_out_ptrs = choose_d_q_out_ptr + choose_d_q_out_rows_s[:, None] + (d * choose_d_q_out_stride_d)[None, :]
    choose_d_q_out = conversions.widen(tl.load(choose_d_q_out_ptrs, mask=mask_2 & has_d_sin), FLOAT)
    choose_d_q_out_2_rows_s = tiles.offset(rows_s, rows_s_shape, choose_d_q_out_2_strides_rows_s)
    choose_d_q_out_2_ptrs = choose_d_q_out_2_ptr + choose_d_q_out_2_rows_s[:, None] + (d * choose_d_q_out_2_stride_d)[None, :]
    choose_d_q_out_2 = conversions.widen(
        tl.load(choose_d_q_out_2_ptrs, mask=mask_2 & has_d_cos),
        FLOAT,
    )
    # gradient of signed_sin = where(i < D // 2, -sin, sin)
    d_signed_sin = tl.where(has_d_k_out, sum_d_k_out, 0.0) + choose_d_q_out
    # gradient of i = index(D)
    d_cos = tl.where(has_d_k_out, sum_d_k_out_2, 0.0) + choose_d_q_out_2
    d_sin = tl.where((d < floordiv_d_count)[None, :], -1.0 * d_signed_sin, d_signed_sin)
    d_cos_rows_s = tiles.offset(rows_s, rows_s_shape, d_cos_strides_rows_s)
    d_cos_ptrs = d_cos_ptr + d_cos_rows_s[:, None] + (d * d_cos_stride_d)[None, :]
    if has_d_cos:
        tiles.store(d_cos_ptrs, d_cos, mask=mask_2)
    d_sin_rows_s = tiles.offset(rows_s, rows_s_shape, d_sin_strides_rows_s)
    d_sin_ptrs = d_sin_ptr + d_sin_rows_s[:, None] + (d * d_sin_stride_d)[None, :]
    if has_d_sin:
        tiles.store(d_sin_ptrs, d_sin, mask=mask_2)


@triton.jit
def rope_backward2_pointwise(
    d_k_out_ptr, cos_ptr, sin_ptr, d_k_ptr, has_d_k_out, floordiv_d_count, d_count, rows_s_size,
    rows_s_shape, g_size, g_blocks, d_size, d_blocks, d_k_out_strides_rows_s, d_k_out_stride_g,
    d_k_out_stride_d, cos_strides_rows_s, cos_stride_d, sin_strides_rows_s, sin_stride_d,
    d_k_strides_rows_s, d_k_stride_g, d_k_stride_d, BLOCK_ROWS_S: tl.constexpr,
    BLOCK_G: tl.constexpr, BLOCK_D: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    g_step = program // d_blocks % g_blocks
    rows_s_step = program // d_blocks // g_blocks
    rows_s = rows_s_step * BLOCK_ROWS_S + tl.arange(0, BLOCK_ROWS_S)
    rows_s_mask = rows_s < rows_s_size
    g = g_step * BLOCK_G + tl.arange(0, BLOCK_G)
    g_mask = g < g_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    d_k_out_rows_s = tiles.offset(rows_s, rows_s_shape, d_k_out_strides_rows_s)
    d_k_out_ptrs = d_k_out_ptr + d_k_out_rows_s[:, None, None] + (g * d_k_out_stride_g)[None, :, None] + (d * d_k_out_stride_d)[None, None, :]
    mask = rows_s_mask[:, None, None] & g_mask[None, :, None] & d_mask[None, None, :]
    d_k_out = conversions.widen(tl.load(d_k_out_ptrs, mask=mask & has_d_k_out), FLOAT)
    # partner = (i + D // 2) % D
    partner = (d + floordiv_d_count) % d_count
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
    # gradient of i = index(D)
    d_k = at_d_k_out * where_partner[:, None, :] + d_k_out * cos[:, None, :]
    choose_d_k = tl.where(has_d_k_out, d_k, 0.0)
    d_k_rows_s = tiles.offset(rows_s, rows_s_shape, d_k_strides_rows_s)
    d_k_ptrs = d_k_ptr + d_k_rows_s[:, None, None] + (g * d_k_stride_g)[None, :, None] + (d * d_k_stride_d)[None, None, :]
    tiles.store(d_k_ptrs, choose_d_k, mask=mask)


@triton.jit
def rope_backward2_split(
    k_ptr, d_k_out_ptr, cos_ptr, sin_ptr, d_k_ptr, sum_d_k_out_parts_ptr, sum_d_k_out_parts_2_ptr,
    has_d_k_out, floordiv_d_count, d_count, has_d_k, and_has_d_k_out, and_has_d_k_out_2,
    rows_s_size, rows_s_shape, g_size, g_blocks, g_parts, d_size, d_blocks, k_strides_rows_s,
    k_stride_g, k_stride_d, d_k_out_strides_rows_s, d_k_out_stride_g, d_k_out_stride_d,
    cos_strides_rows_s, cos_stride_d, sin_strides_rows_s, sin_stride_d, d_k_strides_rows_s,
    d_k_stride_g, d_k_stride_d, sum_d_k_out_parts_strides_rows_s, sum_d_k_out_parts_stride_d,
    sum_d_k_out_parts_stride_g_piece, sum_d_k_out_parts_2_strides_rows_s,
    sum_d_k_out_parts_2_stride_d, sum_d_k_out_parts_2_stride_g_piece, BLOCK_ROWS_S: tl.constexpr,
    BLOCK_G: tl.constexpr, BLOCK_D: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_G: tl.constexpr, WIDTH_G: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    g_part = program // d_blocks % g_parts
    rows_s_step = program // d_blocks // g_parts
    rows_s = rows_s_step * BLOCK_ROWS_S + tl.arange(0, BLOCK_ROWS_S)
    rows_s_mask = rows_s < rows_s_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    k_rows_s = tiles.offset(rows_s, rows_s_shape, k_strides_rows_s)
    d_k_out_rows_s = tiles.offset(rows_s, rows_s_shape, d_k_out_strides_rows_s)
    # partner = (i + D // 2) % D
    partner = (d + floordiv_d_count) % d_count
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
    mul_d_k_out_sum = tl.full([BLOCK_ROWS_S, LANES_G, BLOCK_D], 0.0, FLOAT)
    mul_d_k_out_sum_2 = tl.full([BLOCK_ROWS_S, LANES_G, BLOCK_D], 0.0, FLOAT)
    d_k_rows_s = tiles.offset(rows_s, rows_s_shape, d_k_strides_rows_s)
    for g_step in tl.range(g_part, g_blocks, g_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        g = g_step * BLOCK_G + tl.arange(0, BLOCK_G)
        g_mask = g < g_size
        k_ptrs = k_ptr + k_rows_s[:, None, None] + (g * k_stride_g)[None, :, None] + (d * k_stride_d)[None, None, :]
        mask = rows_s_mask[:, None, None] & g_mask[None, :, None] & d_mask[None, None, :]
        k = conversions.widen(tl.load(k_ptrs, mask=mask), FLOAT)
        d_k_out_ptrs = d_k_out_ptr + d_k_out_rows_s[:, None, None] + (g * d_k_out_stride_g)[None, :, None] + (d * d_k_out_stride_d)[None, None, :]
        d_k_out = conversions.widen(tl.load(d_k_out_ptrs, mask=mask & has_d_k_out), FLOAT)
        # k_out = k * cos + at(k, D=partner) * signed_sin
        k_ptrs_2 = k_ptr + k_rows_s[:, None, None] + (g * k_stride_g)[None, :, None] + (partner * k_stride_d)[None, None, :]
        at_k = conversions.widen(tl.load(k_ptrs_2, mask=mask), FLOAT)
        # gradient of k_out = k * cos + at(k, D=partner) * signed_sin
        d_k_out_ptrs_2 = d_k_out_ptr + d_k_out_rows_s[:, None, None] + (g * d_k_out_stride_g)[None, :, None] + (partner * d_k_out_stride_d)[None, None, :]
        at_d_k_out = conversions.widen(tl.load(d_k_out_ptrs_2, mask=mask & has_d_k_out), FLOAT)
        # gradient of i = index(D)
        d_k = at_d_k_out * where_partner[:, None, :] + d_k_out * cos[:, None, :]
        choose_d_k = tl.where(has_d_k_out, d_k, 0.0)
        # gradient of k_out = k * cos + at(k, D=partner) * signed_sin
        mul_d_k_out_sum = mul_d_k_out_sum + tiles.fold(tl.sum, tl.where(g_mask[None, :, None], d_k_out * at_k, 0.0), 1, LANES_G, WIDTH_G)
        mul_d_k_out_sum_2 = mul_d_k_out_sum_2 + tiles.fold(tl.sum, tl.where(g_mask[None, :, None], d_k_out * k, 0.0), 1, LANES_G, WIDTH_G)
        d_k_ptrs = d_k_ptr + d_k_rows_s[:, None, None] + (g * d_k_stride_g)[None, :, None] + (d * d_k_stride_d)[None, None, :]
        if has_d_k:
            tiles.store(d_k_ptrs, choose_d_k, mask=mask)
    sum_d_k_out = tl.sum(mul_d_k_out_sum, 1)
    sum_d_k_out_2 = tl.sum(mul_d_k_out_sum_2, 1)

    sum_d_k_out_parts_rows_s = tiles.offset(rows_s, rows_s_shape, sum_d_k_out_parts_strides_rows_s)
    sum_d_k_out_parts_ptrs = sum_d_k_out_parts_ptr + g_part * sum_d_k_out_parts_stride_g_piece + sum_d_k_out_parts_rows_s[:, None] + (d * sum_d_k_out_parts_stride_d)[None, :]
    if and_has_d_k_out:
        tiles.store(sum_d_k_out_parts_ptrs, sum_d_k_out, mask=mask_2)
    sum_d_k_out_parts_2_rows_s = tiles.offset(
        rows_s,
        rows_s_shape,
        sum_d_k_out_parts_2_strides_rows_s,
    )
    sum_d_k_out_parts_2_ptrs = sum_d_k_out_parts_2_ptr + g_part * sum_d_k_out_parts_2_stride_g_piece + sum_d_k_out_parts_2_rows_s[:, None] + (d * sum_d_k_out_parts_2_stride_d)[None, :]
    if and_has_d_k_out_2:
        tiles.store(sum_d_k_out_parts_2_ptrs, sum_d_k_out_2, mask=mask_2)


@triton.jit
def rope_backward2_split_finish(
    sum_d_k_out_parts_ptr, sum_d_k_out_parts_2_ptr, choose_d_q_out_ptr, choose_d_q_out_2_ptr,
    d_cos_ptr, d_sin_ptr, and_has_d_k_out, and_has_d_k_out_2, has_d_sin, has_d_cos,
    floordiv_d_count, has_d_k_out, g_piece_size, g_piece_blocks, rows_s_size, rows_s_shape, d_size,
    d_blocks, sum_d_k_out_parts_stride_g_piece, sum_d_k_out_parts_strides_rows_s,
    sum_d_k_out_parts_stride_d, sum_d_k_out_parts_2_stride_g_piece,
    sum_d_k_out_parts_2_strides_rows_s, sum_d_k_out_parts_2_stride_d, choose_d_q_out_strides_rows_s,
    choose_d_q_out_stride_d, choose_d_q_out_2_strides_rows_s, choose_d_q_out_2_stride_d,
    d_cos_strides_rows_s, d_cos_stride_d, d_sin_strides_rows_s, d_sin_stride_d,
    BLOCK_G_PIECE: tl.constexpr, BLOCK_ROWS_S: tl.constexpr, BLOCK_D: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_G_PIECE: tl.constexpr,
    WIDTH_G_PIECE: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    rows_s_step = program // d_blocks
    rows_s = rows_s_step * BLOCK_ROWS_S + tl.arange(0, BLOCK_ROWS_S)
    rows_s_mask = rows_s < rows_s_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    sum_d_k_out_parts_rows_s = tiles.offset(rows_s, rows_s_shape, sum_d_k_out_parts_strides_rows_s)
    sum_d_k_out_parts_2_rows_s = tiles.offset(
        rows_s,
        rows_s_shape,
        sum_d_k_out_parts_2_strides_rows_s,
    )
    sum_d_k_out_parts_sum = tl.full([LANES_G_PIECE, BLOCK_ROWS_S, BLOCK_D], 0.0, FLOAT)
    sum_d_k_out_parts_2_sum = tl.full([LANES_G_PIECE, BLOCK_ROWS_S, BLOCK_D], 0.0, FLOAT)
    for g_piece_step in tl.range(g_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        g_piece = g_piece_step * BLOCK_G_PIECE + tl.arange(0, BLOCK_G_PIECE)
        g_piece_mask = g_piece < g_piece_size
        sum_d_k_out_parts_ptrs = sum_d_k_out_parts_ptr + (g_piece * sum_d_k_out_parts_stride_g_piece)[:, None, None] + sum_d_k_out_parts_rows_s[None, :, None] + (d * sum_d_k_out_parts_stride_d)[None, None, :]
        mask = g_piece_mask[:, None, None] & rows_s_mask[None, :, None] & d_mask[None, None, :]
        sum_d_k_out_parts = conversions.widen(
            tl.load(sum_d_k_out_parts_ptrs, mask=mask & and_has_d_k_out),
            FLOAT,
        )
        sum_d_k_out_parts_2_ptrs = sum_d_k_out_parts_2_ptr + (g_piece * sum_d_k_out_parts_2_stride_g_piece)[:, None, None] + sum_d_k_out_parts_2_rows_s[None, :, None] + (d * sum_d_k_out_parts_2_stride_d)[None, None, :]
        sum_d_k_out_parts_2 = conversions.widen(
            tl.load(sum_d_k_out_parts_2_ptrs, mask=mask & and_has_d_k_out_2),
            FLOAT,
        )
        # gradient of k_out = k * cos + at(k, D=partner) * signed_sin
        sum_d_k_out_parts_sum = sum_d_k_out_parts_sum + tiles.fold(tl.sum, tl.where(g_piece_mask[:, None, None], sum_d_k_out_parts, 0.0), 0, LANES_G_PIECE, WIDTH_G_PIECE)
        sum_d_k_out_parts_2_sum = sum_d_k_out_parts_2_sum + tiles.fold(tl.sum, tl.where(g_piece_mask[:, None, None], sum_d_k_out_parts_2, 0.0), 0, LANES_G_PIECE, WIDTH_G_PIECE)
    sum_d_k_out = tl.sum(sum_d_k_out_parts_sum, 0)
    sum_d_k_out_2 = tl.sum(sum_d_k_out_parts_2_sum, 0)

    choose_d_q_out_rows_s = tiles.offset(rows_s, rows_s_shape, choose_d_q_out_strides_rows_s)
    choose_d_q_out_ptrs = choose_d_q_out_ptr + choose_d_q_out_rows_s[:, None] + (d * choose_d_q_out_stride_d)[None, :]
    mask_2 = rows_s_mask[:, None] & d_mask[None, :]
    choose_d_q_out = conversions.widen(tl.load(choose_d_q_out_ptrs, mask=mask_2 & has_d_sin), FLOAT)
    choose_d_q_out_2_rows_s = tiles.offset(rows_s, rows_s_shape, choose_d_q_out_2_strides_rows_s)
    choose_d_q_out_2_ptrs = choose_d_q_out_2_ptr + choose_d_q_out_2_rows_s[:, None] + (d * choose_d_q_out_2_stride_d)[None, :]
    choose_d_q_out_2 = conversions.widen(
        tl.load(choose_d_q_out_2_ptrs, mask=mask_2 & has_d_cos),
        FLOAT,
    )
    # gradient of signed_sin = where(i < D // 2, -sin, sin)
    d_signed_sin = tl.where(has_d_k_out, sum_d_k_out, 0.0) + choose_d_q_out
    # gradient of i = index(D)
    d_cos = tl.where(has_d_k_out, sum_d_k_out_2, 0.0) + choose_d_q_out_2
    d_sin = tl.where((d < floordiv_d_count)[None, :], -1.0 * d_signed_sin, d_signed_sin)
    d_cos_rows_s = tiles.offset(rows_s, rows_s_shape, d_cos_strides_rows_s)
    d_cos_ptrs = d_cos_ptr + d_cos_rows_s[:, None] + (d * d_cos_stride_d)[None, :]
    if has_d_cos:
        tiles.store(d_cos_ptrs, d_cos, mask=mask_2)
    d_sin_rows_s = tiles.offset(rows_s, rows_s_shape, d_sin_strides_rows_s)
    d_sin_ptrs = d_sin_ptr + d_sin_rows_s[:, None] + (d * d_sin_stride_d)[None, :]
    if has_d_sin:
        tiles.store(d_sin_ptrs, d_sin, mask=mask_2)
