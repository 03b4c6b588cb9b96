"""A file of compiled kernels for one op and one target. docs/store.md describes the format."""

import json
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from opspec.runtime.plan import Slot, Variant
from opspec.runtime.source import digest_of

FORMAT = 1
MAGIC = 0x5D776EFD
SUFFIX = ".store"
_HEADER = struct.Struct("<III")  # magic, length of the name, length of the body
_MANIFEST = "manifest-"  # and then the manifest's own checksum


class StoreError(RuntimeError):
    """A store cannot be trusted, or lacks a kernel that may not be compiled."""


class CompileError(RuntimeError):
    """Triton could not compile a variant."""


class Binary(NamedTuple):
    """A compiled variant, with what its launch needs."""

    variant: Variant
    code: bytes
    entry: str  # the function's name in the code
    threads: int  # in each program
    shared_memory: int  # bytes for each program
    scratch: int  # bytes of global memory for each program
    registers: int  # for each thread
    spills: int  # bytes of stack for each thread


class KernelStore:
    """The binaries that one version of Triton made from one source for one target."""

    def __init__(self, target: str, source: str, triton: str) -> None:
        self.target = target
        self.source = source  # a Source's digest
        self.triton = triton
        self.unsupported: dict[str, str] = {}  # why a variant is left out, by its name
        self._binaries: dict[Variant, Binary] = {}

    def __iter__(self) -> Iterator[Binary]:
        return iter(self._binaries.values())

    def __len__(self) -> int:
        return len(self._binaries)

    def add(self, binary: Binary) -> None:
        self._binaries[binary.variant] = binary

    def find(self, variant: Variant) -> Binary | None:
        return self._binaries.get(variant)

    def build(self) -> bytes:
        """The file's bytes, which do not depend on the order of adding."""
        named = sorted({variant_name(binary.variant): binary for binary in self}.items())
        manifest = {
            "format": FORMAT,
            "target": self.target,
            "source": self.source,
            "triton": self.triton,
            "kernels": {name: _describe(binary) for name, binary in named},
            "unsupported": dict(sorted(self.unsupported.items())),
        }
        text = json.dumps(manifest, separators=(",", ":")).encode()
        records = [(_MANIFEST + digest_of(text), text)]
        records += [(name, binary.code) for name, binary in named]
        return b"".join(_frame(name.encode(), body) for name, body in records)

    @classmethod
    def load(cls, data: bytes) -> "KernelStore":
        """Check every byte; any fault is a StoreError."""
        records = list(_records(data))
        if not records or records[0][0] != (_MANIFEST + digest_of(records[0][1])).encode():
            raise StoreError("its manifest is missing or fails its checksum")
        try:
            return cls._from_manifest(json.loads(records[0][1]), records[1:])
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
            raise StoreError(f"its manifest is malformed ({error!r})") from None

    @classmethod
    def open(
        cls, path: Path, source: str | None = None, target: str | None = None
    ) -> "KernelStore":
        """Load a file that must have been built from this source for this target, where given."""
        try:
            store = cls.load(path.read_bytes())
        except OSError as error:
            raise StoreError(f"{path} cannot be read: {error.strerror}") from None
        except StoreError as error:
            raise StoreError(f"{path} cannot be used: {error}") from None
        if target not in (None, store.target):
            raise StoreError(f"{path} cannot be used: it is for {store.target}, not {target}")
        if source not in (None, store.source):
            raise StoreError(f"{path} cannot be used: it was built from other sources")
        return store

    @classmethod
    def _from_manifest(cls, manifest: Any, records: list[tuple[bytes, bytes]]) -> "KernelStore":
        if manifest["format"] != FORMAT:
            raise StoreError(f"it has format {manifest['format']}, and this opspec reads {FORMAT}")
        store = cls(manifest["target"], manifest["source"], manifest["triton"])
        store.unsupported = dict(manifest["unsupported"])
        kernels = manifest["kernels"]
        if [name.encode() for name in kernels] != [name for name, _ in records]:
            raise StoreError("its records are not those that its manifest lists")
        for (name, fields), (_, code) in zip(kernels.items(), records, strict=True):
            if fields.pop("sha256") != digest_of(code):
                raise StoreError(f"{name} fails its checksum")
            store.add(Binary(_variant(fields.pop("variant")), code, **fields))
        return store


def variant_name(variant: Variant) -> str:
    """Its record's name in a store, and its name in logs."""
    return f"{variant.kernel}-{digest_of(json.dumps(variant))[:16]}"


def _frame(name: bytes, body: bytes) -> bytes:
    return _HEADER.pack(MAGIC, len(name), len(body)) + name + body


def _records(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    start = 0
    while start < len(data):
        name_start = start + _HEADER.size
        if name_start > len(data):
            raise StoreError("it is cut short")
        magic, name_length, body_length = _HEADER.unpack_from(data, start)
        if magic != MAGIC:
            raise StoreError(f"no record starts at byte {start}")
        body_start = name_start + name_length
        start = body_start + body_length
        if start > len(data):
            raise StoreError("it is cut short")
        yield data[name_start:body_start], data[body_start:start]


def _describe(binary: Binary) -> dict[str, Any]:
    fields = binary._asdict()
    del fields["code"]
    return fields | {"variant": _fields(binary.variant), "sha256": digest_of(binary.code)}


def _fields(variant: Variant) -> dict[str, Any]:
    return variant._asdict() | {"item": variant.item and _fields(variant.item)}


def _variant(fields: dict[str, Any]) -> Variant:
    slots = tuple(
        Slot(*slot) if slot and isinstance(slot[0], str) else tuple(Slot(*item) for item in slot)
        for slot in fields.pop("slots")
    )
    item = fields.pop("item", None)
    return Variant(slots=slots, item=item and _variant(item), **fields)
