"""The map of orders, overlaid forecasts, the blend and backtests."""

from collections.abc import Iterator, Sequence
from itertools import cycle

import numpy as np
import pandas as pd

from lagscope.figures import base
from lagscope.figures.base import BLUE, FORECAST, MUTED, ORANGE, Figure, Json
from lagscope.figures.forecast import DASHES
from lagscope.figures.series import history, name_of, time_axis
from lagscope.forecasting.blend import Blend
from lagscope.forecasting.consensus import Consensus
from lagscope.forecasting.naive import Naive
from lagscope.forecasting.scores import Backtest
from lagscope.formatting import number
from lagscope.model.spec import Spec
from lagscope.selection.criteria import CRITERIA, NO_SUPPORT, score
from lagscope.selection.family import Orders
from lagscope.selection.search import Candidate, Ranking
from lagscope.series.timeseries import TimeSeries

HORIZONS_SHOWN, FEWEST_SHOWN = 2, 24
_LEGEND = {"x": 0, "xanchor": "left", "traceorder": "normal"}


def order_map(result: Ranking, cells: Sequence[Candidate], factor: int, current: Spec) -> Figure:
    """Heat-map cells report no clicks, so each has a clear marker on top that holds its position."""
    across, up = (result.best.spec.order_name(name, factor - 1) for name in ("PQ" if factor else "pq"))
    specs = [cell.fit.spec for cell in cells]
    x, y = ([Orders.of(spec).pairs[factor][side] for spec in specs] for side in (0, 1))
    deltas = [result.delta(cell.fit) for cell in cells]
    shade = np.full((max(y) + 1, max(x) + 1), np.nan)
    shade[y, x] = [NO_SUPPORT if cell.passed_over else d for cell, d in zip(cells, deltas, strict=True)]
    heat = {
        "type": "heatmap",
        "z": shade,
        "zmin": 0,
        "zmax": NO_SUPPORT,
        "colorscale": [[0, base.translucent(BLUE, 0.6)], [1, base.translucent(BLUE, 0.06)]],
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "hoverinfo": "skip",
    }
    labels = base.markers(x, y, "", "rgba(0,0,0,0)", 280 / len(shade) * 0.75, "square") | {
        "mode": "markers+text",
        "text": list(map(_cell_text, cells, deltas, strict=True)),
        "textfont": {"size": 11},
        "customdata": list(range(len(cells))),
        "hovertext": [
            f"{base.escaped(cell.fit.spec.label)}<br>"
            f"{CRITERIA[result.criterion]} {number(score(cell.fit, result.criterion))}"
            + (f"<br>Passed over: {cell.passed_over}" if cell.passed_over else "")
            for cell in cells
        ],
        "hoverinfo": "text",
        "meta": {
            "keys": "Map of orders. Arrow keys move, and Enter takes the model.",
            "start": specs.index(current) if current in specs else 0,
        },
    }
    outlines = [
        {"type": "rect", "x0": a - 0.47, "x1": a + 0.47, "y0": b - 0.47, "y1": b + 0.47}
        | {"line": {"color": ORANGE, "width": 2.5}}
        for a, b, spec in zip(x, y, specs, strict=True)
        if spec == current
    ]
    grid = {"dtick": 1, "showgrid": False, "showline": False, "fixedrange": True}
    layout = {
        "xaxis": base.axis(across, range=[-0.5, max(x) + 0.5], **grid),
        "yaxis": base.axis(up, range=[-0.5, max(y) + 0.5], **grid),
        "shapes": outlines,
        "showlegend": False,
        "margin": {"l": 34, "r": 0, "t": 24, "b": 36},
        # A cell can be far wider than its marker.
        "hoverdistance": 70,
        # Upright, the tool bar would cover cells.
        "modebar": {"orientation": "h"},
    }
    return Figure([heat, labels], layout, 320)


def overlay_figure(series: TimeSeries, forecasts: dict[str, pd.DataFrame]) -> Figure:
    """Each model's forecast and its 95% band."""
    traces = []
    for (name, table), (color, dash) in zip(forecasts.items(), _styles(), strict=False):
        group = {"legendgroup": base.escaped(name)}
        quiet = {"showlegend": False, "hoverinfo": "skip"}
        opacity = 0.24 / max(len(forecasts), 2)
        traces += base.band(table.index, table["lower"], table["upper"], name, color, opacity, **quiet)
        traces.append(_path(table["forecast"], name, color, 2, dash) | group)
    return _after_history(series, traces, max(map(len, forecasts.values())), height=310)


