"""The kernels of max_pool2d. Written by opspec: change the spec, not this file.

Kernels whose names differ only in the schedule compute the same values. Each call runs one of them.
"""

import triton
import triton.language as tl

from .. import _conversions as conversions
from .. import _slides as slides
from .. import _tiles as tiles
from .. import _words as words


@triton.jit
def max_pool2d_forward_sliding(
    x_ptr, y_ptr, w_count, stride, padding, h_count, b_c_size, b_c_shape, b_c_blocks, p_size,
    q_size, q_blocks, r_size, s_size, x_strides_b_c, x_stride_h, x_stride_w, y_strides_b_c,
    y_stride_p, y_stride_q, BLOCK_B_C: tl.constexpr, BLOCK_Q: tl.constexpr, BLOCK_S: tl.constexpr,
    LIMIT_S: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, q_runs,
    RUN_LENGTH: tl.constexpr, RUN_BLOCK: tl.constexpr, WHOLE_RUNS: tl.constexpr,
    COLUMN_STEP: tl.constexpr, COLUMN_OFFSETS, Q_STEP: tl.constexpr, Q_OFFSETS,
    X_VECTOR: tl.constexpr, Y_VECTOR: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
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

    p = p_q_run // q_runs
    # column = index(Q) * stride + index(S) - padding
    column = slides.positions(q_run * COLUMN_STEP, COLUMN_OFFSETS, [BLOCK_Q, BLOCK_S, RUN_BLOCK])
    x_b_c = tiles.offset(b_c, b_c_shape, x_strides_b_c)
    mask = b_c_mask[:, None] & p_q_run_mask[None, :]
    y = tl.full([BLOCK_B_C, BLOCK_Q, RUN_BLOCK], float("-inf"), FLOAT)
    for r_step in tl.range(r_size, loop_unroll_factor=UNROLL):
        r = tl.cast(r_step, INDEX)
        # row = index(P) * stride + index(R) - padding
        row = p * stride + r - padding
        # y = max(at(x, H=row, W=column, fill=-inf), R, S)
        x_in_range = (row >= 0) & (row < h_count)
        x_ptrs = x_ptr + x_b_c[:, None] + (row * x_stride_h)[None, :]
        x_runs = slides.load(
            x_ptrs,
            mask & x_in_range[None, :],
            (q_run * COLUMN_STEP)[None, :],
            COLUMN_OFFSETS,
            w_count,
            x_stride_w,
            X_VECTOR,
            [BLOCK_B_C, BLOCK_Q, BLOCK_S, RUN_BLOCK],
            other=0.0,
        )
        at_x = conversions.widen(x_runs, FLOAT)
        and_row = ((row >= 0) & (row < h_count))[:, None, None] & ((column >= 0) & (column < w_count))
        y = slides.chain(words.maximum, y, at_x, and_row[None, :, :, :], -2, s_size)

    y_b_c = tiles.offset(b_c, b_c_shape, y_strides_b_c)
    y_ptrs = y_ptr + y_b_c[:, None] + (p * y_stride_p)[None, :]
    mask_2 = b_c_mask[:, None] & p_q_run_mask[None, :]
    slides.store(y_ptrs, (q_run * Q_STEP)[None, :], y, mask_2, in_run, y_stride_q, Y_VECTOR)


@triton.jit
def max_pool2d_forward_looped(
    x_ptr, y_ptr, stride, clamp_padding, and_padding, add_h_count_2, and_h_count, add_w_count,
    and_w_count, padding, h_count, w_count, b_c_size, b_c_shape, p_size, p_blocks, q_size, q_blocks,
    r_size, r_blocks, s_size, s_blocks, x_strides_b_c, x_stride_h, x_stride_w, y_strides_b_c,
    y_stride_p, y_stride_q, BLOCK_B_C: tl.constexpr, BLOCK_P: tl.constexpr, BLOCK_Q: tl.constexpr,
    BLOCK_R: tl.constexpr, BLOCK_S: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_S: tl.constexpr, WIDTH_S: tl.constexpr, SCATTERED: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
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

    # row = index(P) * stride + index(R) - padding
    mul_p = p * stride
    clamp_p = words.clamp(
        tl.cast(mul_p, tl.int64),
        tl.full([], -288230376151711744, tl.int64),
        tl.full([], 288230376151711744, tl.int64),
    )
    r_first = tl.maximum(
        0,
        tl.where(and_padding, tl.min(tl.where(p_mask, clamp_padding - clamp_p, r_size)), 0),
    )
    r_first_2 = tl.minimum(r_first, r_size).to(INDEX)
    r_end = tl.minimum(
        r_size,
        tl.where(and_h_count, tl.max(tl.where(p_mask, add_h_count_2 - clamp_p, 0)), r_size),
    )
    r_end_2 = tl.maximum(r_end, 0).to(INDEX)
    # column = index(Q) * stride + index(S) - padding
    mul_q = q * stride
    clamp_q = words.clamp(
        tl.cast(mul_q, tl.int64),
        tl.full([], -288230376151711744, tl.int64),
        tl.full([], 288230376151711744, tl.int64),
    )
    s_first = tl.maximum(
        0,
        tl.where(and_padding, tl.min(tl.where(q_mask, clamp_padding - clamp_q, s_size)), 0),
    )
    s_first_2 = tl.minimum(s_first, s_size).to(INDEX)
    s_end = tl.minimum(
        s_size,
        tl.where(and_w_count, tl.max(tl.where(q_mask, add_w_count - clamp_q, 0)), s_size),
    )
    s_end_2 = tl.maximum(s_end, 0).to(INDEX)
    x_b_c = tiles.offset(b_c, b_c_shape, x_strides_b_c)
    where_row_max = tl.full([BLOCK_B_C, BLOCK_P, BLOCK_Q, BLOCK_R, LANES_S], float("-inf"), FLOAT)
    for r_step in tl.range(r_first_2 // BLOCK_R, tl.cdiv(r_end_2, BLOCK_R)):
        r = r_step * BLOCK_R + tl.arange(0, BLOCK_R)
        r_mask = r < r_size
        # row = index(P) * stride + index(R) - padding
        row = mul_p[:, None] + r[None, :] - padding
        for s_step in tl.range(s_first_2 // BLOCK_S, tl.cdiv(s_end_2, BLOCK_S), num_stages=STAGES, loop_unroll_factor=UNROLL):
            s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
            s_mask = s < s_size
            # column = index(Q) * stride + index(S) - padding
            column = mul_q[:, None] + s[None, :] - padding
            # y = max(at(x, H=row, W=column, fill=-inf), R, S)
            x_in_range = ((row >= 0) & (row < h_count))[:, None, :, None] & ((column >= 0) & (column < w_count))[None, :, None, :]
            x_ptrs = x_ptr + x_b_c[:, None, None, None, None] + (row * x_stride_h)[None, :, None, :, None] + (column * x_stride_w)[None, None, :, None, :]
            mask = b_c_mask[:, None, None, None, None] & p_mask[None, :, None, None, None] & q_mask[None, None, :, None, None] & r_mask[None, None, None, :, None] & s_mask[None, None, None, None, :]
            at_x = conversions.widen(
                tiles.gather(x_ptrs, mask=mask & x_in_range[None, :, :, :, :], FLAT=SCATTERED),
                FLOAT,
            )
            and_row = ((row >= 0) & (row < h_count))[:, None, :, None] & ((column >= 0) & (column < w_count))[None, :, None, :]
            mask_2 = r_mask[:, None] & s_mask[None, :]
            where_row_max = words.maximum(
                where_row_max,
                tiles.fold(words.max_along, tl.where(mask_2[None, None, None, :, :], tl.where(and_row[None, :, :, :, :], at_x, float("-inf")), float("-inf")), 4, LANES_S, WIDTH_S),
            )
    y = words.max_along(words.max_along(where_row_max, 4), 3)

    y_b_c = tiles.offset(b_c, b_c_shape, y_strides_b_c)
    y_ptrs = y_ptr + y_b_c[:, None, None] + (p * y_stride_p)[None, :, None] + (q * y_stride_q)[None, None, :]
    mask_3 = b_c_mask[:, None, None] & p_mask[None, :, None] & q_mask[None, None, :]
    tiles.store(y_ptrs, y, mask=mask_3)


@triton.jit
def max_pool2d_forward_split(
    x_ptr, y_parts_ptr, stride, clamp_padding, and_padding, add_h_count_2, and_h_count, add_w_count,
    and_w_count, padding, h_count, w_count, b_c_size, b_c_shape, p_size, p_blocks, q_size, q_blocks,
    r_size, r_blocks, r_parts, s_size, s_blocks, s_parts, x_strides_b_c, x_stride_h, x_stride_w,
    y_parts_strides_b_c, y_parts_stride_p, y_parts_stride_q, y_parts_stride_r_piece,
    y_parts_stride_s_piece, BLOCK_B_C: tl.constexpr, BLOCK_P: tl.constexpr, BLOCK_Q: tl.constexpr,
    BLOCK_R: tl.constexpr, BLOCK_S: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_S: tl.constexpr, WIDTH_S: tl.constexpr, SCATTERED: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    s_part = program % s_parts
    r_part = program // s_parts % r_parts
    q_step = program // s_parts // r_parts % q_blocks
    p_step = program // s_parts // r_parts // q_blocks % p_blocks
    b_c_step = program // s_parts // r_parts // q_blocks // p_blocks
    b_c = b_c_step * BLOCK_B_C + tl.arange(0, BLOCK_B_C)
    b_c_mask = b_c < b_c_size
    p = p_step * BLOCK_P + tl.arange(0, BLOCK_P)
    p_mask = p < p_size
    q = q_step * BLOCK_Q + tl.arange(0, BLOCK_Q)
    q_mask = q < q_size

    # row = index(P) * stride + index(R) - padding
    mul_p = p * stride
    clamp_p = words.clamp(
        tl.cast(mul_p, tl.int64),
        tl.full([], -288230376151711744, tl.int64),
        tl.full([], 288230376151711744, tl.int64),
    )
    r_first = tl.maximum(
        0,
        tl.where(and_padding, tl.min(tl.where(p_mask, clamp_padding - clamp_p, r_size)), 0),
    )
    r_first_2 = tl.minimum(r_first, r_size).to(INDEX)
    r_end = tl.minimum(
        r_size,
        tl.where(and_h_count, tl.max(tl.where(p_mask, add_h_count_2 - clamp_p, 0)), r_size),
    )
    r_end_2 = tl.maximum(r_end, 0).to(INDEX)
    # column = index(Q) * stride + index(S) - padding
    mul_q = q * stride
    clamp_q = words.clamp(
        tl.cast(mul_q, tl.int64),
        tl.full([], -288230376151711744, tl.int64),
        tl.full([], 288230376151711744, tl.int64),
    )
    s_first = tl.maximum(
        0,
        tl.where(and_padding, tl.min(tl.where(q_mask, clamp_padding - clamp_q, s_size)), 0),
    )
    s_first_2 = tl.minimum(s_first, s_size).to(INDEX)
    s_end = tl.minimum(
        s_size,
        tl.where(and_w_count, tl.max(tl.where(q_mask, add_w_count - clamp_q, 0)), s_size),
    )
    s_end_2 = tl.maximum(s_end, 0).to(INDEX)
    x_b_c = tiles.offset(b_c, b_c_shape, x_strides_b_c)
    where_row_max = tl.full([BLOCK_B_C, BLOCK_P, BLOCK_Q, BLOCK_R, LANES_S], float("-inf"), FLOAT)
    for r_step in tl.range(r_first_2 // BLOCK_R + r_part, tl.cdiv(r_end_2, BLOCK_R), r_parts):
        r = r_step * BLOCK_R + tl.arange(0, BLOCK_R)
        r_mask = r < r_size
        # row = index(P) * stride + index(R) - padding
        row = mul_p[:, None] + r[None, :] - padding
        for s_step in tl.range(s_first_2 // BLOCK_S + s_part, tl.cdiv(s_end_2, BLOCK_S), s_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
            s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
            s_mask = s < s_size
            # column = index(Q) * stride + index(S) - padding
            column = mul_q[:, None] + s[None, :] - padding
            # y = max(at(x, H=row, W=column, fill=-inf), R, S)
            x_in_range = ((row >= 0) & (row < h_count))[:, None, :, None] & ((column >= 0) & (column < w_count))[None, :, None, :]
            x_ptrs = x_ptr + x_b_c[:, None, None, None, None] + (row * x_stride_h)[None, :, None, :, None] + (column * x_stride_w)[None, None, :, None, :]
            mask = b_c_mask[:, None, None, None, None] & p_mask[None, :, None, None, None] & q_mask[None, None, :, None, None] & r_mask[None, None, None, :, None] & s_mask[None, None, None, None, :]
            at_x = conversions.widen(
                tiles.gather(x_ptrs, mask=mask & x_in_range[None, :, :, :, :], FLAT=SCATTERED),
                FLOAT,
            )
            and_row = ((row >= 0) & (row < h_count))[:, None, :, None] & ((column >= 0) & (column < w_count))[None, :, None, :]
            mask_2 = r_mask[:, None] & s_mask[None, :]
            where_row_max = words.maximum(
                where_row_max,
                tiles.fold(words.max_along, tl.where(mask_2[None, None, None, :, :], tl.where(and_row[None, :, :, :, :], at_x, float("-inf")), float("-inf")), 4, LANES_S, WIDTH_S),
            )
    y = words.max_along(words.max_along(where_row_max, 4), 3)

    y_parts_b_c = tiles.offset(b_c, b_c_shape, y_parts_strides_b_c)
    y_parts_ptrs = y_parts_ptr + r_part * y_parts_stride_r_piece + s_part * y_parts_stride_s_piece + y_parts_b_c[:, None, None] + (p * y_parts_stride_p)[None, :, None] + (q * y_parts_stride_q)[None, None, :]
    mask_3 = b_c_mask[:, None, None] & p_mask[None, :, None] & q_mask[None, None, :]
    tiles.store(y_parts_ptrs, y, mask=mask_3)


@triton.jit
def max_pool2d_forward_split_finish(
    y_parts_ptr, y_ptr, r_piece_s_piece_size, r_piece_s_piece_shape, r_piece_s_piece_blocks,
    b_c_p_q_size, b_c_p_q_shape, y_parts_strides_r_piece_s_piece, y_parts_strides_b_c_p_q,
    y_strides_b_c_p_q, BLOCK_R_PIECE_S_PIECE: tl.constexpr, BLOCK_B_C_P_Q: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_R_PIECE_S_PIECE: tl.constexpr,
    WIDTH_R_PIECE_S_PIECE: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    b_c_p_q_step = tl.program_id(0).to(INDEX)
    b_c_p_q = b_c_p_q_step * BLOCK_B_C_P_Q + tl.arange(0, BLOCK_B_C_P_Q)
    b_c_p_q_mask = b_c_p_q < b_c_p_q_size

    y_parts_b_c_p_q = tiles.offset(b_c_p_q, b_c_p_q_shape, y_parts_strides_b_c_p_q)
    y_parts_max = tl.full([LANES_R_PIECE_S_PIECE, BLOCK_B_C_P_Q], float("-inf"), FLOAT)
    for r_piece_s_piece_step in tl.range(r_piece_s_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        r_piece_s_piece = r_piece_s_piece_step * BLOCK_R_PIECE_S_PIECE + tl.arange(0, BLOCK_R_PIECE_S_PIECE)
        r_piece_s_piece_mask = r_piece_s_piece < r_piece_s_piece_size
        y_parts_r_piece_s_piece = tiles.offset(
            r_piece_s_piece,
            r_piece_s_piece_shape,
            y_parts_strides_r_piece_s_piece,
        )
        y_parts_ptrs = y_parts_ptr + y_parts_r_piece_s_piece[:, None] + y_parts_b_c_p_q[None, :]
        mask = r_piece_s_piece_mask[:, None] & b_c_p_q_mask[None, :]
        y_parts = conversions.widen(tl.load(y_parts_ptrs, mask=mask), FLOAT)
        # y = max(at(x, H=row, W=column, fill=-inf), R, S)
        y_parts_max = words.maximum(
            y_parts_max,
            tiles.fold(words.max_along, tl.where(r_piece_s_piece_mask[:, None], y_parts, float("-inf")), 0, LANES_R_PIECE_S_PIECE, WIDTH_R_PIECE_S_PIECE),
        )
    y = words.max_along(y_parts_max, 0)

    y_b_c_p_q = tiles.offset(b_c_p_q, b_c_p_q_shape, y_strides_b_c_p_q)
    tiles.store(y_ptr + y_b_c_p_q, y, mask=b_c_p_q_mask)


@triton.jit
def max_pool2d_backward1_sliding(
    x_ptr, y_ptr, d_y_ptr, cast_d_y_ptr, q_count, w_count, stride, padding, h_count, b_c_size,
    b_c_shape, b_c_blocks, p_size, q_size, q_blocks, r_size, s_size, x_strides_b_c, x_stride_h,
    x_stride_w, y_strides_b_c, y_stride_p, y_stride_q, d_y_strides_b_c, d_y_stride_p, d_y_stride_q,
    cast_d_y_strides_b_c, cast_d_y_stride_p, cast_d_y_stride_q, BLOCK_B_C: tl.constexpr,
    BLOCK_Q: tl.constexpr, BLOCK_S: tl.constexpr, LIMIT_S: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, q_runs, RUN_LENGTH: tl.constexpr, RUN_BLOCK: tl.constexpr,
    WHOLE_RUNS: tl.constexpr, COLUMN_STEP: tl.constexpr, COLUMN_OFFSETS, Q_STEP: tl.constexpr,
    Q_OFFSETS, X_VECTOR: tl.constexpr, Y_VECTOR: tl.constexpr, D_Y_VECTOR: tl.constexpr,
    CAST_D_Y_VECTOR: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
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

    p = p_q_run // q_runs
    # column = index(Q) * stride + index(S) - padding
    column = slides.positions(q_run * COLUMN_STEP, COLUMN_OFFSETS, [BLOCK_Q, BLOCK_S, RUN_BLOCK])
    x_b_c = tiles.offset(b_c, b_c_shape, x_strides_b_c)
    mask = b_c_mask[:, None] & p_q_run_mask[None, :]
    y_b_c = tiles.offset(b_c, b_c_shape, y_strides_b_c)
    y_ptrs = y_ptr + y_b_c[:, None] + (p * y_stride_p)[None, :]
    mask_2 = b_c_mask[:, None] & p_q_run_mask[None, :]
    y_runs = slides.load(
        y_ptrs,
        mask_2,
        (q_run * Q_STEP)[None, :],
        Q_OFFSETS,
        q_count,
        y_stride_q,
        Y_VECTOR,
        [BLOCK_B_C, BLOCK_Q, RUN_BLOCK],
    )
    y = conversions.widen(y_runs, FLOAT)
    sum_row = tl.full([BLOCK_B_C, BLOCK_Q, RUN_BLOCK], 0.0, FLOAT)
    for r_step in tl.range(r_size, loop_unroll_factor=UNROLL):
        r = tl.cast(r_step, INDEX)
        # row = index(P) * stride + index(R) - padding
        row = p * stride + r - padding
        # y = max(at(x, H=row, W=column, fill=-inf), R, S)
        x_in_range = (row >= 0) & (row < h_count)
        x_ptrs = x_ptr + x_b_c[:, None] + (row * x_stride_h)[None, :]
        x_runs = slides.load(
            x_ptrs,
            mask & x_in_range[None, :],
            (q_run * COLUMN_STEP)[None, :],
            COLUMN_OFFSETS,
            w_count,
            x_stride_w,
            X_VECTOR,
            [BLOCK_B_C, BLOCK_Q, BLOCK_S, RUN_BLOCK],
            other=0.0,
        )
        at_x = conversions.widen(x_runs, FLOAT)
        and_row = ((row >= 0) & (row < h_count))[:, None, None] & ((column >= 0) & (column < w_count))
        # gradient of y = max(at(x, H=row, W=column, fill=-inf), R, S)
        eq_row = tl.where(and_row[None, :, :, :], at_x, float("-inf")) == y[:, :, None, :]
        sum_row = slides.chain(slides.add, sum_row, eq_row.to(FLOAT), True, -2, s_size)

    d_y_b_c = tiles.offset(b_c, b_c_shape, d_y_strides_b_c)
    d_y_ptrs = d_y_ptr + d_y_b_c[:, None] + (p * d_y_stride_p)[None, :]
    d_y_runs = slides.load(
        d_y_ptrs,
        mask_2,
        (q_run * Q_STEP)[None, :],
        Q_OFFSETS,
        q_count,
        d_y_stride_q,
        D_Y_VECTOR,
        [BLOCK_B_C, BLOCK_Q, RUN_BLOCK],
    )
    d_y = conversions.widen(d_y_runs, FLOAT)
    # gradient of y = max(at(x, H=row, W=column, fill=-inf), R, S)
    cast_d_y = conversions.round_to(d_y / sum_row, T, FLOAT)
    cast_d_y_b_c = tiles.offset(b_c, b_c_shape, cast_d_y_strides_b_c)
    cast_d_y_ptrs = cast_d_y_ptr + cast_d_y_b_c[:, None] + (p * cast_d_y_stride_p)[None, :]
    slides.store(
        cast_d_y_ptrs,
        (q_run * Q_STEP)[None, :],
        cast_d_y,
        mask_2,
        in_run,
        cast_d_y_stride_q,
        CAST_D_Y_VECTOR,
    )


@triton.jit
def max_pool2d_backward1_looped(
    x_ptr, y_ptr, d_y_ptr, cast_d_y_ptr, stride, padding, h_count, w_count, b_c_size, b_c_shape,
    p_size, p_blocks, q_size, q_blocks, r_size, r_blocks, s_size, s_blocks, x_strides_b_c,
    x_stride_h, x_stride_w, y_strides_b_c, y_stride_p, y_stride_q, d_y_strides_b_c, d_y_stride_p,
    d_y_stride_q, cast_d_y_strides_b_c, cast_d_y_stride_p, cast_d_y_stride_q,
    BLOCK_B_C: tl.constexpr, BLOCK_P: tl.constexpr, BLOCK_Q: tl.constexpr, BLOCK_R: tl.constexpr,
    BLOCK_S: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_S: tl.constexpr,
    WIDTH_S: tl.constexpr, SCATTERED: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
    T: tl.constexpr,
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

    x_b_c = tiles.offset(b_c, b_c_shape, x_strides_b_c)
    y_b_c = tiles.offset(b_c, b_c_shape, y_strides_b_c)
    y_ptrs = y_ptr + y_b_c[:, None, None] + (p * y_stride_p)[None, :, None] + (q * y_stride_q)[None, None, :]
    mask_2 = b_c_mask[:, None, None] & p_mask[None, :, None] & q_mask[None, None, :]
    y = conversions.widen(tl.load(y_ptrs, mask=mask_2), FLOAT)
    row_sum = tl.full([BLOCK_B_C, BLOCK_P, BLOCK_Q, BLOCK_R, LANES_S], 0.0, FLOAT)
    for r_step in tl.range(r_blocks):
        r = r_step * BLOCK_R + tl.arange(0, BLOCK_R)
        r_mask = r < r_size
        # row = index(P) * stride + index(R) - padding
        row = (p * stride)[:, None] + r[None, :] - padding
        for s_step in tl.range(s_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
            s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
            s_mask = s < s_size
            # column = index(Q) * stride + index(S) - padding
            column = (q * stride)[:, None] + s[None, :] - padding
            # y = max(at(x, H=row, W=column, fill=-inf), R, S)
            x_in_range = ((row >= 0) & (row < h_count))[:, None, :, None] & ((column >= 0) & (column < w_count))[None, :, None, :]
            x_ptrs = x_ptr + x_b_c[:, None, None, None, None] + (row * x_stride_h)[None, :, None, :, None] + (column * x_stride_w)[None, None, :, None, :]
            mask = b_c_mask[:, None, None, None, None] & p_mask[None, :, None, None, None] & q_mask[None, None, :, None, None] & r_mask[None, None, None, :, None] & s_mask[None, None, None, None, :]
            at_x = conversions.widen(
                tiles.gather(x_ptrs, mask=mask & x_in_range[None, :, :, :, :], FLAT=SCATTERED),
                FLOAT,
            )
            and_row = ((row >= 0) & (row < h_count))[:, None, :, None] & ((column >= 0) & (column < w_count))[None, :, None, :]
            # gradient of y = max(at(x, H=row, W=column, fill=-inf), R, S)
            eq_row = tl.where(and_row[None, :, :, :, :], at_x, float("-inf")) == y[:, :, :, None, None]
            mask_3 = r_mask[:, None] & s_mask[None, :]
            row_sum = row_sum + tiles.fold(tl.sum, tl.where(mask_3[None, None, None, :, :], eq_row.to(FLOAT), 0.0), 4, LANES_S, WIDTH_S)
    sum_row = tl.sum(tl.sum(row_sum, 4), 3)

    d_y_b_c = tiles.offset(b_c, b_c_shape, d_y_strides_b_c)
    d_y_ptrs = d_y_ptr + d_y_b_c[:, None, None] + (p * d_y_stride_p)[None, :, None] + (q * d_y_stride_q)[None, None, :]
    d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask_2), FLOAT)
    # gradient of y = max(at(x, H=row, W=column, fill=-inf), R, S)
    cast_d_y = conversions.round_to(d_y / sum_row, T, FLOAT)
    cast_d_y_b_c = tiles.offset(b_c, b_c_shape, cast_d_y_strides_b_c)
    cast_d_y_ptrs = cast_d_y_ptr + cast_d_y_b_c[:, None, None] + (p * cast_d_y_stride_p)[None, :, None] + (q * cast_d_y_stride_q)[None, None, :]
    tiles.store(cast_d_y_ptrs, cast_d_y, mask=mask_2)


@triton.jit
def max_pool2d_backward1_split(
    x_ptr, y_ptr, sum_row_parts_ptr, stride, padding, h_count, w_count, b_c_size, b_c_shape, p_size,
    p_blocks, q_size, q_blocks, r_size, r_blocks, r_parts, s_size, s_blocks, s_parts, x_strides_b_c,
    x_stride_h, x_stride_w, y_strides_b_c, y_stride_p, y_stride_q, sum_row_parts_strides_b_c,
    sum_row_parts_stride_p, sum_row_parts_stride_q, sum_row_parts_stride_r_piece,
    sum_row_parts_stride_s_piece, BLOCK_B_C: tl.constexpr, BLOCK_P: tl.constexpr,
    BLOCK_Q: tl.constexpr, BLOCK_R: tl.constexpr, BLOCK_S: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_S: tl.constexpr, WIDTH_S: tl.constexpr, SCATTERED: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    s_part = program % s_parts
    r_part = program // s_parts % r_parts
    q_step = program // s_parts // r_parts % q_blocks
    p_step = program // s_parts // r_parts // q_blocks % p_blocks
    b_c_step = program // s_parts // r_parts // q_blocks // p_blocks
    b_c = b_c_step * BLOCK_B_C + tl.arange(0, BLOCK_B_C)
    b_c_mask = b_c < b_c_size
    p = p_step * BLOCK_P + tl.arange(0, BLOCK_P)
    p_mask = p < p_size
    q = q_step * BLOCK_Q + tl.arange(0, BLOCK_Q)
    q_mask = q < q_size

    x_b_c = tiles.offset(b_c, b_c_shape, x_strides_b_c)
    y_b_c = tiles.offset(b_c, b_c_shape, y_strides_b_c)
    y_ptrs = y_ptr + y_b_c[:, None, None] + (p * y_stride_p)[None, :, None] + (q * y_stride_q)[None, None, :]
    mask_2 = b_c_mask[:, None, None] & p_mask[None, :, None] & q_mask[None, None, :]
    y = conversions.widen(tl.load(y_ptrs, mask=mask_2), FLOAT)
    row_sum = tl.full([BLOCK_B_C, BLOCK_P, BLOCK_Q, BLOCK_R, LANES_S], 0.0, FLOAT)
    for r_step in tl.range(r_part, r_blocks, r_parts):
        r = r_step * BLOCK_R + tl.arange(0, BLOCK_R)
        r_mask = r < r_size
        # row = index(P) * stride + index(R) - padding
        row = (p * stride)[:, None] + r[None, :] - padding
        for s_step in tl.range(s_part, s_blocks, s_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
            s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
            s_mask = s < s_size
            # column = index(Q) * stride + index(S) - padding
            column = (q * stride)[:, None] + s[None, :] - padding
            # y = max(at(x, H=row, W=column, fill=-inf), R, S)
            x_in_range = ((row >= 0) & (row < h_count))[:, None, :, None] & ((column >= 0) & (column < w_count))[None, :, None, :]
            x_ptrs = x_ptr + x_b_c[:, None, None, None, None] + (row * x_stride_h)[None, :, None, :, None] + (column * x_stride_w)[None, None, :, None, :]
            mask = b_c_mask[:, None, None, None, None] & p_mask[None, :, None, None, None] & q_mask[None, None, :, None, None] & r_mask[None, None, None, :, None] & s_mask[None, None, None, None, :]
            at_x = conversions.widen(
                tiles.gather(x_ptrs, mask=mask & x_in_range[None, :, :, :, :], FLAT=SCATTERED),
                FLOAT,
            )
            and_row = ((row >= 0) & (row < h_count))[:, None, :, None] & ((column >= 0) & (column < w_count))[None, :, None, :]
            # gradient of y = max(at(x, H=row, W=column, fill=-inf), R, S)
            eq_row = tl.where(and_row[None, :, :, :, :], at_x, float("-inf")) == y[:, :, :, None, None]
            mask_3 = r_mask[:, None] & s_mask[None, :]
            row_sum = row_sum + tiles.fold(tl.sum, tl.where(mask_3[None, None, None, :, :], eq_row.to(FLOAT), 0.0), 4, LANES_S, WIDTH_S)
    sum_row = tl.sum(tl.sum(row_sum, 4), 3)

    sum_row_parts_b_c = tiles.offset(b_c, b_c_shape, sum_row_parts_strides_b_c)
    sum_row_parts_ptrs = sum_row_parts_ptr + r_part * sum_row_parts_stride_r_piece + s_part * sum_row_parts_stride_s_piece + sum_row_parts_b_c[:, None, None] + (p * sum_row_parts_stride_p)[None, :, None] + (q * sum_row_parts_stride_q)[None, None, :]
    tiles.store(sum_row_parts_ptrs, sum_row, mask=mask_2)


@triton.jit
def max_pool2d_backward1_split_finish(
    sum_row_parts_ptr, d_y_ptr, cast_d_y_ptr, r_piece_s_piece_size, r_piece_s_piece_shape,
    r_piece_s_piece_blocks, b_c_p_q_size, b_c_p_q_shape, sum_row_parts_strides_r_piece_s_piece,
    sum_row_parts_strides_b_c_p_q, d_y_strides_b_c_p_q, cast_d_y_strides_b_c_p_q,
    BLOCK_R_PIECE_S_PIECE: tl.constexpr, BLOCK_B_C_P_Q: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_R_PIECE_S_PIECE: tl.constexpr, WIDTH_R_PIECE_S_PIECE: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    b_c_p_q_step = tl.program_id(0).to(INDEX)
    b_c_p_q = b_c_p_q_step * BLOCK_B_C_P_Q + tl.arange(0, BLOCK_B_C_P_Q)
    b_c_p_q_mask = b_c_p_q < b_c_p_q_size

    sum_row_parts_b_c_p_q = tiles.offset(b_c_p_q, b_c_p_q_shape, sum_row_parts_strides_b_c_p_q)
    sum_row_parts_sum = tl.full([LANES_R_PIECE_S_PIECE, BLOCK_B_C_P_Q], 0.0, FLOAT)
    for r_piece_s_piece_step in tl.range(r_piece_s_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        r_piece_s_piece = r_piece_s_piece_step * BLOCK_R_PIECE_S_PIECE + tl.arange(0, BLOCK_R_PIECE_S_PIECE)
        r_piece_s_piece_mask = r_piece_s_piece < r_piece_s_piece_size
        sum_row_parts_r_piece_s_piece = tiles.offset(
            r_piece_s_piece,
            r_piece_s_piece_shape,
            sum_row_parts_strides_r_piece_s_piece,
        )
        sum_row_parts_ptrs = sum_row_parts_ptr + sum_row_parts_r_piece_s_piece[:, None] + sum_row_parts_b_c_p_q[None, :]
        mask = r_piece_s_piece_mask[:, None] & b_c_p_q_mask[None, :]
        sum_row_parts = conversions.widen(tl.load(sum_row_parts_ptrs, mask=mask), FLOAT)
        # gradient of y = max(at(x, H=row, W=column, fill=-inf), R, S)
        sum_row_parts_sum = sum_row_parts_sum + tiles.fold(tl.sum, tl.where(r_piece_s_piece_mask[:, None], sum_row_parts, 0.0), 0, LANES_R_PIECE_S_PIECE, WIDTH_R_PIECE_S_PIECE)
    sum_row = tl.sum(sum_row_parts_sum, 0)

    d_y_b_c_p_q = tiles.offset(b_c_p_q, b_c_p_q_shape, d_y_strides_b_c_p_q)
    d_y = conversions.widen(tl.load(d_y_ptr + d_y_b_c_p_q, mask=b_c_p_q_mask), FLOAT)
    # gradient of y = max(at(x, H=row, W=column, fill=-inf), R, S)
    cast_d_y = conversions.round_to(d_y / sum_row, T, FLOAT)
    cast_d_y_b_c_p_q = tiles.offset(b_c_p_q, b_c_p_q_shape, cast_d_y_strides_b_c_p_q)
    tiles.store(cast_d_y_ptr + cast_d_y_b_c_p_q, cast_d_y, mask=b_c_p_q_mask)


@triton.jit
def max_pool2d_backward2_sliding(
    y_ptr, x_ptr, cast_d_y_ptr, d_x_ptr, q_count, w_count, padding, stride, gt_h_count, eq_stride,
    p_count, r_count, s_count, b_c_size, b_c_shape, b_c_blocks, h_size, w_size, w_blocks,
    p_back_size, q_back_size, y_strides_b_c, y_stride_p, y_stride_q, x_strides_b_c, x_stride_h,
    x_stride_w, cast_d_y_strides_b_c, cast_d_y_stride_p, cast_d_y_stride_q, d_x_strides_b_c,
    d_x_stride_h, d_x_stride_w, BLOCK_B_C: tl.constexpr, BLOCK_W: tl.constexpr,
    BLOCK_Q_BACK: tl.constexpr, LIMIT_Q_BACK: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, w_runs, RUN_LENGTH: tl.constexpr, RUN_BLOCK: tl.constexpr,
    WHOLE_RUNS: tl.constexpr, SUB_W_STEP: tl.constexpr, SUB_W_OFFSETS,
    ADD_Q_BACK_STEP: tl.constexpr, ADD_Q_BACK_OFFSETS, W_STEP: tl.constexpr, W_OFFSETS,
    Y_VECTOR: tl.constexpr, X_VECTOR: tl.constexpr, CAST_D_Y_VECTOR: tl.constexpr,
    D_X_VECTOR: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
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
    # gradient of y = max(at(x, H=row, W=column, fill=-inf), R, S)
    add_h = h + padding
    if eq_stride:
        tl.device_assert(
            tl.where(gt_h_count, tl.cast(stride, tl.int64) != 0, True),
            "integer division by zero",
        )
    sub_w = slides.positions(w_run * SUB_W_STEP, SUB_W_OFFSETS, [BLOCK_W, BLOCK_Q_BACK, RUN_BLOCK])
    add_q_back = slides.positions(
        tl.zeros([], INDEX),
        ADD_Q_BACK_OFFSETS,
        [BLOCK_Q_BACK, RUN_BLOCK],
    )
    y_b_c = tiles.offset(b_c, b_c_shape, y_strides_b_c)
    mask = b_c_mask[:, None] & h_w_run_mask[None, :]
    x_b_c = tiles.offset(b_c, b_c_shape, x_strides_b_c)
    x_ptrs = x_ptr + x_b_c[:, None] + (h * x_stride_h)[None, :]
    mask_2 = b_c_mask[:, None] & h_w_run_mask[None, :]
    x_runs = slides.load(
        x_ptrs,
        mask_2,
        (w_run * W_STEP)[None, :],
        W_OFFSETS,
        w_count,
        x_stride_w,
        X_VECTOR,
        [BLOCK_B_C, BLOCK_W, RUN_BLOCK],
    )
    x = conversions.widen(x_runs, FLOAT)
    cast_d_y_b_c = tiles.offset(b_c, b_c_shape, cast_d_y_strides_b_c)
    d_x = tl.full([BLOCK_B_C, BLOCK_W, RUN_BLOCK], 0.0, FLOAT)
    for p_back_step in tl.range(p_back_size, loop_unroll_factor=UNROLL):
        p_back = tl.cast(p_back_step, INDEX)
        # gradient of y = max(at(x, H=row, W=column, fill=-inf), R, S)
        sub_h = words.floordiv(add_h, stride) - p_back
        and_h = (sub_h >= 0) & (sub_h < p_count) & (stride * p_back + words.mod(add_h, stride) < r_count)
        and_h_2 = and_h[:, None, None] & (sub_w >= 0) & (sub_w < q_count) & (add_q_back < s_count)[None, :, :]
        # y = max(at(x, H=row, W=column, fill=-inf), R, S)
        y_in_range = (sub_h >= 0) & (sub_h < p_count)
        y_ptrs = y_ptr + y_b_c[:, None] + (sub_h * y_stride_p)[None, :]
        y_runs = slides.load(
            y_ptrs,
            mask & y_in_range[None, :],
            (w_run * SUB_W_STEP)[None, :],
            SUB_W_OFFSETS,
            q_count,
            y_stride_q,
            Y_VECTOR,
            [BLOCK_B_C, BLOCK_W, BLOCK_Q_BACK, RUN_BLOCK],
            other=0.0,
        )
        at_y = conversions.widen(y_runs, FLOAT)
        # gradient of y = max(at(x, H=row, W=column, fill=-inf), R, S)
        cast_d_y_ptrs = cast_d_y_ptr + cast_d_y_b_c[:, None] + (sub_h * cast_d_y_stride_p)[None, :]
        cast_d_y_runs = slides.load(
            cast_d_y_ptrs,
            mask & y_in_range[None, :],
            (w_run * SUB_W_STEP)[None, :],
            SUB_W_OFFSETS,
            q_count,
            cast_d_y_stride_q,
            CAST_D_Y_VECTOR,
            [BLOCK_B_C, BLOCK_W, BLOCK_Q_BACK, RUN_BLOCK],
            other=0.0,
        )
        at_cast_d_y = conversions.widen(cast_d_y_runs, FLOAT)
        d_x = slides.chain(
            slides.add,
            d_x,
            at_cast_d_y * (x[:, :, None, :] == at_y).to(FLOAT),
            and_h_2[None, :, :, :],
            -2,
            q_back_size,
        )

    d_x_b_c = tiles.offset(b_c, b_c_shape, d_x_strides_b_c)
    d_x_ptrs = d_x_ptr + d_x_b_c[:, None] + (h * d_x_stride_h)[None, :]
    slides.store(d_x_ptrs, (w_run * W_STEP)[None, :], d_x, mask_2, in_run, d_x_stride_w, D_X_VECTOR)


@triton.jit
def max_pool2d_backward2_looped(
    y_ptr, x_ptr, cast_d_y_ptr, d_x_ptr, padding, stride, gt_h_count, eq_stride, p_count,
    gt_w_count, q_count, r_count, s_count, b_c_size, b_c_shape, h_size, h_blocks, w_size, w_blocks,
    p_back_size, p_back_blocks, q_back_size, q_back_blocks, y_strides_b_c, y_stride_p, y_stride_q,
    x_strides_b_c, x_stride_h, x_stride_w, cast_d_y_strides_b_c, cast_d_y_stride_p,
    cast_d_y_stride_q, d_x_strides_b_c, d_x_stride_h, d_x_stride_w, BLOCK_B_C: tl.constexpr,
    BLOCK_H: tl.constexpr, BLOCK_W: tl.constexpr, BLOCK_P_BACK: tl.constexpr,
    BLOCK_Q_BACK: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_Q_BACK: tl.constexpr, WIDTH_Q_BACK: tl.constexpr, SCATTERED: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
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

    # gradient of y = max(at(x, H=row, W=column, fill=-inf), R, S)
    add_h = h + padding
    if eq_stride:
        tl.device_assert(
            tl.where(gt_h_count, tl.cast(stride, tl.int64) != 0, True),
            "integer division by zero",
        )
    floordiv_h = words.floordiv(add_h, stride)
    clamp_h = words.clamp(
        tl.cast(floordiv_h, tl.int64),
        tl.full([], -288230376151711744, tl.int64),
        tl.full([], 288230376151711744, tl.int64),
    )
    p_back_first = tl.maximum(0, tl.min(tl.where(h_mask, clamp_h - p_count + 1, p_back_size)))
    p_back_first_2 = tl.minimum(p_back_first, p_back_size).to(INDEX)
    p_back_end = tl.minimum(p_back_size, tl.max(tl.where(h_mask, clamp_h + 1, 0)))
    p_back_end_2 = tl.maximum(p_back_end, 0).to(INDEX)
    add_w = w + padding
    if eq_stride:
        tl.device_assert(
            tl.where(gt_w_count, tl.cast(stride, tl.int64) != 0, True),
            "integer division by zero",
        )
    floordiv_w = words.floordiv(add_w, stride)
    clamp_w = words.clamp(
        tl.cast(floordiv_w, tl.int64),
        tl.full([], -288230376151711744, tl.int64),
        tl.full([], 288230376151711744, tl.int64),
    )
    q_back_first = tl.maximum(0, tl.min(tl.where(w_mask, clamp_w - q_count + 1, q_back_size)))
    q_back_first_2 = tl.minimum(q_back_first, q_back_size).to(INDEX)
    q_back_end = tl.minimum(q_back_size, tl.max(tl.where(w_mask, clamp_w + 1, 0)))
    q_back_end_2 = tl.maximum(q_back_end, 0).to(INDEX)
    y_b_c = tiles.offset(b_c, b_c_shape, y_strides_b_c)
    x_b_c = tiles.offset(b_c, b_c_shape, x_strides_b_c)
    x_ptrs = x_ptr + x_b_c[:, None, None] + (h * x_stride_h)[None, :, None] + (w * x_stride_w)[None, None, :]
    mask_2 = b_c_mask[:, None, None] & h_mask[None, :, None] & w_mask[None, None, :]
    x = conversions.widen(tl.load(x_ptrs, mask=mask_2), FLOAT)
    cast_d_y_b_c = tiles.offset(b_c, b_c_shape, cast_d_y_strides_b_c)
    where_h_sum = tl.full([BLOCK_B_C, BLOCK_H, BLOCK_W, BLOCK_P_BACK, LANES_Q_BACK], 0.0, FLOAT)
    for p_back_step in tl.range(p_back_first_2 // BLOCK_P_BACK, tl.cdiv(p_back_end_2, BLOCK_P_BACK)):
        p_back = p_back_step * BLOCK_P_BACK + tl.arange(0, BLOCK_P_BACK)
        p_back_mask = p_back < p_back_size
        # gradient of y = max(at(x, H=row, W=column, fill=-inf), R, S)
        sub_h = floordiv_h[:, None] - p_back[None, :]
        add_p_back = (stride * p_back)[None, :] + words.mod(add_h, stride)[:, None]
        and_h = (sub_h >= 0) & (sub_h < p_count) & (add_p_back < r_count)
        for q_back_step in tl.range(q_back_first_2 // BLOCK_Q_BACK, tl.cdiv(q_back_end_2, BLOCK_Q_BACK), num_stages=STAGES, loop_unroll_factor=UNROLL):
            q_back = q_back_step * BLOCK_Q_BACK + tl.arange(0, BLOCK_Q_BACK)
            q_back_mask = q_back < q_back_size
            # gradient of y = max(at(x, H=row, W=column, fill=-inf), R, S)
            sub_w = floordiv_w[:, None] - q_back[None, :]
            add_q_back = (stride * q_back)[None, :] + words.mod(add_w, stride)[:, None]
            and_h_2 = and_h[:, None, :, None] & (sub_w >= 0)[None, :, None, :] & (sub_w < q_count)[None, :, None, :]
            # y = max(at(x, H=row, W=column, fill=-inf), R, S)
            y_in_range = ((sub_h >= 0) & (sub_h < p_count))[:, None, :, None] & ((sub_w >= 0) & (sub_w < q_count))[None, :, None, :]
            y_ptrs = y_ptr + y_b_c[:, None, None, None, None] + (sub_h * y_stride_p)[None, :, None, :, None] + (sub_w * y_stride_q)[None, None, :, None, :]
            mask = b_c_mask[:, None, None, None, None] & h_mask[None, :, None, None, None] & w_mask[None, None, :, None, None] & p_back_mask[None, None, None, :, None] & q_back_mask[None, None, None, None, :]
            at_y = conversions.widen(
                tiles.gather(y_ptrs, mask=mask & y_in_range[None, :, :, :, :], FLAT=SCATTERED),
                FLOAT,
            )
            # gradient of y = max(at(x, H=row, W=column, fill=-inf), R, S)
            cast_d_y_ptrs = cast_d_y_ptr + cast_d_y_b_c[:, None, None, None, None] + (sub_h * cast_d_y_stride_p)[None, :, None, :, None] + (sub_w * cast_d_y_stride_q)[None, None, :, None, :]
            at_cast_d_y = conversions.widen(
                tiles.gather(cast_d_y_ptrs, mask=mask & y_in_range[None, :, :, :, :], FLAT=SCATTERED),
                FLOAT,
            )
            where_h = tl.where(
                (and_h_2 & (add_q_back < s_count)[None, :, None, :])[None, :, :, :, :],
                at_cast_d_y * (x[:, :, :, None, None] == at_y).to(FLOAT),
                0.0,
            )
            mask_3 = p_back_mask[:, None] & q_back_mask[None, :]
            where_h_sum = where_h_sum + tiles.fold(tl.sum, tl.where(mask_3[None, None, None, :, :], where_h, 0.0), 4, LANES_Q_BACK, WIDTH_Q_BACK)
    d_x = tl.sum(tl.sum(where_h_sum, 4), 3)

    d_x_b_c = tiles.offset(b_c, b_c_shape, d_x_strides_b_c)
    d_x_ptrs = d_x_ptr + d_x_b_c[:, None, None] + (h * d_x_stride_h)[None, :, None] + (w * d_x_stride_w)[None, None, :]
    tiles.store(d_x_ptrs, d_x, mask=mask_2)


@triton.jit
def max_pool2d_backward2_split(
    y_ptr, x_ptr, cast_d_y_ptr, d_x_parts_ptr, padding, stride, gt_h_count, eq_stride, p_count,
    gt_w_count, q_count, r_count, s_count, b_c_size, b_c_shape, h_size, h_blocks, w_size, w_blocks,
    p_back_size, p_back_blocks, p_back_parts, q_back_size, q_back_blocks, q_back_parts,
    y_strides_b_c, y_stride_p, y_stride_q, x_strides_b_c, x_stride_h, x_stride_w,
    cast_d_y_strides_b_c, cast_d_y_stride_p, cast_d_y_stride_q, d_x_parts_strides_b_c,
    d_x_parts_stride_h, d_x_parts_stride_w, d_x_parts_stride_p_back_piece,
    d_x_parts_stride_q_back_piece, BLOCK_B_C: tl.constexpr, BLOCK_H: tl.constexpr,
    BLOCK_W: tl.constexpr, BLOCK_P_BACK: tl.constexpr, BLOCK_Q_BACK: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_Q_BACK: tl.constexpr,
    WIDTH_Q_BACK: tl.constexpr, SCATTERED: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    q_back_part = program % q_back_parts
    p_back_part = program // q_back_parts % p_back_parts
    w_step = program // q_back_parts // p_back_parts % w_blocks
    h_step = program // q_back_parts // p_back_parts // w_blocks % h_blocks
    b_c_step = program // q_back_parts // p_back_parts // w_blocks // h_blocks
    b_c = b_c_step * BLOCK_B_C + tl.arange(0, BLOCK_B_C)
    b_c_mask = b_c < b_c_size
    h = h_step * BLOCK_H + tl.arange(0, BLOCK_H)
    h_mask = h < h_size
    w = w_step * BLOCK_W + tl.arange(0, BLOCK_W)
    w_mask = w < w_size

    # gradient of y = max(at(x, H=row, W=column, fill=-inf), R, S)
    add_h = h + padding
    if eq_stride:
        tl.device_assert(
            tl.where(gt_h_count, tl.cast(stride, tl.int64) != 0, True),
            "integer division by zero",
        )
    floordiv_h = words.floordiv(add_h, stride)
    clamp_h = words.clamp(
        tl.cast(floordiv_h, tl.int64),
        tl.full([], -288230376151711744, tl.int64),
        tl.full([], 288230376151711744, tl.int64),
    )
    p_back_first = tl.maximum(0, tl.min(tl.where(h_mask, clamp_h - p_count + 1, p_back_size)))
    p_back_first_2 = tl.minimum(p_back_first, p_back_size).to(INDEX)
    p_back_end = tl.minimum(p_back_size, tl.max(tl.where(h_mask, clamp_h + 1, 0)))
    p_back_end_2 = tl.maximum(p_back_end, 0).to(INDEX)
    add_w = w + padding
    if eq_stride:
        tl.device_assert(
            tl.where(gt_w_count, tl.cast(stride, tl.int64) != 0, True),
            "integer division by zero",
        )
    floordiv_w = words.floordiv(add_w, stride)
    clamp_w = words.clamp(
        tl.cast(floordiv_w, tl.int64),
        tl.full([], -288230376151711744, tl.int64),
        tl.full([], 288230376151711744, tl.int64),
    )
    q_back_first = tl.maximum(0, tl.min(tl.where(w_mask, clamp_w - q_count + 1, q_back_size)))
    q_back_first_2 = tl.minimum(q_back_first, q_back_size).to(INDEX)
    q_back_end = tl.minimum(q_back_size, tl.max(tl.where(w_mask, clamp_w + 1, 0)))
    q_back_end_2 = tl.maximum(q_back_end, 0).to(INDEX)
    y_b_c = tiles.offset(b_c, b_c_shape, y_strides_b_c)
    x_b_c = tiles.offset(b_c, b_c_shape, x_strides_b_c)
    x_ptrs = x_ptr + x_b_c[:, None, None] + (h * x_stride_h)[None, :, None] + (w * x_stride_w)[None, None, :]
    mask_2 = b_c_mask[:, None, None] & h_mask[None, :, None] & w_mask[None, None, :]
    x = conversions.widen(tl.load(x_ptrs, mask=mask_2), FLOAT)
    cast_d_y_b_c = tiles.offset(b_c, b_c_shape, cast_d_y_strides_b_c)
    where_h_sum = tl.full([BLOCK_B_C, BLOCK_H, BLOCK_W, BLOCK_P_BACK, LANES_Q_BACK], 0.0, FLOAT)
    for p_back_step in tl.range(p_back_first_2 // BLOCK_P_BACK + p_back_part, tl.cdiv(p_back_end_2, BLOCK_P_BACK), p_back_parts):
        p_back = p_back_step * BLOCK_P_BACK + tl.arange(0, BLOCK_P_BACK)
        p_back_mask = p_back < p_back_size
        # gradient of y = max(at(x, H=row, W=column, fill=-inf), R, S)
        sub_h = floordiv_h[:, None] - p_back[None, :]
        add_p_back = (stride * p_back)[None, :] + words.mod(add_h, stride)[:, None]
        and_h = (sub_h >= 0) & (sub_h < p_count) & (add_p_back < r_count)
        for q_back_step in tl.range(q_back_first_2 // BLOCK_Q_BACK + q_back_part, tl.cdiv(q_back_end_2, BLOCK_Q_BACK), q_back_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
            q_back = q_back_step * BLOCK_Q_BACK + tl.arange(0, BLOCK_Q_BACK)
            q_back_mask = q_back < q_back_size
            # gradient of y = max(at(x, H=row, W=column, fill=-inf), R, S)
            sub_w = floordiv_w[:, None] - q_back[None, :]
            add_q_back = (stride * q_back)[None, :] + words.mod(add_w, stride)[:, None]
            and_h_2 = and_h[:, None, :, None] & (sub_w >= 0)[None, :, None, :] & (sub_w < q_count)[None, :, None, :]
            # y = max(at(x, H=row, W=column, fill=-inf), R, S)
            y_in_range = ((sub_h >= 0) & (sub_h < p_count))[:, None, :, None] & ((sub_w >= 0) & (sub_w < q_count))[None, :, None, :]
            y_ptrs = y_ptr + y_b_c[:, None, None, None, None] + (sub_h * y_stride_p)[None, :, None, :, None] + (sub_w * y_stride_q)[None, None, :, None, :]
            mask = b_c_mask[:, None, None, None, None] & h_mask[None, :, None, None, None] & w_mask[None, None, :, None, None] & p_back_mask[None, None, None, :, None] & q_back_mask[None, None, None, None, :]
            at_y = conversions.widen(
                tiles.gather(y_ptrs, mask=mask & y_in_range[None, :, :, :, :], FLAT=SCATTERED),
                FLOAT,
            )
            # gradient of y = max(at(x, H=row, W=column, fill=-inf), R, S)
            cast_d_y_ptrs = cast_d_y_ptr + cast_d_y_b_c[:, None, None, None, None] + (sub_h * cast_d_y_stride_p)[None, :, None, :, None] + (sub_w * cast_d_y_stride_q)[None, None, :, None, :]
            at_cast_d_y = conversions.widen(
                tiles.gather(cast_d_y_ptrs, mask=mask & y_in_range[None, :, :, :, :], FLAT=SCATTERED),
                FLOAT,
            )
            where_h = tl.where(
                (and_h_2 & (add_q_back < s_count)[None, :, None, :])[None, :, :, :, :],
                at_cast_d_y * (x[:, :, :, None, None] == at_y).to(FLOAT),
                0.0,
            )
            mask_3 = p_back_mask[:, None] & q_back_mask[None, :]
            where_h_sum = where_h_sum + tiles.fold(tl.sum, tl.where(mask_3[None, None, None, :, :], where_h, 0.0), 4, LANES_Q_BACK, WIDTH_Q_BACK)
    d_x = tl.sum(tl.sum(where_h_sum, 4), 3)

    d_x_parts_b_c = tiles.offset(b_c, b_c_shape, d_x_parts_strides_b_c)
    d_x_parts_ptrs = d_x_parts_ptr + p_back_part * d_x_parts_stride_p_back_piece + q_back_part * d_x_parts_stride_q_back_piece + d_x_parts_b_c[:, None, None] + (h * d_x_parts_stride_h)[None, :, None] + (w * d_x_parts_stride_w)[None, None, :]
    tiles.store(d_x_parts_ptrs, d_x, mask=mask_2)


@triton.jit
def max_pool2d_backward2_split_finish(
    d_x_parts_ptr, d_x_ptr, p_back_piece_q_back_piece_size, p_back_piece_q_back_piece_shape,
    p_back_piece_q_back_piece_blocks, b_c_h_w_size, b_c_h_w_shape,
    d_x_parts_strides_p_back_piece_q_back_piece, d_x_parts_strides_b_c_h_w, d_x_strides_b_c_h_w,
    BLOCK_P_BACK_PIECE_Q_BACK_PIECE: tl.constexpr, BLOCK_B_C_H_W: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_P_BACK_PIECE_Q_BACK_PIECE: tl.constexpr,
    WIDTH_P_BACK_PIECE_Q_BACK_PIECE: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    b_c_h_w_step = tl.program_id(0).to(INDEX)
    b_c_h_w = b_c_h_w_step * BLOCK_B_C_H_W + tl.arange(0, BLOCK_B_C_H_W)
    b_c_h_w_mask = b_c_h_w < b_c_h_w_size

    d_x_parts_b_c_h_w = tiles.offset(b_c_h_w, b_c_h_w_shape, d_x_parts_strides_b_c_h_w)
    d_x_parts_sum = tl.full([LANES_P_BACK_PIECE_Q_BACK_PIECE, BLOCK_B_C_H_W], 0.0, FLOAT)
    for p_back_piece_q_back_piece_step in tl.range(p_back_piece_q_back_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        p_back_piece_q_back_piece = p_back_piece_q_back_piece_step * BLOCK_P_BACK_PIECE_Q_BACK_PIECE + tl.arange(0, BLOCK_P_BACK_PIECE_Q_BACK_PIECE)
        p_back_piece_q_back_piece_mask = p_back_piece_q_back_piece < p_back_piece_q_back_piece_size
        d_x_parts_p_back_piece_q_back_piece = tiles.offset(
            p_back_piece_q_back_piece,
            p_back_piece_q_back_piece_shape,
            d_x_parts_strides_p_back_piece_q_back_piece,
        )
        d_x_parts_ptrs = d_x_parts_ptr + d_x_parts_p_back_piece_q_back_piece[:, None] + d_x_parts_b_c_h_w[None, :]
        mask = p_back_piece_q_back_piece_mask[:, None] & b_c_h_w_mask[None, :]
        d_x_parts = conversions.widen(tl.load(d_x_parts_ptrs, mask=mask), FLOAT)
        # gradient of y = max(at(x, H=row, W=column, fill=-inf), R, S)
        d_x_parts_sum = d_x_parts_sum + tiles.fold(tl.sum, tl.where(p_back_piece_q_back_piece_mask[:, None], d_x_parts, 0.0), 0, LANES_P_BACK_PIECE_Q_BACK_PIECE, WIDTH_P_BACK_PIECE_Q_BACK_PIECE)
    d_x = tl.sum(d_x_parts_sum, 0)

    d_x_b_c_h_w = tiles.offset(b_c_h_w, b_c_h_w_shape, d_x_strides_b_c_h_w)
    tiles.store(d_x_ptr + d_x_b_c_h_w, d_x, mask=b_c_h_w_mask)
