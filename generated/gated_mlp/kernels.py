"""The kernels of gated_mlp. Written by opspec: change the spec, not this file.

Kernels whose names differ only in the schedule compute the same values. Each call runs one of them.
"""

import triton
import triton.language as tl

from .. import _conversions as conversions
from .. import _products as products
from .. import _tiles as tiles
from .. import _words as words


@triton.jit
def gated_mlp_forward_tiled(
    x_ptr, gate_weight_ptr, up_weight_ptr, y_ptr, saved_dot_ptr, saved_dot_2_ptr, has_saved_dot,
    has_saved_dot_2, rows_size, rows_shape, rows_blocks, n_size, n_blocks, k_size, k_blocks,
    x_strides_rows, x_stride_k, gate_weight_stride_n, gate_weight_stride_k, up_weight_stride_n,
    up_weight_stride_k, y_strides_rows, y_stride_n, saved_dot_strides_rows, saved_dot_stride_n,
    saved_dot_2_strides_rows, saved_dot_2_stride_n, BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr,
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

    dot_x = tl.full([BLOCK_ROWS, BLOCK_N], 0, FLOAT)
    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    dot_x_2 = tl.full([BLOCK_ROWS, BLOCK_N], 0, FLOAT)
    for k_step in tl.range(k_blocks, num_stages=STAGES):
        k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size
        # y = silu(dot(x, gate_weight, K)) * dot(x, up_weight, K)
        x_ptrs = x_ptr + x_rows[:, None] + (k * x_stride_k)[None, :]
        mask = rows_mask[:, None] & k_mask[None, :]
        x_tile = tl.load(x_ptrs, mask=mask, other=0.0)
        gate_weight_ptrs = gate_weight_ptr + (n * gate_weight_stride_n)[:, None] + (k * gate_weight_stride_k)[None, :]
        mask_2 = n_mask[:, None] & k_mask[None, :]
        gate_weight_tile = tl.load(gate_weight_ptrs, mask=mask_2, other=0.0)
        dot_x = products.dot(x_tile, tl.trans(gate_weight_tile), dot_x, TF32)
        up_weight_ptrs = up_weight_ptr + (n * up_weight_stride_n)[:, None] + (k * up_weight_stride_k)[None, :]
        up_weight_tile = tl.load(up_weight_ptrs, mask=mask_2, other=0.0)
        dot_x_2 = products.dot(x_tile, tl.trans(up_weight_tile), dot_x_2, TF32)

    # y = silu(dot(x, gate_weight, K)) * dot(x, up_weight, K)
    y = words.silu(dot_x) * dot_x_2
    y_rows = tiles.offset(rows, rows_shape, y_strides_rows)
    y_ptrs = y_ptr + y_rows[:, None] + (n * y_stride_n)[None, :]
    mask_3 = rows_mask[:, None] & n_mask[None, :]
    tiles.store(y_ptrs, y, mask=mask_3)
    saved_dot_rows = tiles.offset(rows, rows_shape, saved_dot_strides_rows)
    saved_dot_ptrs = saved_dot_ptr + saved_dot_rows[:, None] + (n * saved_dot_stride_n)[None, :]
    if has_saved_dot:
        tiles.store(saved_dot_ptrs, dot_x_2, mask=mask_3)
    saved_dot_2_rows = tiles.offset(rows, rows_shape, saved_dot_2_strides_rows)
    saved_dot_2_ptrs = saved_dot_2_ptr + saved_dot_2_rows[:, None] + (n * saved_dot_2_stride_n)[None, :]
    if has_saved_dot_2:
        tiles.store(saved_dot_2_ptrs, dot_x, mask=mask_3)


@triton.jit
def gated_mlp_forward_split(
    x_ptr, gate_weight_ptr, up_weight_ptr, dot_x_parts_ptr, dot_x_parts_2_ptr, rows_size,
    rows_shape, rows_blocks, n_size, n_blocks, k_size, k_blocks, k_parts, x_strides_rows,
    x_stride_k, gate_weight_stride_n, gate_weight_stride_k, up_weight_stride_n, up_weight_stride_k,
    dot_x_parts_strides_rows, dot_x_parts_stride_n, dot_x_parts_stride_k_piece,
    dot_x_parts_2_strides_rows, dot_x_parts_2_stride_n, dot_x_parts_2_stride_k_piece,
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

    dot_x = tl.full([BLOCK_ROWS, BLOCK_N], 0, FLOAT)
    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    dot_x_2 = tl.full([BLOCK_ROWS, BLOCK_N], 0, FLOAT)
    for k_step in tl.range(k_part, k_blocks, k_parts, num_stages=STAGES):
        k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size
        # y = silu(dot(x, gate_weight, K)) * dot(x, up_weight, K)
        x_ptrs = x_ptr + x_rows[:, None] + (k * x_stride_k)[None, :]
        mask = rows_mask[:, None] & k_mask[None, :]
        x_tile = tl.load(x_ptrs, mask=mask, other=0.0)
        gate_weight_ptrs = gate_weight_ptr + (n * gate_weight_stride_n)[:, None] + (k * gate_weight_stride_k)[None, :]
        mask_2 = n_mask[:, None] & k_mask[None, :]
        gate_weight_tile = tl.load(gate_weight_ptrs, mask=mask_2, other=0.0)
        dot_x = products.dot(x_tile, tl.trans(gate_weight_tile), dot_x, TF32)
        up_weight_ptrs = up_weight_ptr + (n * up_weight_stride_n)[:, None] + (k * up_weight_stride_k)[None, :]
        up_weight_tile = tl.load(up_weight_ptrs, mask=mask_2, other=0.0)
        dot_x_2 = products.dot(x_tile, tl.trans(up_weight_tile), dot_x_2, TF32)

    dot_x_parts_rows = tiles.offset(rows, rows_shape, dot_x_parts_strides_rows)
    dot_x_parts_ptrs = dot_x_parts_ptr + k_part * dot_x_parts_stride_k_piece + dot_x_parts_rows[:, None] + (n * dot_x_parts_stride_n)[None, :]
    mask_3 = rows_mask[:, None] & n_mask[None, :]
    tiles.store(dot_x_parts_ptrs, dot_x, mask=mask_3)
    dot_x_parts_2_rows = tiles.offset(rows, rows_shape, dot_x_parts_2_strides_rows)
    dot_x_parts_2_ptrs = dot_x_parts_2_ptr + k_part * dot_x_parts_2_stride_k_piece + dot_x_parts_2_rows[:, None] + (n * dot_x_parts_2_stride_n)[None, :]
    tiles.store(dot_x_parts_2_ptrs, dot_x_2, mask=mask_3)


@triton.jit
def gated_mlp_forward_split_finish(
    dot_x_parts_ptr, dot_x_parts_2_ptr, y_ptr, saved_dot_ptr, saved_dot_2_ptr, has_saved_dot,
    has_saved_dot_2, k_piece_size, k_piece_blocks, rows_n_size, rows_n_shape,
    dot_x_parts_stride_k_piece, dot_x_parts_strides_rows_n, dot_x_parts_2_stride_k_piece,
    dot_x_parts_2_strides_rows_n, y_strides_rows_n, saved_dot_strides_rows_n,
    saved_dot_2_strides_rows_n, BLOCK_K_PIECE: tl.constexpr, BLOCK_ROWS_N: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_K_PIECE: tl.constexpr,
    WIDTH_K_PIECE: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_n_step = tl.program_id(0).to(INDEX)
    rows_n = rows_n_step * BLOCK_ROWS_N + tl.arange(0, BLOCK_ROWS_N)
    rows_n_mask = rows_n < rows_n_size

    dot_x_parts_rows_n = tiles.offset(rows_n, rows_n_shape, dot_x_parts_strides_rows_n)
    dot_x_parts_2_rows_n = tiles.offset(rows_n, rows_n_shape, dot_x_parts_2_strides_rows_n)
    dot_x_parts_sum = tl.full([LANES_K_PIECE, BLOCK_ROWS_N], 0.0, FLOAT)
    dot_x_parts_2_sum = tl.full([LANES_K_PIECE, BLOCK_ROWS_N], 0.0, FLOAT)
    for k_piece_step in tl.range(k_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        k_piece = k_piece_step * BLOCK_K_PIECE + tl.arange(0, BLOCK_K_PIECE)
        k_piece_mask = k_piece < k_piece_size
        dot_x_parts_ptrs = dot_x_parts_ptr + (k_piece * dot_x_parts_stride_k_piece)[:, None] + dot_x_parts_rows_n[None, :]
        mask = k_piece_mask[:, None] & rows_n_mask[None, :]
        dot_x_parts = conversions.widen(tl.load(dot_x_parts_ptrs, mask=mask), FLOAT)
        dot_x_parts_2_ptrs = dot_x_parts_2_ptr + (k_piece * dot_x_parts_2_stride_k_piece)[:, None] + dot_x_parts_2_rows_n[None, :]
        dot_x_parts_2 = conversions.widen(tl.load(dot_x_parts_2_ptrs, mask=mask), FLOAT)
        # y = silu(dot(x, gate_weight, K)) * dot(x, up_weight, K)
        dot_x_parts_sum = dot_x_parts_sum + tiles.fold(tl.sum, tl.where(k_piece_mask[:, None], dot_x_parts, 0.0), 0, LANES_K_PIECE, WIDTH_K_PIECE)
        dot_x_parts_2_sum = dot_x_parts_2_sum + tiles.fold(tl.sum, tl.where(k_piece_mask[:, None], dot_x_parts_2, 0.0), 0, LANES_K_PIECE, WIDTH_K_PIECE)
    dot_x = tl.sum(dot_x_parts_sum, 0)
    dot_x_2 = tl.sum(dot_x_parts_2_sum, 0)

    # y = silu(dot(x, gate_weight, K)) * dot(x, up_weight, K)
    y = words.silu(dot_x) * dot_x_2
    y_rows_n = tiles.offset(rows_n, rows_n_shape, y_strides_rows_n)
    tiles.store(y_ptr + y_rows_n, y, mask=rows_n_mask)
    saved_dot_rows_n = tiles.offset(rows_n, rows_n_shape, saved_dot_strides_rows_n)
    if has_saved_dot:
        tiles.store(saved_dot_ptr + saved_dot_rows_n, dot_x_2, mask=rows_n_mask)
    saved_dot_2_rows_n = tiles.offset(rows_n, rows_n_shape, saved_dot_2_strides_rows_n)
    if has_saved_dot_2:
        tiles.store(saved_dot_2_ptr + saved_dot_2_rows_n, dot_x, mask=rows_n_mask)


@triton.jit
def gated_mlp_forward_persistent(
    x_ptr, gate_weight_ptr, up_weight_ptr, y_ptr, saved_dot_ptr, saved_dot_2_ptr, has_saved_dot,
    has_saved_dot_2, rows_size, rows_shape, rows_blocks, n_size, n_blocks, k_size, k_blocks, TILES,
    x_strides_rows, x_stride_k, gate_weight_stride_n, gate_weight_stride_k, up_weight_stride_n,
    up_weight_stride_k, y_strides_rows, y_stride_n, saved_dot_strides_rows, saved_dot_stride_n,
    saved_dot_2_strides_rows, saved_dot_2_stride_n, BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr,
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
    gate_weight_blocks = products.describe(
        gate_weight_ptr,
        (n_size, k_size),
        (gate_weight_stride_n, gate_weight_stride_k),
        BLOCK_N,
        BLOCK_K,
    )
    up_weight_blocks = products.describe(
        up_weight_ptr,
        (n_size, k_size),
        (up_weight_stride_n, up_weight_stride_k),
        BLOCK_N,
        BLOCK_K,
    )
    for program in tl.range(tl.program_id(0), TILES, tl.num_programs(0)):
        n_step = program % n_blocks
        rows_step = program // n_blocks
        rows_step, n_step = tl.swizzle2d(rows_step, n_step, rows_blocks, n_blocks, 8)
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size

        dot_x = tl.full([BLOCK_ROWS, BLOCK_N], 0, FLOAT)
        dot_x_2 = tl.full([BLOCK_ROWS, BLOCK_N], 0, FLOAT)
        for k_step in tl.range(k_blocks, num_stages=STAGES):
            # y = silu(dot(x, gate_weight, K)) * dot(x, up_weight, K)
            x_tile = products.load_block(
                x_blocks,
                x_stride_k,
                (rows_step * BLOCK_ROWS, k_step * BLOCK_K),
            )
            gate_weight_tile = products.load_block(
                gate_weight_blocks,
                gate_weight_stride_k,
                (n_step * BLOCK_N, k_step * BLOCK_K),
            )
            dot_x = products.dot(x_tile, tl.trans(gate_weight_tile), dot_x, TF32)
            up_weight_tile = products.load_block(
                up_weight_blocks,
                up_weight_stride_k,
                (n_step * BLOCK_N, k_step * BLOCK_K),
            )
            dot_x_2 = products.dot(x_tile, tl.trans(up_weight_tile), dot_x_2, TF32)

        # y = silu(dot(x, gate_weight, K)) * dot(x, up_weight, K)
        y = words.silu(dot_x) * dot_x_2
        y_rows = tiles.offset(rows, rows_shape, y_strides_rows)
        y_ptrs = y_ptr + y_rows[:, None] + (n * y_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        tiles.store(y_ptrs, y, mask=mask)
        saved_dot_rows = tiles.offset(rows, rows_shape, saved_dot_strides_rows)
        saved_dot_ptrs = saved_dot_ptr + saved_dot_rows[:, None] + (n * saved_dot_stride_n)[None, :]
        if has_saved_dot:
            tiles.store(saved_dot_ptrs, dot_x_2, mask=mask)
        saved_dot_2_rows = tiles.offset(rows, rows_shape, saved_dot_2_strides_rows)
        saved_dot_2_ptrs = saved_dot_2_ptr + saved_dot_2_rows[:, None] + (n * saved_dot_2_stride_n)[None, :]
        if has_saved_dot_2:
            tiles.store(saved_dot_2_ptrs, dot_x, mask=mask)


@triton.jit
def gated_mlp_forward_unfused_finish(
    dot_x_ptr, dot_x_2_ptr, y_ptr, saved_dot_ptr, saved_dot_2_ptr, has_saved_dot, has_saved_dot_2,
    rows_n_size, rows_n_shape, dot_x_strides_rows_n, dot_x_2_strides_rows_n, y_strides_rows_n,
    saved_dot_strides_rows_n, saved_dot_2_strides_rows_n, BLOCK_ROWS_N: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_n_step = tl.program_id(0).to(INDEX)
    rows_n = rows_n_step * BLOCK_ROWS_N + tl.arange(0, BLOCK_ROWS_N)
    rows_n_mask = rows_n < rows_n_size

    dot_x_rows_n = tiles.offset(rows_n, rows_n_shape, dot_x_strides_rows_n)
    dot_x = conversions.widen(tl.load(dot_x_ptr + dot_x_rows_n, mask=rows_n_mask), FLOAT)
    dot_x_2_rows_n = tiles.offset(rows_n, rows_n_shape, dot_x_2_strides_rows_n)
    dot_x_2 = conversions.widen(tl.load(dot_x_2_ptr + dot_x_2_rows_n, mask=rows_n_mask), FLOAT)
    # y = silu(dot(x, gate_weight, K)) * dot(x, up_weight, K)
    y = words.silu(dot_x) * dot_x_2
    y_rows_n = tiles.offset(rows_n, rows_n_shape, y_strides_rows_n)
    tiles.store(y_ptr + y_rows_n, y, mask=rows_n_mask)
    saved_dot_rows_n = tiles.offset(rows_n, rows_n_shape, saved_dot_strides_rows_n)
    if has_saved_dot:
        tiles.store(saved_dot_ptr + saved_dot_rows_n, dot_x_2, mask=rows_n_mask)
    saved_dot_2_rows_n = tiles.offset(rows_n, rows_n_shape, saved_dot_2_strides_rows_n)
    if has_saved_dot_2:
        tiles.store(saved_dot_2_ptr + saved_dot_2_rows_n, dot_x, mask=rows_n_mask)


@triton.jit
def gated_mlp_backward1_pointwise(
    d_y_ptr, saved_dot_ptr, saved_dot_2_ptr, cast_d_y_ptr, cast_d_y_2_ptr, or_has_d_x, or_has_d_x_2,
    rows_n_size, rows_n_shape, d_y_strides_rows_n, saved_dot_strides_rows_n,
    saved_dot_2_strides_rows_n, cast_d_y_strides_rows_n, cast_d_y_2_strides_rows_n,
    BLOCK_ROWS_N: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    rows_n_step = tl.program_id(0).to(INDEX)
    rows_n = rows_n_step * BLOCK_ROWS_N + tl.arange(0, BLOCK_ROWS_N)
    rows_n_mask = rows_n < rows_n_size

    d_y_rows_n = tiles.offset(rows_n, rows_n_shape, d_y_strides_rows_n)
    d_y = conversions.widen(tl.load(d_y_ptr + d_y_rows_n, mask=rows_n_mask), FLOAT)
    saved_dot_rows_n = tiles.offset(rows_n, rows_n_shape, saved_dot_strides_rows_n)
    saved_dot = conversions.widen(
        tl.load(saved_dot_ptr + saved_dot_rows_n, mask=rows_n_mask),
        FLOAT,
    )
    saved_dot_2_rows_n = tiles.offset(rows_n, rows_n_shape, saved_dot_2_strides_rows_n)
    saved_dot_2 = conversions.widen(
        tl.load(saved_dot_2_ptr + saved_dot_2_rows_n, mask=rows_n_mask),
        FLOAT,
    )
    # gradient of y = silu(dot(x, gate_weight, K)) * dot(x, up_weight, K)
    cast_d_y = conversions.round_to(d_y * words.silu(saved_dot_2), T, FLOAT)
    sigmoid_saved_dot_2 = words.sigmoid(saved_dot_2)
    mul_d_y = d_y * saved_dot * sigmoid_saved_dot_2 * (1.0 + saved_dot_2 * (1.0 - sigmoid_saved_dot_2))
    cast_d_y_2 = conversions.round_to(mul_d_y, T, FLOAT)
    cast_d_y_rows_n = tiles.offset(rows_n, rows_n_shape, cast_d_y_strides_rows_n)
    if or_has_d_x:
        tiles.store(cast_d_y_ptr + cast_d_y_rows_n, cast_d_y, mask=rows_n_mask)
    cast_d_y_2_rows_n = tiles.offset(rows_n, rows_n_shape, cast_d_y_2_strides_rows_n)
    if or_has_d_x_2:
        tiles.store(cast_d_y_2_ptr + cast_d_y_2_rows_n, cast_d_y_2, mask=rows_n_mask)


@triton.jit
def gated_mlp_backward1_transposed(
    d_y_ptr, saved_dot_ptr, saved_dot_2_ptr, cast_d_y_ptr, cast_d_y_2_ptr, or_has_d_x, or_has_d_x_2,
    rows_size, rows_shape, n_size, n_blocks, d_y_strides_rows, d_y_stride_n, saved_dot_strides_rows,
    saved_dot_stride_n, saved_dot_2_strides_rows, saved_dot_2_stride_n, cast_d_y_strides_rows,
    cast_d_y_stride_n, cast_d_y_2_strides_rows, cast_d_y_2_stride_n, BLOCK_ROWS: tl.constexpr,
    BLOCK_N: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_step = program % n_blocks
    rows_step = program // n_blocks
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size

    d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
    d_y_ptrs = d_y_ptr + d_y_rows[:, None] + (n * d_y_stride_n)[None, :]
    mask = rows_mask[:, None] & n_mask[None, :]
    d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask), FLOAT)
    saved_dot_rows = tiles.offset(rows, rows_shape, saved_dot_strides_rows)
    saved_dot_ptrs = saved_dot_ptr + saved_dot_rows[:, None] + (n * saved_dot_stride_n)[None, :]
    saved_dot = conversions.widen(tl.load(saved_dot_ptrs, mask=mask), FLOAT)
    saved_dot_2_rows = tiles.offset(rows, rows_shape, saved_dot_2_strides_rows)
    saved_dot_2_ptrs = saved_dot_2_ptr + saved_dot_2_rows[:, None] + (n * saved_dot_2_stride_n)[None, :]
    saved_dot_2 = conversions.widen(tl.load(saved_dot_2_ptrs, mask=mask), FLOAT)
    # gradient of y = silu(dot(x, gate_weight, K)) * dot(x, up_weight, K)
    cast_d_y = conversions.round_to(d_y * words.silu(saved_dot_2), T, FLOAT)
    sigmoid_saved_dot_2 = words.sigmoid(saved_dot_2)
    mul_d_y = d_y * saved_dot * sigmoid_saved_dot_2 * (1.0 + saved_dot_2 * (1.0 - sigmoid_saved_dot_2))
    cast_d_y_2 = conversions.round_to(mul_d_y, T, FLOAT)
    cast_d_y_rows = tiles.offset(rows, rows_shape, cast_d_y_strides_rows)
    cast_d_y_ptrs = cast_d_y_ptr + cast_d_y_rows[:, None] + (n * cast_d_y_stride_n)[None, :]
    if or_has_d_x:
        tiles.store(cast_d_y_ptrs, cast_d_y, mask=mask)
    cast_d_y_2_rows = tiles.offset(rows, rows_shape, cast_d_y_2_strides_rows)
    cast_d_y_2_ptrs = cast_d_y_2_ptr + cast_d_y_2_rows[:, None] + (n * cast_d_y_2_stride_n)[None, :]
    if or_has_d_x_2:
        tiles.store(cast_d_y_2_ptrs, cast_d_y_2, mask=mask)


@triton.jit
def gated_mlp_backward1_peeled(
    d_y_ptr, saved_dot_ptr, saved_dot_2_ptr, cast_d_y_ptr, cast_d_y_2_ptr, or_has_d_x, or_has_d_x_2,
    rows_n_size, rows_n_shape, d_y_strides_rows_n, saved_dot_strides_rows_n,
    saved_dot_2_strides_rows_n, cast_d_y_strides_rows_n, cast_d_y_2_strides_rows_n,
    BLOCK_ROWS_N: tl.constexpr, VECTOR: tl.constexpr, ENDS_ALIGNED: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    rows_n_step = tl.program_id(0).to(INDEX)
    slot = rows_n_step * BLOCK_ROWS_N + tl.arange(0, BLOCK_ROWS_N)
    at_edge = (rows_n_step == 0) | (rows_n_step * BLOCK_ROWS_N + BLOCK_ROWS_N > rows_n_size)
    rows_n = slot - 0
    rows_n_mask = (rows_n >= 0) & (rows_n < rows_n_size)

    touched = tiles.touched_vectors(slot, 0, rows_n_size, VECTOR)
    d_y = conversions.widen(
        tiles.load_peeled(d_y_ptr + slot, touched, rows_n_mask, ENDS_ALIGNED),
        FLOAT,
    )
    saved_dot = conversions.widen(
        tiles.load_peeled(saved_dot_ptr + slot, touched, rows_n_mask, ENDS_ALIGNED),
        FLOAT,
    )
    saved_dot_2 = conversions.widen(
        tiles.load_peeled(saved_dot_2_ptr + slot, touched, rows_n_mask, ENDS_ALIGNED),
        FLOAT,
    )
    # gradient of y = silu(dot(x, gate_weight, K)) * dot(x, up_weight, K)
    cast_d_y = conversions.round_to(d_y * words.silu(saved_dot_2), T, FLOAT)
    sigmoid_saved_dot_2 = words.sigmoid(saved_dot_2)
    mul_d_y = d_y * saved_dot * sigmoid_saved_dot_2 * (1.0 + saved_dot_2 * (1.0 - sigmoid_saved_dot_2))
    cast_d_y_2 = conversions.round_to(mul_d_y, T, FLOAT)
    whole = tiles.whole_vectors(slot, 0, rows_n_size, VECTOR)
    if or_has_d_x:
        tiles.store_peeled(cast_d_y_ptr + slot, cast_d_y, whole, rows_n_mask, at_edge)
    if or_has_d_x_2:
        tiles.store_peeled(cast_d_y_2_ptr + slot, cast_d_y_2, whole, rows_n_mask, at_edge)


@triton.jit
def gated_mlp_backward2_tiled(
    cast_d_y_ptr, up_weight_ptr, dot_cast_d_y_ptr, rows_size, rows_shape, rows_blocks, k_size,
    k_blocks, n_size, n_blocks, cast_d_y_strides_rows, cast_d_y_stride_n, up_weight_stride_k,
    up_weight_stride_n, dot_cast_d_y_strides_rows, dot_cast_d_y_stride_k, BLOCK_ROWS: tl.constexpr,
    BLOCK_K: tl.constexpr, BLOCK_N: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    k_step = program % k_blocks
    rows_step = program // k_blocks
    rows_step, k_step = tl.swizzle2d(rows_step, k_step, rows_blocks, k_blocks, 8)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
    k_mask = k < k_size

    dot_cast_d_y = tl.full([BLOCK_ROWS, BLOCK_K], 0, FLOAT)
    cast_d_y_rows = tiles.offset(rows, rows_shape, cast_d_y_strides_rows)
    for n_step in tl.range(n_blocks, num_stages=STAGES):
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        # gradient of y = silu(dot(x, gate_weight, K)) * dot(x, up_weight, K)
        cast_d_y_ptrs = cast_d_y_ptr + cast_d_y_rows[:, None] + (n * cast_d_y_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        cast_d_y_tile = tl.load(cast_d_y_ptrs, mask=mask, other=0.0)
        up_weight_ptrs = up_weight_ptr + (k * up_weight_stride_k)[:, None] + (n * up_weight_stride_n)[None, :]
        mask_2 = k_mask[:, None] & n_mask[None, :]
        up_weight_tile = tl.load(up_weight_ptrs, mask=mask_2, other=0.0)
        dot_cast_d_y = products.dot(cast_d_y_tile, tl.trans(up_weight_tile), dot_cast_d_y, TF32)

    dot_cast_d_y_rows = tiles.offset(rows, rows_shape, dot_cast_d_y_strides_rows)
    dot_cast_d_y_ptrs = dot_cast_d_y_ptr + dot_cast_d_y_rows[:, None] + (k * dot_cast_d_y_stride_k)[None, :]
    mask_3 = rows_mask[:, None] & k_mask[None, :]
    tiles.store(dot_cast_d_y_ptrs, dot_cast_d_y, mask=mask_3)


@triton.jit
def gated_mlp_backward2_split(
    cast_d_y_ptr, up_weight_ptr, dot_cast_d_y_parts_ptr, rows_size, rows_shape, rows_blocks, k_size,
    k_blocks, n_size, n_blocks, n_parts, cast_d_y_strides_rows, cast_d_y_stride_n,
    up_weight_stride_k, up_weight_stride_n, dot_cast_d_y_parts_strides_rows,
    dot_cast_d_y_parts_stride_k, dot_cast_d_y_parts_stride_n_piece, BLOCK_ROWS: tl.constexpr,
    BLOCK_K: tl.constexpr, BLOCK_N: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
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

    dot_cast_d_y = tl.full([BLOCK_ROWS, BLOCK_K], 0, FLOAT)
    cast_d_y_rows = tiles.offset(rows, rows_shape, cast_d_y_strides_rows)
    for n_step in tl.range(n_part, n_blocks, n_parts, num_stages=STAGES):
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        # gradient of y = silu(dot(x, gate_weight, K)) * dot(x, up_weight, K)
        cast_d_y_ptrs = cast_d_y_ptr + cast_d_y_rows[:, None] + (n * cast_d_y_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        cast_d_y_tile = tl.load(cast_d_y_ptrs, mask=mask, other=0.0)
        up_weight_ptrs = up_weight_ptr + (k * up_weight_stride_k)[:, None] + (n * up_weight_stride_n)[None, :]
        mask_2 = k_mask[:, None] & n_mask[None, :]
        up_weight_tile = tl.load(up_weight_ptrs, mask=mask_2, other=0.0)
        dot_cast_d_y = products.dot(cast_d_y_tile, tl.trans(up_weight_tile), dot_cast_d_y, TF32)

    dot_cast_d_y_parts_rows = tiles.offset(rows, rows_shape, dot_cast_d_y_parts_strides_rows)
    dot_cast_d_y_parts_ptrs = dot_cast_d_y_parts_ptr + n_part * dot_cast_d_y_parts_stride_n_piece + dot_cast_d_y_parts_rows[:, None] + (k * dot_cast_d_y_parts_stride_k)[None, :]
    mask_3 = rows_mask[:, None] & k_mask[None, :]
    tiles.store(dot_cast_d_y_parts_ptrs, dot_cast_d_y, mask=mask_3)


@triton.jit
def gated_mlp_backward2_split_finish(
    dot_cast_d_y_parts_ptr, dot_cast_d_y_ptr, n_piece_size, n_piece_blocks, rows_k_size,
    rows_k_shape, dot_cast_d_y_parts_stride_n_piece, dot_cast_d_y_parts_strides_rows_k,
    dot_cast_d_y_strides_rows_k, BLOCK_N_PIECE: tl.constexpr, BLOCK_ROWS_K: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_N_PIECE: tl.constexpr,
    WIDTH_N_PIECE: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_k_step = tl.program_id(0).to(INDEX)
    rows_k = rows_k_step * BLOCK_ROWS_K + tl.arange(0, BLOCK_ROWS_K)
    rows_k_mask = rows_k < rows_k_size

    dot_cast_d_y_parts_rows_k = tiles.offset(
        rows_k,
        rows_k_shape,
        dot_cast_d_y_parts_strides_rows_k,
    )
    dot_cast_d_y_parts_sum = tl.full([LANES_N_PIECE, BLOCK_ROWS_K], 0.0, FLOAT)
    for n_piece_step in tl.range(n_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n_piece = n_piece_step * BLOCK_N_PIECE + tl.arange(0, BLOCK_N_PIECE)
        n_piece_mask = n_piece < n_piece_size
        dot_cast_d_y_parts_ptrs = dot_cast_d_y_parts_ptr + (n_piece * dot_cast_d_y_parts_stride_n_piece)[:, None] + dot_cast_d_y_parts_rows_k[None, :]
        mask = n_piece_mask[:, None] & rows_k_mask[None, :]
        dot_cast_d_y_parts = conversions.widen(tl.load(dot_cast_d_y_parts_ptrs, mask=mask), FLOAT)
        # gradient of y = silu(dot(x, gate_weight, K)) * dot(x, up_weight, K)
        dot_cast_d_y_parts_sum = dot_cast_d_y_parts_sum + tiles.fold(tl.sum, tl.where(n_piece_mask[:, None], dot_cast_d_y_parts, 0.0), 0, LANES_N_PIECE, WIDTH_N_PIECE)
    dot_cast_d_y = tl.sum(dot_cast_d_y_parts_sum, 0)

    dot_cast_d_y_rows_k = tiles.offset(rows_k, rows_k_shape, dot_cast_d_y_strides_rows_k)
    dot_cast_d_y_ptrs = dot_cast_d_y_ptr + dot_cast_d_y_rows_k
    tiles.store(dot_cast_d_y_ptrs, dot_cast_d_y, mask=rows_k_mask)


@triton.jit
def gated_mlp_backward2_persistent(
    cast_d_y_ptr, up_weight_ptr, dot_cast_d_y_ptr, rows_size, rows_shape, rows_blocks, k_size,
    k_blocks, n_size, n_blocks, TILES, cast_d_y_strides_rows, cast_d_y_stride_n, up_weight_stride_k,
    up_weight_stride_n, dot_cast_d_y_strides_rows, dot_cast_d_y_stride_k, BLOCK_ROWS: tl.constexpr,
    BLOCK_K: tl.constexpr, BLOCK_N: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    cast_d_y_blocks = products.describe(
        cast_d_y_ptr,
        (rows_size, n_size),
        (cast_d_y_strides_rows[0], cast_d_y_stride_n),
        BLOCK_ROWS,
        BLOCK_N,
    )
    up_weight_blocks = products.describe(
        up_weight_ptr,
        (k_size, n_size),
        (up_weight_stride_k, up_weight_stride_n),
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

        dot_cast_d_y = tl.full([BLOCK_ROWS, BLOCK_K], 0, FLOAT)
        for n_step in tl.range(n_blocks, num_stages=STAGES):
            # gradient of y = silu(dot(x, gate_weight, K)) * dot(x, up_weight, K)
            cast_d_y_tile = products.load_block(
                cast_d_y_blocks,
                cast_d_y_stride_n,
                (rows_step * BLOCK_ROWS, n_step * BLOCK_N),
            )
            up_weight_tile = products.load_block(
                up_weight_blocks,
                up_weight_stride_n,
                (k_step * BLOCK_K, n_step * BLOCK_N),
            )
            dot_cast_d_y = products.dot(cast_d_y_tile, tl.trans(up_weight_tile), dot_cast_d_y, TF32)

        dot_cast_d_y_rows = tiles.offset(rows, rows_shape, dot_cast_d_y_strides_rows)
        dot_cast_d_y_ptrs = dot_cast_d_y_ptr + dot_cast_d_y_rows[:, None] + (k * dot_cast_d_y_stride_k)[None, :]
        mask = rows_mask[:, None] & k_mask[None, :]
        tiles.store(dot_cast_d_y_ptrs, dot_cast_d_y, mask=mask)


@triton.jit
def gated_mlp_backward3_tiled(
    cast_d_y_ptr, x_ptr, d_up_weight_ptr, n_size, n_blocks, k_size, k_blocks, rows_size, rows_shape,
    rows_blocks, cast_d_y_stride_n, cast_d_y_strides_rows, x_stride_k, x_strides_rows,
    d_up_weight_stride_n, d_up_weight_stride_k, BLOCK_N: tl.constexpr, BLOCK_K: tl.constexpr,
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

    d_up_weight = tl.full([BLOCK_N, BLOCK_K], 0, FLOAT)
    for rows_step in tl.range(rows_blocks, num_stages=STAGES):
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        # gradient of y = silu(dot(x, gate_weight, K)) * dot(x, up_weight, K)
        cast_d_y_rows = tiles.offset(rows, rows_shape, cast_d_y_strides_rows)
        cast_d_y_ptrs = cast_d_y_ptr + (n * cast_d_y_stride_n)[:, None] + cast_d_y_rows[None, :]
        mask = n_mask[:, None] & rows_mask[None, :]
        cast_d_y_tile = tl.load(cast_d_y_ptrs, mask=mask, other=0.0)
        x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
        x_ptrs = x_ptr + (k * x_stride_k)[:, None] + x_rows[None, :]
        mask_2 = k_mask[:, None] & rows_mask[None, :]
        x_tile = tl.load(x_ptrs, mask=mask_2, other=0.0)
        d_up_weight = products.dot(cast_d_y_tile, tl.trans(x_tile), d_up_weight, TF32)

    d_up_weight_ptrs = d_up_weight_ptr + (n * d_up_weight_stride_n)[:, None] + (k * d_up_weight_stride_k)[None, :]
    mask_3 = n_mask[:, None] & k_mask[None, :]
    tiles.store(d_up_weight_ptrs, d_up_weight, mask=mask_3)


@triton.jit
def gated_mlp_backward3_split(
    cast_d_y_ptr, x_ptr, d_up_weight_parts_ptr, n_size, n_blocks, k_size, k_blocks, rows_size,
    rows_shape, rows_blocks, rows_parts, cast_d_y_stride_n, cast_d_y_strides_rows, x_stride_k,
    x_strides_rows, d_up_weight_parts_stride_n, d_up_weight_parts_stride_k,
    d_up_weight_parts_stride_rows_piece, BLOCK_N: tl.constexpr, BLOCK_K: tl.constexpr,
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

    d_up_weight = tl.full([BLOCK_N, BLOCK_K], 0, FLOAT)
    for rows_step in tl.range(rows_part, rows_blocks, rows_parts, num_stages=STAGES):
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        # gradient of y = silu(dot(x, gate_weight, K)) * dot(x, up_weight, K)
        cast_d_y_rows = tiles.offset(rows, rows_shape, cast_d_y_strides_rows)
        cast_d_y_ptrs = cast_d_y_ptr + (n * cast_d_y_stride_n)[:, None] + cast_d_y_rows[None, :]
        mask = n_mask[:, None] & rows_mask[None, :]
        cast_d_y_tile = tl.load(cast_d_y_ptrs, mask=mask, other=0.0)
        x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
        x_ptrs = x_ptr + (k * x_stride_k)[:, None] + x_rows[None, :]
        mask_2 = k_mask[:, None] & rows_mask[None, :]
        x_tile = tl.load(x_ptrs, mask=mask_2, other=0.0)
        d_up_weight = products.dot(cast_d_y_tile, tl.trans(x_tile), d_up_weight, TF32)

    d_up_weight_parts_ptrs = d_up_weight_parts_ptr + rows_part * d_up_weight_parts_stride_rows_piece + (n * d_up_weight_parts_stride_n)[:, None] + (k * d_up_weight_parts_stride_k)[None, :]
    mask_3 = n_mask[:, None] & k_mask[None, :]
    tiles.store(d_up_weight_parts_ptrs, d_up_weight, mask=mask_3)


@triton.jit
def gated_mlp_backward3_split_finish(
    d_up_weight_parts_ptr, d_up_weight_ptr, rows_piece_size, rows_piece_blocks, n_k_size, n_k_shape,
    d_up_weight_parts_stride_rows_piece, d_up_weight_parts_strides_n_k, d_up_weight_strides_n_k,
    BLOCK_ROWS_PIECE: tl.constexpr, BLOCK_N_K: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_ROWS_PIECE: tl.constexpr, WIDTH_ROWS_PIECE: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    n_k_step = tl.program_id(0).to(INDEX)
    n_k = n_k_step * BLOCK_N_K + tl.arange(0, BLOCK_N_K)
    n_k_mask = n_k < n_k_size

    d_up_weight_parts_n_k = tiles.offset(n_k, n_k_shape, d_up_weight_parts_strides_n_k)
    d_up_weight_parts_sum = tl.full([LANES_ROWS_PIECE, BLOCK_N_K], 0.0, FLOAT)
    for rows_piece_step in tl.range(rows_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows_piece = rows_piece_step * BLOCK_ROWS_PIECE + tl.arange(0, BLOCK_ROWS_PIECE)
        rows_piece_mask = rows_piece < rows_piece_size
        d_up_weight_parts_ptrs = d_up_weight_parts_ptr + (rows_piece * d_up_weight_parts_stride_rows_piece)[:, None] + d_up_weight_parts_n_k[None, :]
        mask = rows_piece_mask[:, None] & n_k_mask[None, :]
        d_up_weight_parts = conversions.widen(tl.load(d_up_weight_parts_ptrs, mask=mask), FLOAT)
        # gradient of y = silu(dot(x, gate_weight, K)) * dot(x, up_weight, K)
        d_up_weight_parts_sum = d_up_weight_parts_sum + tiles.fold(tl.sum, tl.where(rows_piece_mask[:, None], d_up_weight_parts, 0.0), 0, LANES_ROWS_PIECE, WIDTH_ROWS_PIECE)
    d_up_weight = tl.sum(d_up_weight_parts_sum, 0)

    d_up_weight_n_k = tiles.offset(n_k, n_k_shape, d_up_weight_strides_n_k)
    tiles.store(d_up_weight_ptr + d_up_weight_n_k, d_up_weight, mask=n_k_mask)


@triton.jit
def gated_mlp_backward3_persistent(
    cast_d_y_ptr, x_ptr, d_up_weight_ptr, n_size, n_blocks, k_size, k_blocks, rows_size, rows_shape,
    rows_blocks, TILES, cast_d_y_stride_n, cast_d_y_strides_rows, x_stride_k, x_strides_rows,
    d_up_weight_stride_n, d_up_weight_stride_k, BLOCK_N: tl.constexpr, BLOCK_K: tl.constexpr,
    BLOCK_ROWS: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    cast_d_y_blocks = products.describe(
        cast_d_y_ptr,
        (n_size, rows_size),
        (cast_d_y_stride_n, cast_d_y_strides_rows[0]),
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

        d_up_weight = tl.full([BLOCK_N, BLOCK_K], 0, FLOAT)
        for rows_step in tl.range(rows_blocks, num_stages=STAGES):
            # gradient of y = silu(dot(x, gate_weight, K)) * dot(x, up_weight, K)
            cast_d_y_tile = products.load_block(
                cast_d_y_blocks,
                cast_d_y_strides_rows[0],
                (n_step * BLOCK_N, rows_step * BLOCK_ROWS),
            )
            x_tile = products.load_block(
                x_blocks,
                x_strides_rows[0],
                (k_step * BLOCK_K, rows_step * BLOCK_ROWS),
            )
            d_up_weight = products.dot(cast_d_y_tile, tl.trans(x_tile), d_up_weight, TF32)

        d_up_weight_ptrs = d_up_weight_ptr + (n * d_up_weight_stride_n)[:, None] + (k * d_up_weight_stride_k)[None, :]
        mask = n_mask[:, None] & k_mask[None, :]
        tiles.store(d_up_weight_ptrs, d_up_weight, mask=mask)


@triton.jit
def gated_mlp_backward4_tiled(
    cast_d_y_2_ptr, gate_weight_ptr, dot_cast_d_y_ptr, d_x_ptr, rows_size, rows_shape, rows_blocks,
    k_size, k_blocks, n_size, n_blocks, cast_d_y_2_strides_rows, cast_d_y_2_stride_n,
    gate_weight_stride_k, gate_weight_stride_n, dot_cast_d_y_strides_rows, dot_cast_d_y_stride_k,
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

    dot_cast_d_y_2 = tl.full([BLOCK_ROWS, BLOCK_K], 0, FLOAT)
    cast_d_y_2_rows = tiles.offset(rows, rows_shape, cast_d_y_2_strides_rows)
    for n_step in tl.range(n_blocks, num_stages=STAGES):
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        # gradient of y = silu(dot(x, gate_weight, K)) * dot(x, up_weight, K)
        cast_d_y_2_ptrs = cast_d_y_2_ptr + cast_d_y_2_rows[:, None] + (n * cast_d_y_2_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        cast_d_y_2_tile = tl.load(cast_d_y_2_ptrs, mask=mask, other=0.0)
        gate_weight_ptrs = gate_weight_ptr + (k * gate_weight_stride_k)[:, None] + (n * gate_weight_stride_n)[None, :]
        mask_2 = k_mask[:, None] & n_mask[None, :]
        gate_weight_tile = tl.load(gate_weight_ptrs, mask=mask_2, other=0.0)
        dot_cast_d_y_2 = products.dot(
            cast_d_y_2_tile,
            tl.trans(gate_weight_tile),
            dot_cast_d_y_2,
            TF32,
        )

    dot_cast_d_y_rows = tiles.offset(rows, rows_shape, dot_cast_d_y_strides_rows)
    dot_cast_d_y_ptrs = dot_cast_d_y_ptr + dot_cast_d_y_rows[:, None] + (k * dot_cast_d_y_stride_k)[None, :]
    mask_3 = rows_mask[:, None] & k_mask[None, :]
    dot_cast_d_y = conversions.widen(tl.load(dot_cast_d_y_ptrs, mask=mask_3), FLOAT)
    # gradient of y = silu(dot(x, gate_weight, K)) * dot(x, up_weight, K)
    d_x = dot_cast_d_y + dot_cast_d_y_2
    d_x_rows = tiles.offset(rows, rows_shape, d_x_strides_rows)
    d_x_ptrs = d_x_ptr + d_x_rows[:, None] + (k * d_x_stride_k)[None, :]
    tiles.store(d_x_ptrs, d_x, mask=mask_3)


@triton.jit
def gated_mlp_backward4_split(
    cast_d_y_2_ptr, gate_weight_ptr, dot_cast_d_y_2_parts_ptr, rows_size, rows_shape, rows_blocks,
    k_size, k_blocks, n_size, n_blocks, n_parts, cast_d_y_2_strides_rows, cast_d_y_2_stride_n,
    gate_weight_stride_k, gate_weight_stride_n, dot_cast_d_y_2_parts_strides_rows,
    dot_cast_d_y_2_parts_stride_k, dot_cast_d_y_2_parts_stride_n_piece_2, BLOCK_ROWS: tl.constexpr,
    BLOCK_K: tl.constexpr, BLOCK_N: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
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

    dot_cast_d_y_2 = tl.full([BLOCK_ROWS, BLOCK_K], 0, FLOAT)
    cast_d_y_2_rows = tiles.offset(rows, rows_shape, cast_d_y_2_strides_rows)
    for n_step in tl.range(n_part, n_blocks, n_parts, num_stages=STAGES):
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        # gradient of y = silu(dot(x, gate_weight, K)) * dot(x, up_weight, K)
        cast_d_y_2_ptrs = cast_d_y_2_ptr + cast_d_y_2_rows[:, None] + (n * cast_d_y_2_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        cast_d_y_2_tile = tl.load(cast_d_y_2_ptrs, mask=mask, other=0.0)
        gate_weight_ptrs = gate_weight_ptr + (k * gate_weight_stride_k)[:, None] + (n * gate_weight_stride_n)[None, :]
        mask_2 = k_mask[:, None] & n_mask[None, :]
        gate_weight_tile = tl.load(gate_weight_ptrs, mask=mask_2, other=0.0)
        dot_cast_d_y_2 = products.dot(
            cast_d_y_2_tile,
            tl.trans(gate_weight_tile),
            dot_cast_d_y_2,
            TF32,
        )

    dot_cast_d_y_2_parts_rows = tiles.offset(rows, rows_shape, dot_cast_d_y_2_parts_strides_rows)
    dot_cast_d_y_2_parts_ptrs = dot_cast_d_y_2_parts_ptr + n_part * dot_cast_d_y_2_parts_stride_n_piece_2 + dot_cast_d_y_2_parts_rows[:, None] + (k * dot_cast_d_y_2_parts_stride_k)[None, :]
    mask_3 = rows_mask[:, None] & k_mask[None, :]
    tiles.store(dot_cast_d_y_2_parts_ptrs, dot_cast_d_y_2, mask=mask_3)


@triton.jit
def gated_mlp_backward4_split_finish(
    dot_cast_d_y_2_parts_ptr, dot_cast_d_y_ptr, d_x_ptr, n_piece_2_size, n_piece_2_blocks,
    rows_k_size, rows_k_shape, dot_cast_d_y_2_parts_stride_n_piece_2,
    dot_cast_d_y_2_parts_strides_rows_k, dot_cast_d_y_strides_rows_k, d_x_strides_rows_k,
    BLOCK_N_PIECE_2: tl.constexpr, BLOCK_ROWS_K: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_N_PIECE_2: tl.constexpr, WIDTH_N_PIECE_2: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_k_step = tl.program_id(0).to(INDEX)
    rows_k = rows_k_step * BLOCK_ROWS_K + tl.arange(0, BLOCK_ROWS_K)
    rows_k_mask = rows_k < rows_k_size

    dot_cast_d_y_2_parts_rows_k = tiles.offset(
        rows_k,
        rows_k_shape,
        dot_cast_d_y_2_parts_strides_rows_k,
    )
    dot_cast_d_y_2_parts_sum = tl.full([LANES_N_PIECE_2, BLOCK_ROWS_K], 0.0, FLOAT)
    for n_piece_2_step in tl.range(n_piece_2_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n_piece_2 = n_piece_2_step * BLOCK_N_PIECE_2 + tl.arange(0, BLOCK_N_PIECE_2)
        n_piece_2_mask = n_piece_2 < n_piece_2_size
        dot_cast_d_y_2_parts_ptrs = dot_cast_d_y_2_parts_ptr + (n_piece_2 * dot_cast_d_y_2_parts_stride_n_piece_2)[:, None] + dot_cast_d_y_2_parts_rows_k[None, :]
        mask = n_piece_2_mask[:, None] & rows_k_mask[None, :]
        dot_cast_d_y_2_parts = conversions.widen(
            tl.load(dot_cast_d_y_2_parts_ptrs, mask=mask),
            FLOAT,
        )
        # gradient of y = silu(dot(x, gate_weight, K)) * dot(x, up_weight, K)
        dot_cast_d_y_2_parts_sum = dot_cast_d_y_2_parts_sum + tiles.fold(tl.sum, tl.where(n_piece_2_mask[:, None], dot_cast_d_y_2_parts, 0.0), 0, LANES_N_PIECE_2, WIDTH_N_PIECE_2)
    dot_cast_d_y_2 = tl.sum(dot_cast_d_y_2_parts_sum, 0)

    dot_cast_d_y_rows_k = tiles.offset(rows_k, rows_k_shape, dot_cast_d_y_strides_rows_k)
    dot_cast_d_y_ptrs = dot_cast_d_y_ptr + dot_cast_d_y_rows_k
    dot_cast_d_y = conversions.widen(tl.load(dot_cast_d_y_ptrs, mask=rows_k_mask), FLOAT)
    # gradient of y = silu(dot(x, gate_weight, K)) * dot(x, up_weight, K)
    d_x = dot_cast_d_y + dot_cast_d_y_2
    d_x_rows_k = tiles.offset(rows_k, rows_k_shape, d_x_strides_rows_k)
    tiles.store(d_x_ptr + d_x_rows_k, d_x, mask=rows_k_mask)


@triton.jit
def gated_mlp_backward4_persistent(
    cast_d_y_2_ptr, gate_weight_ptr, dot_cast_d_y_ptr, d_x_ptr, rows_size, rows_shape, rows_blocks,
    k_size, k_blocks, n_size, n_blocks, TILES, cast_d_y_2_strides_rows, cast_d_y_2_stride_n,
    gate_weight_stride_k, gate_weight_stride_n, dot_cast_d_y_strides_rows, dot_cast_d_y_stride_k,
    d_x_strides_rows, d_x_stride_k, BLOCK_ROWS: tl.constexpr, BLOCK_K: tl.constexpr,
    BLOCK_N: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    cast_d_y_2_blocks = products.describe(
        cast_d_y_2_ptr,
        (rows_size, n_size),
        (cast_d_y_2_strides_rows[0], cast_d_y_2_stride_n),
        BLOCK_ROWS,
        BLOCK_N,
    )
    gate_weight_blocks = products.describe(
        gate_weight_ptr,
        (k_size, n_size),
        (gate_weight_stride_k, gate_weight_stride_n),
        BLOCK_K,
        BLOCK_N,
    )
    for program in tl.range(tl.program_id(0), TILES, tl.num_programs(0)):
        k_step = program % k_blocks
        rows_step = program // k_blocks
        rows_step, k_step = tl.swizzle2d(rows_step, k_step, rows_blocks, k_blocks, 8)
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size

        dot_cast_d_y_2 = tl.full([BLOCK_ROWS, BLOCK_K], 0, FLOAT)
        for n_step in tl.range(n_blocks, num_stages=STAGES):
            # gradient of y = silu(dot(x, gate_weight, K)) * dot(x, up_weight, K)
            cast_d_y_2_tile = products.load_block(
                cast_d_y_2_blocks,
                cast_d_y_2_stride_n,
                (rows_step * BLOCK_ROWS, n_step * BLOCK_N),
            )
            gate_weight_tile = products.load_block(
                gate_weight_blocks,
                gate_weight_stride_n,
                (k_step * BLOCK_K, n_step * BLOCK_N),
            )
            dot_cast_d_y_2 = products.dot(
                cast_d_y_2_tile,
                tl.trans(gate_weight_tile),
                dot_cast_d_y_2,
                TF32,
            )

        dot_cast_d_y_rows = tiles.offset(rows, rows_shape, dot_cast_d_y_strides_rows)
        dot_cast_d_y_ptrs = dot_cast_d_y_ptr + dot_cast_d_y_rows[:, None] + (k * dot_cast_d_y_stride_k)[None, :]
        mask = rows_mask[:, None] & k_mask[None, :]
        dot_cast_d_y = conversions.widen(tl.load(dot_cast_d_y_ptrs, mask=mask), FLOAT)
        # gradient of y = silu(dot(x, gate_weight, K)) * dot(x, up_weight, K)
        d_x = dot_cast_d_y + dot_cast_d_y_2
        d_x_rows = tiles.offset(rows, rows_shape, d_x_strides_rows)
        d_x_ptrs = d_x_ptr + d_x_rows[:, None] + (k * d_x_stride_k)[None, :]
        tiles.store(d_x_ptrs, d_x, mask=mask)


@triton.jit
def gated_mlp_backward4_unfused_finish(
    dot_cast_d_y_ptr, dot_cast_d_y_2_ptr, d_x_ptr, rows_k_size, rows_k_shape,
    dot_cast_d_y_strides_rows_k, dot_cast_d_y_2_strides_rows_k, d_x_strides_rows_k,
    BLOCK_ROWS_K: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_k_step = tl.program_id(0).to(INDEX)
    rows_k = rows_k_step * BLOCK_ROWS_K + tl.arange(0, BLOCK_ROWS_K)
    rows_k_mask = rows_k < rows_k_size

    dot_cast_d_y_rows_k = tiles.offset(rows_k, rows_k_shape, dot_cast_d_y_strides_rows_k)
    dot_cast_d_y_ptrs = dot_cast_d_y_ptr + dot_cast_d_y_rows_k
    dot_cast_d_y = conversions.widen(tl.load(dot_cast_d_y_ptrs, mask=rows_k_mask), FLOAT)
    dot_cast_d_y_2_rows_k = tiles.offset(rows_k, rows_k_shape, dot_cast_d_y_2_strides_rows_k)
    dot_cast_d_y_2_ptrs = dot_cast_d_y_2_ptr + dot_cast_d_y_2_rows_k
    dot_cast_d_y_2 = conversions.widen(tl.load(dot_cast_d_y_2_ptrs, mask=rows_k_mask), FLOAT)
    # gradient of y = silu(dot(x, gate_weight, K)) * dot(x, up_weight, K)
    d_x = dot_cast_d_y + dot_cast_d_y_2
    d_x_rows_k = tiles.offset(rows_k, rows_k_shape, d_x_strides_rows_k)
    tiles.store(d_x_ptr + d_x_rows_k, d_x, mask=rows_k_mask)


@triton.jit
def gated_mlp_backward5_tiled(
    cast_d_y_2_ptr, x_ptr, d_gate_weight_ptr, n_size, n_blocks, k_size, k_blocks, rows_size,
    rows_shape, rows_blocks, cast_d_y_2_stride_n, cast_d_y_2_strides_rows, x_stride_k,
    x_strides_rows, d_gate_weight_stride_n, d_gate_weight_stride_k, BLOCK_N: tl.constexpr,
    BLOCK_K: tl.constexpr, BLOCK_ROWS: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    k_step = program % k_blocks
    n_step = program // k_blocks
    n_step, k_step = tl.swizzle2d(n_step, k_step, n_blocks, k_blocks, 8)
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size
    k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
    k_mask = k < k_size

    d_gate_weight = tl.full([BLOCK_N, BLOCK_K], 0, FLOAT)
    for rows_step in tl.range(rows_blocks, num_stages=STAGES):
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        # gradient of y = silu(dot(x, gate_weight, K)) * dot(x, up_weight, K)
        cast_d_y_2_rows = tiles.offset(rows, rows_shape, cast_d_y_2_strides_rows)
        cast_d_y_2_ptrs = cast_d_y_2_ptr + (n * cast_d_y_2_stride_n)[:, None] + cast_d_y_2_rows[None, :]
        mask = n_mask[:, None] & rows_mask[None, :]
        cast_d_y_2_tile = tl.load(cast_d_y_2_ptrs, mask=mask, other=0.0)
        x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
        x_ptrs = x_ptr + (k * x_stride_k)[:, None] + x_rows[None, :]
        mask_2 = k_mask[:, None] & rows_mask[None, :]
        x_tile = tl.load(x_ptrs, mask=mask_2, other=0.0)
        d_gate_weight = products.dot(cast_d_y_2_tile, tl.trans(x_tile), d_gate_weight, TF32)

    d_gate_weight_ptrs = d_gate_weight_ptr + (n * d_gate_weight_stride_n)[:, None] + (k * d_gate_weight_stride_k)[None, :]
    mask_3 = n_mask[:, None] & k_mask[None, :]
    tiles.store(d_gate_weight_ptrs, d_gate_weight, mask=mask_3)


@triton.jit
def gated_mlp_backward5_split(
    cast_d_y_2_ptr, x_ptr, d_gate_weight_parts_ptr, n_size, n_blocks, k_size, k_blocks, rows_size,
    rows_shape, rows_blocks, rows_parts, cast_d_y_2_stride_n, cast_d_y_2_strides_rows, x_stride_k,
    x_strides_rows, d_gate_weight_parts_stride_n, d_gate_weight_parts_stride_k,
    d_gate_weight_parts_stride_rows_piece_2, BLOCK_N: tl.constexpr, BLOCK_K: tl.constexpr,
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

    d_gate_weight = tl.full([BLOCK_N, BLOCK_K], 0, FLOAT)
    for rows_step in tl.range(rows_part, rows_blocks, rows_parts, num_stages=STAGES):
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        # gradient of y = silu(dot(x, gate_weight, K)) * dot(x, up_weight, K)
        cast_d_y_2_rows = tiles.offset(rows, rows_shape, cast_d_y_2_strides_rows)
        cast_d_y_2_ptrs = cast_d_y_2_ptr + (n * cast_d_y_2_stride_n)[:, None] + cast_d_y_2_rows[None, :]
        mask = n_mask[:, None] & rows_mask[None, :]
        cast_d_y_2_tile = tl.load(cast_d_y_2_ptrs, mask=mask, other=0.0)
        x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
        x_ptrs = x_ptr + (k * x_stride_k)[:, None] + x_rows[None, :]
        mask_2 = k_mask[:, None] & rows_mask[None, :]
        x_tile = tl.load(x_ptrs, mask=mask_2, other=0.0)
        d_gate_weight = products.dot(cast_d_y_2_tile, tl.trans(x_tile), d_gate_weight, TF32)

    d_gate_weight_parts_ptrs = d_gate_weight_parts_ptr + rows_part * d_gate_weight_parts_stride_rows_piece_2 + (n * d_gate_weight_parts_stride_n)[:, None] + (k * d_gate_weight_parts_stride_k)[None, :]
    mask_3 = n_mask[:, None] & k_mask[None, :]
    tiles.store(d_gate_weight_parts_ptrs, d_gate_weight, mask=mask_3)


@triton.jit
def gated_mlp_backward5_split_finish(
    d_gate_weight_parts_ptr, d_gate_weight_ptr, rows_piece_2_size, rows_piece_2_blocks, n_k_size,
    n_k_shape, d_gate_weight_parts_stride_rows_piece_2, d_gate_weight_parts_strides_n_k,
    d_gate_weight_strides_n_k, BLOCK_ROWS_PIECE_2: tl.constexpr, BLOCK_N_K: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_ROWS_PIECE_2: tl.constexpr,
    WIDTH_ROWS_PIECE_2: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    n_k_step = tl.program_id(0).to(INDEX)
    n_k = n_k_step * BLOCK_N_K + tl.arange(0, BLOCK_N_K)
    n_k_mask = n_k < n_k_size

    d_gate_weight_parts_n_k = tiles.offset(n_k, n_k_shape, d_gate_weight_parts_strides_n_k)
    d_gate_weight_parts_sum = tl.full([LANES_ROWS_PIECE_2, BLOCK_N_K], 0.0, FLOAT)
    for rows_piece_2_step in tl.range(rows_piece_2_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rows_piece_2 = rows_piece_2_step * BLOCK_ROWS_PIECE_2 + tl.arange(0, BLOCK_ROWS_PIECE_2)
        rows_piece_2_mask = rows_piece_2 < rows_piece_2_size
        d_gate_weight_parts_ptrs = d_gate_weight_parts_ptr + (rows_piece_2 * d_gate_weight_parts_stride_rows_piece_2)[:, None] + d_gate_weight_parts_n_k[None, :]
        mask = rows_piece_2_mask[:, None] & n_k_mask[None, :]
        d_gate_weight_parts = conversions.widen(tl.load(d_gate_weight_parts_ptrs, mask=mask), FLOAT)
        # gradient of y = silu(dot(x, gate_weight, K)) * dot(x, up_weight, K)
        d_gate_weight_parts_sum = d_gate_weight_parts_sum + tiles.fold(tl.sum, tl.where(rows_piece_2_mask[:, None], d_gate_weight_parts, 0.0), 0, LANES_ROWS_PIECE_2, WIDTH_ROWS_PIECE_2)
    d_gate_weight = tl.sum(d_gate_weight_parts_sum, 0)

    d_gate_weight_n_k = tiles.offset(n_k, n_k_shape, d_gate_weight_strides_n_k)
    d_gate_weight_ptrs = d_gate_weight_ptr + d_gate_weight_n_k
    tiles.store(d_gate_weight_ptrs, d_gate_weight, mask=n_k_mask)


@triton.jit
def gated_mlp_backward5_persistent(
    cast_d_y_2_ptr, x_ptr, d_gate_weight_ptr, n_size, n_blocks, k_size, k_blocks, rows_size,
    rows_shape, rows_blocks, TILES, cast_d_y_2_stride_n, cast_d_y_2_strides_rows, x_stride_k,
    x_strides_rows, d_gate_weight_stride_n, d_gate_weight_stride_k, BLOCK_N: tl.constexpr,
    BLOCK_K: tl.constexpr, BLOCK_ROWS: tl.constexpr, STAGES: tl.constexpr, TF32: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    cast_d_y_2_blocks = products.describe(
        cast_d_y_2_ptr,
        (n_size, rows_size),
        (cast_d_y_2_stride_n, cast_d_y_2_strides_rows[0]),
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

        d_gate_weight = tl.full([BLOCK_N, BLOCK_K], 0, FLOAT)
        for rows_step in tl.range(rows_blocks, num_stages=STAGES):
            # gradient of y = silu(dot(x, gate_weight, K)) * dot(x, up_weight, K)
            cast_d_y_2_tile = products.load_block(
                cast_d_y_2_blocks,
                cast_d_y_2_strides_rows[0],
                (n_step * BLOCK_N, rows_step * BLOCK_ROWS),
            )
            x_tile = products.load_block(
                x_blocks,
                x_strides_rows[0],
                (k_step * BLOCK_K, rows_step * BLOCK_ROWS),
            )
            d_gate_weight = products.dot(cast_d_y_2_tile, tl.trans(x_tile), d_gate_weight, TF32)

        d_gate_weight_ptrs = d_gate_weight_ptr + (n * d_gate_weight_stride_n)[:, None] + (k * d_gate_weight_stride_k)[None, :]
        mask = n_mask[:, None] & k_mask[None, :]
        tiles.store(d_gate_weight_ptrs, d_gate_weight, mask=mask)
