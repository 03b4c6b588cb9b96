"""Without a GPU these commands are pointed at the CPU, where the kernels are interpreted."""

import json
import logging
from importlib import import_module

import pytest
import torch

import opspec
from opspec.build.targets import TARGETS
from opspec.cli import bench, main
from opspec.codegen.examples import example_calls
from opspec.measure import timing, tune
from opspec.measure.tune_op import compile_until
from opspec.passes.lower import formulas
from opspec.runtime import tuning_file
from opspec.runtime.planner import make_plan
from opspec.runtime.store import KernelStore

SPEC = """\
op: centre
inputs:
  x: float32[M, N]
outputs:
  y: float32[M, N]
compute: |
  y = x - mean(x, N)
examples:
  - {M: 2, N: 64}
"""
IN_PLACE = """\
op: accumulate
inputs:
  total: {dtype: float32, shape: [N], inplace: true}
  x: float32[M, N]
compute: |
  total = total + sum(x, M)
examples:
  - {M: 4, N: 64}
"""
ONE_WARP = {"schedule": "resident", "blocks": [4, 64], "num_warps": 1, "stages": 1}


@pytest.fixture
def spec(tmp_path, monkeypatch, device):
    monkeypatch.setattr(bench, "gpu", lambda command: (device, "a device"))
    monkeypatch.setattr(timing, "MOST_CALLS", 2)
    path = tmp_path / "centre.yaml"
    path.write_text(SPEC)
    return path


@pytest.fixture
def candidates_win(monkeypatch):
    monkeypatch.setattr(tune, "WORTHWHILE", 0)


def run_tune(spec, *options):
    assert main(["tune", str(spec), "--candidates", "3", "--seconds", "600", *options]) == 0
    (records,) = tuning_file.read_records(spec.with_suffix(".tuning")).values()
    return records


def logged_variants(spec, device, caplog):
    """The variants of a first call, which must be right."""
    op = opspec.load(spec).centre
    op.op.sites.clear()
    x = torch.randn(2, 64, device=device)
    caplog.clear()
    with caplog.at_level(logging.INFO, "opspec"):
        torch.testing.assert_close(op(x), x - x.mean(1, keepdim=True))
    return [record.args[2] for record in caplog.records if "a new plan" in record.msg]


def test_bench_times_both_passes_and_fails_on_a_wrong_function(spec, capsys, monkeypatch):
    pytest.importorskip("matplotlib")
    monkeypatch.setattr(timing.wall_times, "__defaults__", (1, 1))
    chart = spec.with_suffix(".svg")
    options = ["--against", "torch:tanh", "--format", "json", "--plot", str(chart)]
    with torch.compiler.set_stance(force_backend="aot_eager"):
        assert main(["bench", str(spec), *options]) == 1
    results = json.loads(capsys.readouterr().out)["results"]
    assert [(each["size"], each["training"]) for each in results] == [
        ("2 x 64", False),
        ("2 x 64", True),
    ]
    for result in results:
        wrong = {name: bool(each["error"]) for name, each in result["measurements"].items()}
        assert wrong == {"opspec": False, "yours": True, "eager": False, "torch.compile": False}
    assert "<svg" in chart.read_text()


def test_tuned_settings_reach_the_call_but_not_a_changed_kernel(
    spec, device, caplog, candidates_win
):
    untuned = logged_variants(spec, device, caplog)
    records = run_tune(spec)
    assert {record["stage"] for record in records.values()} == {"centre_forward", "centre_backward"}
    assert logged_variants(spec, device, caplog) != untuned

    spec.write_text(SPEC.replace("x - mean(x, N)", "x - sum(x, N) / 64"))
    stale = logged_variants(spec, device, caplog)
    assert not set(run_tune(spec)) & set(records)
    spec.with_suffix(".tuning").unlink()
    assert logged_variants(spec, device, caplog) == stale


