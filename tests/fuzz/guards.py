"""In the interpreter, the faults that only a GPU would show: stray addresses and untrue hints."""

import contextlib
import itertools
from unittest import mock

import numpy as np
import triton.language as tl
from triton.runtime.interpreter import InterpreterBuilder

from opspec.runtime.interpreter import adapt
from opspec.runtime.launch_triton import Interpreter

from .oracle import Undefined

MOST_ACCESSES = 2000  # loads and stores of a block, in one call


def wrapped(owner, name, before=None, after=None):
    plain = getattr(owner, name)

    def wrapper(*args, **kwargs):
        if before:
            before(*args, **kwargs)
        result = plain(*args, **kwargs)
        if after:
            after(result)
        return result

    return mock.patch.object(owner, name, wrapper)


def check_multiple(value, factors):
    if isinstance(value, tl.tensor) and not value.shape:
        factor = int(factors[0] if isinstance(factors, list | tuple) else factors)
        assert value.handle.data.item() % factor == 0, "tl.multiple_of is untrue"


@contextlib.contextmanager
def guarded(has_lists):
    """Kernels may touch what a plan is given or allocates. Lists go by tables, unchecked."""
    tensors, extents, accesses = [], set(), itertools.count()

    def locate(*_):
        """At each launch, since a routine may have given a tensor other memory."""
        extents.clear()
        for tensor in tensors:
            if tensor is not None and tensor.numel():
                last = sum((n - 1) * s for n, s in zip(tensor.shape, tensor.stride(), strict=True))
                extents.add((tensor.data_ptr(), tensor.data_ptr() + last * tensor.itemsize))

    def touch(pointers, mask):
        if next(accesses) > MOST_ACCESSES:
            raise Undefined("too slow to interpret")
        addresses = pointers.data[np.broadcast_to(mask.data, pointers.data.shape)]
        if addresses.size and not has_lists:
            low, high = int(addresses.min()), int(addresses.max())
            inside = any(start <= low and high <= end for start, end in extents)
            assert inside, "a kernel touches memory outside its tensors"

    adapt()  # before the patches below, which would undo it
    builder = InterpreterBuilder
    with (
        wrapped(Interpreter, "run", lambda _, plan, inputs, attrs: tensors.extend(inputs)),
        wrapped(Interpreter, "_allocate", after=tensors.append),
        wrapped(Interpreter, "_launch", locate),
        wrapped(builder, "create_masked_load", lambda _, p, mask, *rest, **more: touch(p, mask)),
        wrapped(builder, "create_masked_store", lambda _, p, x, mask, *rest: touch(p, mask)),
        wrapped(builder, "create_atomic_rmw", lambda _, op, p, x, mask, *rest: touch(p, mask)),
        wrapped(tl, "multiple_of", check_multiple),
    ):
        yield
