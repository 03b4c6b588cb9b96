"""The whole library builds for sm_90, and its examples run binaries with nothing slow in them."""

import math
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import opspec
from opspec.build import variants
from opspec.build.targets import TARGETS
from opspec.cli import main
from opspec.codegen.examples import example_calls
from opspec.passes.lower import formulas
from opspec.runtime.binaries import Binaries
from opspec.runtime.dtypes import DTYPES
from opspec.runtime.plan import Launch
from opspec.runtime.planner import make_plan
from opspec.runtime.program import steps_of
from opspec.runtime.source import Source, import_text
from opspec.runtime.store import KernelStore
from opspec.runtime.triton_private import inspect_cubin
from tests.planning import spec_text

pytestmark = pytest.mark.slow

SPECS = Path(__file__).parents[2] / "specs"
OPS = sorted(path.stem for path in SPECS.glob("*.yaml"))
H100 = TARGETS["sm_90"]
LARGE = 4 << 20  # bytes
# Kernels on tensor cores fill every register, and a smaller tile costs them more than this spill.
MOST_SPILLED_BY_A_PRODUCT = 256  # bytes
WIDE_LOAD = re.compile(r"\bLDG(STS)?\.[\w.]*128\b|\bUTMALDG")

# A window slides along the contiguous dimension in these ops' examples. Its neighbouring lanes are
# then a stride apart, or start at any element, so they are not 16 aligned bytes in a row.
SLIDING = {
    "avg_pool2d",
    "causal_conv1d",
    "depthwise_conv2d",
    "max_pool2d",
    "resize_bilinear",
    "resize_nearest",
}


def one_for_each_kernel(op, programs, every_general=variants._general):
    """A kernel's general variants differ only in dtypes, which the kernels take in turn."""
    kernels = {}
    for program, variant in every_general(op, programs):
        kernels.setdefault(variant.kernel, []).append((program, variant))
    return [each[turn % len(each)] for turn, each in enumerate(kernels.values())]


def some_spares(*arguments, every_spare=variants.spare_variants):
    return every_spare(*arguments)[::4]


def example_launches(folder, op, registry):
    """Each with the program's inputs, planned on the store alone."""
    binaries = Binaries(Source.read(folder), folder, H100)
    for planned in example_calls(op, formulas(op, registry), programs_of(folder)):
        for step in make_plan(*planned, H100, binaries).steps:
            if isinstance(step, Launch):
                yield step, binaries[step.variant], planned[2]


def programs_of(folder):
    return import_text(f"_programs_{folder.name}", (folder / "programs.py").read_text()).PROGRAMS


def product_kernels(programs):
    passes = [x for each in programs for x in (each.forward, each.backward) if x]
    return {k.name for each in passes for stage in each.stages for k in steps_of(stage) if k.dots}


def wide_loads(binaries):
    """How many each has. Disassembling is slow, so it uses every core."""
    with ThreadPoolExecutor() as pool:
        listings = pool.map(lambda binary: inspect_cubin(binary.code, "-sass"), binaries)
    return [len(WIDE_LOAD.findall(listing)) for listing in listings]


@pytest.fixture(scope="module")
def package(tmp_path_factory, pytestconfig):
    folder = tmp_path_factory.mktemp("library") / "generated"
    with pytest.MonkeyPatch.context() as patch:
        if not pytestconfig.getoption("--every-dtype"):
            patch.setattr(variants, "_general", one_for_each_kernel)
            patch.setattr(variants, "spare_variants", some_spares)
        assert main(["compile", str(SPECS), "-o", str(folder), "--target", "sm_90"]) == 0
    return folder


@pytest.fixture(scope="module")
def registry():
    return opspec.read(SPECS)


@pytest.mark.parametrize("name", OPS)
def test_all_compiles_and_the_examples_do_not_spill(package, registry, name, monkeypatch):
    monkeypatch.setenv("OPSPEC_JIT", "0")
    store = KernelStore.open(package / name / "sm_90.store")
    used = {
        launch.variant for launch, *_ in example_launches(package / name, registry[name], registry)
    }
    fast = [binary for binary in store if (binary.variant.item or binary.variant) in used]
    assert len(store) and not store.unsupported
    allowed = dict.fromkeys(product_kernels(programs_of(package / name)), MOST_SPILLED_BY_A_PRODUCT)
    spills = [(binary.variant.kernel, binary.spills) for binary in fast]
    assert not [(kernel, size) for kernel, size in spills if size > allowed.get(kernel, 0)]


@pytest.mark.parametrize("name", [name for name in OPS if name not in SLIDING])
def test_examples_read_their_large_inputs_16_bytes_wide(package, registry, name, monkeypatch):
    monkeypatch.setenv("OPSPEC_JIT", "0")
    readers = {}
    for launch, binary, inputs in example_launches(package / name, registry[name], registry):
        large = {
            position
            for position, layout in enumerate(inputs)
            if layout and math.prod(layout.shape) * DTYPES[layout.dtype].itemsize >= LARGE
        }
        assert not launch.stands_in
        if large.intersection(launch.buffers):
            readers[launch.variant] = binary
    counts = zip(readers, wide_loads(readers.values()), strict=True)
    assert not {variant.kernel for variant, count in counts if not count}


def test_listed_variants_keep_their_wide_loads(package):
    stores = map(KernelStore.open, package.glob("*/sm_90.store"))
    pairs = [(store.find(x.variant.item), x) for store in stores for x in store if x.variant.item]
    assert pairs
    for plain, listed in pairs:
        counts = wide_loads([plain, listed])
        assert counts[0] == counts[1], listed.variant.kernel


def test_groups_cut_from_a_row_are_read_16_bytes_wide(tmp_path):
    spec = SPECS.parent / "benchmarks/unseen/swiglu_mxfp8.yaml"
    assert main(["compile", str(spec), "-o", str(tmp_path / "ops"), "--target", "sm_90"]) == 0
    registry = opspec.read(spec)
    launches = example_launches(tmp_path / "ops" / spec.stem, registry[spec.stem], registry)
    assert wide_loads([binary for _, binary, _ in launches])[0]


@pytest.mark.parametrize("operand", ["cast(b, float64)", "b"])
def test_a_float64_product_with_an_operand_of_16_bits_runs_on_tensor_cores(tmp_path, operand):
    signature = "a: float64[M, K]; b: bfloat16[N, K] -> y: float64[M, N]"
    more = "examples: [{M: 64, N: 16, K: 33}]"
    (tmp_path / "op.yaml").write_text(spec_text("op", signature, f"y = dot(a, {operand}, K)", more))
    arguments = [str(tmp_path / "op.yaml"), "-o", str(tmp_path / "ops"), "--target", "sm_90"]
    assert main(["compile", *arguments]) == 0
    store = KernelStore.open(tmp_path / "ops/op/sm_90.store")
    forward = [binary for binary in store if binary.variant.kernel == "op_forward_tiled"]
    assert forward and not store.unsupported
    assert all("DMMA" in inspect_cubin(binary.code, "-sass") for binary in forward)
