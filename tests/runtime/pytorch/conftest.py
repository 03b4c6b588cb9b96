from functools import partial
from pathlib import Path

import pytest
import torch

import opspec


@pytest.fixture(scope="session")
def specs():
    return Path(__file__).parent / "specs"


@pytest.fixture(scope="session")
def ops(specs):
    return opspec.load(specs)


@pytest.fixture(params=["kernels", "reference"])
def place(request, ops, device, monkeypatch):
    """A device on which the ops run their kernels, and one on which they run the reference."""
    if request.param == "reference":
        import triton  # noqa: F401  it reads the variable when it is imported

        monkeypatch.delenv("TRITON_INTERPRET", raising=False)
        for name in ops.__all__:
            monkeypatch.setattr(getattr(ops, name).op, "sites", {})
        return torch.device("cpu")
    return device


@pytest.fixture
def randn(place):
    torch.manual_seed(0)
    return partial(torch.randn, device=place)


@pytest.fixture(scope="session")
def plain_norm():
    def norm(x, weight, bias=None, eps=1e-6):
        y = torch.nn.functional.rms_norm(x, weight.shape, weight, eps)
        return y if bias is None else y + bias

    return norm
