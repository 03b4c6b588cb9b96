"""Calls that are like an earlier one take short paths, and the others must not."""

import pytest
import torch
from torch.autograd import grad
from torch.testing import assert_close
from torch.utils._python_dispatch import TorchDispatchMode

from opspec.runtime.autograd import Recording
from opspec.runtime.dispatch import Kernels
from opspec.runtime.store import StoreError


def leaves(device, *shapes):
    return [torch.randn(shape, device=device, requires_grad=True) for shape in shapes]


def test_a_repeated_backward_pass_decides_nothing_again(ops, device, plain_norm, monkeypatch):
    inputs, incoming = leaves(device, (3, 4), 4), torch.randn(3, 4, device=device)
    grad(ops.norm(*inputs), inputs, incoming)
    monkeypatch.delattr(Recording, "backward")
    incoming = torch.randn_like(incoming)
    expected = grad(plain_norm(*inputs), inputs, incoming)
    assert_close(grad(ops.norm(*inputs), inputs, incoming), expected)


def test_a_backward_pass_unlike_the_last(ops, device, plain_norm):
    inputs, flat = leaves(device, (4, 4), 4), torch.randn(17, device=device)
    usual = flat[:16].view(4, 4)
    for unusual in usual.T, flat[1:].view(4, 4), torch._neg_view(usual), flat[0].expand(4, 4):
        for incoming in usual, unusual, unusual:
            expected = grad(plain_norm(*inputs), inputs, incoming)
            assert_close(grad(ops.norm(*inputs), inputs, incoming), expected)
    grad(ops.norm(*inputs), inputs, usual)
    assert grad(ops.norm(*inputs), inputs, usual, create_graph=True)[0].requires_grad


def test_incoming_gradients_that_are_absent_or_the_same(ops, device):
    inputs = leaves(device, (2, 4), 4)
    a, b = torch.randn(2, 4, device=device), torch.randn(2, 4, device=device)
    for incoming in (a, a), (b, b), (a, b), (a, None), (b, None), (None, a), (a, b), (a, a):
        used = [number for number in (0, 1) if incoming[number] is not None]
        found, expected = (
            grad([y[n] for n in used], inputs, [incoming[n] for n in used], materialize_grads=True)
            for y in (ops.pair(*inputs), ops.pair.reference(*inputs))
        )
        assert_close(found, expected)


def test_a_compiled_graph_skips_the_dispatcher(ops, device, plain_norm, monkeypatch):
    torch.compiler.reset()
    compiled = torch.compile(ops.norm, backend="aot_eager", fullgraph=True)
    inputs, incoming = leaves(device, (5, 4), 4), torch.randn(5, 4, device=device)
    for _ in range(2):
        grad(compiled(*inputs), inputs, incoming)
    monkeypatch.delattr(Kernels, "forward")
    monkeypatch.delattr(Kernels, "backward")
    expected = grad(plain_norm(*inputs), inputs, incoming)
    assert_close(grad(compiled(*inputs), inputs, incoming), expected)


def test_a_mode_sees_a_known_call_of_the_forward_op(ops, device):
    class Seeing(TorchDispatchMode):
        def __torch_dispatch__(self, function, types, args=(), kwargs=None):
            seen.append(function)
            return function(*args, **(kwargs or {}))

    seen, forward = [], ops.norm.op.forward
    arguments = torch.randn(2, 4, device=device), torch.randn(4, device=device), None, 0.5, False
    expected = forward(*arguments)
    with Seeing():
        found = forward(*arguments)
    assert seen == [forward]
    assert_close(found, expected)


@pytest.fixture
def general_only(load_spec, device, monkeypatch):
    """An op for which no fast variant can be had, as under OPSPEC_JIT=0."""

    def load(text):
        function = load_spec(text).many
        variants = function.op.executor(torch.empty(0, device=device).device).variants
        obtain = variants.obtain
        monkeypatch.setattr(variants, "obtain", lambda each: each.general and obtain(each))
        monkeypatch.setattr(variants, "unavailable", StoreError)
        return function

    return load


def test_more_dimensions_than_a_general_variant_takes(general_only, device):
    many = general_only("""
op: many
inputs:
  x: float32[C, ..., N]
  scale: float32[C, ...]
outputs:
  y: float32[C, ..., N]
compute: y = softmax(x * scale, N)
""")
    x, scale = leaves(device, (2,) * 9, (2, 2, 1, 2, 1, 2))
    x = x.permute(*reversed(range(9)))
    found, expected = many(x, scale), many.reference(x, scale)
    assert_close(found, expected)
    assert found.stride() == many(x.to("meta"), scale.to("meta")).stride()
    incoming = torch.randn_like(x)
    assert_close(grad(found, (x, scale), incoming), grad(expected, (x, scale), incoming))


def test_so_many_dimensions_in_place(general_only, device):
    many = general_only("""
op: many
inputs:
  x: {dtype: float32, shape: [...], inplace: true}
  step: float32[...]
compute: x = x + step
""")
    x, step = torch.randn((2,) * 8, device=device), torch.randn((2, 1) * 4, device=device)
    expected = x + step
    many(x, step)
    assert_close(x, expected)
