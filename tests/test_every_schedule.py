"""Each schedule of each stage gives the formula's values and gradients.

The planner is forced from one schedule to the next, with blocks so small that tiny tensors take
several programs, several steps of each loop, and a last block that is partly empty.
"""

from types import SimpleNamespace

import pytest
import torch

import opspec
from opspec.measure import samples, verify
from opspec.measure.tune import AnyVariant
from opspec.passes.lower import formulas
from opspec.runtime import planner
from opspec.runtime.general import general_variants
from opspec.runtime.plan import Launch
from opspec.runtime.program import Stage, first_kernel
from opspec.runtime.tuning import Settings
from tests.planning import example, in_place, spec_text

ROW = "x: T[..., N]"
LABELS = "i: {dtype: int64, shape: [M], test_range: [0, V]}"
MATRICES = "a: T[M, K]; b: T[K, N] -> y: T[M, N]"
ALL_FLOATS = "bfloat16, float32, float64"

OPS = {
    "gate": (f"{ROW}; z: T[..., N]; w: T[N] -> y: T[..., N]", "y = silu(x) * z + w"),
    "norm": (
        f"{ROW}; w: T[N]; b: T[N] -> y: T[..., N]",
        "y = (x - mean(x, N)) * rsqrt(var(x, N) + 1e-5) * w + b",
    ),
    "folds": (
        f"{ROW} -> y: T[...]; signs: bool[...]; places: int64[...]",
        "y = max(x, N) - min(x, N) + prod(1 + x / 8, N); "
        "signs = any(x > 2, N) ^ all(x > -2, N); "
        "places = argmax(round(x), N) * N + argmin(round(x), N)",
    ),
    "divergence": (
        f"{ROW}; z: T[..., N] -> y: T[...]",
        "y = sum(softmax(x, N) * (x - z), N) - logsumexp(x, N) + logsumexp(z, N)",
    ),
    "channels": (
        "x: T[B, C, ...]; w: T[C] -> y: T[B, C, ...]",
        "y = (x - mean(x, B, ...)) * rsqrt(var(x, B, ...) + 1e-5) * w",
    ),
    "margins": ("x: T[..., J, N] -> y: T[..., J]; z: T[..., N]", "y = sum(x, N); z = max(x, J)"),
    "blend": (
        "x: T[L, ..., N]; w: T[N] -> y: T[..., N]",
        "y = sum(softmax(sum(x * w, N) * rsqrt(var(x, N) + 1), L) * x, L)",
    ),
    "shares": (f"{ROW} -> y: T[N]; z: T[...]", "y = mean(softmax(x, N), ...); z = max(x, N)"),
    "waves": ("x: T[B, C, L]; w: T[C] -> y: T[B, C, L]", "y = sin(x * w) + expm1(x)"),
    "totals": (
        "x: T[B, N] -> y: T[N]; z: T[]",
        "r = sum(x * x, N); y = sum(x / r, B); z = max(r, B)",
    ),
    "running": (f"{ROW} -> y: T[..., N]", "y = cumsum(x, N) / sum(x * x, N)"),
    "prefix": (
        f"{ROW}; n: {{dtype: int32, shape: [...], test_range: [1, N]}} -> y: T[...]",
        "y = logsumexp(where(index(N) < n, x, -inf), N)",
    ),
    "rescale": (f"{in_place('x', '..., N')}; w: T[N] ->", "x = x * w / max(abs(x), N)"),
    "picks": (
        "x: T[B, V, N]; i: {dtype: int64, shape: [B, M], test_range: [0, V]} -> y: T[B, M, N]",
        "y = tanh(at(x, V=i))",
    ),
    "add_rows": (
        f"x: T[M, N]; {LABELS}; base: T[V, N] -> y: T[V, N]",
        "y = scatter_add(x, M, V=i, into=base)",
    ),
    "histogram": (
        f"x: T[M]; {LABELS}; base: T[V] -> y: T[V]",
        "y = scatter_add(x, M, V=i, into=base, mask=x > -1)",
    ),
    "messages": (
        f"x: T[V, N]; w: T[M]; {LABELS} -> y: T[V, N]",
        "y = scatter_add(at(x, V=V - 1 - i) * w, M, V=i, mask=w > -1)",
    ),
    "shares_of_rows": (
        f"x: T[M, N]; {LABELS}; w: T[V, N] -> y: T[M, N]",
        "p = exp(x); y = p / at(scatter_add(p, M, V=i), V=i) * at(w, V=i)",
    ),
    "projected_rows": (
        f"x: T[M, K]; w: T[K, N]; g: T[M, N]; {LABELS}; base: T[V, N] -> y: T[V, N]",
        "y = scatter_add(dot(x, w, K) * g, M, V=i, into=base)",
    ),
    "normed_rows": (
        f"x: T[V, N]; w: T[N]; {LABELS} -> y: T[M, N]",
        "r = at(x, V=i); y = r * rsqrt(mean(r * r, N) + 1) * w",
    ),
    "counts": (f"x: T[M]; {LABELS}; w: T[V] -> y: T[V]", "y = scatter_add(x * x, M, V=i)"),
    "product": (MATRICES, "y = dot(a, b, K)", "", ALL_FLOATS),
    "batched": ("a: T[B, M, K]; b: T[B, N, K] -> y: T[B, M, N]", "y = dot(a, b, K)"),
    "gated": (
        "x: T[..., K]; g: T[N, K]; u: T[N, K]; c: T[N] -> y: T[..., N]",
        "y = silu(dot(x, g, K) + c) * dot(x, u, K)",
    ),
    "bytes_product": ("a: int8[M, K]; b: int8[N, K] -> y: int32[M, N]", "y = dot(a, b, K)"),
    "float8_product": (
        "a: float8_e4m3fn[M, K]; b: float8_e4m3fn[N, K] -> y: float32[M, N]",
        "y = dot(a, b, K) / 4",
    ),
    "convolution": (
        "x: T[B, C, L]; w: T[F, C, R] -> y: T[B, F, P]",
        "y = dot(at(x, L=2 * index(P) + index(R) - 1, fill=0), w, C, R)",
        "dims: {P: (L + 2 - R) // 2 + 1}",
    ),
    "attention": (
        "q: T[L, D]; k: T[S, D]; v: T[S, D] -> y: T[L, D]",
        "y = dot(softmax(where(index(S) <= index(L) + 9, dot(q, k, D), -inf), S), v, S)",
    ),
    "nearest": (
        "a: T[L, D]; b: T[S, D] -> y: int64[L]",
        "y = argmin(sum((a - b) ** 2, D), S)",
    ),
    "logits": ("x: T[M, K]; w: T[V, K] -> y: T[M]", "y = logsumexp(dot(x, w, K), V)"),
    # Corners in which a schedule's shortcut would be wrong.
    "turned_off": (
        f"{ROW} -> y: T[..., N]",
        "y = x - mean(x, N) if centre else 2 * x",
        "attrs: {centre: {type: bool, default: false}}",
    ),
    "no_limit": (
        "x: T[L, S] -> y: T[L]",
        "y = sum(where(index(S) - index(L) <= reach, x, 0), S)",
        f"attrs: {{reach: {{type: int, default: {2**63 - 1}}}}}",
    ),
    "best_match": ("a: T[L, D]; b: T[S, D] -> y: T[L]", "y = max(dot(a, b, D), S)"),
    "pairs_beside_product": (
        "a: T[M, K]; w: T[H, D, K]; z: T[M, H, D] -> y: T[M, H, D]",
        "y = dot(a, w, K) + at(z, D=index(D) ^ 1)",
        "require: [D % 2 == 0]",
    ),
    "experts": (
        f"a: T[M, L, K]; w: T[V, K, N]; {LABELS} -> y: T[M, L, N]",
        "y = dot(a, at(w, V=i), K)",
    ),
    "zero_point": ("a: uint8[M, K]; b: int8[N, K] -> y: int32[M, N]", "y = dot(a - 3, b, K)"),
    "own_names": (
        f"w: T[V, N]; {LABELS} -> y: T[M, N]",
        "y = at(w, V=i) / Rank * (1 if d_w is None else d_w)",
        "dims: {Rank: N // 2}; attrs: {d_w: {type: float, default: null}}",
    ),
}


