"""However a mask is spelled, tiles that it rules out are skipped, and full ones are not masked."""

import pytest
import torch

import opspec
from opspec.measure import samples, verify
from opspec.passes.lower import formulas
from opspec.runtime import tiling_pairs
from tests.planning import example, read_op, spec_text

SIGNATURE = "q: T[L, D]; k: T[S, D]; v: T[S, D] -> y: T[L, D]"
SCORE = "dot(q, k, D) * rsqrt(D)"
BLOCKS = "attrs: {block: {type: int, default: 24}}"
SCORES = {
    "causal": f"where(index(S) <= index(L), {SCORE}, -inf)",
    "inverted": f"where(index(S) > index(L), -inf, {SCORE})",
    "added": f"{SCORE} + where(index(L) - index(S) < 0, -inf, 0)",
    "scaled_later": "where(index(L) >= index(S), dot(q, k, D), -inf) * rsqrt(D)",
    "near": f"where(abs(index(S) - index(L)) <= 20, {SCORE}, -inf)",
    "block_causal": f"where(index(S) // block <= index(L) // block, {SCORE}, -inf)",
    "chunked": f"where(index(S) // 32 == index(L) // 32, {SCORE}, -inf)",
    "prefix": f"where((index(S) < 19) | (index(S) <= index(L)), {SCORE}, -inf)",
    "strided": f"where(3 * index(S) <= 2 * index(L), {SCORE}, -inf)",
    "not_only_positions": f"where((index(S) <= index(L)) & ((index(S) & 3) != 1), {SCORE}, -inf)",
}


@pytest.fixture(scope="module")
def ops(tmp_path_factory):
    folder = tmp_path_factory.mktemp("masks")
    for name, score in SCORES.items():
        compute, more = f"y = dot(softmax({score}, S), v, S)", BLOCKS * ("block" in score)
        (folder / f"{name}.yaml").write_text(spec_text(name, SIGNATURE, compute, more))
    return opspec.read(folder), opspec.load(folder)


@pytest.fixture(autouse=True)
def small_tiles(monkeypatch):
    monkeypatch.setattr(tiling_pairs, "_streamed_tile", lambda view: (16, 16, 4, 2))
    monkeypatch.setattr(tiling_pairs, "_WORTH_DESCRIBING", 0)


def arguments(op, lowered, device, dtype):
    return samples.arguments(op, lowered, example(L=70, S=70, D=8, T=dtype), device)


@pytest.mark.parametrize("name", SCORES)
def test_values_and_gradients(ops, device, name):
    registry, package = ops
    op, lowered = registry[name], formulas(registry[name], registry)
    dtype = "bfloat16" if name == "causal" else "float32"
    trial = verify.Trial(name, arguments(op, lowered, device, dtype), "contiguous")
    findings = verify.verify(op, lowered, getattr(package, name), [trial])
    assert [finding for finding in findings if not finding.passed] == []


@pytest.mark.parametrize("dtype", ["bfloat16", "float16"])
def test_a_float32_bias_and_a_query_that_sees_nothing(tmp_path, device, dtype):
    compute = (
        "seen = index(S) < index(L) - 2; "
        f"weights = softmax(where(seen, {SCORE} + bias, -inf), S); "
        "y = dot(where(any(seen, S), weights, 0), v, S)"
    )
    signature = SIGNATURE.replace(" ->", "; bias: float32[S] ->")
    op, registry = read_op(tmp_path, signature, compute, types="bfloat16, float16")
    function, lowered = opspec.load(tmp_path).op, formulas(op, registry)
    made = arguments(op, lowered, device, dtype)
    findings = verify.verify(op, lowered, function, [verify.Trial("bias", made, "contiguous")])
    assert [finding for finding in findings if not finding.passed] == []
    assert not function(**made)[:3].any()


@pytest.mark.parametrize("result", ["dot(e / sum(e, S), v, S)", "sum(e / sum(e, S), S) * q"])
def test_weights_that_are_all_ruled_out_are_nan(load_spec, device, result):
    compute = f"e = where(index(S) < index(L) - 20, sigmoid({SCORE}), 0); y = {result}"
    op = load_spec(spec_text("op", SIGNATURE, compute)).op
    q, k, v = (torch.randn(40, 4, device=device) for _ in range(3))
    y = op(q, k, v)
    assert y[:21].isnan().all()
    torch.testing.assert_close(y, op.reference(q, k, v), equal_nan=True)


def test_a_mixed_product_keeps_float32_and_infinity(load_spec, device):
    signature = "a: float32[M, K]; b: T[N, K] -> y: float32[M, N]"
    mixed = load_spec(spec_text("mixed", signature, "y = dot(a, b, K)", types="bfloat16, float16"))
    for dtype in (torch.bfloat16, torch.float16):
        a, b = torch.randn(5, 40, device=device), torch.randn(6, 40, device=device).to(dtype)
        a[0, 0], a[1, 1], a[2, 2], b[3, 2], b[4, 3] = torch.inf, torch.nan, 1, -torch.inf, torch.inf
        expected = (a.double()[:, None] * b.double()).sum(-1).float()
        torch.testing.assert_close(mixed.mixed(a, b), expected, rtol=0, atol=1e-5, equal_nan=True)


@pytest.mark.parametrize("name", SCORES)
def test_a_tile_that_is_ruled_out_is_never_read(ops, device, name):
    registry, package = ops
    made = arguments(registry[name], formulas(registry[name], registry), device, "float32")
    function, values = getattr(package, name), made["v"]
    values[64:] = torch.nan
    assert function(**made)[:16].isfinite().all()

    values[64:], incoming = 0, torch.ones_like(made["q"])
    incoming[:16] = torch.nan
    values.requires_grad_()
    (gradient,) = torch.autograd.grad(function(**made), [values], incoming)
    assert gradient[64:].isfinite().all()


@pytest.mark.parametrize(
    "mask, w",
    [("w // (index(S) + 1) >= 2", 40), ("index(S) + w <= index(L) + (w + 20)", 17 * 10**17)],
    ids=["position_as_divisor", "huge_offsets_that_cancel"],
)
def test_no_tile_that_counts_is_skipped(load_spec, device, mask, w):
    compute = f"y = dot(where({mask}, sigmoid({SCORE}), 0), v, S)"
    op = load_spec(spec_text("op", SIGNATURE, compute, "attrs: {w: {type: int}}")).op
    torch.manual_seed(0)
    q, k, v = (torch.randn(rows, 4, device=device) for rows in (36, 52, 52))
    expected = op.reference(q.double(), k.double(), v.double(), w)
    torch.testing.assert_close(op(q, k, v, w), expected.float())


@pytest.mark.parametrize("biased", [False, True])
def test_grouped_heads_run_when_a_flag_leaves_the_head_unused(load_spec, device, biased):
    signature = "q: T[H, L, D]; k: T[G, S, D]; v: T[G, S, D] -> y: T[H, L, D]"
    compute = (
        "g = index(H) // (H // G); s = dot(q, at(k, G=g), D); "
        "s = s - index(H) * index(S) / S if biased else s; y = dot(softmax(s, S), at(v, G=g), S)"
    )
    more = "require: [H % G == 0]; attrs: {biased: {type: bool}}"
    op = load_spec(spec_text("op", signature, compute, more)).op
    q, k, v = (torch.randn(*size, 4, device=device) for size in [(4, 9), (2, 19), (2, 19)])
    expected = op.reference(q.double(), k.double(), v.double(), biased)
    torch.testing.assert_close(op(q, k, v, biased), expected.float())
