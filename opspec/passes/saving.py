"""What backward reads from forward, and what it computes again.

It reads small statistics, outputs where they spare it work, and the results of matrix products
that are no larger than a tensor of the op. Never a full-size float32 intermediate.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from opspec.ir.graph import Axes, Formula, Node, ancestors, descendants, union, without
from opspec.ir.primitives import ELEMENTWISE, REDUCTIONS
from opspec.ir.rewrite import rewrite
from opspec.ir.tile import reduces
from opspec.names import Namer
from opspec.passes.comparisons import compared, picked_along
from opspec.passes.conditions import ALWAYS, Condition, branch_condition, chosen, needed_when
from opspec.passes.dots import working_dtype
from opspec.passes.indexing import overlaps
from opspec.passes.precision import COPYING, Dtypes
from opspec.passes.sums import Incoming
from opspec.runtime.call import Declared
from opspec.runtime.dtypes import COMPUTE_DTYPE

_LINEAR = ("add", "sub", "mul", "div", "neg", "choose", "cast")
# These do not make more of the error in a rounded operand than PyTorch's own gradients do.
_BENIGN = (*_LINEAR, "where", "repeat", "sum", "dot", "at", "scatter_add")


def masked_pairs(values: Mapping[str, Node]) -> tuple[Axes, ...]:
    """The axes of each product that feeds another, and that an input meets only on the way.

    Such scores are no cheaper to store for having a bias or a mask of their own size.
    """
    nodes = ancestors(values.values())
    dots = [node for node in nodes if node.op == "dot"]
    found = []
    for dot in dots:
        wide = [node for node in nodes if not without(dot.axes, node.axes)]
        tensors = {node for node in wide if node.op == "input"}
        made = descendants([dot], wide)
        is_inner = set(wide).isdisjoint(values.values()) and tensors.isdisjoint(ancestors([dot]))
        if tensors and is_inner and any(made.intersection(other.args) for other in dots):
            found.append(dot.axes)
    return tuple(found)


@dataclass(frozen=True)
class Saved:
    statistics: dict[Declared, Node]  # what forward gives besides its outputs
    gradients: dict[str, Node]  # in terms of inputs, outputs, statistics and `d_OUTPUT`


def split_work(
    formula: Formula,
    values: Mapping[str, Node],
    gradients: Mapping[str, Node],
    factors: Mapping[str, Axes],
) -> Saved:
    """`formula` has the declarations. `values` and `gradients` share their nodes."""
    saver = _Saver(formula, values, gradients, factors)
    # Items of a list may differ in shape, so that no one tensor could hold their statistics.
    if any(tensor.is_list for tensor in (*formula.inputs, *formula.outputs)):
        return Saved({}, dict(gradients))
    saver.read_outputs()
    saver.keep_products()
    return saver.finish()


class _Saver:
    def __init__(
        self,
        formula: Formula,
        values: Mapping[str, Node],
        gradients: Mapping[str, Node],
        factors: Mapping[str, Axes],
    ) -> None:
        self.formula, self.values, self.gradients, self.factors = (
            formula,
            values,
            gradients,
            factors,
        )
        self.dtypes = Dtypes(formula)
        self.incoming = Incoming(self.dtypes.incoming)
        self.tensors = (*formula.inputs, *formula.outputs)
        self.in_forward, self.in_backward = (needed_when(v.values()) for v in (values, gradients))
        self.outputs: dict[Node, Declared] = {}  # nodes that backward reads from an output
        self.products: dict[Node, str] = {}  # nodes that it reads rounded, with their dtypes
        self.lookups: set[Axes] = set()  # the frames that only a tensor of indices makes
        self.frames = self._frames()
        # A value computed again may differ in its last bit, and then equals no saved maximum.
        self.tied = {
            peak
            for test in self.in_backward
            for peak in compared(test)
            if test.has_any(picked_along(peak))
            if not _is_copy(peak.args[0])
        }
        self.candidates = self._possible_statistics()

    def _axes(self, tensor: Declared) -> Axes:
        return self._expanded(tensor.axes)

    def _expanded(self, axes: Axes) -> Axes:
        return tuple(part for axis in axes for part in self.factors.get(axis, (axis,)))

    def _frames(self) -> list[Axes]:
        """The axes of each tensor, and of each slice or lookup of one. Not of windows or pairs."""
        frames = [self._axes(tensor) for tensor in reversed(self.tensors)]
        own = [set(frame) for frame in frames]

        def repeats(index: Node) -> bool:
            is_wider = _is_read(index) and not any(set(index.axes) <= axes for axes in own)
            return overlaps(index) or is_wider

        for node in self.in_forward:
            reads_input = node.op == "at" and node.args[0].op == "input"
            if reads_input and not any(map(repeats, node.args[1:])):
                if node.axes not in frames and any(map(_is_read, node.args[1:])):
                    self.lookups.add(node.axes)
                frames.append(node.axes)
        return frames

    def _is_small(self, axes: Axes) -> bool:
        return any(set(axes) < set(frame) for frame in self.frames)

    def _fits(self, axes: Axes) -> bool:
        """A lookup does not count: rows of a table can be as many as pairs."""
        return any(set(axes) <= set(frame) for frame in self.frames if frame not in self.lookups)

    def _shape(self, node: Node) -> Axes | None:
        """The node's axes in the order of a frame that has them all, as a call names them."""
        frame = next((frame for frame in self.frames if not without(node.axes, frame)), None)
        if frame is None:
            return None
        whole = {
            p: axis for axis, ps in self.factors.items() for p in ps if not without(ps, node.axes)
        }
        shape = union(whole.get(axis, axis) for axis in frame if axis in node.axes)
        known = union(self.formula.dims, *(tensor.axes for tensor in self.tensors))
        return (
            None if without(shape, known) or set(self._expanded(shape)) != set(node.axes) else shape
        )

    def _possible_statistics(self) -> set[Node]:
        """Small results of reductions that forward has, or can have without another pass."""
        nodes = ancestors(self.gradients.values())
        passes = _passes(ancestors([*self.values.values(), *nodes]))
        taken: dict[Axes, int] = {}
        for node in self.in_forward:
            if node.op in REDUCTIONS:
                taken[node.params] = max(taken.get(node.params, 0), passes[node])
        # To count ties among pairs, forward would have to hold them all, even for inference.
        peaks = {peak for peak in self.tied if not self._fits(peak.args[0].axes)}
        ties = (n for n in nodes if n not in self.in_forward and peaks.intersection(compared(n)))
        unsaved = self.tied | descendants(ties, nodes)
        return {
            node
            for node in descendants(filter(reduces, nodes), nodes) - unsaved
            if not self.incoming.reaches(node)
            if node in self.in_forward
            or (node.op in REDUCTIONS and passes[node] <= taken.get(node.params, 0))
            if self._is_small(node.axes) and self._shape(node) is not None and node.op != "repeat"
        }

    def _backward(self, *more: Node) -> list[Node]:
        """What backward computes or reads, if it reads these nodes too."""
        read = {*self.outputs, *self.products, *self.candidates, *more}
        return ancestors(self.gradients.values(), stop=read.__contains__)

    def _cost(self, *more: Node) -> tuple[int, int, int]:
        """Reductions of forward done again, then large tensors read, then statistics."""
        outputs, nodes = {*self.outputs, *more}, self._backward(*more)
        computed = [n for n in nodes if n not in outputs and n not in self.candidates]
        read = [node for node in nodes if node.op == "input" or node in outputs]
        return (
            sum(reduces(node) and node in self.in_forward for node in computed),
            sum(not self._is_small(node.axes) for node in read),
            sum(node in self.candidates and node not in outputs for node in nodes),
        )

    def _users(self, node: Node) -> list[Node]:
        """What backward computes from `node`, if it reads it. Rounding keeps a sign as it is."""
        read = {*self.outputs, *self.products, *self.candidates}
        found = {node}
        for user in self._backward(node):
            if user not in read and not found.isdisjoint(user.args) and not _is_sign(user, node):
                found.add(user)
        return list(found - {node})

    def read_outputs(self) -> None:
        for tensor in self.formula.outputs:
            for node, flags in _branches(self.values[tensor.name], ALWAYS):
                if (
                    node.args
                    and node not in self.tied
                    and set(node.axes) == set(self._axes(tensor))
                    and flags <= self.in_backward.get(node, ALWAYS)
                    and self._cost(node) < self._cost()
                    and self._may_stand_for(tensor, node)
                ):
                    self.outputs[node] = tensor

    def _may_stand_for(self, output: Declared, node: Node) -> bool:
        dtypes, dtype = self.dtypes, output.dtype
        if node.kind != "float":
            return dtype in (COMPUTE_DTYPE[node.kind], dtypes.of_leaf(node))
        if dtypes.exact(node) == dtype or dtypes.holds_computed_floats(dtype):
            return True
        sources = [n for n in ancestors([node]) if n.op == "input" and n.kind == "float"]
        large = {dtypes.of_leaf(n) for n in sources if not self._is_small(n.axes)}
        return (
            large == {dtype}
            and not dtypes.may_be_float8(dtype)
            and node not in self.candidates
            and all(user.op in _BENIGN for user in self._users(node))
        )

    def keep_products(self) -> None:
        pairs = list(map(set, masked_pairs(self.values)))
        for dot in reversed(self._backward()):
            is_read = dot in self.outputs or dot in self.candidates
            if not _is_product(dot) or dot.kind != "float" or dot not in self.in_forward or is_read:
                continue
            has_place = self._fits(dot.axes) and self._shape(dot) is not None
            if not has_place or set(dot.axes) in pairs or dot not in self._backward():
                continue
            # With its bias and its scale, so that those are not needed either.
            chain = [dot]
            for node in self._backward():
                follows = node.op in _LINEAR and any(arg in chain for arg in node.args)
                if follows and node in self.in_forward and set(node.axes) == set(dot.axes):
                    chain.append(node)
            kept = next(n for n in reversed(chain) if n is dot or dot not in self._backward(n))
            users = self._users(kept)
            if not any(user.op in ELEMENTWISE and ELEMENTWISE[user.op].steps for user in users):
                self.products[kept] = working_dtype(self.dtypes, dot)
                # A mean of the unrounded product would not cancel against the rounded one.
                self.candidates -= descendants([kept], ancestors(self.candidates)) - {kept}

    def _statistics(self) -> list[Node]:
        """The candidates that backward reads, less those that follow from the others."""
        nodes = self._backward()
        found = [node for node in nodes if node in self.candidates and node not in self.outputs]
        at_hand = {*found, *self.outputs, *(node for node in nodes if not node.args)}
        for node in reversed(found.copy()):
            at_hand.remove(node)
            below = ancestors([node], stop=lambda n: n in at_hand or n.op not in ELEMENTWISE)
            if all(n in at_hand or n.op in ELEMENTWISE or n.on_host for n in below):
                found.remove(node)
            else:
                at_hand.add(node)
        return found

    def finish(self) -> Saved:
        kept = {node: COMPUTE_DTYPE[node.kind] for node in self._statistics()} | self.products
        attrs = (
            n.params[0] for n in (*self.in_forward, *self.in_backward) if n.op in ("attr", "given")
        )
        namer = Namer([*(tensor.name for tensor in self.tensors), *attrs])
        tensors, statistics = dict(self.outputs), {}
        for node, dtype in kept.items():
            shape = self._shape(node)
            assert shape is not None
            name = namer.claim(f"saved_{_name(node)}")
            tensors[node] = tensor = Declared(name, dtype, shape, optional=True)
            statistics[tensor] = chosen(node, self._flags(node))
        graph = self.formula.graph
        reads = {
            node: graph.make("input", (), (tensor.name,), self._axes(tensor), node.kind)
            for node, tensor in tensors.items()
        }
        return Saved(statistics, rewrite(self.gradients, replaced=reads))

    def _flags(self, node: Node) -> Condition:
        """When forward computes a saved node. It cannot know which gradients will come."""
        flags = {flag for flag in self.in_backward[node] if not self.incoming.reaches(flag)}
        return self.in_forward.get(node, ALWAYS) | flags


