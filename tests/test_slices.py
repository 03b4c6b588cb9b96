"""Pairwise values that pass through memory do so a slice at a time, with the right results."""

from pathlib import Path

import pytest
import torch

import opspec
from opspec.measure import samples, verify
from opspec.passes.lower import formulas
from opspec.runtime import planner, schedules_pairs, schedules_products, slices
from opspec.runtime.plan import TorchStep
from tests.planning import example, explained, read_op, spec_text

LABELS = "t: {dtype: int64, shape: [...], test_range: [0, V]}"
HEAD = "x: T[..., K]; w: T[V, K]"
POINTS = "a: T[L, D]; b: T[S, D]"
BIASED = "q: T[B, H, L, D]; k: T[B, H, S, D]; v: T[B, H, S, D]; bias: T[%s] -> y: T[B, H, L, D]"
ATTENTION = "y = dot(softmax(dot(q, k, D) + bias, S), v, S)"
TOKENS = "x: T[B, L, K]; w: T[V, K]; t: {dtype: int64, shape: [B, L], test_range: [0, V]}"
NEXT = "at(t, L=index(M) + 1)"
SELECTIONS = {
    "shifted": (
        f"{TOKENS} -> y: float32[B, M]",
        f"z = at(3 * tanh(dot(x, w, K)), L=index(M)); y = logsumexp(z, V) - at(z, V={NEXT})",
        "dims: {M: L - 1}",
    ),
    "shifted_last": (
        f"{TOKENS} -> y: float32[B, M]",
        f"y = at(log_softmax(dot(x, w, K), V), L=index(M), V={NEXT})",
        "dims: {M: L - 1}",
    ),
    "filled": (
        f"{TOKENS} -> y: float32[B, L]",
        "z = at(log(dot(x * x, w * w, K)), L=index(L) - 1, fill=2); "
        "y = logsumexp(z, V) - at(z, V=t)",
    ),
    "picked": (
        f"{TOKENS}; i: {{dtype: int64, shape: [B, M], test_range: [0, L]}} -> y: float32[B, M]",
        "y = logsumexp(at(dot(x, w, K) * (index(V) > index(L) % 3), L=i), V)",
    ),
}
TOP_K = "x: T[N, K]; w: T[V, K]; t: {dtype: int64, shape: [N, J], test_range: [%s]}; p: T[N, J]"
HEADS = f"{POINTS}; v: T[S, D]"
SCORES = "y = dot(softmax(dot(a, b, D) + %s, S), v, S)"
KINDS = "%s: {dtype: int64, shape: [%s], test_range: [0, %s]}"
DISTANCE = "R=index(S) - index(L) + L - 1"
ON_LOGITS = {
    "top_k": (
        f"{TOP_K % '0, V'} -> y: float32[N]",
        "y = sum(p * at(log_softmax(dot(x, w, K), V), V=t), J)",
    ),
    "top_k_padded": (
        f"{TOP_K % '-2, V'} -> y: float32[N, J]",
        "y = at(softmax(dot(x, w, K), N), V=t, fill=1) * p",
    ),
    "soft_labels": (
        f"{TOP_K % '0, V'} -> y: float32[N]",
        "y = sum(scatter_add(p, J, V=t) * log_softmax(dot(x, w, K), V), V)",
    ),
    "largest_logit": (
        f"{HEAD}; {LABELS} -> y: float32[...]",
        "z = dot(x, w, K); y = logsumexp(z, V) - at(z, V=t) + max(z, V) ** 2",
    ),
}
ON_POINTS = {
    "chamfer": (
        f"{POINTS} -> y: T[]",
        "d = sqrt(sum((a - b) ** 2, D) + 1); y = mean(min(d, S), L) + mean(min(d, L), S)",
    ),
    "rank": (
        f"{POINTS}; t: {{dtype: int64, shape: [L], test_range: [0, S]}} -> y: T[L]",
        "s = dot(a, b, D); y = sum(where(s > at(s, S=t), sigmoid(s), 0), S)",
    ),
    "mutual": (
        f"{POINTS} -> y: T[L]",
        "s = dot(a, b, D); y = sum(where((s == max(s, S)) & (s == max(s, L)), s, 0), S)",
    ),
    "second_look": (
        f"{POINTS} -> y: T[L]",
        "x = dot(softmax(dot(a, b, D), S), b, S); y = max(dot(x, b, D), S)",
    ),
    "largest_score": (
        f"{HEADS} -> y: T[L, D]; top: float32[]",
        "s = dot(a, b, D); y = dot(softmax(s, S), v, S); top = max(s, L, S)",
    ),
    "histogram": (
        f"{POINTS} -> y: float32[N]",
        "s = dot(a, b, D); i = cast(minimum(abs(s), N - 1), int64); "
        "y = scatter_add(softmax(s, S), L, S, N=i)",
        "dims: {N: 3}",
    ),
    "votes": (
        f"{POINTS}; c: {{dtype: int64, shape: [S], test_range: [0, C]}} -> y: T[L, C]",
        "y = scatter_add(softmax(dot(a, b, D), S), S, C=c)",
        "dims: {C: 3}",
    ),
    "by_kind": (
        f"{HEADS}; bias: T[A, C]; {KINDS % ('i', 'L', 'A')}; {KINDS % ('j', 'S', 'C')} "
        "-> y: T[L, D]",
        SCORES % "at(bias, A=i, C=j)",
        "dims: {A: 2, C: 3}",
    ),
    "margins": (
        f"{POINTS}; m: T[L, J]; {KINDS % ('t', 'L, J', 'S')} -> y: T[L]",
        "y = logsumexp(scatter_add(m, J, S=t, into=dot(a, b, D)), S)",
        "dims: {J: 2}",
    ),
    "by_distance": (
        f"{HEADS}; bias: T[R] -> y: T[L, D]",
        SCORES % f"at(bias, {DISTANCE})",
        "dims: {R: L + S - 1}",
    ),
    "by_distance_in_an_image": (
        f"{HEADS}; bias: T[A, C] -> y: T[L, D]",
        "i = index(L); j = index(S); "
        + SCORES % "at(bias, A=(i // 2 - j // 2) % A, C=i % 2 - j % 2 + 1)",
        "dims: {A: 4, C: 3}",
    ),
    "row_by_kind": (
        f"{HEADS}; bias: T[A, S]; {KINDS % ('i', 'L', 'A')} -> y: T[L, D]",
        SCORES % "at(bias, A=i)",
        "dims: {A: 3}",
    ),
    "pooled_rows": (
        f"{POINTS}; {KINDS % ('i', 'L', 'A')} -> y: T[A]",
        "y = logsumexp(scatter_add(tanh(dot(a, b, D)), L, A=i), S)",
        "dims: {A: 3}",
    ),
    "softmax_by_kind": (
        f"{POINTS}; {KINDS % ('j', 'S', 'C')} -> y: T[L]",
        "s = dot(a, b, D); e = exp(s); y = sum(s * e / at(scatter_add(e, S, C=j), C=j), S)",
        "dims: {C: 3}",
    ),
    "best_kind": (
        f"{POINTS}; {KINDS % ('j', 'S', 'C')} -> y: T[L]",
        "y = max(scatter_add(exp(dot(a, b, D)), S, C=j), C)",
        "dims: {C: 3}",
    ),
    "left_out": (
        f"{POINTS}; m: T[L]; {KINDS % ('t', 'L', 'S')} -> y: T[L]",
        "i = (t + index(J)) % S; y = logsumexp(put(repeat(m, J), J, S=i, into=dot(a, b, D)), S)",
        "dims: {J: 2}",
    ),
    "best_in_blocks": (
        f"{POINTS} -> y: T[L]",
        "y = sum(max(at(dot(a, b, D), S=index(G) * 2 + index(W)), W), G)",
        "dims: {G: (S - 1) // 2, W: 3}",
    ),
    "skewed": (
        f"{HEADS}; r: T[R, D] -> y: T[L, D]",
        SCORES % f"at(dot(a, r, D), {DISTANCE})",
        "dims: {R: L + S - 1}",
    ),
}
OPS = {
    **SELECTIONS,
    **ON_LOGITS,
    **ON_POINTS,
    "per_token": (
        f"{HEAD}; c: T[V]; {LABELS} -> y: float32[...]",
        "z = dot(x, w, K) + c; y = logsumexp(z, V) - at(z, V=t) + mean(z, V)",
    ),
    "distil": (
        f"{HEAD}; u: T[..., J]; v: T[V, J] -> y: float32[]",
        "p = log_softmax(dot(x, w, K), V); q = log_softmax(detach(dot(u, v, J)), V); "
        "y = mean(sum(exp(p) * log(exp(p) + exp(q) + 1e-9), V), ...)",
    ),
    "low_rank": (
        "x: T[N, K]; w: T[V, K]; a: T[R, K]; b: T[V, R] -> y: float32[N]",
        "y = logsumexp(dot(x, w, K) + dot(dot(x, a, K), b, R), V)",
    ),
    "windowed": (
        "q: T[H, L, D]; k: T[G, S, D]; v: T[G, S, D]; seed: int64[] -> y: T[H, L, D]",
        "g = index(H) // (H // G); gap = index(L) - index(S); "
        "s = where((gap < reach) & (gap > -reach), dot(q, at(k, G=g), D), -inf); "
        "y = dot(softmax(s, S) * (uniform(seed, L, S) > 0.3), at(v, G=g), S)",
        "require: [H % G == 0]; attrs: {reach: {type: int, default: 4}}",
    ),
    "both_ways": (
        f"{POINTS} -> y: T[L]; z: T[S]; top: T[]",
        "s = dot(a, b, D); y = logsumexp(s, S); z = logsumexp(s, L); top = detach(max(s, L, S))",
    ),
    "two_passes": (
        f"{POINTS} -> y: T[L]",
        "e = exp(dot(a, b, D) / 4); y = sum(e / sum(e, L), S)",
    ),
    "talking_heads": (
        "q: T[H, L, D]; k: T[H, S, D]; v: T[G, S, D]; w: T[G, H] -> y: T[G, L, D]",
        "y = dot(softmax(sum(dot(q, k, D) * w, H), S), v, S)",
    ),
    "late_interaction": (
        "q: T[B, L, D]; k: T[C, S, D] -> y: T[B, C]",
        "y = sum(max(dot(q, k, D), S), L)",
    ),
    "pair_loss": (
        f"{POINTS} -> y: T[]",
        "y = -sum(logsigmoid(where(index(L) == index(S), 1, -1) * dot(a, b, D)), L, S)",
    ),
    "best_match": (f"{POINTS} -> y: T[L]", "y = max(dot(a, b, D), S)"),
    "relative": (
        f"{POINTS}; bias: T[R]; i: {{dtype: int32, shape: [L], test_range: [0, R]}} -> y: T[L]",
        "y = sum(tanh(dot(a, b, D) + at(bias, R=(i + index(S)) % R)), S)",
    ),
    "stick_breaking": (
        f"{POINTS}; v: T[S, D] -> y: T[L, D]",
        "seen = index(S) < index(L); s = dot(a, b, D); rest = where(seen, logsigmoid(-s), 0); "
        "y = dot(where(seen, sigmoid(s) * exp(sum(rest, S) - cumsum(rest, S)), 0), v, S)",
    ),
    "full_bias": (BIASED % "B, H, L, S", ATTENTION),
    "head_bias": (BIASED % "H, L, S", ATTENTION),
    "nearest": (
        "a: {dtype: T, shape: [L, D], inplace: true}; b: T[S, D] -> y: int64[L]",
        "y = argmin(sum((a - b) ** 2, D), S); a = a + at(b, S=y)",
    ),
}
SINGLE = {"T": "float32"}
CASES = [
    ("per_token", example(2, 3, K=8, V=11, **SINGLE), 128, "contiguous"),
    ("per_token", example(5, K=8, V=35, T="bfloat16"), 512, "transposed"),
    ("distil", example(3, K=2, J=5, V=11, **SINGLE), 256, "contiguous"),
    ("low_rank", example(N=3, K=2, R=2, V=19, **SINGLE), 128, "contiguous"),
    ("windowed", example(H=4, G=2, L=5, S=5, D=2, **SINGLE), 160, "contiguous"),
    ("both_ways", example(L=5, S=11, D=2, **SINGLE), 128, "contiguous"),
    ("two_passes", example(L=7, S=11, D=2, **SINGLE), 192, "contiguous"),
    ("talking_heads", example(H=2, G=3, L=5, S=7, D=2, **SINGLE), 512, "contiguous"),
    ("best_match", example(L=11, S=5, D=2, **SINGLE), 128, "contiguous"),
    ("relative", example(L=5, S=11, D=2, R=3, **SINGLE), 128, "contiguous"),
    ("stick_breaking", example(L=5, S=7, D=2, **SINGLE), 256, "contiguous"),
    ("full_bias", example(B=1, H=2, L=5, S=7, D=2, **SINGLE), 192, "transposed"),
    ("nearest", example(L=5, S=7, D=3, **SINGLE), 64, "contiguous"),
    ("top_k", example(N=3, J=4, K=2, V=11, **SINGLE), 96, "contiguous"),
    ("top_k_padded", example(N=3, J=4, K=2, V=11, **SINGLE), 96, "transposed"),
    ("soft_labels", example(N=3, J=4, K=2, V=11, **SINGLE), 128, "contiguous"),
    ("largest_logit", example(3, K=2, V=11, **SINGLE), 96, "contiguous"),
    *((name, example(L=5, S=7, D=2, **SINGLE), 96, "contiguous") for name in ON_POINTS),
]


