"""Graphs as text, one assignment a line."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping

from opspec.ir.computation import Computation
from opspec.ir.graph import Node, ancestors
from opspec.runtime.call import Declared


def print_values(values: Mapping[str, Node]) -> str:
    """Leaves stand where they are used. Numbering does not depend on the rest of the graph."""
    labels: dict[Node, str] = {}
    uses: Counter[str] = Counter()
    lines = []
    for node in ancestors(values.values()):
        if not node.args:
            labels[node] = _leaf(node)
            continue
        stem = node.name or ""
        labels[node] = f"%{stem}{uses[stem] if uses[stem] or not stem else ''}"
        uses[stem] += 1
        operands = [labels[arg] for arg in node.args] + [_param(param) for param in node.params]
        lines.append(
            f"{labels[node]}: {node.kind}[{', '.join(node.axes)}]"
            f" = {node.op}({', '.join(operands)})"
        )
    lines += [f"{name} <- {labels[value]}" for name, value in values.items()]
    return "\n".join(lines)


def print_computation(computation: Computation) -> str:
    inputs = ", ".join(map(_tensor, computation.inputs))
    outputs = ", ".join(map(_tensor, computation.outputs))
    lines = [f"({inputs}) -> ({outputs})"]
    lines += [f"{axis} as ({', '.join(parts)})" for axis, parts in computation.factors.items()]
    sizes = {f"size({axis})": size for axis, size in computation.dims.items()}
    return "\n".join([*lines, print_values({**sizes, **computation.values})])


def _tensor(tensor: Declared) -> str:
    return f"{tensor.name}{'?' * tensor.optional}: {tensor.dtype}[{', '.join(tensor.shape)}]"


def _leaf(node: Node) -> str:
    if node.op in ("input", "const"):
        return str(node.params[0])
    return f"{node.op}({', '.join(str(param) for param in node.params if param is not None)})"


def _param(param: object) -> str:
    return f"({', '.join(param)})" if isinstance(param, tuple) else str(param)
