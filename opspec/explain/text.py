"""An op's report as text."""

from collections.abc import Iterable, Iterator, Sequence

from opspec.diagnostics import counted, printable
from opspec.explain.records import (
    Argument,
    Component,
    KernelReport,
    Launched,
    OpReport,
    PassReport,
    SlicedDim,
    Tensor,
    WindowAxis,
)

_UNITS = ("B", "KiB", "MiB", "GiB", "TiB")
_LABEL_WIDTH = 13


def as_text(report: OpReport) -> str:
    if report.impl:
        return f"{report.op} is written by hand, in {report.impl}"
    sections = []
    for example in report.examples:
        lines = [f"{report.op} on {report.target}: {example.example}"]
        shown: dict[str, str] = {}
        for each in example.passes:
            lines += ["", *_indented(_pass(each, shown))]
        sections.append("\n".join(map(printable, lines)))
    return "\n\n".join(sections)


def _pass(report: PassReport, shown: dict[str, str]) -> Iterator[str]:
    """`shown` has the pass in which each variant was already described."""
    ratio = f" ({report.bytes_moved / report.bytes_floor:.2f}x)" if report.bytes_floor else ""
    yield (
        f"{report.name}: {counted(len(report.kernels), 'kernel')}, "
        f"{_bytes(report.bytes_moved)} moved, floor {_bytes(report.bytes_floor)}{ratio}"
    )
    facts = _field("prepared", _components(report.prepared))
    facts += _field("saved", map(_tensor, report.saved))
    facts += _field("temporaries", list(map(_tensor, report.temporaries)) or ["none"])
    yield from _indented(facts)
    for number, kernel in enumerate(report.kernels, 1):
        first = shown.setdefault(
            (kernel.launch and kernel.launch.variant) or kernel.name, report.name
        )
        if first == report.name:
            yield from _indented(["", f"{number}. {kernel.name}", *_indented(_kernel(kernel))])
        else:
            yield from _indented([f"{number}. {kernel.name}, as in {first}"])


def _kernel(kernel: KernelReport) -> list[str]:
    others = ", ".join(kernel.other_schedules)
    schedule = kernel.schedule + " (tuned)" * kernel.tuned + f"; also has {others}" * bool(others)
    lines = _field("why apart", kernel.why_split)
    lines += _field("components", _components(kernel.components))
    lines += _field("schedule", [schedule])
    lines += _field("runs", _runs(kernel.slices))
    lines += _field("library", filter(None, [kernel.library]))
    lines += _launch(kernel.launch) if kernel.launch else []
    arguments = _table([_tensor(each.tensor), _traffic(each)] for each in kernel.arguments)
    scalars = [", ".join(kernel.launch.scalars)] if kernel.launch and kernel.launch.scalars else []
    return (
        lines + _field("arguments", arguments + scalars) + _field("config id", [kernel.config_id])
    )


def _runs(slices: Sequence[SlicedDim]) -> list[str]:
    cuts = [f"{each.count} slices of {each.dim} (up to {each.longest} long)" for each in slices]
    return [f"for each of {' by '.join(cuts)}, so that the pairs stay small"] if cuts else []


def _launch(launch: Launched) -> list[str]:
    facts = [f"{counted(launch.programs, 'program')} of {counted(launch.warps, 'warp')}"]
    if launch.registers is not None:
        facts += [f"{launch.registers} registers", f"{_bytes(launch.shared_memory or 0)} shared"]
    facts += [f"{_bytes(launch.spills)} spilled"] if launch.spills else []
    facts += ["the general variant"] if launch.general else []
    return _field("window", _table(map(_axis, launch.window))) + _field(
        "launch", [", ".join(facts)]
    )


def _axis(axis: WindowAxis) -> list[str]:
    block = f"block {axis.block}" if axis.block else ""
    parts = counted(axis.parts, "part") if axis.parts else ""
    return [" ".join(axis.dims), str(axis.size), axis.role, block, parts]


def _components(components: Sequence[Component]) -> list[str]:
    """A statement is quoted once, beside the first component that comes from it."""
    rows, last = [], None
    for each in components:
        quoted = f"  # {' '.join(each.line.split())}" if each.line and each.line != last else ""
        rows.append([str(each.id), each.type, each.stage, each.text + quoted])
        last = each.line
    return _table(rows)


def _tensor(tensor: Tensor) -> str:
    shape = ", ".join(map(str, tensor.shape))
    return f"{tensor.name}: {tensor.dtype}[{shape}], {tensor.role}, {_bytes(tensor.bytes)}"


def _traffic(argument: Argument) -> str:
    """With the amount, where that is not all of the tensor."""
    amounts = {"read": argument.bytes_read, "written": argument.bytes_written}
    return " and ".join(
        verb if amount == argument.tensor.bytes else f"{_bytes(amount)} {verb}"
        for verb, amount in amounts.items()
        if amount
    )


def _bytes(count: int) -> str:
    power = min(max(count.bit_length() - 1, 0) // 10, len(_UNITS) - 1)
    return f"{count / 1024**power:.4g} {_UNITS[power]}"


def _field(label: str, values: Iterable[str]) -> list[str]:
    return [f"{'' if n else label:{_LABEL_WIDTH}}{value}" for n, value in enumerate(values)]


def _table(rows: Iterable[Sequence[str]]) -> list[str]:
    rows = list(rows)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _indented(lines: Iterable[str]) -> list[str]:
    return [f"  {line}" if line else "" for line in lines]
