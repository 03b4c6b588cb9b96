"""The generated reference against PyTorch's own functions, and the text around it."""

import math

import pytest
import torch
import torch.nn.functional as F
from torch.testing import assert_close

import opspec
from opspec.codegen.package import write_index, write_op
from opspec.loading import import_package
from opspec.passes.lower import formulas
from opspec.passes.separable import separable
from opspec.runtime.reference_words import clamp
from opspec.runtime.source import digest_of
from tests.planning import spec_text

NAN, INF = math.nan, math.inf


@pytest.fixture
def read(tmp_path):
    def read(inputs, outputs, compute, more=""):
        def block(lines):
            return "".join(f"\n  {line}" for line in lines.split("; "))

        text = (
            f"op: f\ninputs:{block(inputs)}\noutputs:{block(outputs)}\ncompute: |{block(compute)}\n"
        )
        (tmp_path / "f.yaml").write_text(text + more, "utf-8")
        registry = opspec.read(tmp_path / "f.yaml")
        return registry["f"], formulas(registry["f"], registry)

    return read


@pytest.fixture
def make(read, tmp_path):
    """The op, without kernels."""

    def make(*spec):
        op, lowered = read(*spec)
        name = "reference_" + digest_of(op.text)[:12]
        (tmp_path / name / "f").mkdir(parents=True)
        files = {f"f/{file}": text for file, text in write_op(op, lowered, ()).items()}
        for file, text in (files | {"__init__.py": write_index([op], name, {"f": name})}).items():
            (tmp_path / name / file).write_text(text, "utf-8")
        torch.manual_seed(0)
        return import_package(name, tmp_path / name).f

    return make


def gradient(function, x, *others):
    x = torch.tensor(x, requires_grad=True)
    return torch.autograd.grad(function.reference(x, *others).sum(), x)[0].tolist()


def test_values_line_up_by_name(make):
    op = make("a: float32[M, ..., 1, N]; b: float32[N, M]", "y: float32[..., N, M]", "y = a - b")
    a, b = torch.randn(2, 4, 5, 1, 3), torch.randn(3, 2)
    assert_close(op.reference(a, b), a.squeeze(-2).movedim(0, -1) - b)


def test_words_along_several_dimensions(make):
    op = make(
        "x: float32[A, B, C]",
        "s: float32[A, B, C]; p: float32[B]; c: float32[A, B, C]",
        "s = softmax(x, A, C); p = prod(x, C, A); c = cumsum(x, B)",
    )
    x = torch.randn(2, 3, 4)
    expected = x.exp() / x.exp().sum((0, 2), keepdim=True), x.prod(2).prod(0), x.cumsum(1)
    assert_close(op.reference(x), expected)


def test_a_window_is_a_convolution(make):
    op = make(
        "x: float32[B, C, L]; w: float32[F, C, R]",
        "y: float32[B, F, L]",
        "y = dot(at(x, L=index(L) + index(R) - 1, fill=0), w, C, R)",
    )
    x, w = torch.randn(2, 3, 5), torch.randn(4, 3, 3)
    assert_close(op.reference(x, w), F.conv1d(x, w, padding=1))


def test_writes_elsewhere_and_their_range(make):
    op = make(
        "x: float32[M]; i: int64[M]; base: float32[V]",
        "added: float32[V]; written: float32[V]",
        "added = scatter_add(x, M, V=i, into=base, mask=x > 0); "
        "written = put(x, M, V=i, into=base, mask=x > 1)",
    )
    x, base = torch.tensor([1.0, 2.0, -1.0]), torch.full((3,), 10.0)
    added, written = op.reference(x, torch.tensor([2, 2, -7]), base)
    assert (added.tolist(), written.tolist()) == ([10, 10, 13], [10, 10, 2])
    for index in -1, 3:
        with pytest.raises(IndexError):
            op.reference(x, torch.tensor([index, 0, 0]), base)


@pytest.mark.parametrize(
    ("inputs", "output", "compute", "shapes"),
    [
        ("x: float32[V, D]", "M, D", "at(x, V=i)", [(3, 0)]),
        ("x: float32[M, D, V]", "M, D", "at(x, V=i)", [(2, 0, 3)]),
        ("x: float32[M, D]; z: float32[V, D]", "V, D", "put(x, M, V=i, into=z)", [(2, 0), (3, 0)]),
    ],
)
def test_indices_beside_an_empty_dimension_are_checked(make, inputs, output, compute, shapes):
    op = make(f"i: int64[M]; {inputs}", f"y: float32[{output}]", f"y = {compute}")
    empty = [torch.zeros(shape) for shape in shapes]
    assert op.reference(torch.tensor([0, 2]), *empty).numel() == 0
    for index in -1, 3:
        with pytest.raises(IndexError):
            op.reference(torch.tensor([0, index]), *empty)


def test_a_gradient_passes_through_the_rounding_of_a_nan(make):
    op = make("x: float32[N]", "y: float32[N]", "y = cast(x, bfloat16) * 2")
    assert gradient(op, [1.0, INF, NAN]) == [2, 2, 2]


