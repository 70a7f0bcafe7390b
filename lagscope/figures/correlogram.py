"""Correlograms, their textbook patterns, and what a single bar is made of."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lagscope.arrays import Array
from lagscope.figures import base
from lagscope.figures.base import Figure, Json, axis, on_panel, panel_axes, panel_title
from lagscope.figures.series import time_axis
from lagscope.figures.thinning import MAX_POINTS
from lagscope.identify.correlogram import Correlogram
from lagscope.identify.lags import LagPairs, PartialPairs
from lagscope.identify.signature import Signature

HEIGHT = 270
_LEFT, _RIGHT = (0, 0.485), (0.515, 1)
_MARKED_PAIRS = 3
_MOST_SEASON_TICKS, _MOST_MINOR_TICKS = 15, 30
# Shortest first. A longer season's mark is a ring around those that share its lag.
_SEASON_STYLES = (
    (base.GREEN, 8, "diamond"),
    (base.ORANGE, 14, "square-open"),
    (base.BLUE, 20, "circle-open"),
)


def correlogram_figure(
    found: Correlogram,
    periods: Sequence[int] = (),
    lag_zero: bool = True,
    picked: tuple[str, int] | None = None,
) -> Figure:
    """Each bar's customdata is "ACF" or "PACF". `picked` is such a name and a lag, to be marked."""
    first = 0 if lag_zero else 1
    seasons = {
        m: (f"m = {m}" if periods[1:] else "Seasonal lag", *style)
        for m, style in zip(sorted(periods), _SEASON_STYLES, strict=False)
    }
    traces: list[Json] = []
    panels = (("ACF", found.acf, found.acf_band), ("PACF", found.pacf, found.pacf_band))
    for panel, (name, values, band) in enumerate(panels, start=1):
        shade, bars = correlation_traces(values, band, name, panel, first)
        marked = np.array([picked[1]] if picked and picked[0] == name else [], dtype=int)
        shared = {"hoverinfo": "skip", "showlegend": False, **on_panel(panel)}
        traces += [
            shade,
            bars | {"customdata": [name] * len(bars["x"])},
            *(
                base.markers(np.arange(m, len(values), m), values[m::m], *key, **shared)
                for m, key in seasons.items()
            ),
            base.markers(marked, values[marked], "Chosen bar", base.PURPLE, 13, "circle", **shared),
        ]
    keys = [
        (f"{found.level:g}% cone", base.translucent(base.ACTUAL, 0.25), 12, "square"),
        ("Significant", base.ALERT, 8, "square"),
        *seasons.values(),
    ]
    traces += [base.markers([None], [None], *key) for key in keys]
    lags = lag_axis(found.lags, periods, first)
    low, high = _reach(found)
    correlation = {"zeroline": True, "fixedrange": True, "range": [low, high]}
    notes = [panel_title("ACF: read q and Q", 1), panel_title("PACF: read p and P", 2)]
    if lag_zero and high < 1:
        notes += [_runs_off(panel, high) for panel in (1, 2)]
    layout = {
        **panel_axes(1, lags, axis("Correlation", **correlation), _LEFT),
        **panel_axes(
            2, lags | {"matches": "x"}, correlation | {"matches": "y", "showticklabels": False}, _RIGHT
        ),
        "annotations": notes,
        "legend": {"itemclick": False, "itemdoubleclick": False},
        "showlegend": True,
        # A click anywhere above or below a bar counts, however short the bar.
        "hovermode": "x",
    }
    return Figure(traces, layout, HEIGHT)


def _reach(found: Correlogram) -> tuple[float, float]:
    """Of the bars and cones after lag 0, whose bar is always 1 and would squash them."""
    cones = np.minimum(np.r_[found.acf_band[1:], found.pacf_band[1:]], 1)
    heights = np.r_[found.acf[1:], found.pacf[1:], cones, -cones]
    low, high = np.nanmin(heights), np.nanmax(heights)
    return low - 0.08 * (high - low), high + 0.12 * (high - low)


def _runs_off(panel: int, top: float) -> Json:
    refs = on_panel(panel)
    place = {"xref": refs["xaxis"], "x": 0.25, "yref": refs["yaxis"], "y": top, "xanchor": "left"}
    return {
        "text": "↑ 1",
        "showarrow": False,
        "yanchor": "top",
        "borderpad": 0,
        "font": {"size": 11},
        **place,
    }


def correlation_traces(values: Array, band: Array, name: str, panel: int, first: int = 1) -> list[Json]:
    """The shaded band and the bars of one panel, from lag `first`."""
    lags, shared = np.arange(first, len(values)), {"showlegend": False, **on_panel(panel)}
    colors = np.where(
        lags == 0, base.MUTED, np.where(np.abs(values[lags]) > band[lags], base.ALERT, base.ACTUAL)
    )
    hover = f"{name} at lag %{{x}}: %{{y:.3f}}<extra></extra>"
    return [
        shaded_band(band, panel),
        base.bars(lags, values[lags], name, colors, width=0.5, hovertemplate=hover, **shared),
    ]


