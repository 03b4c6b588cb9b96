"""`ops.other(...)`: another op's formula, lowered into the caller's graph."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from opspec.diagnostics import listed, nearest, suggest
from opspec.ir.graph import Axes, CustomGradient, Node, ancestors, union, without
from opspec.passes.lower_flags import is_flag
from opspec.passes.lower_scope import (
    DType,
    ListAttr,
    Maybe,
    Skip,
    Text,
    Unknown,
    Value,
    bare,
    described,
    shape_text,
)
from opspec.runtime.call import BATCH, Declared
from opspec.runtime.dtypes import COMPUTE_DTYPE, DTYPES, Kind
from opspec.spec.attrs import ITEM_TYPES
from opspec.spec.consistency import named_dimensions
from opspec.spec.names import DIMENSION
from opspec.spec.records import OpAttr, OpInfo, OpIOInfo

if TYPE_CHECKING:
    from opspec.passes.lower_body import Body

_KINDS: tuple[Kind, ...] = ("bool", "int", "float")  # each converts to those after it
_FRAMES = 4  # an inlined op takes as much of Python's stack as this many nested expressions
_STEPS = 20  # and as much time as this many terms


def inline(caller: Body, node: ast.Call, name: str) -> Value:
    call = _Inlining(caller, node, _find_op(caller, node, name))
    caller.lowering.checks.steps += _STEPS
    caller.lowering.depth += _FRAMES
    try:
        return call.run()
    finally:
        caller.lowering.depth -= _FRAMES


def _find_op(caller: Body, node: ast.Call, name: str) -> OpInfo:
    checks, chain = caller.lowering.checks, [*caller.callers, caller.op.name]
    if name in chain:
        # Every op of the cycle finds it, and is told the same at each call.
        cycle = chain[chain.index(name) :]
        message = f"ops call each other in a cycle: {' -> '.join([*cycle, name])}"
        raise caller.fault(
            "cycle", message, node.func, "an op is inlined, so it cannot lead to itself"
        )
    if name not in checks.ops:
        if not checks.all_ops_known:
            raise Skip
        similar = nearest(name, [other for other in checks.ops if other not in chain])
        hint = f"did you mean `{similar}`? If not, " if similar else ""
        hint += "pass its file, or the folder that holds both, to the same command"
        raise caller.fault(
            "unknown-op", f"no op `{name}` is among the specs given", node.func, hint
        )
    op = checks.ops[name]
    if op is None:
        raise Skip
    if not op.compute:
        message = f"`{name}` has no formula to inline"
        raise caller.fault("no-formula", message, node.func, f"add `compute` to {op.path}")
    return op


class _Inlining:
    def __init__(self, caller: Body, node: ast.Call, op: OpInfo) -> None:
        self.caller, self.node, self.op = caller, node, op
        self.lowering, self.graph, self.body = caller.lowering, caller.graph, caller.inner(op)
        self.arguments: dict[str, ast.expr] = {}
        self.renames: dict[str, ast.expr] = {}
        self.tensors: dict[str, Node] = {}  # the inputs that are passed
        self.outer: dict[str, str] = {}  # the caller's axis for each of the op's dimensions
        self.ports: dict[str, Node] = {}

    def run(self) -> Value:
        body, op = self.body, self.op
        self._match_arguments()
        for tensor in op.inputs:
            with suppress(Skip):
                body.names[tensor.name] = self._tensor(tensor)
        for attr in op.attrs:
            with suppress(Skip):
                body.names[attr.name] = self._attr(attr)
        if len(body.names) < len(op.arguments):
            raise Skip
        self._bind_types()
        self._bind_input_axes()
        self._pass_tensors()
        self._bind_computed_axes()
        body.check_conditions()
        values = body.compute()
        if any(output.name not in values for output in op.outputs):
            raise Skip
        results = {output.name: self._rounded(values[output.name], output) for output in op.outputs}
        if op.backward:
            results = self._with_backward(results)
        for tensor in op.inputs:
            if tensor.name in values:
                self._overwrite(tensor, self._outside(values[tensor.name], tensor))
        outputs = tuple(self._outside(results[output.name], output) for output in op.outputs)
        return outputs[0] if len(outputs) == 1 else outputs or None

    # Arguments

    def _match_arguments(self) -> None:
        caller, op = self.caller, self.op
        names = [each.name for each in op.arguments]
        usage = f"write `ops.{op.name}({', '.join(names)})`"
        if len(self.node.args) > len(names):
            raise caller.fault(
                "bad-arguments", "too many arguments", self.node.args[len(names)], usage
            )
        self.arguments = dict(zip(names, self.node.args, strict=False))
        dimensions = named_dimensions(op)
        for keyword in self.node.keywords:
            name = keyword.arg or ""
            if name in self.arguments:
                raise caller.fault("bad-arguments", f"`{name}` is passed twice", keyword, usage)
            if name not in names + dimensions:
                hint = suggest(name, names + dimensions, "its arguments and dimensions are")
                raise caller.fault("bad-arguments", f"`{op.name}` has no `{name}`", keyword, hint)
            (self.arguments if name in names else self.renames)[name] = keyword.value
        needed = [each.name for each in op.inputs if not each.optional]
        needed += [attr.name for attr in op.attrs if attr.required]
        if missing := [name for name in needed if name not in self.arguments]:
            raise caller.fault(
                "bad-arguments", f"`{op.name}` needs {listed(missing)}", self.node, usage
            )

    def _argument(self, name: str, optional: bool) -> Value:
        node = self.arguments[name]
        value = self.caller.value(node)
        if optional and isinstance(value, Maybe | None):
            return value
        return self.caller.present(value, node)

    def _tensor(self, tensor: OpIOInfo) -> Value:
        if tensor.name not in self.arguments:
            return None
        value = self._argument(tensor.name, tensor.optional)
        if value is not None or not tensor.optional:
            node = self.arguments[tensor.name]
            self.tensors[tensor.name] = self.caller.as_number(bare(value), node)
        return value

    def _attr(self, attr: OpAttr) -> Value:
        if attr.name not in self.arguments:
            return self._literal(attr.default, attr)
        node = self.arguments[attr.name]
        if attr.type == "dtype" and getattr(node, "id", None) in self.caller.axes:
            return self._fitted(self.caller.dtype(node), attr, attr.type, node)  # T is both
        value = self._argument(attr.name, attr.optional)
        if value is None and attr.optional:
            return None
        fitted = self._fitted(bare(value), attr, attr.type, node)
        return Maybe(fitted, value.given) if isinstance(value, Maybe) else fitted

    def _literal(self, value: Any, attr: OpAttr) -> Value:
        if isinstance(value, tuple):
            return tuple(map(self.graph.const, value))
        if not isinstance(value, str):
            return None if value is None else self.graph.const(value)
        if attr.type == "dtype":
            return DType(value, DTYPES[value].kind)
        return Text({value: self.graph.const(True)})

    def _fitted(self, value: Value, attr: OpAttr, type_: Any, node: ast.expr) -> Value:
        if isinstance(value, Unknown):
            raise Skip
        if type_ in ITEM_TYPES and isinstance(value, tuple):
            return tuple(self._fitted(item, attr, ITEM_TYPES[type_], node) for item in value)
        if type_ in ITEM_TYPES and isinstance(value, ListAttr) and value.kind == ITEM_TYPES[type_]:
            return value
        if type_ == "str" and isinstance(value, Text):
            refused = [text for text in value.options if text not in attr.choices]
            if len(refused) < len(value.options):
                for text in refused:
                    condition = ~value.options[text]
                    self.lowering.require(
                        condition, self.body.attributed(f"{attr.name} != {text!r}")
                    )
                return value
        kinds = [DTYPES[choice].kind for choice in attr.choices if type_ == "dtype"]
        if isinstance(value, DType) and value.kind in kinds:
            return value
        if isinstance(value, Node) and value.on_host and type_ in _KINDS:
            fits = is_flag(value) if type_ == "bool" else type_ == "float" or value.kind == "int"
            if fits:
                return self.graph.convert(value, type_)
        hint = f"pass a literal or an attr of type {attr.type}"
        hint += f", among {listed(attr.choices)}" if attr.choices else ""
        message = f"`{attr.name}` of `{self.op.name}` cannot be {self.caller.quote(node)}"
        raise self.caller.fault("wrong-type", f"{message}, which is {described(value)}", node, hint)

    # Types

    def _bind_types(self) -> None:
        op, types = self.op, self.body.types
        for attr in op.attrs:
            if attr.type == "dtype":
                found = bare(self.body.names[attr.name])
                first = DType(attr.choices[0], DTYPES[attr.choices[0]].kind)
                types[attr.name] = found if isinstance(found, DType) else first
        for variable in op.types:
            passed = [each for each in op.inputs if each.name in self.tensors]
            values = [self.tensors[each.name] for each in passed if each.dtype == variable.name]
            allowed = [
                types.get(each) or DType(each, DTYPES[each].kind) for each in variable.choices
            ]
            widest = max((_KINDS.index(value.kind) for value in values), default=0)
            kinds = [kind for kind in _KINDS[widest:] if any(kind == each.kind for each in allowed)]
            if not values or not kinds:
                types[variable.name] = allowed[0]
                continue
            fitting = [each for each in allowed if each.kind == kinds[0]]
            origin = self._origin(values, kinds[0])
            widened = DType(COMPUTE_DTYPE[kinds[0]], kinds[0])
            types[variable.name] = origin or (fitting[0] if len(fitting) == 1 else widened)

    def _origin(self, values: list[Node], kind: Kind) -> DType | None:
        """The dtype of the largest tensor or `cast` that the values come from."""
        for value in values:
            sources = ancestors([value], stop=lambda node: node.op == "cast" or node.kind != kind)
            self.lowering.checks.steps += len(sources) // 10
            sources = [n for n in sources if n.kind == kind and n.op in ("input", "cast")]
            for source in sorted(sources, key=lambda node: -len(node.axes)):
                if source.op == "cast":
                    return DType(source.params[0], kind)
                if source.params[0] in self.lowering.input_dtypes:
                    return self.lowering.input_dtypes[source.params[0]]
        return None

    def _rounded(self, value: Node, output: OpIOInfo) -> Node:
        """An output in its inputs' own type is not stored, so not rounded. A narrower one is."""
        dtype = self.body.dtype_of(output)
        follows_input = output.dtype not in DTYPES and any(
            tensor.dtype == output.dtype for tensor in self.op.inputs
        )
        is_wide = dtype.name in ("bool", "int64", "float32", "float64")
        if follows_input or is_wide or (value.op, value.params) == ("cast", (dtype.name,)):
            return value
        return self.graph.cast(value, dtype.name, dtype.kind)

    # Dimensions

    def _callers_axis(self, name: str) -> str | None:
        if name not in self.renames:
            return name if name[0].isdigit() else next(iter(self.caller.axes.get(name, ())), None)
        node = self.renames[name]
        axes = self.caller.dimension(node)
        if getattr(node, "value", None) is ...:
            hint = f"whatever is not named goes to the `...` of `{self.op.name}`"
            raise self.caller.fault("wrong-dimensions", f"`{name}` cannot be `...`", node, hint)
        return axes[0]

    def _bind_input_axes(self) -> None:
        caller = self.caller
        batch: Axes = ()
        passed = [tensor for tensor in self.op.inputs if tensor.name in self.tensors]
        for tensor in passed:
            value, node = self.tensors[tensor.name], self.arguments[tensor.name]
            names, rest = without(tensor.declared.axes, [BATCH]), value.axes
            about = f"`{tensor.name}` of `{self.op.name}` is {shape_text(tensor.shape)}"
            about += f", but {caller.quote(node)} has {shape_text(value.axes)}"
            for name in names:
                axis = self._callers_axis(name)
                if axis is None or axis not in rest:
                    if axis is None and self.lowering.checks.broken:
                        raise Skip
                    hint = (
                        f"say which dimension is its `{name}`, as in `{name}={(rest or 'D')[-1]}`"
                    )
                    raise caller.fault("wrong-dimensions", about, node, hint)
                self.outer[name], rest = axis, without(rest, [axis])
            if rest and BATCH not in tensor.shape:
                hint = f"it has no `...` to take {listed(rest)}"
                raise caller.fault("wrong-dimensions", about, node, hint)
            batch = union(batch, rest)
        self.body.axes[BATCH] = batch
        # Those of the outputs go first, so that a result seldom has to be read back.
        returned = {name for output in self.op.outputs for name in output.shape}
        for name in sorted(self.outer, key=lambda name: name not in returned):
            self._bind_axis(name, self.outer[name])
        for tensor in self.op.inputs:
            for name in tensor.declared.axes:
                if name not in self.body.axes and name not in self.op.dims:
                    self.body.axes[name] = (self.lowering.new_axis(name, self.graph.const(1)),)

    def _bind_axis(self, name: str, axis: str) -> None:
        """Two dimensions may be one in the caller, as in self-attention, but need an axis each."""
        self.outer[name] = axis
        if axis in union(*self.body.axes.values()):
            stem = name if DIMENSION.fullmatch(name) else "Fixed"
            axis = self.lowering.new_axis(stem, self.graph.size(axis))
        self.body.axes[name] = (axis,)

    def _bind_computed_axes(self) -> None:
        body = self.body
        returned = {name for output in self.op.outputs for name in output.declared.axes}
        for name, size in body.computed_sizes():
            if name not in body.axes and (name in returned or name in self.renames):
                self._bind_axis(name, self._result_axis(name, size))
            elif name not in body.axes:
                body.axes[name] = (self.lowering.new_axis(name, size),)
                continue
            if self.lowering.dims.get(self.outer[name]) is not size:
                text = body.attributed(f"{name} == {self.op.dims[name]}")
                self.lowering.require(self.graph.size(self.outer[name]).equals(size), text)
        if any(name not in body.axes for name in self.op.dims):
            raise Skip
        for name in sorted(returned - set(body.axes)):
            self._bind_axis(name, self.caller.fixed_dimension(name)[0])

    def _result_axis(self, name: str, size: Node) -> str:
        """The caller's axis for a computed dimension. A name that the caller lacks, it learns."""
        caller = self.caller
        wanted = getattr(self.renames[name], "id", "") if name in self.renames else name
        if DIMENSION.fullmatch(wanted) and wanted not in {*caller.axes, *caller.names}:
            caller.axes[wanted] = (self.lowering.new_axis(wanted, size),)
        axis = self._callers_axis(name) or self.lowering.new_axis(name, size)
        means_another = axis in union(*self.body.axes.values()) and name not in self.renames
        if means_another and size is not self.graph.size(axis):
            message = f"`{self.op.name}` computes its own `{name}`, but an argument has one already"
            hint = f"give the result's a new name, as in `{name}={name}2`"
            raise caller.fault("wrong-dimensions", message, self.node, hint)
        return axis

    def _moved(self, value: Node, moves: Mapping[str, str]) -> Node:
        """`value` with axes replaced by others of the same size."""
        indices = {old: self.graph.index(new) for old, new in moves.items() if old != new}
        return self.graph.read(value, indices, checked=False) if indices else value

    def _named(self, tensor: OpIOInfo) -> Axes:
        return without(tensor.declared.axes, [BATCH])

    def _pass_tensors(self) -> None:
        for tensor in self.op.inputs:
            if tensor.name not in self.tensors:
                continue
            value, kind = self.tensors[tensor.name], self.body.dtype_of(tensor).kind
            if _KINDS.index(value.kind) > _KINDS.index(kind):
                node = self.arguments[tensor.name]
                message = f"`{tensor.name}` of `{self.op.name}` takes no {value.kind} values"
                hint = f"`cast` it to one of {listed(self.op.dtypes_of(tensor.dtype))}"
                raise self.caller.fault("wrong-type", message, node, hint)
            moves = {self.outer[name]: self.body.axes[name][0] for name in self._named(tensor)}
            value = self._moved(self.graph.convert(value, kind), moves)
            value = self.graph.repeat(value, self.body.axes_of(tensor))
            if self.op.backward and kind == "float":
                value = self.ports[tensor.name] = self._port(value, tensor.name)
            passed = self.body.names[tensor.name]
            self.body.names[tensor.name] = (
                Maybe(value, passed.given) if isinstance(passed, Maybe) else value
            )

    def _outside(self, value: Node, tensor: OpIOInfo) -> Node:
        """A result, on the caller's axes."""
        moves = {self.body.axes[name][0]: self.outer[name] for name in self._named(tensor)}
        axes = [moves.get(axis, axis) for axis in value.axes]
        for name in self._named(tensor):
            if axes.count(self.outer[name]) > 1:
                message = (
                    f"`{tensor.name}` of `{self.op.name}` would have `{self.outer[name]}` twice"
                )
                hint = f"rename one of its dimensions, as in `{name}={name}2`"
                raise self.caller.fault("wrong-dimensions", message, self.node, hint)
        return self._moved(value, moves)

    def _overwrite(self, tensor: OpIOInfo, value: Node) -> None:
        caller, node = self.caller, self.arguments[tensor.name]
        writable = [each.name for each in caller.op.inputs if each.inplace]
        if not isinstance(node, ast.Name) or node.id not in writable:
            hint = "pass an input of this op that has `inplace: true`"
            raise caller.fault(
                "bad-arguments", f"`{self.op.name}` overwrites `{tensor.name}`", node, hint
            )
        before = caller.names[node.id]
        value = self.lowering.in_this_branch(value, self.tensors[tensor.name])
        caller.bind(node, Maybe(value, before.given) if isinstance(before, Maybe) else value)

    # backward

    def _port(self, value: Node, name: str) -> Node:
        label = f"{self.op.name}.{name}.{next(self.lowering.labels)}"
        return self.graph.make("port", (value,), (label,), value.axes, value.kind)

    def _with_backward(self, results: dict[str, Node]) -> dict[str, Node]:
        incoming, stand_ins = {}, {}
        for output in self.op.outputs:
            value = results[output.name]
            incoming[output.name] = self.graph.repeat(self.graph.const(0.0), value.axes)
            if value.kind == "float":
                port = results[output.name] = self._port(value, output.name)
                declared = Declared(f"d_{port.params[0]}", COMPUTE_DTYPE["float"], value.axes)
                incoming[output.name] = stand_ins[port] = self.graph.input(declared, "float")
        gradients = {self.ports[name]: g for name, g in self.body.backward(incoming).items()}
        self.lowering.custom_gradients.append(CustomGradient(stand_ins, gradients))
        return results
