"""Products that PyTorch's libraries run: which formulas and calls get them, and their results."""

import math

import pytest
import torch

import opspec
from opspec.measure import samples, verify
from opspec.passes.lower import formulas
from opspec.runtime import planner, schedules_products, schedules_scatters
from opspec.runtime.plan import TorchStep
from tests.planning import example, explained, read_op, spec_text

SIGNAL = "x: T[B, C, L]; w: T[F, C, R] -> y: T[B, F, P]"
IMAGE = "x: T[B, C, H, W]; w: T[F, C, R, S]; b: T[F] -> y: T[B, F, H, W]"
SAME = "H=index(H) + index(R) - R // 2, W=index(W) + index(S) - S // 2, fill=0"
NUMBERS = "attrs: {step: {type: int}, gap: {type: int}, pad: {type: int}}"
POSITIONS = "(L + 2 * pad - gap * (R - 1) - 1) // step + 1"
FLOAT8 = "a: float8_e4m3fn[B, M, K]; b: float8_e4m3fn[N, K]"
OPTIONAL_BIAS = "c: {dtype: T, shape: [N], optional: true}"
GROUPED = "x: T[B, C, H, W]; w: T[F, I, R, S]; b: T[F] -> y: T[B, F, H, W]"
GROUPED_SIGNAL = "x: T[B, C, L]; w: T[F, I, R] -> y: T[B, F, P]"
EVEN_GROUPS = "require: [C % I == 0, F % G == 0]"
IN_GROUP = "C=index(F) // (F // G) * I + index(I)"

