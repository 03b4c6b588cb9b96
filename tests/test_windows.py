"""Sliding kernels give the formula's values and gradients, and load each element once."""

import pytest
import torch

import opspec
from opspec.compiler import generate_op
from opspec.measure import samples, verify
from opspec.passes.lower import formulas
from opspec.runtime import planner
from opspec.runtime.plan import Launch
from tests.planning import example, explained, read_op, spec_text

WINDOW = "at(x, L=index(P) * stride + index(R) * dilation - padding, fill={})"
ATTRS = (
    "attrs: {stride: {type: int}, padding: {type: int}, dilation: {type: int, default: 1}}; "
    "require: [stride > 0, dilation > 0]; "
    "dims: {P: (L + 2 * padding - dilation * (R - 1) - 1) // stride + 1%s}"
)
OPS = {
    "filter": (
        "x: T[B, C, L]; w: T[C, R]; b: T[C] -> y: T[B, C, P]",
        f"y = silu(sum({WINDOW.format(0)} * w, R) + b)",
        ATTRS % "",
    ),
    "signal": ("x: T[L]; w: T[R] -> y: T[P]", f"y = sum({WINDOW.format(0)} * w, R)", ATTRS % ""),
    "spread": (
        "x: T[..., L, C] -> y: T[..., P, C]",
        f"y = max({WINDOW.format('-inf')}, R) - min({WINDOW.format('inf')}, R)",
        ATTRS % ", R: 3",
    ),
    "blur": (
        "x: T[B, C, H, W]; w: T[C, R, S] -> y: T[B, C, H, W]",
        "y = sum(at(x, H=index(H) + index(R) - 1, W=index(W) + index(S) - 2, fill=1) * w, R, S)",
    ),
    "resample": (
        "x: T[B, C, L] -> y: T[B, C, P]",
        "y = at(x, L=index(P) * L // P)",
        "attrs: {length: {type: int}}; dims: {P: length}",
    ),
    "interleaved": (
        "x: T[..., N] -> y: T[..., H]",
        "y = at(x, N=2 * index(H)) * sigmoid(at(x, N=2 * index(H) + 1))",
        "dims: {H: N // 2}",
    ),
    "difference": ("x: T[..., N] -> y: T[..., N]", "y = at(x, N=index(N) + 1, fill=0) - x"),
}


def window(stride, padding, dilation=1):
    return {"stride": stride, "padding": padding, "dilation": dilation}


HALF, SINGLE = {"T": "bfloat16"}, {"T": "float32"}
CASES = [
    ("filter", example(B=2, C=3, L=16, R=4, attrs=window(1, 3), **HALF), "contiguous"),
    ("filter", example(B=2, C=8, L=23, R=3, attrs=window(2, 1), **HALF), "channels_last"),
    ("filter", example(B=1, C=2, L=29, R=3, attrs=window(3, 0, 2), **SINGLE), "contiguous"),
    ("signal", example(L=37, R=5, attrs=window(1, 2), **SINGLE), "contiguous"),
    ("signal", example(L=8, R=1, attrs=window(2, 0), **SINGLE), "contiguous"),
    ("spread", example(2, L=14, C=5, attrs=window(2, 1), **SINGLE), "contiguous"),
    ("blur", example(B=2, C=4, H=3, W=7, R=3, S=5, **SINGLE), "channels_last"),
    ("blur", example(B=1, C=2, H=4, W=8, R=2, S=3, **HALF), "contiguous"),
    ("blur", example(B=1, C=3, H=5, W=9, R=4, S=1, **SINGLE), "channels_last"),
    ("resample", example(B=2, C=3, L=8, attrs={"length": 24}, **SINGLE), "contiguous"),
    ("resample", example(B=2, C=4, L=12, attrs={"length": 8}, **SINGLE), "channels_last"),
    ("interleaved", example(3, N=32, **HALF), "contiguous"),
    ("difference", example(2, 3, N=21, **SINGLE), "contiguous"),
]


@pytest.fixture(scope="module")
def ops(tmp_path_factory):
    folder = tmp_path_factory.mktemp("windows")
    for name, parts in OPS.items():
        (folder / f"{name}.yaml").write_text(spec_text(name, *parts))
    return opspec.read(folder), opspec.load(folder)


@pytest.mark.parametrize("name, call, layout", CASES)
def test_a_window_slides_forward_and_backward(ops, device, monkeypatch, name, call, layout):
    (registry, package), make_plan, plans = ops, planner.make_plan, []

    def recording(*arguments):
        plans.append(make_plan(*arguments))
        return plans[-1]

    monkeypatch.setattr(planner, "make_plan", recording)
    op, lowered = registry[name], formulas(registry[name], registry)
    trial = verify.Trial(name, samples.arguments(op, lowered, call, device, 0, layout), layout)
    findings = verify.verify(op, lowered, getattr(package, name), [trial])
    assert [finding for finding in findings if not finding.passed] == []
    for plan in plans:
        kernels = [step.variant.kernel for step in plan.steps if isinstance(step, Launch)]
        assert any(kernel.endswith("_sliding") for kernel in kernels), kernels
    assert len(plans) > 1


def test_a_bias_gets_the_sum_of_unrounded_gradients_in_the_weights_pass(ops, device, monkeypatch):
    make_plan, plans = planner.make_plan, []

    def recording(*arguments):
        plans.append(make_plan(*arguments))
        return plans[-1]

    monkeypatch.setattr(planner, "make_plan", recording)
    torch.manual_seed(0)
    x, w, d_y = (torch.randn(2, 16, size, device=device).bfloat16() for size in (64, 3, 64))
    x, w, b = x.requires_grad_(), w[0].requires_grad_(), w[1, :, 0].detach().requires_grad_()
    found, expected = (
        torch.autograd.grad(function(x, w, b, **window(1, 1)), b, d_y)[0]
        for function in (ops[1].filter, ops[1].filter.reference)
    )
    torch.testing.assert_close(found, expected, rtol=2**-7, atol=0)
    assert all("sliding" in step.variant.kernel for step in plans[-1].steps)


