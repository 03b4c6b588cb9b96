"""Plans for an H100, made without one: schedules, variants, and the width of offsets."""

from dataclasses import replace

import pytest

from opspec.codegen.examples import example_calls
from opspec.compiler import generate_op
from opspec.measure.tune import AnyVariant
from opspec.runtime.blocks import Tiling
from opspec.runtime.fitting import slots_by_parameter
from opspec.runtime.general import general_variants
from opspec.runtime.plan import Launch, Slot
from opspec.runtime.planner import make_plan
from opspec.runtime.program import Parameter, first_kernel
from opspec.runtime.source import import_text
from opspec.runtime.tuning import Settings
from tests.planning import H100, example, read_op

OPS = {
    "gate": ("x: T[..., N]; z: T[..., N] -> y: T[..., N]", "y = silu(x) * z"),
    "rows": ("x: T[..., N] -> y: T[..., N]", "y = softmax(x, N)"),
    "norm": ("x: T[..., N]; w: T[N] -> y: T[..., N]", "y = x * rsqrt(mean(x * x, N)) * w"),
    "columns": ("x: T[..., N] -> y: T[N]", "y = sum(x, ...)"),
    "blend": (
        "x: T[L, ..., N]; w: T[N] -> y: T[..., N]",
        "y = sum(softmax(sum(x * w, N), L) * x, L)",
    ),
    "channels": ("x: T[..., C, L]; w: T[C] -> y: T[..., C, L]", "y = x * w"),
    "shares": ("x: T[..., N] -> y: T[N]", "y = mean(softmax(x, N), ...)"),
    "lse": ("x: T[..., N] -> y: T[...]", "y = logsumexp(x, N)"),
    "product": ("a: T[..., K]; b: T[N, K] -> y: T[..., N]", "y = dot(a, b, K)"),
    "linear": ("a: T[..., K]; b: T[N, K]; c: T[N] -> y: T[..., N]", "y = relu(dot(a, b, K) + c)"),
    "squares": ("x: T[N] -> y: T[N]", "y = x + index(N) * index(N) % 7"),
    "padded": (
        "x: T[L, C] -> y: T[P, C]",
        "y = sum(at(x, L=index(P) + index(R) - 8, fill=0), R)",
        "dims: {R: 9, P: L + 8}",
    ),
    "thirds": (
        "q: T[L, D]; k: T[S, D] -> y: T[L]",
        "seen = index(S) // (S // 3) <= index(L) // (L // 3); "
        "y = logsumexp(where(seen, dot(q, k, D), -inf), S)",
    ),
}
FORWARD, BACKWARD = 0, -1


@pytest.fixture(scope="module")
def call_of(tmp_path_factory):
    """The first arguments of `make_plan`, for one pass of an op on contiguous tensors."""
    generated = {}
    for name, parts in OPS.items():
        op, registry = read_op(tmp_path_factory.mktemp(name), *parts)
        formulas, sources = generate_op(op, registry)
        programs = import_text(f"_planned_{name}", sources["programs.py"]).PROGRAMS
        generated[name] = op, formulas, programs

    def find(name, *batch, which=FORWARD, **sizes):
        op, *rest = generated[name]
        return list(example_calls(replace(op, examples=(example(*batch, **sizes),)), *rest))[which]

    return find


class Store:
    """`Variants` as with OPSPEC_JIT=0: these and no others."""

    def __init__(self, variants, occupancy=None):
        self._variants, self._occupancy = list(variants), occupancy

    def obtain(self, variant):
        return variant in self._variants

    def stored(self, kernel):
        return [variant for variant in self._variants if variant.kernel == kernel]

    def occupancy(self, variant):
        return self._occupancy

    def unavailable(self, kernel):
        return LookupError(kernel)


def launches(call, variants=None, tuning=None):
    plan = make_plan(*call, H100, variants or AnyVariant(), tuning)
    return [step for step in plan.steps if isinstance(step, Launch)]


def variants_of(call, *rest):
    return [launch.variant for launch in launches(call, *rest)]


def choices_of(call):
    choices = []
    make_plan(*call, H100, AnyVariant(), choices=choices)
    return choices


def store_for(*calls):
    general = general_variants(calls[0][0], calls[0][1].dtypes)
    return Store([*general, *(variant for call in calls for variant in variants_of(call))])


def with_first_input(call, **changes):
    program, checked, (first, *others), outputs = call
    return program, checked, [first._replace(**changes), *others], outputs


def is_wide(variant):
    types = {
        slot.type for each in variant.slots for slot in ([each] if isinstance(each, Slot) else each)
    }
    assert ("i32" in types) == (Slot("constexpr", "int32") in variant.slots)
    return "i32" not in types


