"""The kernels of kl_div. Written by opspec: change the spec, not this file.

Kernels whose names differ only in the schedule compute the same values. Each call runs one of them.
"""

import triton
import triton.language as tl

from .. import _conversions as conversions
from .. import _tiles as tiles
from .. import _words as words


@triton.jit
def kl_div_forward1_looped(
    student_ptr, teacher_ptr, saved_peak_ptr, saved_log_denominator_ptr, saved_peak_2_ptr,
    saved_denominator_ptr, saved_normaliser_ptr, saved_sum_ptr, saved_sum_2_ptr, saved_where_ptr,
    where_teacher_ptr, gt_v_count, has_saved_peak, has_saved_log_denominator, has_saved_peak_2,
    has_saved_denominator, has_saved_normaliser, has_saved_sum, has_saved_sum_2, has_saved_where,
    rows_size, rows_shape, v_size, v_blocks, student_strides_rows, student_stride_v,
    teacher_strides_rows, teacher_stride_v, saved_peak_strides_rows,
    saved_log_denominator_strides_rows, saved_peak_2_strides_rows, saved_denominator_strides_rows,
    saved_normaliser_strides_rows, saved_sum_strides_rows, saved_sum_2_strides_rows,
    saved_where_strides_rows, where_teacher_strides_rows, BLOCK_ROWS: tl.constexpr,
    BLOCK_V: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_V: tl.constexpr,
    WIDTH_V: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_step = tl.program_id(0).to(INDEX)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    student_rows = tiles.offset(rows, rows_shape, student_strides_rows)
    teacher_rows = tiles.offset(rows, rows_shape, teacher_strides_rows)
    teacher_peak = tl.full([BLOCK_ROWS, LANES_V], float("-inf"), FLOAT)
    teacher_total = tl.full([BLOCK_ROWS, LANES_V], 0.0, FLOAT)
    student_peak = tl.full([BLOCK_ROWS, LANES_V], float("-inf"), FLOAT)
    student_total = tl.full([BLOCK_ROWS, LANES_V], 0.0, FLOAT)
    teacher_weighted = tl.full([BLOCK_ROWS, LANES_V], 0.0, FLOAT)
    teacher_weighted_2 = tl.full([BLOCK_ROWS, LANES_V], 0.0, FLOAT)
    for v_step in tl.range(v_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
        v_mask = v < v_size
        student_ptrs = student_ptr + student_rows[:, None] + (v * student_stride_v)[None, :]
        mask = rows_mask[:, None] & v_mask[None, :]
        student = conversions.widen(tl.load(student_ptrs, mask=mask), FLOAT)
        teacher_ptrs = teacher_ptr + teacher_rows[:, None] + (v * teacher_stride_v)[None, :]
        teacher = conversions.widen(tl.load(teacher_ptrs, mask=mask), FLOAT)
        # loss = mean(sum(exp(log_p) * (log_p - log_q), V), ...)
        sub_teacher = teacher - student
        teacher_padded = tl.where(v_mask[None, :], teacher, float("-inf"))
        teacher_peak, teacher_shift, teacher_rescale = tiles.raise_peak(
            teacher_peak,
            tiles.fold(words.max_along, teacher_padded, 1, LANES_V, WIDTH_V),
        )
        exp_teacher = words.fast_exp(tiles.less(teacher_padded, teacher_shift, 1, WIDTH_V))
        teacher_total = teacher_total * teacher_rescale + tiles.fold(tl.sum, exp_teacher, 1, LANES_V, WIDTH_V)
        student_padded = tl.where(v_mask[None, :], student, float("-inf"))
        student_peak, student_shift, student_rescale = tiles.raise_peak(
            student_peak,
            tiles.fold(words.max_along, student_padded, 1, LANES_V, WIDTH_V),
        )
        exp_student = words.fast_exp(tiles.less(student_padded, student_shift, 1, WIDTH_V))
        student_total = student_total * student_rescale + tiles.fold(tl.sum, exp_student, 1, LANES_V, WIDTH_V)
        teacher_weighted = teacher_weighted * teacher_rescale + tiles.fold(tl.sum, exp_teacher * tl.where(v_mask[None, :], sub_teacher, 0.0), 1, LANES_V, WIDTH_V)
        # gradient of log_p = log_softmax(teacher, V)
        teacher_weighted_2 = teacher_weighted_2 * teacher_rescale + tiles.fold(tl.sum, exp_teacher * tl.where(v_mask[None, :], 1.0 + sub_teacher, 0.0), 1, LANES_V, WIDTH_V)
    max_teacher = words.max_along(teacher_peak, 1)
    denominator = tl.sum(tiles.rescaled(teacher_total, teacher_peak, max_teacher[:, None]), 1)
    max_student = words.max_along(student_peak, 1)
    denominator_2 = tl.sum(tiles.rescaled(student_total, student_peak, max_student[:, None]), 1)
    sum_exp_teacher = tl.sum(
        tiles.rescaled(teacher_weighted, teacher_peak, max_teacher[:, None]),
        1,
    )
    sum_exp_teacher_2 = tl.sum(
        tiles.rescaled(teacher_weighted_2, teacher_peak, max_teacher[:, None]),
        1,
    )

    # loss = mean(sum(exp(log_p) * (log_p - log_q), V), ...)
    log_denominator = words.log(denominator)
    log_denominator_2 = words.log(denominator_2)
    normaliser = 1.0 / denominator
    add_peak = max_student - max_teacher - log_denominator + log_denominator_2
    where_peak = tl.where(gt_v_count, add_peak * denominator, 0.0)
    # gradient of log_q = log_softmax(student, V)
    mul_denominator = denominator * -1.0
    # loss = mean(sum(exp(log_p) * (log_p - log_q), V), ...)
    where_teacher = tl.where(gt_v_count, (sum_exp_teacher + where_peak) * normaliser, 0.0)
    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    if has_saved_peak:
        tiles.store(saved_peak_ptr + saved_peak_rows, max_teacher, mask=rows_mask)
    saved_log_denominator_rows = tiles.offset(rows, rows_shape, saved_log_denominator_strides_rows)
    saved_log_denominator_ptrs = saved_log_denominator_ptr + saved_log_denominator_rows
    if has_saved_log_denominator:
        tiles.store(saved_log_denominator_ptrs, log_denominator, mask=rows_mask)
    saved_peak_2_rows = tiles.offset(rows, rows_shape, saved_peak_2_strides_rows)
    if has_saved_peak_2:
        tiles.store(saved_peak_2_ptr + saved_peak_2_rows, max_student, mask=rows_mask)
    saved_denominator_rows = tiles.offset(rows, rows_shape, saved_denominator_strides_rows)
    saved_denominator_ptrs = saved_denominator_ptr + saved_denominator_rows
    if has_saved_denominator:
        tiles.store(saved_denominator_ptrs, denominator_2, mask=rows_mask)
    saved_normaliser_rows = tiles.offset(rows, rows_shape, saved_normaliser_strides_rows)
    saved_normaliser_ptrs = saved_normaliser_ptr + saved_normaliser_rows
    if has_saved_normaliser:
        tiles.store(saved_normaliser_ptrs, normaliser, mask=rows_mask)
    saved_sum_rows = tiles.offset(rows, rows_shape, saved_sum_strides_rows)
    if has_saved_sum:
        tiles.store(saved_sum_ptr + saved_sum_rows, mul_denominator, mask=rows_mask)
    saved_sum_2_rows = tiles.offset(rows, rows_shape, saved_sum_2_strides_rows)
    if has_saved_sum_2:
        tiles.store(saved_sum_2_ptr + saved_sum_2_rows, sum_exp_teacher_2, mask=rows_mask)
    saved_where_rows = tiles.offset(rows, rows_shape, saved_where_strides_rows)
    if has_saved_where:
        tiles.store(saved_where_ptr + saved_where_rows, where_peak, mask=rows_mask)
    where_teacher_rows = tiles.offset(rows, rows_shape, where_teacher_strides_rows)
    where_teacher_ptrs = where_teacher_ptr + where_teacher_rows
    tiles.store(where_teacher_ptrs, where_teacher, mask=rows_mask)


@triton.jit
def kl_div_forward1_peeled(
    student_ptr, teacher_ptr, saved_peak_ptr, saved_log_denominator_ptr, saved_peak_2_ptr,
    saved_denominator_ptr, saved_normaliser_ptr, saved_sum_ptr, saved_sum_2_ptr, saved_where_ptr,
    where_teacher_ptr, gt_v_count, has_saved_peak, has_saved_log_denominator, has_saved_peak_2,
    has_saved_denominator, has_saved_normaliser, has_saved_sum, has_saved_sum_2, has_saved_where,
    rows_size, rows_shape, v_size, v_blocks, student_strides_rows, student_stride_v,
    teacher_stride_v, teacher_strides_rows, saved_peak_strides_rows,
    saved_log_denominator_strides_rows, saved_peak_2_strides_rows, saved_denominator_strides_rows,
    saved_normaliser_strides_rows, saved_sum_strides_rows, saved_sum_2_strides_rows,
    saved_where_strides_rows, where_teacher_strides_rows, BLOCK_V: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, VECTOR: tl.constexpr, ENDS_ALIGNED: tl.constexpr,
    LANES_V: tl.constexpr, WIDTH_V: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows = tl.program_id(0).to(INDEX)
    student_rows = tiles.offset(rows, rows_shape, student_strides_rows)
    lead = student_rows % VECTOR

    teacher_rows = tiles.offset(rows, rows_shape, teacher_strides_rows)
    teacher_peak = tl.full([LANES_V], float("-inf"), FLOAT)
    teacher_total = tl.full([LANES_V], 0.0, FLOAT)
    student_peak = tl.full([LANES_V], float("-inf"), FLOAT)
    student_total = tl.full([LANES_V], 0.0, FLOAT)
    teacher_weighted = tl.full([LANES_V], 0.0, FLOAT)
    teacher_weighted_2 = tl.full([LANES_V], 0.0, FLOAT)
    for v_step in tl.range(v_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        slot = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
        at_edge = (v_step == 0) | (v_step * BLOCK_V + BLOCK_V > v_size)
        v = slot - lead
        v_mask = (v >= 0) & (v < v_size)
        student_ptrs = student_ptr + student_rows // VECTOR * VECTOR + slot
        touched = tiles.touched_vectors(slot, lead, v_size, VECTOR)
        student = conversions.widen(
            tiles.load_peeled(student_ptrs, touched, v_mask, ENDS_ALIGNED),
            FLOAT,
        )
        teacher_ptrs = teacher_ptr + teacher_rows // VECTOR * VECTOR + slot
        teacher = conversions.widen(
            tiles.load_peeled(teacher_ptrs, touched, v_mask, ENDS_ALIGNED),
            FLOAT,
        )
        # loss = mean(sum(exp(log_p) * (log_p - log_q), V), ...)
        sub_teacher = teacher - student
        teacher_padded = tiles.where_if(at_edge, v_mask, teacher, float("-inf"))
        teacher_peak, teacher_shift, teacher_rescale = tiles.raise_peak(
            teacher_peak,
            tiles.fold(words.max_along, teacher_padded, 0, LANES_V, WIDTH_V),
        )
        exp_teacher = words.fast_exp(tiles.less(teacher_padded, teacher_shift, 0, WIDTH_V))
        teacher_total = teacher_total * teacher_rescale + tiles.fold(tl.sum, exp_teacher, 0, LANES_V, WIDTH_V)
        student_padded = tiles.where_if(at_edge, v_mask, student, float("-inf"))
        student_peak, student_shift, student_rescale = tiles.raise_peak(
            student_peak,
            tiles.fold(words.max_along, student_padded, 0, LANES_V, WIDTH_V),
        )
        exp_student = words.fast_exp(tiles.less(student_padded, student_shift, 0, WIDTH_V))
        student_total = student_total * student_rescale + tiles.fold(tl.sum, exp_student, 0, LANES_V, WIDTH_V)
        teacher_weighted = teacher_weighted * teacher_rescale + tiles.fold(tl.sum, exp_teacher * tiles.where_if(at_edge, v_mask, sub_teacher, 0.0), 0, LANES_V, WIDTH_V)
        # gradient of log_p = log_softmax(teacher, V)
        teacher_weighted_2 = teacher_weighted_2 * teacher_rescale + tiles.fold(tl.sum, exp_teacher * tiles.where_if(at_edge, v_mask, 1.0 + sub_teacher, 0.0), 0, LANES_V, WIDTH_V)
    max_teacher = words.max_along(teacher_peak, 0)
    denominator = tl.sum(tiles.rescaled(teacher_total, teacher_peak, max_teacher), 0)
    max_student = words.max_along(student_peak, 0)
    denominator_2 = tl.sum(tiles.rescaled(student_total, student_peak, max_student), 0)
    sum_exp_teacher = tl.sum(tiles.rescaled(teacher_weighted, teacher_peak, max_teacher), 0)
    sum_exp_teacher_2 = tl.sum(tiles.rescaled(teacher_weighted_2, teacher_peak, max_teacher), 0)

    # loss = mean(sum(exp(log_p) * (log_p - log_q), V), ...)
    log_denominator = words.log(denominator)
    log_denominator_2 = words.log(denominator_2)
    normaliser = 1.0 / denominator
    add_peak = max_student - max_teacher - log_denominator + log_denominator_2
    where_peak = tl.where(gt_v_count, add_peak * denominator, 0.0)
    # gradient of log_q = log_softmax(student, V)
    mul_denominator = denominator * -1.0
    # loss = mean(sum(exp(log_p) * (log_p - log_q), V), ...)
    where_teacher = tl.where(gt_v_count, (sum_exp_teacher + where_peak) * normaliser, 0.0)
    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    if has_saved_peak:
        tiles.store(saved_peak_ptr + saved_peak_rows, max_teacher)
    saved_log_denominator_rows = tiles.offset(rows, rows_shape, saved_log_denominator_strides_rows)
    saved_log_denominator_ptrs = saved_log_denominator_ptr + saved_log_denominator_rows
    if has_saved_log_denominator:
        tiles.store(saved_log_denominator_ptrs, log_denominator)
    saved_peak_2_rows = tiles.offset(rows, rows_shape, saved_peak_2_strides_rows)
    if has_saved_peak_2:
        tiles.store(saved_peak_2_ptr + saved_peak_2_rows, max_student)
    saved_denominator_rows = tiles.offset(rows, rows_shape, saved_denominator_strides_rows)
    saved_denominator_ptrs = saved_denominator_ptr + saved_denominator_rows
    if has_saved_denominator:
        tiles.store(saved_denominator_ptrs, denominator_2)
    saved_normaliser_rows = tiles.offset(rows, rows_shape, saved_normaliser_strides_rows)
    saved_normaliser_ptrs = saved_normaliser_ptr + saved_normaliser_rows
    if has_saved_normaliser:
        tiles.store(saved_normaliser_ptrs, normaliser)
    saved_sum_rows = tiles.offset(rows, rows_shape, saved_sum_strides_rows)
    if has_saved_sum:
        tiles.store(saved_sum_ptr + saved_sum_rows, mul_denominator)
    saved_sum_2_rows = tiles.offset(rows, rows_shape, saved_sum_2_strides_rows)
    if has_saved_sum_2:
        tiles.store(saved_sum_2_ptr + saved_sum_2_rows, sum_exp_teacher_2)
    saved_where_rows = tiles.offset(rows, rows_shape, saved_where_strides_rows)
    if has_saved_where:
        tiles.store(saved_where_ptr + saved_where_rows, where_peak)
    where_teacher_rows = tiles.offset(rows, rows_shape, where_teacher_strides_rows)
    where_teacher_ptrs = where_teacher_ptr + where_teacher_rows
    tiles.store(where_teacher_ptrs, where_teacher)


@triton.jit
def kl_div_forward1_split(
    student_ptr, teacher_ptr, peak_parts_ptr, denominator_parts_ptr, peak_parts_2_ptr,
    denominator_parts_2_ptr, sum_exp_teacher_parts_ptr, sum_exp_teacher_parts_2_ptr,
    has_saved_sum_2, rows_size, rows_shape, v_size, v_blocks, v_parts, student_strides_rows,
    student_stride_v, teacher_strides_rows, teacher_stride_v, peak_parts_strides_rows,
    peak_parts_stride_v_piece, denominator_parts_strides_rows, denominator_parts_stride_v_piece,
    peak_parts_2_strides_rows, peak_parts_2_stride_v_piece, denominator_parts_2_strides_rows,
    denominator_parts_2_stride_v_piece, sum_exp_teacher_parts_strides_rows,
    sum_exp_teacher_parts_stride_v_piece, sum_exp_teacher_parts_2_strides_rows,
    sum_exp_teacher_parts_2_stride_v_piece, BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_V: tl.constexpr, WIDTH_V: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    v_part = program % v_parts
    rows_step = program // v_parts
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    student_rows = tiles.offset(rows, rows_shape, student_strides_rows)
    teacher_rows = tiles.offset(rows, rows_shape, teacher_strides_rows)
    teacher_peak = tl.full([BLOCK_ROWS, LANES_V], float("-inf"), FLOAT)
    teacher_total = tl.full([BLOCK_ROWS, LANES_V], 0.0, FLOAT)
    student_peak = tl.full([BLOCK_ROWS, LANES_V], float("-inf"), FLOAT)
    student_total = tl.full([BLOCK_ROWS, LANES_V], 0.0, FLOAT)
    teacher_weighted = tl.full([BLOCK_ROWS, LANES_V], 0.0, FLOAT)
    teacher_weighted_2 = tl.full([BLOCK_ROWS, LANES_V], 0.0, FLOAT)
    for v_step in tl.range(v_part, v_blocks, v_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
        v_mask = v < v_size
        student_ptrs = student_ptr + student_rows[:, None] + (v * student_stride_v)[None, :]
        mask = rows_mask[:, None] & v_mask[None, :]
        student = conversions.widen(tl.load(student_ptrs, mask=mask), FLOAT)
        teacher_ptrs = teacher_ptr + teacher_rows[:, None] + (v * teacher_stride_v)[None, :]
        teacher = conversions.widen(tl.load(teacher_ptrs, mask=mask), FLOAT)
        # loss = mean(sum(exp(log_p) * (log_p - log_q), V), ...)
        sub_teacher = teacher - student
        teacher_padded = tl.where(v_mask[None, :], teacher, float("-inf"))
        teacher_peak, teacher_shift, teacher_rescale = tiles.raise_peak(
            teacher_peak,
            tiles.fold(words.max_along, teacher_padded, 1, LANES_V, WIDTH_V),
        )
        exp_teacher = words.fast_exp(tiles.less(teacher_padded, teacher_shift, 1, WIDTH_V))
        teacher_total = teacher_total * teacher_rescale + tiles.fold(tl.sum, exp_teacher, 1, LANES_V, WIDTH_V)
        student_padded = tl.where(v_mask[None, :], student, float("-inf"))
        student_peak, student_shift, student_rescale = tiles.raise_peak(
            student_peak,
            tiles.fold(words.max_along, student_padded, 1, LANES_V, WIDTH_V),
        )
        exp_student = words.fast_exp(tiles.less(student_padded, student_shift, 1, WIDTH_V))
        student_total = student_total * student_rescale + tiles.fold(tl.sum, exp_student, 1, LANES_V, WIDTH_V)
        teacher_weighted = teacher_weighted * teacher_rescale + tiles.fold(tl.sum, exp_teacher * tl.where(v_mask[None, :], sub_teacher, 0.0), 1, LANES_V, WIDTH_V)
        # gradient of log_p = log_softmax(teacher, V)
        teacher_weighted_2 = teacher_weighted_2 * teacher_rescale + tiles.fold(tl.sum, exp_teacher * tl.where(v_mask[None, :], 1.0 + sub_teacher, 0.0), 1, LANES_V, WIDTH_V)
    max_teacher = words.max_along(teacher_peak, 1)
    denominator = tl.sum(tiles.rescaled(teacher_total, teacher_peak, max_teacher[:, None]), 1)
    max_student = words.max_along(student_peak, 1)
    denominator_2 = tl.sum(tiles.rescaled(student_total, student_peak, max_student[:, None]), 1)
    sum_exp_teacher = tl.sum(
        tiles.rescaled(teacher_weighted, teacher_peak, max_teacher[:, None]),
        1,
    )
    sum_exp_teacher_2 = tl.sum(
        tiles.rescaled(teacher_weighted_2, teacher_peak, max_teacher[:, None]),
        1,
    )

    peak_parts_rows = tiles.offset(rows, rows_shape, peak_parts_strides_rows)
    peak_parts_ptrs = peak_parts_ptr + v_part * peak_parts_stride_v_piece + peak_parts_rows
    tiles.store(peak_parts_ptrs, max_teacher, mask=rows_mask)
    denominator_parts_rows = tiles.offset(rows, rows_shape, denominator_parts_strides_rows)
    denominator_parts_ptrs = denominator_parts_ptr + v_part * denominator_parts_stride_v_piece + denominator_parts_rows
    tiles.store(denominator_parts_ptrs, denominator, mask=rows_mask)
    peak_parts_2_rows = tiles.offset(rows, rows_shape, peak_parts_2_strides_rows)
    peak_parts_2_ptrs = peak_parts_2_ptr + v_part * peak_parts_2_stride_v_piece + peak_parts_2_rows
    tiles.store(peak_parts_2_ptrs, max_student, mask=rows_mask)
    denominator_parts_2_rows = tiles.offset(rows, rows_shape, denominator_parts_2_strides_rows)
    denominator_parts_2_ptrs = denominator_parts_2_ptr + v_part * denominator_parts_2_stride_v_piece + denominator_parts_2_rows
    tiles.store(denominator_parts_2_ptrs, denominator_2, mask=rows_mask)
    sum_exp_teacher_parts_rows = tiles.offset(rows, rows_shape, sum_exp_teacher_parts_strides_rows)
    sum_exp_teacher_parts_ptrs = sum_exp_teacher_parts_ptr + v_part * sum_exp_teacher_parts_stride_v_piece + sum_exp_teacher_parts_rows
    tiles.store(sum_exp_teacher_parts_ptrs, sum_exp_teacher, mask=rows_mask)
    sum_exp_teacher_parts_2_rows = tiles.offset(
        rows,
        rows_shape,
        sum_exp_teacher_parts_2_strides_rows,
    )
    sum_exp_teacher_parts_2_ptrs = sum_exp_teacher_parts_2_ptr + v_part * sum_exp_teacher_parts_2_stride_v_piece + sum_exp_teacher_parts_2_rows
    if has_saved_sum_2:
        tiles.store(sum_exp_teacher_parts_2_ptrs, sum_exp_teacher_2, mask=rows_mask)


@triton.jit
def kl_div_forward1_split_finish(
    peak_parts_ptr, peak_parts_2_ptr, denominator_parts_ptr, denominator_parts_2_ptr,
    sum_exp_teacher_parts_ptr, sum_exp_teacher_parts_2_ptr, saved_peak_ptr,
    saved_log_denominator_ptr, saved_peak_2_ptr, saved_denominator_ptr, saved_normaliser_ptr,
    saved_sum_ptr, saved_sum_2_ptr, saved_where_ptr, where_teacher_ptr, has_saved_sum_2, gt_v_count,
    has_saved_peak, has_saved_log_denominator, has_saved_peak_2, has_saved_denominator,
    has_saved_normaliser, has_saved_sum, has_saved_where, v_piece_size, v_piece_blocks, rows_size,
    rows_shape, peak_parts_stride_v_piece, peak_parts_strides_rows, peak_parts_2_stride_v_piece,
    peak_parts_2_strides_rows, denominator_parts_stride_v_piece, denominator_parts_strides_rows,
    denominator_parts_2_stride_v_piece, denominator_parts_2_strides_rows,
    sum_exp_teacher_parts_stride_v_piece, sum_exp_teacher_parts_strides_rows,
    sum_exp_teacher_parts_2_stride_v_piece, sum_exp_teacher_parts_2_strides_rows,
    saved_peak_strides_rows, saved_log_denominator_strides_rows, saved_peak_2_strides_rows,
    saved_denominator_strides_rows, saved_normaliser_strides_rows, saved_sum_strides_rows,
    saved_sum_2_strides_rows, saved_where_strides_rows, where_teacher_strides_rows,
    BLOCK_V_PIECE: tl.constexpr, BLOCK_ROWS: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_V_PIECE: tl.constexpr, WIDTH_V_PIECE: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_step = tl.program_id(0).to(INDEX)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    peak_parts_rows = tiles.offset(rows, rows_shape, peak_parts_strides_rows)
    peak_parts_2_rows = tiles.offset(rows, rows_shape, peak_parts_2_strides_rows)
    peak_parts_max = tl.full([LANES_V_PIECE, BLOCK_ROWS], float("-inf"), FLOAT)
    peak_parts_2_max = tl.full([LANES_V_PIECE, BLOCK_ROWS], float("-inf"), FLOAT)
    for v_piece_step in tl.range(v_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        v_piece = v_piece_step * BLOCK_V_PIECE + tl.arange(0, BLOCK_V_PIECE)
        v_piece_mask = v_piece < v_piece_size
        peak_parts_ptrs = peak_parts_ptr + (v_piece * peak_parts_stride_v_piece)[:, None] + peak_parts_rows[None, :]
        mask = v_piece_mask[:, None] & rows_mask[None, :]
        peak_parts = conversions.widen(
            tl.load(peak_parts_ptrs, mask=mask, eviction_policy="evict_last"),
            FLOAT,
        )
        peak_parts_2_ptrs = peak_parts_2_ptr + (v_piece * peak_parts_2_stride_v_piece)[:, None] + peak_parts_2_rows[None, :]
        peak_parts_2 = conversions.widen(
            tl.load(peak_parts_2_ptrs, mask=mask, eviction_policy="evict_last"),
            FLOAT,
        )
        # loss = mean(sum(exp(log_p) * (log_p - log_q), V), ...)
        peak_parts_max = words.maximum(
            peak_parts_max,
            tiles.fold(words.max_along, tl.where(v_piece_mask[:, None], peak_parts, float("-inf")), 0, LANES_V_PIECE, WIDTH_V_PIECE),
        )
        peak_parts_2_max = words.maximum(
            peak_parts_2_max,
            tiles.fold(words.max_along, tl.where(v_piece_mask[:, None], peak_parts_2, float("-inf")), 0, LANES_V_PIECE, WIDTH_V_PIECE),
        )
    peak = words.max_along(peak_parts_max, 0)
    peak_2 = words.max_along(peak_parts_2_max, 0)

    denominator_parts_rows = tiles.offset(rows, rows_shape, denominator_parts_strides_rows)
    denominator_parts_2_rows = tiles.offset(rows, rows_shape, denominator_parts_2_strides_rows)
    sum_exp_teacher_parts_rows = tiles.offset(rows, rows_shape, sum_exp_teacher_parts_strides_rows)
    sum_exp_teacher_parts_2_rows = tiles.offset(
        rows,
        rows_shape,
        sum_exp_teacher_parts_2_strides_rows,
    )
    mul_denominator_parts_sum = tl.full([LANES_V_PIECE, BLOCK_ROWS], 0.0, FLOAT)
    mul_denominator_parts_2_sum = tl.full([LANES_V_PIECE, BLOCK_ROWS], 0.0, FLOAT)
    mul_sum_exp_teacher_part_sum = tl.full([LANES_V_PIECE, BLOCK_ROWS], 0.0, FLOAT)
    mul_sum_exp_teacher_part_sum_2 = tl.full([LANES_V_PIECE, BLOCK_ROWS], 0.0, FLOAT)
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
        peak_parts_2_ptrs = peak_parts_2_ptr + (v_piece * peak_parts_2_stride_v_piece)[:, None] + peak_parts_2_rows[None, :]
        peak_parts_2 = conversions.widen(
            tl.load(peak_parts_2_ptrs, mask=mask, eviction_policy="evict_first"),
            FLOAT,
        )
        denominator_parts_2_ptrs = denominator_parts_2_ptr + (v_piece * denominator_parts_2_stride_v_piece)[:, None] + denominator_parts_2_rows[None, :]
        denominator_parts_2 = conversions.widen(tl.load(denominator_parts_2_ptrs, mask=mask), FLOAT)
        sum_exp_teacher_parts_ptrs = sum_exp_teacher_parts_ptr + (v_piece * sum_exp_teacher_parts_stride_v_piece)[:, None] + sum_exp_teacher_parts_rows[None, :]
        sum_exp_teacher_parts = conversions.widen(
            tl.load(sum_exp_teacher_parts_ptrs, mask=mask),
            FLOAT,
        )
        sum_exp_teacher_parts_2_ptrs = sum_exp_teacher_parts_2_ptr + (v_piece * sum_exp_teacher_parts_2_stride_v_piece)[:, None] + sum_exp_teacher_parts_2_rows[None, :]
        sum_exp_teacher_parts_2 = conversions.widen(
            tl.load(sum_exp_teacher_parts_2_ptrs, mask=mask & has_saved_sum_2),
            FLOAT,
        )
        # loss = mean(sum(exp(log_p) * (log_p - log_q), V), ...)
        exp_peak_parts = words.fast_exp(peak_parts - peak[None, :])
        mul_denominator_parts_2 = denominator_parts_2 * words.fast_exp(peak_parts_2 - peak_2[None, :])
        mul_denominator_parts_sum = mul_denominator_parts_sum + tiles.fold(tl.sum, tl.where(v_piece_mask[:, None], denominator_parts * exp_peak_parts, 0.0), 0, LANES_V_PIECE, WIDTH_V_PIECE)
        mul_denominator_parts_2_sum = mul_denominator_parts_2_sum + tiles.fold(tl.sum, tl.where(v_piece_mask[:, None], mul_denominator_parts_2, 0.0), 0, LANES_V_PIECE, WIDTH_V_PIECE)
        mul_sum_exp_teacher_part_sum = mul_sum_exp_teacher_part_sum + tiles.fold(tl.sum, tl.where(v_piece_mask[:, None], sum_exp_teacher_parts * exp_peak_parts, 0.0), 0, LANES_V_PIECE, WIDTH_V_PIECE)
        # gradient of log_p = log_softmax(teacher, V)
        mul_sum_exp_teacher_part_sum_2 = mul_sum_exp_teacher_part_sum_2 + tiles.fold(tl.sum, tl.where(v_piece_mask[:, None], sum_exp_teacher_parts_2 * exp_peak_parts, 0.0), 0, LANES_V_PIECE, WIDTH_V_PIECE)
    denominator = tl.sum(mul_denominator_parts_sum, 0)
    denominator_2 = tl.sum(mul_denominator_parts_2_sum, 0)
    sum_exp_teacher = tl.sum(mul_sum_exp_teacher_part_sum, 0)
    sum_exp_teacher_2 = tl.sum(mul_sum_exp_teacher_part_sum_2, 0)

    # loss = mean(sum(exp(log_p) * (log_p - log_q), V), ...)
    log_denominator = words.log(denominator)
    log_denominator_2 = words.log(denominator_2)
    normaliser = 1.0 / denominator
    mul_peak = (peak_2 - peak - log_denominator + log_denominator_2) * denominator
    where_peak = tl.where(gt_v_count, mul_peak, 0.0)
    # gradient of log_q = log_softmax(student, V)
    mul_denominator = denominator * -1.0
    # loss = mean(sum(exp(log_p) * (log_p - log_q), V), ...)
    where_sum_exp_teacher = tl.where(gt_v_count, (sum_exp_teacher + where_peak) * normaliser, 0.0)
    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    if has_saved_peak:
        tiles.store(saved_peak_ptr + saved_peak_rows, peak, mask=rows_mask)
    saved_log_denominator_rows = tiles.offset(rows, rows_shape, saved_log_denominator_strides_rows)
    saved_log_denominator_ptrs = saved_log_denominator_ptr + saved_log_denominator_rows
    if has_saved_log_denominator:
        tiles.store(saved_log_denominator_ptrs, log_denominator, mask=rows_mask)
    saved_peak_2_rows = tiles.offset(rows, rows_shape, saved_peak_2_strides_rows)
    if has_saved_peak_2:
        tiles.store(saved_peak_2_ptr + saved_peak_2_rows, peak_2, mask=rows_mask)
    saved_denominator_rows = tiles.offset(rows, rows_shape, saved_denominator_strides_rows)
    saved_denominator_ptrs = saved_denominator_ptr + saved_denominator_rows
    if has_saved_denominator:
        tiles.store(saved_denominator_ptrs, denominator_2, mask=rows_mask)
    saved_normaliser_rows = tiles.offset(rows, rows_shape, saved_normaliser_strides_rows)
    saved_normaliser_ptrs = saved_normaliser_ptr + saved_normaliser_rows
    if has_saved_normaliser:
        tiles.store(saved_normaliser_ptrs, normaliser, mask=rows_mask)
    saved_sum_rows = tiles.offset(rows, rows_shape, saved_sum_strides_rows)
    if has_saved_sum:
        tiles.store(saved_sum_ptr + saved_sum_rows, mul_denominator, mask=rows_mask)
    saved_sum_2_rows = tiles.offset(rows, rows_shape, saved_sum_2_strides_rows)
    if has_saved_sum_2:
        tiles.store(saved_sum_2_ptr + saved_sum_2_rows, sum_exp_teacher_2, mask=rows_mask)
    saved_where_rows = tiles.offset(rows, rows_shape, saved_where_strides_rows)
    if has_saved_where:
        tiles.store(saved_where_ptr + saved_where_rows, where_peak, mask=rows_mask)
    where_teacher_rows = tiles.offset(rows, rows_shape, where_teacher_strides_rows)
    where_teacher_ptrs = where_teacher_ptr + where_teacher_rows
    tiles.store(where_teacher_ptrs, where_sum_exp_teacher, mask=rows_mask)


@triton.jit
def kl_div_forward2_looped(
    where_teacher_ptr, loss_ptr, rows_count, rows_size, rows_shape, rows_blocks,
    where_teacher_strides_rows, BLOCK_ROWS: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_ROWS: tl.constexpr, WIDTH_ROWS: tl.constexpr, FLOAT: tl.constexpr,
):
    where_teacher_sum = tl.full([LANES_ROWS], 0.0, FLOAT)
    for rows_step in tl.range(rows_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        where_teacher_rows = tiles.offset(rows, rows_shape, where_teacher_strides_rows)
        where_teacher_ptrs = where_teacher_ptr + where_teacher_rows
        where_teacher = conversions.widen(tl.load(where_teacher_ptrs, mask=rows_mask), FLOAT)
        # loss = mean(sum(exp(log_p) * (log_p - log_q), V), ...)
        where_teacher_sum = where_teacher_sum + tiles.fold(tl.sum, tl.where(rows_mask, where_teacher, 0.0), 0, LANES_ROWS, WIDTH_ROWS)
    sum_where_teacher = tl.sum(where_teacher_sum, 0)

    # loss = mean(sum(exp(log_p) * (log_p - log_q), V), ...)
    loss = sum_where_teacher / rows_count
    tiles.store(loss_ptr, loss)


@triton.jit
def kl_div_forward2_split(
    where_teacher_ptr, sum_where_teacher_parts_ptr, rows_size, rows_shape, rows_blocks, rows_parts,
    where_teacher_strides_rows, sum_where_teacher_parts_stride_rows_piece, BLOCK_ROWS: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_ROWS: tl.constexpr, WIDTH_ROWS: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_part = tl.program_id(0).to(INDEX)

    where_teacher_sum = tl.full([LANES_ROWS], 0.0, FLOAT)
    for rows_step in tl.range(rows_part, rows_blocks, rows_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        where_teacher_rows = tiles.offset(rows, rows_shape, where_teacher_strides_rows)
        where_teacher_ptrs = where_teacher_ptr + where_teacher_rows
        where_teacher = conversions.widen(tl.load(where_teacher_ptrs, mask=rows_mask), FLOAT)
        # loss = mean(sum(exp(log_p) * (log_p - log_q), V), ...)
        where_teacher_sum = where_teacher_sum + tiles.fold(tl.sum, tl.where(rows_mask, where_teacher, 0.0), 0, LANES_ROWS, WIDTH_ROWS)
    sum_where_teacher = tl.sum(where_teacher_sum, 0)

    sum_where_teacher_parts_ptrs = sum_where_teacher_parts_ptr + rows_part * sum_where_teacher_parts_stride_rows_piece
    tiles.store(sum_where_teacher_parts_ptrs, sum_where_teacher)


@triton.jit
def kl_div_forward2_split_finish(
    sum_where_teacher_parts_ptr, loss_ptr, rows_count, rows_piece_size, rows_piece_blocks,
    sum_where_teacher_parts_stride_rows_piece, BLOCK_ROWS_PIECE: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_ROWS_PIECE: tl.constexpr, WIDTH_ROWS_PIECE: tl.constexpr,
    FLOAT: tl.constexpr,
):
    sum_where_teacher_parts_sum = tl.full([LANES_ROWS_PIECE], 0.0, FLOAT)
    for rows_piece_step in tl.range(rows_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows_piece = rows_piece_step * BLOCK_ROWS_PIECE + tl.arange(0, BLOCK_ROWS_PIECE)
        rows_piece_mask = rows_piece < rows_piece_size
        sum_where_teacher_parts_ptrs = sum_where_teacher_parts_ptr + rows_piece * sum_where_teacher_parts_stride_rows_piece
        sum_where_teacher_parts = conversions.widen(
            tl.load(sum_where_teacher_parts_ptrs, mask=rows_piece_mask),
            FLOAT,
        )
        # loss = mean(sum(exp(log_p) * (log_p - log_q), V), ...)
        sum_where_teacher_parts_sum = sum_where_teacher_parts_sum + tiles.fold(tl.sum, tl.where(rows_piece_mask, sum_where_teacher_parts, 0.0), 0, LANES_ROWS_PIECE, WIDTH_ROWS_PIECE)
    sum_where_teacher = tl.sum(sum_where_teacher_parts_sum, 0)

    # loss = mean(sum(exp(log_p) * (log_p - log_q), V), ...)
    loss = sum_where_teacher / rows_count
    tiles.store(loss_ptr, loss)


@triton.jit
def kl_div_backward_pointwise(
    student_ptr, teacher_ptr, d_loss_ptr, saved_peak_ptr, saved_denominator_ptr,
    saved_normaliser_ptr, saved_sum_ptr, saved_peak_2_ptr, saved_log_denominator_ptr,
    saved_sum_2_ptr, saved_where_ptr, d_student_ptr, d_teacher_ptr, div_rows_count, gt_v_count,
    has_d_student, has_d_teacher, rows_size, rows_shape, v_size, v_blocks, student_strides_rows,
    student_stride_v, teacher_strides_rows, teacher_stride_v, saved_peak_strides_rows,
    saved_denominator_strides_rows, saved_normaliser_strides_rows, saved_sum_strides_rows,
    saved_peak_2_strides_rows, saved_log_denominator_strides_rows, saved_sum_2_strides_rows,
    saved_where_strides_rows, d_student_strides_rows, d_student_stride_v, d_teacher_strides_rows,
    d_teacher_stride_v, BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    v_step = program % v_blocks
    rows_step = program // v_blocks
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
    v_mask = v < v_size

    student_rows = tiles.offset(rows, rows_shape, student_strides_rows)
    student_ptrs = student_ptr + student_rows[:, None] + (v * student_stride_v)[None, :]
    mask = rows_mask[:, None] & v_mask[None, :]
    student = conversions.widen(tl.load(student_ptrs, mask=mask), FLOAT)
    teacher_rows = tiles.offset(rows, rows_shape, teacher_strides_rows)
    teacher_ptrs = teacher_ptr + teacher_rows[:, None] + (v * teacher_stride_v)[None, :]
    teacher = conversions.widen(tl.load(teacher_ptrs, mask=mask), FLOAT)
    d_loss = conversions.widen(tl.load(d_loss_ptr), FLOAT)
    # gradient of loss = mean(sum(exp(log_p) * (log_p - log_q), V), ...)
    mul_d_loss = d_loss * div_rows_count
    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    saved_peak = conversions.widen(tl.load(saved_peak_ptr + saved_peak_rows, mask=rows_mask), FLOAT)
    # loss = mean(sum(exp(log_p) * (log_p - log_q), V), ...)
    sub_teacher = teacher - saved_peak[:, None]
    numerator = words.fast_exp(sub_teacher)
    saved_denominator_rows = tiles.offset(rows, rows_shape, saved_denominator_strides_rows)
    saved_denominator_ptrs = saved_denominator_ptr + saved_denominator_rows
    saved_denominator = conversions.widen(tl.load(saved_denominator_ptrs, mask=rows_mask), FLOAT)
    log_denominator = words.log(saved_denominator)
    saved_normaliser_rows = tiles.offset(rows, rows_shape, saved_normaliser_strides_rows)
    saved_normaliser_ptrs = saved_normaliser_ptr + saved_normaliser_rows
    saved_normaliser = conversions.widen(tl.load(saved_normaliser_ptrs, mask=rows_mask), FLOAT)
    saved_sum_rows = tiles.offset(rows, rows_shape, saved_sum_strides_rows)
    saved_sum = conversions.widen(tl.load(saved_sum_ptr + saved_sum_rows, mask=rows_mask), FLOAT)
    # gradient of log_q = log_softmax(student, V)
    mul_saved_sum = mul_d_loss * tl.where(gt_v_count, saved_sum * saved_normaliser, 0.0)
    saved_peak_2_rows = tiles.offset(rows, rows_shape, saved_peak_2_strides_rows)
    saved_peak_2 = conversions.widen(
        tl.load(saved_peak_2_ptr + saved_peak_2_rows, mask=rows_mask),
        FLOAT,
    )
    sub_student = student - saved_peak_2[:, None]
    numerator_2 = words.fast_exp(sub_student)
    normaliser = 1.0 / saved_denominator
    # gradient of log_p = log_softmax(teacher, V)
    mul_numerator = numerator * saved_normaliser[:, None]
    # gradient of loss = mean(sum(exp(log_p) * (log_p - log_q), V), ...)
    mul_numerator_2 = mul_d_loss * mul_numerator
    d_log_q = -1.0 * mul_numerator_2
    # gradient of log_q = log_softmax(student, V)
    mul_numerator_3 = numerator_2 * normaliser[:, None] * tl.where(gt_v_count, mul_saved_sum, 0.0)[:, None]
    d_student = d_log_q - mul_numerator_3
    saved_log_denominator_rows = tiles.offset(rows, rows_shape, saved_log_denominator_strides_rows)
    saved_log_denominator_ptrs = saved_log_denominator_ptr + saved_log_denominator_rows
    saved_log_denominator = conversions.widen(
        tl.load(saved_log_denominator_ptrs, mask=rows_mask),
        FLOAT,
    )
    # log_p = log_softmax(teacher, V)
    log_p = sub_teacher - saved_log_denominator[:, None]
    # log_q = log_softmax(student, V)
    log_q = sub_student - log_denominator[:, None]
    # gradient of log_p = log_softmax(teacher, V)
    d_log_p = mul_numerator_2 + mul_d_loss * (log_p - log_q) * mul_numerator
    saved_sum_2_rows = tiles.offset(rows, rows_shape, saved_sum_2_strides_rows)
    saved_sum_2 = conversions.widen(
        tl.load(saved_sum_2_ptr + saved_sum_2_rows, mask=rows_mask),
        FLOAT,
    )
    saved_where_rows = tiles.offset(rows, rows_shape, saved_where_strides_rows)
    saved_where = conversions.widen(
        tl.load(saved_where_ptr + saved_where_rows, mask=rows_mask),
        FLOAT,
    )
    where_saved_sum_2 = tl.where(gt_v_count, (saved_sum_2 + saved_where) * saved_normaliser, 0.0)
    where_saved_sum_2_2 = tl.where(gt_v_count, mul_d_loss * where_saved_sum_2, 0.0)
    d_teacher = d_log_p - mul_numerator * where_saved_sum_2_2[:, None]
    d_student_rows = tiles.offset(rows, rows_shape, d_student_strides_rows)
    d_student_ptrs = d_student_ptr + d_student_rows[:, None] + (v * d_student_stride_v)[None, :]
    if has_d_student:
        tiles.store(d_student_ptrs, d_student, mask=mask)
    d_teacher_rows = tiles.offset(rows, rows_shape, d_teacher_strides_rows)
    d_teacher_ptrs = d_teacher_ptr + d_teacher_rows[:, None] + (v * d_teacher_stride_v)[None, :]
    if has_d_teacher:
        tiles.store(d_teacher_ptrs, d_teacher, mask=mask)


@triton.jit
def kl_div_backward_peeled(
    student_ptr, teacher_ptr, d_loss_ptr, saved_peak_ptr, saved_log_denominator_ptr,
    saved_peak_2_ptr, saved_denominator_ptr, saved_normaliser_ptr, saved_sum_ptr, saved_sum_2_ptr,
    saved_where_ptr, d_student_ptr, d_teacher_ptr, div_rows_count, gt_v_count, has_d_student,
    has_d_teacher, rows_size, rows_shape, v_size, v_blocks, student_strides_rows, student_stride_v,
    teacher_stride_v, teacher_strides_rows, saved_peak_strides_rows,
    saved_log_denominator_strides_rows, saved_peak_2_strides_rows, saved_denominator_strides_rows,
    saved_normaliser_strides_rows, saved_sum_strides_rows, saved_sum_2_strides_rows,
    saved_where_strides_rows, d_student_stride_v, d_student_strides_rows, d_teacher_stride_v,
    d_teacher_strides_rows, BLOCK_V: tl.constexpr, VECTOR: tl.constexpr, ENDS_ALIGNED: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    v_step = program % v_blocks
    rows = program // v_blocks
    student_rows = tiles.offset(rows, rows_shape, student_strides_rows)
    lead = student_rows % VECTOR
    slot = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
    at_edge = (v_step == 0) | (v_step * BLOCK_V + BLOCK_V > v_size)
    v = slot - lead
    v_mask = (v >= 0) & (v < v_size)

    student_ptrs = student_ptr + student_rows // VECTOR * VECTOR + slot
    touched = tiles.touched_vectors(slot, lead, v_size, VECTOR)
    student = conversions.widen(
        tiles.load_peeled(student_ptrs, touched, v_mask, ENDS_ALIGNED),
        FLOAT,
    )
    teacher_rows = tiles.offset(rows, rows_shape, teacher_strides_rows)
    teacher_ptrs = teacher_ptr + teacher_rows // VECTOR * VECTOR + slot
    teacher = conversions.widen(
        tiles.load_peeled(teacher_ptrs, touched, v_mask, ENDS_ALIGNED),
        FLOAT,
    )
    d_loss = conversions.widen(tl.load(d_loss_ptr), FLOAT)
    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    saved_peak = conversions.widen(tl.load(saved_peak_ptr + saved_peak_rows), FLOAT)
    saved_log_denominator_rows = tiles.offset(rows, rows_shape, saved_log_denominator_strides_rows)
    saved_log_denominator_ptrs = saved_log_denominator_ptr + saved_log_denominator_rows
    saved_log_denominator = conversions.widen(tl.load(saved_log_denominator_ptrs), FLOAT)
    saved_peak_2_rows = tiles.offset(rows, rows_shape, saved_peak_2_strides_rows)
    saved_peak_2 = conversions.widen(tl.load(saved_peak_2_ptr + saved_peak_2_rows), FLOAT)
    saved_denominator_rows = tiles.offset(rows, rows_shape, saved_denominator_strides_rows)
    saved_denominator_ptrs = saved_denominator_ptr + saved_denominator_rows
    saved_denominator = conversions.widen(tl.load(saved_denominator_ptrs), FLOAT)
    saved_normaliser_rows = tiles.offset(rows, rows_shape, saved_normaliser_strides_rows)
    saved_normaliser_ptrs = saved_normaliser_ptr + saved_normaliser_rows
    saved_normaliser = conversions.widen(tl.load(saved_normaliser_ptrs), FLOAT)
    saved_sum_rows = tiles.offset(rows, rows_shape, saved_sum_strides_rows)
    saved_sum = conversions.widen(tl.load(saved_sum_ptr + saved_sum_rows), FLOAT)
    saved_sum_2_rows = tiles.offset(rows, rows_shape, saved_sum_2_strides_rows)
    saved_sum_2 = conversions.widen(tl.load(saved_sum_2_ptr + saved_sum_2_rows), FLOAT)
    saved_where_rows = tiles.offset(rows, rows_shape, saved_where_strides_rows)
    saved_where = conversions.widen(tl.load(saved_where_ptr + saved_where_rows), FLOAT)
    # gradient of loss = mean(sum(exp(log_p) * (log_p - log_q), V), ...)
    mul_d_loss = d_loss * div_rows_count
    # loss = mean(sum(exp(log_p) * (log_p - log_q), V), ...)
    sub_teacher = teacher - saved_peak
    numerator = words.fast_exp(sub_teacher)
    log_denominator = words.log(saved_denominator)
    # gradient of log_q = log_softmax(student, V)
    mul_saved_sum = mul_d_loss * tl.where(gt_v_count, saved_sum * saved_normaliser, 0.0)
    sub_student = student - saved_peak_2
    numerator_2 = words.fast_exp(sub_student)
    normaliser = 1.0 / saved_denominator
    # gradient of log_p = log_softmax(teacher, V)
    mul_numerator = numerator * saved_normaliser
    # gradient of loss = mean(sum(exp(log_p) * (log_p - log_q), V), ...)
    mul_numerator_2 = mul_d_loss * mul_numerator
    d_log_q = -1.0 * mul_numerator_2
    # gradient of log_q = log_softmax(student, V)
    mul_numerator_3 = numerator_2 * normaliser * tl.where(gt_v_count, mul_saved_sum, 0.0)
    d_student = d_log_q - mul_numerator_3
    # log_p = log_softmax(teacher, V)
    log_p = sub_teacher - saved_log_denominator
    # log_q = log_softmax(student, V)
    log_q = sub_student - log_denominator
    # gradient of log_p = log_softmax(teacher, V)
    d_log_p = mul_numerator_2 + mul_d_loss * (log_p - log_q) * mul_numerator
    where_saved_sum_2 = tl.where(gt_v_count, (saved_sum_2 + saved_where) * saved_normaliser, 0.0)
    where_saved_sum_2_2 = tl.where(gt_v_count, mul_d_loss * where_saved_sum_2, 0.0)
    d_teacher = d_log_p - mul_numerator * where_saved_sum_2_2
    d_student_rows = tiles.offset(rows, rows_shape, d_student_strides_rows)
    d_student_ptrs = d_student_ptr + d_student_rows // VECTOR * VECTOR + slot
    whole = tiles.whole_vectors(slot, lead, v_size, VECTOR)
    if has_d_student:
        tiles.store_peeled(d_student_ptrs, d_student, whole, v_mask, at_edge)
    d_teacher_rows = tiles.offset(rows, rows_shape, d_teacher_strides_rows)
    d_teacher_ptrs = d_teacher_ptr + d_teacher_rows // VECTOR * VECTOR + slot
    if has_d_teacher:
        tiles.store_peeled(d_teacher_ptrs, d_teacher, whole, v_mask, at_edge)
