"""A kernel's work as components, and the reasons why it is not part of an earlier kernel."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby

from opspec.explain.records import Component
from opspec.ir.graph import Node, union
from opspec.ir.primitives import ELEMENTWISE
from opspec.ir.tile import Store, TileProgram, crossed, is_product, tensor_read, values_of
from opspec.names import describe
from opspec.passes.prepare import Folded

_CONVERSIONS = ("to_float", "to_int")


def components(kernel: TileProgram, ids: Iterator[int]) -> list[Component]:
    found = []
    work = (node for node in values_of(kernel.stores) if _is_work(node))
    for (line, anchor), nodes in groupby(work, lambda n: (n.line, n if crossed(n) else None)):
        if anchor:
            kind = "unfusable" if kernel.routine else "complex"
            text = f"{anchor.op} over {_dims(crossed(anchor))}"
            found.append(Component(next(ids), kind, "run", text, line))  # type: ignore[arg-type]
        else:
            words = ", ".join(dict.fromkeys(map(_word, nodes)))
            found.append(Component(next(ids), "simple", "run", words, line))
    if kernel.routine and not found:
        found.append(Component(next(ids), "unfusable", "run", kernel.routine, None))
    return found + [Component(next(ids), "output", "run", _store(s), None) for s in kernel.stores]


def prepared_components(folded: Iterable[Folded], ids: Iterator[int]) -> list[Component]:
    return [
        Component(
            next(ids),
            "output",
            "prepare",
            f"{each.tensor.name}{_dims(each.tensor.shape)}",
            each.value.line,
        )
        for each in folded
    ]


def _dims(dims: Iterable[str]) -> str:
    return f"[{', '.join(dims)}]"


def _is_work(node: Node) -> bool:
    is_word = node.op in ELEMENTWISE or node.op == "at" or bool(crossed(node))
    return is_word and not node.on_host and node.op not in _CONVERSIONS


def _word(node: Node) -> str:
    return f"at({describe(node.args[0])})" if node.op == "at" else node.op


def _store(store: Store) -> str:
    verb = "add atomically to" if store.adds else "overwrite" if store.overwrites_input else "store"
    places = f" at computed {_dims(store.indices)}" if store.indices else ""
    return f"{verb} {store.tensor}{places}"


def why_split(
    kernel: TileProgram, earlier: Sequence[TileProgram], inputs: Collection[str]
) -> list[str]:
    """What it waits for in memory or, if nothing, how it differs from the kernel before it."""
    writers = {store.tensor: (other, store) for other in earlier for store in other.stores}
    read = union(filter(None, map(tensor_read, values_of(kernel.stores))))
    waits: dict[str, list[str]] = {}
    for name in read:
        if name in writers and not (writers[name][1].overwrites_input and name in inputs):
            waits.setdefault(_why_in_memory(kernel, *writers[name]), []).append(name)
    reasons = [f"it reads {', '.join(names)}: {reason}" for reason, names in waits.items()]
    reasons += [
        f"it writes into {store.tensor} at computed positions, which must be set first"
        for store in kernel.stores
        if store.tensor in writers
    ]
    return reasons or [_difference(kernel, other) for other in earlier[-1:]]


def _why_in_memory(reader: TileProgram, writer: TileProgram, store: Store) -> str:
    nodes = values_of(reader.stores)
    uses = [node for node in nodes if tensor_read(node) == store.tensor]
    if store.parts:
        shared = union(*(axis.dims for axis in writer.axes if axis.part in store.parts))
        return f"programs shared out {_dims(shared)}, and each has stored its part"
    if store.overwrites_input:
        return "it is a running total, and is complete only after the last slice"
    if writer.routine:
        return "a library call makes it, and nothing fuses into that"
    if reader.routine == "sort_into_runs":
        return "indices are sorted, so that equal ones can be summed without atomics"
    if store.indices:
        return "it is written at computed positions, so any program may change any element"
    if store.value.op == "input" and store.along != store.value.axes:
        return f"a copy with {store.along[-1]} innermost, along which loads can be wide"
    if store.value.op == "input":
        return f"a copy of {store.value.params[0]}, made before that is overwritten"
    if any(node.op == "at" for node in uses):
        return "`at` may read any position, so all of them must be ready"
    if any(set(uses).intersection(node.args) for node in nodes if is_product(node)):
        return "an operand of `dot` is worked out once, and not again for each tile"
    if _reduced(writer):
        return f"it is complete only after {_work(writer)}, and this kernel is {_work(reader)}"
    return "it must be complete first"


def _reduced(kernel: TileProgram) -> tuple[str, ...]:
    return union(*map(crossed, values_of(kernel.stores)))


def _work(kernel: TileProgram) -> str:
    nodes = values_of(kernel.stores)
    space = union(*(axis.dims for axis in kernel.axes))
    if kernel.routine:
        return "a library call"
    if not (reduced := _reduced(kernel)):
        return f"elementwise work on {_dims(space)}"
    what = "a product" if any(map(is_product, nodes)) else "a reduction"
    return f"{what} over {_dims(reduced)} of {_dims(space)}"


def _difference(kernel: TileProgram, before: TileProgram) -> str:
    if any(store.overwrites_input for store in kernel.stores):
        return "it overwrites an input, which it may do only after all that reads the input"
    if kernel.pairs and before.pairs:
        return f"it works out the pairs again for {_work(kernel)}, so that none is stored"
    if _work(kernel) == _work(before):
        return f"it shares no tiles with {before.name}"
    return f"it is {_work(kernel)}, and the kernel before it is {_work(before)}"
