import itertools
import math
from pathlib import Path

import pytest
import torch

import opspec
from opspec.ir.primitives import ELEMENTWISE, REDUCTIONS
from opspec.passes.derive import derive
from opspec.passes.lower import formulas
from tests.fuzz import oracle
from tests.passes.evaluator import Case, check, ops

ROWS = {"x": "T[M, N]"}
SIZES = {"M": 3, "N": 5, "K": 4, "J": 2}
POSITIVE = {"dtype": "T", "shape": ["M", "N"], "test_range": [0.5, 2]}
LIBRARY = opspec.read(Path(__file__).parents[2] / "specs")


def assert_equal(found, expected):
    torch.testing.assert_close(found, torch.tensor(expected).double(), equal_nan=True)


@pytest.mark.parametrize("word", [name for name, row in ELEMENTWISE.items() if row.word])
def test_each_word_with_broadcasting(word):
    operands = ["a > 1", "a", "b"] if word == "where" else ["a", "b", "c"]
    text = f"y = {word}({', '.join(operands[: ELEMENTWISE[word].arity])}) * b * c"
    b = POSITIVE | {"shape": ["N"]}
    Case(text, "T[M, N]", a=POSITIVE, b=b, c="T[M]").check(SIZES)


@pytest.mark.parametrize("word", [name for name, row in REDUCTIONS.items() if row.word])
def test_each_reduction(word):
    Case(f"y = {word}(x, N) * w", "T[M]", w="T[M]", **ROWS).check(SIZES)


@pytest.mark.parametrize(
    "text",
    [
        "y = x ** w + x ** 2.5 + 2 ** w + x ** 5 + x ** -2 + x ** 0.5 + x ** -0.5 + x ** 0",
        "y = x % (abs(w) + 1) - x // 0.3 + w / x",
        "y = softmax(x * w, M) + log_softmax(x, N) * w + exp(log_softmax(x, M))",
        "y = cumsum(x * cumsum(w, N), M) + repeat(w, M)",
        "y = x * sum(repeat(w, M), M) + sum(x, M, N) + var(x, M, N)",
        "y = x * detach(x * w)",
        "y = dot(x, w, N) * x + dot(x, x, M, N)",
    ],
)
def test_formulas(text):
    Case(text, "T[M, N]", x=POSITIVE, w="T[N]").check(SIZES)


@pytest.mark.parametrize(
    ("text", "output"),
    [
        ("y = tanh(dot(a, b, K) + 1)", "T[M, N]"),
        ("y = sum(dot(a, b, K), M, N)", "T[]"),
        ("y = dot(softmax(dot(a, b, K), N), b, N)", "T[M, K]"),
        ("p = softmax(dot(a, b, K), N)\ny = dot(where(p > 0.1, p, 0) * 2, b, N)", "T[M, K]"),
        ("p = softmax(dot(a, b, K), N)\ny = dot(p, b, N) + sum(p * index(N), N)", "T[M, K]"),
        ("y = dot(softmax(dot(a, b, K), M), b, N)", "T[M, K]"),
    ],
)
@pytest.mark.parametrize("sizes", [SIZES, SIZES | {"N": 0}, SIZES | {"K": 0}])
def test_products(text, output, sizes):
    Case(text, output, a="T[M, K]", b="T[N, K]").check(sizes)


@pytest.mark.parametrize("word", ["scatter_add", "put"])
def test_writes(word):
    text = f"y = {word}(x * 2, M, K=(index(M) + i) % K, into=base, mask=index(M) != 1)"
    i = {"dtype": "int64", "shape": [], "test_range": [0, 9]}
    Case(text, "T[K, N]", base="T[K]", i=i, **ROWS).check(SIZES)


@pytest.mark.parametrize("op", [op for op in LIBRARY if op.compute], ids=lambda op: op.name)
def test_the_library_can_be_derived(op):
    for formula in formulas(op, LIBRARY):
        passes = derive(formula)  # which verifies what it makes
        if op.name != "embedding" and passes.backward:
            assert not ops(passes.backward, "scatter_add")


@pytest.mark.parametrize(
    ("name", "attrs"),
    [
        ("add_rms_norm", {}),
        ("batch_norm", {"training": True}),
        ("batch_norm", {"training": False}),
        ("cross_entropy", {"ignore_index": 1}),
        ("cross_entropy", {"label_smoothing": 0.1, "z_loss": 0.1, "softcap": 3.0}),
        ("group_norm", {"groups": 3}),
        ("jsd", {}),
        ("kl_div", {}),
        ("layer_norm", {}),
        ("rope", {}),
        ("rope_interleaved", {}),
    ],
)
def test_library_ops(name, attrs):
    op = LIBRARY[name]
    formula = formulas(op, LIBRARY)[0]
    sizes = {axis: 6 for tensor in formula.inputs for axis in tensor.axes}
    check(op, formula, derive(formula), sizes, attrs)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("y = where(x > 0, sqrt(x), x)", [1, 1, 0.25]),
        ("y = where(x < 0, x, log(x) * sqrt(x) * 0)", [1, 1, 0]),
        ("r = sqrt(x)\ny = where(x > 0, r, 0) + where(x > 1, r * r, 0)", [0, 0, 1.25]),
        ("y = where(x > 9, x * sqrt(sum(x, N)), x)", [1, 1, 1]),
        ("y = where(sum(x, N) > 0, logsumexp(sqrt(x), N), x)", [1, 1, 1]),
        ("y = where(x > 0, sqrt(x) if flag else x, x)", [1, 1, 0.25]),
        ("r = sqrt(x)\ny = where(x > 0, r, x) if flag else r", [1, 1, 0.25]),
    ],
)
def test_the_branch_not_taken_passes_no_nan(text, expected):
    case = Case(text, "T[N]", x="T[N]", attrs={"flag": {"type": "bool"}})
    assert_equal(case.run({"x": [-1, -4, 4]}, attrs={"flag": True})["d_x"], expected)


