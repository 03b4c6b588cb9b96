"""Finding the specs among some files and folders."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from opspec.diagnostics import Diagnostic, Span, SpecError
from opspec.spec.document import Document, read_document
from opspec.spec.schema import schema

SUFFIXES = (".yaml", ".yml", ".json")
_TELLING_KEYS = ("op", "types", "inputs", "attrs", "outputs", "compute")
_SAMPLE_BYTES = 1 << 16


def read_documents(paths: Iterable[Path], faults: list[Diagnostic]) -> Iterator[Document]:
    """A file that is named is a spec. In a folder, only the files that look like one are."""
    seen: set[str] = set()
    for given in paths:
        is_folder = os.path.isdir(given)
        found = False
        for path in _candidates(given) if is_folder else [given]:
            try:
                document = read_document(path)
            except SpecError as error:
                if not is_folder or _mentions_spec_keys(path):
                    found = True
                    faults += error.diagnostics
                continue
            if not is_folder or _has_spec_keys(document):
                found = True
                if os.path.realpath(path) not in seen:
                    seen.add(os.path.realpath(path))
                    yield document
        if not found:
            hint = "a spec is a .yaml, .yml or .json file; `opspec new NAME` writes one"
            faults.append(
                Diagnostic("unreadable-file", "no specs in this folder", Span(given), hint)
            )


def _candidates(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            path = Path(parent, name)
            if path.suffix.lower() in SUFFIXES and not name.startswith(".") and path.is_file():
                yield path


def _has_spec_keys(document: Document) -> bool:
    keys = set(document.data) if isinstance(document.data, dict) else set()
    telling = keys.intersection(_TELLING_KEYS)
    if keys <= set(schema()["properties"]):
        return bool(telling)
    return len(telling) > 1 and bool(telling & {"op", "compute"})


def _mentions_spec_keys(path: Path) -> bool:
    """For a file that does not parse. One that cannot be opened may well be a spec."""
    try:
        with path.open("rb") as file:
            sample = file.read(_SAMPLE_BYTES).replace(b"\0", b"").decode("ascii", "ignore")
    except OSError:
        return True
    keys = set(re.findall(rf"\b({'|'.join(_TELLING_KEYS)})[\"']? ?:", sample))
    return len(keys) > 1 and bool(keys & {"op", "compute"})
