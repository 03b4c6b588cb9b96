"""Runs the examples of docs/python.md."""

import re
from pathlib import Path

import pytest
import torch

PAGE = (Path(__file__).parents[3] / "docs" / "python.md").read_text()


def test_the_examples_run_and_the_errors_are_as_shown(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("scaled_linear.yaml").write_text(re.findall(r"```yaml\n(.*?)```", PAGE, re.DOTALL)[0])
    torch.manual_seed(0)
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)), names)
    for weight in names["weight"].bfloat16(), torch.ones(2, 3):
        with pytest.raises((TypeError, ValueError)) as raised:
            names["scaled_linear"](names["x"], weight, names["variance"])
        assert f"`{raised.value}`" in PAGE
