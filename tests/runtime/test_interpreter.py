"""What the adapted interpreter must do as a GPU does. With a GPU, these run on it."""

import pytest
import torch
import triton
import triton.language as tl

from opspec.runtime import interpreter

interpreter.adapt()


@triton.jit
def convert(x_ptr, y_ptr):
    i = tl.arange(0, 1024)
    tl.store(y_ptr + i, tl.load(x_ptr + i).to(y_ptr.dtype.element_ty))


@triton.jit
def matmul(a_ptr, b_ptr, c_ptr):
    i = tl.arange(0, 32)[:, None] * 32 + tl.arange(0, 32)[None, :]
    tl.store(c_ptr + i, tl.dot(tl.load(a_ptr + i), tl.load(b_ptr + i)))


@triton.jit
def sum_of_counters(y_ptr, count, scale: tl.float64):
    total = tl.zeros([], tl.float64)
    for counter in range(count):
        total += counter.to(tl.float64) * scale.to(tl.float64)
    for counter in tl.range(1, count, 2, num_stages=2):
        total += counter.to(tl.float64)
    tl.store(y_ptr, total)


@triton.jit
def add_and_multiply(sum_a, product_a, sum_b, product_b):
    return sum_a + sum_b, product_a * product_b


@triton.jit
def reduce_pairs(x_ptr, y_ptr):
    x = tl.load(x_ptr + tl.arange(0, 4)[:, None] * 8 + tl.arange(0, 8)[None, :])
    total, product = tl.reduce((x, x), 1, add_and_multiply)
    tl.store(y_ptr + tl.arange(0, 4), total + product)


@triton.jit
def copy_if_positive(x_ptr, y_ptr):
    i = tl.arange(0, 2)
    tl.store(y_ptr + i, tl.load(x_ptr + i), mask=(tl.load(x_ptr) > 0) & (i > 0))


@triton.jit
def assert_positive(x_ptr):
    tl.device_assert(tl.load(x_ptr + tl.arange(0, 2)) > 0, "x must be positive")


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float8_e4m3fn, torch.float8_e5m2])
def test_conversions_round_to_nearest_even(device, dtype):
    x = (torch.arange(-512, 512) * torch.tensor([2.0**-14, 0.75]).repeat(512)).to(device)
    y = torch.empty_like(x, dtype=dtype)
    convert[(1,)](x, y)
    assert torch.equal(y.float(), x.to(dtype).float())


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float8_e4m3fn, torch.int8])
def test_dot_of_narrow_operands(device, dtype):
    a, b = torch.randint(-8, 8, (2, 32, 32), generator=torch.Generator().manual_seed(0))
    c = torch.empty(32, 32, dtype=torch.int32, device=device)
    matmul[(1,)](a.to(device, dtype), b.to(device, dtype), c)
    assert c.tolist() == (a @ b).tolist()


def test_loop_counters_and_float_arguments_are_typed(device):
    y = torch.empty(1, dtype=torch.float64, device=device)
    sum_of_counters[(1,)](y, 3, 0.1)
    assert y.item() == pytest.approx(1.3, abs=1e-15)


def test_reduction_of_pairs(device):
    x = torch.randint(1, 5, (4, 8), generator=torch.Generator().manual_seed(0)).to(device)
    y = torch.empty_like(x[:, 0].contiguous())
    reduce_pairs[(1,)](x, y)
    assert torch.equal(y, x.sum(1) + x.prod(1))


def test_scalar_comparison_broadcasts_as_a_mask(device):
    x, y = torch.ones(2, device=device), torch.zeros(2, device=device)
    copy_if_positive[(1,)](x, y)
    assert y.tolist() == [0, 1]


@pytest.mark.skipif(not triton.knobs.runtime.interpret, reason="would end the CUDA context")
def test_failed_assertion_raises():
    assert_positive[(1,)](torch.tensor([1, 2]))
    with pytest.raises(interpreter.DeviceAssertionError, match="x must be positive"):
        assert_positive[(1,)](torch.tensor([1, 0]))
