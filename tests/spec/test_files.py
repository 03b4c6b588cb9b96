"""Specs as people save them, and the limits on their size."""

import json
import math
import random
import re
from pathlib import Path

import pytest

import opspec
from opspec.spec import limits
from opspec.spec.document import parse_document
from opspec.spec.export import as_json

SPEC = """\
op: shift
doc: Décalage, \\frac{a}{b} and \"\"\"quotes\"\"\" 🙂
types:
  T: [float16, float32]
inputs:
  x: T[..., N]
  b: {dtype: T, shape: [N], optional: true}
attrs:
  eps: {type: float, default: 1e-6}
outputs:
  y: T[..., N]
compute: |
  a = x + eps
  y = a if b is None else a + b
examples:
  - {...: [8], N: 4}
"""
DATA = parse_document(SPEC, Path("op.yaml")).data
LIBRARY = Path(__file__).parents[2] / "specs"


def record(path):
    (op,) = opspec.read(path)
    return as_json(op) | {"path": None}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("bom.yaml", SPEC.encode("utf-8-sig")),
        ("wide.yaml", SPEC.encode("utf-16")),
        ("wide-without-bom.yaml", SPEC.encode("utf-16-be")),
        ("crlf.yaml", SPEC.replace("\n", "\r\n").encode()),
        ("cr.yaml", SPEC.replace("\n", "\r").encode()),
        ("markers.yaml", f"# comment\n%YAML 1.2\n---\n{SPEC}...\n"),
        ("last-marker.yaml", f"---\n{SPEC}---\n"),
        ("unended.yaml", SPEC.rstrip()),
        ("données/UPPER.YML", SPEC),
        ("alias.yaml", SPEC.replace("x: T", "x: &row T").replace("y: T[..., N]", "y: *row")),
        ("merge.yaml", SPEC.replace("{dtype: T,", "{<<: {dtype: T, optional: false},")),
        ("whole.yaml", SPEC.replace("N: 4", "N: 4.0").replace("optional:", "doc: , optional:")),
        ("plain.json", json.dumps(DATA)),
        ("tight.json", json.dumps(DATA, separators=(",", ":"), ensure_ascii=False)),
        ("tabs.json", json.dumps({"$schema": "opspec.json"} | DATA, indent="\t")),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_reads_like_a_clean_file(write, name, content):
    assert record(write(content, f"other/{name}").parent) == record(write(SPEC))


def test_a_doc_stays_text(write):
    assert record(write(SPEC))["doc"] == 'Décalage, \\frac{a}{b} and """quotes""" 🙂'


def test_a_legacy_encoding_is_named_with_its_line(write, faults):
    (fault,) = faults(write(SPEC.encode("cp1252", "ignore")))
    assert (fault.code, fault.span.line, fault.span.column) == ("bad-encoding", 2, 7)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1e-6", 1e-6),
        ("1.0e6", 1e6),
        ("010", 10),
        ("0x10", 16),
        ("-.inf", -math.inf),
        ("~", None),
        ("True", True),
        *((text, text) for text in ("off", "NO", "y", "1:30", "2020-01-01", "1_000")),
        ("'1'", "1"),
    ],
)
def test_scalars_follow_yaml_1_2(text, value):
    found = parse_document(f"key: {text}", Path("op.yaml")).data["key"]
    assert (found, type(found)) == (value, type(value))


def test_names_that_yaml_1_1_takes_for_bools(write):
    text = SPEC.replace("N]", "NO]").replace("N:", "NO:").replace("eps", "on")
    (op,) = opspec.read(write(text))
    assert (op.inputs[1].shape, op.attrs[0].name, op.examples[0].sizes) == (
        ("NO",),
        "on",
        {"NO": 4},
    )


def test_a_folder_may_hold_other_files(write, tmp_path):
    write(SPEC, "ops/shift.yaml")
    for name in ("README.md", ".#shift.yaml", ".git/shift.yaml", "shift.yaml~", "shift.yaml.bak"):
        write(SPEC, name)
    write('{"name": "site", "types": "index.d.ts"}', "package.json")
    write("inputs: {a: 1}\noutputs: {b: 2}\nruns: {}", "action.yml")
    write("key: {{ template }} : :", "chart.yaml")
    write("", "empty.yaml")
    write(Path(opspec.__file__).with_name("spec").joinpath("schema.json").read_bytes(), "s.json")
    assert opspec.read([tmp_path, tmp_path / "ops/shift.yaml"]).names == ["shift"]


@pytest.mark.parametrize(("old", "new"), [("op:", "opp:"), ("  x:", "\tx:"), ("compute", "comput")])
def test_a_faulty_spec_in_a_folder_is_not_passed_over(write, faults, tmp_path, old, new):
    write(SPEC.replace("shift", "good"), "good.yaml")
    bad = write(SPEC.replace(old, new), "bad.yaml")
    assert {fault.span.path for fault in faults(tmp_path)} == {bad}


