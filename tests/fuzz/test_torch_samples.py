"""PyTorch's own sample inputs for its ops, through specs of the same ops: values and gradients."""

import math
from typing import NamedTuple

import pytest
import torch
import yaml

pytest.importorskip("expecttest", reason="PyTorch's op database imports it")


class Match(NamedTuple):
    formula: str
    inputs: dict[str, str]
    output: str
    # From a sample's arguments to the spec's and a function that gives the result PyTorch's
    # shape, or to None for a sample with options that the spec lacks.
    translate: object
    attrs: tuple[str, ...] = ()


def same(result):
    return result


def elementwise(formula, operands="x", output="T[...]", **wanted):
    def translate(*args, **options):
        dtypes = [torch.bool if name == "c" else torch.float32 for name in operands]
        plain = [getattr(arg, "dtype", None) for arg in args] == dtypes
        return (args, same) if plain and options.items() <= wanted.items() else None

    inputs = {name: "bool[...]" if name == "c" else "T[...]" for name in operands}
    return Match(formula, inputs, output, translate)


def reduction(formula, output="T[...]"):
    def translate(x, dim=None, keepdim=False, **options):
        if options:
            return None
        x = torch.atleast_1d(x)
        dims = [dim] if isinstance(dim, int) else dim or range(x.ndim)
        kept = x.ndim - len(dims)
        rows = x.movedim(tuple(dims), tuple(range(kept, x.ndim))).flatten(kept)
        return (rows,), same

    return Match(formula, {"x": "T[..., N]"}, output, translate)


def along(formula):
    def translate(x, dim, **options):
        rows = torch.atleast_1d(x).movedim(dim, -1)
        return None if options else ((rows,), lambda y: y.movedim(-1, dim))

    return Match(formula, {"x": "T[..., N]"}, "T[..., N]", translate)


def shaped(formula, output, **inputs):
    def translate(*args, **options):
        ranks = [declared.count(",") + 1 for declared in inputs.values()]
        fits = len(args) == len(ranks) and all(
            torch.is_tensor(arg) and (arg.ndim == rank or ("..." in text and arg.ndim >= rank - 1))
            for arg, rank, text in zip(args, ranks, inputs.values(), strict=True)
        )
        return (args, same) if fits and not options else None

    return Match(formula, inputs, output, translate)


def layer_norm(x, shape, weight=None, bias=None, eps=1e-5):
    size = math.prod(shape)
    weight = x.new_ones(size) if weight is None else weight.flatten()
    bias = x.new_zeros(size) if bias is None else bias.flatten()
    return (x.flatten(x.ndim - len(shape)), weight, bias, eps), same


def index_select(x, dim, i):
    rows = torch.atleast_1d(x).movedim(dim, -1)
    return (rows, torch.atleast_1d(i).long()), lambda y: y.movedim(-1, dim)


def index_add(x, dim, i, source, alpha=1.0):
    x, source = (torch.atleast_1d(each).movedim(dim, -1) for each in (x, source))
    return (x, torch.atleast_1d(i).long(), source, float(alpha)), lambda y: y.movedim(-1, dim)


UNARY = """abs sign floor ceil round trunc sqrt rsqrt exp exp2 expm1 log log2 log1p sin cos tan tanh
    erf sigmoid"""
