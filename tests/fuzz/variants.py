"""Steering the planner away from its defaults, and building for a GPU what the interpreter ran."""

import contextlib
import random
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

from opspec.build.loosening import loosened
from opspec.build.workers import Job, compile_all
from opspec.runtime import draft, list_site, planner, slices, stand_ins
from opspec.runtime.general import general_variants
from opspec.runtime.launch_triton import Interpreter
from opspec.runtime.plan import Launch
from opspec.runtime.program import steps_of
from opspec.runtime.source import Source

from .guards import wrapped

ANYTHING = SimpleNamespace(obtain=lambda variant: True, occupancy=lambda variant: 4)
SLICE_BUDGETS = (2**12, 2**15, 2**18)  # bytes
MOST_SLICES = 32  # of one float32 value; further ones repeat these, and each is planned
MOST_SPILLED = 1024  # bytes; more means that threads hold copies of a whole block


def stored_only(variants, stored):
    """What the planner sees with OPSPEC_JIT=0 and a store of these."""
    return SimpleNamespace(
        obtain=lambda variant: variant in stored and variants.obtain(variant),
        stored=lambda kernel: [variant for variant in stored if variant.kernel == kernel],
        unavailable=variants.unavailable,
        occupancy=variants.occupancy,
    )


def general_is_slow(view, variant, *_):
    return 1000.0 if variant.general else 1.0


def random_settings(choice, seed):
    """One of the settings that `opspec tune` would try, with every schedule as likely."""
    chance = random.Random(f"{seed} {choice.stage}")
    schedule = chance.choice(sorted({settings.schedule for settings in choice.candidates}))
    return chance.choice([each for each in choice.candidates if each.schedule == schedule])


@contextlib.contextmanager
def planned_by(make_plan):
    with (
        mock.patch.object(planner, "make_plan", make_plan),
        mock.patch.object(list_site, "make_plan", make_plan),
    ):
        yield


@contextlib.contextmanager
def only_planned():
    """Calls run nothing. It gives the variants that a store would hold for them, spares too."""
    plain, stored = planner.make_plan, []

    def make_plan(program, call, inputs, outputs, device, *_):
        plan = plain(program, call, inputs, outputs, device, ANYTHING)
        kernels = {kernel.name: kernel for stage in program.stages for kernel in steps_of(stage)}
        for step in plan.steps:
            if isinstance(step, Launch):
                kernel, buffers = kernels[step.variant.kernel], [*inputs, *plan.allocations]
                stored.extend([step.variant, loosened(kernel, step, buffers)])
        return plan._replace(steps=())

    with planned_by(make_plan):
        yield stored


@contextlib.contextmanager
def steered(general, tuning_seed, stored=(), elements=0):
    """`elements` bounds the size of the call's values."""
    plain = planner.make_plan

    def make_plan(program, call, inputs, outputs, device, variants, tuning=None, choices=None):
        arguments = program, call, inputs, outputs, device
        if general:
            always = general_variants(program, call.dtypes)
            variants = stored_only(variants, [*always, *stored])
        elif tuning_seed:
            offered = []
            plain(*arguments, ANYTHING, choices=offered, sketch=True)
            tuning = {choice.config_id: random_settings(choice, tuning_seed) for choice in offered}
        return plain(*arguments, variants, tuning, choices)

    with contextlib.ExitStack() as stack:
        stack.enter_context(planned_by(make_plan))
        for module in (draft, stand_ins) if stored else ():  # so that any stand-in that fits wins
            stack.enter_context(mock.patch.object(module, "launch_time", general_is_slow))
        if tuning_seed % 2:  # so that small calls are cut into slices too
            budget = SLICE_BUDGETS[tuning_seed % len(SLICE_BUDGETS)]
            budget = max(budget, 4 * elements // MOST_SLICES)
            stack.enter_context(mock.patch.multiple(slices, BUDGET=budget, _OVER_PARTIALS=0))
        yield


@contextlib.contextmanager
def built_for(target, may_spill):
    """The compiler refuses much that the interpreter runs."""
    jobs = {}

    def record(interpreter, launch, arguments):
        source = Source.read(Path(interpreter._kernels.__file__).parent)
        jobs[launch.variant] = Job(source, launch.variant, target)

    with wrapped(Interpreter, "_launch", record):
        yield
    for job, binary in compile_all(list(jobs.values())):
        assert may_spill or binary.spills < MOST_SPILLED, (
            f"{job.variant.kernel}: {binary.spills} bytes"
        )
