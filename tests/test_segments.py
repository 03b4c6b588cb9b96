"""Rows that are added at indices, as the messages along a graph's edges are."""

from contextlib import contextmanager
from dataclasses import replace

import pytest
import torch

from opspec.build.spares import Given
from opspec.build.variants import spares_of, wanted_variants
from opspec.codegen.examples import example_calls
from opspec.compiler import generate_op
from opspec.runtime import planner
from opspec.runtime.plan import TorchStep, has_stand_ins
from opspec.runtime.source import import_text
from opspec.runtime.store import KernelStore
from tests.planning import H100, example, explained, read_op, spec_text

MESSAGES = (
    "x: T[N, D]; w: T[E]; source: int64[E]; target: int64[E] -> y: T[N, D]",
    "y = scatter_add(at(x, N=source) * w, E, N=target)",
)
SHARES = (
    "e: T[E, D]; target: int64[E]; w: T[N, D] -> y: T[E, D]",
    "p = exp(e); y = p / at(scatter_add(p, E, N=target), N=target) * at(w, N=target)",
)


@contextmanager
def deterministic(mode=True):
    torch.use_deterministic_algorithms(mode)
    try:
        yield
    finally:
        torch.use_deterministic_algorithms(False)


@pytest.fixture(params=["atomic", "sorted"])
def either_way(request):
    """Small calls sort only in deterministic mode."""
    with deterministic(request.param == "sorted"):
        yield


def sorts_in(report):
    return sum("sort_into_runs" in kernel.schedule for kernel in report.kernels)


@pytest.mark.parametrize(
    "nodes, edges, width, sorts",
    [
        pytest.param(500_000, 2_000_000, 16, False, id="narrow"),
        pytest.param(100_000, 2_000_000, 64, False, id="fairly narrow"),
        pytest.param(100_000, 2_000_000, 128, True, id="wide"),
        pytest.param(20, 2_000_000, 16, True, id="contended"),
        pytest.param(1000, 4000, 512, False, id="small"),
        pytest.param(20_000_000, 4000, 16, True, id="mostly untouched"),
    ],
)
def test_sizes_choose_between_atomics_and_a_sort(tmp_path, nodes, edges, width, sorts):
    reports = explained(*read_op(tmp_path, *MESSAGES), example(N=nodes, E=edges, D=width))
    assert [sorts_in(report) for report in reports.values()] == [sorts, sorts]


def test_atomics_take_whole_rows(tmp_path):
    reports = explained(*read_op(tmp_path, *MESSAGES), example(N=500_000, E=2_000_000, D=16))
    for report in reports.values():
        assert {axis.dims[0]: axis.block for axis in report.kernels[1].launch.window}["D"] == 16


def test_a_pass_sorts_the_same_indices_once(tmp_path):
    reports = explained(*read_op(tmp_path, *SHARES), example(N=100_000, E=2_000_000, D=512))
    assert {sorts_in(report) for report in reports.values()} == {1}


def test_a_histogram_reads_its_source_once(tmp_path):
    parts = "x: T[N]; i: int64[N] -> y: T[C]", "y = scatter_add(x, N, C=i)", "dims: {C: 256}"
    forward = explained(*read_op(tmp_path, *parts), example(N=2**24))["forward"]
    assert forward.bytes_moved < 1.5 * forward.bytes_floor


def test_a_store_with_atomics_still_sorts_where_it_must(tmp_path):
    op, registry = read_op(tmp_path, *MESSAGES)
    narrow, crowded = (example(N=nodes, E=2_000_000, D=16) for nodes in (500_000, 20))
    formulas, sources = generate_op(op, registry)
    programs = import_text("_stored_messages", sources["programs.py"]).PROGRAMS
    about = replace(op, examples=(narrow,)), formulas, programs, H100
    empty = KernelStore(H100.target, "", "")
    stored = Given(sorted(wanted_variants(*about, spares_of(*about), empty, False), key=repr))

    def plans(sizes, mode):
        for program, call, *layouts in example_calls(replace(op, examples=(sizes,)), *about[1:3]):
            call = call._replace(deterministic=mode)
            yield planner.make_plan(program, call, *layouts, H100, stored)

    for mode in (False, True):
        found = {(plan.races, has_stand_ins(plan.steps)) for plan in plans(narrow, mode)}
        assert found == {(not mode, False)}
        assert {plan.races for plan in plans(crowded, mode)} == {False}


