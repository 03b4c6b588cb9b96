"""From a formula to its forward and backward computations, ready for the scheduler."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial

from opspec.ir.computation import Computation, Passes
from opspec.ir.graph import Axes, Formula, Graph, Node, Requirement, ancestors
from opspec.ir.primitives import REDUCTIONS
from opspec.ir.rewrite import Rewriter, Rule, formula_nodes, map_formula, rewrite
from opspec.ir.verifier import verify
from opspec.passes import autodiff, dots, gathers, idioms, indexing, shifts, softmax, sums
from opspec.passes.conditions import chosen
from opspec.passes.gradient_tensors import gradient_tensors
from opspec.passes.integers import Integers
from opspec.passes.limits import keep_zero_by_zero
from opspec.passes.precision import Dtypes, round_before_windows, with_exact_divisions
from opspec.passes.saving import masked_pairs, split_work
from opspec.passes.selections import Lookups, Pairs, with_operands_selected
from opspec.passes.simplify import (
    drop_added_zero,
    scatter_into_sum,
    simplifier,
    sum_before_scatter,
    without_division,
)
from opspec.passes.splitting import split_axes, with_factors
from opspec.runtime.call import Declared

Values = dict[str, Node]


def derive(formula: Formula) -> Passes:
    formula = dots.with_rounded_operands(with_operands_selected(_private_copy(formula)))
    dtypes, integers = Dtypes(formula), Integers(formula)
    formula, factors = split_axes(formula, integers, simplifier(dtypes, integers, idioms.recognise))
    # Only now is it known which products have both rows and columns.
    simplify = partial(simplifier, dtypes, integers, dots.canonical_dot)
    formula = with_exact_divisions(map_formula(formula, simplify(idioms.recognise)))
    formula = shifts.with_idle_shifts_detached(formula)

    # Autograd never records an op that overwrites an input.
    written = [tensor for tensor in formula.inputs if tensor.inplace]
    seeds = [] if written else list(autodiff.incoming_gradients(formula).values())
    seeds = [tensor._replace(optional=len(seeds) > 1) for tensor in seeds]
    values, gradients = dict(formula.values), Values()
    if seeds:
        rounding = partial(dots.round_gradient, dtypes)
        gradients = autodiff.gradients(with_factors(formula, factors), rounding, len(seeds) > 1)

    push_at = partial(indexing.push_at, integers, Lookups(with_factors(formula, factors)))
    for stage in _joint_stages(with_factors(formula, factors), dtypes, integers, push_at):
        values, gradients = _apply(stage, values), _apply(stage, gradients)

    saved, pairs = split_work(formula, values, gradients, factors), masked_pairs(values)
    dtypes.declare(saved.statistics)
    values |= {tensor.name: value for tensor, value in saved.statistics.items()}
    last = push_at, partial(dots.round_operands, dtypes)
    values = rewrite(_apply(simplify(*last), values), keep_zero_by_zero)
    gradients = _apply(simplify(drop_added_zero, scatter_into_sum, *last), saved.gradients)
    gradients = round_before_windows(dtypes, gradients)

    computation = partial(
        _computation, formula.graph, factors, pairs, _apply(simplify(), integers.made_up)
    )
    forward = computation(formula.inputs, [*formula.outputs, *written, *saved.statistics], values)
    if not gradients:
        return Passes(formula.kinds, forward, None, {})
    holders, stored = gradient_tensors(formula, seeds, gradients)
    mentioned = {n.params[0] for n in ancestors(stored.values()) if n.op in ("input", "given")}
    statistics = [tensor._replace(optional=False) for tensor in saved.statistics]
    inputs = [t for t in (*formula.inputs, *formula.outputs, *statistics) if t.name in mentioned]
    by_name = {tensor.name: value for tensor, value in stored.items()}
    return Passes(formula.kinds, forward, computation([*inputs, *seeds], stored, by_name), holders)


def _joint_stages(
    formula: Formula, dtypes: Dtypes, integers: Integers, push_at: Rule
) -> list[Rewriter]:
    """Each rewrites values and gradients together, so that they go on sharing their nodes."""
    simplify = partial(simplifier, dtypes, integers, dots.canonical_dot)
    along = (*REDUCTIONS, "softmax", "log_softmax")
    rows = {node.params for node in ancestors(formula.values.values()) if node.op in along}
    in_place = {tensor.name for tensor in formula.inputs if tensor.inplace}
    incoming, pairs = sums.Incoming(dtypes.incoming), Pairs(formula)
    scores = dots.scaled_scores(pairs, formula)

    def into_first_pass(node: Node) -> Node | None:
        if node.op not in ("dot", "sum") or incoming.reaches(node):
            return None  # backward has each row's statistics from the start
        rules = softmax.normalise_after_dot, softmax.sum_in_first_pass, shifts.sum_from_own_peak
        return next(filter(None, (rule(node) for rule in rules)), None)

    def in_gradient(node: Node) -> Node | None:
        if not incoming.reaches(node):
            return None
        rewritten = without_division(node) or sum_before_scatter(node)
        return rewritten or sums.pull_gradients(incoming, rows, node)

    return [
        Rewriter(lambda node: node.args[0] if node.op in ("detach", "port") else None),
        simplify(softmax.expose_softmax, dots.scale_once),
        simplify(in_gradient, partial(dots.scale_after_dot, scores, incoming)),
        simplify(into_first_pass),
        Rewriter(softmax.decompose),
        simplify(softmax.decompose_logsumexp, idioms.recognise_sum_exp),
        simplify(
            partial(gathers.invert_scatter, integers, pairs, in_place),
            partial(gathers.unroll, integers),
            partial(gathers.share_loop, integers),
        ),
        simplify(push_at),
    ]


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


def _computation(
    graph: Graph,
    factors: Mapping[str, Axes],
    pairs: tuple[Axes, ...],
    made_up: Values,
    inputs: Iterable[Declared],
    outputs: Iterable[Declared],
    values: Values,
) -> Computation:
    dims = _made_up_dims(made_up, values, factors)
    computation = Computation(graph, tuple(inputs), tuple(outputs), values, factors, dims, pairs)
    verify(computation)
    return computation


def _made_up_dims(made_up: Values, values: Values, factors: Mapping[str, Axes]) -> Values:
    """The made-up axes that these values use. The size of one may read an optional attr."""
    nodes = ancestors(values.values())
    used = {axis for node in nodes for axis in node.axes}
    used.update(*factors.values())
    flags = {node.params[0]: node for node in nodes if node.op == "given"}
    dims = {}
    for axis, size in made_up.items():
        if axis in used:
            leaves = ancestors([size])
            attrs = {leaf.params[0] for leaf in leaves if leaf.op == "attr"}
            attrs -= {leaf.params[0] for leaf in leaves if leaf.op == "given"}
            dims[axis] = chosen(size, frozenset(flags[name] for name in attrs & flags.keys()))
    return dims
