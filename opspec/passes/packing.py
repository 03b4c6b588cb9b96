"""Weights that are packed several to an integer, however the formula spells their unpacking."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from typing import NamedTuple

from opspec.ir.graph import Node
from opspec.ir.tile import computed, tensor_read

_WORD_BITS = {"uint8": 8, "int8": 8, "int16": 16, "int32": 32}
_WIDEST_FIELD = 4
_ON_NUMBERS: dict[str, Callable[[int, int], int]] = {
    "and": operator.and_,
    "shift_left": operator.lshift,
    "shift_right": operator.rshift,
    **{op: getattr(operator, op) for op in ("add", "sub", "mul", "floordiv", "mod", "xor")},
    **{op: getattr(operator, op) for op in ("eq", "ne", "lt", "le", "gt", "ge")},
}


class Levels(NamedTuple):
    """Fields of the integers that `words` reads, less `zero`."""

    field: Node
    words: Node  # an `at` at index // len(shifts)
    shifts: tuple[int, ...]  # where each of a word's fields starts
    width: int
    zero: Node


class _Bits(NamedTuple):
    """Those of a word from `start` up to `end`. Past its last bit, a signed word has more."""

    start: int
    end: int


def packed_levels(value: Node, dtype_of: Callable[[Node], str]) -> Levels | None:
    field, zero = _as_int(value), value.graph.const(0)
    if field.op == "sub":
        field, zero = map(_as_int, field.args)
    elif field.op == "add" and field.args[1].op == "const":
        field, zero = _as_int(field.args[0]), -field.args[1]
    nodes = computed([field], stop=lambda node: tensor_read(node) or node.kind == "float")
    reads = [node for node in nodes if tensor_read(node)]
    if field.kind != "int" or len(reads) != 1 or len(reads[0].args) != 2:
        return None
    (words,), place = reads, reads[0].args[1]
    if place.op != "floordiv" or [arg.op for arg in place.args] != ["index", "const"]:
        return None
    position, count, dtype = place.args[0], place.args[1].params[0], dtype_of(words.args[0])
    bits = _WORD_BITS.get(dtype, 0)
    if count not in (2, 4, 8, 16) or count > bits:
        return None
    whole = _Bits(0, bits if dtype == "uint8" else 2 * bits)
    found = []
    for residue in range(count):
        known: dict[Node, int | _Bits | None] = {words: whole}
        for node in nodes:
            if node is not words:
                known[node] = _evaluated(node, known, position, residue, count)
        found.append(known[field])
    width = bits // count
    fields: dict[object, int] = {_Bits(at, at + width): at for at in range(0, bits, width)}
    if width > _WIDEST_FIELD or not all(each in fields for each in found):
        return None
    return Levels(field, words, tuple(fields[each] for each in found), width, zero)


def _as_int(node: Node) -> Node:
    return node.args[0] if node.op == "to_float" else node


def _evaluated(
    node: Node, known: Mapping[Node, int | _Bits | None], position: Node, residue: int, count: int
) -> int | _Bits | None:
    """Its value at each position with this residue, or None if that is not one and the same."""
    if node.op == "const":
        return node.params[0] if node.kind != "float" else None
    args = [known.get(arg) for arg in node.args]
    if node.op == "where":
        return args[2 - bool(args[0])] if isinstance(args[0], int) else None
    if len(args) != 2 or node.op not in _ON_NUMBERS:
        return None
    op, (left, right) = node.op, args
    if op == "and" and isinstance(left, int) and not isinstance(right, int):
        left, right = right, left
    if not isinstance(right, int) or not 0 <= right <= 2**32:
        return None
    if isinstance(left, int):
        is_safe = 0 < right < 64 or (right == 0 and op not in ("floordiv", "mod"))
        return _ON_NUMBERS[op](left, right) if is_safe and abs(left) < 64 else None
    # The rest cut bits off one end.
    cut = right if op == "shift_right" else (right + (op == "and")).bit_length() - 1
    if op != "shift_right" and (cut < 0 or 2**cut != right + (op == "and")):
        return None
    if node.args[0] is position:
        return residue % 2**cut if op in ("mod", "and") and 2**cut <= count else None
    if left is None:
        return None
    if op in ("shift_right", "floordiv"):
        return _Bits(left.start + cut, left.end)
    return _Bits(left.start, min(left.end, left.start + cut)) if op in ("mod", "and") else None
