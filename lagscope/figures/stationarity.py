"""The series before and after differencing, and the evidence on its season and its spread."""

import numpy as np
import pandas as pd

from lagscope.figures import base
from lagscope.figures.base import Figure, Json, axis, on_panel, panel_axes, panel_title
from lagscope.figures.series import history, name_of, time_axis
from lagscope.figures.thinning import MAX_POINTS
from lagscope.identify.periods import Period
from lagscope.identify.spectrum import Periodogram
from lagscope.identify.spread import SpreadLevel
from lagscope.identify.steadiness import rolling

HEIGHT = 280
_MOST_CYCLES = 40
_MOST_TICKS = 24
# Power below this share of the peak is noise, and would take most of a logarithmic axis.
_POWER_DECADES = 6
# How to name the positions of a cycle whose first and last are this many whole days apart.
_PHASE_FORMATS = {range(270, 366): "%b", range(4, 7): "%a", range(1): "%H:%M"}


def before_after_figure(before: pd.Series, after: pd.Series, after_title: str, window: int) -> Figure:
    traces: list[Json] = []
    for panel, data in enumerate((before, after), start=1):
        table = rolling(data, window)
        shared: Json = on_panel(panel) | ({} if panel == 1 else {"showlegend": False})
        lower, upper = table["lower"], table["upper"]
        traces += [
            *history(data, showlegend=False, **on_panel(panel)),
            *base.band(table.index, lower, upper, "± 1 standard deviation", base.ORANGE, 0.2, **shared),
            base.line(table.index, table["mean"], f"Rolling mean of {window:,}", base.ORANGE, 2, **shared),
        ]
    layout = {
        **panel_axes(1, time_axis(before.index), axis(name_of(before)), (0, 0.46)),
        **panel_axes(2, time_axis(before.index, matches="x"), axis("To be modelled"), (0.54, 1)),
        "annotations": [panel_title("Before", 1), panel_title(after_title, 2)],
        "legend": {"traceorder": "reversed"},
    }
    return Figure(traces, layout, HEIGHT)


def periodogram_figure(spectrum: Periodogram, periods: tuple[Period, ...]) -> Figure:
    shown = [period.m for period in periods if period.is_shown]
    hover = "Period %{x:,.1f}: power %{y:.3~g}<extra></extra>"
    labels = {"mode": "markers+text", "text": list(map(str, shown)), "textposition": "top center"}
    traces = [
        base.line(spectrum.periods, spectrum.power, "Power", width=1.2, hovertemplate=hover),
        base.markers(shown, list(map(spectrum.at, shown)), "Season", base.ALERT, 9, "diamond") | labels,
    ]
    top = np.log10(spectrum.power.max()) + 0.7
    bottom = max(top - _POWER_DECADES, np.log10(np.quantile(spectrum.power, 0.05) + 1e-30))
    layout = {
        "xaxis": axis("Period, in steps", type="log", dtick="D2", minorloglabels="complete"),
        "yaxis": axis("Power (noise has 1)", type="log", range=[bottom, top], dtick=1),
        "showlegend": False,
    }
    return Figure(traces, layout, HEIGHT)


def decomposition_figure(data: pd.Series, parts: pd.DataFrame) -> Figure:
    dates = parts.index
    traces = [
        *history(data, color=base.MUTED),
        base.line(dates, parts["trend"], "Trend", width=2),
        base.line(dates, parts["seasonal"], "Seasonal", base.GREEN, 1.2, **on_panel(2)),
        *history(parts["remainder"], "Remainder", base.MUTED, **on_panel(3)),
    ]
    hidden = {"showticklabels": False}
    layout = {
        **panel_axes(1, hidden, axis("Series and trend"), up=(0.62, 1)),
        **panel_axes(2, hidden | {"matches": "x"}, axis("Seasonal"), up=(0.31, 0.57)),
        **panel_axes(3, time_axis(dates, matches="x"), axis("Remainder", matches="y2"), up=(0, 0.26)),
        "showlegend": False,
    }
    return Figure(traces, layout, 400)


def subseries_cycles(n: int, m: int) -> int:
    """How many of the latest cycles the subseries plot shows."""
    return min(-(-n // m), _MOST_CYCLES, max(2, MAX_POINTS // m - 1))


def subseries_figure(data: pd.Series, m: int) -> Figure:
    """One short line for each position in the season, through the cycles, around that position's mean."""
    cycles = subseries_cycles(len(data), m)
    data = data.iloc[max(0, -(-len(data) // m) - cycles) * m :]
    # One spare cycle of NaN breaks the line between positions.
    padding = (0, (cycles + 1) * m - len(data))
    values = np.pad(data.to_numpy(), padding, constant_values=np.nan).reshape(-1, m).T
    dates = (
        np.pad(data.index.astype(str).to_numpy(dtype=object), padding, constant_values="").reshape(-1, m).T
    )
    positions = np.arange(m)[:, None]
    x = positions + 0.8 * (np.arange(cycles + 1) / max(cycles - 1, 1) - 0.5)
    x[:, -1] = positions[:, 0] + 0.5
    means = pd.DataFrame(values).mean(axis=1).to_numpy()[:, None] * [1, 1, np.nan]
    hover: Json = {"text": dates.ravel().tolist(), "hovertemplate": "%{text}: %{y}<extra></extra>"}
    traces = [
        base.line(x.ravel(), values.ravel(), "Cycle after cycle", width=1.2, **hover),
        base.line((positions + np.array([-0.4, 0.4, 0.5])).ravel(), means.ravel(), "Mean", base.ORANGE, 2),
    ]
    ticks = np.arange(0, m, -(-m // _MOST_TICKS))
    phases = axis("Position in the season", tickvals=ticks, ticktext=_phase_names(data.index[:m], ticks))
    return Figure(traces, {"xaxis": phases, "yaxis": axis(name_of(data))}, HEIGHT)


def spread_figure(found: SpreadLevel) -> Figure:
    order = found.levels.argsort()
    levels = found.levels[order]
    middle = len(levels) // 2
    proportional = found.line[order][middle] * levels / levels[middle]
    hover = "Level %{x:,.4~r}, spread %{y:,.4~r}<extra></extra>"
    traces = [
        base.markers(
            found.levels, found.spreads, f"Blocks of {found.block_length:,}", size=7, hovertemplate=hover
        ),
        base.line(levels, found.line[order], f"Fitted: slope {found.slope:.2f}", base.ORANGE, 2),
        base.line(levels, proportional, "Slope 1: the log is right", base.MUTED, dash="dot"),
    ]
    scale = {"type": "log", "minorloglabels": "complete"}
    return Figure(
        traces, {"xaxis": axis("Level (mean)", **scale), "yaxis": axis("Spread (s.d.)", **scale)}, HEIGHT
    )


def _phase_names(cycle: pd.Index, ticks: np.ndarray) -> list[str]:
    """Months, weekdays or times for a cycle of a year, a week or a day, and otherwise numbers."""
    if isinstance(cycle, pd.DatetimeIndex) and len(cycle) > ticks[-1]:
        for days, style in _PHASE_FORMATS.items():
            if (cycle[-1] - cycle[0]).days in days:
                return list(cycle[ticks].strftime(style))
    return [str(tick + 1) for tick in ticks]
