"""The kernels of int4_linear. Written by opspec: change the spec, not this file.

Kernels whose names differ only in the schedule compute the same values. Each call runs one of them.
"""

import triton
import triton.language as tl

from .. import _conversions as conversions
from .. import _packing as packing
from .. import _products as products
from .. import _tiles as tiles
from .. import _words as words


@triton.jit
def int4_linear_forward_tiled(
    x_ptr, packed_ptr, scales_ptr, y_ptr, group_size, gt_k_count, eq_group_size, rows_size,
    rows_shape, rows_blocks, n_size, n_blocks, k_size, k_blocks, x_strides_rows, x_stride_k,
    packed_stride_n, packed_stride_p, scales_stride_n, scales_stride_g, y_strides_rows, y_stride_n,
    BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr, BLOCK_K: tl.constexpr, STAGES: tl.constexpr,
    RUN: tl.constexpr, RUN_2: tl.constexpr, PHASES: tl.constexpr, TF32: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_step = program % n_blocks
    rows_step = program // n_blocks
    rows_step, n_step = tl.swizzle2d(rows_step, n_step, rows_blocks, n_blocks, 8)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size

    k_steps = tiles.steps(0, k_blocks, 0, k_size, BLOCK_K)
    y = tl.full([BLOCK_ROWS, BLOCK_N], 0, FLOAT)
    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    if eq_group_size:
        tl.device_assert(
            tl.where(gt_k_count, tl.cast(group_size, tl.int64) != 0, True),
            "integer division by zero",
        )
    for phase in tl.static_range(PHASES):
        for turn in tl.range(tiles.turns(k_steps, phase, PHASES), num_stages=STAGES):
            k_step, at_edge = tiles.take(k_steps, turn, phase, PHASES)
            k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
            k_mask = (k < k_size) | ~at_edge
            # y = dot(x, weight, K)
            x_ptrs = x_ptr + x_rows[:, None] + (k * x_stride_k)[None, :]
            mask = rows_mask[:, None] & k_mask[None, :]
            x_tile = tl.load(x_ptrs, mask=mask, other=0.0)
            # level = (at(packed, P=k // 2) >> (k % 2 * 4)) & 15
            runs = k_step * BLOCK_K // RUN + tl.arange(0, BLOCK_K // RUN)
            packed_ptrs = packed_ptr + (n * packed_stride_n)[:, None] + (runs // (2 // RUN) * packed_stride_p)[None, :]
            packed_runs = tl.load(
                packed_ptrs,
                mask=n_mask[:, None] & (runs < k_size // RUN)[None, :],
            )
            at_packed = tiles.stretch(packed_runs, 1, RUN, [BLOCK_N, BLOCK_K]).to(tl.int64)
            level = words.shift_right(at_packed, ((k & 1) * 4)[None, :]) & 15
            unpacked = packing.unpack(packed_runs, 1, (0, 4), 4, tl.bfloat16, level)
            # weight = (level - 8) * at(detach(scales), G=k // group_size)
            runs_2 = k_step * BLOCK_K // RUN_2 + tl.arange(0, BLOCK_K // RUN_2)
            scales_ptrs = scales_ptr + (n * scales_stride_n)[:, None] + (runs_2 // (group_size // RUN_2) * scales_stride_g)[None, :]
            scales_runs = tl.load(
                scales_ptrs,
                mask=n_mask[:, None] & (runs_2 < k_size // RUN_2)[None, :],
                other=0.0,
            )
            at_scales = conversions.widen(
                tiles.stretch(scales_runs, 1, RUN_2, [BLOCK_N, BLOCK_K]),
                FLOAT,
            )
            weight = packing.levels(unpacked, 8, FLOAT) * at_scales
            unpacked_2 = packing.unpack(packed_runs, 1, (0, 4), 4, T, level)
            weight_tile = packing.scaled(
                unpacked_2,
                8,
                tiles.stretch(scales_runs, 1, RUN_2, [BLOCK_N, BLOCK_K]),
                conversions.narrow(weight, T),
            )
            y = products.dot(x_tile, tl.trans(weight_tile), y, TF32)

    y_rows = tiles.offset(rows, rows_shape, y_strides_rows)
    y_ptrs = y_ptr + y_rows[:, None] + (n * y_stride_n)[None, :]
    mask_2 = rows_mask[:, None] & n_mask[None, :]
    tiles.store(y_ptrs, y, mask=mask_2)


@triton.jit
def int4_linear_forward_split(
    x_ptr, packed_ptr, scales_ptr, y_parts_ptr, group_size, gt_k_count, eq_group_size, rows_size,
    rows_shape, rows_blocks, n_size, n_blocks, k_size, k_blocks, k_parts, x_strides_rows,
    x_stride_k, packed_stride_n, packed_stride_p, scales_stride_n, scales_stride_g,
    y_parts_strides_rows, y_parts_stride_n, y_parts_stride_k_piece, BLOCK_ROWS: tl.constexpr,
    BLOCK_N: tl.constexpr, BLOCK_K: tl.constexpr, STAGES: tl.constexpr, RUN: tl.constexpr,
    RUN_2: tl.constexpr, PHASES: tl.constexpr, TF32: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr, T: tl.constexpr,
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

    k_steps = tiles.steps(0, k_blocks, 0, k_size, BLOCK_K)
    y = tl.full([BLOCK_ROWS, BLOCK_N], 0, FLOAT)
    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    if eq_group_size:
        tl.device_assert(
            tl.where(gt_k_count, tl.cast(group_size, tl.int64) != 0, True),
            "integer division by zero",
        )
    for phase in tl.static_range(PHASES):
        for turn in tl.range(k_part, tiles.turns(k_steps, phase, PHASES), k_parts, num_stages=STAGES):
            k_step, at_edge = tiles.take(k_steps, turn, phase, PHASES)
            k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
            k_mask = (k < k_size) | ~at_edge
            # y = dot(x, weight, K)
            x_ptrs = x_ptr + x_rows[:, None] + (k * x_stride_k)[None, :]
            mask = rows_mask[:, None] & k_mask[None, :]
            x_tile = tl.load(x_ptrs, mask=mask, other=0.0)
            # level = (at(packed, P=k // 2) >> (k % 2 * 4)) & 15
            runs = k_step * BLOCK_K // RUN + tl.arange(0, BLOCK_K // RUN)
            packed_ptrs = packed_ptr + (n * packed_stride_n)[:, None] + (runs // (2 // RUN) * packed_stride_p)[None, :]
            packed_runs = tl.load(
                packed_ptrs,
                mask=n_mask[:, None] & (runs < k_size // RUN)[None, :],
            )
            at_packed = tiles.stretch(packed_runs, 1, RUN, [BLOCK_N, BLOCK_K]).to(tl.int64)
            level = words.shift_right(at_packed, ((k & 1) * 4)[None, :]) & 15
            unpacked = packing.unpack(packed_runs, 1, (0, 4), 4, tl.bfloat16, level)
            # weight = (level - 8) * at(detach(scales), G=k // group_size)
            runs_2 = k_step * BLOCK_K // RUN_2 + tl.arange(0, BLOCK_K // RUN_2)
            scales_ptrs = scales_ptr + (n * scales_stride_n)[:, None] + (runs_2 // (group_size // RUN_2) * scales_stride_g)[None, :]
            scales_runs = tl.load(
                scales_ptrs,
                mask=n_mask[:, None] & (runs_2 < k_size // RUN_2)[None, :],
                other=0.0,
            )
            at_scales = conversions.widen(
                tiles.stretch(scales_runs, 1, RUN_2, [BLOCK_N, BLOCK_K]),
                FLOAT,
            )
            weight = packing.levels(unpacked, 8, FLOAT) * at_scales
            unpacked_2 = packing.unpack(packed_runs, 1, (0, 4), 4, T, level)
            weight_tile = packing.scaled(
                unpacked_2,
                8,
                tiles.stretch(scales_runs, 1, RUN_2, [BLOCK_N, BLOCK_K]),
                conversions.narrow(weight, T),
            )
            y = products.dot(x_tile, tl.trans(weight_tile), y, TF32)

    y_parts_rows = tiles.offset(rows, rows_shape, y_parts_strides_rows)
    y_parts_ptrs = y_parts_ptr + k_part * y_parts_stride_k_piece + y_parts_rows[:, None] + (n * y_parts_stride_n)[None, :]
    mask_2 = rows_mask[:, None] & n_mask[None, :]
    tiles.store(y_parts_ptrs, y, mask=mask_2)


@triton.jit
def int4_linear_forward_split_finish(
    y_parts_ptr, y_ptr, k_piece_size, k_piece_blocks, rows_n_size, rows_n_shape,
    y_parts_stride_k_piece, y_parts_strides_rows_n, y_strides_rows_n, BLOCK_K_PIECE: tl.constexpr,
    BLOCK_ROWS_N: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_K_PIECE: tl.constexpr, WIDTH_K_PIECE: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    rows_n_step = tl.program_id(0).to(INDEX)
    rows_n = rows_n_step * BLOCK_ROWS_N + tl.arange(0, BLOCK_ROWS_N)
    rows_n_mask = rows_n < rows_n_size

    y_parts_rows_n = tiles.offset(rows_n, rows_n_shape, y_parts_strides_rows_n)
    y_parts_sum = tl.full([LANES_K_PIECE, BLOCK_ROWS_N], 0.0, FLOAT)
    for k_piece_step in tl.range(k_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        k_piece = k_piece_step * BLOCK_K_PIECE + tl.arange(0, BLOCK_K_PIECE)
        k_piece_mask = k_piece < k_piece_size
        y_parts_ptrs = y_parts_ptr + (k_piece * y_parts_stride_k_piece)[:, None] + y_parts_rows_n[None, :]
        mask = k_piece_mask[:, None] & rows_n_mask[None, :]
        y_parts = conversions.widen(tl.load(y_parts_ptrs, mask=mask), FLOAT)
        # y = dot(x, weight, K)
        y_parts_sum = y_parts_sum + tiles.fold(tl.sum, tl.where(k_piece_mask[:, None], y_parts, 0.0), 0, LANES_K_PIECE, WIDTH_K_PIECE)
    y = tl.sum(y_parts_sum, 0)

    y_rows_n = tiles.offset(rows_n, rows_n_shape, y_strides_rows_n)
    tiles.store(y_ptr + y_rows_n, y, mask=rows_n_mask)


@triton.jit
def int4_linear_backward_tiled(
    d_y_ptr, packed_ptr, scales_ptr, d_x_ptr, group_size, gt_k_count, eq_group_size, rows_size,
    rows_shape, rows_blocks, k_size, k_blocks, n_size, n_blocks, d_y_strides_rows, d_y_stride_n,
    packed_stride_n, packed_stride_p, scales_stride_n, scales_stride_g, d_x_strides_rows,
    d_x_stride_k, BLOCK_ROWS: tl.constexpr, BLOCK_K: tl.constexpr, BLOCK_N: tl.constexpr,
    STAGES: tl.constexpr, RUN: tl.constexpr, RUN_2: tl.constexpr, PHASES: tl.constexpr,
    TF32: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    k_step = program % k_blocks
    rows_step = program // k_blocks
    rows_step, k_step = tl.swizzle2d(rows_step, k_step, rows_blocks, k_blocks, 8)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    k = k_step * BLOCK_K + tl.arange(0, BLOCK_K)
    k_mask = k < k_size

    n_steps = tiles.steps(0, n_blocks, 0, n_size, BLOCK_N)
    d_x = tl.full([BLOCK_ROWS, BLOCK_K], 0, FLOAT)
    d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
    if eq_group_size:
        tl.device_assert(
            tl.where(gt_k_count, tl.cast(group_size, tl.int64) != 0, True),
            "integer division by zero",
        )
    runs = k_step * BLOCK_K // RUN + tl.arange(0, BLOCK_K // RUN)
    runs_2 = k_step * BLOCK_K // RUN_2 + tl.arange(0, BLOCK_K // RUN_2)
    for phase in tl.static_range(PHASES):
        for turn in tl.range(tiles.turns(n_steps, phase, PHASES), num_stages=STAGES):
            n_step, at_edge = tiles.take(n_steps, turn, phase, PHASES)
            n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
            n_mask = (n < n_size) | ~at_edge
            # gradient of y = dot(x, weight, K)
            d_y_ptrs = d_y_ptr + d_y_rows[:, None] + (n * d_y_stride_n)[None, :]
            mask = rows_mask[:, None] & n_mask[None, :]
            d_y_tile = tl.load(d_y_ptrs, mask=mask, other=0.0)
            # level = (at(packed, P=k // 2) >> (k % 2 * 4)) & 15
            packed_ptrs = packed_ptr + (n * packed_stride_n)[None, :] + (runs // (2 // RUN) * packed_stride_p)[:, None]
            packed_runs = tl.load(
                packed_ptrs,
                mask=n_mask[None, :] & (runs < k_size // RUN)[:, None],
            )
            at_packed = tiles.stretch(packed_runs, 0, RUN, [BLOCK_K, BLOCK_N]).to(tl.int64)
            level = words.shift_right(at_packed, ((k & 1) * 4)[:, None]) & 15
            unpacked = packing.unpack(packed_runs, 0, (0, 4), 4, tl.bfloat16, level)
            # weight = (level - 8) * at(detach(scales), G=k // group_size)
            scales_ptrs = scales_ptr + (n * scales_stride_n)[None, :] + (runs_2 // (group_size // RUN_2) * scales_stride_g)[:, None]
            scales_runs = tl.load(
                scales_ptrs,
                mask=n_mask[None, :] & (runs_2 < k_size // RUN_2)[:, None],
                other=0.0,
            )
            at_scales = conversions.widen(
                tiles.stretch(scales_runs, 0, RUN_2, [BLOCK_K, BLOCK_N]),
                FLOAT,
            )
            weight = packing.levels(unpacked, 8, FLOAT) * at_scales
            unpacked_2 = packing.unpack(packed_runs, 0, (0, 4), 4, T, level)
            weight_tile = packing.scaled(
                unpacked_2,
                8,
                tiles.stretch(scales_runs, 0, RUN_2, [BLOCK_K, BLOCK_N]),
                conversions.narrow(weight, T),
            )
            d_x = products.dot(d_y_tile, tl.trans(weight_tile), d_x, TF32)

    d_x_rows = tiles.offset(rows, rows_shape, d_x_strides_rows)
    d_x_ptrs = d_x_ptr + d_x_rows[:, None] + (k * d_x_stride_k)[None, :]
    mask_2 = rows_mask[:, None] & k_mask[None, :]
    tiles.store(d_x_ptrs, d_x, mask=mask_2)


@triton.jit
def int4_linear_backward_split(
    d_y_ptr, packed_ptr, scales_ptr, d_x_parts_ptr, group_size, gt_k_count, eq_group_size,
    rows_size, rows_shape, rows_blocks, k_size, k_blocks, n_size, n_blocks, n_parts,
    d_y_strides_rows, d_y_stride_n, packed_stride_n, packed_stride_p, scales_stride_n,
    scales_stride_g, d_x_parts_strides_rows, d_x_parts_stride_k, d_x_parts_stride_n_piece,
    BLOCK_ROWS: tl.constexpr, BLOCK_K: tl.constexpr, BLOCK_N: tl.constexpr, STAGES: tl.constexpr,
    RUN: tl.constexpr, RUN_2: tl.constexpr, PHASES: tl.constexpr, TF32: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr, T: tl.constexpr,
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

    n_steps = tiles.steps(0, n_blocks, 0, n_size, BLOCK_N)
    d_x = tl.full([BLOCK_ROWS, BLOCK_K], 0, FLOAT)
    d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
    if eq_group_size:
        tl.device_assert(
            tl.where(gt_k_count, tl.cast(group_size, tl.int64) != 0, True),
            "integer division by zero",
        )
    runs = k_step * BLOCK_K // RUN + tl.arange(0, BLOCK_K // RUN)
    runs_2 = k_step * BLOCK_K // RUN_2 + tl.arange(0, BLOCK_K // RUN_2)
    for phase in tl.static_range(PHASES):
        for turn in tl.range(n_part, tiles.turns(n_steps, phase, PHASES), n_parts, num_stages=STAGES):
            n_step, at_edge = tiles.take(n_steps, turn, phase, PHASES)
            n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
            n_mask = (n < n_size) | ~at_edge
            # gradient of y = dot(x, weight, K)
            d_y_ptrs = d_y_ptr + d_y_rows[:, None] + (n * d_y_stride_n)[None, :]
            mask = rows_mask[:, None] & n_mask[None, :]
            d_y_tile = tl.load(d_y_ptrs, mask=mask, other=0.0)
            # level = (at(packed, P=k // 2) >> (k % 2 * 4)) & 15
            packed_ptrs = packed_ptr + (n * packed_stride_n)[None, :] + (runs // (2 // RUN) * packed_stride_p)[:, None]
            packed_runs = tl.load(
                packed_ptrs,
                mask=n_mask[None, :] & (runs < k_size // RUN)[:, None],
            )
            at_packed = tiles.stretch(packed_runs, 0, RUN, [BLOCK_K, BLOCK_N]).to(tl.int64)
            level = words.shift_right(at_packed, ((k & 1) * 4)[:, None]) & 15
            unpacked = packing.unpack(packed_runs, 0, (0, 4), 4, tl.bfloat16, level)
            # weight = (level - 8) * at(detach(scales), G=k // group_size)
            scales_ptrs = scales_ptr + (n * scales_stride_n)[None, :] + (runs_2 // (group_size // RUN_2) * scales_stride_g)[:, None]
            scales_runs = tl.load(
                scales_ptrs,
                mask=n_mask[None, :] & (runs_2 < k_size // RUN_2)[:, None],
                other=0.0,
            )
            at_scales = conversions.widen(
                tiles.stretch(scales_runs, 0, RUN_2, [BLOCK_K, BLOCK_N]),
                FLOAT,
            )
            weight = packing.levels(unpacked, 8, FLOAT) * at_scales
            unpacked_2 = packing.unpack(packed_runs, 0, (0, 4), 4, T, level)
            weight_tile = packing.scaled(
                unpacked_2,
                8,
                tiles.stretch(scales_runs, 0, RUN_2, [BLOCK_K, BLOCK_N]),
                conversions.narrow(weight, T),
            )
            d_x = products.dot(d_y_tile, tl.trans(weight_tile), d_x, TF32)

    d_x_parts_rows = tiles.offset(rows, rows_shape, d_x_parts_strides_rows)
    d_x_parts_ptrs = d_x_parts_ptr + n_part * d_x_parts_stride_n_piece + d_x_parts_rows[:, None] + (k * d_x_parts_stride_k)[None, :]
    mask_2 = rows_mask[:, None] & k_mask[None, :]
    tiles.store(d_x_parts_ptrs, d_x, mask=mask_2)


@triton.jit
def int4_linear_backward_split_finish(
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
        # gradient of y = dot(x, weight, K)
        d_x_parts_sum = d_x_parts_sum + tiles.fold(tl.sum, tl.where(n_piece_mask[:, None], d_x_parts, 0.0), 0, LANES_N_PIECE, WIDTH_N_PIECE)
    d_x = tl.sum(d_x_parts_sum, 0)

    d_x_rows_k = tiles.offset(rows_k, rows_k_shape, d_x_strides_rows_k)
    tiles.store(d_x_ptr + d_x_rows_k, d_x, mask=rows_k_mask)
