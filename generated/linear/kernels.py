"""The kernels of linear. Written by opspec: change the spec, not this file.

Kernels whose names differ only in the schedule compute the same values. Each call runs one of them.
"""

import triton
import triton.language as tl

from .. import _conversions as conversions
from .. import _products as products
from .. import _tiles as tiles
from .. import _words as words


@triton.jit
def linear_forward_tiled(
    x_ptr, weight_ptr, bias_ptr, y_ptr, saved_z_ptr, has_bias, activation_is_silu,
    activation_is_gelu, activation_is_relu, or_activation_is_relu, has_saved_z, rows_size,
    rows_shape, rows_blocks, n_size, n_blocks, k_size, k_blocks, x_strides_rows, x_stride_k,
    weight_stride_n, weight_stride_k, bias_stride_n, y_strides_rows, y_stride_n,
    saved_z_strides_rows, saved_z_stride_n, BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr,
    BLOCK_K: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_step = program % n_blocks
    rows_step = program // n_blocks
    rows_step, n_step = tl.swizzle2d(rows_step, n_step, rows_blocks, n_blocks, 8)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size

    product = tl.full([BLOCK_ROWS, BLOCK_N], 0, FLOAT)
    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    for k_step in tl.range(k_blocks, num_stages=STAGES):
        k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size
        # product = dot(x, weight, K)
        x_ptrs = x_ptr + x_rows[:, None] + (k * x_stride_k)[None, :]
        mask = rows_mask[:, None] & k_mask[None, :]
        x_tile = tl.load(x_ptrs, mask=mask, other=0.0)
        weight_ptrs = weight_ptr + (n * weight_stride_n)[:, None] + (k * weight_stride_k)[None, :]
        mask_2 = n_mask[:, None] & k_mask[None, :]
        weight_tile = tl.load(weight_ptrs, mask=mask_2, other=0.0)
        product = products.dot(x_tile, tl.trans(weight_tile), product, TF32)

    bias = conversions.widen(tl.load(bias_ptr + n * bias_stride_n, mask=n_mask & has_bias), FLOAT)
    # z = product if bias is None else product + bias
    z = tl.where(has_bias, product + bias[None, :], product)
    # y = (relu(z) if activation == "relu" else gelu(z) if activation == "gelu" else silu(z) if activation == "silu" else z)
    choose_z = tl.where(
        activation_is_gelu,
        words.gelu(z),
        tl.where(activation_is_silu, words.silu(z), z),
    )
    y = tl.where(activation_is_relu, words.relu(z), choose_z)
    choose_z_2 = tl.where(or_activation_is_relu, z, 0.0)
    y_rows = tiles.offset(rows, rows_shape, y_strides_rows)
    y_ptrs = y_ptr + y_rows[:, None] + (n * y_stride_n)[None, :]
    mask_3 = rows_mask[:, None] & n_mask[None, :]
    tiles.store(y_ptrs, y, mask=mask_3)
    saved_z_rows = tiles.offset(rows, rows_shape, saved_z_strides_rows)
    saved_z_ptrs = saved_z_ptr + saved_z_rows[:, None] + (n * saved_z_stride_n)[None, :]
    if has_saved_z:
        tiles.store(saved_z_ptrs, choose_z_2, mask=mask_3)


@triton.jit
def linear_forward_split(
    x_ptr, weight_ptr, product_parts_ptr, rows_size, rows_shape, rows_blocks, n_size, n_blocks,
    k_size, k_blocks, k_parts, x_strides_rows, x_stride_k, weight_stride_n, weight_stride_k,
    product_parts_strides_rows, product_parts_stride_n, product_parts_stride_k_piece,
    BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr, BLOCK_K: tl.constexpr, STAGES: tl.constexpr,
    TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    k_part = program % k_parts
    n_step = program // k_parts % n_blocks
    rows_step = program // k_parts // n_blocks
    rows_step, n_step = tl.swizzle2d(rows_step, n_step, rows_blocks, n_blocks, 8)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size

    product = tl.full([BLOCK_ROWS, BLOCK_N], 0, FLOAT)
    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    for k_step in tl.range(k_part, k_blocks, k_parts, num_stages=STAGES):
        k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size
        # product = dot(x, weight, K)
        x_ptrs = x_ptr + x_rows[:, None] + (k * x_stride_k)[None, :]
        mask = rows_mask[:, None] & k_mask[None, :]
        x_tile = tl.load(x_ptrs, mask=mask, other=0.0)
        weight_ptrs = weight_ptr + (n * weight_stride_n)[:, None] + (k * weight_stride_k)[None, :]
        mask_2 = n_mask[:, None] & k_mask[None, :]
        weight_tile = tl.load(weight_ptrs, mask=mask_2, other=0.0)
        product = products.dot(x_tile, tl.trans(weight_tile), product, TF32)

    product_parts_rows = tiles.offset(rows, rows_shape, product_parts_strides_rows)
    product_parts_ptrs = product_parts_ptr + k_part * product_parts_stride_k_piece + product_parts_rows[:, None] + (n * product_parts_stride_n)[None, :]
    mask_3 = rows_mask[:, None] & n_mask[None, :]
    tiles.store(product_parts_ptrs, product, mask=mask_3)


@triton.jit
def linear_forward_split_finish(
    product_parts_ptr, bias_ptr, y_ptr, saved_z_ptr, has_bias, activation_is_silu,
    activation_is_gelu, activation_is_relu, or_activation_is_relu, has_saved_z, k_piece_size,
    k_piece_blocks, rows_size, rows_shape, n_size, n_blocks, product_parts_stride_k_piece,
    product_parts_strides_rows, product_parts_stride_n, bias_stride_n, y_strides_rows, y_stride_n,
    saved_z_strides_rows, saved_z_stride_n, BLOCK_K_PIECE: tl.constexpr, BLOCK_ROWS: tl.constexpr,
    BLOCK_N: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_K_PIECE: tl.constexpr,
    WIDTH_K_PIECE: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_step = program % n_blocks
    rows_step = program // n_blocks
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size

    product_parts_rows = tiles.offset(rows, rows_shape, product_parts_strides_rows)
    product_parts_sum = tl.full([LANES_K_PIECE, BLOCK_ROWS, BLOCK_N], 0.0, FLOAT)
    for k_piece_step in tl.range(k_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        k_piece = k_piece_step * BLOCK_K_PIECE + tl.arange(0, BLOCK_K_PIECE)
        k_piece_mask = k_piece < k_piece_size
        product_parts_ptrs = product_parts_ptr + (k_piece * product_parts_stride_k_piece)[:, None, None] + product_parts_rows[None, :, None] + (n * product_parts_stride_n)[None, None, :]
        mask = k_piece_mask[:, None, None] & rows_mask[None, :, None] & n_mask[None, None, :]
        product_parts = conversions.widen(tl.load(product_parts_ptrs, mask=mask), FLOAT)
        # product = dot(x, weight, K)
        product_parts_sum = product_parts_sum + tiles.fold(tl.sum, tl.where(k_piece_mask[:, None, None], product_parts, 0.0), 0, LANES_K_PIECE, WIDTH_K_PIECE)
    product = tl.sum(product_parts_sum, 0)

    bias = conversions.widen(tl.load(bias_ptr + n * bias_stride_n, mask=n_mask & has_bias), FLOAT)
    # z = product if bias is None else product + bias
    z = tl.where(has_bias, product + bias[None, :], product)
    # y = (relu(z) if activation == "relu" else gelu(z) if activation == "gelu" else silu(z) if activation == "silu" else z)
    choose_z = tl.where(
        activation_is_gelu,
        words.gelu(z),
        tl.where(activation_is_silu, words.silu(z), z),
    )
    y = tl.where(activation_is_relu, words.relu(z), choose_z)
    choose_z_2 = tl.where(or_activation_is_relu, z, 0.0)
    y_rows = tiles.offset(rows, rows_shape, y_strides_rows)
    y_ptrs = y_ptr + y_rows[:, None] + (n * y_stride_n)[None, :]
    mask_2 = rows_mask[:, None] & n_mask[None, :]
    tiles.store(y_ptrs, y, mask=mask_2)
    saved_z_rows = tiles.offset(rows, rows_shape, saved_z_strides_rows)
    saved_z_ptrs = saved_z_ptr + saved_z_rows[:, None] + (n * saved_z_stride_n)[None, :]
    if has_saved_z:
        tiles.store(saved_z_ptrs, choose_z_2, mask=mask_2)


@triton.jit
def linear_forward_persistent(
    x_ptr, weight_ptr, bias_ptr, y_ptr, saved_z_ptr, has_bias, activation_is_silu,
    activation_is_gelu, activation_is_relu, or_activation_is_relu, has_saved_z, rows_size,
    rows_shape, rows_blocks, n_size, n_blocks, k_size, k_blocks, TILES, x_strides_rows, x_stride_k,
    weight_stride_n, weight_stride_k, bias_stride_n, y_strides_rows, y_stride_n,
    saved_z_strides_rows, saved_z_stride_n, BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr,
    BLOCK_K: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    x_blocks = products.describe(
        x_ptr,
        (rows_size, k_size),
        (x_strides_rows[0], x_stride_k),
        BLOCK_ROWS,
        BLOCK_K,
    )
    weight_blocks = products.describe(
        weight_ptr,
        (n_size, k_size),
        (weight_stride_n, weight_stride_k),
        BLOCK_N,
        BLOCK_K,
    )
    for program in tl.range(tl.program_id(0), TILES, tl.num_programs(0), flatten=True, num_stages=STAGES):
        n_step = program % n_blocks
        rows_step = program // n_blocks
        rows_step, n_step = tl.swizzle2d(rows_step, n_step, rows_blocks, n_blocks, 8)
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size

        product = tl.full([BLOCK_ROWS, BLOCK_N], 0, FLOAT)
        for k_step in tl.range(k_blocks, num_stages=STAGES):
            # product = dot(x, weight, K)
            x_tile = products.load_block(
                x_blocks,
                x_stride_k,
                (rows_step * BLOCK_ROWS, k_step * BLOCK_K),
            )
            weight_tile = products.load_block(
                weight_blocks,
                weight_stride_k,
                (n_step * BLOCK_N, k_step * BLOCK_K),
            )
            product = products.dot(x_tile, tl.trans(weight_tile), product, TF32)

        bias = conversions.widen(
            tl.load(bias_ptr + n * bias_stride_n, mask=n_mask & has_bias),
            FLOAT,
        )
        # z = product if bias is None else product + bias
        z = tl.where(has_bias, product + bias[None, :], product)
        # y = (relu(z) if activation == "relu" else gelu(z) if activation == "gelu" else silu(z) if activation == "silu" else z)
        choose_z = tl.where(
            activation_is_gelu,
            words.gelu(z),
            tl.where(activation_is_silu, words.silu(z), z),
        )
        y = tl.where(activation_is_relu, words.relu(z), choose_z)
        choose_z_2 = tl.where(or_activation_is_relu, z, 0.0)
        y_rows = tiles.offset(rows, rows_shape, y_strides_rows)
        y_ptrs = y_ptr + y_rows[:, None] + (n * y_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        tiles.store(y_ptrs, y, mask=mask)
        saved_z_rows = tiles.offset(rows, rows_shape, saved_z_strides_rows)
        saved_z_ptrs = saved_z_ptr + saved_z_rows[:, None] + (n * saved_z_stride_n)[None, :]
        tiles.store(saved_z_ptrs, choose_z_2, mask=mask & has_saved_z)


@triton.jit
def linear_forward_unfused_finish(
    product_ptr, bias_ptr, y_ptr, saved_z_ptr, has_bias, activation_is_silu, activation_is_gelu,
    activation_is_relu, or_activation_is_relu, has_saved_z, rows_size, rows_shape, n_size, n_blocks,
    product_strides_rows, product_stride_n, bias_stride_n, y_strides_rows, y_stride_n,
    saved_z_strides_rows, saved_z_stride_n, BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_step = program % n_blocks
    rows_step = program // n_blocks
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size

    product_rows = tiles.offset(rows, rows_shape, product_strides_rows)
    product_ptrs = product_ptr + product_rows[:, None] + (n * product_stride_n)[None, :]
    mask = rows_mask[:, None] & n_mask[None, :]
    product = conversions.widen(tl.load(product_ptrs, mask=mask), FLOAT)
    bias = conversions.widen(tl.load(bias_ptr + n * bias_stride_n, mask=n_mask & has_bias), FLOAT)
    # z = product if bias is None else product + bias
    z = tl.where(has_bias, product + bias[None, :], product)
    # y = (relu(z) if activation == "relu" else gelu(z) if activation == "gelu" else silu(z) if activation == "silu" else z)
    choose_z = tl.where(
        activation_is_gelu,
        words.gelu(z),
        tl.where(activation_is_silu, words.silu(z), z),
    )
    y = tl.where(activation_is_relu, words.relu(z), choose_z)
    choose_z_2 = tl.where(or_activation_is_relu, z, 0.0)
    y_rows = tiles.offset(rows, rows_shape, y_strides_rows)
    y_ptrs = y_ptr + y_rows[:, None] + (n * y_stride_n)[None, :]
    tiles.store(y_ptrs, y, mask=mask)
    saved_z_rows = tiles.offset(rows, rows_shape, saved_z_strides_rows)
    saved_z_ptrs = saved_z_ptr + saved_z_rows[:, None] + (n * saved_z_stride_n)[None, :]
    if has_saved_z:
        tiles.store(saved_z_ptrs, choose_z_2, mask=mask)


@triton.jit
def linear_backward1_looped(
    d_y_ptr, saved_z_ptr, cast_d_z_ptr, d_bias_ptr, activation_is_silu, activation_is_gelu,
    activation_is_relu, or_has_d_x, has_d_bias, rows_size, rows_shape, rows_blocks, n_size,
    d_y_strides_rows, d_y_stride_n, saved_z_strides_rows, saved_z_stride_n, cast_d_z_strides_rows,
    cast_d_z_stride_n, d_bias_stride_n, BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_ROWS: tl.constexpr, WIDTH_ROWS: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    n_step = tl.program_id(0).to(INDEX)
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size

    d_z_sum = tl.full([LANES_ROWS, BLOCK_N], 0.0, FLOAT)
    for rows_step in tl.range(rows_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
        d_y_ptrs = d_y_ptr + d_y_rows[:, None] + (n * d_y_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask), FLOAT)
        saved_z_rows = tiles.offset(rows, rows_shape, saved_z_strides_rows)
        saved_z_ptrs = saved_z_ptr + saved_z_rows[:, None] + (n * saved_z_stride_n)[None, :]
        saved_z = conversions.widen(tl.load(saved_z_ptrs, mask=mask), FLOAT)
        # gradient of y = (relu(z) if activation == "relu" else gelu(z) if activation == "gelu" else silu(z) if activation == "silu" else z)
        sigmoid_saved_z = words.sigmoid(saved_z)
        mul_d_y = d_y * sigmoid_saved_z * (1.0 + saved_z * (1.0 - sigmoid_saved_z))
        mul_saved_z = words.fast_exp(saved_z * saved_z * -0.5) * 0.3989422804014327
        mul_d_y_2 = d_y * (words.normal_cdf(saved_z) + saved_z * mul_saved_z)
        # gradient of z = product if bias is None else product + bias
        choose_d_y = tl.where(
            activation_is_gelu,
            mul_d_y_2,
            tl.where(activation_is_silu, mul_d_y, d_y),
        )
        d_z = tl.where(
            activation_is_relu,
            tl.where(words.relu(saved_z) <= 0.0, 0.0, d_y),
            choose_d_y,
        )
        # gradient of product = dot(x, weight, K)
        cast_d_z = conversions.round_to(d_z, T, FLOAT)
        # gradient of z = product if bias is None else product + bias
        d_z_sum = d_z_sum + tiles.fold(tl.sum, tl.where(rows_mask[:, None], d_z, 0.0), 0, LANES_ROWS, WIDTH_ROWS)
        cast_d_z_rows = tiles.offset(rows, rows_shape, cast_d_z_strides_rows)
        cast_d_z_ptrs = cast_d_z_ptr + cast_d_z_rows[:, None] + (n * cast_d_z_stride_n)[None, :]
        if or_has_d_x:
            tiles.store(cast_d_z_ptrs, cast_d_z, mask=mask)
    d_bias = tl.sum(d_z_sum, 0)

    if has_d_bias:
        tiles.store(d_bias_ptr + n * d_bias_stride_n, d_bias, mask=n_mask)


@triton.jit
def linear_backward1_pointwise(
    d_y_ptr, saved_z_ptr, cast_d_z_ptr, activation_is_silu, activation_is_gelu, activation_is_relu,
    rows_n_size, rows_n_shape, d_y_strides_rows_n, saved_z_strides_rows_n, cast_d_z_strides_rows_n,
    BLOCK_ROWS_N: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    rows_n_step = tl.program_id(0).to(INDEX)
    rows_n = rows_n_step * BLOCK_ROWS_N + tl.arange(0, BLOCK_ROWS_N)
    rows_n_mask = rows_n < rows_n_size

    d_y_rows_n = tiles.offset(rows_n, rows_n_shape, d_y_strides_rows_n)
    d_y = conversions.widen(tl.load(d_y_ptr + d_y_rows_n, mask=rows_n_mask), FLOAT)
    saved_z_rows_n = tiles.offset(rows_n, rows_n_shape, saved_z_strides_rows_n)
    saved_z = conversions.widen(tl.load(saved_z_ptr + saved_z_rows_n, mask=rows_n_mask), FLOAT)
    # gradient of y = (relu(z) if activation == "relu" else gelu(z) if activation == "gelu" else silu(z) if activation == "silu" else z)
    sigmoid_saved_z = words.sigmoid(saved_z)
    mul_d_y = d_y * sigmoid_saved_z * (1.0 + saved_z * (1.0 - sigmoid_saved_z))
    mul_saved_z = words.fast_exp(saved_z * saved_z * -0.5) * 0.3989422804014327
    mul_d_y_2 = d_y * (words.normal_cdf(saved_z) + saved_z * mul_saved_z)
    # gradient of z = product if bias is None else product + bias
    choose_d_y = tl.where(activation_is_gelu, mul_d_y_2, tl.where(activation_is_silu, mul_d_y, d_y))
    d_z = tl.where(activation_is_relu, tl.where(words.relu(saved_z) <= 0.0, 0.0, d_y), choose_d_y)
    # gradient of product = dot(x, weight, K)
    cast_d_z = conversions.round_to(d_z, T, FLOAT)
    cast_d_z_rows_n = tiles.offset(rows_n, rows_n_shape, cast_d_z_strides_rows_n)
    tiles.store(cast_d_z_ptr + cast_d_z_rows_n, cast_d_z, mask=rows_n_mask)


@triton.jit
def linear_backward1_split(
    d_y_ptr, saved_z_ptr, cast_d_z_ptr, d_bias_parts_ptr, activation_is_silu, activation_is_gelu,
    activation_is_relu, or_has_d_x, has_d_bias, rows_size, rows_shape, rows_blocks, rows_parts,
    n_size, n_blocks, d_y_strides_rows, d_y_stride_n, saved_z_strides_rows, saved_z_stride_n,
    cast_d_z_strides_rows, cast_d_z_stride_n, d_bias_parts_stride_n, d_bias_parts_stride_rows_piece,
    BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_ROWS: tl.constexpr, WIDTH_ROWS: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
    T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_step = program % n_blocks
    rows_part = program // n_blocks
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size

    d_z_sum = tl.full([LANES_ROWS, BLOCK_N], 0.0, FLOAT)
    for rows_step in tl.range(rows_part, rows_blocks, rows_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
        d_y_ptrs = d_y_ptr + d_y_rows[:, None] + (n * d_y_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask), FLOAT)
        saved_z_rows = tiles.offset(rows, rows_shape, saved_z_strides_rows)
        saved_z_ptrs = saved_z_ptr + saved_z_rows[:, None] + (n * saved_z_stride_n)[None, :]
        saved_z = conversions.widen(tl.load(saved_z_ptrs, mask=mask), FLOAT)
        # gradient of y = (relu(z) if activation == "relu" else gelu(z) if activation == "gelu" else silu(z) if activation == "silu" else z)
        sigmoid_saved_z = words.sigmoid(saved_z)
        mul_d_y = d_y * sigmoid_saved_z * (1.0 + saved_z * (1.0 - sigmoid_saved_z))
        mul_saved_z = words.fast_exp(saved_z * saved_z * -0.5) * 0.3989422804014327
        mul_d_y_2 = d_y * (words.normal_cdf(saved_z) + saved_z * mul_saved_z)
        # gradient of z = product if bias is None else product + bias
        choose_d_y = tl.where(
            activation_is_gelu,
            mul_d_y_2,
            tl.where(activation_is_silu, mul_d_y, d_y),
        )
        d_z = tl.where(
            activation_is_relu,
            tl.where(words.relu(saved_z) <= 0.0, 0.0, d_y),
            choose_d_y,
        )
        # gradient of product = dot(x, weight, K)
        cast_d_z = conversions.round_to(d_z, T, FLOAT)
        # gradient of z = product if bias is None else product + bias
        d_z_sum = d_z_sum + tiles.fold(tl.sum, tl.where(rows_mask[:, None], d_z, 0.0), 0, LANES_ROWS, WIDTH_ROWS)
        cast_d_z_rows = tiles.offset(rows, rows_shape, cast_d_z_strides_rows)
        cast_d_z_ptrs = cast_d_z_ptr + cast_d_z_rows[:, None] + (n * cast_d_z_stride_n)[None, :]
        if or_has_d_x:
            tiles.store(cast_d_z_ptrs, cast_d_z, mask=mask)
    d_bias = tl.sum(d_z_sum, 0)

    d_bias_parts_ptrs = d_bias_parts_ptr + rows_part * d_bias_parts_stride_rows_piece + n * d_bias_parts_stride_n
    if has_d_bias:
        tiles.store(d_bias_parts_ptrs, d_bias, mask=n_mask)


@triton.jit
def linear_backward1_split_finish(
    d_bias_parts_ptr, d_bias_ptr, rows_piece_size, rows_piece_blocks, n_size,
    d_bias_parts_stride_rows_piece, d_bias_parts_stride_n, d_bias_stride_n,
    BLOCK_ROWS_PIECE: tl.constexpr, BLOCK_N: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_ROWS_PIECE: tl.constexpr, WIDTH_ROWS_PIECE: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    n_step = tl.program_id(0).to(INDEX)
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size

    d_bias_parts_sum = tl.full([LANES_ROWS_PIECE, BLOCK_N], 0.0, FLOAT)
    for rows_piece_step in tl.range(rows_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows_piece = rows_piece_step * BLOCK_ROWS_PIECE + tl.arange(0, BLOCK_ROWS_PIECE)
        rows_piece_mask = rows_piece < rows_piece_size
        d_bias_parts_ptrs = d_bias_parts_ptr + (rows_piece * d_bias_parts_stride_rows_piece)[:, None] + (n * d_bias_parts_stride_n)[None, :]
        mask = rows_piece_mask[:, None] & n_mask[None, :]
        d_bias_parts = conversions.widen(tl.load(d_bias_parts_ptrs, mask=mask), FLOAT)
        # gradient of z = product if bias is None else product + bias
        d_bias_parts_sum = d_bias_parts_sum + tiles.fold(tl.sum, tl.where(rows_piece_mask[:, None], d_bias_parts, 0.0), 0, LANES_ROWS_PIECE, WIDTH_ROWS_PIECE)
    d_bias = tl.sum(d_bias_parts_sum, 0)

    tiles.store(d_bias_ptr + n * d_bias_stride_n, d_bias, mask=n_mask)


@triton.jit
def linear_backward2_tiled(
    cast_d_z_ptr, weight_ptr, d_x_ptr, rows_size, rows_shape, rows_blocks, k_size, k_blocks, n_size,
    n_blocks, cast_d_z_strides_rows, cast_d_z_stride_n, weight_stride_k, weight_stride_n,
    d_x_strides_rows, d_x_stride_k, BLOCK_ROWS: tl.constexpr, BLOCK_K: tl.constexpr,
    BLOCK_N: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr,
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

    d_x = tl.full([BLOCK_ROWS, BLOCK_K], 0, FLOAT)
    cast_d_z_rows = tiles.offset(rows, rows_shape, cast_d_z_strides_rows)
    for n_step in tl.range(n_blocks, num_stages=STAGES):
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        # gradient of product = dot(x, weight, K)
        cast_d_z_ptrs = cast_d_z_ptr + cast_d_z_rows[:, None] + (n * cast_d_z_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        cast_d_z_tile = tl.load(cast_d_z_ptrs, mask=mask, other=0.0)
        weight_ptrs = weight_ptr + (k * weight_stride_k)[:, None] + (n * weight_stride_n)[None, :]
        mask_2 = k_mask[:, None] & n_mask[None, :]
        weight_tile = tl.load(weight_ptrs, mask=mask_2, other=0.0)
        d_x = products.dot(cast_d_z_tile, tl.trans(weight_tile), d_x, TF32)

    d_x_rows = tiles.offset(rows, rows_shape, d_x_strides_rows)
    d_x_ptrs = d_x_ptr + d_x_rows[:, None] + (k * d_x_stride_k)[None, :]
    mask_3 = rows_mask[:, None] & k_mask[None, :]
    tiles.store(d_x_ptrs, d_x, mask=mask_3)


@triton.jit
def linear_backward2_split(
    cast_d_z_ptr, weight_ptr, d_x_parts_ptr, rows_size, rows_shape, rows_blocks, k_size, k_blocks,
    n_size, n_blocks, n_parts, cast_d_z_strides_rows, cast_d_z_stride_n, weight_stride_k,
    weight_stride_n, d_x_parts_strides_rows, d_x_parts_stride_k, d_x_parts_stride_n_piece,
    BLOCK_ROWS: tl.constexpr, BLOCK_K: tl.constexpr, BLOCK_N: tl.constexpr, STAGES: tl.constexpr,
    TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_part = program % n_parts
    k_step = program // n_parts % k_blocks
    rows_step = program // n_parts // k_blocks
    rows_step, k_step = tl.swizzle2d(rows_step, k_step, rows_blocks, k_blocks, 8)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
    k_mask = k < k_size

    d_x = tl.full([BLOCK_ROWS, BLOCK_K], 0, FLOAT)
    cast_d_z_rows = tiles.offset(rows, rows_shape, cast_d_z_strides_rows)
    for n_step in tl.range(n_part, n_blocks, n_parts, num_stages=STAGES):
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        # gradient of product = dot(x, weight, K)
        cast_d_z_ptrs = cast_d_z_ptr + cast_d_z_rows[:, None] + (n * cast_d_z_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        cast_d_z_tile = tl.load(cast_d_z_ptrs, mask=mask, other=0.0)
        weight_ptrs = weight_ptr + (k * weight_stride_k)[:, None] + (n * weight_stride_n)[None, :]
        mask_2 = k_mask[:, None] & n_mask[None, :]
        weight_tile = tl.load(weight_ptrs, mask=mask_2, other=0.0)
        d_x = products.dot(cast_d_z_tile, tl.trans(weight_tile), d_x, TF32)

    d_x_parts_rows = tiles.offset(rows, rows_shape, d_x_parts_strides_rows)
    d_x_parts_ptrs = d_x_parts_ptr + n_part * d_x_parts_stride_n_piece + d_x_parts_rows[:, None] + (k * d_x_parts_stride_k)[None, :]
    mask_3 = rows_mask[:, None] & k_mask[None, :]
    tiles.store(d_x_parts_ptrs, d_x, mask=mask_3)


@triton.jit
def linear_backward2_split_finish(
    d_x_parts_ptr, d_x_ptr, n_piece_size, n_piece_blocks, rows_k_size, rows_k_shape,
    d_x_parts_stride_n_piece, d_x_parts_strides_rows_k, d_x_strides_rows_k,
    BLOCK_N_PIECE: tl.constexpr, BLOCK_ROWS_K: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_N_PIECE: tl.constexpr, WIDTH_N_PIECE: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_k_step = tl.program_id(0).to(INDEX)
    rows_k = rows_k_step * BLOCK_ROWS_K + tl.arange(0, BLOCK_ROWS_K)
    rows_k_mask = rows_k < rows_k_size

    d_x_parts_rows_k = tiles.offset(rows_k, rows_k_shape, d_x_parts_strides_rows_k)
    d_x_parts_sum = tl.full([LANES_N_PIECE, BLOCK_ROWS_K], 0.0, FLOAT)
    for n_piece_step in tl.range(n_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n_piece = n_piece_step * BLOCK_N_PIECE + tl.arange(0, BLOCK_N_PIECE)
        n_piece_mask = n_piece < n_piece_size
        d_x_parts_ptrs = d_x_parts_ptr + (n_piece * d_x_parts_stride_n_piece)[:, None] + d_x_parts_rows_k[None, :]
        mask = n_piece_mask[:, None] & rows_k_mask[None, :]
        d_x_parts = conversions.widen(tl.load(d_x_parts_ptrs, mask=mask), FLOAT)
        # gradient of product = dot(x, weight, K)
        d_x_parts_sum = d_x_parts_sum + tiles.fold(tl.sum, tl.where(n_piece_mask[:, None], d_x_parts, 0.0), 0, LANES_N_PIECE, WIDTH_N_PIECE)
    d_x = tl.sum(d_x_parts_sum, 0)

    d_x_rows_k = tiles.offset(rows_k, rows_k_shape, d_x_strides_rows_k)
    tiles.store(d_x_ptr + d_x_rows_k, d_x, mask=rows_k_mask)


@triton.jit
def linear_backward2_persistent(
    cast_d_z_ptr, weight_ptr, d_x_ptr, rows_size, rows_shape, rows_blocks, k_size, k_blocks, n_size,
    n_blocks, TILES, cast_d_z_strides_rows, cast_d_z_stride_n, weight_stride_k, weight_stride_n,
    d_x_strides_rows, d_x_stride_k, BLOCK_ROWS: tl.constexpr, BLOCK_K: tl.constexpr,
    BLOCK_N: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    cast_d_z_blocks = products.describe(
        cast_d_z_ptr,
        (rows_size, n_size),
        (cast_d_z_strides_rows[0], cast_d_z_stride_n),
        BLOCK_ROWS,
        BLOCK_N,
    )
    weight_blocks = products.describe(
        weight_ptr,
        (k_size, n_size),
        (weight_stride_k, weight_stride_n),
        BLOCK_K,
        BLOCK_N,
    )
    for program in tl.range(tl.program_id(0), TILES, tl.num_programs(0), flatten=True, num_stages=STAGES):
        k_step = program % k_blocks
        rows_step = program // k_blocks
        rows_step, k_step = tl.swizzle2d(rows_step, k_step, rows_blocks, k_blocks, 8)
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size

        d_x = tl.full([BLOCK_ROWS, BLOCK_K], 0, FLOAT)
        for n_step in tl.range(n_blocks, num_stages=STAGES):
            # gradient of product = dot(x, weight, K)
            cast_d_z_tile = products.load_block(
                cast_d_z_blocks,
                cast_d_z_stride_n,
                (rows_step * BLOCK_ROWS, n_step * BLOCK_N),
            )
            weight_tile = products.load_block(
                weight_blocks,
                weight_stride_n,
                (k_step * BLOCK_K, n_step * BLOCK_N),
            )
            d_x = products.dot(cast_d_z_tile, tl.trans(weight_tile), d_x, TF32)

        d_x_rows = tiles.offset(rows, rows_shape, d_x_strides_rows)
        d_x_ptrs = d_x_ptr + d_x_rows[:, None] + (k * d_x_stride_k)[None, :]
        mask = rows_mask[:, None] & k_mask[None, :]
        tiles.store(d_x_ptrs, d_x, mask=mask)


@triton.jit
def linear_backward3_tiled(
    cast_d_z_ptr, x_ptr, d_weight_ptr, n_size, n_blocks, k_size, k_blocks, rows_size, rows_shape,
    rows_blocks, cast_d_z_stride_n, cast_d_z_strides_rows, x_stride_k, x_strides_rows,
    d_weight_stride_n, d_weight_stride_k, BLOCK_N: tl.constexpr, BLOCK_K: tl.constexpr,
    BLOCK_ROWS: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    k_step = program % k_blocks
    n_step = program // k_blocks
    n_step, k_step = tl.swizzle2d(n_step, k_step, n_blocks, k_blocks, 8)
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size
    k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
    k_mask = k < k_size

    d_weight = tl.full([BLOCK_N, BLOCK_K], 0, FLOAT)
    for rows_step in tl.range(rows_blocks, num_stages=STAGES):
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        # gradient of product = dot(x, weight, K)
        cast_d_z_rows = tiles.offset(rows, rows_shape, cast_d_z_strides_rows)
        cast_d_z_ptrs = cast_d_z_ptr + (n * cast_d_z_stride_n)[:, None] + cast_d_z_rows[None, :]
        mask = n_mask[:, None] & rows_mask[None, :]
        cast_d_z_tile = tl.load(cast_d_z_ptrs, mask=mask, other=0.0)
        x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
        x_ptrs = x_ptr + (k * x_stride_k)[:, None] + x_rows[None, :]
        mask_2 = k_mask[:, None] & rows_mask[None, :]
        x_tile = tl.load(x_ptrs, mask=mask_2, other=0.0)
        d_weight = products.dot(cast_d_z_tile, tl.trans(x_tile), d_weight, TF32)

    d_weight_ptrs = d_weight_ptr + (n * d_weight_stride_n)[:, None] + (k * d_weight_stride_k)[None, :]
    mask_3 = n_mask[:, None] & k_mask[None, :]
    tiles.store(d_weight_ptrs, d_weight, mask=mask_3)


@triton.jit
def linear_backward3_split(
    cast_d_z_ptr, x_ptr, d_weight_parts_ptr, n_size, n_blocks, k_size, k_blocks, rows_size,
    rows_shape, rows_blocks, rows_parts, cast_d_z_stride_n, cast_d_z_strides_rows, x_stride_k,
    x_strides_rows, d_weight_parts_stride_n, d_weight_parts_stride_k,
    d_weight_parts_stride_rows_piece_2, BLOCK_N: tl.constexpr, BLOCK_K: tl.constexpr,
    BLOCK_ROWS: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    rows_part = program % rows_parts
    k_step = program // rows_parts % k_blocks
    n_step = program // rows_parts // k_blocks
    n_step, k_step = tl.swizzle2d(n_step, k_step, n_blocks, k_blocks, 8)
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size
    k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
    k_mask = k < k_size

    d_weight = tl.full([BLOCK_N, BLOCK_K], 0, FLOAT)
    for rows_step in tl.range(rows_part, rows_blocks, rows_parts, num_stages=STAGES):
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        # gradient of product = dot(x, weight, K)
        cast_d_z_rows = tiles.offset(rows, rows_shape, cast_d_z_strides_rows)
        cast_d_z_ptrs = cast_d_z_ptr + (n * cast_d_z_stride_n)[:, None] + cast_d_z_rows[None, :]
        mask = n_mask[:, None] & rows_mask[None, :]
        cast_d_z_tile = tl.load(cast_d_z_ptrs, mask=mask, other=0.0)
        x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
        x_ptrs = x_ptr + (k * x_stride_k)[:, None] + x_rows[None, :]
        mask_2 = k_mask[:, None] & rows_mask[None, :]
        x_tile = tl.load(x_ptrs, mask=mask_2, other=0.0)
        d_weight = products.dot(cast_d_z_tile, tl.trans(x_tile), d_weight, TF32)

    d_weight_parts_ptrs = d_weight_parts_ptr + rows_part * d_weight_parts_stride_rows_piece_2 + (n * d_weight_parts_stride_n)[:, None] + (k * d_weight_parts_stride_k)[None, :]
    mask_3 = n_mask[:, None] & k_mask[None, :]
    tiles.store(d_weight_parts_ptrs, d_weight, mask=mask_3)


@triton.jit
def linear_backward3_split_finish(
    d_weight_parts_ptr, d_weight_ptr, rows_piece_2_size, rows_piece_2_blocks, n_k_size, n_k_shape,
    d_weight_parts_stride_rows_piece_2, d_weight_parts_strides_n_k, d_weight_strides_n_k,
    BLOCK_ROWS_PIECE_2: tl.constexpr, BLOCK_N_K: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_ROWS_PIECE_2: tl.constexpr, WIDTH_ROWS_PIECE_2: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    n_k_step = tl.program_id(0).to(INDEX)
    n_k = n_k_step * BLOCK_N_K + tl.arange(0, BLOCK_N_K)
    n_k_mask = n_k < n_k_size

    d_weight_parts_n_k = tiles.offset(n_k, n_k_shape, d_weight_parts_strides_n_k)
    d_weight_parts_sum = tl.full([LANES_ROWS_PIECE_2, BLOCK_N_K], 0.0, FLOAT)
    for rows_piece_2_step in tl.range(rows_piece_2_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows_piece_2 = rows_piece_2_step * BLOCK_ROWS_PIECE_2 + tl.arange(0, BLOCK_ROWS_PIECE_2)
        rows_piece_2_mask = rows_piece_2 < rows_piece_2_size
        d_weight_parts_ptrs = d_weight_parts_ptr + (rows_piece_2 * d_weight_parts_stride_rows_piece_2)[:, None] + d_weight_parts_n_k[None, :]
        mask = rows_piece_2_mask[:, None] & n_k_mask[None, :]
        d_weight_parts = conversions.widen(tl.load(d_weight_parts_ptrs, mask=mask), FLOAT)
        # gradient of product = dot(x, weight, K)
        d_weight_parts_sum = d_weight_parts_sum + tiles.fold(tl.sum, tl.where(rows_piece_2_mask[:, None], d_weight_parts, 0.0), 0, LANES_ROWS_PIECE_2, WIDTH_ROWS_PIECE_2)
    d_weight = tl.sum(d_weight_parts_sum, 0)

    d_weight_n_k = tiles.offset(n_k, n_k_shape, d_weight_strides_n_k)
    tiles.store(d_weight_ptr + d_weight_n_k, d_weight, mask=n_k_mask)


@triton.jit
def linear_backward3_persistent(
    cast_d_z_ptr, x_ptr, d_weight_ptr, n_size, n_blocks, k_size, k_blocks, rows_size, rows_shape,
    rows_blocks, TILES, cast_d_z_stride_n, cast_d_z_strides_rows, x_stride_k, x_strides_rows,
    d_weight_stride_n, d_weight_stride_k, BLOCK_N: tl.constexpr, BLOCK_K: tl.constexpr,
    BLOCK_ROWS: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    cast_d_z_blocks = products.describe(
        cast_d_z_ptr,
        (n_size, rows_size),
        (cast_d_z_stride_n, cast_d_z_strides_rows[0]),
        BLOCK_N,
        BLOCK_ROWS,
    )
    x_blocks = products.describe(
        x_ptr,
        (k_size, rows_size),
        (x_stride_k, x_strides_rows[0]),
        BLOCK_K,
        BLOCK_ROWS,
    )
    for program in tl.range(tl.program_id(0), TILES, tl.num_programs(0), flatten=True, num_stages=STAGES):
        k_step = program % k_blocks
        n_step = program // k_blocks
        n_step, k_step = tl.swizzle2d(n_step, k_step, n_blocks, k_blocks, 8)
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size

        d_weight = tl.full([BLOCK_N, BLOCK_K], 0, FLOAT)
        for rows_step in tl.range(rows_blocks, num_stages=STAGES):
            # gradient of product = dot(x, weight, K)
            cast_d_z_tile = products.load_block(
                cast_d_z_blocks,
                cast_d_z_strides_rows[0],
                (n_step * BLOCK_N, rows_step * BLOCK_ROWS),
            )
            x_tile = products.load_block(
                x_blocks,
                x_strides_rows[0],
                (k_step * BLOCK_K, rows_step * BLOCK_ROWS),
            )
            d_weight = products.dot(cast_d_z_tile, tl.trans(x_tile), d_weight, TF32)

        d_weight_ptrs = d_weight_ptr + (n * d_weight_stride_n)[:, None] + (k * d_weight_stride_k)[None, :]
        mask = n_mask[:, None] & k_mask[None, :]
        tiles.store(d_weight_ptrs, d_weight, mask=mask)
