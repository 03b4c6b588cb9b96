import json
from pathlib import Path

import pytest

from opspec.cli import main
from tests.planning import example, explained, in_place, read_op, spec_text

SPECS = Path(__file__).parents[2] / "specs"
MIB = 2**20


def report(capsys, *arguments):
    assert main(["explain", *map(str, arguments), "--format", "json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_text_of_a_norm(capsys):
    assert main(["explain", str(SPECS / "rms_norm.yaml"), "--no-compile"]) == 0
    text = " ".join(capsys.readouterr().out.split())
    for part in (
        "rms_norm on sm_",
        "forward: 1 kernel, 128 MiB moved, floor 128 MiB (1.00x)",
        "complex run sum over [N]",
        "# y = x * rstd * weight",
        "schedule resident; also has looped",
        "N 4096 resident block 4096",
        "saved_rstd: float32[8192], statistic, 32 KiB",
        "it reads d_weight_parts: programs shared out [...]",
    ):
        assert part in text
    assert "registers" not in text


def test_compiling_gives_the_resources_for_the_target(tmp_path, capsys):
    path = tmp_path / "op.yaml"
    rows = "examples: [{...: [64], N: 4096}]"
    path.write_text(spec_text("op", "x: T[..., N] -> y: int64[...]", "y = argmax(x, N)", rows))
    (op,) = report(capsys, path, "--target", "sm_80")
    (kernel,) = op["examples"][0]["passes"][0]["kernels"]
    assert op["target"] == "sm_80"
    assert 8 <= kernel["launch"]["registers"] <= 255
    assert kernel["launch"]["shared_memory"] > 0  # warps combine their results through it


def test_every_op_of_the_library(capsys):
    ops = report(capsys, SPECS, "--no-compile")
    assert len(ops) == len(list(SPECS.glob("*.yaml")))
    for each in (each for op in ops for call in op["examples"] for each in call["passes"]):
        kernels = each["kernels"]
        ids = [part["id"] for kernel in kernels for part in kernel["components"]]
        assert ids == sorted(set(ids))
        assert [bool(kernel["why_split"]) for kernel in kernels] == [
            n > 0 for n in range(len(kernels))
        ]
        assert all(bool(kernel["launch"]) != bool(kernel["library"]) for kernel in kernels)
        assert each["bytes_moved"] >= each["bytes_floor"] > 0


def test_a_spec_without_examples_and_one_written_by_hand(tmp_path, capsys):
    (tmp_path / "a.yaml").write_text(spec_text("a", "x: T[..., N] -> y: T[...]", "y = sum(x, N)"))
    by_hand = spec_text("b", "x: T[N] -> y: T[N]", "", "impl: nowhere:function")
    (tmp_path / "b.yaml").write_text(by_hand)
    assert main(["explain", str(tmp_path), "--no-compile"]) == 0
    text = capsys.readouterr().out
    assert "a_forward_looped" in text
    assert "b is written by hand, in nowhere:function" in text
    assert [op["op"] for op in report(capsys, tmp_path, "--op", "b")] == ["b"]
    assert main(["explain", str(tmp_path), "--op", "c"]) == 1


def test_a_gather_counts_only_the_rows_that_it_reads(tmp_path):
    op = read_op(tmp_path, "w: T[V, D]; i: int64[M] -> y: T[M, D]", "y = at(w, V=i)")
    forward = explained(*op, example(V=100_000, D=512, M=1024))["forward"]
    assert forward.bytes_moved == forward.bytes_floor == 2 * MIB + 8 * 1024


def test_prepared_values_are_components_of_their_own_stage(tmp_path):
    signature = "x: T[..., N]; w: {dtype: T, shape: [N], constant: true} -> y: T[..., N]"
    op = read_op(tmp_path, signature, "unit = w * rsqrt(sum(w * w, N)); y = x * unit")
    prepared = explained(*op, example(64, N=64))["forward after prepare"]
    assert [(each.stage, each.text) for each in prepared.prepared] == [
        ("prepare", "prepared_unit[N]")
    ]
    assert [each.type for each in prepared.kernels[0].components] == ["simple", "output"]


def test_a_library_call_is_named(tmp_path):
    op = read_op(tmp_path, "a: T[M, K]; b: T[K, N] -> y: T[M, N]", "y = dot(a, b, K)")
    (kernel,) = explained(*op, example(M=4096, K=4096, N=4096))["forward"].kernels
    assert "cuBLAS" in kernel.library
    assert [each.type for each in kernel.components] == ["unfusable", "output"]


def test_a_library_call_reads_a_whole_image(tmp_path):
    op = read_op(
        tmp_path,
        "x: T[B, C, L]; w: T[F, C, K] -> y: T[B, F, P]",
        "y = dot(at(x, L=index(P) + index(K)), w, C, K)",
        "dims: {P: L - K + 1}",
    )
    kernels = explained(*op, example(B=64, C=256, L=4096, F=256, K=3))["forward"].kernels
    (call,) = (kernel for kernel in kernels if kernel.library)
    assert all(each.bytes_read + each.bytes_written == each.tensor.bytes for each in call.arguments)


@pytest.mark.parametrize(
    "signature, compute, reason",
    [
        (
            "x: T[M, N] -> y: T[]",
            "y = mean(logsumexp(x, N), M)",
            "only after a reduction over [N] of [M, N], and this kernel is a reduction over [M]",
        ),
        ("x: T[M, N]; i: int64[M, N] -> y: T[M, N]", "y = at(cumsum(x, N), N=i)", "`at` may read"),
        (
            f"{in_place('x', 'M, N')} ->",
            "x = at(x, N=N - 1 - index(N))",
            "a copy of x, made before that is overwritten",
        ),
        (
            "x: T[M]; z: T[N] -> y: T[M]; w: T[N]",
            "y = exp(x); w = exp(z)",
            "it is elementwise work on [N], and the kernel before it is elementwise work on [M]",
        ),
    ],
)
def test_the_reason_for_a_second_kernel(tmp_path, signature, compute, reason):
    op = read_op(tmp_path, signature, compute)
    second = explained(*op, example(M=256, N=256))["forward"].kernels[1]
    assert reason in " ".join(second.why_split)


def test_an_in_place_input_that_is_left_out(tmp_path):
    tensors = "x: T[N]; c: {dtype: T, shape: [N], inplace: true, optional: true} -> y: T[N]"
    op = read_op(tmp_path, tensors, "y = x * 2; c = x")
    report = explained(*op, example(N=4, absent=("c",), T="float32"))
    assert report["forward"].bytes_floor == 32
