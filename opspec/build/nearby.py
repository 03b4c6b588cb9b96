"""Calls like a spec's examples, at other sizes: what a store should serve without compiling."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

from opspec.runtime.blocks import power_of_two
from opspec.runtime.call import BATCH
from opspec.spec.records import Example, OpInfo

_FIXED = 16  # a size up to this is a window or a count of heads, which stays near where it is
_SHORTEST = 64  # that a size is cut to
_SHORT = 256  # below this, a size that no output has is taken for the side of an image
_VOCABULARY = 16384  # from here on, sizes are often odd
_VERY_LONG = 2**18  # from here on, a few rows are much work
_FEW_ROWS = 8
_EXAMPLES_FOR_A_DTYPE = 2


def leading_examples(op: OpInfo) -> list[Example]:
    """The first few with each choice of dtypes."""
    alike = defaultdict(list)
    for example in op.examples:
        alike[frozenset(example.dtypes.items())].append(example)
    return [each for examples in alike.values() for each in examples[:_EXAMPLES_FOR_A_DTYPE]]


def nearby_examples(op: OpInfo) -> Iterator[Example]:
    """Those whose variants serve the likeliest sizes come first. The op may refuse some."""
    for example in leading_examples(op):
        yield from _with_odd_sizes(op, example)
        yield example
    for example in leading_examples(op):
        yield from _with_other_sizes(op, example)


def _with_odd_sizes(op: OpInfo, example: Example) -> Iterator[Example]:
    """Odd rows are unaligned, as those of most images are. One of the two stays odd when halved."""
    sizes, returned = _sizes(example), {dim for tensor in op.outputs for dim in tensor.shape}
    odd = [
        dim
        for dim, size in example.sizes.items()
        if size >= _VOCABULARY or (_FIXED < size < _SHORT and dim not in returned)
    ]
    if any(not x.is_list and len(x.shape) > 1 and x.shape[-1] == BATCH for x in op.inputs):
        odd.append(BATCH)
    for low_bits in (1, 3) if odd else ():
        yield _changed(example, {dim: sizes[dim] | low_bits for dim in odd})


def _with_other_sizes(op: OpInfo, example: Example) -> Iterator[Example]:
    """One size at a time, with the outermost making up for it so that the call stays as large."""
    sizes = _sizes(example)
    outer = next((dim for tensor in op.inputs for dim in tensor.shape if dim in sizes), BATCH)
    yield from (_changed(example, {outer: rows}) for rows in (_FEW_ROWS, 1))
    for dim, size in sizes.items():
        reach = min(32, max(2, power_of_two(size) // 128))
        shortest = max(size // reach, min(size, _SHORTEST))
        others = size * 2, max(shortest, size * 9 // 32 // 16 * 16), shortest, size * min(reach, 8)
        for other in dict.fromkeys(others) if size > _FIXED else ():
            rows = {} if dim == outer else {outer: max(1, sizes[outer] * size // other)}
            yield _changed(example, {dim: other, **rows})
            if rows and other >= _VERY_LONG:
                yield _changed(example, {dim: other, outer: _FEW_ROWS})


def _sizes(example: Example) -> dict[str, int]:
    return {BATCH: math.prod(example.batch), **example.sizes}


def _changed(example: Example, sizes: Mapping[str, int]) -> Example:
    named = {dim: size for dim, size in sizes.items() if dim != BATCH}
    batch = (sizes[BATCH],) if BATCH in sizes and example.batch else example.batch
    return replace(example, batch=batch, sizes={**example.sizes, **named})
