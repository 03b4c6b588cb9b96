"""Range reduction: a float32 as a count of whole steps, and a rest that suits a polynomial."""

import triton
import triton.language as tl
from triton.language.extra import libdevice

# Each as a sum of float32 values.
LN_2_PARTS = tl.constexpr((0.6931472, -1.9046542e-09))
QUARTER_TURN_PARTS = tl.constexpr((1.5707963, 7.5497894e-08, 5.390303e-15))
LARGEST_ANGLE = tl.constexpr(65536.0)  # for which those parts are enough
# 1 / (2 pi), as a sum of values so short that each times a float32 is exact in float64.
TURNS_PER_RADIAN = tl.constexpr((
    0.15915494319051504, -9.861970571775625e-11, 1.3532164942068076e-19, -1.4528344694242218e-28,
    3.297680230315601e-37, -4.554843661115002e-46, -1.1392999427798303e-54,
))  # fmt: skip


@triton.jit
def _in_steps(x: tl.tensor, step: tl.constexpr) -> tuple[tl.tensor, tl.tensor]:
    """An int whose low bits count the steps nearest to `x`, and the rest. `step` is in parts."""
    whole: tl.constexpr = 1.5 * 2**23  # beside it, float32 has no bits for a fraction
    shifted = tl.fma(x, 1 / step[0], whole)
    for part in tl.static_range(len(step.value)):
        x = tl.fma(shifted - whole, -step[part], x)
    return shifted.to(tl.int32, bitcast=True), x


@triton.jit
def in_doublings(x: tl.tensor) -> tuple[tl.tensor, tl.tensor]:
    """Each step doubles exp(x)."""
    return _in_steps(x, LN_2_PARTS)


@triton.jit
def _one_in_quarter_turns(x: tl.tensor) -> tuple[tl.tensor, tl.tensor]:
    quarters, rest = _in_steps(x, QUARTER_TURN_PARTS)
    if tl.abs(x) > LARGEST_ANGLE:
        total = tl.zeros([], tl.float64)
        for part in tl.static_range(len(TURNS_PER_RADIAN.value)):
            turns = x.to(tl.float64) * tl.full([], TURNS_PER_RADIAN[part], tl.float64)
            total += turns - libdevice.nearbyint(turns)
        quarters = libdevice.nearbyint(4 * total).to(tl.int32)
        rest = ((4 * total - quarters) * 1.5707963267948966).to(tl.float32)
    return quarters, rest


@triton.jit
def in_quarter_turns(x: tl.tensor) -> tuple[tl.tensor, tl.tensor]:
    """With one branch for a block. Where each element has its own, their work cannot overlap."""
    if len(x.shape) == 0:
        turns, rest = _one_in_quarter_turns(x)
    elif tl.max(tl.abs(x)) > LARGEST_ANGLE:
        turns, rest = tl.map_elementwise(_one_in_quarter_turns, x)
    else:
        turns, rest = _in_steps(x, QUARTER_TURN_PARTS)
    return turns, rest
