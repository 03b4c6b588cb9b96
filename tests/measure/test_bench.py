import math

import pytest
import torch

from opspec.measure import bench, results, timing
from opspec.measure.results import Measurement, Result


@pytest.fixture(autouse=True)
def short_rounds(monkeypatch):
    monkeypatch.setattr(timing, "MOST_CALLS", 2)


def scale(x, weight, factor):
    return x * weight * factor


def compare(device, contenders, trained=(), **options):
    torch.manual_seed(0)
    inputs = {"x": torch.randn(8, 16, device=device), "weight": torch.randn(16, device=device)}
    workload = bench.Workload(inputs, {"factor": 2.0}, device, trained=trained)
    before = inputs["x"].clone()
    expected = bench.expect(scale, workload)
    found = bench.compare(contenders, workload, expected, moved_bytes=2**20, **options)
    assert torch.equal(inputs["x"], before)
    return found


@pytest.mark.parametrize("small", [False, True])
def test_a_failing_contender_does_not_stop_the_others(device, small):
    def broken(x, weight, factor):
        raise RuntimeError("no\nluck")

    contenders = {"broken": broken, "wrong": lambda x, weight, factor: x, "right": scale}
    found = compare(device, contenders, small=small)
    assert found["broken"].error == "RuntimeError: no luck"
    assert "result 0 is off" in found["wrong"].error
    assert (found["right"].error, found["right"].difference) == (None, 0)
    assert found["right"].time_us > 0
    assert (found["right"].kernel_us is None) == small


def test_a_wrong_gradient_is_caught(device):
    def wrong(x, weight, factor):
        return scale(x, 2 * weight - weight.detach(), factor)

    found = compare(device, {"wrong": wrong, "right": scale}, trained=["x", "weight"])
    assert "result 2 is off" in found["wrong"].error
    assert found["right"].error is None


def test_overwriting_an_input_is_noticed_and_reaches_no_other_contender(device):
    contenders = {"in place": lambda x, weight, factor: x.mul_(weight * factor), "plain": scale}
    found = compare(device, contenders)
    assert [(each.overwrites, each.error) for each in found.values()] == [
        (True, None),
        (False, None),
    ]


def test_breakdown_names_what_ran(device):
    found = compare(device, {"plain": scale}, breakdown=["plain"])
    assert any("mul" in name.lower() for name in found["plain"].kernels)


def test_nan_matches_only_nan():
    expected = torch.tensor([3.0, 4.0, math.nan, -math.inf])
    assert bench.difference(expected.clone(), expected) == 0
    assert bench.difference(expected + torch.tensor([1, 0, 0, 0]), expected) == pytest.approx(0.2)
    assert bench.difference(expected.nan_to_num(0, 0, -math.inf), expected) == math.inf
    assert bench.difference(expected[:2], expected) == math.inf


def test_a_wrong_peer_is_shown_but_never_ranked():
    def result(training, **times):
        found = {name: Measurement(kernel_us=time) for name, time in times.items()}
        found["cheat"] = Measurement(kernel_us=1.0, error="off")
        return Result("op", "8 x 16", training, False, 100.0, found)

    both = [result(False, eager=300.0, opspec=150.0), result(True, eager=200.0, opspec=250.0)]
    assert results.time_rows(both)[1] == [
        *("op 8 x 16", "100 / 100", "150 / 250", "300 / 200", "1.0! / 1.0!"),
        *("1.50 / 2.50", "0.50 / 1.25"),
    ]
    assert results.failures(both)[1] == "! op 8 x 16 with backward, cheat: off"


@pytest.mark.gpu
def test_peak_memory_counts_results_and_temporaries(device):
    x = torch.randn(2**16, device=device)
    assert timing.peak_memory(lambda: (x + 1) * 2, device) == 2 * x.nbytes


@pytest.mark.gpu
def test_a_call_that_waits_for_the_gpu_still_gets_a_kernel_time(device):
    x = torch.randn(2**20, device=device)
    assert timing.time_steps([lambda: x.sum().item()], device).kernel_us > 0


def test_a_slow_call_far_above_the_floor_is_timed_once(device, monkeypatch):
    calls = []

    def counted(x, weight, factor):
        calls.append(1)
        return scale(x, weight, factor)

    monkeypatch.setattr(timing, "SLOW_US", 0)
    assert compare(device, {"counted": counted}, floor_us=0)["counted"].time_us > 0
    assert len(calls) == 2  # one is the check
