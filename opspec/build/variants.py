"""Which variants go into a store: the general ones, those of the examples, and spares."""

import dataclasses
import itertools
from collections.abc import Iterator, Sequence

from opspec.build.nearby import in_model_order, leading_examples, nearby_examples, with_usual_window
from opspec.build.spares import spare_variants
from opspec.codegen.examples import Planned, example_calls, planned_passes
from opspec.codegen.signature import signature_of
from opspec.compiler import tuning_of
from opspec.diagnostics import OpspecError
from opspec.ir.graph import Formula
from opspec.runtime.batching import ListedVariants, item_axis
from opspec.runtime.binaries import occupancy
from opspec.runtime.dtypes import COMPUTE_FLOAT, DTYPES
from opspec.runtime.general import general_variants
from opspec.runtime.layouts import programs_for
from opspec.runtime.plan import Device, Variant, Variants
from opspec.runtime.planner import make_plan
from opspec.runtime.program import Program, Programs, steps_of
from opspec.runtime.store import KernelStore, variant_name
from opspec.runtime.tuning_file import tuned_devices, tuning_for
from opspec.spec.records import Example, OpInfo

MOST_VARIANTS = 2000  # of one op for one target

# The powers of two up to 2^18, and halfway between them.
_ALL_SIZES = sorted(
    {factor << power for factor in (1, 3) for power in range(19)} - {3 << 17, 3 << 18}
)


def spares_of(
    op: OpInfo, formulas: Sequence[Formula], programs: Sequence[Programs], device: Device
) -> list[tuple[Program, Variant]]:
    passes = [x for each in programs for x in (each.forward, each.backward) if x]
    kernels = [kernel for each in passes for stage in each.stages for kernel in steps_of(stage)]
    leading, nearby = (
        [_calls_of(op, formulas, programs, example) for example in examples]
        for examples in (leading_examples(op), nearby_examples(op, kernels))
    )
    signature, reordered = signature_of(op, formulas), []
    usual = [_calls_of(op, formulas, programs, each) for each in with_usual_window(op, kernels)]
    for call in (planned[0][1] for planned in (*leading[:1], *usual) if planned):
        moved = in_model_order(op, kernels, call)
        if moved != call and (whole := programs_for(signature, programs, moved)):
            reordered.append(list(planned_passes(signature, whole, moved)))
    return list(spare_variants(leading, nearby, reordered, device))


def _calls_of(
    op: OpInfo, formulas: Sequence[Formula], programs: Sequence[Programs], example: Example
) -> list[Planned]:
    try:
        return list(example_calls(dataclasses.replace(op, examples=(example,)), formulas, programs))
    except OpspecError:
        return []  # sizes that the op refuses


def wanted_variants(
    op: OpInfo,
    formulas: Sequence[Formula],
    programs: Sequence[Programs],
    device: Device,
    spares: Sequence[tuple[Program, Variant]],
    built: KernelStore,
    all_sizes: bool,
) -> set[Variant]:
    """The answer changes once `built` shows what each of them takes, or that it fails."""
    recorder = _Recorder(op, device, built)
    batched = [each.forward for each in programs] if item_axis(signature_of(op, formulas)) else []

    def forms(program: Program) -> list[Variants]:
        """The items of a list run in listed variants, or else one by one."""
        return [recorder, ListedVariants(recorder, program)] if program in batched else [recorder]

    for program, variant in _general(op, programs):
        for variants in forms(program):
            variants.obtain(variant)
    calls = list(example_calls(op, formulas, programs))
    for example in _resized(op.examples) if all_sizes else ():
        calls += _calls_of(op, formulas, programs, example)
    records = tuning_of(op)
    tuned = [(gpu, tuning_for(records, gpu)) for gpu in tuned_devices(records, device)]
    for planned, (gpu, tuning) in itertools.product(calls, [(device, {}), *tuned]):
        program, call, inputs, outputs = planned
        for variants in forms(program):
            if make_plan(program, call, inputs, outputs, gpu, variants, tuning).races:
                repeatable = call._replace(deterministic=True)
                make_plan(program, repeatable, inputs, outputs, gpu, variants, tuning)
    for program, variant in spares:
        for variants in forms(program):
            variants.obtain(variant)
    return recorder.asked


class _Recorder:
    """`Variants` that has whatever the planner asks for."""

    def __init__(self, op: OpInfo, device: Device, built: KernelStore) -> None:
        self.asked: set[Variant] = set()
        self._op, self._device, self._built = op, device, built

    def obtain(self, variant: Variant) -> bool:
        self.asked.add(variant)
        if len(self.asked) > MOST_VARIANTS:
            raise OpspecError(
                f"{self._op.path}: {self._op.name} needs more than {MOST_VARIANTS:,} variants. "
                "List fewer dtypes or examples, or pass --no-store to compile them at first use."
            )
        return self._fits(variant)

    def occupancy(self, variant: Variant) -> int | None:
        """It decides how many parts a split has, and so which variant finishes them."""
        binary = self._built.find(variant)
        return occupancy(binary, self._device) if binary else None

    def stored(self, kernel: str) -> Sequence[Variant]:
        return sorted((x for x in self.asked if x.kernel == kernel and self._fits(x)), key=repr)

    def unavailable(self, kernel: str) -> Exception:
        return OpspecError(f"{kernel} needs more shared memory than {self._device.target} has")

    def _fits(self, variant: Variant) -> bool:
        if binary := self._built.find(variant):
            return binary.shared_memory <= self._device.shared_memory
        return variant.general or variant_name(variant) not in self._built.unsupported


def _general(op: OpInfo, programs: Sequence[Programs]) -> Iterator[tuple[Program, Variant]]:
    for row in op.dtype_rows():
        kinds = {name: DTYPES[dtype].kind for name, dtype in row.items()}
        fitting = [each for each in programs if each.kinds.items() <= kinds.items()]
        passes = [x for each in fitting for x in (each.forward, each.backward) if x]
        for compute_float in _compute_floats(op, row):
            for program in passes:
                for variant in general_variants(program, {**row, COMPUTE_FLOAT: compute_float}):
                    yield program, variant


def _compute_floats(op: OpInfo, row: dict[str, str]) -> list[str]:
    """Both, if the only float64 tensors may be left out."""
    wide = [tensor for tensor in op.tensors if row.get(tensor.dtype, tensor.dtype) == "float64"]
    narrow = ["float32"] if all(tensor.optional for tensor in wide) else []
    return [*narrow, "float64"] if wide else narrow


def _resized(examples: Sequence[Example]) -> Iterator[Example]:
    """Each example with one size changed at a time."""
    for example in examples:
        for size in _ALL_SIZES:
            if example.batch:
                yield dataclasses.replace(example, batch=(size, *example.batch[1:]))
            for name in example.sizes:
                yield dataclasses.replace(example, sizes={**example.sizes, name: size})
