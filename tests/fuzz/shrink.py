"""From a failing spec and call to a small pair that fails in the same way."""

import contextlib
import re
import time
from dataclasses import replace

from .check import fault_in
from .oracle import Undefined
from .specs import Value

PLAIN_DTYPES = {"float": "T", "int": "int64", "bool": "bool"}


def smaller_specs(spec):
    if len(spec.outputs) > 1:
        yield from (replace(spec, outputs=(output,)) for output in spec.outputs)
    for statement in spec.statements[:-1]:
        dims, kind = statement.dims, statement.kind
        yield replace(spec, outputs=(Value("y", dims, kind, statement.name, PLAIN_DTYPES[kind]),))
    for statement in reversed(spec.statements):
        others = tuple(value for value in spec.statements if value != statement)
        as_input = replace(statement, text=None, dtype=PLAIN_DTYPES[statement.kind])
        yield replace(spec, inputs=(*spec.inputs, as_input), statements=others)
        for operand in spec.inputs + others:
            alike = (set(operand.dims), operand.kind) == (set(statement.dims), statement.kind)
            if alike and operand.name in statement.mentions() and not operand.optional:
                yield renamed(replace(spec, statements=others), statement.name, operand.name)
    yield replace(spec, T="float32")
    yield replace(spec, inputs=tuple(replace(value, is_list=False) for value in spec.inputs))


def renamed(spec, old, new):
    def rewritten(values):
        return tuple(replace(v, text=re.sub(rf"\b{old}\b", new, v.text)) for v in values)

    return replace(spec, statements=rewritten(spec.statements), outputs=rewritten(spec.outputs))


def simpler_calls(call):
    plain = {"gradients": False, "general": False, "layouts": {}, "broadcast": (), "frozen": ()}
    yield from (replace(call, **{name: value}) for name, value in plain.items())
    yield replace(call, tuning=0)
    yield replace(call, example=None)
    yield replace(call, data="normal")
    yield replace(call, batch=call.batch[:1], broadcast=())
    yield replace(call, batch=tuple(min(size, 2) for size in call.batch))
    for dim, size in call.sizes.items():
        yield from (replace(call, sizes=call.sizes | {dim: n}) for n in (3, 16) if n < size)


def shrink(spec, call, fault, device, seconds):
    deadline = time.monotonic() + seconds
    while True:
        specs = (smaller.pruned() for smaller in smaller_specs(spec))
        cases = [(smaller, call) for smaller in specs if smaller.is_whole()]
        cases += [(spec, simpler) for simpler in simpler_calls(call)]
        for case in cases:
            if time.monotonic() > deadline:
                return spec, call, fault
            with contextlib.suppress(Undefined):
                found = case != (spec, call) and fault_in(*case, device)
                if found and found.kind == fault.kind:
                    (spec, call), fault = case, found
                    break
        else:
            return spec, call, fault
