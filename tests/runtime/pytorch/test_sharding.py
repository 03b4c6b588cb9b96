"""DTensors on two processes. Run as a script, this file is one of them."""

import itertools
import os
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from torch.testing import assert_close


def test_two_ranks_agree_with_one(ops, tmp_path):
    package = Path(ops.__file__).parent
    paths = os.pathsep.join([str(package.parent), *sys.path])
    environment = {**os.environ, "PYTHONPATH": paths, "TRITON_INTERPRET": "1"}
    ranks = [
        subprocess.Popen(
            [sys.executable, __file__, package.name, (tmp_path / "meeting").as_uri(), str(rank)],
            env=environment,
            stderr=subprocess.PIPE,
            text=True,
        )
        for rank in range(2)
    ]
    try:
        for rank in ranks:
            _, errors = rank.communicate(timeout=200)
            assert rank.returncode == 0, errors
    finally:
        for rank in ranks:
            rank.kill()


def run_rank(ops):
    from torch.distributed.tensor import (
        Partial,
        Replicate,
        Shard,
        distribute_tensor,
        init_device_mesh,
    )
    from torch.distributed.tensor.debug import CommDebugMode

    mesh, whole = init_device_mesh("cpu", (2,)), Replicate()
    torch.manual_seed(0)

    def spread(tensor, placement):
        return distribute_tensor(tensor.detach().clone(), mesh, [placement])

    def compare(function, shapes, placements):
        """The placements of the outputs, and how many collectives forward took."""
        plain = [torch.randn(shape, requires_grad=True) for shape in shapes]
        sharded = [spread(*pair).requires_grad_() for pair in zip(plain, placements, strict=True)]
        with CommDebugMode() as collectives:
            found = function(*sharded)
        expected = function(*plain)
        found, expected = (each if type(each) is tuple else (each,) for each in (found, expected))
        gathered = [output.full_tensor() for output in found]
        assert_close(gathered, list(expected))
        losses = [sum((output * output).sum() for output in each) for each in (gathered, expected)]
        gradients = [each.full_tensor() for each in torch.autograd.grad(losses[0], sharded)]
        assert_close(gradients, list(torch.autograd.grad(losses[1], plain)))
        return [output.placements[0] for output in found], collectives.get_total_counts()

    rows, columns = Shard(0), Shard(1)
    assert compare(ops.norm, [(5, 4), 4], [rows, whole]) == ([rows], 0)
    assert compare(ops.norm, [(1, 4), 4], [rows, whole]) == ([rows], 0)
    assert compare(ops.norm, [(3, 4), 4], [columns, whole]) == ([whole], 1)
    assert compare(ops.pair, [(2, 4, 3), (1, 3)], [columns, whole]) == ([columns] * 3, 0)
    assert compare(ops.moments, [(4, 3), 3], [rows, whole]) == ([Partial(), whole], 0)
    assert compare(ops.project, [(3, 4), (6, 4)], [whole, rows]) == ([columns], 0)
    assert compare(ops.project, [(3, 4), (6, 4)], [columns, columns]) == ([Partial()], 0)
    for placements in itertools.product([rows, columns], repeat=2):
        compare(ops.project, [(4, 4), (2, 4)], placements)

    x, weight = torch.randn(4, 3), torch.randn(3)
    compiled = torch.compile(ops.norm, backend="aot_eager", fullgraph=True)
    for function, mode in (compiled, torch.no_grad), (ops.norm, torch.inference_mode):
        with mode():
            found = function(spread(x, rows), spread(weight, whole))
            assert_close(found.full_tensor(), ops.norm(x, weight))
    with pytest.raises(TypeError, match="norm: weight must be a DTensor"):
        ops.norm(spread(x, rows), weight)

    param = spread(x, rows)
    ops.descend([param], [spread(x, whole)], torch.ones(1), spread(torch.tensor(4.0), whole))
    assert_close(param.full_tensor(), x * 0.75)
    with pytest.raises(ValueError, match="blend: state is overwritten, so it must be placed"):
        ops.blend(spread(x, Partial()), spread(x, whole))


if __name__ == "__main__":
    name, meeting, rank = sys.argv[1:]
    torch.distributed.init_process_group("gloo", meeting, rank=int(rank), world_size=2)
    run_rank(__import__(name))
    torch.distributed.destroy_process_group()