OPS = {
    "signal": (
        SIGNAL,
        "y = dot(at(x, L=index(P) * step + index(R) * gap - pad, fill=0), w, C, R)",
        f"{NUMBERS}; dims: {{P: {POSITIONS}}}",
    ),
    "valid": (
        "x: T[..., C, L]; w: T[F, C, R] -> y: T[..., F, P]",
        "y = dot(at(x, L=2 * index(P) + index(R)), w, C, R)",
        "dims: {P: (L - R) // 2 + 1}",
    ),
    "causal": (
        "x: T[B, C, L]; w: T[F, C, R] -> y: T[B, F, L]",
        "y = dot(at(x, L=index(L) + index(R) - (R - 1), fill=0), w, C, R)",
    ),
    "causal_activated": (
        "x: T[B, C, L]; w: T[F, C, R] -> y: T[B, F, L]",
        "y = gelu(dot(at(x, L=index(L) + index(R) - (R - 1), fill=0), w, C, R))",
    ),
    "flipped": (
        SIGNAL,
        "y = dot(at(x, L=index(P) - index(R), fill=0), w, C, R)",
        "dims: {P: L + R - 1}",
    ),
    "transposed_signal": (
        "x: T[B, C, L]; w: T[C, F, R] -> y: T[B, F, P]",
        "p = index(P) + pad - index(R) * gap; "
        "y = dot(where(p % step == 0, at(x, L=p // step, fill=0), 0), w, C, R)",
        f"{NUMBERS}; dims: {{P: (L - 1) * step - 2 * pad + gap * (R - 1) + 1}}",
    ),
    **{
        f"transposed_by_{step}": (
            "x: T[B, C, H, W]; w: T[C, F, R, S] -> y: T[B, F, P, Q]",
            "p = index(P) + 1 - index(R); q = index(Q) + 1 - index(S); "
            f"v = at(x, H=p // {step}, W=q // {step}, fill=0); "
            f"y = relu(dot(where((p % {step} == 0) & (q % {step} == 0), v, 0), w, C, R, S))",
            f"dims: {{P: {step} * H, Q: {step} * W}}",
        )
        for step in (2, 3)
    },
    "same": (IMAGE, f"y = relu(dot(at(x, {SAME}), w, C, R, S) + b)"),
    "prologue": (IMAGE, f"y = dot(at(2 * x + 1, {SAME}), w, C, R, S) * b"),
    "work_on_padding": (IMAGE, f"y = dot(at(x, {SAME}) + 1, w, C, R, S) * b"),
    "ones_outside": (IMAGE, f"y = dot(at(x, {SAME.replace('=0', '=1')}), w, C, R, S) * b"),
    "wider": (IMAGE.replace("y: T", "y: float32"), f"y = dot(at(x, {SAME}), w, C, R, S) + b"),
    "channels_declared_last": (
        "x: T[B, H, W, C]; w: T[R, S, C, F] -> y: T[B, H, W, F]",
        f"y = dot(at(x, {SAME}), w, C, R, S)",
    ),
    "no_taps": (
        "x: T[B, C, H, W]; w: T[F, C] -> y: T[B, F, P, Q]",
        "y = dot(at(x, H=2 * index(P), W=2 * index(Q)), w, C)",
        "dims: {P: (H + 1) // 2, Q: (W + 1) // 2}",
    ),
    "no_batch": (
        "x: T[C, H, W]; w: T[F, C, R, S] -> y: T[F, H, W]",
        f"y = dot(at(x, {SAME}), w, C, R, S)",
    ),
    "volume": (
        "x: T[B, C, D, H, W]; w: T[F, C, Z, R, S] -> y: T[B, F, D, H, W]",
        f"y = dot(at(x, D=index(D) + index(Z) - Z // 2, {SAME}), w, C, Z, R, S)",
    ),
    "longer": (
        SIGNAL,
        "y = dot(at(x, L=2 * index(P) + index(R), fill=0), w, C, R)",
        "dims: {P: L // 2}",
    ),
    "grouped": (
        GROUPED,
        f"y = relu(dot(at(x, {IN_GROUP}, {SAME}), w, I, R, S) + b)",
        f"dims: {{G: C // I}}; {EVEN_GROUPS}",
    ),
    "grouped_signal": (
        GROUPED_SIGNAL,
        f"y = dot(at(x, {IN_GROUP}, L=index(P) * step + index(R) * gap - pad, fill=0), w, I, R)",
        f"{NUMBERS}; dims: {{G: C // I, P: {POSITIONS}}}; {EVEN_GROUPS}",
    ),
    "grouped_sequence": (
        "x: T[B, L, C]; w: T[F, I, R] -> y: T[B, L, F]",
        f"y = gelu(dot(at(x, {IN_GROUP}, L=index(L) + index(R) - R // 2, fill=0), w, I, R))",
        f"dims: {{G: C // I}}; {EVEN_GROUPS}",
    ),
    "grouped_by_ratio": (
        GROUPED,
        f"y = dot(at(x, C=index(F) * G // F * I + index(I), {SAME}), w, I, R, S) + b",
        f"dims: {{G: C // I}}; {EVEN_GROUPS}",
    ),
    "grouped_residual": (
        GROUPED,
        f"z = dot(at(x, C=index(F) - index(F) % I + index(I), {SAME}), w, I, R, S); "
        "y = at(x, C=index(F)) + relu(z + b)",
        "dims: {F: C}; require: [C % I == 0]",
    ),
    "grouped_and_shifted": (
        GROUPED,
        f"z = dot(at(x, {IN_GROUP}, {SAME}), w, I, R, S); "
        "y = z + at(x, C=index(F) - 1, fill=0) + at(b, F=F - 1 - index(F))",
        f"dims: {{G: C // I}}; {EVEN_GROUPS}",
    ),
    "grouped_renamed": (
        "x: T[B, C, H, W]; w: T[F, I, R, S] -> y: T[B, C, H, W]",
        f"z = dot(at(x, C=index(F) // I * I + index(I), {SAME}), w, I, R, S); "
        "y = x + at(z, F=index(C))",
        "dims: {F: C}; require: [C % I == 0]",
    ),
    "grouped_square": (
        "x: T[B, C, H, W]; w: T[C, I, R, S] -> y: T[B, C, H, W]",
        f"y = x + dot(at(x, C=index(C) // I * I + index(I), {SAME}), w, I, R, S)",
        "require: [C % I == 0]",
    ),
    "grouped_by_name": (
        "x: T[B, G, H, W, I]; w: T[G, O, I, R, S] -> y: T[B, G, O, H, W]",
        f"y = dot(at(x, {SAME}), w, I, R, S)",
    ),
    "interleaved_filters": (
        "x: T[B, G, I, H, W]; w: T[O, G, I, R, S] -> y: T[B, O, G, H, W]",
        f"y = dot(at(x, {SAME}), w, I, R, S)",
    ),
    "grouped_by_sample": (
        "x: T[B, C, H, W]; w: T[B, F, C, R, S] -> y: T[B, F, H, W]",
        f"y = dot(at(x, {SAME}), w, C, R, S)",
    ),
    "grouped_flipped": (
        "x: T[B, G, I, L]; w: T[G, I, O, R] -> y: T[B, G, O, P]",
        "y = dot(at(x, L=index(P) - index(R), fill=0), w, I, R)",
        "dims: {P: L + R - 1}",
    ),
    "dilated_by_group": (
        "x: T[B, G, I, L]; w: T[G, O, I, R] -> y: T[B, G, O, L]",
        "y = dot(at(x, L=index(L) + (index(R) - 1) * (index(G) + 1), fill=0), w, I, R)",
    ),
    "overlapping_groups": (
        GROUPED,
        f"y = dot(at(x, C=index(F) // (F // G) * (I - 1) + index(I), {SAME}), w, I, R, S) + b",
        f"dims: {{G: C // I}}; {EVEN_GROUPS}",
    ),
    "uneven_groups": (
        GROUPED,
        f"y = dot(at(x, {IN_GROUP}, {SAME}), w, I, R, S) + b",
        "dims: {G: C // I}",
    ),
    "depthwise": (
        "x: T[B, C, H, W]; w: T[C, R, S] -> y: T[B, C, H, W]",
        f"y = dot(at(x, {SAME}), w, R, S)",
    ),
    "depthwise_several": (
        "x: T[B, C, H, W]; w: T[C, F, R, S] -> y: T[B, C, F, H, W]",
        f"y = dot(at(x, {SAME}), w, R, S)",
    ),
    "scaled": (
        f"{FLOAT8}; of_a: float32[B, M]; of_b: float32[N] -> y: bfloat16[B, M, N]",
        "y = detach(dot(a, b, K) * of_a * of_b)",
    ),
    "scaled_biased": (
        f"{FLOAT8}; of_a: float32[]; of_b: float32[N]; {OPTIONAL_BIAS} -> y: bfloat16[B, M, N]",
        "z = dot(a, b, K) * of_a * of_b; y = detach(z if c is None else z + c)",
    ),
    "scaled_whole": (
        f"{FLOAT8}; of_a: float32[]; of_b: float32[B, M] -> y: bfloat16[N, B, M]",
        "y = detach(of_a * of_b * dot(a, b, K))",
    ),
    "scaled_by_part": (
        f"{FLOAT8}; of_a: float32[M]; of_b: float32[N] -> y: bfloat16[B, M, N]",
        "y = detach(dot(a, b, K) * of_a * of_b)",
    ),
}
LINE = {"B": 2, "C": 4, "L": 12, "F": 3, "R": 3}
PLANE = {"B": 2, "C": 4, "H": 4, "W": 5, "F": 3, "R": 3, "S": 3}
GROUPS = {**PLANE, "I": 2, "F": 6}
ALL, NONE = 3, 0  # of a convolution and its two gradients


