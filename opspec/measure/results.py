"""What a benchmark found, as records, as JSON and as tables."""

import statistics
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

OURS, EAGER, COMPILED = "opspec", "eager", "torch.compile"


@dataclass
class Measurement:
    """One contender on one call. One that failed, or gave other values, has `error` and no rank."""

    kernel_us: float | None = None  # None for a small call
    wall_us: float | None = None
    memory_bytes: int | None = None
    difference: float | None = None  # from the expected results, relative, in the 2-norm
    overwrites: bool = False  # it changed an input or an incoming gradient that it should not have
    kernels: dict[str, float] = field(default_factory=dict)
    error: str | None = None

    @property
    def time_us(self) -> float | None:
        return self.wall_us if self.kernel_us is None else self.kernel_us


@dataclass
class Result:
    op: str
    size: str
    training: bool  # forward and backward together
    small: bool  # the host bounds it, so its wall time is what counts
    floor_us: float
    measurements: dict[str, Measurement]
    group: str = ""
    moved_bytes: int = 0  # the fewest that it can read and write

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Result":
        found = {name: Measurement(**each) for name, each in fields["measurements"].items()}
        return cls(**{**fields, "measurements": found})

    @property
    def title(self) -> str:
        return f"{self.op} {self.size}"

    @property
    def label(self) -> str:
        return f"{self.title} with backward" if self.training else self.title

    def time(self, name: str, wall: bool = False) -> float | None:
        found = self.measurements.get(name)
        if found is None or found.error:
            return None
        return found.wall_us if wall else found.time_us

    @property
    def peers(self) -> list[str]:
        """The contenders that ran, but for the ways of calling our own op."""
        return [name for name in self.measurements if not is_ours(name) and self.time(name)]

    @property
    def best_peer_us(self) -> float | None:
        return min((self.time(name) or 0 for name in self.peers), default=None)

    @property
    def over_floor(self) -> float | None:
        return None if self.small else ratio(self.time(OURS), self.floor_us)

    @property
    def over_best_peer(self) -> float | None:
        return ratio(self.time(OURS), self.best_peer_us)

    @property
    def over_leanest_peer(self) -> float | None:
        """Our peak memory over that of the best peer that leaves its inputs intact."""
        intact = [self.measurements[name] for name in self.peers]
        least = min((m.memory_bytes or 0 for m in intact if not m.overwrites), default=None)
        return ratio(self.measurements[OURS].memory_bytes, least) if self.time(OURS) else None


def is_ours(contender: str) -> bool:
    return contender.partition(" ")[0] == OURS


def ratio(top: float | None, bottom: float | None) -> float | None:
    return top / bottom if top and bottom else None


def geometric_mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value]
    return statistics.geometric_mean(known) if known else None


def contenders(results: Iterable[Result]) -> list[str]:
    names = dict.fromkeys(name for result in results for name in result.measurements)
    return sorted(names, key=lambda name: not is_ours(name))


def time_rows(results: Sequence[Result]) -> list[list[str]]:
    names = contenders(results)

    def cells(result: Result) -> list[str]:
        found = [result.measurements.get(name, Measurement()) for name in names]
        return [
            "" if result.small else format_time(result.floor_us),
            *(format_time(each.time_us) + "!" * bool(each.error) for each in found),
            format_ratio(result.over_floor),
            format_ratio(result.over_best_peer),
        ]

    return _rows(results, ["µs", "floor", *names, "x floor", "x best peer"], cells)


def memory_rows(results: Sequence[Result]) -> list[list[str]]:
    """A star marks a contender that overwrote an input or an incoming gradient."""
    names = contenders(results)

    def cells(result: Result) -> list[str]:
        found = [result.measurements.get(name, Measurement()) for name in names]
        return [
            "" if m.memory_bytes is None else f"{m.memory_bytes / 2**20:.0f}" + "*" * m.overwrites
            for m in found
        ]

    return _rows(results, ["MiB", *names], cells)


def _rows(
    results: Sequence[Result], heading: list[str], cells: Callable[[Result], list[str]]
) -> list[list[str]]:
    """The heading, then a row for each call, which reads `forward / with backward`."""
    calls: dict[str, list[Result]] = {}
    for result in results:
        calls.setdefault(result.title, []).append(result)
    rows = [heading]
    for title, passes in calls.items():
        pairs = zip(*map(cells, passes), strict=True)
        rows.append([title, *(" / ".join(c or "-" for c in p) if any(p) else "" for p in pairs)])
    used = [column for column in zip(*rows, strict=True) if any(column[1:])]
    return [list(row) for row in zip(*used, strict=True)]


def failures(results: Iterable[Result]) -> list[str]:
    return [
        f"! {result.label}, {name}: {found.error}"
        for result in results
        for name, found in result.measurements.items()
        if found.error
    ]


def breakdowns(results: Iterable[Result]) -> list[str]:
    return [
        f"{result.label}, {name}: "
        + ", ".join(f"{kernel[:48]} {format_time(us)}" for kernel, us in found.kernels.items())
        for result in results
        for name, found in result.measurements.items()
        if found.kernels
    ]


def format_time(us: float | None) -> str:
    return "" if us is None else f"{us:.1f}" if us < 100 else f"{us:.0f}"


def format_ratio(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}"


def plain_table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = (
        [first.ljust(widths[0]), *map(str.rjust, others, widths[1:])] for first, *others in rows
    )
    return "\n".join("  ".join(cells).rstrip() for cells in lines)
