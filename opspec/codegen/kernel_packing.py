"""Packed weights in a kernel that multiplies matrices."""

from __future__ import annotations

from typing import TYPE_CHECKING

from opspec.codegen.kernel_host import HostValues
from opspec.codegen.kernel_text import Sides, Value, spell, with_lanes
from opspec.codegen.kernel_window import Window
from opspec.codegen.python import literal
from opspec.ir.graph import Node
from opspec.ir.tile import tensor_read
from opspec.passes.packing import Levels, packed_levels
from opspec.runtime.dtypes import COMPUTE_FLOAT

if TYPE_CHECKING:
    from opspec.codegen.kernel_values import Values

_EXACT_IN_FLOAT32, _EXACT_IN_BFLOAT16 = 2**23, 240  # of a zero point, with a field beside it


class Packing:
    """Each method has the plain way at hand, for the variants and targets that need it."""

    def __init__(self, values: Values, host: HostValues, window: Window) -> None:
        self._values, self._dtype_of, self._window = values, host.memory.dtype_of, window
        self.is_used = False

    def as_floats(self, node: Node) -> Value | None:
        """A `to_float` of packed levels."""
        if not (levels := self._levels(node, _EXACT_IN_FLOAT32)):
            return None
        pattern = f"packing.levels({{}}, {{}}, {self._window.dtype(COMPUTE_FLOAT)})"
        return spell(pattern, self._unpacked(levels, "tl.bfloat16"), self._zero(levels))

    def operand(self, node: Node, dtype: str, summed: Sides) -> Value | None:
        """Packed levels times a scale, rounded to `dtype`, with zeros past the end of `summed`."""
        is_product = node.op == "mul" and node.kind == "float"
        for factor, scale in (node.args, node.args[::-1]) if is_product else ():
            if tensor_read(scale) and (levels := self._levels(factor, _EXACT_IN_BFLOAT16)):
                loaded = self._values.reads.unwidened(scale)
                plain = spell(f"conversions.narrow({{}}, {dtype})", self._values.get(node))
                parts = self._unpacked(levels, dtype), self._zero(levels), loaded, plain
                value = spell("packing.scaled({}, {}, {}, {})", *parts)
                runs = self._window.body.find(("runs of", scale))
                # Scales that are loaded by runs are 0 past the end.
                is_padded = runs and set(with_lanes(summed)) <= set(runs.sides)
                return value if is_padded else self._window.padded(value, summed, "0")
        return None

    def _levels(self, node: Node, largest_zero: int) -> Levels | None:
        window = self._window
        levels = packed_levels(node, self._dtype_of) if window.has_products else None
        if not levels or not window.body.find(("runs of", levels.words)):
            return None
        zero = levels.zero
        source = zero.args[0] if zero.op == "at" else zero
        is_byte = source.op == "input" and self._dtype_of(source) in ("int8", "uint8")
        if zero.op == "const":
            is_small = abs(zero.params[0]) <= 128 and zero.params[0] % 1 == 0
        else:
            is_small = is_byte or self._values.small.get(zero, largest_zero) < largest_zero
        sides = with_lanes(window.sides(levels.field.axes))
        is_matrix = len(sides) == 2 and sides == with_lanes(window.sides(node.axes))
        return levels if is_small and is_matrix else None

    def _zero(self, levels: Levels) -> Value:
        zero = levels.zero
        return Value(literal(int(zero.params[0]))) if zero.op == "const" else self._values.get(zero)

    def _unpacked(self, levels: Levels, dtype: str) -> Value:
        window, self.is_used = self._window, True
        packed = window.body.find(("runs of", levels.words))
        assert packed
        (side,) = window.positions(levels.words.args[1].axes)
        how = f"{with_lanes(packed.sides).index(side)}, {levels.shifts}, {levels.width}, {dtype}"
        value = spell(f"packing.unpack({{}}, {how}, {{}})", packed, self._values.get(levels.field))
        return window.body.define(("unpacked", levels.field, dtype), "unpacked", value)
