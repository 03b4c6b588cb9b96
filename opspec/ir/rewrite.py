"""Rebuilding a graph from its leaves up, with some nodes replaced."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from opspec.ir.graph import CustomGradient, Formula, Node, ancestors
from opspec.ir.primitives import ELEMENTWISE, REDUCTIONS

Rule = Callable[[Node], "Node | None"]


def rebuild(node: Node, args: Sequence[Node]) -> Node:
    """The op and params of `node` on other arguments, which may have other axes."""
    graph, op, params = node.graph, node.op, node.params
    if tuple(args) == node.args:
        return node
    first = args[0]
    if op == "cast":
        return graph.cast(first, params[0], node.kind)
    if op in ("to_float", "to_int"):
        return graph.convert(first, node.kind)
    if op in ELEMENTWISE:
        return graph.apply(op, *args)
    if op == "sum_exp" and len(args) == 2:  # with weights, as the scheduler makes it
        return graph.make(op, args, params, node.axes, node.kind)
    if op in REDUCTIONS:
        return graph.reduce(op, graph.repeat(first, params), params)
    if op == "port":
        return graph.make(op, args, params, first.axes, first.kind)
    if op == "repeat":
        return graph.repeat(first, params)
    if op in ("softmax", "log_softmax"):
        return graph.softmax(op, graph.repeat(first, params), params)
    if op == "cumsum":
        return graph.cumsum(graph.repeat(first, params[:1]), *params)
    if op == "dot":
        return graph.dot(first, args[1], params)
    if op == "at":
        return graph.read(first, dict(zip(params[0], args[1:], strict=True)), params[1])
    indices = dict(zip(params[1], args[3:], strict=True))
    return graph.scatter(op, first, params[0], indices, into=args[1], mask=args[2])


@contextmanager
def on_line_of(node: Node) -> Iterator[None]:
    """Nodes made inside this block belong to the statement of `node`."""
    graph = node.graph
    outer, graph.line = graph.line, node.line or graph.line
    try:
        yield
    finally:
        graph.line = outer


def named(node: Node, name: str | None) -> Node:
    """`node`, called `name` unless it is a leaf or has a name already."""
    if node.args and node.name is None:
        node.name = name
    return node


def rewritten(
    roots: Iterable[Node],
    rule: Rule | None = None,
    replaced: Mapping[Node, Node] | None = None,
) -> dict[Node, Node]:
    """What each of the roots and their ancestors becomes.

    A key of `replaced` becomes its value, and what it is made of is not visited. Any other node is
    rebuilt on its new arguments and shown to `rule`, which returns a replacement or None. New nodes
    take the name and the line of the node that they stand for.
    """
    result = dict(replaced or {})
    for node in ancestors(roots, stop=result.__contains__):
        if node not in result:
            with on_line_of(node):
                new = named(rebuild(node, [result[arg] for arg in node.args]), node.name)
                result[node] = named((rule and rule(new)) or new, node.name)
    return result


def rewrite[Key](
    roots: Mapping[Key, Node],
    rule: Rule | None = None,
    replaced: Mapping[Node, Node] | None = None,
) -> dict[Key, Node]:
    """The new value of each root, as `rewritten` makes it."""
    result = rewritten(roots.values(), rule, replaced)
    return {key: result[root] for key, root in roots.items()}


class Rewriter:
    """Applies rules to a node, its ancestors and their replacements, until no rule has a result.

    It remembers what it has done, so all the roots that it is called on keep sharing their nodes.
    """

    def __init__(self, *rules: Rule) -> None:
        self._rules = rules
        self._done: dict[Node, Node] = {}

    def __call__(self, root: Node) -> Node:
        done = self._done
        for node in ancestors([root], stop=done.__contains__):
            if node not in done:
                with on_line_of(node):
                    new = named(rebuild(node, [done[arg] for arg in node.args]), node.name)
                    done[node] = done[new] = named(self._settle(new), node.name)
        return done[root]

    def _settle(self, node: Node) -> Node:
        if node in self._done:
            return self._done[node]
        for rule in self._rules:
            replacement = rule(node)
            if replacement is not None and replacement is not node:
                return self(replacement)
        return node


def formula_nodes(formula: Formula) -> list[Node]:
    """Every node of the formula's values and of its hand-written gradients."""
    roots = [*formula.values.values(), *formula.gradients.values()]
    for custom in formula.custom_gradients:
        roots += [*custom.incoming, *custom.incoming.values()]
        roots += [*custom.gradients, *custom.gradients.values()]
    return ancestors(roots)


def map_formula(formula: Formula, convert: Callable[[Node], Node]) -> Formula:
    """The formula with its values and hand-written gradients converted."""

    def both(pairs: Mapping[Node, Node]) -> dict[Node, Node]:
        return {convert(port): convert(value) for port, value in pairs.items()}

    return replace(
        formula,
        values={name: convert(value) for name, value in formula.values.items()},
        gradients={name: convert(value) for name, value in formula.gradients.items()},
        custom_gradients=tuple(
            CustomGradient(both(custom.incoming), both(custom.gradients))
            for custom in formula.custom_gradients
        ),
    )


def rewrite_formula(
    formula: Formula, rule: Rule | None = None, replaced: Mapping[Node, Node] | None = None
) -> Formula:
    return map_formula(formula, rewritten(formula_nodes(formula), rule, replaced).__getitem__)
