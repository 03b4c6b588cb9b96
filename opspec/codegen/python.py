"""Python source: literals, docstrings, expressions on the host, and the templates around them."""

import ast
import math
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Any

import jinja2

from opspec.ir.graph import Node
from opspec.ir.primitives import ELEMENTWISE

_OPPOSITES: dict[Any, Any] = {ast.Is: ast.IsNot, ast.Eq: ast.NotEq, ast.In: ast.NotIn}
_OPPOSITES |= {after: before for before, after in _OPPOSITES.items()}
# Python's own operators, which also work on PyTorch's symbolic sizes and on flags left as None.
_PLAIN = {
    ("floordiv", "int"): "{0} // {1}",
    ("mod", "int"): "{0} % {1}",
    ("minimum", "int"): "min({0}, {1})",
    ("maximum", "int"): "max({0}, {1})",
    ("and", "bool"): "{0} and {1}",
    ("or", "bool"): "{0} or {1}",
}


@lru_cache(maxsize=2**16)  # the schedules of a stage repeat most of their text
def tidy(code: str) -> str:
    """Without needless brackets."""
    return unparsed(ast.parse(code))


def unparsed(tree: ast.AST) -> str:
    code = ast.unparse(tree)
    has_awkward_text = '"' in code or "\\" in code
    return code if has_awkward_text else code.replace("'", '"')


def literal(value: Any) -> str:
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    if isinstance(value, tuple | list):
        return "(" + ", ".join(map(literal, value)) + "," * (len(value) == 1) + ")"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in value.items()) + "}"
    return tidy(f"[{value!r}]")[1:-1]  # alone, a string would be taken for a docstring


def record(value: Any) -> str:
    """A named tuple, without the fields that are at their defaults."""
    defaults = value._field_defaults
    fields = [
        f"{name}=" * (name in defaults) + literal(item)
        for name, item in value._asdict().items()
        if name not in defaults or repr(item) != repr(defaults[name])
    ]
    return f"{type(value).__name__}({', '.join(fields)})"


def printable(text: str) -> str:
    """One line of a user's text, safe in a comment."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def docstring(text: str) -> str:
    """A user's text, safe between triple quotes that close on a line of their own."""
    escaped = text.replace("\\", "\\\\").replace('"""', r"\"\"\"")
    return "\n".join(printable(line).rstrip() for line in escaped.split("\n"))


def fill(spelling: str, *operands: str) -> str:
    """Put expressions into a format string, with only the parentheses that they need."""
    return tidy(spelling.format(*(f"({operand})" for operand in operands)))


def _negated(condition: str) -> str:
    match ast.parse(condition, mode="eval").body:
        case ast.Compare(left, [test], rest) if type(test) in _OPPOSITES:
            return tidy(ast.unparse(ast.Compare(left, [_OPPOSITES[type(test)]()], rest)))
    return fill("not {0}", condition)


def host_operation(node: Node, operands: Sequence[str], dtype: Callable[[str], str]) -> str:
    """An elementwise primitive on Python numbers. `dtype` spells what a type variable is."""
    if node.op == "invert" and node.kind == "bool":
        return _negated(operands[0])
    spelling = _PLAIN.get((node.op, node.kind))
    return fill(spelling or ELEMENTWISE[node.op].host, *operands, *map(dtype, node.params))


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("opspec.codegen"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(literal=literal, record=record, docstring=docstring)
    return environment


def render(template: str, **context: Any) -> str:
    return _templates().get_template(template).render(context)
