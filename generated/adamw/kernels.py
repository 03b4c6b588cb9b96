"""The kernels of adamw. Written by opspec: change the spec, not this file.

Kernels whose names differ only in the schedule compute the same values. Each call runs one of them.
"""

import triton
import triton.language as tl

from .. import _conversions as conversions
from .. import _tiles as tiles
from .. import _words as words


@triton.jit
def adamw_forward_pointwise(
    params_ptr, grads_ptr, exp_avgs_ptr, exp_avg_sqs_ptr, sub_beta1, beta1, sub_beta2, beta2,
    rsqrt_beta2, eps, step_size, sub_lr, l_rows_size, l_rows_shape, params_strides_l_rows,
    grads_strides_l_rows, exp_avgs_strides_l_rows, exp_avg_sqs_strides_l_rows,
    BLOCK_L_ROWS: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    l_rows_step = tl.program_id(0).to(INDEX)
    l_rows = l_rows_step * BLOCK_L_ROWS + tl.arange(0, BLOCK_L_ROWS)
    l_rows_mask = l_rows < l_rows_size

    params_l_rows = tiles.offset(l_rows, l_rows_shape, params_strides_l_rows)
    params = conversions.widen(tl.load(params_ptr + params_l_rows, mask=l_rows_mask), FLOAT)
    grads_l_rows = tiles.offset(l_rows, l_rows_shape, grads_strides_l_rows)
    grads = conversions.widen(tl.load(grads_ptr + grads_l_rows, mask=l_rows_mask), FLOAT)
    exp_avgs_l_rows = tiles.offset(l_rows, l_rows_shape, exp_avgs_strides_l_rows)
    exp_avgs = conversions.widen(tl.load(exp_avgs_ptr + exp_avgs_l_rows, mask=l_rows_mask), FLOAT)
    exp_avg_sqs_l_rows = tiles.offset(l_rows, l_rows_shape, exp_avg_sqs_strides_l_rows)
    exp_avg_sqs = conversions.widen(
        tl.load(exp_avg_sqs_ptr + exp_avg_sqs_l_rows, mask=l_rows_mask),
        FLOAT,
    )
    # first = beta1 * exp_avgs + (1 - beta1) * grads
    first = beta1 * exp_avgs + sub_beta1 * grads
    # second = beta2 * exp_avg_sqs + (1 - beta2) * grads * grads
    second = beta2 * exp_avg_sqs + sub_beta2 * grads * grads
    # denominator = sqrt(second) * rsqrt(1 - beta2 ** step) + eps
    denominator = words.sqrt(second) * rsqrt_beta2 + eps
    # params = params * (1 - lr * weight_decay) - step_size * first / denominator
    params_2 = params * sub_lr - step_size * first / denominator
    tl.debug_barrier()
    tiles.store(params_ptr + params_l_rows, params_2, mask=l_rows_mask)
    tiles.store(exp_avgs_ptr + exp_avgs_l_rows, first, mask=l_rows_mask)
    tiles.store(exp_avg_sqs_ptr + exp_avg_sqs_l_rows, second, mask=l_rows_mask)


@triton.jit
def adamw_forward_transposed(
    params_ptr, grads_ptr, exp_avgs_ptr, exp_avg_sqs_ptr, sub_beta1, beta1, sub_beta2, beta2,
    rsqrt_beta2, eps, step_size, sub_lr, l_size, rows_size, rows_shape, rows_blocks,
    params_stride_l, params_strides_rows, grads_stride_l, grads_strides_rows, exp_avgs_stride_l,
    exp_avgs_strides_rows, exp_avg_sqs_stride_l, exp_avg_sqs_strides_rows, BLOCK_L: tl.constexpr,
    BLOCK_ROWS: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    rows_step = program % rows_blocks
    l_step = program // rows_blocks
    l = l_step * BLOCK_L + tl.arange(0, BLOCK_L)
    l_mask = l < l_size
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size

    params_rows = tiles.offset(rows, rows_shape, params_strides_rows)
    params_ptrs = params_ptr + (l * params_stride_l)[:, None] + params_rows[None, :]
    mask = l_mask[:, None] & rows_mask[None, :]
    params = conversions.widen(tl.load(params_ptrs, mask=mask), FLOAT)
    grads_rows = tiles.offset(rows, rows_shape, grads_strides_rows)
    grads_ptrs = grads_ptr + (l * grads_stride_l)[:, None] + grads_rows[None, :]
    grads = conversions.widen(tl.load(grads_ptrs, mask=mask), FLOAT)
    exp_avgs_rows = tiles.offset(rows, rows_shape, exp_avgs_strides_rows)
    exp_avgs_ptrs = exp_avgs_ptr + (l * exp_avgs_stride_l)[:, None] + exp_avgs_rows[None, :]
    exp_avgs = conversions.widen(tl.load(exp_avgs_ptrs, mask=mask), FLOAT)
    exp_avg_sqs_rows = tiles.offset(rows, rows_shape, exp_avg_sqs_strides_rows)
    exp_avg_sqs_ptrs = exp_avg_sqs_ptr + (l * exp_avg_sqs_stride_l)[:, None] + exp_avg_sqs_rows[None, :]
    exp_avg_sqs = conversions.widen(tl.load(exp_avg_sqs_ptrs, mask=mask), FLOAT)
    # first = beta1 * exp_avgs + (1 - beta1) * grads
    first = beta1 * exp_avgs + sub_beta1 * grads
    # second = beta2 * exp_avg_sqs + (1 - beta2) * grads * grads
    second = beta2 * exp_avg_sqs + sub_beta2 * grads * grads
    # denominator = sqrt(second) * rsqrt(1 - beta2 ** step) + eps
    denominator = words.sqrt(second) * rsqrt_beta2 + eps
    # params = params * (1 - lr * weight_decay) - step_size * first / denominator
    params_2 = params * sub_lr - step_size * first / denominator
    tl.debug_barrier()
    tiles.store(params_ptrs, params_2, mask=mask)
    tiles.store(exp_avgs_ptrs, first, mask=mask)
    tiles.store(exp_avg_sqs_ptrs, second, mask=mask)


@triton.jit
def adamw_forward_peeled(
    params_ptr, grads_ptr, exp_avgs_ptr, exp_avg_sqs_ptr, sub_beta1, beta1, sub_beta2, beta2,
    rsqrt_beta2, eps, step_size, sub_lr, l_rows_size, l_rows_shape, params_strides_l_rows,
    grads_strides_l_rows, exp_avgs_strides_l_rows, exp_avg_sqs_strides_l_rows,
    BLOCK_L_ROWS: tl.constexpr, VECTOR: tl.constexpr, ENDS_ALIGNED: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    l_rows_step = tl.program_id(0).to(INDEX)
    slot = l_rows_step * BLOCK_L_ROWS + tl.arange(0, BLOCK_L_ROWS)
    at_edge = (l_rows_step == 0) | (l_rows_step * BLOCK_L_ROWS + BLOCK_L_ROWS > l_rows_size)
    l_rows = slot - 0
    l_rows_mask = (l_rows >= 0) & (l_rows < l_rows_size)

    touched = tiles.touched_vectors(slot, 0, l_rows_size, VECTOR)
    params = conversions.widen(
        tiles.load_peeled(params_ptr + slot, touched, l_rows_mask, ENDS_ALIGNED),
        FLOAT,
    )
    grads = conversions.widen(
        tiles.load_peeled(grads_ptr + slot, touched, l_rows_mask, ENDS_ALIGNED),
        FLOAT,
    )
    exp_avgs = conversions.widen(
        tiles.load_peeled(exp_avgs_ptr + slot, touched, l_rows_mask, ENDS_ALIGNED),
        FLOAT,
    )
    exp_avg_sqs = conversions.widen(
        tiles.load_peeled(exp_avg_sqs_ptr + slot, touched, l_rows_mask, ENDS_ALIGNED),
        FLOAT,
    )
    # first = beta1 * exp_avgs + (1 - beta1) * grads
    first = beta1 * exp_avgs + sub_beta1 * grads
    # second = beta2 * exp_avg_sqs + (1 - beta2) * grads * grads
    second = beta2 * exp_avg_sqs + sub_beta2 * grads * grads
    # denominator = sqrt(second) * rsqrt(1 - beta2 ** step) + eps
    denominator = words.sqrt(second) * rsqrt_beta2 + eps
    # params = params * (1 - lr * weight_decay) - step_size * first / denominator
    params_2 = params * sub_lr - step_size * first / denominator
    tl.debug_barrier()
    whole = tiles.whole_vectors(slot, 0, l_rows_size, VECTOR)
    tiles.store_peeled(params_ptr + slot, params_2, whole, l_rows_mask, at_edge)
    tiles.store_peeled(exp_avgs_ptr + slot, first, whole, l_rows_mask, at_edge)
    tiles.store_peeled(exp_avg_sqs_ptr + slot, second, whole, l_rows_mask, at_edge)
