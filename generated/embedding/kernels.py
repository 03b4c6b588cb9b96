"""The kernels of embedding. Written by opspec: change the spec, not this file.

Kernels whose names differ only in the schedule compute the same values. Each call runs one of them.
"""

import triton
import triton.language as tl

from .. import _conversions as conversions
from .. import _tiles as tiles
from .. import _words as words


@triton.jit
def embedding_forward_pointwise(
    ids_ptr, weight_ptr, y_ptr, v_count, rows_size, rows_shape, d_size, d_blocks, ids_strides_rows,
    weight_stride_d, weight_stride_v, y_strides_rows, y_stride_d, BLOCK_ROWS: tl.constexpr,
    BLOCK_D: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    rows_step = program // d_blocks
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    ids_rows = tiles.offset(rows, rows_shape, ids_strides_rows)
    ids = tl.load(ids_ptr + ids_rows, mask=rows_mask).to(tl.int64)
    # rows = at(weight, V=ids)
    weight_in_range = (ids >= 0) & (ids < v_count)
    weight_ptrs = weight_ptr + (d * weight_stride_d)[None, :] + (ids * weight_stride_v)[:, None]
    mask = rows_mask[:, None] & d_mask[None, :]
    rows_2 = conversions.widen(tl.load(weight_ptrs, mask=mask & weight_in_range[:, None]), FLOAT)
    y_rows = tiles.offset(rows, rows_shape, y_strides_rows)
    y_ptrs = y_ptr + y_rows[:, None] + (d * y_stride_d)[None, :]
    tiles.store(y_ptrs, rows_2, mask=mask)
    tl.device_assert(
        tl.where(rows_mask, weight_in_range, True),
        "an index into weight is out of range",
    )


@triton.jit
def embedding_backward_atomic1_pointwise(
    d_weight_2_ptr, v_d_size, v_d_shape, d_weight_2_strides_v_d, BLOCK_V_D: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    v_d_step = tl.program_id(0).to(INDEX)
    v_d = v_d_step * BLOCK_V_D + tl.arange(0, BLOCK_V_D)
    v_d_mask = v_d < v_d_size

    d_weight_2_v_d = tiles.offset(v_d, v_d_shape, d_weight_2_strides_v_d)
    tiles.store(d_weight_2_ptr + d_weight_2_v_d, tl.full([], 0.0, FLOAT), mask=v_d_mask)


@triton.jit
def embedding_backward_atomic1_transposed(
    d_weight_2_ptr, v_size, d_size, d_blocks, d_weight_2_stride_v, d_weight_2_stride_d,
    BLOCK_V: tl.constexpr, BLOCK_D: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    v_step = program // d_blocks
    v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
    v_mask = v < v_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    d_weight_2_ptrs = d_weight_2_ptr + (v * d_weight_2_stride_v)[:, None] + (d * d_weight_2_stride_d)[None, :]
    mask = v_mask[:, None] & d_mask[None, :]
    tiles.store(d_weight_2_ptrs, tl.full([], 0.0, FLOAT), mask=mask)


@triton.jit
def embedding_backward_atomic2_pointwise(
    d_y_ptr, ids_ptr, d_weight_2_ptr, padding_idx, add_padding_idx, v_count, has_padding_idx,
    rows_size, rows_shape, d_size, d_blocks, d_y_strides_rows, d_y_stride_d, ids_strides_rows,
    d_weight_2_stride_d, d_weight_2_stride_v, BLOCK_ROWS: tl.constexpr, BLOCK_D: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    rows_step = program // d_blocks
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
    d_y_ptrs = d_y_ptr + d_y_rows[:, None] + (d * d_y_stride_d)[None, :]
    mask = rows_mask[:, None] & d_mask[None, :]
    d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask), FLOAT)
    ids_rows = tiles.offset(rows, rows_shape, ids_strides_rows)
    ids = tl.load(ids_ptr + ids_rows, mask=rows_mask).to(tl.int64)
    # gradient of rows = at(weight, V=ids)
    and_ids = (ids >= 0) & (ids < v_count)
    where_ids = tl.where(((ids == padding_idx) | (ids == add_padding_idx))[:, None], 0.0, d_y)
    choose_ids = tl.where(has_padding_idx, where_ids, d_y)
    d_weight_2_in_range = (ids >= 0) & (ids < v_count)
    d_weight_2_ptrs = d_weight_2_ptr + (d * d_weight_2_stride_d)[None, :] + (ids * d_weight_2_stride_v)[:, None]
    tl.atomic_add(
        d_weight_2_ptrs,
        choose_ids,
        mask=mask & (and_ids & d_weight_2_in_range)[:, None],
        sem="relaxed",
    )
    tl.device_assert(
        tl.where(rows_mask & (and_ids & rows_mask), d_weight_2_in_range, True),
        "an index into d_weight_2 is out of range",
    )


@triton.jit
def embedding_backward_atomic3_pointwise(
    d_weight_2_ptr, d_weight_ptr, v_d_size, v_d_shape, d_weight_2_strides_v_d, d_weight_strides_v_d,
    BLOCK_V_D: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    v_d_step = tl.program_id(0).to(INDEX)
    v_d = v_d_step * BLOCK_V_D + tl.arange(0, BLOCK_V_D)
    v_d_mask = v_d < v_d_size

    d_weight_2_v_d = tiles.offset(v_d, v_d_shape, d_weight_2_strides_v_d)
    d_weight_2 = conversions.widen(tl.load(d_weight_2_ptr + d_weight_2_v_d, mask=v_d_mask), FLOAT)
    d_weight_v_d = tiles.offset(v_d, v_d_shape, d_weight_strides_v_d)
    tiles.store(d_weight_ptr + d_weight_v_d, d_weight_2, mask=v_d_mask)


@triton.jit
def embedding_backward_atomic3_transposed(
    d_weight_2_ptr, d_weight_ptr, v_size, d_size, d_blocks, d_weight_2_stride_v,
    d_weight_2_stride_d, d_weight_stride_v, d_weight_stride_d, BLOCK_V: tl.constexpr,
    BLOCK_D: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    v_step = program // d_blocks
    v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
    v_mask = v < v_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    d_weight_2_ptrs = d_weight_2_ptr + (v * d_weight_2_stride_v)[:, None] + (d * d_weight_2_stride_d)[None, :]
    mask = v_mask[:, None] & d_mask[None, :]
    d_weight_2 = conversions.widen(tl.load(d_weight_2_ptrs, mask=mask), FLOAT)
    d_weight_ptrs = d_weight_ptr + (v * d_weight_stride_v)[:, None] + (d * d_weight_stride_d)[None, :]
    tiles.store(d_weight_ptrs, d_weight_2, mask=mask)


@triton.jit
def embedding_backward_atomic3_peeled(
    d_weight_2_ptr, d_weight_ptr, v_d_size, v_d_shape, d_weight_2_strides_v_d, d_weight_strides_v_d,
    BLOCK_V_D: tl.constexpr, VECTOR: tl.constexpr, ENDS_ALIGNED: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    v_d_step = tl.program_id(0).to(INDEX)
    slot = v_d_step * BLOCK_V_D + tl.arange(0, BLOCK_V_D)
    at_edge = (v_d_step == 0) | (v_d_step * BLOCK_V_D + BLOCK_V_D > v_d_size)
    v_d = slot - 0
    v_d_mask = (v_d >= 0) & (v_d < v_d_size)

    touched = tiles.touched_vectors(slot, 0, v_d_size, VECTOR)
    d_weight_2 = conversions.widen(
        tiles.load_peeled(d_weight_2_ptr + slot, touched, v_d_mask, ENDS_ALIGNED),
        FLOAT,
    )
    whole = tiles.whole_vectors(slot, 0, v_d_size, VECTOR)
    tiles.store_peeled(d_weight_ptr + slot, d_weight_2, whole, v_d_mask, at_edge)


@triton.jit
def embedding_backward1_pointwise(
    ids_ptr, keys_ptr, v_count, rows_size, rows_shape, ids_strides_rows, keys_strides_rows,
    BLOCK_ROWS: tl.constexpr, INDEX: tl.constexpr,
):
    rows_step = tl.program_id(0).to(INDEX)
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    ids_rows = tiles.offset(rows, rows_shape, ids_strides_rows)
    ids = tl.load(ids_ptr + ids_rows, mask=rows_mask).to(tl.int64)
    # gradient of rows = at(weight, V=ids)
    and_ids = (ids >= 0) & (ids < v_count)
    where_ids = tl.where(and_ids, ids, v_count)
    keys_in_range = (ids >= 0) & (ids < v_count)
    keys_rows = tiles.offset(rows, rows_shape, keys_strides_rows)
    tiles.store(keys_ptr + keys_rows, where_ids, mask=rows_mask)
    tl.device_assert(
        tl.where(rows_mask & (and_ids & rows_mask), keys_in_range, True),
        "an index into keys is out of range",
    )


@triton.jit
def embedding_backward1_peeled(
    ids_ptr, keys_ptr, v_count, rows_size, rows_shape, ids_strides_rows, keys_strides_rows,
    BLOCK_ROWS: tl.constexpr, VECTOR: tl.constexpr, ENDS_ALIGNED: tl.constexpr, INDEX: tl.constexpr,
):
    rows_step = tl.program_id(0).to(INDEX)
    slot = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    at_edge = (rows_step == 0) | (rows_step * BLOCK_ROWS + BLOCK_ROWS > rows_size)
    rows = slot - 0
    rows_mask = (rows >= 0) & (rows < rows_size)

    touched = tiles.touched_vectors(slot, 0, rows_size, VECTOR)
    ids = tiles.load_peeled(ids_ptr + slot, touched, rows_mask, ENDS_ALIGNED).to(tl.int64)
    # gradient of rows = at(weight, V=ids)
    and_ids = (ids >= 0) & (ids < v_count)
    where_ids = tl.where(and_ids, ids, v_count)
    keys_in_range = (ids >= 0) & (ids < v_count)
    whole = tiles.whole_vectors(slot, 0, rows_size, VECTOR)
    tiles.store_peeled(keys_ptr + slot, where_ids, whole, rows_mask, at_edge)
    tl.device_assert(
        tl.where(rows_mask & (and_ids & rows_mask), keys_in_range, True),
        "an index into keys is out of range",
    )


@triton.jit
def embedding_backward3_looped(
    runs_ptr, ids_ptr, d_y_ptr, d_weight_ptr, padding_idx, add_padding_idx, rows_count,
    has_padding_idx, v_size, d_size, d_blocks, rank_size, rank_blocks, rows_size, rows_shape,
    runs_stride_entry, ids_strides_rows, d_y_stride_d, d_y_strides_rows, d_weight_stride_v,
    d_weight_stride_d, BLOCK_V: tl.constexpr, BLOCK_D: tl.constexpr, BLOCK_RANK: tl.constexpr,
    STAGES: tl.constexpr, UNROLL: tl.constexpr, LANES_RANK: tl.constexpr, WIDTH_RANK: tl.constexpr,
    SCATTERED: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    v_step = program // d_blocks
    v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
    v_mask = v < v_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    # gradient of rows = at(weight, V=ids)
    add_v = rows_count + v
    at_runs = tl.load(runs_ptr + add_v * runs_stride_entry, mask=v_mask).to(tl.int64)
    clamp_runs = words.clamp(at_runs, -288230376151711744, 288230376151711744)
    rank_first = tl.maximum(0, tl.min(tl.where(v_mask, clamp_runs, rank_size)))
    rank_first_2 = tl.minimum(rank_first, rank_size).to(INDEX)
    runs_ptrs = runs_ptr + (add_v + 1) * runs_stride_entry
    at_runs_2 = tl.load(runs_ptrs, mask=v_mask).to(tl.int64)
    clamp_runs_2 = words.clamp(at_runs_2, -288230376151711744, 288230376151711744)
    rank_end = tl.minimum(rank_size, tl.max(tl.where(v_mask, clamp_runs_2, 0)))
    rank_end_2 = tl.maximum(rank_end, 0).to(INDEX)
    where_rank_sum = tl.full([BLOCK_V, BLOCK_D, LANES_RANK], 0.0, FLOAT)
    for rank_step in tl.range(rank_first_2 // BLOCK_RANK, tl.cdiv(rank_end_2, BLOCK_RANK), num_stages=STAGES, loop_unroll_factor=UNROLL):
        rank = rank_step * BLOCK_RANK + tl.arange(0, BLOCK_RANK)
        rank_mask = rank < rank_size
        # gradient of rows = at(weight, V=ids)
        and_rank = (rank[None, :] >= at_runs[:, None]) & (rank[None, :] < at_runs_2[:, None])
        at_runs_3 = tl.load(runs_ptr + rank * runs_stride_entry, mask=rank_mask).to(tl.int64)
        where_rank = tl.where(and_rank, at_runs_3[None, :], -1)
        ids_in_range = (where_rank >= 0) & (where_rank < rows_count)
        ids_ptrs = ids_ptr + tiles.offset(where_rank, rows_shape, ids_strides_rows)
        mask = v_mask[:, None] & rank_mask[None, :]
        at_ids = tiles.gather(ids_ptrs, mask=mask & ids_in_range, FLAT=SCATTERED).to(tl.int64)
        d_y_ptrs = d_y_ptr + (d * d_y_stride_d)[None, :, None] + tiles.offset(where_rank, rows_shape, d_y_strides_rows)[:, None, :]
        mask_2 = v_mask[:, None, None] & d_mask[None, :, None] & rank_mask[None, None, :]
        at_d_y = conversions.widen(
            tl.load(d_y_ptrs, mask=mask_2 & ids_in_range[:, None, :], other=0.0),
            FLOAT,
        )
        where_ids = tl.where(
            ((at_ids == padding_idx) | (at_ids == add_padding_idx))[:, None, :],
            0.0,
            at_d_y,
        )
        where_rank_2 = tl.where(
            and_rank[:, None, :],
            tl.where(has_padding_idx, where_ids, at_d_y),
            0.0,
        )
        where_rank_sum = where_rank_sum + tiles.fold(tl.sum, tl.where(rank_mask[None, None, :], where_rank_2, 0.0), 2, LANES_RANK, WIDTH_RANK)
    d_weight = tl.sum(where_rank_sum, 2)

    d_weight_ptrs = d_weight_ptr + (v * d_weight_stride_v)[:, None] + (d * d_weight_stride_d)[None, :]
    mask_3 = v_mask[:, None] & d_mask[None, :]
    tiles.store(d_weight_ptrs, d_weight, mask=mask_3)


@triton.jit
def embedding_backward3_split(
    runs_ptr, ids_ptr, d_y_ptr, d_weight_parts_ptr, padding_idx, add_padding_idx, rows_count,
    has_padding_idx, v_size, d_size, d_blocks, rank_size, rank_blocks, rank_parts, rows_size,
    rows_shape, runs_stride_entry, ids_strides_rows, d_y_stride_d, d_y_strides_rows,
    d_weight_parts_stride_v, d_weight_parts_stride_d, d_weight_parts_stride_rank_piece,
    BLOCK_V: tl.constexpr, BLOCK_D: tl.constexpr, BLOCK_RANK: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_RANK: tl.constexpr, WIDTH_RANK: tl.constexpr,
    SCATTERED: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    rank_part = program % rank_parts
    d_step = program // rank_parts % d_blocks
    v_step = program // rank_parts // d_blocks
    v = v_step * BLOCK_V + tl.arange(0, BLOCK_V)
    v_mask = v < v_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    # gradient of rows = at(weight, V=ids)
    add_v = rows_count + v
    at_runs = tl.load(runs_ptr + add_v * runs_stride_entry, mask=v_mask).to(tl.int64)
    clamp_runs = words.clamp(at_runs, -288230376151711744, 288230376151711744)
    rank_first = tl.maximum(0, tl.min(tl.where(v_mask, clamp_runs, rank_size)))
    rank_first_2 = tl.minimum(rank_first, rank_size).to(INDEX)
    runs_ptrs = runs_ptr + (add_v + 1) * runs_stride_entry
    at_runs_2 = tl.load(runs_ptrs, mask=v_mask).to(tl.int64)
    clamp_runs_2 = words.clamp(at_runs_2, -288230376151711744, 288230376151711744)
    rank_end = tl.minimum(rank_size, tl.max(tl.where(v_mask, clamp_runs_2, 0)))
    rank_end_2 = tl.maximum(rank_end, 0).to(INDEX)
    where_rank_sum = tl.full([BLOCK_V, BLOCK_D, LANES_RANK], 0.0, FLOAT)
    for rank_step in tl.range(rank_first_2 // BLOCK_RANK + rank_part, tl.cdiv(rank_end_2, BLOCK_RANK), rank_parts, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rank = rank_step * BLOCK_RANK + tl.arange(0, BLOCK_RANK)
        rank_mask = rank < rank_size
        # gradient of rows = at(weight, V=ids)
        and_rank = (rank[None, :] >= at_runs[:, None]) & (rank[None, :] < at_runs_2[:, None])
        at_runs_3 = tl.load(runs_ptr + rank * runs_stride_entry, mask=rank_mask).to(tl.int64)
        where_rank = tl.where(and_rank, at_runs_3[None, :], -1)
        ids_in_range = (where_rank >= 0) & (where_rank < rows_count)
        ids_ptrs = ids_ptr + tiles.offset(where_rank, rows_shape, ids_strides_rows)
        mask = v_mask[:, None] & rank_mask[None, :]
        at_ids = tiles.gather(ids_ptrs, mask=mask & ids_in_range, FLAT=SCATTERED).to(tl.int64)
        d_y_ptrs = d_y_ptr + (d * d_y_stride_d)[None, :, None] + tiles.offset(where_rank, rows_shape, d_y_strides_rows)[:, None, :]
        mask_2 = v_mask[:, None, None] & d_mask[None, :, None] & rank_mask[None, None, :]
        at_d_y = conversions.widen(
            tl.load(d_y_ptrs, mask=mask_2 & ids_in_range[:, None, :], other=0.0),
            FLOAT,
        )
        where_ids = tl.where(
            ((at_ids == padding_idx) | (at_ids == add_padding_idx))[:, None, :],
            0.0,
            at_d_y,
        )
        where_rank_2 = tl.where(
            and_rank[:, None, :],
            tl.where(has_padding_idx, where_ids, at_d_y),
            0.0,
        )
        where_rank_sum = where_rank_sum + tiles.fold(tl.sum, tl.where(rank_mask[None, None, :], where_rank_2, 0.0), 2, LANES_RANK, WIDTH_RANK)
    d_weight = tl.sum(where_rank_sum, 2)

    d_weight_parts_ptrs = d_weight_parts_ptr + rank_part * d_weight_parts_stride_rank_piece + (v * d_weight_parts_stride_v)[:, None] + (d * d_weight_parts_stride_d)[None, :]
    mask_3 = v_mask[:, None] & d_mask[None, :]
    tiles.store(d_weight_parts_ptrs, d_weight, mask=mask_3)


@triton.jit
def embedding_backward3_split_finish(
    d_weight_parts_ptr, d_weight_ptr, rank_piece_size, rank_piece_blocks, v_d_size, v_d_shape,
    d_weight_parts_stride_rank_piece, d_weight_parts_strides_v_d, d_weight_strides_v_d,
    BLOCK_RANK_PIECE: tl.constexpr, BLOCK_V_D: tl.constexpr, STAGES: tl.constexpr,
    UNROLL: tl.constexpr, LANES_RANK_PIECE: tl.constexpr, WIDTH_RANK_PIECE: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    v_d_step = tl.program_id(0).to(INDEX)
    v_d = v_d_step * BLOCK_V_D + tl.arange(0, BLOCK_V_D)
    v_d_mask = v_d < v_d_size

    d_weight_parts_v_d = tiles.offset(v_d, v_d_shape, d_weight_parts_strides_v_d)
    d_weight_parts_sum = tl.full([LANES_RANK_PIECE, BLOCK_V_D], 0.0, FLOAT)
    for rank_piece_step in tl.range(rank_piece_blocks, num_stages=STAGES, loop_unroll_factor=UNROLL):
        rank_piece = rank_piece_step * BLOCK_RANK_PIECE + tl.arange(0, BLOCK_RANK_PIECE)
        rank_piece_mask = rank_piece < rank_piece_size
        d_weight_parts_ptrs = d_weight_parts_ptr + (rank_piece * d_weight_parts_stride_rank_piece)[:, None] + d_weight_parts_v_d[None, :]
        mask = rank_piece_mask[:, None] & v_d_mask[None, :]
        d_weight_parts = conversions.widen(tl.load(d_weight_parts_ptrs, mask=mask), FLOAT)
        # gradient of rows = at(weight, V=ids)
        d_weight_parts_sum = d_weight_parts_sum + tiles.fold(tl.sum, tl.where(rank_piece_mask[:, None], d_weight_parts, 0.0), 0, LANES_RANK_PIECE, WIDTH_RANK_PIECE)
    d_weight = tl.sum(d_weight_parts_sum, 0)

    d_weight_v_d = tiles.offset(v_d, v_d_shape, d_weight_strides_v_d)
    tiles.store(d_weight_ptr + d_weight_v_d, d_weight, mask=v_d_mask)
