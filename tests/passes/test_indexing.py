import math
import random

import pytest

from tests.passes.evaluator import Case, OutOfRange, ops

INTS = {"s": {"type": "int"}}
LABELS = {"dtype": "int64", "shape": ["M"], "test_range": [0, "N"]}


def reads_only_inputs(computation):
    return all(node.args[0].op == "input" for node in ops(computation, "at"))


@pytest.mark.parametrize(
    "index",
    [
        "i + s",
        "N - 1 - i",
        "3 * i - s",
        "s - 2 * i",
        "(i + s) % N",
        "(i + N // 2) % N",
        "(3 * i) % 5",
        "i % 3",
        "i // 3",
        "(i + s) // 2 + 1",
        "i ^ 1",
        "i ^ s",
        "i + 1 - 2 * (i % 2)",
        "where(i % 2 == 0, i + 1, i - 1)",
        "i % 2 * (N // 2) + i // 2",
        "i // 4 * 4 + (i + 1) % 4",
        "abs(i - s)",
        "clamp(i - s, 0, N - 1)",
        "where(i < s, 0, i)",
        "i * N // P",
        "cast(floor((i + 0.5) * N / P), int64)",
        "minimum(cast(maximum((i + 0.5) * N / P - 0.5, 0), int64) + 1, N - 1)",
        "cast(round(i * ((N - 1) / (P - 1))), int64)",
        "i + offset",
        "(i + offset) % N",
        "2 * s",
    ],
)
@pytest.mark.parametrize("axis", ["N", "P"])
def test_the_gradient_of_a_computed_index_is_a_read(index, axis):
    text = f"i = index({axis})\ny = at(x, N={index}, fill=1) * sin(i)"
    offset = {"dtype": "int64", "shape": ["M"], "test_range": [-4, 5]}
    case = Case(text, f"T[M, {axis}]", x="T[M, N]", offset=offset, other="T[P]", attrs=INTS)
    assert not ops(case.backward, "scatter_add")
    for n, p, s in [(8, 8, 1), (7, 16, -2), (12, 5, 3), (1, 2, 0)]:
        case.check({"M": 2, "N": n, "P": p}, {"s": s})


def random_index(chance, depth):
    if depth == 0:
        return chance.choice(["index(P)", "index(P)", "index(R)", "index(M)", "s", "N", "2"])
    a, b = (random_index(chance, chance.randrange(depth)) for _ in range(2))
    factor = chance.choice(["2", "3", "-2", "P", "R", "N"])
    forms = [f"{a} + {b}", f"{a} - {b}", f"{a} * {factor} + {b}", f"{a} * s"] * 2
    forms += [f"{a} // {factor}", f"{a} % {factor}", f"{a} ^ 1", f"abs({a})"]
    forms += [f"minimum({a}, {b})", f"maximum({a}, 1)", f"where({a} < 2, {a}, {b})"]
    return f"({chance.choice(forms)})"


@pytest.mark.parametrize("seed", range(40))
def test_random_indices(seed):
    chance = random.Random(seed)
    first, second = random_index(chance, 3), random_index(chance, 2)
    text = f"y = at(x * x, N={first}, R={second}, fill=0) * w"
    case = Case(text, "T[M, P, R]", x="T[M, N, R]", w="T[M, P, R]", attrs=INTS)
    for _ in range(3):
        sizes = {axis: chance.randint(1, 7) for axis in "MNPR"}
        case.check(sizes, {"s": chance.randint(-2, 3)})


WINDOWS = {
    "attrs": {name: {"type": "int"} for name in ("stride", "pad")},
    "dims": {"P": "(H + 2 * pad - R) // stride + 1"},
    "x": "T[B, C, H]",
    "w": "T[F, C, R]",
}
PATCH = "patch = at(x, H=index(P) * stride + index(R) - pad, fill=0)\n"


@pytest.mark.parametrize("require", [["stride > 0"], []])
@pytest.mark.parametrize(
    ("text", "output"),
    [
        ("y = silu(dot(patch, w, C, R))", "T[B, F, P]"),
        ("y = sum(patch * sum(w, F), R)", "T[B, C, P]"),
        ("y = max(patch, R)", "T[B, C, P]"),
    ],
)
def test_windows(text, output, require):
    case = Case(PATCH + text, output, **WINDOWS, **({"require": require} if require else {}))
    assert not ops(case.backward, "scatter_add")
    for stride, pad in [(1, 1), (2, 1), (4, 0)]:
        case.check({"B": 2, "C": 2, "F": 3, "H": 9, "R": 3}, {"stride": stride, "pad": pad})


def test_the_gradient_of_a_convolution_is_one():
    case = Case(PATCH + "y = dot(patch, w, C, R)", "T[B, F, P]", **WINDOWS)
    assert case.backward.values["d_x"].op == "dot"
    assert reads_only_inputs(case.backward)


SPREAD = {**WINDOWS, "dims": {"P": "3 * H"}}
SPREAD_PATCH = "p = index(P) + pad - index(R)\npatch = where({}, at(x, H={}, fill=0), 0)\n"


