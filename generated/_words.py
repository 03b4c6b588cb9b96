"""The words of the formula language as Triton device functions, with PyTorch's edge cases.

Floats are float32 or float64 and ints are int32 or int64, as scalars or as blocks that broadcast.
Of several operands, all but one may be Python numbers. The float32 paths are within a few ulps,
and short enough to keep a bfloat16 kernel bound by memory.
"""

# Triton compiles what follows a `return` in a branch, so each one needs its `else`.
# ruff: noqa: RET505

from typing import Any

import triton
import triton.language as tl
from triton.language.extra import libdevice

from . import _ranges as ranges  # type: ignore[attr-defined]

LOG2_E = tl.constexpr(1.4426950408889634)
LN_2 = tl.constexpr(0.6931471805599453)
INFINITY = tl.constexpr(float("inf"))

# Minimax polynomials, highest power first.
# tanh(x) / x and erf(x) / x, in x^2, for |x| < 0.55
TANH_FIT = tl.constexpr((0.016437432, -0.052671738, 0.13320723, -0.33332947, 1.0))
ERF_FIT = tl.constexpr((0.0045123324, -0.02664697, 0.11280991, -0.37612513, 1.1283791))
# (sin(x) - x) / x^3 and cos(x), in x^2, for |x| < pi / 4
SIN_FIT = tl.constexpr((-0.00019507846, 0.008332106, -0.16666654))
COS_FIT = tl.constexpr((2.443165e-05, -0.0013887306, 0.041666646, -0.5, 1.0))
# (expm1(x) - x) / x^2, for |x| < log(2) / 2
EXPM1_FIT = tl.constexpr((0.0013870986, 0.008366478, 0.041667435, 0.16666545, 0.49999997))
# log1p(x) / x, for |x| < 0.35 and for 0 < x < 1
LOG_FIT = tl.constexpr((
    0.14382377, -0.15736179, 0.13925149, -0.1635553, 0.20015353, -0.2501072, 0.3333313,
    -0.49999905, 1.0,
))  # fmt: skip
LOG1P_FIT = tl.constexpr((
    0.0053646876, -0.030065281, 0.07920376, -0.13753742, 0.19153629, -0.24857157, 0.3332132,
    -0.49999648, 1.0,
))  # fmt: skip
# log2(normal_cdf(-x)), for x > 0, weighted by the size of the tail
NORMAL_TAIL_FIT = tl.constexpr((
    -2.2841791e-06, 3.3094682e-05, -0.00015794254, -0.0002008581, 0.0071406695, -0.05254469,
    -0.45919415, -1.1511066, -1.0,
))  # fmt: skip


def capability(_semantic: Any = None) -> tl.constexpr:
    """The NVIDIA target being compiled for, such as 90; 0 for other GPUs and the interpreter."""
    options = _semantic and _semantic.builder.options
    on_nvidia = options and options.backend_name == "cuda"
    return tl.constexpr(int(options.arch.removeprefix("sm")) if on_nvidia else 0)


# Triton's own target_info asks the driver, and a build machine has none.
capability.__triton_builtin__ = True  # type: ignore[attr-defined]


@triton.jit
def _as_tensor(value: tl.tensor, other: tl.tensor) -> tl.tensor:
    if isinstance(value, tl.tensor):
        return value
    elif other.dtype.is_int() and (value >= 2**31 or value < -(2**31)):
        return tl.full([], value, tl.int64)
    else:
        return tl.full([], value, other.dtype)


@triton.jit
def _alike(a: tl.tensor, b: tl.tensor) -> tuple[tl.tensor, tl.tensor]:
    """Both as tensors of one dtype and shape, with no float64 literal rounded on the way."""
    first, second = _as_tensor(a, b), _as_tensor(b, a)
    return tl.where(True, first, second), tl.where(True, second, first)


@triton.jit
def _polynomial(x: tl.tensor, coefficients: tl.constexpr) -> tl.tensor:
    total = tl.full([], coefficients[0], x.dtype)
    for term in tl.static_range(1, len(coefficients.value)):
        total = tl.fma(total, x, coefficients[term])
    return total


