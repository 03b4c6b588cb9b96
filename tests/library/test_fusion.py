"""Each operator that Arm Compute Library can fuse is one kernel here, with a tail after it."""

from pathlib import Path

import pytest
import torch
import torch.nn.functional as F

import opspec
from opspec.measure.samples import LAYOUTS
from opspec.runtime import planner
from opspec.runtime.plan import Launch

channels_last = LAYOUTS["channels_last"]

SPEC = """
op: fused
inputs:
  x: float32[B, C, H, W]
  w: float32[{w}]
dims:
  P: H // 2
  Q: W // 2
  U: H * 2
  A: H * W
outputs:
  y: float32[{y}]
compute: |
  patch = at(x, H=index(P) * 2 + index(R) - 1, W=index(Q) * 2 + index(S) - 1, fill=0)
  head = {head}
  y = tanh(clamp(head * 0.5 + 1, -2, 2))
"""
IMAGE, POOLED = "B, C, H, W", "B, C, P, Q"
SIZES = {"B": 2, "C": 16, "H": 6, "W": 8, "F": 16, "R": 3, "S": 3}

# The dimensions of w and of the result, the formula, and the same in PyTorch.
HEADS = {
    "add": ("W", IMAGE, "x + w", torch.add),
    "sub": ("W", IMAGE, "x - w", torch.sub),
    "mul": ("W", IMAGE, "x * w", torch.mul),
    "cast": ("W", IMAGE, "cast(x, float16) * w", lambda x, w: x.half() * w),
    "clamp": ("W", IMAGE, "clamp(x, 0, 1) * w", lambda x, w: x.clamp(0, 1) * w),
    "sigmoid": ("W", IMAGE, "sigmoid(x) * w", lambda x, w: x.sigmoid() * w),
    "tanh": ("W", IMAGE, "tanh(x) * w", lambda x, w: x.tanh() * w),
    "softmax": ("W", IMAGE, "softmax(x, W) * w", lambda x, w: x.softmax(-1) * w),
    "reshape": (
        "C",
        "B, C, A",
        "at(x, H=index(A) // W, W=index(A) % W) * w",
        lambda x, w: x.flatten(2) * w[:, None],
    ),
    "resize": (
        "W",
        "B, C, U, W",
        "at(x, H=index(U) // 2) * w",
        lambda x, w: F.interpolate(x, scale_factor=(2, 1)) * w,
    ),
    "matmul": ("F, W", "B, C, H, F", "dot(x, w, W)", F.linear),
    "conv2d": (
        "F, C, R, S",
        "B, F, P, Q",
        "dot(patch, w, C, R, S)",
        lambda x, w: F.conv2d(x, w, stride=2, padding=1),
    ),
    "depthwise_conv2d": (
        "C, R, S",
        POOLED,
        "sum(patch * w, R, S)",
        lambda x, w: F.conv2d(x, w[:, None], stride=2, padding=1, groups=len(w)),
    ),
    "pool2d": ("R, S", POOLED, "mean(patch, R, S)", lambda x, w: F.avg_pool2d(x, 3, 2, 1)),
}


@pytest.fixture
def plans(monkeypatch):
    made, make_plan = [], planner.make_plan

    def record(program, *arguments):
        plan = make_plan(program, *arguments)
        made.append((program, plan))
        return plan

    monkeypatch.setattr(planner, "make_plan", record)
    return made


@pytest.mark.parametrize("name", HEADS)
def test_an_operator_and_its_tail_are_one_kernel(load_spec, device, plans, name):
    w_axes, y_axes, head, in_pytorch = HEADS[name]
    lines = SPEC.format(w=w_axes, y=y_axes, head=head).splitlines()
    op = load_spec("\n".join(x for x in lines if "patch" in head or "patch" not in x)).fused
    torch.manual_seed(0)
    x, w = (
        torch.randn([SIZES[axis] for axis in axes.split(", ")], device=device)
        for axes in (IMAGE, w_axes)
    )
    # With channels innermost, as Arm's are. Operands in other layouts may be copied first.
    if name == "conv2d":
        x, w = map(channels_last, (x, w))
    if name == "depthwise_conv2d":
        x, w = channels_last(x), channels_last(w[None])[0]
    expected = (in_pytorch(x.double(), w.double()) * 0.5 + 1).clamp(-2, 2).tanh()
    torch.testing.assert_close(op(x, w), expected.float())
    ((_, plan),) = plans
    assert [type(step) for step in plan.steps] == [Launch]
    assert len(plan.allocations) == 1


def test_a_batch_norm_is_folded_into_a_convolution_once(device, plans):
    op = opspec.load(Path(__file__).parents[2] / "examples/conv_batch_norm.yaml").conv_batch_norm
    torch.manual_seed(0)
    x, weight = torch.randn(2, 4, 5, 6, device=device), torch.randn(8, 4, 3, 3, device=device)
    x, weight = map(channels_last, (x, weight))
    names = "running_mean", "running_var", "gamma", "beta"
    norm = torch.rand(4, 8, device=device) + 0.5
    layer = op.prepare(weight=weight, **dict(zip(names, norm, strict=True)))

    convolved = F.conv2d(x.double(), weight.double(), padding=1)
    torch.testing.assert_close(layer(x), F.batch_norm(convolved, *norm.double()).relu().float())
    program, plan = plans[-1]
    (kernel,) = plan.steps
    read = {tensor.name for n, tensor in enumerate(program.inputs) if n in kernel.buffers}
    assert "x" in read and not read & {"weight", *names}
