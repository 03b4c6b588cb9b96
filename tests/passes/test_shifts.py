"""A maximum that only keeps `exp` in range gets no gradient, and any other keeps its own."""

import pytest

import opspec
from opspec.measure import samples, verify
from opspec.passes.lower import formulas
from tests.planning import example, explained, read_op

TENSORS = "q: T[H, L, D]; k: T[H, S, D]; v: T[H, S, D]; sink: T[H] -> y: T[H, L, D]"
# The first query sees no key.
WEIGHTS = (
    "s = where(index(S) < index(L), dot(q, k, D), -inf); m = maximum(max(s, S), sink); "
    "p = exp(s - m); total = sum(p, S) + exp(sink - m); "
)
IDLE = ["y = dot(p, v, S) / total", "y = v_mean * (m + log(total))"]
NOT_IDLE = [
    "y = dot(p, v, S)",
    "y = dot(p, v, S) / detach(total)",
    "y = v_mean * sum(p * p, S) / total",
]


def formula(last):
    return f"{WEIGHTS}v_mean = mean(v, S); {last}"


@pytest.mark.parametrize("last", IDLE + NOT_IDLE)
def test_values_and_gradients(tmp_path, device, last):
    op, registry = read_op(tmp_path, TENSORS, formula(last))
    lowered, call = formulas(op, registry), example(H=2, L=5, S=7, D=3, T="float32")
    trial = verify.Trial(
        last, samples.arguments(op, lowered, call, device, 0, "contiguous"), "contiguous"
    )
    findings = verify.verify(op, lowered, opspec.load(op.path).op, [trial])
    assert [each for each in findings if not each.passed] == []


def test_attention_with_a_sink_is_streamed_in_one_pass(tmp_path):
    op = read_op(tmp_path, TENSORS, formula(IDLE[0]))
    reports = explained(*op, example(H=32, L=4096, S=4096, D=128))
    schedules = {kernel.schedule for report in reports.values() for kernel in report.kernels}
    assert all(schedule.startswith("streamed") for schedule in schedules)
    work = [each.text for kernel in reports["forward"].kernels for each in kernel.components]
    assert "sum_exp over [S]" in work and "dot over [S]" not in work
