"""The report of one planned pass: its kernels, their windows, and the bytes that they move."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from opspec.codegen.examples import Planned
from opspec.explain import records
from opspec.explain.components import components, prepared_components, why_split
from opspec.ir.tile import TileProgram, tensor_read, values_of
from opspec.passes.prepare import Folded
from opspec.runtime.dtypes import DTYPES
from opspec.runtime.layouts import is_placeholder
from opspec.runtime.plan import Cuts, Launch, Plan, Variant
from opspec.runtime.program import Kernel, Operand, Parameter, Slices, Stage
from opspec.runtime.slices import named_dim
from opspec.runtime.store import Binary, variant_name
from opspec.runtime.tuning import Choice, Tuning

_LIBRARY_CALLS = {
    "matmul": "PyTorch's matrix product (cuBLAS), which is faster here than a fused kernel",
    "convolution": "PyTorch's convolution (cuDNN), which is faster here than a fused kernel",
    "inner_convolution": "PyTorch's convolution (cuDNN), before one kernel for the rest",
    "scaled_matmul": "PyTorch's scaled float8 product (cuBLAS)",
    "sort_into_runs": "torch.sort and torch.searchsorted",
}
Path = tuple[tuple[Stage[Kernel], str], ...]  # each stage that holds a kernel, with its schedule


class PlannedPass(NamedTuple):
    name: str
    call: Planned
    plan: Plan
    choices: Sequence[Choice]
    tiles: Mapping[str, TileProgram]  # what each kernel was written from, by its name
    folded: Sequence[Folded]
    roles: Mapping[str, Any]  # of every tensor but the temporaries
    saved: Sequence[str]  # the tensors of forward that it may take
    bytes_floor: int


def report_pass(
    planned: PlannedPass, tuning: Tuning, binaries: Mapping[Variant, Binary]
) -> records.PassReport:
    (program, _, inputs, _), ids = planned.call, itertools.count()
    layouts = [*inputs, *planned.plan.allocations]
    placed = {kernel.name: (kernel, path) for kernel, path in _placed(program.stages)}
    config_ids = {choice.stage: choice.config_id for choice in planned.choices}
    known: dict[int, records.Tensor] = {}

    def tensor_in(buffer: int, name: str) -> records.Tensor:
        """A buffer keeps its first name where it stands in for a copy that was not needed."""
        layout = layouts[buffer]
        assert layout
        size = math.prod(layout.shape) * DTYPES[layout.dtype].itemsize
        size = 0 if is_placeholder(layout) else size
        role = planned.roles.get(name, "temporary")
        found = records.Tensor(name, role, layout.dtype, layout.shape, size)
        return known.setdefault(buffer, found)

    given = [tensor_in(n, tensor.name) for n, tensor in enumerate(program.inputs) if inputs[n]]
    prepared = prepared_components(planned.folded, ids)
    kernels: list[records.KernelReport] = []
    earlier: list[TileProgram] = []
    sliced = planned.plan.sliced
    for position, step in enumerate(planned.plan.steps):
        if any(position in each.repeats for each in sliced.values()):
            continue
        kernel, path = placed[step.variant.kernel if isinstance(step, Launch) else step.kernel]
        names = (operand.tensor for operand in kernel.operands if not operand.counts)
        pairs = zip(names, step.buffers, strict=True)
        tensors = {name: tensor_in(buffer, name) for name, buffer in pairs if buffer is not None}
        tile = planned.tiles[kernel.name]
        tile = replace(tile, stores=tuple(s for s in tile.stores if s.tensor in tensors))
        launch = _launched(kernel, step, binaries) if isinstance(step, Launch) else None
        window, config_id = launch.window if launch else [], config_ids[path[-1][0].name]
        others = (name for stage, how in path for name in stage.schedules if name != how)
        moved = [_argument(name, tensor, tile, window) for name, tensor in tensors.items()]
        cuts: Cuts = {}
        for stage, _ in path:
            if stage.slices and stage.name in sliced:
                cuts, operands = sliced[stage.name].cuts, {op.tensor: op for op in kernel.operands}
                moved = [
                    _over_all_slices(argument, operands[name], stage.slices, cuts)
                    for name, argument in zip(tensors, moved, strict=True)
                ]
        kernels.append(
            records.KernelReport(
                kernel.name,
                "/".join(dict.fromkeys(how for stage, how in path if not stage.slices)),
                list(dict.fromkeys(others)),
                config_id,
                config_id in tuning,
                why_split(tile, earlier, [tensor.name for tensor in program.inputs]),
                [records.SlicedDim(dim, len(cut), len(cut[0])) for dim, cut in cuts.items()],
                components(tile, ids),
                moved,
                None if launch else _LIBRARY_CALLS.get(kernel.routine, kernel.routine),
                launch,
            )
        )
        earlier.append(tile)

    arguments = [argument for kernel in kernels for argument in kernel.arguments]
    return records.PassReport(
        planned.name,
        prepared,
        kernels,
        sum(argument.bytes_read + argument.bytes_written for argument in arguments),
        planned.bytes_floor,
        [tensor for tensor in known.values() if tensor.role == "temporary"],
        [tensor for tensor in given if tensor.name in planned.saved and tensor.bytes],
    )


def _placed(stages: Sequence[Stage[Kernel]], path: Path = ()) -> Iterator[tuple[Kernel, Path]]:
    for stage in stages:
        for schedule, steps in stage.schedules.items():
            here = (*path, (stage, schedule))
            for step in steps:
                yield from _placed([step], here) if isinstance(step, Stage) else [(step, here)]


def _launched(
    kernel: Kernel, launch: Launch, binaries: Mapping[Variant, Binary]
) -> records.Launched:
    last = list(kernel.parameters())[len(launch.buffers) + len(launch.scalars) :]
    given: dict[Parameter, Any] = dict(zip(last, launch.fixed, strict=True))
    window = [
        records.WindowAxis(
            axis.dims,
            axis.role,
            given[Parameter("size", axis)],
            given.get(Parameter("block", axis)),
            given.get(Parameter("parts", axis)),
        )
        for axis in kernel.axes
    ]
    variant, binary = launch.variant, binaries.get(launch.variant)
    return records.Launched(
        variant_name(variant),
        variant.general,
        window,
        launch.programs,
        variant.num_warps,
        [scalar.name for scalar in kernel.scalars],
        *((binary.registers, binary.spills, binary.shared_memory) if binary else (None,) * 3),
    )


def _argument(
    name: str, tensor: records.Tensor, tile: TileProgram, window: Sequence[records.WindowAxis]
) -> records.Argument:
    """An element counts once, however often the kernel reads it: the caches serve the rest."""

    def at_positions(dims: Sequence[str]) -> int:
        if tile.routine:  # a library call takes its tensors whole
            return tensor.bytes
        sizes = (axis.size for axis in window if axis.dims[0] in dims)
        return math.prod(sizes) * DTYPES[tensor.dtype].itemsize

    loads = (node for node in values_of(tile.stores) if tensor_read(node) == name)
    stores = [store for store in tile.stores if store.tensor == name]
    read = sum(at_positions(node.axes) if node.op == "at" else tensor.bytes for node in loads)
    read += sum(at_positions(store.axes) for store in stores if store.adds)
    written = sum(at_positions(s.axes) if s.indices else tensor.bytes for s in stores)
    return records.Argument(tensor, min(read, tensor.bytes), min(written, tensor.bytes))


def _over_all_slices(
    argument: records.Argument, operand: Operand, slices: Slices, cuts: Cuts
) -> records.Argument:
    """Slices share out a tensor that has their dimension, and each takes all of any other."""
    times = 1.0
    for dim, cut in cuts.items():
        if named_dim(dim) not in operand.varies:
            times *= len(cut)
        elif operand.tensor in slices.temporaries:
            times *= cut[-1].stop / len(cut[0])
    read, written = (
        round(count * times) for count in (argument.bytes_read, argument.bytes_written)
    )
    return records.Argument(argument.tensor, read, written)