def case(name, call, schedules, layout="contiguous"):
    label = "-".join([name, *call.dtypes.values(), layout])
    return pytest.param(name, call, layout, set(schedules.split()), id=label)


ROWS = "resident looped peeled split"
PRODUCTS = "tiled split persistent"
PAIRS = "streamed streamed_split nested nested_split staged"
SINGLE = {"T": "float32"}

# With the schedules that each must reach, so that none drops out of the test unseen.
CASES = [
    case("gate", example(3, N=37, **SINGLE), "pointwise peeled looped split"),
    case("norm", example(5, N=37, **SINGLE), f"{ROWS} walk wide apart"),
    case("norm", example(2, 3, N=19, T="bfloat16"), "resident looped split walk", "transposed"),
    case("folds", example(3, N=37, **SINGLE), "looped peeled split"),
    case("divergence", example(3, N=37, **SINGLE), "looped peeled split"),
    case("channels", example(19, B=3, C=3, **SINGLE), "resident looped split"),
    case("margins", example(2, J=3, N=19, **SINGLE), "held walk apart"),
    case("blend", example(3, L=6, N=19, **SINGLE), "together in_turn"),
    case("shares", example(9, N=72, **SINGLE), "walk apart"),
    case("waves", example(B=2, C=3, L=38, **SINGLE), "pointwise transposed peeled"),
    case("totals", example(B=5, N=19, **SINGLE), "held walk wide apart"),
    case("running", example(3, N=37, **SINGLE), "resident looped peeled"),
    case("prefix", example(3, N=53, **SINGLE), "looped split"),
    case("rescale", example(3, N=37, **SINGLE), ROWS),
    case("add_rows", example(M=9, N=19, V=3, **SINGLE), "sort_into_runs looped split atomic"),
    case("messages", example(M=9, N=19, V=3, **SINGLE), "sorted atomic looped split"),
    case("shares_of_rows", example(M=9, N=5, V=3, T="bfloat16"), "sorted atomic"),
    case("projected_rows", example(M=17, K=40, N=8, V=3, T="bfloat16"), "sorted atomic tiled"),
    case("normed_rows", example(M=9, N=19, V=3, **SINGLE), "sorted atomic resident"),
    case("picks", example(B=2, M=9, N=5, V=4, T="bfloat16"), "sparse dense"),
    case("counts", example(M=37, V=5, T="bfloat16"), "pointwise"),
    case("histogram", example(M=37, V=5, **SINGLE), "pointwise"),
    case("product", example(M=20, K=72, N=24, **SINGLE), f"{PRODUCTS} library"),
    case("product", example(M=24, K=40, N=24, T="bfloat16"), f"{PRODUCTS} library", "transposed"),
    case("product", example(M=18, K=34, N=6, T="float64"), f"{PRODUCTS} library"),
    case("batched", example(B=2, M=17, K=35, N=5, **SINGLE), "tiled split library"),
    case("batched", example(B=2, M=17, K=40, N=8, T="bfloat16"), PRODUCTS),
    case("gated", example(2, 9, K=40, N=24, T="bfloat16"), PRODUCTS),
    case("bytes_product", example(M=17, K=80, N=19), PRODUCTS),
    case("float8_product", example(M=17, K=80, N=19), PRODUCTS),
    case(
        "convolution",
        example(B=2, C=12, L=19, F=5, R=3, **SINGLE),
        "tiled split in_place pointwise",
        "channels_last",
    ),
    case("attention", example(L=17, S=35, D=5, **SINGLE), "streamed streamed_split staged"),
    case("nearest", example(L=3, S=19, D=3, **SINGLE), PAIRS),
    case("logits", example(M=5, K=35, V=35, **SINGLE), PAIRS),
    case("turned_off", example(2, N=19, **SINGLE), "split"),
    case("no_limit", example(L=3, S=19, **SINGLE), "looped split"),
    case("best_match", example(L=5, S=9, D=100, **SINGLE), "tiled"),
    case("pairs_beside_product", example(M=5, K=8, H=3, D=4, **SINGLE), "tiled"),
    case("experts", example(M=0, L=3, K=4, V=2, N=5, **SINGLE), "tiled"),
    case("zero_point", example(M=3, K=19, N=3), ""),
    case("own_names", example(M=7, N=4, V=3, **SINGLE), "sort_into_runs"),
]


