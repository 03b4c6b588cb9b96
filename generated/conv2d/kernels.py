"""The kernels of conv2d. Written by opspec: change the spec, not this file.

Kernels whose names differ only in the schedule compute the same values. Each call runs one of them.
"""

import triton
import triton.language as tl

from .. import _conversions as conversions
from .. import _products as products
from .. import _tiles as tiles
from .. import _words as words


@triton.jit
def conv2d_forward_weight_repacked(
    weight_ptr, weight_repacked_ptr, f_r_s_size, f_r_s_shape, c_size, c_blocks,
    weight_strides_f_r_s, weight_stride_c, weight_repacked_strides_f_r_s, weight_repacked_stride_c,
    BLOCK_F_R_S: tl.constexpr, BLOCK_C: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    c_step = program % c_blocks
    f_r_s_step = program // c_blocks
    f_r_s = f_r_s_step * BLOCK_F_R_S + tl.arange(0, BLOCK_F_R_S)
    f_r_s_mask = f_r_s < f_r_s_size
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size

    weight_f_r_s = tiles.offset(f_r_s, f_r_s_shape, weight_strides_f_r_s)
    weight_ptrs = weight_ptr + weight_f_r_s[:, None] + (c * weight_stride_c)[None, :]
    mask = f_r_s_mask[:, None] & c_mask[None, :]
    weight = conversions.widen(tl.load(weight_ptrs, mask=mask), FLOAT)
    weight_repacked_f_r_s = tiles.offset(f_r_s, f_r_s_shape, weight_repacked_strides_f_r_s)
    weight_repacked_ptrs = weight_repacked_ptr + weight_repacked_f_r_s[:, None] + (c * weight_repacked_stride_c)[None, :]
    tiles.store(weight_repacked_ptrs, weight, mask=mask)


@triton.jit
def conv2d_forward_x_repacked(
    x_ptr, x_repacked_ptr, b_h_w_size, b_h_w_shape, c_size, c_blocks, x_strides_b_h_w, x_stride_c,
    x_repacked_strides_b_h_w, x_repacked_stride_c, BLOCK_B_H_W: tl.constexpr, BLOCK_C: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    c_step = program % c_blocks
    b_h_w_step = program // c_blocks
    b_h_w = b_h_w_step * BLOCK_B_H_W + tl.arange(0, BLOCK_B_H_W)
    b_h_w_mask = b_h_w < b_h_w_size
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size

    x_b_h_w = tiles.offset(b_h_w, b_h_w_shape, x_strides_b_h_w)
    x_ptrs = x_ptr + x_b_h_w[:, None] + (c * x_stride_c)[None, :]
    mask = b_h_w_mask[:, None] & c_mask[None, :]
    x = conversions.widen(tl.load(x_ptrs, mask=mask), FLOAT)
    x_repacked_b_h_w = tiles.offset(b_h_w, b_h_w_shape, x_repacked_strides_b_h_w)
    x_repacked_ptrs = x_repacked_ptr + x_repacked_b_h_w[:, None] + (c * x_repacked_stride_c)[None, :]
    tiles.store(x_repacked_ptrs, x, mask=mask)


@triton.jit
def conv2d_forward_tiled(
    x_repacked_ptr, weight_repacked_ptr, bias_ptr, y_ptr, saved_z_ptr, stride, padding, h_count,
    w_count, has_bias, activation_is_silu, activation_is_relu, or_activation_is_relu, has_saved_z,
    f_size, f_blocks, b_size, p_size, q_size, q_blocks, r_size, s_size, c_size, c_blocks,
    x_repacked_stride_b, x_repacked_stride_c, x_repacked_stride_h, x_repacked_stride_w,
    weight_repacked_stride_f, weight_repacked_stride_r, weight_repacked_stride_s,
    weight_repacked_stride_c, bias_stride_f, y_stride_f, y_stride_b, y_stride_p, y_stride_q,
    saved_z_stride_f, saved_z_stride_b, saved_z_stride_p, saved_z_stride_q, BLOCK_F: tl.constexpr,
    BLOCK_Q: tl.constexpr, BLOCK_C: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    q_step = program % q_blocks
    f_step = program // q_blocks
    f_step, q_step = tl.swizzle2d(f_step, q_step, f_blocks, q_blocks, 8)
    f = f_step * BLOCK_F + tl.arange(0, BLOCK_F)
    f_mask = f < f_size
    b_p_q = q_step * BLOCK_Q + tl.arange(0, BLOCK_Q)
    b_p_q_mask = b_p_q < b_size * p_size * q_size

    product = tl.full([BLOCK_F, BLOCK_Q], 0, FLOAT)
    p = b_p_q // q_size % p_size
    q = b_p_q % q_size
    b = b_p_q // q_size // p_size
    for c_step in tl.range(c_blocks, num_stages=STAGES):
        r_s_c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
        r_s_c_mask = r_s_c < r_size * s_size * c_size
        # product = dot(at(x, H=row, W=column, fill=0), weight, C, R, S)
        r = r_s_c // c_size // s_size
        # row = index(P) * stride + index(R) - padding
        row = (p * stride)[:, None] + r[None, :] - padding
        s = r_s_c // c_size % s_size
        # column = index(Q) * stride + index(S) - padding
        column = (q * stride)[:, None] + s[None, :] - padding
        x_repacked_in_range = (row >= 0) & (row < h_count) & ((column >= 0) & (column < w_count))
        c = r_s_c % c_size
        x_repacked_ptrs = x_repacked_ptr + (b * x_repacked_stride_b)[:, None] + (c * x_repacked_stride_c)[None, :] + row * x_repacked_stride_h + column * x_repacked_stride_w
        mask = b_p_q_mask[:, None] & r_s_c_mask[None, :]
        at_x_repacked_tile = products.operand(
            tl.load(x_repacked_ptrs, mask=mask & x_repacked_in_range, other=0.0),
            T,
        )
        weight_repacked_ptrs = weight_repacked_ptr + (f * weight_repacked_stride_f)[:, None] + (r * weight_repacked_stride_r)[None, :] + (s * weight_repacked_stride_s)[None, :] + (c * weight_repacked_stride_c)[None, :]
        mask_2 = f_mask[:, None] & r_s_c_mask[None, :]
        weight_repacked_tile = tl.load(weight_repacked_ptrs, mask=mask_2, other=0.0)
        product = products.dot(weight_repacked_tile, tl.trans(at_x_repacked_tile), product, TF32)

    bias = conversions.widen(tl.load(bias_ptr + f * bias_stride_f, mask=f_mask & has_bias), FLOAT)
    # z = product if bias is None else product + bias
    z = tl.where(has_bias, product + bias[:, None], product)
    # y = relu(z) if activation == "relu" else silu(z) if activation == "silu" else z
    y = tl.where(activation_is_relu, words.relu(z), tl.where(activation_is_silu, words.silu(z), z))
    choose_z = tl.where(or_activation_is_relu, z, 0.0)
    y_ptrs = y_ptr + (f * y_stride_f)[:, None] + (b * y_stride_b)[None, :] + (p * y_stride_p)[None, :] + (q * y_stride_q)[None, :]
    mask_3 = f_mask[:, None] & b_p_q_mask[None, :]
    tiles.store(y_ptrs, y, mask=mask_3)
    saved_z_ptrs = saved_z_ptr + (f * saved_z_stride_f)[:, None] + (b * saved_z_stride_b)[None, :] + (p * saved_z_stride_p)[None, :] + (q * saved_z_stride_q)[None, :]
    if has_saved_z:
        tiles.store(saved_z_ptrs, choose_z, mask=mask_3)


@triton.jit
def conv2d_forward_split(
    x_repacked_ptr, weight_repacked_ptr, product_parts_ptr, stride, padding, h_count, w_count,
    f_size, f_blocks, b_size, p_size, q_size, q_blocks, r_size, s_size, c_size, c_blocks, c_parts,
    x_repacked_stride_b, x_repacked_stride_c, x_repacked_stride_h, x_repacked_stride_w,
    weight_repacked_stride_f, weight_repacked_stride_r, weight_repacked_stride_s,
    weight_repacked_stride_c, product_parts_stride_f, product_parts_stride_b,
    product_parts_stride_p, product_parts_stride_q, product_parts_stride_c_piece,
    BLOCK_F: tl.constexpr, BLOCK_Q: tl.constexpr, BLOCK_C: tl.constexpr, STAGES: tl.constexpr,
    TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    c_part = program % c_parts
    q_step = program // c_parts % q_blocks
    f_step = program // c_parts // q_blocks
    f_step, q_step = tl.swizzle2d(f_step, q_step, f_blocks, q_blocks, 8)
    f = f_step * BLOCK_F + tl.arange(0, BLOCK_F)
    f_mask = f < f_size
    b_p_q = q_step * BLOCK_Q + tl.arange(0, BLOCK_Q)
    b_p_q_mask = b_p_q < b_size * p_size * q_size

    product = tl.full([BLOCK_F, BLOCK_Q], 0, FLOAT)
    p = b_p_q // q_size % p_size
    q = b_p_q % q_size
    b = b_p_q // q_size // p_size
    for c_step in tl.range(c_part, c_blocks, c_parts, num_stages=STAGES):
        r_s_c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
        r_s_c_mask = r_s_c < r_size * s_size * c_size
        # product = dot(at(x, H=row, W=column, fill=0), weight, C, R, S)
        r = r_s_c // c_size // s_size
        # row = index(P) * stride + index(R) - padding
        row = (p * stride)[:, None] + r[None, :] - padding
        s = r_s_c // c_size % s_size
        # column = index(Q) * stride + index(S) - padding
        column = (q * stride)[:, None] + s[None, :] - padding
        x_repacked_in_range = (row >= 0) & (row < h_count) & ((column >= 0) & (column < w_count))
        c = r_s_c % c_size
        x_repacked_ptrs = x_repacked_ptr + (b * x_repacked_stride_b)[:, None] + (c * x_repacked_stride_c)[None, :] + row * x_repacked_stride_h + column * x_repacked_stride_w
        mask = b_p_q_mask[:, None] & r_s_c_mask[None, :]
        at_x_repacked_tile = products.operand(
            tl.load(x_repacked_ptrs, mask=mask & x_repacked_in_range, other=0.0),
            T,
        )
        weight_repacked_ptrs = weight_repacked_ptr + (f * weight_repacked_stride_f)[:, None] + (r * weight_repacked_stride_r)[None, :] + (s * weight_repacked_stride_s)[None, :] + (c * weight_repacked_stride_c)[None, :]
        mask_2 = f_mask[:, None] & r_s_c_mask[None, :]
        weight_repacked_tile = tl.load(weight_repacked_ptrs, mask=mask_2, other=0.0)
        product = products.dot(weight_repacked_tile, tl.trans(at_x_repacked_tile), product, TF32)

    product_parts_ptrs = product_parts_ptr + c_part * product_parts_stride_c_piece + (f * product_parts_stride_f)[:, None] + (b * product_parts_stride_b)[None, :] + (p * product_parts_stride_p)[None, :] + (q * product_parts_stride_q)[None, :]
    mask_3 = f_mask[:, None] & b_p_q_mask[None, :]
    tiles.store(product_parts_ptrs, product, mask=mask_3)


@triton.jit
def conv2d_forward_split_finish(
    product_parts_ptr, bias_ptr, y_ptr, saved_z_ptr, has_bias, activation_is_silu,
    activation_is_relu, or_activation_is_relu, has_saved_z, c_piece_size, c_piece_blocks,
    b_p_q_size, b_p_q_shape, f_size, f_blocks, product_parts_stride_c_piece,
    product_parts_strides_b_p_q, product_parts_stride_f, bias_stride_f, y_strides_b_p_q, y_stride_f,
    saved_z_strides_b_p_q, saved_z_stride_f, BLOCK_C_PIECE: tl.constexpr, BLOCK_B_P_Q: tl.constexpr,
    BLOCK_F: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_C_PIECE: tl.constexpr,
    WIDTH_C_PIECE: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    f_step = program % f_blocks
    b_p_q_step = program // f_blocks
    b_p_q = b_p_q_step * BLOCK_B_P_Q + tl.arange(0, BLOCK_B_P_Q)
    b_p_q_mask = b_p_q < b_p_q_size
    f = f_step * BLOCK_F + tl.arange(0, BLOCK_F)
    f_mask = f < f_size

    product_parts_b_p_q = tiles.offset(b_p_q, b_p_q_shape, product_parts_strides_b_p_q)
    product_parts_sum = tl.full([LANES_C_PIECE, BLOCK_B_P_Q, BLOCK_F], 0.0, FLOAT)
    for c_piece_step in tl.range(c_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        c_piece = c_piece_step * BLOCK_C_PIECE + tl.arange(0, BLOCK_C_PIECE)
        c_piece_mask = c_piece < c_piece_size
        product_parts_ptrs = product_parts_ptr + (c_piece * product_parts_stride_c_piece)[:, None, None] + product_parts_b_p_q[None, :, None] + (f * product_parts_stride_f)[None, None, :]
        mask = c_piece_mask[:, None, None] & b_p_q_mask[None, :, None] & f_mask[None, None, :]
        product_parts = conversions.widen(tl.load(product_parts_ptrs, mask=mask), FLOAT)
        # product = dot(at(x, H=row, W=column, fill=0), weight, C, R, S)
        product_parts_sum = product_parts_sum + tiles.fold(tl.sum, tl.where(c_piece_mask[:, None, None], product_parts, 0.0), 0, LANES_C_PIECE, WIDTH_C_PIECE)
    product = tl.sum(product_parts_sum, 0)

    bias = conversions.widen(tl.load(bias_ptr + f * bias_stride_f, mask=f_mask & has_bias), FLOAT)
    # z = product if bias is None else product + bias
    z = tl.where(has_bias, product + bias[None, :], product)
    # y = relu(z) if activation == "relu" else silu(z) if activation == "silu" else z
    y = tl.where(activation_is_relu, words.relu(z), tl.where(activation_is_silu, words.silu(z), z))
    choose_z = tl.where(or_activation_is_relu, z, 0.0)
    y_b_p_q = tiles.offset(b_p_q, b_p_q_shape, y_strides_b_p_q)
    y_ptrs = y_ptr + y_b_p_q[:, None] + (f * y_stride_f)[None, :]
    mask_2 = b_p_q_mask[:, None] & f_mask[None, :]
    tiles.store(y_ptrs, y, mask=mask_2)
    saved_z_b_p_q = tiles.offset(b_p_q, b_p_q_shape, saved_z_strides_b_p_q)
    saved_z_ptrs = saved_z_ptr + saved_z_b_p_q[:, None] + (f * saved_z_stride_f)[None, :]
    if has_saved_z:
        tiles.store(saved_z_ptrs, choose_z, mask=mask_2)


@triton.jit
def conv2d_forward_unfused_finish(
    product_ptr, bias_ptr, y_ptr, saved_z_ptr, has_bias, activation_is_silu, activation_is_relu,
    or_activation_is_relu, has_saved_z, b_p_q_size, b_p_q_shape, f_size, f_blocks,
    product_strides_b_p_q, product_stride_f, bias_stride_f, y_strides_b_p_q, y_stride_f,
    saved_z_strides_b_p_q, saved_z_stride_f, BLOCK_B_P_Q: tl.constexpr, BLOCK_F: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    f_step = program % f_blocks
    b_p_q_step = program // f_blocks
    b_p_q = b_p_q_step * BLOCK_B_P_Q + tl.arange(0, BLOCK_B_P_Q)
    b_p_q_mask = b_p_q < b_p_q_size
    f = f_step * BLOCK_F + tl.arange(0, BLOCK_F)
    f_mask = f < f_size

    product_b_p_q = tiles.offset(b_p_q, b_p_q_shape, product_strides_b_p_q)
    product_ptrs = product_ptr + product_b_p_q[:, None] + (f * product_stride_f)[None, :]
    mask = b_p_q_mask[:, None] & f_mask[None, :]
    product = conversions.widen(tl.load(product_ptrs, mask=mask), FLOAT)
    bias = conversions.widen(tl.load(bias_ptr + f * bias_stride_f, mask=f_mask & has_bias), FLOAT)
    # z = product if bias is None else product + bias
    z = tl.where(has_bias, product + bias[None, :], product)
    # y = relu(z) if activation == "relu" else silu(z) if activation == "silu" else z
    y = tl.where(activation_is_relu, words.relu(z), tl.where(activation_is_silu, words.silu(z), z))
    choose_z = tl.where(or_activation_is_relu, z, 0.0)
    y_b_p_q = tiles.offset(b_p_q, b_p_q_shape, y_strides_b_p_q)
    y_ptrs = y_ptr + y_b_p_q[:, None] + (f * y_stride_f)[None, :]
    tiles.store(y_ptrs, y, mask=mask)
    saved_z_b_p_q = tiles.offset(b_p_q, b_p_q_shape, saved_z_strides_b_p_q)
    saved_z_ptrs = saved_z_ptr + saved_z_b_p_q[:, None] + (f * saved_z_stride_f)[None, :]
    if has_saved_z:
        tiles.store(saved_z_ptrs, choose_z, mask=mask)


@triton.jit
def conv2d_backward1_looped(
    d_y_ptr, saved_z_ptr, cast_d_z_ptr, d_bias_ptr, activation_is_silu, activation_is_relu,
    or_has_d_x, has_d_bias, b_p_q_size, b_p_q_shape, b_p_q_blocks, f_size, d_y_strides_b_p_q,
    d_y_stride_f, saved_z_strides_b_p_q, saved_z_stride_f, cast_d_z_strides_b_p_q,
    cast_d_z_stride_f, d_bias_stride_f, BLOCK_B_P_Q: tl.constexpr, BLOCK_F: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_B_P_Q: tl.constexpr,
    WIDTH_B_P_Q: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    f_step = tl.program_id(0).to(INDEX)
    f = f_step * BLOCK_F + tl.arange(0, BLOCK_F)
    f_mask = f < f_size

    d_z_sum = tl.full([LANES_B_P_Q, BLOCK_F], 0.0, FLOAT)
    for b_p_q_step in tl.range(b_p_q_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        b_p_q = b_p_q_step * BLOCK_B_P_Q + tl.arange(0, BLOCK_B_P_Q)
        b_p_q_mask = b_p_q < b_p_q_size
        d_y_b_p_q = tiles.offset(b_p_q, b_p_q_shape, d_y_strides_b_p_q)
        d_y_ptrs = d_y_ptr + d_y_b_p_q[:, None] + (f * d_y_stride_f)[None, :]
        mask = b_p_q_mask[:, None] & f_mask[None, :]
        d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask), FLOAT)
        saved_z_b_p_q = tiles.offset(b_p_q, b_p_q_shape, saved_z_strides_b_p_q)
        saved_z_ptrs = saved_z_ptr + saved_z_b_p_q[:, None] + (f * saved_z_stride_f)[None, :]
        saved_z = conversions.widen(tl.load(saved_z_ptrs, mask=mask), FLOAT)
        # gradient of y = relu(z) if activation == "relu" else silu(z) if activation == "silu" else z
        sigmoid_saved_z = words.sigmoid(saved_z)
        mul_d_y = d_y * sigmoid_saved_z * (1.0 + saved_z * (1.0 - sigmoid_saved_z))
        # gradient of z = product if bias is None else product + bias
        d_z = tl.where(
            activation_is_relu,
            tl.where(words.relu(saved_z) <= 0.0, 0.0, d_y),
            tl.where(activation_is_silu, mul_d_y, d_y),
        )
        # gradient of product = dot(at(x, H=row, W=column, fill=0), weight, C, R, S)
        cast_d_z = conversions.round_to(d_z, T, FLOAT)
        # gradient of z = product if bias is None else product + bias
        d_z_sum = d_z_sum + tiles.fold(tl.sum, tl.where(b_p_q_mask[:, None], d_z, 0.0), 0, LANES_B_P_Q, WIDTH_B_P_Q)
        cast_d_z_b_p_q = tiles.offset(b_p_q, b_p_q_shape, cast_d_z_strides_b_p_q)
        cast_d_z_ptrs = cast_d_z_ptr + cast_d_z_b_p_q[:, None] + (f * cast_d_z_stride_f)[None, :]
        if or_has_d_x:
            tiles.store(cast_d_z_ptrs, cast_d_z, mask=mask)
    d_bias = tl.sum(d_z_sum, 0)

    if has_d_bias:
        tiles.store(d_bias_ptr + f * d_bias_stride_f, d_bias, mask=f_mask)


@triton.jit
def conv2d_backward1_pointwise(
    d_y_ptr, saved_z_ptr, cast_d_z_ptr, activation_is_silu, activation_is_relu, b_p_q_f_size,
    b_p_q_f_shape, d_y_strides_b_p_q_f, saved_z_strides_b_p_q_f, cast_d_z_strides_b_p_q_f,
    BLOCK_B_P_Q_F: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    b_p_q_f_step = tl.program_id(0).to(INDEX)
    b_p_q_f = b_p_q_f_step * BLOCK_B_P_Q_F + tl.arange(0, BLOCK_B_P_Q_F)
    b_p_q_f_mask = b_p_q_f < b_p_q_f_size

    d_y_b_p_q_f = tiles.offset(b_p_q_f, b_p_q_f_shape, d_y_strides_b_p_q_f)
    d_y = conversions.widen(tl.load(d_y_ptr + d_y_b_p_q_f, mask=b_p_q_f_mask), FLOAT)
    saved_z_b_p_q_f = tiles.offset(b_p_q_f, b_p_q_f_shape, saved_z_strides_b_p_q_f)
    saved_z = conversions.widen(tl.load(saved_z_ptr + saved_z_b_p_q_f, mask=b_p_q_f_mask), FLOAT)
    # gradient of y = relu(z) if activation == "relu" else silu(z) if activation == "silu" else z
    sigmoid_saved_z = words.sigmoid(saved_z)
    mul_d_y = d_y * sigmoid_saved_z * (1.0 + saved_z * (1.0 - sigmoid_saved_z))
    # gradient of z = product if bias is None else product + bias
    d_z = tl.where(
        activation_is_relu,
        tl.where(words.relu(saved_z) <= 0.0, 0.0, d_y),
        tl.where(activation_is_silu, mul_d_y, d_y),
    )
    # gradient of product = dot(at(x, H=row, W=column, fill=0), weight, C, R, S)
    cast_d_z = conversions.round_to(d_z, T, FLOAT)
    cast_d_z_b_p_q_f = tiles.offset(b_p_q_f, b_p_q_f_shape, cast_d_z_strides_b_p_q_f)
    tiles.store(cast_d_z_ptr + cast_d_z_b_p_q_f, cast_d_z, mask=b_p_q_f_mask)


@triton.jit
def conv2d_backward1_split(
    d_y_ptr, saved_z_ptr, cast_d_z_ptr, d_bias_parts_ptr, activation_is_silu, activation_is_relu,
    or_has_d_x, has_d_bias, b_p_q_size, b_p_q_shape, b_p_q_blocks, b_p_q_parts, f_size, f_blocks,
    d_y_strides_b_p_q, d_y_stride_f, saved_z_strides_b_p_q, saved_z_stride_f,
    cast_d_z_strides_b_p_q, cast_d_z_stride_f, d_bias_parts_stride_f,
    d_bias_parts_stride_b_p_q_piece, BLOCK_B_P_Q: tl.constexpr, BLOCK_F: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_B_P_Q: tl.constexpr,
    WIDTH_B_P_Q: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    f_step = program % f_blocks
    b_p_q_part = program // f_blocks
    f = f_step * BLOCK_F + tl.arange(0, BLOCK_F)
    f_mask = f < f_size

    d_z_sum = tl.full([LANES_B_P_Q, BLOCK_F], 0.0, FLOAT)
    for b_p_q_step in tl.range(b_p_q_part, b_p_q_blocks, b_p_q_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        b_p_q = b_p_q_step * BLOCK_B_P_Q + tl.arange(0, BLOCK_B_P_Q)
        b_p_q_mask = b_p_q < b_p_q_size
        d_y_b_p_q = tiles.offset(b_p_q, b_p_q_shape, d_y_strides_b_p_q)
        d_y_ptrs = d_y_ptr + d_y_b_p_q[:, None] + (f * d_y_stride_f)[None, :]
        mask = b_p_q_mask[:, None] & f_mask[None, :]
        d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask), FLOAT)
        saved_z_b_p_q = tiles.offset(b_p_q, b_p_q_shape, saved_z_strides_b_p_q)
        saved_z_ptrs = saved_z_ptr + saved_z_b_p_q[:, None] + (f * saved_z_stride_f)[None, :]
        saved_z = conversions.widen(tl.load(saved_z_ptrs, mask=mask), FLOAT)
        # gradient of y = relu(z) if activation == "relu" else silu(z) if activation == "silu" else z
        sigmoid_saved_z = words.sigmoid(saved_z)
        mul_d_y = d_y * sigmoid_saved_z * (1.0 + saved_z * (1.0 - sigmoid_saved_z))
        # gradient of z = product if bias is None else product + bias
        d_z = tl.where(
            activation_is_relu,
            tl.where(words.relu(saved_z) <= 0.0, 0.0, d_y),
            tl.where(activation_is_silu, mul_d_y, d_y),
        )
        # gradient of product = dot(at(x, H=row, W=column, fill=0), weight, C, R, S)
        cast_d_z = conversions.round_to(d_z, T, FLOAT)
        # gradient of z = product if bias is None else product + bias
        d_z_sum = d_z_sum + tiles.fold(tl.sum, tl.where(b_p_q_mask[:, None], d_z, 0.0), 0, LANES_B_P_Q, WIDTH_B_P_Q)
        cast_d_z_b_p_q = tiles.offset(b_p_q, b_p_q_shape, cast_d_z_strides_b_p_q)
        cast_d_z_ptrs = cast_d_z_ptr + cast_d_z_b_p_q[:, None] + (f * cast_d_z_stride_f)[None, :]
        if or_has_d_x:
            tiles.store(cast_d_z_ptrs, cast_d_z, mask=mask)
    d_bias = tl.sum(d_z_sum, 0)

    d_bias_parts_ptrs = d_bias_parts_ptr + b_p_q_part * d_bias_parts_stride_b_p_q_piece + f * d_bias_parts_stride_f
    if has_d_bias:
        tiles.store(d_bias_parts_ptrs, d_bias, mask=f_mask)


@triton.jit
def conv2d_backward1_split_finish(
    d_bias_parts_ptr, d_bias_ptr, b_p_q_piece_size, b_p_q_piece_blocks, f_size,
    d_bias_parts_stride_b_p_q_piece, d_bias_parts_stride_f, d_bias_stride_f,
    BLOCK_B_P_Q_PIECE: tl.constexpr, BLOCK_F: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_B_P_Q_PIECE: tl.constexpr, WIDTH_B_P_Q_PIECE: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    f_step = tl.program_id(0).to(INDEX)
    f = f_step * BLOCK_F + tl.arange(0, BLOCK_F)
    f_mask = f < f_size

    d_bias_parts_sum = tl.full([LANES_B_P_Q_PIECE, BLOCK_F], 0.0, FLOAT)
    for b_p_q_piece_step in tl.range(b_p_q_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        b_p_q_piece = b_p_q_piece_step * BLOCK_B_P_Q_PIECE + tl.arange(0, BLOCK_B_P_Q_PIECE)
        b_p_q_piece_mask = b_p_q_piece < b_p_q_piece_size
        d_bias_parts_ptrs = d_bias_parts_ptr + (b_p_q_piece * d_bias_parts_stride_b_p_q_piece)[:, None] + (f * d_bias_parts_stride_f)[None, :]
        mask = b_p_q_piece_mask[:, None] & f_mask[None, :]
        d_bias_parts = conversions.widen(tl.load(d_bias_parts_ptrs, mask=mask), FLOAT)
        # gradient of z = product if bias is None else product + bias
        d_bias_parts_sum = d_bias_parts_sum + tiles.fold(tl.sum, tl.where(b_p_q_piece_mask[:, None], d_bias_parts, 0.0), 0, LANES_B_P_Q_PIECE, WIDTH_B_P_Q_PIECE)
    d_bias = tl.sum(d_bias_parts_sum, 0)

    tiles.store(d_bias_ptr + f * d_bias_stride_f, d_bias, mask=f_mask)


@triton.jit
def conv2d_backward2_x_repacked(
    x_ptr, x_repacked_ptr, b_h_w_size, b_h_w_shape, c_size, c_blocks, x_strides_b_h_w, x_stride_c,
    x_repacked_strides_b_h_w, x_repacked_stride_c, BLOCK_B_H_W: tl.constexpr, BLOCK_C: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    c_step = program % c_blocks
    b_h_w_step = program // c_blocks
    b_h_w = b_h_w_step * BLOCK_B_H_W + tl.arange(0, BLOCK_B_H_W)
    b_h_w_mask = b_h_w < b_h_w_size
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size

    x_b_h_w = tiles.offset(b_h_w, b_h_w_shape, x_strides_b_h_w)
    x_ptrs = x_ptr + x_b_h_w[:, None] + (c * x_stride_c)[None, :]
    mask = b_h_w_mask[:, None] & c_mask[None, :]
    x = conversions.widen(tl.load(x_ptrs, mask=mask), FLOAT)
    x_repacked_b_h_w = tiles.offset(b_h_w, b_h_w_shape, x_repacked_strides_b_h_w)
    x_repacked_ptrs = x_repacked_ptr + x_repacked_b_h_w[:, None] + (c * x_repacked_stride_c)[None, :]
    tiles.store(x_repacked_ptrs, x, mask=mask)


@triton.jit
def conv2d_backward2_tiled(
    cast_d_z_ptr, x_repacked_ptr, d_weight_ptr, stride, padding, h_count, w_count, f_size, f_blocks,
    r_size, s_size, c_size, c_blocks, b_size, p_size, q_size, q_blocks, cast_d_z_stride_f,
    cast_d_z_stride_b, cast_d_z_stride_p, cast_d_z_stride_q, x_repacked_stride_c,
    x_repacked_stride_b, x_repacked_stride_h, x_repacked_stride_w, d_weight_stride_f,
    d_weight_stride_r, d_weight_stride_s, d_weight_stride_c, BLOCK_F: tl.constexpr,
    BLOCK_C: tl.constexpr, BLOCK_Q: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    c_step = program % c_blocks
    f_step = program // c_blocks
    f_step, c_step = tl.swizzle2d(f_step, c_step, f_blocks, c_blocks, 8)
    f = f_step * BLOCK_F + tl.arange(0, BLOCK_F)
    f_mask = f < f_size
    r_s_c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    r_s_c_mask = r_s_c < r_size * s_size * c_size

    d_weight = tl.full([BLOCK_F, BLOCK_C], 0, FLOAT)
    r = r_s_c // c_size // s_size
    s = r_s_c // c_size % s_size
    c = r_s_c % c_size
    for q_step in tl.range(q_blocks, num_stages=STAGES):
        b_p_q = q_step * BLOCK_Q + tl.arange(0, BLOCK_Q)
        b_p_q_mask = b_p_q < b_size * p_size * q_size
        # gradient of product = dot(at(x, H=row, W=column, fill=0), weight, C, R, S)
        b = b_p_q // q_size // p_size
        p = b_p_q // q_size % p_size
        q = b_p_q % q_size
        cast_d_z_ptrs = cast_d_z_ptr + (f * cast_d_z_stride_f)[:, None] + (b * cast_d_z_stride_b)[None, :] + (p * cast_d_z_stride_p)[None, :] + (q * cast_d_z_stride_q)[None, :]
        mask = f_mask[:, None] & b_p_q_mask[None, :]
        cast_d_z_tile = tl.load(cast_d_z_ptrs, mask=mask, other=0.0)
        # row = index(P) * stride + index(R) - padding
        row = (p * stride)[None, :] + r[:, None] - padding
        # column = index(Q) * stride + index(S) - padding
        column = (q * stride)[None, :] + s[:, None] - padding
        x_repacked_in_range = (row >= 0) & (row < h_count) & ((column >= 0) & (column < w_count))
        x_repacked_ptrs = x_repacked_ptr + (c * x_repacked_stride_c)[:, None] + (b * x_repacked_stride_b)[None, :] + row * x_repacked_stride_h + column * x_repacked_stride_w
        mask_2 = r_s_c_mask[:, None] & b_p_q_mask[None, :]
        at_x_repacked_tile = products.operand(
            tl.load(x_repacked_ptrs, mask=mask_2 & x_repacked_in_range, other=0.0),
            T,
        )
        d_weight = products.dot(cast_d_z_tile, tl.trans(at_x_repacked_tile), d_weight, TF32)

    d_weight_ptrs = d_weight_ptr + (f * d_weight_stride_f)[:, None] + (r * d_weight_stride_r)[None, :] + (s * d_weight_stride_s)[None, :] + (c * d_weight_stride_c)[None, :]
    mask_3 = f_mask[:, None] & r_s_c_mask[None, :]
    tiles.store(d_weight_ptrs, d_weight, mask=mask_3)


@triton.jit
def conv2d_backward2_split(
    cast_d_z_ptr, x_repacked_ptr, d_weight_parts_ptr, stride, padding, h_count, w_count, f_size,
    f_blocks, r_size, s_size, c_size, c_blocks, b_size, p_size, q_size, q_blocks, q_parts,
    cast_d_z_stride_f, cast_d_z_stride_b, cast_d_z_stride_p, cast_d_z_stride_q, x_repacked_stride_c,
    x_repacked_stride_b, x_repacked_stride_h, x_repacked_stride_w, d_weight_parts_stride_f,
    d_weight_parts_stride_r, d_weight_parts_stride_s, d_weight_parts_stride_c,
    d_weight_parts_stride_q_piece, BLOCK_F: tl.constexpr, BLOCK_C: tl.constexpr,
    BLOCK_Q: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr, T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    q_part = program % q_parts
    c_step = program // q_parts % c_blocks
    f_step = program // q_parts // c_blocks
    f_step, c_step = tl.swizzle2d(f_step, c_step, f_blocks, c_blocks, 8)
    f = f_step * BLOCK_F + tl.arange(0, BLOCK_F)
    f_mask = f < f_size
    r_s_c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    r_s_c_mask = r_s_c < r_size * s_size * c_size

    d_weight = tl.full([BLOCK_F, BLOCK_C], 0, FLOAT)
    r = r_s_c // c_size // s_size
    s = r_s_c // c_size % s_size
    c = r_s_c % c_size
    for q_step in tl.range(q_part, q_blocks, q_parts, num_stages=STAGES):
        b_p_q = q_step * BLOCK_Q + tl.arange(0, BLOCK_Q)
        b_p_q_mask = b_p_q < b_size * p_size * q_size
        # gradient of product = dot(at(x, H=row, W=column, fill=0), weight, C, R, S)
        b = b_p_q // q_size // p_size
        p = b_p_q // q_size % p_size
        q = b_p_q % q_size
        cast_d_z_ptrs = cast_d_z_ptr + (f * cast_d_z_stride_f)[:, None] + (b * cast_d_z_stride_b)[None, :] + (p * cast_d_z_stride_p)[None, :] + (q * cast_d_z_stride_q)[None, :]
        mask = f_mask[:, None] & b_p_q_mask[None, :]
        cast_d_z_tile = tl.load(cast_d_z_ptrs, mask=mask, other=0.0)
        # row = index(P) * stride + index(R) - padding
        row = (p * stride)[None, :] + r[:, None] - padding
        # column = index(Q) * stride + index(S) - padding
        column = (q * stride)[None, :] + s[:, None] - padding
        x_repacked_in_range = (row >= 0) & (row < h_count) & ((column >= 0) & (column < w_count))
        x_repacked_ptrs = x_repacked_ptr + (c * x_repacked_stride_c)[:, None] + (b * x_repacked_stride_b)[None, :] + row * x_repacked_stride_h + column * x_repacked_stride_w
        mask_2 = r_s_c_mask[:, None] & b_p_q_mask[None, :]
        at_x_repacked_tile = products.operand(
            tl.load(x_repacked_ptrs, mask=mask_2 & x_repacked_in_range, other=0.0),
            T,
        )
        d_weight = products.dot(cast_d_z_tile, tl.trans(at_x_repacked_tile), d_weight, TF32)

    d_weight_parts_ptrs = d_weight_parts_ptr + q_part * d_weight_parts_stride_q_piece + (f * d_weight_parts_stride_f)[:, None] + (r * d_weight_parts_stride_r)[None, :] + (s * d_weight_parts_stride_s)[None, :] + (c * d_weight_parts_stride_c)[None, :]
    mask_3 = f_mask[:, None] & r_s_c_mask[None, :]
    tiles.store(d_weight_parts_ptrs, d_weight, mask=mask_3)


@triton.jit
def conv2d_backward2_split_finish(
    d_weight_parts_ptr, d_weight_ptr, q_piece_size, q_piece_blocks, f_c_r_s_size, f_c_r_s_shape,
    d_weight_parts_stride_q_piece, d_weight_parts_strides_f_c_r_s, d_weight_strides_f_c_r_s,
    BLOCK_Q_PIECE: tl.constexpr, BLOCK_F_C_R_S: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_Q_PIECE: tl.constexpr, WIDTH_Q_PIECE: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    f_c_r_s_step = tl.program_id(0).to(INDEX)
    f_c_r_s = f_c_r_s_step * BLOCK_F_C_R_S + tl.arange(0, BLOCK_F_C_R_S)
    f_c_r_s_mask = f_c_r_s < f_c_r_s_size

    d_weight_parts_f_c_r_s = tiles.offset(f_c_r_s, f_c_r_s_shape, d_weight_parts_strides_f_c_r_s)
    d_weight_parts_sum = tl.full([LANES_Q_PIECE, BLOCK_F_C_R_S], 0.0, FLOAT)
    for q_piece_step in tl.range(q_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        q_piece = q_piece_step * BLOCK_Q_PIECE + tl.arange(0, BLOCK_Q_PIECE)
        q_piece_mask = q_piece < q_piece_size
        d_weight_parts_ptrs = d_weight_parts_ptr + (q_piece * d_weight_parts_stride_q_piece)[:, None] + d_weight_parts_f_c_r_s[None, :]
        mask = q_piece_mask[:, None] & f_c_r_s_mask[None, :]
        d_weight_parts = conversions.widen(tl.load(d_weight_parts_ptrs, mask=mask), FLOAT)
        # gradient of product = dot(at(x, H=row, W=column, fill=0), weight, C, R, S)
        d_weight_parts_sum = d_weight_parts_sum + tiles.fold(tl.sum, tl.where(q_piece_mask[:, None], d_weight_parts, 0.0), 0, LANES_Q_PIECE, WIDTH_Q_PIECE)
    d_weight = tl.sum(d_weight_parts_sum, 0)

    d_weight_f_c_r_s = tiles.offset(f_c_r_s, f_c_r_s_shape, d_weight_strides_f_c_r_s)
    tiles.store(d_weight_ptr + d_weight_f_c_r_s, d_weight, mask=f_c_r_s_mask)


@triton.jit
def conv2d_backward2_unfused_finish(
    d_weight_2_ptr, d_weight_ptr, f_r_s_size, f_r_s_shape, c_size, c_blocks,
    d_weight_2_strides_f_r_s, d_weight_2_stride_c, d_weight_strides_f_r_s, d_weight_stride_c,
    BLOCK_F_R_S: tl.constexpr, BLOCK_C: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    c_step = program % c_blocks
    f_r_s_step = program // c_blocks
    f_r_s = f_r_s_step * BLOCK_F_R_S + tl.arange(0, BLOCK_F_R_S)
    f_r_s_mask = f_r_s < f_r_s_size
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size

    d_weight_2_f_r_s = tiles.offset(f_r_s, f_r_s_shape, d_weight_2_strides_f_r_s)
    d_weight_2_ptrs = d_weight_2_ptr + d_weight_2_f_r_s[:, None] + (c * d_weight_2_stride_c)[None, :]
    mask = f_r_s_mask[:, None] & c_mask[None, :]
    d_weight_2 = conversions.widen(tl.load(d_weight_2_ptrs, mask=mask), FLOAT)
    d_weight_f_r_s = tiles.offset(f_r_s, f_r_s_shape, d_weight_strides_f_r_s)
    d_weight_ptrs = d_weight_ptr + d_weight_f_r_s[:, None] + (c * d_weight_stride_c)[None, :]
    tiles.store(d_weight_ptrs, d_weight_2, mask=mask)


@triton.jit
def conv2d_backward3_weight_repacked(
    weight_ptr, weight_repacked_ptr, f_r_s_size, f_r_s_shape, c_size, c_blocks,
    weight_strides_f_r_s, weight_stride_c, weight_repacked_strides_f_r_s, weight_repacked_stride_c,
    BLOCK_F_R_S: tl.constexpr, BLOCK_C: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    c_step = program % c_blocks
    f_r_s_step = program // c_blocks
    f_r_s = f_r_s_step * BLOCK_F_R_S + tl.arange(0, BLOCK_F_R_S)
    f_r_s_mask = f_r_s < f_r_s_size
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size

    weight_f_r_s = tiles.offset(f_r_s, f_r_s_shape, weight_strides_f_r_s)
    weight_ptrs = weight_ptr + weight_f_r_s[:, None] + (c * weight_stride_c)[None, :]
    mask = f_r_s_mask[:, None] & c_mask[None, :]
    weight = conversions.widen(tl.load(weight_ptrs, mask=mask), FLOAT)
    weight_repacked_f_r_s = tiles.offset(f_r_s, f_r_s_shape, weight_repacked_strides_f_r_s)
    weight_repacked_ptrs = weight_repacked_ptr + weight_repacked_f_r_s[:, None] + (c * weight_repacked_stride_c)[None, :]
    tiles.store(weight_repacked_ptrs, weight, mask=mask)


@triton.jit
def conv2d_backward3_tiled(
    cast_d_z_ptr, weight_repacked_ptr, d_x_ptr, padding, stride, gt_h_count, eq_stride, p_count,
    gt_s_count, q_count, c_size, c_blocks, b_size, h_size, w_size, w_blocks, r_size, s_size, f_size,
    f_blocks, cast_d_z_stride_b, cast_d_z_stride_f, cast_d_z_stride_p, cast_d_z_stride_q,
    weight_repacked_stride_c, weight_repacked_stride_r, weight_repacked_stride_s,
    weight_repacked_stride_f, d_x_stride_c, d_x_stride_b, d_x_stride_h, d_x_stride_w,
    BLOCK_C: tl.constexpr, BLOCK_W: tl.constexpr, BLOCK_F: tl.constexpr, STAGES: tl.constexpr,
    PHASES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
    T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    w_step = program % w_blocks
    c_step = program // w_blocks
    c_step, w_step = tl.swizzle2d(c_step, w_step, c_blocks, w_blocks, 8)
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size
    b_h_w = w_step * BLOCK_W + tl.arange(0, BLOCK_W)
    b_h_w_mask = b_h_w < b_size * h_size * w_size

    f_steps = tiles.steps(0, f_blocks, 0, r_size * s_size * f_size, BLOCK_F)
    d_x = tl.full([BLOCK_C, BLOCK_W], 0, FLOAT)
    h = b_h_w // w_size % h_size
    w = b_h_w % w_size
    if eq_stride:
        tl.device_assert(
            tl.where(gt_h_count, tl.cast(stride, tl.int64) != 0, True),
            "integer division by zero",
        )
    if eq_stride:
        tl.device_assert(
            tl.where(gt_s_count, tl.cast(stride, tl.int64) != 0, True),
            "integer division by zero",
        )
    b = b_h_w // w_size // h_size
    for phase in tl.static_range(PHASES):
        for turn in tl.range(tiles.turns(f_steps, phase, PHASES), num_stages=STAGES):
            f_step, at_edge = tiles.take(f_steps, turn, phase, PHASES)
            r_s_f = f_step * BLOCK_F + tl.arange(0, BLOCK_F)
            r_s_f_mask = (r_s_f < r_size * s_size * f_size) | ~at_edge
            # gradient of product = dot(at(x, H=row, W=column, fill=0), weight, C, R, S)
            r = r_s_f // f_size // s_size
            s = r_s_f // f_size % s_size
            sub_h = h[:, None] - (r - padding)[None, :]
            floordiv_h = words.floordiv(sub_h, stride)
            sub_w = w[:, None] - (s - padding)[None, :]
            floordiv_w = words.floordiv(sub_w, stride)
            and_h = (words.mod(sub_h, stride) == 0) & (floordiv_h >= 0) & (floordiv_h < p_count)
            and_h_2 = and_h & (words.mod(sub_w, stride) == 0) & (floordiv_w >= 0)
            cast_d_z_in_range = (floordiv_h >= 0) & (floordiv_h < p_count) & ((floordiv_w >= 0) & (floordiv_w < q_count))
            f = r_s_f % f_size
            cast_d_z_ptrs = cast_d_z_ptr + (b * cast_d_z_stride_b)[:, None] + (f * cast_d_z_stride_f)[None, :] + floordiv_h * cast_d_z_stride_p + floordiv_w * cast_d_z_stride_q
            mask = b_h_w_mask[:, None] & r_s_f_mask[None, :]
            at_cast_d_z = conversions.widen(
                tl.load(cast_d_z_ptrs, mask=mask & cast_d_z_in_range, other=0.0),
                FLOAT,
            )
            where_h = tl.where(and_h_2 & (floordiv_w < q_count), at_cast_d_z, 0.0)
            where_h_tile = conversions.narrow(
                tiles.where_if(at_edge, r_s_f_mask[None, :], where_h, 0),
                T,
            )
            weight_repacked_ptrs = weight_repacked_ptr + (c * weight_repacked_stride_c)[:, None] + (r * weight_repacked_stride_r)[None, :] + (s * weight_repacked_stride_s)[None, :] + (f * weight_repacked_stride_f)[None, :]
            mask_2 = c_mask[:, None] & r_s_f_mask[None, :]
            weight_repacked_tile = tl.load(weight_repacked_ptrs, mask=mask_2, other=0.0)
            d_x = products.dot(weight_repacked_tile, tl.trans(where_h_tile), d_x, TF32)

    d_x_ptrs = d_x_ptr + (c * d_x_stride_c)[:, None] + (b * d_x_stride_b)[None, :] + (h * d_x_stride_h)[None, :] + (w * d_x_stride_w)[None, :]
    mask_3 = c_mask[:, None] & b_h_w_mask[None, :]
    tiles.store(d_x_ptrs, d_x, mask=mask_3)


@triton.jit
def conv2d_backward3_split(
    cast_d_z_ptr, weight_repacked_ptr, d_x_parts_ptr, padding, stride, gt_h_count, eq_stride,
    p_count, gt_s_count, q_count, c_size, c_blocks, b_size, h_size, w_size, w_blocks, r_size,
    s_size, f_size, f_blocks, f_parts, cast_d_z_stride_b, cast_d_z_stride_f, cast_d_z_stride_p,
    cast_d_z_stride_q, weight_repacked_stride_c, weight_repacked_stride_r, weight_repacked_stride_s,
    weight_repacked_stride_f, d_x_parts_stride_c, d_x_parts_stride_b, d_x_parts_stride_h,
    d_x_parts_stride_w, d_x_parts_stride_f_piece, BLOCK_C: tl.constexpr, BLOCK_W: tl.constexpr,
    BLOCK_F: tl.constexpr, STAGES: tl.constexpr, PHASES: tl.constexpr, TF32: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    f_part = program % f_parts
    w_step = program // f_parts % w_blocks
    c_step = program // f_parts // w_blocks
    c_step, w_step = tl.swizzle2d(c_step, w_step, c_blocks, w_blocks, 8)
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size
    b_h_w = w_step * BLOCK_W + tl.arange(0, BLOCK_W)
    b_h_w_mask = b_h_w < b_size * h_size * w_size

    f_steps = tiles.steps(0, f_blocks, 0, r_size * s_size * f_size, BLOCK_F)
    d_x = tl.full([BLOCK_C, BLOCK_W], 0, FLOAT)
    h = b_h_w // w_size % h_size
    w = b_h_w % w_size
    if eq_stride:
        tl.device_assert(
            tl.where(gt_h_count, tl.cast(stride, tl.int64) != 0, True),
            "integer division by zero",
        )
    if eq_stride:
        tl.device_assert(
            tl.where(gt_s_count, tl.cast(stride, tl.int64) != 0, True),
            "integer division by zero",
        )
    b = b_h_w // w_size // h_size
    for phase in tl.static_range(PHASES):
        for turn in tl.range(f_part, tiles.turns(f_steps, phase, PHASES), f_parts, num_stages=STAGES):
            f_step, at_edge = tiles.take(f_steps, turn, phase, PHASES)
            r_s_f = f_step * BLOCK_F + tl.arange(0, BLOCK_F)
            r_s_f_mask = (r_s_f < r_size * s_size * f_size) | ~at_edge
            # gradient of product = dot(at(x, H=row, W=column, fill=0), weight, C, R, S)
            r = r_s_f // f_size // s_size
            s = r_s_f // f_size % s_size
            sub_h = h[:, None] - (r - padding)[None, :]
            floordiv_h = words.floordiv(sub_h, stride)
            sub_w = w[:, None] - (s - padding)[None, :]
            floordiv_w = words.floordiv(sub_w, stride)
            and_h = (words.mod(sub_h, stride) == 0) & (floordiv_h >= 0) & (floordiv_h < p_count)
            and_h_2 = and_h & (words.mod(sub_w, stride) == 0) & (floordiv_w >= 0)
            cast_d_z_in_range = (floordiv_h >= 0) & (floordiv_h < p_count) & ((floordiv_w >= 0) & (floordiv_w < q_count))
            f = r_s_f % f_size
            cast_d_z_ptrs = cast_d_z_ptr + (b * cast_d_z_stride_b)[:, None] + (f * cast_d_z_stride_f)[None, :] + floordiv_h * cast_d_z_stride_p + floordiv_w * cast_d_z_stride_q
            mask = b_h_w_mask[:, None] & r_s_f_mask[None, :]
            at_cast_d_z = conversions.widen(
                tl.load(cast_d_z_ptrs, mask=mask & cast_d_z_in_range, other=0.0),
                FLOAT,
            )
            where_h = tl.where(and_h_2 & (floordiv_w < q_count), at_cast_d_z, 0.0)
            where_h_tile = conversions.narrow(
                tiles.where_if(at_edge, r_s_f_mask[None, :], where_h, 0),
                T,
            )
            weight_repacked_ptrs = weight_repacked_ptr + (c * weight_repacked_stride_c)[:, None] + (r * weight_repacked_stride_r)[None, :] + (s * weight_repacked_stride_s)[None, :] + (f * weight_repacked_stride_f)[None, :]
            mask_2 = c_mask[:, None] & r_s_f_mask[None, :]
            weight_repacked_tile = tl.load(weight_repacked_ptrs, mask=mask_2, other=0.0)
            d_x = products.dot(weight_repacked_tile, tl.trans(where_h_tile), d_x, TF32)

    d_x_parts_ptrs = d_x_parts_ptr + f_part * d_x_parts_stride_f_piece + (c * d_x_parts_stride_c)[:, None] + (b * d_x_parts_stride_b)[None, :] + (h * d_x_parts_stride_h)[None, :] + (w * d_x_parts_stride_w)[None, :]
    mask_3 = c_mask[:, None] & b_h_w_mask[None, :]
    tiles.store(d_x_parts_ptrs, d_x, mask=mask_3)


@triton.jit
def conv2d_backward3_split_finish(
    d_x_parts_ptr, d_x_ptr, f_piece_size, f_piece_blocks, b_c_h_w_size, b_c_h_w_shape,
    d_x_parts_stride_f_piece, d_x_parts_strides_b_c_h_w, d_x_strides_b_c_h_w,
    BLOCK_F_PIECE: tl.constexpr, BLOCK_B_C_H_W: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_F_PIECE: tl.constexpr, WIDTH_F_PIECE: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    b_c_h_w_step = tl.program_id(0).to(INDEX)
    b_c_h_w = b_c_h_w_step * BLOCK_B_C_H_W + tl.arange(0, BLOCK_B_C_H_W)
    b_c_h_w_mask = b_c_h_w < b_c_h_w_size

    d_x_parts_b_c_h_w = tiles.offset(b_c_h_w, b_c_h_w_shape, d_x_parts_strides_b_c_h_w)
    d_x_parts_sum = tl.full([LANES_F_PIECE, BLOCK_B_C_H_W], 0.0, FLOAT)
    for f_piece_step in tl.range(f_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        f_piece = f_piece_step * BLOCK_F_PIECE + tl.arange(0, BLOCK_F_PIECE)
        f_piece_mask = f_piece < f_piece_size
        d_x_parts_ptrs = d_x_parts_ptr + (f_piece * d_x_parts_stride_f_piece)[:, None] + d_x_parts_b_c_h_w[None, :]
        mask = f_piece_mask[:, None] & b_c_h_w_mask[None, :]
        d_x_parts = conversions.widen(tl.load(d_x_parts_ptrs, mask=mask), FLOAT)
        # gradient of product = dot(at(x, H=row, W=column, fill=0), weight, C, R, S)
        d_x_parts_sum = d_x_parts_sum + tiles.fold(tl.sum, tl.where(f_piece_mask[:, None], d_x_parts, 0.0), 0, LANES_F_PIECE, WIDTH_F_PIECE)
    d_x = tl.sum(d_x_parts_sum, 0)

    d_x_b_c_h_w = tiles.offset(b_c_h_w, b_c_h_w_shape, d_x_strides_b_c_h_w)
    tiles.store(d_x_ptr + d_x_b_c_h_w, d_x, mask=b_c_h_w_mask)


@triton.jit
def conv2d_backward3_unfused_finish(
    d_x_2_ptr, d_x_ptr, b_h_w_size, b_h_w_shape, c_size, c_blocks, d_x_2_strides_b_h_w,
    d_x_2_stride_c, d_x_strides_b_h_w, d_x_stride_c, BLOCK_B_H_W: tl.constexpr,
    BLOCK_C: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    c_step = program % c_blocks
    b_h_w_step = program // c_blocks
    b_h_w = b_h_w_step * BLOCK_B_H_W + tl.arange(0, BLOCK_B_H_W)
    b_h_w_mask = b_h_w < b_h_w_size
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size

    d_x_2_b_h_w = tiles.offset(b_h_w, b_h_w_shape, d_x_2_strides_b_h_w)
    d_x_2_ptrs = d_x_2_ptr + d_x_2_b_h_w[:, None] + (c * d_x_2_stride_c)[None, :]
    mask = b_h_w_mask[:, None] & c_mask[None, :]
    d_x_2 = conversions.widen(tl.load(d_x_2_ptrs, mask=mask), FLOAT)
    d_x_b_h_w = tiles.offset(b_h_w, b_h_w_shape, d_x_strides_b_h_w)
    d_x_ptrs = d_x_ptr + d_x_b_h_w[:, None] + (c * d_x_stride_c)[None, :]
    tiles.store(d_x_ptrs, d_x_2, mask=mask)
