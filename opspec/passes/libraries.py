"""Schedules that leave products to PyTorch's libraries, which fuse nothing into them."""

from __future__ import annotations

from typing import NamedTuple

from opspec.ir.graph import Axes, Node, without
from opspec.ir.tile import Store, TileProgram, rewrite_stores, tile_axes, values_of
from opspec.names import describe
from opspec.passes.convolutions import as_convolution
from opspec.passes.memory import Memory
from opspec.passes.repack import Stores
from opspec.runtime.program import Axis

Steps = tuple[TileProgram, ...]


class _Call(NamedTuple):
    routine: str
    axes: tuple[Axis, ...]
    rounded_order: Axes = ()  # if set, it only makes a result in this order and its operands' dtype
    channels: Axes = ()  # the end of that order

    def before_more_work(self) -> _Call:
        return self._replace(routine="inner_convolution") if self.rounded_order else self

    def program(self, name: str, store: Store) -> TileProgram:
        return TileProgram(name, self.axes, (store,), routine=self.routine)


def library_schedules(name: str, stores: Stores, memory: Memory) -> dict[str, Steps]:
    """`library` is one call. `unfused` is a call for each product, and then one kernel."""
    dots = [node for node in values_of(stores) if node.op == "dot"]
    if len(stores) == 1 and _is_scaled_float8(stores[0], memory):
        scaled = _Call("scaled_matmul", _matrix_axes(dots[0]))
        return {"library": (scaled.program(f"{name}_library", stores[0]),)}
    calls = {dot: call for dot in dots if (call := _call(dot, stores, memory))}
    if len(calls) < len(dots):
        return {}
    schedules: dict[str, Steps] = {}
    if len(stores) == 1 and _only_keeps(stores[0], dots[0], memory):
        schedules["library"] = (calls[dots[0]].program(f"{name}_library", stores[0]),)
    else:
        calls = {dot: call.before_more_work() for dot, call in calls.items()}
    if not schedules or calls[dots[0]].rounded_order:
        schedules["unfused"] = _unfused(f"{name}_unfused", stores, calls, memory)
    return schedules


def _call(dot: Node, stores: Stores, memory: Memory) -> _Call | None:
    if dot.kind != "float" or any(memory.dtype_of(a).startswith("float8") for a in dot.args):
        return None
    if all(arg.op == "input" for arg in dot.args):
        return _Call("matmul", _matrix_axes(dot))
    convolution = as_convolution(dot, memory)
    outputs = {memory.tensors[store.tensor] for store in stores} - set(memory.temporaries)
    if not convolution or any(each.dtype != memory.dtype_of(dot.args[0]) for each in outputs):
        return None  # an output of another dtype would show the rounding
    return _Call(
        "convolution",
        convolution.axes(memory),
        convolution.result_order,
        convolution.result_channels,
    )


def _matrix_axes(dot: Node) -> tuple[Axis, ...]:
    """The batch, if there is one, then M, N and K."""
    left, right = (without(arg.axes, dot.params) for arg in dot.args)
    rows, columns = without(left, right), without(right, left)
    sides = (without(left, rows), rows, columns, dot.params)
    return tuple(Axis(dims, "grid") for dims in sides if dims)


def _is_scaled_float8(store: Store, memory: Memory) -> bool:
    """Whether it stores a product of float8 tensors, times two scales, and perhaps plus a bias.

    The routine tells a bias from the scales by its dtype.
    """
    scaled, bias = _without_bias(store.value)
    dot, *scales = sorted(_factors(scaled), key=lambda factor: factor.op != "dot")
    tensors = {node for node in (*dot.args, *scales, *bias) if node.op == "input"}
    if dot.op != "dot" or len(scales) != 2 or len(tensors) != 4 + len(bias):
        return False
    sides = [set(), *(set(axis.dims) for axis in _matrix_axes(dot))]
    return (
        all(memory.dtype_of(arg).startswith("float8") for arg in dot.args)
        and all(memory.dtype_of(scale) == "float32" for scale in scales)
        and all(set(each.axes) in sides for each in (*scales, *bias))
        and set(store.axes) == set(dot.axes)
        and not (store.indices or store.overwrites_input)
    )


def _without_bias(value: Node) -> tuple[Node, list[Node]]:
    """What a tensor is added to, if it is given, and that tensor."""
    if value.op == "choose":
        test, if_given, if_not = value.args
        rest, bias = _without_bias(if_given) if if_given.op == "add" else (value, [])
        is_optional = bias and rest is if_not and test is value.graph.given(bias[0].params[0])
        return (rest, bias) if is_optional else (value, [])
    if value.op == "add" and value.args[1].op == "input":
        return value.args[0], [value.args[1]]
    return value, []


def _factors(value: Node, depth: int = 2) -> list[Node]:
    if value.op != "mul" or not depth:
        return [value]
    return [factor for arg in value.args for factor in _factors(arg, depth - 1)]


def _only_keeps(store: Store, dot: Node, memory: Memory) -> bool:
    value = store.value
    if value.op == "cast" and value.params[0] == memory.tensors[store.tensor].dtype:
        value = value.args[0]
    return value is dot and not store.indices and not store.overwrites_input


def _unfused(name: str, stores: Stores, calls: dict[Node, _Call], memory: Memory) -> Steps:
    products, read_back = [], {}
    for number, (dot, call) in enumerate(calls.items(), 1):
        if order := call.rounded_order:
            tensor = memory.temporary(describe(dot), memory.dtype_of(dot.args[0]), order)
            store, read_back[dot] = Store(tensor.name, dot, order), dot.graph.input(tensor, "float")
        else:
            store, read_back[dot] = memory.spill(dot)
        products.append(call.program(f"{name}{number}", store))
    rest = tuple(rewrite_stores(stores, replaced=read_back))
    channels = [call.channels for call in calls.values()]
    return (*products, TileProgram(f"{name}_finish", tile_axes(rest, {}, apart=channels), rest))
