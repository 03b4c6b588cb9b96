"""The values, dtypes and dimensions that one op's formula can name."""

from __future__ import annotations

import ast

from opspec.diagnostics import Code, Diagnostic, Span, listed, suggest
from opspec.ir.graph import CONSTANTS, Axes, Node
from opspec.passes.lower_scope import (
    DType,
    ListAttr,
    Lowering,
    Maybe,
    Skip,
    Stop,
    Text,
    Unknown,
    Value,
    described,
)
from opspec.runtime.call import BATCH
from opspec.runtime.dtypes import DTYPES
from opspec.spec import limits
from opspec.spec.attrs import is_int64
from opspec.spec.names import dtype_hint
from opspec.spec.records import OpInfo
from opspec.spec.syntax import Source

Where = ast.expr | ast.stmt | ast.keyword | Span

_PYTHON_SPELLINGS = {"true": "True", "false": "False", "null": "None", "none": "None"}


class Names:
    """Those of one op, at the top or inlined, and where its faults are reported."""

    def __init__(self, lowering: Lowering, op: OpInfo, callers: tuple[str, ...] = ()) -> None:
        self.lowering, self.graph, self.op, self.callers = lowering, lowering.graph, op, callers
        self.names: dict[str, Value] = {}
        self.types: dict[str, DType] = {}
        self.axes: dict[str, Axes] = {}  # each dimension's one axis; `...` may have any number
        self.sized_if: dict[str, Node] = {}  # for dimensions that only optional tensors have
        self.source = Source(op.document, (), "")  # the text being lowered

    @property
    def sizes_only(self) -> bool:
        return self.source.keys[0] in ("dims", "require")

    def report(self, code: Code, message: str, where: Where, hint: str) -> None:
        span = where if isinstance(where, Span) else self.source.span(where)
        faults = self.lowering.checks.faults
        faults.append(Diagnostic(code, message, span, hint))
        if code == "over-limit" or len(faults) >= limits.ERRORS_IN_A_FILE:
            raise Stop

    def fault(self, code: Code, message: str, where: Where, hint: str) -> Skip:
        """Reports, and gives the exception that abandons the expression."""
        self.report(code, message, where, hint)
        return Skip()

    def quote(self, node: ast.expr) -> str:
        text = self.source.quote(node)
        return f"`{text if len(text) <= 40 else text[:36] + ' ...'}`"

    def lookup(self, node: ast.Name) -> Value:
        name, broken = node.id, self.lowering.checks.broken
        if name in self.names:
            return self.names[name]
        if name in self.axes:
            return self.graph.size(*self.named_dimension(name, node))
        if name in broken or (broken and name[0].isupper()):
            raise Skip
        if name in self.types or name in DTYPES:
            return self.dtype(node)
        if name in CONSTANTS:
            return self.graph.const(CONSTANTS[name])
        hint = suggest(name, [*self.names, *self.axes], "the names here are")
        if name in _PYTHON_SPELLINGS:
            hint = f"a formula spells it `{_PYTHON_SPELLINGS[name]}`"
        elif any(name == output.name for output in self.op.outputs):
            hint = "an output can be read only after it is assigned"
        raise self.fault("unknown-name", f"unknown name `{name}`", node, hint)

    # From any value to the sort that is needed

    def present(self, value: Value, node: ast.expr) -> Value:
        """The value of something optional, where it is known to be given."""
        while isinstance(value, Maybe):
            self._need(value.given, node, f"{self.quote(node)} may be None here")
            value = value.value
        if isinstance(value, Unknown):
            raise Skip
        return value

    def _need(self, given: Node, node: ast.expr, message: str) -> None:
        if not self.lowering.knows(given):
            name = given.params[0] if given.op == "given" else self.source.quote(node)
            hint = f"test it in the same statement, as in `a if {name} is None else b`"
            raise self.fault("maybe-none", message, node, hint)

    def as_number(self, value: Value, node: ast.expr) -> Node:
        value = self.present(value, node)
        if isinstance(value, Node):
            return value
        hint = {
            ListAttr: f"read one item, as in `{self.source.quote(node)}[0]`",
            tuple: "give each a name, as in `a, b = ops.other(x)`",
            Text: "compare it, as in `a if mode == 'sum' else b`",
            DType: "a dtype goes in `cast(x, T)`",
        }.get(type(value), "give a tensor or a number")
        message = f"{self.quote(node)} is {described(value)}, where a value is needed"
        raise self.fault("wrong-type", message, node, hint)

    def dtype(self, node: ast.expr) -> DType:
        if isinstance(node, ast.Name):
            if node.id in self.lowering.checks.broken:
                raise Skip
            if node.id in DTYPES:
                return DType(node.id, DTYPES[node.id].kind)
            if node.id in self.names and isinstance(self.names[node.id], Maybe | DType):
                found = self.present(self.names[node.id], node)
                if isinstance(found, DType):
                    return found
            if node.id in self.types:
                return self.types[node.id]
        hint = dtype_hint(self.source.quote(node).strip("'\""), self.types)
        raise self.fault(
            "unknown-dtype", f"{self.quote(node)} is not a dtype or type variable", node, hint
        )

    def dimension(self, node: ast.expr) -> Axes:
        if isinstance(node, ast.Name):
            return self.named_dimension(node.id, node)
        if isinstance(node, ast.Constant) and node.value is ...:
            return self.named_dimension(BATCH, node)
        if isinstance(node, ast.Constant) and is_int64(node.value) and node.value not in (0, 1):
            return self.fixed_dimension(str(node.value))
        hint = f"dimensions go by name, not by position: {listed(self.axes)}"
        raise self.fault("wrong-dimensions", f"{self.quote(node)} is not a dimension", node, hint)

    def named_dimension(self, name: str, node: ast.expr | ast.keyword) -> Axes:
        if name in self.axes:
            if name in self.sized_if and isinstance(node, ast.expr):
                self._need(self.sized_if[name], node, f"only an optional tensor has `{name}`")
            return self.axes[name]
        if self.lowering.checks.broken and name not in self.names:
            raise Skip  # the declaration at fault may be the one that has it
        hint = suggest(name, self.axes, "the dimensions are")
        raise self.fault("unknown-name", f"`{name}` is not a dimension of this op", node, hint)

    def fixed_dimension(self, name: str) -> Axes:
        if name not in self.axes:
            size = self.graph.const(int(name.rstrip("'")))
            if name in self.axes.get(BATCH, ()):
                self.axes[name] = (self.lowering.new_axis("Fixed", size),)
            else:
                if name not in self.lowering.taken:
                    self.lowering.taken.add(name)
                    self.lowering.dims[name] = size
                self.axes[name] = (name,)
        return self.axes[name]
