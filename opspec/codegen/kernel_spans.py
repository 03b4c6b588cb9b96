"""The steps that a loop must take, and those in which a mask rules out nothing."""

from __future__ import annotations

from collections.abc import Sequence

from opspec.codegen.kernel_text import Value, spell
from opspec.codegen.kernel_values import Values
from opspec.codegen.kernel_window import Steps, Window
from opspec.names import describe_dims
from opspec.passes.comparisons import Limit
from opspec.runtime.program import INDEX


class Span:
    """The loop over one side. Limits are on the slowest of the axes that share its lanes."""

    def __init__(self, side: int, window: Window, values: Values) -> None:
        self._side, self._window, self._values = side, window, values
        self._slowest, *self._faster = window.folded_into(side)
        self._block = window.parameter("block", window.axes[side])

    def steps(self, limits: Sequence[Limit], unmasked: Sequence[Limit] | None) -> Steps:
        """Those that some lane needs. Inside all of `unmasked`, no `where` changes anything."""
        first, end = (self._edge(limits, is_lower, for_all=False) for is_lower in (True, False))
        every = self._window.parameter("blocks", self._window.axes[self._side])
        steps = Steps(
            f"{first.text} // {self._block}" if first else "",
            f"tl.cdiv({end.text}, {self._block})" if end else every,
        )
        if unmasked is None:
            return steps
        first, end = (self._edge(unmasked, is_lower, for_all=True) for is_lower in (True, False))
        length = self._window.length(self._side)
        return steps._replace(whole=f"{first.text if first else 0}, {end.text if end else length}")

    def _edge(self, limits: Sequence[Limit], is_lower: bool, for_all: bool) -> Value | None:
        """One end of the positions that are inside the limits for all lanes, or for any."""
        window, values = self._window, self._values
        own = tuple(limit for limit in limits if limit.is_lower == is_lower)
        if not own:
            return None
        size = window.parameter("size", self._slowest)
        takes_least = is_lower != for_all
        position = Value("0" if is_lower else size)
        values.compute(limit.bound for limit in own)
        for limit in own:
            bound = values.get(limit.bound)
            if mask := window.mask(bound.sides):
                inside = spell(f"tl.where({{}}, {{}}, {size if takes_least else 0})", mask, bound)
                bound = Value(f"tl.{'min' if takes_least else 'max'}({inside.text})")
            if not limit.flag.is_const(True):
                bound = spell("tl.where({}, {}, {})", values.get(limit.flag), bound, position)
            tighter = spell(
                f"tl.{'maximum' if is_lower else 'minimum'}({{}}, {{}})", position, bound
            )
            name = f"{describe_dims(self._slowest.dims)}_{'whole_' * for_all}"
            name += "first" if is_lower else "end"
            position = window.body.define((own, limit, for_all), name, tighter, window.body.top)
        # A bound past the other end must not wrap when it is narrowed.
        clamp = f"tl.minimum({{}}, {size})" if is_lower else "tl.maximum({}, 0)"
        scale = "".join(f" * {window.parameter('size', axis)}" for axis in self._faster)
        position = spell(f"{clamp}.to({window.dtype(INDEX)}){scale}", position)
        return window.body.define((own, for_all), name, position, window.body.top)
