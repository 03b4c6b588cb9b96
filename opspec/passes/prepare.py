"""Splits a formula into what depends only on its constant inputs, and the rest."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from opspec.ir.graph import Formula, Node, ancestors, union
from opspec.ir.rewrite import rewrite
from opspec.names import Namer, describe
from opspec.passes.dots import with_rounded_operands
from opspec.passes.uses import evaluated_when
from opspec.runtime.call import BATCH, Declared
from opspec.runtime.dtypes import COMPUTE_DTYPE
from opspec.spec.records import OpInfo

_NO_WORK = ("input", "cast", "to_float", "to_int", "repeat", "port", "detach")


class Folded(NamedTuple):
    tensor: Declared
    value: Node
    needed: Node | None  # a condition on the host; None is always


class Split(NamedTuple):
    folded: tuple[Folded, ...]
    rest: Formula  # it takes the op's inputs, then the folded tensors, and has no gradient


def prepared_formulas(op: OpInfo, formulas: Sequence[Formula]) -> list[Formula]:
    """What the kernels of `op.prepare` compute."""
    return [parts.rest for formula in formulas if (parts := split(formula, op))]


def split(formula: Formula, op: OpInfo) -> Split | None:
    """None if there is nothing to work out ahead."""
    constants = [tensor.name for tensor in op.inputs if tensor.constant]
    if not constants or op.impl or any(tensor.is_list for tensor in op.tensors):
        return None
    formula = with_rounded_operands(formula)
    needed = evaluated_when(formula.values.values())
    namer = Namer(tensor.name for tensor in formula.inputs + formula.outputs)
    shapes = [tensor.axes for tensor in formula.inputs if tensor.name in constants]
    order = union(*sorted(shapes, key=len, reverse=True), formula.dims)
    folded = []
    for node in _frontier(formula, constants):
        dtype = node.params[0] if node.op == "cast" else COMPUTE_DTYPE[node.kind]
        shape = tuple(axis for axis in order if axis in node.axes)
        name = namer.claim(f"prepared_{describe(node)}")
        when = needed[node]
        folded.append(Folded(Declared(name, dtype, shape, optional=when is not None), node, when))
    if not folded:
        return None
    replaced = {each.value: formula.graph.input(each.tensor, each.value.kind) for each in folded}
    values = {
        name: value.then("detach") if value.kind == "float" else value
        for name, value in rewrite(formula.values, replaced=replaced).items()
    }
    inputs = formula.inputs + tuple(each.tensor for each in folded)
    rest = replace(formula, inputs=inputs, values=values, gradients={}, custom_gradients=())
    return Split(tuple(folded), rest)


def _frontier(formula: Formula, constants: Collection[str]) -> list[Node]:
    """The last values that are worked out from constants alone."""
    axes = _constant_axes(formula, constants)
    fixed: set[Node] = set()
    reads_tensor: set[Node] = set()
    worked: set[Node] = set()
    for node in ancestors(formula.values.values()):
        if node.op == "input":
            is_fixed = node.params[0] in constants
        else:
            is_fixed = node.op != "size" or node.params[0] in axes
        if not (is_fixed and fixed.issuperset(node.args) and axes.issuperset(node.axes)):
            continue
        fixed.add(node)
        if node.op == "input" or reads_tensor.intersection(node.args):
            reads_tensor.add(node)
            copies = node.op in _NO_WORK or node.op in ("choose", "at")
            if worked.intersection(node.args) or not copies:
                worked.add(node)
    last = {node for node in worked if node.op not in ("repeat", "port")}
    return [node for node in ancestors(formula.values.values(), last.__contains__) if node in last]


def _constant_axes(formula: Formula, constants: Collection[str]) -> set[str]:
    axes = {axis for t in formula.inputs if t.name in constants for axis in t.axes} - {BATCH}
    for name, size in formula.dims.items():
        if all(node.params[0] in axes for node in ancestors([size]) if node.op == "size"):
            axes.add(name)
    return axes
