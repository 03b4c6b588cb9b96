"""Compiling a variant with Triton, which needs no GPU, and all else that is not its public API."""

import re
import subprocess
import tempfile
import textwrap
import threading
from collections.abc import Iterator
from typing import Any

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource

from opspec.runtime.batching import kernel_function
from opspec.runtime.dtypes import DTYPES
from opspec.runtime.plan import Slot, Variant
from opspec.runtime.ptx import with_narrow_descriptor_sums
from opspec.runtime.source import Source
from opspec.runtime.store import Binary, CompileError

VERSION: str = triton.__version__

_import_lock = threading.Lock()


def interpreting() -> bool:
    """Whether Triton was imported for its interpreter, which leaves it unable to compile."""
    return not isinstance(tl.sum, triton.JITFunction)


def use_short_cache_key() -> None:
    """For a cache that goes with this process, Triton need not hash all of its own files."""
    triton.runtime.cache.triton_key = lambda: VERSION


def constant(slot: Slot) -> Any:
    """A constexpr slot's value as the kernel gets it."""
    if isinstance(slot.value, str):
        return tl.str_to_ty(DTYPES[slot.value].triton, None)
    return slot.value


def compile_kernel(source: Source, variant: Variant, target: str) -> Any:
    """Triton's own compiled kernel."""
    with _import_lock:
        function = kernel_function(source.import_kernels(), variant)
    signature = {
        name: slot.type if isinstance(slot, Slot) else tuple(item.type for item in slot)
        for name, slot in zip(function.arg_names, variant.slots, strict=True)
    }
    constants, attributes = {}, {}
    for path, slot in _paths(variant):
        if slot.type == "constexpr":
            constants[path] = constant(slot)
        elif slot.divisor > 1:
            attributes[path] = [["tt.divisibility", slot.divisor]]
    options = {
        "num_warps": variant.num_warps,
        "maxnreg": variant.max_registers,
        "debug": variant.asserts,
        "sanitize_overflow": False,
        "enable_fp_fusion": True,  # its default differs between versions
        "enable_reflect_ftz": False,  # PyTorch keeps subnormal numbers
        "supported_fp8_dtypes": ("fp8e4nv", "fp8e5"),  # `_conversions.py` fills in for a GPU
    }
    program = ASTSource(function, signature, constants, attributes)
    try:
        kernel = triton.compile(program, target=_gpu_target(target), options=options)
        ptx = kernel.asm.get("ptx", "")
        if (repaired := with_narrow_descriptor_sums(ptx)) != ptx:
            backend = triton.compiler.make_backend(kernel.metadata.target)
            settings = backend.parse_options(options), kernel.metadata.target.arch
            kernel.kernel = kernel.asm["cubin"] = backend.make_cubin(repaired, {}, *settings)
        return kernel
    except OSError:
        raise
    except Exception as error:  # its errors have no common base
        failure = f"Triton failed on {variant.kernel} for {target}"
        raise CompileError(f"{failure}: {textwrap.shorten(_reason(error), 200)}") from error


def compile_binary(source: Source, variant: Variant, target: str) -> Binary:
    kernel = compile_kernel(source, variant, target)
    metadata = kernel.metadata
    registers, spills = _resources(kernel)
    return Binary(
        variant=variant,
        code=kernel.kernel,
        entry=metadata.name,
        threads=metadata.num_warps * metadata.target.warp_size,
        shared_memory=metadata.shared,
        scratch=getattr(metadata, "global_scratch_size", 0),
        registers=registers,
        spills=spills,
    )


def inspect_cubin(code: bytes, option: str) -> str:
    """What the `cuobjdump` that comes with Triton prints for this option."""
    with tempfile.NamedTemporaryFile(suffix=".cubin") as cubin:
        cubin.write(code)
        cubin.flush()
        command = [triton.knobs.nvidia.cuobjdump.path, option, cubin.name]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def _paths(variant: Variant) -> Iterator[tuple[tuple[int, ...], Slot]]:
    for position, slot in enumerate(variant.slots):
        if isinstance(slot, Slot):
            yield (position,), slot
        else:
            yield from (((position, index), item) for index, item in enumerate(slot))


def _gpu_target(target: str) -> GPUTarget:
    if target.startswith("sm_"):
        return GPUTarget("cuda", int(target.removeprefix("sm_")), 32)
    return GPUTarget("hip", target, 64 if target.startswith("gfx9") else 32)


def _reason(error: BaseException) -> str:
    """Without the source that Triton quotes at each level."""
    while error.__cause__:
        error = error.__cause__
    return getattr(error, "error_message", None) or str(error)


def _resources(kernel: Any) -> tuple[int, int]:
    """Registers, and bytes spilled."""
    if kernel.metadata.target.backend == "cuda":
        report, labels = inspect_cubin(kernel.kernel, "-res-usage"), ("REG", "STACK")
    else:
        report, labels = kernel.asm["amdgcn"], ("vgpr_count", "private_segment_fixed_size")
    registers, spills = (int(re.findall(rf"{label}: *(\d+)", report)[0]) for label in labels)
    return registers, spills
