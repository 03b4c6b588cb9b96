"""Writes values of a graph as statements of plain PyTorch.

Every value that is not on the host is a tensor with one dimension for each of its axes, in one
order for the whole function, so that values line up by indexing with None.
"""

import re
import string
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from opspec.codegen.python import fill, host_operation, literal, printable
from opspec.ir.graph import Axes, Node, ancestors, union, without
from opspec.ir.primitives import ELEMENTWISE, REDUCTIONS
from opspec.names import Namer, describe
from opspec.passes.uses import evaluated_when
from opspec.runtime.call import Declared

HELPERS = (
    "along",
    "at",
    "at_or_zero",
    "clamp",
    "dot",
    "gate",
    "prod",
    "put",
    "scatter_add",
    "take",
    "variance",
)
_RESERVED = {*HELPERS, "scope", "torch", "F", "FLOAT", "host", "philox"}
_RESERVED |= {"resolve", "float", "int", "min", "max"}
_DTYPES = {"float": "FLOAT", "int": "torch.int64", "bool": "torch.bool"}
# Operators that take a Python number on either side, and those that take one only on the right.
_TAKE_NUMBERS = {"add", "sub", "mul", "lt", "le", "gt", "ge", "eq", "ne", "and", "or", "xor"}
_TAKE_NUMBER_LAST = {"div", "exact_div", "floordiv", "mod", "shift_left", "shift_right"}
_LONGEST_INLINE = 48

Root = tuple[Declared, Node | None]


def absent(like: Node) -> Node:
    """The value None, for a tensor that the caller left out."""
    return like.graph.make("absent", (), (), like.axes, like.kind)


