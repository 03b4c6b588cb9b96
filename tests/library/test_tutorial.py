"""Follows docs/tutorial.md: saves each file that it names, and runs each command and script."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

from opspec.cli import main

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r"(?:as `(\S+)`:\n\n)?```(\w+)\n(.*?)```", re.DOTALL)


def test_the_tutorial_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    blocks = BLOCK.findall((ROOT / "docs" / "tutorial.md").read_text())
    scripts = []
    for name, language, text in blocks:
        if name:
            Path(name).write_text(text)
        elif language == "sh":
            assert main(shlex.split(text)[1:]) == 0, text
        else:
            scripts.append(text)
    assert scripts
    # In a process of their own, since another package may be called `generated` in this one.
    environment = {**os.environ, "PYTHONPATH": str(ROOT), "TRITON_INTERPRET": "0"}
    subprocess.run([sys.executable, "-c", "\n".join(scripts)], env=environment, check=True)
