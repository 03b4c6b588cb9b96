"""The least time that a call can take: its fewest bytes, or its arithmetic, at the GPU's rates."""

import math
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from typing import NamedTuple

import torch

from opspec.ir.computation import Passes
from opspec.ir.graph import Formula, Node, ancestors, union, without
from opspec.measure.timing import time_steps

SCATTERS = ("put", "scatter_add")


class Rates(NamedTuple):
    bytes_per_us: float  # read and written, added up
    flops_per_us: float  # on tensor cores


class Work(NamedTuple):
    bytes: int
    flops: int  # a product of two 8-bit tensors counts half, as it runs twice as fast

    def floor_us(self, rates: Rates) -> float:
        return max(self.bytes / rates.bytes_per_us, self.flops / rates.flops_per_us)


class Extent(NamedTuple):
    elements: int
    itemsize: int


@cache
def measure_rates(device: torch.device, dtype: torch.dtype = torch.bfloat16) -> Rates:
    """The rates of a large copy and of a large matrix product."""
    side = 8192 if device.type == "cuda" else 64
    source = torch.randn(4, side, side, dtype=torch.bfloat16, device=device)
    left, right = source[:2].to(dtype)
    copy = time_steps([source.clone], device)
    product = time_steps([lambda: left @ right], device)
    return Rates(2 * source.nbytes / copy.kernel_us, 2 * side**3 / product.kernel_us)


def least_work(
    formula: Formula,
    passes: Passes | None,
    sizes: Mapping[str, int],
    extents: Mapping[str, Extent],
    trained: Collection[str] = (),
    shares: Mapping[Node, float] | None = None,
) -> Work:
    """Each pass reads what it needs once, and writes its results once.

    `extents` has the call's inputs and outputs; the statistics kept for backward count as free.
    `trained` names the inputs that get a gradient, and is empty for forward alone.
    `shares` has the part that a mask leaves of each `dot`.
    """
    moved = _read_bytes(formula.values.values(), sizes, extents)
    for name, value in formula.values.items():
        elements, itemsize = extents.get(name, (0, 0))  # an in-place input may be absent
        if value.op in SCATTERS and value.args[1].params == (name,):
            elements = min(elements, _scattered(value, sizes))
        moved += elements * itemsize
    if passes is not None and passes.backward is not None:
        values = passes.backward.values
        gradients = {passes.gradients[name]: extents[name] for name in trained}
        computed = [name for name in gradients if name in values]
        incoming = {f"d_{name}": extent for name, extent in extents.items()}
        moved += _read_bytes([values[name] for name in computed], sizes, {**incoming, **extents})
        moved += sum(math.prod(gradients[name]) for name in computed)
    return Work(moved, _flops(formula, sizes, extents, trained, shares or {}))


def _read_bytes(
    roots: Iterable[Node], sizes: Mapping[str, int], extents: Mapping[str, Extent]
) -> int:
    roots = list(roots)
    read: dict[Node, float] = {root: math.inf for root in roots if root.op == "input"}
    for user in ancestors(roots):
        for position, source in enumerate(user.args):
            if source.op == "input":
                read[source] = read.get(source, 0) + _elements_read(user, position, sizes)
    found = ((extents.get(source.params[0]), count) for source, count in read.items())
    return sum(int(min(e.elements, count)) * e.itemsize for e, count in found if e is not None)


def _elements_read(user: Node, position: int, sizes: Mapping[str, int]) -> float:
    """How much of an operand a node needs; infinite if all of it."""
    if user.op == "at" and position == 0:
        return math.prod(sizes.get(axis, math.inf) for axis in user.axes)
    if user.op in SCATTERS and position == 1:
        return 0 if user.op == "put" else _scattered(user, sizes)
    return math.inf


def _scattered(scatter: Node, sizes: Mapping[str, int]) -> int:
    consumed, written = scatter.params
    return math.prod(sizes[axis] for axis in union(without(scatter.axes, written), consumed))


def _flops(
    formula: Formula,
    sizes: Mapping[str, int],
    extents: Mapping[str, Extent],
    trained: Collection[str],
    shares: Mapping[Node, float],
) -> int:
    """Each contraction once, and once more for each operand that needs a gradient."""

    def needs_gradient(value: Node) -> bool:
        sources = ancestors([value], stop=lambda node: node.op == "detach")
        return any(node.op == "input" and node.params[0] in trained for node in sources)

    def is_bytes(value: Node) -> bool:
        return value.op == "input" and extents[value.params[0]].itemsize == 1

    return sum(
        (1 if all(map(is_bytes, dot.args)) else 2)
        * round(shares.get(dot, 1) * math.prod(sizes[axis] for axis in union(dot.axes, dot.params)))
        * (1 + sum(map(needs_gradient, dot.args)))
        for dot in ancestors(formula.values.values())
        if dot.op == "dot"
    )
