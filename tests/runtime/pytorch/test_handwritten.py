"""Specs with `impl`."""

import sys
from types import SimpleNamespace

import pytest
import torch
from torch.testing import assert_close

SPEC = """
op: {name}
inputs:
  x: float32[M, N]
attrs:
  factor: {{type: float, default: 2.0}}
outputs:
  y: float32[M, N]
impl: written_by_hand:{name}
"""


@pytest.fixture(scope="module")
def by_hand(load_spec):
    return load_spec(
        SPEC.format(name="square") + "compute: y = x * x * factor",
        *(SPEC.format(name=name) for name in ("same", "short", "missing")),
    )


@pytest.fixture(autouse=True)
def calls(monkeypatch):
    seen = []
    module = SimpleNamespace(
        square=lambda x, factor: seen.append(factor) or (x.T * x.T * factor).contiguous().T,
        same=lambda x, factor: x,
        short=lambda x, factor: x[0],
    )
    monkeypatch.setitem(sys.modules, "written_by_hand", module)
    return seen


def test_it_runs_the_function_and_the_formula_gives_the_gradient(by_hand, device, calls):
    x = torch.randn(2, 3, device=device, requires_grad=True)
    compiled = torch.compile(by_hand.square, backend="aot_eager", fullgraph=True)
    for function in by_hand.square, compiled:
        y = function(x, 3.0)
        assert_close((y, torch.autograd.grad(y.sum(), x)[0]), (3 * x * x, 6 * x))
        assert y.is_contiguous()
    assert calls == [3.0, 3.0]


def test_arguments_and_results_are_checked(by_hand, device):
    x = torch.ones(2, 3, device=device)
    assert by_hand.same(x).data_ptr() != x.data_ptr()
    assert by_hand.missing(x.to("meta")).shape == x.shape
    with pytest.raises(ValueError, match="same: x must have 2 dimensions"):
        by_hand.same(x[0])
    with pytest.raises(ValueError, match=r"must return y as float32 of shape \(2, 3\).*\(3,\)"):
        by_hand.short(x)
    with pytest.raises(ImportError, match="missing: cannot import its implementation"):
        by_hand.missing(x)


def test_without_a_formula_a_gradient_is_an_error(by_hand, device):
    y = by_hand.same(torch.ones(2, 3, device=device, requires_grad=True))
    with pytest.raises(NotImplementedError, match="same has no formula"):
        y.sum().backward()
