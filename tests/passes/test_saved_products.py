"""Backward reads a product rounded, so its statistics must come from the rounded values too."""

import torch

SPEC = """
op: linear_norm
inputs: {x: "bfloat16[M, K]", w: "bfloat16[N, K]", gain: "bfloat16[N]"}
outputs: {y: "bfloat16[M, N]"}
compute: |
  z = silu(dot(x, w, K))
  y = (z - mean(z, N)) * rsqrt(var(z, N) + 1e-5) * gain
"""


def test_a_norm_of_equal_products_gives_its_gain_no_gradient(load_spec, device):
    torch.manual_seed(0)
    x, w, gain = (torch.randn(rows, 32, device=device).bfloat16() for rows in (3, 1, 1))
    gain = gain[0, :4].requires_grad_()
    load_spec(SPEC).linear_norm(x, w.expand(4, 32), gain).sum().backward()
    assert gain.grad.abs().max() < 0.01
