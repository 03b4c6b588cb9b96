"""Put the tables of one or more runs into docs/performance.md, and draw the chart.

python -m benchmarks.publish benchmark.json [later.json ...]
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.cases import HERE
from benchmarks.record import Run
from opspec.measure.plot import plot
from opspec.measure.results import failures, memory_rows, time_rows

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
    "attention": "Causal attention: batch x heads x length x width",
    "scores": "Causal attention with other scores",
    "streamed": "Decoding, losses on a product, and a pairwise sum",
}
MEMORY_HEADINGS = {
    "rows": "Peak extra memory",
    "streamed": "Peak extra memory of decoding, losses on a product, and a pairwise sum",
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
    groups = run.groups()
    for group in filter(groups.get, HEADINGS):
        yield f"### {HEADINGS[group]}"
        yield _table(time_rows(groups[group]))
    for group in filter(groups.get, MEMORY_HEADINGS):
        yield f"### {MEMORY_HEADINGS[group]}"
        yield _table(memory_rows(groups[group]))
    if faults := [*failures(run.results), *run.faults]:
        yield "### Calls that failed"
        yield "\n".join(["```text", *faults, "```"])


def _table(rows: Sequence[Sequence[str]]) -> str:
    heading, *body = rows
    rule = ["---", *["--:"] * (len(heading) - 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in (heading, rule, *body))


def publish(run: Run, docs: Path) -> None:
    page = docs / "performance.md"
    before, rest = page.read_text("utf-8").split(BEGIN)
    page.write_text(f"{before}{BEGIN}\n\n{markdown(run)}\n\n{END}{rest.split(END)[1]}", "utf-8")
    if main_set := run.groups().get("rows"):
        plot(main_set, docs / "performance.png", f"Kernel time, {run.machine['device']}, bfloat16")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="+", type=Path, help="what `python -m benchmarks` saved")
    publish(Run.merged([Run.read(path) for path in parser.parse_args().runs]), HERE.parent / "docs")
