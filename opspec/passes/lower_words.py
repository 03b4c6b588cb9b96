"""The built-in words: what each takes, and the nodes that it stands for."""

from __future__ import annotations

import ast
import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import reduce
from typing import NamedTuple

from opspec.diagnostics import counted, nearest
from opspec.ir.graph import Axes, Node, union, without
from opspec.ir.primitives import ELEMENTWISE, REDUCTIONS
from opspec.passes.lower_expressions import Expressions
from opspec.passes.lower_scope import Skip, shape_text
from opspec.runtime.call import BATCH

_INSTEAD = {
    "amax": "max(x, N)",
    "amin": "min(x, N)",
    "arange": "index(N)",
    "clip": "clamp(x, low, high)",
    "einsum": "dot(a, b, K)",
    "float": "inf, or cast(x, float32)",
    "gather": "at(x, N=i)",
    "int": "cast(x, int64)",
    "len": "size(N)",
    "ln": "log(x)",
    "matmul": "dot(a, b, K)",
    "pow": "a ** b",
    "rand": "uniform(seed, ..., N)",
    "reciprocal": "1 / x",
    "square": "x * x",
    "std": "sqrt(var(x, N))",
    "swish": "silu(x)",
}
_LAYOUT_WORDS = ("transpose", "permute", "unsqueeze", "squeeze", "expand", "reshape", "view")


class WordCall:
    """One call of a word, with helpers that take its arguments apart."""

    def __init__(self, scope: Expressions, node: ast.Call, name: str) -> None:
        self.scope, self.graph, self.node, self.name = scope, scope.graph, node, name
        self.keywords = {keyword.arg or "": keyword for keyword in node.keywords}
        self.dimensions: list[ast.expr] = []  # as written, once `values_and_axes` has run

    def misused(self, problem: str, where: ast.expr | ast.keyword | None = None) -> Skip:
        hint = f"write `{self.name}({WORDS[self.name].usage})`"
        return self.scope.fault(
            "bad-arguments", f"`{self.name}` {problem}", where or self.node, hint
        )

    def option(self, name: str) -> Node | None:
        keyword = self.keywords.pop(name, None)
        return None if keyword is None else self.scope.number(keyword.value)

    def no_more_keywords(self) -> None:
        for name, keyword in self.keywords.items():
            raise self.misused(f"takes no `{name}=`", keyword)

    def exactly(self, count: int) -> list[ast.expr]:
        self.no_more_keywords()
        if len(self.node.args) != count:
            raise self.misused(f"takes {counted(count, 'argument')}, but has {len(self.node.args)}")
        return self.node.args

    def values_and_axes(self, count: int, least: int = 1) -> tuple[list[Node], Axes]:
        """The first `count` arguments, and the dimensions after them, which may be in brackets."""
        self.dimensions = [
            each
            for argument in self.node.args[count:]
            for each in (
                argument.elts if isinstance(argument, ast.Tuple | ast.List) else [argument]
            )
        ]
        values = None
        with suppress(Skip):
            values = self.scope.numbers(self.node.args[:count])
        if len(self.node.args) < count:
            raise self.misused("has too few arguments")
        if len(self.dimensions) < least:
            raise self.misused("needs a dimension, given by its name")
        axes: Axes = ()
        for dimension in self.dimensions:
            found = self.scope.dimension(dimension)
            if set(found) & set(axes):
                raise self.misused(f"has {self.scope.quote(dimension)} twice", dimension)
            axes += found
        if values is None:
            raise Skip
        return values, axes

    def along(self, count: int = 1, only_one: bool = False) -> tuple[list[Node], Axes]:
        """For a word that works along dimensions that its values have."""
        self.no_more_keywords()
        values, axes = self.values_and_axes(count)
        if only_one:
            self.one_dimension()
        self.check_has(union(*(value.axes for value in values)))
        return values, axes

    def one_dimension(self) -> None:
        if len(self.dimensions) != 1 or getattr(self.dimensions[0], "value", None) is ...:
            raise self.misused("takes one dimension, which cannot be `...`")

    def check_has(self, available: Axes) -> None:
        for dimension in self.dimensions:
            if without(self.scope.dimension(dimension), available):
                raise self.lacks(self.scope.source.quote(dimension), available, dimension)

    def lacks(self, name: str, available: Axes, where: ast.expr | ast.keyword) -> Skip:
        message = f"`{self.name}` works along `{name}`, which its value does not have"
        hint = f"the value has {shape_text(available)}; `repeat(x, {name})` would add it"
        return self.scope.fault("wrong-dimensions", message, where, hint)

    def indices(self) -> dict[str, Node]:
        """The remaining keywords, as in `N=i`."""
        if not self.keywords:
            raise self.misused("needs a dimension with its position")
        axes = [self.scope.named_dimension(*item)[0] for item in self.keywords.items()]
        positions = self.scope.numbers([keyword.value for keyword in self.keywords.values()])
        for position, keyword in zip(positions, self.keywords.values(), strict=True):
            if position.kind == "float":
                message = f"the position along `{keyword.arg}` is a float"
                hint = "divide with `//`, or write `cast(i, int64)`"
                raise self.scope.fault("wrong-type", message, keyword.value, hint)
        return dict(zip(axes, positions, strict=True))