class Body:
    """`parameters`, `lines` and `results` of a function that computes the roots."""

    def __init__(
        self,
        tensors: Sequence[Declared],
        attrs: Sequence[str],
        roots: Sequence[Root],
    ) -> None:
        self._tensors = {tensor.name: tensor for tensor in tensors}
        self._namer = Namer(_RESERVED)
        self._names = {name: self._namer.claim(name) for name in [*self._tensors, *attrs]}
        self.parameters = list(self._names.values())
        self.lines: list[str] = []
        self._known: dict[Node, str] = {}  # the expression for each value so far
        self._open: Node | None = None  # the condition of the last statement
        self._line = ""
        values = [value for _, value in roots if value is not None]
        nodes = ancestors(values)
        widest_first = sorted([*tensors, *(t for t, _ in roots)], key=lambda t: -len(t.axes))
        self._order = _merged([*(t.axes for t in widest_first), *(node.axes for node in nodes)])
        self._uses = Counter([*values, *(arg for node in nodes for arg in node.args)])
        when = evaluated_when(values)
        for node in nodes:
            self._write(node, when[node])
        self.results = [
            "None" if value is None else self._result(tensor, value) for tensor, value in roots
        ]

    def words(self) -> set[str]:
        """The bare names in the code, which say what it must import."""
        code = [line for line in self.lines + self.results if not line.lstrip().startswith("#")]
        return set(re.findall(r"""(?<![\w."'])\w+""", "\n".join(code)))

    def _result(self, tensor: Declared, value: Node) -> str:
        text = self._aligned(value, tensor.axes)
        if text == self._known[value] or not tensor.optional:
            return text
        return fill("None if {0} is None else {1}", self._known[value], text)

    def _write(self, node: Node, when: Node | None) -> None:
        """Give the value a statement, unless it is better written where it is used."""
        text = self._expression(node)
        shared = self._uses[node] > 1 and bool(node.args)
        wanted = node.name or shared or len(text) > _LONGEST_INLINE
        if wanted and not text.isidentifier() and not _is_flag(node):
            name = self._namer.claim(describe(node))
            if when is not None and when is not self._open:
                self.lines.append(f"if {self._condition(when)}:")
            indent, self._open = "    " * (when is not None), when
            if node.line and node.line != self._line:
                self._line = node.line
                self.lines.append(f"{indent}# {printable(' '.join(node.line.split()))}")
            self.lines.append(f"{indent}{name} = {text}")
            text = name
        self._known[node] = text

    def _condition(self, flag: Node) -> str:
        for node in ancestors([flag]):
            if node not in self._known:
                self._known[node] = self._expression(node)
        return self._known[flag]

    def _axes(self, node: Node) -> Axes:
        return self._sorted(node.axes)

    def _sorted(self, axes: Iterable[str]) -> Axes:
        wanted = set(axes)
        return tuple(axis for axis in self._order if axis in wanted)

    def _aligned(self, node: Node, axes: Axes) -> str:
        """The value as a tensor that broadcasts against one with these axes."""
        if node.on_host:
            return fill("scope.scalar({0}, {1})", self._known[node], _DTYPES[node.kind])
        return _lined_up(self._known[node], self._axes(node), axes)

    def _expanded(self, node: Node, axes: Axes) -> str:
        text = self._aligned(node, axes)
        if len(node.axes) == len(axes):
            return text
        return f"scope.expand({text}, {', '.join(map(literal, axes))})"

    def _expression(self, node: Node) -> str:
        if not node.args:
            return self._leaf(node)
        if node.on_host:
            operands = [self._known[arg] for arg in node.args]
            if node.op == "to_float":  # `float` would fix a size that torch.compile keeps symbolic
                return fill("torch.sym_float({0})", *operands)
            return host_operation(node, operands, lambda name: f'resolve("{name}", scope.dtypes)')
        if node.op == "choose":
            branches = [
                "None" if arg.op == "absent" else self._expanded(arg, self._axes(node))
                for arg in node.args[1:]
            ]
            if branches[0] == branches[1]:
                return branches[0]
            return fill("{1} if {0} else {2}", self._known[node.args[0]], *branches)
        if node.op in ELEMENTWISE:
            return self._elementwise(node)
        first, axes = node.args[0], self._axes(node)
        if node.op in ("port", "repeat"):
            return self._expanded(first, axes)
        if node.op == "gate":
            return f"gate({', '.join(self._aligned(arg, axes) for arg in node.args)})"
        if node.op == "dot":
            return self._dot(node)
        if node.op == "at":
            return self._at(node)
        if node.op in ("scatter_add", "put"):
            return self._scatter(node)
        return self._along_axes(node)

    def _leaf(self, node: Node) -> str:
        name = node.params[0] if node.params else ""
        match node.op:
            case "input":
                return _lined_up(self._names[name], self._tensors[name].axes, self._axes(node))
            case "const":
                return literal(name)
            case "attr":
                return self._names[name] + ("" if node.params[1] is None else f"[{node.params[1]}]")
            case "given" if name in self._tensors:
                return f"{literal(name)} in scope.present"
            case "given":
                return f"{self._names[name]} is not None"
            case "is_choice":
                return f"{self._names[name]} == {literal(node.params[1])}"
            case "size":
                return f"scope.sizes[{literal(name)}]"
            case "index" | "position":
                text = f"scope.{node.op}({', '.join(map(literal, node.params))})"
                return _lined_up(text, node.params, self._axes(node))
        assert node.op == "absent", node
        return "None"

    def _elementwise(self, node: Node) -> str:
        def takes_number(position: int, arg: Node) -> bool:
            if node.op == "where":  # PyTorch refuses a number past the range of the other branch
                small = arg.op == "const" and not 1e38 < abs(arg.params[0]) < float("inf")
                return position > 0 and small and not node.args[3 - position].on_host
            last = node.op in _TAKE_NUMBER_LAST or (node.op == "pow" and node.kind == "float")
            return node.op in _TAKE_NUMBERS or (last and position == 1)

        operands = [
            self._known[arg]
            if arg.on_host and takes_number(position, arg)
            else self._aligned(arg, self._axes(node))
            for position, arg in enumerate(node.args)
        ]
        if node.op == "floordiv" and node.kind == "float":  # PyTorch's `//` has no gradient
            return fill('torch.div({0}, {1}, rounding_mode="floor")', *operands)
        if node.op == "clamp" and node.kind == "float":
            return fill("clamp({0}, {1}, {2})", *operands)
        if node.op == "cast":
            return f"scope.cast({operands[0]}, {literal(node.params[0])})"
        return fill(ELEMENTWISE[node.op].torch, *operands)

    def _along_axes(self, node: Node) -> str:
        """A reduction, a softmax or a running sum."""
        along = node.params[:1] if node.op == "cumsum" else node.params
        axes = self._sorted([*node.args[0].axes, *along])
        value = self._expanded(node.args[0], axes)
        dims = tuple(sorted(axes.index(axis) for axis in along))
        where = literal(dims[0] if len(dims) == 1 else dims)
        if node.op == "var":
            return f"variance({value}, {where})"
        if node.op in REDUCTIONS:
            return fill(REDUCTIONS[node.op].torch.replace("*{1}", "{1}"), value, where)
        if node.op == "cumsum":
            backwards = "{0}.flip({1}).cumsum({1}).flip({1})"
            return fill(backwards if node.params[1] else "{0}.cumsum({1})", value, where)
        if len(dims) == 1:
            return fill(f"{{0}}.{node.op}({{1}})", value, where)
        return f"along(torch.{node.op}, {value}, {where})"

    def _dot(self, node: Node) -> str:
        left, right = node.args
        unseen = without(node.params, union(left.axes, right.axes))
        sides = self._sorted([*left.axes, *unseen]), self._axes(right)
        letters = _letters(union(*sides))
        first, second, result = (
            "".join(letters[a] for a in axes) for axes in (*sides, self._axes(node))
        )
        operands = [self._expanded(arg, axes) for arg, axes in zip(node.args, sides, strict=True)]
        return f'dot("{first},{second}->{result}", {", ".join(operands)})'

    def _at(self, node: Node) -> str:
        (read, checked), source = node.params, node.args[0]
        axes = self._sorted([*source.axes, *read])
        value, indices = (
            self._expanded(source, axes),
            dict(zip(read, node.args[1:], strict=True)),
        )
        index, dim = node.args[1], axes.index(read[0])
        taken = (*axes[:dim], *self._axes(index), *axes[dim + 1 :])
        if checked and len(read) == 1 and index.axes and len(taken) == len(node.axes):
            return _lined_up(f"take({value}, {dim}, {self._known[index]})", taken, self._axes(node))
        positions = self._positions(axes, indices, self._axes(node))
        function = "at" if checked else "at_or_zero"
        return f"{function}({value}, {positions})"

    def _scatter(self, node: Node) -> str:
        (over, written), (value, into, mask, *places) = node.params, node.args
        axes = self._axes(node)
        source = self._sorted([*over, *without(axes, written)])
        positions = self._positions(axes, dict(zip(written, places, strict=True)), source)
        operands = [
            self._expanded(into, axes),
            self._expanded(value, source),
            self._aligned(mask, source),
        ]
        return f"{node.op}({', '.join(operands)}, {positions})"

    def _positions(self, axes: Axes, indices: Mapping[str, Node], frame: Axes) -> str:
        """An index for each axis. One that is not given runs over itself."""
        return ", ".join(
            self._aligned(indices[axis], frame)
            if axis in indices
            else _lined_up(f"scope.index({literal(axis)})", (axis,), frame)
            for axis in axes
        )


