"""Which tensor holds the gradient of each input. No value is stored twice."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from opspec.ir.graph import Formula, Node, ancestors
from opspec.names import Namer
from opspec.passes.conditions import chosen, conjuncts
from opspec.runtime.call import Declared


def gradient_tensors(
    formula: Formula, incoming: Sequence[Declared], gradients: Mapping[str, Node]
) -> tuple[dict[str, str], dict[Declared, Node]]:
    """The name of the tensor for each input, and what backward has to store."""
    attrs = (n.params[0] for n in ancestors(gradients.values()) if n.op in ("attr", "given"))
    namer = Namer([*(t.name for t in (*formula.inputs, *formula.outputs, *incoming)), *attrs])
    holders, stored = {}, dict[Declared, Node]()
    for tensor in formula.inputs:
        if tensor.name not in gradients:
            continue
        value = gradients[tensor.name]
        if not any(node.is_input(tensor.name) for node in ancestors([value])):
            value = _if_given(value, tensor.name)  # nobody asks for an absent input's gradient
        same = [other for other in incoming if _if_given(value, other.name).is_input(other.name)]
        same += [other for other, known in stored.items() if known is value]
        alike = (tensor.dtype, tensor.shape, tensor.is_list)
        holder = next((t for t in same if (t.dtype, t.shape, t.is_list) == alike), None)
        if holder is None:
            holder = tensor._replace(name=namer.claim(f"d_{tensor.name}"), optional=True)
            stored[holder] = value
        holders[tensor.name] = holder.name
    return holders, stored


def _if_given(value: Node, name: str) -> Node:
    """`value` in a call that has this tensor."""
    if value.op != "choose" or not value.args[2].is_const(0):
        return value
    flags = conjuncts(value.args[0]) - {value.graph.given(name)}
    return chosen(value.args[1], flags)
