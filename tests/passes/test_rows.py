"""How often each pass goes over a row, and what backward takes from forward."""

import math

import pytest
import torch

from opspec.ir.graph import ancestors
from opspec.ir.primitives import REDUCTIONS
from tests.passes.evaluator import Case, ops

NARROW = ["bfloat16", "float32"]
SIZES = {"M": 3, "N": 5, "K": 4}


def passes_over(computation, axis="N"):
    """The longest chain of reductions. A sum weighted by exp(x - max(x)) goes with its max."""
    depth = {}
    for node in ancestors(computation.values.values()):
        is_weight = node.name == "numerator"
        below = node.args[0].args[:1] if is_weight else node.args
        reduces = node.op in (*REDUCTIONS, "dot") and axis in node.params
        depth[node] = max((depth[arg] for arg in below), default=0) + reduces
    return max(depth.values())


def reads(case):
    return {tensor.name: tensor.shape for tensor in case.backward.inputs}


@pytest.mark.parametrize(
    "text",
    [
        "y = x * rsqrt(mean(x * x, N) + 1) * w",
        "y = x / sqrt(mean(x ** 2, N) + 1) * w",
        "y = (x - mean(x, N)) * rsqrt(var(x, N) + 1) * w",
        "d = x - mean(x, N)\ny = d * rsqrt(mean(d * d, N) + 1) * w",
        "m = sum(x, N) / N\ny = (x - m) / sqrt(sum((x - m) ** 2, N) / (N - 1) + 1) * w",
        "y = softmax(x * w, N)",
        "e = exp(x - max(x, N))\ny = e / sum(e, N) * w",
        "s = x - detach(max(x, N))\ny = s - log(sum(exp(s), N))",
        "m = max(x, N)\ny = x - (m + log(sum(exp(x - m), N)))",
    ],
)
def test_a_norm_takes_one_pass_each_way(text):
    case = Case(text, "T[M, N]", x="T[M, N]", w="T[N]")
    assert (passes_over(case.forward), passes_over(case.backward)) == (1, 1)
    assert all(shape == ("M",) for name, shape in reads(case).items() if name.startswith("saved"))
    case.check(SIZES)


LOGS = "lp = log_softmax(t, N)\nlq = log_softmax(s, N)\n"
DIVERGENCES = [
    LOGS + "y = sum(exp(lp) * (lp - lq), N)",
    LOGS + "y = sum(softmax(t, N) * lp - softmax(t, N) * lq, N)",
    LOGS + "y = sum(where(t > -inf, exp(lp) * (lp - lq), 0), N)",
    LOGS + "p = softmax(t, N)\ny = sum(xlogy(p, p) - p * lq, N)",
    "lp = t - logsumexp(t, N)\ny = sum(exp(lp) * (lp - (s - logsumexp(s, N))), N)",
    "y = sum(softmax(t, N) * (t - s), N) - logsumexp(t, N) + logsumexp(s, N)",
    LOGS + "y = -sum(t * lq, N) - mean(lq, N)",
]


@pytest.mark.parametrize("text", DIVERGENCES)
def test_a_loss_reads_its_logits_once_each_way(text):
    case = Case(text, "T[M]", s="T[M, N]", t="T[M, N]")
    assert (passes_over(case.forward), passes_over(case.backward)) == (1, 0)
    case.check(SIZES)
    case.check(SIZES | {"N": 0})


def test_a_masked_divergence_ignores_what_it_masks():
    inf, nan = math.inf, math.nan
    case = Case(DIVERGENCES[2], "T[M]", s="T[M, N]", t="T[M, N]")
    found = case.run({"t": [[0, -inf], [-inf, -inf]], "s": [[0, 0], [nan, 0]]})
    assert found["y"].tolist() == pytest.approx([math.log(2), 0])
    assert found["d_s"][0].tolist() == pytest.approx([-0.5, 0.5])


def test_a_covariance_stays_centred():
    case = Case("y = sum((a - mean(a, N)) * (b - mean(b, N)), N)", "T[]", a="T[N]", b="T[N]")
    assert case.run({"a": [1e9 - 1, 1e9 + 1], "b": [1e9 - 2, 1e9 + 2]})["y"] == 4


def test_softmax_needs_only_its_output():
    assert list(reads(Case("y = softmax(x, N)", "T[M, N]", x="T[M, N]", T=NARROW))) == ["y", "d_y"]


@pytest.mark.parametrize(
    ("text", "output"),
    [("y = log_softmax(x, N)", "T[M, N]"), ("y = softmax(x, N)", "float8_e4m3fn[M, N]")],
)
def test_an_output_that_is_too_coarse_is_not_read(text, output):
    assert "y" not in reads(Case(text, output, x="T[M, N]", T=NARROW))


