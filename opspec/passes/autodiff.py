"""Reverse-mode differentiation: one walk from the outputs down to the inputs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import reduce

from opspec.ir.graph import CustomGradient, Formula, Node, ancestors, union, without
from opspec.ir.primitives import ELEMENTWISE, REDUCTIONS
from opspec.ir.rewrite import named, rewritten
from opspec.passes.conditions import ALWAYS, branch_condition, chosen, either, masked
from opspec.passes.cotangents import Cotangent, add_cotangents
from opspec.passes.linear import scales_with
from opspec.runtime.call import Declared

# From a `dot` and the gradient of its result, to that gradient as an operand of another `dot`.
Rounding = Callable[[Node, Node], Node]
Flow = Iterator[tuple[Node, Cotangent]]  # to the arguments of a node


def incoming_gradients(formula: Formula) -> dict[str, Declared]:
    """For each output that depends on a float input, the tensor that holds its gradient."""
    tensors = {}
    read_by_hand = _input_names(ancestors(formula.gradients.values()))
    for output in formula.outputs:
        value, name = formula.values[output.name], f"d_{output.name}"
        if _float_sources(value, formula) or name in read_by_hand:
            tensors[output.name] = Declared(
                name, output.dtype, output.shape, is_list=output.is_list
            )
    return tensors


def gradients(
    formula: Formula, rounding: Rounding = lambda dot, g: g, optional: bool = False
) -> dict[str, Node]:
    """The gradient of each input that has one, in terms of the inputs `d_OUTPUT`.

    With `optional`, any of those may be absent, but not all.
    """
    graph = formula.graph
    seeds = {}
    for name, tensor in incoming_gradients(formula).items():
        flags = frozenset([graph.given(tensor.name)]) if optional else ALWAYS
        seeds[name] = Cotangent(graph.input(tensor, "float"), flags=flags)
    if not seeds:
        return {}
    certain = reduce(either, (seed.flags for seed in seeds.values()))

    walk = _Walk(formula, rounding)
    walk.run([(formula.values[name], seed) for name, seed in seeds.items()])
    by_hand = rewritten(
        formula.gradients.values(), replaced={seed.value: seed.dense() for seed in seeds.values()}
    )
    reached = set().union(*(_float_sources(formula.values[name], formula) for name in seeds))
    result = {}
    for tensor in formula.inputs:
        node = graph.input(tensor, "float")
        if tensor.name in formula.gradients:
            value = by_hand[formula.gradients[tensor.name]]
        elif found := walk.cotangents.get(node):
            value = replace(found, flags=found.flags - certain).dense()
        elif tensor.name in reached:  # only through steps, such as `floor`
            value = graph.const(0.0)
        else:
            continue
        result[tensor.name] = graph.repeat(value, node.axes)
    return result


def _input_names(nodes: list[Node]) -> set[str]:
    return {node.params[0] for node in nodes if node.op == "input" and node.kind == "float"}


def _float_sources(value: Node, formula: Formula) -> set[str]:
    """The inputs that reach `value` as floats and undetached, or through an inlined `backward`."""
    roots, seen = [value], set[Node]()
    while roots:
        seen.update(ancestors(roots, stop=lambda node: node.kind != "float" or node.op == "detach"))
        reached = [custom for custom in formula.custom_gradients if seen & custom.incoming.keys()]
        roots = [port for custom in reached for port in custom.gradients if port not in seen]
    return _input_names(list(seen))


class _Walk:
    def __init__(self, formula: Formula, rounding: Rounding) -> None:
        self.graph, self.rounding = formula.graph, rounding
        self.custom: Mapping[Node, CustomGradient] = {
            port: custom for custom in formula.custom_gradients for port in custom.gradients
        }
        self.cotangents: dict[Node, Cotangent] = {}
        self.terms: defaultdict[Node, list[Cotangent]] = defaultdict(list)
        self.users: defaultdict[Node, list[Node | None]] = defaultdict(list)  # None: the caller

    def run(self, seeds: list[tuple[Node, Cotangent]]) -> None:
        for node, seed in seeds:
            self._give(node, seed, None)
        outer_line = self.graph.line
        for node in reversed(ancestors([*(node for node, _ in seeds), *self.custom])):
            if node.line:
                self.graph.line = f"gradient of {node.line}"
            terms = self._by_hand(node) if node in self.custom else self.terms[node]
            if not terms:
                continue
            self.cotangents[node] = total = add_cotangents(terms)
            name = node.params[0] if node.op == "input" else node.name
            named(total.value, name and f"d_{name}")
            for arg, term in self._flow(node, total):
                self._give(arg, term, node)
        self.graph.line = outer_line

    def _give(self, node: Node, term: Cotangent, user: Node | None) -> None:
        if node.kind == "float" and not node.on_host:
            self.terms[node].append(term)
            self.users[node].append(user)

    def _by_hand(self, port: Node) -> list[Cotangent]:
        custom = self.custom[port]
        arrived = [self.cotangents[out] for out in custom.incoming if out in self.cotangents]
        if not arrived:
            return []
        incoming = {}
        for out, placeholder in custom.incoming.items():
            value = (
                self.cotangents[out].dense() if out in self.cotangents else self.graph.const(0.0)
            )
            incoming[placeholder] = self.graph.repeat(value, placeholder.axes)
        gradient = custom.gradients[port]
        flags = reduce(either, (cotangent.flags for cotangent in arrived))
        return [Cotangent(rewritten([gradient], replaced=incoming)[gradient], flags=flags)]

    def _flow(self, node: Node, g: Cotangent) -> Flow:
        if node.op in ELEMENTWISE:
            yield from _elementwise(node, g)
        elif node.op in REDUCTIONS:
            if rule := REDUCTIONS[node.op].gradient:
                yield node.args[0], g.through(rule(g.value, node, node.args[0], node.params))
        elif node.op == "dot":
            yield from self._dot(node, g)
        elif node.op == "softmax":
            yield from self._softmax(node, g)
        elif node.args:
            yield from STRUCTURAL[node.op](node, g)

    def _operand(self, dot: Node) -> Node:
        g = self.cotangents[dot]
        return self.rounding(dot, masked(g.value, g.pending))

    def _dot(self, node: Node, g: Cotangent) -> Flow:
        operand = self.graph.repeat(self._operand(node), node.axes)
        for arg, other in (node.args, node.args[::-1]):
            value = self.graph.dot(operand, other, without(node.axes, arg.axes))
            yield arg, Cotangent(value, flags=g.flags)

    def _softmax(self, node: Node, g: Cotangent) -> Flow:
        g = g.unmasked_along(node.params)
        mean = self._mean_from_results(node)
        if mean is None:
            mean = (node * g.value).reduce("sum", node.params)
        yield node.args[0], g.through(node * (g.value - named(mean, "delta")))

    def _mean_from_results(self, softmax: Node) -> Node | None:
        """sum(p * d_p) as sum(out * d_out), if p only weighs sums along its own axes.

        That needs no pass over p, which in attention would mean computing every score again.
        """
        kept = without(softmax.axes, softmax.params)
        members, results, pending = {softmax}, set(), [softmax]
        while pending:
            for user in self.users[pending.pop()]:
                if user is None:
                    return None
                if user.op in ("dot", "sum"):
                    results.add(user)
                elif user not in members:
                    members.add(user)
                    pending.append(user)
        linear = all(
            node.op == "sum" or scales_with(node, members) for node in results | members - {softmax}
        )
        if not linear or any(
            out.has_any(softmax.params) or without(kept, out.axes) for out in results
        ):
            return None
        terms = []
        for out in sorted(results, key=lambda node: node.id):
            g = self.cotangents[out]
            is_dot = out.op == "dot"
            product = out * self._operand(out) if is_dot else masked(out * g.value, g.mask)
            own_flags = g.flags - self.cotangents[softmax].flags
            terms.append(chosen(product.reduce("sum", without(out.axes, kept)), own_flags))
        return reduce(Node.__add__, terms)


def _elementwise(node: Node, g: Cotangent) -> Flow:
    rule = ELEMENTWISE[node.op].gradient
    if rule is None:
        return
    if node.op == "mul" and node.args[0] is node.args[1]:
        yield node.args[0], g.through(g.value * 2 * node.args[0])
        return
    values = rule(g.value, node, *node.args)
    for position, (arg, value) in enumerate(zip(node.args, values, strict=True)):
        if value is None or arg.on_host:
            continue
        term = g.through(value)
        if node.op == "where":
            term = term.under(branch_condition(node.args[0], position == 1))
        elif node.op == "choose":
            term = replace(term, flags=g.flags | branch_condition(node.args[0], position == 1))
        yield arg, term.summed(without(node.axes, arg.axes))


def _log_softmax(node: Node, g: Cotangent) -> Flow:
    graph, x = node.graph, node.args[0]
    g = g.unmasked_along(node.params)
    softmax = graph.softmax("softmax", x, node.params)
    yield x, g.through(g.value - softmax * graph.total(g.value, node.params))


def _cumsum(node: Node, g: Cotangent) -> Flow:
    axis, backwards = node.params
    g = g.unmasked_along((axis,))
    value = node.graph.cumsum(node.graph.repeat(g.value, [axis]), axis, not backwards)
    yield node.args[0], replace(g, value=value)


def _at(node: Node, g: Cotangent) -> Flow:
    graph, x, indices = node.graph, node.args[0], node.indices
    over = without(node.axes, without(x.axes, indices))
    g = g.unmasked_along(over)
    if not over:  # one element of each row, such as a label
        hits = frozenset(graph.index(axis).equals(index) for axis, index in indices.items())
        yield x, replace(g, value=masked(g.value, hits))
        return
    value = graph.repeat(g.value, over)
    spread = graph.scatter("scatter_add", value, over, indices, mask=graph.in_range(indices))
    yield x, replace(g, value=spread)


def _scatter(node: Node, g: Cotangent) -> Flow:
    graph, (x, into, mask), indices = node.graph, node.args[:3], node.indices
    g = g.unmasked_along(node.axes)
    whole = graph.repeat(g.value, node.axes)
    picked = replace(g, value=graph.read(whole, indices, checked=False))
    picked = picked.under(branch_condition(mask, True))
    frame = union(picked.value.axes, mask.axes, node.params[0])
    yield x, picked.summed(without(frame, x.axes))
    if node.op == "put":
        zero = graph.repeat(graph.const(0.0), node.params[0])
        g = replace(g, value=graph.scatter("put", zero, node.params[0], indices, whole, mask))
    yield into, g.summed(without(node.axes, into.axes))


# The ops that have no row in ELEMENTWISE or REDUCTIONS, and need nothing but their own node.
STRUCTURAL: dict[str, Callable[[Node, Cotangent], Flow]] = {
    "port": lambda node, g: iter([(node.args[0], g)]),
    "repeat": lambda node, g: iter([(node.args[0], g.summed(node.params))]),
    "log_softmax": _log_softmax,
    "cumsum": _cumsum,
    "at": _at,
    "scatter_add": _scatter,
    "put": _scatter,
}
