"""The kernels of geglu. Written by opspec: change the spec, not this file.

Kernels whose names differ only in the schedule compute the same values. Each call runs one of them.
"""

import triton
import triton.language as tl

from .. import _conversions as conversions
from .. import _tiles as tiles
from .. import _words as words


@triton.jit
def geglu_forward_pointwise(
    gate_ptr, up_ptr, y_ptr, approximate_is_tanh, rows_n_size, rows_n_shape, gate_strides_rows_n,
    up_strides_rows_n, y_strides_rows_n, BLOCK_ROWS_N: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    rows_n_step = tl.program_id(0).to(INDEX)
    rows_n = rows_n_step * BLOCK_ROWS_N + tl.arange(0, BLOCK_ROWS_N)
    rows_n_mask = rows_n < rows_n_size

    gate_rows_n = tiles.offset(rows_n, rows_n_shape, gate_strides_rows_n)
    gate = conversions.widen(tl.load(gate_ptr + gate_rows_n, mask=rows_n_mask), FLOAT)
    up_rows_n = tiles.offset(rows_n, rows_n_shape, up_strides_rows_n)
    up = conversions.widen(tl.load(up_ptr + up_rows_n, mask=rows_n_mask), FLOAT)
    # activation = gelu_tanh(gate) if approximate == "tanh" else gelu(gate)
    activation = tl.where(approximate_is_tanh, words.gelu_tanh(gate), words.gelu(gate))
    # y = activation * up
    y = activation * up
    y_rows_n = tiles.offset(rows_n, rows_n_shape, y_strides_rows_n)
    tiles.store(y_ptr + y_rows_n, y, mask=rows_n_mask)


@triton.jit
def geglu_forward_transposed(
    gate_ptr, up_ptr, y_ptr, approximate_is_tanh, rows_size, rows_shape, n_size, n_blocks,
    gate_strides_rows, gate_stride_n, up_strides_rows, up_stride_n, y_strides_rows, y_stride_n,
    BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_step = program % n_blocks
    rows_step = program // n_blocks
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size

    gate_rows = tiles.offset(rows, rows_shape, gate_strides_rows)
    gate_ptrs = gate_ptr + gate_rows[:, None] + (n * gate_stride_n)[None, :]
    mask = rows_mask[:, None] & n_mask[None, :]
    gate = conversions.widen(tl.load(gate_ptrs, mask=mask), FLOAT)
    up_rows = tiles.offset(rows, rows_shape, up_strides_rows)
    up_ptrs = up_ptr + up_rows[:, None] + (n * up_stride_n)[None, :]
    up = conversions.widen(tl.load(up_ptrs, mask=mask), FLOAT)
    # activation = gelu_tanh(gate) if approximate == "tanh" else gelu(gate)
    activation = tl.where(approximate_is_tanh, words.gelu_tanh(gate), words.gelu(gate))
    # y = activation * up
    y = activation * up
    y_rows = tiles.offset(rows, rows_shape, y_strides_rows)
    y_ptrs = y_ptr + y_rows[:, None] + (n * y_stride_n)[None, :]
    tiles.store(y_ptrs, y, mask=mask)


@triton.jit
def geglu_forward_peeled(
    gate_ptr, up_ptr, y_ptr, approximate_is_tanh, rows_n_size, rows_n_shape, gate_strides_rows_n,
    up_strides_rows_n, y_strides_rows_n, BLOCK_ROWS_N: tl.constexpr, VECTOR: tl.constexpr,
    ENDS_ALIGNED: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_n_step = tl.program_id(0).to(INDEX)
    slot = rows_n_step * BLOCK_ROWS_N + tl.arange(0, BLOCK_ROWS_N)
    at_edge = (rows_n_step == 0) | (rows_n_step * BLOCK_ROWS_N + BLOCK_ROWS_N > rows_n_size)
    rows_n = slot - 0
    rows_n_mask = (rows_n >= 0) & (rows_n < rows_n_size)

    touched = tiles.touched_vectors(slot, 0, rows_n_size, VECTOR)
    gate = conversions.widen(
        tiles.load_peeled(gate_ptr + slot, touched, rows_n_mask, ENDS_ALIGNED),
        FLOAT,
    )
    up = conversions.widen(
        tiles.load_peeled(up_ptr + slot, touched, rows_n_mask, ENDS_ALIGNED),
        FLOAT,
    )
    # activation = gelu_tanh(gate) if approximate == "tanh" else gelu(gate)
    activation = tl.where(approximate_is_tanh, words.gelu_tanh(gate), words.gelu(gate))
    # y = activation * up
    y = activation * up
    whole = tiles.whole_vectors(slot, 0, rows_n_size, VECTOR)
    tiles.store_peeled(y_ptr + slot, y, whole, rows_n_mask, at_edge)


@triton.jit
def geglu_backward_pointwise(
    gate_ptr, up_ptr, d_y_ptr, d_gate_ptr, d_up_ptr, approximate_is_tanh, has_d_gate, has_d_up,
    rows_n_size, rows_n_shape, gate_strides_rows_n, up_strides_rows_n, d_y_strides_rows_n,
    d_gate_strides_rows_n, d_up_strides_rows_n, BLOCK_ROWS_N: tl.constexpr, INDEX: tl.constexpr,
    FLOAT: tl.constexpr,
):
    rows_n_step = tl.program_id(0).to(INDEX)
    rows_n = rows_n_step * BLOCK_ROWS_N + tl.arange(0, BLOCK_ROWS_N)
    rows_n_mask = rows_n < rows_n_size

    gate_rows_n = tiles.offset(rows_n, rows_n_shape, gate_strides_rows_n)
    gate = conversions.widen(tl.load(gate_ptr + gate_rows_n, mask=rows_n_mask), FLOAT)
    up_rows_n = tiles.offset(rows_n, rows_n_shape, up_strides_rows_n)
    up = conversions.widen(tl.load(up_ptr + up_rows_n, mask=rows_n_mask), FLOAT)
    d_y_rows_n = tiles.offset(rows_n, rows_n_shape, d_y_strides_rows_n)
    d_y = conversions.widen(tl.load(d_y_ptr + d_y_rows_n, mask=rows_n_mask), FLOAT)
    # activation = gelu_tanh(gate) if approximate == "tanh" else gelu(gate)
    activation = tl.where(approximate_is_tanh, words.gelu_tanh(gate), words.gelu(gate))
    # gradient of y = activation * up
    d_activation = d_y * up
    d_up = d_y * activation
    # gradient of activation = gelu_tanh(gate) if approximate == "tanh" else gelu(gate)
    mul_gate = gate * gate
    mul_gate_2 = gate * (words.fast_exp(mul_gate * -0.5) * 0.3989422804014327)
    mul_gate_3 = gate * (1.5957691216057308 + 0.07135481627260025 * mul_gate)
    sigmoid_gate = words.sigmoid(mul_gate_3)
    mul_gate_4 = gate * sigmoid_gate * (1.0 - sigmoid_gate) * (1.5957691216057308 + 0.21406444881780076 * mul_gate)
    d_gate = tl.where(
        approximate_is_tanh,
        d_activation * (sigmoid_gate + mul_gate_4),
        d_activation * (words.normal_cdf(gate) + mul_gate_2),
    )
    d_gate_rows_n = tiles.offset(rows_n, rows_n_shape, d_gate_strides_rows_n)
    if has_d_gate:
        tiles.store(d_gate_ptr + d_gate_rows_n, d_gate, mask=rows_n_mask)
    d_up_rows_n = tiles.offset(rows_n, rows_n_shape, d_up_strides_rows_n)
    if has_d_up:
        tiles.store(d_up_ptr + d_up_rows_n, d_up, mask=rows_n_mask)


@triton.jit
def geglu_backward_transposed(
    gate_ptr, up_ptr, d_y_ptr, d_gate_ptr, d_up_ptr, approximate_is_tanh, has_d_gate, has_d_up,
    rows_size, rows_shape, n_size, n_blocks, gate_strides_rows, gate_stride_n, up_strides_rows,
    up_stride_n, d_y_strides_rows, d_y_stride_n, d_gate_strides_rows, d_gate_stride_n,
    d_up_strides_rows, d_up_stride_n, BLOCK_ROWS: tl.constexpr, BLOCK_N: tl.constexpr,
    INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    program = tl.program_id(0).to(INDEX)
    n_step = program % n_blocks
    rows_step = program // n_blocks
    rows = rows_step * BLOCK_ROWS + tl.arange(0, BLOCK_ROWS)
    rows_mask = rows < rows_size
    n = n_step * BLOCK_N + tl.arange(0, BLOCK_N)
    n_mask = n < n_size

    gate_rows = tiles.offset(rows, rows_shape, gate_strides_rows)
    gate_ptrs = gate_ptr + gate_rows[:, None] + (n * gate_stride_n)[None, :]
    mask = rows_mask[:, None] & n_mask[None, :]
    gate = conversions.widen(tl.load(gate_ptrs, mask=mask), FLOAT)
    up_rows = tiles.offset(rows, rows_shape, up_strides_rows)
    up_ptrs = up_ptr + up_rows[:, None] + (n * up_stride_n)[None, :]
    up = conversions.widen(tl.load(up_ptrs, mask=mask), FLOAT)
    d_y_rows = tiles.offset(rows, rows_shape, d_y_strides_rows)
    d_y_ptrs = d_y_ptr + d_y_rows[:, None] + (n * d_y_stride_n)[None, :]
    d_y = conversions.widen(tl.load(d_y_ptrs, mask=mask), FLOAT)
    # activation = gelu_tanh(gate) if approximate == "tanh" else gelu(gate)
    activation = tl.where(approximate_is_tanh, words.gelu_tanh(gate), words.gelu(gate))
    # gradient of y = activation * up
    d_activation = d_y * up
    d_up = d_y * activation
    # gradient of activation = gelu_tanh(gate) if approximate == "tanh" else gelu(gate)
    mul_gate = gate * gate
    mul_gate_2 = gate * (words.fast_exp(mul_gate * -0.5) * 0.3989422804014327)
    mul_gate_3 = gate * (1.5957691216057308 + 0.07135481627260025 * mul_gate)
    sigmoid_gate = words.sigmoid(mul_gate_3)
    mul_gate_4 = gate * sigmoid_gate * (1.0 - sigmoid_gate) * (1.5957691216057308 + 0.21406444881780076 * mul_gate)
    d_gate = tl.where(
        approximate_is_tanh,
        d_activation * (sigmoid_gate + mul_gate_4),
        d_activation * (words.normal_cdf(gate) + mul_gate_2),
    )
    d_gate_rows = tiles.offset(rows, rows_shape, d_gate_strides_rows)
    d_gate_ptrs = d_gate_ptr + d_gate_rows[:, None] + (n * d_gate_stride_n)[None, :]
    if has_d_gate:
        tiles.store(d_gate_ptrs, d_gate, mask=mask)
    d_up_rows = tiles.offset(rows, rows_shape, d_up_strides_rows)
    d_up_ptrs = d_up_ptr + d_up_rows[:, None] + (n * d_up_stride_n)[None, :]
    if has_d_up:
        tiles.store(d_up_ptrs, d_up, mask=mask)


@triton.jit
def geglu_backward_peeled(
    gate_ptr, up_ptr, d_y_ptr, d_gate_ptr, d_up_ptr, approximate_is_tanh, has_d_gate, has_d_up,
    rows_n_size, rows_n_shape, gate_strides_rows_n, up_strides_rows_n, d_y_strides_rows_n,
    d_gate_strides_rows_n, d_up_strides_rows_n, BLOCK_ROWS_N: tl.constexpr, VECTOR: tl.constexpr,
    ENDS_ALIGNED: tl.constexpr, INDEX: tl.constexpr, FLOAT: tl.constexpr,
):
    rows_n_step = tl.program_id(0).to(INDEX)
    slot = rows_n_step * BLOCK_ROWS_N + tl.arange(0, BLOCK_ROWS_N)
    at_edge = (rows_n_step == 0) | (rows_n_step * BLOCK_ROWS_N + BLOCK_ROWS_N > rows_n_size)
    rows_n = slot - 0
    rows_n_mask = (rows_n >= 0) & (rows_n < rows_n_size)

    touched = tiles.touched_vectors(slot, 0, rows_n_size, VECTOR)
    gate = conversions.widen(
        tiles.load_peeled(gate_ptr + slot, touched, rows_n_mask, ENDS_ALIGNED),
        FLOAT,
    )
    up = conversions.widen(
        tiles.load_peeled(up_ptr + slot, touched, rows_n_mask, ENDS_ALIGNED),
        FLOAT,
    )
    d_y = conversions.widen(
        tiles.load_peeled(d_y_ptr + slot, touched, rows_n_mask, ENDS_ALIGNED),
        FLOAT,
    )
    # activation = gelu_tanh(gate) if approximate == "tanh" else gelu(gate)
    activation = tl.where(approximate_is_tanh, words.gelu_tanh(gate), words.gelu(gate))
    # gradient of y = activation * up
    d_activation = d_y * up
    d_up = d_y * activation
    # gradient of activation = gelu_tanh(gate) if approximate == "tanh" else gelu(gate)
    mul_gate = gate * gate
    mul_gate_2 = gate * (words.fast_exp(mul_gate * -0.5) * 0.3989422804014327)
    mul_gate_3 = gate * (1.5957691216057308 + 0.07135481627260025 * mul_gate)
    sigmoid_gate = words.sigmoid(mul_gate_3)
    mul_gate_4 = gate * sigmoid_gate * (1.0 - sigmoid_gate) * (1.5957691216057308 + 0.21406444881780076 * mul_gate)
    d_gate = tl.where(
        approximate_is_tanh,
        d_activation * (sigmoid_gate + mul_gate_4),
        d_activation * (words.normal_cdf(gate) + mul_gate_2),
    )
    whole = tiles.whole_vectors(slot, 0, rows_n_size, VECTOR)
    if has_d_gate:
        tiles.store_peeled(d_gate_ptr + slot, d_gate, whole, rows_n_mask, at_edge)
    if has_d_up:
        tiles.store_peeled(d_up_ptr + slot, d_up, whole, rows_n_mask, at_edge)