def shaded_band(band: Array, panel: int) -> Json:
    """One closed outline, a little wider than the bars, with no corner where it runs level."""
    edge = np.r_[0.5, np.arange(1, len(band) + 1)]
    upper = np.minimum(np.r_[band[1], band[1:], band[-1]], 1)
    bends = np.r_[True, (upper[1:-1] != upper[:-2]) | (upper[1:-1] != upper[2:]), True]
    edge, upper = edge[bends], upper[bends]
    outline = base.line(np.r_[edge, edge[::-1]], np.r_[upper, -upper[::-1]], "Band", width=0)
    fill = {"fill": "toself", "fillcolor": base.translucent(base.ACTUAL, 0.14), "hoverinfo": "skip"}
    return outline | fill | {"showlegend": False, **on_panel(panel)}


def lag_axis(lags: int, periods: Sequence[int], first: int = 1) -> Json:
    """With a grid line at each lag of the longest season in view, and a tick at those of the shortest."""
    visible = sorted(m for m in periods if 2 < m <= lags)
    seasons: Json = {}
    if visible and lags <= _MOST_SEASON_TICKS * visible[-1]:
        seasons = {"dtick": visible[-1], "tick0": 0, "showgrid": True}
    if visible[1:] and lags <= _MOST_MINOR_TICKS * visible[0]:
        seasons["minor"] = {"dtick": visible[0], "tick0": 0, "ticks": "outside", "ticklen": 3}
    return axis("Lag", range=[first - 0.7, lags + 0.7], **seasons)


def textbook_figure(signature: Signature, step: int = 1) -> Figure:
    """A thumbnail. `step` is m at the seasonal lags."""
    traces, layout = [], {"showlegend": False, "margin": {"l": 2, "r": 2, "t": 18, "b": 18}}
    for panel, (name, values) in enumerate(zip(("ACF", "PACF"), signature.textbook(), strict=True), start=1):
        lags = step * np.arange(1, len(values) + 1)
        hover = f"Textbook {name} at lag %{{x}}: %{{y:.2f}}<extra></extra>"
        traces.append(base.bars(lags, values, name, base.MUTED, hovertemplate=hover, **on_panel(panel)))
        x = {
            "fixedrange": True,
            "tickvals": lags[[0, 3, 7] if lags[-1] < 100 else [0, 4]],
            "tickfont": {"size": 10},
            "showline": False,
        }
        y = {
            "fixedrange": True,
            "range": [-1, 1],
            "showticklabels": False,
            "showgrid": False,
            "zeroline": True,
        }
        layout |= panel_axes(panel, x, y, (0, 0.46) if panel == 1 else (0.54, 1))
    titles = [panel_title(name, panel) for panel, name in enumerate(("Textbook ACF", "PACF"), start=1)]
    small = {"font": {"size": 10}}
    return Figure(traces, layout | {"annotations": [title | small for title in titles], "bargap": 0.45}, 92)


def lag_figure(found: LagPairs, lag: int) -> Figure:
    pairs, largest = found.pairs, found.largest(_MARKED_PAIRS)
    traces = [
        *_cloud(pairs["earlier"], pairs["value"]),
        _dated_markers(largest["earlier"], largest["value"], "Contribute most", base.ALERT, 9, "diamond"),
    ]
    return Figure(traces, {"xaxis": axis(f"Value at t − {lag}"), "yaxis": axis("Value at t")}, HEIGHT)


def partial_figure(found: PartialPairs, lag: int) -> Figure:
    dates = found.forward.index
    traces = [
        base.line(dates, found.forward, "Forward residual", width=1.2),
        base.line(dates, found.backward, f"Backward residual, from t − {lag}", base.ORANGE, 1.2),
        *(trace | on_panel(2) for trace in _cloud(found.backward, found.forward)),
    ]
    layout = {
        **panel_axes(1, time_axis(dates), axis("Left unexplained"), (0, 0.6)),
        **panel_axes(2, axis("Backward residual"), axis("Forward residual"), (0.69, 1)),
        "legend": {"x": 0, "xanchor": "left"},
    }
    return Figure(traces, layout, HEIGHT)


def _cloud(x: pd.Series, y: pd.Series) -> list[Json]:
    """At most as many points as a chart draws whole, and the least-squares line through all of them."""
    if not len(x):
        return []
    shown = np.sort(np.random.default_rng(0).permutation(len(x))[:MAX_POINTS])
    dots = _dated_markers(x.iloc[shown], y.iloc[shown], "Pairs", base.translucent(base.ACTUAL, 0.6), 5)
    ends, spread = np.array([x.min(), x.max()]), ((x - x.mean()) ** 2).sum()
    slope = ((x - x.mean()) * y).sum() / spread if spread else 0.0
    trend = base.line(ends, y.mean() + slope * (ends - x.mean()), "Best line", base.MUTED, hoverinfo="skip")
    return [trace | {"showlegend": False} for trace in (dots, trend)]


def _dated_markers(
    x: pd.Series, y: pd.Series, name: str, color: str, size: int, symbol: str = "circle"
) -> Json:
    hover = "t = %{text}<br>%{x:.4~g}, %{y:.4~g}<extra></extra>"
    return base.markers(x, y, name, color, size, symbol, text=list(y.index.astype(str)), hovertemplate=hover)
