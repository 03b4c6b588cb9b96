import pytest
import torch

import opspec

SPEC = """\
op: update
types:
  T: [float16, float32]
  W: [T, float32]
inputs:
  x: T[M, K]
  w: {dtype: W, shape: [K, 3], optional: true}
  total: {dtype: float32, shape: [P, M], list: true, inplace: true}
attrs:
  scale: {type: float, default: 1}
  limit: {type: float, default: -inf}
  out: {type: dtype, choices: [int8, float32]}
outputs:
  y: out[M]
compute: |
  total = total + 1
  y = sum(x, K)
examples:
  - {M: 4, K: 8, P: 2, w: null, T: float16, scale: 2, out: int8}
"""


@pytest.fixture
def op(write):
    return opspec.read(write(SPEC))["update"]


def test_records(op):
    assert [(t.index, t.param_type, t.shape) for t in op.inputs] == [
        (0, "required", ("M", "K")),
        (1, "optional", ("K", "3")),
        (2, "dynamic", ("P", "M")),
    ]
    assert [(a.required, repr(a.default)) for a in op.attrs] == [
        (False, "1.0"),
        (False, "-inf"),
        (True, "None"),
    ]
    assert (op.kind, op.kernel_name, op.ref_pairs) == ("triton", "update", ((1, 2),))
    (example,) = op.examples
    assert (example.absent, example.dtypes) == (("w",), {"T": "float16"})
    assert example.attrs == {"scale": 2.0, "out": "int8"}


def test_dtype_rows_follow_earlier_variables(op):
    assert [(row["T"], row["W"]) for row in op.dtype_rows() if row["out"] == "int8"] == [
        ("float16", "float16"),
        ("float16", "float32"),
        ("float32", "float32"),
    ]
    assert len(op.dtype_rows()) == 6


def test_find_row(op):
    row = op.find_row(torch.float32, None, "float32", "float32")
    assert row.dtypes == ("float32",) * 4
    with pytest.raises(opspec.OpspecError, match="no row for float32, float16") as caught:
        op.find_row("float32", "float16")
    assert "\n  float16, float32, float32, int8" in str(caught.value)


def test_find_by_name_and_kind(write):
    handwritten = SPEC.replace("update", "mine") + "impl: never.imported:kernel\n"
    registry = opspec.read([write(SPEC), str(write(handwritten, "mine.yml"))])
    assert (len(registry), "mine" in registry) == (2, True)
    assert registry.find("mine", "python").kernel_name == "kernel"
    with pytest.raises(LookupError, match=r"python: .*mine\.yml"):
        registry.find("mine", "triton")
    with pytest.raises(LookupError, match="did you mean `update`"):
        registry["updat"]


@pytest.mark.parametrize(
    ("inputs", "formula", "fusion_type", "pattern", "operations"),
    [
        ("", "exp(x)", "ELEMWISE", "formatAgnostic", "M * N"),
        ("w: T[N]", "x * exp(w)", "ELEMWISE", "broadcast", "M * N + N"),
        ("", "x - max(x, N)", "COMMREDUCE", "reduce", "2 * M * N"),
        ("w: T[N, K]", "dot(dot(x, w, N), w, K)", "MATMUL", "", "4 * K * M * N"),
        (
            "w: T[K]",
            "dot(at(x, N=index(N) + index(K)), w, K)",
            "CONVOLUTION",
            "",
            "2 * K * M * N + K * N",
        ),
        ("i: int64[M]", "scatter_add(x, M, M=i)", "SEGMENT", "", "M * N"),
        ("", "cumsum(x, N)", "OPAQUE", "", "M * N"),
    ],
)
def test_traits_come_from_the_formula(write, inputs, formula, fusion_type, pattern, operations):
    (op,) = opspec.read(
        write(f"""\
            op: f
            types: {{T: [float32]}}
            inputs:
              x: T[M, N]
              {inputs}
            outputs:
              y: T[M, N]
            compute: y = {formula}
            """)
    )
    assert (op.fusion_type, op.pattern, op.cost.operations) == (fusion_type, pattern, operations)


def test_cost_counts_an_overwritten_input_twice(op):
    assert op.cost.elements == "K * M + 2 * M * P + 3 * K + M"


def test_the_schema_is_valid_and_describes_every_key():
    from jsonschema import Draft202012Validator

    from opspec.spec.schema import schema

    Draft202012Validator.check_schema(schema())
    for part in (schema(), schema()["$defs"]["tensor"], schema()["$defs"]["attr"]):
        assert all(
            "description" in rules or "$ref" in rules for rules in part["properties"].values()
        )