ACTIVATIONS = ["relu", "silu", "logsigmoid"]
OPERATORS = {"add": "+", "sub": "-", "mul": "*", "div": "/", "remainder": "%", "pow": "**"}
MATCHES = {
    **{word: elementwise(f"{word}(x)") for word in UNARY.split()},
    **{f"nn.functional.{word}": elementwise(f"{word}(x)") for word in ACTIVATIONS},
    **{name: elementwise(f"x {symbol} z", "xz") for name, symbol in OPERATORS.items()},
    **{w: elementwise(f"{w}(x, z)", "xz") for w in ("atan2", "minimum", "maximum", "xlogy")},
    **{word: reduction(f"{word}(x, N)") for word in ("sum", "mean", "prod", "logsumexp")},
    **{word: along(f"{word}(x, N)") for word in ("softmax", "log_softmax", "cumsum")},
    "nn.functional.gelu": elementwise("gelu_tanh(x)", approximate="tanh"),
    "lt": elementwise("x < z", "xz", "bool[...]"),
    "clamp": elementwise("clamp(x, a, b)", "xab"),
    "where": elementwise("where(c, x, z)", "xcz"),
    "amax": reduction("max(x, N)"),
    "amin": reduction("min(x, N)"),
    "argmax": reduction("argmax(x, N)", "int64[...]"),
    "argmin": reduction("argmin(x, N)", "int64[...]"),
    "any": reduction("any(x != 0, N)", "bool[...]"),
    "all": reduction("all(x != 0, N)", "bool[...]"),
    "mm": shaped("dot(a, b, K)", "T[M, N]", a="T[M, K]", b="T[K, N]"),
    "bmm": shaped("dot(a, b, K)", "T[B, M, N]", a="T[B, M, K]", b="T[B, K, N]"),
    "mv": shaped("dot(a, b, K)", "T[M]", a="T[M, K]", b="T[K]"),
    "outer": shaped("a * b", "T[M, N]", a="T[M]", b="T[N]"),
    "nn.functional.linear": shaped(
        "dot(x, w, K) + b", "T[..., N]", x="T[..., K]", w="T[N, K]", b="T[N]"
    ),
    "nn.functional.layer_norm": Match(
        "(x - mean(x, N)) * rsqrt(var(x, N) + eps) * w + b",
        {"x": "T[..., N]", "w": "T[N]", "b": "T[N]"},
        "T[..., N]",
        layer_norm,
        ("eps",),
    ),
    "index_select": Match(
        "at(x, N=i)", {"x": "T[..., N]", "i": "int64[M]"}, "T[..., M]", index_select
    ),
    "index_add": Match(
        "scatter_add(s * alpha, M, N=i, into=x)",
        {"x": "T[..., N]", "i": "int64[M]", "s": "T[..., M]"},
        "T[..., N]",
        index_add,
        ("alpha",),
    ),
}


@pytest.fixture(scope="module")
def database():
    from torch.testing._internal.common_methods_invocations import op_db

    return {info.name: info for info in reversed(op_db)}  # the first variant of each


def spec_text(match):
    spec = {
        "op": "sampled",
        "types": {"T": ["float32"]},
        "inputs": match.inputs,
        "attrs": {name: {"type": "float"} for name in match.attrs},
        "outputs": {"y": match.output},
        "compute": f"y = {match.formula}",
    }
    return yaml.safe_dump({key: value for key, value in spec.items() if value}, sort_keys=False)


def leaves(sample, dtype):
    """The sample with fresh float tensors of this dtype, and those tensors."""
    found = []

    def fresh(value):
        if torch.is_tensor(value) and value.is_floating_point():
            value = value.detach().to(dtype).requires_grad_()
            found.append(value)
        return value

    args = [fresh(value) for value in (sample.input, *sample.args)]
    return args, {name: fresh(value) for name, value in sample.kwargs.items()}, found


def with_gradients(result, inputs):
    if not result.is_floating_point():
        return [result]
    gradients = [None] * len(inputs)
    if result.requires_grad:
        incoming = (torch.arange(result.numel()) % 5 - 1.5).to(result).reshape(result.shape)
        gradients = torch.autograd.grad(result, inputs, incoming, allow_unused=True)
    pairs = zip(inputs, gradients, strict=True)
    return [result.double()] + [
        (torch.zeros_like(x) if g is None else g).double() for x, g in pairs
    ]


@pytest.mark.parametrize("name", MATCHES)
def test_samples(name, database, load_spec, device):
    info, match, compared = database[name], MATCHES[name], 0
    op = load_spec(spec_text(match)).sampled
    for sample in info.sample_inputs(str(device), torch.float32):
        args, options, inputs = leaves(sample, torch.float32)
        if translated := match.translate(*args, **options):
            wide_args, wide_options, wide_inputs = leaves(sample, torch.float64)
            expected = info.op(*wide_args, **wide_options)
            arguments, restore = translated
            found = restore(op(*arguments)).reshape(expected.shape)
            torch.testing.assert_close(
                with_gradients(found, inputs),
                with_gradients(expected, wide_inputs),
                rtol=2e-5,
                atol=1e-4,  # the samples reach 9, so sums of their products cancel from hundreds
                equal_nan=True,
                msg=lambda text, sample=sample: f"{text}\n{sample.summary()}",
            )
            compared += 1
    assert compared
