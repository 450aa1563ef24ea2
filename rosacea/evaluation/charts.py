"""The figures of a report, as SVG. The researcher page draws the same numbers with Plotly."""

import base64
import io
import threading
from collections.abc import Mapping
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from rosacea.core.results import NORMAL, ROSACEA
from rosacea.core.tables import printable
from rosacea.evaluation.audit import Finding
from rosacea.evaluation.curves import AXES
from rosacea.evaluation.metrics import Estimate
from rosacea.evaluation.scoring import CALLED, Evaluation

BLUE, MAGENTA, TEAL, GREY = "#0069a0", "#96146e", "#176b70", "#6a747c"
MOST_ROWS = 60
_saving = threading.Lock()


class Chart(NamedTuple):
    svg: bytes
    alt: str

    @property
    def address(self) -> str:
        return f"data:image/svg+xml;base64,{base64.b64encode(self.svg).decode()}"


def matrix(evaluation: Evaluation) -> Chart:
    """Each cell is shaded by its share of its row."""
    counts, shares = evaluation.matrix, evaluation.shares
    axes = _axes(5.2, 1 + 0.6 * len(counts), xlabel="Called", ylabel="Labelled")
    axes.pcolormesh(shares, cmap="Blues", vmin=0, vmax=1, edgecolors="white")
    for (row, column), count in np.ndenumerate(counts):
        ink = "white" if shares[row, column] > 0.6 else "black"
        text = f"{count}\n{shares[row, column]:.0%}"
        axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", color=ink)
    axes.set_xticks(np.arange(len(CALLED)) + 0.5, CALLED)
    _name_rows(axes, evaluation.classes, 0.5)
    return _chart(axes, f"Confusion matrix: {evaluation.outcomes()}")


def curves(evaluation: Evaluation) -> dict[str, Chart]:
    """The ROC and precision-recall curves of the usable photos, with the model's point on each."""
    if not (found := evaluation.curves):
        return {}

    def curve(across: str, up: str) -> Chart:
        axes = _axes(3.6, 3.4, xlabel=across, ylabel=up, xlim=(-0.03, 1.03), ylim=(-0.03, 1.03))
        style = "steps-pre" if up == "Precision" else "default"
        axes.plot(found.rates[across], found.rates[up], color=TEAL, drawstyle=style)
        x, y = found.verdicts[across], found.verdicts[up]
        axes.plot(x, y, "o", color=MAGENTA, label="The model's verdicts")
        axes.legend(loc="lower right", frameon=False)
        return _chart(axes, f"{up} against {across}. The model is at {y:.2f} and {x:.2f}.")

    return {name: curve(*axes) for name, axes in AXES.items()}


def scores(evaluation: Evaluation, band: list[float]) -> Chart:
    """Normal photos above the axis and rosacea below it, so that position tells them apart."""
    labels, values = evaluation.scored
    axes = _axes(5.6, 3, xlabel="Score", ylabel=evaluation.units.capitalize())
    edges = np.histogram_bin_edges(values, 30)
    for label, sign, colour in ((NORMAL, 1, BLUE), (ROSACEA, -1, MAGENTA)):
        counts = np.histogram(values[labels == label], edges)[0]
        axes.stairs(sign * counts, edges, fill=True, color=colour, label=evaluation.classes[label])
    if band:
        rule = "unclear" if band[0] < band[1] else "threshold"
        axes.axvspan(*band, color=GREY, alpha=0.4, label=rule)
    axes.yaxis.set_major_formatter(lambda count, _: f"{abs(count):g}")
    axes.legend(frameon=False)
    return _chart(axes, "The scores of the normal photos, above the axis, and of rosacea, below.")


def forest(groups: Mapping[str, Evaluation]) -> Chart:
    """Recall and specificity, with intervals, of the first `MOST_ROWS` groups."""
    shown = dict(list(groups.items())[:MOST_ROWS])
    figure = Figure((7, 0.9 + 0.26 * len(shown)), layout="constrained")
    panels = figure.subplots(1, 2, sharey=True)
    for axes, name in zip(panels, ("recall", "specificity"), strict=True):
        _dots(axes, [each.metrics[name] for each in shown.values()], name.capitalize())
    _name_rows(
        panels[0], [f"{name[:40]} ({sum(each.counts.values())})" for name, each in shown.items()]
    )
    return _chart(panels[0], "Recall and specificity by subgroup, with 95% intervals.")


def finding(found: Finding) -> Chart:
    axes = _axes(5.6, 0.9 + 0.26 * len(found.values))
    _dots(axes, list(found.values.values()), f"{found.measure} (the line is the limit)")
    axes.axvline(found.limit, color=GREY, linestyle="--")
    _name_rows(axes, found.values)
    return _chart(axes, found.sentence)


def flow(steps: Mapping[str, str]) -> Chart:
    """Boxes from top to bottom. Each step's text says what was lost on the way to it."""
    axes = _axes(7, 0.85 * len(steps), xlim=(0, 1), ylim=(len(steps) - 0.6, -0.4))
    axes.set_axis_off()
    box = {"boxstyle": "round,pad=0.5", "facecolor": "#f1eee8", "edgecolor": TEAL}
    for row, (step, lost) in enumerate(steps.items()):
        axes.text(0.2, row, step, ha="center", va="center", bbox=box)
        if row:
            axes.annotate("", (0.2, row - 0.22), (0.2, row - 0.78), arrowprops={"arrowstyle": "->"})
            axes.text(0.23, row - 0.5, lost, va="center", color=GREY, fontsize=9)
    return _chart(axes, "; ".join(steps))


def _axes(width: float, height: float, **labels: Any) -> Any:
    axes = Figure((width, height), layout="constrained").add_subplot(**labels)
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def _dots(axes: Any, estimates: list[Estimate | None], label: str) -> None:
    value, low, high = np.array([each or (np.nan,) * 3 for each in estimates]).T
    axes.hlines(range(len(value)), low, high, color=GREY)
    axes.plot(value, range(len(value)), "o", color=TEAL)
    axes.set(xlabel=label, xlim=(-0.03, 1.03), ylim=(-0.6, len(value) - 0.4))


def _name_rows(axes: Any, names: Any, offset: float = 0) -> None:
    """From the top down. A dollar sign in a user's name starts no formula."""
    axes.set_yticks(np.arange(len(names)) + offset, [*map(printable, names)], parse_math=False)
    axes.invert_yaxis()


def _chart(axes: Any, alt: str) -> Chart:
    stream = io.BytesIO()
    # Text stays text, and the same figures give the same file.
    with _saving, matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "rosacea"}):
        axes.figure.savefig(stream, format="svg", metadata={"Date": None, "Creator": None})
    return Chart(stream.getvalue(), alt)
