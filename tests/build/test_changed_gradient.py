"""torch.compile keeps graphs on disk, and an op's gradient may change between two runs."""

import pytest

from opspec.cli import main

SPEC = """
op: sloped
inputs: {x: "float32[N]"}
outputs: {y: "float32[N]"}
compute: y = x * x
backward: d_x = %s
"""
GRADIENT = """
import sys, torch
from ops import sloped
x = torch.ones(4, device=sys.argv[1], requires_grad=True)
torch.compile(sloped, fullgraph=True)(x).backward(torch.ones_like(x))
print("gradient", x.grad[0].item())
"""


@pytest.mark.slow
def test_the_second_run_has_the_new_gradient(tmp_path, device, python, monkeypatch):
    monkeypatch.setenv("TORCHINDUCTOR_CACHE_DIR", str(tmp_path / "inductor"))
    spec = tmp_path / "sloped.yaml"
    # Only the second reads its input, so the first one's graph cannot stand in for it.
    for gradient, expected in (("d_y * 2", 2.0), ("d_y * x * 3", 3.0)):
        spec.write_text(SPEC % gradient)
        assert main(["compile", str(spec), "-o", str(tmp_path / "ops"), "--no-store"]) == 0
        assert f"gradient {expected}" in python(GRADIENT, device, path=[tmp_path])
