from dataclasses import replace

import pytest
import torch

from benchmarks import publish, trial
from benchmarks.__main__ import main
from benchmarks.cases import all_cases
from benchmarks.record import Run
from opspec.measure import bench
from opspec.measure.results import OURS

ONE_FOR_EACH_OP = {case.op: case for case in all_cases()}
DRY = trial.Options([OURS], [False, True], load=True, dry=True)


@pytest.mark.parametrize("name", ONE_FOR_EACH_OP)
def test_the_peers_compute_what_the_spec_says(name):
    case = ONE_FOR_EACH_OP[name].shrunk()
    if case.ambiguous:  # with nothing dropped, and no ties
        attrs = case.example.attrs or {"p": 0.0}
        case = replace(case, example=replace(case.example, attrs=attrs, dtypes={"T": "float32"}))
    torch.manual_seed(0)
    for workload in trial.workloads(case, DRY):
        expected = bench.expect(trial.in_pytorch(case), workload)
        assert bench.check(trial.our_op(case, DRY).reference, workload, expected).error is None


def test_a_dry_run_is_saved_and_published(tmp_path, capsys):
    pytest.importorskip("matplotlib")
    saved = tmp_path / "run.json"
    options = ["--dry", "--load", "--groups", "rows", "--peers", "eager", "-o", str(saved)]
    assert main(["swiglu", *options]) == 0
    assert "swiglu 8192 x 14336" in capsys.readouterr().out
    run = Run.read(saved)
    assert [(result.training, result.peers) for result in run.results] == [
        (False, ["eager"]),
        (True, ["eager"]),
    ]

    page = tmp_path / "performance.md"
    page.write_text(f"before\n{publish.BEGIN}\nstale\n{publish.END}\nafter\n", "utf-8")
    publish.publish(run, tmp_path)
    text = page.read_text("utf-8")
    assert text.startswith("before\n") and text.endswith("\nafter\n") and "stale" not in text
    assert "| swiglu 8192 x 14336 |" in text
    assert (tmp_path / "performance.png").read_bytes().startswith(b"\x89PNG")
