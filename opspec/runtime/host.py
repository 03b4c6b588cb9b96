"""The elementwise words on Python numbers, for arithmetic on attrs, sizes and literals.

Floats are float64 and give IEEE results where `math` would raise. Only an integer division by zero
is an error. Sizes may be PyTorch's symbolic ints, which only plain operators keep symbolic.
"""

import builtins
import math
from collections.abc import Callable

from opspec.runtime.dtypes import DTYPES
from opspec.runtime.philox import philox as philox

Number = int | float

# Mantissa bits, the exponent of the smallest normal number, and the largest finite number.
_FLOAT_FORMATS = {
    "float8_e4m3fn": (3, -6, 448.0),
    "float8_e5m2": (2, -14, 57344.0),
    "float16": (10, -14, 65504.0),
    "bfloat16": (7, -126, (2 - 2**-7) * 2.0**127),
    "float32": (23, -126, (2 - 2**-23) * 2.0**127),
}


def _total(function: Callable[[float], float], pole: float = math.nan) -> Callable[[float], float]:
    """`function` with NaN outside its domain, infinity on overflow and -infinity at `pole`."""

    def total(x: float) -> float:
        try:
            return function(x)
        except ValueError:
            return -math.inf if x == pole else math.nan
        except OverflowError:
            return math.inf

    return total


def _rounding(function: Callable[[Number], int]) -> Callable[[Number], Number]:
    def rounded(x: Number) -> Number:
        if isinstance(x, float):
            return math.copysign(function(x), x) if math.isfinite(x) else x
        return function(x)

    return rounded


abs = builtins.abs
atan2, erf, isinf, isnan, tanh = math.atan2, math.erf, math.isinf, math.isnan, math.tanh
sqrt, sin, cos, tan = map(_total, (math.sqrt, math.sin, math.cos, math.tan))
exp, exp2, expm1 = map(_total, (math.exp, math.exp2, math.expm1))
log, log2, log1p = _total(math.log, 0), _total(math.log2, 0), _total(math.log1p, -1)
floor, ceil = _rounding(math.floor), _rounding(math.ceil)
round, trunc = _rounding(builtins.round), _rounding(math.trunc)


def wrap(value: int, dtype: str = "int64") -> int:
    """An integer as an integer dtype holds it."""
    lowest, highest = _int_range(dtype)
    if lowest <= value <= highest:
        return value
    return (value - lowest) % (highest - lowest + 1) + lowest


def _int_range(dtype: str) -> tuple[int, int]:
    count = 256 ** DTYPES[dtype].itemsize
    lowest = 0 if dtype.startswith("u") else -count // 2
    return lowest, lowest + count - 1


def div(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(math.inf, b)


exact_div = div


def floordiv(a: Number, b: Number) -> Number:
    return div(a, b) if isinstance(b, float) and b == 0 else a // b


def mod(a: Number, b: Number) -> Number:
    if isinstance(b, float):
        return (a % b or math.copysign(0, a)) if b else math.nan
    return a % b


def pow(base: Number, power: Number) -> Number:
    if not isinstance(base, float) and not isinstance(power, float):
        if power < 0:
            return base ** (power % 2) if abs(base) == 1 else 0
        return wrap(base**power if power < 64 else builtins.pow(base, power, 2**64))
    try:
        return math.pow(base, power)
    except (ValueError, OverflowError):
        if base < 0 and power % 1:
            return math.nan
        return math.copysign(math.inf, base) if power % 2 == 1 else math.inf


def invert(x: int) -> int:
    return not x if isinstance(x, bool) else ~x


def shift_left(x: int, count: int) -> int:
    return wrap(x << count) if 0 <= count < 64 else 0


def shift_right(x: int, count: int) -> int:
    return x >> (count if count >= 0 else 63)


def sign(x: Number) -> Number:
    step = 1 if x > 0 else -1 if x < 0 else 0
    return float(step) if isinstance(x, float) else step


def minimum(a: Number, b: Number) -> Number:
    return b if b < a or b != b else a


def maximum(a: Number, b: Number) -> Number:
    return b if b > a or b != b else a


def clamp(x: Number, low: Number, high: Number) -> Number:
    return minimum(maximum(x, low), high)


def relu(x: Number) -> Number:
    return maximum(x, 0.0 if isinstance(x, float) else 0)


def rsqrt(x: float) -> float:
    return div(1.0, sqrt(x))


def xlogy(x: float, y: float) -> float:
    return 0.0 if x == 0 and not isnan(y) else x * log(y)


def sigmoid(x: float) -> float:
    return 1 / (1 + exp(-x))


def silu(x: float) -> float:
    return x * sigmoid(x)


def softplus(x: float) -> float:
    return x if x > 20 else log1p(exp(x))


def logsigmoid(x: float) -> float:
    return minimum(x, 0.0) - log1p(exp(-abs(x)))


def normal_cdf(x: float) -> float:
    return 0.5 * math.erfc(-x / math.sqrt(2))


def gelu(x: float) -> float:
    return x * normal_cdf(x)


def gelu_tanh(x: float) -> float:
    return x * sigmoid(math.sqrt(8 / math.pi) * (x + 0.044715 * x * x * x))


def round_to(value: Number, dtype: str) -> Number:
    """`value` as a dtype of the language holds it."""
    kind = DTYPES[dtype].kind
    if kind == "bool":
        return value != 0
    if kind == "float":
        return _round_float(float(value), dtype)
    if isinstance(value, float):
        return 0 if isnan(value) else int(clamp(value, *_int_range(dtype)))
    return wrap(math.trunc(value), dtype)


def _round_float(value: float, dtype: str) -> float:
    if dtype == "float64":
        return value
    mantissa_bits, lowest_exponent, largest = _FLOAT_FORMATS[dtype]
    if dtype.startswith("float8"):
        value = clamp(value, -largest, largest)
    step = 2.0 ** (max(math.frexp(value)[1] - 1, lowest_exponent) - mantissa_bits)
    rounded = round(value / step) * step
    return rounded * math.inf if abs(rounded) > largest else rounded
