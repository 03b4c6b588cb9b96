"""The kernels of resize_bilinear. Written by opspec: change the spec, not this file.

Kernels whose names differ only in the schedule compute the same values. Each call runs one of them.
"""

import triton
import triton.language as tl

from .. import _conversions as conversions
from .. import _tiles as tiles
from .. import _words as words


@triton.jit
def resize_bilinear_forward_pointwise(
    x_ptr, y_ptr, mul_h_count, sub_h_count, mul_w_count, sub_w_count, mul_p_count, gt_p_count,
    eq_p_count, mul_q_count, gt_q_count, eq_q_count, p_count, q_count, sub_h_count_2, sub_w_count_2,
    h_count, w_count, may_be_out_of_range, may_be_out_of_range_2, may_be_out_of_range_3,
    may_be_out_of_range_4, b_c_size, b_c_shape, p_size, p_blocks, q_size, q_blocks, x_strides_b_c,
    x_stride_h, x_stride_w, y_strides_b_c, y_stride_p, y_stride_q, BLOCK_B_C: tl.constexpr,
    BLOCK_P: tl.constexpr, BLOCK_Q: tl.constexpr, SCATTERED: tl.constexpr, INDEX: tl.constexpr,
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

    # row = maximum((2 * index(P) + 1) * H - P, 0)
    row = words.maximum(mul_h_count * p + sub_h_count, 0)
    # column = maximum((2 * index(Q) + 1) * W - Q, 0)
    column = words.maximum(mul_w_count * q + sub_w_count, 0)
    if eq_p_count:
        tl.device_assert(
            tl.where(gt_p_count, tl.cast(mul_p_count, tl.int64) != 0, True),
            "integer division by zero",
        )
    # top = row // (2 * P)
    top = row // mul_p_count
    if eq_q_count:
        tl.device_assert(
            tl.where(gt_q_count, tl.cast(mul_q_count, tl.int64) != 0, True),
            "integer division by zero",
        )
    # left = column // (2 * Q)
    left = column // mul_q_count
    # down = row % (2 * P) / (2 * P)
    down = (row % mul_p_count).to(FLOAT) / p_count
    # across = column % (2 * Q) / (2 * Q)
    across = (column % mul_q_count).to(FLOAT) / q_count
    # rows = (1 - down) * at(x, H=top) + down * at(x, H=minimum(top + 1, H - 1))
    minimum_top = words.minimum(top + 1, sub_h_count_2)
    sub_down = 1.0 - down
    # y = (1 - across) * at(rows, W=left) + across * at(rows, W=minimum(left + 1, W - 1))
    minimum_left = words.minimum(left + 1, sub_w_count_2)
    # rows = (1 - down) * at(x, H=top) + down * at(x, H=minimum(top + 1, H - 1))
    x_in_range = ((top >= 0) & (top < h_count))[:, None] & ((left >= 0) & (left < w_count))[None, :]
    mask = p_mask[:, None] & q_mask[None, :]
    if may_be_out_of_range:
        tl.device_assert(tl.where(mask, x_in_range, True), "an index into x is out of range")
    x_b_c = tiles.offset(b_c, b_c_shape, x_strides_b_c)
    x_ptrs = x_ptr + x_b_c[:, None, None] + (top * x_stride_h)[None, :, None] + (left * x_stride_w)[None, None, :]
    mask_2 = b_c_mask[:, None, None] & p_mask[None, :, None] & q_mask[None, None, :]
    at_x = conversions.widen(
        tiles.gather(x_ptrs, mask=mask_2 & x_in_range[None, :, :], FLAT=SCATTERED),
        FLOAT,
    )
    x_in_range_2 = ((minimum_top >= 0) & (minimum_top < h_count))[:, None] & ((left >= 0) & (left < w_count))[None, :]
    if may_be_out_of_range_2:
        tl.device_assert(tl.where(mask, x_in_range_2, True), "an index into x is out of range")
    x_ptrs_2 = x_ptr + x_b_c[:, None, None] + (minimum_top * x_stride_h)[None, :, None] + (left * x_stride_w)[None, None, :]
    at_x_2 = conversions.widen(
        tiles.gather(x_ptrs_2, mask=mask_2 & x_in_range_2[None, :, :], FLAT=SCATTERED),
        FLOAT,
    )
    add_down = sub_down[None, :, None] * at_x + down[None, :, None] * at_x_2
    x_in_range_3 = ((top >= 0) & (top < h_count))[:, None] & ((minimum_left >= 0) & (minimum_left < w_count))[None, :]
    if may_be_out_of_range_3:
        tl.device_assert(tl.where(mask, x_in_range_3, True), "an index into x is out of range")
    x_ptrs_3 = x_ptr + x_b_c[:, None, None] + (top * x_stride_h)[None, :, None] + (minimum_left * x_stride_w)[None, None, :]
    at_x_3 = conversions.widen(
        tiles.gather(x_ptrs_3, mask=mask_2 & x_in_range_3[None, :, :], FLAT=SCATTERED),
        FLOAT,
    )
    x_in_range_4 = ((minimum_top >= 0) & (minimum_top < h_count))[:, None] & ((minimum_left >= 0) & (minimum_left < w_count))[None, :]
    if may_be_out_of_range_4:
        tl.device_assert(tl.where(mask, x_in_range_4, True), "an index into x is out of range")
    x_ptrs_4 = x_ptr + x_b_c[:, None, None] + (minimum_top * x_stride_h)[None, :, None] + (minimum_left * x_stride_w)[None, None, :]
    at_x_4 = conversions.widen(
        tiles.gather(x_ptrs_4, mask=mask_2 & x_in_range_4[None, :, :], FLAT=SCATTERED),
        FLOAT,
    )
    add_down_2 = sub_down[None, :, None] * at_x_3 + down[None, :, None] * at_x_4
    # y = (1 - across) * at(rows, W=left) + across * at(rows, W=minimum(left + 1, W - 1))
    y = (1.0 - across)[None, None, :] * add_down + across[None, None, :] * add_down_2
    y_b_c = tiles.offset(b_c, b_c_shape, y_strides_b_c)
    y_ptrs = y_ptr + y_b_c[:, None, None] + (p * y_stride_p)[None, :, None] + (q * y_stride_q)[None, None, :]
    tiles.store(y_ptrs, y, mask=mask_2)


@triton.jit
def resize_bilinear_backward_staged1_looped(
    d_y_ptr, d_rows_ptr, where_w_count, div_w_count, mul_q_count, lt_w_count, where_w_count_2,
    mul_q_count_2, lt_w_count_2, mul_w_count_5, sub_w_count_4, mul_q_count_3, gt_q_near_3_count,
    eq_q_count, sub_w_count_7, q_count, q_count_2, where_w_count_3, where_w_count_4, b_c_p_size,
    b_c_p_shape, w_size, w_blocks, q_near_3_size, q_near_3_blocks, d_y_strides_b_c_p, d_y_stride_q,
    d_rows_strides_b_c_p, d_rows_stride_w, BLOCK_B_C_P: tl.constexpr, BLOCK_W: tl.constexpr,
    BLOCK_Q_NEAR_3: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_Q_NEAR_3: tl.constexpr, WIDTH_Q_NEAR_3: tl.constexpr, SCATTERED: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr, INT64: tl.constexpr, T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    w_step = program % w_blocks
    b_c_p_step = program // w_blocks
    b_c_p = b_c_p_step * BLOCK_B_C_P + tl.arange(0, BLOCK_B_C_P)
    b_c_p_mask = b_c_p < b_c_p_size
    w = w_step * BLOCK_W + tl.arange(0, BLOCK_W)
    w_mask = w < w_size

    # gradient of y = (1 - across) * at(rows, W=left) + across * at(rows, W=minimum(left + 1, W - 1))
    w_2 = w.to(FLOAT)
    ceil_w = tl.ceil((w_2 - where_w_count) * div_w_count - mul_q_count)
    where_w = tl.where(lt_w_count, conversions.round_to(ceil_w, INT64, FLOAT), 0)
    ceil_w_2 = tl.ceil((w_2 - where_w_count_2) * div_w_count - mul_q_count_2)
    where_w_2 = tl.where(lt_w_count_2, conversions.round_to(ceil_w_2, INT64, FLOAT), 0)
    if eq_q_count:
        tl.device_assert(
            tl.where(gt_q_near_3_count, tl.cast(mul_q_count_3, tl.int64) != 0, True),
            "integer division by zero",
        )
    d_y_b_c_p = tiles.offset(b_c_p, b_c_p_shape, d_y_strides_b_c_p)
    add_q_near_3_sum = tl.full([BLOCK_B_C_P, BLOCK_W, LANES_Q_NEAR_3], 0.0, FLOAT)
    for q_near_3_step in tl.range(q_near_3_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        q_near_3 = q_near_3_step * BLOCK_Q_NEAR_3 + tl.arange(0, BLOCK_Q_NEAR_3)
        q_near_3_mask = q_near_3 < q_near_3_size
        # gradient of y = (1 - across) * at(rows, W=left) + across * at(rows, W=minimum(left + 1, W - 1))
        add_w = where_w[:, None] + q_near_3[None, :]
        # column = maximum((2 * index(Q) + 1) * W - Q, 0)
        maximum_w = words.maximum(mul_w_count_5 * add_w + sub_w_count_4, 0)
        # y = (1 - across) * at(rows, W=left) + across * at(rows, W=minimum(left + 1, W - 1))
        minimum_w = words.minimum(words.floordiv(maximum_w, mul_q_count_3) + 1, sub_w_count_7)
        # across = column % (2 * Q) / (2 * Q)
        div_w = words.mod(maximum_w, mul_q_count_3).to(FLOAT) / q_count_2
        # gradient of y = (1 - across) * at(rows, W=left) + across * at(rows, W=minimum(left + 1, W - 1))
        d_y_in_range = (add_w >= 0) & (add_w < q_count)
        d_y_ptrs = d_y_ptr + d_y_b_c_p[:, None, None] + (add_w * d_y_stride_q)[None, :, :]
        mask = b_c_p_mask[:, None, None] & w_mask[None, :, None] & q_near_3_mask[None, None, :]
        at_d_y = conversions.widen(
            tiles.gather(d_y_ptrs, mask=mask & d_y_in_range[None, :, :], FLAT=SCATTERED),
            FLOAT,
        )
        and_w = (minimum_w == w[:, None]) & (add_w >= 0) & (add_w < q_count)
        where_w_3 = tl.where(and_w[None, :, :], at_d_y * div_w[None, :, :], 0.0)
        add_w_2 = where_w_2[:, None] + q_near_3[None, :]
        # column = maximum((2 * index(Q) + 1) * W - Q, 0)
        maximum_w_2 = words.maximum(mul_w_count_5 * add_w_2 + sub_w_count_4, 0)
        # across = column % (2 * Q) / (2 * Q)
        div_w_2 = words.mod(maximum_w_2, mul_q_count_3).to(FLOAT) / q_count_2
        # gradient of y = (1 - across) * at(rows, W=left) + across * at(rows, W=minimum(left + 1, W - 1))
        d_y_in_range_2 = (add_w_2 >= 0) & (add_w_2 < q_count)
        d_y_ptrs_2 = d_y_ptr + d_y_b_c_p[:, None, None] + (add_w_2 * d_y_stride_q)[None, :, :]
        at_d_y_2 = conversions.widen(
            tiles.gather(d_y_ptrs_2, mask=mask & d_y_in_range_2[None, :, :], FLAT=SCATTERED),
            FLOAT,
        )
        and_w_2 = (words.floordiv(maximum_w_2, mul_q_count_3) == w[:, None]) & (add_w_2 >= 0)
        where_w_4 = tl.where(
            (and_w_2 & (add_w_2 < q_count))[None, :, :],
            at_d_y_2 * (1.0 - div_w_2)[None, :, :],
            0.0,
        )
        # gradient of rows = (1 - down) * at(x, H=top) + down * at(x, H=minimum(top + 1, H - 1))
        where_q_near_3 = tl.where((q_near_3 < where_w_count_3)[None, None, :], where_w_3, 0.0)
        where_q_near_3_2 = tl.where((q_near_3 < where_w_count_4)[None, None, :], where_w_4, 0.0)
        add_q_near_3_sum = add_q_near_3_sum + tiles.fold(tl.sum, tl.where(q_near_3_mask[None, None, :], where_q_near_3 + where_q_near_3_2, 0.0), 2, LANES_Q_NEAR_3, WIDTH_Q_NEAR_3)
    d_rows = tl.sum(add_q_near_3_sum, 2)

    # gradient of rows = (1 - down) * at(x, H=top) + down * at(x, H=minimum(top + 1, H - 1))
    d_rows_2 = conversions.round_to(d_rows, T, FLOAT)
    d_rows_b_c_p = tiles.offset(b_c_p, b_c_p_shape, d_rows_strides_b_c_p)
    d_rows_ptrs = d_rows_ptr + d_rows_b_c_p[:, None] + (w * d_rows_stride_w)[None, :]
    mask_2 = b_c_p_mask[:, None] & w_mask[None, :]
    tiles.store(d_rows_ptrs, d_rows_2, mask=mask_2)


@triton.jit
def resize_bilinear_backward_staged1_split(
    d_y_ptr, d_rows_parts_ptr, where_w_count, div_w_count, mul_q_count, lt_w_count, where_w_count_2,
    mul_q_count_2, lt_w_count_2, mul_w_count_5, sub_w_count_4, mul_q_count_3, gt_q_near_3_count,
    eq_q_count, sub_w_count_7, q_count, q_count_2, where_w_count_3, where_w_count_4, b_c_p_size,
    b_c_p_shape, w_size, w_blocks, q_near_3_size, q_near_3_blocks, q_near_3_parts,
    d_y_strides_b_c_p, d_y_stride_q, d_rows_parts_strides_b_c_p, d_rows_parts_stride_w,
    d_rows_parts_stride_q_near_3_piece, BLOCK_B_C_P: tl.constexpr, BLOCK_W: tl.constexpr,
    BLOCK_Q_NEAR_3: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_Q_NEAR_3: tl.constexpr, WIDTH_Q_NEAR_3: tl.constexpr, SCATTERED: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr, INT64: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    q_near_3_part = program % q_near_3_parts
    w_step = program // q_near_3_parts % w_blocks
    b_c_p_step = program // q_near_3_parts // w_blocks
    b_c_p = b_c_p_step * BLOCK_B_C_P + tl.arange(0, BLOCK_B_C_P)
    b_c_p_mask = b_c_p < b_c_p_size
    w = w_step * BLOCK_W + tl.arange(0, BLOCK_W)
    w_mask = w < w_size

    # gradient of y = (1 - across) * at(rows, W=left) + across * at(rows, W=minimum(left + 1, W - 1))
    w_2 = w.to(FLOAT)
    ceil_w = tl.ceil((w_2 - where_w_count) * div_w_count - mul_q_count)
    where_w = tl.where(lt_w_count, conversions.round_to(ceil_w, INT64, FLOAT), 0)
    ceil_w_2 = tl.ceil((w_2 - where_w_count_2) * div_w_count - mul_q_count_2)
    where_w_2 = tl.where(lt_w_count_2, conversions.round_to(ceil_w_2, INT64, FLOAT), 0)
    if eq_q_count:
        tl.device_assert(
            tl.where(gt_q_near_3_count, tl.cast(mul_q_count_3, tl.int64) != 0, True),
            "integer division by zero",
        )
    d_y_b_c_p = tiles.offset(b_c_p, b_c_p_shape, d_y_strides_b_c_p)
    add_q_near_3_sum = tl.full([BLOCK_B_C_P, BLOCK_W, LANES_Q_NEAR_3], 0.0, FLOAT)
    for q_near_3_step in tl.range(q_near_3_part, q_near_3_blocks, q_near_3_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        q_near_3 = q_near_3_step * BLOCK_Q_NEAR_3 + tl.arange(0, BLOCK_Q_NEAR_3)
        q_near_3_mask = q_near_3 < q_near_3_size
        # gradient of y = (1 - across) * at(rows, W=left) + across * at(rows, W=minimum(left + 1, W - 1))
        add_w = where_w[:, None] + q_near_3[None, :]
        # column = maximum((2 * index(Q) + 1) * W - Q, 0)
        maximum_w = words.maximum(mul_w_count_5 * add_w + sub_w_count_4, 0)
        # y = (1 - across) * at(rows, W=left) + across * at(rows, W=minimum(left + 1, W - 1))
        minimum_w = words.minimum(words.floordiv(maximum_w, mul_q_count_3) + 1, sub_w_count_7)
        # across = column % (2 * Q) / (2 * Q)
        div_w = words.mod(maximum_w, mul_q_count_3).to(FLOAT) / q_count_2
        # gradient of y = (1 - across) * at(rows, W=left) + across * at(rows, W=minimum(left + 1, W - 1))
        d_y_in_range = (add_w >= 0) & (add_w < q_count)
        d_y_ptrs = d_y_ptr + d_y_b_c_p[:, None, None] + (add_w * d_y_stride_q)[None, :, :]
        mask = b_c_p_mask[:, None, None] & w_mask[None, :, None] & q_near_3_mask[None, None, :]
        at_d_y = conversions.widen(
            tiles.gather(d_y_ptrs, mask=mask & d_y_in_range[None, :, :], FLAT=SCATTERED),
            FLOAT,
        )
        and_w = (minimum_w == w[:, None]) & (add_w >= 0) & (add_w < q_count)
        where_w_3 = tl.where(and_w[None, :, :], at_d_y * div_w[None, :, :], 0.0)
        add_w_2 = where_w_2[:, None] + q_near_3[None, :]
        # column = maximum((2 * index(Q) + 1) * W - Q, 0)
        maximum_w_2 = words.maximum(mul_w_count_5 * add_w_2 + sub_w_count_4, 0)
        # across = column % (2 * Q) / (2 * Q)
        div_w_2 = words.mod(maximum_w_2, mul_q_count_3).to(FLOAT) / q_count_2
        # gradient of y = (1 - across) * at(rows, W=left) + across * at(rows, W=minimum(left + 1, W - 1))
        d_y_in_range_2 = (add_w_2 >= 0) & (add_w_2 < q_count)
        d_y_ptrs_2 = d_y_ptr + d_y_b_c_p[:, None, None] + (add_w_2 * d_y_stride_q)[None, :, :]
        at_d_y_2 = conversions.widen(
            tiles.gather(d_y_ptrs_2, mask=mask & d_y_in_range_2[None, :, :], FLAT=SCATTERED),
            FLOAT,
        )
        and_w_2 = (words.floordiv(maximum_w_2, mul_q_count_3) == w[:, None]) & (add_w_2 >= 0)
        where_w_4 = tl.where(
            (and_w_2 & (add_w_2 < q_count))[None, :, :],
            at_d_y_2 * (1.0 - div_w_2)[None, :, :],
            0.0,
        )
        # gradient of rows = (1 - down) * at(x, H=top) + down * at(x, H=minimum(top + 1, H - 1))
        where_q_near_3 = tl.where((q_near_3 < where_w_count_3)[None, None, :], where_w_3, 0.0)
        where_q_near_3_2 = tl.where((q_near_3 < where_w_count_4)[None, None, :], where_w_4, 0.0)
        add_q_near_3_sum = add_q_near_3_sum + tiles.fold(tl.sum, tl.where(q_near_3_mask[None, None, :], where_q_near_3 + where_q_near_3_2, 0.0), 2, LANES_Q_NEAR_3, WIDTH_Q_NEAR_3)
    d_rows = tl.sum(add_q_near_3_sum, 2)

    d_rows_parts_b_c_p = tiles.offset(b_c_p, b_c_p_shape, d_rows_parts_strides_b_c_p)
    d_rows_parts_ptrs = d_rows_parts_ptr + q_near_3_part * d_rows_parts_stride_q_near_3_piece + d_rows_parts_b_c_p[:, None] + (w * d_rows_parts_stride_w)[None, :]
    mask_2 = b_c_p_mask[:, None] & w_mask[None, :]
    tiles.store(d_rows_parts_ptrs, d_rows, mask=mask_2)


@triton.jit
def resize_bilinear_backward_staged1_split_finish(
    d_rows_parts_ptr, d_rows_ptr, q_near_3_piece_size, q_near_3_piece_blocks, b_c_p_w_size,
    b_c_p_w_shape, d_rows_parts_stride_q_near_3_piece, d_rows_parts_strides_b_c_p_w,
    d_rows_strides_b_c_p_w, BLOCK_Q_NEAR_3_PIECE: tl.constexpr, BLOCK_B_C_P_W: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_Q_NEAR_3_PIECE: tl.constexpr,
    WIDTH_Q_NEAR_3_PIECE: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    b_c_p_w_step = tl.program_id(0).to(INDEX)
    b_c_p_w = b_c_p_w_step * BLOCK_B_C_P_W + tl.arange(0, BLOCK_B_C_P_W)
    b_c_p_w_mask = b_c_p_w < b_c_p_w_size

    d_rows_parts_b_c_p_w = tiles.offset(b_c_p_w, b_c_p_w_shape, d_rows_parts_strides_b_c_p_w)
    d_rows_parts_sum = tl.full([LANES_Q_NEAR_3_PIECE, BLOCK_B_C_P_W], 0.0, FLOAT)
    for q_near_3_piece_step in tl.range(q_near_3_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        q_near_3_piece = q_near_3_piece_step * BLOCK_Q_NEAR_3_PIECE + tl.arange(0, BLOCK_Q_NEAR_3_PIECE)
        q_near_3_piece_mask = q_near_3_piece < q_near_3_piece_size
        d_rows_parts_ptrs = d_rows_parts_ptr + (q_near_3_piece * d_rows_parts_stride_q_near_3_piece)[:, None] + d_rows_parts_b_c_p_w[None, :]
        mask = q_near_3_piece_mask[:, None] & b_c_p_w_mask[None, :]
        d_rows_parts = conversions.widen(tl.load(d_rows_parts_ptrs, mask=mask), FLOAT)
        # gradient of rows = (1 - down) * at(x, H=top) + down * at(x, H=minimum(top + 1, H - 1))
        d_rows_parts_sum = d_rows_parts_sum + tiles.fold(tl.sum, tl.where(q_near_3_piece_mask[:, None], d_rows_parts, 0.0), 0, LANES_Q_NEAR_3_PIECE, WIDTH_Q_NEAR_3_PIECE)
    d_rows = tl.sum(d_rows_parts_sum, 0)

    # gradient of rows = (1 - down) * at(x, H=top) + down * at(x, H=minimum(top + 1, H - 1))
    d_rows_2 = conversions.round_to(d_rows, T, FLOAT)
    d_rows_b_c_p_w = tiles.offset(b_c_p_w, b_c_p_w_shape, d_rows_strides_b_c_p_w)
    tiles.store(d_rows_ptr + d_rows_b_c_p_w, d_rows_2, mask=b_c_p_w_mask)


@triton.jit
def resize_bilinear_backward_staged2_looped(
    d_rows_ptr, d_x_ptr, where_h_count, div_h_count, mul_p_count, lt_h_count, where_h_count_2,
    mul_p_count_2, lt_h_count_2, mul_h_count_5, sub_h_count_4, mul_p_count_3, gt_h_count,
    eq_p_count, sub_h_count_7, p_count, p_count_2, where_h_count_3, where_h_count_4, b_c_w_size,
    b_c_w_shape, h_size, h_blocks, p_near_3_size, p_near_3_blocks, d_rows_strides_b_c_w,
    d_rows_stride_p, d_x_strides_b_c_w, d_x_stride_h, BLOCK_B_C_W: tl.constexpr,
    BLOCK_H: tl.constexpr, BLOCK_P_NEAR_3: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_P_NEAR_3: tl.constexpr, WIDTH_P_NEAR_3: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr, INT64: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    h_step = program % h_blocks
    b_c_w_step = program // h_blocks
    b_c_w = b_c_w_step * BLOCK_B_C_W + tl.arange(0, BLOCK_B_C_W)
    b_c_w_mask = b_c_w < b_c_w_size
    h = h_step * BLOCK_H + tl.arange(0, BLOCK_H)
    h_mask = h < h_size

    # gradient of rows = (1 - down) * at(x, H=top) + down * at(x, H=minimum(top + 1, H - 1))
    h_2 = h.to(FLOAT)
    ceil_h = tl.ceil((h_2 - where_h_count) * div_h_count - mul_p_count)
    where_h = tl.where(lt_h_count, conversions.round_to(ceil_h, INT64, FLOAT), 0)
    ceil_h_2 = tl.ceil((h_2 - where_h_count_2) * div_h_count - mul_p_count_2)
    where_h_2 = tl.where(lt_h_count_2, conversions.round_to(ceil_h_2, INT64, FLOAT), 0)
    if eq_p_count:
        tl.device_assert(
            tl.where(gt_h_count, tl.cast(mul_p_count_3, tl.int64) != 0, True),
            "integer division by zero",
        )
    d_rows_b_c_w = tiles.offset(b_c_w, b_c_w_shape, d_rows_strides_b_c_w)
    add_p_near_3_sum = tl.full([BLOCK_B_C_W, BLOCK_H, LANES_P_NEAR_3], 0.0, FLOAT)
    for p_near_3_step in tl.range(p_near_3_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        p_near_3 = p_near_3_step * BLOCK_P_NEAR_3 + tl.arange(0, BLOCK_P_NEAR_3)
        p_near_3_mask = p_near_3 < p_near_3_size
        # gradient of rows = (1 - down) * at(x, H=top) + down * at(x, H=minimum(top + 1, H - 1))
        add_h = where_h[:, None] + p_near_3[None, :]
        # row = maximum((2 * index(P) + 1) * H - P, 0)
        maximum_h = words.maximum(mul_h_count_5 * add_h + sub_h_count_4, 0)
        # rows = (1 - down) * at(x, H=top) + down * at(x, H=minimum(top + 1, H - 1))
        minimum_h = words.minimum(words.floordiv(maximum_h, mul_p_count_3) + 1, sub_h_count_7)
        # down = row % (2 * P) / (2 * P)
        div_h = words.mod(maximum_h, mul_p_count_3).to(FLOAT) / p_count_2
        # gradient of rows = (1 - down) * at(x, H=top) + down * at(x, H=minimum(top + 1, H - 1))
        and_h = (minimum_h == h[:, None]) & (add_h >= 0) & (add_h < p_count)
        add_h_2 = where_h_2[:, None] + p_near_3[None, :]
        # row = maximum((2 * index(P) + 1) * H - P, 0)
        maximum_h_2 = words.maximum(mul_h_count_5 * add_h_2 + sub_h_count_4, 0)
        # down = row % (2 * P) / (2 * P)
        div_h_2 = words.mod(maximum_h_2, mul_p_count_3).to(FLOAT) / p_count_2
        # gradient of rows = (1 - down) * at(x, H=top) + down * at(x, H=minimum(top + 1, H - 1))
        and_h_2 = (words.floordiv(maximum_h_2, mul_p_count_3) == h[:, None]) & (add_h_2 >= 0)
        d_rows_in_range = (add_h >= 0) & (add_h < p_count)
        d_rows_ptrs = d_rows_ptr + d_rows_b_c_w[:, None, None] + (add_h * d_rows_stride_p)[None, :, :]
        mask = b_c_w_mask[:, None, None] & h_mask[None, :, None] & p_near_3_mask[None, None, :]
        at_d_rows = conversions.widen(
            tl.load(d_rows_ptrs, mask=mask & d_rows_in_range[None, :, :], other=0.0),
            FLOAT,
        )
        where_h_3 = tl.where(and_h[None, :, :], at_d_rows * div_h[None, :, :], 0.0)
        d_rows_in_range_2 = (add_h_2 >= 0) & (add_h_2 < p_count)
        d_rows_ptrs_2 = d_rows_ptr + d_rows_b_c_w[:, None, None] + (add_h_2 * d_rows_stride_p)[None, :, :]
        at_d_rows_2 = conversions.widen(
            tl.load(d_rows_ptrs_2, mask=mask & d_rows_in_range_2[None, :, :], other=0.0),
            FLOAT,
        )
        where_h_4 = tl.where(
            (and_h_2 & (add_h_2 < p_count))[None, :, :],
            at_d_rows_2 * (1.0 - div_h_2)[None, :, :],
            0.0,
        )
        # gradient of row = maximum((2 * index(P) + 1) * H - P, 0)
        where_p_near_3 = tl.where((p_near_3 < where_h_count_3)[None, None, :], where_h_3, 0.0)
        where_p_near_3_2 = tl.where((p_near_3 < where_h_count_4)[None, None, :], where_h_4, 0.0)
        add_p_near_3_sum = add_p_near_3_sum + tiles.fold(tl.sum, tl.where(p_near_3_mask[None, None, :], where_p_near_3 + where_p_near_3_2, 0.0), 2, LANES_P_NEAR_3, WIDTH_P_NEAR_3)
    d_x = tl.sum(add_p_near_3_sum, 2)

    d_x_b_c_w = tiles.offset(b_c_w, b_c_w_shape, d_x_strides_b_c_w)
    d_x_ptrs = d_x_ptr + d_x_b_c_w[:, None] + (h * d_x_stride_h)[None, :]
    mask_2 = b_c_w_mask[:, None] & h_mask[None, :]
    tiles.store(d_x_ptrs, d_x, mask=mask_2)


@triton.jit
def resize_bilinear_backward_staged2_split(
    d_rows_ptr, d_x_parts_ptr, where_h_count, div_h_count, mul_p_count, lt_h_count, where_h_count_2,
    mul_p_count_2, lt_h_count_2, mul_h_count_5, sub_h_count_4, mul_p_count_3, gt_h_count,
    eq_p_count, sub_h_count_7, p_count, p_count_2, where_h_count_3, where_h_count_4, b_c_w_size,
    b_c_w_shape, h_size, h_blocks, p_near_3_size, p_near_3_blocks, p_near_3_parts,
    d_rows_strides_b_c_w, d_rows_stride_p, d_x_parts_strides_b_c_w, d_x_parts_stride_h,
    d_x_parts_stride_p_near_3_piece, BLOCK_B_C_W: tl.constexpr, BLOCK_H: tl.constexpr,
    BLOCK_P_NEAR_3: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_P_NEAR_3: tl.constexpr, WIDTH_P_NEAR_3: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr, INT64: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    p_near_3_part = program % p_near_3_parts
    h_step = program // p_near_3_parts % h_blocks
    b_c_w_step = program // p_near_3_parts // h_blocks
    b_c_w = b_c_w_step * BLOCK_B_C_W + tl.arange(0, BLOCK_B_C_W)
    b_c_w_mask = b_c_w < b_c_w_size
    h = h_step * BLOCK_H + tl.arange(0, BLOCK_H)
    h_mask = h < h_size

    # gradient of rows = (1 - down) * at(x, H=top) + down * at(x, H=minimum(top + 1, H - 1))
    h_2 = h.to(FLOAT)
    ceil_h = tl.ceil((h_2 - where_h_count) * div_h_count - mul_p_count)
    where_h = tl.where(lt_h_count, conversions.round_to(ceil_h, INT64, FLOAT), 0)
    ceil_h_2 = tl.ceil((h_2 - where_h_count_2) * div_h_count - mul_p_count_2)
    where_h_2 = tl.where(lt_h_count_2, conversions.round_to(ceil_h_2, INT64, FLOAT), 0)
    if eq_p_count:
        tl.device_assert(
            tl.where(gt_h_count, tl.cast(mul_p_count_3, tl.int64) != 0, True),
            "integer division by zero",
        )
    d_rows_b_c_w = tiles.offset(b_c_w, b_c_w_shape, d_rows_strides_b_c_w)
    add_p_near_3_sum = tl.full([BLOCK_B_C_W, BLOCK_H, LANES_P_NEAR_3], 0.0, FLOAT)
    for p_near_3_step in tl.range(p_near_3_part, p_near_3_blocks, p_near_3_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        p_near_3 = p_near_3_step * BLOCK_P_NEAR_3 + tl.arange(0, BLOCK_P_NEAR_3)
        p_near_3_mask = p_near_3 < p_near_3_size
        # gradient of rows = (1 - down) * at(x, H=top) + down * at(x, H=minimum(top + 1, H - 1))
        add_h = where_h[:, None] + p_near_3[None, :]
        # row = maximum((2 * index(P) + 1) * H - P, 0)
        maximum_h = words.maximum(mul_h_count_5 * add_h + sub_h_count_4, 0)
        # rows = (1 - down) * at(x, H=top) + down * at(x, H=minimum(top + 1, H - 1))
        minimum_h = words.minimum(words.floordiv(maximum_h, mul_p_count_3) + 1, sub_h_count_7)
        # down = row % (2 * P) / (2 * P)
        div_h = words.mod(maximum_h, mul_p_count_3).to(FLOAT) / p_count_2
        # gradient of rows = (1 - down) * at(x, H=top) + down * at(x, H=minimum(top + 1, H - 1))
        and_h = (minimum_h == h[:, None]) & (add_h >= 0) & (add_h < p_count)
        add_h_2 = where_h_2[:, None] + p_near_3[None, :]
        # row = maximum((2 * index(P) + 1) * H - P, 0)
        maximum_h_2 = words.maximum(mul_h_count_5 * add_h_2 + sub_h_count_4, 0)
        # down = row % (2 * P) / (2 * P)
        div_h_2 = words.mod(maximum_h_2, mul_p_count_3).to(FLOAT) / p_count_2
        # gradient of rows = (1 - down) * at(x, H=top) + down * at(x, H=minimum(top + 1, H - 1))
        and_h_2 = (words.floordiv(maximum_h_2, mul_p_count_3) == h[:, None]) & (add_h_2 >= 0)
        d_rows_in_range = (add_h >= 0) & (add_h < p_count)
        d_rows_ptrs = d_rows_ptr + d_rows_b_c_w[:, None, None] + (add_h * d_rows_stride_p)[None, :, :]
        mask = b_c_w_mask[:, None, None] & h_mask[None, :, None] & p_near_3_mask[None, None, :]
        at_d_rows = conversions.widen(
            tl.load(d_rows_ptrs, mask=mask & d_rows_in_range[None, :, :], other=0.0),
            FLOAT,
        )
        where_h_3 = tl.where(and_h[None, :, :], at_d_rows * div_h[None, :, :], 0.0)
        d_rows_in_range_2 = (add_h_2 >= 0) & (add_h_2 < p_count)
        d_rows_ptrs_2 = d_rows_ptr + d_rows_b_c_w[:, None, None] + (add_h_2 * d_rows_stride_p)[None, :, :]
        at_d_rows_2 = conversions.widen(
            tl.load(d_rows_ptrs_2, mask=mask & d_rows_in_range_2[None, :, :], other=0.0),
            FLOAT,
        )
        where_h_4 = tl.where(
            (and_h_2 & (add_h_2 < p_count))[None, :, :],
            at_d_rows_2 * (1.0 - div_h_2)[None, :, :],
            0.0,
        )
        # gradient of row = maximum((2 * index(P) + 1) * H - P, 0)
        where_p_near_3 = tl.where((p_near_3 < where_h_count_3)[None, None, :], where_h_3, 0.0)
        where_p_near_3_2 = tl.where((p_near_3 < where_h_count_4)[None, None, :], where_h_4, 0.0)
        add_p_near_3_sum = add_p_near_3_sum + tiles.fold(tl.sum, tl.where(p_near_3_mask[None, None, :], where_p_near_3 + where_p_near_3_2, 0.0), 2, LANES_P_NEAR_3, WIDTH_P_NEAR_3)
    d_x = tl.sum(add_p_near_3_sum, 2)

    d_x_parts_b_c_w = tiles.offset(b_c_w, b_c_w_shape, d_x_parts_strides_b_c_w)
    d_x_parts_ptrs = d_x_parts_ptr + p_near_3_part * d_x_parts_stride_p_near_3_piece + d_x_parts_b_c_w[:, None] + (h * d_x_parts_stride_h)[None, :]
    mask_2 = b_c_w_mask[:, None] & h_mask[None, :]
    tiles.store(d_x_parts_ptrs, d_x, mask=mask_2)


@triton.jit
def resize_bilinear_backward_staged2_split_finish(
    d_x_parts_ptr, d_x_ptr, p_near_3_piece_size, p_near_3_piece_blocks, b_c_h_w_size, b_c_h_w_shape,
    d_x_parts_stride_p_near_3_piece, d_x_parts_strides_b_c_h_w, d_x_strides_b_c_h_w,
    BLOCK_P_NEAR_3_PIECE: tl.constexpr, BLOCK_B_C_H_W: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_P_NEAR_3_PIECE: tl.constexpr, WIDTH_P_NEAR_3_PIECE: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    b_c_h_w_step = tl.program_id(0).to(INDEX)
    b_c_h_w = b_c_h_w_step * BLOCK_B_C_H_W + tl.arange(0, BLOCK_B_C_H_W)
    b_c_h_w_mask = b_c_h_w < b_c_h_w_size

    d_x_parts_b_c_h_w = tiles.offset(b_c_h_w, b_c_h_w_shape, d_x_parts_strides_b_c_h_w)
    d_x_parts_sum = tl.full([LANES_P_NEAR_3_PIECE, BLOCK_B_C_H_W], 0.0, FLOAT)
    for p_near_3_piece_step in tl.range(p_near_3_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        p_near_3_piece = p_near_3_piece_step * BLOCK_P_NEAR_3_PIECE + tl.arange(0, BLOCK_P_NEAR_3_PIECE)
        p_near_3_piece_mask = p_near_3_piece < p_near_3_piece_size
        d_x_parts_ptrs = d_x_parts_ptr + (p_near_3_piece * d_x_parts_stride_p_near_3_piece)[:, None] + d_x_parts_b_c_h_w[None, :]
        mask = p_near_3_piece_mask[:, None] & b_c_h_w_mask[None, :]
        d_x_parts = conversions.widen(tl.load(d_x_parts_ptrs, mask=mask), FLOAT)
        # gradient of row = maximum((2 * index(P) + 1) * H - P, 0)
        d_x_parts_sum = d_x_parts_sum + tiles.fold(tl.sum, tl.where(p_near_3_piece_mask[:, None], d_x_parts, 0.0), 0, LANES_P_NEAR_3_PIECE, WIDTH_P_NEAR_3_PIECE)
    d_x = tl.sum(d_x_parts_sum, 0)

    d_x_b_c_h_w = tiles.offset(b_c_h_w, b_c_h_w_shape, d_x_strides_b_c_h_w)
    tiles.store(d_x_ptr + d_x_b_c_h_w, d_x, mask=b_c_h_w_mask)
