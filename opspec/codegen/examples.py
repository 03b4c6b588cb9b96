"""The calls that a spec's examples stand for, as the runtime would plan them. Needs no torch."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from opspec.codegen.signature import signature_of
from opspec.diagnostics import OpspecError
from opspec.ir.graph import Formula
from opspec.runtime.call import BATCH, Call, Layout
from opspec.runtime.dtypes import DTYPES
from opspec.runtime.layouts import (
    backward_layouts,
    dense,
    forward_layouts,
    output_layout,
    programs_for,
)
from opspec.runtime.program import Program, Programs
from opspec.runtime.signature import Computed, Signature, check, fixed_size
from opspec.spec.records import Example, OpInfo

Planned = tuple[Program, Call, list[Layout | None], list[Layout | None]]
_ANY_VALUE = {"bool": False, "int": 1, "float": 1.0, "ints": (1,) * 16, "floats": (1.0,) * 16}


def example_calls(
    op: OpInfo, formulas: Sequence[Formula], programs: Sequence[Programs]
) -> Iterator[Planned]:
    """The arguments of `make_plan` for each example: inference, then both passes of training."""
    signature = signature_of(op, formulas)
    for number, example in enumerate(op.examples, 1):
        try:
            call = example_call(op, signature, example)
        except (TypeError, ValueError, ZeroDivisionError) as error:
            raise OpspecError(f"{op.path}: example {number} is not a valid call: {error}") from None
        if whole := programs_for(signature, programs, call):
            yield from planned_passes(signature, whole, call)
        if prepared := programs_for(signature, programs, call, prepared=True):
            folded = prepared.forward.inputs[len(signature.inputs) :]
            layouts = {t.name: output_layout(t, call, signature.inputs) for t in folded}
            yield from planned_passes(
                signature, prepared, call._replace(inputs={**call.inputs, **layouts})
            )


def example_call(op: OpInfo, signature: Signature, example: Example) -> Call:
    """The call on contiguous tensors. A list that is taken item by item has one item."""
    defaults = {attr.name: attr.default for attr in op.attrs if not attr.required}
    attrs: dict[str, Any] = defaults | dict(example.attrs)
    named = {name: dtype for name, dtype in (attrs | dict(example.dtypes)).items() if dtype}
    rows = op.dtype_rows()
    dtypes = max(rows, key=lambda row: sum(named.get(name) == row[name] for name in row))
    for attr in op.attrs:
        guess = attr.choices[0] if attr.choices else _ANY_VALUE[attr.type]
        attrs.setdefault(attr.name, dtypes[attr.name] if attr.type == "dtype" else guess)
    axes = [axis for tensor in op.inputs for axis in tensor.shape]
    sizes = {axis: fixed_size(axis) for axis in axes} | dict(example.sizes)
    sizes |= {
        t.shape[0]: 1 for t in op.inputs if t.is_list and signature.separable.get(t.shape[0]) == ()
    }
    present = {t.name: None if t.name in example.absent else dense((), t.dtype) for t in op.inputs}
    sketch = Call(sizes, example.batch, dtypes, attrs, present)
    sizes[BATCH] = math.prod(example.batch)
    for rule in signature.rules:
        if isinstance(rule, Computed) and rule.name not in example.sizes:
            sizes[rule.name] = rule.size(sketch)
    layouts = [
        present[tensor.name] and dense(sketch.shape_of(tensor), sketch.dtype_of(tensor))
        for tensor in signature.inputs
    ]
    return check(signature, layouts, {attr.name: attrs[attr.name] for attr in op.attrs})


def planned_passes(
    signature: Signature, programs: Programs, call: Call, wanted: Sequence[bool] | None = None
) -> Iterator[Planned]:
    """`wanted` says which inputs get a gradient; by default, all floats."""
    forward, backward, inputs = programs.forward, programs.backward, list(call.inputs.values())
    yield forward, call, inputs, forward_layouts(signature, forward, call, statistics=False)
    if backward is None:
        return
    outputs = forward_layouts(signature, forward, call, statistics=True)
    yield forward, call, inputs, outputs
    known = {tensor.name: layout for tensor, layout in zip(forward.outputs, outputs, strict=True)}
    known |= call.inputs
    known |= {f"d_{t.name}": output_layout(t, call, signature.inputs) for t in signature.outputs}
    if wanted is None:
        wanted = [layout is not None and DTYPES[layout.dtype].kind == "float" for layout in inputs]
    taken = [known[tensor.name] for tensor in backward.inputs]
    yield backward, call, taken, backward_layouts(signature, programs, call, wanted)
