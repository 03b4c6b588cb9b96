"""Formulas with many reductions that each wait for the one before."""

import pytest
import torch

import opspec
from opspec.compiler import generate_op

STEPS = {
    "norms": "a = a * rsqrt(mean(a * a, N) + 1) + w",
    "softmaxes": "a = softmax(a * w, N) * N if sharp else a - max(a, N)",
    "both ways": "a = a - mean(a, N) * w\n  a = tanh(a - mean(a, ...))",
}


def chain(step, length):
    head = "op: chain\ninputs: {x: 'float32[..., N]', w: 'float32[N]'}\n"
    head += "attrs: {sharp: {type: bool, default: true}}\noutputs: {y: 'float32[..., N]'}\n"
    return head + "compute: |\n  a = x\n" + f"  {STEPS[step]}\n" * length + "  y = a\n"


def test_the_code_grows_in_step_with_the_formula(tmp_path):
    def lines(length):
        (tmp_path / "chain.yaml").write_text(chain("norms", length))
        registry = opspec.read(tmp_path)
        return generate_op(registry["chain"], registry).sources["kernels.py"].count("\n")

    assert lines(40) < 2.3 * lines(20)


@pytest.mark.parametrize("step", STEPS)
def test_values_and_gradients(load_spec, device, step):
    op = load_spec(chain(step, 10)).chain
    torch.manual_seed(0)
    x = torch.randn(3, 37, device=device, requires_grad=True)
    w = (torch.rand(37, device=device) / 2).requires_grad_()
    incoming = torch.randn_like(x)
    found, expected = op(x, w), op.reference(x.double(), w.double()).float()
    torch.testing.assert_close(found, expected, rtol=1e-4, atol=1e-4)
    gradients = (torch.autograd.grad(y, (x, w), incoming) for y in (found, expected))
    torch.testing.assert_close(*gradients, rtol=1e-4, atol=1e-4)
