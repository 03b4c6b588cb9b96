"""Steering the planner away from its defaults, and building for a GPU what the interpreter ran."""

import contextlib
import random
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

from opspec.build.workers import Job, compile_all
from opspec.runtime import list_site, planner, slices
from opspec.runtime.launch_triton import Interpreter
from opspec.runtime.source import Source

from .guards import wrapped

SLICE_BUDGETS = (2**12, 2**15, 2**18)  # bytes
MOST_SPILLED = 1024  # bytes; more means that threads hold copies of a whole block


def general_only(variants, general):
    """What the planner sees with OPSPEC_JIT=0 and a store without examples."""
    return SimpleNamespace(
        obtain=lambda variant: variant in general and variants.obtain(variant),
        stored=lambda kernel: [variant for variant in general if variant.kernel == kernel],
        unavailable=variants.unavailable,
        occupancy=variants.occupancy,
    )


def random_settings(choice, seed):
    """One of the settings that `opspec tune` would try, with every schedule as likely."""
    chance = random.Random(f"{seed} {choice.stage}")
    schedule = chance.choice(sorted({settings.schedule for settings in choice.candidates}))
    return chance.choice([each for each in choice.candidates if each.schedule == schedule])


@contextlib.contextmanager
def steered(general, tuning_seed):
    plain = planner.make_plan

    def make_plan(program, call, inputs, outputs, device, variants, tuning=None, choices=None):
        arguments = program, call, inputs, outputs, device
        if general:
            variants = general_only(variants, planner.general_variants(program, call.dtypes))
        elif tuning_seed:
            anything = SimpleNamespace(obtain=lambda variant: True, occupancy=lambda variant: 4)
            offered = []
            plain(*arguments, anything, choices=offered)
            tuning = {choice.config_id: random_settings(choice, tuning_seed) for choice in offered}
        return plain(*arguments, variants, tuning, choices)

    with contextlib.ExitStack() as stack:
        for module in (planner, list_site):
            stack.enter_context(mock.patch.object(module, "make_plan", make_plan))
        if tuning_seed % 2:  # so that small calls are cut into slices too
            budget = SLICE_BUDGETS[tuning_seed % len(SLICE_BUDGETS)]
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
