"""The calls that `opspec verify` makes: the sizes, strides and attrs at which kernels go wrong."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal, NamedTuple

from opspec.ir.graph import Formula
from opspec.measure.sizing import (
    attr_axes,
    attr_values,
    complete,
    formula_for,
    free_axes,
    largest_value,
    resize,
    settle,
)
from opspec.runtime.call import BATCH
from opspec.spec.records import Example, OpInfo

ODD_WIDTH = 37
ODD_SIZES = (3, 5, 7)


class Scale(NamedTuple):
    elements: int  # in the largest tensor of a call
    long: int  # a size that takes several blocks, and leaves rows unaligned


GPU = Scale(2**23, 50257)
INTERPRETER = Scale(2**15, 1031)


class Case(NamedTuple):
    purpose: Literal["example", "odd", "strides", "extreme", "option"]
    example: Example  # complete
    layout: str = "contiguous"  # a key of samples.LAYOUTS

    def __str__(self) -> str:
        example = self.example
        parts = [f"...={list(example.batch)}"] if example.batch else []
        parts += [f"{name}={value}" for name, value in {**example.sizes, **example.attrs}.items()]
        parts += [f"{name}=None" for name in example.absent]
        return ", ".join([*parts, self.layout])


def cases(op: OpInfo, formulas: Sequence[Formula], on_gpu: bool) -> Iterator[Case]:
    """Every dtype row gets the examples and odd sizes. The most precise rows get all the rest."""
    scale = GPU if on_gpu else INTERPRETER
    examples = op.examples or (Example((4,), {}, {}, {}),)
    thorough = {
        tuple(formula_for(formulas, Example((), {}, {}, row)).kinds.items()): row
        for row in sorted(op.dtype_rows(), key=lambda row: [*row.values()].count("float32"))
    }
    for row in op.dtype_rows():
        typed = (replace(example, attrs=_untyped(op, example), dtypes=row) for example in examples)
        bases = [complete(op, formulas, example) for example in typed]
        maker = _Maker(op, formula_for(formulas, bases[0]), scale)
        found = [Case("example", maker.shrunk(base)) for base in bases]
        found.append(Case("odd", maker.odd(bases[0])))
        if row in thorough.values():
            found += maker.awkward(bases[0])
        yield from {str(case): case for case in found}.values()


def _untyped(op: OpInfo, example: Example) -> dict[str, object]:
    return {name: value for name, value in example.attrs.items() if name not in op.variables}


def _at_most(base: Example, sizes: dict[str, int]) -> dict[str, int]:
    """A size that is small in the example, such as that of a filter, stays as it is."""
    return {axis: min(size, base.sizes[axis]) for axis, size in sizes.items()}


def _as_varied(base: Example, other: Example) -> bool:
    """Whether sizes that differ in `base`, from each other or from one, differ in `other` too."""
    pairs = {(1, 1), *((other.sizes[axis], size) for axis, size in base.sizes.items())}
    return len(pairs) == len(dict(pairs))


class _Maker:
    def __init__(self, op: OpInfo, formula: Formula, scale: Scale) -> None:
        self.op, self.formula, self.scale = op, formula, scale
        self.axes = [*free_axes(op, formula), *attr_axes(formula)]
        self.has_batch = any(BATCH in tensor.shape for tensor in op.inputs)

    def awkward(self, base: Example) -> Iterator[Case]:
        odd = self.odd(base)
        for layout in ("transposed", "stepped", "padded", "expanded"):
            yield Case("strides", odd, layout)
        aligned = self.shrunk(
            self.sized(base, (2, 8), _at_most(base, dict.fromkeys(self.axes, 32)))
        )
        yield Case("strides", aligned, "offset")
        yield Case("strides", aligned, "channels_last")
        yield Case("extreme", self.sized(base, (), dict.fromkeys(self.axes, 1)))
        small = self.sized(base, (2,), dict.fromkeys(self.axes, 3))
        longer = [self.sized(small, (2,), {axis: self.scale.long}) for axis in self.axes]
        for example in [*longer, self.sized(small, (self.scale.long,), {})]:
            yield Case("extreme", self.shrunk(example))
        yield from (Case("option", example) for example in self.options(odd) if example != odd)

    def odd(self, base: Example) -> Example:
        sizes = dict(zip(self.axes, itertools.cycle(ODD_SIZES)))
        sizes |= {
            axis: ODD_WIDTH for t in self.op.inputs[:1] for axis in t.shape[-1:] if axis in sizes
        }
        start = self.sized(base, (2, 3), {})
        varied = partial(_as_varied, base)
        return self.shrunk(resize(self.op, self.formula, start, _at_most(base, sizes), varied))

    def options(self, base: Example) -> Iterator[Example]:
        """One change at a time: each flag, each choice, and each optional argument."""
        changed = [
            replace(base, absent=tuple({*base.absent} ^ {tensor.name}))
            for tensor in self.op.inputs
            if tensor.optional
        ]
        for attr in self.op.attrs:
            values = [*attr_values(attr)] if attr.type in ("bool", "str") else []
            if attr.optional and attr.type != "dtype":
                values += [None, attr_values(attr)[0]]
            changed += [replace(base, attrs={**base.attrs, attr.name: each}) for each in values]
        return filter(None, (settle(self.op, self.formula, example) for example in changed))

    def sized(self, base: Example, batch: tuple[int, ...], sizes: dict[str, int]) -> Example:
        if self.has_batch:
            base = settle(self.op, self.formula, replace(base, batch=batch)) or base
        return resize(self.op, self.formula, base, sizes)

    def shrunk(self, example: Example) -> Example:
        """Halve sizes until the call fits: the batch and leading ones first, to keep the widths."""
        for least in (16, 4, 1):
            for axis in [*range(len(example.batch)), *self.axes]:
                while self.elements(example) > self.scale.elements:
                    smaller = self.halved(example, axis, least)
                    if smaller == example:
                        break
                    example = smaller
        return example

    def halved(self, example: Example, axis: int | str, least: int) -> Example:
        size = example.sizes[axis] if isinstance(axis, str) else example.batch[axis]
        half = min(size, max(size // 2, least))
        if isinstance(axis, str):
            return self.sized(example, example.batch, {axis: half})
        return self.sized(example, (*example.batch[:axis], half, *example.batch[axis + 1 :]), {})

    def elements(self, example: Example) -> int:
        return largest_value(self.op, self.formula, example)
