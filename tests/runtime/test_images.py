"""An image that passes through memory between two steps lies as the call's images do."""

from dataclasses import replace

import pytest

import opspec
from opspec.codegen.examples import example_calls
from opspec.compiler import generate_op
from opspec.measure import samples, verify
from opspec.measure.tune import AnyVariant
from opspec.passes.lower import formulas
from opspec.runtime.layouts import dense
from opspec.runtime.planner import make_plan
from opspec.runtime.source import import_text
from tests.planning import H100, example, read_op

PATCH = "H=index(P) + index(R) - 1, W=index(Q) + index(S) - 1, fill=0"
POOL = "y = max(at(relu(z), P=2 * index(U) + index(I), Q=2 * index(V) + index(J)), I, J)"
HALVED = "P: H, Q: W, U: H // 2, V: W // 2, I: 2, J: 2"
OPS = {
    "expanded": (
        "x: T[B, C, H, W]; w: T[F, C]; d: T[F, R, S] -> y: T[B, F, P, Q]",
        f"y = sum(at(relu(dot(x, w, C)), {PATCH}) * d, R, S)",
        "dims: {P: H, Q: W}",
    ),
    "pooled": (
        "x: T[B, C, H, W]; w: T[F, C, R, S] -> y: T[B, F, U, V]",
        f"z = dot(at(x, {PATCH}), w, C, R, S); {POOL}",
        f"dims: {{{HALVED}}}",
    ),
    "grouped": (
        "x: T[B, C, H, W]; w: T[F, K, R, S] -> y: T[B, F, U, V]",
        f"z = dot(at(x, C=index(F) // (F // 2) * K + index(K), {PATCH}), w, K, R, S); {POOL}",
        f"dims: {{K: C // 2, {HALVED}}}; require: [C % 2 == 0, F % 2 == 0]",
    ),
    "declared_last": (
        "x: T[B, H, W, C]; w: T[F, R, S, C] -> y: T[B, U, V, F]",
        f"z = dot(at(x, {PATCH}), w, C, R, S); {POOL}",
        f"dims: {{{HALVED}}}",
    ),
}
FIRST, LAST = [0, 1, 2, 3], [0, 2, 3, 1]


@pytest.mark.parametrize(
    "name, order, innermost",
    [
        *((name, FIRST, "W") for name in ("expanded", "pooled", "grouped")),
        *((name, LAST, "F") for name in ("expanded", "pooled", "grouped")),
        ("declared_last", FIRST, "F"),
    ],
)
def test_the_second_step_slides_over_an_image_like_the_input(tmp_path, name, order, innermost):
    op, registry = read_op(tmp_path, *OPS[name])
    sizes = {"B": 16, "C": 64, "F": 256, "H": 40, "W": 48, "R": 3, "S": 3}
    lowered, sources = generate_op(op, registry)
    programs = import_text(f"_images_{name}", sources["programs.py"]).PROGRAMS
    op = replace(op, examples=(example(**sizes, T="bfloat16"),))
    program, call, (x, *weights), (y, *_) = next(iter(example_calls(op, lowered, programs)))
    x, y = (dense(each.shape, each.dtype, order) for each in (x, y))
    plan = make_plan(program, call, [x, *weights], [y], H100, AnyVariant())
    (image,) = (a for a in plan.allocations if a.dtype == "float32" and 48 in a.shape)
    assert (image.strides[image.shape.index(48)] == 1) == (innermost == "W")
    assert plan.steps[-1].variant.kernel.endswith("_sliding")


@pytest.mark.parametrize("name", OPS)
def test_such_an_image_gives_the_formulas_results(tmp_path, device, name):
    op, registry = read_op(tmp_path, *OPS[name], types="float32")
    lowered, call = formulas(op, registry), example(B=2, C=4, F=6, H=4, W=6, R=3, S=3)
    layout = "contiguous" if name == "declared_last" else "channels_last"
    trial = verify.Trial(name, samples.arguments(op, lowered, call, device, 0, layout), layout)
    findings = verify.verify(op, lowered, opspec.load(tmp_path).op, [trial])
    assert [finding for finding in findings if not finding.passed] == []
