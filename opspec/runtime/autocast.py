"""The casts that `torch.autocast` asks of an op."""

from functools import reduce

import torch

from opspec.runtime.arguments import Tensors
from opspec.runtime.signature import Signature, dtype_name
from opspec.runtime.torch_private import any_autocast

_ELIGIBLE = (torch.float16, torch.bfloat16, torch.float32)


def state() -> tuple[torch.dtype | None, ...] | None:
    """All of autocast that can change a call."""
    return (_target("cuda"), _target("cpu")) if any_autocast() else None


def _target(device: str) -> torch.dtype | None:
    enabled = torch.amp.is_autocast_available(device) and torch.is_autocast_enabled(device)
    return torch.get_autocast_dtype(device) if enabled else None


def cast(signature: Signature, tensors: Tensors, device: torch.device) -> Tensors:
    """The inputs as the op should get them: the same object if none changes."""
    target = _target(device.type) if any_autocast() else None
    if target is None:
        return tensors

    def admits(variable: str, dtype: torch.dtype) -> bool:
        choices = signature.types.get(variable, ())
        return variable == dtype_name(dtype) or any(admits(choice, dtype) for choice in choices)

    eligible = [
        (number, declared, tensor.dtype)
        for number, (declared, tensor) in enumerate(zip(signature.inputs, tensors, strict=True))
        if tensor is not None and tensor.dtype in _ELIGIBLE
    ]
    result = list(tensors)
    for number, declared, dtype in eligible:
        sharing = [(other, found) for _, other, found in eligible if other.dtype == declared.dtype]
        overwritten = [found for other, found in sharing if other.inplace]
        if overwritten:  # a cast would make a copy, which would get the new values
            wanted = dtype if declared.inplace else overwritten[0]
        elif signature.has_dot and admits(declared.dtype, target):
            wanted = target
        else:
            dtypes = (
                [found for _, found in sharing] if declared.dtype in signature.types else [dtype]
            )
            wanted = reduce(torch.promote_types, dtypes)
            # Other ops hand over narrow floats under autocast, whatever this one is declared with.
            if not admits(declared.dtype, wanted) and admits(declared.dtype, torch.float32):
                wanted = torch.float32
        result[number] = tensors[number].to(wanted)
    return tensors if all(a is b for a, b in zip(tensors, result, strict=True)) else tuple(result)