# Arithmetic


@triton.jit
def exact_div(a: tl.tensor, b: tl.tensor) -> tl.tensor:
    x, y = _alike(a, b)
    divisor = _as_tensor(b, a)
    if x.dtype == tl.float64:
        return x / y
    elif divisor.numel == y.numel:
        return tl.div_rn(x, y)
    else:
        # Many share a divisor: one correction of x * (1 / y) rounds correctly, with no branch.
        size = tl.abs(divisor)
        scale = tl.where(size > 2.0**64, 2.0**-64, tl.where(size < 2.0**-64, 2.0**64, 1.0))
        reciprocal = tl.div_rn(1.0, divisor * scale)
        estimate = x * scale * reciprocal
        corrected = tl.fma(tl.fma(estimate, -y * scale, x * scale), reciprocal, estimate)
        return tl.where(tl.abs(corrected) > 0, corrected, estimate)


@triton.jit
def floordiv(a: tl.tensor, b: tl.tensor) -> tl.tensor:
    """An int divisor of zero counts as one: the kernel asserts against it."""
    x, y = _alike(a, b)
    if x.dtype.is_int():
        y = tl.where(y == 0, 1, y)
        return x // y - _against_sign(x % y, y).to(x.dtype)
    else:
        rest = libdevice.fmod(x, y)
        quotient = round(exact_div(x - rest, y) - _against_sign(rest, y).to(x.dtype))
        quotient = tl.where(quotient == 0, libdevice.copysign(quotient, x * y), quotient)
        return tl.where(y == 0, x / y, quotient)


@triton.jit
def mod(a: tl.tensor, b: tl.tensor) -> tl.tensor:
    x, y = _alike(a, b)
    rest = x % tl.where(y == 0, 1, y) if x.dtype.is_int() else libdevice.fmod(x, y)
    return tl.where(_against_sign(rest, y), rest + y, rest)


@triton.jit
def _against_sign(rest: tl.tensor, divisor: tl.tensor) -> tl.tensor:
    return tl.where(divisor < 0, rest > 0, rest < 0)


@triton.jit
def pow(a: tl.tensor, b: tl.tensor) -> tl.tensor:
    base, power = _alike(a, b)
    if base.dtype.is_floating():
        return libdevice.pow(base, power)
    else:
        square = base.to(tl.int64)
        # Any other base to a negative power truncates to zero.
        result = ((power >= 0) | (base == 1) | (base == -1)).to(tl.int64)
        for _ in range(power.dtype.primitive_bitwidth - 1):
            result = tl.where((power & 1) != 0, result * square, result)
            square *= square
            power >>= 1
        return result


@triton.jit
def shift_left(a: tl.tensor, b: tl.tensor) -> tl.tensor:
    x, count = _alike(a, b)
    return tl.where((count < 0) | (count > 63), 0, x.to(tl.int64) << (count & 63))


@triton.jit
def shift_right(a: tl.tensor, b: tl.tensor) -> tl.tensor:
    x, count = _alike(a, b)
    most: tl.constexpr = x.dtype.primitive_bitwidth - 1
    return x >> tl.where((count < 0) | (count > most), most, count)


@triton.jit
def sign(x: tl.tensor) -> tl.tensor:
    return tl.where(x > 0, 1, tl.where(x < 0, -1, tl.zeros([], x.dtype)))


@triton.jit
def round(x: tl.tensor) -> tl.tensor:
    return libdevice.nearbyint(x)


@triton.jit
def trunc(x: tl.tensor) -> tl.tensor:
    return libdevice.trunc(x)


@triton.jit
def isnan(x: tl.tensor) -> tl.tensor:
    return x != x


@triton.jit
def isinf(x: tl.tensor) -> tl.tensor:
    return tl.abs(x) == INFINITY


@triton.jit
def minimum(a: tl.tensor, b: tl.tensor) -> tl.tensor:
    return tl.minimum(_as_tensor(a, b), _as_tensor(b, a), propagate_nan=tl.PropagateNan.ALL)


