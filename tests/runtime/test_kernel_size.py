"""No plan, and no setting that tuning tries, asks for a kernel that takes long to compile."""

import math
from dataclasses import replace

import pytest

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
    def most(terms, dtype="float32", word="tanh"):
        body = "y = " + " + ".join(f"{word}(x * {n + 2})" for n in range(terms))
        *_, candidates = planned(
            tmp_path / f"{word}_{dtype}_{terms}", f"x: {dtype}[N] -> y: {dtype}[N]", body, N=2**20
        )
        tilings = (settings.tiling for settings in candidates)
        return max(math.prod(each.blocks) // (WARP * each.num_warps) for each in tilings)

    assert (most(1), most(30)) == (64, 16)
    assert most(4, "float64") < most(4) > most(4, word="sin")


def streamed(folder, score, dtype="bfloat16", **sizes):
    """The pairs that a thread has, the copies of the loop over them, and the block along F."""
    signature = "q: T[B, L, F]; k: T[B, S, F]; v: T[B, S, D] -> y: T[B, L, D]"
    sizes = {"B": 64, "L": 1024, "S": 1024, "D": 64, "F": 64, "T": dtype, **sizes}
    body = f"y = dot(softmax({score}, S), v, S)"
    kernel, variant, _ = planned(folder, signature, body, **sizes)
    if not kernel.pairs:
        return None
    slots = slots_by_parameter(kernel, variant)
    blocks = {of.dims[0]: slot.value for (what, of), slot in slots.items() if what == "block"}
    pairs = blocks["L"] * blocks["S"] // (WARP * variant.num_warps)
    return pairs, slots[Parameter("phases")].value, blocks["F"]


@pytest.mark.parametrize(
    ("score", "dtype", "pairs", "phases"),
    [
        ("dot(q, k, F)", "bfloat16", 32, 2),
        ("dot(q, k, F)", "float32", 32, 2),
        ("abs(dot(q, k, F)) ** 1.3", "bfloat16", 32, 1),
        ("tan(abs(dot(q, k, F)) ** 1.3)", "bfloat16", 16, 1),
        ("sin(sin(dot(q, k, F)))", "float32", 32, 1),
        ("abs(dot(q, k, F)) ** 1.3", "float32", 16, 1),
    ],
)
def test_a_long_body_streams_in_one_phase_and_then_fewer_pairs(
    tmp_path, score, dtype, pairs, phases
):
    assert streamed(tmp_path, score, dtype)[:2] == (pairs, phases)


def test_wide_float32_heads_stream_in_one_phase(tmp_path):
    assert streamed(tmp_path, "dot(q, k, F)", "float32", D=128)[1] == 1


def test_an_axis_of_pairs_outside_the_products_is_held_only_if_short_and_never_padded(tmp_path):
    short, long = (streamed(tmp_path / f"f{n}", "-sum(abs(q - k), F)", F=n) for n in (3, 64))
    assert short[2] == 4 and long is None


def test_tuning_gives_a_thread_fewer_pairs_of_a_longer_body(tmp_path):
    def most(name, score):
        signature, sizes = "x: T[M, K]; w: T[N, K] -> y: T[M]", {"M": 4096, "N": 4096, "K": 64}
        *_, candidates = planned(tmp_path / name, signature, f"y = logsumexp({score}, N)", **sizes)
        tilings = (each.tiling for each in candidates if each.schedule == "streamed")
        return max(math.prod(each.blocks) // (64 * WARP * each.num_warps) for each in tilings)

    assert (most("light", "dot(x, w, K)"), most("heavy", "tan(dot(x, w, K))")) == (128, 32)
