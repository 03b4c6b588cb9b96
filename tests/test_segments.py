"""Rows that are added at indices, as the messages along a graph's edges are."""

import pytest
import torch

from tests.planning import example, explained, read_op, spec_text

MESSAGES = (
    "x: T[N, D]; w: T[E]; source: int64[E]; target: int64[E] -> y: T[N, D]",
    "y = scatter_add(at(x, N=source) * w, E, N=target)",
)


def test_no_message_is_stored(tmp_path):
    reports = explained(*read_op(tmp_path, *MESSAGES), example(N=100_000, E=2_000_000, D=128))
    for report in reports.values():
        assert sum(tensor.bytes for tensor in report.temporaries) < 2_000_000 * 32


@pytest.mark.parametrize("edges, has_several_rows", [(2_000_000, False), (5_000, True)])
def test_a_program_takes_several_runs_only_if_most_are_empty(tmp_path, edges, has_several_rows):
    reports = explained(*read_op(tmp_path, *MESSAGES), example(N=100_000, E=edges, D=128))
    window = reports["forward"].kernels[-1].launch.window
    blocks = {axis.dims[0]: axis.block for axis in window}
    assert (blocks["N"] > 1, blocks["Rank"] == 1) == (has_several_rows, has_several_rows)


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


@pytest.mark.parametrize("bad", [-1, 4])
def test_a_source_out_of_range_fails(load_spec, device, bad):
    if device.type == "cuda":
        pytest.skip("an assertion on the device ends its process")
    op = load_spec(spec_text("op", *MESSAGES)).op
    with pytest.raises(IndexError):
        op(torch.ones(4, 2), torch.ones(3), torch.tensor([0, bad, 1]), torch.tensor([2, 2, 0]))
