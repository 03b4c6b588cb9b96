"""Each fault gets one diagnostic, at the right characters, with a hint that leads to the fix."""

import json
import typing

import pytest

from opspec.diagnostics import Code

SPEC = """\
op: scale
types:
  T: [float16, float32]
inputs:
  x: T[..., N]
  w: T[N]
  b: {dtype: T, shape: [N], optional: true}
attrs:
  eps: {type: float, default: 1e-6}
  mode: {type: str, choices: [mean, sum], default: sum}
  stride: {type: ints, default: [1, 1]}
outputs:
  y: T[..., N]
compute: |
  y = x * w
"""
FORMULA = "y = x * w"
END = "compute: |"

# code, text of SPEC, its replacement, what the carets mark, part of the hint
DECLARATIONS = [
    ("bad-encoding", "op: scale", "op: scale\x07", "\x07", "plain text"),
    ("yaml-syntax", "  w: T[N]", "\tw: T[N]", "\t", "indent with spaces"),
    ("yaml-syntax", "outputs:\n  y: T[..., N]", "outputs: {y: T[N]}", "[", '{x: "T[N]"}'),
    ("yaml-syntax", "op: scale", "op: scale\ndoc: Note: this", ":", "quote"),
    ("yaml-syntax", "op: scale", 'op: scale\ndoc: "\\sum"', "\\", "single quotes"),
    (
        "yaml-syntax",
        "op: scale",
        "op: !!python/name:os.sep scale",
        "!!python/name:os.sep scale",
        "remove",
    ),
    ("yaml-syntax", "  w: T[N]", "  w: *row", "*row", "define it"),
    ("yaml-syntax", FORMULA, FORMULA + "\n---\nop: other", "o", "file of its own"),
    ("repeated-key", "  w: T[N]", "  w: T[N]\n  w: T[]", "w", "line 6"),
    ("over-limit", "op: scale", "op: scale\ndoc: " + "[" * 30 + "]" * 30, "[", "brackets"),
    ("unknown-key", "inputs:", "input:", "input", "`inputs`"),
    ("unknown-key", END, "formula: |", "formula", "`compute`"),
    ("unknown-key", "optional: true", "optinal: true", "optinal", "`optional`"),
    ("unknown-key", "default: 1e-6", "default: 1e-6, doc: Small, positive", "positive", "quotes"),
    ("missing-key", "op: scale\n", "", "t", "op: rms_norm"),
    ("missing-key", "choices: [mean, sum], ", "", "mode", "choices"),
    ("missing-key", "shape: [N], ", "", "b", "shape: []"),
    ("bad-value", "optional: true", "optional: yes", "yes", "None"),
    ("bad-value", "type: float", "type: Float", "Float", "`float`"),
    ("bad-value", "{type: float, default: 1e-6}", "1e-6", "1e-6", "{type: float"),
    ("bad-value", "default: 1e-6", "default: small", "small", "a number"),
    ("bad-value", "default: 1e-6", "default: None", "None", "null"),
    ("bad-value", "default: sum", "default: summ", "summ", "`sum`"),
    ("bad-value", "[1, 1]", "[1, 1.5]", "[1, 1.5]", "integer"),
    ("bad-value", "T: [float16, float32]", "T: float16", "float16", "A list"),
    ("bad-value", END, "impl: mine.f\n" + END, "mine.f", "module:function"),
    ("bad-value", "optional: true", "test_range: [0, V]", "V", "N"),
    ("bad-value", "optional: true", "test_range: [1, 1]", "[1, 1]", "excluded"),
    (
        "bad-value",
        "y: T[..., N]",
        "y: {dtype: T, shape: [..., N], inplace: true}",
        "inplace",
        "inputs",
    ),
    ("bad-name", "op: scale", "op: name", "name", "name_"),
    ("bad-name", "op: scale", "op: ../x", "../x", "`x`"),
    ("bad-name", "op: scale", "op: rms-norm", "rms-norm", "rms_norm"),
    ("bad-name", "op: scale", 'op: "scale\\n"', '"scale\\n"', "`scale`"),
    ("bad-name", "  eps:", "  lambda:", "lambda", "lambda_"),
    ("bad-name", "  eps:", "  NoneType:", "NoneType", "NoneType_"),
    ("bad-name", "  eps:", "  _float:", "_float", "`float`"),
    ("bad-name", END, "dims: {half: N // 2}\n" + END, "half", "`Half`"),
    ("name-clash", "  eps:", "  d_y:", "d_y", "rename"),
    ("name-clash", "  b: {", "  y: {", "y", "inplace: true"),
    ("unknown-dtype", "float16", "fp16", "fp16", "`float16`"),
    ("unknown-dtype", "float32", "Float32", "Float32", "`float32`"),
    ("unknown-dtype", "w: T[N]", "w: torch.bfloat16[N]", "torch.bfloat16", "`bfloat16`"),
    ("unknown-dtype", "w: T[N]", "w: W[N]", "W", "under `types`"),
    ("bad-shape", "w: T[N]", "w: T", "T", "float32[]"),
    ("bad-shape", "w: T[N]", "w: T[n]", "n", "`N`"),
    ("bad-shape", "w: T[N]", "w: T[N, N]", "N", "dims: {N2: N}"),
    ("bad-shape", "w: T[N]", "w: T[..., N, ...]", "...", "name"),
    ("bad-shape", "w: T[N]", "w: T[2 * N]", "2 * N", "`H: 2 * N`"),
    ("bad-shape", "shape: [N], optional", "shape: [...], list", "[...]", "[P, ...]"),
    ("unbound", "y: T[..., N]\ncompute: |\n  " + FORMULA, "y: T[M]\nimpl: a:b", "T[M]", "dims"),
    ("unbound", "\ninputs:", "\n  U: [int8, int32]\n  V: [U]\ninputs:", "U", "type: dtype"),
    ("bad-example", END, "examples: [{...: [8], M: 4}]\n" + END, "M", "N"),
    ("bad-example", END, "examples: [{...: [8]}]\n" + END, "{...: [8]}", "N: 1024"),
    ("bad-example", END, "examples: [{N: 4k}]\n" + END, "4k", "integer"),
    ("bad-example", END, "examples: [{N: 4, T: int8}]\n" + END, "int8", "float16"),
    ("bad-example", END, "require: [N % 2 == 0]\nexamples: [{N: 5}]\n" + END, "{N: 5}", "N = 5"),
    ("bad-example", END, "dims: {H: N - 9}\nexamples: [{N: 5}]\n" + END, "{N: 5}", "N = 5"),
    ("yaml-syntax", "op: scale", "```yaml\nop: scale", "`", "backticks"),
    ("formula-syntax", FORMULA, "y = at(x, 3=index(N))", "3", "dims: {K: 3}"),
    ("yaml-syntax", "op: scale", "op:\xa0scale", "\xa0", "ordinary space"),
    ("formula-syntax", END, "require: [N = 2]\n" + END, "N = 2", "`==`"),
    ("formula-syntax", END + "\n ", "compute:\n  a = x\n ", "compute", "compute: |"),
    ("formula-syntax", END, "compute: >\n  # scale\n  a = x", "compute", "compute: |"),
    ("wrong-type", END, "require: [N % 2]\n" + END, "N % 2", "== 0"),
    ("wrong-type", END, "dims: {H: N / 2}\n" + END, "N / 2", "//"),
    ("wrong-type", END, "require: [w > 0]\n" + END, "w > 0", "attrs"),
    ("cycle", END, "dims: {A: B, B: A}\n" + END, "A", "input"),
    ("no-formula", END + "\n  " + FORMULA, "", "o", "compute: |"),
    ("never-assigned", END, "backward: dx = d_y\n" + END, "backward", "d_x"),
    ("wrong-dimensions", END, "backward: d_w = d_y * x\n" + END, "d_w", "sum(value, ...)"),
    ("never-assigned", "optional: true", "inplace: true", "b", "b = ..."),
]
FORMULAS = [
    ("formula-syntax", "y = (x * w", "(", "Python"),
    ("formula-syntax", "y = x \u00d7 w", "\u00d7", "ASCII"),
    ("formula-syntax", "y = x @ w", "x @ w", "dot(a, b, K)"),
    ("formula-syntax", "y = x.T", "x.T", "by name"),
    ("formula-syntax", "return x", "return x", "assign"),
    ("formula-syntax", "if eps: y = x", "if eps: y = x", "where"),
    ("formula-syntax", "y[0] = x", "y[0]", "put("),
    ("formula-syntax", "y = lambda: x", "lambda: x", "words"),
    ("unknown-name", "y = x * epss", "epss", "`eps`"),
    ("unknown-name", "\u03bc = x; y = \u03bc * nope", "nope", "x, w"),
    ("unknown-name", "y = x * sum(x, M)", "M", "N"),
    ("unknown-name", "y = where(true, x, 0)", "true", "`True`"),
    ("unknown-word", "y = sqr(x)", "sqr", "sqrt(x)"),
    ("unknown-word", "y = torch.exp(x)", "torch.exp", "`exp(x)`"),
    ("unknown-word", "y = pow(x, 2)", "pow", "a ** b"),
    ("unknown-dtype", "y = cast(x, fp16)", "fp16", "`float16`"),
    ("bad-arguments", "y = max(x, w)", "w", "maximum(a, b)"),
    ("bad-arguments", "y = min(x, 0)", "0", "minimum(a, b)"),
    ("bad-arguments", "y = x - mean(x)", "mean(x)", "mean(x, N)"),
    ("bad-arguments", "y = x - sum(x, N, keepdim=True)", "keepdim=True", "sum(x, N)"),
    ("bad-arguments", "y = x - sum(x, N, N)", "N", "sum(x, N)"),
    ("bad-arguments", "y = where(x > 0, x)", "where(x > 0, x)", "condition, a, b"),
    ("bad-arguments", "y = x * argmax(x, ..., N)", "argmax(x, ..., N)", "argmax(x, N)"),
    ("bad-value", "y = x if mode == 'men' else -x", "'men'", "`mean`"),
    ("bad-value", "y = x * stride[2]", "stride[2]", "only 2"),
    ("bad-value", "y = x * 99999999999999999999", "99999999999999999999", "64 bits"),
    ("bad-value", "y = x * (N // 0)", "N // 0", "divisor"),
    ("name-clash", "N = 2; y = x", "N", "another name"),
    ("wrong-type", "y = x ^ 2", "x ^ 2", "**"),
    ("wrong-type", "y = x if x > 0 else 0", "x > 0", "where("),
    ("wrong-type", "y = x if eps > 0 else 0", "eps > 0", "where("),
    ("wrong-type", "y = where(x > 0 and eps > 0, x, 0)", "x > 0", "&"),
    ("wrong-type", "y = x + b if b else x", "b", "b is not None"),
    ("wrong-type", "y = x if w is None else -x", "w", "optional: true"),
    ("wrong-type", "y = x[0]", "x[0]", "at(x, N=i)"),
    ("wrong-type", "y = x * stride", "stride", "stride[0]"),
    ("wrong-type", "y = at(x, N=index(N) / 2)", "index(N) / 2", "//"),
    ("wrong-type", "y = uniform(eps, ..., N)", "eps", "int64[]"),
    ("wrong-type", "t = (x, (x, x)); y = x", "(x, (x, x))", "name of its own"),
    ("wrong-type", "y, z = x", "y, z", "each value"),
    ("wrong-dimensions", "y = sum(x, N)", "y", "repeat(value, N)"),
    ("wrong-dimensions", "y = x * sum(w, ...)", "...", "[N]"),
    ("wrong-dimensions", "y = softmax(x, -1)", "-1", "by name"),
    ("wrong-dimensions", "y = scatter_add(x, N=index(N))", "N=index(N)", "after the value"),
    ("maybe-none", "y = x + b", "b", "b is None"),
    ("maybe-none", "y = x + b if b is None else x", "b", "b is None"),
    ("maybe-none", "y = x + b if b is not None or mode == 'sum' else x", "b", "b is None"),
    ("never-assigned", "yy = x", "y", "`yy`"),
    ("unknown-op", "y = ops.other(x)", "ops.other", "same command"),
    ("cycle", "y = ops.scale(x, w)", "ops.scale", "inlined"),
]
CASES = DECLARATIONS + [(code, FORMULA, *rest) for code, *rest in FORMULAS]


