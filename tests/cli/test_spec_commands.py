"""The command itself, and validate, info, new and schema."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import opspec
from opspec.cli import COMMANDS, main, validate

ROOT = Path(__file__).parents[2]
RMS_NORM = str(ROOT / "specs" / "rms_norm.yaml")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def exit_status(*arguments):
    with pytest.raises(SystemExit) as caught:
        main(arguments)
    return caught.value.code


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(command, capsys):
    assert exit_status(command, "--help") == 0
    assert f"  opspec {command}" in capsys.readouterr().out


def test_version_and_wrong_usage(capsys):
    assert exit_status("--version") == 0
    assert capsys.readouterr().out == f"opspec {opspec.__version__}\n"
    assert (exit_status(), exit_status("validate"), exit_status("nope")) == (2, 2, 2)


def test_ctrl_c_is_quiet(monkeypatch, capsys):
    def interrupted(args):
        raise KeyboardInterrupt

    monkeypatch.setattr(validate, "run", interrupted)
    assert main(["validate", "x"]) == 130
    assert capsys.readouterr().err == ""


def test_validate_as_text_and_json(capsys):
    Path("bad.yaml").write_text(Path(RMS_NORM).read_text().replace("+ eps", "+ epss"))
    assert main(["validate", RMS_NORM]) == 0
    assert main(["validate", "bad.yaml"]) == 1
    out, err = capsys.readouterr()
    assert (out, err.splitlines()[-1]) == ("1 spec, no errors\n", "1 error")
    assert main(["validate", "bad.yaml", "--format", "json"]) == 1
    (error,) = json.loads(capsys.readouterr().out)["errors"]
    line = Path(error["file"]).read_text().splitlines()[error["line"] - 1]
    assert line[error["column"] - 1 :][: error["length"]] == "epss"


def test_info_as_text_and_json(capsys):
    assert main(["info", RMS_NORM]) == 0
    assert "COMMREDUCE" in capsys.readouterr().out
    assert main(["info", str(ROOT / "specs"), "--op", "rms_norm", "--format", "json"]) == 0
    (record,) = json.loads(capsys.readouterr().out)
    assert (record["inputs"][0]["shape"], record["attrs"][0]["name"]) == (["...", "N"], "eps")
    assert main(["info", RMS_NORM, "--op", "softmax"]) == 1


def test_reading_commands_import_neither_torch_nor_triton():
    code = (
        "import sys; from opspec.cli import main, make_parser; make_parser();"
        "assert main(['validate', 'specs']) == main(['info', 'specs']) == 0;"
        "assert not {'torch', 'triton'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True, capture_output=True)


@pytest.mark.parametrize("arguments", [["mine"], ["null"], ["mine", "--like", "layer_norm"]])
def test_new_writes_a_valid_spec(arguments):
    assert main(["new", *arguments]) == 0
    assert opspec.read(f"{arguments[0]}.yaml").names == [arguments[0]]


def test_new_refuses(capsys):
    Path("mine.yaml").write_text("mine")
    for arguments in (["mine"], ["../up"], ["other", "--like", "rmsnorm"]):
        assert main(["new", *arguments]) == 1
    assert "did you mean `rms_norm`" in capsys.readouterr().err
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("mine.yaml", "mine")]


def test_schema(capsys):
    assert main(["schema"]) == 0
    assert "compute" in json.loads(capsys.readouterr().out)["properties"]
