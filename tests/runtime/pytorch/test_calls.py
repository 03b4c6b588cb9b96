"""Arguments, their errors, the layout of outputs and the cache of plans."""

import inspect
import math
import pickle

import pytest
import torch
from torch.testing import assert_close

from opspec.runtime import site


def torch_op(function):
    return getattr(getattr(torch.ops, function.__module__.split(".")[0]), function.__name__)


def test_the_function_is_typed_and_documented(ops):
    parameters = inspect.signature(ops.norm).parameters
    assert list(parameters) == ["x", "weight", "bias", "eps"]
    assert (parameters["eps"].annotation, parameters["eps"].default) == (float, 1e-6)
    assert ops.norm.__doc__.startswith("An optional input")
    assert pickle.loads(pickle.dumps(ops.norm)) is ops.norm


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"weight": torch.ones(3)}, ValueError, r"N is 8 in x.* but 3 in weight"),
        ({"weight": torch.ones(1, 8)}, ValueError, r"weight must have 1 dimension.*\(1, 8\)"),
        ({"x": torch.ones(())}, ValueError, "x must have at least 1 dimension"),
        ({"x": torch.ones(8).half()}, TypeError, "x must be float32, float64 or bfloat16.*float16"),
        ({"bias": torch.ones(8).half()}, TypeError, r"bias must be float32 \(as x\).*float16"),
        ({"weight": torch.ones(8, device="meta")}, ValueError, "weight must be on cpu.*meta"),
        ({"weight": None}, TypeError, "weight must be a tensor, but got NoneType"),
        ({"bias": [1.0]}, TypeError, "bias must be a tensor or None, but got list"),
        ({"x": torch.ones(2, 8).to_sparse()}, TypeError, "x must be a dense tensor"),
        ({"eps": "small"}, TypeError, "eps must be a float, but got 'small'"),
        ({"eps": torch.tensor(1e-6)}, TypeError, "eps must be a float"),
        ({"eps": -1.0}, ValueError, r"requires eps >= 0, but eps = -1\.0"),
    ],
)
def test_a_bad_argument_is_named_even_after_a_good_call(ops, change, error, message):
    good = {"x": torch.ones(2, 8), "weight": torch.ones(8), "bias": torch.ones(8)}
    ops.norm(**good)
    for function in ops.norm, ops.norm.reference:
        with pytest.raises(error, match=f"norm: {message}"):
            function(**good | change)


@pytest.mark.parametrize(
    ("attrs", "error", "message"),
    [
        ({}, TypeError, "step is required"),
        ({"step": 2.0}, TypeError, "step must be an int"),
        ({"step": 0}, ValueError, "requires step > 0"),
        ({"step": 2**63}, ValueError, "step must fit in int64"),
        ({"step": 1, "flip": 0}, TypeError, "flip must be a bool"),
        ({"step": 1, "mode": "sub"}, ValueError, "mode must be 'add' or 'a, b'"),
        ({"step": 1, "mode": {}}, TypeError, "mode must be a str"),
        ({"step": 1, "out": torch.int8}, ValueError, "out must be 'float32' or 'float64'"),
        ({"step": 1, "shift": [1.0]}, ValueError, "shift must have 2 items"),
    ],
)
def test_a_bad_attr_is_named(ops, attrs, error, message):
    with pytest.raises(error, match=f"options: {message}"):
        ops.options(torch.ones(4), **attrs)


def test_batches_that_do_not_broadcast_and_empty_maxima_are_refused(ops):
    with pytest.raises(ValueError, match=r"pair: the \.\.\. of b.*\(3, 4\).* a.*\(2, 4\)"):
        ops.pair(torch.ones(2, 4), torch.ones(3, 4))
    with pytest.raises(ValueError, match="pair: requires at least one element for argmax over N"):
        ops.pair(torch.ones(2, 0), torch.ones(2, 0))


