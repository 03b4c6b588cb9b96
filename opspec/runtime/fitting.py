"""Whether a call can run a variant that was made for another."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from opspec.runtime.blocks import Tiling
from opspec.runtime.call import ALIGNMENT
from opspec.runtime.plan import Argument, Slot, Variant
from opspec.runtime.program import INDEX, Kernel, Parameter
from opspec.runtime.variants import pointer
from opspec.runtime.views import View


def slots_by_parameter(kernel: Kernel, variant: Variant) -> dict[Parameter, Any]:
    return dict(zip(kernel.parameters(), variant.slots, strict=True))


def _constants(kernel: Kernel, variant: Variant) -> dict[Parameter, Any]:
    pairs = slots_by_parameter(kernel, variant).items()
    return {parameter: slot.value for parameter, slot in pairs if isinstance(slot, Slot)}


def run_length_of(kernel: Kernel, variant: Variant) -> int:
    return _constants(kernel, variant)[Parameter("run_length")] if kernel.slide else 0


def tiling_of(kernel: Kernel, variant: Variant, programs_per_sm: int) -> Tiling:
    constants = _constants(kernel, variant)
    blocks = tuple(constants.get(Parameter("block", axis), 1) for axis in kernel.axes)
    stages = constants.get(Parameter("stages"), 1)
    return Tiling(blocks, variant.num_warps, stages, programs_per_sm)


def takes_pointers(view: View, variant: Variant) -> bool:
    """A quick first test. A kernel's pointers come before its other parameters."""
    operands = (operand for operand in view.kernel.operands if not operand.counts)
    pairs = zip(operands, variant.slots, strict=False)
    return all(_fit(view, Parameter("pointer", each), slot, None)[0] for each, slot in pairs)


def fitted(view: View, variant: Variant, arguments: Sequence[Any]) -> list[Argument] | None:
    """The arguments as `variant` takes them, or None if they break what it assumes."""
    result = []
    pairs = zip(view.kernel.parameters(), variant.slots, arguments, strict=True)
    for parameter, slots, value in pairs:
        fits, value = _fit(view, parameter, slots, value)
        if not fits:
            return None
        result.append(value)
    return result


def _fit(view: View, parameter: Parameter, slots: Any, value: Any) -> tuple[bool, Any]:
    what, of = parameter
    if what == "pointer":
        tensor = view.tensors[of.tensor]
        is_aligned = tensor.aligned and slots == pointer(tensor.dtype, ALIGNMENT)
        return is_aligned or slots == pointer(tensor.dtype), value
    if what == "strides" and any(view.size[a] == 1 for a in view.size if a.dims == of[1]):
        return True, _any_value(slots)  # any stride leads to the one position
    if not isinstance(slots, Slot):
        if what in ("shape", "strides"):
            value += (1 if what == "shape" else 0,) * (len(slots) - len(value))
        pairs = zip(slots, value, strict=False)
        return len(value) == len(slots) and all(_holds(view, *pair) for pair in pairs), value
    if what == "limit":
        return view.size[of] <= slots.value, slots.value  # type: ignore[operator]
    if parameter.is_constant:
        return value == slots.value or _serves(parameter, slots.value, value), slots.value
    return value is None or _holds(view, slots, value), value


def _serves(parameter: Parameter, own: Any, wanted: Any) -> bool:
    """Whether a variant's own constant is right, though it is not the one that the call wants."""
    what, of = parameter
    if what in ("run", "run_vector"):
        return bool(own and wanted and wanted % own == 0)
    if what in ("tf32", "ends_aligned", "whole_runs", "copy_engine"):
        return not own
    if what == "strip":
        return not own or bool(wanted)
    is_only_for_speed = what in ("lanes", "width", "unroll", "phases", "scattered")
    return is_only_for_speed or (of, own) == (INDEX, "int64")


def _holds(view: View, slot: Slot, value: Any) -> bool:
    if slot.type == "constexpr":
        return bool(value == slot.value)
    if slot.type == "i32" and view.is_wide:
        return False
    return slot.divisor == 1 or value % slot.divisor == 0


def _any_value(slots: Any) -> Any:
    return (slots.value or 0) if isinstance(slots, Slot) else tuple(map(_any_value, slots))
