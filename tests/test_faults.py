"""Faults in numbers, strides, sizes and indices that kernel libraries are known to ship."""

import math
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
import torch
import torch.nn.functional as F
from torch.testing import assert_close

from opspec.measure.samples import LAYOUTS

ROOT = Path(__file__).parents[1]
LIBRARY = ("rms_norm", "layer_norm", "logsumexp", "cross_entropy", "cross_entropy_per_token")


def spec(name, inputs, outputs, compute, attrs="{}"):
    def mapping(tensors):
        pairs = (tensor.split(": ") for tensor in tensors.split("; "))
        return "{" + ", ".join(f"{key}: '{value}'" for key, value in pairs) + "}"

    lines = "".join(f"  {line}\n" for line in compute.split("; "))
    tensors = f"inputs: {mapping(inputs)}\noutputs: {mapping(outputs)}"
    return f"op: {name}\n{tensors}\nattrs: {attrs}\ncompute: |\n{lines}"


X, Y = "x: float32[...]", "y: float32[...]"
SPECS = [
    spec("top", "x: float32[N]", "y: float32[]; i: int64[]", "y = max(x, N); i = argmax(x, N)"),
    spec("bounded", X, f"{Y}; z: float32[...]", "y = maximum(0, x); z = clamp(x, -1, 1)"),
    spec("scaled", X, Y, "y = x * x * factor", "{factor: {type: float}}"),
    spec("divide", "a: int32[N]; b: int32[N]", "q: int32[N]; r: int32[N]", "q = a // b; r = a % b"),
    spec("matmul", "a: float32[M, K]; b: float32[K, N]", "y: float32[M, N]", "y = dot(a, b, K)"),
    spec("lookup", "table: float32[V, D]; i: int64[M]", "y: float32[M, D]", "y = at(table, V=i)"),
    spec(
        "filled",
        "table: float32[V, D]; i: int64[B, M]",
        "y: float32[B, M, D]",
        "y = at(table, V=i, fill=0)",
    ),
    spec("safe_root", X, Y, "y = where(x > 0, sqrt(x), x)"),
    spec("fifth", X, Y, "y = x ** 5"),
    spec("row_sum", "x: float32[..., N]", Y, "y = sum(x, N)"),
    spec("middle_max", "x: float32[A, B, C]", "y: float32[A, C]", "y = max(x, B)"),
]


@pytest.fixture(scope="module")
def ops(load_spec):
    return load_spec(*SPECS, *((ROOT / "specs" / f"{name}.yaml").read_text() for name in LIBRARY))


@pytest.fixture
def tensor(device):
    return partial(torch.tensor, device=device)


@pytest.fixture
def randn(device):
    torch.manual_seed(0)
    return partial(torch.randn, device=device)


def with_gradients(function, inputs, incoming):
    leaves = [each.detach().requires_grad_() for each in inputs]
    result = function(*leaves)
    return result, *torch.autograd.grad(result, leaves, incoming)


def assert_rms_norm_is_right(ops, x, weight, incoming):
    found = with_gradients(ops.rms_norm, (x, weight), incoming)
    expected = with_gradients(
        lambda x, weight: F.rms_norm(x, weight.shape, weight, 1e-6),
        (x.double(), weight.double()),
        incoming.double(),
    )
    assert_close(found, [each.to(x.dtype) for each in expected])


@pytest.mark.gpu
def test_offsets_past_two_to_the_31(ops, device):
    x = torch.zeros(2**23 + 16, 256, dtype=torch.bfloat16, device=device)
    x[-1] = 1
    y = ops.rms_norm(x, x[-1].clone())
    assert (y[-1] == 1).all()
    assert not y[:-1].any()


@pytest.mark.gpu
def test_strides_that_reach_past_two_to_the_31(ops, randn):
    whole = randn(1, dtype=torch.bfloat16).new_empty(3, 2**30 + 16)
    x = whole[:, :64].copy_(randn(3, 64))
    assert_rms_norm_is_right(ops, x, randn(64).bfloat16(), randn(3, 64).bfloat16())


@pytest.mark.parametrize("layout", ["transposed", "stepped", "expanded", "offset"])
@pytest.mark.parametrize("position", range(3), ids=["x", "weight", "incoming"])
def test_strides_and_alignment(ops, randn, position, layout):
    tensors = [randn(16, 64), randn(64), randn(16, 64)]
    tensors[position] = LAYOUTS[layout](tensors[position])
    if layout == "expanded":
        tensors[position] = tensors[position][..., :1].expand_as(tensors[position])
    assert_rms_norm_is_right(ops, *tensors)


