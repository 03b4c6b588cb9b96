"""In which calls backward reads each large tensor that forward can save."""

from opspec.codegen.python import tidy
from opspec.codegen.signature import on_call
from opspec.ir.computation import Passes
from opspec.ir.graph import Node, ancestors
from opspec.passes.conditions import all_of, needed_when


def saved_if(passes: Passes) -> dict[str, str]:
    """The source of a function of the call, for those that only some flags need."""
    forward, backward = passes.forward, passes.backward
    if not backward:
        return {}
    inputs = [tensor.name for tensor in forward.inputs]
    of_backward = {t.name for t in (*backward.inputs, *backward.outputs)}.difference(inputs)
    rank = max((len(tensor.axes) for tensor in forward.inputs), default=0)
    large = {t.name for t in forward.outputs if t.optional and len(t.axes) >= rank}

    def is_known_forward(flag: Node) -> bool:
        leaves = (node for node in ancestors([flag]) if not node.args)
        return all(leaf.kind == "bool" and leaf.params[0] not in of_backward for leaf in leaves)

    conditions = {}
    for node, flags in needed_when(backward.values.values()).items():
        is_large = node.op == "input" and node.params[0] in large
        if is_large and (known := list(filter(is_known_forward, flags))):
            conditions[node.params[0]] = f"lambda call: {tidy(on_call(all_of(known), inputs))}"
    return conditions
