"""A chart of times as multiples of the floor."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, StrMethodFormatter

from opspec.measure.results import OURS, Result, contenders, is_ours

# Told apart by shape too, and by readers who are blind to red or green.
STYLES = [("#0072b2", "o"), ("#999999", "s"), ("#e69f00", "^"), ("#009e73", "D"), ("#cc79a7", "v")]


def plot(results: Sequence[Result], path: Path, title: str) -> None:
    """One row for each call, and a panel for each pass. The file's suffix says its format."""
    calls = list(dict.fromkeys(result.title for result in results))
    names = [name for name in contenders(results) if name == OURS or not is_ours(name)]
    passes = sorted({result.training for result in results})
    figure = Figure((4 + 3.5 * len(passes), 1.7 + 0.27 * len(calls)), layout="constrained")
    (panels,) = figure.subplots(1, len(passes), sharex=True, sharey=True, squeeze=False)
    for panel, training in zip(panels, passes, strict=True):
        panel.set_title("Forward and backward" if training else "Forward", fontsize=10)
        _draw(panel, [result for result in results if result.training == training], calls, names)
    panels[0].set_yticks(range(len(calls)), calls, parse_math=False)
    panels[0].set_ylim(len(calls) - 0.5, -0.5)
    handles = panels[0].get_legend_handles_labels()
    figure.legend(*handles, loc="outside lower center", ncols=len(names) + 1, frameon=False)
    figure.suptitle(title)
    figure.savefig(path, dpi=150)


def _draw(panel: Axes, results: Sequence[Result], calls: list[str], names: Sequence[str]) -> None:
    for rank, (name, (colour, marker)) in enumerate(zip(names, STYLES, strict=False)):
        timed = [(time, result) for result in results if (time := result.time(name))]
        multiples = [time / result.floor_us for time, result in timed]
        rows = [calls.index(result.title) for _, result in timed]
        panel.scatter(multiples, rows, c=colour, marker=marker, label=name, zorder=10 - rank)
    panel.axvline(1, color="black", linewidth=1, label="floor")
    panel.set_xscale("log", base=2)
    panel.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    panel.xaxis.set_minor_locator(NullLocator())
    panel.set_xlabel("time / floor (lower is better)")
    panel.grid(color="#e6e6e6")
    panel.tick_params(length=0)
    panel.spines[:].set_visible(False)