def blend_figure(series: TimeSeries, blend: Blend, consensus: Consensus) -> Figure:
    """The blend's fan over each family's forecast. The view keeps to the fan, however far a family strays."""
    table = consensus.table()
    traces = base.band(table.index, table["lower"], table["upper"], "95%")
    for position, (voice, family) in enumerate(
        zip(blend.voices, (*consensus.families, *consensus.advisers), strict=True)
    ):
        label = voice.name
        hover = f"{label}: %{{y}}<extra></extra>"
        options = {"legendgroup": "families", "showlegend": position == 0, "hovertemplate": hover}
        traces.append(_path(family.table()["forecast"], "Families", MUTED, 1) | options)
    traces.append(_path(table["forecast"], "Blend", FORECAST, 2.6))
    figure = _after_history(series, traces, len(table), height=370)
    seen = pd.concat([_recent(series, len(table)), table["lower"], table["upper"]])
    margin = 0.1 * (seen.max() - seen.min())
    if margin > 0:
        figure.layout["yaxis"]["autorangeoptions"] = {
            "clipmin": seen.min() - margin,
            "clipmax": seen.max() + margin,
        }
    return figure


def backtest_figure(result: Backtest) -> Figure:
    """On the left the forecasts against what happened; on the right the error by steps ahead."""
    series, schedule = result.series, result.schedule
    data = series.data.iloc[max(0, schedule.origins[0] - max(schedule.horizon, FEWEST_SHOWN // 2)) :]
    is_hold_out = len(schedule.origins) == 1
    traces, styles = history(data, "Actual"), _styles()
    # One trace for all origins: each forecast ends on a repeated date without a value, which breaks the line.
    dates = series.data.index[np.pad(schedule.rows, ((0, 0), (0, 1)), "edge").ravel()]
    for name, trial in result.trials.items():
        is_plain = isinstance(trial.method, Naive) and trial.method.m == 1
        color, dash = (MUTED, "dot") if is_plain else next(styles)
        group = {"legendgroup": base.escaped(name)}
        if name == result.winner or is_hold_out:
            values = np.pad(trial.forecast, ((0, 0), (0, 1)), constant_values=np.nan).ravel()
            mode = "lines" if schedule.horizon > 1 else "markers"
            traces.append(
                base.line(
                    dates,
                    values,
                    name,
                    color,
                    1.3,
                    dash if is_hold_out else "solid",
                    mode=mode,
                    showlegend=False,
                )
                | group
            )
        traces.append(_path(result.by_step[name], name, color, 1.8, dash) | base.on_panel(2) | group)
    steps = base.axis("Steps ahead", **({"dtick": 1} if schedule.horizon <= 12 else {}))
    left = "Forecasts of the held-out dates" if is_hold_out else "The winner's forecasts"
    layout = {
        **base.panel_axes(1, time_axis(data.index), base.axis(name_of(data)), across=(0, 0.55)),
        **base.panel_axes(2, steps, base.axis("MAE", rangemode="tozero"), across=(0.63, 1)),
        "annotations": [base.panel_title(left), base.panel_title("Error by horizon", 2)],
        "legend": _LEGEND,
    }
    return Figure(traces, layout)


def _cell_text(cell: Candidate, delta: float) -> str:
    figure = number(delta, f".{int(abs(delta) < NO_SUPPORT)}f")
    return f"({figure})" if cell.passed_over else "<b>best</b>" if delta == 0 else figure


def _styles() -> Iterator[tuple[str, str]]:
    """No colour comes twice, and no line is told by its colour alone."""
    return zip(base.colors(base.ACTUAL), cycle(DASHES))


def _path(values: pd.Series, name: str, color: str, width: float, dash: str = "solid") -> Json:
    mode = "lines" if values.count() == len(values) > 1 else "lines+markers"
    return base.line(values.index, values, name, color, width, dash, mode=mode)


def _recent(series: TimeSeries, horizon: int) -> pd.Series:
    return series.data.iloc[-max(HORIZONS_SHOWN * horizon, FEWEST_SHOWN) :]


def _after_history(series: TimeSeries, traces: list[Json], horizon: int, height: int) -> Figure:
    data = _recent(series, horizon)
    layout = {
        "xaxis": time_axis(data.index),
        "yaxis": base.axis(name_of(data)),
        "shapes": [base.vertical_rule(data.index[-1])],
        "hovermode": "x unified",
        "legend": _LEGEND,
    }
    return Figure([*history(data, "Actual"), *traces], layout, height)
