"""Steering the planner away from its defaults, and building for a GPU what the interpreter ran."""

import contextlib
import random
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

from opspec.build.workers import Job, compile_all
from opspec.runtime import planner
from opspec.runtime.launch_triton import Interpreter
from opspec.runtime.source import Source

from .guards import wrapped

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


def steered(general, tuning_seed):
    plain = planner._Planner

    def make_planner(program, call, inputs, outputs, device, variants, tuning, choices):
        arguments = program, call, inputs, outputs, device
        if general:
            variants = general_only(variants, planner.general_variants(program, call.dtypes))
        elif tuning_seed:
            anything = SimpleNamespace(obtain=lambda variant: True, occupancy=lambda variant: 4)
            offered = []
            with mock.patch.object(planner, "_Planner", plain):
                planner.make_plan(*arguments, anything, choices=offered)
            tuning = {choice.config_id: random_settings(choice, tuning_seed) for choice in offered}
        return plain(*arguments, variants, tuning, choices)

    return mock.patch.object(planner, "_Planner", make_planner)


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
