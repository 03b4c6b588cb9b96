"""The process that tries the seeds of a long run. It talks to `run.py` in pairs: event, content."""

import os
import threading
import time
from unittest import mock

import torch
from tqdm import tqdm

from opspec.runtime import triton_private

from .check import try_seed
from .shrink import shrink

SCRIPT = '''"""{report}"""

import tests.conftest
from tests.fuzz.calls import Call
from tests.fuzz.check import fault_in
from tests.fuzz.specs import Spec, Usual, Value

spec = {spec!r}
call = {call!r}
if __name__ == "__main__":
    print(*fault_in(spec, call, {device!r}) or ["passes"], sep="\\n")
'''


def serve(connection, options):
    """Until a kernel breaks the GPU's context."""
    os.setpgid(0, 0)
    torch.set_num_threads(1)
    tqdm.set_lock(threading.RLock())  # its own is a semaphore, which a killed process would leak

    def tell(event, content=None):
        connection.send((event, content))

    def compile_binary(source, variant, *others, plain=triton_private.compile_binary):
        tell("doing", f"compiling {variant.kernel}")
        began = time.monotonic()
        binary = plain(source, variant, *others)
        tell("compiled", (time.monotonic() - began, variant.kernel))
        tell("doing", f"after compiling {variant.kernel}")
        return binary

    with mock.patch.object(triton_private, "compile_binary", compile_binary):
        while device_works(options.device):
            tell("ready")
            examine(*connection.recv(), options, tell)
    tell("broken")


def device_works(device):
    try:
        return torch.ones((), device=device).item() == 1
    except RuntimeError:
        return False


def examine(seed, seen, options, tell):
    device = options.device
    calls, spec, call, fault = try_seed(
        seed, device, options.features, options.elements, options.build, options.calls
    )
    tell("result", (calls, fault and fault.kind))
    if not fault or seen[fault.kind] >= options.show:
        return
    if device_works(device):
        spec, call, fault = shrink(spec, call, fault, device, options.shrink)
    tell("report", f"{fault.kind}\n{fault.detail}\n{spec.text()}{call.described(spec)}\n")
    if options.save:
        options.save.mkdir(parents=True, exist_ok=True)
        script = SCRIPT.format(report=spec.text(), spec=spec, call=call, device=device)
        (options.save / f"seed_{seed}.py").write_text(script)
