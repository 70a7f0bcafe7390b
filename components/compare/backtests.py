"""The Backtest tab, and the forecast's record beside the Forecast page's fan."""

from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from components import jobs, text
from components.chart import chart
from components.compare.pinning import left_out
from components.compare.tables import ROW_HEIGHT
from components.export import menu
from components.on_request import on_request
from components.workspace import Workspace
from lagscope.caching import cached
from lagscope.errors import LagscopeError, ModelError
from lagscope.figures.compare import backtest_figure
from lagscope.forecasting.backtest import (
    MAX_ORIGINS,
    Schedule,
    longest_horizon,
    testable_horizon,
    usual_origins,
)
from lagscope.forecasting.interface import Forecaster
from lagscope.forecasting.methods import Automatic, contenders, methods
from lagscope.forecasting.outlook import LEVELS
from lagscope.forecasting.scores import Backtest, backtest
from lagscope.formatting import number_format
from lagscope.model.forecast import MAX_HORIZON
from lagscope.project.analysis import Analysis
from lagscope.regressors.periods import date_text
from lagscope.selection.family import is_huge

_ROLLING, _HOLD_OUT = "Rolling origins", "Hold-out"
_HINDSIGHT = (
    "Regressors that are not known in advance follow their rule for the future, or are held at "
    "their last value. The best case uses their actual values, which a real forecast would not have had."
)
_backtest = cached(backtest)
_automatic = cached(Analysis.automatic)


def show(work: Workspace) -> None:
    m, rivals = _contenders(work)
    schedule = _schedule_inputs(work, usual_origins(work.series, m))
    arguments, at_once = (work.reading, rivals, schedule, m), not is_huge(work.series, m)
    result = on_request("Backtesting", "Run the backtest", _backtest, *arguments, at_once=at_once)
    if result is None:
        return
    st.markdown(f"**{text.markdown(result.verdict)}**")
    chart(backtest_figure(result), "backtest", revision=schedule)
    _scores(result)
    menu.backtest_downloads(work, result)
    for note in result.notes:
        st.warning(text.markdown(note), icon=":material/warning:")
    st.caption(
        f"Origins scored: {len(result.origins)}. At each, every model was fitted again on the past alone, "
        "the findings were made anew, and the automatic choice and the blend chose again."
        " Your own models were chosen with the whole "
        "series in view, which flatters them a little."
    )
    choices = st.expander("What was chosen at each origin", key="backtest_choices", on_change="rerun")
    if choices.open:
        dates = work.series.data.index[[origin - 1 for origin in schedule.origins]].map(date_text)
        chosen = {n: t.models for n, t in result.trials.items() if isinstance(t.method, Automatic)}
        choices.dataframe(pd.DataFrame(chosen, dates.rename("Data up to")), row_height=ROW_HEIGHT)


def _contenders(work: Workspace) -> tuple[int, list[Forecaster]]:
    """With the season's length. Pins are still tested while the sliders' transform is impossible."""
    analysis = work.analysis
    try:
        return work.suggestion.base.m, analysis.contenders()
    except LagscopeError as error:
        if not analysis.pins:
            raise
        left_out(error)
    untransformed = analysis.with_choices(replace(analysis.choices, transform=None))
    automatic = jobs.run("Testing the series", _automatic, untransformed)
    return automatic.m, contenders(analysis.pins, automatic)


def record(work: Workspace) -> pd.Series | None:
    """How the forecast on show did in the Backtest tab's opening test, and the winner if it really is one."""
    analysis, m, series = work.analysis, work.suggestion.base.m, work.series
    own, others = analysis.for_backtest(analysis.forecaster()), methods(analysis.automatic())
    # The automatic choice is the slowest, and the sliders already stand for it.
    del others["automatic"]
    try:
        schedule = Schedule.of(len(series), _usual_steps(work), usual_origins(series, m))
        arguments = work.reading, list(dict.fromkeys([own, *others.values()])), schedule, m
        label, button = "Backtesting the forecast", "See how it would have done"
        result = on_request(label, button, _backtest, *arguments, at_once=not is_huge(series, m))
        if result is None:
            return None
        if own.label not in result.trials:
            raise ModelError(result.attempted[0].failure)
    except LagscopeError as error:
        st.caption(f"The forecast could not be backtested. {text.markdown(error)}")
        return None
    name = own.label
    icon = ":orange[:material/warning:]" if result.is_overconfident(name) else ":material/history:"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"{icon} {text.markdown(result.coverage(name))} {text.markdown(result.comparison(name))}",
            width="stretch",
        )
        if better := result.clearly_better_than(name) or result.safer_than(name):
            method = next(key for key, each in others.items() if each.label == better)
            st.button(f"Use {better}", key="use_winner", on_click=work.set, args=("forecast.method", method))
    return pd.Series(result.table.loc[name])


def _usual_steps(work: Workspace) -> int:
    return min(work.analysis.forecast.horizon or testable_horizon(work.series), longest_horizon(work.series))


def _schedule_inputs(work: Workspace, default_origins: int) -> Schedule:
    series = work.series
    kept = {"persist_state": "session", "width": 150}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = st.segmented_control(
            "Test on",
            [_ROLLING, _HOLD_OUT],
            default=_ROLLING,
            required=True,
            key="backtest_kind",
            persist_state="session",
            help="A hold-out forecasts the end of the series from the rest. Rolling origins repeat that from "
            "several earlier dates, which leaves less to luck.",
        )
        most = max(1, min(len(series) // 2, MAX_HORIZON))
        usual = _usual_steps(work)
        horizon = st.number_input("Steps ahead", 1, most, usual, key=f"steps {work.revision}", **kept)  # type: ignore[call-overload]
        origins = 1
        if kind == _ROLLING:
            origins = st.number_input(  # type: ignore[call-overload]
                "Origins", 2, MAX_ORIGINS, default_origins, key=f"origins {work.revision}", **kept
            )
    return Schedule.of(len(series), horizon, origins)


def _scores(result: Backtest) -> None:
    table, number = result.table.dropna(axis=1, how="all"), st.column_config.NumberColumn
    units = f"%{number_format(table['mae'])}"
    shares = [name for name in table.columns if name == "mape" or name.startswith("held")]
    held: dict[str, Any] = {
        f"held_{level}": number(
            f"{level}% held", format="%.0f%%", help=f"The share inside the {level}% band."
        )
        for level in LEVELS
    }
    st.dataframe(
        table.assign(**{name: 100 * table[name] for name in shares}, standing=result.standings).reset_index(),
        hide_index=True,
        row_height=ROW_HEIGHT,
        height="content",
        placeholder="–",
        column_config={
            "method": "Method",
            "mae": number("MAE", format=units, help="The mean size of the errors, in the series' units."),
            "rmse": number("RMSE", format=units, help="Like the MAE, but large errors count for more."),
            "mase": number("MASE", format="%.2f", help="The MAE over the past's seasonal naive error."),
            "mape": number("MAPE", format="%.1f%%", help="The mean error as a share of the actual value."),
            "bias": number("Bias", format=f"%+{units[1:]}", help="Above zero, forecasts were too high."),
            **held,
            "mae_hindsight": number("Best-case MAE", format=units, help=_HINDSIGHT),
            "standing": st.column_config.TextColumn("Against the best", help="By the Diebold-Mariano test."),
        },
    )
    if "mae_hindsight" in table:
        st.caption(_HINDSIGHT)
