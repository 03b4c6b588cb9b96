"""Fused GPU ops for PyTorch, from ten lines of YAML.

Names load on first use, so that importing the runtime never loads the compiler.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from opspec.diagnostics import OpspecError, SpecError
    from opspec.loading import load
    from opspec.reading import read
    from opspec.spec.records import OpAttr, OpInfo, OpIOInfo
    from opspec.spec.registry import Registry

__version__ = "0.1.0"
__all__ = ["OpAttr", "OpIOInfo", "OpInfo", "OpspecError", "Registry", "SpecError", "load", "read"]

_HOMES = {
    "OpAttr": "spec.records",
    "OpIOInfo": "spec.records",
    "OpInfo": "spec.records",
    "OpspecError": "diagnostics",
    "Registry": "spec.registry",
    "SpecError": "diagnostics",
    "load": "loading",
    "read": "reading",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'opspec' has no attribute {name!r}")
    return getattr(import_module(f"opspec.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
