"""A quick slice of the random specs. For long runs: python -m tests.fuzz.run --help"""

from unittest import mock

import pytest

from . import check, oracle
from .generate import FEATURES
from .shapes import random_spec
from .shrink import shrink


@pytest.mark.parametrize("seed", range(30))
def test_random_spec(seed, device):
    calls, spec, call, fault = check.try_seed(seed, device, most_elements=2**13)
    assert not fault, "\n".join([*fault, spec.text(), call.described(spec)])
    assert calls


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
