"""Put a run's tables into docs/performance.md, and draw its chart.

python -m benchmarks.publish benchmark.json
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.cases import HERE
from benchmarks.record import Run
from opspec.measure.plot import plot
from opspec.measure.results import Result, failures, memory_rows, time_rows

BEGIN, END = "<!-- Written by benchmarks.publish -->", "<!-- End of what it writes -->"
HEADINGS = {
    "small": "Small calls, wall time",
    "chained": "Ways of calling, wall time for each of 16 calls in a row",
    "rows": "Large calls, the main set",
    "widths": "Other widths, and few long rows",
    "model": "The other ops of a model",
    "formulas": "Formulas that are not in the library",
    "unseen": "The second set",
    "products": "Matrix products and dense convolution",
    "windows": "Depthwise convolution, pooling and resizing",
}


def markdown(run: Run) -> str:
    return "\n\n".join(_blocks(run))


def _blocks(run: Run) -> Iterator[str]:
    yield (
        "Measured with: " + ", ".join(f"{key} {value}" for key, value in run.machine.items()) + "."
    )
    yield "### Targets"
    yield _table(run.targets())
    if run.startup_ms:
        yield "### Import and first call"
        yield _table(
            [["", *run.startup_ms], ["ms", *(f"{t:.0f}" for t in run.startup_ms.values())]]
        )
    for group, results in run.groups().items():
        yield f"### {HEADINGS[group]}"
        yield _table(time_rows(results))
    if main_set := _main_set(run):
        yield "### Peak extra memory"
        yield _table(memory_rows(main_set))
    if faults := [*failures(run.results), *run.faults]:
        yield "### Calls that failed"
        yield "\n".join(["```text", *faults, "```"])


def _main_set(run: Run) -> list[Result]:
    return run.groups().get("rows", [])


def _table(rows: Sequence[Sequence[str]]) -> str:
    heading, *body = rows
    rule = ["---", *["--:"] * (len(heading) - 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in (heading, rule, *body))


def publish(run: Run, docs: Path) -> None:
    page = docs / "performance.md"
    before, rest = page.read_text("utf-8").split(BEGIN)
    page.write_text(f"{before}{BEGIN}\n\n{markdown(run)}\n\n{END}{rest.split(END)[1]}", "utf-8")
    if main_set := _main_set(run):
        plot(main_set, docs / "performance.png", f"Kernel time, {run.machine['device']}, bfloat16")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="what `python -m benchmarks` saved")
    publish(Run.read(parser.parse_args().run), HERE.parent / "docs")
