"""Where an op's binaries come from: its store, the user's cache, or Triton, in that order."""

import importlib.util
import logging
import os
import threading
import time
from collections.abc import Sequence
from pathlib import Path

from opspec.runtime.cache import cache_folder, write_atomically
from opspec.runtime.plan import Device, Variant
from opspec.runtime.source import Source
from opspec.runtime.store import (
    SUFFIX,
    Binary,
    CompileError,
    KernelStore,
    StoreError,
    variant_name,
)

log = logging.getLogger("opspec")


def jit_allowed() -> bool:
    return os.environ.get("OPSPEC_JIT") != "0"


def occupancy(binary: Binary, device: Device) -> int:
    """How many of its programs fit on one multiprocessor."""
    registers = -(-binary.registers // 8) * 8 * binary.threads  # as the GPU hands them out
    by_memory = (device.shared_memory + 1024) // (binary.shared_memory + 1024)
    return max(1, min(65536 // max(registers, 1), 2048 // binary.threads, by_memory))


class Binaries:
    """The `Variants` of one op on one kind of GPU."""

    def __init__(self, source: Source, folder: Path, device: Device) -> None:
        self._source = source
        self._digest = source.digest
        self._device = device
        self._lock = threading.Lock()
        self._found: dict[Variant, tuple[Binary, str]] = {}  # with where each came from
        self._failed: dict[Variant, str] = {}
        self._searched: set[str] = set()  # patterns of names, in the cache
        path = folder / f"{device.target}{SUFFIX}"
        try:
            self._remember(KernelStore.open(path, self._digest, device.target), "from the store")
            self._store_fault = f"{path} has no variant for this call"
        except StoreError as error:
            exists = path.exists()
            self._store_fault = str(error) if exists else f"there is no {path}"
            log.log(logging.WARNING if exists else logging.INFO, "%s", self._store_fault)

    def __getitem__(self, variant: Variant) -> Binary:
        """One that was obtained."""
        return self._found[variant][0]

    def origin(self, variant: Variant) -> str:
        return self._found[variant][1]

    def add(self, binary: Binary) -> None:
        """Remember one that was compiled elsewhere from the same source, in memory only."""
        with self._lock:
            self._found.setdefault(binary.variant, (binary, "compiled in this process"))

    def obtain(self, variant: Variant) -> bool:
        if variant not in self._found:
            with self._lock:
                if variant not in self._found:
                    self._read_cache(variant_name(variant))
                is_hopeless = variant in self._failed
                if variant not in self._found and not is_hopeless and not _obstacle():
                    self._compile(variant)
        return variant in self._found and self._fits(variant)

    def stored(self, kernel: str) -> Sequence[Variant]:
        with self._lock:
            self._read_cache(f"{kernel}-*")
            return [each for each in self._found if each.kernel == kernel and self._fits(each)]

    def occupancy(self, variant: Variant) -> int:
        return occupancy(self[variant], self._device)

    def unavailable(self, kernel: str) -> Exception:
        op, target = self._source.op, self._device.target
        if obstacle := _obstacle():
            return StoreError(
                f"{op}: cannot run {kernel} on {target}: {self._store_fault}, and nothing can be "
                f"compiled because {obstacle}. Build it with `opspec compile --target {target}`."
            )
        for variant, reason in self._failed.items():
            if variant.kernel == kernel:
                return CompileError(f"{op}: {reason}")
        return StoreError(
            f"{op}: every variant of {kernel} needs more than the "
            f"{self._device.shared_memory} bytes of shared memory that this GPU has"
        )

    def _fits(self, variant: Variant) -> bool:
        return self[variant].shared_memory <= self._device.shared_memory

    def _remember(self, store: KernelStore, origin: str) -> None:
        for binary in store:
            self._found.setdefault(binary.variant, (binary, origin))

    def _cache(self) -> Path:
        return cache_folder("kernels") / f"{self._digest[:32]}-{self._device.target}"

    def _read_cache(self, pattern: str) -> None:
        if pattern in self._searched:
            return
        self._searched.add(pattern)
        try:
            paths = sorted(self._cache().glob(pattern + SUFFIX))
        except OSError as error:  # the store must serve where there is no home folder
            log.info("the cache was not read: %s", error)
            return
        for path in paths:
            try:
                store = KernelStore.open(path, self._digest, self._device.target)
                self._remember(store, "from the cache")
            except StoreError as error:
                log.warning("%s", error)

    def _compile(self, variant: Variant) -> None:
        from opspec.runtime import triton_private

        name, target, start = variant_name(variant), self._device.target, time.perf_counter()
        store = KernelStore(target, self._digest, triton_private.VERSION)
        try:
            store.add(triton_private.compile_binary(self._source, variant, target))
            self._remember(store, "compiled in this process")
            write_atomically(self._cache() / f"{name}{SUFFIX}", store.build())
        except CompileError as error:
            if variant.general:
                raise CompileError(f"{self._source.op}: {error}") from error.__cause__
            self._failed[variant] = str(error)
            log.warning("%s: another variant will run, as %s", self._source.op, error)
        except OSError as error:  # a full or read-only disk leaves the stored variants to run
            log.warning("%s: %s is not in the cache: %s", self._source.op, name, error)
        else:
            seconds = time.perf_counter() - start
            log.info("%s: compiled %s for %s in %.2f s", self._source.op, name, target, seconds)


def _obstacle() -> str | None:
    """Why nothing can be compiled, if so."""
    if not jit_allowed():
        return "OPSPEC_JIT=0 is set"
    if importlib.util.find_spec("triton") is None:
        return "Triton is not installed"
    from opspec.runtime import triton_private

    return "TRITON_INTERPRET=1 is set" if triton_private.interpreting() else None
