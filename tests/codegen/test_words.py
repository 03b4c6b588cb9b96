"""Each word, as a kernel and on the host, against PyTorch in float64."""

import importlib.util
import itertools
import math
import subprocess
import sys
from pathlib import Path

import pytest
import torch
import torch.nn.functional as F

from opspec.ir.primitives import ELEMENTWISE
from opspec.runtime import host, interpreter
from opspec.runtime.philox import philox
from opspec.runtime.reference_words import stored

INF, NAN = math.inf, math.nan
FLOATS = [torch.float32, torch.float64]
EDGES = [0.0, -0.0, 0.5, 1, 1.5, 2, 2.5, 3, 7, 0.1, 20.5, 100, 1e-20, 1e-40, 1e20, 3e38, INF]
EDGES = [*EDGES, *(-value for value in EDGES[2:]), NAN]
INTS = [0, 1, -1, 2, -2, 3, 7, -7, 31, 32, 63, 64, 65, -64, 2**31 - 1, -(2**31)]
LONGS = [*INTS, 2**31, 2**40 + 1, -(2**40), 2**63 - 1]
SMALL_FLOATS = ["float16", "bfloat16", "float8_e4m3fn", "float8_e5m2"]
NOT_WORDS = {"where", "choose", "detach", "cast", "to_float", "to_int", "philox"}

KERNEL = """
import triton
import triton.language as tl
from opspec.runtime.source import Source
from opspec.compiler import shared_sources

shared = Source("op", "from .. import _conversions, _words", shared_sources()).import_kernels()
conversions, words = shared._conversions, shared._words

@triton.jit
def kernel(out_ptr, a_ptr, b_ptr, c_ptr, FLOAT: tl.constexpr):
    i = {offsets}
    a, b, c = tl.load(a_ptr + i), tl.load(b_ptr + i), tl.load(c_ptr + i)
    OUT: tl.constexpr = out_ptr.dtype.element_ty
    tl.store(out_ptr + i, {expression})
"""
RUN = "tl.program_id(0) * {0} + tl.arange(0, {0})"
TILE = "tl.arange(0, {0})[:, None] * {1} + tl.arange(0, {1})[None, :]"


