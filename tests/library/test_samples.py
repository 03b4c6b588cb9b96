from pathlib import Path

import pytest
import torch

import opspec
from opspec.diagnostics import OpspecError
from opspec.measure import samples
from opspec.measure.cases import GPU, INTERPRETER, cases
from opspec.measure.sizing import formula_for, largest_value
from opspec.passes.lower import formulas
from opspec.spec.records import Example

SPECS = Path(__file__).parents[2] / "specs"
UNDESCRIBED = """
op: undescribed
inputs:
  table: float32[V, D]
  ids: int32[M]
  divisor: int64[M]
attrs:
  parts: {type: int}
require: [D % parts == 0, V == 3]
outputs:
  y: float32[M, D]
compute: |
  y = at(table, V=ids) * (100 // divisor)
"""


def read(path):
    (op,) = registry = opspec.read(path)
    return op, formulas(op, registry)


def arguments(path, batch=(), attrs=None, **sizes):
    return samples.arguments(*read(path), Example(batch, sizes, attrs or {}, {}), "cpu")


def test_what_a_spec_leaves_open_is_inferred(tmp_path):
    (tmp_path / "op.yaml").write_text(UNDESCRIBED)
    made = arguments(tmp_path, M=500)
    assert made["table"].shape[0] == 3 and made["table"].shape[1] % made["parts"] == 0
    assert set(made["ids"].tolist()) == {0, 1, 2}
    assert made["divisor"].all()


def test_impossible_requirements_get_a_message(tmp_path):
    (tmp_path / "op.yaml").write_text(UNDESCRIBED.replace("V == 3", "V == 12345"))
    with pytest.raises(OpspecError, match="add an example"):
        arguments(tmp_path)


def test_written_positions_are_unique():
    made = arguments(SPECS / "paged_kv_write.yaml", M=13, H=1, D=1, P=3, S=4)
    assert sorted(made["slots"].tolist()) == list(range(-1, 12))


def test_lists_and_ranges():
    made = arguments(SPECS / "adamw.yaml", (50, 100), {"step": 3}, L=2)
    assert [item.shape for item in made["params"]] == [(50, 100)] * 2
    assert all(item.min() >= 0 and item.max() < 1 for item in made["exp_avg_sqs"])


def test_ignored_labels_appear_only_on_request():
    op, lowered = read(SPECS / "cross_entropy.yaml")
    for sentinels in (False, True):
        made = samples.arguments(
            op, lowered, Example((9,), {"V": 4}, {}, {}), "cpu", 0, sentinels=sentinels
        )
        assert (-100 in made["target"]) == sentinels


@pytest.mark.parametrize("layout", sorted(samples.LAYOUTS.keys() - {"contiguous", "expanded"}))
def test_layouts_keep_the_values(layout):
    values = torch.arange(24.0).view(2, 3, 4)
    moved = samples.LAYOUTS[layout](values)
    assert torch.equal(moved, values)
    assert (moved.stride(), moved.storage_offset()) != (values.stride(), 0)


@pytest.mark.parametrize("name", ["rms_norm", "rope", "group_norm", "quantize_fp8_groups"])
@pytest.mark.parametrize("scale", [GPU, INTERPRETER])
def test_cases_are_small_and_cover_every_dtype(name, scale):
    op, lowered = read(SPECS / f"{name}.yaml")
    examples = [case.example for case in cases(op, lowered, scale is GPU)]
    assert {example.dtypes["T"] for example in examples} == set(op.dtypes_of("T"))
    for example in examples:
        assert largest_value(op, formula_for(lowered, example), example) <= scale.elements
        assert samples.complete(op, lowered, example) == example