def test_one_call_does_not_choose_the_next_ones_kernel(ops, randn):
    buffer = randn(64 * 64 + 1)
    square = buffer[:-1].view(64, 64)
    for x in (square, square.T, buffer[1:].view(64, 64), randn(42, 64), randn(1, 64), randn(3, 42)):
        assert_rms_norm_is_right(ops, x, randn(x.shape[1]), randn(x.shape))
    assert_close(ops.rms_norm(square[:, :1], square.new_ones(1), eps=0.0), square[:, :1].sign())


def test_backward_at_rank_three(ops, randn):
    x, weight, bias, incoming = randn(2, 3, 8), randn(8), randn(8), randn(2, 3, 8)
    deep = with_gradients(ops.layer_norm, (x, weight, bias), incoming)
    flat = with_gradients(ops.layer_norm, (x.view(6, 8), weight, bias), incoming.view(6, 8))
    assert_close([each.flatten() for each in deep], [each.flatten() for each in flat])


def test_sizes_that_disagree_are_refused(ops, randn):
    with pytest.raises(ValueError, match=r"rms_norm.*\bN\b"):
        ops.rms_norm(randn(4, 64), randn(32))


def test_padding_lanes_are_not_counted(ops, tensor):
    normalised = ops.layer_norm(tensor([1.0, 2, 3]), tensor([1.0] * 3), None, eps=0.0)
    assert_close(normalised, tensor([-math.sqrt(1.5), 0, math.sqrt(1.5)]))
    assert_close(ops.logsumexp(tensor([-20.0] * 3)), tensor(math.log(3) - 20))


@pytest.mark.parametrize("width", [3, 70001])
def test_blocks_of_only_minus_infinity(ops, tensor, width):
    x = tensor(-math.inf).repeat(2, width)
    x[1, -1] = 5
    assert ops.logsumexp(x).tolist() == [-math.inf, 5]


def test_nan_is_not_dropped(ops, tensor):
    largest, place = ops.top(tensor([math.nan, 6, 8]))
    assert largest.isnan() and place == 0
    assert all(result.isnan() for result in ops.bounded(tensor(math.nan)))


def test_squares_do_not_overflow_float16(ops, tensor):
    x = tensor([300.0] * 8, dtype=torch.float16)
    assert ops.rms_norm(x, torch.ones_like(x)).tolist() == [1] * 8


@pytest.mark.parametrize("rows", [2048, pytest.param(32768, marks=pytest.mark.gpu)])
def test_weight_gradient_is_summed_in_float32(ops, randn, rows):
    x, weight, incoming = (randn(shape).bfloat16() for shape in [(rows, 128), 128, (rows, 128)])
    *_, found = with_gradients(ops.rms_norm, (x, weight), incoming)
    expected = (F.rms_norm(x.double(), [128], eps=1e-6) * incoming).sum(0)
    assert_close(found.double(), expected, rtol=2**-8, atol=1e-3)


def test_each_call_uses_its_own_attr(ops, tensor):
    x = tensor(2.0, requires_grad=True)
    results = [ops.scaled(x, factor) for factor in (0.5, 0.125)]
    assert [y.item() for y in results] == [2, 0.5]
    assert [torch.autograd.grad(y, x)[0].item() for y in results] == [2, 0.5]


def test_integer_division_floors(ops, tensor):
    quotient, remainder = ops.divide(tensor([7, -7]).int(), tensor([-2, 2]).int())
    assert (quotient.tolist(), remainder.tolist()) == ([-4, -4], [-1, 1])


@pytest.mark.gpu
def test_no_tf32_unless_asked(ops, device):
    x = torch.full((64, 64), 1 + 2**-12, device=device)
    assert torch.equal(ops.matmul(x, torch.eye(64, device=device)), x)


def test_each_token_has_its_own_loss_gradient(ops, randn, tensor):
    logits, target, weights = randn(4, 11), tensor([3, -100, 0, 10]), tensor([1.0, 2, 0.25, -3])
    found = with_gradients(lambda x: ops.cross_entropy_per_token(x, target), [logits], weights)
    expected = with_gradients(
        lambda x: F.cross_entropy(x, target, reduction="none"), [logits], weights
    )
    assert_close(found, expected)
    assert not found[1][1].any()


