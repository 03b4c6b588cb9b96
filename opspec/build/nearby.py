"""Calls like a spec's examples, but for sizes, dtypes or layouts: what spares should serve."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from opspec.runtime.blocks import power_of_two
from opspec.runtime.call import BATCH, Call
from opspec.runtime.layouts import dense
from opspec.runtime.program import Kernel, is_compound
from opspec.spec.records import Example, OpInfo

_FIXED = 16  # a size up to this is a window or a count of heads, which stays near where it is
_SHORTEST = 64  # that a size is cut to
_SHORT = 256  # below this, a size that no output has is taken for the side of an image
_VOCABULARY = 16384  # from here on, sizes are often odd
_VERY_LONG = 2**18  # from here on, a few rows are much work
_FEW_ROWS = 8
_USUAL_WINDOW = 3  # of an image, along each side
_EXAMPLES_FOR_A_DTYPE = 2
_TRAINED_DTYPES = ("bfloat16", "float16", "float32")
_BLOCKS = (128, 256, 1024, 2048, 4096, 8192, 16384, 65536)  # the last is too long to hold
_FEW_BLOCKS = (1024, 8192)


def leading_examples(op: OpInfo) -> list[Example]:
    """The first few with each choice of dtypes."""
    alike = defaultdict(list)
    for example in op.examples:
        alike[frozenset(example.dtypes.items())].append(example)
    return [each for examples in alike.values() for each in examples[:_EXAMPLES_FOR_A_DTYPE]]


def nearby_examples(op: OpInfo, kernels: Sequence[Kernel]) -> Iterator[Example]:
    """Those whose variants serve the likeliest sizes come first. The op may refuse some."""
    examples, walked = leading_examples(op), _walked_dims(kernels)
    for example in examples:
        yield from _with_odd_sizes(op, example)
        yield from _with_each_block(op, example, walked, _BLOCKS)
        yield example
    for example in examples:
        yield from _with_other_sizes(op, example, walked)
    for example in with_usual_window(op, kernels):
        yield from _with_odd_sizes(op, example)  # their spares serve the even ones too
    # Other dtypes for every op would double the spares. A walk gains most: a whole pass.
    if examples and any(examples[0].sizes.get(dim, 0) > _SHORT for dim in walked):
        for example in _with_other_dtypes(op, examples[0]):
            yield example
            yield from _with_each_block(op, example, walked, _FEW_BLOCKS)


def with_usual_window(op: OpInfo, kernels: Sequence[Kernel]) -> Iterator[Example]:
    """A sliding kernel serves one size of filter. So the first example with 3 x 3, and no flags.

    An attr of half the filter's side is taken for its padding.
    """
    for example in op.examples[:1]:
        sides = max((_window_of(kernel, example) for kernel in kernels), key=len, default={})
        if len(sides) > 1 and max(sides.values()) > _USUAL_WINDOW:
            paddings = {side // 2: _USUAL_WINDOW // 2 for side in sides.values()}
            numbers = {attr.name for attr in op.attrs if attr.type == "int"}
            attrs = {n: paddings.get(x, x) for n, x in example.attrs.items() if n in numbers}
            yield replace(_changed(example, dict.fromkeys(sides, _USUAL_WINDOW)), attrs=attrs)


def _window_of(kernel: Kernel, example: Example) -> dict[str, int]:
    axes = (a for a in kernel.axes if kernel.slide and a.role in ("resident", "stepped"))
    return {dim: example.sizes[dim] for axis in axes for dim in axis.dims if dim in example.sizes}


def in_model_order(op: OpInfo, kernels: Sequence[Kernel], call: Call) -> Call:
    """With heads inside tokens, as a projection leaves them, or with channels innermost."""
    ranks = {name: len(layout.shape) for name, layout in call.inputs.items() if layout}
    rank = max(ranks.values(), default=0)
    largest = [tensor for tensor in op.inputs if ranks.get(tensor.name) == rank]
    if rank != 4 and not (rank > 2 and (_ends_in_batch(op) or any(k.slide for k in kernels))):
        return call
    if any(kernel.pairs for kernel in kernels):  # beside their work, a copy is cheap
        return call
    kept = {dim for tensor in op.outputs for dim in tensor.shape[-1:]} - {BATCH}
    has_heads = rank == 4 and largest[0].shape[-1] in kept
    order = [0, 2, 1, 3] if has_heads else [0, *range(2, rank), 1]
    layouts = ((tensor.name, call.inputs[tensor.name]) for tensor in largest)
    moved = {name: dense(x.shape, x.dtype, order) for name, x in layouts if x}
    return call._replace(inputs={**call.inputs, **moved})


def _walked_dims(kernels: Sequence[Kernel]) -> set[str]:
    """The rows that a kernel holds while it sums across them. That saves a pass over memory."""
    walks = (k for k in kernels if not k.pairs and any(axis.role == "split" for axis in k.axes))
    held = (axis for k in walks if not k.slide for axis in k.axes if axis.role == "resident")
    return {axis.dims[0] for axis in held if not is_compound(axis.dims)}


def _with_each_block(
    op: OpInfo, example: Example, dims: Collection[str], blocks: Sequence[int]
) -> Iterator[Example]:
    """A block holds no longer row, and is wasted on a far shorter one."""
    for dim, size in example.sizes.items():
        shortest, longest = _reach(size)
        if dim in dims and size > _FIXED:
            near = (block for block in blocks if shortest <= block <= 2 * longest)
            yield from (_resized(op, example, dim, block) for block in near)


def _with_other_dtypes(op: OpInfo, example: Example) -> Iterator[Example]:
    """For its first type variable, each that no example has."""
    for variable in op.types[:1]:
        named = {each.dtypes.get(variable.name, variable.choices[0]) for each in op.examples}
        for dtype in variable.choices:
            if dtype in _TRAINED_DTYPES and dtype not in named:
                yield replace(example, dtypes={**example.dtypes, variable.name: dtype})


def _ends_in_batch(op: OpInfo) -> bool:
    return any(not x.is_list and len(x.shape) > 1 and x.shape[-1] == BATCH for x in op.inputs)


def _with_odd_sizes(op: OpInfo, example: Example) -> Iterator[Example]:
    """Odd rows are unaligned, as those of most images are. One of the two stays odd when halved."""
    sizes, returned = _sizes(example), {dim for tensor in op.outputs for dim in tensor.shape}
    odd = [
        dim
        for dim, size in example.sizes.items()
        if size >= _VOCABULARY or (_FIXED < size < _SHORT and dim not in returned)
    ]
    if _ends_in_batch(op):
        odd.append(BATCH)
    for low_bits in (1, 3) if odd else ():
        yield _changed(example, {dim: sizes[dim] | low_bits for dim in odd})


def _with_other_sizes(op: OpInfo, example: Example, skipped: Collection[str]) -> Iterator[Example]:
    outer = _outer(op, example)
    yield from (_changed(example, {outer: rows}) for rows in (_FEW_ROWS, 1))
    for dim, size in _sizes(example).items():
        shortest, longest = _reach(size)
        others = size * 2, max(shortest, size * 9 // 32 // 16 * 16), shortest, longest
        for other in dict.fromkeys(others) if size > _FIXED and dim not in skipped else ():
            yield _resized(op, example, dim, other)
            if dim != outer and other >= _VERY_LONG:
                yield _changed(example, {dim: other, outer: _FEW_ROWS})


def _reach(size: int) -> tuple[int, int]:
    """The shortest and the longest that count as near it."""
    factor = min(32, max(2, power_of_two(size) // 128))
    return max(size // factor, min(size, _SHORTEST)), size * min(factor, 8)


def _resized(op: OpInfo, example: Example, dim: str, size: int) -> Example:
    """The outermost size makes up for it, so that the call stays as large."""
    sizes, outer = _sizes(example), _outer(op, example)
    return _changed(example, {outer: max(1, sizes[outer] * sizes[dim] // size), dim: size})


def _outer(op: OpInfo, example: Example) -> str:
    return next((dim for x in op.inputs for dim in x.shape if dim in _sizes(example)), BATCH)


def _sizes(example: Example) -> dict[str, int]:
    return {BATCH: math.prod(example.batch), **example.sizes}


def _changed(example: Example, sizes: Mapping[str, int]) -> Example:
    named = {dim: size for dim, size in sizes.items() if dim != BATCH}
    batch = (sizes[BATCH],) if BATCH in sizes and example.batch else example.batch
    return replace(example, batch=batch, sizes={**example.sizes, **named})