@triton.jit
def maximum(a: tl.tensor, b: tl.tensor) -> tl.tensor:
    return tl.maximum(_as_tensor(a, b), _as_tensor(b, a), propagate_nan=tl.PropagateNan.ALL)


@triton.jit
def clamp(x: tl.tensor, low: tl.tensor, high: tl.tensor) -> tl.tensor:
    if isinstance(x, tl.tensor) or isinstance(low, tl.tensor):
        return minimum(maximum(x, low), high)
    else:
        return minimum(maximum(_as_tensor(x, high), low), high)


# Powers, logarithms and angles


@triton.jit
def _special(instruction: tl.constexpr, x: tl.tensor) -> tl.tensor:
    """An instruction of NVIDIA's special-function unit. With ftz, subnormals are not scaled."""
    text: tl.constexpr = instruction + ".f32 $0, $1;"
    return tl.inline_asm_elementwise(text, "=f,f", [x], tl.float32, is_pure=True, pack=1)


@triton.jit
def _fast_reciprocal(x: tl.tensor) -> tl.tensor:
    return _special("rcp.approx.ftz", x) if capability() > 0 else 1 / x


@triton.jit
def fast_exp2(x: tl.tensor) -> tl.tensor:
    """One instruction in float32. A subnormal result is 0."""
    native: tl.constexpr = x.dtype == tl.float32 and capability() > 0
    return _special("ex2.approx.ftz", x) if native else tl.exp2(x)


@triton.jit
def fast_exp(x: tl.tensor) -> tl.tensor:
    """Two instructions in float32. The error is that of rounding `x` once more."""
    return fast_exp2(x * LOG2_E) if x.dtype == tl.float32 else libdevice.exp(x)


@triton.jit
def _exp_factors(x: tl.tensor, sign: tl.constexpr) -> tuple[tl.tensor, tl.tensor]:
    """exp(sign * x) as a power of two, and a factor that makes up for its rounded exponent."""
    exponent = x * (sign * LOG2_E)
    lost = tl.clamp(tl.fma(exponent, -sign * LN_2, x), -0.001, 0.001)  # finite, whatever x is
    return fast_exp2(exponent), tl.fma(lost, sign, 1.0)


@triton.jit
def exp(x: tl.tensor) -> tl.tensor:
    return libdevice.exp(x)


@triton.jit
def expm1(x: tl.tensor) -> tl.tensor:
    if x.dtype == tl.float64:
        return libdevice.expm1(x)
    else:
        doublings, rest = ranges.in_doublings(clamp(x, -20.0, 89.0))
        small = tl.fma(_polynomial(rest, EXPM1_FIT), rest * rest, rest)
        half = ((doublings + 126) << 23).to(tl.float32, bitcast=True)  # the whole may overflow
        return libdevice.copysign(2 * tl.fma(small, half, half - 0.5), x)


@triton.jit
def log(x: tl.tensor) -> tl.tensor:
    if x.dtype == tl.float64:
        return tl.log(x)
    else:
        # The hardware's error is absolute, which is too much near 1.
        far = (_special("lg2.approx", x) if capability() > 0 else tl.log2(x)) * LN_2
        step = x - 1
        return tl.where(tl.abs(step) < 0.35, step * _polynomial(step, LOG_FIT), far)


@triton.jit
def log1p(x: tl.tensor) -> tl.tensor:
    return libdevice.log1p(x)


@triton.jit
def xlogy(a: tl.tensor, b: tl.tensor) -> tl.tensor:
    x, y = _alike(a, b)
    return tl.where((x == 0) & (y == y), 0.0, x * log(y))


@triton.jit
def sqrt(x: tl.tensor) -> tl.tensor:
    return tl.sqrt_rn(x) if x.dtype == tl.float32 else tl.sqrt(x)


@triton.jit
def rsqrt(x: tl.tensor) -> tl.tensor:
    return tl.rsqrt(x) if x.dtype == tl.float32 else 1 / tl.sqrt(x)


