"""A hand-written op, so that launching is tested apart from the code generator."""

import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import opspec
from opspec.build.workers import Job, compile_all
from opspec.runtime.call import Layout
from opspec.runtime.plan import Launch, Plan, Slot, Variant
from opspec.runtime.source import Source
from opspec.runtime.store import KernelStore

WORDS = """\
import triton


@triton.jit
def twice(x):
    return x + x
"""

KERNELS = """\
import triton
import triton.language as tl

from .. import _words as words


@triton.jit
def affine(
    x_ptr, bias_ptr, y_ptr, scale, shift, count, doubled, size, strides,
    HAS_BIAS: tl.constexpr, DTYPE: tl.constexpr, BLOCK: tl.constexpr,
):
    offsets = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    mask = offsets < size
    y = tl.load(x_ptr + offsets * strides[0], mask).to(DTYPE) * scale + shift + count
    if HAS_BIAS:
        y += tl.load(bias_ptr + offsets * strides[2], mask)
    tl.store(y_ptr + offsets * strides[1], tl.where(doubled, words.twice(y), y), mask)


@triton.jit
def positive(x_ptr):
    tl.device_assert(tl.load(x_ptr).to(tl.float32) > 0, "x must be positive")


@triton.jit
def square(x_ptr, y_ptr, N: tl.constexpr):
    rows = tl.arange(0, N)
    offsets = rows[:, None] * N + rows[None, :]
    x, y = tl.load(x_ptr + offsets), tl.load(x_ptr + N * N + offsets)
    tl.store(y_ptr + offsets, tl.dot(x, y))


@triton.jit
def tiled_copy(x_ptr, y_ptr, rows):
    x = tl.make_tensor_descriptor(x_ptr, [rows, 64], [64, 1], [16, 64])
    y = tl.make_tensor_descriptor(y_ptr, [rows, 64], [64, 1], [16, 64])
    y.store([tl.program_id(0) * 16, 0], x.load([tl.program_id(0) * 16, 0]))
"""

BLOCK = 128


def affine_variant(has_bias=False, stride=None):
    pointer = Slot("*fp32", divisor=16 if stride == 1 else 1)
    x_stride = Slot("i64") if stride is None else Slot("constexpr", stride)
    scalars = map(Slot, ("fp32", "fp64", "i64", "u1", "i32"))
    constants = (Slot("constexpr", value) for value in (has_bias, "float64", BLOCK))
    strides = (x_stride, Slot("constexpr", 1), Slot("i32"))
    slots = (pointer, pointer, pointer, *scalars, strides, *constants)
    return Variant("affine", slots, num_warps=2, general=stride is None)


def affine_plan(size, has_bias=False, stride=1, general=True):
    """y = x * scale + shift + count + bias, perhaps doubled. Its inputs are x and bias."""
    launch = Launch(
        affine_variant(has_bias, None if general else stride),
        programs=-(-size // BLOCK),
        buffers=(0, 1 if has_bias else None, 2),
        scalars=(3, 2, 1, 0),
        fixed=(size, (stride, 1, 1), has_bias, "float64", BLOCK),
    )
    return Plan(
        allocations=(Layout((size,), (1,), "float32"),),
        steps=(launch,),
        results=(2, None),
        scalars=lambda attrs: [attrs[name] for name in ("doubled", "count", "shift", "scale")],
    )


@pytest.fixture(scope="session")
def by_hand():
    half, single = Slot("*fp16", divisor=16), Slot("*fp32", divisor=16)
    return SimpleNamespace(
        source=Source("op", KERNELS, (("_words.py", WORDS), ("_tiles.py", ""))),
        affine_variant=affine_variant,
        affine_plan=affine_plan,
        attrs={"scale": 0.5, "shift": 0.25, "count": 3, "doubled": False},
        positive=Variant("positive", (Slot("*fp32"),), 1, asserts=True),
        square=Variant("square", (half, single, Slot("constexpr", 128)), 8),
        tiled_copy=Variant("tiled_copy", (single, single, Slot("i32")), 4),
    )


@pytest.fixture
def op_folder(tmp_path, monkeypatch):
    """The op `hand_written.op`, importable, with no store and an empty cache."""
    folder = tmp_path / "hand_written" / "op"
    folder.mkdir(parents=True)
    (folder / "kernels.py").write_text(KERNELS)
    (folder.parent / "_words.py").write_text(WORDS)
    (folder.parent / "_tiles.py").write_text("")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("OPSPEC_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("OPSPEC_JIT", raising=False)
    yield folder
    for name in [name for name in sys.modules if name.startswith("hand_written")]:
        del sys.modules[name]


@pytest.fixture(scope="session")
def start_python():
    """Start a script in a process that can compile."""

    def start(script, *arguments):
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        environment.pop("TRITON_INTERPRET", None)
        command = [sys.executable, "-c", script, *map(str, arguments)]
        root = Path(opspec.__file__).parent.parent
        pipe = subprocess.PIPE
        return subprocess.Popen(
            command, env=environment, cwd=root, stdout=pipe, stderr=subprocess.STDOUT, text=True
        )

    return start


@pytest.fixture(scope="session")
def sm_90_store(by_hand):
    """Real binaries of the hand-written kernels."""
    source = by_hand.source
    variants = [affine_variant(), affine_variant(stride=1), affine_variant(has_bias=True)]
    variants += [by_hand.positive, by_hand.square, by_hand.tiled_copy]
    store = KernelStore("sm_90", source.digest, "any")
    for _, binary in compile_all([Job(source, variant, "sm_90") for variant in variants]):
        store.add(binary)
    return store