def test_an_empty_folder_and_an_empty_file_are_faults(write, faults, tmp_path):
    assert "no specs" in faults(tmp_path)[0].message
    assert "is empty" in faults(write(""))[0].message


def test_two_ops_of_one_name(write, faults, tmp_path):
    first, second = write(SPEC, "a.yaml"), write(SPEC.replace("shift", "Shift"), "b.yaml")
    (fault,) = faults(tmp_path)
    assert fault.span.path == second
    assert str(first) in fault.message


def with_formula(text):
    return SPEC.replace("a = x + eps", text.replace("\n", "\n  "))


def alias_bomb():
    levels = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 12)]
    return "\n".join(["a0: &a0 [x]", *levels])


def many_variables():
    types = "".join(f"  T{n}: [float16, float32]\n" for n in range(100))
    return SPEC.replace("types:\n", "types:\n" + types)


OVER_LIMIT = {
    "bytes": SPEC + "#" * limits.FILE_BYTES,
    "aliases": alias_bomb(),
    "nesting": "op: " + "[" * 500_000,
    "values": "op: [" + "1," * 400_000 + "]",
    "entries": SPEC + "require: [" + "N > 0, " * 200 + "]",
    "rank": SPEC.replace("x: T[...", "x: T[" + "2, " * 100_000 + "..."),
    "rows": many_variables(),
    "length": with_formula("a = x\n" * 10_000),
    "chain": with_formula("a = x" + "+x" * 1500),
    "long chain": with_formula("a = x" + "+x" * 20_000),
    "depth": with_formula("a = " + "exp(" * 150 + "x" + ")" * 150),
    "conditions": with_formula("a = x\nf = b is None\n" + "f = not f or b is None\n" * 2000),
    "unary": with_formula("a = " + "-" * 40_000 + "x"),
}


@pytest.mark.parametrize("name", OVER_LIMIT)
def test_past_a_limit(write, faults, name):
    assert [fault.code for fault in faults(write(OVER_LIMIT[name]))] == ["over-limit"]


@pytest.mark.parametrize(
    "formula",
    ["a = x" + "+x" * 990, "a = x\n" + "a = a * x\n" * 4000, "a = " + "exp(" * 95 + "x" + ")" * 95],
    ids=["chain", "statements", "depth"],
)
def test_within_the_limits(write, formula):
    assert record(write(with_formula(formula)))["fusion_type"] == "ELEMWISE"


@pytest.mark.parametrize(("calls", "depth"), [("ops.f{0}(ops.f{0}(x))", 17), ("ops.f{0}(x)", 60)])
def test_inlining_is_limited(write, faults, tmp_path, calls, depth):
    for n in range(depth):
        formula = calls.format(n - 1) if n else "x + 1"
        spec = {"op": f"f{n}", "inputs": {"x": "int8[N]"}, "outputs": {"y": "int8[N]"}}
        write(json.dumps(spec | {"compute": f"y = {formula}"}), f"f{n}.json")
    assert {fault.code for fault in faults(tmp_path)} == {"over-limit"}


def test_the_errors_of_one_file_are_limited(write, faults):
    found = faults(write(with_formula("".join(f"a = q{n}\n" for n in range(3000)))))
    assert len(found) == limits.ERRORS_IN_A_FILE


PIECES = [
    *"[](){},:'\"\\#&*!|>-=~@.\n\t\x00é",
    *("...", "None", "null", "N", "T", "x", "3", "-1", "1e999", "True", "[]", "{}", "ops.", "<<: "),
    *(" is None", " if ", " else ", " and ", " not ", " in ", "sum(", "at(", "N=", "'a'", "\n  "),
]


def mutated(text, rng):
    words = re.findall(r"\w+|\s+|.", text)
    for _ in range(rng.choice([1, 1, 2, 4])):
        position = rng.randrange(len(words))
        new = rng.choice([[], [rng.choice(PIECES)], [rng.choice(words)], [rng.choice(words)]])
        words[position : position + rng.choice([0, 1, 1, 3])] = new
    return "".join(words)


def test_damaged_specs_give_diagnostics_and_nothing_else(write):
    rng, refused = random.Random(0), 0
    texts = [path.read_text("utf-8") for path in sorted(LIBRARY.glob("*.yaml"))]
    for _ in range(600):
        try:
            opspec.read(write(mutated(rng.choice(texts), rng).encode()))
        except opspec.SpecError as error:
            refused += 1
            assert all(fault.hint and fault.render() for fault in error.diagnostics)
    assert 200 < refused < 600
