"""The kernels of rope_positions. Written by opspec: change the spec, not this file.

Kernels whose names differ only in the schedule compute the same values. Each call runs one of them.
"""

import triton
import triton.language as tl

from .. import _conversions as conversions
from .. import _slides as slides
from .. import _tiles as tiles


@triton.jit
def rope_positions_forward1_sliding(
    q_ptr, positions_ptr, cos_ptr, sin_ptr, q_out_ptr, d_count, floordiv_d_count, m_count, h_size,
    h_blocks, rows_s_size, rows_s_shape, d_size, d_blocks, q_stride_h, q_strides_rows_s, q_stride_d,
    positions_strides_rows_s, cos_stride_m, cos_stride_d, sin_stride_m, sin_stride_d,
    q_out_stride_h, q_out_strides_rows_s, q_out_stride_d, BLOCK_H: tl.constexpr,
    BLOCK_D: tl.constexpr, d_runs, RUN_LENGTH: tl.constexpr, RUN_BLOCK: tl.constexpr,
    WHOLE_RUNS: tl.constexpr, I_STEP: tl.constexpr, I_OFFSETS, PARTNER_STEP: tl.constexpr,
    PARTNER_OFFSETS, Q_VECTOR: tl.constexpr, COS_VECTOR: tl.constexpr, SIN_VECTOR: tl.constexpr,
    Q_OUT_VECTOR: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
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
    # signed_sin = where(i < D // 2, -1, 1) * at(detach(sin), M=positions)
    where_i = tl.where(i < floordiv_d_count, tl.full([], -1, INDEX), tl.full([], 1, INDEX))
    # q_out = q * token_cos + at(q, D=partner) * signed_sin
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
    # q_out = q * token_cos + at(q, D=partner) * signed_sin
    at_q = conversions.widen(q_runs_2, FLOAT)
    # token_cos = at(detach(cos), M=positions)
    positions_rows_s = tiles.offset(rows_s, rows_s_shape, positions_strides_rows_s)
    positions = tl.load(positions_ptr + positions_rows_s, mask=rows_s_d_run_mask).to(tl.int64)
    cos_in_range = (positions >= 0) & (positions < m_count)
    cos_runs = slides.load(
        cos_ptr + positions * cos_stride_m,
        rows_s_d_run_mask & cos_in_range,
        d_run * I_STEP,
        I_OFFSETS,
        d_count,
        cos_stride_d,
        COS_VECTOR,
        [BLOCK_D, RUN_BLOCK],
    )
    token_cos = conversions.widen(cos_runs, FLOAT)
    # signed_sin = where(i < D // 2, -1, 1) * at(detach(sin), M=positions)
    sin_runs = slides.load(
        sin_ptr + positions * sin_stride_m,
        rows_s_d_run_mask & cos_in_range,
        d_run * I_STEP,
        I_OFFSETS,
        d_count,
        sin_stride_d,
        SIN_VECTOR,
        [BLOCK_D, RUN_BLOCK],
    )
    at_sin = conversions.widen(sin_runs, FLOAT)
    signed_sin = where_i.to(tl.int32).to(FLOAT) * at_sin
    # q_out = q * token_cos + at(q, D=partner) * signed_sin
    q_out = q * token_cos[None, :, :] + at_q * signed_sin[None, :, :]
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
    tl.device_assert(
        tl.where(rows_s_d_run_mask, cos_in_range, True),
        "an index into cos is out of range",
    )
    tl.device_assert(
        tl.where(rows_s_d_run_mask, cos_in_range, True),
        "an index into sin is out of range",
    )


@triton.jit
def rope_positions_forward1_pointwise(
    q_ptr, positions_ptr, cos_ptr, sin_ptr, q_out_ptr, floordiv_d_count, d_count, m_count,
    rows_s_size, rows_s_shape, h_size, h_blocks, d_size, d_blocks, q_strides_rows_s, q_stride_h,
    q_stride_d, positions_strides_rows_s, cos_stride_d, cos_stride_m, sin_stride_d, sin_stride_m,
    q_out_strides_rows_s, q_out_stride_h, q_out_stride_d, BLOCK_ROWS_S: tl.constexpr,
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

    q_rows_s = tiles.offset(rows_s, rows_s_shape, q_strides_rows_s)
    q_ptrs = q_ptr + q_rows_s[:, None, None] + (h * q_stride_h)[None, :, None] + (d * q_stride_d)[None, None, :]
    mask = rows_s_mask[:, None, None] & h_mask[None, :, None] & d_mask[None, None, :]
    q = conversions.widen(tl.load(q_ptrs, mask=mask), FLOAT)
    # partner = (i + D // 2) % D
    partner = (d + floordiv_d_count) % d_count
    # signed_sin = where(i < D // 2, -1, 1) * at(detach(sin), M=positions)
    where_i = tl.where(d < floordiv_d_count, tl.full([], -1, INDEX), tl.full([], 1, INDEX))
    # q_out = q * token_cos + at(q, D=partner) * signed_sin
    q_ptrs_2 = q_ptr + q_rows_s[:, None, None] + (h * q_stride_h)[None, :, None] + (partner * q_stride_d)[None, None, :]
    at_q = conversions.widen(tl.load(q_ptrs_2, mask=mask), FLOAT)
    positions_rows_s = tiles.offset(rows_s, rows_s_shape, positions_strides_rows_s)
    positions = tl.load(positions_ptr + positions_rows_s, mask=rows_s_mask).to(tl.int64)
    # token_cos = at(detach(cos), M=positions)
    cos_in_range = (positions >= 0) & (positions < m_count)
    cos_ptrs = cos_ptr + (d * cos_stride_d)[None, :] + (positions * cos_stride_m)[:, None]
    mask_2 = rows_s_mask[:, None] & d_mask[None, :]
    token_cos = conversions.widen(tl.load(cos_ptrs, mask=mask_2 & cos_in_range[:, None]), FLOAT)
    # signed_sin = where(i < D // 2, -1, 1) * at(detach(sin), M=positions)
    sin_ptrs = sin_ptr + (d * sin_stride_d)[None, :] + (positions * sin_stride_m)[:, None]
    at_sin = conversions.widen(tl.load(sin_ptrs, mask=mask_2 & cos_in_range[:, None]), FLOAT)
    signed_sin = where_i.to(tl.int32).to(FLOAT)[None, :] * at_sin
    # q_out = q * token_cos + at(q, D=partner) * signed_sin
    q_out = q * token_cos[:, None, :] + at_q * signed_sin[:, None, :]
    q_out_rows_s = tiles.offset(rows_s, rows_s_shape, q_out_strides_rows_s)
    q_out_ptrs = q_out_ptr + q_out_rows_s[:, None, None] + (h * q_out_stride_h)[None, :, None] + (d * q_out_stride_d)[None, None, :]
    tiles.store(q_out_ptrs, q_out, mask=mask)
    tl.device_assert(tl.where(rows_s_mask, cos_in_range, True), "an index into cos is out of range")
    tl.device_assert(tl.where(rows_s_mask, cos_in_range, True), "an index into sin is out of range")


@triton.jit
def rope_positions_forward1_transposed(
    q_ptr, positions_ptr, cos_ptr, sin_ptr, q_out_ptr, floordiv_d_count, d_count, m_count,
    rows_size, rows_shape, h_size, h_blocks, s_size, s_blocks, d_size, d_blocks, q_strides_rows,
    q_stride_h, q_stride_s, q_stride_d, positions_strides_rows, positions_stride_s, cos_stride_d,
    cos_stride_m, sin_stride_d, sin_stride_m, q_out_strides_rows, q_out_stride_h, q_out_stride_s,
    q_out_stride_d, BLOCK_ROWS: tl.constexpr, BLOCK_H: tl.constexpr, BLOCK_S: tl.constexpr,
    BLOCK_D: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    s_step = program // d_blocks % s_blocks
    h_step = program // d_blocks // s_blocks % h_blocks
    rows_step = program // d_blocks // s_blocks // h_blocks
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    h = h_step * BLOCK_H + tl.arange(0, BLOCK_H)
    h_mask = h < h_size
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    q_rows = tiles.offset(rows, rows_shape, q_strides_rows)
    q_ptrs = q_ptr + q_rows[:, None, None, None] + (h * q_stride_h)[None, :, None, None] + (s * q_stride_s)[None, None, :, None] + (d * q_stride_d)[None, None, None, :]
    mask = rows_mask[:, None, None, None] & h_mask[None, :, None, None] & s_mask[None, None, :, None] & d_mask[None, None, None, :]
    q = conversions.widen(tl.load(q_ptrs, mask=mask), FLOAT)
    # partner = (i + D // 2) % D
    partner = (d + floordiv_d_count) % d_count
    # signed_sin = where(i < D // 2, -1, 1) * at(detach(sin), M=positions)
    where_i = tl.where(d < floordiv_d_count, tl.full([], -1, INDEX), tl.full([], 1, INDEX))
    # q_out = q * token_cos + at(q, D=partner) * signed_sin
    q_ptrs_2 = q_ptr + q_rows[:, None, None, None] + (h * q_stride_h)[None, :, None, None] + (s * q_stride_s)[None, None, :, None] + (partner * q_stride_d)[None, None, None, :]
    at_q = conversions.widen(tl.load(q_ptrs_2, mask=mask), FLOAT)
    positions_rows = tiles.offset(rows, rows_shape, positions_strides_rows)
    positions_ptrs = positions_ptr + positions_rows[:, None] + (s * positions_stride_s)[None, :]
    mask_2 = rows_mask[:, None] & s_mask[None, :]
    positions = tl.load(positions_ptrs, mask=mask_2).to(tl.int64)
    # token_cos = at(detach(cos), M=positions)
    cos_in_range = (positions >= 0) & (positions < m_count)
    cos_ptrs = cos_ptr + (d * cos_stride_d)[None, None, :] + (positions * cos_stride_m)[:, :, None]
    mask_3 = rows_mask[:, None, None] & s_mask[None, :, None] & d_mask[None, None, :]
    token_cos = conversions.widen(tl.load(cos_ptrs, mask=mask_3 & cos_in_range[:, :, None]), FLOAT)
    # signed_sin = where(i < D // 2, -1, 1) * at(detach(sin), M=positions)
    sin_ptrs = sin_ptr + (d * sin_stride_d)[None, None, :] + (positions * sin_stride_m)[:, :, None]
    at_sin = conversions.widen(tl.load(sin_ptrs, mask=mask_3 & cos_in_range[:, :, None]), FLOAT)
    signed_sin = where_i.to(tl.int32).to(FLOAT)[None, None, :] * at_sin
    # q_out = q * token_cos + at(q, D=partner) * signed_sin
    q_out = q * token_cos[:, None, :, :] + at_q * signed_sin[:, None, :, :]
    q_out_rows = tiles.offset(rows, rows_shape, q_out_strides_rows)
    q_out_ptrs = q_out_ptr + q_out_rows[:, None, None, None] + (h * q_out_stride_h)[None, :, None, None] + (s * q_out_stride_s)[None, None, :, None] + (d * q_out_stride_d)[None, None, None, :]
    tiles.store(q_out_ptrs, q_out, mask=mask)
    tl.device_assert(tl.where(mask_2, cos_in_range, True), "an index into cos is out of range")
    tl.device_assert(tl.where(mask_2, cos_in_range, True), "an index into sin is out of range")


@triton.jit
def rope_positions_forward2_sliding(
    k_ptr, positions_ptr, cos_ptr, sin_ptr, k_out_ptr, d_count, floordiv_d_count, m_count, g_size,
    g_blocks, rows_s_size, rows_s_shape, d_size, d_blocks, k_stride_g, k_strides_rows_s, k_stride_d,
    positions_strides_rows_s, cos_stride_m, cos_stride_d, sin_stride_m, sin_stride_d,
    k_out_stride_g, k_out_strides_rows_s, k_out_stride_d, BLOCK_G: tl.constexpr,
    BLOCK_D: tl.constexpr, d_runs, RUN_LENGTH: tl.constexpr, RUN_BLOCK: tl.constexpr,
    WHOLE_RUNS: tl.constexpr, I_STEP: tl.constexpr, I_OFFSETS, PARTNER_STEP: tl.constexpr,
    PARTNER_OFFSETS, K_VECTOR: tl.constexpr, COS_VECTOR: tl.constexpr, SIN_VECTOR: tl.constexpr,
    K_OUT_VECTOR: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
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
    # signed_sin = where(i < D // 2, -1, 1) * at(detach(sin), M=positions)
    where_i = tl.where(i < floordiv_d_count, tl.full([], -1, INDEX), tl.full([], 1, INDEX))
    # k_out = k * token_cos + at(k, D=partner) * signed_sin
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
    # k_out = k * token_cos + at(k, D=partner) * signed_sin
    at_k = conversions.widen(k_runs_2, FLOAT)
    # token_cos = at(detach(cos), M=positions)
    positions_rows_s = tiles.offset(rows_s, rows_s_shape, positions_strides_rows_s)
    positions = tl.load(positions_ptr + positions_rows_s, mask=rows_s_d_run_mask).to(tl.int64)
    cos_in_range = (positions >= 0) & (positions < m_count)
    cos_runs = slides.load(
        cos_ptr + positions * cos_stride_m,
        rows_s_d_run_mask & cos_in_range,
        d_run * I_STEP,
        I_OFFSETS,
        d_count,
        cos_stride_d,
        COS_VECTOR,
        [BLOCK_D, RUN_BLOCK],
    )
    token_cos = conversions.widen(cos_runs, FLOAT)
    # signed_sin = where(i < D // 2, -1, 1) * at(detach(sin), M=positions)
    sin_runs = slides.load(
        sin_ptr + positions * sin_stride_m,
        rows_s_d_run_mask & cos_in_range,
        d_run * I_STEP,
        I_OFFSETS,
        d_count,
        sin_stride_d,
        SIN_VECTOR,
        [BLOCK_D, RUN_BLOCK],
    )
    at_sin = conversions.widen(sin_runs, FLOAT)
    signed_sin = where_i.to(tl.int32).to(FLOAT) * at_sin
    # k_out = k * token_cos + at(k, D=partner) * signed_sin
    k_out = k * token_cos[None, :, :] + at_k * signed_sin[None, :, :]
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
    tl.device_assert(
        tl.where(rows_s_d_run_mask, cos_in_range, True),
        "an index into cos is out of range",
    )
    tl.device_assert(
        tl.where(rows_s_d_run_mask, cos_in_range, True),
        "an index into sin is out of range",
    )


@triton.jit
def rope_positions_forward2_pointwise(
    k_ptr, positions_ptr, cos_ptr, sin_ptr, k_out_ptr, floordiv_d_count, d_count, m_count,
    rows_s_size, rows_s_shape, g_size, g_blocks, d_size, d_blocks, k_strides_rows_s, k_stride_g,
    k_stride_d, positions_strides_rows_s, cos_stride_d, cos_stride_m, sin_stride_d, sin_stride_m,
    k_out_strides_rows_s, k_out_stride_g, k_out_stride_d, BLOCK_ROWS_S: tl.constexpr,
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

    k_rows_s = tiles.offset(rows_s, rows_s_shape, k_strides_rows_s)
    k_ptrs = k_ptr + k_rows_s[:, None, None] + (g * k_stride_g)[None, :, None] + (d * k_stride_d)[None, None, :]
    mask = rows_s_mask[:, None, None] & g_mask[None, :, None] & d_mask[None, None, :]
    k = conversions.widen(tl.load(k_ptrs, mask=mask), FLOAT)
    # partner = (i + D // 2) % D
    partner = (d + floordiv_d_count) % d_count
    # signed_sin = where(i < D // 2, -1, 1) * at(detach(sin), M=positions)
    where_i = tl.where(d < floordiv_d_count, tl.full([], -1, INDEX), tl.full([], 1, INDEX))
    # k_out = k * token_cos + at(k, D=partner) * signed_sin
    k_ptrs_2 = k_ptr + k_rows_s[:, None, None] + (g * k_stride_g)[None, :, None] + (partner * k_stride_d)[None, None, :]
    at_k = conversions.widen(tl.load(k_ptrs_2, mask=mask), FLOAT)
    positions_rows_s = tiles.offset(rows_s, rows_s_shape, positions_strides_rows_s)
    positions = tl.load(positions_ptr + positions_rows_s, mask=rows_s_mask).to(tl.int64)
    # token_cos = at(detach(cos), M=positions)
    cos_in_range = (positions >= 0) & (positions < m_count)
    cos_ptrs = cos_ptr + (d * cos_stride_d)[None, :] + (positions * cos_stride_m)[:, None]
    mask_2 = rows_s_mask[:, None] & d_mask[None, :]
    token_cos = conversions.widen(tl.load(cos_ptrs, mask=mask_2 & cos_in_range[:, None]), FLOAT)
    # signed_sin = where(i < D // 2, -1, 1) * at(detach(sin), M=positions)
    sin_ptrs = sin_ptr + (d * sin_stride_d)[None, :] + (positions * sin_stride_m)[:, None]
    at_sin = conversions.widen(tl.load(sin_ptrs, mask=mask_2 & cos_in_range[:, None]), FLOAT)
    signed_sin = where_i.to(tl.int32).to(FLOAT)[None, :] * at_sin
    # k_out = k * token_cos + at(k, D=partner) * signed_sin
    k_out = k * token_cos[:, None, :] + at_k * signed_sin[:, None, :]
    k_out_rows_s = tiles.offset(rows_s, rows_s_shape, k_out_strides_rows_s)
    k_out_ptrs = k_out_ptr + k_out_rows_s[:, None, None] + (g * k_out_stride_g)[None, :, None] + (d * k_out_stride_d)[None, None, :]
    tiles.store(k_out_ptrs, k_out, mask=mask)
    tl.device_assert(tl.where(rows_s_mask, cos_in_range, True), "an index into cos is out of range")
    tl.device_assert(tl.where(rows_s_mask, cos_in_range, True), "an index into sin is out of range")


@triton.jit
def rope_positions_forward2_transposed(
    k_ptr, positions_ptr, cos_ptr, sin_ptr, k_out_ptr, floordiv_d_count, d_count, m_count,
    rows_size, rows_shape, g_size, g_blocks, s_size, s_blocks, d_size, d_blocks, k_strides_rows,
    k_stride_g, k_stride_s, k_stride_d, positions_strides_rows, positions_stride_s, cos_stride_d,
    cos_stride_m, sin_stride_d, sin_stride_m, k_out_strides_rows, k_out_stride_g, k_out_stride_s,
    k_out_stride_d, BLOCK_ROWS: tl.constexpr, BLOCK_G: tl.constexpr, BLOCK_S: tl.constexpr,
    BLOCK_D: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    s_step = program // d_blocks % s_blocks
    g_step = program // d_blocks // s_blocks % g_blocks
    rows_step = program // d_blocks // s_blocks // g_blocks
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    g = g_step * BLOCK_G + tl.arange(0, BLOCK_G)
    g_mask = g < g_size
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    k_rows = tiles.offset(rows, rows_shape, k_strides_rows)
    k_ptrs = k_ptr + k_rows[:, None, None, None] + (g * k_stride_g)[None, :, None, None] + (s * k_stride_s)[None, None, :, None] + (d * k_stride_d)[None, None, None, :]
    mask = rows_mask[:, None, None, None] & g_mask[None, :, None, None] & s_mask[None, None, :, None] & d_mask[None, None, None, :]
    k = conversions.widen(tl.load(k_ptrs, mask=mask), FLOAT)
    # partner = (i + D // 2) % D
    partner = (d + floordiv_d_count) % d_count
    # signed_sin = where(i < D // 2, -1, 1) * at(detach(sin), M=positions)
    where_i = tl.where(d < floordiv_d_count, tl.full([], -1, INDEX), tl.full([], 1, INDEX))
    # k_out = k * token_cos + at(k, D=partner) * signed_sin
    k_ptrs_2 = k_ptr + k_rows[:, None, None, None] + (g * k_stride_g)[None, :, None, None] + (s * k_stride_s)[None, None, :, None] + (partner * k_stride_d)[None, None, None, :]
    at_k = conversions.widen(tl.load(k_ptrs_2, mask=mask), FLOAT)
    positions_rows = tiles.offset(rows, rows_shape, positions_strides_rows)
    positions_ptrs = positions_ptr + positions_rows[:, None] + (s * positions_stride_s)[None, :]
    mask_2 = rows_mask[:, None] & s_mask[None, :]
    positions = tl.load(positions_ptrs, mask=mask_2).to(tl.int64)
    # token_cos = at(detach(cos), M=positions)
    cos_in_range = (positions >= 0) & (positions < m_count)
    cos_ptrs = cos_ptr + (d * cos_stride_d)[None, None, :] + (positions * cos_stride_m)[:, :, None]
    mask_3 = rows_mask[:, None, None] & s_mask[None, :, None] & d_mask[None, None, :]
    token_cos = conversions.widen(tl.load(cos_ptrs, mask=mask_3 & cos_in_range[:, :, None]), FLOAT)
    # signed_sin = where(i < D // 2, -1, 1) * at(detach(sin), M=positions)
    sin_ptrs = sin_ptr + (d * sin_stride_d)[None, None, :] + (positions * sin_stride_m)[:, :, None]
    at_sin = conversions.widen(tl.load(sin_ptrs, mask=mask_3 & cos_in_range[:, :, None]), FLOAT)
    signed_sin = where_i.to(tl.int32).to(FLOAT)[None, None, :] * at_sin
    # k_out = k * token_cos + at(k, D=partner) * signed_sin
    k_out = k * token_cos[:, None, :, :] + at_k * signed_sin[:, None, :, :]
    k_out_rows = tiles.offset(rows, rows_shape, k_out_strides_rows)
    k_out_ptrs = k_out_ptr + k_out_rows[:, None, None, None] + (g * k_out_stride_g)[None, :, None, None] + (s * k_out_stride_s)[None, None, :, None] + (d * k_out_stride_d)[None, None, None, :]
    tiles.store(k_out_ptrs, k_out, mask=mask)
    tl.device_assert(tl.where(mask_2, cos_in_range, True), "an index into cos is out of range")
    tl.device_assert(tl.where(mask_2, cos_in_range, True), "an index into sin is out of range")


@triton.jit
def rope_positions_backward1_sliding(
    d_q_out_ptr, positions_ptr, cos_ptr, sin_ptr, d_q_ptr, d_count, has_d_q_out, m_count,
    and_has_d_q_out, floordiv_d_count, h_size, h_blocks, rows_s_size, rows_s_shape, d_size,
    d_blocks, d_q_out_stride_h, d_q_out_strides_rows_s, d_q_out_stride_d, positions_strides_rows_s,
    cos_stride_m, cos_stride_d, sin_stride_m, sin_stride_d, d_q_stride_h, d_q_strides_rows_s,
    d_q_stride_d, BLOCK_H: tl.constexpr, BLOCK_D: tl.constexpr, d_runs, RUN_LENGTH: tl.constexpr,
    RUN_BLOCK: tl.constexpr, WHOLE_RUNS: tl.constexpr, I_STEP: tl.constexpr, I_OFFSETS,
    PARTNER_STEP: tl.constexpr, PARTNER_OFFSETS, D_Q_OUT_VECTOR: tl.constexpr,
    COS_VECTOR: tl.constexpr, SIN_VECTOR: tl.constexpr, D_Q_VECTOR: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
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
    d_q_out_rows_s = tiles.offset(rows_s, rows_s_shape, d_q_out_strides_rows_s)
    d_q_out_ptrs = d_q_out_ptr + (h * d_q_out_stride_h)[:, None] + d_q_out_rows_s[None, :]
    mask = h_mask[:, None] & rows_s_d_run_mask[None, :]
    d_q_out_runs = slides.load(
        d_q_out_ptrs,
        mask & has_d_q_out,
        (d_run * I_STEP)[None, :],
        I_OFFSETS,
        d_count,
        d_q_out_stride_d,
        D_Q_OUT_VECTOR,
        [BLOCK_H, BLOCK_D, RUN_BLOCK],
    )
    d_q_out = conversions.widen(d_q_out_runs, FLOAT)
    # partner = (i + D // 2) % D
    partner = slides.positions(tl.zeros([], INDEX), PARTNER_OFFSETS, [RUN_BLOCK])
    # token_cos = at(detach(cos), M=positions)
    positions_rows_s = tiles.offset(rows_s, rows_s_shape, positions_strides_rows_s)
    positions = tl.load(positions_ptr + positions_rows_s, mask=rows_s_d_run_mask).to(tl.int64)
    cos_in_range = (positions >= 0) & (positions < m_count)
    cos_runs = slides.load(
        cos_ptr + positions * cos_stride_m,
        rows_s_d_run_mask & cos_in_range,
        d_run * I_STEP,
        I_OFFSETS,
        d_count,
        cos_stride_d,
        COS_VECTOR,
        [BLOCK_D, RUN_BLOCK],
    )
    token_cos = conversions.widen(cos_runs, FLOAT)
    # signed_sin = where(i < D // 2, -1, 1) * at(detach(sin), M=positions)
    where_partner = tl.where(
        partner < floordiv_d_count,
        tl.full([], -1, INDEX),
        tl.full([], 1, INDEX),
    )
    # gradient of q_out = q * token_cos + at(q, D=partner) * signed_sin
    d_q_out_runs_2 = slides.load(
        d_q_out_ptrs,
        mask & has_d_q_out,
        tl.zeros([], INDEX),
        PARTNER_OFFSETS,
        d_count,
        d_q_out_stride_d,
        D_Q_OUT_VECTOR,
        [BLOCK_H, BLOCK_D, RUN_BLOCK],
    )
    at_d_q_out = conversions.widen(d_q_out_runs_2, FLOAT)
    # signed_sin = where(i < D // 2, -1, 1) * at(detach(sin), M=positions)
    sin_in_range = ((positions >= 0) & (positions < m_count))[:, None] & ((partner >= 0) & (partner < d_count))[None, :]
    mask_2 = rows_s_d_run_mask[:, None] & in_run
    sin_runs = slides.load(
        sin_ptr + positions * sin_stride_m,
        rows_s_d_run_mask & cos_in_range,
        tl.zeros([], INDEX),
        PARTNER_OFFSETS,
        d_count,
        sin_stride_d,
        SIN_VECTOR,
        [BLOCK_D, RUN_BLOCK],
    )
    at_sin = conversions.widen(sin_runs, FLOAT)
    # gradient of q_out = q * token_cos + at(q, D=partner) * signed_sin
    mul_d_q_out = at_d_q_out * (where_partner.to(tl.int32).to(FLOAT)[None, :] * at_sin)[None, :, :]
    # gradient of i = index(D)
    d_q = mul_d_q_out + d_q_out * token_cos[None, :, :]
    choose_d_q = tl.where(has_d_q_out, d_q, 0.0)
    d_q_rows_s = tiles.offset(rows_s, rows_s_shape, d_q_strides_rows_s)
    d_q_ptrs = d_q_ptr + (h * d_q_stride_h)[:, None] + d_q_rows_s[None, :]
    slides.store(
        d_q_ptrs,
        (d_run * I_STEP)[None, :],
        choose_d_q,
        mask,
        in_run,
        d_q_stride_d,
        D_Q_VECTOR,
    )
    tl.device_assert(
        tl.where(rows_s_d_run_mask & and_has_d_q_out, cos_in_range, True),
        "an index into cos is out of range",
    )
    tl.device_assert(
        tl.where(mask_2 & and_has_d_q_out, sin_in_range, True),
        "an index into sin is out of range",
    )


@triton.jit
def rope_positions_backward1_pointwise(
    d_q_out_ptr, positions_ptr, cos_ptr, sin_ptr, d_q_ptr, has_d_q_out, floordiv_d_count, d_count,
    m_count, and_has_d_q_out, rows_s_size, rows_s_shape, h_size, h_blocks, d_size, d_blocks,
    d_q_out_strides_rows_s, d_q_out_stride_h, d_q_out_stride_d, positions_strides_rows_s,
    cos_stride_d, cos_stride_m, sin_stride_m, sin_stride_d, d_q_strides_rows_s, d_q_stride_h,
    d_q_stride_d, BLOCK_ROWS_S: tl.constexpr, BLOCK_H: tl.constexpr, BLOCK_D: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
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
    positions_rows_s = tiles.offset(rows_s, rows_s_shape, positions_strides_rows_s)
    positions = tl.load(positions_ptr + positions_rows_s, mask=rows_s_mask).to(tl.int64)
    # token_cos = at(detach(cos), M=positions)
    cos_in_range = (positions >= 0) & (positions < m_count)
    cos_ptrs = cos_ptr + (d * cos_stride_d)[None, :] + (positions * cos_stride_m)[:, None]
    mask_2 = rows_s_mask[:, None] & d_mask[None, :]
    token_cos = conversions.widen(tl.load(cos_ptrs, mask=mask_2 & cos_in_range[:, None]), FLOAT)
    # signed_sin = where(i < D // 2, -1, 1) * at(detach(sin), M=positions)
    where_partner = tl.where(
        partner < floordiv_d_count,
        tl.full([], -1, INDEX),
        tl.full([], 1, INDEX),
    )
    # gradient of q_out = q * token_cos + at(q, D=partner) * signed_sin
    d_q_out_ptrs_2 = d_q_out_ptr + d_q_out_rows_s[:, None, None] + (h * d_q_out_stride_h)[None, :, None] + (partner * d_q_out_stride_d)[None, None, :]
    at_d_q_out = conversions.widen(tl.load(d_q_out_ptrs_2, mask=mask & has_d_q_out), FLOAT)
    # signed_sin = where(i < D // 2, -1, 1) * at(detach(sin), M=positions)
    sin_in_range = ((positions >= 0) & (positions < m_count))[:, None] & ((partner >= 0) & (partner < d_count))[None, :]
    sin_ptrs = sin_ptr + (positions * sin_stride_m)[:, None] + (partner * sin_stride_d)[None, :]
    at_sin = conversions.widen(tl.load(sin_ptrs, mask=mask_2 & sin_in_range), FLOAT)
    # gradient of q_out = q * token_cos + at(q, D=partner) * signed_sin
    mul_d_q_out = at_d_q_out * (where_partner.to(tl.int32).to(FLOAT)[None, :] * at_sin)[:, None, :]
    # gradient of i = index(D)
    d_q = mul_d_q_out + d_q_out * token_cos[:, None, :]
    choose_d_q = tl.where(has_d_q_out, d_q, 0.0)
    d_q_rows_s = tiles.offset(rows_s, rows_s_shape, d_q_strides_rows_s)
    d_q_ptrs = d_q_ptr + d_q_rows_s[:, None, None] + (h * d_q_stride_h)[None, :, None] + (d * d_q_stride_d)[None, None, :]
    tiles.store(d_q_ptrs, choose_d_q, mask=mask)
    tl.device_assert(
        tl.where(rows_s_mask & and_has_d_q_out, cos_in_range, True),
        "an index into cos is out of range",
    )
    tl.device_assert(
        tl.where(mask_2 & and_has_d_q_out, sin_in_range, True),
        "an index into sin is out of range",
    )


@triton.jit
def rope_positions_backward1_transposed(
    d_q_out_ptr, positions_ptr, cos_ptr, sin_ptr, d_q_ptr, has_d_q_out, floordiv_d_count, d_count,
    m_count, and_has_d_q_out, rows_size, rows_shape, h_size, h_blocks, s_size, s_blocks, d_size,
    d_blocks, d_q_out_strides_rows, d_q_out_stride_h, d_q_out_stride_s, d_q_out_stride_d,
    positions_strides_rows, positions_stride_s, cos_stride_d, cos_stride_m, sin_stride_m,
    sin_stride_d, d_q_strides_rows, d_q_stride_h, d_q_stride_s, d_q_stride_d,
    BLOCK_ROWS: tl.constexpr, BLOCK_H: tl.constexpr, BLOCK_S: tl.constexpr, BLOCK_D: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    s_step = program // d_blocks % s_blocks
    h_step = program // d_blocks // s_blocks % h_blocks
    rows_step = program // d_blocks // s_blocks // h_blocks
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    h = h_step * BLOCK_H + tl.arange(0, BLOCK_H)
    h_mask = h < h_size
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    d_q_out_rows = tiles.offset(rows, rows_shape, d_q_out_strides_rows)
    d_q_out_ptrs = d_q_out_ptr + d_q_out_rows[:, None, None, None] + (h * d_q_out_stride_h)[None, :, None, None] + (s * d_q_out_stride_s)[None, None, :, None] + (d * d_q_out_stride_d)[None, None, None, :]
    mask = rows_mask[:, None, None, None] & h_mask[None, :, None, None] & s_mask[None, None, :, None] & d_mask[None, None, None, :]
    d_q_out = conversions.widen(tl.load(d_q_out_ptrs, mask=mask & has_d_q_out), FLOAT)
    # partner = (i + D // 2) % D
    partner = (d + floordiv_d_count) % d_count
    positions_rows = tiles.offset(rows, rows_shape, positions_strides_rows)
    positions_ptrs = positions_ptr + positions_rows[:, None] + (s * positions_stride_s)[None, :]
    mask_2 = rows_mask[:, None] & s_mask[None, :]
    positions = tl.load(positions_ptrs, mask=mask_2).to(tl.int64)
    # token_cos = at(detach(cos), M=positions)
    cos_in_range = (positions >= 0) & (positions < m_count)
    cos_ptrs = cos_ptr + (d * cos_stride_d)[None, None, :] + (positions * cos_stride_m)[:, :, None]
    mask_3 = rows_mask[:, None, None] & s_mask[None, :, None] & d_mask[None, None, :]
    token_cos = conversions.widen(tl.load(cos_ptrs, mask=mask_3 & cos_in_range[:, :, None]), FLOAT)
    # signed_sin = where(i < D // 2, -1, 1) * at(detach(sin), M=positions)
    where_partner = tl.where(
        partner < floordiv_d_count,
        tl.full([], -1, INDEX),
        tl.full([], 1, INDEX),
    )
    # gradient of q_out = q * token_cos + at(q, D=partner) * signed_sin
    d_q_out_ptrs_2 = d_q_out_ptr + d_q_out_rows[:, None, None, None] + (h * d_q_out_stride_h)[None, :, None, None] + (s * d_q_out_stride_s)[None, None, :, None] + (partner * d_q_out_stride_d)[None, None, None, :]
    at_d_q_out = conversions.widen(tl.load(d_q_out_ptrs_2, mask=mask & has_d_q_out), FLOAT)
    # signed_sin = where(i < D // 2, -1, 1) * at(detach(sin), M=positions)
    sin_in_range = ((positions >= 0) & (positions < m_count))[:, :, None] & ((partner >= 0) & (partner < d_count))[None, None, :]
    sin_ptrs = sin_ptr + (positions * sin_stride_m)[:, :, None] + (partner * sin_stride_d)[None, None, :]
    at_sin = conversions.widen(tl.load(sin_ptrs, mask=mask_3 & sin_in_range), FLOAT)
    mul_partner = where_partner.to(tl.int32).to(FLOAT)[None, None, :] * at_sin
    # gradient of i = index(D)
    d_q = at_d_q_out * mul_partner[:, None, :, :] + d_q_out * token_cos[:, None, :, :]
    choose_d_q = tl.where(has_d_q_out, d_q, 0.0)
    d_q_rows = tiles.offset(rows, rows_shape, d_q_strides_rows)
    d_q_ptrs = d_q_ptr + d_q_rows[:, None, None, None] + (h * d_q_stride_h)[None, :, None, None] + (s * d_q_stride_s)[None, None, :, None] + (d * d_q_stride_d)[None, None, None, :]
    tiles.store(d_q_ptrs, choose_d_q, mask=mask)
    tl.device_assert(
        tl.where(mask_2 & and_has_d_q_out, cos_in_range, True),
        "an index into cos is out of range",
    )
    tl.device_assert(
        tl.where(mask_3 & and_has_d_q_out, sin_in_range, True),
        "an index into sin is out of range",
    )


@triton.jit
def rope_positions_backward2_sliding(
    d_k_out_ptr, positions_ptr, cos_ptr, sin_ptr, d_k_ptr, d_count, has_d_k_out, m_count,
    and_has_d_k_out, floordiv_d_count, g_size, g_blocks, rows_s_size, rows_s_shape, d_size,
    d_blocks, d_k_out_stride_g, d_k_out_strides_rows_s, d_k_out_stride_d, positions_strides_rows_s,
    cos_stride_m, cos_stride_d, sin_stride_m, sin_stride_d, d_k_stride_g, d_k_strides_rows_s,
    d_k_stride_d, BLOCK_G: tl.constexpr, BLOCK_D: tl.constexpr, d_runs, RUN_LENGTH: tl.constexpr,
    RUN_BLOCK: tl.constexpr, WHOLE_RUNS: tl.constexpr, I_STEP: tl.constexpr, I_OFFSETS,
    PARTNER_STEP: tl.constexpr, PARTNER_OFFSETS, D_K_OUT_VECTOR: tl.constexpr,
    COS_VECTOR: tl.constexpr, SIN_VECTOR: tl.constexpr, D_K_VECTOR: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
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
    d_k_out_rows_s = tiles.offset(rows_s, rows_s_shape, d_k_out_strides_rows_s)
    d_k_out_ptrs = d_k_out_ptr + (g * d_k_out_stride_g)[:, None] + d_k_out_rows_s[None, :]
    mask = g_mask[:, None] & rows_s_d_run_mask[None, :]
    d_k_out_runs = slides.load(
        d_k_out_ptrs,
        mask & has_d_k_out,
        (d_run * I_STEP)[None, :],
        I_OFFSETS,
        d_count,
        d_k_out_stride_d,
        D_K_OUT_VECTOR,
        [BLOCK_G, BLOCK_D, RUN_BLOCK],
    )
    d_k_out = conversions.widen(d_k_out_runs, FLOAT)
    # partner = (i + D // 2) % D
    partner = slides.positions(tl.zeros([], INDEX), PARTNER_OFFSETS, [RUN_BLOCK])
    # token_cos = at(detach(cos), M=positions)
    positions_rows_s = tiles.offset(rows_s, rows_s_shape, positions_strides_rows_s)
    positions = tl.load(positions_ptr + positions_rows_s, mask=rows_s_d_run_mask).to(tl.int64)
    cos_in_range = (positions >= 0) & (positions < m_count)
    cos_runs = slides.load(
        cos_ptr + positions * cos_stride_m,
        rows_s_d_run_mask & cos_in_range,
        d_run * I_STEP,
        I_OFFSETS,
        d_count,
        cos_stride_d,
        COS_VECTOR,
        [BLOCK_D, RUN_BLOCK],
    )
    token_cos = conversions.widen(cos_runs, FLOAT)
    # signed_sin = where(i < D // 2, -1, 1) * at(detach(sin), M=positions)
    where_partner = tl.where(
        partner < floordiv_d_count,
        tl.full([], -1, INDEX),
        tl.full([], 1, INDEX),
    )
    sin_in_range = ((positions >= 0) & (positions < m_count))[:, None] & ((partner >= 0) & (partner < d_count))[None, :]
    mask_2 = rows_s_d_run_mask[:, None] & in_run
    sin_runs = slides.load(
        sin_ptr + positions * sin_stride_m,
        rows_s_d_run_mask & cos_in_range,
        tl.zeros([], INDEX),
        PARTNER_OFFSETS,
        d_count,
        sin_stride_d,
        SIN_VECTOR,
        [BLOCK_D, RUN_BLOCK],
    )
    at_sin = conversions.widen(sin_runs, FLOAT)
    # gradient of k_out = k * token_cos + at(k, D=partner) * signed_sin
    d_k_out_runs_2 = slides.load(
        d_k_out_ptrs,
        mask & has_d_k_out,
        tl.zeros([], INDEX),
        PARTNER_OFFSETS,
        d_count,
        d_k_out_stride_d,
        D_K_OUT_VECTOR,
        [BLOCK_G, BLOCK_D, RUN_BLOCK],
    )
    at_d_k_out = conversions.widen(d_k_out_runs_2, FLOAT)
    mul_d_k_out = at_d_k_out * (where_partner.to(tl.int32).to(FLOAT)[None, :] * at_sin)[None, :, :]
    # gradient of i = index(D)
    d_k = mul_d_k_out + d_k_out * token_cos[None, :, :]
    choose_d_k = tl.where(has_d_k_out, d_k, 0.0)
    d_k_rows_s = tiles.offset(rows_s, rows_s_shape, d_k_strides_rows_s)
    d_k_ptrs = d_k_ptr + (g * d_k_stride_g)[:, None] + d_k_rows_s[None, :]
    slides.store(
        d_k_ptrs,
        (d_run * I_STEP)[None, :],
        choose_d_k,
        mask,
        in_run,
        d_k_stride_d,
        D_K_VECTOR,
    )
    tl.device_assert(
        tl.where(rows_s_d_run_mask & and_has_d_k_out, cos_in_range, True),
        "an index into cos is out of range",
    )
    tl.device_assert(
        tl.where(mask_2 & and_has_d_k_out, sin_in_range, True),
        "an index into sin is out of range",
    )


@triton.jit
def rope_positions_backward2_pointwise(
    d_k_out_ptr, positions_ptr, cos_ptr, sin_ptr, d_k_ptr, has_d_k_out, floordiv_d_count, d_count,
    m_count, and_has_d_k_out, rows_s_size, rows_s_shape, g_size, g_blocks, d_size, d_blocks,
    d_k_out_strides_rows_s, d_k_out_stride_g, d_k_out_stride_d, positions_strides_rows_s,
    cos_stride_d, cos_stride_m, sin_stride_m, sin_stride_d, d_k_strides_rows_s, d_k_stride_g,
    d_k_stride_d, BLOCK_ROWS_S: tl.constexpr, BLOCK_G: tl.constexpr, BLOCK_D: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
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
    positions_rows_s = tiles.offset(rows_s, rows_s_shape, positions_strides_rows_s)
    positions = tl.load(positions_ptr + positions_rows_s, mask=rows_s_mask).to(tl.int64)
    # token_cos = at(detach(cos), M=positions)
    cos_in_range = (positions >= 0) & (positions < m_count)
    cos_ptrs = cos_ptr + (d * cos_stride_d)[None, :] + (positions * cos_stride_m)[:, None]
    mask_2 = rows_s_mask[:, None] & d_mask[None, :]
    token_cos = conversions.widen(tl.load(cos_ptrs, mask=mask_2 & cos_in_range[:, None]), FLOAT)
    # signed_sin = where(i < D // 2, -1, 1) * at(detach(sin), M=positions)
    where_partner = tl.where(
        partner < floordiv_d_count,
        tl.full([], -1, INDEX),
        tl.full([], 1, INDEX),
    )
    sin_in_range = ((positions >= 0) & (positions < m_count))[:, None] & ((partner >= 0) & (partner < d_count))[None, :]
    sin_ptrs = sin_ptr + (positions * sin_stride_m)[:, None] + (partner * sin_stride_d)[None, :]
    at_sin = conversions.widen(tl.load(sin_ptrs, mask=mask_2 & sin_in_range), FLOAT)
    # gradient of k_out = k * token_cos + at(k, D=partner) * signed_sin
    d_k_out_ptrs_2 = d_k_out_ptr + d_k_out_rows_s[:, None, None] + (g * d_k_out_stride_g)[None, :, None] + (partner * d_k_out_stride_d)[None, None, :]
    at_d_k_out = conversions.widen(tl.load(d_k_out_ptrs_2, mask=mask & has_d_k_out), FLOAT)
    mul_d_k_out = at_d_k_out * (where_partner.to(tl.int32).to(FLOAT)[None, :] * at_sin)[:, None, :]
    # gradient of i = index(D)
    d_k = mul_d_k_out + d_k_out * token_cos[:, None, :]
    choose_d_k = tl.where(has_d_k_out, d_k, 0.0)
    d_k_rows_s = tiles.offset(rows_s, rows_s_shape, d_k_strides_rows_s)
    d_k_ptrs = d_k_ptr + d_k_rows_s[:, None, None] + (g * d_k_stride_g)[None, :, None] + (d * d_k_stride_d)[None, None, :]
    tiles.store(d_k_ptrs, choose_d_k, mask=mask)
    tl.device_assert(
        tl.where(rows_s_mask & and_has_d_k_out, cos_in_range, True),
        "an index into cos is out of range",
    )
    tl.device_assert(
        tl.where(mask_2 & and_has_d_k_out, sin_in_range, True),
        "an index into sin is out of range",
    )


@triton.jit
def rope_positions_backward2_transposed(
    d_k_out_ptr, positions_ptr, cos_ptr, sin_ptr, d_k_ptr, has_d_k_out, floordiv_d_count, d_count,
    m_count, and_has_d_k_out, rows_size, rows_shape, g_size, g_blocks, s_size, s_blocks, d_size,
    d_blocks, d_k_out_strides_rows, d_k_out_stride_g, d_k_out_stride_s, d_k_out_stride_d,
    positions_strides_rows, positions_stride_s, cos_stride_d, cos_stride_m, sin_stride_m,
    sin_stride_d, d_k_strides_rows, d_k_stride_g, d_k_stride_s, d_k_stride_d,
    BLOCK_ROWS: tl.constexpr, BLOCK_G: tl.constexpr, BLOCK_S: tl.constexpr, BLOCK_D: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    s_step = program // d_blocks % s_blocks
    g_step = program // d_blocks // s_blocks % g_blocks
    rows_step = program // d_blocks // s_blocks // g_blocks
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    g = g_step * BLOCK_G + tl.arange(0, BLOCK_G)
    g_mask = g < g_size
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    d_k_out_rows = tiles.offset(rows, rows_shape, d_k_out_strides_rows)
    d_k_out_ptrs = d_k_out_ptr + d_k_out_rows[:, None, None, None] + (g * d_k_out_stride_g)[None, :, None, None] + (s * d_k_out_stride_s)[None, None, :, None] + (d * d_k_out_stride_d)[None, None, None, :]
    mask = rows_mask[:, None, None, None] & g_mask[None, :, None, None] & s_mask[None, None, :, None] & d_mask[None, None, None, :]
    d_k_out = conversions.widen(tl.load(d_k_out_ptrs, mask=mask & has_d_k_out), FLOAT)
    # partner = (i + D // 2) % D
    partner = (d + floordiv_d_count) % d_count
    positions_rows = tiles.offset(rows, rows_shape, positions_strides_rows)
    positions_ptrs = positions_ptr + positions_rows[:, None] + (s * positions_stride_s)[None, :]
    mask_2 = rows_mask[:, None] & s_mask[None, :]
    positions = tl.load(positions_ptrs, mask=mask_2).to(tl.int64)
    # token_cos = at(detach(cos), M=positions)
    cos_in_range = (positions >= 0) & (positions < m_count)
    cos_ptrs = cos_ptr + (d * cos_stride_d)[None, None, :] + (positions * cos_stride_m)[:, :, None]
    mask_3 = rows_mask[:, None, None] & s_mask[None, :, None] & d_mask[None, None, :]
    token_cos = conversions.widen(tl.load(cos_ptrs, mask=mask_3 & cos_in_range[:, :, None]), FLOAT)
    # signed_sin = where(i < D // 2, -1, 1) * at(detach(sin), M=positions)
    where_partner = tl.where(
        partner < floordiv_d_count,
        tl.full([], -1, INDEX),
        tl.full([], 1, INDEX),
    )
    sin_in_range = ((positions >= 0) & (positions < m_count))[:, :, None] & ((partner >= 0) & (partner < d_count))[None, None, :]
    sin_ptrs = sin_ptr + (positions * sin_stride_m)[:, :, None] + (partner * sin_stride_d)[None, None, :]
    at_sin = conversions.widen(tl.load(sin_ptrs, mask=mask_3 & sin_in_range), FLOAT)
    mul_partner = where_partner.to(tl.int32).to(FLOAT)[None, None, :] * at_sin
    # gradient of k_out = k * token_cos + at(k, D=partner) * signed_sin
    d_k_out_ptrs_2 = d_k_out_ptr + d_k_out_rows[:, None, None, None] + (g * d_k_out_stride_g)[None, :, None, None] + (s * d_k_out_stride_s)[None, None, :, None] + (partner * d_k_out_stride_d)[None, None, None, :]
    at_d_k_out = conversions.widen(tl.load(d_k_out_ptrs_2, mask=mask & has_d_k_out), FLOAT)
    # gradient of i = index(D)
    d_k = at_d_k_out * mul_partner[:, None, :, :] + d_k_out * token_cos[:, None, :, :]
    choose_d_k = tl.where(has_d_k_out, d_k, 0.0)
    d_k_rows = tiles.offset(rows, rows_shape, d_k_strides_rows)
    d_k_ptrs = d_k_ptr + d_k_rows[:, None, None, None] + (g * d_k_stride_g)[None, :, None, None] + (s * d_k_stride_s)[None, None, :, None] + (d * d_k_stride_d)[None, None, None, :]
    tiles.store(d_k_ptrs, choose_d_k, mask=mask)
    tl.device_assert(
        tl.where(mask_2 & and_has_d_k_out, cos_in_range, True),
        "an index into cos is out of range",
    )
    tl.device_assert(
        tl.where(mask_3 & and_has_d_k_out, sin_in_range, True),
        "an index into sin is out of range",
    )
