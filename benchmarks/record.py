"""A run of the benchmark, as it is saved and printed."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from benchmarks.targets import target_rows
from opspec.measure.results import (
    Result,
    breakdowns,
    failures,
    format_time,
    geometric_mean,
    plain_table,
    time_rows,
)


@dataclass(frozen=True)
class Swept:
    """One stage of one pass, with its default settings and with others."""

    title: str
    stage: str
    floor_us: float  # of the pass
    default: str
    default_us: float
    times: dict[str, float]  # quickest first
    rejected: dict[str, str]

    @property
    def gain(self) -> float:
        return self.default_us / min([self.default_us, *self.times.values()])

    def lines(self) -> Iterator[str]:
        yield (
            f"{self.title}, {self.stage}: floor {format_time(self.floor_us)}, default "
            f"{format_time(self.default_us)} ({self.default}), gain {self.gain:.2f}"
        )
        quickest = list(self.times.items())[:5]
        yield "    " + "; ".join(f"{format_time(us)} {settings}" for settings, us in quickest)
        yield from (f"    ! {settings}: {reason}" for settings, reason in self.rejected.items())


@dataclass
class Run:
    machine: dict[str, str]
    results: list[Result] = field(default_factory=list)
    startup_ms: dict[str, float] = field(default_factory=dict)
    swept: list[Swept] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)  # cases that gave no result at all
    build_s: float | None = None

    @classmethod
    def read(cls, path: Path) -> "Run":
        fields = json.loads(path.read_text("utf-8"))
        fields["results"] = [Result.from_json(result) for result in fields["results"]]
        fields["swept"] = [Swept(**swept) for swept in fields["swept"]]
        return cls(**fields)

    @classmethod
    def merged(cls, runs: Sequence["Run"]) -> "Run":
        """Where two runs have a call, all its contenders come from the later one."""
        whole = cls({})
        for run in runs:
            for key, value in run.machine.items():
                earlier = whole.machine.get(key, value).split(" and ")
                whole.machine[key] = " and ".join(dict.fromkeys([*earlier, value]))
            calls = {(r.group, r.title, r.training): r for r in (*whole.results, *run.results)}
            whole.results = list(calls.values())
            measured = tuple(f"! {result.title}{end}" for result in run.results for end in ":,")
            whole.faults = [f for f in whole.faults if not f.startswith(measured)] + run.faults
            whole.startup_ms = run.startup_ms or whole.startup_ms
            whole.swept = run.swept or whole.swept
            whole.build_s = run.build_s or whole.build_s
        whole.results.sort(key=lambda result: result.training)
        return whole

    def write(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(asdict(self), indent=1) + "\n", "utf-8")

    def groups(self) -> dict[str, list[Result]]:
        names = dict.fromkeys(result.group for result in self.results)
        return {name: [r for r in self.results if r.group == name] for name in names}

    def targets(self) -> list[list[str]]:
        gain = geometric_mean(swept.gain for swept in self.swept)
        return target_rows(self.results, self.startup_ms, gain, self.build_s)

    def report(self) -> str:
        return "\n".join(self._lines())

    def _lines(self) -> Iterator[str]:
        for swept in self.swept:
            yield from swept.lines()
        yield from (*breakdowns(self.results), *failures(self.results), *self.faults)
        for name, results in self.groups().items():
            heading, *rows = time_rows(results)
            yield "\n" + plain_table([[f"{name}, µs", *heading[1:]], *rows])
        yield "\n" + ", ".join(f"{name} {value}" for name, value in self.machine.items())
        if self.startup_ms:
            times = (f"{name} {ms:.1f}" for name, ms in self.startup_ms.items())
            yield "Import and first call, ms: " + ", ".join(times)
        yield "\n" + plain_table(self.targets())
