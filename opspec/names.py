"""Names for generated code: the spec's own where they are free."""

from __future__ import annotations

import keyword
import re
from collections.abc import Iterable

from opspec.ir.graph import Node
from opspec.runtime.call import BATCH

_LONGEST = 24
_UNSEEN = ("to_float", "to_int", "repeat")


class Namer:
    """Hands out identifiers, each once."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = {*taken, *keyword.kwlist}

    def claim(self, wanted: str) -> str:
        stem = re.sub(r"\W+", "_", wanted, flags=re.ASCII).strip("_") or "value"
        stem = f"dim{stem}" if stem[0].isdigit() else stem
        name, number = stem, 1
        while name in self._taken:
            number += 1
            name = f"{stem}_{number}"
        self._taken.add(name)
        return name


def describe_dims(dims: Iterable[str]) -> str:
    return "_".join("rows" if dim == BATCH else dim.lower() for dim in dims)


def describe(node: Node) -> str:
    """What the formula calls a value, or else its operation and what that is applied to."""
    subject = node
    while subject.args and not subject.name:
        subject = next((arg for arg in subject.args if arg.axes), None) or next(
            (arg for arg in subject.args if arg.op != "const"), subject.args[0]
        )
    name = subject.name or _describe_leaf(subject)
    return name if subject is node or node.op in _UNSEEN else f"{node.op}_{name}"[:_LONGEST]


def _describe_leaf(leaf: Node) -> str:
    if leaf.op in ("input", "attr"):
        return "_".join(str(part) for part in leaf.params if part is not None)
    if leaf.op == "given":
        return f"has_{leaf.params[0]}"
    if leaf.op == "is_choice":
        return "_is_".join(leaf.params)
    if leaf.op == "size":
        return f"{describe_dims(leaf.params)}_count"
    return describe_dims(leaf.params) if leaf.op == "index" else leaf.op
