"""Fusion type, pattern and cost, read off a formula. The first two use MindSpore's terms."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from opspec.ir.graph import Formula, Node, ancestors, union
from opspec.ir.primitives import ELEMENTWISE, REDUCTIONS
from opspec.runtime.call import BATCH
from opspec.spec.records import Cost, OpInfo

_REDUCING = {*REDUCTIONS, "softmax", "log_softmax"}
_SCATTERING = {"scatter_add", "put"}
_FREE = ("detach", "choose", "to_float", "to_int")


def with_derived_traits(op: OpInfo, formula: Formula) -> OpInfo:
    nodes = [node for node in ancestors(formula.values.values()) if not node.on_host]
    tensors = [(1 + tensor.inplace, tensor.shape) for tensor in op.tensors]
    cost = Cost(_polynomial(tensors), _polynomial(map(_operations, nodes)))
    fusion_type = "OPAQUE" if op.impl else _fusion_type(nodes)
    pattern = "reduce" if fusion_type == "COMMREDUCE" else ""
    if fusion_type == "ELEMWISE":
        same_shape = len({tensor.shape for tensor in op.tensors}) == 1
        positional = any(node.op in ("index", "position") for node in nodes)
        pattern = "formatAgnostic" if same_shape and not positional else "broadcast"
    return replace(op, fusion_type=fusion_type, pattern=pattern, cost=cost)


def _fusion_type(nodes: list[Node]) -> str:
    ops = {node.op for node in nodes}
    if "dot" in ops:
        summed = {axis for node in nodes if node.op == "dot" for axis in node.params}
        return "CONVOLUTION" if any(_is_window(node, summed) for node in nodes) else "MATMUL"
    if ops & _SCATTERING:
        return "SEGMENT"
    if ops & _REDUCING:
        return "COMMREDUCE"
    return "OPAQUE" if ops & {"at", "cumsum"} else "ELEMWISE"


def _is_window(node: Node, summed: set[str]) -> bool:
    """A read at a position that mixes an axis that is summed with one that is not."""
    positions = [set(index.axes) for index in node.args[1:]] if node.op == "at" else []
    return any(axes & summed and axes - summed for axes in positions)


def _operations(node: Node) -> tuple[int, Iterable[str]]:
    axes = union(*(arg.axes for arg in node.args))
    if node.op == "dot":
        return 2, axes
    if node.op in _SCATTERING:
        return 1, union(node.args[0].axes, *(arg.axes for arg in node.args[2:]))
    counts = node.op in _REDUCING or node.op == "cumsum" or node.op in ELEMENTWISE
    return int(counts and node.op not in _FREE), axes


def _polynomial(terms: Iterable[tuple[int, Iterable[str]]]) -> str:
    sums: Counter[tuple[str, ...]] = Counter()
    for factor, axes in terms:
        fixed = [int(axis.rstrip("'")) for axis in axes if axis[0].isdigit()]
        named = sorted(axis for axis in axes if not axis[0].isdigit())
        sums[tuple(named)] += factor * math.prod(fixed)
    texts = []
    for named_axes, factor in sorted((+sums).items(), key=lambda term: (-len(term[0]), term[0])):
        sizes = ["size(...)" if axis == BATCH else axis for axis in named_axes]
        texts.append(" * ".join(sizes if factor == 1 and sizes else [str(factor), *sizes]))
    return " + ".join(texts) or "0"