@pytest.mark.parametrize("rows", [[2, -2], [2, 5]])
def test_index_out_of_range_raises_on_the_cpu(ops, rows):
    with pytest.raises((IndexError, RuntimeError), match=r"out of (range|bounds)"):
        ops.lookup(torch.ones(5, 4), torch.tensor(rows))


@pytest.mark.gpu
@pytest.mark.parametrize("row", [-2, 5])
def test_index_out_of_range_asserts_on_the_gpu(row):
    # A failed assertion ends the CUDA context, so it gets a process of its own.
    script = f"""if True:
        import opspec, torch
        op = opspec.load("specs/embedding.yaml").embedding
        op(torch.tensor([2, {row}]).cuda(), torch.ones(5, 4).cuda())
        torch.cuda.synchronize()
    """
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert "device-side assert" in done.stderr


def test_a_position_modulo_zero_asserts_before_it_is_read(tmp_path, device):
    # Without the assertion the read would end the process, on any device.
    path, formula = tmp_path / "wrap.yaml", "y = at(x, L=index(P) % L)"
    path.write_text(spec("wrap", "x: float32[B, L]", "y: float32[B, P]", formula) + "dims: {P: 4}")
    script = f"""if True:
        import opspec, torch
        opspec.load({str(path)!r}).wrap(torch.empty(2, 0, device="{device}")).cpu()
    """
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 1 and "integer division by zero" in done.stdout + done.stderr


def test_no_nan_from_the_branch_not_taken(ops, tensor):
    _, gradient = with_gradients(ops.safe_root, [tensor([-1.0, -4, 4])], tensor([1.0] * 3))
    assert gradient.tolist() == [1, 1, 0.25]


def test_a_loss_leaves_its_logits_alone(ops, randn, tensor):
    a, target = randn(3, 7, requires_grad=True), tensor([0, 6, 2])
    logits = a.exp()  # whose own backward reads its result
    loss = ops.cross_entropy(logits, target)
    first, second = (torch.autograd.grad(loss, a, retain_graph=True) for _ in range(2))
    assert torch.equal(logits, a.exp())
    assert_close(first, torch.autograd.grad(F.cross_entropy(a.exp(), target), a))
    assert_close(second, first, rtol=0, atol=0)


def test_backward_leaves_a_shared_incoming_gradient_alone(ops, randn):
    weight, incoming = randn(8), randn(3, 8)
    before = incoming.clone()
    _, d_residual, _ = with_gradients(
        lambda residual, x: residual + ops.rms_norm(x, weight), (randn(3, 8), randn(3, 8)), incoming
    )
    assert torch.equal(d_residual, before) and torch.equal(incoming, before)


def test_second_derivative(ops, tensor):
    x = tensor(1.0, requires_grad=True)
    (slope,) = torch.autograd.grad(ops.fifth(x), x, create_graph=True)
    assert_close(torch.autograd.grad(slope, x)[0], tensor(20.0))


@pytest.mark.gpu
@pytest.mark.parametrize("shape", [(10923 * 6, 3, 5), (5, 3, 10923 * 6 * 64)])
def test_more_programs_than_a_second_grid_axis_takes(ops, randn, shape):
    x = randn(shape)
    assert torch.equal(ops.middle_max(x), x.amax(1))


@pytest.mark.parametrize("shape", [(0,), (1, 0)])
def test_sum_of_nothing_is_zero(ops, randn, shape):
    assert torch.equal(ops.row_sum(randn(shape)), randn(shape[:-1]).zero_())


@pytest.mark.parametrize("outer", [1, pytest.param(4, marks=pytest.mark.gpu)])
def test_a_row_longer_than_any_block(ops, randn, outer):
    x = randn(outer, 2**20 + 1, 4)
    x[0, -1, 0] = 100
    assert torch.equal(ops.middle_max(x), x.amax(1))


@pytest.mark.parametrize("rows", [0, 5])
def test_gradient_of_a_lookup_by_transposed_indices_some_out_of_range(ops, randn, device, rows):
    table, incoming = randn(rows, 8).requires_grad_(), randn(4, 3, 8)
    indices = (torch.arange(12, device=device) % 7 - 1).view(3, 4).T
    (found,) = torch.autograd.grad(ops.filled(table, indices), table, incoming)
    used = (indices >= 0) & (indices < rows)
    assert_close(found, torch.zeros_like(table).index_add(0, indices[used], incoming[used]))