def test_stores_saturate(make):
    op = make(
        "x: float32[N]",
        "small: int8[N]; large: int64[N]; tiny: float8_e4m3fn[N]",
        "small = x; large = x; tiny = x",
    )
    small, large, tiny = op.reference(torch.tensor([-1.9, 300, INF, -1e30, NAN]))
    assert small.tolist() == [-1, 127, 127, -128, 0]
    assert large.tolist() == [-1, 300, 2**63 - 1, -(2**63), 0]
    assert_close(tiny.float(), torch.tensor([-1.875, 288, 448, -448, NAN]), equal_nan=True)


def test_a_cast_rounds_the_value_but_not_the_gradient(make):
    op = make("x: float32[N]", "y: float32[N]", "y = cast(x, bfloat16) * 1.001")
    x = torch.tensor([1.001, -0.0, INF])
    assert op.reference(x).tolist() == (x.bfloat16().float() * 1.001).tolist()
    assert gradient(op, x.tolist()) == [torch.tensor(1.001).item()] * 3


def test_exact_computes_in_float64_and_rounds_only_casts(make):
    op = make("x: T[N]", "y: T[N]", "y = cast(x, T) / 3", "types: {T: [bfloat16]}")
    x = torch.tensor([1.001], dtype=torch.float64)
    assert op.exact({"T": "bfloat16"}, x).item() == 1 / 3


@pytest.mark.parametrize(
    ("compute", "expected"),
    [
        ("y = where(x > 0, sqrt(x), x)", [1, 0.25]),
        ("r = sqrt(x); y = where(isnan(r), 0, r * r)", [0, 1]),
        ("y = where(x > -9, where(x < 0, 2 * x, log(x)), 1 / (x + 1))", [2, 0.25]),
        ("y = where(min(x, N) > 0, sum(log(x), N), 0) + x", [1, 1]),
    ],
)
def test_the_branch_not_taken_passes_no_gradient(make, compute, expected):
    assert gradient(make("x: float32[N]", "y: float32[N]", compute), [-1.0, 4.0]) == expected


def test_a_mask_that_reads_an_optional_tensor(make):
    op = make(
        "x: float32[N]; keep: {dtype: bool, shape: [N], optional: true}",
        "y: float32[N]",
        "r = sqrt(x); y = r if keep is None else where(keep, r, 0)",
    )
    assert gradient(op, [-1.0, 4.0], torch.tensor([False, True])) == [0, 0.25]
    assert gradient(op, [1.0, 4.0]) == [0.5, 0.25]


def test_a_long_chain_of_choices_stays_short(read):
    chain = "; ".join(["v = x", *["v = sin(v) if flag else where(v > 0, v, exp(v))"] * 30, "y = v"])
    op, lowered = read("x: float32[N]", "y: float32[N]", chain, "attrs: {flag: {type: bool}}")
    assert len(write_op(op, lowered, ())["reference.py"].splitlines()) < 2000


def test_the_users_names_and_text_stay_the_users(make):
    doc = 'Ends """ with \\frac{a}{b} and é"'
    op = make(
        "torch: float32[F]; scope: float32[F]; gate: float32[F]",
        "FLOAT: float32[F]",
        "host = gelu(torch); FLOAT = where(gate > 0, host * scope, float)",
        f"attrs: {{float: {{type: float, default: 2}}}}\ndoc: '{doc}'",
    )
    x = torch.tensor([1.0, -1.0])
    assert_close(op.reference(x, x, gate=x), torch.where(x > 0, F.gelu(x) * x, 2))
    assert op.__doc__.startswith(doc)


@pytest.mark.parametrize(
    ("output", "compute", "expected"),
    [
        ("M, N", "y = exp(x)", {"M": (), "N": ()}),
        ("M", "y = -2 * sum(x, N)", {"M": (), "N": ("y",)}),
        ("M", "y = sum(x, N) + 1", {"M": ()}),
        ("M", "y = sum(x, N) * sum(x, N)", {"M": ()}),
        ("M, N", "y = x * sum(x, N)", {"M": ()}),
        ("M, N", "y = x + index(M)", {"N": ()}),
        ("M, N", "y = x / M", {"N": ()}),
    ],
)
def test_separable_dimensions(read, output, compute, expected):
    assert separable(read("x: float32[M, N]", f"y: float32[{output}]", compute)[1]) == expected


def test_the_gradient_at_a_bound_of_clamp_is_the_kernels(load_spec, device):
    op = load_spec(spec_text("op", "x: T[N] -> y: T[N]", "y = clamp(x, 0, 1)")).op
    x = torch.tensor([-1, 0, 0.5, 1, 2], device=device, requires_grad=True)
    for function in (op, op.reference):
        assert torch.autograd.grad(function(x).sum(), x)[0].tolist() == [0, 1, 1, 1, 0]


def test_clamp_has_pytorchs_special_values():
    special = torch.tensor([-torch.inf, -1, 0, 1, torch.inf, torch.nan])
    operands = torch.cartesian_prod(special, special, special).unbind(1)
    torch.testing.assert_close(clamp(*operands), torch.clamp(*operands), equal_nan=True)
