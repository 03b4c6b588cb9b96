import inspect

import pytest
import torch
from torch.testing import assert_close

from opspec.runtime.reference import Evaluation


def plain_project(x, weight, variance, eps=0.5):
    return x @ (weight * (variance + eps).rsqrt()[:, None]).T


def test_it_takes_a_snapshot_and_the_other_arguments(ops, randn):
    x, weight, variance = randn(3, 4), randn(2, 4), randn(2).abs()
    prepared = ops.project.prepare(weight=weight, variance=variance)
    expected = [plain_project(x, weight, variance, eps) for eps in (0.5, 2.0, 0.5)]
    weight.zero_()
    assert list(inspect.signature(prepared).parameters) == ["x", "eps"]
    assert_close([prepared(x), prepared(x, 2.0), prepared(x=x, eps=0.5)], expected)


def test_constants_are_folded_once(ops, device, monkeypatch):
    folds, fold = [], Evaluation.fold
    monkeypatch.setattr(Evaluation, "fold", lambda *args: folds.append(1) or fold(*args))
    weight, variance = torch.randn(2, 4, device=device), torch.rand(2, device=device)
    prepared = ops.project.prepare(weight=weight, variance=variance)
    for rows in 1, 3, 3:
        x = torch.randn(rows, 4, device=device)
        assert_close(prepared(x), plain_project(x, weight, variance))
    assert len(folds) == 1


def test_a_constant_that_is_not_bound_may_change(ops, randn):
    x, weight = randn(3, 4), randn(2, 4)
    prepared = ops.project.prepare(weight=weight)
    assert_close(prepared(x), x @ weight.T)
    for variance in randn(2, 2).abs():
        assert_close(prepared(x, variance), plain_project(x, weight, variance))


def test_other_inputs_keep_their_gradient_also_when_compiled(ops, randn):
    x, weight, variance = randn(3, 4, requires_grad=True), randn(2, 4), randn(2).abs()
    prepared = ops.project.prepare(weight=weight, variance=variance)
    expected = torch.autograd.grad(plain_project(x, weight, variance).sum(), x)
    for function in prepared, torch.compile(prepared, backend="aot_eager", fullgraph=True):
        assert_close(torch.autograd.grad(function(x).sum(), x), expected)


def test_what_it_refuses(ops):
    weight = torch.ones(2, 4, requires_grad=True)
    with pytest.raises(ValueError, match="project: weight requires a gradient"):
        ops.project.prepare(weight=weight)
    with pytest.raises(TypeError, match=r"constant: true` \(weight, variance\), but got x"):
        ops.project.prepare(x=weight)
    with torch.no_grad():
        prepared = ops.project.prepare(weight=weight)
    assert not prepared(torch.ones(4)).requires_grad
