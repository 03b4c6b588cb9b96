"""An image that a product reads through windows is worked out once, and kept with channels last."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from opspec.ir.computation import Computation
from opspec.ir.graph import Formula, Node, without
from opspec.ir.primitives import ELEMENTWISE
from opspec.ir.rewrite import rebuild, rewrite, rewritten
from opspec.ir.tile import Store, computed, rewrite_stores
from opspec.passes.conditions import conjuncts
from opspec.passes.indexing import overlaps
from opspec.passes.integers import Integers
from opspec.passes.matrices import innermost_dims
from opspec.passes.memory import Adding, Memory, to_stores


def stores_with_images(computation: Computation, memory: Memory, adding: Adding) -> list[Store]:
    values = rewrite(computation.values, partial(_with_whole_images, memory))
    stores = to_stores(replace(computation, values=values), memory, adding)
    replaced: dict[Node, Node] = {}
    for source, last in innermost_dims(stores, memory).items():
        if (old := memory.tensors[source.params[0]]) in memory.temporaries:
            new = old._replace(shape=(*without(old.shape, last), *last))
            memory.tensors[old.name] = memory.temporaries[memory.temporaries.index(old)] = new
            replaced[source] = memory.graph.input(new, source.kind)
    orders = {image.params[0]: image.axes for image in replaced.values()}
    return [
        store if store.indices else replace(store, along=orders.get(store.tensor, store.along))
        for store in rewrite_stores(stores, replaced=replaced)
    ]


def _with_whole_images(memory: Memory, node: Node) -> Node | None:
    if node.op != "dot":
        return None
    return rebuild(node, [_read_once_computed(arg, memory) or arg for arg in node.args])


def _read_once_computed(operand: Node, memory: Memory) -> Node | None:
    """An operand that is elementwise work on one window, as that window on the finished work."""
    if operand.op != "cast":
        return None
    value, test = operand.args[0], None
    if value.op == "where" and value.args[0].kind == "bool" and value.args[2].is_const(0):
        is_padding = all(node.kind != "float" for node in computed(value.args[:1]))
        value, test = (value.args[1], value.args[0]) if is_padding else (value, None)
    nodes = computed([value], stop=lambda node: node.op not in ELEMENTWISE)
    reads = [node for node in nodes if node.op == "at" and any(map(overlaps, node.args[1:]))]
    if len({(read.params, read.args[1:]) for read in reads}) != 1:
        return None
    graph, first = operand.graph, reads[0]
    moving = {*first.indices, *(axis for index in first.args[1:] for axis in index.axes)}
    others = {node: node for node in nodes if node not in reads and node.op not in ELEMENTWISE}
    # Out of range a read gives 0, which the work might turn into something else.
    is_zero_outside = value is first or first.params[1] is not False or _masks(test, first)
    if not is_zero_outside or any(node.has_any(moving) for node in others):
        return None
    image = rewritten([value], replaced=others | {read: read.args[0] for read in reads})[value]
    if image.op not in ("input", "cast") or memory.dtype_of(image) != operand.params[0]:
        image = rebuild(operand, [image])
    read = graph.read(image, first.indices, first.params[1])
    return rebuild(operand, [test.select(read, 0) if test else read])


def _masks(test: Node | None, read: Node) -> bool:
    """Whether it fails wherever the read is out of range. A causal window can pass only one end."""
    if not test:
        return False
    untested = conjuncts(read.graph.in_range(read.indices)) - conjuncts(test)
    integers = Integers(Formula(read.graph, {}, (), (), {}, {}, ()))
    return all(integers.proves(bound, read.axes) for bound in untested)
