"""Threads and temporaries follow the innermost dimension of the tensors that cost most."""

import pytest
import torch

from tests.planning import example, explained, in_place, read_op, spec_text

BATCH_LAST = "a: {0}[B, I, K, C]; b: {0}[B, J, K, C] -> y: {1}[B, I, J, C]"


def passes(tmp_path, *parts, **sizes):
    return explained(*read_op(tmp_path, *parts), example(**sizes))


def blocks_of(kernel):
    return {axis.dims[-1]: axis.block for axis in kernel.launch.window}


def test_matrices_that_are_numbered_innermost_are_turned_for_the_library(tmp_path):
    tensors = BATCH_LAST.format("T", "T")
    report = passes(tmp_path, tensors, "y = dot(a, b, K)", B=2, I=256, J=256, K=256, C=128)
    assert [bool(each.library) for each in report["forward"].kernels] == [False, False, True, False]
    assert {tensor.dtype for tensor in report["forward"].temporaries} == {"bfloat16"}


@pytest.mark.parametrize(
    "given, made, formula",
    [
        ("float32", "float32", "y = dot(a, b, K)"),
        ("float32", "float32", "y = relu(dot(a, b, K)) * dot(a * a, b, K) + index(C)"),
        ("float32", "int8", "y = dot(a, b, K)"),
        ("int8", "int32", "y = dot(a, b, K)"),
    ],
)
def test_their_values_and_gradients(load_spec, device, given, made, formula):
    op = load_spec(spec_text("op", BATCH_LAST.format(given, made), formula)).op
    torch.manual_seed(0)
    a, b = (torch.randint(-9, 9, (2, n, 5, 3)).to(device, getattr(torch, given)) for n in (4, 6))
    leaves = [x.requires_grad_() for x in (a, b) if made == "float32"]
    for first in (a, a.movedim(3, 1).contiguous().movedim(1, 3)):
        found, expected = op(first, b), op.reference(first, b)
        assert torch.equal(found, expected)
        if leaves:
            pair = (
                torch.autograd.grad(y.sum(), leaves, retain_graph=True) for y in (found, expected)
            )
            torch.testing.assert_close(*pair)


def test_a_mask_sees_such_a_product_unrounded(load_spec, device):
    tensors = f"a: T[M, K, B]; b: T[K, N, B]; i: int64[M]; {in_place('c', 'V, N, B')} ->"
    formula = "p = dot(a, b, K); c = put(p, M, V=i, into=c, mask=p > 1)"
    op = load_spec(spec_text("op", tensors, formula)).op
    a, b, c = (torch.ones(2, 2, 3, dtype=torch.bfloat16, device=device) for _ in range(3))
    b[1] = 2**-10
    op(a, b, torch.arange(2, device=device), c.zero_())
    assert (c == 1).all()


def test_the_sums_of_scattered_rows_lie_as_the_result_does(tmp_path):
    tensors = "x: T[B, L, D]; i: int64[B, M] -> y: T[B, M, D]"
    report = passes(tmp_path, tensors, "y = at(x, L=i)", B=256, L=196, M=49, D=768)["backward"]
    assert [tensor.shape for tensor in report.temporaries] == [(256, 196, 768)]


def test_threads_lie_along_rows_and_not_along_their_indices(tmp_path):
    tensors = "x: T[B, N, D]; i: int64[B, M, J] -> y: T[B, M, D]"
    report = passes(tmp_path, tensors, "y = max(at(x, N=i), J)", B=32, N=2048, M=1024, J=20, D=128)
    assert blocks_of(report["forward"].kernels[0])["D"] == 128


def test_a_scan_down_few_columns_fills_the_gpu(tmp_path):
    report = passes(tmp_path, "x: T[L, D] -> y: T[L, D]", "y = cumsum(x, L)", L=8192, D=8192)
    assert report["forward"].kernels[0].launch.programs >= 512
