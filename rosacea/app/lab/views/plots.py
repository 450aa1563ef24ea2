"""The researcher page's charts, in Plotly. Their numbers are those of the report's charts.

A trace whose `meta` names an action can be pressed: page.js sends that with the point's
`customdata`.
"""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

import numpy as np
import streamlit as st

from rosacea.core.results import CLASSES
from rosacea.evaluation.curves import AXES, Curves
from rosacea.evaluation.metrics import Estimate
from rosacea.evaluation.scoring import CALLED, Evaluation

# These keep a contrast of 3 on the light theme and on the dark one.
TEAL, GREY = "#25909a", "#80888f"
INKS = ("#2b8ac6", "#cf4fa6", "#b07d12", "#7d72dd", "#4d9a45")
SYMBOLS = ("circle", "diamond", "square", "triangle-up", "cross")
MOST_POINTS = 500
"""A longer curve is thinned to this many thresholds."""
MOST_DRAWN_SINGLY = 3000
"""More photos than this are drawn with WebGL."""
Figure = dict[str, Any]


def show(figure: Figure, alt: str) -> None:
    plain = {"displaylogo": False, "modeBarButtonsToRemove": ["select2d", "lasso2d"]}
    st.plotly_chart(figure, key=f"chart {alt}", config=plain, alt=alt)


def curve(found: Curves, name: str, verdicts: Mapping[str, float]) -> Figure:
    across, up = AXES[name]
    count = len(found.thresholds)
    kept = np.unique(np.linspace(0, count - 1, min(count, MOST_POINTS)).round().astype(int))
    rates = f"{across} %{{x:.3f}}<br>{up} %{{y:.3f}}<extra></extra>"
    line = {
        "x": found.rates[across][kept].tolist(),
        "y": found.rates[up][kept].tolist(),
        "customdata": found.thresholds[kept].tolist(),
        "meta": "threshold",
        "mode": "lines+markers",
        "marker": {"size": 4},
        "line": {"color": TEAL, "shape": "vh" if up == "Precision" else "linear"},
        "hovertemplate": f"<b>Threshold %{{customdata:+.3g}}</b><br>{rates}",
        "showlegend": False,
    }
    point = {
        "x": [verdicts[across]],
        "y": [verdicts[up]],
        "name": "The verdicts",
        "mode": "markers",
        "marker": {"size": 13, "color": INKS[1], "symbol": "diamond-open", "line": {"width": 3}},
        "hoverinfo": "skip",
        "showlegend": True,
    }
    ends = {"range": [-0.03, 1.03]}
    return _figure([line, point], _axis(across, **ends), _axis(up, **ends), hoverdistance=60)


def scores(evaluation: Evaluation, band: Sequence[float]) -> Figure:
    spread = np.random.default_rng(0).uniform(-0.32, 0.32, len(evaluation.cases))
    points = [(r.score, c.label + up) for (c, r), up in zip(evaluation, spread, strict=True)]
    shaded = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "layer": "below", "opacity": 0.3}
    shaded |= {"fillcolor": GREY, "line": {"color": GREY, "width": 2}}
    return _figure(
        _photos(evaluation, points),
        _axis("Score", zeroline=False),
        _rows(evaluation.classes),
        shapes=[shaded | {"x0": band[0], "x1": band[1]}] if band else [],
        showlegend=False,
    )


def similarities(evaluation: Evaluation) -> Figure:
    points = [result.similarity or (None, None) for result in evaluation.results]
    across, up = (_axis(f"Similarity to the {name} mean", zeroline=False) for name in CLASSES)
    every = [value for point in points for value in point if value is not None]
    low, high = min(every), max(every)
    even = {"type": "line", "x0": low, "y0": low, "x1": high, "y1": high, "layer": "below"}
    even["line"] = {"color": GREY, "dash": "dot", "width": 1}
    return _figure(_photos(evaluation, points), across, up, shapes=[even])


def forest(
    panels: Mapping[str, Sequence[Estimate | None]], rows: Sequence[str], limit: float | None = None
) -> Figure:
    """Each estimate with its interval. The panels share their rows, and differ in their marks."""
    traces = []
    for number, (name, estimates) in enumerate(panels.items()):
        found = {row: each for row, each in enumerate(estimates) if each}
        bars = {
            "array": [each.high - each.value for each in found.values()],
            "arrayminus": [each.value - each.low for each in found.values()],
        }
        traces.append(
            {
                "x": [each.value for each in found.values()],
                "y": [row + 0.3 * (number - (len(panels) - 1) / 2) for row in found],
                "error_x": bars | {"width": 0},
                "hovertext": [f"{escape(rows[r])}<br>{name} {each}" for r, each in found.items()],
                "hoverinfo": "text",
                **_marker(name, len(panels) - 1 - number, 9),
            }
        )
    line = {"type": "line", "x0": limit, "x1": limit, "yref": "paper", "y0": 0, "y1": 1}
    return _figure(
        traces,
        _axis(" and ".join(panels).capitalize(), range=[-0.03, 1.03], showgrid=True),
        _rows(rows),
        height=125 + (12 + 14 * len(panels)) * len(rows),
        shapes=[] if limit is None else [line | {"line": {"color": GREY, "dash": "dash"}}],
    )


def _photos(evaluation: Evaluation, points: Sequence[Any]) -> list[Figure]:
    """A trace for each class. Each point's `customdata` is its photo's place in the evaluation."""
    traces = []
    for label, name in enumerate(evaluation.classes):
        own = {
            place: pair
            for place, pair in enumerate(evaluation)
            if pair[0].label == label and points[place][0] is not None
        }
        texts = [
            f"{escape(case.name)}<br>called {CALLED[result.outcome]}, score {result.score:+.3g}"
            + "".join(f"<br>{escape(k)} {v:+.3f}" for k, v in result.similarities.items())
            for case, result in own.values()
        ]
        traces.append(
            {
                "type": "scattergl" if len(points) > MOST_DRAWN_SINGLY else "scatter",
                "x": [float(points[place][0]) for place in own],
                "y": [float(points[place][1]) for place in own],
                "customdata": [*own],
                "meta": "point",
                "hovertext": texts,
                "hoverinfo": "text",
                **_marker(name, label, 8 if len(points) < 300 else 5),
            }
        )
    return traces


def _marker(name: str, number: int, size: int) -> Figure:
    marker = {"color": INKS[number % len(INKS)], "symbol": SYMBOLS[number % len(SYMBOLS)]}
    return {"name": escape(name), "mode": "markers", "marker": marker | {"size": size}}


def _axis(title: str, **more: Any) -> Figure:
    return {"title": {"text": title}, **more}


def _rows(names: Sequence[str]) -> Figure:
    return {
        "tickvals": [*range(len(names))],
        "ticktext": [escape(name[:40]) for name in names],
        "range": [len(names) - 0.5, -0.5],
        "zeroline": False,
        "showgrid": False,
    }


def _figure(traces: list[Figure], across: Figure, up: Figure, **layout: Any) -> Figure:
    usual = {
        "xaxis": across,
        "yaxis": up,
        "height": 330,
        "hovermode": "closest",
        "margin": {"l": 0, "r": 8, "t": 48, "b": 0},
        "dragmode": False,  # A finger on a chart still scrolls the page. Zoom is among its tools.
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
    }
    return {"data": traces, "layout": usual | layout}