def _is_flag(node: Node) -> bool:
    """Flags are always written in full, since any statement may come to depend on them."""
    return node.on_host and all(each.kind == "bool" for each in ancestors([node]))


def _merged(orders: Iterable[Axes]) -> Axes:
    """One order of all the axes, which keeps each of these where it can."""
    merged: list[str] = []
    for axes in orders:
        place = len(merged)
        for axis in reversed(axes):
            if axis not in merged:
                merged.insert(place, axis)
            place = merged.index(axis)
    return tuple(merged)


def _lined_up(text: str, own: Axes, axes: Axes) -> str:
    ordered = [axis for axis in axes if axis in own]
    if ordered != list(own):
        text = fill(f"{{0}}.permute({', '.join(str(own.index(axis)) for axis in ordered)})", text)
    subscripts = (
        [":" if axis in own else "None" for axis in axes[axes.index(ordered[0]) :]] if own else []
    )
    while subscripts and subscripts[-1] == ":":
        subscripts.pop()
    return fill(f"{{0}}[{', '.join(subscripts)}]", text) if subscripts else text


def _letters(axes: Axes) -> dict[str, str]:
    letters: dict[str, str] = {}
    for axis in axes:
        liked = (letter for letter in axis.lower() + string.ascii_letters if letter.isalpha())
        letters[axis] = next(letter for letter in liked if letter not in letters.values())
    return letters
