"""The kernels of paged_kv_write. Written by opspec: change the spec, not this file.

Kernels whose names differ only in the schedule compute the same values. Each call runs one of them.
"""

import triton
import triton.language as tl

from .. import _conversions as conversions
from .. import _tiles as tiles
from .. import _words as words


@triton.jit
def paged_kv_write_forward_pointwise(
    key_ptr, value_ptr, slots_ptr, key_cache_ptr, value_cache_ptr, s_count, gt_m_count, eq_s_count,
    p_count, m_size, h_d_size, h_d_shape, h_d_blocks, key_stride_m, key_strides_h_d, value_stride_m,
    value_strides_h_d, slots_stride_m, key_cache_strides_h_d, key_cache_stride_p,
    key_cache_stride_s, value_cache_strides_h_d, value_cache_stride_p, value_cache_stride_s,
    BLOCK_M: tl.constexpr, BLOCK_H_D: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    h_d_step = program % h_d_blocks
    m_step = program // h_d_blocks
    m = m_step * BLOCK_M + tl.arange(0, BLOCK_M)
    m_mask = m < m_size
    h_d = h_d_step * BLOCK_H_D + tl.arange(0, BLOCK_H_D)
    h_d_mask = h_d < h_d_size

    key_h_d = tiles.offset(h_d, h_d_shape, key_strides_h_d)
    key_ptrs = key_ptr + (m * key_stride_m)[:, None] + key_h_d[None, :]
    mask = m_mask[:, None] & h_d_mask[None, :]
    key = conversions.widen(tl.load(key_ptrs, mask=mask), FLOAT)
    value_h_d = tiles.offset(h_d, h_d_shape, value_strides_h_d)
    value_ptrs = value_ptr + (m * value_stride_m)[:, None] + value_h_d[None, :]
    value = conversions.widen(tl.load(value_ptrs, mask=mask), FLOAT)
    slots = tl.load(slots_ptr + m * slots_stride_m, mask=m_mask).to(tl.int64)
    if eq_s_count:
        tl.device_assert(
            tl.where(gt_m_count, tl.cast(s_count, tl.int64) != 0, True),
            "integer division by zero",
        )
    # page = slots // S
    page = words.floordiv(slots, s_count)
    # offset = slots % S
    offset = words.mod(slots, s_count)
    # key_cache = put(key, M, P=page, S=offset, into=key_cache, mask=slots >= 0)
    ge_slots = slots >= 0
    tl.debug_barrier()
    key_cache_in_range = (page >= 0) & (page < p_count) & ((offset >= 0) & (offset < s_count))
    tl.device_assert(
        tl.where(m_mask & (ge_slots & m_mask), key_cache_in_range, True),
        "an index into key_cache is out of range",
    )
    key_cache_h_d = tiles.offset(h_d, h_d_shape, key_cache_strides_h_d)
    key_cache_ptrs = key_cache_ptr + key_cache_h_d[None, :] + (page * key_cache_stride_p)[:, None] + (offset * key_cache_stride_s)[:, None]
    tiles.store(key_cache_ptrs, key, mask=mask & (ge_slots & key_cache_in_range)[:, None])
    tl.device_assert(
        tl.where(m_mask & (ge_slots & m_mask), key_cache_in_range, True),
        "an index into value_cache is out of range",
    )
    value_cache_h_d = tiles.offset(h_d, h_d_shape, value_cache_strides_h_d)
    value_cache_ptrs = value_cache_ptr + value_cache_h_d[None, :] + (page * value_cache_stride_p)[:, None] + (offset * value_cache_stride_s)[:, None]
    tiles.store(value_cache_ptrs, value, mask=mask & (ge_slots & key_cache_in_range)[:, None])


@triton.jit
def paged_kv_write_forward_transposed(
    key_ptr, value_ptr, slots_ptr, key_cache_ptr, value_cache_ptr, s_count, gt_m_count, eq_s_count,
    p_count, m_size, h_size, h_blocks, d_size, d_blocks, key_stride_m, key_stride_h, key_stride_d,
    value_stride_m, value_stride_h, value_stride_d, slots_stride_m, key_cache_stride_h,
    key_cache_stride_d, key_cache_stride_p, key_cache_stride_s, value_cache_stride_h,
    value_cache_stride_d, value_cache_stride_p, value_cache_stride_s, BLOCK_M: tl.constexpr,
    BLOCK_H: tl.constexpr, BLOCK_D: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    d_step = program % d_blocks
    h_step = program // d_blocks % h_blocks
    m_step = program // d_blocks // h_blocks
    m = m_step * BLOCK_M + tl.arange(0, BLOCK_M)
    m_mask = m < m_size
    h = h_step * BLOCK_H + tl.arange(0, BLOCK_H)
    h_mask = h < h_size
    d = d_step * BLOCK_D + tl.arange(0, BLOCK_D)
    d_mask = d < d_size

    key_ptrs = key_ptr + (m * key_stride_m)[:, None, None] + (h * key_stride_h)[None, :, None] + (d * key_stride_d)[None, None, :]
    mask = m_mask[:, None, None] & h_mask[None, :, None] & d_mask[None, None, :]
    key = conversions.widen(tl.load(key_ptrs, mask=mask), FLOAT)
    value_ptrs = value_ptr + (m * value_stride_m)[:, None, None] + (h * value_stride_h)[None, :, None] + (d * value_stride_d)[None, None, :]
    value = conversions.widen(tl.load(value_ptrs, mask=mask), FLOAT)
    slots = tl.load(slots_ptr + m * slots_stride_m, mask=m_mask).to(tl.int64)
    if eq_s_count:
        tl.device_assert(
            tl.where(gt_m_count, tl.cast(s_count, tl.int64) != 0, True),
            "integer division by zero",
        )
    # page = slots // S
    page = words.floordiv(slots, s_count)
    # offset = slots % S
    offset = words.mod(slots, s_count)
    # key_cache = put(key, M, P=page, S=offset, into=key_cache, mask=slots >= 0)
    ge_slots = slots >= 0
    tl.debug_barrier()
    key_cache_in_range = (page >= 0) & (page < p_count) & ((offset >= 0) & (offset < s_count))
    tl.device_assert(
        tl.where(m_mask & (ge_slots & m_mask), key_cache_in_range, True),
        "an index into key_cache is out of range",
    )
    key_cache_ptrs = key_cache_ptr + (h * key_cache_stride_h)[None, :, None] + (d * key_cache_stride_d)[None, None, :] + (page * key_cache_stride_p)[:, None, None] + (offset * key_cache_stride_s)[:, None, None]
    tiles.store(key_cache_ptrs, key, mask=mask & (ge_slots & key_cache_in_range)[:, None, None])
    tl.device_assert(
        tl.where(m_mask & (ge_slots & m_mask), key_cache_in_range, True),
        "an index into value_cache is out of range",
    )
    value_cache_ptrs = value_cache_ptr + (h * value_cache_stride_h)[None, :, None] + (d * value_cache_stride_d)[None, None, :] + (page * value_cache_stride_p)[:, None, None] + (offset * value_cache_stride_s)[:, None, None]
    tiles.store(value_cache_ptrs, value, mask=mask & (ge_slots & key_cache_in_range)[:, None, None])