def test_every_type_of_attr_by_function_and_by_torch_op(ops, randn):
    x = randn(6)
    for function in ops.options, torch_op(ops.options):
        assert_close(function(x, False, 2), x[::2].double() * 2)
        found = function(x, True, 3, torch.float32, "add", [1, 0], 0.5)
        assert_close(found, (1 - x[::3]).clamp(max=0.5))


def test_each_call_uses_its_own_attrs(ops, place):
    x, shift = torch.ones(2, device=place), [0.0, 0.0]
    for shift[1] in 0.0, -0.0, 3.0, 0.0:
        found = ops.options(x, step=1, shift=shift)[0].item()
        assert (found, math.copysign(1, found)) == (shift[1], math.copysign(1, shift[1]))


def test_a_new_float_attr_makes_no_new_plan(ops, randn):
    x, weight = randn(2, 4), randn(4)
    ops.norm(x, weight, eps=0.5)
    sites = dict(ops.norm.op.sites)
    ops.norm(x, weight, eps=0.25)
    assert ops.norm.op.sites == sites


def test_the_cache_of_plans_is_bounded(ops, randn, monkeypatch):
    monkeypatch.setattr(site, "MOST_REMEMBERED", 3)
    for size in range(1, 9):
        ops.snap(randn(size, 1))
    assert len(ops.snap.op.sites) <= 3


def test_outputs_are_dense_in_the_order_of_the_input(ops, randn):
    images = randn(2, 3, 4, 5).contiguous(memory_format=torch.channels_last)
    for x in images, images[:, :, ::2], randn(3, 4).T, randn(4).expand(3, 4):
        assert ops.snap(x).stride() == x.round().stride()


def test_a_lazily_negated_view_is_read_with_its_sign(ops, randn):
    imaginary = randn(4, dtype=torch.complex64).mul(5).conj().imag
    ops.snap(imaginary.resolve_neg().repeat(2)[::2])
    assert imaginary.is_neg()
    assert_close(ops.snap(imaginary), imaginary.round())


def test_parameters_subclasses_and_default_devices(ops, randn, plain_norm, place):
    class Tagged(torch.Tensor):
        pass

    x, weight = randn(2, 4), torch.nn.Parameter(randn(4))
    tagged = ops.norm(x.as_subclass(Tagged), weight)
    assert isinstance(tagged, Tagged)
    assert_close(tagged.as_subclass(torch.Tensor), plain_norm(x, weight))
    with torch.device("meta"):
        assert_close(ops.norm(x, weight), plain_norm(x, weight))


def test_meta_tensors(ops):
    x = torch.empty(3, 8, device="meta", requires_grad=True)
    y = ops.norm(x, torch.empty(8, device="meta"))
    y.sum().backward()
    assert y.is_meta and y.shape == x.grad.shape == (3, 8)
    assert ops.blend(x.detach(), y.detach()).shape == (3,)


def test_inference_mode(ops, randn, plain_norm):
    weight = randn(4, requires_grad=True)
    with torch.inference_mode():
        x = randn(2, 4)
        for function in ops.norm, torch_op(ops.norm):
            assert_close(function(x, weight), plain_norm(x, weight))


def test_the_profiler_shows_the_name(ops, randn):
    x = randn(2, 4, requires_grad=True)
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CPU]) as profile:
        ops.norm(x, randn(4)).sum().backward()
    assert f"{ops.__name__}::norm" in {event.name for event in profile.events()}


def test_autocast_narrows_a_dot_and_widens_any_other_op(ops, randn, place):
    x, weight = randn(3, 4, requires_grad=True), randn(2, 4, requires_grad=True)
    assert ops.project(x, weight).dtype == torch.float32
    with torch.autocast(place.type, torch.bfloat16):
        for function in ops.project, torch_op(ops.project), ops.project.reference:
            assert_close(function(x, weight), x @ weight.T)
        y = ops.norm(ops.project(x, weight), randn(2))
        assert ops.moments(x.bfloat16(), randn(4))[0].dtype == torch.float32
    y.sum().backward()
    assert y.dtype == x.grad.dtype == weight.grad.dtype == torch.float32
    assert ops.project(x, weight).dtype == torch.float32
