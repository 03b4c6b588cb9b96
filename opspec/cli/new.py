"""Write a spec to start from.

examples:
  opspec new my_op
  opspec new my_norm --like rms_norm
"""

from __future__ import annotations

import argparse
import re
from pathlib import Path

from opspec.diagnostics import OpspecError, suggest

_STARTER = """\
op: {name}
doc: Scales each row to unit length, then weights each column.
types:
  T: [bfloat16, float16, float32]
inputs:
  x: T[..., N]  # `...` is any number of batch dimensions
  weight: T[N]
attrs:
  eps: {{type: float, default: 1e-6}}
outputs:
  y: T[..., N]
compute: |
  # Values line up by dimension name, so nothing is unsqueezed or transposed.
  length = sqrt(sum(x * x, N) + eps)
  y = x / length * weight
examples:  # what to prebuild and time; every other size works too
  - {{...: [8192], N: 4096}}
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the name of the op")
    parser.add_argument(
        "--like", metavar="OP", help="an op of the library, or a spec file, to copy"
    )
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: NAME.yaml")


def run(args: argparse.Namespace) -> int:
    from opspec.spec.names import name_problem

    if problem := name_problem(args.name, is_op=True):
        raise OpspecError(f"an op cannot be called `{args.name}`: {problem}")
    model = _find_model(args.like) if args.like else None
    text = _renamed(model, args.name) if model else _STARTER.format(name=_as_scalar(args.name))
    path = args.output or Path(args.name + (model.suffix if model else ".yaml"))
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise OpspecError(f"{path} exists already; choose another name, or pass -o") from None
    print(f"wrote {path}")
    for other in dict.fromkeys(re.findall(r"\bops\.(\w+)\(", text)):
        print(f"it inlines {other}, so that spec must be compiled with it", end="")
        print(f": opspec new {other} --like {other}" if other in _library() else "")
    return 0


def _library() -> dict[str, Path]:
    """An installed package has the library inside it, and a checkout beside it."""
    package = Path(__file__).parents[1]
    paths = [*package.glob("library/*.yaml")] or [*package.parent.glob("specs/*.yaml")]
    return {path.stem: path for path in sorted(paths)}


def _find_model(like: str) -> Path:
    library = _library()
    if like not in library and not Path(like).is_file():
        raise OpspecError(f"the library has no `{like}`; {suggest(like, library, 'it has')}")
    return library.get(like, Path(like))


def _as_scalar(name: str) -> str:
    from opspec.spec.document import scalar_value

    return name if scalar_value(name) == name else f'"{name}"'


def _renamed(model: Path, name: str) -> str:
    from opspec.spec.document import read_document

    document = read_document(model)
    place = document.places.get(("op",))
    if place is None or place.line != place.end_line:
        raise OpspecError(f"{model} has no `op: NAME` line")
    lines, scalar = list(document.lines), f'"{name}"' if place.style else _as_scalar(name)
    line = lines[place.line]
    lines[place.line] = line[: place.column] + scalar + line[place.end_column :]
    return "\n".join(lines)
