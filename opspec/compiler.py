"""The pipeline: from OpInfo records to the files of a package."""

from collections.abc import Mapping, Sequence
from importlib.resources import files as resources
from typing import NamedTuple

from opspec.codegen.kernels import write_kernels
from opspec.codegen.package import write_index, write_op
from opspec.diagnostics import OpspecError
from opspec.ir.graph import Formula
from opspec.passes.derive import derive
from opspec.passes.lower import formulas
from opspec.passes.prepare import prepared_formulas
from opspec.runtime import tuning_file
from opspec.runtime.source import SHARED_FILES, SharedFiles, digest_of
from opspec.runtime.store import SUFFIX
from opspec.spec.records import OpInfo
from opspec.spec.registry import Registry


class GeneratedOp(NamedTuple):
    formulas: Sequence[Formula]
    sources: dict[str, str]  # the files of its folder, by name


def generate_op(op: OpInfo, registry: Registry) -> GeneratedOp:
    lowered = formulas(op, registry)
    if op.impl:
        return GeneratedOp(lowered, write_op(op, lowered, ()))
    passes = tuple(derive(formula) for formula in (*lowered, *prepared_formulas(op, lowered)))
    sources = write_kernels(op.name, passes) | write_op(op, lowered, passes)
    if records := tuning_of(op):
        sources[tuning_file.PACKAGE_FILE] = tuning_file.render(records)
    return GeneratedOp(lowered, sources)


def tuning_of(op: OpInfo) -> tuning_file.Records:
    """What `opspec tune` saved beside the spec."""
    try:
        return tuning_file.read_records(op.path.with_suffix(tuning_file.SPEC_SUFFIX))
    except tuning_file.TuningError as error:
        raise OpspecError(f"{error}; delete it, and tune again") from None


def shared_sources() -> SharedFiles:
    templates = resources("opspec.codegen") / "templates"
    return tuple((name, (templates / name.lstrip("_")).read_text("utf-8")) for name in SHARED_FILES)


def assemble_package(
    registry: Registry, folders: Mapping[str, Mapping[str, bytes]], namespace: str
) -> dict[str, bytes]:
    """Every file by its path, given the files of each op's folder."""
    shared = dict(shared_sources())
    package = {name: text.encode() for name, text in shared.items()}
    digests = {}
    for op, files in folders.items():
        package |= {f"{op}/{name}": data for name, data in files.items()}
        sources = (files[name] for name in sorted(files) if not name.endswith(SUFFIX))
        digests[op] = digest_of(*shared.values(), *sources)[:16]
    ops = sorted(registry, key=lambda op: op.name)
    return package | {"__init__.py": write_index(ops, namespace, digests).encode()}
