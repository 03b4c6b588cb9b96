"""The allowance for attention's backward, which reads its rounded output."""

import pytest
import torch

import opspec
from opspec.measure import tolerance, verify
from opspec.passes.lower import formulas

SPEC = """
op: attend
inputs: {q: "float16[L, D]", k: "float16[S, D]", v: "float16[S, D]"}
outputs: {out: "float16[L, D]"}
compute: |
  out = dot(softmax(dot(q, k, D), S), v, S)
"""


def exact(q, k, v):
    return (q @ k.T).softmax(-1) @ v


def flash_gradients(q, k, v, saved, d_out, row_scale=1.0, q_scale=1.0):
    p = (q @ k.T).softmax(-1)
    d_score = p * (d_out @ v.T - (saved * d_out).sum(-1, True) * row_scale)
    return d_score @ k * q_scale, d_score.T @ q, p.T @ d_out


def flash(saved_as=torch.float16, **faults):
    """It works in float64, so that its only errors are in what it stores."""

    class Flash(torch.autograd.Function):
        @staticmethod
        def forward(ctx, *inputs):
            out = exact(*map(torch.Tensor.double, inputs))
            ctx.save_for_backward(*inputs, out.to(saved_as))
            return out.half()

        @staticmethod
        def backward(ctx, d_out):
            wide = map(torch.Tensor.double, (*ctx.saved_tensors, d_out))
            return tuple(each.half() for each in flash_gradients(*wide, **faults))

    return Flash.apply


@pytest.fixture
def failed(tmp_path):
    """The results of a function that `verify` refuses, where one key takes most of each row."""
    (tmp_path / "attend.yaml").write_text(SPEC)
    registry = opspec.read(tmp_path)
    torch.manual_seed(0)
    made = {name: torch.randn(rows, 64).half() for name, rows in {"q": 256, "k": 4, "v": 4}.items()}

    def failed(function):
        op, trials = registry["attend"], [verify.Trial("peaked", made)]
        findings = verify.verify(op, formulas(op, registry), function, trials, exact)
        return {finding.result for finding in findings if not finding.passed}

    return failed


def test_the_rounding_of_the_output_is_allowed_and_needs_this_term(failed, monkeypatch):
    assert failed(flash()) == set()
    monkeypatch.setattr(tolerance, "with_rounded_row_sums", lambda results, run, noise: results)
    assert failed(flash(saved_as=torch.float64)) == set()
    assert "d_q" in failed(flash())


@pytest.mark.parametrize(
    "fault", [{"row_scale": 1.005}, {"q_scale": 1.02}, {"saved_as": torch.bfloat16}], ids=str
)
def test_a_slightly_wrong_gradient_is_still_caught(failed, fault):
    assert "d_q" in failed(flash(**fault))


def test_the_term_is_exactly_that_of_an_error_in_the_output():
    torch.manual_seed(0)
    q, k, v, d_out = torch.randn(4, 5, 8, dtype=torch.float64)
    precision = tolerance.Precision.of(torch.float32, torch.float16)
    noise = tolerance.Noise(precision, q.device, seed=0, sign=1)

    def run(change):
        gradients = torch.func.vjp(exact, q, k, v)[1](change(d_out))
        return dict(zip("qkv", gradients, strict=True))

    found = tolerance.with_rounded_row_sums(run(torch.detach), run, noise)
    saved = exact(q, k, v) * (1 + noise.errors()(d_out) / d_out)
    expected = flash_gradients(q, k, v, saved, d_out)
    torch.testing.assert_close(tuple(found.values()), expected, rtol=0, atol=1e-12)
