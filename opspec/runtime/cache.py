"""The user's cache. What is in it gets run, so nobody else may be able to write there."""

import os
import tempfile
from pathlib import Path


def cache_folder(name: str) -> Path:
    """One part of the cache, made if need be."""
    private = _base() / f"user-{os.getuid()}"
    private.mkdir(mode=0o700, parents=True, exist_ok=True)
    status = private.lstat()
    if status.st_uid != os.getuid() or status.st_mode & 0o022:
        raise PermissionError(
            f"other users can write to opspec's cache, {private}: "
            "delete it, or set OPSPEC_CACHE to another folder"
        )
    (private / name).mkdir(exist_ok=True)
    return private / name


def write_atomically(path: Path, data: bytes) -> None:
    """Readers see the whole file or none, whatever happens to this process or others."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as scratch:
        whole = Path(scratch, path.name)
        whole.write_bytes(data)
        whole.replace(path)


def _base() -> Path:
    if chosen := os.environ.get("OPSPEC_CACHE"):
        return Path(chosen).expanduser().absolute()
    import platformdirs  # several milliseconds, which a call served by the store need not pay

    return platformdirs.user_cache_path("opspec")
