"""`opspec.load`."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import torch

import opspec

LOAD = "import opspec, sys, torch; print(opspec.load(sys.argv[1]).scale(torch.ones(1)).item())"


def test_an_edited_spec_gives_the_new_op_and_the_old_one_still_works(specs, device):
    path, x = specs / "scale.yaml", torch.ones(3, device=device)
    old = opspec.load(path)
    assert opspec.load(str(path)) is old
    path.write_text(path.read_text().replace("x * factor", "x + factor"))
    new = opspec.load(path)
    assert (old.scale(x).tolist(), new.scale(x).tolist()) == ([2, 2, 2], [3, 3, 3])
    assert getattr(torch.ops, new.__name__).scale(x).tolist() == [3, 3, 3]


def test_nothing_is_built_ahead_or_written_beside_the_spec(specs):
    package = opspec.load(specs)
    assert not list(Path(package.__file__).parent.rglob("*.store"))
    assert sorted(x.name for x in specs.parent.rglob("*")) == ["scale.yaml", "specs", "total.yaml"]


def test_a_bad_spec_raises(specs):
    (specs / "scale.yaml").write_text("op: scale\ncompute: y = \n")
    with pytest.raises(opspec.SpecError):
        opspec.load(specs)


def test_threads_get_one_package(specs):
    (specs / "total.yaml").rename(specs / "raced.yaml")
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(opspec.load, [specs] * 4))) == 1


def test_processes_share_a_cold_cache(specs, python, monkeypatch):
    monkeypatch.setenv("OPSPEC_CACHE", "cold")
    with ThreadPoolExecutor(3) as pool:
        outputs = list(pool.map(lambda _: python(LOAD, specs / "scale.yaml"), range(3)))
    assert [output.split()[0] for output in outputs] == ["2.0"] * 3
