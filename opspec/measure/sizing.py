"""Filling in what an example leaves open, and finding other sizes that an op accepts."""

from __future__ import annotations

import itertools
import math
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from opspec.diagnostics import OpspecError
from opspec.ir.graph import Formula, ancestors, union
from opspec.passes.example_sizes import host_value
from opspec.runtime.call import BATCH
from opspec.runtime.dtypes import DTYPES
from opspec.spec.records import Example, OpAttr, OpInfo, OpIOInfo

_GUESSES = 2000  # random tries at a valid call
_REACH = 1024  # how far above a wanted size to look for a valid one
_GUESSED_SIZES = (64, 128, 32, 16, 8, 4, 3, 2, 1, 256, 1024)


def complete(op: OpInfo, formulas: Sequence[Formula], example: Example) -> Example:
    """The example with every size, attr and dtype, guessing those that it does not name."""
    named = {**example.attrs, **example.dtypes}
    defaults = {attr.name: attr.default for attr in op.attrs if not attr.required}
    rows = [row for row in op.dtype_rows() if _agrees(row, named)]
    if not rows:
        raise OpspecError(f"{op.name} takes no call with the dtypes {dict(example.dtypes)}")
    dtypes = next((row for row in rows if _agrees(row, defaults)), rows[0])
    attrs = defaults | dict(example.attrs)
    attrs |= {attr.name: dtypes[attr.name] for attr in op.attrs if attr.type == "dtype"}
    example = replace(example, attrs=attrs, dtypes=dtypes)

    formula, chance = formula_for(formulas, example), random.Random(0)
    sizes = dict.fromkeys(free_axes(op, formula), _GUESSED_SIZES[0])
    guessed = {attr.name: attr_values(attr)[0] for attr in op.attrs}
    for _ in range(_GUESSES):
        guess = replace(example, sizes={**sizes, **example.sizes}, attrs=guessed | attrs)
        if found := settle(op, formula, guess):
            return found
        sizes = {axis: chance.choice(_GUESSED_SIZES) for axis in sizes}
        guessed = {attr.name: chance.choice(attr_values(attr)) for attr in op.attrs}
    raise OpspecError(f"found no sizes and attrs that {op.name} accepts; add an example with some")


def attr_values(attr: OpAttr) -> Sequence[Any]:
    """Values to try for an attr, the likeliest to be valid first."""
    by_type: dict[str, Sequence[Any]] = {
        "bool": (False, True),
        "float": (0.75, 0.125, 3.0),
        "int": (2, 1, 3, 4, 16, 64),
        "floats": ((0.75, 0.125, 0.5, 0.25),),
        "ints": ((2, 2, 2, 2), (1, 1, 1, 1)),
    }
    return attr.choices or by_type[attr.type]


def formula_for(formulas: Sequence[Formula], example: Example) -> Formula:
    kinds = {name: DTYPES[dtype].kind for name, dtype in example.dtypes.items()}
    return next(formula for formula in formulas if _agrees(formula.kinds, kinds))


def free_axes(op: OpInfo, formula: Formula) -> list[str]:
    """The named dimensions whose sizes a caller chooses."""
    axes = union(*(tensor.shape for tensor in op.inputs))
    return [axis for axis in axes if axis.isidentifier() and axis not in formula.dims]


def attr_axes(formula: Formula) -> dict[str, str]:
    """The dimensions whose size is an int attr, with that attr's name."""
    plain = ((axis, size.params) for axis, size in formula.dims.items() if size.op == "attr")
    return {axis: name for axis, (name, item) in plain if item is None}


def size_of(axis: str, example: Example) -> int:
    if axis == BATCH:
        return math.prod(example.batch)
    return example.sizes[axis] if axis.isidentifier() else int(axis.rstrip("'"))


def shape_of(tensor: OpIOInfo, example: Example) -> tuple[int, ...]:
    parts = (example.batch if axis == BATCH else [size_of(axis, example)] for axis in tensor.shape)
    return tuple(itertools.chain.from_iterable(parts))


def settle(op: OpInfo, formula: Formula, example: Example) -> Example | None:
    """The example with its computed sizes, or None if the op refuses it or one would be empty."""
    sizes = {axis: example.sizes[axis] for axis in free_axes(op, formula)}
    example = replace(example, sizes=sizes)
    for axis, size in formula.dims.items():
        sizes[axis] = host_value(size, example) or 0
        if sizes[axis] < 1:
            return None
    conditions = (host_value(each.condition, example) for each in formula.requirements)
    return example if all(conditions) else None


def resize(
    op: OpInfo,
    formula: Formula,
    example: Example,
    wanted: Mapping[str, int],
    suits: Callable[[Example], bool] = bool,
) -> Example:
    """Move each free or attr-given size to the first value from the wanted one up that is valid."""
    # Twice, since one size may hold another back: H cannot fall to 3 while G, its divisor, is 8.
    for axis, size in [*wanted.items()] * 2:
        tries = (
            settle(op, formula, _with_size(formula, example, axis, each))
            for each in range(size, size + _REACH)
        )
        example = next((each for each in tries if each and suits(each)), example)
    return example


def largest_value(op: OpInfo, formula: Formula, example: Example) -> int:
    """The elements in the largest tensor that the formula makes in plain PyTorch."""
    groups: list[Iterable[str]] = [tensor.shape for tensor in op.tensors]
    groups += [node.axes for node in ancestors(formula.values.values())]
    return max(math.prod(size_of(axis, example) for axis in axes) for axes in groups)


def _with_size(formula: Formula, example: Example, axis: str, size: int) -> Example:
    if attr := attr_axes(formula).get(axis):
        return replace(example, attrs={**example.attrs, attr: size})
    return replace(example, sizes={**example.sizes, axis: size})


def _agrees(row: Mapping[str, Any], named: Mapping[str, Any]) -> bool:
    return all(named.get(name) in (None, value) for name, value in row.items())
