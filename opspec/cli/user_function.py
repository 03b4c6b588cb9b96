"""Importing the function that a MODULE:FUNCTION option names."""

import os
import pkgutil
import sys
from collections.abc import Callable
from typing import Any

from opspec.diagnostics import OpspecError


def user_function(name: str) -> Callable[..., Any]:
    """The module may be in the current folder, as with `python -m`."""
    sys.path.append(os.getcwd())
    try:
        function = pkgutil.resolve_name(name)
    except Exception as error:
        raise OpspecError(f"cannot import {name}: {type(error).__name__}: {error}") from error
    if not callable(function):
        raise OpspecError(f"{name} is not a function; write it as MODULE:FUNCTION")
    return function
