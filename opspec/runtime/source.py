"""The text of an op's kernels: what a binary is compiled from, and is only ever run against."""

import hashlib
import importlib.abc
import importlib.util
import sys
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

KERNELS_FILE = "kernels.py"
# The device functions of a whole package. Each imports only those before it.
SHARED_FILES = (
    "_ranges.py",
    "_words.py",
    "_conversions.py",
    "_tiles.py",
    "_slides.py",
    "_products.py",
    "_packing.py",
)
SharedFiles = tuple[tuple[str, str], ...]  # names and texts, in that order


class Source(NamedTuple):
    op: str
    kernels: str
    shared: SharedFiles  # those that the package has

    @classmethod
    def read(cls, folder: Path) -> "Source":
        """From an op's folder in a package."""
        paths = [folder.parent / name for name in SHARED_FILES]
        shared = tuple((path.name, path.read_text("utf-8")) for path in paths if path.exists())
        return cls(folder.name, (folder / KERNELS_FILE).read_text("utf-8"), shared)

    @property
    def digest(self) -> str:
        return digest_of(self.kernels, *(text for _, text in self.shared))

    def import_kernels(self) -> ModuleType:
        """Import them apart from their package, which needs torch and has a path of its own."""
        # Triton is slow to read the device functions, so ops that have the same ones share them.
        root = f"_opspec_{digest_of(*(text for _, text in self.shared))[:16]}"
        op = f"{root}.op_{self.digest[:16]}"
        shared = {f"{root}.{name.removesuffix('.py')}": text for name, text in self.shared}
        for name, text in {root: "", **shared, op: "", f"{op}.kernels": self.kernels}.items():
            if name not in sys.modules:
                import_text(name, text)
        return sys.modules[f"{op}.kernels"]


def digest_of(*parts: str | bytes) -> str:
    """SHA-256 of some parts, with a zero byte between them."""
    encoded = (part.encode() if isinstance(part, str) else part for part in parts)
    return hashlib.sha256(b"\0".join(encoded)).hexdigest()


def import_text(name: str, text: str) -> ModuleType:
    """Make a module whose source `inspect` can read, as Triton must, though it is in no file."""
    loader = _TextLoader(text, name.replace(".", "/") + ".py")
    spec = importlib.util.spec_from_loader(name, loader)  # type: ignore[arg-type]
    assert spec is not None
    module = importlib.util.module_from_spec(spec)
    sys.modules[name] = module
    try:
        loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    return module


class _TextLoader(importlib.abc.SourceLoader):
    def __init__(self, text: str, filename: str) -> None:
        self._text = text
        self._filename = filename

    def get_filename(self, fullname: str | None = None) -> str:
        return self._filename

    def get_data(self, path: str) -> bytes:
        return self._text.encode()
