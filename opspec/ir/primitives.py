"""One row for each elementwise primitive and each reduction: types, gradient and spellings.

A spelling is a format string over the operands. In Triton, `words` and `conversions` are modules of
device functions in each package, and FLOAT is the dtype that the call computes in. On the host,
`host` is `opspec.runtime.host`.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from opspec.runtime.dtypes import Kind

if TYPE_CHECKING:
    from opspec.ir.graph import Axes, Node

# float: floats in and out. number: the wider of int and float. compare: a number in, a bool out.
# test: a float in, a bool out. bits: bools or ints. int, bool: that kind in and out.
# select: a bool, then any one kind. locate: a number in, an int out. random: ints in, a float out.
Rule = Literal[
    "float", "number", "compare", "test", "bits", "int", "bool", "select", "locate", "random"
]
_WIDTH: tuple[Kind, ...] = ("bool", "int", "float")


def operand_kind(rule: Rule, kinds: Sequence[Kind]) -> Kind:
    if rule in ("float", "test"):
        return "float"
    if rule in ("int", "random"):
        return "int"
    if rule == "bool":
        return "bool"
    narrowest: Kind = "bool" if rule in ("bits", "select") else "int"
    return max([narrowest, *kinds], key=_WIDTH.index)


def result_kind(rule: Rule, operands: Kind) -> Kind:
    fixed: dict[Rule, Kind] = {
        "compare": "bool",
        "test": "bool",
        "locate": "int",
        "random": "float",
    }
    return fixed.get(rule, operands)


# From the result's gradient, the result and the operands, to each operand's gradient.
Gradient = Callable[..., "tuple[Node | None, ...]"]


@dataclass(frozen=True)
class Elementwise:
    arity: int
    rule: Rule
    triton: str
    torch: str
    host: str
    gradient: Gradient | None = None  # None: it passes no gradient
    triton_int: str | None = None  # where ints are spelled differently
    triton_computed: str | None = None  # shorter, and as good for an operand already rounded
    word: bool = True  # a formula may call it by name
    steps: bool = False  # the last bit of an operand can change the result by a whole step
    operations: int = 1  # roughly its instructions, where they are dozens


def _infix(symbol: str, rule: Rule, gradient: Gradient | None = None) -> Elementwise:
    text = f"{{0}} {symbol} {{1}}"
    return Elementwise(2, rule, text, text, text, gradient, word=False, steps=rule == "compare")


def _function(
    name: str,
    gradient: Gradient | None = None,
    *,
    arity: int = 1,
    rule: Rule = "float",
    triton: str | None = None,
    torch: str | None = None,
    **options: Any,
) -> Elementwise:
    operands = "(" + ", ".join(f"{{{position}}}" for position in range(arity)) + ")"
    return Elementwise(
        arity,
        rule,
        triton or f"words.{name}{operands}",
        torch or f"torch.{name}{operands}",
        f"host.{name}{operands}",
        gradient,
        **options,
    )


def _rounding(name: str, triton: str | None = None) -> Elementwise:
    return _function(name, rule="number", triton=triton, triton_int="{0}", steps=True)


def _extremum_gradient(
    g: Node, first_loses: Node, second_loses: Node, tie: Node
) -> tuple[Node, Node]:
    share = tie.select(g * 0.5, g)
    return first_loses.select(0, share), second_loses.select(0, share)


def _div_gradient(g: Node, y: Node, a: Node, b: Node) -> tuple[Node, Node]:
    return g / b, -g * (y / b)


def _pow_gradient(g: Node, y: Node, base: Node, power: Node) -> tuple[Node, Node]:
    flat = base.equals(0) & (power >= 0)
    return (
        power.equals(0).select(0, g * (power * base ** (power - 1))),
        g * flat.select(0, y * base.then("log")),
    )


def _clamp_gradient(g: Node, y: Node, x: Node, low: Node, high: Node) -> tuple[Node, Node, Node]:
    return (
        ((x >= low) & (x <= high)).select(g, 0),
        ((x < low) & (low < high)).select(g, 0),
        ((x > high) | (high < low)).select(g, 0),
    )


def _silu_gradient(g: Node, y: Node, x: Node) -> tuple[Node]:
    gate = x.then("sigmoid")
    return (g * gate * (1 + x * (1 - gate)),)


def _normal_density(x: Node) -> Node:
    return (x * x * -0.5).then("exp") * (1 / math.sqrt(2 * math.pi))


def _gelu_tanh_gradient(g: Node, y: Node, x: Node) -> tuple[Node]:
    scale, cubic = math.sqrt(8 / math.pi), 0.044715
    gate = (x * (scale + scale * cubic * (x * x))).then("sigmoid")
    return (g * (gate + x * gate * (1 - gate) * (scale + 3 * scale * cubic * (x * x))),)


def _xlogy_gradient(g: Node, _: Node, x: Node, y: Node) -> tuple[Node, Node]:
    return (x.equals(0) & (y <= 0)).select(0, g.then("xlogy", y)), g * x / y


def _atan2_gradient(g: Node, _: Node, y: Node, x: Node) -> tuple[Node, Node]:
    square = x * x + y * y
    scaled = g * square.equals(0).select(0, 1 / square)
    return scaled * x, -scaled * y


_WHERE = "tl.where({0}, {1}, {2})", "torch.where({0}, {1}, {2})", "{1} if {0} else {2}"

ELEMENTWISE: dict[str, Elementwise] = {
    "add": _infix("+", "number", lambda g, y, a, b: (g, g)),
    "sub": _infix("-", "number", lambda g, y, a, b: (g, -g)),
    "mul": _infix("*", "number", lambda g, y, a, b: (g * b, g * a)),
    "div": Elementwise(
        2,
        "float",
        "{0} / {1}",
        "{0} / {1}",
        "host.div({0}, {1})",
        _div_gradient,
        word=False,
    ),
    "floordiv": _function(
        "floordiv", arity=2, rule="number", torch="{0} // {1}", word=False, steps=True
    ),
    "mod": _function(
        "mod",
        lambda g, y, a, b: (g, -g * (a // b)),
        arity=2,
        rule="number",
        torch="{0} % {1}",
        word=False,
        steps=True,
    ),
    "pow": _function(
        "pow", _pow_gradient, arity=2, rule="number", torch="{0} ** {1}", word=False, operations=80
    ),
    # Triton 3.6 takes -x for 0 - x, which loses the sign of a zero.
    "neg": Elementwise(
        1, "number", "-1.0 * {0}", "-{0}", "-{0}", lambda g, y, x: (-g,), "-{0}", word=False
    ),
    "lt": _infix("<", "compare"),
    "le": _infix("<=", "compare"),
    "gt": _infix(">", "compare"),
    "ge": _infix(">=", "compare"),
    "eq": _infix("==", "compare"),
    "ne": _infix("!=", "compare"),
    "and": _infix("&", "bits"),
    "or": _infix("|", "bits"),
    "xor": _infix("^", "bits"),
    "invert": Elementwise(1, "bits", "~{0}", "~{0}", "host.invert({0})", word=False),
    "shift_left": _function("shift_left", arity=2, rule="int", torch="{0} << {1}", word=False),
    "shift_right": _function("shift_right", arity=2, rule="int", torch="{0} >> {1}", word=False),
    "abs": _function(
        "abs", lambda g, y, x: (g * x.then("sign"),), rule="number", triton="tl.abs({0})"
    ),
    "sign": _function("sign", rule="number", steps=True),
    "floor": _rounding("floor", "tl.floor({0})"),
    "ceil": _rounding("ceil", "tl.ceil({0})"),
    "round": _rounding("round"),
    "trunc": _rounding("trunc"),
    "sqrt": _function("sqrt", lambda g, y, x: (g / (2 * y),)),
    "rsqrt": _function("rsqrt", lambda g, y, x: (g * y * y * y * -0.5,)),
    "exp": _function("exp", lambda g, y, x: (g * y,), triton_computed="words.fast_exp({0})"),
    "exp2": _function("exp2", lambda g, y, x: (g * y * math.log(2),), triton="tl.exp2({0})"),
    "expm1": _function("expm1", lambda g, y, x: (g * x.then("exp"),)),
    "log": _function("log", lambda g, y, x: (g / x,)),
    "log2": _function("log2", lambda g, y, x: (g / (x * math.log(2)),), triton="tl.log2({0})"),
    "log1p": _function("log1p", lambda g, y, x: (g / (x + 1),), operations=20),
    "sin": _function("sin", lambda g, y, x: (g * x.then("cos"),), operations=20),
    "cos": _function("cos", lambda g, y, x: (-g * x.then("sin"),), operations=20),
    "tan": _function("tan", lambda g, y, x: (g * (1 + y * y),), operations=80),
    "atan2": _function("atan2", _atan2_gradient, arity=2, operations=40),
    "tanh": _function("tanh", lambda g, y, x: (g * (1 - y * y),)),
    "erf": _function(
        "erf",
        lambda g, y, x: (g * (-x * x).then("exp") * (2 / math.sqrt(math.pi)),),
    ),
    "sigmoid": _function("sigmoid", lambda g, y, x: (g * y * (1 - y),)),
    "logsigmoid": _function(
        "logsigmoid", lambda g, y, x: (g * (-x).then("sigmoid"),), torch="F.logsigmoid({0})"
    ),
    "softplus": _function(
        "softplus", lambda g, y, x: (g * x.then("sigmoid"),), torch="F.softplus({0})"
    ),
    "relu": _function("relu", lambda g, y, x: ((y <= 0).select(0, g),), rule="number"),
    "silu": _function("silu", _silu_gradient, torch="F.silu({0})"),
    "gelu": _function(
        "gelu",
        lambda g, y, x: (g * (x.then("normal_cdf") + x * _normal_density(x)),),
        torch="F.gelu({0})",
    ),
    "gelu_tanh": _function(
        "gelu_tanh", _gelu_tanh_gradient, torch='F.gelu({0}, approximate="tanh")'
    ),
    "isnan": _function("isnan", rule="test"),
    "isinf": _function("isinf", rule="test"),
    "minimum": _function(
        "minimum",
        lambda g, y, a, b: _extremum_gradient(g, a > b, a < b, a.equals(b)),
        arity=2,
        rule="number",
    ),
    "maximum": _function(
        "maximum",
        lambda g, y, a, b: _extremum_gradient(g, a < b, a > b, a.equals(b)),
        arity=2,
        rule="number",
    ),
    "clamp": _function("clamp", _clamp_gradient, arity=3, rule="number"),
    "xlogy": _function("xlogy", _xlogy_gradient, arity=2),
    # Autodiff itself keeps the gradient out of the branch that was not taken.
    "where": Elementwise(3, "select", *_WHERE, lambda g, y, c, a, b: (None, g, g)),
    # `a if flag else b`: the branch not chosen is not needed, and cannot fail.
    "choose": Elementwise(3, "select", *_WHERE, lambda g, y, c, a, b: (None, g, g), word=False),
    "detach": Elementwise(1, "number", "{0}", "{0}.detach()", "{0}"),
    # {1} is the dtype. The result is widened again, to FLOAT or int64.
    "cast": Elementwise(
        1,
        "number",
        "conversions.round_to({0}, {1}, FLOAT)",
        "round_to({0}, {1}, FLOAT)",
        "host.round_to({0}, {1})",
        lambda g, y, x: (g,),
        word=False,
    ),
    "to_float": Elementwise(1, "float", "{0}.to(FLOAT)", "{0}.to(FLOAT)", "float({0})", word=False),
    "to_int": Elementwise(1, "int", "{0}.to(tl.int64)", "{0}.long()", "int({0})", word=False),
    # From a seed and a position to a multiple of 2^-24 in [0, 1).
    "philox": _function(
        "philox",
        arity=2,
        rule="random",
        triton="words.philox({0}, {1}).to(FLOAT)",
        torch="philox({0}, {1}).to(FLOAT)",
        word=False,
    ),
    "normal_cdf": _function(
        "normal_cdf",
        lambda g, y, x: (g * _normal_density(x),),
        torch="torch.special.ndtr({0})",
        word=False,
    ),
    # Correctly rounded, for a quotient that goes on into a primitive with steps.
    "exact_div": _function("exact_div", _div_gradient, arity=2, torch="{0} / {1}", word=False),
}

# Worked out while the graph is built, when every operand is a literal.
FOLDED: dict[str, Callable[..., Any]] = {
    name: getattr(operator, name)
    for name in ("add", "sub", "mul", "neg", "lt", "le", "gt", "ge", "eq", "ne")
}


@dataclass(frozen=True)
class Reduction:
    rule: Rule
    torch: str  # over the operand and a tuple of dimensions
    # From the result's gradient, the result, the operand and the axes, to the operand's gradient.
    gradient: Callable[[Node, Node, Node, Axes], Node] | None = None
    of_one: Callable[[Node], Node] = lambda x: x  # its value over no axis
    needs_elements: bool = False  # reducing nothing is an error
    word: bool = True


def _tie_sharing_gradient(g: Node, y: Node, x: Node, axes: Axes) -> Node:
    winners = x.graph.convert(x.equals(y), "float")
    return g / winners.reduce("sum", axes) * winners


def _prod_gradient(g: Node, y: Node, x: Node, axes: Axes) -> Node:
    zero = x.equals(0)
    zeros, of_others = zero.reduce("sum", axes), zero.select(1, x).reduce("prod", axes)
    return g * zero.select(zeros.equals(1).select(of_others, 0), y / x)


REDUCTIONS: dict[str, Reduction] = {
    "sum": Reduction("number", "{0}.sum({1})", lambda g, y, x, axes: g),
    "prod": Reduction("number", "prod({0}, {1})", _prod_gradient),
    "max": Reduction("number", "{0}.amax({1})", _tie_sharing_gradient, needs_elements=True),
    "min": Reduction("number", "{0}.amin({1})", _tie_sharing_gradient, needs_elements=True),
    "any": Reduction("bool", "{0}.any({1})"),
    "all": Reduction("bool", "{0}.all({1})"),
    "argmax": Reduction(
        "locate", "{0}.argmax(*{1})", of_one=lambda x: x.graph.const(0), needs_elements=True
    ),
    "argmin": Reduction(
        "locate", "{0}.argmin(*{1})", of_one=lambda x: x.graph.const(0), needs_elements=True
    ),
    "var": Reduction(
        "float",
        "{0}.var({1}, correction=0)",
        lambda g, y, x, axes: g * (2 / x.graph.size(*axes)) * (x - x.graph.mean(x, axes)),
        of_one=lambda x: (x - x) * (x - x),
    ),
    "logsumexp": Reduction(
        "float", "{0}.logsumexp({1})", lambda g, y, x, axes: g * (x - y).then("exp")
    ),
    # Passes make the two below, the first only after autodiff. Each takes one pass over a long row.
    # sum(exp(x - max(x)))
    "sum_exp": Reduction("float", "({0} - {0}.amax({1}, True)).exp().sum({1})", word=False),
    # sum((x - mean(x)) ** 2)
    "sum_squares": Reduction(
        "float",
        "({0} - {0}.mean({1}, True)).square().sum({1})",
        lambda g, y, x, axes: g * 2 * (x - x.graph.mean(x, axes)),
        word=False,
    ),
}
