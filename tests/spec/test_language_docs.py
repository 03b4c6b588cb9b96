"""The pages on the language and the registry say what the code does."""

import re
import typing
from pathlib import Path

import pytest
import torch

import opspec
from opspec.diagnostics import Code
from opspec.passes.lower_words import WORDS
from opspec.runtime.dtypes import DTYPES
from opspec.spec import limits
from opspec.spec.schema import schema

ROOT = Path(__file__).parents[2]
LANGUAGE = (ROOT / "docs" / "language.md").read_text("utf-8")
REGISTRY = (ROOT / "docs" / "registry.md").read_text("utf-8")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)


@pytest.mark.parametrize("page", [LANGUAGE, REGISTRY], ids=["language", "registry"])
def test_specs_are_valid(write, page):
    paths = [write(text, f"{number}.yaml") for number, text in enumerate(blocks(page, "yaml"))]
    assert len(opspec.read(paths)) == len(paths) > 0


def test_specs_do_what_the_page_says(load_spec, device):
    ops = load_spec(*blocks(LANGUAGE, "yaml"))

    def tensor(*values):
        return torch.tensor(values, device=device)

    assert ops.smooth(tensor(1.0, 2.0, 3.0), tensor(1.0, 10.0), stride=2).tolist() == [1, 23]
    assert ops.histogram(tensor(2, -1, 2, 0), bins=3).tolist() == [1, 0, 2]
    weights, velocity = [tensor(1.0, 1.0)], [tensor(2.0, 4.0)]
    ops.momentum_step(weights, velocity, [tensor(1.0, 1.0)], lr=1.0, decay=0.5)
    assert (weights[0].tolist(), velocity[0].tolist()) == ([-1, -2], [2, 3])


def test_python_runs(monkeypatch):
    monkeypatch.chdir(ROOT)
    (code,) = blocks(REGISTRY, "python")
    exec(code, {})  # it has assertions of its own


def test_the_error_shown_is_the_real_one(write, faults, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    write(blocks(LANGUAGE, "yaml")[0].replace("+ eps", "+ epss"), "rms_norm.yaml")
    assert [faults("rms_norm.yaml")[0].render() + "\n"] == blocks(LANGUAGE, "text")


def test_every_key_word_dtype_code_and_limit_is_there():
    names = {*schema()["properties"], *WORDS, *DTYPES, *typing.get_args(Code)} - {"$schema"}
    assert names <= set(re.findall(r"`([\w-]+)", LANGUAGE))
    stated = ("VALUES", "DTYPE_ROWS", "FORMULA_LENGTH", "CHAIN_LENGTH", "LOWERING_STEPS")
    assert all(f"{getattr(limits, name):,}" in LANGUAGE for name in stated)