def case(name, calls, *batch, layout="contiguous", **sizes):
    label = "-".join(map(str, [name, layout, *sizes.get("attrs", {}).values(), sizes.get("T", "")]))
    dtypes = {"T": "bfloat16"} if "T[" in OPS[name][0] else {}
    return pytest.param(name, example(*batch, **dtypes | sizes), layout, calls, id=label)


def signal(step, gap, pad):
    return {**LINE, "attrs": {"step": step, "gap": gap, "pad": pad}}


CASES = [
    case("signal", ALL, **signal(1, 1, 1)),
    case("signal", ALL, **signal(3, 2, 4), layout="channels_last"),
    case("signal", ALL, **{**signal(2, 1, 0), "R": 1}),
    case("signal", NONE, **signal(1, 1, -1)),
    case("signal", 2, **signal(2, 1, 1), T="float32"),
    case("valid", ALL, 2, 2, C=4, L=12, F=3, R=3),
    case("causal", ALL, **LINE),
    case("causal_activated", ALL, **LINE),
    case("longer", ALL, **LINE),
    case("flipped", ALL, **LINE),
    case("transposed_signal", ALL, **signal(2, 1, 1)),
    case("transposed_signal", ALL, **signal(3, 2, 2), layout="channels_last"),
    case("transposed_signal", 2, **signal(3, 1, 0), T="float32"),
    case("transposed_by_2", ALL, **PLANE | {"R": 4, "S": 4}),
    case("transposed_by_3", ALL, **PLANE | {"R": 5, "S": 4}, layout="channels_last"),
    case("same", ALL, **PLANE),
    case("same", ALL, **PLANE, layout="channels_last"),
    case("same", ALL, **{**PLANE, "S": 2}, layout="transposed"),
    case("prologue", ALL, **PLANE),
    case("work_on_padding", 1, **PLANE),
    case("ones_outside", 1, **PLANE),
    case("wider", 1, **PLANE),
    case("channels_declared_last", ALL, **PLANE),
    case("no_taps", 2, B=2, C=4, H=4, W=5, F=3),
    case("no_batch", ALL, C=4, H=4, W=5, F=3, R=3, S=1),
    case("volume", ALL, **{**PLANE, "H": 2, "W": 3}, D=2, Z=3),
    case("grouped", ALL, **GROUPS),
    case("grouped", ALL, **GROUPS, layout="channels_last"),
    case("grouped", ALL, **GROUPS | {"B": 1}, layout="transposed"),
    case("grouped", ALL, **GROUPS | {"I": 4}),
    case("grouped", ALL, **GROUPS | {"I": 1, "F": 4}),
    case("grouped", ALL, **GROUPS | {"F": 2}),
    case("grouped_signal", ALL, **signal(2, 2, 3) | {"I": 2, "F": 6}),
    case("grouped_signal", 2, **signal(1, 1, 1) | {"I": 2, "F": 6}, T="float32"),
    case("grouped_sequence", ALL, **LINE | {"I": 2, "F": 4, "R": 4}),
    case("grouped_by_ratio", ALL, **GROUPS),
    case("grouped_residual", ALL, B=2, C=6, I=2, H=4, W=5, R=3, S=3),
    case("grouped_and_shifted", ALL + 1, **GROUPS),  # and a sort, for the shift's gradient
    case("grouped_renamed", NONE, B=2, C=6, I=2, H=4, W=5, R=3, S=3),
    case("grouped_square", 1, B=2, C=6, I=2, H=4, W=5, R=3, S=3),
    case("grouped_by_name", ALL, B=2, G=3, I=2, O=4, H=3, W=4, R=3, S=3),
    case("interleaved_filters", 1, B=2, G=3, I=2, O=4, H=3, W=4, R=3, S=3),
    case("grouped_by_sample", ALL, **PLANE),
    case("grouped_flipped", ALL, B=2, G=3, I=2, O=4, L=7, R=3),
    case("dilated_by_group", NONE, B=2, G=3, I=2, O=4, L=7, R=3),
    case("overlapping_groups", NONE, **GROUPS),
    case("uneven_groups", NONE, **GROUPS | {"C": 5, "F": 5}),
    case("depthwise", NONE, B=2, C=4, H=4, W=5, R=3, S=3),
    case("depthwise_several", NONE, **PLANE),
    case("scaled", 1, B=2, M=9, K=32, N=16),
    case("scaled", NONE, B=2, M=9, K=32, N=16, layout="transposed"),
    case("scaled", NONE, B=2, M=9, K=24, N=16),
    case("scaled_biased", 1, B=2, M=9, K=32, N=16, T="bfloat16"),
    case("scaled_biased", 1, B=2, M=9, K=32, N=16, T="bfloat16", absent=("c",)),
    case("scaled_biased", NONE, B=2, M=9, K=32, N=16, T="float32"),
    case("scaled_whole", 1, B=2, M=8, K=32, N=5),
    case("scaled_by_part", NONE, B=2, M=9, K=32, N=16),
]


