import dataclasses
import json
from functools import partial

import pytest
import torch

import opspec
from opspec.cli import main
from opspec.measure import tolerance, verify
from opspec.measure.cases import cases
from opspec.passes.lower import formulas
from tests.planning import read_op

NORM = """
op: norm
types:
  T: [bfloat16, float32]
inputs:
  x: T[..., N]
outputs:
  y: T[..., N]
compute: |
  y = x * rsqrt(mean(x * x, N) + 0.01)
examples:
  - {...: [4], N: 64}
"""
QUANTISE = """
op: quantise
inputs:
  x: float32[N]
outputs:
  q: int8[N]
compute: |
  q = round(x / 0.3)
"""
USER_MODULE = """
import torch

def right(x):
    return torch.nn.functional.rms_norm(x, x.shape[-1:], eps=0.01)

def wrong(x):
    return torch.nn.functional.rms_norm(x, x.shape[-1:], eps=0.011)

def batches():
    torch.manual_seed(0)
    yield (torch.randn(3, 10),)
    yield {"x": torch.randn(5, 4).T}

def integers():
    return (torch.arange(4),)
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "norm.yaml").write_text(NORM)
    (tmp_path / "my_norm.py").write_text(USER_MODULE)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    return tmp_path


def failures(folder, text, device, fault, calls=None):
    """The results that fail when `fault(op, **arguments)` stands in for the op's kernels."""
    (folder / "planted.yaml").write_text(text)
    (op,) = registry = opspec.read(folder / "planted.yaml")
    right, lowered = getattr(opspec.load(op.path), op.name), formulas(op, registry)
    faulty = partial(fault, right.reference)
    faulty.exact = right.exact
    if calls is None:
        trials = verify.generated_trials(op, lowered, cases(op, lowered, False), device)
    else:
        trials = verify.given_trials(op, calls, device)
    findings = verify.verify(op, lowered, faulty, trials)
    return {(*each.dtypes.values(), each.result) for each in findings if not each.passed}


def test_a_right_op_passes(folder, capsys):
    assert main(["verify", "norm.yaml"]) == 0
    rows = [line.split()[:3] for line in capsys.readouterr().out.splitlines()]
    for dtype in ("bfloat16", "float32"):
        assert ["norm", f"T={dtype}", "y"] in rows and ["norm", f"T={dtype}", "d_x"] in rows


def test_a_fault_planted_in_the_kernel_writer_is_caught(folder, capsys, monkeypatch):
    from opspec.ir.primitives import ELEMENTWISE

    broken = dataclasses.replace(ELEMENTWISE["rsqrt"], triton="words.rsqrt({0} + 0.001)")
    monkeypatch.setitem(ELEMENTWISE, "rsqrt", broken)
    (folder / "norm.yaml").write_text(NORM.replace("op: norm", "op: planted"))
    assert main(["verify", "norm.yaml", "--inputs", "my_norm:batches"]) == 1
    assert "planted T=float32: y is off by" in capsys.readouterr().out


def ignores_strides(op, x):
    return op(x.as_strided(x.shape, torch.empty(x.shape).stride()) if all(x.stride()) else x)


def drops_the_tail(op, x):
    return op(x) * (torch.arange(x.shape[-1], device=x.device) < 1024)


def truncates(op, x):
    y = op(x.float())
    rounding = (y.view(torch.int32) & -(2**16)).view(torch.float32) - y
    return (y + rounding.detach()).bfloat16() if x.dtype == torch.bfloat16 else y


def wrong_gradient(op, x):
    return op(x.detach() + (x - x.detach()) * 1.001)


def overwrites_its_input(op, x):
    y = op(x.clone())
    x.data[..., :1].zero_()
    return y


@pytest.mark.parametrize(
    "fault, caught",
    [
        (lambda op, x: op(x), set()),
        (ignores_strides, {("float32", "y"), ("float32", "d_x")}),
        (drops_the_tail, {("float32", "y"), ("float32", "d_x")}),
        (truncates, {("bfloat16", "y")}),
        (wrong_gradient, {("float32", "d_x")}),
        (overwrites_its_input, {("bfloat16", "(call)"), ("float32", "(call)")}),
    ],
)
def test_planted_faults_are_caught(folder, device, fault, caught):
    assert failures(folder, NORM, device, fault) == caught


def test_a_quantiser_may_differ_only_at_ties(folder, device):
    ties = (torch.arange(-50, 50) + 0.5) * 0.3

    def upwards(op, x):
        return (x / 0.3).ceil().to(torch.int8)

    assert failures(folder, QUANTISE, device, upwards, [ties]) == set()
    assert failures(folder, QUANTISE, device, upwards, [ties - 0.01]) == {("q",)}


