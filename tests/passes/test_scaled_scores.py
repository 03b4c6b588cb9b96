"""The scale of attention's scores is applied to their gradients' products, not to each pair."""

import torch

from opspec.passes.derive import derive
from opspec.passes.lower import formulas
from tests.planning import read_op, spec_text

HEADS = "q: T[L, D]; k: T[S, D]; v: T[S, D] -> y: T[L, D]"


def test_the_scale_follows_the_product(tmp_path):
    formula = "y = dot(softmax(where(index(S) <= index(L), dot(q, k, D) * 0.3, -inf), S), v, S)"
    op, registry = read_op(tmp_path, HEADS, formula)
    gradients = derive(formulas(op, registry)[0]).backward.values
    for name in ("d_q", "d_k"):
        product, scale = gradients[name].args
        assert product.op == "dot" and scale.is_const(0.3)


def test_scores_themselves_are_scaled_before_they_are_rounded(load_spec, device):
    op = load_spec(spec_text("op", HEADS, "y = dot(dot(q, k, D) * 1e-4, v, S)", types="float16")).op
    q = torch.full((4, 8), 200.0, dtype=torch.float16, device=device)
    v = torch.ones_like(q).requires_grad_()
    op(q, q, v).sum().backward()
    assert torch.equal(v.grad, torch.full_like(v, 4 * 32))