def _elementwise(call: WordCall) -> Node:
    operands = call.scope.numbers(call.exactly(ELEMENTWISE[call.name].arity))
    if call.name == "detach" and operands[0].kind != "float":
        return operands[0]
    return call.scope.apply(call.name, operands, call.node)


def _clamp(call: WordCall) -> Node:
    arguments: list[ast.expr | None] = [*call.node.args, None, None][:3]
    for position, name in enumerate(("min", "max"), 1):
        if name in call.keywords and position >= len(call.node.args):
            arguments[position] = call.keywords.pop(name).value
    call.no_more_keywords()
    if len(call.node.args) not in (1, 3) or not any(arguments[1:]):
        raise call.misused("takes a value and both bounds, or `min=` or `max=`")
    x = call.scope.number(call.node.args[0])
    bounds = [(node, call.scope.value(node) if node else None) for node in arguments[1:]]
    low, high = (
        None if node is None or bound is None else call.scope.as_number(bound, node)
        for node, bound in bounds
    )
    given = [value for value in (x, low, high) if value is not None]
    floats = any(value.kind == "float" for value in given)
    lowest, highest = (-math.inf, math.inf) if floats else (-(2**63), 2**63 - 1)
    if len(given) == 2 and not floats:
        return x.then("minimum" if low is None else "maximum", given[1])
    return x.then("clamp", low or lowest, high or highest)


def _reduction(call: WordCall) -> Node:
    if call.name in ("max", "min") and len(call.node.args) > 1 and not call.keywords:
        if call.scope.sizes_only:
            sizes = call.scope.numbers(call.node.args)
            return reduce(lambda a, b: a.then(f"{call.name}imum", b), sizes)
        _refuse_two_values(call)
    (value,), axes = call.along(only_one=call.name in ("argmax", "argmin"))
    if call.name == "mean":
        return call.graph.mean(value, axes)
    return call.graph.reduce(call.name, value, axes)


def _refuse_two_values(call: WordCall) -> None:
    """Python's `max(a, b)` is the commonest slip."""
    scope, (first, second) = call.scope, call.node.args[:2]
    if isinstance(second, ast.Name):
        is_value = second.id in scope.names or getattr(first, "id", None) in scope.axes
    elif isinstance(second, ast.Constant):
        is_value = second.value is not ... and str(second.value) not in scope.axes
    else:
        is_value = not isinstance(second, ast.Tuple | ast.List)
    if is_value:
        message = f"`{call.name}` reduces over dimensions, and does not compare two values"
        hint = f"of two values, write `{call.name}imum(a, b)`; to reduce, `{call.name}(x, N)`"
        raise scope.fault("bad-arguments", message, second, hint)


def _softmax(call: WordCall) -> Node:
    (value,), axes = call.along()
    if axes:
        return call.graph.softmax(call.name, value, axes)
    zero = call.graph.convert(value - value, "float")  # over an inlined op's empty `...`
    return zero.then("exp") if call.name == "softmax" else zero


def _cumsum(call: WordCall) -> Node:
    (value,), (axis,) = call.along(only_one=True)
    return call.graph.cumsum(value, axis)


def _dot(call: WordCall) -> Node:
    (left, right), axes = call.along(2)
    if not axes:
        return left * right
    return call.graph.dot(call.graph.repeat(left, axes), call.graph.repeat(right, axes), axes)


def _index(call: WordCall) -> Node:
    call.no_more_keywords()
    _, axes = call.values_and_axes(0)
    call.one_dimension()
    return call.graph.index(axes[0])


def _size(call: WordCall) -> Node:
    call.no_more_keywords()
    return call.graph.size(*call.values_and_axes(0)[1])


