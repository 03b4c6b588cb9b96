"""A package's folder, which changes all at once or not at all, and may hold the user's files."""

import ctypes
import errno
import os
import re
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path

from opspec.diagnostics import OpspecError, listed
from opspec.runtime.source import digest_of

MANIFEST = "_manifest.txt"
_HEADING = "# Format 1. The files that `opspec compile` wrote here, with their checksums.\n"
_ENTRY = re.compile(r"^([0-9a-f]{16})  (\S+)", re.MULTILINE)
_STORE = re.compile(r"(\w+)/(sm_\d+|gfx\w+)\.store")  # not listed: version control ignores them
_BYTECODE = "__pycache__"

Files = Mapping[str, bytes]  # by their paths in the package


class PackageFolder:
    """What was on disk when this was made."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        if self.path.exists() and not self.path.is_dir():
            raise OpspecError(f"{path} is a file: choose a folder with -o")
        manifest = self.path / MANIFEST
        text = manifest.read_text("utf-8", "replace") if manifest.exists() else ""
        self._written = {(name, checksum) for checksum, name in _ENTRY.findall(text)}
        names = {name for name, _ in self._written}
        self.ops = {name.partition("/")[0] for name in names if "/" in name}
        stores = (f"{op}/{file.name}" for op in self.ops for file in (self.path / op).glob("*"))
        names |= {*filter(_STORE.fullmatch, stores), *([MANIFEST] if names else [])}
        self.files = {
            name: _read(self.path / name)
            for name in sorted(names)
            if (self.path / name).is_file() and ".." not in name and not name.startswith("/")
        }

    def files_of(self, op: str) -> dict[str, bytes]:
        prefix = f"{op}/"
        return {
            name.removeprefix(prefix): data
            for name, data in self.files.items()
            if name.startswith(prefix)
        }

    def differences(self, files: Files) -> list[str]:
        files = _with_manifest(files)
        return sorted(name for name in {*files, *self.files} if files.get(name) != self._now(name))

    def refuse_losses(self, files: Files, force: bool) -> None:
        """Raise if putting these files here would lose the user's work."""
        changed = [name for name in self.differences(files) if os.path.lexists(self.path / name)]
        if foreign := [name for name in changed if name not in self.files]:
            raise OpspecError(
                f"{self.path} holds files that opspec did not write, where the package needs its "
                f"own: {listed(foreign)}. Move them, or choose another folder with -o."
            )
        if not force and (edited := list(filter(self._edited, changed))):
            raise OpspecError(
                f"these files in {self.path} were edited after opspec wrote them: "
                f"{listed(edited)}. Pass --force to discard the edits."
            )

    def replace(self, files: Files) -> None:
        """Make the new package beside the old one, and swap them."""
        if Path.cwd().is_relative_to(self.path):
            raise OpspecError(f"{self.path} is replaced as a whole: run this from outside it")
        staging = _sibling(self.path, "new")
        self.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            self._stage(staging, _with_manifest(files))
            _swap(staging, self.path)
        finally:
            shutil.rmtree(staging, ignore_errors=True)

    def _now(self, name: str) -> bytes | None:
        if name in self.files:
            return self.files[name]
        return _read(self.path / name) if (self.path / name).is_file() else None

    def _edited(self, name: str) -> bool:
        return _is_listed(name) and (name, _checksum(self.files[name])) not in self._written

    def _stage(self, staging: Path, files: Files) -> None:
        def not_the_users(folder: str, names: list[str]) -> Iterator[str]:
            for name in names:
                relative = Path(folder, name).relative_to(self.path).as_posix()
                if name == _BYTECODE or relative in self.files or relative in files:
                    yield name

        if self.path.exists():  # links, so that the user's files stay the very same files
            shutil.copytree(self.path, staging, True, lambda *x: set(not_the_users(*x)), os.link)
        for name, data in files.items():
            path = staging / name
            if path.parent.is_symlink():
                raise OpspecError(f"{self.path / path.parent.name} is a link; it must be a folder")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
            if self.files.get(name) == data:
                shutil.copystat(self.path / name, path)
        for op in self.ops:
            if (staging / op).is_dir() and not any((staging / op).iterdir()):
                (staging / op).rmdir()


def recover(path: Path) -> None:
    """Tidy up after a build that was killed."""
    path = path.resolve()
    if _sibling(path, "old").exists() and not path.exists():
        _sibling(path, "old").rename(path)
    for leftover in ("old", "new"):
        shutil.rmtree(_sibling(path, leftover), ignore_errors=True)


def _sibling(path: Path, role: str) -> Path:
    return path.with_name(f".{path.name}.opspec-{role}")


def _swap(staging: Path, path: Path) -> None:
    if not path.exists():
        staging.rename(path)
    elif not _exchange(staging, path):
        try:
            path.rename(_sibling(path, "old"))
            staging.rename(path)
        finally:
            recover(path)


def _exchange(one: Path, other: Path) -> bool:
    """Swap two folders in one step. False where that cannot be done, as on NFS."""
    here, exchange = -100, 2  # AT_FDCWD, RENAME_EXCHANGE
    rename = getattr(ctypes.CDLL(None, use_errno=True), "renameat2", None)
    if rename is None:
        return False
    if rename(here, bytes(one), here, bytes(other), exchange) == 0:
        return True
    if (code := ctypes.get_errno()) in (errno.EINVAL, errno.ENOSYS, errno.EOPNOTSUPP):
        return False
    raise OSError(code, os.strerror(code), str(other))


def _is_listed(name: str) -> bool:
    return name != MANIFEST and not _STORE.fullmatch(name)


def _read(path: Path) -> bytes:
    """Line ends that version control has changed are no edit."""
    data = path.read_bytes()
    return data if path.suffix == ".store" else data.replace(b"\r\n", b"\n")


def _checksum(data: bytes) -> str:
    return digest_of(data)[:16]


def _with_manifest(files: Files) -> dict[str, bytes]:
    lines = [f"{_checksum(files[name])}  {name}\n" for name in sorted(filter(_is_listed, files))]
    return {**files, MANIFEST: "".join([_HEADING, *lines]).encode()}