def test_a_stored_sum_stands_for_both_addends():
    outputs = {"y": "T[M, N]", "h": "T[M, N]"}
    text = "h = x + r\ny = h * rsqrt(mean(h * h, N))"
    case = Case(text, outputs, x="T[M, N]", r="T[M, N]", T=NARROW)
    assert [name for name in reads(case) if not name.startswith(("d_", "saved"))] == ["h"]
    case.check(SIZES)


def test_a_maximum_of_computed_values_is_found_again():
    assert list(reads(Case("y = max(x * x + x, N)", "T[M]", x="T[M, N]"))) == ["x", "d_y"]


@pytest.mark.parametrize(
    ("word", "saved", "products"),
    [("gelu(z)", {"saved_z": "T"}, 2), ("relu(z)", {}, 2), ("clamp(z, 0, 6)", {}, 3)],
)
def test_a_product_is_kept_rounded_unless_a_threshold_needs_it_exact(word, saved, products):
    text = f"z = dot(x, w, K) + b\ny = {word}"
    case = Case(text, "T[M, N]", x="T[M, K]", w="T[N, K]", b="T[N]", T=NARROW)
    assert {tensor.name: tensor.dtype for tensor in case.forward.outputs[1:]} == saved
    assert len(ops(case.backward, "dot")) == products
    case.check(SIZES)


ATTENTION = {"q": "T[M, K]", "k": "T[N, K]", "v": "T[N, K]", "T": NARROW}


def test_attention_saves_no_scores_and_sums_over_none():
    score = "score = where(index(N) <= index(M), dot(q, k, K), -inf)\n"
    case = Case(score + "y = dot(softmax(score, N), v, N)", "T[M, K]", **ATTENTION)
    assert passes_over(case.forward) == 1
    assert [node.params for node in ops(case.backward, *REDUCTIONS)] == [("K",)]
    assert all({"M", "N"} - set(shape) for shape in reads(case).values())
    case.check(SIZES)


def test_a_fully_masked_row_can_be_hidden():
    text = """seen = index(N) < index(M)
p = softmax(where(seen, dot(q, k, K), -inf), N)
y = dot(where(seen, p, 0), v, N)"""
    found = Case(text, "T[M, K]", **ATTENTION).run({name: torch.ones(2, 2) for name in "qkv"})
    assert found["y"].tolist() == [[0, 0], [1, 1]]
    assert all(value.isfinite().all() for value in found.values())


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("x", "w", ["T", "float16"]),
        ("x * 2", "cast(w, float8_e5m2)", ["T", "float8_e5m2"]),
        ("x * sum(w, N)", "w * 2", ["widest(T,float16)", "float16"]),
        ("x * scale", "index(N) * index(K)", ["float32", "float32"]),
    ],
)
def test_operands_of_a_product_have_dtypes(a, b, expected):
    inputs = {"x": "T[M, K]", "w": "float16[N, K]", "scale": "float32[M]"}
    (dot,) = ops(Case(f"y = dot({a}, {b}, K)", "T[M, N]", T=NARROW, **inputs).forward, "dot")
    names = {"x": "T", "w": "float16"}
    assert [names.get(arg.params[0], arg.params[0]) for arg in dot.args] == expected


@pytest.mark.parametrize(
    ("text", "output", "exact"),
    [("round(x / 3)", "T[N]", 1), ("x / 3 + 1", "int8[N]", 1), ("x / 3", "T[N]", 0)],
)
def test_a_quotient_that_decides_a_step_is_exact(text, output, exact):
    assert len(ops(Case(f"y = {text}", output, x="T[N]").forward, "exact_div")) == exact


def test_a_shift_that_both_logits_share_costs_a_divergence_no_digits():
    case = Case(DIVERGENCES[0], "T[M]", s="T[M, N]", t="T[M, N]")
    s, t = torch.tensor([[0.0, 2, 3]]).double(), torch.tensor([[1.0, 0, 2]]).double()
    near, far = (case.run({"s": s + shift, "t": t + shift})["y"] for shift in (0, 2**50))
    assert far == near


def test_a_soft_cap_on_scores_divides_only_on_the_host():
    text = "y = dot(softmax(cap * tanh(dot(q, k, K) / sqrt(K) / cap), N), v, N)"
    case = Case(text, "T[M, K]", attrs={"cap": {"type": "float"}}, **ATTENTION)
    divisions = ops(case.forward, "div") + ops(case.backward, "div")
    assert not any("N" in node.axes for node in divisions)
    case.check(SIZES, {"cap": 1.5})
