"""The top of the Stationarity page: the four settings, each with its suggestion, and the verdict on them."""

from dataclasses import replace

import streamlit as st

from components import controls, jobs, text
from components.identify.common import differenced
from components.workspace import Workspace
from lagscope.caching import cached
from lagscope.errors import LagscopeError
from lagscope.figures.base import Figure
from lagscope.figures.stationarity import before_after_figure
from lagscope.identify.differencing import p_phrase
from lagscope.identify.reasoned import Reasoned
from lagscope.identify.steadiness import Steadiness, over_differencing, rolling_window, steadiness
from lagscope.identify.verdicts import finding, fitted_signs, steps_taken
from lagscope.model.spec import Spec
from lagscope.selection.suggestion import Identifier, Suggestion
from lagscope.series.transforms import Transform

_WIDTHS = (1.35, 1, 1, 1)
_ALERTS = {"enough": (st.success, "check_circle"), "more than needed": (st.info, "info")}


def settings(work: Workspace) -> Suggestion:
    """The controls stay in reach when the series cannot take the chosen transform."""
    transform, *_ = columns = st.columns(_WIDTHS)
    try:
        suggestion = work.suggestion
        reasons = jobs.run("Testing the series", _reasons, suggestion)
    except LagscopeError:
        with transform:
            controls.transform_picker(Spec(transform=work.analysis.choices.transform or Transform()))
        raise
    base = suggestion.base
    for name, column, suggested in zip(("transform", *"mDd"), columns, reasons, strict=True):
        with column:
            if name == "transform":
                controls.transform_picker(base)
            else:
                controls.order_slider(name, base)
            _reason(work, name, suggested, base)
    for season in range(1, len(base.seasons)):
        _further_season(work, suggestion, season)
    return suggestion


def _further_season(work: Workspace, suggestion: Suggestion, season: int) -> None:
    base, (remove, m, D, reason) = suggestion.base, st.columns(_WIDTHS, vertical_alignment="center")
    with remove:
        controls.remove_season_button(base, season)
    for name, column in (("m", m), ("D", D)):
        with column:
            controls.order_slider(name, base, season)
    with reason:
        _reason(work, "D", suggestion.each_D[season], base, season)


def _follow(work: Workspace, name: str, season: int) -> None:
    if name == "transform":
        work.set("choices.transform", None)
    elif name == "m":
        work.set("choices", work.analysis.choices.with_suggested_periods())
    else:
        work.set_orders(season, **{name: None})


@cached
def steadiness_of(identifier: Identifier, base: Spec) -> Steadiness | None:
    return steadiness(base.transform.apply(identifier.series.values), base, identifier.exog)


def steadiness_at(identifier: Identifier, base: Spec) -> Steadiness | None:
    return jobs.run("Testing the series", steadiness_of, identifier, replace(base, constant=False))


@cached
def picture(identifier: Identifier, base: Spec, left_by: tuple[str, ...]) -> Figure:
    data, title = identifier.series.data, f"After: {steps_taken(base, left_by)}"
    return before_after_figure(
        data, differenced(identifier, base), title, rolling_window(len(data), base.longest_period)
    )


def verdict(suggestion: Suggestion, now: Steadiness) -> None:
    tests = now.tests
    p_values = " · ".join(f"{test.name} {p_phrase(test)}" for test in (tests.adf, tests.kpss) if test)
    state = suggestion.state
    lead, rest = finding(state, tests)
    alert, icon = _ALERTS.get(state.outcome, (st.warning, "warning"))
    figures = f" :gray[{text.markdown(p_values)}]" if p_values else ""
    alert(f"**{lead}** {rest}{figures}", icon=f":material/{icon}:")


def over_differencing_warning(work: Workspace, suggestion: Suggestion, now: Steadiness) -> None:
    if suggestion.state.outcome != "more than needed":
        return
    signs = jobs.run("Testing the series", _signs, suggestion, now)
    signs = [*signs, *fitted_signs(work.ranking.lowest)]
    if signs:
        st.warning(
            f"**Signs of one difference too many:** {'; '.join(signs)}. "
            "A needless difference adds noise and widens the forecast intervals.",
            icon=":material/warning:",
        )


@cached
def _signs(suggestion: Suggestion, now: Steadiness) -> list[str]:
    identifier = suggestion.identifier
    values = suggestion.base.transform.apply(identifier.series.values)
    return over_differencing(values, now, [D.value for D in suggestion.each_D], identifier.exog)


@cached
def _reasons(suggestion: Suggestion) -> tuple[Reasoned, ...]:
    return suggestion.transform, suggestion.m, suggestion.D, suggestion.d


def _reason(work: Workspace, name: str, suggested: Reasoned, base: Spec, season: int = 0) -> None:
    """The button is always there, so that the chart below keeps its place."""
    value = suggested.value
    label = (value.label or "no transform") if name == "transform" else f"{name} = {value}"
    is_followed = value == getattr(base.season(season) if season else base, name)
    box = st.container(gap=None)
    row = box.container(horizontal=True, gap="small")
    row.button(
        f"**Suggested: {label}**",
        key=f"follow_{controls.slider_name(name, season)}",
        type="tertiary",
        icon=":material/check:" if is_followed else ":material/undo:",
        disabled=is_followed,
        on_click=_follow,
        args=(work, name, season),
    )
    if name == "d" and (base.d, len(base.differences), value) == (0, 1, 0):
        hint = "After a seasonal difference a slow drift is hard to rule out. A backtest can decide."
        row.button(
            ":primary[Try d = 1]",
            key="try_d",
            type="tertiary",
            help=hint,
            on_click=work.set,
            args=("choices.d", 1),
        )
    box.caption(text.markdown(suggested.reason))
