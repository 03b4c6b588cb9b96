"""A compiled package in the user's own wheel, built as docs/shipping.md says."""

import re
import zipfile
from pathlib import Path

import pytest

from opspec.build.targets import default_targets
from opspec.cli import main

GUIDE = Path(__file__).parents[2] / "docs" / "shipping.md"

WITHOUT_TRITON = """
import logging, sys
sys.modules["triton"] = None
logging.basicConfig()
logging.getLogger("opspec").setLevel("INFO")
import torch
from my_project.ops import scale, total

x = torch.randn(4096, 1024, device=sys.argv[1], requires_grad=True)
scale(x, 3.0).backward(x.detach())
assert torch.equal(x.grad, x * 3)
odd = x.detach()[1:, 3::7].T
assert torch.equal(torch.ops.my_project.scale(odd), odd * 2)
assert torch.equal(total(odd.int()), odd.int().sum(-1))
assert not {"jinja2", "yaml", "jsonschema", "opspec.spec"}.intersection(sys.modules)
"""

# What a GPU would be given, short of the launch.
PLAN_FROM_THE_STORES = """
import sys
sys.modules["triton"] = None
import opspec
from opspec.build.targets import TARGETS
from opspec.codegen.examples import example_calls
from opspec.passes.lower import formulas
from opspec.runtime.binaries import Binaries
from opspec.runtime.planner import make_plan
from opspec.runtime.source import Source
from my_project.ops import scale
from importlib import import_module
from dataclasses import replace

registry = opspec.read(sys.argv[1])
op, programs = registry["scale"], import_module("my_project.ops.scale.programs").PROGRAMS
op = replace(op, examples=[*op.examples, replace(op.examples[0], batch=(7,), sizes={"N": 1})])
for device in (TARGETS["sm_80"], TARGETS["sm_90"]):
    binaries = Binaries(Source.read(scale.op.folder), scale.op.folder, device)
    for call in example_calls(op, formulas(op, registry), programs):
        for launch in make_plan(*call, device, binaries).steps:
            assert binaries.origin(launch.variant) == "from the store"
            print(call[1].sizes["N"], launch.variant.general)
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory, write_specs, python):
    """The wheel's files, read-only and far from where they were built."""
    pytest.importorskip("hatchling")
    project, site = tmp_path_factory.mktemp("project"), tmp_path_factory.mktemp("site")
    [settings] = re.findall(r"```toml\n(.*?)```", GUIDE.read_text(), re.DOTALL)
    (project / "pyproject.toml").write_text(settings)
    (project / ".gitignore").write_text("*.store\n")
    (project / "my_project").mkdir()
    (project / "my_project" / "__init__.py").touch()
    targets = {"sm_80", "sm_90", *(device.target for device in default_targets())}
    arguments = [write_specs(project / "specs"), "-o", project / "my_project" / "ops"]
    arguments += ["--namespace", "my_project", *(f"--target={target}" for target in targets)]
    assert main(["compile", *map(str, arguments)]) == 0

    build = "import os, sys, hatchling.build as b; os.chdir(sys.argv[1]); b.build_wheel('dist')"
    python(build, project)
    with zipfile.ZipFile(next(project.glob("dist/*.whl"))) as wheel:
        assert not [name for name in wheel.namelist() if "__pycache__" in name]
        wheel.extractall(site)
    (project / "my_project").rename(project / "moved")
    for path in site.rglob("*"):
        path.chmod(0o555 if path.is_dir() else 0o444)
    return site


def test_it_runs_without_triton(installed, python, device, snapshot):
    before = snapshot(installed)
    log = python(WITHOUT_TRITON, device, path=[installed])
    assert "compiled" not in log and "WARNING" not in log
    assert ("fast variant" in log and "from the store" in log) == (device.type == "cuda")
    assert snapshot(installed) == before


def test_its_stores_serve_examples_and_other_sizes_on_each_target(installed, python, specs):
    planned = set(python(PLAN_FROM_THE_STORES, specs, path=[installed]).splitlines())
    assert "1024 False" in planned and "1024 True" not in planned
    assert any(line.startswith("1 ") for line in planned)
