"""Building the kernel stores of a package, reusing the binaries that it already has."""

import importlib.metadata
from collections.abc import Mapping, Sequence
from functools import cache, partial

from opspec.build.variants import spares_of, wanted_variants
from opspec.build.workers import Job, compile_all
from opspec.diagnostics import OpspecError
from opspec.ir.graph import Formula
from opspec.runtime.plan import Device
from opspec.runtime.source import Source, digest_of, import_text
from opspec.runtime.store import SUFFIX, KernelStore, StoreError, variant_name
from opspec.spec.records import OpInfo


def triton_version() -> str:
    try:
        return importlib.metadata.version("triton")
    except importlib.metadata.PackageNotFoundError:
        raise OpspecError("building a store needs Triton: install it, or pass --no-store") from None


def usable_stores(source: Source, files: Mapping[str, bytes]) -> dict[str, KernelStore]:
    """Those of an op's files that are whole stores of this source, by their file names."""
    stores = {}
    for name, data in files.items():
        try:
            store = KernelStore.load(data)
        except StoreError:
            continue
        if (store.target + SUFFIX, store.source) == (name, source.digest):
            stores[name] = store
    return stores


class StoreBuild:
    """One op's store for one target, on its way."""

    def __init__(
        self,
        op: OpInfo,
        formulas: Sequence[Formula],
        source: Source,
        programs_text: str,
        device: Device,
        earlier: Mapping[str, KernelStore],
        all_sizes: bool,
    ) -> None:
        self.source = source
        self.target = device.target
        self.file_name = device.target + SUFFIX
        programs = import_text(f"_opspec_{digest_of(programs_text)[:16]}", programs_text).PROGRAMS
        self.built = earlier.get(self.file_name, self._empty())
        if self.built.triton != triton_version():
            self.built = self._empty()
        about = (op, formulas, programs, device)
        self._plan = partial(wanted_variants, *about, built=self.built, all_sizes=all_sizes)
        self._spares = cache(partial(spares_of, *about))  # slow, so left until workers are busy
        self._wanted = self._plan(spares=())  # it refuses bad examples before anything is compiled

    def missing(self) -> list[Job]:
        """What is built so far decides what else is wanted, so this plans again."""
        self._wanted = self._plan(spares=self._spares())
        return [
            Job(self.source, variant, self.target)
            for variant in sorted(self._wanted, key=variant_name)
            if not self.built.find(variant) and variant_name(variant) not in self.built.unsupported
        ]

    def store(self) -> KernelStore:
        """Only what is wanted, so that it does not depend on what was built before."""
        store = self._empty()
        for variant in self._wanted:
            if binary := self.built.find(variant):
                store.add(binary)
            elif reason := self.built.unsupported.get(variant_name(variant)):
                store.unsupported[variant_name(variant)] = reason
        return store

    def _empty(self) -> KernelStore:
        return KernelStore(self.target, self.source.digest, triton_version())


def complete(builds: Sequence[StoreBuild]) -> int:
    """Compile what is missing, and say how many variants that was."""
    stores = {(build.source.op, build.target): build.built for build in builds}
    count = 0
    while builds:
        jobs, grown = (job for build in builds for job in build.missing()), set()
        for job, outcome in compile_all(jobs, lenient=True):
            store, count = stores[job.source.op, job.target], count + 1
            grown.add((job.source.op, job.target))
            if isinstance(outcome, str) and job.variant.general:
                raise OpspecError(f"{job.source.op}: {outcome}")
            if isinstance(outcome, str):
                store.unsupported[variant_name(job.variant)] = outcome
            else:
                store.add(outcome)
        builds = [build for build in builds if (build.source.op, build.target) in grown]
    return count