def stages_in(steps):
    for stage in (step for step in steps if isinstance(step, Stage)):
        yield stage
        for inner in stage.schedules.values():
            yield from stages_in(inner)


def with_small_blocks(settings, kernel):
    if settings.tiling is None:
        return settings
    most = dict.fromkeys(kernel.axes, 2) | dict.fromkeys(kernel.tile[-1:], 16)
    # The least that tensor cores take.
    most |= {kernel.axes[side]: 16 for sides in kernel.dots for side in sides}
    most |= {kernel.axes[inner]: 32 for _, _, inner in kernel.dots}
    blocks = tuple(
        block if axis.role == "resident" else min(block, most[axis])
        for axis, block in zip(kernel.axes, settings.tiling.blocks, strict=True)
    )
    tiling = settings.tiling._replace(blocks=blocks, num_warps=4, programs_per_sm=3)
    return Settings(settings.schedule, tiling)


class Tour:
    """Stands in for `make_plan`, and takes each stage to a schedule that it has not run yet."""

    def __init__(self):
        self.offered, self.taken = set(), set()  # of (stage, schedule), each stage by its identity
        self._make_plan = planner.make_plan

    def __call__(self, program, call, inputs, outputs, device, variants, *_):
        planned, tuning = (program, call, inputs, outputs, device), {}
        while True:  # a schedule may be made of stages, which have choices of their own
            choices = []
            self._make_plan(*planned, AnyVariant(), tuning, choices)
            choice = next((each for each in choices if each.config_id not in tuning), None)
            if choice is None:
                return self._make_plan(*planned, variants, tuning)
            names = {settings.schedule for settings in choice.candidates}
            stages = (each for each in stages_in(program.stages) if each.name == choice.stage)
            stage = next(each for each in stages if names <= each.schedules.keys())
            tuning[choice.config_id] = self._next(stage, choice.candidates)

    def _next(self, stage, candidates):
        self.offered |= {(id(stage), each.schedule) for each in candidates}
        left = self.offered - self.taken

        def has_more(settings):
            inside = set(map(id, stages_in(stage.schedules[settings.schedule])))
            return (id(stage), settings.schedule) in left or any(key in inside for key, _ in left)

        settings = max(candidates, key=has_more)
        self.taken.add((id(stage), settings.schedule))
        return with_small_blocks(settings, first_kernel(stage, settings.schedule))