def _name(node: Node) -> str:
    is_mean = node.op == "div" and node.args[0].op == "sum" and node.args[1].on_host
    return node.name or (
        "mean" if is_mean else _name(node.args[0]) if node.op == "to_float" else node.op
    )


def _is_read(index: Node) -> bool:
    return any(node.op == "input" for node in ancestors([index]))


def _is_product(node: Node) -> bool:
    """A `dot`, or a weighted sum over a window of two or more dimensions, which costs as much."""
    if node.op != "sum" or len(node.params) < 2 or node.args[0].op != "mul":
        return node.op == "dot"
    factors = node.args[0].args
    is_weighted = any(x.op == "input" and not without(node.params, x.axes) for x in factors)
    reads = (read for read in ancestors(factors) if read.op == "at")
    return is_weighted and any(overlaps(index) for read in reads for index in read.args[1:])


def _is_copy(value: Node) -> bool:
    below = ancestors([value], stop=lambda node: node.kind != "float")
    return all(not node.args or node.kind != "float" or node.op in COPYING for node in below)


def _is_sign(test: Node, node: Node) -> bool:
    """Whether `test` depends on nothing but the sign of `node`."""
    x, *others = test.args
    of_node = x is node or (x.op == "relu" and x.args[0] is node)
    compares = test.op in ("lt", "le", "gt", "ge") and others[0].is_const(0)
    return of_node and (compares or test.op == "sign")


def _branches(value: Node, flags: Condition) -> Iterator[tuple[Node, Condition]]:
    """`value`, and the nodes that it is under some flags."""
    yield value, flags
    if value.op == "choose":
        test, if_true, if_false = value.args
        yield from _branches(if_true, flags | branch_condition(test, True))
        yield from _branches(if_false, flags | branch_condition(test, False))


def _passes(nodes: Iterable[Node]) -> dict[Node, int]:
    """How many reductions, one after another, each node waits for."""
    passes: dict[Node, int] = {}
    for node in nodes:
        args = node.args
        if node.op == "exp" and args[0].op == "sub":
            x, peak = args[0].args
            if peak.op == "max" and peak.args[0] is x:  # a sum of it is rescaled as the peak grows
                args = (x,)
        passes[node] = max((passes[arg] for arg in args), default=0) + (node.op in REDUCTIONS)
    return passes
