"""Regressors that come from the calendar, with their futures filled in."""

from contextlib import suppress
from dataclasses import replace

import streamlit as st

from components import controls, jobs
from components.model import needs
from components.regressors.state import SEASON, put, remove, term_choice, term_setting
from components.workspace import Workspace
from lagscope.caching import cached
from lagscope.errors import LagscopeError
from lagscope.model.spec import Spec
from lagscope.monitor import Monitor
from lagscope.regressors import builtin
from lagscope.regressors.builtin import MAX_WINDOW
from lagscope.regressors.days import country_names, regions_of
from lagscope.regressors.design import Design
from lagscope.regressors.periods import Periods, is_weekly
from lagscope.regressors.plan import Calendar, Fourier, Holidays, Paydays, SpecialDays
from lagscope.regressors.shaping import fourier_scores
from lagscope.wording import counted

LAST_WORKING_DAY = "last working day"
WEEK_DATES = {"first": "first day", "last": "last day"}
# An option of its own, since Escape empties a select box that can be empty.
_NONE = ""


def show(work: Workspace) -> None:
    plan = work.analysis.plan
    periods = Periods.of(work.series, week_dates=plan.week_dates)
    if periods.is_dated:
        _holidays(next(iter(plan.of_type(Holidays)), None), periods, _found_country(work))
        _paydays(next(iter(plan.of_type(Paydays)), Paydays()))
    _cycles(work, periods)
    if is_weekly(work.series.step):
        controls.setting(
            st.segmented_control,
            "A date of the series is its week's",
            "plan.week_dates",
            WEEK_DATES,
            suggested="first" if periods.starts[0] == periods.index[0] else "last",
            format_func=WEEK_DATES.get,
        )
    _seasons(work)


def _found_country(work: Workspace) -> str | None:
    with suppress(LagscopeError):  # A plan that fails must still be open to change.
        found = (finding for finding in needs.admitted(work) if finding.name == "Holidays")
        return next((t.country for each in found for t in each.terms if isinstance(t, SpecialDays)), None)
    return None


def _holidays(term: Holidays | None, periods: Periods, found: str | None) -> None:
    names = country_names()
    unset = f"As found: {names[found]}" if found and term is None else "No country"

    def choose(country: str) -> None:
        if country:
            put(replace(term, country=country, region=None) if term else Holidays(country))
        elif term:
            remove(term.name)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        controls.bind(
            st.selectbox,
            "Public holidays of",
            [_NONE, *sorted(names, key=names.__getitem__)],
            key="holiday_country",
            value=term.country if term else _NONE,
            store=choose,
            format_func=lambda code: names.get(code, unset),
            help="In weekly or monthly data they are counted in each period.",
        )
        if term is None:
            return
        if regions := regions_of(term.country):
            term_choice("Region", term, "region", {_NONE: "Nationwide"} | regions)
        term_setting(st.number_input, "Days before", term, "before", 0, MAX_WINDOW, width=120)
        term_setting(st.number_input, "Days after", term, "after", 0, MAX_WINDOW, width=120)
    with st.container(horizontal=True):
        term_setting(st.toggle, "Each holiday has its own effect", term, "separate")
        if periods.days_each <= 1:
            term_setting(st.toggle, "Count weekdays given off for weekend holidays", term, "substitutes")


def _paydays(term: Paydays) -> None:
    def choose(days: list[int | str]) -> None:
        numbered = tuple(sorted(day for day in days if isinstance(day, int)))
        if days:
            put(replace(term, days=numbered, last_working_day=LAST_WORKING_DAY in days))
        else:
            remove(term.name)

    chosen: list[int | str] = [*term.days, LAST_WORKING_DAY] if term.last_working_day else [*term.days]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        controls.bind(
            st.multiselect,
            "Paydays",
            [LAST_WORKING_DAY, *range(1, 32)],
            key="paydays",
            value=chosen,
            store=choose,
            placeholder="Choose days of the month",
            select_all=False,
            help="In a shorter month, 31 is its last day. Working days leave out the holidays chosen above.",
        )
        if chosen:
            term_setting(st.number_input, "Lasts, in days", term, "lasts", 1, MAX_WINDOW, width=120)
    if term.days:
        term_setting(st.toggle, "Pay comes earlier when the payday is a day off", term, "early")


def _cycles(work: Workspace, periods: Periods) -> None:
    chosen = [term.name for term in work.analysis.plan.of_type(Calendar)]

    def choose(names: list) -> None:
        remove(*(name for name in chosen if name not in names))
        put(*(Calendar(name) for name in names if name not in chosen))

    controls.bind(
        st.pills,
        "Also from the calendar",
        list(dict.fromkeys([*builtin.cycles_for(periods), *chosen])),
        key="calendar_cycles",
        value=chosen,
        store=choose,
        selection_mode="multi",
        help="Trading days counts the working days of each period. Easter is Good Friday to Easter Monday.",
    )


@cached
def _best_order(design: Design, spec: Spec, period: float, *, monitor: Monitor | None = None) -> int:
    return int(fourier_scores(design, spec, period, monitor).argmin())


def _seasons(work: Workspace) -> None:
    chosen = {term.period: term for term in work.analysis.plan.of_type(Fourier)}
    for period, term in chosen.items():
        with st.container(horizontal=True, vertical_alignment="bottom"):
            label = f"Pairs of waves in the season of {period:g} steps"
            term_setting(st.number_input, label, term, "order", 1, builtin.most_waves(period), width=300)
            st.button("Remove", f"remove {term.name}", type="tertiary", on_click=remove, args=(term.name,))
    taken = {term.period for term in work.plan.of_type(Fourier)}
    usual = [f"{m:g}" for m in work.series.cycles if m and m <= len(work.series) and m not in taken]
    typed = st.selectbox(
        "A long, fractional or second season, in steps",
        usual,
        index=None,
        key=SEASON,
        accept_new_options=True,
        placeholder="Choose or type its length",
        help="Fourier terms: smooth waves, which cost far less than seasonal orders with a long m.",
    )
    if typed:
        period = builtin.season_length(typed)
        order = jobs.run("Counting waves", _best_order, work.design, work.spec, period, place=st.empty())
        with st.container(horizontal=True, vertical_alignment="center"):
            count = f"{counted(order, 'pair')} of waves"
            st.markdown(f"AICc is lowest with {count}." if order else "AICc is lowest without this season.")
            term = Fourier(period, max(order, 1))
            if chosen.get(period) != term:
                st.button(f"Use {count}" if order else "Add it anyway", on_click=_add_season, args=(term,))


def _add_season(term: Fourier) -> None:
    put(term)
    st.session_state[SEASON] = None  # or the waves would be counted again, under the new model
