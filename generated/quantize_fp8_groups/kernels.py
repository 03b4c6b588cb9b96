"""The kernels of quantize_fp8_groups. Written by opspec: change the spec, not this file.

Kernels whose names differ only in the schedule compute the same values. Each call runs one of them.
"""

import triton
import triton.language as tl

from .. import _conversions as conversions
from .. import _tiles as tiles
from .. import _words as words


@triton.jit
def quantize_fp8_groups_forward_resident(
    x_ptr, q_ptr, scale_ptr, rows_g_size, rows_g_shape, k_size, x_strides_rows_g, x_stride_k,
    q_strides_rows_g, q_stride_k, scale_strides_rows_g, BLOCK_ROWS_G: tl.constexpr,
    BLOCK_K: tl.constexpr, LIMIT_K: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_g_step = tl.program_id(0).to(INDEX)
    rows_g = rows_g_step * BLOCK_ROWS_G + tl.arange(0, BLOCK_ROWS_G)
    rows_g_mask = rows_g < rows_g_size
    k = tl.arange(0, BLOCK_K)
    k_mask = (k < k_size) & (k < LIMIT_K)

    x_rows_g = tiles.offset(rows_g, rows_g_shape, x_strides_rows_g)
    x_ptrs = x_ptr + x_rows_g[:, None] + (k * x_stride_k)[None, :]
    mask = rows_g_mask[:, None] & k_mask[None, :]
    x = conversions.widen(tl.load(x_ptrs, mask=mask), FLOAT)
    # scale = maximum(max(abs(groups), K), 1e-12) / 448
    max_x = words.max_along(tl.where(k_mask[None, :], tl.abs(x), float("-inf")), 1)
    scale = words.exact_div(words.maximum(max_x, 1e-12), 448.0)
    # q = values / at(scale, G=index(N) // K)
    q = words.exact_div(x, scale[:, None])
    q_rows_g = tiles.offset(rows_g, rows_g_shape, q_strides_rows_g)
    q_ptrs = q_ptr + q_rows_g[:, None] + (k * q_stride_k)[None, :]
    tiles.store(q_ptrs, q, mask=mask)
    scale_rows_g = tiles.offset(rows_g, rows_g_shape, scale_strides_rows_g)
    tiles.store(scale_ptr + scale_rows_g, scale, mask=rows_g_mask)


@triton.jit
def quantize_fp8_groups_forward_looped(
    x_ptr, q_ptr, scale_ptr, rows_g_size, rows_g_shape, k_size, k_blocks, x_strides_rows_g,
    x_stride_k, q_strides_rows_g, q_stride_k, scale_strides_rows_g, BLOCK_ROWS_G: tl.constexpr,
    BLOCK_K: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_K: tl.constexpr,
    WIDTH_K: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_g_step = tl.program_id(0).to(INDEX)
    rows_g = rows_g_step * BLOCK_ROWS_G + tl.arange(0, BLOCK_ROWS_G)
    rows_g_mask = rows_g < rows_g_size

    x_rows_g = tiles.offset(rows_g, rows_g_shape, x_strides_rows_g)
    abs_x_max = tl.full([BLOCK_ROWS_G, LANES_K], float("-inf"), FLOAT)
    for k_step in tl.range(k_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size
        x_ptrs = x_ptr + x_rows_g[:, None] + (k * x_stride_k)[None, :]
        mask = rows_g_mask[:, None] & k_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask, eviction_policy="evict_last"), FLOAT)
        # scale = maximum(max(abs(groups), K), 1e-12) / 448
        abs_x_max = words.maximum(
            abs_x_max,
            tiles.fold(words.max_along, tl.where(k_mask[None, :], tl.abs(x), float("-inf")), 1, LANES_K, WIDTH_K),
        )
    max_x = words.max_along(abs_x_max, 1)

    # scale = maximum(max(abs(groups), K), 1e-12) / 448
    scale = words.exact_div(words.maximum(max_x, 1e-12), 448.0)
    q_rows_g = tiles.offset(rows_g, rows_g_shape, q_strides_rows_g)
    for k_step in tl.range(k_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        k = (k_blocks - 1 - k_step) * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size
        x_ptrs = x_ptr + x_rows_g[:, None] + (k * x_stride_k)[None, :]
        mask = rows_g_mask[:, None] & k_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask, eviction_policy="evict_first"), FLOAT)
        # q = values / at(scale, G=index(N) // K)
        q = words.exact_div(x, scale[:, None])
        q_ptrs = q_ptr + q_rows_g[:, None] + (k * q_stride_k)[None, :]
        tiles.store(q_ptrs, q, mask=mask)

    scale_rows_g = tiles.offset(rows_g, rows_g_shape, scale_strides_rows_g)
    tiles.store(scale_ptr + scale_rows_g, scale, mask=rows_g_mask)


