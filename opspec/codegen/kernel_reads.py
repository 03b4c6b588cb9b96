"""The values that a kernel reads from tensors, each with the widest load that brings it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from opspec.codegen.kernel_checks import Checks
from opspec.codegen.kernel_host import HostValues
from opspec.codegen.kernel_memory import Accesses
from opspec.codegen.kernel_slides import Slid, SlidingWindow
from opspec.codegen.kernel_text import Value, joined, spell, with_lanes
from opspec.codegen.kernel_window import Window
from opspec.codegen.python import literal
from opspec.ir.graph import Node, without
from opspec.ir.tile import tensor_read
from opspec.runtime.dtypes import COMPUTE_FLOAT

if TYPE_CHECKING:
    from opspec.codegen.kernel_values import Values


class Reads:
    def __init__(
        self, values: Values, checks: Checks, host: HostValues, memory: Accesses, window: Window
    ) -> None:
        self._values, self._checks, self._host = values, checks, host
        self._memory, self._window, self._body = memory, window, window.body
        self.paired: dict[str, None] = {}
        self.stretched: dict[tuple[int, str], None] = {}
        self.eviction: Mapping[Node, str] = {}

    def widened(self, node: Node) -> Value:
        """In the dtype that the kernel computes in."""
        if node.op == "at" and not self.slid(node) and self._swaps_pairs(node):
            self.paired[node.params[0][0]] = None
            self._values.compute(node.args[:1])
            return spell("tiles.swap_pairs({})", self._values.get(node.args[0]))
        loaded = self.unwidened(node)
        if node.kind == "float":
            return spell(f"conversions.widen({{}}, {self._window.dtype(COMPUTE_FLOAT)})", loaded)
        return spell("{}.to(tl.int64)", loaded) if node.kind == "int" else loaded

    def unwidened(self, node: Node) -> Value:
        return self.load(node, padded=node.op == "at" and node.params[1] is False)

    def load(self, node: Node, padded: bool, where: Node | None = None) -> Value:
        """In the tensor's own dtype. If `padded`, what is not read is 0. `where` masks an input."""
        values, tensor, slid = self._values, tensor_read(node), self.slid(node)
        assert tensor
        indices, inside = node.indices if node.args else {}, None
        values.compute(indices.values())
        if indices and node.params[1]:
            self._checks.indices(indices, tensor, values.need[node])
        if indices and not padded and not slid and self._stretches(node):
            return self._stretched(node)
        if slid:  # that index is tested once for each element that is loaded
            indices.pop(slid.dim, None)
        if indices and node.params[1] is not None:
            inside = self._checks.in_range(indices, tensor)
        if where:
            values.compute([where])
            inside = values.get(where)
        condition = joined("&", [inside, values.holds(self._host.present[tensor])])
        places = {dim: values.get(index) for dim, index in indices.items()}
        other = (", other=0.0" if node.kind == "float" else ", other=0") if padded else ""
        if slid:
            return self._memory.load_runs(node, places, condition, other, slid)
        return self._memory.load(node, places, condition, self.eviction.get(node, "") + other)

    def slid(self, node: Node) -> Slid | None:
        """How a read goes along the runs or the taps of a sliding kernel, if it does."""
        window, values = self._window, self._values
        if isinstance(window, SlidingWindow) and tensor_read(node):
            for dim, position in window.slide.places(node).items():
                size = values.get if window.rises(position) else values.fixed
                return Slid(dim, position, size(node.graph.size(dim)))
        return None

    def _swaps_pairs(self, node: Node) -> bool:
        """Whether an `at` reads each element's neighbour, which one wide load already brings."""
        (dim, *others), checked = node.params
        if (
            others
            or checked is not None
            or node.args[1] is not node.graph.index(dim).then("xor", 1)
        ):
            return False
        (position,) = self._window.positions([dim])
        is_alone = len(self._window.folded_into(position)) == 1
        return is_alone and (position,) == self._window.sides(node.axes)[-1:]

    def _stretches(self, node: Node) -> bool:
        """Whether an `at` reads at index // n along a side, and so repeats its elements."""
        window, place = self._window, node.args[-1]
        if len(node.args) > 2 or place.op != "floordiv":
            return False
        position, count = place.args
        if position.op != "index" or not count.on_host or not self._host.is_planned(count):
            return False
        (side,) = window.positions(position.axes)
        is_alone = window.folded_into(side) == [window.axes[side]] and side != window.peeled
        has_own_lanes = position.axes[0] not in without(node.args[0].axes, node.params[0])
        sides = with_lanes(window.sides(node.axes))
        # Along other sides, threads would have to exchange elements, as they do for a product.
        return is_alone and has_own_lanes and side in sides[0 if window.has_products else -1 :]

    def _stretched(self, node: Node) -> Value:
        """Load each element once. RUN is the most positions that are sure to share one."""
        window, (position, count) = self._window, node.args[1].args
        (side,) = window.positions(position.axes)
        stretch = (side, self._host.export(count))
        self.stretched[stretch], run = None, window.parameter("run", stretch)
        block, size = window.parameter("block", window.axes[side]), window.length(side)
        start = "" if window.axes[side].role == "resident" else f"{window.start(side)} // {run} + "
        runs = Value(f"{start}tl.arange(0, {block} // {run})", (side,))
        runs = self._body.define(("runs", stretch), "runs", runs)
        # A product's loop loads ahead only what it knows to be neighbours.
        known = self._values.fixed if window.has_products else self._values.get
        each = Value(literal(count.params[0])) if count.op == "const" else known(count)
        place = {node.params[0][0]: spell(f"{{}} // ({{}} // {run})", runs, each)}
        inside = spell(f"{{}} < {size} // {run}", runs)
        if node.params[1]:
            ((dim, index),) = place.items()
            end = self._values.get(node.graph.size(dim))
            inside = spell("{0} & ({1} >= 0) & ({1} < {2})", inside, index, end)
        condition = joined(
            "&", [inside, self._values.holds(self._host.present[node.args[0].params[0]])]
        )
        other = ", other=0.0" if window.has_products and node.kind == "float" else ""
        loaded = self._memory.load(node, place, condition, other, masks_itself=side)
        loaded = self._body.define(("runs of", node), f"{node.args[0].params[0]}_runs", loaded)
        axis, shape = with_lanes(loaded.sides).index(side), window.shape(loaded.sides)
        return spell(f"tiles.stretch({{}}, {axis}, {run}, {shape})", loaded)
