"""A kernel's assertions: indices are in range, and divisors are not zero."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import TYPE_CHECKING

from opspec.codegen.kernel_host import HostValues
from opspec.codegen.kernel_text import Value, joined, spell
from opspec.codegen.kernel_window import Window
from opspec.codegen.python import tidy
from opspec.ir.graph import Node
from opspec.ir.rewrite import named
from opspec.ir.tile import Store
from opspec.passes.liveness import Condition
from opspec.passes.ranges import extremes

if TYPE_CHECKING:
    from opspec.codegen.kernel_values import Values


class Checks:
    def __init__(
        self, stores: Sequence[Store], values: Values, host: HostValues, window: Window
    ) -> None:
        self._values, self._host, self._window, self._body = values, host, window, window.body
        self._may_store_first = not any(store.overwrites_input for store in stores)
        self.asserts = False

    def in_range(self, indices: Mapping[str, Node], tensor: str) -> Value:
        get = self._values.get
        tests = [
            spell("({0} >= 0) & ({0} < {1})", get(index), get(index.graph.size(dim)))
            for dim, index in indices.items()
        ]
        inside = joined("&", tests)
        assert inside
        return self._body.define(("in_range", *indices.items()), f"{tensor}_in_range", inside)

    def indices(
        self, indices: Mapping[str, Node], tensor: str, need: Condition, used: Value | None = None
    ) -> None:
        holds, message = self.in_range(indices, tensor), f"an index into {tensor} is out of range"
        self._check(holds, need, used, message, self._may_leave(indices))

    def divisor(self, node: Node, need: Condition) -> None:
        values, divisor = self._values, node.args[1]
        is_own_size = divisor.op == "size" and divisor.params[0] in node.axes
        if is_own_size or (divisor.op == "const" and not divisor.is_const(0)):
            return
        holds = spell("{} != 0", values.wide(divisor))
        has_elements = values.get(node.graph.size(*node.axes) > 0) if divisor.on_host else None
        is_zero = divisor.equals(0) if divisor.on_host and self._host.is_planned(divisor) else None
        self._check(holds, need, has_elements, "integer division by zero", is_zero)

    def _check(
        self, holds: Value, need: Condition, used: Value | None, message: str, may_fail: Node | None
    ) -> None:
        """Fail on the device, unless the lane holds no element or the call does not need it.

        Where the host value `may_fail` is false, a fast variant has no assertion.
        """
        self.asserts = True
        applies = joined("&", [self._window.mask(holds.sides), self._values.holds(need), used])
        passes = spell("tl.where({}, {}, True)", applies, holds) if applies else holds
        block = self._body.home(passes.sides)
        # Threads wait for each other after an assertion, so it comes last where it can. One that
        # the host foresees stays ahead of the reads that count on it.
        if block is self._body.top and self._may_store_first and not may_fail:
            block = self._body.ending
        assertion = tidy(f"tl.device_assert({passes.text}, {message!r})")
        if assertion in map(str.strip, block.lines):
            return
        if may_fail:
            block.add_if(self._values.fixed(may_fail).text, assertion)
        else:
            block.add(assertion)

    def _may_leave(self, indices: Mapping[str, Node]) -> Node | None:
        tests = []
        for dim, index in indices.items():
            if not (ends := extremes(index, self._host.is_planned)):
                return None
            tests.append((ends[0] < 0) | (ends[1] >= index.graph.size(dim)))
        return named(reduce(lambda a, b: a | b, tests), "may_be_out_of_range")