def test_an_unused_output_passes_no_nan():
    case = Case("y = 2 * x\nz = sqrt(x)", {"y": "T[N]", "z": "T[N]"}, x="T[N]")
    assert_equal(case.run({"x": [0, -1]}, {"y": [1, 3]})["d_x"], [2, 6])


def test_an_absent_input_is_not_read():
    text = "z = x if w is None else x * rsqrt(mean(x * w * x * w, N))\ny = tanh(z)"
    case = Case(text, "T[M, N]", w={"dtype": "T", "shape": ["N"], "optional": True}, **ROWS)
    case.check(SIZES)
    case.check(SIZES, absent=["w"])


@pytest.mark.parametrize("word", ["logsumexp", "max", "prod", "softmax", "log_softmax"])
def test_infinities_zeros_and_ties_are_as_in_pytorch(word):
    inf = math.inf
    rows = [[-inf, -inf, -inf], [1, inf, 2], [-inf, 1, 1], [0, 2, 3], [0, 0, 3]]
    x = torch.tensor(rows[2 if word == "prod" else 0 :][word == "prod" :], dtype=torch.float64)
    y = getattr(torch, "amax" if word == "max" else word)(x.requires_grad_(), 1)
    y.backward(torch.ones_like(y))
    output = "T[M, N]" if "softmax" in word else "T[M]"
    found = Case(f"y = {word}(x, N)", output, **ROWS).run({"x": x.detach()})
    torch.testing.assert_close([found["y"], found["d_x"]], [y.detach(), x.grad], equal_nan=True)


def test_steps_have_a_gradient_of_zero_and_detach_has_none():
    case = Case("y = floor(x) + detach(w)", "T[N]", x="T[N]", w="T[N]")
    assert list(case.passes.gradients) == ["x"]
    assert_equal(case.run({"x": [1.5], "w": [1]})["d_x"], [0])
    assert Case("y = detach(x)", "T[N]", x="T[N]").backward is None


def test_backward_replaces_only_what_it_assigns():
    case = Case("y = round(x) * w", "T[N]", x="T[N]", w="T[N]", backward="d_x = d_y * y")
    found = case.run({"x": [1.2, 2.7], "w": [2, 3]})
    assert_equal(found["d_x"], [2, 9])
    assert_equal(found["d_w"], [1, 3])


STRAIGHT_THROUGH = """
op: rounded
types: {T: [float64]}
inputs: {x: "T[...]"}
outputs: {y: "T[...]"}
compute: y = round(detach(x))
backward: d_x = 3 * d_y
"""


@pytest.mark.parametrize(("flag", "expected"), [(True, [14, 26]), (False, [1, 1])])
def test_an_inlined_op_keeps_its_backward(flag, expected):
    text = "r = ops.rounded(x + x)\ny = r * r / 2 + 2 * x if flag else x"
    attrs = {"flag": {"type": "bool"}}
    case = Case(text, "T[N]", x="T[N]", attrs=attrs, others=[STRAIGHT_THROUGH])
    assert_equal(case.run({"x": [1.1, 2.1]}, attrs={"flag": flag})["d_x"], expected)


def test_a_gradient_is_not_stored_twice():
    case = Case("y = a + tanh(b + c)", "T[N]", a="T[N]", b="T[N]", c="T[N]")
    assert case.passes.gradients == {"a": "d_y", "b": "d_b", "c": "d_b"}
    assert [tensor.name for tensor in case.backward.outputs] == ["d_b"]


SPECIAL = [-math.inf, -30.0, -1.0, 0.0, 0.5, 1.0, 30.0, math.inf, math.nan]
DIFFERENTIABLE = [name for name, row in ELEMENTWISE.items() if row.word and row.gradient]


@pytest.mark.parametrize("word", [*sorted(set(DIFFERENTIABLE) - {"where"}), "**", "/", "%"])
def test_special_values_have_pytorchs_gradients(word):
    names = "abc"[: ELEMENTWISE[word].arity if word in ELEMENTWISE else 2]
    text = f"{word}({', '.join(names)})" if word in ELEMENTWISE else f"a {word} b"
    grid = torch.tensor(list(itertools.product(SPECIAL, repeat=len(names))), dtype=torch.float64)
    columns = {name: grid[:, n].clone().requires_grad_() for n, name in enumerate(names)}
    operands = {name: oracle.Named(column, ["N"]) for name, column in columns.items()}
    oracle.evaluate([("y", text)], {}, operands)["y"].data.sum().backward()
    case = Case(f"y = {text}", "T[N]", **dict.fromkeys(names, "T[N]"))
    found = case.run({name: column.detach() for name, column in columns.items()})
    for name, column in columns.items():
        same = torch.isclose(found[f"d_{name}"], column.grad, atol=1e-12, equal_nan=True)
        assert same.all(), (name, grid[~same], found[f"d_{name}"][~same], column.grad[~same])
