"""The few functions of NVIDIA's driver that opspec calls.

They are reached through ctypes: importing `cuda.bindings` takes about as long as all the rest of
a first call, and torch has loaded the library already.
"""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import byref, c_char_p, c_int, c_uint, c_void_p
from functools import cache
from typing import Any

from opspec.runtime.plan import Device
from opspec.runtime.store import Binary

# From cuda.h.
_MULTIPROCESSOR_COUNT = 16
_COMPUTE_CAPABILITY_MAJOR = 75
_COMPUTE_CAPABILITY_MINOR = 76
_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN = 97
_MAX_DYNAMIC_SHARED_SIZE_BYTES = 8
_CACHE_PREFER_SHARED = 1
_CAPTURE_MODE_RELAXED = 2

_DEFAULT_SHARED_MEMORY = 48 * 1024  # a function must be allowed more


class LaunchConfig(ctypes.Structure):
    """CUlaunchConfig."""

    _fields_ = (
        ("grid", c_uint * 3),
        ("block", c_uint * 3),
        ("shared_memory", c_uint),
        ("stream", c_void_p),
        ("attributes", c_void_p),
        ("attribute_count", c_uint),
    )


class CudaError(RuntimeError):
    """The driver refused a call."""


@cache
def library() -> Any:
    return ctypes.CDLL("libcuda.so.1")


def error(doing: str, status: int) -> CudaError:
    text = c_char_p()
    library().cuGetErrorString(status, byref(text))
    return CudaError(f"CUDA error {status} in {doing}: {(text.value or b'unknown').decode()}")


def visible_devices() -> list[Device]:
    """None where there is no driver or no GPU."""
    try:
        _call("cuInit", 0)
    except (OSError, CudaError):
        return []
    return [describe(index) for index in range(_get(c_int, "cuDeviceGetCount").value)]


def describe(index: int) -> Device:
    device = _get(c_int, "cuDeviceGet", index)

    def attribute(which: int) -> int:
        return _get(c_int, "cuDeviceGetAttribute", which, device).value

    return Device(
        target=f"sm_{attribute(_COMPUTE_CAPABILITY_MAJOR)}{attribute(_COMPUTE_CAPABILITY_MINOR)}",
        multiprocessors=attribute(_MULTIPROCESSOR_COUNT),
        shared_memory=attribute(_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
    )


def ensure_context(index: int) -> None:
    """A thread that has made no CUDA call, as autograd's may not have, has no context yet."""
    if not _get(c_void_p, "cuCtxGetCurrent").value:
        _call("cuCtxSetCurrent", _primary_context(index))


def load_function(binary: Binary, index: int) -> c_void_p:
    """It is never unloaded, since a captured graph may outlive its op."""
    with _loading(index):
        module = _get(c_void_p, "cuModuleLoadData", binary.code)
        function = _get(c_void_p, "cuModuleGetFunction", module, binary.entry.encode())
        if binary.shared_memory > _DEFAULT_SHARED_MEMORY:
            _call("cuFuncSetCacheConfig", function, _CACHE_PREFER_SHARED)
            limit = _MAX_DYNAMIC_SHARED_SIZE_BYTES
            _call("cuFuncSetAttribute", function, limit, binary.shared_memory)
    return function


@contextmanager
def _loading(index: int) -> Iterator[None]:
    """Enter a device's context, where loading does not spoil a graph that is being captured."""
    mode = c_int(_CAPTURE_MODE_RELAXED)
    _call("cuCtxPushCurrent_v2", _primary_context(index))
    _call("cuThreadExchangeStreamCaptureMode", byref(mode))
    try:
        yield
    finally:
        _call("cuThreadExchangeStreamCaptureMode", byref(mode))
        _get(c_void_p, "cuCtxPopCurrent_v2")


@cache
def _primary_context(index: int) -> c_void_p:
    """The one that torch uses."""
    return _get(c_void_p, "cuDevicePrimaryCtxRetain", _get(c_int, "cuDeviceGet", index))


def _call(name: str, *arguments: Any) -> None:
    if status := getattr(library(), name)(*arguments):
        raise error(name, status)


def _get(result_type: type, name: str, *arguments: Any) -> Any:
    """Call a function whose first parameter points to its result."""
    result = result_type()
    _call(name, byref(result), *arguments)
    return result