def test_cancellation_is_allowed_for(folder, device):
    centred = NORM.replace("x * rsqrt(mean(x * x, N) + 0.01)", "x - mean(x, N)")
    torch.manual_seed(0)
    x = 1e4 + torch.randn(8, 100)
    assert failures(folder, centred, device, lambda op, x: op(x), [x]) == set()
    assert failures(folder, centred, device, lambda op, x: op(x) + 1, [x]) == {("float32", "y")}


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16, torch.float8_e4m3fn])
def test_half_a_step_is_allowed_at_each_power_of_two(device, dtype):
    powers = torch.tensor([2.0**n for n in range(-6, 9)], dtype=torch.float64, device=device)
    precision = tolerance.Precision.of(torch.float32, torch.float32)

    def share(steps):
        expected = {"y": powers * (1 + steps * torch.finfo(dtype).eps)}
        found = {"y": powers.to(dtype)}
        return tolerance.compare(found, expected, lambda noise: expected, precision)["y"].share

    assert share(0.5) == 0 and share(0.6) > 1


def test_one_huge_value_hides_no_error(folder, device):
    doubled = NORM.replace("x * rsqrt(mean(x * x, N) + 0.01)", "2 * x")
    x = torch.tensor([1.0, 2, 3, -1e30])
    assert failures(folder, doubled, device, lambda op, x: op(x) + 0.01, [x]) == {("float32", "y")}


def test_a_result_that_is_always_nan_gets_a_note(folder, capsys):
    (folder / "norm.yaml").write_text(NORM.replace("+ 0.01", "- 100"))
    assert main(["verify", "norm.yaml", "--inputs", "my_norm:batches"]) == 0
    assert "y is never finite" in capsys.readouterr().out


@pytest.mark.parametrize("reference, passed", [("right", True), ("wrong", False)])
def test_the_users_reference_and_data(folder, capsys, reference, passed):
    options = ["--against", f"my_norm:{reference}", "--inputs", "my_norm:batches"]
    assert main(["verify", "norm.yaml", *options, "--format", "json"]) == (not passed)
    report = json.loads(capsys.readouterr().out)
    assert report["passed"] is passed
    found = [(each["result"], each["calls"], each["passed"]) for each in report["results"]]
    assert found == [("y", 2, passed), ("d_x", 2, passed)]


@pytest.mark.parametrize(
    "options, message",
    [
        (["--against", "my_norm:missing"], "cannot import my_norm:missing"),
        (["--against", "my_norm"], "MODULE:FUNCTION"),
        (["--inputs", "my_norm:integers"], "int64"),
        (["--op", "nrom"], "norm"),
    ],
)
def test_mistakes_get_a_message(folder, capsys, options, message):
    assert main(["verify", "norm.yaml", *options]) == 1
    assert message in "".join(capsys.readouterr())


@pytest.mark.parametrize(("dtype", "allowed"), [(torch.float16, True), (torch.bfloat16, False)])
def test_only_float16_may_lose_the_digits_of_a_tiny_operand(dtype, allowed):
    torch.manual_seed(0)
    tiny, weights = torch.randn(2, 32, 32, dtype=torch.float64)
    tiny *= 2e-7

    def rerun(noise):
        with noise:
            return {"y": tiny @ weights}

    found = {"y": tiny.half().double() @ weights}
    precision = tolerance.Precision.of(torch.float32, dtype)
    errors = tolerance.compare(found, {"y": tiny @ weights}, rerun, precision)
    assert (errors["y"].share <= 1) == allowed


@pytest.mark.parametrize(("scale", "failed"), [(1, []), (1.05, ["d_x", "d_w"])])
def test_the_gradient_of_a_norm_of_a_saved_product(tmp_path, device, scale, failed):
    """Of equal products it is huge, and of three nearly nothing. Both cancel after a rounding."""
    (tmp_path / "linear_norm.yaml").write_text(
        "op: linear_norm\ninputs: {x: 'bfloat16[M, K]', w: 'bfloat16[N, K]'}\n"
        "outputs: {y: 'bfloat16[M, N]'}\ncompute: |\n  z = dot(x, w, K)\n"
        "  y = (z - mean(z, N)) * rsqrt(var(z, N) + 1e-7)\n"
    )
    registry, right = opspec.read(tmp_path), opspec.load(tmp_path).linear_norm

    def function(x, w):
        y = right(x, w)
        y.register_hook(lambda gradient: gradient * scale)
        return y

    function.exact = right.exact
    torch.manual_seed(0)
    x, w = torch.randn(1034, 37, device=device).bfloat16().split(1031)
    trials = [
        verify.Trial("equal", {"x": x[:6], "w": w[:1].repeat(4, 1)}),
        verify.Trial("three", {"x": x[:, :3], "w": w[:, :3]}),
        verify.Trial("usual", {"x": x[:16], "w": x[16:48]}),
    ]
    op = registry["linear_norm"]
    findings = verify.verify(op, formulas(op, registry), function, trials)
    assert [finding.result for finding in findings if not finding.passed] == failed


def test_a_saved_window_counts_as_a_saved_product(tmp_path):
    def saves(window):
        patch = "at(x, H=index(H) + index(R), W=index(W) + index(S), fill=0)"
        compute = f"z = sum({window.format(patch)}, R, S); y = z * rsqrt(var(z, B) + 1)"
        op, registry = read_op(tmp_path, "x: T[B, H, W]; w: T[R, S] -> y: T[B, H, W]", compute)
        return verify._rounding(op, formulas(op, registry), False).saved_product

    assert saves("{} * w") and not saves("{} + w")
