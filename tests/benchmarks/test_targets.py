import threading
from dataclasses import replace

import pytest
import torch

from benchmarks import publish, trial
from benchmarks.cases import CUBLAS, FLASH, FLEX, all_cases
from benchmarks.record import Run
from benchmarks.workers import MemoryBudget
from opspec.measure import bench
from opspec.measure.results import COMPILED, EAGER, OURS, Measurement, Result

DRY = trial.Options([OURS], [False], load=True, dry=True)
WITH_SPECIALISTS = {(case.op, case.group, *case.example.attrs): case for case in all_cases()}


def result(case, training=False, ours_us=100.0):
    peers = [name for name in (EAGER, COMPILED, *case.adds) if name not in case.skips]
    found = {name: Measurement(200.0, 200.0, 2**20) for name in peers}
    found[OURS] = Measurement(ours_us, ours_us, 2**20)
    return Result(case.op, case.size, training, case.small, 90.0, found, case.group, 2**21)


def test_titles_tell_the_cases_of_a_group_apart():
    assert len({(case.group, case.title) for case in all_cases()}) == len(all_cases())


@pytest.mark.parametrize(
    ("case", "peer"),
    [
        pytest.param(case, peer, id=f"{case.title} {peer}")
        for case in WITH_SPECIALISTS.values()
        for peer in case.adds
        if peer in (CUBLAS, FLEX, FLASH)
    ],
)
def test_the_specialists_compute_what_the_spec_says(case, peer):
    case = case.shrunk()
    if "window" in case.example.attrs:
        attrs = {**case.example.attrs, "window": 9}
        case = replace(case, example=replace(case.example, attrs=attrs))
    (workload,) = trial.workloads(case, DRY)
    expected = bench.expect(trial.our_op(case, DRY).reference, workload)
    with torch.compiler.set_stance(force_backend="eager"):
        assert bench.check(trial.SPECIALISTS[peer](), workload, expected).error is None


def test_every_group_has_its_table_and_its_targets():
    results = [result(case, training) for case in all_cases() for training in (False, True)]
    run = Run({}, results, build_s=200)
    assert set(run.groups()) == set(publish.HEADINGS)
    assert all(f"| {case.title} |" in publish.markdown(run) for case in all_cases()[::10])
    rows = {what.partition(", worst")[0]: rest for what, *rest in run.targets()}
    assert rows[f"Forward, causal attention: x {FLEX}"] == ["0.50", "<= 1", "met"]
    assert rows["With backward, causal attention: x cuDNN"] == ["0.50", "", ""]
    assert rows[f"Forward, int4: gain on {CUBLAS}"] == ["2.00", ">= 2", "met"]
    assert rows["With backward, linear_cross_entropy: extra MiB"] == ["1.00", "<= 2100", "met"]
    assert rows[f"With backward, pairwise sum: gain on {COMPILED}"][0] == "2.00"
    assert rows["Forward, windows: cases of 13 that meet either"][0] == "13"
    assert rows["Compiling the library on two cores, s"][2] == "missed"


def test_a_later_run_replaces_only_the_calls_that_it_has():
    first, second = [case for case in all_cases() if case.group == "rows"][:2]
    faults = [f"! {second.title}: broke", "! another: broke"]
    earlier = Run({"device": "A", "copy": "1"}, [result(first), result(second)], faults=faults)
    later = Run({"device": "A", "copy": "2"}, [result(second, ours_us=50.0)])
    whole = Run.merged([earlier, later])
    assert [each.time(OURS) for each in whole.results] == [100, 50]
    assert whole.machine == {"device": "A", "copy": "1 and 2"}
    assert whole.faults == ["! another: broke"]


def test_a_case_waits_until_its_memory_is_free():
    budget, events = MemoryBudget(10), []

    def larger_than_all():
        with budget.holding(99):
            events.append("large")

    waiting = threading.Thread(target=larger_than_all)
    with budget.holding(4), budget.holding(6):
        waiting.start()
        waiting.join(0.05)
        events.append("small")
    waiting.join()
    assert events == ["small", "large"]
