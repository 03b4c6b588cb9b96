"""The kernels of attention. Written by opspec: change the spec, not this file.

Kernels whose names differ only in the schedule compute the same values. Each call runs one of them.
"""

import triton
import triton.language as tl

from .. import _conversions as conversions
from .. import _products as products
from .. import _tiles as tiles
from .. import _words as words


@triton.jit
def attention_forward_tiles_streamed(
    q_ptr, k_ptr, v_ptr, out_ptr, saved_peak_ptr, saved_normaliser_ptr, clamp_window, add_window,
    window, neg_window, choose_has_scale, div_has_scale, softcap, sub_s_count, has_window, causal,
    has_softcap, gt_s_count, has_saved_peak, has_saved_normaliser, b_g_size, b_g_shape, l_size,
    h_part_size, h_part_blocks, s_size, s_blocks, d_size, q_strides_b_g, q_stride_l,
    q_stride_h_part, q_stride_d, k_strides_b_g, k_stride_s, k_stride_d, v_strides_b_g, v_stride_s,
    v_stride_d, out_strides_b_g, out_stride_l, out_stride_h_part, out_stride_d,
    saved_peak_strides_b_g, saved_peak_stride_l, saved_peak_stride_h_part,
    saved_normaliser_strides_b_g, saved_normaliser_stride_l, saved_normaliser_stride_h_part,
    BLOCK_H_PART: tl.constexpr, BLOCK_S: tl.constexpr, BLOCK_D: tl.constexpr, LIMIT_D: tl.constexpr,
    STAGES: tl.constexpr, PHASES: tl.constexpr, COPY_ENGINE: tl.constexpr, TF32: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    h_part_step = program % h_part_blocks
    b_g = program // h_part_blocks
    # The longest loops start first.
    h_part_step = h_part_blocks - 1 - h_part_step
    l_h_part = h_part_step * BLOCK_H_PART + tl.arange(0, BLOCK_H_PART)
    l_h_part_mask = l_h_part < l_size * h_part_size
    d = tl.arange(0, BLOCK_D)
    d_mask = (d < d_size) & (d < LIMIT_D)

    l = l_h_part // h_part_size
    # distance = index(L) + (S - L) - index(S)
    add_l = l + sub_s_count
    s_first = tl.maximum(
        0,
        tl.where(has_window, tl.min(tl.where(l_h_part_mask, add_l - clamp_window + 1, s_size)), 0),
    )
    s_first_2 = tl.minimum(s_first, s_size).to(INDEX)
    s_end = tl.minimum(
        s_size,
        tl.where(causal, tl.max(tl.where(l_h_part_mask, add_l + 1, 0)), s_size),
    )
    s_end_2 = tl.minimum(
        s_end,
        tl.where(has_window, tl.max(tl.where(l_h_part_mask, add_l - add_window + 1, 0)), s_end),
    )
    s_end_3 = tl.maximum(s_end_2, 0).to(INDEX)
    s_whole_first = tl.maximum(
        0,
        tl.where(has_window, tl.max(tl.where(l_h_part_mask, add_l - clamp_window + 1, 0)), 0),
    )
    s_whole_first_2 = tl.minimum(s_whole_first, s_size).to(INDEX)
    s_whole_end = tl.minimum(
        s_size,
        tl.where(causal, tl.min(tl.where(l_h_part_mask, add_l + 1, s_size)), s_size),
    )
    s_whole_end_2 = tl.minimum(
        s_whole_end,
        tl.where(has_window, tl.min(tl.where(l_h_part_mask, add_l - add_window + 1, s_size)), s_whole_end),
    )
    s_whole_end_3 = tl.maximum(s_whole_end_2, 0).to(INDEX)
    s_steps = tiles.steps(
        s_first_2 // BLOCK_S,
        tl.cdiv(s_end_3, BLOCK_S),
        s_whole_first_2,
        s_whole_end_3,
        BLOCK_S,
    )
    q_b_g = tiles.offset(b_g, b_g_shape, q_strides_b_g)
    h_part = l_h_part % h_part_size
    q_ptrs = q_ptr + q_b_g + (l * q_stride_l)[:, None] + (h_part * q_stride_h_part)[:, None] + (d * q_stride_d)[None, :]
    mask = l_h_part_mask[:, None] & d_mask[None, :]
    q_tile = tl.load(q_ptrs, mask=mask, other=0.0)
    k_b_g = tiles.offset(b_g, b_g_shape, k_strides_b_g)
    k_blocks = products.describe(k_ptr + k_b_g, (s_size, d_size), (k_stride_s, k_stride_d), BLOCK_S, BLOCK_D) if COPY_ENGINE else None
    score_peak = tl.full([BLOCK_H_PART], float("-inf"), FLOAT)
    score_total = tl.full([BLOCK_H_PART], 0.0, FLOAT)
    accumulator = tl.full([BLOCK_H_PART, BLOCK_D], 0, FLOAT)
    v_b_g = tiles.offset(b_g, b_g_shape, v_strides_b_g)
    v_blocks = products.describe(v_ptr + v_b_g, (s_size, d_size), (v_stride_s, v_stride_d), BLOCK_S, BLOCK_D) if COPY_ENGINE else None
    for phase in tl.static_range(PHASES):
        for turn in tl.range(tiles.turns(s_steps, phase, PHASES), num_stages=STAGES):
            s_step, at_edge = tiles.take(s_steps, turn, phase, PHASES)
            s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
            s_mask = (s < s_size) | ~at_edge
            # distance = index(L) + (S - L) - index(S)
            distance = add_l[:, None] - s[None, :]
            # score = score if window is None else where((distance < window) & (distance > -window), score, -inf)
            and_distance = ((distance < window) | ~at_edge) & ((distance > neg_window) | ~at_edge)
            # score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
            k_ptrs = k_ptr + k_b_g + (s * k_stride_s)[:, None] + (d * k_stride_d)[None, :]
            mask_2 = s_mask[:, None] & d_mask[None, :]
            k_tile = products.load_block(k_blocks, k_stride_d, (s_step * BLOCK_S, 0)) if COPY_ENGINE else tl.load(k_ptrs, mask=mask_2, other=0.0)
            dot_q = products.dot(
                q_tile,
                tl.trans(k_tile),
                tl.zeros([BLOCK_H_PART, BLOCK_S], FLOAT),
                TF32,
            )
            score = dot_q * choose_has_scale
            # score = score if softcap is None else softcap * tanh(score / softcap)
            score_2 = tl.where(has_softcap, softcap * words.tanh(dot_q * div_has_scale), score)
            # score = where(distance >= 0, score, -inf) if causal else score
            where_distance = tl.where((distance >= 0) | ~at_edge, score_2, float("-inf"))
            score_3 = tl.where(causal, where_distance, score_2)
            # score = score if window is None else where((distance < window) & (distance > -window), score, -inf)
            score_4 = tl.where(has_window, tl.where(and_distance, score_3, float("-inf")), score_3)
            # out = dot(softmax(score, S), at(v, G=group), S)
            score_padded = tiles.where_if(at_edge, s_mask[None, :], score_4, float("-inf"))
            score_peak, score_shift, score_rescale = tiles.raise_peak(
                score_peak,
                words.max_along(score_padded, 1),
            )
            exp_score = words.fast_exp(score_padded - score_shift[:, None])
            score_total = score_total * score_rescale + tl.sum(exp_score, 1)
            v_ptrs = v_ptr + v_b_g + (s * v_stride_s)[:, None] + (d * v_stride_d)[None, :]
            v_tile = products.load_block(v_blocks, v_stride_d, (s_step * BLOCK_S, 0)) if COPY_ENGINE else tl.load(v_ptrs, mask=mask_2, other=0.0)
            accumulator = products.dot(
                conversions.narrow(exp_score, v_tile.dtype),
                v_tile,
                accumulator * score_rescale[:, None],
                TF32,
            )

    # out = dot(softmax(score, S), at(v, G=group), S)
    normaliser = 1.0 / score_total
    out = tl.where(gt_s_count, accumulator * normaliser[:, None], 0.0)
    out_b_g = tiles.offset(b_g, b_g_shape, out_strides_b_g)
    out_ptrs = out_ptr + out_b_g + (l * out_stride_l)[:, None] + (h_part * out_stride_h_part)[:, None] + (d * out_stride_d)[None, :]
    tiles.store(out_ptrs, out, mask=mask)
    saved_peak_b_g = tiles.offset(b_g, b_g_shape, saved_peak_strides_b_g)
    saved_peak_ptrs = saved_peak_ptr + saved_peak_b_g + l * saved_peak_stride_l + h_part * saved_peak_stride_h_part
    if has_saved_peak:
        tiles.store(saved_peak_ptrs, score_peak, mask=l_h_part_mask)
    saved_normaliser_b_g = tiles.offset(b_g, b_g_shape, saved_normaliser_strides_b_g)
    saved_normaliser_ptrs = saved_normaliser_ptr + saved_normaliser_b_g + l * saved_normaliser_stride_l + h_part * saved_normaliser_stride_h_part
    if has_saved_normaliser:
        tiles.store(saved_normaliser_ptrs, normaliser, mask=l_h_part_mask)


@triton.jit
def attention_forward_tiles_streamed_split(
    q_ptr, k_ptr, v_ptr, peak_parts_ptr, denominator_parts_ptr, accumulator_parts_ptr, clamp_window,
    add_window, window, neg_window, choose_has_scale, div_has_scale, softcap, sub_s_count,
    has_window, causal, has_softcap, b_g_size, b_g_shape, l_size, h_part_size, h_part_blocks,
    s_size, s_blocks, s_parts, d_size, q_strides_b_g, q_stride_l, q_stride_h_part, q_stride_d,
    k_strides_b_g, k_stride_s, k_stride_d, v_strides_b_g, v_stride_s, v_stride_d,
    peak_parts_strides_b_g, peak_parts_stride_l, peak_parts_stride_h_part,
    peak_parts_stride_s_piece, denominator_parts_strides_b_g, denominator_parts_stride_l,
    denominator_parts_stride_h_part, denominator_parts_stride_s_piece,
    accumulator_parts_strides_b_g, accumulator_parts_stride_l, accumulator_parts_stride_h_part,
    accumulator_parts_stride_d, accumulator_parts_stride_s_piece, BLOCK_H_PART: tl.constexpr,
    BLOCK_S: tl.constexpr, BLOCK_D: tl.constexpr, LIMIT_D: tl.constexpr, STAGES: tl.constexpr,
    PHASES: tl.constexpr, COPY_ENGINE: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    s_part = program % s_parts
    h_part_step = program // s_parts % h_part_blocks
    b_g = program // s_parts // h_part_blocks
    # The longest loops start first.
    h_part_step = h_part_blocks - 1 - h_part_step
    l_h_part = h_part_step * BLOCK_H_PART + tl.arange(0, BLOCK_H_PART)
    l_h_part_mask = l_h_part < l_size * h_part_size
    d = tl.arange(0, BLOCK_D)
    d_mask = (d < d_size) & (d < LIMIT_D)

    l = l_h_part // h_part_size
    # distance = index(L) + (S - L) - index(S)
    add_l = l + sub_s_count
    s_first = tl.maximum(
        0,
        tl.where(has_window, tl.min(tl.where(l_h_part_mask, add_l - clamp_window + 1, s_size)), 0),
    )
    s_first_2 = tl.minimum(s_first, s_size).to(INDEX)
    s_end = tl.minimum(
        s_size,
        tl.where(causal, tl.max(tl.where(l_h_part_mask, add_l + 1, 0)), s_size),
    )
    s_end_2 = tl.minimum(
        s_end,
        tl.where(has_window, tl.max(tl.where(l_h_part_mask, add_l - add_window + 1, 0)), s_end),
    )
    s_end_3 = tl.maximum(s_end_2, 0).to(INDEX)
    s_whole_first = tl.maximum(
        0,
        tl.where(has_window, tl.max(tl.where(l_h_part_mask, add_l - clamp_window + 1, 0)), 0),
    )
    s_whole_first_2 = tl.minimum(s_whole_first, s_size).to(INDEX)
    s_whole_end = tl.minimum(
        s_size,
        tl.where(causal, tl.min(tl.where(l_h_part_mask, add_l + 1, s_size)), s_size),
    )
    s_whole_end_2 = tl.minimum(
        s_whole_end,
        tl.where(has_window, tl.min(tl.where(l_h_part_mask, add_l - add_window + 1, s_size)), s_whole_end),
    )
    s_whole_end_3 = tl.maximum(s_whole_end_2, 0).to(INDEX)
    s_steps = tiles.steps(
        s_first_2 // BLOCK_S,
        tl.cdiv(s_end_3, BLOCK_S),
        s_whole_first_2,
        s_whole_end_3,
        BLOCK_S,
    )
    q_b_g = tiles.offset(b_g, b_g_shape, q_strides_b_g)
    h_part = l_h_part % h_part_size
    q_ptrs = q_ptr + q_b_g + (l * q_stride_l)[:, None] + (h_part * q_stride_h_part)[:, None] + (d * q_stride_d)[None, :]
    mask = l_h_part_mask[:, None] & d_mask[None, :]
    q_tile = tl.load(q_ptrs, mask=mask, other=0.0)
    k_b_g = tiles.offset(b_g, b_g_shape, k_strides_b_g)
    k_blocks = products.describe(k_ptr + k_b_g, (s_size, d_size), (k_stride_s, k_stride_d), BLOCK_S, BLOCK_D) if COPY_ENGINE else None
    score_peak = tl.full([BLOCK_H_PART], float("-inf"), FLOAT)
    score_total = tl.full([BLOCK_H_PART], 0.0, FLOAT)
    accumulator = tl.full([BLOCK_H_PART, BLOCK_D], 0, FLOAT)
    v_b_g = tiles.offset(b_g, b_g_shape, v_strides_b_g)
    v_blocks = products.describe(v_ptr + v_b_g, (s_size, d_size), (v_stride_s, v_stride_d), BLOCK_S, BLOCK_D) if COPY_ENGINE else None
    for phase in tl.static_range(PHASES):
        for turn in tl.range(s_part, tiles.turns(s_steps, phase, PHASES), s_parts, num_stages=STAGES):
            s_step, at_edge = tiles.take(s_steps, turn, phase, PHASES)
            s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
            s_mask = (s < s_size) | ~at_edge
            # distance = index(L) + (S - L) - index(S)
            distance = add_l[:, None] - s[None, :]
            # score = score if window is None else where((distance < window) & (distance > -window), score, -inf)
            and_distance = ((distance < window) | ~at_edge) & ((distance > neg_window) | ~at_edge)
            # score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
            k_ptrs = k_ptr + k_b_g + (s * k_stride_s)[:, None] + (d * k_stride_d)[None, :]
            mask_2 = s_mask[:, None] & d_mask[None, :]
            k_tile = products.load_block(k_blocks, k_stride_d, (s_step * BLOCK_S, 0)) if COPY_ENGINE else tl.load(k_ptrs, mask=mask_2, other=0.0)
            dot_q = products.dot(
                q_tile,
                tl.trans(k_tile),
                tl.zeros([BLOCK_H_PART, BLOCK_S], FLOAT),
                TF32,
            )
            score = dot_q * choose_has_scale
            # score = score if softcap is None else softcap * tanh(score / softcap)
            score_2 = tl.where(has_softcap, softcap * words.tanh(dot_q * div_has_scale), score)
            # score = where(distance >= 0, score, -inf) if causal else score
            where_distance = tl.where((distance >= 0) | ~at_edge, score_2, float("-inf"))
            score_3 = tl.where(causal, where_distance, score_2)
            # score = score if window is None else where((distance < window) & (distance > -window), score, -inf)
            score_4 = tl.where(has_window, tl.where(and_distance, score_3, float("-inf")), score_3)
            # out = dot(softmax(score, S), at(v, G=group), S)
            score_padded = tiles.where_if(at_edge, s_mask[None, :], score_4, float("-inf"))
            score_peak, score_shift, score_rescale = tiles.raise_peak(
                score_peak,
                words.max_along(score_padded, 1),
            )
            exp_score = words.fast_exp(score_padded - score_shift[:, None])
            score_total = score_total * score_rescale + tl.sum(exp_score, 1)
            v_ptrs = v_ptr + v_b_g + (s * v_stride_s)[:, None] + (d * v_stride_d)[None, :]
            v_tile = products.load_block(v_blocks, v_stride_d, (s_step * BLOCK_S, 0)) if COPY_ENGINE else tl.load(v_ptrs, mask=mask_2, other=0.0)
            accumulator = products.dot(
                conversions.narrow(exp_score, v_tile.dtype),
                v_tile,
                accumulator * score_rescale[:, None],
                TF32,
            )

    peak_parts_b_g = tiles.offset(b_g, b_g_shape, peak_parts_strides_b_g)
    peak_parts_ptrs = peak_parts_ptr + peak_parts_b_g + s_part * peak_parts_stride_s_piece + l * peak_parts_stride_l + h_part * peak_parts_stride_h_part
    tiles.store(peak_parts_ptrs, score_peak, mask=l_h_part_mask)
    denominator_parts_b_g = tiles.offset(b_g, b_g_shape, denominator_parts_strides_b_g)
    denominator_parts_ptrs = denominator_parts_ptr + denominator_parts_b_g + s_part * denominator_parts_stride_s_piece + l * denominator_parts_stride_l + h_part * denominator_parts_stride_h_part
    tiles.store(denominator_parts_ptrs, score_total, mask=l_h_part_mask)
    accumulator_parts_b_g = tiles.offset(b_g, b_g_shape, accumulator_parts_strides_b_g)
    accumulator_parts_ptrs = accumulator_parts_ptr + accumulator_parts_b_g + s_part * accumulator_parts_stride_s_piece + (l * accumulator_parts_stride_l)[:, None] + (h_part * accumulator_parts_stride_h_part)[:, None] + (d * accumulator_parts_stride_d)[None, :]
    tiles.store(accumulator_parts_ptrs, accumulator, mask=mask)


@triton.jit
def attention_forward_tiles_streamed_split_finish(
    peak_parts_ptr, accumulator_parts_ptr, denominator_parts_ptr, out_ptr, gt_s_count, s_piece_size,
    s_piece_blocks, b_g_h_part_l_size, b_g_h_part_l_shape, d_size, d_blocks,
    peak_parts_stride_s_piece, peak_parts_strides_b_g_h_part_l, accumulator_parts_stride_s_piece,
    accumulator_parts_strides_b_g_h_part_l, accumulator_parts_stride_d,
    denominator_parts_stride_s_piece, denominator_parts_strides_b_g_h_part_l,
    out_strides_b_g_h_part_l, out_stride_d, BLOCK_S_PIECE: tl.constexpr,
    BLOCK_B_G_H_PART_L: tl.constexpr, BLOCK_D: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_S_PIECE: tl.constexpr, WIDTH_S_PIECE: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    b_g_h_part_l_step = program // d_blocks
    b_g_h_part_l = b_g_h_part_l_step * BLOCK_B_G_H_PART_L + tl.arange(0, BLOCK_B_G_H_PART_L)
    b_g_h_part_l_mask = b_g_h_part_l < b_g_h_part_l_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    peak_parts_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        peak_parts_strides_b_g_h_part_l,
    )
    peak_parts_max = tl.full([LANES_S_PIECE, BLOCK_B_G_H_PART_L], float("-inf"), FLOAT)
    for s_piece_step in tl.range(s_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        s_piece = s_piece_step * BLOCK_S_PIECE + tl.arange(0, BLOCK_S_PIECE)
        s_piece_mask = s_piece < s_piece_size
        peak_parts_ptrs = peak_parts_ptr + (s_piece * peak_parts_stride_s_piece)[:, None] + peak_parts_b_g_h_part_l[None, :]
        mask = s_piece_mask[:, None] & b_g_h_part_l_mask[None, :]
        peak_parts = conversions.widen(
            tl.load(peak_parts_ptrs, mask=mask, eviction_policy="evict_last"),
            FLOAT,
        )
        # out = dot(softmax(score, S), at(v, G=group), S)
        peak_parts_max = words.maximum(
            peak_parts_max,
            tiles.fold(words.max_along, tl.where(s_piece_mask[:, None], peak_parts, float("-inf")), 0, LANES_S_PIECE, WIDTH_S_PIECE),
        )
    peak = words.max_along(peak_parts_max, 0)

    accumulator_parts_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        accumulator_parts_strides_b_g_h_part_l,
    )
    denominator_parts_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        denominator_parts_strides_b_g_h_part_l,
    )
    mul_denominator_parts_sum = tl.full([LANES_S_PIECE, BLOCK_B_G_H_PART_L], 0.0, FLOAT)
    mul_accumulator_parts_sum = tl.full([LANES_S_PIECE, BLOCK_B_G_H_PART_L, BLOCK_D], 0.0, FLOAT)
    for s_piece_step in tl.range(s_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        s_piece = (s_piece_blocks - 1 - s_piece_step) * BLOCK_S_PIECE + tl.arange(0, BLOCK_S_PIECE)
        s_piece_mask = s_piece < s_piece_size
        accumulator_parts_ptrs = accumulator_parts_ptr + (s_piece * accumulator_parts_stride_s_piece)[:, None, None] + accumulator_parts_b_g_h_part_l[None, :, None] + (d * accumulator_parts_stride_d)[None, None, :]
        mask_2 = s_piece_mask[:, None, None] & b_g_h_part_l_mask[None, :, None] & d_mask[None, None, :]
        accumulator_parts = conversions.widen(tl.load(accumulator_parts_ptrs, mask=mask_2), FLOAT)
        peak_parts_ptrs = peak_parts_ptr + (s_piece * peak_parts_stride_s_piece)[:, None] + peak_parts_b_g_h_part_l[None, :]
        mask = s_piece_mask[:, None] & b_g_h_part_l_mask[None, :]
        peak_parts = conversions.widen(tl.load(peak_parts_ptrs, mask=mask), FLOAT)
        # out = dot(softmax(score, S), at(v, G=group), S)
        exp_peak_parts = words.fast_exp(peak_parts - peak[None, :])
        denominator_parts_ptrs = denominator_parts_ptr + (s_piece * denominator_parts_stride_s_piece)[:, None] + denominator_parts_b_g_h_part_l[None, :]
        denominator_parts = conversions.widen(tl.load(denominator_parts_ptrs, mask=mask), FLOAT)
        mul_denominator_parts_sum = mul_denominator_parts_sum + tiles.fold(tl.sum, tl.where(s_piece_mask[:, None], denominator_parts * exp_peak_parts, 0.0), 0, LANES_S_PIECE, WIDTH_S_PIECE)
        mul_accumulator_parts_sum = mul_accumulator_parts_sum + tiles.fold(tl.sum, tl.where(s_piece_mask[:, None, None], accumulator_parts * exp_peak_parts[:, :, None], 0.0), 0, LANES_S_PIECE, WIDTH_S_PIECE)
    denominator = tl.sum(mul_denominator_parts_sum, 0)
    accumulator = tl.sum(mul_accumulator_parts_sum, 0)

    # out = dot(softmax(score, S), at(v, G=group), S)
    normaliser = 1.0 / denominator
    out = tl.where(gt_s_count, accumulator * normaliser[:, None], 0.0)
    out_b_g_h_part_l = tiles.offset(b_g_h_part_l, b_g_h_part_l_shape, out_strides_b_g_h_part_l)
    out_ptrs = out_ptr + out_b_g_h_part_l[:, None] + (d * out_stride_d)[None, :]
    mask_3 = b_g_h_part_l_mask[:, None] & d_mask[None, :]
    tiles.store(out_ptrs, out, mask=mask_3)


@triton.jit
def attention_forward_tiles_streamed_split_finish2(
    peak_parts_ptr, denominator_parts_ptr, saved_peak_ptr, saved_normaliser_ptr, has_saved_peak,
    has_saved_normaliser, s_piece_size, s_piece_blocks, b_g_h_part_l_size, b_g_h_part_l_shape,
    peak_parts_stride_s_piece, peak_parts_strides_b_g_h_part_l, denominator_parts_stride_s_piece,
    denominator_parts_strides_b_g_h_part_l, saved_peak_strides_b_g_h_part_l,
    saved_normaliser_strides_b_g_h_part_l, BLOCK_S_PIECE: tl.constexpr,
    BLOCK_B_G_H_PART_L: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_S_PIECE: tl.constexpr, WIDTH_S_PIECE: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    b_g_h_part_l_step = tl.program_id(0).to(INDEX)
    b_g_h_part_l = b_g_h_part_l_step * BLOCK_B_G_H_PART_L + tl.arange(0, BLOCK_B_G_H_PART_L)
    b_g_h_part_l_mask = b_g_h_part_l < b_g_h_part_l_size

    peak_parts_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        peak_parts_strides_b_g_h_part_l,
    )
    peak_parts_max = tl.full([LANES_S_PIECE, BLOCK_B_G_H_PART_L], float("-inf"), FLOAT)
    for s_piece_step in tl.range(s_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        s_piece = s_piece_step * BLOCK_S_PIECE + tl.arange(0, BLOCK_S_PIECE)
        s_piece_mask = s_piece < s_piece_size
        peak_parts_ptrs = peak_parts_ptr + (s_piece * peak_parts_stride_s_piece)[:, None] + peak_parts_b_g_h_part_l[None, :]
        mask = s_piece_mask[:, None] & b_g_h_part_l_mask[None, :]
        peak_parts = conversions.widen(
            tl.load(peak_parts_ptrs, mask=mask, eviction_policy="evict_last"),
            FLOAT,
        )
        # out = dot(softmax(score, S), at(v, G=group), S)
        peak_parts_max = words.maximum(
            peak_parts_max,
            tiles.fold(words.max_along, tl.where(s_piece_mask[:, None], peak_parts, float("-inf")), 0, LANES_S_PIECE, WIDTH_S_PIECE),
        )
    peak = words.max_along(peak_parts_max, 0)

    denominator_parts_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        denominator_parts_strides_b_g_h_part_l,
    )
    mul_denominator_parts_sum = tl.full([LANES_S_PIECE, BLOCK_B_G_H_PART_L], 0.0, FLOAT)
    for s_piece_step in tl.range(s_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        s_piece = (s_piece_blocks - 1 - s_piece_step) * BLOCK_S_PIECE + tl.arange(0, BLOCK_S_PIECE)
        s_piece_mask = s_piece < s_piece_size
        peak_parts_ptrs = peak_parts_ptr + (s_piece * peak_parts_stride_s_piece)[:, None] + peak_parts_b_g_h_part_l[None, :]
        mask = s_piece_mask[:, None] & b_g_h_part_l_mask[None, :]
        peak_parts = conversions.widen(
            tl.load(peak_parts_ptrs, mask=mask, eviction_policy="evict_first"),
            FLOAT,
        )
        denominator_parts_ptrs = denominator_parts_ptr + (s_piece * denominator_parts_stride_s_piece)[:, None] + denominator_parts_b_g_h_part_l[None, :]
        denominator_parts = conversions.widen(tl.load(denominator_parts_ptrs, mask=mask), FLOAT)
        # out = dot(softmax(score, S), at(v, G=group), S)
        mul_denominator_parts = denominator_parts * words.fast_exp(peak_parts - peak[None, :])
        mul_denominator_parts_sum = mul_denominator_parts_sum + tiles.fold(tl.sum, tl.where(s_piece_mask[:, None], mul_denominator_parts, 0.0), 0, LANES_S_PIECE, WIDTH_S_PIECE)
    denominator = tl.sum(mul_denominator_parts_sum, 0)

    # out = dot(softmax(score, S), at(v, G=group), S)
    normaliser = 1.0 / denominator
    saved_peak_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        saved_peak_strides_b_g_h_part_l,
    )
    saved_peak_ptrs = saved_peak_ptr + saved_peak_b_g_h_part_l
    if has_saved_peak:
        tiles.store(saved_peak_ptrs, peak, mask=b_g_h_part_l_mask)
    saved_normaliser_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        saved_normaliser_strides_b_g_h_part_l,
    )
    saved_normaliser_ptrs = saved_normaliser_ptr + saved_normaliser_b_g_h_part_l
    if has_saved_normaliser:
        tiles.store(saved_normaliser_ptrs, normaliser, mask=b_g_h_part_l_mask)


@triton.jit
def attention_forward_staged1_tiled(
    q_ptr, k_ptr, score_ptr, choose_has_scale, div_has_scale, softcap, window, neg_window,
    has_softcap, l_start_count, sub_s_count, causal, has_window, b_g_size, b_g_shape, l_size,
    h_part_size, h_part_blocks, s_size, s_blocks, d_size, d_blocks, q_strides_b_g, q_stride_l,
    q_stride_h_part, q_stride_d, k_strides_b_g, k_stride_s, k_stride_d, score_strides_b_g,
    score_stride_l, score_stride_h_part, score_stride_s, BLOCK_H_PART: tl.constexpr,
    BLOCK_S: tl.constexpr, BLOCK_D: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    s_step = program % s_blocks
    h_part_step = program // s_blocks % h_part_blocks
    b_g = program // s_blocks // h_part_blocks
    h_part_step, s_step = tl.swizzle2d(h_part_step, s_step, h_part_blocks, s_blocks, 8)
    l_h_part = h_part_step * BLOCK_H_PART + tl.arange(0, BLOCK_H_PART)
    l_h_part_mask = l_h_part < l_size * h_part_size
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size

    dot_q = tl.full([BLOCK_H_PART, BLOCK_S], 0, FLOAT)
    q_b_g = tiles.offset(b_g, b_g_shape, q_strides_b_g)
    l = l_h_part // h_part_size
    h_part = l_h_part % h_part_size
    k_b_g = tiles.offset(b_g, b_g_shape, k_strides_b_g)
    for d_step in tl.range(d_blocks, num_stages=STAGES):
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        # score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
        q_ptrs = q_ptr + q_b_g + (l * q_stride_l)[:, None] + (h_part * q_stride_h_part)[:, None] + (d * q_stride_d)[None, :]
        mask = l_h_part_mask[:, None] & d_mask[None, :]
        q_tile = tl.load(q_ptrs, mask=mask, other=0.0)
        k_ptrs = k_ptr + k_b_g + (s * k_stride_s)[:, None] + (d * k_stride_d)[None, :]
        mask_2 = s_mask[:, None] & d_mask[None, :]
        k_tile = tl.load(k_ptrs, mask=mask_2, other=0.0)
        dot_q = products.dot(q_tile, tl.trans(k_tile), dot_q, TF32)

    # score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
    score = dot_q * choose_has_scale
    # score = score if softcap is None else softcap * tanh(score / softcap)
    score_2 = tl.where(has_softcap, softcap * words.tanh(dot_q * div_has_scale), score)
    # distance = index(L) + (S - L) - index(S)
    distance = (l + l_start_count + sub_s_count)[:, None] - s[None, :]
    # score = where(distance >= 0, score, -inf) if causal else score
    score_3 = tl.where(causal, tl.where(distance >= 0, score_2, float("-inf")), score_2)
    # score = score if window is None else where((distance < window) & (distance > -window), score, -inf)
    where_distance = tl.where((distance < window) & (distance > neg_window), score_3, float("-inf"))
    score_4 = tl.where(has_window, where_distance, score_3)
    score_b_g = tiles.offset(b_g, b_g_shape, score_strides_b_g)
    score_ptrs = score_ptr + score_b_g + (l * score_stride_l)[:, None] + (h_part * score_stride_h_part)[:, None] + (s * score_stride_s)[None, :]
    mask_3 = l_h_part_mask[:, None] & s_mask[None, :]
    tiles.store(score_ptrs, score_4, mask=mask_3)


@triton.jit
def attention_forward_staged1_split(
    q_ptr, k_ptr, dot_q_parts_ptr, b_g_size, b_g_shape, l_size, h_part_size, h_part_blocks, s_size,
    s_blocks, d_size, d_blocks, d_parts, q_strides_b_g, q_stride_l, q_stride_h_part, q_stride_d,
    k_strides_b_g, k_stride_s, k_stride_d, dot_q_parts_strides_b_g, dot_q_parts_stride_l,
    dot_q_parts_stride_h_part, dot_q_parts_stride_s, dot_q_parts_stride_d_piece,
    BLOCK_H_PART: tl.constexpr, BLOCK_S: tl.constexpr, BLOCK_D: tl.constexpr, STAGES: tl.constexpr,
    TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_part = program % d_parts
    s_step = program // d_parts % s_blocks
    h_part_step = program // d_parts // s_blocks % h_part_blocks
    b_g = program // d_parts // s_blocks // h_part_blocks
    h_part_step, s_step = tl.swizzle2d(h_part_step, s_step, h_part_blocks, s_blocks, 8)
    l_h_part = h_part_step * BLOCK_H_PART + tl.arange(0, BLOCK_H_PART)
    l_h_part_mask = l_h_part < l_size * h_part_size
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size

    dot_q = tl.full([BLOCK_H_PART, BLOCK_S], 0, FLOAT)
    q_b_g = tiles.offset(b_g, b_g_shape, q_strides_b_g)
    l = l_h_part // h_part_size
    h_part = l_h_part % h_part_size
    k_b_g = tiles.offset(b_g, b_g_shape, k_strides_b_g)
    for d_step in tl.range(d_part, d_blocks, d_parts, num_stages=STAGES):
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        # score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
        q_ptrs = q_ptr + q_b_g + (l * q_stride_l)[:, None] + (h_part * q_stride_h_part)[:, None] + (d * q_stride_d)[None, :]
        mask = l_h_part_mask[:, None] & d_mask[None, :]
        q_tile = tl.load(q_ptrs, mask=mask, other=0.0)
        k_ptrs = k_ptr + k_b_g + (s * k_stride_s)[:, None] + (d * k_stride_d)[None, :]
        mask_2 = s_mask[:, None] & d_mask[None, :]
        k_tile = tl.load(k_ptrs, mask=mask_2, other=0.0)
        dot_q = products.dot(q_tile, tl.trans(k_tile), dot_q, TF32)

    dot_q_parts_b_g = tiles.offset(b_g, b_g_shape, dot_q_parts_strides_b_g)
    dot_q_parts_ptrs = dot_q_parts_ptr + dot_q_parts_b_g + d_part * dot_q_parts_stride_d_piece + (l * dot_q_parts_stride_l)[:, None] + (h_part * dot_q_parts_stride_h_part)[:, None] + (s * dot_q_parts_stride_s)[None, :]
    mask_3 = l_h_part_mask[:, None] & s_mask[None, :]
    tiles.store(dot_q_parts_ptrs, dot_q, mask=mask_3)


@triton.jit
def attention_forward_staged1_split_finish(
    dot_q_parts_ptr, score_ptr, window, neg_window, choose_has_scale, div_has_scale, softcap,
    l_start_count, sub_s_count, has_softcap, causal, has_window, d_piece_size, d_piece_blocks,
    b_g_h_part_size, b_g_h_part_shape, l_size, l_blocks, s_size, s_blocks,
    dot_q_parts_stride_d_piece, dot_q_parts_strides_b_g_h_part, dot_q_parts_stride_l,
    dot_q_parts_stride_s, score_strides_b_g_h_part, score_stride_l, score_stride_s,
    BLOCK_D_PIECE: tl.constexpr, BLOCK_B_G_H_PART: tl.constexpr, BLOCK_L: tl.constexpr,
    BLOCK_S: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_D_PIECE: tl.constexpr,
    WIDTH_D_PIECE: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    s_step = program % s_blocks
    l_step = program // s_blocks % l_blocks
    b_g_h_part_step = program // s_blocks // l_blocks
    b_g_h_part = b_g_h_part_step * BLOCK_B_G_H_PART + tl.arange(0, BLOCK_B_G_H_PART)
    b_g_h_part_mask = b_g_h_part < b_g_h_part_size
    l = l_step * BLOCK_L + tl.arange(0, BLOCK_L)
    l_mask = l < l_size
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size

    dot_q_parts_b_g_h_part = tiles.offset(
        b_g_h_part,
        b_g_h_part_shape,
        dot_q_parts_strides_b_g_h_part,
    )
    dot_q_parts_sum = tl.full([LANES_D_PIECE, BLOCK_B_G_H_PART, BLOCK_L, BLOCK_S], 0.0, FLOAT)
    for d_piece_step in tl.range(d_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d_piece = d_piece_step * BLOCK_D_PIECE + tl.arange(0, BLOCK_D_PIECE)
        d_piece_mask = d_piece < d_piece_size
        dot_q_parts_ptrs = dot_q_parts_ptr + (d_piece * dot_q_parts_stride_d_piece)[:, None, None, None] + dot_q_parts_b_g_h_part[None, :, None, None] + (l * dot_q_parts_stride_l)[None, None, :, None] + (s * dot_q_parts_stride_s)[None, None, None, :]
        mask = d_piece_mask[:, None, None, None] & b_g_h_part_mask[None, :, None, None] & l_mask[None, None, :, None] & s_mask[None, None, None, :]
        dot_q_parts = conversions.widen(tl.load(dot_q_parts_ptrs, mask=mask), FLOAT)
        # score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
        dot_q_parts_sum = dot_q_parts_sum + tiles.fold(tl.sum, tl.where(d_piece_mask[:, None, None, None], dot_q_parts, 0.0), 0, LANES_D_PIECE, WIDTH_D_PIECE)
    dot_q = tl.sum(dot_q_parts_sum, 0)

    # distance = index(L) + (S - L) - index(S)
    distance = (l + l_start_count + sub_s_count)[:, None] - s[None, :]
    # score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
    score = dot_q * choose_has_scale
    # score = score if softcap is None else softcap * tanh(score / softcap)
    score_2 = tl.where(has_softcap, softcap * words.tanh(dot_q * div_has_scale), score)
    # score = where(distance >= 0, score, -inf) if causal else score
    where_distance = tl.where((distance >= 0)[None, :, :], score_2, float("-inf"))
    score_3 = tl.where(causal, where_distance, score_2)
    # score = score if window is None else where((distance < window) & (distance > -window), score, -inf)
    where_distance_2 = tl.where(
        ((distance < window) & (distance > neg_window))[None, :, :],
        score_3,
        float("-inf"),
    )
    score_4 = tl.where(has_window, where_distance_2, score_3)
    score_b_g_h_part = tiles.offset(b_g_h_part, b_g_h_part_shape, score_strides_b_g_h_part)
    score_ptrs = score_ptr + score_b_g_h_part[:, None, None] + (l * score_stride_l)[None, :, None] + (s * score_stride_s)[None, None, :]
    mask_2 = b_g_h_part_mask[:, None, None] & l_mask[None, :, None] & s_mask[None, None, :]
    tiles.store(score_ptrs, score_4, mask=mask_2)


@triton.jit
def attention_forward_staged1_unfused_finish(
    dot_q_ptr, score_ptr, window, neg_window, choose_has_scale, div_has_scale, softcap,
    l_start_count, sub_s_count, has_softcap, causal, has_window, b_g_h_part_size, b_g_h_part_shape,
    l_size, l_blocks, s_size, s_blocks, dot_q_strides_b_g_h_part, dot_q_stride_l, dot_q_stride_s,
    score_strides_b_g_h_part, score_stride_l, score_stride_s, BLOCK_B_G_H_PART: tl.constexpr,
    BLOCK_L: tl.constexpr, BLOCK_S: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    s_step = program % s_blocks
    l_step = program // s_blocks % l_blocks
    b_g_h_part_step = program // s_blocks // l_blocks
    b_g_h_part = b_g_h_part_step * BLOCK_B_G_H_PART + tl.arange(0, BLOCK_B_G_H_PART)
    b_g_h_part_mask = b_g_h_part < b_g_h_part_size
    l = l_step * BLOCK_L + tl.arange(0, BLOCK_L)
    l_mask = l < l_size
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size

    dot_q_b_g_h_part = tiles.offset(b_g_h_part, b_g_h_part_shape, dot_q_strides_b_g_h_part)
    dot_q_ptrs = dot_q_ptr + dot_q_b_g_h_part[:, None, None] + (l * dot_q_stride_l)[None, :, None] + (s * dot_q_stride_s)[None, None, :]
    mask = b_g_h_part_mask[:, None, None] & l_mask[None, :, None] & s_mask[None, None, :]
    dot_q = conversions.widen(tl.load(dot_q_ptrs, mask=mask), FLOAT)
    # distance = index(L) + (S - L) - index(S)
    distance = (l + l_start_count + sub_s_count)[:, None] - s[None, :]
    # score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
    score = dot_q * choose_has_scale
    # score = score if softcap is None else softcap * tanh(score / softcap)
    score_2 = tl.where(has_softcap, softcap * words.tanh(dot_q * div_has_scale), score)
    # score = where(distance >= 0, score, -inf) if causal else score
    where_distance = tl.where((distance >= 0)[None, :, :], score_2, float("-inf"))
    score_3 = tl.where(causal, where_distance, score_2)
    # score = score if window is None else where((distance < window) & (distance > -window), score, -inf)
    where_distance_2 = tl.where(
        ((distance < window) & (distance > neg_window))[None, :, :],
        score_3,
        float("-inf"),
    )
    score_4 = tl.where(has_window, where_distance_2, score_3)
    score_b_g_h_part = tiles.offset(b_g_h_part, b_g_h_part_shape, score_strides_b_g_h_part)
    score_ptrs = score_ptr + score_b_g_h_part[:, None, None] + (l * score_stride_l)[None, :, None] + (s * score_stride_s)[None, None, :]
    tiles.store(score_ptrs, score_4, mask=mask)


@triton.jit
def attention_forward_staged2_resident(
    score_ptr, cast_numerator_ptr, saved_peak_ptr, saved_normaliser_ptr, normaliser_ptr,
    has_saved_peak, has_saved_normaliser, b_g_h_part_l_size, b_g_h_part_l_shape, s_size,
    score_strides_b_g_h_part_l, score_stride_s, cast_numerator_strides_b_g_h_part_l,
    cast_numerator_stride_s, saved_peak_strides_b_g_h_part_l, saved_normaliser_strides_b_g_h_part_l,
    normaliser_strides_b_g_h_part_l, BLOCK_B_G_H_PART_L: tl.constexpr, BLOCK_S: tl.constexpr,
    LIMIT_S: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    b_g_h_part_l_step = tl.program_id(0).to(INDEX)
    b_g_h_part_l = b_g_h_part_l_step * BLOCK_B_G_H_PART_L + tl.arange(0, BLOCK_B_G_H_PART_L)
    b_g_h_part_l_mask = b_g_h_part_l < b_g_h_part_l_size
    s = tl.arange(0, BLOCK_S)
    s_mask = (s < s_size) & (s < LIMIT_S)

    score_b_g_h_part_l = tiles.offset(b_g_h_part_l, b_g_h_part_l_shape, score_strides_b_g_h_part_l)
    score_ptrs = score_ptr + score_b_g_h_part_l[:, None] + (s * score_stride_s)[None, :]
    mask = b_g_h_part_l_mask[:, None] & s_mask[None, :]
    score = conversions.widen(tl.load(score_ptrs, mask=mask), FLOAT)
    # out = dot(softmax(score, S), at(v, G=group), S)
    peak = words.max_along(tl.where(s_mask[None, :], score, float("-inf")), 1)
    numerator = words.fast_exp(score - peak[:, None])
    cast_numerator = conversions.round_to(numerator, T, FLOAT)
    denominator = tl.sum(tl.where(s_mask[None, :], numerator, 0.0), 1)
    normaliser = 1.0 / denominator
    cast_numerator_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        cast_numerator_strides_b_g_h_part_l,
    )
    cast_numerator_ptrs = cast_numerator_ptr + cast_numerator_b_g_h_part_l[:, None] + (s * cast_numerator_stride_s)[None, :]
    tiles.store(cast_numerator_ptrs, cast_numerator, mask=mask)
    saved_peak_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        saved_peak_strides_b_g_h_part_l,
    )
    saved_peak_ptrs = saved_peak_ptr + saved_peak_b_g_h_part_l
    if has_saved_peak:
        tiles.store(saved_peak_ptrs, peak, mask=b_g_h_part_l_mask)
    saved_normaliser_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        saved_normaliser_strides_b_g_h_part_l,
    )
    saved_normaliser_ptrs = saved_normaliser_ptr + saved_normaliser_b_g_h_part_l
    if has_saved_normaliser:
        tiles.store(saved_normaliser_ptrs, normaliser, mask=b_g_h_part_l_mask)
    normaliser_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        normaliser_strides_b_g_h_part_l,
    )
    normaliser_ptrs = normaliser_ptr + normaliser_b_g_h_part_l
    tiles.store(normaliser_ptrs, normaliser, mask=b_g_h_part_l_mask)


@triton.jit
def attention_forward_staged2_looped(
    score_ptr, cast_numerator_ptr, saved_peak_ptr, saved_normaliser_ptr, normaliser_ptr,
    has_saved_peak, has_saved_normaliser, b_g_h_part_l_size, b_g_h_part_l_shape, s_size, s_blocks,
    score_strides_b_g_h_part_l, score_stride_s, cast_numerator_strides_b_g_h_part_l,
    cast_numerator_stride_s, saved_peak_strides_b_g_h_part_l, saved_normaliser_strides_b_g_h_part_l,
    normaliser_strides_b_g_h_part_l, BLOCK_B_G_H_PART_L: tl.constexpr, BLOCK_S: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_S: tl.constexpr, WIDTH_S: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    b_g_h_part_l_step = tl.program_id(0).to(INDEX)
    b_g_h_part_l = b_g_h_part_l_step * BLOCK_B_G_H_PART_L + tl.arange(0, BLOCK_B_G_H_PART_L)
    b_g_h_part_l_mask = b_g_h_part_l < b_g_h_part_l_size

    score_b_g_h_part_l = tiles.offset(b_g_h_part_l, b_g_h_part_l_shape, score_strides_b_g_h_part_l)
    score_peak = tl.full([BLOCK_B_G_H_PART_L, LANES_S], float("-inf"), FLOAT)
    score_total = tl.full([BLOCK_B_G_H_PART_L, LANES_S], 0.0, FLOAT)
    for s_step in tl.range(s_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
        s_mask = s < s_size
        score_ptrs = score_ptr + score_b_g_h_part_l[:, None] + (s * score_stride_s)[None, :]
        mask = b_g_h_part_l_mask[:, None] & s_mask[None, :]
        score = conversions.widen(
            tl.load(score_ptrs, mask=mask, eviction_policy="evict_last"),
            FLOAT,
        )
        # out = dot(softmax(score, S), at(v, G=group), S)
        score_padded = tl.where(s_mask[None, :], score, float("-inf"))
        score_peak, score_shift, score_rescale = tiles.raise_peak(
            score_peak,
            tiles.fold(words.max_along, score_padded, 1, LANES_S, WIDTH_S),
        )
        exp_score = words.fast_exp(tiles.less(score_padded, score_shift, 1, WIDTH_S))
        score_total = score_total * score_rescale + tiles.fold(tl.sum, exp_score, 1, LANES_S, WIDTH_S)
    max_score = words.max_along(score_peak, 1)
    denominator = tl.sum(tiles.rescaled(score_total, score_peak, max_score[:, None]), 1)

    cast_numerator_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        cast_numerator_strides_b_g_h_part_l,
    )
    for s_step in tl.range(s_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        s = (s_blocks - 1 - s_step) * BLOCK_S + tl.arange(0, BLOCK_S)
        s_mask = s < s_size
        score_ptrs = score_ptr + score_b_g_h_part_l[:, None] + (s * score_stride_s)[None, :]
        mask = b_g_h_part_l_mask[:, None] & s_mask[None, :]
        score = conversions.widen(
            tl.load(score_ptrs, mask=mask, eviction_policy="evict_first"),
            FLOAT,
        )
        # out = dot(softmax(score, S), at(v, G=group), S)
        numerator = words.fast_exp(score - max_score[:, None])
        cast_numerator = conversions.round_to(numerator, T, FLOAT)
        cast_numerator_ptrs = cast_numerator_ptr + cast_numerator_b_g_h_part_l[:, None] + (s * cast_numerator_stride_s)[None, :]
        tiles.store(cast_numerator_ptrs, cast_numerator, mask=mask)

    # out = dot(softmax(score, S), at(v, G=group), S)
    normaliser = 1.0 / denominator
    saved_peak_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        saved_peak_strides_b_g_h_part_l,
    )
    saved_peak_ptrs = saved_peak_ptr + saved_peak_b_g_h_part_l
    if has_saved_peak:
        tiles.store(saved_peak_ptrs, max_score, mask=b_g_h_part_l_mask)
    saved_normaliser_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        saved_normaliser_strides_b_g_h_part_l,
    )
    saved_normaliser_ptrs = saved_normaliser_ptr + saved_normaliser_b_g_h_part_l
    if has_saved_normaliser:
        tiles.store(saved_normaliser_ptrs, normaliser, mask=b_g_h_part_l_mask)
    normaliser_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        normaliser_strides_b_g_h_part_l,
    )
    normaliser_ptrs = normaliser_ptr + normaliser_b_g_h_part_l
    tiles.store(normaliser_ptrs, normaliser, mask=b_g_h_part_l_mask)


@triton.jit
def attention_forward_staged2_peeled(
    score_ptr, cast_numerator_ptr, saved_peak_ptr, saved_normaliser_ptr, normaliser_ptr,
    has_saved_peak, has_saved_normaliser, b_g_h_part_l_size, b_g_h_part_l_shape, s_size, s_blocks,
    score_strides_b_g_h_part_l, score_stride_s, cast_numerator_stride_s,
    cast_numerator_strides_b_g_h_part_l, saved_peak_strides_b_g_h_part_l,
    saved_normaliser_strides_b_g_h_part_l, normaliser_strides_b_g_h_part_l, BLOCK_S: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, VECTOR: tl.constexpr, ENDS_ALIGNED: tl.constexpr,
    LANES_S: tl.constexpr, WIDTH_S: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
    T: tl.constexpr,
):
    b_g_h_part_l = tl.program_id(0).to(INDEX)
    score_b_g_h_part_l = tiles.offset(b_g_h_part_l, b_g_h_part_l_shape, score_strides_b_g_h_part_l)
    lead = score_b_g_h_part_l % VECTOR

    score_peak = tl.full([LANES_S], float("-inf"), FLOAT)
    score_total = tl.full([LANES_S], 0.0, FLOAT)
    for s_step in tl.range(s_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        slot = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
        at_edge = (s_step == 0) | (s_step * BLOCK_S + BLOCK_S > s_size)
        s = slot - lead
        s_mask = (s >= 0) & (s < s_size)
        score_ptrs = score_ptr + score_b_g_h_part_l // VECTOR * VECTOR + slot
        touched = tiles.touched_vectors(slot, lead, s_size, VECTOR)
        score = conversions.widen(
            tiles.load_peeled(score_ptrs, touched, s_mask, ENDS_ALIGNED),
            FLOAT,
        )
        # out = dot(softmax(score, S), at(v, G=group), S)
        score_padded = tiles.where_if(at_edge, s_mask, score, float("-inf"))
        score_peak, score_shift, score_rescale = tiles.raise_peak(
            score_peak,
            tiles.fold(words.max_along, score_padded, 0, LANES_S, WIDTH_S),
        )
        exp_score = words.fast_exp(tiles.less(score_padded, score_shift, 0, WIDTH_S))
        score_total = score_total * score_rescale + tiles.fold(tl.sum, exp_score, 0, LANES_S, WIDTH_S)
    max_score = words.max_along(score_peak, 0)
    denominator = tl.sum(tiles.rescaled(score_total, score_peak, max_score), 0)

    cast_numerator_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        cast_numerator_strides_b_g_h_part_l,
    )
    for s_step in tl.range(s_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        slot = (s_blocks - 1 - s_step) * BLOCK_S + tl.arange(0, BLOCK_S)
        at_edge = (s_blocks - 1 - s_step == 0) | ((s_blocks - 1 - s_step) * BLOCK_S + BLOCK_S > s_size)
        s = slot - lead
        s_mask = (s >= 0) & (s < s_size)
        score_ptrs = score_ptr + score_b_g_h_part_l // VECTOR * VECTOR + slot
        touched = tiles.touched_vectors(slot, lead, s_size, VECTOR)
        score = conversions.widen(
            tiles.load_peeled(score_ptrs, touched, s_mask, ENDS_ALIGNED),
            FLOAT,
        )
        # out = dot(softmax(score, S), at(v, G=group), S)
        numerator = words.fast_exp(score - max_score)
        cast_numerator = conversions.round_to(numerator, T, FLOAT)
        cast_numerator_ptrs = cast_numerator_ptr + cast_numerator_b_g_h_part_l // VECTOR * VECTOR + slot
        whole = tiles.whole_vectors(slot, lead, s_size, VECTOR)
        tiles.store_peeled(cast_numerator_ptrs, cast_numerator, whole, s_mask, at_edge)

    # out = dot(softmax(score, S), at(v, G=group), S)
    normaliser = 1.0 / denominator
    saved_peak_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        saved_peak_strides_b_g_h_part_l,
    )
    saved_peak_ptrs = saved_peak_ptr + saved_peak_b_g_h_part_l
    if has_saved_peak:
        tiles.store(saved_peak_ptrs, max_score)
    saved_normaliser_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        saved_normaliser_strides_b_g_h_part_l,
    )
    saved_normaliser_ptrs = saved_normaliser_ptr + saved_normaliser_b_g_h_part_l
    if has_saved_normaliser:
        tiles.store(saved_normaliser_ptrs, normaliser)
    normaliser_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        normaliser_strides_b_g_h_part_l,
    )
    normaliser_ptrs = normaliser_ptr + normaliser_b_g_h_part_l
    tiles.store(normaliser_ptrs, normaliser)


@triton.jit
def attention_forward_staged2_split(
    score_ptr, peak_parts_2_ptr, denominator_parts_2_ptr, b_g_h_part_l_size, b_g_h_part_l_shape,
    s_size, s_blocks, s_parts, score_strides_b_g_h_part_l, score_stride_s,
    peak_parts_2_strides_b_g_h_part_l, peak_parts_2_stride_s_piece_2,
    denominator_parts_2_strides_b_g_h_part_l, denominator_parts_2_stride_s_piece_2,
    BLOCK_B_G_H_PART_L: tl.constexpr, BLOCK_S: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_S: tl.constexpr, WIDTH_S: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    s_part = program % s_parts
    b_g_h_part_l_step = program // s_parts
    b_g_h_part_l = b_g_h_part_l_step * BLOCK_B_G_H_PART_L + tl.arange(0, BLOCK_B_G_H_PART_L)
    b_g_h_part_l_mask = b_g_h_part_l < b_g_h_part_l_size

    score_b_g_h_part_l = tiles.offset(b_g_h_part_l, b_g_h_part_l_shape, score_strides_b_g_h_part_l)
    score_peak = tl.full([BLOCK_B_G_H_PART_L, LANES_S], float("-inf"), FLOAT)
    score_total = tl.full([BLOCK_B_G_H_PART_L, LANES_S], 0.0, FLOAT)
    for s_step in tl.range(s_part, s_blocks, s_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
        s_mask = s < s_size
        score_ptrs = score_ptr + score_b_g_h_part_l[:, None] + (s * score_stride_s)[None, :]
        mask = b_g_h_part_l_mask[:, None] & s_mask[None, :]
        score = conversions.widen(tl.load(score_ptrs, mask=mask), FLOAT)
        # out = dot(softmax(score, S), at(v, G=group), S)
        score_padded = tl.where(s_mask[None, :], score, float("-inf"))
        score_peak, score_shift, score_rescale = tiles.raise_peak(
            score_peak,
            tiles.fold(words.max_along, score_padded, 1, LANES_S, WIDTH_S),
        )
        exp_score = words.fast_exp(tiles.less(score_padded, score_shift, 1, WIDTH_S))
        score_total = score_total * score_rescale + tiles.fold(tl.sum, exp_score, 1, LANES_S, WIDTH_S)
    max_score = words.max_along(score_peak, 1)
    denominator = tl.sum(tiles.rescaled(score_total, score_peak, max_score[:, None]), 1)

    peak_parts_2_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        peak_parts_2_strides_b_g_h_part_l,
    )
    peak_parts_2_ptrs = peak_parts_2_ptr + s_part * peak_parts_2_stride_s_piece_2 + peak_parts_2_b_g_h_part_l
    tiles.store(peak_parts_2_ptrs, max_score, mask=b_g_h_part_l_mask)
    denominator_parts_2_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        denominator_parts_2_strides_b_g_h_part_l,
    )
    denominator_parts_2_ptrs = denominator_parts_2_ptr + s_part * denominator_parts_2_stride_s_piece_2 + denominator_parts_2_b_g_h_part_l
    tiles.store(denominator_parts_2_ptrs, denominator, mask=b_g_h_part_l_mask)


@triton.jit
def attention_forward_staged2_split_finish(
    peak_parts_2_ptr, score_ptr, cast_numerator_ptr, denominator_parts_2_ptr, saved_peak_ptr,
    saved_normaliser_ptr, normaliser_ptr, has_saved_peak, has_saved_normaliser, b_g_h_part_l_size,
    b_g_h_part_l_shape, s_size, s_blocks, s_parts, s_piece_2_size, s_piece_2_blocks,
    peak_parts_2_strides_b_g_h_part_l, peak_parts_2_stride_s_piece_2, score_strides_b_g_h_part_l,
    score_stride_s, cast_numerator_strides_b_g_h_part_l, cast_numerator_stride_s,
    denominator_parts_2_strides_b_g_h_part_l, denominator_parts_2_stride_s_piece_2,
    saved_peak_strides_b_g_h_part_l, saved_normaliser_strides_b_g_h_part_l,
    normaliser_strides_b_g_h_part_l, BLOCK_B_G_H_PART_L: tl.constexpr, BLOCK_S: tl.constexpr,
    BLOCK_S_PIECE_2: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_S_PIECE_2: tl.constexpr, WIDTH_S_PIECE_2: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr, T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    s_part = program % s_parts
    b_g_h_part_l_step = program // s_parts
    b_g_h_part_l = b_g_h_part_l_step * BLOCK_B_G_H_PART_L + tl.arange(0, BLOCK_B_G_H_PART_L)
    b_g_h_part_l_mask = b_g_h_part_l < b_g_h_part_l_size

    peak_parts_2_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        peak_parts_2_strides_b_g_h_part_l,
    )
    peak_parts_2_max = tl.full([BLOCK_B_G_H_PART_L, LANES_S_PIECE_2], float("-inf"), FLOAT)
    for s_piece_2_step in tl.range(s_piece_2_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        s_piece_2 = s_piece_2_step * BLOCK_S_PIECE_2 + tl.arange(0, BLOCK_S_PIECE_2)
        s_piece_2_mask = s_piece_2 < s_piece_2_size
        peak_parts_2_ptrs = peak_parts_2_ptr + peak_parts_2_b_g_h_part_l[:, None] + (s_piece_2 * peak_parts_2_stride_s_piece_2)[None, :]
        mask = b_g_h_part_l_mask[:, None] & s_piece_2_mask[None, :]
        peak_parts_2 = conversions.widen(
            tl.load(peak_parts_2_ptrs, mask=mask, eviction_policy="evict_last"),
            FLOAT,
        )
        # out = dot(softmax(score, S), at(v, G=group), S)
        peak_parts_2_max = words.maximum(
            peak_parts_2_max,
            tiles.fold(words.max_along, tl.where(s_piece_2_mask[None, :], peak_parts_2, float("-inf")), 1, LANES_S_PIECE_2, WIDTH_S_PIECE_2),
        )
    peak = words.max_along(peak_parts_2_max, 1)

    score_b_g_h_part_l = tiles.offset(b_g_h_part_l, b_g_h_part_l_shape, score_strides_b_g_h_part_l)
    cast_numerator_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        cast_numerator_strides_b_g_h_part_l,
    )
    for s_step in tl.range(s_part, s_blocks, s_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
        s_mask = s < s_size
        score_ptrs = score_ptr + score_b_g_h_part_l[:, None] + (s * score_stride_s)[None, :]
        mask_2 = b_g_h_part_l_mask[:, None] & s_mask[None, :]
        score = conversions.widen(tl.load(score_ptrs, mask=mask_2), FLOAT)
        # out = dot(softmax(score, S), at(v, G=group), S)
        numerator = words.fast_exp(score - peak[:, None])
        cast_numerator = conversions.round_to(numerator, T, FLOAT)
        cast_numerator_ptrs = cast_numerator_ptr + cast_numerator_b_g_h_part_l[:, None] + (s * cast_numerator_stride_s)[None, :]
        tiles.store(cast_numerator_ptrs, cast_numerator, mask=mask_2)

    denominator_parts_2_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        denominator_parts_2_strides_b_g_h_part_l,
    )
    mul_denominator_parts_2_sum = tl.full([BLOCK_B_G_H_PART_L, LANES_S_PIECE_2], 0.0, FLOAT)
    for s_piece_2_step in tl.range(s_piece_2_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        s_piece_2 = (s_piece_2_blocks - 1 - s_piece_2_step) * BLOCK_S_PIECE_2 + tl.arange(0, BLOCK_S_PIECE_2)
        s_piece_2_mask = s_piece_2 < s_piece_2_size
        peak_parts_2_ptrs = peak_parts_2_ptr + peak_parts_2_b_g_h_part_l[:, None] + (s_piece_2 * peak_parts_2_stride_s_piece_2)[None, :]
        mask = b_g_h_part_l_mask[:, None] & s_piece_2_mask[None, :]
        peak_parts_2 = conversions.widen(
            tl.load(peak_parts_2_ptrs, mask=mask, eviction_policy="evict_first"),
            FLOAT,
        )
        denominator_parts_2_ptrs = denominator_parts_2_ptr + denominator_parts_2_b_g_h_part_l[:, None] + (s_piece_2 * denominator_parts_2_stride_s_piece_2)[None, :]
        denominator_parts_2 = conversions.widen(tl.load(denominator_parts_2_ptrs, mask=mask), FLOAT)
        # out = dot(softmax(score, S), at(v, G=group), S)
        mul_denominator_parts_2 = denominator_parts_2 * words.fast_exp(peak_parts_2 - peak[:, None])
        mul_denominator_parts_2_sum = mul_denominator_parts_2_sum + tiles.fold(tl.sum, tl.where(s_piece_2_mask[None, :], mul_denominator_parts_2, 0.0), 1, LANES_S_PIECE_2, WIDTH_S_PIECE_2)
    denominator = tl.sum(mul_denominator_parts_2_sum, 1)

    # out = dot(softmax(score, S), at(v, G=group), S)
    normaliser = 1.0 / denominator
    saved_peak_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        saved_peak_strides_b_g_h_part_l,
    )
    saved_peak_ptrs = saved_peak_ptr + saved_peak_b_g_h_part_l
    if has_saved_peak & (s_part == 0):
        tiles.store(saved_peak_ptrs, peak, mask=b_g_h_part_l_mask)
    saved_normaliser_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        saved_normaliser_strides_b_g_h_part_l,
    )
    saved_normaliser_ptrs = saved_normaliser_ptr + saved_normaliser_b_g_h_part_l
    if has_saved_normaliser & (s_part == 0):
        tiles.store(saved_normaliser_ptrs, normaliser, mask=b_g_h_part_l_mask)
    normaliser_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        normaliser_strides_b_g_h_part_l,
    )
    normaliser_ptrs = normaliser_ptr + normaliser_b_g_h_part_l
    if s_part == 0:
        tiles.store(normaliser_ptrs, normaliser, mask=b_g_h_part_l_mask)


@triton.jit
def attention_forward_staged3_tiled(
    cast_numerator_ptr, v_ptr, normaliser_ptr, out_ptr, gt_s_count, b_g_size, b_g_shape,
    h_part_l_size, h_part_l_shape, h_part_l_blocks, d_size, d_blocks, s_size, s_blocks,
    cast_numerator_strides_b_g, cast_numerator_strides_h_part_l, cast_numerator_stride_s,
    v_strides_b_g, v_stride_d, v_stride_s, normaliser_strides_b_g, normaliser_strides_h_part_l,
    out_strides_b_g, out_strides_h_part_l, out_stride_d, BLOCK_H_PART_L: tl.constexpr,
    BLOCK_D: tl.constexpr, BLOCK_S: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    h_part_l_step = program // d_blocks % h_part_l_blocks
    b_g = program // d_blocks // h_part_l_blocks
    h_part_l_step, d_step = tl.swizzle2d(h_part_l_step, d_step, h_part_l_blocks, d_blocks, 8)
    h_part_l = h_part_l_step * BLOCK_H_PART_L + tl.arange(0, BLOCK_H_PART_L)
    h_part_l_mask = h_part_l < h_part_l_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    accumulator = tl.full([BLOCK_H_PART_L, BLOCK_D], 0, FLOAT)
    cast_numerator_b_g = tiles.offset(b_g, b_g_shape, cast_numerator_strides_b_g)
    cast_numerator_h_part_l = tiles.offset(
        h_part_l,
        h_part_l_shape,
        cast_numerator_strides_h_part_l,
    )
    v_b_g = tiles.offset(b_g, b_g_shape, v_strides_b_g)
    for s_step in tl.range(s_blocks, num_stages=STAGES):
        s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
        s_mask = s < s_size
        # out = dot(softmax(score, S), at(v, G=group), S)
        cast_numerator_ptrs = cast_numerator_ptr + cast_numerator_b_g + cast_numerator_h_part_l[:, None] + (s * cast_numerator_stride_s)[None, :]
        mask = h_part_l_mask[:, None] & s_mask[None, :]
        cast_numerator_tile = tl.load(cast_numerator_ptrs, mask=mask, other=0.0)
        v_ptrs = v_ptr + v_b_g + (d * v_stride_d)[:, None] + (s * v_stride_s)[None, :]
        mask_2 = d_mask[:, None] & s_mask[None, :]
        v_tile = tl.load(v_ptrs, mask=mask_2, other=0.0)
        accumulator = products.dot(cast_numerator_tile, tl.trans(v_tile), accumulator, TF32)

    normaliser_b_g = tiles.offset(b_g, b_g_shape, normaliser_strides_b_g)
    normaliser_h_part_l = tiles.offset(h_part_l, h_part_l_shape, normaliser_strides_h_part_l)
    normaliser_ptrs = normaliser_ptr + normaliser_b_g + normaliser_h_part_l
    normaliser = conversions.widen(tl.load(normaliser_ptrs, mask=h_part_l_mask), FLOAT)
    # out = dot(softmax(score, S), at(v, G=group), S)
    out = tl.where(gt_s_count, accumulator * normaliser[:, None], 0.0)
    out_b_g = tiles.offset(b_g, b_g_shape, out_strides_b_g)
    out_h_part_l = tiles.offset(h_part_l, h_part_l_shape, out_strides_h_part_l)
    out_ptrs = out_ptr + out_b_g + out_h_part_l[:, None] + (d * out_stride_d)[None, :]
    mask_3 = h_part_l_mask[:, None] & d_mask[None, :]
    tiles.store(out_ptrs, out, mask=mask_3)


@triton.jit
def attention_forward_staged3_split(
    cast_numerator_ptr, v_ptr, accumulator_parts_2_ptr, b_g_size, b_g_shape, h_part_l_size,
    h_part_l_shape, h_part_l_blocks, d_size, d_blocks, s_size, s_blocks, s_parts,
    cast_numerator_strides_b_g, cast_numerator_strides_h_part_l, cast_numerator_stride_s,
    v_strides_b_g, v_stride_d, v_stride_s, accumulator_parts_2_strides_b_g,
    accumulator_parts_2_strides_h_part_l, accumulator_parts_2_stride_d,
    accumulator_parts_2_stride_s_piece_4, BLOCK_H_PART_L: tl.constexpr, BLOCK_D: tl.constexpr,
    BLOCK_S: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    s_part = program % s_parts
    d_step = program // s_parts % d_blocks
    h_part_l_step = program // s_parts // d_blocks % h_part_l_blocks
    b_g = program // s_parts // d_blocks // h_part_l_blocks
    h_part_l_step, d_step = tl.swizzle2d(h_part_l_step, d_step, h_part_l_blocks, d_blocks, 8)
    h_part_l = h_part_l_step * BLOCK_H_PART_L + tl.arange(0, BLOCK_H_PART_L)
    h_part_l_mask = h_part_l < h_part_l_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    accumulator = tl.full([BLOCK_H_PART_L, BLOCK_D], 0, FLOAT)
    cast_numerator_b_g = tiles.offset(b_g, b_g_shape, cast_numerator_strides_b_g)
    cast_numerator_h_part_l = tiles.offset(
        h_part_l,
        h_part_l_shape,
        cast_numerator_strides_h_part_l,
    )
    v_b_g = tiles.offset(b_g, b_g_shape, v_strides_b_g)
    for s_step in tl.range(s_part, s_blocks, s_parts, num_stages=STAGES):
        s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
        s_mask = s < s_size
        # out = dot(softmax(score, S), at(v, G=group), S)
        cast_numerator_ptrs = cast_numerator_ptr + cast_numerator_b_g + cast_numerator_h_part_l[:, None] + (s * cast_numerator_stride_s)[None, :]
        mask = h_part_l_mask[:, None] & s_mask[None, :]
        cast_numerator_tile = tl.load(cast_numerator_ptrs, mask=mask, other=0.0)
        v_ptrs = v_ptr + v_b_g + (d * v_stride_d)[:, None] + (s * v_stride_s)[None, :]
        mask_2 = d_mask[:, None] & s_mask[None, :]
        v_tile = tl.load(v_ptrs, mask=mask_2, other=0.0)
        accumulator = products.dot(cast_numerator_tile, tl.trans(v_tile), accumulator, TF32)

    accumulator_parts_2_b_g = tiles.offset(b_g, b_g_shape, accumulator_parts_2_strides_b_g)
    accumulator_parts_2_h_part_l = tiles.offset(
        h_part_l,
        h_part_l_shape,
        accumulator_parts_2_strides_h_part_l,
    )
    accumulator_parts_2_ptrs = accumulator_parts_2_ptr + accumulator_parts_2_b_g + s_part * accumulator_parts_2_stride_s_piece_4 + accumulator_parts_2_h_part_l[:, None] + (d * accumulator_parts_2_stride_d)[None, :]
    mask_3 = h_part_l_mask[:, None] & d_mask[None, :]
    tiles.store(accumulator_parts_2_ptrs, accumulator, mask=mask_3)


@triton.jit
def attention_forward_staged3_split_finish(
    accumulator_parts_2_ptr, normaliser_ptr, out_ptr, gt_s_count, s_piece_4_size, s_piece_4_blocks,
    b_g_h_part_l_size, b_g_h_part_l_shape, d_size, d_blocks, accumulator_parts_2_stride_s_piece_4,
    accumulator_parts_2_strides_b_g_h_part_l, accumulator_parts_2_stride_d,
    normaliser_strides_b_g_h_part_l, out_strides_b_g_h_part_l, out_stride_d,
    BLOCK_S_PIECE_4: tl.constexpr, BLOCK_B_G_H_PART_L: tl.constexpr, BLOCK_D: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_S_PIECE_4: tl.constexpr,
    WIDTH_S_PIECE_4: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    b_g_h_part_l_step = program // d_blocks
    b_g_h_part_l = b_g_h_part_l_step * BLOCK_B_G_H_PART_L + tl.arange(0, BLOCK_B_G_H_PART_L)
    b_g_h_part_l_mask = b_g_h_part_l < b_g_h_part_l_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    accumulator_parts_2_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        accumulator_parts_2_strides_b_g_h_part_l,
    )
    accumulator_parts_2_sum = tl.full([LANES_S_PIECE_4, BLOCK_B_G_H_PART_L, BLOCK_D], 0.0, FLOAT)
    for s_piece_4_step in tl.range(s_piece_4_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        s_piece_4 = s_piece_4_step * BLOCK_S_PIECE_4 + tl.arange(0, BLOCK_S_PIECE_4)
        s_piece_4_mask = s_piece_4 < s_piece_4_size
        accumulator_parts_2_ptrs = accumulator_parts_2_ptr + (s_piece_4 * accumulator_parts_2_stride_s_piece_4)[:, None, None] + accumulator_parts_2_b_g_h_part_l[None, :, None] + (d * accumulator_parts_2_stride_d)[None, None, :]
        mask = s_piece_4_mask[:, None, None] & b_g_h_part_l_mask[None, :, None] & d_mask[None, None, :]
        accumulator_parts_2 = conversions.widen(tl.load(accumulator_parts_2_ptrs, mask=mask), FLOAT)
        # out = dot(softmax(score, S), at(v, G=group), S)
        accumulator_parts_2_sum = accumulator_parts_2_sum + tiles.fold(tl.sum, tl.where(s_piece_4_mask[:, None, None], accumulator_parts_2, 0.0), 0, LANES_S_PIECE_4, WIDTH_S_PIECE_4)
    accumulator = tl.sum(accumulator_parts_2_sum, 0)

    normaliser_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        normaliser_strides_b_g_h_part_l,
    )
    normaliser_ptrs = normaliser_ptr + normaliser_b_g_h_part_l
    normaliser = conversions.widen(tl.load(normaliser_ptrs, mask=b_g_h_part_l_mask), FLOAT)
    # out = dot(softmax(score, S), at(v, G=group), S)
    out = tl.where(gt_s_count, accumulator * normaliser[:, None], 0.0)
    out_b_g_h_part_l = tiles.offset(b_g_h_part_l, b_g_h_part_l_shape, out_strides_b_g_h_part_l)
    out_ptrs = out_ptr + out_b_g_h_part_l[:, None] + (d * out_stride_d)[None, :]
    mask_2 = b_g_h_part_l_mask[:, None] & d_mask[None, :]
    tiles.store(out_ptrs, out, mask=mask_2)


@triton.jit
def attention_forward_staged3_persistent(
    cast_numerator_ptr, v_ptr, normaliser_ptr, out_ptr, gt_s_count, b_g_size, b_g_shape,
    h_part_l_size, h_part_l_shape, h_part_l_blocks, d_size, d_blocks, s_size, s_blocks, TILES,
    cast_numerator_strides_b_g, cast_numerator_strides_h_part_l, cast_numerator_stride_s,
    v_strides_b_g, v_stride_d, v_stride_s, normaliser_strides_b_g, normaliser_strides_h_part_l,
    out_strides_b_g, out_strides_h_part_l, out_stride_d, BLOCK_H_PART_L: tl.constexpr,
    BLOCK_D: tl.constexpr, BLOCK_S: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    cast_numerator_blocks = products.describe(
        cast_numerator_ptr,
        (b_g_size, h_part_l_size, s_size),
        (cast_numerator_strides_b_g[0], cast_numerator_strides_h_part_l[0], cast_numerator_stride_s),
        BLOCK_H_PART_L,
        BLOCK_S,
    )
    v_blocks = products.describe(
        v_ptr,
        (b_g_size, d_size, s_size),
        (v_strides_b_g[0], v_stride_d, v_stride_s),
        BLOCK_D,
        BLOCK_S,
    )
    for program in tl.range(tl.program_id(0), TILES, tl.num_programs(0), flatten=True, num_stages=STAGES):
        d_step = program % d_blocks
        h_part_l_step = program // d_blocks % h_part_l_blocks
        b_g = program // d_blocks // h_part_l_blocks
        h_part_l_step, d_step = tl.swizzle2d(h_part_l_step, d_step, h_part_l_blocks, d_blocks, 8)
        h_part_l = h_part_l_step * BLOCK_H_PART_L + tl.arange(0, BLOCK_H_PART_L)
        h_part_l_mask = h_part_l < h_part_l_size
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size

        accumulator = tl.full([BLOCK_H_PART_L, BLOCK_D], 0, FLOAT)
        for s_step in tl.range(s_blocks, num_stages=STAGES):
            # out = dot(softmax(score, S), at(v, G=group), S)
            cast_numerator_tile = products.load_block(
                cast_numerator_blocks,
                cast_numerator_stride_s,
                (b_g, h_part_l_step * BLOCK_H_PART_L, s_step * BLOCK_S),
            )
            v_tile = products.load_block(
                v_blocks,
                v_stride_s,
                (b_g, d_step * BLOCK_D, s_step * BLOCK_S),
            )
            accumulator = products.dot(cast_numerator_tile, tl.trans(v_tile), accumulator, TF32)

        normaliser_b_g = tiles.offset(b_g, b_g_shape, normaliser_strides_b_g)
        normaliser_h_part_l = tiles.offset(h_part_l, h_part_l_shape, normaliser_strides_h_part_l)
        normaliser_ptrs = normaliser_ptr + normaliser_b_g + normaliser_h_part_l
        normaliser = conversions.widen(tl.load(normaliser_ptrs, mask=h_part_l_mask), FLOAT)
        # out = dot(softmax(score, S), at(v, G=group), S)
        out = tl.where(gt_s_count, accumulator * normaliser[:, None], 0.0)
        out_b_g = tiles.offset(b_g, b_g_shape, out_strides_b_g)
        out_h_part_l = tiles.offset(h_part_l, h_part_l_shape, out_strides_h_part_l)
        out_ptrs = out_ptr + out_b_g + out_h_part_l[:, None] + (d * out_stride_d)[None, :]
        mask = h_part_l_mask[:, None] & d_mask[None, :]
        tiles.store(out_ptrs, out, mask=mask)


@triton.jit
def attention_forward_staged3_unfused_finish(
    accumulator_ptr, normaliser_ptr, out_ptr, gt_s_count, b_g_h_part_l_size, b_g_h_part_l_shape,
    d_size, d_blocks, accumulator_strides_b_g_h_part_l, accumulator_stride_d,
    normaliser_strides_b_g_h_part_l, out_strides_b_g_h_part_l, out_stride_d,
    BLOCK_B_G_H_PART_L: tl.constexpr, BLOCK_D: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    b_g_h_part_l_step = program // d_blocks
    b_g_h_part_l = b_g_h_part_l_step * BLOCK_B_G_H_PART_L + tl.arange(0, BLOCK_B_G_H_PART_L)
    b_g_h_part_l_mask = b_g_h_part_l < b_g_h_part_l_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    accumulator_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        accumulator_strides_b_g_h_part_l,
    )
    accumulator_ptrs = accumulator_ptr + accumulator_b_g_h_part_l[:, None] + (d * accumulator_stride_d)[None, :]
    mask = b_g_h_part_l_mask[:, None] & d_mask[None, :]
    accumulator = conversions.widen(tl.load(accumulator_ptrs, mask=mask), FLOAT)
    normaliser_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        normaliser_strides_b_g_h_part_l,
    )
    normaliser_ptrs = normaliser_ptr + normaliser_b_g_h_part_l
    normaliser = conversions.widen(tl.load(normaliser_ptrs, mask=b_g_h_part_l_mask), FLOAT)
    # out = dot(softmax(score, S), at(v, G=group), S)
    out = tl.where(gt_s_count, accumulator * normaliser[:, None], 0.0)
    out_b_g_h_part_l = tiles.offset(b_g_h_part_l, b_g_h_part_l_shape, out_strides_b_g_h_part_l)
    out_ptrs = out_ptr + out_b_g_h_part_l[:, None] + (d * out_stride_d)[None, :]
    tiles.store(out_ptrs, out, mask=mask)


@triton.jit
def attention_backward_tiles1_looped(
    d_out_ptr, out_ptr, delta_ptr, b_g_h_part_l_size, b_g_h_part_l_shape, d_size, d_blocks,
    d_out_strides_b_g_h_part_l, d_out_stride_d, out_strides_b_g_h_part_l, out_stride_d,
    delta_strides_b_g_h_part_l, BLOCK_B_G_H_PART_L: tl.constexpr, BLOCK_D: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_D: tl.constexpr, WIDTH_D: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    b_g_h_part_l_step = tl.program_id(0).to(INDEX)
    b_g_h_part_l = b_g_h_part_l_step * BLOCK_B_G_H_PART_L + tl.arange(0, BLOCK_B_G_H_PART_L)
    b_g_h_part_l_mask = b_g_h_part_l < b_g_h_part_l_size

    d_out_b_g_h_part_l = tiles.offset(b_g_h_part_l, b_g_h_part_l_shape, d_out_strides_b_g_h_part_l)
    out_b_g_h_part_l = tiles.offset(b_g_h_part_l, b_g_h_part_l_shape, out_strides_b_g_h_part_l)
    mul_out_sum = tl.full([BLOCK_B_G_H_PART_L, LANES_D], 0.0, FLOAT)
    for d_step in tl.range(d_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        d_out_ptrs = d_out_ptr + d_out_b_g_h_part_l[:, None] + (d * d_out_stride_d)[None, :]
        mask = b_g_h_part_l_mask[:, None] & d_mask[None, :]
        d_out = conversions.widen(tl.load(d_out_ptrs, mask=mask), FLOAT)
        out_ptrs = out_ptr + out_b_g_h_part_l[:, None] + (d * out_stride_d)[None, :]
        out = conversions.widen(tl.load(out_ptrs, mask=mask), FLOAT)
        # gradient of out = dot(softmax(score, S), at(v, G=group), S)
        mul_out_sum = mul_out_sum + tiles.fold(tl.sum, tl.where(d_mask[None, :], out * d_out, 0.0), 1, LANES_D, WIDTH_D)
    delta = tl.sum(mul_out_sum, 1)

    delta_b_g_h_part_l = tiles.offset(b_g_h_part_l, b_g_h_part_l_shape, delta_strides_b_g_h_part_l)
    tiles.store(delta_ptr + delta_b_g_h_part_l, delta, mask=b_g_h_part_l_mask)


@triton.jit
def attention_backward_tiles1_peeled(
    d_out_ptr, out_ptr, delta_ptr, b_g_h_part_l_size, b_g_h_part_l_shape, d_size, d_blocks,
    d_out_strides_b_g_h_part_l, d_out_stride_d, out_stride_d, out_strides_b_g_h_part_l,
    delta_strides_b_g_h_part_l, BLOCK_D: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    VECTOR: tl.constexpr, ENDS_ALIGNED: tl.constexpr, LANES_D: tl.constexpr, WIDTH_D: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    b_g_h_part_l = tl.program_id(0).to(INDEX)
    d_out_b_g_h_part_l = tiles.offset(b_g_h_part_l, b_g_h_part_l_shape, d_out_strides_b_g_h_part_l)
    lead = d_out_b_g_h_part_l % VECTOR

    out_b_g_h_part_l = tiles.offset(b_g_h_part_l, b_g_h_part_l_shape, out_strides_b_g_h_part_l)
    mul_out_sum = tl.full([LANES_D], 0.0, FLOAT)
    for d_step in tl.range(d_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        slot = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        at_edge = (d_step == 0) | (d_step * BLOCK_D + BLOCK_D > d_size)
        d = slot - lead
        d_mask = (d >= 0) & (d < d_size)
        d_out_ptrs = d_out_ptr + d_out_b_g_h_part_l // VECTOR * VECTOR + slot
        touched = tiles.touched_vectors(slot, lead, d_size, VECTOR)
        d_out = conversions.widen(
            tiles.load_peeled(d_out_ptrs, touched, d_mask, ENDS_ALIGNED),
            FLOAT,
        )
        out_ptrs = out_ptr + out_b_g_h_part_l // VECTOR * VECTOR + slot
        out = conversions.widen(tiles.load_peeled(out_ptrs, touched, d_mask, ENDS_ALIGNED), FLOAT)
        # gradient of out = dot(softmax(score, S), at(v, G=group), S)
        mul_out_sum = mul_out_sum + tiles.fold(tl.sum, tiles.where_if(at_edge, d_mask, out * d_out, 0.0), 0, LANES_D, WIDTH_D)
    delta = tl.sum(mul_out_sum, 0)

    delta_b_g_h_part_l = tiles.offset(b_g_h_part_l, b_g_h_part_l_shape, delta_strides_b_g_h_part_l)
    tiles.store(delta_ptr + delta_b_g_h_part_l, delta)


@triton.jit
def attention_backward_tiles1_split(
    d_out_ptr, out_ptr, delta_parts_ptr, b_g_h_part_l_size, b_g_h_part_l_shape, d_size, d_blocks,
    d_parts, d_out_strides_b_g_h_part_l, d_out_stride_d, out_strides_b_g_h_part_l, out_stride_d,
    delta_parts_strides_b_g_h_part_l, delta_parts_stride_d_piece, BLOCK_B_G_H_PART_L: tl.constexpr,
    BLOCK_D: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_D: tl.constexpr,
    WIDTH_D: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_part = program % d_parts
    b_g_h_part_l_step = program // d_parts
    b_g_h_part_l = b_g_h_part_l_step * BLOCK_B_G_H_PART_L + tl.arange(0, BLOCK_B_G_H_PART_L)
    b_g_h_part_l_mask = b_g_h_part_l < b_g_h_part_l_size

    d_out_b_g_h_part_l = tiles.offset(b_g_h_part_l, b_g_h_part_l_shape, d_out_strides_b_g_h_part_l)
    out_b_g_h_part_l = tiles.offset(b_g_h_part_l, b_g_h_part_l_shape, out_strides_b_g_h_part_l)
    mul_out_sum = tl.full([BLOCK_B_G_H_PART_L, LANES_D], 0.0, FLOAT)
    for d_step in tl.range(d_part, d_blocks, d_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        d_out_ptrs = d_out_ptr + d_out_b_g_h_part_l[:, None] + (d * d_out_stride_d)[None, :]
        mask = b_g_h_part_l_mask[:, None] & d_mask[None, :]
        d_out = conversions.widen(tl.load(d_out_ptrs, mask=mask), FLOAT)
        out_ptrs = out_ptr + out_b_g_h_part_l[:, None] + (d * out_stride_d)[None, :]
        out = conversions.widen(tl.load(out_ptrs, mask=mask), FLOAT)
        # gradient of out = dot(softmax(score, S), at(v, G=group), S)
        mul_out_sum = mul_out_sum + tiles.fold(tl.sum, tl.where(d_mask[None, :], out * d_out, 0.0), 1, LANES_D, WIDTH_D)
    delta = tl.sum(mul_out_sum, 1)

    delta_parts_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        delta_parts_strides_b_g_h_part_l,
    )
    delta_parts_ptrs = delta_parts_ptr + d_part * delta_parts_stride_d_piece + delta_parts_b_g_h_part_l
    tiles.store(delta_parts_ptrs, delta, mask=b_g_h_part_l_mask)


@triton.jit
def attention_backward_tiles1_split_finish(
    delta_parts_ptr, delta_ptr, d_piece_size, d_piece_blocks, b_g_h_part_l_size, b_g_h_part_l_shape,
    delta_parts_stride_d_piece, delta_parts_strides_b_g_h_part_l, delta_strides_b_g_h_part_l,
    BLOCK_D_PIECE: tl.constexpr, BLOCK_B_G_H_PART_L: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_D_PIECE: tl.constexpr, WIDTH_D_PIECE: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    b_g_h_part_l_step = tl.program_id(0).to(INDEX)
    b_g_h_part_l = b_g_h_part_l_step * BLOCK_B_G_H_PART_L + tl.arange(0, BLOCK_B_G_H_PART_L)
    b_g_h_part_l_mask = b_g_h_part_l < b_g_h_part_l_size

    delta_parts_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        delta_parts_strides_b_g_h_part_l,
    )
    delta_parts_sum = tl.full([LANES_D_PIECE, BLOCK_B_G_H_PART_L], 0.0, FLOAT)
    for d_piece_step in tl.range(d_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d_piece = d_piece_step * BLOCK_D_PIECE + tl.arange(0, BLOCK_D_PIECE)
        d_piece_mask = d_piece < d_piece_size
        delta_parts_ptrs = delta_parts_ptr + (d_piece * delta_parts_stride_d_piece)[:, None] + delta_parts_b_g_h_part_l[None, :]
        mask = d_piece_mask[:, None] & b_g_h_part_l_mask[None, :]
        delta_parts = conversions.widen(tl.load(delta_parts_ptrs, mask=mask), FLOAT)
        # gradient of out = dot(softmax(score, S), at(v, G=group), S)
        delta_parts_sum = delta_parts_sum + tiles.fold(tl.sum, tl.where(d_piece_mask[:, None], delta_parts, 0.0), 0, LANES_D_PIECE, WIDTH_D_PIECE)
    delta = tl.sum(delta_parts_sum, 0)

    delta_b_g_h_part_l = tiles.offset(b_g_h_part_l, b_g_h_part_l_shape, delta_strides_b_g_h_part_l)
    tiles.store(delta_ptr + delta_b_g_h_part_l, delta, mask=b_g_h_part_l_mask)


@triton.jit
def attention_backward_tiles2_streamed(
    q_ptr, k_ptr, d_out_ptr, v_ptr, saved_peak_ptr, saved_normaliser_ptr, delta_ptr, d_q_ptr,
    clamp_window, add_window, window, neg_window, choose_has_scale, div_has_scale, softcap,
    sub_s_count, has_window, causal, and_has_window, and_causal, has_softcap, isinf_const, b_g_size,
    b_g_shape, l_size, h_part_size, h_part_blocks, s_size, s_blocks, d_size, q_strides_b_g,
    q_stride_l, q_stride_h_part, q_stride_d, k_strides_b_g, k_stride_s, k_stride_d,
    d_out_strides_b_g, d_out_stride_l, d_out_stride_h_part, d_out_stride_d, v_strides_b_g,
    v_stride_s, v_stride_d, saved_peak_strides_b_g, saved_peak_stride_l, saved_peak_stride_h_part,
    saved_normaliser_strides_b_g, saved_normaliser_stride_l, saved_normaliser_stride_h_part,
    delta_strides_b_g, delta_stride_l, delta_stride_h_part, d_q_strides_b_g, d_q_stride_l,
    d_q_stride_h_part, d_q_stride_d, BLOCK_H_PART: tl.constexpr, BLOCK_S: tl.constexpr,
    BLOCK_D: tl.constexpr, LIMIT_D: tl.constexpr, STAGES: tl.constexpr, PHASES: tl.constexpr,
    COPY_ENGINE: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
    T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    h_part_step = program % h_part_blocks
    b_g = program // h_part_blocks
    # The longest loops start first.
    h_part_step = h_part_blocks - 1 - h_part_step
    l_h_part = h_part_step * BLOCK_H_PART + tl.arange(0, BLOCK_H_PART)
    l_h_part_mask = l_h_part < l_size * h_part_size
    d = tl.arange(0, BLOCK_D)
    d_mask = (d < d_size) & (d < LIMIT_D)

    l = l_h_part // h_part_size
    # distance = index(L) + (S - L) - index(S)
    add_l = l + sub_s_count
    s_first = tl.maximum(
        0,
        tl.where(has_window, tl.min(tl.where(l_h_part_mask, add_l - clamp_window + 1, s_size)), 0),
    )
    s_first_2 = tl.minimum(s_first, s_size).to(INDEX)
    s_end = tl.minimum(
        s_size,
        tl.where(causal, tl.max(tl.where(l_h_part_mask, add_l + 1, 0)), s_size),
    )
    s_end_2 = tl.minimum(
        s_end,
        tl.where(has_window, tl.max(tl.where(l_h_part_mask, add_l - add_window + 1, 0)), s_end),
    )
    s_end_3 = tl.maximum(s_end_2, 0).to(INDEX)
    s_whole_first = tl.maximum(
        0,
        tl.where(and_has_window, tl.max(tl.where(l_h_part_mask, add_l - clamp_window + 1, 0)), 0),
    )
    s_whole_first_2 = tl.minimum(s_whole_first, s_size).to(INDEX)
    s_whole_end = tl.minimum(
        s_size,
        tl.where(and_causal, tl.min(tl.where(l_h_part_mask, add_l + 1, s_size)), s_size),
    )
    s_whole_end_2 = tl.minimum(
        s_whole_end,
        tl.where(and_has_window, tl.min(tl.where(l_h_part_mask, add_l - add_window + 1, s_size)), s_whole_end),
    )
    s_whole_end_3 = tl.maximum(s_whole_end_2, 0).to(INDEX)
    s_steps = tiles.steps(
        s_first_2 // BLOCK_S,
        tl.cdiv(s_end_3, BLOCK_S),
        s_whole_first_2,
        s_whole_end_3,
        BLOCK_S,
    )
    dot_distance = tl.full([BLOCK_H_PART, BLOCK_D], 0, FLOAT)
    q_b_g = tiles.offset(b_g, b_g_shape, q_strides_b_g)
    h_part = l_h_part % h_part_size
    q_ptrs = q_ptr + q_b_g + (l * q_stride_l)[:, None] + (h_part * q_stride_h_part)[:, None] + (d * q_stride_d)[None, :]
    mask = l_h_part_mask[:, None] & d_mask[None, :]
    q_tile = tl.load(q_ptrs, mask=mask, other=0.0)
    k_b_g = tiles.offset(b_g, b_g_shape, k_strides_b_g)
    k_blocks = products.describe(k_ptr + k_b_g, (s_size, d_size), (k_stride_s, k_stride_d), BLOCK_S, BLOCK_D) if COPY_ENGINE else None
    d_out_b_g = tiles.offset(b_g, b_g_shape, d_out_strides_b_g)
    d_out_ptrs = d_out_ptr + d_out_b_g + (l * d_out_stride_l)[:, None] + (h_part * d_out_stride_h_part)[:, None] + (d * d_out_stride_d)[None, :]
    d_out_tile = tl.load(d_out_ptrs, mask=mask, other=0.0)
    v_b_g = tiles.offset(b_g, b_g_shape, v_strides_b_g)
    v_blocks = products.describe(v_ptr + v_b_g, (s_size, d_size), (v_stride_s, v_stride_d), BLOCK_S, BLOCK_D) if COPY_ENGINE else None
    saved_peak_b_g = tiles.offset(b_g, b_g_shape, saved_peak_strides_b_g)
    saved_peak_ptrs = saved_peak_ptr + saved_peak_b_g + l * saved_peak_stride_l + h_part * saved_peak_stride_h_part
    saved_peak = conversions.widen(tl.load(saved_peak_ptrs, mask=l_h_part_mask), FLOAT)
    saved_normaliser_b_g = tiles.offset(b_g, b_g_shape, saved_normaliser_strides_b_g)
    saved_normaliser_ptrs = saved_normaliser_ptr + saved_normaliser_b_g + l * saved_normaliser_stride_l + h_part * saved_normaliser_stride_h_part
    saved_normaliser = conversions.widen(tl.load(saved_normaliser_ptrs, mask=l_h_part_mask), FLOAT)
    delta_b_g = tiles.offset(b_g, b_g_shape, delta_strides_b_g)
    delta_ptrs = delta_ptr + delta_b_g + l * delta_stride_l + h_part * delta_stride_h_part
    delta = conversions.widen(tl.load(delta_ptrs, mask=l_h_part_mask), FLOAT)
    for phase in tl.static_range(PHASES):
        for turn in tl.range(tiles.turns(s_steps, phase, PHASES), num_stages=STAGES):
            s_step, at_edge = tiles.take(s_steps, turn, phase, PHASES)
            s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
            s_mask = (s < s_size) | ~at_edge
            # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
            # distance = index(L) + (S - L) - index(S)
            distance = add_l[:, None] - s[None, :]
            # score = where(distance >= 0, score, -inf) if causal else score
            ge_distance = (distance >= 0) | ~at_edge
            # score = score if window is None else where((distance < window) & (distance > -window), score, -inf)
            and_distance = ((distance < window) | ~at_edge) & ((distance > neg_window) | ~at_edge)
            # score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
            k_ptrs = k_ptr + k_b_g + (s * k_stride_s)[:, None] + (d * k_stride_d)[None, :]
            mask_2 = s_mask[:, None] & d_mask[None, :]
            k_tile = products.load_block(k_blocks, k_stride_d, (s_step * BLOCK_S, 0)) if COPY_ENGINE else tl.load(k_ptrs, mask=mask_2, other=0.0)
            dot_q = products.dot(
                q_tile,
                tl.trans(k_tile),
                tl.zeros([BLOCK_H_PART, BLOCK_S], FLOAT),
                TF32,
            )
            score = dot_q * choose_has_scale
            # score = score if softcap is None else softcap * tanh(score / softcap)
            tanh_q = words.tanh(dot_q * div_has_scale)
            score_2 = tl.where(has_softcap, softcap * tanh_q, score)
            # score = where(distance >= 0, score, -inf) if causal else score
            score_3 = tl.where(causal, tl.where(ge_distance, score_2, float("-inf")), score_2)
            # score = score if window is None else where((distance < window) & (distance > -window), score, -inf)
            score_4 = tl.where(has_window, tl.where(and_distance, score_3, float("-inf")), score_3)
            # gradient of out = dot(softmax(score, S), at(v, G=group), S)
            v_ptrs = v_ptr + v_b_g + (s * v_stride_s)[:, None] + (d * v_stride_d)[None, :]
            v_tile = products.load_block(v_blocks, v_stride_d, (s_step * BLOCK_S, 0)) if COPY_ENGINE else tl.load(v_ptrs, mask=mask_2, other=0.0)
            dot_d_out = products.dot(
                d_out_tile,
                tl.trans(v_tile),
                tl.zeros([BLOCK_H_PART, BLOCK_S], FLOAT),
                TF32,
            )
            # out = dot(softmax(score, S), at(v, G=group), S)
            numerator = words.fast_exp(score_4 - saved_peak[:, None])
            # gradient of out = dot(softmax(score, S), at(v, G=group), S)
            d_score = numerator * saved_normaliser[:, None] * (dot_d_out - delta[:, None])
            # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
            d_score_2 = tl.where(has_softcap, d_score * (1.0 - tanh_q * tanh_q), d_score)
            choose_d_score = tl.where(isinf_const, d_score_2 * choose_has_scale, d_score_2)
            choose_distance = tl.where(
                has_window,
                tl.where(and_distance, choose_d_score, 0.0),
                choose_d_score,
            )
            choose_distance_2 = tl.where(
                causal,
                tl.where(ge_distance, choose_distance, 0.0),
                choose_distance,
            )
            choose_distance_tile = conversions.narrow(
                tiles.where_if(at_edge, s_mask[None, :], choose_distance_2, 0),
                T,
            )
            dot_distance = products.dot(choose_distance_tile, k_tile, dot_distance, TF32)

    # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
    d_q = tl.where(isinf_const, dot_distance, dot_distance * choose_has_scale)
    d_q_b_g = tiles.offset(b_g, b_g_shape, d_q_strides_b_g)
    d_q_ptrs = d_q_ptr + d_q_b_g + (l * d_q_stride_l)[:, None] + (h_part * d_q_stride_h_part)[:, None] + (d * d_q_stride_d)[None, :]
    tiles.store(d_q_ptrs, d_q, mask=mask)


@triton.jit
def attention_backward_tiles2_streamed_split(
    q_ptr, k_ptr, d_out_ptr, v_ptr, saved_peak_ptr, saved_normaliser_ptr, delta_ptr,
    dot_distance_parts_ptr, clamp_window, add_window, window, neg_window, choose_has_scale,
    div_has_scale, softcap, sub_s_count, has_window, causal, and_has_window, and_causal,
    has_softcap, isinf_const, b_g_size, b_g_shape, l_size, h_part_size, h_part_blocks, s_size,
    s_blocks, s_parts, d_size, q_strides_b_g, q_stride_l, q_stride_h_part, q_stride_d,
    k_strides_b_g, k_stride_s, k_stride_d, d_out_strides_b_g, d_out_stride_l, d_out_stride_h_part,
    d_out_stride_d, v_strides_b_g, v_stride_s, v_stride_d, saved_peak_strides_b_g,
    saved_peak_stride_l, saved_peak_stride_h_part, saved_normaliser_strides_b_g,
    saved_normaliser_stride_l, saved_normaliser_stride_h_part, delta_strides_b_g, delta_stride_l,
    delta_stride_h_part, dot_distance_parts_strides_b_g, dot_distance_parts_stride_l,
    dot_distance_parts_stride_h_part, dot_distance_parts_stride_d,
    dot_distance_parts_stride_s_piece, BLOCK_H_PART: tl.constexpr, BLOCK_S: tl.constexpr,
    BLOCK_D: tl.constexpr, LIMIT_D: tl.constexpr, STAGES: tl.constexpr, PHASES: tl.constexpr,
    COPY_ENGINE: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
    T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    s_part = program % s_parts
    h_part_step = program // s_parts % h_part_blocks
    b_g = program // s_parts // h_part_blocks
    # The longest loops start first.
    h_part_step = h_part_blocks - 1 - h_part_step
    l_h_part = h_part_step * BLOCK_H_PART + tl.arange(0, BLOCK_H_PART)
    l_h_part_mask = l_h_part < l_size * h_part_size
    d = tl.arange(0, BLOCK_D)
    d_mask = (d < d_size) & (d < LIMIT_D)

    l = l_h_part // h_part_size
    # distance = index(L) + (S - L) - index(S)
    add_l = l + sub_s_count
    s_first = tl.maximum(
        0,
        tl.where(has_window, tl.min(tl.where(l_h_part_mask, add_l - clamp_window + 1, s_size)), 0),
    )
    s_first_2 = tl.minimum(s_first, s_size).to(INDEX)
    s_end = tl.minimum(
        s_size,
        tl.where(causal, tl.max(tl.where(l_h_part_mask, add_l + 1, 0)), s_size),
    )
    s_end_2 = tl.minimum(
        s_end,
        tl.where(has_window, tl.max(tl.where(l_h_part_mask, add_l - add_window + 1, 0)), s_end),
    )
    s_end_3 = tl.maximum(s_end_2, 0).to(INDEX)
    s_whole_first = tl.maximum(
        0,
        tl.where(and_has_window, tl.max(tl.where(l_h_part_mask, add_l - clamp_window + 1, 0)), 0),
    )
    s_whole_first_2 = tl.minimum(s_whole_first, s_size).to(INDEX)
    s_whole_end = tl.minimum(
        s_size,
        tl.where(and_causal, tl.min(tl.where(l_h_part_mask, add_l + 1, s_size)), s_size),
    )
    s_whole_end_2 = tl.minimum(
        s_whole_end,
        tl.where(and_has_window, tl.min(tl.where(l_h_part_mask, add_l - add_window + 1, s_size)), s_whole_end),
    )
    s_whole_end_3 = tl.maximum(s_whole_end_2, 0).to(INDEX)
    s_steps = tiles.steps(
        s_first_2 // BLOCK_S,
        tl.cdiv(s_end_3, BLOCK_S),
        s_whole_first_2,
        s_whole_end_3,
        BLOCK_S,
    )
    dot_distance = tl.full([BLOCK_H_PART, BLOCK_D], 0, FLOAT)
    q_b_g = tiles.offset(b_g, b_g_shape, q_strides_b_g)
    h_part = l_h_part % h_part_size
    q_ptrs = q_ptr + q_b_g + (l * q_stride_l)[:, None] + (h_part * q_stride_h_part)[:, None] + (d * q_stride_d)[None, :]
    mask = l_h_part_mask[:, None] & d_mask[None, :]
    q_tile = tl.load(q_ptrs, mask=mask, other=0.0)
    k_b_g = tiles.offset(b_g, b_g_shape, k_strides_b_g)
    k_blocks = products.describe(k_ptr + k_b_g, (s_size, d_size), (k_stride_s, k_stride_d), BLOCK_S, BLOCK_D) if COPY_ENGINE else None
    d_out_b_g = tiles.offset(b_g, b_g_shape, d_out_strides_b_g)
    d_out_ptrs = d_out_ptr + d_out_b_g + (l * d_out_stride_l)[:, None] + (h_part * d_out_stride_h_part)[:, None] + (d * d_out_stride_d)[None, :]
    d_out_tile = tl.load(d_out_ptrs, mask=mask, other=0.0)
    v_b_g = tiles.offset(b_g, b_g_shape, v_strides_b_g)
    v_blocks = products.describe(v_ptr + v_b_g, (s_size, d_size), (v_stride_s, v_stride_d), BLOCK_S, BLOCK_D) if COPY_ENGINE else None
    saved_peak_b_g = tiles.offset(b_g, b_g_shape, saved_peak_strides_b_g)
    saved_peak_ptrs = saved_peak_ptr + saved_peak_b_g + l * saved_peak_stride_l + h_part * saved_peak_stride_h_part
    saved_peak = conversions.widen(tl.load(saved_peak_ptrs, mask=l_h_part_mask), FLOAT)
    saved_normaliser_b_g = tiles.offset(b_g, b_g_shape, saved_normaliser_strides_b_g)
    saved_normaliser_ptrs = saved_normaliser_ptr + saved_normaliser_b_g + l * saved_normaliser_stride_l + h_part * saved_normaliser_stride_h_part
    saved_normaliser = conversions.widen(tl.load(saved_normaliser_ptrs, mask=l_h_part_mask), FLOAT)
    delta_b_g = tiles.offset(b_g, b_g_shape, delta_strides_b_g)
    delta_ptrs = delta_ptr + delta_b_g + l * delta_stride_l + h_part * delta_stride_h_part
    delta = conversions.widen(tl.load(delta_ptrs, mask=l_h_part_mask), FLOAT)
    for phase in tl.static_range(PHASES):
        for turn in tl.range(s_part, tiles.turns(s_steps, phase, PHASES), s_parts, num_stages=STAGES):
            s_step, at_edge = tiles.take(s_steps, turn, phase, PHASES)
            s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
            s_mask = (s < s_size) | ~at_edge
            # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
            # distance = index(L) + (S - L) - index(S)
            distance = add_l[:, None] - s[None, :]
            # score = where(distance >= 0, score, -inf) if causal else score
            ge_distance = (distance >= 0) | ~at_edge
            # score = score if window is None else where((distance < window) & (distance > -window), score, -inf)
            and_distance = ((distance < window) | ~at_edge) & ((distance > neg_window) | ~at_edge)
            # score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
            k_ptrs = k_ptr + k_b_g + (s * k_stride_s)[:, None] + (d * k_stride_d)[None, :]
            mask_2 = s_mask[:, None] & d_mask[None, :]
            k_tile = products.load_block(k_blocks, k_stride_d, (s_step * BLOCK_S, 0)) if COPY_ENGINE else tl.load(k_ptrs, mask=mask_2, other=0.0)
            dot_q = products.dot(
                q_tile,
                tl.trans(k_tile),
                tl.zeros([BLOCK_H_PART, BLOCK_S], FLOAT),
                TF32,
            )
            score = dot_q * choose_has_scale
            # score = score if softcap is None else softcap * tanh(score / softcap)
            tanh_q = words.tanh(dot_q * div_has_scale)
            score_2 = tl.where(has_softcap, softcap * tanh_q, score)
            # score = where(distance >= 0, score, -inf) if causal else score
            score_3 = tl.where(causal, tl.where(ge_distance, score_2, float("-inf")), score_2)
            # score = score if window is None else where((distance < window) & (distance > -window), score, -inf)
            score_4 = tl.where(has_window, tl.where(and_distance, score_3, float("-inf")), score_3)
            # gradient of out = dot(softmax(score, S), at(v, G=group), S)
            v_ptrs = v_ptr + v_b_g + (s * v_stride_s)[:, None] + (d * v_stride_d)[None, :]
            v_tile = products.load_block(v_blocks, v_stride_d, (s_step * BLOCK_S, 0)) if COPY_ENGINE else tl.load(v_ptrs, mask=mask_2, other=0.0)
            dot_d_out = products.dot(
                d_out_tile,
                tl.trans(v_tile),
                tl.zeros([BLOCK_H_PART, BLOCK_S], FLOAT),
                TF32,
            )
            # out = dot(softmax(score, S), at(v, G=group), S)
            numerator = words.fast_exp(score_4 - saved_peak[:, None])
            # gradient of out = dot(softmax(score, S), at(v, G=group), S)
            d_score = numerator * saved_normaliser[:, None] * (dot_d_out - delta[:, None])
            # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
            d_score_2 = tl.where(has_softcap, d_score * (1.0 - tanh_q * tanh_q), d_score)
            choose_d_score = tl.where(isinf_const, d_score_2 * choose_has_scale, d_score_2)
            choose_distance = tl.where(
                has_window,
                tl.where(and_distance, choose_d_score, 0.0),
                choose_d_score,
            )
            choose_distance_2 = tl.where(
                causal,
                tl.where(ge_distance, choose_distance, 0.0),
                choose_distance,
            )
            choose_distance_tile = conversions.narrow(
                tiles.where_if(at_edge, s_mask[None, :], choose_distance_2, 0),
                T,
            )
            dot_distance = products.dot(choose_distance_tile, k_tile, dot_distance, TF32)

    dot_distance_parts_b_g = tiles.offset(b_g, b_g_shape, dot_distance_parts_strides_b_g)
    dot_distance_parts_ptrs = dot_distance_parts_ptr + dot_distance_parts_b_g + s_part * dot_distance_parts_stride_s_piece + (l * dot_distance_parts_stride_l)[:, None] + (h_part * dot_distance_parts_stride_h_part)[:, None] + (d * dot_distance_parts_stride_d)[None, :]
    tiles.store(dot_distance_parts_ptrs, dot_distance, mask=mask)


@triton.jit
def attention_backward_tiles2_streamed_split_finish(
    dot_distance_parts_ptr, d_q_ptr, choose_has_scale, isinf_const, s_piece_size, s_piece_blocks,
    b_g_h_part_l_d_size, b_g_h_part_l_d_shape, dot_distance_parts_stride_s_piece,
    dot_distance_parts_strides_b_g_h_part_l_d, d_q_strides_b_g_h_part_l_d,
    BLOCK_S_PIECE: tl.constexpr, BLOCK_B_G_H_PART_L_D: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_S_PIECE: tl.constexpr, WIDTH_S_PIECE: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    b_g_h_part_l_d_step = tl.program_id(0).to(INDEX)
    b_g_h_part_l_d = b_g_h_part_l_d_step * BLOCK_B_G_H_PART_L_D + tl.arange(0, BLOCK_B_G_H_PART_L_D)
    b_g_h_part_l_d_mask = b_g_h_part_l_d < b_g_h_part_l_d_size

    dot_distance_parts_b_g_h_part_l_d = tiles.offset(
        b_g_h_part_l_d,
        b_g_h_part_l_d_shape,
        dot_distance_parts_strides_b_g_h_part_l_d,
    )
    dot_distance_parts_sum = tl.full([LANES_S_PIECE, BLOCK_B_G_H_PART_L_D], 0.0, FLOAT)
    for s_piece_step in tl.range(s_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        s_piece = s_piece_step * BLOCK_S_PIECE + tl.arange(0, BLOCK_S_PIECE)
        s_piece_mask = s_piece < s_piece_size
        dot_distance_parts_ptrs = dot_distance_parts_ptr + (s_piece * dot_distance_parts_stride_s_piece)[:, None] + dot_distance_parts_b_g_h_part_l_d[None, :]
        mask = s_piece_mask[:, None] & b_g_h_part_l_d_mask[None, :]
        dot_distance_parts = conversions.widen(tl.load(dot_distance_parts_ptrs, mask=mask), FLOAT)
        # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
        dot_distance_parts_sum = dot_distance_parts_sum + tiles.fold(tl.sum, tl.where(s_piece_mask[:, None], dot_distance_parts, 0.0), 0, LANES_S_PIECE, WIDTH_S_PIECE)
    dot_distance = tl.sum(dot_distance_parts_sum, 0)

    # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
    d_q = tl.where(isinf_const, dot_distance, dot_distance * choose_has_scale)
    d_q_b_g_h_part_l_d = tiles.offset(
        b_g_h_part_l_d,
        b_g_h_part_l_d_shape,
        d_q_strides_b_g_h_part_l_d,
    )
    tiles.store(d_q_ptr + d_q_b_g_h_part_l_d, d_q, mask=b_g_h_part_l_d_mask)


@triton.jit
def attention_backward_tiles3_streamed(
    d_out_ptr, q_ptr, k_ptr, saved_peak_ptr, saved_normaliser_ptr, v_ptr, delta_ptr, d_k_ptr,
    d_v_ptr, add_window, clamp_window, window, neg_window, choose_has_scale, div_has_scale, softcap,
    sub_s_count, causal, has_window, or_causal, or_has_window_3, has_softcap, or_has_d_q,
    isinf_const, has_d_k, has_d_v, b_g_size, b_g_shape, s_size, s_blocks, h_part_size, l_size,
    l_blocks, d_size, d_out_strides_b_g, d_out_stride_h_part, d_out_stride_l, d_out_stride_d,
    q_strides_b_g, q_stride_h_part, q_stride_l, q_stride_d, k_strides_b_g, k_stride_s, k_stride_d,
    saved_peak_strides_b_g, saved_peak_stride_h_part, saved_peak_stride_l,
    saved_normaliser_strides_b_g, saved_normaliser_stride_h_part, saved_normaliser_stride_l,
    v_strides_b_g, v_stride_s, v_stride_d, delta_strides_b_g, delta_stride_h_part, delta_stride_l,
    d_k_strides_b_g, d_k_stride_s, d_k_stride_d, d_v_strides_b_g, d_v_stride_s, d_v_stride_d,
    BLOCK_S: tl.constexpr, BLOCK_L: tl.constexpr, BLOCK_D: tl.constexpr, LIMIT_D: tl.constexpr,
    STAGES: tl.constexpr, PHASES: tl.constexpr, COPY_ENGINE: tl.constexpr, TF32: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    s_step = program % s_blocks
    b_g = program // s_blocks
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size
    d = tl.arange(0, BLOCK_D)
    d_mask = (d < d_size) & (d < LIMIT_D)

    l_first = tl.maximum(0, tl.where(causal, tl.min(tl.where(s_mask, s - sub_s_count, l_size)), 0))
    l_first_2 = tl.maximum(
        l_first,
        tl.where(has_window, tl.min(tl.where(s_mask, add_window + s - sub_s_count, l_size)), l_first),
    )
    l_first_3 = tl.minimum(l_first_2, l_size).to(INDEX)
    l_end = tl.minimum(
        l_size,
        tl.where(has_window, tl.max(tl.where(s_mask, clamp_window + s - sub_s_count, 0)), l_size),
    )
    l_end_2 = tl.maximum(l_end, 0).to(INDEX)
    l_whole_first = tl.maximum(
        0,
        tl.where(or_causal, tl.max(tl.where(s_mask, s - sub_s_count, 0)), 0),
    )
    l_whole_first_2 = tl.maximum(
        l_whole_first,
        tl.where(or_has_window_3, tl.max(tl.where(s_mask, add_window + s - sub_s_count, 0)), l_whole_first),
    )
    l_whole_first_3 = tl.minimum(l_whole_first_2, l_size).to(INDEX)
    l_whole_end = tl.minimum(
        l_size,
        tl.where(or_has_window_3, tl.min(tl.where(s_mask, clamp_window + s - sub_s_count, l_size)), l_size),
    )
    l_whole_end_2 = tl.maximum(l_whole_end, 0).to(INDEX)
    l_steps = tiles.steps(
        l_first_3 // BLOCK_L,
        tl.cdiv(l_end_2, BLOCK_L),
        l_whole_first_3,
        l_whole_end_2,
        BLOCK_L,
    )
    d_v = tl.full([BLOCK_S, BLOCK_D], 0, FLOAT)
    d_out_b_g = tiles.offset(b_g, b_g_shape, d_out_strides_b_g)
    q_b_g = tiles.offset(b_g, b_g_shape, q_strides_b_g)
    k_b_g = tiles.offset(b_g, b_g_shape, k_strides_b_g)
    k_ptrs = k_ptr + k_b_g + (s * k_stride_s)[:, None] + (d * k_stride_d)[None, :]
    mask_2 = s_mask[:, None] & d_mask[None, :]
    k_tile = tl.load(k_ptrs, mask=mask_2, other=0.0)
    saved_peak_b_g = tiles.offset(b_g, b_g_shape, saved_peak_strides_b_g)
    saved_normaliser_b_g = tiles.offset(b_g, b_g_shape, saved_normaliser_strides_b_g)
    dot_distance = tl.full([BLOCK_S, BLOCK_D], 0, FLOAT)
    v_b_g = tiles.offset(b_g, b_g_shape, v_strides_b_g)
    v_ptrs = v_ptr + v_b_g + (s * v_stride_s)[:, None] + (d * v_stride_d)[None, :]
    v_tile = tl.load(v_ptrs, mask=mask_2, other=0.0)
    delta_b_g = tiles.offset(b_g, b_g_shape, delta_strides_b_g)
    for h_part_step in tl.range(h_part_size):
        h_part = tl.cast(h_part_step, INDEX)
        d_out_ptrs_2 = d_out_ptr + d_out_b_g + h_part * d_out_stride_h_part
        d_out_blocks = products.describe(d_out_ptrs_2, (l_size, d_size), (d_out_stride_l, d_out_stride_d), BLOCK_L, BLOCK_D) if COPY_ENGINE else None
        q_ptrs_2 = q_ptr + q_b_g + h_part * q_stride_h_part
        q_blocks = products.describe(q_ptrs_2, (l_size, d_size), (q_stride_l, q_stride_d), BLOCK_L, BLOCK_D) if COPY_ENGINE else None
        for phase in tl.static_range(PHASES):
            for turn in tl.range(tiles.turns(l_steps, phase, PHASES), num_stages=STAGES):
                l_step, at_edge = tiles.take(l_steps, turn, phase, PHASES)
                l = l_step * BLOCK_L + tl.arange(0, BLOCK_L)
                l_mask = (l < l_size) | ~at_edge
                # gradient of out = dot(softmax(score, S), at(v, G=group), S)
                d_out_ptrs = d_out_ptr + d_out_b_g + h_part * d_out_stride_h_part + (l * d_out_stride_l)[:, None] + (d * d_out_stride_d)[None, :]
                mask = l_mask[:, None] & d_mask[None, :]
                d_out_tile = products.load_block(d_out_blocks, d_out_stride_d, (l_step * BLOCK_L, 0)) if COPY_ENGINE else tl.load(d_out_ptrs, mask=mask, other=0.0)
                # distance = index(L) + (S - L) - index(S)
                distance = (l + sub_s_count)[None, :] - s[:, None]
                # score = where(distance >= 0, score, -inf) if causal else score
                ge_distance = (distance >= 0) | ~at_edge
                # score = score if window is None else where((distance < window) & (distance > -window), score, -inf)
                and_distance = ((distance < window) | ~at_edge) & ((distance > neg_window) | ~at_edge)
                # score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
                q_ptrs = q_ptr + q_b_g + h_part * q_stride_h_part + (l * q_stride_l)[:, None] + (d * q_stride_d)[None, :]
                q_tile = products.load_block(q_blocks, q_stride_d, (l_step * BLOCK_L, 0)) if COPY_ENGINE else tl.load(q_ptrs, mask=mask, other=0.0)
                dot_q = products.dot(
                    k_tile,
                    tl.trans(q_tile),
                    tl.zeros([BLOCK_S, BLOCK_L], FLOAT),
                    TF32,
                )
                score = dot_q * choose_has_scale
                # score = score if softcap is None else softcap * tanh(score / softcap)
                tanh_q = words.tanh(dot_q * div_has_scale)
                score_2 = tl.where(has_softcap, softcap * tanh_q, score)
                # score = where(distance >= 0, score, -inf) if causal else score
                score_3 = tl.where(causal, tl.where(ge_distance, score_2, float("-inf")), score_2)
                # score = score if window is None else where((distance < window) & (distance > -window), score, -inf)
                score_4 = tl.where(
                    has_window,
                    tl.where(and_distance, score_3, float("-inf")),
                    score_3,
                )
                saved_peak_ptrs = saved_peak_ptr + saved_peak_b_g + h_part * saved_peak_stride_h_part + l * saved_peak_stride_l
                saved_peak = conversions.widen(tl.load(saved_peak_ptrs, mask=l_mask), FLOAT)
                # out = dot(softmax(score, S), at(v, G=group), S)
                numerator = words.fast_exp(score_4 - saved_peak[None, :])
                saved_normaliser_ptrs = saved_normaliser_ptr + saved_normaliser_b_g + h_part * saved_normaliser_stride_h_part + l * saved_normaliser_stride_l
                saved_normaliser = conversions.widen(
                    tl.load(saved_normaliser_ptrs, mask=l_mask),
                    FLOAT,
                )
                mul_numerator = numerator * saved_normaliser[None, :]
                mul_numerator_tile = conversions.narrow(
                    tiles.where_if(at_edge, l_mask[None, :], mul_numerator, 0),
                    T,
                )
                d_v = products.dot(mul_numerator_tile, d_out_tile, d_v, TF32)
                # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
                # gradient of out = dot(softmax(score, S), at(v, G=group), S)
                dot_d_out = products.dot(
                    v_tile,
                    tl.trans(d_out_tile),
                    tl.zeros([BLOCK_S, BLOCK_L], FLOAT),
                    TF32,
                )
                delta_ptrs = delta_ptr + delta_b_g + h_part * delta_stride_h_part + l * delta_stride_l
                delta = conversions.widen(tl.load(delta_ptrs, mask=l_mask & or_has_d_q), FLOAT)
                d_score = mul_numerator * (dot_d_out - delta[None, :])
                # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
                d_score_2 = tl.where(has_softcap, d_score * (1.0 - tanh_q * tanh_q), d_score)
                choose_d_score = tl.where(isinf_const, d_score_2 * choose_has_scale, d_score_2)
                choose_distance = tl.where(
                    has_window,
                    tl.where(and_distance, choose_d_score, 0.0),
                    choose_d_score,
                )
                choose_distance_2 = tl.where(
                    causal,
                    tl.where(ge_distance, choose_distance, 0.0),
                    choose_distance,
                )
                choose_distance_tile = conversions.narrow(
                    tiles.where_if(at_edge, l_mask[None, :], choose_distance_2, 0),
                    T,
                )
                dot_distance = products.dot(choose_distance_tile, q_tile, dot_distance, TF32)

    # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
    d_k = tl.where(isinf_const, dot_distance, dot_distance * choose_has_scale)
    d_k_b_g = tiles.offset(b_g, b_g_shape, d_k_strides_b_g)
    d_k_ptrs = d_k_ptr + d_k_b_g + (s * d_k_stride_s)[:, None] + (d * d_k_stride_d)[None, :]
    if has_d_k:
        tiles.store(d_k_ptrs, d_k, mask=mask_2)
    d_v_b_g = tiles.offset(b_g, b_g_shape, d_v_strides_b_g)
    d_v_ptrs = d_v_ptr + d_v_b_g + (s * d_v_stride_s)[:, None] + (d * d_v_stride_d)[None, :]
    if has_d_v:
        tiles.store(d_v_ptrs, d_v, mask=mask_2)


@triton.jit
def attention_backward_tiles3_streamed_split(
    d_out_ptr, q_ptr, k_ptr, saved_peak_ptr, saved_normaliser_ptr, v_ptr, delta_ptr, d_v_parts_ptr,
    dot_distance_parts_2_ptr, add_window, clamp_window, window, neg_window, choose_has_scale,
    div_has_scale, softcap, sub_s_count, causal, has_window, or_causal, or_has_window_3,
    has_softcap, or_has_d_q, isinf_const, has_d_v, has_d_k, b_g_size, b_g_shape, s_size, s_blocks,
    h_part_size, l_size, l_blocks, l_parts, d_size, d_out_strides_b_g, d_out_stride_h_part,
    d_out_stride_l, d_out_stride_d, q_strides_b_g, q_stride_h_part, q_stride_l, q_stride_d,
    k_strides_b_g, k_stride_s, k_stride_d, saved_peak_strides_b_g, saved_peak_stride_h_part,
    saved_peak_stride_l, saved_normaliser_strides_b_g, saved_normaliser_stride_h_part,
    saved_normaliser_stride_l, v_strides_b_g, v_stride_s, v_stride_d, delta_strides_b_g,
    delta_stride_h_part, delta_stride_l, d_v_parts_strides_b_g, d_v_parts_stride_s,
    d_v_parts_stride_d, d_v_parts_stride_l_piece, dot_distance_parts_2_strides_b_g,
    dot_distance_parts_2_stride_s, dot_distance_parts_2_stride_d,
    dot_distance_parts_2_stride_l_piece, BLOCK_S: tl.constexpr, BLOCK_L: tl.constexpr,
    BLOCK_D: tl.constexpr, LIMIT_D: tl.constexpr, STAGES: tl.constexpr, PHASES: tl.constexpr,
    COPY_ENGINE: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
    T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    l_part = program % l_parts
    s_step = program // l_parts % s_blocks
    b_g = program // l_parts // s_blocks
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size
    d = tl.arange(0, BLOCK_D)
    d_mask = (d < d_size) & (d < LIMIT_D)

    l_first = tl.maximum(0, tl.where(causal, tl.min(tl.where(s_mask, s - sub_s_count, l_size)), 0))
    l_first_2 = tl.maximum(
        l_first,
        tl.where(has_window, tl.min(tl.where(s_mask, add_window + s - sub_s_count, l_size)), l_first),
    )
    l_first_3 = tl.minimum(l_first_2, l_size).to(INDEX)
    l_end = tl.minimum(
        l_size,
        tl.where(has_window, tl.max(tl.where(s_mask, clamp_window + s - sub_s_count, 0)), l_size),
    )
    l_end_2 = tl.maximum(l_end, 0).to(INDEX)
    l_whole_first = tl.maximum(
        0,
        tl.where(or_causal, tl.max(tl.where(s_mask, s - sub_s_count, 0)), 0),
    )
    l_whole_first_2 = tl.maximum(
        l_whole_first,
        tl.where(or_has_window_3, tl.max(tl.where(s_mask, add_window + s - sub_s_count, 0)), l_whole_first),
    )
    l_whole_first_3 = tl.minimum(l_whole_first_2, l_size).to(INDEX)
    l_whole_end = tl.minimum(
        l_size,
        tl.where(or_has_window_3, tl.min(tl.where(s_mask, clamp_window + s - sub_s_count, l_size)), l_size),
    )
    l_whole_end_2 = tl.maximum(l_whole_end, 0).to(INDEX)
    l_steps = tiles.steps(
        l_first_3 // BLOCK_L,
        tl.cdiv(l_end_2, BLOCK_L),
        l_whole_first_3,
        l_whole_end_2,
        BLOCK_L,
    )
    d_v = tl.full([BLOCK_S, BLOCK_D], 0, FLOAT)
    d_out_b_g = tiles.offset(b_g, b_g_shape, d_out_strides_b_g)
    q_b_g = tiles.offset(b_g, b_g_shape, q_strides_b_g)
    k_b_g = tiles.offset(b_g, b_g_shape, k_strides_b_g)
    k_ptrs = k_ptr + k_b_g + (s * k_stride_s)[:, None] + (d * k_stride_d)[None, :]
    mask_2 = s_mask[:, None] & d_mask[None, :]
    k_tile = tl.load(k_ptrs, mask=mask_2, other=0.0)
    saved_peak_b_g = tiles.offset(b_g, b_g_shape, saved_peak_strides_b_g)
    saved_normaliser_b_g = tiles.offset(b_g, b_g_shape, saved_normaliser_strides_b_g)
    dot_distance = tl.full([BLOCK_S, BLOCK_D], 0, FLOAT)
    v_b_g = tiles.offset(b_g, b_g_shape, v_strides_b_g)
    v_ptrs = v_ptr + v_b_g + (s * v_stride_s)[:, None] + (d * v_stride_d)[None, :]
    v_tile = tl.load(v_ptrs, mask=mask_2, other=0.0)
    delta_b_g = tiles.offset(b_g, b_g_shape, delta_strides_b_g)
    for h_part_step in tl.range(h_part_size):
        h_part = tl.cast(h_part_step, INDEX)
        d_out_ptrs_2 = d_out_ptr + d_out_b_g + h_part * d_out_stride_h_part
        d_out_blocks = products.describe(d_out_ptrs_2, (l_size, d_size), (d_out_stride_l, d_out_stride_d), BLOCK_L, BLOCK_D) if COPY_ENGINE else None
        q_ptrs_2 = q_ptr + q_b_g + h_part * q_stride_h_part
        q_blocks = products.describe(q_ptrs_2, (l_size, d_size), (q_stride_l, q_stride_d), BLOCK_L, BLOCK_D) if COPY_ENGINE else None
        for phase in tl.static_range(PHASES):
            for turn in tl.range(l_part, tiles.turns(l_steps, phase, PHASES), l_parts, num_stages=STAGES):
                l_step, at_edge = tiles.take(l_steps, turn, phase, PHASES)
                l = l_step * BLOCK_L + tl.arange(0, BLOCK_L)
                l_mask = (l < l_size) | ~at_edge
                # gradient of out = dot(softmax(score, S), at(v, G=group), S)
                d_out_ptrs = d_out_ptr + d_out_b_g + h_part * d_out_stride_h_part + (l * d_out_stride_l)[:, None] + (d * d_out_stride_d)[None, :]
                mask = l_mask[:, None] & d_mask[None, :]
                d_out_tile = products.load_block(d_out_blocks, d_out_stride_d, (l_step * BLOCK_L, 0)) if COPY_ENGINE else tl.load(d_out_ptrs, mask=mask, other=0.0)
                # distance = index(L) + (S - L) - index(S)
                distance = (l + sub_s_count)[None, :] - s[:, None]
                # score = where(distance >= 0, score, -inf) if causal else score
                ge_distance = (distance >= 0) | ~at_edge
                # score = score if window is None else where((distance < window) & (distance > -window), score, -inf)
                and_distance = ((distance < window) | ~at_edge) & ((distance > neg_window) | ~at_edge)
                # score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
                q_ptrs = q_ptr + q_b_g + h_part * q_stride_h_part + (l * q_stride_l)[:, None] + (d * q_stride_d)[None, :]
                q_tile = products.load_block(q_blocks, q_stride_d, (l_step * BLOCK_L, 0)) if COPY_ENGINE else tl.load(q_ptrs, mask=mask, other=0.0)
                dot_q = products.dot(
                    k_tile,
                    tl.trans(q_tile),
                    tl.zeros([BLOCK_S, BLOCK_L], FLOAT),
                    TF32,
                )
                score = dot_q * choose_has_scale
                # score = score if softcap is None else softcap * tanh(score / softcap)
                tanh_q = words.tanh(dot_q * div_has_scale)
                score_2 = tl.where(has_softcap, softcap * tanh_q, score)
                # score = where(distance >= 0, score, -inf) if causal else score
                score_3 = tl.where(causal, tl.where(ge_distance, score_2, float("-inf")), score_2)
                # score = score if window is None else where((distance < window) & (distance > -window), score, -inf)
                score_4 = tl.where(
                    has_window,
                    tl.where(and_distance, score_3, float("-inf")),
                    score_3,
                )
                saved_peak_ptrs = saved_peak_ptr + saved_peak_b_g + h_part * saved_peak_stride_h_part + l * saved_peak_stride_l
                saved_peak = conversions.widen(tl.load(saved_peak_ptrs, mask=l_mask), FLOAT)
                # out = dot(softmax(score, S), at(v, G=group), S)
                numerator = words.fast_exp(score_4 - saved_peak[None, :])
                saved_normaliser_ptrs = saved_normaliser_ptr + saved_normaliser_b_g + h_part * saved_normaliser_stride_h_part + l * saved_normaliser_stride_l
                saved_normaliser = conversions.widen(
                    tl.load(saved_normaliser_ptrs, mask=l_mask),
                    FLOAT,
                )
                mul_numerator = numerator * saved_normaliser[None, :]
                mul_numerator_tile = conversions.narrow(
                    tiles.where_if(at_edge, l_mask[None, :], mul_numerator, 0),
                    T,
                )
                d_v = products.dot(mul_numerator_tile, d_out_tile, d_v, TF32)
                # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
                # gradient of out = dot(softmax(score, S), at(v, G=group), S)
                dot_d_out = products.dot(
                    v_tile,
                    tl.trans(d_out_tile),
                    tl.zeros([BLOCK_S, BLOCK_L], FLOAT),
                    TF32,
                )
                delta_ptrs = delta_ptr + delta_b_g + h_part * delta_stride_h_part + l * delta_stride_l
                delta = conversions.widen(tl.load(delta_ptrs, mask=l_mask & or_has_d_q), FLOAT)
                d_score = mul_numerator * (dot_d_out - delta[None, :])
                # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
                d_score_2 = tl.where(has_softcap, d_score * (1.0 - tanh_q * tanh_q), d_score)
                choose_d_score = tl.where(isinf_const, d_score_2 * choose_has_scale, d_score_2)
                choose_distance = tl.where(
                    has_window,
                    tl.where(and_distance, choose_d_score, 0.0),
                    choose_d_score,
                )
                choose_distance_2 = tl.where(
                    causal,
                    tl.where(ge_distance, choose_distance, 0.0),
                    choose_distance,
                )
                choose_distance_tile = conversions.narrow(
                    tiles.where_if(at_edge, l_mask[None, :], choose_distance_2, 0),
                    T,
                )
                dot_distance = products.dot(choose_distance_tile, q_tile, dot_distance, TF32)

    d_v_parts_b_g = tiles.offset(b_g, b_g_shape, d_v_parts_strides_b_g)
    d_v_parts_ptrs = d_v_parts_ptr + d_v_parts_b_g + l_part * d_v_parts_stride_l_piece + (s * d_v_parts_stride_s)[:, None] + (d * d_v_parts_stride_d)[None, :]
    if has_d_v:
        tiles.store(d_v_parts_ptrs, d_v, mask=mask_2)
    dot_distance_parts_2_b_g = tiles.offset(b_g, b_g_shape, dot_distance_parts_2_strides_b_g)
    dot_distance_parts_2_ptrs = dot_distance_parts_2_ptr + dot_distance_parts_2_b_g + l_part * dot_distance_parts_2_stride_l_piece + (s * dot_distance_parts_2_stride_s)[:, None] + (d * dot_distance_parts_2_stride_d)[None, :]
    if has_d_k:
        tiles.store(dot_distance_parts_2_ptrs, dot_distance, mask=mask_2)


@triton.jit
def attention_backward_tiles3_streamed_split_finish(
    d_v_parts_ptr, dot_distance_parts_2_ptr, d_k_ptr, d_v_ptr, choose_has_scale, has_d_v, has_d_k,
    isinf_const, l_piece_size, l_piece_blocks, b_g_s_d_size, b_g_s_d_shape,
    d_v_parts_stride_l_piece, d_v_parts_strides_b_g_s_d, dot_distance_parts_2_stride_l_piece,
    dot_distance_parts_2_strides_b_g_s_d, d_k_strides_b_g_s_d, d_v_strides_b_g_s_d,
    BLOCK_L_PIECE: tl.constexpr, BLOCK_B_G_S_D: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_L_PIECE: tl.constexpr, WIDTH_L_PIECE: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    b_g_s_d_step = tl.program_id(0).to(INDEX)
    b_g_s_d = b_g_s_d_step * BLOCK_B_G_S_D + tl.arange(0, BLOCK_B_G_S_D)
    b_g_s_d_mask = b_g_s_d < b_g_s_d_size

    d_v_parts_b_g_s_d = tiles.offset(b_g_s_d, b_g_s_d_shape, d_v_parts_strides_b_g_s_d)
    dot_distance_parts_2_b_g_s_d = tiles.offset(
        b_g_s_d,
        b_g_s_d_shape,
        dot_distance_parts_2_strides_b_g_s_d,
    )
    d_v_parts_sum = tl.full([LANES_L_PIECE, BLOCK_B_G_S_D], 0.0, FLOAT)
    dot_distance_parts_2_sum = tl.full([LANES_L_PIECE, BLOCK_B_G_S_D], 0.0, FLOAT)
    for l_piece_step in tl.range(l_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        l_piece = l_piece_step * BLOCK_L_PIECE + tl.arange(0, BLOCK_L_PIECE)
        l_piece_mask = l_piece < l_piece_size
        d_v_parts_ptrs = d_v_parts_ptr + (l_piece * d_v_parts_stride_l_piece)[:, None] + d_v_parts_b_g_s_d[None, :]
        mask = l_piece_mask[:, None] & b_g_s_d_mask[None, :]
        d_v_parts = conversions.widen(tl.load(d_v_parts_ptrs, mask=mask & has_d_v), FLOAT)
        dot_distance_parts_2_ptrs = dot_distance_parts_2_ptr + (l_piece * dot_distance_parts_2_stride_l_piece)[:, None] + dot_distance_parts_2_b_g_s_d[None, :]
        dot_distance_parts_2 = conversions.widen(
            tl.load(dot_distance_parts_2_ptrs, mask=mask & has_d_k),
            FLOAT,
        )
        # gradient of out = dot(softmax(score, S), at(v, G=group), S)
        d_v_parts_sum = d_v_parts_sum + tiles.fold(tl.sum, tl.where(l_piece_mask[:, None], d_v_parts, 0.0), 0, LANES_L_PIECE, WIDTH_L_PIECE)
        # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
        dot_distance_parts_2_sum = dot_distance_parts_2_sum + tiles.fold(tl.sum, tl.where(l_piece_mask[:, None], dot_distance_parts_2, 0.0), 0, LANES_L_PIECE, WIDTH_L_PIECE)
    d_v = tl.sum(d_v_parts_sum, 0)
    dot_distance = tl.sum(dot_distance_parts_2_sum, 0)

    # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
    d_k = tl.where(isinf_const, dot_distance, dot_distance * choose_has_scale)
    d_k_b_g_s_d = tiles.offset(b_g_s_d, b_g_s_d_shape, d_k_strides_b_g_s_d)
    if has_d_k:
        tiles.store(d_k_ptr + d_k_b_g_s_d, d_k, mask=b_g_s_d_mask)
    d_v_b_g_s_d = tiles.offset(b_g_s_d, b_g_s_d_shape, d_v_strides_b_g_s_d)
    if has_d_v:
        tiles.store(d_v_ptr + d_v_b_g_s_d, d_v, mask=b_g_s_d_mask)


@triton.jit
def attention_backward_staged1_looped(
    d_out_ptr, out_ptr, delta_2_ptr, b_g_h_part_l_size, b_g_h_part_l_shape, d_size, d_blocks,
    d_out_strides_b_g_h_part_l, d_out_stride_d, out_strides_b_g_h_part_l, out_stride_d,
    delta_2_strides_b_g_h_part_l, BLOCK_B_G_H_PART_L: tl.constexpr, BLOCK_D: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_D: tl.constexpr, WIDTH_D: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    b_g_h_part_l_step = tl.program_id(0).to(INDEX)
    b_g_h_part_l = b_g_h_part_l_step * BLOCK_B_G_H_PART_L + tl.arange(0, BLOCK_B_G_H_PART_L)
    b_g_h_part_l_mask = b_g_h_part_l < b_g_h_part_l_size

    d_out_b_g_h_part_l = tiles.offset(b_g_h_part_l, b_g_h_part_l_shape, d_out_strides_b_g_h_part_l)
    out_b_g_h_part_l = tiles.offset(b_g_h_part_l, b_g_h_part_l_shape, out_strides_b_g_h_part_l)
    mul_out_sum = tl.full([BLOCK_B_G_H_PART_L, LANES_D], 0.0, FLOAT)
    for d_step in tl.range(d_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        d_out_ptrs = d_out_ptr + d_out_b_g_h_part_l[:, None] + (d * d_out_stride_d)[None, :]
        mask = b_g_h_part_l_mask[:, None] & d_mask[None, :]
        d_out = conversions.widen(tl.load(d_out_ptrs, mask=mask), FLOAT)
        out_ptrs = out_ptr + out_b_g_h_part_l[:, None] + (d * out_stride_d)[None, :]
        out = conversions.widen(tl.load(out_ptrs, mask=mask), FLOAT)
        # gradient of out = dot(softmax(score, S), at(v, G=group), S)
        mul_out_sum = mul_out_sum + tiles.fold(tl.sum, tl.where(d_mask[None, :], out * d_out, 0.0), 1, LANES_D, WIDTH_D)
    delta = tl.sum(mul_out_sum, 1)

    delta_2_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        delta_2_strides_b_g_h_part_l,
    )
    tiles.store(delta_2_ptr + delta_2_b_g_h_part_l, delta, mask=b_g_h_part_l_mask)


@triton.jit
def attention_backward_staged1_peeled(
    d_out_ptr, out_ptr, delta_2_ptr, b_g_h_part_l_size, b_g_h_part_l_shape, d_size, d_blocks,
    d_out_strides_b_g_h_part_l, d_out_stride_d, out_stride_d, out_strides_b_g_h_part_l,
    delta_2_strides_b_g_h_part_l, BLOCK_D: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    VECTOR: tl.constexpr, ENDS_ALIGNED: tl.constexpr, LANES_D: tl.constexpr, WIDTH_D: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    b_g_h_part_l = tl.program_id(0).to(INDEX)
    d_out_b_g_h_part_l = tiles.offset(b_g_h_part_l, b_g_h_part_l_shape, d_out_strides_b_g_h_part_l)
    lead = d_out_b_g_h_part_l % VECTOR

    out_b_g_h_part_l = tiles.offset(b_g_h_part_l, b_g_h_part_l_shape, out_strides_b_g_h_part_l)
    mul_out_sum = tl.full([LANES_D], 0.0, FLOAT)
    for d_step in tl.range(d_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        slot = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        at_edge = (d_step == 0) | (d_step * BLOCK_D + BLOCK_D > d_size)
        d = slot - lead
        d_mask = (d >= 0) & (d < d_size)
        d_out_ptrs = d_out_ptr + d_out_b_g_h_part_l // VECTOR * VECTOR + slot
        touched = tiles.touched_vectors(slot, lead, d_size, VECTOR)
        d_out = conversions.widen(
            tiles.load_peeled(d_out_ptrs, touched, d_mask, ENDS_ALIGNED),
            FLOAT,
        )
        out_ptrs = out_ptr + out_b_g_h_part_l // VECTOR * VECTOR + slot
        out = conversions.widen(tiles.load_peeled(out_ptrs, touched, d_mask, ENDS_ALIGNED), FLOAT)
        # gradient of out = dot(softmax(score, S), at(v, G=group), S)
        mul_out_sum = mul_out_sum + tiles.fold(tl.sum, tiles.where_if(at_edge, d_mask, out * d_out, 0.0), 0, LANES_D, WIDTH_D)
    delta = tl.sum(mul_out_sum, 0)

    delta_2_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        delta_2_strides_b_g_h_part_l,
    )
    tiles.store(delta_2_ptr + delta_2_b_g_h_part_l, delta)


@triton.jit
def attention_backward_staged1_split(
    d_out_ptr, out_ptr, delta_parts_2_ptr, b_g_h_part_l_size, b_g_h_part_l_shape, d_size, d_blocks,
    d_parts, d_out_strides_b_g_h_part_l, d_out_stride_d, out_strides_b_g_h_part_l, out_stride_d,
    delta_parts_2_strides_b_g_h_part_l, delta_parts_2_stride_d_piece_2,
    BLOCK_B_G_H_PART_L: tl.constexpr, BLOCK_D: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_D: tl.constexpr, WIDTH_D: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_part = program % d_parts
    b_g_h_part_l_step = program // d_parts
    b_g_h_part_l = b_g_h_part_l_step * BLOCK_B_G_H_PART_L + tl.arange(0, BLOCK_B_G_H_PART_L)
    b_g_h_part_l_mask = b_g_h_part_l < b_g_h_part_l_size

    d_out_b_g_h_part_l = tiles.offset(b_g_h_part_l, b_g_h_part_l_shape, d_out_strides_b_g_h_part_l)
    out_b_g_h_part_l = tiles.offset(b_g_h_part_l, b_g_h_part_l_shape, out_strides_b_g_h_part_l)
    mul_out_sum = tl.full([BLOCK_B_G_H_PART_L, LANES_D], 0.0, FLOAT)
    for d_step in tl.range(d_part, d_blocks, d_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        d_out_ptrs = d_out_ptr + d_out_b_g_h_part_l[:, None] + (d * d_out_stride_d)[None, :]
        mask = b_g_h_part_l_mask[:, None] & d_mask[None, :]
        d_out = conversions.widen(tl.load(d_out_ptrs, mask=mask), FLOAT)
        out_ptrs = out_ptr + out_b_g_h_part_l[:, None] + (d * out_stride_d)[None, :]
        out = conversions.widen(tl.load(out_ptrs, mask=mask), FLOAT)
        # gradient of out = dot(softmax(score, S), at(v, G=group), S)
        mul_out_sum = mul_out_sum + tiles.fold(tl.sum, tl.where(d_mask[None, :], out * d_out, 0.0), 1, LANES_D, WIDTH_D)
    delta = tl.sum(mul_out_sum, 1)

    delta_parts_2_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        delta_parts_2_strides_b_g_h_part_l,
    )
    delta_parts_2_ptrs = delta_parts_2_ptr + d_part * delta_parts_2_stride_d_piece_2 + delta_parts_2_b_g_h_part_l
    tiles.store(delta_parts_2_ptrs, delta, mask=b_g_h_part_l_mask)


@triton.jit
def attention_backward_staged1_split_finish(
    delta_parts_2_ptr, delta_2_ptr, d_piece_2_size, d_piece_2_blocks, b_g_h_part_l_size,
    b_g_h_part_l_shape, delta_parts_2_stride_d_piece_2, delta_parts_2_strides_b_g_h_part_l,
    delta_2_strides_b_g_h_part_l, BLOCK_D_PIECE_2: tl.constexpr, BLOCK_B_G_H_PART_L: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_D_PIECE_2: tl.constexpr,
    WIDTH_D_PIECE_2: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    b_g_h_part_l_step = tl.program_id(0).to(INDEX)
    b_g_h_part_l = b_g_h_part_l_step * BLOCK_B_G_H_PART_L + tl.arange(0, BLOCK_B_G_H_PART_L)
    b_g_h_part_l_mask = b_g_h_part_l < b_g_h_part_l_size

    delta_parts_2_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        delta_parts_2_strides_b_g_h_part_l,
    )
    delta_parts_2_sum = tl.full([LANES_D_PIECE_2, BLOCK_B_G_H_PART_L], 0.0, FLOAT)
    for d_piece_2_step in tl.range(d_piece_2_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d_piece_2 = d_piece_2_step * BLOCK_D_PIECE_2 + tl.arange(0, BLOCK_D_PIECE_2)
        d_piece_2_mask = d_piece_2 < d_piece_2_size
        delta_parts_2_ptrs = delta_parts_2_ptr + (d_piece_2 * delta_parts_2_stride_d_piece_2)[:, None] + delta_parts_2_b_g_h_part_l[None, :]
        mask = d_piece_2_mask[:, None] & b_g_h_part_l_mask[None, :]
        delta_parts_2 = conversions.widen(tl.load(delta_parts_2_ptrs, mask=mask), FLOAT)
        # gradient of out = dot(softmax(score, S), at(v, G=group), S)
        delta_parts_2_sum = delta_parts_2_sum + tiles.fold(tl.sum, tl.where(d_piece_2_mask[:, None], delta_parts_2, 0.0), 0, LANES_D_PIECE_2, WIDTH_D_PIECE_2)
    delta = tl.sum(delta_parts_2_sum, 0)

    delta_2_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        delta_2_strides_b_g_h_part_l,
    )
    tiles.store(delta_2_ptr + delta_2_b_g_h_part_l, delta, mask=b_g_h_part_l_mask)


@triton.jit
def attention_backward_staged2_tiled(
    q_ptr, k_ptr, dot_q_ptr, b_g_size, b_g_shape, h_part_l_size, h_part_l_shape, h_part_l_blocks,
    s_size, s_blocks, d_size, d_blocks, q_strides_b_g, q_strides_h_part_l, q_stride_d,
    k_strides_b_g, k_stride_s, k_stride_d, dot_q_strides_b_g, dot_q_strides_h_part_l,
    dot_q_stride_s, BLOCK_H_PART_L: tl.constexpr, BLOCK_S: tl.constexpr, BLOCK_D: tl.constexpr,
    STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    s_step = program % s_blocks
    h_part_l_step = program // s_blocks % h_part_l_blocks
    b_g = program // s_blocks // h_part_l_blocks
    h_part_l_step, s_step = tl.swizzle2d(h_part_l_step, s_step, h_part_l_blocks, s_blocks, 8)
    h_part_l = h_part_l_step * BLOCK_H_PART_L + tl.arange(0, BLOCK_H_PART_L)
    h_part_l_mask = h_part_l < h_part_l_size
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size

    dot_q = tl.full([BLOCK_H_PART_L, BLOCK_S], 0, FLOAT)
    q_b_g = tiles.offset(b_g, b_g_shape, q_strides_b_g)
    q_h_part_l = tiles.offset(h_part_l, h_part_l_shape, q_strides_h_part_l)
    k_b_g = tiles.offset(b_g, b_g_shape, k_strides_b_g)
    for d_step in tl.range(d_blocks, num_stages=STAGES):
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        # score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
        q_ptrs = q_ptr + q_b_g + q_h_part_l[:, None] + (d * q_stride_d)[None, :]
        mask = h_part_l_mask[:, None] & d_mask[None, :]
        q_tile = tl.load(q_ptrs, mask=mask, other=0.0)
        k_ptrs = k_ptr + k_b_g + (s * k_stride_s)[:, None] + (d * k_stride_d)[None, :]
        mask_2 = s_mask[:, None] & d_mask[None, :]
        k_tile = tl.load(k_ptrs, mask=mask_2, other=0.0)
        dot_q = products.dot(q_tile, tl.trans(k_tile), dot_q, TF32)

    dot_q_b_g = tiles.offset(b_g, b_g_shape, dot_q_strides_b_g)
    dot_q_h_part_l = tiles.offset(h_part_l, h_part_l_shape, dot_q_strides_h_part_l)
    dot_q_ptrs = dot_q_ptr + dot_q_b_g + dot_q_h_part_l[:, None] + (s * dot_q_stride_s)[None, :]
    mask_3 = h_part_l_mask[:, None] & s_mask[None, :]
    tiles.store(dot_q_ptrs, dot_q, mask=mask_3)


@triton.jit
def attention_backward_staged2_split(
    q_ptr, k_ptr, dot_q_parts_ptr, b_g_size, b_g_shape, h_part_l_size, h_part_l_shape,
    h_part_l_blocks, s_size, s_blocks, d_size, d_blocks, d_parts, q_strides_b_g, q_strides_h_part_l,
    q_stride_d, k_strides_b_g, k_stride_s, k_stride_d, dot_q_parts_strides_b_g,
    dot_q_parts_strides_h_part_l, dot_q_parts_stride_s, dot_q_parts_stride_d_piece_3,
    BLOCK_H_PART_L: tl.constexpr, BLOCK_S: tl.constexpr, BLOCK_D: tl.constexpr,
    STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_part = program % d_parts
    s_step = program // d_parts % s_blocks
    h_part_l_step = program // d_parts // s_blocks % h_part_l_blocks
    b_g = program // d_parts // s_blocks // h_part_l_blocks
    h_part_l_step, s_step = tl.swizzle2d(h_part_l_step, s_step, h_part_l_blocks, s_blocks, 8)
    h_part_l = h_part_l_step * BLOCK_H_PART_L + tl.arange(0, BLOCK_H_PART_L)
    h_part_l_mask = h_part_l < h_part_l_size
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size

    dot_q = tl.full([BLOCK_H_PART_L, BLOCK_S], 0, FLOAT)
    q_b_g = tiles.offset(b_g, b_g_shape, q_strides_b_g)
    q_h_part_l = tiles.offset(h_part_l, h_part_l_shape, q_strides_h_part_l)
    k_b_g = tiles.offset(b_g, b_g_shape, k_strides_b_g)
    for d_step in tl.range(d_part, d_blocks, d_parts, num_stages=STAGES):
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        # score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
        q_ptrs = q_ptr + q_b_g + q_h_part_l[:, None] + (d * q_stride_d)[None, :]
        mask = h_part_l_mask[:, None] & d_mask[None, :]
        q_tile = tl.load(q_ptrs, mask=mask, other=0.0)
        k_ptrs = k_ptr + k_b_g + (s * k_stride_s)[:, None] + (d * k_stride_d)[None, :]
        mask_2 = s_mask[:, None] & d_mask[None, :]
        k_tile = tl.load(k_ptrs, mask=mask_2, other=0.0)
        dot_q = products.dot(q_tile, tl.trans(k_tile), dot_q, TF32)

    dot_q_parts_b_g = tiles.offset(b_g, b_g_shape, dot_q_parts_strides_b_g)
    dot_q_parts_h_part_l = tiles.offset(h_part_l, h_part_l_shape, dot_q_parts_strides_h_part_l)
    dot_q_parts_ptrs = dot_q_parts_ptr + dot_q_parts_b_g + d_part * dot_q_parts_stride_d_piece_3 + dot_q_parts_h_part_l[:, None] + (s * dot_q_parts_stride_s)[None, :]
    mask_3 = h_part_l_mask[:, None] & s_mask[None, :]
    tiles.store(dot_q_parts_ptrs, dot_q, mask=mask_3)


@triton.jit
def attention_backward_staged2_split_finish(
    dot_q_parts_ptr, dot_q_ptr, d_piece_3_size, d_piece_3_blocks, b_g_h_part_l_s_size,
    b_g_h_part_l_s_shape, dot_q_parts_stride_d_piece_3, dot_q_parts_strides_b_g_h_part_l_s,
    dot_q_strides_b_g_h_part_l_s, BLOCK_D_PIECE_3: tl.constexpr, BLOCK_B_G_H_PART_L_S: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_D_PIECE_3: tl.constexpr,
    WIDTH_D_PIECE_3: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    b_g_h_part_l_s_step = tl.program_id(0).to(INDEX)
    b_g_h_part_l_s = b_g_h_part_l_s_step * BLOCK_B_G_H_PART_L_S + tl.arange(0, BLOCK_B_G_H_PART_L_S)
    b_g_h_part_l_s_mask = b_g_h_part_l_s < b_g_h_part_l_s_size

    dot_q_parts_b_g_h_part_l_s = tiles.offset(
        b_g_h_part_l_s,
        b_g_h_part_l_s_shape,
        dot_q_parts_strides_b_g_h_part_l_s,
    )
    dot_q_parts_sum = tl.full([LANES_D_PIECE_3, BLOCK_B_G_H_PART_L_S], 0.0, FLOAT)
    for d_piece_3_step in tl.range(d_piece_3_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d_piece_3 = d_piece_3_step * BLOCK_D_PIECE_3 + tl.arange(0, BLOCK_D_PIECE_3)
        d_piece_3_mask = d_piece_3 < d_piece_3_size
        dot_q_parts_ptrs = dot_q_parts_ptr + (d_piece_3 * dot_q_parts_stride_d_piece_3)[:, None] + dot_q_parts_b_g_h_part_l_s[None, :]
        mask = d_piece_3_mask[:, None] & b_g_h_part_l_s_mask[None, :]
        dot_q_parts = conversions.widen(tl.load(dot_q_parts_ptrs, mask=mask), FLOAT)
        # score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
        dot_q_parts_sum = dot_q_parts_sum + tiles.fold(tl.sum, tl.where(d_piece_3_mask[:, None], dot_q_parts, 0.0), 0, LANES_D_PIECE_3, WIDTH_D_PIECE_3)
    dot_q = tl.sum(dot_q_parts_sum, 0)

    dot_q_b_g_h_part_l_s = tiles.offset(
        b_g_h_part_l_s,
        b_g_h_part_l_s_shape,
        dot_q_strides_b_g_h_part_l_s,
    )
    tiles.store(dot_q_ptr + dot_q_b_g_h_part_l_s, dot_q, mask=b_g_h_part_l_s_mask)


@triton.jit
def attention_backward_staged2_persistent(
    q_ptr, k_ptr, dot_q_ptr, b_g_size, b_g_shape, h_part_l_size, h_part_l_shape, h_part_l_blocks,
    s_size, s_blocks, d_size, d_blocks, TILES, q_strides_b_g, q_strides_h_part_l, q_stride_d,
    k_strides_b_g, k_stride_s, k_stride_d, dot_q_strides_b_g, dot_q_strides_h_part_l,
    dot_q_stride_s, BLOCK_H_PART_L: tl.constexpr, BLOCK_S: tl.constexpr, BLOCK_D: tl.constexpr,
    STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    q_blocks = products.describe(
        q_ptr,
        (b_g_size, h_part_l_size, d_size),
        (q_strides_b_g[0], q_strides_h_part_l[0], q_stride_d),
        BLOCK_H_PART_L,
        BLOCK_D,
    )
    k_blocks = products.describe(
        k_ptr,
        (b_g_size, s_size, d_size),
        (k_strides_b_g[0], k_stride_s, k_stride_d),
        BLOCK_S,
        BLOCK_D,
    )
    for program in tl.range(tl.program_id(0), TILES, tl.num_programs(0), flatten=True, num_stages=STAGES):
        s_step = program % s_blocks
        h_part_l_step = program // s_blocks % h_part_l_blocks
        b_g = program // s_blocks // h_part_l_blocks
        h_part_l_step, s_step = tl.swizzle2d(h_part_l_step, s_step, h_part_l_blocks, s_blocks, 8)
        h_part_l = h_part_l_step * BLOCK_H_PART_L + tl.arange(0, BLOCK_H_PART_L)
        h_part_l_mask = h_part_l < h_part_l_size
        s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
        s_mask = s < s_size

        dot_q = tl.full([BLOCK_H_PART_L, BLOCK_S], 0, FLOAT)
        for d_step in tl.range(d_blocks, num_stages=STAGES):
            # score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
            q_tile = products.load_block(
                q_blocks,
                q_stride_d,
                (b_g, h_part_l_step * BLOCK_H_PART_L, d_step * BLOCK_D),
            )
            k_tile = products.load_block(
                k_blocks,
                k_stride_d,
                (b_g, s_step * BLOCK_S, d_step * BLOCK_D),
            )
            dot_q = products.dot(q_tile, tl.trans(k_tile), dot_q, TF32)

        dot_q_b_g = tiles.offset(b_g, b_g_shape, dot_q_strides_b_g)
        dot_q_h_part_l = tiles.offset(h_part_l, h_part_l_shape, dot_q_strides_h_part_l)
        dot_q_ptrs = dot_q_ptr + dot_q_b_g + dot_q_h_part_l[:, None] + (s * dot_q_stride_s)[None, :]
        mask = h_part_l_mask[:, None] & s_mask[None, :]
        tiles.store(dot_q_ptrs, dot_q, mask=mask)


@triton.jit
def attention_backward_staged3_tiled(
    d_out_ptr, v_ptr, dot_d_out_ptr, b_g_size, b_g_shape, h_part_l_size, h_part_l_shape,
    h_part_l_blocks, s_size, s_blocks, d_size, d_blocks, d_out_strides_b_g, d_out_strides_h_part_l,
    d_out_stride_d, v_strides_b_g, v_stride_s, v_stride_d, dot_d_out_strides_b_g,
    dot_d_out_strides_h_part_l, dot_d_out_stride_s, BLOCK_H_PART_L: tl.constexpr,
    BLOCK_S: tl.constexpr, BLOCK_D: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    s_step = program % s_blocks
    h_part_l_step = program // s_blocks % h_part_l_blocks
    b_g = program // s_blocks // h_part_l_blocks
    h_part_l_step, s_step = tl.swizzle2d(h_part_l_step, s_step, h_part_l_blocks, s_blocks, 8)
    h_part_l = h_part_l_step * BLOCK_H_PART_L + tl.arange(0, BLOCK_H_PART_L)
    h_part_l_mask = h_part_l < h_part_l_size
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size

    dot_d_out = tl.full([BLOCK_H_PART_L, BLOCK_S], 0, FLOAT)
    d_out_b_g = tiles.offset(b_g, b_g_shape, d_out_strides_b_g)
    d_out_h_part_l = tiles.offset(h_part_l, h_part_l_shape, d_out_strides_h_part_l)
    v_b_g = tiles.offset(b_g, b_g_shape, v_strides_b_g)
    for d_step in tl.range(d_blocks, num_stages=STAGES):
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        # gradient of out = dot(softmax(score, S), at(v, G=group), S)
        d_out_ptrs = d_out_ptr + d_out_b_g + d_out_h_part_l[:, None] + (d * d_out_stride_d)[None, :]
        mask = h_part_l_mask[:, None] & d_mask[None, :]
        d_out_tile = tl.load(d_out_ptrs, mask=mask, other=0.0)
        v_ptrs = v_ptr + v_b_g + (s * v_stride_s)[:, None] + (d * v_stride_d)[None, :]
        mask_2 = s_mask[:, None] & d_mask[None, :]
        v_tile = tl.load(v_ptrs, mask=mask_2, other=0.0)
        dot_d_out = products.dot(d_out_tile, tl.trans(v_tile), dot_d_out, TF32)

    dot_d_out_b_g = tiles.offset(b_g, b_g_shape, dot_d_out_strides_b_g)
    dot_d_out_h_part_l = tiles.offset(h_part_l, h_part_l_shape, dot_d_out_strides_h_part_l)
    dot_d_out_ptrs = dot_d_out_ptr + dot_d_out_b_g + dot_d_out_h_part_l[:, None] + (s * dot_d_out_stride_s)[None, :]
    mask_3 = h_part_l_mask[:, None] & s_mask[None, :]
    tiles.store(dot_d_out_ptrs, dot_d_out, mask=mask_3)


@triton.jit
def attention_backward_staged3_split(
    d_out_ptr, v_ptr, dot_d_out_parts_ptr, b_g_size, b_g_shape, h_part_l_size, h_part_l_shape,
    h_part_l_blocks, s_size, s_blocks, d_size, d_blocks, d_parts, d_out_strides_b_g,
    d_out_strides_h_part_l, d_out_stride_d, v_strides_b_g, v_stride_s, v_stride_d,
    dot_d_out_parts_strides_b_g, dot_d_out_parts_strides_h_part_l, dot_d_out_parts_stride_s,
    dot_d_out_parts_stride_d_piece_4, BLOCK_H_PART_L: tl.constexpr, BLOCK_S: tl.constexpr,
    BLOCK_D: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_part = program % d_parts
    s_step = program // d_parts % s_blocks
    h_part_l_step = program // d_parts // s_blocks % h_part_l_blocks
    b_g = program // d_parts // s_blocks // h_part_l_blocks
    h_part_l_step, s_step = tl.swizzle2d(h_part_l_step, s_step, h_part_l_blocks, s_blocks, 8)
    h_part_l = h_part_l_step * BLOCK_H_PART_L + tl.arange(0, BLOCK_H_PART_L)
    h_part_l_mask = h_part_l < h_part_l_size
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size

    dot_d_out = tl.full([BLOCK_H_PART_L, BLOCK_S], 0, FLOAT)
    d_out_b_g = tiles.offset(b_g, b_g_shape, d_out_strides_b_g)
    d_out_h_part_l = tiles.offset(h_part_l, h_part_l_shape, d_out_strides_h_part_l)
    v_b_g = tiles.offset(b_g, b_g_shape, v_strides_b_g)
    for d_step in tl.range(d_part, d_blocks, d_parts, num_stages=STAGES):
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        # gradient of out = dot(softmax(score, S), at(v, G=group), S)
        d_out_ptrs = d_out_ptr + d_out_b_g + d_out_h_part_l[:, None] + (d * d_out_stride_d)[None, :]
        mask = h_part_l_mask[:, None] & d_mask[None, :]
        d_out_tile = tl.load(d_out_ptrs, mask=mask, other=0.0)
        v_ptrs = v_ptr + v_b_g + (s * v_stride_s)[:, None] + (d * v_stride_d)[None, :]
        mask_2 = s_mask[:, None] & d_mask[None, :]
        v_tile = tl.load(v_ptrs, mask=mask_2, other=0.0)
        dot_d_out = products.dot(d_out_tile, tl.trans(v_tile), dot_d_out, TF32)

    dot_d_out_parts_b_g = tiles.offset(b_g, b_g_shape, dot_d_out_parts_strides_b_g)
    dot_d_out_parts_h_part_l = tiles.offset(
        h_part_l,
        h_part_l_shape,
        dot_d_out_parts_strides_h_part_l,
    )
    dot_d_out_parts_ptrs = dot_d_out_parts_ptr + dot_d_out_parts_b_g + d_part * dot_d_out_parts_stride_d_piece_4 + dot_d_out_parts_h_part_l[:, None] + (s * dot_d_out_parts_stride_s)[None, :]
    mask_3 = h_part_l_mask[:, None] & s_mask[None, :]
    tiles.store(dot_d_out_parts_ptrs, dot_d_out, mask=mask_3)


@triton.jit
def attention_backward_staged3_split_finish(
    dot_d_out_parts_ptr, dot_d_out_ptr, d_piece_4_size, d_piece_4_blocks, b_g_h_part_l_s_size,
    b_g_h_part_l_s_shape, dot_d_out_parts_stride_d_piece_4, dot_d_out_parts_strides_b_g_h_part_l_s,
    dot_d_out_strides_b_g_h_part_l_s, BLOCK_D_PIECE_4: tl.constexpr,
    BLOCK_B_G_H_PART_L_S: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_D_PIECE_4: tl.constexpr, WIDTH_D_PIECE_4: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    b_g_h_part_l_s_step = tl.program_id(0).to(INDEX)
    b_g_h_part_l_s = b_g_h_part_l_s_step * BLOCK_B_G_H_PART_L_S + tl.arange(0, BLOCK_B_G_H_PART_L_S)
    b_g_h_part_l_s_mask = b_g_h_part_l_s < b_g_h_part_l_s_size

    dot_d_out_parts_b_g_h_part_l_s = tiles.offset(
        b_g_h_part_l_s,
        b_g_h_part_l_s_shape,
        dot_d_out_parts_strides_b_g_h_part_l_s,
    )
    dot_d_out_parts_sum = tl.full([LANES_D_PIECE_4, BLOCK_B_G_H_PART_L_S], 0.0, FLOAT)
    for d_piece_4_step in tl.range(d_piece_4_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d_piece_4 = d_piece_4_step * BLOCK_D_PIECE_4 + tl.arange(0, BLOCK_D_PIECE_4)
        d_piece_4_mask = d_piece_4 < d_piece_4_size
        dot_d_out_parts_ptrs = dot_d_out_parts_ptr + (d_piece_4 * dot_d_out_parts_stride_d_piece_4)[:, None] + dot_d_out_parts_b_g_h_part_l_s[None, :]
        mask = d_piece_4_mask[:, None] & b_g_h_part_l_s_mask[None, :]
        dot_d_out_parts = conversions.widen(tl.load(dot_d_out_parts_ptrs, mask=mask), FLOAT)
        # gradient of out = dot(softmax(score, S), at(v, G=group), S)
        dot_d_out_parts_sum = dot_d_out_parts_sum + tiles.fold(tl.sum, tl.where(d_piece_4_mask[:, None], dot_d_out_parts, 0.0), 0, LANES_D_PIECE_4, WIDTH_D_PIECE_4)
    dot_d_out = tl.sum(dot_d_out_parts_sum, 0)

    dot_d_out_b_g_h_part_l_s = tiles.offset(
        b_g_h_part_l_s,
        b_g_h_part_l_s_shape,
        dot_d_out_strides_b_g_h_part_l_s,
    )
    dot_d_out_ptrs = dot_d_out_ptr + dot_d_out_b_g_h_part_l_s
    tiles.store(dot_d_out_ptrs, dot_d_out, mask=b_g_h_part_l_s_mask)


@triton.jit
def attention_backward_staged3_persistent(
    d_out_ptr, v_ptr, dot_d_out_ptr, b_g_size, b_g_shape, h_part_l_size, h_part_l_shape,
    h_part_l_blocks, s_size, s_blocks, d_size, d_blocks, TILES, d_out_strides_b_g,
    d_out_strides_h_part_l, d_out_stride_d, v_strides_b_g, v_stride_s, v_stride_d,
    dot_d_out_strides_b_g, dot_d_out_strides_h_part_l, dot_d_out_stride_s,
    BLOCK_H_PART_L: tl.constexpr, BLOCK_S: tl.constexpr, BLOCK_D: tl.constexpr,
    STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    d_out_blocks = products.describe(
        d_out_ptr,
        (b_g_size, h_part_l_size, d_size),
        (d_out_strides_b_g[0], d_out_strides_h_part_l[0], d_out_stride_d),
        BLOCK_H_PART_L,
        BLOCK_D,
    )
    v_blocks = products.describe(
        v_ptr,
        (b_g_size, s_size, d_size),
        (v_strides_b_g[0], v_stride_s, v_stride_d),
        BLOCK_S,
        BLOCK_D,
    )
    for program in tl.range(tl.program_id(0), TILES, tl.num_programs(0), flatten=True, num_stages=STAGES):
        s_step = program % s_blocks
        h_part_l_step = program // s_blocks % h_part_l_blocks
        b_g = program // s_blocks // h_part_l_blocks
        h_part_l_step, s_step = tl.swizzle2d(h_part_l_step, s_step, h_part_l_blocks, s_blocks, 8)
        h_part_l = h_part_l_step * BLOCK_H_PART_L + tl.arange(0, BLOCK_H_PART_L)
        h_part_l_mask = h_part_l < h_part_l_size
        s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
        s_mask = s < s_size

        dot_d_out = tl.full([BLOCK_H_PART_L, BLOCK_S], 0, FLOAT)
        for d_step in tl.range(d_blocks, num_stages=STAGES):
            # gradient of out = dot(softmax(score, S), at(v, G=group), S)
            d_out_tile = products.load_block(
                d_out_blocks,
                d_out_stride_d,
                (b_g, h_part_l_step * BLOCK_H_PART_L, d_step * BLOCK_D),
            )
            v_tile = products.load_block(
                v_blocks,
                v_stride_d,
                (b_g, s_step * BLOCK_S, d_step * BLOCK_D),
            )
            dot_d_out = products.dot(d_out_tile, tl.trans(v_tile), dot_d_out, TF32)

        dot_d_out_b_g = tiles.offset(b_g, b_g_shape, dot_d_out_strides_b_g)
        dot_d_out_h_part_l = tiles.offset(h_part_l, h_part_l_shape, dot_d_out_strides_h_part_l)
        dot_d_out_ptrs = dot_d_out_ptr + dot_d_out_b_g + dot_d_out_h_part_l[:, None] + (s * dot_d_out_stride_s)[None, :]
        mask = h_part_l_mask[:, None] & s_mask[None, :]
        tiles.store(dot_d_out_ptrs, dot_d_out, mask=mask)


@triton.jit
def attention_backward_staged4_pointwise(
    dot_q_ptr, dot_d_out_ptr, saved_peak_ptr, delta_2_ptr, saved_normaliser_ptr, cast_distance_ptr,
    cast_numerator_ptr, choose_has_scale, div_has_scale, softcap, window, neg_window, or_has_d_q,
    sub_s_count, has_softcap, s_start_count, causal, has_window, isinf_const, has_d_v,
    b_g_h_part_size, b_g_h_part_shape, l_size, l_blocks, s_size, s_blocks, dot_q_strides_b_g_h_part,
    dot_q_stride_l, dot_q_stride_s, dot_d_out_strides_b_g_h_part, dot_d_out_stride_l,
    dot_d_out_stride_s, saved_peak_strides_b_g_h_part, saved_peak_stride_l,
    delta_2_strides_b_g_h_part, delta_2_stride_l, saved_normaliser_strides_b_g_h_part,
    saved_normaliser_stride_l, cast_distance_strides_b_g_h_part, cast_distance_stride_l,
    cast_distance_stride_s, cast_numerator_strides_b_g_h_part, cast_numerator_stride_l,
    cast_numerator_stride_s, BLOCK_B_G_H_PART: tl.constexpr, BLOCK_L: tl.constexpr,
    BLOCK_S: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    s_step = program % s_blocks
    l_step = program // s_blocks % l_blocks
    b_g_h_part_step = program // s_blocks // l_blocks
    b_g_h_part = b_g_h_part_step * BLOCK_B_G_H_PART + tl.arange(0, BLOCK_B_G_H_PART)
    b_g_h_part_mask = b_g_h_part < b_g_h_part_size
    l = l_step * BLOCK_L + tl.arange(0, BLOCK_L)
    l_mask = l < l_size
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size

    dot_q_b_g_h_part = tiles.offset(b_g_h_part, b_g_h_part_shape, dot_q_strides_b_g_h_part)
    dot_q_ptrs = dot_q_ptr + dot_q_b_g_h_part[:, None, None] + (l * dot_q_stride_l)[None, :, None] + (s * dot_q_stride_s)[None, None, :]
    mask = b_g_h_part_mask[:, None, None] & l_mask[None, :, None] & s_mask[None, None, :]
    dot_q = conversions.widen(tl.load(dot_q_ptrs, mask=mask), FLOAT)
    dot_d_out_b_g_h_part = tiles.offset(b_g_h_part, b_g_h_part_shape, dot_d_out_strides_b_g_h_part)
    dot_d_out_ptrs = dot_d_out_ptr + dot_d_out_b_g_h_part[:, None, None] + (l * dot_d_out_stride_l)[None, :, None] + (s * dot_d_out_stride_s)[None, None, :]
    dot_d_out = conversions.widen(tl.load(dot_d_out_ptrs, mask=mask & or_has_d_q), FLOAT)
    # score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
    score = dot_q * choose_has_scale
    # score = score if softcap is None else softcap * tanh(score / softcap)
    tanh_dot_q = words.tanh(dot_q * div_has_scale)
    score_2 = tl.where(has_softcap, softcap * tanh_dot_q, score)
    # distance = index(L) + (S - L) - index(S)
    distance = (l + sub_s_count)[:, None] - (s + s_start_count)[None, :]
    # score = where(distance >= 0, score, -inf) if causal else score
    ge_distance = distance >= 0
    # score = score if window is None else where((distance < window) & (distance > -window), score, -inf)
    and_distance = (distance < window) & (distance > neg_window)
    # score = where(distance >= 0, score, -inf) if causal else score
    where_distance = tl.where(ge_distance[None, :, :], score_2, float("-inf"))
    score_3 = tl.where(causal, where_distance, score_2)
    # score = score if window is None else where((distance < window) & (distance > -window), score, -inf)
    where_distance_2 = tl.where(and_distance[None, :, :], score_3, float("-inf"))
    score_4 = tl.where(has_window, where_distance_2, score_3)
    saved_peak_b_g_h_part = tiles.offset(
        b_g_h_part,
        b_g_h_part_shape,
        saved_peak_strides_b_g_h_part,
    )
    saved_peak_ptrs = saved_peak_ptr + saved_peak_b_g_h_part[:, None] + (l * saved_peak_stride_l)[None, :]
    mask_2 = b_g_h_part_mask[:, None] & l_mask[None, :]
    saved_peak = conversions.widen(tl.load(saved_peak_ptrs, mask=mask_2), FLOAT)
    # out = dot(softmax(score, S), at(v, G=group), S)
    numerator = words.fast_exp(score_4 - saved_peak[:, :, None])
    delta_2_b_g_h_part = tiles.offset(b_g_h_part, b_g_h_part_shape, delta_2_strides_b_g_h_part)
    delta_2_ptrs = delta_2_ptr + delta_2_b_g_h_part[:, None] + (l * delta_2_stride_l)[None, :]
    delta_2 = conversions.widen(tl.load(delta_2_ptrs, mask=mask_2 & or_has_d_q), FLOAT)
    saved_normaliser_b_g_h_part = tiles.offset(
        b_g_h_part,
        b_g_h_part_shape,
        saved_normaliser_strides_b_g_h_part,
    )
    saved_normaliser_ptrs = saved_normaliser_ptr + saved_normaliser_b_g_h_part[:, None] + (l * saved_normaliser_stride_l)[None, :]
    saved_normaliser = conversions.widen(tl.load(saved_normaliser_ptrs, mask=mask_2), FLOAT)
    mul_numerator = numerator * saved_normaliser[:, :, None]
    # gradient of out = dot(softmax(score, S), at(v, G=group), S)
    d_score = mul_numerator * (dot_d_out - delta_2[:, :, None])
    # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
    d_score_2 = tl.where(has_softcap, d_score * (1.0 - tanh_dot_q * tanh_dot_q), d_score)
    choose_d_score = tl.where(isinf_const, d_score_2 * choose_has_scale, d_score_2)
    choose_distance = tl.where(
        has_window,
        tl.where(and_distance[None, :, :], choose_d_score, 0.0),
        choose_d_score,
    )
    choose_distance_2 = tl.where(
        causal,
        tl.where(ge_distance[None, :, :], choose_distance, 0.0),
        choose_distance,
    )
    cast_distance = conversions.round_to(choose_distance_2, T, FLOAT)
    # out = dot(softmax(score, S), at(v, G=group), S)
    cast_numerator = conversions.round_to(mul_numerator, T, FLOAT)
    cast_distance_b_g_h_part = tiles.offset(
        b_g_h_part,
        b_g_h_part_shape,
        cast_distance_strides_b_g_h_part,
    )
    cast_distance_ptrs = cast_distance_ptr + cast_distance_b_g_h_part[:, None, None] + (l * cast_distance_stride_l)[None, :, None] + (s * cast_distance_stride_s)[None, None, :]
    if or_has_d_q:
        tiles.store(cast_distance_ptrs, cast_distance, mask=mask)
    cast_numerator_b_g_h_part = tiles.offset(
        b_g_h_part,
        b_g_h_part_shape,
        cast_numerator_strides_b_g_h_part,
    )
    cast_numerator_ptrs = cast_numerator_ptr + cast_numerator_b_g_h_part[:, None, None] + (l * cast_numerator_stride_l)[None, :, None] + (s * cast_numerator_stride_s)[None, None, :]
    if has_d_v:
        tiles.store(cast_numerator_ptrs, cast_numerator, mask=mask)


@triton.jit
def attention_backward_staged4_peeled(
    dot_q_ptr, saved_peak_ptr, saved_normaliser_ptr, delta_2_ptr, dot_d_out_ptr, cast_distance_ptr,
    cast_numerator_ptr, choose_has_scale, div_has_scale, softcap, window, neg_window, or_has_d_q,
    sub_s_count, has_softcap, s_start_count, causal, has_window, isinf_const, has_d_v,
    b_g_h_part_size, b_g_h_part_shape, l_size, s_size, s_blocks, dot_q_strides_b_g_h_part,
    dot_q_stride_l, dot_q_stride_s, saved_peak_strides_b_g_h_part, saved_peak_stride_l,
    saved_normaliser_strides_b_g_h_part, saved_normaliser_stride_l, delta_2_strides_b_g_h_part,
    delta_2_stride_l, dot_d_out_stride_s, dot_d_out_strides_b_g_h_part, dot_d_out_stride_l,
    cast_distance_stride_s, cast_distance_strides_b_g_h_part, cast_distance_stride_l,
    cast_numerator_stride_s, cast_numerator_strides_b_g_h_part, cast_numerator_stride_l,
    BLOCK_S: tl.constexpr, VECTOR: tl.constexpr, ENDS_ALIGNED: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr, T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    s_step = program % s_blocks
    l = program // s_blocks % l_size
    b_g_h_part = program // s_blocks // l_size
    dot_q_b_g_h_part = tiles.offset(b_g_h_part, b_g_h_part_shape, dot_q_strides_b_g_h_part)
    lead = (dot_q_b_g_h_part + l * dot_q_stride_l) % VECTOR
    slot = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    at_edge = (s_step == 0) | (s_step * BLOCK_S + BLOCK_S > s_size)
    s = slot - lead
    s_mask = (s >= 0) & (s < s_size)

    saved_peak_b_g_h_part = tiles.offset(
        b_g_h_part,
        b_g_h_part_shape,
        saved_peak_strides_b_g_h_part,
    )
    saved_peak_ptrs = saved_peak_ptr + saved_peak_b_g_h_part + l * saved_peak_stride_l
    saved_peak = conversions.widen(tl.load(saved_peak_ptrs), FLOAT)
    saved_normaliser_b_g_h_part = tiles.offset(
        b_g_h_part,
        b_g_h_part_shape,
        saved_normaliser_strides_b_g_h_part,
    )
    saved_normaliser_ptrs = saved_normaliser_ptr + saved_normaliser_b_g_h_part + l * saved_normaliser_stride_l
    saved_normaliser = conversions.widen(tl.load(saved_normaliser_ptrs), FLOAT)
    dot_q_ptrs = dot_q_ptr + (dot_q_b_g_h_part + l * dot_q_stride_l) // VECTOR * VECTOR + slot
    touched = tiles.touched_vectors(slot, lead, s_size, VECTOR)
    dot_q = conversions.widen(tiles.load_peeled(dot_q_ptrs, touched, s_mask, ENDS_ALIGNED), FLOAT)
    delta_2_b_g_h_part = tiles.offset(b_g_h_part, b_g_h_part_shape, delta_2_strides_b_g_h_part)
    delta_2_ptrs = delta_2_ptr + delta_2_b_g_h_part + l * delta_2_stride_l
    delta_2 = conversions.widen(tl.load(delta_2_ptrs, mask=or_has_d_q), FLOAT)
    dot_d_out_b_g_h_part = tiles.offset(b_g_h_part, b_g_h_part_shape, dot_d_out_strides_b_g_h_part)
    dot_d_out_ptrs = dot_d_out_ptr + (dot_d_out_b_g_h_part + l * dot_d_out_stride_l) // VECTOR * VECTOR + slot
    dot_d_out = conversions.widen(
        tiles.load_peeled(dot_d_out_ptrs, touched & or_has_d_q, s_mask & or_has_d_q, ENDS_ALIGNED),
        FLOAT,
    )
    # score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
    score = dot_q * choose_has_scale
    # score = score if softcap is None else softcap * tanh(score / softcap)
    tanh_dot_q = words.tanh(dot_q * div_has_scale)
    score_2 = tl.where(has_softcap, softcap * tanh_dot_q, score)
    # distance = index(L) + (S - L) - index(S)
    distance = l + sub_s_count - (s + s_start_count)
    # score = where(distance >= 0, score, -inf) if causal else score
    ge_distance = distance >= 0
    # score = score if window is None else where((distance < window) & (distance > -window), score, -inf)
    and_distance = (distance < window) & (distance > neg_window)
    # score = where(distance >= 0, score, -inf) if causal else score
    score_3 = tl.where(causal, tl.where(ge_distance, score_2, float("-inf")), score_2)
    # score = score if window is None else where((distance < window) & (distance > -window), score, -inf)
    score_4 = tl.where(has_window, tl.where(and_distance, score_3, float("-inf")), score_3)
    # out = dot(softmax(score, S), at(v, G=group), S)
    numerator = words.fast_exp(score_4 - saved_peak)
    mul_numerator = numerator * saved_normaliser
    # gradient of out = dot(softmax(score, S), at(v, G=group), S)
    d_score = mul_numerator * (dot_d_out - delta_2)
    # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
    d_score_2 = tl.where(has_softcap, d_score * (1.0 - tanh_dot_q * tanh_dot_q), d_score)
    choose_d_score = tl.where(isinf_const, d_score_2 * choose_has_scale, d_score_2)
    choose_distance = tl.where(
        has_window,
        tl.where(and_distance, choose_d_score, 0.0),
        choose_d_score,
    )
    choose_distance_2 = tl.where(
        causal,
        tl.where(ge_distance, choose_distance, 0.0),
        choose_distance,
    )
    cast_distance = conversions.round_to(choose_distance_2, T, FLOAT)
    # out = dot(softmax(score, S), at(v, G=group), S)
    cast_numerator = conversions.round_to(mul_numerator, T, FLOAT)
    cast_distance_b_g_h_part = tiles.offset(
        b_g_h_part,
        b_g_h_part_shape,
        cast_distance_strides_b_g_h_part,
    )
    cast_distance_ptrs = cast_distance_ptr + (cast_distance_b_g_h_part + l * cast_distance_stride_l) // VECTOR * VECTOR + slot
    whole = tiles.whole_vectors(slot, lead, s_size, VECTOR)
    if or_has_d_q:
        tiles.store_peeled(cast_distance_ptrs, cast_distance, whole, s_mask, at_edge)
    cast_numerator_b_g_h_part = tiles.offset(
        b_g_h_part,
        b_g_h_part_shape,
        cast_numerator_strides_b_g_h_part,
    )
    cast_numerator_ptrs = cast_numerator_ptr + (cast_numerator_b_g_h_part + l * cast_numerator_stride_l) // VECTOR * VECTOR + slot
    if has_d_v:
        tiles.store_peeled(cast_numerator_ptrs, cast_numerator, whole, s_mask, at_edge)


@triton.jit
def attention_backward_staged5_tiled(
    cast_distance_ptr, k_ptr, dot_distance_ptr, b_g_size, b_g_shape, h_part_l_size, h_part_l_shape,
    h_part_l_blocks, d_size, d_blocks, s_size, s_blocks, cast_distance_strides_b_g,
    cast_distance_strides_h_part_l, cast_distance_stride_s, k_strides_b_g, k_stride_d, k_stride_s,
    dot_distance_strides_b_g, dot_distance_strides_h_part_l, dot_distance_stride_d,
    BLOCK_H_PART_L: tl.constexpr, BLOCK_D: tl.constexpr, BLOCK_S: tl.constexpr,
    STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    h_part_l_step = program // d_blocks % h_part_l_blocks
    b_g = program // d_blocks // h_part_l_blocks
    h_part_l_step, d_step = tl.swizzle2d(h_part_l_step, d_step, h_part_l_blocks, d_blocks, 8)
    h_part_l = h_part_l_step * BLOCK_H_PART_L + tl.arange(0, BLOCK_H_PART_L)
    h_part_l_mask = h_part_l < h_part_l_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    dot_cast_distance = tl.full([BLOCK_H_PART_L, BLOCK_D], 0, FLOAT)
    cast_distance_b_g = tiles.offset(b_g, b_g_shape, cast_distance_strides_b_g)
    cast_distance_h_part_l = tiles.offset(h_part_l, h_part_l_shape, cast_distance_strides_h_part_l)
    k_b_g = tiles.offset(b_g, b_g_shape, k_strides_b_g)
    for s_step in tl.range(s_blocks, num_stages=STAGES):
        s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
        s_mask = s < s_size
        # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
        cast_distance_ptrs = cast_distance_ptr + cast_distance_b_g + cast_distance_h_part_l[:, None] + (s * cast_distance_stride_s)[None, :]
        mask = h_part_l_mask[:, None] & s_mask[None, :]
        cast_distance_tile = tl.load(cast_distance_ptrs, mask=mask, other=0.0)
        k_ptrs = k_ptr + k_b_g + (d * k_stride_d)[:, None] + (s * k_stride_s)[None, :]
        mask_2 = d_mask[:, None] & s_mask[None, :]
        k_tile = tl.load(k_ptrs, mask=mask_2, other=0.0)
        dot_cast_distance = products.dot(
            cast_distance_tile,
            tl.trans(k_tile),
            dot_cast_distance,
            TF32,
        )

    dot_distance_b_g = tiles.offset(b_g, b_g_shape, dot_distance_strides_b_g)
    dot_distance_h_part_l = tiles.offset(h_part_l, h_part_l_shape, dot_distance_strides_h_part_l)
    dot_distance_ptrs = dot_distance_ptr + dot_distance_b_g + dot_distance_h_part_l[:, None] + (d * dot_distance_stride_d)[None, :]
    mask_3 = h_part_l_mask[:, None] & d_mask[None, :]
    tiles.store(dot_distance_ptrs, dot_cast_distance, mask=mask_3)


@triton.jit
def attention_backward_staged5_split(
    cast_distance_ptr, k_ptr, dot_cast_distance_parts_ptr, b_g_size, b_g_shape, h_part_l_size,
    h_part_l_shape, h_part_l_blocks, d_size, d_blocks, s_size, s_blocks, s_parts,
    cast_distance_strides_b_g, cast_distance_strides_h_part_l, cast_distance_stride_s,
    k_strides_b_g, k_stride_d, k_stride_s, dot_cast_distance_parts_strides_b_g,
    dot_cast_distance_parts_strides_h_part_l, dot_cast_distance_parts_stride_d,
    dot_cast_distance_parts_stride_s_piece_2, BLOCK_H_PART_L: tl.constexpr, BLOCK_D: tl.constexpr,
    BLOCK_S: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    s_part = program % s_parts
    d_step = program // s_parts % d_blocks
    h_part_l_step = program // s_parts // d_blocks % h_part_l_blocks
    b_g = program // s_parts // d_blocks // h_part_l_blocks
    h_part_l_step, d_step = tl.swizzle2d(h_part_l_step, d_step, h_part_l_blocks, d_blocks, 8)
    h_part_l = h_part_l_step * BLOCK_H_PART_L + tl.arange(0, BLOCK_H_PART_L)
    h_part_l_mask = h_part_l < h_part_l_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    dot_cast_distance = tl.full([BLOCK_H_PART_L, BLOCK_D], 0, FLOAT)
    cast_distance_b_g = tiles.offset(b_g, b_g_shape, cast_distance_strides_b_g)
    cast_distance_h_part_l = tiles.offset(h_part_l, h_part_l_shape, cast_distance_strides_h_part_l)
    k_b_g = tiles.offset(b_g, b_g_shape, k_strides_b_g)
    for s_step in tl.range(s_part, s_blocks, s_parts, num_stages=STAGES):
        s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
        s_mask = s < s_size
        # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
        cast_distance_ptrs = cast_distance_ptr + cast_distance_b_g + cast_distance_h_part_l[:, None] + (s * cast_distance_stride_s)[None, :]
        mask = h_part_l_mask[:, None] & s_mask[None, :]
        cast_distance_tile = tl.load(cast_distance_ptrs, mask=mask, other=0.0)
        k_ptrs = k_ptr + k_b_g + (d * k_stride_d)[:, None] + (s * k_stride_s)[None, :]
        mask_2 = d_mask[:, None] & s_mask[None, :]
        k_tile = tl.load(k_ptrs, mask=mask_2, other=0.0)
        dot_cast_distance = products.dot(
            cast_distance_tile,
            tl.trans(k_tile),
            dot_cast_distance,
            TF32,
        )

    dot_cast_distance_parts_b_g = tiles.offset(b_g, b_g_shape, dot_cast_distance_parts_strides_b_g)
    dot_cast_distance_parts_h_part_l = tiles.offset(
        h_part_l,
        h_part_l_shape,
        dot_cast_distance_parts_strides_h_part_l,
    )
    dot_cast_distance_parts_ptrs = dot_cast_distance_parts_ptr + dot_cast_distance_parts_b_g + s_part * dot_cast_distance_parts_stride_s_piece_2 + dot_cast_distance_parts_h_part_l[:, None] + (d * dot_cast_distance_parts_stride_d)[None, :]
    mask_3 = h_part_l_mask[:, None] & d_mask[None, :]
    tiles.store(dot_cast_distance_parts_ptrs, dot_cast_distance, mask=mask_3)


@triton.jit
def attention_backward_staged5_split_finish(
    dot_cast_distance_parts_ptr, dot_distance_ptr, s_piece_2_size, s_piece_2_blocks,
    b_g_h_part_l_d_size, b_g_h_part_l_d_shape, dot_cast_distance_parts_stride_s_piece_2,
    dot_cast_distance_parts_strides_b_g_h_part_l_d, dot_distance_strides_b_g_h_part_l_d,
    BLOCK_S_PIECE_2: tl.constexpr, BLOCK_B_G_H_PART_L_D: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_S_PIECE_2: tl.constexpr, WIDTH_S_PIECE_2: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    b_g_h_part_l_d_step = tl.program_id(0).to(INDEX)
    b_g_h_part_l_d = b_g_h_part_l_d_step * BLOCK_B_G_H_PART_L_D + tl.arange(0, BLOCK_B_G_H_PART_L_D)
    b_g_h_part_l_d_mask = b_g_h_part_l_d < b_g_h_part_l_d_size

    dot_cast_distance_parts_b_g_h_part_l_d = tiles.offset(
        b_g_h_part_l_d,
        b_g_h_part_l_d_shape,
        dot_cast_distance_parts_strides_b_g_h_part_l_d,
    )
    dot_cast_distance_parts_sum = tl.full([LANES_S_PIECE_2, BLOCK_B_G_H_PART_L_D], 0.0, FLOAT)
    for s_piece_2_step in tl.range(s_piece_2_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        s_piece_2 = s_piece_2_step * BLOCK_S_PIECE_2 + tl.arange(0, BLOCK_S_PIECE_2)
        s_piece_2_mask = s_piece_2 < s_piece_2_size
        dot_cast_distance_parts_ptrs = dot_cast_distance_parts_ptr + (s_piece_2 * dot_cast_distance_parts_stride_s_piece_2)[:, None] + dot_cast_distance_parts_b_g_h_part_l_d[None, :]
        mask = s_piece_2_mask[:, None] & b_g_h_part_l_d_mask[None, :]
        dot_cast_distance_parts = conversions.widen(
            tl.load(dot_cast_distance_parts_ptrs, mask=mask),
            FLOAT,
        )
        # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
        dot_cast_distance_parts_sum = dot_cast_distance_parts_sum + tiles.fold(tl.sum, tl.where(s_piece_2_mask[:, None], dot_cast_distance_parts, 0.0), 0, LANES_S_PIECE_2, WIDTH_S_PIECE_2)
    dot_cast_distance = tl.sum(dot_cast_distance_parts_sum, 0)

    dot_distance_b_g_h_part_l_d = tiles.offset(
        b_g_h_part_l_d,
        b_g_h_part_l_d_shape,
        dot_distance_strides_b_g_h_part_l_d,
    )
    dot_distance_ptrs = dot_distance_ptr + dot_distance_b_g_h_part_l_d
    tiles.store(dot_distance_ptrs, dot_cast_distance, mask=b_g_h_part_l_d_mask)


@triton.jit
def attention_backward_staged5_persistent(
    cast_distance_ptr, k_ptr, dot_distance_ptr, b_g_size, b_g_shape, h_part_l_size, h_part_l_shape,
    h_part_l_blocks, d_size, d_blocks, s_size, s_blocks, TILES, cast_distance_strides_b_g,
    cast_distance_strides_h_part_l, cast_distance_stride_s, k_strides_b_g, k_stride_d, k_stride_s,
    dot_distance_strides_b_g, dot_distance_strides_h_part_l, dot_distance_stride_d,
    BLOCK_H_PART_L: tl.constexpr, BLOCK_D: tl.constexpr, BLOCK_S: tl.constexpr,
    STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    cast_distance_blocks = products.describe(
        cast_distance_ptr,
        (b_g_size, h_part_l_size, s_size),
        (cast_distance_strides_b_g[0], cast_distance_strides_h_part_l[0], cast_distance_stride_s),
        BLOCK_H_PART_L,
        BLOCK_S,
    )
    k_blocks = products.describe(
        k_ptr,
        (b_g_size, d_size, s_size),
        (k_strides_b_g[0], k_stride_d, k_stride_s),
        BLOCK_D,
        BLOCK_S,
    )
    for program in tl.range(tl.program_id(0), TILES, tl.num_programs(0), flatten=True, num_stages=STAGES):
        d_step = program % d_blocks
        h_part_l_step = program // d_blocks % h_part_l_blocks
        b_g = program // d_blocks // h_part_l_blocks
        h_part_l_step, d_step = tl.swizzle2d(h_part_l_step, d_step, h_part_l_blocks, d_blocks, 8)
        h_part_l = h_part_l_step * BLOCK_H_PART_L + tl.arange(0, BLOCK_H_PART_L)
        h_part_l_mask = h_part_l < h_part_l_size
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size

        dot_cast_distance = tl.full([BLOCK_H_PART_L, BLOCK_D], 0, FLOAT)
        for s_step in tl.range(s_blocks, num_stages=STAGES):
            # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
            cast_distance_tile = products.load_block(
                cast_distance_blocks,
                cast_distance_stride_s,
                (b_g, h_part_l_step * BLOCK_H_PART_L, s_step * BLOCK_S),
            )
            k_tile = products.load_block(
                k_blocks,
                k_stride_s,
                (b_g, d_step * BLOCK_D, s_step * BLOCK_S),
            )
            dot_cast_distance = products.dot(
                cast_distance_tile,
                tl.trans(k_tile),
                dot_cast_distance,
                TF32,
            )

        dot_distance_b_g = tiles.offset(b_g, b_g_shape, dot_distance_strides_b_g)
        dot_distance_h_part_l = tiles.offset(
            h_part_l,
            h_part_l_shape,
            dot_distance_strides_h_part_l,
        )
        dot_distance_ptrs = dot_distance_ptr + dot_distance_b_g + dot_distance_h_part_l[:, None] + (d * dot_distance_stride_d)[None, :]
        mask = h_part_l_mask[:, None] & d_mask[None, :]
        tiles.store(dot_distance_ptrs, dot_cast_distance, mask=mask)


@triton.jit
def attention_backward_staged6_tiled(
    cast_distance_ptr, q_ptr, d_k_ptr, choose_has_scale, isinf_const, b_g_size, b_g_shape, s_size,
    s_blocks, d_size, d_blocks, h_part_l_size, h_part_l_shape, h_part_l_blocks,
    cast_distance_strides_b_g, cast_distance_stride_s, cast_distance_strides_h_part_l,
    q_strides_b_g, q_stride_d, q_strides_h_part_l, d_k_strides_b_g, d_k_stride_s, d_k_stride_d,
    BLOCK_S: tl.constexpr, BLOCK_D: tl.constexpr, BLOCK_H_PART_L: tl.constexpr,
    STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    s_step = program // d_blocks % s_blocks
    b_g = program // d_blocks // s_blocks
    s_step, d_step = tl.swizzle2d(s_step, d_step, s_blocks, d_blocks, 8)
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    dot_cast_distance = tl.full([BLOCK_S, BLOCK_D], 0, FLOAT)
    cast_distance_b_g = tiles.offset(b_g, b_g_shape, cast_distance_strides_b_g)
    q_b_g = tiles.offset(b_g, b_g_shape, q_strides_b_g)
    for h_part_l_step in tl.range(h_part_l_blocks, num_stages=STAGES):
        h_part_l = h_part_l_step * BLOCK_H_PART_L + tl.arange(0, BLOCK_H_PART_L)
        h_part_l_mask = h_part_l < h_part_l_size
        # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
        cast_distance_h_part_l = tiles.offset(
            h_part_l,
            h_part_l_shape,
            cast_distance_strides_h_part_l,
        )
        cast_distance_ptrs = cast_distance_ptr + cast_distance_b_g + (s * cast_distance_stride_s)[:, None] + cast_distance_h_part_l[None, :]
        mask = s_mask[:, None] & h_part_l_mask[None, :]
        cast_distance_tile = tl.load(cast_distance_ptrs, mask=mask, other=0.0)
        q_h_part_l = tiles.offset(h_part_l, h_part_l_shape, q_strides_h_part_l)
        q_ptrs = q_ptr + q_b_g + (d * q_stride_d)[:, None] + q_h_part_l[None, :]
        mask_2 = d_mask[:, None] & h_part_l_mask[None, :]
        q_tile = tl.load(q_ptrs, mask=mask_2, other=0.0)
        dot_cast_distance = products.dot(
            cast_distance_tile,
            tl.trans(q_tile),
            dot_cast_distance,
            TF32,
        )

    # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
    d_k = tl.where(isinf_const, dot_cast_distance, dot_cast_distance * choose_has_scale)
    d_k_b_g = tiles.offset(b_g, b_g_shape, d_k_strides_b_g)
    d_k_ptrs = d_k_ptr + d_k_b_g + (s * d_k_stride_s)[:, None] + (d * d_k_stride_d)[None, :]
    mask_3 = s_mask[:, None] & d_mask[None, :]
    tiles.store(d_k_ptrs, d_k, mask=mask_3)


@triton.jit
def attention_backward_staged6_split(
    cast_distance_ptr, q_ptr, dot_cast_distance_parts_2_ptr, b_g_size, b_g_shape, s_size, s_blocks,
    d_size, d_blocks, h_part_l_size, h_part_l_shape, h_part_l_blocks, h_part_l_parts,
    cast_distance_strides_b_g, cast_distance_stride_s, cast_distance_strides_h_part_l,
    q_strides_b_g, q_stride_d, q_strides_h_part_l, dot_cast_distance_parts_2_strides_b_g,
    dot_cast_distance_parts_2_stride_s, dot_cast_distance_parts_2_stride_d,
    dot_cast_distance_parts_2_stride_h_part_l_piece, BLOCK_S: tl.constexpr, BLOCK_D: tl.constexpr,
    BLOCK_H_PART_L: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    h_part_l_part = program % h_part_l_parts
    d_step = program // h_part_l_parts % d_blocks
    s_step = program // h_part_l_parts // d_blocks % s_blocks
    b_g = program // h_part_l_parts // d_blocks // s_blocks
    s_step, d_step = tl.swizzle2d(s_step, d_step, s_blocks, d_blocks, 8)
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    dot_cast_distance = tl.full([BLOCK_S, BLOCK_D], 0, FLOAT)
    cast_distance_b_g = tiles.offset(b_g, b_g_shape, cast_distance_strides_b_g)
    q_b_g = tiles.offset(b_g, b_g_shape, q_strides_b_g)
    for h_part_l_step in tl.range(h_part_l_part, h_part_l_blocks, h_part_l_parts, num_stages=STAGES):
        h_part_l = h_part_l_step * BLOCK_H_PART_L + tl.arange(0, BLOCK_H_PART_L)
        h_part_l_mask = h_part_l < h_part_l_size
        # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
        cast_distance_h_part_l = tiles.offset(
            h_part_l,
            h_part_l_shape,
            cast_distance_strides_h_part_l,
        )
        cast_distance_ptrs = cast_distance_ptr + cast_distance_b_g + (s * cast_distance_stride_s)[:, None] + cast_distance_h_part_l[None, :]
        mask = s_mask[:, None] & h_part_l_mask[None, :]
        cast_distance_tile = tl.load(cast_distance_ptrs, mask=mask, other=0.0)
        q_h_part_l = tiles.offset(h_part_l, h_part_l_shape, q_strides_h_part_l)
        q_ptrs = q_ptr + q_b_g + (d * q_stride_d)[:, None] + q_h_part_l[None, :]
        mask_2 = d_mask[:, None] & h_part_l_mask[None, :]
        q_tile = tl.load(q_ptrs, mask=mask_2, other=0.0)
        dot_cast_distance = products.dot(
            cast_distance_tile,
            tl.trans(q_tile),
            dot_cast_distance,
            TF32,
        )

    dot_cast_distance_parts_2_b_g = tiles.offset(
        b_g,
        b_g_shape,
        dot_cast_distance_parts_2_strides_b_g,
    )
    dot_cast_distance_parts_2_ptrs = dot_cast_distance_parts_2_ptr + dot_cast_distance_parts_2_b_g + h_part_l_part * dot_cast_distance_parts_2_stride_h_part_l_piece + (s * dot_cast_distance_parts_2_stride_s)[:, None] + (d * dot_cast_distance_parts_2_stride_d)[None, :]
    mask_3 = s_mask[:, None] & d_mask[None, :]
    tiles.store(dot_cast_distance_parts_2_ptrs, dot_cast_distance, mask=mask_3)


@triton.jit
def attention_backward_staged6_split_finish(
    dot_cast_distance_parts_2_ptr, d_k_ptr, choose_has_scale, isinf_const, h_part_l_piece_size,
    h_part_l_piece_blocks, b_g_s_d_size, b_g_s_d_shape,
    dot_cast_distance_parts_2_stride_h_part_l_piece, dot_cast_distance_parts_2_strides_b_g_s_d,
    d_k_strides_b_g_s_d, BLOCK_H_PART_L_PIECE: tl.constexpr, BLOCK_B_G_S_D: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_H_PART_L_PIECE: tl.constexpr,
    WIDTH_H_PART_L_PIECE: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    b_g_s_d_step = tl.program_id(0).to(INDEX)
    b_g_s_d = b_g_s_d_step * BLOCK_B_G_S_D + tl.arange(0, BLOCK_B_G_S_D)
    b_g_s_d_mask = b_g_s_d < b_g_s_d_size

    dot_cast_distance_parts_2_b_g_s_d = tiles.offset(
        b_g_s_d,
        b_g_s_d_shape,
        dot_cast_distance_parts_2_strides_b_g_s_d,
    )
    dot_cast_distance_parts_2_sum = tl.full([LANES_H_PART_L_PIECE, BLOCK_B_G_S_D], 0.0, FLOAT)
    for h_part_l_piece_step in tl.range(h_part_l_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        h_part_l_piece = h_part_l_piece_step * BLOCK_H_PART_L_PIECE + tl.arange(0, BLOCK_H_PART_L_PIECE)
        h_part_l_piece_mask = h_part_l_piece < h_part_l_piece_size
        dot_cast_distance_parts_2_ptrs = dot_cast_distance_parts_2_ptr + (h_part_l_piece * dot_cast_distance_parts_2_stride_h_part_l_piece)[:, None] + dot_cast_distance_parts_2_b_g_s_d[None, :]
        mask = h_part_l_piece_mask[:, None] & b_g_s_d_mask[None, :]
        dot_cast_distance_parts_2 = conversions.widen(
            tl.load(dot_cast_distance_parts_2_ptrs, mask=mask),
            FLOAT,
        )
        # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
        dot_cast_distance_parts_2_sum = dot_cast_distance_parts_2_sum + tiles.fold(tl.sum, tl.where(h_part_l_piece_mask[:, None], dot_cast_distance_parts_2, 0.0), 0, LANES_H_PART_L_PIECE, WIDTH_H_PART_L_PIECE)
    dot_cast_distance = tl.sum(dot_cast_distance_parts_2_sum, 0)

    # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
    d_k = tl.where(isinf_const, dot_cast_distance, dot_cast_distance * choose_has_scale)
    d_k_b_g_s_d = tiles.offset(b_g_s_d, b_g_s_d_shape, d_k_strides_b_g_s_d)
    tiles.store(d_k_ptr + d_k_b_g_s_d, d_k, mask=b_g_s_d_mask)


@triton.jit
def attention_backward_staged6_persistent(
    cast_distance_ptr, q_ptr, d_k_ptr, choose_has_scale, isinf_const, b_g_size, b_g_shape, s_size,
    s_blocks, d_size, d_blocks, h_part_l_size, h_part_l_shape, h_part_l_blocks, TILES,
    cast_distance_strides_b_g, cast_distance_stride_s, cast_distance_strides_h_part_l,
    q_strides_b_g, q_stride_d, q_strides_h_part_l, d_k_strides_b_g, d_k_stride_s, d_k_stride_d,
    BLOCK_S: tl.constexpr, BLOCK_D: tl.constexpr, BLOCK_H_PART_L: tl.constexpr,
    STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    cast_distance_blocks = products.describe(
        cast_distance_ptr,
        (b_g_size, s_size, h_part_l_size),
        (cast_distance_strides_b_g[0], cast_distance_stride_s, cast_distance_strides_h_part_l[0]),
        BLOCK_S,
        BLOCK_H_PART_L,
    )
    q_blocks = products.describe(
        q_ptr,
        (b_g_size, d_size, h_part_l_size),
        (q_strides_b_g[0], q_stride_d, q_strides_h_part_l[0]),
        BLOCK_D,
        BLOCK_H_PART_L,
    )
    for program in tl.range(tl.program_id(0), TILES, tl.num_programs(0), flatten=True, num_stages=STAGES):
        d_step = program % d_blocks
        s_step = program // d_blocks % s_blocks
        b_g = program // d_blocks // s_blocks
        s_step, d_step = tl.swizzle2d(s_step, d_step, s_blocks, d_blocks, 8)
        s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
        s_mask = s < s_size
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size

        dot_cast_distance = tl.full([BLOCK_S, BLOCK_D], 0, FLOAT)
        for h_part_l_step in tl.range(h_part_l_blocks, num_stages=STAGES):
            # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
            cast_distance_tile = products.load_block(
                cast_distance_blocks,
                cast_distance_strides_h_part_l[0],
                (b_g, s_step * BLOCK_S, h_part_l_step * BLOCK_H_PART_L),
            )
            q_tile = products.load_block(
                q_blocks,
                q_strides_h_part_l[0],
                (b_g, d_step * BLOCK_D, h_part_l_step * BLOCK_H_PART_L),
            )
            dot_cast_distance = products.dot(
                cast_distance_tile,
                tl.trans(q_tile),
                dot_cast_distance,
                TF32,
            )

        # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
        d_k = tl.where(isinf_const, dot_cast_distance, dot_cast_distance * choose_has_scale)
        d_k_b_g = tiles.offset(b_g, b_g_shape, d_k_strides_b_g)
        d_k_ptrs = d_k_ptr + d_k_b_g + (s * d_k_stride_s)[:, None] + (d * d_k_stride_d)[None, :]
        mask = s_mask[:, None] & d_mask[None, :]
        tiles.store(d_k_ptrs, d_k, mask=mask)


@triton.jit
def attention_backward_staged6_unfused_finish(
    dot_cast_distance_ptr, d_k_ptr, choose_has_scale, isinf_const, b_g_s_d_size, b_g_s_d_shape,
    dot_cast_distance_strides_b_g_s_d, d_k_strides_b_g_s_d, BLOCK_B_G_S_D: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    b_g_s_d_step = tl.program_id(0).to(INDEX)
    b_g_s_d = b_g_s_d_step * BLOCK_B_G_S_D + tl.arange(0, BLOCK_B_G_S_D)
    b_g_s_d_mask = b_g_s_d < b_g_s_d_size

    dot_cast_distance_b_g_s_d = tiles.offset(
        b_g_s_d,
        b_g_s_d_shape,
        dot_cast_distance_strides_b_g_s_d,
    )
    dot_cast_distance_ptrs = dot_cast_distance_ptr + dot_cast_distance_b_g_s_d
    dot_cast_distance = conversions.widen(tl.load(dot_cast_distance_ptrs, mask=b_g_s_d_mask), FLOAT)
    # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
    d_k = tl.where(isinf_const, dot_cast_distance, dot_cast_distance * choose_has_scale)
    d_k_b_g_s_d = tiles.offset(b_g_s_d, b_g_s_d_shape, d_k_strides_b_g_s_d)
    tiles.store(d_k_ptr + d_k_b_g_s_d, d_k, mask=b_g_s_d_mask)


@triton.jit
def attention_backward_staged7_tiled(
    d_out_ptr, cast_numerator_ptr, d_v_ptr, b_g_size, b_g_shape, s_size, s_blocks, d_size, d_blocks,
    h_part_l_size, h_part_l_shape, h_part_l_blocks, d_out_strides_b_g, d_out_stride_d,
    d_out_strides_h_part_l, cast_numerator_strides_b_g, cast_numerator_stride_s,
    cast_numerator_strides_h_part_l, d_v_strides_b_g, d_v_stride_s, d_v_stride_d,
    BLOCK_S: tl.constexpr, BLOCK_D: tl.constexpr, BLOCK_H_PART_L: tl.constexpr,
    STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    s_step = program // d_blocks % s_blocks
    b_g = program // d_blocks // s_blocks
    s_step, d_step = tl.swizzle2d(s_step, d_step, s_blocks, d_blocks, 8)
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    d_v = tl.full([BLOCK_S, BLOCK_D], 0, FLOAT)
    d_out_b_g = tiles.offset(b_g, b_g_shape, d_out_strides_b_g)
    cast_numerator_b_g = tiles.offset(b_g, b_g_shape, cast_numerator_strides_b_g)
    for h_part_l_step in tl.range(h_part_l_blocks, num_stages=STAGES):
        h_part_l = h_part_l_step * BLOCK_H_PART_L + tl.arange(0, BLOCK_H_PART_L)
        h_part_l_mask = h_part_l < h_part_l_size
        # gradient of out = dot(softmax(score, S), at(v, G=group), S)
        d_out_h_part_l = tiles.offset(h_part_l, h_part_l_shape, d_out_strides_h_part_l)
        d_out_ptrs = d_out_ptr + d_out_b_g + (d * d_out_stride_d)[:, None] + d_out_h_part_l[None, :]
        mask = d_mask[:, None] & h_part_l_mask[None, :]
        d_out_tile = tl.load(d_out_ptrs, mask=mask, other=0.0)
        cast_numerator_h_part_l = tiles.offset(
            h_part_l,
            h_part_l_shape,
            cast_numerator_strides_h_part_l,
        )
        cast_numerator_ptrs = cast_numerator_ptr + cast_numerator_b_g + (s * cast_numerator_stride_s)[:, None] + cast_numerator_h_part_l[None, :]
        mask_2 = s_mask[:, None] & h_part_l_mask[None, :]
        cast_numerator_tile = tl.load(cast_numerator_ptrs, mask=mask_2, other=0.0)
        d_v = products.dot(cast_numerator_tile, tl.trans(d_out_tile), d_v, TF32)

    d_v_b_g = tiles.offset(b_g, b_g_shape, d_v_strides_b_g)
    d_v_ptrs = d_v_ptr + d_v_b_g + (s * d_v_stride_s)[:, None] + (d * d_v_stride_d)[None, :]
    mask_3 = s_mask[:, None] & d_mask[None, :]
    tiles.store(d_v_ptrs, d_v, mask=mask_3)


@triton.jit
def attention_backward_staged7_split(
    d_out_ptr, cast_numerator_ptr, d_v_parts_2_ptr, b_g_size, b_g_shape, s_size, s_blocks, d_size,
    d_blocks, h_part_l_size, h_part_l_shape, h_part_l_blocks, h_part_l_parts, d_out_strides_b_g,
    d_out_stride_d, d_out_strides_h_part_l, cast_numerator_strides_b_g, cast_numerator_stride_s,
    cast_numerator_strides_h_part_l, d_v_parts_2_strides_b_g, d_v_parts_2_stride_s,
    d_v_parts_2_stride_d, d_v_parts_2_stride_h_part_l_piece_2, BLOCK_S: tl.constexpr,
    BLOCK_D: tl.constexpr, BLOCK_H_PART_L: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    h_part_l_part = program % h_part_l_parts
    d_step = program // h_part_l_parts % d_blocks
    s_step = program // h_part_l_parts // d_blocks % s_blocks
    b_g = program // h_part_l_parts // d_blocks // s_blocks
    s_step, d_step = tl.swizzle2d(s_step, d_step, s_blocks, d_blocks, 8)
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    d_v = tl.full([BLOCK_S, BLOCK_D], 0, FLOAT)
    d_out_b_g = tiles.offset(b_g, b_g_shape, d_out_strides_b_g)
    cast_numerator_b_g = tiles.offset(b_g, b_g_shape, cast_numerator_strides_b_g)
    for h_part_l_step in tl.range(h_part_l_part, h_part_l_blocks, h_part_l_parts, num_stages=STAGES):
        h_part_l = h_part_l_step * BLOCK_H_PART_L + tl.arange(0, BLOCK_H_PART_L)
        h_part_l_mask = h_part_l < h_part_l_size
        # gradient of out = dot(softmax(score, S), at(v, G=group), S)
        d_out_h_part_l = tiles.offset(h_part_l, h_part_l_shape, d_out_strides_h_part_l)
        d_out_ptrs = d_out_ptr + d_out_b_g + (d * d_out_stride_d)[:, None] + d_out_h_part_l[None, :]
        mask = d_mask[:, None] & h_part_l_mask[None, :]
        d_out_tile = tl.load(d_out_ptrs, mask=mask, other=0.0)
        cast_numerator_h_part_l = tiles.offset(
            h_part_l,
            h_part_l_shape,
            cast_numerator_strides_h_part_l,
        )
        cast_numerator_ptrs = cast_numerator_ptr + cast_numerator_b_g + (s * cast_numerator_stride_s)[:, None] + cast_numerator_h_part_l[None, :]
        mask_2 = s_mask[:, None] & h_part_l_mask[None, :]
        cast_numerator_tile = tl.load(cast_numerator_ptrs, mask=mask_2, other=0.0)
        d_v = products.dot(cast_numerator_tile, tl.trans(d_out_tile), d_v, TF32)

    d_v_parts_2_b_g = tiles.offset(b_g, b_g_shape, d_v_parts_2_strides_b_g)
    d_v_parts_2_ptrs = d_v_parts_2_ptr + d_v_parts_2_b_g + h_part_l_part * d_v_parts_2_stride_h_part_l_piece_2 + (s * d_v_parts_2_stride_s)[:, None] + (d * d_v_parts_2_stride_d)[None, :]
    mask_3 = s_mask[:, None] & d_mask[None, :]
    tiles.store(d_v_parts_2_ptrs, d_v, mask=mask_3)


@triton.jit
def attention_backward_staged7_split_finish(
    d_v_parts_2_ptr, d_v_ptr, h_part_l_piece_2_size, h_part_l_piece_2_blocks, b_g_s_d_size,
    b_g_s_d_shape, d_v_parts_2_stride_h_part_l_piece_2, d_v_parts_2_strides_b_g_s_d,
    d_v_strides_b_g_s_d, BLOCK_H_PART_L_PIECE_2: tl.constexpr, BLOCK_B_G_S_D: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_H_PART_L_PIECE_2: tl.constexpr,
    WIDTH_H_PART_L_PIECE_2: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    b_g_s_d_step = tl.program_id(0).to(INDEX)
    b_g_s_d = b_g_s_d_step * BLOCK_B_G_S_D + tl.arange(0, BLOCK_B_G_S_D)
    b_g_s_d_mask = b_g_s_d < b_g_s_d_size

    d_v_parts_2_b_g_s_d = tiles.offset(b_g_s_d, b_g_s_d_shape, d_v_parts_2_strides_b_g_s_d)
    d_v_parts_2_sum = tl.full([LANES_H_PART_L_PIECE_2, BLOCK_B_G_S_D], 0.0, FLOAT)
    for h_part_l_piece_2_step in tl.range(h_part_l_piece_2_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        h_part_l_piece_2 = h_part_l_piece_2_step * BLOCK_H_PART_L_PIECE_2 + tl.arange(0, BLOCK_H_PART_L_PIECE_2)
        h_part_l_piece_2_mask = h_part_l_piece_2 < h_part_l_piece_2_size
        d_v_parts_2_ptrs = d_v_parts_2_ptr + (h_part_l_piece_2 * d_v_parts_2_stride_h_part_l_piece_2)[:, None] + d_v_parts_2_b_g_s_d[None, :]
        mask = h_part_l_piece_2_mask[:, None] & b_g_s_d_mask[None, :]
        d_v_parts_2 = conversions.widen(tl.load(d_v_parts_2_ptrs, mask=mask), FLOAT)
        # gradient of out = dot(softmax(score, S), at(v, G=group), S)
        d_v_parts_2_sum = d_v_parts_2_sum + tiles.fold(tl.sum, tl.where(h_part_l_piece_2_mask[:, None], d_v_parts_2, 0.0), 0, LANES_H_PART_L_PIECE_2, WIDTH_H_PART_L_PIECE_2)
    d_v = tl.sum(d_v_parts_2_sum, 0)

    d_v_b_g_s_d = tiles.offset(b_g_s_d, b_g_s_d_shape, d_v_strides_b_g_s_d)
    tiles.store(d_v_ptr + d_v_b_g_s_d, d_v, mask=b_g_s_d_mask)


@triton.jit
def attention_backward_staged7_persistent(
    d_out_ptr, cast_numerator_ptr, d_v_ptr, b_g_size, b_g_shape, s_size, s_blocks, d_size, d_blocks,
    h_part_l_size, h_part_l_shape, h_part_l_blocks, TILES, d_out_strides_b_g, d_out_stride_d,
    d_out_strides_h_part_l, cast_numerator_strides_b_g, cast_numerator_stride_s,
    cast_numerator_strides_h_part_l, d_v_strides_b_g, d_v_stride_s, d_v_stride_d,
    BLOCK_S: tl.constexpr, BLOCK_D: tl.constexpr, BLOCK_H_PART_L: tl.constexpr,
    STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    d_out_blocks = products.describe(
        d_out_ptr,
        (b_g_size, d_size, h_part_l_size),
        (d_out_strides_b_g[0], d_out_stride_d, d_out_strides_h_part_l[0]),
        BLOCK_D,
        BLOCK_H_PART_L,
    )
    cast_numerator_blocks = products.describe(
        cast_numerator_ptr,
        (b_g_size, s_size, h_part_l_size),
        (cast_numerator_strides_b_g[0], cast_numerator_stride_s, cast_numerator_strides_h_part_l[0]),
        BLOCK_S,
        BLOCK_H_PART_L,
    )
    for program in tl.range(tl.program_id(0), TILES, tl.num_programs(0), flatten=True, num_stages=STAGES):
        d_step = program % d_blocks
        s_step = program // d_blocks % s_blocks
        b_g = program // d_blocks // s_blocks
        s_step, d_step = tl.swizzle2d(s_step, d_step, s_blocks, d_blocks, 8)
        s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
        s_mask = s < s_size
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size

        d_v = tl.full([BLOCK_S, BLOCK_D], 0, FLOAT)
        for h_part_l_step in tl.range(h_part_l_blocks, num_stages=STAGES):
            # gradient of out = dot(softmax(score, S), at(v, G=group), S)
            d_out_tile = products.load_block(
                d_out_blocks,
                d_out_strides_h_part_l[0],
                (b_g, d_step * BLOCK_D, h_part_l_step * BLOCK_H_PART_L),
            )
            cast_numerator_tile = products.load_block(
                cast_numerator_blocks,
                cast_numerator_strides_h_part_l[0],
                (b_g, s_step * BLOCK_S, h_part_l_step * BLOCK_H_PART_L),
            )
            d_v = products.dot(cast_numerator_tile, tl.trans(d_out_tile), d_v, TF32)

        d_v_b_g = tiles.offset(b_g, b_g_shape, d_v_strides_b_g)
        d_v_ptrs = d_v_ptr + d_v_b_g + (s * d_v_stride_s)[:, None] + (d * d_v_stride_d)[None, :]
        mask = s_mask[:, None] & d_mask[None, :]
        tiles.store(d_v_ptrs, d_v, mask=mask)


@triton.jit
def attention_backward_staged8_pointwise(
    dot_distance_ptr, dot_distance_total_ptr, eq_s_start_count, b_g_h_part_l_d_size,
    b_g_h_part_l_d_shape, dot_distance_strides_b_g_h_part_l_d,
    dot_distance_total_strides_b_g_h_part_l_d, BLOCK_B_G_H_PART_L_D: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    b_g_h_part_l_d_step = tl.program_id(0).to(INDEX)
    b_g_h_part_l_d = b_g_h_part_l_d_step * BLOCK_B_G_H_PART_L_D + tl.arange(0, BLOCK_B_G_H_PART_L_D)
    b_g_h_part_l_d_mask = b_g_h_part_l_d < b_g_h_part_l_d_size

    dot_distance_b_g_h_part_l_d = tiles.offset(
        b_g_h_part_l_d,
        b_g_h_part_l_d_shape,
        dot_distance_strides_b_g_h_part_l_d,
    )
    dot_distance_ptrs = dot_distance_ptr + dot_distance_b_g_h_part_l_d
    dot_distance = conversions.widen(tl.load(dot_distance_ptrs, mask=b_g_h_part_l_d_mask), FLOAT)
    dot_distance_total_b_g_h_part_l_d = tiles.offset(
        b_g_h_part_l_d,
        b_g_h_part_l_d_shape,
        dot_distance_total_strides_b_g_h_part_l_d,
    )
    dot_distance_total_ptrs = dot_distance_total_ptr + dot_distance_total_b_g_h_part_l_d
    dot_distance_total = conversions.widen(
        tl.load(dot_distance_total_ptrs, mask=b_g_h_part_l_d_mask),
        FLOAT,
    )
    # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
    where_dot_distance = tl.where(eq_s_start_count, dot_distance, dot_distance_total + dot_distance)
    tl.debug_barrier()
    tiles.store(dot_distance_total_ptrs, where_dot_distance, mask=b_g_h_part_l_d_mask)


@triton.jit
def attention_backward_staged8_transposed(
    dot_distance_ptr, dot_distance_total_ptr, eq_s_start_count, b_g_h_part_l_size,
    b_g_h_part_l_shape, d_size, d_blocks, dot_distance_strides_b_g_h_part_l, dot_distance_stride_d,
    dot_distance_total_strides_b_g_h_part_l, dot_distance_total_stride_d,
    BLOCK_B_G_H_PART_L: tl.constexpr, BLOCK_D: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    b_g_h_part_l_step = program // d_blocks
    b_g_h_part_l = b_g_h_part_l_step * BLOCK_B_G_H_PART_L + tl.arange(0, BLOCK_B_G_H_PART_L)
    b_g_h_part_l_mask = b_g_h_part_l < b_g_h_part_l_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    dot_distance_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        dot_distance_strides_b_g_h_part_l,
    )
    dot_distance_ptrs = dot_distance_ptr + dot_distance_b_g_h_part_l[:, None] + (d * dot_distance_stride_d)[None, :]
    mask = b_g_h_part_l_mask[:, None] & d_mask[None, :]
    dot_distance = conversions.widen(tl.load(dot_distance_ptrs, mask=mask), FLOAT)
    dot_distance_total_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        dot_distance_total_strides_b_g_h_part_l,
    )
    dot_distance_total_ptrs = dot_distance_total_ptr + dot_distance_total_b_g_h_part_l[:, None] + (d * dot_distance_total_stride_d)[None, :]
    dot_distance_total = conversions.widen(tl.load(dot_distance_total_ptrs, mask=mask), FLOAT)
    # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
    where_dot_distance = tl.where(eq_s_start_count, dot_distance, dot_distance_total + dot_distance)
    tl.debug_barrier()
    tiles.store(dot_distance_total_ptrs, where_dot_distance, mask=mask)


@triton.jit
def attention_backward_staged8_peeled(
    dot_distance_ptr, dot_distance_total_ptr, eq_s_start_count, b_g_h_part_l_d_size,
    b_g_h_part_l_d_shape, dot_distance_strides_b_g_h_part_l_d,
    dot_distance_total_strides_b_g_h_part_l_d, BLOCK_B_G_H_PART_L_D: tl.constexpr,
    VECTOR: tl.constexpr, ENDS_ALIGNED: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    b_g_h_part_l_d_step = tl.program_id(0).to(INDEX)
    slot = b_g_h_part_l_d_step * BLOCK_B_G_H_PART_L_D + tl.arange(0, BLOCK_B_G_H_PART_L_D)
    at_edge = (b_g_h_part_l_d_step == 0) | (b_g_h_part_l_d_step * BLOCK_B_G_H_PART_L_D + BLOCK_B_G_H_PART_L_D > b_g_h_part_l_d_size)
    b_g_h_part_l_d = slot - 0
    b_g_h_part_l_d_mask = (b_g_h_part_l_d >= 0) & (b_g_h_part_l_d < b_g_h_part_l_d_size)

    touched = tiles.touched_vectors(slot, 0, b_g_h_part_l_d_size, VECTOR)
    dot_distance = conversions.widen(
        tiles.load_peeled(dot_distance_ptr + slot, touched, b_g_h_part_l_d_mask, ENDS_ALIGNED),
        FLOAT,
    )
    dot_distance_total = conversions.widen(
        tiles.load_peeled(dot_distance_total_ptr + slot, touched, b_g_h_part_l_d_mask, ENDS_ALIGNED),
        FLOAT,
    )
    # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
    where_dot_distance = tl.where(eq_s_start_count, dot_distance, dot_distance_total + dot_distance)
    tl.debug_barrier()
    whole = tiles.whole_vectors(slot, 0, b_g_h_part_l_d_size, VECTOR)
    tiles.store_peeled(
        dot_distance_total_ptr + slot,
        where_dot_distance,
        whole,
        b_g_h_part_l_d_mask,
        at_edge,
    )


@triton.jit
def attention_backward_staged9_pointwise(
    dot_distance_total_ptr, d_q_ptr, choose_has_scale, isinf_const, b_g_h_part_l_d_size,
    b_g_h_part_l_d_shape, dot_distance_total_strides_b_g_h_part_l_d, d_q_strides_b_g_h_part_l_d,
    BLOCK_B_G_H_PART_L_D: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    b_g_h_part_l_d_step = tl.program_id(0).to(INDEX)
    b_g_h_part_l_d = b_g_h_part_l_d_step * BLOCK_B_G_H_PART_L_D + tl.arange(0, BLOCK_B_G_H_PART_L_D)
    b_g_h_part_l_d_mask = b_g_h_part_l_d < b_g_h_part_l_d_size

    dot_distance_total_b_g_h_part_l_d = tiles.offset(
        b_g_h_part_l_d,
        b_g_h_part_l_d_shape,
        dot_distance_total_strides_b_g_h_part_l_d,
    )
    dot_distance_total_ptrs = dot_distance_total_ptr + dot_distance_total_b_g_h_part_l_d
    dot_distance_total = conversions.widen(
        tl.load(dot_distance_total_ptrs, mask=b_g_h_part_l_d_mask),
        FLOAT,
    )
    # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
    d_q = tl.where(isinf_const, dot_distance_total, dot_distance_total * choose_has_scale)
    d_q_b_g_h_part_l_d = tiles.offset(
        b_g_h_part_l_d,
        b_g_h_part_l_d_shape,
        d_q_strides_b_g_h_part_l_d,
    )
    tiles.store(d_q_ptr + d_q_b_g_h_part_l_d, d_q, mask=b_g_h_part_l_d_mask)


@triton.jit
def attention_backward_staged9_transposed(
    dot_distance_total_ptr, d_q_ptr, choose_has_scale, isinf_const, b_g_h_part_l_size,
    b_g_h_part_l_shape, d_size, d_blocks, dot_distance_total_strides_b_g_h_part_l,
    dot_distance_total_stride_d, d_q_strides_b_g_h_part_l, d_q_stride_d,
    BLOCK_B_G_H_PART_L: tl.constexpr, BLOCK_D: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    b_g_h_part_l_step = program // d_blocks
    b_g_h_part_l = b_g_h_part_l_step * BLOCK_B_G_H_PART_L + tl.arange(0, BLOCK_B_G_H_PART_L)
    b_g_h_part_l_mask = b_g_h_part_l < b_g_h_part_l_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    dot_distance_total_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        dot_distance_total_strides_b_g_h_part_l,
    )
    dot_distance_total_ptrs = dot_distance_total_ptr + dot_distance_total_b_g_h_part_l[:, None] + (d * dot_distance_total_stride_d)[None, :]
    mask = b_g_h_part_l_mask[:, None] & d_mask[None, :]
    dot_distance_total = conversions.widen(tl.load(dot_distance_total_ptrs, mask=mask), FLOAT)
    # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
    d_q = tl.where(isinf_const, dot_distance_total, dot_distance_total * choose_has_scale)
    d_q_b_g_h_part_l = tiles.offset(b_g_h_part_l, b_g_h_part_l_shape, d_q_strides_b_g_h_part_l)
    d_q_ptrs = d_q_ptr + d_q_b_g_h_part_l[:, None] + (d * d_q_stride_d)[None, :]
    tiles.store(d_q_ptrs, d_q, mask=mask)


@triton.jit
def attention_backward_staged9_peeled(
    dot_distance_total_ptr, d_q_ptr, choose_has_scale, isinf_const, b_g_h_part_l_d_size,
    b_g_h_part_l_d_shape, dot_distance_total_strides_b_g_h_part_l_d, d_q_strides_b_g_h_part_l_d,
    BLOCK_B_G_H_PART_L_D: tl.constexpr, VECTOR: tl.constexpr, ENDS_ALIGNED: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    b_g_h_part_l_d_step = tl.program_id(0).to(INDEX)
    slot = b_g_h_part_l_d_step * BLOCK_B_G_H_PART_L_D + tl.arange(0, BLOCK_B_G_H_PART_L_D)
    at_edge = (b_g_h_part_l_d_step == 0) | (b_g_h_part_l_d_step * BLOCK_B_G_H_PART_L_D + BLOCK_B_G_H_PART_L_D > b_g_h_part_l_d_size)
    b_g_h_part_l_d = slot - 0
    b_g_h_part_l_d_mask = (b_g_h_part_l_d >= 0) & (b_g_h_part_l_d < b_g_h_part_l_d_size)

    touched = tiles.touched_vectors(slot, 0, b_g_h_part_l_d_size, VECTOR)
    dot_distance_total = conversions.widen(
        tiles.load_peeled(dot_distance_total_ptr + slot, touched, b_g_h_part_l_d_mask, ENDS_ALIGNED),
        FLOAT,
    )
    # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
    d_q = tl.where(isinf_const, dot_distance_total, dot_distance_total * choose_has_scale)
    whole = tiles.whole_vectors(slot, 0, b_g_h_part_l_d_size, VECTOR)
    tiles.store_peeled(d_q_ptr + slot, d_q, whole, b_g_h_part_l_d_mask, at_edge)


@triton.jit
def attention_backward_whole1_tiled(
    q_ptr, k_ptr, dot_q_2_ptr, b_g_size, b_g_shape, h_part_l_size, h_part_l_shape, h_part_l_blocks,
    s_size, s_blocks, d_size, d_blocks, q_strides_b_g, q_strides_h_part_l, q_stride_d,
    k_strides_b_g, k_stride_s, k_stride_d, dot_q_2_strides_b_g, dot_q_2_strides_h_part_l,
    dot_q_2_stride_s, BLOCK_H_PART_L: tl.constexpr, BLOCK_S: tl.constexpr, BLOCK_D: tl.constexpr,
    STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    s_step = program % s_blocks
    h_part_l_step = program // s_blocks % h_part_l_blocks
    b_g = program // s_blocks // h_part_l_blocks
    h_part_l_step, s_step = tl.swizzle2d(h_part_l_step, s_step, h_part_l_blocks, s_blocks, 8)
    h_part_l = h_part_l_step * BLOCK_H_PART_L + tl.arange(0, BLOCK_H_PART_L)
    h_part_l_mask = h_part_l < h_part_l_size
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size

    dot_q = tl.full([BLOCK_H_PART_L, BLOCK_S], 0, FLOAT)
    q_b_g = tiles.offset(b_g, b_g_shape, q_strides_b_g)
    q_h_part_l = tiles.offset(h_part_l, h_part_l_shape, q_strides_h_part_l)
    k_b_g = tiles.offset(b_g, b_g_shape, k_strides_b_g)
    for d_step in tl.range(d_blocks, num_stages=STAGES):
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        # score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
        q_ptrs = q_ptr + q_b_g + q_h_part_l[:, None] + (d * q_stride_d)[None, :]
        mask = h_part_l_mask[:, None] & d_mask[None, :]
        q_tile = tl.load(q_ptrs, mask=mask, other=0.0)
        k_ptrs = k_ptr + k_b_g + (s * k_stride_s)[:, None] + (d * k_stride_d)[None, :]
        mask_2 = s_mask[:, None] & d_mask[None, :]
        k_tile = tl.load(k_ptrs, mask=mask_2, other=0.0)
        dot_q = products.dot(q_tile, tl.trans(k_tile), dot_q, TF32)

    dot_q_2_b_g = tiles.offset(b_g, b_g_shape, dot_q_2_strides_b_g)
    dot_q_2_h_part_l = tiles.offset(h_part_l, h_part_l_shape, dot_q_2_strides_h_part_l)
    dot_q_2_ptrs = dot_q_2_ptr + dot_q_2_b_g + dot_q_2_h_part_l[:, None] + (s * dot_q_2_stride_s)[None, :]
    mask_3 = h_part_l_mask[:, None] & s_mask[None, :]
    tiles.store(dot_q_2_ptrs, dot_q, mask=mask_3)


@triton.jit
def attention_backward_whole1_split(
    q_ptr, k_ptr, dot_q_parts_2_ptr, b_g_size, b_g_shape, h_part_l_size, h_part_l_shape,
    h_part_l_blocks, s_size, s_blocks, d_size, d_blocks, d_parts, q_strides_b_g, q_strides_h_part_l,
    q_stride_d, k_strides_b_g, k_stride_s, k_stride_d, dot_q_parts_2_strides_b_g,
    dot_q_parts_2_strides_h_part_l, dot_q_parts_2_stride_s, dot_q_parts_2_stride_d_piece_5,
    BLOCK_H_PART_L: tl.constexpr, BLOCK_S: tl.constexpr, BLOCK_D: tl.constexpr,
    STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_part = program % d_parts
    s_step = program // d_parts % s_blocks
    h_part_l_step = program // d_parts // s_blocks % h_part_l_blocks
    b_g = program // d_parts // s_blocks // h_part_l_blocks
    h_part_l_step, s_step = tl.swizzle2d(h_part_l_step, s_step, h_part_l_blocks, s_blocks, 8)
    h_part_l = h_part_l_step * BLOCK_H_PART_L + tl.arange(0, BLOCK_H_PART_L)
    h_part_l_mask = h_part_l < h_part_l_size
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size

    dot_q = tl.full([BLOCK_H_PART_L, BLOCK_S], 0, FLOAT)
    q_b_g = tiles.offset(b_g, b_g_shape, q_strides_b_g)
    q_h_part_l = tiles.offset(h_part_l, h_part_l_shape, q_strides_h_part_l)
    k_b_g = tiles.offset(b_g, b_g_shape, k_strides_b_g)
    for d_step in tl.range(d_part, d_blocks, d_parts, num_stages=STAGES):
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        # score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
        q_ptrs = q_ptr + q_b_g + q_h_part_l[:, None] + (d * q_stride_d)[None, :]
        mask = h_part_l_mask[:, None] & d_mask[None, :]
        q_tile = tl.load(q_ptrs, mask=mask, other=0.0)
        k_ptrs = k_ptr + k_b_g + (s * k_stride_s)[:, None] + (d * k_stride_d)[None, :]
        mask_2 = s_mask[:, None] & d_mask[None, :]
        k_tile = tl.load(k_ptrs, mask=mask_2, other=0.0)
        dot_q = products.dot(q_tile, tl.trans(k_tile), dot_q, TF32)

    dot_q_parts_2_b_g = tiles.offset(b_g, b_g_shape, dot_q_parts_2_strides_b_g)
    dot_q_parts_2_h_part_l = tiles.offset(h_part_l, h_part_l_shape, dot_q_parts_2_strides_h_part_l)
    dot_q_parts_2_ptrs = dot_q_parts_2_ptr + dot_q_parts_2_b_g + d_part * dot_q_parts_2_stride_d_piece_5 + dot_q_parts_2_h_part_l[:, None] + (s * dot_q_parts_2_stride_s)[None, :]
    mask_3 = h_part_l_mask[:, None] & s_mask[None, :]
    tiles.store(dot_q_parts_2_ptrs, dot_q, mask=mask_3)


@triton.jit
def attention_backward_whole1_split_finish(
    dot_q_parts_2_ptr, dot_q_2_ptr, d_piece_5_size, d_piece_5_blocks, b_g_h_part_l_s_size,
    b_g_h_part_l_s_shape, dot_q_parts_2_stride_d_piece_5, dot_q_parts_2_strides_b_g_h_part_l_s,
    dot_q_2_strides_b_g_h_part_l_s, BLOCK_D_PIECE_5: tl.constexpr,
    BLOCK_B_G_H_PART_L_S: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_D_PIECE_5: tl.constexpr, WIDTH_D_PIECE_5: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    b_g_h_part_l_s_step = tl.program_id(0).to(INDEX)
    b_g_h_part_l_s = b_g_h_part_l_s_step * BLOCK_B_G_H_PART_L_S + tl.arange(0, BLOCK_B_G_H_PART_L_S)
    b_g_h_part_l_s_mask = b_g_h_part_l_s < b_g_h_part_l_s_size

    dot_q_parts_2_b_g_h_part_l_s = tiles.offset(
        b_g_h_part_l_s,
        b_g_h_part_l_s_shape,
        dot_q_parts_2_strides_b_g_h_part_l_s,
    )
    dot_q_parts_2_sum = tl.full([LANES_D_PIECE_5, BLOCK_B_G_H_PART_L_S], 0.0, FLOAT)
    for d_piece_5_step in tl.range(d_piece_5_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d_piece_5 = d_piece_5_step * BLOCK_D_PIECE_5 + tl.arange(0, BLOCK_D_PIECE_5)
        d_piece_5_mask = d_piece_5 < d_piece_5_size
        dot_q_parts_2_ptrs = dot_q_parts_2_ptr + (d_piece_5 * dot_q_parts_2_stride_d_piece_5)[:, None] + dot_q_parts_2_b_g_h_part_l_s[None, :]
        mask = d_piece_5_mask[:, None] & b_g_h_part_l_s_mask[None, :]
        dot_q_parts_2 = conversions.widen(tl.load(dot_q_parts_2_ptrs, mask=mask), FLOAT)
        # score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
        dot_q_parts_2_sum = dot_q_parts_2_sum + tiles.fold(tl.sum, tl.where(d_piece_5_mask[:, None], dot_q_parts_2, 0.0), 0, LANES_D_PIECE_5, WIDTH_D_PIECE_5)
    dot_q = tl.sum(dot_q_parts_2_sum, 0)

    dot_q_2_b_g_h_part_l_s = tiles.offset(
        b_g_h_part_l_s,
        b_g_h_part_l_s_shape,
        dot_q_2_strides_b_g_h_part_l_s,
    )
    tiles.store(dot_q_2_ptr + dot_q_2_b_g_h_part_l_s, dot_q, mask=b_g_h_part_l_s_mask)


@triton.jit
def attention_backward_whole1_persistent(
    q_ptr, k_ptr, dot_q_2_ptr, b_g_size, b_g_shape, h_part_l_size, h_part_l_shape, h_part_l_blocks,
    s_size, s_blocks, d_size, d_blocks, TILES, q_strides_b_g, q_strides_h_part_l, q_stride_d,
    k_strides_b_g, k_stride_s, k_stride_d, dot_q_2_strides_b_g, dot_q_2_strides_h_part_l,
    dot_q_2_stride_s, BLOCK_H_PART_L: tl.constexpr, BLOCK_S: tl.constexpr, BLOCK_D: tl.constexpr,
    STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    q_blocks = products.describe(
        q_ptr,
        (b_g_size, h_part_l_size, d_size),
        (q_strides_b_g[0], q_strides_h_part_l[0], q_stride_d),
        BLOCK_H_PART_L,
        BLOCK_D,
    )
    k_blocks = products.describe(
        k_ptr,
        (b_g_size, s_size, d_size),
        (k_strides_b_g[0], k_stride_s, k_stride_d),
        BLOCK_S,
        BLOCK_D,
    )
    for program in tl.range(tl.program_id(0), TILES, tl.num_programs(0), flatten=True, num_stages=STAGES):
        s_step = program % s_blocks
        h_part_l_step = program // s_blocks % h_part_l_blocks
        b_g = program // s_blocks // h_part_l_blocks
        h_part_l_step, s_step = tl.swizzle2d(h_part_l_step, s_step, h_part_l_blocks, s_blocks, 8)
        h_part_l = h_part_l_step * BLOCK_H_PART_L + tl.arange(0, BLOCK_H_PART_L)
        h_part_l_mask = h_part_l < h_part_l_size
        s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
        s_mask = s < s_size

        dot_q = tl.full([BLOCK_H_PART_L, BLOCK_S], 0, FLOAT)
        for d_step in tl.range(d_blocks, num_stages=STAGES):
            # score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
            q_tile = products.load_block(
                q_blocks,
                q_stride_d,
                (b_g, h_part_l_step * BLOCK_H_PART_L, d_step * BLOCK_D),
            )
            k_tile = products.load_block(
                k_blocks,
                k_stride_d,
                (b_g, s_step * BLOCK_S, d_step * BLOCK_D),
            )
            dot_q = products.dot(q_tile, tl.trans(k_tile), dot_q, TF32)

        dot_q_2_b_g = tiles.offset(b_g, b_g_shape, dot_q_2_strides_b_g)
        dot_q_2_h_part_l = tiles.offset(h_part_l, h_part_l_shape, dot_q_2_strides_h_part_l)
        dot_q_2_ptrs = dot_q_2_ptr + dot_q_2_b_g + dot_q_2_h_part_l[:, None] + (s * dot_q_2_stride_s)[None, :]
        mask = h_part_l_mask[:, None] & s_mask[None, :]
        tiles.store(dot_q_2_ptrs, dot_q, mask=mask)


@triton.jit
def attention_backward_whole2_tiled(
    d_out_ptr, v_ptr, dot_d_out_2_ptr, b_g_size, b_g_shape, h_part_l_size, h_part_l_shape,
    h_part_l_blocks, s_size, s_blocks, d_size, d_blocks, d_out_strides_b_g, d_out_strides_h_part_l,
    d_out_stride_d, v_strides_b_g, v_stride_s, v_stride_d, dot_d_out_2_strides_b_g,
    dot_d_out_2_strides_h_part_l, dot_d_out_2_stride_s, BLOCK_H_PART_L: tl.constexpr,
    BLOCK_S: tl.constexpr, BLOCK_D: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    s_step = program % s_blocks
    h_part_l_step = program // s_blocks % h_part_l_blocks
    b_g = program // s_blocks // h_part_l_blocks
    h_part_l_step, s_step = tl.swizzle2d(h_part_l_step, s_step, h_part_l_blocks, s_blocks, 8)
    h_part_l = h_part_l_step * BLOCK_H_PART_L + tl.arange(0, BLOCK_H_PART_L)
    h_part_l_mask = h_part_l < h_part_l_size
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size

    dot_d_out = tl.full([BLOCK_H_PART_L, BLOCK_S], 0, FLOAT)
    d_out_b_g = tiles.offset(b_g, b_g_shape, d_out_strides_b_g)
    d_out_h_part_l = tiles.offset(h_part_l, h_part_l_shape, d_out_strides_h_part_l)
    v_b_g = tiles.offset(b_g, b_g_shape, v_strides_b_g)
    for d_step in tl.range(d_blocks, num_stages=STAGES):
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        # gradient of out = dot(softmax(score, S), at(v, G=group), S)
        d_out_ptrs = d_out_ptr + d_out_b_g + d_out_h_part_l[:, None] + (d * d_out_stride_d)[None, :]
        mask = h_part_l_mask[:, None] & d_mask[None, :]
        d_out_tile = tl.load(d_out_ptrs, mask=mask, other=0.0)
        v_ptrs = v_ptr + v_b_g + (s * v_stride_s)[:, None] + (d * v_stride_d)[None, :]
        mask_2 = s_mask[:, None] & d_mask[None, :]
        v_tile = tl.load(v_ptrs, mask=mask_2, other=0.0)
        dot_d_out = products.dot(d_out_tile, tl.trans(v_tile), dot_d_out, TF32)

    dot_d_out_2_b_g = tiles.offset(b_g, b_g_shape, dot_d_out_2_strides_b_g)
    dot_d_out_2_h_part_l = tiles.offset(h_part_l, h_part_l_shape, dot_d_out_2_strides_h_part_l)
    dot_d_out_2_ptrs = dot_d_out_2_ptr + dot_d_out_2_b_g + dot_d_out_2_h_part_l[:, None] + (s * dot_d_out_2_stride_s)[None, :]
    mask_3 = h_part_l_mask[:, None] & s_mask[None, :]
    tiles.store(dot_d_out_2_ptrs, dot_d_out, mask=mask_3)


@triton.jit
def attention_backward_whole2_split(
    d_out_ptr, v_ptr, dot_d_out_parts_2_ptr, b_g_size, b_g_shape, h_part_l_size, h_part_l_shape,
    h_part_l_blocks, s_size, s_blocks, d_size, d_blocks, d_parts, d_out_strides_b_g,
    d_out_strides_h_part_l, d_out_stride_d, v_strides_b_g, v_stride_s, v_stride_d,
    dot_d_out_parts_2_strides_b_g, dot_d_out_parts_2_strides_h_part_l, dot_d_out_parts_2_stride_s,
    dot_d_out_parts_2_stride_d_piece_6, BLOCK_H_PART_L: tl.constexpr, BLOCK_S: tl.constexpr,
    BLOCK_D: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_part = program % d_parts
    s_step = program // d_parts % s_blocks
    h_part_l_step = program // d_parts // s_blocks % h_part_l_blocks
    b_g = program // d_parts // s_blocks // h_part_l_blocks
    h_part_l_step, s_step = tl.swizzle2d(h_part_l_step, s_step, h_part_l_blocks, s_blocks, 8)
    h_part_l = h_part_l_step * BLOCK_H_PART_L + tl.arange(0, BLOCK_H_PART_L)
    h_part_l_mask = h_part_l < h_part_l_size
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size

    dot_d_out = tl.full([BLOCK_H_PART_L, BLOCK_S], 0, FLOAT)
    d_out_b_g = tiles.offset(b_g, b_g_shape, d_out_strides_b_g)
    d_out_h_part_l = tiles.offset(h_part_l, h_part_l_shape, d_out_strides_h_part_l)
    v_b_g = tiles.offset(b_g, b_g_shape, v_strides_b_g)
    for d_step in tl.range(d_part, d_blocks, d_parts, num_stages=STAGES):
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        # gradient of out = dot(softmax(score, S), at(v, G=group), S)
        d_out_ptrs = d_out_ptr + d_out_b_g + d_out_h_part_l[:, None] + (d * d_out_stride_d)[None, :]
        mask = h_part_l_mask[:, None] & d_mask[None, :]
        d_out_tile = tl.load(d_out_ptrs, mask=mask, other=0.0)
        v_ptrs = v_ptr + v_b_g + (s * v_stride_s)[:, None] + (d * v_stride_d)[None, :]
        mask_2 = s_mask[:, None] & d_mask[None, :]
        v_tile = tl.load(v_ptrs, mask=mask_2, other=0.0)
        dot_d_out = products.dot(d_out_tile, tl.trans(v_tile), dot_d_out, TF32)

    dot_d_out_parts_2_b_g = tiles.offset(b_g, b_g_shape, dot_d_out_parts_2_strides_b_g)
    dot_d_out_parts_2_h_part_l = tiles.offset(
        h_part_l,
        h_part_l_shape,
        dot_d_out_parts_2_strides_h_part_l,
    )
    dot_d_out_parts_2_ptrs = dot_d_out_parts_2_ptr + dot_d_out_parts_2_b_g + d_part * dot_d_out_parts_2_stride_d_piece_6 + dot_d_out_parts_2_h_part_l[:, None] + (s * dot_d_out_parts_2_stride_s)[None, :]
    mask_3 = h_part_l_mask[:, None] & s_mask[None, :]
    tiles.store(dot_d_out_parts_2_ptrs, dot_d_out, mask=mask_3)


@triton.jit
def attention_backward_whole2_split_finish(
    dot_d_out_parts_2_ptr, dot_d_out_2_ptr, d_piece_6_size, d_piece_6_blocks, b_g_h_part_l_s_size,
    b_g_h_part_l_s_shape, dot_d_out_parts_2_stride_d_piece_6,
    dot_d_out_parts_2_strides_b_g_h_part_l_s, dot_d_out_2_strides_b_g_h_part_l_s,
    BLOCK_D_PIECE_6: tl.constexpr, BLOCK_B_G_H_PART_L_S: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_D_PIECE_6: tl.constexpr, WIDTH_D_PIECE_6: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    b_g_h_part_l_s_step = tl.program_id(0).to(INDEX)
    b_g_h_part_l_s = b_g_h_part_l_s_step * BLOCK_B_G_H_PART_L_S + tl.arange(0, BLOCK_B_G_H_PART_L_S)
    b_g_h_part_l_s_mask = b_g_h_part_l_s < b_g_h_part_l_s_size

    dot_d_out_parts_2_b_g_h_part_l_s = tiles.offset(
        b_g_h_part_l_s,
        b_g_h_part_l_s_shape,
        dot_d_out_parts_2_strides_b_g_h_part_l_s,
    )
    dot_d_out_parts_2_sum = tl.full([LANES_D_PIECE_6, BLOCK_B_G_H_PART_L_S], 0.0, FLOAT)
    for d_piece_6_step in tl.range(d_piece_6_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d_piece_6 = d_piece_6_step * BLOCK_D_PIECE_6 + tl.arange(0, BLOCK_D_PIECE_6)
        d_piece_6_mask = d_piece_6 < d_piece_6_size
        dot_d_out_parts_2_ptrs = dot_d_out_parts_2_ptr + (d_piece_6 * dot_d_out_parts_2_stride_d_piece_6)[:, None] + dot_d_out_parts_2_b_g_h_part_l_s[None, :]
        mask = d_piece_6_mask[:, None] & b_g_h_part_l_s_mask[None, :]
        dot_d_out_parts_2 = conversions.widen(tl.load(dot_d_out_parts_2_ptrs, mask=mask), FLOAT)
        # gradient of out = dot(softmax(score, S), at(v, G=group), S)
        dot_d_out_parts_2_sum = dot_d_out_parts_2_sum + tiles.fold(tl.sum, tl.where(d_piece_6_mask[:, None], dot_d_out_parts_2, 0.0), 0, LANES_D_PIECE_6, WIDTH_D_PIECE_6)
    dot_d_out = tl.sum(dot_d_out_parts_2_sum, 0)

    dot_d_out_2_b_g_h_part_l_s = tiles.offset(
        b_g_h_part_l_s,
        b_g_h_part_l_s_shape,
        dot_d_out_2_strides_b_g_h_part_l_s,
    )
    dot_d_out_2_ptrs = dot_d_out_2_ptr + dot_d_out_2_b_g_h_part_l_s
    tiles.store(dot_d_out_2_ptrs, dot_d_out, mask=b_g_h_part_l_s_mask)


@triton.jit
def attention_backward_whole2_persistent(
    d_out_ptr, v_ptr, dot_d_out_2_ptr, b_g_size, b_g_shape, h_part_l_size, h_part_l_shape,
    h_part_l_blocks, s_size, s_blocks, d_size, d_blocks, TILES, d_out_strides_b_g,
    d_out_strides_h_part_l, d_out_stride_d, v_strides_b_g, v_stride_s, v_stride_d,
    dot_d_out_2_strides_b_g, dot_d_out_2_strides_h_part_l, dot_d_out_2_stride_s,
    BLOCK_H_PART_L: tl.constexpr, BLOCK_S: tl.constexpr, BLOCK_D: tl.constexpr,
    STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    d_out_blocks = products.describe(
        d_out_ptr,
        (b_g_size, h_part_l_size, d_size),
        (d_out_strides_b_g[0], d_out_strides_h_part_l[0], d_out_stride_d),
        BLOCK_H_PART_L,
        BLOCK_D,
    )
    v_blocks = products.describe(
        v_ptr,
        (b_g_size, s_size, d_size),
        (v_strides_b_g[0], v_stride_s, v_stride_d),
        BLOCK_S,
        BLOCK_D,
    )
    for program in tl.range(tl.program_id(0), TILES, tl.num_programs(0), flatten=True, num_stages=STAGES):
        s_step = program % s_blocks
        h_part_l_step = program // s_blocks % h_part_l_blocks
        b_g = program // s_blocks // h_part_l_blocks
        h_part_l_step, s_step = tl.swizzle2d(h_part_l_step, s_step, h_part_l_blocks, s_blocks, 8)
        h_part_l = h_part_l_step * BLOCK_H_PART_L + tl.arange(0, BLOCK_H_PART_L)
        h_part_l_mask = h_part_l < h_part_l_size
        s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
        s_mask = s < s_size

        dot_d_out = tl.full([BLOCK_H_PART_L, BLOCK_S], 0, FLOAT)
        for d_step in tl.range(d_blocks, num_stages=STAGES):
            # gradient of out = dot(softmax(score, S), at(v, G=group), S)
            d_out_tile = products.load_block(
                d_out_blocks,
                d_out_stride_d,
                (b_g, h_part_l_step * BLOCK_H_PART_L, d_step * BLOCK_D),
            )
            v_tile = products.load_block(
                v_blocks,
                v_stride_d,
                (b_g, s_step * BLOCK_S, d_step * BLOCK_D),
            )
            dot_d_out = products.dot(d_out_tile, tl.trans(v_tile), dot_d_out, TF32)

        dot_d_out_2_b_g = tiles.offset(b_g, b_g_shape, dot_d_out_2_strides_b_g)
        dot_d_out_2_h_part_l = tiles.offset(h_part_l, h_part_l_shape, dot_d_out_2_strides_h_part_l)
        dot_d_out_2_ptrs = dot_d_out_2_ptr + dot_d_out_2_b_g + dot_d_out_2_h_part_l[:, None] + (s * dot_d_out_2_stride_s)[None, :]
        mask = h_part_l_mask[:, None] & s_mask[None, :]
        tiles.store(dot_d_out_2_ptrs, dot_d_out, mask=mask)


@triton.jit
def attention_backward_whole3_looped(
    d_out_ptr, out_ptr, delta_3_ptr, b_g_h_part_l_size, b_g_h_part_l_shape, d_size, d_blocks,
    d_out_strides_b_g_h_part_l, d_out_stride_d, out_strides_b_g_h_part_l, out_stride_d,
    delta_3_strides_b_g_h_part_l, BLOCK_B_G_H_PART_L: tl.constexpr, BLOCK_D: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_D: tl.constexpr, WIDTH_D: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    b_g_h_part_l_step = tl.program_id(0).to(INDEX)
    b_g_h_part_l = b_g_h_part_l_step * BLOCK_B_G_H_PART_L + tl.arange(0, BLOCK_B_G_H_PART_L)
    b_g_h_part_l_mask = b_g_h_part_l < b_g_h_part_l_size

    d_out_b_g_h_part_l = tiles.offset(b_g_h_part_l, b_g_h_part_l_shape, d_out_strides_b_g_h_part_l)
    out_b_g_h_part_l = tiles.offset(b_g_h_part_l, b_g_h_part_l_shape, out_strides_b_g_h_part_l)
    mul_out_sum = tl.full([BLOCK_B_G_H_PART_L, LANES_D], 0.0, FLOAT)
    for d_step in tl.range(d_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        d_out_ptrs = d_out_ptr + d_out_b_g_h_part_l[:, None] + (d * d_out_stride_d)[None, :]
        mask = b_g_h_part_l_mask[:, None] & d_mask[None, :]
        d_out = conversions.widen(tl.load(d_out_ptrs, mask=mask), FLOAT)
        out_ptrs = out_ptr + out_b_g_h_part_l[:, None] + (d * out_stride_d)[None, :]
        out = conversions.widen(tl.load(out_ptrs, mask=mask), FLOAT)
        # gradient of out = dot(softmax(score, S), at(v, G=group), S)
        mul_out_sum = mul_out_sum + tiles.fold(tl.sum, tl.where(d_mask[None, :], out * d_out, 0.0), 1, LANES_D, WIDTH_D)
    delta = tl.sum(mul_out_sum, 1)

    delta_3_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        delta_3_strides_b_g_h_part_l,
    )
    tiles.store(delta_3_ptr + delta_3_b_g_h_part_l, delta, mask=b_g_h_part_l_mask)


@triton.jit
def attention_backward_whole3_peeled(
    d_out_ptr, out_ptr, delta_3_ptr, b_g_h_part_l_size, b_g_h_part_l_shape, d_size, d_blocks,
    d_out_strides_b_g_h_part_l, d_out_stride_d, out_stride_d, out_strides_b_g_h_part_l,
    delta_3_strides_b_g_h_part_l, BLOCK_D: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    VECTOR: tl.constexpr, ENDS_ALIGNED: tl.constexpr, LANES_D: tl.constexpr, WIDTH_D: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    b_g_h_part_l = tl.program_id(0).to(INDEX)
    d_out_b_g_h_part_l = tiles.offset(b_g_h_part_l, b_g_h_part_l_shape, d_out_strides_b_g_h_part_l)
    lead = d_out_b_g_h_part_l % VECTOR

    out_b_g_h_part_l = tiles.offset(b_g_h_part_l, b_g_h_part_l_shape, out_strides_b_g_h_part_l)
    mul_out_sum = tl.full([LANES_D], 0.0, FLOAT)
    for d_step in tl.range(d_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        slot = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        at_edge = (d_step == 0) | (d_step * BLOCK_D + BLOCK_D > d_size)
        d = slot - lead
        d_mask = (d >= 0) & (d < d_size)
        d_out_ptrs = d_out_ptr + d_out_b_g_h_part_l // VECTOR * VECTOR + slot
        touched = tiles.touched_vectors(slot, lead, d_size, VECTOR)
        d_out = conversions.widen(
            tiles.load_peeled(d_out_ptrs, touched, d_mask, ENDS_ALIGNED),
            FLOAT,
        )
        out_ptrs = out_ptr + out_b_g_h_part_l // VECTOR * VECTOR + slot
        out = conversions.widen(tiles.load_peeled(out_ptrs, touched, d_mask, ENDS_ALIGNED), FLOAT)
        # gradient of out = dot(softmax(score, S), at(v, G=group), S)
        mul_out_sum = mul_out_sum + tiles.fold(tl.sum, tiles.where_if(at_edge, d_mask, out * d_out, 0.0), 0, LANES_D, WIDTH_D)
    delta = tl.sum(mul_out_sum, 0)

    delta_3_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        delta_3_strides_b_g_h_part_l,
    )
    tiles.store(delta_3_ptr + delta_3_b_g_h_part_l, delta)


@triton.jit
def attention_backward_whole3_split(
    d_out_ptr, out_ptr, delta_parts_3_ptr, b_g_h_part_l_size, b_g_h_part_l_shape, d_size, d_blocks,
    d_parts, d_out_strides_b_g_h_part_l, d_out_stride_d, out_strides_b_g_h_part_l, out_stride_d,
    delta_parts_3_strides_b_g_h_part_l, delta_parts_3_stride_d_piece_7,
    BLOCK_B_G_H_PART_L: tl.constexpr, BLOCK_D: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_D: tl.constexpr, WIDTH_D: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_part = program % d_parts
    b_g_h_part_l_step = program // d_parts
    b_g_h_part_l = b_g_h_part_l_step * BLOCK_B_G_H_PART_L + tl.arange(0, BLOCK_B_G_H_PART_L)
    b_g_h_part_l_mask = b_g_h_part_l < b_g_h_part_l_size

    d_out_b_g_h_part_l = tiles.offset(b_g_h_part_l, b_g_h_part_l_shape, d_out_strides_b_g_h_part_l)
    out_b_g_h_part_l = tiles.offset(b_g_h_part_l, b_g_h_part_l_shape, out_strides_b_g_h_part_l)
    mul_out_sum = tl.full([BLOCK_B_G_H_PART_L, LANES_D], 0.0, FLOAT)
    for d_step in tl.range(d_part, d_blocks, d_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        d_out_ptrs = d_out_ptr + d_out_b_g_h_part_l[:, None] + (d * d_out_stride_d)[None, :]
        mask = b_g_h_part_l_mask[:, None] & d_mask[None, :]
        d_out = conversions.widen(tl.load(d_out_ptrs, mask=mask), FLOAT)
        out_ptrs = out_ptr + out_b_g_h_part_l[:, None] + (d * out_stride_d)[None, :]
        out = conversions.widen(tl.load(out_ptrs, mask=mask), FLOAT)
        # gradient of out = dot(softmax(score, S), at(v, G=group), S)
        mul_out_sum = mul_out_sum + tiles.fold(tl.sum, tl.where(d_mask[None, :], out * d_out, 0.0), 1, LANES_D, WIDTH_D)
    delta = tl.sum(mul_out_sum, 1)

    delta_parts_3_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        delta_parts_3_strides_b_g_h_part_l,
    )
    delta_parts_3_ptrs = delta_parts_3_ptr + d_part * delta_parts_3_stride_d_piece_7 + delta_parts_3_b_g_h_part_l
    tiles.store(delta_parts_3_ptrs, delta, mask=b_g_h_part_l_mask)


@triton.jit
def attention_backward_whole3_split_finish(
    delta_parts_3_ptr, delta_3_ptr, d_piece_7_size, d_piece_7_blocks, b_g_h_part_l_size,
    b_g_h_part_l_shape, delta_parts_3_stride_d_piece_7, delta_parts_3_strides_b_g_h_part_l,
    delta_3_strides_b_g_h_part_l, BLOCK_D_PIECE_7: tl.constexpr, BLOCK_B_G_H_PART_L: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_D_PIECE_7: tl.constexpr,
    WIDTH_D_PIECE_7: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    b_g_h_part_l_step = tl.program_id(0).to(INDEX)
    b_g_h_part_l = b_g_h_part_l_step * BLOCK_B_G_H_PART_L + tl.arange(0, BLOCK_B_G_H_PART_L)
    b_g_h_part_l_mask = b_g_h_part_l < b_g_h_part_l_size

    delta_parts_3_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        delta_parts_3_strides_b_g_h_part_l,
    )
    delta_parts_3_sum = tl.full([LANES_D_PIECE_7, BLOCK_B_G_H_PART_L], 0.0, FLOAT)
    for d_piece_7_step in tl.range(d_piece_7_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d_piece_7 = d_piece_7_step * BLOCK_D_PIECE_7 + tl.arange(0, BLOCK_D_PIECE_7)
        d_piece_7_mask = d_piece_7 < d_piece_7_size
        delta_parts_3_ptrs = delta_parts_3_ptr + (d_piece_7 * delta_parts_3_stride_d_piece_7)[:, None] + delta_parts_3_b_g_h_part_l[None, :]
        mask = d_piece_7_mask[:, None] & b_g_h_part_l_mask[None, :]
        delta_parts_3 = conversions.widen(tl.load(delta_parts_3_ptrs, mask=mask), FLOAT)
        # gradient of out = dot(softmax(score, S), at(v, G=group), S)
        delta_parts_3_sum = delta_parts_3_sum + tiles.fold(tl.sum, tl.where(d_piece_7_mask[:, None], delta_parts_3, 0.0), 0, LANES_D_PIECE_7, WIDTH_D_PIECE_7)
    delta = tl.sum(delta_parts_3_sum, 0)

    delta_3_b_g_h_part_l = tiles.offset(
        b_g_h_part_l,
        b_g_h_part_l_shape,
        delta_3_strides_b_g_h_part_l,
    )
    tiles.store(delta_3_ptr + delta_3_b_g_h_part_l, delta, mask=b_g_h_part_l_mask)


@triton.jit
def attention_backward_whole4_pointwise(
    dot_q_2_ptr, dot_d_out_2_ptr, saved_peak_ptr, saved_normaliser_ptr, delta_3_ptr,
    cast_distance_2_ptr, cast_numerator_2_ptr, window, neg_window, choose_has_scale, div_has_scale,
    softcap, or_has_d_q, sub_s_count, has_softcap, causal, has_window, isinf_const, has_d_v,
    b_g_h_part_size, b_g_h_part_shape, l_size, l_blocks, s_size, s_blocks,
    dot_q_2_strides_b_g_h_part, dot_q_2_stride_l, dot_q_2_stride_s, dot_d_out_2_strides_b_g_h_part,
    dot_d_out_2_stride_l, dot_d_out_2_stride_s, saved_peak_strides_b_g_h_part, saved_peak_stride_l,
    saved_normaliser_strides_b_g_h_part, saved_normaliser_stride_l, delta_3_strides_b_g_h_part,
    delta_3_stride_l, cast_distance_2_strides_b_g_h_part, cast_distance_2_stride_l,
    cast_distance_2_stride_s, cast_numerator_2_strides_b_g_h_part, cast_numerator_2_stride_l,
    cast_numerator_2_stride_s, BLOCK_B_G_H_PART: tl.constexpr, BLOCK_L: tl.constexpr,
    BLOCK_S: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    s_step = program % s_blocks
    l_step = program // s_blocks % l_blocks
    b_g_h_part_step = program // s_blocks // l_blocks
    b_g_h_part = b_g_h_part_step * BLOCK_B_G_H_PART + tl.arange(0, BLOCK_B_G_H_PART)
    b_g_h_part_mask = b_g_h_part < b_g_h_part_size
    l = l_step * BLOCK_L + tl.arange(0, BLOCK_L)
    l_mask = l < l_size
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size

    dot_q_2_b_g_h_part = tiles.offset(b_g_h_part, b_g_h_part_shape, dot_q_2_strides_b_g_h_part)
    dot_q_2_ptrs = dot_q_2_ptr + dot_q_2_b_g_h_part[:, None, None] + (l * dot_q_2_stride_l)[None, :, None] + (s * dot_q_2_stride_s)[None, None, :]
    mask = b_g_h_part_mask[:, None, None] & l_mask[None, :, None] & s_mask[None, None, :]
    dot_q_2 = conversions.widen(tl.load(dot_q_2_ptrs, mask=mask), FLOAT)
    dot_d_out_2_b_g_h_part = tiles.offset(
        b_g_h_part,
        b_g_h_part_shape,
        dot_d_out_2_strides_b_g_h_part,
    )
    dot_d_out_2_ptrs = dot_d_out_2_ptr + dot_d_out_2_b_g_h_part[:, None, None] + (l * dot_d_out_2_stride_l)[None, :, None] + (s * dot_d_out_2_stride_s)[None, None, :]
    dot_d_out_2 = conversions.widen(tl.load(dot_d_out_2_ptrs, mask=mask & or_has_d_q), FLOAT)
    # distance = index(L) + (S - L) - index(S)
    distance = (l + sub_s_count)[:, None] - s[None, :]
    # score = where(distance >= 0, score, -inf) if causal else score
    ge_distance = distance >= 0
    # score = score if window is None else where((distance < window) & (distance > -window), score, -inf)
    and_distance = (distance < window) & (distance > neg_window)
    # score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
    score = dot_q_2 * choose_has_scale
    # score = score if softcap is None else softcap * tanh(score / softcap)
    tanh_dot_q_2 = words.tanh(dot_q_2 * div_has_scale)
    score_2 = tl.where(has_softcap, softcap * tanh_dot_q_2, score)
    # score = where(distance >= 0, score, -inf) if causal else score
    where_distance = tl.where(ge_distance[None, :, :], score_2, float("-inf"))
    score_3 = tl.where(causal, where_distance, score_2)
    # score = score if window is None else where((distance < window) & (distance > -window), score, -inf)
    where_distance_2 = tl.where(and_distance[None, :, :], score_3, float("-inf"))
    score_4 = tl.where(has_window, where_distance_2, score_3)
    saved_peak_b_g_h_part = tiles.offset(
        b_g_h_part,
        b_g_h_part_shape,
        saved_peak_strides_b_g_h_part,
    )
    saved_peak_ptrs = saved_peak_ptr + saved_peak_b_g_h_part[:, None] + (l * saved_peak_stride_l)[None, :]
    mask_2 = b_g_h_part_mask[:, None] & l_mask[None, :]
    saved_peak = conversions.widen(tl.load(saved_peak_ptrs, mask=mask_2), FLOAT)
    # out = dot(softmax(score, S), at(v, G=group), S)
    numerator = words.fast_exp(score_4 - saved_peak[:, :, None])
    saved_normaliser_b_g_h_part = tiles.offset(
        b_g_h_part,
        b_g_h_part_shape,
        saved_normaliser_strides_b_g_h_part,
    )
    saved_normaliser_ptrs = saved_normaliser_ptr + saved_normaliser_b_g_h_part[:, None] + (l * saved_normaliser_stride_l)[None, :]
    saved_normaliser = conversions.widen(tl.load(saved_normaliser_ptrs, mask=mask_2), FLOAT)
    mul_numerator = numerator * saved_normaliser[:, :, None]
    cast_numerator = conversions.round_to(mul_numerator, T, FLOAT)
    delta_3_b_g_h_part = tiles.offset(b_g_h_part, b_g_h_part_shape, delta_3_strides_b_g_h_part)
    delta_3_ptrs = delta_3_ptr + delta_3_b_g_h_part[:, None] + (l * delta_3_stride_l)[None, :]
    delta_3 = conversions.widen(tl.load(delta_3_ptrs, mask=mask_2 & or_has_d_q), FLOAT)
    # gradient of out = dot(softmax(score, S), at(v, G=group), S)
    d_score = mul_numerator * (dot_d_out_2 - delta_3[:, :, None])
    # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
    d_score_2 = tl.where(has_softcap, d_score * (1.0 - tanh_dot_q_2 * tanh_dot_q_2), d_score)
    choose_d_score = tl.where(isinf_const, d_score_2 * choose_has_scale, d_score_2)
    choose_distance = tl.where(
        has_window,
        tl.where(and_distance[None, :, :], choose_d_score, 0.0),
        choose_d_score,
    )
    choose_distance_2 = tl.where(
        causal,
        tl.where(ge_distance[None, :, :], choose_distance, 0.0),
        choose_distance,
    )
    cast_distance = conversions.round_to(choose_distance_2, T, FLOAT)
    cast_distance_2_b_g_h_part = tiles.offset(
        b_g_h_part,
        b_g_h_part_shape,
        cast_distance_2_strides_b_g_h_part,
    )
    cast_distance_2_ptrs = cast_distance_2_ptr + cast_distance_2_b_g_h_part[:, None, None] + (l * cast_distance_2_stride_l)[None, :, None] + (s * cast_distance_2_stride_s)[None, None, :]
    if or_has_d_q:
        tiles.store(cast_distance_2_ptrs, cast_distance, mask=mask)
    cast_numerator_2_b_g_h_part = tiles.offset(
        b_g_h_part,
        b_g_h_part_shape,
        cast_numerator_2_strides_b_g_h_part,
    )
    cast_numerator_2_ptrs = cast_numerator_2_ptr + cast_numerator_2_b_g_h_part[:, None, None] + (l * cast_numerator_2_stride_l)[None, :, None] + (s * cast_numerator_2_stride_s)[None, None, :]
    if has_d_v:
        tiles.store(cast_numerator_2_ptrs, cast_numerator, mask=mask)


@triton.jit
def attention_backward_whole4_peeled(
    dot_q_2_ptr, saved_peak_ptr, saved_normaliser_ptr, dot_d_out_2_ptr, delta_3_ptr,
    cast_distance_2_ptr, cast_numerator_2_ptr, window, neg_window, choose_has_scale, div_has_scale,
    softcap, or_has_d_q, sub_s_count, has_softcap, causal, has_window, isinf_const, has_d_v,
    b_g_h_part_size, b_g_h_part_shape, l_size, s_size, s_blocks, dot_q_2_strides_b_g_h_part,
    dot_q_2_stride_l, dot_q_2_stride_s, saved_peak_strides_b_g_h_part, saved_peak_stride_l,
    saved_normaliser_strides_b_g_h_part, saved_normaliser_stride_l, dot_d_out_2_stride_s,
    dot_d_out_2_strides_b_g_h_part, dot_d_out_2_stride_l, delta_3_strides_b_g_h_part,
    delta_3_stride_l, cast_distance_2_stride_s, cast_distance_2_strides_b_g_h_part,
    cast_distance_2_stride_l, cast_numerator_2_stride_s, cast_numerator_2_strides_b_g_h_part,
    cast_numerator_2_stride_l, BLOCK_S: tl.constexpr, VECTOR: tl.constexpr,
    ENDS_ALIGNED: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    s_step = program % s_blocks
    l = program // s_blocks % l_size
    b_g_h_part = program // s_blocks // l_size
    dot_q_2_b_g_h_part = tiles.offset(b_g_h_part, b_g_h_part_shape, dot_q_2_strides_b_g_h_part)
    lead = (dot_q_2_b_g_h_part + l * dot_q_2_stride_l) % VECTOR
    slot = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    at_edge = (s_step == 0) | (s_step * BLOCK_S + BLOCK_S > s_size)
    s = slot - lead
    s_mask = (s >= 0) & (s < s_size)

    saved_peak_b_g_h_part = tiles.offset(
        b_g_h_part,
        b_g_h_part_shape,
        saved_peak_strides_b_g_h_part,
    )
    saved_peak_ptrs = saved_peak_ptr + saved_peak_b_g_h_part + l * saved_peak_stride_l
    saved_peak = conversions.widen(tl.load(saved_peak_ptrs), FLOAT)
    saved_normaliser_b_g_h_part = tiles.offset(
        b_g_h_part,
        b_g_h_part_shape,
        saved_normaliser_strides_b_g_h_part,
    )
    saved_normaliser_ptrs = saved_normaliser_ptr + saved_normaliser_b_g_h_part + l * saved_normaliser_stride_l
    saved_normaliser = conversions.widen(tl.load(saved_normaliser_ptrs), FLOAT)
    dot_q_2_ptrs = dot_q_2_ptr + (dot_q_2_b_g_h_part + l * dot_q_2_stride_l) // VECTOR * VECTOR + slot
    touched = tiles.touched_vectors(slot, lead, s_size, VECTOR)
    dot_q_2 = conversions.widen(
        tiles.load_peeled(dot_q_2_ptrs, touched, s_mask, ENDS_ALIGNED),
        FLOAT,
    )
    dot_d_out_2_b_g_h_part = tiles.offset(
        b_g_h_part,
        b_g_h_part_shape,
        dot_d_out_2_strides_b_g_h_part,
    )
    dot_d_out_2_ptrs = dot_d_out_2_ptr + (dot_d_out_2_b_g_h_part + l * dot_d_out_2_stride_l) // VECTOR * VECTOR + slot
    dot_d_out_2 = conversions.widen(
        tiles.load_peeled(dot_d_out_2_ptrs, touched & or_has_d_q, s_mask & or_has_d_q, ENDS_ALIGNED),
        FLOAT,
    )
    delta_3_b_g_h_part = tiles.offset(b_g_h_part, b_g_h_part_shape, delta_3_strides_b_g_h_part)
    delta_3_ptrs = delta_3_ptr + delta_3_b_g_h_part + l * delta_3_stride_l
    delta_3 = conversions.widen(tl.load(delta_3_ptrs, mask=or_has_d_q), FLOAT)
    # distance = index(L) + (S - L) - index(S)
    distance = l + sub_s_count - s
    # score = where(distance >= 0, score, -inf) if causal else score
    ge_distance = distance >= 0
    # score = score if window is None else where((distance < window) & (distance > -window), score, -inf)
    and_distance = (distance < window) & (distance > neg_window)
    # score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
    score = dot_q_2 * choose_has_scale
    # score = score if softcap is None else softcap * tanh(score / softcap)
    tanh_dot_q_2 = words.tanh(dot_q_2 * div_has_scale)
    score_2 = tl.where(has_softcap, softcap * tanh_dot_q_2, score)
    # score = where(distance >= 0, score, -inf) if causal else score
    score_3 = tl.where(causal, tl.where(ge_distance, score_2, float("-inf")), score_2)
    # score = score if window is None else where((distance < window) & (distance > -window), score, -inf)
    score_4 = tl.where(has_window, tl.where(and_distance, score_3, float("-inf")), score_3)
    # out = dot(softmax(score, S), at(v, G=group), S)
    numerator = words.fast_exp(score_4 - saved_peak)
    mul_numerator = numerator * saved_normaliser
    cast_numerator = conversions.round_to(mul_numerator, T, FLOAT)
    # gradient of out = dot(softmax(score, S), at(v, G=group), S)
    d_score = mul_numerator * (dot_d_out_2 - delta_3)
    # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
    d_score_2 = tl.where(has_softcap, d_score * (1.0 - tanh_dot_q_2 * tanh_dot_q_2), d_score)
    choose_d_score = tl.where(isinf_const, d_score_2 * choose_has_scale, d_score_2)
    choose_distance = tl.where(
        has_window,
        tl.where(and_distance, choose_d_score, 0.0),
        choose_d_score,
    )
    choose_distance_2 = tl.where(
        causal,
        tl.where(ge_distance, choose_distance, 0.0),
        choose_distance,
    )
    cast_distance = conversions.round_to(choose_distance_2, T, FLOAT)
    cast_distance_2_b_g_h_part = tiles.offset(
        b_g_h_part,
        b_g_h_part_shape,
        cast_distance_2_strides_b_g_h_part,
    )
    cast_distance_2_ptrs = cast_distance_2_ptr + (cast_distance_2_b_g_h_part + l * cast_distance_2_stride_l) // VECTOR * VECTOR + slot
    whole = tiles.whole_vectors(slot, lead, s_size, VECTOR)
    if or_has_d_q:
        tiles.store_peeled(cast_distance_2_ptrs, cast_distance, whole, s_mask, at_edge)
    cast_numerator_2_b_g_h_part = tiles.offset(
        b_g_h_part,
        b_g_h_part_shape,
        cast_numerator_2_strides_b_g_h_part,
    )
    cast_numerator_2_ptrs = cast_numerator_2_ptr + (cast_numerator_2_b_g_h_part + l * cast_numerator_2_stride_l) // VECTOR * VECTOR + slot
    if has_d_v:
        tiles.store_peeled(cast_numerator_2_ptrs, cast_numerator, whole, s_mask, at_edge)


@triton.jit
def attention_backward_whole5_tiled(
    cast_distance_2_ptr, k_ptr, d_q_ptr, choose_has_scale, isinf_const, b_g_size, b_g_shape,
    h_part_l_size, h_part_l_shape, h_part_l_blocks, d_size, d_blocks, s_size, s_blocks,
    cast_distance_2_strides_b_g, cast_distance_2_strides_h_part_l, cast_distance_2_stride_s,
    k_strides_b_g, k_stride_d, k_stride_s, d_q_strides_b_g, d_q_strides_h_part_l, d_q_stride_d,
    BLOCK_H_PART_L: tl.constexpr, BLOCK_D: tl.constexpr, BLOCK_S: tl.constexpr,
    STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    h_part_l_step = program // d_blocks % h_part_l_blocks
    b_g = program // d_blocks // h_part_l_blocks
    h_part_l_step, d_step = tl.swizzle2d(h_part_l_step, d_step, h_part_l_blocks, d_blocks, 8)
    h_part_l = h_part_l_step * BLOCK_H_PART_L + tl.arange(0, BLOCK_H_PART_L)
    h_part_l_mask = h_part_l < h_part_l_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    dot_cast_distance_2 = tl.full([BLOCK_H_PART_L, BLOCK_D], 0, FLOAT)
    cast_distance_2_b_g = tiles.offset(b_g, b_g_shape, cast_distance_2_strides_b_g)
    cast_distance_2_h_part_l = tiles.offset(
        h_part_l,
        h_part_l_shape,
        cast_distance_2_strides_h_part_l,
    )
    k_b_g = tiles.offset(b_g, b_g_shape, k_strides_b_g)
    for s_step in tl.range(s_blocks, num_stages=STAGES):
        s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
        s_mask = s < s_size
        # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
        cast_distance_2_ptrs = cast_distance_2_ptr + cast_distance_2_b_g + cast_distance_2_h_part_l[:, None] + (s * cast_distance_2_stride_s)[None, :]
        mask = h_part_l_mask[:, None] & s_mask[None, :]
        cast_distance_2_tile = tl.load(cast_distance_2_ptrs, mask=mask, other=0.0)
        k_ptrs = k_ptr + k_b_g + (d * k_stride_d)[:, None] + (s * k_stride_s)[None, :]
        mask_2 = d_mask[:, None] & s_mask[None, :]
        k_tile = tl.load(k_ptrs, mask=mask_2, other=0.0)
        dot_cast_distance_2 = products.dot(
            cast_distance_2_tile,
            tl.trans(k_tile),
            dot_cast_distance_2,
            TF32,
        )

    # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
    d_q = tl.where(isinf_const, dot_cast_distance_2, dot_cast_distance_2 * choose_has_scale)
    d_q_b_g = tiles.offset(b_g, b_g_shape, d_q_strides_b_g)
    d_q_h_part_l = tiles.offset(h_part_l, h_part_l_shape, d_q_strides_h_part_l)
    d_q_ptrs = d_q_ptr + d_q_b_g + d_q_h_part_l[:, None] + (d * d_q_stride_d)[None, :]
    mask_3 = h_part_l_mask[:, None] & d_mask[None, :]
    tiles.store(d_q_ptrs, d_q, mask=mask_3)


@triton.jit
def attention_backward_whole5_split(
    cast_distance_2_ptr, k_ptr, dot_cast_distance_2_parts_ptr, b_g_size, b_g_shape, h_part_l_size,
    h_part_l_shape, h_part_l_blocks, d_size, d_blocks, s_size, s_blocks, s_parts,
    cast_distance_2_strides_b_g, cast_distance_2_strides_h_part_l, cast_distance_2_stride_s,
    k_strides_b_g, k_stride_d, k_stride_s, dot_cast_distance_2_parts_strides_b_g,
    dot_cast_distance_2_parts_strides_h_part_l, dot_cast_distance_2_parts_stride_d,
    dot_cast_distance_2_parts_stride_s_piece_3, BLOCK_H_PART_L: tl.constexpr, BLOCK_D: tl.constexpr,
    BLOCK_S: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    s_part = program % s_parts
    d_step = program // s_parts % d_blocks
    h_part_l_step = program // s_parts // d_blocks % h_part_l_blocks
    b_g = program // s_parts // d_blocks // h_part_l_blocks
    h_part_l_step, d_step = tl.swizzle2d(h_part_l_step, d_step, h_part_l_blocks, d_blocks, 8)
    h_part_l = h_part_l_step * BLOCK_H_PART_L + tl.arange(0, BLOCK_H_PART_L)
    h_part_l_mask = h_part_l < h_part_l_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    dot_cast_distance_2 = tl.full([BLOCK_H_PART_L, BLOCK_D], 0, FLOAT)
    cast_distance_2_b_g = tiles.offset(b_g, b_g_shape, cast_distance_2_strides_b_g)
    cast_distance_2_h_part_l = tiles.offset(
        h_part_l,
        h_part_l_shape,
        cast_distance_2_strides_h_part_l,
    )
    k_b_g = tiles.offset(b_g, b_g_shape, k_strides_b_g)
    for s_step in tl.range(s_part, s_blocks, s_parts, num_stages=STAGES):
        s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
        s_mask = s < s_size
        # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
        cast_distance_2_ptrs = cast_distance_2_ptr + cast_distance_2_b_g + cast_distance_2_h_part_l[:, None] + (s * cast_distance_2_stride_s)[None, :]
        mask = h_part_l_mask[:, None] & s_mask[None, :]
        cast_distance_2_tile = tl.load(cast_distance_2_ptrs, mask=mask, other=0.0)
        k_ptrs = k_ptr + k_b_g + (d * k_stride_d)[:, None] + (s * k_stride_s)[None, :]
        mask_2 = d_mask[:, None] & s_mask[None, :]
        k_tile = tl.load(k_ptrs, mask=mask_2, other=0.0)
        dot_cast_distance_2 = products.dot(
            cast_distance_2_tile,
            tl.trans(k_tile),
            dot_cast_distance_2,
            TF32,
        )

    dot_cast_distance_2_parts_b_g = tiles.offset(
        b_g,
        b_g_shape,
        dot_cast_distance_2_parts_strides_b_g,
    )
    dot_cast_distance_2_parts_h_part_l = tiles.offset(
        h_part_l,
        h_part_l_shape,
        dot_cast_distance_2_parts_strides_h_part_l,
    )
    dot_cast_distance_2_parts_ptrs = dot_cast_distance_2_parts_ptr + dot_cast_distance_2_parts_b_g + s_part * dot_cast_distance_2_parts_stride_s_piece_3 + dot_cast_distance_2_parts_h_part_l[:, None] + (d * dot_cast_distance_2_parts_stride_d)[None, :]
    mask_3 = h_part_l_mask[:, None] & d_mask[None, :]
    tiles.store(dot_cast_distance_2_parts_ptrs, dot_cast_distance_2, mask=mask_3)


@triton.jit
def attention_backward_whole5_split_finish(
    dot_cast_distance_2_parts_ptr, d_q_ptr, choose_has_scale, isinf_const, s_piece_3_size,
    s_piece_3_blocks, b_g_h_part_l_d_size, b_g_h_part_l_d_shape,
    dot_cast_distance_2_parts_stride_s_piece_3, dot_cast_distance_2_parts_strides_b_g_h_part_l_d,
    d_q_strides_b_g_h_part_l_d, BLOCK_S_PIECE_3: tl.constexpr, BLOCK_B_G_H_PART_L_D: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_S_PIECE_3: tl.constexpr,
    WIDTH_S_PIECE_3: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    b_g_h_part_l_d_step = tl.program_id(0).to(INDEX)
    b_g_h_part_l_d = b_g_h_part_l_d_step * BLOCK_B_G_H_PART_L_D + tl.arange(0, BLOCK_B_G_H_PART_L_D)
    b_g_h_part_l_d_mask = b_g_h_part_l_d < b_g_h_part_l_d_size

    dot_cast_distance_2_parts_b_g_h_part_l_d = tiles.offset(
        b_g_h_part_l_d,
        b_g_h_part_l_d_shape,
        dot_cast_distance_2_parts_strides_b_g_h_part_l_d,
    )
    dot_cast_distance_2_parts_sum = tl.full([LANES_S_PIECE_3, BLOCK_B_G_H_PART_L_D], 0.0, FLOAT)
    for s_piece_3_step in tl.range(s_piece_3_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        s_piece_3 = s_piece_3_step * BLOCK_S_PIECE_3 + tl.arange(0, BLOCK_S_PIECE_3)
        s_piece_3_mask = s_piece_3 < s_piece_3_size
        dot_cast_distance_2_parts_ptrs = dot_cast_distance_2_parts_ptr + (s_piece_3 * dot_cast_distance_2_parts_stride_s_piece_3)[:, None] + dot_cast_distance_2_parts_b_g_h_part_l_d[None, :]
        mask = s_piece_3_mask[:, None] & b_g_h_part_l_d_mask[None, :]
        dot_cast_distance_2_parts = conversions.widen(
            tl.load(dot_cast_distance_2_parts_ptrs, mask=mask),
            FLOAT,
        )
        # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
        dot_cast_distance_2_parts_sum = dot_cast_distance_2_parts_sum + tiles.fold(tl.sum, tl.where(s_piece_3_mask[:, None], dot_cast_distance_2_parts, 0.0), 0, LANES_S_PIECE_3, WIDTH_S_PIECE_3)
    dot_cast_distance_2 = tl.sum(dot_cast_distance_2_parts_sum, 0)

    # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
    d_q = tl.where(isinf_const, dot_cast_distance_2, dot_cast_distance_2 * choose_has_scale)
    d_q_b_g_h_part_l_d = tiles.offset(
        b_g_h_part_l_d,
        b_g_h_part_l_d_shape,
        d_q_strides_b_g_h_part_l_d,
    )
    tiles.store(d_q_ptr + d_q_b_g_h_part_l_d, d_q, mask=b_g_h_part_l_d_mask)


@triton.jit
def attention_backward_whole5_persistent(
    cast_distance_2_ptr, k_ptr, d_q_ptr, choose_has_scale, isinf_const, b_g_size, b_g_shape,
    h_part_l_size, h_part_l_shape, h_part_l_blocks, d_size, d_blocks, s_size, s_blocks, TILES,
    cast_distance_2_strides_b_g, cast_distance_2_strides_h_part_l, cast_distance_2_stride_s,
    k_strides_b_g, k_stride_d, k_stride_s, d_q_strides_b_g, d_q_strides_h_part_l, d_q_stride_d,
    BLOCK_H_PART_L: tl.constexpr, BLOCK_D: tl.constexpr, BLOCK_S: tl.constexpr,
    STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    cast_distance_2_blocks = products.describe(
        cast_distance_2_ptr,
        (b_g_size, h_part_l_size, s_size),
        (cast_distance_2_strides_b_g[0], cast_distance_2_strides_h_part_l[0], cast_distance_2_stride_s),
        BLOCK_H_PART_L,
        BLOCK_S,
    )
    k_blocks = products.describe(
        k_ptr,
        (b_g_size, d_size, s_size),
        (k_strides_b_g[0], k_stride_d, k_stride_s),
        BLOCK_D,
        BLOCK_S,
    )
    for program in tl.range(tl.program_id(0), TILES, tl.num_programs(0), flatten=True, num_stages=STAGES):
        d_step = program % d_blocks
        h_part_l_step = program // d_blocks % h_part_l_blocks
        b_g = program // d_blocks // h_part_l_blocks
        h_part_l_step, d_step = tl.swizzle2d(h_part_l_step, d_step, h_part_l_blocks, d_blocks, 8)
        h_part_l = h_part_l_step * BLOCK_H_PART_L + tl.arange(0, BLOCK_H_PART_L)
        h_part_l_mask = h_part_l < h_part_l_size
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size

        dot_cast_distance_2 = tl.full([BLOCK_H_PART_L, BLOCK_D], 0, FLOAT)
        for s_step in tl.range(s_blocks, num_stages=STAGES):
            # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
            cast_distance_2_tile = products.load_block(
                cast_distance_2_blocks,
                cast_distance_2_stride_s,
                (b_g, h_part_l_step * BLOCK_H_PART_L, s_step * BLOCK_S),
            )
            k_tile = products.load_block(
                k_blocks,
                k_stride_s,
                (b_g, d_step * BLOCK_D, s_step * BLOCK_S),
            )
            dot_cast_distance_2 = products.dot(
                cast_distance_2_tile,
                tl.trans(k_tile),
                dot_cast_distance_2,
                TF32,
            )

        # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
        d_q = tl.where(isinf_const, dot_cast_distance_2, dot_cast_distance_2 * choose_has_scale)
        d_q_b_g = tiles.offset(b_g, b_g_shape, d_q_strides_b_g)
        d_q_h_part_l = tiles.offset(h_part_l, h_part_l_shape, d_q_strides_h_part_l)
        d_q_ptrs = d_q_ptr + d_q_b_g + d_q_h_part_l[:, None] + (d * d_q_stride_d)[None, :]
        mask = h_part_l_mask[:, None] & d_mask[None, :]
        tiles.store(d_q_ptrs, d_q, mask=mask)


@triton.jit
def attention_backward_whole5_unfused_finish(
    dot_cast_distance_2_ptr, d_q_ptr, choose_has_scale, isinf_const, b_g_h_part_l_d_size,
    b_g_h_part_l_d_shape, dot_cast_distance_2_strides_b_g_h_part_l_d, d_q_strides_b_g_h_part_l_d,
    BLOCK_B_G_H_PART_L_D: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    b_g_h_part_l_d_step = tl.program_id(0).to(INDEX)
    b_g_h_part_l_d = b_g_h_part_l_d_step * BLOCK_B_G_H_PART_L_D + tl.arange(0, BLOCK_B_G_H_PART_L_D)
    b_g_h_part_l_d_mask = b_g_h_part_l_d < b_g_h_part_l_d_size

    dot_cast_distance_2_b_g_h_part_l_d = tiles.offset(
        b_g_h_part_l_d,
        b_g_h_part_l_d_shape,
        dot_cast_distance_2_strides_b_g_h_part_l_d,
    )
    dot_cast_distance_2_ptrs = dot_cast_distance_2_ptr + dot_cast_distance_2_b_g_h_part_l_d
    dot_cast_distance_2 = conversions.widen(
        tl.load(dot_cast_distance_2_ptrs, mask=b_g_h_part_l_d_mask),
        FLOAT,
    )
    # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
    d_q = tl.where(isinf_const, dot_cast_distance_2, dot_cast_distance_2 * choose_has_scale)
    d_q_b_g_h_part_l_d = tiles.offset(
        b_g_h_part_l_d,
        b_g_h_part_l_d_shape,
        d_q_strides_b_g_h_part_l_d,
    )
    tiles.store(d_q_ptr + d_q_b_g_h_part_l_d, d_q, mask=b_g_h_part_l_d_mask)


@triton.jit
def attention_backward_whole6_tiled(
    cast_distance_2_ptr, q_ptr, d_k_ptr, choose_has_scale, isinf_const, b_g_size, b_g_shape, s_size,
    s_blocks, d_size, d_blocks, h_part_l_size, h_part_l_shape, h_part_l_blocks,
    cast_distance_2_strides_b_g, cast_distance_2_stride_s, cast_distance_2_strides_h_part_l,
    q_strides_b_g, q_stride_d, q_strides_h_part_l, d_k_strides_b_g, d_k_stride_s, d_k_stride_d,
    BLOCK_S: tl.constexpr, BLOCK_D: tl.constexpr, BLOCK_H_PART_L: tl.constexpr,
    STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    s_step = program // d_blocks % s_blocks
    b_g = program // d_blocks // s_blocks
    s_step, d_step = tl.swizzle2d(s_step, d_step, s_blocks, d_blocks, 8)
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    dot_cast_distance_2 = tl.full([BLOCK_S, BLOCK_D], 0, FLOAT)
    cast_distance_2_b_g = tiles.offset(b_g, b_g_shape, cast_distance_2_strides_b_g)
    q_b_g = tiles.offset(b_g, b_g_shape, q_strides_b_g)
    for h_part_l_step in tl.range(h_part_l_blocks, num_stages=STAGES):
        h_part_l = h_part_l_step * BLOCK_H_PART_L + tl.arange(0, BLOCK_H_PART_L)
        h_part_l_mask = h_part_l < h_part_l_size
        # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
        cast_distance_2_h_part_l = tiles.offset(
            h_part_l,
            h_part_l_shape,
            cast_distance_2_strides_h_part_l,
        )
        cast_distance_2_ptrs = cast_distance_2_ptr + cast_distance_2_b_g + (s * cast_distance_2_stride_s)[:, None] + cast_distance_2_h_part_l[None, :]
        mask = s_mask[:, None] & h_part_l_mask[None, :]
        cast_distance_2_tile = tl.load(cast_distance_2_ptrs, mask=mask, other=0.0)
        q_h_part_l = tiles.offset(h_part_l, h_part_l_shape, q_strides_h_part_l)
        q_ptrs = q_ptr + q_b_g + (d * q_stride_d)[:, None] + q_h_part_l[None, :]
        mask_2 = d_mask[:, None] & h_part_l_mask[None, :]
        q_tile = tl.load(q_ptrs, mask=mask_2, other=0.0)
        dot_cast_distance_2 = products.dot(
            cast_distance_2_tile,
            tl.trans(q_tile),
            dot_cast_distance_2,
            TF32,
        )

    # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
    d_k = tl.where(isinf_const, dot_cast_distance_2, dot_cast_distance_2 * choose_has_scale)
    d_k_b_g = tiles.offset(b_g, b_g_shape, d_k_strides_b_g)
    d_k_ptrs = d_k_ptr + d_k_b_g + (s * d_k_stride_s)[:, None] + (d * d_k_stride_d)[None, :]
    mask_3 = s_mask[:, None] & d_mask[None, :]
    tiles.store(d_k_ptrs, d_k, mask=mask_3)


@triton.jit
def attention_backward_whole6_split(
    cast_distance_2_ptr, q_ptr, dot_cast_distance_2_parts_2_ptr, b_g_size, b_g_shape, s_size,
    s_blocks, d_size, d_blocks, h_part_l_size, h_part_l_shape, h_part_l_blocks, h_part_l_parts,
    cast_distance_2_strides_b_g, cast_distance_2_stride_s, cast_distance_2_strides_h_part_l,
    q_strides_b_g, q_stride_d, q_strides_h_part_l, dot_cast_distance_2_parts_2_strides_b_g,
    dot_cast_distance_2_parts_2_stride_s, dot_cast_distance_2_parts_2_stride_d,
    dot_cast_distance_2_parts_2_stride_h_part_l_piece_3, BLOCK_S: tl.constexpr,
    BLOCK_D: tl.constexpr, BLOCK_H_PART_L: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    h_part_l_part = program % h_part_l_parts
    d_step = program // h_part_l_parts % d_blocks
    s_step = program // h_part_l_parts // d_blocks % s_blocks
    b_g = program // h_part_l_parts // d_blocks // s_blocks
    s_step, d_step = tl.swizzle2d(s_step, d_step, s_blocks, d_blocks, 8)
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    dot_cast_distance_2 = tl.full([BLOCK_S, BLOCK_D], 0, FLOAT)
    cast_distance_2_b_g = tiles.offset(b_g, b_g_shape, cast_distance_2_strides_b_g)
    q_b_g = tiles.offset(b_g, b_g_shape, q_strides_b_g)
    for h_part_l_step in tl.range(h_part_l_part, h_part_l_blocks, h_part_l_parts, num_stages=STAGES):
        h_part_l = h_part_l_step * BLOCK_H_PART_L + tl.arange(0, BLOCK_H_PART_L)
        h_part_l_mask = h_part_l < h_part_l_size
        # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
        cast_distance_2_h_part_l = tiles.offset(
            h_part_l,
            h_part_l_shape,
            cast_distance_2_strides_h_part_l,
        )
        cast_distance_2_ptrs = cast_distance_2_ptr + cast_distance_2_b_g + (s * cast_distance_2_stride_s)[:, None] + cast_distance_2_h_part_l[None, :]
        mask = s_mask[:, None] & h_part_l_mask[None, :]
        cast_distance_2_tile = tl.load(cast_distance_2_ptrs, mask=mask, other=0.0)
        q_h_part_l = tiles.offset(h_part_l, h_part_l_shape, q_strides_h_part_l)
        q_ptrs = q_ptr + q_b_g + (d * q_stride_d)[:, None] + q_h_part_l[None, :]
        mask_2 = d_mask[:, None] & h_part_l_mask[None, :]
        q_tile = tl.load(q_ptrs, mask=mask_2, other=0.0)
        dot_cast_distance_2 = products.dot(
            cast_distance_2_tile,
            tl.trans(q_tile),
            dot_cast_distance_2,
            TF32,
        )

    dot_cast_distance_2_parts_2_b_g = tiles.offset(
        b_g,
        b_g_shape,
        dot_cast_distance_2_parts_2_strides_b_g,
    )
    dot_cast_distance_2_parts_2_ptrs = dot_cast_distance_2_parts_2_ptr + dot_cast_distance_2_parts_2_b_g + h_part_l_part * dot_cast_distance_2_parts_2_stride_h_part_l_piece_3 + (s * dot_cast_distance_2_parts_2_stride_s)[:, None] + (d * dot_cast_distance_2_parts_2_stride_d)[None, :]
    mask_3 = s_mask[:, None] & d_mask[None, :]
    tiles.store(dot_cast_distance_2_parts_2_ptrs, dot_cast_distance_2, mask=mask_3)


@triton.jit
def attention_backward_whole6_split_finish(
    dot_cast_distance_2_parts_2_ptr, d_k_ptr, choose_has_scale, isinf_const, h_part_l_piece_3_size,
    h_part_l_piece_3_blocks, b_g_s_d_size, b_g_s_d_shape,
    dot_cast_distance_2_parts_2_stride_h_part_l_piece_3,
    dot_cast_distance_2_parts_2_strides_b_g_s_d, d_k_strides_b_g_s_d,
    BLOCK_H_PART_L_PIECE_3: tl.constexpr, BLOCK_B_G_S_D: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_H_PART_L_PIECE_3: tl.constexpr,
    WIDTH_H_PART_L_PIECE_3: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    b_g_s_d_step = tl.program_id(0).to(INDEX)
    b_g_s_d = b_g_s_d_step * BLOCK_B_G_S_D + tl.arange(0, BLOCK_B_G_S_D)
    b_g_s_d_mask = b_g_s_d < b_g_s_d_size

    dot_cast_distance_2_parts_2_b_g_s_d = tiles.offset(
        b_g_s_d,
        b_g_s_d_shape,
        dot_cast_distance_2_parts_2_strides_b_g_s_d,
    )
    dot_cast_distance_2_parts_2_sum = tl.full([LANES_H_PART_L_PIECE_3, BLOCK_B_G_S_D], 0.0, FLOAT)
    for h_part_l_piece_3_step in tl.range(h_part_l_piece_3_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        h_part_l_piece_3 = h_part_l_piece_3_step * BLOCK_H_PART_L_PIECE_3 + tl.arange(0, BLOCK_H_PART_L_PIECE_3)
        h_part_l_piece_3_mask = h_part_l_piece_3 < h_part_l_piece_3_size
        dot_cast_distance_2_parts_2_ptrs = dot_cast_distance_2_parts_2_ptr + (h_part_l_piece_3 * dot_cast_distance_2_parts_2_stride_h_part_l_piece_3)[:, None] + dot_cast_distance_2_parts_2_b_g_s_d[None, :]
        mask = h_part_l_piece_3_mask[:, None] & b_g_s_d_mask[None, :]
        dot_cast_distance_2_parts_2 = conversions.widen(
            tl.load(dot_cast_distance_2_parts_2_ptrs, mask=mask),
            FLOAT,
        )
        # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
        dot_cast_distance_2_parts_2_sum = dot_cast_distance_2_parts_2_sum + tiles.fold(tl.sum, tl.where(h_part_l_piece_3_mask[:, None], dot_cast_distance_2_parts_2, 0.0), 0, LANES_H_PART_L_PIECE_3, WIDTH_H_PART_L_PIECE_3)
    dot_cast_distance_2 = tl.sum(dot_cast_distance_2_parts_2_sum, 0)

    # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
    d_k = tl.where(isinf_const, dot_cast_distance_2, dot_cast_distance_2 * choose_has_scale)
    d_k_b_g_s_d = tiles.offset(b_g_s_d, b_g_s_d_shape, d_k_strides_b_g_s_d)
    tiles.store(d_k_ptr + d_k_b_g_s_d, d_k, mask=b_g_s_d_mask)


@triton.jit
def attention_backward_whole6_persistent(
    cast_distance_2_ptr, q_ptr, d_k_ptr, choose_has_scale, isinf_const, b_g_size, b_g_shape, s_size,
    s_blocks, d_size, d_blocks, h_part_l_size, h_part_l_shape, h_part_l_blocks, TILES,
    cast_distance_2_strides_b_g, cast_distance_2_stride_s, cast_distance_2_strides_h_part_l,
    q_strides_b_g, q_stride_d, q_strides_h_part_l, d_k_strides_b_g, d_k_stride_s, d_k_stride_d,
    BLOCK_S: tl.constexpr, BLOCK_D: tl.constexpr, BLOCK_H_PART_L: tl.constexpr,
    STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    cast_distance_2_blocks = products.describe(
        cast_distance_2_ptr,
        (b_g_size, s_size, h_part_l_size),
        (cast_distance_2_strides_b_g[0], cast_distance_2_stride_s, cast_distance_2_strides_h_part_l[0]),
        BLOCK_S,
        BLOCK_H_PART_L,
    )
    q_blocks = products.describe(
        q_ptr,
        (b_g_size, d_size, h_part_l_size),
        (q_strides_b_g[0], q_stride_d, q_strides_h_part_l[0]),
        BLOCK_D,
        BLOCK_H_PART_L,
    )
    for program in tl.range(tl.program_id(0), TILES, tl.num_programs(0), flatten=True, num_stages=STAGES):
        d_step = program % d_blocks
        s_step = program // d_blocks % s_blocks
        b_g = program // d_blocks // s_blocks
        s_step, d_step = tl.swizzle2d(s_step, d_step, s_blocks, d_blocks, 8)
        s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
        s_mask = s < s_size
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size

        dot_cast_distance_2 = tl.full([BLOCK_S, BLOCK_D], 0, FLOAT)
        for h_part_l_step in tl.range(h_part_l_blocks, num_stages=STAGES):
            # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
            cast_distance_2_tile = products.load_block(
                cast_distance_2_blocks,
                cast_distance_2_strides_h_part_l[0],
                (b_g, s_step * BLOCK_S, h_part_l_step * BLOCK_H_PART_L),
            )
            q_tile = products.load_block(
                q_blocks,
                q_strides_h_part_l[0],
                (b_g, d_step * BLOCK_D, h_part_l_step * BLOCK_H_PART_L),
            )
            dot_cast_distance_2 = products.dot(
                cast_distance_2_tile,
                tl.trans(q_tile),
                dot_cast_distance_2,
                TF32,
            )

        # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
        d_k = tl.where(isinf_const, dot_cast_distance_2, dot_cast_distance_2 * choose_has_scale)
        d_k_b_g = tiles.offset(b_g, b_g_shape, d_k_strides_b_g)
        d_k_ptrs = d_k_ptr + d_k_b_g + (s * d_k_stride_s)[:, None] + (d * d_k_stride_d)[None, :]
        mask = s_mask[:, None] & d_mask[None, :]
        tiles.store(d_k_ptrs, d_k, mask=mask)


@triton.jit
def attention_backward_whole6_unfused_finish(
    dot_cast_distance_2_2_ptr, d_k_ptr, choose_has_scale, isinf_const, b_g_s_d_size, b_g_s_d_shape,
    dot_cast_distance_2_2_strides_b_g_s_d, d_k_strides_b_g_s_d, BLOCK_B_G_S_D: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    b_g_s_d_step = tl.program_id(0).to(INDEX)
    b_g_s_d = b_g_s_d_step * BLOCK_B_G_S_D + tl.arange(0, BLOCK_B_G_S_D)
    b_g_s_d_mask = b_g_s_d < b_g_s_d_size

    dot_cast_distance_2_2_b_g_s_d = tiles.offset(
        b_g_s_d,
        b_g_s_d_shape,
        dot_cast_distance_2_2_strides_b_g_s_d,
    )
    dot_cast_distance_2_2_ptrs = dot_cast_distance_2_2_ptr + dot_cast_distance_2_2_b_g_s_d
    dot_cast_distance_2_2 = conversions.widen(
        tl.load(dot_cast_distance_2_2_ptrs, mask=b_g_s_d_mask),
        FLOAT,
    )
    # gradient of score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
    d_k = tl.where(isinf_const, dot_cast_distance_2_2, dot_cast_distance_2_2 * choose_has_scale)
    d_k_b_g_s_d = tiles.offset(b_g_s_d, b_g_s_d_shape, d_k_strides_b_g_s_d)
    tiles.store(d_k_ptr + d_k_b_g_s_d, d_k, mask=b_g_s_d_mask)


@triton.jit
def attention_backward_whole7_tiled(
    d_out_ptr, cast_numerator_2_ptr, d_v_ptr, b_g_size, b_g_shape, s_size, s_blocks, d_size,
    d_blocks, h_part_l_size, h_part_l_shape, h_part_l_blocks, d_out_strides_b_g, d_out_stride_d,
    d_out_strides_h_part_l, cast_numerator_2_strides_b_g, cast_numerator_2_stride_s,
    cast_numerator_2_strides_h_part_l, d_v_strides_b_g, d_v_stride_s, d_v_stride_d,
    BLOCK_S: tl.constexpr, BLOCK_D: tl.constexpr, BLOCK_H_PART_L: tl.constexpr,
    STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    s_step = program // d_blocks % s_blocks
    b_g = program // d_blocks // s_blocks
    s_step, d_step = tl.swizzle2d(s_step, d_step, s_blocks, d_blocks, 8)
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    d_v = tl.full([BLOCK_S, BLOCK_D], 0, FLOAT)
    d_out_b_g = tiles.offset(b_g, b_g_shape, d_out_strides_b_g)
    cast_numerator_2_b_g = tiles.offset(b_g, b_g_shape, cast_numerator_2_strides_b_g)
    for h_part_l_step in tl.range(h_part_l_blocks, num_stages=STAGES):
        h_part_l = h_part_l_step * BLOCK_H_PART_L + tl.arange(0, BLOCK_H_PART_L)
        h_part_l_mask = h_part_l < h_part_l_size
        # gradient of out = dot(softmax(score, S), at(v, G=group), S)
        d_out_h_part_l = tiles.offset(h_part_l, h_part_l_shape, d_out_strides_h_part_l)
        d_out_ptrs = d_out_ptr + d_out_b_g + (d * d_out_stride_d)[:, None] + d_out_h_part_l[None, :]
        mask = d_mask[:, None] & h_part_l_mask[None, :]
        d_out_tile = tl.load(d_out_ptrs, mask=mask, other=0.0)
        cast_numerator_2_h_part_l = tiles.offset(
            h_part_l,
            h_part_l_shape,
            cast_numerator_2_strides_h_part_l,
        )
        cast_numerator_2_ptrs = cast_numerator_2_ptr + cast_numerator_2_b_g + (s * cast_numerator_2_stride_s)[:, None] + cast_numerator_2_h_part_l[None, :]
        mask_2 = s_mask[:, None] & h_part_l_mask[None, :]
        cast_numerator_2_tile = tl.load(cast_numerator_2_ptrs, mask=mask_2, other=0.0)
        d_v = products.dot(cast_numerator_2_tile, tl.trans(d_out_tile), d_v, TF32)

    d_v_b_g = tiles.offset(b_g, b_g_shape, d_v_strides_b_g)
    d_v_ptrs = d_v_ptr + d_v_b_g + (s * d_v_stride_s)[:, None] + (d * d_v_stride_d)[None, :]
    mask_3 = s_mask[:, None] & d_mask[None, :]
    tiles.store(d_v_ptrs, d_v, mask=mask_3)


@triton.jit
def attention_backward_whole7_split(
    d_out_ptr, cast_numerator_2_ptr, d_v_parts_3_ptr, b_g_size, b_g_shape, s_size, s_blocks, d_size,
    d_blocks, h_part_l_size, h_part_l_shape, h_part_l_blocks, h_part_l_parts, d_out_strides_b_g,
    d_out_stride_d, d_out_strides_h_part_l, cast_numerator_2_strides_b_g, cast_numerator_2_stride_s,
    cast_numerator_2_strides_h_part_l, d_v_parts_3_strides_b_g, d_v_parts_3_stride_s,
    d_v_parts_3_stride_d, d_v_parts_3_stride_h_part_l_piece_4, BLOCK_S: tl.constexpr,
    BLOCK_D: tl.constexpr, BLOCK_H_PART_L: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    h_part_l_part = program % h_part_l_parts
    d_step = program // h_part_l_parts % d_blocks
    s_step = program // h_part_l_parts // d_blocks % s_blocks
    b_g = program // h_part_l_parts // d_blocks // s_blocks
    s_step, d_step = tl.swizzle2d(s_step, d_step, s_blocks, d_blocks, 8)
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    d_v = tl.full([BLOCK_S, BLOCK_D], 0, FLOAT)
    d_out_b_g = tiles.offset(b_g, b_g_shape, d_out_strides_b_g)
    cast_numerator_2_b_g = tiles.offset(b_g, b_g_shape, cast_numerator_2_strides_b_g)
    for h_part_l_step in tl.range(h_part_l_part, h_part_l_blocks, h_part_l_parts, num_stages=STAGES):
        h_part_l = h_part_l_step * BLOCK_H_PART_L + tl.arange(0, BLOCK_H_PART_L)
        h_part_l_mask = h_part_l < h_part_l_size
        # gradient of out = dot(softmax(score, S), at(v, G=group), S)
        d_out_h_part_l = tiles.offset(h_part_l, h_part_l_shape, d_out_strides_h_part_l)
        d_out_ptrs = d_out_ptr + d_out_b_g + (d * d_out_stride_d)[:, None] + d_out_h_part_l[None, :]
        mask = d_mask[:, None] & h_part_l_mask[None, :]
        d_out_tile = tl.load(d_out_ptrs, mask=mask, other=0.0)
        cast_numerator_2_h_part_l = tiles.offset(
            h_part_l,
            h_part_l_shape,
            cast_numerator_2_strides_h_part_l,
        )
        cast_numerator_2_ptrs = cast_numerator_2_ptr + cast_numerator_2_b_g + (s * cast_numerator_2_stride_s)[:, None] + cast_numerator_2_h_part_l[None, :]
        mask_2 = s_mask[:, None] & h_part_l_mask[None, :]
        cast_numerator_2_tile = tl.load(cast_numerator_2_ptrs, mask=mask_2, other=0.0)
        d_v = products.dot(cast_numerator_2_tile, tl.trans(d_out_tile), d_v, TF32)

    d_v_parts_3_b_g = tiles.offset(b_g, b_g_shape, d_v_parts_3_strides_b_g)
    d_v_parts_3_ptrs = d_v_parts_3_ptr + d_v_parts_3_b_g + h_part_l_part * d_v_parts_3_stride_h_part_l_piece_4 + (s * d_v_parts_3_stride_s)[:, None] + (d * d_v_parts_3_stride_d)[None, :]
    mask_3 = s_mask[:, None] & d_mask[None, :]
    tiles.store(d_v_parts_3_ptrs, d_v, mask=mask_3)


@triton.jit
def attention_backward_whole7_split_finish(
    d_v_parts_3_ptr, d_v_ptr, h_part_l_piece_4_size, h_part_l_piece_4_blocks, b_g_s_d_size,
    b_g_s_d_shape, d_v_parts_3_stride_h_part_l_piece_4, d_v_parts_3_strides_b_g_s_d,
    d_v_strides_b_g_s_d, BLOCK_H_PART_L_PIECE_4: tl.constexpr, BLOCK_B_G_S_D: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_H_PART_L_PIECE_4: tl.constexpr,
    WIDTH_H_PART_L_PIECE_4: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    b_g_s_d_step = tl.program_id(0).to(INDEX)
    b_g_s_d = b_g_s_d_step * BLOCK_B_G_S_D + tl.arange(0, BLOCK_B_G_S_D)
    b_g_s_d_mask = b_g_s_d < b_g_s_d_size

    d_v_parts_3_b_g_s_d = tiles.offset(b_g_s_d, b_g_s_d_shape, d_v_parts_3_strides_b_g_s_d)
    d_v_parts_3_sum = tl.full([LANES_H_PART_L_PIECE_4, BLOCK_B_G_S_D], 0.0, FLOAT)
    for h_part_l_piece_4_step in tl.range(h_part_l_piece_4_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        h_part_l_piece_4 = h_part_l_piece_4_step * BLOCK_H_PART_L_PIECE_4 + tl.arange(0, BLOCK_H_PART_L_PIECE_4)
        h_part_l_piece_4_mask = h_part_l_piece_4 < h_part_l_piece_4_size
        d_v_parts_3_ptrs = d_v_parts_3_ptr + (h_part_l_piece_4 * d_v_parts_3_stride_h_part_l_piece_4)[:, None] + d_v_parts_3_b_g_s_d[None, :]
        mask = h_part_l_piece_4_mask[:, None] & b_g_s_d_mask[None, :]
        d_v_parts_3 = conversions.widen(tl.load(d_v_parts_3_ptrs, mask=mask), FLOAT)
        # gradient of out = dot(softmax(score, S), at(v, G=group), S)
        d_v_parts_3_sum = d_v_parts_3_sum + tiles.fold(tl.sum, tl.where(h_part_l_piece_4_mask[:, None], d_v_parts_3, 0.0), 0, LANES_H_PART_L_PIECE_4, WIDTH_H_PART_L_PIECE_4)
    d_v = tl.sum(d_v_parts_3_sum, 0)

    d_v_b_g_s_d = tiles.offset(b_g_s_d, b_g_s_d_shape, d_v_strides_b_g_s_d)
    tiles.store(d_v_ptr + d_v_b_g_s_d, d_v, mask=b_g_s_d_mask)


@triton.jit
def attention_backward_whole7_persistent(
    d_out_ptr, cast_numerator_2_ptr, d_v_ptr, b_g_size, b_g_shape, s_size, s_blocks, d_size,
    d_blocks, h_part_l_size, h_part_l_shape, h_part_l_blocks, TILES, d_out_strides_b_g,
    d_out_stride_d, d_out_strides_h_part_l, cast_numerator_2_strides_b_g, cast_numerator_2_stride_s,
    cast_numerator_2_strides_h_part_l, d_v_strides_b_g, d_v_stride_s, d_v_stride_d,
    BLOCK_S: tl.constexpr, BLOCK_D: tl.constexpr, BLOCK_H_PART_L: tl.constexpr,
    STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    d_out_blocks = products.describe(
        d_out_ptr,
        (b_g_size, d_size, h_part_l_size),
        (d_out_strides_b_g[0], d_out_stride_d, d_out_strides_h_part_l[0]),
        BLOCK_D,
        BLOCK_H_PART_L,
    )
    cast_numerator_2_blocks = products.describe(
        cast_numerator_2_ptr,
        (b_g_size, s_size, h_part_l_size),
        (cast_numerator_2_strides_b_g[0], cast_numerator_2_stride_s, cast_numerator_2_strides_h_part_l[0]),
        BLOCK_S,
        BLOCK_H_PART_L,
    )
    for program in tl.range(tl.program_id(0), TILES, tl.num_programs(0), flatten=True, num_stages=STAGES):
        d_step = program % d_blocks
        s_step = program // d_blocks % s_blocks
        b_g = program // d_blocks // s_blocks
        s_step, d_step = tl.swizzle2d(s_step, d_step, s_blocks, d_blocks, 8)
        s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
        s_mask = s < s_size
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size

        d_v = tl.full([BLOCK_S, BLOCK_D], 0, FLOAT)
        for h_part_l_step in tl.range(h_part_l_blocks, num_stages=STAGES):
            # gradient of out = dot(softmax(score, S), at(v, G=group), S)
            d_out_tile = products.load_block(
                d_out_blocks,
                d_out_strides_h_part_l[0],
                (b_g, d_step * BLOCK_D, h_part_l_step * BLOCK_H_PART_L),
            )
            cast_numerator_2_tile = products.load_block(
                cast_numerator_2_blocks,
                cast_numerator_2_strides_h_part_l[0],
                (b_g, s_step * BLOCK_S, h_part_l_step * BLOCK_H_PART_L),
            )
            d_v = products.dot(cast_numerator_2_tile, tl.trans(d_out_tile), d_v, TF32)

        d_v_b_g = tiles.offset(b_g, b_g_shape, d_v_strides_b_g)
        d_v_ptrs = d_v_ptr + d_v_b_g + (s * d_v_stride_s)[:, None] + (d * d_v_stride_d)[None, :]
        mask = s_mask[:, None] & d_mask[None, :]
        tiles.store(d_v_ptrs, d_v, mask=mask)
