"""The kernels of cross_entropy. Written by opspec: change the spec, not this file.

Kernels whose names differ only in the schedule compute the same values. Each call runs one of them.
"""

import triton
import triton.language as tl

from .. import _conversions as conversions
from .. import _tiles as tiles
from .. import _words as words


@triton.jit
def cross_entropy_forward1_looped(
    logits_ptr, target_ptr, saved_peak_ptr, saved_denominator_ptr, where_valid_ptr, softcap,
    ignore_index, z_loss, label_smoothing, gt_label_smoothing, has_softcap, v_count, has_z_loss,
    v_count_2, has_label_smoothing, has_saved_peak, has_saved_denominator, rows_size, rows_shape,
    v_size, v_blocks, logits_strides_rows, logits_stride_v, target_strides_rows,
    saved_peak_strides_rows, saved_denominator_strides_rows, where_valid_strides_rows,
    BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_V: tl.constexpr, WIDTH_V: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_step = tl.program_id(0).to(INDEX)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    logits_rows = tiles.offset(rows, rows_shape, logits_strides_rows)
    z_sum = tl.full([BLOCK_ROWS, LANES_V], 0.0, FLOAT)
    z_peak = tl.full([BLOCK_ROWS, LANES_V], float("-inf"), FLOAT)
    z_total = tl.full([BLOCK_ROWS, LANES_V], 0.0, FLOAT)
    for v_step in tl.range(v_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
        v_mask = v < v_size
        logits_ptrs = logits_ptr + logits_rows[:, None] + (v * logits_stride_v)[None, :]
        mask = rows_mask[:, None] & v_mask[None, :]
        logits = conversions.widen(tl.load(logits_ptrs, mask=mask), FLOAT)
        # z = logits if softcap is None else softcap * tanh(logits / softcap)
        z = tl.where(has_softcap, softcap * words.tanh(logits / softcap), logits)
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

    target_rows = tiles.offset(rows, rows_shape, target_strides_rows)
    target = tl.load(target_ptr + target_rows, mask=rows_mask).to(tl.int64)
    # valid = target != ignore_index
    valid = target != ignore_index
    # lse = logsumexp(z, V)
    log_denominator = words.log(denominator)
    lse = tl.where(words.isinf(max_z), max_z, max_z + log_denominator)
    # penalty = 0 if z_loss is None else z_loss * lse * lse
    penalty = tl.where(has_z_loss, z_loss * lse * lse, 0.0)
    # label = at(z, V=where(valid, target, 0))
    logits_in_range = (tl.where(valid, target, 0) >= 0) & (tl.where(valid, target, 0) < v_count_2)
    logits_ptrs_2 = logits_ptr + logits_rows + tl.where(valid, target, 0) * logits_stride_v
    at_logits = conversions.widen(tl.load(logits_ptrs_2, mask=rows_mask & logits_in_range), FLOAT)
    # z = logits if softcap is None else softcap * tanh(logits / softcap)
    label = tl.where(has_softcap, softcap * words.tanh(at_logits / softcap), at_logits)
    # shift = 0 if label_smoothing is None else where( label_smoothing > 0, label_smoothing * (label - mean(z, V)), 0)
    where_label = tl.where(gt_label_smoothing, label_smoothing * (label - sum_z / v_count), 0.0)
    shift = tl.where(has_label_smoothing, where_label, 0.0)
    # loss = sum(where(valid, lse - label + shift + penalty, 0), ...) / sum(valid, ...)
    where_valid = tl.where(valid, lse - label + shift + penalty, 0.0)
    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    if has_saved_peak:
        tiles.store(saved_peak_ptr + saved_peak_rows, max_z, mask=rows_mask)
    saved_denominator_rows = tiles.offset(rows, rows_shape, saved_denominator_strides_rows)
    saved_denominator_ptrs = saved_denominator_ptr + saved_denominator_rows
    if has_saved_denominator:
        tiles.store(saved_denominator_ptrs, denominator, mask=rows_mask)
    where_valid_rows = tiles.offset(rows, rows_shape, where_valid_strides_rows)
    tiles.store(where_valid_ptr + where_valid_rows, where_valid, mask=rows_mask)
    tl.device_assert(
        tl.where(rows_mask, logits_in_range, True),
        "an index into logits is out of range",
    )


@triton.jit
def cross_entropy_forward1_peeled(
    logits_ptr, target_ptr, saved_peak_ptr, saved_denominator_ptr, where_valid_ptr, softcap,
    ignore_index, z_loss, label_smoothing, gt_label_smoothing, has_softcap, v_count, has_z_loss,
    v_count_2, has_label_smoothing, has_saved_peak, has_saved_denominator, rows_size, rows_shape,
    v_size, v_blocks, logits_strides_rows, logits_stride_v, target_strides_rows,
    saved_peak_strides_rows, saved_denominator_strides_rows, where_valid_strides_rows,
    BLOCK_V: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, VECTOR: tl.constexpr,
    ENDS_ALIGNED: tl.constexpr, LANES_V: tl.constexpr, WIDTH_V: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    rows = tl.program_id(0).to(INDEX)
    logits_rows = tiles.offset(rows, rows_shape, logits_strides_rows)
    lead = logits_rows % VECTOR

    z_sum = tl.full([LANES_V], 0.0, FLOAT)
    z_peak = tl.full([LANES_V], float("-inf"), FLOAT)
    z_total = tl.full([LANES_V], 0.0, FLOAT)
    for v_step in tl.range(v_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        slot = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
        at_edge = (v_step == 0) | (v_step * BLOCK_V + BLOCK_V > v_size)
        v = slot - lead
        v_mask = (v >= 0) & (v < v_size)
        logits_ptrs = logits_ptr + logits_rows // VECTOR * VECTOR + slot
        touched = tiles.touched_vectors(slot, lead, v_size, VECTOR)
        logits = conversions.widen(
            tiles.load_peeled(logits_ptrs, touched, v_mask, ENDS_ALIGNED),
            FLOAT,
        )
        # z = logits if softcap is None else softcap * tanh(logits / softcap)
        z = tl.where(has_softcap, softcap * words.tanh(logits / softcap), logits)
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

    target_rows = tiles.offset(rows, rows_shape, target_strides_rows)
    target = tl.load(target_ptr + target_rows).to(tl.int64)
    # valid = target != ignore_index
    valid = target != ignore_index
    # lse = logsumexp(z, V)
    log_denominator = words.log(denominator)
    lse = tl.where(words.isinf(max_z), max_z, max_z + log_denominator)
    # penalty = 0 if z_loss is None else z_loss * lse * lse
    penalty = tl.where(has_z_loss, z_loss * lse * lse, 0.0)
    # label = at(z, V=where(valid, target, 0))
    logits_in_range = (tl.where(valid, target, 0) >= 0) & (tl.where(valid, target, 0) < v_count_2)
    logits_ptrs_2 = logits_ptr + logits_rows + tl.where(valid, target, 0) * logits_stride_v
    at_logits = conversions.widen(tl.load(logits_ptrs_2, mask=logits_in_range), FLOAT)
    # z = logits if softcap is None else softcap * tanh(logits / softcap)
    label = tl.where(has_softcap, softcap * words.tanh(at_logits / softcap), at_logits)
    # shift = 0 if label_smoothing is None else where( label_smoothing > 0, label_smoothing * (label - mean(z, V)), 0)
    where_label = tl.where(gt_label_smoothing, label_smoothing * (label - sum_z / v_count), 0.0)
    shift = tl.where(has_label_smoothing, where_label, 0.0)
    # loss = sum(where(valid, lse - label + shift + penalty, 0), ...) / sum(valid, ...)
    where_valid = tl.where(valid, lse - label + shift + penalty, 0.0)
    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    if has_saved_peak:
        tiles.store(saved_peak_ptr + saved_peak_rows, max_z)
    saved_denominator_rows = tiles.offset(rows, rows_shape, saved_denominator_strides_rows)
    saved_denominator_ptrs = saved_denominator_ptr + saved_denominator_rows
    if has_saved_denominator:
        tiles.store(saved_denominator_ptrs, denominator)
    where_valid_rows = tiles.offset(rows, rows_shape, where_valid_strides_rows)
    tiles.store(where_valid_ptr + where_valid_rows, where_valid)
    tl.device_assert(logits_in_range, "an index into logits is out of range")


@triton.jit
def cross_entropy_forward1_split(
    logits_ptr, sum_z_parts_ptr, peak_parts_ptr, denominator_parts_ptr, softcap, has_softcap,
    has_label_smoothing, rows_size, rows_shape, v_size, v_blocks, v_parts, logits_strides_rows,
    logits_stride_v, sum_z_parts_strides_rows, sum_z_parts_stride_v_piece, peak_parts_strides_rows,
    peak_parts_stride_v_piece, denominator_parts_strides_rows, denominator_parts_stride_v_piece,
    BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_V: tl.constexpr, WIDTH_V: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    v_part = program % v_parts
    rows_step = program // v_parts
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    logits_rows = tiles.offset(rows, rows_shape, logits_strides_rows)
    z_sum = tl.full([BLOCK_ROWS, LANES_V], 0.0, FLOAT)
    z_peak = tl.full([BLOCK_ROWS, LANES_V], float("-inf"), FLOAT)
    z_total = tl.full([BLOCK_ROWS, LANES_V], 0.0, FLOAT)
    for v_step in tl.range(v_part, v_blocks, v_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
        v_mask = v < v_size
        logits_ptrs = logits_ptr + logits_rows[:, None] + (v * logits_stride_v)[None, :]
        mask = rows_mask[:, None] & v_mask[None, :]
        logits = conversions.widen(tl.load(logits_ptrs, mask=mask), FLOAT)
        # z = logits if softcap is None else softcap * tanh(logits / softcap)
        z = tl.where(has_softcap, softcap * words.tanh(logits / softcap), logits)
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

    sum_z_parts_rows = tiles.offset(rows, rows_shape, sum_z_parts_strides_rows)
    sum_z_parts_ptrs = sum_z_parts_ptr + v_part * sum_z_parts_stride_v_piece + sum_z_parts_rows
    if has_label_smoothing:
        tiles.store(sum_z_parts_ptrs, sum_z, mask=rows_mask)
    peak_parts_rows = tiles.offset(rows, rows_shape, peak_parts_strides_rows)
    peak_parts_ptrs = peak_parts_ptr + v_part * peak_parts_stride_v_piece + peak_parts_rows
    tiles.store(peak_parts_ptrs, max_z, mask=rows_mask)
    denominator_parts_rows = tiles.offset(rows, rows_shape, denominator_parts_strides_rows)
    denominator_parts_ptrs = denominator_parts_ptr + v_part * denominator_parts_stride_v_piece + denominator_parts_rows
    tiles.store(denominator_parts_ptrs, denominator, mask=rows_mask)


@triton.jit
def cross_entropy_forward1_split_finish(
    sum_z_parts_ptr, peak_parts_ptr, denominator_parts_ptr, target_ptr, logits_ptr, saved_peak_ptr,
    saved_denominator_ptr, where_valid_ptr, ignore_index, softcap, z_loss, label_smoothing,
    gt_label_smoothing, has_label_smoothing, v_count_2, has_softcap, v_count, has_z_loss,
    has_saved_peak, has_saved_denominator, v_piece_size, v_piece_blocks, rows_size, rows_shape,
    sum_z_parts_stride_v_piece, sum_z_parts_strides_rows, peak_parts_stride_v_piece,
    peak_parts_strides_rows, denominator_parts_stride_v_piece, denominator_parts_strides_rows,
    target_strides_rows, logits_strides_rows, logits_stride_v, saved_peak_strides_rows,
    saved_denominator_strides_rows, where_valid_strides_rows, BLOCK_V_PIECE: tl.constexpr,
    BLOCK_ROWS: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_V_PIECE: tl.constexpr, WIDTH_V_PIECE: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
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

    target_rows = tiles.offset(rows, rows_shape, target_strides_rows)
    target = tl.load(target_ptr + target_rows, mask=rows_mask).to(tl.int64)
    # valid = target != ignore_index
    valid = target != ignore_index
    # label = at(z, V=where(valid, target, 0))
    logits_in_range = (tl.where(valid, target, 0) >= 0) & (tl.where(valid, target, 0) < v_count_2)
    logits_rows = tiles.offset(rows, rows_shape, logits_strides_rows)
    logits_ptrs = logits_ptr + logits_rows + tl.where(valid, target, 0) * logits_stride_v
    at_logits = conversions.widen(tl.load(logits_ptrs, mask=rows_mask & logits_in_range), FLOAT)
    # z = logits if softcap is None else softcap * tanh(logits / softcap)
    label = tl.where(has_softcap, softcap * words.tanh(at_logits / softcap), at_logits)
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
    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    if has_saved_peak:
        tiles.store(saved_peak_ptr + saved_peak_rows, peak, mask=rows_mask)
    saved_denominator_rows = tiles.offset(rows, rows_shape, saved_denominator_strides_rows)
    saved_denominator_ptrs = saved_denominator_ptr + saved_denominator_rows
    if has_saved_denominator:
        tiles.store(saved_denominator_ptrs, denominator, mask=rows_mask)
    where_valid_rows = tiles.offset(rows, rows_shape, where_valid_strides_rows)
    tiles.store(where_valid_ptr + where_valid_rows, where_valid, mask=rows_mask)
    tl.device_assert(
        tl.where(rows_mask, logits_in_range, True),
        "an index into logits is out of range",
    )


@triton.jit
def cross_entropy_forward2_looped(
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
def cross_entropy_forward2_split(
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
def cross_entropy_forward2_split_finish(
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
def cross_entropy_backward_pointwise(
    logits_ptr, d_loss_ptr, saved_sum_ptr, target_ptr, saved_peak_ptr, saved_denominator_ptr,
    d_logits_ptr, ignore_index, softcap, label_smoothing, gt_label_smoothing, z_loss, has_softcap,
    has_label_smoothing, div_v_count, has_z_loss, rows_size, rows_shape, v_size, v_blocks,
    logits_strides_rows, logits_stride_v, target_strides_rows, saved_peak_strides_rows,
    saved_denominator_strides_rows, d_logits_strides_rows, d_logits_stride_v,
    BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    v_step = program % v_blocks
    rows_step = program // v_blocks
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
    v_mask = v < v_size

    logits_rows = tiles.offset(rows, rows_shape, logits_strides_rows)
    logits_ptrs = logits_ptr + logits_rows[:, None] + (v * logits_stride_v)[None, :]
    mask = rows_mask[:, None] & v_mask[None, :]
    logits = conversions.widen(tl.load(logits_ptrs, mask=mask), FLOAT)
    d_loss = conversions.widen(tl.load(d_loss_ptr), FLOAT)
    saved_sum = conversions.widen(tl.load(saved_sum_ptr), FLOAT)
    target_rows = tiles.offset(rows, rows_shape, target_strides_rows)
    target = tl.load(target_ptr + target_rows, mask=rows_mask).to(tl.int64)
    # valid = target != ignore_index
    valid = target != ignore_index
    # z = logits if softcap is None else softcap * tanh(logits / softcap)
    tanh_logits = words.tanh(logits / softcap)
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
    # gradient of valid = target != ignore_index
    d_logits = tl.where(has_softcap, d_z * (1.0 - tanh_logits * tanh_logits), d_z)
    where_valid = tl.where(valid[:, None], d_logits, 0.0)
    d_logits_rows = tiles.offset(rows, rows_shape, d_logits_strides_rows)
    d_logits_ptrs = d_logits_ptr + d_logits_rows[:, None] + (v * d_logits_stride_v)[None, :]
    tiles.store(d_logits_ptrs, where_valid, mask=mask)


@triton.jit
def cross_entropy_backward_peeled(
    logits_ptr, target_ptr, d_loss_ptr, saved_sum_ptr, saved_peak_ptr, saved_denominator_ptr,
    d_logits_ptr, ignore_index, softcap, label_smoothing, gt_label_smoothing, z_loss, has_softcap,
    has_label_smoothing, div_v_count, has_z_loss, rows_size, rows_shape, v_size, v_blocks,
    logits_strides_rows, logits_stride_v, target_strides_rows, saved_peak_strides_rows,
    saved_denominator_strides_rows, d_logits_stride_v, d_logits_strides_rows, BLOCK_V: tl.constexpr,
    VECTOR: tl.constexpr, ENDS_ALIGNED: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    v_step = program % v_blocks
    rows = program // v_blocks
    logits_rows = tiles.offset(rows, rows_shape, logits_strides_rows)
    lead = logits_rows % VECTOR
    slot = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
    at_edge = (v_step == 0) | (v_step * BLOCK_V + BLOCK_V > v_size)
    v = slot - lead
    v_mask = (v >= 0) & (v < v_size)

    logits_ptrs = logits_ptr + logits_rows // VECTOR * VECTOR + slot
    touched = tiles.touched_vectors(slot, lead, v_size, VECTOR)
    logits = conversions.widen(tiles.load_peeled(logits_ptrs, touched, v_mask, ENDS_ALIGNED), FLOAT)
    target_rows = tiles.offset(rows, rows_shape, target_strides_rows)
    target = tl.load(target_ptr + target_rows).to(tl.int64)
    d_loss = conversions.widen(tl.load(d_loss_ptr), FLOAT)
    saved_sum = conversions.widen(tl.load(saved_sum_ptr), FLOAT)
    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    saved_peak = conversions.widen(tl.load(saved_peak_ptr + saved_peak_rows), FLOAT)
    saved_denominator_rows = tiles.offset(rows, rows_shape, saved_denominator_strides_rows)
    saved_denominator_ptrs = saved_denominator_ptr + saved_denominator_rows
    saved_denominator = conversions.widen(tl.load(saved_denominator_ptrs), FLOAT)
    # valid = target != ignore_index
    valid = target != ignore_index
    # z = logits if softcap is None else softcap * tanh(logits / softcap)
    tanh_logits = words.tanh(logits / softcap)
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
    # gradient of lse = logsumexp(z, V)
    numerator = words.fast_exp(z - saved_peak)
    normaliser = 1.0 / saved_denominator
    mul_numerator = numerator * tl.where(saved_peak == float("inf"), 0.0, normaliser)
    # lse = logsumexp(z, V)
    log_denominator = words.log(saved_denominator)
    lse = tl.where(words.isinf(saved_peak), saved_peak, saved_peak + log_denominator)
    # gradient of lse = logsumexp(z, V)
    choose_lse = tl.where(has_z_loss, d_penalty * (z_loss * lse) + d_penalty * lse * z_loss, 0.0)
    d_lse = d_penalty + choose_lse
    # gradient of z = logits if softcap is None else softcap * tanh(logits / softcap)
    add_v = tl.where(v == tl.where(valid, target, 0), d_label, 0.0) + d_lse * mul_numerator
    d_z = choose_has_label_smoothi_2 + add_v
    # gradient of valid = target != ignore_index
    d_logits = tl.where(has_softcap, d_z * (1.0 - tanh_logits * tanh_logits), d_z)
    where_valid = tl.where(valid, d_logits, 0.0)
    d_logits_rows = tiles.offset(rows, rows_shape, d_logits_strides_rows)
    d_logits_ptrs = d_logits_ptr + d_logits_rows // VECTOR * VECTOR + slot
    whole = tiles.whole_vectors(slot, lead, v_size, VECTOR)
    tiles.store_peeled(d_logits_ptrs, where_valid, whole, v_mask, at_edge)
