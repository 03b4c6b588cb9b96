"""Test data for an op: tensors of given sizes and dtypes, with values that the op accepts."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor

from opspec.diagnostics import OpspecError
from opspec.ir.graph import Formula, Node, ancestors
from opspec.measure.sizing import complete, formula_for, shape_of, size_of
from opspec.runtime.dtypes import DTYPES
from opspec.spec.records import Example, OpInfo, OpIOInfo

__all__ = ["LAYOUTS", "arguments", "complete", "map_tensors"]

SMALL_INT = 100  # the bound on ints for which the spec gives no range


def _transposed(values: Tensor) -> Tensor:
    backwards = tuple(reversed(range(values.dim())))
    return values.permute(backwards).contiguous().permute(backwards)


def _channels_last(values: Tensor) -> Tensor:
    return values.movedim(1, -1).contiguous().movedim(-1, 1) if values.dim() > 2 else values


def _stepped(values: Tensor) -> Tensor:
    return values.new_zeros(*values.shape, 2)[..., 0].copy_(values)


def _offset(values: Tensor) -> Tensor:
    return values.new_zeros(values.numel() + 1)[1:].view(values.shape).copy_(values)


def _padded(values: Tensor) -> Tensor:
    whole = values.new_zeros([size + 3 for size in values.shape])
    return whole[tuple(slice(size) for size in values.shape)].copy_(values)


def _expanded(values: Tensor) -> Tensor:
    return values[:1].expand(values.shape) if values.dim() > 1 else values


# Each lays contiguous values out in memory. Only "expanded" changes them, by repeating a slice.
LAYOUTS: dict[str, Callable[[Tensor], Tensor]] = {
    "contiguous": lambda values: values,
    "transposed": _transposed,
    "channels_last": _channels_last,
    "stepped": _stepped,
    "offset": _offset,
    "padded": _padded,
    "expanded": _expanded,
}


def arguments(
    op: OpInfo,
    formulas: Sequence[Formula],
    example: Example,
    device: torch.device | str,
    seed: int = 0,
    layout: str = "contiguous",
    sentinels: bool = False,
) -> dict[str, Any]:
    """Keyword arguments for one call of an op.

    With `sentinels`, an int tensor that the formula compares with an attr, as a loss compares
    labels with `ignore_index`, has that attr's default in some places.
    """
    example = complete(op, formulas, example)
    formula = formula_for(formulas, example)
    nodes = ancestors([*formula.values.values(), *formula.gradients.values()])
    generator = torch.Generator(device).manual_seed(seed)

    def sample(tensor: OpIOInfo) -> Tensor | list[Tensor]:
        uses = _Uses(tensor.name, nodes)
        values = _values(tensor, example, uses, generator)
        for attr in op.attrs:
            if sentinels and attr.name in uses.compared_attrs and type(attr.default) is int:
                values.view(-1)[1::3] = attr.default
        must_differ = tensor.inplace or uses.unique
        lay_out = LAYOUTS["contiguous" if layout == "expanded" and must_differ else layout]
        return [lay_out(item.clone()) for item in values] if tensor.is_list else lay_out(values)

    made: dict[str, Any] = {
        tensor.name: None if tensor.name in example.absent else sample(tensor)
        for tensor in op.inputs
    }
    for attr in op.attrs:
        value = example.attrs[attr.name]
        made[attr.name] = getattr(torch, value) if attr.type == "dtype" and value else value
    return made


def map_tensors(function: Callable[[Tensor], Tensor], values: Mapping[str, Any]) -> dict[str, Any]:
    """The same arguments, with `function` applied to each tensor, those in lists too."""

    def convert(value: Any) -> Any:
        if isinstance(value, list):
            return [convert(item) for item in value]
        return function(value) if isinstance(value, Tensor) else value

    return {name: convert(value) for name, value in values.items()}


class _Uses:
    """What a formula does with an input, as far as that limits the input's values."""

    def __init__(self, name: str, nodes: Sequence[Node]) -> None:
        self.indexed_axes: set[str] = set()
        self.compared_attrs: set[str] = set()
        self.unique = False  # two writes to one position would race
        self.divides = False
        derived: set[Node] = set()
        for node in nodes:
            is_input = node.op == "input" and node.params[0] == name
            if node.kind != "float" and (is_input or derived.intersection(node.args)):
                derived.add(node)
            if node.op in ("at", "put", "scatter_add"):
                axes = node.params[0] if node.op == "at" else node.params[1]
                indices = zip(axes, node.args[-len(axes) :], strict=True)
                indexed = {axis for axis, index in indices if index in derived}
                self.indexed_axes |= indexed
                self.unique |= bool(indexed) and node.op == "put"
            elif node.op in ("floordiv", "mod", "shift_left", "shift_right"):
                self.divides |= node.args[1] in derived
            elif node.op in ("eq", "ne") and derived.intersection(node.args):
                self.compared_attrs |= {arg.params[0] for arg in node.args if arg.op == "attr"}


def _values(tensor: OpIOInfo, example: Example, uses: _Uses, generator: torch.Generator) -> Tensor:
    shape = shape_of(tensor, example)
    name = example.dtypes.get(tensor.dtype, tensor.dtype)
    dtype, kind = getattr(torch, name), DTYPES[name].kind
    options: dict[str, Any] = {"generator": generator, "device": generator.device}
    bounds = [
        example.sizes[bound] if isinstance(bound, str) else bound
        for bound in tensor.test_range or ()
    ]
    if kind == "float":
        if not bounds:
            return torch.randn(shape, **options).to(dtype)
        low, high = bounds
        values = (torch.rand(shape, **options) * (high - low) + low).to(dtype)
        return torch.where(values.float() < high, values, values.new_full((), low))  # rounded up
    low, high = map(math.ceil, bounds or _default_int_range(dtype, example, uses))
    if not uses.unique:
        return torch.randint(low, max(high, low + 1), shape, **options).to(dtype)
    count = math.prod(shape)
    if count > high - low:
        raise TooFewPositions(
            f"{tensor.name} needs {count} different indices, "
            f"but its range [{low}, {high}) has only {high - low}"
        )
    return (torch.randperm(high - low, **options)[:count] + low).view(shape).to(dtype)


class TooFewPositions(OpspecError):
    """At these sizes, some writes of a `put` would have to share a position."""


def _default_int_range(dtype: torch.dtype, example: Example, uses: _Uses) -> tuple[int, int]:
    if dtype == torch.bool:
        return 0, 2
    if uses.indexed_axes:
        sizes = [size_of(axis, example) for axis in uses.indexed_axes]
        return 0, min(*sizes, torch.iinfo(dtype).max + 1)
    if uses.divides:
        return 1, 8
    return max(-SMALL_INT, torch.iinfo(dtype).min), SMALL_INT
