"""Plans give the same results in the interpreter and on a GPU."""

import logging

import pytest
import torch

from opspec.runtime.call import Layout
from opspec.runtime.execute import Executor
from opspec.runtime.plan import TorchStep


@pytest.fixture
def executor(op_folder, device):
    return Executor("hand_written.op", op_folder, device)


@pytest.mark.parametrize(("stride", "general"), [(1, True), (3, True), (1, False)])
def test_a_plan_runs_with_each_calls_own_scalars(executor, by_hand, device, stride, general):
    run = executor.runner(by_hand.affine_plan(300, stride=stride, general=general))
    x = torch.arange(300.0 * stride, device=device)[::stride]
    y, unwanted = run([x, None], by_hand.attrs)
    assert unwanted is None
    assert torch.equal(y, x * 0.5 + 3.25)
    y, _ = run([x, None], {"scale": -2.0, "shift": 2.0**40 + 1, "count": -(2**40), "doubled": True})
    assert torch.equal(y, (x * -2 + 1) * 2)


def test_steps_of_torch_run_between_launches(executor, by_hand, device):
    plan = by_hand.affine_plan(5, has_bias=True)
    first = plan.steps[0]._replace(buffers=(0, 1, 3))
    negate = TorchStep(lambda y, absent: y.neg_() if absent is None else None, (3, None))
    second = plan.steps[0]._replace(buffers=(3, 1, 2))
    temporary = Layout((5,), (1,), "float32")
    plan = plan._replace(allocations=(*plan.allocations, temporary), steps=(first, negate, second))
    x, bias = torch.arange(5.0, device=device), torch.ones(5, device=device)
    y, _ = executor.runner(plan)([x, bias], by_hand.attrs)
    assert torch.equal(y, -(x * 0.5 + 4.25) * 0.5 + 4.25)


def test_no_programs_means_no_launch(executor, by_hand, device, monkeypatch):
    monkeypatch.setenv("OPSPEC_JIT", "0")
    y, _ = executor.runner(by_hand.affine_plan(0))(
        [torch.ones(0, device=device), None], by_hand.attrs
    )
    assert y.shape == (0,)


def test_the_log_names_each_plans_variant(executor, by_hand, caplog):
    with caplog.at_level(logging.INFO, "opspec"):
        executor.runner(by_hand.affine_plan(300, general=False))
    assert "op: a new plan runs the fast variant affine-" in caplog.text


def test_the_interpreter_catches_a_launch_that_breaks_its_variant(executor, by_hand, device):
    if device.type != "cpu":
        pytest.skip("only the interpreter checks")
    run = executor.runner(by_hand.affine_plan(8, general=False))
    with pytest.raises(AssertionError, match=r"x_ptr .* assumes a multiple of 16"):
        run([torch.ones(9)[1:], None], by_hand.attrs)
