import os
import subprocess
import sys
from pathlib import Path

import pytest

import opspec
from opspec.cli import main

SCALE = """\
op: scale
types: {T: [float32]}
inputs:
  x: T[..., N]
attrs:
  factor: {type: float, default: 2.0}
outputs:
  y: T[..., N]
compute: |
  y = x * factor
examples:
  - {...: [4096], N: 1024}
"""

TOTAL = """\
op: total
inputs:
  x: int32[..., N]
outputs:
  y: int64[...]
compute: |
  y = sum(x, N)
"""


@pytest.fixture(scope="session")
def write_specs():
    def write(folder):
        folder.mkdir(exist_ok=True)
        (folder / "scale.yaml").write_text(SCALE)
        (folder / "total.yaml").write_text(TOTAL)
        return folder

    return write


@pytest.fixture
def specs(tmp_path, monkeypatch, write_specs):
    """Two small specs in specs/, below the working folder."""
    monkeypatch.chdir(tmp_path)
    return write_specs(tmp_path / "specs")


@pytest.fixture
def command(capsys):
    """Run `opspec`, expecting this exit status, and return all that it printed."""

    def run(*arguments, status=0):
        got = main(list(map(str, arguments)))
        printed = "".join(capsys.readouterr())
        assert got == status, printed
        return printed

    return run


@pytest.fixture(scope="session")
def snapshot():
    def read(folder):
        files = (path for path in Path(folder).rglob("*") if "__pycache__" not in path.parts)
        return {str(x.relative_to(folder)): x.read_bytes() for x in files if x.is_file()}

    return read


@pytest.fixture(scope="session")
def python():
    """Run a script in a new process, outside the interpreter's mode, and return its output."""

    def run(script, *arguments, path=(), status=0):
        folders = [*path, Path(opspec.__file__).parent.parent, *sys.path]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, folders))}
        environment.pop("TRITON_INTERPRET", None)
        done = subprocess.run(
            [sys.executable, "-P", "-c", script, *map(str, arguments)],
            env=environment,
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run
