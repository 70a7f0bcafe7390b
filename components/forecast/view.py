"""The forecast's controls, picture, verdict and tables."""

import re
from functools import partial

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from components import controls, guard, jobs, remedies, text
from components.chart import chart
from components.forecast.results import current_future
from components.forecast.tables import show_table
from components.regressors.state import opener
from components.workspace import Workspace
from lagscope.caching import cached
from lagscope.errors import LagscopeError
from lagscope.export.spreadsheets import to_csv
from lagscope.export.tables import forecast_table
from lagscope.figures.forecast import fan_figure
from lagscope.figures.series import series_figure
from lagscope.forecasting.methods import Method, methods
from lagscope.forecasting.outlook import Outlook, usual_horizon
from lagscope.forecasting.totals import spans_for
from lagscope.forecasting.wording import Lead, headings, leads
from lagscope.formatting import number, number_format
from lagscope.model.forecast import MAX_HORIZON
from lagscope.regressors.checks import check_giveaway
from lagscope.regressors.future import MissingFuture
from lagscope.regressors.periods import Periods, is_weekly
from lagscope.series.zones import wall_clock

FAN_HEIGHT = 300
HIGHEST_LEVEL = 99.9
_leads = cached(leads)


def horizon_input(work: Workspace) -> None:
    try:
        suggested = len(current_future(work).index)
    except LagscopeError:
        suggested = usual_horizon(work.series)  # The page shows that error below.
    controls.setting(
        st.number_input, "Steps ahead", "forecast.horizon", 1, MAX_HORIZON, suggested=suggested, width=150
    )


def method_picker(work: Workspace) -> None:
    try:
        others = methods(work.analysis.automatic())
    except LagscopeError:
        return  # The page shows that error below, after the regressors' panel that can mend it.
    # Without a season some methods coincide, and the first name stands for them all.
    names, in_force = {each.label: name for name, each in reversed(others.items())}, work.analysis.method
    labels = {name: each.label for name, each in others.items() if name in (*names.values(), in_force)}
    labels = {"model": "Model on the sliders", **labels}

    def choose(method: Method) -> None:
        work.set("forecast.method", method)
        if work.analysis.method != method:
            work.use(work.spec)  # An untouched model yields to the mean rate.

    controls.bind(
        st.selectbox,
        controls.marked("Forecast by", in_force != work.analysis.forecast.method),
        list(labels),
        key="forecast.method",
        value=in_force,
        store=choose,
        format_func=labels.get,
        width=210,
    )


def point_picker(work: Workspace) -> None:
    controls.bind(
        st.segmented_control,
        "Forecast the",
        ["Median", "Mean"],
        key="forecast.mean",
        value="Mean" if work.analysis.forecast.mean else "Median",
        store=lambda point: work.set("forecast.mean", point == "Mean"),
        required=True,
        help="Half of the outcomes lie above the median. Under a transform the mean is a little different, "
        "and it is the one that adds up over dates or products.",
    )


def download(outlook: Outlook) -> None:
    name = re.sub(r"[^\w,()]+", "-", outlook.name).strip("-")
    st.download_button(
        "Download CSV",
        lambda: to_csv(forecast_table(outlook)),
        f"forecast-{name}.csv",
        "text/csv",
        key="download_forecast",
        on_click="ignore",
        icon=":material/download:",
        type="primary",
        help=f"Holds {text.markdown(outlook.label)}.",
    )


def lead(work: Workspace, outlook: Outlook) -> DeltaGenerator:
    """Returns the place for the typical error, which waits for a backtest."""
    with st.container(horizontal=True, key="lead"):
        for each in jobs.run("Adding up", _leads, outlook):
            _show_lead(st.empty(), each)
        place = st.empty()
        st.space("stretch")
        level_picker(work)
    return place


def typical_error(place: DeltaGenerator, scores: pd.Series | None) -> None:
    if scores is not None:
        share = f", {scores['mape']:.1%} of the value" if pd.notna(scores["mape"]) else ""
        figure = number(scores["mae"], number_format(scores["mae"]))
        _show_lead(place, Lead("Typical error", figure, f"a step in backtests{share}"))


def _show_lead(place: DeltaGenerator, lead: Lead) -> None:
    lines = f"{lead.title}: **{lead.figure}**", f":small[:gray[{lead.interval}]]" if lead.interval else ""
    place.markdown("  \n".join(lines), width="content")


