"""All that opspec asks of NVIDIA's driver.

It goes through ctypes, since importing `cuda.bindings` would double the time of a first call.
A plain int is passed as a C int, so every handle and address is wrapped.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ctypes import CDLL, Structure, byref, c_char_p, c_int, c_uint, c_void_p
from functools import cache
from typing import Any

from opspec.runtime.plan import Device
from opspec.runtime.store import Binary

# As cuda.h names them.
CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT = 16
CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75
CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76
CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN = 97
CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES = 8
CU_FUNC_CACHE_PREFER_SHARED = 1
CU_STREAM_CAPTURE_MODE_RELAXED = 2

_DEFAULT_SHARED_MEMORY = 48 * 1024  # a function must be allowed more


class LaunchConfig(Structure):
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


def error(doing: str, status: int) -> CudaError:
    text = c_char_p()
    _driver().cuGetErrorString(status, byref(text))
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

    major = attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
    minor = attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)
    return Device(
        target=f"sm_{major}{minor}",
        multiprocessors=attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
        shared_memory=attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
    )


def ensure_context(index: int) -> None:
    """A thread that has made no CUDA call, as autograd's may not have, has no context yet."""
    if not _get(c_void_p, "cuCtxGetCurrent"):
        _call("cuCtxSetCurrent", _primary_context(index))


def load_function(binary: Binary, index: int) -> c_void_p:
    """It is never unloaded, since a captured graph may outlive its op."""
    with _loading(index):
        module = _get(c_void_p, "cuModuleLoadData", binary.code)
        function = _get(c_void_p, "cuModuleGetFunction", module, binary.entry.encode())
        if binary.shared_memory > _DEFAULT_SHARED_MEMORY:
            limit = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
            _call("cuFuncSetAttribute", function, limit, binary.shared_memory)
            _call("cuFuncSetCacheConfig", function, CU_FUNC_CACHE_PREFER_SHARED)
    return function


def launch_config(binary: Binary, programs: int, rows: int) -> LaunchConfig:
    """All but its `stream`."""
    return LaunchConfig((programs, rows, 1), (binary.threads, 1, 1), binary.shared_memory)


def launcher() -> Callable[[Any, c_void_p, Any, None], int]:
    """From a config's address, a function, its parameters' addresses and None, to a status."""
    return _driver().cuLaunchKernelEx


@contextmanager
def _loading(index: int) -> Iterator[None]:
    """Enter a device's context, where loading does not spoil a graph that is being captured."""
    mode = c_int(CU_STREAM_CAPTURE_MODE_RELAXED)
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


@cache
def _driver() -> CDLL:
    return CDLL("libcuda.so.1")


def _call(name: str, *arguments: Any) -> None:
    if status := getattr(_driver(), name)(*arguments):
        raise error(name, status)


def _get(result_type: type, name: str, *arguments: Any) -> Any:
    """Call a function that writes its result through its first parameter."""
    result = result_type()
    _call(name, byref(result), *arguments)
    return result
