"""A few formulas, forward and backward, over shapes and layouts that reach every schedule."""

import textwrap

import pytest
import torch

import opspec
from opspec.measure import verify
from opspec.measure.samples import LAYOUTS
from opspec.passes.lower import formulas

# The inputs, the outputs and the formula of each op.
OPS = {
    "gate": ("x: T[...]; z: T[...]", "y: T[...]", "y = silu(x) * z"),
    "affine": (
        "x: T[B, C, ...]; scale: T[B]; shift: T[C]",
        "y: T[B, C, ...]",
        "y = x * scale + shift",
    ),
    "norm": (
        "x: T[..., N]; w: T[N]",
        "y: T[..., N]",
        "y = (x - mean(x, N)) * rsqrt(var(x, N) + 1e-5) * w",
    ),
    "rows": ("x: T[..., N]", "y: T[..., N]", "y = softmax(x, N)"),
    "statistics": (
        "x: T[..., N]",
        "lse: T[...]; top: int64[...]",
        "lse = logsumexp(x, N); top = argmax(x, N)",
    ),
    "columns": ("x: T[..., N]", "y: T[N]", "y = sum(x * x, ...)"),
    "middle": ("x: T[B, C, ...]", "y: T[B, C, ...]", "y = x * rsqrt(mean(x * x, C) + 1e-5)"),
    "channels": ("x: T[B, C, ...]", "y: T[C]", "y = var(x, B, ...)"),
    "total": ("x: T[...]; z: T[...]", "y: float32[]", "y = sum((x - z) ** 2, ...)"),
    "balance": ("x: T[M, N]", "y: T[M, N]", "p = softmax(x, N); y = p / sum(p, M) - mean(x, M, N)"),
    "shares": ("x: T[..., N]", "y: T[N]", "y = mean(softmax(x, N), ...)"),
    "spread": ("x: T[..., N]", "y: T[...]", "y = mean(abs(x - mean(x, N)), N)"),
    "blend": ("x: T[L, ..., N]", "y: T[..., N]", "y = sum(softmax(mean(x * x, N), L) * x, L)"),
    "running": ("x: T[..., N]", "y: T[..., N]", "y = cumsum(x, N)"),
}


def permuted(values):
    order = (3, 0, 5, 1, 4, 2)
    return values.permute(order).contiguous().permute([order.index(axis) for axis in range(6)])


def small(op, *shapes, layout="contiguous", dtype=torch.float32, marks=()):
    label = "-".join([op, *("x".join(map(str, shape)) for shape in shapes), layout])
    return pytest.param(op, shapes, layout, dtype, id=label, marks=marks)


def large(*arguments, dtype=torch.bfloat16, **options):
    return small(*arguments, dtype=dtype, marks=pytest.mark.gpu, **options)


