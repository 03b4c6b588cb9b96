"""MindSpore's own op_info*.config files are tried too, if OPSPEC_MINDSPORE_RECORDS has any."""

import json
import os
from pathlib import Path

import pytest
import torch

import opspec
from opspec.cli import main

BESIDE_CHECKOUT = Path(__file__).parents[3] / "shared" / "mindspore"
REAL_FILES = sorted(Path(os.getenv("OPSPEC_MINDSPORE_RECORDS", BESIDE_CHECKOUT)).glob("*.config"))


def tensor(index, name, param_type="required", **more):
    return {"index": index, "name": name, "param_type": param_type, **more}


SHRINK = {
    "op_name": "SoftShrink",
    "inputs": [tensor(0, "x", need_compile=False, shape="all")],
    "outputs": [tensor(0, "y", reshape_type="NC")],
    "attr": [
        {
            "name": "lambd",
            "param_type": "optional",
            "type": "float",
            "value": "all",
            "default_value": "5e-1",
        }
    ],
    "fusion_type": "ELEMWISE",
    "dtype_format": [
        [["float16", "NC1HWC0"], ["float16", "NC1HWC0"]],
        [["float32", "DefaultFormat"], ["float32", ""]],
    ],
    "imply_type": "TBE",
    "async_flag": False,
    "binfile_name": "shrink.so",
    "kernel_name": "shrink",
    "dynamic_shape": False,
    "op_pattern": "formatAgnostic",
}
RECORDS = [
    SHRINK,
    {
        "op_name": "name",
        "inputs": [
            {"index": 1, "name": " lambda", "paramType": "dynamic"},
            {"index": 1, "name": "var"},
            {"index": 2, "name": "var", "paramType": "require"},
        ],
        "outputs": [{"index": 0, "name": "var", "paramType": "optional"}],
        "attr": [
            {
                "name": "pads",
                "paramType": "optional",
                "type": "listListInt",
                "defaultValue": "[[]]",
            },
            {
                "name": "mode",
                "paramType": "optional",
                "type": "str",
                "value": "1e3, no",
                "defaultValue": "no",
            },
            {"name": "to", "type": "Type"},
        ],
        "dtype_format": [
            [["complex64", "", "tuple"], ["", "DefaultFormat"], ["", ""], ["uint16", "ND"]]
        ],
        "imply_type": "AiCPU",
    },
    SHRINK | {"dynamic_shape": True},
    SHRINK | {"imply_type": "AKG", "processor": "CUDA", "dtype_format": [[["a b", "c:d"]]]},
    {"op_name": "../Bare", "inputs": None, "note": "\u2028 1e5: é"},
]


@pytest.fixture
def imported(write, tmp_path):
    source = write("".join(json.dumps(record) + "\r\n" for record in RECORDS), "op_info.config")
    assert main(["import-mindspore", str(source), "-o", str(tmp_path / "specs")]) == 0
    return tmp_path / "specs"


def exported(folder, capsys):
    capsys.readouterr()
    assert main(["info", str(folder), "--format", "mindspore"]) == 0
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def canonical(records):
    return [json.dumps(record, sort_keys=True) for record in records]


def test_round_trip(imported, capsys):
    assert canonical(exported(imported, capsys)) == canonical(RECORDS)


@pytest.mark.parametrize("path", REAL_FILES, ids=lambda path: path.name)
def test_round_trip_of_real_files(path, tmp_path, capsys):
    assert main(["import-mindspore", str(path), "-o", str(tmp_path)]) == 0
    records = [json.loads(line) for line in path.read_text().splitlines() if line.strip()]
    assert canonical(exported(tmp_path, capsys)) == canonical(records)


def test_records_of_one_name_are_told_apart(imported):
    registry = opspec.read(imported)
    op = registry.find("SoftShrink", "tbe", dynamic_shape=False)
    assert (op.kernel_name, op.binary_name, op.pattern) == ("shrink", "shrink.so", "formatAgnostic")
    assert (op.attrs[0].default, op.find_row("float16").formats) == (0.5, ("NC1HWC0", "NC1HWC0"))
    assert registry["name_"].ref_pairs == ((0, 1),)
    with pytest.raises(LookupError, match="2 records"):
        registry.find("SoftShrink", "TBE")


def test_compile_says_what_to_add(imported, tmp_path, capsys):
    assert main(["compile", str(imported), "-o", str(tmp_path / "out")]) == 1
    assert "give x, y a `shape`" in capsys.readouterr().err


def test_an_imported_op_runs_once_it_has_a_formula(imported, load_spec, device):
    text = (
        (imported / "soft_shrink.tbe.yaml")
        .read_text()
        .replace("{dtype: T", "{shape: [...], dtype: T")
    )
    package = load_spec(text + "compute: y = x - clamp(x, -lambd, lambd)\n")
    x = torch.linspace(-2, 2, 9, device=device)
    torch.testing.assert_close(package.SoftShrink(x), torch.nn.functional.softshrink(x))


def test_importing_again_keeps_edited_specs(imported, tmp_path):
    command = ["import-mindspore", str(tmp_path / "op_info.config"), "-o", str(imported)]
    assert main(command) == 0
    edited = imported / "soft_shrink.tbe.yaml"
    edited.write_text("# mine")
    assert (main(command), edited.read_text()) == (1, "# mine")
    assert main([*command, "--force"]) == 0


def test_damaged_records_are_reported_by_line(write, tmp_path, capsys):
    source = write(
        '{"op_name": "A"}\n{"op_name": }\n[1]\n{"op_name": "B", "attr": 3}\n', "bad.config"
    )
    assert main(["import-mindspore", str(source), "-o", str(tmp_path / "out")]) == 1
    message = capsys.readouterr().err
    assert all(f"bad.config:{place}" in message for place in ("2:13", "3:1", "4:1"))
    assert not (tmp_path / "out").exists()


def test_a_formula_s_op_as_a_record(write, capsys):
    path = write("""\
        op: step
        inputs:
          p: {dtype: float32, shape: [N], inplace: true}
          g: float16[N]
        compute: p = p - g
        """)
    (record,) = exported(path, capsys)
    assert (record["outputs"], record["fusion_type"]) == ([tensor(0, "p")], "ELEMWISE")
    assert [cell[0] for cell in record["dtype_format"][0]] == ["float32", "float16", "float32"]
