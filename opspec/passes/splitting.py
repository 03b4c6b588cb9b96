"""See an axis as several, where that turns `at` into plain broadcasting and reductions.

With C == G * K, `at(x, C=index(G) * K + index(K))` is x itself with C seen as (G, K), and
`at(s, G=index(C) // K)` is s itself.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import reduce

from opspec.ir.graph import Axes, Formula, Node
from opspec.ir.primitives import REDUCTIONS
from opspec.ir.rewrite import Rewriter, formula_nodes, map_formula, named, on_line_of, rebuild
from opspec.passes.integers import ONE, ZERO, Integers
from opspec.passes.polynomial import Polynomial
from opspec.runtime.call import BATCH, Declared

_NARROWEST_GROUP = 8  # a fixed inner axis below this would keep loads narrow
Part = str | Node  # an axis, or the size of one that is yet to be made


def split_axes(
    formula: Formula, integers: Integers, simplify: Rewriter
) -> tuple[Formula, dict[str, Axes]]:
    """The simplified formula in terms of the new axes, and the parts of each axis that is split."""
    factors: dict[str, Axes] = {}
    while True:
        formula = map_formula(formula, simplify)
        nodes = formula_nodes(formula)
        kinds = (_reshapes, _groupings, _channel_groups)
        proposals = [proposal for propose in kinds for proposal in propose(nodes, integers)]
        allowed = (p for p in proposals if _can_split(formula, nodes, integers, factors, *p))
        if (found := next(allowed, None)) is None:
            return formula, factors
        axis, parts = found
        factors[axis] = tuple(
            part if isinstance(part, str) else integers.new_axis(f"{axis}_part", part)
            for part in parts
        )
        split = _split(nodes, axis, factors[axis], _is_read_by(nodes, integers, axis, parts))
        formula = map_formula(formula, split.__getitem__)


def with_factors(formula: Formula, factors: Mapping[str, Axes]) -> Formula:
    """The formula with its tensors declared as its values see them."""

    def seen(tensor: Declared) -> Declared:
        return tensor._replace(shape=_expand(tensor.shape, factors))

    inputs, outputs = map(seen, formula.inputs), map(seen, formula.outputs)
    return replace(formula, inputs=tuple(inputs), outputs=tuple(outputs))


def _expand(axes: Axes, factors: Mapping[str, Axes]) -> Axes:
    return tuple(part for axis in axes for part in factors.get(axis, (axis,)))


def _reads(nodes: list[Node]) -> Iterator[tuple[Node, str, Node]]:
    for node in nodes:
        if node.op == "at":
            yield from ((node, axis, index) for axis, index in node.indices.items())


def _digits(integers: Integers, axis: str, index: Node) -> Axes | None:
    """The axes that `index` counts through in row-major order, if that covers `axis` exactly."""
    rest, stride, digits = integers.polynomial(index), ONE, list[str]()
    while rest != ZERO:
        lines = ((atom, rest.along(atom)) for atom in rest.atoms if atom.op == "index")
        atom = next((atom for atom, line in lines if line and line[0] == stride), None)
        if atom is None:
            return None
        digits.insert(0, atom.params[0])
        rest -= stride * Polynomial.of(atom)
        stride *= integers.size(atom.params[0])
    return tuple(digits) if len(digits) > 1 and stride == integers.size(axis) else None


def _reshapes(nodes: list[Node], integers: Integers) -> Iterator[tuple[str, tuple[Part, ...]]]:
    for _, axis, index in _reads(nodes):
        if digits := _digits(integers, axis, index):
            yield axis, digits


def _groupings(nodes: list[Node], integers: Integers) -> Iterator[tuple[str, tuple[Part, ...]]]:
    """Only of axes that inputs have. One that only repeats elements is quicker as a window."""
    given = {axis for node in nodes if node.op == "input" for axis in node.axes}
    # Tensor cores need a long run of one axis to sum over.
    summed = {axis for node in nodes if node.op == "dot" for axis in node.params}
    for node, group, index in _reads(nodes):
        if index.op != "floordiv" or index.args[0].op != "index" or not index.args[1].on_host:
            continue
        position, width = index.args
        axis, size = position.params[0], integers.polynomial(width)
        if axis in summed or integers.size(group) * size != integers.size(axis):
            continue
        within = [
            inner
            for inner, other in node.indices.items()
            if other is position % width and integers.size(inner) == size
        ]
        is_wide = size.constant is None or size.constant >= _NARROWEST_GROUP
        if within or (is_wide and axis in given):
            yield axis, (group, within[0] if within else width)


def _channel_groups(
    nodes: list[Node], integers: Integers
) -> Iterator[tuple[str, tuple[Part, ...]]]:
    """Groups that no dimension names, as in a convolution at `index(F) // n * I + index(I)`."""
    summed = {axis for node in nodes if node.op == "dot" for axis in node.params}
    for _, read, index in _reads(nodes):
        inner = [axis for axis in index.axes if axis in summed]
        for group in integers.polynomial(index).atoms if len(inner) == 1 else ():
            if not (width := _group_width(integers, group)):
                continue
            (axis,), own = group.axes, integers.size(inner[0])
            count = width.args[1] if width.op == "floordiv" else index.graph.size(axis) // width
            groups = integers.polynomial(count)
            is_even = groups * integers.polynomial(width) == integers.size(axis)
            if is_even and axis not in summed and groups * own == integers.size(read):
                yield axis, (count, width)


def _group_width(integers: Integers, atom: Node) -> Node | None:
    """The n of `index(F) // n`, `index(F) % n` or `index(F) * k // (n * k)`."""
    if atom.op not in ("floordiv", "mod") or len(atom.axes) != 1 or not atom.args[1].on_host:
        return None
    position, (dividend, divisor) = atom.graph.index(atom.axes[0]), atom.args
    if dividend is position:
        return divisor
    line = integers.polynomial(dividend).along(position)
    if not line or line[1] != ZERO or line[0] == ZERO or line[0].node(atom.graph).axes:
        return None
    width, rest = integers.polynomial(divisor).divide(line[0])
    return width.node(atom.graph) if rest == ZERO else None


def _grouped_channels(nodes: list[Node], integers: Integers) -> set[str]:
    """Those of a grouped convolution. Only their split brings it to tensor cores."""
    summed = {axis for node in nodes if node.op == "dot" for axis in node.params}
    windows = (read for read in _reads(nodes) if len(read[0].indices) > 1)
    counted = ((axis, _digits(integers, axis, index) or ()) for _, axis, index in windows)
    read = {axis for axis, digits in counted if len(digits) == 2 and digits[1] in summed}
    return read | {axis for axis, _ in _channel_groups(nodes, integers)}


def _can_split(
    formula: Formula,
    nodes: list[Node],
    integers: Integers,
    factors: Mapping[str, Axes],
    axis: str,
    parts: tuple[Part, ...],
) -> bool:
    tensors = with_factors(formula, factors)
    declared = (*tensors.inputs, *tensors.outputs)
    known = [part for part in parts if isinstance(part, str)]
    lists = [tensor.shape[0] for tensor in declared if tensor.is_list]
    if any(name in (BATCH, *lists) for name in (axis, *known)):
        return False
    if any(axis in others for others in factors.values()):
        return False
    # A value along both the axis and a part means two different positions by them.
    frames = [tensor.axes for tensor in declared] + [_frame(node) for node in nodes]
    if any(axis in frame and part in frame for frame in frames for part in known):
        return False
    for node in nodes:
        if node.op in ("cumsum", "argmax", "argmin") and node.params[0] == axis:
            return False
        if node.op in ("scatter_add", "put") and axis in node.indices:
            return False
    is_worth_a_division = len(parts) == 2 and axis in _grouped_channels(nodes, integers)
    return is_worth_a_division or _is_read_by(nodes, integers, axis, parts)


def _is_read_by(nodes: list[Node], integers: Integers, axis: str, parts: tuple[Part, ...]) -> bool:
    """Whether each read of the axis only counts through these."""
    reads = (index for _, read, index in _reads(nodes) if read == axis)
    return all(_digits(integers, axis, index) == parts for index in reads)


def _frame(node: Node) -> Axes:
    """The axes that computing this node runs over together."""
    if node.op in ("scatter_add", "put"):
        return node.axes + node.params[0]
    return node.axes + node.params if node.op == "dot" else node.axes


def _split(nodes: list[Node], axis: str, parts: Axes, in_place: bool) -> dict[Node, Node]:
    result: dict[Node, Node] = {}
    for node in nodes:
        with on_line_of(node):
            new = _split_node(node, [result[arg] for arg in node.args], axis, parts, in_place)
        result[node] = named(new, node.name)
    return result


def _split_node(node: Node, args: list[Node], axis: str, parts: Axes, in_place: bool) -> Node:
    graph, factors = node.graph, {axis: parts}
    if node.op == "index" and node.params[0] == axis:
        start = graph.index(parts[0])
        return reduce(
            lambda outer, part: outer * graph.size(part) + graph.index(part), parts[1:], start
        )
    if node.op in ("input", "position"):
        axes = _expand(node.axes, factors)
        return graph.make(node.op, (), node.params if node.op == "input" else axes, axes, node.kind)
    if node.op == "at":
        indices = dict(zip(node.params[0], args[1:], strict=True))
        if (index := indices.pop(axis, None)) and not in_place:
            width = graph.size(parts[1])
            indices |= {parts[0]: index // width, parts[1]: index % width}
        return graph.read(args[0], indices, node.params[1]) if indices else args[0]
    if node.op in ("scatter_add", "put"):
        indices = dict(zip(node.params[1], args[3:], strict=True))
        over = _expand(node.params[0], factors)
        return graph.scatter(node.op, args[0], over, indices, into=args[1], mask=args[2])
    along = node.op in REDUCTIONS or node.op in ("dot", "repeat", "softmax", "log_softmax")
    if along and axis in node.params:
        node = replace(node, params=_expand(node.params, factors), args=())
    return rebuild(node, args)
