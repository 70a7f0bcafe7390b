"""The Regressors page: what is in the model, a tab for each kind of work, and the chart they change."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from components import controls, guard, text
from components.chart import chart
from components.forecast.results import model_outlook
from components.model import needs
from components.regressors import calendar, effects, files, future, outliers, shapes
from components.regressors.state import TAB
from components.workspace import Workspace
from lagscope.errors import LagscopeError
from lagscope.figures.forecast import fit_and_fan_figure
from lagscope.figures.series import series_figure
from lagscope.formatting import number
from lagscope.regressors.checks import check_giveaway
from lagscope.regressors.editing import with_columns
from lagscope.regressors.future import MissingFuture
from lagscope.regressors.uploaded import available
from lagscope.wording import listed, named

_STYLE = Path(__file__).with_suffix(".css")
_HEIGHT = 230
TABS = {
    "Files": files.show,
    "Calendar": calendar.show,
    "Outliers": outliers.show,
    "Lags and curves": shapes.show,
    "Future": future.show,
    "Effects": effects.show,
}


def places() -> tuple[DeltaGenerator, DeltaGenerator]:
    """For the chart and for the controls."""
    st.html(_STYLE)
    page = st.container(key="regressors_page")
    return page.container(key="regressors_picture"), page.container(key="regressors_panel")


def panel(work: Workspace) -> None:
    _chooser(work)
    found, status = st.container(), st.container()
    failure = None
    for tab, show in zip(st.tabs(list(TABS), key=TAB, on_change="rerun"), TABS.values(), strict=True):
        if tab.open:
            with tab:
                failure = _attempt(show, work)
    with found:
        _attempt(_findings, work)
    with status, guard.sentences():
        _status(work)
        if failure:
            raise failure


def picture(work: Workspace) -> None:
    """As much as can be drawn. The panel says why the rest cannot."""
    fit = outlook = None
    with suppress(LagscopeError):
        fit = work.fit()
        outlook = model_outlook(work)
    if fit:
        chart(fit_and_fan_figure(work.series, fit.fitted, outlook, _HEIGHT), "regressed")
    else:
        chart(series_figure(work.series, _HEIGHT), "regressed")


def _attempt(show: Callable[[Workspace], None], work: Workspace) -> LagscopeError | None:
    """A tab's error is shown above the tabs, where one that the model has too appears only once."""
    try:
        show(work)
    except LagscopeError as error:
        return error
    return None


def _chooser(work: Workspace) -> None:
    plan = work.analysis.plan
    chosen = [term.name for term in plan.terms]

    def choose(names: list[str]) -> None:
        kept = plan.without(*(name for name in chosen if name not in names))
        work.set("plan", with_columns(kept, [name for name in names if name not in chosen]))

    options = list(dict.fromkeys([*available(plan, work.reading), *chosen]))
    controls.bind(
        st.multiselect,
        "Your regressors",
        options,
        key="chosen_regressors",
        value=chosen,
        store=choose,
        placeholder=f"Choose from {named(options)}" if options else "Upload a file, or use the calendar",
        select_all=False,
        wrap=True,
    )


def _findings(work: Workspace) -> None:
    if work.needs.automatic and not work.findings:
        return
    names = [finding.name for finding in needs.admitted(work)]
    label = f"Found, and in the model: {listed(names, len(names))}" if names else "No finding is in the model"
    with st.expander(text.markdown(label), key="regressors_found", on_change="rerun"):
        needs.show(work)


def _status(work: Workspace) -> None:
    plan = work.analysis.plan
    if plan.dropped:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(f"Left out: {text.markdown(named(plan.dropped))}.", width="content")
            st.button(
                "Bring back", type="tertiary", on_click=work.set, args=("plan", replace(plan, dropped=()))
            )
    check_giveaway(work.design)
    fit = work.fit()
    if (own := {part.term for part in work.design.parts} & {t.name for t in plan.terms}) and not fit.is_exact:
        without = work.fit_of(fit.spec, work.plan.without(*own))
        verdict = "better" if fit.aicc < without.aicc else "worse"
        st.markdown(
            f"**The fit is {verdict} with your regressors:** "
            f"AICc {number(fit.aicc)} against {number(without.aicc)}.",
            help="The tests and orders on the other pages describe what they leave unexplained.",
        )
    try:
        model_outlook(work)
    except MissingFuture as missing:
        if st.session_state.get(TAB) != "Future":
            st.caption(f"{text.markdown(missing.cause)} The Future tab takes them.")
