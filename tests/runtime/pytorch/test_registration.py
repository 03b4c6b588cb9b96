import importlib
import os
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest
import torch
from torch.testing import assert_close

import opspec
from opspec.build.package import Settings, build_package
from opspec.loading import import_package

SCALE = """
op: scale
inputs:
  x: float32[N]
outputs:
  y: float32[N]
compute: y = x * 2
backward: d_x = d_y * {slope}
"""


@pytest.fixture
def build(tmp_path):
    def build(folder, namespace, slope):
        (tmp_path / "scale.yaml").write_text(SCALE.format(slope=slope))
        registry = opspec.read(tmp_path / "scale.yaml")
        build_package(registry, tmp_path / folder, Settings(namespace), force=False)
        return tmp_path / folder

    return build


def run_python(script, path, **environment):
    paths = os.pathsep.join([str(path), *sys.path])
    environment = {**os.environ, "PYTHONPATH": paths, **environment}
    done = subprocess.run(
        [sys.executable, "-c", script], env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_the_same_op_may_be_imported_twice_but_another_may_not_take_its_name(build, device):
    first = import_package("first_copy", build("first", "contested", 2))
    second = import_package("second_copy", build("second", "contested", 2))
    with pytest.raises(ImportError, match=r"torch\.ops\.contested\.scale: a different op"):
        import_package("third_copy", build("third", "contested", 3))
    x = torch.ones(2, device=device)
    for function in first.scale, second.scale, torch.ops.contested.scale:
        assert_close(function(x), x * 2)


def test_a_name_that_another_library_took(build):
    torch.library.define("occupied::scale", "(Tensor x) -> Tensor")
    with pytest.raises(ImportError, match=r"torch\.ops\.occupied\.scale"):
        import_package("occupied", build("occupied", "occupied", 2))


def test_importing_an_ops_folder_leaves_its_function_in_the_package(build):
    package = import_package("by_folder", build("by_folder", "by_folder", 2))
    importlib.import_module("by_folder.scale.programs")
    assert callable(package.scale) and "scale" in dir(package)
    assert not hasattr(package, "other")


def test_a_changed_gradient_changes_the_key_of_the_compilers_cache(build, monkeypatch):
    tags = set()
    for slope in 2, 3:
        monkeypatch.setattr("opspec.runtime.registration._registered", {})
        monkeypatch.setattr("opspec.runtime.registration.Registration", lambda *_: Mock())
        with torch.compiler.config.patch(cache_key_tag="mine"):
            import_package(f"slope{slope}", build(f"slope{slope}", "changing", slope))
            tags.add(torch.compiler.config.cache_key_tag)
    assert len(tags) == 2 and all(tag.startswith("mine") for tag in tags)


def test_a_call_loads_its_own_op_and_no_compiler(ops):
    script = f"""
import sys, torch, {ops.__name__}
torch.ops.{ops.__name__}.snap(torch.ones(2))
print(*sys.modules)
"""
    loaded = run_python(script, Path(ops.__file__).parents[1], TRITON_INTERPRET="0")
    assert f"{ops.__name__}.snap" in loaded
    unwanted = {
        f"{ops.__name__}.norm",
        "torch._dynamo",
        "torch.distributed.tensor",
        "sympy",
        "triton",
    }
    assert not unwanted & set(loaded)
