"""Which pairwise values to store, once they pass through memory, so that products run quickly."""

from __future__ import annotations

from collections.abc import Sequence

from opspec.ir.graph import Node, descendants
from opspec.ir.rewrite import rewritten
from opspec.ir.tile import Store, crossed, moves_pairs, operands, rewrite_stores, values_of
from opspec.passes.indexing import overlaps
from opspec.passes.memory import Memory


def products_apart(stores: Sequence[Store], memory: Memory) -> list[Store]:
    """Store each pairwise operand of a product, and each pairwise product that meets another.

    Fused, the first would be worked out for each tile. Of the second, one product would store all
    that the other reads of it, and that one would be slowed by reading whole tiles. Selected rows
    are stored too: they are few beside the pairs, and a plain matrix is quicker to multiply.
    """
    nodes = values_of(stores)
    products = [node for node in memory.pairwise(nodes) if node.op == "dot"]

    def meets_another(product: Node) -> bool:
        alike = (other for other in products if set(other.axes) == set(product.axes))
        return any(set(other.args).isdisjoint(product.args) for other in alike)

    apart = set(filter(meets_another, products))
    made = descendants(memory.pairwise(nodes), filter(memory.is_pairwise, nodes))
    apart |= made.intersection(arg for node in nodes if node.op == "dot" for arg in node.args)
    spaces = [set(product.axes) for product in products]
    users = (n for n in nodes if any(space <= {*n.axes, *crossed(n)} for space in spaces))
    apart.update(x for n in users if not _is_selection(n) for x in operands(n) if _is_selection(x))
    spills: list[Store] = []
    replaced: dict[Node, Node] = {}
    for node in filter(apart.__contains__, nodes):
        store, replaced[node] = memory.spill(rewritten([node], replaced=replaced)[node])
        spills.append(store)
    return spills + rewrite_stores(stores, replaced=replaced)


def _is_selection(value: Node) -> bool:
    read = value.args[0] if value.op == "cast" else value
    if read.op != "at" or moves_pairs(read) or any(map(overlaps, read.args[1:])):
        return False
    return len(read.axes) <= len(read.args[0].axes)