def level_picker(work: Workspace) -> None:
    with st.popover("Levels", icon=":material/percent:"):
        controls.bind(
            st.number_input,
            "Interval, in percent",
            1.0,
            HIGHEST_LEVEL,
            key="forecast.level",
            value=float(work.analysis.forecast.level),
            store=lambda level: work.set("forecast.level", level),
            step=1.0,
            format="%g",
            help="It is shown beside the 80% interval, here and in downloads.",
        )
        controls.setting(
            partial(st.number_input, value=None),  # So that it can be emptied again.
            "Service level, in percent",
            "forecast.service_level",
            51.0,
            HIGHEST_LEVEL,
            step=1.0,
            format="%g",
            placeholder="None",
            help="Adds to the tables the quantity that is enough this often, for each step and each total.",
        )


def fan(outlook: Outlook, whole: bool) -> None:
    fitted = outlook.fit.fitted if outlook.fit else None
    chart(fan_figure(outlook, fitted, whole, FAN_HEIGHT), "fan", revision=(len(outlook.table), whole))


def without_future(work: Workspace, missing: MissingFuture) -> None:
    """The history alone, and every way to get the regressors' future."""
    chart(series_figure(work.series, FAN_HEIGHT), "history")
    st.warning(text.markdown(missing), icon=":material/event_busy:")
    with st.container(horizontal=True):
        if missing.covered:
            label = f"Forecast the {missing.covered:,} covered"
            st.button(label, on_click=work.set, args=("forecast.horizon", missing.covered), type="primary")
        opener("Upload or type them", "Future")
        for remedy in missing.remedies:
            st.button(remedies.label(remedy), on_click=work.set, args=("plan", remedy.plan))


def verdict(work: Workspace, outlook: Outlook) -> None:
    st.caption(
        text.markdown(
            " ".join([f"By {outlook.label}.", outlook.model.explanation, *outlook.future.assumptions])
        )
    )
    if outlook.undetermined:
        st.warning(outlook.undetermined, icon=":material/help:")
    with guard.sentences():
        check_giveaway(work.design)
    if outlook.goes_negative or outlook.goes_over:
        _limits(outlook)


def _limits(outlook: Outlook) -> None:
    top = f"{outlook.limits.highest:g}"
    fact, label = (
        (f"is a share of {top}", f"Keep within 0 to {top}")
        if outlook.goes_over
        else ("is never negative", "Floor at zero")
    )
    state = "is kept so, here and in downloads" if outlook.options.floor else "goes beyond that"
    with st.container(horizontal=True, vertical_alignment="center"):
        controls.setting(st.toggle, label, "forecast.floor")
        st.caption(f"The series {fact}, and its forecast {state}.")


def table(outlook: Outlook) -> None:
    show_table(outlook.table, headings(outlook), "Date" if outlook.series.step else "Step")


@cached
def _totals(outlook: Outlook) -> pd.DataFrame:
    return outlook.totals


def totals(work: Workspace, outlook: Outlook) -> None:
    options = outlook.options
    with st.container(horizontal=True, vertical_alignment="bottom"):
        spans = spans_for(outlook.table.index, outlook.series.step)
        controls.setting(
            st.segmented_control,
            "Over each",
            "forecast.totals_by",
            spans,
            format_func=str.title,
            required=True,
        )
        controls.setting(st.toggle, "Averages, for prices and rates", "forecast.average")
    bounds = {side: f"{side.title()} {options.level:g}%" for side in ("lower", "upper")}
    bounds |= {"service": f"Service {options.service_level:g}%"} if options.service_level else {}
    point = "Average" if options.average else "Total"
    show_table(
        jobs.run("Adding up", _totals, outlook),
        {"forecast": point, **bounds},
        options.totals_by.title(),
        steps="Steps",
    )
    means = " Totals add mean forecasts, since medians do not add up." if outlook.model.is_skewed else ""
    if is_weekly(outlook.series.step) and options.totals_by != "horizon":
        first = Periods.of(outlook.series, week_dates=work.analysis.plan.week_dates)
        day = "first" if first.starts[0] == wall_clock(first.index)[0] else "last"
        means += f" Weeks are split by their days, and each is taken as dated by its {day}."
    last = work.series.label(outlook.series.data.index[-1])
    st.caption(
        f"Of the forecasts after {last} alone. The intervals allow for errors that move together.{means}"
    )
