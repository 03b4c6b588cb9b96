"""Calls like a spec's examples, at other sizes: what a store should serve without compiling."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

from opspec.runtime.call import BATCH
from opspec.spec.records import Example, OpInfo

_FIXED = 16  # a size up to this is a window or a count of heads, which stays near where it is
_SHORTEST = 64
_SHORT = 256
_VOCABULARY = 16384  # from here on, sizes are often odd
_VERY_LONG = 2**18
_FEW_ROWS = 8
_EXAMPLES_FOR_A_DTYPE = 2


def leading_examples(op: OpInfo) -> list[Example]:
    """The first few with each choice of dtypes."""
    alike = defaultdict(list)
    for example in op.examples:
        alike[frozenset(example.dtypes.items())].append(example)
    return [each for examples in alike.values() for each in examples[:_EXAMPLES_FOR_A_DTYPE]]


def nearby_examples(op: OpInfo, example: Example) -> Iterator[Example]:
    """Those whose variants serve the most sizes come first. The op may refuse some."""
    sizes = {BATCH: math.prod(example.batch)} | dict(example.sizes)
    shapes = [[dim for dim in tensor.shape if dim in sizes] for tensor in op.inputs]
    outer = next((shape[0] for shape in shapes if shape), BATCH)
    returned = {dim for tensor in op.outputs for dim in tensor.shape}

    def changed(changes: Mapping[str, int]) -> Example:
        named = {dim: size for dim, size in changes.items() if dim != BATCH}
        batch = (changes[BATCH],) if BATCH in changes and example.batch else example.batch
        return replace(example, batch=batch, sizes={**example.sizes, **named})

    # Rows of an odd length are unaligned. Most images' are too, and one of these stays odd halved.
    odd = [
        dim
        for dim, size in example.sizes.items()
        if size >= _VOCABULARY or (_FIXED < size < _SHORT and dim not in returned)
    ]
    odd += [BATCH] if any(len(shape) > 1 and shape[-1] == BATCH for shape in shapes) else []
    for low_bits in (1, 3) if odd else ():
        yield changed({dim: sizes[dim] | low_bits for dim in odd})
    yield example
    yield changed({outer: min(sizes[outer], _FEW_ROWS)})
    for dim, size in sizes.items():
        if size > _FIXED:
            reach = min(32, max(2, 1 << (size // 128).bit_length() >> 1))
            shorter = max(size // reach, min(size, _SHORTEST))
            for other in dict.fromkeys((size * 2, shorter, size * min(reach, 8))):
                rows = {} if dim == outer else {outer: max(1, sizes[outer] * size // other)}
                yield changed({dim: other, **rows})
                if rows and other >= _VERY_LONG:
                    yield changed({dim: other, outer: _FEW_ROWS})
