"""The statements of one op: its computed sizes, conditions, formula and `backward`."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Mapping
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter

from opspec.diagnostics import SpecError, counted, listed, nearest
from opspec.ir.graph import Axes, Node, union, without
from opspec.passes.lower_expressions import Expressions
from opspec.passes.lower_inline import inline
from opspec.passes.lower_names import Where
from opspec.passes.lower_scope import (
    DType,
    Lowering,
    Maybe,
    Skip,
    Unknown,
    Value,
    bare,
    described,
    shape_text,
)
from opspec.passes.lower_words import lower_word
from opspec.runtime.call import BATCH
from opspec.runtime.dtypes import DTYPES
from opspec.spec.document import Keys
from opspec.spec.names import name_problem
from opspec.spec.records import OpInfo, OpIOInfo
from opspec.spec.syntax import Source


class Body(Expressions):
    """Whoever makes one binds the op's arguments, types and dimensions, then runs its parts."""

    def __init__(self, lowering: Lowering, op: OpInfo, callers: tuple[str, ...] = ()) -> None:
        super().__init__(lowering, op, callers)
        self.assigned: dict[str, ast.expr] = {}  # the last target of each name
        # Names that matter only if an optional input is given, with that condition.
        self.needed_if: dict[str, Node] = {}
        self.arguments: dict[str, Value] = {}  # the names as they were before `compute`
        self.computed = False  # `compute` has been run

    def call(self, node: ast.Call) -> Value:
        unpacked: list[Where] = [each for each in node.args if isinstance(each, ast.Starred)]
        unpacked += [keyword for keyword in node.keywords if not keyword.arg]
        for each in unpacked:
            raise self.fault(
                "formula-syntax", "a call cannot unpack", each, "write each argument out"
            )
        first: dict[str | None, ast.keyword] = {}
        for keyword in node.keywords:
            if first.setdefault(keyword.arg, keyword) is not keyword:
                raise self.fault(
                    "bad-arguments", f"`{keyword.arg}=` is repeated", keyword, "remove one"
                )
        match node.func:
            case ast.Attribute(value=ast.Name(id="ops"), attr=name):
                return inline(self, node, name)
        return lower_word(self, node)

    def inner(self, op: OpInfo) -> Body:
        return Body(self.lowering, op, (*self.callers, self.op.name))

    def axes_of(self, tensor: OpIOInfo) -> Axes:
        return union(*(self.axes.get(axis, (axis,)) for axis in tensor.declared.axes))

    def dtype_of(self, tensor: OpIOInfo) -> DType:
        return self.types.get(tensor.dtype) or DType(tensor.dtype, DTYPES[tensor.dtype].kind)

    # dims and require

    def computed_sizes(self) -> Iterator[tuple[str, Node]]:
        """Each after those that it uses, which the caller may bind meanwhile."""
        parsed = {name: self._parse(("dims", name), text) for name, text in self.op.dims.items()}
        uses = {
            name: [n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and n.id in parsed]
            for name, (_, tree) in parsed.items()
            if tree
        }
        for name in self._in_order(uses):
            self.source, tree = parsed[name]
            with suppress(Skip):
                if tree:
                    size = self._on_host(tree)
                    if size.kind != "int":
                        hint = "divide with `//`, and use only sizes and int attrs"
                        raise self.fault(
                            "wrong-type", f"the size of `{name}` is a {size.kind}", tree, hint
                        )
                    if size.op == "const" and size.params[0] < 0 and not self.callers:
                        raise self.fault(
                            "bad-value", "a size cannot be negative", tree, "write 0 or more"
                        )
                    yield name, size

    def _in_order(self, uses: Mapping[str, list[str]]) -> list[str]:
        with suppress(CycleError):
            return list(TopologicalSorter(uses).static_order())
        measured = {axis for each in self.op.inputs if not each.optional for axis in each.shape}
        uses = {name: [n for n in used if n not in measured] for name, used in uses.items()}
        try:
            return list(TopologicalSorter(uses).static_order())
        except CycleError as error:
            cycle = error.args[1]
            span = self.op.document.key_span(("dims", cycle[0]))
            hint = "compute one of them from an input's dimensions or from attrs"
            self.report("cycle", f"these sizes need each other: {' -> '.join(cycle)}", span, hint)
            return []

    def check_conditions(self) -> None:
        for number, text in enumerate(self.op.require):
            self.source, tree = self._parse(("require", number), text)
            with suppress(Skip):
                if tree:
                    condition = self._on_host(tree)
                    if condition.kind != "bool":
                        hint = "compare it with something, as in `D % 2 == 0`"
                        raise self.fault("wrong-type", "this is not a condition", tree, hint)
                    self.lowering.require(condition, self.attributed(self.source.quote(tree)))

    def attributed(self, text: str) -> str:
        return f"{text} (in ops.{self.op.name})" if self.callers else text

    def _parse(self, keys: Keys, text: str) -> tuple[Source, ast.expr | None]:
        source = Source(self.op.document, keys, text)
        try:
            return source, source.expression()
        except SpecError as error:
            self.lowering.checks.faults += error.diagnostics
            return source, None

    def _on_host(self, tree: ast.expr) -> Node:
        found = self.number(tree)
        if not found.on_host:
            message = f"`{self.source.keys[0]}` cannot read a tensor's values"
            raise self.fault(
                "wrong-type", message, tree, "use only dimensions, attrs and `is None`"
            )
        return found

    # compute and backward

    def compute(self) -> dict[str, Node]:
        """The value of each output and in-place input that has no fault."""
        written = [*self.op.outputs, *(tensor for tensor in self.op.inputs if tensor.inplace)]
        self.arguments = dict(self.names)
        self._guard({tensor.name: tensor.name for tensor in self.op.inputs if tensor.inplace})
        self.computed = self._run("compute", self.op.compute)
        if not self.computed:
            return {}
        values = {}
        for tensor in written:
            if tensor.name in self.assigned:
                with suppress(Skip):
                    values[tensor.name] = self._result(tensor.name, tensor)
            elif tensor.name not in self.names or tensor.inplace:
                self._never_assigned(tensor)
        return values

    def backward(self, incoming: Mapping[str, Node]) -> dict[str, Node]:
        """The gradients that `backward` assigns, by input, from those of the outputs."""
        if not self.computed:
            return {}
        self.assigned = {}
        self.names |= {f"d_{name}": gradient for name, gradient in incoming.items()}
        self._guard({f"d_{tensor.name}": tensor.name for tensor in self.op.inputs})
        if not self._run("backward", self.op.backward):
            return {}
        assigned = [tensor for tensor in self.op.inputs if f"d_{tensor.name}" in self.assigned]
        if not assigned and not self.lowering.checks.broken:
            hint = f"assign one of {listed(f'd_{tensor.name}' for tensor in self.op.inputs)}"
            span = self.op.document.key_span(("backward",))
            self.report("never-assigned", "`backward` assigns no input's gradient", span, hint)
        gradients = {}
        for tensor in assigned:
            name = f"d_{tensor.name}"
            if all(DTYPES[each].kind != "float" for each in self.op.dtypes_of(tensor.dtype)):
                message = f"`{tensor.name}` is not a float tensor, so it has no gradient"
                self.report("wrong-type", message, self.assigned[name], "remove this statement")
            elif self.dtype_of(tensor).kind == "float":
                with suppress(Skip):
                    gradients[tensor.name] = self._result(name, tensor)
        return gradients

    def _guard(self, inputs: Mapping[str, str]) -> None:
        """Statements that assign to these names run only if their optional input is given."""
        self.needed_if = {}
        for name, of_input in inputs.items():
            argument = self.arguments[of_input]
            if isinstance(argument, Maybe | None):
                self.needed_if[name] = argument.given if argument else self.graph.const(False)

    def _run(self, key: str, text: str) -> bool:
        self.source = Source(self.op.document, (key,), text)
        statements, faults = self.source.statements()
        self.lowering.checks.faults += faults
        line_before = self.graph.line
        for statement in statements:
            self.graph.line = self.source.quote(statement)
            self._statement(statement)
        self.graph.line = line_before
        return not faults

    def _statement(self, statement: ast.stmt) -> None:
        match statement:
            case ast.Assign(targets=targets, value=expression):
                pass
            case ast.AugAssign(target=updated, op=operator, value=operand):
                targets = [updated]
                expression = ast.copy_location(ast.BinOp(updated, operator, operand), statement)
            case ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name(id="ops"))) as call):
                self.value(call)  # for the inputs that it overwrites
                return
            case _:
                self._refuse(statement)
                return
        needed = self.needed_if.get(getattr(targets[0], "id", "")) if len(targets) == 1 else None
        value: Value = None
        if needed is None:
            value = self.value(expression)
        elif not needed.is_const(False):
            with self.lowering.assuming(needed):
                value = self.value(expression)
            value = Maybe(value, needed) if isinstance(value, Node) else value
        for target in targets:
            self._assign(target, value)

    def _refuse(self, statement: ast.stmt) -> None:
        hints: dict[type, str] = {
            ast.If: "write `y = a if flag else b`, or `y = where(condition, a, b)`",
            ast.For: "words such as `sum` and `cumsum` run along a dimension",
            ast.Return: "assign to each output by its name",
            ast.AnnAssign: "write `name = expression`; `cast(x, T)` changes a dtype",
        }
        hint = hints.get(type(statement), "write `name = expression`")
        self.report("formula-syntax", "a formula holds only assignments", statement, hint)
        self._spoil(statement)
        if isinstance(statement, ast.Return | ast.Expr):
            for output in self.op.outputs:
                self.names.setdefault(output.name, Unknown())

    def _spoil(self, tree: ast.AST) -> None:
        for node in ast.walk(tree):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                self.names[node.id], self.assigned[node.id] = Unknown(), node

    def _assign(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Name):
            self.bind(target, value)
        elif not isinstance(target, ast.Tuple | ast.List):
            hint = "assign to a whole name; `put(x, M, V=i, into=base)` writes at positions"
            self.report("formula-syntax", "only a name can be assigned", target, hint)
            if isinstance(target, ast.Subscript) and isinstance(target.value, ast.Name):
                self.bind(target.value, Unknown())
            self._spoil(target)
        elif isinstance(value, tuple) and len(value) == len(target.elts):
            for inner_target, item in zip(target.elts, value, strict=True):
                self._assign(inner_target, item)
        else:
            if not isinstance(value, Unknown):
                found = (
                    counted(len(value), "value") if isinstance(value, tuple) else described(value)
                )
                message = f"{counted(len(target.elts), 'name')} for {found}"
                self.report("wrong-type", message, target, "give one name to each value")
            self._spoil(target)

    def bind(self, target: ast.Name, value: Value) -> None:
        name = target.id
        if name in self.axes:
            message = f"`{name}` is a dimension, and cannot be assigned"
            self.report("name-clash", message, target, "choose another name")
            return
        self.names[name], self.assigned[name] = value, target
        node = bare(value)
        if isinstance(node, Node) and (node.args or node.op == "index") and not name_problem(name):
            node.name = node.name or name

    def _result(self, name: str, tensor: OpIOInfo) -> Node:
        """The last value of `name`, with the axes and kind of `tensor`."""
        target, needed = self.assigned[name], self.needed_if.get(name, self.graph.const(True))
        if needed.is_const(False):
            raise Skip
        with self.lowering.assuming(needed):
            value = self.as_number(self.names[name], target)
        self._check_axes(name, value.axes, self.axes_of(tensor), target)
        dtype = self.dtype_of(tensor)
        if value.kind == "float" and dtype.kind == "int":
            return self.graph.cast(value, dtype.name, dtype.kind)
        return self.graph.convert(value, dtype.kind)

    def _check_axes(self, name: str, found: Axes, wanted: Axes, where: Where) -> None:
        extra, missing = without(found, wanted), without(wanted, found)
        if not extra and not missing:
            return
        hint = f"`repeat(value, {listed(missing)})` adds what is missing"
        if extra:
            hint = f"reduce over the rest, as in `sum(value, {listed(extra)})`, or declare it"
        if extra and missing and BATCH not in extra + missing:
            hint = f"`at(value, {extra[0]}=index({missing[0]}))` reads one along the other"
        message = f"`{name}` needs {shape_text(wanted)}, but has {shape_text(found)}"
        raise self.fault("wrong-dimensions", message, where, hint)

    def _never_assigned(self, tensor: OpIOInfo) -> None:
        span = self.op.document.key_span(("inputs" if tensor.inplace else "outputs", tensor.name))
        hint = f"add `{tensor.name} = ...` to `compute`"
        if similar := nearest(tensor.name, self.assigned):
            hint += f"; is `{similar}` meant to be it?"
        self.report("never-assigned", f"the formula never assigns `{tensor.name}`", span, hint)
