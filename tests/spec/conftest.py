import textwrap

import pytest

import opspec


@pytest.fixture
def write(tmp_path):
    def write(content, name="op.yaml"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(textwrap.dedent(content).encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def faults():
    def faults(*paths):
        with pytest.raises(opspec.SpecError) as caught:
            opspec.read(paths)
        return caught.value.diagnostics

    return faults
