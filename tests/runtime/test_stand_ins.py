"""Calls that may compile nothing: which stored variants they run, and that those are right."""

import re
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

import pytest
import torch

import opspec
from opspec.build.spares import Given
from opspec.build.variants import spares_of, wanted_variants
from opspec.codegen.examples import example_calls, planned_passes
from opspec.codegen.signature import signature_of
from opspec.compiler import generate_op
from opspec.measure import samples, verify
from opspec.runtime.copies import Copies
from opspec.runtime.fitting import slots_by_parameter
from opspec.runtime.general import general_variants
from opspec.runtime.layouts import dense
from opspec.runtime.plan import Launch, Slot, total_time
from opspec.runtime.planner import make_plan
from opspec.runtime.program import steps_of
from opspec.runtime.source import import_text
from opspec.runtime.store import KernelStore, StoreError
from tests.planning import H100, example

SPECS = Path(__file__).parents[2] / "specs"
POOL = {"kernel_size": 3, "stride": 2, "padding": 1}
THREE_BY_THREE = {"R": 3, "S": 3, "attrs": {"padding": 1}}
SEVEN_BY_SEVEN = {"R": 7, "S": 7, "attrs": {"padding": 3}}


class Built:
    """An op of the library, with the variants that its store would have."""

    def __init__(self, name):
        self.path = SPECS / f"{name}.yaml"
        registry = opspec.read(self.path)
        self.op = registry[name]
        self.formulas, sources = generate_op(self.op, registry)
        self.programs = import_text(f"_stand_ins_{name}", sources["programs.py"]).PROGRAMS

    @cached_property
    def stored(self):
        empty = KernelStore(H100.target, "", "")
        about = (self.op, self.formulas, self.programs, H100)
        wanted = wanted_variants(*about, spares_of(*about), empty, False)
        return sorted(wanted, key=repr)

    def calls(self, call):
        return list(example_calls(replace(self.op, examples=(call,)), self.formulas, self.programs))

    def steps(self, call, variants):
        plans = (make_plan(*planned, H100, Given(variants)) for planned in self.calls(call))
        return [step for plan in plans for step in plan.steps]


built = cache(Built)


@pytest.fixture
def without_jit(device, monkeypatch):
    def load(name):
        function, stored = getattr(opspec.load(built(name).path), name), Given(built(name).stored)
        variants = function.op.executor(device).variants
        obtain = variants.obtain
        monkeypatch.setattr(variants, "obtain", lambda each: stored.obtain(each) and obtain(each))
        monkeypatch.setattr(variants, "stored", stored.stored)
        monkeypatch.setattr(function.op, "sites", {})
        return function

    return load


@pytest.mark.parametrize(
    "name, call",
    [
        ("layer_norm", example(65536, N=1152)),
        ("layer_norm", example(500000, N=136, absent=("bias",))),
        ("softmax", example(262144, N=200)),
        ("softmax", example(16, N=262144)),
        ("cross_entropy", example(4096, V=32003)),
        ("linear", example(5000, K=768, N=3072, attrs={"activation": "silu"})),
        ("max_pool2d", example(B=64, C=96, H=76, W=76, attrs=POOL)),
        ("attention", example(B=8, H=12, G=4, L=1001, S=1001, D=80)),
    ],
)
def test_other_sizes_and_flags_run_wide_loads_in_fitting_blocks(name, call):
    steps = built(name).steps(call, built(name).stored)
    in_general = [step for step in steps if isinstance(step, Launch) and step.variant.general]
    assert total_time(in_general) < 0.1 * total_time(steps)
    assert total_time(steps) < 1.6 * total_time(built(name).steps(call, None))


