"""The default schedule for a product of matrices."""

from __future__ import annotations

import math

from opspec.runtime.blocks import ceil_div
from opspec.runtime.convolutions import groups_of, motions_of
from opspec.runtime.offers import Offer, can_run, programs_of
from opspec.runtime.plan import Device
from opspec.runtime.program import Kernel
from opspec.runtime.tiling_products import (
    UNPACKING_PER_SM,
    for_matrices,
    lengths,
    lies_across,
    mostly_unpacks,
    passes_through_registers,
    tiles_of,
)
from opspec.runtime.views import View

# Costs are counted in multiplications on tensor cores.
_WORTH_THE_LIBRARY = 2**27  # its calls cost the host more than ours
_WORTH_THE_SCALED = 2**33  # below that, memory bounds a float8 product and ours is as good
_WORTH_PADDING = 2048  # terms of a sum, beside which a padded copy of an image is cheap
_ROUND_TRIP = 750  # of one float32 result, to memory and back
_LAUNCH = 8e8
_LIBRARY_SPEED = 0.95  # of the peak


def product_schedule(offer: Offer) -> str:
    if _calls_library(offer, "library"):
        return "library"
    if _has_few_tiles(offer.view("tiled"), offer.device):
        fused = "split"
    else:
        fused = "persistent" if offer.has("persistent", _is_large_product) else "tiled"
    if not _calls_library(offer, "unfused"):
        return fused
    if offer.view("unfused").kernel.routine in ("convolution", "inner_convolution"):
        return fused if _is_shallow(offer.view("unfused"), offer.view(fused)) else "unfused"
    return "unfused" if _pays_to_unfuse(offer.view(fused), offer.device) else fused


def _calls_library(offer: Offer, schedule: str) -> bool:
    steps = offer.stage.schedules.get(schedule, ())
    views = [offer.view_of(step) for step in steps if isinstance(step, Kernel) and step.routine]
    return bool(views) and all(
        can_run(view, offer.device) and _is_worth_a_call(view, offer.device) for view in views
    )


def _is_worth_a_call(view: View, device: Device) -> bool:
    multiplications = math.prod(view.size[axis] for axis in view.kernel.tile)
    if view.kernel.routine == "scaled_matmul":
        return multiplications >= _WORTH_THE_SCALED and device.target in ("sm_90", "interpreter")
    is_large = multiplications >= _WORTH_THE_LIBRARY
    return is_large and (view.kernel.routine == "matmul" or _suits_cudnn(view))


def _suits_cudnn(convolution: View) -> bool:
    """It pads both ends alike, and has tensor-core kernels for only some shapes of group."""
    motions = motions_of(convolution)
    channels, filters = (convolution.size[axis] for axis in convolution.kernel.axes[1:3])
    taps = [convolution.size[motion.taps] for motion in motions]
    if groups_of(convolution) == 1:
        is_even = not any(motion.more_input or motion.more_output for motion in motions)
        return is_even or min(channels, filters) * math.prod(taps) >= _WORTH_PADDING
    is_usual = all(motion.dilation == 1 and motion.stride <= 2 for motion in motions)
    is_usual = is_usual and taps in ([3, 3], [5, 5], [7, 7]) and channels == filters
    # Its other kernels are up to 50 times slower than ours, unless our tiles are nearly empty.
    return (is_usual and channels in (8, 16, 32, 64)) or max(channels, filters) <= 4


def _is_shallow(convolution: View, fused: View) -> bool:
    """Whether each result takes so few multiplications that its trip through memory costs more."""
    *_, result = convolution.kernel.operands
    batch = convolution.kernel.axes[0]
    is_image = batch.dims in result.strides
    is_dense = not any(
        motion.is_transposed and motion.stride > 1 for motion in motions_of(convolution)
    )
    is_quick = is_image and is_dense and not passes_through_registers(fused)
    return is_quick and groups_of(convolution) == 1 and lengths(fused)[2] <= 128


def _pays_to_unfuse(fused: View, device: Device) -> bool:
    m, n, depth = lengths(fused)
    if passes_through_registers(fused):
        return depth >= 256
    if min(m, n) <= 128:  # both are bound by reading the larger operand
        return depth >= 1024 and lies_across(fused)
    lost = depth * (_LIBRARY_SPEED / _speed(fused, device) - 1)
    return lost > _ROUND_TRIP + _LAUNCH / tiles_of(fused, 1, 1)


def _speed(view: View, device: Device) -> float:
    """The part of the peak that a fused kernel reaches, with its last wave partly idle."""
    kernel, blocks = view.kernel, for_matrices(view, device).blocks
    rows, columns = (blocks[position] for position in kernel.dots[0][:2])
    area = rows * columns * kernel.accumulators
    largest = 0.97 if kernel.described else 0.86
    speed = 0.6 if area < 128 * 128 else 0.8 if area == 128 * 128 else largest
    programs = programs_of(view, device)
    waves = programs / device.multiprocessors
    return speed * waves / ceil_div(programs, device.multiprocessors)


def _is_large_product(view: View) -> bool:
    return min(lengths(view)) >= 256


def _has_few_tiles(view: View, device: Device) -> bool:
    most = UNPACKING_PER_SM / 2 if mostly_unpacks(view) else 2 / 3
    return lengths(view)[2] >= 2048 and programs_of(view, device) <= most * device.multiprocessors