def test_deterministic_mode_sorts_with_our_kernels(load_spec, device, monkeypatch):
    plans, make_plan = [], planner.make_plan
    monkeypatch.setattr(planner, "make_plan", lambda *x: plans.append(make_plan(*x)) or plans[-1])
    op = load_spec(spec_text("toggled", *MESSAGES)).toggled
    x, w = torch.ones(9, 5, device=device, requires_grad=True), torch.ones(7, device=device)
    indices = torch.arange(7, device=device)
    for mode in (False, True):
        plans.clear()
        with deterministic(mode):
            torch.autograd.grad(op(x, w, indices, indices), x, torch.ones_like(x))
        sorts = [any(isinstance(step, TorchStep) for step in plan.steps) for plan in plans]
        assert sorts == [mode, mode] and [plan.races for plan in plans] == [not mode] * 2


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize("is_off", ["not pooled", "b is None"])
def test_a_scatter_that_is_off_checks_no_index_of_a_gradient(load_spec, device, is_off):
    signature = "x: T[E, D]; i: int64[E]; w: T[N, D]; b: {dtype: T, shape: [D], optional: true}"
    compute = (
        "s = at(scatter_add(x * x, E, N=i), N=i) * (1 if b is None else b); "
        f"y = at(w, N=i, fill=0) * (x if {is_off} else s * s)"
    )
    more = "attrs: {pooled: {type: bool, default: false}}"
    op = load_spec(spec_text("op", f"{signature} -> y: T[E, D]", compute, more)).op
    x, w = (torch.ones(rows, 2, device=device, requires_grad=True) for rows in (3, 2))
    y = op(x, torch.tensor([1, 7, 1], device=device), w)
    assert torch.autograd.grad(y.sum(), (x, w))[1].tolist() == [[0, 0], [2, 2]]


def test_no_message_is_stored(tmp_path):
    reports = explained(*read_op(tmp_path, *MESSAGES), example(N=100_000, E=2_000_000, D=128))
    for report in reports.values():
        assert sum(tensor.bytes for tensor in report.temporaries) < 2_000_000 * 32


@pytest.mark.parametrize("edges, has_several_rows", [(20_000_000, False), (50_000, True)])
def test_a_program_takes_several_runs_only_if_most_are_empty(tmp_path, edges, has_several_rows):
    reports = explained(*read_op(tmp_path, *MESSAGES), example(N=1_000_000, E=edges, D=128))
    window = reports["forward"].kernels[-1].launch.window
    blocks = {axis.dims[0]: axis.block for axis in window}
    assert (blocks["N"] > 1, blocks["Rank"] == 1) == (has_several_rows, has_several_rows)


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize("edges", [0, 3, 70])
def test_values_and_gradients(load_spec, device, edges):
    op = load_spec(spec_text("op", *MESSAGES)).op
    torch.manual_seed(0)
    x, w, seed = (torch.randn(shape, device=device) for shape in ((9, 5), (edges,), (9, 5)))
    source, target = torch.randint(9, (2, edges), device=device)
    leaves = x.requires_grad_(), w.requires_grad_()
    found = op(x, w, source, target)
    expected = torch.zeros_like(x).index_add(0, target, x[source] * w[:, None])
    torch.testing.assert_close(
        *((y, *torch.autograd.grad(y, leaves, seed)) for y in (found, expected))
    )


@pytest.mark.usefixtures("either_way")
def test_a_bad_source_fails_in_a_row_that_is_left_out(load_spec, device):
    if device.type == "cuda":
        pytest.skip("an assertion on the device ends its process")
    formula = "y = scatter_add(at(x, N=source) * w, E, N=target, mask=target >= 0)"
    op = load_spec(spec_text("op", MESSAGES[0], formula)).op
    torch.use_deterministic_algorithms(True)
    try:
        with pytest.raises(IndexError):
            op(torch.ones(4, 2), torch.ones(3), torch.tensor([0, 9, 1]), torch.tensor([2, -1, 0]))
    finally:
        torch.use_deterministic_algorithms(False)


def test_a_mask_may_vary_along_a_row(load_spec, device, monkeypatch):
    monkeypatch.setattr("opspec.runtime.schedules_scatters.rows_schedule", lambda _: "sorted")
    tensors = "x: T[M, N]; i: int64[M]; b: T[V, N] -> y: T[V, N]"
    op = load_spec(spec_text("op", tensors, "y = scatter_add(x, M, V=i, into=b, mask=x > 0)")).op
    x = torch.tensor([[1.0, -2], [-3, 4], [5, 6]], device=device)
    y = op(x, torch.tensor([0, 0, 1], device=device), torch.zeros_like(x[:2]))
    assert y.tolist() == [[1, 4], [5, 6]]


@pytest.mark.parametrize("picks, schedule", [(64, "sparse"), (8192, "dense")])
def test_many_elements_are_added_into_whole_sums(tmp_path, picks, schedule):
    op = read_op(tmp_path, "x: T[B, V]; i: int64[B, J] -> y: T[B, J]", "y = at(x, V=i)")
    kernels = explained(*op, example(B=1024, V=8192, J=picks))["backward"].kernels
    assert all(kernel.schedule.startswith(schedule) for kernel in kernels)


@pytest.mark.parametrize("bad", [-1, 4])
@pytest.mark.parametrize("is_source", [True, False])
def test_an_index_out_of_range_fails(load_spec, device, bad, is_source):
    if device.type == "cuda":
        pytest.skip("an assertion on the device ends its process")
    op = load_spec(spec_text("op", *MESSAGES)).op
    indices = torch.tensor([0, bad, 1]), torch.tensor([2, 2, 0])
    with pytest.raises(IndexError):
        op(torch.ones(4, 2), torch.ones(3), *indices[:: 1 if is_source else -1])