@pytest.fixture(scope="module")
def ops(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slices")
    for name, parts in OPS.items():
        (folder / f"{name}.yaml").write_text(spec_text(name, *parts))
    return opspec.read(folder), opspec.load(folder)


def check_values(ops, device, name, call, layout="contiguous"):
    op, function = ops[0][name], getattr(ops[1], name)
    lowered = formulas(op, ops[0])
    function.op.sites.clear()
    trial = verify.Trial(name, samples.arguments(op, lowered, call, device, 0, layout), layout)
    assert [each for each in verify.verify(op, lowered, function, [trial]) if not each.passed] == []


def force_slices(monkeypatch, budget):
    """The list of all the plans that are made from now on."""
    plans, make_plan = [], planner.make_plan
    monkeypatch.setattr(planner, "make_plan", lambda *a: plans.append(make_plan(*a)) or plans[-1])
    monkeypatch.setattr(schedules_pairs, "pass_schedule", lambda offer: "staged")
    monkeypatch.setattr(slices, "BUDGET", budget)
    monkeypatch.setattr(slices, "_OVER_PARTIALS", 0)
    return plans


def check_in_slices(ops, device, monkeypatch, name, call, budget, layout):
    plans = force_slices(monkeypatch, budget)
    check_values(ops, device, name, call, layout)
    assert plans and all(plan.sliced for plan in plans)
    return plans


@pytest.mark.parametrize("name, call, budget, layout", CASES, ids=[case[0] for case in CASES])
def test_values_and_gradients(ops, device, monkeypatch, name, call, budget, layout):
    check_in_slices(ops, device, monkeypatch, name, call, budget, layout)


def test_library_products_on_slices_with_an_unaligned_end(ops, device, monkeypatch):
    monkeypatch.setattr(schedules_products, "_WORTH_THE_LIBRARY", 0)
    monkeypatch.setattr(slices, "LONG_ROW", 8)
    call = example(2, 2, K=8, J=8, V=35, T="bfloat16")
    backward = check_in_slices(ops, device, monkeypatch, "distil", call, 1024, "contiguous")[-1]
    assert any(isinstance(step, TorchStep) for step in backward.steps)
    [(cuts, _)] = backward.sliced.values()
    assert cuts == {"V": [range(16), range(16, 32), range(32, 35)]}


@pytest.mark.gpu
@pytest.mark.parametrize("name, sizes", [("per_token", {}), ("distil", {"J": 320})])
def test_slices_of_many_tiles(ops, device, monkeypatch, name, sizes):
    call = example(2, 384, K=512, V=5001, T="bfloat16", **sizes)
    check_in_slices(ops, device, monkeypatch, name, call, 2**21, "contiguous")


@pytest.fixture(scope="module")
def library():
    names = ["cross_entropy", "linear_cross_entropy", "jsd", "linear_jsd", "attention"]
    return opspec.read([Path(__file__).parents[1] / "specs" / f"{name}.yaml" for name in names])


def held_mib(report):
    return sum(tensor.bytes for tensor in report.temporaries) / 2**20


@pytest.mark.parametrize(
    "name, call",
    [
        ("linear_cross_entropy", example(8192, K=4096, V=128256)),
        ("linear_cross_entropy", example(4, 2048, K=768, V=50257)),
        ("linear_jsd", example(4096, K=2048, J=4096, V=128256)),
        ("attention", example(B=1, H=8, G=1, L=16384, S=16384, D=320)),
    ],
)
def test_no_pass_holds_all_the_pairs(library, name, call):
    reports = explained(library[name], library, call)
    assert max(map(held_mib, reports.values())) < 1000
    assert any(kernel.slices for kernel in reports["backward"].kernels)


@pytest.mark.parametrize(
    "name, heads", [("stick_breaking", {}), ("talking_heads", {"H": 4, "G": 4})]
)
def test_pairs_that_cannot_stream_are_sliced(ops, name, heads):
    reports = explained(ops[0][name], ops[0], example(L=32768, S=32768, D=64, **heads))
    for report in reports.values():
        assert held_mib(report) < 1000 and any(kernel.slices for kernel in report.kernels)


@pytest.mark.parametrize("test", ["s == top", "top == s", "s >= top", "~(s < top)", "s - top == 0"])
def test_a_score_equals_its_own_maximum(load_spec, device, monkeypatch, test):
    monkeypatch.setattr(schedules_products, "_WORTH_THE_LIBRARY", 0)  # it rounds unlike our tiles
    formula = f"s = dot(a, b, D); top = max(s, S); y = dot(where({test}, sigmoid(s), 0), v, S)"
    op = load_spec(spec_text("op", f"{POINTS}; v: T[S, D] -> y: T[L, D]", formula)).op
    torch.manual_seed(0)
    inputs = [torch.randn(rows, 104).to(device) / 3 for rows in (64, 48, 48)]

    def results(function, dtype):
        leaves = [each.to(dtype).detach().requires_grad_() for each in inputs]
        y = function(*leaves)
        return [each.float() for each in (y, *torch.autograd.grad(y.sum(), leaves))]

    torch.testing.assert_close(results(op, torch.float32), results(op.reference, torch.float64))


@pytest.mark.parametrize("scores", ["", "; z: T[L, S]"], ids=["pairs", "stored"])
@pytest.mark.parametrize(
    "hit",
    [
        "own == max(z, S)",
        "own >= max(z, S)",
        "sum(z > own, S) == 0",
        "sum(z == own, S) == 1",
        "at(z == max(z, S), S=t)",
    ],
)
@pytest.mark.parametrize("own", ["at(z, S=t)", "sum(where(index(S) == t, z, 0), S)"])
def test_a_label_s_score_equals_itself(load_spec, device, own, hit, scores):
    formula = f"z = dot(a, b, D); own = {own}; y = {hit}"
    op = load_spec(spec_text("op", f"{POINTS}; t: int64[L] -> y: bool[L]{scores}", formula)).op
    torch.manual_seed(0)
    a, b = (torch.randn(rows, 104).to(device) for rows in (24, 20))
    hits = op(a, b, (a @ b.T).argmax(1))
    assert (hits[0] if scores else hits).all()


def test_pairs_that_are_reduced_to_fewer_stream_while_those_fit(ops, device):
    def forward(**sizes):
        call = example(L=32, S=256, D=128, **sizes)
        return explained(ops[0]["late_interaction"], ops[0], call)["forward"]

    assert held_mib(forward(B=128, C=256)) == 4
    assert held_mib(forward(B=8192, C=8192)) < 1100
    check_values(ops, device, "late_interaction", example(B=2, C=3, L=5, S=19, D=3, **SINGLE))


def test_a_sum_over_all_pairs_streams(ops, device):
    reports = explained(ops[0]["pair_loss"], ops[0], example(L=16384, S=16384, D=1152))
    assert held_mib(reports["forward"]) < 1
    check_values(ops, device, "pair_loss", example(L=5, S=19, D=3, **SINGLE))


def test_the_weights_are_cut_and_not_the_tokens(tmp_path):
    op = read_op(tmp_path, "x: T[N, K]; w: T[V, K] -> y: T[N]", "y = logsumexp(dot(x, w, K), V)")
    first, *_ = explained(*op, example(N=8192, K=4096, V=128256))["backward"].kernels
    assert [each.dim for each in first.slices] == ["V"]
    written = [each.bytes_written for each in first.arguments if each.bytes_written]
    assert written[0] in (8192 * 128256 * 2, 8192 * 128256 * 4)


def test_a_test_of_each_token_still_streams(tmp_path):
    formula = "p = softmax(dot(x, w, K), V); r = at(p, V=t); y = where(r < r * r + 0.1, r, 0)"
    op = read_op(tmp_path, f"{HEAD}; {LABELS} -> y: T[...]", formula)
    reports = explained(*op, example(8192, K=4096, V=128256))
    assert held_mib(reports["forward"]) < 2 and held_mib(reports["backward"]) < 1000


@pytest.mark.parametrize("name", ["full_bias", "head_bias"])
def test_a_bias_on_the_scores_leaves_the_rest_streamed(ops, device, name):
    reports = explained(ops[0][name], ops[0], example(B=4, H=16, L=4096, S=4096, D=64))
    assert held_mib(reports["forward"]) == 0 and held_mib(reports["backward"]) < 600
    assert sum(kernel.name.endswith("streamed") for kernel in reports["backward"].kernels) == 2

    check_values(ops, device, name, example(B=2, H=2, L=5, S=19, D=3, **SINGLE))


def test_pairs_that_fit_need_no_running_total(library):
    call = example(256, K=4096, V=32000)
    backward = explained(library["linear_cross_entropy"], library, call)["backward"]
    assert all(kernel.schedule.startswith("whole") for kernel in backward.kernels)


@pytest.mark.parametrize("name", SELECTIONS)
def test_rows_of_logits_are_selected_before_the_product(ops, device, monkeypatch, name):
    picks = {"M": 3} if name == "picked" else {}
    call = example(B=4, L=2048, K=4096, V=128256, **dict.fromkeys(picks, 1024))
    reports = explained(ops[0][name], ops[0], call)
    assert all(each.bytes < 2**30 for report in reports.values() for each in report.temporaries)

    call = example(B=2, L=4, K=3, V=7, **picks, **SINGLE)
    check_values(ops, device, name, call)
    check_in_slices(ops, device, monkeypatch, name, call, 128, "contiguous")


@pytest.mark.parametrize("name", [*ON_LOGITS, *ON_POINTS])
def test_extremes_lookups_and_scatters_hold_only_slices(ops, name):
    call = example(L=65536, S=65536, D=64)
    if name in ON_LOGITS:
        rows, sizes = ((8192,), {}) if name == "largest_logit" else ((), {"N": 8192, "J": 64})
        call = example(*rows, K=4096, V=128256, **sizes)
    for report in explained(ops[0][name], ops[0], call).values():
        assert held_mib(report) < 1500


def test_forward_counts_no_ties_among_pairs(ops):
    reports = explained(ops[0]["chamfer"], ops[0], example(L=100_000, S=100_000, D=3))
    assert all(held_mib(each) < 10 for name, each in reports.items() if name != "backward")


def test_a_bias_by_distance_leaves_the_rest_streamed(ops, device):
    reports = explained(ops[0]["by_distance"], ops[0], example(L=32768, S=32768, D=64))
    assert sum(kernel.name.endswith("streamed") for kernel in reports["backward"].kernels) == 2
    check_values(ops, device, "by_distance", example(L=5, S=19, D=3, **SINGLE))


@pytest.mark.parametrize("name", ["chamfer", "largest_score"])
def test_ties_in_different_slices_share_the_gradient(ops, device, monkeypatch, name):
    plans = force_slices(monkeypatch, 2**11)
    monkeypatch.setattr(schedules_products, "_WORTH_THE_LIBRARY", 0)
    op = getattr(ops[1], name)
    op.op.sites.clear()
    torch.manual_seed(0)
    a, b, v = (torch.randint(-8, 8, (16, 8)).repeat(2, 1).to(device) / 8 for _ in range(3))

    def gradients(function, dtype):
        leaves = [each.to(dtype).requires_grad_() for each in (a.clone(), b.clone())]
        y = function(*leaves) if name == "chamfer" else function(*leaves, v.to(dtype))[1]
        return [each.float() for each in torch.autograd.grad(y, leaves)]

    torch.testing.assert_close(gradients(op, torch.float32), gradients(op.reference, torch.float64))
    first, *others = (each.cuts for each in plans[-1].sliced.values())
    assert others and all(cuts == first for cuts in others)


def test_a_label_outside_every_slice_fails(load_spec, device, monkeypatch):
    if device.type == "cuda":
        pytest.skip("an assertion on the device ends its process")
    plans = force_slices(monkeypatch, 96)
    formula = "y = sum(at(softmax(dot(x, w, K), N), V=t) * p, N)"  # so that V is cut
    op = load_spec(spec_text("op", f"{TOP_K % '0, V'} -> y: T[J]", formula)).op
    x, w, p, t = torch.randn(3, 2), torch.randn(11, 2), torch.randn(3, 4), torch.arange(12) % 11
    torch.testing.assert_close(op(x, w, t.view(3, 4), p), op.reference(x, w, t.view(3, 4), p))
    assert [list(each.cuts) for each in plans[-1].sliced.values()] == [["V"]]
    for label in (-1, 11):
        with pytest.raises(IndexError):
            op(x, w, t.where(t != 5, label).view(3, 4), p)


def test_attention_that_is_reduced_over_heads_and_also_looked_up(load_spec, device):
    tensors = "q: T[H, L, D]; k: T[H, S, D]; v: T[H, S, E]; t: int64[L, E] -> y: T[L, E]"
    formula = "z = dot(softmax(dot(q, k, D), S), v, S); y = logsumexp(z, H) - at(z, H=t)"
    op = load_spec(spec_text("op", tensors, formula)).op
    q, k, v = torch.randn(3, 2, 5, 4, device=device)
    t = torch.randint(2, (5, 4), device=device)
    torch.testing.assert_close(op(q, k, v, t), op.reference(q, k, v, t))
