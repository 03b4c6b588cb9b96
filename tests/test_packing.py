"""Weights of a few bits are unpacked two at a time, to the same bits as the plain formula gives."""

import pytest
import torch

from opspec.compiler import generate_op
from tests.fuzz.variants import built_for
from tests.planning import read_op, spec_text

WORD, SCALE = "at(w, P=k // %d)", "at(s, G=k // 32)"
BYTE, ZERO = WORD % 2, "at(z, G=k // 32)"
NIBBLE = f"(({BYTE} >> (k % 2 * 4)) & 15)"
# The dtype of the words, their fields, and the weight.
FORMATS = {
    "low_first": ("uint8", 2, f"({NIBBLE} - 8) * {SCALE}"),
    "high_first": ("uint8", 2, f"{SCALE} * (where(k % 2 == 0, {BYTE} >> 4, {BYTE} & 15) - 7.0)"),
    "by_division": ("int8", 2, f"where((k & 1) > 0, {BYTE} // 16 % 16, {BYTE} % 16) * {SCALE}"),
    "zero_points": ("uint8", 2, f"({NIBBLE} - {ZERO}) * {SCALE}"),
    "packed_zero_points": ("uint8", 2, f"({NIBBLE} - ({ZERO} & 15)) * {SCALE}"),
    "offset": ("uint8", 2, f"({NIBBLE} - 8) * {SCALE} + 0.5"),
    "by_channel": ("uint8", 2, f"({NIBBLE} - 8) * at(s, G=0)"),
    "two_bits": ("uint8", 4, f"((({WORD % 4} >> (k % 4 * 2)) & 3) - 1) * {SCALE}"),
    "one_bit": ("int16", 16, f"(({WORD % 16} >> (k % 16)) & 1) * {SCALE}"),
    "words": ("int32", 8, f"((({WORD % 8} >> (k % 8 * 4)) & 15) - 8) * {SCALE}"),
    "shuffled": ("int32", 8, f"(({WORD % 8} >> (k % 2 * 16 + k % 8 // 2 * 4)) & 15) * {SCALE}"),
}
NEAR_MISSES = {
    "signed_top": ("int8", 2, f"where(k % 2 == 0, {BYTE} & 15, {BYTE} >> 4) * {SCALE}"),
    "overlapping": ("uint8", 2, f"(({BYTE} >> (k % 2 * 3)) & 15) * {SCALE}"),
    "other_period": ("uint8", 2, f"(({BYTE} >> (k % 4 // 2 * 4)) & 15) * {SCALE}"),
    "by_row": ("uint8", 2, f"(({BYTE} >> (index(N) % 2 * 4)) & 15) * {SCALE}"),
    "no_mask": ("uint8", 2, f"(({BYTE} >> (k % 2 * 4)) & 13) * {SCALE}"),
}
ALL = FORMATS | NEAR_MISSES


def spec_parts(name):
    dtype, count, weight = ALL[name]
    zeros = "; z: uint8[N, G]" * (ZERO in weight)
    tensors = f"x: T[M, K]; w: {dtype}[N, P]; s: T[N, G]{zeros} -> y: T[M, N]"
    formula = f"k = index(K); y = dot(x, {weight.replace('at(s,', 'at(detach(s),')}, K)"
    return tensors, formula, f"dims: {{P: K // {count}, G: K // 32}}; require: [K % 32 == 0]"


def check_weights(load_spec, device, name, dtype, depth=160):
    """Times an identity, the result and the gradient are the weights themselves."""
    op = load_spec(spec_text("op", *spec_parts(name), types="bfloat16, float16, float32")).op
    words, count, weight = ALL[name]
    torch.manual_seed(0)
    w = torch.randint(-(2**31), 2**31, (72, depth // count)).to(device, getattr(torch, words))
    s = torch.randn(72, depth // 32).to(device, dtype)
    zeros = [torch.randint(256, s.shape).to(device, torch.uint8)] * (ZERO in weight)
    x = torch.eye(depth, dtype=dtype, device=device)
    expected = op.reference(x, w, s, *zeros)
    for rows in (depth, 5):
        own = x[-rows:].clone().requires_grad_()
        y = op(own, w, s, *zeros)
        assert torch.equal(y, expected[-rows:])
        seed = torch.eye(rows, 72, dtype=dtype, device=device)
        assert torch.equal(torch.autograd.grad(y, own, seed)[0][:72], expected.T[:rows])


@pytest.mark.parametrize("name", ALL)
def test_only_whole_fields_are_unpacked(tmp_path, name):
    kernels = generate_op(*read_op(tmp_path, *spec_parts(name))).sources["kernels.py"]
    assert ("packing.unpack" in kernels) == (name in FORMATS)


@pytest.mark.parametrize("name", ["zero_points", "shuffled"])
def test_weights_and_that_their_kernels_compile(load_spec, device, name):
    with built_for("sm_80", may_spill=True):
        check_weights(load_spec, device, name, torch.bfloat16, depth=96)


@pytest.mark.gpu
@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
@pytest.mark.parametrize("name", FORMATS)
def test_weights_on_a_gpu(load_spec, device, name, dtype):
    check_weights(load_spec, device, name, dtype)
