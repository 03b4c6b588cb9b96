"""Every word compiles for every kind of GPU, with no GPU at hand."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from opspec.ir.primitives import ELEMENTWISE
from opspec.runtime.dtypes import DTYPES

SCRIPT = """
import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource
from opspec.runtime.source import Source
from opspec.compiler import shared_sources

imports = "from .. import _conversions, _tiles, _words"
shared = Source("op", imports, shared_sources()).import_kernels()
conversions, tiles, words = shared._conversions, shared._tiles, shared._words

@triton.jit
def kernel({pointers}):
    i = tl.arange(0, 4)[:, None] * 32 + tl.arange(0, 32)[None, :]
    single, double = tl.load(fp32 + i), tl.load(fp64 + i)
    short, long = tl.load(i32 + i), tl.load(i64 + i)
{body}

target = GPUTarget{target}
options = dict(enable_reflect_ftz=False, supported_fp8_dtypes=("fp8e4nv", "fp8e5"))
aligned = {{(0,): [["tt.divisibility", 16]]}}
compiled = triton.compile(ASTSource(kernel, {signature}, attrs=aligned), target, options)
print(compiled.asm.get("ptx") or compiled.asm["amdgcn"])
"""
FLOATS = {"single": "tl.float32", "double": "tl.float64"}


def expressions():
    for row in ELEMENTWISE.values():
        if not row.triton.startswith("words.") or "FLOAT" in row.triton:
            continue
        values = [] if row.rule == "int" else list(FLOATS)
        values += ["short", "long"] if row.rule in ("int", "number") and not row.triton_int else []
        for x in values:
            yield row.triton.format(x, f"({x} + 1)", f"({x} + 2)")
            if row.arity > 1 and x in ("single", "short"):
                yield row.triton.format(x, 3, 4)
                yield row.triton.format(3, x, 4)
    for x in (*FLOATS, "long"):
        for name in ("max", "min", "prod", "any", "all"):
            yield f"words.{name}_along({x}, 1)[:, None]"
        for name in ("argmax", "argmin"):
            yield f"words.{name}_along({x}, i, 0)[1][None, :]"
            yield f"words.{name}_step({x}, i, {x} * 2, short)[1]"
    yield from (f"words.fast_exp({x})" for x in FLOATS)
    yield "words.exact_div(single, tl.load(fp32))"
    yield "words.philox(tl.load(i64), long)"


def statements():
    for number, expression in enumerate(expressions(), 1):
        yield f"tl.store(fp32 + i + {number * 128}, ({expression}).to(tl.float32))"
    for dtype in DTYPES.values():
        name = dtype.triton
        for number, (x, wide) in enumerate(FLOATS.items(), 1):
            element = f"{name}.dtype.element_ty"
            value = f"conversions.round_to({x}, {element}, {wide})"
            if dtype.kind == "float":
                value += f" + conversions.widen(tl.load({name} + i, i < 99, other=0.0), {wide})"
            yield f"tl.store({name} + i - {number * 128}, conversions.narrow({value}, {element}))"


@pytest.mark.parametrize(
    ("target", "instructions"),
    [
        (("cuda", 80, 32), ["max.NaN.f32", "ex2.approx.ftz"]),
        (("cuda", 120, 32), ["max.NaN.f32", "cvt.rn.satfinite.e4m3x2.f32"]),
        (("hip", "gfx942", 64), ["v_exp_f32"]),
    ],
)
def test_every_word_compiles(tmp_path, target, instructions):
    code = assembly(tmp_path, target, statements())
    assert [name for name in instructions if name not in code] == []


def test_a_row_in_strips_has_wide_loads_and_few_threads(tmp_path):
    def counts(strip):
        lines = [
            "places = tl.arange(0, 32)[:, None] * 128 + tl.arange(0, 128)[None, :]",
            f"rows = tiles.load_rows(fp32 + places, places < 4000, {strip})",
            "tl.store(fp64 + tl.arange(0, 32), tl.sum(rows, 1))",
        ]
        code = assembly(tmp_path, ("cuda", 90, 32), lines)
        return code.count("ld.global.v4"), code.count("shfl.sync.bfly")

    (loads, shuffles), (plain_loads, plain_shuffles) = counts(16), counts(0)
    assert loads == plain_loads == 8
    assert shuffles == 2 < plain_shuffles


def assembly(tmp_path, target, lines):
    names = sorted((dtype.triton for dtype in DTYPES.values()), key=lambda name: name != "fp32")
    signature = {name: "*" + name for name in names}
    body = re.sub("^", "    ", "\n".join(lines), flags=re.MULTILINE)
    script = tmp_path / "build.py"
    script.write_text(
        SCRIPT.format(pointers=", ".join(signature), body=body, target=target, signature=signature)
    )
    environment = os.environ | {
        "TRITON_INTERPRET": "0",
        "PYTHONPATH": str(Path(__file__).parents[2]),
    }
    build = subprocess.run(
        [sys.executable, script], env=environment, capture_output=True, text=True
    )
    assert build.returncode == 0, build.stderr
    return build.stdout
