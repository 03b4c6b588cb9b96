"""The figures that the project holds itself to, worked out from a run's results."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from benchmarks.cases import (
    CUBLAS,
    CUDNN,
    FLASH,
    FLEX,
    FUSED,
    INSIDE_COMPILED,
    LIGER,
    NO_JIT,
    THROUGH_OPS,
)
from opspec.measure.results import COMPILED, EAGER, OURS, Result, geometric_mean, ratio

Figure = Callable[[Result], float | None]


class Target(NamedTuple):
    what: str
    found: float | None
    bound: float | None  # None for a figure that is only reported
    at_most: bool = True

    @property
    def row(self) -> list[str]:
        assert self.found is not None
        found = str(self.found) if isinstance(self.found, int) else f"{self.found:.2f}"
        if self.bound is None:
            return [self.what, found, "", ""]
        met = self.found <= self.bound if self.at_most else self.found >= self.bound
        bound = f"{'<=' if self.at_most else '>='} {self.bound:g}"
        return [self.what, found, bound, "met" if met else "missed"]


def target_rows(
    results: Sequence[Result],
    startup_ms: Mapping[str, float],
    tuning_gain: float | None,
    build_s: float | None,
) -> list[list[str]]:
    targets = [
        Target("Import and first call, ms", startup_ms.get(OURS), 50),
        *_one_pass([result for result in results if not result.training], training=False),
        *_one_pass([result for result in results if result.training], training=True),
        *_both_passes(results),
        Target("Gain from tuning a stage", tuning_gain, 1.05),
        Target("Compiling the library on two cores, s", build_s, 180),
    ]
    rows = [target.row for target in targets if target.found is not None]
    return [["What", "measured", "target", ""], *rows]


def _one_pass(results: Sequence[Result], training: bool) -> Iterator[Target]:
    name = "With backward" if training else "Forward"
    for groups, label in ((("rows",), "main set"), (("widths", "model", "formulas"), "others")):
        large = _select(results, groups)
        bound = 1.12 if training else 1.08
        yield Target(f"{name}, {label}: x floor", _mean(large, lambda r: r.over_floor), bound)
        yield _worst(f"{name}, {label}: x best peer", large, lambda r: r.over_best_peer, 1.05)
    small, chained = _select(results, ["small"], "rms_norm"), _select(results, ["chained"])
    bound = 1.3 if training else 1.1
    yield Target(f"{name}, small rms_norm: x native", _mean(small, _slower_than(EAGER)), bound)
    for peer in (COMPILED, LIGER):
        found = _mean(small, _faster_than(peer))
        yield Target(f"{name}, small rms_norm: gain on {peer}", found, 2 if training else 3, False)
    for result in chained:
        for way in (THROUGH_OPS, INSIDE_COMPILED):
            if (slower := result.time(way)) and (plain := result.time(OURS)):
                yield Target(f"{name}, {way}: µs more a call", slower - plain, 6)
    unseen = _select(results, ["unseen"])
    found = _mean(unseen, _faster_than(COMPILED))
    yield Target(f"{name}, second set: gain on {COMPILED}", found, 1.3, False)
    yield _worst(f"{name}, second set: x {COMPILED}", unseen, _slower_than(COMPILED), 1.05)
    yield from _products(name, results)
    yield from _pairs(name, results)
    widths = _select(results, ["widths"])
    what = f"{name}, other widths with OPSPEC_JIT=0: x fast variants"
    yield Target(what, _mean(widths, _faster_than(NO_JIT)), 1.5)
    yield _worst(what, widths, _faster_than(NO_JIT), 1.5)
    for result in _select(results, ["rows"], "kl_div"):
        yield Target(f"{name}, kl_div: x floor", result.over_floor, 1.15)
    for result in [] if training else _select(results, ["rows"], "cross_entropy"):
        found = ratio(1, result.over_best_peer)
        yield Target(f"{name}, {result.title}: gain on best peer", found, 1.9, False)
    for result in _select(results, ["model"], "adamw"):
        yield Target(f"{result.title}: x {FUSED}", _slower_than(FUSED, wall=True)(result), 1)


def _products(name: str, results: Sequence[Result]) -> Iterator[Target]:
    linear = _select(results, ["products"], "linear", "gated_mlp")
    yield _worst(f"{name}, linear and gated: x best peer", linear, lambda r: r.over_best_peer, 1.03)
    found = _mean(linear, _faster_than(EAGER))
    yield Target(f"{name}, linear and gated: gain on eager", found, 1.2, False)
    dense = _select(results, ["products"], "conv2d")
    yield _worst(f"{name}, dense convolution: x {COMPILED}", dense, _slower_than(COMPILED), 1.05)
    windows = _select(results, ["windows"])
    found = _mean(windows, lambda r: ratio(1, r.over_best_peer))
    yield Target(f"{name}, windows: either gain on best peer", found, 2, False)
    yield Target(f"{name}, windows: or x floor", _mean(windows, lambda r: r.over_floor), 1.2)
    if timed := [result for result in windows if result.over_best_peer]:
        met = sum((r.over_best_peer or 1) <= 1 / 2 or (r.over_floor or 2) <= 1.2 for r in timed)
        yield Target(f"{name}, windows: cases of {len(timed)} that meet either", met, None)
    int4 = _select(results, ["products"], "int4_linear")
    yield _worst(f"{name}, int4: gain on {CUBLAS}", int4, _faster_than(CUBLAS), 2, False)
    # Patches or a dequantised weight would be several times the call's own tensors.
    expanding = [result for result in (*dense, *windows, *int4) if not result.training]
    what = f"{name}, windows and int4: peak memory over inputs and outputs"
    yield _worst(what, expanding, lambda r: ratio(_peak_bytes(r), r.moved_bytes), 1.5)


def _pairs(name: str, results: Sequence[Result]) -> Iterator[Target]:
    causal = _select(results, ["attention"])
    for peer in (FLEX, FLASH):
        yield _worst(f"{name}, causal attention: x {peer}", causal, _slower_than(peer), 1)
    yield Target(f"{name}, causal attention: x {CUDNN}", _mean(causal, _slower_than(CUDNN)), None)
    found = _mean(_select(results, ["scores"]), _faster_than(FLEX))
    yield Target(f"{name}, soft cap, window and ALiBi: gain on {FLEX}", found, 1.3, False)
    trained = [result for result in results if result.training]
    for result in _select(trained, ["streamed"], "linear_cross_entropy"):
        yield Target(f"{name}, {result.op}: x {COMPILED}", _slower_than(COMPILED)(result), 1.05)
        yield Target(f"{name}, {result.op}: extra MiB", ratio(_peak_bytes(result), 2**20), 2100)
    found = _mean(_select(trained, ["streamed"], "gaussian_density"), _faster_than(COMPILED))
    yield Target(f"{name}, pairwise sum: gain on {COMPILED}", found, 2, False)


def _peak_bytes(result: Result) -> int | None:
    return result.measurements[OURS].memory_bytes if result.time(OURS) else None


def _both_passes(results: Sequence[Result]) -> Iterator[Target]:
    main = _select(results, ["small", "rows", "widths", "model", "formulas"])
    large = [result for result in main if not result.small and result.training]
    yield _worst("Peak memory: x best intact peer", large, _memory_ratio, 1)
    for peer in (EAGER, COMPILED, LIGER):
        found = _mean(main, _faster_than(peer, wall=True))
        yield Target(f"All calls, wall time: gain on {peer}", found, 2, False)


def _memory_ratio(result: Result) -> float | None:
    found = result.over_leanest_peer
    return found and round(found, 2)


def _select(results: Sequence[Result], groups: Sequence[str], *ops: str) -> list[Result]:
    return [r for r in results if r.group in groups and (not ops or r.op in ops)]


def _slower_than(peer: str, wall: bool = False) -> Figure:
    return lambda result: ratio(result.time(OURS, wall), result.time(peer, wall))


def _faster_than(peer: str, wall: bool = False) -> Figure:
    return lambda result: ratio(result.time(peer, wall), result.time(OURS, wall))


def _mean(results: Sequence[Result], figure: Figure) -> float | None:
    return geometric_mean(map(figure, results))


def _worst(
    what: str, results: Sequence[Result], figure: Figure, bound: float, at_most: bool = True
) -> Target:
    known = [(found, result.title) for result in results if (found := figure(result))]
    found, title = (max if at_most else min)(known, default=(None, ""))
    return Target(f"{what}, worst ({title})", found, bound, at_most)
