"""How much of each product a call needs, where a comparison of positions hides scores."""

import torch
from torch import Tensor

from opspec.ir.graph import Formula, Node, ancestors
from opspec.ir.primitives import ELEMENTWISE
from opspec.measure.sizing import size_of
from opspec.passes.example_sizes import host_value
from opspec.spec.records import Example

_MOST_POSITIONS = 2**20  # past this, a mask is sampled


def visible_shares(formula: Formula, example: Example) -> dict[Node, float]:
    """For each `dot` before or after a `where(condition, score, -inf)`, the share that counts."""

    def taken(node: Node) -> tuple[Node, ...]:
        if node.op == "choose":
            return (node.args[1 if host_value(node.args[0], example) else 2],)
        return node.args

    def sources(root: Node) -> list[Node]:
        return ancestors([root], stop=lambda node: node.on_host, args_of=taken)

    def is_mask(node: Node) -> bool:
        hides = node.op == "where" and node.args[2].is_const(-torch.inf)
        return hides and all(map(_is_positional, sources(node.args[0])))

    def holds(condition: Node, positions: dict[str, Tensor]) -> Tensor:
        values: dict[Node, Tensor] = {}
        for node in sources(condition):
            if node.on_host:
                values[node] = torch.tensor(host_value(node, example))
            elif node.op == "index":
                values[node] = positions[node.axes[0]]
            else:
                values[node] = _apply(node.op, [values[arg] for arg in taken(node)])
        return values[condition]

    nodes = ancestors(formula.values.values(), args_of=taken)
    masks = list(filter(is_mask, nodes))
    shares = {}
    for dot in (node for node in nodes if node.op == "dot"):
        conditions = [
            mask.args[0]
            for mask in masks
            if {*mask.args[0].axes} <= {*dot.axes, *dot.params}
            and (dot in sources(mask) or mask in sources(dot))
        ]
        if conditions:
            positions = _grid({a: size_of(a, example) for each in conditions for a in each.axes})
            seen = torch.broadcast_tensors(*(holds(each, positions) for each in conditions))
            shares[dot] = torch.stack(seen).all(0).double().mean().item()
    return shares


def _is_positional(node: Node) -> bool:
    plain = node.op in ELEMENTWISE and node.op not in ("cast", "philox")
    return node.on_host or node.op == "index" or plain


def _apply(op: str, operands: list[Tensor]) -> Tensor:
    if op == "choose":
        return operands[0]
    # The spelling comes from our own table; no text of the user's reaches `eval`.
    spelling = ELEMENTWISE[op].torch.format(*(f"x[{n}]" for n in range(len(operands))))
    names = {"torch": torch, "F": torch.nn.functional, "FLOAT": torch.float64, "x": operands}
    result: Tensor = eval(spelling, names)
    return result


def _grid(sizes: dict[str, int]) -> dict[str, Tensor]:
    """Every position of the longest axis, against evenly spread positions of the others."""
    positions, room = {}, _MOST_POSITIONS
    for place, axis in enumerate(sorted(sizes, key=sizes.__getitem__, reverse=True)):
        count = max(1, min(sizes[axis], room))
        middles = (2 * torch.arange(count) + 1) * sizes[axis] // (2 * count)
        positions[axis] = middles.view(-1, *[1] * place)
        room //= count
    return positions