def test_an_interrupted_search_goes_on_and_keeps_other_gpus(spec, monkeypatch, capsys):
    path, search, searched = spec.with_suffix(".tuning"), tune.Search._search, []
    path.write_text(tuning_file.render({"sm_80/1": {"0123": {"schedule": "looped"}}}))

    def interrupted(self, stage, deadline):
        searched.append(stage.choice.stage)
        if len(searched) == 2:
            raise KeyboardInterrupt
        return search(self, stage, deadline)

    monkeypatch.setattr(tune.Search, "_search", interrupted)
    command = ["tune", str(spec), "--candidates", "2", "--seconds", "600"]
    assert [main(command) for _ in range(3)] == [130, 0, 0]
    assert searched == ["centre_forward", "centre_backward", "centre_backward"]
    assert sorted(map(len, tuning_file.read_records(path).values())) == [1, 2]


def test_a_wrong_candidate_is_rejected(spec, monkeypatch, capsys, candidates_win):
    runner, seen = tune.Executor.runner, {}

    def spoil_all_but_the_first(self, plan):
        run = runner(self, plan)
        if seen.setdefault(plan.steps[0].variant.kernel[:10], plan.steps) == plan.steps:
            return run
        return lambda inputs, attrs: [2 * result for result in run(inputs, attrs)]

    monkeypatch.setattr(tune.Executor, "runner", spoil_all_but_the_first)
    assert ["schedule" in record for record in run_tune(spec).values()] == [False, False]
    assert "rejected: ValueError: result 0 is off" in capsys.readouterr().out


def test_searching_leaves_an_in_place_input_alone(load_spec, device):
    total, x = torch.ones(64, device=device), torch.randn(4, 64, device=device)
    workload = tune.Workload({"total": total, "x": x}, {}, device, updated=["total"])
    search = tune.Search(load_spec(IN_PLACE).accumulate.op, workload, breadth=3)
    (finding,) = search.findings(compile_until(search.jobs()))
    assert (len(finding.times), finding.rejected) == (2, {})
    assert torch.equal(total, torch.ones_like(total))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<<<<<<< HEAD", "it is not JSON"),
        ("[]", "no format number"),
        ('{"format": 2}', "needs a newer opspec"),
        ('{"format": 1, "gpus": {"sm_90/132": {"a": 3}}}', "not as `opspec tune` writes"),
        (
            tuning_file.render({"sm_90/132": {"a": {**ONE_WARP, "blocks": [3]}}}),
            "blocks must be a power of two",
        ),
    ],
)
@pytest.mark.parametrize("command", [["tune"], ["compile", "--no-store", "-o"]])
def test_a_damaged_tuning_file_is_named(spec, text, message, command, capsys):
    spec.with_suffix(".tuning").write_text(text)
    output = [str(spec.parent / "out")] if "-o" in command else []
    assert main([*command, *output, str(spec)]) == 1
    errors = capsys.readouterr().err
    assert "centre.tuning" in errors and message in errors


def test_compile_builds_the_tuned_variant_into_the_store(spec):
    op, gpu = opspec.load(spec).centre.op, TARGETS["sm_90"]
    registry = opspec.read(spec)
    info = registry["centre"]
    programs = import_module(f"{op.module}.programs").PROGRAMS
    choices = []
    forward = next(example_calls(info, formulas(info, registry), programs))
    make_plan(*forward, gpu, tune.AnyVariant(), choices=choices)
    records = {"sm_90/132": {choices[0].config_id: {**ONE_WARP, "programs_per_sm": 4}}}
    spec.with_suffix(".tuning").write_text(tuning_file.render(records))

    output = spec.parent / "tuned"
    assert main(["compile", str(spec), "-o", str(output), "--target", "sm_90"]) == 0
    store = KernelStore.open(output / "centre" / "sm_90.store")
    assert [b.variant.kernel for b in store if b.threads == 32] == ["centre_forward_resident"]
    assert tuning_file.read_records(output / "centre" / "tuning.json") == records