@pytest.fixture(scope="module")
def ops(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library_calls")
    for name, parts in OPS.items():
        (folder / f"{name}.yaml").write_text(spec_text(name, *parts))
    return opspec.read(folder), opspec.load(folder)


@pytest.fixture
def called(monkeypatch):
    """The library steps of the plans that are made, with any size worth a call."""
    names, make_plan = set(), planner.make_plan

    def recording(*arguments):
        plan = make_plan(*arguments)
        names.update(step.kernel for step in plan.steps if isinstance(step, TorchStep))
        return plan

    monkeypatch.setattr(planner, "make_plan", recording)
    monkeypatch.setattr(schedules_products, "_is_worth_a_call", lambda *_: True)
    monkeypatch.setattr(schedules_products, "_is_shallow", lambda *_: False)
    monkeypatch.setattr(schedules_scatters, "rows_schedule", lambda _: "sorted")
    return names


@pytest.mark.parametrize("name, call, layout, expected", CASES)
def test_library_calls(ops, device, called, name, call, layout, expected):
    registry, package = ops
    op, function = registry[name], getattr(package, name)
    lowered = formulas(op, registry)
    trial = verify.Trial(name, samples.arguments(op, lowered, call, device, 0, layout), layout)
    assert [each for each in verify.verify(op, lowered, function, [trial]) if not each.passed] == []
    assert len(called) == expected


def test_a_float16_convolution_does_not_overflow_before_its_epilogue(load_spec, device, called):
    formula = "y = dot(at(x, L=index(P) + index(R)), w, C, R) / (C * R)"
    op = load_spec(spec_text("op", SIGNAL, formula, "dims: {P: L - R + 1}", types="float16")).op
    x = torch.full((2, 4, 12), 128.0, dtype=torch.float16, device=device)
    assert (op(x, x[..., :3].contiguous()) == 128 * 128).all()


LINEAR = "x: T[M, K]; w: T[N, K]; b: T[N] -> y: T[M, N]", "y = silu(dot(x, w, K) + b)"
STEM = {"B": 64, "H": 56, "W": 56, "F": 128}


@pytest.mark.parametrize(
    "parts, call, schedule",
    [
        (LINEAR, example(M=1024, K=4096, N=14336, T="bfloat16"), "persistent"),
        (LINEAR, example(M=384, K=4096, N=14336, T="bfloat16"), "unfused"),  # 1.3 waves of tiles
        (LINEAR, example(M=16, K=4096, N=14336, T="bfloat16"), "tiled"),
        (LINEAR, example(M=4096, K=4096, N=4096, T="float32"), "unfused"),
        (OPS["same"], example(**STEM, C=128, R=3, S=3, T="bfloat16"), "unfused"),
        (OPS["same"], example(**STEM, C=3, R=7, S=7, T="bfloat16"), "unfused"),
        (OPS["same"], example(**STEM, C=64, R=1, S=1, T="bfloat16"), "tiled"),
        (OPS["grouped"], example(**STEM, C=128, I=32, R=3, S=3, T="bfloat16"), "unfused"),
        (OPS["grouped"], example(**STEM, C=128, I=4, R=3, S=3, T="bfloat16"), "unfused"),
        (OPS["grouped"], example(**STEM, C=128, I=32, R=1, S=1, T="bfloat16"), "tiled"),
        (OPS["grouped_sequence"], example(B=16, L=749, C=768, F=768, I=48, R=128), "tiled"),
        (OPS["grouped_by_sample"], example(**STEM, C=128, R=3, S=3, T="bfloat16"), "tiled"),
        (OPS["causal_activated"], example(B=16, C=512, F=512, L=4096, R=7), "unfused"),
        (OPS["causal_activated"], example(B=32, C=128, F=128, L=8192, R=3), "tiled"),
        (OPS["depthwise"], example(B=64, C=128, H=56, W=56, R=3, S=3, T="bfloat16"), "sliding"),
    ],
)
def test_a_fused_kernel_runs_unless_the_library_is_faster(tmp_path, parts, call, schedule):
    last = explained(*read_op(tmp_path, *parts), call)["forward"].kernels[-1]
    assert last.schedule.split("/")[-1] == schedule


def test_an_image_is_worked_out_once_with_channels_last(tmp_path):
    op, registry = read_op(tmp_path, *OPS["same"])
    call = example(B=64, C=64, H=56, W=56, F=64, R=3, S=3, T="bfloat16")
    backward = explained(op, registry, call)["backward"]
    images = [each for each in backward.temporaries if each.shape[0] == 64 and 56 in each.shape]
    # The gradient of the product, a copy of x, and the gradient of x before it is turned back.
    assert [each.shape for each in images] == [(64, 56, 56, 64)] * 3
    assert {each.dtype for each in images} == {"bfloat16"}


@pytest.mark.parametrize("step", [2, 3])
@pytest.mark.parametrize("is_signal", [True, False])
def test_the_gradient_of_a_transposed_convolution_stores_no_patches(tmp_path, step, is_signal):
    name = "transposed_signal" if is_signal else f"transposed_by_{step}"
    sizes = signal(step, 1, 1) | {"L": 1024} if is_signal else {"H": 32, "W": 32, "S": step + 2}
    call = example(**sizes | {"B": 32, "C": 256, "F": 128, "R": step + 2}, T="bfloat16")
    temporaries = explained(*read_op(tmp_path, *OPS[name]), call)["backward"].temporaries
    output = 32 * 128 * 1024 * (step if is_signal else step * step)
    assert max(math.prod(each.shape) for each in temporaries) == output


@pytest.mark.gpu
def test_a_convolution_repeats_its_bits_and_leaves_the_settings(ops, device, called):
    _, package = ops
    shapes = (32, 64, 28, 28), (64, 64, 3, 3), (64,)
    inputs = [torch.randn(s, device=device, dtype=torch.bfloat16).requires_grad_() for s in shapes]

    def results():
        y = package.same(*inputs)
        return y, *torch.autograd.grad(y, inputs, y.detach())

    assert all(map(torch.equal, results(), results()))
    assert len(called) == ALL
    assert not torch.backends.cudnn.deterministic


@pytest.mark.gpu
def test_a_float32_convolution_has_no_tf32_by_default(ops, device, called):
    _, package = ops
    x, w = torch.randn(8, 64, 256, device=device), torch.randn(64, 64, 3, device=device)
    exact = torch.conv1d(x.double(), w.double(), padding=1)
    assert (package.signal(x, w, 1, 1, 1) - exact).abs().max() < 1e-3
    assert called


def test_a_product_is_stored_once_and_not_as_each_thing_made_of_it(tmp_path):
    formula = "y = dot(x * rsqrt(mean(x * x, K) + 1e-6) * g, w, K)"
    op = read_op(tmp_path, "x: T[M, K]; g: T[K]; w: T[N, K] -> y: T[M, N]", formula)
    backward = explained(*op, example(M=8192, K=2048, N=3072))["backward"]
    full = [tensor.dtype for tensor in backward.temporaries if tensor.shape == (8192, 2048)]
    assert sorted(full) == ["bfloat16", "float32"]


@pytest.mark.parametrize("short", ["B", "M", "N", "K", "MN", "MK", "BMNK"])
@pytest.mark.parametrize("layout", ["contiguous", "transposed"])
def test_a_side_of_one_has_a_stride_that_cublas_takes(tmp_path, device, monkeypatch, short, layout):
    monkeypatch.setattr(schedules_products, "_WORTH_THE_LIBRARY", 0)
    strides, bmm = [], torch.bmm

    def recording(a, b, *wider, out):
        strides.extend(stride for matrix in (a, b, out) for stride in matrix.stride()[1:])
        return bmm(a, b, *wider, out=out)

    op, registry = read_op(
        tmp_path, "a: T[B, M, K]; b: T[B, N, K] -> y: T[B, M, N]", "y = dot(a, b, K)"
    )
    sizes = {"B": 2, "M": 3, "N": 5, "K": 7} | dict.fromkeys(short, 1)
    call, function = example(T="bfloat16", **sizes), opspec.load(tmp_path).op
    function.op.sites.clear()
    made = samples.arguments(op, formulas(op, registry), call, device, 0, layout)
    a, b = (each.requires_grad_() for each in made.values())
    with monkeypatch.context() as patch:
        patch.setattr(torch, "bmm", recording)
        found = function(a, b)
        gradients = torch.autograd.grad(found, (a, b), torch.ones_like(found))
    assert strides and min(strides) > 0
    expected = a @ b.mT
    torch.testing.assert_close(found, expected)
    torch.testing.assert_close(
        gradients, torch.autograd.grad(expected, (a, b), torch.ones_like(found))
    )
