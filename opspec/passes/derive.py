"""From a formula to its forward and backward computations, ready for the scheduler."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial

from opspec.ir.computation import Computation, Passes
from opspec.ir.graph import Axes, Formula, Graph, Node, Requirement, ancestors
from opspec.ir.primitives import REDUCTIONS
from opspec.ir.rewrite import Rewriter, Rule, formula_nodes, map_formula
from opspec.ir.verifier import verify
from opspec.passes import autodiff, dots, gathers, idioms, indexing, softmax, sums
from opspec.passes.conditions import chosen, conjuncts
from opspec.passes.integers import Integers
from opspec.passes.precision import Dtypes, with_exact_divisions
from opspec.passes.saving import free_name, split_work
from opspec.passes.simplify import simplifier
from opspec.passes.splitting import split_axes, with_factors
from opspec.runtime.call import Declared

Values = dict[str, Node]


def derive(formula: Formula) -> Passes:
    formula = dots.with_rounded_operands(_private_copy(formula))
    dtypes, integers = Dtypes(formula), Integers(formula)

    def simplify(*rules: Rule) -> Rewriter:
        pairs = partial(indexing.spell_pairs, simplifier(dtypes, integers))
        return simplifier(dtypes, integers, pairs, partial(indexing.settle_range, integers), *rules)

    formula, factors = split_axes(formula, integers, simplify(idioms.recognise))
    formula = with_exact_divisions(formula)

    # Autograd never records an op that overwrites an input.
    incoming = (
        {} if any(t.inplace for t in formula.inputs) else autodiff.incoming_gradients(formula)
    )
    gradients: Values = {}
    if incoming:
        rounding = partial(dots.round_gradient, dtypes)
        gradients = autodiff.gradients(with_factors(formula, factors), rounding, len(incoming) > 1)

    values = dict(formula.values)
    rows = {node.params for node in ancestors(values.values()) if _is_along_row(node)}
    invert = partial(gathers.invert_scatter, integers, _written_in_place(formula))
    seed_names = {tensor.name for tensor in incoming.values()}

    def rearrange(node: Node) -> Node | None:
        if node.op not in ("dot", "sum") or any(_reads(n, *seed_names) for n in ancestors([node])):
            return None  # backward has each row's statistics from the start
        return softmax.normalise_after_dot(node) or softmax.sum_in_first_pass(node)

    stages = [
        Rewriter(_drop_markers),
        simplify(softmax.expose_softmax),
        simplify(partial(sums.pull_gradients, seed_names, rows)),
        simplify(rearrange),
        Rewriter(softmax.decompose),
        simplify(softmax.decompose_logsumexp, idioms.recognise_sum_exp),
        simplify(invert),
        simplify(indexing.push_at),
    ]
    for stage in stages:
        values, gradients = _apply(stage, values), _apply(stage, gradients)

    saved = split_work(formula, values, gradients, factors)
    values |= {tensor.name: value for tensor, value in saved.statistics.items()}
    for tensor in saved.statistics:
        dtypes.declare(tensor)
    finish = simplify(indexing.push_at, partial(dots.round_operands, dtypes))
    values, gradients = _apply(finish, values), _apply(finish, saved.gradients)

    def computation(
        inputs: Iterable[Declared], outputs: Iterable[Declared], values: Values
    ) -> Computation:
        dims = _made_up_dims(integers.made_up, values, factors)
        result = Computation(formula.graph, tuple(inputs), tuple(outputs), values, factors, dims)
        verify(result)
        return result

    written = [tensor for tensor in formula.inputs if tensor.inplace]
    forward = computation(formula.inputs, [*formula.outputs, *written, *saved.statistics], values)
    if not gradients:
        return Passes(formula.kinds, forward, None, {})

    seeds = [tensor._replace(optional=len(incoming) > 1) for tensor in incoming.values()]
    holders, stored = _gradient_tensors(formula, seeds, gradients)
    mentioned = {n.params[0] for n in ancestors(stored.values()) if n.op in ("input", "given")}
    statistics = [tensor._replace(optional=False) for tensor in saved.statistics]
    inputs = [t for t in (*formula.inputs, *formula.outputs, *statistics) if t.name in mentioned]
    by_name = {tensor.name: value for tensor, value in stored.items()}
    return Passes(formula.kinds, forward, computation([*inputs, *seeds], stored, by_name), holders)


def _private_copy(formula: Formula) -> Formula:
    """The formula in a graph of its own, since passes give names to the nodes that they meet.

    An inlined op's output ports take its input ports as arguments, to stay after them.
    """
    graph, copies = Graph(), dict[Node, Node]()
    earlier = {out: tuple(c.gradients) for c in formula.custom_gradients for out in c.incoming}
    conditions = [item.condition for item in formula.requirements]
    for node in ancestors([*formula_nodes(formula), *formula.dims.values(), *conditions]):
        args = [copies[arg] for arg in (*node.args, *earlier.get(node, ()))]
        copies[node] = copy = graph.make(node.op, args, node.params, node.axes, node.kind)
        copy.name, copy.line = node.name, node.line
    return replace(
        map_formula(formula, copies.__getitem__),
        graph=graph,
        dims={axis: copies[size] for axis, size in formula.dims.items()},
        requirements=tuple(Requirement(copies[r.condition], r.text) for r in formula.requirements),
    )


def _apply(stage: Rewriter, values: Mapping[str, Node]) -> Values:
    return {name: stage(value) for name, value in values.items()}


def _drop_markers(node: Node) -> Node | None:
    return node.args[0] if node.op in ("detach", "port") else None


def _is_along_row(node: Node) -> bool:
    return node.op in REDUCTIONS or node.op in ("softmax", "log_softmax")


def _written_in_place(formula: Formula) -> set[str]:
    return {tensor.name for tensor in formula.inputs if tensor.inplace}


def _made_up_dims(made_up: Values, values: Values, factors: Mapping[str, Axes]) -> Values:
    """The made-up axes that these values use. The size of one may read an optional attr."""
    nodes = ancestors(values.values())
    used = {axis for node in nodes for axis in (node.params if node.op == "size" else node.axes)}
    used.update(*factors.values())
    flags = {node.params[0]: node for node in nodes if node.op == "given"}
    dims = {}
    for axis, size in reversed(made_up.items()):
        if axis in used:
            leaves = ancestors([size])
            used.update(leaf.params[0] for leaf in leaves if leaf.op == "size")
            attrs = {leaf.params[0] for leaf in leaves if leaf.op == "attr"}
            attrs -= {leaf.params[0] for leaf in leaves if leaf.op == "given"}
            dims[axis] = chosen(size, frozenset(flags[name] for name in attrs & flags.keys()))
    return dict(reversed(dims.items()))


def _gradient_tensors(
    formula: Formula, seeds: list[Declared], gradients: Values
) -> tuple[dict[str, str], dict[Declared, Node]]:
    """The name of the tensor that holds each input's gradient, and what backward has to store."""
    taken = {tensor.name for tensor in (*formula.inputs, *formula.outputs, *seeds)}
    holders, stored = {}, dict[Declared, Node]()
    for tensor in formula.inputs:
        if tensor.name not in gradients:
            continue
        value = _if_given(gradients[tensor.name], tensor.name)
        passed = [seed for seed in seeds if _reads(_if_given(value, seed.name, True), seed.name)]
        same = passed + [other for other, known in stored.items() if known is value]
        alike = (tensor.dtype, tensor.shape, tensor.is_list)
        holder = next((t for t in same if (t.dtype, t.shape, t.is_list) == alike), None)
        if holder is None:
            holder = tensor._replace(name=free_name(f"d_{tensor.name}", taken), optional=True)
            stored[holder] = value
        holders[tensor.name] = holder.name
    return holders, stored


def _reads(node: Node, *names: str) -> bool:
    return node.op == "input" and node.params[0] in names


def _if_given(value: Node, name: str, may_read: bool = False) -> Node:
    """`value` for a call that has the tensor: nobody asks for the gradient of an absent one."""
    graph = value.graph
    if value.op != "choose" or not value.args[2].is_const(0):
        return value
    if not may_read and any(_reads(node, name) for node in ancestors([value])):
        return value
    return graph.repeat(
        chosen(value.args[1], conjuncts(value.args[0]) - {graph.given(name)}), value.axes
    )
