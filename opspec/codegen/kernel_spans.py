"""The steps that a loop must take, where comparisons of positions rule out the others."""

from __future__ import annotations

from collections.abc import Sequence

from opspec.codegen.kernel_text import Value, spell
from opspec.codegen.kernel_values import Values
from opspec.codegen.kernel_window import Window
from opspec.names import describe_dims
from opspec.passes.limits import Limit
from opspec.runtime.program import INDEX


def write_span(
    side: int, limits: Sequence[Limit], window: Window, values: Values
) -> tuple[str, str]:
    """The first step of the loop over `side`, and the step past its last."""
    axis, size = window.axes[side], window.length(side)
    block, label = window.parameter("block", axis), describe_dims(axis.dims)
    values.compute(limit.bound for limit in limits)
    ends = []
    for is_lower, name in ((True, "first"), (False, "end")):
        whole, other_end = ("0", size) if is_lower else (size, "0")
        widest, tightest = ("min", "maximum") if is_lower else ("max", "minimum")
        position = Value(whole)
        for limit in (limit for limit in limits if limit.is_lower == is_lower):
            bound = values.get(limit.bound)
            if mask := window.mask(bound.sides):
                inside = spell(f"tl.where({{}}, {{}}, {other_end})", mask, bound)
                bound = Value(f"tl.{widest}({inside.text})")
            if not limit.flag.is_const(True):
                bound = spell(f"tl.where({{}}, {{}}, {whole})", values.get(limit.flag), bound)
            tighter = spell(f"tl.{tightest}({{}}, {{}})", position, bound)
            key = (name, side, limit)
            position = window.body.define(key, f"{label}_{name}", tighter, window.body.top)
        # A bound past the other end leaves nothing to do, and must not wrap when it is narrowed.
        clamped = f"tl.{widest}imum({position.text}, {other_end}).to({window.dtype(INDEX)})"
        step = f"{clamped} // {block}" if is_lower else f"tl.cdiv({clamped}, {block})"
        if position.text == whole:
            step = "" if is_lower else window.parameter("blocks", axis)
        ends.append(step)
    return ends[0], ends[1]
