"""The kernels of jsd. Written by opspec: change the spec, not this file.

Kernels whose names differ only in the schedule compute the same values. Each call runs one of them.
"""

import triton
import triton.language as tl

from .. import _conversions as conversions
from .. import _tiles as tiles
from .. import _words as words


@triton.jit
def jsd_forward1_resident(
    student_ptr, teacher_ptr, saved_peak_ptr, saved_log_denominator_ptr, saved_peak_2_ptr,
    saved_log_denominator_2_ptr, saved_normaliser_ptr, saved_normaliser_2_ptr, saved_sum_ptr,
    saved_sum_2_ptr, sum_p_ptr, beta, sub_beta, has_saved_peak, has_saved_log_denominator,
    has_saved_peak_2, has_saved_log_denominator_2, has_saved_normaliser, has_saved_normaliser_2,
    has_saved_sum, has_saved_sum_2, rows_size, rows_shape, v_size, student_strides_rows,
    student_stride_v, teacher_strides_rows, teacher_stride_v, saved_peak_strides_rows,
    saved_log_denominator_strides_rows, saved_peak_2_strides_rows,
    saved_log_denominator_2_strides_rows, saved_normaliser_strides_rows,
    saved_normaliser_2_strides_rows, saved_sum_strides_rows, saved_sum_2_strides_rows,
    sum_p_strides_rows, BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr, LIMIT_V: tl.constexpr,
    STRIP: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_step = tl.program_id(0).to(INDEX)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    v = tl.arange(0, BLOCK_V)
    v_mask = (v < v_size) & (v < LIMIT_V)

    student_rows = tiles.offset(rows, rows_shape, student_strides_rows)
    student_ptrs = student_ptr + student_rows[:, None] + (v * student_stride_v)[None, :]
    mask = rows_mask[:, None] & v_mask[None, :]
    student = conversions.widen(tiles.load_rows(student_ptrs, mask=mask, STRIP=STRIP), FLOAT)
    teacher_rows = tiles.offset(rows, rows_shape, teacher_strides_rows)
    teacher_ptrs = teacher_ptr + teacher_rows[:, None] + (v * teacher_stride_v)[None, :]
    teacher = conversions.widen(tiles.load_rows(teacher_ptrs, mask=mask, STRIP=STRIP), FLOAT)
    # log_p = log_softmax(teacher, V)
    peak = words.max_along(tl.where(v_mask[None, :], teacher, float("-inf")), 1)
    sub_teacher = teacher - peak[:, None]
    # log_q = log_softmax(student, V)
    peak_2 = words.max_along(tl.where(v_mask[None, :], student, float("-inf")), 1)
    sub_student = student - peak_2[:, None]
    # gradient of log_q = log_softmax(student, V)
    numerator = words.fast_exp(sub_student)
    # gradient of log_p = log_softmax(teacher, V)
    numerator_2 = words.fast_exp(sub_teacher)
    # log_p = log_softmax(teacher, V)
    denominator = tl.sum(tl.where(v_mask[None, :], numerator_2, 0.0), 1)
    log_denominator = words.log(denominator)
    log_p = sub_teacher - log_denominator[:, None]
    # log_q = log_softmax(student, V)
    denominator_2 = tl.sum(tl.where(v_mask[None, :], numerator, 0.0), 1)
    log_denominator_2 = words.log(denominator_2)
    log_q = sub_student - log_denominator_2[:, None]
    # gradient of log_q = log_softmax(student, V)
    normaliser = 1.0 / denominator_2
    mul_numerator = numerator * normaliser[:, None]
    # gradient of log_p = log_softmax(teacher, V)
    normaliser_2 = 1.0 / denominator
    mul_numerator_2 = numerator_2 * normaliser_2[:, None]
    # p = beta * exp(log_p)
    p = beta * mul_numerator_2
    # q = (1 - beta) * exp(log_q)
    q = sub_beta * mul_numerator
    # log_mixture = log(maximum(p + q, 1e-30))
    add_p = p + q
    maximum_p = words.maximum(add_p, 1e-30)
    log_mixture = words.log(maximum_p)
    # loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
    sub_log_p = log_p - log_mixture
    sub_log_q = log_q - log_mixture
    sum_p = tl.sum(tl.where(v_mask[None, :], p * sub_log_p + q * sub_log_q, 0.0), 1)
    # gradient of log_mixture = log(maximum(p + q, 1e-30))
    div_q = (-1.0 * q - p) / maximum_p
    where_p = tl.where(add_p == tl.full([], 1e-30, FLOAT), div_q * 0.5, div_q)
    where_p_2 = tl.where(add_p < tl.full([], 1e-30, FLOAT), 0.0, where_p)
    # gradient of log_q = log_softmax(student, V)
    sum_q = tl.sum(
        tl.where(v_mask[None, :], q + (sub_log_q + where_p_2) * sub_beta * mul_numerator, 0.0),
        1,
    )
    # gradient of log_p = log_softmax(teacher, V)
    sum_p_2 = tl.sum(
        tl.where(v_mask[None, :], p + (sub_log_p + where_p_2) * beta * mul_numerator_2, 0.0),
        1,
    )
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
    saved_log_denominator_2_rows = tiles.offset(
        rows,
        rows_shape,
        saved_log_denominator_2_strides_rows,
    )
    saved_log_denominator_2_ptrs = saved_log_denominator_2_ptr + saved_log_denominator_2_rows
    if has_saved_log_denominator_2:
        tiles.store(saved_log_denominator_2_ptrs, log_denominator_2, mask=rows_mask)
    saved_normaliser_rows = tiles.offset(rows, rows_shape, saved_normaliser_strides_rows)
    saved_normaliser_ptrs = saved_normaliser_ptr + saved_normaliser_rows
    if has_saved_normaliser:
        tiles.store(saved_normaliser_ptrs, normaliser, mask=rows_mask)
    saved_normaliser_2_rows = tiles.offset(rows, rows_shape, saved_normaliser_2_strides_rows)
    saved_normaliser_2_ptrs = saved_normaliser_2_ptr + saved_normaliser_2_rows
    if has_saved_normaliser_2:
        tiles.store(saved_normaliser_2_ptrs, normaliser_2, mask=rows_mask)
    saved_sum_rows = tiles.offset(rows, rows_shape, saved_sum_strides_rows)
    if has_saved_sum:
        tiles.store(saved_sum_ptr + saved_sum_rows, sum_q, mask=rows_mask)
    saved_sum_2_rows = tiles.offset(rows, rows_shape, saved_sum_2_strides_rows)
    if has_saved_sum_2:
        tiles.store(saved_sum_2_ptr + saved_sum_2_rows, sum_p_2, mask=rows_mask)
    sum_p_rows = tiles.offset(rows, rows_shape, sum_p_strides_rows)
    tiles.store(sum_p_ptr + sum_p_rows, sum_p, mask=rows_mask)


@triton.jit
def jsd_forward1_looped(
    student_ptr, teacher_ptr, saved_peak_ptr, saved_log_denominator_ptr, saved_peak_2_ptr,
    saved_log_denominator_2_ptr, saved_normaliser_ptr, saved_normaliser_2_ptr, saved_sum_ptr,
    saved_sum_2_ptr, sum_p_ptr, beta, sub_beta, has_saved_peak, has_saved_log_denominator,
    has_saved_peak_2, has_saved_log_denominator_2, has_saved_normaliser, has_saved_normaliser_2,
    has_saved_sum, has_saved_sum_2, rows_size, rows_shape, v_size, v_blocks, student_strides_rows,
    student_stride_v, teacher_strides_rows, teacher_stride_v, saved_peak_strides_rows,
    saved_log_denominator_strides_rows, saved_peak_2_strides_rows,
    saved_log_denominator_2_strides_rows, saved_normaliser_strides_rows,
    saved_normaliser_2_strides_rows, saved_sum_strides_rows, saved_sum_2_strides_rows,
    sum_p_strides_rows, BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_V: tl.constexpr, WIDTH_V: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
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
    for v_step in tl.range(v_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
        v_mask = v < v_size
        student_ptrs = student_ptr + student_rows[:, None] + (v * student_stride_v)[None, :]
        mask = rows_mask[:, None] & v_mask[None, :]
        student = conversions.widen(
            tl.load(student_ptrs, mask=mask, eviction_policy="evict_last"),
            FLOAT,
        )
        teacher_ptrs = teacher_ptr + teacher_rows[:, None] + (v * teacher_stride_v)[None, :]
        teacher = conversions.widen(
            tl.load(teacher_ptrs, mask=mask, eviction_policy="evict_last"),
            FLOAT,
        )
        # log_p = log_softmax(teacher, V)
        teacher_padded = tl.where(v_mask[None, :], teacher, float("-inf"))
        teacher_peak, teacher_shift, teacher_rescale = tiles.raise_peak(
            teacher_peak,
            tiles.fold(words.max_along, teacher_padded, 1, LANES_V, WIDTH_V),
        )
        exp_teacher = words.fast_exp(tiles.less(teacher_padded, teacher_shift, 1, WIDTH_V))
        teacher_total = teacher_total * teacher_rescale + tiles.fold(tl.sum, exp_teacher, 1, LANES_V, WIDTH_V)
        # log_q = log_softmax(student, V)
        student_padded = tl.where(v_mask[None, :], student, float("-inf"))
        student_peak, student_shift, student_rescale = tiles.raise_peak(
            student_peak,
            tiles.fold(words.max_along, student_padded, 1, LANES_V, WIDTH_V),
        )
        exp_student = words.fast_exp(tiles.less(student_padded, student_shift, 1, WIDTH_V))
        student_total = student_total * student_rescale + tiles.fold(tl.sum, exp_student, 1, LANES_V, WIDTH_V)
    max_teacher = words.max_along(teacher_peak, 1)
    denominator = tl.sum(tiles.rescaled(teacher_total, teacher_peak, max_teacher[:, None]), 1)
    max_student = words.max_along(student_peak, 1)
    denominator_2 = tl.sum(tiles.rescaled(student_total, student_peak, max_student[:, None]), 1)

    # log_p = log_softmax(teacher, V)
    log_denominator = words.log(denominator)
    # log_q = log_softmax(student, V)
    log_denominator_2 = words.log(denominator_2)
    # gradient of log_q = log_softmax(student, V)
    normaliser = 1.0 / denominator_2
    # gradient of log_p = log_softmax(teacher, V)
    normaliser_2 = 1.0 / denominator
    add_p_sum = tl.full([BLOCK_ROWS, LANES_V], 0.0, FLOAT)
    add_q_sum = tl.full([BLOCK_ROWS, LANES_V], 0.0, FLOAT)
    add_p_sum_2 = tl.full([BLOCK_ROWS, LANES_V], 0.0, FLOAT)
    for v_step in tl.range(v_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        v = (v_blocks - 1 - v_step) * BLOCK_V + tl.arange(0, BLOCK_V)
        v_mask = v < v_size
        student_ptrs = student_ptr + student_rows[:, None] + (v * student_stride_v)[None, :]
        mask = rows_mask[:, None] & v_mask[None, :]
        student = conversions.widen(
            tl.load(student_ptrs, mask=mask, eviction_policy="evict_first"),
            FLOAT,
        )
        teacher_ptrs = teacher_ptr + teacher_rows[:, None] + (v * teacher_stride_v)[None, :]
        teacher = conversions.widen(
            tl.load(teacher_ptrs, mask=mask, eviction_policy="evict_first"),
            FLOAT,
        )
        # log_p = log_softmax(teacher, V)
        sub_teacher = teacher - max_teacher[:, None]
        log_p = sub_teacher - log_denominator[:, None]
        # log_q = log_softmax(student, V)
        sub_student = student - max_student[:, None]
        log_q = sub_student - log_denominator_2[:, None]
        # gradient of log_q = log_softmax(student, V)
        numerator = words.fast_exp(sub_student)
        mul_numerator = numerator * normaliser[:, None]
        # gradient of log_p = log_softmax(teacher, V)
        numerator_2 = words.fast_exp(sub_teacher)
        mul_numerator_2 = numerator_2 * normaliser_2[:, None]
        # p = beta * exp(log_p)
        p = beta * mul_numerator_2
        # q = (1 - beta) * exp(log_q)
        q = sub_beta * mul_numerator
        # log_mixture = log(maximum(p + q, 1e-30))
        add_p = p + q
        maximum_p = words.maximum(add_p, 1e-30)
        log_mixture = words.log(maximum_p)
        # loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
        sub_log_p = log_p - log_mixture
        sub_log_q = log_q - log_mixture
        # gradient of log_mixture = log(maximum(p + q, 1e-30))
        div_q = (-1.0 * q - p) / maximum_p
        where_p = tl.where(add_p == tl.full([], 1e-30, FLOAT), div_q * 0.5, div_q)
        where_p_2 = tl.where(add_p < tl.full([], 1e-30, FLOAT), 0.0, where_p)
        # loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
        add_p_sum = add_p_sum + tiles.fold(tl.sum, tl.where(v_mask[None, :], p * sub_log_p + q * sub_log_q, 0.0), 1, LANES_V, WIDTH_V)
        # gradient of log_q = log_softmax(student, V)
        add_q_sum = add_q_sum + tiles.fold(tl.sum, tl.where(v_mask[None, :], q + (sub_log_q + where_p_2) * sub_beta * mul_numerator, 0.0), 1, LANES_V, WIDTH_V)
        # gradient of log_p = log_softmax(teacher, V)
        add_p_sum_2 = add_p_sum_2 + tiles.fold(tl.sum, tl.where(v_mask[None, :], p + (sub_log_p + where_p_2) * beta * mul_numerator_2, 0.0), 1, LANES_V, WIDTH_V)
    sum_p = tl.sum(add_p_sum, 1)
    sum_q = tl.sum(add_q_sum, 1)
    sum_p_2 = tl.sum(add_p_sum_2, 1)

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
    saved_log_denominator_2_rows = tiles.offset(
        rows,
        rows_shape,
        saved_log_denominator_2_strides_rows,
    )
    saved_log_denominator_2_ptrs = saved_log_denominator_2_ptr + saved_log_denominator_2_rows
    if has_saved_log_denominator_2:
        tiles.store(saved_log_denominator_2_ptrs, log_denominator_2, mask=rows_mask)
    saved_normaliser_rows = tiles.offset(rows, rows_shape, saved_normaliser_strides_rows)
    saved_normaliser_ptrs = saved_normaliser_ptr + saved_normaliser_rows
    if has_saved_normaliser:
        tiles.store(saved_normaliser_ptrs, normaliser, mask=rows_mask)
    saved_normaliser_2_rows = tiles.offset(rows, rows_shape, saved_normaliser_2_strides_rows)
    saved_normaliser_2_ptrs = saved_normaliser_2_ptr + saved_normaliser_2_rows
    if has_saved_normaliser_2:
        tiles.store(saved_normaliser_2_ptrs, normaliser_2, mask=rows_mask)
    saved_sum_rows = tiles.offset(rows, rows_shape, saved_sum_strides_rows)
    if has_saved_sum:
        tiles.store(saved_sum_ptr + saved_sum_rows, sum_q, mask=rows_mask)
    saved_sum_2_rows = tiles.offset(rows, rows_shape, saved_sum_2_strides_rows)
    if has_saved_sum_2:
        tiles.store(saved_sum_2_ptr + saved_sum_2_rows, sum_p_2, mask=rows_mask)
    sum_p_rows = tiles.offset(rows, rows_shape, sum_p_strides_rows)
    tiles.store(sum_p_ptr + sum_p_rows, sum_p, mask=rows_mask)


@triton.jit
def jsd_forward1_peeled(
    student_ptr, teacher_ptr, saved_peak_ptr, saved_log_denominator_ptr, saved_peak_2_ptr,
    saved_log_denominator_2_ptr, saved_normaliser_ptr, saved_normaliser_2_ptr, saved_sum_ptr,
    saved_sum_2_ptr, sum_p_ptr, beta, sub_beta, has_saved_peak, has_saved_log_denominator,
    has_saved_peak_2, has_saved_log_denominator_2, has_saved_normaliser, has_saved_normaliser_2,
    has_saved_sum, has_saved_sum_2, rows_size, rows_shape, v_size, v_blocks, student_strides_rows,
    student_stride_v, teacher_stride_v, teacher_strides_rows, saved_peak_strides_rows,
    saved_log_denominator_strides_rows, saved_peak_2_strides_rows,
    saved_log_denominator_2_strides_rows, saved_normaliser_strides_rows,
    saved_normaliser_2_strides_rows, saved_sum_strides_rows, saved_sum_2_strides_rows,
    sum_p_strides_rows, BLOCK_V: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    VECTOR: tl.constexpr, ENDS_ALIGNED: tl.constexpr, LANES_V: tl.constexpr, WIDTH_V: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows = tl.program_id(0).to(INDEX)
    student_rows = tiles.offset(rows, rows_shape, student_strides_rows)
    lead = student_rows % VECTOR

    teacher_rows = tiles.offset(rows, rows_shape, teacher_strides_rows)
    teacher_peak = tl.full([LANES_V], float("-inf"), FLOAT)
    teacher_total = tl.full([LANES_V], 0.0, FLOAT)
    student_peak = tl.full([LANES_V], float("-inf"), FLOAT)
    student_total = tl.full([LANES_V], 0.0, FLOAT)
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
        # log_p = log_softmax(teacher, V)
        teacher_padded = tiles.where_if(at_edge, v_mask, teacher, float("-inf"))
        teacher_peak, teacher_shift, teacher_rescale = tiles.raise_peak(
            teacher_peak,
            tiles.fold(words.max_along, teacher_padded, 0, LANES_V, WIDTH_V),
        )
        exp_teacher = words.fast_exp(tiles.less(teacher_padded, teacher_shift, 0, WIDTH_V))
        teacher_total = teacher_total * teacher_rescale + tiles.fold(tl.sum, exp_teacher, 0, LANES_V, WIDTH_V)
        # log_q = log_softmax(student, V)
        student_padded = tiles.where_if(at_edge, v_mask, student, float("-inf"))
        student_peak, student_shift, student_rescale = tiles.raise_peak(
            student_peak,
            tiles.fold(words.max_along, student_padded, 0, LANES_V, WIDTH_V),
        )
        exp_student = words.fast_exp(tiles.less(student_padded, student_shift, 0, WIDTH_V))
        student_total = student_total * student_rescale + tiles.fold(tl.sum, exp_student, 0, LANES_V, WIDTH_V)
    max_teacher = words.max_along(teacher_peak, 0)
    denominator = tl.sum(tiles.rescaled(teacher_total, teacher_peak, max_teacher), 0)
    max_student = words.max_along(student_peak, 0)
    denominator_2 = tl.sum(tiles.rescaled(student_total, student_peak, max_student), 0)

    # log_p = log_softmax(teacher, V)
    log_denominator = words.log(denominator)
    # log_q = log_softmax(student, V)
    log_denominator_2 = words.log(denominator_2)
    # gradient of log_q = log_softmax(student, V)
    normaliser = 1.0 / denominator_2
    # gradient of log_p = log_softmax(teacher, V)
    normaliser_2 = 1.0 / denominator
    add_p_sum = tl.full([LANES_V], 0.0, FLOAT)
    add_q_sum = tl.full([LANES_V], 0.0, FLOAT)
    add_p_sum_2 = tl.full([LANES_V], 0.0, FLOAT)
    for v_step in tl.range(v_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        slot = (v_blocks - 1 - v_step) * BLOCK_V + tl.arange(0, BLOCK_V)
        at_edge = (v_blocks - 1 - v_step == 0) | ((v_blocks - 1 - v_step) * BLOCK_V + BLOCK_V > v_size)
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
        # log_p = log_softmax(teacher, V)
        sub_teacher = teacher - max_teacher
        log_p = sub_teacher - log_denominator
        # log_q = log_softmax(student, V)
        sub_student = student - max_student
        log_q = sub_student - log_denominator_2
        # gradient of log_q = log_softmax(student, V)
        numerator = words.fast_exp(sub_student)
        mul_numerator = numerator * normaliser
        # gradient of log_p = log_softmax(teacher, V)
        numerator_2 = words.fast_exp(sub_teacher)
        mul_numerator_2 = numerator_2 * normaliser_2
        # p = beta * exp(log_p)
        p = beta * mul_numerator_2
        # q = (1 - beta) * exp(log_q)
        q = sub_beta * mul_numerator
        # log_mixture = log(maximum(p + q, 1e-30))
        add_p = p + q
        maximum_p = words.maximum(add_p, 1e-30)
        log_mixture = words.log(maximum_p)
        # loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
        sub_log_p = log_p - log_mixture
        sub_log_q = log_q - log_mixture
        # gradient of log_mixture = log(maximum(p + q, 1e-30))
        div_q = (-1.0 * q - p) / maximum_p
        where_p = tl.where(add_p == tl.full([], 1e-30, FLOAT), div_q * 0.5, div_q)
        where_p_2 = tl.where(add_p < tl.full([], 1e-30, FLOAT), 0.0, where_p)
        # loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
        add_p_sum = add_p_sum + tiles.fold(tl.sum, tiles.where_if(at_edge, v_mask, p * sub_log_p + q * sub_log_q, 0.0), 0, LANES_V, WIDTH_V)
        # gradient of log_q = log_softmax(student, V)
        add_q_sum = add_q_sum + tiles.fold(tl.sum, tiles.where_if(at_edge, v_mask, q + (sub_log_q + where_p_2) * sub_beta * mul_numerator, 0.0), 0, LANES_V, WIDTH_V)
        # gradient of log_p = log_softmax(teacher, V)
        add_p_sum_2 = add_p_sum_2 + tiles.fold(tl.sum, tiles.where_if(at_edge, v_mask, p + (sub_log_p + where_p_2) * beta * mul_numerator_2, 0.0), 0, LANES_V, WIDTH_V)
    sum_p = tl.sum(add_p_sum, 0)
    sum_q = tl.sum(add_q_sum, 0)
    sum_p_2 = tl.sum(add_p_sum_2, 0)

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
    saved_log_denominator_2_rows = tiles.offset(
        rows,
        rows_shape,
        saved_log_denominator_2_strides_rows,
    )
    saved_log_denominator_2_ptrs = saved_log_denominator_2_ptr + saved_log_denominator_2_rows
    if has_saved_log_denominator_2:
        tiles.store(saved_log_denominator_2_ptrs, log_denominator_2)
    saved_normaliser_rows = tiles.offset(rows, rows_shape, saved_normaliser_strides_rows)
    saved_normaliser_ptrs = saved_normaliser_ptr + saved_normaliser_rows
    if has_saved_normaliser:
        tiles.store(saved_normaliser_ptrs, normaliser)
    saved_normaliser_2_rows = tiles.offset(rows, rows_shape, saved_normaliser_2_strides_rows)
    saved_normaliser_2_ptrs = saved_normaliser_2_ptr + saved_normaliser_2_rows
    if has_saved_normaliser_2:
        tiles.store(saved_normaliser_2_ptrs, normaliser_2)
    saved_sum_rows = tiles.offset(rows, rows_shape, saved_sum_strides_rows)
    if has_saved_sum:
        tiles.store(saved_sum_ptr + saved_sum_rows, sum_q)
    saved_sum_2_rows = tiles.offset(rows, rows_shape, saved_sum_2_strides_rows)
    if has_saved_sum_2:
        tiles.store(saved_sum_2_ptr + saved_sum_2_rows, sum_p_2)
    sum_p_rows = tiles.offset(rows, rows_shape, sum_p_strides_rows)
    tiles.store(sum_p_ptr + sum_p_rows, sum_p)


@triton.jit
def jsd_forward1_split(
    student_ptr, teacher_ptr, peak_parts_ptr, denominator_parts_ptr, peak_parts_2_ptr,
    denominator_parts_2_ptr, rows_size, rows_shape, v_size, v_blocks, v_parts, student_strides_rows,
    student_stride_v, teacher_strides_rows, teacher_stride_v, peak_parts_strides_rows,
    peak_parts_stride_v_piece, denominator_parts_strides_rows, denominator_parts_stride_v_piece,
    peak_parts_2_strides_rows, peak_parts_2_stride_v_piece, denominator_parts_2_strides_rows,
    denominator_parts_2_stride_v_piece, BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr,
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
    for v_step in tl.range(v_part, v_blocks, v_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
        v_mask = v < v_size
        student_ptrs = student_ptr + student_rows[:, None] + (v * student_stride_v)[None, :]
        mask = rows_mask[:, None] & v_mask[None, :]
        student = conversions.widen(tl.load(student_ptrs, mask=mask), FLOAT)
        teacher_ptrs = teacher_ptr + teacher_rows[:, None] + (v * teacher_stride_v)[None, :]
        teacher = conversions.widen(tl.load(teacher_ptrs, mask=mask), FLOAT)
        # log_p = log_softmax(teacher, V)
        teacher_padded = tl.where(v_mask[None, :], teacher, float("-inf"))
        teacher_peak, teacher_shift, teacher_rescale = tiles.raise_peak(
            teacher_peak,
            tiles.fold(words.max_along, teacher_padded, 1, LANES_V, WIDTH_V),
        )
        exp_teacher = words.fast_exp(tiles.less(teacher_padded, teacher_shift, 1, WIDTH_V))
        teacher_total = teacher_total * teacher_rescale + tiles.fold(tl.sum, exp_teacher, 1, LANES_V, WIDTH_V)
        # log_q = log_softmax(student, V)
        student_padded = tl.where(v_mask[None, :], student, float("-inf"))
        student_peak, student_shift, student_rescale = tiles.raise_peak(
            student_peak,
            tiles.fold(words.max_along, student_padded, 1, LANES_V, WIDTH_V),
        )
        exp_student = words.fast_exp(tiles.less(student_padded, student_shift, 1, WIDTH_V))
        student_total = student_total * student_rescale + tiles.fold(tl.sum, exp_student, 1, LANES_V, WIDTH_V)
    max_teacher = words.max_along(teacher_peak, 1)
    denominator = tl.sum(tiles.rescaled(teacher_total, teacher_peak, max_teacher[:, None]), 1)
    max_student = words.max_along(student_peak, 1)
    denominator_2 = tl.sum(tiles.rescaled(student_total, student_peak, max_student[:, None]), 1)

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


@triton.jit
def jsd_forward1_split2(
    peak_parts_ptr, peak_parts_2_ptr, denominator_parts_ptr, denominator_parts_2_ptr, student_ptr,
    teacher_ptr, saved_peak_ptr, saved_log_denominator_ptr, saved_peak_2_ptr,
    saved_log_denominator_2_ptr, saved_normaliser_ptr, saved_normaliser_2_ptr, sum_p_parts_ptr,
    sum_q_parts_ptr, sum_p_parts_2_ptr, beta, sub_beta, has_saved_peak, has_saved_log_denominator,
    has_saved_peak_2, has_saved_log_denominator_2, has_saved_normaliser, has_saved_normaliser_2,
    has_saved_sum, has_saved_sum_2, rows_size, rows_shape, v_size, v_blocks, v_parts, v_piece_size,
    v_piece_blocks, peak_parts_strides_rows, peak_parts_stride_v_piece, peak_parts_2_strides_rows,
    peak_parts_2_stride_v_piece, denominator_parts_strides_rows, denominator_parts_stride_v_piece,
    denominator_parts_2_strides_rows, denominator_parts_2_stride_v_piece, student_strides_rows,
    student_stride_v, teacher_strides_rows, teacher_stride_v, saved_peak_strides_rows,
    saved_log_denominator_strides_rows, saved_peak_2_strides_rows,
    saved_log_denominator_2_strides_rows, saved_normaliser_strides_rows,
    saved_normaliser_2_strides_rows, sum_p_parts_strides_rows, sum_p_parts_stride_v_piece_2,
    sum_q_parts_strides_rows, sum_q_parts_stride_v_piece_2, sum_p_parts_2_strides_rows,
    sum_p_parts_2_stride_v_piece_2, BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr,
    BLOCK_V_PIECE: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_V_PIECE: tl.constexpr, WIDTH_V_PIECE: tl.constexpr, LANES_V: tl.constexpr,
    WIDTH_V: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    v_part = program % v_parts
    rows_step = program // v_parts
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    peak_parts_rows = tiles.offset(rows, rows_shape, peak_parts_strides_rows)
    peak_parts_2_rows = tiles.offset(rows, rows_shape, peak_parts_2_strides_rows)
    peak_parts_max = tl.full([BLOCK_ROWS, LANES_V_PIECE], float("-inf"), FLOAT)
    peak_parts_2_max = tl.full([BLOCK_ROWS, LANES_V_PIECE], float("-inf"), FLOAT)
    for v_piece_step in tl.range(v_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        v_piece = v_piece_step * BLOCK_V_PIECE + tl.arange(0, BLOCK_V_PIECE)
        v_piece_mask = v_piece < v_piece_size
        peak_parts_ptrs = peak_parts_ptr + peak_parts_rows[:, None] + (v_piece * peak_parts_stride_v_piece)[None, :]
        mask = rows_mask[:, None] & v_piece_mask[None, :]
        peak_parts = conversions.widen(
            tl.load(peak_parts_ptrs, mask=mask, eviction_policy="evict_last"),
            FLOAT,
        )
        peak_parts_2_ptrs = peak_parts_2_ptr + peak_parts_2_rows[:, None] + (v_piece * peak_parts_2_stride_v_piece)[None, :]
        peak_parts_2 = conversions.widen(
            tl.load(peak_parts_2_ptrs, mask=mask, eviction_policy="evict_last"),
            FLOAT,
        )
        # log_p = log_softmax(teacher, V)
        peak_parts_max = words.maximum(
            peak_parts_max,
            tiles.fold(words.max_along, tl.where(v_piece_mask[None, :], peak_parts, float("-inf")), 1, LANES_V_PIECE, WIDTH_V_PIECE),
        )
        # log_q = log_softmax(student, V)
        peak_parts_2_max = words.maximum(
            peak_parts_2_max,
            tiles.fold(words.max_along, tl.where(v_piece_mask[None, :], peak_parts_2, float("-inf")), 1, LANES_V_PIECE, WIDTH_V_PIECE),
        )
    peak = words.max_along(peak_parts_max, 1)
    peak_2 = words.max_along(peak_parts_2_max, 1)

    denominator_parts_rows = tiles.offset(rows, rows_shape, denominator_parts_strides_rows)
    denominator_parts_2_rows = tiles.offset(rows, rows_shape, denominator_parts_2_strides_rows)
    mul_denominator_parts_sum = tl.full([BLOCK_ROWS, LANES_V_PIECE], 0.0, FLOAT)
    mul_denominator_parts_2_sum = tl.full([BLOCK_ROWS, LANES_V_PIECE], 0.0, FLOAT)
    for v_piece_step in tl.range(v_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        v_piece = (v_piece_blocks - 1 - v_piece_step) * BLOCK_V_PIECE + tl.arange(0, BLOCK_V_PIECE)
        v_piece_mask = v_piece < v_piece_size
        peak_parts_ptrs = peak_parts_ptr + peak_parts_rows[:, None] + (v_piece * peak_parts_stride_v_piece)[None, :]
        mask = rows_mask[:, None] & v_piece_mask[None, :]
        peak_parts = conversions.widen(
            tl.load(peak_parts_ptrs, mask=mask, eviction_policy="evict_first"),
            FLOAT,
        )
        denominator_parts_ptrs = denominator_parts_ptr + denominator_parts_rows[:, None] + (v_piece * denominator_parts_stride_v_piece)[None, :]
        denominator_parts = conversions.widen(tl.load(denominator_parts_ptrs, mask=mask), FLOAT)
        peak_parts_2_ptrs = peak_parts_2_ptr + peak_parts_2_rows[:, None] + (v_piece * peak_parts_2_stride_v_piece)[None, :]
        peak_parts_2 = conversions.widen(
            tl.load(peak_parts_2_ptrs, mask=mask, eviction_policy="evict_first"),
            FLOAT,
        )
        denominator_parts_2_ptrs = denominator_parts_2_ptr + denominator_parts_2_rows[:, None] + (v_piece * denominator_parts_2_stride_v_piece)[None, :]
        denominator_parts_2 = conversions.widen(tl.load(denominator_parts_2_ptrs, mask=mask), FLOAT)
        # log_p = log_softmax(teacher, V)
        mul_denominator_parts = denominator_parts * words.fast_exp(peak_parts - peak[:, None])
        # log_q = log_softmax(student, V)
        mul_denominator_parts_2 = denominator_parts_2 * words.fast_exp(peak_parts_2 - peak_2[:, None])
        # log_p = log_softmax(teacher, V)
        mul_denominator_parts_sum = mul_denominator_parts_sum + tiles.fold(tl.sum, tl.where(v_piece_mask[None, :], mul_denominator_parts, 0.0), 1, LANES_V_PIECE, WIDTH_V_PIECE)
        # log_q = log_softmax(student, V)
        mul_denominator_parts_2_sum = mul_denominator_parts_2_sum + tiles.fold(tl.sum, tl.where(v_piece_mask[None, :], mul_denominator_parts_2, 0.0), 1, LANES_V_PIECE, WIDTH_V_PIECE)
    denominator = tl.sum(mul_denominator_parts_sum, 1)
    denominator_2 = tl.sum(mul_denominator_parts_2_sum, 1)

    student_rows = tiles.offset(rows, rows_shape, student_strides_rows)
    teacher_rows = tiles.offset(rows, rows_shape, teacher_strides_rows)
    # log_p = log_softmax(teacher, V)
    log_denominator = words.log(denominator)
    # log_q = log_softmax(student, V)
    log_denominator_2 = words.log(denominator_2)
    # gradient of log_q = log_softmax(student, V)
    normaliser = 1.0 / denominator_2
    # gradient of log_p = log_softmax(teacher, V)
    normaliser_2 = 1.0 / denominator
    add_p_sum = tl.full([BLOCK_ROWS, LANES_V], 0.0, FLOAT)
    add_q_sum = tl.full([BLOCK_ROWS, LANES_V], 0.0, FLOAT)
    add_p_sum_2 = tl.full([BLOCK_ROWS, LANES_V], 0.0, FLOAT)
    for v_step in tl.range(v_part, v_blocks, v_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
        v_mask = v < v_size
        student_ptrs = student_ptr + student_rows[:, None] + (v * student_stride_v)[None, :]
        mask_2 = rows_mask[:, None] & v_mask[None, :]
        student = conversions.widen(tl.load(student_ptrs, mask=mask_2), FLOAT)
        teacher_ptrs = teacher_ptr + teacher_rows[:, None] + (v * teacher_stride_v)[None, :]
        teacher = conversions.widen(tl.load(teacher_ptrs, mask=mask_2), FLOAT)
        # log_p = log_softmax(teacher, V)
        sub_teacher = teacher - peak[:, None]
        log_p = sub_teacher - log_denominator[:, None]
        # log_q = log_softmax(student, V)
        sub_student = student - peak_2[:, None]
        log_q = sub_student - log_denominator_2[:, None]
        # gradient of log_q = log_softmax(student, V)
        numerator = words.fast_exp(sub_student)
        mul_numerator = numerator * normaliser[:, None]
        # gradient of log_p = log_softmax(teacher, V)
        numerator_2 = words.fast_exp(sub_teacher)
        mul_numerator_2 = numerator_2 * normaliser_2[:, None]
        # p = beta * exp(log_p)
        p = beta * mul_numerator_2
        # q = (1 - beta) * exp(log_q)
        q = sub_beta * mul_numerator
        # log_mixture = log(maximum(p + q, 1e-30))
        add_p = p + q
        maximum_p = words.maximum(add_p, 1e-30)
        log_mixture = words.log(maximum_p)
        # loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
        sub_log_p = log_p - log_mixture
        sub_log_q = log_q - log_mixture
        # gradient of log_mixture = log(maximum(p + q, 1e-30))
        div_q = (-1.0 * q - p) / maximum_p
        where_p = tl.where(add_p == tl.full([], 1e-30, FLOAT), div_q * 0.5, div_q)
        where_p_2 = tl.where(add_p < tl.full([], 1e-30, FLOAT), 0.0, where_p)
        # loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
        add_p_sum = add_p_sum + tiles.fold(tl.sum, tl.where(v_mask[None, :], p * sub_log_p + q * sub_log_q, 0.0), 1, LANES_V, WIDTH_V)
        # gradient of log_q = log_softmax(student, V)
        add_q_sum = add_q_sum + tiles.fold(tl.sum, tl.where(v_mask[None, :], q + (sub_log_q + where_p_2) * sub_beta * mul_numerator, 0.0), 1, LANES_V, WIDTH_V)
        # gradient of log_p = log_softmax(teacher, V)
        add_p_sum_2 = add_p_sum_2 + tiles.fold(tl.sum, tl.where(v_mask[None, :], p + (sub_log_p + where_p_2) * beta * mul_numerator_2, 0.0), 1, LANES_V, WIDTH_V)
    sum_p = tl.sum(add_p_sum, 1)
    sum_q = tl.sum(add_q_sum, 1)
    sum_p_2 = tl.sum(add_p_sum_2, 1)

    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    if has_saved_peak & (v_part == 0):
        tiles.store(saved_peak_ptr + saved_peak_rows, peak, mask=rows_mask)
    saved_log_denominator_rows = tiles.offset(rows, rows_shape, saved_log_denominator_strides_rows)
    saved_log_denominator_ptrs = saved_log_denominator_ptr + saved_log_denominator_rows
    if has_saved_log_denominator & (v_part == 0):
        tiles.store(saved_log_denominator_ptrs, log_denominator, mask=rows_mask)
    saved_peak_2_rows = tiles.offset(rows, rows_shape, saved_peak_2_strides_rows)
    if has_saved_peak_2 & (v_part == 0):
        tiles.store(saved_peak_2_ptr + saved_peak_2_rows, peak_2, mask=rows_mask)
    saved_log_denominator_2_rows = tiles.offset(
        rows,
        rows_shape,
        saved_log_denominator_2_strides_rows,
    )
    saved_log_denominator_2_ptrs = saved_log_denominator_2_ptr + saved_log_denominator_2_rows
    if has_saved_log_denominator_2 & (v_part == 0):
        tiles.store(saved_log_denominator_2_ptrs, log_denominator_2, mask=rows_mask)
    saved_normaliser_rows = tiles.offset(rows, rows_shape, saved_normaliser_strides_rows)
    saved_normaliser_ptrs = saved_normaliser_ptr + saved_normaliser_rows
    if has_saved_normaliser & (v_part == 0):
        tiles.store(saved_normaliser_ptrs, normaliser, mask=rows_mask)
    saved_normaliser_2_rows = tiles.offset(rows, rows_shape, saved_normaliser_2_strides_rows)
    saved_normaliser_2_ptrs = saved_normaliser_2_ptr + saved_normaliser_2_rows
    if has_saved_normaliser_2 & (v_part == 0):
        tiles.store(saved_normaliser_2_ptrs, normaliser_2, mask=rows_mask)
    sum_p_parts_rows = tiles.offset(rows, rows_shape, sum_p_parts_strides_rows)
    sum_p_parts_ptrs = sum_p_parts_ptr + v_part * sum_p_parts_stride_v_piece_2 + sum_p_parts_rows
    tiles.store(sum_p_parts_ptrs, sum_p, mask=rows_mask)
    sum_q_parts_rows = tiles.offset(rows, rows_shape, sum_q_parts_strides_rows)
    sum_q_parts_ptrs = sum_q_parts_ptr + v_part * sum_q_parts_stride_v_piece_2 + sum_q_parts_rows
    if has_saved_sum:
        tiles.store(sum_q_parts_ptrs, sum_q, mask=rows_mask)
    sum_p_parts_2_rows = tiles.offset(rows, rows_shape, sum_p_parts_2_strides_rows)
    sum_p_parts_2_ptrs = sum_p_parts_2_ptr + v_part * sum_p_parts_2_stride_v_piece_2 + sum_p_parts_2_rows
    if has_saved_sum_2:
        tiles.store(sum_p_parts_2_ptrs, sum_p_2, mask=rows_mask)


@triton.jit
def jsd_forward1_split_finish(
    sum_p_parts_ptr, sum_q_parts_ptr, sum_p_parts_2_ptr, saved_sum_ptr, saved_sum_2_ptr, sum_p_ptr,
    has_saved_sum, has_saved_sum_2, v_piece_2_size, v_piece_2_blocks, rows_size, rows_shape,
    sum_p_parts_stride_v_piece_2, sum_p_parts_strides_rows, sum_q_parts_stride_v_piece_2,
    sum_q_parts_strides_rows, sum_p_parts_2_stride_v_piece_2, sum_p_parts_2_strides_rows,
    saved_sum_strides_rows, saved_sum_2_strides_rows, sum_p_strides_rows,
    BLOCK_V_PIECE_2: tl.constexpr, BLOCK_ROWS: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_V_PIECE_2: tl.constexpr, WIDTH_V_PIECE_2: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_step = tl.program_id(0).to(INDEX)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    sum_p_parts_rows = tiles.offset(rows, rows_shape, sum_p_parts_strides_rows)
    sum_q_parts_rows = tiles.offset(rows, rows_shape, sum_q_parts_strides_rows)
    sum_p_parts_2_rows = tiles.offset(rows, rows_shape, sum_p_parts_2_strides_rows)
    sum_p_parts_sum = tl.full([LANES_V_PIECE_2, BLOCK_ROWS], 0.0, FLOAT)
    sum_q_parts_sum = tl.full([LANES_V_PIECE_2, BLOCK_ROWS], 0.0, FLOAT)
    sum_p_parts_2_sum = tl.full([LANES_V_PIECE_2, BLOCK_ROWS], 0.0, FLOAT)
    for v_piece_2_step in tl.range(v_piece_2_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        v_piece_2 = v_piece_2_step * BLOCK_V_PIECE_2 + tl.arange(0, BLOCK_V_PIECE_2)
        v_piece_2_mask = v_piece_2 < v_piece_2_size
        sum_p_parts_ptrs = sum_p_parts_ptr + (v_piece_2 * sum_p_parts_stride_v_piece_2)[:, None] + sum_p_parts_rows[None, :]
        mask = v_piece_2_mask[:, None] & rows_mask[None, :]
        sum_p_parts = conversions.widen(tl.load(sum_p_parts_ptrs, mask=mask), FLOAT)
        sum_q_parts_ptrs = sum_q_parts_ptr + (v_piece_2 * sum_q_parts_stride_v_piece_2)[:, None] + sum_q_parts_rows[None, :]
        sum_q_parts = conversions.widen(tl.load(sum_q_parts_ptrs, mask=mask & has_saved_sum), FLOAT)
        sum_p_parts_2_ptrs = sum_p_parts_2_ptr + (v_piece_2 * sum_p_parts_2_stride_v_piece_2)[:, None] + sum_p_parts_2_rows[None, :]
        sum_p_parts_2 = conversions.widen(
            tl.load(sum_p_parts_2_ptrs, mask=mask & has_saved_sum_2),
            FLOAT,
        )
        # loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
        sum_p_parts_sum = sum_p_parts_sum + tiles.fold(tl.sum, tl.where(v_piece_2_mask[:, None], sum_p_parts, 0.0), 0, LANES_V_PIECE_2, WIDTH_V_PIECE_2)
        # gradient of log_q = log_softmax(student, V)
        sum_q_parts_sum = sum_q_parts_sum + tiles.fold(tl.sum, tl.where(v_piece_2_mask[:, None], sum_q_parts, 0.0), 0, LANES_V_PIECE_2, WIDTH_V_PIECE_2)
        # gradient of log_p = log_softmax(teacher, V)
        sum_p_parts_2_sum = sum_p_parts_2_sum + tiles.fold(tl.sum, tl.where(v_piece_2_mask[:, None], sum_p_parts_2, 0.0), 0, LANES_V_PIECE_2, WIDTH_V_PIECE_2)
    sum_p = tl.sum(sum_p_parts_sum, 0)
    sum_q = tl.sum(sum_q_parts_sum, 0)
    sum_p_2 = tl.sum(sum_p_parts_2_sum, 0)

    saved_sum_rows = tiles.offset(rows, rows_shape, saved_sum_strides_rows)
    if has_saved_sum:
        tiles.store(saved_sum_ptr + saved_sum_rows, sum_q, mask=rows_mask)
    saved_sum_2_rows = tiles.offset(rows, rows_shape, saved_sum_2_strides_rows)
    if has_saved_sum_2:
        tiles.store(saved_sum_2_ptr + saved_sum_2_rows, sum_p_2, mask=rows_mask)
    sum_p_rows = tiles.offset(rows, rows_shape, sum_p_strides_rows)
    tiles.store(sum_p_ptr + sum_p_rows, sum_p, mask=rows_mask)


@triton.jit
def jsd_forward2_looped(
    sum_p_ptr, loss_ptr, rows_count, rows_size, rows_shape, rows_blocks, sum_p_strides_rows,
    BLOCK_ROWS: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_ROWS: tl.constexpr,
    WIDTH_ROWS: tl.constexpr, FLOAT: tl.constexpr,
):
    sum_p_sum = tl.full([LANES_ROWS], 0.0, FLOAT)
    for rows_step in tl.range(rows_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        sum_p_rows = tiles.offset(rows, rows_shape, sum_p_strides_rows)
        sum_p = conversions.widen(tl.load(sum_p_ptr + sum_p_rows, mask=rows_mask), FLOAT)
        # loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
        sum_p_sum = sum_p_sum + tiles.fold(tl.sum, tl.where(rows_mask, sum_p, 0.0), 0, LANES_ROWS, WIDTH_ROWS)
    sum_sum_p = tl.sum(sum_p_sum, 0)

    # loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
    loss = sum_sum_p / rows_count
    tiles.store(loss_ptr, loss)


@triton.jit
def jsd_forward2_split(
    sum_p_ptr, sum_sum_p_parts_ptr, rows_size, rows_shape, rows_blocks, rows_parts,
    sum_p_strides_rows, sum_sum_p_parts_stride_rows_piece, BLOCK_ROWS: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_ROWS: tl.constexpr, WIDTH_ROWS: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_part = tl.program_id(0).to(INDEX)

    sum_p_sum = tl.full([LANES_ROWS], 0.0, FLOAT)
    for rows_step in tl.range(rows_part, rows_blocks, rows_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        sum_p_rows = tiles.offset(rows, rows_shape, sum_p_strides_rows)
        sum_p = conversions.widen(tl.load(sum_p_ptr + sum_p_rows, mask=rows_mask), FLOAT)
        # loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
        sum_p_sum = sum_p_sum + tiles.fold(tl.sum, tl.where(rows_mask, sum_p, 0.0), 0, LANES_ROWS, WIDTH_ROWS)
    sum_sum_p = tl.sum(sum_p_sum, 0)

    sum_sum_p_parts_ptrs = sum_sum_p_parts_ptr + rows_part * sum_sum_p_parts_stride_rows_piece
    tiles.store(sum_sum_p_parts_ptrs, sum_sum_p)


@triton.jit
def jsd_forward2_split_finish(
    sum_sum_p_parts_ptr, loss_ptr, rows_count, rows_piece_size, rows_piece_blocks,
    sum_sum_p_parts_stride_rows_piece, BLOCK_ROWS_PIECE: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_ROWS_PIECE: tl.constexpr, WIDTH_ROWS_PIECE: tl.constexpr,
    FLOAT: tl.constexpr,
):
    sum_sum_p_parts_sum = tl.full([LANES_ROWS_PIECE], 0.0, FLOAT)
    for rows_piece_step in tl.range(rows_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows_piece = rows_piece_step * BLOCK_ROWS_PIECE + tl.arange(0, BLOCK_ROWS_PIECE)
        rows_piece_mask = rows_piece < rows_piece_size
        sum_sum_p_parts_ptrs = sum_sum_p_parts_ptr + rows_piece * sum_sum_p_parts_stride_rows_piece
        sum_sum_p_parts = conversions.widen(
            tl.load(sum_sum_p_parts_ptrs, mask=rows_piece_mask),
            FLOAT,
        )
        # loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
        sum_sum_p_parts_sum = sum_sum_p_parts_sum + tiles.fold(tl.sum, tl.where(rows_piece_mask, sum_sum_p_parts, 0.0), 0, LANES_ROWS_PIECE, WIDTH_ROWS_PIECE)
    sum_sum_p = tl.sum(sum_sum_p_parts_sum, 0)

    # loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
    loss = sum_sum_p / rows_count
    tiles.store(loss_ptr, loss)


@triton.jit
def jsd_backward_pointwise(
    student_ptr, teacher_ptr, d_loss_ptr, saved_peak_ptr, saved_log_denominator_ptr,
    saved_peak_2_ptr, saved_log_denominator_2_ptr, saved_normaliser_ptr, saved_normaliser_2_ptr,
    saved_sum_ptr, saved_sum_2_ptr, d_student_ptr, d_teacher_ptr, beta, sub_beta, div_rows_count,
    gt_v_count, has_d_student, has_d_teacher, rows_size, rows_shape, v_size, v_blocks,
    student_strides_rows, student_stride_v, teacher_strides_rows, teacher_stride_v,
    saved_peak_strides_rows, saved_log_denominator_strides_rows, saved_peak_2_strides_rows,
    saved_log_denominator_2_strides_rows, saved_normaliser_strides_rows,
    saved_normaliser_2_strides_rows, saved_sum_strides_rows, saved_sum_2_strides_rows,
    d_student_strides_rows, d_student_stride_v, d_teacher_strides_rows, d_teacher_stride_v,
    BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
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
    # gradient of loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
    mul_d_loss = d_loss * div_rows_count
    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    saved_peak = conversions.widen(tl.load(saved_peak_ptr + saved_peak_rows, mask=rows_mask), FLOAT)
    # log_p = log_softmax(teacher, V)
    sub_teacher = teacher - saved_peak[:, None]
    saved_log_denominator_rows = tiles.offset(rows, rows_shape, saved_log_denominator_strides_rows)
    saved_log_denominator_ptrs = saved_log_denominator_ptr + saved_log_denominator_rows
    saved_log_denominator = conversions.widen(
        tl.load(saved_log_denominator_ptrs, mask=rows_mask),
        FLOAT,
    )
    log_p = sub_teacher - saved_log_denominator[:, None]
    saved_peak_2_rows = tiles.offset(rows, rows_shape, saved_peak_2_strides_rows)
    saved_peak_2 = conversions.widen(
        tl.load(saved_peak_2_ptr + saved_peak_2_rows, mask=rows_mask),
        FLOAT,
    )
    # log_q = log_softmax(student, V)
    sub_student = student - saved_peak_2[:, None]
    saved_log_denominator_2_rows = tiles.offset(
        rows,
        rows_shape,
        saved_log_denominator_2_strides_rows,
    )
    saved_log_denominator_2_ptrs = saved_log_denominator_2_ptr + saved_log_denominator_2_rows
    saved_log_denominator_2 = conversions.widen(
        tl.load(saved_log_denominator_2_ptrs, mask=rows_mask),
        FLOAT,
    )
    log_q = sub_student - saved_log_denominator_2[:, None]
    # gradient of log_q = log_softmax(student, V)
    numerator = words.fast_exp(sub_student)
    saved_normaliser_rows = tiles.offset(rows, rows_shape, saved_normaliser_strides_rows)
    saved_normaliser_ptrs = saved_normaliser_ptr + saved_normaliser_rows
    saved_normaliser = conversions.widen(tl.load(saved_normaliser_ptrs, mask=rows_mask), FLOAT)
    mul_numerator = numerator * saved_normaliser[:, None]
    # gradient of log_p = log_softmax(teacher, V)
    numerator_2 = words.fast_exp(sub_teacher)
    saved_normaliser_2_rows = tiles.offset(rows, rows_shape, saved_normaliser_2_strides_rows)
    saved_normaliser_2_ptrs = saved_normaliser_2_ptr + saved_normaliser_2_rows
    saved_normaliser_2 = conversions.widen(tl.load(saved_normaliser_2_ptrs, mask=rows_mask), FLOAT)
    mul_numerator_2 = numerator_2 * saved_normaliser_2[:, None]
    # p = beta * exp(log_p)
    p = beta * mul_numerator_2
    # q = (1 - beta) * exp(log_q)
    q = sub_beta * mul_numerator
    # log_mixture = log(maximum(p + q, 1e-30))
    add_p = p + q
    maximum_p = words.maximum(add_p, 1e-30)
    log_mixture = words.log(maximum_p)
    # gradient of loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
    mul_p = mul_d_loss * p
    mul_q = mul_d_loss * q
    # gradient of log_mixture = log(maximum(p + q, 1e-30))
    d_log_mixture = -1.0 * mul_q - mul_p
    div_d_log_mixture = d_log_mixture / maximum_p
    where_p = tl.where(
        add_p == tl.full([], 1e-30, FLOAT),
        div_d_log_mixture * 0.5,
        div_d_log_mixture,
    )
    where_p_2 = tl.where(add_p < tl.full([], 1e-30, FLOAT), 0.0, where_p)
    # gradient of q = (1 - beta) * exp(log_q)
    d_q = mul_d_loss * (log_q - log_mixture) + where_p_2
    # gradient of log_q = log_softmax(student, V)
    d_log_q = mul_q + d_q * sub_beta * mul_numerator
    saved_sum_rows = tiles.offset(rows, rows_shape, saved_sum_strides_rows)
    saved_sum = conversions.widen(tl.load(saved_sum_ptr + saved_sum_rows, mask=rows_mask), FLOAT)
    mul_numerator_3 = mul_numerator * tl.where(gt_v_count, mul_d_loss * saved_sum, 0.0)[:, None]
    d_student = d_log_q - mul_numerator_3
    # gradient of p = beta * exp(log_p)
    d_p = mul_d_loss * (log_p - log_mixture) + where_p_2
    # gradient of log_p = log_softmax(teacher, V)
    d_log_p = mul_p + d_p * beta * mul_numerator_2
    saved_sum_2_rows = tiles.offset(rows, rows_shape, saved_sum_2_strides_rows)
    saved_sum_2 = conversions.widen(
        tl.load(saved_sum_2_ptr + saved_sum_2_rows, mask=rows_mask),
        FLOAT,
    )
    mul_numerator_4 = mul_numerator_2 * tl.where(gt_v_count, mul_d_loss * saved_sum_2, 0.0)[:, None]
    d_teacher = d_log_p - mul_numerator_4
    d_student_rows = tiles.offset(rows, rows_shape, d_student_strides_rows)
    d_student_ptrs = d_student_ptr + d_student_rows[:, None] + (v * d_student_stride_v)[None, :]
    if has_d_student:
        tiles.store(d_student_ptrs, d_student, mask=mask)
    d_teacher_rows = tiles.offset(rows, rows_shape, d_teacher_strides_rows)
    d_teacher_ptrs = d_teacher_ptr + d_teacher_rows[:, None] + (v * d_teacher_stride_v)[None, :]
    if has_d_teacher:
        tiles.store(d_teacher_ptrs, d_teacher, mask=mask)


@triton.jit
def jsd_backward_peeled(
    student_ptr, teacher_ptr, d_loss_ptr, saved_peak_ptr, saved_log_denominator_ptr,
    saved_peak_2_ptr, saved_log_denominator_2_ptr, saved_normaliser_ptr, saved_normaliser_2_ptr,
    saved_sum_ptr, saved_sum_2_ptr, d_student_ptr, d_teacher_ptr, beta, sub_beta, div_rows_count,
    gt_v_count, has_d_student, has_d_teacher, rows_size, rows_shape, v_size, v_blocks,
    student_strides_rows, student_stride_v, teacher_stride_v, teacher_strides_rows,
    saved_peak_strides_rows, saved_log_denominator_strides_rows, saved_peak_2_strides_rows,
    saved_log_denominator_2_strides_rows, saved_normaliser_strides_rows,
    saved_normaliser_2_strides_rows, saved_sum_strides_rows, saved_sum_2_strides_rows,
    d_student_stride_v, d_student_strides_rows, d_teacher_stride_v, d_teacher_strides_rows,
    BLOCK_V: tl.constexpr, VECTOR: tl.constexpr, ENDS_ALIGNED: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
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
    saved_log_denominator_2_rows = tiles.offset(
        rows,
        rows_shape,
        saved_log_denominator_2_strides_rows,
    )
    saved_log_denominator_2_ptrs = saved_log_denominator_2_ptr + saved_log_denominator_2_rows
    saved_log_denominator_2 = conversions.widen(tl.load(saved_log_denominator_2_ptrs), FLOAT)
    saved_normaliser_rows = tiles.offset(rows, rows_shape, saved_normaliser_strides_rows)
    saved_normaliser_ptrs = saved_normaliser_ptr + saved_normaliser_rows
    saved_normaliser = conversions.widen(tl.load(saved_normaliser_ptrs), FLOAT)
    saved_normaliser_2_rows = tiles.offset(rows, rows_shape, saved_normaliser_2_strides_rows)
    saved_normaliser_2_ptrs = saved_normaliser_2_ptr + saved_normaliser_2_rows
    saved_normaliser_2 = conversions.widen(tl.load(saved_normaliser_2_ptrs), FLOAT)
    saved_sum_rows = tiles.offset(rows, rows_shape, saved_sum_strides_rows)
    saved_sum = conversions.widen(tl.load(saved_sum_ptr + saved_sum_rows), FLOAT)
    saved_sum_2_rows = tiles.offset(rows, rows_shape, saved_sum_2_strides_rows)
    saved_sum_2 = conversions.widen(tl.load(saved_sum_2_ptr + saved_sum_2_rows), FLOAT)
    # gradient of loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
    mul_d_loss = d_loss * div_rows_count
    # log_p = log_softmax(teacher, V)
    sub_teacher = teacher - saved_peak
    log_p = sub_teacher - saved_log_denominator
    # log_q = log_softmax(student, V)
    sub_student = student - saved_peak_2
    log_q = sub_student - saved_log_denominator_2
    # gradient of log_q = log_softmax(student, V)
    numerator = words.fast_exp(sub_student)
    mul_numerator = numerator * saved_normaliser
    # gradient of log_p = log_softmax(teacher, V)
    numerator_2 = words.fast_exp(sub_teacher)
    mul_numerator_2 = numerator_2 * saved_normaliser_2
    # p = beta * exp(log_p)
    p = beta * mul_numerator_2
    # q = (1 - beta) * exp(log_q)
    q = sub_beta * mul_numerator
    # log_mixture = log(maximum(p + q, 1e-30))
    add_p = p + q
    maximum_p = words.maximum(add_p, 1e-30)
    log_mixture = words.log(maximum_p)
    # gradient of loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
    mul_p = mul_d_loss * p
    mul_q = mul_d_loss * q
    # gradient of log_mixture = log(maximum(p + q, 1e-30))
    d_log_mixture = -1.0 * mul_q - mul_p
    div_d_log_mixture = d_log_mixture / maximum_p
    where_p = tl.where(
        add_p == tl.full([], 1e-30, FLOAT),
        div_d_log_mixture * 0.5,
        div_d_log_mixture,
    )
    where_p_2 = tl.where(add_p < tl.full([], 1e-30, FLOAT), 0.0, where_p)
    # gradient of q = (1 - beta) * exp(log_q)
    d_q = mul_d_loss * (log_q - log_mixture) + where_p_2
    # gradient of log_q = log_softmax(student, V)
    d_log_q = mul_q + d_q * sub_beta * mul_numerator
    mul_numerator_3 = mul_numerator * tl.where(gt_v_count, mul_d_loss * saved_sum, 0.0)
    d_student = d_log_q - mul_numerator_3
    # gradient of p = beta * exp(log_p)
    d_p = mul_d_loss * (log_p - log_mixture) + where_p_2
    # gradient of log_p = log_softmax(teacher, V)
    d_log_p = mul_p + d_p * beta * mul_numerator_2
    mul_numerator_4 = mul_numerator_2 * tl.where(gt_v_count, mul_d_loss * saved_sum_2, 0.0)
    d_teacher = d_log_p - mul_numerator_4
    d_student_rows = tiles.offset(rows, rows_shape, d_student_strides_rows)
    d_student_ptrs = d_student_ptr + d_student_rows // VECTOR * VECTOR + slot
    whole = tiles.whole_vectors(slot, lead, v_size, VECTOR)
    if has_d_student:
        tiles.store_peeled(d_student_ptrs, d_student, whole, v_mask, at_edge)
    d_teacher_rows = tiles.offset(rows, rows_shape, d_teacher_strides_rows)
    d_teacher_ptrs = d_teacher_ptr + d_teacher_rows // VECTOR * VECTOR + slot
    if has_d_teacher:
        tiles.store_peeled(d_teacher_ptrs, d_teacher, whole, v_mask, at_edge)
