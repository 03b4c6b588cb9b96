"""The kernels of depthwise_conv2d. Written by opspec: change the spec, not this file.

Kernels whose names differ only in the schedule compute the same values. Each call runs one of them.
"""

import triton
import triton.language as tl

from .. import _conversions as conversions
from .. import _slides as slides
from .. import _tiles as tiles
from .. import _words as words


@triton.jit
def depthwise_conv2d_forward_sliding(
    x_ptr, weight_ptr, bias_ptr, y_ptr, saved_z_ptr, s_count, w_count, stride, padding, h_count,
    has_bias, activation_is_gelu, activation_is_relu, or_activation_is_relu, has_saved_z, c_size,
    c_blocks, b_size, p_size, q_size, q_blocks, r_size, s_size, x_stride_c, x_stride_b, x_stride_h,
    x_stride_w, weight_stride_c, weight_stride_r, weight_stride_s, bias_stride_c, y_stride_c,
    y_stride_b, y_stride_p, y_stride_q, saved_z_stride_c, saved_z_stride_b, saved_z_stride_p,
    saved_z_stride_q, BLOCK_C: tl.constexpr, BLOCK_Q: tl.constexpr, BLOCK_S: tl.constexpr,
    LIMIT_S: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, q_runs,
    RUN_LENGTH: tl.constexpr, RUN_BLOCK: tl.constexpr, WHOLE_RUNS: tl.constexpr,
    COLUMN_STEP: tl.constexpr, COLUMN_OFFSETS, S_STEP: tl.constexpr, S_OFFSETS,
    Q_STEP: tl.constexpr, Q_OFFSETS, X_VECTOR: tl.constexpr, WEIGHT_VECTOR: tl.constexpr,
    Y_VECTOR: tl.constexpr, SAVED_Z_VECTOR: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    c_step = program % c_blocks
    q_step = program // c_blocks
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size
    b_p_q_run = q_step * BLOCK_Q + tl.arange(0, BLOCK_Q)
    b_p_q_run_mask = b_p_q_run < b_size * p_size * q_runs
    q_run = b_p_q_run % q_runs
    in_run = slides.in_run(q_run, q_size, RUN_LENGTH, RUN_BLOCK, WHOLE_RUNS)

    p = b_p_q_run // q_runs % p_size
    # column = index(Q) * stride + index(S) - padding
    b = b_p_q_run // q_runs // p_size
    mask = c_mask[:, None] & b_p_q_run_mask[None, :]
    product = tl.full([BLOCK_C, BLOCK_Q, RUN_BLOCK], 0.0, FLOAT)
    for r_step in tl.range(r_size, loop_unroll_factor=UNROLL):
        r = tl.cast(r_step, INDEX)
        # product = sum(at(x, H=row, W=column, fill=0) * weight, R, S)
        # row = index(P) * stride + index(R) - padding
        row = p * stride + r - padding
        x_in_range = (row >= 0) & (row < h_count)
        x_ptrs = x_ptr + (c * x_stride_c)[:, None] + (b * x_stride_b)[None, :] + (row * x_stride_h)[None, :]
        x_runs = slides.load(
            x_ptrs,
            mask & x_in_range[None, :],
            (q_run * COLUMN_STEP)[None, :],
            COLUMN_OFFSETS,
            w_count,
            x_stride_w,
            X_VECTOR,
            [BLOCK_C, BLOCK_Q, BLOCK_S, RUN_BLOCK],
            other=0.0,
        )
        # product = sum(at(x, H=row, W=column, fill=0) * weight, R, S)
        at_x = conversions.widen(x_runs, FLOAT)
        weight_ptrs = weight_ptr + c * weight_stride_c + r * weight_stride_r
        weight_runs = slides.load(
            weight_ptrs,
            c_mask,
            tl.zeros([], INDEX),
            S_OFFSETS,
            s_count,
            weight_stride_s,
            WEIGHT_VECTOR,
            [BLOCK_C, BLOCK_S],
        )
        weight = conversions.widen(weight_runs, FLOAT)
        product = slides.chain(
            slides.add,
            product,
            at_x * weight[:, None, :, None],
            True,
            -2,
            s_size,
        )

    bias = conversions.widen(tl.load(bias_ptr + c * bias_stride_c, mask=c_mask & has_bias), FLOAT)
    # z = product if bias is None else product + bias
    z = tl.where(has_bias, product + bias[:, None, None], product)
    # y = relu(z) if activation == "relu" else gelu(z) if activation == "gelu" else z
    y = tl.where(activation_is_relu, words.relu(z), tl.where(activation_is_gelu, words.gelu(z), z))
    choose_z = tl.where(or_activation_is_relu, z, 0.0)
    y_ptrs = y_ptr + (c * y_stride_c)[:, None] + (b * y_stride_b)[None, :] + (p * y_stride_p)[None, :]
    mask_2 = c_mask[:, None] & b_p_q_run_mask[None, :]
    slides.store(y_ptrs, (q_run * Q_STEP)[None, :], y, mask_2, in_run, y_stride_q, Y_VECTOR)
    saved_z_ptrs = saved_z_ptr + (c * saved_z_stride_c)[:, None] + (b * saved_z_stride_b)[None, :] + (p * saved_z_stride_p)[None, :]
    if has_saved_z:
        slides.store(
            saved_z_ptrs,
            (q_run * Q_STEP)[None, :],
            choose_z,
            mask_2,
            in_run,
            saved_z_stride_q,
            SAVED_Z_VECTOR,
        )


@triton.jit
def depthwise_conv2d_forward_cast_weight_repacked(
    weight_ptr, cast_weight_repacked_ptr, r_s_size, r_s_shape, c_size, c_blocks, weight_strides_r_s,
    weight_stride_c, cast_weight_repacked_strides_r_s, cast_weight_repacked_stride_c,
    BLOCK_R_S: tl.constexpr, BLOCK_C: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    c_step = program % c_blocks
    r_s_step = program // c_blocks
    r_s = r_s_step * BLOCK_R_S + tl.arange(0, BLOCK_R_S)
    r_s_mask = r_s < r_s_size
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size

    weight_r_s = tiles.offset(r_s, r_s_shape, weight_strides_r_s)
    weight_ptrs = weight_ptr + weight_r_s[:, None] + (c * weight_stride_c)[None, :]
    mask = r_s_mask[:, None] & c_mask[None, :]
    weight = conversions.widen(tl.load(weight_ptrs, mask=mask), FLOAT)
    cast_weight = conversions.round_to(weight, FLOAT, FLOAT)
    cast_weight_repacked_r_s = tiles.offset(r_s, r_s_shape, cast_weight_repacked_strides_r_s)
    cast_weight_repacked_ptrs = cast_weight_repacked_ptr + cast_weight_repacked_r_s[:, None] + (c * cast_weight_repacked_stride_c)[None, :]
    tiles.store(cast_weight_repacked_ptrs, cast_weight, mask=mask)


@triton.jit
def depthwise_conv2d_forward_repacked_sliding(
    x_ptr, cast_weight_repacked_ptr, bias_ptr, y_ptr, saved_z_ptr, s_count, w_count, stride,
    padding, h_count, has_bias, activation_is_gelu, activation_is_relu, or_activation_is_relu,
    has_saved_z, c_size, c_blocks, b_size, p_size, q_size, q_blocks, r_size, s_size, x_stride_c,
    x_stride_b, x_stride_h, x_stride_w, cast_weight_repacked_stride_c,
    cast_weight_repacked_stride_r, cast_weight_repacked_stride_s, bias_stride_c, y_stride_c,
    y_stride_b, y_stride_p, y_stride_q, saved_z_stride_c, saved_z_stride_b, saved_z_stride_p,
    saved_z_stride_q, BLOCK_C: tl.constexpr, BLOCK_Q: tl.constexpr, BLOCK_S: tl.constexpr,
    LIMIT_S: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, q_runs,
    RUN_LENGTH: tl.constexpr, RUN_BLOCK: tl.constexpr, WHOLE_RUNS: tl.constexpr,
    COLUMN_STEP: tl.constexpr, COLUMN_OFFSETS, S_STEP: tl.constexpr, S_OFFSETS,
    Q_STEP: tl.constexpr, Q_OFFSETS, X_VECTOR: tl.constexpr,
    CAST_WEIGHT_REPACKED_VECTOR: tl.constexpr, Y_VECTOR: tl.constexpr, SAVED_Z_VECTOR: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    c_step = program % c_blocks
    q_step = program // c_blocks
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size
    b_p_q_run = q_step * BLOCK_Q + tl.arange(0, BLOCK_Q)
    b_p_q_run_mask = b_p_q_run < b_size * p_size * q_runs
    q_run = b_p_q_run % q_runs
    in_run = slides.in_run(q_run, q_size, RUN_LENGTH, RUN_BLOCK, WHOLE_RUNS)

    p = b_p_q_run // q_runs % p_size
    # column = index(Q) * stride + index(S) - padding
    b = b_p_q_run // q_runs // p_size
    mask = c_mask[:, None] & b_p_q_run_mask[None, :]
    product = tl.full([BLOCK_C, BLOCK_Q, RUN_BLOCK], 0.0, FLOAT)
    for r_step in tl.range(r_size, loop_unroll_factor=UNROLL):
        r = tl.cast(r_step, INDEX)
        # product = sum(at(x, H=row, W=column, fill=0) * weight, R, S)
        # row = index(P) * stride + index(R) - padding
        row = p * stride + r - padding
        x_in_range = (row >= 0) & (row < h_count)
        x_ptrs = x_ptr + (c * x_stride_c)[:, None] + (b * x_stride_b)[None, :] + (row * x_stride_h)[None, :]
        x_runs = slides.load(
            x_ptrs,
            mask & x_in_range[None, :],
            (q_run * COLUMN_STEP)[None, :],
            COLUMN_OFFSETS,
            w_count,
            x_stride_w,
            X_VECTOR,
            [BLOCK_C, BLOCK_Q, BLOCK_S, RUN_BLOCK],
            other=0.0,
        )
        # product = sum(at(x, H=row, W=column, fill=0) * weight, R, S)
        at_x = conversions.widen(x_runs, FLOAT)
        cast_weight_repacked_ptrs = cast_weight_repacked_ptr + c * cast_weight_repacked_stride_c + r * cast_weight_repacked_stride_r
        cast_weight_repacked_runs = slides.load(
            cast_weight_repacked_ptrs,
            c_mask,
            tl.zeros([], INDEX),
            S_OFFSETS,
            s_count,
            cast_weight_repacked_stride_s,
            CAST_WEIGHT_REPACKED_VECTOR,
            [BLOCK_C, BLOCK_S],
        )
        cast_weight_repacked = conversions.widen(cast_weight_repacked_runs, FLOAT)
        product = slides.chain(
            slides.add,
            product,
            at_x * cast_weight_repacked[:, None, :, None],
            True,
            -2,
            s_size,
        )

    bias = conversions.widen(tl.load(bias_ptr + c * bias_stride_c, mask=c_mask & has_bias), FLOAT)
    # z = product if bias is None else product + bias
    z = tl.where(has_bias, product + bias[:, None, None], product)
    # y = relu(z) if activation == "relu" else gelu(z) if activation == "gelu" else z
    y = tl.where(activation_is_relu, words.relu(z), tl.where(activation_is_gelu, words.gelu(z), z))
    choose_z = tl.where(or_activation_is_relu, z, 0.0)
    y_ptrs = y_ptr + (c * y_stride_c)[:, None] + (b * y_stride_b)[None, :] + (p * y_stride_p)[None, :]
    mask_2 = c_mask[:, None] & b_p_q_run_mask[None, :]
    slides.store(y_ptrs, (q_run * Q_STEP)[None, :], y, mask_2, in_run, y_stride_q, Y_VECTOR)
    saved_z_ptrs = saved_z_ptr + (c * saved_z_stride_c)[:, None] + (b * saved_z_stride_b)[None, :] + (p * saved_z_stride_p)[None, :]
    if has_saved_z:
        slides.store(
            saved_z_ptrs,
            (q_run * Q_STEP)[None, :],
            choose_z,
            mask_2,
            in_run,
            saved_z_stride_q,
            SAVED_Z_VECTOR,
        )


@triton.jit
def depthwise_conv2d_forward_looped(
    x_ptr, weight_ptr, bias_ptr, y_ptr, saved_z_ptr, stride, padding, h_count, w_count, has_bias,
    activation_is_gelu, activation_is_relu, or_activation_is_relu, has_saved_z, b_size, c_size,
    c_blocks, p_size, p_blocks, q_size, q_blocks, r_size, r_blocks, s_size, s_blocks, x_stride_b,
    x_stride_c, x_stride_h, x_stride_w, weight_stride_c, weight_stride_r, weight_stride_s,
    bias_stride_c, y_stride_b, y_stride_c, y_stride_p, y_stride_q, saved_z_stride_b,
    saved_z_stride_c, saved_z_stride_p, saved_z_stride_q, BLOCK_B: tl.constexpr,
    BLOCK_C: tl.constexpr, BLOCK_P: tl.constexpr, BLOCK_Q: tl.constexpr, BLOCK_R: tl.constexpr,
    BLOCK_S: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_S: tl.constexpr,
    WIDTH_S: tl.constexpr, SCATTERED: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    q_step = program % q_blocks
    p_step = program // q_blocks % p_blocks
    c_step = program // q_blocks // p_blocks % c_blocks
    b_step = program // q_blocks // p_blocks // c_blocks
    b = b_step * BLOCK_B + tl.arange(0, BLOCK_B)
    b_mask = b < b_size
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size
    p = p_step * BLOCK_P + tl.arange(0, BLOCK_P)
    p_mask = p < p_size
    q = q_step * BLOCK_Q + tl.arange(0, BLOCK_Q)
    q_mask = q < q_size

    mul_x_sum = tl.full([BLOCK_B, BLOCK_C, BLOCK_P, BLOCK_Q, BLOCK_R, LANES_S], 0.0, FLOAT)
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
            # product = sum(at(x, H=row, W=column, fill=0) * weight, R, S)
            x_in_range = ((row >= 0) & (row < h_count))[:, None, :, None] & ((column >= 0) & (column < w_count))[None, :, None, :]
            x_ptrs = x_ptr + (b * x_stride_b)[:, None, None, None, None, None] + (c * x_stride_c)[None, :, None, None, None, None] + (row * x_stride_h)[None, None, :, None, :, None] + (column * x_stride_w)[None, None, None, :, None, :]
            mask = b_mask[:, None, None, None, None, None] & c_mask[None, :, None, None, None, None] & p_mask[None, None, :, None, None, None] & q_mask[None, None, None, :, None, None] & r_mask[None, None, None, None, :, None] & s_mask[None, None, None, None, None, :]
            at_x = conversions.widen(
                tiles.gather(x_ptrs, mask=mask & x_in_range[None, None, :, :, :, :], FLAT=SCATTERED),
                FLOAT,
            )
            weight_ptrs = weight_ptr + (c * weight_stride_c)[:, None, None] + (r * weight_stride_r)[None, :, None] + (s * weight_stride_s)[None, None, :]
            mask_2 = c_mask[:, None, None] & r_mask[None, :, None] & s_mask[None, None, :]
            weight = conversions.widen(tl.load(weight_ptrs, mask=mask_2), FLOAT)
            mask_3 = r_mask[:, None] & s_mask[None, :]
            mul_x_sum = mul_x_sum + tiles.fold(tl.sum, tl.where(mask_3[None, None, None, None, :, :], at_x * weight[None, :, None, None, :, :], 0.0), 5, LANES_S, WIDTH_S)
    product = tl.sum(tl.sum(mul_x_sum, 5), 4)

    bias = conversions.widen(tl.load(bias_ptr + c * bias_stride_c, mask=c_mask & has_bias), FLOAT)
    # z = product if bias is None else product + bias
    z = tl.where(has_bias, product + bias[None, :, None, None], product)
    # y = relu(z) if activation == "relu" else gelu(z) if activation == "gelu" else z
    y = tl.where(activation_is_relu, words.relu(z), tl.where(activation_is_gelu, words.gelu(z), z))
    choose_z = tl.where(or_activation_is_relu, z, 0.0)
    y_ptrs = y_ptr + (b * y_stride_b)[:, None, None, None] + (c * y_stride_c)[None, :, None, None] + (p * y_stride_p)[None, None, :, None] + (q * y_stride_q)[None, None, None, :]
    mask_4 = b_mask[:, None, None, None] & c_mask[None, :, None, None] & p_mask[None, None, :, None] & q_mask[None, None, None, :]
    tiles.store(y_ptrs, y, mask=mask_4)
    saved_z_ptrs = saved_z_ptr + (b * saved_z_stride_b)[:, None, None, None] + (c * saved_z_stride_c)[None, :, None, None] + (p * saved_z_stride_p)[None, None, :, None] + (q * saved_z_stride_q)[None, None, None, :]
    if has_saved_z:
        tiles.store(saved_z_ptrs, choose_z, mask=mask_4)


@triton.jit
def depthwise_conv2d_forward_split(
    x_ptr, weight_ptr, product_parts_ptr, stride, padding, h_count, w_count, b_size, c_size,
    c_blocks, p_size, p_blocks, q_size, q_blocks, r_size, r_blocks, r_parts, s_size, s_blocks,
    s_parts, x_stride_b, x_stride_c, x_stride_h, x_stride_w, weight_stride_c, weight_stride_r,
    weight_stride_s, product_parts_stride_b, product_parts_stride_c, product_parts_stride_p,
    product_parts_stride_q, product_parts_stride_r_piece, product_parts_stride_s_piece,
    BLOCK_B: tl.constexpr, BLOCK_C: tl.constexpr, BLOCK_P: tl.constexpr, BLOCK_Q: tl.constexpr,
    BLOCK_R: tl.constexpr, BLOCK_S: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_S: tl.constexpr, WIDTH_S: tl.constexpr, SCATTERED: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    s_part = program % s_parts
    r_part = program // s_parts % r_parts
    q_step = program // s_parts // r_parts % q_blocks
    p_step = program // s_parts // r_parts // q_blocks % p_blocks
    c_step = program // s_parts // r_parts // q_blocks // p_blocks % c_blocks
    b_step = program // s_parts // r_parts // q_blocks // p_blocks // c_blocks
    b = b_step * BLOCK_B + tl.arange(0, BLOCK_B)
    b_mask = b < b_size
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size
    p = p_step * BLOCK_P + tl.arange(0, BLOCK_P)
    p_mask = p < p_size
    q = q_step * BLOCK_Q + tl.arange(0, BLOCK_Q)
    q_mask = q < q_size

    mul_x_sum = tl.full([BLOCK_B, BLOCK_C, BLOCK_P, BLOCK_Q, BLOCK_R, LANES_S], 0.0, FLOAT)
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
            # product = sum(at(x, H=row, W=column, fill=0) * weight, R, S)
            x_in_range = ((row >= 0) & (row < h_count))[:, None, :, None] & ((column >= 0) & (column < w_count))[None, :, None, :]
            x_ptrs = x_ptr + (b * x_stride_b)[:, None, None, None, None, None] + (c * x_stride_c)[None, :, None, None, None, None] + (row * x_stride_h)[None, None, :, None, :, None] + (column * x_stride_w)[None, None, None, :, None, :]
            mask = b_mask[:, None, None, None, None, None] & c_mask[None, :, None, None, None, None] & p_mask[None, None, :, None, None, None] & q_mask[None, None, None, :, None, None] & r_mask[None, None, None, None, :, None] & s_mask[None, None, None, None, None, :]
            at_x = conversions.widen(
                tiles.gather(x_ptrs, mask=mask & x_in_range[None, None, :, :, :, :], FLAT=SCATTERED),
                FLOAT,
            )
            weight_ptrs = weight_ptr + (c * weight_stride_c)[:, None, None] + (r * weight_stride_r)[None, :, None] + (s * weight_stride_s)[None, None, :]
            mask_2 = c_mask[:, None, None] & r_mask[None, :, None] & s_mask[None, None, :]
            weight = conversions.widen(tl.load(weight_ptrs, mask=mask_2), FLOAT)
            mask_3 = r_mask[:, None] & s_mask[None, :]
            mul_x_sum = mul_x_sum + tiles.fold(tl.sum, tl.where(mask_3[None, None, None, None, :, :], at_x * weight[None, :, None, None, :, :], 0.0), 5, LANES_S, WIDTH_S)
    product = tl.sum(tl.sum(mul_x_sum, 5), 4)

    product_parts_ptrs = product_parts_ptr + r_part * product_parts_stride_r_piece + s_part * product_parts_stride_s_piece + (b * product_parts_stride_b)[:, None, None, None] + (c * product_parts_stride_c)[None, :, None, None] + (p * product_parts_stride_p)[None, None, :, None] + (q * product_parts_stride_q)[None, None, None, :]
    mask_4 = b_mask[:, None, None, None] & c_mask[None, :, None, None] & p_mask[None, None, :, None] & q_mask[None, None, None, :]
    tiles.store(product_parts_ptrs, product, mask=mask_4)


@triton.jit
def depthwise_conv2d_forward_split_finish(
    product_parts_ptr, bias_ptr, y_ptr, saved_z_ptr, has_bias, activation_is_gelu,
    activation_is_relu, or_activation_is_relu, has_saved_z, r_piece_s_piece_size,
    r_piece_s_piece_shape, r_piece_s_piece_blocks, b_p_q_size, b_p_q_shape, c_size, c_blocks,
    product_parts_strides_r_piece_s_piece, product_parts_strides_b_p_q, product_parts_stride_c,
    bias_stride_c, y_strides_b_p_q, y_stride_c, saved_z_strides_b_p_q, saved_z_stride_c,
    BLOCK_R_PIECE_S_PIECE: tl.constexpr, BLOCK_B_P_Q: tl.constexpr, BLOCK_C: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_R_PIECE_S_PIECE: tl.constexpr,
    WIDTH_R_PIECE_S_PIECE: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    c_step = program % c_blocks
    b_p_q_step = program // c_blocks
    b_p_q = b_p_q_step * BLOCK_B_P_Q + tl.arange(0, BLOCK_B_P_Q)
    b_p_q_mask = b_p_q < b_p_q_size
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size

    product_parts_b_p_q = tiles.offset(b_p_q, b_p_q_shape, product_parts_strides_b_p_q)
    product_parts_sum = tl.full([LANES_R_PIECE_S_PIECE, BLOCK_B_P_Q, BLOCK_C], 0.0, FLOAT)
    for r_piece_s_piece_step in tl.range(r_piece_s_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        r_piece_s_piece = r_piece_s_piece_step * BLOCK_R_PIECE_S_PIECE + tl.arange(0, BLOCK_R_PIECE_S_PIECE)
        r_piece_s_piece_mask = r_piece_s_piece < r_piece_s_piece_size
        product_parts_r_piece_s_piece = tiles.offset(
            r_piece_s_piece,
            r_piece_s_piece_shape,
            product_parts_strides_r_piece_s_piece,
        )
        product_parts_ptrs = product_parts_ptr + product_parts_r_piece_s_piece[:, None, None] + product_parts_b_p_q[None, :, None] + (c * product_parts_stride_c)[None, None, :]
        mask = r_piece_s_piece_mask[:, None, None] & b_p_q_mask[None, :, None] & c_mask[None, None, :]
        product_parts = conversions.widen(tl.load(product_parts_ptrs, mask=mask), FLOAT)
        # product = sum(at(x, H=row, W=column, fill=0) * weight, R, S)
        product_parts_sum = product_parts_sum + tiles.fold(tl.sum, tl.where(r_piece_s_piece_mask[:, None, None], product_parts, 0.0), 0, LANES_R_PIECE_S_PIECE, WIDTH_R_PIECE_S_PIECE)
    product = tl.sum(product_parts_sum, 0)

    bias = conversions.widen(tl.load(bias_ptr + c * bias_stride_c, mask=c_mask & has_bias), FLOAT)
    # z = product if bias is None else product + bias
    z = tl.where(has_bias, product + bias[None, :], product)
    # y = relu(z) if activation == "relu" else gelu(z) if activation == "gelu" else z
    y = tl.where(activation_is_relu, words.relu(z), tl.where(activation_is_gelu, words.gelu(z), z))
    choose_z = tl.where(or_activation_is_relu, z, 0.0)
    y_b_p_q = tiles.offset(b_p_q, b_p_q_shape, y_strides_b_p_q)
    y_ptrs = y_ptr + y_b_p_q[:, None] + (c * y_stride_c)[None, :]
    mask_2 = b_p_q_mask[:, None] & c_mask[None, :]
    tiles.store(y_ptrs, y, mask=mask_2)
    saved_z_b_p_q = tiles.offset(b_p_q, b_p_q_shape, saved_z_strides_b_p_q)
    saved_z_ptrs = saved_z_ptr + saved_z_b_p_q[:, None] + (c * saved_z_stride_c)[None, :]
    if has_saved_z:
        tiles.store(saved_z_ptrs, choose_z, mask=mask_2)


@triton.jit
def depthwise_conv2d_backward1_looped(
    d_y_ptr, saved_z_ptr, d_z_ptr, d_bias_ptr, activation_is_gelu, activation_is_relu, or_has_d_x,
    has_d_bias, b_p_q_size, b_p_q_shape, b_p_q_blocks, c_size, d_y_strides_b_p_q, d_y_stride_c,
    saved_z_strides_b_p_q, saved_z_stride_c, d_z_strides_b_p_q, d_z_stride_c, d_bias_stride_c,
    BLOCK_B_P_Q: tl.constexpr, BLOCK_C: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_B_P_Q: tl.constexpr, WIDTH_B_P_Q: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
    T: tl.constexpr,
):
    c_step = tl.program_id(0).to(INDEX)
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size

    d_z_sum = tl.full([LANES_B_P_Q, BLOCK_C], 0.0, FLOAT)
    for b_p_q_step in tl.range(b_p_q_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        b_p_q = b_p_q_step * BLOCK_B_P_Q + tl.arange(0, BLOCK_B_P_Q)
        b_p_q_mask = b_p_q < b_p_q_size
        d_y_b_p_q = tiles.offset(b_p_q, b_p_q_shape, d_y_strides_b_p_q)
        d_y_ptrs = d_y_ptr + d_y_b_p_q[:, None] + (c * d_y_stride_c)[None, :]
        mask = b_p_q_mask[:, None] & c_mask[None, :]
        d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask), FLOAT)
        saved_z_b_p_q = tiles.offset(b_p_q, b_p_q_shape, saved_z_strides_b_p_q)
        saved_z_ptrs = saved_z_ptr + saved_z_b_p_q[:, None] + (c * saved_z_stride_c)[None, :]
        saved_z = conversions.widen(tl.load(saved_z_ptrs, mask=mask), FLOAT)
        # gradient of y = relu(z) if activation == "relu" else gelu(z) if activation == "gelu" else z
        mul_saved_z = words.fast_exp(saved_z * saved_z * -0.5) * 0.3989422804014327
        mul_d_y = d_y * (words.normal_cdf(saved_z) + saved_z * mul_saved_z)
        # gradient of z = product if bias is None else product + bias
        d_z = tl.where(
            activation_is_relu,
            tl.where(words.relu(saved_z) <= 0.0, 0.0, d_y),
            tl.where(activation_is_gelu, mul_d_y, d_y),
        )
        d_z_2 = conversions.round_to(d_z, T, FLOAT)
        d_z_sum = d_z_sum + tiles.fold(tl.sum, tl.where(b_p_q_mask[:, None], d_z, 0.0), 0, LANES_B_P_Q, WIDTH_B_P_Q)
        d_z_b_p_q = tiles.offset(b_p_q, b_p_q_shape, d_z_strides_b_p_q)
        d_z_ptrs = d_z_ptr + d_z_b_p_q[:, None] + (c * d_z_stride_c)[None, :]
        if or_has_d_x:
            tiles.store(d_z_ptrs, d_z_2, mask=mask)
    d_bias = tl.sum(d_z_sum, 0)

    if has_d_bias:
        tiles.store(d_bias_ptr + c * d_bias_stride_c, d_bias, mask=c_mask)


@triton.jit
def depthwise_conv2d_backward1_pointwise(
    d_y_ptr, saved_z_ptr, d_z_ptr, activation_is_gelu, activation_is_relu, b_c_p_q_size,
    b_c_p_q_shape, d_y_strides_b_c_p_q, saved_z_strides_b_c_p_q, d_z_strides_b_c_p_q,
    BLOCK_B_C_P_Q: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    b_c_p_q_step = tl.program_id(0).to(INDEX)
    b_c_p_q = b_c_p_q_step * BLOCK_B_C_P_Q + tl.arange(0, BLOCK_B_C_P_Q)
    b_c_p_q_mask = b_c_p_q < b_c_p_q_size

    d_y_b_c_p_q = tiles.offset(b_c_p_q, b_c_p_q_shape, d_y_strides_b_c_p_q)
    d_y = conversions.widen(tl.load(d_y_ptr + d_y_b_c_p_q, mask=b_c_p_q_mask), FLOAT)
    saved_z_b_c_p_q = tiles.offset(b_c_p_q, b_c_p_q_shape, saved_z_strides_b_c_p_q)
    saved_z = conversions.widen(tl.load(saved_z_ptr + saved_z_b_c_p_q, mask=b_c_p_q_mask), FLOAT)
    # gradient of y = relu(z) if activation == "relu" else gelu(z) if activation == "gelu" else z
    mul_saved_z = words.fast_exp(saved_z * saved_z * -0.5) * 0.3989422804014327
    mul_d_y = d_y * (words.normal_cdf(saved_z) + saved_z * mul_saved_z)
    # gradient of z = product if bias is None else product + bias
    d_z = tl.where(
        activation_is_relu,
        tl.where(words.relu(saved_z) <= 0.0, 0.0, d_y),
        tl.where(activation_is_gelu, mul_d_y, d_y),
    )
    d_z_2 = conversions.round_to(d_z, T, FLOAT)
    d_z_b_c_p_q = tiles.offset(b_c_p_q, b_c_p_q_shape, d_z_strides_b_c_p_q)
    tiles.store(d_z_ptr + d_z_b_c_p_q, d_z_2, mask=b_c_p_q_mask)


@triton.jit
def depthwise_conv2d_backward1_split(
    d_y_ptr, saved_z_ptr, d_z_ptr, d_bias_parts_ptr, activation_is_gelu, activation_is_relu,
    or_has_d_x, has_d_bias, b_p_q_size, b_p_q_shape, b_p_q_blocks, b_p_q_parts, c_size, c_blocks,
    d_y_strides_b_p_q, d_y_stride_c, saved_z_strides_b_p_q, saved_z_stride_c, d_z_strides_b_p_q,
    d_z_stride_c, d_bias_parts_stride_c, d_bias_parts_stride_b_p_q_piece, BLOCK_B_P_Q: tl.constexpr,
    BLOCK_C: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_B_P_Q: tl.constexpr,
    WIDTH_B_P_Q: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    c_step = program % c_blocks
    b_p_q_part = program // c_blocks
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size

    d_z_sum = tl.full([LANES_B_P_Q, BLOCK_C], 0.0, FLOAT)
    for b_p_q_step in tl.range(b_p_q_part, b_p_q_blocks, b_p_q_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        b_p_q = b_p_q_step * BLOCK_B_P_Q + tl.arange(0, BLOCK_B_P_Q)
        b_p_q_mask = b_p_q < b_p_q_size
        d_y_b_p_q = tiles.offset(b_p_q, b_p_q_shape, d_y_strides_b_p_q)
        d_y_ptrs = d_y_ptr + d_y_b_p_q[:, None] + (c * d_y_stride_c)[None, :]
        mask = b_p_q_mask[:, None] & c_mask[None, :]
        d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask), FLOAT)
        saved_z_b_p_q = tiles.offset(b_p_q, b_p_q_shape, saved_z_strides_b_p_q)
        saved_z_ptrs = saved_z_ptr + saved_z_b_p_q[:, None] + (c * saved_z_stride_c)[None, :]
        saved_z = conversions.widen(tl.load(saved_z_ptrs, mask=mask), FLOAT)
        # gradient of y = relu(z) if activation == "relu" else gelu(z) if activation == "gelu" else z
        mul_saved_z = words.fast_exp(saved_z * saved_z * -0.5) * 0.3989422804014327
        mul_d_y = d_y * (words.normal_cdf(saved_z) + saved_z * mul_saved_z)
        # gradient of z = product if bias is None else product + bias
        d_z = tl.where(
            activation_is_relu,
            tl.where(words.relu(saved_z) <= 0.0, 0.0, d_y),
            tl.where(activation_is_gelu, mul_d_y, d_y),
        )
        d_z_2 = conversions.round_to(d_z, T, FLOAT)
        d_z_sum = d_z_sum + tiles.fold(tl.sum, tl.where(b_p_q_mask[:, None], d_z, 0.0), 0, LANES_B_P_Q, WIDTH_B_P_Q)
        d_z_b_p_q = tiles.offset(b_p_q, b_p_q_shape, d_z_strides_b_p_q)
        d_z_ptrs = d_z_ptr + d_z_b_p_q[:, None] + (c * d_z_stride_c)[None, :]
        if or_has_d_x:
            tiles.store(d_z_ptrs, d_z_2, mask=mask)
    d_bias = tl.sum(d_z_sum, 0)

    d_bias_parts_ptrs = d_bias_parts_ptr + b_p_q_part * d_bias_parts_stride_b_p_q_piece + c * d_bias_parts_stride_c
    if has_d_bias:
        tiles.store(d_bias_parts_ptrs, d_bias, mask=c_mask)


@triton.jit
def depthwise_conv2d_backward1_split_finish(
    d_bias_parts_ptr, d_bias_ptr, b_p_q_piece_size, b_p_q_piece_blocks, c_size,
    d_bias_parts_stride_b_p_q_piece, d_bias_parts_stride_c, d_bias_stride_c,
    BLOCK_B_P_Q_PIECE: tl.constexpr, BLOCK_C: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_B_P_Q_PIECE: tl.constexpr, WIDTH_B_P_Q_PIECE: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    c_step = tl.program_id(0).to(INDEX)
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size

    d_bias_parts_sum = tl.full([LANES_B_P_Q_PIECE, BLOCK_C], 0.0, FLOAT)
    for b_p_q_piece_step in tl.range(b_p_q_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        b_p_q_piece = b_p_q_piece_step * BLOCK_B_P_Q_PIECE + tl.arange(0, BLOCK_B_P_Q_PIECE)
        b_p_q_piece_mask = b_p_q_piece < b_p_q_piece_size
        d_bias_parts_ptrs = d_bias_parts_ptr + (b_p_q_piece * d_bias_parts_stride_b_p_q_piece)[:, None] + (c * d_bias_parts_stride_c)[None, :]
        mask = b_p_q_piece_mask[:, None] & c_mask[None, :]
        d_bias_parts = conversions.widen(tl.load(d_bias_parts_ptrs, mask=mask), FLOAT)
        # gradient of z = product if bias is None else product + bias
        d_bias_parts_sum = d_bias_parts_sum + tiles.fold(tl.sum, tl.where(b_p_q_piece_mask[:, None], d_bias_parts, 0.0), 0, LANES_B_P_Q_PIECE, WIDTH_B_P_Q_PIECE)
    d_bias = tl.sum(d_bias_parts_sum, 0)

    tiles.store(d_bias_ptr + c * d_bias_stride_c, d_bias, mask=c_mask)


@triton.jit
def depthwise_conv2d_backward2_sliding(
    weight_ptr, d_z_ptr, d_x_ptr, s_count, q_count, padding, stride, gt_h_count, eq_stride, p_count,
    r_count, c_size, c_blocks, b_size, h_size, w_size, w_blocks, p_back_size, q_back_size,
    weight_stride_c, weight_stride_r, weight_stride_s, d_z_stride_c, d_z_stride_b, d_z_stride_p,
    d_z_stride_q, d_x_stride_c, d_x_stride_b, d_x_stride_h, d_x_stride_w, BLOCK_C: tl.constexpr,
    BLOCK_W: tl.constexpr, BLOCK_Q_BACK: tl.constexpr, LIMIT_Q_BACK: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, w_runs, RUN_LENGTH: tl.constexpr,
    RUN_BLOCK: tl.constexpr, WHOLE_RUNS: tl.constexpr, SUB_W_STEP: tl.constexpr, SUB_W_OFFSETS,
    ADD_Q_BACK_STEP: tl.constexpr, ADD_Q_BACK_OFFSETS, W_STEP: tl.constexpr, W_OFFSETS,
    WEIGHT_VECTOR: tl.constexpr, D_Z_VECTOR: tl.constexpr, D_X_VECTOR: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    c_step = program % c_blocks
    w_step = program // c_blocks
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size
    b_h_w_run = w_step * BLOCK_W + tl.arange(0, BLOCK_W)
    b_h_w_run_mask = b_h_w_run < b_size * h_size * w_runs
    w_run = b_h_w_run % w_runs
    in_run = slides.in_run(w_run, w_size, RUN_LENGTH, RUN_BLOCK, WHOLE_RUNS)

    h = b_h_w_run // w_runs % h_size
    # gradient of product = sum(at(x, H=row, W=column, fill=0) * weight, R, S)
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
    mask = c_mask[:, None] & b_h_w_run_mask[None, :]
    b = b_h_w_run // w_runs // h_size
    d_x = tl.full([BLOCK_C, BLOCK_W, RUN_BLOCK], 0.0, FLOAT)
    for p_back_step in tl.range(p_back_size, loop_unroll_factor=UNROLL):
        p_back = tl.cast(p_back_step, INDEX)
        # gradient of product = sum(at(x, H=row, W=column, fill=0) * weight, R, S)
        sub_h = words.floordiv(add_h, stride) - p_back
        add_p_back = stride * p_back + words.mod(add_h, stride)
        weight_in_range = (add_p_back >= 0) & (add_p_back < r_count)
        weight_ptrs = weight_ptr + (c * weight_stride_c)[:, None] + (add_p_back * weight_stride_r)[None, :]
        weight_runs = slides.load(
            weight_ptrs,
            mask & weight_in_range[None, :],
            tl.zeros([], INDEX),
            ADD_Q_BACK_OFFSETS,
            s_count,
            weight_stride_s,
            WEIGHT_VECTOR,
            [BLOCK_C, BLOCK_W, BLOCK_Q_BACK, RUN_BLOCK],
            other=0.0,
        )
        at_weight = conversions.widen(weight_runs, FLOAT)
        and_h = (sub_h >= 0) & (sub_h < p_count) & (add_p_back < r_count)
        and_h_2 = and_h[:, None, None] & (sub_w >= 0) & (sub_w < q_count) & (add_q_back < s_count)[None, :, :]
        # gradient of z = product if bias is None else product + bias
        d_z_in_range = (sub_h >= 0) & (sub_h < p_count)
        d_z_ptrs = d_z_ptr + (c * d_z_stride_c)[:, None] + (b * d_z_stride_b)[None, :] + (sub_h * d_z_stride_p)[None, :]
        d_z_runs = slides.load(
            d_z_ptrs,
            mask & d_z_in_range[None, :],
            (w_run * SUB_W_STEP)[None, :],
            SUB_W_OFFSETS,
            q_count,
            d_z_stride_q,
            D_Z_VECTOR,
            [BLOCK_C, BLOCK_W, BLOCK_Q_BACK, RUN_BLOCK],
            other=0.0,
        )
        at_d_z = conversions.widen(d_z_runs, FLOAT)
        # gradient of product = sum(at(x, H=row, W=column, fill=0) * weight, R, S)
        d_x = slides.chain(
            slides.add,
            d_x,
            at_d_z * at_weight,
            and_h_2[None, :, :, :],
            -2,
            q_back_size,
        )

    d_x_ptrs = d_x_ptr + (c * d_x_stride_c)[:, None] + (b * d_x_stride_b)[None, :] + (h * d_x_stride_h)[None, :]
    mask_2 = c_mask[:, None] & b_h_w_run_mask[None, :]
    slides.store(d_x_ptrs, (w_run * W_STEP)[None, :], d_x, mask_2, in_run, d_x_stride_w, D_X_VECTOR)


@triton.jit
def depthwise_conv2d_backward2_cast_weight_repacked(
    weight_ptr, cast_weight_repacked_ptr, r_s_size, r_s_shape, c_size, c_blocks, weight_strides_r_s,
    weight_stride_c, cast_weight_repacked_strides_r_s, cast_weight_repacked_stride_c,
    BLOCK_R_S: tl.constexpr, BLOCK_C: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    c_step = program % c_blocks
    r_s_step = program // c_blocks
    r_s = r_s_step * BLOCK_R_S + tl.arange(0, BLOCK_R_S)
    r_s_mask = r_s < r_s_size
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size

    weight_r_s = tiles.offset(r_s, r_s_shape, weight_strides_r_s)
    weight_ptrs = weight_ptr + weight_r_s[:, None] + (c * weight_stride_c)[None, :]
    mask = r_s_mask[:, None] & c_mask[None, :]
    weight = conversions.widen(tl.load(weight_ptrs, mask=mask), FLOAT)
    cast_weight = conversions.round_to(weight, FLOAT, FLOAT)
    cast_weight_repacked_r_s = tiles.offset(r_s, r_s_shape, cast_weight_repacked_strides_r_s)
    cast_weight_repacked_ptrs = cast_weight_repacked_ptr + cast_weight_repacked_r_s[:, None] + (c * cast_weight_repacked_stride_c)[None, :]
    tiles.store(cast_weight_repacked_ptrs, cast_weight, mask=mask)


@triton.jit
def depthwise_conv2d_backward2_repacked_sliding(
    d_z_ptr, cast_weight_repacked_ptr, d_x_ptr, s_count, q_count, padding, stride, gt_h_count,
    eq_stride, p_count, r_count, c_size, c_blocks, b_size, h_size, w_size, w_blocks, p_back_size,
    q_back_size, d_z_stride_c, d_z_stride_b, d_z_stride_p, d_z_stride_q,
    cast_weight_repacked_stride_c, cast_weight_repacked_stride_r, cast_weight_repacked_stride_s,
    d_x_stride_c, d_x_stride_b, d_x_stride_h, d_x_stride_w, BLOCK_C: tl.constexpr,
    BLOCK_W: tl.constexpr, BLOCK_Q_BACK: tl.constexpr, LIMIT_Q_BACK: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, w_runs, RUN_LENGTH: tl.constexpr,
    RUN_BLOCK: tl.constexpr, WHOLE_RUNS: tl.constexpr, SUB_W_STEP: tl.constexpr, SUB_W_OFFSETS,
    ADD_Q_BACK_STEP: tl.constexpr, ADD_Q_BACK_OFFSETS, W_STEP: tl.constexpr, W_OFFSETS,
    D_Z_VECTOR: tl.constexpr, CAST_WEIGHT_REPACKED_VECTOR: tl.constexpr, D_X_VECTOR: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    c_step = program % c_blocks
    w_step = program // c_blocks
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size
    b_h_w_run = w_step * BLOCK_W + tl.arange(0, BLOCK_W)
    b_h_w_run_mask = b_h_w_run < b_size * h_size * w_runs
    w_run = b_h_w_run % w_runs
    in_run = slides.in_run(w_run, w_size, RUN_LENGTH, RUN_BLOCK, WHOLE_RUNS)

    h = b_h_w_run // w_runs % h_size
    # gradient of product = sum(at(x, H=row, W=column, fill=0) * weight, R, S)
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
    b = b_h_w_run // w_runs // h_size
    mask = c_mask[:, None] & b_h_w_run_mask[None, :]
    d_x = tl.full([BLOCK_C, BLOCK_W, RUN_BLOCK], 0.0, FLOAT)
    for p_back_step in tl.range(p_back_size, loop_unroll_factor=UNROLL):
        p_back = tl.cast(p_back_step, INDEX)
        # gradient of product = sum(at(x, H=row, W=column, fill=0) * weight, R, S)
        sub_h = words.floordiv(add_h, stride) - p_back
        add_p_back = stride * p_back + words.mod(add_h, stride)
        and_h = (sub_h >= 0) & (sub_h < p_count) & (add_p_back < r_count)
        and_h_2 = and_h[:, None, None] & (sub_w >= 0) & (sub_w < q_count) & (add_q_back < s_count)[None, :, :]
        # gradient of z = product if bias is None else product + bias
        d_z_in_range = (sub_h >= 0) & (sub_h < p_count)
        d_z_ptrs = d_z_ptr + (c * d_z_stride_c)[:, None] + (b * d_z_stride_b)[None, :] + (sub_h * d_z_stride_p)[None, :]
        d_z_runs = slides.load(
            d_z_ptrs,
            mask & d_z_in_range[None, :],
            (w_run * SUB_W_STEP)[None, :],
            SUB_W_OFFSETS,
            q_count,
            d_z_stride_q,
            D_Z_VECTOR,
            [BLOCK_C, BLOCK_W, BLOCK_Q_BACK, RUN_BLOCK],
            other=0.0,
        )
        at_d_z = conversions.widen(d_z_runs, FLOAT)
        # gradient of product = sum(at(x, H=row, W=column, fill=0) * weight, R, S)
        cast_weight_repacked_in_range = (add_p_back >= 0) & (add_p_back < r_count)
        cast_weight_repacked_ptrs = cast_weight_repacked_ptr + (c * cast_weight_repacked_stride_c)[:, None] + (add_p_back * cast_weight_repacked_stride_r)[None, :]
        cast_weight_repacked_runs = slides.load(
            cast_weight_repacked_ptrs,
            mask & cast_weight_repacked_in_range[None, :],
            tl.zeros([], INDEX),
            ADD_Q_BACK_OFFSETS,
            s_count,
            cast_weight_repacked_stride_s,
            CAST_WEIGHT_REPACKED_VECTOR,
            [BLOCK_C, BLOCK_W, BLOCK_Q_BACK, RUN_BLOCK],
            other=0.0,
        )
        at_cast_weight_repacked = conversions.widen(cast_weight_repacked_runs, FLOAT)
        d_x = slides.chain(
            slides.add,
            d_x,
            at_d_z * at_cast_weight_repacked,
            and_h_2[None, :, :, :],
            -2,
            q_back_size,
        )

    d_x_ptrs = d_x_ptr + (c * d_x_stride_c)[:, None] + (b * d_x_stride_b)[None, :] + (h * d_x_stride_h)[None, :]
    mask_2 = c_mask[:, None] & b_h_w_run_mask[None, :]
    slides.store(d_x_ptrs, (w_run * W_STEP)[None, :], d_x, mask_2, in_run, d_x_stride_w, D_X_VECTOR)


@triton.jit
def depthwise_conv2d_backward2_looped(
    weight_ptr, d_z_ptr, d_x_ptr, padding, stride, gt_h_count, eq_stride, p_count, gt_w_count,
    q_count, r_count, s_count, b_size, c_size, c_blocks, h_size, h_blocks, w_size, w_blocks,
    p_back_size, p_back_blocks, q_back_size, q_back_blocks, weight_stride_c, weight_stride_r,
    weight_stride_s, d_z_stride_b, d_z_stride_c, d_z_stride_p, d_z_stride_q, d_x_stride_b,
    d_x_stride_c, d_x_stride_h, d_x_stride_w, BLOCK_B: tl.constexpr, BLOCK_C: tl.constexpr,
    BLOCK_H: tl.constexpr, BLOCK_W: tl.constexpr, BLOCK_P_BACK: tl.constexpr,
    BLOCK_Q_BACK: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_Q_BACK: tl.constexpr, WIDTH_Q_BACK: tl.constexpr, SCATTERED: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    w_step = program % w_blocks
    h_step = program // w_blocks % h_blocks
    c_step = program // w_blocks // h_blocks % c_blocks
    b_step = program // w_blocks // h_blocks // c_blocks
    b = b_step * BLOCK_B + tl.arange(0, BLOCK_B)
    b_mask = b < b_size
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size
    h = h_step * BLOCK_H + tl.arange(0, BLOCK_H)
    h_mask = h < h_size
    w = w_step * BLOCK_W + tl.arange(0, BLOCK_W)
    w_mask = w < w_size

    # gradient of product = sum(at(x, H=row, W=column, fill=0) * weight, R, S)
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
    where_h_sum = tl.full(
        [BLOCK_B, BLOCK_C, BLOCK_H, BLOCK_W, BLOCK_P_BACK, LANES_Q_BACK],
        0.0,
        FLOAT,
    )
    for p_back_step in tl.range(p_back_first_2 // BLOCK_P_BACK, tl.cdiv(p_back_end_2, BLOCK_P_BACK)):
        p_back = p_back_step * BLOCK_P_BACK + tl.arange(0, BLOCK_P_BACK)
        p_back_mask = p_back < p_back_size
        # gradient of product = sum(at(x, H=row, W=column, fill=0) * weight, R, S)
        sub_h = floordiv_h[:, None] - p_back[None, :]
        add_p_back = (stride * p_back)[None, :] + words.mod(add_h, stride)[:, None]
        and_h = (sub_h >= 0) & (sub_h < p_count) & (add_p_back < r_count)
        for q_back_step in tl.range(q_back_first_2 // BLOCK_Q_BACK, tl.cdiv(q_back_end_2, BLOCK_Q_BACK), num_stages=STAGES, loop_unroll_factor=UNROLL):
            q_back = q_back_step * BLOCK_Q_BACK + tl.arange(0, BLOCK_Q_BACK)
            q_back_mask = q_back < q_back_size
            # gradient of product = sum(at(x, H=row, W=column, fill=0) * weight, R, S)
            sub_w = floordiv_w[:, None] - q_back[None, :]
            add_q_back = (stride * q_back)[None, :] + words.mod(add_w, stride)[:, None]
            weight_in_range = ((add_p_back >= 0) & (add_p_back < r_count))[:, None, :, None] & ((add_q_back >= 0) & (add_q_back < s_count))[None, :, None, :]
            weight_ptrs = weight_ptr + (c * weight_stride_c)[:, None, None, None, None] + (add_p_back * weight_stride_r)[None, :, None, :, None] + (add_q_back * weight_stride_s)[None, None, :, None, :]
            mask = c_mask[:, None, None, None, None] & h_mask[None, :, None, None, None] & w_mask[None, None, :, None, None] & p_back_mask[None, None, None, :, None] & q_back_mask[None, None, None, None, :]
            at_weight = conversions.widen(
                tiles.gather(weight_ptrs, mask=mask & weight_in_range[None, :, :, :, :], FLAT=SCATTERED),
                FLOAT,
            )
            and_h_2 = and_h[:, None, :, None] & (sub_w >= 0)[None, :, None, :] & (sub_w < q_count)[None, :, None, :]
            # gradient of z = product if bias is None else product + bias
            d_z_in_range = ((sub_h >= 0) & (sub_h < p_count))[:, None, :, None] & ((sub_w >= 0) & (sub_w < q_count))[None, :, None, :]
            d_z_ptrs = d_z_ptr + (b * d_z_stride_b)[:, None, None, None, None, None] + (c * d_z_stride_c)[None, :, None, None, None, None] + (sub_h * d_z_stride_p)[None, None, :, None, :, None] + (sub_w * d_z_stride_q)[None, None, None, :, None, :]
            mask_2 = b_mask[:, None, None, None, None, None] & c_mask[None, :, None, None, None, None] & h_mask[None, None, :, None, None, None] & w_mask[None, None, None, :, None, None] & p_back_mask[None, None, None, None, :, None] & q_back_mask[None, None, None, None, None, :]
            at_d_z = conversions.widen(
                tiles.gather(d_z_ptrs, mask=mask_2 & d_z_in_range[None, None, :, :, :, :], FLAT=SCATTERED),
                FLOAT,
            )
            # gradient of product = sum(at(x, H=row, W=column, fill=0) * weight, R, S)
            where_h = tl.where(
                (and_h_2 & (add_q_back < s_count)[None, :, None, :])[None, None, :, :, :, :],
                at_d_z * at_weight[None, :, :, :, :, :],
                0.0,
            )
            mask_3 = p_back_mask[:, None] & q_back_mask[None, :]
            where_h_sum = where_h_sum + tiles.fold(tl.sum, tl.where(mask_3[None, None, None, None, :, :], where_h, 0.0), 5, LANES_Q_BACK, WIDTH_Q_BACK)
    d_x = tl.sum(tl.sum(where_h_sum, 5), 4)

    d_x_ptrs = d_x_ptr + (b * d_x_stride_b)[:, None, None, None] + (c * d_x_stride_c)[None, :, None, None] + (h * d_x_stride_h)[None, None, :, None] + (w * d_x_stride_w)[None, None, None, :]
    mask_4 = b_mask[:, None, None, None] & c_mask[None, :, None, None] & h_mask[None, None, :, None] & w_mask[None, None, None, :]
    tiles.store(d_x_ptrs, d_x, mask=mask_4)


@triton.jit
def depthwise_conv2d_backward2_split(
    weight_ptr, d_z_ptr, d_x_parts_ptr, padding, stride, gt_h_count, eq_stride, p_count, gt_w_count,
    q_count, r_count, s_count, b_size, c_size, c_blocks, h_size, h_blocks, w_size, w_blocks,
    p_back_size, p_back_blocks, p_back_parts, q_back_size, q_back_blocks, q_back_parts,
    weight_stride_c, weight_stride_r, weight_stride_s, d_z_stride_b, d_z_stride_c, d_z_stride_p,
    d_z_stride_q, d_x_parts_stride_b, d_x_parts_stride_c, d_x_parts_stride_h, d_x_parts_stride_w,
    d_x_parts_stride_p_back_piece, d_x_parts_stride_q_back_piece, BLOCK_B: tl.constexpr,
    BLOCK_C: tl.constexpr, BLOCK_H: tl.constexpr, BLOCK_W: tl.constexpr, BLOCK_P_BACK: tl.constexpr,
    BLOCK_Q_BACK: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_Q_BACK: tl.constexpr, WIDTH_Q_BACK: tl.constexpr, SCATTERED: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    q_back_part = program % q_back_parts
    p_back_part = program // q_back_parts % p_back_parts
    w_step = program // q_back_parts // p_back_parts % w_blocks
    h_step = program // q_back_parts // p_back_parts // w_blocks % h_blocks
    c_step = program // q_back_parts // p_back_parts // w_blocks // h_blocks % c_blocks
    b_step = program // q_back_parts // p_back_parts // w_blocks // h_blocks // c_blocks
    b = b_step * BLOCK_B + tl.arange(0, BLOCK_B)
    b_mask = b < b_size
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size
    h = h_step * BLOCK_H + tl.arange(0, BLOCK_H)
    h_mask = h < h_size
    w = w_step * BLOCK_W + tl.arange(0, BLOCK_W)
    w_mask = w < w_size

    # gradient of product = sum(at(x, H=row, W=column, fill=0) * weight, R, S)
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
    where_h_sum = tl.full(
        [BLOCK_B, BLOCK_C, BLOCK_H, BLOCK_W, BLOCK_P_BACK, LANES_Q_BACK],
        0.0,
        FLOAT,
    )
    for p_back_step in tl.range(p_back_first_2 // BLOCK_P_BACK + p_back_part, tl.cdiv(p_back_end_2, BLOCK_P_BACK), p_back_parts):
        p_back = p_back_step * BLOCK_P_BACK + tl.arange(0, BLOCK_P_BACK)
        p_back_mask = p_back < p_back_size
        # gradient of product = sum(at(x, H=row, W=column, fill=0) * weight, R, S)
        sub_h = floordiv_h[:, None] - p_back[None, :]
        add_p_back = (stride * p_back)[None, :] + words.mod(add_h, stride)[:, None]
        and_h = (sub_h >= 0) & (sub_h < p_count) & (add_p_back < r_count)
        for q_back_step in tl.range(q_back_first_2 // BLOCK_Q_BACK + q_back_part, tl.cdiv(q_back_end_2, BLOCK_Q_BACK), q_back_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
            q_back = q_back_step * BLOCK_Q_BACK + tl.arange(0, BLOCK_Q_BACK)
            q_back_mask = q_back < q_back_size
            # gradient of product = sum(at(x, H=row, W=column, fill=0) * weight, R, S)
            sub_w = floordiv_w[:, None] - q_back[None, :]
            add_q_back = (stride * q_back)[None, :] + words.mod(add_w, stride)[:, None]
            weight_in_range = ((add_p_back >= 0) & (add_p_back < r_count))[:, None, :, None] & ((add_q_back >= 0) & (add_q_back < s_count))[None, :, None, :]
            weight_ptrs = weight_ptr + (c * weight_stride_c)[:, None, None, None, None] + (add_p_back * weight_stride_r)[None, :, None, :, None] + (add_q_back * weight_stride_s)[None, None, :, None, :]
            mask = c_mask[:, None, None, None, None] & h_mask[None, :, None, None, None] & w_mask[None, None, :, None, None] & p_back_mask[None, None, None, :, None] & q_back_mask[None, None, None, None, :]
            at_weight = conversions.widen(
                tiles.gather(weight_ptrs, mask=mask & weight_in_range[None, :, :, :, :], FLAT=SCATTERED),
                FLOAT,
            )
            and_h_2 = and_h[:, None, :, None] & (sub_w >= 0)[None, :, None, :] & (sub_w < q_count)[None, :, None, :]
            # gradient of z = product if bias is None else product + bias
            d_z_in_range = ((sub_h >= 0) & (sub_h < p_count))[:, None, :, None] & ((sub_w >= 0) & (sub_w < q_count))[None, :, None, :]
            d_z_ptrs = d_z_ptr + (b * d_z_stride_b)[:, None, None, None, None, None] + (c * d_z_stride_c)[None, :, None, None, None, None] + (sub_h * d_z_stride_p)[None, None, :, None, :, None] + (sub_w * d_z_stride_q)[None, None, None, :, None, :]
            mask_2 = b_mask[:, None, None, None, None, None] & c_mask[None, :, None, None, None, None] & h_mask[None, None, :, None, None, None] & w_mask[None, None, None, :, None, None] & p_back_mask[None, None, None, None, :, None] & q_back_mask[None, None, None, None, None, :]
            at_d_z = conversions.widen(
                tiles.gather(d_z_ptrs, mask=mask_2 & d_z_in_range[None, None, :, :, :, :], FLAT=SCATTERED),
                FLOAT,
            )
            # gradient of product = sum(at(x, H=row, W=column, fill=0) * weight, R, S)
            where_h = tl.where(
                (and_h_2 & (add_q_back < s_count)[None, :, None, :])[None, None, :, :, :, :],
                at_d_z * at_weight[None, :, :, :, :, :],
                0.0,
            )
            mask_3 = p_back_mask[:, None] & q_back_mask[None, :]
            where_h_sum = where_h_sum + tiles.fold(tl.sum, tl.where(mask_3[None, None, None, None, :, :], where_h, 0.0), 5, LANES_Q_BACK, WIDTH_Q_BACK)
    d_x = tl.sum(tl.sum(where_h_sum, 5), 4)

    d_x_parts_ptrs = d_x_parts_ptr + p_back_part * d_x_parts_stride_p_back_piece + q_back_part * d_x_parts_stride_q_back_piece + (b * d_x_parts_stride_b)[:, None, None, None] + (c * d_x_parts_stride_c)[None, :, None, None] + (h * d_x_parts_stride_h)[None, None, :, None] + (w * d_x_parts_stride_w)[None, None, None, :]
    mask_4 = b_mask[:, None, None, None] & c_mask[None, :, None, None] & h_mask[None, None, :, None] & w_mask[None, None, None, :]
    tiles.store(d_x_parts_ptrs, d_x, mask=mask_4)


@triton.jit
def depthwise_conv2d_backward2_split_finish(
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
        # gradient of product = sum(at(x, H=row, W=column, fill=0) * weight, R, S)
        d_x_parts_sum = d_x_parts_sum + tiles.fold(tl.sum, tl.where(p_back_piece_q_back_piece_mask[:, None], d_x_parts, 0.0), 0, LANES_P_BACK_PIECE_Q_BACK_PIECE, WIDTH_P_BACK_PIECE_Q_BACK_PIECE)
    d_x = tl.sum(d_x_parts_sum, 0)

    d_x_b_c_h_w = tiles.offset(b_c_h_w, b_c_h_w_shape, d_x_strides_b_c_h_w)
    tiles.store(d_x_ptr + d_x_b_c_h_w, d_x, mask=b_c_h_w_mask)


@triton.jit
def depthwise_conv2d_backward3_sliding(
    x_ptr, d_z_ptr, d_weight_parts_ptr, w_count, q_count, stride, padding, h_count, r_size, c_size,
    c_blocks, b_size, p_size, q_size, q_blocks, q_parts, s_size, x_stride_c, x_stride_b, x_stride_h,
    x_stride_w, d_z_stride_c, d_z_stride_b, d_z_stride_p, d_z_stride_q, d_weight_parts_stride_r,
    d_weight_parts_stride_c, d_weight_parts_stride_s, d_weight_parts_stride_q_piece,
    BLOCK_C: tl.constexpr, BLOCK_Q: tl.constexpr, BLOCK_S: tl.constexpr, LIMIT_S: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, q_runs, RUN_LENGTH: tl.constexpr,
    RUN_BLOCK: tl.constexpr, WHOLE_RUNS: tl.constexpr, COLUMN_STEP: tl.constexpr, COLUMN_OFFSETS,
    Q_STEP: tl.constexpr, Q_OFFSETS, X_VECTOR: tl.constexpr, D_Z_VECTOR: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    r = program % r_size
    c_step = program // r_size % c_blocks
    q_part = program // r_size // c_blocks
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size
    s = tl.arange(0, BLOCK_S)
    s_mask = (s < s_size) & (s < LIMIT_S)

    d_weight_lanes = tl.full([BLOCK_C, BLOCK_Q, BLOCK_S], 0.0, FLOAT)
    for q_step in tl.range(q_part, q_blocks, q_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        b_p_q_run = q_step * BLOCK_Q + tl.arange(0, BLOCK_Q)
        b_p_q_run_mask = b_p_q_run < b_size * p_size * q_runs
        q_run = b_p_q_run % q_runs
        in_run = slides.in_run(q_run, q_size, RUN_LENGTH, RUN_BLOCK, WHOLE_RUNS)
        # product = sum(at(x, H=row, W=column, fill=0) * weight, R, S)
        p = b_p_q_run // q_runs % p_size
        # row = index(P) * stride + index(R) - padding
        row = p * stride + r - padding
        # column = index(Q) * stride + index(S) - padding
        x_in_range = (row >= 0) & (row < h_count)
        b = b_p_q_run // q_runs // p_size
        x_ptrs = x_ptr + (c * x_stride_c)[:, None] + (b * x_stride_b)[None, :] + (row * x_stride_h)[None, :]
        mask = c_mask[:, None] & b_p_q_run_mask[None, :]
        x_runs = slides.load(
            x_ptrs,
            mask & x_in_range[None, :],
            (q_run * COLUMN_STEP)[None, :],
            COLUMN_OFFSETS,
            w_count,
            x_stride_w,
            X_VECTOR,
            [BLOCK_C, BLOCK_Q, BLOCK_S, RUN_BLOCK],
            other=0.0,
        )
        # product = sum(at(x, H=row, W=column, fill=0) * weight, R, S)
        at_x = conversions.widen(x_runs, FLOAT)
        d_z_ptrs = d_z_ptr + (c * d_z_stride_c)[:, None] + (b * d_z_stride_b)[None, :] + (p * d_z_stride_p)[None, :]
        d_z_runs = slides.load(
            d_z_ptrs,
            mask,
            (q_run * Q_STEP)[None, :],
            Q_OFFSETS,
            q_count,
            d_z_stride_q,
            D_Z_VECTOR,
            [BLOCK_C, BLOCK_Q, RUN_BLOCK],
        )
        d_z = conversions.widen(d_z_runs, FLOAT)
        # gradient of product = sum(at(x, H=row, W=column, fill=0) * weight, R, S)
        mask_2 = b_p_q_run_mask[:, None] & in_run
        d_weight_lanes = slides.chain(
            slides.add,
            d_weight_lanes,
            d_z[:, :, None, :] * at_x,
            mask_2[None, :, None, :],
            -1,
            RUN_LENGTH,
        )
    d_weight = tl.sum(d_weight_lanes, 1)

    d_weight_parts_ptrs = d_weight_parts_ptr + r * d_weight_parts_stride_r + q_part * d_weight_parts_stride_q_piece + (c * d_weight_parts_stride_c)[:, None] + (s * d_weight_parts_stride_s)[None, :]
    mask_3 = c_mask[:, None] & s_mask[None, :]
    tiles.store(d_weight_parts_ptrs, d_weight, mask=mask_3)


@triton.jit
def depthwise_conv2d_backward3_sliding_finish(
    d_weight_parts_ptr, d_weight_ptr, q_piece_size, q_piece_blocks, c_r_s_size, c_r_s_shape,
    d_weight_parts_stride_q_piece, d_weight_parts_strides_c_r_s, d_weight_strides_c_r_s,
    BLOCK_Q_PIECE: tl.constexpr, BLOCK_C_R_S: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_Q_PIECE: tl.constexpr, WIDTH_Q_PIECE: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    c_r_s_step = tl.program_id(0).to(INDEX)
    c_r_s = c_r_s_step * BLOCK_C_R_S + tl.arange(0, BLOCK_C_R_S)
    c_r_s_mask = c_r_s < c_r_s_size

    d_weight_parts_c_r_s = tiles.offset(c_r_s, c_r_s_shape, d_weight_parts_strides_c_r_s)
    d_weight_parts_sum = tl.full([LANES_Q_PIECE, BLOCK_C_R_S], 0.0, FLOAT)
    for q_piece_step in tl.range(q_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        q_piece = q_piece_step * BLOCK_Q_PIECE + tl.arange(0, BLOCK_Q_PIECE)
        q_piece_mask = q_piece < q_piece_size
        d_weight_parts_ptrs = d_weight_parts_ptr + (q_piece * d_weight_parts_stride_q_piece)[:, None] + d_weight_parts_c_r_s[None, :]
        mask = q_piece_mask[:, None] & c_r_s_mask[None, :]
        d_weight_parts = conversions.widen(tl.load(d_weight_parts_ptrs, mask=mask), FLOAT)
        # gradient of product = sum(at(x, H=row, W=column, fill=0) * weight, R, S)
        d_weight_parts_sum = d_weight_parts_sum + tiles.fold(tl.sum, tl.where(q_piece_mask[:, None], d_weight_parts, 0.0), 0, LANES_Q_PIECE, WIDTH_Q_PIECE)
    d_weight = tl.sum(d_weight_parts_sum, 0)

    d_weight_c_r_s = tiles.offset(c_r_s, c_r_s_shape, d_weight_strides_c_r_s)
    tiles.store(d_weight_ptr + d_weight_c_r_s, d_weight, mask=c_r_s_mask)


@triton.jit
def depthwise_conv2d_backward3_looped(
    x_ptr, d_z_ptr, d_weight_ptr, stride, padding, h_count, w_count, b_size, b_blocks, c_size,
    p_size, p_blocks, q_size, q_blocks, r_size, r_blocks, s_size, s_blocks, x_stride_b, x_stride_c,
    x_stride_h, x_stride_w, d_z_stride_b, d_z_stride_c, d_z_stride_p, d_z_stride_q,
    d_weight_stride_c, d_weight_stride_r, d_weight_stride_s, BLOCK_B: tl.constexpr,
    BLOCK_C: tl.constexpr, BLOCK_P: tl.constexpr, BLOCK_Q: tl.constexpr, BLOCK_R: tl.constexpr,
    BLOCK_S: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_Q: tl.constexpr,
    WIDTH_Q: tl.constexpr, SCATTERED: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    s_step = program % s_blocks
    r_step = program // s_blocks % r_blocks
    c_step = program // s_blocks // r_blocks
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size
    r = r_step * BLOCK_R + tl.arange(0, BLOCK_R)
    r_mask = r < r_size
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size

    mul_d_z_sum = tl.full([BLOCK_B, BLOCK_C, BLOCK_P, LANES_Q, BLOCK_R, BLOCK_S], 0.0, FLOAT)
    for b_step in tl.range(b_blocks):
        b = b_step * BLOCK_B + tl.arange(0, BLOCK_B)
        b_mask = b < b_size
        for p_step in tl.range(p_blocks):
            p = p_step * BLOCK_P + tl.arange(0, BLOCK_P)
            p_mask = p < p_size
            # row = index(P) * stride + index(R) - padding
            row = (p * stride)[:, None] + r[None, :] - padding
            for q_step in tl.range(q_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
                q = q_step * BLOCK_Q + tl.arange(0, BLOCK_Q)
                q_mask = q < q_size
                # column = index(Q) * stride + index(S) - padding
                column = (q * stride)[:, None] + s[None, :] - padding
                # product = sum(at(x, H=row, W=column, fill=0) * weight, R, S)
                x_in_range = ((row >= 0) & (row < h_count))[:, None, :, None] & ((column >= 0) & (column < w_count))[None, :, None, :]
                x_ptrs = x_ptr + (b * x_stride_b)[:, None, None, None, None, None] + (c * x_stride_c)[None, :, None, None, None, None] + (row * x_stride_h)[None, None, :, None, :, None] + (column * x_stride_w)[None, None, None, :, None, :]
                mask = b_mask[:, None, None, None, None, None] & c_mask[None, :, None, None, None, None] & p_mask[None, None, :, None, None, None] & q_mask[None, None, None, :, None, None] & r_mask[None, None, None, None, :, None] & s_mask[None, None, None, None, None, :]
                at_x = conversions.widen(
                    tiles.gather(x_ptrs, mask=mask & x_in_range[None, None, :, :, :, :], FLAT=SCATTERED),
                    FLOAT,
                )
                d_z_ptrs = d_z_ptr + (b * d_z_stride_b)[:, None, None, None] + (c * d_z_stride_c)[None, :, None, None] + (p * d_z_stride_p)[None, None, :, None] + (q * d_z_stride_q)[None, None, None, :]
                mask_2 = b_mask[:, None, None, None] & c_mask[None, :, None, None] & p_mask[None, None, :, None] & q_mask[None, None, None, :]
                d_z = conversions.widen(tl.load(d_z_ptrs, mask=mask_2), FLOAT)
                # gradient of product = sum(at(x, H=row, W=column, fill=0) * weight, R, S)
                mask_3 = b_mask[:, None, None] & p_mask[None, :, None] & q_mask[None, None, :]
                mul_d_z_sum = mul_d_z_sum + tiles.fold(tl.sum, tl.where(mask_3[:, None, :, :, None, None], d_z[:, :, :, :, None, None] * at_x, 0.0), 3, LANES_Q, WIDTH_Q)
    d_weight = tl.sum(tl.sum(tl.sum(mul_d_z_sum, 3), 2), 0)

    d_weight_ptrs = d_weight_ptr + (c * d_weight_stride_c)[:, None, None] + (r * d_weight_stride_r)[None, :, None] + (s * d_weight_stride_s)[None, None, :]
    mask_4 = c_mask[:, None, None] & r_mask[None, :, None] & s_mask[None, None, :]
    tiles.store(d_weight_ptrs, d_weight, mask=mask_4)


@triton.jit
def depthwise_conv2d_backward3_split(
    x_ptr, d_z_ptr, d_weight_parts_2_ptr, stride, padding, h_count, w_count, b_size, b_blocks,
    b_parts, c_size, c_blocks, p_size, p_blocks, p_parts, q_size, q_blocks, q_parts, r_size,
    r_blocks, s_size, s_blocks, x_stride_b, x_stride_c, x_stride_h, x_stride_w, d_z_stride_b,
    d_z_stride_c, d_z_stride_p, d_z_stride_q, d_weight_parts_2_stride_c, d_weight_parts_2_stride_r,
    d_weight_parts_2_stride_s, d_weight_parts_2_stride_b_piece, d_weight_parts_2_stride_p_piece,
    d_weight_parts_2_stride_q_piece_2, BLOCK_B: tl.constexpr, BLOCK_C: tl.constexpr,
    BLOCK_P: tl.constexpr, BLOCK_Q: tl.constexpr, BLOCK_R: tl.constexpr, BLOCK_S: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_Q: tl.constexpr, WIDTH_Q: tl.constexpr,
    SCATTERED: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    s_step = program % s_blocks
    r_step = program // s_blocks % r_blocks
    q_part = program // s_blocks // r_blocks % q_parts
    p_part = program // s_blocks // r_blocks // q_parts % p_parts
    c_step = program // s_blocks // r_blocks // q_parts // p_parts % c_blocks
    b_part = program // s_blocks // r_blocks // q_parts // p_parts // c_blocks
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size
    r = r_step * BLOCK_R + tl.arange(0, BLOCK_R)
    r_mask = r < r_size
    s = s_step * BLOCK_S + tl.arange(0, BLOCK_S)
    s_mask = s < s_size

    mul_d_z_sum = tl.full([BLOCK_B, BLOCK_C, BLOCK_P, LANES_Q, BLOCK_R, BLOCK_S], 0.0, FLOAT)
    for b_step in tl.range(b_part, b_blocks, b_parts):
        b = b_step * BLOCK_B + tl.arange(0, BLOCK_B)
        b_mask = b < b_size
        for p_step in tl.range(p_part, p_blocks, p_parts):
            p = p_step * BLOCK_P + tl.arange(0, BLOCK_P)
            p_mask = p < p_size
            # row = index(P) * stride + index(R) - padding
            row = (p * stride)[:, None] + r[None, :] - padding
            for q_step in tl.range(q_part, q_blocks, q_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
                q = q_step * BLOCK_Q + tl.arange(0, BLOCK_Q)
                q_mask = q < q_size
                # column = index(Q) * stride + index(S) - padding
                column = (q * stride)[:, None] + s[None, :] - padding
                # product = sum(at(x, H=row, W=column, fill=0) * weight, R, S)
                x_in_range = ((row >= 0) & (row < h_count))[:, None, :, None] & ((column >= 0) & (column < w_count))[None, :, None, :]
                x_ptrs = x_ptr + (b * x_stride_b)[:, None, None, None, None, None] + (c * x_stride_c)[None, :, None, None, None, None] + (row * x_stride_h)[None, None, :, None, :, None] + (column * x_stride_w)[None, None, None, :, None, :]
                mask = b_mask[:, None, None, None, None, None] & c_mask[None, :, None, None, None, None] & p_mask[None, None, :, None, None, None] & q_mask[None, None, None, :, None, None] & r_mask[None, None, None, None, :, None] & s_mask[None, None, None, None, None, :]
                at_x = conversions.widen(
                    tiles.gather(x_ptrs, mask=mask & x_in_range[None, None, :, :, :, :], FLAT=SCATTERED),
                    FLOAT,
                )
                d_z_ptrs = d_z_ptr + (b * d_z_stride_b)[:, None, None, None] + (c * d_z_stride_c)[None, :, None, None] + (p * d_z_stride_p)[None, None, :, None] + (q * d_z_stride_q)[None, None, None, :]
                mask_2 = b_mask[:, None, None, None] & c_mask[None, :, None, None] & p_mask[None, None, :, None] & q_mask[None, None, None, :]
                d_z = conversions.widen(tl.load(d_z_ptrs, mask=mask_2), FLOAT)
                # gradient of product = sum(at(x, H=row, W=column, fill=0) * weight, R, S)
                mask_3 = b_mask[:, None, None] & p_mask[None, :, None] & q_mask[None, None, :]
                mul_d_z_sum = mul_d_z_sum + tiles.fold(tl.sum, tl.where(mask_3[:, None, :, :, None, None], d_z[:, :, :, :, None, None] * at_x, 0.0), 3, LANES_Q, WIDTH_Q)
    d_weight = tl.sum(tl.sum(tl.sum(mul_d_z_sum, 3), 2), 0)

    d_weight_parts_2_ptrs = d_weight_parts_2_ptr + b_part * d_weight_parts_2_stride_b_piece + p_part * d_weight_parts_2_stride_p_piece + q_part * d_weight_parts_2_stride_q_piece_2 + (c * d_weight_parts_2_stride_c)[:, None, None] + (r * d_weight_parts_2_stride_r)[None, :, None] + (s * d_weight_parts_2_stride_s)[None, None, :]
    mask_4 = c_mask[:, None, None] & r_mask[None, :, None] & s_mask[None, None, :]
    tiles.store(d_weight_parts_2_ptrs, d_weight, mask=mask_4)


@triton.jit
def depthwise_conv2d_backward3_split_finish(
    d_weight_parts_2_ptr, d_weight_ptr, b_piece_p_piece_q_piece_2_size,
    b_piece_p_piece_q_piece_2_shape, b_piece_p_piece_q_piece_2_blocks, c_r_s_size, c_r_s_shape,
    d_weight_parts_2_strides_b_piece_p_piece_q_piece_2, d_weight_parts_2_strides_c_r_s,
    d_weight_strides_c_r_s, BLOCK_B_PIECE_P_PIECE_Q_PIECE_2: tl.constexpr,
    BLOCK_C_R_S: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_B_PIECE_P_PIECE_Q_PIECE_2: tl.constexpr, WIDTH_B_PIECE_P_PIECE_Q_PIECE_2: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    c_r_s_step = tl.program_id(0).to(INDEX)
    c_r_s = c_r_s_step * BLOCK_C_R_S + tl.arange(0, BLOCK_C_R_S)
    c_r_s_mask = c_r_s < c_r_s_size

    d_weight_parts_2_c_r_s = tiles.offset(c_r_s, c_r_s_shape, d_weight_parts_2_strides_c_r_s)
    d_weight_parts_2_sum = tl.full([LANES_B_PIECE_P_PIECE_Q_PIECE_2, BLOCK_C_R_S], 0.0, FLOAT)
    for b_piece_p_piece_q_piece_2_step in tl.range(b_piece_p_piece_q_piece_2_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        b_piece_p_piece_q_piece_2 = b_piece_p_piece_q_piece_2_step * BLOCK_B_PIECE_P_PIECE_Q_PIECE_2 + tl.arange(0, BLOCK_B_PIECE_P_PIECE_Q_PIECE_2)
        b_piece_p_piece_q_piece_2_mask = b_piece_p_piece_q_piece_2 < b_piece_p_piece_q_piece_2_size
        d_weight_parts_2_b_piece_p_piece_q_piece_2 = tiles.offset(
            b_piece_p_piece_q_piece_2,
            b_piece_p_piece_q_piece_2_shape,
            d_weight_parts_2_strides_b_piece_p_piece_q_piece_2,
        )
        d_weight_parts_2_ptrs = d_weight_parts_2_ptr + d_weight_parts_2_b_piece_p_piece_q_piece_2[:, None] + d_weight_parts_2_c_r_s[None, :]
        mask = b_piece_p_piece_q_piece_2_mask[:, None] & c_r_s_mask[None, :]
        d_weight_parts_2 = conversions.widen(tl.load(d_weight_parts_2_ptrs, mask=mask), FLOAT)
        # gradient of product = sum(at(x, H=row, W=column, fill=0) * weight, R, S)
        d_weight_parts_2_sum = d_weight_parts_2_sum + tiles.fold(tl.sum, tl.where(b_piece_p_piece_q_piece_2_mask[:, None], d_weight_parts_2, 0.0), 0, LANES_B_PIECE_P_PIECE_Q_PIECE_2, WIDTH_B_PIECE_P_PIECE_Q_PIECE_2)
    d_weight = tl.sum(d_weight_parts_2_sum, 0)

    d_weight_c_r_s = tiles.offset(c_r_s, c_r_s_shape, d_weight_strides_c_r_s)
    tiles.store(d_weight_ptr + d_weight_c_r_s, d_weight, mask=c_r_s_mask)
