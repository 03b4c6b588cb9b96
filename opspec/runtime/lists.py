"""Runs an op whose first dimension comes as Python lists, as calls that take one tensor each."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

from opspec.runtime.arguments import (
    PLAIN,
    Tensors,
    Values,
    check_tensor,
    checked_call,
    layout_of,
    packed,
    unpacked,
)
from opspec.runtime.batching import item_axis
from opspec.runtime.call import Declared, Layout
from opspec.runtime.inplace import check_disjoint, check_writable
from opspec.runtime.signature import Signature
from opspec.runtime.torch_private import has_memory

Run = Callable[[Tensors, Values], Any]


def apply(signature: Signature, run: Run, tensors: Tensors, values: Values) -> Any:
    calls = item_calls(signature, tensors, values)
    if calls is None:
        return _stacked(signature, run, tensors, values)
    results = [unpacked(run(arguments, values)) for arguments in calls]
    return packed(
        [
            joined(signature, declared, [result[number] for result in results])
            for number, declared in enumerate(signature.outputs)
        ]
    )


def _lengths(signature: Signature, tensors: Tensors) -> dict[str, int]:
    """The size of each dimension that is given as a list."""
    lengths: dict[str, int] = {}
    sources: dict[str, str] = {}
    for declared, given in zip(signature.inputs, tensors, strict=True):
        if not declared.is_list or (given is None and declared.optional):
            check_tensor(signature.name, declared, given)
            continue
        label, axis = f"{signature.name}: {declared.name}", declared.shape[0]
        if not isinstance(given, list | tuple):
            raise TypeError(f"{label} must be a list of tensors, but got {type(given).__name__}")
        for number, item in enumerate(given):
            check_tensor(signature.name, _item(declared, number), item)
        source = sources.setdefault(axis, declared.name)
        if lengths.setdefault(axis, len(given)) != len(given):
            raise ValueError(
                f"{label} must have {lengths[axis]} items ({axis}), as {source} has, "
                f"but has {len(given)}"
            )
    return lengths


def _item(declared: Declared, number: int) -> Declared:
    return declared._replace(name=f"{declared.name}[{number}]", optional=False)


def _check_overlap(signature: Signature, tensors: Tensors) -> None:
    found: list[tuple[str, bool, int, Layout]] = []
    for declared, given in zip(signature.inputs, tensors, strict=True):
        listed = declared.is_list and given is not None
        items = (
            [(_item(declared, n), t) for n, t in enumerate(given)]
            if listed
            else [(declared, given)]
        )
        for item, tensor in items:
            layout = layout_of(tensor)
            if layout and tensor.__class__ in PLAIN and has_memory(tensor) and not tensor.is_meta:
                found.append((item.name, item.inplace, tensor.data_ptr(), layout))
    check_disjoint(signature, found)


def _position(declared: Declared, axis: str, rank: int) -> int:
    place, batch = declared.shape.index(axis), declared.batch_dims(rank)
    after_batch = "..." in declared.shape[:place]
    return place + batch.stop - batch.start - 1 if after_batch else place


def item_calls(signature: Signature, tensors: Tensors, values: Values) -> list[Tensors] | None:
    """Check the lists, and give a call for each item, or None if they must be taken together.

    Each call has the list's dimension at size one, so the items may differ in their `...`.
    """
    lengths, axis = _lengths(signature, tensors), item_axis(signature)
    if not torch.compiler.is_compiling() and any(t.inplace for t in signature.inputs):
        _check_overlap(signature, tensors)
    if axis not in lengths:
        return None
    length = lengths[axis]

    def part(declared: Declared, given: Any, number: int) -> Tensor | None:
        if given is None:
            return None
        if declared.is_list:
            return given[number].unsqueeze(0)
        if axis in declared.shape and given.dim() >= len(declared.shape) - 1:
            dim = _position(declared, axis, given.dim())
            if given.shape[dim : dim + 1] != (length,):
                raise ValueError(
                    f"{signature.name}: {axis} is {length} in the lists, "
                    f"but {declared.name} has shape {tuple(given.shape)}"
                )
            return given.narrow(dim, number, 1)
        # Every item reads a shared tensor as it was, and the last one overwrites it.
        return given.clone() if declared.inplace and number < length - 1 else given

    pairs = list(zip(signature.inputs, tensors, strict=True))
    calls: list[Tensors] = [
        tuple(part(*pair, number) for pair in pairs) for number in range(length)
    ]
    if any(declared.inplace for declared in signature.inputs):
        for arguments in calls:  # so that a bad item leaves the ones before it as they were
            call, _ = checked_call(signature, arguments, values, also_float64=True)
            check_writable(signature, call, arguments)
    return calls


def joined(signature: Signature, declared: Declared, parts: Sequence[Tensor]) -> Any:
    """An output, from its part for each item."""
    axis = item_axis(signature)
    if declared.is_list and declared.shape[0] == axis:
        return [part.squeeze(0) for part in parts]
    _check_alike(signature, declared, parts)
    whole = parts[-1]
    if axis in declared.shape:
        whole = torch.cat(list(parts), _position(declared, axis, whole.dim()))
    return list(whole.unbind()) if declared.is_list else whole


def _check_alike(signature: Signature, declared: Declared, items: Sequence[Tensor]) -> None:
    if not items:
        raise ValueError(f"{signature.name}: {declared.name} needs a list of at least one tensor")
    for number, item in enumerate(items):
        for error, what in (ValueError, "shape"), (TypeError, "dtype"), (ValueError, "device"):
            first, found = getattr(items[0], what), getattr(item, what)
            if found != first:
                raise error(
                    f"{signature.name}: the items of {declared.name} must have one {what}, "
                    f"but item 0 has {first} and item {number} has {found}"
                )


def _stacked(signature: Signature, run: Run, tensors: Tensors, values: Values) -> Any:
    listed = [n for n, t in enumerate(signature.inputs) if t.is_list and tensors[n] is not None]
    stacked = list(tensors)
    for number in listed:
        _check_alike(signature, signature.inputs[number], tensors[number])
        stacked[number] = torch.stack(list(tensors[number]))
    outputs = unpacked(run(tuple(stacked), values))
    for number in listed:
        if signature.inputs[number].inplace:
            for item, value in zip(tensors[number], stacked[number], strict=True):
                item.copy_(value)
    pairs = zip(signature.outputs, outputs, strict=True)
    return packed(
        [list(output.unbind()) if declared.is_list else output for declared, output in pairs]
    )
