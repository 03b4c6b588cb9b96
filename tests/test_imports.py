"""Imports run one way, down the pipeline, and each job loads only what it needs."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent

# Each may import only those before it.
LAYERS = [
    "runtime",
    "diagnostics",
    "spec",
    "ir",
    "names",
    "passes",
    "reading",
    "codegen",
    "compiler",
    "build",
    "loading",
    "measure",
    "explain",
    "cli",
    "__main__",
]


def imported_parts(path):
    """The parts of opspec that a file imports, inside functions too."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        names = []
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and not node.level:
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        yield from (name.split(".")[1] for name in names if name.startswith("opspec."))


def test_each_layer_imports_only_earlier_ones():
    upward = []
    for path in sorted((ROOT / "opspec").rglob("*.py")):
        layer = path.relative_to(ROOT).parts[1].removesuffix(".py")
        if layer != "__init__":
            later = LAYERS[LAYERS.index(layer) + 1 :]
            upward += [f"{path}: {part}" for part in imported_parts(path) if part in later]
    assert not upward


def test_generated_code_imports_only_the_runtime():
    files = list((ROOT / "generated").rglob("*.py"))
    assert {part for path in files for part in imported_parts(path)} == {"runtime"}


@pytest.mark.parametrize(
    ("script", "unwanted"),
    [
        ("main(['validate', 'specs/rms_norm.yaml'])", {"torch", "triton", "jinja2"}),
        ("main(['info', 'specs/rms_norm.yaml'])", {"torch", "triton"}),
        ("main(['compile', 'specs/swiglu.yaml', '-o', sys.argv[1]])", {"torch", "triton"}),
        (
            "import torch, generated; generated.rms_norm(torch.ones(2, 4), torch.ones(4))",
            {"triton", "jinja2", "yaml", "jsonschema", "opspec.spec", "opspec.ir", "sympy"},
        ),
    ],
)
def test_a_job_loads_only_what_it_needs(script, unwanted, tmp_path, monkeypatch):
    monkeypatch.delenv("TRITON_INTERPRET", raising=False)
    if script.startswith("main"):
        script = f"from opspec.cli import main; assert not {script}"
    script = f"import sys; {script}; print(*sys.modules)"
    command = [sys.executable, "-c", script, str(tmp_path / "ops")]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert not unwanted.intersection(done.stdout.splitlines()[-1].split())