@triton.jit
def _wave(x: tl.tensor, ahead: tl.constexpr) -> tl.tensor:
    """The sine, so many quarter turns ahead. A sine and a cosine share nearly all their work."""
    if x.dtype == tl.float64:
        return tl.cos(x) if ahead else tl.sin(x)
    else:
        turns, rest = ranges.in_quarter_turns(x)
        square = rest * rest
        sine = tl.fma(_polynomial(square, SIN_FIT), tl.fma(square, rest, 0.0), rest)
        size = tl.where((turns & 1) == ahead, sine, _polynomial(square, COS_FIT))
        sign = ((turns + ahead) << 30) & -(2**31)
        return (size.to(tl.int32, bitcast=True) ^ sign).to(tl.float32, bitcast=True)


@triton.jit
def sin(x: tl.tensor) -> tl.tensor:
    return _wave(x, 0)


@triton.jit
def cos(x: tl.tensor) -> tl.tensor:
    return _wave(x, 1)


@triton.jit
def tan(x: tl.tensor) -> tl.tensor:
    return libdevice.tan(x)


@triton.jit
def atan2(a: tl.tensor, b: tl.tensor) -> tl.tensor:
    y, x = _alike(a, b)
    return libdevice.atan2(y, x)


# Activations


@triton.jit
def relu(x: tl.tensor) -> tl.tensor:
    return maximum(x, 0)


@triton.jit
def sigmoid(x: tl.tensor) -> tl.tensor:
    if x.dtype == tl.float64:
        return 1 / (1 + exp(-x))
    else:
        power, factor = _exp_factors(x, -1.0)
        return _fast_reciprocal(tl.fma(power, factor, 1.0))


@triton.jit
def silu(x: tl.tensor) -> tl.tensor:
    return x * sigmoid(x)


@triton.jit
def tanh(x: tl.tensor) -> tl.tensor:
    if x.dtype == tl.float64:
        return libdevice.tanh(x)
    else:
        far = tl.fma(_fast_reciprocal(1 + fast_exp2(x * (2 * LOG2_E))), -2.0, 1.0)
        return tl.where(tl.abs(x) < 0.55, x * _polynomial(x * x, TANH_FIT), far)


@triton.jit
def _softplus_excess(x: tl.tensor) -> tl.tensor:
    """log(1 + exp(-|x|))"""
    if x.dtype == tl.float64:
        return log1p(exp(-tl.abs(x)))
    else:
        power, factor = _exp_factors(tl.abs(x), -1.0)
        small = power * factor
        return small * _polynomial(small, LOG1P_FIT)


@triton.jit
def softplus(x: tl.tensor) -> tl.tensor:
    result = tl.maximum(x, 0.0) + _softplus_excess(x)
    # PyTorch's cut-off, which float32 cannot tell from the function itself.
    return tl.where(x > 20, x, result) if x.dtype == tl.float64 else result


@triton.jit
def logsigmoid(x: tl.tensor) -> tl.tensor:
    return tl.minimum(x, 0.0) - _softplus_excess(x)


@triton.jit
def normal_cdf(x: tl.tensor) -> tl.tensor:
    if x.dtype == tl.float64:
        return 0.5 * libdevice.erfc(x * -0.7071067811865476)
    else:
        tail = fast_exp2(_polynomial(tl.abs(x), NORMAL_TAIL_FIT))
        return tl.where(x < 0, tail, 1 - tail)


@triton.jit
def erf(x: tl.tensor) -> tl.tensor:
    if x.dtype == tl.float64:
        return tl.erf(x)
    else:
        tail = fast_exp2(_polynomial(tl.abs(x) * 1.4142135623730951, NORMAL_TAIL_FIT))
        far = libdevice.copysign(tl.fma(tail, -2.0, 1.0), x)
        return tl.where(tl.abs(x) < 0.55, x * _polynomial(x * x, ERF_FIT), far)


@triton.jit
def gelu(x: tl.tensor) -> tl.tensor:
    return x * normal_cdf(x)