def only_general(make_plan):
    """The planner as it is with OPSPEC_JIT=0 and a store that no example added to."""

    def plan(program, call, inputs, outputs, device, variants, *_):
        general = general_variants(program, call.dtypes)
        stored = SimpleNamespace(
            obtain=lambda variant: variant in general and variants.obtain(variant),
            stored=lambda kernel: [variant for variant in general if variant.kernel == kernel],
            occupancy=variants.occupancy,
            unavailable=variants.unavailable,
        )
        made = make_plan(program, call, inputs, outputs, device, stored)
        assert all(step.variant.general for step in made.steps if isinstance(step, Launch))
        return made

    return plan


@pytest.fixture(scope="module")
def ops(tmp_path_factory):
    folder = tmp_path_factory.mktemp("every_schedule")
    for name, parts in OPS.items():
        (folder / f"{name}.yaml").write_text(spec_text(name, *parts))
    return opspec.read(folder), opspec.load(folder)


def failures(ops, name, call, layout, device):
    registry, package = ops
    op, function = registry[name], getattr(package, name)
    lowered = formulas(op, registry)
    function.op.sites.clear()  # so that the call is planned again
    trial = verify.Trial(name, samples.arguments(op, lowered, call, device, 0, layout), layout)
    return [each for each in verify.verify(op, lowered, function, [trial]) if not each.passed]


@pytest.mark.parametrize("name, call, layout, expected", CASES)
def test_every_schedule(ops, device, monkeypatch, name, call, layout, expected):
    tour = Tour()
    monkeypatch.setattr(planner, "make_plan", tour)
    while not tour.taken or tour.offered - tour.taken:
        before = set(tour.taken)
        found = failures(ops, name, call, layout, device)
        assert found == [], [schedule for _, schedule in tour.taken - before]
        assert tour.taken > before
    if device.type == "cuda" and torch.cuda.get_device_capability()[0] not in (9, 10):
        expected = expected - {"persistent"}
    assert expected <= {schedule for _, schedule in tour.taken}


@pytest.mark.parametrize("name, call, layout, expected", CASES)
def test_the_general_variants(ops, device, monkeypatch, name, call, layout, expected):
    monkeypatch.setattr(planner, "make_plan", only_general(planner.make_plan))
    assert failures(ops, name, call, layout, device) == []