def test_no_schedule_is_empty_where_repacked_weights_could_not_slide(tmp_path):
    signature = "x: T[B, M, N] -> y: T[B, M, N]"
    compute = "v = at(x, N=index(N) - 1, M=(index(M) + 1) % M, fill=0); y = v / sum(v, M)"
    op, registry = read_op(tmp_path, signature, compute)
    text = generate_op(op, registry).sources["programs.py"]
    assert '"sliding": (\n' in text and '"sliding": ()' not in text


@pytest.mark.parametrize("width", ["F // groups", "filters"])
def test_a_grouped_convolution_is_a_product_for_each_group(tmp_path, device, width):
    compute = (
        f"first = index(F) // ({width}) * I; "
        "y = dot(at(x, C=first + index(I), L=index(P) + index(R) - 1, fill=0), w, I, R)"
    )
    if width == "filters":
        more = "require: [filters > 0, F % filters == 0, C == F // filters * I]"
    else:
        more = "require: [groups > 0, F % groups == 0, C == groups * I]"
    attr = width.split()[-1]
    more += f"; attrs: {{{attr}: {{type: int, default: 3}}}}; dims: {{P: L}}"
    op, registry = read_op(tmp_path, "x: T[B, C, L]; w: T[F, I, R] -> y: T[B, F, P]", compute, more)
    call, lowered = example(B=2, C=6, I=2, F=9, L=7, R=3, T="float32"), formulas(op, registry)
    for report in explained(op, registry, call).values():
        assert any(kernel.name.endswith("tiled") for kernel in report.kernels)
    trial = verify.Trial("groups", samples.arguments(op, lowered, call, device), "contiguous")
    findings = verify.verify(op, lowered, opspec.load(tmp_path).op, [trial])
    assert [finding for finding in findings if not finding.passed] == []


def test_a_tiny_float16_gradient_is_rounded_once_on_its_way_through_a_window(load_spec, device):
    compute = "y = gelu(sum(at(x, L=index(P) + index(R)) * w, R))"
    signature, more = "x: T[C, L]; w: T[C, R] -> y: T[C, P]", "dims: {P: L - R + 1}"
    op = load_spec(spec_text("op", signature, compute, more, types="float16")).op
    torch.manual_seed(0)
    x, w = torch.randn(2, 24, device=device) / 64, torch.full((2, 4), 48.0, device=device)
    incoming = torch.full((2, 21), 2.0**-23, device=device)  # two steps of a subnormal

    def gradient(function, dtype):
        leaf = x.half().to(dtype).requires_grad_()
        return torch.autograd.grad(function(leaf, w.to(dtype)), leaf, incoming.to(dtype))[
            0
        ].double()

    exact = gradient(op.reference, torch.float64)
    torch.testing.assert_close(gradient(op, torch.float16), exact, rtol=0, atol=2**-24)


def kernels_of(tmp_path, parts, call, name="backward"):
    return explained(*read_op(tmp_path, *parts), call)[name].kernels


def blocks_of(kernel):
    return {axis.dims[0]: axis.block for axis in kernel.launch.window}


FRAMES = (
    "x: T[B, L] -> y: T[B, G]",
    "y = max(at(x, L=index(G) * 40 + index(W)), W)",
    "dims: {G: (L - 64) // 40 + 1, W: 64}",
)
WARP = (
    "x: T[C, L]; u: T[P] -> y: T[C, P]",
    "i = cast(floor(u), int64) + index(R); y = sum(at(x, L=i, fill=0) * (1 - abs(u - i)), R)",
    "dims: {R: 2}",
)


def test_threads_lie_along_a_long_window(tmp_path):
    [kernel] = kernels_of(tmp_path, FRAMES, example(B=16384, L=4096), "forward")
    assert blocks_of(kernel)["W"] == 64


def test_sampling_at_computed_places_costs_no_more_than_its_samples(tmp_path):
    for kernel in kernels_of(tmp_path, WARP, example(C=48, L=15000, P=16000)):
        assert not kernel.launch or not {"L", "P"} <= blocks_of(kernel).keys()
        assert "tiles" not in kernel.name


@pytest.mark.parametrize("parts, sizes", [(FRAMES, [(3, 190)]), (WARP, [(3, 7), (9,)])])
def test_long_windows_and_samples(load_spec, device, parts, sizes):
    op = load_spec(spec_text("op", *parts)).op
    torch.manual_seed(0)
    inputs = [(torch.rand(size, device=device) * 8 - 1).requires_grad_() for size in sizes]
    found, expected = op(*inputs), op.reference(*inputs)
    seed = torch.randn_like(found)
    torch.testing.assert_close(
        *((y, *torch.autograd.grad(y, inputs, seed)) for y in (found, expected))
    )


def test_a_depthwise_filter_of_a_product_is_not_streamed(tmp_path):
    parts = (
        "x: T[B, C, L]; w: T[F, C]; d: T[F, R] -> y: T[B, F, P]",
        "y = sum(at(relu(dot(x, w, C)), L=index(P) + index(R) - 1, fill=0) * d, R)",
        "dims: {P: L}",
    )
    kernels = kernels_of(tmp_path, parts, example(B=64, C=64, F=384, L=784, R=3))
    assert not any("streamed" in kernel.name for kernel in kernels)