@triton.jit
def gelu_tanh(x: tl.tensor) -> tl.tensor:
    # (1 + tanh(u)) / 2 is sigmoid(2u), which is shorter and does not cancel.
    linear: tl.constexpr = 1.5957691216057308
    cubic: tl.constexpr = linear * 0.044715
    if x.dtype == tl.float64:
        return x * sigmoid(x * (linear + cubic * (x * x)))
    else:
        exponent = x * tl.fma(x * x, -cubic * LOG2_E, -linear * LOG2_E)
        return x * _fast_reciprocal(1 + fast_exp2(exponent))


# Reductions along one axis of a block


@triton.jit
def _multiply(a: tl.tensor, b: tl.tensor) -> tl.tensor:
    return a * b


@triton.jit
def max_along(x: tl.tensor, axis: tl.constexpr) -> tl.tensor:
    return tl.reduce(x, axis, maximum)


@triton.jit
def min_along(x: tl.tensor, axis: tl.constexpr) -> tl.tensor:
    return tl.reduce(x, axis, minimum)


@triton.jit
def prod_along(x: tl.tensor, axis: tl.constexpr) -> tl.tensor:
    return tl.reduce(x if x.dtype.is_floating() else x.to(tl.int64), axis, _multiply)


@triton.jit
def any_along(x: tl.tensor, axis: tl.constexpr) -> tl.tensor:
    return tl.max(x.to(tl.int32), axis) != 0


@triton.jit
def all_along(x: tl.tensor, axis: tl.constexpr) -> tl.tensor:
    return tl.min(x.to(tl.int32), axis) != 0


@triton.jit
def _first_index(values: tl.tensor, best: tl.tensor, indices: tl.tensor, axis: tl.constexpr) -> Any:
    wins = (values == best) | (values != values)
    return tl.min(tl.where(wins, indices, indices.dtype.get_int_max_value()), axis)


@triton.jit
def argmax_along(values: tl.tensor, indices: tl.tensor, axis: tl.constexpr) -> Any:
    """The greatest value and its index. NaN wins, and ties go to the lowest index."""
    best = tl.reduce(values, axis, maximum, keep_dims=True)
    return max_along(best, axis), _first_index(values, best, indices, axis)


@triton.jit
def argmin_along(values: tl.tensor, indices: tl.tensor, axis: tl.constexpr) -> Any:
    best = tl.reduce(values, axis, minimum, keep_dims=True)
    return min_along(best, axis), _first_index(values, best, indices, axis)


@triton.jit
def _challenge(
    best: tl.tensor, best_index: tl.tensor, value: tl.tensor, index: tl.tensor, beats: tl.tensor
) -> Any:
    earlier = index < best_index
    wins = beats | ((value == best) & earlier) | ((value != value) & ((best == best) | earlier))
    return tl.where(wins, value, best), tl.where(wins, index, best_index)


@triton.jit
def argmax_step(best: tl.tensor, best_index: tl.tensor, value: tl.tensor, index: tl.tensor) -> Any:
    return _challenge(best, best_index, value, index, value > best)


@triton.jit
def argmin_step(best: tl.tensor, best_index: tl.tensor, value: tl.tensor, index: tl.tensor) -> Any:
    return _challenge(best, best_index, value, index, value < best)


# Random numbers


@triton.jit
def philox(seed: tl.tensor, position: tl.tensor) -> tl.tensor:
    """A float32 multiple of 2^-24 in [0, 1), from word p % 4 of Philox4x32-10's block p // 4."""
    place = _as_tensor(position, seed)
    # With `//`, Triton sees that aligned runs of four share a counter, and computes it once.
    w0, w1, w2, w3 = tl.randint4x(_as_tensor(seed, place).to(tl.int64), place // 4)
    odd = (place & 1) != 0
    word = tl.where((place & 2) != 0, tl.where(odd, w3, w2), tl.where(odd, w1, w0))
    return (word >> 8).to(tl.float32) * 2.0**-24
