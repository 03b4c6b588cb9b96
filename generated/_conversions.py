"""Device functions between the dtypes of tensors and those that kernels compute in."""

# Triton checks code after a `return`, even where a constant condition rules it out.
# ruff: noqa: RET505

import triton
import triton.language as tl

from . import _words as words  # type: ignore[attr-defined]


@triton.jit
def widen(loaded: tl.tensor, FLOAT: tl.constexpr) -> tl.tensor:
    if loaded.dtype.is_fp8():
        return dot_operand(loaded).to(tl.float16).to(FLOAT)
    elif loaded.dtype == tl.bfloat16:  # one instruction, also for the upper half of a register
        bits = loaded.to(tl.uint16, bitcast=True).to(tl.uint32) << 16
        return bits.to(tl.float32, bitcast=True).to(FLOAT)
    else:
        return loaded.to(FLOAT)


@triton.jit
def opaque(x: tl.tensor) -> tl.tensor:
    """A float64 `x`, hiding what it was made from. Triton cannot multiply one from narrow loads."""
    if words.capability() > 0:
        return tl.inline_asm_elementwise("mov.b64 $0, $1;", "=d,d", [x], x.dtype, False, 1)
    else:
        return x


@triton.jit
def dot_operand(x: tl.tensor) -> tl.tensor:
    """`x` itself, but float8 as float16 on a target without float8 arithmetic."""
    if not x.dtype.is_fp8() or words.capability() >= 89:
        return x
    else:
        bits = x.to(tl.int8, bitcast=True).to(tl.int16)
        if x.dtype == tl.float8e5:
            return (bits << 8).to(tl.float16, bitcast=True)
        else:
            half = ((bits << 7) & ~0x4000).to(tl.float16, bitcast=True) * 256
            return tl.where((bits & 0x7F) == 0x7F, float("nan"), half)


@triton.jit
def narrow(value: tl.tensor, dtype: tl.constexpr) -> tl.tensor:
    """A computed value in a storage dtype, rounded once. Floats saturate as ints and as float8."""
    if dtype == tl.int1:
        return value if value.dtype == tl.int1 else value != 0
    elif dtype.is_int():
        return _saturate(value, dtype) if value.dtype.is_floating() else value.to(dtype)
    elif dtype.primitive_bitwidth >= 32:
        return value.to(dtype)
    else:
        single = _round_to_odd(value) if value.dtype == tl.float64 else value.to(tl.float32)
        if dtype.is_fp8() and words.capability() < 90:
            return _encode_float8(single, dtype)
        else:
            return single.to(dtype)


@triton.jit
def round_to(value: tl.tensor, dtype: tl.constexpr, FLOAT: tl.constexpr) -> tl.tensor:
    stored = narrow(value, dtype)
    if dtype.is_floating():
        return widen(stored, FLOAT)
    else:
        return stored if dtype == tl.int1 else stored.to(tl.int64)


@triton.jit
def _saturate(x: tl.tensor, dtype: tl.constexpr) -> tl.tensor:
    lowest: tl.constexpr = dtype.get_int_min_value()
    highest: tl.constexpr = dtype.get_int_max_value()
    bounded = words.maximum(tl.where(x == x, x, 0.0), lowest * 1.0)
    if dtype.primitive_bitwidth < 32:
        return words.minimum(bounded, highest * 1.0).to(tl.int32).to(dtype)
    else:  # a float may not hold `highest`
        return tl.where(x >= highest + 1.0, highest, bounded.to(dtype))


@triton.jit
def _round_to_odd(x: tl.tensor) -> tl.tensor:
    """To float32, keeping in the last bit whether any was lost: a second rounding is then exact."""
    nearest = x.to(tl.float32)
    truncated = nearest.to(tl.int32, bitcast=True) - (tl.abs(nearest) > tl.abs(x)).to(tl.int32)
    return (truncated | (nearest != x).to(tl.int32)).to(tl.float32, bitcast=True)


@triton.jit
def _encode_float8(x: tl.tensor, dtype: tl.constexpr) -> tl.tensor:
    """For targets where Triton's conversion is missing or rounds twice."""
    dropped: tl.constexpr = 23 - dtype.fp_mantissa_width
    smallest_normal: tl.constexpr = 2.0 ** (1 - dtype.exponent_bias)
    size = words.minimum(tl.abs(x), 57344.0 if dtype == tl.float8e5 else 448.0)
    bits = size.to(tl.int32, bitcast=True) - ((127 - dtype.exponent_bias) << 23)
    normal = (bits + ((bits >> dropped) & 1) + ((1 << (dropped - 1)) - 1)) >> dropped
    # In this sum, float32's last bit is worth the smallest subnormal.
    subnormal = (size + smallest_normal * 2.0**dropped).to(tl.int32, bitcast=True) & 0x7F
    code = tl.where(x == x, tl.where(size < smallest_normal, subnormal, normal), 0x7F)
    sign_bit = (x.to(tl.int32, bitcast=True) >> 24) & 0x80
    return (code | sign_bit).to(tl.int8).to(dtype, bitcast=True)
