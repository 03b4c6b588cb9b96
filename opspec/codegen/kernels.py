"""An op's kernels.py, and the programs.py that describes those kernels to the planner."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from opspec.codegen.kernel_host import HostValues
from opspec.codegen.kernel_memory import describe_routine
from opspec.codegen.kernel_writer import WrittenKernel, write_kernel
from opspec.codegen.python import literal, render
from opspec.codegen.saved import saved_if
from opspec.ir.computation import Computation, Passes
from opspec.ir.tile import TileProgram
from opspec.passes.schedule import schedule
from opspec.runtime.program import Kernel, Program, Programs, Stage

_WIDTH = 100


class _Name(NamedTuple):
    """Stands in a record for something that the module defines."""

    text: str


class WrittenProgram(NamedTuple):
    name: str
    record: Program
    host: HostValues
    kernels: list[WrittenKernel]


def write_program(computation: Computation, name: str) -> WrittenProgram:
    scheduled = schedule(computation, name)
    host = HostValues(scheduled)
    kernels: dict[TileProgram, WrittenKernel] = {}

    def written(step: TileProgram | Stage[TileProgram]) -> Any:
        if isinstance(step, Stage):
            schedules = {how: tuple(map(written, steps)) for how, steps in step.schedules.items()}
            return Stage[Kernel](step.name, schedules, step.general, step.slices)
        if step.routine:
            return describe_routine(step)
        if step not in kernels:  # schedules may share one
            kernels[step] = write_kernel(step, host)
        return kernels[step].record

    temporaries = tuple(scheduled.memory.temporaries)
    flags = {tensor.name: host.exists(tensor.name) for tensor in temporaries}
    record = Program(
        computation.inputs,
        computation.outputs,
        temporaries,
        _Name(f"{name}_scalars"),  # type: ignore[arg-type]
        tuple(map(written, scheduled.stages)),
        {name: host.export(flag) for name, flag in flags.items() if not flag.is_const(True)},
        {dim: host.export(size) for dim, size in scheduled.memory.dims.items()},
        dict(computation.factors),
    )
    return WrittenProgram(name, record, host, list(kernels.values()))


def write_kernels(op_name: str, passes: Sequence[Passes]) -> dict[str, str]:
    programs: list[WrittenProgram] = []
    records = []
    for number, each in enumerate(passes, 1):
        stem = f"{op_name}_kinds{number}" if len(passes) > 1 else op_name
        forward = write_program(each.forward, f"{stem}_forward")
        backward = each.backward and write_program(each.backward, f"{stem}_backward")
        programs += [forward, backward] if backward else [forward]
        backward_record = backward.record if backward else None
        conditions: Any = {name: _Name(text) for name, text in saved_if(each).items()}
        record = forward.record._replace(saved_if=conditions)
        records.append(Programs(dict(each.kinds), record, backward_record, each.gradients))
    kernels = [kernel for program in programs for kernel in program.kernels]
    table = "\n".join(_as_code(tuple(records), "PROGRAMS = "))
    device_code = "\n".join(line for kernel in kernels for line in kernel.lines)
    host_code = "\n".join(line for program in programs for line in program.host.lines) + table
    return {
        "kernels.py": render("kernels.py.jinja", op=op_name, kernels=kernels, code=device_code),
        "programs.py": render(
            "programs.py.jinja", op=op_name, programs=programs, table=table, code=host_code
        ),
    }


def _as_code(value: Any, head: str = "", tail: str = "", depth: int = 0) -> list[str]:
    """Records as Python, on one line each where they fit."""
    indent = "    " * depth
    if isinstance(value, _Name):
        return [f"{indent}{head}{value.text}{tail}"]
    if isinstance(value, Mapping):
        opening, closing, items = (
            "{",
            "}",
            [(f"{literal(key)}: ", item) for key, item in value.items()],
        )
    elif hasattr(value, "_fields"):
        opening, closing, defaults = f"{type(value).__name__}(", ")", value._field_defaults
        items = [
            (f"{field}=" if field in defaults else "", item)
            for field, item in value._asdict().items()
            if field not in defaults or item != defaults[field]
        ]
    elif isinstance(value, tuple):
        opening, closing, items = "(", ")", [("", item) for item in value]
    else:
        return [f"{indent}{head}{literal(value)}{tail}"]
    parts = [_as_code(item, label, ",", depth + 1) for label, item in items]
    inside = " ".join(line.strip() for part in parts for line in part)
    inside = inside if opening == "(" and len(items) == 1 else inside.removesuffix(",")
    line = f"{indent}{head}{opening}{inside}{closing}{tail}"
    if len(line) <= _WIDTH and all(len(part) == 1 for part in parts):
        return [line]
    lines = [line for part in parts for line in part]
    return [f"{indent}{head}{opening}", *lines, f"{indent}{closing}{tail}"]
