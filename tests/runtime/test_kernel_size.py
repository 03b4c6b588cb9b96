"""No plan, and no setting that tuning tries, asks for a kernel that takes long to compile."""

import math
from dataclasses import replace

from opspec.codegen.examples import example_calls
from opspec.compiler import generate_op
from opspec.measure.tune import AnyVariant
from opspec.runtime.blocks import WARP
from opspec.runtime.fitting import slots_by_parameter
from opspec.runtime.planner import make_plan
from opspec.runtime.program import Parameter, steps_of
from opspec.runtime.source import import_text
from tests.planning import H100, example, read_op


def planned(folder, *parts, **sizes):
    """The first kernel of forward, its variant, and the settings to try in its place."""
    folder.mkdir(exist_ok=True)
    op, registry = read_op(folder, *parts)
    formulas, sources = generate_op(op, registry)
    programs = import_text(f"_sized_{folder.name}", sources["programs.py"]).PROGRAMS
    program, *call = next(
        example_calls(replace(op, examples=(example(**sizes),)), formulas, programs)
    )
    choices = []
    variant = make_plan(program, *call, H100, AnyVariant(), choices=choices).steps[0].variant
    kernel = next(k for s in program.stages for k in steps_of(s) if k.name == variant.kernel)
    return kernel, variant, choices[-1].candidates


def test_a_sliding_loop_is_unrolled_only_while_it_has_few_accesses(tmp_path):
    def unrolled(steps):
        body = "v = at(x, N=index(N) - 1, fill=0); y = v * rsqrt(mean(v * v, M))"
        folder, sizes = tmp_path / f"steps{steps}", {"B": 4096, "M": steps, "N": 5}
        kernel, variant, _ = planned(folder, "x: T[B, M, N] -> y: T[B, M, N]", body, **sizes)
        assert kernel.slide
        return slots_by_parameter(kernel, variant)[Parameter("unroll")].value

    assert (unrolled(2), unrolled(16)) == (2, 1)


def test_tuning_gives_a_thread_fewer_elements_of_a_longer_body(tmp_path):
    def most(terms, dtype="float32"):
        body = "y = " + " + ".join(f"sin(x * {n + 2})" for n in range(terms))
        *_, candidates = planned(
            tmp_path / f"{dtype}_{terms}", f"x: {dtype}[N] -> y: {dtype}[N]", body, N=2**20
        )
        tilings = (settings.tiling for settings in candidates)
        return max(math.prod(each.blocks) // (WARP * each.num_warps) for each in tilings)

    assert (most(1), most(30)) == (64, 16)
    assert most(4, "float64") < most(4)
