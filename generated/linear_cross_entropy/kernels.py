"""The kernels of linear_cross_entropy. Written by opspec: change the spec, not this file.

Kernels whose names differ only in the schedule compute the same values. Each call runs one of them.
"""

import triton
import triton.language as tl

from .. import _conversions as conversions
from .. import _products as products
from .. import _tiles as tiles
from .. import _words as words


@triton.jit
def linear_cross_entropy_forward_tiles1_streamed(
    x_ptr, weight_ptr, saved_peak_ptr, saved_denominator_ptr, div_z_ptr, lse_ptr, penalty_ptr,
    div_softcap, softcap, z_loss, has_softcap, v_count, has_z_loss, has_saved_peak,
    has_saved_denominator, has_label_smoothing, rows_size, rows_shape, rows_blocks, v_size,
    v_blocks, k_size, x_strides_rows, x_stride_k, weight_stride_v, weight_stride_k,
    saved_peak_strides_rows, saved_denominator_strides_rows, div_z_strides_rows, lse_strides_rows,
    penalty_strides_rows, BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr, BLOCK_K: tl.constexpr,
    LIMIT_K: tl.constexpr, STAGES: tl.constexpr, PHASES: tl.constexpr, COPY_ENGINE: tl.constexpr,
    TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_step = tl.program_id(0).to(INDEX)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    k = tl.arange(0, BLOCK_K)
    k_mask = (k < k_size) & (k < LIMIT_K)

    v_steps = tiles.steps(0, v_blocks, 0, v_size, BLOCK_V)
    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    x_ptrs = x_ptr + x_rows[:, None] + (k * x_stride_k)[None, :]
    mask = rows_mask[:, None] & k_mask[None, :]
    x_tile = tl.load(x_ptrs, mask=mask, other=0.0)
    weight_blocks = products.describe(weight_ptr, (v_size, k_size), (weight_stride_v, weight_stride_k), BLOCK_V, BLOCK_K) if COPY_ENGINE else None
    z_sum = tl.full([BLOCK_ROWS], 0.0, FLOAT)
    z_peak = tl.full([BLOCK_ROWS], float("-inf"), FLOAT)
    z_total = tl.full([BLOCK_ROWS], 0.0, FLOAT)
    for phase in tl.static_range(PHASES):
        for turn in tl.range(tiles.turns(v_steps, phase, PHASES), num_stages=STAGES):
            v_step, at_edge = tiles.take(v_steps, turn, phase, PHASES)
            v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
            v_mask = (v < v_size) | ~at_edge
            # logits = dot(x, weight, K)
            weight_ptrs = weight_ptr + (v * weight_stride_v)[:, None] + (k * weight_stride_k)[None, :]
            mask_2 = v_mask[:, None] & k_mask[None, :]
            weight_tile = products.load_block(weight_blocks, weight_stride_k, (v_step * BLOCK_V, 0)) if COPY_ENGINE else tl.load(weight_ptrs, mask=mask_2, other=0.0)
            logits = products.dot(
                x_tile,
                tl.trans(weight_tile),
                tl.zeros([BLOCK_ROWS, BLOCK_V], FLOAT),
                TF32,
            )
            # z = logits if softcap is None else softcap * tanh(logits / softcap)
            z = tl.where(has_softcap, softcap * words.tanh(logits * div_softcap), logits)
            # shift = 0 if label_smoothing is None else where( label_smoothing > 0, label_smoothing * (label - mean(z, V)), 0)
            z_sum = z_sum + tl.sum(tiles.where_if(at_edge, v_mask[None, :], z, 0.0), 1)
            # gradient of lse = logsumexp(z, V)
            z_padded = tiles.where_if(at_edge, v_mask[None, :], z, float("-inf"))
            z_peak, z_shift, z_rescale = tiles.raise_peak(z_peak, words.max_along(z_padded, 1))
            exp_z = words.fast_exp(z_padded - z_shift[:, None])
            z_total = z_total * z_rescale + tl.sum(exp_z, 1)

    # shift = 0 if label_smoothing is None else where( label_smoothing > 0, label_smoothing * (label - mean(z, V)), 0)
    div_z = z_sum / v_count
    # lse = logsumexp(z, V)
    log_denominator = words.log(z_total)
    lse = tl.where(words.isinf(z_peak), z_peak, z_peak + log_denominator)
    # penalty = 0 if z_loss is None else z_loss * lse * lse
    penalty = tl.where(has_z_loss, z_loss * lse * lse, 0.0)
    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    if has_saved_peak:
        tiles.store(saved_peak_ptr + saved_peak_rows, z_peak, mask=rows_mask)
    saved_denominator_rows = tiles.offset(rows, rows_shape, saved_denominator_strides_rows)
    saved_denominator_ptrs = saved_denominator_ptr + saved_denominator_rows
    if has_saved_denominator:
        tiles.store(saved_denominator_ptrs, z_total, mask=rows_mask)
    div_z_rows = tiles.offset(rows, rows_shape, div_z_strides_rows)
    if has_label_smoothing:
        tiles.store(div_z_ptr + div_z_rows, div_z, mask=rows_mask)
    lse_rows = tiles.offset(rows, rows_shape, lse_strides_rows)
    tiles.store(lse_ptr + lse_rows, lse, mask=rows_mask)
    penalty_rows = tiles.offset(rows, rows_shape, penalty_strides_rows)
    tiles.store(penalty_ptr + penalty_rows, penalty, mask=rows_mask)


@triton.jit
def linear_cross_entropy_forward_tiles1_streamed_split(
    x_ptr, weight_ptr, sum_z_parts_ptr, peak_parts_ptr, denominator_parts_ptr, div_softcap, softcap,
    has_softcap, has_label_smoothing, rows_size, rows_shape, rows_blocks, v_size, v_blocks, v_parts,
    k_size, x_strides_rows, x_stride_k, weight_stride_v, weight_stride_k, sum_z_parts_strides_rows,
    sum_z_parts_stride_v_piece, peak_parts_strides_rows, peak_parts_stride_v_piece,
    denominator_parts_strides_rows, denominator_parts_stride_v_piece, BLOCK_ROWS: tl.constexpr,
    BLOCK_V: tl.constexpr, BLOCK_K: tl.constexpr, LIMIT_K: tl.constexpr, STAGES: tl.constexpr,
    PHASES: tl.constexpr, COPY_ENGINE: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    v_part = program % v_parts
    rows_step = program // v_parts
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    k = tl.arange(0, BLOCK_K)
    k_mask = (k < k_size) & (k < LIMIT_K)

    v_steps = tiles.steps(0, v_blocks, 0, v_size, BLOCK_V)
    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    x_ptrs = x_ptr + x_rows[:, None] + (k * x_stride_k)[None, :]
    mask = rows_mask[:, None] & k_mask[None, :]
    x_tile = tl.load(x_ptrs, mask=mask, other=0.0)
    weight_blocks = products.describe(weight_ptr, (v_size, k_size), (weight_stride_v, weight_stride_k), BLOCK_V, BLOCK_K) if COPY_ENGINE else None
    z_sum = tl.full([BLOCK_ROWS], 0.0, FLOAT)
    z_peak = tl.full([BLOCK_ROWS], float("-inf"), FLOAT)
    z_total = tl.full([BLOCK_ROWS], 0.0, FLOAT)
    for phase in tl.static_range(PHASES):
        for turn in tl.range(v_part, tiles.turns(v_steps, phase, PHASES), v_parts, num_stages=STAGES):
            v_step, at_edge = tiles.take(v_steps, turn, phase, PHASES)
            v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
            v_mask = (v < v_size) | ~at_edge
            # logits = dot(x, weight, K)
            weight_ptrs = weight_ptr + (v * weight_stride_v)[:, None] + (k * weight_stride_k)[None, :]
            mask_2 = v_mask[:, None] & k_mask[None, :]
            weight_tile = products.load_block(weight_blocks, weight_stride_k, (v_step * BLOCK_V, 0)) if COPY_ENGINE else tl.load(weight_ptrs, mask=mask_2, other=0.0)
            logits = products.dot(
                x_tile,
                tl.trans(weight_tile),
                tl.zeros([BLOCK_ROWS, BLOCK_V], FLOAT),
                TF32,
            )
            # z = logits if softcap is None else softcap * tanh(logits / softcap)
            z = tl.where(has_softcap, softcap * words.tanh(logits * div_softcap), logits)
            # shift = 0 if label_smoothing is None else where( label_smoothing > 0, label_smoothing * (label - mean(z, V)), 0)
            z_sum = z_sum + tl.sum(tiles.where_if(at_edge, v_mask[None, :], z, 0.0), 1)
            # gradient of lse = logsumexp(z, V)
            z_padded = tiles.where_if(at_edge, v_mask[None, :], z, float("-inf"))
            z_peak, z_shift, z_rescale = tiles.raise_peak(z_peak, words.max_along(z_padded, 1))
            exp_z = words.fast_exp(z_padded - z_shift[:, None])
            z_total = z_total * z_rescale + tl.sum(exp_z, 1)

    sum_z_parts_rows = tiles.offset(rows, rows_shape, sum_z_parts_strides_rows)
    sum_z_parts_ptrs = sum_z_parts_ptr + v_part * sum_z_parts_stride_v_piece + sum_z_parts_rows
    if has_label_smoothing:
        tiles.store(sum_z_parts_ptrs, z_sum, mask=rows_mask)
    peak_parts_rows = tiles.offset(rows, rows_shape, peak_parts_strides_rows)
    peak_parts_ptrs = peak_parts_ptr + v_part * peak_parts_stride_v_piece + peak_parts_rows
    tiles.store(peak_parts_ptrs, z_peak, mask=rows_mask)
    denominator_parts_rows = tiles.offset(rows, rows_shape, denominator_parts_strides_rows)
    denominator_parts_ptrs = denominator_parts_ptr + v_part * denominator_parts_stride_v_piece + denominator_parts_rows
    tiles.store(denominator_parts_ptrs, z_total, mask=rows_mask)


@triton.jit
def linear_cross_entropy_forward_tiles1_streamed_split_finish(
    sum_z_parts_ptr, peak_parts_ptr, denominator_parts_ptr, saved_peak_ptr, saved_denominator_ptr,
    div_z_ptr, lse_ptr, penalty_ptr, z_loss, has_label_smoothing, v_count, has_z_loss,
    has_saved_peak, has_saved_denominator, v_piece_size, v_piece_blocks, rows_size, rows_shape,
    sum_z_parts_stride_v_piece, sum_z_parts_strides_rows, peak_parts_stride_v_piece,
    peak_parts_strides_rows, denominator_parts_stride_v_piece, denominator_parts_strides_rows,
    saved_peak_strides_rows, saved_denominator_strides_rows, div_z_strides_rows, lse_strides_rows,
    penalty_strides_rows, BLOCK_V_PIECE: tl.constexpr, BLOCK_ROWS: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_V_PIECE: tl.constexpr,
    WIDTH_V_PIECE: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_step = tl.program_id(0).to(INDEX)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    sum_z_parts_rows = tiles.offset(rows, rows_shape, sum_z_parts_strides_rows)
    peak_parts_rows = tiles.offset(rows, rows_shape, peak_parts_strides_rows)
    sum_z_parts_sum = tl.full([LANES_V_PIECE, BLOCK_ROWS], 0.0, FLOAT)
    peak_parts_max = tl.full([LANES_V_PIECE, BLOCK_ROWS], float("-inf"), FLOAT)
    for v_piece_step in tl.range(v_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        v_piece = v_piece_step * BLOCK_V_PIECE + tl.arange(0, BLOCK_V_PIECE)
        v_piece_mask = v_piece < v_piece_size
        sum_z_parts_ptrs = sum_z_parts_ptr + (v_piece * sum_z_parts_stride_v_piece)[:, None] + sum_z_parts_rows[None, :]
        mask = v_piece_mask[:, None] & rows_mask[None, :]
        sum_z_parts = conversions.widen(
            tl.load(sum_z_parts_ptrs, mask=mask & has_label_smoothing),
            FLOAT,
        )
        peak_parts_ptrs = peak_parts_ptr + (v_piece * peak_parts_stride_v_piece)[:, None] + peak_parts_rows[None, :]
        peak_parts = conversions.widen(
            tl.load(peak_parts_ptrs, mask=mask, eviction_policy="evict_last"),
            FLOAT,
        )
        # shift = 0 if label_smoothing is None else where( label_smoothing > 0, label_smoothing * (label - mean(z, V)), 0)
        sum_z_parts_sum = sum_z_parts_sum + tiles.fold(tl.sum, tl.where(v_piece_mask[:, None], sum_z_parts, 0.0), 0, LANES_V_PIECE, WIDTH_V_PIECE)
        # gradient of lse = logsumexp(z, V)
        peak_parts_max = words.maximum(
            peak_parts_max,
            tiles.fold(words.max_along, tl.where(v_piece_mask[:, None], peak_parts, float("-inf")), 0, LANES_V_PIECE, WIDTH_V_PIECE),
        )
    sum_z = tl.sum(sum_z_parts_sum, 0)
    peak = words.max_along(peak_parts_max, 0)

    denominator_parts_rows = tiles.offset(rows, rows_shape, denominator_parts_strides_rows)
    mul_denominator_parts_sum = tl.full([LANES_V_PIECE, BLOCK_ROWS], 0.0, FLOAT)
    for v_piece_step in tl.range(v_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        v_piece = (v_piece_blocks - 1 - v_piece_step) * BLOCK_V_PIECE + tl.arange(0, BLOCK_V_PIECE)
        v_piece_mask = v_piece < v_piece_size
        peak_parts_ptrs = peak_parts_ptr + (v_piece * peak_parts_stride_v_piece)[:, None] + peak_parts_rows[None, :]
        mask = v_piece_mask[:, None] & rows_mask[None, :]
        peak_parts = conversions.widen(
            tl.load(peak_parts_ptrs, mask=mask, eviction_policy="evict_first"),
            FLOAT,
        )
        denominator_parts_ptrs = denominator_parts_ptr + (v_piece * denominator_parts_stride_v_piece)[:, None] + denominator_parts_rows[None, :]
        denominator_parts = conversions.widen(tl.load(denominator_parts_ptrs, mask=mask), FLOAT)
        # gradient of lse = logsumexp(z, V)
        mul_denominator_parts = denominator_parts * words.fast_exp(peak_parts - peak[None, :])
        mul_denominator_parts_sum = mul_denominator_parts_sum + tiles.fold(tl.sum, tl.where(v_piece_mask[:, None], mul_denominator_parts, 0.0), 0, LANES_V_PIECE, WIDTH_V_PIECE)
    denominator = tl.sum(mul_denominator_parts_sum, 0)

    # shift = 0 if label_smoothing is None else where( label_smoothing > 0, label_smoothing * (label - mean(z, V)), 0)
    div_sum_z = sum_z / v_count
    # lse = logsumexp(z, V)
    log_denominator = words.log(denominator)
    lse = tl.where(words.isinf(peak), peak, peak + log_denominator)
    # penalty = 0 if z_loss is None else z_loss * lse * lse
    penalty = tl.where(has_z_loss, z_loss * lse * lse, 0.0)
    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    if has_saved_peak:
        tiles.store(saved_peak_ptr + saved_peak_rows, peak, mask=rows_mask)
    saved_denominator_rows = tiles.offset(rows, rows_shape, saved_denominator_strides_rows)
    saved_denominator_ptrs = saved_denominator_ptr + saved_denominator_rows
    if has_saved_denominator:
        tiles.store(saved_denominator_ptrs, denominator, mask=rows_mask)
    div_z_rows = tiles.offset(rows, rows_shape, div_z_strides_rows)
    if has_label_smoothing:
        tiles.store(div_z_ptr + div_z_rows, div_sum_z, mask=rows_mask)
    lse_rows = tiles.offset(rows, rows_shape, lse_strides_rows)
    tiles.store(lse_ptr + lse_rows, lse, mask=rows_mask)
    penalty_rows = tiles.offset(rows, rows_shape, penalty_strides_rows)
    tiles.store(penalty_ptr + penalty_rows, penalty, mask=rows_mask)


@triton.jit
def linear_cross_entropy_forward_tiles1_nested(
    x_ptr, weight_ptr, saved_peak_ptr, saved_denominator_ptr, div_z_ptr, lse_ptr, penalty_ptr,
    div_softcap, softcap, z_loss, has_softcap, v_count, has_z_loss, has_saved_peak,
    has_saved_denominator, has_label_smoothing, rows_size, rows_shape, rows_blocks, v_size,
    v_blocks, k_size, k_blocks, x_strides_rows, x_stride_k, weight_stride_v, weight_stride_k,
    saved_peak_strides_rows, saved_denominator_strides_rows, div_z_strides_rows, lse_strides_rows,
    penalty_strides_rows, BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr, BLOCK_K: tl.constexpr,
    STAGES: tl.constexpr, PHASES: tl.constexpr, COPY_ENGINE: tl.constexpr, TF32: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_step = tl.program_id(0).to(INDEX)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    v_steps = tiles.steps(0, v_blocks, 0, v_size, BLOCK_V)
    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    x_blocks = products.describe(x_ptr, (rows_size, k_size), (x_strides_rows[0], x_stride_k), BLOCK_ROWS, BLOCK_K) if COPY_ENGINE else None
    weight_blocks = products.describe(weight_ptr, (v_size, k_size), (weight_stride_v, weight_stride_k), BLOCK_V, BLOCK_K) if COPY_ENGINE else None
    z_sum = tl.full([BLOCK_ROWS], 0.0, FLOAT)
    z_peak = tl.full([BLOCK_ROWS], float("-inf"), FLOAT)
    z_total = tl.full([BLOCK_ROWS], 0.0, FLOAT)
    for phase in tl.static_range(PHASES):
        for turn in tl.range(tiles.turns(v_steps, phase, PHASES), num_stages=STAGES):
            v_step, at_edge = tiles.take(v_steps, turn, phase, PHASES)
            v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
            v_mask = (v < v_size) | ~at_edge
            # logits = dot(x, weight, K)
            logits = tl.full([BLOCK_ROWS, BLOCK_V], 0, FLOAT)
            for k_step in tl.range(k_blocks, num_stages=STAGES):
                k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
                k_mask = k < k_size
                # logits = dot(x, weight, K)
                x_ptrs = x_ptr + x_rows[:, None] + (k * x_stride_k)[None, :]
                mask = rows_mask[:, None] & k_mask[None, :]
                x_tile = products.load_block(x_blocks, x_stride_k, (rows_step * BLOCK_ROWS, k_step * BLOCK_K)) if COPY_ENGINE else tl.load(x_ptrs, mask=mask, other=0.0)
                weight_ptrs = weight_ptr + (v * weight_stride_v)[:, None] + (k * weight_stride_k)[None, :]
                mask_2 = v_mask[:, None] & k_mask[None, :]
                weight_tile = products.load_block(weight_blocks, weight_stride_k, (v_step * BLOCK_V, k_step * BLOCK_K)) if COPY_ENGINE else tl.load(weight_ptrs, mask=mask_2, other=0.0)
                logits = products.dot(x_tile, tl.trans(weight_tile), logits, TF32)
            # logits = dot(x, weight, K)
            # z = logits if softcap is None else softcap * tanh(logits / softcap)
            z = tl.where(has_softcap, softcap * words.tanh(logits * div_softcap), logits)
            # shift = 0 if label_smoothing is None else where( label_smoothing > 0, label_smoothing * (label - mean(z, V)), 0)
            z_sum = z_sum + tl.sum(tiles.where_if(at_edge, v_mask[None, :], z, 0.0), 1)
            # gradient of lse = logsumexp(z, V)
            z_padded = tiles.where_if(at_edge, v_mask[None, :], z, float("-inf"))
            z_peak, z_shift, z_rescale = tiles.raise_peak(z_peak, words.max_along(z_padded, 1))
            exp_z = words.fast_exp(z_padded - z_shift[:, None])
            z_total = z_total * z_rescale + tl.sum(exp_z, 1)

    # shift = 0 if label_smoothing is None else where( label_smoothing > 0, label_smoothing * (label - mean(z, V)), 0)
    div_z = z_sum / v_count
    # lse = logsumexp(z, V)
    log_denominator = words.log(z_total)
    lse = tl.where(words.isinf(z_peak), z_peak, z_peak + log_denominator)
    # penalty = 0 if z_loss is None else z_loss * lse * lse
    penalty = tl.where(has_z_loss, z_loss * lse * lse, 0.0)
    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    if has_saved_peak:
        tiles.store(saved_peak_ptr + saved_peak_rows, z_peak, mask=rows_mask)
    saved_denominator_rows = tiles.offset(rows, rows_shape, saved_denominator_strides_rows)
    saved_denominator_ptrs = saved_denominator_ptr + saved_denominator_rows
    if has_saved_denominator:
        tiles.store(saved_denominator_ptrs, z_total, mask=rows_mask)
    div_z_rows = tiles.offset(rows, rows_shape, div_z_strides_rows)
    if has_label_smoothing:
        tiles.store(div_z_ptr + div_z_rows, div_z, mask=rows_mask)
    lse_rows = tiles.offset(rows, rows_shape, lse_strides_rows)
    tiles.store(lse_ptr + lse_rows, lse, mask=rows_mask)
    penalty_rows = tiles.offset(rows, rows_shape, penalty_strides_rows)
    tiles.store(penalty_ptr + penalty_rows, penalty, mask=rows_mask)


@triton.jit
def linear_cross_entropy_forward_tiles1_nested_split(
    x_ptr, weight_ptr, sum_z_parts_2_ptr, peak_parts_2_ptr, denominator_parts_2_ptr, div_softcap,
    softcap, has_softcap, has_label_smoothing, rows_size, rows_shape, rows_blocks, v_size, v_blocks,
    v_parts, k_size, k_blocks, x_strides_rows, x_stride_k, weight_stride_v, weight_stride_k,
    sum_z_parts_2_strides_rows, sum_z_parts_2_stride_v_piece_2, peak_parts_2_strides_rows,
    peak_parts_2_stride_v_piece_2, denominator_parts_2_strides_rows,
    denominator_parts_2_stride_v_piece_2, BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr,
    BLOCK_K: tl.constexpr, STAGES: tl.constexpr, PHASES: tl.constexpr, COPY_ENGINE: tl.constexpr,
    TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    v_part = program % v_parts
    rows_step = program // v_parts
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    v_steps = tiles.steps(0, v_blocks, 0, v_size, BLOCK_V)
    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    x_blocks = products.describe(x_ptr, (rows_size, k_size), (x_strides_rows[0], x_stride_k), BLOCK_ROWS, BLOCK_K) if COPY_ENGINE else None
    weight_blocks = products.describe(weight_ptr, (v_size, k_size), (weight_stride_v, weight_stride_k), BLOCK_V, BLOCK_K) if COPY_ENGINE else None
    z_sum = tl.full([BLOCK_ROWS], 0.0, FLOAT)
    z_peak = tl.full([BLOCK_ROWS], float("-inf"), FLOAT)
    z_total = tl.full([BLOCK_ROWS], 0.0, FLOAT)
    for phase in tl.static_range(PHASES):
        for turn in tl.range(v_part, tiles.turns(v_steps, phase, PHASES), v_parts, num_stages=STAGES):
            v_step, at_edge = tiles.take(v_steps, turn, phase, PHASES)
            v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
            v_mask = (v < v_size) | ~at_edge
            # logits = dot(x, weight, K)
            logits = tl.full([BLOCK_ROWS, BLOCK_V], 0, FLOAT)
            for k_step in tl.range(k_blocks, num_stages=STAGES):
                k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
                k_mask = k < k_size
                # logits = dot(x, weight, K)
                x_ptrs = x_ptr + x_rows[:, None] + (k * x_stride_k)[None, :]
                mask = rows_mask[:, None] & k_mask[None, :]
                x_tile = products.load_block(x_blocks, x_stride_k, (rows_step * BLOCK_ROWS, k_step * BLOCK_K)) if COPY_ENGINE else tl.load(x_ptrs, mask=mask, other=0.0)
                weight_ptrs = weight_ptr + (v * weight_stride_v)[:, None] + (k * weight_stride_k)[None, :]
                mask_2 = v_mask[:, None] & k_mask[None, :]
                weight_tile = products.load_block(weight_blocks, weight_stride_k, (v_step * BLOCK_V, k_step * BLOCK_K)) if COPY_ENGINE else tl.load(weight_ptrs, mask=mask_2, other=0.0)
                logits = products.dot(x_tile, tl.trans(weight_tile), logits, TF32)
            # logits = dot(x, weight, K)
            # z = logits if softcap is None else softcap * tanh(logits / softcap)
            z = tl.where(has_softcap, softcap * words.tanh(logits * div_softcap), logits)
            # shift = 0 if label_smoothing is None else where( label_smoothing > 0, label_smoothing * (label - mean(z, V)), 0)
            z_sum = z_sum + tl.sum(tiles.where_if(at_edge, v_mask[None, :], z, 0.0), 1)
            # gradient of lse = logsumexp(z, V)
            z_padded = tiles.where_if(at_edge, v_mask[None, :], z, float("-inf"))
            z_peak, z_shift, z_rescale = tiles.raise_peak(z_peak, words.max_along(z_padded, 1))
            exp_z = words.fast_exp(z_padded - z_shift[:, None])
            z_total = z_total * z_rescale + tl.sum(exp_z, 1)

    sum_z_parts_2_rows = tiles.offset(rows, rows_shape, sum_z_parts_2_strides_rows)
    sum_z_parts_2_ptrs = sum_z_parts_2_ptr + v_part * sum_z_parts_2_stride_v_piece_2 + sum_z_parts_2_rows
    if has_label_smoothing:
        tiles.store(sum_z_parts_2_ptrs, z_sum, mask=rows_mask)
    peak_parts_2_rows = tiles.offset(rows, rows_shape, peak_parts_2_strides_rows)
    peak_parts_2_ptrs = peak_parts_2_ptr + v_part * peak_parts_2_stride_v_piece_2 + peak_parts_2_rows
    tiles.store(peak_parts_2_ptrs, z_peak, mask=rows_mask)
    denominator_parts_2_rows = tiles.offset(rows, rows_shape, denominator_parts_2_strides_rows)
    denominator_parts_2_ptrs = denominator_parts_2_ptr + v_part * denominator_parts_2_stride_v_piece_2 + denominator_parts_2_rows
    tiles.store(denominator_parts_2_ptrs, z_total, mask=rows_mask)


@triton.jit
def linear_cross_entropy_forward_tiles1_nested_split_finish(
    sum_z_parts_2_ptr, peak_parts_2_ptr, denominator_parts_2_ptr, saved_peak_ptr,
    saved_denominator_ptr, div_z_ptr, lse_ptr, penalty_ptr, z_loss, has_label_smoothing, v_count,
    has_z_loss, has_saved_peak, has_saved_denominator, v_piece_2_size, v_piece_2_blocks, rows_size,
    rows_shape, sum_z_parts_2_stride_v_piece_2, sum_z_parts_2_strides_rows,
    peak_parts_2_stride_v_piece_2, peak_parts_2_strides_rows, denominator_parts_2_stride_v_piece_2,
    denominator_parts_2_strides_rows, saved_peak_strides_rows, saved_denominator_strides_rows,
    div_z_strides_rows, lse_strides_rows, penalty_strides_rows, BLOCK_V_PIECE_2: tl.constexpr,
    BLOCK_ROWS: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_V_PIECE_2: tl.constexpr, WIDTH_V_PIECE_2: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    rows_step = tl.program_id(0).to(INDEX)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    sum_z_parts_2_rows = tiles.offset(rows, rows_shape, sum_z_parts_2_strides_rows)
    peak_parts_2_rows = tiles.offset(rows, rows_shape, peak_parts_2_strides_rows)
    sum_z_parts_2_sum = tl.full([LANES_V_PIECE_2, BLOCK_ROWS], 0.0, FLOAT)
    peak_parts_2_max = tl.full([LANES_V_PIECE_2, BLOCK_ROWS], float("-inf"), FLOAT)
    for v_piece_2_step in tl.range(v_piece_2_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        v_piece_2 = v_piece_2_step * BLOCK_V_PIECE_2 + tl.arange(0, BLOCK_V_PIECE_2)
        v_piece_2_mask = v_piece_2 < v_piece_2_size
        sum_z_parts_2_ptrs = sum_z_parts_2_ptr + (v_piece_2 * sum_z_parts_2_stride_v_piece_2)[:, None] + sum_z_parts_2_rows[None, :]
        mask = v_piece_2_mask[:, None] & rows_mask[None, :]
        sum_z_parts_2 = conversions.widen(
            tl.load(sum_z_parts_2_ptrs, mask=mask & has_label_smoothing),
            FLOAT,
        )
        peak_parts_2_ptrs = peak_parts_2_ptr + (v_piece_2 * peak_parts_2_stride_v_piece_2)[:, None] + peak_parts_2_rows[None, :]
        peak_parts_2 = conversions.widen(
            tl.load(peak_parts_2_ptrs, mask=mask, eviction_policy="evict_last"),
            FLOAT,
        )
        # shift = 0 if label_smoothing is None else where( label_smoothing > 0, label_smoothing * (label - mean(z, V)), 0)
        sum_z_parts_2_sum = sum_z_parts_2_sum + tiles.fold(tl.sum, tl.where(v_piece_2_mask[:, None], sum_z_parts_2, 0.0), 0, LANES_V_PIECE_2, WIDTH_V_PIECE_2)
        # gradient of lse = logsumexp(z, V)
        peak_parts_2_max = words.maximum(
            peak_parts_2_max,
            tiles.fold(words.max_along, tl.where(v_piece_2_mask[:, None], peak_parts_2, float("-inf")), 0, LANES_V_PIECE_2, WIDTH_V_PIECE_2),
        )
    sum_z = tl.sum(sum_z_parts_2_sum, 0)
    peak = words.max_along(peak_parts_2_max, 0)

    denominator_parts_2_rows = tiles.offset(rows, rows_shape, denominator_parts_2_strides_rows)
    mul_denominator_parts_2_sum = tl.full([LANES_V_PIECE_2, BLOCK_ROWS], 0.0, FLOAT)
    for v_piece_2_step in tl.range(v_piece_2_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        v_piece_2 = (v_piece_2_blocks - 1 - v_piece_2_step) * BLOCK_V_PIECE_2 + tl.arange(0, BLOCK_V_PIECE_2)
        v_piece_2_mask = v_piece_2 < v_piece_2_size
        peak_parts_2_ptrs = peak_parts_2_ptr + (v_piece_2 * peak_parts_2_stride_v_piece_2)[:, None] + peak_parts_2_rows[None, :]
        mask = v_piece_2_mask[:, None] & rows_mask[None, :]
        peak_parts_2 = conversions.widen(
            tl.load(peak_parts_2_ptrs, mask=mask, eviction_policy="evict_first"),
            FLOAT,
        )
        denominator_parts_2_ptrs = denominator_parts_2_ptr + (v_piece_2 * denominator_parts_2_stride_v_piece_2)[:, None] + denominator_parts_2_rows[None, :]
        denominator_parts_2 = conversions.widen(tl.load(denominator_parts_2_ptrs, mask=mask), FLOAT)
        # gradient of lse = logsumexp(z, V)
        mul_denominator_parts_2 = denominator_parts_2 * words.fast_exp(peak_parts_2 - peak[None, :])
        mul_denominator_parts_2_sum = mul_denominator_parts_2_sum + tiles.fold(tl.sum, tl.where(v_piece_2_mask[:, None], mul_denominator_parts_2, 0.0), 0, LANES_V_PIECE_2, WIDTH_V_PIECE_2)
    denominator = tl.sum(mul_denominator_parts_2_sum, 0)

    # shift = 0 if label_smoothing is None else where( label_smoothing > 0, label_smoothing * (label - mean(z, V)), 0)
    div_sum_z = sum_z / v_count
    # lse = logsumexp(z, V)
    log_denominator = words.log(denominator)
    lse = tl.where(words.isinf(peak), peak, peak + log_denominator)
    # penalty = 0 if z_loss is None else z_loss * lse * lse
    penalty = tl.where(has_z_loss, z_loss * lse * lse, 0.0)
    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    if has_saved_peak:
        tiles.store(saved_peak_ptr + saved_peak_rows, peak, mask=rows_mask)
    saved_denominator_rows = tiles.offset(rows, rows_shape, saved_denominator_strides_rows)
    saved_denominator_ptrs = saved_denominator_ptr + saved_denominator_rows
    if has_saved_denominator:
        tiles.store(saved_denominator_ptrs, denominator, mask=rows_mask)
    div_z_rows = tiles.offset(rows, rows_shape, div_z_strides_rows)
    if has_label_smoothing:
        tiles.store(div_z_ptr + div_z_rows, div_sum_z, mask=rows_mask)
    lse_rows = tiles.offset(rows, rows_shape, lse_strides_rows)
    tiles.store(lse_ptr + lse_rows, lse, mask=rows_mask)
    penalty_rows = tiles.offset(rows, rows_shape, penalty_strides_rows)
    tiles.store(penalty_ptr + penalty_rows, penalty, mask=rows_mask)


@triton.jit
def linear_cross_entropy_forward_tiles2_looped(
    x_ptr, target_ptr, weight_ptr, div_z_ptr, lse_ptr, penalty_ptr, where_valid_ptr, ignore_index,
    div_softcap, softcap, label_smoothing, gt_label_smoothing, v_count_2, has_label_smoothing,
    has_softcap, rows_size, rows_shape, k_size, k_blocks, x_strides_rows, x_stride_k,
    target_strides_rows, weight_stride_k, weight_stride_v, div_z_strides_rows, lse_strides_rows,
    penalty_strides_rows, where_valid_strides_rows, BLOCK_ROWS: tl.constexpr, BLOCK_K: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_K: tl.constexpr, WIDTH_K: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_step = tl.program_id(0).to(INDEX)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    target_rows = tiles.offset(rows, rows_shape, target_strides_rows)
    target = tl.load(target_ptr + target_rows, mask=rows_mask).to(tl.int64)
    # valid = target != ignore_index
    valid = target != ignore_index
    weight_in_range = (tl.where(valid, target, 0) >= 0) & (tl.where(valid, target, 0) < v_count_2)
    mul_x_sum = tl.full([BLOCK_ROWS, LANES_K], 0.0, FLOAT)
    for k_step in tl.range(k_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size
        x_ptrs = x_ptr + x_rows[:, None] + (k * x_stride_k)[None, :]
        mask = rows_mask[:, None] & k_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask), FLOAT)
        # label = at(z, V=where(valid, target, 0))
        weight_ptrs = weight_ptr + (k * weight_stride_k)[None, :] + (tl.where(valid, target, 0) * weight_stride_v)[:, None]
        at_weight = conversions.widen(
            tl.load(weight_ptrs, mask=mask & weight_in_range[:, None]),
            FLOAT,
        )
        # logits = dot(x, weight, K)
        mul_x_sum = mul_x_sum + tiles.fold(tl.sum, tl.where(k_mask[None, :], x * at_weight, 0.0), 1, LANES_K, WIDTH_K)
    sum_x = tl.sum(mul_x_sum, 1)

    div_z_rows = tiles.offset(rows, rows_shape, div_z_strides_rows)
    div_z = conversions.widen(
        tl.load(div_z_ptr + div_z_rows, mask=rows_mask & has_label_smoothing),
        FLOAT,
    )
    lse_rows = tiles.offset(rows, rows_shape, lse_strides_rows)
    lse = conversions.widen(tl.load(lse_ptr + lse_rows, mask=rows_mask), FLOAT)
    penalty_rows = tiles.offset(rows, rows_shape, penalty_strides_rows)
    penalty = conversions.widen(tl.load(penalty_ptr + penalty_rows, mask=rows_mask), FLOAT)
    # z = logits if softcap is None else softcap * tanh(logits / softcap)
    label = tl.where(has_softcap, softcap * words.tanh(sum_x * div_softcap), sum_x)
    # shift = 0 if label_smoothing is None else where( label_smoothing > 0, label_smoothing * (label - mean(z, V)), 0)
    where_label = tl.where(gt_label_smoothing, label_smoothing * (label - div_z), 0.0)
    shift = tl.where(has_label_smoothing, where_label, 0.0)
    # loss = sum(where(valid, lse - label + shift + penalty, 0), ...) / sum(valid, ...)
    where_valid = tl.where(valid, lse - label + shift + penalty, 0.0)
    where_valid_rows = tiles.offset(rows, rows_shape, where_valid_strides_rows)
    tiles.store(where_valid_ptr + where_valid_rows, where_valid, mask=rows_mask)
    tl.device_assert(
        tl.where(rows_mask, weight_in_range, True),
        "an index into weight is out of range",
    )


@triton.jit
def linear_cross_entropy_forward_tiles2_split(
    x_ptr, target_ptr, weight_ptr, sum_x_parts_ptr, ignore_index, v_count_2, rows_size, rows_shape,
    k_size, k_blocks, k_parts, x_strides_rows, x_stride_k, target_strides_rows, weight_stride_k,
    weight_stride_v, sum_x_parts_strides_rows, sum_x_parts_stride_k_piece, BLOCK_ROWS: tl.constexpr,
    BLOCK_K: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_K: tl.constexpr,
    WIDTH_K: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    k_part = program % k_parts
    rows_step = program // k_parts
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    target_rows = tiles.offset(rows, rows_shape, target_strides_rows)
    target = tl.load(target_ptr + target_rows, mask=rows_mask).to(tl.int64)
    # valid = target != ignore_index
    valid = target != ignore_index
    weight_in_range = (tl.where(valid, target, 0) >= 0) & (tl.where(valid, target, 0) < v_count_2)
    mul_x_sum = tl.full([BLOCK_ROWS, LANES_K], 0.0, FLOAT)
    for k_step in tl.range(k_part, k_blocks, k_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size
        x_ptrs = x_ptr + x_rows[:, None] + (k * x_stride_k)[None, :]
        mask = rows_mask[:, None] & k_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask), FLOAT)
        # label = at(z, V=where(valid, target, 0))
        weight_ptrs = weight_ptr + (k * weight_stride_k)[None, :] + (tl.where(valid, target, 0) * weight_stride_v)[:, None]
        at_weight = conversions.widen(
            tl.load(weight_ptrs, mask=mask & weight_in_range[:, None]),
            FLOAT,
        )
        # logits = dot(x, weight, K)
        mul_x_sum = mul_x_sum + tiles.fold(tl.sum, tl.where(k_mask[None, :], x * at_weight, 0.0), 1, LANES_K, WIDTH_K)
    sum_x = tl.sum(mul_x_sum, 1)

    sum_x_parts_rows = tiles.offset(rows, rows_shape, sum_x_parts_strides_rows)
    sum_x_parts_ptrs = sum_x_parts_ptr + k_part * sum_x_parts_stride_k_piece + sum_x_parts_rows
    tiles.store(sum_x_parts_ptrs, sum_x, mask=rows_mask)
    tl.device_assert(
        tl.where(rows_mask, weight_in_range, True),
        "an index into weight is out of range",
    )


@triton.jit
def linear_cross_entropy_forward_tiles2_split_finish(
    sum_x_parts_ptr, target_ptr, div_z_ptr, lse_ptr, penalty_ptr, where_valid_ptr, ignore_index,
    div_softcap, softcap, label_smoothing, gt_label_smoothing, has_label_smoothing, has_softcap,
    k_piece_size, k_piece_blocks, rows_size, rows_shape, sum_x_parts_stride_k_piece,
    sum_x_parts_strides_rows, target_strides_rows, div_z_strides_rows, lse_strides_rows,
    penalty_strides_rows, where_valid_strides_rows, BLOCK_K_PIECE: tl.constexpr,
    BLOCK_ROWS: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_K_PIECE: tl.constexpr, WIDTH_K_PIECE: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    rows_step = tl.program_id(0).to(INDEX)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    sum_x_parts_rows = tiles.offset(rows, rows_shape, sum_x_parts_strides_rows)
    sum_x_parts_sum = tl.full([LANES_K_PIECE, BLOCK_ROWS], 0.0, FLOAT)
    for k_piece_step in tl.range(k_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        k_piece = k_piece_step * BLOCK_K_PIECE + tl.arange(0, BLOCK_K_PIECE)
        k_piece_mask = k_piece < k_piece_size
        sum_x_parts_ptrs = sum_x_parts_ptr + (k_piece * sum_x_parts_stride_k_piece)[:, None] + sum_x_parts_rows[None, :]
        mask = k_piece_mask[:, None] & rows_mask[None, :]
        sum_x_parts = conversions.widen(tl.load(sum_x_parts_ptrs, mask=mask), FLOAT)
        # logits = dot(x, weight, K)
        sum_x_parts_sum = sum_x_parts_sum + tiles.fold(tl.sum, tl.where(k_piece_mask[:, None], sum_x_parts, 0.0), 0, LANES_K_PIECE, WIDTH_K_PIECE)
    sum_x = tl.sum(sum_x_parts_sum, 0)

    target_rows = tiles.offset(rows, rows_shape, target_strides_rows)
    target = tl.load(target_ptr + target_rows, mask=rows_mask).to(tl.int64)
    div_z_rows = tiles.offset(rows, rows_shape, div_z_strides_rows)
    div_z = conversions.widen(
        tl.load(div_z_ptr + div_z_rows, mask=rows_mask & has_label_smoothing),
        FLOAT,
    )
    lse_rows = tiles.offset(rows, rows_shape, lse_strides_rows)
    lse = conversions.widen(tl.load(lse_ptr + lse_rows, mask=rows_mask), FLOAT)
    penalty_rows = tiles.offset(rows, rows_shape, penalty_strides_rows)
    penalty = conversions.widen(tl.load(penalty_ptr + penalty_rows, mask=rows_mask), FLOAT)
    # valid = target != ignore_index
    valid = target != ignore_index
    # z = logits if softcap is None else softcap * tanh(logits / softcap)
    label = tl.where(has_softcap, softcap * words.tanh(sum_x * div_softcap), sum_x)
    # shift = 0 if label_smoothing is None else where( label_smoothing > 0, label_smoothing * (label - mean(z, V)), 0)
    where_label = tl.where(gt_label_smoothing, label_smoothing * (label - div_z), 0.0)
    shift = tl.where(has_label_smoothing, where_label, 0.0)
    # loss = sum(where(valid, lse - label + shift + penalty, 0), ...) / sum(valid, ...)
    where_valid = tl.where(valid, lse - label + shift + penalty, 0.0)
    where_valid_rows = tiles.offset(rows, rows_shape, where_valid_strides_rows)
    tiles.store(where_valid_ptr + where_valid_rows, where_valid, mask=rows_mask)


@triton.jit
def linear_cross_entropy_forward_tiles3_looped(
    target_ptr, where_valid_ptr, loss_ptr, saved_sum_ptr, ignore_index, has_saved_sum, rows_size,
    rows_shape, rows_blocks, target_strides_rows, where_valid_strides_rows,
    BLOCK_ROWS: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_ROWS: tl.constexpr,
    WIDTH_ROWS: tl.constexpr, FLOAT: tl.constexpr,
):
    valid_sum = tl.full([LANES_ROWS], 0, tl.int64)
    where_valid_sum = tl.full([LANES_ROWS], 0.0, FLOAT)
    for rows_step in tl.range(rows_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        target_rows = tiles.offset(rows, rows_shape, target_strides_rows)
        target = tl.load(target_ptr + target_rows, mask=rows_mask).to(tl.int64)
        where_valid_rows = tiles.offset(rows, rows_shape, where_valid_strides_rows)
        where_valid = conversions.widen(
            tl.load(where_valid_ptr + where_valid_rows, mask=rows_mask),
            FLOAT,
        )
        # valid = target != ignore_index
        valid = target != ignore_index
        # loss = sum(where(valid, lse - label + shift + penalty, 0), ...) / sum(valid, ...)
        valid_sum = valid_sum + tiles.fold(tl.sum, tl.where(rows_mask, valid.to(tl.int64), 0), 0, LANES_ROWS, WIDTH_ROWS)
        where_valid_sum = where_valid_sum + tiles.fold(tl.sum, tl.where(rows_mask, where_valid, 0.0), 0, LANES_ROWS, WIDTH_ROWS)
    sum_valid = tl.sum(valid_sum, 0)
    sum_where_valid = tl.sum(where_valid_sum, 0)

    # loss = sum(where(valid, lse - label + shift + penalty, 0), ...) / sum(valid, ...)
    valid_2 = sum_valid.to(FLOAT)
    loss = sum_where_valid / valid_2
    tiles.store(loss_ptr, loss)
    if has_saved_sum:
        tiles.store(saved_sum_ptr, valid_2)


@triton.jit
def linear_cross_entropy_forward_tiles3_split(
    target_ptr, where_valid_ptr, sum_valid_parts_ptr, sum_where_valid_parts_ptr, ignore_index,
    rows_size, rows_shape, rows_blocks, rows_parts, target_strides_rows, where_valid_strides_rows,
    sum_valid_parts_stride_rows_piece, sum_where_valid_parts_stride_rows_piece,
    BLOCK_ROWS: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_ROWS: tl.constexpr,
    WIDTH_ROWS: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_part = tl.program_id(0).to(INDEX)

    valid_sum = tl.full([LANES_ROWS], 0, tl.int64)
    where_valid_sum = tl.full([LANES_ROWS], 0.0, FLOAT)
    for rows_step in tl.range(rows_part, rows_blocks, rows_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        target_rows = tiles.offset(rows, rows_shape, target_strides_rows)
        target = tl.load(target_ptr + target_rows, mask=rows_mask).to(tl.int64)
        where_valid_rows = tiles.offset(rows, rows_shape, where_valid_strides_rows)
        where_valid = conversions.widen(
            tl.load(where_valid_ptr + where_valid_rows, mask=rows_mask),
            FLOAT,
        )
        # valid = target != ignore_index
        valid = target != ignore_index
        # loss = sum(where(valid, lse - label + shift + penalty, 0), ...) / sum(valid, ...)
        valid_sum = valid_sum + tiles.fold(tl.sum, tl.where(rows_mask, valid.to(tl.int64), 0), 0, LANES_ROWS, WIDTH_ROWS)
        where_valid_sum = where_valid_sum + tiles.fold(tl.sum, tl.where(rows_mask, where_valid, 0.0), 0, LANES_ROWS, WIDTH_ROWS)
    sum_valid = tl.sum(valid_sum, 0)
    sum_where_valid = tl.sum(where_valid_sum, 0)

    sum_valid_parts_ptrs = sum_valid_parts_ptr + rows_part * sum_valid_parts_stride_rows_piece
    tiles.store(sum_valid_parts_ptrs, sum_valid)
    sum_where_valid_parts_ptrs = sum_where_valid_parts_ptr + rows_part * sum_where_valid_parts_stride_rows_piece
    tiles.store(sum_where_valid_parts_ptrs, sum_where_valid)


@triton.jit
def linear_cross_entropy_forward_tiles3_split_finish(
    sum_valid_parts_ptr, sum_where_valid_parts_ptr, loss_ptr, saved_sum_ptr, has_saved_sum,
    rows_piece_size, rows_piece_blocks, sum_valid_parts_stride_rows_piece,
    sum_where_valid_parts_stride_rows_piece, BLOCK_ROWS_PIECE: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_ROWS_PIECE: tl.constexpr, WIDTH_ROWS_PIECE: tl.constexpr,
    FLOAT: tl.constexpr,
):
    sum_valid_parts_sum = tl.full([LANES_ROWS_PIECE], 0, tl.int64)
    sum_where_valid_parts_sum = tl.full([LANES_ROWS_PIECE], 0.0, FLOAT)
    for rows_piece_step in tl.range(rows_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows_piece = rows_piece_step * BLOCK_ROWS_PIECE + tl.arange(0, BLOCK_ROWS_PIECE)
        rows_piece_mask = rows_piece < rows_piece_size
        sum_valid_parts_ptrs = sum_valid_parts_ptr + rows_piece * sum_valid_parts_stride_rows_piece
        sum_valid_parts = tl.load(sum_valid_parts_ptrs, mask=rows_piece_mask).to(tl.int64)
        sum_where_valid_parts_ptrs = sum_where_valid_parts_ptr + rows_piece * sum_where_valid_parts_stride_rows_piece
        sum_where_valid_parts = conversions.widen(
            tl.load(sum_where_valid_parts_ptrs, mask=rows_piece_mask),
            FLOAT,
        )
        # loss = sum(where(valid, lse - label + shift + penalty, 0), ...) / sum(valid, ...)
        sum_valid_parts_sum = sum_valid_parts_sum + tiles.fold(tl.sum, tl.where(rows_piece_mask, sum_valid_parts, 0), 0, LANES_ROWS_PIECE, WIDTH_ROWS_PIECE)
        sum_where_valid_parts_sum = sum_where_valid_parts_sum + tiles.fold(tl.sum, tl.where(rows_piece_mask, sum_where_valid_parts, 0.0), 0, LANES_ROWS_PIECE, WIDTH_ROWS_PIECE)
    sum_valid = tl.sum(sum_valid_parts_sum, 0)
    sum_where_valid = tl.sum(sum_where_valid_parts_sum, 0)

    # loss = sum(where(valid, lse - label + shift + penalty, 0), ...) / sum(valid, ...)
    sum_valid_2 = sum_valid.to(FLOAT)
    loss = sum_where_valid / sum_valid_2
    tiles.store(loss_ptr, loss)
    if has_saved_sum:
        tiles.store(saved_sum_ptr, sum_valid_2)


@triton.jit
def linear_cross_entropy_forward_staged1_tiled(
    x_ptr, weight_ptr, z_ptr, div_softcap, softcap, has_softcap, rows_size, rows_shape, rows_blocks,
    v_size, v_blocks, k_size, k_blocks, x_strides_rows, x_stride_k, weight_stride_v,
    weight_stride_k, z_strides_rows, z_stride_v, BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr,
    BLOCK_K: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    v_step = program % v_blocks
    rows_step = program // v_blocks
    rows_step, v_step = tl.swizzle2d(rows_step, v_step, rows_blocks, v_blocks, 8)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
    v_mask = v < v_size

    logits = tl.full([BLOCK_ROWS, BLOCK_V], 0, FLOAT)
    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    for k_step in tl.range(k_blocks, num_stages=STAGES):
        k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size
        # logits = dot(x, weight, K)
        x_ptrs = x_ptr + x_rows[:, None] + (k * x_stride_k)[None, :]
        mask = rows_mask[:, None] & k_mask[None, :]
        x_tile = tl.load(x_ptrs, mask=mask, other=0.0)
        weight_ptrs = weight_ptr + (v * weight_stride_v)[:, None] + (k * weight_stride_k)[None, :]
        mask_2 = v_mask[:, None] & k_mask[None, :]
        weight_tile = tl.load(weight_ptrs, mask=mask_2, other=0.0)
        logits = products.dot(x_tile, tl.trans(weight_tile), logits, TF32)

    # z = logits if softcap is None else softcap * tanh(logits / softcap)
    z = tl.where(has_softcap, softcap * words.tanh(logits * div_softcap), logits)
    z_rows = tiles.offset(rows, rows_shape, z_strides_rows)
    z_ptrs = z_ptr + z_rows[:, None] + (v * z_stride_v)[None, :]
    mask_3 = rows_mask[:, None] & v_mask[None, :]
    tiles.store(z_ptrs, z, mask=mask_3)


@triton.jit
def linear_cross_entropy_forward_staged1_split(
    x_ptr, weight_ptr, logits_parts_ptr, rows_size, rows_shape, rows_blocks, v_size, v_blocks,
    k_size, k_blocks, k_parts, x_strides_rows, x_stride_k, weight_stride_v, weight_stride_k,
    logits_parts_strides_rows, logits_parts_stride_v, logits_parts_stride_k_piece_2,
    BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr, BLOCK_K: tl.constexpr, STAGES: tl.constexpr,
    TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    k_part = program % k_parts
    v_step = program // k_parts % v_blocks
    rows_step = program // k_parts // v_blocks
    rows_step, v_step = tl.swizzle2d(rows_step, v_step, rows_blocks, v_blocks, 8)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
    v_mask = v < v_size

    logits = tl.full([BLOCK_ROWS, BLOCK_V], 0, FLOAT)
    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    for k_step in tl.range(k_part, k_blocks, k_parts, num_stages=STAGES):
        k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size
        # logits = dot(x, weight, K)
        x_ptrs = x_ptr + x_rows[:, None] + (k * x_stride_k)[None, :]
        mask = rows_mask[:, None] & k_mask[None, :]
        x_tile = tl.load(x_ptrs, mask=mask, other=0.0)
        weight_ptrs = weight_ptr + (v * weight_stride_v)[:, None] + (k * weight_stride_k)[None, :]
        mask_2 = v_mask[:, None] & k_mask[None, :]
        weight_tile = tl.load(weight_ptrs, mask=mask_2, other=0.0)
        logits = products.dot(x_tile, tl.trans(weight_tile), logits, TF32)

    logits_parts_rows = tiles.offset(rows, rows_shape, logits_parts_strides_rows)
    logits_parts_ptrs = logits_parts_ptr + k_part * logits_parts_stride_k_piece_2 + logits_parts_rows[:, None] + (v * logits_parts_stride_v)[None, :]
    mask_3 = rows_mask[:, None] & v_mask[None, :]
    tiles.store(logits_parts_ptrs, logits, mask=mask_3)


@triton.jit
def linear_cross_entropy_forward_staged1_split_finish(
    logits_parts_ptr, z_ptr, div_softcap, softcap, has_softcap, k_piece_2_size, k_piece_2_blocks,
    rows_v_size, rows_v_shape, logits_parts_stride_k_piece_2, logits_parts_strides_rows_v,
    z_strides_rows_v, BLOCK_K_PIECE_2: tl.constexpr, BLOCK_ROWS_V: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_K_PIECE_2: tl.constexpr,
    WIDTH_K_PIECE_2: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_v_step = tl.program_id(0).to(INDEX)
    rows_v = rows_v_step * BLOCK_ROWS_V + tl.arange(0, BLOCK_ROWS_V)
    rows_v_mask = rows_v < rows_v_size

    logits_parts_rows_v = tiles.offset(rows_v, rows_v_shape, logits_parts_strides_rows_v)
    logits_parts_sum = tl.full([LANES_K_PIECE_2, BLOCK_ROWS_V], 0.0, FLOAT)
    for k_piece_2_step in tl.range(k_piece_2_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        k_piece_2 = k_piece_2_step * BLOCK_K_PIECE_2 + tl.arange(0, BLOCK_K_PIECE_2)
        k_piece_2_mask = k_piece_2 < k_piece_2_size
        logits_parts_ptrs = logits_parts_ptr + (k_piece_2 * logits_parts_stride_k_piece_2)[:, None] + logits_parts_rows_v[None, :]
        mask = k_piece_2_mask[:, None] & rows_v_mask[None, :]
        logits_parts = conversions.widen(tl.load(logits_parts_ptrs, mask=mask), FLOAT)
        # logits = dot(x, weight, K)
        logits_parts_sum = logits_parts_sum + tiles.fold(tl.sum, tl.where(k_piece_2_mask[:, None], logits_parts, 0.0), 0, LANES_K_PIECE_2, WIDTH_K_PIECE_2)
    logits = tl.sum(logits_parts_sum, 0)

    # z = logits if softcap is None else softcap * tanh(logits / softcap)
    z = tl.where(has_softcap, softcap * words.tanh(logits * div_softcap), logits)
    z_rows_v = tiles.offset(rows_v, rows_v_shape, z_strides_rows_v)
    tiles.store(z_ptr + z_rows_v, z, mask=rows_v_mask)


@triton.jit
def linear_cross_entropy_forward_staged1_persistent(
    x_ptr, weight_ptr, z_ptr, div_softcap, softcap, has_softcap, rows_size, rows_shape, rows_blocks,
    v_size, v_blocks, k_size, k_blocks, TILES, x_strides_rows, x_stride_k, weight_stride_v,
    weight_stride_k, z_strides_rows, z_stride_v, BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr,
    BLOCK_K: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    x_blocks = products.describe(
        x_ptr,
        (rows_size, k_size),
        (x_strides_rows[0], x_stride_k),
        BLOCK_ROWS,
        BLOCK_K,
    )
    weight_blocks = products.describe(
        weight_ptr,
        (v_size, k_size),
        (weight_stride_v, weight_stride_k),
        BLOCK_V,
        BLOCK_K,
    )
    for program in tl.range(tl.program_id(0), TILES, tl.num_programs(0), flatten=True, num_stages=STAGES):
        v_step = program % v_blocks
        rows_step = program // v_blocks
        rows_step, v_step = tl.swizzle2d(rows_step, v_step, rows_blocks, v_blocks, 8)
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
        v_mask = v < v_size

        logits = tl.full([BLOCK_ROWS, BLOCK_V], 0, FLOAT)
        for k_step in tl.range(k_blocks, num_stages=STAGES):
            # logits = dot(x, weight, K)
            x_tile = products.load_block(
                x_blocks,
                x_stride_k,
                (rows_step * BLOCK_ROWS, k_step * BLOCK_K),
            )
            weight_tile = products.load_block(
                weight_blocks,
                weight_stride_k,
                (v_step * BLOCK_V, k_step * BLOCK_K),
            )
            logits = products.dot(x_tile, tl.trans(weight_tile), logits, TF32)

        # z = logits if softcap is None else softcap * tanh(logits / softcap)
        z = tl.where(has_softcap, softcap * words.tanh(logits * div_softcap), logits)
        z_rows = tiles.offset(rows, rows_shape, z_strides_rows)
        z_ptrs = z_ptr + z_rows[:, None] + (v * z_stride_v)[None, :]
        mask = rows_mask[:, None] & v_mask[None, :]
        tiles.store(z_ptrs, z, mask=mask)


@triton.jit
def linear_cross_entropy_forward_staged1_unfused_finish(
    logits_ptr, z_ptr, div_softcap, softcap, has_softcap, rows_v_size, rows_v_shape,
    logits_strides_rows_v, z_strides_rows_v, BLOCK_ROWS_V: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    rows_v_step = tl.program_id(0).to(INDEX)
    rows_v = rows_v_step * BLOCK_ROWS_V + tl.arange(0, BLOCK_ROWS_V)
    rows_v_mask = rows_v < rows_v_size

    logits_rows_v = tiles.offset(rows_v, rows_v_shape, logits_strides_rows_v)
    logits = conversions.widen(tl.load(logits_ptr + logits_rows_v, mask=rows_v_mask), FLOAT)
    # z = logits if softcap is None else softcap * tanh(logits / softcap)
    z = tl.where(has_softcap, softcap * words.tanh(logits * div_softcap), logits)
    z_rows_v = tiles.offset(rows_v, rows_v_shape, z_strides_rows_v)
    tiles.store(z_ptr + z_rows_v, z, mask=rows_v_mask)


@triton.jit
def linear_cross_entropy_forward_staged2_looped(
    z_ptr, saved_peak_ptr, saved_denominator_ptr, sum_z_ptr, peak_ptr, denominator_ptr,
    has_saved_peak, has_saved_denominator, has_label_smoothing, rows_size, rows_shape, v_size,
    v_blocks, z_strides_rows, z_stride_v, saved_peak_strides_rows, saved_denominator_strides_rows,
    sum_z_strides_rows, peak_strides_rows, denominator_strides_rows, BLOCK_ROWS: tl.constexpr,
    BLOCK_V: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_V: tl.constexpr,
    WIDTH_V: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_step = tl.program_id(0).to(INDEX)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    z_rows = tiles.offset(rows, rows_shape, z_strides_rows)
    z_sum = tl.full([BLOCK_ROWS, LANES_V], 0.0, FLOAT)
    z_peak = tl.full([BLOCK_ROWS, LANES_V], float("-inf"), FLOAT)
    z_total = tl.full([BLOCK_ROWS, LANES_V], 0.0, FLOAT)
    for v_step in tl.range(v_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
        v_mask = v < v_size
        z_ptrs = z_ptr + z_rows[:, None] + (v * z_stride_v)[None, :]
        mask = rows_mask[:, None] & v_mask[None, :]
        z = conversions.widen(tl.load(z_ptrs, mask=mask), FLOAT)
        # shift = 0 if label_smoothing is None else where( label_smoothing > 0, label_smoothing * (label - mean(z, V)), 0)
        z_sum = z_sum + tiles.fold(tl.sum, tl.where(v_mask[None, :], z, 0.0), 1, LANES_V, WIDTH_V)
        # gradient of lse = logsumexp(z, V)
        z_padded = tl.where(v_mask[None, :], z, float("-inf"))
        z_peak, z_shift, z_rescale = tiles.raise_peak(
            z_peak,
            tiles.fold(words.max_along, z_padded, 1, LANES_V, WIDTH_V),
        )
        exp_z = words.fast_exp(tiles.less(z_padded, z_shift, 1, WIDTH_V))
        z_total = z_total * z_rescale + tiles.fold(tl.sum, exp_z, 1, LANES_V, WIDTH_V)
    sum_z = tl.sum(z_sum, 1)
    max_z = words.max_along(z_peak, 1)
    denominator = tl.sum(tiles.rescaled(z_total, z_peak, max_z[:, None]), 1)

    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    if has_saved_peak:
        tiles.store(saved_peak_ptr + saved_peak_rows, max_z, mask=rows_mask)
    saved_denominator_rows = tiles.offset(rows, rows_shape, saved_denominator_strides_rows)
    saved_denominator_ptrs = saved_denominator_ptr + saved_denominator_rows
    if has_saved_denominator:
        tiles.store(saved_denominator_ptrs, denominator, mask=rows_mask)
    sum_z_rows = tiles.offset(rows, rows_shape, sum_z_strides_rows)
    if has_label_smoothing:
        tiles.store(sum_z_ptr + sum_z_rows, sum_z, mask=rows_mask)
    peak_rows = tiles.offset(rows, rows_shape, peak_strides_rows)
    tiles.store(peak_ptr + peak_rows, max_z, mask=rows_mask)
    denominator_rows = tiles.offset(rows, rows_shape, denominator_strides_rows)
    tiles.store(denominator_ptr + denominator_rows, denominator, mask=rows_mask)


@triton.jit
def linear_cross_entropy_forward_staged2_peeled(
    z_ptr, saved_peak_ptr, saved_denominator_ptr, sum_z_ptr, peak_ptr, denominator_ptr,
    has_saved_peak, has_saved_denominator, has_label_smoothing, rows_size, rows_shape, v_size,
    v_blocks, z_strides_rows, z_stride_v, saved_peak_strides_rows, saved_denominator_strides_rows,
    sum_z_strides_rows, peak_strides_rows, denominator_strides_rows, BLOCK_V: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, VECTOR: tl.constexpr, ENDS_ALIGNED: tl.constexpr,
    LANES_V: tl.constexpr, WIDTH_V: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows = tl.program_id(0).to(INDEX)
    z_rows = tiles.offset(rows, rows_shape, z_strides_rows)
    lead = z_rows % VECTOR

    z_sum = tl.full([LANES_V], 0.0, FLOAT)
    z_peak = tl.full([LANES_V], float("-inf"), FLOAT)
    z_total = tl.full([LANES_V], 0.0, FLOAT)
    for v_step in tl.range(v_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        slot = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
        at_edge = (v_step == 0) | (v_step * BLOCK_V + BLOCK_V > v_size)
        v = slot - lead
        v_mask = (v >= 0) & (v < v_size)
        z_ptrs = z_ptr + z_rows // VECTOR * VECTOR + slot
        touched = tiles.touched_vectors(slot, lead, v_size, VECTOR)
        z = conversions.widen(tiles.load_peeled(z_ptrs, touched, v_mask, ENDS_ALIGNED), FLOAT)
        # shift = 0 if label_smoothing is None else where( label_smoothing > 0, label_smoothing * (label - mean(z, V)), 0)
        z_sum = z_sum + tiles.fold(tl.sum, tiles.where_if(at_edge, v_mask, z, 0.0), 0, LANES_V, WIDTH_V)
        # gradient of lse = logsumexp(z, V)
        z_padded = tiles.where_if(at_edge, v_mask, z, float("-inf"))
        z_peak, z_shift, z_rescale = tiles.raise_peak(
            z_peak,
            tiles.fold(words.max_along, z_padded, 0, LANES_V, WIDTH_V),
        )
        exp_z = words.fast_exp(tiles.less(z_padded, z_shift, 0, WIDTH_V))
        z_total = z_total * z_rescale + tiles.fold(tl.sum, exp_z, 0, LANES_V, WIDTH_V)
    sum_z = tl.sum(z_sum, 0)
    max_z = words.max_along(z_peak, 0)
    denominator = tl.sum(tiles.rescaled(z_total, z_peak, max_z), 0)

    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    if has_saved_peak:
        tiles.store(saved_peak_ptr + saved_peak_rows, max_z)
    saved_denominator_rows = tiles.offset(rows, rows_shape, saved_denominator_strides_rows)
    saved_denominator_ptrs = saved_denominator_ptr + saved_denominator_rows
    if has_saved_denominator:
        tiles.store(saved_denominator_ptrs, denominator)
    sum_z_rows = tiles.offset(rows, rows_shape, sum_z_strides_rows)
    if has_label_smoothing:
        tiles.store(sum_z_ptr + sum_z_rows, sum_z)
    peak_rows = tiles.offset(rows, rows_shape, peak_strides_rows)
    tiles.store(peak_ptr + peak_rows, max_z)
    denominator_rows = tiles.offset(rows, rows_shape, denominator_strides_rows)
    tiles.store(denominator_ptr + denominator_rows, denominator)


@triton.jit
def linear_cross_entropy_forward_staged2_split(
    z_ptr, sum_z_parts_3_ptr, peak_parts_3_ptr, denominator_parts_3_ptr, has_label_smoothing,
    rows_size, rows_shape, v_size, v_blocks, v_parts, z_strides_rows, z_stride_v,
    sum_z_parts_3_strides_rows, sum_z_parts_3_stride_v_piece_3, peak_parts_3_strides_rows,
    peak_parts_3_stride_v_piece_3, denominator_parts_3_strides_rows,
    denominator_parts_3_stride_v_piece_3, BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_V: tl.constexpr, WIDTH_V: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    v_part = program % v_parts
    rows_step = program // v_parts
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    z_rows = tiles.offset(rows, rows_shape, z_strides_rows)
    z_sum = tl.full([BLOCK_ROWS, LANES_V], 0.0, FLOAT)
    z_peak = tl.full([BLOCK_ROWS, LANES_V], float("-inf"), FLOAT)
    z_total = tl.full([BLOCK_ROWS, LANES_V], 0.0, FLOAT)
    for v_step in tl.range(v_part, v_blocks, v_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
        v_mask = v < v_size
        z_ptrs = z_ptr + z_rows[:, None] + (v * z_stride_v)[None, :]
        mask = rows_mask[:, None] & v_mask[None, :]
        z = conversions.widen(tl.load(z_ptrs, mask=mask), FLOAT)
        # shift = 0 if label_smoothing is None else where( label_smoothing > 0, label_smoothing * (label - mean(z, V)), 0)
        z_sum = z_sum + tiles.fold(tl.sum, tl.where(v_mask[None, :], z, 0.0), 1, LANES_V, WIDTH_V)
        # gradient of lse = logsumexp(z, V)
        z_padded = tl.where(v_mask[None, :], z, float("-inf"))
        z_peak, z_shift, z_rescale = tiles.raise_peak(
            z_peak,
            tiles.fold(words.max_along, z_padded, 1, LANES_V, WIDTH_V),
        )
        exp_z = words.fast_exp(tiles.less(z_padded, z_shift, 1, WIDTH_V))
        z_total = z_total * z_rescale + tiles.fold(tl.sum, exp_z, 1, LANES_V, WIDTH_V)
    sum_z = tl.sum(z_sum, 1)
    max_z = words.max_along(z_peak, 1)
    denominator = tl.sum(tiles.rescaled(z_total, z_peak, max_z[:, None]), 1)

    sum_z_parts_3_rows = tiles.offset(rows, rows_shape, sum_z_parts_3_strides_rows)
    sum_z_parts_3_ptrs = sum_z_parts_3_ptr + v_part * sum_z_parts_3_stride_v_piece_3 + sum_z_parts_3_rows
    if has_label_smoothing:
        tiles.store(sum_z_parts_3_ptrs, sum_z, mask=rows_mask)
    peak_parts_3_rows = tiles.offset(rows, rows_shape, peak_parts_3_strides_rows)
    peak_parts_3_ptrs = peak_parts_3_ptr + v_part * peak_parts_3_stride_v_piece_3 + peak_parts_3_rows
    tiles.store(peak_parts_3_ptrs, max_z, mask=rows_mask)
    denominator_parts_3_rows = tiles.offset(rows, rows_shape, denominator_parts_3_strides_rows)
    denominator_parts_3_ptrs = denominator_parts_3_ptr + v_part * denominator_parts_3_stride_v_piece_3 + denominator_parts_3_rows
    tiles.store(denominator_parts_3_ptrs, denominator, mask=rows_mask)


@triton.jit
def linear_cross_entropy_forward_staged2_split_finish(
    sum_z_parts_3_ptr, peak_parts_3_ptr, denominator_parts_3_ptr, saved_peak_ptr,
    saved_denominator_ptr, sum_z_ptr, peak_ptr, denominator_ptr, has_label_smoothing,
    has_saved_peak, has_saved_denominator, v_piece_3_size, v_piece_3_blocks, rows_size, rows_shape,
    sum_z_parts_3_stride_v_piece_3, sum_z_parts_3_strides_rows, peak_parts_3_stride_v_piece_3,
    peak_parts_3_strides_rows, denominator_parts_3_stride_v_piece_3,
    denominator_parts_3_strides_rows, saved_peak_strides_rows, saved_denominator_strides_rows,
    sum_z_strides_rows, peak_strides_rows, denominator_strides_rows, BLOCK_V_PIECE_3: tl.constexpr,
    BLOCK_ROWS: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_V_PIECE_3: tl.constexpr, WIDTH_V_PIECE_3: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    rows_step = tl.program_id(0).to(INDEX)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    sum_z_parts_3_rows = tiles.offset(rows, rows_shape, sum_z_parts_3_strides_rows)
    peak_parts_3_rows = tiles.offset(rows, rows_shape, peak_parts_3_strides_rows)
    sum_z_parts_3_sum = tl.full([LANES_V_PIECE_3, BLOCK_ROWS], 0.0, FLOAT)
    peak_parts_3_max = tl.full([LANES_V_PIECE_3, BLOCK_ROWS], float("-inf"), FLOAT)
    for v_piece_3_step in tl.range(v_piece_3_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        v_piece_3 = v_piece_3_step * BLOCK_V_PIECE_3 + tl.arange(0, BLOCK_V_PIECE_3)
        v_piece_3_mask = v_piece_3 < v_piece_3_size
        sum_z_parts_3_ptrs = sum_z_parts_3_ptr + (v_piece_3 * sum_z_parts_3_stride_v_piece_3)[:, None] + sum_z_parts_3_rows[None, :]
        mask = v_piece_3_mask[:, None] & rows_mask[None, :]
        sum_z_parts_3 = conversions.widen(
            tl.load(sum_z_parts_3_ptrs, mask=mask & has_label_smoothing),
            FLOAT,
        )
        peak_parts_3_ptrs = peak_parts_3_ptr + (v_piece_3 * peak_parts_3_stride_v_piece_3)[:, None] + peak_parts_3_rows[None, :]
        peak_parts_3 = conversions.widen(
            tl.load(peak_parts_3_ptrs, mask=mask, eviction_policy="evict_last"),
            FLOAT,
        )
        # shift = 0 if label_smoothing is None else where( label_smoothing > 0, label_smoothing * (label - mean(z, V)), 0)
        sum_z_parts_3_sum = sum_z_parts_3_sum + tiles.fold(tl.sum, tl.where(v_piece_3_mask[:, None], sum_z_parts_3, 0.0), 0, LANES_V_PIECE_3, WIDTH_V_PIECE_3)
        # gradient of lse = logsumexp(z, V)
        peak_parts_3_max = words.maximum(
            peak_parts_3_max,
            tiles.fold(words.max_along, tl.where(v_piece_3_mask[:, None], peak_parts_3, float("-inf")), 0, LANES_V_PIECE_3, WIDTH_V_PIECE_3),
        )
    sum_z = tl.sum(sum_z_parts_3_sum, 0)
    peak = words.max_along(peak_parts_3_max, 0)

    denominator_parts_3_rows = tiles.offset(rows, rows_shape, denominator_parts_3_strides_rows)
    mul_denominator_parts_3_sum = tl.full([LANES_V_PIECE_3, BLOCK_ROWS], 0.0, FLOAT)
    for v_piece_3_step in tl.range(v_piece_3_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        v_piece_3 = (v_piece_3_blocks - 1 - v_piece_3_step) * BLOCK_V_PIECE_3 + tl.arange(0, BLOCK_V_PIECE_3)
        v_piece_3_mask = v_piece_3 < v_piece_3_size
        peak_parts_3_ptrs = peak_parts_3_ptr + (v_piece_3 * peak_parts_3_stride_v_piece_3)[:, None] + peak_parts_3_rows[None, :]
        mask = v_piece_3_mask[:, None] & rows_mask[None, :]
        peak_parts_3 = conversions.widen(
            tl.load(peak_parts_3_ptrs, mask=mask, eviction_policy="evict_first"),
            FLOAT,
        )
        denominator_parts_3_ptrs = denominator_parts_3_ptr + (v_piece_3 * denominator_parts_3_stride_v_piece_3)[:, None] + denominator_parts_3_rows[None, :]
        denominator_parts_3 = conversions.widen(tl.load(denominator_parts_3_ptrs, mask=mask), FLOAT)
        # gradient of lse = logsumexp(z, V)
        mul_denominator_parts_3 = denominator_parts_3 * words.fast_exp(peak_parts_3 - peak[None, :])
        mul_denominator_parts_3_sum = mul_denominator_parts_3_sum + tiles.fold(tl.sum, tl.where(v_piece_3_mask[:, None], mul_denominator_parts_3, 0.0), 0, LANES_V_PIECE_3, WIDTH_V_PIECE_3)
    denominator = tl.sum(mul_denominator_parts_3_sum, 0)

    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    if has_saved_peak:
        tiles.store(saved_peak_ptr + saved_peak_rows, peak, mask=rows_mask)
    saved_denominator_rows = tiles.offset(rows, rows_shape, saved_denominator_strides_rows)
    saved_denominator_ptrs = saved_denominator_ptr + saved_denominator_rows
    if has_saved_denominator:
        tiles.store(saved_denominator_ptrs, denominator, mask=rows_mask)
    sum_z_rows = tiles.offset(rows, rows_shape, sum_z_strides_rows)
    if has_label_smoothing:
        tiles.store(sum_z_ptr + sum_z_rows, sum_z, mask=rows_mask)
    peak_rows = tiles.offset(rows, rows_shape, peak_strides_rows)
    tiles.store(peak_ptr + peak_rows, peak, mask=rows_mask)
    denominator_rows = tiles.offset(rows, rows_shape, denominator_strides_rows)
    tiles.store(denominator_ptr + denominator_rows, denominator, mask=rows_mask)


@triton.jit
def linear_cross_entropy_forward_staged3_looped(
    x_ptr, target_ptr, weight_ptr, sum_z_ptr, peak_ptr, denominator_ptr, where_valid_2_ptr,
    ignore_index, div_softcap, softcap, z_loss, label_smoothing, gt_label_smoothing, v_count_2,
    has_label_smoothing, has_softcap, v_count, has_z_loss, rows_size, rows_shape, k_size, k_blocks,
    x_strides_rows, x_stride_k, target_strides_rows, weight_stride_k, weight_stride_v,
    sum_z_strides_rows, peak_strides_rows, denominator_strides_rows, where_valid_2_strides_rows,
    BLOCK_ROWS: tl.constexpr, BLOCK_K: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_K: tl.constexpr, WIDTH_K: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_step = tl.program_id(0).to(INDEX)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    target_rows = tiles.offset(rows, rows_shape, target_strides_rows)
    target = tl.load(target_ptr + target_rows, mask=rows_mask).to(tl.int64)
    # valid = target != ignore_index
    valid = target != ignore_index
    weight_in_range = (tl.where(valid, target, 0) >= 0) & (tl.where(valid, target, 0) < v_count_2)
    mul_x_sum = tl.full([BLOCK_ROWS, LANES_K], 0.0, FLOAT)
    for k_step in tl.range(k_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size
        x_ptrs = x_ptr + x_rows[:, None] + (k * x_stride_k)[None, :]
        mask = rows_mask[:, None] & k_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask), FLOAT)
        # label = at(z, V=where(valid, target, 0))
        weight_ptrs = weight_ptr + (k * weight_stride_k)[None, :] + (tl.where(valid, target, 0) * weight_stride_v)[:, None]
        at_weight = conversions.widen(
            tl.load(weight_ptrs, mask=mask & weight_in_range[:, None]),
            FLOAT,
        )
        # logits = dot(x, weight, K)
        mul_x_sum = mul_x_sum + tiles.fold(tl.sum, tl.where(k_mask[None, :], x * at_weight, 0.0), 1, LANES_K, WIDTH_K)
    sum_x = tl.sum(mul_x_sum, 1)

    sum_z_rows = tiles.offset(rows, rows_shape, sum_z_strides_rows)
    sum_z = conversions.widen(
        tl.load(sum_z_ptr + sum_z_rows, mask=rows_mask & has_label_smoothing),
        FLOAT,
    )
    peak_rows = tiles.offset(rows, rows_shape, peak_strides_rows)
    peak = conversions.widen(tl.load(peak_ptr + peak_rows, mask=rows_mask), FLOAT)
    denominator_rows = tiles.offset(rows, rows_shape, denominator_strides_rows)
    denominator = conversions.widen(
        tl.load(denominator_ptr + denominator_rows, mask=rows_mask),
        FLOAT,
    )
    # z = logits if softcap is None else softcap * tanh(logits / softcap)
    label = tl.where(has_softcap, softcap * words.tanh(sum_x * div_softcap), sum_x)
    # lse = logsumexp(z, V)
    log_denominator = words.log(denominator)
    lse = tl.where(words.isinf(peak), peak, peak + log_denominator)
    # penalty = 0 if z_loss is None else z_loss * lse * lse
    penalty = tl.where(has_z_loss, z_loss * lse * lse, 0.0)
    # shift = 0 if label_smoothing is None else where( label_smoothing > 0, label_smoothing * (label - mean(z, V)), 0)
    where_label = tl.where(gt_label_smoothing, label_smoothing * (label - sum_z / v_count), 0.0)
    shift = tl.where(has_label_smoothing, where_label, 0.0)
    # loss = sum(where(valid, lse - label + shift + penalty, 0), ...) / sum(valid, ...)
    where_valid = tl.where(valid, lse - label + shift + penalty, 0.0)
    where_valid_2_rows = tiles.offset(rows, rows_shape, where_valid_2_strides_rows)
    where_valid_2_ptrs = where_valid_2_ptr + where_valid_2_rows
    tiles.store(where_valid_2_ptrs, where_valid, mask=rows_mask)
    tl.device_assert(
        tl.where(rows_mask, weight_in_range, True),
        "an index into weight is out of range",
    )


@triton.jit
def linear_cross_entropy_forward_staged3_split(
    x_ptr, target_ptr, weight_ptr, sum_x_parts_2_ptr, ignore_index, v_count_2, rows_size,
    rows_shape, k_size, k_blocks, k_parts, x_strides_rows, x_stride_k, target_strides_rows,
    weight_stride_k, weight_stride_v, sum_x_parts_2_strides_rows, sum_x_parts_2_stride_k_piece_3,
    BLOCK_ROWS: tl.constexpr, BLOCK_K: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_K: tl.constexpr, WIDTH_K: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    k_part = program % k_parts
    rows_step = program // k_parts
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    target_rows = tiles.offset(rows, rows_shape, target_strides_rows)
    target = tl.load(target_ptr + target_rows, mask=rows_mask).to(tl.int64)
    # valid = target != ignore_index
    valid = target != ignore_index
    weight_in_range = (tl.where(valid, target, 0) >= 0) & (tl.where(valid, target, 0) < v_count_2)
    mul_x_sum = tl.full([BLOCK_ROWS, LANES_K], 0.0, FLOAT)
    for k_step in tl.range(k_part, k_blocks, k_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size
        x_ptrs = x_ptr + x_rows[:, None] + (k * x_stride_k)[None, :]
        mask = rows_mask[:, None] & k_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask), FLOAT)
        # label = at(z, V=where(valid, target, 0))
        weight_ptrs = weight_ptr + (k * weight_stride_k)[None, :] + (tl.where(valid, target, 0) * weight_stride_v)[:, None]
        at_weight = conversions.widen(
            tl.load(weight_ptrs, mask=mask & weight_in_range[:, None]),
            FLOAT,
        )
        # logits = dot(x, weight, K)
        mul_x_sum = mul_x_sum + tiles.fold(tl.sum, tl.where(k_mask[None, :], x * at_weight, 0.0), 1, LANES_K, WIDTH_K)
    sum_x = tl.sum(mul_x_sum, 1)

    sum_x_parts_2_rows = tiles.offset(rows, rows_shape, sum_x_parts_2_strides_rows)
    sum_x_parts_2_ptrs = sum_x_parts_2_ptr + k_part * sum_x_parts_2_stride_k_piece_3 + sum_x_parts_2_rows
    tiles.store(sum_x_parts_2_ptrs, sum_x, mask=rows_mask)
    tl.device_assert(
        tl.where(rows_mask, weight_in_range, True),
        "an index into weight is out of range",
    )


@triton.jit
def linear_cross_entropy_forward_staged3_split_finish(
    sum_x_parts_2_ptr, target_ptr, sum_z_ptr, peak_ptr, denominator_ptr, where_valid_2_ptr,
    ignore_index, z_loss, div_softcap, softcap, label_smoothing, gt_label_smoothing,
    has_label_smoothing, v_count, has_z_loss, has_softcap, k_piece_3_size, k_piece_3_blocks,
    rows_size, rows_shape, sum_x_parts_2_stride_k_piece_3, sum_x_parts_2_strides_rows,
    target_strides_rows, sum_z_strides_rows, peak_strides_rows, denominator_strides_rows,
    where_valid_2_strides_rows, BLOCK_K_PIECE_3: tl.constexpr, BLOCK_ROWS: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_K_PIECE_3: tl.constexpr,
    WIDTH_K_PIECE_3: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_step = tl.program_id(0).to(INDEX)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    sum_x_parts_2_rows = tiles.offset(rows, rows_shape, sum_x_parts_2_strides_rows)
    sum_x_parts_2_sum = tl.full([LANES_K_PIECE_3, BLOCK_ROWS], 0.0, FLOAT)
    for k_piece_3_step in tl.range(k_piece_3_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        k_piece_3 = k_piece_3_step * BLOCK_K_PIECE_3 + tl.arange(0, BLOCK_K_PIECE_3)
        k_piece_3_mask = k_piece_3 < k_piece_3_size
        sum_x_parts_2_ptrs = sum_x_parts_2_ptr + (k_piece_3 * sum_x_parts_2_stride_k_piece_3)[:, None] + sum_x_parts_2_rows[None, :]
        mask = k_piece_3_mask[:, None] & rows_mask[None, :]
        sum_x_parts_2 = conversions.widen(tl.load(sum_x_parts_2_ptrs, mask=mask), FLOAT)
        # logits = dot(x, weight, K)
        sum_x_parts_2_sum = sum_x_parts_2_sum + tiles.fold(tl.sum, tl.where(k_piece_3_mask[:, None], sum_x_parts_2, 0.0), 0, LANES_K_PIECE_3, WIDTH_K_PIECE_3)
    sum_x = tl.sum(sum_x_parts_2_sum, 0)

    target_rows = tiles.offset(rows, rows_shape, target_strides_rows)
    target = tl.load(target_ptr + target_rows, mask=rows_mask).to(tl.int64)
    sum_z_rows = tiles.offset(rows, rows_shape, sum_z_strides_rows)
    sum_z = conversions.widen(
        tl.load(sum_z_ptr + sum_z_rows, mask=rows_mask & has_label_smoothing),
        FLOAT,
    )
    peak_rows = tiles.offset(rows, rows_shape, peak_strides_rows)
    peak = conversions.widen(tl.load(peak_ptr + peak_rows, mask=rows_mask), FLOAT)
    denominator_rows = tiles.offset(rows, rows_shape, denominator_strides_rows)
    denominator = conversions.widen(
        tl.load(denominator_ptr + denominator_rows, mask=rows_mask),
        FLOAT,
    )
    # valid = target != ignore_index
    valid = target != ignore_index
    # lse = logsumexp(z, V)
    log_denominator = words.log(denominator)
    lse = tl.where(words.isinf(peak), peak, peak + log_denominator)
    # penalty = 0 if z_loss is None else z_loss * lse * lse
    penalty = tl.where(has_z_loss, z_loss * lse * lse, 0.0)
    # z = logits if softcap is None else softcap * tanh(logits / softcap)
    label = tl.where(has_softcap, softcap * words.tanh(sum_x * div_softcap), sum_x)
    # shift = 0 if label_smoothing is None else where( label_smoothing > 0, label_smoothing * (label - mean(z, V)), 0)
    where_label = tl.where(gt_label_smoothing, label_smoothing * (label - sum_z / v_count), 0.0)
    shift = tl.where(has_label_smoothing, where_label, 0.0)
    # loss = sum(where(valid, lse - label + shift + penalty, 0), ...) / sum(valid, ...)
    where_valid = tl.where(valid, lse - label + shift + penalty, 0.0)
    where_valid_2_rows = tiles.offset(rows, rows_shape, where_valid_2_strides_rows)
    where_valid_2_ptrs = where_valid_2_ptr + where_valid_2_rows
    tiles.store(where_valid_2_ptrs, where_valid, mask=rows_mask)


@triton.jit
def linear_cross_entropy_forward_staged4_looped(
    target_ptr, where_valid_2_ptr, loss_ptr, saved_sum_ptr, ignore_index, has_saved_sum, rows_size,
    rows_shape, rows_blocks, target_strides_rows, where_valid_2_strides_rows,
    BLOCK_ROWS: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_ROWS: tl.constexpr,
    WIDTH_ROWS: tl.constexpr, FLOAT: tl.constexpr,
):
    valid_sum = tl.full([LANES_ROWS], 0, tl.int64)
    where_valid_2_sum = tl.full([LANES_ROWS], 0.0, FLOAT)
    for rows_step in tl.range(rows_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        target_rows = tiles.offset(rows, rows_shape, target_strides_rows)
        target = tl.load(target_ptr + target_rows, mask=rows_mask).to(tl.int64)
        where_valid_2_rows = tiles.offset(rows, rows_shape, where_valid_2_strides_rows)
        where_valid_2_ptrs = where_valid_2_ptr + where_valid_2_rows
        where_valid_2 = conversions.widen(tl.load(where_valid_2_ptrs, mask=rows_mask), FLOAT)
        # valid = target != ignore_index
        valid = target != ignore_index
        # loss = sum(where(valid, lse - label + shift + penalty, 0), ...) / sum(valid, ...)
        valid_sum = valid_sum + tiles.fold(tl.sum, tl.where(rows_mask, valid.to(tl.int64), 0), 0, LANES_ROWS, WIDTH_ROWS)
        where_valid_2_sum = where_valid_2_sum + tiles.fold(tl.sum, tl.where(rows_mask, where_valid_2, 0.0), 0, LANES_ROWS, WIDTH_ROWS)
    sum_valid = tl.sum(valid_sum, 0)
    sum_where_valid_2 = tl.sum(where_valid_2_sum, 0)

    # loss = sum(where(valid, lse - label + shift + penalty, 0), ...) / sum(valid, ...)
    valid_2 = sum_valid.to(FLOAT)
    loss = sum_where_valid_2 / valid_2
    tiles.store(loss_ptr, loss)
    if has_saved_sum:
        tiles.store(saved_sum_ptr, valid_2)


@triton.jit
def linear_cross_entropy_forward_staged4_split(
    target_ptr, where_valid_2_ptr, sum_valid_parts_2_ptr, sum_where_valid_2_parts_ptr, ignore_index,
    rows_size, rows_shape, rows_blocks, rows_parts, target_strides_rows, where_valid_2_strides_rows,
    sum_valid_parts_2_stride_rows_piece_2, sum_where_valid_2_parts_stride_rows_piece_2,
    BLOCK_ROWS: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_ROWS: tl.constexpr,
    WIDTH_ROWS: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_part = tl.program_id(0).to(INDEX)

    valid_sum = tl.full([LANES_ROWS], 0, tl.int64)
    where_valid_2_sum = tl.full([LANES_ROWS], 0.0, FLOAT)
    for rows_step in tl.range(rows_part, rows_blocks, rows_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        target_rows = tiles.offset(rows, rows_shape, target_strides_rows)
        target = tl.load(target_ptr + target_rows, mask=rows_mask).to(tl.int64)
        where_valid_2_rows = tiles.offset(rows, rows_shape, where_valid_2_strides_rows)
        where_valid_2_ptrs = where_valid_2_ptr + where_valid_2_rows
        where_valid_2 = conversions.widen(tl.load(where_valid_2_ptrs, mask=rows_mask), FLOAT)
        # valid = target != ignore_index
        valid = target != ignore_index
        # loss = sum(where(valid, lse - label + shift + penalty, 0), ...) / sum(valid, ...)
        valid_sum = valid_sum + tiles.fold(tl.sum, tl.where(rows_mask, valid.to(tl.int64), 0), 0, LANES_ROWS, WIDTH_ROWS)
        where_valid_2_sum = where_valid_2_sum + tiles.fold(tl.sum, tl.where(rows_mask, where_valid_2, 0.0), 0, LANES_ROWS, WIDTH_ROWS)
    sum_valid = tl.sum(valid_sum, 0)
    sum_where_valid_2 = tl.sum(where_valid_2_sum, 0)

    sum_valid_parts_2_ptrs = sum_valid_parts_2_ptr + rows_part * sum_valid_parts_2_stride_rows_piece_2
    tiles.store(sum_valid_parts_2_ptrs, sum_valid)
    sum_where_valid_2_parts_ptrs = sum_where_valid_2_parts_ptr + rows_part * sum_where_valid_2_parts_stride_rows_piece_2
    tiles.store(sum_where_valid_2_parts_ptrs, sum_where_valid_2)


@triton.jit
def linear_cross_entropy_forward_staged4_split_finish(
    sum_valid_parts_2_ptr, sum_where_valid_2_parts_ptr, loss_ptr, saved_sum_ptr, has_saved_sum,
    rows_piece_2_size, rows_piece_2_blocks, sum_valid_parts_2_stride_rows_piece_2,
    sum_where_valid_2_parts_stride_rows_piece_2, BLOCK_ROWS_PIECE_2: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_ROWS_PIECE_2: tl.constexpr,
    WIDTH_ROWS_PIECE_2: tl.constexpr, FLOAT: tl.constexpr,
):
    sum_valid_parts_2_sum = tl.full([LANES_ROWS_PIECE_2], 0, tl.int64)
    sum_where_valid_2_parts_sum = tl.full([LANES_ROWS_PIECE_2], 0.0, FLOAT)
    for rows_piece_2_step in tl.range(rows_piece_2_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows_piece_2 = rows_piece_2_step * BLOCK_ROWS_PIECE_2 + tl.arange(0, BLOCK_ROWS_PIECE_2)
        rows_piece_2_mask = rows_piece_2 < rows_piece_2_size
        sum_valid_parts_2_ptrs = sum_valid_parts_2_ptr + rows_piece_2 * sum_valid_parts_2_stride_rows_piece_2
        sum_valid_parts_2 = tl.load(sum_valid_parts_2_ptrs, mask=rows_piece_2_mask).to(tl.int64)
        sum_where_valid_2_parts_ptrs = sum_where_valid_2_parts_ptr + rows_piece_2 * sum_where_valid_2_parts_stride_rows_piece_2
        sum_where_valid_2_parts = conversions.widen(
            tl.load(sum_where_valid_2_parts_ptrs, mask=rows_piece_2_mask),
            FLOAT,
        )
        # loss = sum(where(valid, lse - label + shift + penalty, 0), ...) / sum(valid, ...)
        sum_valid_parts_2_sum = sum_valid_parts_2_sum + tiles.fold(tl.sum, tl.where(rows_piece_2_mask, sum_valid_parts_2, 0), 0, LANES_ROWS_PIECE_2, WIDTH_ROWS_PIECE_2)
        sum_where_valid_2_parts_sum = sum_where_valid_2_parts_sum + tiles.fold(tl.sum, tl.where(rows_piece_2_mask, sum_where_valid_2_parts, 0.0), 0, LANES_ROWS_PIECE_2, WIDTH_ROWS_PIECE_2)
    sum_valid = tl.sum(sum_valid_parts_2_sum, 0)
    sum_where_valid_2 = tl.sum(sum_where_valid_2_parts_sum, 0)

    # loss = sum(where(valid, lse - label + shift + penalty, 0), ...) / sum(valid, ...)
    sum_valid_2 = sum_valid.to(FLOAT)
    loss = sum_where_valid_2 / sum_valid_2
    tiles.store(loss_ptr, loss)
    if has_saved_sum:
        tiles.store(saved_sum_ptr, sum_valid_2)


@triton.jit
def linear_cross_entropy_backward_tiles1_streamed(
    target_ptr, d_loss_ptr, saved_sum_ptr, x_ptr, weight_ptr, saved_peak_ptr, saved_denominator_ptr,
    d_x_ptr, ignore_index, div_softcap, softcap, label_smoothing, gt_label_smoothing, z_loss,
    has_softcap, has_label_smoothing, div_v_count, has_z_loss, rows_size, rows_shape, rows_blocks,
    v_size, v_blocks, k_size, target_strides_rows, x_strides_rows, x_stride_k, weight_stride_v,
    weight_stride_k, saved_peak_strides_rows, saved_denominator_strides_rows, d_x_strides_rows,
    d_x_stride_k, BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr, BLOCK_K: tl.constexpr,
    LIMIT_K: tl.constexpr, STAGES: tl.constexpr, PHASES: tl.constexpr, COPY_ENGINE: tl.constexpr,
    TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    rows_step = tl.program_id(0).to(INDEX)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    k = tl.arange(0, BLOCK_K)
    k_mask = (k < k_size) & (k < LIMIT_K)

    target_rows = tiles.offset(rows, rows_shape, target_strides_rows)
    target = tl.load(target_ptr + target_rows, mask=rows_mask).to(tl.int64)
    # valid = target != ignore_index
    valid = target != ignore_index
    # label = at(z, V=where(valid, target, 0))
    where_valid = tl.where(valid, target, 0)
    clamp_valid = words.clamp(where_valid, -288230376151711744, 288230376151711744)
    v_whole_first = tl.maximum(0, tl.max(tl.where(rows_mask, clamp_valid, 0)))
    v_whole_first_2 = tl.minimum(v_whole_first, v_size).to(INDEX)
    v_whole_end = tl.minimum(v_size, tl.min(tl.where(rows_mask, clamp_valid + 1, v_size)))
    v_whole_end_2 = tl.maximum(v_whole_end, 0).to(INDEX)
    v_steps = tiles.steps(0, v_blocks, v_whole_first_2, v_whole_end_2, BLOCK_V)
    d_x = tl.full([BLOCK_ROWS, BLOCK_K], 0, FLOAT)
    d_loss = conversions.widen(tl.load(d_loss_ptr), FLOAT)
    saved_sum = conversions.widen(tl.load(saved_sum_ptr), FLOAT)
    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    x_ptrs = x_ptr + x_rows[:, None] + (k * x_stride_k)[None, :]
    mask = rows_mask[:, None] & k_mask[None, :]
    x_tile = tl.load(x_ptrs, mask=mask, other=0.0)
    weight_blocks = products.describe(weight_ptr, (v_size, k_size), (weight_stride_v, weight_stride_k), BLOCK_V, BLOCK_K) if COPY_ENGINE else None
    # gradient of loss = sum(where(valid, lse - label + shift + penalty, 0), ...) / sum(valid, ...)
    d_penalty = d_loss / saved_sum
    # gradient of shift = 0 if label_smoothing is None else where( label_smoothing > 0, label_smoothing * (label - mean(z, V)), 0)
    mul_d_penalty = d_penalty * label_smoothing
    # gradient of label = at(z, V=where(valid, target, 0))
    choose_has_label_smoothi = tl.where(
        has_label_smoothing,
        tl.where(gt_label_smoothing, mul_d_penalty, 0.0),
        0.0,
    )
    d_label = choose_has_label_smoothi - d_penalty
    # gradient of z = logits if softcap is None else softcap * tanh(logits / softcap)
    where_label_smoothing = tl.where(gt_label_smoothing, -1.0 * mul_d_penalty * div_v_count, 0.0)
    choose_has_label_smoothi_2 = tl.where(has_label_smoothing, where_label_smoothing, 0.0)
    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    saved_peak = conversions.widen(tl.load(saved_peak_ptr + saved_peak_rows, mask=rows_mask), FLOAT)
    saved_denominator_rows = tiles.offset(rows, rows_shape, saved_denominator_strides_rows)
    saved_denominator_ptrs = saved_denominator_ptr + saved_denominator_rows
    saved_denominator = conversions.widen(tl.load(saved_denominator_ptrs, mask=rows_mask), FLOAT)
    # gradient of lse = logsumexp(z, V)
    normaliser = 1.0 / saved_denominator
    # lse = logsumexp(z, V)
    log_denominator = words.log(saved_denominator)
    lse = tl.where(words.isinf(saved_peak), saved_peak, saved_peak + log_denominator)
    # gradient of lse = logsumexp(z, V)
    choose_lse = tl.where(has_z_loss, d_penalty * (z_loss * lse) + d_penalty * lse * z_loss, 0.0)
    d_lse = d_penalty + choose_lse
    for phase in tl.static_range(PHASES):
        for turn in tl.range(tiles.turns(v_steps, phase, PHASES), num_stages=STAGES):
            v_step, at_edge = tiles.take(v_steps, turn, phase, PHASES)
            v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
            v_mask = (v < v_size) | ~at_edge
            # gradient of logits = dot(x, weight, K)
            # logits = dot(x, weight, K)
            weight_ptrs = weight_ptr + (v * weight_stride_v)[:, None] + (k * weight_stride_k)[None, :]
            mask_2 = v_mask[:, None] & k_mask[None, :]
            weight_tile = products.load_block(weight_blocks, weight_stride_k, (v_step * BLOCK_V, 0)) if COPY_ENGINE else tl.load(weight_ptrs, mask=mask_2, other=0.0)
            logits = products.dot(
                x_tile,
                tl.trans(weight_tile),
                tl.zeros([BLOCK_ROWS, BLOCK_V], FLOAT),
                TF32,
            )
            # z = logits if softcap is None else softcap * tanh(logits / softcap)
            tanh_logits = words.tanh(logits * div_softcap)
            z = tl.where(has_softcap, softcap * tanh_logits, logits)
            # gradient of label = at(z, V=where(valid, target, 0))
            where_v = tl.where((v[None, :] == where_valid[:, None]) | ~at_edge, d_label, 0.0)
            # gradient of lse = logsumexp(z, V)
            numerator = words.fast_exp(z - saved_peak[:, None])
            mul_numerator = numerator * tl.where(saved_peak == float("inf"), 0.0, normaliser)[:, None]
            # gradient of z = logits if softcap is None else softcap * tanh(logits / softcap)
            d_z = choose_has_label_smoothi_2 + (where_v + d_lse[:, None] * mul_numerator)
            # gradient of logits = dot(x, weight, K)
            d_logits = tl.where(has_softcap, d_z * (1.0 - tanh_logits * tanh_logits), d_z)
            where_valid_tile = conversions.narrow(
                tiles.where_if(at_edge, v_mask[None, :], tl.where(valid[:, None], d_logits, 0.0), 0),
                T,
            )
            d_x = products.dot(where_valid_tile, weight_tile, d_x, TF32)

    d_x_rows = tiles.offset(rows, rows_shape, d_x_strides_rows)
    d_x_ptrs = d_x_ptr + d_x_rows[:, None] + (k * d_x_stride_k)[None, :]
    tiles.store(d_x_ptrs, d_x, mask=mask)


@triton.jit
def linear_cross_entropy_backward_tiles1_streamed_split(
    target_ptr, d_loss_ptr, saved_sum_ptr, x_ptr, weight_ptr, saved_peak_ptr, saved_denominator_ptr,
    d_x_parts_ptr, ignore_index, div_softcap, softcap, label_smoothing, gt_label_smoothing, z_loss,
    has_softcap, has_label_smoothing, div_v_count, has_z_loss, rows_size, rows_shape, rows_blocks,
    v_size, v_blocks, v_parts, k_size, target_strides_rows, x_strides_rows, x_stride_k,
    weight_stride_v, weight_stride_k, saved_peak_strides_rows, saved_denominator_strides_rows,
    d_x_parts_strides_rows, d_x_parts_stride_k, d_x_parts_stride_v_piece, BLOCK_ROWS: tl.constexpr,
    BLOCK_V: tl.constexpr, BLOCK_K: tl.constexpr, LIMIT_K: tl.constexpr, STAGES: tl.constexpr,
    PHASES: tl.constexpr, COPY_ENGINE: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr, T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    v_part = program % v_parts
    rows_step = program // v_parts
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    k = tl.arange(0, BLOCK_K)
    k_mask = (k < k_size) & (k < LIMIT_K)

    target_rows = tiles.offset(rows, rows_shape, target_strides_rows)
    target = tl.load(target_ptr + target_rows, mask=rows_mask).to(tl.int64)
    # valid = target != ignore_index
    valid = target != ignore_index
    # label = at(z, V=where(valid, target, 0))
    where_valid = tl.where(valid, target, 0)
    clamp_valid = words.clamp(where_valid, -288230376151711744, 288230376151711744)
    v_whole_first = tl.maximum(0, tl.max(tl.where(rows_mask, clamp_valid, 0)))
    v_whole_first_2 = tl.minimum(v_whole_first, v_size).to(INDEX)
    v_whole_end = tl.minimum(v_size, tl.min(tl.where(rows_mask, clamp_valid + 1, v_size)))
    v_whole_end_2 = tl.maximum(v_whole_end, 0).to(INDEX)
    v_steps = tiles.steps(0, v_blocks, v_whole_first_2, v_whole_end_2, BLOCK_V)
    d_x = tl.full([BLOCK_ROWS, BLOCK_K], 0, FLOAT)
    d_loss = conversions.widen(tl.load(d_loss_ptr), FLOAT)
    saved_sum = conversions.widen(tl.load(saved_sum_ptr), FLOAT)
    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    x_ptrs = x_ptr + x_rows[:, None] + (k * x_stride_k)[None, :]
    mask = rows_mask[:, None] & k_mask[None, :]
    x_tile = tl.load(x_ptrs, mask=mask, other=0.0)
    weight_blocks = products.describe(weight_ptr, (v_size, k_size), (weight_stride_v, weight_stride_k), BLOCK_V, BLOCK_K) if COPY_ENGINE else None
    # gradient of loss = sum(where(valid, lse - label + shift + penalty, 0), ...) / sum(valid, ...)
    d_penalty = d_loss / saved_sum
    # gradient of shift = 0 if label_smoothing is None else where( label_smoothing > 0, label_smoothing * (label - mean(z, V)), 0)
    mul_d_penalty = d_penalty * label_smoothing
    # gradient of label = at(z, V=where(valid, target, 0))
    choose_has_label_smoothi = tl.where(
        has_label_smoothing,
        tl.where(gt_label_smoothing, mul_d_penalty, 0.0),
        0.0,
    )
    d_label = choose_has_label_smoothi - d_penalty
    # gradient of z = logits if softcap is None else softcap * tanh(logits / softcap)
    where_label_smoothing = tl.where(gt_label_smoothing, -1.0 * mul_d_penalty * div_v_count, 0.0)
    choose_has_label_smoothi_2 = tl.where(has_label_smoothing, where_label_smoothing, 0.0)
    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    saved_peak = conversions.widen(tl.load(saved_peak_ptr + saved_peak_rows, mask=rows_mask), FLOAT)
    saved_denominator_rows = tiles.offset(rows, rows_shape, saved_denominator_strides_rows)
    saved_denominator_ptrs = saved_denominator_ptr + saved_denominator_rows
    saved_denominator = conversions.widen(tl.load(saved_denominator_ptrs, mask=rows_mask), FLOAT)
    # gradient of lse = logsumexp(z, V)
    normaliser = 1.0 / saved_denominator
    # lse = logsumexp(z, V)
    log_denominator = words.log(saved_denominator)
    lse = tl.where(words.isinf(saved_peak), saved_peak, saved_peak + log_denominator)
    # gradient of lse = logsumexp(z, V)
    choose_lse = tl.where(has_z_loss, d_penalty * (z_loss * lse) + d_penalty * lse * z_loss, 0.0)
    d_lse = d_penalty + choose_lse
    for phase in tl.static_range(PHASES):
        for turn in tl.range(v_part, tiles.turns(v_steps, phase, PHASES), v_parts, num_stages=STAGES):
            v_step, at_edge = tiles.take(v_steps, turn, phase, PHASES)
            v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
            v_mask = (v < v_size) | ~at_edge
            # gradient of logits = dot(x, weight, K)
            # logits = dot(x, weight, K)
            weight_ptrs = weight_ptr + (v * weight_stride_v)[:, None] + (k * weight_stride_k)[None, :]
            mask_2 = v_mask[:, None] & k_mask[None, :]
            weight_tile = products.load_block(weight_blocks, weight_stride_k, (v_step * BLOCK_V, 0)) if COPY_ENGINE else tl.load(weight_ptrs, mask=mask_2, other=0.0)
            logits = products.dot(
                x_tile,
                tl.trans(weight_tile),
                tl.zeros([BLOCK_ROWS, BLOCK_V], FLOAT),
                TF32,
            )
            # z = logits if softcap is None else softcap * tanh(logits / softcap)
            tanh_logits = words.tanh(logits * div_softcap)
            z = tl.where(has_softcap, softcap * tanh_logits, logits)
            # gradient of label = at(z, V=where(valid, target, 0))
            where_v = tl.where((v[None, :] == where_valid[:, None]) | ~at_edge, d_label, 0.0)
            # gradient of lse = logsumexp(z, V)
            numerator = words.fast_exp(z - saved_peak[:, None])
            mul_numerator = numerator * tl.where(saved_peak == float("inf"), 0.0, normaliser)[:, None]
            # gradient of z = logits if softcap is None else softcap * tanh(logits / softcap)
            d_z = choose_has_label_smoothi_2 + (where_v + d_lse[:, None] * mul_numerator)
            # gradient of logits = dot(x, weight, K)
            d_logits = tl.where(has_softcap, d_z * (1.0 - tanh_logits * tanh_logits), d_z)
            where_valid_tile = conversions.narrow(
                tiles.where_if(at_edge, v_mask[None, :], tl.where(valid[:, None], d_logits, 0.0), 0),
                T,
            )
            d_x = products.dot(where_valid_tile, weight_tile, d_x, TF32)

    d_x_parts_rows = tiles.offset(rows, rows_shape, d_x_parts_strides_rows)
    d_x_parts_ptrs = d_x_parts_ptr + v_part * d_x_parts_stride_v_piece + d_x_parts_rows[:, None] + (k * d_x_parts_stride_k)[None, :]
    tiles.store(d_x_parts_ptrs, d_x, mask=mask)


@triton.jit
def linear_cross_entropy_backward_tiles1_streamed_split_finish(
    d_x_parts_ptr, d_x_ptr, v_piece_size, v_piece_blocks, rows_k_size, rows_k_shape,
    d_x_parts_stride_v_piece, d_x_parts_strides_rows_k, d_x_strides_rows_k,
    BLOCK_V_PIECE: tl.constexpr, BLOCK_ROWS_K: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_V_PIECE: tl.constexpr, WIDTH_V_PIECE: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_k_step = tl.program_id(0).to(INDEX)
    rows_k = rows_k_step * BLOCK_ROWS_K + tl.arange(0, BLOCK_ROWS_K)
    rows_k_mask = rows_k < rows_k_size

    d_x_parts_rows_k = tiles.offset(rows_k, rows_k_shape, d_x_parts_strides_rows_k)
    d_x_parts_sum = tl.full([LANES_V_PIECE, BLOCK_ROWS_K], 0.0, FLOAT)
    for v_piece_step in tl.range(v_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        v_piece = v_piece_step * BLOCK_V_PIECE + tl.arange(0, BLOCK_V_PIECE)
        v_piece_mask = v_piece < v_piece_size
        d_x_parts_ptrs = d_x_parts_ptr + (v_piece * d_x_parts_stride_v_piece)[:, None] + d_x_parts_rows_k[None, :]
        mask = v_piece_mask[:, None] & rows_k_mask[None, :]
        d_x_parts = conversions.widen(tl.load(d_x_parts_ptrs, mask=mask), FLOAT)
        # gradient of logits = dot(x, weight, K)
        d_x_parts_sum = d_x_parts_sum + tiles.fold(tl.sum, tl.where(v_piece_mask[:, None], d_x_parts, 0.0), 0, LANES_V_PIECE, WIDTH_V_PIECE)
    d_x = tl.sum(d_x_parts_sum, 0)

    d_x_rows_k = tiles.offset(rows_k, rows_k_shape, d_x_strides_rows_k)
    tiles.store(d_x_ptr + d_x_rows_k, d_x, mask=rows_k_mask)


@triton.jit
def linear_cross_entropy_backward_tiles2_streamed(
    d_loss_ptr, saved_sum_ptr, x_ptr, weight_ptr, target_ptr, saved_peak_ptr, saved_denominator_ptr,
    d_weight_ptr, ignore_index, div_softcap, softcap, label_smoothing, gt_label_smoothing, z_loss,
    has_softcap, has_label_smoothing, div_v_count, has_z_loss, v_size, v_blocks, rows_size,
    rows_shape, rows_blocks, k_size, x_strides_rows, x_stride_k, weight_stride_v, weight_stride_k,
    target_strides_rows, saved_peak_strides_rows, saved_denominator_strides_rows, d_weight_stride_v,
    d_weight_stride_k, BLOCK_V: tl.constexpr, BLOCK_ROWS: tl.constexpr, BLOCK_K: tl.constexpr,
    LIMIT_K: tl.constexpr, STAGES: tl.constexpr, PHASES: tl.constexpr, COPY_ENGINE: tl.constexpr,
    TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    v_step = tl.program_id(0).to(INDEX)
    v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
    v_mask = v < v_size
    k = tl.arange(0, BLOCK_K)
    k_mask = (k < k_size) & (k < LIMIT_K)

    rows_steps = tiles.steps(0, rows_blocks, 0, rows_size, BLOCK_ROWS)
    d_weight = tl.full([BLOCK_V, BLOCK_K], 0, FLOAT)
    d_loss = conversions.widen(tl.load(d_loss_ptr), FLOAT)
    saved_sum = conversions.widen(tl.load(saved_sum_ptr), FLOAT)
    x_blocks = products.describe(x_ptr, (rows_size, k_size), (x_strides_rows[0], x_stride_k), BLOCK_ROWS, BLOCK_K) if COPY_ENGINE else None
    weight_ptrs = weight_ptr + (v * weight_stride_v)[:, None] + (k * weight_stride_k)[None, :]
    mask_2 = v_mask[:, None] & k_mask[None, :]
    weight_tile = tl.load(weight_ptrs, mask=mask_2, other=0.0)
    # gradient of loss = sum(where(valid, lse - label + shift + penalty, 0), ...) / sum(valid, ...)
    d_penalty = d_loss / saved_sum
    # gradient of shift = 0 if label_smoothing is None else where( label_smoothing > 0, label_smoothing * (label - mean(z, V)), 0)
    mul_d_penalty = d_penalty * label_smoothing
    # gradient of label = at(z, V=where(valid, target, 0))
    choose_has_label_smoothi = tl.where(
        has_label_smoothing,
        tl.where(gt_label_smoothing, mul_d_penalty, 0.0),
        0.0,
    )
    d_label = choose_has_label_smoothi - d_penalty
    # gradient of z = logits if softcap is None else softcap * tanh(logits / softcap)
    where_label_smoothing = tl.where(gt_label_smoothing, -1.0 * mul_d_penalty * div_v_count, 0.0)
    choose_has_label_smoothi_2 = tl.where(has_label_smoothing, where_label_smoothing, 0.0)
    for phase in tl.static_range(PHASES):
        for turn in tl.range(tiles.turns(rows_steps, phase, PHASES), num_stages=STAGES):
            rows_step, at_edge = tiles.take(rows_steps, turn, phase, PHASES)
            rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
            rows_mask = (rows < rows_size) | ~at_edge
            # gradient of logits = dot(x, weight, K)
            # logits = dot(x, weight, K)
            x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
            x_ptrs = x_ptr + x_rows[:, None] + (k * x_stride_k)[None, :]
            mask = rows_mask[:, None] & k_mask[None, :]
            x_tile = products.load_block(x_blocks, x_stride_k, (rows_step * BLOCK_ROWS, 0)) if COPY_ENGINE else tl.load(x_ptrs, mask=mask, other=0.0)
            logits = products.dot(
                weight_tile,
                tl.trans(x_tile),
                tl.zeros([BLOCK_V, BLOCK_ROWS], FLOAT),
                TF32,
            )
            target_rows = tiles.offset(rows, rows_shape, target_strides_rows)
            target = tl.load(target_ptr + target_rows, mask=rows_mask).to(tl.int64)
            # valid = target != ignore_index
            valid = target != ignore_index
            # z = logits if softcap is None else softcap * tanh(logits / softcap)
            tanh_logits = words.tanh(logits * div_softcap)
            z = tl.where(has_softcap, softcap * tanh_logits, logits)
            # gradient of label = at(z, V=where(valid, target, 0))
            where_v = tl.where(v[:, None] == tl.where(valid, target, 0)[None, :], d_label, 0.0)
            saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
            saved_peak = conversions.widen(
                tl.load(saved_peak_ptr + saved_peak_rows, mask=rows_mask),
                FLOAT,
            )
            # gradient of lse = logsumexp(z, V)
            numerator = words.fast_exp(z - saved_peak[None, :])
            saved_denominator_rows = tiles.offset(rows, rows_shape, saved_denominator_strides_rows)
            saved_denominator_ptrs = saved_denominator_ptr + saved_denominator_rows
            saved_denominator = conversions.widen(
                tl.load(saved_denominator_ptrs, mask=rows_mask),
                FLOAT,
            )
            normaliser = 1.0 / saved_denominator
            mul_numerator = numerator * tl.where(saved_peak == float("inf"), 0.0, normaliser)[None, :]
            # lse = logsumexp(z, V)
            log_denominator = words.log(saved_denominator)
            lse = tl.where(words.isinf(saved_peak), saved_peak, saved_peak + log_denominator)
            # gradient of lse = logsumexp(z, V)
            choose_lse = tl.where(
                has_z_loss,
                d_penalty * (z_loss * lse) + d_penalty * lse * z_loss,
                0.0,
            )
            d_lse = d_penalty + choose_lse
            # gradient of z = logits if softcap is None else softcap * tanh(logits / softcap)
            d_z = choose_has_label_smoothi_2 + (where_v + d_lse[None, :] * mul_numerator)
            # gradient of logits = dot(x, weight, K)
            d_logits = tl.where(has_softcap, d_z * (1.0 - tanh_logits * tanh_logits), d_z)
            where_valid_tile = conversions.narrow(
                tiles.where_if(at_edge, rows_mask[None, :], tl.where(valid[None, :], d_logits, 0.0), 0),
                T,
            )
            d_weight = products.dot(where_valid_tile, x_tile, d_weight, TF32)

    d_weight_ptrs = d_weight_ptr + (v * d_weight_stride_v)[:, None] + (k * d_weight_stride_k)[None, :]
    tiles.store(d_weight_ptrs, d_weight, mask=mask_2)


@triton.jit
def linear_cross_entropy_backward_tiles2_streamed_split(
    d_loss_ptr, saved_sum_ptr, x_ptr, weight_ptr, target_ptr, saved_peak_ptr, saved_denominator_ptr,
    d_weight_parts_ptr, ignore_index, div_softcap, softcap, label_smoothing, gt_label_smoothing,
    z_loss, has_softcap, has_label_smoothing, div_v_count, has_z_loss, v_size, v_blocks, rows_size,
    rows_shape, rows_blocks, rows_parts, k_size, x_strides_rows, x_stride_k, weight_stride_v,
    weight_stride_k, target_strides_rows, saved_peak_strides_rows, saved_denominator_strides_rows,
    d_weight_parts_stride_v, d_weight_parts_stride_k, d_weight_parts_stride_rows_piece,
    BLOCK_V: tl.constexpr, BLOCK_ROWS: tl.constexpr, BLOCK_K: tl.constexpr, LIMIT_K: tl.constexpr,
    STAGES: tl.constexpr, PHASES: tl.constexpr, COPY_ENGINE: tl.constexpr, TF32: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    rows_part = program % rows_parts
    v_step = program // rows_parts
    v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
    v_mask = v < v_size
    k = tl.arange(0, BLOCK_K)
    k_mask = (k < k_size) & (k < LIMIT_K)

    rows_steps = tiles.steps(0, rows_blocks, 0, rows_size, BLOCK_ROWS)
    d_weight = tl.full([BLOCK_V, BLOCK_K], 0, FLOAT)
    d_loss = conversions.widen(tl.load(d_loss_ptr), FLOAT)
    saved_sum = conversions.widen(tl.load(saved_sum_ptr), FLOAT)
    x_blocks = products.describe(x_ptr, (rows_size, k_size), (x_strides_rows[0], x_stride_k), BLOCK_ROWS, BLOCK_K) if COPY_ENGINE else None
    weight_ptrs = weight_ptr + (v * weight_stride_v)[:, None] + (k * weight_stride_k)[None, :]
    mask_2 = v_mask[:, None] & k_mask[None, :]
    weight_tile = tl.load(weight_ptrs, mask=mask_2, other=0.0)
    # gradient of loss = sum(where(valid, lse - label + shift + penalty, 0), ...) / sum(valid, ...)
    d_penalty = d_loss / saved_sum
    # gradient of shift = 0 if label_smoothing is None else where( label_smoothing > 0, label_smoothing * (label - mean(z, V)), 0)
    mul_d_penalty = d_penalty * label_smoothing
    # gradient of label = at(z, V=where(valid, target, 0))
    choose_has_label_smoothi = tl.where(
        has_label_smoothing,
        tl.where(gt_label_smoothing, mul_d_penalty, 0.0),
        0.0,
    )
    d_label = choose_has_label_smoothi - d_penalty
    # gradient of z = logits if softcap is None else softcap * tanh(logits / softcap)
    where_label_smoothing = tl.where(gt_label_smoothing, -1.0 * mul_d_penalty * div_v_count, 0.0)
    choose_has_label_smoothi_2 = tl.where(has_label_smoothing, where_label_smoothing, 0.0)
    for phase in tl.static_range(PHASES):
        for turn in tl.range(rows_part, tiles.turns(rows_steps, phase, PHASES), rows_parts, num_stages=STAGES):
            rows_step, at_edge = tiles.take(rows_steps, turn, phase, PHASES)
            rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
            rows_mask = (rows < rows_size) | ~at_edge
            # gradient of logits = dot(x, weight, K)
            # logits = dot(x, weight, K)
            x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
            x_ptrs = x_ptr + x_rows[:, None] + (k * x_stride_k)[None, :]
            mask = rows_mask[:, None] & k_mask[None, :]
            x_tile = products.load_block(x_blocks, x_stride_k, (rows_step * BLOCK_ROWS, 0)) if COPY_ENGINE else tl.load(x_ptrs, mask=mask, other=0.0)
            logits = products.dot(
                weight_tile,
                tl.trans(x_tile),
                tl.zeros([BLOCK_V, BLOCK_ROWS], FLOAT),
                TF32,
            )
            target_rows = tiles.offset(rows, rows_shape, target_strides_rows)
            target = tl.load(target_ptr + target_rows, mask=rows_mask).to(tl.int64)
            # valid = target != ignore_index
            valid = target != ignore_index
            # z = logits if softcap is None else softcap * tanh(logits / softcap)
            tanh_logits = words.tanh(logits * div_softcap)
            z = tl.where(has_softcap, softcap * tanh_logits, logits)
            # gradient of label = at(z, V=where(valid, target, 0))
            where_v = tl.where(v[:, None] == tl.where(valid, target, 0)[None, :], d_label, 0.0)
            saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
            saved_peak = conversions.widen(
                tl.load(saved_peak_ptr + saved_peak_rows, mask=rows_mask),
                FLOAT,
            )
            # gradient of lse = logsumexp(z, V)
            numerator = words.fast_exp(z - saved_peak[None, :])
            saved_denominator_rows = tiles.offset(rows, rows_shape, saved_denominator_strides_rows)
            saved_denominator_ptrs = saved_denominator_ptr + saved_denominator_rows
            saved_denominator = conversions.widen(
                tl.load(saved_denominator_ptrs, mask=rows_mask),
                FLOAT,
            )
            normaliser = 1.0 / saved_denominator
            mul_numerator = numerator * tl.where(saved_peak == float("inf"), 0.0, normaliser)[None, :]
            # lse = logsumexp(z, V)
            log_denominator = words.log(saved_denominator)
            lse = tl.where(words.isinf(saved_peak), saved_peak, saved_peak + log_denominator)
            # gradient of lse = logsumexp(z, V)
            choose_lse = tl.where(
                has_z_loss,
                d_penalty * (z_loss * lse) + d_penalty * lse * z_loss,
                0.0,
            )
            d_lse = d_penalty + choose_lse
            # gradient of z = logits if softcap is None else softcap * tanh(logits / softcap)
            d_z = choose_has_label_smoothi_2 + (where_v + d_lse[None, :] * mul_numerator)
            # gradient of logits = dot(x, weight, K)
            d_logits = tl.where(has_softcap, d_z * (1.0 - tanh_logits * tanh_logits), d_z)
            where_valid_tile = conversions.narrow(
                tiles.where_if(at_edge, rows_mask[None, :], tl.where(valid[None, :], d_logits, 0.0), 0),
                T,
            )
            d_weight = products.dot(where_valid_tile, x_tile, d_weight, TF32)

    d_weight_parts_ptrs = d_weight_parts_ptr + rows_part * d_weight_parts_stride_rows_piece + (v * d_weight_parts_stride_v)[:, None] + (k * d_weight_parts_stride_k)[None, :]
    tiles.store(d_weight_parts_ptrs, d_weight, mask=mask_2)


@triton.jit
def linear_cross_entropy_backward_tiles2_streamed_split_finish(
    d_weight_parts_ptr, d_weight_ptr, rows_piece_size, rows_piece_blocks, v_k_size, v_k_shape,
    d_weight_parts_stride_rows_piece, d_weight_parts_strides_v_k, d_weight_strides_v_k,
    BLOCK_ROWS_PIECE: tl.constexpr, BLOCK_V_K: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_ROWS_PIECE: tl.constexpr, WIDTH_ROWS_PIECE: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    v_k_step = tl.program_id(0).to(INDEX)
    v_k = v_k_step * BLOCK_V_K + tl.arange(0, BLOCK_V_K)
    v_k_mask = v_k < v_k_size

    d_weight_parts_v_k = tiles.offset(v_k, v_k_shape, d_weight_parts_strides_v_k)
    d_weight_parts_sum = tl.full([LANES_ROWS_PIECE, BLOCK_V_K], 0.0, FLOAT)
    for rows_piece_step in tl.range(rows_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows_piece = rows_piece_step * BLOCK_ROWS_PIECE + tl.arange(0, BLOCK_ROWS_PIECE)
        rows_piece_mask = rows_piece < rows_piece_size
        d_weight_parts_ptrs = d_weight_parts_ptr + (rows_piece * d_weight_parts_stride_rows_piece)[:, None] + d_weight_parts_v_k[None, :]
        mask = rows_piece_mask[:, None] & v_k_mask[None, :]
        d_weight_parts = conversions.widen(tl.load(d_weight_parts_ptrs, mask=mask), FLOAT)
        # gradient of logits = dot(x, weight, K)
        d_weight_parts_sum = d_weight_parts_sum + tiles.fold(tl.sum, tl.where(rows_piece_mask[:, None], d_weight_parts, 0.0), 0, LANES_ROWS_PIECE, WIDTH_ROWS_PIECE)
    d_weight = tl.sum(d_weight_parts_sum, 0)

    d_weight_v_k = tiles.offset(v_k, v_k_shape, d_weight_strides_v_k)
    tiles.store(d_weight_ptr + d_weight_v_k, d_weight, mask=v_k_mask)


@triton.jit
def linear_cross_entropy_backward_staged1_tiled(
    x_ptr, weight_ptr, d_loss_ptr, saved_sum_ptr, target_ptr, saved_peak_ptr, saved_denominator_ptr,
    cast_valid_ptr, ignore_index, div_softcap, softcap, label_smoothing, gt_label_smoothing, z_loss,
    has_softcap, has_label_smoothing, div_v_count, has_z_loss, v_start_count, rows_size, rows_shape,
    rows_blocks, v_size, v_blocks, k_size, k_blocks, x_strides_rows, x_stride_k, weight_stride_v,
    weight_stride_k, target_strides_rows, saved_peak_strides_rows, saved_denominator_strides_rows,
    cast_valid_strides_rows, cast_valid_stride_v, BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr,
    BLOCK_K: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr, T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    v_step = program % v_blocks
    rows_step = program // v_blocks
    rows_step, v_step = tl.swizzle2d(rows_step, v_step, rows_blocks, v_blocks, 8)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
    v_mask = v < v_size

    logits = tl.full([BLOCK_ROWS, BLOCK_V], 0, FLOAT)
    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    for k_step in tl.range(k_blocks, num_stages=STAGES):
        k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size
        # logits = dot(x, weight, K)
        x_ptrs = x_ptr + x_rows[:, None] + (k * x_stride_k)[None, :]
        mask = rows_mask[:, None] & k_mask[None, :]
        x_tile = tl.load(x_ptrs, mask=mask, other=0.0)
        weight_ptrs = weight_ptr + (v * weight_stride_v)[:, None] + (k * weight_stride_k)[None, :]
        mask_2 = v_mask[:, None] & k_mask[None, :]
        weight_tile = tl.load(weight_ptrs, mask=mask_2, other=0.0)
        logits = products.dot(x_tile, tl.trans(weight_tile), logits, TF32)

    d_loss = conversions.widen(tl.load(d_loss_ptr), FLOAT)
    saved_sum = conversions.widen(tl.load(saved_sum_ptr), FLOAT)
    target_rows = tiles.offset(rows, rows_shape, target_strides_rows)
    target = tl.load(target_ptr + target_rows, mask=rows_mask).to(tl.int64)
    # valid = target != ignore_index
    valid = target != ignore_index
    # z = logits if softcap is None else softcap * tanh(logits / softcap)
    tanh_logits = words.tanh(logits * div_softcap)
    z = tl.where(has_softcap, softcap * tanh_logits, logits)
    # gradient of loss = sum(where(valid, lse - label + shift + penalty, 0), ...) / sum(valid, ...)
    d_penalty = d_loss / saved_sum
    # gradient of shift = 0 if label_smoothing is None else where( label_smoothing > 0, label_smoothing * (label - mean(z, V)), 0)
    mul_d_penalty = d_penalty * label_smoothing
    # gradient of label = at(z, V=where(valid, target, 0))
    choose_has_label_smoothi = tl.where(
        has_label_smoothing,
        tl.where(gt_label_smoothing, mul_d_penalty, 0.0),
        0.0,
    )
    d_label = choose_has_label_smoothi - d_penalty
    # gradient of z = logits if softcap is None else softcap * tanh(logits / softcap)
    where_label_smoothing = tl.where(gt_label_smoothing, -1.0 * mul_d_penalty * div_v_count, 0.0)
    choose_has_label_smoothi_2 = tl.where(has_label_smoothing, where_label_smoothing, 0.0)
    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    saved_peak = conversions.widen(tl.load(saved_peak_ptr + saved_peak_rows, mask=rows_mask), FLOAT)
    # gradient of lse = logsumexp(z, V)
    numerator = words.fast_exp(z - saved_peak[:, None])
    saved_denominator_rows = tiles.offset(rows, rows_shape, saved_denominator_strides_rows)
    saved_denominator_ptrs = saved_denominator_ptr + saved_denominator_rows
    saved_denominator = conversions.widen(tl.load(saved_denominator_ptrs, mask=rows_mask), FLOAT)
    normaliser = 1.0 / saved_denominator
    mul_numerator = numerator * tl.where(saved_peak == float("inf"), 0.0, normaliser)[:, None]
    # lse = logsumexp(z, V)
    log_denominator = words.log(saved_denominator)
    lse = tl.where(words.isinf(saved_peak), saved_peak, saved_peak + log_denominator)
    # gradient of lse = logsumexp(z, V)
    choose_lse = tl.where(has_z_loss, d_penalty * (z_loss * lse) + d_penalty * lse * z_loss, 0.0)
    d_lse = d_penalty + choose_lse
    # gradient of label = at(z, V=where(valid, target, 0))
    eq_v = (v + v_start_count)[None, :] == tl.where(valid, target, 0)[:, None]
    # gradient of z = logits if softcap is None else softcap * tanh(logits / softcap)
    add_v = tl.where(eq_v, d_label, 0.0) + d_lse[:, None] * mul_numerator
    d_z = choose_has_label_smoothi_2 + add_v
    # gradient of logits = dot(x, weight, K)
    d_logits = tl.where(has_softcap, d_z * (1.0 - tanh_logits * tanh_logits), d_z)
    cast_valid = conversions.round_to(tl.where(valid[:, None], d_logits, 0.0), T, FLOAT)
    cast_valid_rows = tiles.offset(rows, rows_shape, cast_valid_strides_rows)
    cast_valid_ptrs = cast_valid_ptr + cast_valid_rows[:, None] + (v * cast_valid_stride_v)[None, :]
    mask_3 = rows_mask[:, None] & v_mask[None, :]
    tiles.store(cast_valid_ptrs, cast_valid, mask=mask_3)


@triton.jit
def linear_cross_entropy_backward_staged1_split(
    x_ptr, weight_ptr, logits_parts_ptr, rows_size, rows_shape, rows_blocks, v_size, v_blocks,
    k_size, k_blocks, k_parts, x_strides_rows, x_stride_k, weight_stride_v, weight_stride_k,
    logits_parts_strides_rows, logits_parts_stride_v, logits_parts_stride_k_piece,
    BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr, BLOCK_K: tl.constexpr, STAGES: tl.constexpr,
    TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    k_part = program % k_parts
    v_step = program // k_parts % v_blocks
    rows_step = program // k_parts // v_blocks
    rows_step, v_step = tl.swizzle2d(rows_step, v_step, rows_blocks, v_blocks, 8)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
    v_mask = v < v_size

    logits = tl.full([BLOCK_ROWS, BLOCK_V], 0, FLOAT)
    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    for k_step in tl.range(k_part, k_blocks, k_parts, num_stages=STAGES):
        k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size
        # logits = dot(x, weight, K)
        x_ptrs = x_ptr + x_rows[:, None] + (k * x_stride_k)[None, :]
        mask = rows_mask[:, None] & k_mask[None, :]
        x_tile = tl.load(x_ptrs, mask=mask, other=0.0)
        weight_ptrs = weight_ptr + (v * weight_stride_v)[:, None] + (k * weight_stride_k)[None, :]
        mask_2 = v_mask[:, None] & k_mask[None, :]
        weight_tile = tl.load(weight_ptrs, mask=mask_2, other=0.0)
        logits = products.dot(x_tile, tl.trans(weight_tile), logits, TF32)

    logits_parts_rows = tiles.offset(rows, rows_shape, logits_parts_strides_rows)
    logits_parts_ptrs = logits_parts_ptr + k_part * logits_parts_stride_k_piece + logits_parts_rows[:, None] + (v * logits_parts_stride_v)[None, :]
    mask_3 = rows_mask[:, None] & v_mask[None, :]
    tiles.store(logits_parts_ptrs, logits, mask=mask_3)


@triton.jit
def linear_cross_entropy_backward_staged1_split_finish(
    logits_parts_ptr, d_loss_ptr, saved_sum_ptr, target_ptr, saved_denominator_ptr, saved_peak_ptr,
    cast_valid_ptr, ignore_index, label_smoothing, gt_label_smoothing, z_loss, div_softcap, softcap,
    has_label_smoothing, div_v_count, has_z_loss, v_start_count, has_softcap, k_piece_size,
    k_piece_blocks, rows_size, rows_shape, v_size, v_blocks, logits_parts_stride_k_piece,
    logits_parts_strides_rows, logits_parts_stride_v, target_strides_rows,
    saved_denominator_strides_rows, saved_peak_strides_rows, cast_valid_strides_rows,
    cast_valid_stride_v, BLOCK_K_PIECE: tl.constexpr, BLOCK_ROWS: tl.constexpr,
    BLOCK_V: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_K_PIECE: tl.constexpr,
    WIDTH_K_PIECE: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    v_step = program % v_blocks
    rows_step = program // v_blocks
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
    v_mask = v < v_size

    logits_parts_rows = tiles.offset(rows, rows_shape, logits_parts_strides_rows)
    logits_parts_sum = tl.full([LANES_K_PIECE, BLOCK_ROWS, BLOCK_V], 0.0, FLOAT)
    for k_piece_step in tl.range(k_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        k_piece = k_piece_step * BLOCK_K_PIECE + tl.arange(0, BLOCK_K_PIECE)
        k_piece_mask = k_piece < k_piece_size
        logits_parts_ptrs = logits_parts_ptr + (k_piece * logits_parts_stride_k_piece)[:, None, None] + logits_parts_rows[None, :, None] + (v * logits_parts_stride_v)[None, None, :]
        mask = k_piece_mask[:, None, None] & rows_mask[None, :, None] & v_mask[None, None, :]
        logits_parts = conversions.widen(tl.load(logits_parts_ptrs, mask=mask), FLOAT)
        # logits = dot(x, weight, K)
        logits_parts_sum = logits_parts_sum + tiles.fold(tl.sum, tl.where(k_piece_mask[:, None, None], logits_parts, 0.0), 0, LANES_K_PIECE, WIDTH_K_PIECE)
    logits = tl.sum(logits_parts_sum, 0)

    d_loss = conversions.widen(tl.load(d_loss_ptr), FLOAT)
    saved_sum = conversions.widen(tl.load(saved_sum_ptr), FLOAT)
    target_rows = tiles.offset(rows, rows_shape, target_strides_rows)
    target = tl.load(target_ptr + target_rows, mask=rows_mask).to(tl.int64)
    # valid = target != ignore_index
    valid = target != ignore_index
    # gradient of loss = sum(where(valid, lse - label + shift + penalty, 0), ...) / sum(valid, ...)
    d_penalty = d_loss / saved_sum
    # gradient of shift = 0 if label_smoothing is None else where( label_smoothing > 0, label_smoothing * (label - mean(z, V)), 0)
    mul_d_penalty = d_penalty * label_smoothing
    # gradient of label = at(z, V=where(valid, target, 0))
    choose_has_label_smoothi = tl.where(
        has_label_smoothing,
        tl.where(gt_label_smoothing, mul_d_penalty, 0.0),
        0.0,
    )
    d_label = choose_has_label_smoothi - d_penalty
    # gradient of z = logits if softcap is None else softcap * tanh(logits / softcap)
    where_label_smoothing = tl.where(gt_label_smoothing, -1.0 * mul_d_penalty * div_v_count, 0.0)
    choose_has_label_smoothi_2 = tl.where(has_label_smoothing, where_label_smoothing, 0.0)
    saved_denominator_rows = tiles.offset(rows, rows_shape, saved_denominator_strides_rows)
    saved_denominator_ptrs = saved_denominator_ptr + saved_denominator_rows
    saved_denominator = conversions.widen(tl.load(saved_denominator_ptrs, mask=rows_mask), FLOAT)
    # gradient of lse = logsumexp(z, V)
    normaliser = 1.0 / saved_denominator
    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    saved_peak = conversions.widen(tl.load(saved_peak_ptr + saved_peak_rows, mask=rows_mask), FLOAT)
    # lse = logsumexp(z, V)
    log_denominator = words.log(saved_denominator)
    lse = tl.where(words.isinf(saved_peak), saved_peak, saved_peak + log_denominator)
    # gradient of lse = logsumexp(z, V)
    choose_lse = tl.where(has_z_loss, d_penalty * (z_loss * lse) + d_penalty * lse * z_loss, 0.0)
    d_lse = d_penalty + choose_lse
    # gradient of label = at(z, V=where(valid, target, 0))
    eq_v = (v + v_start_count)[None, :] == tl.where(valid, target, 0)[:, None]
    # z = logits if softcap is None else softcap * tanh(logits / softcap)
    tanh_logits = words.tanh(logits * div_softcap)
    z = tl.where(has_softcap, softcap * tanh_logits, logits)
    # gradient of lse = logsumexp(z, V)
    numerator = words.fast_exp(z - saved_peak[:, None])
    mul_numerator = numerator * tl.where(saved_peak == float("inf"), 0.0, normaliser)[:, None]
    # gradient of z = logits if softcap is None else softcap * tanh(logits / softcap)
    add_v = tl.where(eq_v, d_label, 0.0) + d_lse[:, None] * mul_numerator
    d_z = choose_has_label_smoothi_2 + add_v
    # gradient of logits = dot(x, weight, K)
    d_logits = tl.where(has_softcap, d_z * (1.0 - tanh_logits * tanh_logits), d_z)
    cast_valid = conversions.round_to(tl.where(valid[:, None], d_logits, 0.0), T, FLOAT)
    cast_valid_rows = tiles.offset(rows, rows_shape, cast_valid_strides_rows)
    cast_valid_ptrs = cast_valid_ptr + cast_valid_rows[:, None] + (v * cast_valid_stride_v)[None, :]
    mask_2 = rows_mask[:, None] & v_mask[None, :]
    tiles.store(cast_valid_ptrs, cast_valid, mask=mask_2)


@triton.jit
def linear_cross_entropy_backward_staged1_persistent(
    x_ptr, weight_ptr, d_loss_ptr, saved_sum_ptr, target_ptr, saved_peak_ptr, saved_denominator_ptr,
    cast_valid_ptr, ignore_index, div_softcap, softcap, label_smoothing, gt_label_smoothing, z_loss,
    has_softcap, has_label_smoothing, div_v_count, has_z_loss, v_start_count, rows_size, rows_shape,
    rows_blocks, v_size, v_blocks, k_size, k_blocks, TILES, x_strides_rows, x_stride_k,
    weight_stride_v, weight_stride_k, target_strides_rows, saved_peak_strides_rows,
    saved_denominator_strides_rows, cast_valid_strides_rows, cast_valid_stride_v,
    BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr, BLOCK_K: tl.constexpr, STAGES: tl.constexpr,
    TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    x_blocks = products.describe(
        x_ptr,
        (rows_size, k_size),
        (x_strides_rows[0], x_stride_k),
        BLOCK_ROWS,
        BLOCK_K,
    )
    weight_blocks = products.describe(
        weight_ptr,
        (v_size, k_size),
        (weight_stride_v, weight_stride_k),
        BLOCK_V,
        BLOCK_K,
    )
    for program in tl.range(tl.program_id(0), TILES, tl.num_programs(0), flatten=True, num_stages=STAGES):
        v_step = program % v_blocks
        rows_step = program // v_blocks
        rows_step, v_step = tl.swizzle2d(rows_step, v_step, rows_blocks, v_blocks, 8)
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
        v_mask = v < v_size

        logits = tl.full([BLOCK_ROWS, BLOCK_V], 0, FLOAT)
        for k_step in tl.range(k_blocks, num_stages=STAGES):
            # logits = dot(x, weight, K)
            x_tile = products.load_block(
                x_blocks,
                x_stride_k,
                (rows_step * BLOCK_ROWS, k_step * BLOCK_K),
            )
            weight_tile = products.load_block(
                weight_blocks,
                weight_stride_k,
                (v_step * BLOCK_V, k_step * BLOCK_K),
            )
            logits = products.dot(x_tile, tl.trans(weight_tile), logits, TF32)

        d_loss = conversions.widen(tl.load(d_loss_ptr), FLOAT)
        saved_sum = conversions.widen(tl.load(saved_sum_ptr), FLOAT)
        target_rows = tiles.offset(rows, rows_shape, target_strides_rows)
        target = tl.load(target_ptr + target_rows, mask=rows_mask).to(tl.int64)
        # valid = target != ignore_index
        valid = target != ignore_index
        # z = logits if softcap is None else softcap * tanh(logits / softcap)
        tanh_logits = words.tanh(logits * div_softcap)
        z = tl.where(has_softcap, softcap * tanh_logits, logits)
        # gradient of loss = sum(where(valid, lse - label + shift + penalty, 0), ...) / sum(valid, ...)
        d_penalty = d_loss / saved_sum
        # gradient of shift = 0 if label_smoothing is None else where( label_smoothing > 0, label_smoothing * (label - mean(z, V)), 0)
        mul_d_penalty = d_penalty * label_smoothing
        # gradient of label = at(z, V=where(valid, target, 0))
        choose_has_label_smoothi = tl.where(
            has_label_smoothing,
            tl.where(gt_label_smoothing, mul_d_penalty, 0.0),
            0.0,
        )
        d_label = choose_has_label_smoothi - d_penalty
        # gradient of z = logits if softcap is None else softcap * tanh(logits / softcap)
        where_label_smoothing = tl.where(
            gt_label_smoothing,
            -1.0 * mul_d_penalty * div_v_count,
            0.0,
        )
        choose_has_label_smoothi_2 = tl.where(has_label_smoothing, where_label_smoothing, 0.0)
        saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
        saved_peak = conversions.widen(
            tl.load(saved_peak_ptr + saved_peak_rows, mask=rows_mask),
            FLOAT,
        )
        # gradient of lse = logsumexp(z, V)
        numerator = words.fast_exp(z - saved_peak[:, None])
        saved_denominator_rows = tiles.offset(rows, rows_shape, saved_denominator_strides_rows)
        saved_denominator_ptrs = saved_denominator_ptr + saved_denominator_rows
        saved_denominator = conversions.widen(
            tl.load(saved_denominator_ptrs, mask=rows_mask),
            FLOAT,
        )
        normaliser = 1.0 / saved_denominator
        mul_numerator = numerator * tl.where(saved_peak == float("inf"), 0.0, normaliser)[:, None]
        # lse = logsumexp(z, V)
        log_denominator = words.log(saved_denominator)
        lse = tl.where(words.isinf(saved_peak), saved_peak, saved_peak + log_denominator)
        # gradient of lse = logsumexp(z, V)
        choose_lse = tl.where(
            has_z_loss,
            d_penalty * (z_loss * lse) + d_penalty * lse * z_loss,
            0.0,
        )
        d_lse = d_penalty + choose_lse
        # gradient of label = at(z, V=where(valid, target, 0))
        eq_v = (v + v_start_count)[None, :] == tl.where(valid, target, 0)[:, None]
        # gradient of z = logits if softcap is None else softcap * tanh(logits / softcap)
        add_v = tl.where(eq_v, d_label, 0.0) + d_lse[:, None] * mul_numerator
        d_z = choose_has_label_smoothi_2 + add_v
        # gradient of logits = dot(x, weight, K)
        d_logits = tl.where(has_softcap, d_z * (1.0 - tanh_logits * tanh_logits), d_z)
        cast_valid = conversions.round_to(tl.where(valid[:, None], d_logits, 0.0), T, FLOAT)
        cast_valid_rows = tiles.offset(rows, rows_shape, cast_valid_strides_rows)
        cast_valid_ptrs = cast_valid_ptr + cast_valid_rows[:, None] + (v * cast_valid_stride_v)[None, :]
        mask = rows_mask[:, None] & v_mask[None, :]
        tiles.store(cast_valid_ptrs, cast_valid, mask=mask)


@triton.jit
def linear_cross_entropy_backward_staged1_unfused_finish(
    d_loss_ptr, saved_sum_ptr, logits_ptr, target_ptr, saved_denominator_ptr, saved_peak_ptr,
    cast_valid_ptr, ignore_index, label_smoothing, gt_label_smoothing, z_loss, div_softcap, softcap,
    has_label_smoothing, div_v_count, has_z_loss, has_softcap, v_start_count, rows_size, rows_shape,
    v_size, v_blocks, logits_strides_rows, logits_stride_v, target_strides_rows,
    saved_denominator_strides_rows, saved_peak_strides_rows, cast_valid_strides_rows,
    cast_valid_stride_v, BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr, T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    v_step = program % v_blocks
    rows_step = program // v_blocks
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
    v_mask = v < v_size

    d_loss = conversions.widen(tl.load(d_loss_ptr), FLOAT)
    saved_sum = conversions.widen(tl.load(saved_sum_ptr), FLOAT)
    logits_rows = tiles.offset(rows, rows_shape, logits_strides_rows)
    logits_ptrs = logits_ptr + logits_rows[:, None] + (v * logits_stride_v)[None, :]
    mask = rows_mask[:, None] & v_mask[None, :]
    logits = conversions.widen(tl.load(logits_ptrs, mask=mask), FLOAT)
    target_rows = tiles.offset(rows, rows_shape, target_strides_rows)
    target = tl.load(target_ptr + target_rows, mask=rows_mask).to(tl.int64)
    # valid = target != ignore_index
    valid = target != ignore_index
    # gradient of loss = sum(where(valid, lse - label + shift + penalty, 0), ...) / sum(valid, ...)
    d_penalty = d_loss / saved_sum
    # gradient of shift = 0 if label_smoothing is None else where( label_smoothing > 0, label_smoothing * (label - mean(z, V)), 0)
    mul_d_penalty = d_penalty * label_smoothing
    # gradient of label = at(z, V=where(valid, target, 0))
    choose_has_label_smoothi = tl.where(
        has_label_smoothing,
        tl.where(gt_label_smoothing, mul_d_penalty, 0.0),
        0.0,
    )
    d_label = choose_has_label_smoothi - d_penalty
    # gradient of z = logits if softcap is None else softcap * tanh(logits / softcap)
    where_label_smoothing = tl.where(gt_label_smoothing, -1.0 * mul_d_penalty * div_v_count, 0.0)
    choose_has_label_smoothi_2 = tl.where(has_label_smoothing, where_label_smoothing, 0.0)
    saved_denominator_rows = tiles.offset(rows, rows_shape, saved_denominator_strides_rows)
    saved_denominator_ptrs = saved_denominator_ptr + saved_denominator_rows
    saved_denominator = conversions.widen(tl.load(saved_denominator_ptrs, mask=rows_mask), FLOAT)
    # gradient of lse = logsumexp(z, V)
    normaliser = 1.0 / saved_denominator
    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    saved_peak = conversions.widen(tl.load(saved_peak_ptr + saved_peak_rows, mask=rows_mask), FLOAT)
    # lse = logsumexp(z, V)
    log_denominator = words.log(saved_denominator)
    lse = tl.where(words.isinf(saved_peak), saved_peak, saved_peak + log_denominator)
    # gradient of lse = logsumexp(z, V)
    choose_lse = tl.where(has_z_loss, d_penalty * (z_loss * lse) + d_penalty * lse * z_loss, 0.0)
    d_lse = d_penalty + choose_lse
    # z = logits if softcap is None else softcap * tanh(logits / softcap)
    tanh_logits = words.tanh(logits * div_softcap)
    z = tl.where(has_softcap, softcap * tanh_logits, logits)
    # gradient of label = at(z, V=where(valid, target, 0))
    eq_v = (v + v_start_count)[None, :] == tl.where(valid, target, 0)[:, None]
    # gradient of lse = logsumexp(z, V)
    numerator = words.fast_exp(z - saved_peak[:, None])
    mul_numerator = numerator * tl.where(saved_peak == float("inf"), 0.0, normaliser)[:, None]
    # gradient of z = logits if softcap is None else softcap * tanh(logits / softcap)
    add_v = tl.where(eq_v, d_label, 0.0) + d_lse[:, None] * mul_numerator
    d_z = choose_has_label_smoothi_2 + add_v
    # gradient of logits = dot(x, weight, K)
    d_logits = tl.where(has_softcap, d_z * (1.0 - tanh_logits * tanh_logits), d_z)
    cast_valid = conversions.round_to(tl.where(valid[:, None], d_logits, 0.0), T, FLOAT)
    cast_valid_rows = tiles.offset(rows, rows_shape, cast_valid_strides_rows)
    cast_valid_ptrs = cast_valid_ptr + cast_valid_rows[:, None] + (v * cast_valid_stride_v)[None, :]
    tiles.store(cast_valid_ptrs, cast_valid, mask=mask)


@triton.jit
def linear_cross_entropy_backward_staged2_tiled(
    cast_valid_ptr, weight_ptr, d_x_2_ptr, rows_size, rows_shape, rows_blocks, k_size, k_blocks,
    v_size, v_blocks, cast_valid_strides_rows, cast_valid_stride_v, weight_stride_k,
    weight_stride_v, d_x_2_strides_rows, d_x_2_stride_k, BLOCK_ROWS: tl.constexpr,
    BLOCK_K: tl.constexpr, BLOCK_V: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    k_step = program % k_blocks
    rows_step = program // k_blocks
    rows_step, k_step = tl.swizzle2d(rows_step, k_step, rows_blocks, k_blocks, 8)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
    k_mask = k < k_size

    d_x = tl.full([BLOCK_ROWS, BLOCK_K], 0, FLOAT)
    cast_valid_rows = tiles.offset(rows, rows_shape, cast_valid_strides_rows)
    for v_step in tl.range(v_blocks, num_stages=STAGES):
        v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
        v_mask = v < v_size
        # gradient of logits = dot(x, weight, K)
        cast_valid_ptrs = cast_valid_ptr + cast_valid_rows[:, None] + (v * cast_valid_stride_v)[None, :]
        mask = rows_mask[:, None] & v_mask[None, :]
        cast_valid_tile = tl.load(cast_valid_ptrs, mask=mask, other=0.0)
        weight_ptrs = weight_ptr + (k * weight_stride_k)[:, None] + (v * weight_stride_v)[None, :]
        mask_2 = k_mask[:, None] & v_mask[None, :]
        weight_tile = tl.load(weight_ptrs, mask=mask_2, other=0.0)
        d_x = products.dot(cast_valid_tile, tl.trans(weight_tile), d_x, TF32)

    d_x_2_rows = tiles.offset(rows, rows_shape, d_x_2_strides_rows)
    d_x_2_ptrs = d_x_2_ptr + d_x_2_rows[:, None] + (k * d_x_2_stride_k)[None, :]
    mask_3 = rows_mask[:, None] & k_mask[None, :]
    tiles.store(d_x_2_ptrs, d_x, mask=mask_3)


@triton.jit
def linear_cross_entropy_backward_staged2_split(
    cast_valid_ptr, weight_ptr, d_x_parts_2_ptr, rows_size, rows_shape, rows_blocks, k_size,
    k_blocks, v_size, v_blocks, v_parts, cast_valid_strides_rows, cast_valid_stride_v,
    weight_stride_k, weight_stride_v, d_x_parts_2_strides_rows, d_x_parts_2_stride_k,
    d_x_parts_2_stride_v_piece_2, BLOCK_ROWS: tl.constexpr, BLOCK_K: tl.constexpr,
    BLOCK_V: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    v_part = program % v_parts
    k_step = program // v_parts % k_blocks
    rows_step = program // v_parts // k_blocks
    rows_step, k_step = tl.swizzle2d(rows_step, k_step, rows_blocks, k_blocks, 8)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
    k_mask = k < k_size

    d_x = tl.full([BLOCK_ROWS, BLOCK_K], 0, FLOAT)
    cast_valid_rows = tiles.offset(rows, rows_shape, cast_valid_strides_rows)
    for v_step in tl.range(v_part, v_blocks, v_parts, num_stages=STAGES):
        v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
        v_mask = v < v_size
        # gradient of logits = dot(x, weight, K)
        cast_valid_ptrs = cast_valid_ptr + cast_valid_rows[:, None] + (v * cast_valid_stride_v)[None, :]
        mask = rows_mask[:, None] & v_mask[None, :]
        cast_valid_tile = tl.load(cast_valid_ptrs, mask=mask, other=0.0)
        weight_ptrs = weight_ptr + (k * weight_stride_k)[:, None] + (v * weight_stride_v)[None, :]
        mask_2 = k_mask[:, None] & v_mask[None, :]
        weight_tile = tl.load(weight_ptrs, mask=mask_2, other=0.0)
        d_x = products.dot(cast_valid_tile, tl.trans(weight_tile), d_x, TF32)

    d_x_parts_2_rows = tiles.offset(rows, rows_shape, d_x_parts_2_strides_rows)
    d_x_parts_2_ptrs = d_x_parts_2_ptr + v_part * d_x_parts_2_stride_v_piece_2 + d_x_parts_2_rows[:, None] + (k * d_x_parts_2_stride_k)[None, :]
    mask_3 = rows_mask[:, None] & k_mask[None, :]
    tiles.store(d_x_parts_2_ptrs, d_x, mask=mask_3)


@triton.jit
def linear_cross_entropy_backward_staged2_split_finish(
    d_x_parts_2_ptr, d_x_2_ptr, v_piece_2_size, v_piece_2_blocks, rows_k_size, rows_k_shape,
    d_x_parts_2_stride_v_piece_2, d_x_parts_2_strides_rows_k, d_x_2_strides_rows_k,
    BLOCK_V_PIECE_2: tl.constexpr, BLOCK_ROWS_K: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_V_PIECE_2: tl.constexpr, WIDTH_V_PIECE_2: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_k_step = tl.program_id(0).to(INDEX)
    rows_k = rows_k_step * BLOCK_ROWS_K + tl.arange(0, BLOCK_ROWS_K)
    rows_k_mask = rows_k < rows_k_size

    d_x_parts_2_rows_k = tiles.offset(rows_k, rows_k_shape, d_x_parts_2_strides_rows_k)
    d_x_parts_2_sum = tl.full([LANES_V_PIECE_2, BLOCK_ROWS_K], 0.0, FLOAT)
    for v_piece_2_step in tl.range(v_piece_2_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        v_piece_2 = v_piece_2_step * BLOCK_V_PIECE_2 + tl.arange(0, BLOCK_V_PIECE_2)
        v_piece_2_mask = v_piece_2 < v_piece_2_size
        d_x_parts_2_ptrs = d_x_parts_2_ptr + (v_piece_2 * d_x_parts_2_stride_v_piece_2)[:, None] + d_x_parts_2_rows_k[None, :]
        mask = v_piece_2_mask[:, None] & rows_k_mask[None, :]
        d_x_parts_2 = conversions.widen(tl.load(d_x_parts_2_ptrs, mask=mask), FLOAT)
        # gradient of logits = dot(x, weight, K)
        d_x_parts_2_sum = d_x_parts_2_sum + tiles.fold(tl.sum, tl.where(v_piece_2_mask[:, None], d_x_parts_2, 0.0), 0, LANES_V_PIECE_2, WIDTH_V_PIECE_2)
    d_x = tl.sum(d_x_parts_2_sum, 0)

    d_x_2_rows_k = tiles.offset(rows_k, rows_k_shape, d_x_2_strides_rows_k)
    tiles.store(d_x_2_ptr + d_x_2_rows_k, d_x, mask=rows_k_mask)


@triton.jit
def linear_cross_entropy_backward_staged2_persistent(
    cast_valid_ptr, weight_ptr, d_x_2_ptr, rows_size, rows_shape, rows_blocks, k_size, k_blocks,
    v_size, v_blocks, TILES, cast_valid_strides_rows, cast_valid_stride_v, weight_stride_k,
    weight_stride_v, d_x_2_strides_rows, d_x_2_stride_k, BLOCK_ROWS: tl.constexpr,
    BLOCK_K: tl.constexpr, BLOCK_V: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    cast_valid_blocks = products.describe(
        cast_valid_ptr,
        (rows_size, v_size),
        (cast_valid_strides_rows[0], cast_valid_stride_v),
        BLOCK_ROWS,
        BLOCK_V,
    )
    weight_blocks = products.describe(
        weight_ptr,
        (k_size, v_size),
        (weight_stride_k, weight_stride_v),
        BLOCK_K,
        BLOCK_V,
    )
    for program in tl.range(tl.program_id(0), TILES, tl.num_programs(0), flatten=True, num_stages=STAGES):
        k_step = program % k_blocks
        rows_step = program // k_blocks
        rows_step, k_step = tl.swizzle2d(rows_step, k_step, rows_blocks, k_blocks, 8)
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size

        d_x = tl.full([BLOCK_ROWS, BLOCK_K], 0, FLOAT)
        for v_step in tl.range(v_blocks, num_stages=STAGES):
            # gradient of logits = dot(x, weight, K)
            cast_valid_tile = products.load_block(
                cast_valid_blocks,
                cast_valid_stride_v,
                (rows_step * BLOCK_ROWS, v_step * BLOCK_V),
            )
            weight_tile = products.load_block(
                weight_blocks,
                weight_stride_v,
                (k_step * BLOCK_K, v_step * BLOCK_V),
            )
            d_x = products.dot(cast_valid_tile, tl.trans(weight_tile), d_x, TF32)

        d_x_2_rows = tiles.offset(rows, rows_shape, d_x_2_strides_rows)
        d_x_2_ptrs = d_x_2_ptr + d_x_2_rows[:, None] + (k * d_x_2_stride_k)[None, :]
        mask = rows_mask[:, None] & k_mask[None, :]
        tiles.store(d_x_2_ptrs, d_x, mask=mask)


@triton.jit
def linear_cross_entropy_backward_staged3_tiled(
    cast_valid_ptr, x_ptr, d_weight_ptr, v_size, v_blocks, k_size, k_blocks, rows_size, rows_shape,
    rows_blocks, cast_valid_stride_v, cast_valid_strides_rows, x_stride_k, x_strides_rows,
    d_weight_stride_v, d_weight_stride_k, BLOCK_V: tl.constexpr, BLOCK_K: tl.constexpr,
    BLOCK_ROWS: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    k_step = program % k_blocks
    v_step = program // k_blocks
    v_step, k_step = tl.swizzle2d(v_step, k_step, v_blocks, k_blocks, 8)
    v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
    v_mask = v < v_size
    k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
    k_mask = k < k_size

    d_weight = tl.full([BLOCK_V, BLOCK_K], 0, FLOAT)
    for rows_step in tl.range(rows_blocks, num_stages=STAGES):
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        # gradient of logits = dot(x, weight, K)
        cast_valid_rows = tiles.offset(rows, rows_shape, cast_valid_strides_rows)
        cast_valid_ptrs = cast_valid_ptr + (v * cast_valid_stride_v)[:, None] + cast_valid_rows[None, :]
        mask = v_mask[:, None] & rows_mask[None, :]
        cast_valid_tile = tl.load(cast_valid_ptrs, mask=mask, other=0.0)
        x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
        x_ptrs = x_ptr + (k * x_stride_k)[:, None] + x_rows[None, :]
        mask_2 = k_mask[:, None] & rows_mask[None, :]
        x_tile = tl.load(x_ptrs, mask=mask_2, other=0.0)
        d_weight = products.dot(cast_valid_tile, tl.trans(x_tile), d_weight, TF32)

    d_weight_ptrs = d_weight_ptr + (v * d_weight_stride_v)[:, None] + (k * d_weight_stride_k)[None, :]
    mask_3 = v_mask[:, None] & k_mask[None, :]
    tiles.store(d_weight_ptrs, d_weight, mask=mask_3)


@triton.jit
def linear_cross_entropy_backward_staged3_split(
    cast_valid_ptr, x_ptr, d_weight_parts_2_ptr, v_size, v_blocks, k_size, k_blocks, rows_size,
    rows_shape, rows_blocks, rows_parts, cast_valid_stride_v, cast_valid_strides_rows, x_stride_k,
    x_strides_rows, d_weight_parts_2_stride_v, d_weight_parts_2_stride_k,
    d_weight_parts_2_stride_rows_piece_2, BLOCK_V: tl.constexpr, BLOCK_K: tl.constexpr,
    BLOCK_ROWS: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    rows_part = program % rows_parts
    k_step = program // rows_parts % k_blocks
    v_step = program // rows_parts // k_blocks
    v_step, k_step = tl.swizzle2d(v_step, k_step, v_blocks, k_blocks, 8)
    v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
    v_mask = v < v_size
    k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
    k_mask = k < k_size

    d_weight = tl.full([BLOCK_V, BLOCK_K], 0, FLOAT)
    for rows_step in tl.range(rows_part, rows_blocks, rows_parts, num_stages=STAGES):
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        # gradient of logits = dot(x, weight, K)
        cast_valid_rows = tiles.offset(rows, rows_shape, cast_valid_strides_rows)
        cast_valid_ptrs = cast_valid_ptr + (v * cast_valid_stride_v)[:, None] + cast_valid_rows[None, :]
        mask = v_mask[:, None] & rows_mask[None, :]
        cast_valid_tile = tl.load(cast_valid_ptrs, mask=mask, other=0.0)
        x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
        x_ptrs = x_ptr + (k * x_stride_k)[:, None] + x_rows[None, :]
        mask_2 = k_mask[:, None] & rows_mask[None, :]
        x_tile = tl.load(x_ptrs, mask=mask_2, other=0.0)
        d_weight = products.dot(cast_valid_tile, tl.trans(x_tile), d_weight, TF32)

    d_weight_parts_2_ptrs = d_weight_parts_2_ptr + rows_part * d_weight_parts_2_stride_rows_piece_2 + (v * d_weight_parts_2_stride_v)[:, None] + (k * d_weight_parts_2_stride_k)[None, :]
    mask_3 = v_mask[:, None] & k_mask[None, :]
    tiles.store(d_weight_parts_2_ptrs, d_weight, mask=mask_3)


@triton.jit
def linear_cross_entropy_backward_staged3_split_finish(
    d_weight_parts_2_ptr, d_weight_ptr, rows_piece_2_size, rows_piece_2_blocks, v_k_size, v_k_shape,
    d_weight_parts_2_stride_rows_piece_2, d_weight_parts_2_strides_v_k, d_weight_strides_v_k,
    BLOCK_ROWS_PIECE_2: tl.constexpr, BLOCK_V_K: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_ROWS_PIECE_2: tl.constexpr, WIDTH_ROWS_PIECE_2: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    v_k_step = tl.program_id(0).to(INDEX)
    v_k = v_k_step * BLOCK_V_K + tl.arange(0, BLOCK_V_K)
    v_k_mask = v_k < v_k_size

    d_weight_parts_2_v_k = tiles.offset(v_k, v_k_shape, d_weight_parts_2_strides_v_k)
    d_weight_parts_2_sum = tl.full([LANES_ROWS_PIECE_2, BLOCK_V_K], 0.0, FLOAT)
    for rows_piece_2_step in tl.range(rows_piece_2_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows_piece_2 = rows_piece_2_step * BLOCK_ROWS_PIECE_2 + tl.arange(0, BLOCK_ROWS_PIECE_2)
        rows_piece_2_mask = rows_piece_2 < rows_piece_2_size
        d_weight_parts_2_ptrs = d_weight_parts_2_ptr + (rows_piece_2 * d_weight_parts_2_stride_rows_piece_2)[:, None] + d_weight_parts_2_v_k[None, :]
        mask = rows_piece_2_mask[:, None] & v_k_mask[None, :]
        d_weight_parts_2 = conversions.widen(tl.load(d_weight_parts_2_ptrs, mask=mask), FLOAT)
        # gradient of logits = dot(x, weight, K)
        d_weight_parts_2_sum = d_weight_parts_2_sum + tiles.fold(tl.sum, tl.where(rows_piece_2_mask[:, None], d_weight_parts_2, 0.0), 0, LANES_ROWS_PIECE_2, WIDTH_ROWS_PIECE_2)
    d_weight = tl.sum(d_weight_parts_2_sum, 0)

    d_weight_v_k = tiles.offset(v_k, v_k_shape, d_weight_strides_v_k)
    tiles.store(d_weight_ptr + d_weight_v_k, d_weight, mask=v_k_mask)


@triton.jit
def linear_cross_entropy_backward_staged3_persistent(
    cast_valid_ptr, x_ptr, d_weight_ptr, v_size, v_blocks, k_size, k_blocks, rows_size, rows_shape,
    rows_blocks, TILES, cast_valid_stride_v, cast_valid_strides_rows, x_stride_k, x_strides_rows,
    d_weight_stride_v, d_weight_stride_k, BLOCK_V: tl.constexpr, BLOCK_K: tl.constexpr,
    BLOCK_ROWS: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    cast_valid_blocks = products.describe(
        cast_valid_ptr,
        (v_size, rows_size),
        (cast_valid_stride_v, cast_valid_strides_rows[0]),
        BLOCK_V,
        BLOCK_ROWS,
    )
    x_blocks = products.describe(
        x_ptr,
        (k_size, rows_size),
        (x_stride_k, x_strides_rows[0]),
        BLOCK_K,
        BLOCK_ROWS,
    )
    for program in tl.range(tl.program_id(0), TILES, tl.num_programs(0), flatten=True, num_stages=STAGES):
        k_step = program % k_blocks
        v_step = program // k_blocks
        v_step, k_step = tl.swizzle2d(v_step, k_step, v_blocks, k_blocks, 8)
        v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
        v_mask = v < v_size
        k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size

        d_weight = tl.full([BLOCK_V, BLOCK_K], 0, FLOAT)
        for rows_step in tl.range(rows_blocks, num_stages=STAGES):
            # gradient of logits = dot(x, weight, K)
            cast_valid_tile = products.load_block(
                cast_valid_blocks,
                cast_valid_strides_rows[0],
                (v_step * BLOCK_V, rows_step * BLOCK_ROWS),
            )
            x_tile = products.load_block(
                x_blocks,
                x_strides_rows[0],
                (k_step * BLOCK_K, rows_step * BLOCK_ROWS),
            )
            d_weight = products.dot(cast_valid_tile, tl.trans(x_tile), d_weight, TF32)

        d_weight_ptrs = d_weight_ptr + (v * d_weight_stride_v)[:, None] + (k * d_weight_stride_k)[None, :]
        mask = v_mask[:, None] & k_mask[None, :]
        tiles.store(d_weight_ptrs, d_weight, mask=mask)


@triton.jit
def linear_cross_entropy_backward_staged4_pointwise(
    d_x_2_ptr, d_x_total_ptr, eq_v_start_count, rows_k_size, rows_k_shape, d_x_2_strides_rows_k,
    d_x_total_strides_rows_k, BLOCK_ROWS_K: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_k_step = tl.program_id(0).to(INDEX)
    rows_k = rows_k_step * BLOCK_ROWS_K + tl.arange(0, BLOCK_ROWS_K)
    rows_k_mask = rows_k < rows_k_size

    d_x_2_rows_k = tiles.offset(rows_k, rows_k_shape, d_x_2_strides_rows_k)
    d_x_2 = conversions.widen(tl.load(d_x_2_ptr + d_x_2_rows_k, mask=rows_k_mask), FLOAT)
    d_x_total_rows_k = tiles.offset(rows_k, rows_k_shape, d_x_total_strides_rows_k)
    d_x_total = conversions.widen(
        tl.load(d_x_total_ptr + d_x_total_rows_k, mask=rows_k_mask),
        FLOAT,
    )
    # gradient of logits = dot(x, weight, K)
    where_d_x_2 = tl.where(eq_v_start_count, d_x_2, d_x_total + d_x_2)
    tl.debug_barrier()
    tiles.store(d_x_total_ptr + d_x_total_rows_k, where_d_x_2, mask=rows_k_mask)


@triton.jit
def linear_cross_entropy_backward_staged4_transposed(
    d_x_2_ptr, d_x_total_ptr, eq_v_start_count, rows_size, rows_shape, k_size, k_blocks,
    d_x_2_strides_rows, d_x_2_stride_k, d_x_total_strides_rows, d_x_total_stride_k,
    BLOCK_ROWS: tl.constexpr, BLOCK_K: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    k_step = program % k_blocks
    rows_step = program // k_blocks
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
    k_mask = k < k_size

    d_x_2_rows = tiles.offset(rows, rows_shape, d_x_2_strides_rows)
    d_x_2_ptrs = d_x_2_ptr + d_x_2_rows[:, None] + (k * d_x_2_stride_k)[None, :]
    mask = rows_mask[:, None] & k_mask[None, :]
    d_x_2 = conversions.widen(tl.load(d_x_2_ptrs, mask=mask), FLOAT)
    d_x_total_rows = tiles.offset(rows, rows_shape, d_x_total_strides_rows)
    d_x_total_ptrs = d_x_total_ptr + d_x_total_rows[:, None] + (k * d_x_total_stride_k)[None, :]
    d_x_total = conversions.widen(tl.load(d_x_total_ptrs, mask=mask), FLOAT)
    # gradient of logits = dot(x, weight, K)
    where_d_x_2 = tl.where(eq_v_start_count, d_x_2, d_x_total + d_x_2)
    tl.debug_barrier()
    tiles.store(d_x_total_ptrs, where_d_x_2, mask=mask)


@triton.jit
def linear_cross_entropy_backward_staged4_peeled(
    d_x_2_ptr, d_x_total_ptr, eq_v_start_count, rows_k_size, rows_k_shape, d_x_2_strides_rows_k,
    d_x_total_strides_rows_k, BLOCK_ROWS_K: tl.constexpr, VECTOR: tl.constexpr,
    ENDS_ALIGNED: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_k_step = tl.program_id(0).to(INDEX)
    slot = rows_k_step * BLOCK_ROWS_K + tl.arange(0, BLOCK_ROWS_K)
    at_edge = (rows_k_step == 0) | (rows_k_step * BLOCK_ROWS_K + BLOCK_ROWS_K > rows_k_size)
    rows_k = slot - 0
    rows_k_mask = (rows_k >= 0) & (rows_k < rows_k_size)

    touched = tiles.touched_vectors(slot, 0, rows_k_size, VECTOR)
    d_x_2 = conversions.widen(
        tiles.load_peeled(d_x_2_ptr + slot, touched, rows_k_mask, ENDS_ALIGNED),
        FLOAT,
    )
    d_x_total = conversions.widen(
        tiles.load_peeled(d_x_total_ptr + slot, touched, rows_k_mask, ENDS_ALIGNED),
        FLOAT,
    )
    # gradient of logits = dot(x, weight, K)
    where_d_x_2 = tl.where(eq_v_start_count, d_x_2, d_x_total + d_x_2)
    tl.debug_barrier()
    whole = tiles.whole_vectors(slot, 0, rows_k_size, VECTOR)
    tiles.store_peeled(d_x_total_ptr + slot, where_d_x_2, whole, rows_k_mask, at_edge)


@triton.jit
def linear_cross_entropy_backward_staged5_pointwise(
    d_x_total_ptr, d_x_ptr, rows_k_size, rows_k_shape, d_x_total_strides_rows_k, d_x_strides_rows_k,
    BLOCK_ROWS_K: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_k_step = tl.program_id(0).to(INDEX)
    rows_k = rows_k_step * BLOCK_ROWS_K + tl.arange(0, BLOCK_ROWS_K)
    rows_k_mask = rows_k < rows_k_size

    d_x_total_rows_k = tiles.offset(rows_k, rows_k_shape, d_x_total_strides_rows_k)
    d_x_total = conversions.widen(
        tl.load(d_x_total_ptr + d_x_total_rows_k, mask=rows_k_mask),
        FLOAT,
    )
    d_x_rows_k = tiles.offset(rows_k, rows_k_shape, d_x_strides_rows_k)
    tiles.store(d_x_ptr + d_x_rows_k, d_x_total, mask=rows_k_mask)


@triton.jit
def linear_cross_entropy_backward_staged5_transposed(
    d_x_total_ptr, d_x_ptr, rows_size, rows_shape, k_size, k_blocks, d_x_total_strides_rows,
    d_x_total_stride_k, d_x_strides_rows, d_x_stride_k, BLOCK_ROWS: tl.constexpr,
    BLOCK_K: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    k_step = program % k_blocks
    rows_step = program // k_blocks
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
    k_mask = k < k_size

    d_x_total_rows = tiles.offset(rows, rows_shape, d_x_total_strides_rows)
    d_x_total_ptrs = d_x_total_ptr + d_x_total_rows[:, None] + (k * d_x_total_stride_k)[None, :]
    mask = rows_mask[:, None] & k_mask[None, :]
    d_x_total = conversions.widen(tl.load(d_x_total_ptrs, mask=mask), FLOAT)
    d_x_rows = tiles.offset(rows, rows_shape, d_x_strides_rows)
    d_x_ptrs = d_x_ptr + d_x_rows[:, None] + (k * d_x_stride_k)[None, :]
    tiles.store(d_x_ptrs, d_x_total, mask=mask)


@triton.jit
def linear_cross_entropy_backward_staged5_peeled(
    d_x_total_ptr, d_x_ptr, rows_k_size, rows_k_shape, d_x_total_strides_rows_k, d_x_strides_rows_k,
    BLOCK_ROWS_K: tl.constexpr, VECTOR: tl.constexpr, ENDS_ALIGNED: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_k_step = tl.program_id(0).to(INDEX)
    slot = rows_k_step * BLOCK_ROWS_K + tl.arange(0, BLOCK_ROWS_K)
    at_edge = (rows_k_step == 0) | (rows_k_step * BLOCK_ROWS_K + BLOCK_ROWS_K > rows_k_size)
    rows_k = slot - 0
    rows_k_mask = (rows_k >= 0) & (rows_k < rows_k_size)

    touched = tiles.touched_vectors(slot, 0, rows_k_size, VECTOR)
    d_x_total = conversions.widen(
        tiles.load_peeled(d_x_total_ptr + slot, touched, rows_k_mask, ENDS_ALIGNED),
        FLOAT,
    )
    whole = tiles.whole_vectors(slot, 0, rows_k_size, VECTOR)
    tiles.store_peeled(d_x_ptr + slot, d_x_total, whole, rows_k_mask, at_edge)


@triton.jit
def linear_cross_entropy_backward_whole1_tiled(
    x_ptr, weight_ptr, d_loss_ptr, saved_sum_ptr, target_ptr, saved_peak_ptr, saved_denominator_ptr,
    cast_valid_2_ptr, ignore_index, div_softcap, softcap, label_smoothing, gt_label_smoothing,
    z_loss, has_softcap, has_label_smoothing, div_v_count, has_z_loss, rows_size, rows_shape,
    rows_blocks, v_size, v_blocks, k_size, k_blocks, x_strides_rows, x_stride_k, weight_stride_v,
    weight_stride_k, target_strides_rows, saved_peak_strides_rows, saved_denominator_strides_rows,
    cast_valid_2_strides_rows, cast_valid_2_stride_v, BLOCK_ROWS: tl.constexpr,
    BLOCK_V: tl.constexpr, BLOCK_K: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    v_step = program % v_blocks
    rows_step = program // v_blocks
    rows_step, v_step = tl.swizzle2d(rows_step, v_step, rows_blocks, v_blocks, 8)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
    v_mask = v < v_size

    logits = tl.full([BLOCK_ROWS, BLOCK_V], 0, FLOAT)
    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    for k_step in tl.range(k_blocks, num_stages=STAGES):
        k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size
        # logits = dot(x, weight, K)
        x_ptrs = x_ptr + x_rows[:, None] + (k * x_stride_k)[None, :]
        mask = rows_mask[:, None] & k_mask[None, :]
        x_tile = tl.load(x_ptrs, mask=mask, other=0.0)
        weight_ptrs = weight_ptr + (v * weight_stride_v)[:, None] + (k * weight_stride_k)[None, :]
        mask_2 = v_mask[:, None] & k_mask[None, :]
        weight_tile = tl.load(weight_ptrs, mask=mask_2, other=0.0)
        logits = products.dot(x_tile, tl.trans(weight_tile), logits, TF32)

    d_loss = conversions.widen(tl.load(d_loss_ptr), FLOAT)
    saved_sum = conversions.widen(tl.load(saved_sum_ptr), FLOAT)
    target_rows = tiles.offset(rows, rows_shape, target_strides_rows)
    target = tl.load(target_ptr + target_rows, mask=rows_mask).to(tl.int64)
    # valid = target != ignore_index
    valid = target != ignore_index
    # z = logits if softcap is None else softcap * tanh(logits / softcap)
    tanh_logits = words.tanh(logits * div_softcap)
    z = tl.where(has_softcap, softcap * tanh_logits, logits)
    # gradient of loss = sum(where(valid, lse - label + shift + penalty, 0), ...) / sum(valid, ...)
    d_penalty = d_loss / saved_sum
    # gradient of shift = 0 if label_smoothing is None else where( label_smoothing > 0, label_smoothing * (label - mean(z, V)), 0)
    mul_d_penalty = d_penalty * label_smoothing
    # gradient of label = at(z, V=where(valid, target, 0))
    choose_has_label_smoothi = tl.where(
        has_label_smoothing,
        tl.where(gt_label_smoothing, mul_d_penalty, 0.0),
        0.0,
    )
    d_label = choose_has_label_smoothi - d_penalty
    where_v = tl.where(v[None, :] == tl.where(valid, target, 0)[:, None], d_label, 0.0)
    # gradient of z = logits if softcap is None else softcap * tanh(logits / softcap)
    where_label_smoothing = tl.where(gt_label_smoothing, -1.0 * mul_d_penalty * div_v_count, 0.0)
    choose_has_label_smoothi_2 = tl.where(has_label_smoothing, where_label_smoothing, 0.0)
    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    saved_peak = conversions.widen(tl.load(saved_peak_ptr + saved_peak_rows, mask=rows_mask), FLOAT)
    # gradient of lse = logsumexp(z, V)
    numerator = words.fast_exp(z - saved_peak[:, None])
    saved_denominator_rows = tiles.offset(rows, rows_shape, saved_denominator_strides_rows)
    saved_denominator_ptrs = saved_denominator_ptr + saved_denominator_rows
    saved_denominator = conversions.widen(tl.load(saved_denominator_ptrs, mask=rows_mask), FLOAT)
    normaliser = 1.0 / saved_denominator
    mul_numerator = numerator * tl.where(saved_peak == float("inf"), 0.0, normaliser)[:, None]
    # lse = logsumexp(z, V)
    log_denominator = words.log(saved_denominator)
    lse = tl.where(words.isinf(saved_peak), saved_peak, saved_peak + log_denominator)
    # gradient of lse = logsumexp(z, V)
    choose_lse = tl.where(has_z_loss, d_penalty * (z_loss * lse) + d_penalty * lse * z_loss, 0.0)
    d_lse = d_penalty + choose_lse
    # gradient of z = logits if softcap is None else softcap * tanh(logits / softcap)
    d_z = choose_has_label_smoothi_2 + (where_v + d_lse[:, None] * mul_numerator)
    # gradient of logits = dot(x, weight, K)
    d_logits = tl.where(has_softcap, d_z * (1.0 - tanh_logits * tanh_logits), d_z)
    cast_valid = conversions.round_to(tl.where(valid[:, None], d_logits, 0.0), T, FLOAT)
    cast_valid_2_rows = tiles.offset(rows, rows_shape, cast_valid_2_strides_rows)
    cast_valid_2_ptrs = cast_valid_2_ptr + cast_valid_2_rows[:, None] + (v * cast_valid_2_stride_v)[None, :]
    mask_3 = rows_mask[:, None] & v_mask[None, :]
    tiles.store(cast_valid_2_ptrs, cast_valid, mask=mask_3)


@triton.jit
def linear_cross_entropy_backward_whole1_split(
    x_ptr, weight_ptr, logits_parts_2_ptr, rows_size, rows_shape, rows_blocks, v_size, v_blocks,
    k_size, k_blocks, k_parts, x_strides_rows, x_stride_k, weight_stride_v, weight_stride_k,
    logits_parts_2_strides_rows, logits_parts_2_stride_v, logits_parts_2_stride_k_piece_2,
    BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr, BLOCK_K: tl.constexpr, STAGES: tl.constexpr,
    TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    k_part = program % k_parts
    v_step = program // k_parts % v_blocks
    rows_step = program // k_parts // v_blocks
    rows_step, v_step = tl.swizzle2d(rows_step, v_step, rows_blocks, v_blocks, 8)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
    v_mask = v < v_size

    logits = tl.full([BLOCK_ROWS, BLOCK_V], 0, FLOAT)
    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    for k_step in tl.range(k_part, k_blocks, k_parts, num_stages=STAGES):
        k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size
        # logits = dot(x, weight, K)
        x_ptrs = x_ptr + x_rows[:, None] + (k * x_stride_k)[None, :]
        mask = rows_mask[:, None] & k_mask[None, :]
        x_tile = tl.load(x_ptrs, mask=mask, other=0.0)
        weight_ptrs = weight_ptr + (v * weight_stride_v)[:, None] + (k * weight_stride_k)[None, :]
        mask_2 = v_mask[:, None] & k_mask[None, :]
        weight_tile = tl.load(weight_ptrs, mask=mask_2, other=0.0)
        logits = products.dot(x_tile, tl.trans(weight_tile), logits, TF32)

    logits_parts_2_rows = tiles.offset(rows, rows_shape, logits_parts_2_strides_rows)
    logits_parts_2_ptrs = logits_parts_2_ptr + k_part * logits_parts_2_stride_k_piece_2 + logits_parts_2_rows[:, None] + (v * logits_parts_2_stride_v)[None, :]
    mask_3 = rows_mask[:, None] & v_mask[None, :]
    tiles.store(logits_parts_2_ptrs, logits, mask=mask_3)


@triton.jit
def linear_cross_entropy_backward_whole1_split_finish(
    logits_parts_2_ptr, d_loss_ptr, saved_sum_ptr, target_ptr, saved_denominator_ptr,
    saved_peak_ptr, cast_valid_2_ptr, ignore_index, label_smoothing, gt_label_smoothing, z_loss,
    div_softcap, softcap, has_label_smoothing, div_v_count, has_z_loss, has_softcap, k_piece_2_size,
    k_piece_2_blocks, rows_size, rows_shape, v_size, v_blocks, logits_parts_2_stride_k_piece_2,
    logits_parts_2_strides_rows, logits_parts_2_stride_v, target_strides_rows,
    saved_denominator_strides_rows, saved_peak_strides_rows, cast_valid_2_strides_rows,
    cast_valid_2_stride_v, BLOCK_K_PIECE_2: tl.constexpr, BLOCK_ROWS: tl.constexpr,
    BLOCK_V: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_K_PIECE_2: tl.constexpr, WIDTH_K_PIECE_2: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr, T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    v_step = program % v_blocks
    rows_step = program // v_blocks
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
    v_mask = v < v_size

    logits_parts_2_rows = tiles.offset(rows, rows_shape, logits_parts_2_strides_rows)
    logits_parts_2_sum = tl.full([LANES_K_PIECE_2, BLOCK_ROWS, BLOCK_V], 0.0, FLOAT)
    for k_piece_2_step in tl.range(k_piece_2_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        k_piece_2 = k_piece_2_step * BLOCK_K_PIECE_2 + tl.arange(0, BLOCK_K_PIECE_2)
        k_piece_2_mask = k_piece_2 < k_piece_2_size
        logits_parts_2_ptrs = logits_parts_2_ptr + (k_piece_2 * logits_parts_2_stride_k_piece_2)[:, None, None] + logits_parts_2_rows[None, :, None] + (v * logits_parts_2_stride_v)[None, None, :]
        mask = k_piece_2_mask[:, None, None] & rows_mask[None, :, None] & v_mask[None, None, :]
        logits_parts_2 = conversions.widen(tl.load(logits_parts_2_ptrs, mask=mask), FLOAT)
        # logits = dot(x, weight, K)
        logits_parts_2_sum = logits_parts_2_sum + tiles.fold(tl.sum, tl.where(k_piece_2_mask[:, None, None], logits_parts_2, 0.0), 0, LANES_K_PIECE_2, WIDTH_K_PIECE_2)
    logits = tl.sum(logits_parts_2_sum, 0)

    d_loss = conversions.widen(tl.load(d_loss_ptr), FLOAT)
    saved_sum = conversions.widen(tl.load(saved_sum_ptr), FLOAT)
    target_rows = tiles.offset(rows, rows_shape, target_strides_rows)
    target = tl.load(target_ptr + target_rows, mask=rows_mask).to(tl.int64)
    # valid = target != ignore_index
    valid = target != ignore_index
    # gradient of loss = sum(where(valid, lse - label + shift + penalty, 0), ...) / sum(valid, ...)
    d_penalty = d_loss / saved_sum
    # gradient of shift = 0 if label_smoothing is None else where( label_smoothing > 0, label_smoothing * (label - mean(z, V)), 0)
    mul_d_penalty = d_penalty * label_smoothing
    # gradient of label = at(z, V=where(valid, target, 0))
    choose_has_label_smoothi = tl.where(
        has_label_smoothing,
        tl.where(gt_label_smoothing, mul_d_penalty, 0.0),
        0.0,
    )
    d_label = choose_has_label_smoothi - d_penalty
    where_v = tl.where(v[None, :] == tl.where(valid, target, 0)[:, None], d_label, 0.0)
    # gradient of z = logits if softcap is None else softcap * tanh(logits / softcap)
    where_label_smoothing = tl.where(gt_label_smoothing, -1.0 * mul_d_penalty * div_v_count, 0.0)
    choose_has_label_smoothi_2 = tl.where(has_label_smoothing, where_label_smoothing, 0.0)
    saved_denominator_rows = tiles.offset(rows, rows_shape, saved_denominator_strides_rows)
    saved_denominator_ptrs = saved_denominator_ptr + saved_denominator_rows
    saved_denominator = conversions.widen(tl.load(saved_denominator_ptrs, mask=rows_mask), FLOAT)
    # gradient of lse = logsumexp(z, V)
    normaliser = 1.0 / saved_denominator
    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    saved_peak = conversions.widen(tl.load(saved_peak_ptr + saved_peak_rows, mask=rows_mask), FLOAT)
    # lse = logsumexp(z, V)
    log_denominator = words.log(saved_denominator)
    lse = tl.where(words.isinf(saved_peak), saved_peak, saved_peak + log_denominator)
    # gradient of lse = logsumexp(z, V)
    choose_lse = tl.where(has_z_loss, d_penalty * (z_loss * lse) + d_penalty * lse * z_loss, 0.0)
    d_lse = d_penalty + choose_lse
    # z = logits if softcap is None else softcap * tanh(logits / softcap)
    tanh_logits = words.tanh(logits * div_softcap)
    z = tl.where(has_softcap, softcap * tanh_logits, logits)
    # gradient of lse = logsumexp(z, V)
    numerator = words.fast_exp(z - saved_peak[:, None])
    mul_numerator = numerator * tl.where(saved_peak == float("inf"), 0.0, normaliser)[:, None]
    # gradient of z = logits if softcap is None else softcap * tanh(logits / softcap)
    d_z = choose_has_label_smoothi_2 + (where_v + d_lse[:, None] * mul_numerator)
    # gradient of logits = dot(x, weight, K)
    d_logits = tl.where(has_softcap, d_z * (1.0 - tanh_logits * tanh_logits), d_z)
    cast_valid = conversions.round_to(tl.where(valid[:, None], d_logits, 0.0), T, FLOAT)
    cast_valid_2_rows = tiles.offset(rows, rows_shape, cast_valid_2_strides_rows)
    cast_valid_2_ptrs = cast_valid_2_ptr + cast_valid_2_rows[:, None] + (v * cast_valid_2_stride_v)[None, :]
    mask_2 = rows_mask[:, None] & v_mask[None, :]
    tiles.store(cast_valid_2_ptrs, cast_valid, mask=mask_2)


@triton.jit
def linear_cross_entropy_backward_whole1_persistent(
    x_ptr, weight_ptr, d_loss_ptr, saved_sum_ptr, target_ptr, saved_peak_ptr, saved_denominator_ptr,
    cast_valid_2_ptr, ignore_index, div_softcap, softcap, label_smoothing, gt_label_smoothing,
    z_loss, has_softcap, has_label_smoothing, div_v_count, has_z_loss, rows_size, rows_shape,
    rows_blocks, v_size, v_blocks, k_size, k_blocks, TILES, x_strides_rows, x_stride_k,
    weight_stride_v, weight_stride_k, target_strides_rows, saved_peak_strides_rows,
    saved_denominator_strides_rows, cast_valid_2_strides_rows, cast_valid_2_stride_v,
    BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr, BLOCK_K: tl.constexpr, STAGES: tl.constexpr,
    TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    x_blocks = products.describe(
        x_ptr,
        (rows_size, k_size),
        (x_strides_rows[0], x_stride_k),
        BLOCK_ROWS,
        BLOCK_K,
    )
    weight_blocks = products.describe(
        weight_ptr,
        (v_size, k_size),
        (weight_stride_v, weight_stride_k),
        BLOCK_V,
        BLOCK_K,
    )
    for program in tl.range(tl.program_id(0), TILES, tl.num_programs(0), flatten=True, num_stages=STAGES):
        v_step = program % v_blocks
        rows_step = program // v_blocks
        rows_step, v_step = tl.swizzle2d(rows_step, v_step, rows_blocks, v_blocks, 8)
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
        v_mask = v < v_size

        logits = tl.full([BLOCK_ROWS, BLOCK_V], 0, FLOAT)
        for k_step in tl.range(k_blocks, num_stages=STAGES):
            # logits = dot(x, weight, K)
            x_tile = products.load_block(
                x_blocks,
                x_stride_k,
                (rows_step * BLOCK_ROWS, k_step * BLOCK_K),
            )
            weight_tile = products.load_block(
                weight_blocks,
                weight_stride_k,
                (v_step * BLOCK_V, k_step * BLOCK_K),
            )
            logits = products.dot(x_tile, tl.trans(weight_tile), logits, TF32)

        d_loss = conversions.widen(tl.load(d_loss_ptr), FLOAT)
        saved_sum = conversions.widen(tl.load(saved_sum_ptr), FLOAT)
        target_rows = tiles.offset(rows, rows_shape, target_strides_rows)
        target = tl.load(target_ptr + target_rows, mask=rows_mask).to(tl.int64)
        # valid = target != ignore_index
        valid = target != ignore_index
        # z = logits if softcap is None else softcap * tanh(logits / softcap)
        tanh_logits = words.tanh(logits * div_softcap)
        z = tl.where(has_softcap, softcap * tanh_logits, logits)
        # gradient of loss = sum(where(valid, lse - label + shift + penalty, 0), ...) / sum(valid, ...)
        d_penalty = d_loss / saved_sum
        # gradient of shift = 0 if label_smoothing is None else where( label_smoothing > 0, label_smoothing * (label - mean(z, V)), 0)
        mul_d_penalty = d_penalty * label_smoothing
        # gradient of label = at(z, V=where(valid, target, 0))
        choose_has_label_smoothi = tl.where(
            has_label_smoothing,
            tl.where(gt_label_smoothing, mul_d_penalty, 0.0),
            0.0,
        )
        d_label = choose_has_label_smoothi - d_penalty
        where_v = tl.where(v[None, :] == tl.where(valid, target, 0)[:, None], d_label, 0.0)
        # gradient of z = logits if softcap is None else softcap * tanh(logits / softcap)
        where_label_smoothing = tl.where(
            gt_label_smoothing,
            -1.0 * mul_d_penalty * div_v_count,
            0.0,
        )
        choose_has_label_smoothi_2 = tl.where(has_label_smoothing, where_label_smoothing, 0.0)
        saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
        saved_peak = conversions.widen(
            tl.load(saved_peak_ptr + saved_peak_rows, mask=rows_mask),
            FLOAT,
        )
        # gradient of lse = logsumexp(z, V)
        numerator = words.fast_exp(z - saved_peak[:, None])
        saved_denominator_rows = tiles.offset(rows, rows_shape, saved_denominator_strides_rows)
        saved_denominator_ptrs = saved_denominator_ptr + saved_denominator_rows
        saved_denominator = conversions.widen(
            tl.load(saved_denominator_ptrs, mask=rows_mask),
            FLOAT,
        )
        normaliser = 1.0 / saved_denominator
        mul_numerator = numerator * tl.where(saved_peak == float("inf"), 0.0, normaliser)[:, None]
        # lse = logsumexp(z, V)
        log_denominator = words.log(saved_denominator)
        lse = tl.where(words.isinf(saved_peak), saved_peak, saved_peak + log_denominator)
        # gradient of lse = logsumexp(z, V)
        choose_lse = tl.where(
            has_z_loss,
            d_penalty * (z_loss * lse) + d_penalty * lse * z_loss,
            0.0,
        )
        d_lse = d_penalty + choose_lse
        # gradient of z = logits if softcap is None else softcap * tanh(logits / softcap)
        d_z = choose_has_label_smoothi_2 + (where_v + d_lse[:, None] * mul_numerator)
        # gradient of logits = dot(x, weight, K)
        d_logits = tl.where(has_softcap, d_z * (1.0 - tanh_logits * tanh_logits), d_z)
        cast_valid = conversions.round_to(tl.where(valid[:, None], d_logits, 0.0), T, FLOAT)
        cast_valid_2_rows = tiles.offset(rows, rows_shape, cast_valid_2_strides_rows)
        cast_valid_2_ptrs = cast_valid_2_ptr + cast_valid_2_rows[:, None] + (v * cast_valid_2_stride_v)[None, :]
        mask = rows_mask[:, None] & v_mask[None, :]
        tiles.store(cast_valid_2_ptrs, cast_valid, mask=mask)


@triton.jit
def linear_cross_entropy_backward_whole1_unfused_finish(
    d_loss_ptr, saved_sum_ptr, logits_2_ptr, target_ptr, saved_denominator_ptr, saved_peak_ptr,
    cast_valid_2_ptr, ignore_index, label_smoothing, gt_label_smoothing, z_loss, div_softcap,
    softcap, has_label_smoothing, div_v_count, has_z_loss, has_softcap, rows_size, rows_shape,
    v_size, v_blocks, logits_2_strides_rows, logits_2_stride_v, target_strides_rows,
    saved_denominator_strides_rows, saved_peak_strides_rows, cast_valid_2_strides_rows,
    cast_valid_2_stride_v, BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr, T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    v_step = program % v_blocks
    rows_step = program // v_blocks
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
    v_mask = v < v_size

    d_loss = conversions.widen(tl.load(d_loss_ptr), FLOAT)
    saved_sum = conversions.widen(tl.load(saved_sum_ptr), FLOAT)
    logits_2_rows = tiles.offset(rows, rows_shape, logits_2_strides_rows)
    logits_2_ptrs = logits_2_ptr + logits_2_rows[:, None] + (v * logits_2_stride_v)[None, :]
    mask = rows_mask[:, None] & v_mask[None, :]
    logits_2 = conversions.widen(tl.load(logits_2_ptrs, mask=mask), FLOAT)
    target_rows = tiles.offset(rows, rows_shape, target_strides_rows)
    target = tl.load(target_ptr + target_rows, mask=rows_mask).to(tl.int64)
    # valid = target != ignore_index
    valid = target != ignore_index
    # gradient of loss = sum(where(valid, lse - label + shift + penalty, 0), ...) / sum(valid, ...)
    d_penalty = d_loss / saved_sum
    # gradient of shift = 0 if label_smoothing is None else where( label_smoothing > 0, label_smoothing * (label - mean(z, V)), 0)
    mul_d_penalty = d_penalty * label_smoothing
    # gradient of label = at(z, V=where(valid, target, 0))
    choose_has_label_smoothi = tl.where(
        has_label_smoothing,
        tl.where(gt_label_smoothing, mul_d_penalty, 0.0),
        0.0,
    )
    d_label = choose_has_label_smoothi - d_penalty
    where_v = tl.where(v[None, :] == tl.where(valid, target, 0)[:, None], d_label, 0.0)
    # gradient of z = logits if softcap is None else softcap * tanh(logits / softcap)
    where_label_smoothing = tl.where(gt_label_smoothing, -1.0 * mul_d_penalty * div_v_count, 0.0)
    choose_has_label_smoothi_2 = tl.where(has_label_smoothing, where_label_smoothing, 0.0)
    saved_denominator_rows = tiles.offset(rows, rows_shape, saved_denominator_strides_rows)
    saved_denominator_ptrs = saved_denominator_ptr + saved_denominator_rows
    saved_denominator = conversions.widen(tl.load(saved_denominator_ptrs, mask=rows_mask), FLOAT)
    # gradient of lse = logsumexp(z, V)
    normaliser = 1.0 / saved_denominator
    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    saved_peak = conversions.widen(tl.load(saved_peak_ptr + saved_peak_rows, mask=rows_mask), FLOAT)
    # lse = logsumexp(z, V)
    log_denominator = words.log(saved_denominator)
    lse = tl.where(words.isinf(saved_peak), saved_peak, saved_peak + log_denominator)
    # gradient of lse = logsumexp(z, V)
    choose_lse = tl.where(has_z_loss, d_penalty * (z_loss * lse) + d_penalty * lse * z_loss, 0.0)
    d_lse = d_penalty + choose_lse
    # z = logits if softcap is None else softcap * tanh(logits / softcap)
    tanh_logits_2 = words.tanh(logits_2 * div_softcap)
    z = tl.where(has_softcap, softcap * tanh_logits_2, logits_2)
    # gradient of lse = logsumexp(z, V)
    numerator = words.fast_exp(z - saved_peak[:, None])
    mul_numerator = numerator * tl.where(saved_peak == float("inf"), 0.0, normaliser)[:, None]
    # gradient of z = logits if softcap is None else softcap * tanh(logits / softcap)
    d_z = choose_has_label_smoothi_2 + (where_v + d_lse[:, None] * mul_numerator)
    # gradient of logits = dot(x, weight, K)
    d_logits = tl.where(has_softcap, d_z * (1.0 - tanh_logits_2 * tanh_logits_2), d_z)
    cast_valid = conversions.round_to(tl.where(valid[:, None], d_logits, 0.0), T, FLOAT)
    cast_valid_2_rows = tiles.offset(rows, rows_shape, cast_valid_2_strides_rows)
    cast_valid_2_ptrs = cast_valid_2_ptr + cast_valid_2_rows[:, None] + (v * cast_valid_2_stride_v)[None, :]
    tiles.store(cast_valid_2_ptrs, cast_valid, mask=mask)


@triton.jit
def linear_cross_entropy_backward_whole2_tiled(
    cast_valid_2_ptr, weight_ptr, d_x_ptr, rows_size, rows_shape, rows_blocks, k_size, k_blocks,
    v_size, v_blocks, cast_valid_2_strides_rows, cast_valid_2_stride_v, weight_stride_k,
    weight_stride_v, d_x_strides_rows, d_x_stride_k, BLOCK_ROWS: tl.constexpr,
    BLOCK_K: tl.constexpr, BLOCK_V: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    k_step = program % k_blocks
    rows_step = program // k_blocks
    rows_step, k_step = tl.swizzle2d(rows_step, k_step, rows_blocks, k_blocks, 8)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
    k_mask = k < k_size

    d_x = tl.full([BLOCK_ROWS, BLOCK_K], 0, FLOAT)
    cast_valid_2_rows = tiles.offset(rows, rows_shape, cast_valid_2_strides_rows)
    for v_step in tl.range(v_blocks, num_stages=STAGES):
        v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
        v_mask = v < v_size
        # gradient of logits = dot(x, weight, K)
        cast_valid_2_ptrs = cast_valid_2_ptr + cast_valid_2_rows[:, None] + (v * cast_valid_2_stride_v)[None, :]
        mask = rows_mask[:, None] & v_mask[None, :]
        cast_valid_2_tile = tl.load(cast_valid_2_ptrs, mask=mask, other=0.0)
        weight_ptrs = weight_ptr + (k * weight_stride_k)[:, None] + (v * weight_stride_v)[None, :]
        mask_2 = k_mask[:, None] & v_mask[None, :]
        weight_tile = tl.load(weight_ptrs, mask=mask_2, other=0.0)
        d_x = products.dot(cast_valid_2_tile, tl.trans(weight_tile), d_x, TF32)

    d_x_rows = tiles.offset(rows, rows_shape, d_x_strides_rows)
    d_x_ptrs = d_x_ptr + d_x_rows[:, None] + (k * d_x_stride_k)[None, :]
    mask_3 = rows_mask[:, None] & k_mask[None, :]
    tiles.store(d_x_ptrs, d_x, mask=mask_3)


@triton.jit
def linear_cross_entropy_backward_whole2_split(
    cast_valid_2_ptr, weight_ptr, d_x_parts_3_ptr, rows_size, rows_shape, rows_blocks, k_size,
    k_blocks, v_size, v_blocks, v_parts, cast_valid_2_strides_rows, cast_valid_2_stride_v,
    weight_stride_k, weight_stride_v, d_x_parts_3_strides_rows, d_x_parts_3_stride_k,
    d_x_parts_3_stride_v_piece_3, BLOCK_ROWS: tl.constexpr, BLOCK_K: tl.constexpr,
    BLOCK_V: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    v_part = program % v_parts
    k_step = program // v_parts % k_blocks
    rows_step = program // v_parts // k_blocks
    rows_step, k_step = tl.swizzle2d(rows_step, k_step, rows_blocks, k_blocks, 8)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
    k_mask = k < k_size

    d_x = tl.full([BLOCK_ROWS, BLOCK_K], 0, FLOAT)
    cast_valid_2_rows = tiles.offset(rows, rows_shape, cast_valid_2_strides_rows)
    for v_step in tl.range(v_part, v_blocks, v_parts, num_stages=STAGES):
        v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
        v_mask = v < v_size
        # gradient of logits = dot(x, weight, K)
        cast_valid_2_ptrs = cast_valid_2_ptr + cast_valid_2_rows[:, None] + (v * cast_valid_2_stride_v)[None, :]
        mask = rows_mask[:, None] & v_mask[None, :]
        cast_valid_2_tile = tl.load(cast_valid_2_ptrs, mask=mask, other=0.0)
        weight_ptrs = weight_ptr + (k * weight_stride_k)[:, None] + (v * weight_stride_v)[None, :]
        mask_2 = k_mask[:, None] & v_mask[None, :]
        weight_tile = tl.load(weight_ptrs, mask=mask_2, other=0.0)
        d_x = products.dot(cast_valid_2_tile, tl.trans(weight_tile), d_x, TF32)

    d_x_parts_3_rows = tiles.offset(rows, rows_shape, d_x_parts_3_strides_rows)
    d_x_parts_3_ptrs = d_x_parts_3_ptr + v_part * d_x_parts_3_stride_v_piece_3 + d_x_parts_3_rows[:, None] + (k * d_x_parts_3_stride_k)[None, :]
    mask_3 = rows_mask[:, None] & k_mask[None, :]
    tiles.store(d_x_parts_3_ptrs, d_x, mask=mask_3)


@triton.jit
def linear_cross_entropy_backward_whole2_split_finish(
    d_x_parts_3_ptr, d_x_ptr, v_piece_3_size, v_piece_3_blocks, rows_k_size, rows_k_shape,
    d_x_parts_3_stride_v_piece_3, d_x_parts_3_strides_rows_k, d_x_strides_rows_k,
    BLOCK_V_PIECE_3: tl.constexpr, BLOCK_ROWS_K: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_V_PIECE_3: tl.constexpr, WIDTH_V_PIECE_3: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_k_step = tl.program_id(0).to(INDEX)
    rows_k = rows_k_step * BLOCK_ROWS_K + tl.arange(0, BLOCK_ROWS_K)
    rows_k_mask = rows_k < rows_k_size

    d_x_parts_3_rows_k = tiles.offset(rows_k, rows_k_shape, d_x_parts_3_strides_rows_k)
    d_x_parts_3_sum = tl.full([LANES_V_PIECE_3, BLOCK_ROWS_K], 0.0, FLOAT)
    for v_piece_3_step in tl.range(v_piece_3_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        v_piece_3 = v_piece_3_step * BLOCK_V_PIECE_3 + tl.arange(0, BLOCK_V_PIECE_3)
        v_piece_3_mask = v_piece_3 < v_piece_3_size
        d_x_parts_3_ptrs = d_x_parts_3_ptr + (v_piece_3 * d_x_parts_3_stride_v_piece_3)[:, None] + d_x_parts_3_rows_k[None, :]
        mask = v_piece_3_mask[:, None] & rows_k_mask[None, :]
        d_x_parts_3 = conversions.widen(tl.load(d_x_parts_3_ptrs, mask=mask), FLOAT)
        # gradient of logits = dot(x, weight, K)
        d_x_parts_3_sum = d_x_parts_3_sum + tiles.fold(tl.sum, tl.where(v_piece_3_mask[:, None], d_x_parts_3, 0.0), 0, LANES_V_PIECE_3, WIDTH_V_PIECE_3)
    d_x = tl.sum(d_x_parts_3_sum, 0)

    d_x_rows_k = tiles.offset(rows_k, rows_k_shape, d_x_strides_rows_k)
    tiles.store(d_x_ptr + d_x_rows_k, d_x, mask=rows_k_mask)


@triton.jit
def linear_cross_entropy_backward_whole2_persistent(
    cast_valid_2_ptr, weight_ptr, d_x_ptr, rows_size, rows_shape, rows_blocks, k_size, k_blocks,
    v_size, v_blocks, TILES, cast_valid_2_strides_rows, cast_valid_2_stride_v, weight_stride_k,
    weight_stride_v, d_x_strides_rows, d_x_stride_k, BLOCK_ROWS: tl.constexpr,
    BLOCK_K: tl.constexpr, BLOCK_V: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    cast_valid_2_blocks = products.describe(
        cast_valid_2_ptr,
        (rows_size, v_size),
        (cast_valid_2_strides_rows[0], cast_valid_2_stride_v),
        BLOCK_ROWS,
        BLOCK_V,
    )
    weight_blocks = products.describe(
        weight_ptr,
        (k_size, v_size),
        (weight_stride_k, weight_stride_v),
        BLOCK_K,
        BLOCK_V,
    )
    for program in tl.range(tl.program_id(0), TILES, tl.num_programs(0), flatten=True, num_stages=STAGES):
        k_step = program % k_blocks
        rows_step = program // k_blocks
        rows_step, k_step = tl.swizzle2d(rows_step, k_step, rows_blocks, k_blocks, 8)
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size

        d_x = tl.full([BLOCK_ROWS, BLOCK_K], 0, FLOAT)
        for v_step in tl.range(v_blocks, num_stages=STAGES):
            # gradient of logits = dot(x, weight, K)
            cast_valid_2_tile = products.load_block(
                cast_valid_2_blocks,
                cast_valid_2_stride_v,
                (rows_step * BLOCK_ROWS, v_step * BLOCK_V),
            )
            weight_tile = products.load_block(
                weight_blocks,
                weight_stride_v,
                (k_step * BLOCK_K, v_step * BLOCK_V),
            )
            d_x = products.dot(cast_valid_2_tile, tl.trans(weight_tile), d_x, TF32)

        d_x_rows = tiles.offset(rows, rows_shape, d_x_strides_rows)
        d_x_ptrs = d_x_ptr + d_x_rows[:, None] + (k * d_x_stride_k)[None, :]
        mask = rows_mask[:, None] & k_mask[None, :]
        tiles.store(d_x_ptrs, d_x, mask=mask)


@triton.jit
def linear_cross_entropy_backward_whole3_tiled(
    cast_valid_2_ptr, x_ptr, d_weight_ptr, v_size, v_blocks, k_size, k_blocks, rows_size,
    rows_shape, rows_blocks, cast_valid_2_stride_v, cast_valid_2_strides_rows, x_stride_k,
    x_strides_rows, d_weight_stride_v, d_weight_stride_k, BLOCK_V: tl.constexpr,
    BLOCK_K: tl.constexpr, BLOCK_ROWS: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    k_step = program % k_blocks
    v_step = program // k_blocks
    v_step, k_step = tl.swizzle2d(v_step, k_step, v_blocks, k_blocks, 8)
    v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
    v_mask = v < v_size
    k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
    k_mask = k < k_size

    d_weight = tl.full([BLOCK_V, BLOCK_K], 0, FLOAT)
    for rows_step in tl.range(rows_blocks, num_stages=STAGES):
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        # gradient of logits = dot(x, weight, K)
        cast_valid_2_rows = tiles.offset(rows, rows_shape, cast_valid_2_strides_rows)
        cast_valid_2_ptrs = cast_valid_2_ptr + (v * cast_valid_2_stride_v)[:, None] + cast_valid_2_rows[None, :]
        mask = v_mask[:, None] & rows_mask[None, :]
        cast_valid_2_tile = tl.load(cast_valid_2_ptrs, mask=mask, other=0.0)
        x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
        x_ptrs = x_ptr + (k * x_stride_k)[:, None] + x_rows[None, :]
        mask_2 = k_mask[:, None] & rows_mask[None, :]
        x_tile = tl.load(x_ptrs, mask=mask_2, other=0.0)
        d_weight = products.dot(cast_valid_2_tile, tl.trans(x_tile), d_weight, TF32)

    d_weight_ptrs = d_weight_ptr + (v * d_weight_stride_v)[:, None] + (k * d_weight_stride_k)[None, :]
    mask_3 = v_mask[:, None] & k_mask[None, :]
    tiles.store(d_weight_ptrs, d_weight, mask=mask_3)


@triton.jit
def linear_cross_entropy_backward_whole3_split(
    cast_valid_2_ptr, x_ptr, d_weight_parts_3_ptr, v_size, v_blocks, k_size, k_blocks, rows_size,
    rows_shape, rows_blocks, rows_parts, cast_valid_2_stride_v, cast_valid_2_strides_rows,
    x_stride_k, x_strides_rows, d_weight_parts_3_stride_v, d_weight_parts_3_stride_k,
    d_weight_parts_3_stride_rows_piece_3, BLOCK_V: tl.constexpr, BLOCK_K: tl.constexpr,
    BLOCK_ROWS: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    rows_part = program % rows_parts
    k_step = program // rows_parts % k_blocks
    v_step = program // rows_parts // k_blocks
    v_step, k_step = tl.swizzle2d(v_step, k_step, v_blocks, k_blocks, 8)
    v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
    v_mask = v < v_size
    k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
    k_mask = k < k_size

    d_weight = tl.full([BLOCK_V, BLOCK_K], 0, FLOAT)
    for rows_step in tl.range(rows_part, rows_blocks, rows_parts, num_stages=STAGES):
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        # gradient of logits = dot(x, weight, K)
        cast_valid_2_rows = tiles.offset(rows, rows_shape, cast_valid_2_strides_rows)
        cast_valid_2_ptrs = cast_valid_2_ptr + (v * cast_valid_2_stride_v)[:, None] + cast_valid_2_rows[None, :]
        mask = v_mask[:, None] & rows_mask[None, :]
        cast_valid_2_tile = tl.load(cast_valid_2_ptrs, mask=mask, other=0.0)
        x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
        x_ptrs = x_ptr + (k * x_stride_k)[:, None] + x_rows[None, :]
        mask_2 = k_mask[:, None] & rows_mask[None, :]
        x_tile = tl.load(x_ptrs, mask=mask_2, other=0.0)
        d_weight = products.dot(cast_valid_2_tile, tl.trans(x_tile), d_weight, TF32)

    d_weight_parts_3_ptrs = d_weight_parts_3_ptr + rows_part * d_weight_parts_3_stride_rows_piece_3 + (v * d_weight_parts_3_stride_v)[:, None] + (k * d_weight_parts_3_stride_k)[None, :]
    mask_3 = v_mask[:, None] & k_mask[None, :]
    tiles.store(d_weight_parts_3_ptrs, d_weight, mask=mask_3)


@triton.jit
def linear_cross_entropy_backward_whole3_split_finish(
    d_weight_parts_3_ptr, d_weight_ptr, rows_piece_3_size, rows_piece_3_blocks, v_k_size, v_k_shape,
    d_weight_parts_3_stride_rows_piece_3, d_weight_parts_3_strides_v_k, d_weight_strides_v_k,
    BLOCK_ROWS_PIECE_3: tl.constexpr, BLOCK_V_K: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_ROWS_PIECE_3: tl.constexpr, WIDTH_ROWS_PIECE_3: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    v_k_step = tl.program_id(0).to(INDEX)
    v_k = v_k_step * BLOCK_V_K + tl.arange(0, BLOCK_V_K)
    v_k_mask = v_k < v_k_size

    d_weight_parts_3_v_k = tiles.offset(v_k, v_k_shape, d_weight_parts_3_strides_v_k)
    d_weight_parts_3_sum = tl.full([LANES_ROWS_PIECE_3, BLOCK_V_K], 0.0, FLOAT)
    for rows_piece_3_step in tl.range(rows_piece_3_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows_piece_3 = rows_piece_3_step * BLOCK_ROWS_PIECE_3 + tl.arange(0, BLOCK_ROWS_PIECE_3)
        rows_piece_3_mask = rows_piece_3 < rows_piece_3_size
        d_weight_parts_3_ptrs = d_weight_parts_3_ptr + (rows_piece_3 * d_weight_parts_3_stride_rows_piece_3)[:, None] + d_weight_parts_3_v_k[None, :]
        mask = rows_piece_3_mask[:, None] & v_k_mask[None, :]
        d_weight_parts_3 = conversions.widen(tl.load(d_weight_parts_3_ptrs, mask=mask), FLOAT)
        # gradient of logits = dot(x, weight, K)
        d_weight_parts_3_sum = d_weight_parts_3_sum + tiles.fold(tl.sum, tl.where(rows_piece_3_mask[:, None], d_weight_parts_3, 0.0), 0, LANES_ROWS_PIECE_3, WIDTH_ROWS_PIECE_3)
    d_weight = tl.sum(d_weight_parts_3_sum, 0)

    d_weight_v_k = tiles.offset(v_k, v_k_shape, d_weight_strides_v_k)
    tiles.store(d_weight_ptr + d_weight_v_k, d_weight, mask=v_k_mask)


@triton.jit
def linear_cross_entropy_backward_whole3_persistent(
    cast_valid_2_ptr, x_ptr, d_weight_ptr, v_size, v_blocks, k_size, k_blocks, rows_size,
    rows_shape, rows_blocks, TILES, cast_valid_2_stride_v, cast_valid_2_strides_rows, x_stride_k,
    x_strides_rows, d_weight_stride_v, d_weight_stride_k, BLOCK_V: tl.constexpr,
    BLOCK_K: tl.constexpr, BLOCK_ROWS: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    cast_valid_2_blocks = products.describe(
        cast_valid_2_ptr,
        (v_size, rows_size),
        (cast_valid_2_stride_v, cast_valid_2_strides_rows[0]),
        BLOCK_V,
        BLOCK_ROWS,
    )
    x_blocks = products.describe(
        x_ptr,
        (k_size, rows_size),
        (x_stride_k, x_strides_rows[0]),
        BLOCK_K,
        BLOCK_ROWS,
    )
    for program in tl.range(tl.program_id(0), TILES, tl.num_programs(0), flatten=True, num_stages=STAGES):
        k_step = program % k_blocks
        v_step = program // k_blocks
        v_step, k_step = tl.swizzle2d(v_step, k_step, v_blocks, k_blocks, 8)
        v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
        v_mask = v < v_size
        k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size

        d_weight = tl.full([BLOCK_V, BLOCK_K], 0, FLOAT)
        for rows_step in tl.range(rows_blocks, num_stages=STAGES):
            # gradient of logits = dot(x, weight, K)
            cast_valid_2_tile = products.load_block(
                cast_valid_2_blocks,
                cast_valid_2_strides_rows[0],
                (v_step * BLOCK_V, rows_step * BLOCK_ROWS),
            )
            x_tile = products.load_block(
                x_blocks,
                x_strides_rows[0],
                (k_step * BLOCK_K, rows_step * BLOCK_ROWS),
            )
            d_weight = products.dot(cast_valid_2_tile, tl.trans(x_tile), d_weight, TF32)

        d_weight_ptrs = d_weight_ptr + (v * d_weight_stride_v)[:, None] + (k * d_weight_stride_k)[None, :]
        mask = v_mask[:, None] & k_mask[None, :]
        tiles.store(d_weight_ptrs, d_weight, mask=mask)