@pytest.mark.parametrize(
    "name, rows, sizes, schedule",
    [
        ("gate", 4096, {"N": 4096}, "pointwise"),
        ("rows", 65536, {"N": 24}, "resident"),
        ("rows", 4096, {"N": 16384}, "resident"),
        ("rows", 4096, {"N": 131072}, "looped"),
        ("rows", 4096, {"N": 50257}, "peeled"),
        ("rows", 4, {"N": 2**21}, "split"),
        ("columns", 2**20, {"N": 256}, "split"),
        ("columns", 8, {"N": 2**20}, "looped"),
        ("blend", 4096, {"L": 6, "N": 2048}, "together"),
        ("blend", 4096, {"L": 64, "N": 2048}, "in_turn"),
        ("blend", 4096, {"L": 24, "N": 128}, "in_turn"),
        ("channels", 16, {"C": 192, "L": 22050}, "peeled"),
        ("channels", 16, {"C": 192, "L": 22048}, "pointwise"),
        ("product", 4096, {"K": 4096, "N": 4096}, "library"),
        ("product", 64, {"K": 256, "N": 256}, "tiled"),
        ("linear", 4096, {"K": 4096, "N": 4096}, "persistent"),
        ("linear", 4096, {"K": 4095, "N": 4096}, "unfused"),
        ("linear", 4096, {"K": 127, "N": 4096}, "tiled"),
        ("linear", 8, {"K": 16384, "N": 1024}, "split"),
    ],
)
def test_the_schedule_follows_the_sizes(call_of, name, rows, sizes, schedule):
    assert choices_of(call_of(name, rows, **sizes))[0].settings.schedule == schedule


@pytest.mark.parametrize("name", ["shares", "lse"])
def test_a_short_row_that_is_only_reduced_gets_few_threads(call_of, name):
    tiling = choices_of(call_of(name, 2**16, N=160))[0].settings.tiling
    assert 32 * tiling.num_warps // tiling.blocks[0] <= 4


def test_a_short_row_that_fills_its_block_is_read_in_one_step(call_of):
    assert choices_of(call_of("lse", 2**16, N=256))[0].settings.tiling.blocks[-1] == 256


@pytest.mark.parametrize(
    "width, changes, has_strips",
    [
        (160, {}, True),
        (164, {}, False),
        (160, {"aligned": False}, False),
        (160, {"strides": (164, 1)}, False),
        (160, {"strides": (320, 2)}, False),
    ],
)
def test_only_rows_of_aligned_vectors_are_loaded_in_strips(call_of, width, changes, has_strips):
    call = with_first_input(call_of("shares", 2**16, N=width), **changes)
    walk = first_kernel(call[0].stages[0], "walk")
    for store in (None, store_for(call_of("shares", 2**16, N=160))):
        chosen = [each for each in variants_of(call, store) if each.kernel == walk.name]
        strips = [slots_by_parameter(walk, each)[Parameter("strip")].value for each in chosen]
        assert any(strips) == has_strips


@pytest.mark.parametrize("width, schedule", [(4096, "walk"), (65536, "apart")])
def test_a_weights_gradient_shares_the_pass_while_rows_fit(call_of, width, schedule):
    call = call_of("norm", 8192, N=width, which=BACKWARD)
    assert choices_of(call)[0].settings.schedule == schedule


def test_frozen_weights_leave_one_kernel(call_of):
    program, call, inputs, (d_x, _) = call_of("norm", 8192, N=4096, which=BACKWARD)
    plan = make_plan(program, call, inputs, [d_x, None], H100, AnyVariant())
    assert (len(plan.steps), plan.allocations) == (1, (d_x,))


@pytest.mark.parametrize(
    "name, which", [("gate", FORWARD), ("rows", FORWARD), ("norm", FORWARD), ("norm", BACKWARD)]
)
@pytest.mark.parametrize("width", [768, 4096])
def test_a_new_batch_needs_no_new_variant_of_a_row_kernel(call_of, name, which, width):
    known = variants_of(call_of(name, 8192, N=width, which=which))[0]
    for batch in [(1,), (2,), (7,), (16,), (1000,), (4, 333), (2, 3, 5), (100_003,)]:
        assert variants_of(call_of(name, *batch, N=width, which=which))[0] == known, batch


def test_an_empty_result_launches_nothing(call_of):
    assert launches(call_of("rows", 0, N=64)) == []
    assert len(launches(call_of("columns", 0, N=64))) == 1  # which stores the zeros


