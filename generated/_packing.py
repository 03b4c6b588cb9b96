"""Device functions that unpack weights of a few bits, two to an instruction."""

# Triton checks code after a `return`, even where a constant condition rules it out.
# ruff: noqa: RET505
# Triton also takes an annotation to mean a constant, so tuples that grow go without.
# mypy: disable-error-code="assignment"

from typing import Any

import triton
import triton.language as tl

from . import _conversions as conversions  # type: ignore[attr-defined]
from . import _words as words  # type: ignore[attr-defined]


@triton.constexpr_function
def _base(dtype: Any) -> int:
    """The power of two beside which the last bit of a 16-bit float is worth 1."""
    return int(2**dtype.fp_mantissa_width)


@triton.constexpr_function
def _assembly(shifts: Any, width: int, dtype: Any) -> str:
    """From a register of words, a register for each two fields, both as the base plus the field."""
    own = [int(getattr(shift, "value", shift)) for shift in shifts]
    starts = [word + shift for word in range(0, 32, len(own) * width) for shift in own]
    pairs = list(zip(starts[::2], starts[1::2], strict=True))
    # A word's pairs go to as many tensors, each of which takes its registers in turn.
    pairs = [pair for first in range(len(own) // 2) for pair in pairs[first :: len(own) // 2]]
    base = (dtype.exponent_bias + dtype.fp_mantissa_width) << dtype.fp_mantissa_width
    lines = [".reg .b32 word, a, b;", f"mov.b32 word, ${len(pairs)};"]
    for number, pair in enumerate(pairs):
        low, high = pair
        lines += [
            f"shr.b32 a, word, {low % 8};",
            f"shr.b32 b, word, {high % 8};",
            f"prmt.b32 a, a, b, {low // 8 | (4 + high // 8) << 8:#x};",
            f"lop3.b32 ${number}, a, {(2**width - 1) * 0x10001:#x}, {base * 0x10001:#x}, 0xea;",
        ]
    return "{ " + " ".join(lines) + " }"


@triton.constexpr_function
def _constraints(width: int) -> str:
    return "=r," * (16 // width) + "r"


@triton.constexpr_function
def _repeated(dtype: Any, count: int) -> tuple[Any, ...]:
    return (dtype,) * count


@triton.jit
def _interleaved(parts: tl.tuple) -> tl.tensor:
    """Matrices as one, whose columns come from each in turn."""
    if len(parts) == 1:
        return parts[0]
    else:
        halved = ()
        for first in tl.static_range(len(parts) // 2):
            both = tl.join(parts[first], parts[first + len(parts) // 2])
            halved += (tl.reshape(both, [both.shape[0], 2 * both.shape[1]]),)
        return _interleaved(halved)


@triton.jit
def unpack(
    packed: tl.tensor,
    axis: tl.constexpr,
    SHIFTS: tl.constexpr,
    WIDTH: tl.constexpr,
    dtype: tl.constexpr,
    fields: tl.tensor,
) -> tl.tensor:
    """The `fields` of `packed`, each in the last bits of a float. Failing that, as they are."""
    count: tl.constexpr = len(SHIFTS)
    is_whole: tl.constexpr = packed.numel * count == fields.numel
    if words.capability() > 0 and dtype.primitive_bitwidth == 16 and is_whole:
        pairs = tl.inline_asm_elementwise(
            _assembly(SHIFTS, WIDTH, dtype),
            _constraints(WIDTH),
            [packed if axis == 1 else packed.T],
            _repeated(tl.uint32, count // 2),
            is_pure=True,
            pack=32 // (count * WIDTH),
        )
        halves = ()
        for number in tl.static_range(count // 2):
            halves += (pairs[number].to(tl.uint16), (pairs[number] >> 16).to(tl.uint16))
        floats = _interleaved(halves).to(dtype, bitcast=True)
        return floats if axis == 1 else floats.T
    else:
        return fields


@triton.jit
def levels(unpacked: tl.tensor, zero: tl.tensor, FLOAT: tl.constexpr) -> tl.tensor:
    """The fields less a small integer."""
    if unpacked.dtype.is_int():
        return (unpacked - zero).to(tl.int32).to(FLOAT)
    else:
        offset = tl.cast(zero + _base(unpacked.dtype), tl.int32)
        return conversions.widen(unpacked, FLOAT) - offset.to(FLOAT)


@triton.jit
def scaled(unpacked: tl.tensor, zero: tl.tensor, scale: tl.tensor, weights: tl.tensor) -> tl.tensor:
    """The same bits as `weights`, which are the levels times `scale`: 16 bits round only that."""
    if unpacked.dtype == weights.dtype and scale.dtype == weights.dtype:
        dtype: tl.constexpr = weights.dtype
        if isinstance(zero, tl.tensor):
            unpacked -= tl.full([], _base(dtype), dtype)
            return (unpacked - zero.to(tl.int32).to(tl.float32).to(dtype)) * scale
        else:
            return (unpacked - tl.full([], _base(dtype) + zero, dtype)) * scale
    else:
        return weights
