"""The kernels of resize_nearest. Written by opspec: change the spec, not this file.

Kernels whose names differ only in the schedule compute the same values. Each call runs one of them.
"""

import triton
import triton.language as tl

from .. import _tiles as tiles
from .. import _words as words


@triton.jit
def resize_nearest_forward_pointwise(
    x_ptr, y_ptr, h_count, p_count, w_count, q_count, b_c_size, b_c_shape, p_size, p_blocks, q_size,
    q_blocks, x_strides_b_c, x_stride_h, x_stride_w, y_strides_b_c, y_stride_p, y_stride_q,
    BLOCK_B_C: tl.constexpr, BLOCK_P: tl.constexpr, BLOCK_Q: tl.constexpr, INDEX: tl.constexpr,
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

    # y = at(x, H=index(P) * H // P, W=index(Q) * W // Q)
    x_in_range = ((p * h_count // p_count >= 0) & (p * h_count // p_count < h_count))[:, None] & ((q * w_count // q_count >= 0) & (q * w_count // q_count < w_count))[None, :]
    mask = p_mask[:, None] & q_mask[None, :]
    x_b_c = tiles.offset(b_c, b_c_shape, x_strides_b_c)
    x_ptrs = x_ptr + x_b_c[:, None, None] + (p * h_count // p_count * x_stride_h)[None, :, None] + (q * w_count // q_count * x_stride_w)[None, None, :]
    mask_2 = b_c_mask[:, None, None] & p_mask[None, :, None] & q_mask[None, None, :]
    y = words.widen(tl.load(x_ptrs, mask=mask_2 & x_in_range[None, :, :]), FLOAT)
    y_b_c = tiles.offset(b_c, b_c_shape, y_strides_b_c)
    y_ptrs = y_ptr + y_b_c[:, None, None] + (p * y_stride_p)[None, :, None] + (q * y_stride_q)[None, None, :]
    tiles.store(y_ptrs, y, mask=mask_2)
    tl.device_assert(tl.where(mask, x_in_range, True), "an index into x is out of range")


@triton.jit
def resize_nearest_backward_looped(
    d_y_ptr, d_x_ptr, where_h_count, div_h_count, mul_p_count, lt_h_count, p_count_2, where_w_count,
    div_w_count, mul_q_count, lt_w_count, q_count_2, h_count_2, gt_h_count, w_count_2,
    gt_q_near_count, b_c_size, b_c_shape, h_size, h_blocks, w_size, w_blocks, p_near_size,
    p_near_blocks, q_near_size, q_near_blocks, d_y_strides_b_c, d_y_stride_p, d_y_stride_q,
    d_x_strides_b_c, d_x_stride_h, d_x_stride_w, BLOCK_B_C: tl.constexpr, BLOCK_H: tl.constexpr,
    BLOCK_W: tl.constexpr, BLOCK_P_NEAR: tl.constexpr, BLOCK_Q_NEAR: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_Q_NEAR: tl.constexpr,
    WIDTH_Q_NEAR: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr, INT64: tl.constexpr,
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
    sub_h = (h.to(FLOAT) - where_h_count) * div_h_count - mul_p_count
    where_h = tl.where(lt_h_count, words.round_to(tl.ceil(sub_h), INT64, FLOAT), 0)
    clamp_h = words.clamp(where_h, -288230376151711744, 288230376151711744)
    p_near_first = tl.maximum(0, tl.min(tl.where(h_mask, 0 - clamp_h, p_near_size)))
    p_near_first_2 = tl.minimum(p_near_first, p_near_size).to(INDEX)
    p_near_end = tl.minimum(p_near_size, tl.max(tl.where(h_mask, p_count_2 - clamp_h, 0)))
    p_near_end_2 = tl.maximum(p_near_end, 0).to(INDEX)
    sub_w = (w.to(FLOAT) - where_w_count) * div_w_count - mul_q_count
    where_w = tl.where(lt_w_count, words.round_to(tl.ceil(sub_w), INT64, FLOAT), 0)
    clamp_w = words.clamp(where_w, -288230376151711744, 288230376151711744)
    q_near_first = tl.maximum(0, tl.min(tl.where(w_mask, 0 - clamp_w, q_near_size)))
    q_near_first_2 = tl.minimum(q_near_first, q_near_size).to(INDEX)
    q_near_end = tl.minimum(q_near_size, tl.max(tl.where(w_mask, q_count_2 - clamp_w, 0)))
    q_near_end_2 = tl.maximum(q_near_end, 0).to(INDEX)
    d_y_b_c = tiles.offset(b_c, b_c_shape, d_y_strides_b_c)
    where_h_sum = tl.full([BLOCK_B_C, BLOCK_H, BLOCK_W, BLOCK_P_NEAR, LANES_Q_NEAR], 0.0, FLOAT)
    for p_near_step in tl.range(p_near_first_2 // BLOCK_P_NEAR, tl.cdiv(p_near_end_2, BLOCK_P_NEAR)):
        p_near = p_near_step * BLOCK_P_NEAR + tl.arange(0, BLOCK_P_NEAR)
        p_near_mask = p_near < p_near_size
        # gradient of y = at(x, H=index(P) * H // P, W=index(Q) * W // Q)
        add_h = where_h[:, None] + p_near[None, :]
        eq_h = words.floordiv(add_h * h_count_2, p_count_2) == h[:, None]
        for q_near_step in tl.range(q_near_first_2 // BLOCK_Q_NEAR, tl.cdiv(q_near_end_2, BLOCK_Q_NEAR), num_stages=STAGES, loop_unroll_factor=UNROLL):
            q_near = q_near_step * BLOCK_Q_NEAR + tl.arange(0, BLOCK_Q_NEAR)
            q_near_mask = q_near < q_near_size
            # gradient of y = at(x, H=index(P) * H // P, W=index(Q) * W // Q)
            add_w = where_w[:, None] + q_near[None, :]
            eq_w = words.floordiv(add_w * w_count_2, q_count_2) == w[:, None]
            d_y_in_range = ((add_h >= 0) & (add_h < p_count_2))[:, None, :, None] & ((add_w >= 0) & (add_w < q_count_2))[None, :, None, :]
            d_y_ptrs = d_y_ptr + d_y_b_c[:, None, None, None, None] + (add_h * d_y_stride_p)[None, :, None, :, None] + (add_w * d_y_stride_q)[None, None, :, None, :]
            mask = b_c_mask[:, None, None, None, None] & h_mask[None, :, None, None, None] & w_mask[None, None, :, None, None] & p_near_mask[None, None, None, :, None] & q_near_mask[None, None, None, None, :]
            at_d_y = words.widen(
                tl.load(d_y_ptrs, mask=mask & d_y_in_range[None, :, :, :, :], other=0.0),
                FLOAT,
            )
            and_h = (eq_h & (add_h >= 0) & (add_h < p_count_2))[:, None, :, None] & eq_w[None, :, None, :]
            and_h_2 = and_h & (add_w >= 0)[None, :, None, :] & (add_w < q_count_2)[None, :, None, :]
            mask_2 = p_near_mask[:, None] & q_near_mask[None, :]
            where_h_sum = where_h_sum + tiles.fold(tl.sum, tl.where(mask_2[None, None, None, :, :], tl.where(and_h_2[None, :, :, :, :], at_d_y, 0.0), 0.0), 4, LANES_Q_NEAR, WIDTH_Q_NEAR)
    d_x = tl.sum(tl.sum(where_h_sum, 4), 3)

    d_x_b_c = tiles.offset(b_c, b_c_shape, d_x_strides_b_c)
    d_x_ptrs = d_x_ptr + d_x_b_c[:, None, None] + (h * d_x_stride_h)[None, :, None] + (w * d_x_stride_w)[None, None, :]
    mask_3 = b_c_mask[:, None, None] & h_mask[None, :, None] & w_mask[None, None, :]
    tiles.store(d_x_ptrs, d_x, mask=mask_3)
    tl.device_assert(
        tl.where(gt_h_count, tl.cast(p_count_2, tl.int64) != 0, True),
        "integer division by zero",
    )
    tl.device_assert(
        tl.where(gt_q_near_count, tl.cast(q_count_2, tl.int64) != 0, True),
        "integer division by zero",
    )


@triton.jit
def resize_nearest_backward_split(
    d_y_ptr, d_x_parts_ptr, where_h_count, div_h_count, mul_p_count, lt_h_count, p_count_2,
    where_w_count, div_w_count, mul_q_count, lt_w_count, q_count_2, h_count_2, gt_h_count,
    w_count_2, gt_q_near_count, b_c_size, b_c_shape, h_size, h_blocks, w_size, w_blocks,
    p_near_size, p_near_blocks, p_near_parts, q_near_size, q_near_blocks, q_near_parts,
    d_y_strides_b_c, d_y_stride_p, d_y_stride_q, d_x_parts_strides_b_c, d_x_parts_stride_h,
    d_x_parts_stride_w, d_x_parts_stride_p_near_piece, d_x_parts_stride_q_near_piece,
    BLOCK_B_C: tl.constexpr, BLOCK_H: tl.constexpr, BLOCK_W: tl.constexpr,
    BLOCK_P_NEAR: tl.constexpr, BLOCK_Q_NEAR: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_Q_NEAR: tl.constexpr, WIDTH_Q_NEAR: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr, INT64: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    q_near_part = program % q_near_parts
    p_near_part = program // q_near_parts % p_near_parts
    w_step = program // q_near_parts // p_near_parts % w_blocks
    h_step = program // q_near_parts // p_near_parts // w_blocks % h_blocks
    b_c_step = program // q_near_parts // p_near_parts // w_blocks // h_blocks
    b_c = b_c_step * BLOCK_B_C + tl.arange(0, BLOCK_B_C)
    b_c_mask = b_c < b_c_size
    h = h_step * BLOCK_H + tl.arange(0, BLOCK_H)
    h_mask = h < h_size
    w = w_step * BLOCK_W + tl.arange(0, BLOCK_W)
    w_mask = w < w_size

    # gradient of y = at(x, H=index(P) * H // P, W=index(Q) * W // Q)
    sub_h = (h.to(FLOAT) - where_h_count) * div_h_count - mul_p_count
    where_h = tl.where(lt_h_count, words.round_to(tl.ceil(sub_h), INT64, FLOAT), 0)
    clamp_h = words.clamp(where_h, -288230376151711744, 288230376151711744)
    p_near_first = tl.maximum(0, tl.min(tl.where(h_mask, 0 - clamp_h, p_near_size)))
    p_near_first_2 = tl.minimum(p_near_first, p_near_size).to(INDEX)
    p_near_end = tl.minimum(p_near_size, tl.max(tl.where(h_mask, p_count_2 - clamp_h, 0)))
    p_near_end_2 = tl.maximum(p_near_end, 0).to(INDEX)
    sub_w = (w.to(FLOAT) - where_w_count) * div_w_count - mul_q_count
    where_w = tl.where(lt_w_count, words.round_to(tl.ceil(sub_w), INT64, FLOAT), 0)
    clamp_w = words.clamp(where_w, -288230376151711744, 288230376151711744)
    q_near_first = tl.maximum(0, tl.min(tl.where(w_mask, 0 - clamp_w, q_near_size)))
    q_near_first_2 = tl.minimum(q_near_first, q_near_size).to(INDEX)
    q_near_end = tl.minimum(q_near_size, tl.max(tl.where(w_mask, q_count_2 - clamp_w, 0)))
    q_near_end_2 = tl.maximum(q_near_end, 0).to(INDEX)
    d_y_b_c = tiles.offset(b_c, b_c_shape, d_y_strides_b_c)
    where_h_sum = tl.full([BLOCK_B_C, BLOCK_H, BLOCK_W, BLOCK_P_NEAR, LANES_Q_NEAR], 0.0, FLOAT)
    for p_near_step in tl.range(p_near_first_2 // BLOCK_P_NEAR + p_near_part, tl.cdiv(p_near_end_2, BLOCK_P_NEAR), p_near_parts):
        p_near = p_near_step * BLOCK_P_NEAR + tl.arange(0, BLOCK_P_NEAR)
        p_near_mask = p_near < p_near_size
        # gradient of y = at(x, H=index(P) * H // P, W=index(Q) * W // Q)
        add_h = where_h[:, None] + p_near[None, :]
        eq_h = words.floordiv(add_h * h_count_2, p_count_2) == h[:, None]
        for q_near_step in tl.range(q_near_first_2 // BLOCK_Q_NEAR + q_near_part, tl.cdiv(q_near_end_2, BLOCK_Q_NEAR), q_near_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
            q_near = q_near_step * BLOCK_Q_NEAR + tl.arange(0, BLOCK_Q_NEAR)
            q_near_mask = q_near < q_near_size
            # gradient of y = at(x, H=index(P) * H // P, W=index(Q) * W // Q)
            add_w = where_w[:, None] + q_near[None, :]
            eq_w = words.floordiv(add_w * w_count_2, q_count_2) == w[:, None]
            d_y_in_range = ((add_h >= 0) & (add_h < p_count_2))[:, None, :, None] & ((add_w >= 0) & (add_w < q_count_2))[None, :, None, :]
            d_y_ptrs = d_y_ptr + d_y_b_c[:, None, None, None, None] + (add_h * d_y_stride_p)[None, :, None, :, None] + (add_w * d_y_stride_q)[None, None, :, None, :]
            mask = b_c_mask[:, None, None, None, None] & h_mask[None, :, None, None, None] & w_mask[None, None, :, None, None] & p_near_mask[None, None, None, :, None] & q_near_mask[None, None, None, None, :]
            at_d_y = words.widen(
                tl.load(d_y_ptrs, mask=mask & d_y_in_range[None, :, :, :, :], other=0.0),
                FLOAT,
            )
            and_h = (eq_h & (add_h >= 0) & (add_h < p_count_2))[:, None, :, None] & eq_w[None, :, None, :]
            and_h_2 = and_h & (add_w >= 0)[None, :, None, :] & (add_w < q_count_2)[None, :, None, :]
            mask_2 = p_near_mask[:, None] & q_near_mask[None, :]
            where_h_sum = where_h_sum + tiles.fold(tl.sum, tl.where(mask_2[None, None, None, :, :], tl.where(and_h_2[None, :, :, :, :], at_d_y, 0.0), 0.0), 4, LANES_Q_NEAR, WIDTH_Q_NEAR)
    d_x = tl.sum(tl.sum(where_h_sum, 4), 3)

    d_x_parts_b_c = tiles.offset(b_c, b_c_shape, d_x_parts_strides_b_c)
    d_x_parts_ptrs = d_x_parts_ptr + p_near_part * d_x_parts_stride_p_near_piece + q_near_part * d_x_parts_stride_q_near_piece + d_x_parts_b_c[:, None, None] + (h * d_x_parts_stride_h)[None, :, None] + (w * d_x_parts_stride_w)[None, None, :]
    mask_3 = b_c_mask[:, None, None] & h_mask[None, :, None] & w_mask[None, None, :]
    tiles.store(d_x_parts_ptrs, d_x, mask=mask_3)
    tl.device_assert(
        tl.where(gt_h_count, tl.cast(p_count_2, tl.int64) != 0, True),
        "integer division by zero",
    )
    tl.device_assert(
        tl.where(gt_q_near_count, tl.cast(q_count_2, tl.int64) != 0, True),
        "integer division by zero",
    )


@triton.jit
def resize_nearest_backward_split_finish(
    d_x_parts_ptr, d_x_ptr, p_near_piece_q_near_piece_size, p_near_piece_q_near_piece_shape,
    p_near_piece_q_near_piece_blocks, b_c_h_w_size, b_c_h_w_shape,
    d_x_parts_strides_p_near_piece_q_near_piece, d_x_parts_strides_b_c_h_w, d_x_strides_b_c_h_w,
    BLOCK_P_NEAR_PIECE_Q_NEAR_PIECE: tl.constexpr, BLOCK_B_C_H_W: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_P_NEAR_PIECE_Q_NEAR_PIECE: tl.constexpr,
    WIDTH_P_NEAR_PIECE_Q_NEAR_PIECE: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    b_c_h_w_step = tl.program_id(0).to(INDEX)
    b_c_h_w = b_c_h_w_step * BLOCK_B_C_H_W + tl.arange(0, BLOCK_B_C_H_W)
    b_c_h_w_mask = b_c_h_w < b_c_h_w_size

    d_x_parts_b_c_h_w = tiles.offset(b_c_h_w, b_c_h_w_shape, d_x_parts_strides_b_c_h_w)
    d_x_parts_sum = tl.full([LANES_P_NEAR_PIECE_Q_NEAR_PIECE, BLOCK_B_C_H_W], 0.0, FLOAT)
    for p_near_piece_q_near_piece_step in tl.range(p_near_piece_q_near_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        p_near_piece_q_near_piece = p_near_piece_q_near_piece_step * BLOCK_P_NEAR_PIECE_Q_NEAR_PIECE + tl.arange(0, BLOCK_P_NEAR_PIECE_Q_NEAR_PIECE)
        p_near_piece_q_near_piece_mask = p_near_piece_q_near_piece < p_near_piece_q_near_piece_size
        d_x_parts_p_near_piece_q_near_piece = tiles.offset(
            p_near_piece_q_near_piece,
            p_near_piece_q_near_piece_shape,
            d_x_parts_strides_p_near_piece_q_near_piece,
        )
        d_x_parts_ptrs = d_x_parts_ptr + d_x_parts_p_near_piece_q_near_piece[:, None] + d_x_parts_b_c_h_w[None, :]
        mask = p_near_piece_q_near_piece_mask[:, None] & b_c_h_w_mask[None, :]
        d_x_parts = words.widen(tl.load(d_x_parts_ptrs, mask=mask), FLOAT)
        # gradient of y = at(x, H=index(P) * H // P, W=index(Q) * W // Q)
        d_x_parts_sum = d_x_parts_sum + tiles.fold(tl.sum, tl.where(p_near_piece_q_near_piece_mask[:, None], d_x_parts, 0.0), 0, LANES_P_NEAR_PIECE_Q_NEAR_PIECE, WIDTH_P_NEAR_PIECE_Q_NEAR_PIECE)
    d_x = tl.sum(d_x_parts_sum, 0)

    d_x_b_c_h_w = tiles.offset(b_c_h_w, b_c_h_w_shape, d_x_strides_b_c_h_w)
    tiles.store(d_x_ptr + d_x_b_c_h_w, d_x, mask=b_c_h_w_mask)
