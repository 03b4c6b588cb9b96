"""The kernels of causal_conv1d. Written by opspec: change the spec, not this file.

Kernels whose names differ only in the schedule compute the same values. Each call runs one of them.
"""

import triton
import triton.language as tl

from .. import _conversions as conversions
from .. import _slides as slides
from .. import _tiles as tiles
from .. import _words as words


@triton.jit
def causal_conv1d_forward_sliding(
    x_ptr, weight_ptr, bias_ptr, y_ptr, w_count, l_count, has_bias, activation_is_silu, c_size,
    c_blocks, b_size, l_size, l_blocks, w_size, x_stride_c, x_stride_b, x_stride_l, weight_stride_c,
    weight_stride_w, bias_stride_c, y_stride_c, y_stride_b, y_stride_l, BLOCK_C: tl.constexpr,
    BLOCK_L: tl.constexpr, BLOCK_W: tl.constexpr, LIMIT_W: tl.constexpr, l_runs,
    RUN_LENGTH: tl.constexpr, RUN_BLOCK: tl.constexpr, WHOLE_RUNS: tl.constexpr,
    SUB_L_STEP: tl.constexpr, SUB_L_OFFSETS, W_STEP: tl.constexpr, W_OFFSETS, L_STEP: tl.constexpr,
    L_OFFSETS, X_VECTOR: tl.constexpr, WEIGHT_VECTOR: tl.constexpr, Y_VECTOR: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    c_step = program % c_blocks
    l_step = program // c_blocks
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size
    b_l_run = l_step * BLOCK_L + tl.arange(0, BLOCK_L)
    b_l_run_mask = b_l_run < b_size * l_runs
    l_run = b_l_run % l_runs
    in_run = slides.in_run(l_run, l_size, RUN_LENGTH, RUN_BLOCK, WHOLE_RUNS)

    # window = at(x, L=index(L) + index(W) - (W - 1), fill=0)
    b = b_l_run // l_runs
    x_ptrs = x_ptr + (c * x_stride_c)[:, None] + (b * x_stride_b)[None, :]
    mask = c_mask[:, None] & b_l_run_mask[None, :]
    x_runs = slides.load(
        x_ptrs,
        mask,
        (l_run * SUB_L_STEP)[None, :],
        SUB_L_OFFSETS,
        l_count,
        x_stride_l,
        X_VECTOR,
        [BLOCK_C, BLOCK_L, BLOCK_W, RUN_BLOCK],
        other=0.0,
    )
    window = conversions.widen(x_runs, FLOAT)
    weight_runs = slides.load(
        weight_ptr + c * weight_stride_c,
        c_mask,
        tl.zeros([], INDEX),
        W_OFFSETS,
        w_count,
        weight_stride_w,
        WEIGHT_VECTOR,
        [BLOCK_C, BLOCK_W],
    )
    weight = conversions.widen(weight_runs, FLOAT)
    # product = sum(window * weight, W)
    product = slides.chain(
        slides.add,
        tl.full([BLOCK_C, BLOCK_L, RUN_BLOCK], 0.0, FLOAT),
        window * weight[:, None, :, None],
        True,
        -2,
        w_size,
    )
    bias = conversions.widen(tl.load(bias_ptr + c * bias_stride_c, mask=c_mask & has_bias), FLOAT)
    # z = product if bias is None else product + bias
    z = tl.where(has_bias, product + bias[:, None, None], product)
    # y = silu(z) if activation == "silu" else z
    y = tl.where(activation_is_silu, words.silu(z), z)
    y_ptrs = y_ptr + (c * y_stride_c)[:, None] + (b * y_stride_b)[None, :]
    slides.store(y_ptrs, (l_run * L_STEP)[None, :], y, mask, in_run, y_stride_l, Y_VECTOR)


@triton.jit
def causal_conv1d_forward_looped(
    x_ptr, weight_ptr, bias_ptr, y_ptr, sub_w_count, l_count, has_bias, activation_is_silu, b_size,
    c_size, c_blocks, l_size, l_blocks, w_size, w_blocks, x_stride_b, x_stride_c, x_stride_l,
    weight_stride_c, weight_stride_w, bias_stride_c, y_stride_b, y_stride_c, y_stride_l,
    BLOCK_B: tl.constexpr, BLOCK_C: tl.constexpr, BLOCK_L: tl.constexpr, BLOCK_W: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_W: tl.constexpr, WIDTH_W: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    l_step = program % l_blocks
    c_step = program // l_blocks % c_blocks
    b_step = program // l_blocks // c_blocks
    b = b_step * BLOCK_B + tl.arange(0, BLOCK_B)
    b_mask = b < b_size
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size
    l = l_step * BLOCK_L + tl.arange(0, BLOCK_L)
    l_mask = l < l_size

    mul_window_sum = tl.full([BLOCK_B, BLOCK_C, BLOCK_L, LANES_W], 0.0, FLOAT)
    for w_step in tl.range(w_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        w = w_step * BLOCK_W + tl.arange(0, BLOCK_W)
        w_mask = w < w_size
        # window = at(x, L=index(L) + index(W) - (W - 1), fill=0)
        x_in_range = (l[:, None] + w[None, :] - sub_w_count >= 0) & (l[:, None] + w[None, :] - sub_w_count < l_count)
        x_ptrs = x_ptr + (b * x_stride_b)[:, None, None, None] + (c * x_stride_c)[None, :, None, None] + ((l[:, None] + w[None, :] - sub_w_count) * x_stride_l)[None, None, :, :]
        mask = b_mask[:, None, None, None] & c_mask[None, :, None, None] & l_mask[None, None, :, None] & w_mask[None, None, None, :]
        window = conversions.widen(
            tl.load(x_ptrs, mask=mask & x_in_range[None, None, :, :], other=0.0),
            FLOAT,
        )
        weight_ptrs = weight_ptr + (c * weight_stride_c)[:, None] + (w * weight_stride_w)[None, :]
        mask_2 = c_mask[:, None] & w_mask[None, :]
        weight = conversions.widen(tl.load(weight_ptrs, mask=mask_2), FLOAT)
        # product = sum(window * weight, W)
        mul_window_sum = mul_window_sum + tiles.fold(tl.sum, tl.where(w_mask[None, None, None, :], window * weight[None, :, None, :], 0.0), 3, LANES_W, WIDTH_W)
    product = tl.sum(mul_window_sum, 3)

    bias = conversions.widen(tl.load(bias_ptr + c * bias_stride_c, mask=c_mask & has_bias), FLOAT)
    # z = product if bias is None else product + bias
    z = tl.where(has_bias, product + bias[None, :, None], product)
    # y = silu(z) if activation == "silu" else z
    y = tl.where(activation_is_silu, words.silu(z), z)
    y_ptrs = y_ptr + (b * y_stride_b)[:, None, None] + (c * y_stride_c)[None, :, None] + (l * y_stride_l)[None, None, :]
    mask_3 = b_mask[:, None, None] & c_mask[None, :, None] & l_mask[None, None, :]
    tiles.store(y_ptrs, y, mask=mask_3)


@triton.jit
def causal_conv1d_forward_split(
    x_ptr, weight_ptr, product_parts_ptr, sub_w_count, l_count, b_size, c_size, c_blocks, l_size,
    l_blocks, w_size, w_blocks, w_parts, x_stride_b, x_stride_c, x_stride_l, weight_stride_c,
    weight_stride_w, product_parts_stride_b, product_parts_stride_c, product_parts_stride_l,
    product_parts_stride_w_piece, BLOCK_B: tl.constexpr, BLOCK_C: tl.constexpr,
    BLOCK_L: tl.constexpr, BLOCK_W: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_W: tl.constexpr, WIDTH_W: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    w_part = program % w_parts
    l_step = program // w_parts % l_blocks
    c_step = program // w_parts // l_blocks % c_blocks
    b_step = program // w_parts // l_blocks // c_blocks
    b = b_step * BLOCK_B + tl.arange(0, BLOCK_B)
    b_mask = b < b_size
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size
    l = l_step * BLOCK_L + tl.arange(0, BLOCK_L)
    l_mask = l < l_size

    mul_window_sum = tl.full([BLOCK_B, BLOCK_C, BLOCK_L, LANES_W], 0.0, FLOAT)
    for w_step in tl.range(w_part, w_blocks, w_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        w = w_step * BLOCK_W + tl.arange(0, BLOCK_W)
        w_mask = w < w_size
        # window = at(x, L=index(L) + index(W) - (W - 1), fill=0)
        x_in_range = (l[:, None] + w[None, :] - sub_w_count >= 0) & (l[:, None] + w[None, :] - sub_w_count < l_count)
        x_ptrs = x_ptr + (b * x_stride_b)[:, None, None, None] + (c * x_stride_c)[None, :, None, None] + ((l[:, None] + w[None, :] - sub_w_count) * x_stride_l)[None, None, :, :]
        mask = b_mask[:, None, None, None] & c_mask[None, :, None, None] & l_mask[None, None, :, None] & w_mask[None, None, None, :]
        window = conversions.widen(
            tl.load(x_ptrs, mask=mask & x_in_range[None, None, :, :], other=0.0),
            FLOAT,
        )
        weight_ptrs = weight_ptr + (c * weight_stride_c)[:, None] + (w * weight_stride_w)[None, :]
        mask_2 = c_mask[:, None] & w_mask[None, :]
        weight = conversions.widen(tl.load(weight_ptrs, mask=mask_2), FLOAT)
        # product = sum(window * weight, W)
        mul_window_sum = mul_window_sum + tiles.fold(tl.sum, tl.where(w_mask[None, None, None, :], window * weight[None, :, None, :], 0.0), 3, LANES_W, WIDTH_W)
    product = tl.sum(mul_window_sum, 3)

    product_parts_ptrs = product_parts_ptr + w_part * product_parts_stride_w_piece + (b * product_parts_stride_b)[:, None, None] + (c * product_parts_stride_c)[None, :, None] + (l * product_parts_stride_l)[None, None, :]
    mask_3 = b_mask[:, None, None] & c_mask[None, :, None] & l_mask[None, None, :]
    tiles.store(product_parts_ptrs, product, mask=mask_3)


@triton.jit
def causal_conv1d_forward_split_finish(
    product_parts_ptr, bias_ptr, y_ptr, has_bias, activation_is_silu, w_piece_size, w_piece_blocks,
    b_l_size, b_l_shape, c_size, c_blocks, product_parts_stride_w_piece, product_parts_strides_b_l,
    product_parts_stride_c, bias_stride_c, y_strides_b_l, y_stride_c, BLOCK_W_PIECE: tl.constexpr,
    BLOCK_B_L: tl.constexpr, BLOCK_C: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_W_PIECE: tl.constexpr, WIDTH_W_PIECE: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    c_step = program % c_blocks
    b_l_step = program // c_blocks
    b_l = b_l_step * BLOCK_B_L + tl.arange(0, BLOCK_B_L)
    b_l_mask = b_l < b_l_size
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size

    product_parts_b_l = tiles.offset(b_l, b_l_shape, product_parts_strides_b_l)
    product_parts_sum = tl.full([LANES_W_PIECE, BLOCK_B_L, BLOCK_C], 0.0, FLOAT)
    for w_piece_step in tl.range(w_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        w_piece = w_piece_step * BLOCK_W_PIECE + tl.arange(0, BLOCK_W_PIECE)
        w_piece_mask = w_piece < w_piece_size
        product_parts_ptrs = product_parts_ptr + (w_piece * product_parts_stride_w_piece)[:, None, None] + product_parts_b_l[None, :, None] + (c * product_parts_stride_c)[None, None, :]
        mask = w_piece_mask[:, None, None] & b_l_mask[None, :, None] & c_mask[None, None, :]
        product_parts = conversions.widen(tl.load(product_parts_ptrs, mask=mask), FLOAT)
        # product = sum(window * weight, W)
        product_parts_sum = product_parts_sum + tiles.fold(tl.sum, tl.where(w_piece_mask[:, None, None], product_parts, 0.0), 0, LANES_W_PIECE, WIDTH_W_PIECE)
    product = tl.sum(product_parts_sum, 0)

    bias = conversions.widen(tl.load(bias_ptr + c * bias_stride_c, mask=c_mask & has_bias), FLOAT)
    # z = product if bias is None else product + bias
    z = tl.where(has_bias, product + bias[None, :], product)
    # y = silu(z) if activation == "silu" else z
    y = tl.where(activation_is_silu, words.silu(z), z)
    y_b_l = tiles.offset(b_l, b_l_shape, y_strides_b_l)
    y_ptrs = y_ptr + y_b_l[:, None] + (c * y_stride_c)[None, :]
    mask_2 = b_l_mask[:, None] & c_mask[None, :]
    tiles.store(y_ptrs, y, mask=mask_2)


@triton.jit
def causal_conv1d_backward1_sliding(
    x_ptr, weight_ptr, bias_ptr, d_y_ptr, d_z_ptr, d_bias_parts_ptr, d_weight_parts_ptr, l_count,
    w_count, has_bias, activation_is_silu, or_has_d_x, and_has_bias, has_d_weight, c_size, c_blocks,
    b_size, l_size, l_blocks, l_parts, w_size, x_stride_c, x_stride_b, x_stride_l, weight_stride_c,
    weight_stride_w, bias_stride_c, d_y_stride_c, d_y_stride_b, d_y_stride_l, d_z_stride_c,
    d_z_stride_b, d_z_stride_l, d_bias_parts_stride_c, d_bias_parts_stride_l_piece,
    d_weight_parts_stride_c, d_weight_parts_stride_w, d_weight_parts_stride_l_piece,
    BLOCK_C: tl.constexpr, BLOCK_L: tl.constexpr, BLOCK_W: tl.constexpr, LIMIT_W: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, l_runs, RUN_LENGTH: tl.constexpr,
    RUN_BLOCK: tl.constexpr, WHOLE_RUNS: tl.constexpr, SUB_L_STEP: tl.constexpr, SUB_L_OFFSETS,
    W_STEP: tl.constexpr, W_OFFSETS, L_STEP: tl.constexpr, L_OFFSETS, X_VECTOR: tl.constexpr,
    WEIGHT_VECTOR: tl.constexpr, D_Y_VECTOR: tl.constexpr, D_Z_VECTOR: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    c_step = program % c_blocks
    l_part = program // c_blocks
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size
    w = tl.arange(0, BLOCK_W)
    w_mask = (w < w_size) & (w < LIMIT_W)

    weight_runs = slides.load(
        weight_ptr + c * weight_stride_c,
        c_mask,
        tl.zeros([], INDEX),
        W_OFFSETS,
        w_count,
        weight_stride_w,
        WEIGHT_VECTOR,
        [BLOCK_C, BLOCK_W],
    )
    weight = conversions.widen(weight_runs, FLOAT)
    bias = conversions.widen(tl.load(bias_ptr + c * bias_stride_c, mask=c_mask & has_bias), FLOAT)
    d_bias_lanes = tl.full([BLOCK_C, BLOCK_L], 0.0, FLOAT)
    d_weight_lanes = tl.full([BLOCK_C, BLOCK_L, BLOCK_W], 0.0, FLOAT)
    for l_step in tl.range(l_part, l_blocks, l_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        b_l_run = l_step * BLOCK_L + tl.arange(0, BLOCK_L)
        b_l_run_mask = b_l_run < b_size * l_runs
        l_run = b_l_run % l_runs
        in_run = slides.in_run(l_run, l_size, RUN_LENGTH, RUN_BLOCK, WHOLE_RUNS)
        # window = at(x, L=index(L) + index(W) - (W - 1), fill=0)
        b = b_l_run // l_runs
        x_ptrs = x_ptr + (c * x_stride_c)[:, None] + (b * x_stride_b)[None, :]
        mask = c_mask[:, None] & b_l_run_mask[None, :]
        x_runs = slides.load(
            x_ptrs,
            mask,
            (l_run * SUB_L_STEP)[None, :],
            SUB_L_OFFSETS,
            l_count,
            x_stride_l,
            X_VECTOR,
            [BLOCK_C, BLOCK_L, BLOCK_W, RUN_BLOCK],
            other=0.0,
        )
        window = conversions.widen(x_runs, FLOAT)
        # product = sum(window * weight, W)
        product = slides.chain(
            slides.add,
            tl.full([BLOCK_C, BLOCK_L, RUN_BLOCK], 0.0, FLOAT),
            window * weight[:, None, :, None],
            True,
            -2,
            w_size,
        )
        # z = product if bias is None else product + bias
        z = tl.where(has_bias, product + bias[:, None, None], product)
        # gradient of y = silu(z) if activation == "silu" else z
        sigmoid_z = words.sigmoid(z)
        d_y_ptrs = d_y_ptr + (c * d_y_stride_c)[:, None] + (b * d_y_stride_b)[None, :]
        d_y_runs = slides.load(
            d_y_ptrs,
            mask,
            (l_run * L_STEP)[None, :],
            L_OFFSETS,
            l_count,
            d_y_stride_l,
            D_Y_VECTOR,
            [BLOCK_C, BLOCK_L, RUN_BLOCK],
        )
        d_y = conversions.widen(d_y_runs, FLOAT)
        # gradient of z = product if bias is None else product + bias
        d_z = tl.where(activation_is_silu, d_y * sigmoid_z * (1.0 + z * (1.0 - sigmoid_z)), d_y)
        d_z_2 = conversions.round_to(d_z, T, FLOAT)
        mask_2 = b_l_run_mask[:, None] & in_run
        d_bias_lanes = slides.chain(
            slides.add,
            d_bias_lanes,
            d_z,
            mask_2[None, :, :],
            -1,
            RUN_LENGTH,
        )
        # gradient of product = sum(window * weight, W)
        d_weight_lanes = slides.chain(
            slides.add,
            d_weight_lanes,
            d_z_2[:, :, None, :] * window,
            mask_2[None, :, None, :],
            -1,
            RUN_LENGTH,
        )
        d_z_ptrs = d_z_ptr + (c * d_z_stride_c)[:, None] + (b * d_z_stride_b)[None, :]
        if or_has_d_x:
            slides.store(
                d_z_ptrs,
                (l_run * L_STEP)[None, :],
                d_z_2,
                mask,
                in_run,
                d_z_stride_l,
                D_Z_VECTOR,
            )
    d_bias = tl.sum(d_bias_lanes, 1)
    d_weight = tl.sum(d_weight_lanes, 1)

    d_bias_parts_ptrs = d_bias_parts_ptr + l_part * d_bias_parts_stride_l_piece + c * d_bias_parts_stride_c
    if and_has_bias:
        tiles.store(d_bias_parts_ptrs, d_bias, mask=c_mask)
    d_weight_parts_ptrs = d_weight_parts_ptr + l_part * d_weight_parts_stride_l_piece + (c * d_weight_parts_stride_c)[:, None] + (w * d_weight_parts_stride_w)[None, :]
    mask_3 = c_mask[:, None] & w_mask[None, :]
    if has_d_weight:
        tiles.store(d_weight_parts_ptrs, d_weight, mask=mask_3)


@triton.jit
def causal_conv1d_backward1_sliding_finish(
    d_weight_parts_ptr, d_weight_ptr, l_piece_size, l_piece_blocks, c_w_size, c_w_shape,
    d_weight_parts_stride_l_piece, d_weight_parts_strides_c_w, d_weight_strides_c_w,
    BLOCK_L_PIECE: tl.constexpr, BLOCK_C_W: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_L_PIECE: tl.constexpr, WIDTH_L_PIECE: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    c_w_step = tl.program_id(0).to(INDEX)
    c_w = c_w_step * BLOCK_C_W + tl.arange(0, BLOCK_C_W)
    c_w_mask = c_w < c_w_size

    d_weight_parts_c_w = tiles.offset(c_w, c_w_shape, d_weight_parts_strides_c_w)
    d_weight_parts_sum = tl.full([LANES_L_PIECE, BLOCK_C_W], 0.0, FLOAT)
    for l_piece_step in tl.range(l_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        l_piece = l_piece_step * BLOCK_L_PIECE + tl.arange(0, BLOCK_L_PIECE)
        l_piece_mask = l_piece < l_piece_size
        d_weight_parts_ptrs = d_weight_parts_ptr + (l_piece * d_weight_parts_stride_l_piece)[:, None] + d_weight_parts_c_w[None, :]
        mask = l_piece_mask[:, None] & c_w_mask[None, :]
        d_weight_parts = conversions.widen(tl.load(d_weight_parts_ptrs, mask=mask), FLOAT)
        # gradient of product = sum(window * weight, W)
        d_weight_parts_sum = d_weight_parts_sum + tiles.fold(tl.sum, tl.where(l_piece_mask[:, None], d_weight_parts, 0.0), 0, LANES_L_PIECE, WIDTH_L_PIECE)
    d_weight = tl.sum(d_weight_parts_sum, 0)

    d_weight_c_w = tiles.offset(c_w, c_w_shape, d_weight_strides_c_w)
    tiles.store(d_weight_ptr + d_weight_c_w, d_weight, mask=c_w_mask)


@triton.jit
def causal_conv1d_backward1_sliding_finish2(
    d_bias_parts_ptr, d_bias_ptr, and_has_bias, has_bias, l_piece_size, l_piece_blocks, c_size,
    d_bias_parts_stride_l_piece, d_bias_parts_stride_c, d_bias_stride_c,
    BLOCK_L_PIECE: tl.constexpr, BLOCK_C: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_L_PIECE: tl.constexpr, WIDTH_L_PIECE: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    c_step = tl.program_id(0).to(INDEX)
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size

    d_bias_parts_sum = tl.full([LANES_L_PIECE, BLOCK_C], 0.0, FLOAT)
    for l_piece_step in tl.range(l_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        l_piece = l_piece_step * BLOCK_L_PIECE + tl.arange(0, BLOCK_L_PIECE)
        l_piece_mask = l_piece < l_piece_size
        d_bias_parts_ptrs = d_bias_parts_ptr + (l_piece * d_bias_parts_stride_l_piece)[:, None] + (c * d_bias_parts_stride_c)[None, :]
        mask = l_piece_mask[:, None] & c_mask[None, :]
        d_bias_parts = conversions.widen(
            tl.load(d_bias_parts_ptrs, mask=mask & and_has_bias),
            FLOAT,
        )
        # gradient of z = product if bias is None else product + bias
        d_bias_parts_sum = d_bias_parts_sum + tiles.fold(tl.sum, tl.where(l_piece_mask[:, None], d_bias_parts, 0.0), 0, LANES_L_PIECE, WIDTH_L_PIECE)
    d_bias = tl.sum(d_bias_parts_sum, 0)

    choose_d_bias = tl.where(has_bias, d_bias, 0.0)
    tiles.store(d_bias_ptr + c * d_bias_stride_c, choose_d_bias, mask=c_mask)


@triton.jit
def causal_conv1d_backward1_walk(
    x_ptr, weight_ptr, bias_ptr, d_y_ptr, d_z_ptr, d_bias_parts_2_ptr, d_weight_parts_2_ptr,
    sub_w_count, l_count, has_bias, activation_is_silu, or_has_d_x, and_has_bias, has_d_weight,
    b_size, b_blocks, b_parts, c_size, c_blocks, l_size, l_blocks, l_parts, w_size, x_stride_b,
    x_stride_c, x_stride_l, weight_stride_c, weight_stride_w, bias_stride_c, d_y_stride_b,
    d_y_stride_c, d_y_stride_l, d_z_stride_b, d_z_stride_c, d_z_stride_l, d_bias_parts_2_stride_c,
    d_bias_parts_2_stride_b_piece, d_bias_parts_2_stride_l_piece_2, d_weight_parts_2_stride_c,
    d_weight_parts_2_stride_w, d_weight_parts_2_stride_b_piece, d_weight_parts_2_stride_l_piece_2,
    BLOCK_B: tl.constexpr, BLOCK_C: tl.constexpr, BLOCK_L: tl.constexpr, BLOCK_W: tl.constexpr,
    LIMIT_W: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_L: tl.constexpr,
    WIDTH_L: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    l_part = program % l_parts
    c_step = program // l_parts % c_blocks
    b_part = program // l_parts // c_blocks
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size
    w = tl.arange(0, BLOCK_W)
    w_mask = (w < w_size) & (w < LIMIT_W)

    w_2 = w.to(INDEX)
    weight_ptrs = weight_ptr + (c * weight_stride_c)[:, None] + (w * weight_stride_w)[None, :]
    mask_2 = c_mask[:, None] & w_mask[None, :]
    weight = conversions.widen(tl.load(weight_ptrs, mask=mask_2), FLOAT)
    bias = conversions.widen(tl.load(bias_ptr + c * bias_stride_c, mask=c_mask & has_bias), FLOAT)
    d_z_sum = tl.full([BLOCK_B, BLOCK_C, LANES_L], 0.0, FLOAT)
    mul_d_z_sum = tl.full([BLOCK_B, BLOCK_C, LANES_L, BLOCK_W], 0.0, FLOAT)
    for b_step in tl.range(b_part, b_blocks, b_parts):
        b = b_step * BLOCK_B + tl.arange(0, BLOCK_B)
        b_mask = b < b_size
        for l_step in tl.range(l_part, l_blocks, l_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
            l = l_step * BLOCK_L + tl.arange(0, BLOCK_L)
            l_mask = l < l_size
            # window = at(x, L=index(L) + index(W) - (W - 1), fill=0)
            x_in_range = (l[:, None] + w_2[None, :] - sub_w_count >= 0) & (l[:, None] + w_2[None, :] - sub_w_count < l_count)
            x_ptrs = x_ptr + (b * x_stride_b)[:, None, None, None] + (c * x_stride_c)[None, :, None, None] + ((l[:, None] + w_2[None, :] - sub_w_count) * x_stride_l)[None, None, :, :]
            mask = b_mask[:, None, None, None] & c_mask[None, :, None, None] & l_mask[None, None, :, None] & w_mask[None, None, None, :]
            window = conversions.widen(
                tl.load(x_ptrs, mask=mask & x_in_range[None, None, :, :], other=0.0),
                FLOAT,
            )
            # product = sum(window * weight, W)
            product = tl.sum(
                tl.where(w_mask[None, None, None, :], window * weight[None, :, None, :], 0.0),
                3,
            )
            # z = product if bias is None else product + bias
            z = tl.where(has_bias, product + bias[None, :, None], product)
            # gradient of y = silu(z) if activation == "silu" else z
            sigmoid_z = words.sigmoid(z)
            d_y_ptrs = d_y_ptr + (b * d_y_stride_b)[:, None, None] + (c * d_y_stride_c)[None, :, None] + (l * d_y_stride_l)[None, None, :]
            mask_3 = b_mask[:, None, None] & c_mask[None, :, None] & l_mask[None, None, :]
            d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask_3), FLOAT)
            # gradient of z = product if bias is None else product + bias
            d_z = tl.where(activation_is_silu, d_y * sigmoid_z * (1.0 + z * (1.0 - sigmoid_z)), d_y)
            d_z_2 = conversions.round_to(d_z, T, FLOAT)
            mask_4 = b_mask[:, None] & l_mask[None, :]
            d_z_sum = d_z_sum + tiles.fold(tl.sum, tl.where(mask_4[:, None, :], d_z, 0.0), 2, LANES_L, WIDTH_L)
            # gradient of product = sum(window * weight, W)
            mask_5 = b_mask[:, None, None] & l_mask[None, :, None] & w_mask[None, None, :]
            mul_d_z_sum = mul_d_z_sum + tiles.fold(tl.sum, tl.where(mask_5[:, None, :, :], d_z_2[:, :, :, None] * window, 0.0), 2, LANES_L, WIDTH_L)
            d_z_ptrs = d_z_ptr + (b * d_z_stride_b)[:, None, None] + (c * d_z_stride_c)[None, :, None] + (l * d_z_stride_l)[None, None, :]
            if or_has_d_x:
                tiles.store(d_z_ptrs, d_z_2, mask=mask_3)
    d_bias = tl.sum(tl.sum(d_z_sum, 2), 0)
    d_weight = tl.sum(tl.sum(mul_d_z_sum, 2), 0)

    d_bias_parts_2_ptrs = d_bias_parts_2_ptr + b_part * d_bias_parts_2_stride_b_piece + l_part * d_bias_parts_2_stride_l_piece_2 + c * d_bias_parts_2_stride_c
    if and_has_bias:
        tiles.store(d_bias_parts_2_ptrs, d_bias, mask=c_mask)
    d_weight_parts_2_ptrs = d_weight_parts_2_ptr + b_part * d_weight_parts_2_stride_b_piece + l_part * d_weight_parts_2_stride_l_piece_2 + (c * d_weight_parts_2_stride_c)[:, None] + (w * d_weight_parts_2_stride_w)[None, :]
    if has_d_weight:
        tiles.store(d_weight_parts_2_ptrs, d_weight, mask=mask_2)


@triton.jit
def causal_conv1d_backward1_walk_finish(
    d_weight_parts_2_ptr, d_weight_ptr, b_piece_l_piece_2_size, b_piece_l_piece_2_shape,
    b_piece_l_piece_2_blocks, c_w_size, c_w_shape, d_weight_parts_2_strides_b_piece_l_piece_2,
    d_weight_parts_2_strides_c_w, d_weight_strides_c_w, BLOCK_B_PIECE_L_PIECE_2: tl.constexpr,
    BLOCK_C_W: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_B_PIECE_L_PIECE_2: tl.constexpr, WIDTH_B_PIECE_L_PIECE_2: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    c_w_step = tl.program_id(0).to(INDEX)
    c_w = c_w_step * BLOCK_C_W + tl.arange(0, BLOCK_C_W)
    c_w_mask = c_w < c_w_size

    d_weight_parts_2_c_w = tiles.offset(c_w, c_w_shape, d_weight_parts_2_strides_c_w)
    d_weight_parts_2_sum = tl.full([LANES_B_PIECE_L_PIECE_2, BLOCK_C_W], 0.0, FLOAT)
    for b_piece_l_piece_2_step in tl.range(b_piece_l_piece_2_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        b_piece_l_piece_2 = b_piece_l_piece_2_step * BLOCK_B_PIECE_L_PIECE_2 + tl.arange(0, BLOCK_B_PIECE_L_PIECE_2)
        b_piece_l_piece_2_mask = b_piece_l_piece_2 < b_piece_l_piece_2_size
        d_weight_parts_2_b_piece_l_piece_2 = tiles.offset(
            b_piece_l_piece_2,
            b_piece_l_piece_2_shape,
            d_weight_parts_2_strides_b_piece_l_piece_2,
        )
        d_weight_parts_2_ptrs = d_weight_parts_2_ptr + d_weight_parts_2_b_piece_l_piece_2[:, None] + d_weight_parts_2_c_w[None, :]
        mask = b_piece_l_piece_2_mask[:, None] & c_w_mask[None, :]
        d_weight_parts_2 = conversions.widen(tl.load(d_weight_parts_2_ptrs, mask=mask), FLOAT)
        # gradient of product = sum(window * weight, W)
        d_weight_parts_2_sum = d_weight_parts_2_sum + tiles.fold(tl.sum, tl.where(b_piece_l_piece_2_mask[:, None], d_weight_parts_2, 0.0), 0, LANES_B_PIECE_L_PIECE_2, WIDTH_B_PIECE_L_PIECE_2)
    d_weight = tl.sum(d_weight_parts_2_sum, 0)

    d_weight_c_w = tiles.offset(c_w, c_w_shape, d_weight_strides_c_w)
    tiles.store(d_weight_ptr + d_weight_c_w, d_weight, mask=c_w_mask)


@triton.jit
def causal_conv1d_backward1_walk_finish2(
    d_bias_parts_2_ptr, d_bias_ptr, and_has_bias, has_bias, b_piece_l_piece_2_size,
    b_piece_l_piece_2_shape, b_piece_l_piece_2_blocks, c_size,
    d_bias_parts_2_strides_b_piece_l_piece_2, d_bias_parts_2_stride_c, d_bias_stride_c,
    BLOCK_B_PIECE_L_PIECE_2: tl.constexpr, BLOCK_C: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_B_PIECE_L_PIECE_2: tl.constexpr,
    WIDTH_B_PIECE_L_PIECE_2: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    c_step = tl.program_id(0).to(INDEX)
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size

    d_bias_parts_2_sum = tl.full([LANES_B_PIECE_L_PIECE_2, BLOCK_C], 0.0, FLOAT)
    for b_piece_l_piece_2_step in tl.range(b_piece_l_piece_2_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        b_piece_l_piece_2 = b_piece_l_piece_2_step * BLOCK_B_PIECE_L_PIECE_2 + tl.arange(0, BLOCK_B_PIECE_L_PIECE_2)
        b_piece_l_piece_2_mask = b_piece_l_piece_2 < b_piece_l_piece_2_size
        d_bias_parts_2_b_piece_l_piece_2 = tiles.offset(
            b_piece_l_piece_2,
            b_piece_l_piece_2_shape,
            d_bias_parts_2_strides_b_piece_l_piece_2,
        )
        d_bias_parts_2_ptrs = d_bias_parts_2_ptr + d_bias_parts_2_b_piece_l_piece_2[:, None] + (c * d_bias_parts_2_stride_c)[None, :]
        mask = b_piece_l_piece_2_mask[:, None] & c_mask[None, :]
        d_bias_parts_2 = conversions.widen(
            tl.load(d_bias_parts_2_ptrs, mask=mask & and_has_bias),
            FLOAT,
        )
        # gradient of z = product if bias is None else product + bias
        d_bias_parts_2_sum = d_bias_parts_2_sum + tiles.fold(tl.sum, tl.where(b_piece_l_piece_2_mask[:, None], d_bias_parts_2, 0.0), 0, LANES_B_PIECE_L_PIECE_2, WIDTH_B_PIECE_L_PIECE_2)
    d_bias = tl.sum(d_bias_parts_2_sum, 0)

    choose_d_bias = tl.where(has_bias, d_bias, 0.0)
    tiles.store(d_bias_ptr + c * d_bias_stride_c, choose_d_bias, mask=c_mask)


@triton.jit
def causal_conv1d_backward1_wide(
    x_ptr, weight_ptr, bias_ptr, d_y_ptr, d_z_ptr, d_bias_parts_2_ptr, d_weight_parts_2_ptr,
    sub_w_count, l_count, has_bias, activation_is_silu, or_has_d_x, and_has_bias, has_d_weight,
    b_size, b_blocks, b_parts, c_size, c_blocks, l_size, l_blocks, l_parts, w_size, x_stride_b,
    x_stride_c, x_stride_l, weight_stride_c, weight_stride_w, bias_stride_c, d_y_stride_b,
    d_y_stride_c, d_y_stride_l, d_z_stride_b, d_z_stride_c, d_z_stride_l, d_bias_parts_2_stride_c,
    d_bias_parts_2_stride_b_piece, d_bias_parts_2_stride_l_piece_2, d_weight_parts_2_stride_c,
    d_weight_parts_2_stride_w, d_weight_parts_2_stride_b_piece, d_weight_parts_2_stride_l_piece_2,
    BLOCK_B: tl.constexpr, BLOCK_C: tl.constexpr, BLOCK_L: tl.constexpr, BLOCK_W: tl.constexpr,
    LIMIT_W: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_L: tl.constexpr,
    WIDTH_L: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    l_part = program % l_parts
    c_step = program // l_parts % c_blocks
    b_part = program // l_parts // c_blocks
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size
    w = tl.arange(0, BLOCK_W)
    w_mask = (w < w_size) & (w < LIMIT_W)

    d_z_sum = tl.full([BLOCK_B, BLOCK_C, LANES_L], 0.0, FLOAT)
    mul_d_z_sum = tl.full([BLOCK_B, BLOCK_C, LANES_L, BLOCK_W], 0.0, FLOAT)
    for b_step in tl.range(b_part, b_blocks, b_parts):
        b = b_step * BLOCK_B + tl.arange(0, BLOCK_B)
        b_mask = b < b_size
        for l_step in tl.range(l_part, l_blocks, l_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
            l = l_step * BLOCK_L + tl.arange(0, BLOCK_L)
            l_mask = l < l_size
            w_2 = w.to(INDEX)
            # window = at(x, L=index(L) + index(W) - (W - 1), fill=0)
            x_in_range = (l[:, None] + w_2[None, :] - sub_w_count >= 0) & (l[:, None] + w_2[None, :] - sub_w_count < l_count)
            x_ptrs = x_ptr + (b * x_stride_b)[:, None, None, None] + (c * x_stride_c)[None, :, None, None] + ((l[:, None] + w_2[None, :] - sub_w_count) * x_stride_l)[None, None, :, :]
            mask = b_mask[:, None, None, None] & c_mask[None, :, None, None] & l_mask[None, None, :, None] & w_mask[None, None, None, :]
            window = conversions.widen(
                tl.load(x_ptrs, mask=mask & x_in_range[None, None, :, :], other=0.0),
                FLOAT,
            )
            weight_ptrs = weight_ptr + (c * weight_stride_c)[:, None] + (w * weight_stride_w)[None, :]
            mask_2 = c_mask[:, None] & w_mask[None, :]
            weight = conversions.widen(
                tl.load(weight_ptrs, mask=mask_2, eviction_policy="evict_last"),
                FLOAT,
            )
            # product = sum(window * weight, W)
            product = tl.sum(
                tl.where(w_mask[None, None, None, :], window * weight[None, :, None, :], 0.0),
                3,
            )
            w_2 = w.to(INDEX)
            # window = at(x, L=index(L) + index(W) - (W - 1), fill=0)
            window = conversions.widen(
                tl.load(x_ptrs, mask=mask & x_in_range[None, None, :, :], other=0.0),
                FLOAT,
            )
            bias = conversions.widen(
                tl.load(bias_ptr + c * bias_stride_c, mask=c_mask & has_bias),
                FLOAT,
            )
            # z = product if bias is None else product + bias
            z = tl.where(has_bias, product + bias[None, :, None], product)
            # gradient of y = silu(z) if activation == "silu" else z
            sigmoid_z = words.sigmoid(z)
            d_y_ptrs = d_y_ptr + (b * d_y_stride_b)[:, None, None] + (c * d_y_stride_c)[None, :, None] + (l * d_y_stride_l)[None, None, :]
            mask_3 = b_mask[:, None, None] & c_mask[None, :, None] & l_mask[None, None, :]
            d_y = conversions.widen(
                tl.load(d_y_ptrs, mask=mask_3, eviction_policy="evict_first"),
                FLOAT,
            )
            # gradient of z = product if bias is None else product + bias
            d_z = tl.where(activation_is_silu, d_y * sigmoid_z * (1.0 + z * (1.0 - sigmoid_z)), d_y)
            d_z_2 = conversions.round_to(d_z, T, FLOAT)
            mask_4 = b_mask[:, None] & l_mask[None, :]
            d_z_sum = d_z_sum + tiles.fold(tl.sum, tl.where(mask_4[:, None, :], d_z, 0.0), 2, LANES_L, WIDTH_L)
            # gradient of product = sum(window * weight, W)
            mask_5 = b_mask[:, None, None] & l_mask[None, :, None] & w_mask[None, None, :]
            mul_d_z_sum = mul_d_z_sum + tiles.fold(tl.sum, tl.where(mask_5[:, None, :, :], d_z_2[:, :, :, None] * window, 0.0), 2, LANES_L, WIDTH_L)
            d_z_ptrs = d_z_ptr + (b * d_z_stride_b)[:, None, None] + (c * d_z_stride_c)[None, :, None] + (l * d_z_stride_l)[None, None, :]
            if or_has_d_x:
                tiles.store(d_z_ptrs, d_z_2, mask=mask_3)
    d_bias = tl.sum(tl.sum(d_z_sum, 2), 0)
    d_weight = tl.sum(tl.sum(mul_d_z_sum, 2), 0)

    d_bias_parts_2_ptrs = d_bias_parts_2_ptr + b_part * d_bias_parts_2_stride_b_piece + l_part * d_bias_parts_2_stride_l_piece_2 + c * d_bias_parts_2_stride_c
    if and_has_bias:
        tiles.store(d_bias_parts_2_ptrs, d_bias, mask=c_mask)
    d_weight_parts_2_ptrs = d_weight_parts_2_ptr + b_part * d_weight_parts_2_stride_b_piece + l_part * d_weight_parts_2_stride_l_piece_2 + (c * d_weight_parts_2_stride_c)[:, None] + (w * d_weight_parts_2_stride_w)[None, :]
    mask_2 = c_mask[:, None] & w_mask[None, :]
    if has_d_weight:
        tiles.store(d_weight_parts_2_ptrs, d_weight, mask=mask_2)


@triton.jit
def causal_conv1d_backward1_held(
    x_ptr, weight_ptr, bias_ptr, d_y_ptr, d_weight_ptr, d_z_ptr, d_bias_ptr, sub_w_count, l_count,
    has_bias, activation_is_silu, has_d_weight, or_has_d_x, has_d_bias, b_size, c_size, l_size,
    w_size, w_blocks, x_stride_b, x_stride_c, x_stride_l, weight_stride_c, weight_stride_w,
    bias_stride_c, d_y_stride_b, d_y_stride_c, d_y_stride_l, d_weight_stride_c, d_weight_stride_w,
    d_z_stride_b, d_z_stride_c, d_z_stride_l, d_bias_stride_c, BLOCK_B: tl.constexpr,
    BLOCK_C: tl.constexpr, BLOCK_L: tl.constexpr, BLOCK_W: tl.constexpr, LIMIT_B: tl.constexpr,
    LIMIT_L: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_W: tl.constexpr,
    WIDTH_W: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    c_step = tl.program_id(0).to(INDEX)
    b = tl.arange(0, BLOCK_B)
    b_mask = (b < b_size) & (b < LIMIT_B)
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size
    l = tl.arange(0, BLOCK_L)
    l_mask = (l < l_size) & (l < LIMIT_L)

    l_2 = l.to(INDEX)
    mul_window_sum = tl.full([BLOCK_B, BLOCK_C, BLOCK_L, LANES_W], 0.0, FLOAT)
    for w_step in tl.range(w_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        w = w_step * BLOCK_W + tl.arange(0, BLOCK_W)
        w_mask = w < w_size
        # window = at(x, L=index(L) + index(W) - (W - 1), fill=0)
        x_in_range = (l_2[:, None] + w[None, :] - sub_w_count >= 0) & (l_2[:, None] + w[None, :] - sub_w_count < l_count)
        x_ptrs = x_ptr + (b * x_stride_b)[:, None, None, None] + (c * x_stride_c)[None, :, None, None] + ((l_2[:, None] + w[None, :] - sub_w_count) * x_stride_l)[None, None, :, :]
        mask = b_mask[:, None, None, None] & c_mask[None, :, None, None] & l_mask[None, None, :, None] & w_mask[None, None, None, :]
        window = conversions.widen(
            tl.load(x_ptrs, mask=mask & x_in_range[None, None, :, :], other=0.0),
            FLOAT,
        )
        weight_ptrs = weight_ptr + (c * weight_stride_c)[:, None] + (w * weight_stride_w)[None, :]
        mask_2 = c_mask[:, None] & w_mask[None, :]
        weight = conversions.widen(tl.load(weight_ptrs, mask=mask_2), FLOAT)
        # product = sum(window * weight, W)
        mul_window_sum = mul_window_sum + tiles.fold(tl.sum, tl.where(w_mask[None, None, None, :], window * weight[None, :, None, :], 0.0), 3, LANES_W, WIDTH_W)
    product = tl.sum(mul_window_sum, 3)

    bias = conversions.widen(tl.load(bias_ptr + c * bias_stride_c, mask=c_mask & has_bias), FLOAT)
    # z = product if bias is None else product + bias
    z = tl.where(has_bias, product + bias[None, :, None], product)
    # gradient of y = silu(z) if activation == "silu" else z
    sigmoid_z = words.sigmoid(z)
    d_y_ptrs = d_y_ptr + (b * d_y_stride_b)[:, None, None] + (c * d_y_stride_c)[None, :, None] + (l * d_y_stride_l)[None, None, :]
    mask_3 = b_mask[:, None, None] & c_mask[None, :, None] & l_mask[None, None, :]
    d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask_3), FLOAT)
    # gradient of z = product if bias is None else product + bias
    d_z = tl.where(activation_is_silu, d_y * sigmoid_z * (1.0 + z * (1.0 - sigmoid_z)), d_y)
    d_z_2 = conversions.round_to(d_z, T, FLOAT)
    mask_4 = b_mask[:, None] & l_mask[None, :]
    for w_step in tl.range(w_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        w = (w_blocks - 1 - w_step) * BLOCK_W + tl.arange(0, BLOCK_W)
        w_mask = w < w_size
        # window = at(x, L=index(L) + index(W) - (W - 1), fill=0)
        x_in_range = (l_2[:, None] + w[None, :] - sub_w_count >= 0) & (l_2[:, None] + w[None, :] - sub_w_count < l_count)
        x_ptrs = x_ptr + (b * x_stride_b)[:, None, None, None] + (c * x_stride_c)[None, :, None, None] + ((l_2[:, None] + w[None, :] - sub_w_count) * x_stride_l)[None, None, :, :]
        mask = b_mask[:, None, None, None] & c_mask[None, :, None, None] & l_mask[None, None, :, None] & w_mask[None, None, None, :]
        window = conversions.widen(
            tl.load(x_ptrs, mask=mask & x_in_range[None, None, :, :], other=0.0),
            FLOAT,
        )
        # gradient of product = sum(window * weight, W)
        d_weight = tl.sum(
            tl.sum(tl.where(mask_4[:, None, :, None], d_z_2[:, :, :, None] * window, 0.0), 2),
            0,
        )
        d_weight_ptrs = d_weight_ptr + (c * d_weight_stride_c)[:, None] + (w * d_weight_stride_w)[None, :]
        mask_2 = c_mask[:, None] & w_mask[None, :]
        if has_d_weight:
            tiles.store(d_weight_ptrs, d_weight, mask=mask_2)

    # gradient of z = product if bias is None else product + bias
    d_bias = tl.sum(tl.sum(tl.where(mask_4[:, None, :], d_z, 0.0), 2), 0)
    choose_d_bias = tl.where(has_bias, d_bias, 0.0)
    d_z_ptrs = d_z_ptr + (b * d_z_stride_b)[:, None, None] + (c * d_z_stride_c)[None, :, None] + (l * d_z_stride_l)[None, None, :]
    if or_has_d_x:
        tiles.store(d_z_ptrs, d_z_2, mask=mask_3)
    if has_d_bias:
        tiles.store(d_bias_ptr + c * d_bias_stride_c, choose_d_bias, mask=c_mask)


@triton.jit
def causal_conv1d_backward1_apart1_sliding(
    x_ptr, weight_ptr, bias_ptr, d_y_ptr, d_z_ptr, d_z_2_ptr, l_count, w_count, has_bias,
    activation_is_silu, or_has_d_x, and_has_bias, c_size, c_blocks, b_size, l_size, l_blocks,
    w_size, x_stride_c, x_stride_b, x_stride_l, weight_stride_c, weight_stride_w, bias_stride_c,
    d_y_stride_c, d_y_stride_b, d_y_stride_l, d_z_stride_c, d_z_stride_b, d_z_stride_l,
    d_z_2_stride_c, d_z_2_stride_b, d_z_2_stride_l, BLOCK_C: tl.constexpr, BLOCK_L: tl.constexpr,
    BLOCK_W: tl.constexpr, LIMIT_W: tl.constexpr, l_runs, RUN_LENGTH: tl.constexpr,
    RUN_BLOCK: tl.constexpr, WHOLE_RUNS: tl.constexpr, SUB_L_STEP: tl.constexpr, SUB_L_OFFSETS,
    W_STEP: tl.constexpr, W_OFFSETS, L_STEP: tl.constexpr, L_OFFSETS, X_VECTOR: tl.constexpr,
    WEIGHT_VECTOR: tl.constexpr, D_Y_VECTOR: tl.constexpr, D_Z_VECTOR: tl.constexpr,
    D_Z_2_VECTOR: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    c_step = program % c_blocks
    l_step = program // c_blocks
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size
    b_l_run = l_step * BLOCK_L + tl.arange(0, BLOCK_L)
    b_l_run_mask = b_l_run < b_size * l_runs
    l_run = b_l_run % l_runs
    in_run = slides.in_run(l_run, l_size, RUN_LENGTH, RUN_BLOCK, WHOLE_RUNS)

    # window = at(x, L=index(L) + index(W) - (W - 1), fill=0)
    b = b_l_run // l_runs
    x_ptrs = x_ptr + (c * x_stride_c)[:, None] + (b * x_stride_b)[None, :]
    mask = c_mask[:, None] & b_l_run_mask[None, :]
    x_runs = slides.load(
        x_ptrs,
        mask,
        (l_run * SUB_L_STEP)[None, :],
        SUB_L_OFFSETS,
        l_count,
        x_stride_l,
        X_VECTOR,
        [BLOCK_C, BLOCK_L, BLOCK_W, RUN_BLOCK],
        other=0.0,
    )
    window = conversions.widen(x_runs, FLOAT)
    weight_runs = slides.load(
        weight_ptr + c * weight_stride_c,
        c_mask,
        tl.zeros([], INDEX),
        W_OFFSETS,
        w_count,
        weight_stride_w,
        WEIGHT_VECTOR,
        [BLOCK_C, BLOCK_W],
    )
    weight = conversions.widen(weight_runs, FLOAT)
    # product = sum(window * weight, W)
    product = slides.chain(
        slides.add,
        tl.full([BLOCK_C, BLOCK_L, RUN_BLOCK], 0.0, FLOAT),
        window * weight[:, None, :, None],
        True,
        -2,
        w_size,
    )
    bias = conversions.widen(tl.load(bias_ptr + c * bias_stride_c, mask=c_mask & has_bias), FLOAT)
    # z = product if bias is None else product + bias
    z = tl.where(has_bias, product + bias[:, None, None], product)
    # gradient of y = silu(z) if activation == "silu" else z
    sigmoid_z = words.sigmoid(z)
    d_y_ptrs = d_y_ptr + (c * d_y_stride_c)[:, None] + (b * d_y_stride_b)[None, :]
    d_y_runs = slides.load(
        d_y_ptrs,
        mask,
        (l_run * L_STEP)[None, :],
        L_OFFSETS,
        l_count,
        d_y_stride_l,
        D_Y_VECTOR,
        [BLOCK_C, BLOCK_L, RUN_BLOCK],
    )
    d_y = conversions.widen(d_y_runs, FLOAT)
    # gradient of z = product if bias is None else product + bias
    d_z = tl.where(activation_is_silu, d_y * sigmoid_z * (1.0 + z * (1.0 - sigmoid_z)), d_y)
    d_z_2 = conversions.round_to(d_z, T, FLOAT)
    d_z_ptrs = d_z_ptr + (c * d_z_stride_c)[:, None] + (b * d_z_stride_b)[None, :]
    if or_has_d_x:
        slides.store(
            d_z_ptrs,
            (l_run * L_STEP)[None, :],
            d_z_2,
            mask,
            in_run,
            d_z_stride_l,
            D_Z_VECTOR,
        )
    d_z_2_ptrs = d_z_2_ptr + (c * d_z_2_stride_c)[:, None] + (b * d_z_2_stride_b)[None, :]
    if and_has_bias:
        slides.store(
            d_z_2_ptrs,
            (l_run * L_STEP)[None, :],
            d_z,
            mask,
            in_run,
            d_z_2_stride_l,
            D_Z_2_VECTOR,
        )


@triton.jit
def causal_conv1d_backward1_apart1_looped(
    x_ptr, weight_ptr, d_y_ptr, bias_ptr, d_z_ptr, d_z_2_ptr, sub_w_count, l_count, has_bias,
    activation_is_silu, or_has_d_x, and_has_bias, b_size, c_size, c_blocks, l_size, l_blocks,
    w_size, w_blocks, x_stride_b, x_stride_c, x_stride_l, weight_stride_c, weight_stride_w,
    d_y_stride_b, d_y_stride_c, d_y_stride_l, bias_stride_c, d_z_stride_b, d_z_stride_c,
    d_z_stride_l, d_z_2_stride_b, d_z_2_stride_c, d_z_2_stride_l, BLOCK_B: tl.constexpr,
    BLOCK_C: tl.constexpr, BLOCK_L: tl.constexpr, BLOCK_W: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_W: tl.constexpr, WIDTH_W: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr, T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    l_step = program % l_blocks
    c_step = program // l_blocks % c_blocks
    b_step = program // l_blocks // c_blocks
    b = b_step * BLOCK_B + tl.arange(0, BLOCK_B)
    b_mask = b < b_size
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size
    l = l_step * BLOCK_L + tl.arange(0, BLOCK_L)
    l_mask = l < l_size

    mul_window_sum = tl.full([BLOCK_B, BLOCK_C, BLOCK_L, LANES_W], 0.0, FLOAT)
    for w_step in tl.range(w_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        w = w_step * BLOCK_W + tl.arange(0, BLOCK_W)
        w_mask = w < w_size
        # window = at(x, L=index(L) + index(W) - (W - 1), fill=0)
        x_in_range = (l[:, None] + w[None, :] - sub_w_count >= 0) & (l[:, None] + w[None, :] - sub_w_count < l_count)
        x_ptrs = x_ptr + (b * x_stride_b)[:, None, None, None] + (c * x_stride_c)[None, :, None, None] + ((l[:, None] + w[None, :] - sub_w_count) * x_stride_l)[None, None, :, :]
        mask = b_mask[:, None, None, None] & c_mask[None, :, None, None] & l_mask[None, None, :, None] & w_mask[None, None, None, :]
        window = conversions.widen(
            tl.load(x_ptrs, mask=mask & x_in_range[None, None, :, :], other=0.0),
            FLOAT,
        )
        weight_ptrs = weight_ptr + (c * weight_stride_c)[:, None] + (w * weight_stride_w)[None, :]
        mask_2 = c_mask[:, None] & w_mask[None, :]
        weight = conversions.widen(tl.load(weight_ptrs, mask=mask_2), FLOAT)
        # product = sum(window * weight, W)
        mul_window_sum = mul_window_sum + tiles.fold(tl.sum, tl.where(w_mask[None, None, None, :], window * weight[None, :, None, :], 0.0), 3, LANES_W, WIDTH_W)
    product = tl.sum(mul_window_sum, 3)

    d_y_ptrs = d_y_ptr + (b * d_y_stride_b)[:, None, None] + (c * d_y_stride_c)[None, :, None] + (l * d_y_stride_l)[None, None, :]
    mask_3 = b_mask[:, None, None] & c_mask[None, :, None] & l_mask[None, None, :]
    d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask_3), FLOAT)
    bias = conversions.widen(tl.load(bias_ptr + c * bias_stride_c, mask=c_mask & has_bias), FLOAT)
    # z = product if bias is None else product + bias
    z = tl.where(has_bias, product + bias[None, :, None], product)
    # gradient of y = silu(z) if activation == "silu" else z
    sigmoid_z = words.sigmoid(z)
    # gradient of z = product if bias is None else product + bias
    d_z = tl.where(activation_is_silu, d_y * sigmoid_z * (1.0 + z * (1.0 - sigmoid_z)), d_y)
    d_z_2 = conversions.round_to(d_z, T, FLOAT)
    d_z_ptrs = d_z_ptr + (b * d_z_stride_b)[:, None, None] + (c * d_z_stride_c)[None, :, None] + (l * d_z_stride_l)[None, None, :]
    if or_has_d_x:
        tiles.store(d_z_ptrs, d_z_2, mask=mask_3)
    d_z_2_ptrs = d_z_2_ptr + (b * d_z_2_stride_b)[:, None, None] + (c * d_z_2_stride_c)[None, :, None] + (l * d_z_2_stride_l)[None, None, :]
    if and_has_bias:
        tiles.store(d_z_2_ptrs, d_z, mask=mask_3)


@triton.jit
def causal_conv1d_backward1_apart1_split(
    x_ptr, weight_ptr, product_parts_ptr, sub_w_count, l_count, b_size, c_size, c_blocks, l_size,
    l_blocks, w_size, w_blocks, w_parts, x_stride_b, x_stride_c, x_stride_l, weight_stride_c,
    weight_stride_w, product_parts_stride_b, product_parts_stride_c, product_parts_stride_l,
    product_parts_stride_w_piece, BLOCK_B: tl.constexpr, BLOCK_C: tl.constexpr,
    BLOCK_L: tl.constexpr, BLOCK_W: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_W: tl.constexpr, WIDTH_W: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    w_part = program % w_parts
    l_step = program // w_parts % l_blocks
    c_step = program // w_parts // l_blocks % c_blocks
    b_step = program // w_parts // l_blocks // c_blocks
    b = b_step * BLOCK_B + tl.arange(0, BLOCK_B)
    b_mask = b < b_size
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size
    l = l_step * BLOCK_L + tl.arange(0, BLOCK_L)
    l_mask = l < l_size

    mul_window_sum = tl.full([BLOCK_B, BLOCK_C, BLOCK_L, LANES_W], 0.0, FLOAT)
    for w_step in tl.range(w_part, w_blocks, w_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        w = w_step * BLOCK_W + tl.arange(0, BLOCK_W)
        w_mask = w < w_size
        # window = at(x, L=index(L) + index(W) - (W - 1), fill=0)
        x_in_range = (l[:, None] + w[None, :] - sub_w_count >= 0) & (l[:, None] + w[None, :] - sub_w_count < l_count)
        x_ptrs = x_ptr + (b * x_stride_b)[:, None, None, None] + (c * x_stride_c)[None, :, None, None] + ((l[:, None] + w[None, :] - sub_w_count) * x_stride_l)[None, None, :, :]
        mask = b_mask[:, None, None, None] & c_mask[None, :, None, None] & l_mask[None, None, :, None] & w_mask[None, None, None, :]
        window = conversions.widen(
            tl.load(x_ptrs, mask=mask & x_in_range[None, None, :, :], other=0.0),
            FLOAT,
        )
        weight_ptrs = weight_ptr + (c * weight_stride_c)[:, None] + (w * weight_stride_w)[None, :]
        mask_2 = c_mask[:, None] & w_mask[None, :]
        weight = conversions.widen(tl.load(weight_ptrs, mask=mask_2), FLOAT)
        # product = sum(window * weight, W)
        mul_window_sum = mul_window_sum + tiles.fold(tl.sum, tl.where(w_mask[None, None, None, :], window * weight[None, :, None, :], 0.0), 3, LANES_W, WIDTH_W)
    product = tl.sum(mul_window_sum, 3)

    product_parts_ptrs = product_parts_ptr + w_part * product_parts_stride_w_piece + (b * product_parts_stride_b)[:, None, None] + (c * product_parts_stride_c)[None, :, None] + (l * product_parts_stride_l)[None, None, :]
    mask_3 = b_mask[:, None, None] & c_mask[None, :, None] & l_mask[None, None, :]
    tiles.store(product_parts_ptrs, product, mask=mask_3)


@triton.jit
def causal_conv1d_backward1_apart1_split_finish(
    product_parts_ptr, d_y_ptr, bias_ptr, d_z_ptr, d_z_2_ptr, or_has_bias_2, has_bias,
    activation_is_silu, or_has_d_x, and_has_bias, w_piece_size, w_piece_blocks, b_l_size, b_l_shape,
    c_size, c_blocks, product_parts_stride_w_piece, product_parts_strides_b_l,
    product_parts_stride_c, d_y_strides_b_l, d_y_stride_c, bias_stride_c, d_z_strides_b_l,
    d_z_stride_c, d_z_2_strides_b_l, d_z_2_stride_c, BLOCK_W_PIECE: tl.constexpr,
    BLOCK_B_L: tl.constexpr, BLOCK_C: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_W_PIECE: tl.constexpr, WIDTH_W_PIECE: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr, T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    c_step = program % c_blocks
    b_l_step = program // c_blocks
    b_l = b_l_step * BLOCK_B_L + tl.arange(0, BLOCK_B_L)
    b_l_mask = b_l < b_l_size
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size

    product_parts_b_l = tiles.offset(b_l, b_l_shape, product_parts_strides_b_l)
    product_parts_sum = tl.full([LANES_W_PIECE, BLOCK_B_L, BLOCK_C], 0.0, FLOAT)
    for w_piece_step in tl.range(w_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        w_piece = w_piece_step * BLOCK_W_PIECE + tl.arange(0, BLOCK_W_PIECE)
        w_piece_mask = w_piece < w_piece_size
        product_parts_ptrs = product_parts_ptr + (w_piece * product_parts_stride_w_piece)[:, None, None] + product_parts_b_l[None, :, None] + (c * product_parts_stride_c)[None, None, :]
        mask = w_piece_mask[:, None, None] & b_l_mask[None, :, None] & c_mask[None, None, :]
        product_parts = conversions.widen(
            tl.load(product_parts_ptrs, mask=mask & or_has_bias_2),
            FLOAT,
        )
        # product = sum(window * weight, W)
        product_parts_sum = product_parts_sum + tiles.fold(tl.sum, tl.where(w_piece_mask[:, None, None], product_parts, 0.0), 0, LANES_W_PIECE, WIDTH_W_PIECE)
    product = tl.sum(product_parts_sum, 0)

    d_y_b_l = tiles.offset(b_l, b_l_shape, d_y_strides_b_l)
    d_y_ptrs = d_y_ptr + d_y_b_l[:, None] + (c * d_y_stride_c)[None, :]
    mask_2 = b_l_mask[:, None] & c_mask[None, :]
    d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask_2), FLOAT)
    bias = conversions.widen(tl.load(bias_ptr + c * bias_stride_c, mask=c_mask & has_bias), FLOAT)
    # z = product if bias is None else product + bias
    z = tl.where(has_bias, product + bias[None, :], product)
    # gradient of y = silu(z) if activation == "silu" else z
    sigmoid_z = words.sigmoid(z)
    # gradient of z = product if bias is None else product + bias
    d_z = tl.where(activation_is_silu, d_y * sigmoid_z * (1.0 + z * (1.0 - sigmoid_z)), d_y)
    d_z_2 = conversions.round_to(d_z, T, FLOAT)
    d_z_b_l = tiles.offset(b_l, b_l_shape, d_z_strides_b_l)
    d_z_ptrs = d_z_ptr + d_z_b_l[:, None] + (c * d_z_stride_c)[None, :]
    if or_has_d_x:
        tiles.store(d_z_ptrs, d_z_2, mask=mask_2)
    d_z_2_b_l = tiles.offset(b_l, b_l_shape, d_z_2_strides_b_l)
    d_z_2_ptrs = d_z_2_ptr + d_z_2_b_l[:, None] + (c * d_z_2_stride_c)[None, :]
    if and_has_bias:
        tiles.store(d_z_2_ptrs, d_z, mask=mask_2)


@triton.jit
def causal_conv1d_backward1_apart2_looped(
    d_z_2_ptr, d_bias_ptr, and_has_bias, has_bias, b_l_size, b_l_shape, b_l_blocks, c_size,
    d_z_2_strides_b_l, d_z_2_stride_c, d_bias_stride_c, BLOCK_B_L: tl.constexpr,
    BLOCK_C: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_B_L: tl.constexpr,
    WIDTH_B_L: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    c_step = tl.program_id(0).to(INDEX)
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size

    d_z_2_sum = tl.full([LANES_B_L, BLOCK_C], 0.0, FLOAT)
    for b_l_step in tl.range(b_l_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        b_l = b_l_step * BLOCK_B_L + tl.arange(0, BLOCK_B_L)
        b_l_mask = b_l < b_l_size
        d_z_2_b_l = tiles.offset(b_l, b_l_shape, d_z_2_strides_b_l)
        d_z_2_ptrs = d_z_2_ptr + d_z_2_b_l[:, None] + (c * d_z_2_stride_c)[None, :]
        mask = b_l_mask[:, None] & c_mask[None, :]
        d_z_2 = conversions.widen(tl.load(d_z_2_ptrs, mask=mask & and_has_bias), FLOAT)
        # gradient of z = product if bias is None else product + bias
        d_z_2_sum = d_z_2_sum + tiles.fold(tl.sum, tl.where(b_l_mask[:, None], d_z_2, 0.0), 0, LANES_B_L, WIDTH_B_L)
    d_bias = tl.sum(d_z_2_sum, 0)

    choose_d_bias = tl.where(has_bias, d_bias, 0.0)
    tiles.store(d_bias_ptr + c * d_bias_stride_c, choose_d_bias, mask=c_mask)


@triton.jit
def causal_conv1d_backward1_apart2_split(
    d_z_2_ptr, d_bias_parts_3_ptr, b_l_size, b_l_shape, b_l_blocks, b_l_parts, c_size, c_blocks,
    d_z_2_strides_b_l, d_z_2_stride_c, d_bias_parts_3_stride_c, d_bias_parts_3_stride_b_l_piece,
    BLOCK_B_L: tl.constexpr, BLOCK_C: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_B_L: tl.constexpr, WIDTH_B_L: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    c_step = program % c_blocks
    b_l_part = program // c_blocks
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size

    d_z_2_sum = tl.full([LANES_B_L, BLOCK_C], 0.0, FLOAT)
    for b_l_step in tl.range(b_l_part, b_l_blocks, b_l_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        b_l = b_l_step * BLOCK_B_L + tl.arange(0, BLOCK_B_L)
        b_l_mask = b_l < b_l_size
        d_z_2_b_l = tiles.offset(b_l, b_l_shape, d_z_2_strides_b_l)
        d_z_2_ptrs = d_z_2_ptr + d_z_2_b_l[:, None] + (c * d_z_2_stride_c)[None, :]
        mask = b_l_mask[:, None] & c_mask[None, :]
        d_z_2 = conversions.widen(tl.load(d_z_2_ptrs, mask=mask), FLOAT)
        # gradient of z = product if bias is None else product + bias
        d_z_2_sum = d_z_2_sum + tiles.fold(tl.sum, tl.where(b_l_mask[:, None], d_z_2, 0.0), 0, LANES_B_L, WIDTH_B_L)
    d_bias = tl.sum(d_z_2_sum, 0)

    d_bias_parts_3_ptrs = d_bias_parts_3_ptr + b_l_part * d_bias_parts_3_stride_b_l_piece + c * d_bias_parts_3_stride_c
    tiles.store(d_bias_parts_3_ptrs, d_bias, mask=c_mask)


@triton.jit
def causal_conv1d_backward1_apart2_split_finish(
    d_bias_parts_3_ptr, d_bias_ptr, and_has_bias, has_bias, b_l_piece_size, b_l_piece_blocks,
    c_size, d_bias_parts_3_stride_b_l_piece, d_bias_parts_3_stride_c, d_bias_stride_c,
    BLOCK_B_L_PIECE: tl.constexpr, BLOCK_C: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_B_L_PIECE: tl.constexpr, WIDTH_B_L_PIECE: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    c_step = tl.program_id(0).to(INDEX)
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size

    d_bias_parts_3_sum = tl.full([LANES_B_L_PIECE, BLOCK_C], 0.0, FLOAT)
    for b_l_piece_step in tl.range(b_l_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        b_l_piece = b_l_piece_step * BLOCK_B_L_PIECE + tl.arange(0, BLOCK_B_L_PIECE)
        b_l_piece_mask = b_l_piece < b_l_piece_size
        d_bias_parts_3_ptrs = d_bias_parts_3_ptr + (b_l_piece * d_bias_parts_3_stride_b_l_piece)[:, None] + (c * d_bias_parts_3_stride_c)[None, :]
        mask = b_l_piece_mask[:, None] & c_mask[None, :]
        d_bias_parts_3 = conversions.widen(
            tl.load(d_bias_parts_3_ptrs, mask=mask & and_has_bias),
            FLOAT,
        )
        # gradient of z = product if bias is None else product + bias
        d_bias_parts_3_sum = d_bias_parts_3_sum + tiles.fold(tl.sum, tl.where(b_l_piece_mask[:, None], d_bias_parts_3, 0.0), 0, LANES_B_L_PIECE, WIDTH_B_L_PIECE)
    d_bias = tl.sum(d_bias_parts_3_sum, 0)

    choose_d_bias = tl.where(has_bias, d_bias, 0.0)
    tiles.store(d_bias_ptr + c * d_bias_stride_c, choose_d_bias, mask=c_mask)


@triton.jit
def causal_conv1d_backward1_apart3_sliding(
    x_ptr, d_z_ptr, d_weight_parts_3_ptr, l_count, c_size, c_blocks, b_size, l_size, l_blocks,
    l_parts, w_size, x_stride_c, x_stride_b, x_stride_l, d_z_stride_c, d_z_stride_b, d_z_stride_l,
    d_weight_parts_3_stride_c, d_weight_parts_3_stride_w, d_weight_parts_3_stride_l_piece_3,
    BLOCK_C: tl.constexpr, BLOCK_L: tl.constexpr, BLOCK_W: tl.constexpr, LIMIT_W: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, l_runs, RUN_LENGTH: tl.constexpr,
    RUN_BLOCK: tl.constexpr, WHOLE_RUNS: tl.constexpr, SUB_L_STEP: tl.constexpr, SUB_L_OFFSETS,
    L_STEP: tl.constexpr, L_OFFSETS, X_VECTOR: tl.constexpr, D_Z_VECTOR: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    c_step = program % c_blocks
    l_part = program // c_blocks
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size
    w = tl.arange(0, BLOCK_W)
    w_mask = (w < w_size) & (w < LIMIT_W)

    d_weight_lanes = tl.full([BLOCK_C, BLOCK_L, BLOCK_W], 0.0, FLOAT)
    for l_step in tl.range(l_part, l_blocks, l_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        b_l_run = l_step * BLOCK_L + tl.arange(0, BLOCK_L)
        b_l_run_mask = b_l_run < b_size * l_runs
        l_run = b_l_run % l_runs
        in_run = slides.in_run(l_run, l_size, RUN_LENGTH, RUN_BLOCK, WHOLE_RUNS)
        # window = at(x, L=index(L) + index(W) - (W - 1), fill=0)
        b = b_l_run // l_runs
        x_ptrs = x_ptr + (c * x_stride_c)[:, None] + (b * x_stride_b)[None, :]
        mask = c_mask[:, None] & b_l_run_mask[None, :]
        x_runs = slides.load(
            x_ptrs,
            mask,
            (l_run * SUB_L_STEP)[None, :],
            SUB_L_OFFSETS,
            l_count,
            x_stride_l,
            X_VECTOR,
            [BLOCK_C, BLOCK_L, BLOCK_W, RUN_BLOCK],
            other=0.0,
        )
        window = conversions.widen(x_runs, FLOAT)
        d_z_ptrs = d_z_ptr + (c * d_z_stride_c)[:, None] + (b * d_z_stride_b)[None, :]
        d_z_runs = slides.load(
            d_z_ptrs,
            mask,
            (l_run * L_STEP)[None, :],
            L_OFFSETS,
            l_count,
            d_z_stride_l,
            D_Z_VECTOR,
            [BLOCK_C, BLOCK_L, RUN_BLOCK],
        )
        d_z = conversions.widen(d_z_runs, FLOAT)
        # gradient of product = sum(window * weight, W)
        mask_2 = b_l_run_mask[:, None] & in_run
        d_weight_lanes = slides.chain(
            slides.add,
            d_weight_lanes,
            d_z[:, :, None, :] * window,
            mask_2[None, :, None, :],
            -1,
            RUN_LENGTH,
        )
    d_weight = tl.sum(d_weight_lanes, 1)

    d_weight_parts_3_ptrs = d_weight_parts_3_ptr + l_part * d_weight_parts_3_stride_l_piece_3 + (c * d_weight_parts_3_stride_c)[:, None] + (w * d_weight_parts_3_stride_w)[None, :]
    mask_3 = c_mask[:, None] & w_mask[None, :]
    tiles.store(d_weight_parts_3_ptrs, d_weight, mask=mask_3)


@triton.jit
def causal_conv1d_backward1_apart3_sliding_finish(
    d_weight_parts_3_ptr, d_weight_ptr, l_piece_3_size, l_piece_3_blocks, c_w_size, c_w_shape,
    d_weight_parts_3_stride_l_piece_3, d_weight_parts_3_strides_c_w, d_weight_strides_c_w,
    BLOCK_L_PIECE_3: tl.constexpr, BLOCK_C_W: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_L_PIECE_3: tl.constexpr, WIDTH_L_PIECE_3: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    c_w_step = tl.program_id(0).to(INDEX)
    c_w = c_w_step * BLOCK_C_W + tl.arange(0, BLOCK_C_W)
    c_w_mask = c_w < c_w_size

    d_weight_parts_3_c_w = tiles.offset(c_w, c_w_shape, d_weight_parts_3_strides_c_w)
    d_weight_parts_3_sum = tl.full([LANES_L_PIECE_3, BLOCK_C_W], 0.0, FLOAT)
    for l_piece_3_step in tl.range(l_piece_3_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        l_piece_3 = l_piece_3_step * BLOCK_L_PIECE_3 + tl.arange(0, BLOCK_L_PIECE_3)
        l_piece_3_mask = l_piece_3 < l_piece_3_size
        d_weight_parts_3_ptrs = d_weight_parts_3_ptr + (l_piece_3 * d_weight_parts_3_stride_l_piece_3)[:, None] + d_weight_parts_3_c_w[None, :]
        mask = l_piece_3_mask[:, None] & c_w_mask[None, :]
        d_weight_parts_3 = conversions.widen(tl.load(d_weight_parts_3_ptrs, mask=mask), FLOAT)
        # gradient of product = sum(window * weight, W)
        d_weight_parts_3_sum = d_weight_parts_3_sum + tiles.fold(tl.sum, tl.where(l_piece_3_mask[:, None], d_weight_parts_3, 0.0), 0, LANES_L_PIECE_3, WIDTH_L_PIECE_3)
    d_weight = tl.sum(d_weight_parts_3_sum, 0)

    d_weight_c_w = tiles.offset(c_w, c_w_shape, d_weight_strides_c_w)
    tiles.store(d_weight_ptr + d_weight_c_w, d_weight, mask=c_w_mask)


@triton.jit
def causal_conv1d_backward1_apart3_looped(
    x_ptr, d_z_ptr, d_weight_ptr, sub_w_count, l_count, b_size, b_blocks, c_size, l_size, l_blocks,
    w_size, w_blocks, x_stride_b, x_stride_c, x_stride_l, d_z_stride_b, d_z_stride_c, d_z_stride_l,
    d_weight_stride_c, d_weight_stride_w, BLOCK_B: tl.constexpr, BLOCK_C: tl.constexpr,
    BLOCK_L: tl.constexpr, BLOCK_W: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_L: tl.constexpr, WIDTH_L: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    w_step = program % w_blocks
    c_step = program // w_blocks
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size
    w = w_step * BLOCK_W + tl.arange(0, BLOCK_W)
    w_mask = w < w_size

    mul_d_z_sum = tl.full([BLOCK_B, BLOCK_C, LANES_L, BLOCK_W], 0.0, FLOAT)
    for b_step in tl.range(b_blocks):
        b = b_step * BLOCK_B + tl.arange(0, BLOCK_B)
        b_mask = b < b_size
        for l_step in tl.range(l_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
            l = l_step * BLOCK_L + tl.arange(0, BLOCK_L)
            l_mask = l < l_size
            # window = at(x, L=index(L) + index(W) - (W - 1), fill=0)
            x_in_range = (l[:, None] + w[None, :] - sub_w_count >= 0) & (l[:, None] + w[None, :] - sub_w_count < l_count)
            x_ptrs = x_ptr + (b * x_stride_b)[:, None, None, None] + (c * x_stride_c)[None, :, None, None] + ((l[:, None] + w[None, :] - sub_w_count) * x_stride_l)[None, None, :, :]
            mask = b_mask[:, None, None, None] & c_mask[None, :, None, None] & l_mask[None, None, :, None] & w_mask[None, None, None, :]
            window = conversions.widen(
                tl.load(x_ptrs, mask=mask & x_in_range[None, None, :, :], other=0.0),
                FLOAT,
            )
            d_z_ptrs = d_z_ptr + (b * d_z_stride_b)[:, None, None] + (c * d_z_stride_c)[None, :, None] + (l * d_z_stride_l)[None, None, :]
            mask_2 = b_mask[:, None, None] & c_mask[None, :, None] & l_mask[None, None, :]
            d_z = conversions.widen(tl.load(d_z_ptrs, mask=mask_2), FLOAT)
            # gradient of product = sum(window * weight, W)
            mask_3 = b_mask[:, None] & l_mask[None, :]
            mul_d_z_sum = mul_d_z_sum + tiles.fold(tl.sum, tl.where(mask_3[:, None, :, None], d_z[:, :, :, None] * window, 0.0), 2, LANES_L, WIDTH_L)
    d_weight = tl.sum(tl.sum(mul_d_z_sum, 2), 0)

    d_weight_ptrs = d_weight_ptr + (c * d_weight_stride_c)[:, None] + (w * d_weight_stride_w)[None, :]
    mask_4 = c_mask[:, None] & w_mask[None, :]
    tiles.store(d_weight_ptrs, d_weight, mask=mask_4)


@triton.jit
def causal_conv1d_backward1_apart3_split(
    x_ptr, d_z_ptr, d_weight_parts_4_ptr, sub_w_count, l_count, b_size, b_blocks, b_parts, c_size,
    c_blocks, l_size, l_blocks, l_parts, w_size, w_blocks, x_stride_b, x_stride_c, x_stride_l,
    d_z_stride_b, d_z_stride_c, d_z_stride_l, d_weight_parts_4_stride_c, d_weight_parts_4_stride_w,
    d_weight_parts_4_stride_b_piece_2, d_weight_parts_4_stride_l_piece_4, BLOCK_B: tl.constexpr,
    BLOCK_C: tl.constexpr, BLOCK_L: tl.constexpr, BLOCK_W: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_L: tl.constexpr, WIDTH_L: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    w_step = program % w_blocks
    l_part = program // w_blocks % l_parts
    c_step = program // w_blocks // l_parts % c_blocks
    b_part = program // w_blocks // l_parts // c_blocks
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size
    w = w_step * BLOCK_W + tl.arange(0, BLOCK_W)
    w_mask = w < w_size

    mul_d_z_sum = tl.full([BLOCK_B, BLOCK_C, LANES_L, BLOCK_W], 0.0, FLOAT)
    for b_step in tl.range(b_part, b_blocks, b_parts):
        b = b_step * BLOCK_B + tl.arange(0, BLOCK_B)
        b_mask = b < b_size
        for l_step in tl.range(l_part, l_blocks, l_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
            l = l_step * BLOCK_L + tl.arange(0, BLOCK_L)
            l_mask = l < l_size
            # window = at(x, L=index(L) + index(W) - (W - 1), fill=0)
            x_in_range = (l[:, None] + w[None, :] - sub_w_count >= 0) & (l[:, None] + w[None, :] - sub_w_count < l_count)
            x_ptrs = x_ptr + (b * x_stride_b)[:, None, None, None] + (c * x_stride_c)[None, :, None, None] + ((l[:, None] + w[None, :] - sub_w_count) * x_stride_l)[None, None, :, :]
            mask = b_mask[:, None, None, None] & c_mask[None, :, None, None] & l_mask[None, None, :, None] & w_mask[None, None, None, :]
            window = conversions.widen(
                tl.load(x_ptrs, mask=mask & x_in_range[None, None, :, :], other=0.0),
                FLOAT,
            )
            d_z_ptrs = d_z_ptr + (b * d_z_stride_b)[:, None, None] + (c * d_z_stride_c)[None, :, None] + (l * d_z_stride_l)[None, None, :]
            mask_2 = b_mask[:, None, None] & c_mask[None, :, None] & l_mask[None, None, :]
            d_z = conversions.widen(tl.load(d_z_ptrs, mask=mask_2), FLOAT)
            # gradient of product = sum(window * weight, W)
            mask_3 = b_mask[:, None] & l_mask[None, :]
            mul_d_z_sum = mul_d_z_sum + tiles.fold(tl.sum, tl.where(mask_3[:, None, :, None], d_z[:, :, :, None] * window, 0.0), 2, LANES_L, WIDTH_L)
    d_weight = tl.sum(tl.sum(mul_d_z_sum, 2), 0)

    d_weight_parts_4_ptrs = d_weight_parts_4_ptr + b_part * d_weight_parts_4_stride_b_piece_2 + l_part * d_weight_parts_4_stride_l_piece_4 + (c * d_weight_parts_4_stride_c)[:, None] + (w * d_weight_parts_4_stride_w)[None, :]
    mask_4 = c_mask[:, None] & w_mask[None, :]
    tiles.store(d_weight_parts_4_ptrs, d_weight, mask=mask_4)


@triton.jit
def causal_conv1d_backward1_apart3_split_finish(
    d_weight_parts_4_ptr, d_weight_ptr, b_piece_2_l_piece_4_size, b_piece_2_l_piece_4_shape,
    b_piece_2_l_piece_4_blocks, c_w_size, c_w_shape, d_weight_parts_4_strides_b_piece_2_l_piece_4,
    d_weight_parts_4_strides_c_w, d_weight_strides_c_w, BLOCK_B_PIECE_2_L_PIECE_4: tl.constexpr,
    BLOCK_C_W: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_B_PIECE_2_L_PIECE_4: tl.constexpr, WIDTH_B_PIECE_2_L_PIECE_4: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    c_w_step = tl.program_id(0).to(INDEX)
    c_w = c_w_step * BLOCK_C_W + tl.arange(0, BLOCK_C_W)
    c_w_mask = c_w < c_w_size

    d_weight_parts_4_c_w = tiles.offset(c_w, c_w_shape, d_weight_parts_4_strides_c_w)
    d_weight_parts_4_sum = tl.full([LANES_B_PIECE_2_L_PIECE_4, BLOCK_C_W], 0.0, FLOAT)
    for b_piece_2_l_piece_4_step in tl.range(b_piece_2_l_piece_4_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        b_piece_2_l_piece_4 = b_piece_2_l_piece_4_step * BLOCK_B_PIECE_2_L_PIECE_4 + tl.arange(0, BLOCK_B_PIECE_2_L_PIECE_4)
        b_piece_2_l_piece_4_mask = b_piece_2_l_piece_4 < b_piece_2_l_piece_4_size
        d_weight_parts_4_b_piece_2_l_piece_4 = tiles.offset(
            b_piece_2_l_piece_4,
            b_piece_2_l_piece_4_shape,
            d_weight_parts_4_strides_b_piece_2_l_piece_4,
        )
        d_weight_parts_4_ptrs = d_weight_parts_4_ptr + d_weight_parts_4_b_piece_2_l_piece_4[:, None] + d_weight_parts_4_c_w[None, :]
        mask = b_piece_2_l_piece_4_mask[:, None] & c_w_mask[None, :]
        d_weight_parts_4 = conversions.widen(tl.load(d_weight_parts_4_ptrs, mask=mask), FLOAT)
        # gradient of product = sum(window * weight, W)
        d_weight_parts_4_sum = d_weight_parts_4_sum + tiles.fold(tl.sum, tl.where(b_piece_2_l_piece_4_mask[:, None], d_weight_parts_4, 0.0), 0, LANES_B_PIECE_2_L_PIECE_4, WIDTH_B_PIECE_2_L_PIECE_4)
    d_weight = tl.sum(d_weight_parts_4_sum, 0)

    d_weight_c_w = tiles.offset(c_w, c_w_shape, d_weight_strides_c_w)
    tiles.store(d_weight_ptr + d_weight_c_w, d_weight, mask=c_w_mask)


@triton.jit
def causal_conv1d_backward2_sliding(
    d_z_ptr, weight_ptr, d_x_ptr, w_count, l_count, c_size, c_blocks, b_size, l_size, l_blocks,
    w_size, d_z_stride_c, d_z_stride_b, d_z_stride_l, weight_stride_c, weight_stride_w,
    d_x_stride_c, d_x_stride_b, d_x_stride_l, BLOCK_C: tl.constexpr, BLOCK_L: tl.constexpr,
    BLOCK_W: tl.constexpr, LIMIT_W: tl.constexpr, l_runs, RUN_LENGTH: tl.constexpr,
    RUN_BLOCK: tl.constexpr, WHOLE_RUNS: tl.constexpr, SUB_L_STEP: tl.constexpr, SUB_L_OFFSETS,
    W_STEP: tl.constexpr, W_OFFSETS, L_STEP: tl.constexpr, L_OFFSETS, D_Z_VECTOR: tl.constexpr,
    WEIGHT_VECTOR: tl.constexpr, D_X_VECTOR: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    c_step = program % c_blocks
    l_step = program // c_blocks
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size
    b_l_run = l_step * BLOCK_L + tl.arange(0, BLOCK_L)
    b_l_run_mask = b_l_run < b_size * l_runs
    l_run = b_l_run % l_runs
    in_run = slides.in_run(l_run, l_size, RUN_LENGTH, RUN_BLOCK, WHOLE_RUNS)

    # gradient of window = at(x, L=index(L) + index(W) - (W - 1), fill=0)
    sub_l = slides.positions(l_run * SUB_L_STEP, SUB_L_OFFSETS, [BLOCK_L, BLOCK_W, RUN_BLOCK])
    # gradient of z = product if bias is None else product + bias
    b = b_l_run // l_runs
    d_z_ptrs = d_z_ptr + (c * d_z_stride_c)[:, None] + (b * d_z_stride_b)[None, :]
    mask = c_mask[:, None] & b_l_run_mask[None, :]
    d_z_runs = slides.load(
        d_z_ptrs,
        mask,
        (l_run * SUB_L_STEP)[None, :],
        SUB_L_OFFSETS,
        l_count,
        d_z_stride_l,
        D_Z_VECTOR,
        [BLOCK_C, BLOCK_L, BLOCK_W, RUN_BLOCK],
        other=0.0,
    )
    at_d_z = conversions.widen(d_z_runs, FLOAT)
    weight_runs = slides.load(
        weight_ptr + c * weight_stride_c,
        c_mask,
        tl.zeros([], INDEX),
        W_OFFSETS,
        w_count,
        weight_stride_w,
        WEIGHT_VECTOR,
        [BLOCK_C, BLOCK_W],
    )
    weight = conversions.widen(weight_runs, FLOAT)
    # gradient of window = at(x, L=index(L) + index(W) - (W - 1), fill=0)
    d_x = slides.chain(
        slides.add,
        tl.full([BLOCK_C, BLOCK_L, RUN_BLOCK], 0.0, FLOAT),
        at_d_z * weight[:, None, :, None],
        (sub_l < l_count)[None, :, :, :],
        -2,
        w_size,
    )
    d_x_ptrs = d_x_ptr + (c * d_x_stride_c)[:, None] + (b * d_x_stride_b)[None, :]
    slides.store(d_x_ptrs, (l_run * L_STEP)[None, :], d_x, mask, in_run, d_x_stride_l, D_X_VECTOR)


@triton.jit
def causal_conv1d_backward2_looped(
    d_z_ptr, weight_ptr, d_x_ptr, l_count, sub_w_count_2, b_size, c_size, c_blocks, l_size,
    l_blocks, w_size, w_blocks, d_z_stride_b, d_z_stride_c, d_z_stride_l, weight_stride_c,
    weight_stride_w, d_x_stride_b, d_x_stride_c, d_x_stride_l, BLOCK_B: tl.constexpr,
    BLOCK_C: tl.constexpr, BLOCK_L: tl.constexpr, BLOCK_W: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_W: tl.constexpr, WIDTH_W: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    l_step = program % l_blocks
    c_step = program // l_blocks % c_blocks
    b_step = program // l_blocks // c_blocks
    b = b_step * BLOCK_B + tl.arange(0, BLOCK_B)
    b_mask = b < b_size
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size
    l = l_step * BLOCK_L + tl.arange(0, BLOCK_L)
    l_mask = l < l_size

    w_first = tl.maximum(0, tl.min(tl.where(l_mask, l - l_count + 1 - sub_w_count_2, w_size)))
    w_first_2 = tl.minimum(w_first, w_size).to(INDEX)
    where_l_sum = tl.full([BLOCK_B, BLOCK_C, BLOCK_L, LANES_W], 0.0, FLOAT)
    for w_step in tl.range(w_first_2 // BLOCK_W, w_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        w = w_step * BLOCK_W + tl.arange(0, BLOCK_W)
        w_mask = w < w_size
        # gradient of window = at(x, L=index(L) + index(W) - (W - 1), fill=0)
        sub_l = l[:, None] - (w + sub_w_count_2)[None, :]
        # gradient of z = product if bias is None else product + bias
        d_z_in_range = (sub_l >= 0) & (sub_l < l_count)
        d_z_ptrs = d_z_ptr + (b * d_z_stride_b)[:, None, None, None] + (c * d_z_stride_c)[None, :, None, None] + (sub_l * d_z_stride_l)[None, None, :, :]
        mask = b_mask[:, None, None, None] & c_mask[None, :, None, None] & l_mask[None, None, :, None] & w_mask[None, None, None, :]
        at_d_z = conversions.widen(
            tl.load(d_z_ptrs, mask=mask & d_z_in_range[None, None, :, :], other=0.0),
            FLOAT,
        )
        weight_ptrs = weight_ptr + (c * weight_stride_c)[:, None] + (w * weight_stride_w)[None, :]
        mask_2 = c_mask[:, None] & w_mask[None, :]
        weight = conversions.widen(tl.load(weight_ptrs, mask=mask_2), FLOAT)
        # gradient of window = at(x, L=index(L) + index(W) - (W - 1), fill=0)
        where_l = tl.where(
            (sub_l < l_count)[None, None, :, :],
            at_d_z * weight[None, :, None, :],
            0.0,
        )
        where_l_sum = where_l_sum + tiles.fold(tl.sum, tl.where(w_mask[None, None, None, :], where_l, 0.0), 3, LANES_W, WIDTH_W)
    d_x = tl.sum(where_l_sum, 3)

    d_x_ptrs = d_x_ptr + (b * d_x_stride_b)[:, None, None] + (c * d_x_stride_c)[None, :, None] + (l * d_x_stride_l)[None, None, :]
    mask_3 = b_mask[:, None, None] & c_mask[None, :, None] & l_mask[None, None, :]
    tiles.store(d_x_ptrs, d_x, mask=mask_3)


@triton.jit
def causal_conv1d_backward2_split(
    d_z_ptr, weight_ptr, d_x_parts_ptr, l_count, sub_w_count_2, b_size, c_size, c_blocks, l_size,
    l_blocks, w_size, w_blocks, w_parts, d_z_stride_b, d_z_stride_c, d_z_stride_l, weight_stride_c,
    weight_stride_w, d_x_parts_stride_b, d_x_parts_stride_c, d_x_parts_stride_l,
    d_x_parts_stride_w_piece_2, BLOCK_B: tl.constexpr, BLOCK_C: tl.constexpr, BLOCK_L: tl.constexpr,
    BLOCK_W: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_W: tl.constexpr,
    WIDTH_W: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    w_part = program % w_parts
    l_step = program // w_parts % l_blocks
    c_step = program // w_parts // l_blocks % c_blocks
    b_step = program // w_parts // l_blocks // c_blocks
    b = b_step * BLOCK_B + tl.arange(0, BLOCK_B)
    b_mask = b < b_size
    c = c_step * BLOCK_C + tl.arange(0, BLOCK_C)
    c_mask = c < c_size
    l = l_step * BLOCK_L + tl.arange(0, BLOCK_L)
    l_mask = l < l_size

    w_first = tl.maximum(0, tl.min(tl.where(l_mask, l - l_count + 1 - sub_w_count_2, w_size)))
    w_first_2 = tl.minimum(w_first, w_size).to(INDEX)
    where_l_sum = tl.full([BLOCK_B, BLOCK_C, BLOCK_L, LANES_W], 0.0, FLOAT)
    for w_step in tl.range(w_first_2 // BLOCK_W + w_part, w_blocks, w_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        w = w_step * BLOCK_W + tl.arange(0, BLOCK_W)
        w_mask = w < w_size
        # gradient of window = at(x, L=index(L) + index(W) - (W - 1), fill=0)
        sub_l = l[:, None] - (w + sub_w_count_2)[None, :]
        # gradient of z = product if bias is None else product + bias
        d_z_in_range = (sub_l >= 0) & (sub_l < l_count)
        d_z_ptrs = d_z_ptr + (b * d_z_stride_b)[:, None, None, None] + (c * d_z_stride_c)[None, :, None, None] + (sub_l * d_z_stride_l)[None, None, :, :]
        mask = b_mask[:, None, None, None] & c_mask[None, :, None, None] & l_mask[None, None, :, None] & w_mask[None, None, None, :]
        at_d_z = conversions.widen(
            tl.load(d_z_ptrs, mask=mask & d_z_in_range[None, None, :, :], other=0.0),
            FLOAT,
        )
        weight_ptrs = weight_ptr + (c * weight_stride_c)[:, None] + (w * weight_stride_w)[None, :]
        mask_2 = c_mask[:, None] & w_mask[None, :]
        weight = conversions.widen(tl.load(weight_ptrs, mask=mask_2), FLOAT)
        # gradient of window = at(x, L=index(L) + index(W) - (W - 1), fill=0)
        where_l = tl.where(
            (sub_l < l_count)[None, None, :, :],
            at_d_z * weight[None, :, None, :],
            0.0,
        )
        where_l_sum = where_l_sum + tiles.fold(tl.sum, tl.where(w_mask[None, None, None, :], where_l, 0.0), 3, LANES_W, WIDTH_W)
    d_x = tl.sum(where_l_sum, 3)

    d_x_parts_ptrs = d_x_parts_ptr + w_part * d_x_parts_stride_w_piece_2 + (b * d_x_parts_stride_b)[:, None, None] + (c * d_x_parts_stride_c)[None, :, None] + (l * d_x_parts_stride_l)[None, None, :]
    mask_3 = b_mask[:, None, None] & c_mask[None, :, None] & l_mask[None, None, :]
    tiles.store(d_x_parts_ptrs, d_x, mask=mask_3)


@triton.jit
def causal_conv1d_backward2_split_finish(
    d_x_parts_ptr, d_x_ptr, w_piece_2_size, w_piece_2_blocks, b_c_l_size, b_c_l_shape,
    d_x_parts_stride_w_piece_2, d_x_parts_strides_b_c_l, d_x_strides_b_c_l,
    BLOCK_W_PIECE_2: tl.constexpr, BLOCK_B_C_L: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_W_PIECE_2: tl.constexpr, WIDTH_W_PIECE_2: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    b_c_l_step = tl.program_id(0).to(INDEX)
    b_c_l = b_c_l_step * BLOCK_B_C_L + tl.arange(0, BLOCK_B_C_L)
    b_c_l_mask = b_c_l < b_c_l_size

    d_x_parts_b_c_l = tiles.offset(b_c_l, b_c_l_shape, d_x_parts_strides_b_c_l)
    d_x_parts_sum = tl.full([LANES_W_PIECE_2, BLOCK_B_C_L], 0.0, FLOAT)
    for w_piece_2_step in tl.range(w_piece_2_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        w_piece_2 = w_piece_2_step * BLOCK_W_PIECE_2 + tl.arange(0, BLOCK_W_PIECE_2)
        w_piece_2_mask = w_piece_2 < w_piece_2_size
        d_x_parts_ptrs = d_x_parts_ptr + (w_piece_2 * d_x_parts_stride_w_piece_2)[:, None] + d_x_parts_b_c_l[None, :]
        mask = w_piece_2_mask[:, None] & b_c_l_mask[None, :]
        d_x_parts = conversions.widen(tl.load(d_x_parts_ptrs, mask=mask), FLOAT)
        # gradient of window = at(x, L=index(L) + index(W) - (W - 1), fill=0)
        d_x_parts_sum = d_x_parts_sum + tiles.fold(tl.sum, tl.where(w_piece_2_mask[:, None], d_x_parts, 0.0), 0, LANES_W_PIECE_2, WIDTH_W_PIECE_2)
    d_x = tl.sum(d_x_parts_sum, 0)

    d_x_b_c_l = tiles.offset(b_c_l, b_c_l_shape, d_x_strides_b_c_l)
    tiles.store(d_x_ptr + d_x_b_c_l, d_x, mask=b_c_l_mask)
