"""A fitted model at a glance: its fit, its residuals and their correlations."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np
import pandas as pd

from lagscope.arrays import Array
from lagscope.figures import base
from lagscope.figures.base import Figure, Json, axis, on_panel, panel_axes
from lagscope.figures.correlogram import lag_axis, shaded_band
from lagscope.figures.series import history, name_of, time_axis
from lagscope.model.diagnostics import Diagnosis
from lagscope.needs.finding import Finding
from lagscope.series.timeseries import TimeSeries

HEIGHT = 460
# Fixed margins, so that the panels keep their place when a tick label grows.
_MARGIN = {"l": 58, "r": 8, "t": 24, "b": 38}
# Plotly measures every label unless told that none needs turning or hiding.
# Large values are written as 200k or 2M, to fit the margin.
_STEADY: Json = {"automargin": False, "tickangle": 0, "ticklabeloverflow": "allow", "minexponent": 3}
# Plotly would put the year on a second line, over the panels below. Tick steps are in milliseconds.
_DAY = 86_400_000
_ONE_LINE_DATES = [
    {"dtickrange": [None, 59_999], "value": "%H:%M:%S"},
    {"dtickrange": [60_000, _DAY - 1], "value": "%-d %b %H:%M"},
    {"dtickrange": [_DAY, 27 * _DAY], "value": "%-d %b %Y"},
]
_LEFT, _RIGHT = (0, 0.46), (0.54, 1)
_TOP, _MIDDLE, _BOTTOM = (0.585, 1), (0.375, 0.555), (0, 0.26)
_LEAST_CORRELATION_RANGE = 0.0125
_MARKS = ("diamond-open", "x-thin-open", "square-open", "star-open")
_MANY_LAGS, _MANY_MARKS = 60, 10
_RECENT_ROWS, _RECENT_SEASONS = 300, 6
_BAR_EDGES = (-0.27, 0.27)
_THIN_BARS = 100


def recent_rows(diagnosis: Diagnosis) -> int | None:
    """How much of a long series to draw so that the fit and the forecast can be made out. None for all."""
    rows = max(_RECENT_ROWS, _RECENT_SEASONS * min(diagnosis.periods), 2 * diagnosis.period)
    return rows if len(diagnosis.fit.series) > 2 * rows else None


def overview_figure(
    diagnosis: Diagnosis,
    forecast: pd.DataFrame | None = None,
    rows: int | None = None,
    findings: Sequence[Finding] = (),
) -> Figure:
    """`forecast` has the columns of `Fit.forecast`, at 95%. Only the latest `rows` are drawn over time."""
    fit, latest = diagnosis.fit, slice(rows and -rows, None)
    data, fitted, residuals = (part.iloc[latest] for part in (fit.series.data, fit.fitted, fit.residuals))
    scale = fit.spec.transform.label
    traces = [
        *history(data, "Actual"),
        base.line(fitted.index, fitted, "One-step fit", base.FITTED, 1.2),
        *([] if forecast is None else _preview(forecast)),
        *_marks(findings, data.index),
        *history(residuals, "Residual", base.MUTED, showlegend=False, **on_panel(2)),
        *_spike(diagnosis, residuals),
        *_correlations(diagnosis.acf, diagnosis.band, "ACF", 3),
        *_correlations(diagnosis.pacf, diagnosis.band, "PACF", 4),
    ]
    largest = np.nanmax(np.abs([diagnosis.acf[1:], diagnosis.pacf[1:], diagnosis.band[1:]]))
    # In steps, so that bars are seen to shrink and grow on one scale.
    reach = min(
        _LEAST_CORRELATION_RANGE * 2 ** np.ceil(np.log2(max(largest / _LEAST_CORRELATION_RANGE, 1))), 1
    )
    correlation = _STEADY | {"range": [-reach, reach], "dtick": reach, "zeroline": True, "fixedrange": True}
    lags = (
        lag_axis(diagnosis.shown_lags, diagnosis.periods)
        | _STEADY
        | {"fixedrange": diagnosis.shown_lags < _MANY_LAGS}
    )
    dates = {"tickformatstops": _ONE_LINE_DATES} if isinstance(data.index, pd.DatetimeIndex) else {}
    layout = {
        **panel_axes(1, _STEADY | {"showticklabels": False}, axis(name_of(data), **_STEADY), up=_TOP),
        **panel_axes(
            2,
            _STEADY | {"matches": "x"} | dates,
            axis(f"Residual ({scale.partition('(')[0]})" if scale else "Residual", **_around_zero(residuals)),
            up=_MIDDLE,
        ),
        **panel_axes(3, lags, axis("Residual ACF", **correlation), _LEFT, _BOTTOM),
        **panel_axes(4, lags, axis("Residual PACF", **correlation), _RIGHT, _BOTTOM),
        # As groups, entries that need a second line keep their own widths, not the widest one's.
        "legend": {"x": 0, "xanchor": "left", "traceorder": "grouped", "tracegroupgap": 0},
        "margin": _MARGIN,
    }
    return Figure(traces, layout, HEIGHT)


def unfitted_figure(series: TimeSeries) -> Figure:
    """Holds the overview's place while the sliders are at a position without a fit."""
    data = series.data
    layout = panel_axes(1, time_axis(data.index), axis(name_of(data), **_STEADY), up=_TOP)
    return Figure(history(data, "Actual"), layout | {"margin": _MARGIN, "showlegend": False}, HEIGHT)