def marked(fault):
    span = fault.span
    return span.line_text[span.column - 1 :][: span.length]


@pytest.mark.parametrize(("code", "old", "new", "text", "hint"), CASES, ids=[c[2] for c in CASES])
def test_fault(write, faults, code, old, new, text, hint):
    assert old in SPEC
    (fault,) = faults(write(SPEC.replace(old, new, 1)))
    assert (fault.code, marked(fault)) == (code, text)
    assert hint in fault.hint


def test_every_code_has_a_fixture(faults, tmp_path):
    (missing_file,) = faults(tmp_path / "absent.yaml")
    assert {missing_file.code, *(case[0] for case in CASES)} == set(typing.get_args(Code))


def test_rendering(write, faults):
    path = write(SPEC.replace(FORMULA, "a = x\n  y = a * epss"))
    assert faults(path)[0].render().splitlines() == [
        f"{path}:16:11: error[unknown-name]: unknown name `epss`",
        " 16 |   y = a * epss",
        "    |           ^^^^",
        "    = hint: did you mean `eps`?",
    ]


def test_every_fault_comes_at_once_and_none_causes_another(write, faults):
    text = SPEC.replace("w: T[N]", "w: fp16[N]").replace("op: scale", "op: scale\ndocs: x")
    first = write(text.replace(FORMULA, "a = foo + bar * w\n  y = sqr(a) + a"), "a.yaml")
    second = write(
        SPEC.replace("scale", "b").replace(FORMULA, "a = x +\n  c = * *\n  y = a"), "b.yaml"
    )
    found = [(fault.span.path.stem, fault.span.line, fault.code) for fault in faults(first, second)]
    assert found == [
        ("a", 2, "unknown-key"),
        ("a", 7, "unknown-dtype"),
        ("a", 16, "unknown-name"),
        ("a", 16, "unknown-name"),
        ("a", 17, "unknown-word"),
        ("b", 15, "formula-syntax"),
        ("b", 16, "formula-syntax"),
    ]


