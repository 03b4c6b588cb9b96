"""The kernels of scaled_mm. Written by opspec: change the spec, not this file.

Kernels whose names differ only in the schedule compute the same values. Each call runs one of them.
"""

import triton
import triton.language as tl

from .. import _conversions as conversions
from .. import _products as products
from .. import _tiles as tiles


@triton.jit
def scaled_mm_forward_tiled(
    x_ptr, weight_ptr, x_scale_ptr, weight_scale_ptr, y_ptr, rows_size, rows_shape, rows_blocks,
    n_size, n_blocks, k_size, k_blocks, x_strides_rows, x_stride_k, weight_stride_n,
    weight_stride_k, x_scale_strides_rows, weight_scale_stride_n, y_strides_rows, y_stride_n,
    BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr, BLOCK_K: tl.constexpr, STAGES: tl.constexpr,
    TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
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
    for k_step in tl.range(k_blocks, num_stages=STAGES):
        k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size
        # y = detach(dot(x, weight, K) * x_scale * weight_scale)
        x_ptrs = x_ptr + x_rows[:, None] + (k * x_stride_k)[None, :]
        mask = rows_mask[:, None] & k_mask[None, :]
        x_tile = tl.load(x_ptrs, mask=mask, other=0.0)
        weight_ptrs = weight_ptr + (n * weight_stride_n)[:, None] + (k * weight_stride_k)[None, :]
        mask_2 = n_mask[:, None] & k_mask[None, :]
        weight_tile = tl.load(weight_ptrs, mask=mask_2, other=0.0)
        dot_x = products.dot(x_tile, tl.trans(weight_tile), dot_x, TF32)

    x_scale_rows = tiles.offset(rows, rows_shape, x_scale_strides_rows)
    x_scale = conversions.widen(tl.load(x_scale_ptr + x_scale_rows, mask=rows_mask), FLOAT)
    weight_scale_ptrs = weight_scale_ptr + n * weight_scale_stride_n
    weight_scale = conversions.widen(tl.load(weight_scale_ptrs, mask=n_mask), FLOAT)
    # y = detach(dot(x, weight, K) * x_scale * weight_scale)
    y = dot_x * x_scale[:, None] * weight_scale[None, :]
    y_rows = tiles.offset(rows, rows_shape, y_strides_rows)
    y_ptrs = y_ptr + y_rows[:, None] + (n * y_stride_n)[None, :]
    mask_3 = rows_mask[:, None] & n_mask[None, :]
    tiles.store(y_ptrs, y, mask=mask_3)


@triton.jit
def scaled_mm_forward_split(
    x_ptr, weight_ptr, dot_x_parts_ptr, rows_size, rows_shape, rows_blocks, n_size, n_blocks,
    k_size, k_blocks, k_parts, x_strides_rows, x_stride_k, weight_stride_n, weight_stride_k,
    dot_x_parts_strides_rows, dot_x_parts_stride_n, dot_x_parts_stride_k_piece,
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
    for k_step in tl.range(k_part, k_blocks, k_parts, num_stages=STAGES):
        k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size
        # y = detach(dot(x, weight, K) * x_scale * weight_scale)
        x_ptrs = x_ptr + x_rows[:, None] + (k * x_stride_k)[None, :]
        mask = rows_mask[:, None] & k_mask[None, :]
        x_tile = tl.load(x_ptrs, mask=mask, other=0.0)
        weight_ptrs = weight_ptr + (n * weight_stride_n)[:, None] + (k * weight_stride_k)[None, :]
        mask_2 = n_mask[:, None] & k_mask[None, :]
        weight_tile = tl.load(weight_ptrs, mask=mask_2, other=0.0)
        dot_x = products.dot(x_tile, tl.trans(weight_tile), dot_x, TF32)

    dot_x_parts_rows = tiles.offset(rows, rows_shape, dot_x_parts_strides_rows)
    dot_x_parts_ptrs = dot_x_parts_ptr + k_part * dot_x_parts_stride_k_piece + dot_x_parts_rows[:, None] + (n * dot_x_parts_stride_n)[None, :]
    mask_3 = rows_mask[:, None] & n_mask[None, :]
    tiles.store(dot_x_parts_ptrs, dot_x, mask=mask_3)


@triton.jit
def scaled_mm_forward_split_finish(
    dot_x_parts_ptr, x_scale_ptr, weight_scale_ptr, y_ptr, k_piece_size, k_piece_blocks, rows_size,
    rows_shape, n_size, n_blocks, dot_x_parts_stride_k_piece, dot_x_parts_strides_rows,
    dot_x_parts_stride_n, x_scale_strides_rows, weight_scale_stride_n, y_strides_rows, y_stride_n,
    BLOCK_K_PIECE: tl.constexpr, BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_K_PIECE: tl.constexpr,
    WIDTH_K_PIECE: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_step = program % n_blocks
    rows_step = program // n_blocks
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size

    dot_x_parts_rows = tiles.offset(rows, rows_shape, dot_x_parts_strides_rows)
    dot_x_parts_sum = tl.full([LANES_K_PIECE, BLOCK_ROWS, BLOCK_N], 0.0, FLOAT)
    for k_piece_step in tl.range(k_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        k_piece = k_piece_step * BLOCK_K_PIECE + tl.arange(0, BLOCK_K_PIECE)
        k_piece_mask = k_piece < k_piece_size
        dot_x_parts_ptrs = dot_x_parts_ptr + (k_piece * dot_x_parts_stride_k_piece)[:, None, None] + dot_x_parts_rows[None, :, None] + (n * dot_x_parts_stride_n)[None, None, :]
        mask = k_piece_mask[:, None, None] & rows_mask[None, :, None] & n_mask[None, None, :]
        dot_x_parts = conversions.widen(tl.load(dot_x_parts_ptrs, mask=mask), FLOAT)
        # y = detach(dot(x, weight, K) * x_scale * weight_scale)
        dot_x_parts_sum = dot_x_parts_sum + tiles.fold(tl.sum, tl.where(k_piece_mask[:, None, None], dot_x_parts, 0.0), 0, LANES_K_PIECE, WIDTH_K_PIECE)
    dot_x = tl.sum(dot_x_parts_sum, 0)

    x_scale_rows = tiles.offset(rows, rows_shape, x_scale_strides_rows)
    x_scale = conversions.widen(tl.load(x_scale_ptr + x_scale_rows, mask=rows_mask), FLOAT)
    weight_scale_ptrs = weight_scale_ptr + n * weight_scale_stride_n
    weight_scale = conversions.widen(tl.load(weight_scale_ptrs, mask=n_mask), FLOAT)
    # y = detach(dot(x, weight, K) * x_scale * weight_scale)
    y = dot_x * x_scale[:, None] * weight_scale[None, :]
    y_rows = tiles.offset(rows, rows_shape, y_strides_rows)
    y_ptrs = y_ptr + y_rows[:, None] + (n * y_stride_n)[None, :]
    mask_2 = rows_mask[:, None] & n_mask[None, :]
    tiles.store(y_ptrs, y, mask=mask_2)


@triton.jit
def scaled_mm_forward_persistent(
    x_ptr, weight_ptr, x_scale_ptr, weight_scale_ptr, y_ptr, rows_size, rows_shape, rows_blocks,
    n_size, n_blocks, k_size, k_blocks, TILES, x_strides_rows, x_stride_k, weight_stride_n,
    weight_stride_k, x_scale_strides_rows, weight_scale_stride_n, y_strides_rows, y_stride_n,
    BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr, BLOCK_K: tl.constexpr, STAGES: tl.constexpr,
    TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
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
    for program in tl.range(tl.program_id(0), TILES, tl.num_programs(0)):
        n_step = program % n_blocks
        rows_step = program // n_blocks
        rows_step, n_step = tl.swizzle2d(rows_step, n_step, rows_blocks, n_blocks, 8)
        rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
        rows_mask = rows < rows_size
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size

        dot_x = tl.full([BLOCK_ROWS, BLOCK_N], 0, FLOAT)
        for k_step in tl.range(k_blocks, num_stages=STAGES):
            # y = detach(dot(x, weight, K) * x_scale * weight_scale)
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
            dot_x = products.dot(x_tile, tl.trans(weight_tile), dot_x, TF32)

        x_scale_rows = tiles.offset(rows, rows_shape, x_scale_strides_rows)
        x_scale = conversions.widen(tl.load(x_scale_ptr + x_scale_rows, mask=rows_mask), FLOAT)
        weight_scale_ptrs = weight_scale_ptr + n * weight_scale_stride_n
        weight_scale = conversions.widen(tl.load(weight_scale_ptrs, mask=n_mask), FLOAT)
        # y = detach(dot(x, weight, K) * x_scale * weight_scale)
        y = dot_x * x_scale[:, None] * weight_scale[None, :]
        y_rows = tiles.offset(rows, rows_shape, y_strides_rows)
        y_ptrs = y_ptr + y_rows[:, None] + (n * y_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        tiles.store(y_ptrs, y, mask=mask)
