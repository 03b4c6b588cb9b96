"""The kernels of decode_attention. Written by opspec: change the spec, not this file.

Kernels whose names differ only in the schedule compute the same values. Each call runs one of them.
"""

import triton
import triton.language as tl

from .. import _conversions as conversions
from .. import _products as products
from .. import _tiles as tiles
from .. import _words as words


@triton.jit
def decode_attention_forward_tiles_streamed(
    lengths_ptr, q_ptr, k_ptr, v_ptr, out_ptr, rsqrt_d_count, gt_s_count, b_size, g_size,
    h_part_size, h_part_blocks, s_size, s_blocks, d_size, lengths_stride_b, q_stride_b, q_stride_g,
    q_stride_h_part, q_stride_d, k_stride_b, k_stride_g, k_stride_s, k_stride_d, v_stride_b,
    v_stride_g, v_stride_s, v_stride_d, out_stride_b, out_stride_g, out_stride_h_part, out_stride_d,
    BLOCK_H_PART: tl.constexpr, BLOCK_S: tl.constexpr, BLOCK_D: tl.constexpr, LIMIT_D: tl.constexpr,
    STAGES: tl.constexpr, PHASES: tl.constexpr, COPY_ENGINE: tl.constexpr, TF32: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    h_part_step = program % h_part_blocks
    g = program // h_part_blocks % g_size
    b = program // h_part_blocks // g_size
    h_part = h_part_step * BLOCK_H_PART + tl.arange(0, BLOCK_H_PART)
    h_part_mask = h_part < h_part_size
    d = tl.arange(0, BLOCK_D)
    d_mask = (d < d_size) & (d < LIMIT_D)

    lengths = tl.load(lengths_ptr + b * lengths_stride_b).to(tl.int64)
    clamp_lengths = words.clamp(lengths, -288230376151711744, 288230376151711744)
    s_end = tl.minimum(s_size, clamp_lengths)
    s_end_2 = tl.maximum(s_end, 0).to(INDEX)
    s_whole_end = tl.minimum(s_size, clamp_lengths)
    s_whole_end_2 = tl.maximum(s_whole_end, 0).to(INDEX)
    s_steps = tiles.steps(0, tl.cdiv(s_end_2, BLOCK_S), 0, s_whole_end_2, BLOCK_S)
    q_ptrs = q_ptr + b * q_stride_b + g * q_stride_g + (h_part * q_stride_h_part)[:, None] + (d * q_stride_d)[None, :]
    mask = h_part_mask[:, None] & d_mask[None, :]
    q_tile = tl.load(q_ptrs, mask=mask, other=0.0)
    k_ptrs_2 = k_ptr + b * k_stride_b + g * k_stride_g
    k_blocks = products.describe(k_ptrs_2, (s_size, d_size), (k_stride_s, k_stride_d), BLOCK_S, BLOCK_D) if COPY_ENGINE else None
    score_peak = tl.full([BLOCK_H_PART], float("-inf"), FLOAT)
    score_total = tl.full([BLOCK_H_PART], 0.0, FLOAT)
    accumulator = tl.full([BLOCK_H_PART, BLOCK_D], 0, FLOAT)
    for phase in tl.static_range(PHASES):
        for turn in tl.range(tiles.turns(s_steps, phase, PHASES), num_stages=STAGES):
            s_step, at_edge = tiles.take(s_steps, turn, phase, PHASES)
            s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
            s_mask = (s < s_size) | ~at_edge
            # filled = index(S) < lengths
            filled = (s < lengths) | ~at_edge
            # score = where(filled, dot(q, at(k, G=group), D) * rsqrt(D), -inf)
            k_ptrs = k_ptr + b * k_stride_b + g * k_stride_g + (s * k_stride_s)[:, None] + (d * k_stride_d)[None, :]
            mask_2 = s_mask[:, None] & d_mask[None, :]
            k_tile = products.load_block(k_blocks, k_stride_d, (s_step * BLOCK_S, 0)) if COPY_ENGINE else tl.load(k_ptrs, mask=mask_2, other=0.0)
            dot_q = products.dot(
                q_tile,
                tl.trans(k_tile),
                tl.zeros([BLOCK_H_PART, BLOCK_S], FLOAT),
                TF32,
            )
            score = tl.where(filled[None, :], dot_q * rsqrt_d_count, float("-inf"))
            # out = detach(dot(softmax(score, S), values, S))
            score_padded = tiles.where_if(at_edge, s_mask[None, :], score, float("-inf"))
            score_peak, score_shift, score_rescale = tiles.raise_peak(
                score_peak,
                words.max_along(score_padded, 1),
            )
            exp_score = words.fast_exp(score_padded - score_shift[:, None])
            score_total = score_total * score_rescale + tl.sum(exp_score, 1)
            v_ptrs = v_ptr + b * v_stride_b + g * v_stride_g + (s * v_stride_s)[:, None] + (d * v_stride_d)[None, :]
            where_filled_tile = products.operand(
                tl.load(v_ptrs, mask=mask_2 & filled[:, None], other=0.0),
                T,
            )
            accumulator = products.dot(
                conversions.narrow(exp_score, T),
                where_filled_tile,
                accumulator * score_rescale[:, None],
                TF32,
            )

    # out = detach(dot(softmax(score, S), values, S))
    normaliser = 1.0 / score_total
    out = tl.where(gt_s_count, accumulator * normaliser[:, None], 0.0)
    out_ptrs = out_ptr + b * out_stride_b + g * out_stride_g + (h_part * out_stride_h_part)[:, None] + (d * out_stride_d)[None, :]
    tiles.store(out_ptrs, out, mask=mask)


@triton.jit
def decode_attention_forward_tiles_streamed_split(
    lengths_ptr, q_ptr, k_ptr, v_ptr, peak_parts_ptr, denominator_parts_ptr, accumulator_parts_ptr,
    rsqrt_d_count, b_size, g_size, h_part_size, h_part_blocks, s_size, s_blocks, s_parts, d_size,
    lengths_stride_b, q_stride_b, q_stride_g, q_stride_h_part, q_stride_d, k_stride_b, k_stride_g,
    k_stride_s, k_stride_d, v_stride_b, v_stride_g, v_stride_s, v_stride_d, peak_parts_stride_b,
    peak_parts_stride_g, peak_parts_stride_h_part, peak_parts_stride_s_piece,
    denominator_parts_stride_b, denominator_parts_stride_g, denominator_parts_stride_h_part,
    denominator_parts_stride_s_piece, accumulator_parts_stride_b, accumulator_parts_stride_g,
    accumulator_parts_stride_h_part, accumulator_parts_stride_d, accumulator_parts_stride_s_piece,
    BLOCK_H_PART: tl.constexpr, BLOCK_S: tl.constexpr, BLOCK_D: tl.constexpr, LIMIT_D: tl.constexpr,
    STAGES: tl.constexpr, PHASES: tl.constexpr, COPY_ENGINE: tl.constexpr, TF32: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    s_part = program % s_parts
    h_part_step = program // s_parts % h_part_blocks
    g = program // s_parts // h_part_blocks % g_size
    b = program // s_parts // h_part_blocks // g_size
    h_part = h_part_step * BLOCK_H_PART + tl.arange(0, BLOCK_H_PART)
    h_part_mask = h_part < h_part_size
    d = tl.arange(0, BLOCK_D)
    d_mask = (d < d_size) & (d < LIMIT_D)

    lengths = tl.load(lengths_ptr + b * lengths_stride_b).to(tl.int64)
    clamp_lengths = words.clamp(lengths, -288230376151711744, 288230376151711744)
    s_end = tl.minimum(s_size, clamp_lengths)
    s_end_2 = tl.maximum(s_end, 0).to(INDEX)
    s_whole_end = tl.minimum(s_size, clamp_lengths)
    s_whole_end_2 = tl.maximum(s_whole_end, 0).to(INDEX)
    s_steps = tiles.steps(0, tl.cdiv(s_end_2, BLOCK_S), 0, s_whole_end_2, BLOCK_S)
    q_ptrs = q_ptr + b * q_stride_b + g * q_stride_g + (h_part * q_stride_h_part)[:, None] + (d * q_stride_d)[None, :]
    mask = h_part_mask[:, None] & d_mask[None, :]
    q_tile = tl.load(q_ptrs, mask=mask, other=0.0)
    k_ptrs_2 = k_ptr + b * k_stride_b + g * k_stride_g
    k_blocks = products.describe(k_ptrs_2, (s_size, d_size), (k_stride_s, k_stride_d), BLOCK_S, BLOCK_D) if COPY_ENGINE else None
    score_peak = tl.full([BLOCK_H_PART], float("-inf"), FLOAT)
    score_total = tl.full([BLOCK_H_PART], 0.0, FLOAT)
    accumulator = tl.full([BLOCK_H_PART, BLOCK_D], 0, FLOAT)
    for phase in tl.static_range(PHASES):
        for turn in tl.range(s_part, tiles.turns(s_steps, phase, PHASES), s_parts, num_stages=STAGES):
            s_step, at_edge = tiles.take(s_steps, turn, phase, PHASES)
            s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
            s_mask = (s < s_size) | ~at_edge
            # filled = index(S) < lengths
            filled = (s < lengths) | ~at_edge
            # score = where(filled, dot(q, at(k, G=group), D) * rsqrt(D), -inf)
            k_ptrs = k_ptr + b * k_stride_b + g * k_stride_g + (s * k_stride_s)[:, None] + (d * k_stride_d)[None, :]
            mask_2 = s_mask[:, None] & d_mask[None, :]
            k_tile = products.load_block(k_blocks, k_stride_d, (s_step * BLOCK_S, 0)) if COPY_ENGINE else tl.load(k_ptrs, mask=mask_2, other=0.0)
            dot_q = products.dot(
                q_tile,
                tl.trans(k_tile),
                tl.zeros([BLOCK_H_PART, BLOCK_S], FLOAT),
                TF32,
            )
            score = tl.where(filled[None, :], dot_q * rsqrt_d_count, float("-inf"))
            # out = detach(dot(softmax(score, S), values, S))
            score_padded = tiles.where_if(at_edge, s_mask[None, :], score, float("-inf"))
            score_peak, score_shift, score_rescale = tiles.raise_peak(
                score_peak,
                words.max_along(score_padded, 1),
            )
            exp_score = words.fast_exp(score_padded - score_shift[:, None])
            score_total = score_total * score_rescale + tl.sum(exp_score, 1)
            v_ptrs = v_ptr + b * v_stride_b + g * v_stride_g + (s * v_stride_s)[:, None] + (d * v_stride_d)[None, :]
            where_filled_tile = products.operand(
                tl.load(v_ptrs, mask=mask_2 & filled[:, None], other=0.0),
                T,
            )
            accumulator = products.dot(
                conversions.narrow(exp_score, T),
                where_filled_tile,
                accumulator * score_rescale[:, None],
                TF32,
            )

    peak_parts_ptrs = peak_parts_ptr + b * peak_parts_stride_b + g * peak_parts_stride_g + s_part * peak_parts_stride_s_piece + h_part * peak_parts_stride_h_part
    tiles.store(peak_parts_ptrs, score_peak, mask=h_part_mask)
    denominator_parts_ptrs = denominator_parts_ptr + b * denominator_parts_stride_b + g * denominator_parts_stride_g + s_part * denominator_parts_stride_s_piece + h_part * denominator_parts_stride_h_part
    tiles.store(denominator_parts_ptrs, score_total, mask=h_part_mask)
    accumulator_parts_ptrs = accumulator_parts_ptr + b * accumulator_parts_stride_b + g * accumulator_parts_stride_g + s_part * accumulator_parts_stride_s_piece + (h_part * accumulator_parts_stride_h_part)[:, None] + (d * accumulator_parts_stride_d)[None, :]
    tiles.store(accumulator_parts_ptrs, accumulator, mask=mask)


@triton.jit
def decode_attention_forward_tiles_streamed_split_finish(
    peak_parts_ptr, accumulator_parts_ptr, denominator_parts_ptr, out_ptr, gt_s_count, s_piece_size,
    s_piece_blocks, b_g_h_part_size, b_g_h_part_shape, d_size, d_blocks, peak_parts_stride_s_piece,
    peak_parts_strides_b_g_h_part, accumulator_parts_stride_s_piece,
    accumulator_parts_strides_b_g_h_part, accumulator_parts_stride_d,
    denominator_parts_stride_s_piece, denominator_parts_strides_b_g_h_part, out_strides_b_g_h_part,
    out_stride_d, BLOCK_S_PIECE: tl.constexpr, BLOCK_B_G_H_PART: tl.constexpr,
    BLOCK_D: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_S_PIECE: tl.constexpr,
    WIDTH_S_PIECE: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    b_g_h_part_step = program // d_blocks
    b_g_h_part = b_g_h_part_step * BLOCK_B_G_H_PART + tl.arange(0, BLOCK_B_G_H_PART)
    b_g_h_part_mask = b_g_h_part < b_g_h_part_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    peak_parts_b_g_h_part = tiles.offset(
        b_g_h_part,
        b_g_h_part_shape,
        peak_parts_strides_b_g_h_part,
    )
    peak_parts_max = tl.full([LANES_S_PIECE, BLOCK_B_G_H_PART], float("-inf"), FLOAT)
    for s_piece_step in tl.range(s_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        s_piece = s_piece_step * BLOCK_S_PIECE + tl.arange(0, BLOCK_S_PIECE)
        s_piece_mask = s_piece < s_piece_size
        peak_parts_ptrs = peak_parts_ptr + (s_piece * peak_parts_stride_s_piece)[:, None] + peak_parts_b_g_h_part[None, :]
        mask = s_piece_mask[:, None] & b_g_h_part_mask[None, :]
        peak_parts = conversions.widen(
            tl.load(peak_parts_ptrs, mask=mask, eviction_policy="evict_last"),
            FLOAT,
        )
        # out = detach(dot(softmax(score, S), values, S))
        peak_parts_max = words.maximum(
            peak_parts_max,
            tiles.fold(words.max_along, tl.where(s_piece_mask[:, None], peak_parts, float("-inf")), 0, LANES_S_PIECE, WIDTH_S_PIECE),
        )
    max_peak_parts = words.max_along(peak_parts_max, 0)

    accumulator_parts_b_g_h_part = tiles.offset(
        b_g_h_part,
        b_g_h_part_shape,
        accumulator_parts_strides_b_g_h_part,
    )
    denominator_parts_b_g_h_part = tiles.offset(
        b_g_h_part,
        b_g_h_part_shape,
        denominator_parts_strides_b_g_h_part,
    )
    mul_denominator_parts_sum = tl.full([LANES_S_PIECE, BLOCK_B_G_H_PART], 0.0, FLOAT)
    mul_accumulator_parts_sum = tl.full([LANES_S_PIECE, BLOCK_B_G_H_PART, BLOCK_D], 0.0, FLOAT)
    for s_piece_step in tl.range(s_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        s_piece = (s_piece_blocks - 1 - s_piece_step) * BLOCK_S_PIECE + tl.arange(0, BLOCK_S_PIECE)
        s_piece_mask = s_piece < s_piece_size
        accumulator_parts_ptrs = accumulator_parts_ptr + (s_piece * accumulator_parts_stride_s_piece)[:, None, None] + accumulator_parts_b_g_h_part[None, :, None] + (d * accumulator_parts_stride_d)[None, None, :]
        mask_2 = s_piece_mask[:, None, None] & b_g_h_part_mask[None, :, None] & d_mask[None, None, :]
        accumulator_parts = conversions.widen(tl.load(accumulator_parts_ptrs, mask=mask_2), FLOAT)
        peak_parts_ptrs = peak_parts_ptr + (s_piece * peak_parts_stride_s_piece)[:, None] + peak_parts_b_g_h_part[None, :]
        mask = s_piece_mask[:, None] & b_g_h_part_mask[None, :]
        peak_parts = conversions.widen(tl.load(peak_parts_ptrs, mask=mask), FLOAT)
        # out = detach(dot(softmax(score, S), values, S))
        exp_peak_parts = words.fast_exp(peak_parts - max_peak_parts[None, :])
        denominator_parts_ptrs = denominator_parts_ptr + (s_piece * denominator_parts_stride_s_piece)[:, None] + denominator_parts_b_g_h_part[None, :]
        denominator_parts = conversions.widen(tl.load(denominator_parts_ptrs, mask=mask), FLOAT)
        mul_denominator_parts_sum = mul_denominator_parts_sum + tiles.fold(tl.sum, tl.where(s_piece_mask[:, None], denominator_parts * exp_peak_parts, 0.0), 0, LANES_S_PIECE, WIDTH_S_PIECE)
        mul_accumulator_parts_sum = mul_accumulator_parts_sum + tiles.fold(tl.sum, tl.where(s_piece_mask[:, None, None], accumulator_parts * exp_peak_parts[:, :, None], 0.0), 0, LANES_S_PIECE, WIDTH_S_PIECE)
    denominator = tl.sum(mul_denominator_parts_sum, 0)
    accumulator = tl.sum(mul_accumulator_parts_sum, 0)

    # out = detach(dot(softmax(score, S), values, S))
    normaliser = 1.0 / denominator
    out = tl.where(gt_s_count, accumulator * normaliser[:, None], 0.0)
    out_b_g_h_part = tiles.offset(b_g_h_part, b_g_h_part_shape, out_strides_b_g_h_part)
    out_ptrs = out_ptr + out_b_g_h_part[:, None] + (d * out_stride_d)[None, :]
    mask_3 = b_g_h_part_mask[:, None] & d_mask[None, :]
    tiles.store(out_ptrs, out, mask=mask_3)


@triton.jit
def decode_attention_forward_staged1_tiled(
    q_ptr, k_ptr, lengths_ptr, score_ptr, rsqrt_d_count, b_size, g_size, h_part_size, h_part_blocks,
    s_size, s_blocks, d_size, d_blocks, q_stride_b, q_stride_g, q_stride_h_part, q_stride_d,
    k_stride_b, k_stride_g, k_stride_s, k_stride_d, lengths_stride_b, score_stride_b,
    score_stride_g, score_stride_h_part, score_stride_s, BLOCK_H_PART: tl.constexpr,
    BLOCK_S: tl.constexpr, BLOCK_D: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    s_step = program % s_blocks
    h_part_step = program // s_blocks % h_part_blocks
    g = program // s_blocks // h_part_blocks % g_size
    b = program // s_blocks // h_part_blocks // g_size
    h_part_step, s_step = tl.swizzle2d(h_part_step, s_step, h_part_blocks, s_blocks, 8)
    h_part = h_part_step * BLOCK_H_PART + tl.arange(0, BLOCK_H_PART)
    h_part_mask = h_part < h_part_size
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size

    dot_q = tl.full([BLOCK_H_PART, BLOCK_S], 0, FLOAT)
    for d_step in tl.range(d_blocks, num_stages=STAGES):
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        # score = where(filled, dot(q, at(k, G=group), D) * rsqrt(D), -inf)
        q_ptrs = q_ptr + b * q_stride_b + g * q_stride_g + (h_part * q_stride_h_part)[:, None] + (d * q_stride_d)[None, :]
        mask = h_part_mask[:, None] & d_mask[None, :]
        q_tile = tl.load(q_ptrs, mask=mask, other=0.0)
        k_ptrs = k_ptr + b * k_stride_b + g * k_stride_g + (s * k_stride_s)[:, None] + (d * k_stride_d)[None, :]
        mask_2 = s_mask[:, None] & d_mask[None, :]
        k_tile = tl.load(k_ptrs, mask=mask_2, other=0.0)
        dot_q = products.dot(q_tile, tl.trans(k_tile), dot_q, TF32)

    lengths = tl.load(lengths_ptr + b * lengths_stride_b).to(tl.int64)
    # filled = index(S) < lengths
    filled = s < lengths
    # score = where(filled, dot(q, at(k, G=group), D) * rsqrt(D), -inf)
    score = tl.where(filled[None, :], dot_q * rsqrt_d_count, float("-inf"))
    score_ptrs = score_ptr + b * score_stride_b + g * score_stride_g + (h_part * score_stride_h_part)[:, None] + (s * score_stride_s)[None, :]
    mask_3 = h_part_mask[:, None] & s_mask[None, :]
    tiles.store(score_ptrs, score, mask=mask_3)


@triton.jit
def decode_attention_forward_staged1_split(
    q_ptr, k_ptr, dot_q_parts_ptr, b_g_size, b_g_shape, h_part_size, h_part_blocks, s_size,
    s_blocks, d_size, d_blocks, d_parts, q_strides_b_g, q_stride_h_part, q_stride_d, k_strides_b_g,
    k_stride_s, k_stride_d, dot_q_parts_strides_b_g, dot_q_parts_stride_h_part,
    dot_q_parts_stride_s, dot_q_parts_stride_d_piece, BLOCK_H_PART: tl.constexpr,
    BLOCK_S: tl.constexpr, BLOCK_D: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_part = program % d_parts
    s_step = program // d_parts % s_blocks
    h_part_step = program // d_parts // s_blocks % h_part_blocks
    b_g = program // d_parts // s_blocks // h_part_blocks
    h_part_step, s_step = tl.swizzle2d(h_part_step, s_step, h_part_blocks, s_blocks, 8)
    h_part = h_part_step * BLOCK_H_PART + tl.arange(0, BLOCK_H_PART)
    h_part_mask = h_part < h_part_size
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size

    dot_q = tl.full([BLOCK_H_PART, BLOCK_S], 0, FLOAT)
    q_b_g = tiles.offset(b_g, b_g_shape, q_strides_b_g)
    k_b_g = tiles.offset(b_g, b_g_shape, k_strides_b_g)
    for d_step in tl.range(d_part, d_blocks, d_parts, num_stages=STAGES):
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        # score = where(filled, dot(q, at(k, G=group), D) * rsqrt(D), -inf)
        q_ptrs = q_ptr + q_b_g + (h_part * q_stride_h_part)[:, None] + (d * q_stride_d)[None, :]
        mask = h_part_mask[:, None] & d_mask[None, :]
        q_tile = tl.load(q_ptrs, mask=mask, other=0.0)
        k_ptrs = k_ptr + k_b_g + (s * k_stride_s)[:, None] + (d * k_stride_d)[None, :]
        mask_2 = s_mask[:, None] & d_mask[None, :]
        k_tile = tl.load(k_ptrs, mask=mask_2, other=0.0)
        dot_q = products.dot(q_tile, tl.trans(k_tile), dot_q, TF32)

    dot_q_parts_b_g = tiles.offset(b_g, b_g_shape, dot_q_parts_strides_b_g)
    dot_q_parts_ptrs = dot_q_parts_ptr + dot_q_parts_b_g + d_part * dot_q_parts_stride_d_piece + (h_part * dot_q_parts_stride_h_part)[:, None] + (s * dot_q_parts_stride_s)[None, :]
    mask_3 = h_part_mask[:, None] & s_mask[None, :]
    tiles.store(dot_q_parts_ptrs, dot_q, mask=mask_3)


@triton.jit
def decode_attention_forward_staged1_split_finish(
    dot_q_parts_ptr, lengths_ptr, score_ptr, rsqrt_d_count, d_piece_size, d_piece_blocks, b_size,
    g_h_part_size, g_h_part_shape, g_h_part_blocks, s_size, s_blocks, dot_q_parts_stride_d_piece,
    dot_q_parts_stride_b, dot_q_parts_strides_g_h_part, dot_q_parts_stride_s, lengths_stride_b,
    score_stride_b, score_strides_g_h_part, score_stride_s, BLOCK_D_PIECE: tl.constexpr,
    BLOCK_B: tl.constexpr, BLOCK_G_H_PART: tl.constexpr, BLOCK_S: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_D_PIECE: tl.constexpr,
    WIDTH_D_PIECE: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    s_step = program % s_blocks
    g_h_part_step = program // s_blocks % g_h_part_blocks
    b_step = program // s_blocks // g_h_part_blocks
    b = b_step * BLOCK_B + tl.arange(0, BLOCK_B)
    b_mask = b < b_size
    g_h_part = g_h_part_step * BLOCK_G_H_PART + tl.arange(0, BLOCK_G_H_PART)
    g_h_part_mask = g_h_part < g_h_part_size
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size

    dot_q_parts_g_h_part = tiles.offset(g_h_part, g_h_part_shape, dot_q_parts_strides_g_h_part)
    dot_q_parts_sum = tl.full([LANES_D_PIECE, BLOCK_B, BLOCK_G_H_PART, BLOCK_S], 0.0, FLOAT)
    for d_piece_step in tl.range(d_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d_piece = d_piece_step * BLOCK_D_PIECE + tl.arange(0, BLOCK_D_PIECE)
        d_piece_mask = d_piece < d_piece_size
        dot_q_parts_ptrs = dot_q_parts_ptr + (d_piece * dot_q_parts_stride_d_piece)[:, None, None, None] + (b * dot_q_parts_stride_b)[None, :, None, None] + dot_q_parts_g_h_part[None, None, :, None] + (s * dot_q_parts_stride_s)[None, None, None, :]
        mask = d_piece_mask[:, None, None, None] & b_mask[None, :, None, None] & g_h_part_mask[None, None, :, None] & s_mask[None, None, None, :]
        dot_q_parts = conversions.widen(tl.load(dot_q_parts_ptrs, mask=mask), FLOAT)
        # score = where(filled, dot(q, at(k, G=group), D) * rsqrt(D), -inf)
        dot_q_parts_sum = dot_q_parts_sum + tiles.fold(tl.sum, tl.where(d_piece_mask[:, None, None, None], dot_q_parts, 0.0), 0, LANES_D_PIECE, WIDTH_D_PIECE)
    dot_q = tl.sum(dot_q_parts_sum, 0)

    lengths = tl.load(lengths_ptr + b * lengths_stride_b, mask=b_mask).to(tl.int64)
    # filled = index(S) < lengths
    filled = s[None, :] < lengths[:, None]
    # score = where(filled, dot(q, at(k, G=group), D) * rsqrt(D), -inf)
    score = tl.where(filled[:, None, :], dot_q * rsqrt_d_count, float("-inf"))
    score_g_h_part = tiles.offset(g_h_part, g_h_part_shape, score_strides_g_h_part)
    score_ptrs = score_ptr + (b * score_stride_b)[:, None, None] + score_g_h_part[None, :, None] + (s * score_stride_s)[None, None, :]
    mask_2 = b_mask[:, None, None] & g_h_part_mask[None, :, None] & s_mask[None, None, :]
    tiles.store(score_ptrs, score, mask=mask_2)


@triton.jit
def decode_attention_forward_staged1_unfused_finish(
    dot_q_ptr, lengths_ptr, score_ptr, rsqrt_d_count, b_size, g_h_part_size, g_h_part_shape,
    g_h_part_blocks, s_size, s_blocks, dot_q_stride_b, dot_q_strides_g_h_part, dot_q_stride_s,
    lengths_stride_b, score_stride_b, score_strides_g_h_part, score_stride_s, BLOCK_B: tl.constexpr,
    BLOCK_G_H_PART: tl.constexpr, BLOCK_S: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    s_step = program % s_blocks
    g_h_part_step = program // s_blocks % g_h_part_blocks
    b_step = program // s_blocks // g_h_part_blocks
    b = b_step * BLOCK_B + tl.arange(0, BLOCK_B)
    b_mask = b < b_size
    g_h_part = g_h_part_step * BLOCK_G_H_PART + tl.arange(0, BLOCK_G_H_PART)
    g_h_part_mask = g_h_part < g_h_part_size
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size

    dot_q_g_h_part = tiles.offset(g_h_part, g_h_part_shape, dot_q_strides_g_h_part)
    dot_q_ptrs = dot_q_ptr + (b * dot_q_stride_b)[:, None, None] + dot_q_g_h_part[None, :, None] + (s * dot_q_stride_s)[None, None, :]
    mask = b_mask[:, None, None] & g_h_part_mask[None, :, None] & s_mask[None, None, :]
    dot_q = conversions.widen(tl.load(dot_q_ptrs, mask=mask), FLOAT)
    lengths = tl.load(lengths_ptr + b * lengths_stride_b, mask=b_mask).to(tl.int64)
    # filled = index(S) < lengths
    filled = s[None, :] < lengths[:, None]
    # score = where(filled, dot(q, at(k, G=group), D) * rsqrt(D), -inf)
    score = tl.where(filled[:, None, :], dot_q * rsqrt_d_count, float("-inf"))
    score_g_h_part = tiles.offset(g_h_part, g_h_part_shape, score_strides_g_h_part)
    score_ptrs = score_ptr + (b * score_stride_b)[:, None, None] + score_g_h_part[None, :, None] + (s * score_stride_s)[None, None, :]
    tiles.store(score_ptrs, score, mask=mask)


@triton.jit
def decode_attention_forward_staged2_resident(
    score_ptr, cast_numerator_ptr, normaliser_ptr, b_g_h_part_size, b_g_h_part_shape, s_size,
    score_strides_b_g_h_part, score_stride_s, cast_numerator_strides_b_g_h_part,
    cast_numerator_stride_s, normaliser_strides_b_g_h_part, BLOCK_B_G_H_PART: tl.constexpr,
    BLOCK_S: tl.constexpr, LIMIT_S: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
    T: tl.constexpr,
):
    b_g_h_part_step = tl.program_id(0).to(INDEX)
    b_g_h_part = b_g_h_part_step * BLOCK_B_G_H_PART + tl.arange(0, BLOCK_B_G_H_PART)
    b_g_h_part_mask = b_g_h_part < b_g_h_part_size
    s = tl.arange(0, BLOCK_S)
    s_mask = (s < s_size) & (s < LIMIT_S)

    score_b_g_h_part = tiles.offset(b_g_h_part, b_g_h_part_shape, score_strides_b_g_h_part)
    score_ptrs = score_ptr + score_b_g_h_part[:, None] + (s * score_stride_s)[None, :]
    mask = b_g_h_part_mask[:, None] & s_mask[None, :]
    score = conversions.widen(tl.load(score_ptrs, mask=mask), FLOAT)
    # out = detach(dot(softmax(score, S), values, S))
    peak = words.max_along(tl.where(s_mask[None, :], score, float("-inf")), 1)
    numerator = words.fast_exp(score - peak[:, None])
    cast_numerator = conversions.round_to(numerator, T, FLOAT)
    denominator = tl.sum(tl.where(s_mask[None, :], numerator, 0.0), 1)
    normaliser = 1.0 / denominator
    cast_numerator_b_g_h_part = tiles.offset(
        b_g_h_part,
        b_g_h_part_shape,
        cast_numerator_strides_b_g_h_part,
    )
    cast_numerator_ptrs = cast_numerator_ptr + cast_numerator_b_g_h_part[:, None] + (s * cast_numerator_stride_s)[None, :]
    tiles.store(cast_numerator_ptrs, cast_numerator, mask=mask)
    normaliser_b_g_h_part = tiles.offset(
        b_g_h_part,
        b_g_h_part_shape,
        normaliser_strides_b_g_h_part,
    )
    normaliser_ptrs = normaliser_ptr + normaliser_b_g_h_part
    tiles.store(normaliser_ptrs, normaliser, mask=b_g_h_part_mask)


@triton.jit
def decode_attention_forward_staged2_looped(
    score_ptr, cast_numerator_ptr, normaliser_ptr, b_g_h_part_size, b_g_h_part_shape, s_size,
    s_blocks, score_strides_b_g_h_part, score_stride_s, cast_numerator_strides_b_g_h_part,
    cast_numerator_stride_s, normaliser_strides_b_g_h_part, BLOCK_B_G_H_PART: tl.constexpr,
    BLOCK_S: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_S: tl.constexpr,
    WIDTH_S: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    b_g_h_part_step = tl.program_id(0).to(INDEX)
    b_g_h_part = b_g_h_part_step * BLOCK_B_G_H_PART + tl.arange(0, BLOCK_B_G_H_PART)
    b_g_h_part_mask = b_g_h_part < b_g_h_part_size

    score_b_g_h_part = tiles.offset(b_g_h_part, b_g_h_part_shape, score_strides_b_g_h_part)
    score_peak = tl.full([BLOCK_B_G_H_PART, LANES_S], float("-inf"), FLOAT)
    score_total = tl.full([BLOCK_B_G_H_PART, LANES_S], 0.0, FLOAT)
    for s_step in tl.range(s_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
        s_mask = s < s_size
        score_ptrs = score_ptr + score_b_g_h_part[:, None] + (s * score_stride_s)[None, :]
        mask = b_g_h_part_mask[:, None] & s_mask[None, :]
        score = conversions.widen(
            tl.load(score_ptrs, mask=mask, eviction_policy="evict_last"),
            FLOAT,
        )
        # out = detach(dot(softmax(score, S), values, S))
        score_padded = tl.where(s_mask[None, :], score, float("-inf"))
        score_peak, score_shift, score_rescale = tiles.raise_peak(
            score_peak,
            tiles.fold(words.max_along, score_padded, 1, LANES_S, WIDTH_S),
        )
        exp_score = words.fast_exp(tiles.less(score_padded, score_shift, 1, WIDTH_S))
        score_total = score_total * score_rescale + tiles.fold(tl.sum, exp_score, 1, LANES_S, WIDTH_S)
    max_score = words.max_along(score_peak, 1)
    denominator = tl.sum(tiles.rescaled(score_total, score_peak, max_score[:, None]), 1)

    cast_numerator_b_g_h_part = tiles.offset(
        b_g_h_part,
        b_g_h_part_shape,
        cast_numerator_strides_b_g_h_part,
    )
    for s_step in tl.range(s_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        s = (s_blocks - 1 - s_step) * BLOCK_S + tl.arange(0, BLOCK_S)
        s_mask = s < s_size
        score_ptrs = score_ptr + score_b_g_h_part[:, None] + (s * score_stride_s)[None, :]
        mask = b_g_h_part_mask[:, None] & s_mask[None, :]
        score = conversions.widen(
            tl.load(score_ptrs, mask=mask, eviction_policy="evict_first"),
            FLOAT,
        )
        # out = detach(dot(softmax(score, S), values, S))
        numerator = words.fast_exp(score - max_score[:, None])
        cast_numerator = conversions.round_to(numerator, T, FLOAT)
        cast_numerator_ptrs = cast_numerator_ptr + cast_numerator_b_g_h_part[:, None] + (s * cast_numerator_stride_s)[None, :]
        tiles.store(cast_numerator_ptrs, cast_numerator, mask=mask)

    # out = detach(dot(softmax(score, S), values, S))
    normaliser = 1.0 / denominator
    normaliser_b_g_h_part = tiles.offset(
        b_g_h_part,
        b_g_h_part_shape,
        normaliser_strides_b_g_h_part,
    )
    normaliser_ptrs = normaliser_ptr + normaliser_b_g_h_part
    tiles.store(normaliser_ptrs, normaliser, mask=b_g_h_part_mask)


@triton.jit
def decode_attention_forward_staged2_peeled(
    score_ptr, cast_numerator_ptr, normaliser_ptr, b_g_h_part_size, b_g_h_part_shape, s_size,
    s_blocks, score_strides_b_g_h_part, score_stride_s, cast_numerator_stride_s,
    cast_numerator_strides_b_g_h_part, normaliser_strides_b_g_h_part, BLOCK_S: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, VECTOR: tl.constexpr, ENDS_ALIGNED: tl.constexpr,
    LANES_S: tl.constexpr, WIDTH_S: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
    T: tl.constexpr,
):
    b_g_h_part = tl.program_id(0).to(INDEX)
    score_b_g_h_part = tiles.offset(b_g_h_part, b_g_h_part_shape, score_strides_b_g_h_part)
    lead = score_b_g_h_part % VECTOR

    score_peak = tl.full([LANES_S], float("-inf"), FLOAT)
    score_total = tl.full([LANES_S], 0.0, FLOAT)
    for s_step in tl.range(s_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        slot = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
        at_edge = (s_step == 0) | (s_step * BLOCK_S + BLOCK_S > s_size)
        s = slot - lead
        s_mask = (s >= 0) & (s < s_size)
        score_ptrs = score_ptr + score_b_g_h_part // VECTOR * VECTOR + slot
        touched = tiles.touched_vectors(slot, lead, s_size, VECTOR)
        score = conversions.widen(
            tiles.load_peeled(score_ptrs, touched, s_mask, ENDS_ALIGNED),
            FLOAT,
        )
        # out = detach(dot(softmax(score, S), values, S))
        score_padded = tiles.where_if(at_edge, s_mask, score, float("-inf"))
        score_peak, score_shift, score_rescale = tiles.raise_peak(
            score_peak,
            tiles.fold(words.max_along, score_padded, 0, LANES_S, WIDTH_S),
        )
        exp_score = words.fast_exp(tiles.less(score_padded, score_shift, 0, WIDTH_S))
        score_total = score_total * score_rescale + tiles.fold(tl.sum, exp_score, 0, LANES_S, WIDTH_S)
    max_score = words.max_along(score_peak, 0)
    denominator = tl.sum(tiles.rescaled(score_total, score_peak, max_score), 0)

    cast_numerator_b_g_h_part = tiles.offset(
        b_g_h_part,
        b_g_h_part_shape,
        cast_numerator_strides_b_g_h_part,
    )
    for s_step in tl.range(s_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        slot = (s_blocks - 1 - s_step) * BLOCK_S + tl.arange(0, BLOCK_S)
        at_edge = (s_blocks - 1 - s_step == 0) | ((s_blocks - 1 - s_step) * BLOCK_S + BLOCK_S > s_size)
        s = slot - lead
        s_mask = (s >= 0) & (s < s_size)
        score_ptrs = score_ptr + score_b_g_h_part // VECTOR * VECTOR + slot
        touched = tiles.touched_vectors(slot, lead, s_size, VECTOR)
        score = conversions.widen(
            tiles.load_peeled(score_ptrs, touched, s_mask, ENDS_ALIGNED),
            FLOAT,
        )
        # out = detach(dot(softmax(score, S), values, S))
        numerator = words.fast_exp(score - max_score)
        cast_numerator = conversions.round_to(numerator, T, FLOAT)
        cast_numerator_ptrs = cast_numerator_ptr + cast_numerator_b_g_h_part // VECTOR * VECTOR + slot
        whole = tiles.whole_vectors(slot, lead, s_size, VECTOR)
        tiles.store_peeled(cast_numerator_ptrs, cast_numerator, whole, s_mask, at_edge)

    # out = detach(dot(softmax(score, S), values, S))
    normaliser = 1.0 / denominator
    normaliser_b_g_h_part = tiles.offset(
        b_g_h_part,
        b_g_h_part_shape,
        normaliser_strides_b_g_h_part,
    )
    normaliser_ptrs = normaliser_ptr + normaliser_b_g_h_part
    tiles.store(normaliser_ptrs, normaliser)


@triton.jit
def decode_attention_forward_staged2_split(
    score_ptr, peak_parts_2_ptr, denominator_parts_2_ptr, b_g_h_part_size, b_g_h_part_shape, s_size,
    s_blocks, s_parts, score_strides_b_g_h_part, score_stride_s, peak_parts_2_strides_b_g_h_part,
    peak_parts_2_stride_s_piece_2, denominator_parts_2_strides_b_g_h_part,
    denominator_parts_2_stride_s_piece_2, BLOCK_B_G_H_PART: tl.constexpr, BLOCK_S: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_S: tl.constexpr, WIDTH_S: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    s_part = program % s_parts
    b_g_h_part_step = program // s_parts
    b_g_h_part = b_g_h_part_step * BLOCK_B_G_H_PART + tl.arange(0, BLOCK_B_G_H_PART)
    b_g_h_part_mask = b_g_h_part < b_g_h_part_size

    score_b_g_h_part = tiles.offset(b_g_h_part, b_g_h_part_shape, score_strides_b_g_h_part)
    score_peak = tl.full([BLOCK_B_G_H_PART, LANES_S], float("-inf"), FLOAT)
    score_total = tl.full([BLOCK_B_G_H_PART, LANES_S], 0.0, FLOAT)
    for s_step in tl.range(s_part, s_blocks, s_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
        s_mask = s < s_size
        score_ptrs = score_ptr + score_b_g_h_part[:, None] + (s * score_stride_s)[None, :]
        mask = b_g_h_part_mask[:, None] & s_mask[None, :]
        score = conversions.widen(tl.load(score_ptrs, mask=mask), FLOAT)
        # out = detach(dot(softmax(score, S), values, S))
        score_padded = tl.where(s_mask[None, :], score, float("-inf"))
        score_peak, score_shift, score_rescale = tiles.raise_peak(
            score_peak,
            tiles.fold(words.max_along, score_padded, 1, LANES_S, WIDTH_S),
        )
        exp_score = words.fast_exp(tiles.less(score_padded, score_shift, 1, WIDTH_S))
        score_total = score_total * score_rescale + tiles.fold(tl.sum, exp_score, 1, LANES_S, WIDTH_S)
    max_score = words.max_along(score_peak, 1)
    denominator = tl.sum(tiles.rescaled(score_total, score_peak, max_score[:, None]), 1)

    peak_parts_2_b_g_h_part = tiles.offset(
        b_g_h_part,
        b_g_h_part_shape,
        peak_parts_2_strides_b_g_h_part,
    )
    peak_parts_2_ptrs = peak_parts_2_ptr + s_part * peak_parts_2_stride_s_piece_2 + peak_parts_2_b_g_h_part
    tiles.store(peak_parts_2_ptrs, max_score, mask=b_g_h_part_mask)
    denominator_parts_2_b_g_h_part = tiles.offset(
        b_g_h_part,
        b_g_h_part_shape,
        denominator_parts_2_strides_b_g_h_part,
    )
    denominator_parts_2_ptrs = denominator_parts_2_ptr + s_part * denominator_parts_2_stride_s_piece_2 + denominator_parts_2_b_g_h_part
    tiles.store(denominator_parts_2_ptrs, denominator, mask=b_g_h_part_mask)


@triton.jit
def decode_attention_forward_staged2_split_finish(
    peak_parts_2_ptr, score_ptr, cast_numerator_ptr, denominator_parts_2_ptr, normaliser_ptr,
    b_g_h_part_size, b_g_h_part_shape, s_size, s_blocks, s_parts, s_piece_2_size, s_piece_2_blocks,
    peak_parts_2_strides_b_g_h_part, peak_parts_2_stride_s_piece_2, score_strides_b_g_h_part,
    score_stride_s, cast_numerator_strides_b_g_h_part, cast_numerator_stride_s,
    denominator_parts_2_strides_b_g_h_part, denominator_parts_2_stride_s_piece_2,
    normaliser_strides_b_g_h_part, BLOCK_B_G_H_PART: tl.constexpr, BLOCK_S: tl.constexpr,
    BLOCK_S_PIECE_2: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_S_PIECE_2: tl.constexpr, WIDTH_S_PIECE_2: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr, T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    s_part = program % s_parts
    b_g_h_part_step = program // s_parts
    b_g_h_part = b_g_h_part_step * BLOCK_B_G_H_PART + tl.arange(0, BLOCK_B_G_H_PART)
    b_g_h_part_mask = b_g_h_part < b_g_h_part_size

    peak_parts_2_b_g_h_part = tiles.offset(
        b_g_h_part,
        b_g_h_part_shape,
        peak_parts_2_strides_b_g_h_part,
    )
    peak_parts_2_max = tl.full([BLOCK_B_G_H_PART, LANES_S_PIECE_2], float("-inf"), FLOAT)
    for s_piece_2_step in tl.range(s_piece_2_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        s_piece_2 = s_piece_2_step * BLOCK_S_PIECE_2 + tl.arange(0, BLOCK_S_PIECE_2)
        s_piece_2_mask = s_piece_2 < s_piece_2_size
        peak_parts_2_ptrs = peak_parts_2_ptr + peak_parts_2_b_g_h_part[:, None] + (s_piece_2 * peak_parts_2_stride_s_piece_2)[None, :]
        mask = b_g_h_part_mask[:, None] & s_piece_2_mask[None, :]
        peak_parts_2 = conversions.widen(
            tl.load(peak_parts_2_ptrs, mask=mask, eviction_policy="evict_last"),
            FLOAT,
        )
        # out = detach(dot(softmax(score, S), values, S))
        peak_parts_2_max = words.maximum(
            peak_parts_2_max,
            tiles.fold(words.max_along, tl.where(s_piece_2_mask[None, :], peak_parts_2, float("-inf")), 1, LANES_S_PIECE_2, WIDTH_S_PIECE_2),
        )
    peak = words.max_along(peak_parts_2_max, 1)

    score_b_g_h_part = tiles.offset(b_g_h_part, b_g_h_part_shape, score_strides_b_g_h_part)
    cast_numerator_b_g_h_part = tiles.offset(
        b_g_h_part,
        b_g_h_part_shape,
        cast_numerator_strides_b_g_h_part,
    )
    for s_step in tl.range(s_part, s_blocks, s_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
        s_mask = s < s_size
        score_ptrs = score_ptr + score_b_g_h_part[:, None] + (s * score_stride_s)[None, :]
        mask_2 = b_g_h_part_mask[:, None] & s_mask[None, :]
        score = conversions.widen(tl.load(score_ptrs, mask=mask_2), FLOAT)
        # out = detach(dot(softmax(score, S), values, S))
        numerator = words.fast_exp(score - peak[:, None])
        cast_numerator = conversions.round_to(numerator, T, FLOAT)
        cast_numerator_ptrs = cast_numerator_ptr + cast_numerator_b_g_h_part[:, None] + (s * cast_numerator_stride_s)[None, :]
        tiles.store(cast_numerator_ptrs, cast_numerator, mask=mask_2)

    denominator_parts_2_b_g_h_part = tiles.offset(
        b_g_h_part,
        b_g_h_part_shape,
        denominator_parts_2_strides_b_g_h_part,
    )
    mul_denominator_parts_2_sum = tl.full([BLOCK_B_G_H_PART, LANES_S_PIECE_2], 0.0, FLOAT)
    for s_piece_2_step in tl.range(s_piece_2_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        s_piece_2 = (s_piece_2_blocks - 1 - s_piece_2_step) * BLOCK_S_PIECE_2 + tl.arange(0, BLOCK_S_PIECE_2)
        s_piece_2_mask = s_piece_2 < s_piece_2_size
        peak_parts_2_ptrs = peak_parts_2_ptr + peak_parts_2_b_g_h_part[:, None] + (s_piece_2 * peak_parts_2_stride_s_piece_2)[None, :]
        mask = b_g_h_part_mask[:, None] & s_piece_2_mask[None, :]
        peak_parts_2 = conversions.widen(
            tl.load(peak_parts_2_ptrs, mask=mask, eviction_policy="evict_first"),
            FLOAT,
        )
        denominator_parts_2_ptrs = denominator_parts_2_ptr + denominator_parts_2_b_g_h_part[:, None] + (s_piece_2 * denominator_parts_2_stride_s_piece_2)[None, :]
        denominator_parts_2 = conversions.widen(tl.load(denominator_parts_2_ptrs, mask=mask), FLOAT)
        # out = detach(dot(softmax(score, S), values, S))
        mul_denominator_parts_2 = denominator_parts_2 * words.fast_exp(peak_parts_2 - peak[:, None])
        mul_denominator_parts_2_sum = mul_denominator_parts_2_sum + tiles.fold(tl.sum, tl.where(s_piece_2_mask[None, :], mul_denominator_parts_2, 0.0), 1, LANES_S_PIECE_2, WIDTH_S_PIECE_2)
    denominator = tl.sum(mul_denominator_parts_2_sum, 1)

    # out = detach(dot(softmax(score, S), values, S))
    normaliser = 1.0 / denominator
    normaliser_b_g_h_part = tiles.offset(
        b_g_h_part,
        b_g_h_part_shape,
        normaliser_strides_b_g_h_part,
    )
    normaliser_ptrs = normaliser_ptr + normaliser_b_g_h_part
    if s_part == 0:
        tiles.store(normaliser_ptrs, normaliser, mask=b_g_h_part_mask)


@triton.jit
def decode_attention_forward_staged3_tiled(
    lengths_ptr, cast_numerator_ptr, v_ptr, normaliser_ptr, out_ptr, gt_s_count, b_size, g_size,
    h_part_size, h_part_blocks, d_size, d_blocks, s_size, s_blocks, lengths_stride_b,
    cast_numerator_stride_b, cast_numerator_stride_g, cast_numerator_stride_h_part,
    cast_numerator_stride_s, v_stride_b, v_stride_g, v_stride_d, v_stride_s, normaliser_stride_b,
    normaliser_stride_g, normaliser_stride_h_part, out_stride_b, out_stride_g, out_stride_h_part,
    out_stride_d, BLOCK_H_PART: tl.constexpr, BLOCK_D: tl.constexpr, BLOCK_S: tl.constexpr,
    STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
    T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    h_part_step = program // d_blocks % h_part_blocks
    g = program // d_blocks // h_part_blocks % g_size
    b = program // d_blocks // h_part_blocks // g_size
    h_part_step, d_step = tl.swizzle2d(h_part_step, d_step, h_part_blocks, d_blocks, 8)
    h_part = h_part_step * BLOCK_H_PART + tl.arange(0, BLOCK_H_PART)
    h_part_mask = h_part < h_part_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    lengths = tl.load(lengths_ptr + b * lengths_stride_b).to(tl.int64)
    clamp_lengths = words.clamp(lengths, -288230376151711744, 288230376151711744)
    s_end = tl.minimum(s_size, clamp_lengths)
    s_end_2 = tl.maximum(s_end, 0).to(INDEX)
    accumulator = tl.full([BLOCK_H_PART, BLOCK_D], 0, FLOAT)
    for s_step in tl.range(tl.cdiv(s_end_2, BLOCK_S), num_stages=STAGES):
        s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
        s_mask = s < s_size
        # out = detach(dot(softmax(score, S), values, S))
        cast_numerator_ptrs = cast_numerator_ptr + b * cast_numerator_stride_b + g * cast_numerator_stride_g + (h_part * cast_numerator_stride_h_part)[:, None] + (s * cast_numerator_stride_s)[None, :]
        mask = h_part_mask[:, None] & s_mask[None, :]
        cast_numerator_tile = tl.load(cast_numerator_ptrs, mask=mask, other=0.0)
        # filled = index(S) < lengths
        filled = s < lengths
        v_ptrs = v_ptr + b * v_stride_b + g * v_stride_g + (d * v_stride_d)[:, None] + (s * v_stride_s)[None, :]
        mask_2 = d_mask[:, None] & s_mask[None, :]
        where_filled_tile = products.operand(
            tl.load(v_ptrs, mask=mask_2 & filled[None, :], other=0.0),
            T,
        )
        accumulator = products.dot(
            cast_numerator_tile,
            tl.trans(where_filled_tile),
            accumulator,
            TF32,
        )

    normaliser_ptrs = normaliser_ptr + b * normaliser_stride_b + g * normaliser_stride_g + h_part * normaliser_stride_h_part
    normaliser = conversions.widen(tl.load(normaliser_ptrs, mask=h_part_mask), FLOAT)
    # out = detach(dot(softmax(score, S), values, S))
    out = tl.where(gt_s_count, accumulator * normaliser[:, None], 0.0)
    out_ptrs = out_ptr + b * out_stride_b + g * out_stride_g + (h_part * out_stride_h_part)[:, None] + (d * out_stride_d)[None, :]
    mask_3 = h_part_mask[:, None] & d_mask[None, :]
    tiles.store(out_ptrs, out, mask=mask_3)


@triton.jit
def decode_attention_forward_staged3_split(
    lengths_ptr, cast_numerator_ptr, v_ptr, accumulator_parts_2_ptr, b_size, g_size, h_part_size,
    h_part_blocks, d_size, d_blocks, s_size, s_blocks, s_parts, lengths_stride_b,
    cast_numerator_stride_b, cast_numerator_stride_g, cast_numerator_stride_h_part,
    cast_numerator_stride_s, v_stride_b, v_stride_g, v_stride_d, v_stride_s,
    accumulator_parts_2_stride_b, accumulator_parts_2_stride_g, accumulator_parts_2_stride_h_part,
    accumulator_parts_2_stride_d, accumulator_parts_2_stride_s_piece_4, BLOCK_H_PART: tl.constexpr,
    BLOCK_D: tl.constexpr, BLOCK_S: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    s_part = program % s_parts
    d_step = program // s_parts % d_blocks
    h_part_step = program // s_parts // d_blocks % h_part_blocks
    g = program // s_parts // d_blocks // h_part_blocks % g_size
    b = program // s_parts // d_blocks // h_part_blocks // g_size
    h_part_step, d_step = tl.swizzle2d(h_part_step, d_step, h_part_blocks, d_blocks, 8)
    h_part = h_part_step * BLOCK_H_PART + tl.arange(0, BLOCK_H_PART)
    h_part_mask = h_part < h_part_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    lengths = tl.load(lengths_ptr + b * lengths_stride_b).to(tl.int64)
    clamp_lengths = words.clamp(lengths, -288230376151711744, 288230376151711744)
    s_end = tl.minimum(s_size, clamp_lengths)
    s_end_2 = tl.maximum(s_end, 0).to(INDEX)
    accumulator = tl.full([BLOCK_H_PART, BLOCK_D], 0, FLOAT)
    for s_step in tl.range(s_part, tl.cdiv(s_end_2, BLOCK_S), s_parts, num_stages=STAGES):
        s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
        s_mask = s < s_size
        # out = detach(dot(softmax(score, S), values, S))
        cast_numerator_ptrs = cast_numerator_ptr + b * cast_numerator_stride_b + g * cast_numerator_stride_g + (h_part * cast_numerator_stride_h_part)[:, None] + (s * cast_numerator_stride_s)[None, :]
        mask = h_part_mask[:, None] & s_mask[None, :]
        cast_numerator_tile = tl.load(cast_numerator_ptrs, mask=mask, other=0.0)
        # filled = index(S) < lengths
        filled = s < lengths
        v_ptrs = v_ptr + b * v_stride_b + g * v_stride_g + (d * v_stride_d)[:, None] + (s * v_stride_s)[None, :]
        mask_2 = d_mask[:, None] & s_mask[None, :]
        where_filled_tile = products.operand(
            tl.load(v_ptrs, mask=mask_2 & filled[None, :], other=0.0),
            T,
        )
        accumulator = products.dot(
            cast_numerator_tile,
            tl.trans(where_filled_tile),
            accumulator,
            TF32,
        )

    accumulator_parts_2_ptrs = accumulator_parts_2_ptr + b * accumulator_parts_2_stride_b + g * accumulator_parts_2_stride_g + s_part * accumulator_parts_2_stride_s_piece_4 + (h_part * accumulator_parts_2_stride_h_part)[:, None] + (d * accumulator_parts_2_stride_d)[None, :]
    mask_3 = h_part_mask[:, None] & d_mask[None, :]
    tiles.store(accumulator_parts_2_ptrs, accumulator, mask=mask_3)


@triton.jit
def decode_attention_forward_staged3_split_finish(
    accumulator_parts_2_ptr, normaliser_ptr, out_ptr, gt_s_count, s_piece_4_size, s_piece_4_blocks,
    b_g_h_part_size, b_g_h_part_shape, d_size, d_blocks, accumulator_parts_2_stride_s_piece_4,
    accumulator_parts_2_strides_b_g_h_part, accumulator_parts_2_stride_d,
    normaliser_strides_b_g_h_part, out_strides_b_g_h_part, out_stride_d,
    BLOCK_S_PIECE_4: tl.constexpr, BLOCK_B_G_H_PART: tl.constexpr, BLOCK_D: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_S_PIECE_4: tl.constexpr,
    WIDTH_S_PIECE_4: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    b_g_h_part_step = program // d_blocks
    b_g_h_part = b_g_h_part_step * BLOCK_B_G_H_PART + tl.arange(0, BLOCK_B_G_H_PART)
    b_g_h_part_mask = b_g_h_part < b_g_h_part_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    accumulator_parts_2_b_g_h_part = tiles.offset(
        b_g_h_part,
        b_g_h_part_shape,
        accumulator_parts_2_strides_b_g_h_part,
    )
    accumulator_parts_2_sum = tl.full([LANES_S_PIECE_4, BLOCK_B_G_H_PART, BLOCK_D], 0.0, FLOAT)
    for s_piece_4_step in tl.range(s_piece_4_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        s_piece_4 = s_piece_4_step * BLOCK_S_PIECE_4 + tl.arange(0, BLOCK_S_PIECE_4)
        s_piece_4_mask = s_piece_4 < s_piece_4_size
        accumulator_parts_2_ptrs = accumulator_parts_2_ptr + (s_piece_4 * accumulator_parts_2_stride_s_piece_4)[:, None, None] + accumulator_parts_2_b_g_h_part[None, :, None] + (d * accumulator_parts_2_stride_d)[None, None, :]
        mask = s_piece_4_mask[:, None, None] & b_g_h_part_mask[None, :, None] & d_mask[None, None, :]
        accumulator_parts_2 = conversions.widen(tl.load(accumulator_parts_2_ptrs, mask=mask), FLOAT)
        # out = detach(dot(softmax(score, S), values, S))
        accumulator_parts_2_sum = accumulator_parts_2_sum + tiles.fold(tl.sum, tl.where(s_piece_4_mask[:, None, None], accumulator_parts_2, 0.0), 0, LANES_S_PIECE_4, WIDTH_S_PIECE_4)
    accumulator = tl.sum(accumulator_parts_2_sum, 0)

    normaliser_b_g_h_part = tiles.offset(
        b_g_h_part,
        b_g_h_part_shape,
        normaliser_strides_b_g_h_part,
    )
    normaliser_ptrs = normaliser_ptr + normaliser_b_g_h_part
    normaliser = conversions.widen(tl.load(normaliser_ptrs, mask=b_g_h_part_mask), FLOAT)
    # out = detach(dot(softmax(score, S), values, S))
    out = tl.where(gt_s_count, accumulator * normaliser[:, None], 0.0)
    out_b_g_h_part = tiles.offset(b_g_h_part, b_g_h_part_shape, out_strides_b_g_h_part)
    out_ptrs = out_ptr + out_b_g_h_part[:, None] + (d * out_stride_d)[None, :]
    mask_2 = b_g_h_part_mask[:, None] & d_mask[None, :]
    tiles.store(out_ptrs, out, mask=mask_2)
