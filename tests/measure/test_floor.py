from pathlib import Path

import pytest
import torch

import opspec
from opspec.measure.floor import Rates, Work
from opspec.measure.subject import Subject
from opspec.passes.lower import formulas
from opspec.spec.records import Example

SPECS = Path(__file__).parents[2] / "specs"
ROWS, WIDTH = 32, 64
FULL, VECTOR, LABELS = ROWS * WIDTH * 2, WIDTH * 2, ROWS * 8


def work(path, sizes, trained=()):
    registry = opspec.read(path)
    (op,) = registry
    subject = Subject(op, formulas(op, registry), Example((ROWS,), sizes, {}, {}))
    return subject.work(subject.workload(torch.device("cpu")), trained)


@pytest.mark.parametrize(
    ("op", "trained", "forward", "backward"),
    [
        ("rms_norm", ["x", "weight"], 2 * FULL + VECTOR, 3 * FULL + 2 * VECTOR),
        ("rms_norm", ["x"], 2 * FULL + VECTOR, 3 * FULL + VECTOR),
        ("layer_norm", ["x", "weight", "bias"], 2 * FULL + 2 * VECTOR, 3 * FULL + 3 * VECTOR),
        ("add_rms_norm", ["x", "residual"], 4 * FULL + VECTOR, 4 * FULL + VECTOR),
        ("swiglu", ["gate", "up"], 3 * FULL, 5 * FULL),
        ("softmax", ["x"], 2 * FULL, 3 * FULL),
        ("cross_entropy", ["logits"], FULL + LABELS + 4, 2 * FULL + LABELS + 4),
        ("kl_div", ["student"], 2 * FULL + 4, 3 * FULL + 4),
    ],
)
def test_each_pass_moves_each_tensor_once(op, trained, forward, backward):
    path, sizes = SPECS / f"{op}.yaml", {"N": WIDTH, "V": WIDTH}
    assert work(path, sizes) == Work(forward, 0)
    assert work(path, sizes, trained) == Work(forward + backward, 0)


def test_only_the_rows_that_are_indexed_count():
    assert work(SPECS / "embedding.yaml", {"V": 1000, "D": WIDTH}).bytes == 2 * FULL + LABELS
    sizes = {"M": ROWS, "H": 1, "D": WIDTH, "P": 100, "S": 16}
    assert work(SPECS / "paged_kv_write.yaml", sizes).bytes == 4 * FULL + LABELS


def test_a_product_is_bound_by_its_arithmetic(tmp_path):
    (tmp_path / "linear.yaml").write_text(
        "op: linear\ninputs:\n  x: float32[..., K]\n  w: float32[N, K]\n"
        "outputs:\n  y: float32[..., N]\ncompute: |\n  y = dot(x, w, K)\n"
    )
    found = [work(tmp_path, {"K": 8, "N": 5}, trained) for trained in ([], ["w"], ["x", "w"])]
    assert [each.flops for each in found] == [2 * ROWS * 8 * 5 * count for count in (1, 2, 3)]
    assert found[0].floor_us(Rates(bytes_per_us=1e9, flops_per_us=2)) == ROWS * 8 * 5


@pytest.mark.parametrize(
    ("attrs", "pairs"),
    [
        ({}, 64 * 64),
        ({"softcap": 30.0}, 64 * 64),
        ({"causal": True}, 64 * 65 // 2),
        ({"causal": True, "window": 1}, 64),
        ({"window": 2}, 64 + 2 * 63),
    ],
)
def test_scores_that_positions_hide_cost_nothing(attrs, pairs):
    registry = opspec.read(SPECS / "attention.yaml")
    sizes = {"B": 1, "H": 2, "G": 1, "L": 64, "S": 64, "D": 16}
    op = registry["attention"]
    subject = Subject(op, formulas(op, registry), Example((), sizes, attrs, {}))
    assert subject.work().flops == 2 * 2 * (2 * pairs * 16)


def test_a_product_of_bytes_counts_half():
    assert work(SPECS / "scaled_mm.yaml", {"K": 32, "N": 16}).flops == ROWS * 32 * 16
