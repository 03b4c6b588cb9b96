"""Planning an op's examples as a GPU would, with no GPU."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from opspec.build.workers import Job, compile_all
from opspec.codegen.examples import Planned, example_calls
from opspec.compiler import generate_op, shared_sources, tuning_of
from opspec.diagnostics import OpspecError
from opspec.explain.passes import PlannedPass, report_pass
from opspec.explain.records import ExampleReport, OpReport
from opspec.ir.computation import Computation
from opspec.ir.tile import TileProgram
from opspec.measure.floor import Extent, least_work
from opspec.measure.sizing import complete
from opspec.measure.subject import describe_example
from opspec.passes import prepare
from opspec.passes.derive import derive
from opspec.passes.schedule import schedule
from opspec.runtime.binaries import occupancy
from opspec.runtime.call import BATCH
from opspec.runtime.dtypes import DTYPES
from opspec.runtime.general import general_variants
from opspec.runtime.layouts import output_layout
from opspec.runtime.plan import Device, Variant
from opspec.runtime.planner import make_plan
from opspec.runtime.program import Program, Programs, steps_of
from opspec.runtime.source import KERNELS_FILE, Source, digest_of, import_text
from opspec.runtime.store import Binary
from opspec.runtime.tuning import Choice
from opspec.runtime.tuning_file import tuning_for
from opspec.spec.records import Example, OpInfo
from opspec.spec.registry import Registry


def explain(op: OpInfo, registry: Registry, device: Device, compiles: bool = True) -> OpReport:
    if op.impl:
        return OpReport(op.name, device.target, op.impl, [])
    return _Explainer(op, registry, device).report(compiles)


class _Explainer:
    def __init__(self, op: OpInfo, registry: Registry, device: Device) -> None:
        self._op, self._device = op, device
        self._formulas, sources = generate_op(op, registry)
        self._source = Source(op.name, sources[KERNELS_FILE], shared_sources())
        text = sources["programs.py"]
        self._programs = import_text(f"_opspec_{digest_of(text)[:16]}", text).PROGRAMS
        self._tuning = tuning_for(tuning_of(op), device)
        self._variants = _Binaries(device)
        # What each of the programs was made from, with the values that `op.prepare` folds.
        halves = filter(None, (prepare.split(formula, op) for formula in self._formulas))
        wholes = (prepare.Split((), formula) for formula in self._formulas)
        self._origins = [
            _Origin(*pair) for pair in zip(self._programs, (*wholes, *halves), strict=True)
        ]

    def report(self, compiles: bool) -> OpReport:
        op, target, binaries = self._op, self._device.target, self._variants.binaries
        examples = op.examples or [self._guessed_example()]
        plans = list(map(self._plan, examples))
        # A binary's resources may change the plan, which may then want other binaries.
        while compiles and (missing := self._variants.asked - binaries.keys()):
            for job, binary in compile_all([Job(self._source, each, target) for each in missing]):
                if isinstance(binary, str):
                    raise OpspecError(f"{op.name}: {binary}")
                binaries[job.variant] = binary
            plans = list(map(self._plan, examples))
        reports = [
            ExampleReport(
                describe_example(op, example),
                [report_pass(each, self._tuning, binaries) for each in passes],
            )
            for example, passes in zip(examples, plans, strict=True)
        ]
        return OpReport(op.name, target, None, reports)

    def _guessed_example(self) -> Example:
        batch = (1024,) if any(BATCH in tensor.shape for tensor in self._op.inputs) else ()
        return complete(self._op, self._formulas, Example(batch, {}, {}, {}))

    def _plan(self, example: Example) -> list[PlannedPass]:
        """Training has a forward pass of its own only if it keeps statistics."""
        op = replace(self._op, examples=(example,))
        sizes = complete(op, self._formulas, example).sizes
        passes = {}
        for planned in example_calls(op, self._formulas, self._programs):
            program, call = planned[:2]
            origin = next(each for each in self._origins if id(program) in each.tiles)
            choices: list[Choice] = []
            self._variants.general = general_variants(program, call.dtypes)
            plan = make_plan(*planned, self._device, self._variants, self._tuning, choices)
            name = origin.name_of(planned)
            passes[name] = PlannedPass(
                name,
                planned,
                plan,
                choices,
                origin.tiles[id(program)],
                origin.folded,
                origin.roles,
                origin.saved if program is origin.programs.backward else (),
                origin.floor(planned, {**sizes, **call.sizes}),
            )
        return list(passes.values())


class _Origin:
    """A forward and a backward program, with the formula and the tile programs behind them."""

    def __init__(self, programs: Programs, split: prepare.Split) -> None:
        self.programs, (self.folded, self._formula) = programs, split
        self._passes = passes = derive(self._formula)
        forward, backward = programs.forward, programs.backward
        self.tiles = {id(forward): _tile_programs(forward, passes.forward)}
        self.roles = {tensor.name: "statistic" for tensor in forward.outputs}
        self.roles |= {tensor.name: "output" for tensor in self._formula.outputs}
        self.roles |= {tensor.name: "input" for tensor in forward.inputs}
        self.saved = tuple(self.roles)
        if backward and passes.backward:
            self.tiles[id(backward)] = _tile_programs(backward, passes.backward)
            names = (tensor.name for tensor in (*backward.inputs, *backward.outputs))
            self.roles = dict.fromkeys(names, "gradient") | self.roles

    def name_of(self, planned: Planned) -> str:
        program, _, _, outputs = planned
        if program is self.programs.backward:
            return "backward"
        wanted = (t.name for t, layout in zip(program.outputs, outputs, strict=True) if layout)
        if any(self.roles[name] == "statistic" for name in wanted):
            return "forward for training"
        return "forward after prepare" if self.folded else "forward"

    def floor(self, planned: Planned, sizes: Mapping[str, int]) -> int:
        formula, (program, call, _, _) = self._formula, planned
        layouts = {**{t.name: output_layout(t, call, ()) for t in formula.outputs}, **call.inputs}
        extents = {
            name: Extent(math.prod(layout.shape), DTYPES[layout.dtype].itemsize)
            for name, layout in layouts.items()
            if layout
        }
        forward = least_work(formula, None, sizes, extents).bytes
        if program is not self.programs.backward:
            return forward
        trained = [name for name in self._passes.gradients if call.inputs[name]]
        return least_work(formula, self._passes, sizes, extents, trained).bytes - forward


def _tile_programs(program: Program, computation: Computation) -> dict[str, TileProgram]:
    """By the names of the kernels that were written from them."""
    kernels = (kernel.name for stage in program.stages for kernel in steps_of(stage))
    tiles = (tile for stage in schedule(computation, "").stages for tile in steps_of(stage))
    return {name: replace(tile, name=name) for name, tile in zip(kernels, tiles, strict=True)}


class _Binaries:
    """`Variants` that has whatever the planner asks for, unless its binary turned out too large."""

    def __init__(self, device: Device) -> None:
        self.asked: set[Variant] = set()
        self.binaries: dict[Variant, Binary] = {}
        self.general: Sequence[Variant] = ()
        self._device = device

    def obtain(self, variant: Variant) -> bool:
        self.asked.add(variant)
        binary = self.binaries.get(variant)
        return not binary or binary.shared_memory <= self._device.shared_memory

    def stored(self, kernel: str) -> Sequence[Variant]:
        return [variant for variant in self.general if variant.kernel == kernel]

    def occupancy(self, variant: Variant) -> int | None:
        binary = self.binaries.get(variant)
        return binary and occupancy(binary, self._device)

    def unavailable(self, kernel: str) -> Exception:
        return OpspecError(f"{kernel} needs more shared memory than {self._device.target} has")
