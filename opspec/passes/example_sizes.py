"""A formula's computed sizes and conditions, worked out for an example."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from opspec.diagnostics import Diagnostic, listed
from opspec.ir.graph import Formula, Node, ancestors
from opspec.ir.primitives import ELEMENTWISE
from opspec.runtime import host
from opspec.runtime.call import BATCH
from opspec.spec.records import Example, OpInfo


def host_value(root: Node, example: Example) -> Any:
    """A value made of sizes, attrs and literals. None if it fails or is left open."""
    values: dict[Node, Any] = {}
    for node in ancestors([root]):
        try:
            values[node] = _step(node, [values[arg] for arg in node.args], example)
        except (LookupError, ArithmeticError, TypeError, ValueError):
            values[node] = None  # which matters only if it is not in a branch left out
    return values[root]


def _step(node: Node, operands: list[Any], example: Example) -> Any:
    match node.op, node.params:
        case "const", (value,):
            return value
        case "size", (axis,):
            if axis == BATCH:
                return math.prod(example.batch)
            return example.sizes[axis] if axis.isidentifier() else int(axis.rstrip("'"))
        case "attr", (name, item):
            return example.attrs[name] if item is None else example.attrs[name][item]
        case "given", (name,):
            return name not in example.absent and example.attrs.get(name, True) is not None
        case "is_choice", (name, text):
            return example.attrs[name] == text
        case "choose", _ if operands[0] is not None:
            return operands[1] if operands[0] else operands[2]
    if None in operands:
        return None
    operands += [example.dtypes.get(dtype, dtype) for dtype in node.params]
    # The spelling comes from our own table; no text of the user's reaches `eval`.
    spelling = ELEMENTWISE[node.op].host.format(*(f"x[{n}]" for n in range(len(operands))))
    return eval(spelling, {"host": host, "x": operands})


def example_faults(op: OpInfo, formula: Formula) -> Iterator[Diagnostic]:
    """Examples that the op would refuse as calls."""
    defaults = {attr.name: attr.default for attr in op.attrs if not attr.required}
    for number, example in enumerate(op.examples):
        example = replace(example, attrs=defaults | dict(example.attrs), sizes=dict(example.sizes))
        if problem := next(_problems(formula, example), None):
            values = (f"{name} = {size}" for name, size in example.sizes.items())
            hint = f"change its sizes or attrs; it has {listed(values)}"
            yield Diagnostic("bad-example", problem, op.document.span(("examples", number)), hint)


def _problems(formula: Formula, example: Example) -> Iterator[str]:
    sizes: Any = example.sizes
    for axis, node in formula.dims.items():
        size = host_value(node, example)
        if size is not None and (size < 0 or sizes.setdefault(axis, size) != size):
            yield f"for this example, `dims` makes `{axis}` {size}"
    for requirement in formula.requirements:
        if host_value(requirement.condition, example) is False:
            yield f"this example does not meet `{requirement.text}`"