POINTWISE = [
    small("gate", (), ()),
    small("gate", (3, 1031), (3, 1031)),
    small("gate", (4, 64), (4, 64), dtype=torch.bfloat16),
    small("gate", (5, 1, 7), (3, 1)),
    small("gate", (2, 3, 2, 3, 2, 5), (3, 1, 3, 1, 5), layout="permuted"),
    small("affine", (2, 5, 3, 7), (2,), (5,)),
    small("affine", (2, 16, 3, 7), (2,), (16,), layout="channels_last"),
    large("gate", (2048, 4864), (2048, 4864)),
    large("gate", (1001, 1003), (1001, 1003), layout="offset"),
    large("gate", (1024, 2048), (1024, 2048), layout="transposed"),
    large("gate", (64, 1, 1024), (96, 1)),
    large("gate", (8, 9, 10, 11, 12, 13), (9, 1, 11, 1, 13), layout="permuted"),
    large("affine", (32, 96, 28, 28), (32,), (96,)),
    large("affine", (32, 96, 28, 28), (32,), (96,), layout="channels_last"),
]
ROWS = [
    small("norm", (67, 5), (5,)),
    small("norm", (3, 2304), (2304,), dtype=torch.bfloat16),
    small("norm", (2, 16384), (16384,)),
    small("norm", (2, 3, 40), (40,), layout="padded"),
    small("norm", (19, 24), (24,), layout="transposed"),
    small("norm", (2, 3, 2, 3, 2, 5), (5,), layout="permuted"),
    small("rows", (3, 50257)),
    small("rows", (1, 131072), dtype=torch.bfloat16),
    small("statistics", (3, 50257), dtype=torch.bfloat16),
    small("statistics", (1, 150001), layout="offset"),
    small("running", (3, 37)),
    small("running", (2, 40001)),
    large("norm", (65537, 24), (24,)),
    large("norm", (8192, 768), (768,)),
    large("norm", (4099, 2304), (2304,), dtype=torch.float32),
    large("norm", (2048, 5376), (5376,)),
    large("norm", (600, 16384), (16384,), dtype=torch.float32),
    large("norm", (1, 7168), (7168,)),
    large("norm", (4, 300, 1000), (1000,), layout="padded"),
    large("norm", (2048, 1024), (1024,), layout="transposed"),
    large("norm", (4, 5, 6, 7, 8, 96), (96,), layout="permuted"),
    large("norm", (2, 2**21 + 3), (2**21 + 3,), dtype=torch.float32),
    large("rows", (32768, 200)),
    large("rows", (300, 50257)),
    large("rows", (300, 50257), layout="offset", dtype=torch.float32),
    large("rows", (160, 131072)),
    large("rows", (3, 2**21), dtype=torch.float32),
    large("statistics", (4096, 1152)),
    large("statistics", (300, 50257)),
    large("statistics", (2, 3_000_001)),
    large("running", (4096, 100), dtype=torch.float32),
    large("running", (8, 100_003), dtype=torch.float32),
]
OTHER_DIMENSIONS = [
    small("shares", (70, 160), dtype=torch.bfloat16),
    small("shares", (3, 23, 72)),
    small("spread", (70, 160), dtype=torch.bfloat16),
    small("blend", (6, 3, 264)),
    small("statistics", (70, 160), dtype=torch.bfloat16),
    large("shares", (20001, 160)),
    large("shares", (20001, 72), dtype=torch.float32),
    large("spread", (20001, 160)),
    large("blend", (6, 501, 2048)),
    small("columns", (1031, 5)),
    small("columns", (2, 3, 300), dtype=torch.bfloat16),
    small("middle", (2, 5, 3, 7)),
    small("middle", (2, 16, 3, 7), layout="channels_last"),
    small("channels", (3, 5, 6, 7)),
    small("channels", (3, 5, 6, 7), layout="channels_last"),
    small("total", (7, 10007), (10007,)),
    small("total", (5, 7), (5, 7), layout="stepped"),
    small("balance", (13, 37)),
    large("columns", (32768, 384)),
    large("columns", (1_000_003, 3), dtype=torch.float32),
    large("columns", (7, 100_000)),
    large("middle", (16, 96, 56, 56)),
    large("middle", (16, 96, 56, 56), layout="channels_last"),
    large("middle", (2, 100_003, 4), dtype=torch.float32),
    large("channels", (32, 64, 49, 49)),
    large("channels", (32, 64, 56, 56), layout="channels_last"),
    large("total", (4096, 2048), (4096, 2048)),
    large("total", (1001, 1003), (1003,), layout="transposed", dtype=torch.float32),
    large("balance", (2000, 3000), dtype=torch.float32),
]
EMPTY = [
    small("gate", (0, 5), (5,)),
    small("norm", (0, 8), (8,)),
    small("rows", (3, 0)),
    small("columns", (0, 5)),
    small("total", (2, 0), (2, 1)),
]


def spec_text(name):
    inputs, outputs, compute = (
        textwrap.indent(part.replace("; ", "\n"), "  ") for part in OPS[name]
    )
    sections = f"inputs:\n{inputs}\noutputs:\n{outputs}\ncompute: |\n{compute}\n"
    return f"op: {name}\ntypes:\n  T: [bfloat16, float32]\n{sections}"


@pytest.fixture(scope="module")
def specs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("schedules")
    for name in OPS:
        (folder / f"{name}.yaml").write_text(spec_text(name))
    return opspec.read(folder), opspec.load(folder)


@pytest.mark.parametrize("name, shapes, layout, dtype", POINTWISE + ROWS + OTHER_DIMENSIONS + EMPTY)
def test_matches_the_formula_in_float64(specs, device, name, shapes, layout, dtype):
    registry, package = specs
    op = registry[name]
    torch.manual_seed(0)
    first, *others = (torch.randn(shape, device=device).to(dtype) for shape in shapes)
    first = (LAYOUTS | {"permuted": permuted})[layout](first)
    trials = verify.given_trials(op, (first, *others), device)
    findings = verify.verify(op, formulas(op, registry), getattr(package, name), trials)
    assert [finding for finding in findings if not finding.passed] == []


@pytest.mark.parametrize("layout", ["contiguous", "channels_last", "transposed"])
def test_outputs_keep_the_inputs_memory_format(specs, device, layout):
    x = LAYOUTS[layout](torch.randn(2, 16, 3, 7, device=device))
    assert specs[1].middle(x).stride() == x.stride()
