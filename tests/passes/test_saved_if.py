"""A large tensor is saved only under the flags with which backward reads it."""

import pytest
import torch

from tests.planning import spec_text

SPEC = spec_text(
    "layer",
    "x: T[M, K]; w: T[N, K] -> y: T[M, N]",
    "z = dot(x, w, K); y = silu(z) if curved else 2 * z",
    "attrs: {curved: {type: bool}}",
)


@pytest.fixture(scope="module")
def layer(load_spec):
    return load_spec(SPEC).layer


@pytest.mark.parametrize("traced", [False, True])
@pytest.mark.parametrize("curved", [False, True])
def test_the_product_is_saved_only_where_it_is_read(layer, device, curved, traced):
    x, w = (torch.randn(rows, 4, device=device, requires_grad=True) for rows in (5, 7))
    function = torch.compile(layer, backend="aot_eager", fullgraph=True) if traced else layer
    y = function(x, w, curved)
    saved = [each for each in y.grad_fn.saved_tensors if each.shape == y.shape]
    assert [each.untyped_storage().nbytes() for each in saved] == [y.nbytes if curved else 4]
    torch.testing.assert_close(
        torch.autograd.grad(y.sum(), (x, w)),
        torch.autograd.grad(layer.reference(x, w, curved).sum(), (x, w)),
    )
