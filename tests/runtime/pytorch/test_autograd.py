import gc
import weakref

import pytest
import torch
from torch.autograd import forward_ad, grad, gradcheck, gradgradcheck
from torch.testing import assert_close
from torch.utils.checkpoint import checkpoint


@pytest.fixture
def leaf(randn):
    return lambda *shape: randn(shape, dtype=torch.float64, requires_grad=True)


def test_gradcheck_in_every_mode(ops, leaf):
    for function, inputs in [
        (ops.norm, (leaf(2, 3), leaf(3), leaf(3))),
        (ops.pair, (leaf(2, 1, 3), leaf(2, 3))),
    ]:
        modes = {"fast_mode": True, "check_batched_grad": True}
        assert gradcheck(function, inputs, check_forward_ad=True, **modes)
        assert gradgradcheck(function, inputs, check_fwd_over_rev=True, **modes)


def test_unused_outputs_and_unwanted_gradients(ops, leaf):
    a, b = leaf(2, 3), leaf(3).detach()
    total, wave, top = ops.pair(a, b)
    assert not top.requires_grad
    assert_close(grad(wave.sum(), a, retain_graph=True)[0], (a + b).cos())
    assert_close(grad(total.sum(), a)[0], torch.ones_like(a))


def test_incoming_gradients_of_any_strides(ops, leaf, plain_norm):
    inputs = leaf(3, 4), leaf(4)
    y, expected = ops.norm(*inputs), plain_norm(*inputs)
    for incoming in leaf(3, 4), leaf(4, 3).T, leaf(1).expand(3, 4), leaf(13)[1:].view(3, 4):
        found = grad(y, inputs, incoming, retain_graph=True)
        assert_close(found, grad(expected, inputs, incoming, retain_graph=True))


def test_only_what_backward_reads_is_saved(ops, device):
    x, weight, bias = (torch.randn(s, device=device, requires_grad=True) for s in [(3, 8), 8, 8])
    saved = []
    with torch.autograd.graph.saved_tensors_hooks(saved.append, lambda _: None):
        ops.norm(x, weight, bias)
    assert not any(tensor is bias for tensor in saved)
    assert sum(tensor.numel() for tensor in saved) <= x.numel() + weight.numel() + 3


def test_saved_tensors_may_come_back_in_another_layout(ops, leaf, plain_norm):
    inputs = leaf(4, 3).T, leaf(4)
    expected = grad(plain_norm(*inputs).sum(), inputs)
    assert_close(grad(ops.norm(*inputs).sum(), inputs), expected)
    with torch.autograd.graph.saved_tensors_hooks(torch.Tensor.contiguous, lambda tensor: tensor):
        y = ops.norm(*inputs)
    assert_close(grad(y.sum(), inputs), expected)


def test_a_changed_input_is_noticed(ops, leaf):
    x = leaf(2, 3) * 1
    y = ops.norm(x, leaf(3))
    x.add_(1)
    with pytest.raises(RuntimeError, match="modified"):
        y.sum().backward()


def test_an_output_may_be_changed_in_place(ops, leaf, plain_norm):
    inputs = leaf(2, 3), leaf(3)
    found, expected = (f(*inputs).mul_(2).sum() for f in (ops.norm, plain_norm))
    assert_close(grad(found, inputs), grad(expected, inputs))


def test_tensors_are_freed_without_the_garbage_collector(ops, leaf):
    gc.disable()
    try:
        a = leaf(5, 7)
        outputs = ops.pair(a, leaf(7))
        alive = [weakref.ref(tensor) for tensor in (a, *outputs)]
        del a, outputs
        assert not any(reference() is not None for reference in alive)
    finally:
        gc.enable()


@pytest.mark.parametrize("reentrant", [False, True])
def test_checkpointing(ops, leaf, plain_norm, reentrant):
    x, weight = leaf(2, 3), leaf(3)
    checkpoint(ops.norm, x, weight, use_reentrant=reentrant).sum().backward()
    assert_close((x.grad, weight.grad), grad(plain_norm(x, weight).sum(), (x, weight)))


def test_torch_func(ops, leaf, plain_norm):
    x, weights = leaf(2, 3), leaf(2, 3)
    torch_op = getattr(torch.ops, ops.__name__).norm
    for transformed in [
        lambda f: torch.vmap(f)(x, weights),
        lambda f: torch.vmap(torch.func.grad(lambda *a: f(*a).sum(), 1))(x, weights),
        lambda f: torch.func.jvp(f, (x, weights[0]), (weights, x[0])),
        lambda f: torch.func.hessian(lambda x: f(x, weights[0]).sum())(x),
        lambda f: torch.func.functionalize(f)(x, weights[0]),
    ]:
        assert_close(transformed(ops.norm), transformed(plain_norm))
        assert_close(transformed(torch_op), transformed(plain_norm))


def test_a_specs_own_gradient_holds_in_every_mode(ops, leaf):
    x = leaf(3)
    for function in ops.snap, ops.snap.reference, lambda x: ops.snap.op.public(x):
        assert_close(grad(function(x).sum(), x)[0], x * x)
        [first] = grad(function(x).sum(), x, create_graph=True)
        assert_close(grad(first.sum(), x)[0], 2 * x)
        assert_close(torch.vmap(torch.func.grad(function))(x), x * x)
        assert_close(torch.func.jacfwd(function)(x), torch.diag(x * x))
        with forward_ad.dual_level():
            y = function(forward_ad.make_dual(x, x.detach()))
            assert_close(forward_ad.unpack_dual(y).tangent, x**3)


def test_deterministic_mode_runs_no_kernel_that_races(load_spec, device, monkeypatch):
    package = load_spec(
        """
        op: histogram
        inputs:
          x: float32[V]
          i: int64[M]
        outputs:
          y: float32[V]
        compute: y = scatter_add(at(x, V=i), M, V=i)
    """,
        """
        op: lookup
        inputs:
          x: float32[V]
          i: int64[M]
        outputs:
          y: float32[M]
        compute: y = at(x, V=i)
    """,
    )
    x, i = torch.ones(3, device=device, requires_grad=True), torch.tensor([2, 2, 0], device=device)
    package.histogram(x, i)
    looked_up = package.lookup(x, i)
    monkeypatch.delattr("opspec.runtime.execute.Executor.runner")
    torch.use_deterministic_algorithms(True)
    try:
        assert package.histogram(x, i).tolist() == [1, 0, 2]
        assert grad(looked_up.sum(), x)[0].tolist() == [1, 0, 2]
    finally:
        torch.use_deterministic_algorithms(False)