@pytest.mark.parametrize(
    "rows, width, dtype",
    [
        *((2**26 // width, width, "bfloat16") for width in (128, 320, 1152, 2304, 5376, 16384)),
        (16384, 4096, "float32"),
        (65536, 896, "float32"),
        (16384, 5376, "float16"),
    ],
)
@pytest.mark.parametrize("name", ["rms_norm", "layer_norm"])
def test_a_norms_gradients_take_one_pass_at_any_width(name, rows, width, dtype):
    *_, backward = built(name).calls(example(rows, N=width, T=dtype))
    steps = make_plan(*backward, H100, Given(built(name).stored)).steps
    [reader] = [step for step in steps if 0 in step.buffers]
    assert not reader.variant.general


@pytest.mark.parametrize(
    "name, call, order",
    [
        ("max_pool2d", example(B=64, C=96, H=75, W=77, attrs=POOL), (0, 2, 3, 1)),
        ("causal_conv1d", example(B=4, C=1536, L=2048, W=4), (0, 2, 1)),
        ("depthwise_conv2d", example(B=64, C=144, H=56, W=56, **THREE_BY_THREE), (0, 2, 3, 1)),
        ("depthwise_conv2d", example(B=64, C=576, H=14, W=14, **THREE_BY_THREE), (0, 1, 2, 3)),
        ("depthwise_conv2d", example(B=64, C=768, H=7, W=7, **SEVEN_BY_SEVEN), (0, 2, 3, 1)),
        ("rope_interleaved", example(2, H=24, G=8, S=1000, D=128), (0, 2, 1, 3)),
    ],
)
def test_the_layouts_of_models_run_no_general_variant(name, call, order):
    op = built(name)
    [(_, call, inputs, _), *_] = op.calls(call)
    moved = [dense(x.shape, x.dtype, order) if len(x.shape) == len(order) else x for x in inputs]
    call = call._replace(inputs=dict(zip(call.inputs, moved, strict=True)))
    passes = planned_passes(signature_of(op.op, op.formulas), op.programs[0], call)
    steps = [step for each in passes for step in make_plan(*each, H100, Given(op.stored)).steps]
    in_general = [step for step in steps if isinstance(step, Launch) and step.variant.general]
    assert total_time(in_general) < 0.1 * total_time(steps)


def test_a_spare_keeps_the_alignment_of_a_rotated_row():
    rope = built("rope")
    kernels = {k.name: k for stage in rope.programs[0].backward.stages for k in steps_of(stage)}
    fast = [each for each in rope.stored if each.kernel in kernels and not each.general]
    slots = [pair for x in fast for pair in slots_by_parameter(kernels[x.kernel], x).items()]
    assert {
        slot.divisor for (what, of), slot in slots if what == "scalar" and of.kind == "int"
    } == {8}


def test_a_spare_that_fills_the_registers_keeps_its_flags():
    norm = built("layer_norm")
    [wide] = [each for each in norm.stored if each.kernel.endswith("wide")]
    assert wide in {step.variant for step in norm.steps(example(8192, N=12288), norm.stored)}
    assert Slot("u1") not in wide.slots


def test_a_product_with_other_flags_keeps_its_wide_loads():
    call = example(5000, K=768, N=3072, attrs={"activation": "gelu"}, absent=("bias",))
    [product, *_] = built("linear").steps(call, built("linear").stored)
    assert product.stands_in and not product.variant.general


def test_a_kernel_whose_example_serves_every_size_gets_no_spare():
    swiglu = built("swiglu")
    used = {step.variant for call in swiglu.op.examples for step in swiglu.steps(call, None)}
    forward = {each for each in swiglu.stored if not each.general and "forward" in each.kernel}
    assert forward and forward <= used


def test_a_resident_variant_for_a_longer_row_beats_a_general_one():
    softmax = built("softmax")
    [resident, *_] = softmax.steps(example(4096, N=1000), None)
    forward, call, *_ = softmax.calls(example(4096, N=1000))[0]
    stored = [*general_variants(forward, call.dtypes), resident.variant]
    [planned, *_] = softmax.calls(example(4096, N=520))
    assert [x.variant for x in make_plan(*planned, H100, Given(stored)).steps] == [resident.variant]
    [planned, *_] = softmax.calls(example(4096, N=1032))
    assert [x.variant.general for x in make_plan(*planned, H100, Given(stored)).steps] == [True]


@pytest.mark.parametrize("short, long", [(120, 136), (776, 904)])
def test_a_row_never_runs_in_a_shorter_resident_block(short, long):
    softmax = built("softmax")
    [resident, *_] = softmax.steps(example(4096, N=short), None)
    [planned, *_] = softmax.calls(example(4096, N=long))
    with pytest.raises(StoreError):
        make_plan(*planned, H100, Given([resident.variant]))


@pytest.mark.parametrize("name", ["layer_norm", "kl_div", "embedding"])
def test_a_new_batch_length_needs_no_new_variant(name):
    first = built(name).op.examples[0]
    calls = [replace(first, batch=(rows,)) for rows in (1, 2, 7, 64, 129, 1001, 4096)]
    forms = {}
    for call in calls:
        launches = [step for step in built(name).steps(call, None) if isinstance(step, Launch)]
        for kernel in {launch.variant.kernel for launch in launches}:
            own = frozenset(x.variant for x in launches if x.variant.kernel == kernel)
            forms.setdefault(kernel, set()).add(own)
    assert {kernel for kernel, sets in forms.items() if len(sets) > 1} == set()


@pytest.mark.parametrize(
    "name, call",
    [
        ("layer_norm", example(1, N=136)),
        ("layer_norm", example(19, N=2312, absent=("bias",))),
        ("layer_norm", example(17, N=9000)),
        ("layer_norm", example(19, N=2312, T="float32")),
        ("softmax", example(8, N=5001)),
        ("linear", example(1, K=72, N=40, attrs={"activation": "relu"})),
        ("attention", example(B=1, H=3, G=1, L=21, S=37, D=40, attrs={"softcap": 5.0})),
        ("max_pool2d", example(B=1, C=2, H=9, W=24, attrs=POOL)),
    ],
)
def test_stand_ins_are_right(without_jit, device, name, call):
    op, formulas = built(name).op, built(name).formulas
    trial = verify.Trial(name, samples.arguments(op, formulas, call, device), "contiguous")
    checks = verify.verify(op, formulas, without_jit(name), [trial])
    assert [check for check in checks if not check.passed] == []


def test_a_spare_for_channels_last_is_right_at_odd_sizes(without_jit, device, caplog):
    x = torch.randn(2, 13, 19, 72, device=device, dtype=torch.bfloat16).permute(0, 3, 1, 2)
    with caplog.at_level("INFO", "opspec"):
        y = without_jit("max_pool2d")(x, **POOL)
    assert "fast variant max_pool2d_forward_sliding" in caplog.text
    assert torch.equal(y, torch.nn.functional.max_pool2d(x, **POOL))


@pytest.mark.parametrize("layout", ["contiguous", "channels_last"])
def test_a_spare_is_right_on_rows_shorter_than_its_runs(without_jit, device, caplog, layout):
    name, call = "depthwise_conv2d", example(B=2, C=64, H=3, W=5, **THREE_BY_THREE)
    op, formulas = built(name).op, built(name).formulas
    trial = verify.Trial(name, samples.arguments(op, formulas, call, device, 0, layout), layout)
    with caplog.at_level("INFO", "opspec"):
        checks = verify.verify(op, formulas, without_jit(name), [trial])
    assert [check for check in checks if not check.passed] == []
    for kernel in ("forward", "backward2", "backward3"):
        assert re.search(f"fast variant {name}_{kernel}(_repacked)?_sliding", caplog.text)


def test_a_layout_that_only_slow_variants_take_is_copied(without_jit, device, monkeypatch):
    softmax, made, around = without_jit("softmax"), [], Copies.around
    monkeypatch.setattr(Copies, "around", lambda *given: made.append(given) or around(*given))
    x = torch.randn(128, 2048, device=device, dtype=torch.bfloat16)
    softmax(x)
    assert not made
    x = torch.randn(64, 4096 if x.is_cpu else 1 << 18, device=device, dtype=x.dtype).T
    y = softmax(x)
    assert made and y.stride() == x.stride()
    torch.testing.assert_close(y, x.softmax(-1))
