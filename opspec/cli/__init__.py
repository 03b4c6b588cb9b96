"""The `opspec` command. Each module here is one subcommand, with `add_arguments` and `run`."""

from __future__ import annotations

import argparse
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from opspec import __version__
from opspec.diagnostics import OpspecError, SpecError, counted

COMMANDS = (
    "validate",
    "compile",
    "verify",
    "bench",
    "tune",
    "explain",
    "info",
    "store",
    "import-mindspore",
    "new",
    "schema",
)
_EPILOG = """\
a first op:
  opspec new my_op
  opspec compile my_op.yaml
  python -c "from generated import my_op"

exit status: 0 done, 1 the input is at fault or a check failed, 2 wrong usage"""


def make_parser(commands: Sequence[str] = COMMANDS) -> argparse.ArgumentParser:
    """A module's docstring is its help: a line of summary, then any examples."""
    keep_lines = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(
        prog="opspec",
        description="Fused GPU ops for PyTorch, from ten lines of YAML.",
        epilog=_EPILOG,
        formatter_class=keep_lines,
    )
    parser.add_argument("--version", action="version", version=f"opspec {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in commands:
        module = import_module(f"opspec.cli.{name.replace('-', '_')}")
        summary, _, rest = (module.__doc__ or "").strip().partition("\n")
        command = subparsers.add_parser(
            name,
            help=summary.replace("%", "%%"),
            description=summary,
            epilog=rest.strip("\n"),
            formatter_class=keep_lines,
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run, command_name=name)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    try:
        chosen = [name for name in arguments[:1] if name in COMMANDS]
        args = make_parser(chosen or COMMANDS).parse_args(arguments)
        status = args.run(args)
        sys.stdout.flush()
    except SpecError as error:
        print(f"{error}\n\n{counted(len(error.diagnostics), 'error')}", file=sys.stderr)
        return 1
    except BrokenPipeError:  # as after `| head`; Python flushes once more when it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (OpspecError, OSError) as error:
        print(f"opspec: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return status
