"""The layouts of what a call allocates: dense, in the memory format of its inputs.

Kernels, the reference and the fake implementation all use these, so sizes may be symbolic.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from opspec.runtime.call import BATCH, Call, Declared, Layout, surely
from opspec.runtime.host_values import host_values
from opspec.runtime.program import Program, Programs
from opspec.runtime.signature import Signature

Dim = str | int  # an axis, or one dimension of `...`, counted from its end


class MemoryOrder(NamedTuple):
    dims: Sequence[Dim]
    moving: Sequence[Dim]  # those along which the address moves, from the outermost in


def dense(shape: Sequence[int], dtype: str, order: Sequence[int] | None = None) -> Layout:
    """A layout without gaps. `order` lists its dimensions from the outermost in."""
    strides, step = [0] * len(shape), 1
    for dim in reversed(range(len(shape)) if order is None else order):
        strides[dim] = step
        if not surely(shape[dim] == 0):
            step = step * shape[dim]
    return Layout(tuple(shape), tuple(strides), dtype)


def is_placeholder(output: Layout) -> bool:
    """Whether it only stands in for a tensor that backward will not read, and is never written."""
    return bool(output.strides) and not any(output.strides)


def output_layout(tensor: Declared, call: Call, guides: Sequence[Declared]) -> Layout:
    return dense(call.shape_of(tensor), call.dtype_of(tensor), memory_order(tensor, call, guides))


def memory_order(tensor: Declared, call: Call, guides: Sequence[Declared]) -> list[int]:
    """The tensor's dimensions from the outermost in, as the inputs in `guides` have them."""
    dims = dims_of(tensor, len(call.shape_of(tensor)))
    given = [
        (guide, layout)
        for guide in guides
        for layout in [call.inputs[guide.name]]
        if layout is not None
    ]
    best: list[int] | None = None
    for guide, layout in given:
        if [axis for axis in guide.axes if axis in tensor.axes] == list(tensor.axes):
            known = dims_of(guide, len(layout.shape))
            found = [dims.index(known[d]) for d in _outermost_first(layout) if known[d] in dims]
            if best is None or len(found) > len(best):
                best = found
    if best is None:
        best = _like_an_image(dims, given)
    # Dimensions of which the guide says nothing keep their places.
    moved = iter(best)
    return [next(moved) if dim in best else dim for dim in range(len(dims))]


def _like_an_image(dims: Sequence[Dim], given: Sequence[tuple[Declared, Layout]]) -> list[int]:
    """Channels last if the input is, for ops that replace dimensions, as a convolution does."""
    for guide, layout in given:
        rank = len(layout.shape)
        if rank == len(dims) >= 4 and dims_of(guide, rank)[0] == dims[0]:
            order = _outermost_first(layout)
            if order != sorted(order) and order == [*sorted(order[:-1]), 1]:
                return [0, *range(2, rank), 1]
            break
    return []


def named_order(tensor: Declared, layout: Layout) -> MemoryOrder:
    dims = dims_of(tensor, len(layout.shape))
    return MemoryOrder(dims, [dims[place] for place in _outermost_first(layout)])


def innermost_channels(
    dims: Sequence[Dim], windowed: Collection[Dim], tensors: Sequence[MemoryOrder]
) -> Dim | None:
    """The channels of a temporary image, if it should have them innermost as these tensors do.

    They are the one dimension that is neither read through windows nor the batch of such a tensor.
    A temporary that ends in a dimension without windows may have been declared so for a reason.
    """
    if not dims or dims[-1] not in windowed:
        return None
    alike = [each for each in tensors if len(each.dims) == len(dims) and each.moving]
    for known, (*outer, last) in alike:
        if last in windowed or not any(dim in windowed for dim in outer):
            continue
        channels = [d for d in dims if d not in windowed and (d == last or d not in known)]
        batch = {*dims} - {*channels, *windowed}
        images = (each for each in alike if batch <= {*each.dims})
        if len(channels) == 1 and all(channels[0] not in each.moving[:-1] for each in images):
            return channels[0]
    return None


def dims_of(tensor: Declared, rank: int) -> list[Dim]:
    batch = tensor.batch_dims(rank)
    dims: list[Dim] = []
    for axis in tensor.shape:
        dims += range(batch.start - batch.stop, 0) if axis == BATCH else [axis]
    return dims


def _outermost_first(layout: Layout) -> list[int]:
    """The dimensions along which the address moves, by falling stride."""
    order: list[int] = []
    for dim, (size, stride) in enumerate(zip(layout.shape, layout.strides, strict=True)):
        if not (surely(size <= 1) or surely(stride == 0)):
            place = len(order)
            while place and surely(layout.strides[order[place - 1]] < stride):
                place -= 1
            order.insert(place, dim)
    return order


def programs_for(
    signature: Signature, programs: Sequence[Programs], call: Call, prepared: bool = False
) -> Programs | None:
    """The programs of `op.prepare` are those with more inputs than the op."""
    fitting = (each for each in programs if call.has_kinds(each.kinds))
    count = len(signature.inputs)
    return next((each for each in fitting if (len(each.forward.inputs) > count) == prepared), None)


def forward_layouts(
    signature: Signature, program: Program, call: Call, statistics: bool
) -> list[Layout | None]:
    """One for each output of the forward program; None for those that are not wanted."""
    returned = [tensor.name for tensor in signature.outputs]
    if statistics and any(axis in program.dims for t in program.outputs for axis in t.shape):
        given = [name for name, layout in call.inputs.items() if layout is not None]
        host = host_values(program, call, call.attrs, given, {})
        made_up = {axis: host[name] for axis, name in program.dims.items()}
        call = call._replace(sizes={**call.sizes, **made_up})  # type: ignore[dict-item]
    layouts: list[Layout | None] = []
    for tensor in program.outputs:
        if tensor.name in call.inputs:
            layouts.append(call.inputs[tensor.name])
        elif statistics or tensor.name in returned:
            layout = output_layout(tensor, call, signature.inputs)
            if tensor.name in program.saved_if and not program.saved_if[tensor.name](call):
                layout = layout._replace(strides=(0,) * len(layout.shape))  # a placeholder
            layouts.append(layout)
        else:
            layouts.append(None)
    return layouts


def backward_layouts(
    signature: Signature, programs: Programs, call: Call, wanted: Sequence[bool]
) -> list[Layout | None]:
    """One for each output of the backward program, given whether each input wants a gradient."""
    assert programs.backward
    layouts: list[Layout | None] = []
    for gradient in programs.backward.outputs:
        owners = [
            tensor
            for tensor, want in zip(signature.inputs, wanted, strict=True)
            if want and programs.gradients.get(tensor.name) == gradient.name
        ]
        layouts.append(output_layout(gradient, call, owners) if owners else None)
    return layouts
