"""`opspec.load`: from specs to an imported package, with nothing written beside them."""

import importlib.util
import os
import sys
import threading
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType

import opspec
from opspec.build.package import Settings, build_package
from opspec.build.recipes import recipe
from opspec.runtime.cache import cache_folder
from opspec.runtime.source import digest_of

_lock = threading.RLock()


def load(paths: str | os.PathLike[str] | Iterable[str | os.PathLike[str]]) -> ModuleType:
    """Compile spec files or folders into the user's cache, and return their package.

    Each kernel is compiled at its first call. The package is named after its content, so an edited
    spec gives a new op, and the old one goes on working.
    """
    registry = opspec.read(paths)
    ops = {op.name: op for op in registry}
    name = "opspec_" + digest_of(*(recipe(ops[op], ops, "") for op in sorted(ops)))[:16]
    with _lock:
        if name not in sys.modules:
            folder = cache_folder("packages") / name
            build_package(registry, folder, Settings(name), force=True)
            import_package(name, folder)
        return sys.modules[name]


def import_package(name: str, folder: Path) -> ModuleType:
    """Import a compiled package that is not on `sys.path`."""
    spec = importlib.util.spec_from_file_location(name, folder / "__init__.py")
    assert spec is not None and spec.loader is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    return module