@triton.jit
def quantize_fp8_groups_forward_peeled(
    x_ptr, q_ptr, scale_ptr, rows_g_size, rows_g_shape, k_size, k_blocks, x_strides_rows_g,
    x_stride_k, q_stride_k, q_strides_rows_g, scale_strides_rows_g, BLOCK_K: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, VECTOR: tl.constexpr, ENDS_ALIGNED: tl.constexpr,
    LANES_K: tl.constexpr, WIDTH_K: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_g = tl.program_id(0).to(INDEX)
    x_rows_g = tiles.offset(rows_g, rows_g_shape, x_strides_rows_g)
    lead = x_rows_g % VECTOR

    abs_x_max = tl.full([LANES_K], float("-inf"), FLOAT)
    for k_step in tl.range(k_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        slot = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
        at_edge = (k_step == 0) | (k_step * BLOCK_K + BLOCK_K > k_size)
        k = slot - lead
        k_mask = (k >= 0) & (k < k_size)
        x_ptrs = x_ptr + x_rows_g // VECTOR * VECTOR + slot
        touched = tiles.touched_vectors(slot, lead, k_size, VECTOR)
        x = conversions.widen(tiles.load_peeled(x_ptrs, touched, k_mask, ENDS_ALIGNED), FLOAT)
        # scale = maximum(max(abs(groups), K), 1e-12) / 448
        abs_x_max = words.maximum(
            abs_x_max,
            tiles.fold(words.max_along, tiles.where_if(at_edge, k_mask, tl.abs(x), float("-inf")), 0, LANES_K, WIDTH_K),
        )
    max_x = words.max_along(abs_x_max, 0)

    # scale = maximum(max(abs(groups), K), 1e-12) / 448
    scale = words.exact_div(words.maximum(max_x, 1e-12), 448.0)
    q_rows_g = tiles.offset(rows_g, rows_g_shape, q_strides_rows_g)
    for k_step in tl.range(k_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        slot = (k_blocks - 1 - k_step) * BLOCK_K + tl.arange(0, BLOCK_K)
        at_edge = (k_blocks - 1 - k_step == 0) | ((k_blocks - 1 - k_step) * BLOCK_K + BLOCK_K > k_size)
        k = slot - lead
        k_mask = (k >= 0) & (k < k_size)
        x_ptrs = x_ptr + x_rows_g // VECTOR * VECTOR + slot
        touched = tiles.touched_vectors(slot, lead, k_size, VECTOR)
        x = conversions.widen(tiles.load_peeled(x_ptrs, touched, k_mask, ENDS_ALIGNED), FLOAT)
        # q = values / at(scale, G=index(N) // K)
        q = words.exact_div(x, scale)
        q_ptrs = q_ptr + q_rows_g // VECTOR * VECTOR + slot
        whole = tiles.whole_vectors(slot, lead, k_size, VECTOR)
        tiles.store_peeled(q_ptrs, q, whole, k_mask, at_edge)

    scale_rows_g = tiles.offset(rows_g, rows_g_shape, scale_strides_rows_g)
    tiles.store(scale_ptr + scale_rows_g, scale)


@triton.jit
def quantize_fp8_groups_forward_split(
    x_ptr, max_x_parts_ptr, rows_g_size, rows_g_shape, k_size, k_blocks, k_parts, x_strides_rows_g,
    x_stride_k, max_x_parts_strides_rows_g, max_x_parts_stride_k_piece, BLOCK_ROWS_G: tl.constexpr,
    BLOCK_K: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_K: tl.constexpr,
    WIDTH_K: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    k_part = program % k_parts
    rows_g_step = program // k_parts
    rows_g = rows_g_step * BLOCK_ROWS_G + tl.arange(0, BLOCK_ROWS_G)
    rows_g_mask = rows_g < rows_g_size

    x_rows_g = tiles.offset(rows_g, rows_g_shape, x_strides_rows_g)
    abs_x_max = tl.full([BLOCK_ROWS_G, LANES_K], float("-inf"), FLOAT)
    for k_step in tl.range(k_part, k_blocks, k_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size
        x_ptrs = x_ptr + x_rows_g[:, None] + (k * x_stride_k)[None, :]
        mask = rows_g_mask[:, None] & k_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask), FLOAT)
        # scale = maximum(max(abs(groups), K), 1e-12) / 448
        abs_x_max = words.maximum(
            abs_x_max,
            tiles.fold(words.max_along, tl.where(k_mask[None, :], tl.abs(x), float("-inf")), 1, LANES_K, WIDTH_K),
        )
    max_x = words.max_along(abs_x_max, 1)

    max_x_parts_rows_g = tiles.offset(rows_g, rows_g_shape, max_x_parts_strides_rows_g)
    max_x_parts_ptrs = max_x_parts_ptr + k_part * max_x_parts_stride_k_piece + max_x_parts_rows_g
    tiles.store(max_x_parts_ptrs, max_x, mask=rows_g_mask)


@triton.jit
def quantize_fp8_groups_forward_split_finish(
    max_x_parts_ptr, x_ptr, q_ptr, scale_ptr, rows_g_size, rows_g_shape, k_size, k_blocks, k_parts,
    k_piece_size, k_piece_blocks, max_x_parts_strides_rows_g, max_x_parts_stride_k_piece,
    x_strides_rows_g, x_stride_k, q_strides_rows_g, q_stride_k, scale_strides_rows_g,
    BLOCK_ROWS_G: tl.constexpr, BLOCK_K: tl.constexpr, BLOCK_K_PIECE: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_K_PIECE: tl.constexpr,
    WIDTH_K_PIECE: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    k_part = program % k_parts
    rows_g_step = program // k_parts
    rows_g = rows_g_step * BLOCK_ROWS_G + tl.arange(0, BLOCK_ROWS_G)
    rows_g_mask = rows_g < rows_g_size

    max_x_parts_rows_g = tiles.offset(rows_g, rows_g_shape, max_x_parts_strides_rows_g)
    max_x_parts_max = tl.full([BLOCK_ROWS_G, LANES_K_PIECE], float("-inf"), FLOAT)
    for k_piece_step in tl.range(k_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        k_piece = k_piece_step * BLOCK_K_PIECE + tl.arange(0, BLOCK_K_PIECE)
        k_piece_mask = k_piece < k_piece_size
        max_x_parts_ptrs = max_x_parts_ptr + max_x_parts_rows_g[:, None] + (k_piece * max_x_parts_stride_k_piece)[None, :]
        mask = rows_g_mask[:, None] & k_piece_mask[None, :]
        max_x_parts = conversions.widen(tl.load(max_x_parts_ptrs, mask=mask), FLOAT)
        # scale = maximum(max(abs(groups), K), 1e-12) / 448
        max_x_parts_max = words.maximum(
            max_x_parts_max,
            tiles.fold(words.max_along, tl.where(k_piece_mask[None, :], max_x_parts, float("-inf")), 1, LANES_K_PIECE, WIDTH_K_PIECE),
        )
    max_x = words.max_along(max_x_parts_max, 1)

    x_rows_g = tiles.offset(rows_g, rows_g_shape, x_strides_rows_g)
    # scale = maximum(max(abs(groups), K), 1e-12) / 448
    scale = words.exact_div(words.maximum(max_x, 1e-12), 448.0)
    q_rows_g = tiles.offset(rows_g, rows_g_shape, q_strides_rows_g)
    for k_step in tl.range(k_part, k_blocks, k_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
        k_mask = k < k_size
        x_ptrs = x_ptr + x_rows_g[:, None] + (k * x_stride_k)[None, :]
        mask_2 = rows_g_mask[:, None] & k_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask_2), FLOAT)
        # q = values / at(scale, G=index(N) // K)
        q = words.exact_div(x, scale[:, None])
        q_ptrs = q_ptr + q_rows_g[:, None] + (k * q_stride_k)[None, :]
        tiles.store(q_ptrs, q, mask=mask_2)

    scale_rows_g = tiles.offset(rows_g, rows_g_shape, scale_strides_rows_g)
    if k_part == 0:
        tiles.store(scale_ptr + scale_rows_g, scale, mask=rows_g_mask)