@pytest.fixture(scope="module")
def evaluate(device, tmp_path_factory):
    """Runs a Triton expression of a, b and c: on runs of elements, or on matrices as one tile."""
    import triton.language as tl

    interpreter.adapt()
    options = {"enable_reflect_ftz": False, "supported_fp8_dtypes": ("fp8e4nv", "fp8e5")}

    def evaluate(expression, *operands, out=None, block=None):
        first, count = operands[0], operands[0].numel()
        block = block or (256 if device.type == "cuda" else 1 << (count - 1).bit_length())
        offsets = TILE.format(*first.shape) if first.ndim == 2 else RUN.format(block)
        programs = 1 if first.ndim == 2 else -(-count // block)
        path = tmp_path_factory.mktemp("words") / "kernel.py"
        path.write_text(KERNEL.format(offsets=offsets, expression=expression))
        spec = importlib.util.spec_from_file_location("kernel", path)
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        padded = torch.arange(max(count, programs * block)) % count
        buffers = [operand.flatten()[padded].to(device) for operand in (operands * 3)[:3]]
        result = torch.empty(len(padded), dtype=out or first.dtype, device=device)
        wide = torch.float64 in (first.dtype, out)
        module.kernel[(programs,)](result, *buffers, tl.float64 if wide else tl.float32, **options)
        return result.cpu()[:count].reshape(first.shape)

    return evaluate


def words_with(*rules):
    return [
        name for name, row in ELEMENTWISE.items() if row.rule in rules and name not in NOT_WORDS
    ]


def combinations(values, arity, dtype):
    return torch.tensor(list(itertools.product(values, repeat=arity)), dtype=dtype).unbind(1)


def sweep(dtype):
    sizes = torch.cat([torch.logspace(-30, 30, 1000), torch.linspace(0, 4, 2000), torch.arange(87)])
    return torch.cat([sizes, -sizes, torch.tensor(EDGES)]).to(dtype)


def pytorch(name, *operands):
    scope = {"torch": torch, "F": F, **dict(zip("abc", operands, strict=False))}
    spelled = {
        "gelu": "a * torch.special.ndtr(a)",  # F.gelu of inf differs between CPU and GPU
        # PyTorch's vectorised remainder gives NaN where the quotient overflows.
        "mod": "torch.stack([x % y for x, y in zip(a, b)])",
        "normal_cdf": "torch.special.ndtr(a)",
        "exact_div": "a / b",
        "div": "a / b",
    }
    default = f"torch.{name}({', '.join('abc'[: len(operands)])})"
    spelling = ELEMENTWISE[name].torch.format(*"abc")
    return eval(spelled.get(name, spelling if "host." not in spelling else default), scope)


def assert_same(actual, expected):
    torch.testing.assert_close(actual, expected, rtol=0, atol=0, equal_nan=True)


def assert_within_ulps(name, actual, expected, operands):
    if expected.dtype == torch.bool:
        return assert_same(actual, expected)
    limits = torch.finfo(actual.dtype)
    # Results near the subnormals may be flushed. PyTorch's own normal tails cancel against 1.
    floor = torch.full_like(expected, 128 * limits.tiny)
    if name in ("gelu", "gelu_tanh", "normal_cdf"):
        floor += limits.eps * (operands[0] < 0)
    error = (actual.double() - expected).abs()
    exact = (actual == expected.to(actual.dtype)) | (actual.isnan() & expected.isnan())
    wrong = ~exact & ~((error <= 5 * limits.eps * expected.abs() + floor) & error.isfinite())
    assert not wrong.any(), [part[wrong][:6].tolist() for part in (*operands, actual, expected)]
    return None


def float_operands(name, dtype):
    arity = ELEMENTWISE[name].arity
    operands = [sweep(dtype)] if arity == 1 else combinations(EDGES, arity, dtype)
    if name == "floordiv":  # PyTorch's own answer depends on the precision where this overflows
        fits = ~((operands[0] / operands[1]).isinf() & operands[0].isfinite() & (operands[1] != 0))
        operands = [operand[fits] for operand in operands]
    return operands


def int_operands(name, dtype):
    values = LONGS if dtype == torch.int64 else INTS[:-1]
    operands = combinations(values, ELEMENTWISE[name].arity, dtype)
    if name in ("floordiv", "mod"):
        return [operand[operands[1] != 0] for operand in operands]
    return operands


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("name", words_with("float", "number", "compare", "test"))
def test_float_word(evaluate, name, dtype):
    operands = float_operands(name, dtype)
    expected = pytorch(name, *(operand.double() for operand in operands))
    out = torch.bool if expected.dtype == torch.bool else dtype
    actual = evaluate(ELEMENTWISE[name].triton.format(*"abc"), *operands, out=out)
    assert_within_ulps(name, actual, expected, operands)


@pytest.mark.parametrize("name", words_with("float", "number", "compare", "test"))
def test_float_word_on_the_host(name):
    operands = float_operands(name, torch.float64)
    expected = pytorch(name, *operands)
    word = eval("lambda a, b=0, c=0: " + ELEMENTWISE[name].host.format(*"abc"), {"host": host})
    actual = list(map(word, *(operand.tolist() for operand in operands)))
    assert {type(value) for value in actual} == {type(expected[0].item())}
    assert_within_ulps(name, torch.tensor(actual, dtype=expected.dtype), expected, operands)


@pytest.mark.parametrize("dtype", [torch.int32, torch.int64])
@pytest.mark.parametrize(
    "name", sorted({*words_with("number", "bits", "int")} - {"add", "sub", "mul"})
)
def test_int_word(evaluate, name, dtype):
    row, operands = ELEMENTWISE[name], int_operands(name, dtype)
    expected = pytorch(name, *(operand.long() for operand in operands))
    spelling = (row.triton_int or row.triton).format(*"abc")
    assert_same(evaluate(spelling, *operands, out=torch.int64), expected)
    word = eval("lambda a, b=0, c=0: " + row.host.format(*"abc"), {"host": host})
    assert list(map(word, *(operand.tolist() for operand in operands))) == expected.tolist()


def worst_ulps(evaluate, name, sizes):
    x = torch.cat([sizes, -sizes])
    actual, expected = evaluate(f"words.{name}(a)", x), pytorch(name, x.double())
    return ((actual - expected).abs() / 2.0 ** (expected.frexp().exponent.double() - 24)).max()


@pytest.mark.parametrize(("name", "reach"), [("sin", 65536), ("cos", 65536), ("expm1", 88.7)])
def test_a_word_in_steps_is_within_two_ulps(evaluate, name, reach):
    quarter_turns = torch.arange(0, reach, math.pi / 2, dtype=torch.float64).float()
    sizes = torch.cat([torch.linspace(0, 3, 30000), torch.linspace(0, reach, 30000), quarter_turns])
    assert worst_ulps(evaluate, name, sizes) < 2


@pytest.mark.parametrize("name", ["sin", "cos"])
def test_a_huge_angle_is_within_two_ulps(evaluate, name):
    nearest_to_a_quarter_turn = torch.tensor([16367173 * 2.0**72])
    sizes = torch.cat([torch.logspace(4, 38.5, 255), nearest_to_a_quarter_turn])
    assert worst_ulps(evaluate, name, sizes) < 2


@pytest.mark.parametrize("name", ["sin", "cos"])
def test_a_huge_angle_does_not_change_its_neighbours(evaluate, name):
    x = torch.linspace(-50, 50, 256)
    mixed = evaluate(f"words.{name}(a)", torch.cat([torch.tensor([1e30]), x[1:]]))
    assert_same(mixed[1:], evaluate(f"words.{name}(a)", x)[1:])


@pytest.mark.parametrize(
    "name", ["neg", "round", "trunc", "ceil", "sqrt", "tanh", "erf", "silu", "sin", "expm1"]
)
def test_sign_of_zero(evaluate, name):
    x = torch.tensor([0.0, -0.0, 0.25, -0.25][: 2 if name == "sqrt" else 4])
    actual = evaluate(ELEMENTWISE[name].triton.format("a"), x)
    assert_same(actual.signbit(), pytorch(name, x).signbit())


def test_int_division_by_zero_is_safe_in_kernels_and_raises_on_the_host(evaluate):
    x = torch.tensor([5, -5])
    assert evaluate("words.floordiv(a, b) + words.mod(a, b)", x, x * 0).tolist() == [5, -5]
    for word in (host.floordiv, host.mod):
        with pytest.raises(ZeroDivisionError):
            word(5, 0)


@pytest.mark.parametrize(
    ("expression", "x", "expected"),
    [
        ("words.maximum(a, 0.1)", 0.0, 0.1),
        ("words.clamp(0.3, 0.1, a)", 1.0, 0.3),
        ("words.pow(0.1, a)", 1.0, 0.1),
        ("words.exact_div(0.1, a)", 2.0, 0.05),
        ("words.mod(a, 0.3)", -0.25, -0.25 % 0.3),
        ("words.floordiv(7, a)", -2, -4),
        ("words.minimum(a.to(tl.int32), 2**31)", -3, -3),
        ("words.shift_left(1, a.to(tl.int32))", 40, 2**40),
        ("words.pow(a, 3)", -5, -125),
    ],
)
def test_literals_keep_their_precision(evaluate, expression, x, expected):
    dtype = torch.int64 if isinstance(x, int) else torch.float64
    assert evaluate(expression, torch.tensor([x], dtype=dtype)).item() == expected


@pytest.mark.parametrize("dtype", FLOATS)
def test_fast_exp_errs_as_one_rounding_of_its_operand(evaluate, dtype):
    x = torch.cat([torch.linspace(-87, 88, 999), torch.tensor([-INF, -3e38, INF, NAN])]).to(dtype)
    actual, expected = evaluate("words.fast_exp(a)", x), x.double().exp()
    assert ((actual / expected - 1).abs() <= torch.finfo(dtype).eps * (x.abs() + 3))[:-4].all()
    assert_same(actual[-4:].double(), expected[-4:])


def test_division_by_a_shared_divisor_rounds_correctly(evaluate):
    generator = torch.Generator().manual_seed(0)
    x = torch.randn(128, 64, generator=generator) * 100
    x[:, :8] = torch.tensor([0.0, -0.0, INF, -INF, NAN, 1, 3, 1e10])
    y = torch.randn(128, 1, generator=generator)
    y[:9, 0] = torch.tensor([0, -0.0, INF, NAN, 1e-40, 1e30, 127, 3, 2 - 2**-23])
    divisor = "tl.load(b_ptr + tl.arange(0, 128)[:, None] * 64)"
    actual = evaluate(f"words.exact_div(a, {divisor})", x, y.expand_as(x))
    assert_same(actual, x / y)
    assert_same(actual.nan_to_num().signbit(), (x / y).nan_to_num().signbit())


def every_value(dtype):
    codes = torch.arange(256**dtype.itemsize)
    return codes.to(torch.uint8 if dtype.itemsize == 1 else torch.uint16).view(dtype)


@pytest.mark.parametrize("wide", FLOATS)
@pytest.mark.parametrize("name", SMALL_FLOATS)
def test_widen_every_value(evaluate, name, wide):
    values = every_value(getattr(torch, name))
    assert_same(evaluate("conversions.widen(a, FLOAT)", values, out=wide), values.to(wide))


@pytest.mark.parametrize("wide", FLOATS)
@pytest.mark.parametrize("name", SMALL_FLOATS)
def test_narrow_rounds_once_to_nearest_even(evaluate, name, wide):
    dtype = getattr(torch, name)
    values = every_value(dtype).double()
    values = values[values.isfinite() & ~values.signbit()]
    low, high = values[:-1].to(wide), values[1:].to(wide)
    tie = low + (high - low) / 2
    even = torch.where(torch.arange(len(low)) % 2 == 0, low, high)
    beyond = torch.tensor([3.4e38, INF, NAN], dtype=wide)
    x = torch.cat([low, tie.nextafter(low), tie, tie.nextafter(high), beyond])
    overflow = values[-1].item() if dtype.itemsize == 1 else INF
    expected = torch.cat([low, low, even, high, torch.tensor([overflow, overflow, NAN])])
    x, expected = torch.cat([x, -x]), torch.cat([expected, -expected])
    assert_same(evaluate("conversions.narrow(a, OUT)", x, out=dtype).to(wide), expected)
    some = torch.cat([torch.arange(0, len(x), len(x) // 900), torch.arange(-3, 0)])
    on_host = [host.round_to(value, name) for value in x[some].tolist()]
    assert_same(torch.tensor(on_host, dtype=wide), expected[some])


@pytest.mark.parametrize("wide", FLOATS)
@pytest.mark.parametrize("name", ["uint8", "int8", "int16", "int32", "int64"])
def test_floats_truncate_and_saturate_as_ints(evaluate, name, wide):
    limits = torch.iinfo(getattr(torch, name))
    ends = [end + step for end in (limits.min, limits.max) for step in (-1, -0.5, 0, 0.5, 1)]
    x = torch.tensor(EDGES + ends, dtype=wide)
    expected = [0 if v != v else int(min(max(v, limits.min), limits.max)) for v in x.tolist()]
    assert evaluate("conversions.narrow(a, OUT)", x, out=getattr(torch, name)).tolist() == expected
    assert [host.round_to(value, name) for value in x.tolist()] == expected


@pytest.mark.parametrize("name", ["uint8", "int8", "int16", "int32"])
def test_ints_wrap(evaluate, name):
    x = torch.tensor(LONGS)
    expected = x.to(getattr(torch, name)).tolist()
    assert evaluate(f"conversions.round_to(a, tl.{name}, FLOAT)", x).tolist() == expected
    assert [host.round_to(value, name) for value in LONGS] == expected


def test_nonzero_is_true(evaluate):
    for x in (torch.tensor(EDGES), torch.tensor(LONGS)):
        assert_same(evaluate("conversions.narrow(a, tl.int1)", x, out=torch.bool), x != 0)


def tied_matrix(dtype):
    x = torch.randint(-2, 3, (8, 16), generator=torch.Generator().manual_seed(0)).to(dtype)
    x[5], x[6] = 1, 0
    if dtype.is_floating_point:
        x[1, 3] = x[1, 9] = x[4, 3] = NAN
        x[2], x[3, 5] = -INF, INF
    return x


@pytest.mark.parametrize("axis", [0, 1])
@pytest.mark.parametrize("dtype", [*FLOATS, torch.int64])
def test_reductions(evaluate, dtype, axis):
    x, position = tied_matrix(dtype), ["i // 16", "i % 16"][axis]
    for expression, expected in {
        f"words.max_along(a, {axis})": x.amax(axis),
        f"words.min_along(a, {axis})": x.amin(axis),
        f"words.prod_along(a, {axis})": x.prod(axis),
        f"words.any_along(a != 0, {axis})": x.any(axis),
        f"words.all_along(a != 0, {axis})": x.all(axis),
        f"words.argmax_along(a, {position}, {axis})[0]": x.amax(axis),
        f"words.argmax_along(a, {position}, {axis})[1]": x.argmax(axis),
        f"words.argmin_along(a, {position}, {axis})[1]": x.argmin(axis),
    }.items():
        actual = evaluate(f"tl.expand_dims({expression}, {axis})", x, out=expected.dtype)
        assert_same(actual.select(axis, 0), expected)


@pytest.mark.parametrize("name", ["argmax", "argmin"])
def test_locating_steps_in_either_order(evaluate, name):
    a, b = combinations([0, 1, INF, -INF, NAN], 2, torch.float32)
    expected = getattr(torch.stack([a, b]), name)(0).int()
    for operands in ("a, i * 0, b, i * 0 + 1", "b, i * 0 + 1, a, i * 0"):
        assert_same(evaluate(f"words.{name}_step({operands})[1]", a, b, out=torch.int32), expected)


def test_philox_gives_the_published_block():
    # The known answer of Random123 for a zero key and counter.
    words = [0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8]
    assert [philox(0, position) for position in range(4)] == [(w >> 8) / 2**24 for w in words]


@pytest.mark.parametrize("seed", [0, -1, 2**40 + 17])
def test_philox_agrees_everywhere(evaluate, seed):
    positions = 2**34 - 64 + torch.arange(128).reshape(4, 32)
    seeds = torch.full_like(positions, seed)
    expected = philox(seeds, positions)
    for expression in ("words.philox(a, b)", "words.philox(tl.load(a_ptr), b)"):
        assert_same(evaluate(expression, seeds, positions, out=torch.float32), expected)
    assert host.philox(seed, positions[3, 5].item()) == expected[3, 5]


def test_the_host_words_import_nothing_heavy():
    check = "import sys, opspec.runtime.host; print({'torch', 'numpy'} & set(sys.modules))"
    root = Path(__file__).parents[2]
    assert subprocess.check_output([sys.executable, "-c", check], cwd=root).strip() == b"set()"


def test_the_reference_rounds_float64_once():
    above_a_tie = torch.tensor([1 + 2**-11 + 2**-40, 1e-9, 1e9, -INF, NAN], dtype=torch.float64)
    expected = torch.tensor([1 + 2**-10, 0, INF, -INF, NAN], dtype=torch.float16)
    assert_same(stored(above_a_tie, "float16"), expected)
