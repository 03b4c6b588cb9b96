"""All that opspec asks of NVIDIA's driver."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from cuda.bindings import driver

from opspec.runtime.plan import Device
from opspec.runtime.store import Binary

_DEFAULT_SHARED_MEMORY = 48 * 1024  # a function must be allowed more


class CudaError(RuntimeError):
    """The driver refused a call."""


def error(doing: str, status: Any) -> CudaError:
    _, text = driver.cuGetErrorString(status)
    return CudaError(f"CUDA error {int(status)} in {doing}: {(text or b'unknown').decode()}")


def visible_devices() -> list[Device]:
    """None where there is no driver or no GPU."""
    try:
        _call("cuInit", 0)
    except RuntimeError:
        return []
    return [describe(index) for index in range(_call("cuDeviceGetCount"))]


def describe(index: int) -> Device:
    device = _call("cuDeviceGet", index)

    def attribute(name: str) -> int:
        which = getattr(driver.CUdevice_attribute, f"CU_DEVICE_ATTRIBUTE_{name}")
        return _call("cuDeviceGetAttribute", which, device)

    major, minor = attribute("COMPUTE_CAPABILITY_MAJOR"), attribute("COMPUTE_CAPABILITY_MINOR")
    return Device(
        target=f"sm_{major}{minor}",
        multiprocessors=attribute("MULTIPROCESSOR_COUNT"),
        shared_memory=attribute("MAX_SHARED_MEMORY_PER_BLOCK_OPTIN"),
    )


def ensure_context(index: int) -> None:
    """A thread that has made no CUDA call, as autograd's may not have, has no context yet."""
    if not int(_call("cuCtxGetCurrent")):
        _call("cuCtxSetCurrent", _primary_context(index))


def load_function(binary: Binary, index: int) -> Any:
    """It is never unloaded, since a captured graph may outlive its op."""
    with _loading(index):
        module = _call("cuModuleLoadData", binary.code)
        function = _call("cuModuleGetFunction", module, binary.entry.encode())
        if binary.shared_memory > _DEFAULT_SHARED_MEMORY:
            limit = driver.CUfunction_attribute.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
            _call("cuFuncSetAttribute", function, limit, binary.shared_memory)
            _call("cuFuncSetCacheConfig", function, driver.CUfunc_cache.CU_FUNC_CACHE_PREFER_SHARED)
    return function


def launch_config(binary: Binary, programs: int, rows: int) -> Any:
    """All but its `hStream`."""
    config = driver.CUlaunchConfig()
    config.gridDimX, config.gridDimY, config.blockDimX = programs, rows, binary.threads
    config.gridDimZ = config.blockDimY = config.blockDimZ = 1
    config.sharedMemBytes = binary.shared_memory
    return config


def launcher() -> Callable[[Any, Any, int, int], tuple[Any]]:
    """From a config, a function, the address of the parameters' addresses and 0, to a status."""
    return driver.cuLaunchKernelEx


@contextmanager
def _loading(index: int) -> Iterator[None]:
    """Enter a device's context, where loading does not spoil a graph that is being captured."""
    relaxed = driver.CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_RELAXED
    _call("cuCtxPushCurrent", _primary_context(index))
    mode = _call("cuThreadExchangeStreamCaptureMode", relaxed)
    try:
        yield
    finally:
        _call("cuThreadExchangeStreamCaptureMode", mode)
        _call("cuCtxPopCurrent")


@cache
def _primary_context(index: int) -> Any:
    """The one that torch uses."""
    return _call("cuDevicePrimaryCtxRetain", _call("cuDeviceGet", index))


def _call(name: str, *arguments: Any) -> Any:
    status, *results = getattr(driver, name)(*arguments)
    if status:
        raise error(name, status)
    return results[0] if results else None
