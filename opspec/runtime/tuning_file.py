"""The text in which tuned settings are kept: beside a spec, and in the op's folder in a package.

It is JSON: a format number, and for each GPU a record for each config id. A record with no schedule
says that the default rules won. A config id covers the kernels' code, so no record outlives it.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from opspec.runtime.blocks import Tiling
from opspec.runtime.plan import Device
from opspec.runtime.tuning import Settings, Tuning

FORMAT = 1
SPEC_SUFFIX = ".tuning"  # in place of the spec's own
PACKAGE_FILE = "tuning.json"

Records = dict[str, dict[str, dict[str, Any]]]  # by GPU, then by config id

_LIMITS = {"blocks": 2**17, "num_warps": 32, "stages": 8, "programs_per_sm": 64}


class TuningError(ValueError):
    pass


def gpu_key(device: Device) -> str:
    return f"{device.target}/{device.multiprocessors}"


def read_records(path: Path) -> Records:
    """There are none if there is no such file."""
    if not path.exists():
        return {}
    try:
        return parse(path.read_bytes())
    except TuningError as error:
        raise TuningError(f"{path}: {error}") from None


def parse(data: bytes | str) -> Records:
    try:
        document = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise TuningError(f"it is not JSON: {error}") from None
    if not isinstance(document, dict) or type(document.get("format")) is not int:
        raise TuningError("it has no format number")
    if document["format"] > FORMAT:
        raise TuningError(f"it has format {document['format']}, which needs a newer opspec")
    records = document.get("gpus")
    try:
        for gpu, of_gpu in records.items():  # type: ignore[union-attr]
            int(gpu.partition("/")[2])
            for record in of_gpu.values():
                _settings(record)
    except TuningError:
        raise
    except (AttributeError, KeyError, TypeError, ValueError):
        raise TuningError("its records are not as `opspec tune` writes them") from None
    return records  # type: ignore[return-value]


def render(records: Records) -> str:
    """One line for each record, in a fixed order, so that diffs and merges stay small."""

    def block(items: Mapping[str, str], indent: str) -> str:
        lines = (f"{indent}  {json.dumps(key)}: {items[key]}" for key in sorted(items))
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}" if items else "{}"

    gpus = {
        gpu: block({key: json.dumps(record) for key, record in of_gpu.items()}, " " * 4)
        for gpu, of_gpu in records.items()
    }
    return block({"format": str(FORMAT), "gpus": block(gpus, "  ")}, "") + "\n"


def as_record(settings: Settings) -> dict[str, Any]:
    return {"schedule": settings.schedule, **(settings.tiling._asdict() if settings.tiling else {})}


def tuning_for(records: Records, device: Device) -> Tuning:
    found = {key: _settings(record) for key, record in records.get(gpu_key(device), {}).items()}
    return {key: settings for key, settings in found.items() if settings}


def tuned_devices(records: Records, target: Device) -> list[Device]:
    """The GPUs of a target's architecture that have records."""
    keys = (gpu.partition("/") for gpu in sorted(records))
    return [target._replace(multiprocessors=int(n)) for name, _, n in keys if name == target.target]


def _settings(record: Mapping[str, Any]) -> Settings | None:
    if record.get("schedule") is None:
        return None
    if "blocks" not in record:
        return Settings(str(record["schedule"]))
    for name, most in _LIMITS.items():
        for value in record[name] if name == "blocks" else [record[name]]:
            if type(value) is not int or not 1 <= value <= most:
                raise TuningError(f"{name} must be from 1 to {most}, but is {value!r}")
            if name in ("blocks", "num_warps") and value.bit_count() != 1:
                raise TuningError(f"{name} must be a power of two, but is {value}")
    others = (record[name] for name in Tiling._fields[1:])
    return Settings(str(record["schedule"]), Tiling(tuple(record["blocks"]), *others))