@pytest.mark.parametrize(
    ("test", "index", "is_whole"),
    [
        ("p % 2 == 0", "p // 2", True),
        ("0 == p % 3", "p // 3 - 1", True),
        ("(p % stride == 0) & (p < 9)", "p // stride", True),
        ("(p + 2) % 2 == 0", "p // 2", True),
        ("p % 2 == 1", "p // 2", False),
        ("(p + 1) % 2 == 0", "p // 2", False),
        ("p % 2 == 0", "p // 3", False),
        ("(p % 2 == 0) | (p < 3)", "p // 2", False),
    ],
)
def test_a_quotient_that_is_masked_to_be_whole_has_one_dividend(test, index, is_whole):
    text = SPREAD_PATCH.format(test, index)
    dense = Case(text + "y = dot(patch, w, C, R)", "T[B, F, P]", **SPREAD)
    depthwise = Case(text + "y = sum(patch * sum(w, F), R)", "T[B, C, P]", **SPREAD)
    if is_whole:
        assert dense.backward.values["d_x"].op == "dot"
        assert not dense.backward.dims and not depthwise.backward.dims
        assert reads_only_inputs(dense.backward)
    for stride, pad in [(1, 1), (2, 1), (3, 0), (-2, -5)]:
        for case in (dense, depthwise):
            case.check({"B": 2, "C": 2, "F": 3, "H": 4, "R": 4}, {"stride": stride, "pad": pad})


@pytest.mark.parametrize(
    "partner", ["i ^ 1", "2 * (i // 2) + 1 - i % 2", "where(i % 2 == 1, i - 1, i + 1)"]
)
def test_pairs_are_swapped_by_xor_with_no_check(partner):
    text = f"i = index(N)\ny = at(x, N={partner}) * (i % 2 * 2 - 1)"
    case = Case(text, "T[N]", x="T[N]", require=["N % 2 == 0"])
    for computation in (case.forward, case.backward):
        assert [(n.args[1].op, n.params[1]) for n in ops(computation, "at")] == [("xor", None)]
    case.check({"N": 6})


@pytest.mark.parametrize(
    "text", ["y = at(log_softmax(z, N), N=label)", "y = at(z, N=label) - logsumexp(z, N)"]
)
def test_a_label_is_one_read_and_its_gradient_a_comparison(text):
    case = Case("z = tanh(x)\n" + text, "T[M]", x="T[M, N]", label=LABELS)
    assert reads_only_inputs(case.forward)
    assert not ops(case.backward, "scatter_add", "sum", "any", "at")
    case.check({"M": 4, "N": 5})


def test_a_label_is_picked_from_a_product_without_storing_it():
    case = Case("y = at(dot(x, w, K), N=label)", "T[M]", x="T[M, K]", w="T[N, K]", label=LABELS)
    assert reads_only_inputs(case.forward)
    case.check({"M": 4, "N": 5, "K": 3})


def test_indices_from_a_tensor_scatter():
    case = Case("y = at(exp(x), N=ids)", "T[M, K]", x="T[N, K]", ids=LABELS)
    assert len(ops(case.backward, "scatter_add")) == 1
    case.check({"M": 9, "N": 4, "K": 2})


@pytest.mark.parametrize(
    "text",
    [
        "y = at(x * 2, N=index(N) + 1)",
        "y = at(index(N) * 2.0, N=index(N) + 1) * x",
        "y = at(at(x, N=index(N) // 2), N=index(N) + 1)",
        "y = at(at(x, N=index(N) + 1, fill=0), N=index(N) + 1)",
        "y = where(index(N) > 0, at(x, N=index(N) - 1), 0)",
        "y = scatter_add(x, N, N=index(N) + 1)",
    ],
)
def test_a_range_check_survives(text):
    with pytest.raises(OutOfRange):
        Case(text, "T[N]", x="T[N]").run({"x": [1, 2, 3]})


@pytest.mark.parametrize(
    "inner", ["at(x, N=ids - 1)", "x * (6 // ids)", "x * uniform(sum(ids, N), N)", "cumsum(x, N)"]
)
def test_a_fill_hides_what_is_out_of_range_below_it(inner):
    ids = {"dtype": "int64", "shape": ["N"], "test_range": [1, 4]}
    Case(f"y = at({inner}, N=index(N) - 2, fill=7)", "T[N]", x="T[N]", ids=ids).check({"N": 5})


GROUPED = "g = at(x, C=index(G) * K + index(K))\n"
GROUP_NORMS = [
    GROUPED + "y = (x - at(mean(g, K), G=index(C) // K)) * w",
    "g = at(x * w, C=index(K) + K * index(G))\n"
    "y = at(softmax(g, K), G=index(C) // K, K=index(C) % K)",
]


