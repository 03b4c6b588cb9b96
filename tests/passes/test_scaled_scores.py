"""The scale of attention's scores is applied to their gradients' products, not to each pair."""

import pytest
import torch

from opspec.passes.derive import derive
from opspec.passes.lower import formulas
from tests.planning import read_op, spec_text

HEADS = "q: T[L, D]; k: T[S, D]; v: T[S, D] -> y: T[L, D]"


@pytest.mark.parametrize("scale", ["* 0.3", "/ sqrt(D)"])
def test_the_scale_follows_the_product(tmp_path, scale):
    formula = f"y = dot(softmax(where(index(S) <= index(L), dot(q, k, D) {scale}, -inf), S), v, S)"
    op, registry = read_op(tmp_path, HEADS, formula)
    gradients = derive(formulas(op, registry)[0]).backward.values
    for name in ("d_q", "d_k"):
        _, product, scaled = gradients[name].args
        assert product.op == "dot" and scaled.args[0] is product


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_a_large_gradient_does_not_overflow(load_spec, device, dtype):
    formula = "y = dot(dot(q, k, D) * 2**-10, v, S)"
    op = load_spec(spec_text("op", HEADS, formula, types="float16, bfloat16")).op
    k = torch.ones(4, 8, dtype=dtype, device=device)
    q = k.clone().requires_grad_()
    op(q, k, k * 128).backward(k * 128)
    assert torch.equal(q.grad, k * 512)


@pytest.mark.parametrize(
    "scores, attr, value",
    [
        ("where(t > 0, dot(q, k, D) / t, dot(q, v, D))", "default: 0.0", 0.0),
        ("dot(q, v, D) if t is None else dot(q, k, D) / t", "default: null", None),
    ],
)
def test_the_factor_of_a_branch_that_is_not_taken(load_spec, device, scores, attr, value):
    formula, attrs = (
        f"y = dot(softmax({scores}, S), v, S)",
        f"attrs: {{t: {{type: float, {attr}}}}}",
    )
    op = load_spec(spec_text("op", HEADS, formula, attrs)).op
    torch.manual_seed(0)
    inputs = [torch.randn(4, 8, device=device, requires_grad=True) for _ in range(3)]
    results = (function(*inputs, value).sum() for function in (op, op.reference))
    torch.testing.assert_close(
        *(torch.autograd.grad(y, inputs, materialize_grads=True) for y in results)
    )


def test_a_gradient_by_hand_keeps_its_own_order(load_spec, device):
    backward = (
        "backward: |;   e = dot(d_y, v, D) * 0.125;   d_q = dot(where(abs(e) < 2, e, 0), k, S);"
        "   d_k = dot(e, q, L);   d_v = dot(dot(q, k, D) * 0.125, d_y, L)"
    )
    op = load_spec(spec_text("op", HEADS, "y = dot(dot(q, k, D) * 0.125, v, S)", backward)).op
    k = torch.ones(4, 8, device=device)
    q = k.clone().requires_grad_()
    op(q, k, k).sum().backward()
    assert torch.equal(q.grad, k * 4)


def test_scores_themselves_are_scaled_before_they_are_rounded(load_spec, device):
    op = load_spec(spec_text("op", HEADS, "y = dot(dot(q, k, D) * 1e-4, v, S)", types="float16")).op
    q = torch.full((4, 8), 200.0, dtype=torch.float16, device=device)
    v = torch.ones_like(q).requires_grad_()
    op(q, q, v).sum().backward()
    assert torch.equal(v.grad, torch.full_like(v, 4 * 32))