def _around_zero(residuals: pd.Series) -> Json:
    """Three ticks, which a low panel has room for."""
    largest = float(np.nanmax(np.abs(residuals.to_numpy()), initial=0)) or 1.0
    step = float(f"{largest:.1g}")
    reach = 1.12 * max(largest, step)
    return _STEADY | {"range": [-reach, reach], "dtick": step, "zeroline": True, "fixedrange": True}


def _preview(forecast: pd.DataFrame) -> list[Json]:
    dates = forecast.index
    style = {"mode": "lines+markers"} if len(dates) == 1 else {}
    return [
        *base.band(dates, forecast["lower"], forecast["upper"], "95%"),
        base.line(dates, forecast["forecast"], "Forecast", base.FORECAST, 2) | style,
    ]


def _marks(findings: Sequence[Finding], dates: pd.Index) -> list[Json]:
    """A cycle is a line, stretches are highlighted, and single dates get a shape for each finding."""
    traces = []
    colors = base.colors(base.ACTUAL, base.FITTED, base.FORECAST)
    for finding, color, symbol in zip(findings, colors, cycle(_MARKS)):
        shown = finding.picture.loc[dates[0] :]
        if finding.is_cycle:
            traces.append(
                base.line(
                    shown.index,
                    shown,
                    finding.name,
                    color,
                    1.4,
                    "dot",
                    visible="legendonly" if finding.season else True,
                )
            )
        elif _is_in_stretches(spread := shown.reindex(dates)):
            traces.append(base.line(dates, spread, finding.name, base.translucent(color, 0.25), 7))
        elif len(shown):
            traces.append(base.markers(shown.index, shown, finding.name, color, 7, symbol))
    return traces


def _is_in_stretches(values: pd.Series) -> bool:
    """A line shows no value that stands alone, and a mark on every hour of a holiday hides the series."""
    known = np.pad(values.notna().to_numpy(), 1)
    is_alone = known[1:-1] & ~known[:-2] & ~known[2:]
    return bool(known.sum() > _MANY_MARKS and is_alone.sum() < known.sum() / _MANY_MARKS)


def _spike(diagnosis: Diagnosis, residuals: pd.Series) -> list[Json]:
    if diagnosis.spike is None or diagnosis.spike.date < residuals.index[0]:
        return []
    point = residuals.loc[[diagnosis.spike.date]]
    return [
        base.markers(point.index, point, "Unusually large error", base.ALERT, 9, "circle-open", **on_panel(2))
    ]


def _correlations(values: Array, band: Array, name: str, panel: int) -> list[Json]:
    """The bars of one colour are one filled staircase: Plotly is slow to make an element for each."""
    lags, traces = np.arange(1, len(values)), [shaded_band(band, panel)]
    hover = f"{name} at lag %{{x:.0f}}: %{{customdata:.3f}}<extra></extra>"
    shared = {"fill": "tozeroy", "hovertemplate": hover, "showlegend": False, **on_panel(panel)}
    # An outline keeps a bar in sight that is thinner than a pixel.
    outline = {"width": 0.6 if len(lags) > _THIN_BARS else 0, "shape": "hv", "simplify": False}
    outside = np.abs(values[1:]) > band[1:]
    for chosen, color in ((lags[outside], base.ALERT), (lags[~outside], base.ACTUAL)):
        edges, heights = np.add.outer(chosen, _BAR_EDGES).ravel(), np.outer(values[chosen], [1, 0]).ravel()
        style = {
            "line": outline | {"color": color},
            "fillcolor": color,
            "customdata": values[chosen].repeat(2),
        }
        traces.append(base.line(edges, heights, name) | shared | style)
    return traces