def test_without_compiling_a_stored_fast_variant_serves_other_widths(call_of):
    built = call_of("norm", 8192, N=4000)
    assert variants_of(call_of("norm", 17, N=3000), store_for(built)) == variants_of(built)


def test_without_compiling_the_nearest_block_wins(call_of):
    narrow, wide = (call_of("rows", 8192, N=width) for width in (8000, 16000))
    store = store_for(wide, narrow)
    assert variants_of(call_of("rows", 64, N=4000), store) == variants_of(narrow)
    assert variants_of(call_of("rows", 64, N=9000), store) == variants_of(wide)


@pytest.mark.parametrize(
    "sizes, layout",
    [
        ({"N": 4001}, {}),
        ({"N": 4104}, {}),
        ({"N": 4000}, {"aligned": False}),
        ({"N": 4000}, {"strides": (4001, 1)}),
        ({"N": 4000}, {"strides": (8000, 2)}),
        ({"N": 4000}, {"strides": (2**30, 1)}),
    ],
)
def test_without_compiling_a_broken_assumption_takes_the_general_variant(call_of, sizes, layout):
    store = store_for(call_of("norm", 8192, N=4000))
    call = with_first_input(call_of("norm", 64, **sizes), **layout)
    assert [variant.general for variant in variants_of(call, store)] == [True]


def test_with_nothing_stored_the_error_names_the_kernel(call_of):
    with pytest.raises(LookupError, match="op_forward_looped"):
        launches(call_of("rows", 64, N=64), Store([]))


def test_a_schedule_that_is_given_up_leaves_no_temporary(call_of):
    call = call_of("rows", 4, N=2**21)
    first, *_ = variants_of(call)
    plan = make_plan(*call, H100, Store([first, *general_variants(call[0], call[1].dtypes)]))
    assert [step.variant.general for step in plan.steps] == [True]
    assert len(plan.allocations) == 1


def test_a_split_fits_one_wave_of_its_binary(call_of):
    call = call_of("norm", 8192, N=1024, which=BACKWARD)
    assert launches(call)[0].programs > H100.multiprocessors
    assert launches(call, Store(variants_of(call), occupancy=1))[0].programs == H100.multiprocessors


@pytest.mark.parametrize("name", ["gate", "rows", "norm"])
@pytest.mark.parametrize("which", [FORWARD, BACKWARD])
def test_offsets_widen_past_two_to_the_31(call_of, name, which):
    below, above = (call_of(name, rows, N=4096, which=which) for rows in (2**18, 2**19 + 1))
    assert not is_wide(variants_of(below)[0])
    assert is_wide(variants_of(above)[0])


def test_a_far_stride_widens_the_offsets_of_a_small_call(call_of):
    call = with_first_input(call_of("rows", 3, N=64), strides=(2**30, 1))
    assert is_wide(variants_of(call)[0])


@pytest.mark.parametrize("stride, widens", [(2**20, False), (54_000_000, True)])
def test_padding_widens_offsets_that_end_just_short_of_two_to_the_31(call_of, stride, widens):
    [variant] = variants_of(with_first_input(call_of("padded", L=40, C=8), strides=(stride, 1)))
    assert variant.kernel.endswith("_sliding") and is_wide(variant) == widens


def test_a_mask_of_blocks_that_sizes_give_stays_narrow(call_of):
    assert not any(map(is_wide, variants_of(call_of("thirds", L=4096, S=4096, D=64))))


def test_arithmetic_on_positions_widens_before_it_overflows(call_of):
    assert not is_wide(variants_of(call_of("squares", N=40_000))[0])
    assert is_wide(variants_of(call_of("squares", N=46_342))[0])


def test_tuned_settings_apply_to_their_class_of_sizes_only(call_of):
    call = call_of("rows", 4096, N=4000)
    tuning = {choices_of(call)[0].config_id: Settings("looped", Tiling((2, 256), num_warps=2))}
    (tuned,) = launches(call_of("rows", 3000, N=3000), None, tuning)
    assert (tuned.variant.kernel, tuned.variant.num_warps) == ("op_forward_looped", 2)
    assert tuned.programs == 1500
    other = call_of("rows", 4096, N=1000)
    assert variants_of(other, None, tuning) == variants_of(other)


@pytest.mark.parametrize(
    "settings",
    [
        Settings("no_such_schedule"),
        Settings("resident", Tiling((1, 1024), num_warps=4)),
        Settings("resident", Tiling((4096,), num_warps=4)),
    ],
)
def test_tuned_settings_that_cannot_be_right_are_ignored(call_of, settings):
    call = call_of("rows", 4096, N=4000)
    assert variants_of(call, None, {choices_of(call)[0].config_id: settings}) == variants_of(call)
