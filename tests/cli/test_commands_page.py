import re
import shlex
from importlib import import_module
from pathlib import Path

import pytest
import torch

from opspec.cli import COMMANDS, main

PAGE = (Path(__file__).parents[2] / "docs" / "commands.md").read_text("utf-8")
NEED_A_GPU = ("bench", "tune")


def test_the_examples_run_in_order(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for line in "".join(re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)).splitlines():
        command, _, redirection = line.partition(" > ")
        arguments = shlex.split(command)[1:]
        with monkeypatch.context() as patch:
            if arguments[0] in NEED_A_GPU:
                patch.setattr(torch.cuda, "is_available", lambda: False)
            status = main(arguments)
        output, errors = capsys.readouterr()
        if arguments[0] in NEED_A_GPU:
            assert errors == f"opspec: {arguments[0]} needs a GPU, and PyTorch finds none\n"
        assert status == (arguments[0] in NEED_A_GPU), f"{line}\n{output}{errors}"
        if redirection:
            Path(redirection).write_text(output, "utf-8")


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_described(command):
    class Options(list):
        def add_argument(self, *names, **settings):
            self.extend(name for name in names if name.startswith("--") and name != "--format")

        def add_mutually_exclusive_group(self):
            return self

    options = Options()
    import_module(f"opspec.cli.{command.replace('-', '_')}").add_arguments(options)
    section = PAGE.split(f"\n## {command}\n")[1].split("\n## ")[0]
    assert [option for option in options if option not in section] == []