@pytest.mark.parametrize(
    ("key", "typed"),
    [("types", "type"), ("inputs", "input"), ("outputs", "Outputs"), ("compute", "formula")],
)
def test_a_misspelt_section_hides_no_fault(write, faults, key, typed):
    text = SPEC.replace("w: T[N]", "w: fp16[N]").replace(FORMULA, "y = x * nope")
    found = faults(write(text.replace(f"{key}:", f"{typed}:")))
    assert {(fault.code, marked(fault)) for fault in found} == {
        ("unknown-key", typed),
        ("unknown-dtype", "fp16"),
        ("unknown-name", "nope"),
    }


def test_an_unusable_section_hides_no_dtype_in_another(write, faults):
    text = SPEC.replace("w: T[N]", "w: fp16[N]").replace("\n  y: T[..., N]", " [y]")
    assert [fault.code for fault in faults(write(text))] == ["unknown-dtype", "bad-value"]


def test_an_op_is_not_told_to_call_itself(write, faults):
    (fault,) = faults(write(SPEC.replace(FORMULA, "y = ops.scal(x)")))
    assert fault.code == "unknown-op" and "did you mean" not in fault.hint


@pytest.mark.parametrize(
    "formula",
    [
        "compute: y = x * nope",
        "compute: &f |+ # a comment\n\n   a = x  # nope\n   y = (a *\n  \n    nope) + 1\n\n# end",
        "compute: >-\n  y = x *\n  nope + 1",
        "compute: 'y = nope if mode == ''sum'' else x'",
        'compute: "a = x\\ny = nope * a\\t# \\u00e9 \\"n\\"\\n"',
    ],
)
def test_positions_inside_every_style_of_scalar(write, faults, formula):
    (fault,) = faults(write(SPEC.replace(f"{END}\n  {FORMULA}", formula)))
    assert marked(fault) == "nope"


def test_positions_inside_json(write, faults):
    spec = {"op": "f", "inputs": {"x": "int8[N]"}, "outputs": {"y": "int8[N]"}}
    (fault,) = faults(write(json.dumps(spec | {"compute": "a = x\ny = nope\n"}), "f.json"))
    assert (fault.span.line, marked(fault)) == (1, "nope")


def test_a_condition_split_at_its_comma_gets_the_fix(write, faults):
    found = faults(write(SPEC + "require: [min(N, N) > 0]\n"))
    assert all('"min(A, B) > 0"' in fault.hint for fault in found)


def test_control_characters_never_reach_the_terminal(write, faults):
    (fault,) = faults(write(SPEC.replace("op: scale", 'op: "a\\e[2J"')))
    assert "\x1b" not in fault.render()


def test_a_long_line_is_cut_around_the_fault(write, faults):
    (fault,) = faults(write(SPEC.replace(FORMULA, "y = " + "x + " * 200 + "nope")))
    text, carets = fault.render().splitlines()[1:3]
    assert len(text) < 120
    assert text[carets.index("^") :] == "nope"
