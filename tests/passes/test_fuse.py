"""How many kernels a formula becomes at ordinary sizes, and what passes between them."""

import math

import pytest

from tests.planning import example, explained, in_place, read_op

M, N, K = 8192, 1024, 512
X = "x: T[M, N]"
INDICES = "i: int64[M]"
MATRICES = "a: T[M, K]; b: T[N, K]; c: T[N]"


def passes(folder, signature, compute, more=""):
    op, registry = read_op(folder, signature, compute, more)
    dims = {dim for tensor in op.inputs for dim in tensor.shape}
    sizes = {"M": M, "N": N, "K": K, "V": 50_000, "S": 4096, "D": 64}
    return explained(op, registry, example(**{d: n for d, n in sizes.items() if d in dims}))


def elements(report):
    return sorted(math.prod(tensor.shape) for tensor in report.temporaries)


ONE_KERNEL = {
    "a diamond": (f"{X} -> y: T[M, N]", "e = exp(x); y = (e + 1) / (e * e + 2)"),
    "several outputs": (f"{X}; z: T[M, N] -> p: T[M, N]; q: bool[M, N]", "p = x + z; q = x > z"),
    "reductions in a chain": (f"{X} -> y: T[M, N]", "y = softmax((x - mean(x, N)) / var(x, N), N)"),
    "reductions side by side": (
        f"{X} -> low: T[M]; place: int64[M]",
        "low = min(x, N); place = argmax(x, N)",
    ),
    "a row and its statistic": (
        f"{X} -> q: int8[M, N]; scale: float32[M]",
        "scale = max(abs(x), N) / 127; q = round(x / scale)",
    ),
    "a scan and a reduction": (f"{X} -> y: T[M, N]", "y = cumsum(x, N) / sum(x, N)"),
    "a shift of a computed value": (
        f"{X} -> y: T[M, N]",
        "e = exp(x); y = e - at(e, N=index(N) - 1, fill=0)",
    ),
    "a label from a row": (f"{X}; {INDICES} -> y: T[M]", "y = logsumexp(x, N) - at(x, N=i)"),
    "a gather and its norm": (
        f"w: T[V, N]; {INDICES} -> y: T[M, N]",
        "row = at(w, V=i); y = row * rsqrt(mean(row * row, N))",
    ),
    "an update in place": (
        f"{in_place('x', 'M, N')}; {in_place('v', 'M, N')} ->",
        "v = 0.9 * v + x; x = x - v / max(abs(v), N)",
    ),
    "a write in place": (
        f"{in_place('table', 'V, N')}; {X}; {INDICES} ->",
        "table = put(2 * x, M, V=i, into=table)",
    ),
    "a product with an epilogue": (f"{MATRICES} -> y: T[M, N]", "y = gelu(dot(a, b, K) + c)"),
    "two products of one shape": (
        "a: T[M, K]; g: T[N, K]; u: T[N, K] -> y: T[M, N]",
        "y = silu(dot(a, g, K)) * dot(a, u, K)",
    ),
    "weights dequantised in a product": (
        "a: T[M, K]; q: int8[N, K]; scale: T[N] -> y: T[M, N]",
        "y = dot(a, q * scale, K)",
    ),
}


@pytest.mark.parametrize("signature, compute", ONE_KERNEL.values(), ids=ONE_KERNEL)
def test_one_kernel_that_moves_the_least(tmp_path, signature, compute):
    forward = passes(tmp_path, signature, compute)["forward"]
    assert (len(forward.kernels), forward.temporaries) == (1, [])
    assert forward.bytes_moved <= 1.001 * forward.bytes_floor


