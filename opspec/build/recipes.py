"""Telling that an op on disk is up to date without generating it again."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

import opspec
from opspec.compiler import tuning_of
from opspec.runtime.cache import write_atomically
from opspec.runtime.source import digest_of
from opspec.spec.records import OpInfo


@cache
def compiler_digest() -> str:
    """Of opspec's own files, since a checkout changes while its version does not."""
    files = sorted(Path(opspec.__file__).parent.rglob("*"))
    return digest_of(*(x.read_bytes() for x in files if x.is_file() and x.suffix != ".pyc"))


def recipe(op: OpInfo, ops: Mapping[str, OpInfo], settings: str) -> str:
    """A digest of everything that the op's files depend on."""
    needed = [op]
    for each in needed:
        words = re.findall(r"\w+", f"{each.compute} {each.backward}")
        if "ops" in words:
            needed += [ops[x] for x in dict.fromkeys(words) if x in ops and ops[x] not in needed]
    texts = (op.path.name, json.dumps(tuning_of(op)), *(each.text for each in needed))
    return digest_of(compiler_digest(), settings, *texts)


class Recipes:
    """What the last build of a package made from each recipe.

    It lies with the package's bytecode, which version control and wheels leave out.
    """

    def __init__(self, package: Path) -> None:
        self._path = package / "__pycache__" / "opspec-recipes.json"
        try:
            self._known = set(json.loads(self._path.read_bytes()))
        except (OSError, ValueError):
            self._known = set()

    def made(self, recipe: str, files: Mapping[str, bytes]) -> bool:
        return _outcome(recipe, files) in self._known

    def save(self, made: Mapping[str, Mapping[str, bytes]]) -> None:
        outcomes = {_outcome(recipe, files) for recipe, files in made.items()}
        if outcomes != self._known:
            with suppress(OSError):  # the package is whole without it
                write_atomically(self._path, json.dumps(sorted(outcomes)).encode())


def _outcome(recipe: str, files: Mapping[str, bytes]) -> str:
    return digest_of(recipe, *(part for name in sorted(files) for part in (name, files[name])))
