"""The kernels of gaussian_density. Written by opspec: change the spec, not this file.

Kernels whose names differ only in the schedule compute the same values. Each call runs one of them.
"""

import triton
import triton.language as tl

from .. import _conversions as conversions
from .. import _tiles as tiles
from .. import _words as words


@triton.jit
def gaussian_density_forward_tiles_streamed(
    queries_ptr, points_ptr, density_ptr, div_bandwidth, pow_bandwidth, n_count, m_size, d_size,
    n_size, n_blocks, queries_stride_m, queries_stride_d, points_stride_d, points_stride_n,
    density_stride_m, BLOCK_M: tl.constexpr, BLOCK_D: tl.constexpr, BLOCK_N: tl.constexpr,
    LIMIT_D: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_N: tl.constexpr,
    WIDTH_N: tl.constexpr, SCATTERED: tl.constexpr, PHASES: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    m_step = tl.program_id(0).to(INDEX)
    m = m_step * BLOCK_M + tl.arange(0, BLOCK_M)
    m_mask = m < m_size
    d = tl.arange(0, BLOCK_D)
    d_mask = (d < d_size) & (d < LIMIT_D)

    n_steps = tiles.steps(0, n_blocks, 0, n_size, BLOCK_N)
    queries_ptrs = queries_ptr + (m * queries_stride_m)[:, None] + (d * queries_stride_d)[None, :]
    mask = m_mask[:, None] & d_mask[None, :]
    queries = conversions.widen(tiles.gather(queries_ptrs, mask=mask, FLAT=SCATTERED), FLOAT)
    kernel_sum = tl.full([BLOCK_M, LANES_N], 0.0, FLOAT)
    for phase in tl.static_range(PHASES):
        for turn in tl.range(tiles.turns(n_steps, phase, PHASES), num_stages=STAGES, loop_unroll_factor=UNROLL):
            n_step, at_edge = tiles.take(n_steps, turn, phase, PHASES)
            n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
            n_mask = (n < n_size) | ~at_edge
            points_ptrs = points_ptr + (d * points_stride_d)[:, None] + (n * points_stride_n)[None, :]
            mask_2 = d_mask[:, None] & n_mask[None, :]
            points = conversions.widen(
                tiles.gather(points_ptrs, mask=mask_2, FLAT=SCATTERED),
                FLOAT,
            )
            # offset = queries - points
            offset = queries[:, :, None] - points[None, :, :]
            # kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
            sum_offset = tl.sum(tl.where(d_mask[None, :, None], offset * offset, 0.0), 1)
            kernel = words.fast_exp(sum_offset * div_bandwidth)
            # density = mean(kernel, N) / (2 * pi * bandwidth ** 2) ** (D / 2)
            kernel_sum = kernel_sum + tiles.fold(tl.sum, tiles.where_if(at_edge, n_mask[None, :], kernel, 0.0), 1, LANES_N, WIDTH_N)
    sum_kernel = tl.sum(kernel_sum, 1)

    # density = mean(kernel, N) / (2 * pi * bandwidth ** 2) ** (D / 2)
    density = sum_kernel / n_count / pow_bandwidth
    tiles.store(density_ptr + m * density_stride_m, density, mask=m_mask)


@triton.jit
def gaussian_density_forward_tiles_streamed_split(
    queries_ptr, points_ptr, sum_kernel_parts_ptr, div_bandwidth, m_size, d_size, n_size, n_blocks,
    n_parts, queries_stride_m, queries_stride_d, points_stride_d, points_stride_n,
    sum_kernel_parts_stride_m, sum_kernel_parts_stride_n_piece, BLOCK_M: tl.constexpr,
    BLOCK_D: tl.constexpr, BLOCK_N: tl.constexpr, LIMIT_D: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_N: tl.constexpr, WIDTH_N: tl.constexpr, SCATTERED: tl.constexpr,
    PHASES: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_part = program % n_parts
    m_step = program // n_parts
    m = m_step * BLOCK_M + tl.arange(0, BLOCK_M)
    m_mask = m < m_size
    d = tl.arange(0, BLOCK_D)
    d_mask = (d < d_size) & (d < LIMIT_D)

    n_steps = tiles.steps(0, n_blocks, 0, n_size, BLOCK_N)
    queries_ptrs = queries_ptr + (m * queries_stride_m)[:, None] + (d * queries_stride_d)[None, :]
    mask = m_mask[:, None] & d_mask[None, :]
    queries = conversions.widen(tiles.gather(queries_ptrs, mask=mask, FLAT=SCATTERED), FLOAT)
    kernel_sum = tl.full([BLOCK_M, LANES_N], 0.0, FLOAT)
    for phase in tl.static_range(PHASES):
        for turn in tl.range(n_part, tiles.turns(n_steps, phase, PHASES), n_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
            n_step, at_edge = tiles.take(n_steps, turn, phase, PHASES)
            n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
            n_mask = (n < n_size) | ~at_edge
            points_ptrs = points_ptr + (d * points_stride_d)[:, None] + (n * points_stride_n)[None, :]
            mask_2 = d_mask[:, None] & n_mask[None, :]
            points = conversions.widen(
                tiles.gather(points_ptrs, mask=mask_2, FLAT=SCATTERED),
                FLOAT,
            )
            # offset = queries - points
            offset = queries[:, :, None] - points[None, :, :]
            # kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
            sum_offset = tl.sum(tl.where(d_mask[None, :, None], offset * offset, 0.0), 1)
            kernel = words.fast_exp(sum_offset * div_bandwidth)
            # density = mean(kernel, N) / (2 * pi * bandwidth ** 2) ** (D / 2)
            kernel_sum = kernel_sum + tiles.fold(tl.sum, tiles.where_if(at_edge, n_mask[None, :], kernel, 0.0), 1, LANES_N, WIDTH_N)
    sum_kernel = tl.sum(kernel_sum, 1)

    sum_kernel_parts_ptrs = sum_kernel_parts_ptr + n_part * sum_kernel_parts_stride_n_piece + m * sum_kernel_parts_stride_m
    tiles.store(sum_kernel_parts_ptrs, sum_kernel, mask=m_mask)


@triton.jit
def gaussian_density_forward_tiles_streamed_split_finish(
    sum_kernel_parts_ptr, density_ptr, pow_bandwidth, n_count, n_piece_size, n_piece_blocks, m_size,
    sum_kernel_parts_stride_n_piece, sum_kernel_parts_stride_m, density_stride_m,
    BLOCK_N_PIECE: tl.constexpr, BLOCK_M: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_N_PIECE: tl.constexpr, WIDTH_N_PIECE: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    m_step = tl.program_id(0).to(INDEX)
    m = m_step * BLOCK_M + tl.arange(0, BLOCK_M)
    m_mask = m < m_size

    sum_kernel_parts_sum = tl.full([LANES_N_PIECE, BLOCK_M], 0.0, FLOAT)
    for n_piece_step in tl.range(n_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n_piece = n_piece_step * BLOCK_N_PIECE + tl.arange(0, BLOCK_N_PIECE)
        n_piece_mask = n_piece < n_piece_size
        sum_kernel_parts_ptrs = sum_kernel_parts_ptr + (n_piece * sum_kernel_parts_stride_n_piece)[:, None] + (m * sum_kernel_parts_stride_m)[None, :]
        mask = n_piece_mask[:, None] & m_mask[None, :]
        sum_kernel_parts = conversions.widen(tl.load(sum_kernel_parts_ptrs, mask=mask), FLOAT)
        # density = mean(kernel, N) / (2 * pi * bandwidth ** 2) ** (D / 2)
        sum_kernel_parts_sum = sum_kernel_parts_sum + tiles.fold(tl.sum, tl.where(n_piece_mask[:, None], sum_kernel_parts, 0.0), 0, LANES_N_PIECE, WIDTH_N_PIECE)
    sum_kernel = tl.sum(sum_kernel_parts_sum, 0)

    # density = mean(kernel, N) / (2 * pi * bandwidth ** 2) ** (D / 2)
    density = sum_kernel / n_count / pow_bandwidth
    tiles.store(density_ptr + m * density_stride_m, density, mask=m_mask)


@triton.jit
def gaussian_density_forward_tiles_nested(
    queries_ptr, points_ptr, density_ptr, div_bandwidth, pow_bandwidth, n_count, m_size, d_size,
    d_blocks, n_size, n_blocks, queries_stride_m, queries_stride_d, points_stride_d,
    points_stride_n, density_stride_m, BLOCK_M: tl.constexpr, BLOCK_D: tl.constexpr,
    BLOCK_N: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_D: tl.constexpr,
    WIDTH_D: tl.constexpr, LANES_N: tl.constexpr, WIDTH_N: tl.constexpr, SCATTERED: tl.constexpr,
    PHASES: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    m_step = tl.program_id(0).to(INDEX)
    m = m_step * BLOCK_M + tl.arange(0, BLOCK_M)
    m_mask = m < m_size

    n_steps = tiles.steps(0, n_blocks, 0, n_size, BLOCK_N)
    d_steps = tiles.steps(0, d_blocks, 0, d_size, BLOCK_D)
    kernel_sum = tl.full([BLOCK_M, LANES_N], 0.0, FLOAT)
    for phase in tl.static_range(PHASES):
        for turn in tl.range(tiles.turns(n_steps, phase, PHASES), num_stages=STAGES, loop_unroll_factor=UNROLL):
            n_step, at_edge = tiles.take(n_steps, turn, phase, PHASES)
            n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
            n_mask = (n < n_size) | ~at_edge
            # kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
            mul_offset_sum = tl.full([BLOCK_M, LANES_D, BLOCK_N], 0.0, FLOAT)
            for phase_2 in tl.static_range(PHASES):
                for turn_2 in tl.range(tiles.turns(d_steps, phase_2, PHASES), num_stages=STAGES, loop_unroll_factor=UNROLL):
                    d_step, at_edge_2 = tiles.take(d_steps, turn_2, phase_2, PHASES)
                    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
                    d_mask = (d < d_size) | ~at_edge_2
                    queries_ptrs = queries_ptr + (m * queries_stride_m)[:, None] + (d * queries_stride_d)[None, :]
                    mask = m_mask[:, None] & d_mask[None, :]
                    queries = conversions.widen(
                        tiles.gather(queries_ptrs, mask=mask, FLAT=SCATTERED),
                        FLOAT,
                    )
                    points_ptrs = points_ptr + (d * points_stride_d)[:, None] + (n * points_stride_n)[None, :]
                    mask_2 = d_mask[:, None] & n_mask[None, :]
                    points = conversions.widen(
                        tiles.gather(points_ptrs, mask=mask_2, FLAT=SCATTERED),
                        FLOAT,
                    )
                    # offset = queries - points
                    offset = queries[:, :, None] - points[None, :, :]
                    # kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
                    mul_offset_sum = mul_offset_sum + tiles.fold(tl.sum, tiles.where_if(at_edge_2, d_mask[None, :, None], offset * offset, 0.0), 1, LANES_D, WIDTH_D)
            sum_offset = tl.sum(mul_offset_sum, 1)
            # kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
            kernel = words.fast_exp(sum_offset * div_bandwidth)
            # density = mean(kernel, N) / (2 * pi * bandwidth ** 2) ** (D / 2)
            kernel_sum = kernel_sum + tiles.fold(tl.sum, tiles.where_if(at_edge, n_mask[None, :], kernel, 0.0), 1, LANES_N, WIDTH_N)
    sum_kernel = tl.sum(kernel_sum, 1)

    # density = mean(kernel, N) / (2 * pi * bandwidth ** 2) ** (D / 2)
    density = sum_kernel / n_count / pow_bandwidth
    tiles.store(density_ptr + m * density_stride_m, density, mask=m_mask)


@triton.jit
def gaussian_density_forward_tiles_nested_split(
    queries_ptr, points_ptr, sum_kernel_parts_2_ptr, div_bandwidth, m_size, d_size, d_blocks,
    n_size, n_blocks, n_parts, queries_stride_m, queries_stride_d, points_stride_d, points_stride_n,
    sum_kernel_parts_2_stride_m, sum_kernel_parts_2_stride_n_piece_2, BLOCK_M: tl.constexpr,
    BLOCK_D: tl.constexpr, BLOCK_N: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_D: tl.constexpr, WIDTH_D: tl.constexpr, LANES_N: tl.constexpr, WIDTH_N: tl.constexpr,
    SCATTERED: tl.constexpr, PHASES: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_part = program % n_parts
    m_step = program // n_parts
    m = m_step * BLOCK_M + tl.arange(0, BLOCK_M)
    m_mask = m < m_size

    n_steps = tiles.steps(0, n_blocks, 0, n_size, BLOCK_N)
    d_steps = tiles.steps(0, d_blocks, 0, d_size, BLOCK_D)
    kernel_sum = tl.full([BLOCK_M, LANES_N], 0.0, FLOAT)
    for phase in tl.static_range(PHASES):
        for turn in tl.range(n_part, tiles.turns(n_steps, phase, PHASES), n_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
            n_step, at_edge = tiles.take(n_steps, turn, phase, PHASES)
            n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
            n_mask = (n < n_size) | ~at_edge
            # kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
            mul_offset_sum = tl.full([BLOCK_M, LANES_D, BLOCK_N], 0.0, FLOAT)
            for phase_2 in tl.static_range(PHASES):
                for turn_2 in tl.range(tiles.turns(d_steps, phase_2, PHASES), num_stages=STAGES, loop_unroll_factor=UNROLL):
                    d_step, at_edge_2 = tiles.take(d_steps, turn_2, phase_2, PHASES)
                    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
                    d_mask = (d < d_size) | ~at_edge_2
                    queries_ptrs = queries_ptr + (m * queries_stride_m)[:, None] + (d * queries_stride_d)[None, :]
                    mask = m_mask[:, None] & d_mask[None, :]
                    queries = conversions.widen(
                        tiles.gather(queries_ptrs, mask=mask, FLAT=SCATTERED),
                        FLOAT,
                    )
                    points_ptrs = points_ptr + (d * points_stride_d)[:, None] + (n * points_stride_n)[None, :]
                    mask_2 = d_mask[:, None] & n_mask[None, :]
                    points = conversions.widen(
                        tiles.gather(points_ptrs, mask=mask_2, FLAT=SCATTERED),
                        FLOAT,
                    )
                    # offset = queries - points
                    offset = queries[:, :, None] - points[None, :, :]
                    # kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
                    mul_offset_sum = mul_offset_sum + tiles.fold(tl.sum, tiles.where_if(at_edge_2, d_mask[None, :, None], offset * offset, 0.0), 1, LANES_D, WIDTH_D)
            sum_offset = tl.sum(mul_offset_sum, 1)
            # kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
            kernel = words.fast_exp(sum_offset * div_bandwidth)
            # density = mean(kernel, N) / (2 * pi * bandwidth ** 2) ** (D / 2)
            kernel_sum = kernel_sum + tiles.fold(tl.sum, tiles.where_if(at_edge, n_mask[None, :], kernel, 0.0), 1, LANES_N, WIDTH_N)
    sum_kernel = tl.sum(kernel_sum, 1)

    sum_kernel_parts_2_ptrs = sum_kernel_parts_2_ptr + n_part * sum_kernel_parts_2_stride_n_piece_2 + m * sum_kernel_parts_2_stride_m
    tiles.store(sum_kernel_parts_2_ptrs, sum_kernel, mask=m_mask)


@triton.jit
def gaussian_density_forward_tiles_nested_split_finish(
    sum_kernel_parts_2_ptr, density_ptr, pow_bandwidth, n_count, n_piece_2_size, n_piece_2_blocks,
    m_size, sum_kernel_parts_2_stride_n_piece_2, sum_kernel_parts_2_stride_m, density_stride_m,
    BLOCK_N_PIECE_2: tl.constexpr, BLOCK_M: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_N_PIECE_2: tl.constexpr, WIDTH_N_PIECE_2: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    m_step = tl.program_id(0).to(INDEX)
    m = m_step * BLOCK_M + tl.arange(0, BLOCK_M)
    m_mask = m < m_size

    sum_kernel_parts_2_sum = tl.full([LANES_N_PIECE_2, BLOCK_M], 0.0, FLOAT)
    for n_piece_2_step in tl.range(n_piece_2_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n_piece_2 = n_piece_2_step * BLOCK_N_PIECE_2 + tl.arange(0, BLOCK_N_PIECE_2)
        n_piece_2_mask = n_piece_2 < n_piece_2_size
        sum_kernel_parts_2_ptrs = sum_kernel_parts_2_ptr + (n_piece_2 * sum_kernel_parts_2_stride_n_piece_2)[:, None] + (m * sum_kernel_parts_2_stride_m)[None, :]
        mask = n_piece_2_mask[:, None] & m_mask[None, :]
        sum_kernel_parts_2 = conversions.widen(tl.load(sum_kernel_parts_2_ptrs, mask=mask), FLOAT)
        # density = mean(kernel, N) / (2 * pi * bandwidth ** 2) ** (D / 2)
        sum_kernel_parts_2_sum = sum_kernel_parts_2_sum + tiles.fold(tl.sum, tl.where(n_piece_2_mask[:, None], sum_kernel_parts_2, 0.0), 0, LANES_N_PIECE_2, WIDTH_N_PIECE_2)
    sum_kernel = tl.sum(sum_kernel_parts_2_sum, 0)

    # density = mean(kernel, N) / (2 * pi * bandwidth ** 2) ** (D / 2)
    density = sum_kernel / n_count / pow_bandwidth
    tiles.store(density_ptr + m * density_stride_m, density, mask=m_mask)


@triton.jit
def gaussian_density_forward_staged1_looped(
    queries_ptr, points_ptr, kernel_ptr, div_bandwidth, m_size, n_size, n_blocks, d_size, d_blocks,
    queries_stride_m, queries_stride_d, points_stride_n, points_stride_d, kernel_stride_m,
    kernel_stride_n, BLOCK_M: tl.constexpr, BLOCK_N: tl.constexpr, BLOCK_D: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_D: tl.constexpr, WIDTH_D: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_step = program % n_blocks
    m_step = program // n_blocks
    m = m_step * BLOCK_M + tl.arange(0, BLOCK_M)
    m_mask = m < m_size
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size

    mul_offset_sum = tl.full([BLOCK_M, BLOCK_N, LANES_D], 0.0, FLOAT)
    for d_step in tl.range(d_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        queries_ptrs = queries_ptr + (m * queries_stride_m)[:, None] + (d * queries_stride_d)[None, :]
        mask = m_mask[:, None] & d_mask[None, :]
        queries = conversions.widen(tl.load(queries_ptrs, mask=mask), FLOAT)
        points_ptrs = points_ptr + (n * points_stride_n)[:, None] + (d * points_stride_d)[None, :]
        mask_2 = n_mask[:, None] & d_mask[None, :]
        points = conversions.widen(tl.load(points_ptrs, mask=mask_2), FLOAT)
        # offset = queries - points
        offset = queries[:, None, :] - points[None, :, :]
        # kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
        mul_offset_sum = mul_offset_sum + tiles.fold(tl.sum, tl.where(d_mask[None, None, :], offset * offset, 0.0), 2, LANES_D, WIDTH_D)
    sum_offset = tl.sum(mul_offset_sum, 2)

    # kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
    kernel = words.fast_exp(sum_offset * div_bandwidth)
    kernel_ptrs = kernel_ptr + (m * kernel_stride_m)[:, None] + (n * kernel_stride_n)[None, :]
    mask_3 = m_mask[:, None] & n_mask[None, :]
    tiles.store(kernel_ptrs, kernel, mask=mask_3)


@triton.jit
def gaussian_density_forward_staged1_split(
    queries_ptr, points_ptr, sum_offset_parts_ptr, m_size, n_size, n_blocks, d_size, d_blocks,
    d_parts, queries_stride_m, queries_stride_d, points_stride_n, points_stride_d,
    sum_offset_parts_stride_m, sum_offset_parts_stride_n, sum_offset_parts_stride_d_piece,
    BLOCK_M: tl.constexpr, BLOCK_N: tl.constexpr, BLOCK_D: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_D: tl.constexpr, WIDTH_D: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_part = program % d_parts
    n_step = program // d_parts % n_blocks
    m_step = program // d_parts // n_blocks
    m = m_step * BLOCK_M + tl.arange(0, BLOCK_M)
    m_mask = m < m_size
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size

    mul_offset_sum = tl.full([BLOCK_M, BLOCK_N, LANES_D], 0.0, FLOAT)
    for d_step in tl.range(d_part, d_blocks, d_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        queries_ptrs = queries_ptr + (m * queries_stride_m)[:, None] + (d * queries_stride_d)[None, :]
        mask = m_mask[:, None] & d_mask[None, :]
        queries = conversions.widen(tl.load(queries_ptrs, mask=mask), FLOAT)
        points_ptrs = points_ptr + (n * points_stride_n)[:, None] + (d * points_stride_d)[None, :]
        mask_2 = n_mask[:, None] & d_mask[None, :]
        points = conversions.widen(tl.load(points_ptrs, mask=mask_2), FLOAT)
        # offset = queries - points
        offset = queries[:, None, :] - points[None, :, :]
        # kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
        mul_offset_sum = mul_offset_sum + tiles.fold(tl.sum, tl.where(d_mask[None, None, :], offset * offset, 0.0), 2, LANES_D, WIDTH_D)
    sum_offset = tl.sum(mul_offset_sum, 2)

    sum_offset_parts_ptrs = sum_offset_parts_ptr + d_part * sum_offset_parts_stride_d_piece + (m * sum_offset_parts_stride_m)[:, None] + (n * sum_offset_parts_stride_n)[None, :]
    mask_3 = m_mask[:, None] & n_mask[None, :]
    tiles.store(sum_offset_parts_ptrs, sum_offset, mask=mask_3)


@triton.jit
def gaussian_density_forward_staged1_split_finish(
    sum_offset_parts_ptr, kernel_ptr, div_bandwidth, d_piece_size, d_piece_blocks, m_n_size,
    m_n_shape, sum_offset_parts_stride_d_piece, sum_offset_parts_strides_m_n, kernel_strides_m_n,
    BLOCK_D_PIECE: tl.constexpr, BLOCK_M_N: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_D_PIECE: tl.constexpr, WIDTH_D_PIECE: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    m_n_step = tl.program_id(0).to(INDEX)
    m_n = m_n_step * BLOCK_M_N + tl.arange(0, BLOCK_M_N)
    m_n_mask = m_n < m_n_size

    sum_offset_parts_m_n = tiles.offset(m_n, m_n_shape, sum_offset_parts_strides_m_n)
    sum_offset_parts_sum = tl.full([LANES_D_PIECE, BLOCK_M_N], 0.0, FLOAT)
    for d_piece_step in tl.range(d_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d_piece = d_piece_step * BLOCK_D_PIECE + tl.arange(0, BLOCK_D_PIECE)
        d_piece_mask = d_piece < d_piece_size
        sum_offset_parts_ptrs = sum_offset_parts_ptr + (d_piece * sum_offset_parts_stride_d_piece)[:, None] + sum_offset_parts_m_n[None, :]
        mask = d_piece_mask[:, None] & m_n_mask[None, :]
        sum_offset_parts = conversions.widen(tl.load(sum_offset_parts_ptrs, mask=mask), FLOAT)
        # kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
        sum_offset_parts_sum = sum_offset_parts_sum + tiles.fold(tl.sum, tl.where(d_piece_mask[:, None], sum_offset_parts, 0.0), 0, LANES_D_PIECE, WIDTH_D_PIECE)
    sum_offset = tl.sum(sum_offset_parts_sum, 0)

    # kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
    kernel = words.fast_exp(sum_offset * div_bandwidth)
    kernel_m_n = tiles.offset(m_n, m_n_shape, kernel_strides_m_n)
    tiles.store(kernel_ptr + kernel_m_n, kernel, mask=m_n_mask)


@triton.jit
def gaussian_density_forward_staged2_looped(
    kernel_ptr, density_ptr, pow_bandwidth, n_count, m_size, n_size, n_blocks, kernel_stride_m,
    kernel_stride_n, density_stride_m, BLOCK_M: tl.constexpr, BLOCK_N: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_N: tl.constexpr, WIDTH_N: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    m_step = tl.program_id(0).to(INDEX)
    m = m_step * BLOCK_M + tl.arange(0, BLOCK_M)
    m_mask = m < m_size

    kernel_sum = tl.full([BLOCK_M, LANES_N], 0.0, FLOAT)
    for n_step in tl.range(n_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        kernel_ptrs = kernel_ptr + (m * kernel_stride_m)[:, None] + (n * kernel_stride_n)[None, :]
        mask = m_mask[:, None] & n_mask[None, :]
        kernel = conversions.widen(tl.load(kernel_ptrs, mask=mask), FLOAT)
        # density = mean(kernel, N) / (2 * pi * bandwidth ** 2) ** (D / 2)
        kernel_sum = kernel_sum + tiles.fold(tl.sum, tl.where(n_mask[None, :], kernel, 0.0), 1, LANES_N, WIDTH_N)
    sum_kernel = tl.sum(kernel_sum, 1)

    # density = mean(kernel, N) / (2 * pi * bandwidth ** 2) ** (D / 2)
    density = sum_kernel / n_count / pow_bandwidth
    tiles.store(density_ptr + m * density_stride_m, density, mask=m_mask)


@triton.jit
def gaussian_density_forward_staged2_peeled(
    kernel_ptr, density_ptr, pow_bandwidth, n_count, m_size, n_size, n_blocks, kernel_stride_m,
    kernel_stride_n, density_stride_m, BLOCK_N: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, VECTOR: tl.constexpr, ENDS_ALIGNED: tl.constexpr, LANES_N: tl.constexpr,
    WIDTH_N: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    m = tl.program_id(0).to(INDEX)
    lead = m * kernel_stride_m % VECTOR

    kernel_sum = tl.full([LANES_N], 0.0, FLOAT)
    for n_step in tl.range(n_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        slot = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        at_edge = (n_step == 0) | (n_step * BLOCK_N + BLOCK_N > n_size)
        n = slot - lead
        n_mask = (n >= 0) & (n < n_size)
        kernel_ptrs = kernel_ptr + m * kernel_stride_m // VECTOR * VECTOR + slot
        touched = tiles.touched_vectors(slot, lead, n_size, VECTOR)
        kernel = conversions.widen(
            tiles.load_peeled(kernel_ptrs, touched, n_mask, ENDS_ALIGNED),
            FLOAT,
        )
        # density = mean(kernel, N) / (2 * pi * bandwidth ** 2) ** (D / 2)
        kernel_sum = kernel_sum + tiles.fold(tl.sum, tiles.where_if(at_edge, n_mask, kernel, 0.0), 0, LANES_N, WIDTH_N)
    sum_kernel = tl.sum(kernel_sum, 0)

    # density = mean(kernel, N) / (2 * pi * bandwidth ** 2) ** (D / 2)
    density = sum_kernel / n_count / pow_bandwidth
    tiles.store(density_ptr + m * density_stride_m, density)


@triton.jit
def gaussian_density_forward_staged2_split(
    kernel_ptr, sum_kernel_parts_3_ptr, m_size, n_size, n_blocks, n_parts, kernel_stride_m,
    kernel_stride_n, sum_kernel_parts_3_stride_m, sum_kernel_parts_3_stride_n_piece_3,
    BLOCK_M: tl.constexpr, BLOCK_N: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_N: tl.constexpr, WIDTH_N: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_part = program % n_parts
    m_step = program // n_parts
    m = m_step * BLOCK_M + tl.arange(0, BLOCK_M)
    m_mask = m < m_size

    kernel_sum = tl.full([BLOCK_M, LANES_N], 0.0, FLOAT)
    for n_step in tl.range(n_part, n_blocks, n_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        kernel_ptrs = kernel_ptr + (m * kernel_stride_m)[:, None] + (n * kernel_stride_n)[None, :]
        mask = m_mask[:, None] & n_mask[None, :]
        kernel = conversions.widen(tl.load(kernel_ptrs, mask=mask), FLOAT)
        # density = mean(kernel, N) / (2 * pi * bandwidth ** 2) ** (D / 2)
        kernel_sum = kernel_sum + tiles.fold(tl.sum, tl.where(n_mask[None, :], kernel, 0.0), 1, LANES_N, WIDTH_N)
    sum_kernel = tl.sum(kernel_sum, 1)

    sum_kernel_parts_3_ptrs = sum_kernel_parts_3_ptr + n_part * sum_kernel_parts_3_stride_n_piece_3 + m * sum_kernel_parts_3_stride_m
    tiles.store(sum_kernel_parts_3_ptrs, sum_kernel, mask=m_mask)


@triton.jit
def gaussian_density_forward_staged2_split_finish(
    sum_kernel_parts_3_ptr, density_ptr, pow_bandwidth, n_count, n_piece_3_size, n_piece_3_blocks,
    m_size, sum_kernel_parts_3_stride_n_piece_3, sum_kernel_parts_3_stride_m, density_stride_m,
    BLOCK_N_PIECE_3: tl.constexpr, BLOCK_M: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_N_PIECE_3: tl.constexpr, WIDTH_N_PIECE_3: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    m_step = tl.program_id(0).to(INDEX)
    m = m_step * BLOCK_M + tl.arange(0, BLOCK_M)
    m_mask = m < m_size

    sum_kernel_parts_3_sum = tl.full([LANES_N_PIECE_3, BLOCK_M], 0.0, FLOAT)
    for n_piece_3_step in tl.range(n_piece_3_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n_piece_3 = n_piece_3_step * BLOCK_N_PIECE_3 + tl.arange(0, BLOCK_N_PIECE_3)
        n_piece_3_mask = n_piece_3 < n_piece_3_size
        sum_kernel_parts_3_ptrs = sum_kernel_parts_3_ptr + (n_piece_3 * sum_kernel_parts_3_stride_n_piece_3)[:, None] + (m * sum_kernel_parts_3_stride_m)[None, :]
        mask = n_piece_3_mask[:, None] & m_mask[None, :]
        sum_kernel_parts_3 = conversions.widen(tl.load(sum_kernel_parts_3_ptrs, mask=mask), FLOAT)
        # density = mean(kernel, N) / (2 * pi * bandwidth ** 2) ** (D / 2)
        sum_kernel_parts_3_sum = sum_kernel_parts_3_sum + tiles.fold(tl.sum, tl.where(n_piece_3_mask[:, None], sum_kernel_parts_3, 0.0), 0, LANES_N_PIECE_3, WIDTH_N_PIECE_3)
    sum_kernel = tl.sum(sum_kernel_parts_3_sum, 0)

    # density = mean(kernel, N) / (2 * pi * bandwidth ** 2) ** (D / 2)
    density = sum_kernel / n_count / pow_bandwidth
    tiles.store(density_ptr + m * density_stride_m, density, mask=m_mask)


@triton.jit
def gaussian_density_backward_tiles1_streamed(
    queries_ptr, points_ptr, d_density_ptr, d_queries_ptr, div_bandwidth, div_bandwidth_2,
    div_n_count, gt_n_count, m_size, d_size, n_size, n_blocks, queries_stride_m, queries_stride_d,
    points_stride_d, points_stride_n, d_density_stride_m, d_queries_stride_m, d_queries_stride_d,
    BLOCK_M: tl.constexpr, BLOCK_D: tl.constexpr, BLOCK_N: tl.constexpr, LIMIT_D: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_N: tl.constexpr, WIDTH_N: tl.constexpr,
    SCATTERED: tl.constexpr, PHASES: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    m_step = tl.program_id(0).to(INDEX)
    m = m_step * BLOCK_M + tl.arange(0, BLOCK_M)
    m_mask = m < m_size
    d = tl.arange(0, BLOCK_D)
    d_mask = (d < d_size) & (d < LIMIT_D)

    n_steps = tiles.steps(0, n_blocks, 0, n_size, BLOCK_N)
    queries_ptrs = queries_ptr + (m * queries_stride_m)[:, None] + (d * queries_stride_d)[None, :]
    mask = m_mask[:, None] & d_mask[None, :]
    queries = conversions.widen(tiles.gather(queries_ptrs, mask=mask, FLAT=SCATTERED), FLOAT)
    mul_kernel_sum = tl.full([BLOCK_M, BLOCK_D, LANES_N], 0.0, FLOAT)
    for phase in tl.static_range(PHASES):
        for turn in tl.range(tiles.turns(n_steps, phase, PHASES), num_stages=STAGES, loop_unroll_factor=UNROLL):
            n_step, at_edge = tiles.take(n_steps, turn, phase, PHASES)
            n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
            n_mask = (n < n_size) | ~at_edge
            points_ptrs = points_ptr + (d * points_stride_d)[:, None] + (n * points_stride_n)[None, :]
            mask_2 = d_mask[:, None] & n_mask[None, :]
            points = conversions.widen(
                tiles.gather(points_ptrs, mask=mask_2, FLAT=SCATTERED),
                FLOAT,
            )
            # offset = queries - points
            offset = queries[:, :, None] - points[None, :, :]
            # kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
            sum_offset = tl.sum(tl.where(d_mask[None, :, None], offset * offset, 0.0), 1)
            kernel = words.fast_exp(sum_offset * div_bandwidth)
            # gradient of offset = queries - points
            mul_kernel_sum = mul_kernel_sum + tiles.fold(tl.sum, tiles.where_if(at_edge, n_mask[None, None, :], (kernel * div_bandwidth * 2.0)[:, None, :] * offset, 0.0), 2, LANES_N, WIDTH_N)
    sum_kernel = tl.sum(mul_kernel_sum, 2)

    d_density_ptrs = d_density_ptr + m * d_density_stride_m
    d_density = conversions.widen(tl.load(d_density_ptrs, mask=m_mask), FLOAT)
    # gradient of density = mean(kernel, N) / (2 * pi * bandwidth ** 2) ** (D / 2)
    d_kernel = d_density * div_bandwidth_2 * div_n_count
    # gradient of offset = queries - points
    d_queries = tl.where(gt_n_count, d_kernel[:, None] * sum_kernel, 0.0)
    d_queries_ptrs = d_queries_ptr + (m * d_queries_stride_m)[:, None] + (d * d_queries_stride_d)[None, :]
    tiles.store(d_queries_ptrs, d_queries, mask=mask)


@triton.jit
def gaussian_density_backward_tiles1_streamed_split(
    queries_ptr, points_ptr, sum_kernel_parts_ptr, div_bandwidth, m_size, d_size, n_size, n_blocks,
    n_parts, queries_stride_m, queries_stride_d, points_stride_d, points_stride_n,
    sum_kernel_parts_stride_m, sum_kernel_parts_stride_d, sum_kernel_parts_stride_n_piece,
    BLOCK_M: tl.constexpr, BLOCK_D: tl.constexpr, BLOCK_N: tl.constexpr, LIMIT_D: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_N: tl.constexpr, WIDTH_N: tl.constexpr,
    SCATTERED: tl.constexpr, PHASES: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_part = program % n_parts
    m_step = program // n_parts
    m = m_step * BLOCK_M + tl.arange(0, BLOCK_M)
    m_mask = m < m_size
    d = tl.arange(0, BLOCK_D)
    d_mask = (d < d_size) & (d < LIMIT_D)

    n_steps = tiles.steps(0, n_blocks, 0, n_size, BLOCK_N)
    queries_ptrs = queries_ptr + (m * queries_stride_m)[:, None] + (d * queries_stride_d)[None, :]
    mask = m_mask[:, None] & d_mask[None, :]
    queries = conversions.widen(tiles.gather(queries_ptrs, mask=mask, FLAT=SCATTERED), FLOAT)
    mul_kernel_sum = tl.full([BLOCK_M, BLOCK_D, LANES_N], 0.0, FLOAT)
    for phase in tl.static_range(PHASES):
        for turn in tl.range(n_part, tiles.turns(n_steps, phase, PHASES), n_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
            n_step, at_edge = tiles.take(n_steps, turn, phase, PHASES)
            n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
            n_mask = (n < n_size) | ~at_edge
            points_ptrs = points_ptr + (d * points_stride_d)[:, None] + (n * points_stride_n)[None, :]
            mask_2 = d_mask[:, None] & n_mask[None, :]
            points = conversions.widen(
                tiles.gather(points_ptrs, mask=mask_2, FLAT=SCATTERED),
                FLOAT,
            )
            # offset = queries - points
            offset = queries[:, :, None] - points[None, :, :]
            # kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
            sum_offset = tl.sum(tl.where(d_mask[None, :, None], offset * offset, 0.0), 1)
            kernel = words.fast_exp(sum_offset * div_bandwidth)
            # gradient of offset = queries - points
            mul_kernel_sum = mul_kernel_sum + tiles.fold(tl.sum, tiles.where_if(at_edge, n_mask[None, None, :], (kernel * div_bandwidth * 2.0)[:, None, :] * offset, 0.0), 2, LANES_N, WIDTH_N)
    sum_kernel = tl.sum(mul_kernel_sum, 2)

    sum_kernel_parts_ptrs = sum_kernel_parts_ptr + n_part * sum_kernel_parts_stride_n_piece + (m * sum_kernel_parts_stride_m)[:, None] + (d * sum_kernel_parts_stride_d)[None, :]
    tiles.store(sum_kernel_parts_ptrs, sum_kernel, mask=mask)


@triton.jit
def gaussian_density_backward_tiles1_streamed_split_finish(
    sum_kernel_parts_ptr, d_density_ptr, d_queries_ptr, div_bandwidth_2, div_n_count, gt_n_count,
    n_piece_size, n_piece_blocks, m_size, d_size, d_blocks, sum_kernel_parts_stride_n_piece,
    sum_kernel_parts_stride_m, sum_kernel_parts_stride_d, d_density_stride_m, d_queries_stride_m,
    d_queries_stride_d, BLOCK_N_PIECE: tl.constexpr, BLOCK_M: tl.constexpr, BLOCK_D: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_N_PIECE: tl.constexpr,
    WIDTH_N_PIECE: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    m_step = program // d_blocks
    m = m_step * BLOCK_M + tl.arange(0, BLOCK_M)
    m_mask = m < m_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    sum_kernel_parts_sum = tl.full([LANES_N_PIECE, BLOCK_M, BLOCK_D], 0.0, FLOAT)
    for n_piece_step in tl.range(n_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n_piece = n_piece_step * BLOCK_N_PIECE + tl.arange(0, BLOCK_N_PIECE)
        n_piece_mask = n_piece < n_piece_size
        sum_kernel_parts_ptrs = sum_kernel_parts_ptr + (n_piece * sum_kernel_parts_stride_n_piece)[:, None, None] + (m * sum_kernel_parts_stride_m)[None, :, None] + (d * sum_kernel_parts_stride_d)[None, None, :]
        mask = n_piece_mask[:, None, None] & m_mask[None, :, None] & d_mask[None, None, :]
        sum_kernel_parts = conversions.widen(tl.load(sum_kernel_parts_ptrs, mask=mask), FLOAT)
        # gradient of offset = queries - points
        sum_kernel_parts_sum = sum_kernel_parts_sum + tiles.fold(tl.sum, tl.where(n_piece_mask[:, None, None], sum_kernel_parts, 0.0), 0, LANES_N_PIECE, WIDTH_N_PIECE)
    sum_kernel = tl.sum(sum_kernel_parts_sum, 0)

    d_density_ptrs = d_density_ptr + m * d_density_stride_m
    d_density = conversions.widen(tl.load(d_density_ptrs, mask=m_mask), FLOAT)
    # gradient of density = mean(kernel, N) / (2 * pi * bandwidth ** 2) ** (D / 2)
    d_kernel = d_density * div_bandwidth_2 * div_n_count
    # gradient of offset = queries - points
    d_queries = tl.where(gt_n_count, d_kernel[:, None] * sum_kernel, 0.0)
    d_queries_ptrs = d_queries_ptr + (m * d_queries_stride_m)[:, None] + (d * d_queries_stride_d)[None, :]
    mask_2 = m_mask[:, None] & d_mask[None, :]
    tiles.store(d_queries_ptrs, d_queries, mask=mask_2)


@triton.jit
def gaussian_density_backward_tiles2_streamed(
    queries_ptr, points_ptr, d_density_ptr, d_points_ptr, div_bandwidth, div_bandwidth_2,
    div_n_count, n_size, d_size, m_size, m_blocks, queries_stride_d, queries_stride_m,
    points_stride_n, points_stride_d, d_density_stride_m, d_points_stride_n, d_points_stride_d,
    BLOCK_N: tl.constexpr, BLOCK_D: tl.constexpr, BLOCK_M: tl.constexpr, LIMIT_D: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_M: tl.constexpr, WIDTH_M: tl.constexpr,
    SCATTERED: tl.constexpr, PHASES: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    n_step = tl.program_id(0).to(INDEX)
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size
    d = tl.arange(0, BLOCK_D)
    d_mask = (d < d_size) & (d < LIMIT_D)

    m_steps = tiles.steps(0, m_blocks, 0, m_size, BLOCK_M)
    points_ptrs = points_ptr + (n * points_stride_n)[:, None] + (d * points_stride_d)[None, :]
    mask_2 = n_mask[:, None] & d_mask[None, :]
    points = conversions.widen(tiles.gather(points_ptrs, mask=mask_2, FLAT=SCATTERED), FLOAT)
    neg_d_offset_sum = tl.full([BLOCK_N, BLOCK_D, LANES_M], 0.0, FLOAT)
    for phase in tl.static_range(PHASES):
        for turn in tl.range(tiles.turns(m_steps, phase, PHASES), num_stages=STAGES, loop_unroll_factor=UNROLL):
            m_step, at_edge = tiles.take(m_steps, turn, phase, PHASES)
            m = m_step * BLOCK_M + tl.arange(0, BLOCK_M)
            m_mask = (m < m_size) | ~at_edge
            queries_ptrs = queries_ptr + (d * queries_stride_d)[:, None] + (m * queries_stride_m)[None, :]
            mask = d_mask[:, None] & m_mask[None, :]
            queries = conversions.widen(
                tiles.gather(queries_ptrs, mask=mask, FLAT=SCATTERED),
                FLOAT,
            )
            # offset = queries - points
            offset = queries[None, :, :] - points[:, :, None]
            # kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
            sum_offset = tl.sum(tl.where(d_mask[None, :, None], offset * offset, 0.0), 1)
            kernel = words.fast_exp(sum_offset * div_bandwidth)
            d_density_ptrs = d_density_ptr + m * d_density_stride_m
            d_density = conversions.widen(tl.load(d_density_ptrs, mask=m_mask), FLOAT)
            # gradient of density = mean(kernel, N) / (2 * pi * bandwidth ** 2) ** (D / 2)
            d_kernel = d_density * div_bandwidth_2 * div_n_count
            # gradient of kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
            d_offset = (d_kernel[None, :] * kernel * div_bandwidth * 2.0)[:, None, :] * offset
            # gradient of offset = queries - points
            neg_d_offset_sum = neg_d_offset_sum + tiles.fold(tl.sum, tiles.where_if(at_edge, m_mask[None, None, :], -1.0 * d_offset, 0.0), 2, LANES_M, WIDTH_M)
    d_points = tl.sum(neg_d_offset_sum, 2)

    d_points_ptrs = d_points_ptr + (n * d_points_stride_n)[:, None] + (d * d_points_stride_d)[None, :]
    tiles.store(d_points_ptrs, d_points, mask=mask_2)


@triton.jit
def gaussian_density_backward_tiles2_streamed_split(
    queries_ptr, points_ptr, d_density_ptr, d_points_parts_ptr, div_bandwidth, div_bandwidth_2,
    div_n_count, n_size, d_size, m_size, m_blocks, m_parts, queries_stride_d, queries_stride_m,
    points_stride_n, points_stride_d, d_density_stride_m, d_points_parts_stride_n,
    d_points_parts_stride_d, d_points_parts_stride_m_piece, BLOCK_N: tl.constexpr,
    BLOCK_D: tl.constexpr, BLOCK_M: tl.constexpr, LIMIT_D: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_M: tl.constexpr, WIDTH_M: tl.constexpr, SCATTERED: tl.constexpr,
    PHASES: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    m_part = program % m_parts
    n_step = program // m_parts
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size
    d = tl.arange(0, BLOCK_D)
    d_mask = (d < d_size) & (d < LIMIT_D)

    m_steps = tiles.steps(0, m_blocks, 0, m_size, BLOCK_M)
    points_ptrs = points_ptr + (n * points_stride_n)[:, None] + (d * points_stride_d)[None, :]
    mask_2 = n_mask[:, None] & d_mask[None, :]
    points = conversions.widen(tiles.gather(points_ptrs, mask=mask_2, FLAT=SCATTERED), FLOAT)
    neg_d_offset_sum = tl.full([BLOCK_N, BLOCK_D, LANES_M], 0.0, FLOAT)
    for phase in tl.static_range(PHASES):
        for turn in tl.range(m_part, tiles.turns(m_steps, phase, PHASES), m_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
            m_step, at_edge = tiles.take(m_steps, turn, phase, PHASES)
            m = m_step * BLOCK_M + tl.arange(0, BLOCK_M)
            m_mask = (m < m_size) | ~at_edge
            queries_ptrs = queries_ptr + (d * queries_stride_d)[:, None] + (m * queries_stride_m)[None, :]
            mask = d_mask[:, None] & m_mask[None, :]
            queries = conversions.widen(
                tiles.gather(queries_ptrs, mask=mask, FLAT=SCATTERED),
                FLOAT,
            )
            # offset = queries - points
            offset = queries[None, :, :] - points[:, :, None]
            # kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
            sum_offset = tl.sum(tl.where(d_mask[None, :, None], offset * offset, 0.0), 1)
            kernel = words.fast_exp(sum_offset * div_bandwidth)
            d_density_ptrs = d_density_ptr + m * d_density_stride_m
            d_density = conversions.widen(tl.load(d_density_ptrs, mask=m_mask), FLOAT)
            # gradient of density = mean(kernel, N) / (2 * pi * bandwidth ** 2) ** (D / 2)
            d_kernel = d_density * div_bandwidth_2 * div_n_count
            # gradient of kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
            d_offset = (d_kernel[None, :] * kernel * div_bandwidth * 2.0)[:, None, :] * offset
            # gradient of offset = queries - points
            neg_d_offset_sum = neg_d_offset_sum + tiles.fold(tl.sum, tiles.where_if(at_edge, m_mask[None, None, :], -1.0 * d_offset, 0.0), 2, LANES_M, WIDTH_M)
    d_points = tl.sum(neg_d_offset_sum, 2)

    d_points_parts_ptrs = d_points_parts_ptr + m_part * d_points_parts_stride_m_piece + (n * d_points_parts_stride_n)[:, None] + (d * d_points_parts_stride_d)[None, :]
    tiles.store(d_points_parts_ptrs, d_points, mask=mask_2)


@triton.jit
def gaussian_density_backward_tiles2_streamed_split_finish(
    d_points_parts_ptr, d_points_ptr, m_piece_size, m_piece_blocks, n_d_size, n_d_shape,
    d_points_parts_stride_m_piece, d_points_parts_strides_n_d, d_points_strides_n_d,
    BLOCK_M_PIECE: tl.constexpr, BLOCK_N_D: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_M_PIECE: tl.constexpr, WIDTH_M_PIECE: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    n_d_step = tl.program_id(0).to(INDEX)
    n_d = n_d_step * BLOCK_N_D + tl.arange(0, BLOCK_N_D)
    n_d_mask = n_d < n_d_size

    d_points_parts_n_d = tiles.offset(n_d, n_d_shape, d_points_parts_strides_n_d)
    d_points_parts_sum = tl.full([LANES_M_PIECE, BLOCK_N_D], 0.0, FLOAT)
    for m_piece_step in tl.range(m_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        m_piece = m_piece_step * BLOCK_M_PIECE + tl.arange(0, BLOCK_M_PIECE)
        m_piece_mask = m_piece < m_piece_size
        d_points_parts_ptrs = d_points_parts_ptr + (m_piece * d_points_parts_stride_m_piece)[:, None] + d_points_parts_n_d[None, :]
        mask = m_piece_mask[:, None] & n_d_mask[None, :]
        d_points_parts = conversions.widen(tl.load(d_points_parts_ptrs, mask=mask), FLOAT)
        # gradient of offset = queries - points
        d_points_parts_sum = d_points_parts_sum + tiles.fold(tl.sum, tl.where(m_piece_mask[:, None], d_points_parts, 0.0), 0, LANES_M_PIECE, WIDTH_M_PIECE)
    d_points = tl.sum(d_points_parts_sum, 0)

    d_points_n_d = tiles.offset(n_d, n_d_shape, d_points_strides_n_d)
    tiles.store(d_points_ptr + d_points_n_d, d_points, mask=n_d_mask)


@triton.jit
def gaussian_density_backward_staged1_walk(
    queries_ptr, points_ptr, d_density_ptr, mul_d_kernel_ptr, sum_kernel_parts_2_ptr, div_bandwidth,
    div_bandwidth_2, div_n_count, has_d_points, has_d_queries, m_size, n_size, n_blocks, n_parts,
    d_size, queries_stride_m, queries_stride_d, points_stride_n, points_stride_d,
    d_density_stride_m, mul_d_kernel_stride_m, mul_d_kernel_stride_n, sum_kernel_parts_2_stride_m,
    sum_kernel_parts_2_stride_d, sum_kernel_parts_2_stride_n_piece_2, BLOCK_M: tl.constexpr,
    BLOCK_N: tl.constexpr, BLOCK_D: tl.constexpr, LIMIT_D: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_N: tl.constexpr, WIDTH_N: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_part = program % n_parts
    m_step = program // n_parts
    m = m_step * BLOCK_M + tl.arange(0, BLOCK_M)
    m_mask = m < m_size
    d = tl.arange(0, BLOCK_D)
    d_mask = (d < d_size) & (d < LIMIT_D)

    queries_ptrs = queries_ptr + (m * queries_stride_m)[:, None] + (d * queries_stride_d)[None, :]
    mask = m_mask[:, None] & d_mask[None, :]
    queries = conversions.widen(tl.load(queries_ptrs, mask=mask), FLOAT)
    d_density_ptrs = d_density_ptr + m * d_density_stride_m
    d_density = conversions.widen(tl.load(d_density_ptrs, mask=m_mask), FLOAT)
    # gradient of density = mean(kernel, N) / (2 * pi * bandwidth ** 2) ** (D / 2)
    d_kernel = d_density * div_bandwidth_2 * div_n_count
    mul_kernel_sum = tl.full([BLOCK_M, LANES_N, BLOCK_D], 0.0, FLOAT)
    for n_step in tl.range(n_part, n_blocks, n_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        points_ptrs = points_ptr + (n * points_stride_n)[:, None] + (d * points_stride_d)[None, :]
        mask_2 = n_mask[:, None] & d_mask[None, :]
        points = conversions.widen(tl.load(points_ptrs, mask=mask_2), FLOAT)
        # offset = queries - points
        offset = queries[:, None, :] - points[None, :, :]
        # kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
        sum_offset = tl.sum(tl.where(d_mask[None, None, :], offset * offset, 0.0), 2)
        kernel = words.fast_exp(sum_offset * div_bandwidth)
        # gradient of kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
        mul_d_kernel = d_kernel[:, None] * kernel * div_bandwidth * 2.0
        # gradient of offset = queries - points
        mul_kernel_sum = mul_kernel_sum + tiles.fold(tl.sum, tl.where(mask_2[None, :, :], (kernel * div_bandwidth * 2.0)[:, :, None] * offset, 0.0), 1, LANES_N, WIDTH_N)
        mul_d_kernel_ptrs = mul_d_kernel_ptr + (m * mul_d_kernel_stride_m)[:, None] + (n * mul_d_kernel_stride_n)[None, :]
        mask_3 = m_mask[:, None] & n_mask[None, :]
        if has_d_points:
            tiles.store(mul_d_kernel_ptrs, mul_d_kernel, mask=mask_3)
    sum_kernel = tl.sum(mul_kernel_sum, 1)

    sum_kernel_parts_2_ptrs = sum_kernel_parts_2_ptr + n_part * sum_kernel_parts_2_stride_n_piece_2 + (m * sum_kernel_parts_2_stride_m)[:, None] + (d * sum_kernel_parts_2_stride_d)[None, :]
    if has_d_queries:
        tiles.store(sum_kernel_parts_2_ptrs, sum_kernel, mask=mask)


@triton.jit
def gaussian_density_backward_staged1_walk_finish(
    sum_kernel_parts_2_ptr, sum_kernel_ptr, n_piece_2_size, n_piece_2_blocks, m_d_size, m_d_shape,
    sum_kernel_parts_2_stride_n_piece_2, sum_kernel_parts_2_strides_m_d, sum_kernel_strides_m_d,
    BLOCK_N_PIECE_2: tl.constexpr, BLOCK_M_D: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_N_PIECE_2: tl.constexpr, WIDTH_N_PIECE_2: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    m_d_step = tl.program_id(0).to(INDEX)
    m_d = m_d_step * BLOCK_M_D + tl.arange(0, BLOCK_M_D)
    m_d_mask = m_d < m_d_size

    sum_kernel_parts_2_m_d = tiles.offset(m_d, m_d_shape, sum_kernel_parts_2_strides_m_d)
    sum_kernel_parts_2_sum = tl.full([LANES_N_PIECE_2, BLOCK_M_D], 0.0, FLOAT)
    for n_piece_2_step in tl.range(n_piece_2_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n_piece_2 = n_piece_2_step * BLOCK_N_PIECE_2 + tl.arange(0, BLOCK_N_PIECE_2)
        n_piece_2_mask = n_piece_2 < n_piece_2_size
        sum_kernel_parts_2_ptrs = sum_kernel_parts_2_ptr + (n_piece_2 * sum_kernel_parts_2_stride_n_piece_2)[:, None] + sum_kernel_parts_2_m_d[None, :]
        mask = n_piece_2_mask[:, None] & m_d_mask[None, :]
        sum_kernel_parts_2 = conversions.widen(tl.load(sum_kernel_parts_2_ptrs, mask=mask), FLOAT)
        # gradient of offset = queries - points
        sum_kernel_parts_2_sum = sum_kernel_parts_2_sum + tiles.fold(tl.sum, tl.where(n_piece_2_mask[:, None], sum_kernel_parts_2, 0.0), 0, LANES_N_PIECE_2, WIDTH_N_PIECE_2)
    sum_kernel = tl.sum(sum_kernel_parts_2_sum, 0)

    sum_kernel_m_d = tiles.offset(m_d, m_d_shape, sum_kernel_strides_m_d)
    tiles.store(sum_kernel_ptr + sum_kernel_m_d, sum_kernel, mask=m_d_mask)


@triton.jit
def gaussian_density_backward_staged1_wide(
    queries_ptr, points_ptr, d_density_ptr, mul_d_kernel_ptr, sum_kernel_parts_2_ptr, div_bandwidth,
    div_bandwidth_2, div_n_count, has_d_points, has_d_queries, m_size, n_size, n_blocks, n_parts,
    d_size, queries_stride_m, queries_stride_d, points_stride_n, points_stride_d,
    d_density_stride_m, mul_d_kernel_stride_m, mul_d_kernel_stride_n, sum_kernel_parts_2_stride_m,
    sum_kernel_parts_2_stride_d, sum_kernel_parts_2_stride_n_piece_2, BLOCK_M: tl.constexpr,
    BLOCK_N: tl.constexpr, BLOCK_D: tl.constexpr, LIMIT_D: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_N: tl.constexpr, WIDTH_N: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_part = program % n_parts
    m_step = program // n_parts
    m = m_step * BLOCK_M + tl.arange(0, BLOCK_M)
    m_mask = m < m_size
    d = tl.arange(0, BLOCK_D)
    d_mask = (d < d_size) & (d < LIMIT_D)

    mul_kernel_sum = tl.full([BLOCK_M, LANES_N, BLOCK_D], 0.0, FLOAT)
    for n_step in tl.range(n_part, n_blocks, n_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        queries_ptrs = queries_ptr + (m * queries_stride_m)[:, None] + (d * queries_stride_d)[None, :]
        mask = m_mask[:, None] & d_mask[None, :]
        queries = conversions.widen(
            tl.load(queries_ptrs, mask=mask, eviction_policy="evict_last"),
            FLOAT,
        )
        points_ptrs = points_ptr + (n * points_stride_n)[:, None] + (d * points_stride_d)[None, :]
        mask_2 = n_mask[:, None] & d_mask[None, :]
        points = conversions.widen(
            tl.load(points_ptrs, mask=mask_2, eviction_policy="evict_last"),
            FLOAT,
        )
        # offset = queries - points
        offset = queries[:, None, :] - points[None, :, :]
        # kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
        sum_offset = tl.sum(tl.where(d_mask[None, None, :], offset * offset, 0.0), 2)
        queries = conversions.widen(tl.load(queries_ptrs, mask=mask), FLOAT)
        points = conversions.widen(
            tl.load(points_ptrs, mask=mask_2, eviction_policy="evict_first"),
            FLOAT,
        )
        # offset = queries - points
        offset = queries[:, None, :] - points[None, :, :]
        # kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
        kernel = words.fast_exp(sum_offset * div_bandwidth)
        d_density_ptrs = d_density_ptr + m * d_density_stride_m
        d_density = conversions.widen(tl.load(d_density_ptrs, mask=m_mask), FLOAT)
        # gradient of density = mean(kernel, N) / (2 * pi * bandwidth ** 2) ** (D / 2)
        d_kernel = d_density * div_bandwidth_2 * div_n_count
        # gradient of kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
        mul_d_kernel = d_kernel[:, None] * kernel * div_bandwidth * 2.0
        # gradient of offset = queries - points
        mul_kernel_sum = mul_kernel_sum + tiles.fold(tl.sum, tl.where(mask_2[None, :, :], (kernel * div_bandwidth * 2.0)[:, :, None] * offset, 0.0), 1, LANES_N, WIDTH_N)
        mul_d_kernel_ptrs = mul_d_kernel_ptr + (m * mul_d_kernel_stride_m)[:, None] + (n * mul_d_kernel_stride_n)[None, :]
        mask_3 = m_mask[:, None] & n_mask[None, :]
        if has_d_points:
            tiles.store(mul_d_kernel_ptrs, mul_d_kernel, mask=mask_3)
    sum_kernel = tl.sum(mul_kernel_sum, 1)

    sum_kernel_parts_2_ptrs = sum_kernel_parts_2_ptr + n_part * sum_kernel_parts_2_stride_n_piece_2 + (m * sum_kernel_parts_2_stride_m)[:, None] + (d * sum_kernel_parts_2_stride_d)[None, :]
    mask = m_mask[:, None] & d_mask[None, :]
    if has_d_queries:
        tiles.store(sum_kernel_parts_2_ptrs, sum_kernel, mask=mask)


@triton.jit
def gaussian_density_backward_staged1_held(
    queries_ptr, points_ptr, sum_kernel_ptr, d_density_ptr, mul_d_kernel_ptr, div_bandwidth,
    div_bandwidth_2, has_d_queries, div_n_count, has_d_points, m_size, n_size, d_size, d_blocks,
    queries_stride_m, queries_stride_d, points_stride_n, points_stride_d, sum_kernel_stride_m,
    sum_kernel_stride_d, d_density_stride_m, mul_d_kernel_stride_m, mul_d_kernel_stride_n,
    BLOCK_M: tl.constexpr, BLOCK_N: tl.constexpr, BLOCK_D: tl.constexpr, LIMIT_N: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_D: tl.constexpr, WIDTH_D: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    m_step = tl.program_id(0).to(INDEX)
    m = m_step * BLOCK_M + tl.arange(0, BLOCK_M)
    m_mask = m < m_size
    n = tl.arange(0, BLOCK_N)
    n_mask = (n < n_size) & (n < LIMIT_N)

    mul_offset_sum = tl.full([BLOCK_M, BLOCK_N, LANES_D], 0.0, FLOAT)
    for d_step in tl.range(d_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        queries_ptrs = queries_ptr + (m * queries_stride_m)[:, None] + (d * queries_stride_d)[None, :]
        mask = m_mask[:, None] & d_mask[None, :]
        queries = conversions.widen(tl.load(queries_ptrs, mask=mask), FLOAT)
        points_ptrs = points_ptr + (n * points_stride_n)[:, None] + (d * points_stride_d)[None, :]
        mask_2 = n_mask[:, None] & d_mask[None, :]
        points = conversions.widen(tl.load(points_ptrs, mask=mask_2), FLOAT)
        # offset = queries - points
        offset = queries[:, None, :] - points[None, :, :]
        # kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
        mul_offset_sum = mul_offset_sum + tiles.fold(tl.sum, tl.where(d_mask[None, None, :], offset * offset, 0.0), 2, LANES_D, WIDTH_D)
    sum_offset = tl.sum(mul_offset_sum, 2)

    # kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
    kernel = words.fast_exp(sum_offset * div_bandwidth)
    for d_step in tl.range(d_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d = (d_blocks - 1 - d_step) * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        queries_ptrs = queries_ptr + (m * queries_stride_m)[:, None] + (d * queries_stride_d)[None, :]
        mask = m_mask[:, None] & d_mask[None, :]
        queries = conversions.widen(tl.load(queries_ptrs, mask=mask), FLOAT)
        points_ptrs = points_ptr + (n * points_stride_n)[:, None] + (d * points_stride_d)[None, :]
        mask_2 = n_mask[:, None] & d_mask[None, :]
        points = conversions.widen(tl.load(points_ptrs, mask=mask_2), FLOAT)
        # offset = queries - points
        offset = queries[:, None, :] - points[None, :, :]
        # gradient of offset = queries - points
        sum_kernel = tl.sum(
            tl.where(n_mask[None, :, None], (kernel * div_bandwidth * 2.0)[:, :, None] * offset, 0.0),
            1,
        )
        sum_kernel_ptrs = sum_kernel_ptr + (m * sum_kernel_stride_m)[:, None] + (d * sum_kernel_stride_d)[None, :]
        if has_d_queries:
            tiles.store(sum_kernel_ptrs, sum_kernel, mask=mask)

    d_density_ptrs = d_density_ptr + m * d_density_stride_m
    d_density = conversions.widen(tl.load(d_density_ptrs, mask=m_mask), FLOAT)
    # gradient of density = mean(kernel, N) / (2 * pi * bandwidth ** 2) ** (D / 2)
    d_kernel = d_density * div_bandwidth_2 * div_n_count
    # gradient of kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
    mul_d_kernel = d_kernel[:, None] * kernel * div_bandwidth * 2.0
    mul_d_kernel_ptrs = mul_d_kernel_ptr + (m * mul_d_kernel_stride_m)[:, None] + (n * mul_d_kernel_stride_n)[None, :]
    mask_3 = m_mask[:, None] & n_mask[None, :]
    if has_d_points:
        tiles.store(mul_d_kernel_ptrs, mul_d_kernel, mask=mask_3)


@triton.jit
def gaussian_density_backward_staged1_apart1_looped(
    queries_ptr, points_ptr, d_density_ptr, mul_d_kernel_ptr, mul_kernel_ptr, div_bandwidth,
    div_bandwidth_2, div_n_count, has_d_points, has_d_queries, m_size, n_size, n_blocks, d_size,
    d_blocks, queries_stride_m, queries_stride_d, points_stride_n, points_stride_d,
    d_density_stride_m, mul_d_kernel_stride_m, mul_d_kernel_stride_n, mul_kernel_stride_m,
    mul_kernel_stride_n, BLOCK_M: tl.constexpr, BLOCK_N: tl.constexpr, BLOCK_D: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_D: tl.constexpr, WIDTH_D: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_step = program % n_blocks
    m_step = program // n_blocks
    m = m_step * BLOCK_M + tl.arange(0, BLOCK_M)
    m_mask = m < m_size
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size

    mul_offset_sum = tl.full([BLOCK_M, BLOCK_N, LANES_D], 0.0, FLOAT)
    for d_step in tl.range(d_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        queries_ptrs = queries_ptr + (m * queries_stride_m)[:, None] + (d * queries_stride_d)[None, :]
        mask = m_mask[:, None] & d_mask[None, :]
        queries = conversions.widen(tl.load(queries_ptrs, mask=mask), FLOAT)
        points_ptrs = points_ptr + (n * points_stride_n)[:, None] + (d * points_stride_d)[None, :]
        mask_2 = n_mask[:, None] & d_mask[None, :]
        points = conversions.widen(tl.load(points_ptrs, mask=mask_2), FLOAT)
        # offset = queries - points
        offset = queries[:, None, :] - points[None, :, :]
        # kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
        mul_offset_sum = mul_offset_sum + tiles.fold(tl.sum, tl.where(d_mask[None, None, :], offset * offset, 0.0), 2, LANES_D, WIDTH_D)
    sum_offset = tl.sum(mul_offset_sum, 2)

    # kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
    kernel = words.fast_exp(sum_offset * div_bandwidth)
    d_density_ptrs = d_density_ptr + m * d_density_stride_m
    d_density = conversions.widen(tl.load(d_density_ptrs, mask=m_mask), FLOAT)
    # gradient of density = mean(kernel, N) / (2 * pi * bandwidth ** 2) ** (D / 2)
    d_kernel = d_density * div_bandwidth_2 * div_n_count
    # gradient of kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
    mul_d_kernel = d_kernel[:, None] * kernel * div_bandwidth * 2.0
    mul_kernel = kernel * div_bandwidth * 2.0
    mul_d_kernel_ptrs = mul_d_kernel_ptr + (m * mul_d_kernel_stride_m)[:, None] + (n * mul_d_kernel_stride_n)[None, :]
    mask_3 = m_mask[:, None] & n_mask[None, :]
    if has_d_points:
        tiles.store(mul_d_kernel_ptrs, mul_d_kernel, mask=mask_3)
    mul_kernel_ptrs = mul_kernel_ptr + (m * mul_kernel_stride_m)[:, None] + (n * mul_kernel_stride_n)[None, :]
    if has_d_queries:
        tiles.store(mul_kernel_ptrs, mul_kernel, mask=mask_3)


@triton.jit
def gaussian_density_backward_staged1_apart1_split(
    queries_ptr, points_ptr, sum_offset_parts_ptr, m_size, n_size, n_blocks, d_size, d_blocks,
    d_parts, queries_stride_m, queries_stride_d, points_stride_n, points_stride_d,
    sum_offset_parts_stride_m, sum_offset_parts_stride_n, sum_offset_parts_stride_d_piece,
    BLOCK_M: tl.constexpr, BLOCK_N: tl.constexpr, BLOCK_D: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_D: tl.constexpr, WIDTH_D: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_part = program % d_parts
    n_step = program // d_parts % n_blocks
    m_step = program // d_parts // n_blocks
    m = m_step * BLOCK_M + tl.arange(0, BLOCK_M)
    m_mask = m < m_size
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size

    mul_offset_sum = tl.full([BLOCK_M, BLOCK_N, LANES_D], 0.0, FLOAT)
    for d_step in tl.range(d_part, d_blocks, d_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        queries_ptrs = queries_ptr + (m * queries_stride_m)[:, None] + (d * queries_stride_d)[None, :]
        mask = m_mask[:, None] & d_mask[None, :]
        queries = conversions.widen(tl.load(queries_ptrs, mask=mask), FLOAT)
        points_ptrs = points_ptr + (n * points_stride_n)[:, None] + (d * points_stride_d)[None, :]
        mask_2 = n_mask[:, None] & d_mask[None, :]
        points = conversions.widen(tl.load(points_ptrs, mask=mask_2), FLOAT)
        # offset = queries - points
        offset = queries[:, None, :] - points[None, :, :]
        # kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
        mul_offset_sum = mul_offset_sum + tiles.fold(tl.sum, tl.where(d_mask[None, None, :], offset * offset, 0.0), 2, LANES_D, WIDTH_D)
    sum_offset = tl.sum(mul_offset_sum, 2)

    sum_offset_parts_ptrs = sum_offset_parts_ptr + d_part * sum_offset_parts_stride_d_piece + (m * sum_offset_parts_stride_m)[:, None] + (n * sum_offset_parts_stride_n)[None, :]
    mask_3 = m_mask[:, None] & n_mask[None, :]
    tiles.store(sum_offset_parts_ptrs, sum_offset, mask=mask_3)


@triton.jit
def gaussian_density_backward_staged1_apart1_split_finish(
    sum_offset_parts_ptr, d_density_ptr, mul_d_kernel_ptr, mul_kernel_ptr, div_bandwidth_2,
    div_bandwidth, div_n_count, has_d_points, has_d_queries, d_piece_size, d_piece_blocks, m_size,
    n_size, n_blocks, sum_offset_parts_stride_d_piece, sum_offset_parts_stride_m,
    sum_offset_parts_stride_n, d_density_stride_m, mul_d_kernel_stride_m, mul_d_kernel_stride_n,
    mul_kernel_stride_m, mul_kernel_stride_n, BLOCK_D_PIECE: tl.constexpr, BLOCK_M: tl.constexpr,
    BLOCK_N: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_D_PIECE: tl.constexpr,
    WIDTH_D_PIECE: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_step = program % n_blocks
    m_step = program // n_blocks
    m = m_step * BLOCK_M + tl.arange(0, BLOCK_M)
    m_mask = m < m_size
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size

    sum_offset_parts_sum = tl.full([LANES_D_PIECE, BLOCK_M, BLOCK_N], 0.0, FLOAT)
    for d_piece_step in tl.range(d_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d_piece = d_piece_step * BLOCK_D_PIECE + tl.arange(0, BLOCK_D_PIECE)
        d_piece_mask = d_piece < d_piece_size
        sum_offset_parts_ptrs = sum_offset_parts_ptr + (d_piece * sum_offset_parts_stride_d_piece)[:, None, None] + (m * sum_offset_parts_stride_m)[None, :, None] + (n * sum_offset_parts_stride_n)[None, None, :]
        mask = d_piece_mask[:, None, None] & m_mask[None, :, None] & n_mask[None, None, :]
        sum_offset_parts = conversions.widen(tl.load(sum_offset_parts_ptrs, mask=mask), FLOAT)
        # kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
        sum_offset_parts_sum = sum_offset_parts_sum + tiles.fold(tl.sum, tl.where(d_piece_mask[:, None, None], sum_offset_parts, 0.0), 0, LANES_D_PIECE, WIDTH_D_PIECE)
    sum_offset = tl.sum(sum_offset_parts_sum, 0)

    d_density_ptrs = d_density_ptr + m * d_density_stride_m
    d_density = conversions.widen(tl.load(d_density_ptrs, mask=m_mask), FLOAT)
    # gradient of density = mean(kernel, N) / (2 * pi * bandwidth ** 2) ** (D / 2)
    d_kernel = d_density * div_bandwidth_2 * div_n_count
    # kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
    kernel = words.fast_exp(sum_offset * div_bandwidth)
    # gradient of kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
    mul_d_kernel = d_kernel[:, None] * kernel * div_bandwidth * 2.0
    mul_kernel = kernel * div_bandwidth * 2.0
    mul_d_kernel_ptrs = mul_d_kernel_ptr + (m * mul_d_kernel_stride_m)[:, None] + (n * mul_d_kernel_stride_n)[None, :]
    mask_2 = m_mask[:, None] & n_mask[None, :]
    if has_d_points:
        tiles.store(mul_d_kernel_ptrs, mul_d_kernel, mask=mask_2)
    mul_kernel_ptrs = mul_kernel_ptr + (m * mul_kernel_stride_m)[:, None] + (n * mul_kernel_stride_n)[None, :]
    if has_d_queries:
        tiles.store(mul_kernel_ptrs, mul_kernel, mask=mask_2)


@triton.jit
def gaussian_density_backward_staged1_apart2_looped(
    queries_ptr, points_ptr, mul_kernel_ptr, sum_kernel_ptr, m_size, d_size, d_blocks, n_size,
    n_blocks, queries_stride_m, queries_stride_d, points_stride_d, points_stride_n,
    mul_kernel_stride_m, mul_kernel_stride_n, sum_kernel_stride_m, sum_kernel_stride_d,
    BLOCK_M: tl.constexpr, BLOCK_D: tl.constexpr, BLOCK_N: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_N: tl.constexpr, WIDTH_N: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    m_step = program // d_blocks
    m = m_step * BLOCK_M + tl.arange(0, BLOCK_M)
    m_mask = m < m_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    queries_ptrs = queries_ptr + (m * queries_stride_m)[:, None] + (d * queries_stride_d)[None, :]
    mask = m_mask[:, None] & d_mask[None, :]
    queries = conversions.widen(tl.load(queries_ptrs, mask=mask), FLOAT)
    mul_mul_kernel_sum = tl.full([BLOCK_M, BLOCK_D, LANES_N], 0.0, FLOAT)
    for n_step in tl.range(n_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        points_ptrs = points_ptr + (d * points_stride_d)[:, None] + (n * points_stride_n)[None, :]
        mask_2 = d_mask[:, None] & n_mask[None, :]
        points = conversions.widen(tl.load(points_ptrs, mask=mask_2), FLOAT)
        # offset = queries - points
        offset = queries[:, :, None] - points[None, :, :]
        mul_kernel_ptrs = mul_kernel_ptr + (m * mul_kernel_stride_m)[:, None] + (n * mul_kernel_stride_n)[None, :]
        mask_3 = m_mask[:, None] & n_mask[None, :]
        mul_kernel = conversions.widen(tl.load(mul_kernel_ptrs, mask=mask_3), FLOAT)
        # gradient of offset = queries - points
        mul_mul_kernel_sum = mul_mul_kernel_sum + tiles.fold(tl.sum, tl.where(n_mask[None, None, :], mul_kernel[:, None, :] * offset, 0.0), 2, LANES_N, WIDTH_N)
    sum_mul_kernel = tl.sum(mul_mul_kernel_sum, 2)

    sum_kernel_ptrs = sum_kernel_ptr + (m * sum_kernel_stride_m)[:, None] + (d * sum_kernel_stride_d)[None, :]
    tiles.store(sum_kernel_ptrs, sum_mul_kernel, mask=mask)


@triton.jit
def gaussian_density_backward_staged1_apart2_split(
    queries_ptr, points_ptr, mul_kernel_ptr, sum_mul_kernel_parts_ptr, m_size, d_size, d_blocks,
    n_size, n_blocks, n_parts, queries_stride_m, queries_stride_d, points_stride_d, points_stride_n,
    mul_kernel_stride_m, mul_kernel_stride_n, sum_mul_kernel_parts_stride_m,
    sum_mul_kernel_parts_stride_d, sum_mul_kernel_parts_stride_n_piece_3, BLOCK_M: tl.constexpr,
    BLOCK_D: tl.constexpr, BLOCK_N: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_N: tl.constexpr, WIDTH_N: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_part = program % n_parts
    d_step = program // n_parts % d_blocks
    m_step = program // n_parts // d_blocks
    m = m_step * BLOCK_M + tl.arange(0, BLOCK_M)
    m_mask = m < m_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    queries_ptrs = queries_ptr + (m * queries_stride_m)[:, None] + (d * queries_stride_d)[None, :]
    mask = m_mask[:, None] & d_mask[None, :]
    queries = conversions.widen(tl.load(queries_ptrs, mask=mask), FLOAT)
    mul_mul_kernel_sum = tl.full([BLOCK_M, BLOCK_D, LANES_N], 0.0, FLOAT)
    for n_step in tl.range(n_part, n_blocks, n_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        points_ptrs = points_ptr + (d * points_stride_d)[:, None] + (n * points_stride_n)[None, :]
        mask_2 = d_mask[:, None] & n_mask[None, :]
        points = conversions.widen(tl.load(points_ptrs, mask=mask_2), FLOAT)
        # offset = queries - points
        offset = queries[:, :, None] - points[None, :, :]
        mul_kernel_ptrs = mul_kernel_ptr + (m * mul_kernel_stride_m)[:, None] + (n * mul_kernel_stride_n)[None, :]
        mask_3 = m_mask[:, None] & n_mask[None, :]
        mul_kernel = conversions.widen(tl.load(mul_kernel_ptrs, mask=mask_3), FLOAT)
        # gradient of offset = queries - points
        mul_mul_kernel_sum = mul_mul_kernel_sum + tiles.fold(tl.sum, tl.where(n_mask[None, None, :], mul_kernel[:, None, :] * offset, 0.0), 2, LANES_N, WIDTH_N)
    sum_mul_kernel = tl.sum(mul_mul_kernel_sum, 2)

    sum_mul_kernel_parts_ptrs = sum_mul_kernel_parts_ptr + n_part * sum_mul_kernel_parts_stride_n_piece_3 + (m * sum_mul_kernel_parts_stride_m)[:, None] + (d * sum_mul_kernel_parts_stride_d)[None, :]
    tiles.store(sum_mul_kernel_parts_ptrs, sum_mul_kernel, mask=mask)


@triton.jit
def gaussian_density_backward_staged1_apart2_split_finish(
    sum_mul_kernel_parts_ptr, sum_kernel_ptr, n_piece_3_size, n_piece_3_blocks, m_d_size, m_d_shape,
    sum_mul_kernel_parts_stride_n_piece_3, sum_mul_kernel_parts_strides_m_d, sum_kernel_strides_m_d,
    BLOCK_N_PIECE_3: tl.constexpr, BLOCK_M_D: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_N_PIECE_3: tl.constexpr, WIDTH_N_PIECE_3: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    m_d_step = tl.program_id(0).to(INDEX)
    m_d = m_d_step * BLOCK_M_D + tl.arange(0, BLOCK_M_D)
    m_d_mask = m_d < m_d_size

    sum_mul_kernel_parts_m_d = tiles.offset(m_d, m_d_shape, sum_mul_kernel_parts_strides_m_d)
    sum_mul_kernel_parts_sum = tl.full([LANES_N_PIECE_3, BLOCK_M_D], 0.0, FLOAT)
    for n_piece_3_step in tl.range(n_piece_3_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n_piece_3 = n_piece_3_step * BLOCK_N_PIECE_3 + tl.arange(0, BLOCK_N_PIECE_3)
        n_piece_3_mask = n_piece_3 < n_piece_3_size
        sum_mul_kernel_parts_ptrs = sum_mul_kernel_parts_ptr + (n_piece_3 * sum_mul_kernel_parts_stride_n_piece_3)[:, None] + sum_mul_kernel_parts_m_d[None, :]
        mask = n_piece_3_mask[:, None] & m_d_mask[None, :]
        sum_mul_kernel_parts = conversions.widen(
            tl.load(sum_mul_kernel_parts_ptrs, mask=mask),
            FLOAT,
        )
        # gradient of offset = queries - points
        sum_mul_kernel_parts_sum = sum_mul_kernel_parts_sum + tiles.fold(tl.sum, tl.where(n_piece_3_mask[:, None], sum_mul_kernel_parts, 0.0), 0, LANES_N_PIECE_3, WIDTH_N_PIECE_3)
    sum_mul_kernel = tl.sum(sum_mul_kernel_parts_sum, 0)

    sum_kernel_m_d = tiles.offset(m_d, m_d_shape, sum_kernel_strides_m_d)
    tiles.store(sum_kernel_ptr + sum_kernel_m_d, sum_mul_kernel, mask=m_d_mask)


@triton.jit
def gaussian_density_backward_staged2_looped(
    queries_ptr, points_ptr, mul_d_kernel_ptr, d_points_ptr, n_size, d_size, d_blocks, m_size,
    m_blocks, queries_stride_d, queries_stride_m, points_stride_n, points_stride_d,
    mul_d_kernel_stride_n, mul_d_kernel_stride_m, d_points_stride_n, d_points_stride_d,
    BLOCK_N: tl.constexpr, BLOCK_D: tl.constexpr, BLOCK_M: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_M: tl.constexpr, WIDTH_M: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    n_step = program // d_blocks
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    points_ptrs = points_ptr + (n * points_stride_n)[:, None] + (d * points_stride_d)[None, :]
    mask_2 = n_mask[:, None] & d_mask[None, :]
    points = conversions.widen(tl.load(points_ptrs, mask=mask_2), FLOAT)
    neg_d_offset_sum = tl.full([BLOCK_N, BLOCK_D, LANES_M], 0.0, FLOAT)
    for m_step in tl.range(m_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        m = m_step * BLOCK_M + tl.arange(0, BLOCK_M)
        m_mask = m < m_size
        queries_ptrs = queries_ptr + (d * queries_stride_d)[:, None] + (m * queries_stride_m)[None, :]
        mask = d_mask[:, None] & m_mask[None, :]
        queries = conversions.widen(tl.load(queries_ptrs, mask=mask), FLOAT)
        # offset = queries - points
        offset = queries[None, :, :] - points[:, :, None]
        mul_d_kernel_ptrs = mul_d_kernel_ptr + (n * mul_d_kernel_stride_n)[:, None] + (m * mul_d_kernel_stride_m)[None, :]
        mask_3 = n_mask[:, None] & m_mask[None, :]
        mul_d_kernel = conversions.widen(tl.load(mul_d_kernel_ptrs, mask=mask_3), FLOAT)
        # gradient of kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
        d_offset = mul_d_kernel[:, None, :] * offset
        # gradient of offset = queries - points
        neg_d_offset_sum = neg_d_offset_sum + tiles.fold(tl.sum, tl.where(m_mask[None, None, :], -1.0 * d_offset, 0.0), 2, LANES_M, WIDTH_M)
    d_points = tl.sum(neg_d_offset_sum, 2)

    d_points_ptrs = d_points_ptr + (n * d_points_stride_n)[:, None] + (d * d_points_stride_d)[None, :]
    tiles.store(d_points_ptrs, d_points, mask=mask_2)


@triton.jit
def gaussian_density_backward_staged2_split(
    queries_ptr, points_ptr, mul_d_kernel_ptr, d_points_parts_2_ptr, n_size, d_size, d_blocks,
    m_size, m_blocks, m_parts, queries_stride_d, queries_stride_m, points_stride_n, points_stride_d,
    mul_d_kernel_stride_n, mul_d_kernel_stride_m, d_points_parts_2_stride_n,
    d_points_parts_2_stride_d, d_points_parts_2_stride_m_piece_2, BLOCK_N: tl.constexpr,
    BLOCK_D: tl.constexpr, BLOCK_M: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_M: tl.constexpr, WIDTH_M: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    m_part = program % m_parts
    d_step = program // m_parts % d_blocks
    n_step = program // m_parts // d_blocks
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    points_ptrs = points_ptr + (n * points_stride_n)[:, None] + (d * points_stride_d)[None, :]
    mask_2 = n_mask[:, None] & d_mask[None, :]
    points = conversions.widen(tl.load(points_ptrs, mask=mask_2), FLOAT)
    neg_d_offset_sum = tl.full([BLOCK_N, BLOCK_D, LANES_M], 0.0, FLOAT)
    for m_step in tl.range(m_part, m_blocks, m_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        m = m_step * BLOCK_M + tl.arange(0, BLOCK_M)
        m_mask = m < m_size
        queries_ptrs = queries_ptr + (d * queries_stride_d)[:, None] + (m * queries_stride_m)[None, :]
        mask = d_mask[:, None] & m_mask[None, :]
        queries = conversions.widen(tl.load(queries_ptrs, mask=mask), FLOAT)
        # offset = queries - points
        offset = queries[None, :, :] - points[:, :, None]
        mul_d_kernel_ptrs = mul_d_kernel_ptr + (n * mul_d_kernel_stride_n)[:, None] + (m * mul_d_kernel_stride_m)[None, :]
        mask_3 = n_mask[:, None] & m_mask[None, :]
        mul_d_kernel = conversions.widen(tl.load(mul_d_kernel_ptrs, mask=mask_3), FLOAT)
        # gradient of kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
        d_offset = mul_d_kernel[:, None, :] * offset
        # gradient of offset = queries - points
        neg_d_offset_sum = neg_d_offset_sum + tiles.fold(tl.sum, tl.where(m_mask[None, None, :], -1.0 * d_offset, 0.0), 2, LANES_M, WIDTH_M)
    d_points = tl.sum(neg_d_offset_sum, 2)

    d_points_parts_2_ptrs = d_points_parts_2_ptr + m_part * d_points_parts_2_stride_m_piece_2 + (n * d_points_parts_2_stride_n)[:, None] + (d * d_points_parts_2_stride_d)[None, :]
    tiles.store(d_points_parts_2_ptrs, d_points, mask=mask_2)


@triton.jit
def gaussian_density_backward_staged2_split_finish(
    d_points_parts_2_ptr, d_points_ptr, m_piece_2_size, m_piece_2_blocks, n_d_size, n_d_shape,
    d_points_parts_2_stride_m_piece_2, d_points_parts_2_strides_n_d, d_points_strides_n_d,
    BLOCK_M_PIECE_2: tl.constexpr, BLOCK_N_D: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_M_PIECE_2: tl.constexpr, WIDTH_M_PIECE_2: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    n_d_step = tl.program_id(0).to(INDEX)
    n_d = n_d_step * BLOCK_N_D + tl.arange(0, BLOCK_N_D)
    n_d_mask = n_d < n_d_size

    d_points_parts_2_n_d = tiles.offset(n_d, n_d_shape, d_points_parts_2_strides_n_d)
    d_points_parts_2_sum = tl.full([LANES_M_PIECE_2, BLOCK_N_D], 0.0, FLOAT)
    for m_piece_2_step in tl.range(m_piece_2_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        m_piece_2 = m_piece_2_step * BLOCK_M_PIECE_2 + tl.arange(0, BLOCK_M_PIECE_2)
        m_piece_2_mask = m_piece_2 < m_piece_2_size
        d_points_parts_2_ptrs = d_points_parts_2_ptr + (m_piece_2 * d_points_parts_2_stride_m_piece_2)[:, None] + d_points_parts_2_n_d[None, :]
        mask = m_piece_2_mask[:, None] & n_d_mask[None, :]
        d_points_parts_2 = conversions.widen(tl.load(d_points_parts_2_ptrs, mask=mask), FLOAT)
        # gradient of offset = queries - points
        d_points_parts_2_sum = d_points_parts_2_sum + tiles.fold(tl.sum, tl.where(m_piece_2_mask[:, None], d_points_parts_2, 0.0), 0, LANES_M_PIECE_2, WIDTH_M_PIECE_2)
    d_points = tl.sum(d_points_parts_2_sum, 0)

    d_points_n_d = tiles.offset(n_d, n_d_shape, d_points_strides_n_d)
    tiles.store(d_points_ptr + d_points_n_d, d_points, mask=n_d_mask)


@triton.jit
def gaussian_density_backward_staged3_pointwise(
    sum_kernel_ptr, sum_kernel_total_ptr, eq_n_start_count, m_d_size, m_d_shape,
    sum_kernel_strides_m_d, sum_kernel_total_strides_m_d, BLOCK_M_D: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    m_d_step = tl.program_id(0).to(INDEX)
    m_d = m_d_step * BLOCK_M_D + tl.arange(0, BLOCK_M_D)
    m_d_mask = m_d < m_d_size

    sum_kernel_m_d = tiles.offset(m_d, m_d_shape, sum_kernel_strides_m_d)
    sum_kernel = conversions.widen(tl.load(sum_kernel_ptr + sum_kernel_m_d, mask=m_d_mask), FLOAT)
    sum_kernel_total_m_d = tiles.offset(m_d, m_d_shape, sum_kernel_total_strides_m_d)
    sum_kernel_total_ptrs = sum_kernel_total_ptr + sum_kernel_total_m_d
    sum_kernel_total = conversions.widen(tl.load(sum_kernel_total_ptrs, mask=m_d_mask), FLOAT)
    # gradient of offset = queries - points
    where_sum_kernel = tl.where(eq_n_start_count, sum_kernel, sum_kernel_total + sum_kernel)
    tl.debug_barrier()
    tiles.store(sum_kernel_total_ptrs, where_sum_kernel, mask=m_d_mask)


@triton.jit
def gaussian_density_backward_staged3_transposed(
    sum_kernel_ptr, sum_kernel_total_ptr, eq_n_start_count, m_size, d_size, d_blocks,
    sum_kernel_stride_m, sum_kernel_stride_d, sum_kernel_total_stride_m, sum_kernel_total_stride_d,
    BLOCK_M: tl.constexpr, BLOCK_D: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    m_step = program // d_blocks
    m = m_step * BLOCK_M + tl.arange(0, BLOCK_M)
    m_mask = m < m_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    sum_kernel_ptrs = sum_kernel_ptr + (m * sum_kernel_stride_m)[:, None] + (d * sum_kernel_stride_d)[None, :]
    mask = m_mask[:, None] & d_mask[None, :]
    sum_kernel = conversions.widen(tl.load(sum_kernel_ptrs, mask=mask), FLOAT)
    sum_kernel_total_ptrs = sum_kernel_total_ptr + (m * sum_kernel_total_stride_m)[:, None] + (d * sum_kernel_total_stride_d)[None, :]
    sum_kernel_total = conversions.widen(tl.load(sum_kernel_total_ptrs, mask=mask), FLOAT)
    # gradient of offset = queries - points
    where_sum_kernel = tl.where(eq_n_start_count, sum_kernel, sum_kernel_total + sum_kernel)
    tl.debug_barrier()
    tiles.store(sum_kernel_total_ptrs, where_sum_kernel, mask=mask)


@triton.jit
def gaussian_density_backward_staged3_peeled(
    sum_kernel_ptr, sum_kernel_total_ptr, eq_n_start_count, m_d_size, m_d_shape,
    sum_kernel_strides_m_d, sum_kernel_total_strides_m_d, BLOCK_M_D: tl.constexpr,
    VECTOR: tl.constexpr, ENDS_ALIGNED: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    m_d_step = tl.program_id(0).to(INDEX)
    slot = m_d_step * BLOCK_M_D + tl.arange(0, BLOCK_M_D)
    at_edge = (m_d_step == 0) | (m_d_step * BLOCK_M_D + BLOCK_M_D > m_d_size)
    m_d = slot - 0
    m_d_mask = (m_d >= 0) & (m_d < m_d_size)

    touched = tiles.touched_vectors(slot, 0, m_d_size, VECTOR)
    sum_kernel = conversions.widen(
        tiles.load_peeled(sum_kernel_ptr + slot, touched, m_d_mask, ENDS_ALIGNED),
        FLOAT,
    )
    sum_kernel_total = conversions.widen(
        tiles.load_peeled(sum_kernel_total_ptr + slot, touched, m_d_mask, ENDS_ALIGNED),
        FLOAT,
    )
    # gradient of offset = queries - points
    where_sum_kernel = tl.where(eq_n_start_count, sum_kernel, sum_kernel_total + sum_kernel)
    tl.debug_barrier()
    whole = tiles.whole_vectors(slot, 0, m_d_size, VECTOR)
    tiles.store_peeled(sum_kernel_total_ptr + slot, where_sum_kernel, whole, m_d_mask, at_edge)


@triton.jit
def gaussian_density_backward_staged4_pointwise(
    sum_kernel_total_ptr, d_density_ptr, d_queries_ptr, div_bandwidth_2, div_n_count, gt_n_count,
    m_size, d_size, d_blocks, sum_kernel_total_stride_m, sum_kernel_total_stride_d,
    d_density_stride_m, d_queries_stride_m, d_queries_stride_d, BLOCK_M: tl.constexpr,
    BLOCK_D: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    m_step = program // d_blocks
    m = m_step * BLOCK_M + tl.arange(0, BLOCK_M)
    m_mask = m < m_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    sum_kernel_total_ptrs = sum_kernel_total_ptr + (m * sum_kernel_total_stride_m)[:, None] + (d * sum_kernel_total_stride_d)[None, :]
    mask = m_mask[:, None] & d_mask[None, :]
    sum_kernel_total = conversions.widen(tl.load(sum_kernel_total_ptrs, mask=mask), FLOAT)
    d_density_ptrs = d_density_ptr + m * d_density_stride_m
    d_density = conversions.widen(tl.load(d_density_ptrs, mask=m_mask), FLOAT)
    # gradient of density = mean(kernel, N) / (2 * pi * bandwidth ** 2) ** (D / 2)
    d_kernel = d_density * div_bandwidth_2 * div_n_count
    # gradient of offset = queries - points
    d_queries = tl.where(gt_n_count, d_kernel[:, None] * sum_kernel_total, 0.0)
    d_queries_ptrs = d_queries_ptr + (m * d_queries_stride_m)[:, None] + (d * d_queries_stride_d)[None, :]
    tiles.store(d_queries_ptrs, d_queries, mask=mask)


@triton.jit
def gaussian_density_backward_staged4_peeled(
    sum_kernel_total_ptr, d_density_ptr, d_queries_ptr, div_bandwidth_2, div_n_count, gt_n_count,
    m_size, d_size, d_blocks, sum_kernel_total_stride_m, sum_kernel_total_stride_d,
    d_density_stride_m, d_queries_stride_d, d_queries_stride_m, BLOCK_D: tl.constexpr,
    VECTOR: tl.constexpr, ENDS_ALIGNED: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    m = program // d_blocks
    lead = m * sum_kernel_total_stride_m % VECTOR
    slot = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    at_edge = (d_step == 0) | (d_step * BLOCK_D + BLOCK_D > d_size)
    d = slot - lead
    d_mask = (d >= 0) & (d < d_size)

    d_density_ptrs = d_density_ptr + m * d_density_stride_m
    d_density = conversions.widen(tl.load(d_density_ptrs), FLOAT)
    sum_kernel_total_ptrs = sum_kernel_total_ptr + m * sum_kernel_total_stride_m // VECTOR * VECTOR + slot
    touched = tiles.touched_vectors(slot, lead, d_size, VECTOR)
    sum_kernel_total = conversions.widen(
        tiles.load_peeled(sum_kernel_total_ptrs, touched, d_mask, ENDS_ALIGNED),
        FLOAT,
    )
    # gradient of density = mean(kernel, N) / (2 * pi * bandwidth ** 2) ** (D / 2)
    d_kernel = d_density * div_bandwidth_2 * div_n_count
    # gradient of offset = queries - points
    d_queries = tl.where(gt_n_count, d_kernel * sum_kernel_total, 0.0)
    d_queries_ptrs = d_queries_ptr + m * d_queries_stride_m // VECTOR * VECTOR + slot
    whole = tiles.whole_vectors(slot, lead, d_size, VECTOR)
    tiles.store_peeled(d_queries_ptrs, d_queries, whole, d_mask, at_edge)


@triton.jit
def gaussian_density_backward_whole1_walk(
    queries_ptr, points_ptr, d_density_ptr, mul_d_kernel_2_ptr, sum_kernel_parts_3_ptr,
    div_bandwidth, div_bandwidth_2, div_n_count, has_d_points, has_d_queries, m_size, n_size,
    n_blocks, n_parts, d_size, queries_stride_m, queries_stride_d, points_stride_n, points_stride_d,
    d_density_stride_m, mul_d_kernel_2_stride_m, mul_d_kernel_2_stride_n,
    sum_kernel_parts_3_stride_m, sum_kernel_parts_3_stride_d, sum_kernel_parts_3_stride_n_piece_4,
    BLOCK_M: tl.constexpr, BLOCK_N: tl.constexpr, BLOCK_D: tl.constexpr, LIMIT_D: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_N: tl.constexpr, WIDTH_N: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_part = program % n_parts
    m_step = program // n_parts
    m = m_step * BLOCK_M + tl.arange(0, BLOCK_M)
    m_mask = m < m_size
    d = tl.arange(0, BLOCK_D)
    d_mask = (d < d_size) & (d < LIMIT_D)

    queries_ptrs = queries_ptr + (m * queries_stride_m)[:, None] + (d * queries_stride_d)[None, :]
    mask = m_mask[:, None] & d_mask[None, :]
    queries = conversions.widen(tl.load(queries_ptrs, mask=mask), FLOAT)
    d_density_ptrs = d_density_ptr + m * d_density_stride_m
    d_density = conversions.widen(tl.load(d_density_ptrs, mask=m_mask), FLOAT)
    # gradient of density = mean(kernel, N) / (2 * pi * bandwidth ** 2) ** (D / 2)
    d_kernel = d_density * div_bandwidth_2 * div_n_count
    mul_kernel_sum = tl.full([BLOCK_M, LANES_N, BLOCK_D], 0.0, FLOAT)
    for n_step in tl.range(n_part, n_blocks, n_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        points_ptrs = points_ptr + (n * points_stride_n)[:, None] + (d * points_stride_d)[None, :]
        mask_2 = n_mask[:, None] & d_mask[None, :]
        points = conversions.widen(tl.load(points_ptrs, mask=mask_2), FLOAT)
        # offset = queries - points
        offset = queries[:, None, :] - points[None, :, :]
        # kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
        sum_offset = tl.sum(tl.where(d_mask[None, None, :], offset * offset, 0.0), 2)
        kernel = words.fast_exp(sum_offset * div_bandwidth)
        # gradient of kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
        mul_d_kernel = d_kernel[:, None] * kernel * div_bandwidth * 2.0
        # gradient of offset = queries - points
        mul_kernel_sum = mul_kernel_sum + tiles.fold(tl.sum, tl.where(mask_2[None, :, :], (kernel * div_bandwidth * 2.0)[:, :, None] * offset, 0.0), 1, LANES_N, WIDTH_N)
        mul_d_kernel_2_ptrs = mul_d_kernel_2_ptr + (m * mul_d_kernel_2_stride_m)[:, None] + (n * mul_d_kernel_2_stride_n)[None, :]
        mask_3 = m_mask[:, None] & n_mask[None, :]
        if has_d_points:
            tiles.store(mul_d_kernel_2_ptrs, mul_d_kernel, mask=mask_3)
    sum_kernel = tl.sum(mul_kernel_sum, 1)

    sum_kernel_parts_3_ptrs = sum_kernel_parts_3_ptr + n_part * sum_kernel_parts_3_stride_n_piece_4 + (m * sum_kernel_parts_3_stride_m)[:, None] + (d * sum_kernel_parts_3_stride_d)[None, :]
    if has_d_queries:
        tiles.store(sum_kernel_parts_3_ptrs, sum_kernel, mask=mask)


@triton.jit
def gaussian_density_backward_whole1_walk_finish(
    sum_kernel_parts_3_ptr, d_density_ptr, d_queries_ptr, div_bandwidth_2, div_n_count, gt_n_count,
    n_piece_4_size, n_piece_4_blocks, m_size, d_size, d_blocks, sum_kernel_parts_3_stride_n_piece_4,
    sum_kernel_parts_3_stride_m, sum_kernel_parts_3_stride_d, d_density_stride_m,
    d_queries_stride_m, d_queries_stride_d, BLOCK_N_PIECE_4: tl.constexpr, BLOCK_M: tl.constexpr,
    BLOCK_D: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_N_PIECE_4: tl.constexpr, WIDTH_N_PIECE_4: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    m_step = program // d_blocks
    m = m_step * BLOCK_M + tl.arange(0, BLOCK_M)
    m_mask = m < m_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    sum_kernel_parts_3_sum = tl.full([LANES_N_PIECE_4, BLOCK_M, BLOCK_D], 0.0, FLOAT)
    for n_piece_4_step in tl.range(n_piece_4_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n_piece_4 = n_piece_4_step * BLOCK_N_PIECE_4 + tl.arange(0, BLOCK_N_PIECE_4)
        n_piece_4_mask = n_piece_4 < n_piece_4_size
        sum_kernel_parts_3_ptrs = sum_kernel_parts_3_ptr + (n_piece_4 * sum_kernel_parts_3_stride_n_piece_4)[:, None, None] + (m * sum_kernel_parts_3_stride_m)[None, :, None] + (d * sum_kernel_parts_3_stride_d)[None, None, :]
        mask = n_piece_4_mask[:, None, None] & m_mask[None, :, None] & d_mask[None, None, :]
        sum_kernel_parts_3 = conversions.widen(tl.load(sum_kernel_parts_3_ptrs, mask=mask), FLOAT)
        # gradient of offset = queries - points
        sum_kernel_parts_3_sum = sum_kernel_parts_3_sum + tiles.fold(tl.sum, tl.where(n_piece_4_mask[:, None, None], sum_kernel_parts_3, 0.0), 0, LANES_N_PIECE_4, WIDTH_N_PIECE_4)
    sum_kernel = tl.sum(sum_kernel_parts_3_sum, 0)

    d_density_ptrs = d_density_ptr + m * d_density_stride_m
    d_density = conversions.widen(tl.load(d_density_ptrs, mask=m_mask), FLOAT)
    # gradient of density = mean(kernel, N) / (2 * pi * bandwidth ** 2) ** (D / 2)
    d_kernel = d_density * div_bandwidth_2 * div_n_count
    # gradient of offset = queries - points
    d_queries = tl.where(gt_n_count, d_kernel[:, None] * sum_kernel, 0.0)
    d_queries_ptrs = d_queries_ptr + (m * d_queries_stride_m)[:, None] + (d * d_queries_stride_d)[None, :]
    mask_2 = m_mask[:, None] & d_mask[None, :]
    tiles.store(d_queries_ptrs, d_queries, mask=mask_2)


@triton.jit
def gaussian_density_backward_whole1_wide(
    queries_ptr, points_ptr, d_density_ptr, mul_d_kernel_2_ptr, sum_kernel_parts_3_ptr,
    div_bandwidth, div_bandwidth_2, div_n_count, has_d_points, has_d_queries, m_size, n_size,
    n_blocks, n_parts, d_size, queries_stride_m, queries_stride_d, points_stride_n, points_stride_d,
    d_density_stride_m, mul_d_kernel_2_stride_m, mul_d_kernel_2_stride_n,
    sum_kernel_parts_3_stride_m, sum_kernel_parts_3_stride_d, sum_kernel_parts_3_stride_n_piece_4,
    BLOCK_M: tl.constexpr, BLOCK_N: tl.constexpr, BLOCK_D: tl.constexpr, LIMIT_D: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_N: tl.constexpr, WIDTH_N: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_part = program % n_parts
    m_step = program // n_parts
    m = m_step * BLOCK_M + tl.arange(0, BLOCK_M)
    m_mask = m < m_size
    d = tl.arange(0, BLOCK_D)
    d_mask = (d < d_size) & (d < LIMIT_D)

    mul_kernel_sum = tl.full([BLOCK_M, LANES_N, BLOCK_D], 0.0, FLOAT)
    for n_step in tl.range(n_part, n_blocks, n_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        queries_ptrs = queries_ptr + (m * queries_stride_m)[:, None] + (d * queries_stride_d)[None, :]
        mask = m_mask[:, None] & d_mask[None, :]
        queries = conversions.widen(
            tl.load(queries_ptrs, mask=mask, eviction_policy="evict_last"),
            FLOAT,
        )
        points_ptrs = points_ptr + (n * points_stride_n)[:, None] + (d * points_stride_d)[None, :]
        mask_2 = n_mask[:, None] & d_mask[None, :]
        points = conversions.widen(
            tl.load(points_ptrs, mask=mask_2, eviction_policy="evict_last"),
            FLOAT,
        )
        # offset = queries - points
        offset = queries[:, None, :] - points[None, :, :]
        # kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
        sum_offset = tl.sum(tl.where(d_mask[None, None, :], offset * offset, 0.0), 2)
        queries = conversions.widen(tl.load(queries_ptrs, mask=mask), FLOAT)
        points = conversions.widen(
            tl.load(points_ptrs, mask=mask_2, eviction_policy="evict_first"),
            FLOAT,
        )
        # offset = queries - points
        offset = queries[:, None, :] - points[None, :, :]
        # kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
        kernel = words.fast_exp(sum_offset * div_bandwidth)
        d_density_ptrs = d_density_ptr + m * d_density_stride_m
        d_density = conversions.widen(tl.load(d_density_ptrs, mask=m_mask), FLOAT)
        # gradient of density = mean(kernel, N) / (2 * pi * bandwidth ** 2) ** (D / 2)
        d_kernel = d_density * div_bandwidth_2 * div_n_count
        # gradient of kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
        mul_d_kernel = d_kernel[:, None] * kernel * div_bandwidth * 2.0
        # gradient of offset = queries - points
        mul_kernel_sum = mul_kernel_sum + tiles.fold(tl.sum, tl.where(mask_2[None, :, :], (kernel * div_bandwidth * 2.0)[:, :, None] * offset, 0.0), 1, LANES_N, WIDTH_N)
        mul_d_kernel_2_ptrs = mul_d_kernel_2_ptr + (m * mul_d_kernel_2_stride_m)[:, None] + (n * mul_d_kernel_2_stride_n)[None, :]
        mask_3 = m_mask[:, None] & n_mask[None, :]
        if has_d_points:
            tiles.store(mul_d_kernel_2_ptrs, mul_d_kernel, mask=mask_3)
    sum_kernel = tl.sum(mul_kernel_sum, 1)

    sum_kernel_parts_3_ptrs = sum_kernel_parts_3_ptr + n_part * sum_kernel_parts_3_stride_n_piece_4 + (m * sum_kernel_parts_3_stride_m)[:, None] + (d * sum_kernel_parts_3_stride_d)[None, :]
    mask = m_mask[:, None] & d_mask[None, :]
    if has_d_queries:
        tiles.store(sum_kernel_parts_3_ptrs, sum_kernel, mask=mask)


@triton.jit
def gaussian_density_backward_whole1_held(
    queries_ptr, points_ptr, d_density_ptr, d_queries_ptr, mul_d_kernel_2_ptr, div_bandwidth,
    div_bandwidth_2, div_n_count, gt_n_count, has_d_queries, has_d_points, m_size, n_size, d_size,
    d_blocks, queries_stride_m, queries_stride_d, points_stride_n, points_stride_d,
    d_density_stride_m, d_queries_stride_m, d_queries_stride_d, mul_d_kernel_2_stride_m,
    mul_d_kernel_2_stride_n, BLOCK_M: tl.constexpr, BLOCK_N: tl.constexpr, BLOCK_D: tl.constexpr,
    LIMIT_N: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_D: tl.constexpr,
    WIDTH_D: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    m_step = tl.program_id(0).to(INDEX)
    m = m_step * BLOCK_M + tl.arange(0, BLOCK_M)
    m_mask = m < m_size
    n = tl.arange(0, BLOCK_N)
    n_mask = (n < n_size) & (n < LIMIT_N)

    mul_offset_sum = tl.full([BLOCK_M, BLOCK_N, LANES_D], 0.0, FLOAT)
    for d_step in tl.range(d_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        queries_ptrs = queries_ptr + (m * queries_stride_m)[:, None] + (d * queries_stride_d)[None, :]
        mask = m_mask[:, None] & d_mask[None, :]
        queries = conversions.widen(tl.load(queries_ptrs, mask=mask), FLOAT)
        points_ptrs = points_ptr + (n * points_stride_n)[:, None] + (d * points_stride_d)[None, :]
        mask_2 = n_mask[:, None] & d_mask[None, :]
        points = conversions.widen(tl.load(points_ptrs, mask=mask_2), FLOAT)
        # offset = queries - points
        offset = queries[:, None, :] - points[None, :, :]
        # kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
        mul_offset_sum = mul_offset_sum + tiles.fold(tl.sum, tl.where(d_mask[None, None, :], offset * offset, 0.0), 2, LANES_D, WIDTH_D)
    sum_offset = tl.sum(mul_offset_sum, 2)

    # kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
    kernel = words.fast_exp(sum_offset * div_bandwidth)
    d_density_ptrs = d_density_ptr + m * d_density_stride_m
    d_density = conversions.widen(tl.load(d_density_ptrs, mask=m_mask), FLOAT)
    # gradient of density = mean(kernel, N) / (2 * pi * bandwidth ** 2) ** (D / 2)
    d_kernel = d_density * div_bandwidth_2 * div_n_count
    for d_step in tl.range(d_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d = (d_blocks - 1 - d_step) * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        queries_ptrs = queries_ptr + (m * queries_stride_m)[:, None] + (d * queries_stride_d)[None, :]
        mask = m_mask[:, None] & d_mask[None, :]
        queries = conversions.widen(tl.load(queries_ptrs, mask=mask), FLOAT)
        points_ptrs = points_ptr + (n * points_stride_n)[:, None] + (d * points_stride_d)[None, :]
        mask_2 = n_mask[:, None] & d_mask[None, :]
        points = conversions.widen(tl.load(points_ptrs, mask=mask_2), FLOAT)
        # offset = queries - points
        offset = queries[:, None, :] - points[None, :, :]
        # gradient of offset = queries - points
        sum_kernel = tl.sum(
            tl.where(n_mask[None, :, None], (kernel * div_bandwidth * 2.0)[:, :, None] * offset, 0.0),
            1,
        )
        d_queries = tl.where(gt_n_count, d_kernel[:, None] * sum_kernel, 0.0)
        d_queries_ptrs = d_queries_ptr + (m * d_queries_stride_m)[:, None] + (d * d_queries_stride_d)[None, :]
        if has_d_queries:
            tiles.store(d_queries_ptrs, d_queries, mask=mask)

    # gradient of kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
    mul_d_kernel = d_kernel[:, None] * kernel * div_bandwidth * 2.0
    mul_d_kernel_2_ptrs = mul_d_kernel_2_ptr + (m * mul_d_kernel_2_stride_m)[:, None] + (n * mul_d_kernel_2_stride_n)[None, :]
    mask_3 = m_mask[:, None] & n_mask[None, :]
    if has_d_points:
        tiles.store(mul_d_kernel_2_ptrs, mul_d_kernel, mask=mask_3)


@triton.jit
def gaussian_density_backward_whole1_apart1_looped(
    queries_ptr, points_ptr, d_density_ptr, mul_d_kernel_2_ptr, mul_kernel_2_ptr, div_bandwidth,
    div_bandwidth_2, div_n_count, has_d_points, has_d_queries, m_size, n_size, n_blocks, d_size,
    d_blocks, queries_stride_m, queries_stride_d, points_stride_n, points_stride_d,
    d_density_stride_m, mul_d_kernel_2_stride_m, mul_d_kernel_2_stride_n, mul_kernel_2_stride_m,
    mul_kernel_2_stride_n, BLOCK_M: tl.constexpr, BLOCK_N: tl.constexpr, BLOCK_D: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_D: tl.constexpr, WIDTH_D: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_step = program % n_blocks
    m_step = program // n_blocks
    m = m_step * BLOCK_M + tl.arange(0, BLOCK_M)
    m_mask = m < m_size
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size

    mul_offset_sum = tl.full([BLOCK_M, BLOCK_N, LANES_D], 0.0, FLOAT)
    for d_step in tl.range(d_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        queries_ptrs = queries_ptr + (m * queries_stride_m)[:, None] + (d * queries_stride_d)[None, :]
        mask = m_mask[:, None] & d_mask[None, :]
        queries = conversions.widen(tl.load(queries_ptrs, mask=mask), FLOAT)
        points_ptrs = points_ptr + (n * points_stride_n)[:, None] + (d * points_stride_d)[None, :]
        mask_2 = n_mask[:, None] & d_mask[None, :]
        points = conversions.widen(tl.load(points_ptrs, mask=mask_2), FLOAT)
        # offset = queries - points
        offset = queries[:, None, :] - points[None, :, :]
        # kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
        mul_offset_sum = mul_offset_sum + tiles.fold(tl.sum, tl.where(d_mask[None, None, :], offset * offset, 0.0), 2, LANES_D, WIDTH_D)
    sum_offset = tl.sum(mul_offset_sum, 2)

    # kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
    kernel = words.fast_exp(sum_offset * div_bandwidth)
    d_density_ptrs = d_density_ptr + m * d_density_stride_m
    d_density = conversions.widen(tl.load(d_density_ptrs, mask=m_mask), FLOAT)
    # gradient of density = mean(kernel, N) / (2 * pi * bandwidth ** 2) ** (D / 2)
    d_kernel = d_density * div_bandwidth_2 * div_n_count
    # gradient of kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
    mul_d_kernel = d_kernel[:, None] * kernel * div_bandwidth * 2.0
    mul_kernel = kernel * div_bandwidth * 2.0
    mul_d_kernel_2_ptrs = mul_d_kernel_2_ptr + (m * mul_d_kernel_2_stride_m)[:, None] + (n * mul_d_kernel_2_stride_n)[None, :]
    mask_3 = m_mask[:, None] & n_mask[None, :]
    if has_d_points:
        tiles.store(mul_d_kernel_2_ptrs, mul_d_kernel, mask=mask_3)
    mul_kernel_2_ptrs = mul_kernel_2_ptr + (m * mul_kernel_2_stride_m)[:, None] + (n * mul_kernel_2_stride_n)[None, :]
    if has_d_queries:
        tiles.store(mul_kernel_2_ptrs, mul_kernel, mask=mask_3)


@triton.jit
def gaussian_density_backward_whole1_apart1_split(
    queries_ptr, points_ptr, sum_offset_parts_2_ptr, m_size, n_size, n_blocks, d_size, d_blocks,
    d_parts, queries_stride_m, queries_stride_d, points_stride_n, points_stride_d,
    sum_offset_parts_2_stride_m, sum_offset_parts_2_stride_n, sum_offset_parts_2_stride_d_piece_2,
    BLOCK_M: tl.constexpr, BLOCK_N: tl.constexpr, BLOCK_D: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_D: tl.constexpr, WIDTH_D: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_part = program % d_parts
    n_step = program // d_parts % n_blocks
    m_step = program // d_parts // n_blocks
    m = m_step * BLOCK_M + tl.arange(0, BLOCK_M)
    m_mask = m < m_size
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size

    mul_offset_sum = tl.full([BLOCK_M, BLOCK_N, LANES_D], 0.0, FLOAT)
    for d_step in tl.range(d_part, d_blocks, d_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
        d_mask = d < d_size
        queries_ptrs = queries_ptr + (m * queries_stride_m)[:, None] + (d * queries_stride_d)[None, :]
        mask = m_mask[:, None] & d_mask[None, :]
        queries = conversions.widen(tl.load(queries_ptrs, mask=mask), FLOAT)
        points_ptrs = points_ptr + (n * points_stride_n)[:, None] + (d * points_stride_d)[None, :]
        mask_2 = n_mask[:, None] & d_mask[None, :]
        points = conversions.widen(tl.load(points_ptrs, mask=mask_2), FLOAT)
        # offset = queries - points
        offset = queries[:, None, :] - points[None, :, :]
        # kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
        mul_offset_sum = mul_offset_sum + tiles.fold(tl.sum, tl.where(d_mask[None, None, :], offset * offset, 0.0), 2, LANES_D, WIDTH_D)
    sum_offset = tl.sum(mul_offset_sum, 2)

    sum_offset_parts_2_ptrs = sum_offset_parts_2_ptr + d_part * sum_offset_parts_2_stride_d_piece_2 + (m * sum_offset_parts_2_stride_m)[:, None] + (n * sum_offset_parts_2_stride_n)[None, :]
    mask_3 = m_mask[:, None] & n_mask[None, :]
    tiles.store(sum_offset_parts_2_ptrs, sum_offset, mask=mask_3)


@triton.jit
def gaussian_density_backward_whole1_apart1_split_finish(
    sum_offset_parts_2_ptr, d_density_ptr, mul_d_kernel_2_ptr, mul_kernel_2_ptr, div_bandwidth_2,
    div_bandwidth, div_n_count, has_d_points, has_d_queries, d_piece_2_size, d_piece_2_blocks,
    m_size, n_size, n_blocks, sum_offset_parts_2_stride_d_piece_2, sum_offset_parts_2_stride_m,
    sum_offset_parts_2_stride_n, d_density_stride_m, mul_d_kernel_2_stride_m,
    mul_d_kernel_2_stride_n, mul_kernel_2_stride_m, mul_kernel_2_stride_n,
    BLOCK_D_PIECE_2: tl.constexpr, BLOCK_M: tl.constexpr, BLOCK_N: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_D_PIECE_2: tl.constexpr,
    WIDTH_D_PIECE_2: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_step = program % n_blocks
    m_step = program // n_blocks
    m = m_step * BLOCK_M + tl.arange(0, BLOCK_M)
    m_mask = m < m_size
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size

    sum_offset_parts_2_sum = tl.full([LANES_D_PIECE_2, BLOCK_M, BLOCK_N], 0.0, FLOAT)
    for d_piece_2_step in tl.range(d_piece_2_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        d_piece_2 = d_piece_2_step * BLOCK_D_PIECE_2 + tl.arange(0, BLOCK_D_PIECE_2)
        d_piece_2_mask = d_piece_2 < d_piece_2_size
        sum_offset_parts_2_ptrs = sum_offset_parts_2_ptr + (d_piece_2 * sum_offset_parts_2_stride_d_piece_2)[:, None, None] + (m * sum_offset_parts_2_stride_m)[None, :, None] + (n * sum_offset_parts_2_stride_n)[None, None, :]
        mask = d_piece_2_mask[:, None, None] & m_mask[None, :, None] & n_mask[None, None, :]
        sum_offset_parts_2 = conversions.widen(tl.load(sum_offset_parts_2_ptrs, mask=mask), FLOAT)
        # kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
        sum_offset_parts_2_sum = sum_offset_parts_2_sum + tiles.fold(tl.sum, tl.where(d_piece_2_mask[:, None, None], sum_offset_parts_2, 0.0), 0, LANES_D_PIECE_2, WIDTH_D_PIECE_2)
    sum_offset = tl.sum(sum_offset_parts_2_sum, 0)

    d_density_ptrs = d_density_ptr + m * d_density_stride_m
    d_density = conversions.widen(tl.load(d_density_ptrs, mask=m_mask), FLOAT)
    # gradient of density = mean(kernel, N) / (2 * pi * bandwidth ** 2) ** (D / 2)
    d_kernel = d_density * div_bandwidth_2 * div_n_count
    # kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
    kernel = words.fast_exp(sum_offset * div_bandwidth)
    # gradient of kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
    mul_d_kernel = d_kernel[:, None] * kernel * div_bandwidth * 2.0
    mul_kernel = kernel * div_bandwidth * 2.0
    mul_d_kernel_2_ptrs = mul_d_kernel_2_ptr + (m * mul_d_kernel_2_stride_m)[:, None] + (n * mul_d_kernel_2_stride_n)[None, :]
    mask_2 = m_mask[:, None] & n_mask[None, :]
    if has_d_points:
        tiles.store(mul_d_kernel_2_ptrs, mul_d_kernel, mask=mask_2)
    mul_kernel_2_ptrs = mul_kernel_2_ptr + (m * mul_kernel_2_stride_m)[:, None] + (n * mul_kernel_2_stride_n)[None, :]
    if has_d_queries:
        tiles.store(mul_kernel_2_ptrs, mul_kernel, mask=mask_2)


@triton.jit
def gaussian_density_backward_whole1_apart2_looped(
    queries_ptr, points_ptr, mul_kernel_2_ptr, d_density_ptr, d_queries_ptr, div_bandwidth_2,
    div_n_count, gt_n_count, m_size, d_size, d_blocks, n_size, n_blocks, queries_stride_m,
    queries_stride_d, points_stride_d, points_stride_n, mul_kernel_2_stride_m,
    mul_kernel_2_stride_n, d_density_stride_m, d_queries_stride_m, d_queries_stride_d,
    BLOCK_M: tl.constexpr, BLOCK_D: tl.constexpr, BLOCK_N: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_N: tl.constexpr, WIDTH_N: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    m_step = program // d_blocks
    m = m_step * BLOCK_M + tl.arange(0, BLOCK_M)
    m_mask = m < m_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    queries_ptrs = queries_ptr + (m * queries_stride_m)[:, None] + (d * queries_stride_d)[None, :]
    mask = m_mask[:, None] & d_mask[None, :]
    queries = conversions.widen(tl.load(queries_ptrs, mask=mask), FLOAT)
    mul_mul_kernel_2_sum = tl.full([BLOCK_M, BLOCK_D, LANES_N], 0.0, FLOAT)
    for n_step in tl.range(n_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        points_ptrs = points_ptr + (d * points_stride_d)[:, None] + (n * points_stride_n)[None, :]
        mask_2 = d_mask[:, None] & n_mask[None, :]
        points = conversions.widen(tl.load(points_ptrs, mask=mask_2), FLOAT)
        # offset = queries - points
        offset = queries[:, :, None] - points[None, :, :]
        mul_kernel_2_ptrs = mul_kernel_2_ptr + (m * mul_kernel_2_stride_m)[:, None] + (n * mul_kernel_2_stride_n)[None, :]
        mask_3 = m_mask[:, None] & n_mask[None, :]
        mul_kernel_2 = conversions.widen(tl.load(mul_kernel_2_ptrs, mask=mask_3), FLOAT)
        # gradient of offset = queries - points
        mul_mul_kernel_2_sum = mul_mul_kernel_2_sum + tiles.fold(tl.sum, tl.where(n_mask[None, None, :], mul_kernel_2[:, None, :] * offset, 0.0), 2, LANES_N, WIDTH_N)
    sum_mul_kernel_2 = tl.sum(mul_mul_kernel_2_sum, 2)

    d_density_ptrs = d_density_ptr + m * d_density_stride_m
    d_density = conversions.widen(tl.load(d_density_ptrs, mask=m_mask), FLOAT)
    # gradient of density = mean(kernel, N) / (2 * pi * bandwidth ** 2) ** (D / 2)
    d_kernel = d_density * div_bandwidth_2 * div_n_count
    # gradient of offset = queries - points
    d_queries = tl.where(gt_n_count, d_kernel[:, None] * sum_mul_kernel_2, 0.0)
    d_queries_ptrs = d_queries_ptr + (m * d_queries_stride_m)[:, None] + (d * d_queries_stride_d)[None, :]
    tiles.store(d_queries_ptrs, d_queries, mask=mask)


@triton.jit
def gaussian_density_backward_whole1_apart2_split(
    queries_ptr, points_ptr, mul_kernel_2_ptr, sum_mul_kernel_2_parts_ptr, m_size, d_size, d_blocks,
    n_size, n_blocks, n_parts, queries_stride_m, queries_stride_d, points_stride_d, points_stride_n,
    mul_kernel_2_stride_m, mul_kernel_2_stride_n, sum_mul_kernel_2_parts_stride_m,
    sum_mul_kernel_2_parts_stride_d, sum_mul_kernel_2_parts_stride_n_piece_5, BLOCK_M: tl.constexpr,
    BLOCK_D: tl.constexpr, BLOCK_N: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_N: tl.constexpr, WIDTH_N: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_part = program % n_parts
    d_step = program // n_parts % d_blocks
    m_step = program // n_parts // d_blocks
    m = m_step * BLOCK_M + tl.arange(0, BLOCK_M)
    m_mask = m < m_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    queries_ptrs = queries_ptr + (m * queries_stride_m)[:, None] + (d * queries_stride_d)[None, :]
    mask = m_mask[:, None] & d_mask[None, :]
    queries = conversions.widen(tl.load(queries_ptrs, mask=mask), FLOAT)
    mul_mul_kernel_2_sum = tl.full([BLOCK_M, BLOCK_D, LANES_N], 0.0, FLOAT)
    for n_step in tl.range(n_part, n_blocks, n_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        points_ptrs = points_ptr + (d * points_stride_d)[:, None] + (n * points_stride_n)[None, :]
        mask_2 = d_mask[:, None] & n_mask[None, :]
        points = conversions.widen(tl.load(points_ptrs, mask=mask_2), FLOAT)
        # offset = queries - points
        offset = queries[:, :, None] - points[None, :, :]
        mul_kernel_2_ptrs = mul_kernel_2_ptr + (m * mul_kernel_2_stride_m)[:, None] + (n * mul_kernel_2_stride_n)[None, :]
        mask_3 = m_mask[:, None] & n_mask[None, :]
        mul_kernel_2 = conversions.widen(tl.load(mul_kernel_2_ptrs, mask=mask_3), FLOAT)
        # gradient of offset = queries - points
        mul_mul_kernel_2_sum = mul_mul_kernel_2_sum + tiles.fold(tl.sum, tl.where(n_mask[None, None, :], mul_kernel_2[:, None, :] * offset, 0.0), 2, LANES_N, WIDTH_N)
    sum_mul_kernel_2 = tl.sum(mul_mul_kernel_2_sum, 2)

    sum_mul_kernel_2_parts_ptrs = sum_mul_kernel_2_parts_ptr + n_part * sum_mul_kernel_2_parts_stride_n_piece_5 + (m * sum_mul_kernel_2_parts_stride_m)[:, None] + (d * sum_mul_kernel_2_parts_stride_d)[None, :]
    tiles.store(sum_mul_kernel_2_parts_ptrs, sum_mul_kernel_2, mask=mask)


@triton.jit
def gaussian_density_backward_whole1_apart2_split_finish(
    sum_mul_kernel_2_parts_ptr, d_density_ptr, d_queries_ptr, div_bandwidth_2, div_n_count,
    gt_n_count, n_piece_5_size, n_piece_5_blocks, m_size, d_size, d_blocks,
    sum_mul_kernel_2_parts_stride_n_piece_5, sum_mul_kernel_2_parts_stride_m,
    sum_mul_kernel_2_parts_stride_d, d_density_stride_m, d_queries_stride_m, d_queries_stride_d,
    BLOCK_N_PIECE_5: tl.constexpr, BLOCK_M: tl.constexpr, BLOCK_D: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_N_PIECE_5: tl.constexpr,
    WIDTH_N_PIECE_5: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    m_step = program // d_blocks
    m = m_step * BLOCK_M + tl.arange(0, BLOCK_M)
    m_mask = m < m_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    sum_mul_kernel_2_parts_sum = tl.full([LANES_N_PIECE_5, BLOCK_M, BLOCK_D], 0.0, FLOAT)
    for n_piece_5_step in tl.range(n_piece_5_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n_piece_5 = n_piece_5_step * BLOCK_N_PIECE_5 + tl.arange(0, BLOCK_N_PIECE_5)
        n_piece_5_mask = n_piece_5 < n_piece_5_size
        sum_mul_kernel_2_parts_ptrs = sum_mul_kernel_2_parts_ptr + (n_piece_5 * sum_mul_kernel_2_parts_stride_n_piece_5)[:, None, None] + (m * sum_mul_kernel_2_parts_stride_m)[None, :, None] + (d * sum_mul_kernel_2_parts_stride_d)[None, None, :]
        mask = n_piece_5_mask[:, None, None] & m_mask[None, :, None] & d_mask[None, None, :]
        sum_mul_kernel_2_parts = conversions.widen(
            tl.load(sum_mul_kernel_2_parts_ptrs, mask=mask),
            FLOAT,
        )
        # gradient of offset = queries - points
        sum_mul_kernel_2_parts_sum = sum_mul_kernel_2_parts_sum + tiles.fold(tl.sum, tl.where(n_piece_5_mask[:, None, None], sum_mul_kernel_2_parts, 0.0), 0, LANES_N_PIECE_5, WIDTH_N_PIECE_5)
    sum_mul_kernel_2 = tl.sum(sum_mul_kernel_2_parts_sum, 0)

    d_density_ptrs = d_density_ptr + m * d_density_stride_m
    d_density = conversions.widen(tl.load(d_density_ptrs, mask=m_mask), FLOAT)
    # gradient of density = mean(kernel, N) / (2 * pi * bandwidth ** 2) ** (D / 2)
    d_kernel = d_density * div_bandwidth_2 * div_n_count
    # gradient of offset = queries - points
    d_queries = tl.where(gt_n_count, d_kernel[:, None] * sum_mul_kernel_2, 0.0)
    d_queries_ptrs = d_queries_ptr + (m * d_queries_stride_m)[:, None] + (d * d_queries_stride_d)[None, :]
    mask_2 = m_mask[:, None] & d_mask[None, :]
    tiles.store(d_queries_ptrs, d_queries, mask=mask_2)


@triton.jit
def gaussian_density_backward_whole2_looped(
    queries_ptr, points_ptr, mul_d_kernel_2_ptr, d_points_ptr, n_size, d_size, d_blocks, m_size,
    m_blocks, queries_stride_d, queries_stride_m, points_stride_n, points_stride_d,
    mul_d_kernel_2_stride_n, mul_d_kernel_2_stride_m, d_points_stride_n, d_points_stride_d,
    BLOCK_N: tl.constexpr, BLOCK_D: tl.constexpr, BLOCK_M: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_M: tl.constexpr, WIDTH_M: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    n_step = program // d_blocks
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    points_ptrs = points_ptr + (n * points_stride_n)[:, None] + (d * points_stride_d)[None, :]
    mask_2 = n_mask[:, None] & d_mask[None, :]
    points = conversions.widen(tl.load(points_ptrs, mask=mask_2), FLOAT)
    neg_d_offset_sum = tl.full([BLOCK_N, BLOCK_D, LANES_M], 0.0, FLOAT)
    for m_step in tl.range(m_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        m = m_step * BLOCK_M + tl.arange(0, BLOCK_M)
        m_mask = m < m_size
        queries_ptrs = queries_ptr + (d * queries_stride_d)[:, None] + (m * queries_stride_m)[None, :]
        mask = d_mask[:, None] & m_mask[None, :]
        queries = conversions.widen(tl.load(queries_ptrs, mask=mask), FLOAT)
        # offset = queries - points
        offset = queries[None, :, :] - points[:, :, None]
        mul_d_kernel_2_ptrs = mul_d_kernel_2_ptr + (n * mul_d_kernel_2_stride_n)[:, None] + (m * mul_d_kernel_2_stride_m)[None, :]
        mask_3 = n_mask[:, None] & m_mask[None, :]
        mul_d_kernel_2 = conversions.widen(tl.load(mul_d_kernel_2_ptrs, mask=mask_3), FLOAT)
        # gradient of kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
        d_offset = mul_d_kernel_2[:, None, :] * offset
        # gradient of offset = queries - points
        neg_d_offset_sum = neg_d_offset_sum + tiles.fold(tl.sum, tl.where(m_mask[None, None, :], -1.0 * d_offset, 0.0), 2, LANES_M, WIDTH_M)
    d_points = tl.sum(neg_d_offset_sum, 2)

    d_points_ptrs = d_points_ptr + (n * d_points_stride_n)[:, None] + (d * d_points_stride_d)[None, :]
    tiles.store(d_points_ptrs, d_points, mask=mask_2)


@triton.jit
def gaussian_density_backward_whole2_split(
    queries_ptr, points_ptr, mul_d_kernel_2_ptr, d_points_parts_3_ptr, n_size, d_size, d_blocks,
    m_size, m_blocks, m_parts, queries_stride_d, queries_stride_m, points_stride_n, points_stride_d,
    mul_d_kernel_2_stride_n, mul_d_kernel_2_stride_m, d_points_parts_3_stride_n,
    d_points_parts_3_stride_d, d_points_parts_3_stride_m_piece_3, BLOCK_N: tl.constexpr,
    BLOCK_D: tl.constexpr, BLOCK_M: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr,
    LANES_M: tl.constexpr, WIDTH_M: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    m_part = program % m_parts
    d_step = program // m_parts % d_blocks
    n_step = program // m_parts // d_blocks
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    points_ptrs = points_ptr + (n * points_stride_n)[:, None] + (d * points_stride_d)[None, :]
    mask_2 = n_mask[:, None] & d_mask[None, :]
    points = conversions.widen(tl.load(points_ptrs, mask=mask_2), FLOAT)
    neg_d_offset_sum = tl.full([BLOCK_N, BLOCK_D, LANES_M], 0.0, FLOAT)
    for m_step in tl.range(m_part, m_blocks, m_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        m = m_step * BLOCK_M + tl.arange(0, BLOCK_M)
        m_mask = m < m_size
        queries_ptrs = queries_ptr + (d * queries_stride_d)[:, None] + (m * queries_stride_m)[None, :]
        mask = d_mask[:, None] & m_mask[None, :]
        queries = conversions.widen(tl.load(queries_ptrs, mask=mask), FLOAT)
        # offset = queries - points
        offset = queries[None, :, :] - points[:, :, None]
        mul_d_kernel_2_ptrs = mul_d_kernel_2_ptr + (n * mul_d_kernel_2_stride_n)[:, None] + (m * mul_d_kernel_2_stride_m)[None, :]
        mask_3 = n_mask[:, None] & m_mask[None, :]
        mul_d_kernel_2 = conversions.widen(tl.load(mul_d_kernel_2_ptrs, mask=mask_3), FLOAT)
        # gradient of kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
        d_offset = mul_d_kernel_2[:, None, :] * offset
        # gradient of offset = queries - points
        neg_d_offset_sum = neg_d_offset_sum + tiles.fold(tl.sum, tl.where(m_mask[None, None, :], -1.0 * d_offset, 0.0), 2, LANES_M, WIDTH_M)
    d_points = tl.sum(neg_d_offset_sum, 2)

    d_points_parts_3_ptrs = d_points_parts_3_ptr + m_part * d_points_parts_3_stride_m_piece_3 + (n * d_points_parts_3_stride_n)[:, None] + (d * d_points_parts_3_stride_d)[None, :]
    tiles.store(d_points_parts_3_ptrs, d_points, mask=mask_2)


@triton.jit
def gaussian_density_backward_whole2_split_finish(
    d_points_parts_3_ptr, d_points_ptr, m_piece_3_size, m_piece_3_blocks, n_d_size, n_d_shape,
    d_points_parts_3_stride_m_piece_3, d_points_parts_3_strides_n_d, d_points_strides_n_d,
    BLOCK_M_PIECE_3: tl.constexpr, BLOCK_N_D: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_M_PIECE_3: tl.constexpr, WIDTH_M_PIECE_3: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    n_d_step = tl.program_id(0).to(INDEX)
    n_d = n_d_step * BLOCK_N_D + tl.arange(0, BLOCK_N_D)
    n_d_mask = n_d < n_d_size

    d_points_parts_3_n_d = tiles.offset(n_d, n_d_shape, d_points_parts_3_strides_n_d)
    d_points_parts_3_sum = tl.full([LANES_M_PIECE_3, BLOCK_N_D], 0.0, FLOAT)
    for m_piece_3_step in tl.range(m_piece_3_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        m_piece_3 = m_piece_3_step * BLOCK_M_PIECE_3 + tl.arange(0, BLOCK_M_PIECE_3)
        m_piece_3_mask = m_piece_3 < m_piece_3_size
        d_points_parts_3_ptrs = d_points_parts_3_ptr + (m_piece_3 * d_points_parts_3_stride_m_piece_3)[:, None] + d_points_parts_3_n_d[None, :]
        mask = m_piece_3_mask[:, None] & n_d_mask[None, :]
        d_points_parts_3 = conversions.widen(tl.load(d_points_parts_3_ptrs, mask=mask), FLOAT)
        # gradient of offset = queries - points
        d_points_parts_3_sum = d_points_parts_3_sum + tiles.fold(tl.sum, tl.where(m_piece_3_mask[:, None], d_points_parts_3, 0.0), 0, LANES_M_PIECE_3, WIDTH_M_PIECE_3)
    d_points = tl.sum(d_points_parts_3_sum, 0)

    d_points_n_d = tiles.offset(n_d, n_d_shape, d_points_strides_n_d)
    tiles.store(d_points_ptr + d_points_n_d, d_points, mask=n_d_mask)