@pytest.mark.parametrize("text", GROUP_NORMS)
@pytest.mark.parametrize(
    "keys",
    [
        {"dims": {"G": "s", "K": "C // s"}, "require": ["C % s == 0"]},
        {"dims": {"K": "s", "G": "C // K"}, "require": ["G * K == C"]},
        {"dims": {"K": "s", "G": "C // s"}, "require": ["s > 0 and C % K == 0"]},
    ],
)
def test_groups_become_axes(text, keys):
    case = Case(text, "T[M, C]", x="T[M, C]", w="T[C]", attrs=INTS, **keys)
    assert case.forward.factors == {"C": ("G", "K")}
    assert not ops(case.forward, "at") + ops(case.backward, "at", "scatter_add")
    case.check({"M": 2, "C": 12}, {"s": 3})


def test_groups_that_may_not_cover_the_axis_stay_reads():
    text = GROUPED + "y = max(g, K)"
    case = Case(text, "T[G]", x="T[C]", attrs=INTS, dims={"K": "s", "G": "C // s"})
    assert not case.forward.factors
    case.check({"C": 11}, {"s": 3})


def test_grouped_heads_share_their_keys():
    text = "y = dot(q, at(k, G=index(H) // (H // G)), D)"
    case = Case(text, "T[H, L, S]", q="T[H, L, D]", k="T[G, S, D]", require=["H % G == 0"])
    assert not ops(case.forward, "at") + ops(case.backward, "at", "scatter_add")
    case.check({"H": 6, "G": 2, "L": 3, "S": 4, "D": 2})


def test_halves_that_are_joined_again_need_no_sum():
    text = """a = at(x, N=index(H))
b = at(x, N=index(H) + H)
i = index(N)
y = where(i < H, at(a * b, H=i % H), at(a - b, H=i % H))"""
    case = Case(text, "T[N]", x="T[N]", dims={"H": "N // 2"}, require=["N % 2 == 0"])
    assert not ops(case.backward, "sum", "scatter_add")
    case.check({"N": 6})


def test_the_corners_of_a_bilinear_resize_share_one_loop():
    text = """top = maximum((2 * index(P) + 1) * H - P, 0) // (2 * P)
left = cast(index(Q) * (W / Q), int64)
bottom = minimum(top + 1, H - 1)
right = minimum(left + 1, W - 1)
y = (at(x, H=top, W=left) + 2 * at(x, H=top, W=right) + 3 * at(x, H=bottom, W=left)) * w"""
    case = Case(text, "T[P, Q]", x="T[H, W]", w="T[P, Q]")
    assert len(ops(case.backward, "sum")) == 1
    for p, q in [(9, 8), (2, 3), (1, 20)]:
        case.check({"H": 5, "W": 4, "P": p, "Q": q})


def test_a_slice_keeps_its_statistics():
    case = Case("y = logsumexp(at(x, M=index(L)), N)", "T[L]", x="T[M, N]", dims={"L": "M - 1"})
    assert len(ops(case.forward, "sum_exp")) == 1
    assert not ops(case.backward, "sum_exp", "max")
    case.check({"M": 4, "N": 3})


def test_a_stencil_of_many_steps_stays_small():
    step = "u = tanh(u + at(u, N=index(N) - 1, fill=0) * at(u, M=index(M) + 1, fill=0))\n"
    case = Case("u = x\n" + step * 12 + "y = u", "T[M, N]", x="T[M, N]")
    assert len(ops(case.forward, "tanh")) < 100
    case.check({"M": 4, "N": 3})


def test_scatters_share_one_buffer():
    ids = LABELS | {"shape": ["M", "J"]}
    text = "y = at(exp(x), N=ids) * at(x, N=N - 1 - ids)"
    case = Case(text, "T[M, J]", x="T[N]", ids=ids)
    assert reads_only_inputs(case.forward)
    assert case.backward.values["d_x"].op == "scatter_add"
    case.check({"M": 3, "J": 2, "N": 4})


@pytest.mark.parametrize("require", [["N % s == 0", "N % 2 == 0"], ["N % 2 == 0", "N % s == 0"]])
def test_two_divisors_of_one_size_both_prove_ranges(require):
    text = "y = at(a, P=index(N) // 2) * at(b, G=index(N) // s) * at(x, N=index(N) ^ 1)"
    keys = {"dims": {"P": "N // 2", "G": "N // s"}, "require": ["s > 0", *require], "attrs": INTS}
    case = Case(text, "T[N]", x="T[N]", a="T[P]", b="T[G]", **keys)
    assert [node.params[1] for node in ops(case.forward, "at") if node.args[1].op != "xor"] == [
        None
    ] * 2
    case.check({"N": 12}, {"s": 3})


def test_a_product_that_is_scattered_leaves_other_positions_alone():
    text = "y = scatter_add(dot(x, w, K), N, N=index(N) // 2)"
    found = Case(text, "T[M, N]", x="T[M, K]", w="T[N, K]").run(
        {"x": [[math.inf]], "w": [[1], [1]]}
    )
    assert found["y"].tolist() == [[math.inf, 0]]


def test_one_query_for_each_grouped_head_is_still_a_matrix_product():
    text = "y = dot(q, at(k, G=index(H) // (H // G)), D)"
    case = Case(text, "T[H, S]", q="T[H, D]", k="T[G, S, D]", require=["H % G == 0"])
    assert case.forward.values["y"].op == "dot"
    case.check({"H": 6, "G": 2, "S": 4, "D": 2})
