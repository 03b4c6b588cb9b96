"""The kernels of logsumexp. Written by opspec: change the spec, not this file.

Kernels whose names differ only in the schedule compute the same values. Each call runs one of them.
"""

import triton
import triton.language as tl

from .. import _conversions as conversions
from .. import _tiles as tiles
from .. import _words as words


@triton.jit
def logsumexp_forward_looped(
    x_ptr, y_ptr, saved_peak_ptr, saved_denominator_ptr, has_saved_peak, has_saved_denominator,
    rows_size, rows_shape, n_size, n_blocks, x_strides_rows, x_stride_n, y_strides_rows,
    saved_peak_strides_rows, saved_denominator_strides_rows, BLOCK_ROWS: tl.constexpr,
    BLOCK_N: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_N: tl.constexpr,
    WIDTH_N: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_step = tl.program_id(0).to(INDEX)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    x_peak = tl.full([BLOCK_ROWS, LANES_N], float("-inf"), FLOAT)
    x_total = tl.full([BLOCK_ROWS, LANES_N], 0.0, FLOAT)
    for n_step in tl.range(n_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        x_ptrs = x_ptr + x_rows[:, None] + (n * x_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask), FLOAT)
        # gradient of y = logsumexp(x, N)
        x_padded = tl.where(n_mask[None, :], x, float("-inf"))
        x_peak, x_shift, x_rescale = tiles.raise_peak(
            x_peak,
            tiles.fold(words.max_along, x_padded, 1, LANES_N, WIDTH_N),
        )
        exp_x = words.fast_exp(tiles.less(x_padded, x_shift, 1, WIDTH_N))
        x_total = x_total * x_rescale + tiles.fold(tl.sum, exp_x, 1, LANES_N, WIDTH_N)
    max_x = words.max_along(x_peak, 1)
    denominator = tl.sum(tiles.rescaled(x_total, x_peak, max_x[:, None]), 1)

    # y = logsumexp(x, N)
    log_denominator = words.log(denominator)
    y = tl.where(words.isinf(max_x), max_x, max_x + log_denominator)
    y_rows = tiles.offset(rows, rows_shape, y_strides_rows)
    tiles.store(y_ptr + y_rows, y, mask=rows_mask)
    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    if has_saved_peak:
        tiles.store(saved_peak_ptr + saved_peak_rows, max_x, mask=rows_mask)
    saved_denominator_rows = tiles.offset(rows, rows_shape, saved_denominator_strides_rows)
    saved_denominator_ptrs = saved_denominator_ptr + saved_denominator_rows
    if has_saved_denominator:
        tiles.store(saved_denominator_ptrs, denominator, mask=rows_mask)


@triton.jit
def logsumexp_forward_peeled(
    x_ptr, y_ptr, saved_peak_ptr, saved_denominator_ptr, has_saved_peak, has_saved_denominator,
    rows_size, rows_shape, n_size, n_blocks, x_strides_rows, x_stride_n, y_strides_rows,
    saved_peak_strides_rows, saved_denominator_strides_rows, BLOCK_N: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, VECTOR: tl.constexpr, ENDS_ALIGNED: tl.constexpr,
    LANES_N: tl.constexpr, WIDTH_N: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows = tl.program_id(0).to(INDEX)
    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    lead = x_rows % VECTOR

    x_peak = tl.full([LANES_N], float("-inf"), FLOAT)
    x_total = tl.full([LANES_N], 0.0, FLOAT)
    for n_step in tl.range(n_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        slot = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        at_edge = (n_step == 0) | (n_step * BLOCK_N + BLOCK_N > n_size)
        n = slot - lead
        n_mask = (n >= 0) & (n < n_size)
        x_ptrs = x_ptr + x_rows // VECTOR * VECTOR + slot
        touched = tiles.touched_vectors(slot, lead, n_size, VECTOR)
        x = conversions.widen(tiles.load_peeled(x_ptrs, touched, n_mask, ENDS_ALIGNED), FLOAT)
        # gradient of y = logsumexp(x, N)
        x_padded = tiles.where_if(at_edge, n_mask, x, float("-inf"))
        x_peak, x_shift, x_rescale = tiles.raise_peak(
            x_peak,
            tiles.fold(words.max_along, x_padded, 0, LANES_N, WIDTH_N),
        )
        exp_x = words.fast_exp(tiles.less(x_padded, x_shift, 0, WIDTH_N))
        x_total = x_total * x_rescale + tiles.fold(tl.sum, exp_x, 0, LANES_N, WIDTH_N)
    max_x = words.max_along(x_peak, 0)
    denominator = tl.sum(tiles.rescaled(x_total, x_peak, max_x), 0)

    # y = logsumexp(x, N)
    log_denominator = words.log(denominator)
    y = tl.where(words.isinf(max_x), max_x, max_x + log_denominator)
    y_rows = tiles.offset(rows, rows_shape, y_strides_rows)
    tiles.store(y_ptr + y_rows, y)
    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    if has_saved_peak:
        tiles.store(saved_peak_ptr + saved_peak_rows, max_x)
    saved_denominator_rows = tiles.offset(rows, rows_shape, saved_denominator_strides_rows)
    saved_denominator_ptrs = saved_denominator_ptr + saved_denominator_rows
    if has_saved_denominator:
        tiles.store(saved_denominator_ptrs, denominator)


@triton.jit
def logsumexp_forward_split(
    x_ptr, peak_parts_ptr, denominator_parts_ptr, rows_size, rows_shape, n_size, n_blocks, n_parts,
    x_strides_rows, x_stride_n, peak_parts_strides_rows, peak_parts_stride_n_piece,
    denominator_parts_strides_rows, denominator_parts_stride_n_piece, BLOCK_ROWS: tl.constexpr,
    BLOCK_N: tl.constexpr, STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_N: tl.constexpr,
    WIDTH_N: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_part = program % n_parts
    rows_step = program // n_parts
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    x_peak = tl.full([BLOCK_ROWS, LANES_N], float("-inf"), FLOAT)
    x_total = tl.full([BLOCK_ROWS, LANES_N], 0.0, FLOAT)
    for n_step in tl.range(n_part, n_blocks, n_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
        n_mask = n < n_size
        x_ptrs = x_ptr + x_rows[:, None] + (n * x_stride_n)[None, :]
        mask = rows_mask[:, None] & n_mask[None, :]
        x = conversions.widen(tl.load(x_ptrs, mask=mask), FLOAT)
        # gradient of y = logsumexp(x, N)
        x_padded = tl.where(n_mask[None, :], x, float("-inf"))
        x_peak, x_shift, x_rescale = tiles.raise_peak(
            x_peak,
            tiles.fold(words.max_along, x_padded, 1, LANES_N, WIDTH_N),
        )
        exp_x = words.fast_exp(tiles.less(x_padded, x_shift, 1, WIDTH_N))
        x_total = x_total * x_rescale + tiles.fold(tl.sum, exp_x, 1, LANES_N, WIDTH_N)
    max_x = words.max_along(x_peak, 1)
    denominator = tl.sum(tiles.rescaled(x_total, x_peak, max_x[:, None]), 1)

    peak_parts_rows = tiles.offset(rows, rows_shape, peak_parts_strides_rows)
    peak_parts_ptrs = peak_parts_ptr + n_part * peak_parts_stride_n_piece + peak_parts_rows
    tiles.store(peak_parts_ptrs, max_x, mask=rows_mask)
    denominator_parts_rows = tiles.offset(rows, rows_shape, denominator_parts_strides_rows)
    denominator_parts_ptrs = denominator_parts_ptr + n_part * denominator_parts_stride_n_piece + denominator_parts_rows
    tiles.store(denominator_parts_ptrs, denominator, mask=rows_mask)


@triton.jit
def logsumexp_forward_split_finish(
    peak_parts_ptr, denominator_parts_ptr, y_ptr, saved_peak_ptr, saved_denominator_ptr,
    has_saved_peak, has_saved_denominator, n_piece_size, n_piece_blocks, rows_size, rows_shape,
    peak_parts_stride_n_piece, peak_parts_strides_rows, denominator_parts_stride_n_piece,
    denominator_parts_strides_rows, y_strides_rows, saved_peak_strides_rows,
    saved_denominator_strides_rows, BLOCK_N_PIECE: tl.constexpr, BLOCK_ROWS: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_N_PIECE: tl.constexpr,
    WIDTH_N_PIECE: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_step = tl.program_id(0).to(INDEX)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    peak_parts_rows = tiles.offset(rows, rows_shape, peak_parts_strides_rows)
    peak_parts_max = tl.full([LANES_N_PIECE, BLOCK_ROWS], float("-inf"), FLOAT)
    for n_piece_step in tl.range(n_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n_piece = n_piece_step * BLOCK_N_PIECE + tl.arange(0, BLOCK_N_PIECE)
        n_piece_mask = n_piece < n_piece_size
        peak_parts_ptrs = peak_parts_ptr + (n_piece * peak_parts_stride_n_piece)[:, None] + peak_parts_rows[None, :]
        mask = n_piece_mask[:, None] & rows_mask[None, :]
        peak_parts = conversions.widen(
            tl.load(peak_parts_ptrs, mask=mask, eviction_policy="evict_last"),
            FLOAT,
        )
        # gradient of y = logsumexp(x, N)
        peak_parts_max = words.maximum(
            peak_parts_max,
            tiles.fold(words.max_along, tl.where(n_piece_mask[:, None], peak_parts, float("-inf")), 0, LANES_N_PIECE, WIDTH_N_PIECE),
        )
    peak = words.max_along(peak_parts_max, 0)

    denominator_parts_rows = tiles.offset(rows, rows_shape, denominator_parts_strides_rows)
    mul_denominator_parts_sum = tl.full([LANES_N_PIECE, BLOCK_ROWS], 0.0, FLOAT)
    for n_piece_step in tl.range(n_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        n_piece = (n_piece_blocks - 1 - n_piece_step) * BLOCK_N_PIECE + tl.arange(0, BLOCK_N_PIECE)
        n_piece_mask = n_piece < n_piece_size
        peak_parts_ptrs = peak_parts_ptr + (n_piece * peak_parts_stride_n_piece)[:, None] + peak_parts_rows[None, :]
        mask = n_piece_mask[:, None] & rows_mask[None, :]
        peak_parts = conversions.widen(
            tl.load(peak_parts_ptrs, mask=mask, eviction_policy="evict_first"),
            FLOAT,
        )
        denominator_parts_ptrs = denominator_parts_ptr + (n_piece * denominator_parts_stride_n_piece)[:, None] + denominator_parts_rows[None, :]
        denominator_parts = conversions.widen(tl.load(denominator_parts_ptrs, mask=mask), FLOAT)
        # gradient of y = logsumexp(x, N)
        mul_denominator_parts = denominator_parts * words.fast_exp(peak_parts - peak[None, :])
        mul_denominator_parts_sum = mul_denominator_parts_sum + tiles.fold(tl.sum, tl.where(n_piece_mask[:, None], mul_denominator_parts, 0.0), 0, LANES_N_PIECE, WIDTH_N_PIECE)
    denominator = tl.sum(mul_denominator_parts_sum, 0)

    # y = logsumexp(x, N)
    log_denominator = words.log(denominator)
    y = tl.where(words.isinf(peak), peak, peak + log_denominator)
    y_rows = tiles.offset(rows, rows_shape, y_strides_rows)
    tiles.store(y_ptr + y_rows, y, mask=rows_mask)
    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    if has_saved_peak:
        tiles.store(saved_peak_ptr + saved_peak_rows, peak, mask=rows_mask)
    saved_denominator_rows = tiles.offset(rows, rows_shape, saved_denominator_strides_rows)
    saved_denominator_ptrs = saved_denominator_ptr + saved_denominator_rows
    if has_saved_denominator:
        tiles.store(saved_denominator_ptrs, denominator, mask=rows_mask)


@triton.jit
def logsumexp_backward_pointwise(
    x_ptr, saved_peak_ptr, saved_denominator_ptr, d_y_ptr, d_x_ptr, rows_size, rows_shape, n_size,
    n_blocks, x_strides_rows, x_stride_n, saved_peak_strides_rows, saved_denominator_strides_rows,
    d_y_strides_rows, d_x_strides_rows, d_x_stride_n, BLOCK_ROWS: tl.constexpr,
    BLOCK_N: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_step = program % n_blocks
    rows_step = program // n_blocks
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size

    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    x_ptrs = x_ptr + x_rows[:, None] + (n * x_stride_n)[None, :]
    mask = rows_mask[:, None] & n_mask[None, :]
    x = conversions.widen(tl.load(x_ptrs, mask=mask), FLOAT)
    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    saved_peak = conversions.widen(tl.load(saved_peak_ptr + saved_peak_rows, mask=rows_mask), FLOAT)
    # gradient of y = logsumexp(x, N)
    numerator = words.fast_exp(x - saved_peak[:, None])
    saved_denominator_rows = tiles.offset(rows, rows_shape, saved_denominator_strides_rows)
    saved_denominator_ptrs = saved_denominator_ptr + saved_denominator_rows
    saved_denominator = conversions.widen(tl.load(saved_denominator_ptrs, mask=rows_mask), FLOAT)
    normaliser = 1.0 / saved_denominator
    mul_numerator = numerator * tl.where(saved_peak == float("inf"), 0.0, normaliser)[:, None]
    d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
    d_y = conversions.widen(tl.load(d_y_ptr + d_y_rows, mask=rows_mask), FLOAT)
    d_x = d_y[:, None] * mul_numerator
    d_x_rows = tiles.offset(rows, rows_shape, d_x_strides_rows)
    d_x_ptrs = d_x_ptr + d_x_rows[:, None] + (n * d_x_stride_n)[None, :]
    tiles.store(d_x_ptrs, d_x, mask=mask)


@triton.jit
def logsumexp_backward_peeled(
    x_ptr, d_y_ptr, saved_peak_ptr, saved_denominator_ptr, d_x_ptr, rows_size, rows_shape, n_size,
    n_blocks, x_strides_rows, x_stride_n, d_y_strides_rows, saved_peak_strides_rows,
    saved_denominator_strides_rows, d_x_stride_n, d_x_strides_rows, BLOCK_N: tl.constexpr,
    VECTOR: tl.constexpr, ENDS_ALIGNED: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_step = program % n_blocks
    rows = program // n_blocks
    x_rows = tiles.offset(rows, rows_shape, x_strides_rows)
    lead = x_rows % VECTOR
    slot = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    at_edge = (n_step == 0) | (n_step * BLOCK_N + BLOCK_N > n_size)
    n = slot - lead
    n_mask = (n >= 0) & (n < n_size)

    x_ptrs = x_ptr + x_rows // VECTOR * VECTOR + slot
    touched = tiles.touched_vectors(slot, lead, n_size, VECTOR)
    x = conversions.widen(tiles.load_peeled(x_ptrs, touched, n_mask, ENDS_ALIGNED), FLOAT)
    d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
    d_y = conversions.widen(tl.load(d_y_ptr + d_y_rows), FLOAT)
    saved_peak_rows = tiles.offset(rows, rows_shape, saved_peak_strides_rows)
    saved_peak = conversions.widen(tl.load(saved_peak_ptr + saved_peak_rows), FLOAT)
    saved_denominator_rows = tiles.offset(rows, rows_shape, saved_denominator_strides_rows)
    saved_denominator_ptrs = saved_denominator_ptr + saved_denominator_rows
    saved_denominator = conversions.widen(tl.load(saved_denominator_ptrs), FLOAT)
    # gradient of y = logsumexp(x, N)
    numerator = words.fast_exp(x - saved_peak)
    normaliser = 1.0 / saved_denominator
    mul_numerator = numerator * tl.where(saved_peak == float("inf"), 0.0, normaliser)
    d_x = d_y * mul_numerator
    d_x_rows = tiles.offset(rows, rows_shape, d_x_strides_rows)
    d_x_ptrs = d_x_ptr + d_x_rows // VECTOR * VECTOR + slot
    whole = tiles.whole_vectors(slot, lead, n_size, VECTOR)
    tiles.store_peeled(d_x_ptrs, d_x, whole, n_mask, at_edge)
