"""A run of the benchmark, as it is saved and printed."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path

from benchmarks.targets import target_rows
from opspec.measure.results import Result, breakdowns, failures, plain_table, time_rows


@dataclass
class Run:
    machine: dict[str, str]
    results: list[Result] = field(default_factory=list)
    startup_ms: dict[str, float] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)  # cases that gave no result at all

    @classmethod
    def read(cls, path: Path) -> "Run":
        fields = json.loads(path.read_text("utf-8"))
        return cls(**{**fields, "results": list(map(Result.from_json, fields["results"]))})

    def write(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(asdict(self), indent=1) + "\n", "utf-8")

    def groups(self) -> dict[str, list[Result]]:
        names = dict.fromkeys(result.group for result in self.results)
        return {name: [r for r in self.results if r.group == name] for name in names}

    def report(self) -> str:
        return "\n".join(self._lines())

    def _lines(self) -> Iterator[str]:
        yield from (*breakdowns(self.results), *failures(self.results), *self.faults)
        for name, results in self.groups().items():
            heading, *rows = time_rows(results)
            yield "\n" + plain_table([[f"{name}, µs", *heading[1:]], *rows])
        yield "\n" + ", ".join(f"{name} {value}" for name, value in self.machine.items())
        if self.startup_ms:
            times = (f"{name} {ms:.1f}" for name, ms in self.startup_ms.items())
            yield "Import and first call, ms: " + ", ".join(times)
        yield "\n" + plain_table(target_rows(self.results, self.startup_ms))
