"""The forecast's fan, and scenarios side by side."""

import pandas as pd

from lagscope.figures import base
from lagscope.figures.base import FITTED, FORECAST, MUTED, Figure, Json
from lagscope.figures.series import history, name_of, time_axis
from lagscope.forecasting.outlook import Outlook
from lagscope.forecasting.scenarios import Comparison
from lagscope.series.timeseries import TimeSeries

# The history shown is so many horizons long, so that the fan gets a fair part of the width.
HORIZONS_SHOWN, FEWEST_SHOWN = 5, 60
# Beyond so many values, half a page shows the fit and the series as one blur.
MOST_FITTED = 200
INNER_OPACITY, OUTER_OPACITY = 0.32, 0.16
DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")


def fan_traces(table: pd.DataFrame, name: str = "Forecast", **options: object) -> list[Json]:
    """From the columns of `Outlook.table`."""
    dates, point = table.index, table["forecast"]
    levels = [name.removeprefix("lower_") for name in table.columns if name.startswith("lower_")]
    # A band needs neighbours: a single step, or steps between gaps, get error bars.
    if len(table) == 1 or point.isna().any():
        bars = [_error_bars(table, level, 6 if level == levels[0] else 2) | options for level in levels]
        return [*bars, base.markers(dates, point, name, FORECAST, size=8) | options]
    bands = [
        trace | options
        for level in reversed(levels)
        for trace in base.band(
            dates,
            table[f"lower_{level}"],
            table[f"upper_{level}"],
            f"{level}%",
            opacity=INNER_OPACITY if level == levels[0] else OUTER_OPACITY,
        )
    ]
    return [*bands, base.line(dates, point, name, FORECAST, width=2.4) | options]


def _error_bars(table: pd.DataFrame, level: str, thickness: int) -> Json:
    point = table["forecast"]
    reach = {"array": table[f"upper_{level}"] - point, "arrayminus": point - table[f"lower_{level}"]}
    style = {"color": base.translucent(FORECAST, 0.45), "thickness": thickness, "width": 0}
    return base.markers(table.index, point, f"{level}%", FORECAST, size=1, error_y=reach | style)


def fan_figure(
    outlook: Outlook, fitted: pd.Series | None = None, whole: bool = False, height: int = 340
) -> Figure:
    """One-step `fitted` values are dotted and wait in the legend, so that nobody takes them for forecasts."""
    shown = len(outlook.series) if whole else max(HORIZONS_SHOWN * len(outlook.table), FEWEST_SHOWN)
    data = outlook.series.data.iloc[-shown:]
    traces = history(data, "Actual")
    if fitted is not None:
        recent = fitted.iloc[-shown:]
        traces.append(
            base.line(recent.index, recent, "One-step fit", FITTED, dash="dot", visible="legendonly")
        )
    name = f"Forecast ({outlook.point})" if outlook.model.is_skewed else "Forecast"
    return Figure([*traces, *fan_traces(outlook.table, name)], _fan_layout(data), height)


def fit_and_fan_figure(
    series: TimeSeries, fitted: pd.Series, outlook: Outlook | None, height: int = 340
) -> Figure:
    """What regressors change: how closely the model follows the history, and its forecast if it has one."""
    data = series.data.iloc[-MOST_FITTED:]
    fitted = fitted.iloc[-MOST_FITTED:]
    traces = [*history(data, "Actual"), base.line(fitted.index, fitted, "One-step fit", FITTED, dash="dot")]
    if outlook:
        *bands, point = fan_traces(outlook.table)
        traces += [*(band | {"showlegend": False} for band in bands), point]
    return Figure(traces, _fan_layout(data), height)


def _fan_layout(data: pd.Series) -> Json:
    return {
        "xaxis": time_axis(data.index),
        "yaxis": base.axis(name_of(data)),
        "shapes": [base.vertical_rule(data.index[-1])],
        "hovermode": "x unified",
        "legend": {"traceorder": "normal"},
    }


def scenario_figure(series: TimeSeries, comparison: Comparison) -> Figure:
    """The forecasts above, and their differences from the baseline below."""
    forecasts, differences = comparison.forecasts, comparison.differences
    dates, data = forecasts.index, series.data.iloc[-max(len(forecasts) // 2, 2) :]
    mode = {"mode": "lines" if len(dates) > 1 else "markers"}
    traces = history(data, "Actual", MUTED)
    traces.append(base.line(dates, forecasts.iloc[:, 0], forecasts.columns[0], FORECAST, width=3) | mode)
    colors = base.colors(FORECAST, MUTED)
    for position, (name, color, dash) in enumerate(zip(differences, colors, DASHES, strict=False)):
        group = {"legendgroup": str(position)}
        traces.append(base.line(dates, forecasts[name], name, color, dash=dash) | mode | group)
        traces.append(
            base.bars(dates, differences[name], name, color, showlegend=False) | base.on_panel(2) | group
        )
    layout = {
        **base.panel_axes(
            1, {"matches": "x2", "showticklabels": False}, base.axis(name_of(data)), up=(0.38, 1)
        ),
        **base.panel_axes(2, time_axis(dates), base.axis("Difference", zeroline=True), up=(0, 0.32)),
        "hovermode": "x unified",
    }
    return Figure(traces, layout, height=380)
