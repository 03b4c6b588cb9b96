"""With a GPU the tests run the kernels on it; without one, in Triton's interpreter."""

import os
import textwrap

import pytest
import torch

HAS_GPU = torch.cuda.is_available()
if not HAS_GPU:
    os.environ["TRITON_INTERPRET"] = "1"  # Triton reads it once, when it is imported


def pytest_addoption(parser):
    text = "with -m slow: build each general kernel of the library for all its dtypes"
    parser.addoption("--every-dtype", action="store_true", help=text)


def pytest_collection_modifyitems(items):
    for item in items:
        if not HAS_GPU and item.get_closest_marker("gpu"):
            item.add_marker(pytest.mark.skip(reason="needs an NVIDIA GPU"))


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPSPEC_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True)
def fast_variants_compile(caplog):
    """A call would hide the failure by running another variant."""
    yield
    assert not [x for x in caplog.get_records("call") if "Triton failed" in x.getMessage()]


@pytest.fixture(scope="session")
def device():
    return torch.device("cuda", 0) if HAS_GPU else torch.device("cpu")


@pytest.fixture(scope="session")
def load_spec(tmp_path_factory):
    """From the text of a spec, or of several, to their package."""
    import opspec

    def load(*texts):
        folder = tmp_path_factory.mktemp("specs")
        for number, text in enumerate(texts):
            (folder / f"spec{number}.yaml").write_text(textwrap.dedent(text), "utf-8")
        return opspec.load(folder)

    return load
