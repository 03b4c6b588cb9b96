"""The items of a list share launches, and give what they would give one by one."""

import logging
import random

import pytest
import torch

from opspec.runtime.batching import Item, batch
from opspec.runtime.list_site import _ListSite

STEP = """
op: step
types: {T: [bfloat16, float32]}
inputs:
  params: {dtype: T, shape: [L, ...], list: true, inplace: true}
  grads: {dtype: T, shape: [L, ...], list: true}
  scales: {dtype: float32, shape: [L], optional: true}
attrs:
  rate: {type: float}
require: [rate > 0]
compute: |
  params = params - rate * grads * (1 if scales is None else scales)
"""

STATISTICS = """
op: statistics
inputs:
  xs: {dtype: float32, shape: [L, ...], list: true}
  shift: float32[]
attrs:
  rate: {type: float}
outputs:
  centred: {dtype: float32, shape: [L, ...], list: true}
  totals: float32[L]
compute: |
  centred = xs - sum(xs, ...) / size(...) + shift
  totals = sum(xs, ...) + rate * size(...)
"""

SHAPES = [(3, 5), (40960,), (), (0, 2), (2, 1024), (40, 1024), (33001,), (16, 16)]


@pytest.fixture(scope="module")
def ops(load_spec):
    return load_spec(STEP, STATISTICS)


@pytest.fixture
def batches(monkeypatch):
    """For each call that reaches a batch, whether it ran there."""
    ran, run = [], _ListSite.run

    def recording(*arguments):
        outputs = run(*arguments)
        ran.append(outputs is not None)
        return outputs

    monkeypatch.setattr(_ListSite, "run", recording)
    return ran


def whole_numbers(device, shapes=SHAPES, dtype=torch.float32):
    return [torch.randint(-8, 8, shape).to(device, dtype) for shape in shapes]


def check_step(ops, params, grads, rate, scales=None):
    factors = [1] * len(params) if scales is None else scales.tolist()
    expected = [p - rate * g * s for p, g, s in zip(params, grads, factors, strict=True)]
    versions = [param._version for param in params]
    assert ops.step(params, grads, scales, rate) is None
    torch.testing.assert_close(params, expected, rtol=0, atol=0)
    assert all(param._version > version for param, version in zip(params, versions, strict=True))


def test_calls_follow_new_attrs_addresses_and_layouts(ops, device, batches):
    params, grads = whole_numbers(device), whole_numbers(device)
    check_step(ops, params, grads, 0.5)
    check_step(ops, params, grads, 2.0)
    check_step(ops, params, whole_numbers(device), 2.0)
    grads[-1] = grads[-1].T
    check_step(ops, params, grads, 1.0)
    params[1] = torch.ones(40961, device=device)[1:]
    check_step(ops, params, grads, 1.0)
    params[4], grads[4] = whole_numbers(device, [(9,), (9,)], torch.bfloat16)
    check_step(ops, params, grads, 1.0, torch.arange(16.0, device=device)[::2])
    assert batches == [True] * 6


def test_outputs_and_scalars_that_depend_on_each_items_size(ops, device, batches):
    xs = whole_numbers(device, [(3, 5), (300,), (5, 3), (40, 1024)])
    shift = torch.tensor(3.0, device=device)
    for rate in (0.5, 0.25):
        centred, totals = ops.statistics(xs, shift, rate)
        torch.testing.assert_close(centred, [x - x.mean() + 3 for x in xs])
        assert totals.tolist() == [x.sum().item() + rate * x.numel() for x in xs]
    assert batches == [True] * 2


def test_faults_are_still_found_once_a_list_is_known(ops, device):
    memory = torch.zeros(64, device=device)
    params, grads = [memory[:16], memory[16:32]], [memory[32:48], memory[48:]]
    check_step(ops, params, grads, 1.0)
    with pytest.raises(ValueError, match="must not overlap"):
        ops.step(params, [grads[0], memory[8:24]], None, 1.0)
    with pytest.raises(ValueError, match="must not overlap"):
        ops.step([params[0], params[0]], grads, None, 1.0)
    with pytest.raises(ValueError, match="rate > 0"):
        ops.step(params, grads, None, -1.0)
    with pytest.raises(TypeError, match="must be a list"):
        ops.step(params, memory[32:].view(2, 16), None, 1.0)
    with pytest.raises(RuntimeError, match="autograd cannot record"):
        ops.step(params, [grads[0], grads[1].clone().requires_grad_()], None, 1.0)


def test_a_gradient_is_recorded_item_by_item(ops, device, batches):
    xs = [x.requires_grad_() for x in whole_numbers(device, [(4,), (6,)])]
    ops.statistics(xs, torch.zeros((), device=device), 1.0)[1].sum().backward()
    assert [x.grad.tolist() for x in xs] == [[1] * 4, [1] * 6]
    assert not batches


def test_hundreds_of_unequal_tensors_take_a_few_launches(ops, device, caplog):
    shapes = [(size,) for size in (*range(1, 201), 33792, 36864, 40960)]
    with caplog.at_level(logging.INFO, "opspec"):
        check_step(ops, whole_numbers(device, shapes), whole_numbers(device, shapes), 1.0)
    assert caplog.text.count("a new plan runs") == 2


def test_few_programs_are_idle_however_unequal_the_items(by_hand):
    generator = random.Random(0)
    sizes = [int(2 ** generator.uniform(0, 25)) for _ in range(500)]
    plans = [by_hand.affine_plan(size) for size in sizes]
    launches = batch([Item(plan, [(0, 0)] * 3, ()) for plan in plans]).plan.steps
    useful = sum(plan.steps[0].programs for plan in plans)
    assert sum(launch.rows for launch in launches) == 500 and len(launches) < 30
    assert sum(launch.rows * launch.programs for launch in launches) < 1.2 * useful


@pytest.mark.gpu
def test_a_list_in_a_graph_and_on_another_stream(ops, device):
    params, grads = whole_numbers(device), whole_numbers(device)
    check_step(ops, params, grads, 1.0)
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        check_step(ops, params, grads, 1.0)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        ops.step(params, grads, None, 2.0)
    check_step(ops, params, whole_numbers(device), 1.0)
    expected = [param - 2 * grad for param, grad in zip(params, grads, strict=True)]
    graph.replay()
    torch.testing.assert_close(params, expected, rtol=0, atol=0)
