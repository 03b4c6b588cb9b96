"""From a call's torch arguments to what the signature check reads, and back."""

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any

import torch
from torch import Tensor

from opspec.runtime.call import ALIGNMENT, Call, Declared, Layout
from opspec.runtime.signature import Signature, check, dtype_name, read_attrs

Tensors = Sequence[Any]  # one for each input: a tensor, None, or for some callers a list
Values = tuple[Any, ...]  # one for each attr, as the caller gave it

# The classes whose memory holds their values, and that leave every op as it is.
PLAIN = frozenset({Tensor, torch.nn.Parameter})


def frozen(value: Any) -> Any:
    """A list attr as a tuple, which can be part of a key and cannot change behind it."""
    return tuple(value) if isinstance(value, list) else value


def check_tensor(op: str, declared: Declared, given: Any) -> None:
    if given is ...:
        raise TypeError(f"{op}: {declared.name} is required")
    if not isinstance(given, Tensor):
        if given is not None or not declared.optional:
            expected = "a tensor or None" if declared.optional else "a tensor"
            raise TypeError(
                f"{op}: {declared.name} must be {expected}, but got {type(given).__name__}"
            )
    elif given.layout != torch.strided or given.is_nested:
        found = "nested" if given.is_nested else dtype_name(given.layout)
        raise TypeError(f"{op}: {declared.name} must be a dense tensor, but got a {found} one")


def device_of(signature: Signature, tensors: Tensors) -> torch.device:
    """The one device of all the inputs, which are checked to be tensors."""
    for declared, tensor in zip(signature.inputs, tensors, strict=True):
        check_tensor(signature.name, declared, tensor)
    given = [
        (d.name, t.device) for d, t in zip(signature.inputs, tensors, strict=True) if t is not None
    ]
    first, device = given[0] if given else ("", torch.device("cpu"))
    for name, other in given:
        if other != device:
            raise ValueError(
                f"{signature.name}: {name} must be on {device}, as {first} is, but is on {other}"
            )
    return device


def layout_of(tensor: Tensor | None, real: bool = False) -> Layout | None:
    """Only a `real` tensor is asked for its address."""
    if tensor is None:
        return None
    aligned = not real or tensor.data_ptr() % ALIGNMENT == 0
    return Layout(tuple(tensor.shape), tensor.stride(), dtype_name(tensor.dtype), aligned)


def checked_call(
    signature: Signature,
    tensors: Tensors,
    values: Values,
    real: bool = False,
    also_float64: bool = False,
) -> tuple[Call, torch.device]:
    device = device_of(signature, tensors)
    layouts = [layout_of(tensor, real) for tensor in tensors]
    return check(signature, layouts, read_attrs(signature, values), also_float64), device


def values_of(signature: Signature, attrs: Any) -> Values:
    """The inverse of `read_attrs`."""
    return tuple(
        getattr(torch, value) if attr.type == "dtype" and value else value
        for attr in signature.attrs
        for value in [attrs[attr.name]]
    )


def allocate(layout: Layout, device: torch.device) -> Tensor:
    dtype = getattr(torch, layout.dtype)
    return torch.empty_strided(layout.shape, layout.strides, dtype=dtype, device=device)


def records_gradient(tensors: Tensors) -> bool:
    return torch.is_grad_enabled() and any(t is not None and t.requires_grad for t in tensors)


def picker(positions: Sequence[int]) -> Callable[[Sequence[Any]], Any]:
    """An `itemgetter` that gives a sequence for any number of positions."""
    if len(positions) > 1:
        return itemgetter(*positions)
    return itemgetter(slice(positions[0], positions[0] + 1) if positions else slice(0))


def packed(outputs: Sequence[Any]) -> Any:
    """What an op returns: None, a tensor or a tuple."""
    return tuple(outputs) if len(outputs) > 1 else outputs[0] if outputs else None


def unpacked(returned: Any) -> Sequence[Any]:
    return returned if isinstance(returned, tuple) else () if returned is None else (returned,)
