"""A stand-in for NVIDIA's driver, behind the C prototypes of cuda.h."""

import contextlib
import ctypes
import struct
import threading
from ctypes import POINTER, c_char_p, c_int, c_void_p
from types import SimpleNamespace

INT_OUT, HANDLE_OUT = POINTER(c_int), POINTER(c_void_p)
HANDLE = 2**40  # handles start here, so that one that is cut to an int shows
RELAXED = 2


class Thread(threading.local):
    def __init__(self):
        self.contexts, self.device, self.stream, self.capture_mode = [], 0, 0, 0


class exported:
    """A method as `CDLL` would give it: the caller's arguments are passed as they are."""

    def __init__(self, *parameters):
        self.prototype = ctypes.CFUNCTYPE(c_int, *parameters)

    def __call__(self, method):
        self.method = method
        return self

    def __get__(self, driver, _):
        def run(*arguments):
            try:
                return self.method(driver, *arguments) or 0
            except Exception as error:  # it cannot pass through C
                driver.text = repr(error).encode()
                return 1

        driver.callbacks.append(self.prototype(run))
        return Function(ctypes.cast(driver.callbacks[-1], c_void_p).value)


class Function(ctypes._CFuncPtr):
    _flags_, _restype_ = ctypes._FUNCFLAG_CDECL, c_int


class Driver:
    """Two H100s. A handle is HANDLE plus the place of its device, binary or function."""

    def __init__(self, store, parameter_sizes):
        self.binaries, self.parameter_sizes = list(store), parameter_sizes
        self.thread = Thread()
        self.functions, self.launches, self.callbacks = [], [], []
        self.status, self.text, self.before_reading = 0, b"it went wrong", lambda: None

    @exported(INT_OUT, c_int)
    def cuDeviceGet(self, out, index):
        out[0] = index

    @exported(INT_OUT, c_int, c_int)
    def cuDeviceGetAttribute(self, out, attribute, device):
        out[0] = {16: 132, 75: 9, 76: 0, 97: 232448}[attribute]

    @exported(HANDLE_OUT, c_int)
    def cuDevicePrimaryCtxRetain(self, out, device):
        out[0] = HANDLE + device

    @exported(HANDLE_OUT)
    def cuCtxGetCurrent(self, out):
        out[0] = self.thread.contexts[-1] if self.thread.contexts else None

    @exported(c_void_p)
    def cuCtxSetCurrent(self, context):
        self.thread.contexts[-1:] = [context]

    @exported(c_void_p)
    def cuCtxPushCurrent_v2(self, context):
        self.thread.contexts.append(context)

    @exported(HANDLE_OUT)
    def cuCtxPopCurrent_v2(self, out):
        out[0] = self.thread.contexts.pop()

    @exported(INT_OUT)
    def cuThreadExchangeStreamCaptureMode(self, mode):
        mode[0], self.thread.capture_mode = self.thread.capture_mode, mode[0]

    @exported(HANDLE_OUT, POINTER(ctypes.c_char))
    def cuModuleLoadData(self, out, image):
        assert self.thread.capture_mode == RELAXED
        codes = enumerate(binary.code for binary in self.binaries)
        out[0] = HANDLE + next(n for n, c in codes if c[:64] == image[:64] and c == image[: len(c)])

    @exported(HANDLE_OUT, c_void_p, c_char_p)
    def cuModuleGetFunction(self, out, module, name):
        binary, context = self.binaries[module - HANDLE], self.thread.contexts[-1]
        assert name.decode() == binary.variant.kernel
        out[0] = HANDLE + len(self.functions)
        self.functions.append(SimpleNamespace(binary=binary, context=context, limit=48 * 1024))

    @exported(c_void_p, c_int)
    def cuFuncSetCacheConfig(self, function, preference):
        assert self.functions[function - HANDLE]

    @exported(c_void_p, c_int, c_int)
    def cuFuncSetAttribute(self, function, attribute, value):
        assert attribute == 8
        self.functions[function - HANDLE].limit = value

    @exported(c_int, POINTER(c_char_p))
    def cuGetErrorString(self, status, out):
        out[0] = self.text

    @exported(c_void_p, c_void_p, POINTER(c_void_p), c_void_p)
    def cuLaunchKernelEx(self, config, handle, addresses, extra):
        self.before_reading()
        function = self.functions[handle - HANDLE]
        *shape, shared, stream, _, attributes = struct.unpack("7IPPI", ctypes.string_at(config, 52))
        assert self.thread.contexts[-1:] == [function.context]
        assert shared <= function.limit and not extra and not attributes
        sizes = self.parameter_sizes[function.binary.variant]
        arguments = b"".join(map(ctypes.string_at, addresses[: len(sizes)], sizes))
        self.launches.append(
            SimpleNamespace(shape=shape, shared=shared, stream=stream, arguments=arguments)
        )
        return self.status

    @contextlib.contextmanager
    def on_device(self, index):
        before = self.thread.device, self.thread.contexts
        self.thread.device, self.thread.contexts = index, [HANDLE + index]
        yield
        self.thread.device, self.thread.contexts = before
