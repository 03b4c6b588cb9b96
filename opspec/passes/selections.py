"""Where `at` selects rows or columns of pairs, select them from what the pairs are made of.

Else all the pairs would have to be in memory for `at` to read, and so would their gradient. This
runs before gradients are derived, so that backward never sees the pairs that were not selected.
"""

from __future__ import annotations

from collections.abc import Sequence

from opspec.ir.graph import Formula, Node, ancestors, descendants, union, without
from opspec.ir.primitives import ELEMENTWISE
from opspec.ir.rewrite import formula_nodes, rewrite_formula, rewritten
from opspec.ir.tile import reduces
from opspec.passes.comparisons import compared

_ALONG_OWN_AXES = ("softmax", "log_softmax", "cumsum", "repeat")


def with_operands_selected(formula: Formula) -> Formula:
    return rewrite_formula(formula, _Selector(formula).rule)


class Pairs:
    """The values of a formula with dimensions that none of its tensors has together."""

    def __init__(self, formula: Formula) -> None:
        self._spaces = [set(tensor.axes) for tensor in (*formula.inputs, *formula.outputs)]

    def __contains__(self, node: Node) -> bool:
        return not self.fit_a_tensor(node.axes)

    def fit_a_tensor(self, axes: Sequence[str]) -> bool:
        return any(set(axes) <= space for space in self._spaces)

    def worked_out(self, nodes: Sequence[Node]) -> set[Node]:
        """The pairwise reductions among these nodes, and what is made of them."""
        return descendants((node for node in nodes if reduces(node) and node in self), nodes)

    def is_worked_out(self, node: Node) -> bool:
        return node in self and node in self.worked_out(ancestors([node]))


class Lookups:
    """Which `at` is better worked out from a reduction's operands than read from its result."""

    def __init__(self, formula: Formula) -> None:
        self._pairs, self._exact = Pairs(formula), set[str]()
        for sides in filter(None, map(compared, formula_nodes(formula))):
            for side, other in (sides, sides[::-1]):
                whole = set(filter(reduces, ancestors([other], stop=lambda node: node.op == "at")))
                for read in (node for node in ancestors([side]) if whole and node.op == "at"):
                    if not whole.isdisjoint(ancestors(read.args[:1])):
                        self._exact.update(read.indices)

    def is_exact(self, read: Node) -> bool:
        """Worked out anew, it might no longer equal the value that it is compared with."""
        return not self._exact.isdisjoint(read.indices)

    def takes_few(self, read: Node) -> bool:
        """One element of each row or, of pairs, those that a tensor lists."""
        source = read.args[0]
        kept = without(source.axes, read.indices)
        listed = (index.axes for index in ancestors(read.args[1:]) if index.op == "input")
        is_few = source in self._pairs and read not in self._pairs
        return not without(read.axes, union(kept, *(listed if is_few else ())))


class _Selector:
    def __init__(self, formula: Formula) -> None:
        self._pairs = Pairs(formula)
        nodes = formula_nodes(formula)
        made = self._pairs.worked_out(nodes)
        sides = ancestors(side for node in nodes for side in compared(node))
        # Pairs that are worked out a second time may no longer equal their own maximum.
        peaks = (node for node in sides if node.op in ("max", "min") and node in made)
        self._fixed = union(*(peak.args[0].axes for peak in peaks))

    def rule(self, node: Node) -> Node | None:
        if node.op != "at":
            return None
        graph, source, checked = node.graph, node.args[0], node.params[1]
        for axis, index in node.indices.items():
            rest = {other: i for other, i in node.indices.items() if other != axis}
            if index.has_any(rest) or not (value := self._selected(source, axis, index, checked)):
                continue
            if rest:
                value = graph.read(value, rest, checked)
                value = self.rule(value) or value
            if checked is False:
                zero = graph.convert(graph.const(False), value.kind)
                return graph.in_range({axis: index}).select(value, zero)
            return value
        return None

    def _selected(self, source: Node, axis: str, index: Node, checked: bool | None) -> Node | None:
        """`source` at `index`, and anything at all out of range. None if it is best left."""
        graph, kept = source.graph, without(source.axes, [axis])
        if axis in self._fixed or not _replaces_once(index, axis, kept):
            return None
        if graph.read(source, {axis: index}, checked) not in self._pairs:
            return None  # it fits in a tensor of the op, as half of a fused projection does
        made = self._pairs.worked_out(ancestors([source]))
        pairs = {node for node in made if axis in node.axes and node in self._pairs}
        nodes = ancestors([source], stop=lambda node: node not in pairs)
        if source not in pairs or not all(_commutes(n, axis, index) for n in pairs & {*nodes}):
            return None
        if checked is False:  # zeros in place of operands could make a gradient NaN
            index = graph.in_range({axis: index}).select(index, 0)
        operands = {
            node: graph.read(node, {axis: index}, checked) if axis in node.axes else node
            for node in nodes
            if node not in pairs
        }
        return rewritten([source], replaced=operands)[source]


def _replaces_once(index: Node, axis: str, kept: Sequence[str]) -> bool:
    """Whether one dimension takes the place of `axis`, and not by repeating its positions."""
    new = without(index.axes, kept)
    divides = any(node.op in ("floordiv", "mod") and node.axes for node in ancestors([index]))
    return len(new) == 1 and (new == (axis,) or not divides)


def _commutes(node: Node, axis: str, index: Node) -> bool:
    """Whether `node` may be worked out on selected operands, and a product stays one."""
    if node.op in ELEMENTWISE:
        return True
    if not (reduces(node) or node.op in _ALONG_OWN_AXES) or {axis, *index.axes} & {*node.params}:
        return False
    shared = [dim for dim in index.axes if dim in node.axes]
    return not any(axis in arg.axes and without(shared, arg.axes) for arg in node.args)
