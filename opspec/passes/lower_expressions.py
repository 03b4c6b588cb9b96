"""A formula's expressions as nodes of the graph."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
from operator import or_

from opspec.diagnostics import suggest
from opspec.ir.graph import CONSTANTS, Node
from opspec.ir.primitives import ELEMENTWISE
from opspec.passes.lower_flags import conjunction, disjunction, is_flag, negation
from opspec.passes.lower_names import Names, Where
from opspec.passes.lower_scope import (
    ListAttr,
    Maybe,
    Skip,
    Text,
    Unknown,
    Value,
    bare,
    described,
)
from opspec.spec import limits
from opspec.spec.attrs import is_int64

OPERATORS: dict[type, str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "div",
    ast.FloorDiv: "floordiv",
    ast.Mod: "mod",
    ast.Pow: "pow",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
    ast.LShift: "shift_left",
    ast.RShift: "shift_right",
    ast.USub: "neg",
    ast.Invert: "invert",
    ast.Lt: "lt",
    ast.LtE: "le",
    ast.Gt: "gt",
    ast.GtE: "ge",
    ast.Eq: "eq",
    ast.NotEq: "ne",
}


class Expressions(Names):
    """The values of expressions. A subclass says what a call means."""

    def value(self, node: ast.expr) -> Value:
        lowering = self.lowering
        lowering.checks.steps += 1
        if lowering.checks.steps > limits.LOWERING_STEPS:
            message = f"with ops inlined, the formula has over {limits.LOWERING_STEPS:,} terms"
            hint = "split the op; each mix of bool, int and float dtypes counts once"
            raise self.fault("over-limit", message, node, hint)
        if lowering.depth >= limits.EXPRESSION_DEPTH:
            message = f"expressions and ops are nested more than {limits.EXPRESSION_DEPTH} deep"
            raise self.fault("over-limit", message, node, "give the inner parts names")
        lowering.depth += 1
        try:
            return self._evaluate(node)
        except Skip:
            return Unknown()
        finally:
            lowering.depth -= 1

    def _evaluate(self, node: ast.expr) -> Value:
        match node:
            case ast.Constant():
                return self._constant(node)
            case ast.Name():
                return self.lookup(node)
            case ast.BinOp():
                return self._chain(node)
            case ast.UnaryOp(op=ast.Not()):
                return negation(self.condition(node.operand, "not"))
            case ast.UnaryOp(op=ast.UAdd()):
                return self.number(node.operand)
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int(size))) if size == 2**63:
                return self.graph.const(-size)
            case ast.UnaryOp():
                return self.apply(OPERATORS[type(node.op)], [self.number(node.operand)], node)
            case ast.BoolOp():
                return self._connect(node)
            case ast.Compare():
                return self._comparisons(node)
            case ast.IfExp():
                return self._choice(node)
            case ast.Subscript():
                return self._item(node)
            case ast.Tuple() | ast.List():
                return self._several(node)
            case ast.Call():
                return self.call(node)
            case ast.Attribute():
                hint = (
                    "a dimension's name is its size, and values line up by name, with no transposes"
                )
                hint = f"write `{node.attr}` alone" if node.attr in CONSTANTS else hint
                raise self.fault("formula-syntax", "a formula has no attributes", node, hint)
        hint = "use operators, numbers, names and the built-in words"
        raise self.fault(
            "formula-syntax", f"{self.quote(node)} is not part of the language", node, hint
        )

    def call(self, node: ast.Call) -> Value:
        raise NotImplementedError

    def number(self, node: ast.expr) -> Node:
        return self.as_number(self.value(node), node)

    def numbers(self, nodes: Sequence[ast.expr]) -> list[Node]:
        """Looks at all of them, so that each reports its faults."""
        found = []
        for node in nodes:
            with suppress(Skip):
                found.append(self.as_number(self.value(node), node))
        if len(found) < len(nodes):
            raise Skip
        return found

    def condition(self, node: ast.expr, word: str) -> Node:
        value = self.value(node)
        if (
            isinstance(value, Maybe)
            and isinstance(value.value, Node)
            and value.value.kind != "bool"
        ):
            hint = f"write `{self.source.quote(node)} is not None`"
            raise self.fault("wrong-type", f"{self.quote(node)} is not a condition", node, hint)
        found = self.as_number(value, node)
        if not found.on_host:
            instead = {"and": "(a) & (b)", "or": "(a) | (b)", "not": "~(a)"}
            hint = f"write `{instead.get(word, 'where(condition, a, b)')}`"
            raise self.fault("wrong-type", f"`{word}` cannot test a tensor", node, hint)
        if found.kind != "bool":
            hint = f"compare it, as in `{self.source.quote(node)} != 0`"
            raise self.fault("wrong-type", f"{self.quote(node)} is not a condition", node, hint)
        return found

    # One method for each form of expression

    def _constant(self, node: ast.Constant) -> Value:
        value = node.value
        if value is None:
            return None
        if isinstance(value, str):
            return Text({value: self.graph.const(True)})
        if isinstance(value, bool | float) or (isinstance(value, int) and is_int64(value)):
            return self.graph.const(value)
        if value is ...:
            hint = "`size(...)` is the number of its elements"
            raise self.fault("wrong-type", "`...` is not a value", node, hint)
        hint = "write a float, or an integer that fits in 64 bits"
        raise self.fault(
            "bad-value", f"{self.quote(node)} is not a number that ops can hold", node, hint
        )

    def _several(self, node: ast.Tuple | ast.List) -> Value:
        items = tuple([self.value(item) for item in node.elts])
        if any(isinstance(bare(item), tuple) for item in items):
            hint = "give each value a name of its own"
            raise self.fault("wrong-type", "a list cannot hold another list", node, hint)
        return items

    def _chain(self, node: ast.BinOp) -> Node:
        """`a + b + c + ...` by a loop, since its tree is as deep as it is long."""
        links = [node]
        while isinstance(links[-1].left, ast.BinOp):
            links.append(links[-1].left)
        if len(links) > limits.CHAIN_LENGTH:
            message = f"more than {limits.CHAIN_LENGTH:,} operators in a row"
            raise self.fault("over-limit", message, node, "split it into several statements")
        links.reverse()
        result, *operands = self.numbers([links[0].left, *(link.right for link in links)])
        for link, operand in zip(links, operands, strict=True):
            result = self.binary(link.op, result, operand, link)
        return result

    def binary(self, operator: ast.operator, left: Node, right: Node, where: Where) -> Node:
        if isinstance(operator, ast.MatMult):
            hint = "write `dot(a, b, K)`, where K is the dimension to sum over"
            raise self.fault("formula-syntax", "there is no `@` operator", where, hint)
        op = OPERATORS[type(operator)]
        if op == "pow" and right.op == "const" and right.params[0] < 0:
            left = self.graph.convert(left, "float")
        by_zero = op in ("floordiv", "mod") and right.is_const(0) and right.kind != "float"
        # An inlined op may be given a zero that it never divides by.
        if by_zero and left.kind != "float" and not self.callers:
            raise self.fault("bad-value", "integer division by zero", where, "change the divisor")
        return self.apply(op, [left, right], where)

    def apply(self, op: str, operands: Sequence[Node], where: Where) -> Node:
        if ELEMENTWISE[op].rule in ("bits", "int") and any(x.kind == "float" for x in operands):
            hint = "put comparisons in brackets, as in `(a > 0) & (b > 0)`, or `cast` to an integer"
            hint = "a power is written `**`" if op == "xor" else hint
            raise self.fault(
                "wrong-type", "bit operators take bools and integers, not floats", where, hint
            )
        return self.graph.apply(op, *operands)

    def _connect(self, node: ast.BoolOp) -> Node:
        is_and = isinstance(node.op, ast.And)
        result = self.graph.const(is_and)
        for operand in node.values:
            if result.is_const(not is_and):
                break
            with self.lowering.assuming(result if is_and else negation(result)):
                found = self.condition(operand, "and" if is_and else "or")
            result = (conjunction if is_and else disjunction)(result, found)
        return result

    def _comparisons(self, node: ast.Compare) -> Node:
        sides = [node.left, *node.comparators]
        values = [self.value(side) for side in sides]
        tests = [
            self._compare(operator, values[n], sides[n], values[n + 1], sides[n + 1])
            for n, operator in enumerate(node.ops)
        ]
        return reduce(Node.__and__, tests)

    def _compare(
        self, operator: ast.cmpop, left: Value, at_left: ast.expr, right: Value, at_right: ast.expr
    ) -> Node:
        if isinstance(left, Unknown) or isinstance(right, Unknown):
            raise Skip
        negated = isinstance(operator, ast.IsNot | ast.NotIn | ast.NotEq)
        is_equality = isinstance(operator, ast.Eq | ast.NotEq)
        if isinstance(operator, ast.Is | ast.IsNot) or (is_equality and right is None):
            test = negation(self._is_given(left, at_left, right, at_right))
        elif isinstance(operator, ast.In | ast.NotIn):
            if not isinstance(right, tuple):
                hint = "write the values out, as in `mode in ('mean', 'sum')`"
                raise self.fault("wrong-type", "`in` takes values in brackets", at_right, hint)
            tests = [self._compare(ast.Eq(), left, at_left, item, at_right) for item in right]
            either = disjunction if all(each.on_host for each in tests) else or_
            test = reduce(either, tests) if tests else self.graph.const(False)
        elif is_equality and Text in (type(left), type(right)):
            test = self._same_text(left, at_left, right, at_right)
        else:
            a, b = self.as_number(left, at_left), self.as_number(right, at_right)
            if not (is_equality and is_flag(a) and is_flag(b)) or a.op == b.op == "const":
                return self.graph.apply(OPERATORS[type(operator)], a, b)
            test = negation(a.then("xor", b))
        return negation(test) if negated else test

    def _is_given(self, value: Value, node: ast.expr, other: Value, at_other: ast.expr) -> Node:
        if other is not None:
            raise self.fault("wrong-type", "`is` compares only with None", at_other, "write `==`")
        if isinstance(value, Maybe):
            return value.given
        declared = [each for each in self.op.arguments if not each.optional]
        if not self.callers and any(each.name == getattr(node, "id", None) for each in declared):
            hint = "give a tensor `optional: true`, or an attr `default: null`"
            raise self.fault("wrong-type", f"{self.quote(node)} is never None", node, hint)
        return self.graph.const(value is not None)

    def _same_text(self, left: Value, at_left: ast.expr, right: Value, at_right: ast.expr) -> Node:
        options = []
        for value, node in ((left, at_left), (right, at_right)):
            text = bare(value)  # None equals no text
            if not isinstance(text, Text | None):
                hint = "only a str attr compares with text"
                raise self.fault("wrong-type", f"{self.quote(node)} is not text", node, hint)
            options.append(text.options if text else {})
        shared = [text for text in options[0] if text in options[1]]
        if not shared and not self.callers:
            written, choices = sorted(options, key=len)
            hint = suggest(next(iter(written), ""), choices, "the choices are")
            raise self.fault("bad-value", "these texts are never equal", at_right, hint)
        tests = [conjunction(options[0][text], options[1][text]) for text in shared]
        return reduce(disjunction, tests, self.graph.const(False))

    def _choice(self, node: ast.IfExp) -> Value:
        test = self.condition(node.test, "if")
        if not self.sizes_only and not is_flag(test):
            message = "`if` tests only bool attrs, str attrs and `is None`"
            raise self.fault("wrong-type", message, node.test, "write `where(condition, a, b)`")
        if test.op == "const":
            return self.value(node.body if test.params[0] else node.orelse)
        with self.lowering.assuming(test):
            if_true = self._settled(self.value(node.body))
        with self.lowering.assuming(negation(test)):
            if_false = self._settled(self.value(node.orelse))
        return self._merge(test, if_true, if_false, node)

    def _settled(self, value: Value) -> Value:
        is_given = isinstance(value, Maybe) and self.lowering.knows(value.given)
        return bare(value) if is_given else value

    def _merge(self, test: Node, a: Value, b: Value, node: ast.IfExp) -> Value:
        if isinstance(a, Unknown) or isinstance(b, Unknown):
            raise Skip
        if isinstance(a, Node) and isinstance(b, Node):
            return self.lowering.choose(test, a, b)
        if isinstance(a, Maybe | None) or isinstance(b, Maybe | None):
            (a, has_a), (b, has_b) = (
                (x.value, x.given) if isinstance(x, Maybe) else (x, self.graph.const(x is not None))
                for x in (a, b)
            )
            given = disjunction(conjunction(test, has_a), conjunction(negation(test), has_b))
            if a is None or b is None:
                return None if a is b else Maybe(b if a is None else a, given)
            return Maybe(self._merge(test, a, b, node), given)
        if isinstance(a, Text) and isinstance(b, Text):
            options = {text: conjunction(test, when) for text, when in a.options.items()}
            for text, when in b.options.items():
                earlier = options.get(text, self.graph.const(False))
                options[text] = disjunction(earlier, conjunction(negation(test), when))
            return Text(options)
        if isinstance(a, tuple) and isinstance(b, tuple) and len(a) == len(b):
            return tuple(self._merge(test, x, y, node) for x, y in zip(a, b, strict=True))
        message = f"`if` cannot choose between {described(a)} and {described(b)}"
        raise self.fault(
            "wrong-type", message, node, "choose between the results that they lead to"
        )

    def _item(self, node: ast.Subscript) -> Value:
        items = self.present(self.value(node.value), node.value)
        if not isinstance(items, ListAttr | tuple):
            hint = "read at a position with `at(x, N=i)`; values line up by name, with no new axes"
            raise self.fault(
                "wrong-type", f"{self.quote(node.value)} cannot be indexed", node, hint
            )
        position = self.number(node.slice)
        if position.op != "const" or position.kind != "int" or position.params[0] < 0:
            hint = "write a plain number from 0, as in `stride[0]`"
            raise self.fault("wrong-type", "an item's position must be fixed", node.slice, hint)
        number = position.params[0]
        length = len(items) if isinstance(items, tuple) else items.length
        if length is not None and number >= length:
            hint = f"its {'value' if isinstance(items, tuple) else 'default'} has only {length}"
            raise self.fault(
                "bad-value", f"{self.quote(node.value)} has no item {number}", node, hint
            )
        if isinstance(items, tuple):
            return items[number]
        return self.graph.attr(items.name, items.kind, number)
