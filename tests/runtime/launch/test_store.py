import json
import random
import struct

import pytest

from opspec.runtime.plan import Slot, Variant
from opspec.runtime.source import digest_of
from opspec.runtime.store import Binary, KernelStore, StoreError

SLOTS = (
    Slot("*bf16", divisor=16),
    (Slot("i64"), Slot("constexpr", 1)),
    (),
    Slot("constexpr", "int8"),
)
BINARIES = [
    Binary(Variant("first", SLOTS, 4), b"\x7fELF one", "first", 128, 0, 0, 32, 0),
    Binary(Variant("first", SLOTS, 8, 64, True, True), b"two", "first", 256, 65536, 128, 64, 8),
    Binary(Variant("second", (Slot("constexpr", 0.5),), 1), b"", "second", 32, 0, 0, 8, 0),
]


def build(binaries=BINARIES):
    store = KernelStore("sm_90", "a" * 64, "3.6.0")
    for binary in binaries:
        store.add(binary)
    return store.build()


def frame(name, body):
    return struct.pack("<III", 0x5D776EFD, len(name), len(body)) + name + body


def records(data):
    while data:
        magic, name_length, body_length = struct.unpack_from("<III", data)
        assert magic == 0x5D776EFD
        yield data[12 : 12 + name_length], data[12 + name_length :][:body_length]
        data = data[12 + name_length + body_length :]


def with_manifest(change):
    (_, text), *kernels = records(build())
    text = json.dumps(change(json.loads(text))).encode()
    return b"".join(frame(*x) for x in [(b"manifest-" + digest_of(text).encode(), text), *kernels])


def test_what_is_added_is_found_after_loading():
    store = KernelStore.load(build())
    assert (store.target, store.source, store.triton) == ("sm_90", "a" * 64, "3.6.0")
    assert [store.find(binary.variant) for binary in BINARIES] == BINARIES
    assert store.find(Variant("first", SLOTS, 2)) is None


def test_the_bytes_do_not_depend_on_order_or_history():
    assert build(BINARIES[::-1]) == build() == KernelStore.load(build()).build()


def test_the_framing_is_plain_records():
    (name, manifest), *kernels = records(build())
    assert name.startswith(b"manifest-")
    assert json.loads(manifest)["format"] == 1
    assert sorted(body for _, body in kernels) == sorted(binary.code for binary in BINARIES)


def test_a_store_of_format_1_still_opens():
    manifest = (
        b'{"format":1,"target":"sm_80","source":"s","triton":"3.6.0","unsupported":{},"kernels":'
        b'{"k-0":{"variant":{"kernel":"k","slots":[["*fp32",null,16],[["i64",null,1]]],'
        b'"num_warps":4,"max_registers":null,"asserts":false,"general":true},"entry":"k",'
        b'"threads":128,"shared_memory":0,"scratch":0,"registers":16,"spills":0,"sha256":'
        b'"ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"}}}'
    )
    data = frame(b"manifest-" + digest_of(manifest).encode(), manifest) + frame(b"k-0", b"abc")
    variant = Variant("k", (Slot("*fp32", None, 16), (Slot("i64"),)), 4, general=True)
    assert KernelStore.load(data).find(variant).code == b"abc"


def test_every_truncation_and_every_changed_byte_is_refused():
    data, generator = build(), random.Random(0)
    for position in range(len(data)):
        flipped = bytearray(data)
        flipped[position] ^= 1 << generator.randrange(8)
        for damaged in (data[:position], bytes(flipped), data + data[: position + 1]):
            with pytest.raises(StoreError):
                KernelStore.load(damaged)


def test_random_splices_are_refused():
    data, generator = build(), random.Random(1)
    for _ in range(2000):
        start, end = sorted(generator.sample(range(len(data)), 2))
        damaged = data[:start] + generator.randbytes(generator.randrange(2, 20)) + data[end:]
        with pytest.raises(StoreError):
            KernelStore.load(damaged)


@pytest.mark.parametrize("junk", [None, 7, "text", [], [[]], {}, {"kernel": []}])
def test_a_malformed_manifest_is_a_store_error(junk):
    def in_each_kernel(key):
        return lambda x: x | {"kernels": {n: k | {key: junk} for n, k in x["kernels"].items()}}

    changes = [lambda _: junk, lambda x: x | {"kernels": junk}, lambda x: x | {"format": junk}]
    for change in [*changes, *map(in_each_kernel, ("variant", "sha256", "unknown"))]:
        with pytest.raises(StoreError):
            KernelStore.load(with_manifest(change))


def test_a_later_format_is_named():
    with pytest.raises(StoreError, match="format 2, and this opspec reads 1"):
        KernelStore.load(with_manifest(lambda manifest: manifest | {"format": 2}))


def test_a_stale_or_foreign_file_is_refused(tmp_path):
    path = tmp_path / "sm_90.store"
    path.write_bytes(build())
    assert len(KernelStore.open(path, "a" * 64, "sm_90")) == 3
    with pytest.raises(StoreError, match="built from other sources"):
        KernelStore.open(path, "b" * 64, "sm_90")
    with pytest.raises(StoreError, match="for sm_90, not sm_80"):
        KernelStore.open(path, "a" * 64, "sm_80")