def _repeat(call: WordCall) -> Node:
    call.no_more_keywords()
    (value,), axes = call.values_and_axes(1)
    return call.graph.repeat(value, axes)


def _at(call: WordCall) -> Node:
    if len(call.node.args) != 1:
        raise call.misused("takes one value, then positions by keyword")
    value = call.scope.value(call.node.args[0])
    fill, indices = call.option("fill"), call.indices()
    found = call.scope.as_number(value, call.node.args[0])
    for axis, (name, keyword) in zip(indices, call.keywords.items(), strict=True):
        if axis not in found.axes:
            raise call.lacks(name, found.axes, keyword)
    return call.graph.at(found, indices, fill)


def _scatter(call: WordCall) -> Node:
    (value,), over = call.values_and_axes(1, least=0)
    into, mask = call.option("into"), call.option("mask")
    indices = call.indices()
    sources = [value, *indices.values(), *([mask] if mask else [])]
    available = union(*(source.axes for source in sources))
    call.check_has(available)
    for axis, (name, keyword) in zip(indices, call.keywords.items(), strict=True):
        if axis in without(available, over):
            message = f"`{call.name}` writes along `{name}`, which its value or position has too"
            hint = f"list `{name}` after the value, among the dimensions that go away"
            raise call.scope.fault("wrong-dimensions", message, keyword, hint)
    return call.graph.scatter(call.name, value, over, indices, into, mask)


def _cast(call: WordCall) -> Node:
    at_value, at_dtype = call.exactly(2)
    value, dtype = call.scope.value(at_value), call.scope.dtype(at_dtype)
    return call.graph.cast(call.scope.as_number(value, at_value), dtype.name, dtype.kind)


def _uniform(call: WordCall) -> Node:
    call.no_more_keywords()
    (seed,), axes = call.values_and_axes(1, least=0)
    if seed.kind != "int" or seed.axes:
        hint = "declare an input `seed: int64[]`, and write `uniform(seed, ..., N)`"
        raise call.scope.fault("wrong-type", "a seed is a single integer", call.node.args[0], hint)
    return call.graph.uniform(seed, axes)


class Word(NamedTuple):
    lower: Callable[[WordCall], Node]
    usage: str  # its arguments, for hints


WORDS: dict[str, Word] = {
    **{
        name: Word(_elementwise, ("x", "a, b", "condition, a, b")[row.arity - 1])
        for name, row in ELEMENTWISE.items()
        if row.word
    },
    **{name: Word(_reduction, "x, N") for name, row in REDUCTIONS.items() if row.word},
    "clamp": Word(_clamp, "x, low, high"),
    "mean": Word(_reduction, "x, N"),
    "softmax": Word(_softmax, "x, N"),
    "log_softmax": Word(_softmax, "x, N"),
    "cumsum": Word(_cumsum, "x, N"),
    "dot": Word(_dot, "a, b, K"),
    "index": Word(_index, "N"),
    "size": Word(_size, BATCH),
    "repeat": Word(_repeat, "x, N"),
    "at": Word(_at, "x, N=i, fill=0"),
    "scatter_add": Word(_scatter, "x, M, V=i, into=base, mask=keep"),
    "put": Word(_scatter, "x, M, V=i, into=base, mask=keep"),
    "cast": Word(_cast, "x, T"),
    "uniform": Word(_uniform, "seed, ..., N"),
}


def lower_word(scope: Expressions, node: ast.Call) -> Node:
    if isinstance(node.func, ast.Name) and node.func.id in WORDS:
        return WORDS[node.func.id].lower(WordCall(scope, node, node.func.id))
    name = getattr(node.func, "id", None) or getattr(node.func, "attr", "")
    message = f"{scope.quote(node.func)} is not a built-in word"
    raise scope.fault(
        "unknown-word", message, node.func, _word_hint(name, list(scope.lowering.checks.ops))
    )


def _word_hint(name: str, ops: Sequence[str]) -> str:
    if name in _INSTEAD:
        return f"write `{_INSTEAD[name]}`"
    if name in _LAYOUT_WORDS:
        return "values line up by dimension name, so leave it out; `at` reads at other positions"
    if name in ops and name not in WORDS:
        return f"another op is called as `ops.{name}(...)`"
    if word := nearest(name, WORDS):
        return f"write `{word}({WORDS[word].usage})`"
    return f"the words are: {' '.join(sorted(WORDS))}"
