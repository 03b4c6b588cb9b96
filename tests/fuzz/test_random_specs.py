"""A quick slice of the random specs. For long runs: python -m tests.fuzz.run --help"""

import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest

from . import check, oracle
from .generate import FEATURES, SHAPES
from .shapes import random_spec
from .shrink import shrink


@pytest.mark.parametrize("seed", range(30))
def test_random_spec(seed, device):
    calls, spec, call, fault = check.try_seed(seed, device, most_elements=2**13)
    assert not fault, "\n".join([*fault, spec.text(), call.described(spec)])
    assert calls


@pytest.mark.parametrize("shape", sorted(set(SHAPES)))
def test_each_shape(shape, device):
    features = FEATURES - {*SHAPES, "plain"} | {shape}
    calls, spec, call, fault = check.try_seed(0, device, features, most_elements=2**10, wanted=1)
    assert not fault, "\n".join([*fault, spec.text(), call.described(spec)])
    assert calls and spec.usual


def test_a_warning_from_the_kernels_is_a_fault(device):
    def warning(*arguments, plain=check.found_results):
        check.LOG.warning("another variant will run")
        return plain(*arguments)

    with mock.patch.object(check, "found_results", warning):
        assert "another variant" in check.try_seed(0, device, most_elements=2**8).fault.detail


def test_no_run_with_noise_is_made_twice(device):
    runs = []

    def noise_enters(noise, plain=check.tolerance.Noise.__enter__):
        runs.append((noise._precision, noise._seed, noise._sign))
        return plain(noise)

    def too_far(*arguments, plain=check.tolerance._error):
        return plain(*arguments)._replace(share=3)

    features = FEATURES & {"reduce"}
    with (
        mock.patch.object(check.tolerance.Noise, "__enter__", noise_enters),
        mock.patch.object(check.tolerance, "_error", too_far),
    ):
        assert check.try_seed(0, device, features, most_elements=2**8).fault
    assert len(set(runs)) == len(runs) == 40


def test_a_run_reports_a_slow_spec_and_goes_on():
    options = ["--count", "2", "--patience", "0.001", "--interpret", "--without", "plain"]
    command, root = [sys.executable, "-m", "tests.fuzz.run", *options], Path(__file__).parents[2]
    run = subprocess.run(command, cwd=root, capture_output=True, text=True)
    assert run.returncode == 1 and "2 too slow: seeds 0 1" in run.stdout, run.stderr


def ends_in_a_mean(spec):
    return len(spec.statements) > 2 and spec.statements[-1].text.startswith("mean(")


def test_a_planted_fault_is_found_and_shrunk(device):
    features = FEATURES & {"reduce"}
    seed = next(s for s in range(999) if ends_in_a_mean(random_spec(s, features)))
    with mock.patch.dict(oracle.WORDS, mean=lambda *args: oracle.WORDS["sum"](*args) / 3.5):
        _, spec, call, fault = check.try_seed(seed, device, features, most_elements=2**8)
        assert fault.kind.endswith("wrong value")
        small, _, _ = shrink(spec, call, fault, device, seconds=60)
    assert [statement.text[:5] for statement in small.statements] == ["mean("]
