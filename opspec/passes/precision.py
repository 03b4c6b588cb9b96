"""What is known about the dtypes of values, and where the last bit of a quotient matters."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from opspec.ir.graph import Formula, Node, ancestors
from opspec.ir.primitives import ELEMENTWISE
from opspec.ir.rewrite import (
    formula_nodes,
    map_formula,
    named,
    on_line_of,
    rebuild,
)
from opspec.runtime.call import Declared
from opspec.runtime.dtypes import COMPUTE_FLOAT, DTYPES, widest

# Each gives one of the floats among its arguments, or its negation, or 0.
COPYING = frozenset(
    {"at", "repeat", "port", "detach", "where", "choose", "neg", "abs", "relu"}
    | {"max", "min", "maximum", "minimum", "clamp"}
)
_EXACTLY_ROUNDED = COPYING | {"add", "sub", "mul", "div", "cast"}


class Dtypes:
    """The dtypes of a formula's tensors. Each is a dtype, a type variable or `widest(...)`."""

    def __init__(self, formula: Formula) -> None:
        self._choices = formula.choices
        self.incoming = {f"d_{tensor.name}": tensor.dtype for tensor in formula.outputs}
        tensors = (*formula.inputs, *formula.outputs)
        self._of_tensor = self.incoming | {tensor.name: tensor.dtype for tensor in tensors}

    def declare(self, tensors: Iterable[Declared]) -> None:
        self._of_tensor |= {tensor.name: tensor.dtype for tensor in tensors}

    def of_leaf(self, node: Node) -> str | None:
        """The dtype of an input or of a cast."""
        if node.op == "input":
            return self._of_tensor.get(node.params[0])
        return node.params[0] if node.op == "cast" else None

    def choices(self, dtype: str) -> tuple[str, ...]:
        if dtype in DTYPES:
            return (dtype,)
        if dtype == COMPUTE_FLOAT or dtype.startswith("widest("):
            return ("float16", "bfloat16", "float32", "float64")
        return self._choices.get(dtype, tuple(DTYPES))

    def may_be_float8(self, dtype: str) -> bool:
        return any(name.startswith("float8") for name in self.choices(dtype))

    def holds_computed_floats(self, dtype: str) -> bool:
        """Whether storing a float in this dtype never rounds it."""
        if dtype == "float32":
            return not any("float64" in self.choices(other) for other in self._of_tensor.values())
        return dtype == "float64"

    def exact(self, value: Node) -> str | None:
        """A dtype that holds this float as it is, because it is a copy of values of that dtype."""
        found = ancestors([value], stop=lambda node: node.op not in COPYING or node.kind != "float")
        sources = [node for node in found if node.kind == "float" and node.op not in COPYING]
        dtypes = {self.of_leaf(node) for node in sources if node.op != "const"}
        dtype = dtypes.pop() if len(dtypes) == 1 else None
        if dtype is None:
            return None
        literals = {0.0} if self.may_be_float8(dtype) else {0.0, float("inf")}
        fits = all(abs(node.params[0]) in literals for node in sources if node.op == "const")
        return dtype if fits else None

    def widest(self, dtypes: Iterable[str]) -> str:
        """The widest of these, by as plain a name as holds in every call."""
        parts = sorted({part for dtype in dtypes for part in _parts(dtype)})
        if COMPUTE_FLOAT in parts:
            return COMPUTE_FLOAT
        if all(part in DTYPES for part in parts):
            return widest(parts)
        for part in parts:
            others = [name for other in parts if other != part for name in self.choices(other)]
            if all(widest([own, *others]) == own for own in self.choices(part)):
                return part
        return f"widest({','.join(parts)})"


def _parts(dtype: str) -> list[str]:
    return dtype.removeprefix("widest(").removesuffix(")").split(",")


def round_before_windows(dtypes: Dtypes, gradients: Mapping[str, Node]) -> dict[str, Node]:
    """A gradient that goes through memory, to be read in windows, does so in its tensors' dtype.

    What takes each element only once, as the sum for a bias does, takes it unrounded.
    """
    nodes = ancestors(gradients.values())
    sources = {n.args[0] for n in nodes if n.op == "at" and len(n.axes) > len(n.args[0].axes)}
    result: dict[Node, Node] = {}
    rounded: dict[Node, Node] = {}
    for node in nodes:
        args = [
            rounded[arg]
            if arg in rounded and (node.op == "at" or len(node.axes) > len(arg.axes))
            else result[arg]
            for arg in node.args
        ]
        with on_line_of(node):
            new = result[node] = named(rebuild(node, args), node.name)
            if node in sources and (dtype := _gradient_dtype(dtypes, node)):
                rounded[node] = named(node.graph.cast(new, dtype, "float"), node.name)
    return {name: result[gradient] for name, gradient in gradients.items()}


def _gradient_dtype(dtypes: Dtypes, value: Node) -> str | None:
    """That of the whole tensors behind a computed gradient, if they have only one."""
    leaves = [n for n in ancestors([value]) if n.op == "input" and n.kind == "float"]
    found = {dtypes.of_leaf(leaf) for leaf in leaves if len(leaf.axes) >= len(value.axes)}
    dtype = found.pop() if len(found) == 1 else None
    is_gradient = any(leaf.params[0] in dtypes.incoming for leaf in leaves)
    if value.kind != "float" or dtypes.of_leaf(value) or not is_gradient:
        return None
    if not dtype or dtypes.may_be_float8(dtype):
        return None
    # Gradients often lie outside float16's range, though their sums do not.
    return dtypes.widest([dtype, "bfloat16"]) if "float16" in dtypes.choices(dtype) else dtype


def with_exact_divisions(formula: Formula) -> Formula:
    """Round correctly each quotient that decides a step, such as the level of a quantised value."""
    dtypes, nodes = Dtypes(formula), formula_nodes(formula)
    roots = [
        formula.values[tensor.name]
        for tensor in (*formula.inputs, *formula.outputs)
        if tensor.name in formula.values and dtypes.may_be_float8(tensor.dtype)
    ]
    for node in nodes:
        coarse = node.op == "cast" and (node.kind == "int" or dtypes.may_be_float8(node.params[0]))
        if coarse or (node.op in ELEMENTWISE and ELEMENTWISE[node.op].steps):
            roots += node.args
    deciding = set(ancestors(roots, stop=lambda node: node.op not in _EXACTLY_ROUNDED))
    result: dict[Node, Node] = {}
    for node in nodes:
        args = [result[arg] for arg in node.args]
        exact = node in deciding and node.op == "div" and not node.on_host
        with on_line_of(node):
            new = node.graph.apply("exact_div", *args) if exact else rebuild(node, args)
        result[node] = named(new, node.name)
    return map_formula(formula, result.__getitem__)
