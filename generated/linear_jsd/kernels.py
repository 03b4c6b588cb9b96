"""The kernels of linear_jsd. Written by opspec: change the spec, not this file.

Kernels whose names differ only in the schedule compute the same values. Each call runs one of them.
"""

import triton
import triton.language as tl

from .. import _conversions as conversions
from .. import _products as products
from .. import _tiles as tiles
from .. import _words as words


@triton.jit
def linear_jsd_forward_tiles1_streamed(
    student_ptr, student_weight_ptr, teacher_ptr, teacher_weight_ptr, saved_peak_ptr,
    saved_log_denominator_ptr, saved_normaliser_ptr, saved_peak_2_ptr, saved_normaliser_2_ptr,
    saved_sum_ptr, sum_p_ptr, sub_beta, beta, has_saved_peak, has_saved_log_denominator,
    has_saved_normaliser, has_saved_peak_2, has_saved_normaliser_2, has_saved_sum, rows_size,
    rows_shape, rows_blocks, v_size, v_blocks, k_size, j_size, student_strides_rows,
    student_stride_k, student_weight_stride_v, student_weight_stride_k, teacher_strides_rows,
    teacher_stride_j, teacher_weight_stride_v, teacher_weight_stride_j, saved_peak_strides_rows,
    saved_log_denominator_strides_rows, saved_normaliser_strides_rows, saved_peak_2_strides_rows,
    saved_normaliser_2_strides_rows, saved_sum_strides_rows, sum_p_strides_rows,
    BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr, BLOCK_K: tl.constexpr, BLOCK_J: tl.constexpr,
    LIMIT_K: tl.constexpr, LIMIT_J: tl.constexpr, STAGES: tl.constexpr, PHASES: tl.constexpr,
    COPY_ENGINE: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_step = tl.program_id(0).to(INDEX)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    k = tl.arange(0, BLOCK_K)
    k_mask = (k < k_size) & (k < LIMIT_K)
    j = tl.arange(0, BLOCK_J)
    j_mask = (j < j_size) & (j < LIMIT_J)

    v_steps = tiles.steps(0, v_blocks, 0, v_size, BLOCK_V)
    student_rows = tiles.offset(rows, rows_shape, student_strides_rows)
    student_ptrs = student_ptr + student_rows[:, None] + (k * student_stride_k)[None, :]
    mask = rows_mask[:, None] & k_mask[None, :]
    student_tile = tl.load(student_ptrs, mask=mask, other=0.0)
    student_weight_blocks = products.describe(student_weight_ptr, (v_size, k_size), (student_weight_stride_v, student_weight_stride_k), BLOCK_V, BLOCK_K) if COPY_ENGINE else None
    teacher_rows = tiles.offset(rows, rows_shape, teacher_strides_rows)
    teacher_ptrs = teacher_ptr + teacher_rows[:, None] + (j * teacher_stride_j)[None, :]
    mask_3 = rows_mask[:, None] & j_mask[None, :]
    teacher_tile = tl.load(teacher_ptrs, mask=mask_3, other=0.0)
    teacher_weight_blocks = products.describe(teacher_weight_ptr, (v_size, j_size), (teacher_weight_stride_v, teacher_weight_stride_j), BLOCK_V, BLOCK_J) if COPY_ENGINE else None
    student_logits_peak = tl.full([BLOCK_ROWS], float("-inf"), FLOAT)
    student_logits_total = tl.full([BLOCK_ROWS], 0.0, FLOAT)
    teacher_logits_peak = tl.full([BLOCK_ROWS], float("-inf"), FLOAT)
    teacher_logits_total = tl.full([BLOCK_ROWS], 0.0, FLOAT)
    for phase in tl.static_range(PHASES):
        for turn in tl.range(tiles.turns(v_steps, phase, PHASES), num_stages=STAGES):
            v_step, at_edge = tiles.take(v_steps, turn, phase, PHASES)
            v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
            v_mask = (v < v_size) | ~at_edge
            # student_logits = dot(student, student_weight, K)
            student_weight_ptrs = student_weight_ptr + (v * student_weight_stride_v)[:, None] + (k * student_weight_stride_k)[None, :]
            mask_2 = v_mask[:, None] & k_mask[None, :]
            student_weight_tile = products.load_block(student_weight_blocks, student_weight_stride_k, (v_step * BLOCK_V, 0)) if COPY_ENGINE else tl.load(student_weight_ptrs, mask=mask_2, other=0.0)
            student_logits = products.dot(
                student_tile,
                tl.trans(student_weight_tile),
                tl.zeros([BLOCK_ROWS, BLOCK_V], FLOAT),
                TF32,
            )
            # teacher_logits = detach(dot(teacher, teacher_weight, J))
            teacher_weight_ptrs = teacher_weight_ptr + (v * teacher_weight_stride_v)[:, None] + (j * teacher_weight_stride_j)[None, :]
            mask_4 = v_mask[:, None] & j_mask[None, :]
            teacher_weight_tile = products.load_block(teacher_weight_blocks, teacher_weight_stride_j, (v_step * BLOCK_V, 0)) if COPY_ENGINE else tl.load(teacher_weight_ptrs, mask=mask_4, other=0.0)
            teacher_logits = products.dot(
                teacher_tile,
                tl.trans(teacher_weight_tile),
                tl.zeros([BLOCK_ROWS, BLOCK_V], FLOAT),
                TF32,
            )
            # log_q = log_softmax(student, V)
            student_logits_padded = tiles.where_if(
                at_edge,
                v_mask[None, :],
                student_logits,
                float("-inf"),
            )
            student_logits_peak, student_logits_shift, student_logits_rescale = tiles.raise_peak(
                student_logits_peak,
                words.max_along(student_logits_padded, 1),
            )
            exp_student_logits = words.fast_exp(
                student_logits_padded - student_logits_shift[:, None],
            )
            student_logits_total = student_logits_total * student_logits_rescale + tl.sum(exp_student_logits, 1)
            # log_p = log_softmax(teacher, V)
            teacher_logits_padded = tiles.where_if(
                at_edge,
                v_mask[None, :],
                teacher_logits,
                float("-inf"),
            )
            teacher_logits_peak, teacher_logits_shift, teacher_logits_rescale = tiles.raise_peak(
                teacher_logits_peak,
                words.max_along(teacher_logits_padded, 1),
            )
            exp_teacher_logits = words.fast_exp(
                teacher_logits_padded - teacher_logits_shift[:, None],
            )
            teacher_logits_total = teacher_logits_total * teacher_logits_rescale + tl.sum(exp_teacher_logits, 1)

    # log_q = log_softmax(student, V)
    log_denominator = words.log(student_logits_total)
    # gradient of log_q = log_softmax(student, V)
    normaliser = 1.0 / student_logits_total
    # log_p = log_softmax(teacher, V)
    log_denominator_2 = words.log(teacher_logits_total)
    # p = beta * exp(log_p)
    normaliser_2 = 1.0 / teacher_logits_total
    add_p_sum = tl.full([BLOCK_ROWS], 0.0, FLOAT)
    add_q_sum = tl.full([BLOCK_ROWS], 0.0, FLOAT)
    for phase in tl.static_range(PHASES):
        for turn in tl.range(tiles.turns(v_steps, phase, PHASES), num_stages=STAGES):
            v_step, at_edge = tiles.take(v_steps, turn, phase, PHASES)
            v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
            v_mask = (v < v_size) | ~at_edge
            # student_logits = dot(student, student_weight, K)
            student_weight_ptrs = student_weight_ptr + (v * student_weight_stride_v)[:, None] + (k * student_weight_stride_k)[None, :]
            mask_2 = v_mask[:, None] & k_mask[None, :]
            student_weight_tile = products.load_block(student_weight_blocks, student_weight_stride_k, (v_step * BLOCK_V, 0)) if COPY_ENGINE else tl.load(student_weight_ptrs, mask=mask_2, other=0.0)
            student_logits = products.dot(
                student_tile,
                tl.trans(student_weight_tile),
                tl.zeros([BLOCK_ROWS, BLOCK_V], FLOAT),
                TF32,
            )
            # teacher_logits = detach(dot(teacher, teacher_weight, J))
            teacher_weight_ptrs = teacher_weight_ptr + (v * teacher_weight_stride_v)[:, None] + (j * teacher_weight_stride_j)[None, :]
            mask_4 = v_mask[:, None] & j_mask[None, :]
            teacher_weight_tile = products.load_block(teacher_weight_blocks, teacher_weight_stride_j, (v_step * BLOCK_V, 0)) if COPY_ENGINE else tl.load(teacher_weight_ptrs, mask=mask_4, other=0.0)
            teacher_logits = products.dot(
                teacher_tile,
                tl.trans(teacher_weight_tile),
                tl.zeros([BLOCK_ROWS, BLOCK_V], FLOAT),
                TF32,
            )
            # log_q = log_softmax(student, V)
            sub_student_logits = student_logits - student_logits_peak[:, None]
            log_q = sub_student_logits - log_denominator[:, None]
            # gradient of log_q = log_softmax(student, V)
            numerator = words.fast_exp(sub_student_logits)
            mul_numerator = numerator * normaliser[:, None]
            # log_p = log_softmax(teacher, V)
            sub_teacher_logits = teacher_logits - teacher_logits_peak[:, None]
            log_p = sub_teacher_logits - log_denominator_2[:, None]
            # q = (1 - beta) * exp(log_q)
            q = sub_beta * mul_numerator
            # p = beta * exp(log_p)
            numerator_2 = words.fast_exp(sub_teacher_logits)
            p = beta * (numerator_2 * normaliser_2[:, None])
            # log_mixture = log(maximum(p + q, 1e-30))
            add_p = p + q
            maximum_p = words.maximum(add_p, 1e-30)
            log_mixture = words.log(maximum_p)
            # loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
            sub_log_q = log_q - log_mixture
            # gradient of log_mixture = log(maximum(p + q, 1e-30))
            div_q = (-1.0 * q - p) / maximum_p
            where_p = tl.where(add_p == tl.full([], 1e-30, FLOAT), div_q * 0.5, div_q)
            where_p_2 = tl.where(add_p < tl.full([], 1e-30, FLOAT), 0.0, where_p)
            # loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
            add_p_sum = add_p_sum + tl.sum(tiles.where_if(at_edge, v_mask[None, :], p * (log_p - log_mixture) + q * sub_log_q, 0.0), 1)
            # gradient of log_q = log_softmax(student, V)
            add_q_sum = add_q_sum + tl.sum(tiles.where_if(at_edge, v_mask[None, :], q + (sub_log_q + where_p_2) * sub_beta * mul_numerator, 0.0), 1)

    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    if has_saved_peak:
        tiles.store(saved_peak_ptr + saved_peak_rows, student_logits_peak, mask=rows_mask)
    saved_log_denominator_rows = tiles.offset(rows, rows_shape, saved_log_denominator_strides_rows)
    saved_log_denominator_ptrs = saved_log_denominator_ptr + saved_log_denominator_rows
    if has_saved_log_denominator:
        tiles.store(saved_log_denominator_ptrs, log_denominator, mask=rows_mask)
    saved_normaliser_rows = tiles.offset(rows, rows_shape, saved_normaliser_strides_rows)
    saved_normaliser_ptrs = saved_normaliser_ptr + saved_normaliser_rows
    if has_saved_normaliser:
        tiles.store(saved_normaliser_ptrs, normaliser, mask=rows_mask)
    saved_peak_2_rows = tiles.offset(rows, rows_shape, saved_peak_2_strides_rows)
    if has_saved_peak_2:
        tiles.store(saved_peak_2_ptr + saved_peak_2_rows, teacher_logits_peak, mask=rows_mask)
    saved_normaliser_2_rows = tiles.offset(rows, rows_shape, saved_normaliser_2_strides_rows)
    saved_normaliser_2_ptrs = saved_normaliser_2_ptr + saved_normaliser_2_rows
    if has_saved_normaliser_2:
        tiles.store(saved_normaliser_2_ptrs, normaliser_2, mask=rows_mask)
    saved_sum_rows = tiles.offset(rows, rows_shape, saved_sum_strides_rows)
    if has_saved_sum:
        tiles.store(saved_sum_ptr + saved_sum_rows, add_q_sum, mask=rows_mask)
    sum_p_rows = tiles.offset(rows, rows_shape, sum_p_strides_rows)
    tiles.store(sum_p_ptr + sum_p_rows, add_p_sum, mask=rows_mask)


@triton.jit
def linear_jsd_forward_tiles1_nested(
    student_ptr, student_weight_ptr, teacher_ptr, teacher_weight_ptr, saved_peak_ptr,
    saved_log_denominator_ptr, saved_normaliser_ptr, saved_peak_2_ptr, saved_normaliser_2_ptr,
    saved_sum_ptr, sum_p_ptr, sub_beta, beta, has_saved_peak, has_saved_log_denominator,
    has_saved_normaliser, has_saved_peak_2, has_saved_normaliser_2, has_saved_sum, rows_size,
    rows_shape, rows_blocks, v_size, v_blocks, k_size, k_blocks, j_size, j_blocks,
    student_strides_rows, student_stride_k, student_weight_stride_v, student_weight_stride_k,
    teacher_strides_rows, teacher_stride_j, teacher_weight_stride_v, teacher_weight_stride_j,
    saved_peak_strides_rows, saved_log_denominator_strides_rows, saved_normaliser_strides_rows,
    saved_peak_2_strides_rows, saved_normaliser_2_strides_rows, saved_sum_strides_rows,
    sum_p_strides_rows, BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr, BLOCK_K: tl.constexpr,
    BLOCK_J: tl.constexpr, STAGES: tl.constexpr, PHASES: tl.constexpr, COPY_ENGINE: tl.constexpr,
    TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_step = tl.program_id(0).to(INDEX)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    v_steps = tiles.steps(0, v_blocks, 0, v_size, BLOCK_V)
    student_rows = tiles.offset(rows, rows_shape, student_strides_rows)
    student_blocks = products.describe(student_ptr, (rows_size, k_size), (student_strides_rows[0], student_stride_k), BLOCK_ROWS, BLOCK_K) if COPY_ENGINE else None
    student_weight_blocks = products.describe(student_weight_ptr, (v_size, k_size), (student_weight_stride_v, student_weight_stride_k), BLOCK_V, BLOCK_K) if COPY_ENGINE else None
    teacher_rows = tiles.offset(rows, rows_shape, teacher_strides_rows)
    teacher_blocks = products.describe(teacher_ptr, (rows_size, j_size), (teacher_strides_rows[0], teacher_stride_j), BLOCK_ROWS, BLOCK_J) if COPY_ENGINE else None
    teacher_weight_blocks = products.describe(teacher_weight_ptr, (v_size, j_size), (teacher_weight_stride_v, teacher_weight_stride_j), BLOCK_V, BLOCK_J) if COPY_ENGINE else None
    student_logits_peak = tl.full([BLOCK_ROWS], float("-inf"), FLOAT)
    student_logits_total = tl.full([BLOCK_ROWS], 0.0, FLOAT)
    teacher_logits_peak = tl.full([BLOCK_ROWS], float("-inf"), FLOAT)
    teacher_logits_total = tl.full([BLOCK_ROWS], 0.0, FLOAT)
    for phase in tl.static_range(PHASES):
        for turn in tl.range(tiles.turns(v_steps, phase, PHASES), num_stages=STAGES):
            v_step, at_edge = tiles.take(v_steps, turn, phase, PHASES)
            v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
            v_mask = (v < v_size) | ~at_edge
            # student_logits = dot(student, student_weight, K)
            student_logits = tl.full([BLOCK_ROWS, BLOCK_V], 0, FLOAT)
            for k_step in tl.range(k_blocks, num_stages=STAGES):
                k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
                k_mask = k < k_size
                # student_logits = dot(student, student_weight, K)
                student_ptrs = student_ptr + student_rows[:, None] + (k * student_stride_k)[None, :]
                mask = rows_mask[:, None] & k_mask[None, :]
                student_tile = products.load_block(student_blocks, student_stride_k, (rows_step * BLOCK_ROWS, k_step * BLOCK_K)) if COPY_ENGINE else tl.load(student_ptrs, mask=mask, other=0.0)
                student_weight_ptrs = student_weight_ptr + (v * student_weight_stride_v)[:, None] + (k * student_weight_stride_k)[None, :]
                mask_2 = v_mask[:, None] & k_mask[None, :]
                student_weight_tile = products.load_block(student_weight_blocks, student_weight_stride_k, (v_step * BLOCK_V, k_step * BLOCK_K)) if COPY_ENGINE else tl.load(student_weight_ptrs, mask=mask_2, other=0.0)
                student_logits = products.dot(
                    student_tile,
                    tl.trans(student_weight_tile),
                    student_logits,
                    TF32,
                )
            # student_logits = dot(student, student_weight, K)
            # teacher_logits = detach(dot(teacher, teacher_weight, J))
            teacher_logits = tl.full([BLOCK_ROWS, BLOCK_V], 0, FLOAT)
            for j_step in tl.range(j_blocks, num_stages=STAGES):
                j = j_step * BLOCK_J + tl.arange(0, BLOCK_J)
                j_mask = j < j_size
                # teacher_logits = detach(dot(teacher, teacher_weight, J))
                teacher_ptrs = teacher_ptr + teacher_rows[:, None] + (j * teacher_stride_j)[None, :]
                mask_3 = rows_mask[:, None] & j_mask[None, :]
                teacher_tile = products.load_block(teacher_blocks, teacher_stride_j, (rows_step * BLOCK_ROWS, j_step * BLOCK_J)) if COPY_ENGINE else tl.load(teacher_ptrs, mask=mask_3, other=0.0)
                teacher_weight_ptrs = teacher_weight_ptr + (v * teacher_weight_stride_v)[:, None] + (j * teacher_weight_stride_j)[None, :]
                mask_4 = v_mask[:, None] & j_mask[None, :]
                teacher_weight_tile = products.load_block(teacher_weight_blocks, teacher_weight_stride_j, (v_step * BLOCK_V, j_step * BLOCK_J)) if COPY_ENGINE else tl.load(teacher_weight_ptrs, mask=mask_4, other=0.0)
                teacher_logits = products.dot(
                    teacher_tile,
                    tl.trans(teacher_weight_tile),
                    teacher_logits,
                    TF32,
                )
            # teacher_logits = detach(dot(teacher, teacher_weight, J))
            # log_q = log_softmax(student, V)
            student_logits_padded = tiles.where_if(
                at_edge,
                v_mask[None, :],
                student_logits,
                float("-inf"),
            )
            student_logits_peak, student_logits_shift, student_logits_rescale = tiles.raise_peak(
                student_logits_peak,
                words.max_along(student_logits_padded, 1),
            )
            exp_student_logits = words.fast_exp(
                student_logits_padded - student_logits_shift[:, None],
            )
            student_logits_total = student_logits_total * student_logits_rescale + tl.sum(exp_student_logits, 1)
            # log_p = log_softmax(teacher, V)
            teacher_logits_padded = tiles.where_if(
                at_edge,
                v_mask[None, :],
                teacher_logits,
                float("-inf"),
            )
            teacher_logits_peak, teacher_logits_shift, teacher_logits_rescale = tiles.raise_peak(
                teacher_logits_peak,
                words.max_along(teacher_logits_padded, 1),
            )
            exp_teacher_logits = words.fast_exp(
                teacher_logits_padded - teacher_logits_shift[:, None],
            )
            teacher_logits_total = teacher_logits_total * teacher_logits_rescale + tl.sum(exp_teacher_logits, 1)

    # log_q = log_softmax(student, V)
    log_denominator = words.log(student_logits_total)
    # gradient of log_q = log_softmax(student, V)
    normaliser = 1.0 / student_logits_total
    # log_p = log_softmax(teacher, V)
    log_denominator_2 = words.log(teacher_logits_total)
    # p = beta * exp(log_p)
    normaliser_2 = 1.0 / teacher_logits_total
    add_p_sum = tl.full([BLOCK_ROWS], 0.0, FLOAT)
    add_q_sum = tl.full([BLOCK_ROWS], 0.0, FLOAT)
    for phase in tl.static_range(PHASES):
        for turn in tl.range(tiles.turns(v_steps, phase, PHASES), num_stages=STAGES):
            v_step, at_edge = tiles.take(v_steps, turn, phase, PHASES)
            v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
            v_mask = (v < v_size) | ~at_edge
            # student_logits = dot(student, student_weight, K)
            student_logits = tl.full([BLOCK_ROWS, BLOCK_V], 0, FLOAT)
            for k_step in tl.range(k_blocks, num_stages=STAGES):
                k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
                k_mask = k < k_size
                # student_logits = dot(student, student_weight, K)
                student_ptrs = student_ptr + student_rows[:, None] + (k * student_stride_k)[None, :]
                mask = rows_mask[:, None] & k_mask[None, :]
                student_tile = products.load_block(student_blocks, student_stride_k, (rows_step * BLOCK_ROWS, k_step * BLOCK_K)) if COPY_ENGINE else tl.load(student_ptrs, mask=mask, other=0.0)
                student_weight_ptrs = student_weight_ptr + (v * student_weight_stride_v)[:, None] + (k * student_weight_stride_k)[None, :]
                mask_2 = v_mask[:, None] & k_mask[None, :]
                student_weight_tile = products.load_block(student_weight_blocks, student_weight_stride_k, (v_step * BLOCK_V, k_step * BLOCK_K)) if COPY_ENGINE else tl.load(student_weight_ptrs, mask=mask_2, other=0.0)
                student_logits = products.dot(
                    student_tile,
                    tl.trans(student_weight_tile),
                    student_logits,
                    TF32,
                )
            # student_logits = dot(student, student_weight, K)
            # teacher_logits = detach(dot(teacher, teacher_weight, J))
            teacher_logits = tl.full([BLOCK_ROWS, BLOCK_V], 0, FLOAT)
            for j_step in tl.range(j_blocks, num_stages=STAGES):
                j = j_step * BLOCK_J + tl.arange(0, BLOCK_J)
                j_mask = j < j_size
                # teacher_logits = detach(dot(teacher, teacher_weight, J))
                teacher_ptrs = teacher_ptr + teacher_rows[:, None] + (j * teacher_stride_j)[None, :]
                mask_3 = rows_mask[:, None] & j_mask[None, :]
                teacher_tile = products.load_block(teacher_blocks, teacher_stride_j, (rows_step * BLOCK_ROWS, j_step * BLOCK_J)) if COPY_ENGINE else tl.load(teacher_ptrs, mask=mask_3, other=0.0)
                teacher_weight_ptrs = teacher_weight_ptr + (v * teacher_weight_stride_v)[:, None] + (j * teacher_weight_stride_j)[None, :]
                mask_4 = v_mask[:, None] & j_mask[None, :]
                teacher_weight_tile = products.load_block(teacher_weight_blocks, teacher_weight_stride_j, (v_step * BLOCK_V, j_step * BLOCK_J)) if COPY_ENGINE else tl.load(teacher_weight_ptrs, mask=mask_4, other=0.0)
                teacher_logits = products.dot(
                    teacher_tile,
                    tl.trans(teacher_weight_tile),
                    teacher_logits,
                    TF32,
                )
            # teacher_logits = detach(dot(teacher, teacher_weight, J))
            # log_q = log_softmax(student, V)
            sub_student_logits = student_logits - student_logits_peak[:, None]
            log_q = sub_student_logits - log_denominator[:, None]
            # gradient of log_q = log_softmax(student, V)
            numerator = words.fast_exp(sub_student_logits)
            mul_numerator = numerator * normaliser[:, None]
            # log_p = log_softmax(teacher, V)
            sub_teacher_logits = teacher_logits - teacher_logits_peak[:, None]
            log_p = sub_teacher_logits - log_denominator_2[:, None]
            # q = (1 - beta) * exp(log_q)
            q = sub_beta * mul_numerator
            # p = beta * exp(log_p)
            numerator_2 = words.fast_exp(sub_teacher_logits)
            p = beta * (numerator_2 * normaliser_2[:, None])
            # log_mixture = log(maximum(p + q, 1e-30))
            add_p = p + q
            maximum_p = words.maximum(add_p, 1e-30)
            log_mixture = words.log(maximum_p)
            # loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
            sub_log_q = log_q - log_mixture
            # gradient of log_mixture = log(maximum(p + q, 1e-30))
            div_q = (-1.0 * q - p) / maximum_p
            where_p = tl.where(add_p == tl.full([], 1e-30, FLOAT), div_q * 0.5, div_q)
            where_p_2 = tl.where(add_p < tl.full([], 1e-30, FLOAT), 0.0, where_p)
            # loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
            add_p_sum = add_p_sum + tl.sum(tiles.where_if(at_edge, v_mask[None, :], p * (log_p - log_mixture) + q * sub_log_q, 0.0), 1)
            # gradient of log_q = log_softmax(student, V)
            add_q_sum = add_q_sum + tl.sum(tiles.where_if(at_edge, v_mask[None, :], q + (sub_log_q + where_p_2) * sub_beta * mul_numerator, 0.0), 1)

    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    if has_saved_peak:
        tiles.store(saved_peak_ptr + saved_peak_rows, student_logits_peak, mask=rows_mask)
    saved_log_denominator_rows = tiles.offset(rows, rows_shape, saved_log_denominator_strides_rows)
    saved_log_denominator_ptrs = saved_log_denominator_ptr + saved_log_denominator_rows
    if has_saved_log_denominator:
        tiles.store(saved_log_denominator_ptrs, log_denominator, mask=rows_mask)
    saved_normaliser_rows = tiles.offset(rows, rows_shape, saved_normaliser_strides_rows)
    saved_normaliser_ptrs = saved_normaliser_ptr + saved_normaliser_rows
    if has_saved_normaliser:
        tiles.store(saved_normaliser_ptrs, normaliser, mask=rows_mask)
    saved_peak_2_rows = tiles.offset(rows, rows_shape, saved_peak_2_strides_rows)
    if has_saved_peak_2:
        tiles.store(saved_peak_2_ptr + saved_peak_2_rows, teacher_logits_peak, mask=rows_mask)
    saved_normaliser_2_rows = tiles.offset(rows, rows_shape, saved_normaliser_2_strides_rows)
    saved_normaliser_2_ptrs = saved_normaliser_2_ptr + saved_normaliser_2_rows
    if has_saved_normaliser_2:
        tiles.store(saved_normaliser_2_ptrs, normaliser_2, mask=rows_mask)
    saved_sum_rows = tiles.offset(rows, rows_shape, saved_sum_strides_rows)
    if has_saved_sum:
        tiles.store(saved_sum_ptr + saved_sum_rows, add_q_sum, mask=rows_mask)
    sum_p_rows = tiles.offset(rows, rows_shape, sum_p_strides_rows)
    tiles.store(sum_p_ptr + sum_p_rows, add_p_sum, mask=rows_mask)


@triton.jit
def linear_jsd_forward_tiles2_looped(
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
def linear_jsd_forward_tiles2_split(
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
def linear_jsd_forward_tiles2_split_finish(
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
def linear_jsd_forward_staged1_tiled(
    student_ptr, student_weight_ptr, student_logits_ptr, rows_size, rows_shape, rows_blocks, v_size,
    v_blocks, k_size, k_blocks, student_strides_rows, student_stride_k, student_weight_stride_v,
    student_weight_stride_k, student_logits_strides_rows, student_logits_stride_v,
    BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr, BLOCK_K: tl.constexpr, STAGES: tl.constexpr,
    TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    v_step = program % v_blocks
    rows_step = program // v_blocks
    rows_step, v_step = tl.swizzle2d(rows_step, v_step, rows_blocks, v_blocks, 8)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
    v_mask = v < v_size

    student_logits = tl.full([BLOCK_ROWS, BLOCK_V], 0, FLOAT)
    student_rows = tiles.offset(rows, rows_shape, student_strides_rows)
    for k_step in tl.range(k_blocks, num_stages=STAGES):
        k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size
        # student_logits = dot(student, student_weight, K)
        student_ptrs = student_ptr + student_rows[:, None] + (k * student_stride_k)[None, :]
        mask = rows_mask[:, None] & k_mask[None, :]
        student_tile = tl.load(student_ptrs, mask=mask, other=0.0)
        student_weight_ptrs = student_weight_ptr + (v * student_weight_stride_v)[:, None] + (k * student_weight_stride_k)[None, :]
        mask_2 = v_mask[:, None] & k_mask[None, :]
        student_weight_tile = tl.load(student_weight_ptrs, mask=mask_2, other=0.0)
        student_logits = products.dot(
            student_tile,
            tl.trans(student_weight_tile),
            student_logits,
            TF32,
        )

    student_logits_rows = tiles.offset(rows, rows_shape, student_logits_strides_rows)
    student_logits_ptrs = student_logits_ptr + student_logits_rows[:, None] + (v * student_logits_stride_v)[None, :]
    mask_3 = rows_mask[:, None] & v_mask[None, :]
    tiles.store(student_logits_ptrs, student_logits, mask=mask_3)


@triton.jit
def linear_jsd_forward_staged1_split(
    student_ptr, student_weight_ptr, student_logits_parts_ptr, rows_size, rows_shape, rows_blocks,
    v_size, v_blocks, k_size, k_blocks, k_parts, student_strides_rows, student_stride_k,
    student_weight_stride_v, student_weight_stride_k, student_logits_parts_strides_rows,
    student_logits_parts_stride_v, student_logits_parts_stride_k_piece, BLOCK_ROWS: tl.constexpr,
    BLOCK_V: tl.constexpr, BLOCK_K: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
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

    student_logits = tl.full([BLOCK_ROWS, BLOCK_V], 0, FLOAT)
    student_rows = tiles.offset(rows, rows_shape, student_strides_rows)
    for k_step in tl.range(k_part, k_blocks, k_parts, num_stages=STAGES):
        k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size
        # student_logits = dot(student, student_weight, K)
        student_ptrs = student_ptr + student_rows[:, None] + (k * student_stride_k)[None, :]
        mask = rows_mask[:, None] & k_mask[None, :]
        student_tile = tl.load(student_ptrs, mask=mask, other=0.0)
        student_weight_ptrs = student_weight_ptr + (v * student_weight_stride_v)[:, None] + (k * student_weight_stride_k)[None, :]
        mask_2 = v_mask[:, None] & k_mask[None, :]
        student_weight_tile = tl.load(student_weight_ptrs, mask=mask_2, other=0.0)
        student_logits = products.dot(
            student_tile,
            tl.trans(student_weight_tile),
            student_logits,
            TF32,
        )

    student_logits_parts_rows = tiles.offset(rows, rows_shape, student_logits_parts_strides_rows)
    student_logits_parts_ptrs = student_logits_parts_ptr + k_part * student_logits_parts_stride_k_piece + student_logits_parts_rows[:, None] + (v * student_logits_parts_stride_v)[None, :]
    mask_3 = rows_mask[:, None] & v_mask[None, :]
    tiles.store(student_logits_parts_ptrs, student_logits, mask=mask_3)


@triton.jit
def linear_jsd_forward_staged1_split_finish(
    student_logits_parts_ptr, student_logits_ptr, k_piece_size, k_piece_blocks, rows_v_size,
    rows_v_shape, student_logits_parts_stride_k_piece, student_logits_parts_strides_rows_v,
    student_logits_strides_rows_v, BLOCK_K_PIECE: tl.constexpr, BLOCK_ROWS_V: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_K_PIECE: tl.constexpr,
    WIDTH_K_PIECE: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_v_step = tl.program_id(0).to(INDEX)
    rows_v = rows_v_step * BLOCK_ROWS_V + tl.arange(0, BLOCK_ROWS_V)
    rows_v_mask = rows_v < rows_v_size

    student_logits_parts_rows_v = tiles.offset(
        rows_v,
        rows_v_shape,
        student_logits_parts_strides_rows_v,
    )
    student_logits_parts_sum = tl.full([LANES_K_PIECE, BLOCK_ROWS_V], 0.0, FLOAT)
    for k_piece_step in tl.range(k_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        k_piece = k_piece_step * BLOCK_K_PIECE + tl.arange(0, BLOCK_K_PIECE)
        k_piece_mask = k_piece < k_piece_size
        student_logits_parts_ptrs = student_logits_parts_ptr + (k_piece * student_logits_parts_stride_k_piece)[:, None] + student_logits_parts_rows_v[None, :]
        mask = k_piece_mask[:, None] & rows_v_mask[None, :]
        student_logits_parts = conversions.widen(
            tl.load(student_logits_parts_ptrs, mask=mask),
            FLOAT,
        )
        # student_logits = dot(student, student_weight, K)
        student_logits_parts_sum = student_logits_parts_sum + tiles.fold(tl.sum, tl.where(k_piece_mask[:, None], student_logits_parts, 0.0), 0, LANES_K_PIECE, WIDTH_K_PIECE)
    student_logits = tl.sum(student_logits_parts_sum, 0)

    student_logits_rows_v = tiles.offset(rows_v, rows_v_shape, student_logits_strides_rows_v)
    student_logits_ptrs = student_logits_ptr + student_logits_rows_v
    tiles.store(student_logits_ptrs, student_logits, mask=rows_v_mask)


@triton.jit
def linear_jsd_forward_staged1_persistent(
    student_ptr, student_weight_ptr, student_logits_ptr, rows_size, rows_shape, rows_blocks, v_size,
    v_blocks, k_size, k_blocks, TILES, student_strides_rows, student_stride_k,
    student_weight_stride_v, student_weight_stride_k, student_logits_strides_rows,
    student_logits_stride_v, BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr, BLOCK_K: tl.constexpr,
    STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    student_blocks = products.describe(
        student_ptr,
        (rows_size, k_size),
        (student_strides_rows[0], student_stride_k),
        BLOCK_ROWS,
        BLOCK_K,
    )
    student_weight_blocks = products.describe(
        student_weight_ptr,
        (v_size, k_size),
        (student_weight_stride_v, student_weight_stride_k),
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

        student_logits = tl.full([BLOCK_ROWS, BLOCK_V], 0, FLOAT)
        for k_step in tl.range(k_blocks, num_stages=STAGES):
            # student_logits = dot(student, student_weight, K)
            student_tile = products.load_block(
                student_blocks,
                student_stride_k,
                (rows_step * BLOCK_ROWS, k_step * BLOCK_K),
            )
            student_weight_tile = products.load_block(
                student_weight_blocks,
                student_weight_stride_k,
                (v_step * BLOCK_V, k_step * BLOCK_K),
            )
            student_logits = products.dot(
                student_tile,
                tl.trans(student_weight_tile),
                student_logits,
                TF32,
            )

        student_logits_rows = tiles.offset(rows, rows_shape, student_logits_strides_rows)
        student_logits_ptrs = student_logits_ptr + student_logits_rows[:, None] + (v * student_logits_stride_v)[None, :]
        mask = rows_mask[:, None] & v_mask[None, :]
        tiles.store(student_logits_ptrs, student_logits, mask=mask)


@triton.jit
def linear_jsd_forward_staged2_tiled(
    teacher_ptr, teacher_weight_ptr, teacher_logits_ptr, rows_size, rows_shape, rows_blocks, v_size,
    v_blocks, j_size, j_blocks, teacher_strides_rows, teacher_stride_j, teacher_weight_stride_v,
    teacher_weight_stride_j, teacher_logits_strides_rows, teacher_logits_stride_v,
    BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr, BLOCK_J: tl.constexpr, STAGES: tl.constexpr,
    TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    v_step = program % v_blocks
    rows_step = program // v_blocks
    rows_step, v_step = tl.swizzle2d(rows_step, v_step, rows_blocks, v_blocks, 8)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
    v_mask = v < v_size

    teacher_logits = tl.full([BLOCK_ROWS, BLOCK_V], 0, FLOAT)
    teacher_rows = tiles.offset(rows, rows_shape, teacher_strides_rows)
    for j_step in tl.range(j_blocks, num_stages=STAGES):
        j = j_step * BLOCK_J + tl.arange(0, BLOCK_J)
        j_mask = j < j_size
        # teacher_logits = detach(dot(teacher, teacher_weight, J))
        teacher_ptrs = teacher_ptr + teacher_rows[:, None] + (j * teacher_stride_j)[None, :]
        mask = rows_mask[:, None] & j_mask[None, :]
        teacher_tile = tl.load(teacher_ptrs, mask=mask, other=0.0)
        teacher_weight_ptrs = teacher_weight_ptr + (v * teacher_weight_stride_v)[:, None] + (j * teacher_weight_stride_j)[None, :]
        mask_2 = v_mask[:, None] & j_mask[None, :]
        teacher_weight_tile = tl.load(teacher_weight_ptrs, mask=mask_2, other=0.0)
        teacher_logits = products.dot(
            teacher_tile,
            tl.trans(teacher_weight_tile),
            teacher_logits,
            TF32,
        )

    teacher_logits_rows = tiles.offset(rows, rows_shape, teacher_logits_strides_rows)
    teacher_logits_ptrs = teacher_logits_ptr + teacher_logits_rows[:, None] + (v * teacher_logits_stride_v)[None, :]
    mask_3 = rows_mask[:, None] & v_mask[None, :]
    tiles.store(teacher_logits_ptrs, teacher_logits, mask=mask_3)


@triton.jit
def linear_jsd_forward_staged2_split(
    teacher_ptr, teacher_weight_ptr, teacher_logits_parts_ptr, rows_size, rows_shape, rows_blocks,
    v_size, v_blocks, j_size, j_blocks, j_parts, teacher_strides_rows, teacher_stride_j,
    teacher_weight_stride_v, teacher_weight_stride_j, teacher_logits_parts_strides_rows,
    teacher_logits_parts_stride_v, teacher_logits_parts_stride_j_piece, BLOCK_ROWS: tl.constexpr,
    BLOCK_V: tl.constexpr, BLOCK_J: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    j_part = program % j_parts
    v_step = program // j_parts % v_blocks
    rows_step = program // j_parts // v_blocks
    rows_step, v_step = tl.swizzle2d(rows_step, v_step, rows_blocks, v_blocks, 8)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
    v_mask = v < v_size

    teacher_logits = tl.full([BLOCK_ROWS, BLOCK_V], 0, FLOAT)
    teacher_rows = tiles.offset(rows, rows_shape, teacher_strides_rows)
    for j_step in tl.range(j_part, j_blocks, j_parts, num_stages=STAGES):
        j = j_step * BLOCK_J + tl.arange(0, BLOCK_J)
        j_mask = j < j_size
        # teacher_logits = detach(dot(teacher, teacher_weight, J))
        teacher_ptrs = teacher_ptr + teacher_rows[:, None] + (j * teacher_stride_j)[None, :]
        mask = rows_mask[:, None] & j_mask[None, :]
        teacher_tile = tl.load(teacher_ptrs, mask=mask, other=0.0)
        teacher_weight_ptrs = teacher_weight_ptr + (v * teacher_weight_stride_v)[:, None] + (j * teacher_weight_stride_j)[None, :]
        mask_2 = v_mask[:, None] & j_mask[None, :]
        teacher_weight_tile = tl.load(teacher_weight_ptrs, mask=mask_2, other=0.0)
        teacher_logits = products.dot(
            teacher_tile,
            tl.trans(teacher_weight_tile),
            teacher_logits,
            TF32,
        )

    teacher_logits_parts_rows = tiles.offset(rows, rows_shape, teacher_logits_parts_strides_rows)
    teacher_logits_parts_ptrs = teacher_logits_parts_ptr + j_part * teacher_logits_parts_stride_j_piece + teacher_logits_parts_rows[:, None] + (v * teacher_logits_parts_stride_v)[None, :]
    mask_3 = rows_mask[:, None] & v_mask[None, :]
    tiles.store(teacher_logits_parts_ptrs, teacher_logits, mask=mask_3)


@triton.jit
def linear_jsd_forward_staged2_split_finish(
    teacher_logits_parts_ptr, teacher_logits_ptr, j_piece_size, j_piece_blocks, rows_v_size,
    rows_v_shape, teacher_logits_parts_stride_j_piece, teacher_logits_parts_strides_rows_v,
    teacher_logits_strides_rows_v, BLOCK_J_PIECE: tl.constexpr, BLOCK_ROWS_V: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_J_PIECE: tl.constexpr,
    WIDTH_J_PIECE: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_v_step = tl.program_id(0).to(INDEX)
    rows_v = rows_v_step * BLOCK_ROWS_V + tl.arange(0, BLOCK_ROWS_V)
    rows_v_mask = rows_v < rows_v_size

    teacher_logits_parts_rows_v = tiles.offset(
        rows_v,
        rows_v_shape,
        teacher_logits_parts_strides_rows_v,
    )
    teacher_logits_parts_sum = tl.full([LANES_J_PIECE, BLOCK_ROWS_V], 0.0, FLOAT)
    for j_piece_step in tl.range(j_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        j_piece = j_piece_step * BLOCK_J_PIECE + tl.arange(0, BLOCK_J_PIECE)
        j_piece_mask = j_piece < j_piece_size
        teacher_logits_parts_ptrs = teacher_logits_parts_ptr + (j_piece * teacher_logits_parts_stride_j_piece)[:, None] + teacher_logits_parts_rows_v[None, :]
        mask = j_piece_mask[:, None] & rows_v_mask[None, :]
        teacher_logits_parts = conversions.widen(
            tl.load(teacher_logits_parts_ptrs, mask=mask),
            FLOAT,
        )
        # teacher_logits = detach(dot(teacher, teacher_weight, J))
        teacher_logits_parts_sum = teacher_logits_parts_sum + tiles.fold(tl.sum, tl.where(j_piece_mask[:, None], teacher_logits_parts, 0.0), 0, LANES_J_PIECE, WIDTH_J_PIECE)
    teacher_logits = tl.sum(teacher_logits_parts_sum, 0)

    teacher_logits_rows_v = tiles.offset(rows_v, rows_v_shape, teacher_logits_strides_rows_v)
    teacher_logits_ptrs = teacher_logits_ptr + teacher_logits_rows_v
    tiles.store(teacher_logits_ptrs, teacher_logits, mask=rows_v_mask)


@triton.jit
def linear_jsd_forward_staged2_persistent(
    teacher_ptr, teacher_weight_ptr, teacher_logits_ptr, rows_size, rows_shape, rows_blocks, v_size,
    v_blocks, j_size, j_blocks, TILES, teacher_strides_rows, teacher_stride_j,
    teacher_weight_stride_v, teacher_weight_stride_j, teacher_logits_strides_rows,
    teacher_logits_stride_v, BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr, BLOCK_J: tl.constexpr,
    STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    teacher_blocks = products.describe(
        teacher_ptr,
        (rows_size, j_size),
        (teacher_strides_rows[0], teacher_stride_j),
        BLOCK_ROWS,
        BLOCK_J,
    )
    teacher_weight_blocks = products.describe(
        teacher_weight_ptr,
        (v_size, j_size),
        (teacher_weight_stride_v, teacher_weight_stride_j),
        BLOCK_V,
        BLOCK_J,
    )
    for program in tl.range(tl.program_id(0), TILES, tl.num_programs(0), flatten=True, num_stages=STAGES):
        v_step = program % v_blocks
        rows_step = program // v_blocks
        rows_step, v_step = tl.swizzle2d(rows_step, v_step, rows_blocks, v_blocks, 8)
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
        v_mask = v < v_size

        teacher_logits = tl.full([BLOCK_ROWS, BLOCK_V], 0, FLOAT)
        for j_step in tl.range(j_blocks, num_stages=STAGES):
            # teacher_logits = detach(dot(teacher, teacher_weight, J))
            teacher_tile = products.load_block(
                teacher_blocks,
                teacher_stride_j,
                (rows_step * BLOCK_ROWS, j_step * BLOCK_J),
            )
            teacher_weight_tile = products.load_block(
                teacher_weight_blocks,
                teacher_weight_stride_j,
                (v_step * BLOCK_V, j_step * BLOCK_J),
            )
            teacher_logits = products.dot(
                teacher_tile,
                tl.trans(teacher_weight_tile),
                teacher_logits,
                TF32,
            )

        teacher_logits_rows = tiles.offset(rows, rows_shape, teacher_logits_strides_rows)
        teacher_logits_ptrs = teacher_logits_ptr + teacher_logits_rows[:, None] + (v * teacher_logits_stride_v)[None, :]
        mask = rows_mask[:, None] & v_mask[None, :]
        tiles.store(teacher_logits_ptrs, teacher_logits, mask=mask)


@triton.jit
def linear_jsd_forward_staged3_resident(
    student_logits_ptr, teacher_logits_ptr, saved_peak_ptr, saved_log_denominator_ptr,
    saved_normaliser_ptr, saved_peak_2_ptr, saved_normaliser_2_ptr, saved_sum_ptr, sum_p_2_ptr,
    sub_beta, beta, has_saved_peak, has_saved_log_denominator, has_saved_normaliser,
    has_saved_peak_2, has_saved_normaliser_2, has_saved_sum, rows_size, rows_shape, v_size,
    student_logits_strides_rows, student_logits_stride_v, teacher_logits_strides_rows,
    teacher_logits_stride_v, saved_peak_strides_rows, saved_log_denominator_strides_rows,
    saved_normaliser_strides_rows, saved_peak_2_strides_rows, saved_normaliser_2_strides_rows,
    saved_sum_strides_rows, sum_p_2_strides_rows, BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr,
    LIMIT_V: tl.constexpr, STRIP: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_step = tl.program_id(0).to(INDEX)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    v = tl.arange(0, BLOCK_V)
    v_mask = (v < v_size) & (v < LIMIT_V)

    student_logits_rows = tiles.offset(rows, rows_shape, student_logits_strides_rows)
    student_logits_ptrs = student_logits_ptr + student_logits_rows[:, None] + (v * student_logits_stride_v)[None, :]
    mask = rows_mask[:, None] & v_mask[None, :]
    student_logits = conversions.widen(
        tiles.load_rows(student_logits_ptrs, mask=mask, STRIP=STRIP),
        FLOAT,
    )
    teacher_logits_rows = tiles.offset(rows, rows_shape, teacher_logits_strides_rows)
    teacher_logits_ptrs = teacher_logits_ptr + teacher_logits_rows[:, None] + (v * teacher_logits_stride_v)[None, :]
    teacher_logits = conversions.widen(
        tiles.load_rows(teacher_logits_ptrs, mask=mask, STRIP=STRIP),
        FLOAT,
    )
    # log_q = log_softmax(student, V)
    peak = words.max_along(tl.where(v_mask[None, :], student_logits, float("-inf")), 1)
    sub_student_logits = student_logits - peak[:, None]
    # gradient of log_q = log_softmax(student, V)
    numerator = words.fast_exp(sub_student_logits)
    # log_p = log_softmax(teacher, V)
    peak_2 = words.max_along(tl.where(v_mask[None, :], teacher_logits, float("-inf")), 1)
    sub_teacher_logits = teacher_logits - peak_2[:, None]
    # p = beta * exp(log_p)
    numerator_2 = words.fast_exp(sub_teacher_logits)
    # log_q = log_softmax(student, V)
    denominator = tl.sum(tl.where(v_mask[None, :], numerator, 0.0), 1)
    log_denominator = words.log(denominator)
    log_q = sub_student_logits - log_denominator[:, None]
    # gradient of log_q = log_softmax(student, V)
    normaliser = 1.0 / denominator
    mul_numerator = numerator * normaliser[:, None]
    # log_p = log_softmax(teacher, V)
    denominator_2 = tl.sum(tl.where(v_mask[None, :], numerator_2, 0.0), 1)
    log_denominator_2 = words.log(denominator_2)
    log_p = sub_teacher_logits - log_denominator_2[:, None]
    # q = (1 - beta) * exp(log_q)
    q = sub_beta * mul_numerator
    # p = beta * exp(log_p)
    normaliser_2 = 1.0 / denominator_2
    p = beta * (numerator_2 * normaliser_2[:, None])
    # log_mixture = log(maximum(p + q, 1e-30))
    add_p = p + q
    maximum_p = words.maximum(add_p, 1e-30)
    log_mixture = words.log(maximum_p)
    # loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
    sub_log_q = log_q - log_mixture
    sum_p = tl.sum(tl.where(v_mask[None, :], p * (log_p - log_mixture) + q * sub_log_q, 0.0), 1)
    # gradient of log_mixture = log(maximum(p + q, 1e-30))
    div_q = (-1.0 * q - p) / maximum_p
    where_p = tl.where(add_p == tl.full([], 1e-30, FLOAT), div_q * 0.5, div_q)
    where_p_2 = tl.where(add_p < tl.full([], 1e-30, FLOAT), 0.0, where_p)
    # gradient of log_q = log_softmax(student, V)
    sum_q = tl.sum(
        tl.where(v_mask[None, :], q + (sub_log_q + where_p_2) * sub_beta * mul_numerator, 0.0),
        1,
    )
    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    if has_saved_peak:
        tiles.store(saved_peak_ptr + saved_peak_rows, peak, mask=rows_mask)
    saved_log_denominator_rows = tiles.offset(rows, rows_shape, saved_log_denominator_strides_rows)
    saved_log_denominator_ptrs = saved_log_denominator_ptr + saved_log_denominator_rows
    if has_saved_log_denominator:
        tiles.store(saved_log_denominator_ptrs, log_denominator, mask=rows_mask)
    saved_normaliser_rows = tiles.offset(rows, rows_shape, saved_normaliser_strides_rows)
    saved_normaliser_ptrs = saved_normaliser_ptr + saved_normaliser_rows
    if has_saved_normaliser:
        tiles.store(saved_normaliser_ptrs, normaliser, mask=rows_mask)
    saved_peak_2_rows = tiles.offset(rows, rows_shape, saved_peak_2_strides_rows)
    if has_saved_peak_2:
        tiles.store(saved_peak_2_ptr + saved_peak_2_rows, peak_2, mask=rows_mask)
    saved_normaliser_2_rows = tiles.offset(rows, rows_shape, saved_normaliser_2_strides_rows)
    saved_normaliser_2_ptrs = saved_normaliser_2_ptr + saved_normaliser_2_rows
    if has_saved_normaliser_2:
        tiles.store(saved_normaliser_2_ptrs, normaliser_2, mask=rows_mask)
    saved_sum_rows = tiles.offset(rows, rows_shape, saved_sum_strides_rows)
    if has_saved_sum:
        tiles.store(saved_sum_ptr + saved_sum_rows, sum_q, mask=rows_mask)
    sum_p_2_rows = tiles.offset(rows, rows_shape, sum_p_2_strides_rows)
    tiles.store(sum_p_2_ptr + sum_p_2_rows, sum_p, mask=rows_mask)


@triton.jit
def linear_jsd_forward_staged3_looped(
    student_logits_ptr, teacher_logits_ptr, saved_peak_ptr, saved_log_denominator_ptr,
    saved_normaliser_ptr, saved_peak_2_ptr, saved_normaliser_2_ptr, saved_sum_ptr, sum_p_2_ptr,
    sub_beta, beta, has_saved_peak, has_saved_log_denominator, has_saved_normaliser,
    has_saved_peak_2, has_saved_normaliser_2, has_saved_sum, rows_size, rows_shape, v_size,
    v_blocks, student_logits_strides_rows, student_logits_stride_v, teacher_logits_strides_rows,
    teacher_logits_stride_v, saved_peak_strides_rows, saved_log_denominator_strides_rows,
    saved_normaliser_strides_rows, saved_peak_2_strides_rows, saved_normaliser_2_strides_rows,
    saved_sum_strides_rows, sum_p_2_strides_rows, BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_V: tl.constexpr, WIDTH_V: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_step = tl.program_id(0).to(INDEX)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    student_logits_rows = tiles.offset(rows, rows_shape, student_logits_strides_rows)
    teacher_logits_rows = tiles.offset(rows, rows_shape, teacher_logits_strides_rows)
    student_logits_peak = tl.full([BLOCK_ROWS, LANES_V], float("-inf"), FLOAT)
    student_logits_total = tl.full([BLOCK_ROWS, LANES_V], 0.0, FLOAT)
    teacher_logits_peak = tl.full([BLOCK_ROWS, LANES_V], float("-inf"), FLOAT)
    teacher_logits_total = tl.full([BLOCK_ROWS, LANES_V], 0.0, FLOAT)
    for v_step in tl.range(v_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
        v_mask = v < v_size
        student_logits_ptrs = student_logits_ptr + student_logits_rows[:, None] + (v * student_logits_stride_v)[None, :]
        mask = rows_mask[:, None] & v_mask[None, :]
        student_logits = conversions.widen(
            tl.load(student_logits_ptrs, mask=mask, eviction_policy="evict_last"),
            FLOAT,
        )
        teacher_logits_ptrs = teacher_logits_ptr + teacher_logits_rows[:, None] + (v * teacher_logits_stride_v)[None, :]
        teacher_logits = conversions.widen(
            tl.load(teacher_logits_ptrs, mask=mask, eviction_policy="evict_last"),
            FLOAT,
        )
        # log_q = log_softmax(student, V)
        student_logits_padded = tl.where(v_mask[None, :], student_logits, float("-inf"))
        student_logits_peak, student_logits_shift, student_logits_rescale = tiles.raise_peak(
            student_logits_peak,
            tiles.fold(words.max_along, student_logits_padded, 1, LANES_V, WIDTH_V),
        )
        exp_student_logits = words.fast_exp(
            tiles.less(student_logits_padded, student_logits_shift, 1, WIDTH_V),
        )
        student_logits_total = student_logits_total * student_logits_rescale + tiles.fold(tl.sum, exp_student_logits, 1, LANES_V, WIDTH_V)
        # log_p = log_softmax(teacher, V)
        teacher_logits_padded = tl.where(v_mask[None, :], teacher_logits, float("-inf"))
        teacher_logits_peak, teacher_logits_shift, teacher_logits_rescale = tiles.raise_peak(
            teacher_logits_peak,
            tiles.fold(words.max_along, teacher_logits_padded, 1, LANES_V, WIDTH_V),
        )
        exp_teacher_logits = words.fast_exp(
            tiles.less(teacher_logits_padded, teacher_logits_shift, 1, WIDTH_V),
        )
        teacher_logits_total = teacher_logits_total * teacher_logits_rescale + tiles.fold(tl.sum, exp_teacher_logits, 1, LANES_V, WIDTH_V)
    max_student_logits = words.max_along(student_logits_peak, 1)
    denominator = tl.sum(
        tiles.rescaled(student_logits_total, student_logits_peak, max_student_logits[:, None]),
        1,
    )
    max_teacher_logits = words.max_along(teacher_logits_peak, 1)
    denominator_2 = tl.sum(
        tiles.rescaled(teacher_logits_total, teacher_logits_peak, max_teacher_logits[:, None]),
        1,
    )

    # log_q = log_softmax(student, V)
    log_denominator = words.log(denominator)
    # gradient of log_q = log_softmax(student, V)
    normaliser = 1.0 / denominator
    # log_p = log_softmax(teacher, V)
    log_denominator_2 = words.log(denominator_2)
    # p = beta * exp(log_p)
    normaliser_2 = 1.0 / denominator_2
    add_p_sum = tl.full([BLOCK_ROWS, LANES_V], 0.0, FLOAT)
    add_q_sum = tl.full([BLOCK_ROWS, LANES_V], 0.0, FLOAT)
    for v_step in tl.range(v_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        v = (v_blocks - 1 - v_step) * BLOCK_V + tl.arange(0, BLOCK_V)
        v_mask = v < v_size
        student_logits_ptrs = student_logits_ptr + student_logits_rows[:, None] + (v * student_logits_stride_v)[None, :]
        mask = rows_mask[:, None] & v_mask[None, :]
        student_logits = conversions.widen(
            tl.load(student_logits_ptrs, mask=mask, eviction_policy="evict_first"),
            FLOAT,
        )
        teacher_logits_ptrs = teacher_logits_ptr + teacher_logits_rows[:, None] + (v * teacher_logits_stride_v)[None, :]
        teacher_logits = conversions.widen(
            tl.load(teacher_logits_ptrs, mask=mask, eviction_policy="evict_first"),
            FLOAT,
        )
        # log_q = log_softmax(student, V)
        sub_student_logits = student_logits - max_student_logits[:, None]
        log_q = sub_student_logits - log_denominator[:, None]
        # gradient of log_q = log_softmax(student, V)
        numerator = words.fast_exp(sub_student_logits)
        mul_numerator = numerator * normaliser[:, None]
        # log_p = log_softmax(teacher, V)
        sub_teacher_logits = teacher_logits - max_teacher_logits[:, None]
        log_p = sub_teacher_logits - log_denominator_2[:, None]
        # q = (1 - beta) * exp(log_q)
        q = sub_beta * mul_numerator
        # p = beta * exp(log_p)
        numerator_2 = words.fast_exp(sub_teacher_logits)
        p = beta * (numerator_2 * normaliser_2[:, None])
        # log_mixture = log(maximum(p + q, 1e-30))
        add_p = p + q
        maximum_p = words.maximum(add_p, 1e-30)
        log_mixture = words.log(maximum_p)
        # loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
        sub_log_q = log_q - log_mixture
        # gradient of log_mixture = log(maximum(p + q, 1e-30))
        div_q = (-1.0 * q - p) / maximum_p
        where_p = tl.where(add_p == tl.full([], 1e-30, FLOAT), div_q * 0.5, div_q)
        where_p_2 = tl.where(add_p < tl.full([], 1e-30, FLOAT), 0.0, where_p)
        # loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
        add_p_sum = add_p_sum + tiles.fold(tl.sum, tl.where(v_mask[None, :], p * (log_p - log_mixture) + q * sub_log_q, 0.0), 1, LANES_V, WIDTH_V)
        # gradient of log_q = log_softmax(student, V)
        add_q_sum = add_q_sum + tiles.fold(tl.sum, tl.where(v_mask[None, :], q + (sub_log_q + where_p_2) * sub_beta * mul_numerator, 0.0), 1, LANES_V, WIDTH_V)
    sum_p = tl.sum(add_p_sum, 1)
    sum_q = tl.sum(add_q_sum, 1)

    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    if has_saved_peak:
        tiles.store(saved_peak_ptr + saved_peak_rows, max_student_logits, mask=rows_mask)
    saved_log_denominator_rows = tiles.offset(rows, rows_shape, saved_log_denominator_strides_rows)
    saved_log_denominator_ptrs = saved_log_denominator_ptr + saved_log_denominator_rows
    if has_saved_log_denominator:
        tiles.store(saved_log_denominator_ptrs, log_denominator, mask=rows_mask)
    saved_normaliser_rows = tiles.offset(rows, rows_shape, saved_normaliser_strides_rows)
    saved_normaliser_ptrs = saved_normaliser_ptr + saved_normaliser_rows
    if has_saved_normaliser:
        tiles.store(saved_normaliser_ptrs, normaliser, mask=rows_mask)
    saved_peak_2_rows = tiles.offset(rows, rows_shape, saved_peak_2_strides_rows)
    if has_saved_peak_2:
        tiles.store(saved_peak_2_ptr + saved_peak_2_rows, max_teacher_logits, mask=rows_mask)
    saved_normaliser_2_rows = tiles.offset(rows, rows_shape, saved_normaliser_2_strides_rows)
    saved_normaliser_2_ptrs = saved_normaliser_2_ptr + saved_normaliser_2_rows
    if has_saved_normaliser_2:
        tiles.store(saved_normaliser_2_ptrs, normaliser_2, mask=rows_mask)
    saved_sum_rows = tiles.offset(rows, rows_shape, saved_sum_strides_rows)
    if has_saved_sum:
        tiles.store(saved_sum_ptr + saved_sum_rows, sum_q, mask=rows_mask)
    sum_p_2_rows = tiles.offset(rows, rows_shape, sum_p_2_strides_rows)
    tiles.store(sum_p_2_ptr + sum_p_2_rows, sum_p, mask=rows_mask)


@triton.jit
def linear_jsd_forward_staged3_peeled(
    student_logits_ptr, teacher_logits_ptr, saved_peak_ptr, saved_log_denominator_ptr,
    saved_normaliser_ptr, saved_peak_2_ptr, saved_normaliser_2_ptr, saved_sum_ptr, sum_p_2_ptr,
    sub_beta, beta, has_saved_peak, has_saved_log_denominator, has_saved_normaliser,
    has_saved_peak_2, has_saved_normaliser_2, has_saved_sum, rows_size, rows_shape, v_size,
    v_blocks, student_logits_strides_rows, student_logits_stride_v, teacher_logits_stride_v,
    teacher_logits_strides_rows, saved_peak_strides_rows, saved_log_denominator_strides_rows,
    saved_normaliser_strides_rows, saved_peak_2_strides_rows, saved_normaliser_2_strides_rows,
    saved_sum_strides_rows, sum_p_2_strides_rows, BLOCK_V: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, VECTOR: tl.constexpr, ENDS_ALIGNED: tl.constexpr, LANES_V: tl.constexpr,
    WIDTH_V: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows = tl.program_id(0).to(INDEX)
    student_logits_rows = tiles.offset(rows, rows_shape, student_logits_strides_rows)
    lead = student_logits_rows % VECTOR

    teacher_logits_rows = tiles.offset(rows, rows_shape, teacher_logits_strides_rows)
    student_logits_peak = tl.full([LANES_V], float("-inf"), FLOAT)
    student_logits_total = tl.full([LANES_V], 0.0, FLOAT)
    teacher_logits_peak = tl.full([LANES_V], float("-inf"), FLOAT)
    teacher_logits_total = tl.full([LANES_V], 0.0, FLOAT)
    for v_step in tl.range(v_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        slot = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
        at_edge = (v_step == 0) | (v_step * BLOCK_V + BLOCK_V > v_size)
        v = slot - lead
        v_mask = (v >= 0) & (v < v_size)
        student_logits_ptrs = student_logits_ptr + student_logits_rows // VECTOR * VECTOR + slot
        touched = tiles.touched_vectors(slot, lead, v_size, VECTOR)
        student_logits = conversions.widen(
            tiles.load_peeled(student_logits_ptrs, touched, v_mask, ENDS_ALIGNED),
            FLOAT,
        )
        teacher_logits_ptrs = teacher_logits_ptr + teacher_logits_rows // VECTOR * VECTOR + slot
        teacher_logits = conversions.widen(
            tiles.load_peeled(teacher_logits_ptrs, touched, v_mask, ENDS_ALIGNED),
            FLOAT,
        )
        # log_q = log_softmax(student, V)
        student_logits_padded = tiles.where_if(at_edge, v_mask, student_logits, float("-inf"))
        student_logits_peak, student_logits_shift, student_logits_rescale = tiles.raise_peak(
            student_logits_peak,
            tiles.fold(words.max_along, student_logits_padded, 0, LANES_V, WIDTH_V),
        )
        exp_student_logits = words.fast_exp(
            tiles.less(student_logits_padded, student_logits_shift, 0, WIDTH_V),
        )
        student_logits_total = student_logits_total * student_logits_rescale + tiles.fold(tl.sum, exp_student_logits, 0, LANES_V, WIDTH_V)
        # log_p = log_softmax(teacher, V)
        teacher_logits_padded = tiles.where_if(at_edge, v_mask, teacher_logits, float("-inf"))
        teacher_logits_peak, teacher_logits_shift, teacher_logits_rescale = tiles.raise_peak(
            teacher_logits_peak,
            tiles.fold(words.max_along, teacher_logits_padded, 0, LANES_V, WIDTH_V),
        )
        exp_teacher_logits = words.fast_exp(
            tiles.less(teacher_logits_padded, teacher_logits_shift, 0, WIDTH_V),
        )
        teacher_logits_total = teacher_logits_total * teacher_logits_rescale + tiles.fold(tl.sum, exp_teacher_logits, 0, LANES_V, WIDTH_V)
    max_student_logits = words.max_along(student_logits_peak, 0)
    denominator = tl.sum(
        tiles.rescaled(student_logits_total, student_logits_peak, max_student_logits),
        0,
    )
    max_teacher_logits = words.max_along(teacher_logits_peak, 0)
    denominator_2 = tl.sum(
        tiles.rescaled(teacher_logits_total, teacher_logits_peak, max_teacher_logits),
        0,
    )

    # log_q = log_softmax(student, V)
    log_denominator = words.log(denominator)
    # gradient of log_q = log_softmax(student, V)
    normaliser = 1.0 / denominator
    # log_p = log_softmax(teacher, V)
    log_denominator_2 = words.log(denominator_2)
    # p = beta * exp(log_p)
    normaliser_2 = 1.0 / denominator_2
    add_p_sum = tl.full([LANES_V], 0.0, FLOAT)
    add_q_sum = tl.full([LANES_V], 0.0, FLOAT)
    for v_step in tl.range(v_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        slot = (v_blocks - 1 - v_step) * BLOCK_V + tl.arange(0, BLOCK_V)
        at_edge = (v_blocks - 1 - v_step == 0) | ((v_blocks - 1 - v_step) * BLOCK_V + BLOCK_V > v_size)
        v = slot - lead
        v_mask = (v >= 0) & (v < v_size)
        student_logits_ptrs = student_logits_ptr + student_logits_rows // VECTOR * VECTOR + slot
        touched = tiles.touched_vectors(slot, lead, v_size, VECTOR)
        student_logits = conversions.widen(
            tiles.load_peeled(student_logits_ptrs, touched, v_mask, ENDS_ALIGNED),
            FLOAT,
        )
        teacher_logits_ptrs = teacher_logits_ptr + teacher_logits_rows // VECTOR * VECTOR + slot
        teacher_logits = conversions.widen(
            tiles.load_peeled(teacher_logits_ptrs, touched, v_mask, ENDS_ALIGNED),
            FLOAT,
        )
        # log_q = log_softmax(student, V)
        sub_student_logits = student_logits - max_student_logits
        log_q = sub_student_logits - log_denominator
        # gradient of log_q = log_softmax(student, V)
        numerator = words.fast_exp(sub_student_logits)
        mul_numerator = numerator * normaliser
        # log_p = log_softmax(teacher, V)
        sub_teacher_logits = teacher_logits - max_teacher_logits
        log_p = sub_teacher_logits - log_denominator_2
        # q = (1 - beta) * exp(log_q)
        q = sub_beta * mul_numerator
        # p = beta * exp(log_p)
        numerator_2 = words.fast_exp(sub_teacher_logits)
        p = beta * (numerator_2 * normaliser_2)
        # log_mixture = log(maximum(p + q, 1e-30))
        add_p = p + q
        maximum_p = words.maximum(add_p, 1e-30)
        log_mixture = words.log(maximum_p)
        # loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
        sub_log_q = log_q - log_mixture
        # gradient of log_mixture = log(maximum(p + q, 1e-30))
        div_q = (-1.0 * q - p) / maximum_p
        where_p = tl.where(add_p == tl.full([], 1e-30, FLOAT), div_q * 0.5, div_q)
        where_p_2 = tl.where(add_p < tl.full([], 1e-30, FLOAT), 0.0, where_p)
        # loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
        add_p_sum = add_p_sum + tiles.fold(tl.sum, tiles.where_if(at_edge, v_mask, p * (log_p - log_mixture) + q * sub_log_q, 0.0), 0, LANES_V, WIDTH_V)
        # gradient of log_q = log_softmax(student, V)
        add_q_sum = add_q_sum + tiles.fold(tl.sum, tiles.where_if(at_edge, v_mask, q + (sub_log_q + where_p_2) * sub_beta * mul_numerator, 0.0), 0, LANES_V, WIDTH_V)
    sum_p = tl.sum(add_p_sum, 0)
    sum_q = tl.sum(add_q_sum, 0)

    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    if has_saved_peak:
        tiles.store(saved_peak_ptr + saved_peak_rows, max_student_logits)
    saved_log_denominator_rows = tiles.offset(rows, rows_shape, saved_log_denominator_strides_rows)
    saved_log_denominator_ptrs = saved_log_denominator_ptr + saved_log_denominator_rows
    if has_saved_log_denominator:
        tiles.store(saved_log_denominator_ptrs, log_denominator)
    saved_normaliser_rows = tiles.offset(rows, rows_shape, saved_normaliser_strides_rows)
    saved_normaliser_ptrs = saved_normaliser_ptr + saved_normaliser_rows
    if has_saved_normaliser:
        tiles.store(saved_normaliser_ptrs, normaliser)
    saved_peak_2_rows = tiles.offset(rows, rows_shape, saved_peak_2_strides_rows)
    if has_saved_peak_2:
        tiles.store(saved_peak_2_ptr + saved_peak_2_rows, max_teacher_logits)
    saved_normaliser_2_rows = tiles.offset(rows, rows_shape, saved_normaliser_2_strides_rows)
    saved_normaliser_2_ptrs = saved_normaliser_2_ptr + saved_normaliser_2_rows
    if has_saved_normaliser_2:
        tiles.store(saved_normaliser_2_ptrs, normaliser_2)
    saved_sum_rows = tiles.offset(rows, rows_shape, saved_sum_strides_rows)
    if has_saved_sum:
        tiles.store(saved_sum_ptr + saved_sum_rows, sum_q)
    sum_p_2_rows = tiles.offset(rows, rows_shape, sum_p_2_strides_rows)
    tiles.store(sum_p_2_ptr + sum_p_2_rows, sum_p)


@triton.jit
def linear_jsd_forward_staged3_split(
    student_logits_ptr, teacher_logits_ptr, peak_parts_ptr, denominator_parts_ptr, peak_parts_2_ptr,
    denominator_parts_2_ptr, rows_size, rows_shape, v_size, v_blocks, v_parts,
    student_logits_strides_rows, student_logits_stride_v, teacher_logits_strides_rows,
    teacher_logits_stride_v, peak_parts_strides_rows, peak_parts_stride_v_piece,
    denominator_parts_strides_rows, denominator_parts_stride_v_piece, peak_parts_2_strides_rows,
    peak_parts_2_stride_v_piece, denominator_parts_2_strides_rows,
    denominator_parts_2_stride_v_piece, BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_V: tl.constexpr, WIDTH_V: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    v_part = program % v_parts
    rows_step = program // v_parts
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    student_logits_rows = tiles.offset(rows, rows_shape, student_logits_strides_rows)
    teacher_logits_rows = tiles.offset(rows, rows_shape, teacher_logits_strides_rows)
    student_logits_peak = tl.full([BLOCK_ROWS, LANES_V], float("-inf"), FLOAT)
    student_logits_total = tl.full([BLOCK_ROWS, LANES_V], 0.0, FLOAT)
    teacher_logits_peak = tl.full([BLOCK_ROWS, LANES_V], float("-inf"), FLOAT)
    teacher_logits_total = tl.full([BLOCK_ROWS, LANES_V], 0.0, FLOAT)
    for v_step in tl.range(v_part, v_blocks, v_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
        v_mask = v < v_size
        student_logits_ptrs = student_logits_ptr + student_logits_rows[:, None] + (v * student_logits_stride_v)[None, :]
        mask = rows_mask[:, None] & v_mask[None, :]
        student_logits = conversions.widen(tl.load(student_logits_ptrs, mask=mask), FLOAT)
        teacher_logits_ptrs = teacher_logits_ptr + teacher_logits_rows[:, None] + (v * teacher_logits_stride_v)[None, :]
        teacher_logits = conversions.widen(tl.load(teacher_logits_ptrs, mask=mask), FLOAT)
        # log_q = log_softmax(student, V)
        student_logits_padded = tl.where(v_mask[None, :], student_logits, float("-inf"))
        student_logits_peak, student_logits_shift, student_logits_rescale = tiles.raise_peak(
            student_logits_peak,
            tiles.fold(words.max_along, student_logits_padded, 1, LANES_V, WIDTH_V),
        )
        exp_student_logits = words.fast_exp(
            tiles.less(student_logits_padded, student_logits_shift, 1, WIDTH_V),
        )
        student_logits_total = student_logits_total * student_logits_rescale + tiles.fold(tl.sum, exp_student_logits, 1, LANES_V, WIDTH_V)
        # log_p = log_softmax(teacher, V)
        teacher_logits_padded = tl.where(v_mask[None, :], teacher_logits, float("-inf"))
        teacher_logits_peak, teacher_logits_shift, teacher_logits_rescale = tiles.raise_peak(
            teacher_logits_peak,
            tiles.fold(words.max_along, teacher_logits_padded, 1, LANES_V, WIDTH_V),
        )
        exp_teacher_logits = words.fast_exp(
            tiles.less(teacher_logits_padded, teacher_logits_shift, 1, WIDTH_V),
        )
        teacher_logits_total = teacher_logits_total * teacher_logits_rescale + tiles.fold(tl.sum, exp_teacher_logits, 1, LANES_V, WIDTH_V)
    max_student_logits = words.max_along(student_logits_peak, 1)
    denominator = tl.sum(
        tiles.rescaled(student_logits_total, student_logits_peak, max_student_logits[:, None]),
        1,
    )
    max_teacher_logits = words.max_along(teacher_logits_peak, 1)
    denominator_2 = tl.sum(
        tiles.rescaled(teacher_logits_total, teacher_logits_peak, max_teacher_logits[:, None]),
        1,
    )

    peak_parts_rows = tiles.offset(rows, rows_shape, peak_parts_strides_rows)
    peak_parts_ptrs = peak_parts_ptr + v_part * peak_parts_stride_v_piece + peak_parts_rows
    tiles.store(peak_parts_ptrs, max_student_logits, mask=rows_mask)
    denominator_parts_rows = tiles.offset(rows, rows_shape, denominator_parts_strides_rows)
    denominator_parts_ptrs = denominator_parts_ptr + v_part * denominator_parts_stride_v_piece + denominator_parts_rows
    tiles.store(denominator_parts_ptrs, denominator, mask=rows_mask)
    peak_parts_2_rows = tiles.offset(rows, rows_shape, peak_parts_2_strides_rows)
    peak_parts_2_ptrs = peak_parts_2_ptr + v_part * peak_parts_2_stride_v_piece + peak_parts_2_rows
    tiles.store(peak_parts_2_ptrs, max_teacher_logits, mask=rows_mask)
    denominator_parts_2_rows = tiles.offset(rows, rows_shape, denominator_parts_2_strides_rows)
    denominator_parts_2_ptrs = denominator_parts_2_ptr + v_part * denominator_parts_2_stride_v_piece + denominator_parts_2_rows
    tiles.store(denominator_parts_2_ptrs, denominator_2, mask=rows_mask)


@triton.jit
def linear_jsd_forward_staged3_split2(
    peak_parts_ptr, peak_parts_2_ptr, denominator_parts_ptr, denominator_parts_2_ptr,
    student_logits_ptr, teacher_logits_ptr, saved_peak_ptr, saved_log_denominator_ptr,
    saved_normaliser_ptr, saved_peak_2_ptr, saved_normaliser_2_ptr, sum_p_parts_ptr,
    sum_q_parts_ptr, sub_beta, beta, has_saved_peak, has_saved_log_denominator,
    has_saved_normaliser, has_saved_peak_2, has_saved_normaliser_2, has_saved_sum, rows_size,
    rows_shape, v_size, v_blocks, v_parts, v_piece_size, v_piece_blocks, peak_parts_strides_rows,
    peak_parts_stride_v_piece, peak_parts_2_strides_rows, peak_parts_2_stride_v_piece,
    denominator_parts_strides_rows, denominator_parts_stride_v_piece,
    denominator_parts_2_strides_rows, denominator_parts_2_stride_v_piece,
    student_logits_strides_rows, student_logits_stride_v, teacher_logits_strides_rows,
    teacher_logits_stride_v, saved_peak_strides_rows, saved_log_denominator_strides_rows,
    saved_normaliser_strides_rows, saved_peak_2_strides_rows, saved_normaliser_2_strides_rows,
    sum_p_parts_strides_rows, sum_p_parts_stride_v_piece_2, sum_q_parts_strides_rows,
    sum_q_parts_stride_v_piece_2, BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr,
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
        # log_q = log_softmax(student, V)
        peak_parts_max = words.maximum(
            peak_parts_max,
            tiles.fold(words.max_along, tl.where(v_piece_mask[None, :], peak_parts, float("-inf")), 1, LANES_V_PIECE, WIDTH_V_PIECE),
        )
        # log_p = log_softmax(teacher, V)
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
        # log_q = log_softmax(student, V)
        mul_denominator_parts = denominator_parts * words.fast_exp(peak_parts - peak[:, None])
        # log_p = log_softmax(teacher, V)
        mul_denominator_parts_2 = denominator_parts_2 * words.fast_exp(peak_parts_2 - peak_2[:, None])
        # log_q = log_softmax(student, V)
        mul_denominator_parts_sum = mul_denominator_parts_sum + tiles.fold(tl.sum, tl.where(v_piece_mask[None, :], mul_denominator_parts, 0.0), 1, LANES_V_PIECE, WIDTH_V_PIECE)
        # log_p = log_softmax(teacher, V)
        mul_denominator_parts_2_sum = mul_denominator_parts_2_sum + tiles.fold(tl.sum, tl.where(v_piece_mask[None, :], mul_denominator_parts_2, 0.0), 1, LANES_V_PIECE, WIDTH_V_PIECE)
    denominator = tl.sum(mul_denominator_parts_sum, 1)
    denominator_2 = tl.sum(mul_denominator_parts_2_sum, 1)

    student_logits_rows = tiles.offset(rows, rows_shape, student_logits_strides_rows)
    teacher_logits_rows = tiles.offset(rows, rows_shape, teacher_logits_strides_rows)
    # log_q = log_softmax(student, V)
    log_denominator = words.log(denominator)
    # gradient of log_q = log_softmax(student, V)
    normaliser = 1.0 / denominator
    # p = beta * exp(log_p)
    normaliser_2 = 1.0 / denominator_2
    # log_p = log_softmax(teacher, V)
    log_denominator_2 = words.log(denominator_2)
    add_p_sum = tl.full([BLOCK_ROWS, LANES_V], 0.0, FLOAT)
    add_q_sum = tl.full([BLOCK_ROWS, LANES_V], 0.0, FLOAT)
    for v_step in tl.range(v_part, v_blocks, v_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
        v_mask = v < v_size
        student_logits_ptrs = student_logits_ptr + student_logits_rows[:, None] + (v * student_logits_stride_v)[None, :]
        mask_2 = rows_mask[:, None] & v_mask[None, :]
        student_logits = conversions.widen(tl.load(student_logits_ptrs, mask=mask_2), FLOAT)
        teacher_logits_ptrs = teacher_logits_ptr + teacher_logits_rows[:, None] + (v * teacher_logits_stride_v)[None, :]
        teacher_logits = conversions.widen(tl.load(teacher_logits_ptrs, mask=mask_2), FLOAT)
        # log_q = log_softmax(student, V)
        sub_student_logits = student_logits - peak[:, None]
        log_q = sub_student_logits - log_denominator[:, None]
        # gradient of log_q = log_softmax(student, V)
        numerator = words.fast_exp(sub_student_logits)
        mul_numerator = numerator * normaliser[:, None]
        # log_p = log_softmax(teacher, V)
        sub_teacher_logits = teacher_logits - peak_2[:, None]
        log_p = sub_teacher_logits - log_denominator_2[:, None]
        # q = (1 - beta) * exp(log_q)
        q = sub_beta * mul_numerator
        # p = beta * exp(log_p)
        numerator_2 = words.fast_exp(sub_teacher_logits)
        p = beta * (numerator_2 * normaliser_2[:, None])
        # log_mixture = log(maximum(p + q, 1e-30))
        add_p = p + q
        maximum_p = words.maximum(add_p, 1e-30)
        log_mixture = words.log(maximum_p)
        # loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
        sub_log_q = log_q - log_mixture
        # gradient of log_mixture = log(maximum(p + q, 1e-30))
        div_q = (-1.0 * q - p) / maximum_p
        where_p = tl.where(add_p == tl.full([], 1e-30, FLOAT), div_q * 0.5, div_q)
        where_p_2 = tl.where(add_p < tl.full([], 1e-30, FLOAT), 0.0, where_p)
        # loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
        add_p_sum = add_p_sum + tiles.fold(tl.sum, tl.where(v_mask[None, :], p * (log_p - log_mixture) + q * sub_log_q, 0.0), 1, LANES_V, WIDTH_V)
        # gradient of log_q = log_softmax(student, V)
        add_q_sum = add_q_sum + tiles.fold(tl.sum, tl.where(v_mask[None, :], q + (sub_log_q + where_p_2) * sub_beta * mul_numerator, 0.0), 1, LANES_V, WIDTH_V)
    sum_p = tl.sum(add_p_sum, 1)
    sum_q = tl.sum(add_q_sum, 1)

    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    if has_saved_peak & (v_part == 0):
        tiles.store(saved_peak_ptr + saved_peak_rows, peak, mask=rows_mask)
    saved_log_denominator_rows = tiles.offset(rows, rows_shape, saved_log_denominator_strides_rows)
    saved_log_denominator_ptrs = saved_log_denominator_ptr + saved_log_denominator_rows
    if has_saved_log_denominator & (v_part == 0):
        tiles.store(saved_log_denominator_ptrs, log_denominator, mask=rows_mask)
    saved_normaliser_rows = tiles.offset(rows, rows_shape, saved_normaliser_strides_rows)
    saved_normaliser_ptrs = saved_normaliser_ptr + saved_normaliser_rows
    if has_saved_normaliser & (v_part == 0):
        tiles.store(saved_normaliser_ptrs, normaliser, mask=rows_mask)
    saved_peak_2_rows = tiles.offset(rows, rows_shape, saved_peak_2_strides_rows)
    if has_saved_peak_2 & (v_part == 0):
        tiles.store(saved_peak_2_ptr + saved_peak_2_rows, peak_2, mask=rows_mask)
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


@triton.jit
def linear_jsd_forward_staged3_split_finish(
    sum_p_parts_ptr, sum_q_parts_ptr, saved_sum_ptr, sum_p_2_ptr, has_saved_sum, v_piece_2_size,
    v_piece_2_blocks, rows_size, rows_shape, sum_p_parts_stride_v_piece_2, sum_p_parts_strides_rows,
    sum_q_parts_stride_v_piece_2, sum_q_parts_strides_rows, saved_sum_strides_rows,
    sum_p_2_strides_rows, BLOCK_V_PIECE_2: tl.constexpr, BLOCK_ROWS: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_V_PIECE_2: tl.constexpr,
    WIDTH_V_PIECE_2: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_step = tl.program_id(0).to(INDEX)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    sum_p_parts_rows = tiles.offset(rows, rows_shape, sum_p_parts_strides_rows)
    sum_q_parts_rows = tiles.offset(rows, rows_shape, sum_q_parts_strides_rows)
    sum_p_parts_sum = tl.full([LANES_V_PIECE_2, BLOCK_ROWS], 0.0, FLOAT)
    sum_q_parts_sum = tl.full([LANES_V_PIECE_2, BLOCK_ROWS], 0.0, FLOAT)
    for v_piece_2_step in tl.range(v_piece_2_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        v_piece_2 = v_piece_2_step * BLOCK_V_PIECE_2 + tl.arange(0, BLOCK_V_PIECE_2)
        v_piece_2_mask = v_piece_2 < v_piece_2_size
        sum_p_parts_ptrs = sum_p_parts_ptr + (v_piece_2 * sum_p_parts_stride_v_piece_2)[:, None] + sum_p_parts_rows[None, :]
        mask = v_piece_2_mask[:, None] & rows_mask[None, :]
        sum_p_parts = conversions.widen(tl.load(sum_p_parts_ptrs, mask=mask), FLOAT)
        sum_q_parts_ptrs = sum_q_parts_ptr + (v_piece_2 * sum_q_parts_stride_v_piece_2)[:, None] + sum_q_parts_rows[None, :]
        sum_q_parts = conversions.widen(tl.load(sum_q_parts_ptrs, mask=mask & has_saved_sum), FLOAT)
        # loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
        sum_p_parts_sum = sum_p_parts_sum + tiles.fold(tl.sum, tl.where(v_piece_2_mask[:, None], sum_p_parts, 0.0), 0, LANES_V_PIECE_2, WIDTH_V_PIECE_2)
        # gradient of log_q = log_softmax(student, V)
        sum_q_parts_sum = sum_q_parts_sum + tiles.fold(tl.sum, tl.where(v_piece_2_mask[:, None], sum_q_parts, 0.0), 0, LANES_V_PIECE_2, WIDTH_V_PIECE_2)
    sum_p = tl.sum(sum_p_parts_sum, 0)
    sum_q = tl.sum(sum_q_parts_sum, 0)

    saved_sum_rows = tiles.offset(rows, rows_shape, saved_sum_strides_rows)
    if has_saved_sum:
        tiles.store(saved_sum_ptr + saved_sum_rows, sum_q, mask=rows_mask)
    sum_p_2_rows = tiles.offset(rows, rows_shape, sum_p_2_strides_rows)
    tiles.store(sum_p_2_ptr + sum_p_2_rows, sum_p, mask=rows_mask)


@triton.jit
def linear_jsd_forward_staged4_looped(
    sum_p_2_ptr, loss_ptr, rows_count, rows_size, rows_shape, rows_blocks, sum_p_2_strides_rows,
    BLOCK_ROWS: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_ROWS: tl.constexpr,
    WIDTH_ROWS: tl.constexpr, FLOAT: tl.constexpr,
):
    sum_p_2_sum = tl.full([LANES_ROWS], 0.0, FLOAT)
    for rows_step in tl.range(rows_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        sum_p_2_rows = tiles.offset(rows, rows_shape, sum_p_2_strides_rows)
        sum_p_2 = conversions.widen(tl.load(sum_p_2_ptr + sum_p_2_rows, mask=rows_mask), FLOAT)
        # loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
        sum_p_2_sum = sum_p_2_sum + tiles.fold(tl.sum, tl.where(rows_mask, sum_p_2, 0.0), 0, LANES_ROWS, WIDTH_ROWS)
    sum_sum_p_2 = tl.sum(sum_p_2_sum, 0)

    # loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
    loss = sum_sum_p_2 / rows_count
    tiles.store(loss_ptr, loss)


@triton.jit
def linear_jsd_forward_staged4_split(
    sum_p_2_ptr, sum_sum_p_2_parts_ptr, rows_size, rows_shape, rows_blocks, rows_parts,
    sum_p_2_strides_rows, sum_sum_p_2_parts_stride_rows_piece_2, BLOCK_ROWS: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_ROWS: tl.constexpr, WIDTH_ROWS: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_part = tl.program_id(0).to(INDEX)

    sum_p_2_sum = tl.full([LANES_ROWS], 0.0, FLOAT)
    for rows_step in tl.range(rows_part, rows_blocks, rows_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        sum_p_2_rows = tiles.offset(rows, rows_shape, sum_p_2_strides_rows)
        sum_p_2 = conversions.widen(tl.load(sum_p_2_ptr + sum_p_2_rows, mask=rows_mask), FLOAT)
        # loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
        sum_p_2_sum = sum_p_2_sum + tiles.fold(tl.sum, tl.where(rows_mask, sum_p_2, 0.0), 0, LANES_ROWS, WIDTH_ROWS)
    sum_sum_p_2 = tl.sum(sum_p_2_sum, 0)

    sum_sum_p_2_parts_ptrs = sum_sum_p_2_parts_ptr + rows_part * sum_sum_p_2_parts_stride_rows_piece_2
    tiles.store(sum_sum_p_2_parts_ptrs, sum_sum_p_2)


@triton.jit
def linear_jsd_forward_staged4_split_finish(
    sum_sum_p_2_parts_ptr, loss_ptr, rows_count, rows_piece_2_size, rows_piece_2_blocks,
    sum_sum_p_2_parts_stride_rows_piece_2, BLOCK_ROWS_PIECE_2: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_ROWS_PIECE_2: tl.constexpr, WIDTH_ROWS_PIECE_2: tl.constexpr,
    FLOAT: tl.constexpr,
):
    sum_sum_p_2_parts_sum = tl.full([LANES_ROWS_PIECE_2], 0.0, FLOAT)
    for rows_piece_2_step in tl.range(rows_piece_2_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows_piece_2 = rows_piece_2_step * BLOCK_ROWS_PIECE_2 + tl.arange(0, BLOCK_ROWS_PIECE_2)
        rows_piece_2_mask = rows_piece_2 < rows_piece_2_size
        sum_sum_p_2_parts_ptrs = sum_sum_p_2_parts_ptr + rows_piece_2 * sum_sum_p_2_parts_stride_rows_piece_2
        sum_sum_p_2_parts = conversions.widen(
            tl.load(sum_sum_p_2_parts_ptrs, mask=rows_piece_2_mask),
            FLOAT,
        )
        # loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
        sum_sum_p_2_parts_sum = sum_sum_p_2_parts_sum + tiles.fold(tl.sum, tl.where(rows_piece_2_mask, sum_sum_p_2_parts, 0.0), 0, LANES_ROWS_PIECE_2, WIDTH_ROWS_PIECE_2)
    sum_sum_p_2 = tl.sum(sum_sum_p_2_parts_sum, 0)

    # loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
    loss = sum_sum_p_2 / rows_count
    tiles.store(loss_ptr, loss)


@triton.jit
def linear_jsd_backward_tiles1_streamed(
    d_loss_ptr, student_ptr, student_weight_ptr, teacher_ptr, teacher_weight_ptr, saved_peak_ptr,
    saved_log_denominator_ptr, saved_normaliser_ptr, saved_peak_2_ptr, saved_normaliser_2_ptr,
    saved_sum_ptr, d_student_ptr, sub_beta, beta, div_rows_count, gt_v_count, rows_size, rows_shape,
    rows_blocks, v_size, v_blocks, k_size, j_size, student_strides_rows, student_stride_k,
    student_weight_stride_v, student_weight_stride_k, teacher_strides_rows, teacher_stride_j,
    teacher_weight_stride_v, teacher_weight_stride_j, saved_peak_strides_rows,
    saved_log_denominator_strides_rows, saved_normaliser_strides_rows, saved_peak_2_strides_rows,
    saved_normaliser_2_strides_rows, saved_sum_strides_rows, d_student_strides_rows,
    d_student_stride_k, BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr, BLOCK_K: tl.constexpr,
    BLOCK_J: tl.constexpr, LIMIT_K: tl.constexpr, LIMIT_J: tl.constexpr, STAGES: tl.constexpr,
    PHASES: tl.constexpr, COPY_ENGINE: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr, T: tl.constexpr,
):
    rows_step = tl.program_id(0).to(INDEX)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    k = tl.arange(0, BLOCK_K)
    k_mask = (k < k_size) & (k < LIMIT_K)
    j = tl.arange(0, BLOCK_J)
    j_mask = (j < j_size) & (j < LIMIT_J)

    v_steps = tiles.steps(0, v_blocks, 0, v_size, BLOCK_V)
    d_student = tl.full([BLOCK_ROWS, BLOCK_K], 0, FLOAT)
    d_loss = conversions.widen(tl.load(d_loss_ptr), FLOAT)
    student_rows = tiles.offset(rows, rows_shape, student_strides_rows)
    student_ptrs = student_ptr + student_rows[:, None] + (k * student_stride_k)[None, :]
    mask = rows_mask[:, None] & k_mask[None, :]
    student_tile = tl.load(student_ptrs, mask=mask, other=0.0)
    student_weight_blocks = products.describe(student_weight_ptr, (v_size, k_size), (student_weight_stride_v, student_weight_stride_k), BLOCK_V, BLOCK_K) if COPY_ENGINE else None
    teacher_rows = tiles.offset(rows, rows_shape, teacher_strides_rows)
    teacher_ptrs = teacher_ptr + teacher_rows[:, None] + (j * teacher_stride_j)[None, :]
    mask_3 = rows_mask[:, None] & j_mask[None, :]
    teacher_tile = tl.load(teacher_ptrs, mask=mask_3, other=0.0)
    teacher_weight_blocks = products.describe(teacher_weight_ptr, (v_size, j_size), (teacher_weight_stride_v, teacher_weight_stride_j), BLOCK_V, BLOCK_J) if COPY_ENGINE else None
    # gradient of loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
    mul_d_loss = d_loss * div_rows_count
    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    saved_peak = conversions.widen(tl.load(saved_peak_ptr + saved_peak_rows, mask=rows_mask), FLOAT)
    saved_log_denominator_rows = tiles.offset(rows, rows_shape, saved_log_denominator_strides_rows)
    saved_log_denominator_ptrs = saved_log_denominator_ptr + saved_log_denominator_rows
    saved_log_denominator = conversions.widen(
        tl.load(saved_log_denominator_ptrs, mask=rows_mask),
        FLOAT,
    )
    saved_normaliser_rows = tiles.offset(rows, rows_shape, saved_normaliser_strides_rows)
    saved_normaliser_ptrs = saved_normaliser_ptr + saved_normaliser_rows
    saved_normaliser = conversions.widen(tl.load(saved_normaliser_ptrs, mask=rows_mask), FLOAT)
    saved_peak_2_rows = tiles.offset(rows, rows_shape, saved_peak_2_strides_rows)
    saved_peak_2 = conversions.widen(
        tl.load(saved_peak_2_ptr + saved_peak_2_rows, mask=rows_mask),
        FLOAT,
    )
    saved_normaliser_2_rows = tiles.offset(rows, rows_shape, saved_normaliser_2_strides_rows)
    saved_normaliser_2_ptrs = saved_normaliser_2_ptr + saved_normaliser_2_rows
    saved_normaliser_2 = conversions.widen(tl.load(saved_normaliser_2_ptrs, mask=rows_mask), FLOAT)
    saved_sum_rows = tiles.offset(rows, rows_shape, saved_sum_strides_rows)
    saved_sum = conversions.widen(tl.load(saved_sum_ptr + saved_sum_rows, mask=rows_mask), FLOAT)
    for phase in tl.static_range(PHASES):
        for turn in tl.range(tiles.turns(v_steps, phase, PHASES), num_stages=STAGES):
            v_step, at_edge = tiles.take(v_steps, turn, phase, PHASES)
            v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
            v_mask = (v < v_size) | ~at_edge
            # gradient of student_logits = dot(student, student_weight, K)
            # student_logits = dot(student, student_weight, K)
            student_weight_ptrs = student_weight_ptr + (v * student_weight_stride_v)[:, None] + (k * student_weight_stride_k)[None, :]
            mask_2 = v_mask[:, None] & k_mask[None, :]
            student_weight_tile = products.load_block(student_weight_blocks, student_weight_stride_k, (v_step * BLOCK_V, 0)) if COPY_ENGINE else tl.load(student_weight_ptrs, mask=mask_2, other=0.0)
            student_logits = products.dot(
                student_tile,
                tl.trans(student_weight_tile),
                tl.zeros([BLOCK_ROWS, BLOCK_V], FLOAT),
                TF32,
            )
            # teacher_logits = detach(dot(teacher, teacher_weight, J))
            teacher_weight_ptrs = teacher_weight_ptr + (v * teacher_weight_stride_v)[:, None] + (j * teacher_weight_stride_j)[None, :]
            mask_4 = v_mask[:, None] & j_mask[None, :]
            teacher_weight_tile = products.load_block(teacher_weight_blocks, teacher_weight_stride_j, (v_step * BLOCK_V, 0)) if COPY_ENGINE else tl.load(teacher_weight_ptrs, mask=mask_4, other=0.0)
            teacher_logits = products.dot(
                teacher_tile,
                tl.trans(teacher_weight_tile),
                tl.zeros([BLOCK_ROWS, BLOCK_V], FLOAT),
                TF32,
            )
            # log_q = log_softmax(student, V)
            sub_student_logits = student_logits - saved_peak[:, None]
            log_q = sub_student_logits - saved_log_denominator[:, None]
            # gradient of log_q = log_softmax(student, V)
            numerator = words.fast_exp(sub_student_logits)
            mul_numerator = numerator * saved_normaliser[:, None]
            # q = (1 - beta) * exp(log_q)
            q = sub_beta * mul_numerator
            # p = beta * exp(log_p)
            numerator_2 = words.fast_exp(teacher_logits - saved_peak_2[:, None])
            p = beta * (numerator_2 * saved_normaliser_2[:, None])
            # log_mixture = log(maximum(p + q, 1e-30))
            add_p = p + q
            maximum_p = words.maximum(add_p, 1e-30)
            log_mixture = words.log(maximum_p)
            # gradient of loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
            mul_q = mul_d_loss * q
            # gradient of log_mixture = log(maximum(p + q, 1e-30))
            d_log_mixture = -1.0 * mul_q - mul_d_loss * p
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
            mul_numerator_2 = mul_numerator * tl.where(gt_v_count, mul_d_loss * saved_sum, 0.0)[:, None]
            d_student_logits = d_log_q - mul_numerator_2
            d_student_logits_tile = conversions.narrow(
                tiles.where_if(at_edge, v_mask[None, :], d_student_logits, 0),
                T,
            )
            d_student = products.dot(d_student_logits_tile, student_weight_tile, d_student, TF32)

    d_student_rows = tiles.offset(rows, rows_shape, d_student_strides_rows)
    d_student_ptrs = d_student_ptr + d_student_rows[:, None] + (k * d_student_stride_k)[None, :]
    tiles.store(d_student_ptrs, d_student, mask=mask)


@triton.jit
def linear_jsd_backward_tiles1_streamed_split(
    d_loss_ptr, student_ptr, student_weight_ptr, teacher_ptr, teacher_weight_ptr, saved_peak_ptr,
    saved_log_denominator_ptr, saved_normaliser_ptr, saved_peak_2_ptr, saved_normaliser_2_ptr,
    saved_sum_ptr, d_student_parts_ptr, sub_beta, beta, div_rows_count, gt_v_count, rows_size,
    rows_shape, rows_blocks, v_size, v_blocks, v_parts, k_size, j_size, student_strides_rows,
    student_stride_k, student_weight_stride_v, student_weight_stride_k, teacher_strides_rows,
    teacher_stride_j, teacher_weight_stride_v, teacher_weight_stride_j, saved_peak_strides_rows,
    saved_log_denominator_strides_rows, saved_normaliser_strides_rows, saved_peak_2_strides_rows,
    saved_normaliser_2_strides_rows, saved_sum_strides_rows, d_student_parts_strides_rows,
    d_student_parts_stride_k, d_student_parts_stride_v_piece, BLOCK_ROWS: tl.constexpr,
    BLOCK_V: tl.constexpr, BLOCK_K: tl.constexpr, BLOCK_J: tl.constexpr, LIMIT_K: tl.constexpr,
    LIMIT_J: tl.constexpr, STAGES: tl.constexpr, PHASES: tl.constexpr, COPY_ENGINE: tl.constexpr,
    TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    v_part = program % v_parts
    rows_step = program // v_parts
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    k = tl.arange(0, BLOCK_K)
    k_mask = (k < k_size) & (k < LIMIT_K)
    j = tl.arange(0, BLOCK_J)
    j_mask = (j < j_size) & (j < LIMIT_J)

    v_steps = tiles.steps(0, v_blocks, 0, v_size, BLOCK_V)
    d_student = tl.full([BLOCK_ROWS, BLOCK_K], 0, FLOAT)
    d_loss = conversions.widen(tl.load(d_loss_ptr), FLOAT)
    student_rows = tiles.offset(rows, rows_shape, student_strides_rows)
    student_ptrs = student_ptr + student_rows[:, None] + (k * student_stride_k)[None, :]
    mask = rows_mask[:, None] & k_mask[None, :]
    student_tile = tl.load(student_ptrs, mask=mask, other=0.0)
    student_weight_blocks = products.describe(student_weight_ptr, (v_size, k_size), (student_weight_stride_v, student_weight_stride_k), BLOCK_V, BLOCK_K) if COPY_ENGINE else None
    teacher_rows = tiles.offset(rows, rows_shape, teacher_strides_rows)
    teacher_ptrs = teacher_ptr + teacher_rows[:, None] + (j * teacher_stride_j)[None, :]
    mask_3 = rows_mask[:, None] & j_mask[None, :]
    teacher_tile = tl.load(teacher_ptrs, mask=mask_3, other=0.0)
    teacher_weight_blocks = products.describe(teacher_weight_ptr, (v_size, j_size), (teacher_weight_stride_v, teacher_weight_stride_j), BLOCK_V, BLOCK_J) if COPY_ENGINE else None
    # gradient of loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
    mul_d_loss = d_loss * div_rows_count
    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    saved_peak = conversions.widen(tl.load(saved_peak_ptr + saved_peak_rows, mask=rows_mask), FLOAT)
    saved_log_denominator_rows = tiles.offset(rows, rows_shape, saved_log_denominator_strides_rows)
    saved_log_denominator_ptrs = saved_log_denominator_ptr + saved_log_denominator_rows
    saved_log_denominator = conversions.widen(
        tl.load(saved_log_denominator_ptrs, mask=rows_mask),
        FLOAT,
    )
    saved_normaliser_rows = tiles.offset(rows, rows_shape, saved_normaliser_strides_rows)
    saved_normaliser_ptrs = saved_normaliser_ptr + saved_normaliser_rows
    saved_normaliser = conversions.widen(tl.load(saved_normaliser_ptrs, mask=rows_mask), FLOAT)
    saved_peak_2_rows = tiles.offset(rows, rows_shape, saved_peak_2_strides_rows)
    saved_peak_2 = conversions.widen(
        tl.load(saved_peak_2_ptr + saved_peak_2_rows, mask=rows_mask),
        FLOAT,
    )
    saved_normaliser_2_rows = tiles.offset(rows, rows_shape, saved_normaliser_2_strides_rows)
    saved_normaliser_2_ptrs = saved_normaliser_2_ptr + saved_normaliser_2_rows
    saved_normaliser_2 = conversions.widen(tl.load(saved_normaliser_2_ptrs, mask=rows_mask), FLOAT)
    saved_sum_rows = tiles.offset(rows, rows_shape, saved_sum_strides_rows)
    saved_sum = conversions.widen(tl.load(saved_sum_ptr + saved_sum_rows, mask=rows_mask), FLOAT)
    for phase in tl.static_range(PHASES):
        for turn in tl.range(v_part, tiles.turns(v_steps, phase, PHASES), v_parts, num_stages=STAGES):
            v_step, at_edge = tiles.take(v_steps, turn, phase, PHASES)
            v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
            v_mask = (v < v_size) | ~at_edge
            # gradient of student_logits = dot(student, student_weight, K)
            # student_logits = dot(student, student_weight, K)
            student_weight_ptrs = student_weight_ptr + (v * student_weight_stride_v)[:, None] + (k * student_weight_stride_k)[None, :]
            mask_2 = v_mask[:, None] & k_mask[None, :]
            student_weight_tile = products.load_block(student_weight_blocks, student_weight_stride_k, (v_step * BLOCK_V, 0)) if COPY_ENGINE else tl.load(student_weight_ptrs, mask=mask_2, other=0.0)
            student_logits = products.dot(
                student_tile,
                tl.trans(student_weight_tile),
                tl.zeros([BLOCK_ROWS, BLOCK_V], FLOAT),
                TF32,
            )
            # teacher_logits = detach(dot(teacher, teacher_weight, J))
            teacher_weight_ptrs = teacher_weight_ptr + (v * teacher_weight_stride_v)[:, None] + (j * teacher_weight_stride_j)[None, :]
            mask_4 = v_mask[:, None] & j_mask[None, :]
            teacher_weight_tile = products.load_block(teacher_weight_blocks, teacher_weight_stride_j, (v_step * BLOCK_V, 0)) if COPY_ENGINE else tl.load(teacher_weight_ptrs, mask=mask_4, other=0.0)
            teacher_logits = products.dot(
                teacher_tile,
                tl.trans(teacher_weight_tile),
                tl.zeros([BLOCK_ROWS, BLOCK_V], FLOAT),
                TF32,
            )
            # log_q = log_softmax(student, V)
            sub_student_logits = student_logits - saved_peak[:, None]
            log_q = sub_student_logits - saved_log_denominator[:, None]
            # gradient of log_q = log_softmax(student, V)
            numerator = words.fast_exp(sub_student_logits)
            mul_numerator = numerator * saved_normaliser[:, None]
            # q = (1 - beta) * exp(log_q)
            q = sub_beta * mul_numerator
            # p = beta * exp(log_p)
            numerator_2 = words.fast_exp(teacher_logits - saved_peak_2[:, None])
            p = beta * (numerator_2 * saved_normaliser_2[:, None])
            # log_mixture = log(maximum(p + q, 1e-30))
            add_p = p + q
            maximum_p = words.maximum(add_p, 1e-30)
            log_mixture = words.log(maximum_p)
            # gradient of loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
            mul_q = mul_d_loss * q
            # gradient of log_mixture = log(maximum(p + q, 1e-30))
            d_log_mixture = -1.0 * mul_q - mul_d_loss * p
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
            mul_numerator_2 = mul_numerator * tl.where(gt_v_count, mul_d_loss * saved_sum, 0.0)[:, None]
            d_student_logits = d_log_q - mul_numerator_2
            d_student_logits_tile = conversions.narrow(
                tiles.where_if(at_edge, v_mask[None, :], d_student_logits, 0),
                T,
            )
            d_student = products.dot(d_student_logits_tile, student_weight_tile, d_student, TF32)

    d_student_parts_rows = tiles.offset(rows, rows_shape, d_student_parts_strides_rows)
    d_student_parts_ptrs = d_student_parts_ptr + v_part * d_student_parts_stride_v_piece + d_student_parts_rows[:, None] + (k * d_student_parts_stride_k)[None, :]
    tiles.store(d_student_parts_ptrs, d_student, mask=mask)


@triton.jit
def linear_jsd_backward_tiles1_streamed_split_finish(
    d_student_parts_ptr, d_student_ptr, v_piece_size, v_piece_blocks, rows_k_size, rows_k_shape,
    d_student_parts_stride_v_piece, d_student_parts_strides_rows_k, d_student_strides_rows_k,
    BLOCK_V_PIECE: tl.constexpr, BLOCK_ROWS_K: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_V_PIECE: tl.constexpr, WIDTH_V_PIECE: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_k_step = tl.program_id(0).to(INDEX)
    rows_k = rows_k_step * BLOCK_ROWS_K + tl.arange(0, BLOCK_ROWS_K)
    rows_k_mask = rows_k < rows_k_size

    d_student_parts_rows_k = tiles.offset(rows_k, rows_k_shape, d_student_parts_strides_rows_k)
    d_student_parts_sum = tl.full([LANES_V_PIECE, BLOCK_ROWS_K], 0.0, FLOAT)
    for v_piece_step in tl.range(v_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        v_piece = v_piece_step * BLOCK_V_PIECE + tl.arange(0, BLOCK_V_PIECE)
        v_piece_mask = v_piece < v_piece_size
        d_student_parts_ptrs = d_student_parts_ptr + (v_piece * d_student_parts_stride_v_piece)[:, None] + d_student_parts_rows_k[None, :]
        mask = v_piece_mask[:, None] & rows_k_mask[None, :]
        d_student_parts = conversions.widen(tl.load(d_student_parts_ptrs, mask=mask), FLOAT)
        # gradient of student_logits = dot(student, student_weight, K)
        d_student_parts_sum = d_student_parts_sum + tiles.fold(tl.sum, tl.where(v_piece_mask[:, None], d_student_parts, 0.0), 0, LANES_V_PIECE, WIDTH_V_PIECE)
    d_student = tl.sum(d_student_parts_sum, 0)

    d_student_rows_k = tiles.offset(rows_k, rows_k_shape, d_student_strides_rows_k)
    tiles.store(d_student_ptr + d_student_rows_k, d_student, mask=rows_k_mask)


@triton.jit
def linear_jsd_backward_tiles2_streamed(
    d_loss_ptr, student_ptr, student_weight_ptr, teacher_ptr, teacher_weight_ptr, saved_peak_ptr,
    saved_log_denominator_ptr, saved_normaliser_ptr, saved_peak_2_ptr, saved_normaliser_2_ptr,
    saved_sum_ptr, d_student_weight_ptr, sub_beta, beta, div_rows_count, gt_v_count, v_size,
    v_blocks, rows_size, rows_shape, rows_blocks, k_size, j_size, student_strides_rows,
    student_stride_k, student_weight_stride_v, student_weight_stride_k, teacher_strides_rows,
    teacher_stride_j, teacher_weight_stride_v, teacher_weight_stride_j, saved_peak_strides_rows,
    saved_log_denominator_strides_rows, saved_normaliser_strides_rows, saved_peak_2_strides_rows,
    saved_normaliser_2_strides_rows, saved_sum_strides_rows, d_student_weight_stride_v,
    d_student_weight_stride_k, BLOCK_V: tl.constexpr, BLOCK_ROWS: tl.constexpr,
    BLOCK_K: tl.constexpr, BLOCK_J: tl.constexpr, LIMIT_K: tl.constexpr, LIMIT_J: tl.constexpr,
    STAGES: tl.constexpr, PHASES: tl.constexpr, COPY_ENGINE: tl.constexpr, TF32: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    v_step = tl.program_id(0).to(INDEX)
    v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
    v_mask = v < v_size
    k = tl.arange(0, BLOCK_K)
    k_mask = (k < k_size) & (k < LIMIT_K)
    j = tl.arange(0, BLOCK_J)
    j_mask = (j < j_size) & (j < LIMIT_J)

    rows_steps = tiles.steps(0, rows_blocks, 0, rows_size, BLOCK_ROWS)
    d_student_weight = tl.full([BLOCK_V, BLOCK_K], 0, FLOAT)
    d_loss = conversions.widen(tl.load(d_loss_ptr), FLOAT)
    student_blocks = products.describe(student_ptr, (rows_size, k_size), (student_strides_rows[0], student_stride_k), BLOCK_ROWS, BLOCK_K) if COPY_ENGINE else None
    student_weight_ptrs = student_weight_ptr + (v * student_weight_stride_v)[:, None] + (k * student_weight_stride_k)[None, :]
    mask_2 = v_mask[:, None] & k_mask[None, :]
    student_weight_tile = tl.load(student_weight_ptrs, mask=mask_2, other=0.0)
    teacher_blocks = products.describe(teacher_ptr, (rows_size, j_size), (teacher_strides_rows[0], teacher_stride_j), BLOCK_ROWS, BLOCK_J) if COPY_ENGINE else None
    teacher_weight_ptrs = teacher_weight_ptr + (v * teacher_weight_stride_v)[:, None] + (j * teacher_weight_stride_j)[None, :]
    mask_4 = v_mask[:, None] & j_mask[None, :]
    teacher_weight_tile = tl.load(teacher_weight_ptrs, mask=mask_4, other=0.0)
    # gradient of loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
    mul_d_loss = d_loss * div_rows_count
    for phase in tl.static_range(PHASES):
        for turn in tl.range(tiles.turns(rows_steps, phase, PHASES), num_stages=STAGES):
            rows_step, at_edge = tiles.take(rows_steps, turn, phase, PHASES)
            rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
            rows_mask = (rows < rows_size) | ~at_edge
            # gradient of student_logits = dot(student, student_weight, K)
            # student_logits = dot(student, student_weight, K)
            student_rows = tiles.offset(rows, rows_shape, student_strides_rows)
            student_ptrs = student_ptr + student_rows[:, None] + (k * student_stride_k)[None, :]
            mask = rows_mask[:, None] & k_mask[None, :]
            student_tile = products.load_block(student_blocks, student_stride_k, (rows_step * BLOCK_ROWS, 0)) if COPY_ENGINE else tl.load(student_ptrs, mask=mask, other=0.0)
            student_logits = products.dot(
                student_weight_tile,
                tl.trans(student_tile),
                tl.zeros([BLOCK_V, BLOCK_ROWS], FLOAT),
                TF32,
            )
            # teacher_logits = detach(dot(teacher, teacher_weight, J))
            teacher_rows = tiles.offset(rows, rows_shape, teacher_strides_rows)
            teacher_ptrs = teacher_ptr + teacher_rows[:, None] + (j * teacher_stride_j)[None, :]
            mask_3 = rows_mask[:, None] & j_mask[None, :]
            teacher_tile = products.load_block(teacher_blocks, teacher_stride_j, (rows_step * BLOCK_ROWS, 0)) if COPY_ENGINE else tl.load(teacher_ptrs, mask=mask_3, other=0.0)
            teacher_logits = products.dot(
                teacher_weight_tile,
                tl.trans(teacher_tile),
                tl.zeros([BLOCK_V, BLOCK_ROWS], FLOAT),
                TF32,
            )
            saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
            saved_peak = conversions.widen(
                tl.load(saved_peak_ptr + saved_peak_rows, mask=rows_mask),
                FLOAT,
            )
            # log_q = log_softmax(student, V)
            sub_student_logits = student_logits - saved_peak[None, :]
            saved_log_denominator_rows = tiles.offset(
                rows,
                rows_shape,
                saved_log_denominator_strides_rows,
            )
            saved_log_denominator_ptrs = saved_log_denominator_ptr + saved_log_denominator_rows
            saved_log_denominator = conversions.widen(
                tl.load(saved_log_denominator_ptrs, mask=rows_mask),
                FLOAT,
            )
            log_q = sub_student_logits - saved_log_denominator[None, :]
            # gradient of log_q = log_softmax(student, V)
            numerator = words.fast_exp(sub_student_logits)
            saved_normaliser_rows = tiles.offset(rows, rows_shape, saved_normaliser_strides_rows)
            saved_normaliser_ptrs = saved_normaliser_ptr + saved_normaliser_rows
            saved_normaliser = conversions.widen(
                tl.load(saved_normaliser_ptrs, mask=rows_mask),
                FLOAT,
            )
            mul_numerator = numerator * saved_normaliser[None, :]
            saved_peak_2_rows = tiles.offset(rows, rows_shape, saved_peak_2_strides_rows)
            saved_peak_2 = conversions.widen(
                tl.load(saved_peak_2_ptr + saved_peak_2_rows, mask=rows_mask),
                FLOAT,
            )
            # q = (1 - beta) * exp(log_q)
            q = sub_beta * mul_numerator
            # p = beta * exp(log_p)
            numerator_2 = words.fast_exp(teacher_logits - saved_peak_2[None, :])
            saved_normaliser_2_rows = tiles.offset(
                rows,
                rows_shape,
                saved_normaliser_2_strides_rows,
            )
            saved_normaliser_2_ptrs = saved_normaliser_2_ptr + saved_normaliser_2_rows
            saved_normaliser_2 = conversions.widen(
                tl.load(saved_normaliser_2_ptrs, mask=rows_mask),
                FLOAT,
            )
            p = beta * (numerator_2 * saved_normaliser_2[None, :])
            # log_mixture = log(maximum(p + q, 1e-30))
            add_p = p + q
            maximum_p = words.maximum(add_p, 1e-30)
            log_mixture = words.log(maximum_p)
            # gradient of loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
            mul_q = mul_d_loss * q
            # gradient of log_mixture = log(maximum(p + q, 1e-30))
            d_log_mixture = -1.0 * mul_q - mul_d_loss * p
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
            saved_sum = conversions.widen(
                tl.load(saved_sum_ptr + saved_sum_rows, mask=rows_mask),
                FLOAT,
            )
            mul_numerator_2 = mul_numerator * tl.where(gt_v_count, mul_d_loss * saved_sum, 0.0)[None, :]
            d_student_logits = d_log_q - mul_numerator_2
            d_student_logits_tile = conversions.narrow(
                tiles.where_if(at_edge, rows_mask[None, :], d_student_logits, 0),
                T,
            )
            d_student_weight = products.dot(
                d_student_logits_tile,
                student_tile,
                d_student_weight,
                TF32,
            )

    d_student_weight_ptrs = d_student_weight_ptr + (v * d_student_weight_stride_v)[:, None] + (k * d_student_weight_stride_k)[None, :]
    tiles.store(d_student_weight_ptrs, d_student_weight, mask=mask_2)


@triton.jit
def linear_jsd_backward_tiles2_streamed_split(
    d_loss_ptr, student_ptr, student_weight_ptr, teacher_ptr, teacher_weight_ptr, saved_peak_ptr,
    saved_log_denominator_ptr, saved_normaliser_ptr, saved_peak_2_ptr, saved_normaliser_2_ptr,
    saved_sum_ptr, d_student_weight_parts_ptr, sub_beta, beta, div_rows_count, gt_v_count, v_size,
    v_blocks, rows_size, rows_shape, rows_blocks, rows_parts, k_size, j_size, student_strides_rows,
    student_stride_k, student_weight_stride_v, student_weight_stride_k, teacher_strides_rows,
    teacher_stride_j, teacher_weight_stride_v, teacher_weight_stride_j, saved_peak_strides_rows,
    saved_log_denominator_strides_rows, saved_normaliser_strides_rows, saved_peak_2_strides_rows,
    saved_normaliser_2_strides_rows, saved_sum_strides_rows, d_student_weight_parts_stride_v,
    d_student_weight_parts_stride_k, d_student_weight_parts_stride_rows_piece,
    BLOCK_V: tl.constexpr, BLOCK_ROWS: tl.constexpr, BLOCK_K: tl.constexpr, BLOCK_J: tl.constexpr,
    LIMIT_K: tl.constexpr, LIMIT_J: tl.constexpr, STAGES: tl.constexpr, PHASES: tl.constexpr,
    COPY_ENGINE: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
    T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    rows_part = program % rows_parts
    v_step = program // rows_parts
    v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
    v_mask = v < v_size
    k = tl.arange(0, BLOCK_K)
    k_mask = (k < k_size) & (k < LIMIT_K)
    j = tl.arange(0, BLOCK_J)
    j_mask = (j < j_size) & (j < LIMIT_J)

    rows_steps = tiles.steps(0, rows_blocks, 0, rows_size, BLOCK_ROWS)
    d_student_weight = tl.full([BLOCK_V, BLOCK_K], 0, FLOAT)
    d_loss = conversions.widen(tl.load(d_loss_ptr), FLOAT)
    student_blocks = products.describe(student_ptr, (rows_size, k_size), (student_strides_rows[0], student_stride_k), BLOCK_ROWS, BLOCK_K) if COPY_ENGINE else None
    student_weight_ptrs = student_weight_ptr + (v * student_weight_stride_v)[:, None] + (k * student_weight_stride_k)[None, :]
    mask_2 = v_mask[:, None] & k_mask[None, :]
    student_weight_tile = tl.load(student_weight_ptrs, mask=mask_2, other=0.0)
    teacher_blocks = products.describe(teacher_ptr, (rows_size, j_size), (teacher_strides_rows[0], teacher_stride_j), BLOCK_ROWS, BLOCK_J) if COPY_ENGINE else None
    teacher_weight_ptrs = teacher_weight_ptr + (v * teacher_weight_stride_v)[:, None] + (j * teacher_weight_stride_j)[None, :]
    mask_4 = v_mask[:, None] & j_mask[None, :]
    teacher_weight_tile = tl.load(teacher_weight_ptrs, mask=mask_4, other=0.0)
    # gradient of loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
    mul_d_loss = d_loss * div_rows_count
    for phase in tl.static_range(PHASES):
        for turn in tl.range(rows_part, tiles.turns(rows_steps, phase, PHASES), rows_parts, num_stages=STAGES):
            rows_step, at_edge = tiles.take(rows_steps, turn, phase, PHASES)
            rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
            rows_mask = (rows < rows_size) | ~at_edge
            # gradient of student_logits = dot(student, student_weight, K)
            # student_logits = dot(student, student_weight, K)
            student_rows = tiles.offset(rows, rows_shape, student_strides_rows)
            student_ptrs = student_ptr + student_rows[:, None] + (k * student_stride_k)[None, :]
            mask = rows_mask[:, None] & k_mask[None, :]
            student_tile = products.load_block(student_blocks, student_stride_k, (rows_step * BLOCK_ROWS, 0)) if COPY_ENGINE else tl.load(student_ptrs, mask=mask, other=0.0)
            student_logits = products.dot(
                student_weight_tile,
                tl.trans(student_tile),
                tl.zeros([BLOCK_V, BLOCK_ROWS], FLOAT),
                TF32,
            )
            # teacher_logits = detach(dot(teacher, teacher_weight, J))
            teacher_rows = tiles.offset(rows, rows_shape, teacher_strides_rows)
            teacher_ptrs = teacher_ptr + teacher_rows[:, None] + (j * teacher_stride_j)[None, :]
            mask_3 = rows_mask[:, None] & j_mask[None, :]
            teacher_tile = products.load_block(teacher_blocks, teacher_stride_j, (rows_step * BLOCK_ROWS, 0)) if COPY_ENGINE else tl.load(teacher_ptrs, mask=mask_3, other=0.0)
            teacher_logits = products.dot(
                teacher_weight_tile,
                tl.trans(teacher_tile),
                tl.zeros([BLOCK_V, BLOCK_ROWS], FLOAT),
                TF32,
            )
            saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
            saved_peak = conversions.widen(
                tl.load(saved_peak_ptr + saved_peak_rows, mask=rows_mask),
                FLOAT,
            )
            # log_q = log_softmax(student, V)
            sub_student_logits = student_logits - saved_peak[None, :]
            saved_log_denominator_rows = tiles.offset(
                rows,
                rows_shape,
                saved_log_denominator_strides_rows,
            )
            saved_log_denominator_ptrs = saved_log_denominator_ptr + saved_log_denominator_rows
            saved_log_denominator = conversions.widen(
                tl.load(saved_log_denominator_ptrs, mask=rows_mask),
                FLOAT,
            )
            log_q = sub_student_logits - saved_log_denominator[None, :]
            # gradient of log_q = log_softmax(student, V)
            numerator = words.fast_exp(sub_student_logits)
            saved_normaliser_rows = tiles.offset(rows, rows_shape, saved_normaliser_strides_rows)
            saved_normaliser_ptrs = saved_normaliser_ptr + saved_normaliser_rows
            saved_normaliser = conversions.widen(
                tl.load(saved_normaliser_ptrs, mask=rows_mask),
                FLOAT,
            )
            mul_numerator = numerator * saved_normaliser[None, :]
            saved_peak_2_rows = tiles.offset(rows, rows_shape, saved_peak_2_strides_rows)
            saved_peak_2 = conversions.widen(
                tl.load(saved_peak_2_ptr + saved_peak_2_rows, mask=rows_mask),
                FLOAT,
            )
            # q = (1 - beta) * exp(log_q)
            q = sub_beta * mul_numerator
            # p = beta * exp(log_p)
            numerator_2 = words.fast_exp(teacher_logits - saved_peak_2[None, :])
            saved_normaliser_2_rows = tiles.offset(
                rows,
                rows_shape,
                saved_normaliser_2_strides_rows,
            )
            saved_normaliser_2_ptrs = saved_normaliser_2_ptr + saved_normaliser_2_rows
            saved_normaliser_2 = conversions.widen(
                tl.load(saved_normaliser_2_ptrs, mask=rows_mask),
                FLOAT,
            )
            p = beta * (numerator_2 * saved_normaliser_2[None, :])
            # log_mixture = log(maximum(p + q, 1e-30))
            add_p = p + q
            maximum_p = words.maximum(add_p, 1e-30)
            log_mixture = words.log(maximum_p)
            # gradient of loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
            mul_q = mul_d_loss * q
            # gradient of log_mixture = log(maximum(p + q, 1e-30))
            d_log_mixture = -1.0 * mul_q - mul_d_loss * p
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
            saved_sum = conversions.widen(
                tl.load(saved_sum_ptr + saved_sum_rows, mask=rows_mask),
                FLOAT,
            )
            mul_numerator_2 = mul_numerator * tl.where(gt_v_count, mul_d_loss * saved_sum, 0.0)[None, :]
            d_student_logits = d_log_q - mul_numerator_2
            d_student_logits_tile = conversions.narrow(
                tiles.where_if(at_edge, rows_mask[None, :], d_student_logits, 0),
                T,
            )
            d_student_weight = products.dot(
                d_student_logits_tile,
                student_tile,
                d_student_weight,
                TF32,
            )

    d_student_weight_parts_ptrs = d_student_weight_parts_ptr + rows_part * d_student_weight_parts_stride_rows_piece + (v * d_student_weight_parts_stride_v)[:, None] + (k * d_student_weight_parts_stride_k)[None, :]
    tiles.store(d_student_weight_parts_ptrs, d_student_weight, mask=mask_2)


@triton.jit
def linear_jsd_backward_tiles2_streamed_split_finish(
    d_student_weight_parts_ptr, d_student_weight_ptr, rows_piece_size, rows_piece_blocks, v_k_size,
    v_k_shape, d_student_weight_parts_stride_rows_piece, d_student_weight_parts_strides_v_k,
    d_student_weight_strides_v_k, BLOCK_ROWS_PIECE: tl.constexpr, BLOCK_V_K: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_ROWS_PIECE: tl.constexpr,
    WIDTH_ROWS_PIECE: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    v_k_step = tl.program_id(0).to(INDEX)
    v_k = v_k_step * BLOCK_V_K + tl.arange(0, BLOCK_V_K)
    v_k_mask = v_k < v_k_size

    d_student_weight_parts_v_k = tiles.offset(v_k, v_k_shape, d_student_weight_parts_strides_v_k)
    d_student_weight_parts_sum = tl.full([LANES_ROWS_PIECE, BLOCK_V_K], 0.0, FLOAT)
    for rows_piece_step in tl.range(rows_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows_piece = rows_piece_step * BLOCK_ROWS_PIECE + tl.arange(0, BLOCK_ROWS_PIECE)
        rows_piece_mask = rows_piece < rows_piece_size
        d_student_weight_parts_ptrs = d_student_weight_parts_ptr + (rows_piece * d_student_weight_parts_stride_rows_piece)[:, None] + d_student_weight_parts_v_k[None, :]
        mask = rows_piece_mask[:, None] & v_k_mask[None, :]
        d_student_weight_parts = conversions.widen(
            tl.load(d_student_weight_parts_ptrs, mask=mask),
            FLOAT,
        )
        # gradient of student_logits = dot(student, student_weight, K)
        d_student_weight_parts_sum = d_student_weight_parts_sum + tiles.fold(tl.sum, tl.where(rows_piece_mask[:, None], d_student_weight_parts, 0.0), 0, LANES_ROWS_PIECE, WIDTH_ROWS_PIECE)
    d_student_weight = tl.sum(d_student_weight_parts_sum, 0)

    d_student_weight_v_k = tiles.offset(v_k, v_k_shape, d_student_weight_strides_v_k)
    d_student_weight_ptrs = d_student_weight_ptr + d_student_weight_v_k
    tiles.store(d_student_weight_ptrs, d_student_weight, mask=v_k_mask)


@triton.jit
def linear_jsd_backward_staged1_tiled(
    student_ptr, student_weight_ptr, student_logits_ptr, rows_size, rows_shape, rows_blocks, v_size,
    v_blocks, k_size, k_blocks, student_strides_rows, student_stride_k, student_weight_stride_v,
    student_weight_stride_k, student_logits_strides_rows, student_logits_stride_v,
    BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr, BLOCK_K: tl.constexpr, STAGES: tl.constexpr,
    TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    v_step = program % v_blocks
    rows_step = program // v_blocks
    rows_step, v_step = tl.swizzle2d(rows_step, v_step, rows_blocks, v_blocks, 8)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
    v_mask = v < v_size

    student_logits = tl.full([BLOCK_ROWS, BLOCK_V], 0, FLOAT)
    student_rows = tiles.offset(rows, rows_shape, student_strides_rows)
    for k_step in tl.range(k_blocks, num_stages=STAGES):
        k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size
        # student_logits = dot(student, student_weight, K)
        student_ptrs = student_ptr + student_rows[:, None] + (k * student_stride_k)[None, :]
        mask = rows_mask[:, None] & k_mask[None, :]
        student_tile = tl.load(student_ptrs, mask=mask, other=0.0)
        student_weight_ptrs = student_weight_ptr + (v * student_weight_stride_v)[:, None] + (k * student_weight_stride_k)[None, :]
        mask_2 = v_mask[:, None] & k_mask[None, :]
        student_weight_tile = tl.load(student_weight_ptrs, mask=mask_2, other=0.0)
        student_logits = products.dot(
            student_tile,
            tl.trans(student_weight_tile),
            student_logits,
            TF32,
        )

    student_logits_rows = tiles.offset(rows, rows_shape, student_logits_strides_rows)
    student_logits_ptrs = student_logits_ptr + student_logits_rows[:, None] + (v * student_logits_stride_v)[None, :]
    mask_3 = rows_mask[:, None] & v_mask[None, :]
    tiles.store(student_logits_ptrs, student_logits, mask=mask_3)


@triton.jit
def linear_jsd_backward_staged1_split(
    student_ptr, student_weight_ptr, student_logits_parts_ptr, rows_size, rows_shape, rows_blocks,
    v_size, v_blocks, k_size, k_blocks, k_parts, student_strides_rows, student_stride_k,
    student_weight_stride_v, student_weight_stride_k, student_logits_parts_strides_rows,
    student_logits_parts_stride_v, student_logits_parts_stride_k_piece, BLOCK_ROWS: tl.constexpr,
    BLOCK_V: tl.constexpr, BLOCK_K: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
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

    student_logits = tl.full([BLOCK_ROWS, BLOCK_V], 0, FLOAT)
    student_rows = tiles.offset(rows, rows_shape, student_strides_rows)
    for k_step in tl.range(k_part, k_blocks, k_parts, num_stages=STAGES):
        k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size
        # student_logits = dot(student, student_weight, K)
        student_ptrs = student_ptr + student_rows[:, None] + (k * student_stride_k)[None, :]
        mask = rows_mask[:, None] & k_mask[None, :]
        student_tile = tl.load(student_ptrs, mask=mask, other=0.0)
        student_weight_ptrs = student_weight_ptr + (v * student_weight_stride_v)[:, None] + (k * student_weight_stride_k)[None, :]
        mask_2 = v_mask[:, None] & k_mask[None, :]
        student_weight_tile = tl.load(student_weight_ptrs, mask=mask_2, other=0.0)
        student_logits = products.dot(
            student_tile,
            tl.trans(student_weight_tile),
            student_logits,
            TF32,
        )

    student_logits_parts_rows = tiles.offset(rows, rows_shape, student_logits_parts_strides_rows)
    student_logits_parts_ptrs = student_logits_parts_ptr + k_part * student_logits_parts_stride_k_piece + student_logits_parts_rows[:, None] + (v * student_logits_parts_stride_v)[None, :]
    mask_3 = rows_mask[:, None] & v_mask[None, :]
    tiles.store(student_logits_parts_ptrs, student_logits, mask=mask_3)


@triton.jit
def linear_jsd_backward_staged1_split_finish(
    student_logits_parts_ptr, student_logits_ptr, k_piece_size, k_piece_blocks, rows_v_size,
    rows_v_shape, student_logits_parts_stride_k_piece, student_logits_parts_strides_rows_v,
    student_logits_strides_rows_v, BLOCK_K_PIECE: tl.constexpr, BLOCK_ROWS_V: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_K_PIECE: tl.constexpr,
    WIDTH_K_PIECE: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_v_step = tl.program_id(0).to(INDEX)
    rows_v = rows_v_step * BLOCK_ROWS_V + tl.arange(0, BLOCK_ROWS_V)
    rows_v_mask = rows_v < rows_v_size

    student_logits_parts_rows_v = tiles.offset(
        rows_v,
        rows_v_shape,
        student_logits_parts_strides_rows_v,
    )
    student_logits_parts_sum = tl.full([LANES_K_PIECE, BLOCK_ROWS_V], 0.0, FLOAT)
    for k_piece_step in tl.range(k_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        k_piece = k_piece_step * BLOCK_K_PIECE + tl.arange(0, BLOCK_K_PIECE)
        k_piece_mask = k_piece < k_piece_size
        student_logits_parts_ptrs = student_logits_parts_ptr + (k_piece * student_logits_parts_stride_k_piece)[:, None] + student_logits_parts_rows_v[None, :]
        mask = k_piece_mask[:, None] & rows_v_mask[None, :]
        student_logits_parts = conversions.widen(
            tl.load(student_logits_parts_ptrs, mask=mask),
            FLOAT,
        )
        # student_logits = dot(student, student_weight, K)
        student_logits_parts_sum = student_logits_parts_sum + tiles.fold(tl.sum, tl.where(k_piece_mask[:, None], student_logits_parts, 0.0), 0, LANES_K_PIECE, WIDTH_K_PIECE)
    student_logits = tl.sum(student_logits_parts_sum, 0)

    student_logits_rows_v = tiles.offset(rows_v, rows_v_shape, student_logits_strides_rows_v)
    student_logits_ptrs = student_logits_ptr + student_logits_rows_v
    tiles.store(student_logits_ptrs, student_logits, mask=rows_v_mask)


@triton.jit
def linear_jsd_backward_staged1_persistent(
    student_ptr, student_weight_ptr, student_logits_ptr, rows_size, rows_shape, rows_blocks, v_size,
    v_blocks, k_size, k_blocks, TILES, student_strides_rows, student_stride_k,
    student_weight_stride_v, student_weight_stride_k, student_logits_strides_rows,
    student_logits_stride_v, BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr, BLOCK_K: tl.constexpr,
    STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    student_blocks = products.describe(
        student_ptr,
        (rows_size, k_size),
        (student_strides_rows[0], student_stride_k),
        BLOCK_ROWS,
        BLOCK_K,
    )
    student_weight_blocks = products.describe(
        student_weight_ptr,
        (v_size, k_size),
        (student_weight_stride_v, student_weight_stride_k),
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

        student_logits = tl.full([BLOCK_ROWS, BLOCK_V], 0, FLOAT)
        for k_step in tl.range(k_blocks, num_stages=STAGES):
            # student_logits = dot(student, student_weight, K)
            student_tile = products.load_block(
                student_blocks,
                student_stride_k,
                (rows_step * BLOCK_ROWS, k_step * BLOCK_K),
            )
            student_weight_tile = products.load_block(
                student_weight_blocks,
                student_weight_stride_k,
                (v_step * BLOCK_V, k_step * BLOCK_K),
            )
            student_logits = products.dot(
                student_tile,
                tl.trans(student_weight_tile),
                student_logits,
                TF32,
            )

        student_logits_rows = tiles.offset(rows, rows_shape, student_logits_strides_rows)
        student_logits_ptrs = student_logits_ptr + student_logits_rows[:, None] + (v * student_logits_stride_v)[None, :]
        mask = rows_mask[:, None] & v_mask[None, :]
        tiles.store(student_logits_ptrs, student_logits, mask=mask)


@triton.jit
def linear_jsd_backward_staged2_tiled(
    teacher_ptr, teacher_weight_ptr, teacher_logits_ptr, rows_size, rows_shape, rows_blocks, v_size,
    v_blocks, j_size, j_blocks, teacher_strides_rows, teacher_stride_j, teacher_weight_stride_v,
    teacher_weight_stride_j, teacher_logits_strides_rows, teacher_logits_stride_v,
    BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr, BLOCK_J: tl.constexpr, STAGES: tl.constexpr,
    TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    v_step = program % v_blocks
    rows_step = program // v_blocks
    rows_step, v_step = tl.swizzle2d(rows_step, v_step, rows_blocks, v_blocks, 8)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
    v_mask = v < v_size

    teacher_logits = tl.full([BLOCK_ROWS, BLOCK_V], 0, FLOAT)
    teacher_rows = tiles.offset(rows, rows_shape, teacher_strides_rows)
    for j_step in tl.range(j_blocks, num_stages=STAGES):
        j = j_step * BLOCK_J + tl.arange(0, BLOCK_J)
        j_mask = j < j_size
        # teacher_logits = detach(dot(teacher, teacher_weight, J))
        teacher_ptrs = teacher_ptr + teacher_rows[:, None] + (j * teacher_stride_j)[None, :]
        mask = rows_mask[:, None] & j_mask[None, :]
        teacher_tile = tl.load(teacher_ptrs, mask=mask, other=0.0)
        teacher_weight_ptrs = teacher_weight_ptr + (v * teacher_weight_stride_v)[:, None] + (j * teacher_weight_stride_j)[None, :]
        mask_2 = v_mask[:, None] & j_mask[None, :]
        teacher_weight_tile = tl.load(teacher_weight_ptrs, mask=mask_2, other=0.0)
        teacher_logits = products.dot(
            teacher_tile,
            tl.trans(teacher_weight_tile),
            teacher_logits,
            TF32,
        )

    teacher_logits_rows = tiles.offset(rows, rows_shape, teacher_logits_strides_rows)
    teacher_logits_ptrs = teacher_logits_ptr + teacher_logits_rows[:, None] + (v * teacher_logits_stride_v)[None, :]
    mask_3 = rows_mask[:, None] & v_mask[None, :]
    tiles.store(teacher_logits_ptrs, teacher_logits, mask=mask_3)


@triton.jit
def linear_jsd_backward_staged2_split(
    teacher_ptr, teacher_weight_ptr, teacher_logits_parts_ptr, rows_size, rows_shape, rows_blocks,
    v_size, v_blocks, j_size, j_blocks, j_parts, teacher_strides_rows, teacher_stride_j,
    teacher_weight_stride_v, teacher_weight_stride_j, teacher_logits_parts_strides_rows,
    teacher_logits_parts_stride_v, teacher_logits_parts_stride_j_piece, BLOCK_ROWS: tl.constexpr,
    BLOCK_V: tl.constexpr, BLOCK_J: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    j_part = program % j_parts
    v_step = program // j_parts % v_blocks
    rows_step = program // j_parts // v_blocks
    rows_step, v_step = tl.swizzle2d(rows_step, v_step, rows_blocks, v_blocks, 8)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
    v_mask = v < v_size

    teacher_logits = tl.full([BLOCK_ROWS, BLOCK_V], 0, FLOAT)
    teacher_rows = tiles.offset(rows, rows_shape, teacher_strides_rows)
    for j_step in tl.range(j_part, j_blocks, j_parts, num_stages=STAGES):
        j = j_step * BLOCK_J + tl.arange(0, BLOCK_J)
        j_mask = j < j_size
        # teacher_logits = detach(dot(teacher, teacher_weight, J))
        teacher_ptrs = teacher_ptr + teacher_rows[:, None] + (j * teacher_stride_j)[None, :]
        mask = rows_mask[:, None] & j_mask[None, :]
        teacher_tile = tl.load(teacher_ptrs, mask=mask, other=0.0)
        teacher_weight_ptrs = teacher_weight_ptr + (v * teacher_weight_stride_v)[:, None] + (j * teacher_weight_stride_j)[None, :]
        mask_2 = v_mask[:, None] & j_mask[None, :]
        teacher_weight_tile = tl.load(teacher_weight_ptrs, mask=mask_2, other=0.0)
        teacher_logits = products.dot(
            teacher_tile,
            tl.trans(teacher_weight_tile),
            teacher_logits,
            TF32,
        )

    teacher_logits_parts_rows = tiles.offset(rows, rows_shape, teacher_logits_parts_strides_rows)
    teacher_logits_parts_ptrs = teacher_logits_parts_ptr + j_part * teacher_logits_parts_stride_j_piece + teacher_logits_parts_rows[:, None] + (v * teacher_logits_parts_stride_v)[None, :]
    mask_3 = rows_mask[:, None] & v_mask[None, :]
    tiles.store(teacher_logits_parts_ptrs, teacher_logits, mask=mask_3)


@triton.jit
def linear_jsd_backward_staged2_split_finish(
    teacher_logits_parts_ptr, teacher_logits_ptr, j_piece_size, j_piece_blocks, rows_v_size,
    rows_v_shape, teacher_logits_parts_stride_j_piece, teacher_logits_parts_strides_rows_v,
    teacher_logits_strides_rows_v, BLOCK_J_PIECE: tl.constexpr, BLOCK_ROWS_V: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_J_PIECE: tl.constexpr,
    WIDTH_J_PIECE: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_v_step = tl.program_id(0).to(INDEX)
    rows_v = rows_v_step * BLOCK_ROWS_V + tl.arange(0, BLOCK_ROWS_V)
    rows_v_mask = rows_v < rows_v_size

    teacher_logits_parts_rows_v = tiles.offset(
        rows_v,
        rows_v_shape,
        teacher_logits_parts_strides_rows_v,
    )
    teacher_logits_parts_sum = tl.full([LANES_J_PIECE, BLOCK_ROWS_V], 0.0, FLOAT)
    for j_piece_step in tl.range(j_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        j_piece = j_piece_step * BLOCK_J_PIECE + tl.arange(0, BLOCK_J_PIECE)
        j_piece_mask = j_piece < j_piece_size
        teacher_logits_parts_ptrs = teacher_logits_parts_ptr + (j_piece * teacher_logits_parts_stride_j_piece)[:, None] + teacher_logits_parts_rows_v[None, :]
        mask = j_piece_mask[:, None] & rows_v_mask[None, :]
        teacher_logits_parts = conversions.widen(
            tl.load(teacher_logits_parts_ptrs, mask=mask),
            FLOAT,
        )
        # teacher_logits = detach(dot(teacher, teacher_weight, J))
        teacher_logits_parts_sum = teacher_logits_parts_sum + tiles.fold(tl.sum, tl.where(j_piece_mask[:, None], teacher_logits_parts, 0.0), 0, LANES_J_PIECE, WIDTH_J_PIECE)
    teacher_logits = tl.sum(teacher_logits_parts_sum, 0)

    teacher_logits_rows_v = tiles.offset(rows_v, rows_v_shape, teacher_logits_strides_rows_v)
    teacher_logits_ptrs = teacher_logits_ptr + teacher_logits_rows_v
    tiles.store(teacher_logits_ptrs, teacher_logits, mask=rows_v_mask)


@triton.jit
def linear_jsd_backward_staged2_persistent(
    teacher_ptr, teacher_weight_ptr, teacher_logits_ptr, rows_size, rows_shape, rows_blocks, v_size,
    v_blocks, j_size, j_blocks, TILES, teacher_strides_rows, teacher_stride_j,
    teacher_weight_stride_v, teacher_weight_stride_j, teacher_logits_strides_rows,
    teacher_logits_stride_v, BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr, BLOCK_J: tl.constexpr,
    STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    teacher_blocks = products.describe(
        teacher_ptr,
        (rows_size, j_size),
        (teacher_strides_rows[0], teacher_stride_j),
        BLOCK_ROWS,
        BLOCK_J,
    )
    teacher_weight_blocks = products.describe(
        teacher_weight_ptr,
        (v_size, j_size),
        (teacher_weight_stride_v, teacher_weight_stride_j),
        BLOCK_V,
        BLOCK_J,
    )
    for program in tl.range(tl.program_id(0), TILES, tl.num_programs(0), flatten=True, num_stages=STAGES):
        v_step = program % v_blocks
        rows_step = program // v_blocks
        rows_step, v_step = tl.swizzle2d(rows_step, v_step, rows_blocks, v_blocks, 8)
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
        v_mask = v < v_size

        teacher_logits = tl.full([BLOCK_ROWS, BLOCK_V], 0, FLOAT)
        for j_step in tl.range(j_blocks, num_stages=STAGES):
            # teacher_logits = detach(dot(teacher, teacher_weight, J))
            teacher_tile = products.load_block(
                teacher_blocks,
                teacher_stride_j,
                (rows_step * BLOCK_ROWS, j_step * BLOCK_J),
            )
            teacher_weight_tile = products.load_block(
                teacher_weight_blocks,
                teacher_weight_stride_j,
                (v_step * BLOCK_V, j_step * BLOCK_J),
            )
            teacher_logits = products.dot(
                teacher_tile,
                tl.trans(teacher_weight_tile),
                teacher_logits,
                TF32,
            )

        teacher_logits_rows = tiles.offset(rows, rows_shape, teacher_logits_strides_rows)
        teacher_logits_ptrs = teacher_logits_ptr + teacher_logits_rows[:, None] + (v * teacher_logits_stride_v)[None, :]
        mask = rows_mask[:, None] & v_mask[None, :]
        tiles.store(teacher_logits_ptrs, teacher_logits, mask=mask)


@triton.jit
def linear_jsd_backward_staged3_pointwise(
    d_loss_ptr, student_logits_ptr, teacher_logits_ptr, saved_sum_ptr, saved_peak_ptr,
    saved_log_denominator_ptr, saved_normaliser_ptr, saved_peak_2_ptr, saved_normaliser_2_ptr,
    cast_d_student_logits_ptr, sub_beta, beta, div_rows_count, gt_v_count, rows_size, rows_shape,
    v_size, v_blocks, student_logits_strides_rows, student_logits_stride_v,
    teacher_logits_strides_rows, teacher_logits_stride_v, saved_sum_strides_rows,
    saved_peak_strides_rows, saved_log_denominator_strides_rows, saved_normaliser_strides_rows,
    saved_peak_2_strides_rows, saved_normaliser_2_strides_rows, cast_d_student_logits_strides_rows,
    cast_d_student_logits_stride_v, BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    v_step = program % v_blocks
    rows_step = program // v_blocks
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
    v_mask = v < v_size

    d_loss = conversions.widen(tl.load(d_loss_ptr), FLOAT)
    student_logits_rows = tiles.offset(rows, rows_shape, student_logits_strides_rows)
    student_logits_ptrs = student_logits_ptr + student_logits_rows[:, None] + (v * student_logits_stride_v)[None, :]
    mask = rows_mask[:, None] & v_mask[None, :]
    student_logits = conversions.widen(tl.load(student_logits_ptrs, mask=mask), FLOAT)
    teacher_logits_rows = tiles.offset(rows, rows_shape, teacher_logits_strides_rows)
    teacher_logits_ptrs = teacher_logits_ptr + teacher_logits_rows[:, None] + (v * teacher_logits_stride_v)[None, :]
    teacher_logits = conversions.widen(tl.load(teacher_logits_ptrs, mask=mask), FLOAT)
    # gradient of loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
    mul_d_loss = d_loss * div_rows_count
    saved_sum_rows = tiles.offset(rows, rows_shape, saved_sum_strides_rows)
    saved_sum = conversions.widen(tl.load(saved_sum_ptr + saved_sum_rows, mask=rows_mask), FLOAT)
    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    saved_peak = conversions.widen(tl.load(saved_peak_ptr + saved_peak_rows, mask=rows_mask), FLOAT)
    # log_q = log_softmax(student, V)
    sub_student_logits = student_logits - saved_peak[:, None]
    saved_log_denominator_rows = tiles.offset(rows, rows_shape, saved_log_denominator_strides_rows)
    saved_log_denominator_ptrs = saved_log_denominator_ptr + saved_log_denominator_rows
    saved_log_denominator = conversions.widen(
        tl.load(saved_log_denominator_ptrs, mask=rows_mask),
        FLOAT,
    )
    log_q = sub_student_logits - saved_log_denominator[:, None]
    # gradient of log_q = log_softmax(student, V)
    numerator = words.fast_exp(sub_student_logits)
    saved_normaliser_rows = tiles.offset(rows, rows_shape, saved_normaliser_strides_rows)
    saved_normaliser_ptrs = saved_normaliser_ptr + saved_normaliser_rows
    saved_normaliser = conversions.widen(tl.load(saved_normaliser_ptrs, mask=rows_mask), FLOAT)
    mul_numerator = numerator * saved_normaliser[:, None]
    saved_peak_2_rows = tiles.offset(rows, rows_shape, saved_peak_2_strides_rows)
    saved_peak_2 = conversions.widen(
        tl.load(saved_peak_2_ptr + saved_peak_2_rows, mask=rows_mask),
        FLOAT,
    )
    # q = (1 - beta) * exp(log_q)
    q = sub_beta * mul_numerator
    # p = beta * exp(log_p)
    numerator_2 = words.fast_exp(teacher_logits - saved_peak_2[:, None])
    saved_normaliser_2_rows = tiles.offset(rows, rows_shape, saved_normaliser_2_strides_rows)
    saved_normaliser_2_ptrs = saved_normaliser_2_ptr + saved_normaliser_2_rows
    saved_normaliser_2 = conversions.widen(tl.load(saved_normaliser_2_ptrs, mask=rows_mask), FLOAT)
    p = beta * (numerator_2 * saved_normaliser_2[:, None])
    # log_mixture = log(maximum(p + q, 1e-30))
    add_p = p + q
    maximum_p = words.maximum(add_p, 1e-30)
    log_mixture = words.log(maximum_p)
    # gradient of loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
    mul_q = mul_d_loss * q
    # gradient of log_mixture = log(maximum(p + q, 1e-30))
    d_log_mixture = -1.0 * mul_q - mul_d_loss * p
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
    mul_numerator_2 = mul_numerator * tl.where(gt_v_count, mul_d_loss * saved_sum, 0.0)[:, None]
    d_student_logits = d_log_q - mul_numerator_2
    # gradient of student_logits = dot(student, student_weight, K)
    cast_d_student_logits = conversions.round_to(d_student_logits, T, FLOAT)
    cast_d_student_logits_rows = tiles.offset(rows, rows_shape, cast_d_student_logits_strides_rows)
    cast_d_student_logits_ptrs = cast_d_student_logits_ptr + cast_d_student_logits_rows[:, None] + (v * cast_d_student_logits_stride_v)[None, :]
    tiles.store(cast_d_student_logits_ptrs, cast_d_student_logits, mask=mask)


@triton.jit
def linear_jsd_backward_staged3_peeled(
    student_logits_ptr, d_loss_ptr, saved_peak_ptr, saved_log_denominator_ptr, saved_normaliser_ptr,
    saved_peak_2_ptr, saved_normaliser_2_ptr, saved_sum_ptr, teacher_logits_ptr,
    cast_d_student_logits_ptr, sub_beta, beta, div_rows_count, gt_v_count, rows_size, rows_shape,
    v_size, v_blocks, student_logits_strides_rows, student_logits_stride_v, saved_peak_strides_rows,
    saved_log_denominator_strides_rows, saved_normaliser_strides_rows, saved_peak_2_strides_rows,
    saved_normaliser_2_strides_rows, saved_sum_strides_rows, teacher_logits_stride_v,
    teacher_logits_strides_rows, cast_d_student_logits_stride_v, cast_d_student_logits_strides_rows,
    BLOCK_V: tl.constexpr, VECTOR: tl.constexpr, ENDS_ALIGNED: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr, T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    v_step = program % v_blocks
    rows = program // v_blocks
    student_logits_rows = tiles.offset(rows, rows_shape, student_logits_strides_rows)
    lead = student_logits_rows % VECTOR
    slot = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
    at_edge = (v_step == 0) | (v_step * BLOCK_V + BLOCK_V > v_size)
    v = slot - lead
    v_mask = (v >= 0) & (v < v_size)

    d_loss = conversions.widen(tl.load(d_loss_ptr), FLOAT)
    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    saved_peak = conversions.widen(tl.load(saved_peak_ptr + saved_peak_rows), FLOAT)
    saved_log_denominator_rows = tiles.offset(rows, rows_shape, saved_log_denominator_strides_rows)
    saved_log_denominator_ptrs = saved_log_denominator_ptr + saved_log_denominator_rows
    saved_log_denominator = conversions.widen(tl.load(saved_log_denominator_ptrs), FLOAT)
    saved_normaliser_rows = tiles.offset(rows, rows_shape, saved_normaliser_strides_rows)
    saved_normaliser_ptrs = saved_normaliser_ptr + saved_normaliser_rows
    saved_normaliser = conversions.widen(tl.load(saved_normaliser_ptrs), FLOAT)
    saved_peak_2_rows = tiles.offset(rows, rows_shape, saved_peak_2_strides_rows)
    saved_peak_2 = conversions.widen(tl.load(saved_peak_2_ptr + saved_peak_2_rows), FLOAT)
    saved_normaliser_2_rows = tiles.offset(rows, rows_shape, saved_normaliser_2_strides_rows)
    saved_normaliser_2_ptrs = saved_normaliser_2_ptr + saved_normaliser_2_rows
    saved_normaliser_2 = conversions.widen(tl.load(saved_normaliser_2_ptrs), FLOAT)
    saved_sum_rows = tiles.offset(rows, rows_shape, saved_sum_strides_rows)
    saved_sum = conversions.widen(tl.load(saved_sum_ptr + saved_sum_rows), FLOAT)
    student_logits_ptrs = student_logits_ptr + student_logits_rows // VECTOR * VECTOR + slot
    touched = tiles.touched_vectors(slot, lead, v_size, VECTOR)
    student_logits = conversions.widen(
        tiles.load_peeled(student_logits_ptrs, touched, v_mask, ENDS_ALIGNED),
        FLOAT,
    )
    teacher_logits_rows = tiles.offset(rows, rows_shape, teacher_logits_strides_rows)
    teacher_logits_ptrs = teacher_logits_ptr + teacher_logits_rows // VECTOR * VECTOR + slot
    teacher_logits = conversions.widen(
        tiles.load_peeled(teacher_logits_ptrs, touched, v_mask, ENDS_ALIGNED),
        FLOAT,
    )
    # gradient of loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
    mul_d_loss = d_loss * div_rows_count
    # log_q = log_softmax(student, V)
    sub_student_logits = student_logits - saved_peak
    log_q = sub_student_logits - saved_log_denominator
    # gradient of log_q = log_softmax(student, V)
    numerator = words.fast_exp(sub_student_logits)
    mul_numerator = numerator * saved_normaliser
    # q = (1 - beta) * exp(log_q)
    q = sub_beta * mul_numerator
    # p = beta * exp(log_p)
    numerator_2 = words.fast_exp(teacher_logits - saved_peak_2)
    p = beta * (numerator_2 * saved_normaliser_2)
    # log_mixture = log(maximum(p + q, 1e-30))
    add_p = p + q
    maximum_p = words.maximum(add_p, 1e-30)
    log_mixture = words.log(maximum_p)
    # gradient of loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
    mul_q = mul_d_loss * q
    # gradient of log_mixture = log(maximum(p + q, 1e-30))
    d_log_mixture = -1.0 * mul_q - mul_d_loss * p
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
    mul_numerator_2 = mul_numerator * tl.where(gt_v_count, mul_d_loss * saved_sum, 0.0)
    d_student_logits = d_log_q - mul_numerator_2
    # gradient of student_logits = dot(student, student_weight, K)
    cast_d_student_logits = conversions.round_to(d_student_logits, T, FLOAT)
    cast_d_student_logits_rows = tiles.offset(rows, rows_shape, cast_d_student_logits_strides_rows)
    cast_d_student_logits_ptrs = cast_d_student_logits_ptr + cast_d_student_logits_rows // VECTOR * VECTOR + slot
    whole = tiles.whole_vectors(slot, lead, v_size, VECTOR)
    tiles.store_peeled(cast_d_student_logits_ptrs, cast_d_student_logits, whole, v_mask, at_edge)


@triton.jit
def linear_jsd_backward_staged4_tiled(
    cast_d_student_logits_ptr, student_weight_ptr, d_student_2_ptr, rows_size, rows_shape,
    rows_blocks, k_size, k_blocks, v_size, v_blocks, cast_d_student_logits_strides_rows,
    cast_d_student_logits_stride_v, student_weight_stride_k, student_weight_stride_v,
    d_student_2_strides_rows, d_student_2_stride_k, BLOCK_ROWS: tl.constexpr, BLOCK_K: tl.constexpr,
    BLOCK_V: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    k_step = program % k_blocks
    rows_step = program // k_blocks
    rows_step, k_step = tl.swizzle2d(rows_step, k_step, rows_blocks, k_blocks, 8)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
    k_mask = k < k_size

    d_student = tl.full([BLOCK_ROWS, BLOCK_K], 0, FLOAT)
    cast_d_student_logits_rows = tiles.offset(rows, rows_shape, cast_d_student_logits_strides_rows)
    for v_step in tl.range(v_blocks, num_stages=STAGES):
        v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
        v_mask = v < v_size
        # gradient of student_logits = dot(student, student_weight, K)
        cast_d_student_logits_ptrs = cast_d_student_logits_ptr + cast_d_student_logits_rows[:, None] + (v * cast_d_student_logits_stride_v)[None, :]
        mask = rows_mask[:, None] & v_mask[None, :]
        cast_d_student_logits_tile = tl.load(cast_d_student_logits_ptrs, mask=mask, other=0.0)
        student_weight_ptrs = student_weight_ptr + (k * student_weight_stride_k)[:, None] + (v * student_weight_stride_v)[None, :]
        mask_2 = k_mask[:, None] & v_mask[None, :]
        student_weight_tile = tl.load(student_weight_ptrs, mask=mask_2, other=0.0)
        d_student = products.dot(
            cast_d_student_logits_tile,
            tl.trans(student_weight_tile),
            d_student,
            TF32,
        )

    d_student_2_rows = tiles.offset(rows, rows_shape, d_student_2_strides_rows)
    d_student_2_ptrs = d_student_2_ptr + d_student_2_rows[:, None] + (k * d_student_2_stride_k)[None, :]
    mask_3 = rows_mask[:, None] & k_mask[None, :]
    tiles.store(d_student_2_ptrs, d_student, mask=mask_3)


@triton.jit
def linear_jsd_backward_staged4_split(
    cast_d_student_logits_ptr, student_weight_ptr, d_student_parts_2_ptr, rows_size, rows_shape,
    rows_blocks, k_size, k_blocks, v_size, v_blocks, v_parts, cast_d_student_logits_strides_rows,
    cast_d_student_logits_stride_v, student_weight_stride_k, student_weight_stride_v,
    d_student_parts_2_strides_rows, d_student_parts_2_stride_k, d_student_parts_2_stride_v_piece_2,
    BLOCK_ROWS: tl.constexpr, BLOCK_K: tl.constexpr, BLOCK_V: tl.constexpr, STAGES: tl.constexpr,
    TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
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

    d_student = tl.full([BLOCK_ROWS, BLOCK_K], 0, FLOAT)
    cast_d_student_logits_rows = tiles.offset(rows, rows_shape, cast_d_student_logits_strides_rows)
    for v_step in tl.range(v_part, v_blocks, v_parts, num_stages=STAGES):
        v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
        v_mask = v < v_size
        # gradient of student_logits = dot(student, student_weight, K)
        cast_d_student_logits_ptrs = cast_d_student_logits_ptr + cast_d_student_logits_rows[:, None] + (v * cast_d_student_logits_stride_v)[None, :]
        mask = rows_mask[:, None] & v_mask[None, :]
        cast_d_student_logits_tile = tl.load(cast_d_student_logits_ptrs, mask=mask, other=0.0)
        student_weight_ptrs = student_weight_ptr + (k * student_weight_stride_k)[:, None] + (v * student_weight_stride_v)[None, :]
        mask_2 = k_mask[:, None] & v_mask[None, :]
        student_weight_tile = tl.load(student_weight_ptrs, mask=mask_2, other=0.0)
        d_student = products.dot(
            cast_d_student_logits_tile,
            tl.trans(student_weight_tile),
            d_student,
            TF32,
        )

    d_student_parts_2_rows = tiles.offset(rows, rows_shape, d_student_parts_2_strides_rows)
    d_student_parts_2_ptrs = d_student_parts_2_ptr + v_part * d_student_parts_2_stride_v_piece_2 + d_student_parts_2_rows[:, None] + (k * d_student_parts_2_stride_k)[None, :]
    mask_3 = rows_mask[:, None] & k_mask[None, :]
    tiles.store(d_student_parts_2_ptrs, d_student, mask=mask_3)


@triton.jit
def linear_jsd_backward_staged4_split_finish(
    d_student_parts_2_ptr, d_student_2_ptr, v_piece_2_size, v_piece_2_blocks, rows_k_size,
    rows_k_shape, d_student_parts_2_stride_v_piece_2, d_student_parts_2_strides_rows_k,
    d_student_2_strides_rows_k, BLOCK_V_PIECE_2: tl.constexpr, BLOCK_ROWS_K: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_V_PIECE_2: tl.constexpr,
    WIDTH_V_PIECE_2: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_k_step = tl.program_id(0).to(INDEX)
    rows_k = rows_k_step * BLOCK_ROWS_K + tl.arange(0, BLOCK_ROWS_K)
    rows_k_mask = rows_k < rows_k_size

    d_student_parts_2_rows_k = tiles.offset(rows_k, rows_k_shape, d_student_parts_2_strides_rows_k)
    d_student_parts_2_sum = tl.full([LANES_V_PIECE_2, BLOCK_ROWS_K], 0.0, FLOAT)
    for v_piece_2_step in tl.range(v_piece_2_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        v_piece_2 = v_piece_2_step * BLOCK_V_PIECE_2 + tl.arange(0, BLOCK_V_PIECE_2)
        v_piece_2_mask = v_piece_2 < v_piece_2_size
        d_student_parts_2_ptrs = d_student_parts_2_ptr + (v_piece_2 * d_student_parts_2_stride_v_piece_2)[:, None] + d_student_parts_2_rows_k[None, :]
        mask = v_piece_2_mask[:, None] & rows_k_mask[None, :]
        d_student_parts_2 = conversions.widen(tl.load(d_student_parts_2_ptrs, mask=mask), FLOAT)
        # gradient of student_logits = dot(student, student_weight, K)
        d_student_parts_2_sum = d_student_parts_2_sum + tiles.fold(tl.sum, tl.where(v_piece_2_mask[:, None], d_student_parts_2, 0.0), 0, LANES_V_PIECE_2, WIDTH_V_PIECE_2)
    d_student = tl.sum(d_student_parts_2_sum, 0)

    d_student_2_rows_k = tiles.offset(rows_k, rows_k_shape, d_student_2_strides_rows_k)
    tiles.store(d_student_2_ptr + d_student_2_rows_k, d_student, mask=rows_k_mask)


@triton.jit
def linear_jsd_backward_staged4_persistent(
    cast_d_student_logits_ptr, student_weight_ptr, d_student_2_ptr, rows_size, rows_shape,
    rows_blocks, k_size, k_blocks, v_size, v_blocks, TILES, cast_d_student_logits_strides_rows,
    cast_d_student_logits_stride_v, student_weight_stride_k, student_weight_stride_v,
    d_student_2_strides_rows, d_student_2_stride_k, BLOCK_ROWS: tl.constexpr, BLOCK_K: tl.constexpr,
    BLOCK_V: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    cast_d_student_logits_blocks = products.describe(
        cast_d_student_logits_ptr,
        (rows_size, v_size),
        (cast_d_student_logits_strides_rows[0], cast_d_student_logits_stride_v),
        BLOCK_ROWS,
        BLOCK_V,
    )
    student_weight_blocks = products.describe(
        student_weight_ptr,
        (k_size, v_size),
        (student_weight_stride_k, student_weight_stride_v),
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

        d_student = tl.full([BLOCK_ROWS, BLOCK_K], 0, FLOAT)
        for v_step in tl.range(v_blocks, num_stages=STAGES):
            # gradient of student_logits = dot(student, student_weight, K)
            cast_d_student_logits_tile = products.load_block(
                cast_d_student_logits_blocks,
                cast_d_student_logits_stride_v,
                (rows_step * BLOCK_ROWS, v_step * BLOCK_V),
            )
            student_weight_tile = products.load_block(
                student_weight_blocks,
                student_weight_stride_v,
                (k_step * BLOCK_K, v_step * BLOCK_V),
            )
            d_student = products.dot(
                cast_d_student_logits_tile,
                tl.trans(student_weight_tile),
                d_student,
                TF32,
            )

        d_student_2_rows = tiles.offset(rows, rows_shape, d_student_2_strides_rows)
        d_student_2_ptrs = d_student_2_ptr + d_student_2_rows[:, None] + (k * d_student_2_stride_k)[None, :]
        mask = rows_mask[:, None] & k_mask[None, :]
        tiles.store(d_student_2_ptrs, d_student, mask=mask)


@triton.jit
def linear_jsd_backward_staged5_tiled(
    cast_d_student_logits_ptr, student_ptr, d_student_weight_ptr, v_size, v_blocks, k_size,
    k_blocks, rows_size, rows_shape, rows_blocks, cast_d_student_logits_stride_v,
    cast_d_student_logits_strides_rows, student_stride_k, student_strides_rows,
    d_student_weight_stride_v, d_student_weight_stride_k, BLOCK_V: tl.constexpr,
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

    d_student_weight = tl.full([BLOCK_V, BLOCK_K], 0, FLOAT)
    for rows_step in tl.range(rows_blocks, num_stages=STAGES):
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        # gradient of student_logits = dot(student, student_weight, K)
        cast_d_student_logits_rows = tiles.offset(
            rows,
            rows_shape,
            cast_d_student_logits_strides_rows,
        )
        cast_d_student_logits_ptrs = cast_d_student_logits_ptr + (v * cast_d_student_logits_stride_v)[:, None] + cast_d_student_logits_rows[None, :]
        mask = v_mask[:, None] & rows_mask[None, :]
        cast_d_student_logits_tile = tl.load(cast_d_student_logits_ptrs, mask=mask, other=0.0)
        student_rows = tiles.offset(rows, rows_shape, student_strides_rows)
        student_ptrs = student_ptr + (k * student_stride_k)[:, None] + student_rows[None, :]
        mask_2 = k_mask[:, None] & rows_mask[None, :]
        student_tile = tl.load(student_ptrs, mask=mask_2, other=0.0)
        d_student_weight = products.dot(
            cast_d_student_logits_tile,
            tl.trans(student_tile),
            d_student_weight,
            TF32,
        )

    d_student_weight_ptrs = d_student_weight_ptr + (v * d_student_weight_stride_v)[:, None] + (k * d_student_weight_stride_k)[None, :]
    mask_3 = v_mask[:, None] & k_mask[None, :]
    tiles.store(d_student_weight_ptrs, d_student_weight, mask=mask_3)


@triton.jit
def linear_jsd_backward_staged5_split(
    cast_d_student_logits_ptr, student_ptr, d_student_weight_parts_2_ptr, v_size, v_blocks, k_size,
    k_blocks, rows_size, rows_shape, rows_blocks, rows_parts, cast_d_student_logits_stride_v,
    cast_d_student_logits_strides_rows, student_stride_k, student_strides_rows,
    d_student_weight_parts_2_stride_v, d_student_weight_parts_2_stride_k,
    d_student_weight_parts_2_stride_rows_piece_2, BLOCK_V: tl.constexpr, BLOCK_K: tl.constexpr,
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

    d_student_weight = tl.full([BLOCK_V, BLOCK_K], 0, FLOAT)
    for rows_step in tl.range(rows_part, rows_blocks, rows_parts, num_stages=STAGES):
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        # gradient of student_logits = dot(student, student_weight, K)
        cast_d_student_logits_rows = tiles.offset(
            rows,
            rows_shape,
            cast_d_student_logits_strides_rows,
        )
        cast_d_student_logits_ptrs = cast_d_student_logits_ptr + (v * cast_d_student_logits_stride_v)[:, None] + cast_d_student_logits_rows[None, :]
        mask = v_mask[:, None] & rows_mask[None, :]
        cast_d_student_logits_tile = tl.load(cast_d_student_logits_ptrs, mask=mask, other=0.0)
        student_rows = tiles.offset(rows, rows_shape, student_strides_rows)
        student_ptrs = student_ptr + (k * student_stride_k)[:, None] + student_rows[None, :]
        mask_2 = k_mask[:, None] & rows_mask[None, :]
        student_tile = tl.load(student_ptrs, mask=mask_2, other=0.0)
        d_student_weight = products.dot(
            cast_d_student_logits_tile,
            tl.trans(student_tile),
            d_student_weight,
            TF32,
        )

    d_student_weight_parts_2_ptrs = d_student_weight_parts_2_ptr + rows_part * d_student_weight_parts_2_stride_rows_piece_2 + (v * d_student_weight_parts_2_stride_v)[:, None] + (k * d_student_weight_parts_2_stride_k)[None, :]
    mask_3 = v_mask[:, None] & k_mask[None, :]
    tiles.store(d_student_weight_parts_2_ptrs, d_student_weight, mask=mask_3)


@triton.jit
def linear_jsd_backward_staged5_split_finish(
    d_student_weight_parts_2_ptr, d_student_weight_ptr, rows_piece_2_size, rows_piece_2_blocks,
    v_k_size, v_k_shape, d_student_weight_parts_2_stride_rows_piece_2,
    d_student_weight_parts_2_strides_v_k, d_student_weight_strides_v_k,
    BLOCK_ROWS_PIECE_2: tl.constexpr, BLOCK_V_K: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_ROWS_PIECE_2: tl.constexpr, WIDTH_ROWS_PIECE_2: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    v_k_step = tl.program_id(0).to(INDEX)
    v_k = v_k_step * BLOCK_V_K + tl.arange(0, BLOCK_V_K)
    v_k_mask = v_k < v_k_size

    d_student_weight_parts_2_v_k = tiles.offset(
        v_k,
        v_k_shape,
        d_student_weight_parts_2_strides_v_k,
    )
    d_student_weight_parts_2_sum = tl.full([LANES_ROWS_PIECE_2, BLOCK_V_K], 0.0, FLOAT)
    for rows_piece_2_step in tl.range(rows_piece_2_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows_piece_2 = rows_piece_2_step * BLOCK_ROWS_PIECE_2 + tl.arange(0, BLOCK_ROWS_PIECE_2)
        rows_piece_2_mask = rows_piece_2 < rows_piece_2_size
        d_student_weight_parts_2_ptrs = d_student_weight_parts_2_ptr + (rows_piece_2 * d_student_weight_parts_2_stride_rows_piece_2)[:, None] + d_student_weight_parts_2_v_k[None, :]
        mask = rows_piece_2_mask[:, None] & v_k_mask[None, :]
        d_student_weight_parts_2 = conversions.widen(
            tl.load(d_student_weight_parts_2_ptrs, mask=mask),
            FLOAT,
        )
        # gradient of student_logits = dot(student, student_weight, K)
        d_student_weight_parts_2_sum = d_student_weight_parts_2_sum + tiles.fold(tl.sum, tl.where(rows_piece_2_mask[:, None], d_student_weight_parts_2, 0.0), 0, LANES_ROWS_PIECE_2, WIDTH_ROWS_PIECE_2)
    d_student_weight = tl.sum(d_student_weight_parts_2_sum, 0)

    d_student_weight_v_k = tiles.offset(v_k, v_k_shape, d_student_weight_strides_v_k)
    d_student_weight_ptrs = d_student_weight_ptr + d_student_weight_v_k
    tiles.store(d_student_weight_ptrs, d_student_weight, mask=v_k_mask)


@triton.jit
def linear_jsd_backward_staged5_persistent(
    cast_d_student_logits_ptr, student_ptr, d_student_weight_ptr, v_size, v_blocks, k_size,
    k_blocks, rows_size, rows_shape, rows_blocks, TILES, cast_d_student_logits_stride_v,
    cast_d_student_logits_strides_rows, student_stride_k, student_strides_rows,
    d_student_weight_stride_v, d_student_weight_stride_k, BLOCK_V: tl.constexpr,
    BLOCK_K: tl.constexpr, BLOCK_ROWS: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    cast_d_student_logits_blocks = products.describe(
        cast_d_student_logits_ptr,
        (v_size, rows_size),
        (cast_d_student_logits_stride_v, cast_d_student_logits_strides_rows[0]),
        BLOCK_V,
        BLOCK_ROWS,
    )
    student_blocks = products.describe(
        student_ptr,
        (k_size, rows_size),
        (student_stride_k, student_strides_rows[0]),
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

        d_student_weight = tl.full([BLOCK_V, BLOCK_K], 0, FLOAT)
        for rows_step in tl.range(rows_blocks, num_stages=STAGES):
            # gradient of student_logits = dot(student, student_weight, K)
            cast_d_student_logits_tile = products.load_block(
                cast_d_student_logits_blocks,
                cast_d_student_logits_strides_rows[0],
                (v_step * BLOCK_V, rows_step * BLOCK_ROWS),
            )
            student_tile = products.load_block(
                student_blocks,
                student_strides_rows[0],
                (k_step * BLOCK_K, rows_step * BLOCK_ROWS),
            )
            d_student_weight = products.dot(
                cast_d_student_logits_tile,
                tl.trans(student_tile),
                d_student_weight,
                TF32,
            )

        d_student_weight_ptrs = d_student_weight_ptr + (v * d_student_weight_stride_v)[:, None] + (k * d_student_weight_stride_k)[None, :]
        mask = v_mask[:, None] & k_mask[None, :]
        tiles.store(d_student_weight_ptrs, d_student_weight, mask=mask)


@triton.jit
def linear_jsd_backward_staged6_pointwise(
    d_student_2_ptr, d_student_total_ptr, eq_v_start_count, rows_k_size, rows_k_shape,
    d_student_2_strides_rows_k, d_student_total_strides_rows_k, BLOCK_ROWS_K: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_k_step = tl.program_id(0).to(INDEX)
    rows_k = rows_k_step * BLOCK_ROWS_K + tl.arange(0, BLOCK_ROWS_K)
    rows_k_mask = rows_k < rows_k_size

    d_student_2_rows_k = tiles.offset(rows_k, rows_k_shape, d_student_2_strides_rows_k)
    d_student_2 = conversions.widen(
        tl.load(d_student_2_ptr + d_student_2_rows_k, mask=rows_k_mask),
        FLOAT,
    )
    d_student_total_rows_k = tiles.offset(rows_k, rows_k_shape, d_student_total_strides_rows_k)
    d_student_total_ptrs = d_student_total_ptr + d_student_total_rows_k
    d_student_total = conversions.widen(tl.load(d_student_total_ptrs, mask=rows_k_mask), FLOAT)
    # gradient of student_logits = dot(student, student_weight, K)
    where_d_student_2 = tl.where(eq_v_start_count, d_student_2, d_student_total + d_student_2)
    tl.debug_barrier()
    tiles.store(d_student_total_ptrs, where_d_student_2, mask=rows_k_mask)


@triton.jit
def linear_jsd_backward_staged6_transposed(
    d_student_2_ptr, d_student_total_ptr, eq_v_start_count, rows_size, rows_shape, k_size, k_blocks,
    d_student_2_strides_rows, d_student_2_stride_k, d_student_total_strides_rows,
    d_student_total_stride_k, BLOCK_ROWS: tl.constexpr, BLOCK_K: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    k_step = program % k_blocks
    rows_step = program // k_blocks
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
    k_mask = k < k_size

    d_student_2_rows = tiles.offset(rows, rows_shape, d_student_2_strides_rows)
    d_student_2_ptrs = d_student_2_ptr + d_student_2_rows[:, None] + (k * d_student_2_stride_k)[None, :]
    mask = rows_mask[:, None] & k_mask[None, :]
    d_student_2 = conversions.widen(tl.load(d_student_2_ptrs, mask=mask), FLOAT)
    d_student_total_rows = tiles.offset(rows, rows_shape, d_student_total_strides_rows)
    d_student_total_ptrs = d_student_total_ptr + d_student_total_rows[:, None] + (k * d_student_total_stride_k)[None, :]
    d_student_total = conversions.widen(tl.load(d_student_total_ptrs, mask=mask), FLOAT)
    # gradient of student_logits = dot(student, student_weight, K)
    where_d_student_2 = tl.where(eq_v_start_count, d_student_2, d_student_total + d_student_2)
    tl.debug_barrier()
    tiles.store(d_student_total_ptrs, where_d_student_2, mask=mask)


@triton.jit
def linear_jsd_backward_staged6_peeled(
    d_student_2_ptr, d_student_total_ptr, eq_v_start_count, rows_k_size, rows_k_shape,
    d_student_2_strides_rows_k, d_student_total_strides_rows_k, BLOCK_ROWS_K: tl.constexpr,
    VECTOR: tl.constexpr, ENDS_ALIGNED: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_k_step = tl.program_id(0).to(INDEX)
    slot = rows_k_step * BLOCK_ROWS_K + tl.arange(0, BLOCK_ROWS_K)
    at_edge = (rows_k_step == 0) | (rows_k_step * BLOCK_ROWS_K + BLOCK_ROWS_K > rows_k_size)
    rows_k = slot - 0
    rows_k_mask = (rows_k >= 0) & (rows_k < rows_k_size)

    touched = tiles.touched_vectors(slot, 0, rows_k_size, VECTOR)
    d_student_2 = conversions.widen(
        tiles.load_peeled(d_student_2_ptr + slot, touched, rows_k_mask, ENDS_ALIGNED),
        FLOAT,
    )
    d_student_total = conversions.widen(
        tiles.load_peeled(d_student_total_ptr + slot, touched, rows_k_mask, ENDS_ALIGNED),
        FLOAT,
    )
    # gradient of student_logits = dot(student, student_weight, K)
    where_d_student_2 = tl.where(eq_v_start_count, d_student_2, d_student_total + d_student_2)
    tl.debug_barrier()
    whole = tiles.whole_vectors(slot, 0, rows_k_size, VECTOR)
    tiles.store_peeled(d_student_total_ptr + slot, where_d_student_2, whole, rows_k_mask, at_edge)


@triton.jit
def linear_jsd_backward_staged7_pointwise(
    d_student_total_ptr, d_student_ptr, rows_k_size, rows_k_shape, d_student_total_strides_rows_k,
    d_student_strides_rows_k, BLOCK_ROWS_K: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_k_step = tl.program_id(0).to(INDEX)
    rows_k = rows_k_step * BLOCK_ROWS_K + tl.arange(0, BLOCK_ROWS_K)
    rows_k_mask = rows_k < rows_k_size

    d_student_total_rows_k = tiles.offset(rows_k, rows_k_shape, d_student_total_strides_rows_k)
    d_student_total_ptrs = d_student_total_ptr + d_student_total_rows_k
    d_student_total = conversions.widen(tl.load(d_student_total_ptrs, mask=rows_k_mask), FLOAT)
    d_student_rows_k = tiles.offset(rows_k, rows_k_shape, d_student_strides_rows_k)
    tiles.store(d_student_ptr + d_student_rows_k, d_student_total, mask=rows_k_mask)


@triton.jit
def linear_jsd_backward_staged7_transposed(
    d_student_total_ptr, d_student_ptr, rows_size, rows_shape, k_size, k_blocks,
    d_student_total_strides_rows, d_student_total_stride_k, d_student_strides_rows,
    d_student_stride_k, BLOCK_ROWS: tl.constexpr, BLOCK_K: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    k_step = program % k_blocks
    rows_step = program // k_blocks
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
    k_mask = k < k_size

    d_student_total_rows = tiles.offset(rows, rows_shape, d_student_total_strides_rows)
    d_student_total_ptrs = d_student_total_ptr + d_student_total_rows[:, None] + (k * d_student_total_stride_k)[None, :]
    mask = rows_mask[:, None] & k_mask[None, :]
    d_student_total = conversions.widen(tl.load(d_student_total_ptrs, mask=mask), FLOAT)
    d_student_rows = tiles.offset(rows, rows_shape, d_student_strides_rows)
    d_student_ptrs = d_student_ptr + d_student_rows[:, None] + (k * d_student_stride_k)[None, :]
    tiles.store(d_student_ptrs, d_student_total, mask=mask)


@triton.jit
def linear_jsd_backward_staged7_peeled(
    d_student_total_ptr, d_student_ptr, rows_k_size, rows_k_shape, d_student_total_strides_rows_k,
    d_student_strides_rows_k, BLOCK_ROWS_K: tl.constexpr, VECTOR: tl.constexpr,
    ENDS_ALIGNED: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_k_step = tl.program_id(0).to(INDEX)
    slot = rows_k_step * BLOCK_ROWS_K + tl.arange(0, BLOCK_ROWS_K)
    at_edge = (rows_k_step == 0) | (rows_k_step * BLOCK_ROWS_K + BLOCK_ROWS_K > rows_k_size)
    rows_k = slot - 0
    rows_k_mask = (rows_k >= 0) & (rows_k < rows_k_size)

    touched = tiles.touched_vectors(slot, 0, rows_k_size, VECTOR)
    d_student_total = conversions.widen(
        tiles.load_peeled(d_student_total_ptr + slot, touched, rows_k_mask, ENDS_ALIGNED),
        FLOAT,
    )
    whole = tiles.whole_vectors(slot, 0, rows_k_size, VECTOR)
    tiles.store_peeled(d_student_ptr + slot, d_student_total, whole, rows_k_mask, at_edge)


@triton.jit
def linear_jsd_backward_whole1_tiled(
    student_ptr, student_weight_ptr, student_logits_2_ptr, rows_size, rows_shape, rows_blocks,
    v_size, v_blocks, k_size, k_blocks, student_strides_rows, student_stride_k,
    student_weight_stride_v, student_weight_stride_k, student_logits_2_strides_rows,
    student_logits_2_stride_v, BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr,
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

    student_logits = tl.full([BLOCK_ROWS, BLOCK_V], 0, FLOAT)
    student_rows = tiles.offset(rows, rows_shape, student_strides_rows)
    for k_step in tl.range(k_blocks, num_stages=STAGES):
        k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size
        # student_logits = dot(student, student_weight, K)
        student_ptrs = student_ptr + student_rows[:, None] + (k * student_stride_k)[None, :]
        mask = rows_mask[:, None] & k_mask[None, :]
        student_tile = tl.load(student_ptrs, mask=mask, other=0.0)
        student_weight_ptrs = student_weight_ptr + (v * student_weight_stride_v)[:, None] + (k * student_weight_stride_k)[None, :]
        mask_2 = v_mask[:, None] & k_mask[None, :]
        student_weight_tile = tl.load(student_weight_ptrs, mask=mask_2, other=0.0)
        student_logits = products.dot(
            student_tile,
            tl.trans(student_weight_tile),
            student_logits,
            TF32,
        )

    student_logits_2_rows = tiles.offset(rows, rows_shape, student_logits_2_strides_rows)
    student_logits_2_ptrs = student_logits_2_ptr + student_logits_2_rows[:, None] + (v * student_logits_2_stride_v)[None, :]
    mask_3 = rows_mask[:, None] & v_mask[None, :]
    tiles.store(student_logits_2_ptrs, student_logits, mask=mask_3)


@triton.jit
def linear_jsd_backward_whole1_split(
    student_ptr, student_weight_ptr, student_logits_parts_2_ptr, rows_size, rows_shape, rows_blocks,
    v_size, v_blocks, k_size, k_blocks, k_parts, student_strides_rows, student_stride_k,
    student_weight_stride_v, student_weight_stride_k, student_logits_parts_2_strides_rows,
    student_logits_parts_2_stride_v, student_logits_parts_2_stride_k_piece_2,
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

    student_logits = tl.full([BLOCK_ROWS, BLOCK_V], 0, FLOAT)
    student_rows = tiles.offset(rows, rows_shape, student_strides_rows)
    for k_step in tl.range(k_part, k_blocks, k_parts, num_stages=STAGES):
        k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size
        # student_logits = dot(student, student_weight, K)
        student_ptrs = student_ptr + student_rows[:, None] + (k * student_stride_k)[None, :]
        mask = rows_mask[:, None] & k_mask[None, :]
        student_tile = tl.load(student_ptrs, mask=mask, other=0.0)
        student_weight_ptrs = student_weight_ptr + (v * student_weight_stride_v)[:, None] + (k * student_weight_stride_k)[None, :]
        mask_2 = v_mask[:, None] & k_mask[None, :]
        student_weight_tile = tl.load(student_weight_ptrs, mask=mask_2, other=0.0)
        student_logits = products.dot(
            student_tile,
            tl.trans(student_weight_tile),
            student_logits,
            TF32,
        )

    student_logits_parts_2_rows = tiles.offset(
        rows,
        rows_shape,
        student_logits_parts_2_strides_rows,
    )
    student_logits_parts_2_ptrs = student_logits_parts_2_ptr + k_part * student_logits_parts_2_stride_k_piece_2 + student_logits_parts_2_rows[:, None] + (v * student_logits_parts_2_stride_v)[None, :]
    mask_3 = rows_mask[:, None] & v_mask[None, :]
    tiles.store(student_logits_parts_2_ptrs, student_logits, mask=mask_3)


@triton.jit
def linear_jsd_backward_whole1_split_finish(
    student_logits_parts_2_ptr, student_logits_2_ptr, k_piece_2_size, k_piece_2_blocks, rows_v_size,
    rows_v_shape, student_logits_parts_2_stride_k_piece_2, student_logits_parts_2_strides_rows_v,
    student_logits_2_strides_rows_v, BLOCK_K_PIECE_2: tl.constexpr, BLOCK_ROWS_V: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_K_PIECE_2: tl.constexpr,
    WIDTH_K_PIECE_2: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_v_step = tl.program_id(0).to(INDEX)
    rows_v = rows_v_step * BLOCK_ROWS_V + tl.arange(0, BLOCK_ROWS_V)
    rows_v_mask = rows_v < rows_v_size

    student_logits_parts_2_rows_v = tiles.offset(
        rows_v,
        rows_v_shape,
        student_logits_parts_2_strides_rows_v,
    )
    student_logits_parts_2_sum = tl.full([LANES_K_PIECE_2, BLOCK_ROWS_V], 0.0, FLOAT)
    for k_piece_2_step in tl.range(k_piece_2_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        k_piece_2 = k_piece_2_step * BLOCK_K_PIECE_2 + tl.arange(0, BLOCK_K_PIECE_2)
        k_piece_2_mask = k_piece_2 < k_piece_2_size
        student_logits_parts_2_ptrs = student_logits_parts_2_ptr + (k_piece_2 * student_logits_parts_2_stride_k_piece_2)[:, None] + student_logits_parts_2_rows_v[None, :]
        mask = k_piece_2_mask[:, None] & rows_v_mask[None, :]
        student_logits_parts_2 = conversions.widen(
            tl.load(student_logits_parts_2_ptrs, mask=mask),
            FLOAT,
        )
        # student_logits = dot(student, student_weight, K)
        student_logits_parts_2_sum = student_logits_parts_2_sum + tiles.fold(tl.sum, tl.where(k_piece_2_mask[:, None], student_logits_parts_2, 0.0), 0, LANES_K_PIECE_2, WIDTH_K_PIECE_2)
    student_logits = tl.sum(student_logits_parts_2_sum, 0)

    student_logits_2_rows_v = tiles.offset(rows_v, rows_v_shape, student_logits_2_strides_rows_v)
    student_logits_2_ptrs = student_logits_2_ptr + student_logits_2_rows_v
    tiles.store(student_logits_2_ptrs, student_logits, mask=rows_v_mask)


@triton.jit
def linear_jsd_backward_whole1_persistent(
    student_ptr, student_weight_ptr, student_logits_2_ptr, rows_size, rows_shape, rows_blocks,
    v_size, v_blocks, k_size, k_blocks, TILES, student_strides_rows, student_stride_k,
    student_weight_stride_v, student_weight_stride_k, student_logits_2_strides_rows,
    student_logits_2_stride_v, BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr,
    BLOCK_K: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    student_blocks = products.describe(
        student_ptr,
        (rows_size, k_size),
        (student_strides_rows[0], student_stride_k),
        BLOCK_ROWS,
        BLOCK_K,
    )
    student_weight_blocks = products.describe(
        student_weight_ptr,
        (v_size, k_size),
        (student_weight_stride_v, student_weight_stride_k),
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

        student_logits = tl.full([BLOCK_ROWS, BLOCK_V], 0, FLOAT)
        for k_step in tl.range(k_blocks, num_stages=STAGES):
            # student_logits = dot(student, student_weight, K)
            student_tile = products.load_block(
                student_blocks,
                student_stride_k,
                (rows_step * BLOCK_ROWS, k_step * BLOCK_K),
            )
            student_weight_tile = products.load_block(
                student_weight_blocks,
                student_weight_stride_k,
                (v_step * BLOCK_V, k_step * BLOCK_K),
            )
            student_logits = products.dot(
                student_tile,
                tl.trans(student_weight_tile),
                student_logits,
                TF32,
            )

        student_logits_2_rows = tiles.offset(rows, rows_shape, student_logits_2_strides_rows)
        student_logits_2_ptrs = student_logits_2_ptr + student_logits_2_rows[:, None] + (v * student_logits_2_stride_v)[None, :]
        mask = rows_mask[:, None] & v_mask[None, :]
        tiles.store(student_logits_2_ptrs, student_logits, mask=mask)


@triton.jit
def linear_jsd_backward_whole2_tiled(
    teacher_ptr, teacher_weight_ptr, teacher_logits_2_ptr, rows_size, rows_shape, rows_blocks,
    v_size, v_blocks, j_size, j_blocks, teacher_strides_rows, teacher_stride_j,
    teacher_weight_stride_v, teacher_weight_stride_j, teacher_logits_2_strides_rows,
    teacher_logits_2_stride_v, BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr,
    BLOCK_J: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr,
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

    teacher_logits = tl.full([BLOCK_ROWS, BLOCK_V], 0, FLOAT)
    teacher_rows = tiles.offset(rows, rows_shape, teacher_strides_rows)
    for j_step in tl.range(j_blocks, num_stages=STAGES):
        j = j_step * BLOCK_J + tl.arange(0, BLOCK_J)
        j_mask = j < j_size
        # teacher_logits = detach(dot(teacher, teacher_weight, J))
        teacher_ptrs = teacher_ptr + teacher_rows[:, None] + (j * teacher_stride_j)[None, :]
        mask = rows_mask[:, None] & j_mask[None, :]
        teacher_tile = tl.load(teacher_ptrs, mask=mask, other=0.0)
        teacher_weight_ptrs = teacher_weight_ptr + (v * teacher_weight_stride_v)[:, None] + (j * teacher_weight_stride_j)[None, :]
        mask_2 = v_mask[:, None] & j_mask[None, :]
        teacher_weight_tile = tl.load(teacher_weight_ptrs, mask=mask_2, other=0.0)
        teacher_logits = products.dot(
            teacher_tile,
            tl.trans(teacher_weight_tile),
            teacher_logits,
            TF32,
        )

    teacher_logits_2_rows = tiles.offset(rows, rows_shape, teacher_logits_2_strides_rows)
    teacher_logits_2_ptrs = teacher_logits_2_ptr + teacher_logits_2_rows[:, None] + (v * teacher_logits_2_stride_v)[None, :]
    mask_3 = rows_mask[:, None] & v_mask[None, :]
    tiles.store(teacher_logits_2_ptrs, teacher_logits, mask=mask_3)


@triton.jit
def linear_jsd_backward_whole2_split(
    teacher_ptr, teacher_weight_ptr, teacher_logits_parts_2_ptr, rows_size, rows_shape, rows_blocks,
    v_size, v_blocks, j_size, j_blocks, j_parts, teacher_strides_rows, teacher_stride_j,
    teacher_weight_stride_v, teacher_weight_stride_j, teacher_logits_parts_2_strides_rows,
    teacher_logits_parts_2_stride_v, teacher_logits_parts_2_stride_j_piece_2,
    BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr, BLOCK_J: tl.constexpr, STAGES: tl.constexpr,
    TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    j_part = program % j_parts
    v_step = program // j_parts % v_blocks
    rows_step = program // j_parts // v_blocks
    rows_step, v_step = tl.swizzle2d(rows_step, v_step, rows_blocks, v_blocks, 8)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
    v_mask = v < v_size

    teacher_logits = tl.full([BLOCK_ROWS, BLOCK_V], 0, FLOAT)
    teacher_rows = tiles.offset(rows, rows_shape, teacher_strides_rows)
    for j_step in tl.range(j_part, j_blocks, j_parts, num_stages=STAGES):
        j = j_step * BLOCK_J + tl.arange(0, BLOCK_J)
        j_mask = j < j_size
        # teacher_logits = detach(dot(teacher, teacher_weight, J))
        teacher_ptrs = teacher_ptr + teacher_rows[:, None] + (j * teacher_stride_j)[None, :]
        mask = rows_mask[:, None] & j_mask[None, :]
        teacher_tile = tl.load(teacher_ptrs, mask=mask, other=0.0)
        teacher_weight_ptrs = teacher_weight_ptr + (v * teacher_weight_stride_v)[:, None] + (j * teacher_weight_stride_j)[None, :]
        mask_2 = v_mask[:, None] & j_mask[None, :]
        teacher_weight_tile = tl.load(teacher_weight_ptrs, mask=mask_2, other=0.0)
        teacher_logits = products.dot(
            teacher_tile,
            tl.trans(teacher_weight_tile),
            teacher_logits,
            TF32,
        )

    teacher_logits_parts_2_rows = tiles.offset(
        rows,
        rows_shape,
        teacher_logits_parts_2_strides_rows,
    )
    teacher_logits_parts_2_ptrs = teacher_logits_parts_2_ptr + j_part * teacher_logits_parts_2_stride_j_piece_2 + teacher_logits_parts_2_rows[:, None] + (v * teacher_logits_parts_2_stride_v)[None, :]
    mask_3 = rows_mask[:, None] & v_mask[None, :]
    tiles.store(teacher_logits_parts_2_ptrs, teacher_logits, mask=mask_3)


@triton.jit
def linear_jsd_backward_whole2_split_finish(
    teacher_logits_parts_2_ptr, teacher_logits_2_ptr, j_piece_2_size, j_piece_2_blocks, rows_v_size,
    rows_v_shape, teacher_logits_parts_2_stride_j_piece_2, teacher_logits_parts_2_strides_rows_v,
    teacher_logits_2_strides_rows_v, BLOCK_J_PIECE_2: tl.constexpr, BLOCK_ROWS_V: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_J_PIECE_2: tl.constexpr,
    WIDTH_J_PIECE_2: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_v_step = tl.program_id(0).to(INDEX)
    rows_v = rows_v_step * BLOCK_ROWS_V + tl.arange(0, BLOCK_ROWS_V)
    rows_v_mask = rows_v < rows_v_size

    teacher_logits_parts_2_rows_v = tiles.offset(
        rows_v,
        rows_v_shape,
        teacher_logits_parts_2_strides_rows_v,
    )
    teacher_logits_parts_2_sum = tl.full([LANES_J_PIECE_2, BLOCK_ROWS_V], 0.0, FLOAT)
    for j_piece_2_step in tl.range(j_piece_2_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        j_piece_2 = j_piece_2_step * BLOCK_J_PIECE_2 + tl.arange(0, BLOCK_J_PIECE_2)
        j_piece_2_mask = j_piece_2 < j_piece_2_size
        teacher_logits_parts_2_ptrs = teacher_logits_parts_2_ptr + (j_piece_2 * teacher_logits_parts_2_stride_j_piece_2)[:, None] + teacher_logits_parts_2_rows_v[None, :]
        mask = j_piece_2_mask[:, None] & rows_v_mask[None, :]
        teacher_logits_parts_2 = conversions.widen(
            tl.load(teacher_logits_parts_2_ptrs, mask=mask),
            FLOAT,
        )
        # teacher_logits = detach(dot(teacher, teacher_weight, J))
        teacher_logits_parts_2_sum = teacher_logits_parts_2_sum + tiles.fold(tl.sum, tl.where(j_piece_2_mask[:, None], teacher_logits_parts_2, 0.0), 0, LANES_J_PIECE_2, WIDTH_J_PIECE_2)
    teacher_logits = tl.sum(teacher_logits_parts_2_sum, 0)

    teacher_logits_2_rows_v = tiles.offset(rows_v, rows_v_shape, teacher_logits_2_strides_rows_v)
    teacher_logits_2_ptrs = teacher_logits_2_ptr + teacher_logits_2_rows_v
    tiles.store(teacher_logits_2_ptrs, teacher_logits, mask=rows_v_mask)


@triton.jit
def linear_jsd_backward_whole2_persistent(
    teacher_ptr, teacher_weight_ptr, teacher_logits_2_ptr, rows_size, rows_shape, rows_blocks,
    v_size, v_blocks, j_size, j_blocks, TILES, teacher_strides_rows, teacher_stride_j,
    teacher_weight_stride_v, teacher_weight_stride_j, teacher_logits_2_strides_rows,
    teacher_logits_2_stride_v, BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr,
    BLOCK_J: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    teacher_blocks = products.describe(
        teacher_ptr,
        (rows_size, j_size),
        (teacher_strides_rows[0], teacher_stride_j),
        BLOCK_ROWS,
        BLOCK_J,
    )
    teacher_weight_blocks = products.describe(
        teacher_weight_ptr,
        (v_size, j_size),
        (teacher_weight_stride_v, teacher_weight_stride_j),
        BLOCK_V,
        BLOCK_J,
    )
    for program in tl.range(tl.program_id(0), TILES, tl.num_programs(0), flatten=True, num_stages=STAGES):
        v_step = program % v_blocks
        rows_step = program // v_blocks
        rows_step, v_step = tl.swizzle2d(rows_step, v_step, rows_blocks, v_blocks, 8)
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
        v_mask = v < v_size

        teacher_logits = tl.full([BLOCK_ROWS, BLOCK_V], 0, FLOAT)
        for j_step in tl.range(j_blocks, num_stages=STAGES):
            # teacher_logits = detach(dot(teacher, teacher_weight, J))
            teacher_tile = products.load_block(
                teacher_blocks,
                teacher_stride_j,
                (rows_step * BLOCK_ROWS, j_step * BLOCK_J),
            )
            teacher_weight_tile = products.load_block(
                teacher_weight_blocks,
                teacher_weight_stride_j,
                (v_step * BLOCK_V, j_step * BLOCK_J),
            )
            teacher_logits = products.dot(
                teacher_tile,
                tl.trans(teacher_weight_tile),
                teacher_logits,
                TF32,
            )

        teacher_logits_2_rows = tiles.offset(rows, rows_shape, teacher_logits_2_strides_rows)
        teacher_logits_2_ptrs = teacher_logits_2_ptr + teacher_logits_2_rows[:, None] + (v * teacher_logits_2_stride_v)[None, :]
        mask = rows_mask[:, None] & v_mask[None, :]
        tiles.store(teacher_logits_2_ptrs, teacher_logits, mask=mask)


@triton.jit
def linear_jsd_backward_whole3_pointwise(
    d_loss_ptr, student_logits_2_ptr, teacher_logits_2_ptr, saved_sum_ptr, saved_peak_ptr,
    saved_log_denominator_ptr, saved_normaliser_ptr, saved_peak_2_ptr, saved_normaliser_2_ptr,
    cast_d_student_logits_2_ptr, sub_beta, beta, div_rows_count, gt_v_count, rows_size, rows_shape,
    v_size, v_blocks, student_logits_2_strides_rows, student_logits_2_stride_v,
    teacher_logits_2_strides_rows, teacher_logits_2_stride_v, saved_sum_strides_rows,
    saved_peak_strides_rows, saved_log_denominator_strides_rows, saved_normaliser_strides_rows,
    saved_peak_2_strides_rows, saved_normaliser_2_strides_rows,
    cast_d_student_logits_2_strides_rows, cast_d_student_logits_2_stride_v,
    BLOCK_ROWS: tl.constexpr, BLOCK_V: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
    T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    v_step = program % v_blocks
    rows_step = program // v_blocks
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
    v_mask = v < v_size

    d_loss = conversions.widen(tl.load(d_loss_ptr), FLOAT)
    student_logits_2_rows = tiles.offset(rows, rows_shape, student_logits_2_strides_rows)
    student_logits_2_ptrs = student_logits_2_ptr + student_logits_2_rows[:, None] + (v * student_logits_2_stride_v)[None, :]
    mask = rows_mask[:, None] & v_mask[None, :]
    student_logits_2 = conversions.widen(tl.load(student_logits_2_ptrs, mask=mask), FLOAT)
    teacher_logits_2_rows = tiles.offset(rows, rows_shape, teacher_logits_2_strides_rows)
    teacher_logits_2_ptrs = teacher_logits_2_ptr + teacher_logits_2_rows[:, None] + (v * teacher_logits_2_stride_v)[None, :]
    teacher_logits_2 = conversions.widen(tl.load(teacher_logits_2_ptrs, mask=mask), FLOAT)
    # gradient of loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
    mul_d_loss = d_loss * div_rows_count
    saved_sum_rows = tiles.offset(rows, rows_shape, saved_sum_strides_rows)
    saved_sum = conversions.widen(tl.load(saved_sum_ptr + saved_sum_rows, mask=rows_mask), FLOAT)
    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    saved_peak = conversions.widen(tl.load(saved_peak_ptr + saved_peak_rows, mask=rows_mask), FLOAT)
    # log_q = log_softmax(student, V)
    sub_student_logits_2 = student_logits_2 - saved_peak[:, None]
    saved_log_denominator_rows = tiles.offset(rows, rows_shape, saved_log_denominator_strides_rows)
    saved_log_denominator_ptrs = saved_log_denominator_ptr + saved_log_denominator_rows
    saved_log_denominator = conversions.widen(
        tl.load(saved_log_denominator_ptrs, mask=rows_mask),
        FLOAT,
    )
    log_q = sub_student_logits_2 - saved_log_denominator[:, None]
    # gradient of log_q = log_softmax(student, V)
    numerator = words.fast_exp(sub_student_logits_2)
    saved_normaliser_rows = tiles.offset(rows, rows_shape, saved_normaliser_strides_rows)
    saved_normaliser_ptrs = saved_normaliser_ptr + saved_normaliser_rows
    saved_normaliser = conversions.widen(tl.load(saved_normaliser_ptrs, mask=rows_mask), FLOAT)
    mul_numerator = numerator * saved_normaliser[:, None]
    saved_peak_2_rows = tiles.offset(rows, rows_shape, saved_peak_2_strides_rows)
    saved_peak_2 = conversions.widen(
        tl.load(saved_peak_2_ptr + saved_peak_2_rows, mask=rows_mask),
        FLOAT,
    )
    # q = (1 - beta) * exp(log_q)
    q = sub_beta * mul_numerator
    # p = beta * exp(log_p)
    numerator_2 = words.fast_exp(teacher_logits_2 - saved_peak_2[:, None])
    saved_normaliser_2_rows = tiles.offset(rows, rows_shape, saved_normaliser_2_strides_rows)
    saved_normaliser_2_ptrs = saved_normaliser_2_ptr + saved_normaliser_2_rows
    saved_normaliser_2 = conversions.widen(tl.load(saved_normaliser_2_ptrs, mask=rows_mask), FLOAT)
    p = beta * (numerator_2 * saved_normaliser_2[:, None])
    # log_mixture = log(maximum(p + q, 1e-30))
    add_p = p + q
    maximum_p = words.maximum(add_p, 1e-30)
    log_mixture = words.log(maximum_p)
    # gradient of loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
    mul_q = mul_d_loss * q
    # gradient of log_mixture = log(maximum(p + q, 1e-30))
    d_log_mixture = -1.0 * mul_q - mul_d_loss * p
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
    mul_numerator_2 = mul_numerator * tl.where(gt_v_count, mul_d_loss * saved_sum, 0.0)[:, None]
    d_student_logits = d_log_q - mul_numerator_2
    # gradient of student_logits = dot(student, student_weight, K)
    cast_d_student_logits = conversions.round_to(d_student_logits, T, FLOAT)
    cast_d_student_logits_2_rows = tiles.offset(
        rows,
        rows_shape,
        cast_d_student_logits_2_strides_rows,
    )
    cast_d_student_logits_2_ptrs = cast_d_student_logits_2_ptr + cast_d_student_logits_2_rows[:, None] + (v * cast_d_student_logits_2_stride_v)[None, :]
    tiles.store(cast_d_student_logits_2_ptrs, cast_d_student_logits, mask=mask)


@triton.jit
def linear_jsd_backward_whole3_peeled(
    student_logits_2_ptr, d_loss_ptr, saved_peak_ptr, saved_log_denominator_ptr,
    saved_normaliser_ptr, saved_peak_2_ptr, saved_normaliser_2_ptr, saved_sum_ptr,
    teacher_logits_2_ptr, cast_d_student_logits_2_ptr, sub_beta, beta, div_rows_count, gt_v_count,
    rows_size, rows_shape, v_size, v_blocks, student_logits_2_strides_rows,
    student_logits_2_stride_v, saved_peak_strides_rows, saved_log_denominator_strides_rows,
    saved_normaliser_strides_rows, saved_peak_2_strides_rows, saved_normaliser_2_strides_rows,
    saved_sum_strides_rows, teacher_logits_2_stride_v, teacher_logits_2_strides_rows,
    cast_d_student_logits_2_stride_v, cast_d_student_logits_2_strides_rows, BLOCK_V: tl.constexpr,
    VECTOR: tl.constexpr, ENDS_ALIGNED: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
    T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    v_step = program % v_blocks
    rows = program // v_blocks
    student_logits_2_rows = tiles.offset(rows, rows_shape, student_logits_2_strides_rows)
    lead = student_logits_2_rows % VECTOR
    slot = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
    at_edge = (v_step == 0) | (v_step * BLOCK_V + BLOCK_V > v_size)
    v = slot - lead
    v_mask = (v >= 0) & (v < v_size)

    d_loss = conversions.widen(tl.load(d_loss_ptr), FLOAT)
    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    saved_peak = conversions.widen(tl.load(saved_peak_ptr + saved_peak_rows), FLOAT)
    saved_log_denominator_rows = tiles.offset(rows, rows_shape, saved_log_denominator_strides_rows)
    saved_log_denominator_ptrs = saved_log_denominator_ptr + saved_log_denominator_rows
    saved_log_denominator = conversions.widen(tl.load(saved_log_denominator_ptrs), FLOAT)
    saved_normaliser_rows = tiles.offset(rows, rows_shape, saved_normaliser_strides_rows)
    saved_normaliser_ptrs = saved_normaliser_ptr + saved_normaliser_rows
    saved_normaliser = conversions.widen(tl.load(saved_normaliser_ptrs), FLOAT)
    saved_peak_2_rows = tiles.offset(rows, rows_shape, saved_peak_2_strides_rows)
    saved_peak_2 = conversions.widen(tl.load(saved_peak_2_ptr + saved_peak_2_rows), FLOAT)
    saved_normaliser_2_rows = tiles.offset(rows, rows_shape, saved_normaliser_2_strides_rows)
    saved_normaliser_2_ptrs = saved_normaliser_2_ptr + saved_normaliser_2_rows
    saved_normaliser_2 = conversions.widen(tl.load(saved_normaliser_2_ptrs), FLOAT)
    saved_sum_rows = tiles.offset(rows, rows_shape, saved_sum_strides_rows)
    saved_sum = conversions.widen(tl.load(saved_sum_ptr + saved_sum_rows), FLOAT)
    student_logits_2_ptrs = student_logits_2_ptr + student_logits_2_rows // VECTOR * VECTOR + slot
    touched = tiles.touched_vectors(slot, lead, v_size, VECTOR)
    student_logits_2 = conversions.widen(
        tiles.load_peeled(student_logits_2_ptrs, touched, v_mask, ENDS_ALIGNED),
        FLOAT,
    )
    teacher_logits_2_rows = tiles.offset(rows, rows_shape, teacher_logits_2_strides_rows)
    teacher_logits_2_ptrs = teacher_logits_2_ptr + teacher_logits_2_rows // VECTOR * VECTOR + slot
    teacher_logits_2 = conversions.widen(
        tiles.load_peeled(teacher_logits_2_ptrs, touched, v_mask, ENDS_ALIGNED),
        FLOAT,
    )
    # gradient of loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
    mul_d_loss = d_loss * div_rows_count
    # log_q = log_softmax(student, V)
    sub_student_logits_2 = student_logits_2 - saved_peak
    log_q = sub_student_logits_2 - saved_log_denominator
    # gradient of log_q = log_softmax(student, V)
    numerator = words.fast_exp(sub_student_logits_2)
    mul_numerator = numerator * saved_normaliser
    # q = (1 - beta) * exp(log_q)
    q = sub_beta * mul_numerator
    # p = beta * exp(log_p)
    numerator_2 = words.fast_exp(teacher_logits_2 - saved_peak_2)
    p = beta * (numerator_2 * saved_normaliser_2)
    # log_mixture = log(maximum(p + q, 1e-30))
    add_p = p + q
    maximum_p = words.maximum(add_p, 1e-30)
    log_mixture = words.log(maximum_p)
    # gradient of loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
    mul_q = mul_d_loss * q
    # gradient of log_mixture = log(maximum(p + q, 1e-30))
    d_log_mixture = -1.0 * mul_q - mul_d_loss * p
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
    mul_numerator_2 = mul_numerator * tl.where(gt_v_count, mul_d_loss * saved_sum, 0.0)
    d_student_logits = d_log_q - mul_numerator_2
    # gradient of student_logits = dot(student, student_weight, K)
    cast_d_student_logits = conversions.round_to(d_student_logits, T, FLOAT)
    cast_d_student_logits_2_rows = tiles.offset(
        rows,
        rows_shape,
        cast_d_student_logits_2_strides_rows,
    )
    cast_d_student_logits_2_ptrs = cast_d_student_logits_2_ptr + cast_d_student_logits_2_rows // VECTOR * VECTOR + slot
    whole = tiles.whole_vectors(slot, lead, v_size, VECTOR)
    tiles.store_peeled(cast_d_student_logits_2_ptrs, cast_d_student_logits, whole, v_mask, at_edge)


@triton.jit
def linear_jsd_backward_whole4_tiled(
    cast_d_student_logits_2_ptr, student_weight_ptr, d_student_ptr, rows_size, rows_shape,
    rows_blocks, k_size, k_blocks, v_size, v_blocks, cast_d_student_logits_2_strides_rows,
    cast_d_student_logits_2_stride_v, student_weight_stride_k, student_weight_stride_v,
    d_student_strides_rows, d_student_stride_k, BLOCK_ROWS: tl.constexpr, BLOCK_K: tl.constexpr,
    BLOCK_V: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    k_step = program % k_blocks
    rows_step = program // k_blocks
    rows_step, k_step = tl.swizzle2d(rows_step, k_step, rows_blocks, k_blocks, 8)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
    k_mask = k < k_size

    d_student = tl.full([BLOCK_ROWS, BLOCK_K], 0, FLOAT)
    cast_d_student_logits_2_rows = tiles.offset(
        rows,
        rows_shape,
        cast_d_student_logits_2_strides_rows,
    )
    for v_step in tl.range(v_blocks, num_stages=STAGES):
        v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
        v_mask = v < v_size
        # gradient of student_logits = dot(student, student_weight, K)
        cast_d_student_logits_2_ptrs = cast_d_student_logits_2_ptr + cast_d_student_logits_2_rows[:, None] + (v * cast_d_student_logits_2_stride_v)[None, :]
        mask = rows_mask[:, None] & v_mask[None, :]
        cast_d_student_logits_2_tile = tl.load(cast_d_student_logits_2_ptrs, mask=mask, other=0.0)
        student_weight_ptrs = student_weight_ptr + (k * student_weight_stride_k)[:, None] + (v * student_weight_stride_v)[None, :]
        mask_2 = k_mask[:, None] & v_mask[None, :]
        student_weight_tile = tl.load(student_weight_ptrs, mask=mask_2, other=0.0)
        d_student = products.dot(
            cast_d_student_logits_2_tile,
            tl.trans(student_weight_tile),
            d_student,
            TF32,
        )

    d_student_rows = tiles.offset(rows, rows_shape, d_student_strides_rows)
    d_student_ptrs = d_student_ptr + d_student_rows[:, None] + (k * d_student_stride_k)[None, :]
    mask_3 = rows_mask[:, None] & k_mask[None, :]
    tiles.store(d_student_ptrs, d_student, mask=mask_3)


@triton.jit
def linear_jsd_backward_whole4_split(
    cast_d_student_logits_2_ptr, student_weight_ptr, d_student_parts_3_ptr, rows_size, rows_shape,
    rows_blocks, k_size, k_blocks, v_size, v_blocks, v_parts, cast_d_student_logits_2_strides_rows,
    cast_d_student_logits_2_stride_v, student_weight_stride_k, student_weight_stride_v,
    d_student_parts_3_strides_rows, d_student_parts_3_stride_k, d_student_parts_3_stride_v_piece_3,
    BLOCK_ROWS: tl.constexpr, BLOCK_K: tl.constexpr, BLOCK_V: tl.constexpr, STAGES: tl.constexpr,
    TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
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

    d_student = tl.full([BLOCK_ROWS, BLOCK_K], 0, FLOAT)
    cast_d_student_logits_2_rows = tiles.offset(
        rows,
        rows_shape,
        cast_d_student_logits_2_strides_rows,
    )
    for v_step in tl.range(v_part, v_blocks, v_parts, num_stages=STAGES):
        v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
        v_mask = v < v_size
        # gradient of student_logits = dot(student, student_weight, K)
        cast_d_student_logits_2_ptrs = cast_d_student_logits_2_ptr + cast_d_student_logits_2_rows[:, None] + (v * cast_d_student_logits_2_stride_v)[None, :]
        mask = rows_mask[:, None] & v_mask[None, :]
        cast_d_student_logits_2_tile = tl.load(cast_d_student_logits_2_ptrs, mask=mask, other=0.0)
        student_weight_ptrs = student_weight_ptr + (k * student_weight_stride_k)[:, None] + (v * student_weight_stride_v)[None, :]
        mask_2 = k_mask[:, None] & v_mask[None, :]
        student_weight_tile = tl.load(student_weight_ptrs, mask=mask_2, other=0.0)
        d_student = products.dot(
            cast_d_student_logits_2_tile,
            tl.trans(student_weight_tile),
            d_student,
            TF32,
        )

    d_student_parts_3_rows = tiles.offset(rows, rows_shape, d_student_parts_3_strides_rows)
    d_student_parts_3_ptrs = d_student_parts_3_ptr + v_part * d_student_parts_3_stride_v_piece_3 + d_student_parts_3_rows[:, None] + (k * d_student_parts_3_stride_k)[None, :]
    mask_3 = rows_mask[:, None] & k_mask[None, :]
    tiles.store(d_student_parts_3_ptrs, d_student, mask=mask_3)


@triton.jit
def linear_jsd_backward_whole4_split_finish(
    d_student_parts_3_ptr, d_student_ptr, v_piece_3_size, v_piece_3_blocks, rows_k_size,
    rows_k_shape, d_student_parts_3_stride_v_piece_3, d_student_parts_3_strides_rows_k,
    d_student_strides_rows_k, BLOCK_V_PIECE_3: tl.constexpr, BLOCK_ROWS_K: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_V_PIECE_3: tl.constexpr,
    WIDTH_V_PIECE_3: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_k_step = tl.program_id(0).to(INDEX)
    rows_k = rows_k_step * BLOCK_ROWS_K + tl.arange(0, BLOCK_ROWS_K)
    rows_k_mask = rows_k < rows_k_size

    d_student_parts_3_rows_k = tiles.offset(rows_k, rows_k_shape, d_student_parts_3_strides_rows_k)
    d_student_parts_3_sum = tl.full([LANES_V_PIECE_3, BLOCK_ROWS_K], 0.0, FLOAT)
    for v_piece_3_step in tl.range(v_piece_3_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        v_piece_3 = v_piece_3_step * BLOCK_V_PIECE_3 + tl.arange(0, BLOCK_V_PIECE_3)
        v_piece_3_mask = v_piece_3 < v_piece_3_size
        d_student_parts_3_ptrs = d_student_parts_3_ptr + (v_piece_3 * d_student_parts_3_stride_v_piece_3)[:, None] + d_student_parts_3_rows_k[None, :]
        mask = v_piece_3_mask[:, None] & rows_k_mask[None, :]
        d_student_parts_3 = conversions.widen(tl.load(d_student_parts_3_ptrs, mask=mask), FLOAT)
        # gradient of student_logits = dot(student, student_weight, K)
        d_student_parts_3_sum = d_student_parts_3_sum + tiles.fold(tl.sum, tl.where(v_piece_3_mask[:, None], d_student_parts_3, 0.0), 0, LANES_V_PIECE_3, WIDTH_V_PIECE_3)
    d_student = tl.sum(d_student_parts_3_sum, 0)

    d_student_rows_k = tiles.offset(rows_k, rows_k_shape, d_student_strides_rows_k)
    tiles.store(d_student_ptr + d_student_rows_k, d_student, mask=rows_k_mask)


@triton.jit
def linear_jsd_backward_whole4_persistent(
    cast_d_student_logits_2_ptr, student_weight_ptr, d_student_ptr, rows_size, rows_shape,
    rows_blocks, k_size, k_blocks, v_size, v_blocks, TILES, cast_d_student_logits_2_strides_rows,
    cast_d_student_logits_2_stride_v, student_weight_stride_k, student_weight_stride_v,
    d_student_strides_rows, d_student_stride_k, BLOCK_ROWS: tl.constexpr, BLOCK_K: tl.constexpr,
    BLOCK_V: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    cast_d_student_logits_2_blocks = products.describe(
        cast_d_student_logits_2_ptr,
        (rows_size, v_size),
        (cast_d_student_logits_2_strides_rows[0], cast_d_student_logits_2_stride_v),
        BLOCK_ROWS,
        BLOCK_V,
    )
    student_weight_blocks = products.describe(
        student_weight_ptr,
        (k_size, v_size),
        (student_weight_stride_k, student_weight_stride_v),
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

        d_student = tl.full([BLOCK_ROWS, BLOCK_K], 0, FLOAT)
        for v_step in tl.range(v_blocks, num_stages=STAGES):
            # gradient of student_logits = dot(student, student_weight, K)
            cast_d_student_logits_2_tile = products.load_block(
                cast_d_student_logits_2_blocks,
                cast_d_student_logits_2_stride_v,
                (rows_step * BLOCK_ROWS, v_step * BLOCK_V),
            )
            student_weight_tile = products.load_block(
                student_weight_blocks,
                student_weight_stride_v,
                (k_step * BLOCK_K, v_step * BLOCK_V),
            )
            d_student = products.dot(
                cast_d_student_logits_2_tile,
                tl.trans(student_weight_tile),
                d_student,
                TF32,
            )

        d_student_rows = tiles.offset(rows, rows_shape, d_student_strides_rows)
        d_student_ptrs = d_student_ptr + d_student_rows[:, None] + (k * d_student_stride_k)[None, :]
        mask = rows_mask[:, None] & k_mask[None, :]
        tiles.store(d_student_ptrs, d_student, mask=mask)


@triton.jit
def linear_jsd_backward_whole5_tiled(
    cast_d_student_logits_2_ptr, student_ptr, d_student_weight_ptr, v_size, v_blocks, k_size,
    k_blocks, rows_size, rows_shape, rows_blocks, cast_d_student_logits_2_stride_v,
    cast_d_student_logits_2_strides_rows, student_stride_k, student_strides_rows,
    d_student_weight_stride_v, d_student_weight_stride_k, BLOCK_V: tl.constexpr,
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

    d_student_weight = tl.full([BLOCK_V, BLOCK_K], 0, FLOAT)
    for rows_step in tl.range(rows_blocks, num_stages=STAGES):
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        # gradient of student_logits = dot(student, student_weight, K)
        cast_d_student_logits_2_rows = tiles.offset(
            rows,
            rows_shape,
            cast_d_student_logits_2_strides_rows,
        )
        cast_d_student_logits_2_ptrs = cast_d_student_logits_2_ptr + (v * cast_d_student_logits_2_stride_v)[:, None] + cast_d_student_logits_2_rows[None, :]
        mask = v_mask[:, None] & rows_mask[None, :]
        cast_d_student_logits_2_tile = tl.load(cast_d_student_logits_2_ptrs, mask=mask, other=0.0)
        student_rows = tiles.offset(rows, rows_shape, student_strides_rows)
        student_ptrs = student_ptr + (k * student_stride_k)[:, None] + student_rows[None, :]
        mask_2 = k_mask[:, None] & rows_mask[None, :]
        student_tile = tl.load(student_ptrs, mask=mask_2, other=0.0)
        d_student_weight = products.dot(
            cast_d_student_logits_2_tile,
            tl.trans(student_tile),
            d_student_weight,
            TF32,
        )

    d_student_weight_ptrs = d_student_weight_ptr + (v * d_student_weight_stride_v)[:, None] + (k * d_student_weight_stride_k)[None, :]
    mask_3 = v_mask[:, None] & k_mask[None, :]
    tiles.store(d_student_weight_ptrs, d_student_weight, mask=mask_3)


@triton.jit
def linear_jsd_backward_whole5_split(
    cast_d_student_logits_2_ptr, student_ptr, d_student_weight_parts_3_ptr, v_size, v_blocks,
    k_size, k_blocks, rows_size, rows_shape, rows_blocks, rows_parts,
    cast_d_student_logits_2_stride_v, cast_d_student_logits_2_strides_rows, student_stride_k,
    student_strides_rows, d_student_weight_parts_3_stride_v, d_student_weight_parts_3_stride_k,
    d_student_weight_parts_3_stride_rows_piece_3, BLOCK_V: tl.constexpr, BLOCK_K: tl.constexpr,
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

    d_student_weight = tl.full([BLOCK_V, BLOCK_K], 0, FLOAT)
    for rows_step in tl.range(rows_part, rows_blocks, rows_parts, num_stages=STAGES):
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        # gradient of student_logits = dot(student, student_weight, K)
        cast_d_student_logits_2_rows = tiles.offset(
            rows,
            rows_shape,
            cast_d_student_logits_2_strides_rows,
        )
        cast_d_student_logits_2_ptrs = cast_d_student_logits_2_ptr + (v * cast_d_student_logits_2_stride_v)[:, None] + cast_d_student_logits_2_rows[None, :]
        mask = v_mask[:, None] & rows_mask[None, :]
        cast_d_student_logits_2_tile = tl.load(cast_d_student_logits_2_ptrs, mask=mask, other=0.0)
        student_rows = tiles.offset(rows, rows_shape, student_strides_rows)
        student_ptrs = student_ptr + (k * student_stride_k)[:, None] + student_rows[None, :]
        mask_2 = k_mask[:, None] & rows_mask[None, :]
        student_tile = tl.load(student_ptrs, mask=mask_2, other=0.0)
        d_student_weight = products.dot(
            cast_d_student_logits_2_tile,
            tl.trans(student_tile),
            d_student_weight,
            TF32,
        )

    d_student_weight_parts_3_ptrs = d_student_weight_parts_3_ptr + rows_part * d_student_weight_parts_3_stride_rows_piece_3 + (v * d_student_weight_parts_3_stride_v)[:, None] + (k * d_student_weight_parts_3_stride_k)[None, :]
    mask_3 = v_mask[:, None] & k_mask[None, :]
    tiles.store(d_student_weight_parts_3_ptrs, d_student_weight, mask=mask_3)


@triton.jit
def linear_jsd_backward_whole5_split_finish(
    d_student_weight_parts_3_ptr, d_student_weight_ptr, rows_piece_3_size, rows_piece_3_blocks,
    v_k_size, v_k_shape, d_student_weight_parts_3_stride_rows_piece_3,
    d_student_weight_parts_3_strides_v_k, d_student_weight_strides_v_k,
    BLOCK_ROWS_PIECE_3: tl.constexpr, BLOCK_V_K: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_ROWS_PIECE_3: tl.constexpr, WIDTH_ROWS_PIECE_3: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    v_k_step = tl.program_id(0).to(INDEX)
    v_k = v_k_step * BLOCK_V_K + tl.arange(0, BLOCK_V_K)
    v_k_mask = v_k < v_k_size

    d_student_weight_parts_3_v_k = tiles.offset(
        v_k,
        v_k_shape,
        d_student_weight_parts_3_strides_v_k,
    )
    d_student_weight_parts_3_sum = tl.full([LANES_ROWS_PIECE_3, BLOCK_V_K], 0.0, FLOAT)
    for rows_piece_3_step in tl.range(rows_piece_3_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows_piece_3 = rows_piece_3_step * BLOCK_ROWS_PIECE_3 + tl.arange(0, BLOCK_ROWS_PIECE_3)
        rows_piece_3_mask = rows_piece_3 < rows_piece_3_size
        d_student_weight_parts_3_ptrs = d_student_weight_parts_3_ptr + (rows_piece_3 * d_student_weight_parts_3_stride_rows_piece_3)[:, None] + d_student_weight_parts_3_v_k[None, :]
        mask = rows_piece_3_mask[:, None] & v_k_mask[None, :]
        d_student_weight_parts_3 = conversions.widen(
            tl.load(d_student_weight_parts_3_ptrs, mask=mask),
            FLOAT,
        )
        # gradient of student_logits = dot(student, student_weight, K)
        d_student_weight_parts_3_sum = d_student_weight_parts_3_sum + tiles.fold(tl.sum, tl.where(rows_piece_3_mask[:, None], d_student_weight_parts_3, 0.0), 0, LANES_ROWS_PIECE_3, WIDTH_ROWS_PIECE_3)
    d_student_weight = tl.sum(d_student_weight_parts_3_sum, 0)

    d_student_weight_v_k = tiles.offset(v_k, v_k_shape, d_student_weight_strides_v_k)
    d_student_weight_ptrs = d_student_weight_ptr + d_student_weight_v_k
    tiles.store(d_student_weight_ptrs, d_student_weight, mask=v_k_mask)


@triton.jit
def linear_jsd_backward_whole5_persistent(
    cast_d_student_logits_2_ptr, student_ptr, d_student_weight_ptr, v_size, v_blocks, k_size,
    k_blocks, rows_size, rows_shape, rows_blocks, TILES, cast_d_student_logits_2_stride_v,
    cast_d_student_logits_2_strides_rows, student_stride_k, student_strides_rows,
    d_student_weight_stride_v, d_student_weight_stride_k, BLOCK_V: tl.constexpr,
    BLOCK_K: tl.constexpr, BLOCK_ROWS: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    cast_d_student_logits_2_blocks = products.describe(
        cast_d_student_logits_2_ptr,
        (v_size, rows_size),
        (cast_d_student_logits_2_stride_v, cast_d_student_logits_2_strides_rows[0]),
        BLOCK_V,
        BLOCK_ROWS,
    )
    student_blocks = products.describe(
        student_ptr,
        (k_size, rows_size),
        (student_stride_k, student_strides_rows[0]),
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

        d_student_weight = tl.full([BLOCK_V, BLOCK_K], 0, FLOAT)
        for rows_step in tl.range(rows_blocks, num_stages=STAGES):
            # gradient of student_logits = dot(student, student_weight, K)
            cast_d_student_logits_2_tile = products.load_block(
                cast_d_student_logits_2_blocks,
                cast_d_student_logits_2_strides_rows[0],
                (v_step * BLOCK_V, rows_step * BLOCK_ROWS),
            )
            student_tile = products.load_block(
                student_blocks,
                student_strides_rows[0],
                (k_step * BLOCK_K, rows_step * BLOCK_ROWS),
            )
            d_student_weight = products.dot(
                cast_d_student_logits_2_tile,
                tl.trans(student_tile),
                d_student_weight,
                TF32,
            )

        d_student_weight_ptrs = d_student_weight_ptr + (v * d_student_weight_stride_v)[:, None] + (k * d_student_weight_stride_k)[None, :]
        mask = v_mask[:, None] & k_mask[None, :]
        tiles.store(d_student_weight_ptrs, d_student_weight, mask=mask)
