"""Calls the function that a spec names under `impl`, and holds it to the spec's outputs."""

import pkgutil
from collections.abc import Callable
from functools import cache
from typing import Any

import torch
from torch import Tensor

from opspec.runtime.arguments import Tensors, allocate, unpacked, values_of
from opspec.runtime.call import Call, Declared
from opspec.runtime.layouts import output_layout
from opspec.runtime.signature import Signature, dtype_name


@cache
def _resolve(op: str, path: str) -> Callable[..., Any]:
    try:
        return pkgutil.resolve_name(path)
    except (ImportError, AttributeError) as error:
        raise ImportError(f"{op}: cannot import its implementation {path}: {error}") from error


def run_implementation(
    signature: Signature, call: Call, device: torch.device, tensors: Tensors
) -> list[Tensor]:
    assert signature.impl
    arguments = [
        list(tensor.unbind()) if declared.is_list and tensor is not None else tensor
        for declared, tensor in zip(signature.inputs, tensors, strict=True)
    ]
    function = _resolve(signature.name, signature.impl)
    returned = unpacked(function(*arguments, *values_of(signature, call.attrs)))
    if len(returned) != len(signature.outputs):
        raise TypeError(
            f"{signature.name}: {signature.impl} must return {len(signature.outputs)} "
            f"output{'s' * (len(signature.outputs) != 1)}, but returned {len(returned)}"
        )
    taken = {tensor.untyped_storage().data_ptr() for tensor in tensors if tensor is not None}
    outputs = []
    for declared, output in zip(signature.outputs, returned, strict=True):
        output = torch.stack(output) if declared.is_list else output
        _check_output(signature, call, device, declared, output)
        # Compiled graphs count on the strides that the fake implementation gave, and on no aliases.
        layout = output_layout(declared, call, signature.inputs)
        shared = output.storage_offset() or output.untyped_storage().data_ptr() in taken
        if shared or output.stride() != layout.strides:
            output = allocate(layout, device).copy_(output)
        taken.add(output.untyped_storage().data_ptr())
        outputs.append(output.detach())
    return outputs


def _check_output(
    signature: Signature, call: Call, device: torch.device, declared: Declared, output: Any
) -> None:
    expected = f"{call.dtype_of(declared)} of shape {call.shape_of(declared)} on {device}"
    found = type(output).__name__
    if isinstance(output, Tensor):
        found = f"{dtype_name(output.dtype)} of shape {tuple(output.shape)} on {output.device}"
    if found != expected:
        raise ValueError(
            f"{signature.name}: {signature.impl} must return {declared.name} as {expected}, "
            f"but returned {found}"
        )
