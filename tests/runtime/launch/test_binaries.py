"""Where binaries come from, and which are never run."""

import logging
import os
import pickle
import stat

import pytest

from opspec.runtime import binaries, triton_private
from opspec.runtime.binaries import Binaries
from opspec.runtime.cache import cache_folder
from opspec.runtime.plan import Device
from opspec.runtime.source import Source
from opspec.runtime.store import CompileError, StoreError

H100 = Device("sm_90", 132, 232448)

FILL_THE_CACHE = """
import logging, pickle, sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from opspec.runtime.binaries import Binaries
from opspec.runtime.source import Source

logging.basicConfig(level="INFO")
folder = Path(sys.argv[1])
device, variant = pickle.loads(bytes.fromhex(sys.argv[2]))
binaries = Binaries(Source.read(folder), folder, device)
with ThreadPoolExecutor(4) as pool:
    assert all(pool.map(binaries.obtain, [variant] * 4))
assert "torch" not in sys.modules
"""


def open_op(folder, device=H100):
    return Binaries(Source.read(folder), folder, device)


@pytest.fixture
def stored(op_folder, sm_90_store):
    (op_folder / "sm_90.store").write_bytes(sm_90_store.build())
    return op_folder


@pytest.fixture
def compiled(sm_90_store, monkeypatch):
    """The variants that get compiled. This process may be the interpreter's, so they are canned."""
    variants = []

    def compile_binary(source, variant, target):
        variants.append(variant)
        return sm_90_store.find(variant)

    monkeypatch.setattr(triton_private, "compile_binary", compile_binary)
    monkeypatch.setattr(triton_private, "interpreting", lambda: False)
    return variants


def test_the_store_comes_first(stored, by_hand, compiled):
    assert open_op(stored).obtain(by_hand.square)
    assert not compiled


def test_a_missing_variant_is_compiled_once_into_the_cache(
    op_folder, by_hand, compiled, monkeypatch
):
    assert open_op(op_folder).obtain(by_hand.square)
    monkeypatch.setenv("OPSPEC_JIT", "0")
    assert open_op(op_folder).obtain(by_hand.square)
    assert open_op(op_folder).stored("square") == [by_hand.square]
    assert not open_op(op_folder).obtain(by_hand.positive)
    assert compiled == [by_hand.square]


def truncate(folder):
    path = folder / "sm_90.store"
    path.write_bytes(path.read_bytes()[:-1])


def flip_a_bit(folder):
    data = bytearray((folder / "sm_90.store").read_bytes())
    data[-100] ^= 4
    (folder / "sm_90.store").write_bytes(data)


def edit(name):
    return lambda folder: (folder / name).write_text((folder / name).read_text() + "# edited\n")


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (truncate, "cut short"),
        (flip_a_bit, "fails its checksum"),
        (edit("kernels.py"), "built from other sources"),
        (edit("../_words.py"), "built from other sources"),
        (edit("../_tiles.py"), "built from other sources"),
        (lambda folder: (folder / "sm_90.store").unlink(), "there is no"),
    ],
)
def test_a_bad_store_is_compiled_again_or_explained(
    stored, by_hand, compiled, monkeypatch, damage, reason
):
    damage(stored)
    monkeypatch.setenv("OPSPEC_JIT", "0")
    op = open_op(stored)
    assert not op.obtain(by_hand.square) and not op.stored("square")
    with pytest.raises(
        StoreError, match=f"op: cannot run square on sm_90: .*{reason}.*OPSPEC_JIT=0"
    ):
        raise op.unavailable("square")
    monkeypatch.delenv("OPSPEC_JIT")
    assert op.obtain(by_hand.square)
    assert compiled == [by_hand.square]


def test_a_store_for_another_gpu_is_not_run(stored, by_hand, monkeypatch):
    monkeypatch.setenv("OPSPEC_JIT", "0")
    (stored / "sm_90.store").rename(stored / "sm_80.store")
    op = open_op(stored, H100._replace(target="sm_80"))
    assert not op.obtain(by_hand.square)
    assert "it is for sm_90, not sm_80" in str(op.unavailable("square"))


def test_line_ends_do_not_make_a_store_stale(stored, by_hand, compiled):
    path = stored / "kernels.py"
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert open_op(stored).obtain(by_hand.square)
    assert not compiled


def test_a_variant_past_the_gpus_shared_memory_is_not_offered(stored, by_hand, compiled):
    op = open_op(stored, H100._replace(shared_memory=1024))
    assert not op.obtain(by_hand.square) and not op.stored("square")
    assert "1024 bytes of shared memory" in str(op.unavailable("square"))
    assert not compiled


def test_a_damaged_cache_entry_is_replaced(op_folder, by_hand, compiled, caplog):
    open_op(op_folder).obtain(by_hand.square)
    [entry] = cache_folder("kernels").rglob("*.store")
    entry.write_bytes(entry.read_bytes()[:500])
    assert open_op(op_folder).obtain(by_hand.square) and open_op(op_folder).obtain(by_hand.square)
    assert compiled == [by_hand.square] * 2
    assert "cut short" in caplog.text


def test_a_full_disk_does_not_fail_the_call(op_folder, by_hand, compiled, monkeypatch, caplog):
    def full(path, data):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(binaries, "write_atomically", full)
    with caplog.at_level(logging.WARNING):
        assert open_op(op_folder).obtain(by_hand.square)
    assert "No space left" in caplog.text


def test_a_cache_that_others_can_write_to_is_not_read(op_folder, by_hand, compiled, monkeypatch):
    open_op(op_folder).obtain(by_hand.square)
    private = cache_folder("kernels").parent
    assert stat.S_IMODE(private.stat().st_mode) == 0o700
    private.chmod(0o777)
    monkeypatch.setenv("OPSPEC_JIT", "0")
    assert not open_op(op_folder).obtain(by_hand.square)
    with pytest.raises(PermissionError, match="other users can write"):
        cache_folder("kernels")


def test_processes_and_threads_race_to_fill_a_cold_cache(
    op_folder, by_hand, start_python, monkeypatch
):
    monkeypatch.setenv("TRITON_CACHE_DIR", os.fspath(op_folder.parent / "triton"))
    request = pickle.dumps((H100, by_hand.affine_variant())).hex()
    for process in [start_python(FILL_THE_CACHE, op_folder, request) for _ in range(8)]:
        output, _ = process.communicate(timeout=300)
        assert process.returncode == 0, output
        assert output.count("op: compiled affine-") <= 1 and "WARNING" not in output
    monkeypatch.setenv("OPSPEC_JIT", "0")
    assert open_op(op_folder).stored("affine") == [by_hand.affine_variant()]
    assert len(list(cache_folder("kernels").glob("*/*"))) == 1


def test_only_a_general_variant_that_fails_to_compile_raises(
    op_folder, by_hand, compiled, monkeypatch, caplog
):
    def fail(source, variant, target):
        raise CompileError("it broke")

    monkeypatch.setattr(triton_private, "compile_binary", fail)
    op, fast = open_op(op_folder), by_hand.affine_variant(stride=1)
    assert not op.obtain(fast) and not op.obtain(fast)
    assert caplog.text.count("another variant will run, as it broke") == 1
    with pytest.raises(CompileError, match="op: it broke"):
        op.obtain(by_hand.affine_variant())
