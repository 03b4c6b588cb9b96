"""The kernels of quantize_fp8. Written by opspec: change the spec, not this file.

Kernels whose names differ only in the schedule compute the same values. Each call runs one of them.
"""

import triton
import triton.language as tl

from .. import _conversions as conversions
from .. import _tiles as tiles
from .. import _words as words


@triton.jit
def quantize_fp8_forward_resident(
    x_ptr, q_ptr, scale_ptr, rows_size, rows_shape, n_size, x_strides_rows, x_stride_n,
    q_strides_rows, q_stride_n, scale_strides_rows, BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr,
    LIMIT_N: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_step = tl.program_id(0).to(INDEX)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    n = tl.arange(0, BLOCK_N)
    n_mask = (n < n_size) & (n < LIMIT_N)

    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    x_ptrs = x_ptr + x_rows[:, None] + (n * x_stride_n)[None, :]
    mask = rows_mask[:, None] & n_mask[None, :]
    x = conversions.widen(tl.load(x_ptrs, mask=mask), FLOAT)
    # scale = maximum(max(abs(values), N), 1e-12) / 448
    max_x = words.max_along(tl.where(n_mask[None, :], tl.abs(x), float("-inf")), 1)
    scale = words.exact_div(words.maximum(max_x, 1e-12), 448.0)
    # q = values / scale
    q = words.exact_div(x, scale[:, None])
    q_rows = tiles.offset(rows, rows_shape, q_strides_rows)
    q_ptrs = q_ptr + q_rows[:, None] + (n * q_stride_n)[None, :]
    tiles.store(q_ptrs, q, mask=mask)
    scale_rows = tiles.offset(rows, rows_shape, scale_strides_rows)
    tiles.store(scale_ptr + scale_rows, scale, mask=rows_mask)


@triton.jit
def quantize_fp8_forward_looped(
    x_ptr, q_ptr, scale_ptr, rows_size, rows_shape, n_size, n_blocks, x_strides_rows, x_stride_n,
    q_strides_rows, q_stride_n, scale_strides_rows, BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_N: tl.constexpr, WIDTH_N: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_step = tl.program_id(0).to(INDEX)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    abs_x_max = tl.full([BLOCK_ROWS, LANES_N], float("-inf"), FLOAT)
    for n_step in tl.range(n_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        x_ptrs = x_ptr + x_rows[:, None] + (n * x_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask, eviction_policy="evict_last"), FLOAT)
        # scale = maximum(max(abs(values), N), 1e-12) / 448
        abs_x_max = words.maximum(
            abs_x_max,
            tiles.fold(words.max_along, tl.where(n_mask[None, :], tl.abs(x), float("-inf")), 1, LANES_N, WIDTH_N),
        )
    max_x = words.max_along(abs_x_max, 1)

    # scale = maximum(max(abs(values), N), 1e-12) / 448
    scale = words.exact_div(words.maximum(max_x, 1e-12), 448.0)
    q_rows = tiles.offset(rows, rows_shape, q_strides_rows)
    for n_step in tl.range(n_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n = (n_blocks - 1 - n_step) * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        x_ptrs = x_ptr + x_rows[:, None] + (n * x_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask, eviction_policy="evict_first"), FLOAT)
        # q = values / scale
        q = words.exact_div(x, scale[:, None])
        q_ptrs = q_ptr + q_rows[:, None] + (n * q_stride_n)[None, :]
        tiles.store(q_ptrs, q, mask=mask)

    scale_rows = tiles.offset(rows, rows_shape, scale_strides_rows)
    tiles.store(scale_ptr + scale_rows, scale, mask=rows_mask)


@triton.jit
def quantize_fp8_forward_peeled(
    x_ptr, q_ptr, scale_ptr, rows_size, rows_shape, n_size, n_blocks, x_strides_rows, x_stride_n,
    q_stride_n, q_strides_rows, scale_strides_rows, BLOCK_N: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, VECTOR: tl.constexpr, ENDS_ALIGNED: tl.constexpr, LANES_N: tl.constexpr,
    WIDTH_N: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows = tl.program_id(0).to(INDEX)
    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    lead = x_rows % VECTOR

    abs_x_max = tl.full([LANES_N], float("-inf"), FLOAT)
    for n_step in tl.range(n_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        slot = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        at_edge = (n_step == 0) | (n_step * BLOCK_N + BLOCK_N > n_size)
        n = slot - lead
        n_mask = (n >= 0) & (n < n_size)
        x_ptrs = x_ptr + x_rows // VECTOR * VECTOR + slot
        touched = tiles.touched_vectors(slot, lead, n_size, VECTOR)
        x = conversions.widen(tiles.load_peeled(x_ptrs, touched, n_mask, ENDS_ALIGNED), FLOAT)
        # scale = maximum(max(abs(values), N), 1e-12) / 448
        abs_x_max = words.maximum(
            abs_x_max,
            tiles.fold(words.max_along, tiles.where_if(at_edge, n_mask, tl.abs(x), float("-inf")), 0, LANES_N, WIDTH_N),
        )
    max_x = words.max_along(abs_x_max, 0)

    # scale = maximum(max(abs(values), N), 1e-12) / 448
    scale = words.exact_div(words.maximum(max_x, 1e-12), 448.0)
    q_rows = tiles.offset(rows, rows_shape, q_strides_rows)
    for n_step in tl.range(n_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        slot = (n_blocks - 1 - n_step) * BLOCK_N + tl.arange(0, BLOCK_N)
        at_edge = (n_blocks - 1 - n_step == 0) | ((n_blocks - 1 - n_step) * BLOCK_N + BLOCK_N > n_size)
        n = slot - lead
        n_mask = (n >= 0) & (n < n_size)
        x_ptrs = x_ptr + x_rows // VECTOR * VECTOR + slot
        touched = tiles.touched_vectors(slot, lead, n_size, VECTOR)
        x = conversions.widen(tiles.load_peeled(x_ptrs, touched, n_mask, ENDS_ALIGNED), FLOAT)
        # q = values / scale
        q = words.exact_div(x, scale)
        q_ptrs = q_ptr + q_rows // VECTOR * VECTOR + slot
        whole = tiles.whole_vectors(slot, lead, n_size, VECTOR)
        tiles.store_peeled(q_ptrs, q, whole, n_mask, at_edge)

    scale_rows = tiles.offset(rows, rows_shape, scale_strides_rows)
    tiles.store(scale_ptr + scale_rows, scale)


@triton.jit
def quantize_fp8_forward_split(
    x_ptr, max_x_parts_ptr, rows_size, rows_shape, n_size, n_blocks, n_parts, x_strides_rows,
    x_stride_n, max_x_parts_strides_rows, max_x_parts_stride_n_piece, BLOCK_ROWS: tl.constexpr,
    BLOCK_N: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_N: tl.constexpr,
    WIDTH_N: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_part = program % n_parts
    rows_step = program // n_parts
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    abs_x_max = tl.full([BLOCK_ROWS, LANES_N], float("-inf"), FLOAT)
    for n_step in tl.range(n_part, n_blocks, n_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        x_ptrs = x_ptr + x_rows[:, None] + (n * x_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask), FLOAT)
        # scale = maximum(max(abs(values), N), 1e-12) / 448
        abs_x_max = words.maximum(
            abs_x_max,
            tiles.fold(words.max_along, tl.where(n_mask[None, :], tl.abs(x), float("-inf")), 1, LANES_N, WIDTH_N),
        )
    max_x = words.max_along(abs_x_max, 1)

    max_x_parts_rows = tiles.offset(rows, rows_shape, max_x_parts_strides_rows)
    max_x_parts_ptrs = max_x_parts_ptr + n_part * max_x_parts_stride_n_piece + max_x_parts_rows
    tiles.store(max_x_parts_ptrs, max_x, mask=rows_mask)


@triton.jit
def quantize_fp8_forward_split_finish(
    max_x_parts_ptr, x_ptr, q_ptr, scale_ptr, rows_size, rows_shape, n_size, n_blocks, n_parts,
    n_piece_size, n_piece_blocks, max_x_parts_strides_rows, max_x_parts_stride_n_piece,
    x_strides_rows, x_stride_n, q_strides_rows, q_stride_n, scale_strides_rows,
    BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr, BLOCK_N_PIECE: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_N_PIECE: tl.constexpr,
    WIDTH_N_PIECE: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_part = program % n_parts
    rows_step = program // n_parts
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    max_x_parts_rows = tiles.offset(rows, rows_shape, max_x_parts_strides_rows)
    max_x_parts_max = tl.full([BLOCK_ROWS, LANES_N_PIECE], float("-inf"), FLOAT)
    for n_piece_step in tl.range(n_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n_piece = n_piece_step * BLOCK_N_PIECE + tl.arange(0, BLOCK_N_PIECE)
        n_piece_mask = n_piece < n_piece_size
        max_x_parts_ptrs = max_x_parts_ptr + max_x_parts_rows[:, None] + (n_piece * max_x_parts_stride_n_piece)[None, :]
        mask = rows_mask[:, None] & n_piece_mask[None, :]
        max_x_parts = conversions.widen(tl.load(max_x_parts_ptrs, mask=mask), FLOAT)
        # scale = maximum(max(abs(values), N), 1e-12) / 448
        max_x_parts_max = words.maximum(
            max_x_parts_max,
            tiles.fold(words.max_along, tl.where(n_piece_mask[None, :], max_x_parts, float("-inf")), 1, LANES_N_PIECE, WIDTH_N_PIECE),
        )
    max_x = words.max_along(max_x_parts_max, 1)

    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    # scale = maximum(max(abs(values), N), 1e-12) / 448
    scale = words.exact_div(words.maximum(max_x, 1e-12), 448.0)
    q_rows = tiles.offset(rows, rows_shape, q_strides_rows)
    for n_step in tl.range(n_part, n_blocks, n_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        x_ptrs = x_ptr + x_rows[:, None] + (n * x_stride_n)[None, :]
        mask_2 = rows_mask[:, None] & n_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask_2), FLOAT)
        # q = values / scale
        q = words.exact_div(x, scale[:, None])
        q_ptrs = q_ptr + q_rows[:, None] + (n * q_stride_n)[None, :]
        tiles.store(q_ptrs, q, mask=mask_2)

    scale_rows = tiles.offset(rows, rows_shape, scale_strides_rows)
    if n_part == 0:
        tiles.store(scale_ptr + scale_rows, scale, mask=rows_mask)
