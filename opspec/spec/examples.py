"""The entries of `examples`."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from opspec.diagnostics import Code, Span, listed, suggest
from opspec.runtime.call import BATCH
from opspec.spec import limits
from opspec.spec.attrs import UnfitValue, attr_value
from opspec.spec.consistency import named_dimensions
from opspec.spec.document import Keys
from opspec.spec.records import Example, OpInfo
from opspec.spec.schema import shown


def read_example(
    op: OpInfo,
    rows: list[dict[str, str]],
    keys: Keys,
    entry: dict[str, Any],
    report_fault: Callable[[Code, str, Span, str], None],
) -> Example:
    sound = True

    def report(message: str, span: Span, hint: str) -> None:
        nonlocal sound
        sound = False
        report_fault("bad-example", message, span, hint)

    dimensions = named_dimensions(op)
    variables = [variable.name for variable in op.types]
    declared = {attr.name: attr for attr in op.attrs}
    optional = [tensor.name for tensor in op.inputs if tensor.optional]
    batched = [BATCH] if any(BATCH in tensor.shape for tensor in op.inputs) else []
    batch: tuple[int, ...] = ()
    sizes, attrs, dtypes, absent = {}, {}, {}, []
    for name, value in entry.items():
        try:
            if name in batched:
                batch = _batch(value)
            elif name in variables and (isinstance(value, str) or name not in dimensions):
                dtypes[name] = attr_value(value, "dtype", op.dtypes_of(name))
            elif name in dimensions:
                sizes[name] = _size(value)
            elif name in declared:
                attr = declared[name]
                left_out = value is None and attr.optional
                attrs[name] = None if left_out else attr_value(value, attr.type, attr.choices)
            elif name in optional:
                if value is not None:
                    raise UnfitValue("an optional tensor is passed unless it is set to null")
                absent.append(name)
            else:
                known = [*batched, *dimensions, *declared, *variables, *optional]
                hint = suggest(name, known, "an example may set")
                hint = "put a space after the colon" if ":" in name else hint
                report(f"an example cannot set `{name}`", op.document.key_span((*keys, name)), hint)
        except UnfitValue as unfit:
            report(
                f"`{name}` cannot be {shown(value)}", op.document.span((*keys, name)), str(unfit)
            )

    if sound:
        used = {axis for tensor in op.inputs if tensor.name not in absent for axis in tensor.shape}
        missing = [axis for axis in dimensions if axis in used - {*sizes, *op.dims}]
        if missing:
            hint = f"add it, as in `{missing[0]}: 1024`"
            report(f"the example gives no size for {listed(missing)}", op.document.span(keys), hint)
        chosen = {name: dtype for name, dtype in (dtypes | attrs).items() if name in op.variables}
        chosen = {name: dtype for name, dtype in chosen.items() if dtype is not None}
        if len(chosen) > 1 and not any(chosen.items() <= row.items() for row in rows):
            report("these dtypes do not go together", op.document.span(keys), "compare `types`")
    return Example(batch, sizes, attrs, dtypes, tuple(absent))


def _size(value: Any) -> int:
    with suppress(UnfitValue):
        if (size := attr_value(value, "int")) >= 0:
            return size
    raise UnfitValue("a size is an integer from 0 up, without quotes, such as 4096")


def _batch(value: Any) -> tuple[int, ...]:
    sizes = value if isinstance(value, list) else [value]
    if len(sizes) > limits.RANK:
        raise UnfitValue(f"`...` stands for at most {limits.RANK} dimensions")
    return tuple(map(_size, sizes))