SEVERAL = {
    "unrelated shapes": ("x: T[M]; z: T[N] -> y: T[M]; w: T[N]", "y = exp(x); w = exp(z)", 2, []),
    "a mean of row losses": (f"{X} -> y: T[]", "y = mean(logsumexp(x, N), M)", 2, [M]),
    "a scan read elsewhere": (
        f"{X}; {INDICES} -> y: T[M]",
        "y = at(cumsum(x, N), N=i)",
        2,
        [M * N],
    ),
    "a reversal in place": (
        f"{in_place('x', 'M, N')} ->",
        "x = at(x, N=N - 1 - index(N))",
        2,
        [M * N],
    ),
    "a norm before a product": (
        f"{MATRICES} -> y: T[M, N]",
        "y = dot(a * rsqrt(mean(a * a, K)), b, K) + c",
        2,
        [M * K],
    ),
}


@pytest.mark.parametrize("signature, compute, kernels, kept", SEVERAL.values(), ids=SEVERAL)
def test_what_passes_through_memory(tmp_path, signature, compute, kernels, kept):
    forward = passes(tmp_path, signature, compute)["forward"]
    assert (len(forward.kernels), elements(forward)) == (kernels, kept)


def test_rows_and_columns_share_one_pass_both_ways(tmp_path):
    norm = "y = (x - mean(x, N)) * rsqrt(var(x, N) + 1e-5) * w + b"
    backward = passes(tmp_path, f"{X}; w: T[N]; b: T[N] -> y: T[M, N]", norm)["backward"]
    sums = passes(tmp_path, f"{X} -> r: T[M]; c: T[N]", "r = sum(x, N); c = max(x, M)")["forward"]
    for report in (backward, sums):
        readers = [k for k in report.kernels if any(a.tensor.name == "x" for a in k.arguments)]
        assert (len(readers), len(report.kernels)) == (1, 2)
        assert max(elements(report)) <= M * N // 8
    assert all(each.role == "input" or each.shape == (M,) for each in backward.saved)


def test_elementwise_work_is_redone_rather_than_stored(tmp_path):
    compute = "e = exp(x) * z; y = e / sum(e, M, N)"
    forward = passes(tmp_path, f"{X}; z: T[M, N] -> y: T[M, N]", compute)["forward"]
    assert len(forward.kernels) > 1
    assert max(elements(forward)) <= M


def test_a_window_is_never_stored(tmp_path):
    compute = "y = dot(at(x, M=index(M) + index(R) - 4, fill=0), w, K, R)"
    op = read_op(tmp_path, "x: T[M, K]; w: T[N, R, K] -> y: T[M, N]", compute)
    for report in explained(*op, example(M=M, K=K, N=N, R=9)).values():
        assert all(count < 9 * M * K // 2 for count in elements(report))


@pytest.mark.parametrize(
    "compute",
    [
        "y = dot(softmax(where(index(S) <= index(M), dot(q, k, D), -inf), S), v, S)",
        "y = dot(sigmoid(dot(q, k, D)), v, S)",
    ],
)
def test_pairwise_values_are_never_stored(tmp_path, compute):
    found = passes(tmp_path, "q: T[M, D]; k: T[S, D]; v: T[S, D] -> y: T[M, D]", compute)
    for report in found.values():
        assert all(count <= M * 4096 // 8 for count in elements(report))
    assert all(math.prod(each.shape) <= M * 64 for each in found["backward"].saved)


def test_the_gradient_of_a_gather_of_rows_needs_no_atomics_or_wide_table(tmp_path):
    backward = passes(tmp_path, f"w: T[V, N]; {INDICES} -> y: T[M, N]", "y = at(w, V=i)")[
        "backward"
    ]
    texts = [part.text for kernel in backward.kernels for part in kernel.components]
    assert not any("atomically" in text for text in texts)
    assert {tensor.dtype for tensor in backward.temporaries} == {"int64"}


def test_work_that_a_call_turns_off_is_neither_run_nor_allocated(tmp_path):
    signature = f"{X}; w: {{dtype: T, shape: [M, N], optional: true}} -> y: T[M, N]"
    op = read_op(tmp_path, signature, "y = x if w is None else x * sum(w, M, N)")
    given, absent = (
        explained(*op, example(M=M, N=N, absent=names))["forward"] for names in ((), ("w",))
    )
    assert len(given.kernels) > 1
    assert (len(absent.kernels), absent.temporaries) == (1, [])
