"""In-place inputs, and lists of tensors."""

import itertools

import pytest
import torch
from torch.testing import assert_close

from opspec.runtime.call import Layout
from opspec.runtime.inplace import overlap, overlaps_itself


def test_it_overwrites_reads_old_values_and_bumps_the_version(ops, randn):
    state, update = randn(4, 3).T, randn(4)
    for function in ops.blend, ops.blend.op.public, ops.blend.reference:
        old, version = state.clone(), state._version
        assert_close(function(state, update), old.sum(-1))
        assert_close(state, old + 0.25 * update)
        assert state._version > version and update._version == 0


def test_misuse_is_refused_before_anything_is_written(ops, randn):
    whole = randn(4, 4)
    old = whole.clone()
    ops.blend(randn(2, 4), randn(2, 4))
    for state, update, error, message in [
        (whole[0], randn(2, 4), ValueError, "cannot broadcast"),
        (whole[0].expand(2, 4), randn(4), ValueError, "must not overlap itself"),
        (whole.as_strided((2, 4), (2, 1)), randn(4), ValueError, "must not overlap itself"),
        (whole[:2], whole[1:3], ValueError, "must not overlap update"),
        (whole, randn(4, requires_grad=True), RuntimeError, "autograd cannot record"),
    ]:
        for function in ops.blend, ops.blend.op.public:
            with pytest.raises(error, match=f"blend: state.*{message}"):
                function(state, update)
    assert torch.equal(whole, old)


def test_interleaved_views_do_not_overlap(ops, randn):
    whole = randn(3, 8, requires_grad=True)
    expected = whole[:, :4] + 0.25 * whole[:, 4:]
    with torch.no_grad():
        ops.blend(whole[:, :4], whole[:, 4:])
    assert_close(whole[:, :4], expected)


def test_overlap_agrees_with_counting_addresses():
    def addresses(layout):
        positions = itertools.product(*map(range, layout.shape))
        return [sum(i * s for i, s in zip(p, layout.strides, strict=True)) for p in positions]

    layouts = [
        Layout((3, 2), strides, "int16") for strides in itertools.product(range(5), repeat=2)
    ]
    for first in layouts:
        own = addresses(first)
        assert overlaps_itself(first) == (len(set(own)) < len(own))
        for second, shift in itertools.product(layouts[::4], range(-4, 5)):
            shared = set(own) & {address + shift for address in addresses(second)}
            assert overlap(first, second, 2 * shift) == bool(shared)


def test_items_of_a_list_may_differ_in_shape(ops, randn, place):
    shapes = [(3,), (2, 5), (), (0, 2)]
    params, grads = ([randn(shape) for shape in shapes] for _ in range(2))
    rates, step = randn(4), torch.tensor(2.0, device=place)
    for function in ops.descend, ops.descend.op.public, ops.descend.reference:
        expected = [p - rate * g / step for p, g, rate in zip(params, grads, rates, strict=True)]
        version, count = params[0]._version, step.item()
        assert function(params, grads, rates, step) is None
        assert_close(params, expected)
        assert step == count + 1 and params[0]._version > version


def test_a_bad_item_leaves_the_whole_list_alone(ops, randn):
    first, rates, step = randn(3), randn(2), randn(())
    old = first.clone()
    for params, grads, error, message in [
        ([first, randn(3)], [randn(3)], ValueError, "grads must have 2 items"),
        ([first, randn(3)], [randn(3), randn(4)], ValueError, "does not broadcast"),
        ([first, randn(3)], [randn(3), None], TypeError, r"grads\[1\] must be a tensor"),
        ([first, first], [randn(3), randn(3)], ValueError, r"must not overlap params\[\d\]"),
        (randn(2, 3), [randn(3), randn(3)], TypeError, "params must be a list"),
    ]:
        with pytest.raises(error, match=f"descend: .*{message}"):
            ops.descend(params, grads, rates, step)
    assert torch.equal(first, old)


def test_a_list_that_is_reduced_is_stacked(ops, randn):
    items, shares = [randn(4, requires_grad=True) for _ in range(2)], randn(2)
    y = ops.mix(items, shares)
    assert_close(y, items[0] * shares[0] + items[1] * shares[1])
    assert_close(torch.autograd.grad(y.sum(), items[1])[0], shares[1].expand(4))
    with pytest.raises(ValueError, match="mix: the items of items must have one shape"):
        ops.mix([randn(4), randn(5)], shares)
