"""Bringing a package on disk up to date with its specs, doing only the work that has changed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock
from tqdm import tqdm

from opspec import compiler
from opspec.build import stores
from opspec.build.folder import PackageFolder, recover
from opspec.build.recipes import Recipes, recipe
from opspec.diagnostics import OpspecError
from opspec.runtime.cache import cache_folder
from opspec.runtime.plan import Device
from opspec.runtime.source import KERNELS_FILE, Source, digest_of
from opspec.runtime.store import SUFFIX
from opspec.spec.names import name_problem
from opspec.spec.records import OpInfo
from opspec.spec.registry import Registry

_TORCH_NAMESPACES = ("aten", "prim", "prims")


class Settings(NamedTuple):
    namespace: str
    targets: Sequence[Device] = ()  # with none, no store is built
    all_sizes: bool = False


@dataclass
class Report:
    changed: list[str]  # files
    removed: list[str]  # ops
    compiled: int  # variants
    notes: list[str] = field(default_factory=list)


def build_package(registry: Registry, path: Path, settings: Settings, force: bool) -> Report:
    with FileLock(cache_folder("locks") / digest_of(bytes(path.resolve()))[:32]):
        recover(path)
        draft = _Draft(registry, PackageFolder(path), settings)
        draft.disk.refuse_losses(draft.files(), force)
        compiled = stores.complete(draft.builds)
        # Compiling takes long enough for someone to have edited a file meanwhile.
        disk = PackageFolder(path) if compiled else draft.disk
        files = draft.files()
        disk.refuse_losses(files, force)
        if changed := disk.differences(files):
            disk.replace(files)
        Recipes(disk.path).save({draft.recipes[op]: draft.folders[op] for op in draft.folders})
    removed = sorted(disk.ops - set(draft.folders))
    return Report(changed, removed, compiled, draft.notes())


def outdated_files(registry: Registry, path: Path, settings: Settings) -> list[str]:
    """What a build would change, found without compiling or writing anything."""
    draft = _Draft(registry, PackageFolder(path), settings)
    lacking = {f"{x.source.op}/{x.file_name}" for x in draft.builds if x.missing()}
    return sorted(lacking.union(draft.disk.differences(draft.files())))


class _Draft:
    """The package as it should be, but for the binaries that `builds` still lack."""

    def __init__(self, registry: Registry, disk: PackageFolder, settings: Settings) -> None:
        _check_namespace(settings.namespace)
        self.disk = disk
        self.builds: list[stores.StoreBuild] = []
        self._registry, self._settings = registry, settings
        for signature in (op for op in registry if op.is_signature):
            compiler.generate_op(signature, registry)  # it raises, and says what to add
        ops = {op.name: op for op in registry}
        triton = stores.triton_version() if settings.targets else None
        key = repr((sorted(settings.targets), settings.all_sizes, triton))
        self.recipes = {name: recipe(op, ops, key) for name, op in ops.items()}
        self.folders = {name: disk.files_of(name) for name in ops}
        known = Recipes(disk.path)
        stale = [ops[x] for x in ops if not known.made(self.recipes[x], self.folders[x])]
        for op in tqdm(stale, "generating", leave=False, unit="op", disable=None, delay=1):
            self._generate(op)

    def files(self) -> dict[str, bytes]:
        for build in self.builds:
            self.folders[build.source.op][build.file_name] = build.store().build()
        return compiler.assemble_package(self._registry, self.folders, self._settings.namespace)

    def notes(self) -> list[str]:
        """What a user might expect in the stores, and will not find."""
        notes = [
            f"warning: {build.source.op} lacks some variants, as {reason}"
            for build in self.builds
            for reason in sorted(set(build.store().unsupported.values()))
        ]
        return notes + [
            f"removed {op}/{name}, which was out of date"
            for op, files in self.folders.items()
            for name in self.disk.files_of(op)
            if name.endswith(SUFFIX) and name not in files
        ]

    def _generate(self, op: OpInfo) -> None:
        formulas, sources = compiler.generate_op(op, self._registry)
        before = self.folders[op.name]
        self.folders[op.name] = {name: text.encode() for name, text in sources.items()}
        if KERNELS_FILE not in sources:
            return
        source = Source(op.name, sources[KERNELS_FILE], compiler.shared_sources())
        earlier = stores.usable_stores(source, before)
        self.folders[op.name] |= {name: before[name] for name in earlier}
        programs, all_sizes = sources["programs.py"], self._settings.all_sizes
        self.builds += [
            stores.StoreBuild(op, formulas, source, programs, device, earlier, all_sizes)
            for device in self._settings.targets
        ]


def _check_namespace(name: str) -> None:
    problem = "PyTorch keeps it for its own ops" if name in _TORCH_NAMESPACES else None
    if problem := problem or name_problem(name.lstrip("_"), is_op=True):
        raise OpspecError(
            f"{name!r} cannot be the package's name in torch.ops: {problem}. "
            "Choose another folder with -o, or pass --namespace."
        )
