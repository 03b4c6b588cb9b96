"""The kernels of resize_nearest. Written by opspec: change the spec, not this file.

Kernels whose names differ only in the schedule compute the same values. Each call runs one of them.
"""

import triton
import triton.language as tl

from .. import _conversions as conversions
from .. import _slides as slides
from .. import _tiles as tiles
from .. import _words as words


@triton.jit
def resize_nearest_forward_sliding(
    x_ptr, y_ptr, w_count, h_count, p_count, may_be_out_of_range, b_c_size, b_c_shape, b_c_blocks,
    p_size, q_size, q_blocks, x_strides_b_c, x_stride_h, x_stride_w, y_strides_b_c, y_stride_p,
    y_stride_q, BLOCK_B_C: tl.constexpr, BLOCK_Q: tl.constexpr, q_runs, RUN_LENGTH: tl.constexpr,
    RUN_BLOCK: tl.constexpr, WHOLE_RUNS: tl.constexpr, FLOORDIV_Q_STEP: tl.constexpr,
    FLOORDIV_Q_OFFSETS, Q_STEP: tl.constexpr, Q_OFFSETS, X_VECTOR: tl.constexpr,
    Y_VECTOR: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    b_c_step = program % b_c_blocks
    q_step = program // b_c_blocks
    b_c = b_c_step * BLOCK_B_C + tl.arange(0, BLOCK_B_C)
    b_c_mask = b_c < b_c_size
    p_q_run = q_step * BLOCK_Q + tl.arange(0, BLOCK_Q)
    p_q_run_mask = p_q_run < p_size * q_runs
    q_run = p_q_run % q_runs
    in_run = slides.in_run(q_run, q_size, RUN_LENGTH, RUN_BLOCK, WHOLE_RUNS)

    # y = at(x, H=index(P) * H // P, W=index(Q) * W // Q)
    p = p_q_run // q_runs
    floordiv_q = slides.positions(q_run * FLOORDIV_Q_STEP, FLOORDIV_Q_OFFSETS, [BLOCK_Q, RUN_BLOCK])
    x_in_range = ((p * h_count // p_count >= 0) & (p * h_count // p_count < h_count))[:, None] & ((floordiv_q >= 0) & (floordiv_q < w_count))
    mask = p_q_run_mask[:, None] & in_run
    if may_be_out_of_range:
        tl.device_assert(tl.where(mask, x_in_range, True), "an index into x is out of range")
    x_in_range_2 = (p * h_count // p_count >= 0) & (p * h_count // p_count < h_count)
    x_b_c = tiles.offset(b_c, b_c_shape, x_strides_b_c)
    x_ptrs = x_ptr + x_b_c[:, None] + (p * h_count // p_count * x_stride_h)[None, :]
    mask_2 = b_c_mask[:, None] & p_q_run_mask[None, :]
    x_runs = slides.load(
        x_ptrs,
        mask_2 & x_in_range_2[None, :],
        (q_run * FLOORDIV_Q_STEP)[None, :],
        FLOORDIV_Q_OFFSETS,
        w_count,
        x_stride_w,
        X_VECTOR,
        [BLOCK_B_C, BLOCK_Q, RUN_BLOCK],
    )
    y = conversions.widen(x_runs, FLOAT)
    y_b_c = tiles.offset(b_c, b_c_shape, y_strides_b_c)
    y_ptrs = y_ptr + y_b_c[:, None] + (p * y_stride_p)[None, :]
    slides.store(y_ptrs, (q_run * Q_STEP)[None, :], y, mask_2, in_run, y_stride_q, Y_VECTOR)


@triton.jit
def resize_nearest_forward_pointwise(
    x_ptr, y_ptr, h_count, p_count, w_count, q_count, may_be_out_of_range, b_c_size, b_c_shape,
    p_size, p_blocks, q_size, q_blocks, x_strides_b_c, x_stride_h, x_stride_w, y_strides_b_c,
    y_stride_p, y_stride_q, BLOCK_B_C: tl.constexpr, BLOCK_P: tl.constexpr, BLOCK_Q: tl.constexpr,
    SCATTERED: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    q_step = program % q_blocks
    p_step = program // q_blocks % p_blocks
    b_c_step = program // q_blocks // p_blocks
    b_c = b_c_step * BLOCK_B_C + tl.arange(0, BLOCK_B_C)
    b_c_mask = b_c < b_c_size
    p = p_step * BLOCK_P + tl.arange(0, BLOCK_P)
    p_mask = p < p_size
    q = q_step * BLOCK_Q + tl.arange(0, BLOCK_Q)
    q_mask = q < q_size

    # y = at(x, H=index(P) * H // P, W=index(Q) * W // Q)
    x_in_range = ((p * h_count // p_count >= 0) & (p * h_count // p_count < h_count))[:, None] & ((q * w_count // q_count >= 0) & (q * w_count // q_count < w_count))[None, :]
    mask = p_mask[:, None] & q_mask[None, :]
    if may_be_out_of_range:
        tl.device_assert(tl.where(mask, x_in_range, True), "an index into x is out of range")
    x_b_c = tiles.offset(b_c, b_c_shape, x_strides_b_c)
    x_ptrs = x_ptr + x_b_c[:, None, None] + (p * h_count // p_count * x_stride_h)[None, :, None] + (q * w_count // q_count * x_stride_w)[None, None, :]
    mask_2 = b_c_mask[:, None, None] & p_mask[None, :, None] & q_mask[None, None, :]
    y = conversions.widen(
        tiles.gather(x_ptrs, mask=mask_2 & x_in_range[None, :, :], FLAT=SCATTERED),
        FLOAT,
    )
    y_b_c = tiles.offset(b_c, b_c_shape, y_strides_b_c)
    y_ptrs = y_ptr + y_b_c[:, None, None] + (p * y_stride_p)[None, :, None] + (q * y_stride_q)[None, None, :]
    tiles.store(y_ptrs, y, mask=mask_2)


@triton.jit
def resize_nearest_backward_sliding(
    d_y_ptr, d_x_ptr, q_count, maximum_h_count, p_count, gt_h_count, eq_h_count, b_c_size,
    b_c_shape, b_c_blocks, h_size, w_size, w_blocks, p_step_size, q_step_size, d_y_strides_b_c,
    d_y_stride_p, d_y_stride_q, d_x_strides_b_c, d_x_stride_h, d_x_stride_w,
    BLOCK_B_C: tl.constexpr, BLOCK_W: tl.constexpr, BLOCK_Q_STEP: tl.constexpr,
    LIMIT_Q_STEP: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, w_runs,
    RUN_LENGTH: tl.constexpr, RUN_BLOCK: tl.constexpr, WHOLE_RUNS: tl.constexpr,
    ADD_W_STEP: tl.constexpr, ADD_W_OFFSETS, SUB_Q_STEP_STEP: tl.constexpr, SUB_Q_STEP_OFFSETS,
    W_STEP: tl.constexpr, W_OFFSETS, D_Y_VECTOR: tl.constexpr, D_X_VECTOR: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    b_c_step = program % b_c_blocks
    w_step = program // b_c_blocks
    b_c = b_c_step * BLOCK_B_C + tl.arange(0, BLOCK_B_C)
    b_c_mask = b_c < b_c_size
    h_w_run = w_step * BLOCK_W + tl.arange(0, BLOCK_W)
    h_w_run_mask = h_w_run < h_size * w_runs
    w_run = h_w_run % w_runs
    in_run = slides.in_run(w_run, w_size, RUN_LENGTH, RUN_BLOCK, WHOLE_RUNS)

    h = h_w_run // w_runs
    # gradient of y = at(x, H=index(P) * H // P, W=index(Q) * W // Q)
    sub_h = 0 - h * p_count
    if eq_h_count:
        tl.device_assert(
            tl.where(gt_h_count, tl.cast(maximum_h_count, tl.int64) != 0, True),
            "integer division by zero",
        )
    add_w = slides.positions(tl.zeros([], INDEX), ADD_W_OFFSETS, [BLOCK_Q_STEP, RUN_BLOCK])
    sub_q_step = slides.positions(
        w_run * SUB_Q_STEP_STEP,
        SUB_Q_STEP_OFFSETS,
        [BLOCK_W, BLOCK_Q_STEP, RUN_BLOCK],
    )
    d_y_b_c = tiles.offset(b_c, b_c_shape, d_y_strides_b_c)
    mask = b_c_mask[:, None] & h_w_run_mask[None, :]
    d_x = tl.full([BLOCK_B_C, BLOCK_W, RUN_BLOCK], 0.0, FLOAT)
    for p_step_step in tl.range(p_step_size, loop_unroll_factor=UNROLL):
        p_step = tl.cast(p_step_step, INDEX)
        # gradient of y = at(x, H=index(P) * H // P, W=index(Q) * W // Q)
        add_h = words.mod(sub_h, maximum_h_count) + p_step * maximum_h_count
        sub_p_step = p_step - words.floordiv(sub_h, maximum_h_count)
        d_y_in_range = (sub_p_step >= 0) & (sub_p_step < p_count)
        d_y_ptrs = d_y_ptr + d_y_b_c[:, None] + (sub_p_step * d_y_stride_p)[None, :]
        d_y_runs = slides.load(
            d_y_ptrs,
            mask & d_y_in_range[None, :],
            (w_run * SUB_Q_STEP_STEP)[None, :],
            SUB_Q_STEP_OFFSETS,
            q_count,
            d_y_stride_q,
            D_Y_VECTOR,
            [BLOCK_B_C, BLOCK_W, BLOCK_Q_STEP, RUN_BLOCK],
            other=0.0,
        )
        at_d_y = conversions.widen(d_y_runs, FLOAT)
        and_h = (add_h < p_count) & (sub_p_step >= 0) & (sub_p_step < p_count)
        and_h_2 = and_h[:, None, None] & (add_w < q_count)[None, :, :] & (sub_q_step >= 0)
        d_x = slides.chain(
            slides.add,
            d_x,
            at_d_y,
            (and_h_2 & (sub_q_step < q_count))[None, :, :, :],
            -2,
            q_step_size,
        )

    d_x_b_c = tiles.offset(b_c, b_c_shape, d_x_strides_b_c)
    d_x_ptrs = d_x_ptr + d_x_b_c[:, None] + (h * d_x_stride_h)[None, :]
    mask_2 = b_c_mask[:, None] & h_w_run_mask[None, :]
    slides.store(d_x_ptrs, (w_run * W_STEP)[None, :], d_x, mask_2, in_run, d_x_stride_w, D_X_VECTOR)


@triton.jit
def resize_nearest_backward_looped(
    d_y_ptr, d_x_ptr, p_count, maximum_h_count, gt_h_count, eq_h_count, q_count, maximum_w_count,
    gt_w_count, eq_w_count, b_c_size, b_c_shape, h_size, h_blocks, w_size, w_blocks, p_step_size,
    p_step_blocks, q_step_size, q_step_blocks, d_y_strides_b_c, d_y_stride_p, d_y_stride_q,
    d_x_strides_b_c, d_x_stride_h, d_x_stride_w, BLOCK_B_C: tl.constexpr, BLOCK_H: tl.constexpr,
    BLOCK_W: tl.constexpr, BLOCK_P_STEP: tl.constexpr, BLOCK_Q_STEP: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_Q_STEP: tl.constexpr,
    WIDTH_Q_STEP: tl.constexpr, SCATTERED: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    w_step = program % w_blocks
    h_step = program // w_blocks % h_blocks
    b_c_step = program // w_blocks // h_blocks
    b_c = b_c_step * BLOCK_B_C + tl.arange(0, BLOCK_B_C)
    b_c_mask = b_c < b_c_size
    h = h_step * BLOCK_H + tl.arange(0, BLOCK_H)
    h_mask = h < h_size
    w = w_step * BLOCK_W + tl.arange(0, BLOCK_W)
    w_mask = w < w_size

    # gradient of y = at(x, H=index(P) * H // P, W=index(Q) * W // Q)
    sub_h = 0 - h * p_count
    if eq_h_count:
        tl.device_assert(
            tl.where(gt_h_count, tl.cast(maximum_h_count, tl.int64) != 0, True),
            "integer division by zero",
        )
    floordiv_h = words.floordiv(sub_h, maximum_h_count)
    clamp_h = words.clamp(
        tl.cast(floordiv_h, tl.int64),
        tl.full([], -288230376151711744, tl.int64),
        tl.full([], 288230376151711744, tl.int64),
    )
    p_step_first = tl.maximum(0, tl.min(tl.where(h_mask, clamp_h, p_step_size)))
    p_step_first_2 = tl.minimum(p_step_first, p_step_size).to(INDEX)
    p_step_end = tl.minimum(p_step_size, tl.max(tl.where(h_mask, p_count + clamp_h, 0)))
    p_step_end_2 = tl.maximum(p_step_end, 0).to(INDEX)
    sub_w = 0 - w * q_count
    if eq_w_count:
        tl.device_assert(
            tl.where(gt_w_count, tl.cast(maximum_w_count, tl.int64) != 0, True),
            "integer division by zero",
        )
    floordiv_w = words.floordiv(sub_w, maximum_w_count)
    clamp_w = words.clamp(
        tl.cast(floordiv_w, tl.int64),
        tl.full([], -288230376151711744, tl.int64),
        tl.full([], 288230376151711744, tl.int64),
    )
    q_step_first = tl.maximum(0, tl.min(tl.where(w_mask, clamp_w, q_step_size)))
    q_step_first_2 = tl.minimum(q_step_first, q_step_size).to(INDEX)
    q_step_end = tl.minimum(q_step_size, tl.max(tl.where(w_mask, q_count + clamp_w, 0)))
    q_step_end_2 = tl.maximum(q_step_end, 0).to(INDEX)
    d_y_b_c = tiles.offset(b_c, b_c_shape, d_y_strides_b_c)
    where_h_sum = tl.full([BLOCK_B_C, BLOCK_H, BLOCK_W, BLOCK_P_STEP, LANES_Q_STEP], 0.0, FLOAT)
    for p_step_step in tl.range(p_step_first_2 // BLOCK_P_STEP, tl.cdiv(p_step_end_2, BLOCK_P_STEP)):
        p_step = p_step_step * BLOCK_P_STEP + tl.arange(0, BLOCK_P_STEP)
        p_step_mask = p_step < p_step_size
        # gradient of y = at(x, H=index(P) * H // P, W=index(Q) * W // Q)
        add_h = words.mod(sub_h, maximum_h_count)[:, None] + (p_step * maximum_h_count)[None, :]
        sub_p_step = p_step[None, :] - floordiv_h[:, None]
        and_h = (add_h < p_count) & (sub_p_step >= 0) & (sub_p_step < p_count)
        for q_step_step in tl.range(q_step_first_2 // BLOCK_Q_STEP, tl.cdiv(q_step_end_2, BLOCK_Q_STEP), num_stages=STAGES, loop_unroll_factor=UNROLL):
            q_step = q_step_step * BLOCK_Q_STEP + tl.arange(0, BLOCK_Q_STEP)
            q_step_mask = q_step < q_step_size
            # gradient of y = at(x, H=index(P) * H // P, W=index(Q) * W // Q)
            add_w = words.mod(sub_w, maximum_w_count)[:, None] + (q_step * maximum_w_count)[None, :]
            sub_q_step = q_step[None, :] - floordiv_w[:, None]
            d_y_in_range = ((sub_p_step >= 0) & (sub_p_step < p_count))[:, None, :, None] & ((sub_q_step >= 0) & (sub_q_step < q_count))[None, :, None, :]
            d_y_ptrs = d_y_ptr + d_y_b_c[:, None, None, None, None] + (sub_p_step * d_y_stride_p)[None, :, None, :, None] + (sub_q_step * d_y_stride_q)[None, None, :, None, :]
            mask = b_c_mask[:, None, None, None, None] & h_mask[None, :, None, None, None] & w_mask[None, None, :, None, None] & p_step_mask[None, None, None, :, None] & q_step_mask[None, None, None, None, :]
            at_d_y = conversions.widen(
                tiles.gather(d_y_ptrs, mask=mask & d_y_in_range[None, :, :, :, :], FLAT=SCATTERED),
                FLOAT,
            )
            and_h_2 = and_h[:, None, :, None] & (add_w < q_count)[None, :, None, :]
            and_h_3 = and_h_2 & (sub_q_step >= 0)[None, :, None, :] & (sub_q_step < q_count)[None, :, None, :]
            mask_2 = p_step_mask[:, None] & q_step_mask[None, :]
            where_h_sum = where_h_sum + tiles.fold(tl.sum, tl.where(mask_2[None, None, None, :, :], tl.where(and_h_3[None, :, :, :, :], at_d_y, 0.0), 0.0), 4, LANES_Q_STEP, WIDTH_Q_STEP)
    d_x = tl.sum(tl.sum(where_h_sum, 4), 3)

    d_x_b_c = tiles.offset(b_c, b_c_shape, d_x_strides_b_c)
    d_x_ptrs = d_x_ptr + d_x_b_c[:, None, None] + (h * d_x_stride_h)[None, :, None] + (w * d_x_stride_w)[None, None, :]
    mask_3 = b_c_mask[:, None, None] & h_mask[None, :, None] & w_mask[None, None, :]
    tiles.store(d_x_ptrs, d_x, mask=mask_3)


@triton.jit
def resize_nearest_backward_split(
    d_y_ptr, d_x_parts_ptr, p_count, maximum_h_count, gt_h_count, eq_h_count, q_count,
    maximum_w_count, gt_w_count, eq_w_count, b_c_size, b_c_shape, h_size, h_blocks, w_size,
    w_blocks, p_step_size, p_step_blocks, p_step_parts, q_step_size, q_step_blocks, q_step_parts,
    d_y_strides_b_c, d_y_stride_p, d_y_stride_q, d_x_parts_strides_b_c, d_x_parts_stride_h,
    d_x_parts_stride_w, d_x_parts_stride_p_step_piece, d_x_parts_stride_q_step_piece,
    BLOCK_B_C: tl.constexpr, BLOCK_H: tl.constexpr, BLOCK_W: tl.constexpr,
    BLOCK_P_STEP: tl.constexpr, BLOCK_Q_STEP: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_Q_STEP: tl.constexpr, WIDTH_Q_STEP: tl.constexpr,
    SCATTERED: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    q_step_part = program % q_step_parts
    p_step_part = program // q_step_parts % p_step_parts
    w_step = program // q_step_parts // p_step_parts % w_blocks
    h_step = program // q_step_parts // p_step_parts // w_blocks % h_blocks
    b_c_step = program // q_step_parts // p_step_parts // w_blocks // h_blocks
    b_c = b_c_step * BLOCK_B_C + tl.arange(0, BLOCK_B_C)
    b_c_mask = b_c < b_c_size
    h = h_step * BLOCK_H + tl.arange(0, BLOCK_H)
    h_mask = h < h_size
    w = w_step * BLOCK_W + tl.arange(0, BLOCK_W)
    w_mask = w < w_size

    # gradient of y = at(x, H=index(P) * H // P, W=index(Q) * W // Q)
    sub_h = 0 - h * p_count
    if eq_h_count:
        tl.device_assert(
            tl.where(gt_h_count, tl.cast(maximum_h_count, tl.int64) != 0, True),
            "integer division by zero",
        )
    floordiv_h = words.floordiv(sub_h, maximum_h_count)
    clamp_h = words.clamp(
        tl.cast(floordiv_h, tl.int64),
        tl.full([], -288230376151711744, tl.int64),
        tl.full([], 288230376151711744, tl.int64),
    )
    p_step_first = tl.maximum(0, tl.min(tl.where(h_mask, clamp_h, p_step_size)))
    p_step_first_2 = tl.minimum(p_step_first, p_step_size).to(INDEX)
    p_step_end = tl.minimum(p_step_size, tl.max(tl.where(h_mask, p_count + clamp_h, 0)))
    p_step_end_2 = tl.maximum(p_step_end, 0).to(INDEX)
    sub_w = 0 - w * q_count
    if eq_w_count:
        tl.device_assert(
            tl.where(gt_w_count, tl.cast(maximum_w_count, tl.int64) != 0, True),
            "integer division by zero",
        )
    floordiv_w = words.floordiv(sub_w, maximum_w_count)
    clamp_w = words.clamp(
        tl.cast(floordiv_w, tl.int64),
        tl.full([], -288230376151711744, tl.int64),
        tl.full([], 288230376151711744, tl.int64),
    )
    q_step_first = tl.maximum(0, tl.min(tl.where(w_mask, clamp_w, q_step_size)))
    q_step_first_2 = tl.minimum(q_step_first, q_step_size).to(INDEX)
    q_step_end = tl.minimum(q_step_size, tl.max(tl.where(w_mask, q_count + clamp_w, 0)))
    q_step_end_2 = tl.maximum(q_step_end, 0).to(INDEX)
    d_y_b_c = tiles.offset(b_c, b_c_shape, d_y_strides_b_c)
    where_h_sum = tl.full([BLOCK_B_C, BLOCK_H, BLOCK_W, BLOCK_P_STEP, LANES_Q_STEP], 0.0, FLOAT)
    for p_step_step in tl.range(p_step_first_2 // BLOCK_P_STEP + p_step_part, tl.cdiv(p_step_end_2, BLOCK_P_STEP), p_step_parts):
        p_step = p_step_step * BLOCK_P_STEP + tl.arange(0, BLOCK_P_STEP)
        p_step_mask = p_step < p_step_size
        # gradient of y = at(x, H=index(P) * H // P, W=index(Q) * W // Q)
        add_h = words.mod(sub_h, maximum_h_count)[:, None] + (p_step * maximum_h_count)[None, :]
        sub_p_step = p_step[None, :] - floordiv_h[:, None]
        and_h = (add_h < p_count) & (sub_p_step >= 0) & (sub_p_step < p_count)
        for q_step_step in tl.range(q_step_first_2 // BLOCK_Q_STEP + q_step_part, tl.cdiv(q_step_end_2, BLOCK_Q_STEP), q_step_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
            q_step = q_step_step * BLOCK_Q_STEP + tl.arange(0, BLOCK_Q_STEP)
            q_step_mask = q_step < q_step_size
            # gradient of y = at(x, H=index(P) * H // P, W=index(Q) * W // Q)
            add_w = words.mod(sub_w, maximum_w_count)[:, None] + (q_step * maximum_w_count)[None, :]
            sub_q_step = q_step[None, :] - floordiv_w[:, None]
            d_y_in_range = ((sub_p_step >= 0) & (sub_p_step < p_count))[:, None, :, None] & ((sub_q_step >= 0) & (sub_q_step < q_count))[None, :, None, :]
            d_y_ptrs = d_y_ptr + d_y_b_c[:, None, None, None, None] + (sub_p_step * d_y_stride_p)[None, :, None, :, None] + (sub_q_step * d_y_stride_q)[None, None, :, None, :]
            mask = b_c_mask[:, None, None, None, None] & h_mask[None, :, None, None, None] & w_mask[None, None, :, None, None] & p_step_mask[None, None, None, :, None] & q_step_mask[None, None, None, None, :]
            at_d_y = conversions.widen(
                tiles.gather(d_y_ptrs, mask=mask & d_y_in_range[None, :, :, :, :], FLAT=SCATTERED),
                FLOAT,
            )
            and_h_2 = and_h[:, None, :, None] & (add_w < q_count)[None, :, None, :]
            and_h_3 = and_h_2 & (sub_q_step >= 0)[None, :, None, :] & (sub_q_step < q_count)[None, :, None, :]
            mask_2 = p_step_mask[:, None] & q_step_mask[None, :]
            where_h_sum = where_h_sum + tiles.fold(tl.sum, tl.where(mask_2[None, None, None, :, :], tl.where(and_h_3[None, :, :, :, :], at_d_y, 0.0), 0.0), 4, LANES_Q_STEP, WIDTH_Q_STEP)
    d_x = tl.sum(tl.sum(where_h_sum, 4), 3)

    d_x_parts_b_c = tiles.offset(b_c, b_c_shape, d_x_parts_strides_b_c)
    d_x_parts_ptrs = d_x_parts_ptr + p_step_part * d_x_parts_stride_p_step_piece + q_step_part * d_x_parts_stride_q_step_piece + d_x_parts_b_c[:, None, None] + (h * d_x_parts_stride_h)[None, :, None] + (w * d_x_parts_stride_w)[None, None, :]
    mask_3 = b_c_mask[:, None, None] & h_mask[None, :, None] & w_mask[None, None, :]
    tiles.store(d_x_parts_ptrs, d_x, mask=mask_3)


@triton.jit
def resize_nearest_backward_split_finish(
    d_x_parts_ptr, d_x_ptr, p_step_piece_q_step_piece_size, p_step_piece_q_step_piece_shape,
    p_step_piece_q_step_piece_blocks, b_c_h_w_size, b_c_h_w_shape,
    d_x_parts_strides_p_step_piece_q_step_piece, d_x_parts_strides_b_c_h_w, d_x_strides_b_c_h_w,
    BLOCK_P_STEP_PIECE_Q_STEP_PIECE: tl.constexpr, BLOCK_B_C_H_W: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_P_STEP_PIECE_Q_STEP_PIECE: tl.constexpr,
    WIDTH_P_STEP_PIECE_Q_STEP_PIECE: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    b_c_h_w_step = tl.program_id(0).to(INDEX)
    b_c_h_w = b_c_h_w_step * BLOCK_B_C_H_W + tl.arange(0, BLOCK_B_C_H_W)
    b_c_h_w_mask = b_c_h_w < b_c_h_w_size

    d_x_parts_b_c_h_w = tiles.offset(b_c_h_w, b_c_h_w_shape, d_x_parts_strides_b_c_h_w)
    d_x_parts_sum = tl.full([LANES_P_STEP_PIECE_Q_STEP_PIECE, BLOCK_B_C_H_W], 0.0, FLOAT)
    for p_step_piece_q_step_piece_step in tl.range(p_step_piece_q_step_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        p_step_piece_q_step_piece = p_step_piece_q_step_piece_step * BLOCK_P_STEP_PIECE_Q_STEP_PIECE + tl.arange(0, BLOCK_P_STEP_PIECE_Q_STEP_PIECE)
        p_step_piece_q_step_piece_mask = p_step_piece_q_step_piece < p_step_piece_q_step_piece_size
        d_x_parts_p_step_piece_q_step_piece = tiles.offset(
            p_step_piece_q_step_piece,
            p_step_piece_q_step_piece_shape,
            d_x_parts_strides_p_step_piece_q_step_piece,
        )
        d_x_parts_ptrs = d_x_parts_ptr + d_x_parts_p_step_piece_q_step_piece[:, None] + d_x_parts_b_c_h_w[None, :]
        mask = p_step_piece_q_step_piece_mask[:, None] & b_c_h_w_mask[None, :]
        d_x_parts = conversions.widen(tl.load(d_x_parts_ptrs, mask=mask), FLOAT)
        # gradient of y = at(x, H=index(P) * H // P, W=index(Q) * W // Q)
        d_x_parts_sum = d_x_parts_sum + tiles.fold(tl.sum, tl.where(p_step_piece_q_step_piece_mask[:, None], d_x_parts, 0.0), 0, LANES_P_STEP_PIECE_Q_STEP_PIECE, WIDTH_P_STEP_PIECE_Q_STEP_PIECE)
    d_x = tl.sum(d_x_parts_sum, 0)

    d_x_b_c_h_w = tiles.offset(b_c_h_w, b_c_h_w_shape, d_x_strides_b_c_h_w)
    tiles.store(d_x_ptr + d_x_b_c_h_w, d_x, mask=b_c_h_w_mask)
